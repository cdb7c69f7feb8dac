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
# # 09 · The demixing update
#
# **Question.** In lesson 03b you cancelled a talker by listening in the other talker's pauses. Where do that method's formulas come from, and why do they lower the cost?
#
# **Aims.** By the end you can
#
# - derive the weighted covariance (15) and the bound (14) from the auxiliary function $Q$;
# - minimise that bound over one row of $\mathbf{W}$, first by hand and then in general, which gives the row update (16), (17);
# - test these formulas in ways that wrong ones would fail;
# - say what the weights must do for the sources to come apart.
#
# **Time.** About 95 minutes to read, and 70 for the exercises.

# %%
import numpy as np
from scipy.optimize import minimize, minimize_scalar

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation import covariance, demixing, scale
from iva_teach.experiments.demonstrations import row_updates
from iva_teach.views import lesson09, listen, pipeline, show_source, show_table, unfold

# %% [markdown] tags=["q-in-one-bin"]
# ## Recap
#
# There are $K$ talkers, $K$ microphones and $T$ frames. In one frequency bin, frame $t$ of the mixture is the vector $\mathbf{x}_t$, and output $k$ is $y_t^k = \mathbf{w}_k^{\mathsf H} \mathbf{x}_t$, where $\mathbf{w}_k^{\mathsf H}$ is row $k$ of $\mathbf{W}$. A hat marks a current value. [Lesson 06](06_jensen_and_e_step.ipynb) bounded the cost $J$ by an auxiliary function $Q$, (9), whose terms in this bin's $\mathbf{W}$ are
#
# $$Q(\mathbf{W}) = \sum_k \frac1T \sum_{t,i} q_{ti}^k\, \frac{|y_t^k|^{\gamma_i}}{(\rho_{ti}^k \lambda_i^k)^{\gamma_i/2}} - 2\log|\det \mathbf{W}| .$$
#
# Component $i$ of the prior has the shape $\gamma_i$, the scale $\lambda_i$, the frame gain $\rho_{ti}$ and the responsibility $q_{ti}$. We hold all these fixed, so each bin can be treated alone.

# %% [markdown] tags=["goal"]
# From [lesson 08](08_tangent_bound.ipynb) we need Lemma 8.1, the tangent bound (13). For $0 < \gamma \le 2$ and $\hat y \ne 0$ it gives
#
# $$\frac{|y|^\gamma}{(\rho\lambda)^{\gamma/2}} \le \frac{\gamma}{2}\, \frac{|\hat y|^{\gamma - 2}}{(\rho\lambda)^{\gamma/2}}\; |y|^2 + \text{const},$$
#
# with equality at $y = \hat y$. We also solved the *one-number problem*: for a number $V > 0$, the function $V w^2 - 2\log w$ is least at $w = 1/\sqrt V$.
#
# Our goal is to derive from $Q$ the heart of your separator of [lesson 03b](03b_first_separator.ipynb), in which $\sigma_{kt}$ is output $k$'s mean power over the bins of frame $t$, and $\mathbf{e}_k$ is column $k$ of the identity:
#
# $$\mathbf{V}_k = \frac1T \sum_t \frac{\mathbf{x}_t \mathbf{x}_t^{\mathsf H}}{\sigma_{kt}}, \qquad \mathbf{w}_k \leftarrow (\mathbf{W} \mathbf{V}_k)^{-1} \mathbf{e}_k, \qquad \mathbf{w}_k \leftarrow \frac{\mathbf{w}_k}{\sqrt{\mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k}} .$$

# %% tags=["pipeline"]
pipeline("weights", "update")

# %% [markdown]
# ## Listen in the pauses
#
# The idea was to give each frame a weight $\varphi$ that is large when talker 1 is quiet, so that the weighted covariance $\mathbf{V}_1$ describes talker 2. Here it is for a toy mixture of two real sources. Each dot is a frame, drawn larger if it has more weight, the ellipse shows the covariance, and the lines are the steering vectors.

# %% tags=["pauses"]
A = np.array([[1, 0.6], [0.35, 1]])  # the mixing matrix: column k is source k's steering vector
rng = np.random.default_rng(9)
s = rng.laplace(size=(2, 500)) / np.sqrt(2)  # two super-Gaussian sources, (K, T)
lesson09.plot_pauses(A, s)

# %% [markdown]
# On the left, with equal weights, the ellipse points at neither source. In the middle, where source 1's quiet frames count most, it lies along source 2, so a demixing vector at right angles to it cancels that source. These weights came from the true sources, whereas the algorithm must take them from its current outputs.
#
# We have two things to show: that weighted covariances come out of the cost, and that the update of lesson 03b is the best use of them.

# %% [markdown]
# ## From Q to the weighted covariance
#
# Take the terms of $Q$ that belong to one output, leave $k$ unwritten, and let every $\gamma_i \le 2$. The unknown $\mathbf{w}$ is hidden inside each $|y_t|^{\gamma_i}$, so we turn these into squares with the tangent bound, and then bring $\mathbf{w}$ outside the sum.


