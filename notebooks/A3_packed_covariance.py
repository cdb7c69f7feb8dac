# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # A3 · The packed covariance
#
# **Question.** Where does the time of an iteration go? And why does the library never compute the complex outputs until the end, or call NumPy's solver for its row updates?
#
# **What it is for.** You can follow every lesson without this appendix. Read it to understand the library's files `derivation/covariance.py` and `derivation/linalg.py`, or to make your own separator faster. Nothing here changes an equation. We only change the order of the arithmetic.
#
# **What it needs.** The separator that you built in [lesson 03b](03b_first_separator.ipynb), and the diagonal loading of [lesson 05](05_mixture_and_cost.ipynb). We restate their formulas first.
#
# **Time.** About 80 minutes to read.

# %% slideshow={"slide_type": "skip"}
from timeit import repeat

import numpy as np

import iva_teach as iva
from iva_teach.derivation import covariance, demixing, linalg, scale
from iva_teach.views import show_source, show_table, unfold

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The formulas that we have to compute
#
# There are $K$ sources and as many microphones, $F$ frequency bins and $T$ frames. Take one bin. In frame $t$ the microphone signals form a vector $\mathbf{x}_t$, and a demixing vector $\mathbf{w}$ makes the output $y_t = \mathbf{w}^{\mathsf H}\mathbf{x}_t$.
#
# With diagonal loading, the equations see the data only through the matrices $\mathbf{R}_t = \mathbf{x}_t \mathbf{x}_t^{\mathsf H} + \varepsilon \mathbf{D}$. Here $\varepsilon$ is a small number, the floor, and $\mathbf{D}$ is a real diagonal matrix that contains roughly each microphone's mean power. An iteration uses these matrices twice. First, the prior reads the loaded power, which stands in for $|y_t|^2$:
#
# $$P_t = \mathbf{w}^{\mathsf H} \mathbf{R}_t\, \mathbf{w}.$$

# %% [markdown] slideshow={"slide_type": "subslide"}
# Second, the prior gives each frame a positive weight $\varphi_t$, and we form the weighted covariance:
#
# $$\mathbf{V} = \frac1T \sum_t \varphi_t \mathbf{R}_t . \qquad (15)$$
#
# Each source $k$ has its own $\mathbf{w}_k$ and $\mathbf{V}_k$. The demixing matrix $\mathbf{W}$ has the rows $\mathbf{w}_k^{\mathsf H}$, and iterative projection updates them in turn:
#
# $$\mathbf{w}_k \leftarrow (\mathbf{W}\mathbf{V}_k)^{-1}\mathbf{e}_k, \qquad (16)$$
#
# $$\mathbf{w}_k \leftarrow \mathbf{w}_k \Big/ \sqrt{\mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k}. \qquad (17)$$

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Where the time goes
#
# Before making anything faster, we count the multiplications. We keep only how each count grows with $K$, $F$ and $T$, which is what the notation $O(\cdot)$ means.
#
# | Step | How many | Work for each | In all |
# | --- | --- | --- | --- |
# | Weighted covariance (15) | $KF$ matrices | a sum of $T$ terms, each $K \times K$ | $O(K^3 F T)$ |
# | Row update (16), (17) | $KF$ rows | a $K \times K$ product and a solve, each $O(K^3)$ | $O(K^4 F)$ |
#
# [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) give $O(K^4 F)$ for all three equations, which is the second line alone. The first line is $T/K$ times larger, and a recording has far more frames than microphones.

# %% [markdown] slideshow={"slide_type": "subslide"}
# Let us time both steps on your own computer. We need two helpers, which we use throughout. `milliseconds` runs a function several times and reports the shortest time, since other programs can only slow it down.


# %%
def milliseconds(function, *arguments):
    times = repeat(lambda: function(*arguments), number=1, repeat=7)
    return 1000 * min(times)


def random_complex(rng, *shape):
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


