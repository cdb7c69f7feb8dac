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
# # 06 · Jensen's inequality and the E-step
#
# **Question.** Each frame of speech comes from one of several components, but nobody tells us which. How can we fit them all the same, and be sure that the cost does not rise?
#
# **Aims.** By the end you can
#
# - work out how probable it is that each component made a frame;
# - explain why lowering a bound that touches the cost also lowers the cost;
# - prove Jensen's inequality, and build such a bound with it;
# - compute the probabilities for a frame of thousands of bins.
#
# **Time.** About 105 minutes to read, and 40 for the exercises.

# %%
import numpy as np
from scipy import special

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation import covariance, density, jensen, mixture, scale
from iva_teach.views import lesson06, listen, pipeline, plot_spectrograms, show_source, show_table, unfold

# %% [markdown] tags=["recap"]
# ## Recap
#
# [Lesson 04](04_shape_of_speech.ipynb) gave a frame $\mathbf{y}_t$ of one output, with $F$ bins, a density with the spectrum $\boldsymbol\Lambda = (\lambda_1, \dots, \lambda_F)$, the frame gain $\rho$ and the shape $\gamma$:
#
# $$p(\mathbf{y}_t \mid \rho_t \boldsymbol\Lambda, \gamma) = \prod_f \frac{1}{\pi\, \Gamma(2/\gamma + 1)\, \rho_t \lambda_f} \exp\left(-\frac{|y_{ft}|^\gamma}{(\rho_t \lambda_f)^{\gamma/2}}\right). \qquad (3)$$
#
# [Lesson 05](05_mixture_and_cost.ipynb) mixed $I$ such components, each with its own parameters. Component $i$ is chosen with probability $\pi_i$, and we write $p_{ti}$ for its density at frame $t$. Over $K$ outputs and $T$ frames, the cost is
#
# $$J = -\frac{1}{T} \sum_{k,t} \log \sum_i \pi_i^k\, p_{ti}^k - 2\sum_f \log|\det \mathbf{W}_f| , \qquad (6)$$
#
# which we minimise over the demixing matrices and all the $\pi_i$, $\lambda$ and $\rho$.

# %%
pipeline("prior", "cost")

# %% [markdown]
# ## One frame, two components
#
# Take one frame of one output, and drop $t$ and $k$. Let component 1 describe vowels and component 2 hisses, with $\pi_1 = 0.75$ and $\pi_2 = 0.25$. According to the model, a component $z$ was chosen, and the frame was then drawn from its density. We see the frame but never $z$, which is therefore a **hidden variable**, or latent variable.

# %% [markdown]
# The frame is evidence about $z$. Suppose that its densities (3) are $p_1 = 0.04$ and $p_2 = 0.28$. It fits component 2 seven times better, but component 1 is chosen three times as often. Which made it?
#
# Make 10,000 frames, and count those that land in a small region, of volume 0.1, around ours. A density times a small volume is a probability. Component 1 makes 7500, of which $7500 \times 0.04 \times 0.1 = 30$ land there. Component 2 makes 2500, of which $2500 \times 0.28 \times 0.1 = 70$ do. So 70% of the frames that look like ours come from component 2.

# %% [markdown]
# The 10,000 and the volume cancel, which leaves Bayes' rule. The probability that $z = i$, given the frame, is the **posterior**
#
# $$r_i = \frac{\pi_i p_i}{p}, \qquad p = \pi_1 p_1 + \dots + \pi_I p_I ,$$
#
# where $p$ is the frame's density under the whole mixture. In the picture, each component is a rectangle of width $\pi_i$ and height $p_i$, and its posterior is its fraction of the total area.

# %% tags=["areas"]
pi = np.array([0.75, 0.25])  # the mixture coefficients, (I,)
p_each = np.array([0.04, 0.28])  # the frame's density under each component, (I,)

joint = pi * p_each
posterior = joint / joint.sum()
lesson06.plot_areas(pi, p_each)

# %% [markdown]
# The total area is $p = 0.1$, and the posterior is $(0.3, 0.7)$. We need not declare a winner. We can count this frame as 0.3 of a frame for component 1, and 0.7 for component 2.
#
# The fraction that we assign to component $i$ is its **responsibility** $q_i$. Responsibilities are never negative, and sum to 1. Many books keep the word for the natural choice, $q_i = r_i$, but we shall try other choices in order to prove that this one is best.

# %% [markdown]
# ## The EM algorithm
#
# Our frame adds $-\log(\pi_1 p_1 + \pi_2 p_2)$ to the cost, and the log of a sum does not simplify. Each derivative has the whole sum in its denominator, and with it every parameter, so no formula solves the equations.
#
# If we were told that $z = 2$, we could use $-\log \pi_2 - \log p_2$ instead, and the log would undo the exponential in (3) and turn its product into a sum. We would sort the frames by component, and fit each component to its own.

# %% [markdown]
# So if we knew the hidden variables, we could fit the parameters. And if we knew the parameters, Bayes' rule would tell us about the hidden variables. Knowing neither, we start from rough parameters and alternate.
#
# 1. The **E-step** holds the parameters fixed, and sets each frame's responsibilities to its posterior.
# 2. The **M-step** holds the responsibilities fixed, and fits each component to the frames, weighted by its responsibility for them.
#
# This is the **expectation-maximisation (EM)** algorithm of [Dempster et al. (1977)](A6_bibliography.ipynb#Dempster-et-al.-(1977)). (The M-step *maximises* a log-likelihood, which for us means that it minimises a cost.) It sounds reasonable, but neither step works on $J$ itself. Why should $J$ fall?