# %% jupyter={"source_hidden": true}
@unfold("From (9) to the weighted covariance")
def to_the_weighted_covariance(lines):
    x = np.array([[1, 1j], [4, -1]])  # one frame a row
    w_hat, w, T = np.array([4, 0]), np.array([1, 2j]), 2
    gamma, q = np.array([1, 1.5]), np.array([[0.75, 0.25], [0.4, 0.6]])
    scales = np.array([[4, 16], [16, 1]])  # (T, I), as q is
    magnitude, magnitude_hat = abs(x @ w.conj())[:, None], abs(x @ w_hat.conj())[:, None]
    C = np.sum(q * (1 - gamma / 2) * magnitude_hat**gamma / scales ** (gamma / 2)) / T
    lines.example = (
        r"$\gamma = (1, 1.5)$, $\hat{\mathbf{w}} = (4, 0)$ and $\mathbf{w} = (1, 2\mathrm{j})$. "
        r"Frame 1 has $\mathbf{x} = (1, \mathrm{j})$, $q = (0.75, 0.25)$ and $\rho\lambda = (4, 16)$. "
        r"Frame 2 has $\mathbf{x} = (4, -1)$, $q = (0.4, 0.6)$ and $\rho\lambda = (16, 1)$."
    )
    lines.start(
        r"\frac1T \sum_{t,i} q_{ti}\, \frac{|y_t|^{\gamma_i}}{(\rho_{ti}\lambda_i)^{\gamma_i/2}}",
        np.sum(q * magnitude**gamma / scales ** (gamma / 2)) / T,
        why=r"One output's terms in $Q$.",
    )
    lines.step(
        r"\le \frac1T \sum_{t,i} q_{ti}\, \new{\frac{\gamma_i}{2}\, "
        r"\frac{|\hat y_t|^{\gamma_i - 2}}{(\rho_{ti}\lambda_i)^{\gamma_i/2}}\, |y_t|^2} + \new{C}",
        np.sum(q * gamma / 2 * magnitude_hat ** (gamma - 2) / scales ** (gamma / 2) * magnitude**2) / T + C,
        ask="What may replace each fraction?",
        hint="Use the tangent bound of the recap, once for each frame and component.",
        why=r"No $q_{ti}$ is negative, so the inequalities can be added up. $C$ collects their constants.",
    )
    phi = np.sum(q * gamma / 2 * magnitude_hat ** (gamma - 2) / scales ** (gamma / 2), axis=1)
    lines.step(
        r"= \frac1T \sum_t \new{\varphi_t}\, |y_t|^2 + C",
        np.sum(phi * magnitude[:, 0] ** 2) / T + C,
        ask=r"Which factor is the same for all components, and can leave the sum over $i$?",
        hint=r"Look for the factor that has no index $i$.",
        why=r"$|y_t|^2$ is common to all components. The sum over $i$ that multiplies it is a known number, the frame's weight $\varphi_t$.",
    )
    lines.step(
        r"= \frac1T \sum_t \varphi_t\, \new{\mathbf{w}^{\mathsf H} \mathbf{x}_t\, \mathbf{x}_t^{\mathsf H} \mathbf{w}} + C",
        sum(phi[t] * (w.conj() @ x[t]) * (x[t].conj() @ w) for t in range(T)) / T + C,
        ask=r"How is $|y_t|^2$ written in terms of $\mathbf{w}$ and $\mathbf{x}_t$?",
        hint=r"$|y|^2$ is $y$ times its conjugate, and $y_t = \mathbf{w}^{\mathsf H} \mathbf{x}_t$.",
        why=r"The conjugate of the number $\mathbf{w}^{\mathsf H} \mathbf{x}_t$ is $\mathbf{x}_t^{\mathsf H} \mathbf{w}$.",
    )
    lines.step(
        r"= \new{\mathbf{w}^{\mathsf H}} \Big( \frac1T \sum_t \varphi_t\, \mathbf{x}_t \mathbf{x}_t^{\mathsf H} \Big) "
        r"\new{\mathbf{w}} + C",
        w.conj() @ (sum(phi[t] * np.outer(x[t], x[t].conj()) for t in range(T)) / T) @ w + C,
        ask="What can be taken outside the sum over the frames?",
        hint="One demixing vector serves all the frames.",
        why=r"$\mathbf{w}$ comes out on both sides, and leaves the weighted covariance in the bracket.",
    )


# %% [markdown] tags=["bound"]
# With the index $k$ put back, output $k$ has the weights and the weighted covariance
#
# $$\varphi_t^k = \sum_i q_{ti}^k\, \frac{\gamma_i}{2}\, \frac{|\hat y_t^k|^{\gamma_i - 2}}{(\rho_{ti}^k \lambda_i^k)^{\gamma_i/2}}, \qquad \mathbf{V}_k = \frac1T \sum_t \varphi_t^k\, \mathbf{x}_t \mathbf{x}_t^{\mathsf H} . \qquad (15)$$
#
# A frame's weight is thus the mean of the components' weights under $q$. Adding up the outputs and bringing back the determinant gives $Q \le Q_W$, where
#
# $$Q_W(\mathbf{W}) = \sum_k \mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k - 2\log|\det \mathbf{W}| + \text{const} . \qquad (14)$$
#
# The two are equal at $\mathbf{W} = \hat{\mathbf{W}}$, where every tangent touches. So $Q_W$ is an auxiliary function for $Q$, and any move from $\hat{\mathbf{W}}$ that lowers it also lowers $Q$.

# %% [markdown]
# Read (14) in words. The term $\mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k$ is the weighted power of output $k$, and asks that output to be small where its talker seems to be quiet. That is "listen in the pauses", derived from the cost. The determinant rules out the useless ways of being small: if a row shrinks to zero, or two rows become parallel, then $\det \mathbf{W} \to 0$ and the bound grows without limit.

# %% [markdown]
# Lesson 03b is the case of one component, with $\gamma = 2$, $\lambda = 1$ and $\rho = \sigma_{kt}$, for which (15) gives the weight $1/\sigma_{kt}$.
#
# The weights are the only place where the bins meet. Both $q$ and $\rho$ were fitted to whole frames, so all the bins are told of the same pauses, and that steers output $k$ towards the same talker in each.

# %% [markdown]
# ## Check the bound on speech
#
# For a realistic prior, we let `iva.fit` run two iterations on eight bins of a two-talker mixture, and take one bin. At $\gamma = 2$ a wrong exponent could go unnoticed, so we choose shapes well below it.

# %%
scene, stft = iva.demo_scene(), iva.STFT()
X = stft.forward(scene.mixture)  # (K, F, T)
K, F, T = X.shape
eight_bins = X[:, 200:1000:100]
fit = iva.fit(eight_bins, gamma=(1.2, 1.6), n_iter=2)

f = 3
x, W_hat = eight_bins[:, f], fit.W[f]  # (K, T) and (K, K)
q = fit.model.q  # (K, I, T), for I = 2 components
rho_lam = fit.model.rho * fit.model.lam[:, :, f, None]  # (K, I, T)
gamma = fit.model.gamma[:, None]  # (I, 1)

# %% [markdown]
# Here are (15) and the constant of (14), to which each term contributes $(1 - \gamma/2)\, |\hat y|^\gamma / (\rho\lambda)^{\gamma/2}$, as lesson 08 found.

# %%
magnitude_hat = np.abs(W_hat @ x)[:, None]  # |ŷ|, (K, 1, T)
component_weights = gamma / 2 * magnitude_hat ** (gamma - 2) / rho_lam ** (gamma / 2)  # (K, I, T)
phi = np.sum(q * component_weights, axis=1)  # (K, T)

