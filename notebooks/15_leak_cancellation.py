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
# # 15 · Leak cancellation
#
# *This lesson is optional. No later lesson depends on it.*
#
# **Question.** Even after a good separation, a little of the other talker remains in each output. We have a good copy of that talker in the other output. Can we use it to subtract what remains?
#
# **Aims.** By the end you can
#
# - explain why no single frame length suits both the room and the speech;
# - cancel a leak by weighted least squares, first by hand and then with a filter of thousands of taps;
# - show that each step lowers a cost, and restore the scale afterwards;
# - say how much this gains, and when it gains little.
#
# **Time.** About 105 minutes to read, and 50 for the exercises.

# %%
import numpy as np
from scipy.ndimage import uniform_filter
from scipy.optimize import minimize_scalar
from scipy.signal import fftconvolve

import iva_teach as iva
from iva_teach.acoustics.rooms import impulse_response
from iva_teach.course import check
from iva_teach.derivation import covariance, scale
from iva_teach.experiments.leak_study import LeakStudy
from iva_teach.methods.alignment import align
from iva_teach.methods.filters import apply_filters, apply_in_frames, to_filters
from iva_teach.methods.leak import LeakCanceller, best_step, leak_floor, leak_weights
from iva_teach.separation.plan import LEAK_ROUNDS
from iva_teach.views import hidden, lesson15, listen, pipeline, show_source, show_table, unfold

# %% [markdown]
# ## Recap
#
# A filter is a list of gains $e[\tau]$, its **taps**, one for each delay of $\tau$ samples ([lesson 02](02_rooms_and_stft.ipynb)). Applying it to a signal $y$ is a convolution:
#
# $$(e * y)[n] = \sum_\tau e[\tau]\, y[n - \tau] .$$
#
# At any one frequency it just multiplies by a complex number, its frequency response. So we separate in the STFT, multiplying bin $f$ of every frame of $N$ samples by a demixing matrix $\mathbf{W}_f$. Projection back makes the outputs add up to microphone 1.

# %% [markdown]
# We find $\mathbf{W}_f$ by making each output small where its weight $\varphi$ is large, in its talker's pauses. [Lesson 08](08_tangent_bound.ipynb) obtained such weights from a tangent that lies above the cost, which is majorisation-minimisation (MM). The SIR of [lesson 03](03_permutation_and_scale.ipynb) counts only the other talker as error, and the SDR counts damage to the wanted voice as well.
#
# This lesson replaces the last stages of the pipeline. Its method is in neither of the course's papers.

# %%
pipeline("scale", "inverse")

# %% [markdown]
# ## The leak
#
# We separate two synthetic talkers in a room with a little more echo than usual. In the code, `x` is the microphone signals, each `n_samples` long, `stft` is our usual transform, and `W` is the demixing matrices after projection back. The function `scores(y)` gives the mean SIR and SDR of outputs `y`.
#
# The simulation also gives us each talker's recording `alone`. If we send talker 2 alone through `W`, whatever arrives in talker 1's output is unwanted. We call it the **leak**. Papers also call it residual crosstalk.

# %% jupyter={"source_hidden": true}
# Plumbing: simulate the room, separate, and put talker 1 in output 1.
room, angles, stft = iva.Room(rt60=0.2), (45, 135), iva.STFT()
talkers = [iva.voice(name, 10) for name in iva.VOICES[:2]]
scene = iva.simulate(talkers, angles, room)
alone = [iva.simulate([talker], [angle], room).mixture for talker, angle in zip(talkers, angles)]
x = scene.mixture  # (K, samples)
n_samples = x.shape[1]

W = scale.minimal_distortion(iva.fit(stft.forward(x), n_iter=40).W)
W = W[:, iva.score(scene.references, apply_in_frames(W, stft, x)).permutation]

# %% jupyter={"source_hidden": true}
# Plumbing: the two scores, averaged over the talkers.


def scores(y, references=None):
    result = iva.score(scene.references if references is None else references, y)
    return np.array([result.sir.mean(), result.sdr.mean()])


# %% tags=["leak"]
in_frames = apply_in_frames(W, stft, x)  # STFT, multiply by W, inverse STFT: (K, samples)
leak = apply_in_frames(W, stft, alone[1])[0]
listen({"output 1": in_frames[0], "its leak alone, raised by 12 dB": 4 * leak})

# %% [markdown]
# The leak is a smeared, distant voice. The demixing matrices have cancelled talker 2's direct sound, but not all of the echoes.

# %% [markdown]
# ## Why not use longer frames?
#
# Matrices that work on frames of $N$ samples can act only as filters of about $N$ taps. To cancel more of the echoes we need longer filters, and so we might try longer frames.
#
# We do that in two ways. One is our blind method. The other is the oracle of [lesson 14](14_local_minima.ipynb), which is shown the right outputs and fits $\mathbf{W}_f$ to them by least squares.

# %% jupyter={"source_hidden": true} tags=["dilemma"]
# Separate at five frame lengths, with the oracle and blindly.
frames, by_oracle, blind = (1024, 2048, 4096, 8192, 16384), [], []
for transform in map(iva.STFT, frames):
    X = transform.forward(x)
    oracle = transform.forward(scene.references).swapaxes(0, 1) @ np.linalg.pinv(X.swapaxes(0, 1))
    learnt = scale.minimal_distortion(iva.fit(X, n_iter=30).W)
    by_oracle.append(scores(apply_in_frames(oracle, transform, x))[0])
    blind.append(scores(apply_in_frames(learnt, transform, x))[0])
lesson15.plot_dilemma(frames, {"the oracle": by_oracle, "our blind method": blind})

# %% tags=["prose-check"]
# Check what the text says about the picture.
assert np.all(np.diff(by_oracle) > 0) and frames[np.argmax(blind)] == 4096
assert blind[-1] < max(blind) - 10 and iva.STFT(frames[-1]).forward(x).shape[-1] == 21

