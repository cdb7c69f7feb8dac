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
# # 16 · Online separation
#
# **Question.** So far we have waited for the whole recording, and fitted one set of demixing matrices to it. But live captions cannot wait, and people do not keep still. Can the method work as the sound arrives, and follow a talker who moves?
#
# **Aims.** By the end you can
#
# - replace a mean over all frames by a running mean, which stores no frames;
# - turn your separator of lesson 03b, and then CGGMM-IVA, into online methods;
# - choose a forgetting factor, and tell memory from latency;
# - cut the latency to 10 ms, by applying the demixing matrices as filters;
# - say which part of the proof of descent survives.
#
# **Time.** About 115 minutes to read, and 75 for the exercises.

# %%
import numpy as np
from scipy.signal import fftconvolve

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation import demixing, m_step, scale
from iva_teach.methods.online import OnlineCGGMM
from iva_teach.views import hidden, lesson16, listen, pipeline, show_source, show_table, unfold

# %% [markdown] tags=["batch"]
# ## Recap
#
# In bin $f$ and frame $t$, output $k$ is $y_{ft} = \mathbf{w}_k^{\mathsf H} \mathbf{x}_{ft}$, where $\mathbf{w}_k^{\mathsf H}$ is row $k$ of that bin's demixing matrix $\mathbf{W}$. There are $K$ sources, $F$ bins and $T$ frames.
#
# The prior gives each output a weight $\varphi_{ft}$, which is large where that output is quiet. From the weights we form its weighted covariance, and from that we update its row ([lesson 09](09_demixing_update.ipynb)):
#
# $$\mathbf{V}_k = \frac1T \sum_t \varphi_{ft}\, \mathbf{x}_{ft} \mathbf{x}_{ft}^{\mathsf H}, \qquad (15)$$
#
# $$\mathbf{w}_k \leftarrow (\mathbf{W} \mathbf{V}_k)^{-1} \mathbf{e}_k, \qquad \mathbf{w}_k \leftarrow \frac{\mathbf{w}_k}{\sqrt{\mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k}} . \qquad (16),\ (17)$$
#
# In [lesson 03b](03b_first_separator.ipynb) the weight was $1/\sigma_t$, where $\sigma_t$ is the output's mean power in frame $t$.

# %% [markdown]
# The prior of CGGMM-IVA is a mixture model. Each component has a shape $\gamma$, a mixture coefficient $\pi$, a spectrum $\lambda_f$ and a frame gain $\rho_t$. The E-step (8) gives its responsibility $q_t$ for frame $t$, and the M-steps of [lesson 07](07_m_steps.ipynb) refit it:
#
# $$\pi = \frac1T \sum_t q_t, \qquad (10)$$
#
# $$\lambda_f^{\gamma/2} = \frac{\sum_t q_t\, u_{ft}}{\sum_t q_t}, \quad \text{where } u_{ft} = \frac{\gamma}{2}\, \frac{|y_{ft}|^\gamma}{\rho_t^{\gamma/2}}, \qquad (11)$$
#
# $$\rho_t^{\gamma/2} = \frac{\gamma}{2F} \sum_f \frac{|y_{ft}|^\gamma}{\lambda_f^{\gamma/2}} . \qquad (12)$$

# %% [markdown]
# These steps form a loop: fit the prior, find the weights, update $\mathbf{W}$. So far every turn of the loop has read the whole recording, which makes ours a **batch** method. An **online** method sees each frame once, as it arrives, and must give that frame's outputs straight away. In this lesson we keep the same three stages, and take one turn of the loop for each new frame.

# %% tags=["pipeline"]
pipeline("prior", "weights", "update", descends=False)

# %% [markdown]
# ## A talker moves
#
# Two talkers speak for 28 s. Talker 1 stays at 45° from the line through the microphones. Half-way through, talker 2 jumps from 135° to 100°. Nobody moves that fast, but a sudden change is the plainest test of a method that adapts. We simulate both seating plans, and switch from one to the other.

# %%
fs, seconds, jump = 16000, 28, 14
talkers = [iva.voice("ljspeech"), iva.voice("john")]
before = iva.simulate(talkers, angles=(45, 135))
after = iva.simulate(talkers, angles=(45, 100))

late = np.arange(seconds * fs) >= jump * fs  # true for the samples after the jump
mixture = np.where(late, after.mixture, before.mixture)  # (K, samples)
references = np.where(late, after.references, before.references)  # each talker alone, at microphone 1
first_half = mixture[:, ~late]

# %% [markdown]
# One SIR for the whole recording would hide the change, so `track` scores each stretch of two seconds by itself.


# %%
def track(outputs):
    """Return each talker's SIR in every two seconds, (K, stretches)."""
    sirs = []
    for start in range(0, outputs.shape[1], 2 * fs):
        stretch = slice(start, start + 2 * fs)
        sirs.append(iva.score(references[:, stretch], outputs[:, stretch]).sir)
    return np.transpose(sirs)


# %% [markdown]
# We run batch CGGMM-IVA on the first half, freeze its demixing matrices, and apply them to the whole recording.

# %% tags=["frozen"]
frozen = iva.separate(first_half, fs, refine=False).apply(mixture)
frozen_sir = track(frozen)
lesson16.plot_tracks(frozen_sir, seconds, jump)

# %% [markdown]
# Both SIRs are above 20 dB until the jump. Then one falls under 12 dB, and it belongs to the talker who *stayed*. With two microphones, a demixing vector delivers one talker by cancelling the other. The vector for talker 1 cancels whatever comes from 135°, where nobody is standing any more. The vector for talker 2 cancels 45°, which is still right.
#
# <span class="on-screen">The clips below start three seconds before the jump. Listen for the second voice, which enters one of them.</span>

# %% tags=["frozen-sound"]
around = slice((jump - 3) * fs, (jump + 7) * fs)
listen({"frozen, output 1": frozen[0, around], "frozen, output 2": frozen[1, around]})

