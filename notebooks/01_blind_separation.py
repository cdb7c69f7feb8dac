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
# # 01 · Blind separation
#
# **Question.** Two people talk at once, and two microphones each pick up both. Knowing nothing about the voices or where anyone stands, can we get the voices back?
#
# **Aims.** By the end you will have separated two voices, and you can
#
# - name the two things that no blind method can recover;
# - whiten a mixture, and show that only a rotation is left to find;
# - find that rotation with a contrast function;
# - say which kinds of source can be separated, and which cannot.
#
# **Time.** About 90 minutes to read, and 65 for the exercises.

# %%
import numpy as np

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation.gu import whitening
from iva_teach.views import lesson01, listen, pipeline, show_source, show_table, unfold

# %% [markdown]
# ## Recap
#
# An expectation $\mathrm{E}[\cdot]$ becomes, in code, a mean over the samples.
#
# **Covariance.** Our signals have mean zero, so the variance, or power, of $x_1$ is $\mathrm{E}[x_1^2]$. Two signals are *uncorrelated* if their covariance $\mathrm{E}[x_1 x_2]$ is zero. If $\mathbf{x}$ has the covariance matrix $\mathbf{C} = \mathrm{E}[\mathbf{x}\mathbf{x}^{\mathsf T}]$, then that of $\mathbf{M}\mathbf{x}$ is
#
# $$\mathrm{E}[\mathbf{M}\mathbf{x}\mathbf{x}^{\mathsf T}\mathbf{M}^{\mathsf T}] = \mathbf{M}\mathbf{C}\mathbf{M}^{\mathsf T}.$$

# %% [markdown]
# **Eigenvectors.** Picture the samples of $\mathbf{x}$ as a cloud of points. The eigenvectors of $\mathbf{C}$ are the perpendicular directions in which the cloud is widest and narrowest, and the eigenvalues are its variances in those directions.
#
# **Independence.** For independent variables, the joint density is a product, and so are expectations such as $\mathrm{E}[x_1^3 x_2] = \mathrm{E}[x_1^3]\,\mathrm{E}[x_2]$. Being uncorrelated is weaker. Let $x_1$ be $-1$, $0$ or $1$ with equal probability, and let $x_2 = x_1^2 - 2/3$. Then $x_1$ fixes $x_2$ completely, and yet $\mathrm{E}[x_1 x_2] = 0$.

# %% [markdown]
# This lesson leaves out the room's delays and echoes, and studies the marked step alone.

# %%
pipeline("demix")

# %% [markdown] tags=["mixing"]
# ## A mixture worked by hand
#
# A digital sound is a list of samples, here 16,000 a second. Each **talker** produces one such list, a **source**, $s_1[n]$ or $s_2[n]$. Suppose that each microphone multiplies each source by a fixed gain, and adds the results. It records a **microphone signal**, $x_1[n]$ or $x_2[n]$, and the two together are **the mixture**. We shall use one example throughout:
#
# $$\begin{bmatrix} x_1[n] \\ x_2[n] \end{bmatrix} = \begin{bmatrix} 2 & -1 \\ 2 & 2 \end{bmatrix} \begin{bmatrix} s_1[n] \\ s_2[n] \end{bmatrix}, \qquad \text{or in short} \qquad \mathbf{x} = \mathbf{A}\mathbf{s}.$$
#
# $\mathbf{A}$ is the **mixing matrix**, with a row for each microphone and a column for each source. We assume that it has an inverse. This is an **instantaneous mixture**, because $\mathbf{x}[n]$ depends only on the sources at the same instant. It is also **determined**: there are as many microphones as sources.

# %% [markdown] tags=["five-samples"]
# Let us mix five samples. Talker 1 speaks alone in the first two, talker 2 in the next two, and both in the last.
#
# | Sample $n$ | 1 | 2 | 3 | 4 | 5 |
# | :-- | --: | --: | --: | --: | --: |
# | $s_1$ | 2 | −1 | 0 | 0 | 1 |
# | $s_2$ | 0 | 0 | 1 | −2 | 1 |
# | $x_1 = 2s_1 - s_2$ | 4 | −2 | −1 | 2 | 1 |
# | $x_2 = 2s_1 + 2s_2$ | 4 | −2 | 2 | −4 | 4 |
#
# Now forget $\mathbf{A}$. Recovering the sources from the last two rows alone is **blind source separation**. It looks hopeless, since each sample gives two equations and brings two new unknowns, on top of the four in $\mathbf{A}$. But draw each sample as a point.

# %% jupyter={"source_hidden": true} tags=["five-points"]
# Draw the five samples.
hand_s = np.array([[2, -1, 0, 0, 1], [0, 0, 1, -2, 1]])
hand_x = np.array([[2, -1], [2, 2]]) @ hand_s
lesson01.plot_instants(hand_s, hand_x)

# %% [markdown] tags=["cancelling"]
# Samples 1 and 2 lie on the line $x_2 = x_1$, and samples 3 and 4 on $x_2 = -2x_1$. To see why, call the columns of the mixing matrix $\mathbf{a}_1 = (2, 2)$ and $\mathbf{a}_2 = (-1, 2)$, so that $\mathbf{x} = \mathbf{a}_1 s_1 + \mathbf{a}_2 s_2$. When talker 2 is silent, $\mathbf{x}$ is a multiple of $\mathbf{a}_1$, whatever talker 1 says. Each line shows us the direction of one column.
#
# Once we know a talker's line, we can cancel that talker: $2x_1 + x_2$ is zero on talker 2's line, and $-x_1 + x_2$ on talker 1's. These combinations are the **outputs** $y_1$ and $y_2$, and their coefficients form the **demixing matrix** $\mathbf{W}$:
#
# $$\mathbf{y} = \mathbf{W}\mathbf{x}, \qquad \mathbf{W} = \begin{bmatrix} 2 & 1 \\ -1 & 1 \end{bmatrix}, \qquad \mathbf{W}\mathbf{A} = \begin{bmatrix} 6 & 0 \\ 0 & 3 \end{bmatrix}.$$
#
# Each row of $\mathbf{W}$ is a **demixing vector**. Since $\mathbf{y} = \mathbf{W}\mathbf{A}\mathbf{s}$, the outputs are $y_1 = 6s_1$ and $y_2 = 3s_2$, even when both talkers speak: sample 5 has $\mathbf{x} = (1, 4)$, which gives $\mathbf{y} = (6, 3)$.