V = np.zeros((K, K, K), complex)  # V[k] is output k's matrix
for k in range(K):
    for t in range(T):
        V[k] += phi[k, t] * np.outer(x[:, t], x[:, t].conj()) / T

constant = np.sum(q * (1 - gamma / 2) * magnitude_hat**gamma / rho_lam ** (gamma / 2)) / T

# %% [markdown]
# Next come $Q$ and its bound. Row `W[k]` is $\mathbf{w}_k^{\mathsf H}$, so the column $\mathbf{w}_k$ is `W[k].conj()`.


# %%
def Q(W):
    magnitude = np.abs(W @ x)[:, None]  # |y|, (K, 1, T)
    terms = q * magnitude**gamma / rho_lam ** (gamma / 2)
    return terms.sum() / T - 2 * np.log(abs(np.linalg.det(W)))


def Q_W(W):
    weighted_power = sum(W[k] @ V[k] @ W[k].conj() for k in range(K))
    return weighted_power.real - 2 * np.log(abs(np.linalg.det(W))) + constant


# %% [markdown]
# The two must agree at $\hat{\mathbf{W}}$, and $Q_W$ must be the larger anywhere else. Short moves are the stricter test, since with wrong weights the two would have different derivatives, and would cross. We try 20 random directions, and draw the last.

# %% tags=["slice"]
assert np.isclose(Q_W(W_hat), Q(W_hat)), "The bound should touch Q at Ŵ: check φ, V and the constant."

rng = np.random.default_rng(1)
directions = (rng.normal(size=(20, K, K)) + 1j * rng.normal(size=(20, K, K))) @ W_hat  # on the scale of Ŵ
moved = [W_hat + distance * direction for direction in directions for distance in (-0.001, 0.001, 0.1, 1)]
gaps = [Q_W(W) - Q(W) for W in moved]
print(f"Q_W − Q lies between {min(gaps):.1e} and {max(gaps):.1e}")
lesson09.plot_slice(lambda a: Q(W_hat + a * directions[-1]), lambda a: Q_W(W_hat + a * directions[-1]))

# %% [markdown]
# The bound touches $Q$ at the dot, and the gap is never negative.
#
# The library computes the same weights for all the bins at once. Its `power` is $|\hat y|^2$, and its `y_gamma` is $|\hat y|^\gamma$. It also replaces $\mathbf{x}_t \mathbf{x}_t^{\mathsf H}$ by the loaded matrix $\mathbf{R}_t$ of [lesson 05](05_mixture_and_cost.ipynb), which is slightly larger on the diagonal. Our derivation is unchanged, with $\mathbf{w}^{\mathsf H} \mathbf{R}_t \mathbf{w}$ for $|y_t|^2$.
#
# We shall need two facts about $\mathbf{V}_k$. Like each of its terms, it is Hermitian, $\mathbf{V}_k^{\mathsf H} = \mathbf{V}_k$. And the loading makes it positive definite: $\mathbf{w}^{\mathsf H} \mathbf{V}_k \mathbf{w} > 0$ for every $\mathbf{w} \ne \mathbf{0}$, so it has an inverse.

# %%
show_source(demixing.weights)

# %% tags=["prose-check"]
# The bound lies above Q, and the library, with the loading turned off, gives our φ and V.
assert min(gaps) > 0
unloaded = covariance.covariance(eight_bins, floor=0)
library_phi = fit.model.weights(covariance.output_power(fit.W, unloaded))
assert np.allclose(library_phi[:, f], phi, rtol=1e-4)
assert np.allclose(covariance.weighted_covariance(library_phi, unloaded)[:, f], V, rtol=1e-4)

# %% [markdown]
# **A good place to pause.** So far: the tangent bound turns $Q$ into (14), which keeps nothing of the data and the prior but the $K$ matrices $\mathbf{V}_k$. Next we minimise it.

# %% [markdown] tags=["by-hand"]
# ## One row, by hand
#
# The determinant couples the rows. For $K = 2$ the minimum of (14) over the whole matrix still has a closed form, which [lesson 14](14_local_minima.ipynb) derives, but for larger $K$ none is known. Luckily we need only *lower* the bound, so we move one row at a time to its best value.
#
# Take the two frames of lesson 03b, where everything is real. Talker 1 speaks alone in $\mathbf{x}_1 = (1, -1)$ and talker 2 in $\mathbf{x}_2 = (1, 1)$. Frame 2 is talker 1's pause, so output 1 weights it more, say by 2 against 0.02:
#
# $$\mathbf{V}_1 = \frac12 \left( 0.02 \begin{bmatrix} 1 & -1 \\ -1 & 1 \end{bmatrix} + 2 \begin{bmatrix} 1 & 1 \\ 1 & 1 \end{bmatrix} \right) = \begin{bmatrix} 1.01 & 0.99 \\ 0.99 & 1.01 \end{bmatrix} .$$
#
# We start from $\hat{\mathbf{W}} = \mathbf{I}$, and replace row 1 by $(u, v)$. The determinant of $\left[\begin{smallmatrix} u & v \\ 0 & 1 \end{smallmatrix}\right]$ is $u$, so the part of (14) that depends on this row is
#
# $$g = \underbrace{1.01\, u^2 + 1.98\, u v + 1.01\, v^2}_{\text{weighted power}} - 2\log|u| .$$

# %% [markdown]
# **The direction.** The logarithm does not contain $v$, so whatever $u$ may be, we can choose $v$ to make the weighted power least. The derivative with respect to $v$ is $1.98\, u + 2.02\, v$, which is zero when $v = -\frac{0.99}{1.01}\, u$. The best row is therefore a multiple of $(1.01, -0.99)$.
#
# **The length.** Put $(u, v) = c\,(1.01, -0.99)$, with $c > 0$. The weighted power of $(1.01, -0.99)$ works out at 0.0404, and $\log|u|$ is $\log c + \log 1.01$. So $g = 0.0404\, c^2 - 2\log c$, plus a constant. This is the one-number problem of lesson 08, whose answer is $c = 1/\sqrt{0.0404} = 4.975$.
#
# On the left of the picture, each ellipse joins rows of equal weighted power. All the rows on the vertical line have the same determinant, and the best of them is where the line touches the smallest ellipse.