# %% [markdown]
# ## Lowering a hard function by way of an easy one
#
# Let $J(\theta)$ be any cost, and $\hat\theta$ the current value of its parameters. A function $Q(\theta)$ is an **auxiliary function** for $J$ at $\hat\theta$ if it has two properties.
#
# 1. It is an upper bound: $Q(\theta) \ge J(\theta)$ for every $\theta$.
# 2. It touches the cost at the current value: $Q(\hat\theta) = J(\hat\theta)$.
#
# For $J(\theta) = \theta^2$ and $\hat\theta = 6$, one such function is $Q(\theta) = \theta^2 + (\theta - 6)^2$, because the added square is never negative and vanishes at 6. Let us ignore $J$, and move to the minimum of $Q$.

# %% tags=["mm-step"]
lesson06.plot_mm_step()

# %% [markdown]
# The cost starts level with $Q$ and is never above it, so it has to fall at least as far as $Q$ does. Here is that argument for any auxiliary function, with $\theta^+$ for the new parameters.


# %% jupyter={"source_hidden": true}
@unfold("Lowering an auxiliary function lowers the cost")
def descent_by_an_auxiliary_function(lines):
    current, new = 6, 3

    def J(theta):
        return theta**2

    def Q(theta):
        return theta**2 + (theta - current) ** 2

    lines.example = (
        r"$J(\theta) = \theta^2$ and $Q(\theta) = \theta^2 + (\theta - 6)^2$, "
        r"with $\hat\theta = 6$ and $\theta^+ = 3$."
    )
    lines.start(
        r"J(\theta^+)", J(new), why="The cost after the move. We want to compare it with the cost before."
    )
    lines.step(
        r"\le \new{Q}(\theta^+)",
        Q(new),
        ask=r"What do we know to be at least as large, at the same $\theta^+$?",
        hint="Use the first property of an auxiliary function.",
        why=r"$Q$ never lies below $J$, wherever we move to.",
    )
    lines.step(
        r"\le Q(\new{\hat\theta})",
        Q(current),
        ask=r"How does this compare with the value of $Q$ where we started?",
        hint=r"Recall how we chose $\theta^+$.",
        why=r"We chose $\theta^+$ to lower $Q$.",
    )
    lines.step(
        r"= \new{J}(\hat\theta)",
        J(current),
        ask="How do we get back to the cost?",
        hint="We have not yet used the second property.",
        why=r"$Q$ touches $J$ at $\hat\theta$. So the cost after the move is at most the cost before it.",
    )


# %% [markdown] tags=["mm-chain"]
# In one line,
#
# $$J(\theta^+) \;\le\; Q(\theta^+) \;\le\; Q(\hat\theta) \;=\; J(\hat\theta) .$$
#
# We then build a new $Q$ that touches at $\theta^+$, and repeat. This is **majorisation-minimisation (MM)**; to majorise a function is to bound it from above. Touching is essential: if $Q$ began above $J$, it could fall while $J$ rose beneath it. But we need not reach the minimum of $Q$, since any move that does not raise $Q$ will do.
#
# MM pays when $J$ is hard and $Q$ is easy, so we want a $Q$ with no log of a sum in it.

# %% [markdown]
# ## Jensen's inequality
#
# To move a log inside a sum, we compare the log of a mean with the mean of the logs. Take $u_1 = 2$ and $u_2 = 10$ with probabilities $q_1 = 0.75$ and $q_2 = 0.25$.
#
# - The mean is $m = 0.75 \times 2 + 0.25 \times 10 = 4$, and its log is 1.39.
# - The mean of the logs is $0.75 \log 2 + 0.25 \log 10 = 1.10$, which is less.
#
# The picture shows why. Go a quarter of the way along the chord between the two points. That is a quarter of the way from 2 to 10, which is $m$, and from $\log 2$ to $\log 10$, which is the mean of the logs. The log bends downwards everywhere (it is *concave*), so the curve passes higher.

# %% tags=["chord"]
lesson06.plot_chord()

# %% [markdown]
# A chord joins only two points. For any number of positive $u_i$, with the mean $m = \sum_i q_i u_i$, we use the tangent at $m$, whose slope is $1/m$. Its height at $u$ is $\log m + (u - m)/m$, and the concave log never rises above it.


# %% jupyter={"source_hidden": true}
@unfold("Jensen's inequality for the log")
def jensens_inequality(lines):
    q, u = np.array([0.75, 0.25]), np.array([2, 10])
    m = q @ u
    lines.example = r"$q = (0.75, 0.25)$ and $u = (2, 10)$, so that $m = 4$."
    lines.start(r"\sum_i q_i \log u_i", q @ np.log(u), why="The mean of the logs.")
    lines.step(
        r"\le \sum_i q_i \new{\Big( \log m + \frac{u_i - m}{m} \Big)}",
        q @ (np.log(m) + (u - m) / m),
        ask=r"The log lies under its tangent at $m$. What may replace each $\log u_i$?",
        hint=r"The tangent passes through $(m, \log m)$ with slope $1/m$.",
        why=r"Each $\log u_i$ is at most the tangent's height at $u_i$, and no $q_i$ is negative.",
    )
    lines.step(
        r"= \new{(\log m) \sum_i q_i} + \new{\frac{1}{m} \sum_i q_i (u_i - m)}",
        np.log(m) * q.sum() + q @ (u - m) / m,
        ask="Split the sum in two. What can be taken outside each part?",
        hint=r"$m$ does not depend on $i$.",
        why=r"$\log m$ and $1/m$ are the same in every term.",
    )
    lines.step(
        r"= \new{\log \sum_i q_i u_i}",
        np.log(q @ u),
        ask="We know the value of both sums. What are they?",
        hint=r"The $q_i$ sum to 1, and $\sum_i q_i u_i$ is $m$ itself.",
        why=r"The first sum is 1, and the second is $m - m = 0$. That leaves $\log m$, the log of the mean.",
    )


