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
# # A2 · Complex calculus
#
# **Question.** The cost is a real function of complex numbers, and even $|y|^2$ has no complex derivative. What, then, does it mean to set its gradient to zero? And why does a complex matrix change a density by the *square* of its determinant?
#
# **What it is for.** Papers usually reach the row update of [lesson 09](09_demixing_update.ipynb) by setting a complex gradient to zero, and this appendix shows how. It also derives the Jacobian of [lesson 05](05_mixture_and_cost.ipynb), and explains the circular densities of [lesson 04](04_shape_of_speech.ipynb). All three come from treating a complex number as two real numbers. The summary at the end lists the results.
#
# **What it needs.** Partial derivatives, determinants and complex arithmetic. We restate each formula of the lessons where we use it.
#
# **Time.** About 95 minutes to read.

# %% slideshow={"slide_type": "skip"}
import numpy as np
from scipy import integrate, stats

import iva_teach as iva
from iva_teach.derivation import demixing, density, mixture
from iva_teach.views import show_table, unfold

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Why the usual derivative fails
#
# Write a complex number as $z = a + \mathrm{j} b$, where $a$ and $b$ are real, and its conjugate as $z^*$. The complex derivative of a function $g$ is the limit of $[g(z + \delta) - g(z)]/\delta$ as the step $\delta$ shrinks to 0. It exists only if that limit is the same from every direction.
#
# Try $g = |z|^2 = a^2 + b^2$ at $z = 3 + 4\mathrm{j}$. A small real step $\delta = h$ raises $g$ by about $6h$, so the quotient is 6. A small imaginary step $\delta = \mathrm{j}h$ raises $g$ by about $8h$, so the quotient is $8h/(\mathrm{j}h) = -8\mathrm{j}$. The code takes both steps.

# %%
z, h = 3 + 4j, 1e-7
along_real = (abs(z + h) ** 2 - abs(z) ** 2) / h
along_imaginary = (abs(z + 1j * h) ** 2 - abs(z) ** 2) / (1j * h)
print(f"a real step gives {along_real:.3f}, and an imaginary step gives {along_imaginary:z.3f}")

# %% [markdown]
# The two disagree, so there is no complex derivative. Every function with real values has this trouble. Its first quotient is real and its second imaginary, and they can agree only where both are zero. A cost is always real, so we need another kind of derivative.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Wirtinger derivatives
#
# As a function of the two real numbers $a$ and $b$, our $g$ is perfectly smooth. We could do all our calculus in $a$ and $b$, but every formula would then come in two halves. We shall combine the two real derivatives into two complex ones, the **Wirtinger derivatives**:
#
# $$\frac{\partial g}{\partial z} = \frac12\Big(\frac{\partial g}{\partial a} - \mathrm{j} \frac{\partial g}{\partial b}\Big), \qquad \frac{\partial g}{\partial z^*} = \frac12\Big(\frac{\partial g}{\partial a} + \mathrm{j} \frac{\partial g}{\partial b}\Big).$$
#
# In the example, the real derivatives are 6 and 8, so these are $3 - 4\mathrm{j}$ and $3 + 4\mathrm{j}$. To see why these combinations are the useful ones, ask how much $g$ changes under a small step $\delta = \delta_a + \mathrm{j}\delta_b$. We write $\mathrm{d}g$ for the part of that change which is proportional to the step.


# %% jupyter={"source_hidden": true}
@unfold("The change in a real function")
def change_in_a_real_function(lines):
    by_a, by_b, delta = 6, 8, 0.1 + 0.2j
    conj = delta.conjugate()
    by_z, by_conj = 3 - 4j, 3 + 4j
    lines.example = (
        r"$g = |z|^2$ at $z = 3 + 4\mathrm{j}$, where $\partial g/\partial a = 6$ and "
        r"$\partial g/\partial b = 8$. The step is $\delta = 0.1 + 0.2\mathrm{j}$."
    )
    lines.start(
        r"\mathrm{d}g = \frac{\partial g}{\partial a}\,\delta_a + \frac{\partial g}{\partial b}\,\delta_b",
        by_a * delta.real + by_b * delta.imag,
        why="Ordinary calculus in two real variables: each derivative times the step along it.",
    )
    lines.step(
        r"= \frac{\partial g}{\partial a}\,\new{\frac{\delta + \delta^*}{2}}"
        r" + \frac{\partial g}{\partial b}\,\new{\frac{\delta - \delta^*}{2\mathrm{j}}}",
        by_a * (delta + conj) / 2 + by_b * (delta - conj) / 2j,
        ask=r"How can $\delta_a$ and $\delta_b$ be written with $\delta$ and $\delta^*$?",
        hint=r"Add $\delta$ and $\delta^*$, and then subtract one from the other.",
        why=r"$\delta + \delta^* = 2\delta_a$ and $\delta - \delta^* = 2\mathrm{j}\delta_b$.",
    )
    lines.step(
        r"= \new{\frac{\partial g}{\partial z}}\,\delta + \new{\frac{\partial g}{\partial z^*}}\,\delta^*",
        by_z * delta + by_conj * conj,
        ask=r"Collect the terms. What multiplies $\delta$, and what multiplies $\delta^*$?",
        hint=r"$1/\mathrm{j} = -\mathrm{j}$. Compare with the two definitions above.",
        why="The two coefficients are exactly the two Wirtinger derivatives.",
    )
    lines.step(
        r"= \new{2\,\mathrm{Re}}\Big(\delta^*\, \frac{\partial g}{\partial z^*}\Big)",
        2 * (conj * by_conj).real,
        ask=r"For a real $g$, how are the two terms related?",
        hint=r"$\partial g/\partial a$ and $\partial g/\partial b$ are then real.",
        why="Each term is the conjugate of the other, and a number plus its conjugate is twice its real part.",
    )