# %% jupyter={"source_hidden": true} tags=["direction-and-length"]
# Draw the two steps.
talker_1, talker_2 = np.array([1, -1]), np.array([1, 1])
V_1 = (0.02 * np.outer(talker_1, talker_1) + 2 * np.outer(talker_2, talker_2)) / 2
by_hand = np.array([1.01, -0.99])
lesson09.plot_direction_and_length(V_1, by_hand)

# %% tags=["prose-check"]
# The numbers worked by hand.
assert np.allclose(V_1, [[1.01, 0.99], [0.99, 1.01]]) and np.allclose(V_1 @ by_hand, [0.04, 0])
assert np.isclose(by_hand @ V_1 @ by_hand, 0.0404) and round(0.0404**-0.5, 3) == 4.975
assert np.allclose([by_hand @ talker_1, by_hand @ talker_2], [2, 0.02])
searched = minimize(lambda row: row @ V_1 @ row - 2 * np.log(abs(row[0])), [1, 0]).x
assert np.allclose(abs(searched), abs(4.975 * by_hand), atol=0.01)

# %% [markdown]
# This is the row that put a null of 40 dB on talker 2 in lesson 03b, and now we know that no other first row makes the bound lower.
#
# Here is a clue to the general case. Multiply the best direction by $\mathbf{V}_1$, and you get $(0.04, 0)$, a multiple of $(1, 0)$. The same vector is hidden in the determinant, since $u$ is the product of the row $(u, v)$ with $(1, 0)$.

# %% [markdown]
# ## One row, in general
#
# Now take complex numbers and any invertible $\hat{\mathbf{W}}$. We replace its row $k$ by $\mathbf{w}^{\mathsf H}$, and call the result $\mathbf{W}$.
#
# ### The determinant
#
# How does $\det \mathbf{W}$ depend on $\mathbf{w}$? Take two sources and $k = 1$, and write $\mathbf{b}$ and $\mathbf{b}'$ for the columns of $\hat{\mathbf{W}}^{-1}$. It helps to multiply $\mathbf{W}$ by this inverse, because the row that has not moved then becomes a row of the identity.


# %% jupyter={"source_hidden": true}
@unfold("The determinant when one row moves")
def determinant_of_one_row(lines):
    W_hat, w = np.array([[4, 3], [2, 2]]), np.array([2, 1j])
    W = np.array([w.conj(), W_hat[1]])
    inverse = np.linalg.inv(W_hat)
    b, b_other = inverse.T
    lines.example = (
        r"$\hat{\mathbf{W}} = \begin{bmatrix} 4 & 3 \\ 2 & 2 \end{bmatrix}$, so that $\mathbf{b} = (1, -1)$ and "
        r"$\mathbf{b}' = (-1.5, 2)$. We try $\mathbf{w} = (2, \mathrm{j})$, so the new first row is "
        r"$(2, -\mathrm{j})$."
    )
    lines.claim(
        r"\mathbf{W} \hat{\mathbf{W}}^{-1} && = \begin{bmatrix} \mathbf{w}^{\mathsf H} \mathbf{b} & "
        r"\mathbf{w}^{\mathsf H} \mathbf{b}' \\ \hat{\mathbf{w}}_2^{\mathsf H} \mathbf{b} & "
        r"\hat{\mathbf{w}}_2^{\mathsf H} \mathbf{b}' \end{bmatrix}",
        W @ inverse,
        [[w.conj() @ b, w.conj() @ b_other], [W_hat[1] @ b, W_hat[1] @ b_other]],
        why=r"Each entry is a row of $\mathbf{W}$ times a column of the inverse.",
    )
    lines.step(
        r"= \begin{bmatrix} \mathbf{w}^{\mathsf H} \mathbf{b} & \mathbf{w}^{\mathsf H} \mathbf{b}' \\ "
        r"\new{0} & \new{1} \end{bmatrix}",
        [[w.conj() @ b, w.conj() @ b_other], [0, 1]],
        ask="The second row is the same in every example. Why?",
        hint=r"What is the second row of $\hat{\mathbf{W}} \hat{\mathbf{W}}^{-1}$?",
        why=r"Row 2 has not moved, so it gives the same as in $\hat{\mathbf{W}} \hat{\mathbf{W}}^{-1} = \mathbf{I}$.",
    )
    lines.claim(
        r"\det(\mathbf{W} \hat{\mathbf{W}}^{-1}) && = \new{\mathbf{w}^{\mathsf H} \mathbf{b}}",
        np.linalg.det(W @ inverse),
        w.conj() @ b,
        ask="Read off the determinant of that matrix.",
        hint="Multiply down the main diagonal, and subtract the product of the other two entries.",
        why=r"The determinant is $\mathbf{w}^{\mathsf H} \mathbf{b} \cdot 1 - \mathbf{w}^{\mathsf H} \mathbf{b}' \cdot 0$.",
    )
    lines.claim(
        r"\det \mathbf{W} && = (\mathbf{w}^{\mathsf H} \mathbf{b})\, \new{\det \hat{\mathbf{W}}}",
        np.linalg.det(W),
        (w.conj() @ b) * np.linalg.det(W_hat),
        ask=r"So what is $\det \mathbf{W}$?",
        hint="The determinant of a product is the product of the determinants.",
        why=r"The left side of the line above is $\det \mathbf{W} / \det \hat{\mathbf{W}}$.",
    )


# %% [markdown] tags=["one-row"]
# The same holds for any $K$ and any row $k$. The product $\mathbf{W}\hat{\mathbf{W}}^{-1}$ differs from the identity only in row $k$, so its determinant is that row's diagonal entry, $\mathbf{w}^{\mathsf H} \mathbf{b}$. Here $\mathbf{b} = \hat{\mathbf{W}}^{-1} \mathbf{e}_k$ is column $k$ of the inverse.
#
# In the logarithm, the factor $\det \hat{\mathbf{W}}$ only adds a constant. So, writing $\mathbf{V}$ for $\mathbf{V}_k$, the part of (14) that depends on $\mathbf{w}$ is
#
# $$g(\mathbf{w}) = \mathbf{w}^{\mathsf H} \mathbf{V} \mathbf{w} - 2\log|\mathbf{w}^{\mathsf H} \mathbf{b}| .$$
#
# Since $\hat{\mathbf{W}}^{-1}$ estimates the mixing matrix, $\mathbf{b}$ is our current estimate of source $k$'s steering vector. Thus $g$ asks for little weighted power, and for a large gain on what we take to be source $k$.