# %% [markdown]
# The oracle improves all the way, so better filters exist. (It is somewhat flattered, being scored on the frames that it was fitted to.) The blind method peaks, here at 4096 samples, and then collapses. A frame of 16,384 samples lasts a second, and hardly any pause is that long. Our recording also has only 21 such frames to learn from.
#
# So the frame has two jobs. It sets the length of the filter, which should be long. It also sets how finely we can find the pauses, and for that it should be short. In this lesson we give each job a length of its own.

# %% [markdown] tags=["five-samples"]
# ## A leak cancelled by hand
#
# Here are five samples. Output 2 is talker 2 alone. Output 1 contains talker 1, who pauses in samples 1 and 2, and a leak: an echo of talker 2, one sample late and half the size.
#
# | Sample $n$ | 0 | 1 | 2 | 3 | 4 |
# | :-- | --: | --: | --: | --: | --: |
# | output 2, $y_2$ | 2 | −2 | 2 | 2 | 0 |
# | delayed, $d$ | 0 | 2 | −2 | 2 | 2 |
# | talker 1 | 10 | 0 | 0 | 9 | 9 |
# | output 1, $y_1$ = talker 1 + $0.5\,d$ | 10 | 1 | −1 | 10 | 10 |
#
# We can see only the outputs. Suppose that we have guessed the delay, so that we can form $d$, which is output 2 one sample late. We shall subtract a multiple $\mu d$ from $y_1$, and we hope to find $\mu = 0.5$.

# %% [markdown] tags=["least-squares"]
# A first idea is ordinary least squares: make $\sum_n (y_1[n] - \mu\, d[n])^2$ as small as possible. Setting its derivative to zero gives
#
# $$\mu = \frac{\sum_n d[n]\, y_1[n]}{\sum_n d[n]^2} = \frac{2 + 2 + 20 + 20}{4 + 4 + 4 + 4} = 2.75 .$$
#
# That is far too much. In samples 3 and 4, talker 1 happens to have the same sign as $d$, so least squares uses $d$ to cancel a part of the *wanted* voice. Such coincidences average out in a long recording, but slowly, because the wanted voice is so much louder than the leak.

# %% [markdown] tags=["weighted"]
# In the pause, however, output 1 contains nothing but the leak, and either sample gives 0.5 exactly. So we should count the quiet samples most. We give each sample the weight $\varphi[n] = 1/y_1[n]^2$, which is 1 in the pause and 0.01 elsewhere, and minimise $\sum_n \varphi[n]\, (y_1[n] - \mu\, d[n])^2$:
#
# $$\mu = \frac{\sum_n \varphi[n]\, d[n]\, y_1[n]}{\sum_n \varphi[n]\, d[n]^2} = \frac{2 + 2 + 0.2 + 0.2}{4 + 4 + 0.04 + 0.04} = 0.545 .$$
#
# Subtracting this leaves $-0.045\,d$ where we had $0.5\,d$, so the leak is 21 dB weaker. The pause is also quieter than before, so new weights will favour it even more. Let us repeat the step in code.

# %%
y_1 = np.array([10.0, 1, -1, 10, 10])
d = np.array([0, 2, -2, 2, 2])
for step in (1, 2):
    weight = 1 / y_1**2
    multiple = np.sum(weight * d * y_1) / np.sum(weight * d**2)
    y_1 = y_1 - multiple * d
    print(f"step {step}: μ = {multiple:6.3f}, and output 1 is {y_1.round(2) + 0}")

# %% [markdown]
# After two steps, output 1 is talker 1 to two decimal places.

# %% tags=["prose-check"]
# Check the numbers worked by hand, here and in the section on the cost.
assert np.allclose(y_1, [10, 0, 0, 9, 9], atol=0.005)
leaky = np.array([10, 0, 0, 9, 9]) + 0.5 * d
first_mu = np.sum(d / leaky) / np.sum(d**2 / leaky**2)
assert d @ leaky / (d @ d) == 2.75 and round(first_mu, 3) == 0.545
assert round(20 * np.log10(0.5 / (first_mu - 0.5))) == 21
cleaner = leaky - first_mu * d
assert np.allclose(cleaner[[1, 3]] ** 2, [0.008, 79], rtol=0.01)
assert np.allclose(np.log(cleaner[[1, 3]] ** 2 / leaky[[1, 3]] ** 2), [-4.8, -0.2], atol=0.05)

# %% [markdown] tags=["step"]
# That is the whole idea. A real leak has thousands of echoes, so in place of one delay we need a long filter $e$. To clean output $k$ with the help of output $l$, we take the step
#
# $$y_k \leftarrow y_k - \mu\, e * y_l .$$
#
# The picture shows the plan for $k = 1$ and $l = 2$. The subtraction is done on waveforms, where the filter can be as long as we like. The pauses are found in short frames. We shall build one piece at a time: the waveforms, the weights $\varphi$, the number $\mu$, and the filter $e$.

# %% tags=["plan"]
lesson15.plot_plan()

# %% [markdown]
# ## First, turn the matrices into filters
#
# One fixed filter can cancel the leak only if the leak is itself talker 2 through a fixed filter. In our outputs so far it is not quite that.
#
# The reason is that multiplying the bins of a frame is a *circular* convolution. Take the frame $(1, 2, 3, 4)$, and multiply its bins by the frequency response of a one-sample delay. The result is $(4, 1, 2, 3)$. The last sample should have moved into the next frame, but has wrapped round to the start. What happens to a sound therefore depends on where in a frame it falls.

# %% [markdown] tags=["convolution"]
# The cure is to apply the demixing as a true convolution. Entry $(k, m)$ of $\mathbf{W}_f$, read across the bins, is a frequency response. Its inverse Fourier transform gives the taps of a filter $g_{km}$, from microphone $m$ to output $k$, and
#
# $$y_k = \sum_m g_{km} * x_m .$$
#
# These filters have taps at negative delays too, which is no difficulty with a stored recording. We keep delay 0 in the middle of the array, and fade out both ends with a Hann window.