# %% tags=["prose-check"]
# Check the SIRs quoted above.
assert frozen_sir[:, :7].min() > 20 and frozen_sir[0, 7:].max() < 12 and frozen_sir[1, 7:].min() > 17

# %% [markdown] tags=["running-mean"]
# ## A mean that forgets
#
# Look again at (10), (11) and (15). In each of them the recording enters only through a sum over the frames. Such a sum treats a frame from a minute ago exactly like the newest one. We want a mean in which old frames fade, and which we can keep up to date without storing them.
#
# Let $z_t$ be any number measured in frame $t$, and let $m_t$ be our mean after that frame. Choose a **forgetting factor** $\alpha$ between 0 and 1. At each frame we keep the fraction $\alpha$ of the old mean, and make up the rest from the new value:
#
# $$m_t = \alpha\, m_{t-1} + (1-\alpha)\, z_t .$$
#
# This is a **running mean**. It needs room for one number, however long we listen.

# %% [markdown] tags=["three-frames"]
# ### Three frames, by hand
#
# Take $\alpha = \tfrac34$, start from $m_0 = 0$, and let the values 16, 20 and 12 arrive.
#
# | Frame $t$ | New value $z_t$ | $\tfrac34\, m_{t-1}$ | $\tfrac14\, z_t$ | Mean $m_t$ |
# | --: | --: | --: | --: | --: |
# | 1 | 16 | 0 | 4 | 4 |
# | 2 | 20 | 3 | 5 | 8 |
# | 3 | 12 | 6 | 3 | 9 |
#
# Follow the first value through the table. It entered as $\tfrac14 \times 16 = 4$. Each later frame multiplied it by $\tfrac34$, so only 2.25 of it is left in $m_3$. The second value has left 3.75, and the third 3. These add up to 9. So the older a frame is, the more factors of $\alpha$ it has collected. Let us derive that in general.


# %% jupyter={"source_hidden": true}
@unfold("Unrolling the running mean")
def unrolling(lines):
    alpha, m0, z, t = 0.75, 32, {1: 16, 2: 20, 3: 12}, 3
    m = {0: m0}
    for n in z:
        m[n] = alpha * m[n - 1] + (1 - alpha) * z[n]
    lines.example = r"$\alpha = 0.75$, $z = (16, 20, 12)$ and $t = 3$, this time starting from $m_0 = 32$."
    lines.start(
        r"m_t = \alpha\, m_{t-1} + (1-\alpha)\, z_t",
        alpha * m[t - 1] + (1 - alpha) * z[t],
        why="The definition of the running mean.",
    )
    lines.step(
        r"= \alpha \new{\big( \alpha\, m_{t-2} + (1-\alpha)\, z_{t-1} \big)} + (1-\alpha)\, z_t",
        alpha * (alpha * m[t - 2] + (1 - alpha) * z[t - 1]) + (1 - alpha) * z[t],
        ask=r"What can replace $m_{t-1}$?",
        hint="The definition holds at every frame.",
        why=r"$m_{t-1}$ was made from $m_{t-2}$ and $z_{t-1}$ by the same rule.",
    )
    lines.step(
        r"= \new{\alpha^2}\, m_{t-2} + (1-\alpha) \new{(\alpha\, z_{t-1} + z_t)}",
        alpha**2 * m[t - 2] + (1 - alpha) * (alpha * z[t - 1] + z[t]),
        ask="Multiply out the bracket. Which factor do the two values have in common?",
        hint=r"Every value enters with the factor $1 - \alpha$.",
        why=r"Going back one frame has given one more factor $\alpha$ to everything older than $z_t$.",
    )
    lines.step(
        r"= \new{\alpha^t\, m_0} + \new{\sum_{n=0}^{t-1} (1-\alpha)\, \alpha^n\, z_{t-n}}",
        alpha**t * m0 + sum((1 - alpha) * alpha**n * z[t - n] for n in range(t)),
        ask=r"Repeat this until you reach $m_0$. What multiplies the value that is $n$ frames old?",
        hint=r"$z_t$ has no factor $\alpha$, and $z_{t-1}$ has one.",
        why=r"A value entered with $1 - \alpha$, and has been multiplied by $\alpha$ once in each of the $n$ frames since.",
    )


# %% [markdown]
# So the running mean is a sum over all past frames, in which a frame of age $n$ has the coefficient $\omega_n$:
#
# $$m_t = \alpha^t\, m_0 + \sum_{n=0}^{t-1} \omega_n\, z_{t-n}, \qquad \omega_n = (1-\alpha)\, \alpha^n .$$
#
# The coefficients form a geometric series, whose sum is $1 - \alpha^t$. The starting value makes up the rest, and its part dies away. Here are the recursion and the coefficients in code, tried on our three frames.


# %%
def running_mean(z, alpha):
    """Return the mean after each frame, starting from 0."""
    m, means = 0.0, []
    for value in z:
        m = alpha * m + (1 - alpha) * value
        means.append(m)
    return np.array(means)


def omega(alpha, T):
    """Return the coefficients of frames 1 to T, at time T."""
    ages = np.arange(T)[::-1]
    return (1 - alpha) * alpha**ages


print("the means:", running_mean([16, 20, 12], 0.75))
print("what is left of each value:", omega(0.75, 3) * [16, 20, 12])

# %% [markdown]
# ### Quick or steady
#
# How should we choose $\alpha$? The next picture tries two values on a noisy level that jumps from 1 to 3.

# %% tags=["quick-or-steady"]
rng = np.random.default_rng(16)
z = np.repeat([1.0, 3.0], 200) + rng.normal(0, 0.7, 400)
lesson16.plot_forgetting(z, running_mean, factors=(0.8, 0.98))