# %% [markdown] tags=["guess"]
# ### The direction
#
# In the case by hand, $\mathbf{b}$ was $(1, 0)$, and $\mathbf{V}$ times the best direction was a multiple of $\mathbf{b}$. So we guess that the best direction is always
#
# $$\mathbf{z} = \mathbf{V}^{-1} \mathbf{b} .$$
#
# To prove it, take any $\mathbf{w}$. Slide it along its line of equal determinant, the vertical line of the picture, until it is a multiple $c\,\mathbf{z}$ of our guess. In symbols, choose the complex number $c$ so that $(c\,\mathbf{z})^{\mathsf H} \mathbf{b} = \mathbf{w}^{\mathsf H} \mathbf{b}$, and call the remainder $\mathbf{d}$:
#
# $$\mathbf{w} = c\,\mathbf{z} + \mathbf{d}, \qquad \mathbf{d}^{\mathsf H} \mathbf{b} = 0 .$$
#
# To find $c$ we must divide by $\mathbf{z}^{\mathsf H} \mathbf{b}$. Since $\mathbf{b} = \mathbf{V}\mathbf{z}$, that equals $\mathbf{z}^{\mathsf H} \mathbf{V} \mathbf{z}$, which is positive because $\mathbf{V}$ is positive definite. We now show that the remainder can only raise $g$.


# %% jupyter={"source_hidden": true}
@unfold("The best direction, (16)")
def best_direction(lines):
    V, W_hat, e_1 = np.array([[2, 1j], [-1j, 1]]), np.array([[4, 3], [2, 2]]), np.array([1, 0])
    b = np.linalg.inv(W_hat) @ e_1
    z, c, d = np.linalg.inv(V) @ b, 2j, np.array([1, 1])
    w = c * z + d
    log_term = 2 * np.log(abs((c * z).conj() @ b))
    lines.example = (
        r"$\mathbf{V} = \begin{bmatrix} 2 & \mathrm{j} \\ -\mathrm{j} & 1 \end{bmatrix}$ and "
        r"$\hat{\mathbf{W}} = \begin{bmatrix} 4 & 3 \\ 2 & 2 \end{bmatrix}$, so that $\mathbf{b} = (1, -1)$ "
        r"and $\mathbf{z} = (1 + \mathrm{j}, -2 + \mathrm{j})$. We try "
        r"$\mathbf{w} = (-1 + 2\mathrm{j}, -1 - 4\mathrm{j})$, which has $c = 2\mathrm{j}$ and $\mathbf{d} = (1, 1)$."
    )
    lines.start(
        r"g(\mathbf{w}) = \mathbf{w}^{\mathsf H} \mathbf{V} \mathbf{w} - 2\log|\mathbf{w}^{\mathsf H} \mathbf{b}|",
        (w.conj() @ V @ w).real - 2 * np.log(abs(w.conj() @ b)),
        why="The function to minimise.",
    )
    lines.step(
        r"= \new{(c\mathbf{z} + \mathbf{d})}^{\mathsf H} \mathbf{V} \new{(c\mathbf{z} + \mathbf{d})}"
        r" - 2\log|\new{(c\mathbf{z})}^{\mathsf H} \mathbf{b}|",
        ((c * z + d).conj() @ V @ (c * z + d)).real - log_term,
        ask=r"Put in $\mathbf{w} = c\mathbf{z} + \mathbf{d}$. Which term does not depend on $\mathbf{d}$?",
        hint=r"We arranged that $\mathbf{d}^{\mathsf H} \mathbf{b} = 0$.",
        why=r"The remainder drops out of the logarithm, since $\mathbf{d}^{\mathsf H} \mathbf{b} = 0$.",
    )
    cross_terms = c * (d.conj() @ V @ z) + np.conj(c) * (z.conj() @ V @ d)
    lines.step(
        r"= \new{g(c\mathbf{z})} + \new{c\, \mathbf{d}^{\mathsf H} \mathbf{V} \mathbf{z} + "
        r"c^*\, \mathbf{z}^{\mathsf H} \mathbf{V} \mathbf{d} + \mathbf{d}^{\mathsf H} \mathbf{V} \mathbf{d}}",
        ((c * z).conj() @ V @ (c * z) - log_term + cross_terms + d.conj() @ V @ d).real,
        ask=r"Multiply out the brackets. Which of the four products contain $\mathbf{d}$?",
        hint=r"The one without $\mathbf{d}$ joins the logarithm to make $g(c\mathbf{z})$.",
        why=r"There are two cross terms, and one term in $\mathbf{d}$ alone.",
    )
    lines.step(
        r"= g(c\mathbf{z}) + \new{0} + \mathbf{d}^{\mathsf H} \mathbf{V} \mathbf{d}",
        ((c * z).conj() @ V @ (c * z) - log_term + d.conj() @ V @ d).real,
        ask="What do the cross terms come to?",
        hint=r"$\mathbf{V}\mathbf{z} = \mathbf{b}$. That is why we chose this $\mathbf{z}$.",
        why=r"$\mathbf{d}^{\mathsf H} \mathbf{V} \mathbf{z} = \mathbf{d}^{\mathsf H} \mathbf{b} = 0$. The other "
        r"cross term is the conjugate of this one, because $\mathbf{V}$ is Hermitian.",
    )
    lines.step(
        r"\ge g(c\mathbf{z})",
        ((c * z).conj() @ V @ (c * z)).real - log_term,
        ask="What is the sign of the last term?",
        hint="It is a weighted power.",
        why=r"$\mathbf{V}$ is positive definite, so the term is positive unless $\mathbf{d} = \mathbf{0}$.",
    )
    lines.claim(
        r"\mathbf{z} && = \new{(\hat{\mathbf{W}} \mathbf{V})^{-1} \mathbf{e}_k}",
        z,
        np.linalg.inv(W_hat @ V) @ e_1,
        ask=r"So the best $\mathbf{w}$ is a multiple of $\mathbf{z}$. Can you write $\mathbf{z}$ with only one inverse?",
        hint=r"$\mathbf{z} = \mathbf{V}^{-1} \mathbf{b}$ and $\mathbf{b} = \hat{\mathbf{W}}^{-1} \mathbf{e}_k$.",
        why=r"The best direction is $\mathbf{z} = \mathbf{V}^{-1} \hat{\mathbf{W}}^{-1} \mathbf{e}_k$, and "
        r"$\mathbf{V}^{-1} \hat{\mathbf{W}}^{-1}$ is the inverse of $\hat{\mathbf{W}} \mathbf{V}$.",
    )