# %% [markdown] slideshow={"slide_type": "subslide"}
# For a vector $\mathbf{w}$ we add up the changes due to each entry. Stack the derivatives in a column $\partial g/\partial \mathbf{w}^*$, and write $\boldsymbol\delta^{\mathsf H}$ for the conjugate transpose of the step. For a real $g$ the result is
#
# $$\mathrm d g = 2\,\mathrm{Re}\Big(\boldsymbol\delta^{\mathsf H}\, \frac{\partial g}{\partial \mathbf{w}^*}\Big).$$
#
# This formula tells us three things.
#
# - $g$ is stationary, so that $\mathrm{d}g = 0$ for every step, exactly where $\partial g/\partial \mathbf{w}^* = \mathbf{0}$.
# - Of all steps of one length, the step along $\partial g/\partial \mathbf{w}^*$ raises $g$ most. So we call the derivative with respect to the *conjugate* the **gradient**. In the example it is $3 + 4\mathrm{j}$, which points straight away from the origin, where $|z|^2$ grows fastest.
# - To find a gradient, we can expand $g(\mathbf{w} + \boldsymbol\delta)$ and read off what multiplies $\boldsymbol\delta^{\mathsf H}$.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### A working rule
#
# Put $g = z$ into the definitions, and you get $\partial z/\partial z = 1$ and $\partial z/\partial z^* = 0$. For $g = z^*$ it is the other way round. The product rule and the chain rule still hold, because each Wirtinger derivative is a fixed combination of ordinary ones. So we may **write $g$ in terms of $z$ and $z^*$, and differentiate as if they were unrelated variables.**
#
# For $|z|^2 = z z^*$ the rule gives the gradient $z$, as we found by hand. The prior of lesson 04 has the contrast $|z|^\gamma = (z z^*)^{\gamma/2}$, where $\gamma$ is its shape. For that, the chain rule gives
#
# $$\frac{\partial |z|^\gamma}{\partial z^*} = \frac\gamma2\,(z z^*)^{\gamma/2 - 1}\, z = \frac\gamma2\,|z|^{\gamma - 2}\, z .$$
#
# The factor in front of $z$ is the weight $\varphi$ of that lesson, at unit scale.

# %% [markdown] slideshow={"slide_type": "subslide"}
# We shall check every gradient against its definition. The function `gradient` moves each entry of an array a little, first along the real axis and then along the imaginary axis, and combines the two derivatives.


# %%
def gradient(g, z, h=1e-6):
    """∂g/∂z* = (∂g/∂a + j ∂g/∂b) / 2, in the shape of z."""
    result = np.zeros_like(z)
    for index in np.ndindex(z.shape):
        step = np.zeros_like(z)
        step[index] = h
        by_a = (g(z + step) - g(z - step)) / (2 * h)
        by_b = (g(z + 1j * step) - g(z - 1j * step)) / (2 * h)
        result[index] = (by_a + 1j * by_b) / 2
    return result


def random_complex(rng, *shape):
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


# %% [markdown] slideshow={"slide_type": "subslide"}
# <span class="on-screen">Its first use is on $|z|^\gamma$, at four random points. An `assert` prints nothing when all is well.</span>

# %% tags=["on-screen"]
points, gamma = random_complex(np.random.default_rng(0), 4), 1.5
numerical = gradient(lambda z: np.sum(abs(z) ** gamma), points)
assert np.allclose(numerical, gamma / 2 * abs(points) ** (gamma - 2) * points), "The two gradients differ."

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The gradient of a quadratic form
#
# The row update needs two gradients. In one frequency bin, it lowers the auxiliary function
#
# $$Q_W = \sum_k \mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k - 2\log|\det \mathbf{W}| + \text{const}. \qquad (14)$$
#
# $\mathbf{W}$ is the $K \times K$ demixing matrix for $K$ sources. Its row $k$ is $\mathbf{w}_k^{\mathsf H}$, where $\mathbf{w}_k$ is the demixing vector of source $k$. $\mathbf{V}_k$ is that source's weighted covariance, which is Hermitian: $\mathbf{V}_k^{\mathsf H} = \mathbf{V}_k$.
#
# We begin with one term of the sum, $g(\mathbf{w}) = \mathbf{w}^{\mathsf H} \mathbf{V} \mathbf{w}$, and expand it.