# %% [markdown]
# At $\alpha = 0.98$ the mean is smooth, but it is slow to reach the new level. For any $\alpha$ near 1 we have $\log \alpha \approx -(1-\alpha)$, so $\alpha^n \approx e^{-n(1-\alpha)}$. A frame's coefficient therefore falls by a factor of $e$ in about $1/(1-\alpha)$ frames. We call that number the **memory**. It is 50 frames here, and 5 frames at $\alpha = 0.8$.
#
# At $\alpha = 0.8$ the mean follows the jump quickly, but it is noisy. If the $z_t$ are independent and have variance 1, each adds the square of its coefficient to the variance of $m_t$, which settles at
#
# $$\sum_{n=0}^{\infty} \omega_n^2 = \frac{(1-\alpha)^2}{1-\alpha^2} = \frac{1-\alpha}{1+\alpha} .$$
#
# At $\alpha = 0.8$ that is $1/9$, the variance of a plain mean of nine frames. Listening for longer does not reduce it.

# %% tags=["prose-check"]
# Check the three frames by hand, the two memories and the variance.
assert np.allclose(running_mean([16, 20, 12], 0.75), [4, 8, 9])
assert np.allclose(omega(0.75, 3) * [16, 20, 12], [2.25, 3.75, 3])
assert np.allclose([0.98**50, 0.8**5], 1 / np.e, rtol=0.12)
assert np.isclose(np.sum(omega(0.8, 400) ** 2), 1 / 9)

# %% [markdown] tags=["online-covariance"]
# ## Your separator, a frame at a time
#
# The weighted covariance (15) is the mean of the matrix $\varphi\, \mathbf{x}\mathbf{x}^{\mathsf H}$. We make it a running mean, as [Taniguchi et al. (2014)](A6_bibliography.ipynb#Taniguchi-et-al.-(2014)) did. When frame $t$ arrives, in every bin and for every output,
#
# $$\mathbf{V}_k \leftarrow \alpha\, \mathbf{V}_k + (1-\alpha)\, \varphi_{ft}\, \mathbf{x}_{ft} \mathbf{x}_{ft}^{\mathsf H} .$$
#
# The row update (16), (17) looks only at $\mathbf{V}_k$ and $\mathbf{W}$, so it needs no change.
#
# There is one approximation here. A batch iteration goes back to every frame, and works out its weight again from the latest $\mathbf{W}$. We have thrown the old frames away. So *each frame gets its weight once, from the $\mathbf{W}$ that we have when it arrives*. A poor weight is never corrected, and can only fade.

# %% [markdown] tags=["one-frame"]
# ### One frame, by hand
#
# The weights are large in talker 1's pauses, so $\mathbf{V}_1$ mostly describes talker 2. Suppose that for a long time those pauses have contained the frame $\mathbf{x} = (1, 1)$, which is talker 2's steering vector, with weight 1. Every entry of $\mathbf{x}\mathbf{x}^{\mathsf H}$ is then 1, and so every entry of $\mathbf{V}_1$ has settled at 1. Then talker 2 moves to $(1, 2)$. With $\alpha = \tfrac34$, the first frame $\mathbf{x} = (1, 2)$ from there, with weight 1, gives
#
# $$\mathbf{V}_1 \leftarrow \frac34 \begin{bmatrix} 1 & 1 \\ 1 & 1 \end{bmatrix} + \frac14 \begin{bmatrix} 1 & 2 \\ 2 & 4 \end{bmatrix} = \begin{bmatrix} 1 & 1.25 \\ 1.25 & 1.75 \end{bmatrix} .$$
#
# Each entry has gone a quarter of the way to its new value. For a while $\mathbf{V}_1$ describes both positions, as if there were two talkers to cancel, and one demixing vector cannot cancel both. The separation recovers only as the old position fades.

# %% tags=["prose-check"]
# Check the matrix worked by hand.
assert np.allclose(0.75 * np.ones((2, 2)) + 0.25 * np.outer([1, 2], [1, 2]), [[1, 1.25], [1.25, 1.75]])

# %% [markdown]
# Here is one turn of the loop of lesson 03b, for a single frame. Only the line for `V[k]` is new. The attribute `.mT` transposes the last two axes, so each line works on all the bins at once.


# %%
def learn(x, W, V, alpha):
    """Take in the frame x (F, K, 1). Change W (F, K, K) and V (K, F, K, K) in place."""
    y = W @ x  # this frame's outputs, from the W that we have, (F, K, 1)
    outer = x @ x.conj().mT  # x xᴴ, (F, K, K)
    for k in range(len(V)):
        sigma = np.mean(np.abs(y[:, k]) ** 2)
        phi = 1 / (sigma + 1e-10)
        V[k] = alpha * V[k] + (1 - alpha) * phi * outer  # the running mean, in place of (15)
        w = np.linalg.inv(W @ V[k])[:, :, [k]]  # (16): column k of the inverse, (F, K, 1)
        w = w / np.sqrt(w.conj().mT @ V[k] @ w)  # (17)
        W[:, [k]] = w.conj().mT


# %% [markdown]
# We try it on the first half of the recording, in which nobody moves. We start from $\mathbf{W} = \mathbf{I}$, and from a small multiple of $\mathbf{I}$ for each $\mathbf{V}_k$, so that it can be inverted. After learning from a frame we demix it, and restore its scale by projection back: output $k$ is multiplied by entry $(1, k)$ of $\mathbf{W}^{-1}$.

# %% tags=["first-run"]
stft = iva.STFT(3072)  # frames of 192 ms, one every 96 ms
X = stft.forward(first_half)  # (K, F, T)
K, F, T = X.shape

W = np.tile(np.eye(K, dtype=complex), (F, 1, 1))
V = 0.01 * np.array([W] * K)
Y = np.zeros_like(X)
for t in range(T):
    x = X[:, :, t].T[:, :, None]  # one frame, (F, K, 1)
    learn(x, W, V, alpha=0.94)
    y = (W @ x)[:, :, 0]  # (F, K)
    Y[:, :, t] = (np.linalg.inv(W)[:, 0, :] * y).T  # projection back

plain_sir = track(stft.inverse(Y, first_half.shape[1]))
start_times = 2 * np.arange(plain_sir.shape[1])
sir_rows = [("talker 1", *plain_sir[0]), ("talker 2", *plain_sir[1])]
show_table(["SIR in dB, from second", *start_times], sir_rows, ".0f")

