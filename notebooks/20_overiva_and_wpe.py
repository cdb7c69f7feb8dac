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
# # 20 · Spare microphones and past frames
#
# **Question.** So far we have used one microphone for each talker, and made each frame of the output from one frame of the recording. A fan in the room, or a long echo, defeats such a separator. What can we gain from more microphones, and from earlier frames?
#
# **Aims.** By the end you can
#
# - write OverIVA, which separates a few talkers with many microphones;
# - write WPE, which predicts the late echoes and subtracts them;
# - find the weighted covariance (15) in both;
# - say when each of them helps, and how each can fail.
#
# **Time.** About 100 minutes to read, and 55 for the exercises.

# %%
from functools import cache

import numpy as np
from scipy.signal import lfilter

import iva_teach as iva
from iva_teach.acoustics.rooms import impulse_response
from iva_teach.course import check
from iva_teach.views import lesson20, listen, pipeline, show_table, unfold

# %% [markdown]
# ## Recap
#
# This elective needs lessons [02](02_rooms_and_stft.ipynb), [03](03_permutation_and_scale.ipynb), [03b](03b_first_separator.ipynb) and [09](09_demixing_update.ipynb). The short-time Fourier transform (STFT) has $F$ bins and $T$ frames. In one bin, frame $t$ of the microphones is a vector $\mathbf{x}_t$. Each talker arrives along a steering vector, which is a column of the mixing matrix $\mathbf{A}$. Output $k$ is $y_{kt} = \mathbf{w}_k^{\mathsf H}\mathbf{x}_t$. The demixing matrix $\mathbf{W}$ has the rows $\mathbf{w}_k^{\mathsf H}$.
#
# We use the time-varying Gaussian prior. The variance $\sigma_{kt}$ is the mean of $|y_{kt}|^2$ over the bins. Frame $t$ gets the weight $\varphi_{kt} = 1/\sigma_{kt}$, which is large when talker $k$ is quiet.

# %% [markdown]
# Each iteration forms the weighted covariance (15), and then makes the row update (16), (17):
#
# $$\mathbf{V}_k = \frac1T \sum_t \varphi_{kt}\,\mathbf{x}_t\mathbf{x}_t^{\mathsf H}, \quad (15) \qquad \mathbf{w}_k \leftarrow \mathbf{V}_k^{-1}\mathbf{b}_k, \quad (16) \qquad \mathbf{w}_k \leftarrow \frac{\mathbf{w}_k}{\sqrt{\mathbf{w}_k^{\mathsf H}\mathbf{V}_k\mathbf{w}_k}}. \quad (17)$$
#
# Here $\mathbf{b}_k$ is column $k$ of $\mathbf{W}^{-1}$, our current estimate of talker $k$'s steering vector. By Lemma 9.1, these steps cannot raise the cost. At the end, projection back multiplies output $k$ by the first entry of $\mathbf{b}_k$, which gives the talker as microphone 1 records them.
#
# The signal-to-interference ratio (SIR) counts only the other talker as an error. The signal-to-distortion ratio (SDR) also counts noise and other damage, so it will be our main score.

# %%
pipeline("room", "weights", "update")

# %% [markdown]
# ## A fan in the room
#
# We now have $M$ microphones for $K$ talkers. When $M > K$, the problem is called overdetermined. Our room has two talkers, a fan, and six microphones 5 cm apart. The fan is a steady noise that is strongest at low frequencies. Each microphone also adds a faint hiss of its own.

# %% tags=["fan"]
voices = np.array([iva.voice(name, 8) for name in iva.VOICES[:2]])
whirr = lfilter([1], [1, -0.9], np.random.default_rng(1).normal(size=voices.shape[1]))
array = iva.Room(n_mics=6, spacing=0.05)
scenes = {}
for level in (-10, 0, 10):  # of the fan, in dB above the two talkers together
    fan = iva.NoiseSource(whirr, angle=10, snr_db=-level)
    scenes[level] = iva.simulate(voices, (60, 135), array, noise=fan, snr_db=30)
lesson20.plot_array(scenes[0])

# %% [markdown]
# ### A third microphone, by hand
#
# Take one bin, and three microphones. Let talker 1 arrive along $(1, 1, 1)$, talker 2 along $(1, -1, 1)$, and the fan along $(1, 0, -1)$. The gain of a row on a source is its product with that source's steering vector. We want a gain of 1 on talker 1, and 0 on talker 2.
#
# With only the first two microphones, these two conditions fix both entries of the row. We must then accept whatever gain the fan gets. A third entry lets us meet a third condition.
#
# | Row | Gain on talker 1 | On talker 2 | On the fan | Power of the hiss |
# | :-- | :-: | :-: | :-: | :-: |
# | $(1, 1, 0)/2$ | 1 | 0 | 1/2 | 1/2 |
# | $(1, 2, 1)/4$ | 1 | 0 | 0 | 3/8 |
#
# The last column is the sum of the squared entries, since independent hisses of power 1 add their powers. So a spare microphone can put a null on one more source, and it can also average down the hiss.

# %% [markdown]
# ## OverIVA
#
# How can we find such rows blindly? Our $\mathbf{W}$ now has $K$ rows and $M$ columns. The weighted covariance (15) makes sense as before. But the row update (16) needs a column of $\mathbf{W}^{-1}$, and a matrix that is not square has no inverse.
#
# One way out is to pretend that there are $M$ talkers. We add $M - K$ rows to get a square matrix $\tilde{\mathbf{W}}$, and run the usual loop. This works, and we shall try it. But it forms $M$ weighted covariances in each iteration, and afterwards we must decide which outputs contain the talkers.
#
# **Overdetermined IVA (OverIVA)**, by [Scheibler and Ono (2019)](A6_bibliography.ipynb#Scheibler-and-Ono-(2019)), adds the same rows but gives them a different prior. The first $K$ outputs, $\mathbf{y}_t$, are the **targets**. They are meant to contain the talkers, and their variances change from frame to frame. The others, $\mathbf{z}_t$, are the **background**. They are taken to be Gaussian with a *constant* variance, which suits a fan.

