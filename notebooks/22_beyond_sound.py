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
# # 22 · Beyond sound
#
# **Question.** Is IVA only about sound? Brain scans have no microphones and no frequency bins, and yet IVA is used to analyse them. What does it separate there, and when can it succeed?
#
# **Aims.** By the end you can
#
# - describe IVA as the separation of several related data sets at once;
# - derive and write IVA-G, whose prior is a Gaussian that is correlated across the data sets;
# - say when Gaussian sources can be identified, and when they cannot;
# - place the methods of this course among the others in the field, and choose what to read next.
#
# **Time.** About 115 minutes to read, and 80 for the exercises.

# %%
from itertools import permutations

import numpy as np
from scipy.optimize import minimize_scalar

import iva_teach as iva
from iva_teach.course import check
from iva_teach.views import hidden, lesson22, pipeline, show_table, unfold

# %% [markdown]
# ## Recap
#
# This elective needs only the core, lessons 01 to 10b. Four of its results matter here.
#
# *Identifiability.* Sources are identifiable if the mixture determines them, up to order and scale. [Lesson 01](01_blind_separation.ipynb) showed that Gaussians whose samples are independent and identically distributed (i.i.d.) are not: after whitening, every rotation of them looks the same. It gave three ways out: non-Gaussianity, variances that change differently over time, and different spectra. This lesson is about a fourth, which needs several data sets.
#
# *The permutation problem.* Independent component analysis (ICA) in each frequency bin leaves every bin's outputs in an order of their own. IVA avoids this with a prior under which the bins of one source are dependent ([lesson 03](03_permutation_and_scale.ipynb)).

# %% [markdown]
# *The cost.* It adds up each output's contrast function $G$, which is minus the logarithm of the prior, and subtracts the logarithm of the Jacobian ([lesson 05](05_mixture_and_cost.ipynb)). For complex data the Jacobian is $|\det \mathbf{W}|^2$. All our data in this lesson are real, so it is $|\det \mathbf{W}|$.
#
# *The row update.* Let $\mathbf{w}^{\mathsf T}$ be row $k$ of the demixing matrix, and $\hat{\mathbf{W}}$ that matrix as it stands. If only this row moves, then $\det \mathbf{W} = (\mathbf{w}^{\mathsf T}\mathbf{b}) \det \hat{\mathbf{W}}$, where $\mathbf{b}$ is column $k$ of $\hat{\mathbf{W}}^{-1}$. [Lesson 09](09_demixing_update.ipynb) showed that $\mathbf{w}^{\mathsf T}\mathbf{V}\mathbf{w} - 2\log|\mathbf{w}^{\mathsf T}\mathbf{b}|$ is least at
#
# $$\mathbf{w} \leftarrow \mathbf{V}^{-1}\mathbf{b}, \qquad (16) \qquad\qquad \mathbf{w} \leftarrow \frac{\mathbf{w}}{\sqrt{\mathbf{w}^{\mathsf T}\mathbf{V}\mathbf{w}}} . \qquad (17)$$
#
# There $\mathbf{V}$ was the weighted covariance, which describes what is heard in a talker's pauses. We shall keep this update, and find a new $\mathbf{V}$ for it. The room and the STFT have no part in this lesson.

# %%
pipeline("demix", "prior", "weights", "update")

# %% [markdown]
# ## Several data sets in place of several bins
#
# Functional magnetic resonance imaging (fMRI) takes a picture of the brain's activity every second or two. Some regions become active together, and form a *network*. We can describe a network by a *map*, which has one value for each small cell of the picture, called a voxel. Each scan is then roughly a sum of the maps, each multiplied by how active its network is at that moment.
#
# That is an instantaneous mixture. The maps are the sources, the scans take the place of the microphones, and the voxels take the place of the frames.

# %% [markdown]
# A study scans many people, called subjects. Their networks lie in much the same places, but are active at different moments, so every subject has a mixing matrix of their own. We number these **data sets** $d = 1, \dots, D$, and the voxels $t = 1, \dots, T$:
#
# $$\mathbf{x}_{dt} = \mathbf{A}_d\, \mathbf{s}_{dt}, \qquad\qquad \mathbf{y}_{dt} = \mathbf{W}_d\, \mathbf{x}_{dt} .$$
#
# These are the equations that we have used all along, with $d$ in the place of the bin $f$. Separating related data sets together is called **joint blind source separation**.
#
# | | Sound | Group fMRI |
# | :-- | :-- | :-- |
# | one data set | a frequency bin | a subject |
# | its $K$ mixed signals | the microphones | the scans |
# | a sample $t$ | a frame | a voxel |
# | source $k$ | a talker | the map of a network |
# | dependence between the data sets | a talker's bins are loud together | a network's maps are alike |

# %% [markdown]
# We shall simulate such a study, so that we know the right answer. There are $K = 3$ networks. Each has a template of 48 × 48 voxels, with one region that becomes more active and one that becomes less so. We store an image as a row of $T = 2304$ numbers, with mean 0 and variance 1.

# %%
down, across = np.mgrid[-1:1:48j, -1:1:48j].reshape(2, -1)  # each voxel's place, (T,)


def blob(row, column):
    return np.exp(-((down - row) ** 2 + (across - column) ** 2) / 0.04)


def standardised(images):
    centred = images - images.mean(axis=-1, keepdims=True)
    return centred / centred.std(axis=-1, keepdims=True)


# %%
regions = [
    blob(-0.6, -0.5) - blob(-0.6, 0.5),
    blob(0, 0.6) - blob(0, -0.6),
    blob(0.6, 0) - blob(-0.1, 0),
]
templates = standardised(np.array(regions))  # (K, T)

# %% [markdown]
# A subject's map of network $k$ is $\sqrt{r_k}$ times the template, plus $\sqrt{1 - r_k}$ times a part of their own, for which we simply use Gaussian noise. Its variance is still 1. Two subjects have only the template in common, so the correlation between their maps is $\sqrt{r_k} \cdot \sqrt{r_k} = r_k$. We take four subjects, let the three networks have $r_k$ = 0.9, 0.7 and 0.5, and mix each subject's maps with a random matrix.


# %%
def simulate_group(templates, r, D, rng):
    K, T = templates.shape
    r = np.reshape(r, (K, 1, 1))
    own = standardised(rng.normal(size=(K, D, T)))
    S = np.sqrt(r) * templates[:, None] + np.sqrt(1 - r) * own  # the maps, (K, D, T)
    A = rng.normal(size=(D, K, K))  # a mixing matrix for each subject
    return S, A, apply(A, S)


def apply(matrices, signals):
    return np.stack([matrix @ signals[:, d] for d, matrix in enumerate(matrices)], axis=1)  # (K, D, T)


# %% tags=["scans"]
rng = np.random.default_rng(22)
S, A, X = simulate_group(templates, r=(0.9, 0.7, 0.5), D=4, rng=rng)
lesson22.plot_maps(
    {"the maps": S, "the scans": X},
    alt="Three maps for each of four subjects, alike along each row, and the scans, in which they are mixed.",
)