# %% tags=["prose-check"]
# Check the SIRs quoted below.
assert plain_sir[:, 0].mean() < 15 and plain_sir[:, 1:].mean() > 20

# %% [markdown]
# The first two seconds are poor, because the separator starts from nothing. After that the SIR averages over 20 dB, although no frame was used twice, and no output depended on a later frame.

# %% [markdown]
# **A good place to pause.** So far: a running mean keeps the fraction $\alpha$ of the past at each frame, and remembers about $1/(1-\alpha)$ frames. Using one for the weighted covariance makes the separator of lesson 03b online. Next we do the same for the prior of CGGMM-IVA, and then return to the talker who moves.

# %% [markdown] tags=["online-coefficient"]
# ## The prior, a frame at a time
#
# The prior of lesson 03b had nothing to remember, since $\sigma_t$ comes from frame $t$ alone. The mixture model has more parameters. [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) remark that their method could run online, but give no formulas, so the ones below are ours. We follow one component of one output.
#
# The frame gain (12) and the responsibility (8) concern one frame only, so they need no change. When a frame arrives, we find its $\rho_t$ from the current spectrum, and then its $q_t$. As with the weight, we never revise them.
#
# That leaves $\pi$ and $\lambda$. A voice changes more slowly than its owner's position, so we give them a forgetting factor of their own, $\beta$, which is nearer to 1 than $\alpha$ is. By (10), the mixture coefficient is the mean of the responsibilities, and so
#
# $$\pi_t = \beta\, \pi_{t-1} + (1-\beta)\, q_t .$$

# %% [markdown] tags=["spectrum-by-hand"]
# ### The spectrum, by hand
#
# Fix one bin, and write $L$ for its $\lambda_f^{\gamma/2}$. Divide the top and bottom of (11) by $T$, and it says that $L$ is the mean of $q u$ over the mean of $q$. We make both into running means. The denominator is then $\pi$, which we already keep. Call the numerator $N$.
#
# Suppose that $\pi = 0.3$ and $L = 4$, so that $N = 0.3 \times 4 = 1.2$. A frame arrives with $q = 0.4$ and $u = 12$, and $\beta$ is 0.8. The two means become
#
# $$\begin{aligned} N &= 0.8 \times 1.2 + 0.2 \times (0.4 \times 12) = 1.92, \\ \pi &= 0.8 \times 0.3 + 0.2 \times 0.4 = 0.32 . \end{aligned}$$
#
# The new $L$ is $1.92 / 0.32 = 6$. It has moved a quarter of the way from 4 to 12, just as a running mean of $u$ would. Let us find where that quarter comes from.


# %% jupyter={"source_hidden": true}
@unfold("The spectrum as a running mean")
def online_spectrum(lines):
    beta, N_old, pi_old, L_old, q_t, u_t = 0.8, 1.2, 0.3, 4, 0.4, 12
    N, pi = 1.92, 0.32  # as worked by hand
    lines.example = (
        r"$\beta = 0.8$, $\pi_{t-1} = 0.3$, $L_{t-1} = 4$ and $N_{t-1} = 1.2$. "
        r"The new frame has $q_t = 0.4$ and $u_t = 12$, so that $N_t = 1.92$ and $\pi_t = 0.32$."
    )
    lines.start(r"L_t = \frac{N_t}{\pi_t}", N / pi, why=r"(11), with running means of $q u$ and of $q$.")
    lines.step(
        r"= \frac{\new{\beta\, N_{t-1} + (1-\beta)\, q_t u_t}}{\pi_t}",
        (beta * N_old + (1 - beta) * q_t * u_t) / pi,
        ask=r"How is $N_t$ found from $N_{t-1}$?",
        hint=r"It is a running mean of $q u$, with the forgetting factor $\beta$.",
        why=r"We keep the fraction $\beta$ of the old mean, and make up the rest from the new frame.",
    )
    lines.step(
        r"= \frac{\beta\, \new{\pi_{t-1} L_{t-1}} + (1-\beta)\, q_t u_t}{\pi_t}",
        (beta * pi_old * L_old + (1 - beta) * q_t * u_t) / pi,
        ask=r"We store only $\pi$ and $L$. How can we recover $N_{t-1}$?",
        hint="The first line also held one frame ago.",
        why=r"$L_{t-1} = N_{t-1} / \pi_{t-1}$, so $N$ need not be stored.",
    )
    lines.step(
        r"= \frac{\new{\pi_t - (1-\beta)\, q_t}}{\pi_t}\, L_{t-1} + \frac{(1-\beta)\, q_t}{\pi_t}\, u_t",
        (pi - (1 - beta) * q_t) / pi * L_old + (1 - beta) * q_t / pi * u_t,
        ask=r"Split the fraction in two. What is $\beta\, \pi_{t-1}$, in terms of the new $\pi_t$?",
        hint=r"Rearrange $\pi_t = \beta\, \pi_{t-1} + (1-\beta)\, q_t$.",
        why=r"$\beta\, \pi_{t-1}$ is all of $\pi_t$ except what the new frame brought.",
    )
    eta = (1 - beta) * q_t / pi
    lines.step(
        r"= \new{(1 - \eta_t)}\, L_{t-1} + \new{\eta_t}\, u_t",
        (1 - eta) * L_old + eta * u_t,
        ask=r"Call the second fraction $\eta_t$. What is the first?",
        hint="Add the two fractions together.",
        why=r"They add up to 1. In the example $\eta_t = 0.08 / 0.32$, which is the quarter.",
    )


# %% [markdown]
# So the online form of the update of $\lambda$, (11), is
#
# $$\lambda_f^{\gamma/2} \leftarrow (1-\eta_t)\, \lambda_f^{\gamma/2} + \eta_t\, u_{ft}, \qquad \eta_t = \frac{(1-\beta)\, q_t}{\pi_t} .$$
#
# This is a running mean whose step $\eta_t$ depends on the frame. A component that is not responsible for the frame has $q_t = 0$, takes no step, and keeps its spectrum. A rare component has a small $\pi_t$. When one of its frames does come, it takes a long step, since it has few others to go by.