# %% jupyter={"source_hidden": true}
@unfold("A step in a quadratic form")
def step_in_a_quadratic_form(lines):
    V, w, d = np.array([[2, 1j], [-1j, 3]]), np.array([1, 1 + 1j]), np.array([0.1, 0.1j])
    lines.example = (
        r"$\mathbf{V} = \begin{bmatrix} 2 & \mathrm{j} \\ -\mathrm{j} & 3 \end{bmatrix}$, "
        r"$\mathbf{w} = (1,\ 1 + \mathrm{j})$ and $\boldsymbol\delta = (0.1,\ 0.1\mathrm{j})$."
    )
    rest = r" + \boldsymbol\delta^{\mathsf H} \mathbf{V} \boldsymbol\delta"
    lines.start(
        r"(\mathbf{w} + \boldsymbol\delta)^{\mathsf H} \mathbf{V} (\mathbf{w} + \boldsymbol\delta)"
        r" - \mathbf{w}^{\mathsf H} \mathbf{V} \mathbf{w}",
        (w + d).conj() @ V @ (w + d) - w.conj() @ V @ w,
        why=r"The whole change in $g$.",
    )
    lines.step(
        r"= \new{\boldsymbol\delta^{\mathsf H} \mathbf{V} \mathbf{w}"
        r" + \mathbf{w}^{\mathsf H} \mathbf{V} \boldsymbol\delta" + rest + "}",
        d.conj() @ V @ w + w.conj() @ V @ d + d.conj() @ V @ d,
        ask="Multiply out the brackets. Which terms are left?",
        hint="The product has four terms, and one of them cancels.",
        why=r"The term $\mathbf{w}^{\mathsf H} \mathbf{V} \mathbf{w}$ cancels.",
    )
    lines.step(
        r"= \boldsymbol\delta^{\mathsf H} \mathbf{V} \mathbf{w}"
        r" + \new{(\boldsymbol\delta^{\mathsf H} \mathbf{V} \mathbf{w})^*}" + rest,
        d.conj() @ V @ w + np.conj(d.conj() @ V @ w) + d.conj() @ V @ d,
        ask="How is the second term related to the first?",
        hint="The conjugate transpose of a single number is its conjugate, and it reverses a product.",
        why=r"$(\boldsymbol\delta^{\mathsf H} \mathbf{V} \mathbf{w})^{\mathsf H} = \mathbf{w}^{\mathsf H}"
        r" \mathbf{V}^{\mathsf H} \boldsymbol\delta$, and $\mathbf{V}^{\mathsf H} = \mathbf{V}$.",
    )
    lines.step(
        r"= \new{2\,\mathrm{Re}(\boldsymbol\delta^{\mathsf H} \mathbf{V} \mathbf{w})}" + rest,
        2 * (d.conj() @ V @ w).real + d.conj() @ V @ d,
        ask="What do the first two terms add up to?",
        hint="Their imaginary parts are opposite.",
        why="A number plus its conjugate is twice its real part.",
    )


# %% [markdown] slideshow={"slide_type": "subslide"}
# The last term contains the step twice, so for a small step it is negligible, and it is no part of $\mathrm{d}g$. What multiplies $\boldsymbol\delta^{\mathsf H}$ in the first term is the gradient:
#
# $$\frac{\partial}{\partial \mathbf{w}^*}\, \mathbf{w}^{\mathsf H} \mathbf{V} \mathbf{w} = \mathbf{V} \mathbf{w} .$$
#
# For real vectors you may remember $2\mathbf{V}\mathbf{w}$. Here the 2 is in the formula for $\mathrm d g$ instead. <span class="on-screen">We check the result on a random Hermitian matrix `H`.</span>

# %% tags=["on-screen"]
rng = np.random.default_rng(1)
K = 3
w, B = random_complex(rng, K), random_complex(rng, K, K)
H = B @ B.conj().T  # any matrix of this form is Hermitian
assert np.allclose(gradient(lambda w: (w.conj() @ H @ w).real, w), H @ w), "The gradient is not Hw."

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A missing conjugate
#
# Our copy of [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) writes $\mathbf{w} \mathbf{V} \mathbf{w}$, with no mark on the left-hand vector, both in the auxiliary function (14) and in the normalisation (17). The mark has to be $\mathsf H$:
#
# $$\mathbf{w} \leftarrow \frac{\mathbf{w}}{\sqrt{\mathbf{w}^{\mathsf H} \mathbf{V} \mathbf{w}}}. \qquad (17)$$
#
# To see why, take $\mathbf{V}$ to be the identity and $\mathbf{w} = (1, \mathrm{j})$. With the conjugate, the product is $1 + (-\mathrm{j})\mathrm{j} = 2$, the squared length of $\mathbf{w}$. With a plain transpose it is $1 + \mathrm{j}^2 = 0$, and (17) would divide by zero.