# %%
def to_taps(response):
    taps = np.fft.irfft(response)  # delay 0 comes first, and the negative delays last
    taps = np.fft.fftshift(taps)  # delay 0 is in the middle
    return taps * np.sin(np.pi * np.arange(len(taps)) / len(taps)) ** 2


def convolve(taps, signal):
    middle = len(taps) // 2
    return fftconvolve(taps, signal)[middle : middle + len(signal)]


# %% [markdown]
# We make the outputs in this way, and call them `y_start`. The library's `to_filters` and `apply_filters` do the same.

# %%
y_start = np.zeros_like(x)  # (K, samples)
for k in range(2):
    for m in range(2):
        y_start[k] += convolve(to_taps(W[:, k, m]), x[m])
assert np.allclose(y_start, apply_filters(to_filters(W), x)), "Our convolution and the library's differ."

# %% [markdown]
# Here is a test. If we delay the input of a fixed filter by 1000 samples, its output should only be delayed too. The table shows how much else changes.

# %% jupyter={"source_hidden": true} tags=["delay-test"]
# Delay the input, undo the delay at the output, and compare.
late = np.pad(x, ((0, 0), (1000, 0)))
ways = {
    "in frames": (in_frames, apply_in_frames(W, stft, late)),
    "by convolution": (y_start, apply_filters(to_filters(W), late)),
}
changes = {}
for name, (prompt, delayed) in ways.items():
    changes[name] = np.std(delayed[:, 1000:] - prompt) / np.std(prompt)
rows = [[name, f"{changes[name]:.0%}", *scores(prompt)] for name, (prompt, _) in ways.items()]
show_table(["W applied", "change in the output", "SIR (dB)", "SDR (dB)"], rows)

# %% tags=["prose-check"]
# Check the frame of four samples, and the table.
assert np.allclose(np.fft.irfft(np.fft.rfft([1, 2, 3, 4]) * np.fft.rfft([0, 1, 0, 0])), [4, 1, 2, 3])
assert changes["in frames"] > 0.1 and changes["by convolution"] < 1e-6
assert np.allclose(scores(in_frames), scores(y_start), atol=1.5)

# %% [markdown]
# Only the convolution passes. Its scores are no better yet, but its leak is of the kind that a filter can cancel.

# %% [markdown]
# ## A cost that rewards silence
#
# By hand, we chose the weights by common sense. To know that repeated steps lead somewhere, we want a cost that each of them lowers.
#
# First, where should we look for pauses? Not in single samples, since even a loud waveform keeps passing through zero. We use an STFT with short frames, of $N = 1024$ samples or 64 ms, and call it the *short STFT*. We write $S$ for the short STFT of the output to be cleaned. One bin of one frame is a *time-frequency point*, and we number all the points with one index $c$. Quiet points lie between the words, and also between the harmonics of a vowel.

# %% [markdown]
# Give each point a Gaussian prior with a variance $\sigma_c$ of its own. Apart from a constant, the point then costs $\log\sigma_c + |S_c|^2/\sigma_c$. This is least at $\sigma_c = |S_c|^2$, where it is $\log|S_c|^2 + 1$. So each point's contrast should be the *logarithm of its power*.
#
# A logarithm responds to ratios. In our case by hand, the first step took the power of a loud sample from 100 to 79, which lowers its logarithm by only 0.2. It took the power of a quiet sample from 1 to 0.008, which lowers its logarithm by 4.8. Such a cost is lowered mostly by making the pauses quieter.

# %% [markdown] tags=["cost"]
# Two repairs are needed. A single point can be near zero by chance, and would then pass for a pause. So we average each point's power with that of its eight neighbours in time and frequency. We also add a small constant $\delta_c$, so that the logarithm cannot fall to $-\infty$. The cost of one output is
#
# $$C = \sum_c \log \sigma_c, \qquad \sigma_c = \sum_{c'} B_{cc'}\, |S_{c'}|^2 + \delta_c .$$
#
# The matrix $\mathbf{B}$ does the averaging, or *blurring*. Its entry $B_{cc'}$ is $\tfrac19$ if $c'$ is in the 3 × 3 square around $c$, and 0 otherwise. We never build it.


# %%
def blur(power):
    return uniform_filter(power, size=3, mode="nearest")  # the 3 × 3 mean, with the edges repeated


def cost(S, delta):
    sigma = blur(np.abs(S) ** 2) + delta  # (F, T)
    return np.sum(np.log(sigma))


# %% [markdown]
# The library's `leak_floor` chooses $\delta$ for each bin, near the level of its quietest points. We set it once, and then hold it fixed. The option `sine` gives the STFT a window that suits signals which we shall alter and transform back.

# %%
short = iva.STFT(1024, sine=True)
S_start = short.forward(y_start)  # (K, F, T)
delta = leak_floor(S_start)  # (K, F, 1)

# %% [markdown] tags=["determinant"]
# You may miss the term $-2\log|\det \mathbf{W}_f|$, which kept the cost $J$ of [lesson 05](05_mixture_and_cost.ipynb) from being lowered by turning the outputs down. Let $E$ be the frequency response of $e$ at some frequency. There, our step multiplies the two outputs by a matrix:
#
# $$\begin{bmatrix} y_1 \\ y_2 \end{bmatrix} \leftarrow \begin{bmatrix} 1 & -\mu E \\ 0 & 1 \end{bmatrix} \begin{bmatrix} y_1 \\ y_2 \end{bmatrix} .$$
#
# Its determinant is 1, whatever $\mu$ and $E$ may be. So the missing term never changes, and we can leave it out. The rest of the cost needs only the outputs, and not the $\mathbf{W}_f$ that made them. So we are free to cut the outputs into frames of any length.

# %% [markdown]
# ## The weights
#
# We lower $C$ by MM, as in lesson 08. The logarithm is concave, so it lies under its tangent at the current value, which we mark with a hat:
#
# $$\log\sigma \le \log\hat\sigma + \frac{\sigma - \hat\sigma}{\hat\sigma} .$$
#
# For example, with $\hat\sigma = 1$ and $\sigma = 2$ this says $0.69 \le 1$. We apply it at every point, and aim for a weighted sum of squares.