# %% [markdown]
# ## The same mixture with voices
#
# Real talkers do not take turns so neatly. Here the same matrix mixes two voices from a speech synthesiser.

# %% tags=["mixed-voices"]
s = np.array([iva.voice("ljspeech", seconds=6), iva.voice("john", seconds=6)])  # (source, sample)
s = s - s.mean(axis=1, keepdims=True)  # mean 0
s = s / s.std(axis=1, keepdims=True)  # variance 1

A = np.array([[2, -1], [2, 2]])
x = A @ s  # (microphone, sample)
listen({"microphone 1": x[0], "microphone 2": x[1]})

# %% [markdown]
# We again draw the samples as points, with arrows along the columns of $\mathbf{A}$.

# %% jupyter={"source_hidden": true} tags=["crosses"]
# Draw the sources and the microphone signals as clouds of points.
lesson01.plot_clouds(
    {"sources": ("s", s, np.eye(2)), "microphone signals": ("x", x, A)},
    alt="The sources form an upright cross. The mixture forms a slanting cross, with arms along the columns of A.",
)

# %% [markdown]
# The sources form a cross, because speech is near zero most of the time, and two talkers are seldom large at the same instant. The arms of the mixture's cross are the two lines of our small example.
#
# A computer needs something more definite than "look for the arms", so we assume that the sources are independent. The microphone signals are not, since both carry the same voices, and we look for the $\mathbf{W}$ that makes the outputs independent again. This is **independent component analysis**, or ICA.

# %% [markdown] tags=["ambiguities"]
# ## What cannot be recovered
#
# By hand we obtained $6s_1$ and $3s_2$, and no method could have done better. The arms show the directions of the columns, but neither how long each is nor which comes first. For any non-zero $c_1$ and $c_2$,
#
# $$\mathbf{x} = \mathbf{a}_1 s_1 + \mathbf{a}_2 s_2 = \frac{\mathbf{a}_2}{c_2}\,(c_2 s_2) + \frac{\mathbf{a}_1}{c_1}\,(c_1 s_1).$$
#
# The new sources, $c_2 s_2$ and $c_1 s_1$, are just as independent, and give exactly the same recording. This leaves two ambiguities:
#
# - The **scale ambiguity**: a loud voice with small gains gives the same mixture as a soft voice with large gains. The sign is lost too.
# - The **permutation ambiguity**: nothing in the mixture says which talker is number 1.

# %% [markdown]
# So a separation is perfect when $\mathbf{W}\mathbf{A}$ has exactly one non-zero entry in each row and column. Neither ambiguity does any harm until [lesson 03](03_permutation_and_scale.ipynb). Since the scale is ours to choose, we may suppose that every source has variance 1, so that $\mathrm{E}[\mathbf{s}\mathbf{s}^{\mathsf T}] = \mathbf{I}$.

# %% [markdown]
# ## Whitening
#
# If the sources have covariance $\mathbf{I}$, a sensible first step is to give our signals that covariance too. Such signals are called white, and making them so is **whitening**.
#
# Our mixture has the covariance $\mathbf{C} = \mathbf{A}\mathbf{I}\mathbf{A}^{\mathsf T}$, which we can measure without knowing $\mathbf{A}$. Here it is, with its eigenvectors:
#
# $$\mathbf{C} = \begin{bmatrix} 5 & 2 \\ 2 & 8 \end{bmatrix}, \qquad \mathbf{u}_1 = \frac{1}{\sqrt5}\begin{bmatrix} 1 \\ 2 \end{bmatrix}, \qquad \mathbf{u}_2 = \frac{1}{\sqrt5}\begin{bmatrix} 2 \\ -1 \end{bmatrix}.$$
#
# The eigenvalues are 9 and 4, so the cloud has a standard deviation of 3 along $\mathbf{u}_1$ and of 2 along $\mathbf{u}_2$. To whiten it, we divide by 3 and by 2 in those directions.

# %% [markdown]
# The matrix $\mathbf{u}_1\mathbf{u}_1^{\mathsf T}$ picks out the part of a vector that lies along $\mathbf{u}_1$. So the matrix that does both divisions is
#
# $$\mathbf{M} = \frac13\,\mathbf{u}_1\mathbf{u}_1^{\mathsf T} + \frac12\,\mathbf{u}_2\mathbf{u}_2^{\mathsf T} = \frac{1}{30}\begin{bmatrix} 14 & -2 \\ -2 & 11 \end{bmatrix}.$$
#
# In general, keep the eigenvectors of $\mathbf{C}$, and replace each eigenvalue $v$ by $1/\sqrt{v}$. The result is written $\mathbf{M} = \mathbf{C}^{-1/2}$. The whitened signals $\mathbf{z} = \mathbf{M}\mathbf{x}$ have the variance $v / (\sqrt{v})^2 = 1$ along each eigenvector, so their covariance is $\mathbf{M}\mathbf{C}\mathbf{M}^{\mathsf T} = \mathbf{I}$.


# %%
def whitener(x):
    """The matrix M that whitens the signals x, (signal, sample)."""
    C = x @ x.T / x.shape[1]
    variances, eigenvectors = np.linalg.eigh(C)  # one eigenvector in each column
    return eigenvectors @ np.diag(1 / np.sqrt(variances)) @ eigenvectors.T


# %% [markdown]
# We apply it to the voices, and print $30\,\mathbf{M}$ to compare.

# %% tags=["whitened-voices"]
M = whitener(x)
z = M @ x
assert np.allclose(z @ z.T / z.shape[1], np.eye(2)), "z is not white. Does A have an inverse?"
print(np.round(30 * M, 1))
listen({"whitened z₁": z[0], "whitened z₂": z[1]})