# %% [markdown] tags=["jensen"]
# This is **Jensen's inequality** for the log ([Jensen (1906)](A6_bibliography.ipynb#Jensen-(1906))):
#
# $$\sum_i q_i \log u_i \;\le\; \log \sum_i q_i u_i .$$
#
# Only the step to the tangent opened a gap, and the tangent meets the curve at $m$ alone. So the sides are equal exactly when all the $u_i$ with $q_i > 0$ are the same.

# %% [markdown]
# ## A bound on the cost of one frame
#
# Our frame's cost is $-\log \sum_i \pi_i p_i = -\log 0.1 = 2.303$. Choose any responsibilities; we take $(0.6, 0.4)$, deliberately not the posterior. Jensen's inequality applies to a mean under $q$, so the first move is to put a $q$ into our sum.


# %% jupyter={"source_hidden": true}
@unfold("Jensen's bound on the cost of a frame")
def jensens_bound(lines):
    pi, p, q = np.array([0.75, 0.25]), np.array([0.04, 0.28]), np.array([0.6, 0.4])
    lines.example = r"$\pi_1 = 0.75$, $\pi_2 = 0.25$, $p_1 = 0.04$, $p_2 = 0.28$ and $q = (0.6, 0.4)$."
    lines.start(r"-\log \sum_i \pi_i p_i", -np.log(np.sum(pi * p)), why="The cost of the frame.")
    lines.step(
        r"= -\log \sum_i \new{q_i}\, \frac{\pi_i p_i}{\new{q_i}}",
        -np.log(np.sum(q * (pi * p / q))),
        ask=r"How can we give each term a factor $q_i$ without changing its value?",
        hint="Whatever you multiply by, you must also divide by.",
        why=r"Multiply and divide by $q_i$. The sum becomes the mean under $q$ of $u_i = \pi_i p_i / q_i$.",
    )
    lines.step(
        r"\le -\sum_i q_i \new{\log} \frac{\pi_i p_i}{q_i}",
        -np.sum(q * np.log(pi * p / q)),
        ask="Move the log inside the mean. Does the value go up or down?",
        hint="The mean of the logs is the smaller, but there is a minus sign in front.",
        why="By Jensen's inequality, the mean of the logs is the smaller, so its negative is the larger.",
    )
    lines.step(
        r"= \sum_i q_i \new{\big( \log q_i - \log \pi_i - \log p_i \big)}",
        np.sum(q * (np.log(q) - np.log(pi) - np.log(p))),
        ask="The log contains only a product and a quotient. How does it split?",
        hint="The minus sign turns the quotient upside down.",
        why=r"The log of a product is a sum of logs. Each $\log p_i$ stands alone, as we wanted.",
    )


# %% [markdown]
# So every choice of responsibilities gives an upper bound on the frame's cost:
#
# $$-\log \sum_i \pi_i p_i \;\le\; \sum_i q_i \big( -\log \pi_i - \log p_i \big) + \sum_i q_i \log q_i .$$
#
# The bracket is the easy cost that we would have if we knew that $z = i$, and its mean under $q$ is the *expectation* in the name EM. The last sum contains no parameter, and only shifts the bound. A zero $q_i$ is allowed if we count $0 \log 0$ as 0, as `special.xlogy(q, q)` does.


# %%
def frame_cost(pi, p_each):
    return -np.log(np.sum(pi * p_each))


def frame_bound(q, pi, p_each):
    cost_if_known = -np.log(pi) - np.log(p_each)  # one for each component, (I,)
    return np.sum(q * cost_if_known) + np.sum(special.xlogy(q, q))


# %% [markdown]
# ### Seeing the bound
#
# To draw the bound we need a problem with one parameter. Take one microphone and one frame of three bins, with $x = 1$ in each. Every bin's demixing matrix is the same positive number $w$, so $y = w$.
#
# The prior is fixed, with $\rho = 1$ and two Gaussian components. Each has the same variance in every bin, so here the index of $\lambda$ names the component. One is quiet ($\pi_1 = 0.7$, $\lambda_1 = 1$) and the other loud ($\pi_2 = 0.3$, $\lambda_2 = 12$). Adding the determinant's term, $-2 \log w$ for each bin, to the frame's cost and to its bound gives $J$ and $Q$.

# %%
toy_pi, toy_lam = np.array([0.7, 0.3]), np.array([1.0, 12.0])


def toy_p(w):
    one_bin = np.exp(-(w**2) / toy_lam) / (np.pi * toy_lam)  # the density (3) at γ = 2, (I,)
    return one_bin**3


def toy_cost(w):
    return frame_cost(toy_pi, toy_p(w)) - 6 * np.log(w)


def toy_bound(w, q_1):
    q = np.array([q_1, 1 - q_1])
    return frame_bound(q, toy_pi, toy_p(w)) - 6 * np.log(w)