# %% [markdown]
# ### The length
#
# The best $\mathbf{w}$ is therefore a multiple $c\,\mathbf{z}$, and choosing $c$ is again the one-number problem.


# %% jupyter={"source_hidden": true}
@unfold("The best length, (17)")
def best_length(lines):
    V, b, c = np.array([[2, 1j], [-1j, 1]]), np.array([1, -1]), 2j
    z = np.linalg.solve(V, b)

    def g(w):
        return (w.conj() @ V @ w).real - 2 * np.log(abs(w.conj() @ b))

    lines.example = (
        r"the same $\mathbf{V}$, $\mathbf{b}$ and $\mathbf{z}$, for which "
        r"$\mathbf{z}^{\mathsf H} \mathbf{V} \mathbf{z} = 3$. We try $c = 2\mathrm{j}$."
    )
    lines.start(
        r"g(c\mathbf{z}) = (c\mathbf{z})^{\mathsf H} \mathbf{V} (c\mathbf{z}) - 2\log|(c\mathbf{z})^{\mathsf H} \mathbf{b}|",
        g(c * z),
        why="The bound along the best direction.",
    )
    lines.step(
        r"= \new{|c|^2}\, \mathbf{z}^{\mathsf H} \mathbf{V} \mathbf{z} - \new{2\log|c|}"
        r" - 2\log|\mathbf{z}^{\mathsf H} \mathbf{b}|",
        abs(c) ** 2 * (z.conj() @ V @ z).real - 2 * np.log(abs(c)) - 2 * np.log(abs(z.conj() @ b)),
        ask=r"Bring $c$ out of both terms. Does its phase matter?",
        hint=r"$(c\mathbf{z})^{\mathsf H} = c^* \mathbf{z}^{\mathsf H}$, and $c^* c = |c|^2$.",
        why=r"Only $|c|$ appears, so we may take $c$ real and positive. The last term is a constant.",
    )
    lines.claim(
        r"c_\text{best} && = \new{\frac{1}{\sqrt{\mathbf{z}^{\mathsf H} \mathbf{V} \mathbf{z}}}}",
        minimize_scalar(lambda c: g(c * z), bounds=(0.01, 10), options={"xatol": 1e-9}).x,
        1 / np.sqrt((z.conj() @ V @ z).real),
        ask=r"Which $c$ makes this least?",
        hint=r"For a number $V$, the minimum of $V c^2 - 2\log c$ is at $1/\sqrt{V}$.",
        why=r"The derivative $2c\, \mathbf{z}^{\mathsf H} \mathbf{V} \mathbf{z} - 2/c$ is zero there. "
        "The number on the left comes from a numerical search.",
        tolerance=1e-5,
    )


# %% tags=["prose-check"]
# The numbers in the examples of the three derivations.
example_inverse, example_V = np.linalg.inv([[4, 3], [2, 2]]), np.array([[2, 1j], [-1j, 1]])
example_z = np.linalg.solve(example_V, example_inverse[:, 0])
assert np.allclose(example_inverse.T, [[1, -1], [-1.5, 2]])
assert np.allclose([example_z, 2j * example_z + 1], [[1 + 1j, -2 + 1j], [-1 + 2j, -1 - 4j]])
assert np.isclose(example_z.conj() @ example_V @ example_z, 3)

# %% [markdown] tags=["lemma"]
# > **Lemma 9.1 (the row update).** Let $\mathbf{V}_k$ be Hermitian and positive definite, and $\hat{\mathbf{W}}$ invertible. With the other rows held at those of $\hat{\mathbf{W}}$, the bound (14) is least at the $\mathbf{w}_k$ given by
# >
# > $$\mathbf{w}_k \leftarrow (\hat{\mathbf{W}} \mathbf{V}_k)^{-1} \mathbf{e}_k, \qquad (16)$$
# >
# > $$\mathbf{w}_k \leftarrow \frac{\mathbf{w}_k}{\sqrt{\mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k}} . \qquad (17)$$
# >
# > This minimiser is unique up to a phase factor, and the new matrix is invertible.
#
# The last claim holds because the determinant has been multiplied by $c\,\mathbf{z}^{\mathsf H} \mathbf{b} > 0$. So we can put the new row into $\hat{\mathbf{W}}$, and go on to the next. Each row has its own $\mathbf{V}_k$, but we recompute none of them on the way, so all the rows lower the same bound. This is the iterative projection (IP) that you typed in lesson 03b.
#
# Papers usually reach it by setting a complex gradient to zero, which [appendix A2](A2_complex_calculus.ipynb) teaches. [Appendix A4](A4_departures.ipynb) says where our formulas differ from those that Tang et al. print.

# %% [markdown]
# **A good place to pause.** So far: the best row has the direction (16) and the length (17). Next we test this, and watch it separate.

# %% [markdown]
# ## The update in code
#
# We update both rows in our bin of speech. The library has a function for each equation, which you will write for yourself in exercise 09.2.

# %%
W_new = W_hat.copy()
print(f"at the start: Q_W = {Q_W(W_new):.4f}, Q = {Q(W_new):.4f}")
for k in range(K):
    z = demixing.solve_row(W_new[None], V[k][None], k)  # (16); None adds an axis for the one bin
    w = demixing.normalise_row(z, V[k][None])[0]  # (17)
    W_new[k] = w.conj()  # the row is wᴴ
    print(f"after row {k + 1}:  Q_W = {Q_W(W_new):.4f}, Q = {Q(W_new):.4f}")

# %% [markdown]
# The bound falls with each row, and $Q$ stays below it. But a wrong formula might also go downhill. We claimed the *minimum*, so no change to the last row should lower the bound any further. Let us try a thousand small ones.

