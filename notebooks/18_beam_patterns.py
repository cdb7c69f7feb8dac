# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 18 · Beam patterns
#
# **Question.** The separator of lesson 03b is told nothing about the room, the microphones or where the talkers stand. It returns thousands of complex numbers. What has it learnt, and can we read the talkers' directions from it?
#
# **Aims.** By the end you can
#
# - draw the gain of a demixing vector in every direction, and find its nulls;
# - predict the false nulls that appear at high frequencies;
# - estimate the talkers' directions from the demixing matrices;
# - derive the MVDR beamformer, and recognise it in the row update.
#
# **Time.** About 115 minutes to read, and 70 for the exercises.

# %%
import numpy as np

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation.scale import demix, minimal_distortion
from iva_teach.views import hidden, lesson18, pipeline, show_table, unfold

# %% [markdown]
# ## Recap
#
# This elective needs lessons [02](02_rooms_and_stft.ipynb), [03](03_permutation_and_scale.ipynb) and [03b](03b_first_separator.ipynb). It uses one idea from [lesson 09](09_demixing_update.ipynb), which we shall repeat.
#
# We have $K = 2$ talkers and two microphones. In one frequency bin of the short-time Fourier transform (STFT), the microphones record $\mathbf{x} = \mathbf{a}_1 s_1 + \mathbf{a}_2 s_2$. Here $s_k$ is source $k$, and $\mathbf{a}_k$ is its steering vector, a column of the mixing matrix $\mathbf{A}$. Output $k$ is $y_k = \mathbf{w}_k^{\mathsf H}\mathbf{x}$, where $\mathbf{w}_k$ is a demixing vector. The demixing matrix $\mathbf{W}$ has the rows $\mathbf{w}_k^{\mathsf H}$.

# %% [markdown] tags=["steering"]
# A direction $\theta$ is measured from the line through the microphones. So 0° is on the side of microphone 2, 90° is straight ahead, and 180° is on the side of microphone 1. The microphones are $d$ metres apart, and sound travels at 343 metres a second. A distant sound therefore reaches microphone 2 *earlier* by $d\cos\theta/343$ seconds, and a lead gives a positive phase $\alpha$. With no echoes, the steering vector at a frequency of $\nu$ hertz is
#
# $$\mathbf{a}(\theta) = \begin{bmatrix} 1 \\ e^{+\mathrm{j}\alpha} \end{bmatrix}, \qquad \alpha = \frac{2\pi\nu\, d\cos\theta}{343}.$$
#
# Unless we say otherwise, $d$ is 10 cm.

# %% [markdown]
# The separator of lesson 03b gives each of the $T$ frames a weight $\varphi_{kt}$, which is large when output $k$ is quiet. It then forms the weighted covariance (15), and sets the direction of $\mathbf{w}_k$ by the row update (16):
#
# $$\mathbf{V}_k = \frac1T \sum_t \varphi_{kt}\,\mathbf{x}_t\mathbf{x}_t^{\mathsf H}, \qquad (15) \qquad\qquad \mathbf{w}_k \leftarrow (\mathbf{W}\mathbf{V}_k)^{-1}\mathbf{e}_k. \qquad (16)$$
#
# The vector $\mathbf{e}_k$ is column $k$ of the identity matrix $\mathbf{I}$. At the end, projection back scales each output to give its talker as microphone 1 records them. We score the result by the signal-to-interference ratio (SIR), in decibels.
#
# In this lesson we leave that separator as it is, and look at the matrices that it makes.

# %%
pipeline("room", "demix", "update")

# %% [markdown]
# ## The gain in every direction
#
# Imagine that we hold a demixing vector $\mathbf{w}$ fixed, and carry a loudspeaker around the microphones in the open air. It plays a steady tone $s$ at the frequency of our bin. From the direction $\theta$, the microphones record $\mathbf{a}(\theta)\,s$, and the output is $\mathbf{w}^{\mathsf H}\mathbf{a}(\theta)\,s$. So the tone comes out multiplied, in magnitude, by
#
# $$\text{gain}(\theta) = |\mathbf{w}^{\mathsf H}\mathbf{a}(\theta)|.$$
#
# This function of $\theta$ is the **beam pattern** of $\mathbf{w}$. A combination of microphones that is used to favour some directions is called a beamformer, and a deep dip in its pattern is a null.

# %% [markdown]
# ### Two beamformers, by hand
#
# Take the bin at 1715 Hz, where the phase is simply $\alpha = 180^\circ \times \cos\theta$. Put talker 1 at 60° and talker 2 at 90°. Their phases are 90° and 0°, so their steering vectors are $\mathbf{a}_1 = (1, \mathrm{j})$ and $\mathbf{a}_2 = (1, 1)$. We want to hear talker 1, with a gain of 1. There are two natural ways to go about it.
#
# The first is to *aim at talker 1*. Turn the phase of microphone 2 back by 90°, so that this talker is in step at both microphones, and take the mean. The row is $\mathbf{w}^{\mathsf H} = \frac12(1, -\mathrm{j})$. Since turning a phase back is the same as a delay, this is called the **delay-and-sum** beamformer.

# %% [markdown]
# The second is to *cancel talker 2*. That talker is the same at both microphones, so we subtract them, with the row $(1, -1)$. This multiplies talker 1 by $1 - \mathrm{j}$, so we divide the row by that number. The result is the **null beamformer**, $\mathbf{w}^{\mathsf H} = (1, -1)/(1 - \mathrm{j})$.
#
# For each direction in the table, multiply the row by the steering vector and take the magnitude. At 0°, for example, delay-and-sum gives $\frac12|1 + \mathrm{j}| = 0.71$.
#
# | Direction $\theta$ | 180° | 120° | 90°, talker 2 | 60°, talker 1 | 0° |
# | :-- | :-: | :-: | :-: | :-: | :-: |
# | steering vector | $(1, -1)$ | $(1, -\mathrm{j})$ | $(1, 1)$ | $(1, \mathrm{j})$ | $(1, -1)$ |
# | gain of delay-and-sum | 0.71 | 0 | 0.71 | 1 | 0.71 |
# | gain of the null beamformer | 1.41 | 1 | 0 | 1 | 1.41 |

# %% [markdown]
# To fill in the other directions we need some code. The function `steering` makes $\mathbf{a}(\theta)$ for $F$ frequencies and $D$ directions at once, as the columns of one matrix for each frequency.


# %%
def steering(hertz, degrees, spacing=0.1):
    """The steering vectors with no echoes, (F, 2, D), for hertz (F,) and degrees (D,)."""
    lead = spacing * np.cos(np.radians(degrees)) / 343  # of microphone 2, in seconds, (D,)
    alpha = 2 * np.pi * np.outer(hertz, lead)  # (F, D)
    return np.stack([np.ones_like(alpha), np.exp(1j * alpha)], axis=1)