# %% jupyter={"source_hidden": true}
@unfold("From the cost to the weights")
def to_the_weights(lines):
    B, delta = np.array([[0.5, 0.5], [0.25, 0.75]]), np.array([1, 3])
    S_hat, S = np.array([3, 1]), np.array([2j, 1])
    sigma_hat, sigma = B @ abs(S_hat) ** 2 + delta, B @ abs(S) ** 2 + delta
    points = range(2)
    constant = np.sum(np.log(sigma_hat) - 1 + delta / sigma_hat)
    lines.example = (
        r"two points, which move from $\hat S = (3, 1)$ to $S = (2\mathrm{j}, 1)$. $\mathbf{B}$ has the rows $(0.5, 0.5)$ "
        r"and $(0.25, 0.75)$, and $\delta = (1, 3)$. So $\hat\sigma = (6, 6)$ and $\sigma = (3.5, 4.75)$."
    )
    lines.start(r"C = \sum_c \log \sigma_c", np.sum(np.log(sigma)), why="The cost after a step.")
    lines.step(
        r"\le \sum_c \new{\Big( \log\hat\sigma_c + \frac{\sigma_c}{\hat\sigma_c} - 1 \Big)}",
        np.sum(np.log(sigma_hat) + sigma / sigma_hat - 1),
        ask="What may replace each logarithm?",
        hint="Use the tangent above.",
        why=r"Each logarithm lies under its tangent, and touches it if $\sigma_c = \hat\sigma_c$.",
    )
    lines.step(
        r"= \sum_c \frac{1}{\hat\sigma_c} \new{\sum_{c'} B_{cc'}\, |S_{c'}|^2} + \text{const}",
        sum(1 / sigma_hat[c] * sum(B[c, b] * abs(S[b]) ** 2 for b in points) for c in points) + constant,
        ask=r"Which part of this depends on the new output $S$?",
        hint=r"Put in the definition of $\sigma_c$. Everything with a hat is a known number, and so is $\delta_c$.",
        why=r"The constant collects $\log\hat\sigma_c - 1 + \delta_c/\hat\sigma_c$, which no step can change.",
    )
    lines.step(
        r"= \sum_{c'} \new{\Big( \sum_c \frac{B_{cc'}}{\hat\sigma_c} \Big)}\, |S_{c'}|^2 + \text{const}",
        sum(sum(B[c, b] / sigma_hat[c] for c in points) * abs(S[b]) ** 2 for b in points) + constant,
        ask=r"What multiplies the power $|S_{c'}|^2$ of one point?",
        hint="Exchange the two sums.",
        why="A point's power enters the average of each of its neighbours, so it collects a term from each. "
        "The bracket is its weight.",
    )


# %% [markdown]
# We have found an auxiliary function, which touches $C$ at the current output:
#
# $$C \le \sum_c \varphi_c\, |S_c|^2 + \text{const}, \qquad \varphi_{c'} = \sum_c \frac{B_{cc'}}{\hat\sigma_c} .$$
#
# With no blurring and no $\delta$, the weight would be $1/|\hat S_c|^2$, just as we chose it by hand. Our $\mathbf{B}$ is symmetric, since being neighbours is mutual. So the sum that gives $\varphi$ is simply a second blur, applied to $1/\hat\sigma$.


# %%
def weights(S, delta):
    sigma = blur(np.abs(S) ** 2) + delta
    return blur(1 / sigma)  # (F, T)


# %% [markdown]
# Here are the first two seconds of output 1, below 2 kHz, and their weights.

# %% tags=["weights"]
phi = weights(S_start[0], delta[0])
assert np.allclose(phi, leak_weights(S_start[0], delta[0])), "Our weights and the library's differ."
lesson15.plot_weights(S_start[0], phi)

# %% [markdown]
# The right-hand picture is like a negative of the left. The weights are small on talker 1's harmonics, and large in the gaps, where the leak can be measured.

# %% [markdown]
# **A good place to pause.** So far: we subtract a filtered copy of one output from the other. The cost is the sum of the logarithms of the blurred powers in short frames, and its bound is a weighted sum of squares. What is left is to choose $\mu$ and the filter $e$.

# %% [markdown]
# ## How much to subtract
#
# Suppose for now that someone hands us the filter $e$. Let $D$ be the short STFT of $e * y_l$, which plays the part of $d$ in the case by hand. The STFT is linear, so our step turns the current $S$ into $S - \mu D$, exactly. We look for the real number $\mu$ that minimises the bound.


# %% jupyter={"source_hidden": true}
@unfold("The best μ")
def best_mu(lines):
    phi, S, D = np.array([2, 0.5]), np.array([1 + 1j, 4]), np.array([2j, 1 - 1j])

    def bound(mu):
        return np.sum(phi * abs(S - mu * D) ** 2)

    mu = 3
    lines.example = r"$\varphi = (2, 0.5)$, $S = (1 + \mathrm{j}, 4)$ and $D = (2\mathrm{j}, 1 - \mathrm{j})$. We first try $\mu = 3$."
    lines.start(r"\sum_c \varphi_c\, |S_c - \mu D_c|^2", bound(mu), why="The bound after the step.")
    lines.step(
        r"= \sum_c \varphi_c \new{\big( |S_c|^2 - 2\mu\, \mathrm{Re}(D_c^* S_c) + \mu^2 |D_c|^2 \big)}",
        np.sum(phi * (abs(S) ** 2 - 2 * mu * (D.conj() * S).real + mu**2 * abs(D) ** 2)),
        ask="What do you get if you multiply out the square?",
        hint=r"$|z|^2 = z^* z$, and $z + z^* = 2\,\mathrm{Re}\, z$.",
        why=r"The two cross terms are conjugates of each other. The result is a parabola in $\mu$.",
    )
    lines.claim(
        r"\text{derivative} && = \new{-2 \sum_c \varphi_c\, \mathrm{Re}(D_c^* S_c) + 2\mu \sum_c \varphi_c |D_c|^2}",
        (bound(mu + 1e-4) - bound(mu - 1e-4)) / 2e-4,
        -2 * np.sum(phi * (D.conj() * S).real) + 2 * mu * np.sum(phi * abs(D) ** 2),
        ask=r"What is its derivative with respect to $\mu$?",
        hint=r"The first term does not contain $\mu$.",
        why=r"The derivative grows with $\mu$, so its one zero is the minimum.",
    )
    lines.claim(
        r"\mu_\text{best} && = \new{\frac{\sum_c \varphi_c\, \mathrm{Re}(D_c^* S_c)}{\sum_c \varphi_c |D_c|^2}}",
        minimize_scalar(bound).x,
        np.sum(phi * (D.conj() * S).real) / np.sum(phi * abs(D) ** 2),
        ask="Where is the derivative zero?",
        hint="Move the first sum to the other side, and divide.",
        why="We solve for the zero. The number on the left comes from a numerical search.",
    )