# %% [markdown]
# The library's version, which you may use in the exercises, takes a stack of covariances, because later we shall have one for each frequency. For a single matrix, write `whitening(C[None])[0]`. With real numbers, `.conj().mT` is the transpose.

# %%
show_source(whitening)

# %% [markdown]
# The whitened signals are exactly uncorrelated, and yet each contains both talkers. The next figure shows what whitening does to the cross, given the directions of the columns of $\mathbf{A}$. In our example they are near 45° and 115°.
#
# **Predict.** Suppose that the columns are only 10° apart, at 80° and 90°. How far apart will the arms be after whitening? Will they lie along the axes, as the sources' arms do?

# %% jupyter={"source_hidden": true} tags=["whitening-widget"]
# Show the cross before and after whitening.
lesson01.explore_whitening(s, whitener).named({"first": 80, "second": 90}, {"first": 45, "second": 115})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The arms come out 90° apart, however close together they started. But the cross is tilted, with arm 1 at 40°, so each whitened signal contains much of both talkers.
#
# </details>

# %% [markdown] tags=["rotation-by-hand"]
# ## Whitening leaves a rotation
#
# The whitened signals are still a mixture of the sources: $\mathbf{z} = \mathbf{B}\mathbf{s}$, where $\mathbf{B} = \mathbf{M}\mathbf{A}$. In our example,
#
# $$\mathbf{B} = \frac{1}{30}\begin{bmatrix} 14 & -2 \\ -2 & 11 \end{bmatrix} \begin{bmatrix} 2 & -1 \\ 2 & 2 \end{bmatrix} = \begin{bmatrix} 0.8 & -0.6 \\ 0.6 & 0.8 \end{bmatrix}.$$
#
# Both columns have length 1, and they are perpendicular. This is a rotation by 37°, the angle whose cosine is 0.8. To show that something like it happens for every $\mathbf{A}$, we find $\mathbf{B}\mathbf{B}^{\mathsf T}$.


# %% jupyter={"source_hidden": true}
@unfold("The mixing that is left after whitening")
def what_is_left(lines):
    A, C = np.array([[2, -1], [2, 2]]), np.array([[5, 2], [2, 8]])
    M, B = whitening(C[None])[0], np.array([[0.8, -0.6], [0.6, 0.8]])
    lines.example = (
        r"$\mathbf{A} = \begin{bmatrix} 2 & -1 \\ 2 & 2 \end{bmatrix}$, "
        r"$\mathbf{C} = \begin{bmatrix} 5 & 2 \\ 2 & 8 \end{bmatrix}$ and "
        r"$\mathbf{M} = \frac{1}{30}\begin{bmatrix} 14 & -2 \\ -2 & 11 \end{bmatrix}$."
    )
    lines.start(
        r"\mathbf{B}\mathbf{B}^{\mathsf T}",
        B @ B.T,
        why=r"If this is the identity, then $\mathbf{B}$ changes no lengths and no angles.",
    )
    lines.step(
        r"= \new{\mathbf{M}\mathbf{A}\,\mathbf{A}^{\mathsf T}\mathbf{M}^{\mathsf T}}",
        M @ A @ A.T @ M.T,
        ask=r"Put in $\mathbf{B} = \mathbf{M}\mathbf{A}$. What is its transpose?",
        hint="Transposing a product reverses the order of its factors.",
        why=r"The transpose of $\mathbf{M}\mathbf{A}$ is $\mathbf{A}^{\mathsf T}\mathbf{M}^{\mathsf T}$.",
    )
    lines.step(
        r"= \mathbf{M}\,\new{\mathbf{C}}\,\mathbf{M}^{\mathsf T}",
        M @ C @ M.T,
        ask=r"Where have we met $\mathbf{A}\mathbf{A}^{\mathsf T}$?",
        hint=r"The sources have covariance $\mathbf{I}$. What is the covariance of $\mathbf{A}\mathbf{s}$?",
        why=r"The sources are white, so the mixture's covariance is $\mathbf{C} = \mathbf{A}\mathbf{A}^{\mathsf T}$.",
    )
    lines.step(
        r"= \new{\mathbf{I}}",
        np.eye(2),
        ask="This is the covariance of which signals, and what is its value?",
        hint=r"Recall why we chose $\mathbf{M}$.",
        why=r"It is the covariance of $\mathbf{z} = \mathbf{M}\mathbf{x}$, and we chose $\mathbf{M}$ to make $\mathbf{z}$ white.",
    )


# %% [markdown]
# A matrix with $\mathbf{B}\mathbf{B}^{\mathsf T} = \mathbf{I}$ is orthogonal: a rotation, perhaps with a reflection, which only changes the sign of one source. All that remains is to turn the cloud back by some angle $\theta$:
#
# $$\mathbf{y} = \mathbf{U}(\theta)\,\mathbf{z}, \qquad \mathbf{U}(\theta) = \begin{bmatrix} \cos\theta & \sin\theta \\ -\sin\theta & \cos\theta \end{bmatrix}.$$
#
# Of the four unknowns in $\mathbf{A}$ only this angle is left, but covariance cannot find it. The outputs have the covariance $\mathbf{U}\mathbf{I}\mathbf{U}^{\mathsf T} = \mathbf{I}$ at *every* angle. Indeed, the symmetric $\mathbf{C}$ contains only three different numbers, which cannot fix four unknowns.