# %% [markdown]
# Red is positive and grey is negative. On the left, each row is one network. We are given only the pictures on the right. (A real study has hundreds of scans for each subject, and first reduces them to $K$ by principal component analysis. Its maps are also far less tidy than ours.)

# %% [markdown]
# ## One subject at a time
#
# The maps are near zero in most voxels and large in a few, so they are super-Gaussian, and ICA should work. The library's `laplace` method is ICA if we give it a single data set. We run it on each subject alone.


# %%
def ica_on_each(X):
    fits = [iva.fit(X[:, [d]], "laplace", n_iter=40) for d in range(X.shape[1])]
    return np.array([fit.W[0].real for fit in fits])  # (D, K, K)


# %% jupyter={"source_hidden": true}
# Draw the outputs. Their signs are arbitrary, so we give each the sign of the map that it is most like.
def signed(W):
    gains = W @ A
    strongest = np.take_along_axis(gains, np.abs(gains).argmax(axis=2)[..., None], axis=2)
    return apply(np.sign(strongest) * W, X)


# %% tags=["ica"]
W_ica = ica_on_each(X)
lesson22.plot_maps(
    {"the maps": S, "ICA on each subject": signed(W_ica)},
    alt="ICA recovers each subject's three maps, but in a different order for different subjects.",
)

# %% [markdown]
# (The helper `signed` applies the demixing matrices, and chooses each output's arbitrary sign to match the picture on the left.) Every subject's maps have come apart, but read along a row: the networks are in different orders. It is the permutation problem again, and it stops us from averaging a network over the group.
#
# To score a result we look at $\mathbf{W}_d\mathbf{A}_d$, whose row $k$ contains the gains of output $k$ on the sources. We find what fraction of an output's power comes from the right source, on average, and turn that into a signal-to-interference ratio (SIR). We allow any order of the sources, but it must be *one order for all the subjects*.


# %%
def sir(W, A):
    power = (W @ A) ** 2  # (D, output, source)
    fractions = power / power.sum(axis=2, keepdims=True)
    outputs = range(W.shape[1])
    right = max(fractions[:, outputs, order].mean() for order in permutations(outputs))
    return 10 * np.log10(right / (1 - right))


def sir_in_own_orders(W, A):
    return np.mean([sir(W[[d]], A[[d]]) for d in range(len(W))])


# %% tags=["ica-scores"]
print(f"ICA, each subject in its own order: {sir_in_own_orders(W_ica, A):.0f} dB")
print(f"ICA, all in one order: {sir(W_ica, A):z.0f} dB")

# %% [markdown] tags=["contrast"]
# ## A prior that expects correlation
#
# As in lesson 03, the cure is to treat source $k$ as one vector across the data sets. In voxel $t$, output $k$ of all the subjects is $\mathbf{y}_t^k = (y_{1t}^k, \dots, y_{Dt}^k)$, where the raised $k$ is an index. Papers call its true counterpart a **source component vector**.
#
# For speech, the entries of this vector depended on each other through their loudness alone. Here we know more: where one subject's map is positive, the others tend to be positive too. The simplest prior that can say so is a Gaussian with mean zero and a $D \times D$ covariance matrix $\boldsymbol\Sigma_k$. Its contrast function is
#
# $$G(\mathbf{y}) = \tfrac12\, \mathbf{y}^{\mathsf T} \boldsymbol\Sigma_k^{-1} \mathbf{y} + \tfrac12 \log\det \boldsymbol\Sigma_k + \tfrac{D}{2} \log 2\pi .$$
#
# IVA with this prior is called **IVA-G**, and was developed by [Anderson et al. (2012)](A6_bibliography.ipynb#Anderson-et-al.-(2012)).

# %% [markdown]
# We do not know $\boldsymbol\Sigma_k$, so we fit it to the outputs. The covariance that makes Gaussian data most likely is their sample covariance, $\boldsymbol\Sigma_k = \frac1T \sum_t \mathbf{y}_t^k (\mathbf{y}_t^k)^{\mathsf T}$. When we put that into $G$, most of the cost turns into a constant. The derivation uses the *trace* of a matrix, tr, which is the sum of its diagonal. We leave out the index $k$.


# %% jupyter={"source_hidden": true}
@unfold("The contrast at the best covariance")
def at_the_best_covariance(lines):
    samples, D = np.array([[2, 1], [-1, 1], [-1, -2]]), 2
    Sigma = samples.T @ samples / 3
    inverse, C = np.linalg.inv(Sigma), D / 2 * np.log(2 * np.pi)
    half_log_det = np.log(np.linalg.det(Sigma)) / 2
    lines.example = r"two subjects and three voxels, with $\mathbf{y}_t = (2, 1)$, $(-1, 1)$ and $(-1, -2)$."
    lines.start(
        r"\frac1T \sum_t \tfrac12\, \mathbf{y}_t^{\mathsf T} \boldsymbol\Sigma^{-1} \mathbf{y}_t"
        r" + \tfrac12 \log\det \boldsymbol\Sigma + C",
        np.mean([y @ inverse @ y / 2 for y in samples]) + half_log_det + C,
        why=r"The mean of $G$ over the voxels, with $C = \frac{D}{2} \log 2\pi$.",
    )
    lines.step(
        r"= \frac1T \sum_t \tfrac12 \new{\operatorname{tr}(\boldsymbol\Sigma^{-1} \mathbf{y}_t \mathbf{y}_t^{\mathsf T})}"
        r" + \tfrac12 \log\det \boldsymbol\Sigma + C",
        np.mean([np.trace(inverse @ np.outer(y, y)) / 2 for y in samples]) + half_log_det + C,
        ask=r"How can the first term be written with the matrix $\mathbf{y}_t \mathbf{y}_t^{\mathsf T}$?",
        hint=r"For any two vectors, $\mathbf{u}^{\mathsf T}\mathbf{v}$ is the trace of $\mathbf{v}\mathbf{u}^{\mathsf T}$.",
        why=r"$\mathbf{u}^{\mathsf T}\mathbf{v}$ and the trace of $\mathbf{v}\mathbf{u}^{\mathsf T}$ are both "
        r"the sum of the products $u_d v_d$. Here $\mathbf{u} = \mathbf{y}_t$ and "
        r"$\mathbf{v} = \boldsymbol\Sigma^{-1} \mathbf{y}_t$.",
    )
    lines.step(
        r"= \tfrac12 \operatorname{tr}(\boldsymbol\Sigma^{-1} \new{\boldsymbol\Sigma})"
        r" + \tfrac12 \log\det \boldsymbol\Sigma + C",
        np.trace(inverse @ Sigma) / 2 + half_log_det + C,
        ask="Take the mean over the voxels inside the trace. What appears?",
        hint=r"Only $\mathbf{y}_t \mathbf{y}_t^{\mathsf T}$ depends on $t$.",
        why=r"The mean of $\mathbf{y}_t \mathbf{y}_t^{\mathsf T}$ is the sample covariance, which we chose as $\boldsymbol\Sigma$.",
    )
    lines.step(
        r"= \new{\tfrac{D}{2}} + \tfrac12 \log\det \boldsymbol\Sigma + C",
        D / 2 + half_log_det + C,
        ask="What is that trace?",
        hint=r"The product is the $D \times D$ identity matrix.",
        why="The product is the identity, whose diagonal has $D$ ones. Only the determinant still depends on the outputs.",
    )