# %% [markdown] slideshow={"slide_type": "subslide"}
# The slip is easy to make in code, because NumPy accepts `w @ V @ w` without a warning. The code below takes the real vector $(1, 2)$, and rotates its phase by multiplying both entries by $e^{\mathrm{j}\theta}$ for three angles $\theta$. That does not change the power of its output, so it should not change the product.

# %%
V = np.array([[2, 1j], [-1j, 2]])
phases, without, with_conjugate = (0, 45, 90), [], []
for degrees in phases:
    w = np.array([1, 2]) * np.exp(1j * np.radians(degrees))
    without.append(w @ V @ w)
    with_conjugate.append(w.conj() @ V @ w)

# %% jupyter={"source_hidden": true}
# Make the table.
rows = [[f"{angle}°", f"{a:z.0f}", f"{b:z.0f}"] for angle, a, b in zip(phases, without, with_conjugate)]
show_table(["angle θ", "w @ V @ w", "w.conj() @ V @ w"], rows)

# %% tags=["prose-check"]
# Check the numbers in the text so far.
assert np.allclose([along_real, along_imaginary], [6, -8j])
assert np.allclose(gradient(lambda z: abs(z[0]) ** 2, np.array([3 + 4j])), 3 + 4j)
assert np.vdot([1, 1j], [1, 1j]) == 2 and np.dot([1, 1j], [1, 1j]) == 0
assert np.allclose(without, [10, 10j, -10]) and np.allclose(with_conjugate, 10)

# %% [markdown]
# With the conjugate, the product is 10 at every angle. Without it, the product becomes imaginary and then negative. The two agree in the first row, where $\mathbf{w}$ is real. So a test on real numbers cannot find this error: always test with complex ones.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The gradient of the log-determinant
#
# The other term of the auxiliary function (14) is $2\log|\det \mathbf{W}|$, which is the same as $\log|\det \mathbf{W}|^2$. We first need the determinant of a matrix that is close to the identity $\mathbf{I}$. For a $2 \times 2$ matrix $\mathbf{E}$ with small entries,
#
# $$\begin{aligned} \det(\mathbf{I} + \mathbf{E}) &= (1 + E_{11})(1 + E_{22}) - E_{12}E_{21} \\ &= 1 + (E_{11} + E_{22}) + (E_{11}E_{22} - E_{12}E_{21}). \end{aligned}$$
#
# The last bracket contains products of two small numbers, and is negligible. The middle one is the **trace** $\operatorname{tr}\mathbf{E}$, the sum of the diagonal. The same is true at any size: only the product of the diagonal has terms with fewer than two small factors. So $\det(\mathbf{I} + \mathbf{E}) \approx 1 + \operatorname{tr}\mathbf{E}$.
#
# Next we move $\mathbf{W}$ by a small matrix $\boldsymbol\Delta$, and use this with $\mathbf{E} = \mathbf{W}^{-1}\boldsymbol\Delta$. We write $\mathbf{W}^{-\mathsf H}$ for $(\mathbf{W}^{-1})^{\mathsf H}$.


# %% jupyter={"source_hidden": true}
@unfold("A step in the log-determinant")
def step_in_the_log_determinant(lines):
    W, Delta = np.array([[1, 1j], [1, 2j]]), 0.001 * np.array([[2 + 1j, 1j], [1, 3j]])
    det, inverse = np.linalg.det, np.linalg.inv(W)
    E = inverse @ Delta
    lines.example = (
        r"$\mathbf{W} = \begin{bmatrix} 1 & \mathrm{j} \\ 1 & 2\mathrm{j} \end{bmatrix}$ and "
        r"$\boldsymbol\Delta = 0.001 \begin{bmatrix} 2 + \mathrm{j} & \mathrm{j} \\ 1 & 3\mathrm{j} \end{bmatrix}$."
    )
    lines.start(
        r"\log|\det(\mathbf{W} + \boldsymbol\Delta)|^2 - \log|\det \mathbf{W}|^2",
        np.log(abs(det(W + Delta)) ** 2) - np.log(abs(det(W)) ** 2),
        why="The whole change.",
    )
    lines.step(
        r"= \log|\new{\det(\mathbf{I} + \mathbf{E})}|^2",
        np.log(abs(det(np.eye(2) + E)) ** 2),
        ask=r"Take $\mathbf{W}$ out of $\mathbf{W} + \boldsymbol\Delta$ as a factor. What cancels?",
        hint=r"$\mathbf{W} + \boldsymbol\Delta = \mathbf{W}(\mathbf{I} + \mathbf{E})$.",
        why=r"The determinant of a product is the product of the determinants, so $\det \mathbf{W}$ cancels.",
    )
    lines.step(
        r"\approx \log|\new{1 + \operatorname{tr}\mathbf{E}}|^2",
        np.log(abs(1 + np.trace(E)) ** 2),
        ask=r"$\mathbf{E}$ is small. What is the determinant, nearly?",
        hint=r"Drop every product of two entries of $\mathbf{E}$.",
        why="This is the rule for a matrix close to the identity.",
        tolerance=0.01,
    )
    lines.step(
        r"\approx \log\big(\new{1 + 2\,\mathrm{Re}\operatorname{tr}\mathbf{E}}\big)",
        np.log(1 + 2 * np.trace(E).real),
        ask=r"What is $|1 + z|^2$ for a small complex $z$?",
        hint=r"Multiply out $(1 + z)(1 + z^*)$.",
        why=r"$|1 + z|^2 = 1 + 2\,\mathrm{Re}\,z + |z|^2$, and the last term is negligible.",
        tolerance=0.01,
    )
    lines.step(
        r"\approx \new{2\,\mathrm{Re}\operatorname{tr}(\mathbf{W}^{-1}\boldsymbol\Delta)}",
        2 * np.trace(inverse @ Delta).real,
        ask=r"What is $\log(1 + u)$ for a small real $u$?",
        hint="The derivative of the logarithm is 1 at 1.",
        why=r"$\log(1 + u) \approx u$, and $\mathbf{E} = \mathbf{W}^{-1}\boldsymbol\Delta$.",
        tolerance=0.01,
    )
    lines.step(
        r"= 2\,\mathrm{Re} \new{\sum_{m,n} \Delta_{mn}^*\, (\mathbf{W}^{-\mathsf H})_{mn}}",
        2 * np.sum(Delta.conj() * inverse.conj().T).real,
        ask="To read off a gradient we need the conjugate of the step. How can we bring it in?",
        hint=r"The trace is $\sum_{m,n} (\mathbf{W}^{-1})_{nm} \Delta_{mn}$, and we need only its real part.",
        why="Conjugating the whole sum leaves its real part as it was.",
    )


