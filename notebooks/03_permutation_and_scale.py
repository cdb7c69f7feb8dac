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
# # 03 · Permutation and scale
#
# **Question.** In each frequency bin a room acts as a matrix, and ICA can undo a matrix. So we run ICA in every bin, and it succeeds in nearly all. Why are the talkers still mixed?
#
# **Aims.** By the end you will be able to
#
# - recognise the scale problem and the permutation problem;
# - derive projection back, which solves the first;
# - say what the scores SIR, SAR, SDR and SI-SDR measure;
# - explain how independent vector analysis (IVA) differs from ICA, and why that solves the second.
#
# **Time.** About 75 minutes to read, and 50 for the exercises.

# %%
import numpy as np

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation.scale import demix, minimal_distortion
from iva_teach.views import listen, pipeline, plot_spectrograms, show_source, show_table, unfold
from iva_teach.views.lesson03 import explore_swaps, plot_envelopes, plot_owners, plot_slices

# %% [markdown]
# ## Recap
#
# In [lesson 01](01_blind_separation.ipynb), independent component analysis (ICA) separated sources by minimising the mean of a contrast function, $G(y) = |y|$. It could not recover their *order* or their *scale*. In [lesson 02](02_rooms_and_stft.ipynb), the STFT turned each signal into $F$ frequency bins by $T$ frames, and gave each bin its own mixing and demixing matrices:
#
# $$\mathbf{x}_{ft} = \mathbf{A}_f\,\mathbf{s}_{ft}, \qquad (1) \qquad\qquad \mathbf{y}_{ft} = \mathbf{W}_f\,\mathbf{x}_{ft}. \qquad (2)$$

# %% [markdown]
# Each vector has $K$ complex entries, and $y_{ft}^k$ is output $k$. Column $k$ of $\mathbf{A}_f$ is talker $k$'s steering vector. Multiplied by their source, it gives their source image: what the microphones would record if they spoke alone.
#
# In code, `X` and `Y` are (K, F, T), `W` is (F, K, K), and `demix(W, X)` computes (2).

# %% tags=["pipeline"]
pipeline("demix", "scale")

# %% [markdown]
# ## ICA in every bin
#
# Two voices stand at 45° and 135° in the room of lesson 02. We record each alone, so that we can trace which talker went where, but the method sees only the sum. The answers that we hope for, the source images at microphone 1, are called the **references**.

# %% tags=["mixture"]
fs, seconds = 16000, 10
image_1 = iva.simulate([iva.voice("ljspeech", seconds)], [45]).mixture  # (microphone, sample)
image_2 = iva.simulate([iva.voice("john", seconds)], [135]).mixture
mixture = image_1 + image_2
references = np.array([image_1[0], image_2[0]])  # (talker, sample)

stft = iva.STFT(4096)
X = stft.forward(mixture)
print("(K, F, T) =", X.shape)
listen({"microphone 1": mixture[0], "reference 1": references[0], "reference 2": references[1]})

# %% [markdown] tags=["ica-cost"]
# Each of the 2049 bins is a small ICA problem, with 80 frames as its samples. We add up the contrasts of all the bins into one number to be minimised, the **cost**:
#
# $$J = \sum_f \Big( \frac1T \sum_t \sum_k G(y_{ft}^k) \; - \; 2\log|\det\mathbf{W}_f| \Big).$$
#
# The second term is new. Without it $\mathbf{W}_f = \mathbf{0}$ would win, since $G(0) = 0$. Lesson 01 ruled that out by whitening. Here the determinant does so: if a row shrinks to zero or two rows become alike, it goes to 0 and the cost to infinity. [Lesson 05](05_mixture_and_cost.ipynb) derives this term.

# %% [markdown]
# Each $\mathbf{W}_f$ appears in only one term of the sum over $f$, so minimising $J$ is the same as solving every bin separately.


# %%
def ica_contrast(Y):
    return np.abs(Y)  # one contrast for each value, (K, F, T)


def cost(W, X, contrast):
    Y = demix(W, X)
    T = Y.shape[-1]
    log_determinants = np.log(np.abs(np.linalg.det(W)))  # (F,)
    return contrast(Y).sum() / T - 2 * log_determinants.sum()


# %% [markdown]
# You will write a minimiser in the next lesson. Here we borrow the library's, and use three tools:
#
# - `minimise_cost(X, contrast, n_iter)` starts from identity matrices, improves them `n_iter` times, and returns `W`;
# - `audio(W)` demixes our mixture into sound;
# - `parts(W)` sends each talker through `W` alone, as only a simulation can.


# %% jupyter={"source_hidden": true}
# Plumbing: `minimise_cost`, `audio` and `parts`. Later lessons explain what the library asks for here.
class FixedContrast:
    """Hands `iva.fit` a contrast function that is a length: of one value, or of a vector of them."""

    def __init__(self, contrast):
        self.contrast = contrast

    def cost(self, power):
        return self.contrast(np.sqrt(power)).mean(axis=-1).sum()

    def weights(self, power):
        return 0.5 / self.contrast(np.sqrt(power))

    def update(self, power):
        pass