# %% [markdown]
# ### What the background rows do
#
# A constant variance gives every frame the same weight, which we may take to be 1. So for each background row, the weighted covariance is just the ordinary covariance, $\mathbf{C} = \frac1T \sum_t \mathbf{x}_t\mathbf{x}_t^{\mathsf H}$.
#
# Now update such a row, number $l$. By (16), $\mathbf{w}_l$ becomes a multiple of $\mathbf{C}^{-1}\mathbf{b}_l$, where $\mathbf{b}_l$ is column $l$ of $\tilde{\mathbf{W}}^{-1}$. So $\mathbf{C}\mathbf{w}_l$ is a multiple of $\mathbf{b}_l$. Any other row $k$ gives $\mathbf{w}_k^{\mathsf H}\mathbf{b}_l = 0$, because a matrix times its inverse is the identity. Therefore
#
# $$\frac1T \sum_t (\mathbf{w}_k^{\mathsf H}\mathbf{x}_t)(\mathbf{w}_l^{\mathsf H}\mathbf{x}_t)^* = \mathbf{w}_k^{\mathsf H}\mathbf{C}\mathbf{w}_l = 0.$$
#
# In words, once the background rows have been updated, *the background is uncorrelated with the targets*. This is the **orthogonal constraint**, and it turns out to be all that we need to know about them.

# %% [markdown]
# Split the inverse of $\tilde{\mathbf{W}}$ into its first $K$ columns, $\mathbf{B}$, and the rest, $\mathbf{B}'$. The columns of $\mathbf{B}$ are the vectors $\mathbf{b}_k$ that the targets' row updates need. The inverse turns all the outputs back into the microphone signals, so $\mathbf{x}_t = \mathbf{B}\mathbf{y}_t + \mathbf{B}'\mathbf{z}_t$. To find $\mathbf{B}$, we correlate both sides with the targets, $\mathbf{y}_t = \mathbf{W}\mathbf{x}_t$.


# %% jupyter={"source_hidden": true}
@unfold("The steering vectors, without the background rows")
def steering_without_background(lines):
    x, square = np.array([[3, 1], [2, 2]]), np.array([[1, 0], [-0.8, 1]])
    W, C = square[:1], x @ x.T / 2
    y, z = np.split(square @ x, 2)
    B, rest = np.split(np.linalg.inv(square), 2, axis=1)
    lines.example = (
        r"one target and two microphones, with the frames $\mathbf{x}_1 = (3, 2)$ and $\mathbf{x}_2 = (1, 2)$. "
        r"The target's row $(1, 0)$ gives $y = 3, 1$. The background row $(-0.8, 1)$ gives $z = -0.4, 1.2$."
    )
    lines.claim(
        r"\mathbf{C}\mathbf{W}^{\mathsf H} && = \frac1T \sum_t \mathbf{x}_t\mathbf{y}_t^{\mathsf H}",
        C @ W.T,
        x @ y.T / 2,
        why=r"The correlation of the microphones with the targets, since "
        r"$\mathbf{x}_t^{\mathsf H}\mathbf{W}^{\mathsf H} = \mathbf{y}_t^{\mathsf H}$.",
    )
    lines.step(
        r"= \new{\mathbf{B}}\, \frac1T \sum_t \new{\mathbf{y}_t}\mathbf{y}_t^{\mathsf H}"
        r" + \new{\mathbf{B}'}\, \frac1T \sum_t \new{\mathbf{z}_t}\mathbf{y}_t^{\mathsf H}",
        B @ y @ y.T / 2 + rest @ z @ y.T / 2,
        ask=r"Write $\mathbf{x}_t$ in terms of the outputs.",
        hint=r"Put in $\mathbf{x}_t = \mathbf{B}\mathbf{y}_t + \mathbf{B}'\mathbf{z}_t$.",
        why="The two matrices are the same in every frame, so they come out of the sums.",
    )
    lines.step(
        r"= \mathbf{B}\, \new{\mathbf{W}\mathbf{C}\mathbf{W}^{\mathsf H}} + \new{\mathbf{0}}",
        B @ W @ C @ W.T,
        ask="What is each of the two means?",
        hint="One is the covariance of the targets. What have we just learnt about the other?",
        why=r"In the first we put $\mathbf{y}_t = \mathbf{W}\mathbf{x}_t$. "
        "The second is zero, because the background is uncorrelated with the targets.",
    )
    lines.claim(
        r"\mathbf{B} && = \new{\mathbf{C}\mathbf{W}^{\mathsf H}(\mathbf{W}\mathbf{C}\mathbf{W}^{\mathsf H})^{-1}}",
        B,
        C @ W.T @ np.linalg.inv(W @ C @ W.T),
        ask=r"Solve for $\mathbf{B}$.",
        hint=r"$\mathbf{W}\mathbf{C}\mathbf{W}^{\mathsf H}$ is square, with a row for each target.",
        why="We multiply on the right by the inverse of the targets' covariance.",
    )


# %% [markdown] tags=["steering-fit"]
# The background rows have gone from the result, so we need never compute them:
#
# $$\mathbf{B} = \mathbf{C}\mathbf{W}^{\mathsf H}(\mathbf{W}\mathbf{C}\mathbf{W}^{\mathsf H})^{-1}.$$
#
# This is the least-squares fit of the microphones by the targets. It asks how much of each target there is in each microphone. In the example, a talker has the value 2 in both frames, and arrives along $(1, 1)$. A fan reaches microphone 1 only, and adds 1 in frame 1 and −1 in frame 2. The row $(1, 0)$ lets the fan through, and gives the estimate $(1, 0.8)$. Try the row $(0, 1)$, which does not, and you get exactly $(1, 1)$.
#
# If $M = K$, each of the three matrices in the bracket has an inverse of its own. Then $\mathbf{B} = \mathbf{C}\mathbf{W}^{\mathsf H}(\mathbf{W}^{\mathsf H})^{-1}\mathbf{C}^{-1}\mathbf{W}^{-1} = \mathbf{W}^{-1}$, and we are back in lesson 03b.