# %% [markdown] slideshow={"slide_type": "subslide"}
# Each entry's conjugated step multiplies the same entry of $\mathbf{W}^{-\mathsf H}$, so that matrix is the gradient:
#
# $$\frac{\partial}{\partial \mathbf{W}^*}\, 2\log|\det \mathbf{W}| = \mathbf{W}^{-\mathsf H}.$$
#
# <span class="on-screen">We check it on a random matrix.</span>


# %% tags=["on-screen"]
def log_jacobian(W):
    return 2 * np.log(abs(np.linalg.det(W)))


W = random_complex(np.random.default_rng(2), K, K)
assert np.allclose(gradient(log_jacobian, W), np.linalg.inv(W).conj().T), "The gradient is not W⁻ᴴ."

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### One row at a time
#
# The row update moves one demixing vector and holds the others. Let $\mathbf{e}_k$ be column $k$ of the identity. Row $k$ of $\mathbf{W}$ is $\mathbf{w}_k^{\mathsf H}$, so a step $\boldsymbol\delta$ in $\mathbf{w}_k$ is the step $\boldsymbol\Delta = \mathbf{e}_k \boldsymbol\delta^{\mathsf H}$ in the matrix. The trace in the derivation becomes
#
# $$\operatorname{tr}(\mathbf{W}^{-1} \mathbf{e}_k \boldsymbol\delta^{\mathsf H}) = \boldsymbol\delta^{\mathsf H}\, \mathbf{W}^{-1} \mathbf{e}_k ,$$
#
# because the trace of a column times a row is the row times the column. So the gradient of $2\log|\det \mathbf{W}|$ in $\mathbf{w}_k$ is $\mathbf{W}^{-1} \mathbf{e}_k$, which is column $k$ of the inverse. Together with the quadratic form, this gives the gradient of the auxiliary function (14):
#
# $$\frac{\partial Q_W}{\partial \mathbf{w}_k^*} = \mathbf{V}_k \mathbf{w}_k - \mathbf{W}^{-1} \mathbf{e}_k .$$

# %% [markdown] slideshow={"slide_type": "subslide"}
# Set this to zero and multiply on the left by $\mathbf{W}$, to get $\mathbf{W} \mathbf{V}_k \mathbf{w}_k = \mathbf{e}_k$. That is $K$ equations. Those for the other rows, $\mathbf{w}_l^{\mathsf H} \mathbf{V}_k \mathbf{w}_k = 0$ for $l \ne k$, fix the direction of $\mathbf{w}_k$. Iterative projection solves them by
#
# $$\mathbf{w}_k \leftarrow (\mathbf{W}\mathbf{V}_k)^{-1}\mathbf{e}_k . \qquad (16)$$
#
# The equation for row $k$ itself, $\mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k = 1$, fixes the length, and the normalisation (17) meets it. So a row that has just been updated should have no gradient. We write the gradient of each row<span class="on-screen">, and check it against the library's (14)</span>.

# %%
B = random_complex(np.random.default_rng(3), K, 1, K, 2 * K)
covariances = B @ B.conj().mT  # the V_k, (K, F, K, K), with F = 1 bin


def row_gradients(W):
    """Row k of the result is V_k w_k − W⁻¹ e_k."""
    return np.array([covariances[k, 0] @ W[k].conj() - np.linalg.inv(W)[:, k] for k in range(K)])


def Q_W(vectors):
    """(14), where row k of `vectors` is w_k itself."""
    return demixing.demixing_bound(vectors.conj()[None], covariances)[0]