def minimise_cost(X, contrast, n_iter):
    return iva.fit(X, FixedContrast(contrast), n_iter=n_iter).W


def audio(W):
    return stft.inverse(demix(W, X), mixture.shape[1])


def parts(W):
    """What each talker brings to each output, (output, talker, F, T)."""
    return np.stack([demix(W, X_k) for X_k in X_images], axis=1)


X_images = stft.forward(np.array([image_1, image_2]))

# %% [markdown]
# Let us run ICA in every bin.

# %% tags=["ica-sound"]
W_ica = minimise_cost(X, ica_contrast, n_iter=30)
listen({"ICA in every bin, output 1": audio(W_ica)[0]})

# %% [markdown]
# The output has two faults: it is thin and hissing, and both talkers are still there. Has ICA failed? In each bin of each output, we measure the *margin* in decibels (dB) by which the stronger talker's energy exceeds the weaker's.

# %% tags=["margins"]
energy = np.sum(np.abs(parts(W_ica)) ** 2, axis=-1)  # (output, talker, F)
margin = 10 * np.log10(energy.max(axis=1) / energy.min(axis=1))  # (output, F)
print(f"The median margin is {np.median(margin):.0f} dB.")
print(f"It is over 10 dB in {np.mean(margin > 10):.0%} of the bins.")

# %% [markdown] tags=["three-bins"]
# So nearly every bin is well separated. The trouble is that *each bin has settled the order and the scale in its own way*. ICA would count each of these three as a perfect success:
#
# | Bin | Output 1 | Output 2 |
# | :-: | :-- | :-- |
# | 1 | 1 × talker 1 | 1 × talker 2 |
# | 2 | 10 × talker 1 | −3 × talker 2 |
# | 3 | 2 × talker 2 | 5 × talker 1 |
#
# The inverse STFT adds up a column of this table. In output 1, bin 2 is ten times too strong, which changes the voice's *timbre*, its balance of frequencies. That is the **scale problem**. And bin 3 contains the wrong talker, which mixes the voices again. That is the **permutation problem**.

# %% [markdown]
# ## The scale problem, and projection back
#
# What scale does our cost choose? Suppose that an output has a mean magnitude of $\mu$ in some bin, and multiply its row of $\mathbf{W}_f$ by $c > 0$. The mean contrast becomes $c\mu$, and the determinant is multiplied by $c$, so the part of $J$ that depends on $c$ is $c\mu - 2\log c$. Its derivative, $\mu - 2/c$, is zero when $c\mu = 2$. The cost therefore brings *every* bin to a mean magnitude of 2, however weak it was.

# %% tags=["hiss"]
print(f"A typical bin has a mean magnitude of {np.median(np.abs(demix(W_ica, X)).mean(axis=-1)):.2f}.")

microphone, output = mixture[0], audio(W_ica)[0]
plot_spectrograms({"microphone 1": microphone / microphone.std(), "ICA, output 1": output / output.std()})

# %% [markdown]
# The microphone fades towards the high frequencies, as speech does. The output does not, and that is the hiss.
#
# We cannot recover the true scale, since a dull voice in a room that favours high frequencies can give the same recording as a bright voice in a room that damps them. But the recording does determine *each talker as microphone 1 hears them*.

# %% [markdown] tags=["bin-by-hand"]
# ### One bin by hand
#
# Take one bin and one frame, and drop $f$ and $t$. Let the sources be $s_1 = 2$ and $s_2 = 1$, and let
#
# $$\mathbf{x} = \mathbf{A}\mathbf{s} = \begin{bmatrix} 2 & 3 \\ 1 & 2 \end{bmatrix} \begin{bmatrix} 2 \\ 1 \end{bmatrix} = \begin{bmatrix} 4 + 3 \\ 2 + 2 \end{bmatrix} = \begin{bmatrix} 7 \\ 4 \end{bmatrix}.$$
#
# Microphone 1 records 4 from talker 1 and 3 from talker 2, and those are the numbers that we want. Suppose that ICA has separated this bin, but with gains of 5 and −1:
#
# $$\mathbf{y} = \mathbf{W}\mathbf{x} = \begin{bmatrix} 10 & -15 \\ 1 & -2 \end{bmatrix} \begin{bmatrix} 7 \\ 4 \end{bmatrix} = \begin{bmatrix} 10 \\ -1 \end{bmatrix}.$$