# %% [markdown] tags=["cost"]
# We add up the outputs, bring in the Jacobian of each data set, and drop the constants. The cost of IVA-G is
#
# $$J = \frac12 \sum_k \log\det \boldsymbol\Sigma_k - \sum_d \log|\det \mathbf{W}_d| .$$
#
# What does it ask for? Take two subjects whose outputs $k$ have variance 1 and the correlation $r$. Then
#
# $$\det \boldsymbol\Sigma_k = \det \begin{bmatrix} 1 & r \\ r & 1 \end{bmatrix} = 1 - r^2 .$$
#
# With $r = 0$, this output adds nothing to $J$. With $r = 0.8$ it adds $\tfrac12 \log 0.36 = -0.51$. So the first term rewards outputs that agree across the subjects, which they cannot do if the subjects have different orders. The second term stops all $K$ outputs from choosing the same network.


# %%
def cost(W, X):
    Y = apply(W, X)
    Sigma = Y @ Y.mT / Y.shape[2]  # one covariance for each output, (K, D, D)
    return np.sum(np.log(np.linalg.det(Sigma))) / 2 - np.sum(np.log(np.abs(np.linalg.det(W))))


# %% [markdown]
# ## Subtract what the other subjects predict
#
# To keep source 1, a demixing vector must cancel source 2, so we need to see source 2 on its own. With speech we waited for talker 1 to pause, but an i.i.d. Gaussian never does. The other subjects, however, tell us roughly what source 1 is in each voxel, so we can *subtract* most of it.
#
# Let us try this by hand. Subject 1 has two uncorrelated sources of variance 1, and the columns of its mixing matrix are $\mathbf{a}_1 = (1, -1)$ and $\mathbf{a}_2 = (1, 1)$. Suppose that subject 2 is already separated, and call its first output $z$. It has variance 1, a correlation of 0.8 with $s_1$, and none with $s_2$.

# %% [markdown]
# We predict $s_1$ by a multiple $cz$. What the prediction misses, $s_1 - cz$, is the *residual*, and its variance is $1 - 2 \cdot 0.8\,c + c^2$. The *least-squares* prediction makes this least, with $c = 0.8$, and leaves $1 - 0.8^2 = 0.36$.
#
# That residual is uncorrelated with $z$, since their covariance is $0.8 - c = 0$. This always holds for least squares: any correlation that was left could be used to predict better. Nothing of $s_2$ can be predicted, so all of its variance remains.

# %% [markdown] tags=["residual-by-hand"]
# We cannot see the sources, but prediction is linear, so we can do the same to the scans $\mathbf{x} = \mathbf{a}_1 s_1 + \mathbf{a}_2 s_2$. Their residual is $\tilde{\mathbf{x}} = \mathbf{a}_1 (s_1 - 0.8z) + \mathbf{a}_2 s_2$, and its covariance is
#
# $$\mathbf{V} = 0.36\, \mathbf{a}_1\mathbf{a}_1^{\mathsf T} + 1\, \mathbf{a}_2\mathbf{a}_2^{\mathsf T} = \begin{bmatrix} 1.36 & 0.64 \\ 0.64 & 1.36 \end{bmatrix} .$$
#
# Like the weighted covariance of lesson 03b, this matrix is mostly source 2. From $\hat{\mathbf{W}} = \mathbf{I}$ we have $\mathbf{b} = (1, 0)$, and the row update points $\mathbf{w}$ along $(1.36, -0.64)$. That vector has the gain 2 on source 1 and 0.72 on source 2. Before the step, the gains were equal.

# %% tags=["prose-check"]
# The cases worked by hand, the simulated maps, and the failure of ICA.
assert sir_in_own_orders(W_ica, A) > 15 and sir(W_ica, A) < 6
hand_A = np.array([[1, 1], [-1, 1]])
with_z = hand_A @ [0.8, 0]  # the covariance of the scans with z
hand_V = hand_A @ hand_A.T - np.outer(with_z, with_z)
hand_w = np.linalg.solve(hand_V, [1, 0]) * np.linalg.det(hand_V)
assert np.allclose(hand_V, [[1.36, 0.64], [0.64, 1.36]]) and np.allclose(hand_w, [1.36, -0.64])
assert np.allclose(hand_w @ hand_A, [2, 0.72]) and round(np.log(1 - 0.8**2) / 2, 2) == -0.51
assert templates.shape == (3, 2304)
assert np.allclose([np.corrcoef(maps)[0, 1:].mean() for maps in S], [0.9, 0.7, 0.5], atol=0.03)

# %% [markdown] tags=["determinant"]
# ### The same step, from the cost
#
# We now show that this step is just what the cost asks for. We move one row $\mathbf{w}^{\mathsf T}$, which makes output $k$ of subject $d$, and hold everything else. Let $\mathbf{z}_t$ collect output $k$ of the $D - 1$ other subjects, and let $\boldsymbol\Sigma'$ be its covariance. A tilde marks the residual of a least-squares prediction from $\mathbf{z}_t$.
#
# We need one fact about determinants:
#
# $$\det \boldsymbol\Sigma_k = \det \boldsymbol\Sigma' \cdot \frac1T \sum_t \tilde y_t^2 .$$
#
# In our example it says $1 - 0.8^2 = 1 \cdot 0.36$. To see why it holds, subtract the prediction from our output $y$. In $\boldsymbol\Sigma_k$, that subtracts multiples of the other rows from its row, and likewise for the columns, which does not change a determinant. The residual $\tilde y$ is uncorrelated with the others, so its row and column then contain nothing but its variance. The rest of the matrix is still $\boldsymbol\Sigma'$, so the determinant is that variance times $\det \boldsymbol\Sigma'$.