# %%
def steering_vectors(W, C):
    """B, (F, M, K), from the targets' rows W (F, K, M) and the covariances C (F, M, M)."""
    correlation = C @ W.conj().mT  # .mT transposes the last two axes
    return correlation @ np.linalg.inv(W @ correlation)


# %% [markdown]
# ### The loop
#
# OverIVA is the loop of lesson 03b with this $\mathbf{B}$ in place of $\mathbf{W}^{-1}$. Only the $K$ targets have weights. We find $\mathbf{B}$ afresh before each row update. That gives the same $\mathbf{b}_k$ as if we had updated every background row and then inverted $\tilde{\mathbf{W}}$. So the loop amounts to a sequence of ordinary row updates, none of which can raise the cost.
#
# Two details remain. An output can cancel a frame almost exactly, which would give that frame an enormous weight. So we never let a variance fall below a millionth of the largest.


# %%
def weights(variance):
    """φ = 1/σ, for variances whose last axis is the frames."""
    least = 1e-6 * variance.max(axis=-1, keepdims=True)
    return 1 / np.maximum(variance, least)


# %% [markdown]
# We also need a start. If the talkers are the loudest things in the room, we should begin with rows that pick up much power. A demixing vector $\mathbf{w}$ picks up $\mathbf{w}^{\mathsf H}\mathbf{C}\mathbf{w}$. For an eigenvector of $\mathbf{C}$ with length 1, that is its eigenvalue. So we start from the $K$ eigenvectors with the largest eigenvalues. The other choice is the first $K$ rows of the identity, as in lesson 03b.
#
# In the code, the bins are the first axis, so that each `@` and each `solve` works on all of them at once.


# %%
def first_rows(C, K, start="eigenvectors"):
    """The first W, (F, K, M), from the "eigenvectors" or the "identity"."""
    F, M, _ = C.shape
    if start == "identity":
        return np.tile(np.eye(K, M, dtype=complex), (F, 1, 1))
    eigenvectors = np.linalg.eigh(C).eigenvectors[:, :, ::-1]  # the strongest first
    return eigenvectors[:, :, :K].conj().mT


def iterate(W, x, C):
    """The next W, (F, K, M), for the microphones x (F, M, T)."""
    W, x_H, T = W.copy(), x.conj().mT, x.shape[2]
    phi = weights(np.mean(np.abs(W @ x) ** 2, axis=0))  # (K, T)
    for k in range(len(phi)):
        V = (phi[k] * x) @ x_H / T  # (15), (F, M, M)
        b = steering_vectors(W, C)[:, :, [k]]  # (F, M, 1)
        w = np.linalg.solve(V, b)  # (16)
        w /= np.sqrt((w.conj().mT @ V @ w).real)  # (17)
        W[:, k] = w[:, :, 0].conj()
    return W


# %% [markdown]
# The whole method iterates and then projects back. The function `separate` adds the STFT and its inverse, with frames of 128 ms.


# %%
def by_bin(X):
    """The microphones X (M, F, T) as x (F, M, T), and their covariances C (F, M, M)."""
    x = X.swapaxes(0, 1).copy()
    return x, x @ x.conj().mT / x.shape[2]


def overiva(X, K, n_iter=40, start="eigenvectors"):
    """The K targets (K, F, T) in the microphones X (M, F, T), after projection back."""
    x, C = by_bin(X)
    W = first_rows(C, K, start)
    for _ in range(n_iter):
        W = iterate(W, x, C)
    gains = steering_vectors(W, C)[:, 0, :, None]  # at microphone 1, (F, K, 1)
    return (gains * (W @ x)).swapaxes(0, 1)


def separate(audio, K=2, **options):
    stft = iva.STFT(2048)
    return stft.inverse(overiva(stft.forward(audio), K, **options), audio.shape[1])


# %% [markdown]
# We can test the descent without the background rows too. Under the orthogonal constraint, and with the background whitened, the covariance $\tilde{\mathbf{W}}\mathbf{C}\tilde{\mathbf{W}}^{\mathsf H}$ of all the outputs has just two blocks, $\mathbf{W}\mathbf{C}\mathbf{W}^{\mathsf H}$ and $\mathbf{I}$. Its determinant gives $|\det\tilde{\mathbf{W}}|^2 \det\mathbf{C} = \det(\mathbf{W}\mathbf{C}\mathbf{W}^{\mathsf H})$. Apart from constants, the cost of lesson 03b is therefore
#
# $$J = \frac{F}{T} \sum_{k,t} \log\sigma_{kt} - \sum_f \log\det(\mathbf{W}_f\mathbf{C}_f\mathbf{W}_f^{\mathsf H}).$$


# %%
def cost(W, x, C):
    sigma = np.mean(np.abs(W @ x) ** 2, axis=0)  # (K, T)
    log_dets = np.linalg.slogdet(W @ C @ W.conj().mT).logabsdet  # (F,)
    return len(x) * np.log(sigma).mean(axis=1).sum() - log_dets.sum()


x, C = by_bin(iva.STFT(2048).forward(scenes[0].mixture[:4]))
W, costs = first_rows(C, 2), []
for _ in range(10):
    W = iterate(W, x, C)
    costs.append(cost(W, x, C))
assert np.all(np.diff(costs) < 1e-6), "J rose, so `iterate` is no longer a sequence of row updates."
print("J:", np.round(costs))

# %% [markdown]
# The widget runs `separate` on the first 2, 3, 4 or 6 microphones. We begin with two, which is ordinary IVA, and with the fan as loud as both talkers together.
#
# **Predict.** In the case by hand, a third microphone removed the fan completely. Will a fourth and a sixth add anything here? And will OverIVA still find both talkers if the fan is 10 dB louder than they are?

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# Separate and score each recording with each number of microphones, and show the widget.
outputs, sdr = {}, {}
for level, scene in scenes.items():
    for M in (2, 3, 4, 6):
        found = separate(scene.mixture[:M])
        scores = iva.score(scene.references, found)
        outputs[M, level], sdr[M, level] = found[scores.permutation], scores.sdr