# %% [markdown]
# The figure shows both, against $w$ and against $q_1$. The blue bar is the gap at $w = 1.6$, which the right $q_1$ closes. <span class="on-screen">Move $q_1$ until you find it.</span>
#
# **Predict.** At $w = 2$, where the output is louder, will it take a larger $q_1$ to close the gap, a smaller one, or the same?

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# Draw toy_cost and toy_bound.
lesson06.explore_bound(toy_cost, toy_bound).named({"q_1": 0.78, "w": 1.6}, {"q_1": 0.06, "w": 2})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# Much smaller: 0.06 in place of 0.78, because the loud component explains a louder output better. For each $w$ exactly one $q_1$ closes the gap, and none pushes the bound below the cost. Notice too that $J$ has two minima, while $Q$ always has one.
#
# </details>

# %% tags=["prose-check"]
# The numbers that the text quotes about the frame, the chord and the widget.
assert np.allclose(joint, [0.03, 0.07]) and np.allclose(posterior, [0.3, 0.7])
assert np.allclose([np.log(4), 0.75 * np.log(2) + 0.25 * np.log(10)], [1.39, 1.10], atol=0.005)
assert np.allclose(10_000 * pi * p_each * 0.1, [30, 70])
assert abs(frame_cost(pi, p_each) - 2.303) < 5e-4
assert abs(frame_bound(np.array([0.6, 0.4]), pi, p_each) - 2.495) < 5e-4
assert abs(frame_bound(np.array([0.6, 0.4]), pi, p_each) - frame_cost(pi, p_each) - 0.192) < 5e-4
for at, best in ((1.6, 0.78), (2, 0.06)):
    gaps = [toy_bound(at, percent / 100) - toy_cost(at) for percent in range(101)]
    assert np.argmin(gaps) == round(100 * best) and 0 <= min(gaps) < 5e-4

# %% [markdown]
# **A good place to pause.** So far: lowering an auxiliary function lowers the cost, and for any $q$ Jensen's inequality gives an easy upper bound. It remains to make it touch.

# %% [markdown]
# ## Closing the gap
#
# For our first frame, $q = (0.6, 0.4)$ gave the bound 2.495 on a cost of 2.303. Let us find a formula for that gap, in terms of the frame's density $p = \sum_i \pi_i p_i$ and the posterior $r_i = \pi_i p_i / p$.


# %% jupyter={"source_hidden": true}
@unfold("The gap between the bound and the cost")
def the_gap(lines):
    pi, p_each, q = np.array([0.75, 0.25]), np.array([0.04, 0.28]), np.array([0.6, 0.4])
    p, r = 0.1, np.array([0.3, 0.7])
    lines.example = (
        r"$\pi_1 p_1 = 0.03$ and $\pi_2 p_2 = 0.07$, so $p = 0.1$ and $r = (0.3, 0.7)$; $q = (0.6, 0.4)$."
    )
    lines.start(
        r"\sum_i q_i \log \frac{q_i}{\pi_i p_i} + \log p",
        np.sum(q * np.log(q / (pi * p_each))) + np.log(p),
        why=r"The bound, with its three logs joined into one, minus the cost $-\log p$.",
    )
    lines.step(
        r"= \sum_i q_i \log \frac{q_i}{\pi_i p_i} + \new{\sum_i q_i} \log p",
        np.sum(q * np.log(q / (pi * p_each))) + np.sum(q * np.log(p)),
        ask=r"We would like to join the two terms. How can $\log p$ become a sum over $i$ too?",
        hint="What do the responsibilities add up to?",
        why=r"The $q_i$ sum to 1, so we have only multiplied $\log p$ by 1.",
    )
    lines.step(
        r"= \sum_i q_i \log \frac{q_i\, \new{p}}{\pi_i p_i}",
        np.sum(q * np.log(q * p / (pi * p_each))),
        ask="Join the two sums. What is inside the log?",
        hint=r"Both sums have the factor $q_i$.",
        why=r"Take out the factor $q_i$, and join the two logs.",
    )
    lines.step(
        r"= \sum_i q_i \log \frac{q_i}{\new{r_i}}",
        np.sum(q * np.log(q / r)),
        ask="Part of that fraction is a quantity that we have already named. Which?",
        hint="Look at Bayes' rule, upside down.",
        why=r"The posterior is $r_i = \pi_i p_i / p$, so $p / (\pi_i p_i)$ is $1 / r_i$.",
    )


# %% [markdown]
# The last line is the Kullback–Leibler divergence of lesson 05:
#
# $$\text{bound} - \text{cost} = \sum_i q_i \log \frac{q_i}{r_i} = \mathrm{KL}(q \,\|\, r) .$$
#
# Since the bound is never below the cost, we have also proved that a KL divergence is never negative. (For densities, integrals replace the sums.) Choosing $q = r$ makes every log zero, and closes the gap. Nothing else does: Jensen's inequality is an equality only when all the $u_i = \pi_i p_i / q_i$ are the same, which makes $q_i$ proportional to $\pi_i p_i$.

# %% tags=["gaps"]
rows = []
for q_1 in (0.0, 0.1, 0.3, 0.6, 1.0):
    q = np.array([q_1, 1 - q_1])
    bound = frame_bound(q, pi, p_each)
    gap = bound - frame_cost(pi, p_each)
    divergence = np.sum(special.xlogy(q, q / posterior))
    assert np.isclose(gap, divergence), "The gap is not the KL divergence. Do q and π each sum to 1?"
    rows.append([str(q_1), bound, gap, divergence])
