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
# # 08 · The tangent bound
#
# **Question.** Gradient descent needs a step size, and a bad one ruins it. Your separator of lesson 03b had none. How can a method know how far to move?
#
# **Aims.** By the end you can
#
# - bound $|y|^\gamma$ by a parabola, and say for which $\gamma$ the bound holds;
# - explain why the weight $\varphi$ is the slope of a tangent;
# - turn the bound into an update that needs no step size and cannot raise the cost.
#
# **Time.** About 90 minutes to read, and 50 for the exercises.

# %%
import numpy as np
from scipy.optimize import minimize_scalar

from iva_teach.course import check
from iva_teach.derivation import tangent
from iva_teach.views import lesson08, pipeline, show_source, show_table, unfold

# %% [markdown] tags=["contrast"]
# ## Recap
#
# This lesson takes place in one bin, where a demixing vector $\mathbf{w}$ gives the output $y_t = \mathbf{w}^{\mathsf H} \mathbf{x}_t$. With the shape $\gamma$, the frame gain $\rho$ and the bin's scale $\lambda$, the contrast of [lesson 04](04_shape_of_speech.ipynb) is
#
# $$-\log p(y) = \frac{|y|^\gamma}{(\rho\lambda)^{\gamma/2}} + \text{terms without } y .$$
#
# The cost $J$ averages this over the frames, adds up the outputs, and subtracts $2\log|\det \mathbf{W}|$. We lower it by majorisation-minimisation (MM), from [lesson 06](06_jensen_and_e_step.ipynb): find an auxiliary function, which lies above the cost and touches it at the current point, and lower that. [Lesson 07](07_m_steps.ipynb) lowered the auxiliary function $Q$ over the prior's parameters. Only $\mathbf{W}$ is left.

# %% tags=["pipeline"]
pipeline("weights")

# %% [markdown] tags=["hard-sum"]
# ## Why we want a parabola
#
# Hold the prior fixed. Apart from the determinant, a demixing vector enters $Q$ through sums of the form
#
# $$\sum_t c_t\, |\mathbf{w}^{\mathsf H} \mathbf{x}_t|^{\gamma},$$
#
# where $c_t \ge 0$ is known: a component's responsibility for the frame, divided by $(\rho_t\lambda)^{\gamma/2}$. At $\gamma = 2$ this is a weighted sum of squares, whose gradient is linear in $\mathbf{w}$, and linear algebra can do the rest. For another $\gamma$, the gradient contains a fractional power of every output, and no formula says where it vanishes.
#
# So we use MM a second time. Write $\hat y$ for the current output, a known number, and $y$ for any output that we might move to. We want a parabola $a\,|y|^2 + b$ that never lies below $|y|^\gamma$, and touches it at $y = \hat y$.

# %% [markdown]
# ## The case γ = 1, by hand
#
# For real $y$, the graph of $|y|$ is a V. Here is the parabola that we want, for each of two current outputs.

# %% tags=["parabolas"]
lesson08.plot_parabolas()

# %% [markdown] tags=["square"]
# For the left-hand one, we need an expression that is never negative, and is zero just when $|y| = 2$. The simplest is $(|y| - 2)^2$. Multiply it out, move $4|y|$ across, and divide by 4:
#
# $$0 \le |y|^2 - 4|y| + 4 \qquad\text{gives}\qquad |y| \le \tfrac14 |y|^2 + 1 .$$
#
# The gap is never negative, and it closes at 2.
#
# | Magnitude of the output | 0 | 1 | 2 | 3 | 4 |
# | :-- | --: | --: | --: | --: | --: |
# | Height of the parabola | 1 | 1.25 | 2 | 3.25 | 5 |
# | Gap | 1 | 0.25 | 0 | 0.25 | 1 |

# %% [markdown] tags=["any-parabola"]
# Nothing was special about 2. Starting from $0 \le (|y| - |\hat y|)^2$, and dividing by $2|\hat y|$, we get
#
# $$|y| \le \frac{1}{2|\hat y|}\, |y|^2 + \frac{|\hat y|}{2} .$$
#
# For $|\hat y| = \tfrac12$ this is $|y|^2 + \tfrac14$, the right-hand parabola. To touch the V near its corner, a parabola has to be narrow, so the factor on $|y|^2$ is large. That factor will turn out to be the weight.

# %% tags=["prose-check"]
# The numbers worked by hand above.
tabled = np.arange(5)
assert np.allclose(tangent.tangent_bound(tabled**2, 2**2, 1), [1, 1.25, 2, 3.25, 5])
assert np.allclose(tangent.tangent_bound(tabled**2, 2**2, 1) - tabled, [1, 0.25, 0, 0.25, 1])
assert np.allclose(tangent.tangent_bound(tabled**2, 0.5**2, 1), tabled**2 + 0.25)