# %% [markdown]
# A row times that matrix is a whole beam pattern. We draw it as if we were looking down on the microphones. In each direction, the distance of the curve from the centre is the gain.

# %% tags=["key-figure"]
degrees = np.arange(181)
a = steering([1715], degrees)[0]  # (2, D)
rows = {"delay-and-sum": np.array([1, -1j]) / 2, "null beamformer": np.array([1, -1]) / (1 - 1j)}
gains = {name: np.abs(row @ a) for name, row in rows.items()}
lesson18.plot_patterns(gains, angles=(60, 90))

# %% tags=["prose-check"]
# The table worked by hand.
in_the_table = [180, 120, 90, 60, 0]
assert np.allclose(gains["delay-and-sum"][in_the_table], [0.71, 0, 0.71, 1, 0.71], atol=0.005)
assert np.allclose(gains["null beamformer"][in_the_table], [1.41, 1, 0, 1, 1.41], atol=0.005)

# %% [markdown]
# Delay-and-sum has its greatest gain on talker 1, but the peak is so broad that talker 2 is only 3 dB down. The null beamformer removes talker 2 altogether. Its greatest gain is in directions where nobody stands, and that does no harm. With two microphones, *a null is narrow and a peak is broad*. So when we look at a separator's pattern, we should look for its nulls.
#
# We draw only half of the circle. A sound from behind, at $-\theta$, has the same cosine as one from $\theta$, so microphones on a line cannot tell front from back. The other half of every pattern is a mirror image.

# %% [markdown]
# ## False nulls
#
# A separator has a demixing vector in every bin, so we must see how a null behaves at other frequencies. Let the talker whom we want to cancel stand at $\theta_0$, with the phase $\alpha_0$. To cancel them, turn the phase of microphone 2 back by $\alpha_0$, and subtract the result from microphone 1. That is the row $\frac12(1, -e^{-\mathrm{j}\alpha_0})$, where the half keeps the gain from exceeding 1. Its pattern has a simple formula.


# %% jupyter={"source_hidden": true}
@unfold("The pattern of a null beamformer")
def pattern_of_a_null(lines):
    alpha, alpha_0 = np.radians(100), np.radians(40)
    delta = alpha - alpha_0
    lines.example = (
        r"a null at the phase $\alpha_0 = 40^\circ$, and a sound with the phase $\alpha = 100^\circ$."
    )
    lines.start(
        r"|\mathbf{w}^{\mathsf H}\mathbf{a}(\theta)|",
        abs(np.array([1, -np.exp(-1j * alpha_0)]) / 2 @ np.array([1, np.exp(1j * alpha)])),
        why=r"The gain, with $\mathbf{w}^{\mathsf H} = \frac12(1, -e^{-\mathrm{j}\alpha_0})$ "
        r"and $\mathbf{a}(\theta) = (1, e^{\mathrm{j}\alpha})$.",
    )
    lines.step(
        r"= \tfrac12\, \big|\new{1 - e^{\mathrm{j}\Delta}}\big|",
        abs(1 - np.exp(1j * delta)) / 2,
        ask=r"Multiply the row by the column. Write $\Delta$ for $\alpha - \alpha_0$.",
        hint="The first entries give 1. What do the second entries give?",
        why=r"Only the difference of the two phases, $\Delta = \alpha - \alpha_0$, is left.",
    )
    lines.step(
        r"= \tfrac12\, \big|\new{e^{-\mathrm{j}\Delta/2} - e^{\mathrm{j}\Delta/2}}\big|",
        abs(np.exp(-1j * delta / 2) - np.exp(1j * delta / 2)) / 2,
        ask="How can we give the two terms opposite phases, without changing the magnitude?",
        hint="Turning a complex number does not change its length.",
        why=r"We multiply by $e^{-\mathrm{j}\Delta/2}$, whose magnitude is 1.",
    )
    lines.step(
        r"= \big|\new{\sin(\Delta/2)}\big|",
        abs(np.sin(delta / 2)),
        ask="What is left when we subtract these two numbers?",
        hint=r"Write each as a cosine plus $\mathrm{j}$ times a sine.",
        why=r"The cosines cancel, which leaves $-2\mathrm{j}\sin(\Delta/2)$.",
    )


# %% [markdown]
# Putting in the formula for each phase, we have
#
# $$\text{gain}(\theta) = \left|\, \sin \frac{\pi\nu\, d\,(\cos\theta - \cos\theta_0)}{343} \right|.$$
#
# This is zero at $\theta = \theta_0$, as we intended. But a sine is zero at every whole multiple of $\pi$. So there is a null wherever
#
# $$\cos\theta = \cos\theta_0 + n\,\frac{343}{\nu d}, \qquad n = 0, \pm1, \pm2, \dots$$
#
# The quantity $343/\nu$ is the wavelength, the distance that sound travels in one cycle. So the nulls are evenly spaced in $\cos\theta$, and the step between them is the wavelength divided by $d$. Only the values from −1 to 1 belong to real directions.

# %% [markdown]
# Try this for a talker at 90°, where $\cos\theta_0 = 0$. At 1715 Hz the wavelength is 20 cm, and the step is 2. The cosines ±2 are impossible, so there is just one null, as in our picture. At 3430 Hz the step is 1, and there are two more nulls, at 0° and 180°.
#
# A sound from 0° then reaches microphone 2 exactly one cycle early. For a steady tone, that looks the same as arriving at both microphones together. Two directions have the same steering vector, and no demixing vector can treat them differently. This is **spatial aliasing**. We shall call the nulls with $n \ne 0$ *false nulls*.

# %% [markdown]
# The length of a demixing vector scales its whole pattern, and tells us nothing about directions. So from here on we divide each pattern by the greatest gain that any phase could give. For a row $(u, v)$ that is $|u| + |v|$, reached when the two terms are in step. We call the result the *relative gain*. It is at most 1, or 0 dB.


# %%
def beam_patterns(W, hertz, degrees, spacing=0.1):
    """The relative gain of each row of W (F, K, 2) in each direction, (F, K, D)."""
    gains = np.abs(W @ steering(hertz, degrees, spacing))
    greatest = np.abs(W).sum(axis=2, keepdims=True)  # (F, K, 1)
    return gains / greatest


# %% [markdown]
# We now move talker 2 to 135°, and leave talker 1 at 60°. The widget cancels talker 2. On the left is the pattern at one frequency. On the right is a map of all the patterns up to that frequency. Each horizontal line of the map is one pattern, and a null is dark. The directions run from right to left, as they do in the room.
#
# **Predict.** As the frequency rises, from which side will the first false null come in, and at about what frequency? Will the false nulls stay where they appear? And would a spacing of 2 cm be better?