lesson20.explore_microphones(sdr, lambda M, level: outputs[M, level]).named(
    {"microphones": 3}, {"microphones": 6}, {"microphones": 6, "fan": 10}, {"microphones": 6, "fan": -10}
)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The mean SDR rises from under 0 dB with two microphones to about 4 dB with three, and goes on to about 9 dB with six. So a third microphone does not remove the fan here. With echoes, the fan does not arrive along exactly one steering vector, as lesson 02 showed, so one null cannot remove all of it. Also, in the low bins the steering vectors are much alike. A row then needs large entries to keep one source and cancel another, and these raise the hiss. Further microphones help with both troubles.
#
# With the fan at +10 dB, talker 1 is lost, and has an SDR under −5 dB even with six microphones. The fan swamps that output. The fault lies with the start: the strongest direction is now the fan, and the loop is slow to let it go. More iterations help, and so does starting from the identity.
#
# With the fan at −10 dB, every spare microphone helps again, from about 6 dB with two to 9 with three and 12 with six.
#
# </details>

# %% tags=["prose-check"]
# The cases by hand, and what the answer says about the widget.
rows = np.array([[1, 1, 0], [1, 2, 1]]) / [[2], [4]]
assert np.allclose(rows @ np.array([[1, 1, 1], [1, -1, 1], [1, 0, -1]]).T, [[1, 0, 0.5], [1, 0, 0]])
assert np.allclose(np.sum(rows**2, axis=1), [1 / 2, 3 / 8])
frames = np.array([[3, 1], [2, 2]])
assert np.allclose(steering_vectors(np.eye(2)[:, None], frames @ frames.T / 2)[..., 0], [[1, 0.8], [1, 1]])
assert np.allclose(steering_vectors(frames, np.diag([1, 2])), np.linalg.inv(frames))

assert sdr[2, 0].mean() < 0 and np.allclose([sdr[count, 0].mean() for count in (3, 6)], [4, 9], atol=1)
assert np.allclose([sdr[count, -10].mean() for count in (2, 3, 6)], [6, 9, 12], atol=1)
assert sdr[6, 10][0] < -5
swamped = iva.score(scenes[10].references, outputs[6, 10])
assert swamped.sir[0] > swamped.sdr[0] + 5  # so the error is not the other talker

# %% [markdown]
# ### Is it better than the alternatives?
#
# One recording proves little, so we draw six, with random voices and directions, four microphones, and the fan at 0 dB. They are shorter than the widget's, and their sources may stand closer together, so expect lower scores.
#
# We set OverIVA against ordinary IVA on two of the microphones, and against pretending that there are four talkers. Those two have nearly settled after 20 iterations, but OverIVA has not, so we run it for 80 as well. The last column is each method's mean lead over that run, with the paired 95% interval of [lesson 13](13_replication.ipynb). If an interval does not contain 0, the lead is unlikely to come from a lucky choice of scenes.

# %% jupyter={"source_hidden": true}
# Draw the six scenes, and compare the methods on them.
rng, trials = np.random.default_rng(20), []
for _ in range(6):
    pair = [iva.voice(name, 6) for name in rng.choice(iva.VOICES, 2, replace=False)]
    *angles, fan_angle = rng.permutation([20, 55, 90, 125, 160])[:3]
    fan = iva.NoiseSource(whirr, fan_angle, snr_db=0)
    trials.append(iva.simulate(pair, angles, iva.Room(n_mics=4, spacing=0.05), noise=fan, snr_db=30))

methods = {
    "IVA on 2 microphones, 20 iterations": lambda audio, fs: separate(audio[:2], n_iter=20),
    "IVA on 4, best 2 outputs, 20 iterations": lambda audio, fs: separate(audio, K=4, n_iter=20),
    "OverIVA on 4, 20 iterations": lambda audio, fs: separate(audio, n_iter=20),
    "OverIVA on 4, 80 iterations": lambda audio, fs: separate(audio, n_iter=80),
}
table = iva.compare(methods, trials, jobs=1, progress=False)
*rivals, settled = methods
leads = {name: table.difference(name, settled) for name in rivals}
intervals = {name: "{:+z.1f} [{:+z.1f}, {:+z.1f}]".format(*lead) for name, lead in leads.items()}
summary = [(name, table.sdr[name].mean(), intervals.get(name, "")) for name in methods]
show_table(["method", "mean SDR (dB)", "lead over the last (dB)"], summary)

# %% tags=["prose-check"]
# What the text says about the comparison.
of_two, of_four, of_early = leads.values()
assert not table.failures and of_two[2] < 0 and of_four[1] < 0 < of_four[2]
assert np.allclose([of_two[0], of_four[0], of_early[0]], [-6, 0, -2], atol=0.7)

# %% [markdown]
# Once it has settled, OverIVA is about 6 dB ahead of IVA on two microphones, and level with separating all four outputs. That rival had help, too, since the score uses the true talkers to choose its best two outputs. Had we stopped OverIVA at 20 iterations, we would have found it 2 dB behind, and blamed the model for a slow search.
#
# So the spare microphones bring the gain, and OverIVA gets it with no outputs to choose from. An iteration makes $K$ row updates instead of $M$, which saves most with a large array, though it may need more iterations. It is safest when the talkers are louder than the noise.

# %% [markdown]
# **A good place to pause.** So far: a spare microphone allows one more null. OverIVA gives weights to the targets only, and takes the background to be steady. That changes one thing in the loop: the steering vectors come from a least-squares fit, in place of $\mathbf{W}^{-1}$.

# %% [markdown]
# ## Echoes that outlast the frame
#
# We now switch off the fan, and let one talker speak in a room with a reverberation time (RT60) of 0.5 s. We use frames of 64 ms, with a hop of only 16 ms from one to the next, so each overlaps most of the last. A sound then goes on arriving for dozens of frames. Removing such late echoes is called **dereverberation**.