# %% [markdown]
# This is the formula that we used by hand, with a conjugate and a real part added:
#
# $$\mu = \frac{\sum_c \varphi_c\, \mathrm{Re}(D_c^* S_c)}{\sum_c \varphi_c\, |D_c|^2} .$$
#
# The library has it as `best_step`. There, and in the exercises, the weights are called `u`.


# %%
def best_multiple(phi, S, D):
    return np.sum(phi * (D.conj() * S).real) / np.sum(phi * np.abs(D) ** 2)


show_source(best_step)

# %% [markdown]
# Let us try it with the worst filter that we can think of: $L = 8192$ taps of random noise.
#
# **Predict.** Will a step with this filter raise the cost $C$, or lower it?

# %%
L = 8192
e = np.random.default_rng(15).normal(size=L)
D = short.forward(convolve(e, y_start[1]))
mu = best_multiple(phi, S_start[0], D)

# %% jupyter={"source_hidden": true} tags=["random-step"]
# Draw the change in the cost and in its bound, for steps of several lengths.
ratios = np.linspace(-1, 3, 17)
stepped = [S_start[0] - ratio * mu * D for ratio in ratios]
cost_changes = np.array([cost(S, delta[0]) for S in stepped]) - cost(S_start[0], delta[0])
bound_changes = np.array([np.sum(phi * (np.abs(S) ** 2 - np.abs(S_start[0]) ** 2)) for S in stepped])
hidden(lesson15.plot_step(ratios, cost_changes, bound_changes))

# %% tags=["prose-check"]
# Check the answer below, and the library's step.
assert np.all(cost_changes <= bound_changes + 1e-6) and ratios[bound_changes.argmin()] == 1
assert cost_changes[bound_changes.argmin()] < 0 and np.isclose(mu, best_step(phi, S_start[0], D))

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# It lowers the cost, though only a little. The bound touches the cost at a step of zero, and $\mu$ takes us to the bottom of the bound. The cost lies below the bound, so it falls at least as far.
#
# </details>

# %% [markdown]
# ## Which filter to use
#
# The argument of MM holds for *any* filter: with the best $\mu$, the cost cannot rise. A poor filter only wastes a step. So we may choose $e$ by a rough argument, which is fortunate, since the best 8192 taps would take a system of 8192 equations.
#
# The rough argument is that a filter is one gain at each frequency. In an STFT with *long* frames, of $L$ samples, the leak in bin $f$ is about $E_f$ times output $l$. That is our problem by hand again, with one unknown number in each bin.

# %% [markdown] tags=["filter"]
# We would like to use the same formula, $\sum \varphi\, d\, y_1 / \sum \varphi\, d^2$. But the weights belong to the short frames, and the sums are over the long ones. So we apply the weights first, in the short STFT, turn the result back into a waveform, and only then cut it into long frames.
#
# | In the case by hand | Its counterpart, in long frames |
# | :-- | :-- |
# | $d$ | $Y_{ft}$, from output $l$ as it is |
# | $\varphi\, y_1$ | $U_{ft}$, from output $k$ multiplied by $\varphi$ |
# | $\sqrt\varphi\, d$, whose square is $\varphi\, d^2$ | $Z_{ft}$, from output $l$ multiplied by $\sqrt\varphi$ |
#
# The gains are complex, so we keep the conjugate but take no real part:
#
# $$E_f = \frac{\sum_t Y_{ft}^*\, U_{ft}}{\sum_t |Z_{ft}|^2} .$$
#
# These gains are the frequency response of $e$, and `to_taps` turns them into its taps.

# %%
long = iva.STFT(L, sine=True)


def in_long_frames(S):
    return long.forward(short.inverse(S, n_samples))


def choose_filter(phi, S_k, S_l):
    Y = in_long_frames(S_l)
    U = in_long_frames(phi * S_k)
    Z = in_long_frames(np.sqrt(phi) * S_l)
    E = np.sum(Y.conj() * U, axis=1) / np.sum(np.abs(Z) ** 2, axis=1)  # one gain a bin
    return to_taps(E)  # (L,)


# %% [markdown]
# Long frames defeated the blind method earlier, because they hid the pauses. Here they do not, since the weights have picked out the pauses beforehand.

# %% [markdown]
# ## The whole loop
#
# We have all the pieces. The loop takes the function `weights` as an argument, so that we can try another later. A **sweep** cleans output 1 with output 2, and then output 2 with output 1. Each step leaves a purer copy of one talker for the next step to use. We keep a list of the steps, which we shall need shortly.


# %%
def cancel(y, weights, n_sweeps=10):
    y = y.copy()
    steps, costs = [], []
    for k, l in [(0, 1), (1, 0)] * n_sweeps:
        S = short.forward(y)  # (K, F, T)
        costs.append(cost(S[0], delta[0]) + cost(S[1], delta[1]))
        phi = weights(S[k], delta[k])
        e = choose_filter(phi, S[k], S[l])
        filtered = convolve(e, y[l])
        mu = best_multiple(phi, S[k], short.forward(filtered))
        y[k] -= mu * filtered
        steps.append((k, l, mu * e))
    return y, steps, np.array(costs)