# %% jupyter={"source_hidden": true}
# Define the patterns of the rows that cancel the direction 135°, for the widget.
def null_on_talker_2(hertz, spacing):
    row = steering(hertz, [135], spacing).conj().mT * [0.5, -0.5]  # (F, 1, 2)
    return beam_patterns(row, hertz, degrees, spacing)[:, 0]


# %% jupyter={"source_hidden": true} tags=["aliasing"]
# Show the widget.
lesson18.explore_aliasing(null_on_talker_2, 135).named(
    {"hertz": 2000}, {"hertz": 8000}, {"hertz": 8000, "centimetres": 2}
)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The true null has $\cos\theta_0 = -0.71$, so the first false null needs a step of 1.71 to reach $\cos\theta = 1$. It comes in from 0°, at about 2 kHz. As the frequency rises the step shrinks, so the false nulls move towards the true one, and new ones follow them in. At 8 kHz there are three, and a fourth is just about to come in.
#
# With a spacing of 2 cm there is no false null up to 8 kHz. But the dark region at the bottom of the map is five times as tall. There, every direction is nearly cancelled, including that of the talker whom we want.
#
# </details>

# %% [markdown]
# The map gives us a way to tell the two kinds of null apart. **A true null is a vertical line, and a false null is a curve.** The cosine ranges over an interval of length 2, so a step of more than 2 rules out false nulls for any talker. That needs $d$ to be under half a wavelength, which for 10 cm means frequencies under 1715 Hz.
#
# Both high and low bins can be hard. At 2842 Hz the step is $\cos 60^\circ - \cos 135^\circ = 1.21$, so a false null falls on talker 1, and cancelling one talker cancels both. At 100 Hz the true null is so broad that the relative gain on talker 1 is only 0.11. To restore that talker we must multiply the row by 9, and any noise in the microphones grows with it.

# %% tags=["prose-check"]
# The formula for the pattern, and the numbers quoted about the nulls.
tones, cosines = np.array([100, 2009, 2842, 8000]), np.cos(np.radians(degrees))
of_the_null = null_on_talker_2(tones, 0.1)
assert np.allclose(of_the_null, np.abs(np.sin(np.pi * np.outer(tones, cosines - cosines[135]) * 0.1 / 343)))
assert round(of_the_null[0, 60], 2) == 0.11 and round(1 / of_the_null[0, 60]) == 9
assert of_the_null[1, 0] < 1e-3 and of_the_null[2, 60] < 1e-3 and round(1 - cosines[135], 2) == 1.71
assert (1 - cosines[135]) // (343 / (8000 * 0.1)) == 3 and 343 / (8000 * 0.02) > 2
assert round(cosines[60] - cosines[135], 2) == 1.21
assert np.allclose(null_on_talker_2(5 * tones, 0.02), of_the_null)
assert np.allclose(steering([3430], [0, 90, 180]), 1) and np.isclose(343 / 1715, 0.2)
assert round(20 * np.log10(gains["delay-and-sum"][90])) == -3

# %% [markdown]
# ## Watch the nulls find the talkers
#
# So far we have placed the nulls ourselves. Now we let the blind separator work, in the open air (an RT60, or reverberation time, of 0) and in two rooms with echoes. The library's `gauss` is the method of lesson 03b. We run it one iteration at a time, and keep the demixing matrices after each.

# %%
angles, stft = (60, 135), iva.STFT(4096)
hertz = stft.frequencies(16000)  # of each bin, (F,)
scenes = {rt60: iva.demo_scene(angles, rt60) for rt60 in (0, 0.13, 0.3)}

history = {}  # history[rt60][n] is W after n iterations, (F, 2, 2)
for rt60, scene in scenes.items():
    X = stft.forward(scene.mixture)  # (K, F, T)
    W = np.tile(np.eye(2, dtype=complex), (len(hertz), 1, 1))
    history[rt60] = [W]
    for _ in range(30):
        W = iva.fit(X, "gauss", n_iter=1, start=W).W
        history[rt60].append(W)

# %% [markdown]
# The widget draws `beam_patterns` of these matrices, with a map for each output. The triangles mark the talkers. Remember that the separator has never seen those directions, or the formula for $\mathbf{a}(\theta)$. We use them only to draw the picture. At the start, $\mathbf{W} = \mathbf{I}$, each output is one microphone and has the same gain in every direction. So both maps are plain white.
#
# **Predict.** Sketch the two maps that you expect after ten iterations in the open air. Then think of the room with an RT60 of 0.13 s. If the separation is good there too, must the nulls be as sharp?


# %% jupyter={"source_hidden": true}
# Define what the widget needs: the sound of the outputs, and the patterns of every eighth bin.
def sound_of(rt60, W):
    mixture = scenes[rt60].mixture
    if np.allclose(W, np.eye(2)):  # at the start, projection back would silence output 2
        return mixture
    return stft.inverse(demix(minimal_distortion(W), stft.forward(mixture)), mixture.shape[1])


def thinned_patterns(W):
    return beam_patterns(W[::8], hertz[::8], degrees)


# %% jupyter={"source_hidden": true} tags=["nulls"]
# Score the outputs after some of the iterations, and show the widget.
runs = {rt60: {} for rt60 in scenes}
for rt60, scene in scenes.items():
    for count in (0, 1, 2, 3, 5, 7, 10, 30):
        W = history[rt60][count]
        runs[rt60][count] = W, iva.score(scene.references, sound_of(rt60, W)).sir.mean()
lesson18.explore_nulls(runs, thinned_patterns, sound_of, angles).named(
    {"count": 3}, {"count": 10}, {"count": 10, "rt60": 0.13}, {"count": 30, "rt60": 0.3}
)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# In the open air, ten iterations give maps like that of the null beamformer, false nulls and all, with an SIR of over 40 dB. Output 1 has a vertical null at 60°, so it *cancels* talker 1 and contains talker 2. Output 2 has its null at 135°. On the way there, the bins do not all move together. After three iterations the nulls are in place above about 4 kHz, while the low bins, which have most of the power, are still undecided. The SIR is then only 6 dB.
#
# At an RT60 of 0.13 s the SIR still reaches about 28 dB, but the nulls are ragged. At 0.3 s they are hard to make out at all, although 30 iterations give about 17 dB.
#
# </details>