show_table(["q₁", "bound", "gap", "KL divergence"], rows, "z.3f")

# %% [markdown] tags=["e-step"]
# Even giving the whole frame to the likelier component, $q_1 = 0$, leaves a gap. The best responsibilities are the posterior, just as the E-step chooses. With $t$ and $k$ put back,
#
# $$q_{ti}^k = \frac{\pi_i^k\, p_{ti}^k}{\sum_l \pi_l^k\, p_{tl}^k} . \qquad (8)$$
#
# So **EM is a case of MM**. The E-step makes the bound touch, which turns it into an auxiliary function, and the M-step lowers it. An iteration therefore cannot raise the cost.

# %% [markdown]
# ## EM at work
#
# Let us run EM on our problem of three bins, where the M-step minimises $Q$ over $w$. Each $-\log p_i$ is $3w^2/\lambda_i$ plus a constant, so
#
# $$Q = 3 V w^2 - 6 \log w + \text{const}, \qquad\text{where}\qquad V = \frac{q_1}{\lambda_1} + \frac{q_2}{\lambda_2} .$$
#
# The derivative $6Vw - 6/w$ is zero at $w = 1/\sqrt{V}$. This is lesson 03b in miniature. A Gaussian's weight is one over its variance, so $V$ is the mean of the components' weights under $q$. The weighted covariance of our one frame is that weight times $|x|^2 = 1$, which is $V$ again. The M-step makes $wVw = 1$, as your row update made $\mathbf{w}^{\mathsf H}\mathbf{V}\mathbf{w} = 1$. We start from $w = 1.8$.


# %%
def toy_em(w, n_iter=4):
    rows = []
    for iteration in range(1, n_iter + 1):
        joint = toy_pi * toy_p(w)
        q = joint / joint.sum()  # the E-step
        rows.append([f"E-step {iteration}", q[0], w, toy_bound(w, q[0]), toy_cost(w)])

        V = np.sum(q / toy_lam)
        w = 1 / np.sqrt(V)  # the M-step
        rows.append([f"M-step {iteration}", q[0], w, toy_bound(w, q[0]), toy_cost(w)])
    return rows


show_table(["after", "q₁", "w", "Q", "J"], toy_em(w=1.8), ".3f")

# %% tags=["em-steps"]
lesson06.plot_em(toy_cost, toy_bound, toy_em(w=1.8, n_iter=3))

# %% [markdown]
# Each E-step brings $Q$ down to meet $J$. Each M-step lowers $Q$, and $J$ falls further still.
#
# We end at $w = 1.00$, where $J = 6.79$. From $w = 1.9$ we would end in the other minimum, at $w = 3.46$, where $J = 7.64$. MM promises that the cost does not rise, and not that we reach the lowest minimum, so the start matters.

# %% tags=["prose-check"]
# What the text says about the table, and about the two starts.
for start, end in ((1.8, (1.00, 6.79)), (1.9, (3.46, 7.64))):
    q_1s, ws, Qs, Js = np.array([row[1:] for row in toy_em(start)]).T
    assert np.allclose(Qs[::2], Js[::2]) and np.all(Qs[1::2] >= Js[1::2] - 1e-12)
    assert np.all(np.diff(Qs) < 1e-12) and np.all(np.diff(Js) < 1e-12)
    assert all(toy_bound(nudge * ws[1], q_1s[1]) > Qs[1] for nudge in (0.999, 1.001))
    assert np.allclose([ws[-1], Js[-1]], end, rtol=0, atol=0.005)

# %% [markdown] tags=["whole-bound"]
# ## The bound for a whole recording
#
# The cost of a recording has one log of a sum for each frame of each output. We give each its own responsibilities, replace it by its bound, and keep the determinant's term:
#
# $$Q = \frac{1}{T} \sum_{k,t,i} q_{ti}^k \big( \log q_{ti}^k - \log \pi_i^k - \log p_{ti}^k \big) - 2\sum_f \log|\det \mathbf{W}_f| . \qquad (7)$$
#
# Adding up the frames' gaps proves the result that we shall use again.
#
# > **Lemma 6.1 (the Jensen bound).** Let every $\mathbf{W}_f$ be invertible, and every $\pi_i^k$ and $p_{ti}^k$ positive. Let the $q_{ti}^k \ge 0$ be any numbers that sum to 1 over $i$. Then the bound (7) and the cost (6) satisfy $Q \ge J$, with equality exactly when the $q_{ti}^k$ are the posteriors (8).

# %% [markdown]
# For the M-step we need to see where each parameter sits in $Q$. So we write out $-\log p_{ti}$, dropping $t$, $i$ and $k$.


