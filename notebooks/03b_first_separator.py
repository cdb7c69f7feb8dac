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
# # 03b · Your first separator
#
# **Question.** In lesson 03 a tool from the library separated two talkers, and we did not look inside it. How much code does that really take, and can you write it yourself?
#
# **Aims.** By the end you will have written a program that separates the talkers in a recording, in about twenty lines of NumPy. You will be able to
#
# - explain how the pauses of one talker show us how to cancel the other;
# - compute weights, a weighted covariance and a row update, by hand and in code;
# - put these into a loop that needs nothing but the recording.
#
# **Time.** About 100 minutes to read, and 110 for the exercises.

# %%
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation.scale import demix, minimal_distortion
from iva_teach.views import listen, pipeline, show_table, unfold
from iva_teach.views.lesson03b import explore_loop, plot_null, plot_weights
from iva_teach.views.lesson09 import plot_pauses

# %% [markdown]
# ## Recap
#
# We have $K$ talkers and $K$ microphones. The STFT of [lesson 02](02_rooms_and_stft.ipynb) turns each signal into $F$ frequency bins by $T$ frames. In bin $f$ and frame $t$, the microphones, the sources and our outputs are related by
#
# $$\mathbf{x}_{ft} = \mathbf{A}_f\,\mathbf{s}_{ft}, \qquad (1) \qquad\qquad \mathbf{y}_{ft} = \mathbf{W}_f\,\mathbf{x}_{ft}. \qquad (2)$$
#
# Column $k$ of the unknown mixing matrix $\mathbf{A}_f$ is talker $k$'s steering vector, $\mathbf{a}_k$. Row $k$ of our demixing matrix $\mathbf{W}_f$ is $\mathbf{w}_k^{\mathsf H}$, so output $k$ is $y_{ft}^k = \mathbf{w}_k^{\mathsf H}\mathbf{x}_{ft}$.

# %% [markdown]
# [Lesson 03](03_permutation_and_scale.ipynb) dealt with the two things that separating each bin leaves open.
#
# - *The order.* Independent vector analysis (IVA) keeps it the same in every bin, because the bins of one talker grow loud and quiet together.
# - *The scale.* Projection back multiplies output $k$ by $[\mathbf{W}_f^{-1}]_{1k}$, which gives each talker as microphone 1 hears them.
#
# The SIR compares the wanted talker with what is left of the other, and the SDR with all errors together.
#
# Now you build the pipeline's loop, which finds $\mathbf{W}_f$.

# %% tags=["pipeline"]
pipeline("prior", "weights", "update")

# %% [markdown]
# ## From a WAV file to an array
#
# We simulate the two talkers of lesson 03, and save what the two microphones pick up as a stereo WAV file. <span class="on-screen">All the files of this lesson go into a temporary folder, which is removed when the kernel stops.</span>

# %%
scene = iva.demo_scene()
temporary = TemporaryDirectory()
folder = Path(temporary.name)
soundfile.write(folder / "mixture.wav", scene.mixture.T, scene.fs)

# %% [markdown]
# Our separator will see only that file. We read it, and take the STFT with frames of 4096 samples. `soundfile` gives a column for each microphone, whereas the STFT wants a row for each, so we transpose.

# %% tags=["mixture"]
audio, fs = soundfile.read(folder / "mixture.wav")  # (samples, K), and the samples in a second
stft = iva.STFT(4096)
X = stft.forward(audio.T)  # (K, F, T)

K, F, T = X.shape
print(f"{K} microphones, {F} bins, {T} frames")
listen({"microphone 1": audio[:, 0], "microphone 2": audio[:, 1]}, fs)

# %% [markdown]
# Both talkers are in both microphones. We must find 2049 demixing matrices, one for each bin, from 80 frames.
#
# The separator has three pieces, of two to five lines each. We shall work each piece by hand, and then you write it as an exercise. Try to do these as you reach them. <span class="on-screen">Our own version follows each one in a collapsed cell, which you can open if you are stuck.</span> The lesson runs on our versions, so you can also read to the end first and come back.
#
# The checks try your functions on arrays of many sizes. So always take `K`, `F` and `T` from the shapes of a function's arguments, and not from the code above.

# %% [markdown]
# ## The idea: listen in the pauses
#
# Take one bin and one frame, and drop $f$ and $t$. With two talkers, the microphones record $\mathbf{x} = \mathbf{a}_1 s_1 + \mathbf{a}_2 s_2$. An output made with the demixing vector $\mathbf{w}$ is therefore
#
# $$y = \mathbf{w}^{\mathsf H}\mathbf{x} = (\mathbf{w}^{\mathsf H}\mathbf{a}_1)\,s_1 + (\mathbf{w}^{\mathsf H}\mathbf{a}_2)\,s_2.$$
#
# The two numbers in brackets are the *gains* of $\mathbf{w}$ on the two talkers. To hear talker 1 alone, we need the gain on talker 2 to be zero. In other words, $\mathbf{w}$ must be at right angles to $\mathbf{a}_2$. If $\mathbf{a}_2 = (1, 1)$, for example, talker 2 is the same in both microphones, and subtracting one from the other, with $\mathbf{w} = (1, -1)$, cancels that talker.

# %% [markdown]
# So to *keep* talker 1, we need the steering vector of talker *2*. Nobody has told us what it is, but there are moments at which we can see it. People stop between words and between sentences. Whenever talker 1 pauses, $s_1 = 0$ and $\mathbf{x} = \mathbf{a}_2 s_2$: the recorded vector points straight along $\mathbf{a}_2$.
#
# The next picture shows this in a made-up bin, with real numbers so that it can be drawn. Each dot is one frame. The coloured lines are the two steering vectors, and the ellipse shows the covariance of the dots, that is, how far they spread in each direction.

# %% tags=["pauses"]
toy_A = np.array([[1, 0.6], [0.35, 1]])  # its columns are the steering vectors
toy_s = np.random.default_rng(9).laplace(size=(2, 500)) / np.sqrt(2)  # 2 sources, 500 frames
plot_pauses(toy_A, toy_s)