assert np.allclose(row_gradients(W), gradient(Q_W, W.conj())), "Our formula is not the gradient of (14)."

# %% [markdown] slideshow={"slide_type": "subslide"}
# Then we let the library update the three rows in turn, and measure the length of each gradient before and afterwards.

# %%
updated = demixing.update_ip(W[None], covariances)[0]
before = np.linalg.norm(row_gradients(W), axis=1)
after = np.linalg.norm(row_gradients(updated), axis=1)
assert after[-1] < 1e-9, "The row that was updated last still has a gradient."
rows = [["before", *before], ["after the row updates", *after]]
show_table(["length of the gradient", *(f"row {k + 1}" for k in range(K))], rows, ".4f")

# %% [markdown]
# Only the last row ends with a zero gradient. The gradient of row 1 was zero just after its own update. But it contains $\mathbf{W}^{-1}$, which changed again when rows 2 and 3 moved. This is one reason why the updates have to be repeated.

# %% [markdown] slideshow={"slide_type": "skip"}
# **A good place to pause.** So far: the gradient of a real function is its derivative with respect to the conjugate, and we have found it for both terms of (14). The rest of this appendix is about densities of complex numbers.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The Jacobian of a complex map
#
# Let $\mathbf{x}$ be the $K$ microphone signals of one bin, and let $\mathbf{y} = \mathbf{W}\mathbf{x}$ be the outputs. If we know the density $p_y$ of the outputs, then the density of $\mathbf{x}$ is $p_y(\mathbf{W}\mathbf{x})$ times the factor by which $\mathbf{W}$ enlarges volumes. That factor is the **Jacobian**. A density of $K$ complex numbers is a density of $2K$ real ones, so the volumes have $2K$ dimensions.
#
# Begin with $K = 1$. Multiplying by a complex number $w$ rotates the plane, and stretches *both* of its axes by $|w|$. If $|w| = 2$, a unit square becomes a square of area 4. So the Jacobian is $|w|^2$, and not $|w|$.

# %% [markdown] slideshow={"slide_type": "subslide"}
# We can test that, because a density must integrate to 1. The code below takes a density $p_y$ from the library, adds up $p_y(wx)$ over a fine grid of $x$, and tries both factors.

# %%
w = 1.2 + 1.6j  # |w| = 2
axis = np.linspace(-6, 6, 601)
x = axis + 1j * axis[:, None]  # a grid over the complex plane
cell_area = (axis[1] - axis[0]) ** 2
integral = density.density(w * x, rho=1, lam=1, gamma=1.5).sum() * cell_area
print(f"With |w| the total is {abs(w) * integral:.3f}. With |w|² it is {abs(w) ** 2 * integral:.3f}.")

# %% [markdown] slideshow={"slide_type": "subslide"}
# Only $|w|^2$ gives a total of 1. For any $K$, write $\mathbf{W} = \mathbf{B} + \mathrm{j} \mathbf{C}$ with real matrices $\mathbf{B}$ and $\mathbf{C}$. Separating the real and imaginary parts of $\mathbf{y} = \mathbf{W}\mathbf{x}$ gives a real map:
#
# $$\begin{pmatrix} \mathrm{Re}\,\mathbf{y} \\ \mathrm{Im}\,\mathbf{y} \end{pmatrix} = \begin{pmatrix} \mathbf{B} & -\mathbf{C} \\ \mathbf{C} & \mathbf{B} \end{pmatrix} \begin{pmatrix} \mathrm{Re}\,\mathbf{x} \\ \mathrm{Im}\,\mathbf{x} \end{pmatrix}.$$
#
# A real matrix enlarges volumes by the magnitude of its determinant. To find this one, we use the fact that adding a multiple of one row to another, or of one column to another, leaves a determinant unchanged.


# %% jupyter={"source_hidden": true}
@unfold("The determinant of the real map")
def determinant_of_the_real_map(lines):
    W = np.array([[2, 1j], [1, 1 + 1j]])
    B, C, det = W.real, W.imag, np.linalg.det
    lines.example = (
        r"$\mathbf{W} = \begin{bmatrix} 2 & \mathrm{j} \\ 1 & 1 + \mathrm{j} \end{bmatrix}$, "
        r"whose determinant is $2 + \mathrm{j}$."
    )
    lines.start(
        r"\det \begin{pmatrix} \mathbf{B} & -\mathbf{C} \\ \mathbf{C} & \mathbf{B} \end{pmatrix}",
        det(np.block([[B, -C], [C, B]])),
        why=r"The determinant of a real matrix with $2K$ rows.",
    )
    lines.step(
        r"= \det \begin{pmatrix} \new{\mathbf{W}} & \new{\mathrm{j}\mathbf{W}} \\ \mathbf{C} & \mathbf{B} \end{pmatrix}",
        det(np.block([[W, 1j * W], [C, B]])),
        ask=r"Add $\mathrm{j}$ times the lower row of blocks to the upper. What does the upper row become?",
        hint=r"$-\mathbf{C} + \mathrm{j}\mathbf{B} = \mathrm{j}(\mathbf{B} + \mathrm{j}\mathbf{C})$.",
        why="Adding a multiple of one row to another leaves the determinant unchanged.",
    )
    lines.step(
        r"= \det \begin{pmatrix} \mathbf{W} & \new{\mathbf{0}} \\ \mathbf{C} & \new{\mathbf{W}^*} \end{pmatrix}",
        det(np.block([[W, np.zeros((2, 2))], [C, W.conj()]])),
        ask="Which operation on the columns makes the upper right block zero?",
        hint=r"That block is $\mathrm{j}$ times its neighbour.",
        why=r"Subtract $\mathrm{j}$ times the left column of blocks from the right. "
        r"The lower block becomes $\mathbf{B} - \mathrm{j}\mathbf{C} = \mathbf{W}^*$.",
    )
    lines.step(
        r"= \new{\det \mathbf{W}\, (\det \mathbf{W})^*}",
        det(W) * np.conj(det(W)),
        ask="The matrix is triangular in its blocks. What is its determinant?",
        hint="Only the two blocks on the diagonal count.",
        why="The two diagonal blocks' determinants multiply, and conjugating a matrix conjugates its determinant.",
    )