# %%
rng = np.random.default_rng(2)
rises = []
for _ in range(1000):
    nudged = W_new.copy()
    nudged[-1] += 0.001 * (rng.normal(size=K) + 1j * rng.normal(size=K)) @ W_new
    rises.append(Q_W(nudged) - Q_W(W_new))
assert min(rises) > 0, "A nudge lowered the bound, so the last row is not at its minimum."
print(f"Every nudge raised the bound, by at least {min(rises):.0e}.")

# %% tags=["prose-check"]
# The bound fell and stayed above Q, and the library's loop over the rows agrees.
assert Q(W_new) < Q_W(W_new) < Q_W(W_hat)
assert np.allclose(demixing.update_ip(W_hat[None], V[:, None])[0], W_new)

# %% [markdown]
# ## Watch the rows move
#
# The widget runs the update on the toy mixture, from $\hat{\mathbf{W}} = \mathbf{I}$, with one component whose $\rho\lambda$ is the same in all frames. Odd updates move $\mathbf{w}_1$ and even ones $\mathbf{w}_2$, and the weights are computed afresh before each pair.
#
# Each panel shows one demixing vector and its trail, over the contours of (14) with the other vector held. There are two minima, because $\mathbf{w}$ and $-\mathbf{w}$ are equally good. On the thick grey line the rows are parallel, and the bound is infinite. The dashed line is the goal: a vector on it cancels the other source exactly.
#
# **Predict.** At $\gamma = 1$, the first update takes $\mathbf{w}_1$ to an exact minimum. Will it stay there in update 3? And will the vectors reach the dashed lines at $\gamma = 2$?

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# Draw the row updates on the toy mixture.
lesson09.explore_rows(A, s).named({"count": 2}, {"count": 3}, {"count": 30}, {"count": 30, "gamma": 2})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# It moves again, because the minimum has moved: the other row has changed, which turns the grey line, and new outputs have given new weights. The unwanted source is about 10 dB down after two updates, and more than 25 dB down after 30.
#
# At $\gamma = 2$ the vectors stop after two updates, in the wrong place, with the unwanted source less than 10 dB down.
#
# </details>

# %% tags=["prose-check"]
# What the answer says about the widget, and what the next section says about equal weights.
paths = {shape: row_updates(A @ s, shape, 30)[0] for shape in (1, 2)}
leaks = {}
for shape, path in paths.items():
    gains = (path @ A) ** 2
    leaks[shape] = 10 * np.log10(gains[:, [0, 1], [1, 0]] / gains[:, [0, 1], [0, 1]])
assert not np.allclose(paths[1][3, 0], paths[1][1, 0], atol=0.05)
assert np.allclose(leaks[1][2], -10, atol=1) and leaks[1][30].max() < -25
assert np.allclose(paths[2][2], paths[2][30]) and leaks[2][30].min() > -10
output_covariance = (paths[2][2] @ A @ s) @ (paths[2][2] @ A @ s).T / s.shape[1]
assert np.allclose(output_covariance, np.eye(2), atol=1e-3)
assert np.allclose((np.outer(talker_1, talker_1) + np.outer(talker_2, talker_2)) / 2, np.eye(2))

# %% [markdown]
# ## The weights must vary
#
# With $\gamma = 2$ and a fixed $\rho\lambda$, every frame has the same weight, and each $\mathbf{V}_k$ is a multiple of the ordinary covariance.
#
# By (16), the vector $\hat{\mathbf{W}} \mathbf{V}_k \mathbf{w}_k$ is a multiple of $\mathbf{e}_k$, so its entry $l$, which is $\mathbf{w}_l^{\mathsf H} \mathbf{V}_k \mathbf{w}_k$, is zero for every other row $l$. With equal weights, that entry is a multiple of the mean of $y_t^l\, (y_t^k)^*$. So the update only makes the outputs uncorrelated: it whitens them, which is not enough to separate them. In our two frames, weights of 1 give $\mathbf{V}_1 = \mathbf{I}$, and (16) leaves the row at $(1, 0)$, which passes both talkers equally.
#
# The weights have to vary from frame to frame, and differently for each output. In (15) they can do so through $|\hat y|$ when $\gamma < 2$, or through a gain $\rho_t$ that follows the talker. These are two of the three routes to identifiability in [lesson 01](01_blind_separation.ipynb): non-Gaussianity, which the widget used, and changing variance, which is why lesson 03b works at $\gamma = 2$.

# %% [markdown]
# Let us confirm this on the whole recording, with three kinds of weight. The signal-to-interference ratio (SIR) says how far each talker stands above the other.

# %% tags=["three-weights"]
equal_V = covariance.weighted_covariance(np.ones((K, F, T)), covariance.covariance(X))
identity = np.tile(np.eye(K), (F, 1, 1))  # (F, K, K)
demixers = {
    "equal weights": demixing.update_ip(identity, equal_V),  # more updates would change nothing
    "lesson 03b's prior": iva.fit(X, "gauss", n_iter=30).W,
    "Tang et al.'s prior": iva.fit(X, "cggmm", n_iter=30).W,
}

sounds, sir = {"microphone 1": scene.mixture[0]}, {}
for name, W_all_bins in demixers.items():
    Y = scale.demix(scale.minimal_distortion(W_all_bins), X)  # with projection back
    outputs = stft.inverse(Y, scene.mixture.shape[-1])
    scores = iva.score(scene.references, outputs)
    sir[name] = scores.sir.mean()
    sounds[name] = outputs[scores.permutation[0]]  # the output that best matches talker 1
show_table(["weights", "mean SIR (dB)"], sir.items())

# %% tags=["prose-check"]
# The scores in the prose.
assert sir["equal weights"] < 5
assert min(sir["lesson 03b's prior"], sir["Tang et al.'s prior"]) > 20

# %% [markdown]
# Equal weights give less than 5 dB, and either prior more than 20 dB. <span class="on-screen">Listen for the second talker behind the first.</span> One recording is too little to rank the two priors, which [lesson 10b](10b_blank_cell.ipynb) does on many.

# %% tags=["sounds"]
listen(sounds, scene.fs)