# %%
def rotation(degrees):
    """U(θ), which turns the cloud clockwise."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


# %% tags=["prose-check"]
# Check the cases worked by hand, and the numbers quoted about whitening, the widget and the rotation.
assert np.isclose(np.mean([value * (value**2 - 2 / 3) for value in (-1, 0, 1)]), 0)
hand_W = np.array([[2, 1], [-1, 1]])
assert hand_x.tolist() == [[4, -2, -1, 2, 1], [4, -2, 2, -4, 4]]
assert (hand_W @ A).tolist() == [[6, 0], [0, 3]] and (hand_W @ hand_x)[:, 4].tolist() == [6, 3]
assert np.allclose(30 * whitening((A @ A.T)[None])[0], [[14, -2], [-2, 11]])
assert (A @ A.T).tolist() == [[5, 2], [2, 8]]
assert np.allclose(A @ A.T @ [[1, 2], [2, -1]], np.array([[1, 2], [2, -1]]) * [9, 4])
assert np.allclose(M @ A, [[0.8, -0.6], [0.6, 0.8]], atol=0.01)
assert np.allclose(30 * M, [[14, -2], [-2, 11]], atol=0.1)
assert np.allclose(M @ M @ np.cov(x, bias=True), np.eye(2))
assert np.allclose(rotation(37) @ M @ A, np.eye(2), atol=0.01)
assert np.allclose(np.degrees(np.arctan2(A[1], A[0])), (45, 115), atol=2)
for theta in (0, 20, 45, 70):
    assert np.allclose(np.cov(rotation(theta) @ z, bias=True), np.eye(2))
for columns, arms in [((80, 90), (40, 130)), ((45, 115), (35, 125))]:
    trial_A = np.array([np.cos(np.radians(columns)), np.sin(np.radians(columns))])
    trial_B = whitener(trial_A @ s) @ trial_A
    assert np.allclose(np.degrees(np.arctan2(trial_B[1], trial_B[0])), arms, atol=0.5)

# %% [markdown]
# **A good place to pause.** So far: the sources can be recovered only up to order and scale, and whitening leaves one unknown angle. When you come back, click here and choose **Run ▸ Run All Above Selected Cell**.

# %% [markdown]
# ## The angle is in the shape of the cloud
#
# Let us mix three kinds of independent source with the same $\mathbf{A}$, and whiten them: our voices, uniform noise and Gaussian noise. All three clouds have covariance $\mathbf{I}$, and have been turned by 37°. In which can you see that?

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# Mix and whiten three kinds of source, and draw them. `whitened` has z for each kind.
rng = np.random.default_rng(0)
sources = {"speech": s, "uniform": rng.uniform(-1, 1, s.shape), "Gaussian": rng.normal(size=s.shape)}
whitened = {kind: whitener(A @ pair) @ A @ pair for kind, pair in sources.items()}
lesson01.plot_clouds(
    {kind: ("z", cloud, None) for kind, cloud in whitened.items()},
    alt="Three whitened mixtures: speech is a tilted cross, uniform noise a tilted square, and Gaussian noise a disc.",
)

# %% [markdown]
# The cross and the square show the angle, but the Gaussian cloud is circular and shows nothing. What helps us is the way in which a source *differs* from a Gaussian.
#
# One measure of that is the **kurtosis**. For a variable $y$ of mean 0 and variance 1, it is $\kappa(y) = \mathrm{E}[y^4] - 3$, which is 0 for a Gaussian. A signal such as speech, usually small and occasionally very large, has heavy tails and a positive kurtosis, and is called **super-Gaussian**. Uniform noise has a negative kurtosis, and is sub-Gaussian.
#
# For example, let $y$ be $\pm 2$ a quarter of the time, and otherwise 0. Its variance is $4/4 = 1$, and its kurtosis is $16/4 - 3 = 1$.

# %% [markdown]
# What does mixing do to the kurtosis? After whitening and turning, an output is $y = b_1 s_1 + b_2 s_2$. Its variance is 1, so the gains satisfy $b_1^2 + b_2^2 = 1$.


# %% jupyter={"source_hidden": true}
@unfold("The kurtosis of a mixture")
def kurtosis_of_a_mixture(lines):
    b1, b2 = 0.8, 0.6
    s1, s2 = np.meshgrid([2, -2] + [0] * 6, [3, -3] + [0] * 16)  # all the equally likely pairs
    E = np.mean
    lines.example = (
        r"$b_1 = 0.8$ and $b_2 = 0.6$. $s_1$ is $\pm 2$ a quarter of the time, $s_2$ is $\pm 3$ a ninth of "
        r"the time, and otherwise they are 0. So $\kappa(s_1) = 1$ and $\kappa(s_2) = 6$."
    )
    lines.start(
        r"\mathrm{E}\big[(b_1 s_1 + b_2 s_2)^4\big] - 3",
        E((b1 * s1 + b2 * s2) ** 4) - 3,
        why=r"This is $\kappa(y)$, by its definition.",
    )
    lines.step(
        r"""= \new{\begin{aligned}[t] & b_1^4 \mathrm{E}[s_1^4] + 4 b_1^3 b_2 \mathrm{E}[s_1^3 s_2]
        + 6 b_1^2 b_2^2 \mathrm{E}[s_1^2 s_2^2] \\ & + 4 b_1 b_2^3 \mathrm{E}[s_1 s_2^3]
        + b_2^4 \mathrm{E}[s_2^4] - 3 \end{aligned}}""",
        b1**4 * E(s1**4)
        + 4 * b1**3 * b2 * E(s1**3 * s2)
        + 6 * b1**2 * b2**2 * E(s1**2 * s2**2)
        + 4 * b1 * b2**3 * E(s1 * s2**3)
        + b2**4 * E(s2**4)
        - 3,
        ask="Expand the fourth power. Which five terms appear?",
        hint="The binomial coefficients are 1, 4, 6, 4 and 1.",
        why="The expectation of a sum is the sum of the expectations, and the gains are constants.",
    )
    lines.step(
        r"= b_1^4 \mathrm{E}[s_1^4] + \new{6 b_1^2 b_2^2} + b_2^4 \mathrm{E}[s_2^4] - 3",
        b1**4 * E(s1**4) + 6 * b1**2 * b2**2 + b2**4 * E(s2**4) - 3,
        ask="The sources are independent. What becomes of the three terms that contain both?",
        hint="Each expectation splits into a product, and each source has mean 0 and variance 1.",
        why=r"$\mathrm{E}[s_1^3 s_2] = \mathrm{E}[s_1^3]\,\mathrm{E}[s_2] = 0$, and likewise "
        r"$\mathrm{E}[s_1 s_2^3] = 0$. The middle term has $\mathrm{E}[s_1^2]\,\mathrm{E}[s_2^2] = 1$.",
    )
    lines.step(
        r"""= \begin{aligned}[t] & b_1^4 \mathrm{E}[s_1^4] + 6 b_1^2 b_2^2 + b_2^4 \mathrm{E}[s_2^4] \\
        & - \new{(3 b_1^4 + 6 b_1^2 b_2^2 + 3 b_2^4)} \end{aligned}""",
        b1**4 * E(s1**4) + 6 * b1**2 * b2**2 + b2**4 * E(s2**4) - (3 * b1**4 + 6 * b1**2 * b2**2 + 3 * b2**4),
        ask="How can the 3 be written in terms of the gains, so that it cancels the middle term?",
        hint=r"Square both sides of $b_1^2 + b_2^2 = 1$.",
        why=r"We write 3 as $3(b_1^2 + b_2^2)^2$, and expand the square.",
    )
    lines.step(
        r"= \new{b_1^4\,\kappa(s_1) + b_2^4\,\kappa(s_2)}",
        b1**4 * 1 + b2**4 * 6,
        ask=r"Cancel what you can. What multiplies $b_1^4$, and what multiplies $b_2^4$?",
        hint=r"$\mathrm{E}[s_1^4] - 3$ has a name.",
        why=r"The terms in $b_1^2 b_2^2$ cancel, and each fourth moment less 3 is a source's kurtosis.",
    )


# %% [markdown]
# We have found that
#
# $$\kappa(y) = b_1^4\,\kappa(s_1) + b_2^4\,\kappa(s_2).$$
#
# If the output contains one source alone, $b_1^4 + b_2^4$ is 1. If it contains both, the sum is less, because $b_1^2$ and $b_2^2$ are then below 1, and squaring shrinks them. Therefore
#
# $$|\kappa(y)| \le (b_1^4 + b_2^4)\,\max_k |\kappa(s_k)| \le \max_k |\kappa(s_k)|.$$
#
# By this measure, **no mixture is further from Gaussian than the furthest source.** The central limit theorem suggests that mixing brings every source closer to a Gaussian, but that says too much: the derivation's example has $\kappa(y) = 1.19$, which is more than $\kappa(s_1) = 1$.
#
# An equal mixture has $b_1^2 = b_2^2 = 1/2$, so its kurtosis is $\big(\kappa(s_1) + \kappa(s_2)\big)/4$. We test this on the voices.

# %%
kurtosis = np.mean(s**4, axis=1) - 3  # one for each source
equal_mixture = (s[0] + s[1]) / np.sqrt(2)
measured, predicted = np.mean(equal_mixture**4) - 3, kurtosis.sum() / 4
print(f"sources: {kurtosis.round(1)}   equal mixture: {measured:.1f}   predicted: {predicted:.1f}")

# %% [markdown]
# The prediction is close, for only six seconds of speech. Since only an unmixed source can reach the bound above, we can hope to separate by turning the cloud until the outputs are as far from Gaussian as possible.

# %% [markdown]
# ## A contrast function finds the angle
#
# We could maximise the kurtosis, but a fourth power lets a few loud samples outweigh all the others. Instead we penalise each sample of each output by a **contrast function** $G(y)$, and choose the angle with the least mean contrast. For speech, $G(y) = |y|$ works well, and the cost to be minimised is
#
# $$J(\theta) = \mathrm{E}\big[\,G(y_1) + G(y_2)\,\big] = \mathrm{E}\big[\,|y_1| + |y_2|\,\big].$$
#
# To see why, follow one sample on an arm of the cross, at a distance of 5 from the centre. Tilted by 37°, it lies at $(4, 3)$ and costs $4 + 3 = 7$. Upright, it lies at $(5, 0)$ and costs only 5. So $J$ is least when the arms lie along the axes.


# %%
def cost(y):
    """J for the outputs y, (output, sample)."""
    contrasts = np.abs(y[0]) + np.abs(y[1])
    return contrasts.mean()


# %% [markdown]
# Where does such a $G$ come from? Suppose that each source has the density $p$. At the correct angle the outputs are the independent sources, with the joint density $p(y_1)\,p(y_2)$. A rotation changes no areas, so this is also the likelihood of the whitened sample $\mathbf{z}$. The likelihood of all the samples is the product of these, and maximising its logarithm means minimising the mean of $-\log p(y_1) - \log p(y_2)$. That is $J$, with $G = -\log p$.
#
# Our $|y|$ belongs, up to a constant, to the Laplace density $p(y) = \tfrac12 e^{-|y|}$, which has a sharp peak and heavy tails, as speech does. Every contrast function in the course comes from a density in this way.

# %% [markdown]
# The next figure turns each of our three clouds, and draws $J$ against the angle. For speech it has valleys at 37° and 127°. A quarter turn only swaps the outputs and changes one sign, so both separate the voices. <span class="on-screen">Press **Listen** in each.</span>
#
# **Predict.** Sketch the curve that you expect for Gaussian noise, and for uniform noise. Will minimising $J$ separate the uniform sources?

# %% jupyter={"source_hidden": true} tags=["rotation-widget"]
# Show the turned cloud beside its cost.
widget = lesson01.explore_rotation(whitened, rotation, cost)
widget.named({"theta": 37}, {"theta": 127}, {"theta": 37, "kind": "uniform"}, {"kind": "Gaussian"})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# For Gaussian noise the curve is flat, because a circular cloud looks the same at every angle.
#
# For uniform noise, 37° is a *peak*. Minimising $J$ puts the corners of the square on the axes, 45° away, which is the worst mixture of all. We assumed heavy tails, and these sources have none. The assumed density need not be exact, but as a rule it must be of the sources' kind, super-Gaussian or sub-Gaussian.
#
# </details>

# %% [markdown]
# ## The whole algorithm
#
# We now have a complete method of ICA: whiten, try the angles in a quarter turn, and keep the one of least cost.


# %%
def best_angle(z):
    """The angle in degrees at which the white signals z cost least."""
    angles = np.arange(0, 90, 0.25)
    costs = [cost(rotation(angle) @ z) for angle in angles]
    return angles[np.argmin(costs)]


def ica(x):
    """A demixing matrix W, found from the mixture x alone."""
    M = whitener(x)
    return rotation(best_angle(M @ x)) @ M


# %% [markdown]
# The function never sees $\mathbf{A}$, but we can judge it by printing $\mathbf{W}\mathbf{A}$.

# %% tags=["separated"]
W = ica(x)
y = W @ x
print(np.round(W @ A, 3))
listen({"output 1": y[0], "output 2": y[1]})

# %% [markdown]
# It is very nearly the identity. In each output, the unwanted talker has less than a hundredth of the amplitude of the wanted one.

# %% [markdown]
# With more than two sources there are too many angles to try. The best-known faster method is **FastICA**, which finds one output $y = \mathbf{w}^{\mathsf T}\mathbf{z}$ at a time. In its simplest form it repeats $\mathbf{w} \leftarrow \mathrm{E}[y^3\,\mathbf{z}] - 3\mathbf{w}$, and rescales $\mathbf{w}$ to length 1.
#
# The first term points along the gradient of $\mathrm{E}[y^4]$, and the second subtracts what the first would be for Gaussian signals. At a peak of the kurtosis, turning $\mathbf{w}$ gains nothing, so the gradient points along $\mathbf{w}$ itself, and the vector stops turning. It settles near 37°.

# %%
w = np.array([1.0, 0.0])
for step in range(1, 7):
    output = w @ z
    w = np.mean(output**3 * z, axis=1) - 3 * w
    w = w / np.linalg.norm(w)
    print(f"step {step}: {np.degrees(np.arctan2(w[1], w[0])):.1f}°")

# %% tags=["prose-check"]
# Check the numbers quoted about the kurtosis, the contrast function, the widget and FastICA.
assert round(0.8**4 * 1 + 0.6**4 * 6, 2) == 1.19 and abs(measured - predicted) < 0.2 * predicted
assert np.allclose(W @ A, np.eye(2), atol=0.01)
assert np.allclose(rotation(37) @ [4, 3], [5, 0], atol=0.02) and cost(np.array([[4], [3]])) == 7
assert abs(best_angle(z) - 37) < 0.5 and np.isclose(cost(rotation(127) @ z), cost(rotation(37) @ z))
assert abs(best_angle(whitened["uniform"]) - (37 + 45)) < 1.5 and np.mean(whitened["uniform"] ** 4) < 3
assert np.ptp([cost(rotation(theta) @ whitened["Gaussian"]) for theta in range(0, 90, 5)]) < 0.005
assert abs(np.degrees(np.arctan2(w[1], w[0])) - 37) < 0.5
small = np.array([2, -2, 0, 0, 0, 0, 0, 0])
assert np.mean(small**2) == 1 and np.mean(small**4) - 3 == 1

# %% [markdown]
# ## What makes sources identifiable
#
# Sources are **identifiable** if the mixture determines them, up to order and scale. If they are not, no algorithm can help.
#
# **Gaussian sources with i.i.d. samples are not identifiable.** Here i.i.d. stands for *independent and identically distributed*: every sample is a fresh draw from the same density. Two independent Gaussians of variance 1 have the joint density
#
# $$p(s_1, s_2) = \frac{e^{-s_1^2/2}}{\sqrt{2\pi}} \cdot \frac{e^{-s_2^2/2}}{\sqrt{2\pi}} = \frac{1}{2\pi}\, e^{-(s_1^2 + s_2^2)/2}.$$
#
# It depends only on the distance from the centre, which a rotation does not change, so the outputs have this same density at every angle. They are independent whether they are mixed or not, and the order of i.i.d. samples adds no clue. We assumed that the samples are Gaussian, identically distributed, and independent of each other. Dropping each assumption in turn gives three routes out.

# %% [markdown]
# **The first route is non-Gaussianity**, which we have used so far. If at most one of the independent sources is Gaussian, the only way to make the outputs independent is to separate them.
#
# **The second is variances that change differently over time.** Let Gaussian sources have variances $v_1$ and $v_2$ that change halfway through the recording. Take the most thoroughly mixed outputs, $y_1 = (s_1 + s_2)/\sqrt2$ and $y_2 = (s_2 - s_1)/\sqrt2$. Their product is $(s_2^2 - s_1^2)/2$, so their covariance is $\mathrm{E}[y_1 y_2] = (v_2 - v_1)/2$. Here are three cases, in each of which both variances average 1.
#
# | The variances | $v_1, v_2$ in the first half | $v_1, v_2$ in the second half | $\mathrm{E}[y_1 y_2]$ in each half |
# | :-- | :-- | :-- | :-- |
# | are constant | 1, 1 | 1, 1 | 0, then 0 |
# | change together | 1.8, 1.8 | 0.2, 0.2 | 0, then 0 |
# | change differently | 1.8, 0.2 | 0.2, 1.8 | −0.8, then 0.8 |

# %% [markdown]
# Over the whole recording, these outputs are uncorrelated in all three cases. But in the last they are correlated within each half, which the true sources never are, so the angle must be wrong. Here is each case, mixed and whitened, with a colour for each half.

# %% jupyter={"source_hidden": true} tags=["halves"]
# Generate five recordings of each case, mix and whiten them, and show the first. `recordings` has their z.
cases = {  # a row for each source, and a column for each half
    "constant": [[1, 1], [1, 1]],
    "change together": [[1.8, 0.2], [1.8, 0.2]],
    "change differently": [[1.8, 0.2], [0.2, 1.8]],
}
rng, recordings = np.random.default_rng(1), {}
for case, variances in cases.items():
    gaussians = np.sqrt(np.repeat(variances, 16000, axis=1)) * rng.normal(size=(5, 2, 32000))
    recordings[case] = [whitener(mixture) @ mixture for mixture in A @ gaussians]
lesson01.plot_halves({case: draws[0] for case, draws in recordings.items()})

# %% [markdown]
# Only when the variances change differently is the cross back. We run `best_angle` on five recordings of each case, in all of which the correct angle is 37°.

# %% jupyter={"source_hidden": true}
# Estimate the angle from each recording.
found = {case: np.array([best_angle(draw) for draw in draws]) for case, draws in recordings.items()}
show_table(
    ["variances", *(f"angle {number} (°)" for number in range(1, 6))],
    [(case, *angles) for case, angles in found.items()],
    ".0f",
)

# %% [markdown]
# The angles in the first two rows are random, and the third is right each time. So Gaussian sources *can* be separated, provided that no two keep their variances in a fixed ratio. In exercise 01.3 you will do it with no search.
#
# These two routes are related: a signal that is loud at some times and quiet at others has heavy tails when its samples are pooled. (Sources whose variances change together have heavy tails too, but the first route needs independence. Pooled, they lack it, since a large sample of one suggests that the other is loud.)

# %% [markdown]
# **The third is different spectra**, that is, different balances of low and high frequencies. In a rumble each sample resembles the last, and in a shrill hiss it tends to have the opposite sign. For a source of variance 1, this is measured by its **autocorrelation** at a *lag* of $\tau$ samples, $r = \mathrm{E}\big[s[n]\,s[n-\tau]\big]$. Take the same mixed outputs, and delay one. The sources are independent at every lag, so products of $s_1$ with $s_2$ average to zero, which leaves
#
# $$\mathrm{E}\big[y_1[n]\,y_2[n-\tau]\big] = \tfrac12\,\mathrm{E}\big[(s_1[n] + s_2[n])(s_2[n-\tau] - s_1[n-\tau])\big] = \frac{r_2 - r_1}{2}.$$
#
# At a lag of 1, for a rumble with $r_1 = 0.9$ and a hiss with $r_2 = -0.5$, this is $-0.7$, where separated outputs would give 0. So the wrong angle shows, even for Gaussians of constant variance, provided that $r_1 \ne r_2$ at some lag. Exercise 01.4 turns this into a method.
#
# Speech offers all three routes. [Lesson 03](03_permutation_and_scale.ipynb) finds one more clue, in the dependence between a talker's low and high frequencies.

# %% [markdown]
# ## Trying it in a room
#
# Finally, we put the voices in a simulated room, and run the same `ica`.

# %% tags=["room-sounds"]
room_scene = iva.demo_scene(seconds=6)
in_room = room_scene.mixture
W_room = ica(in_room)
y_room = W_room @ in_room
listen({"output 1, in a room": y_room[0], "output 2, in a room": y_room[1]})

# %% jupyter={"source_hidden": true} tags=["room-clouds"]
# Send each talker through the room alone to measure the outputs, and draw the whitened clouds.
power = np.var(W_room @ room_scene.images, axis=-1)  # (talker, output)
weaker = power.min(axis=0) / power.sum(axis=0)
print(f"The weaker talker has {weaker[0]:.0%} of the power of output 1, and {weaker[1]:.0%} of output 2.")
lesson01.plot_clouds(
    {"mixed by a matrix": ("z", z, None), "mixed by a room": ("z", whitener(in_room) @ in_room, None)},
    alt="Whitened samples. Those mixed by a matrix form a cross; those mixed by a room form a blur with no arms.",
)

# %% tags=["prose-check"]
# Check the second and third routes, the failure in a room, and the remark after exercise 01.4.
for halves, expected in zip(cases.values(), [(0, 0), (0, 0), (-0.8, 0.8)]):
    worst = rotation(45) @ (
        np.sqrt(halves)[..., None] * np.random.default_rng(2).normal(size=(2, 2, 16000))
    ).reshape(2, -1)
    assert np.allclose((worst[0] * worst[1]).reshape(2, -1).mean(axis=1), expected, atol=0.07)
assert np.all(abs(found["change differently"] - 37) < 1.5)
assert np.ptp(found["constant"]) > 20 and np.ptp(found["change together"]) > 20

lag_one = np.array([0.9, -0.5])
coloured = np.random.default_rng(3).normal(size=(32000, 2)) * np.sqrt(1 - lag_one**2)
for instant in range(1, len(coloured)):
    coloured[instant] += lag_one * coloured[instant - 1]
worst = rotation(45) @ coloured.T
assert abs(np.mean(worst[0, 1:] * worst[1, :-1]) + 0.7) < 0.05

assert np.all(weaker > 0.25)
lagged = z[:, 1:] @ z[:, :-1].T
amuse_gains = np.sort(np.abs(np.linalg.eigh(lagged + lagged.T).eigenvectors.T @ M @ A))
assert np.all(amuse_gains[:, 0] < 0.1 * amuse_gains[:, 1])

# %% [markdown]
# The method has failed, because there are no arms to find. A voice reaches the two microphones at different instants, and then again from the walls, so the mixture is not instantaneous. [Lesson 02](02_rooms_and_stft.ipynb) turns it into many mixtures that nearly are.

# %% [markdown]
# ## Summary
#
# - ICA separates an instantaneous mixture $\mathbf{x} = \mathbf{A}\mathbf{s}$ by making the outputs $\mathbf{y} = \mathbf{W}\mathbf{x}$ independent. Order and scale are lost.
# - Whitening leaves a rotation that the overall covariance cannot find.
# - A contrast function $G = -\log p$ finds it, if the density $p$ suits the sources. Speech is super-Gaussian, and $G(y) = |y|$ suits it.
# - Gaussian sources with i.i.d. samples are not identifiable. The three routes out are non-Gaussianity, variances that change differently, and different spectra.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# [Comon (1994)](A6_bibliography.ipynb#Comon-(1994)) gave ICA its mathematical footing, and is the usual reference for the first route. [Bell and Sejnowski (1995)](A6_bibliography.ipynb#Bell-and-Sejnowski-(1995)) made it widely known with Infomax, which is maximum likelihood in another form, and [Hyvärinen (1999)](A6_bibliography.ipynb#Hyvärinen-(1999)) developed FastICA.
#
# - [Hyvärinen et al. (2001)](A6_bibliography.ipynb#Hyvärinen-et-al.-(2001)) is a textbook at the level of this lesson.
# - [Cardoso (1998)](A6_bibliography.ipynb#Cardoso-(1998)) shows how the approaches to ICA are related.
# - [Pham and Cardoso (2001)](A6_bibliography.ipynb#Pham-and-Cardoso-(2001)) take the second route.
# - [Belouchrani et al. (1997)](A6_bibliography.ipynb#Belouchrani-et-al.-(1997)) take the third with SOBI, which uses many lags at once.
# - [Anderson et al. (2014)](A6_bibliography.ipynb#Anderson-et-al.-(2014)) analyse when dependence between frequencies makes sources identifiable.

# %% [markdown]
# ## Exercises
#
# From here on, $K$ is the number of sources and of microphones, and it may be more than 2.
#
# ### Exercise 01.1 · Another way to whiten
#
# Any rotation of white signals is white, so $\mathbf{C}^{-1/2}$ is only one of many whitening matrices. Given a covariance matrix `C` of shape (K, K), find the one that is *lower triangular* with a positive diagonal. That is, return such an $\mathbf{M}$ with $\mathbf{M}\mathbf{C}\mathbf{M}^{\mathsf T} = \mathbf{I}$. Its first whitened signal is just microphone 1, rescaled.
#
# You may use `np.linalg.cholesky(C)`, which gives the lower triangular $\mathbf{L}$ with $\mathbf{L}\mathbf{L}^{\mathsf T} = \mathbf{C}$.


# %% nbgrader={"grade": false, "grade_id": "01_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_whitener(C):
    """Return the lower triangular whitening matrix M, (K, K)."""
    ### BEGIN SOLUTION
    return np.linalg.inv(np.linalg.cholesky(C))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "01_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("01.1", my_whitener)

# %% [markdown]
# ### Exercise 01.2 · A fair mark
#
# A mark for a blind method must ignore order and scale. Let $K$ independent sources of variance 1 be mixed by `A` and demixed by `W`, both (K, K). For each output, find the power (the variance) that its strongest source brings to it, and divide by the total power that the other sources bring.
#
# Return the $K$ ratios in decibels (dB), which means $10\log_{10}$ of each ratio. For example, the output $y = s_1 + 10 s_2$ has a ratio of 100, or 20 dB. Afterwards, mark our own `W`, and the whitening matrix `M` alone.


# %% nbgrader={"grade": false, "grade_id": "01_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_separation_db(W, A):
    """Return each output's ratio of wanted to unwanted power in decibels, (K,)."""
    ### BEGIN SOLUTION
    power = (W @ A) ** 2  # (output, source)
    wanted = power.max(axis=1)
    unwanted = power.sum(axis=1) - wanted
    return 10 * np.log10(wanted / unwanted)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "01_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("01.2", my_separation_db)