# %% [markdown] slideshow={"slide_type": "subslide"}
# We use random data with two sources and 513 bins, and make the recording longer and longer.

# %%
rng = np.random.default_rng(0)
identity = np.tile(np.eye(2), (513, 1, 1))
rows = []
for n_frames in (100, 400, 1600):
    products = covariance.covariance(random_complex(rng, 2, 513, n_frames))  # the matrices R
    weights = rng.random((2, 513, n_frames))
    covariances = covariance.weighted_covariance(weights, products)
    time_for_V = milliseconds(covariance.weighted_covariance, weights, products)
    time_for_rows = milliseconds(demixing.update_ip, identity, covariances)
    rows.append([n_frames, time_for_V, time_for_rows])
show_table(["frames T", "weighted covariances (ms)", "row updates (ms)"], rows, ".2f")

# %% [markdown]
# Your times will vary from run to run, so read down the columns for the trend. The weighted covariances should take longer as $T$ grows, and the row updates should not. For a short recording the two may be much closer than the count suggests, because the library computes (15) in a form that computers are very good at. We derive that form next, and come back to the row updates afterwards.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Packing a Hermitian matrix
#
# Both $P_t$ and $\mathbf{V}$ are *linear* in $\mathbf{R}_t$, and $\mathbf{R}_t$ is the same in every iteration. So we can form it once. If we store each $\mathbf{R}_t$ as a column of numbers, and set the columns side by side, both formulas become products with that one matrix.
#
# How short can the column be? $\mathbf{R}_t$ has $K^2$ complex entries, which are $2K^2$ real numbers. But it is Hermitian, so half of those numbers are redundant. Here is an example, split into its real part $\mathbf{A}$ and its imaginary part $\mathbf{B}$:
#
# $$\mathbf{R} = \begin{pmatrix} 2 & 3 + \mathrm{j} \\ 3 - \mathrm{j} & 7 \end{pmatrix}, \qquad \mathbf{A} = \begin{pmatrix} 2 & 3 \\ 3 & 7 \end{pmatrix}, \qquad \mathbf{B} = \begin{pmatrix} 0 & 1 \\ -1 & 0 \end{pmatrix}.$$

# %% [markdown] slideshow={"slide_type": "subslide"}
# We **pack** the matrix by adding the two parts, and mark the result with a tilde:
#
# $$\tilde{\mathbf{R}} = \mathbf{A} + \mathbf{B} = \begin{pmatrix} 2 & 4 \\ 2 & 7 \end{pmatrix}.$$
#
# Nothing has been lost. Off the diagonal stand 4 and 2. Their mean, 3, is the real part of the original entry, and half their difference, 1, is its imaginary part.
#
# This works for every Hermitian matrix, because its real part is symmetric, $\mathbf{A}^{\mathsf T} = \mathbf{A}$, and its imaginary part is antisymmetric, $\mathbf{B}^{\mathsf T} = -\mathbf{B}$. So $\tilde{\mathbf{R}}^{\mathsf T} = \mathbf{A} - \mathbf{B}$, and we can unpack by
#
# $$\mathbf{A} = \tfrac12 (\tilde{\mathbf{R}} + \tilde{\mathbf{R}}^{\mathsf T}), \qquad \mathbf{B} = \tfrac12 (\tilde{\mathbf{R}} - \tilde{\mathbf{R}}^{\mathsf T}).$$
#
# Here are both operations in code, tried on our example.


# %% slideshow={"slide_type": "subslide"}
def pack(R):
    return R.real + R.imag


def unpack(packed):
    A = (packed + packed.T) / 2
    B = (packed - packed.T) / 2
    return A + 1j * B