# %% [markdown]
# Here is the library's version. Its `forgetting` is our $\beta$, and its `share` is our $\eta_t$. It keeps $\pi$ and $q$ as logarithms, and `logaddexp` adds two numbers that are stored in that way. To get $u_{ft}$ it applies (11) to this frame alone, in which $q_t$ cancels. The last line refits $\rho_t$ to the new spectrum, as the batch loop does.

# %%
show_source(OnlineCGGMM.absorb)

# %% [markdown]
# We can test the recursions against the batch formulas. We feed in 300 random frames one by one, and note the $\rho_t$ and $q_t$ that each was given on arrival.

# %%
rng = np.random.default_rng(1)
gamma, beta, n_frames = 1.2, 0.9, 300
power = rng.exponential(size=(1, 6, n_frames))  # |y|² of one output, in six bins
y_gamma = power[0] ** (gamma / 2)  # |y|^γ, (F, T)

model = OnlineCGGMM(gamma)  # two components
model.pi = np.array([[0.5, 0.5]])
model.lam = rng.uniform(0.5, 2, (1, 2, 6))

rho, q = np.empty((2, n_frames)), np.empty((2, n_frames))
for t in range(n_frames):
    rho[:, [t]] = m_step.update_rho(y_gamma[:, [t]], model.lam[0], gamma)  # (12), with the old λ
    model.absorb(power[:, :, [t]], beta)
    q[:, [t]] = model.q[0]

# %% [markdown]
# Then we give all the frames at once to the batch formulas, with each $q_t$ multiplied by its frame's coefficient $\omega$. The starting values have faded by $0.9^{300}$, which is less than $10^{-13}$, so the two routes must agree.

# %%
faded_q = omega(beta, n_frames) * q
batch_pi = faded_q.sum(axis=1)  # (10)
batch_lam = m_step.update_lam(y_gamma, np.log(faded_q), rho, gamma)  # (11)

print("π, online and in one batch:", model.pi[0], batch_pi)
print("λ in bin 1, online and in one batch:", model.lam[0, :, 0], batch_lam[:, 0])

# %% tags=["prose-check"]
# Check that the two routes agree in every bin.
assert beta**n_frames < 1e-13
assert np.allclose(model.pi[0], batch_pi) and np.allclose(model.lam[0], batch_lam)

# %% [markdown]
# ## The library's separator
#
# `iva.OnlineSeparator` puts the two parts together. Compare its `learn` with ours.

# %%
show_source(iva.OnlineSeparator.learn)

# %% [markdown]
# The line for `V` is the same. There are four differences.
#
# - The weights come from the mixture model, whose memory is ten times that of $\mathbf{V}$ (`PRIOR_MEMORY`).
# - `R` is $\mathbf{x}\mathbf{x}^{\mathsf H}$ with the diagonal loading of [lesson 05](05_mixture_and_cost.ipynb), a small addition that keeps $\mathbf{V}$ invertible.
# - There is time for only one update in each frame, so it uses one that goes further. This is IP2, due to [Ono (2012a)](A6_bibliography.ipynb#Ono-(2012a)), which updates two rows together ([lesson 14](14_local_minima.ipynb)).
# - `_rescale` resets the length of each row of $\mathbf{W}$, which could otherwise drift for hours until it overflowed. It changes no output.
#
# Every ten frames, the separator also checks whether any bins have their outputs in the wrong order, by the alignment of that lesson.

# %% [markdown]
# ### Blocks and latency
#
# A sound card delivers samples in blocks, of whatever length suits it. The method `process` gathers them into frames, learns from each frame, demixes it, and returns as many samples as it was given. How the sound was cut into blocks must make no difference. Here a hundred random cuts leave the outputs as they were.

# %%
clip = mixture[:, : 3 * fs]
at_once = iva.OnlineSeparator(2, fs).process(clip)

online = iva.OnlineSeparator(2, fs)
cuts = np.sort(np.random.default_rng(2).integers(0, clip.shape[1], 100))
pieces = [online.process(block) for block in np.split(clip, cuts, axis=1)]
assert np.allclose(np.hstack(pieces), at_once, rtol=0, atol=1e-12), "The cuts changed the outputs."

# %% [markdown]
# The outputs do come late, and their delay is called the **latency**. We cannot transform a frame until its last sample has arrived, so a separator that demixes in frames has a latency of one frame. The memory in seconds is the hop between frames times $1/(1-\alpha)$.

# %%
hop_seconds = online.stft.hop / fs
memory_seconds = hop_seconds / (1 - online.forgetting)
print(f"latency: {1000 * online.latency / fs:.0f} ms")
print(f"memory at α = {online.forgetting}: {memory_seconds:.1f} s")

# %% tags=["prose-check"]
# The outputs add up to microphone 1, exactly one frame late.
assert online.latency == online.stft.frame
assert np.allclose(at_once.sum(axis=0)[online.latency :], clip[0, : -online.latency])

# %% [markdown]
# Keep these two times apart. The latency says how late the *sound* is, and the memory how out of date the *demixing matrix* may be. To score the outputs we take the latency out, so that they line up with the references.


# %%
def run(alpha, frame_seconds=0.192, audio=mixture):
    """Return the online outputs, with the latency taken out."""
    separator = iva.OnlineSeparator(2, fs, forgetting=alpha, frame_seconds=frame_seconds)
    padded = np.pad(audio, ((0, 0), (0, separator.latency)))  # silence, to push the last samples through
    return separator.process(padded)[:, separator.latency :]


# %% [markdown]
# A latency of 192 ms would do for live captions. It would not do for a hearing aid, whose wearer also hears the direct sound, and which can afford about 10 ms. Why not shorten the frames? We try three lengths, each with the $\alpha$ that keeps the memory at 1.6 s, and score the six seconds before the jump.