# %% jupyter={"source_hidden": true}
@unfold("The log of a component's density")
def the_log_density(lines):
    y, lam, rho, gamma, F = np.array([3 + 4j, 1j]), np.array([4, 2]), 3, 1.5, 2
    Gamma = special.gamma(2 / gamma + 1)
    lines.example = (
        r"$F = 2$ bins with $y = (3 + 4\mathrm{j},\ \mathrm{j})$; "
        r"$\lambda = (4, 2)$, $\rho = 3$ and $\gamma = 1.5$."
    )
    lines.start(
        r"-\log \prod_f \frac{\exp\big(-|y_f|^\gamma / (\rho\lambda_f)^{\gamma/2}\big)}"
        r"{\pi\, \Gamma(2/\gamma + 1)\, \rho \lambda_f}",
        -np.log(
            np.prod(np.exp(-(abs(y) ** gamma) / (rho * lam) ** (gamma / 2)) / (np.pi * Gamma * rho * lam))
        ),
        why="Minus the log of the density (3).",
    )
    lines.step(
        r"= \new{\sum_f} \bigg[ \log\big(\pi\, \Gamma(2/\gamma + 1)\, \rho \lambda_f\big)"
        r" + \frac{|y_f|^\gamma}{(\rho\lambda_f)^{\gamma/2}} \bigg]",
        np.sum(np.log(np.pi * Gamma * rho * lam) + abs(y) ** gamma / (rho * lam) ** (gamma / 2)),
        ask="What does the log do to the product, and to the exponential?",
        hint=r"For each bin, $-\log(e^{-a}/b) = \log b + a$.",
        why="The product over bins becomes a sum, and the log undoes the exponential.",
    )
    lines.step(
        r"= \new{F \log\pi + F \log\Gamma(\tfrac{2}{\gamma} + 1) + F \log\rho + \sum_f \log\lambda_f}"
        r" + \sum_f \frac{|y_f|^\gamma}{(\rho\lambda_f)^{\gamma/2}}",
        F * (np.log(np.pi) + np.log(Gamma) + np.log(rho))
        + np.sum(np.log(lam))
        + np.sum(abs(y) ** gamma / (rho * lam) ** (gamma / 2)),
        ask="Split the remaining log into four. Which of them are the same in every bin?",
        hint=r"A term with no $f$ in it is added $F$ times.",
        why=r"Of the four factors, only $\lambda_f$ changes from bin to bin.",
    )


# %% [markdown]
# Put this into (7). A frame's responsibilities sum to 1, so the term $F\log\pi$ contributes $KF\log\pi$ in all. Leaving the superscript $k$ unwritten,
#
# $$\begin{aligned} Q = {} & \frac{1}{T} \sum_{k,t,i} q_{ti} \bigg[ \log q_{ti} - \log\pi_i + F \log\Gamma(2/\gamma_i + 1) \\ & \qquad\qquad + F\log\rho_{ti} + \sum_f \log\lambda_{fi} + \sum_f \frac{|y_{ft}|^{\gamma_i}}{(\rho_{ti}\lambda_{fi})^{\gamma_i/2}} \bigg] \\ & + KF\log\pi - 2\sum_f \log|\det \mathbf{W}_f| . \qquad (9) \end{aligned}$$
#
# This is longer than the cost, but much easier to minimise. No term contains two components, and the parameters appear only in plain logs and powers.

# %% [markdown]
# ## The E-step in code
#
# A real frame's density is a product over thousands of bins, too small or too large for a float ([appendix A5](A5_safeguards.ipynb)). So we compute with $a_i = \log\pi_i + \log p_i$, and (8) becomes $q_i = e^{a_i} / \sum_l e^{a_l}$. Subtracting one number from all the $a_i$ divides the top and the bottom by the same factor, and changes nothing. If we subtract the largest, every exponential is at most 1, and one is exactly 1.


# %%
def responsibilities(log_pi, log_p):
    """The E-step (8) for one output. log_pi (I,), log_p (I, T) → q (I, T)."""
    a = log_pi[:, None] + log_p
    a = a - a.max(axis=0)  # in each frame, the largest becomes 0
    joint = np.exp(a)
    return joint / joint.sum(axis=0)


# %% [markdown]
# We try it on our frame, and again with both densities multiplied by $e^{-5000}$.

# %%
log_p = np.log(p_each)[:, None] + np.array([0, -5000])  # (I, T), with T = 2
q = responsibilities(np.log(pi), log_p)
print(q.round(3))
assert np.allclose(q, posterior[:, None]), "Each column should be the posterior that we found by hand."

# %% [markdown]
# Both columns are our posterior. The library's `e_step` returns $\log q$, because $q$ can *underflow*, or be rounded to zero. Its `contrast_bound` is the first term of (7).

# %%
show_source(jensen.e_step, jensen.contrast_bound)

# %% [markdown]
# Lemma 6.1 gives a sharp test of any E-step: afterwards, $Q$ must equal $J$. We try ours on made-up log-densities, and then a faulty one that forgets the mixture coefficients. The determinant's term cancels, so we leave it out; `mixture.contrast` is the rest of $J$.

# %%
rng = np.random.default_rng(6)
log_pi = np.log([0.6, 0.3, 0.1])  # (I,)
log_p = rng.uniform(-4, 0, size=(3, 50))  # (I, T)
J = mixture.contrast(log_pi, log_p)

right = responsibilities(log_pi, log_p)
faulty = responsibilities(np.zeros(3), log_p)
gap_right = jensen.contrast_bound(right, log_pi, log_p) - J
gap_faulty = jensen.contrast_bound(faulty, log_pi, log_p) - J
print(f"Q − J is {gap_right:z.6f} after the right E-step, and {gap_faulty:.6f} after the faulty one")
assert abs(gap_right) < 1e-9, "After an E-step, the bound must touch the cost."
assert np.allclose(right, np.exp(jensen.e_step(log_pi, log_p))), "The library's E-step differs from ours."

# %% tags=["prose-check"]
# The faulty E-step leaves a gap.
assert gap_faulty > 0.05

# %% [markdown]
# Any mistake that changes $q$ leaves the gap open, because only the posterior closes it.

# %% [markdown]
# ## Responsibilities on speech
#
# We separate two synthetic talkers, with two components each, from 80 frames of 2049 bins. Our `q_from(n)` runs the E-step for output 1 with the fitted parameters, but on only $n$ evenly spaced bins. We call a frame *in doubt* if its responsibilities lie between 0.01 and 0.99.