example = np.array([[2, 3 + 1j], [3 - 1j, 7]])
print(pack(example))
assert np.allclose(unpack(pack(example)), example), "Unpacking restores only a Hermitian matrix."

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The loaded power is a dot product
#
# There are many ways to list $K^2$ numbers. This one lets us compute the loaded power without unpacking. Keep the same $\mathbf{R}$, take $\mathbf{w} = (1,\ 1 + \mathrm{j})$, and pack the Hermitian matrix $\mathbf{S} = \mathbf{w}\mathbf{w}^{\mathsf H}$ too:
#
# $$\mathbf{S} = \begin{pmatrix} 1 & 1 - \mathrm{j} \\ 1 + \mathrm{j} & 2 \end{pmatrix}, \qquad \tilde{\mathbf{S}} = \begin{pmatrix} 1 & 0 \\ 2 & 2 \end{pmatrix}.$$
#
# Multiply $\tilde{\mathbf{R}}$ and $\tilde{\mathbf{S}}$ entry by entry, and add: $2 \cdot 1 + 4 \cdot 0 + 2 \cdot 2 + 7 \cdot 2 = 20$. The derivation shows that this is $\mathbf{w}^{\mathsf H}\mathbf{R}\mathbf{w}$, and why. In it, $\langle \mathbf{M}, \mathbf{N}\rangle = \sum_{m,n} M_{mn} N_{mn}$ is this dot product of two real matrices, and $\mathbf{S} = \mathbf{A}' + \mathrm{j}\mathbf{B}'$.


# %% jupyter={"source_hidden": true}
@unfold("The loaded power from packed matrices")
def power_from_packed_matrices(lines):
    R, w = np.array([[2, 3 + 1j], [3 - 1j, 7]]), np.array([1, 1 + 1j])
    S = np.outer(w, w.conj())
    A, B, A2, B2 = R.real, R.imag, S.real, S.imag
    lines.example = (
        r"$\mathbf{R} = \begin{bmatrix} 2 & 3 + \mathrm{j} \\ 3 - \mathrm{j} & 7 \end{bmatrix}$ and "
        r"$\mathbf{w} = (1,\ 1 + \mathrm{j})$."
    )
    lines.start(
        r"\mathbf{w}^{\mathsf H}\mathbf{R}\mathbf{w} = \sum_{m,n} w_m^*\, R_{mn}\, w_n",
        sum(w[m].conj() * R[m, n] * w[n] for m in range(2) for n in range(2)),
        why="The loaded power, written out entry by entry.",
    )
    lines.step(
        r"= \sum_{m,n} R_{mn}\, \new{S_{mn}^*}",
        np.sum(R * S.conj()),
        ask=r"How is $w_m^* w_n$ related to an entry of $\mathbf{S} = \mathbf{w}\mathbf{w}^{\mathsf H}$?",
        hint=r"$S_{mn} = w_m w_n^*$.",
        why=r"$w_m^* w_n$ is the conjugate of $S_{mn}$.",
    )
    lines.step(
        r"= \new{\langle \mathbf{A}, \mathbf{A}'\rangle + \langle \mathbf{B}, \mathbf{B}'\rangle}"
        r" + \new{\mathrm{j}\,\langle \mathbf{B}, \mathbf{A}'\rangle"
        r" - \mathrm{j}\,\langle \mathbf{A}, \mathbf{B}'\rangle}",
        np.sum(A * A2) + np.sum(B * B2) + 1j * np.sum(B * A2) - 1j * np.sum(A * B2),
        ask="Put in the real and imaginary parts. Which four sums appear?",
        hint=r"Multiply out $(A_{mn} + \mathrm{j}B_{mn})(A'_{mn} - \mathrm{j}B'_{mn})$.",
        why=r"Each part of $\mathbf{R}$ meets each part of $\mathbf{S}$, and $\mathrm{j} \cdot (-\mathrm{j}) = 1$.",
    )
    lines.step(
        r"= \langle \mathbf{A}, \mathbf{A}'\rangle + \langle \mathbf{B}, \mathbf{B}'\rangle",
        np.sum(A * A2) + np.sum(B * B2),
        ask="What is the dot product of a symmetric matrix with an antisymmetric one?",
        hint=r"Compare the term for $(m, n)$ with the term for $(n, m)$.",
        why="In a mixed product the terms on the two sides of the diagonal cancel, and those on it are zero.",
    )
    lines.step(
        r"= \new{\langle \mathbf{A} + \mathbf{B},\ \mathbf{A}' + \mathbf{B}'\rangle}",
        np.sum((A + B) * (A2 + B2)),
        ask="Can the two dot products be written as one?",
        hint="We have just shown that the two mixed products are zero, so we may add them.",
        why="Multiplying this out gives the line above, and the two mixed products, which are zero.",
    )