# %% jupyter={"source_hidden": true}
@unfold("The row update of IVA-G")
def row_update(lines):
    x, z = np.array([[2, -1, 1, -2], [1, 2, -2, -1]]), np.array([2, 0, -1, -1])
    W_hat, w = np.array([[2, 1], [1, 3]]), np.array([1, 2])
    b = np.linalg.inv(W_hat)[:, 0]

    def residual(signal):
        return signal - np.multiply.outer(signal @ z / (z @ z), z)

    def log_det_W(w):
        return np.log(abs(np.linalg.det([w, W_hat[1]])))

    def terms(w):
        outputs = np.array([w @ x, z])
        return np.log(np.linalg.det(outputs @ outputs.T / 4)) / 2 - log_det_W(w)

    V, C = residual(x) @ residual(x).T / 4, np.log(np.mean(z**2)) / 2
    lines.example = (
        r"two scans of four voxels, $(2, -1, 1, -2)$ and $(1, 2, -2, -1)$, and one other subject, with "
        r"$z = (2, 0, -1, -1)$. The rows of $\hat{\mathbf{W}}$ are $(2, 1)$ and $(1, 3)$, and we try "
        r"$\mathbf{w} = (1, 2)$ as row 1."
    )
    lines.start(
        r"\tfrac12 \log\det \boldsymbol\Sigma_k - \log|\det \mathbf{W}_d|",
        terms(w),
        why=r"The two terms of $J$ that contain $\mathbf{w}$.",
    )
    lines.step(
        r"= \tfrac12 \log \new{\frac1T \sum_t \tilde y_t^2} - \log|\det \mathbf{W}_d| + \new{C}",
        np.log(np.mean(residual(w @ x) ** 2)) / 2 - log_det_W(w) + C,
        ask=r"Use the fact about determinants. Which factor depends on $\mathbf{w}$?",
        hint="The outputs of the other subjects are held.",
        why=r"The other factor gives the constant $C = \frac12 \log\det \boldsymbol\Sigma'$.",
    )
    lines.step(
        r"= \tfrac12 \log \frac1T \sum_t \new{(\mathbf{w}^{\mathsf T} \tilde{\mathbf{x}}_t)^2}"
        r" - \log|\det \mathbf{W}_d| + C",
        np.log(np.mean((w @ residual(x)) ** 2)) / 2 - log_det_W(w) + C,
        ask=r"How is the residual of $y_t = \mathbf{w}^{\mathsf T}\mathbf{x}_t$ related to the residuals of the scans?",
        hint="The least-squares prediction of a sum is the sum of the predictions.",
        why=r"Prediction is linear, so we may predict the scans first, and apply $\mathbf{w}$ afterwards.",
    )
    lines.step(
        r"= \tfrac12 \log \new{\mathbf{w}^{\mathsf T} \mathbf{V} \mathbf{w}} - \log|\det \mathbf{W}_d| + C",
        np.log(w @ V @ w) / 2 - log_det_W(w) + C,
        ask=r"Bring $\mathbf{w}$ outside the sum. What is left inside?",
        hint=r"$(\mathbf{w}^{\mathsf T} \tilde{\mathbf{x}})^2 = \mathbf{w}^{\mathsf T} \tilde{\mathbf{x}}\, \tilde{\mathbf{x}}^{\mathsf T} \mathbf{w}$.",
        why=r"$\mathbf{V} = \frac1T \sum_t \tilde{\mathbf{x}}_t \tilde{\mathbf{x}}_t^{\mathsf T}$ is the covariance of the residuals.",
    )
    lines.step(
        r"= \tfrac12 \log \mathbf{w}^{\mathsf T} \mathbf{V} \mathbf{w} - \new{\log|\mathbf{w}^{\mathsf T} \mathbf{b}|} + \new{C'}",
        np.log(w @ V @ w) / 2 - np.log(abs(w @ b)) + C - np.log(abs(np.linalg.det(W_hat))),
        ask=r"How does $\det \mathbf{W}_d$ depend on this one row?",
        hint="The recap has the formula.",
        why=r"By the recap, $\det \mathbf{W}_d = (\mathbf{w}^{\mathsf T}\mathbf{b}) \det \hat{\mathbf{W}}$. "
        r"The second factor joins the constant: $C' = C - \log|\det \hat{\mathbf{W}}|$.",
    )
    best = np.array([1, minimize_scalar(lambda w_2: terms(np.array([1, w_2])), bounds=(-2, 2)).x])
    lines.claim(
        r"\mathbf{w} && = \new{\mathbf{V}^{-1}\mathbf{b} \,/ \sqrt{\mathbf{b}^{\mathsf T} \mathbf{V}^{-1} \mathbf{b}}}",
        best / np.sqrt(best @ V @ best),
        np.linalg.solve(V, b) / np.sqrt(b @ np.linalg.solve(V, b)),
        ask=r"Doubling $\mathbf{w}$ leaves the line above unchanged, so we may ask that "
        r"$\mathbf{w}^{\mathsf T}\mathbf{V}\mathbf{w} = 1$. Which such $\mathbf{w}$ is best?",
        hint="Only the second term then depends on the vector. Compare it with the function in the recap.",
        why=r"The first term is now 0, so we want the largest $|\mathbf{w}^{\mathsf T}\mathbf{b}|$. "
        r"The result of (16) and (17) has $\mathbf{w}^{\mathsf T}\mathbf{V}\mathbf{w} = 1$, and minimises "
        r"$\mathbf{w}^{\mathsf T}\mathbf{V}\mathbf{w} - 2\log|\mathbf{w}^{\mathsf T}\mathbf{b}|$. "
        r"So no other such vector has a larger $|\mathbf{w}^{\mathsf T}\mathbf{b}|$. "
        "The numbers on the left come from a numerical search.",
        tolerance=1e-3,
    )


# %% [markdown]
# So IVA-G can use the row update that we know, (16) and (17), with the **residual covariance**
#
# $$\mathbf{V} = \frac1T \sum_t \tilde{\mathbf{x}}_t\, \tilde{\mathbf{x}}_t^{\mathsf T}$$
#
# in the place of the weighted covariance. Here $\tilde{\mathbf{x}}_t$ is what is left of subject $d$'s scans when we subtract their prediction from output $k$ of the other subjects. We needed no bound. Each step finds the exact minimum of $J$ over one row, so it cannot raise $J$.

# %% [markdown]
# **A good place to pause.** So far: subjects take the place of bins, a correlated Gaussian makes them dependent, and its cost is lowered by the row update with the covariance of what the other subjects cannot predict. Next we write the method, and find out when it works.

# %% [markdown]
# ## IVA-G in code
#
# The residual covariance takes three lines, given one subject's scans `x` and the other subjects' outputs `z`. The first finds the coefficients of the prediction, by asking that the residual be uncorrelated with every row of `z`. That condition is `z @ residual.T = 0`, which is the same as `z @ z.T @ coefficients = z @ x.T`.


# %% tags=["residual-code"]
def residual_covariance(x, z):  # (K, T) and (D - 1, T)
    coefficients = np.linalg.solve(z @ z.T, z @ x.T)  # (D - 1, K)
    residual = x - coefficients.T @ z  # (K, T)
    return residual @ residual.T / x.shape[1]


# %% [markdown]
# The loop is that of lesson 03b, with this matrix as $\mathbf{V}$. We store each new output at once, because the next subject's prediction depends on it. The data must have mean zero, as ours do.


# %%
def iva_g(X, n_iter=100):
    K, D, T = X.shape
    W = np.tile(np.eye(K), (D, 1, 1))
    Y = X.copy()
    for _ in range(n_iter):
        for d in range(D):
            for k in range(K):
                z = np.delete(Y[k], d, axis=0)  # output k of the other subjects
                V = residual_covariance(X[:, d], z)
                b = np.linalg.inv(W[d])[:, k]
                w = np.linalg.solve(V, b)  # the direction, (16)
                W[d, k] = w / np.sqrt(w @ V @ w)  # the length, (17)
                Y[k, d] = W[d, k] @ X[:, d]
    return W