# %% [markdown] tags=["inverse-by-hand"]
# We know neither $\mathbf{A}$ nor those gains. But we do know $\mathbf{W}$, and its inverse leads from the outputs back to the microphones:
#
# $$\mathbf{x} = \mathbf{W}^{-1}\mathbf{y} = \begin{bmatrix} 0.4 & -3 \\ 0.2 & -2 \end{bmatrix} \begin{bmatrix} 10 \\ -1 \end{bmatrix}.$$
#
# Write out the first row, and do not add it up: $x_1 = 0.4 \times 10 + (-3) \times (-1) = 4 + 3$. There they are. Each output contains one talker, so the term that it contributes to a microphone must be that talker's part.

# %% [markdown]
# ### The general rule
#
# Output $k$ contributes $[\mathbf{W}^{-1}]_{mk}\,y_k$ to microphone $m$, where $[\cdot]_{mk}$ is the entry in row $m$ and column $k$. To show that this is the source image, suppose that the bin is separated, and number the talkers in the order of the outputs. Then $\mathbf{W} = \mathrm{diag}(\mathbf{d})\,\mathbf{A}^{-1}$, with a diagonal matrix of unknown complex gains $d_k$. The entries of $\mathbf{A}$ are $a_{mk}$.


# %% jupyter={"source_hidden": true}
@unfold("Projection back removes the unknown gain")
def projection_back(lines):
    A, s, d = np.array([[2, 3], [1, 2]]), np.array([1, 5]), np.array([5, 2j])
    W = np.diag(d) @ np.linalg.inv(A)
    y = W @ (A @ s)
    m, k = 0, 1
    lines.example = (
        r"$\mathbf{A}$ has the rows $(2, 3)$ and $(1, 2)$, $\mathbf{s} = (1, 5)$ and $\mathbf{d} = (5, 2\mathrm{j})$. "
        r"We take microphone $m = 1$ and output $k = 2$."
    )
    lines.start(
        r"[\mathbf{W}^{-1}]_{mk}\; y_k",
        np.linalg.inv(W)[m, k] * y[k],
        why=r"The term that output $k$ contributes to microphone $m$. We can compute it without knowing $\mathbf{A}$.",
    )
    lines.step(
        r"= [\mathbf{W}^{-1}]_{mk}\; \new{d_k s_k}",
        np.linalg.inv(W)[m, k] * d[k] * s[k],
        ask=r"What is the output $y_k$, in terms of the sources?",
        hint=r"Put $\mathbf{W} = \mathrm{diag}(\mathbf{d})\,\mathbf{A}^{-1}$ into $\mathbf{y} = \mathbf{W}\mathbf{A}\mathbf{s}$.",
        why=r"$\mathbf{A}^{-1}$ cancels $\mathbf{A}$, which leaves $\mathbf{y} = \mathrm{diag}(\mathbf{d})\,\mathbf{s}$.",
    )
    lines.step(
        r"= [\new{\mathbf{A}\,\mathrm{diag}(\mathbf{d})^{-1}}]_{mk}\; d_k s_k",
        (A @ np.linalg.inv(np.diag(d)))[m, k] * d[k] * s[k],
        ask=r"What is the inverse of $\mathbf{W} = \mathrm{diag}(\mathbf{d})\,\mathbf{A}^{-1}$?",
        hint="Mind the order of the factors.",
        why="To invert a product, invert each factor and reverse the order.",
    )
    lines.step(
        r"= \new{\frac{a_{mk}}{d_k}}\; d_k s_k",
        A[m, k] / d[k] * d[k] * s[k],
        ask=r"What is entry $(m, k)$ of that matrix?",
        hint="A diagonal matrix on the right scales the columns.",
        why=r"Multiplying by $\mathrm{diag}(\mathbf{d})^{-1}$ on the right divides column $k$ of $\mathbf{A}$ by $d_k$.",
    )
    lines.step(
        r"= \new{a_{mk}\, s_k}",
        A[m, k] * s[k],
        ask="What has become of the unknown gain?",
        hint="It appears twice.",
        why=r"It cancels. What is left is the term of talker $k$ in row $m$ of $\mathbf{x} = \mathbf{A}\mathbf{s}$.",
    )


# %% [markdown]
# So we replace each output by the rescaled output
#
# $$\tilde y_k = [\mathbf{W}^{-1}]_{mk}\; y_k, \qquad \text{which equals } a_{mk}\,s_k \text{ in a separated bin.}$$
#
# This is **projection back**. It gives talker $k$ as microphone $m$ hears them, echoes included, and we shall always take $m = 1$.
#
# The same rule comes from the **minimal distortion principle**: scale each output to stay closest to what the microphone recorded. To see this, fit the microphone signal with a multiple of $y_k$. The other talkers are independent of $y_k$, so their part is left over whatever multiple we take, and the best fit matches the part of talker $k$ exactly.

# %% [markdown]
# Scaling output $k$ is the same as scaling row $k$ of $\mathbf{W}$, so in code we rescale the matrices. We try the bin that we worked by hand.


# %%
def project_back(W):
    inverse = np.linalg.inv(W)  # (F, K, K)
    gains = inverse[:, 0, :]  # the row of microphone 1: a gain for each output, (F, K)
    return gains[:, :, None] * W  # row k of each matrix, times gain k