# %% [markdown] slideshow={"slide_type": "subslide"}
# So the loaded power is a real dot product of length $K^2$:
#
# $$P_t = \langle \tilde{\mathbf{R}}_t, \tilde{\mathbf{S}} \rangle, \qquad \mathbf{S} = \mathbf{w}\mathbf{w}^{\mathsf H}.$$
#
# Even the packing needs no complex arithmetic. Both $\mathbf{x} \mathbf{x}^{\mathsf H}$ and $\mathbf{w} \mathbf{w}^{\mathsf H}$ are a vector times its own conjugate transpose. For a vector $\mathbf{a} + \mathrm{j} \mathbf{b}$, that product has the real part $\mathbf{a} \mathbf{a}^{\mathsf T} + \mathbf{b} \mathbf{b}^{\mathsf T}$ and the imaginary part $\mathbf{b} \mathbf{a}^{\mathsf T} - \mathbf{a} \mathbf{b}^{\mathsf T}$. Their sum is $(\mathbf{a} + \mathbf{b})\,\mathbf{a}^{\mathsf T} + (\mathbf{b} - \mathbf{a})\,\mathbf{b}^{\mathsf T}$. The loading $\varepsilon \mathbf{D}$ is real, so packing leaves it as it is. <span class="on-screen">We check both results with three microphones.</span>

# %% tags=["on-screen"]
rng = np.random.default_rng(1)
x, w = random_complex(rng, 3), random_complex(rng, 3)
packed_R = pack(np.outer(x, x.conj()))
a, b = w.real, w.imag
packed_S = np.outer(a + b, a) + np.outer(b - a, b)
assert np.allclose(packed_S, pack(np.outer(w, w.conj()))), "The real formula does not give the packed w wᴴ."
assert np.isclose(np.sum(packed_R * packed_S), abs(w.conj() @ x) ** 2), "The dot product is not the power."

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two matrix products
#
# Flatten each $\tilde{\mathbf{R}}_t$ into a column of $K^2$ numbers. One bin is then a real $K^2 \times T$ matrix. The code below builds that matrix for one bin of a recording of two synthetic talkers. It compares it with the library's `covariance`, which returns the matrices of all the bins. The function `noise_floor` gives the diagonal of $\mathbf{D}$.

# %%
X = iva.STFT().forward(iva.demo_scene().mixture)  # (K, F, T)
K, F, T = X.shape
f = 200

mean_power = np.mean(abs(X) ** 2, axis=-1)  # (K, F)
D = np.diag(covariance.noise_floor(mean_power)[:, f])
plain = np.array([np.outer(x, x.conj()) + 1e-6 * D for x in X[:, f].T])  # (T, K, K)
columns = pack(plain).reshape(T, K * K).T  # (K², T)

R = covariance.covariance(X)  # (F, K², T)
assert np.allclose(R[f], columns), "Our columns and the library's differ. Its ε is 1e-6."
print(f"X has the shape {X.shape} and is {X.dtype}. R has the shape {R.shape} and is {R.dtype}.")

# %% [markdown] slideshow={"slide_type": "subslide"}
# Multiply that matrix on the left by the packed $\mathbf{w} \mathbf{w}^{\mathsf H}$, and you have the loaded power in every frame. Multiply it on the right by the weights and divide by $T$, and you have the packed $\mathbf{V}$, because the packed form of a weighted sum is the weighted sum of the packed forms. We try both with a random demixing matrix and random weights, and they agree with the formulas as written.