# %% [markdown]
# ## The parabola is a tangent
#
# Expanding a square works only for $\gamma = 1$. To reach other shapes, we write our first inequality in terms of the power $P = |y|^2$:
#
# $$\sqrt{P} \le \tfrac14 P + 1 .$$
#
# The right-hand side is a straight line in $P$. At $P = 4$ it has the height 2 and the slope $\tfrac14$, which are the height of $\sqrt P$ and its derivative, $1/(2\sqrt{P})$. The line is the *tangent* to $\sqrt P$ at the current power.
#
# That is a recipe for any shape: plot $|y|^\gamma$ against $P$, and draw the tangent at $\hat P = |\hat y|^2$. A straight line in $P$ is a parabola in $y$, and a tangent always touches.

# %% [markdown]
# The widget draws the curve and its tangent against $P$, and again against a real $y$.
#
# **Predict.** As $\gamma$ rises from 1, will the tangent stay above the curve? If not, where will it fail? Think of how $P^{\gamma/2}$ bends.

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# Draw the curve and its tangent, for a shape that you choose.
lesson08.explore_tangent().named({"gamma": 2}, {"gamma": 3}, {"y_hat": 0.1})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# It fails above $\gamma = 2$. Below 2 the curve bends downwards, away from its tangent, and at 2 it is the tangent. At $\gamma = 3$ it bends upwards, and the tangent lies *below* it.
#
# At $\gamma = 1$ and $|\hat y| = 0.1$, the tangent is steep and the parabola narrow.
#
# </details>

# %% [markdown]
# ## The proof for a general shape
#
# Call the curve $h$, and differentiate it:
#
# $$h(P) = P^{\gamma/2}, \qquad h'(P) = \frac{\gamma}{2}\, P^{\gamma/2 - 1} .$$
#
# For $0 < \gamma \le 2$ the exponent $\gamma/2 - 1$ is at most zero, so $h'$ never increases, and $h$ is concave. To the right of $\hat P$ the curve climbs more slowly than its tangent, and to the left it drops faster, so on both sides it ends up lower.
#
# The mean value theorem makes this a proof. It says that a curve's rise between two points is the step from one to the other, times its derivative at some point $\xi$ in between.


# %% jupyter={"source_hidden": true}
@unfold("Inequality (13)")
def inequality_13(lines):
    gamma, y, y_hat = 1.5, 9j, 4
    P, P_hat = abs(y) ** 2, abs(y_hat) ** 2

    def h(P):
        return P ** (gamma / 2)

    def derivative(P):
        return (h(P + 1e-4) - h(P - 1e-4)) / 2e-4

    mean_slope = (h(P) - h(P_hat)) / (P - P_hat)
    xi = (mean_slope / (gamma / 2)) ** (1 / (gamma / 2 - 1))
    lines.example = (
        r"$\gamma = 1.5$, $\hat y = 4$ and $y = 9\mathrm{j}$, so that $\hat P = 16$ and $P = 81$. "
        rf"Here $\xi$ is {xi:.1f}."
    )
    lines.start(r"|y|^\gamma", abs(y) ** gamma, why="The function that we want to bound.")
    lines.step(
        r"= \new{h(P)}",
        h(P),
        ask=r"How is this written in terms of the power $P = |y|^2$?",
        hint=r"$|y|^\gamma = (|y|^2)^{\gamma/2}$.",
        why=r"Only the magnitude of $y$ matters, so a complex output leaves us with one real variable.",
    )
    lines.step(
        r"= \new{h(\hat P) + h'(\xi)\,(P - \hat P)}",
        h(P_hat) + derivative(xi) * (P - P_hat),
        ask=r"Write $h(P)$ as the current value plus a rise. What is the rise?",
        hint=r"It is a derivative times the distance $P - \hat P$.",
        why=r"The mean value theorem, with $\xi$ somewhere between $\hat P$ and $P$.",
    )
    lines.step(
        r"\le h(\hat P) + \new{h'(\hat P)}\,(P - \hat P)",
        h(P_hat) + derivative(P_hat) * (P - P_hat),
        ask=r"Replace the derivative at $\xi$ by the derivative at $\hat P$. Does the value go up or down?",
        hint=r"The derivative falls as the power grows. Take $P > \hat P$ first, and then $P < \hat P$.",
        why=r"If $P > \hat P$, then $h'(\hat P) \ge h'(\xi)$, and the derivative multiplies a positive number. "
        r"If $P < \hat P$, then $h'(\hat P) \le h'(\xi)$, and it multiplies a negative number. "
        r"Either way the value goes up. Only this line needs $\gamma \le 2$.",
    )
    lines.step(
        r"= \new{\hat P^{\gamma/2}} + \new{\frac{\gamma}{2}\, \hat P^{\gamma/2 - 1}}\,(P - \hat P)",
        P_hat ** (gamma / 2) + gamma / 2 * P_hat ** (gamma / 2 - 1) * (P - P_hat),
        ask=r"That is the tangent at $\hat P$. What are its height and its slope?",
        hint=r"Put $\hat P$ into the formulas for $h$ and $h'$.",
        why=r"$h(P) = P^{\gamma/2}$, and its derivative follows from the rule for a power.",
    )
    lines.step(
        r"= \new{|\hat y|^\gamma} + \frac{\gamma}{2}\, \new{|\hat y|^{\gamma - 2}} \big(\new{|y|^2 - |\hat y|^2}\big)",
        abs(y_hat) ** gamma + gamma / 2 * abs(y_hat) ** (gamma - 2) * (abs(y) ** 2 - abs(y_hat) ** 2),
        ask=r"Go back from powers to outputs. What exponent does $|\hat y|$ have in the slope?",
        hint=r"$\hat P = |\hat y|^2$, so every exponent doubles.",
        why=r"Twice $\gamma/2$ is $\gamma$, and twice $\gamma/2 - 1$ is $\gamma - 2$.",
    )