# %% [markdown]
# ### Exercise 01.3 · Gaussians that change their loudness (transfer)
#
# $K$ independent Gaussian sources are recorded for two minutes through one fixed $\mathbf{A}$. In the first minute each has variance 1. In the second, each has a new variance, and no two of these are equal. The mixture's covariances in the two minutes are therefore $\mathbf{C}_1 = \mathbf{A}\mathbf{A}^{\mathsf T}$ and $\mathbf{C}_2 = \mathbf{A}\mathbf{D}\mathbf{A}^{\mathsf T}$, where the diagonal matrix $\mathbf{D}$ holds the unknown new variances.
#
# From `C1` and `C2` alone, both (K, K), return a `W` that separates the sources. Any order and scale will pass. Start on paper. Whiten with $\mathbf{M} = \mathbf{C}_1^{-1/2}$, and write the covariance of the whitened second minute in terms of the orthogonal matrix $\mathbf{B} = \mathbf{M}\mathbf{A}$. What are its eigenvectors?


# %% nbgrader={"grade": false, "grade_id": "01_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_two_minutes(C1, C2):
    """Return a demixing matrix W, (K, K)."""
    ### BEGIN SOLUTION
    M = whitening(C1[None])[0]
    _, B = np.linalg.eigh(M @ C2 @ M.T)  # M C2 Mᵀ = B D Bᵀ
    return B.T @ M
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "01_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("01.3", my_two_minutes)