# %% tags=["short-frames"]
by_frames = []
for frame in (0.032, 0.064, 0.192):
    alpha = 1 - (frame / 2) / 1.6  # the hop is half a frame
    sir = track(run(alpha, frame, first_half))[:, -3:].mean()
    by_frames.append([1000 * frame, f"{alpha:.2f}", sir])
show_table(["latency (ms)", "α", "mean SIR (dB)"], by_frames, ".0f")

# %% [markdown]
# Frames of 32 ms lose more than 10 dB, and are still too late. The narrowband approximation of [lesson 02](02_rooms_and_stft.ipynb), that each bin has one mixing matrix, needs frames that are long compared with the room's echoes.

# %% [markdown] tags=["fir"]
# ## Long frames, short latency
#
# We need long frames to *learn* $\mathbf{W}$, but we need no frames to *apply* it. That is the idea of [Sunohara et al. (2017)](A6_bibliography.ipynb#Sunohara-et-al.-(2017)). Entry $(k, m)$ of $\mathbf{W}$, read across the bins, is a frequency response. Its inverse Fourier transform gives the taps $g_{km}[\tau]$ of a finite impulse response (FIR) filter from microphone $m$ to output $k$, which we can run sample by sample:
#
# $$y_k[n] = \sum_m \sum_\tau g_{km}[\tau]\, x_m[n - \tau] .$$
#
# A tap at a negative delay $\tau$ asks for a sample that has not yet arrived. Our taps run from −96 to 96 ms, so using them all would still mean a wait of 96 ms. But look at where the large ones are, after three seconds of learning.


# %% tags=["taps"]
def to_taps(W):
    """Return the filters of W after projection back, (K, K, taps), with delay 0 in the middle."""
    responses = scale.minimal_distortion(W).transpose(1, 2, 0)  # (K, K, F)
    return np.fft.fftshift(np.fft.irfft(responses), axes=-1)


lesson16.plot_taps(to_taps(online.W)[0], fs, look_ahead_ms=10)

# %% [markdown]
# The largest taps lie close to delay 0, where they cancel the other talker's direct sound. So we keep the taps from $\tau = -D$ on, drop the earlier ones, and deliver each output $D$ samples late. The filter is then **causal**: it uses no sample before that sample has arrived. The number $D$ is its **look-ahead**, and is all the latency that the method needs.
#
# The separator goes on learning from long frames, and we throw its own outputs away. Note the order in the loop below. Each block is filtered with the $\mathbf{W}$ that we had *before* the block began, so no sample has to wait for the end of its block.