W_hand = np.array([[[10, -15], [1, -2]]])  # a single bin, (1, K, K)
print(project_back(W_hand) @ [7, 4])

# %% tags=["prose-check"]
# Check what is said of ICA's margins and magnitudes, and the bin worked by hand.
assert np.median(margin) > 20 and np.mean(margin > 10) > 0.9
assert np.mean(np.abs(np.abs(demix(W_ica, X)).mean(axis=-1) - 2) < 0.1) > 0.95
x_hand = np.array([[2, 3], [1, 2]]) @ [2, 1]
assert np.allclose(x_hand, [7, 4]) and np.allclose(W_hand @ x_hand, [10, -1])
assert np.allclose(np.linalg.inv(W_hand), [[0.4, -3], [0.2, -2]])
assert np.allclose(project_back(W_hand) @ x_hand, [4, 3])

# %% [markdown]
# The library's version lets you choose the microphone. Its option `None` takes $m = k$, as some papers do ([appendix A4](A4_departures.ipynb)).

# %%
show_source(minimal_distortion)

# %% [markdown]
# The rescaled outputs are the terms of the first row of $\mathbf{x} = \mathbf{W}^{-1}\mathbf{y}$, so they must add up to microphone 1. The natural timbre returns, but both talkers are still in each output.

# %% tags=["rescaled-sound"]
W_scaled = project_back(W_ica)
assert np.allclose(W_scaled, minimal_distortion(W_ica)), "project_back differs from the library's version."

outputs = audio(W_scaled)  # (K, samples)
assert np.allclose(outputs[0] + outputs[1], mixture[0]), "The outputs do not add up to microphone 1."
listen({"rescaled, output 1": outputs[0], "rescaled, output 2": outputs[1]})

# %% [markdown]
# ## The permutation problem
#
# Here is the lowest kilohertz of the two outputs, coloured by the talker that the energy came from. If all were well, each would have a single colour.

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# Colour each output by talker.
plot_owners(
    dict(zip(("output 1", "output 2"), parts(W_scaled))),
    seconds,
    alt="Spectrograms of the two outputs, striped: each band contains one talker, but the talker changes from band to band.",
)

# %% [markdown]
# Follow one frequency from left to right, and it keeps its colour, so that bin is separated. (In pauses, a faint leak of the other talker shows.) Now move upwards, and the colour keeps changing.
#
# Each bin has two possible orders, which makes $2^{2049}$ in all, of which only two put each talker wholly in one output. More iterations will not find them, because the cost cannot tell them from the rest. Swapping the rows of one $\mathbf{W}_f$ only reorders the sum over $k$, and changes the sign of the determinant but not its magnitude, so $J$ stays exactly as it was.

# %% [markdown]
# To show that nothing else is wrong, let us cheat, and swap the rows of each bin if that brings it closer to the references.


# %% tags=["sorted-sound"]
def swap(W, bins):
    swapped = W.copy()
    swapped[bins] = W[bins, ::-1]  # exchange the two rows wherever `bins` is True
    return swapped


S = stft.forward(references)  # (K, F, T)
Y = demix(W_scaled, X)
error_as_it_is = np.sum(np.abs(Y - S) ** 2, axis=(0, 2))  # (F,)
error_if_swapped = np.sum(np.abs(Y[::-1] - S) ** 2, axis=(0, 2))
wrong = error_if_swapped < error_as_it_is

W_sorted = swap(W_scaled, wrong)
assert np.isclose(cost(W_sorted, X, ica_contrast), cost(W_scaled, X, ica_contrast)), (
    "Swapping rows changed ICA's cost, which should not see the order."
)
print(f"Swapped {wrong.sum()} of {len(wrong)} bins.")
listen({"sorted, output 1": audio(W_sorted)[0], "sorted, output 2": audio(W_sorted)[1]})

# %% [markdown]
# Each output now contains one voice. Even good methods sometimes leave a band of bins in the wrong order, so the next figure swaps one band of the sorted outputs on purpose. It stops at 4 kHz, but the sound and the printed ratios of energy cover all 8 kHz.
#
# **Predict.** Which lets in more of the wrong talker: swapping the lowest 500 Hz, or everything above 3000 Hz, which is ten times as many bins? And what if you swap every bin?


# %% jupyter={"source_hidden": true}
# Plumbing for the widget: the sorted matrices, with one band swapped.
def swap_band(low, high):
    hertz = stft.frequencies(fs)
    return swap(W_sorted, (low <= hertz) & ((hertz < high) | (high >= fs / 2)))


# %% jupyter={"source_hidden": true} tags=["swap-widget"]
# The widget.
explore_swaps(swap_band, parts, audio, seconds, fs).named(
    {"low": 0, "width": 0},
    {"low": 0, "width": 500},
    {"low": 3000, "width": 8000},
    {"low": 0, "width": 8000},
)