# %% [markdown]
# In a room, then, the separator does better than its patterns suggest. The reason is that a talker's steering vector is no longer $\mathbf{a}(\theta)$. It is the sum of the direct sound and of echoes from all sides, and it varies irregularly from bin to bin. The separator cancels *that* vector. Our pattern only tests it with the sounds of the open air.
#
# Would a perfect null in the talker's direction do better? We can try, since we know the directions. We put the two vectors $\mathbf{a}(\theta)$ into a mixing matrix and invert it. (At 0 Hz the two are equal and there is no inverse, so we use the pseudo-inverse, `pinv`.) We compare the result with 30 iterations of the blind method. The helper `sound_of` applies that method's matrices, with projection back.

# %% tags=["told-or-blind"]
from_directions = np.linalg.pinv(steering(hertz, angles))  # (F, 2, 2)

sir = []
for rt60, scene in scenes.items():
    Y = demix(from_directions, stft.forward(scene.mixture))
    outputs = stft.inverse(Y, scene.mixture.shape[1])
    designed = iva.score(scene.references, outputs).sir.mean()
    blind = iva.score(scene.references, sound_of(rt60, history[rt60][30])).sir.mean()
    sir.append((f"{rt60:g}", designed, blind))
show_table(["RT60 (s)", "SIR from the true directions (dB)", "SIR of the blind method (dB)"], sir)

# %% [markdown]
# On these three recordings, the blind method is more than 10 dB ahead of the one that was told the directions. In the rooms, a null on the direct sound lets the echoes through. Even in the open air our formula is not exact. A talker who is only 1 m away is a little louder at the nearer microphone, so the subtraction leaves something over. The blind method learns the steering vectors as they really are.

# %% tags=["prose-check"]
# What the text says about the widget and the table.
assert all(line[2] > line[1] + 10 for line in sir)
assert runs[0][10][1] > 40
assert np.allclose([runs[0][3][1], runs[0.13][10][1], runs[0.3][30][1]], [6, 28, 17], atol=1)
on_talkers = {
    (rt60, count): 20 * np.log10(beam_patterns(history[rt60][count], hertz, angles)[:, [0, 1], [0, 1]])
    for rt60, count in [(0, 3), (0, 10), (0.13, 10), (0.3, 30)]
}
assert np.all(np.median(on_talkers[0, 10], axis=0) < -25)
assert np.all(np.median(on_talkers[0, 3][hertz > 4000], axis=0) < -18)
assert np.all(np.median(on_talkers[0, 3][(hertz > 1000) & (hertz < 2000)], axis=0) > -12)
assert -14 < np.median(on_talkers[0.13, 10]) < np.median(on_talkers[0.3, 30]) - 3
recorded = np.abs(stft.forward(scenes[0].mixture[0])) ** 2
assert recorded[hertz < 2000].sum() > 0.7 * recorded.sum()

# %% [markdown]
# **A good place to pause.** So far: a beam pattern is the gain of a demixing vector in every direction. Each output of the separator has a null on the talker whom it does *not* contain. High bins have false nulls as well, and echoes make all the nulls ragged.

# %% [markdown]
# ## Reading the directions from W
#
# We found the talkers on the maps by eye. To compute their directions, recall that $\mathbf{W}$ is meant to undo $\mathbf{A}$. So column $k$ of $\mathbf{W}^{-1}$ estimates the steering vector of the talker in output $k$. We call that column $\mathbf{b}$. It is right only up to a complex factor, which cancels when we divide its second entry, $b_2$, by its first, $b_1$. The phase of that ratio is $\alpha$, and so
#
# $$\cos\theta = \frac{343\,\alpha}{2\pi\nu d}, \qquad \alpha = \text{the phase of } b_2 / b_1.$$

# %% [markdown]
# Here is a case by hand, again at 1715 Hz, where $\cos\theta = \alpha/180^\circ$. Suppose that a separator has returned
#
# $$\mathbf{W} = \begin{bmatrix} 1 & -1 \\ 2 & 2\mathrm{j} \end{bmatrix}, \qquad \text{so that} \quad \mathbf{W}^{-1} = \frac{1}{2 + 2\mathrm{j}} \begin{bmatrix} 2\mathrm{j} & 1 \\ -2 & 1 \end{bmatrix}.$$
#
# In column 1 the ratio is $-2/(2\mathrm{j}) = \mathrm{j}$, with a phase of 90°. So $\cos\theta = 0.5$, and output 1 contains a talker at 60°. In column 2 the ratio is 1, so output 2 contains a talker at 90°.
#
# Notice that column 1 is made from the entries of row *2*. Row 2 times column 1 is 0, because $\mathbf{W}\mathbf{W}^{-1} = \mathbf{I}$. So column 1 is the vector that row 2 cancels. We learn where a talker stands from the null that the *other* output puts on them.

# %% [markdown]
# The function below does this in every bin. Echoes can push the cosine beyond ±1, so we clip it. We leave out the bin at 0 Hz, which has no phase to measure.


# %%
def bin_directions(W, hertz, spacing=0.1):
    """The direction of each output's talker according to each bin, in degrees, (F, K)."""
    B = np.linalg.inv(W)  # the columns are the vectors b
    alpha = np.angle(B[:, 1] / B[:, 0])  # (F, K), from −π to π
    cosine = 343 * alpha / (2 * np.pi * hertz[:, None] * spacing)
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))


# %% tags=["bin-directions"]
final = {f"RT60 of {rt60} s": history[rt60][30] for rt60 in scenes}
estimates = {room: bin_directions(W[1:], hertz[1:]) for room, W in final.items()}
lesson18.plot_bin_directions(hertz[1:], estimates, angles)

# %% [markdown]
# In the open air, the low bins agree with the true directions. Then the estimates jump away, at 2.4 kHz for talker 2 and at 3.4 kHz for talker 1. This is spatial aliasing again. At those frequencies the true phase passes ±180°, and `np.angle`, which keeps to that range, is out by a whole turn. The higher the bin, the smaller the cosine that such a phase can give, so the estimates close in on 90°. These bins are separated well enough, and it is only our reading of them that is wrong.
#
# Echoes scatter the low bins too. They also draw the estimates towards 90°, where the phase is 0, because echoes from the left and from the right bring phases of opposite signs. We could take the median of the bins under 1715 Hz, which cannot alias, but that would use only a fifth of the bins.

# %% [markdown] tags=["match"]
# ### Using all the bins
#
# A high bin cannot tell us which direction is right, but it can tell us whether a proposed direction fits. So we try every direction in turn, and measure how nearly $\mathbf{b}$ is parallel to its steering vector:
#
# $$\text{match}(\theta) = \frac{|\mathbf{b}^{\mathsf H}\mathbf{a}(\theta)|^2}{\lVert\mathbf{b}\rVert^2\, \lVert\mathbf{a}(\theta)\rVert^2}.$$
#
# This is 1 if the two vectors are parallel, and 0 if they are at right angles. In the denominator, $\lVert\mathbf{a}(\theta)\rVert^2$ is always 2. For $\mathbf{b} = (1, \mathrm{j})$ at 1715 Hz, it is 1 at 60°, 0.5 at 90° and 0 at 120°.
#
# In a high bin, several directions match. But the false ones differ from bin to bin, and the true one is the same in all. So we average over the bins, and take the highest peak.