# %% tags=["echoing"]
hall = iva.Room(rt60=0.5, n_mics=4)
echoing = iva.simulate(voices[:1], [60], hall, snr_db=50).mixture  # (M, samples)
stft = iva.STFT(1024, hop=256)
listen({"the voice itself": voices[0], "microphone 1": echoing[0]}, shared_gain=False)

# %% [markdown] tags=["four-frames"]
# The late echoes come from all sides, so a few nulls cannot remove them. But they are copies of sounds that *we have already recorded*. So we can try to predict them from earlier frames, and subtract the prediction. What is left, the **prediction error**, should be the new sound.
#
# ### Four frames, by hand
#
# Take one bin of one microphone, in a toy room where each frame contains half of the one before: $x_t = s_t + 0.5\,x_{t-1}$. The talker makes a sound, pauses for two frames, and makes another.
#
# | Frame $t$ | 1 | 2 | 3 | 4 |
# | :-- | :-: | :-: | :-: | :-: |
# | the source $s_t$ | 8 | 0 | 0 | 9 |
# | the microphone $x_t$ | 8 | 4 | 2 | 10 |
# | the past, $x_{t-1}$ | 0 | 8 | 4 | 2 |
#
# Our output is $y_t = x_t - g\,x_{t-1}$. With $g = 0.5$ it would be exactly the source. We must find $g$ from the microphone alone.

# %% [markdown] tags=["best-gain"]
# Let us make the weighted power $\sum_t \varphi_t\, y_t^2$ as small as we can. Setting its derivative to zero gives
#
# $$g = \frac{\sum_t \varphi_t\, x_{t-1}\, x_t}{\sum_t \varphi_t\, x_{t-1}^2}.$$
#
# With equal weights, $g = (32 + 8 + 20)/(64 + 16 + 4) = 0.71$. That is too much, because the fit also tries to predict the new sound in frame 4. Frames 2 and 3 contain only echoes, and they show the true ratio. As in lesson 03b, we should listen in the pauses.
#
# So take $\varphi_t = 1/x_t^2$, which for frames 2 to 4 is 1/16, 1/4 and 1/100. Now $g = (2 + 2 + 0.2)/(4 + 4 + 0.04) = 0.52$. The new output is nearly silent in the pause, so it gives better weights, $1/y_t^2$. One more iteration gives 0.500.

# %% [markdown]
# ## Weighted prediction error
#
# That loop is the **weighted prediction error (WPE)** method of [Nakatani et al. (2010)](A6_bibliography.ipynb#Nakatani-et-al.-(2010)). A real room needs more than one coefficient, so we predict from $L$ earlier frames of all $M$ microphones. We put these $M \times L$ numbers into one column, the **stacked past** $\bar{\mathbf{x}}_t$. Each of the $L$ frames is called a tap.
#
# The newest frame that we use is $t - D$, where $D$ is the **prediction delay**. The toy room had $D = 1$. But real frames overlap, and a voice changes little between them. From frame $t - 1$ we would predict much of the voice itself, and subtract it. The picture has $M = 4$, $D = 2$ and $L = 6$.

# %% tags=["stack"]
lesson20.plot_stack(microphones=4, delay=2, taps=6)


# %%
def stacked_past(x, delay, taps):
    """Frames t − delay, t − delay − 1, … of one bin x (M, T), as (M × taps, T)."""
    M, T = x.shape
    past = np.zeros((taps, M, T), complex)  # there is silence before the recording
    for tap in range(taps):
        age = delay + tap
        past[tap, :, age:] = x[:, : T - age]
    return past.reshape(taps * M, T)


# %% [markdown]
# ### Where the weights come from
#
# We clean one microphone at a time, but use the past of all of them. Let the number $x_t$ be that microphone's current value. Its output is $y_t = x_t - \mathbf{g}^{\mathsf H}\bar{\mathbf{x}}_t$, where $\mathbf{g}$ is the **prediction filter**. We give this output a Gaussian prior with a variance $\sigma_t$ that changes freely. Apart from a constant, the cost is minus the mean log of that density:
#
# $$J = \frac1T \sum_t \Big( \log\sigma_t + \frac{|y_t|^2}{\sigma_t} \Big).$$
#
# In IVA, the cost also has a log-determinant, which stops the output from shrinking to zero. Why is there none here?

# %% [markdown]
# That term is the log-determinant of the matrix that turns the recording into the outputs. In IVA the matrix is $\mathbf{W}$, which combines the microphones. Here it combines the frames, and for the first three frames of our toy room we have
#
# $$\begin{bmatrix} y_1 \\ y_2 \\ y_3 \end{bmatrix} = \begin{bmatrix} 1 & 0 & 0 \\ -g & 1 & 0 \\ 0 & -g & 1 \end{bmatrix} \begin{bmatrix} x_1 \\ x_2 \\ x_3 \end{bmatrix}.$$
#
# The current frame has a fixed gain of 1, and only earlier frames are subtracted. So with any number of taps, the matrix is triangular, with ones on its diagonal. Its determinant is 1, and the logarithm of that is 0.

# %% [markdown] tags=["wpe-sums"]
# We lower $J$ in two steps. With $\mathbf{g}$ held, the derivative with respect to $\sigma_t$ is zero at $\sigma_t = |y_t|^2$. With the variances held, what remains is the weighted power of the output, with $\varphi_t = 1/\sigma_t$. To minimise it, we need the sums that formed the bottom and the top of our fraction for $g$:
#
# $$\bar{\mathbf{V}} = \frac1T \sum_t \varphi_t\, \bar{\mathbf{x}}_t\bar{\mathbf{x}}_t^{\mathsf H}, \qquad \mathbf{v} = \frac1T \sum_t \varphi_t\, \bar{\mathbf{x}}_t\, x_t^*.$$
#
# The first is *the weighted covariance (15), of the stacked past*. The fraction suggests that the best filter is $\mathbf{g}_\star = \bar{\mathbf{V}}^{-1}\mathbf{v}$. To prove it, call that filter's output $y_t$, and try any rival $\mathbf{g}_\star + \boldsymbol\delta$.