# %% tags=["prose-check"]
# Check the numbers in the answer below.
ratios = []
for band in ((0, 0), (0, 500), (3000, 8000), (0, 8000)):
    band_energy = np.sum(np.abs(parts(swap_band(*band))) ** 2, axis=(2, 3))
    ratios.append(10 * np.log10(band_energy.diagonal() / band_energy[:, ::-1].diagonal()))
assert np.allclose(ratios, [[22, 21], [1, 1], [12, 9], [-21, -22]], atol=0.8)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The lowest 500 Hz, because so much of the energy of speech lies there. In output 1, talker 1 starts 22 dB above talker 2. Swapping that band leaves only 1 dB, whereas swapping everything above 3000 Hz leaves 12 dB, and lets in mainly the other talker's "s" sounds.
#
# Swapping every bin turns the decibels negative, but does no harm, since the talkers only change places. Any order will do, as long as it is the same in every bin.
#
# </details>

# %% [markdown]
# **A good place to pause.** So far: ICA leaves each bin's scale and order open. Projection back restores the scale, but as yet we can find the order only by cheating.

# %% [markdown]
# ## Scoring a separation
#
# The usual scores of an output are those of [Vincent et al. (2006)](A6_bibliography.ipynb#Vincent-et-al.-(2006)), known as BSS_EVAL. Start with waveforms of just three samples. The wanted reference is $(1, 0, 0)$, the other talker's is $(0, 1, 0)$, and our output $y = (10, 1, 2)$ splits into three parts:
#
# $$y = \underbrace{(10, 0, 0)}_{y_\text{target}} + \underbrace{(0, 1, 0)}_{e_\text{interf}} + \underbrace{(0, 0, 2)}_{e_\text{artif}}.$$
#
# The *target* is a multiple of the wanted reference, the *interference* is what the other talker explains, and the *artefacts* are the rest. Their energies, or sums of squares, are 100, 1 and 4.

# %% [markdown]
# Each score is a ratio of such energies in decibels, and higher is better.
#
# | Signal-to-… ratio | Definition | Our example | It asks |
# | :-- | :-- | :-- | :-- |
# | interference, **SIR** | $\dfrac{\lVert y_\text{target}\rVert^2}{\lVert e_\text{interf}\rVert^2}$ | 100 / 1, or 20 dB | Is the other talker gone? |
# | artefacts, **SAR** | $\dfrac{\lVert y_\text{target} + e_\text{interf}\rVert^2}{\lVert e_\text{artif}\rVert^2}$ | 101 / 4, or 14 dB | Was the sound damaged? |
# | distortion, **SDR** | $\dfrac{\lVert y_\text{target}\rVert^2}{\lVert e_\text{interf} + e_\text{artif}\rVert^2}$ | 100 / 5, or 13 dB | How large are both errors together? |

# %% [markdown]
# For recorded waveforms the split is made by least squares. The target is the best fit to $y$ from the wanted reference, and the interference is what that fit gains when it may use all the references. BSS_EVAL lets each reference pass through any *filter* of 512 samples: the fit may add up copies delayed by 0 to 511 samples, each with its own gain. This forgives a short delay or a change of timbre.
#
# With only a plain gain, as in our example, the SDR becomes the stricter **scale-invariant SDR**, or **SI-SDR**, of [Le Roux et al. (2019)](A6_bibliography.ipynb#Le-Roux-et-al.-(2019)).


# %%
def si_sdr(y, reference):
    gain = (y @ reference) / (reference @ reference)  # the least-squares fit
    target = gain * reference
    return 10 * np.log10(np.sum(target**2) / np.sum((y - target) ** 2))


# %% [markdown]
# `iva.score(references, outputs)` matches the outputs to the references, and computes SIR, SAR and SDR. Here are all four scores, averaged over the talkers, for ICA with neither problem solved, with one, and with both.


# %% jupyter={"source_hidden": true}
# Plumbing: `show_scores` makes a table of the four scores, with a row for each named W.
def mean_scores(W):
    sounds = audio(W)
    result = iva.score(references, sounds)
    strict = [si_sdr(y, reference) for y, reference in zip(sounds[result.permutation], references)]
    return result.sir.mean(), result.sar.mean(), result.sdr.mean(), np.mean(strict)


def show_scores(matrices):
    header = ("", "SIR (dB)", "SAR (dB)", "SDR (dB)", "SI-SDR (dB)")
    return show_table(header, [(name, *mean_scores(W)) for name, W in matrices.items()])


# %%
W_order_only = swap(W_ica, wrong)
show_scores({"neither": W_ica, "scale only": W_scaled, "order only": W_order_only, "both": W_sorted})