# %%
def mean_match(W, hertz, degrees, spacing=0.1):
    """How well each direction fits each output's talker, averaged over the bins, (K, D)."""
    B = np.linalg.inv(W)
    B = B / np.linalg.norm(B, axis=1, keepdims=True)  # columns of length 1
    products = B.conj().mT @ steering(hertz, degrees, spacing)  # bᴴa, (F, K, D)
    return np.mean(np.abs(products) ** 2 / 2, axis=0)


# %% tags=["matches"]
matches = {room: mean_match(W, hertz, degrees) for room, W in final.items()}
for room, match in matches.items():
    found = degrees[match.argmax(axis=1)]
    print(f"{room}: output 1 contains a talker at {found[0]}°, and output 2 one at {found[1]}°")
lesson18.plot_matches(matches, angles)

# %% [markdown]
# The peaks are within 2° of the talkers in all three cases, even in the room whose maps we could hardly read. Echoes lower the peaks, but they hardly move them.
#
# One pair of directions could be luck. So we draw 20 scenes, with random rooms, voices and directions, and compare both ways of reading $\mathbf{W}$ with the simulator's angles. We sort the directions, since the order of the outputs is arbitrary.

# %%
errors = {"the median of the bins under 1715 Hz": [], "the peak of the mean match": []}
low = (hertz > 0) & (hertz < 1715)
for scene in iva.random_scenes(20, seconds=6, seed=0):
    W = iva.fit(stft.forward(scene.mixture), "gauss", n_iter=30).W
    by_median = np.median(bin_directions(W[low], hertz[low]), axis=0)
    by_match = degrees[mean_match(W, hertz, degrees).argmax(axis=1)]
    for name, found in zip(errors, (by_median, by_match)):
        errors[name].extend(np.abs(np.sort(found) - np.sort(scene.angles)))

summary = [(name, np.median(error), float(np.max(error))) for name, error in errors.items()]
show_table(["estimate", "median error (°)", "worst error (°)"], summary)

# %% [markdown]
# Over these 40 talkers, the typical error falls from several degrees to under one when we use all the bins. But look at the last column. When the highest peak is a false one, the error can be larger than any that the median makes. Our simulated microphones are also perfectly matched and exactly placed, which real ones are not.
#
# Do not take good directions as proof of a good separation. On our open-air recording, the peaks happen to be within 2° after a single iteration, when the SIR is only 3 dB. A peak needs only that the bins lean towards the right direction on average. Separation needs a deep null in every bin that has much power.

# %% tags=["prose-check"]
# The numbers quoted about the directions.
assert np.allclose(bin_directions(np.array([[[1, -1], [2, 2j]]]), np.array([1715])), [60, 90])
assert np.allclose([curves.argmax(axis=1) for curves in matches.values()], [135, 60], atol=2)
assert 3 < summary[0][1] < 12 and summary[1][1] < 1 and len(errors[summary[1][0]]) == 40
assert summary[1][2] > summary[0][2]
assert np.allclose(np.linalg.inv([[1, -1], [2, 2j]]), np.array([[2j, 1], [-2, 1]]) / (2 + 2j))
assert np.allclose(mean_match(np.array([[[1, -1], [2, 2j]]]), [1715], [60, 90, 120])[0], [1, 0.5, 0])
assert np.allclose(1715 / np.abs(cosines[[135, 60]]), [2400, 3400], atol=50) and round(low.mean(), 1) == 0.2
dry, _, echoing = (np.median(estimate[low[1:]], axis=0) for estimate in estimates.values())
assert np.allclose(dry, [135, 60], atol=1) and 65 < echoing[1] < 90 < echoing[0] < 125
assert np.all(np.diff([match.max(axis=1) for match in matches.values()], axis=0) < 0)
assert np.allclose(mean_match(history[0][1], hertz, degrees).argmax(axis=1), [135, 60], atol=2)
assert abs(runs[0][1][1] - 3) < 0.6

# %% [markdown]
# ## The best beamformer
#
# We have seen *what* the separator learns. To see how the row update comes to place a null, we first solve a classical problem in which nothing is blind.
#
# Return to the case by hand, with the talkers at 60° and 90°, so that $\mathbf{a}_1 = (1, \mathrm{j})$ and $\mathbf{a}_2 = (1, 1)$. Let talker 2 have a power of 2. Let each microphone also add a hiss of its own, with a power of 1. The output then contains $2\,|\mathbf{w}^{\mathsf H}\mathbf{a}_2|^2$ of talker 2. The two hisses are independent, so their powers add, and the output contains $|w_1|^2 + |w_2|^2$ of hiss, where $w_1$ and $w_2$ are the entries of $\mathbf{w}$.

# %% [markdown]
# | Beamformer | Talker 2 | Hiss | Total |
# | :-- | :-: | :-: | :-: |
# | delay-and-sum, $\frac12(1, -\mathrm{j})$ | $2 \times 0.5 = 1$ | $0.25 + 0.25 = 0.5$ | 1.5 |
# | null beamformer, $(1, -1)/(1 - \mathrm{j})$ | 0 | $0.5 + 0.5 = 1$ | 1 |
#
# Both keep talker 1 with a gain of 1. The null removes talker 2, but it passes twice as much hiss. Might something between the two be better than either?
#
# Everything that we do not want is called *noise* here, the other talker included. Its covariance is the **noise covariance** $\mathbf{U}$, which is Hermitian and positive definite, and the noise in the output has the power $\mathbf{w}^{\mathsf H}\mathbf{U}\mathbf{w}$. In our case,
#
# $$\mathbf{U} = 2\,\mathbf{a}_2\mathbf{a}_2^{\mathsf H} + \mathbf{I} = \begin{bmatrix} 3 & 2 \\ 2 & 3 \end{bmatrix}.$$