# %% jupyter={"source_hidden": true}
@unfold("The best prediction filter")
def best_filter(lines):
    x, past, phi = np.array([8, 4, 2, 10]), np.array([0, 8, 4, 2]), 1 / np.array([64, 16, 4, 100])
    V, v = np.mean(phi * past**2), np.mean(phi * past * x)
    g, delta = v / V, 0.5
    y = x - g * past
    least = np.mean(phi * y**2)
    lines.example = (
        r"the four frames, with $\varphi_t = 1/x_t^2$. They give $\bar V = 2.01$, $v = 1.05$ and "
        r"$g_\star = 0.52$. The rival has $\delta = 0.5$."
    )
    power = r"\frac1T \sum_t \varphi_t |y_t|^2"
    extra = r"\boldsymbol\delta^{\mathsf H}\bar{\mathbf{V}}\boldsymbol\delta"
    cross = rf"= {power} + {extra} - 2\,\mathrm{{Re}}\; \boldsymbol\delta^{{\mathsf H}}"
    lines.start(
        r"\frac1T \sum_t \varphi_t\, |y_t - \boldsymbol\delta^{\mathsf H}\bar{\mathbf{x}}_t|^2",
        np.mean(phi * (x - (g + delta) * past) ** 2),
        why=r"The weighted power of the rival's output. The rival subtracts "
        r"$\boldsymbol\delta^{\mathsf H}\bar{\mathbf{x}}_t$ more than $\mathbf{g}_\star$ does.",
    )
    lines.step(
        cross + r"\new{\frac1T \sum_t \varphi_t\, \bar{\mathbf{x}}_t\, y_t^*}",
        least + delta**2 * V - 2 * delta * np.mean(phi * past * y),
        ask="Multiply out the square.",
        hint=r"$|a - b|^2 = |a|^2 + |b|^2 - 2\,\mathrm{Re}\,(b\,a^*)$.",
        why=r"The weighted power of $\boldsymbol\delta^{\mathsf H}\bar{\mathbf{x}}_t$ is "
        rf"${extra}$, as for any row.",
    )
    lines.step(
        cross + r"\new{(\mathbf{v} - \bar{\mathbf{V}}\mathbf{g}_\star)}",
        least + delta**2 * V - 2 * delta * (v - V * g),
        ask=r"Write the last sum with $\mathbf{v}$ and $\bar{\mathbf{V}}$.",
        hint=r"Put in $y_t^* = x_t^* - \bar{\mathbf{x}}_t^{\mathsf H}\mathbf{g}_\star$.",
        why=r"Since $y_t^* = x_t^* - \bar{\mathbf{x}}_t^{\mathsf H}\mathbf{g}_\star$, the sum has two parts. "
        r"The first is $\mathbf{v}$, and the second is $\bar{\mathbf{V}}\mathbf{g}_\star$.",
    )
    lines.step(
        rf"= {power} + {extra}",
        least + delta**2 * V,
        ask="Which term is zero?",
        hint=r"Use the formula for $\mathbf{g}_\star$.",
        why=r"We chose $\mathbf{g}_\star$ so that $\bar{\mathbf{V}}\mathbf{g}_\star = \mathbf{v}$.",
    )
    lines.step(
        rf"\ge {power}",
        least,
        ask="What is the sign of the second term?",
        hint="It is a weighted power.",
        why=r"It is never negative, so no rival does better than $\mathbf{g}_\star$.",
    )


# %% [markdown]
# Each microphone gets a filter of its own, and these are the columns of a matrix $\mathbf{G}$. The microphones hear the same talker, so they share one variance, the mean of their outputs' powers. They then share $\bar{\mathbf{V}}$ too, and one call of `solve` gives all the filters.
#
# Unlike IVA, we do not average the variance over the bins. The outputs have no order that could be mixed up, so each bin can keep its own weights. (The argument `weights` will let us try another rule for them.)


# %%
def prediction_filters(x, past, phi):
    """G, (M × taps, M), for one bin. The two factors 1/T cancel."""
    weighted = phi * past
    return np.linalg.solve(weighted @ past.conj().T, weighted @ x.conj().T)


def wpe(X, delay=2, taps=6, n_iter=3, weights=weights):
    """The microphones X (M, F, T) without their late echoes, and each bin's G."""
    Y, filters = np.empty_like(X), []
    for f in range(X.shape[1]):
        x = y = X[:, f].copy()  # the first weights come from the microphones
        past = stacked_past(x, delay, taps)
        for _ in range(n_iter):
            phi = weights(np.mean(np.abs(y) ** 2, axis=0))  # (T,)
            G = prediction_filters(x, past, phi)
            y = x - G.conj().T @ past
        Y[:, f] = y
        filters.append(G)
    return Y, filters


# %% [markdown]
# ### Watch the echoes go
#
# The widget runs `wpe` on our talker, and shows output 1. We begin with one microphone, a delay of 2 and 6 taps. To see what the filters do, it also passes the room's impulse response (its response to a click) through them, and draws the energy that is left in each 8 ms.
#
# From here on, the reference for the SDR is the voice itself, with no room. The SDR accepts copies of the reference that are delayed by up to 32 ms (lesson 03). So the direct sound and the earliest echoes count as wanted, and later echoes as errors. Microphone 1 scores 2 dB.
#
# **Predict.** There is only one talker. Will four microphones do any better than one? Then, with four, what will happen if the delay is 1 frame, or 6? And if all the weights are equal?

# %% jupyter={"source_hidden": true} tags=["echoes"]
# Run WPE for a setting when it is asked for, and show the widget.
response = impulse_response(hall, 60)  # (M, samples)