# %%
rng = np.random.default_rng(2)
W, phi = random_complex(rng, F, K, K), rng.random((K, F, T))
k = 1
w = W[f, k].conj()

P = pack(np.outer(w, w.conj())).ravel() @ columns  # (K²,) @ (K², T)
packed_V = columns @ phi[k, f] / T  # (K², T) @ (T,)
V = unpack(packed_V.reshape(K, K))

assert np.allclose(P, [w.conj() @ R_t @ w for R_t in plain]), "The product is not the loaded power."
assert np.allclose(V, sum(phi[k, f, t] * plain[t] for t in range(T)) / T), "The product is not (15)."

# %% [markdown] slideshow={"slide_type": "subslide"}
# The library does the same for all sources and bins at once. Its `_packed_outer` packs $\mathbf{w}\mathbf{w}^{\mathsf H}$, and its `_unpacked` is our `unpack`. Look for the matrix products: the transposes around them only put the axes in the right order.

# %%
assert np.allclose(P, covariance.output_power(W, R)[k, f]), "Our P and the library's differ."
assert np.allclose(V, covariance.weighted_covariance(phi, R)[k, f]), "Our V and the library's differ."
show_source(covariance.output_power, covariance.weighted_covariance)

# %% [markdown] slideshow={"slide_type": "subslide"}
# Each function has a second branch, for priors like that of lesson 03b. Such a prior reads only a frame's mean power over the bins, which is one long dot product over the bins and the $K^2$ entries together. It also gives the same weight to every bin of a frame. So no $F \times T$ array of powers or weights is needed. <span class="on-screen">Both branches must agree with the general case.</span>

# %% tags=["on-screen"]
mean_over_bins = covariance.output_power(W, R).mean(axis=1, keepdims=True)  # (K, 1, T)
assert np.allclose(covariance.output_power(W, R, pooled=True), mean_over_bins), "The two powers differ."

one_per_frame = phi[:, :1]  # (K, 1, T)
V_general = covariance.weighted_covariance(one_per_frame.repeat(F, axis=1), R)
assert np.allclose(covariance.weighted_covariance(one_per_frame, R), V_general), "The two V differ."

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What packing gains, and what it costs
#
# To measure the gain, we write the same two computations directly, with complex outputs as in lesson 03b. The direct version has no loading, so we set $\varepsilon = 0$ for the packed one too.


# %%
def direct(W, phi, x):
    y = W @ x  # x and y are (F, K, T)
    power = y.real**2 + y.imag**2
    weighted = phi[:, :, None] * x  # (K, F, K, T)
    return power.swapaxes(0, 1), weighted @ x.conj().mT / T


def packed(W, phi, R):
    return covariance.output_power(W, R), covariance.weighted_covariance(phi, R)


x = X.swapaxes(0, 1).copy()
unloaded = covariance.covariance(X, floor=0)
for by_direct, by_packed in zip(direct(W, phi, x), packed(W, phi, unloaded)):
    assert np.allclose(by_direct, by_packed), "The two ways give different results."
print(f"direct: {milliseconds(direct, W, phi, x):.1f} ms")
print(f"packed: {milliseconds(packed, W, phi, unloaded):.1f} ms")

# %% [markdown] slideshow={"slide_type": "subslide"}
# The results are the same, and the ratio of the two times is the gain on your computer. We pay for it in two ways.
#
# **The first price is memory.** For each bin and frame, `R` has $K^2$ real numbers where `X` has $2K$. So `R` is $K/2$ times as large: the same size with two microphones, and three times the size with six.
#
# **The second price is precision.** A float keeps about 16 significant digits. A good demixing vector cancels a loud talker, so its output is a small difference of large numbers. The direct formula subtracts first and then squares, which also squares the rounding error. The packed formula multiplies first and then subtracts. Its error is about $10^{-16}\,\|\mathbf{w}\|^2\|\mathbf{x}\|^2$, however small the true power is.