# %% jupyter={"source_hidden": true}
# Separate two talkers, and prepare an E-step for output 1 that sees only n bins.
scene, stft = iva.demo_scene(), iva.STFT()
X = stft.forward(scene.mixture)
K, F, T = X.shape
fit = iva.fit(X, "cggmm", n_iter=30)
model = fit.model
loaded_power = covariance.output_power(fit.W, covariance.covariance(X))[0]  # (F, T)
output = scale.demix(scale.minimal_distortion(fit.W), X)[0]  # after projection back, (F, T)
power = abs(output) ** 2


def log_p_from(n):
    bins = ((np.arange(n) + 0.5) * F / n).astype(int)
    log_p = []
    for rho, lam, gamma in zip(model.rho[0], model.lam[0], model.gamma):
        y_gamma = loaded_power[bins] ** (gamma / 2)
        log_p.append(density.log_density(y_gamma, rho, lam[bins], gamma))
    return np.array(log_p)  # (I, T)


def q_from(n):
    return responsibilities(model.log_pi[0], log_p_from(n))


# %% [markdown]
# **Predict.** With eight bins, a handful of the 80 frames are in doubt. How many will be with one bin? How many with all 2049?

# %% jupyter={"source_hidden": true} tags=["doubt"]
# Draw the responsibilities above the spectrogram of output 1.
lesson06.explore_posterior(power, 10, q_from).named({"n": 1}, {"n": F})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# Nearly all with one bin, and none with 2049. To see why, divide one responsibility by the other, and take the log. With $p_{fi}$ for the factor of bin $f$ in the density of component $i$,
#
# $$\log\frac{q_1}{q_2} = \log\frac{\pi_1}{\pi_2} + \sum_f \log\frac{p_{f1}}{p_{f2}} .$$
#
# Every bin adds its own evidence, so the sum grows in proportion to their number. A total of $\pm 5$ takes a frame out of doubt, since $e^5 > 0.99/0.01$, and here the total is typically 14 with eight bins and 4000 with all. Do not take such certainty literally: a component treats the bins as independent, but neighbouring bins of speech rise and fall together.
#
# </details>

# %% [markdown]
# On a full spectrogram, then, the E-step simply sorts the frames into two groups. The evidence swamps the mixture coefficients, and our faulty E-step would pass, so test an E-step on a few bins only. To hear the groups, we multiply each frame of output 1 by its responsibility.

# %% tags=["component-sounds"]
q = q_from(F)  # from all F bins, (I, T)
n_samples = 10 * 16000  # 10 seconds at 16 kHz
first = stft.inverse(q[0] * output, n_samples)
second = stft.inverse(q[1] * output, n_samples)
groups = {"output 1": first + second, "its component 1": first, "its component 2": second}
listen(groups)

# %% tags=["component-spectrograms"]
plot_spectrograms(groups, alt="Component 1 has the frames with hisses, and component 2 the rest.")

# %% [markdown]
# <span class="on-screen">Listen for the hisses.</span> Component 1 has about 17% of its energy above 4 kHz, and component 2 under 1%. We never told the algorithm what a hiss is: it began by dividing the frames into quiet and loud, and from there it only lowered the cost.

# %% tags=["prose-check"]
# What the text says about the responsibilities on speech.
assert (F, T, n_samples) == (2049, 80, scene.mixture.shape[1]) and special.expit(5) > 0.99
in_doubt = {n: np.sum(abs(q_from(n)[0] - 0.5) < 0.49) for n in (1, 8, F)}
assert in_doubt[1] >= 75 and 4 <= in_doubt[8] <= 9 and in_doubt[F] == 0
evidence = {n: np.median(abs(np.subtract(*log_p_from(n)))) for n in (8, F)}
assert 13 < evidence[8] < 15.5 and 3500 < evidence[F] < 4500

fitted_log_pi, full_log_p = model.log_pi[0], log_p_from(F)
faulty_bound = jensen.contrast_bound(responsibilities(np.zeros(2), full_log_p), fitted_log_pi, full_log_p)
assert abs(faulty_bound - mixture.contrast(fitted_log_pi, full_log_p)) < 1e-6