# %% [markdown]
# ### Exercise 01.4 · Gaussians with different spectra
#
# Write **AMUSE**, the method of [Tong et al. (1991)](A6_bibliography.ipynb#Tong-et-al.-(1991)). The mixture `x`, (K, L), has mean zero, and no two of its sources have the same autocorrelation at a lag of $\tau$ = `lag` samples. Return a `W` that separates them, in any order and scale.
#
# Whiten, so that $\mathbf{z} = \mathbf{B}\mathbf{s}$. Its *lagged covariance* is $\mathbf{C}_\tau = \mathrm{E}\big[\mathbf{z}[n]\,\mathbf{z}[n-\tau]^{\mathsf T}\big]$. That of the sources is a diagonal matrix of their autocorrelations, so write $\mathbf{C}_\tau$ in terms of $\mathbf{B}$, and go on as in exercise 01.3. Measured as a mean over all the pairs of samples that are $\tau$ apart, it is not quite symmetric, so use $(\mathbf{C}_\tau + \mathbf{C}_\tau^{\mathsf T})/2$.
#
# Afterwards, try it on our voices: `my_amuse(x, 1) @ A` should have one large entry in each row.


# %% nbgrader={"grade": false, "grade_id": "01_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_amuse(x, lag):
    """Return a demixing matrix W, (K, K)."""
    ### BEGIN SOLUTION
    M = whitening(np.cov(x)[None])[0]
    z = M @ x
    lagged = z[:, lag:] @ z[:, :-lag].T / (z.shape[1] - lag)  # B diag(r) Bᵀ
    _, B = np.linalg.eigh((lagged + lagged.T) / 2)
    return B.T @ M
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "01_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("01.4", my_amuse)