# %% [markdown] slideshow={"slide_type": "subslide"}
# To see this error alone, we make the true power zero. Where the microphones read $(x_1, x_2)$, the row $(x_2, -x_1)$ gives the output $x_2 x_1 - x_1 x_2 = 0$. We use that row in every bin, for one frame.

# %%
t = 30
null = W.copy()
null[:, 0, 0], null[:, 0, 1] = X[1, :, t], -X[0, :, t]
size = np.sum(abs(null[:, 0]) ** 2, axis=1) * np.sum(abs(X[:, :, t]) ** 2, axis=0)  # ‖w‖² ‖x‖², (F,)

relative_power = {
    "direct": abs(scale.demix(null, X)[0, :, t]) ** 2 / size,
    "packed, ε = 0": covariance.output_power(null, unloaded)[0, :, t] / size,
    "packed, ε = 1e-6": covariance.output_power(null, R)[0, :, t] / size,
}
rows = [[name, values.min(), values.max()] for name, values in relative_power.items()]
show_table(["P / (‖w‖² ‖x‖²)", "least over the bins", "greatest"], rows, ".0e")

# %% tags=["prose-check"]
# Check the cases by hand, and what the text says about memory and rounding.
by_hand = pack(np.outer([1, 1 + 1j], [1, 1 - 1j]))
assert np.array_equal(pack(example), [[2, 4], [2, 7]]) and np.array_equal(by_hand, [[1, 0], [2, 2]])
assert np.sum(pack(example) * by_hand) == 20
six = random_complex(np.random.default_rng(3), 6, 4, 10)
assert R.nbytes == X.nbytes and covariance.covariance(six).nbytes == 3 * six.nbytes
exact, rounded, loaded = relative_power.values()
assert exact.max() < 1e-28 and loaded.min() > 1000 * abs(rounded).max()
assert rounded.min() < 0 and 1e-17 < abs(rounded).max() < 1e-15

# %% [markdown]
# Without loading, the packed power is *negative* in some bins, and its logarithm would be NaN. With the default floor, even the least power is more than a thousand times the largest rounding error. That margin shrinks in proportion to $\varepsilon$. This is why the help for `iva.fit` warns against a very small `floor`, and why `R` is kept in double precision.

# %% [markdown] slideshow={"slide_type": "skip"}
# **A good place to pause.** So far: packing turns the loaded power and the weighted covariance into one real matrix product each, at some price in memory and precision. What remains is the row update.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Thousands of tiny matrices
#
# The row update (16) solves a $K \times K$ system of equations in each of our 2049 bins. `np.linalg.solve` accepts the whole stack of matrices, but passes them one at a time to a routine that was designed for large ones. A $2 \times 2$ system needs so little arithmetic that preparing each call is most of the work.
#
# So the library exchanges the two loops. Python loops over the few steps of Gaussian elimination, and each line of NumPy treats all the bins at once. Here is the whole method for $K = 2$, for a system $\mathbf{M}\mathbf{z} = \mathbf{v}$ in each bin.


# %%
def solve_two(M, v):
    """M (F, 2, 2) and v (F, 2, 1) → z (F, 2, 1)."""
    factor = M[:, 1, 0] / M[:, 0, 0]  # subtract this much of equation 1 from equation 2
    coefficient = M[:, 1, 1] - factor * M[:, 0, 1]  # then equation 2 contains z₂ alone
    z_2 = (v[:, 1, 0] - factor * v[:, 0, 0]) / coefficient
    z_1 = (v[:, 0, 0] - M[:, 0, 1] * z_2) / M[:, 0, 0]
    return np.stack([z_1, z_2], axis=1)[..., None]