# %% [markdown]
# We run ten sweeps, and plot the cost of the two outputs together.

# %% tags=["descent"]
y, steps, costs = cancel(y_start, weights)
assert np.all(np.diff(costs) < 1e-6), "A step raised the cost C."
for measure, before, after in zip(["SIR", "SDR"], scores(y_start), scores(y), strict=True):
    print(f"{measure}: {before:.1f} dB before, and {after:.1f} dB after")
lesson15.plot_descent(costs)

# %% [markdown]
# The cost falls at every step, and the SIR has risen by about 16 dB. But the SDR has gained only 2 dB, so something is still wrong with the wanted voice.

# %% [markdown]
# ## Restoring the scale
#
# By hand, output 2 was talker 2 alone. In truth it has a leak of its own, so each step also subtracts a little of the *wanted* talker. Let us follow that at one frequency, where filters are just numbers. Write $s_1$ and $s_2$ for the talkers as microphone 1 records them, and start from
#
# $$y_1 = 0.8\, s_1 + 0.2\, s_2, \qquad y_2 = 0.2\, s_1 + 0.8\, s_2 .$$
#
# Subtracting $\tfrac14 y_2$ from $y_1$ removes the leak, and leaves $y_1 = 0.75\, s_1$. The output is pure, but too weak. This factor differs from one frequency to the next, so the voice changes its tone. It is the scale problem of lesson 03 again.

# %% [markdown] tags=["scale-by-hand"]
# The cure is again projection back. At the start the outputs add up to microphone 1. We give each output a factor $a_k$, at first 1, and adjust these so that $a_1 y_1 + a_2 y_2$ is always the microphone. Our step took $\tfrac14 y_2$ out of that sum, so we put it back by raising $a_2$ to $\tfrac54$.
#
# The next step removes the leak of output 2, by subtracting $\tfrac{4}{15} y_1 = 0.2\, s_1$ from $y_2$. Since $a_2 = \tfrac54$, that takes $\tfrac54 \cdot \tfrac{4}{15} y_1 = \tfrac13 y_1$ out of the sum, so we raise $a_1$ to $\tfrac43$.
#
# | | $y_1$ | $y_2$ | $a_1$ | $a_2$ |
# | :-- | :-: | :-: | :-: | :-: |
# | at the start | $0.8\, s_1 + 0.2\, s_2$ | $0.2\, s_1 + 0.8\, s_2$ | 1 | 1 |
# | after step 1 | $0.75\, s_1$ | $0.2\, s_1 + 0.8\, s_2$ | 1 | 5/4 |
# | after step 2 | $0.75\, s_1$ | $0.8\, s_2$ | 4/3 | 5/4 |

# %% [markdown]
# At the end, $a_1 y_1 = s_1$ and $a_2 y_2 = s_2$. It has to be so: each term contains one talker, and together they make up the microphone, $s_1 + s_2$.
#
# In general each $a_k$ is a filter, which starts as a single tap of 1. A step removes $a_k * \mu e * y_l$ from the sum, and we put that back by
#
# $$a_l \leftarrow a_l + \mu\, e * a_k .$$
#
# The function below goes through our list of steps in this way, and returns the finished outputs $a_k * y_k$.


# %%
def restore_scale(y, steps):
    a = np.zeros((2, 2 * L))
    a[:, L] = 1  # a single tap, at delay 0
    for k, l, mu_e in steps:
        a[l] += convolve(mu_e, a[k])
    return np.array([convolve(a[0], y[0]), convolve(a[1], y[1])])


# %%
finished = restore_scale(y, steps)
mismatch = np.std(finished.sum(axis=0) - x[0]) / np.std(x[0])
print(f"The outputs add up to microphone 1, to within {mismatch:.2%}.")

# %% [markdown]
# The table shows the result. Its last two rows run the whole method again with one piece left out, to see whether that piece was needed.

# %% jupyter={"source_hidden": true} tags=["variants"]
# Score each variant.
without_convolution = cancel(in_frames, weights)
without_weights = cancel(y_start, lambda S, delta: np.ones(S.shape))
results = {
    "before any sweep": in_frames,
    "ten sweeps": y,
    "ten sweeps, scale restored": finished,
    "the same, W in frames": restore_scale(*without_convolution[:2]),
    "the same, equal weights": restore_scale(*without_weights[:2]),
}
rows = [[name, *scores(outputs)] for name, outputs in results.items()]
show_table(["", "SIR (dB)", "SDR (dB)"], rows)

# %% tags=["prose-check"]
# Check the numbers in the text, and the two steps by hand.
began, swept, restored, framed, unweighted = map(scores, results.values())
assert np.all(np.diff(costs) < 0) and mismatch < 0.01
assert np.allclose(swept - scores(y_start), [16, 2], atol=1)
assert np.allclose(restored - began, [16, 8], atol=1)
assert 4 < (restored - framed)[1] < 6 and np.all(unweighted < began - 3)

first, second = np.array([[0.8, 0.2], [0.2, 0.8]])
first = first - second / 4
second = second - 4 / 15 * first
assert np.allclose([first, second], np.diag([0.75, 0.8]))
assert np.allclose([4 / 3 * first, 5 / 4 * second], np.eye(2))

# %% [markdown]
# We have gained about 16 dB of SIR and 8 dB of SDR. Without the true convolution, about 5 dB of that SDR is lost. With equal weights the outputs get *worse*, just as they did by hand.