# %% [markdown]
# ## Summary
#
# - The tangent bound turns $Q$ into (14): the weighted power $\mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k$ of each output, less $2\log|\det \mathbf{W}|$.
# - The update sees the prior only through the weights in (15). They make $\mathbf{V}_k$ the covariance of what the microphones record while source $k$ is quiet.
# - When only row $k$ moves, $\det \mathbf{W}$ is proportional to $\mathbf{w}_k^{\mathsf H} \mathbf{b}$. The best row then has the direction (16) and the length (17), by Lemma 9.1.
# - Equal weights only whiten. The sources come apart when each output's weights follow its own talker.
#
# That was the last equation. [Lesson 10](10_descent.ipynb) joins them in a loop, and proves that it never raises the cost.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# The weighted covariance and the row update are the core of AuxIVA, by [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)), which built on the work of [Ono and Miyabe (2010)](A6_bibliography.ipynb#Ono-and-Miyabe-(2010)) for ICA. Many later methods, such as that of [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)), change only the weights.
#
# The direction $\mathbf{V}^{-1} \mathbf{b}$ is older: the beamformer of [Capon (1969)](A6_bibliography.ipynb#Capon-(1969)) minimises the output's power at a fixed gain on a given steering vector $\mathbf{b}$. IP estimates that vector as it goes.

# %% [markdown]
# - [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)) is four pages long, and you can now follow its derivation. Its equations (35) to (37) are our weighted covariance and row update. Like Tang et al., it has no 2 before the log-determinant, so its weights are twice ours.
# - [Araki et al. (2003a)](A6_bibliography.ipynb#Araki-et-al.-(2003a)) explain why, under certain conditions, separating two talkers bin by bin amounts to two adaptive beamformers, each with a null on one talker.
# - [Scheibler and Ono (2020)](A6_bibliography.ipynb#Scheibler-and-Ono-(2020)) lower the same bound by a different kind of step, which needs no matrix inverse.

# %% [markdown]
# ## Exercises
#
# All four work in a single bin, with no diagonal loading.
#
# ### Exercise 09.1 · The weighted covariance
#
# Write (15) for one output, with any number $K$ of microphones and $I$ of components. The mixture `x` is complex, (K, T), and the current output `y_hat` is complex, (T,). The responsibilities `q` and the frame gains `rho` are (I, T). The scales `lam` and the shapes `gamma` are (I,). Return $\mathbf{V}$ as (K, K).
#
# The lesson used a loop over the frames. Can you do the sum with one matrix product?


# %% nbgrader={"grade": false, "grade_id": "09_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_V(x, y_hat, q, rho, lam, gamma):
    """Return V of (15), (K, K)."""
    ### BEGIN SOLUTION
    g = gamma[:, None]  # (I, 1)
    rho_lam = rho * lam[:, None]  # (I, T)
    component_weights = g / 2 * np.abs(y_hat) ** (g - 2) / rho_lam ** (g / 2)  # (I, T)
    phi = np.sum(q * component_weights, axis=0)  # (T,)
    return (phi * x) @ x.conj().T / len(phi)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "09_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("09.1", my_V)

# %% [markdown]
# ### Exercise 09.2 · One row
#
# Write the row update, (16) and (17), with `np.linalg`. `W` and `V_k` are complex, (K, K), and `k` counts from 0. Return the matrix $\mathbf{W}$, (K, K), with row `k` updated and the others as they were. The new row may have any phase.


# %% nbgrader={"grade": false, "grade_id": "09_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def update_row(W, V_k, k):
    """Return W with row k replaced, (K, K)."""
    ### BEGIN SOLUTION
    w = np.linalg.solve(W @ V_k, np.eye(len(W))[k])
    W = W.copy()
    W[k] = w.conj() / np.sqrt(np.vdot(w, V_k @ w).real)  # vdot conjugates its first argument
    return W
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "09_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("09.2", update_row)

# %% [markdown]
# ### Exercise 09.3 · What will the step gain?
#
# Before you update row $k$, you can tell how far the bound (14) will fall. Evaluate $g(\mathbf{w}) = \mathbf{w}^{\mathsf H} \mathbf{V}_k \mathbf{w} - 2\log|\mathbf{w}^{\mathsf H} \mathbf{b}|$ on paper at the current demixing vector $\hat{\mathbf{w}}_k$, and at the new one. Simplify the difference until it contains only $\hat{\mathbf{w}}_k$, $\mathbf{V}_k$ and $\mathbf{b}$. It helps to work out $\mathbf{w}^{\mathsf H} \mathbf{b}$ for each vector first. For the current one, use $\hat{\mathbf{W}} \mathbf{b} = \mathbf{e}_k$.
#
# The arguments are as in exercise 09.2. Return the fall, a real number that is never negative.


# %% nbgrader={"grade": false, "grade_id": "09_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def fall_of_bound(W, V_k, k):
    """Return (14) before the update of row k, less (14) after it."""
    ### BEGIN SOLUTION
    # The current vector has wᴴb = 1. The new one has wᴴVw = 1 and wᴴb = √(bᴴV⁻¹b).
    w, b = W[k].conj(), np.linalg.inv(W)[:, k]
    weighted_power = np.vdot(w, V_k @ w).real
    new_gain_squared = np.vdot(b, np.linalg.solve(V_k, b)).real
    return weighted_power - 1 + np.log(new_gain_squared)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "09_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("09.3", fall_of_bound)

# %% [markdown]
# ### Exercise 09.4 · A direction to avoid (transfer)
#
# A fan stands at a known place, so we know its steering vector $\mathbf{a}$. To keep it out of output $k$, add the penalty $\mu\,|\mathbf{w}_k^{\mathsf H} \mathbf{a}|^2$ to the bound (14), and find the best $\mathbf{w}_k$ with the other rows held. You need not start again: try to bring the new function into the form of $g$.
#
# `W`, `V_k` and `k` are as in exercise 09.2; `a` is complex, (K,); `mu` is a positive number. Return the column vector $\mathbf{w}_k$, not the row, as (K,). It may have any phase.


# %% nbgrader={"grade": false, "grade_id": "09_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def avoiding_filter(W, V_k, k, a, mu):
    """Return the w_k that minimises (14) plus the penalty, (K,)."""
    ### BEGIN SOLUTION
    # The penalty is wᴴ (μ a aᴴ) w, so it only adds a matrix to V.
    U = V_k + mu * np.outer(a, a.conj())
    z = np.linalg.solve(W @ U, np.eye(len(W))[k])
    return z / np.sqrt((z.conj() @ U @ z).real)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "09_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("09.4", avoiding_filter)