rng = np.random.default_rng(4)
M, v = random_complex(rng, F, 2, 2), random_complex(rng, F, 2, 1)
assert np.allclose(solve_two(M, v), np.linalg.solve(M, v)), "Our solution and NumPy's differ."

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### Pivoting
#
# That function divides by the corner entry $M_{11}$, which is called the **pivot**. A tiny pivot causes trouble even when the system is easy. Take
#
# $$10^{-20} z_1 + z_2 = 1, \qquad z_1 + z_2 = 2,$$
#
# whose solution is very nearly $(1, 1)$. The factor is $10^{20}$, so equation 2 becomes $(1 - 10^{20})\, z_2 = 2 - 10^{20}$. In floating point the 1 and the 2 are rounded away, and $z_2$ is exactly 1. Equation 1 then gives $z_1 = 0$, which is wrong.

# %%
tiny_pivot, sides = np.array([[[1e-20, 1], [1, 1]]]), np.array([[[1.0], [2.0]]])
print("solve_two:", solve_two(tiny_pivot, sides).ravel())
print("the library:", linalg.solve(tiny_pivot, sides).ravel().real)

# %% tags=["prose-check"]
# Check the two solutions.
assert np.allclose(solve_two(tiny_pivot, sides).ravel(), [0, 1])
assert np.allclose(linalg.solve(tiny_pivot, sides), 1)

# %% [markdown]
# The library gets it right, because it first exchanges the two equations, so that a larger entry becomes the pivot. NumPy's solver always takes the largest entry of the column. Exchanges are slow when each bin needs its own, so the library makes one only in the bins where the pivot is far smaller than an entry below it.

# %% [markdown] slideshow={"slide_type": "subslide"}
# The same elimination gives the term $\log|\det \mathbf{W}|$ of the cost. Subtracting a multiple of one row from another leaves a determinant unchanged, and an exchange changes only its sign. So $|\det \mathbf{W}|$ is the product of the pivots' magnitudes.
#
# We compare the library's solver and matrix product with NumPy's, and time them. `np.asfortranarray` keeps the shape (F, K, K) but stores the bins next to each other in memory, so that a slice such as `M[:, 0, 0]` is quick to read.

# %%
rng = np.random.default_rng(5)
rows = []
for n in (2, 3, 4, 6):
    M = np.asfortranarray(random_complex(rng, F, n, n))
    v = np.eye(n)[:, :1]
    assert np.allclose(linalg.solve(M, v), np.linalg.solve(M, v)), "The solutions differ."
    assert np.allclose(linalg.log_abs_det(M), np.log(abs(np.linalg.det(M)))), "The determinants differ."
    assert np.allclose(linalg.product(M, M), M @ M), "The products differ."
    solving = [milliseconds(np.linalg.solve, M, v), milliseconds(linalg.solve, M, v)]
    multiplying = [milliseconds(np.matmul, M, M), milliseconds(linalg.product, M, M)]
    rows.append([n, *solving, *multiplying])
header = ["K", "solve, NumPy (ms)", "solve, library (ms)", "product, NumPy (ms)", "product, library (ms)"]
show_table(header, rows, ".2f")

# %% [markdown]
# Compare each pair of columns as $K$ grows. Expect the largest gain for the smallest matrices. With larger ones, each of NumPy's calls has more real work to do, so its preparation matters less, and it may well be the faster.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Eigenvectors in closed form
#
# The method of [lesson 12](12_av_gmm.ipynb) and the update IP2 of [lesson 14](14_local_minima.ipynb) need the eigenvectors of a Hermitian $2 \times 2$ matrix $\mathbf{M}$ in each bin. There is a formula for them, which we can apply to all the bins at once.
#
# Subtracting a multiple of the identity $\mathbf{I}$ changes no eigenvector, so we first subtract the mean of the diagonal. With $g = (M_{11} - M_{22})/2$ and $c = M_{21}$, that leaves
#
# $$\mathbf{N} = \begin{pmatrix} g & c^* \\ c & -g \end{pmatrix}.$$
#
# An eigenvalue $\mu$ satisfies $\det(\mathbf{N} - \mu\mathbf{I}) = \mu^2 - g^2 - |c|^2 = 0$. So the eigenvalues are $\pm r$, where $r = \sqrt{g^2 + |c|^2}$. The second row of $\mathbf{N}\mathbf{z} = r\mathbf{z}$ reads $c z_1 = (r + g) z_2$, which suggests $\mathbf{z} = (r + g,\ c)$. We confirm it.