energy = q_from(F) ** 2 @ power.T  # (I, F)
above_4_khz = energy[:, F // 2 :].sum(axis=1) / energy.sum(axis=1)
assert 0.16 < above_4_khz[0] < 0.185 and above_4_khz[1] < 0.01

# The bound as written out in (9) equals the library's (7), for arbitrary responsibilities.
all_power = covariance.output_power(fit.W, covariance.covariance(X))
any_q = np.random.default_rng(6).dirichlet([1, 1], size=(K, T)).swapaxes(1, 2)  # (K, I, T)
written_out = K * F * np.log(np.pi)
for k, i in np.ndindex(K, 2):
    rho, lam, gamma = model.rho[k, i], model.lam[k, i], model.gamma[i]
    bracket = np.log(any_q[k, i]) - model.log_pi[k, i] + F * special.gammaln(2 / gamma + 1)
    bracket += F * np.log(rho) + np.log(lam).sum()
    bracket += np.sum((all_power[k] / np.outer(lam, rho)) ** (gamma / 2), axis=0)
    written_out += np.mean(any_q[k, i] * bracket)
assert np.isclose(written_out, jensen.contrast_bound(any_q, model.log_pi, model.log_p(all_power)), rtol=1e-9)

# %% [markdown]
# ## Summary
#
# - The component that made a frame is hidden, and the responsibilities divide the frame among the components.
# - An auxiliary function bounds the cost from above, and touches it at the current parameters. Lowering it lowers the cost, and MM does so repeatedly.
# - For any responsibilities, Jensen's inequality gives a bound $Q \ge J$ with no log of a sum. The E-step (8) makes it touch (Lemma 6.1), and the M-step lowers it, so EM is a case of MM.
# - Compute the E-step in logs. With thousands of bins, nearly every responsibility is 0 or 1.
#
# [Lesson 07](07_m_steps.ipynb) carries out the M-step.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# [Dempster et al. (1977)](A6_bibliography.ipynb#Dempster-et-al.-(1977)) named EM and set out the general method, and [Wu (1983)](A6_bibliography.ipynb#Wu-(1983)) gave conditions under which it converges. Our view, in which both steps lower the same $Q$, follows [Neal and Hinton (1998)](A6_bibliography.ipynb#Neal-and-Hinton-(1998)). In IVA, [Hao et al. (2010)](A6_bibliography.ipynb#Hao-et-al.-(2010)) fitted Gaussian mixture models by EM, [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)) used an auxiliary function for the demixing matrices, and [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) combine the two.
#
# - [Bishop (2006)](A6_bibliography.ipynb#Bishop-(2006)), chapter 9, goes from k-means to EM in general. It maximises the log-likelihood, so its bounds are ours upside down.
# - [Hunter and Lange (2004)](A6_bibliography.ipynb#Hunter-and-Lange-(2004)) is a short tutorial on MM, with other ways to build an auxiliary function.
# - [Cover and Thomas (2006)](A6_bibliography.ipynb#Cover-and-Thomas-(2006)), chapter 2, prove Jensen's inequality for any convex function, and apply it to the KL divergence.

# %% [markdown]
# ## Exercises
#
# ### Exercise 06.1 · The E-step from the data
#
# Write the E-step (8) without the library, for one output and Gaussian components with $\rho = 1$. One bin of component $i$ then has the log-density $-\log(\pi\lambda_{fi}) - |y_{ft}|^2/\lambda_{fi}$, where $\pi$ is `np.pi`, and a frame has the sum of these over its bins.
#
# `y` is complex with shape (F, T), the mixture coefficients `pi` are (I,), and the spectra `lam` are (I, F). The check uses 1000 bins, so work in logs. Write all the steps inside your function.


# %% nbgrader={"grade": false, "grade_id": "06_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def gaussian_posterior(y, pi, lam):
    """Return q itself, not its log: (I, T)."""
    ### BEGIN SOLUTION
    # log π_i + log p_ti, (I, T). The bracket is the same in every frame, and the @ sums over the bins.
    log_joint = (np.log(pi) - np.log(np.pi * lam).sum(axis=1))[:, None] - (1 / lam) @ abs(y) ** 2
    joint = np.exp(log_joint - log_joint.max(axis=0))
    return joint / joint.sum(axis=0)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "06_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("06.1", gaussian_posterior)

# %% [markdown]
# ### Exercise 06.2 · The cost of a hard decision
#
# Suppose that we give each frame wholly to the component with the largest posterior, so that one responsibility is 1 and the others are 0. Use the formula for the gap between a frame's bound and its cost to find the gap that this leaves.
#
# `log_pi` is (I,) and `log_p` is (I, T). When your function passes, show on paper that this gap never exceeds $\log I$. (How small can the largest of $I$ probabilities be?)


# %% nbgrader={"grade": false, "grade_id": "06_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def hard_gap(log_pi, log_p):
    """Return the gap in each frame, (T,)."""
    ### BEGIN SOLUTION
    # The KL divergence has one term, −log max_i r_i, and the largest of I probabilities is at least 1/I.
    log_joint = log_pi[:, None] + log_p
    return special.logsumexp(log_joint, axis=0) - log_joint.max(axis=0)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "06_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("06.2", hard_gap)

# %% [markdown]
# ### Exercise 06.3 · A softer E-step (transfer)
#
# Responsibilities of 0 or 1 can lock a frame into one component early in a fit. A remedy called *deterministic annealing* softens them. It multiplies the last sum in a frame's bound by a number $\tau > 1$, the temperature, and so minimises
#
# $$-\sum_i q_i \log(\pi_i p_i) + \tau \sum_i q_i \log q_i$$
#
# over responsibilities that sum to 1. Derive the best $q$. You need no calculus: divide by $\tau$, and compare the result with the ordinary bound, whose best $q$ you know.
#
# `log_pi` is (I,), `log_p` is (I, T) and `tau` is a number. Then answer on paper: with this $q$, is the ordinary $Q$ still a bound on the cost? Is it still an auxiliary function?


# %% nbgrader={"grade": false, "grade_id": "06_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def annealed_posterior(log_pi, log_p, tau):
    """Return q itself, not its log: (I, T)."""
    ### BEGIN SOLUTION
    # Divided by τ, this is the frame's bound with (π p)^(1/τ) in place of π p.
    # Q is a bound for any q. But this q is not the posterior, so Q does not touch, and J may rise.
    return special.softmax((log_pi[:, None] + log_p) / tau, axis=0)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "06_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("06.3", annealed_posterior)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# It is still a bound, as it is for any responsibilities. But this $q$ is not the posterior, so $Q$ does not touch the cost, and is not an auxiliary function. An iteration may then raise $J$.
#
# </details>