# %% [markdown] tags=["lemma"]
# > **Lemma 8.1 (the tangent bound).** Let $0 < \gamma \le 2$ and $\hat y \ne 0$. Then for every complex $y$,
# >
# > $$|y|^\gamma \le |\hat y|^\gamma + \frac{\gamma}{2}\, |\hat y|^{\gamma - 2} \big(|y|^2 - |\hat y|^2\big), \qquad (13)$$
# >
# > with equality when $|y| = |\hat y|$.
#
# At $\gamma = 1$ and $|\hat y| = 2$, the right-hand side is $2 + \tfrac14(|y|^2 - 4) = \tfrac14 |y|^2 + 1$, our parabola by hand.

# %% [markdown]
# Let us test (13) on ten thousand random pairs of powers. The gap is the right-hand side less the left.

# %%
rng = np.random.default_rng(8)
power = rng.uniform(0.01, 4, 10_000)  # P
power_hat = rng.uniform(0.01, 4, 10_000)  # the current P

least, greatest = {}, {}
for gamma in (0.5, 1, 1.8, 2, 2.2, 4):
    height = power_hat ** (gamma / 2)
    slope = gamma / 2 * power_hat ** (gamma / 2 - 1)
    bound = height + slope * (power - power_hat)
    gap = bound - power ** (gamma / 2)
    least[gamma], greatest[gamma] = gap.min(), gap.max()
    assert np.allclose(bound, tangent.tangent_bound(power, power_hat, gamma)), "The library's (13) differs."

rows = [[str(gamma), least[gamma], greatest[gamma]] for gamma in least]
show_table(["shape γ", "least gap", "greatest gap"], rows, "z.3f")

# %% tags=["prose-check"]
# The sign of the gap on each side of γ = 2.
assert all(least[shape] > -1e-12 for shape in (0.5, 1, 1.8, 2))
assert all(greatest[shape] < 1e-12 for shape in (2, 2.2, 4))

# %% [markdown]
# Below $\gamma = 2$ the gap is never negative, and at 2 it is zero. Above 2, $h$ is convex, and *the inequality is reversed*. Here is the library's version.

# %%
show_source(tangent.tangent_bound)

# %% [markdown]
# ## The slope is the weight
#
# Inequality (13) looks more complicated than what it bounds, but most of it is made of the known $\hat y$. We apply it to the contrast, and separate out the part that depends on $y$.