# %% [markdown]
# It passes the tests of lesson 09: the cost falls, and no small change to the row that was updated last lowers it further. Then we look at the outputs.

# %% tags=["on-screen"]
costs = [cost(iva_g(X, n_iter), X) for n_iter in range(10)]
assert np.all(np.diff(costs) < 1e-9), "J rose, so a step does not minimise it over its row."

rng = np.random.default_rng(1)
W_once = iva_g(X, n_iter=1)
for _ in range(100):
    nudged = W_once.copy()
    nudged[-1, -1] += 0.01 * rng.normal(size=3) @ W_once[-1]
    assert cost(nudged, X) > cost(W_once, X), "A nudge lowered J, so the last row was not at its minimum."

# %%
W = iva_g(X)
print(f"IVA-G, all in one order: {sir(W, A):.0f} dB")

# %% tags=["iva-g"]
lesson22.plot_maps(
    {"ICA on each subject": signed(W_ica), "IVA-G": signed(W)},
    alt="With ICA, the networks change from subject to subject along a row. With IVA-G, each row is one network.",
)

# %% [markdown]
# Each row on the right is one network, and each subject keeps a map of their own. The order of the rows is arbitrary, but it is the same for everyone.
#
# Notice what the method has *not* used. It never looked at where a voxel lies, so shuffling the voxels in the same way for all subjects would change nothing. Nor did it use the heavy tails, since it sees the data only through covariances. It would have given the same result for Gaussian maps with those covariances. Yet lesson 01 told us that i.i.d. Gaussians cannot be separated. We must look at that again.

# %% tags=["prose-check"]
# IVA-G separates the group, and the order of the voxels does not matter.
assert sir(W, A) > 20
assert np.allclose(iva_g(np.random.default_rng(0).permutation(X, axis=2), n_iter=1), W_once)

# %% [markdown]
# ## When can Gaussian sources be identified?
#
# Take the smallest case, with two data sets and two Gaussian sources of variance 1, with i.i.d. samples. We write the sources of data set 1 as $s_1, s_2$, and those of data set 2 as $s_1', s_2'$. The correlation of $s_1$ with $s_1'$ is $r_1$, that of $s_2$ with $s_2'$ is $r_2$, and all other pairs are independent.
#
# Whitening each data set leaves a rotation, as in lesson 01. Suppose that both are left with the same wrong angle $\theta$, so that the outputs are
#
# $$y_1 = s_1 \cos\theta + s_2 \sin\theta, \qquad y_2 = s_2 \cos\theta - s_1 \sin\theta,$$
#
# and likewise with primes. Within one data set, nothing betrays the error. But IVA asks for more: output 1 must also be independent of output 2 of the *other* data set. Let us compute the covariance of $y_1$ with $y_2'$.


# %% jupyter={"source_hidden": true}
@unfold("A wrong angle shows across the data sets")
def across_the_data_sets(lines):
    r_1, r_2, cos, sin = 0.8, 0.2, 0.8, 0.6
    # Each source is a combination of four independent variables of variance 1, so E[ab] is a dot product.
    s_1, s_2, own_1, own_2 = np.eye(4)
    s_1_too, s_2_too = r_1 * s_1 + np.sqrt(1 - r_1**2) * own_1, r_2 * s_2 + np.sqrt(1 - r_2**2) * own_2
    lines.example = r"$r_1 = 0.8$ and $r_2 = 0.2$, with $\cos\theta = 0.8$ and $\sin\theta = 0.6$."
    lines.start(
        r"\mathrm{E}\big[ (s_1 \cos\theta + s_2 \sin\theta)(s_2' \cos\theta - s_1' \sin\theta) \big]",
        (s_1 * cos + s_2 * sin) @ (s_2_too * cos - s_1_too * sin),
        why=r"The covariance $\mathrm{E}[y_1 y_2']$, where $\mathrm{E}$ is the expectation.",
    )
    lines.step(
        r"= \new{\mathrm{E}[s_2 s_2']} \sin\theta \cos\theta - \new{\mathrm{E}[s_1 s_1']} \sin\theta \cos\theta",
        (s_2 @ s_2_too) * sin * cos - (s_1 @ s_1_too) * sin * cos,
        ask="Multiply out. Which of the four products have an expectation that is not zero?",
        hint="Source 1 is independent of source 2, in the same data set and in the other.",
        why=r"$\mathrm{E}[s_1 s_2']$ and $\mathrm{E}[s_2 s_1']$ are both zero.",
    )
    lines.step(
        r"= \new{(r_2 - r_1)} \sin\theta \cos\theta",
        (r_2 - r_1) * sin * cos,
        ask="What are the two expectations that remain?",
        hint="The variances are 1, so a covariance is a correlation.",
        why=r"They are $r_2$ and $r_1$.",
    )


# %% [markdown]
# We have found that
#
# $$\mathrm{E}[y_1 y_2'] = (r_2 - r_1) \sin\theta \cos\theta .$$
#
# If the two correlations differ, this is zero only when $\theta$ is a multiple of 90°, and then the outputs are the sources. At 45° it is $(r_2 - r_1)/2$. Lesson 01 found almost the same expression, $(v_2 - v_1)/2$, for two sources with the variances $v_1$ and $v_2$ in one half of a recording. In both cases we have a second covariance matrix, which whitening did not use up, and in which the sources differ.

# %% [markdown]
# The cost notices too. A rotation has the determinant 1, so with two data sets $J$ is just the sum of $\tfrac12 \log(1 - r^2)$ over the two outputs, where $r$ is the correlation of $y_k$ with $y_k'$. Multiplying out as before gives $r_1 \cos^2\theta + r_2 \sin^2\theta$ for output 1, and the same with $r_1$ and $r_2$ exchanged for output 2.
#
# Let $r_1 = 0.8$ and $r_2 = 0.2$. At 0°, $J = \tfrac12 \log 0.36 + \tfrac12 \log 0.96 = -0.53$. At 45°, both outputs have the mean correlation, 0.5, and $J = \log 0.75 = -0.29$, which is higher.
#
# The widget shows $J$ when data set 1 is turned by $\theta_1$ and data set 2 by $\theta_2$. The sources are separated and in one order at (0°, 0°), and also at (90°, 90°), where both data sets have exchanged them. We hold $r_1 = 0.6$.

# %% [markdown]
# The shading is the cost that unlimited data would give, and the right panel follows it along the lines $\theta_2 = \theta_1$ and $\theta_2 = -\theta_1$. Each dot is IVA-G's answer on a fresh set of $T$ Gaussian samples. With two data sets there is a formula for that answer, which you will find in exercise 22.4. The dots come from it, so we cannot blame a poor dot on too few iterations.
#
# **Predict.** Will the dots find those two points when $r_2 = 0$, so that source 2 is independent across the data sets? When $r_2 = 0.6$? When $r_2 = -0.6$? Where they do not, will more samples help?