# %% [markdown]
# On the left all frames count equally, and the ellipse lies along neither line. In the middle, a frame counts for more, and is drawn larger, when source 1 is quiet in it. The ellipse turns and narrows until it lies along the line of source 2. A demixing vector at right angles to this ellipse cancels source 2. On the right, the same is done with the roles exchanged. (The titles call these two covariances $\mathbf{V}_1$ and $\mathbf{V}_2$. We define them below.)
#
# That gives us a plan for output $k$, in three pieces.
#
# 1. Give each frame a *weight*, which is large where talker $k$ is quiet.
# 2. Form the *covariance* of the microphones with those weights. It describes what else can be heard.
# 3. Choose a demixing vector, a *row* of $\mathbf{W}_f$, that picks up little of that.
#
# You may object that finding the pauses of talker $k$ needs the very separation that we are looking for. It does, and we shall deal with that once the pieces are built.

# %% [markdown]
# ## Piece 1: the weights
#
# Suppose for now that output $k$ is mostly talker $k$. How loud is that talker in frame $t$? A single bin cannot tell us, since it may fall between two harmonics of a loud vowel. But the bins of one talker rise and fall together, so we can average the power over all of them:
#
# $$\sigma_{kt} = \frac1F \sum_{f=1}^{F} |y_{ft}^k|^2.$$
#
# We call $\sigma_{kt}$ the *variance* of output $k$ in frame $t$. (It is the variance itself, and not its square root.) The **weight** of the frame is the reciprocal, so that quiet frames count the most:
#
# $$\varphi_{kt} = \frac{1}{\sigma_{kt}}.$$

# %% [markdown] tags=["weights-by-hand"]
# Here are the values $y$ of one output, in two bins and two frames.
#
# | Frame | Bin 1 | Bin 2 | Variance $\sigma$ | Weight $\varphi$ |
# | :-- | :-: | :-: | :-: | :-: |
# | word | $6$ | $8\mathrm{j}$ | $(36 + 64)/2 = 50$ | $0.02$ |
# | pause | $0.6\mathrm{j}$ | $-0.8$ | $(0.36 + 0.64)/2 = 0.5$ | $2$ |
#
# The pause counts a hundred times as much as the word. We never have to decide whether a frame is a pause or not, because every frame gets a weight on a sliding scale.
#
# Notice that $\varphi_{kt}$ has no index $f$. All the bins of output $k$ will use the same pauses, and so all will keep the same talker. This is what makes our method IVA.

# %% [markdown]
# Behind these formulas stands an assumption about speech. The density that a method assumes for a source is called its **prior**. (Papers also call it the *source model*.) Ours is the **time-varying Gaussian prior**: in frame $t$, every bin of source $k$ is Gaussian, with mean zero and the same variance $\sigma_{kt}$, and that variance may change freely from frame to frame. (This complex Gaussian is *circular*: every phase is equally likely. Its real and imaginary parts are independent Gaussians, and its variance is the mean of $|y|^2$.)
#
# Averaging $|y|^2$ is the usual way to estimate a variance, so computing $\sigma_{kt}$ is what the pipeline calls fitting the prior to the outputs. [Lesson 01](01_blind_separation.ipynb) showed that Gaussian sources cannot be told apart if their samples are i.i.d., independent and identically distributed. Ours can, because their variances change, and change differently.

# %% [markdown]
# ### Exercise 03b.1 · The weights
#
# `Y` holds the outputs. It is complex, with the shape (K, F, T). Return the weights of every output in every frame, with the shape (K, T). A recording may contain a frame of exact silence, so add `1e-10` to each variance before you take its reciprocal.


# %% nbgrader={"grade": false, "grade_id": "03b_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_weights(Y):
    """Return the weights φ, real, (K, T)."""
    ### BEGIN SOLUTION
    sigma = np.mean(np.abs(Y) ** 2, axis=1)
    return 1 / (sigma + 1e-10)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "03b_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("03b.1", my_weights)


# %% jupyter={"source_hidden": true}
# Our version of exercise 03b.1, called `weights`. Try it yourself before you open this.
def weights(Y):
    sigma = np.mean(np.abs(Y) ** 2, axis=1)  # (K, T)
    return 1 / (sigma + 1e-10)


# %% tags=["prose-check"]
# Check the table of weights.
assert np.allclose(weights(np.array([[[6, 0.6j], [8j, -0.8]]])), [[0.02, 2]])

# %% [markdown]
# What do the weights of our two voices look like? Because our room is simulated, we can cheat. `scene.references` contains each talker alone, as microphone 1 hears them, and we hand these to our version, `weights`, in place of outputs.

# %% tags=["true-weights"]
true_phi = weights(stft.forward(scene.references))  # (K, T)
plot_weights(scene.references, true_phi, stft.times(len(audio), fs), fs)

# %% [markdown]
# The weights shoot up wherever the waveform dies away; note the logarithmic axis. Shortly before 4 s both talkers pause together, and that tells us little. The useful ones are the frames in which one talker has stopped and the other has not.

# %% [markdown] tags=["covariance"]
# ## Piece 2: the weighted covariance
#
# Pieces 2 and 3 work on one bin at a time, so we drop $f$, and write $\mathbf{x}_t$ for the microphones in frame $t$. Their ordinary covariance is the mean of the $K \times K$ matrices $\mathbf{x}_t\mathbf{x}_t^{\mathsf H}$. The **weighted covariance** for output $k$ multiplies each of these by the weight of its frame:
#
# $$\mathbf{V}_k = \frac1T \sum_{t=1}^{T} \varphi_{kt}\; \mathbf{x}_t\mathbf{x}_t^{\mathsf H}. \qquad (15)$$
#
# The weights come from the *outputs*, but the vectors are those of the *microphones*. Each output has its own $\mathbf{V}_k$ in each bin. (The equation numbers are those of [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)), and later lessons supply (3) to (14).)