# %% jupyter={"source_hidden": true}
@unfold("From inequality (13) to the weight")
def to_the_weight(lines):
    gamma, y, y_hat, rho, lam = 1.5, 9j, 4, 2, 8
    r, r_hat, divisor = abs(y), abs(y_hat), (rho * lam) ** (gamma / 2)
    lines.example = r"$\gamma = 1.5$, $\hat y = 4$, $y = 9\mathrm{j}$, $\rho = 2$ and $\lambda = 8$."
    lines.start(
        r"\frac{|y|^\gamma}{(\rho\lambda)^{\gamma/2}}",
        r**gamma / divisor,
        why=r"The only term of $-\log p(y)$ that contains the output.",
    )
    lines.step(
        r"\le \frac{\new{|\hat y|^\gamma + \frac{\gamma}{2} |\hat y|^{\gamma - 2} (|y|^2 - |\hat y|^2)}}"
        r"{(\rho\lambda)^{\gamma/2}}",
        (r_hat**gamma + gamma / 2 * r_hat ** (gamma - 2) * (r**2 - r_hat**2)) / divisor,
        ask="What may replace the numerator?",
        hint="Dividing both sides of an inequality by a positive number keeps it true.",
        why="Inequality (13), with both sides divided by the same positive number.",
    )
    lines.step(
        r"= \frac{\frac{\gamma}{2} |\hat y|^{\gamma - 2}\, |y|^2 + \new{(1 - \frac{\gamma}{2})\, |\hat y|^\gamma}}"
        r"{(\rho\lambda)^{\gamma/2}}",
        (gamma / 2 * r_hat ** (gamma - 2) * r**2 + (1 - gamma / 2) * r_hat**gamma) / divisor,
        ask=r"Multiply out the bracket. What do the two terms without $y$ add up to?",
        hint=r"$|\hat y|^{\gamma - 2}\, |\hat y|^2 = |\hat y|^\gamma$.",
        why=r"Multiplying out leaves two terms without $y$, which are $|\hat y|^\gamma$ and $-\frac{\gamma}{2} |\hat y|^\gamma$.",
    )
    C = (1 - gamma / 2) * r_hat**gamma / divisor
    lines.step(
        r"= \new{\frac{\gamma}{2}\, \frac{|\hat y|^{\gamma - 2}}{(\rho\lambda)^{\gamma/2}}}\; |y|^2 + \new{C}",
        gamma / 2 * r_hat ** (gamma - 2) / divisor * r**2 + C,
        ask=r"Split the fraction in two. Which part can affect our choice of $y$?",
        hint=r"Adding a constant to a function does not move its minimum.",
        why=rf"The second part does not contain $y$, so we call it $C$. In the example it is {C:g}.",
    )


# %% [markdown] tags=["weight"]
# So, apart from a constant, the contrast is bounded by a multiple of the output's power:
#
# $$\frac{|y|^\gamma}{(\rho\lambda)^{\gamma/2}} \le \varphi\, |y|^2 + C, \qquad \varphi = \frac{\gamma}{2}\, \frac{|\hat y|^{\gamma - 2}}{(\rho\lambda)^{\gamma/2}} .$$
#
# The factor $\varphi$ is the weight, which lesson 04 defined as the derivative of the contrast with respect to the power. Now we see what it is for. Each frame has its own $\hat y_t$ and $\rho_t$, so with one component the difficult sum is bounded by $\sum_t \varphi_t |y_t|^2$ plus a constant, the weighted sum of squares that we wanted. With several, each component's weight is multiplied by its responsibility.

# %% [markdown]
# A weight can be large for two reasons.
#
# - *The prior expects a quiet frame*, so $\rho\lambda$ is small. At $\gamma = 2$ this is the only reason, and $\varphi = 1/(\rho\lambda)$ is the weight of [lesson 03b](03b_first_separator.ipynb).
# - *The current output is quiet*, which counts when $\gamma < 2$. At $\gamma = 1$ and $\rho\lambda = 1$ the weight is $1/(2|\hat y|)$, our factor by hand, so magnitudes of 0.1, 1 and 10 get the weights 5, 0.5 and 0.05.
#
# For $\gamma < 2$, a current output of zero would get an infinite weight, which is why the lemma excludes it. The diagonal loading of [lesson 05](05_mixture_and_cost.ipynb) keeps every power above zero, and the lemma holds with the loaded power in place of $|y|^2$, since its proof used only $P$.

# %% tags=["prose-check"]
# The three weights: each is the rise of the tangent over one unit of power.
powers = np.array([0.1, 1, 10]) ** 2
assert np.allclose(tangent.tangent_bound(1, powers, 1) - tangent.tangent_bound(0, powers, 1), [5, 0.5, 0.05])

# %% [markdown]
# **A good place to pause.** So far: for $\gamma \le 2$, the contrast is at most the weight times the power, plus a constant. Next we use this bound to lower a cost.

# %% [markdown] tags=["one-number"]
# ## One MM step on one number
#
# Take one microphone and one source, so that the demixing matrix is a number $w > 0$, and $y_t = w x_t$. With one component and $\rho\lambda = 1$, the cost without its constants is
#
# $$J(w) = \frac1T \sum_t |w x_t|^\gamma - 2\log w .$$
#
# Ordinary calculus can find the best $w$, so we can compare the steps of MM with the right answer.

# %% [markdown]
# ### By hand
#
# Take $\gamma = 1$ and two frames, $x_1 = 1$ and $x_2 = 3$. Then $J(w) = 2w - 2\log w$, which is least at $w = 1$. Suppose that we stand at $\hat w = 4$.
#
# 1. *Outputs.* The current outputs are $\hat y_1 = 4$ and $\hat y_2 = 12$.
# 2. *Bounds.* Our parabola, $|y| \le |y|^2/(2|\hat y|) + |\hat y|/2$, gives $|y_1| \le \tfrac18 |y_1|^2 + 2$ and $|y_2| \le \tfrac1{24} |y_2|^2 + 6$. The weights are $\tfrac18$ and $\tfrac1{24}$.
# 3. *Average.* With $y_1 = w$ and $y_2 = 3w$, the bounds are $\tfrac18 w^2 + 2$ and $\tfrac38 w^2 + 6$. Their mean, with the cost's log term, is the auxiliary function $B(w) = \tfrac14 w^2 + 4 - 2\log w$. ($B$ is for bound.)
# 4. *Minimise.* The derivative $\tfrac12 w - 2/w$ is zero at our new point, $w^+ = 2$.
#
# As in lesson 06, $J(w^+) \le B(w^+) \le B(\hat w) = J(\hat w)$, and the picture gives the three heights.