# %% [markdown]
# ## How far the leak falls
#
# The library's `LeakCanceller` is the same method, with a more refined choice of $e$ that also draws on the previous step's filter. We run it, and then send a click from each talker's place through the room and all the filters. The click is given the average spectrum of that talker's voice.
#
# In the figure, black is what comes out of the talker's own output. Grey is the leak into the other output before any sweep, and the coloured line is that leak afterwards. The caption measures the leak with speech. <span class="on-screen">**Listen** plays it before and after.</span>
#
# **Predict.** Which will do more harm: a filter as short as the short frames ($L = N = 1024$), or frames as long as the filter ($L = N = 8192$)?

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# The widget.
responses = [impulse_response(room, angle) for angle in angles]
widget = lesson15.explore_leak(to_filters(W), alone, responses)
widget.named({"n_taps": 1024}, {"frame": 8192}, {"sweeps": 5})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# Both lose most of the gain. With $N = 1024$ and $L = 8192$, the leak falls by about 10 dB, and five sweeps bring most of that. The short filter cannot reach the late echoes, and gains only about 1 dB. The long frames hide the pauses, and gain about 3 dB. The gain comes from having two different lengths.
#
# </details>

# %% tags=["prose-check"]
# Check what the answer says about the widget.
study = LeakStudy(to_filters(W), alone, responses)
settings = [(1024, 8192, 10), (1024, 8192, 5), (1024, 1024, 10), (8192, 8192, 10)]
falls = [study.before.mean_db - study.after(*setting).mean_db for setting in settings]
assert 9 < falls[0] < 11 and falls[1] > 0.8 * falls[0]
assert np.allclose(falls[2:], [1, 3], atol=0.8)

# %% [markdown]
# Look again at the first setting, $N = 1024$ and $L = 8192$. The leak begins before the click, because our filters have taps at negative delays. The sweeps lower it, but also spread it out, since thousands of taps learnt from ten seconds are each a little wrong.
#
# This explains why the leak falls by only about 10 dB, when the SIR rises by much more. The SIR counts as interference only what can be made from the other talker's reference by a filter of 512 taps. So it misses most of a widely spread leak. The SDR counts all of it, and is the fairer score here.

# %% [markdown]
# ## When does it help?
#
# One recording could be a lucky one. So we average over three mixtures, and add the stages one at a time: the plain loop, then the warm start and alignment of lesson 14, and then ten sweeps. We do so with Tang et al.'s prior (CGGMM), with the Gaussian prior of lesson 03b, and with noise at the microphones 15 dB below the speech.

# %% jupyter={"source_hidden": true}
# Plumbing: the scores of one mixture after each of the three stages.


def by_stage(scene, method):
    X = stft.forward(scene.mixture)
    plain = scale.minimal_distortion(iva.fit(X, method, n_iter=30).W)

    R = covariance.covariance(X)
    W = iva.fit(X, "gauss", n_iter=10, update="ip2").W
    for _ in range(2):
        W = iva.fit(X, method, n_iter=10, update="ip2", start=align(W, R)).W
    W = scale.minimal_distortion(W)

    canceller = LeakCanceller(scene.mixture, to_filters(W), 1024, L)
    for _ in range(10):
        canceller.sweep()
    outputs = [apply_in_frames(matrices, stft, scene.mixture) for matrices in (plain, W)]
    outputs.append(apply_filters(canceller.filters(), scene.mixture))
    return [scores(y, scene.references) for y in outputs]


# %% jupyter={"source_hidden": true} tags=["stages"]
# Average the SDR over three mixtures.
voices = [iva.voice(name, 10) for name in iva.VOICES]
layouts = [(voices[:2], (45, 135)), (voices[2:4], (45, 60)), ([voices[4], voices[1]], (70, 120))]
cases = {
    "CGGMM": ("cggmm", None),
    "Gaussian": ("gauss", None),
    "CGGMM, with noise": ("cggmm", 15),
}
sdr = {}
for name, (method, snr) in cases.items():
    runs = [by_stage(iva.simulate(*layout, room, snr_db=snr), method) for layout in layouts]
    sdr[name] = np.mean(runs, axis=0)[:, 1]
header = ["mean SDR (dB)", "plain loop", "+ warm start, alignment", "+ leak cancellation"]
show_table(header, [[name, *row] for name, row in sdr.items()])

# %% tags=["prose-check"]
# Check the numbers in the text.
cggmm, gauss, noisy = sdr.values()
assert all(7 < row[2] - row[1] < 10 for row in (cggmm, gauss)) and abs(cggmm[2] - gauss[2]) < 1
assert noisy[2] - noisy[1] < 2 < noisy[1] - noisy[0]

# %% [markdown]
# Without noise, leak cancellation adds more than 7 dB with either prior, whereas changing the prior moves the final SDR by less than 1 dB. So these high scores owe little to the choice of prior.
#
# With noise it adds only a decibel or two, and the stages of lesson 14 are worth more. Noise fills the pauses in which we measure the leak, and no filter on the other output can cancel it.
#
# Three mixtures of synthetic voices give only the rough size of these effects. A simulated room also favours this method, because nothing in it moves. A real talker who sways changes the late echoes, which are just what a long filter has learnt.

# %% [markdown]
# The default `iva.separate` runs the stages of lesson 14, and then cancels the leak three times, with short frames of 128, 64 and 32 ms. In between, it checks the order of the lowest bins against their harmonics. At the end, it turns the filters down wherever the outputs have far more power than the microphone did. With `refine=False` it runs the plain loop alone. <span class="on-screen">Listen for the other talker in the pauses of each.</span>

# %% jupyter={"source_hidden": true} tags=["both-ways"]
# Run `separate` both ways, and play talker 1's output.
sounds, sdrs = {}, []
for name, refine in (("refine=False", False), ("the default", True)):
    sources = iva.separate(x, scene.fs, refine=refine, progress=False).sources
    result = iva.score(scene.references, sources)
    sdrs.append(result.sdr.mean())
    sounds[f"{name}: mean SDR {sdrs[-1]:.1f} dB"] = sources[result.permutation[0]]
listen(sounds)

# %% tags=["prose-check"]
# Check what the text says about `separate`.
assert [round(1000 * seconds) for seconds, _, _ in LEAK_ROUNDS] == [128, 64, 32]
assert sdrs[1] > sdrs[0] + 8