# %% [markdown] tags=["covariance-by-hand"]
# Let us work one out. Take a bin in which the steering vectors are $\mathbf{a}_1 = (1, -1)$ and $\mathbf{a}_2 = (1, 1)$, and let there be just two frames. In frame 1, talker 1 speaks alone, and $\mathbf{x}_1 = (1, -1)$. In frame 2, talker 2 speaks alone, and $\mathbf{x}_2 = (1, 1)$. Suppose that the other bins have revealed the pause of talker 1, so that the weights of output 1 are 0.02 and 2, as in the table. Then
#
# $$\mathbf{V}_1 = \frac12 \left( 0.02 \begin{bmatrix} 1 & -1 \\ -1 & 1 \end{bmatrix} + 2 \begin{bmatrix} 1 & 1 \\ 1 & 1 \end{bmatrix} \right) = \begin{bmatrix} 1.01 & 0.99 \\ 0.99 & 1.01 \end{bmatrix}.$$
#
# The talkers are equally loud in the recording, yet $\mathbf{V}_1$ is almost wholly talker 2. It is $0.01\,\mathbf{a}_1\mathbf{a}_1^{\mathsf H} + 1\,\mathbf{a}_2\mathbf{a}_2^{\mathsf H}$. The numbers 0.01 and 1 are the *weighted powers* of the two talkers. The weighted power of any signal $s_t$ is the mean of $\varphi_{kt}\,|s_t|^2$ over the frames, which for talker 1 is $(0.02 \times 1 + 2 \times 0)/2$.

# %% [markdown]
# Why is this matrix the right thing to keep? We want an output that is small in the pauses, which means that its weighted power should be small. The derivation below shows that $\mathbf{V}_k$ gives that power for any demixing vector, without another look at the frames. Its example has complex numbers, so that the conjugates matter. A star marks a complex conjugate.


# %% jupyter={"source_hidden": true}
@unfold("The weighted power of an output")
def weighted_power(lines):
    frames, phi, w = np.array([[1, -1], [1, 1j]]), np.array([0.02, 2]), np.array([2 + 1j, -1])
    y = np.array([w.conj() @ x for x in frames])
    V = np.array([[1.01, -0.01 - 1j], [-0.01 + 1j, 1.01]])
    lines.example = (
        r"the frames $\mathbf{x}_1 = (1, -1)$ and $\mathbf{x}_2 = (1, \mathrm{j})$, the weights $0.02$ and $2$, "
        r"and $\mathbf{w} = (2 + \mathrm{j},\ -1)$."
    )
    lines.start(
        r"\frac1T \sum_t \varphi_t\, |y_t|^2",
        np.mean(phi * np.abs(y) ** 2),
        why=r"The weighted power of the output $y_t = \mathbf{w}^{\mathsf H}\mathbf{x}_t$. We leave out the index $k$.",
    )
    lines.step(
        r"= \frac1T \sum_t \varphi_t\, \new{(\mathbf{w}^{\mathsf H}\mathbf{x}_t)(\mathbf{x}_t^{\mathsf H}\mathbf{w})}",
        np.mean([weight * (w.conj() @ x) * (x.conj() @ w) for weight, x in zip(phi, frames)]),
        ask=r"How can $|y_t|^2$ be written with $\mathbf{w}$ and $\mathbf{x}_t$, and no magnitude?",
        hint=r"$|y|^2 = y\,y^*$. Conjugating an inner product exchanges its two vectors.",
        why=r"$|y_t|^2 = y_t\,y_t^*$, and the conjugate of $\mathbf{w}^{\mathsf H}\mathbf{x}_t$ is $\mathbf{x}_t^{\mathsf H}\mathbf{w}$.",
    )
    lines.step(
        r"= \new{\mathbf{w}^{\mathsf H}} \Big( \frac1T \sum_t \varphi_t\, \mathbf{x}_t\mathbf{x}_t^{\mathsf H} \Big) \new{\mathbf{w}}",
        w.conj() @ np.mean([weight * np.outer(x, x.conj()) for weight, x in zip(phi, frames)], axis=0) @ w,
        ask="What can be taken outside the sum?",
        hint=r"Look for the factors that have no index $t$.",
        why="The demixing vector is the same in every frame, so it comes out, once on each side.",
    )
    lines.step(
        r"= \mathbf{w}^{\mathsf H}\, \new{\mathbf{V}}\, \mathbf{w}",
        w.conj() @ V @ w,
        ask="Where have you seen the matrix in brackets?",
        hint="It is a mean of outer products, each with its weight.",
        why="It is the weighted covariance, (15).",
    )


# %% [markdown]
# So, for output $k$,
#
# $$\frac1T \sum_t \varphi_{kt}\, |y_t^k|^2 = \mathbf{w}_k^{\mathsf H}\mathbf{V}_k\mathbf{w}_k.$$
#
# You can read $\mathbf{w}_k^{\mathsf H}\mathbf{V}_k\mathbf{w}_k$ as "how much output $k$ picks up while talker $k$ is quiet".
#
# Like each $\mathbf{x}_t\mathbf{x}_t^{\mathsf H}$, the matrix $\mathbf{V}_k$ equals its own conjugate transpose: it is **Hermitian**, the complex counterpart of symmetric. Unless some non-zero $\mathbf{w}$ silences every frame, it is also **positive definite**: $\mathbf{w}^{\mathsf H}\mathbf{V}_k\mathbf{w} > 0$ for all $\mathbf{w} \ne \mathbf{0}$. Its eigenvalues are then real and positive, so it has an inverse.

# %% [markdown]
# ### Exercise 03b.2 · The weighted covariance
#
# Write (15) for one output in one bin. `x` is complex, (K, T), and its columns are the frames $\mathbf{x}_t$. `phi` holds that output's weights, (T,). Return $\mathbf{V}$, (K, K).
#
# You need no loop. For a matrix of frames, `x @ x.conj().T` is the sum of $\mathbf{x}_t\mathbf{x}_t^{\mathsf H}$ over $t$, and `phi * x` multiplies each column by its weight.


# %% nbgrader={"grade": false, "grade_id": "03b_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_covariance(x, phi):
    """Return the weighted covariance V, complex, (K, K)."""
    ### BEGIN SOLUTION
    T = x.shape[1]
    return (phi * x) @ x.conj().T / T
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "03b_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("03b.2", my_covariance)


# %% jupyter={"source_hidden": true}
# Our version of exercise 03b.2, called `weighted_covariance`. Try it yourself before you open this.
def weighted_covariance(x, phi):
    T = x.shape[1]
    return (phi * x) @ x.conj().T / T  # (K, K)