# %% [markdown]
# Until the order is right, the SIR stays near 0 dB, with the talkers equally loud. With the order alone it is high, but the other scores are very poor: we have the right talker, with a wrong gain in every bin.
#
# The last SIR, 31 dB, is higher than the 22 dB that we found with no band swapped. That ratio counts everything that comes from the other talker, whereas BSS_EVAL counts only what a filter of 512 samples can explain. The leak was shaped in frames of 4096, so most of it is put among the artefacts. Always read an SIR with the SDR beside it.

# %% [markdown]
# ## The bins of one talker rise and fall together
#
# What could tell us, blindly, that a bin at 500 Hz and a bin at 2000 Hz belong to the same person? Here is the *level*, or power in decibels, of three bins of each reference.

# %% tags=["envelopes"]
hertz = stft.frequencies(fs)  # (F,)
times = stft.times(mixture.shape[1], fs)  # (T,)
plot_envelopes(S, hertz, times, bins=np.searchsorted(hertz, [500, 1000, 2000]))

# %% [markdown]
# When a talker starts a word, many bins grow loud at once, and when the talker stops, they all fall quiet. The other talker has another rhythm.
#
# To measure this, we pair each of 500 bins of talker 1 with a bin 780 Hz higher, from the same talker or from the other. The table gives the mean magnitude of their correlation over time, from 0 (uncorrelated) to 1 (proportional), first for the complex values and then for their levels.


# %% jupyter={"source_hidden": true} tags=["correlations"]
# Correlate pairs of bins.
def correlation(a, b):
    """The magnitude of the correlation of a row of a with the same row of b, averaged over the rows."""
    a, b = (v - v.mean(axis=-1, keepdims=True) for v in (a, b))
    return np.mean(np.abs(np.vecdot(a, b)) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1))


paired = np.flatnonzero((hertz > 195) & (hertz < 2148))  # 500 bins
low, high = S[:, paired], S[:, paired + np.searchsorted(hertz, 780)]
values = [correlation(low[0], high[k]) for k in range(2)]
levels = [correlation(np.log(np.abs(low[0])), np.log(np.abs(high[k]))) for k in range(2)]
show_table(
    ("correlation of", "same talker", "other talker"), [("values", *values), ("levels", *levels)], ".2f"
)

# %% tags=["prose-check"]
# Check the numbers quoted about the scores and the correlations.
assert np.isclose(si_sdr(np.array([10, 1, 2]), np.array([1, 0, 0])), 10 * np.log10(100 / 5))
assert np.allclose(10 * np.log10([100 / 1, 101 / 4, 100 / 5]), [20, 14, 13], atol=0.05)
neither, scale_only, order_only, both = map(mean_scores, (W_ica, W_scaled, W_order_only, W_sorted))
assert abs(neither[0]) < 2 and abs(scale_only[0]) < 2
assert order_only[0] > 20 and max(order_only[1:]) < 3
assert abs(both[0] - 31) < 1 and min(both) > 18
assert max(values) < 0.2 and levels[0] > 0.5 and levels[1] < 0.2 and len(paired) == 500
assert abs(correlation(*np.random.default_rng(0).normal(size=(2, 500, X.shape[2]))) - 0.1) < 0.02

# %% [markdown]
# With only 80 frames, chance alone gives about 0.1, so just one entry stands out. The *values* of two distant bins of one talker are almost uncorrelated, because their phases are unrelated. Yet the bins are far from independent, because their *levels* move together. By treating each bin alone, we threw away this dependence between bins.
#
# One remedy is to sort the bins after ICA, by their levels or by each talker's direction (exercise 03.3). The other is to build the dependence into the cost, so that the bins come out in order by themselves.

# %% [markdown]
# ## From ICA to IVA
#
# The picture draws our $K \times F \times T$ outputs as one sheet for each output, and cuts them up in two ways.

# %% tags=["slices"]
plot_slices()

# %% [markdown]
# ICA, on the left, cuts the array into bins. It makes the two red rows independent, and never looks at the bins above or below.
#
# On the right, we gather all $F$ bins of one output in one frame into a vector, $\mathbf{y}_t^k = (y_{1t}^k, \dots, y_{Ft}^k)$. We ask that the vectors of *different* outputs be independent, but let the entries *within* a vector depend on each other. This is **independent vector analysis**, or **IVA**. Each bin still has its own demixing matrix, but the contrast function now takes a whole vector.

# %% [markdown] tags=["two-bins"]
# The simplest choice is the length of the vector. For one output in one frame, the contrasts are
#
# $$\text{ICA:}\quad \sum_f |y_{ft}^k|, \qquad\qquad \text{IVA:}\quad G(\mathbf{y}_t^k) = \sqrt{\sum_f |y_{ft}^k|^2}.$$
#
# Why should that help? Take two bins, and a frame in which only one talker speaks, with a value of 1 in each bin. Both bins are separated, but the second may be swapped.
#
# | | Output 1 | Output 2 | ICA | IVA |
# | :-- | :-: | :-: | :-: | :-: |
# | in order | $(1, 1)$ | $(0, 0)$ | $2 + 0$ | $\sqrt2 + 0 \approx 1.41$ |
# | swapped | $(1, 0)$ | $(0, 1)$ | $1 + 1$ | $1 + 1 = 2$ |