# %% jupyter={"source_hidden": true}
# The cost of two rotations, and the angles that IVA-G finds in one set of Gaussian data.
def cost_of_angles(r_2, angle_1, angle_2, r_1=0.6):
    cosines = np.cos(np.radians(angle_1)) * np.cos(np.radians(angle_2))
    sines = np.sin(np.radians(angle_1)) * np.sin(np.radians(angle_2))
    first, second = r_1 * cosines + r_2 * sines, r_1 * sines + r_2 * cosines  # the outputs' correlations
    return np.log(1 - first**2) / 2 + np.log(1 - second**2) / 2


def least_cost(X):
    first, second = X[:, 0], X[:, 1]
    forth = np.linalg.solve(second @ second.T, second @ first.T)  # predicts data set 1 from data set 2
    back = np.linalg.solve(first @ first.T, first @ second.T)
    vectors = np.linalg.eig(back @ forth).eigenvectors
    return np.array([vectors.T, (forth @ vectors).T])


def angles_found(r_2, T, rng):
    r, (s, own) = np.array([[0.6], [r_2]]), rng.normal(size=(2, 2, T))
    sources = np.stack([s, r * s + np.sqrt(1 - r**2) * own], axis=1)
    mixing = rng.normal(size=(2, 2, 2))
    gains = least_cost(apply(mixing, sources)) @ mixing
    return np.degrees(np.arctan2(gains[:, 0, 1], gains[:, 0, 0]))


# %% jupyter={"source_hidden": true}
# Separate forty sets of data at each setting of the widget.
rng = np.random.default_rng(2)
correlations = (-0.9, -0.6, -0.3, 0, 0.3, 0.5, 0.6, 0.9)
found = {
    T: {r_2: np.array([angles_found(r_2, T, rng) for _ in range(40)]) for r_2 in correlations}
    for T in (200, 5000)
}

# %% tags=["prose-check"]
# The formula agrees with the loop, and the text and the answer are right.
assert np.isclose(cost(least_cost(X[:, :2]), X[:, :2]), cost(iva_g(X[:, :2], 300), X[:, :2]))
errors = {(r_2, T): np.median(np.abs((found[T][r_2] + 45) % 90 - 45)) for T in found for r_2 in correlations}
assert np.allclose(
    [cost_of_angles(0.2, angle, angle, r_1=0.8) for angle in (0, 45)], [-0.53, -0.29], atol=0.005
)
turns = np.arange(0, 90, 10)
assert (
    np.ptp(cost_of_angles(0.6, turns, turns)) < 1e-12 and np.ptp(cost_of_angles(-0.6, turns, -turns)) < 1e-12
)
assert errors[0, 5000] < 2 and errors[0.5, 200] > 2 * errors[0.5, 5000]
assert min(errors[r_2, T] for r_2 in (-0.6, 0.6) for T in found) > 12

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# The widget.
lesson22.explore_rotations(cost_of_angles, found, r1=0.6).named(
    {"r2": 0}, {"r2": 0.6}, {"r2": -0.6}, {"r2": 0.5, "T": 200}
)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# With $r_2 = 0$ they do, and with 5000 samples the median error is under 2°. Source 2 needs no correlation of its own. It is enough that it differs from source 1.
#
# With $r_2 = 0.6$ the two minima merge into a level valley, $\theta_2 = \theta_1$. IVA-G still brings the two data sets to the same angle, but that angle is arbitrary, and the outputs are mixtures. More samples do not help.
#
# With $r_2 = -0.6$ it fails too, along $\theta_2 = -\theta_1$. The sign of a source is arbitrary, and changing the sign of $s_2'$ turns this case into the last one.
#
# Near a failure, as at $r_2 = 0.5$, the minima are shallow. The sources are identifiable, but it takes many samples to find them.
#
# </details>

# %% [markdown]
# So with two data sets, the sources are identifiable exactly when $|r_1| \ne |r_2|$. The general result is due to [Anderson et al. (2012)](A6_bibliography.ipynb#Anderson-et-al.-(2012)) and [Anderson et al. (2014)](A6_bibliography.ipynb#Anderson-et-al.-(2014)).
#
# > **Theorem 22.1 (identifiability of Gaussian sources).** Let the sources be Gaussian, with i.i.d. samples, and let each be correlated across all the data sets. Then they are identifiable unless two of them, $k$ and $l$, have $\boldsymbol\Sigma_l = \boldsymbol\Delta\, \boldsymbol\Sigma_k\, \boldsymbol\Delta$ for some invertible diagonal matrix $\boldsymbol\Delta$.
#
# The entries of $\boldsymbol\Delta$ are the scales and signs that no blind method can know, one for each *data set*. That is not a free sign for each correlation. With three data sets, changing the sign of one changes two of the three correlations, and leaves their product as it was. So a source whose correlations are all 0.4 can be told from one whose correlations are all −0.4, although with two data sets it cannot.
#
# The hypothesis about all the data sets matters too. If two sources split the data sets into the same unrelated groups, a match within one group is enough to make them fail.

# %% [markdown]
# Lesson 01's result is the case $D = 1$. Each $\boldsymbol\Sigma_k$ is then a single variance, and any variance is a rescaling of any other. So two i.i.d. Gaussian sources in *one* data set always fail the test. We can now complete that lesson's list.
#
# | Route | The sources are identifiable if | A method that relies on it |
# | :-- | :-- | :-- |
# | non-Gaussianity | at most one is Gaussian | the ICA of lesson 01 |
# | variances that change over time | no two keep their variances in a fixed ratio | the separator of lesson 03b |
# | different spectra | no two have proportional power spectra | AMUSE, in lesson 01's exercises |
# | dependence across data sets | they pass the test of Theorem 22.1 | IVA-G |
#
# Any one route makes the sources identifiable. But a method finds them only by a route that its prior can see, as the next experiment shows.

# %% tags=["prose-check"]
# Correlations of 0.4 and -0.4 can be told apart with three data sets.
draws = np.random.default_rng(0)
opposite = [draws.multivariate_normal(np.zeros(3), c + (1 - c) * np.eye(3), 5000).T for c in (0.4, -0.4)]
three_mixings = draws.normal(size=(3, 2, 2))
assert sir(iva_g(apply(three_mixings, np.array(opposite))), three_mixings) > 25

# %% [markdown]
# ## Which method for which data?
#
# We make four kinds of group. The templates are either our blobs or Gaussian noise, which makes the maps wholly Gaussian. The three correlations either differ, as before, or are all 0.7. We simulate five groups of each kind, and take the median SIR of three methods. The first is ICA, scored in each subject's own order, and the second is IVA-G. The third is the IVA of lesson 03, whose spherical Laplace prior expects heavy tails, and vectors whose entries are large together.
#
# **Predict.** For each of the four kinds, will IVA-G succeed? Is there a kind on which it fails although the sources are identifiable?