# %% [markdown] tags=["row-update"]
# ## Piece 3: the row update
#
# We want $\mathbf{w}_k^{\mathsf H}\mathbf{V}_k\mathbf{w}_k$ to be small. That cannot be the whole rule, for $\mathbf{w}_k = \mathbf{0}$ would win. The output must also keep its own talker. The rule that balances the two has one step for the direction of $\mathbf{w}_k$ and one for its length:
#
# $$\mathbf{w}_k \leftarrow (\mathbf{W}\mathbf{V}_k)^{-1}\,\mathbf{e}_k, \qquad (16)$$
#
# $$\mathbf{w}_k \leftarrow \frac{\mathbf{w}_k}{\sqrt{\mathbf{w}_k^{\mathsf H}\mathbf{V}_k\mathbf{w}_k}}. \qquad (17)$$
#
# The arrow means "is replaced by". $\mathbf{W}$ is the bin's current demixing matrix, and $\mathbf{e}_k$ is column $k$ of the identity matrix $\mathbf{I}$. Afterwards, $\mathbf{w}_k^{\mathsf H}$ replaces row $k$ of $\mathbf{W}$. We call this a **row update**. Updating the rows in turn is known as **iterative projection** (IP).
#
# [Lesson 09](09_demixing_update.ipynb) derives this rule. Here we shall try it on our numbers, and then see why it does what we want.

# %% [markdown] tags=["update-by-hand"]
# ### By hand
#
# Start from $\mathbf{W} = \mathbf{I}$. Then $\mathbf{w}_1 = (1, 0)$, so output 1 is simply microphone 1, with a gain of 1 on each talker. To apply (16) we invert $\mathbf{V}_1$, whose determinant is $1.01^2 - 0.99^2 = 0.04$:
#
# $$\mathbf{w}_1 = \mathbf{V}_1^{-1}\mathbf{e}_1 = \frac{1}{0.04} \begin{bmatrix} 1.01 & -0.99 \\ -0.99 & 1.01 \end{bmatrix} \begin{bmatrix} 1 \\ 0 \end{bmatrix} = 25 \begin{bmatrix} 1.01 \\ -0.99 \end{bmatrix}.$$
#
# Leave the factor 25 aside, since it affects both talkers alike. The gain of $(1.01, -0.99)$ on talker 1, whose steering vector is $(1, -1)$, is $1.01 + 0.99 = 2$. Its gain on talker 2, whose steering vector is $(1, 1)$, is $1.01 - 0.99 = 0.02$. Talker 2 is now a hundred times weaker in amplitude than talker 1, and that is $20\log_{10} 100 = 40$ dB.

# %% [markdown]
# The picture shows what has happened, with every vector scaled to length 1. On the left, the demixing vector has turned until it is almost at right angles to talker 2. Now imagine turning a steering vector through every angle of the left-hand picture, in which talker 1 lies at −45° and talker 2 at 45°. The right-hand picture shows the gain that it would get. (These angles are not directions in the room.)

# %% jupyter={"source_hidden": true} tags=["null"]
# Draw the case worked by hand.
hand_A = np.array([[1, 1], [-1, 1]])  # its columns are the steering vectors, and also the two frames
hand_V = weighted_covariance(hand_A, np.array([0.02, 2]))
hand_w = np.linalg.solve(hand_V, [1, 0])
plot_null(hand_A, np.array([1, 0]), hand_w)

# %% tags=["prose-check"]
# Check the numbers of the case worked by hand.
assert np.allclose(hand_V, [[1.01, 0.99], [0.99, 1.01]]) and np.isclose(np.linalg.det(hand_V), 0.04)
assert np.allclose(hand_V, hand_A @ np.diag([0.01, 1]) @ hand_A.T)
assert np.allclose(hand_w, [25 * 1.01, 25 * -0.99]) and np.allclose(hand_w / 25 @ hand_A, [2, 0.02])
assert np.isclose(20 * np.log10((hand_w @ hand_A[:, 0]) / (hand_w @ hand_A[:, 1])), 40)
assert np.allclose([hand_w @ hand_V @ hand_w, 0.01 * 50**2 + 0.5**2], 25.25)

# %% [markdown]
# A deep dip in the gain is called a **null**, and a weighted sum of microphones that favours some steering vectors over others is called a **beamformer**. We have put a null of 40 dB on talker 2, without being told either steering vector. The new vector also happens to point along talker 1, but only because our two steering vectors are at right angles. In general, it is the null that matters.

# %% [markdown]
# ### Why the null falls on the other talker
#
# The inverse of a product is the product of the inverses in reverse order, so (16) can be split in two:
#
# $$\mathbf{w}_k = \mathbf{V}_k^{-1}\,\mathbf{b}, \qquad \text{where} \quad \mathbf{b} = \mathbf{W}^{-1}\mathbf{e}_k.$$
#
# The vector $\mathbf{b}$ is column $k$ of $\mathbf{W}^{-1}$. Since $\mathbf{W}$ is meant to undo $\mathbf{A}$, this is our current guess at column $k$ of $\mathbf{A}$, the steering vector of talker $k$. A poor guess is a blend of the true ones, $\mathbf{b} = c_1\mathbf{a}_1 + c_2\mathbf{a}_2$, or $\mathbf{b} = \mathbf{A}\mathbf{c}$ for short. Ours was as poor as can be: $\mathbf{b} = (1, 0)$, which is half of $\mathbf{a}_1$ plus half of $\mathbf{a}_2$.

# %% [markdown]
# We also saw that $\mathbf{V}_1$ had one term for each talker, $p_1\mathbf{a}_1\mathbf{a}_1^{\mathsf H} + p_2\mathbf{a}_2\mathbf{a}_2^{\mathsf H}$, with the weighted powers $p_1 = 0.01$ and $p_2 = 1$. This holds approximately for independent talkers in general, because products of one source with the other average out. In matrices it reads $\mathbf{V}_k = \mathbf{A}\,\mathrm{diag}(\mathbf{p})\,\mathbf{A}^{\mathsf H}$, where $\mathrm{diag}(\mathbf{p})$ is the diagonal matrix of the weighted powers.
#
# With these two facts we can work out the gains of the new demixing vector on both talkers at once.