# %%
def filter_live(audio, D):
    """Return the outputs, D samples late."""
    learner = iva.OnlineSeparator(2, fs)
    N, hop = learner.stft.frame, learner.stft.hop
    recent, outputs = np.zeros((2, N)), []
    for block in np.split(audio, range(hop, audio.shape[1], hop), axis=1):
        g = to_taps(learner.W)[:, :, N // 2 - D :]  # from delay −D on
        recent = np.hstack([recent[:, -N:], block])  # N old samples, and the new ones
        y = fftconvolve(g, recent[None], axes=-1).sum(axis=1)  # the sums over τ and m
        outputs.append(y[:, N : recent.shape[1]])  # at the times of the new samples
        learner.process(block)  # a frame has now ended, so W can learn from it
    return np.hstack(outputs)


# %% [markdown]
# We score the same six seconds, for four values of the look-ahead.

# %% tags=["look-ahead"]
by_filters = []
for milliseconds in (0, 2, 10, 20):
    D = milliseconds * fs // 1000
    outputs = filter_live(np.pad(first_half, ((0, 0), (0, D))), D)[:, D:]
    by_filters.append([milliseconds, track(outputs)[:, -3:].mean()])
show_table(["latency (ms)", "mean SIR (dB)"], by_filters, ".0f")

# %% [markdown]
# With a latency of 10 ms, the filter comes within 4 dB of the frames of 192 ms, and is 7 dB ahead of the frames of 32 ms. With 20 ms it loses less than 1 dB. Some look-ahead is needed, since even the largest taps lie on both sides of delay 0, and a room with more echo tends to need more. The other price is arithmetic: a device that really works sample by sample multiplies by about 1700 taps in each of the four filters.

# %% tags=["prose-check"]
# Check the two tables. Then turn the input upside down from the middle of a block: no earlier output may change.
assert by_frames[0][-1] + 10 < by_frames[-1][-1]
assert by_frames[-1][-1] - by_filters[2][1] < 4 and round(by_filters[2][1] - by_frames[0][-1]) == 7
assert by_frames[-1][-1] - by_filters[3][1] < 1
assert by_filters[0][1] < by_frames[0][-1] + 4 and round(online.stft.hop + 0.01 * fs, -2) == 1700
as_heard = filter_live(clip, 160)
changed = filter_live(np.where(np.arange(clip.shape[1]) < 40000, clip, -clip), 160)
assert np.allclose(changed[:, :40000], as_heard[:, :40000], rtol=0, atol=1e-12)
assert not np.allclose(changed[:, 40000:40100], as_heard[:, 40000:40100])
assert np.allclose(as_heard.sum(axis=0)[160:], clip[0, :-160])

# %% [markdown]
# ## Following the talker
#
# We return to the jump, and to the library's separator. We plot the SIRs as before, first at $\alpha = 0.94$, a memory of 1.6 s. <span class="on-screen">Choose another value and press **Run**.</span>
#
# **Predict.** What will you gain by lowering $\alpha$ to 0.7, and what will you lose? And $\alpha = 0.999$ forgets almost nothing. Will it at least be the best of the three *before* the jump?

# %% tags=["key-figure"]
lesson16.explore_forgetting(run, track, jump, hop_seconds).named({"alpha": 0.7}, {"alpha": 0.999})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# At 0.94, talker 1 needs about ten seconds to get back above 20 dB. At 0.7 most of the recovery is over within four seconds. But each $\mathbf{V}$ then rests on only a few frames, and the SIR before the jump is about 6 dB lower.
#
# At 0.999 the result is the worst of the three, even before the jump. The first frames got their weights from $\mathbf{W} = \mathbf{I}$, which separated nothing. Those poor weights, and the starting $\mathbf{V}$, have hardly faded by the end. We never correct a poor weight, so we must be able to forget it, even when nobody moves.
#
# </details>

# %% jupyter={"source_hidden": true} tags=["three-settings"]
# Measure the three settings.
tracks = {alpha: track(run(alpha)) for alpha in (0.7, 0.94, 0.999)}
header = ["α", "SIR at 4–14 s (dB)", "talker 1 at 16–22 s", "both at 24–28 s"]
rows = [[str(a), s[:, 2:7].mean(), s[0, 8:11].mean(), s[:, 12:].mean()] for a, s in tracks.items()]
hidden(show_table(header, rows, ".0f"), label="Show the three settings in numbers")

# %% tags=["prose-check"]
# Check the numbers quoted about the three settings.
quick, usual, slow = (sirs[:, 2:7].mean() for sirs in tracks.values())
assert slow + 3 < quick and 4 < usual - quick < 8 and 23 < usual < 27
assert tracks[0.7][0, 8] > 17  # 2 to 4 s after the jump
assert tracks[0.94][0, 7:11].max() < 19 and tracks[0.94][0, 12:].min() > 20  # up to 8 s, and from 10 s
assert 0.999 ** (seconds / hop_seconds) > 0.7 and round(10 * np.log10(np.e), 1) == 4.3
assert round(25 / 4.3) == round(10 / memory_seconds) == 6

frozen_phi = 1 / np.mean(np.abs(stft.forward(frozen)) ** 2, axis=1)  # (K, T)
largest = [np.quantile(half, 0.9, axis=1) for half in np.array_split(frozen_phi, 2, axis=1)]
assert (largest[0] / largest[1]).max() > 10  # the weights of one output's pauses collapse at the jump

# %% [markdown]
# At $\alpha = 0.94$ the memory is 1.6 s, so the recovery takes about six memories, and not one. Here is a rough reason. In one memory the old frames fade by a factor of $e$, which is only 4.3 dB. And they have a long way to fade. Before the jump, talker 2 was about 25 dB down in output 1, so the output was very quiet in talker 1's pauses, and those frames got very large weights. After the jump, talker 2 leaks into the pauses, and the new frames get much smaller weights. Fading by 25 dB, at 4.3 dB for each memory, takes about six memories.

# %% [markdown]
# ## What is left of descent
#
# The descent theorem of [lesson 10](10_descent.ipynb), Theorem 10.1, says that a batch iteration never raises the cost $J$. Its proof needs three things: one fixed cost, an auxiliary function that lies above it and touches it at the current parameters, and a step that lowers the auxiliary function. Online, only the last is left.
#
# 1. The cost is not fixed. Each frame brings new data, and fades the old.
# 2. The auxiliary function does not touch. An old frame's weight made it touch at an old $\mathbf{W}$. At the current $\mathbf{W}$ there is a gap, and a step can lower the auxiliary function while the cost rises inside that gap.
# 3. The row update still lowers the bound (14), $\sum_k \mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k - 2 \log|\det \mathbf{W}|$, for whatever $\mathbf{V}_k$ it is given.

# %% [markdown]
# <span class="on-screen">We check the third claim on our own `learn`, in every bin of twenty more frames.</span>

# %% tags=["on-screen"]
new_W, new_V = W.copy(), V.copy()
for t in range(20):
    old_W = new_W.copy()
    learn(X[:, :, t].T[:, :, None], new_W, new_V, alpha=0.94)
    rise = demixing.demixing_bound(new_W, new_V) - demixing.demixing_bound(old_W, new_V)
    assert rise.max() <= 1e-9, "The row update raised the bound (14) in some bin."

# %% [markdown]
# To see what we have lost, take the first half again. Every half second, we ask how well the online $\mathbf{W}$ would do on the whole of that half. That is, we compute the batch cost $J$ at this $\mathbf{W}$, with a prior fitted afresh. For comparison, we do the same for a $\mathbf{W}$ from 30 batch iterations.


# %%
def cost_at(W):
    return iva.fit(X, start=W, n_iter=1).cost[0]  # entry 0 is the cost before any step


# %%
separator = iva.OnlineSeparator(2, fs)
times, costs = np.arange(1, 2 * jump + 1) / 2, []
for block in np.array_split(first_half, len(times), axis=1):
    separator.process(block)
    costs.append(cost_at(separator.W))

batch_cost = cost_at(iva.fit(X, n_iter=30).W)

# %% tags=["prose-check"]
# Check what the text says about the picture.
assert batch_cost < min(costs) and costs[-1] < costs[0] and np.diff(costs[10:]).max() > 1

# %% tags=["wandering"]
lesson16.plot_wandering(times, costs, batch_cost)

# %% [markdown]
# The cost falls at first. Then it wanders up and down, and stays above the batch result. With a fixed $\alpha$ the demixing matrices never converge, because they keep fitting the last few seconds. That is the price of being ready for the next move. It also means that a rising cost is not a sign of a bug in online code. Test each recursion against its explicit sum instead, as we did for $\pi$ and $\lambda$.

# %% [markdown]
# ## Summary
#
# - A running mean, $m_t = \alpha\, m_{t-1} + (1-\alpha)\, z_t$, stores no frames. Its memory is about $1/(1-\alpha)$ frames.
# - The weighted covariance (15), the mixture coefficient (10) and the spectrum (11) become running means. The responsibility, the frame gain and the row update stay as they were.
# - Each frame gets its weight once. That keeps the storage constant, and gives up the proof of descent.
# - A short memory is quick but noisy. A long one is slow to follow a talker, and slow to forget its own poor start. Recovery from a jump takes several memories.
# - Demixing in frames has a latency of one frame, and short frames separate poorly. Learn in long frames and apply $\mathbf{W}$ as an FIR filter, and the latency is only the filter's look-ahead.
#
# In [lesson 17](17_your_recording.ipynb) you separate a recording of your own.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# Running means with a forgetting factor are a standard tool of adaptive filtering. [Taniguchi et al. (2014)](A6_bibliography.ipynb#Taniguchi-et-al.-(2014)) applied one to the weighted covariance of [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)), and so made AuxIVA online, with no step size to tune. Fitting a mixture model by updating a few sums after each new observation is older, and is known as incremental EM.
#
# - [Taniguchi et al. (2014)](A6_bibliography.ipynb#Taniguchi-et-al.-(2014)) is five pages long, and you know all that it needs. Compare its algorithm with our `learn`.
# - [Sunohara et al. (2017)](A6_bibliography.ipynb#Sunohara-et-al.-(2017)) put the learning and the filter side by side, for a hearing aid.
# - [Neal and Hinton (1998)](A6_bibliography.ipynb#Neal-and-Hinton-(1998)) show why EM may revise the responsibilities of one observation at a time. Their proof needs each observation's old contribution to be replaced, which is the step that we gave up.
# - [Vincent et al. (2018)](A6_bibliography.ipynb#Vincent-et-al.-(2018)) is a textbook on separating and enhancing speech, for the wider setting.

# %% [markdown]
# ## Exercises
#
# ### Exercise 16.1 · Set it in seconds
#
# The same $\alpha$ means different things at different hops. Return the $\alpha$ at which a frame's coefficient $\omega_n$ halves every `half_life` seconds, when a frame comes every `hop` samples and there are `fs` samples in a second. All three are numbers. Make no approximation.


# %% nbgrader={"grade": false, "grade_id": "16_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def forgetting_for(half_life, hop, fs):
    """Return α."""
    ### BEGIN SOLUTION
    frames = half_life * fs / hop
    return 0.5 ** (1 / frames)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "16_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("16.1", forgetting_for)

# %% [markdown]
# ### Exercise 16.2 · A fair start
#
# In our table, the running mean of 16, 20 and 12 came out as 9, which is less than any of them. The starting value $m_0 = 0$ was still pulling it down. Mend that. At each time, keep the ratios between the coefficients $\omega_n$ of the frames seen so far, but make them add up to 1. `z` is (T,) and `alpha` is a number. Return all T means, (T,). What do they become as $\alpha \to 1$?


# %% nbgrader={"grade": false, "grade_id": "16_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def fair_mean(z, alpha):
    """Return the corrected mean after each frame, (T,)."""
    ### BEGIN SOLUTION
    m, means = 0.0, []
    for t, value in enumerate(z, start=1):
        m = alpha * m + (1 - alpha) * value
        means.append(m / (1 - alpha**t))  # which tends to the plain mean of the first t frames
    return np.array(means)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "16_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("16.2", fair_mean)

# %% [markdown]
# ### Exercise 16.3 · One frame of the spectrum
#
# Write the online update of the spectrum for one component. `lam` (F,) and the number `pi` are the values before this frame, and `y` (F,) contains the frame's complex outputs. `q`, `beta` and `gamma` are numbers. First find the frame gain $\rho_t$ from the old $\lambda$, by (12) in the recap. Then find $u_{ft}$, the new $\pi_t$ and the step $\eta_t$. Return the new $\lambda$ itself, (F,), and not its power $\gamma/2$.


# %% nbgrader={"grade": false, "grade_id": "16_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def next_lam(lam, y, pi, q, beta, gamma):
    """Return λ after this frame, (F,)."""
    ### BEGIN SOLUTION
    half = gamma / 2
    y_gamma = np.abs(y) ** gamma
    rho = (half * np.mean(y_gamma / lam**half)) ** (1 / half)
    u = half * y_gamma / rho**half
    new_pi = beta * pi + (1 - beta) * q
    eta = (1 - beta) * q / new_pi
    return ((1 - eta) * lam**half + eta * u) ** (1 / half)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "16_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("16.3", next_lam)

# %% [markdown]
# ### Exercise 16.4 · Keep the inverse (transfer)
#
# The row update (16) needs $(\mathbf{W}\mathbf{V})^{-1} = \mathbf{V}^{-1}\mathbf{W}^{-1}$, and inverting $\mathbf{V}$ takes of the order of $K^3$ operations in every bin and frame. But the update $\mathbf{V} \leftarrow \alpha \mathbf{V} + (1-\alpha)\, \varphi\, \mathbf{x}\mathbf{x}^{\mathsf H}$ adds only a matrix of rank one. For a Hermitian matrix $\mathbf{B}$ and a number $c$, the Sherman–Morrison identity says that
#
# $$(\mathbf{B} + c\,\mathbf{x}\mathbf{x}^{\mathsf H})^{-1} = \mathbf{B}^{-1} - \frac{c\,(\mathbf{B}^{-1}\mathbf{x})(\mathbf{B}^{-1}\mathbf{x})^{\mathsf H}}{1 + c\,\mathbf{x}^{\mathsf H}\mathbf{B}^{-1}\mathbf{x}}.$$
#
# Use it to update the inverse in $K^2$ operations, with no call to `inv` or `solve`. `U` (K, K) is the old $\mathbf{V}^{-1}$, `x` (K,) is complex, and `phi` and `alpha` are numbers. Return the new inverse, (K, K). What would a minute of exact silence, $\mathbf{x} = \mathbf{0}$, do to it?


# %% nbgrader={"grade": false, "grade_id": "16_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def next_inverse(U, x, phi, alpha):
    """Return the inverse of the updated V, (K, K)."""
    ### BEGIN SOLUTION
    B_inverse = U / alpha  # in silence only this division acts, and U grows without limit
    c = (1 - alpha) * phi
    g = B_inverse @ x
    return B_inverse - c * np.outer(g, g.conj()) / (1 + c * np.vdot(x, g))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "16_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("16.4", next_inverse)