@cache
def dereverberated(M, delay, weighted):
    options = {} if weighted else {"weights": np.ones_like, "n_iter": 1}
    Y, filters = wpe(stft.forward(echoing[:M]), delay, **options)
    output = stft.inverse(Y[0], echoing.shape[1])
    H = stft.forward(response[:M]).swapaxes(0, 1)  # (F, M, T)
    left = np.array([h[0] - G[:, 0].conj() @ stacked_past(h, delay, 6) for h, G in zip(H, filters)])
    return output, stft.inverse(left, response.shape[1]), iva.score(voices[0], output).sdr[0]


lesson20.explore_echoes(response[0], echoing[0], dereverberated).named(
    {"microphones": 4},
    {"microphones": 4, "delay": 1},
    {"microphones": 4, "delay": 6},
    {"microphones": 4, "weighted": False},
)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# One microphone gains under 2 dB, while four reach about 20 dB. With four, the response falls by about 30 dB in the first 100 ms, where the room by itself falls by about 10 dB.
#
# With a delay of 6 frames, the filter can remove only echoes that are about 96 ms late or more. The strongest come sooner, and the SDR is only about 3 dB. With a delay of 1 the SDR stays high, but the output has lost about 11 dB of power, against 4 dB at a delay of 2. The filter is now subtracting much of the voice itself. The SDR forgives that as a change of tone. <span class="on-screen">So listen as well.</span>
#
# Equal weights give only about 10 dB. As in the four frames by hand, the fit spends its effort on predicting the loud frames. The end of the response is now much *stronger* than it was, so this filter adds late echoes of its own.
#
# </details>

# %% [markdown]
# Why do spare microphones help so much? The echoes are copies of the *source's* past, which we have only as the microphones recorded it, with echoes of its own. Suppose that, in another toy room, two microphones record $s_t + s_{t-1}$ and $s_t - s_{t-1}$. Their mean is exactly $s_t$. So the mean of the two in frame $t - 1$ is $s_{t-1}$. With a delay of 1 and a single tap, we can subtract the echo completely.
#
# With the first microphone alone, $x_{t-1}$ gives us $s_{t-1} + s_{t-2}$. We can take away $x_{t-2}$ to be rid of $s_{t-2}$, but that brings in $s_{t-3}$, and so on without end. No finite number of taps is enough.

# %% tags=["prose-check"]
# The four frames by hand, and what the answer says about the widget.
toy = np.array([[[8, 4, 2, 10]]], complex)
toy_runs = [wpe(toy, 1, 1, 1, np.ones_like), wpe(toy, 1, 1, 1), wpe(toy, 1, 1, 2)]
assert np.allclose([filters[0].item() for _, filters in toy_runs], [0.714, 0.522, 0.5], atol=0.0005)

before = iva.score(voices[0], echoing[0]).sdr[0]
settings = [(1, 2, True), (4, 2, True), (4, 6, True), (4, 1, True), (4, 2, False)]
heard, tails, after = zip(*(dereverberated(*setting) for setting in settings))
lost = 10 * np.log10(echoing[0].var() / np.var(heard, axis=1))
assert abs(before - 2) < 0.5 and 0 < after[0] - before < 2 and after[3] > 15
assert np.allclose([after[1], after[2], after[4], lost[3], lost[1]], [20, 3, 10, 11, 4], atol=1.5)
energy = np.sum(np.array([response[0], tails[1], tails[4]])[:, :7680].reshape(3, 60, 128) ** 2, axis=2)
levels = 10 * np.log10(energy / energy[0].max())  # in blocks of 8 ms
assert np.allclose(levels[:2, 11:13].mean(axis=1), [-10, -32], atol=4) and levels[2, -1] > levels[0, -1] + 5

# %% [markdown]
# ## Both together
#
# WPE returns one signal for each microphone, and uses the same filters throughout the recording. So a separator can follow it, and will hear something like the same talkers in a room with fewer echoes. Let us put both talkers in the echoing room, with its four microphones, and try each method alone and then the two in turn. We start OverIVA from the identity.

# %% tags=["both"]
mixture = iva.simulate(voices, (60, 135), hall, snr_db=50).mixture
drier = stft.inverse(wpe(stft.forward(mixture))[0], mixture.shape[1])
results = {
    "neither": mixture[:2],
    "WPE": drier[:2],
    "OverIVA": separate(mixture, start="identity"),
    "WPE, then OverIVA": separate(drier, start="identity"),
}
scored = {name: iva.score(voices, audio) for name, audio in results.items()}
show_table(["method", "SDR (dB)", "SIR (dB)"], [(n, s.sdr.mean(), s.sir.mean()) for n, s in scored.items()])

# %% tags=["both-heard"]
listen({name: audio[scored[name].permutation[0]] for name, audio in results.items()})

# %% [markdown]
# WPE alone separates nothing, and leaves the SIR near 0 dB. OverIVA alone turns the other talker down by about 16 dB, but it keeps many of the wanted talker's own echoes, so its SDR is only about 3 dB. Together they reach an SDR of about 10 dB, and the SIR rises too, by about 5 dB. With fewer echoes, each talker is closer to one steering vector, so a null removes more of them.
#
# Neither start is always the better. Try the eigenvectors here: after WPE they lead to a poor local minimum ([lesson 14](14_local_minima.ipynb)), with an SIR of about 12 dB. With other voices and directions, both starts usually end in the same place.
#
# These rooms were kind to WPE: there was little noise, and nobody moved. Its filters describe the paths from the talkers to the microphones, and must be learnt again when those change.
#
# The two methods use the same idea on different data.
#
# | | OverIVA | WPE |
# | :-- | :-- | :-- |
# | The variance is a mean over | the bins of one target | the outputs of one bin |
# | The weighted covariance (15) is that of | the current frame | the stacked past |
# | In a talker's pauses, it learns | the other talkers and the noise | the echoes |