# %% jupyter={"source_hidden": true}
@unfold("The gains after a row update")
def gains_after_update(lines):
    inv, A = np.linalg.inv, np.array([[1, 1], [-1, 1]])
    V, p, c = np.array([[1.01, 0.99], [0.99, 1.01]]), np.array([0.01, 1]), np.array([0.5, 0.5])
    w = np.array([25.25, -24.75])
    lines.example = (
        r"$\mathbf{a}_1 = (1, -1)$, $\mathbf{a}_2 = (1, 1)$, $\mathbf{p} = (0.01, 1)$, $\mathbf{c} = (0.5, 0.5)$, "
        r"and $\mathbf{w} = 25\,(1.01, -0.99)$, as worked by hand."
    )
    lines.start(
        r"\mathbf{A}^{\mathsf H}\mathbf{w}",
        A.conj().T @ w,
        why=r"Entry $l$ of this vector is $\mathbf{a}_l^{\mathsf H}\mathbf{w}$. That is the conjugate of the gain on talker $l$, and has the same magnitude.",
    )
    lines.step(
        r"= \mathbf{A}^{\mathsf H}\, \new{\mathbf{V}_k^{-1}\mathbf{A}\mathbf{c}}",
        A.conj().T @ inv(V) @ A @ c,
        ask=r"What does the row update give for $\mathbf{w}$, in terms of $\mathbf{c}$?",
        hint=r"It is $\mathbf{V}_k^{-1}\mathbf{b}$, and $\mathbf{b}$ is a blend of the steering vectors.",
        why=r"By (16), $\mathbf{w} = \mathbf{V}_k^{-1}\mathbf{b}$, and $\mathbf{b} = \mathbf{A}\mathbf{c}$.",
    )
    lines.step(
        r"= \mathbf{A}^{\mathsf H}\, \new{(\mathbf{A}^{\mathsf H})^{-1}\, \mathrm{diag}(\mathbf{p})^{-1}\, \mathbf{A}^{-1}}\, \mathbf{A}\mathbf{c}",
        A.conj().T @ inv(A.conj().T) @ inv(np.diag(p)) @ inv(A) @ A @ c,
        ask=r"What is the inverse of $\mathbf{V}_k = \mathbf{A}\,\mathrm{diag}(\mathbf{p})\,\mathbf{A}^{\mathsf H}$?",
        hint="There are three factors. Mind their order.",
        why="To invert a product, invert each factor and reverse the order.",
    )
    lines.step(
        r"= \new{\mathrm{diag}(\mathbf{p})^{-1}\, \mathbf{c}}",
        inv(np.diag(p)) @ c,
        ask="What cancels?",
        hint="Look for a matrix that stands next to its own inverse.",
        why="At each end a matrix meets its inverse, so the room drops out altogether.",
    )
    lines.step(
        r"= \new{\Big( \frac{c_1}{p_1},\ \frac{c_2}{p_2} \Big)}",
        [c[0] / p[0], c[1] / p[1]],
        ask="What are the two entries?",
        hint="The inverse of a diagonal matrix has the reciprocals on its diagonal.",
        why=r"Each entry of $\mathbf{c}$ is divided by the weighted power of its talker.",
    )


# %% [markdown]
# The result is worth remembering:
#
# $$|\text{gain on talker } l| = \frac{|c_l|}{p_l}.$$
#
# The new gain on a talker is that talker's part of the guess, divided by their weighted power. Whoever is loud during the pauses is turned down, and the louder they are, the further down they go. Our guess $\mathbf{b}$ favoured neither talker, but $p_2$ was a hundred times $p_1$, and so the gains, 50 and 0.5, differ by a factor of a hundred.

# %% [markdown]
# It remains to set the length, by (17). Each talker brings to the output their weighted power times their squared gain. In our example that makes $\mathbf{w}_1^{\mathsf H}\mathbf{V}_1\mathbf{w}_1 = 0.01 \times 50^2 + 1 \times 0.5^2 = 25.25$, so we divide $\mathbf{w}_1$ by $\sqrt{25.25}$. This leaves the null where it is, and makes the weighted power of the output exactly 1.
#
# Why bother, when projection back will set the scale in the end? The reason is that the variance $\sigma_{kt}$ averages over the bins. If their scales were arbitrary, a few bins that happened to be huge would decide all the weights. After (17), the weighted power is 1 in *every* bin, so all the bins count equally. That power is the mean of $|y_{ft}^k|^2 / \sigma_{kt}$ over the frames, so 1 is also the value that the prior expects.

# %% [markdown]
# ### Exercise 03b.3 · The row update
#
# Write (16) and (17) for one bin. `W` and `V` are complex, (K, K), and `k` counts from 0. Return the whole demixing matrix, with row `k` replaced and the other rows as they were.
#
# `np.linalg.solve(M, e)` computes $\mathbf{M}^{-1}\mathbf{e}$, and `np.eye(len(W))[k]` is $\mathbf{e}_k$. Take care over two conjugates, which our real example did not need. One is in $\mathbf{w}^{\mathsf H}\mathbf{V}\mathbf{w}$, which is real apart from rounding, so take its `.real`. The other comes when you store the result, because the row is $\mathbf{w}^{\mathsf H}$ and not $\mathbf{w}$.


# %% nbgrader={"grade": false, "grade_id": "03b_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_row_update(W, V, k):
    """Return W with row k updated, complex, (K, K)."""
    ### BEGIN SOLUTION
    w = np.linalg.solve(W @ V, np.eye(len(W))[k])
    w = w / np.sqrt((w.conj() @ V @ w).real)
    W = W.copy()
    W[k] = w.conj()
    return W
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "03b_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("03b.3", my_row_update)


# %% jupyter={"source_hidden": true}
# Our version of exercise 03b.3, called `row_update`. Try it yourself before you open this.
def row_update(W, V, k):
    w = np.linalg.solve(W @ V, np.eye(len(W))[k])  # (16)
    w = w / np.sqrt((w.conj() @ V @ w).real)  # (17)
    W = W.copy()
    W[k] = w.conj()  # the row is wᴴ
    return W


# %% [markdown]
# Do the pieces work on speech? We still have `true_phi`, the weights that we got by cheating. Let us start every bin from the identity matrix, and update each row just once, with our versions of pieces 2 and 3.

# %%
W_once = np.tile(np.eye(K, dtype=complex), (F, 1, 1))  # (F, K, K): an identity matrix for each bin
for f in range(F):
    for k in range(K):
        V = weighted_covariance(X[:, f], true_phi[k])
        W_once[f] = row_update(W_once[f], V, k)

# %% [markdown]
# To hear the result, we use the library's functions from lesson 03: `minimal_distortion` applies projection back, and `demix` applies (2).