# %% tags=["four-kinds"]
rng = np.random.default_rng(3)
rows = []
for shape in ("blobs", "Gaussian"):
    for kind, r in {"different": (0.9, 0.7, 0.5), "equal": (0.7, 0.7, 0.7)}.items():
        scores = []
        for _ in range(5):
            common = templates if shape == "blobs" else standardised(rng.normal(size=templates.shape))
            _, mixing, scans = simulate_group(common, r, D=4, rng=rng)
            by_ica = sir_in_own_orders(ica_on_each(scans), mixing)
            by_iva_g = sir(iva_g(scans), mixing)
            by_laplace = sir(iva.fit(scans, "laplace", n_iter=100).W.real, mixing)
            scores.append((by_ica, by_iva_g, by_laplace))
        rows.append((shape, kind, *np.median(scores, axis=0)))
header = ["templates", "correlations", "ICA (dB)", "IVA-G (dB)", "Laplace IVA (dB)"]
hidden(show_table(header, rows, "z.0f"))

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# IVA-G scores over 20 dB whenever the correlations differ, and under 10 dB whenever they are equal. The shape of the maps makes little difference to it.
#
# ICA does the opposite. It separates the blobs, whatever the correlations, and stays under 10 dB on Gaussian maps. (Remember that we have put its outputs in order for it, using the true sources.) The Laplace prior separates the blobs too, and needs no help with the order.
#
# So in the second row the sources are identifiable, by their heavy tails, and IVA-G cannot see it. In the third row IVA-G is more than 10 dB ahead of the others. The Laplace prior gets part of the way there, because correlated values also tend to be large together. In the last row the sources are not identifiable, and no method could succeed.
#
# </details>

# %% tags=["prose-check"]
# The answer, and what the next paragraph says about the bins of speech.
medians = np.array([row[2:] for row in rows])
of_ica, of_iva_g, of_laplace = medians.T
assert min(*of_ica[:2], *of_iva_g[[0, 2]], *of_laplace[:2]) > 20
assert max(*of_ica[2:], *of_iva_g[[1, 3]], of_laplace[3]) < 10
assert of_ica[2] + 3 < of_laplace[2] < of_iva_g[2] - 10
bins = iva.STFT(512).forward(iva.voice("ljspeech", 10))[8:128:8]  # 15 bins, 250 Hz apart
pairs = np.triu_indices(len(bins), 1)
assert np.median(np.abs(np.corrcoef(bins))[pairs]) < 0.1

# %% [markdown]
# This also explains why the course did not use IVA-G for sound. Bins of speech that are not close neighbours are almost uncorrelated, because their phases are unrelated: for one of our voices, the median correlation is under 0.1 in magnitude. They depend on each other through their loudness, which a Gaussian with a constant covariance cannot describe.
#
# With real scans we do not know beforehand which route is open. A prior can use both, by having heavy tails *and* a covariance across the data sets. [Adalı et al. (2014)](A6_bibliography.ipynb#Adalı-et-al.-(2014)) review these choices.

# %% [markdown]
# ## Summary
#
# - IVA separates any set of mixtures whose sources are related across the data sets. The data sets may be frequency bins, or the subjects of a study.
# - **IVA-G** gives each source a Gaussian prior with a covariance $\boldsymbol\Sigma_k$ across the data sets. Its cost is $\frac12 \sum_k \log\det \boldsymbol\Sigma_k - \sum_d \log|\det \mathbf{W}_d|$.
# - The usual row update lowers that cost, if $\mathbf{V}$ is the **residual covariance**. Where the separator for speech waits for a pause, IVA-G subtracts what the other data sets predict.
# - Gaussian sources with i.i.d. samples, each correlated across all the data sets, are identifiable unless two have the same covariance apart from a scale and a sign for each data set. This is a fourth route, beside the three of lesson 01.
# - Identifiability is a property of the data. A method succeeds only if its prior uses a route that is open.

# %% [markdown]
# ## A map of the field
#
# We end by going back to sound, for a longer look at the map of [lesson 10b](10b_blank_cell.ipynb). Any separator has to answer two questions. How do the sources reach the microphones? And what is a source like? The picture sorts the main families by their answers. Shaded boxes are those that the course visits, with the lessons in brackets. An empty box means only that we name no method there.

# %% tags=["field"]
lesson22.plot_field()

# %% [markdown]
# The core stays in the top left box. Moving to the right changes the prior and keeps the loop, as in two other electives. In [lesson 19](19_nmf_and_ilrma.ipynb), the method called ILRMA writes the variances as a sum of a few spectra, which is non-negative matrix factorisation (NMF). In [lesson 21](21_learnt_prior.ipynb), a neural network supplies them. Moving down changes what we assume about the room, and that needs new ideas.
#
# ### Extraction
#
# Often we want one talker, and do not care to split up the rest. **Independent vector extraction** gives the wanted source a prior like ours, and treats all else as one Gaussian background. It then needs only one demixing vector in each bin, which saves much work when there are many microphones. The new difficulty is to make it find the talker whom you want, so it needs a good start or some hint. Read [Koldovský and Tichavský (2019)](A6_bibliography.ipynb#Koldovský-and-Tichavský-(2019)). OverIVA, in [lesson 20](20_overiva_and_wpe.ipynb), does the same for several wanted sources.

# %% [markdown]
# ### Full-rank models
#
# We have assumed that a talker reaches the microphones along one steering vector $\mathbf{a}$ in each bin, so that the covariance of what they record of that talker is a multiple of $\mathbf{a}\mathbf{a}^{\mathsf H}$, and has rank one. [Lesson 02](02_rooms_and_stft.ipynb) showed that long echoes break this assumption. So does noise that comes from all around.
#
# A **full-rank model** gives source $k$ a whole covariance matrix $\mathbf{R}_f^k$ in each bin, scaled by its variance $v_{ft}^k$ in each frame. The microphone signals are then Gaussian, with the covariance $\sum_k v_{ft}^k \mathbf{R}_f^k$.

# %% [markdown]
# Such a model has no demixing matrix. The sources are estimated by a filter that changes from frame to frame, so there may even be more sources than microphones. The price is a matrix inverse for every bin *and frame*, and a result that depends heavily on the start. Read [Duong et al. (2010)](A6_bibliography.ipynb#Duong-et-al.-(2010)), and then [Sawada et al. (2013)](A6_bibliography.ipynb#Sawada-et-al.-(2013)), who take the variances from NMF.
#
# ### FastMNMF
#
# **FastMNMF** is a fast form of that multichannel NMF. It assumes that one matrix in each bin makes the covariances of all the sources diagonal. That matrix takes the place of our $\mathbf{W}_f$, and is fitted by the row update. The difference is that a source may now appear in several outputs. If each appears in just one, we are back at ILRMA. It comes from [Ito and Nakatani (2019)](A6_bibliography.ipynb#Ito-and-Nakatani-(2019)) and [Sekiguchi et al. (2019)](A6_bibliography.ipynb#Sekiguchi-et-al.-(2019)), and [Sekiguchi et al. (2020)](A6_bibliography.ipynb#Sekiguchi-et-al.-(2020)) give a full account.