# %% jupyter={"source_hidden": true} tags=["one-step"]
# Draw that step.
grid = np.linspace(0.25, 5, 191)
cost, auxiliary = 2 * grid - 2 * np.log(grid), grid**2 / 4 + 4 - 2 * np.log(grid)
lesson08.plot_step(grid, cost, auxiliary, w_hat=4)

# %% tags=["prose-check"]
# The two bounds, their mean, and the two minima.
by_13 = tangent.tangent_bound(np.outer(grid, [1, 3]) ** 2, np.array([4, 12]) ** 2, 1)
assert np.allclose(by_13, np.outer(grid**2, [1 / 8, 9 / 24]) + [2, 6])
assert np.allclose(by_13.mean(axis=1) - 2 * np.log(grid), auxiliary)
assert np.allclose([grid[cost.argmin()], grid[auxiliary.argmin()]], [1, 2])

# %% [markdown]
# ### For any data and shape
#
# We do the same in symbols, for any $\gamma \le 2$, with the weights $\varphi_t = \frac{\gamma}{2} |\hat w x_t|^{\gamma - 2}$.


# %% jupyter={"source_hidden": true}
@unfold("One MM step on one number")
def one_mm_step(lines):
    gamma, x, w_hat, w = 1.5, np.array([1, 4j]), 4, 2
    phi = gamma / 2 * abs(w_hat * x) ** (gamma - 2)
    C = np.mean((1 - gamma / 2) * abs(w_hat * x) ** gamma)
    V = np.mean(phi * abs(x) ** 2)

    def B(w):
        return tangent.tangent_bound(abs(w * x) ** 2, abs(w_hat * x) ** 2, gamma).mean() - 2 * np.log(w)

    lines.example = (
        r"$\gamma = 1.5$, $x = (1, 4\mathrm{j})$ and $\hat w = 4$, so that the weights are $3/8$ and $3/16$. "
        r"The first four lines are evaluated at $w = 2$."
    )
    lines.start(
        r"J(w) = \frac1T \sum_t |w x_t|^\gamma - 2\log w",
        np.mean(abs(w * x) ** gamma) - 2 * np.log(w),
        why="The cost.",
    )
    lines.step(
        r"\le \frac1T \sum_t \new{\varphi_t\, |w x_t|^2} + \new{C} - 2\log w",
        np.mean(phi * abs(w * x) ** 2) + C - 2 * np.log(w),
        ask="Bound each frame's term. What does the sum become?",
        hint="Each term is at most its weight times its power, plus a constant. Leave the logarithm alone.",
        why=rf"Inequality (13), once for each frame. $C$ is the mean of the frames' constants, here {C:g}.",
    )
    lines.step(
        r"= \new{V w^2} + C - 2\log w",
        V * w**2 + C - 2 * np.log(w),
        ask="What can be taken outside the sum?",
        hint=r"$|w x_t|^2 = w^2 |x_t|^2$, and $w$ is the same in every frame.",
        why=r"What is left of the sum is one number, $V = \frac1T \sum_t \varphi_t |x_t|^2$, "
        f"here {V:g}. This line is the auxiliary function $B(w)$.",
    )
    lines.claim(
        r"B'(w) && = \new{2 V w - \frac{2}{w}}",
        (B(w + 1e-5) - B(w - 1e-5)) / 2e-5,
        2 * V * w - 2 / w,
        ask=r"What is the derivative of $B$?",
        hint=r"$V$ and $C$ were computed from $\hat w$, so they are constants.",
        why=r"The derivative is negative for small $w$ and positive for large $w$, so its one zero is the minimum.",
    )
    lines.claim(
        r"w^+ && = \new{\frac{1}{\sqrt{V}}}",
        minimize_scalar(B, bounds=(0.01, 10), options={"xatol": 1e-9}).x,
        1 / np.sqrt(V),
        ask="Where is that derivative zero?",
        hint=r"Multiply $2Vw - 2/w = 0$ by $w/2$.",
        why=r"The derivative is zero where $V w^2 = 1$. The number on the left comes from a numerical search for the minimum of $B$.",
        tolerance=1e-5,
    )