# %% tags=["one-update"]
once = stft.inverse(demix(minimal_distortion(W_once), X), len(audio))  # (K, samples)
sir_once = iva.score(scene.references, once).sir.mean()
print(f"Mean SIR with the true weights, after one update of each row: {sir_once:.0f} dB")
listen({"output 1": once[0], "output 2": once[1]}, fs)

# %% [markdown]
# The microphones have an SIR of about 0 dB, since the talkers are equally loud. One update has brought it to about 25 dB, with no sorting of the bins. So if we know when each talker is quiet, the rest is easy.

# %% [markdown]
# **A good place to pause.** So far: the weights mark the pauses of a talker, the weighted covariance describes what is heard in those pauses, and the row update puts a null on it. What remains is to do without the true weights.

# %% [markdown]
# ## Closing the loop
#
# Good weights give good outputs, as we have just seen. And good outputs give good weights, by piece 1. We have neither, so we start with what we have, and go round in a circle:
#
# $$\text{outputs} \;\longrightarrow\; \text{weights} \;\longrightarrow\; \text{weighted covariances} \;\longrightarrow\; \text{new rows} \;\longrightarrow\; \text{outputs}.$$
#
# One turn of this loop, with every row of every bin updated once, is an *iteration*. We start from $\mathbf{W}_f = \mathbf{I}$, so the first outputs are the microphones themselves. Their weights are poor, since they mark only the moments when the whole room is quiet.

# %% [markdown]
# The next figure follows this loop on our recording. At the top is the lowest kilohertz of each output, after projection back, coloured by the talker that the energy came from. Underneath are the weights that these outputs give, divided by their median. We also try two other rules for the weights: the same weight for every frame, or a separate weight $1/|y_{ft}^k|^2$ in each bin, with no average over the bins. (For that rule, the curves show the bin at 500 Hz.)
#
# **Predict.** From so poor a start, will the SIR rise most in the first three iterations, or in the next few? What will the outputs look like with equal weights? And with weights from each bin alone?


# %% jupyter={"source_hidden": true}
# Plumbing for the widget: each talker's part of the outputs, and the outputs' sound.
def parts_of(W):
    return np.stack([demix(W, image) for image in X_images], axis=1)


def sound_of(W):
    return stft.inverse(demix(W, X), len(audio))


X_images = stft.forward(scene.images)


# %% jupyter={"source_hidden": true}
# Run the loop under each rule for the weights, in all bins at once, and keep what the widget shows.
def run_loop(rule):
    """For some counts of iterations: W after projection back, the weights at 500 Hz, and the mean SIR."""
    by_bin, bin_at_500_hz = X.swapaxes(0, 1), np.searchsorted(stft.frequencies(fs), 500)
    W = np.tile(np.eye(K, dtype=complex), (F, 1, 1))
    phi, kept = rule(np.abs(X) ** 2), {}
    for count in range(1, 21):
        for k in range(K):
            V = (phi[k][:, None] * by_bin) @ by_bin.conj().mT / T
            w = np.linalg.inv(W @ V)[:, :, k]
            W[:, k] = w.conj() / np.sqrt(np.einsum("fa,fab,fb->f", w.conj(), V, w).real)[:, None]
        phi = rule(np.abs(demix(W, X)) ** 2)
        if count in (1, 2, 3, 4, 5, 6, 8, 10, 20):
            scaled = minimal_distortion(W)
            sir = iva.score(scene.references, sound_of(scaled)).sir.mean()
            kept[count] = scaled, np.broadcast_to(phi, X.shape)[:, bin_at_500_hz].copy(), sir
    return kept


states = {
    "from all bins": run_loop(lambda power: 1 / (power.mean(axis=1, keepdims=True) + 1e-10)),
    "all equal": run_loop(np.ones_like),
    # A single bin can be cancelled exactly in one frame, so this rule needs a larger constant.
    "from each bin alone": run_loop(lambda power: 1 / (power + 1e-3 * power.mean(axis=2, keepdims=True))),
}

# %% tags=["prose-check"]
# Check the SIR with the true weights, and the numbers in the answer below.
assert 24 < sir_once < 27 and abs(iva.score(scene.references, audio.T).sir.mean()) < 1
ours, equal, alone = ({count: state[2] for count, state in run.items()} for run in states.values())
assert np.allclose([ours[1], ours[3], ours[5], ours[10], ours[20]], [2, 4, 12, 29, 29], atol=0.6)
assert max(equal.values()) < 1 and np.ptp(list(equal.values())) < 0.01 and max(alone.values()) < 3
energy = np.sum(np.abs(parts_of(states["from each bin alone"][20][0])) ** 2, axis=-1)
assert np.median(energy.max(axis=1) / energy.min(axis=1)) > 30  # the bins, one by one, are separated
assert list(iva.score(scene.references, sound_of(states["from all bins"][20][0])).permutation) == [1, 0]

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# The widget.
explore_loop(states, parts_of, sound_of, len(audio) / fs, fs).named(
    {"count": 5},
    {"count": 10},
    {"count": 20, "rule": "all equal"},
    {"count": 20, "rule": "from each bin alone"},
)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The loop starts slowly, and then gathers speed. The SIR is 2 dB after one iteration, 4 dB after three, 12 dB after five and 29 dB after ten. As it rises, each curve of weights comes to mark the pauses of one talker. Output 1 happens to end up with talker 2, which does no harm. On this recording the loop even passes the 25 dB that we got by cheating, so the true weights need not be the best ones.
#
# With equal weights the SIR stays under 1 dB, and nothing changes after the first iteration. Both weighted covariances are then the ordinary covariance. All that the row updates can do with it is to make the outputs uncorrelated, and lesson 01 showed that this is not enough.
#
# With weights from each bin alone, most bins are separated, but each chooses its own order, and the SIR stays under 3 dB. These are the stripes of the permutation problem. The average over the bins in piece 1 is all that keeps them away.
#
# </details>

# %% [markdown]
# The loop works because it magnifies a small advantage. No output is a perfectly even blend, so suppose that ours contains slightly more of one talker than of the other. Its quiet frames are then slightly more often that talker's pauses, so the other talker has the larger weighted power. The row update turns the other talker down. The next weights mark the pauses better, and the next null is deeper.
#
# Why do the two outputs not settle on the same talker? The row update sees the other row, through the $\mathbf{W}$ in (16). For output 2, the guess $\mathbf{b} = \mathbf{W}^{-1}\mathbf{e}_2$ satisfies $\mathbf{W}\mathbf{b} = (0, 1)$. The zero says that $\mathbf{b}$ is the direction that output 1 cancels. So if output 1 keeps talker 1 and cancels talker 2, output 2 starts from the steering vector of talker 2.