# %% [markdown] tags=["mvdr"]
# Write $\mathbf{a}$ for the steering vector of the talker whom we want. The problem is to
#
# $$\text{minimise } \mathbf{w}^{\mathsf H}\mathbf{U}\mathbf{w} \quad \text{while keeping} \quad \mathbf{w}^{\mathsf H}\mathbf{a} = 1.$$
#
# Its solution is the **minimum variance distortionless response (MVDR) beamformer**, which goes back to [Capon (1969)](A6_bibliography.ipynb#Capon-(1969)). "Minimum variance" means the least noise power, and "distortionless" means that the wanted talker passes unchanged.
#
# Lesson 03b showed that multiplying by an inverse covariance turns down whatever is strong in that covariance. So we guess $\mathbf{U}^{-1}\mathbf{a}$, and divide by the number that makes the gain 1:
#
# $$\mathbf{w}_\star = \frac{\mathbf{U}^{-1}\mathbf{a}}{\mathbf{a}^{\mathsf H}\mathbf{U}^{-1}\mathbf{a}}.$$

# %% [markdown]
# We prove that the guess is right as we did for Lemma 9.1, the row update. Take any rival that also has a gain of 1 on $\mathbf{a}$, and write it as $\mathbf{w} = \mathbf{w}_\star + \boldsymbol\delta$. The two gains are equal, so the difference has none: $\boldsymbol\delta^{\mathsf H}\mathbf{a} = 0$. We show that such a difference can only add noise.


# %% jupyter={"source_hidden": true}
@unfold("No beamformer passes less noise than MVDR")
def least_noise(lines):
    U, a = np.array([[3, 2], [2, 3]]), np.array([1, 1j])
    w, best = np.array([1, -1]) / (1 + 1j), np.array([3 - 2j, -2 + 3j]) / 6
    delta = w - best

    def form(left, right):
        return left.conj() @ U @ right

    lines.example = (
        r"$\mathbf{U}$ with the rows $(3, 2)$ and $(2, 3)$, and $\mathbf{a} = (1, \mathrm{j})$, which give "
        r"$\mathbf{w}_\star = (3 - 2\mathrm{j},\ -2 + 3\mathrm{j})/6$. The rival is the null beamformer."
    )
    lines.start(
        r"\mathbf{w}^{\mathsf H}\mathbf{U}\mathbf{w}",
        form(w, w).real,
        why="The noise that the rival passes.",
    )
    lines.step(
        r"= \new{\mathbf{w}_\star^{\mathsf H}\mathbf{U}\mathbf{w}_\star + \boldsymbol\delta^{\mathsf H}\mathbf{U}\boldsymbol\delta"
        r" + 2\,\mathrm{Re}\,(\boldsymbol\delta^{\mathsf H}\mathbf{U}\mathbf{w}_\star)}",
        (form(best, best) + form(delta, delta) + 2 * form(delta, best)).real,
        ask=r"Put in $\mathbf{w} = \mathbf{w}_\star + \boldsymbol\delta$, and multiply out.",
        hint="There are four terms, and two of them are conjugates of each other.",
        why="The two cross terms are conjugates, and a number plus its conjugate is twice its real part.",
    )
    lines.step(
        r"= \mathbf{w}_\star^{\mathsf H}\mathbf{U}\mathbf{w}_\star + \boldsymbol\delta^{\mathsf H}\mathbf{U}\boldsymbol\delta"
        r" + 2\,\mathrm{Re}\,\new{\frac{\boldsymbol\delta^{\mathsf H}\mathbf{a}}{\mathbf{a}^{\mathsf H}\mathbf{U}^{-1}\mathbf{a}}}",
        (
            form(best, best) + form(delta, delta) + 2 * delta.conj() @ a / (a.conj() @ np.linalg.inv(U) @ a)
        ).real,
        ask=r"What is $\mathbf{U}\mathbf{w}_\star$?",
        hint=r"Use the formula for $\mathbf{w}_\star$. Its denominator is just a number.",
        why=r"$\mathbf{U}$ cancels $\mathbf{U}^{-1}$, and leaves a multiple of $\mathbf{a}$.",
    )
    lines.step(
        r"= \mathbf{w}_\star^{\mathsf H}\mathbf{U}\mathbf{w}_\star + \boldsymbol\delta^{\mathsf H}\mathbf{U}\boldsymbol\delta",
        (form(best, best) + form(delta, delta)).real,
        ask="Which term is zero?",
        hint="The rival must keep the wanted talker too.",
        why=r"The last term goes, because $\boldsymbol\delta^{\mathsf H}\mathbf{a} = 0$.",
    )
    lines.step(
        r"\ge \mathbf{w}_\star^{\mathsf H}\mathbf{U}\mathbf{w}_\star",
        form(best, best).real,
        ask="What do we know about the sign of the second term?",
        hint=r"It is the noise that $\boldsymbol\delta$ would pass, if we used it as a beamformer.",
        why=r"A power is never negative. So no rival passes less noise than $\mathbf{w}_\star$.",
    )


# %% [markdown]
# So $\mathbf{w}_\star$ is the MVDR beamformer. In our example, its output has a power of 0.11 from talker 2, and 0.72 from the hiss. The total of 0.83 beats both rows of the table. In code it takes two lines.


# %%
def mvdr(a, U):
    """The MVDR vector w (not the row wᴴ), for a steering vector a (K,) and a covariance U (K, K)."""
    z = np.linalg.solve(U, a)
    return z / (a.conj() @ z)


# %% [markdown]
# **Predict.** What will the MVDR pattern look like if talker 2 is silent, so that only the hiss is left? And if talker 2 is very loud?

# %% tags=["mvdr-patterns"]
a_1, a_2 = np.array([1, 1j]), np.array([1, 1])
every_direction = steering([1715], degrees)[0]  # (2, D)
patterns = {}
for power in (0, 2, 200):
    U = power * np.outer(a_2, a_2.conj()) + np.eye(2)
    patterns[f"talker 2's power is {power}"] = np.abs(mvdr(a_1, U).conj() @ every_direction)
hidden(lesson18.plot_patterns(patterns, angles=(60, 90)))

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# With only hiss, $\mathbf{U} = \mathbf{I}$ and $\mathbf{w}_\star = \mathbf{a}/2$, which is delay-and-sum. With a very loud talker 2, it is almost exactly the null beamformer. In between, it moves the null only as near to talker 2 as is worth the extra hiss. We never gave it the direction of talker 2. It found that in $\mathbf{U}$.
#
# </details>

# %% tags=["prose-check"]
# The numbers worked by hand, and the two extremes.
w = mvdr(a_1, np.array([[3, 2], [2, 3]]))
assert np.allclose(w, np.array([3 - 2j, -2 + 3j]) / 6)
passed = [(2 * abs(row @ a_2) ** 2, np.sum(np.abs(row) ** 2)) for row in (*rows.values(), w.conj())]
assert np.allclose(passed, [(1, 0.5), (0, 1), (0.11, 0.72)], atol=0.005) and round(sum(passed[2]), 2) == 0.83
silent, _, loud = patterns.values()
assert np.allclose(silent, gains["delay-and-sum"]) and np.allclose(loud, gains["null beamformer"], atol=0.01)