# %% [markdown] tags=["three-computations"]
# One MM step is therefore three short computations:
#
# $$\varphi_t = \frac{\gamma}{2}\, |\hat w x_t|^{\gamma - 2}, \qquad V = \frac1T \sum_t \varphi_t\, |x_t|^2, \qquad w^+ = \frac{1}{\sqrt V} .$$
#
# This is the pattern of lesson 03b: weights, a weighted covariance, and a division by a square root. With one microphone, the weighted covariance $V$ is a single number.


# %%
def J(w, x, gamma):
    return np.mean(np.abs(w * x) ** gamma) - 2 * np.log(w)


def mm_step(w_hat, x, gamma):
    y_hat = w_hat * x  # the current outputs, (T,)
    phi = gamma / 2 * np.abs(y_hat) ** (gamma - 2)  # their weights, (T,)
    V = np.mean(phi * np.abs(x) ** 2)
    return 1 / np.sqrt(V)


# %% [markdown]
# We continue our example, with a new bound at each new point.

# %% tags=["path"]
x = np.array([1, 3])
path = [4.0]
for _ in range(5):
    path.append(mm_step(path[-1], x, gamma=1))
costs = [J(w, x, gamma=1) for w in path]

assert np.all(np.diff(costs) < 1e-9), "The cost rose. Is γ at most 2, and the same in mm_step and J?"
show_table(["steps taken", "w", "cost J"], zip(range(len(path)), path, costs), ".3f")

# %% [markdown]
# The cost falls every time, and $w$ closes in on 1.

# %% [markdown]
# ## Why there is no step size
#
# We never chose how far to move. We went to the bottom of a bound that was built from the data. Gradient descent, $w \leftarrow w - \eta\, J'(w)$, leaves the step size $\eta$ to us.
#
# For our two frames $\eta = 0.5$ works well. But what if the recording is 100 times quieter, or louder? We give each method 30 steps from $w = 4$.

# %% tags=["levels"]
eta, results = 0.5, []
for level in (0.01, 1, 100):
    recording = level * x
    by_mm = by_gradient = 4.0
    for _ in range(30):
        by_mm = mm_step(by_mm, recording, gamma=1)
        derivative = np.mean(np.abs(recording)) - 2 / by_gradient  # J'(w) at γ = 1
        by_gradient = abs(by_gradient - eta * derivative)  # w and −w give the same cost
    best = 2 / np.mean(np.abs(recording))
    results.append([str(level), best, by_mm, by_gradient])
show_table(["level of x", "best w", "MM", "gradient descent"], results, ".4g")

# %% tags=["prose-check"]
# The first steps of MM, and which method finds the best w at each level.
assert np.allclose(path[:3], [4, 2, np.sqrt(2)])
best_ws, mm_ws, gradient_ws = np.array([result[1:] for result in results]).T
assert np.allclose(best_ws, [100, 1, 0.01]) and np.allclose(mm_ws, best_ws)
assert list(np.isclose(gradient_ws, best_ws, rtol=0.5)) == [False, True, False]

# %% [markdown]
# Gradient descent works only at the level for which its step size was chosen. On the quiet recording its steps are far too short, and on the loud one they keep jumping over the minimum. MM is right all three times, because $V$ grows and shrinks with the data. That matters for speech, whose thousands of bins lie at very different levels.

# %% [markdown]
# ## How far does a step go?
#
# The steps are safe, but are they long enough? The widget runs `mm_step` from $w = 0.65\,w_\text{best}$, where $w_\text{best}$ minimises the cost. On the left are the cost and the latest bound, with the new point in red on both and the earlier ones in grey. On the right is the error $\log(w / w_\text{best})$ after each step, pale for those still to come.
#
# **Predict.** How many steps does $\gamma = 2$ need? And above 2, where the "bound" lies below the cost, will a step be too short or too long?

# %% jupyter={"source_hidden": true} tags=["steps-widget"]
# Draw the steps of mm_step on the cost J.
lesson08.explore_descent(J, mm_step, x).named({"gamma": 2}, {"gamma": 3.5}, {"gamma": 4, "n_steps": 6})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# At $\gamma = 2$ the bound is the cost itself, so one step is enough. Below 2 the bound is narrower than the cost, and each step stops short. Above 2 it is too wide, and the step overshoots. At $\gamma = 3.5$ the first step *raises* the cost, at $\gamma = 4$ the steps jump between two values for ever, and beyond 4 the jumps grow.
#
# </details>

# %% tags=["prose-check"]
# What the answer says about the widget.
for shape in (2, 3.5, 4, 4.2):
    minimum = (shape / 2 * np.mean(np.abs(x) ** shape)) ** (-1 / shape)
    after_one = mm_step(0.65 * minimum, x, shape)
    after_two = mm_step(after_one, x, shape)
    assert np.isclose(after_one, minimum) == (shape == 2)
    assert (J(after_one, x, shape) > J(0.65 * minimum, x, shape)) == (shape > 2)
    assert np.isclose(after_two, 0.65 * minimum) == (shape == 4)
    assert (after_two < 0.64 * minimum) == (shape > 4)