# %% [markdown] slideshow={"slide_type": "subslide"}
# A number times its conjugate is its squared magnitude, so the density of the microphone signals is
#
# $$p_x(\mathbf{x}) = |\det \mathbf{W}|^2\, p_y(\mathbf{W}\mathbf{x}).$$
#
# The logarithm of this Jacobian is the term $2\log|\det \mathbf{W}|$ of the cost. [Appendix A4](A4_departures.ipynb) shows what happens when the 2 is left out. <span class="on-screen">Here we check the library's term against the real map.</span>

# %% tags=["on-screen"]
real_map = np.block([[W.real, -W.imag], [W.imag, W.real]])
assert np.isclose(np.log(np.linalg.det(real_map)), mixture.log_jacobian(W[None])[0]), (
    "The two Jacobians differ."
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Circular densities
#
# A complex random variable $s$ is **circular** if $e^{\mathrm{j}\theta} s$ has the same distribution as $s$ for every angle $\theta$. Its density then depends only on the magnitude $r = |s|$. The prior of lesson 04 is circular. In one bin, with shape $\gamma$ and scale $\rho\lambda$, it is
#
# $$p(s) = \frac{1}{\pi\, \Gamma(2/\gamma + 1)\, \rho\lambda} \exp\bigg(-\Big(\frac{|s|^2}{\rho\lambda}\Big)^{\gamma/2}\bigg), \qquad (3)$$
#
# where $\Gamma$ is the gamma function. We take $\rho\lambda = 1$, and look at four consequences of circularity.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### The magnitude has a density of its own
#
# A thin ring of radius $r$ and width $\mathrm d r$ has the area $2\pi r\,\mathrm d r$, and $p$ is the same all around it. So the magnitude has the density $2\pi r\, p(r)$. This is zero at $r = 0$, just where $p$ is largest, and that is why a histogram of $|s|$ does not look like $p$. We compare the integral of this density up to $r = 2$ with a count in a large sample.

# %%
s = density.sample(rho=1, lam=1, gamma=1, size=200_000, rng=np.random.default_rng(4))
by_count = np.mean(abs(s) < 2)
by_integral, _ = integrate.quad(lambda r: 2 * np.pi * r * density.density(r, 1, 1, gamma=1), 0, 2)
print(f"The probability that |s| < 2 is {by_integral:.3f} by the integral, and {by_count:.3f} by the count.")

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### Power is the only second moment
#
# Write $\mathrm{E}$ for the expected value. Rotating $s$ by $\theta$ multiplies $\mathrm E[s]$ by $e^{\mathrm{j}\theta}$ and $\mathrm E[s^2]$ by $e^{2\mathrm{j}\theta}$, yet for a circular $s$ it can change neither. So both are zero. With $s = a + \mathrm{j} b$ we have $s^2 = a^2 - b^2 + 2\mathrm{j}\,ab$. It follows that $a$ and $b$ have equal power and are uncorrelated, and only the power $\mathrm{E}|s|^2$ is left to know.
#
# The bins of speech are close to circular, because a frame may start anywhere in the cycle of a tone. The ratio $|\mathrm E[s^2]| / \mathrm E|s|^2$ is 0 for a circular variable and 1 for a real one. We estimate it in each bin of a synthetic voice.

# %%
S = iva.STFT(512).forward(iva.voice("john"))  # (F, T): bins and frames
ratio = abs(np.mean(S**2, axis=1)) / np.mean(abs(S) ** 2, axis=1)
print(f"Median over the bins: {np.median(ratio):.2f}. First and last bin: {ratio[[0, -1]].round(2)}")

# %% [markdown]
# The typical bin is much nearer 0 than 1. The first and last bins of a real signal are themselves real, so the prior is wrong there. They lie at the two ends of the band, where there is little speech, and we treat them like the rest.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### Uncorrelated parts need not be independent
#
# At $\gamma = 2$ the density is $e^{-|s|^2}/\pi$, which factors into $e^{-a^2}/\sqrt\pi$ times $e^{-b^2}/\sqrt\pi$. These are two independent real Gaussians, each of variance $\frac12$. At any other $\gamma$ the density does not factor. To see the dependence, we measure the correlation of the squares $a^2$ and $b^2$, as well as that of $a$ and $b$.

# %%
rng = np.random.default_rng(5)
correlations = []
for shape in (1, 2, 4):
    s = density.sample(rho=1, lam=1, gamma=shape, size=200_000, rng=rng)
    of_parts = np.corrcoef(s.real, s.imag)[0, 1]
    of_squares = np.corrcoef(s.real**2, s.imag**2)[0, 1]
    correlations.append([shape, of_parts, of_squares])
show_table(["shape γ", "correlation of a and b", "correlation of a² and b²"], correlations, "z.2f")

# %% tags=["prose-check"]
# Check the numbers since the row update, the factors at γ = 2, and the signs in the table.
assert after[:-1].min() > 1e-3 and np.isclose(4 * integral, 1, rtol=1e-3)
assert abs(by_integral - by_count) < 0.005 and np.median(ratio) < 0.2 and np.allclose(ratio[[0, -1]], 1)
part = stats.norm(scale=np.sqrt(0.5))
assert np.allclose(density.density(points, 1, 1, gamma=2), part.pdf(points.real) * part.pdf(points.imag))
assert max(abs(row[1]) for row in correlations) < 0.02
assert correlations[0][2] > 0.1 and abs(correlations[1][2]) < 0.02 and correlations[2][2] < -0.1

# %% [markdown]
# The parts are uncorrelated at every shape, but their squares are uncorrelated only at $\gamma = 2$. With the heavy tails of $\gamma = 1$, a large real part makes a large imaginary part more likely.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### The cost does not depend on the phase of a row
#
# Multiply one row of a demixing matrix by $e^{\mathrm{j}\theta}$. The magnitude of its output stays the same, and so does $|\det \mathbf{W}|$. With a circular prior, the cost depends on nothing else in $\mathbf{W}$. We check this by running the library from a random start, and again with every row of that start rotated by a random angle.

# %%
rng = np.random.default_rng(6)
X = random_complex(rng, 2, 8, 50)  # (K, F, T)
start = random_complex(rng, 8, 2, 2)  # (F, K, K)
angles = rng.uniform(0, 2 * np.pi, (8, 2, 1))  # one for each row in each bin
costs = iva.fit(X, start=start, n_iter=3).cost
rotated_costs = iva.fit(X, start=np.exp(1j * angles) * start, n_iter=3).cost
assert np.allclose(costs, rotated_costs), "The phases of the rows changed the cost."

# %% [markdown]
# The costs are equal, although the two sets of outputs would be different waveforms. So projection back, in [lesson 03](03_permutation_and_scale.ipynb), has to restore a phase as well as a magnitude. And when you compare your own $\mathbf{W}$ with the library's, allow each row a phase.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Summary
#
# A small step $\boldsymbol\delta$ changes a real function $g$ by $2\,\mathrm{Re}(\boldsymbol\delta^{\mathsf H}\,\partial g/\partial \mathbf{w}^*)$.
#
# | Function | Derivative with respect to | Result |
# | --- | --- | --- |
# | $\lvert z\rvert^\gamma$ | $z^*$ | $\frac\gamma2 \lvert z\rvert^{\gamma-2} z$ |
# | $\mathbf{w}^{\mathsf H} \mathbf{V} \mathbf{w}$, with $\mathbf{V}$ Hermitian | $\mathbf{w}^*$ | $\mathbf{V} \mathbf{w}$ |
# | $2\log\lvert\det \mathbf{W}\rvert$ | $\mathbf{W}^*$ | $\mathbf{W}^{-\mathsf H}$ |
# | $2\log\lvert\det \mathbf{W}\rvert$ | $\mathbf{w}_k^*$, where row $k$ is $\mathbf{w}_k^{\mathsf H}$ | $\mathbf{W}^{-1} \mathbf{e}_k$ |
#
# The Jacobian of the complex map $\mathbf{y} = \mathbf{W}\mathbf{x}$ is $|\det \mathbf{W}|^2$. A circular density depends only on the magnitude of its variable.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Who had the ideas, and what to read next
#
# The two derivatives are named after the mathematician Wilhelm Wirtinger.
#
# - [Brandwood (1983)](A6_bibliography.ipynb#Brandwood-(1983)) brought the complex gradient to the theory of sensor arrays. It is a short paper, and shows that the derivative with respect to the conjugate locates the stationary points.
# - [Kreutz-Delgado (2009)](A6_bibliography.ipynb#Kreutz-Delgado-(2009)) is a long tutorial on the same calculus, which goes on to second derivatives.
# - [Novey et al. (2010)](A6_bibliography.ipynb#Novey-et-al.-(2010)) describe the complex generalised Gaussian, including the case that is not circular.