# %% [markdown]
# ## Write the whole separator
#
# You now know every step of **AuxIVA**, the method of [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)), with the time-varying Gaussian prior of [Ono (2012b)](A6_bibliography.ipynb#Ono-(2012b)). Here is its recipe, from the STFT of the microphones to the STFT of the talkers.
#
# 1. **Start.** In every bin, let the demixing matrix be the identity, stored as complex numbers. Let the outputs be a copy of the microphones.
# 2. **Repeat** `n_iter` times:
#    - Compute the weights from the current outputs, with `1e-10` added to each variance (piece 1).
#    - In every bin, take the rows in order, from first to last. For row $k$, form the weighted covariance of that bin's *microphones* with the weights of output $k$ (piece 2), and update the row (piece 3). Store the new row at once, so that the next row's update sees it.
#    - Compute new outputs: in every bin, the demixing matrix times the *microphones*.
# 3. **Project back**, once, after the last iteration. In every bin, invert the demixing matrix, and multiply output $k$ by entry $k$ of the *first row* of the inverse.

# %% [markdown]
# ### Exercise 03b.4 · The separator
#
# Write the recipe. `X` is complex, (K, F, T), where K may be more than 2, and `n_iter` is at least 1. Return the outputs after projection back, (K, F, T), in the order in which the recipe leaves them.
#
# Use NumPy and your own three functions, and nothing from the library. Plain loops over the bins are fast enough. `X[:, f]` is the (K, T) matrix of one bin, and `np.tile(np.eye(K, dtype=complex), (F, 1, 1))` makes the identity matrices. If the check fails, it will try to name the step that is wrong.


# %% nbgrader={"grade": false, "grade_id": "03b_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_separator(X, n_iter):
    """Return the outputs Y after projection back, complex, (K, F, T)."""
    ### BEGIN SOLUTION
    K, F, T = X.shape
    W = np.tile(np.eye(K, dtype=complex), (F, 1, 1))
    Y = X.copy()
    for _ in range(n_iter):
        phi = 1 / (np.mean(np.abs(Y) ** 2, axis=1) + 1e-10)
        for f in range(F):
            x = X[:, f]
            for k in range(K):
                V = (phi[k] * x) @ x.conj().T / T
                w = np.linalg.solve(W[f] @ V, np.eye(K)[k])
                w = w / np.sqrt((w.conj() @ V @ w).real)
                W[f, k] = w.conj()
            Y[:, f] = W[f] @ x
    for f in range(F):
        gains = np.linalg.inv(W[f])[0]
        Y[:, f] = gains[:, None] * Y[:, f]
    return Y
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "03b_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("03b.4", my_separator)

# %% [markdown] tags=["on-screen"]
# Once the check passes, you can hear your own separator below, with 20 iterations. Listen for how little of the other voice is left in each talker's pauses.

# %% tags=["on-screen"]
my_players = None
try:
    my_outputs = stft.inverse(my_separator(X.copy(), 20), len(audio))  # (K, samples)
    print(f"Your mean SIR: {iva.score(scene.references, my_outputs).sir.mean():.1f} dB")
    my_players = listen({"your output 1": my_outputs[0], "your output 2": my_outputs[1]}, fs)
except Exception:  # a blank or unfinished answer must not stop the lesson
    print("Your separator gives no sound yet. When it passes the check above, run this cell again.")
my_players

# %% [markdown]
# ## How good is it?
#
# The course is heading for the method of Tang et al., called CGGMM-IVA. It has the same loop, with a more elaborate prior, a complex generalised Gaussian mixture model. In the library it is `iva.separate` with `refine=False`. Let us compare it with 20 iterations of our recipe.

# %% jupyter={"source_hidden": true} tags=["comparison"]
# Score the microphones, our recipe and the library's CGGMM-IVA.
recipe_outputs = sound_of(states["from all bins"][20][0])
recipe = iva.score(scene.references, recipe_outputs)
cggmm = iva.score(scene.references, iva.separate(audio.T, fs, refine=False).sources)
results = {
    "microphone 1": iva.score(scene.references, audio.T[[0, 0]]),
    "our recipe": recipe,
    "CGGMM-IVA": cggmm,
}
show_table(
    ("", "mean SIR (dB)", "mean SDR (dB)"),
    [(name, result.sir.mean(), result.sdr.mean()) for name, result in results.items()],
    "z.1f",
)

# %% [markdown]
# The two methods are within 1 dB of each other on both scores, and here ours is slightly ahead. But this recording is an easy one, with talkers far apart and little echo, and one recording cannot rank two methods.

# %% [markdown]
# ## The whole program
#
# *The program answers exercises 03b.1 to 03b.4. If you mean to try them, do so before you read it.* <span class="on-screen">It is closed until you click it.</span>
#
# Here is everything in one place, from a WAV file to a WAV file for each talker. The only thing that it takes from our library is the STFT.


# %% jupyter={"source_hidden": true} tags=["spoiler"]
# The whole program, `separate_file`. Try the exercises before you open this.
def separate_file(path, n_iter=20):
    audio, fs = soundfile.read(path)
    stft = iva.STFT(4096)
    X = stft.forward(audio.T)
    K, F, T = X.shape
    W = np.tile(np.eye(K, dtype=complex), (F, 1, 1))  # the start
    Y = X.copy()
    for _ in range(n_iter):
        sigma = np.mean(np.abs(Y) ** 2, axis=1)  # fit the prior, (K, T)
        phi = 1 / (sigma + 1e-10)  # the weights, (K, T)
        for f in range(F):
            x = X[:, f]  # one bin, (K, T)
            for k in range(K):
                V = (phi[k] * x) @ x.conj().T / T  # the weighted covariance, (15)
                w = np.linalg.solve(W[f] @ V, np.eye(K)[k])  # the direction, (16)
                w = w / np.sqrt((w.conj() @ V @ w).real)  # the length, (17)
                W[f, k] = w.conj()
            Y[:, f] = W[f] @ x  # the new outputs, (2)
    for f in range(F):
        gains = np.linalg.inv(W[f])[0]  # projection back, (K,)
        Y[:, f] = gains[:, None] * Y[:, f]
    for k, output in enumerate(stft.inverse(Y, len(audio))):
        soundfile.write(folder / f"output_{k + 1}.wav", output, fs)