# %% [markdown]
# We can work out exactly how much of the error a step removes. With $m = \frac1T \sum_t |x_t|^\gamma$, the cost is $J(w) = m\, w^\gamma - 2\log w$.


# %% jupyter={"source_hidden": true}
@unfold("The error after one step")
def error_after_a_step(lines):
    gamma, x, w_hat = 1.5, np.array([1, 4j]), 4
    m = np.mean(abs(x) ** gamma)
    V = np.mean(gamma / 2 * abs(w_hat * x) ** (gamma - 2) * abs(x) ** 2)
    w_new = 1 / np.sqrt(V)
    w_best = minimize_scalar(
        lambda w: m * w**gamma - 2 * np.log(w), bounds=(0.01, 10), options={"xatol": 1e-9}
    ).x
    lines.example = (
        rf"$\gamma = 1.5$, $x = (1, 4\mathrm{{j}})$ and $\hat w = 4$, so that $m = {m:g}$. "
        rf"A numerical search gives $w_\text{{best}} = {w_best:.3f}$."
    )
    lines.claim(
        r"V && = \frac{\gamma}{2}\, m\, \hat w^{\gamma - 2}",
        V,
        gamma / 2 * m * w_hat ** (gamma - 2),
        why=r"Put the weights into $V$, and use $|x_t|^{\gamma - 2}\, |x_t|^2 = |x_t|^\gamma$.",
    )
    lines.step(
        r"= \new{w_\text{best}^{-\gamma}}\; \hat w^{\gamma - 2}",
        w_best**-gamma * w_hat ** (gamma - 2),
        ask=r"The derivative of $J$ is zero at $w_\text{best}$. What does that say about $\frac{\gamma}{2} m$?",
        hint=r"$J'(w) = \gamma\, m\, w^{\gamma - 1} - 2/w$. Multiply it by $w/2$.",
        why=r"The derivative $J' = \gamma\, m\, w^{\gamma - 1} - 2/w$ is zero at $w_\text{best}$. "
        r"Multiplying by $w/2$ gives $\frac{\gamma}{2}\, m\, w_\text{best}^\gamma = 1$.",
        tolerance=1e-5,
    )
    lines.claim(
        r"w^+ && = \new{w_\text{best}^{\gamma/2}\; \hat w^{1 - \gamma/2}}",
        w_new,
        w_best ** (gamma / 2) * w_hat ** (1 - gamma / 2),
        ask="So where does the step land?",
        hint=r"$w^+ = V^{-1/2}$.",
        why=r"Since $w^+ = V^{-1/2}$, each exponent is multiplied by $-1/2$.",
        tolerance=1e-5,
    )
    lines.claim(
        r"\log\frac{w^+}{w_\text{best}} && = \new{\Big(1 - \frac{\gamma}{2}\Big)} \log\frac{\hat w}{w_\text{best}}",
        np.log(w_new / w_best),
        (1 - gamma / 2) * np.log(w_hat / w_best),
        ask="How does the new error compare with the old one?",
        hint=r"Divide both sides by $w_\text{best}$, and take logarithms.",
        why=r"Division by $w_\text{best}$ leaves $(\hat w / w_\text{best})^{1 - \gamma/2}$ on the right. "
        "Then we take logarithms.",
        tolerance=1e-5,
    )


# %% [markdown] tags=["rate"]
# We have found that
#
# $$\text{new error} = \Big(1 - \frac{\gamma}{2}\Big) \times \text{old error} .$$
#
# On a logarithmic axis, each step covers the fraction $\gamma/2$ of the distance to the minimum. At $\gamma = 1$ that is half, which is why our example went $4,\ 2,\ \sqrt2$. This exact rate belongs to the one-number problem, but the guarantee of descent needs only Lemma 8.1, and will carry over to matrices.
#
# Above $\gamma = 2$, where (13) is reversed, the guarantee is lost. Tang et al.'s own shapes, 1.8 and 2, are safe. [Appendix A5](A5_safeguards.ipynb) shows the failure on speech, and how the library shortens the step to prevent it.