# %% [markdown] tags=["row-is-mvdr"]
# ## The row update is an MVDR beamformer
#
# MVDR needs two things that are hard to come by: the wanted talker's steering vector, and the covariance of everything else. Now look again at the row update (16). Inverting the product gives
#
# $$(\mathbf{W}\mathbf{V}_k)^{-1}\mathbf{e}_k = \mathbf{V}_k^{-1}\,\mathbf{W}^{-1}\mathbf{e}_k = \mathbf{V}_k^{-1}\,\mathbf{b},$$
#
# where $\mathbf{b}$ is again column $k$ of $\mathbf{W}^{-1}$. This is the numerator of $\mathbf{w}_\star$. So **up to scale, the row update is an MVDR beamformer**, with blind estimates of both its ingredients.
#
# | MVDR needs | The row update uses | Which comes from |
# | :-- | :-- | :-- |
# | the steering vector $\mathbf{a}$ | $\mathbf{b}$ | the null of the other output |
# | the noise covariance $\mathbf{U}$ | $\mathbf{V}_k$ | the frames in which this output is quiet |

# %% [markdown]
# Even the scale agrees, once we project back. Take $\mathbf{W}$ and $\mathbf{b}$ as they are after the update. Row $k$ has a gain of 1 on $\mathbf{b}$, because $\mathbf{W}\mathbf{W}^{-1} = \mathbf{I}$. Projection back multiplies the row by $b_1$, which gives it a gain of 1 on $\mathbf{b}/b_1$. That is the distortionless condition, for a steering vector whose first entry is 1. (Updating row $k$ leaves $\mathbf{b}/b_1$ as it was, since it is still the vector that the other row cancels.)
#
# Let us check this on speech. We take the bin at 1 kHz after three iterations, in the room with an RT60 of 0.13 s, make one more row update and project back, and compare the result with `mvdr`.

# %%
in_room = scenes[0.13]
X_room = stft.forward(in_room.mixture)
k, f = 1, 256  # output 2, at 1 kHz
phi = 1 / np.mean(np.abs(demix(history[0.13][3], X_room)[k]) ** 2, axis=0)  # the weights, (T,)
x, W = X_room[:, f], history[0.13][3][f].copy()
V = (phi * x) @ x.conj().T / len(phi)  # (15)

b = np.linalg.inv(W)[:, k]
by_mvdr = mvdr(b / b[0], V).conj()

W[k] = np.linalg.solve(W @ V, np.eye(2)[k]).conj()  # (16)
by_row_update = np.linalg.inv(W)[0, k] * W[k]  # projection back
assert np.allclose(by_mvdr, by_row_update), "After projection back, the row update should equal MVDR."
print("MVDR:      ", by_mvdr.round(4))
print("row update:", by_row_update.round(4))

# %% [markdown]
# ### Why not use the ordinary covariance?
#
# The weighted covariance is not a pure noise covariance, since the wanted talker is turned down in it but not removed. Suppose that a power $p$ of that talker is left, so that we use $\mathbf{U} + p\,\mathbf{a}\mathbf{a}^{\mathsf H}$. This adds $p\,|\mathbf{w}^{\mathsf H}\mathbf{a}|^2$ to the power that we minimise. If the gain on $\mathbf{a}$ is held at 1, that is a constant, and the best $\mathbf{w}$ stays the same. It seems that we need no weights at all.
#
# But the argument needs the *exact* steering vector. If we hold the gain on a slightly wrong one, the beamformer can lower the power by turning down the real talker. It treats that talker as noise. This is called **signal cancellation**.

# %% [markdown]
# We can measure the effect. On the same recording we build an MVDR beamformer for talker 1 in every bin, from the open-air vector $\mathbf{a}(60^\circ)$, which the echoes make slightly wrong. For $\mathbf{U}$ we try the identity, the mixture's ordinary covariance, the weighted covariance after 30 iterations, and the covariance of talker 2 alone, which only a simulation can supply. A source image is one talker alone, as the microphones record them. We send each through the beamformer, and tabulate the change in its power.

# %% jupyter={"source_hidden": true} tags=["cancellation"]
# Build the four beamformers, and measure what each does to the two source images.
images = stft.forward(in_room.images)  # (talker, microphone, F, T)
phi = 1 / np.mean(np.abs(demix(history[0.13][30], X_room)[1]) ** 2, axis=0)  # output 2 has talker 1
by_bin, talker_2 = X_room.swapaxes(0, 1), images[1].swapaxes(0, 1)  # (F, microphone, T)
covariances = {
    "identity (delay-and-sum)": np.tile(np.eye(2), (len(hertz), 1, 1)),
    "ordinary covariance": by_bin @ by_bin.conj().mT,
    "weighted covariance": (phi * by_bin) @ by_bin.conj().mT,
    "talker 2 alone": talker_2 @ talker_2.conj().mT,
}
changes = []
for name, every_U in covariances.items():
    every_w = np.array([mvdr(*pair) for pair in zip(steering(hertz, [60])[..., 0], every_U)])
    heard = stft.inverse(np.einsum("fm,kmft->kft", every_w.conj(), images), in_room.mixture.shape[1])
    changes.append((name, *10 * np.log10(heard.var(axis=1) / in_room.references.var(axis=1))))
show_table(["U", "talker 1 (dB)", "talker 2 (dB)"], changes, "z.1f")

# %% tags=["prose-check"]
# The numbers quoted about the four beamformers.
assert np.allclose([row[1] for row in changes], [0, -2, 0, 0.4], atol=0.5)
assert np.allclose([row[2] for row in changes], [-2, -9, -20, -28], atol=1.2)

# %% [markdown]
# With the ordinary covariance, the beamformer removes about 2 dB of the talker whom it should keep. It also lowers talker 2 by only 9 dB, because its one null is drawn towards both talkers. With the weighted covariance, talker 1 keeps their power and talker 2 falls by about 20 dB. That is a good part of the way to the true noise covariance, and the weights were found blindly.
#
# This is one recording, but it shows why the loop can start from nothing. Its first $\mathbf{b}$ is far from right, and the weights make that matter less. A better null in one output then gives a better $\mathbf{b}$ to the other, and better outputs give better weights.