# %% jupyter={"source_hidden": true}
@unfold("An eigenvector of a small Hermitian matrix")
def an_eigenvector(lines):
    g, c, r = 3, 4j, 5
    lines.example = r"$g = 3$ and $c = 4\mathrm{j}$, so that $r = 5$."
    lines.start(
        r"\begin{pmatrix} g & c^* \\ c & -g \end{pmatrix} \begin{pmatrix} r + g \\ c \end{pmatrix}",
        np.array([[g, np.conj(c)], [c, -g]]) @ [r + g, c],
        why="The matrix times the suggested vector.",
    )
    lines.step(
        r"= \new{\begin{pmatrix} gr + g^2 + |c|^2 \\ cr \end{pmatrix}}",
        [g * r + g**2 + abs(c) ** 2, c * r],
        ask="Multiply it out. What are the two entries?",
        hint=r"$c^* c = |c|^2$, and two terms of the lower entry cancel.",
        why=r"The lower entry is $c(r + g) - gc$.",
    )
    lines.step(
        r"= \new{r} \begin{pmatrix} r + g \\ c \end{pmatrix}",
        r * np.array([r + g, c]),
        ask="Which factor do the two entries have in common?",
        hint=r"$g^2 + |c|^2 = r^2$.",
        why=r"The upper entry is $gr + r^2$. So the vector is an eigenvector, with the eigenvalue $r$.",
    )


# %% [markdown] slideshow={"slide_type": "subslide"}
# So $(r + g,\ c)$ is an eigenvector for $+r$. Starting from the first row instead gives $(c^*,\ r - g)$, which is parallel to it. The choice matters in floating point: if $g$ is negative and $c$ is small, then $r + g$ is the difference of two nearly equal numbers. The library takes whichever vector contains $r + |g|$. If that is $(z_1, z_2)$, the eigenvector for $-r$ is the orthogonal vector $(-z_2^*, z_1^*)$.
#
# We check it on random matrices, and on two for which $(r + g,\ c)$ would be zero.

# %%
M = random_complex(np.random.default_rng(6), F, 2, 2)
M = M + M.conj().mT  # Hermitian
M[0], M[1] = np.diag([1, 2]), np.eye(2)
U = linalg.eigenvectors(M)  # the eigenvectors are its columns
assert np.allclose(M @ U, U * np.linalg.eigvalsh(M)[:, None]), "These are not the eigenvectors."
assert np.allclose(U.conj().mT @ U, np.eye(2)), "They are not orthonormal."
print(f"NumPy: {milliseconds(np.linalg.eigh, M):.2f} ms")
print(f"the library: {milliseconds(linalg.eigenvectors, M):.2f} ms")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Summary
#
# - The work of the weighted covariances grows with the length of the recording, and that of the row updates does not.
# - An iteration needs the data only for the loaded power $P$ and the weighted covariance $\mathbf{V}$, and both are linear in $\mathbf{R}_t$.
# - The real part plus the imaginary part stores a Hermitian matrix in $K^2$ real numbers. With this packing, $P$ and $\mathbf{V}$ are one real matrix product each.
# - The price is $K/2$ times the memory of the spectrogram, and a rounding error that the loading must exceed.
# - With many tiny matrices, loop over their entries and treat all the bins at once. Do not leave out the pivoting.