# %% [markdown]
# ## Summary
#
# - For $0 < \gamma \le 2$, $|y|^\gamma$ is concave in the power $|y|^2$, and so lies under its tangent (Lemma 8.1). Above 2 the inequality is reversed.
# - The tangent's slope gives the weight $\varphi$, and the contrast is bounded by a weighted sum of squares in which quiet frames count most.
# - Moving to the minimum of that bound cannot raise the cost, and needs no step size.
#
# [Lesson 09](09_demixing_update.ipynb) takes the same step with a matrix in place of the number $w$.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# Solving a hard problem by a sequence of weighted least-squares problems is known as iteratively reweighted least squares. Weiszfeld used it in 1937 for exercise 08.2 at $\gamma = 1$, as [Beck and Sabach (2015)](A6_bibliography.ipynb#Beck-and-Sabach-(2015)) tell. [Ono and Miyabe (2010)](A6_bibliography.ipynb#Ono-and-Miyabe-(2010)) used the parabola to remove the step size from ICA, [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)) carried it to IVA, and [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) take (13) from them.
#
# - [Hunter and Lange (2004)](A6_bibliography.ipynb#Hunter-and-Lange-(2004)) collect the usual ways to build an auxiliary function. Read it first.
# - [Ono and Miyabe (2010)](A6_bibliography.ipynb#Ono-and-Miyabe-(2010)) prove the bound for a whole class of super-Gaussian contrasts. Compare their condition with ours, that $h'$ must not increase.
# - [Sun et al. (2017)](A6_bibliography.ipynb#Sun-et-al.-(2017)) survey MM in signal processing. Turn to it when you need a bound of your own.

# %% [markdown]
# ## Exercises
#
# ### Exercise 08.1 · The parabola
#
# Write the right-hand side of inequality (13) in the form $a\,|y|^2 + b$. The array `y_hat` of current outputs is complex, (N,), and `gamma` is a number. Return the pair `(a, b)`, each (N,).
#
# To test yourself, $\gamma = 1$ and $\hat y = 2$ should give $a = \tfrac14$ and $b = 1$. Then look at the sign of $b$ for other shapes. How does it show that the parabola cannot be a bound when $\gamma > 2$?


# %% nbgrader={"grade": false, "grade_id": "08_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def parabola(y_hat, gamma):
    """Return (a, b), each (N,)."""
    ### BEGIN SOLUTION
    # b is the parabola's height at y = 0, where |y|^γ is 0. For γ > 2 it is negative.
    magnitude = np.abs(y_hat)
    a = gamma / 2 * magnitude ** (gamma - 2)
    b = (1 - gamma / 2) * magnitude**gamma
    return a, b
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "08_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("08.1", parabola)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# At $y = 0$ the parabola has the height $b$, and $|y|^\gamma$ is 0. For $\gamma > 2$, $b$ is negative, so the parabola lies below the curve there.
#
# </details>

# %% [markdown]
# ### Exercise 08.2 · A centre that resists outliers
#
# Given points $z_1, \dots, z_N$ in the complex plane, we want the centre $m$ that minimises $\sum_n |z_n - m|^\gamma$. At $\gamma = 2$ it is their mean. At $\gamma = 1$ it is a kind of median, which a distant point hardly moves.
#
# Derive one MM step from the current centre $\hat m$. Bound each term by (13), with $z_n - m$ in the place of $y$, and minimise the bound over $m$. You can treat the real and imaginary parts of $m$ separately, since $|z|^2$ is the sum of the squares of the two parts of $z$.
#
# `z` is complex, (N,); `m_hat` is a complex number; `gamma` is a number below 2. Return the next centre, a complex number.


# %% nbgrader={"grade": false, "grade_id": "08_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def next_centre(z, m_hat, gamma):
    """Return m after one MM step from m_hat."""
    ### BEGIN SOLUTION
    # The bound is Σ φ |z − m|² plus a constant, and the weighted mean minimises it.
    phi = gamma / 2 * np.abs(z - m_hat) ** (gamma - 2)
    return np.sum(phi * z) / np.sum(phi)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "08_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("08.2", next_centre)

# %% [markdown]
# ### Exercise 08.3 · Another contrast function (transfer)
#
# Many ICA programs use the contrast function $\log\cosh|y|$ in place of $|y|^\gamma$. It too is a concave function of the power $P = |y|^2$. Derive its counterpart of (13): write it as $h(P)$, and take the tangent at $\hat P = |\hat y|^2$. The derivative of $\log\cosh r$ is $\tanh r$.
#
# `y` and `y_hat` are complex, (N,). Return the value at `y` of the bound that touches at `y_hat`, as (N,). Does the weight stay finite as $\hat y \to 0$?


# %% nbgrader={"grade": false, "grade_id": "08_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def log_cosh_bound(y, y_hat):
    """Return the tangent bound on log cosh|y|, (N,)."""
    ### BEGIN SOLUTION
    # The weight tends to 1/2 as ŷ → 0, because log cosh has no corner there.
    magnitude = np.abs(y_hat)
    phi = np.tanh(magnitude) / (2 * magnitude)
    return np.log(np.cosh(magnitude)) + phi * (np.abs(y) ** 2 - magnitude**2)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "08_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("08.3", log_cosh_bound)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# Yes. For small $r$, $\tanh r \approx r$, so the weight tends to $\tfrac12$. Unlike $|y|$, this contrast function has no corner at zero, and the parabola need not become ever narrower.
#
# </details>