# %% [markdown]
# ## Summary
#
# - Filters should be long, and the frames in which we look for pauses should be short. One STFT cannot do both, so we filter the waveforms by true convolution.
# - The step $y_k \leftarrow y_k - \mu\, e * y_l$ subtracts a filtered copy of one output from another. Its determinant is 1, so the cost needs no determinant term.
# - The cost is the sum of the logarithms of the blurred powers. Its tangent gives weights that are large at quiet points, and weighted least squares gives $\mu$. The cost cannot rise, whatever the filter $e$.
# - Keeping the outputs' sum equal to the microphone restores their scale.
# - In a quiet, still room this gains much more than the choice of prior. In noise it gains little.
#
# All of this needs the whole recording, and talkers who keep still. [Lesson 16](16_online.ipynb) lets them move.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# This stage was put together for the course from familiar parts, and we claim no novelty for it. Subtracting a filtered copy of the interference is the adaptive noise cancelling of [Widrow et al. (1975)](A6_bibliography.ipynb#Widrow-et-al.-(1975)). The conflict over the frame length was studied by [Araki et al. (2003b)](A6_bibliography.ipynb#Araki-et-al.-(2003b)).
#
# The weights come from the tangent bound, as in the AuxIVA of [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)). Our step is that of iterative source steering, by [Scheibler and Ono (2020)](A6_bibliography.ipynb#Scheibler-and-Ono-(2020)), with a filter in place of a number.

# %% [markdown]
# - [Widrow et al. (1975)](A6_bibliography.ipynb#Widrow-et-al.-(1975)) is a readable classic with many applications. Look for what happens when some of the wanted signal reaches the reference input, which is our scale problem.
# - [Araki et al. (2003b)](A6_bibliography.ipynb#Araki-et-al.-(2003b)) show that there is a best frame length, and explain why separation bin by bin removes mostly the direct sound of the other talker.
# - [Nakatani et al. (2010)](A6_bibliography.ipynb#Nakatani-et-al.-(2010)) remove a talker's own late echoes by subtracting a prediction of them. They too use least squares weighted by one over a changing variance.

# %% [markdown]
# ## Exercises
#
# In these exercises, as in the library, the array `u` contains the weights $\varphi$.
#
# ### Exercise 15.1 · A blur that looks back
#
# Echoes come after a sound, so one might average each point with earlier frames only. Then $\mathbf{B}$ is not symmetric, and blurring twice gives the wrong weights. Write the weights of the bound on $C$ for any $\mathbf{B}$.
#
# The points are in one long vector. `S` is complex, (n,); `B` is real and not negative, (n, n); `delta` is (n,). Return the weights, (n,).


# %% nbgrader={"grade": false, "grade_id": "15_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_weights(S, B, delta):
    """Return the weights u of the tangent bound, (n,)."""
    ### BEGIN SOLUTION
    return B.T @ (1 / (B @ np.abs(S) ** 2 + delta))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "15_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("15.1", my_weights)

# %% [markdown]
# ### Exercise 15.2 · Two directions at once
#
# With three talkers, two of them leak into each output. Let $D_1$ and $D_2$ be the short STFTs of the two other outputs, each after its filter. Find the real $\mu_1$ and $\mu_2$ that together minimise $\sum_c \varphi_c\, |S_c - \mu_1 D_{1c} - \mu_2 D_{2c}|^2$. Follow the derivation of the best $\mu$, with one derivative for each unknown.
#
# `u` is positive, and `S`, `D_1` and `D_2` are complex, all (F, T). Return $(\mu_1, \mu_2)$, as (2,).


# %% nbgrader={"grade": false, "grade_id": "15_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def two_steps(u, S, D_1, D_2):
    """Return the best real (μ₁, μ₂), as (2,)."""
    ### BEGIN SOLUTION
    D = np.array([D_1.ravel(), D_2.ravel()])
    weighted = u.ravel() * D.conj()
    return np.linalg.solve((weighted @ D.T).real, (weighted @ S.ravel()).real)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "15_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("15.2", two_steps)

# %% [markdown]
# ### Exercise 15.3 · The scale, in one go
#
# We updated the $a_k$ step by step, but they can also be found at the end. Work at one frequency. The first outputs $\mathbf{y}^0$ added up to the microphone, and all the steps together have turned them into $\mathbf{y} = \mathbf{G}\mathbf{y}^0$. Find the numbers $a_k$ for which $\sum_k a_k y_k$ is still the microphone, whatever $\mathbf{y}^0$ was.
#
# `G` is complex and invertible, (K, K). Return the $a_k$, as (K,).


# %% nbgrader={"grade": false, "grade_id": "15_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def scales(G):
    """Return the a_k at one frequency, (K,)."""
    ### BEGIN SOLUTION
    return np.linalg.solve(G.T, np.ones(len(G)))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "15_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("15.3", scales)

# %% [markdown]
# ### Exercise 15.4 · A cautious step (transfer)
#
# A filter with large taps amplifies noise, so let us penalise them. Let the filter $p$ be the sum of all the $\mu e$ used so far for this pair of outputs. After the next step it will be $p + \mu e$. Add the penalty $\eta \sum_\tau (p[\tau] + \mu\, e[\tau])^2$ to the bound $\sum_c \varphi_c\, |S_c - \mu D_c|^2$, and find the best real $\mu$.
#
# `u` is positive, and `S` and `D` are complex, all (F, T); `p` and `e` are real, (L,); `eta` is a positive number. Return $\mu$.


# %% nbgrader={"grade": false, "grade_id": "15_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def cautious_step(u, S, D, p, e, eta):
    """Return the μ that minimises the bound plus the penalty."""
    ### BEGIN SOLUTION
    return (np.sum(u * D.conj() * S).real - eta * p @ e) / (np.sum(u * np.abs(D) ** 2) + eta * e @ e)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "15_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("15.4", cautious_step)