# %% [markdown]
# ### Neural separators
#
# A neural network can be trained on many mixtures, with their true sources, to produce the sources directly. It needs no second microphone, because it has learnt what voices are like. Conv-TasNet, by [Luo and Mesgarani (2019)](A6_bibliography.ipynb#Luo-and-Mesgarani-(2019)), is a well-known example. Such a separator is not blind. It can do what no method in this course can, but it depends on how well its training data match the recording.
#
# The two approaches also combine. [Heymann et al. (2016)](A6_bibliography.ipynb#Heymann-et-al.-(2016)) let a network estimate a *mask*, which says for each bin and frame whether speech or noise dominates. The mask weights a covariance, and the covariance gives a beamformer. You will recognise (15), the weighted covariance, with weights that come from a network.

# %% [markdown]
# Here is where we would start with a new problem. It is a rule of thumb, and [lesson 13](13_replication.ipynb) shows how to test it on your own data.
#
# | Your data | Try first |
# | :-- | :-- |
# | as many microphones as talkers, and no training data | AuxIVA, and then CGGMM-IVA from its result |
# | music, or other sounds that repeat | ILRMA, from AuxIVA's result |
# | many microphones, and few wanted sources | OverIVA, or extraction |
# | long echoes | removing the echoes first (lesson 20), or FastMNMF |
# | noise from all around, or more sources than microphones | FastMNMF, or another full-rank model |
# | one microphone, and plenty of training data | a neural separator |
# | several data sets with correlated sources | IVA-G, or a prior with heavy tails as well |

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# For two data sets, the problem is much older than ICA. [Hotelling (1936)](A6_bibliography.ipynb#Hotelling-(1936)) asked for the most strongly correlated combinations of two sets of variables, which is *canonical correlation analysis*; you will write it in exercise 22.4. [Lee et al. (2008)](A6_bibliography.ipynb#Lee-et-al.-(2008)) brought IVA from sound to group fMRI, to deal with the permutation problem between subjects. [Anderson et al. (2012)](A6_bibliography.ipynb#Anderson-et-al.-(2012)) developed IVA-G. They lower its cost by gradient and Newton steps, where we have used the row update.

# %% [markdown]
# - [Adalı et al. (2014)](A6_bibliography.ipynb#Adalı-et-al.-(2014)) treat ICA and IVA together, by the kinds of *diversity* that make sources identifiable, which are our routes. Read this first. Papers in this area usually write $K$ for the number of data sets, and $N$ for the number of sources.
# - [Anderson et al. (2014)](A6_bibliography.ipynb#Anderson-et-al.-(2014)) give the general conditions for identifiability, and bounds on how well any method can do.
# - [Vincent et al. (2018)](A6_bibliography.ipynb#Vincent-et-al.-(2018)) is a book on the separation of sound, with one microphone and with several. It is the place to go on from our map.

# %% [markdown]
# ## Exercises
#
# ### Exercise 22.1 · The cost without the voxels
#
# A real scan has very many voxels, but IVA-G needs only their covariances, which can be computed once. The array `C`, (D, D, K, K), contains them: `C[d, e]` is $\frac1T \sum_t \mathbf{x}_{dt}\, \mathbf{x}_{et}^{\mathsf T}$, for the data sets $d$ and $e$. Work out each entry of $\boldsymbol\Sigma_k$ from `C` and the demixing matrices `W`, (D, K, K). Return the cost $J$ of IVA-G, with no added constant.


# %% nbgrader={"grade": false, "grade_id": "22_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def cost_from_covariances(C, W):
    """Return J, one number."""
    ### BEGIN SOLUTION
    D, K, _ = W.shape
    J = -np.sum(np.log(np.abs(np.linalg.det(W))))
    for k in range(K):
        Sigma = [[W[d, k] @ C[d, e] @ W[e, k] for e in range(D)] for d in range(D)]
        J += np.log(np.linalg.det(Sigma)) / 2
    return J
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "22_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("22.1", cost_from_covariances)

# %% [markdown]
# ### Exercise 22.2 · What is each subject's own?
#
# A study may want to find the subjects whose map of a network is unusual. You have the covariance `Sigma`, (D, D), of one output across the subjects. For each subject, find the variance of the residual when that subject's output is predicted from all the others by least squares. Return these variances, (D,). The lesson's fact about determinants is all that you need.


# %% nbgrader={"grade": false, "grade_id": "22_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def residual_variances(Sigma):
    """Return the variance that the other subjects cannot predict, for each subject, (D,)."""
    ### BEGIN SOLUTION
    variances = []
    for d in range(len(Sigma)):
        others = np.delete(np.delete(Sigma, d, axis=0), d, axis=1)
        variances.append(np.linalg.det(Sigma) / np.linalg.det(others))
    return np.array(variances)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "22_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("22.2", residual_variances)

# %% [markdown]
# ### Exercise 22.3 · A test for identifiability
#
# To see whether two covariances differ only by scales and signs, we can bring both to a standard form, and compare them. You have `Sigma`, (D, D), with no zero entries. Choose the diagonal matrix $\boldsymbol\Delta$ so that $\boldsymbol\Delta \boldsymbol\Sigma \boldsymbol\Delta$ has ones on its diagonal, and only positive numbers in its first row. Return that product, (D, D). Two Gaussian sources with the same standard form cannot be told apart.


# %% nbgrader={"grade": false, "grade_id": "22_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def standard_form(Sigma):
    """Return ΔΣΔ, (D, D)."""
    ### BEGIN SOLUTION
    Delta = np.diag(np.sign(Sigma[0]) / np.sqrt(np.diag(Sigma)))
    return Delta @ Sigma @ Delta
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "22_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("22.3", standard_form)

# %% [markdown]
# ### Exercise 22.4 · Two data sets need no loop (transfer)
#
# With $D = 2$ the answer can be written down. We want outputs of variance 1, such that output $k$ of one data set is correlated with output $k$ of the other, and with no other output of either. Whiten each data set, as in lesson 01. Then form the $K \times K$ covariance *between* the two, and ask which rotation of each makes it diagonal. You may use `np.linalg.svd`.
#
# `x1` and `x2` are real, (K, T), with mean zero. Take variances with the divisor $T$. Return the outputs `y1, y2`, each (K, T), ordered from the most strongly correlated pair to the least. Each output may have either sign.


# %% nbgrader={"grade": false, "grade_id": "22_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def two_data_sets(x1, x2):
    """Return the outputs y1 and y2, each (K, T)."""
    ### BEGIN SOLUTION
    T, white = x1.shape[1], []
    for x in (x1, x2):
        variances, directions = np.linalg.eigh(x @ x.T / T)
        white.append(directions.T @ x / np.sqrt(variances)[:, None])
    left, _, right_transposed = np.linalg.svd(white[0] @ white[1].T / T)  # from the largest value down
    return left.T @ white[0], right_transposed @ white[1]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "22_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("22.4", two_data_sets)