# %% [markdown]
# ## Summary
#
# - The **beam pattern** $|\mathbf{w}^{\mathsf H}\mathbf{a}(\theta)|$ is the gain of a demixing vector on a sound from each direction, with no echoes. With two microphones, it is the null that separates.
# - If the spacing is over half a wavelength, **spatial aliasing** can add false nulls. They move with the frequency, and the true null does not.
# - In a room, the separator cancels a talker's whole steering vector, echoes included. Its patterns look ragged, but it separates better than a null in the true direction.
# - The columns of $\mathbf{W}^{-1}$ estimate the steering vectors. Matching them with $\mathbf{a}(\theta)$ over all the bins gives the directions.
# - The **MVDR beamformer** is $\mathbf{U}^{-1}\mathbf{a} / (\mathbf{a}^{\mathsf H}\mathbf{U}^{-1}\mathbf{a})$. The row update is the same up to scale, with $\mathbf{b}$ for $\mathbf{a}$ and $\mathbf{V}_k$ for $\mathbf{U}$.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# Beamforming is much older than blind separation, and is used with antennas and seismometers as well as microphones. The minimum variance method is credited to [Capon (1969)](A6_bibliography.ipynb#Capon-(1969)). Its form with the ordinary covariance is often called MPDR, for minimum *power*. [Araki et al. (2003a)](A6_bibliography.ipynb#Araki-et-al.-(2003a)) showed that, under certain conditions, separating two talkers in each bin amounts to two adaptive beamformers. Before IVA, directions were one of the ways to solve the permutation problem, and [Sawada et al. (2004)](A6_bibliography.ipynb#Sawada-et-al.-(2004)) used them for that.
#
# - [Van Veen and Buckley (1988)](A6_bibliography.ipynb#Van-Veen-and-Buckley-(1988)) is a tutorial on beamforming, and a good next step after this lesson.
# - [Gannot et al. (2017)](A6_bibliography.ipynb#Gannot-et-al.-(2017)) review beamforming and blind separation of speech together.

# %% [markdown]
# ## Exercises
#
# Sound travels at 343 metres a second throughout, and there are no echoes.
#
# ### Exercise 18.1 · Any array
#
# The microphones need not lie on a line. Let microphone $m$ stand at the point $\mathbf{p}_m$ of the floor plan, in metres. A distant sound from the direction $\theta$ reaches it *earlier* than it reaches the origin, by $\mathbf{p}_m \cdot (\cos\theta, \sin\theta)/343$ seconds.
#
# Return the beam pattern $|\mathbf{w}^{\mathsf H}\mathbf{a}(\theta)|$, as a plain gain that is neither relative nor in decibels. `w` is the complex vector $\mathbf{w}$, (M,), and not the row. `positions` is (M, 2), `hertz` is one number, and `degrees` is (D,).


# %% nbgrader={"grade": false, "grade_id": "18_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_pattern(w, positions, hertz, degrees):
    """Return the gain in each direction, real, (D,)."""
    ### BEGIN SOLUTION
    theta = np.radians(degrees)
    leads = positions @ np.array([np.cos(theta), np.sin(theta)]) / 343  # seconds, (M, D)
    a = np.exp(2j * np.pi * hertz * leads)
    return np.abs(w.conj() @ a)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "18_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("18.1", my_pattern)

# %% [markdown]
# ### Exercise 18.2 · Every direction that fits
#
# `bin_directions` gives one direction for a bin, and in a high bin it is often a false one. Return *all* the directions from 0° to 180° that fit, in degrees and in rising order. `b` is complex, (2,), and is an exact steering vector times an unknown complex factor. It belongs to the bin at `hertz`, and the two microphones are `spacing` metres apart. The spacing may be as much as five wavelengths.


# %% nbgrader={"grade": false, "grade_id": "18_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_candidates(b, hertz, spacing):
    """Return the directions in degrees, as an array of one or more."""
    ### BEGIN SOLUTION
    step = 343 / (hertz * spacing)
    turns = np.angle(b[1] / b[0]) / (2 * np.pi)
    cosines = (turns + np.arange(-6, 7)) * step
    possible = cosines[np.abs(cosines) <= 1]
    return np.sort(np.degrees(np.arccos(possible)))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "18_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("18.2", my_candidates)

# %% [markdown]
# ### Exercise 18.3 · The price of a null
#
# Each of $K$ microphones adds an independent hiss with a power of 1. `W` is one bin's demixing matrix, complex and (K, K), at whatever scale the separator left it. Apply projection back, which multiplies row $k$ by entry $k$ of the first row of $\mathbf{W}^{-1}$. Then return the power of the hiss in each output, in decibels.
#
# Once it passes, try it on `history[0][30][f]` for the bins `f = 26` and `f = 728`, near 100 Hz and 2842 Hz, and for `f = 364` between them.


# %% nbgrader={"grade": false, "grade_id": "18_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_hiss(W):
    """Return the hiss in each output, in dB, (K,)."""
    ### BEGIN SOLUTION
    rows = np.linalg.inv(W)[0][:, None] * W
    return 10 * np.log10(np.sum(np.abs(rows) ** 2, axis=1))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "18_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("18.3", my_hiss)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The hiss is about 15 dB near 100 Hz and 22 dB near 2842 Hz, but −3 dB between them. In the two hard bins the steering vectors are nearly alike, so a row needs large entries to keep one talker while it cancels the other.
#
# </details>

# %% tags=["prose-check"]
# The answer.
lengths = np.linalg.norm(minimal_distortion(history[0][30][[26, 728, 364]]), axis=2)
assert np.allclose(20 * np.log10(lengths).mean(axis=1), [15, 22, -3], atol=1)

# %% [markdown]
# ### Exercise 18.4 · Several gains at once (transfer)
#
# A hearing aid with $M$ microphones should keep one talker, halve another and cancel a third, and pass as little noise as it can. In general we have $L$ steering vectors, with $L < M$, which are the columns of `A`, (M, L). We want $\mathbf{w}^{\mathsf H}\mathbf{a}_l = g_l$ for each, where the gains `g`, (L,), are real. Return the $\mathbf{w}$ that does this with the least $\mathbf{w}^{\mathsf H}\mathbf{U}\mathbf{w}$. The noise covariance `U` is (M, M).
#
# Look at the derivation of MVDR. Its cross term vanished because $\mathbf{U}\mathbf{w}_\star$ was a multiple of $\mathbf{a}$. What may $\mathbf{U}\mathbf{w}_\star$ be now? That leaves $L$ unknown numbers, and you have $L$ conditions to fix them.


# %% nbgrader={"grade": false, "grade_id": "18_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_beamformer(A, g, U):
    """Return the vector w, and not the row, complex, (M,)."""
    ### BEGIN SOLUTION
    # U w must be a combination A c of the steering vectors, and the conditions say that Aᴴw = g.
    Z = np.linalg.solve(U, A)  # (M, L)
    c = np.linalg.solve(A.conj().T @ Z, g)
    return Z @ c
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "18_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("18.4", my_beamformer)