# %% [markdown]
# Only IVA prefers the right order, because a square root flattens as it rises: the first unit of energy in an output costs 1, and a second adds only 0.41. Energy is cheapest where there is energy already, so bins that are loud at the same times are drawn into the same output. The rest of the cost stays as it was:
#
# $$J = \frac1T \sum_t \sum_k G(\mathbf{y}_t^k) \; - \; 2\sum_f \log|\det\mathbf{W}_f|.$$
#
# The first term no longer splits into one term for each bin, so the bins have to be solved together.

# %% [markdown]
# In code, only the contrast function is new. On our recording too, it prefers the sorted bins.


# %%
def iva_contrast(Y):
    energy = np.sum(np.abs(Y) ** 2, axis=1, keepdims=True)  # summed over the bins
    return np.sqrt(energy)  # one contrast for each output and frame, (K, 1, T)


print(
    f"Sorting lowers IVA's cost by {cost(W_ica, X, iva_contrast) - cost(W_order_only, X, iva_contrast):.1f}."
)

# %% [markdown]
# Now we minimise the new cost from scratch, with no look at the references. IVA leaves each bin's scale arbitrary too, so we still finish with projection back.

# %% tags=["iva-sound"]
W_iva = project_back(minimise_cost(X, iva_contrast, n_iter=100))
listen({"IVA, output 1": audio(W_iva)[0], "IVA, output 2": audio(W_iva)[1]})

# %% jupyter={"source_hidden": true} tags=["iva-colours"]
# Colour each output by talker.
plot_owners(
    dict(zip(("IVA, output 1", "IVA, output 2"), parts(W_iva))),
    seconds,
    alt="Spectrograms of IVA's two outputs. Each is mostly in the colour of one talker, from bottom to top.",
)

# %% [markdown]
# All but a few thin stripes have gone, and the vertical patches of the wrong colour are pauses. Which talker comes out first is still a matter of chance, but most bins now agree on it.

# %% tags=["iva-scores"]
show_scores({"ICA in every bin": W_scaled, "IVA": W_iva, "ICA, sorted by cheating": W_sorted})

# %% tags=["prose-check"]
# Check the table worked by hand, the numbers quoted below, and those of exercise 03.3.
in_order, out_of_order = np.array([[[1, 1], [0, 0]], [[1, 0], [0, 1]]])[..., None]
assert ica_contrast(in_order).sum() == ica_contrast(out_of_order).sum() == 2
assert np.allclose([iva_contrast(in_order).sum(), iva_contrast(out_of_order).sum()], [1.41, 2], atol=0.005)
assert cost(W_order_only, X, iva_contrast) < cost(W_ica, X, iva_contrast) - 1
with_iva = mean_scores(W_iva)
assert abs(with_iva[0] - 21) < 1 and with_iva[2] < both[2] - 3
own = np.sum(np.abs(parts(W_iva)[:, :, hertz < 1000]) ** 2, axis=2)  # (output, talker, T)
for wanted, leak in (own[0, ::-1], own[1]):
    assert np.any(leak > wanted) and wanted[leak > wanted].mean() < 0.05 * wanted.mean()
lead_in_seconds = 0.1 * np.cos(np.radians(45)) / 343
assert abs(lead_in_seconds - 0.21e-3) < 0.005e-3 and abs(1 / (2 * lead_in_seconds) - 2400) < 50
columns = np.linalg.inv(W_sorted)
is_ahead = np.angle(columns[:, 1, 0] / columns[:, 0, 0]) > 0
assert is_ahead[(hertz > 300) & (hertz < 2200)].mean() > 0.8
assert is_ahead[(hertz > 2600) & (hertz < 4600)].mean() < 0.2

# %% [markdown]
# Changing the contrast function has raised the SIR from about 0 dB to about 21 dB. That is still short of what we reached by cheating, and the length of the vector is only the simplest model of the dependence between bins. [Lesson 03b](03b_first_separator.ipynb), in which you write a separator yourself, uses another and closes most of the gap.

# %% [markdown]
# ## Summary
#
# - ICA in every bin leaves each bin with a scale and an order of its own.
# - **Projection back** solves the scale problem: multiplying output $k$ by $[\mathbf{W}_f^{-1}]_{1k}$ gives its talker as microphone 1 hears them.
# - The **permutation problem** is to make the order the same in every bin. A cost with a separate term for each bin cannot do that.
# - **SIR** measures what is left of the other talkers, **SAR** the damage to the sound, and **SDR** both. **SI-SDR** forgives only a gain.
# - The bins of one talker rise and fall together. **IVA** treats them as one vector, so that a consistent order has a lower **cost**.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# [Smaragdis (1998)](A6_bibliography.ipynb#Smaragdis-(1998)) was among the first to run ICA in each frequency bin. [Murata et al. (2001)](A6_bibliography.ipynb#Murata-et-al.-(2001)) used projection back, and sorted the bins by their levels. [Matsuoka and Nakashima (2001)](A6_bibliography.ipynb#Matsuoka-and-Nakashima-(2001)) stated the minimal distortion principle. Then [Kim et al. (2006)](A6_bibliography.ipynb#Kim-et-al.-(2006)), who named IVA, and [Hiroe (2006)](A6_bibliography.ipynb#Hiroe-(2006)) proposed it at the same conference.