# %% [markdown]
# We run it on our file, and read back the two files that it writes.

# %% tags=["separated"]
separate_file(folder / "mixture.wav")

outputs = np.array([soundfile.read(folder / name)[0] for name in ("output_1.wav", "output_2.wav")])
scores = iva.score(scene.references, outputs)
print(f"Mean SIR {scores.sir.mean():.1f} dB, mean SDR {scores.sdr.mean():.1f} dB")
listen({"output_1.wav": outputs[0], "output_2.wav": outputs[1]}, fs)

# %% tags=["prose-check"]
# Check the comparison with CGGMM-IVA, and that the whole program is the recipe.
assert 0 < recipe.sir.mean() - cggmm.sir.mean() < 1 and 0 < recipe.sdr.mean() - cggmm.sdr.mean() < 1
assert recipe.sir.mean() > 28
assert abs(scores.sir.mean() - recipe.sir.mean()) < 0.1 and abs(scores.sdr.mean() - recipe.sdr.mean()) < 0.1

# %% [markdown]
# You can give `separate_file` a stereo recording of your own. `print(folder)` tells you where the outputs are; copy any that you want to keep. The program has no safeguards, so it fails if, for example, the two channels are copies of each other. [Lesson 17](17_your_recording.ipynb) explains how to make a recording that separates well.

# %% [markdown]
# ## Two questions
#
# You now have a complete algorithm, and the rest of the core answers the two questions that it raises.
#
# *Why does it work?* We took the row update on trust, and we chose the weight $1/\sigma$ when $1/\sqrt{\sigma}$ would also have favoured the pauses. (The IVA of lesson 03 used $1/\sqrt{\sigma}$, in effect.) Nor have we shown that the loop settles down. We shall find that a prior leads to a cost, like that of lesson 03, that the weights and the row update both follow from the cost, and that no iteration can raise it.
#
# *Can the prior be better?* Ours gives every bin of a frame the same variance. But a vowel is strong in the low bins and an "s" in the high ones, and we have not asked whether speech is Gaussian at all. A richer prior changes piece 1 and little else, and [lesson 04](04_shape_of_speech.ipynb) begins to build one. The end of [lesson 10b](10b_blank_cell.ipynb) measures, on many recordings, whether it separates any better.

# %% [markdown]
# ## Summary
#
# - To keep one talker, a demixing vector must put a **null** on the other. The pauses of the first talker show where that null belongs.
# - The **time-varying Gaussian prior** gives each output one variance in each frame, $\sigma_{kt} = \frac1F\sum_f |y_{ft}^k|^2$. The **weight** $\varphi_{kt} = 1/\sigma_{kt}$ is the same in all bins, which keeps them in the same order.
# - The **weighted covariance** $\mathbf{V}_k = \frac1T\sum_t \varphi_{kt}\,\mathbf{x}_t\mathbf{x}_t^{\mathsf H}$ describes what the microphones hear in one bin while talker $k$ is quiet.
# - The **row update** sets $\mathbf{w}_k = (\mathbf{W}\mathbf{V}_k)^{-1}\mathbf{e}_k$, and rescales it so that $\mathbf{w}_k^{\mathsf H}\mathbf{V}_k\mathbf{w}_k = 1$. It turns down whoever is loud in those pauses.
# - **AuxIVA** repeats these three steps, starting from the microphones themselves, and ends with projection back.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# The first IVA algorithms moved the demixing matrices by small steps down a gradient, and the user had to choose the size of the step. [Ono and Miyabe (2010)](A6_bibliography.ipynb#Ono-and-Miyabe-(2010)) found updates for ICA that need no step size, and [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)) carried the idea over to IVA, with the row update that you have written. "Aux" stands for *auxiliary function*, the tool of that derivation, which we meet in [lesson 06](06_jensen_and_e_step.ipynb). The time-varying Gaussian prior is among those treated in [Ono (2012b)](A6_bibliography.ipynb#Ono-(2012b)).
#
# Multiplying a steering vector by an inverse covariance is much older. It is the form of the beamformer of [Capon (1969)](A6_bibliography.ipynb#Capon-(1969)), which has to be given the steering vector.

# %% [markdown]
# - [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)) is four pages long, and you will recognise the weighted covariance and both steps of the row update. Its derivation will be easier after lesson 09.
# - [Araki et al. (2003a)](A6_bibliography.ipynb#Araki-et-al.-(2003a)) show that, under certain conditions, separating two talkers in each bin amounts to two beamformers, each with a null on one talker.
# - [Sawada et al. (2019)](A6_bibliography.ipynb#Sawada-et-al.-(2019)) review ICA, IVA and a later method, ILRMA, which share this loop and differ in their priors.

# %% [markdown]
# ## Exercises
#
# Exercises 03b.1 to 03b.4 stand in the text above. Here is one more.
#
# ### Exercise 03b.5 · Pauses marked by a camera (transfer)
#
# A camera watches the lips of the talker whom we want, and marks the frames in which that talker is silent. With this help we need no loop. For one bin, find the demixing vector of length 1, $\mathbf{w}^{\mathsf H}\mathbf{w} = 1$, whose output has the least mean power over the marked frames.
#
# `x` is complex, (K, T), and `is_pause` is a Boolean array, (T,), with more than K frames marked. Return $\mathbf{w}$ itself, (K,), and not the row $\mathbf{w}^{\mathsf H}$. Any phase will do. Start by asking which weights turn this power into a multiple of $\mathbf{w}^{\mathsf H}\mathbf{V}\mathbf{w}$, and then what that is when $\mathbf{w}$ is an eigenvector of $\mathbf{V}$. You may use `np.linalg.eigh`.


# %% nbgrader={"grade": false, "grade_id": "03b_5_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_quietest(x, is_pause):
    """Return the demixing vector w of length 1, complex, (K,)."""
    ### BEGIN SOLUTION
    V = (is_pause * x) @ x.conj().T / x.shape[1]
    _, eigenvectors = np.linalg.eigh(V)  # in columns, from the smallest eigenvalue up
    return eigenvectors[:, 0]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "03b_5", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("03b.5", my_quietest)