# %% tags=["prose-check"]
# The numbers quoted about the two methods together.
_, by_wpe, by_overiva, by_both = scored.values()
assert abs(by_wpe.sir.mean()) < 1 and np.allclose(
    [by_overiva.sir.mean(), by_both.sir.mean()], [16, 21], atol=1
)
assert np.allclose([by_overiva.sdr.mean(), by_both.sdr.mean()], [3, 10], atol=1)
assert abs(iva.score(voices, separate(drier)).sir.mean() - 12) < 1

# %% [markdown]
# ## Summary
#
# - Spare microphones allow more nulls, and can average down the hiss.
# - **OverIVA** gives the weights of (15) to $K$ targets, and takes the background to be steady. By the **orthogonal constraint**, its row update uses the columns of $\mathbf{B} = \mathbf{C}\mathbf{W}^{\mathsf H}(\mathbf{W}\mathbf{C}\mathbf{W}^{\mathsf H})^{-1}$.
# - Given enough iterations, OverIVA does as well as separating all $M$ outputs, but it can take a loud noise for a target.
# - **WPE** subtracts a prediction of the late echoes. Its filter is $\bar{\mathbf{V}}^{-1}\mathbf{v}$, where $\bar{\mathbf{V}}$ is the weighted covariance of the stacked past.
# - Too short a prediction delay removes the voice, and too long a delay leaves the echoes. WPE works far better with several microphones than with one, and it helps a separator that follows it.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# - [Scheibler and Ono (2019)](A6_bibliography.ipynb#Scheibler-and-Ono-(2019)) introduce OverIVA. They keep the background rows, much as exercise 20.1 does, which gives the same targets as our $\mathbf{B}$. In pyroomacoustics it is `bss.auxiva`, with `n_src` below the number of microphones.
# - [Nakatani et al. (2010)](A6_bibliography.ipynb#Nakatani-et-al.-(2010)) derive WPE, and [Yoshioka and Nakatani (2012)](A6_bibliography.ipynb#Yoshioka-and-Nakatani-(2012)) extend it to several outputs, as we use it. [Drude et al. (2018)](A6_bibliography.ipynb#Drude-et-al.-(2018)) describe the package nara_wpe, which also has an online version.
# - [Yoshioka et al. (2011)](A6_bibliography.ipynb#Yoshioka-et-al.-(2011)) fit the prediction filters and the demixing matrices together, where we ran one after the other.

# %% [markdown]
# ## Exercises
#
# Each exercise concerns one bin, and all its arrays are complex unless we say otherwise.
#
# ### Exercise 20.1 · The background rows
#
# We never computed the background rows, but you can. Write them as the matrix $[\,\mathbf{P},\ \mathbf{I}\,]$, where $\mathbf{I}$ is the identity of size $M - K$, and $\mathbf{P}$ has $K$ columns. Choose $\mathbf{P}$ so that the background is uncorrelated with the targets. `W` contains the targets' rows, (K, M), with $K < M$, and `C` is the covariance, (M, M).
#
# To begin, split $\mathbf{C}\mathbf{W}^{\mathsf H}$ into its first $K$ rows and the rest. The example in the first derivation should give you $(-0.8, 1)$.


# %% nbgrader={"grade": false, "grade_id": "20_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_background(W, C):
    """Return the background rows [P, I], (M − K, M)."""
    ### BEGIN SOLUTION
    K, M = W.shape
    correlation = C @ W.conj().T  # [P, I] times this must be zero
    P = -correlation[K:] @ np.linalg.inv(correlation[:K])
    return np.hstack([P, np.eye(M - K)])
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "20_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("20.1", my_background)

# %% [markdown]
# ### Exercise 20.2 · WPE is a row update
#
# Put one microphone's current value $x_t$ on top of the stacked past $\bar{\mathbf{x}}_t$, to make one longer column. The output of WPE is then $\mathbf{w}^{\mathsf H}$ times that column, where $\mathbf{w}$ is 1 followed by $-\mathbf{g}$. So WPE seeks the least weighted power among the vectors whose first entry is 1.
#
# You are given only `V`, the weighted covariance (15) of the longer column, (1 + ML, 1 + ML). Return the best prediction filter $\mathbf{g}$. You can find $\bar{\mathbf{V}}$ and $\mathbf{v}$ inside `V`. Then try a second way: use the row update (16) with $\mathbf{b} = (1, 0, \dots, 0)$, and rescale the result.


# %% nbgrader={"grade": false, "grade_id": "20_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_filter(V):
    """Return g, (ML,)."""
    ### BEGIN SOLUTION
    w = np.linalg.solve(V, np.eye(len(V))[0])  # (16)
    return -w[1:] / w[0]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "20_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("20.2", my_filter)

# %% [markdown]
# ### Exercise 20.3 · The echo of a loudspeaker (transfer)
#
# In a video call, your microphone `x`, (T,), records both you and the echoes of your loudspeaker. The computer knows the signal `u`, (T,), that it sent to the loudspeaker. Remove its echoes by predicting $x_t$ from $u_t, u_{t-1}, \dots$, with `taps` frames in all. Take `u` to be zero before the first frame. Think about why this filter needs no prediction delay.
#
# Start with the output equal to `x`, and make `n_iter` iterations. Each finds the weights $1/(|y_t|^2 + 0.01)$ from the current output, then the best filter for those weights, and then the new output. Return the last output. Your answer should stand alone, so do not call the lesson's functions.


# %% nbgrader={"grade": false, "grade_id": "20_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_canceller(x, u, taps, n_iter):
    """Return the output y, (T,)."""
    ### BEGIN SOLUTION
    # No delay is needed, since u contains nothing of your own voice.
    stack = np.array([np.pad(u, (age, 0))[: len(u)] for age in range(taps)])
    y = x
    for _ in range(n_iter):
        weighted = stack / (np.abs(y) ** 2 + 0.01)
        g = np.linalg.solve(weighted @ stack.conj().T, weighted @ x.conj())
        y = x - g.conj() @ stack
    return y
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "20_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("20.3", my_canceller)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# WPE needs the delay because the microphone's recent past contains the voice that we want to keep. The signal `u` contains nothing of your voice, so even its current frame can predict only the echoes.
#
# </details>