# %% [markdown]
# - [Kim et al. (2007)](A6_bibliography.ipynb#Kim-et-al.-(2007)) give the full account of IVA with this lesson's contrast function. Start here.
# - [Sawada et al. (2004)](A6_bibliography.ipynb#Sawada-et-al.-(2004)) sort the bins after ICA, by both directions and levels.
# - [Le Roux et al. (2019)](A6_bibliography.ipynb#Le-Roux-et-al.-(2019)) show how much damage the filter in BSS_EVAL can hide. Read it before you report a score.

# %% [markdown]
# ## Exercises
#
# ### Exercise 03.1 · One talker, in stereo
#
# Projection back gave us each talker at microphone 1. Go further, and return the whole source image of output `k` (counted from 0): what *every* microphone would have recorded if that talker had spoken alone. `W` is (F, K, K), with any scale, and `Y`, its outputs, is (K, F, T). The first axis of your answer is the microphone. Summed over `k`, your answers should give back `X`.


# %% nbgrader={"grade": false, "grade_id": "03_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_image(W, Y, k):
    """Return output k at every microphone, complex, (K, F, T)."""
    ### BEGIN SOLUTION
    gains = np.linalg.inv(W)[:, :, k]  # column k of each inverse, (F, K)
    return gains.T[:, :, None] * Y[k]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "03_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("03.1", my_image)

# %% [markdown]
# ### Exercise 03.2 · Your own BSS_EVAL
#
# Write SIR, SAR and SDR, with a plain gain in place of the filter of 512 samples. The output `y` is a real waveform of L samples, (L,). The references `s` are (K, L), with the wanted one in `s[0]`.
#
# The target $y_\text{target}$ is the multiple of `s[0]` that is closest to `y`, as in `si_sdr`. The sum $y_\text{target} + e_\text{interf}$ is the combination of *all* the references that is closest to `y`, and $e_\text{artif}$ is the rest. The references need not be orthogonal to each other, so find that combination with `np.linalg.lstsq`.


# %% nbgrader={"grade": false, "grade_id": "03_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_scores(y, s):
    """Return (SIR, SAR, SDR), in decibels."""
    ### BEGIN SOLUTION
    target = s[0] * (y @ s[0]) / (s[0] @ s[0])
    talkers = np.linalg.lstsq(s.T, y)[0] @ s
    interference, artefacts = talkers - target, y - talkers
    sir = np.sum(target**2) / np.sum(interference**2)
    sar = np.sum(talkers**2) / np.sum(artefacts**2)
    sdr = np.sum(target**2) / np.sum((interference + artefacts) ** 2)
    return 10 * np.log10([sir, sar, sdr])
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "03_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("03.2", my_scores)

# %% [markdown]
# ### Exercise 03.3 · Sorting by direction (transfer)
#
# There is another clue to the order: a talker stands in the same place at every frequency. If a sound reaches microphone 2 a time $\delta$ *before* microphone 1, then at $\nu$ hertz its steering vector, its column of $\mathbf{A}_f$, is proportional to $(1,\ e^{\mathrm{j}2\pi\nu\delta})$.
#
# From `W`, (F, 2, 2), and the bins' positive frequencies `hertz`, (F,), estimate $\delta$ in seconds for each output in each bin. Your answer must not depend on the scale of the rows of `W`; the derivation of projection back shows where to find the steering vectors. Take phases between $-\pi$ and $\pi$, as `np.angle` does.
#
# Afterwards, try it on `W_sorted[1:]` and `hertz[1:]`. Above what frequency does the sign of $\delta$ stop telling you which talker is which, and why?


# %% nbgrader={"grade": false, "grade_id": "03_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_leads(W, hertz):
    """Return δ in seconds, (F, 2): a row for each bin and a column for each output."""
    ### BEGIN SOLUTION
    A = np.linalg.inv(W)
    return np.angle(A[:, 1] / A[:, 0]) / (2 * np.pi * hertz[:, None])
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "03_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("03.3", my_leads)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The sign turns over near 2.4 kHz. With microphones 10 cm apart, the talker at 45° has a lead of $\delta = 0.1\cos 45^\circ / 343$ seconds, or 0.21 ms. The phase $2\pi\nu\delta$ reaches $\pi$ at $\nu = 1/(2\delta)$, beyond which it wraps round, and a lead looks like a lag.
#
# </details>
