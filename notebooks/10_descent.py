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
# # 10 · The whole algorithm, and why its cost falls
#
# **Question.** Lessons 06 to 09 gave us five updates, each derived with everything else held fixed. If we run them in a loop, does the cost fall every time? And if it does, where do we end up?
#
# **Aims.** By the end you can
#
# - write down one iteration of the algorithm, and say what each step is for;
# - prove that no iteration raises the cost;
# - follow a separation one equation at a time, by eye and by ear;
# - say what a falling cost does and does not imply.
#
# **Time.** About 85 minutes to read, and 55 for the exercises.

# %%
import numpy as np

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation import covariance, demixing, m_step, mixture, scale
from iva_teach.views import lesson10, pipeline, show_source, unfold

# %% [markdown]
# ## Recap
#
# There are $K$ talkers and microphones, $F$ bins $f$ and $T$ frames $t$. The microphones record $\mathbf{x}_{ft}$, and row $k$ of the demixing matrix $\mathbf{W}_f$ is $(\mathbf{w}_f^k)^{\mathsf H}$. In place of output $k$'s $|y|^2$ we use the loaded power of [lesson 05](05_mixture_and_cost.ipynb), which the tiny diagonal loading $\varepsilon \mathbf{D}_f$ keeps above zero:
#
# $$P_{ft} = (\mathbf{w}_f^k)^{\mathsf H} \mathbf{R}_{ft} \mathbf{w}_f^k, \qquad \mathbf{R}_{ft} = \mathbf{x}_{ft} \mathbf{x}_{ft}^{\mathsf H} + \varepsilon \mathbf{D}_f .$$

# %% [markdown] tags=["cost"]
# Each output has its own mixture model, whose superscript $k$ we leave unwritten. Component $i$ has a mixture coefficient $\pi_i$, a fixed shape $\gamma_i$, a spectrum $\lambda_{fi}$ and a frame gain $\rho_{ti}$. Its density ([lesson 04](04_shape_of_speech.ipynb)) and the cost are
#
# $$-\log p_{ti} = \sum_f \bigg[ \log\Big( \pi\, \Gamma\big(\tfrac{2}{\gamma_i} + 1\big)\, \rho_{ti} \lambda_{fi} \Big) + \Big( \frac{P_{ft}}{\rho_{ti} \lambda_{fi}} \Big)^{\gamma_i/2} \bigg] , \qquad (3)$$
#
# $$J = -\frac{1}{T} \sum_{k,t} \log \sum_i \pi_i\, p_{ti} \; - \; 2 \sum_f \log |\det \mathbf{W}_f| . \qquad (6)$$

# %% [markdown] tags=["auxiliary"]
# [Lesson 06](06_jensen_and_e_step.ipynb) divided each frame among the components, with responsibilities $q_{ti} \ge 0$ that sum to 1 over $i$, and formed the auxiliary function
#
# $$Q = \frac{1}{T} \sum_{k,t,i} q_{ti} \log \frac{q_{ti}}{\pi_i\, p_{ti}} \; - \; 2 \sum_f \log |\det \mathbf{W}_f| . \qquad (7)$$
#
# By Lemma 6.1, the Jensen bound, $Q \ge J$ for any responsibilities, and $Q = J$ for those of the E-step.

# %%
pipeline("prior", "weights", "update", "cost")

# %% [markdown]
# ## The whole algorithm
#
# The prior is a complex generalised Gaussian mixture model, so the algorithm is called **CGGMM-IVA**. It starts from $\mathbf{W}_f = \mathbf{I}$ and a rough prior fitted to the microphones, and goes round this ring. One turn is an *iteration*, and each of its five updates is a *step*.

# %% tags=["ring"]
lesson10.plot_loop()

# %% [markdown]
# **Step 1** is the E-step. It sets $q_{ti}$ to the probability that component $i$ made frame $t$, which brings $Q$ down on to $J$:
#
# $$q_{ti} = \frac{\pi_i\, p_{ti}}{\sum_l \pi_l\, p_{tl}} . \qquad (8)$$
#
# **Steps 2, 3 and 4** are the M-steps of [lesson 07](07_m_steps.ipynb). Each minimises $Q$ over one kind of parameter, using the newest values of the others:
#
# $$\begin{aligned} \pi_i &= \frac{1}{T} \sum_t q_{ti}, && (10) \\ \lambda_{fi} &= \bigg[ \frac{\gamma_i}{2}\, \frac{\sum_t q_{ti}\, (P_{ft} / \rho_{ti})^{\gamma_i/2}}{\sum_t q_{ti}} \bigg]^{2/\gamma_i}, && (11) \\ \rho_{ti} &= \bigg[ \frac{\gamma_i}{2}\, \frac{1}{F} \sum_f (P_{ft} / \lambda_{fi})^{\gamma_i/2} \bigg]^{2/\gamma_i} . && (12) \end{aligned}$$

# %% [markdown]
# **Step 5** is the demixing update of [lesson 09](09_demixing_update.ipynb). The weight $\varphi$ is large where output $k$ ought to be quiet, so the weighted covariance describes what is heard in its pauses:
#
# $$\varphi_{ft} = \sum_i q_{ti}\, \frac{\gamma_i}{2}\, (\rho_{ti} \lambda_{fi})^{-\gamma_i/2}\, P_{ft}^{\,\gamma_i/2 - 1}, \qquad \mathbf{V}_f^k = \frac{1}{T} \sum_t \varphi_{ft}\, \mathbf{R}_{ft} . \qquad (15)$$
#
# Each row in turn then picks up as little of that as it can. With $\mathbf{e}_k$ for column $k$ of the identity,
#
# $$\mathbf{w}_f^k \leftarrow (\mathbf{W}_f \mathbf{V}_f^k)^{-1} \mathbf{e}_k, \qquad (16) \qquad\qquad \mathbf{w}_f^k \leftarrow \frac{\mathbf{w}_f^k}{\sqrt{(\mathbf{w}_f^k)^{\mathsf H} \mathbf{V}_f^k \mathbf{w}_f^k}} . \qquad (17)$$

# %% [markdown]
# With one component, $\gamma = 2$ and $\lambda$ held at 1, steps 1 to 3 have nothing to do, step 4 makes $\rho_t$ the frame's mean power, the weight is $1/\rho_t$, and we have your separator of [lesson 03b](03b_first_separator.ipynb).
#
# Here is the full ring, on two synthetic voices in a simulated room, with two components and $\gamma = (1.8, 2)$. A fit of no iterations hands us the start, which [lesson 10b](10b_blank_cell.ipynb) spells out.

# %% tags=["costs"]
scene, stft = iva.demo_scene(), iva.STFT()
X = stft.forward(scene.mixture)  # (K, F, T)
K, F, T = X.shape
R = covariance.covariance(X)

shapes, n_iter = (1.8, 2), 12
start = iva.fit(X, "cggmm", gamma=shapes, n_iter=0)
W, prior, costs = start.W, start.model, [start.cost[0]]
P = covariance.output_power(W, R)  # (K, F, T)
for _ in range(n_iter):
    prior.refit_q(P)  # (8)
    prior.log_pi = m_step.update_pi(prior.log_q)  # (10)
    prior.refit_lam(P)  # (11)
    prior.refit_rho(P)  # (12)
    V = covariance.weighted_covariance(prior.weights(P), R)  # (15)
    W = demixing.update_ip(W, V)  # (16) and (17)
    P = covariance.output_power(W, R)
    contrast = prior.cost(P)  # the first term of (6)
    costs.append(mixture.cost(contrast, W))  # with the determinant's term
print("J:", *np.round(costs).astype(int))

# %% [markdown]
# Each cost is lower than the one before. (A cost may be negative, because a density may exceed 1.) The library runs the same loop, but pauses after each step with a `yield`, so that `iva.steps` can hand us 60 snapshots of the twelve iterations.

# %%
trace = list(iva.steps(X, "cggmm", gamma=shapes, n_iter=n_iter, tol=0))
show_source(iva.CGGMM.substeps)

# %% tags=["prose-check"]
# The library's loop is ours.
assert len(trace) == 60 and np.allclose(trace[-1].W, W)

# %% [markdown]
# ## The proof of descent
#
# Why did the cost fall every time, when no step looks at $J$? Recall majorisation-minimisation (MM) on one number. With one microphone, one bin and one frame, and $x = \gamma = \rho\lambda = 1$, the cost is $J(w) = w - 2 \log w$, plus a constant.
#
# At $w = 1$, the parabola of [lesson 08](08_tangent_bound.ipynb) is $w \le \tfrac12 + \tfrac12 w^2$, so the bound is $\tfrac12 + \tfrac12 w^2 - 2 \log w$. Step 5 moves to its minimum, $w = \sqrt2$, where the derivative $w - 2/w$ is zero.


# %% jupyter={"source_hidden": true} tags=["one-step"]
# Draw the cost and its bound.
def hand_cost(w):
    return w - 2 * np.log(w)


def hand_bound(w):
    return 0.5 + 0.5 * w**2 - 2 * np.log(w)


lesson10.plot_one_step(hand_cost, hand_bound, 1, 2**0.5)

# %% [markdown]
# B is no higher than A, being the bound's minimum, and C is no higher than B, because the bound lies above the cost. So the cost cannot rise from A to C. Our proof uses this argument twice, one use inside the other.

# %% [markdown]
# > **Theorem 10.1 (descent).** Let $0 < \gamma_i \le 2$ for every component, and let every $\mathbf{R}_{ft}$ be positive definite, as the loading ensures. Start with every $\mathbf{W}_f$ invertible, every $\pi_i$, $\lambda_{fi}$ and $\rho_{ti}$ positive, and each output's $\pi_i$ summing to 1. Then no step of CGGMM-IVA raises $Q$, and no iteration raises $J$.
#
# The hypotheses make every $P$, $q$ and $\varphi$ positive, and so every $\mathbf{V}_f^k$ positive definite. The M-steps then give positive values again, and by Lemma 9.1 $\mathbf{W}_f$ stays invertible, so what is true at the start stays true.
#
# ### Step 5 does not raise Q
#
# The M-steps go to a minimum of $Q$, so they cannot raise it, but step 5 works on a second bound. By Lemma 8.1, $P^{\gamma/2}$ lies under its tangent at the current $P$. Replacing every such power in $Q$ by its tangent gives
#
# $$Q_W = \sum_f \Big( \sum_k (\mathbf{w}_f^k)^{\mathsf H} \mathbf{V}_f^k \mathbf{w}_f^k - 2 \log |\det \mathbf{W}_f| \Big) + \text{terms free of } \mathbf{W} , \qquad (14)$$
#
# which lies above $Q$, and touches it at the current $\mathbf{W}$. We follow it through two rows, with a prime on each new value.


# %% jupyter={"source_hidden": true}
@unfold("The demixing update does not raise Q")
def step_five(lines):
    x, gamma, rho_lam = np.array([[2, 1, 1], [1, 2, -1]]), 1, 4
    old = np.eye(2)
    P_old = (old @ x) ** 2
    phi = gamma / 2 * rho_lam ** (-gamma / 2) * P_old ** (gamma / 2 - 1)
    V = np.einsum("kt,it,jt->kij", phi, x, x) / 3
    free_of_W = np.sum((P_old / rho_lam) ** (gamma / 2) - phi * P_old) / 3

    def Q(W):
        return np.sum(((W @ x) ** 2 / rho_lam) ** (gamma / 2)) / 3 - 2 * np.log(abs(np.linalg.det(W)))

    def Q_W(W):
        return sum(W[k] @ V[k] @ W[k] for k in range(2)) - 2 * np.log(abs(np.linalg.det(W))) + free_of_W

    def with_new_row(W, k):
        w, W = np.linalg.inv(W @ V[k])[:, k], W.copy()
        W[k] = w / np.sqrt(w @ V[k] @ w)
        return W

    halfway = with_new_row(old, 0)
    new = with_new_row(halfway, 1)
    lines.example = (
        r"one bin, with the three frames $\mathbf{x} = (2, 1)$, $(1, 2)$ and $(1, -1)$, and $\mathbf{W} = \mathbf{I}$. "
        r"There is one component, with $\gamma = 1$ and $\rho\lambda = 4$. We leave out the loading, and the first term of (3), which is constant."
    )
    lines.start(
        r"Q(\mathbf{w}_1, \mathbf{w}_2)",
        Q(old),
        why="Q at the old rows. The prior and the responsibilities stay fixed.",
    )
    lines.step(
        r"= \new{Q_W}(\mathbf{w}_1, \mathbf{w}_2)",
        Q_W(old),
        ask=r"We build $Q_W$ from tangents at the old rows. How does it compare with $Q$ at those rows?",
        hint="Compare a curve with its tangent at the point where the tangent is drawn.",
        why="Each tangent meets its curve at the old power (Lemma 8.1), so the two functions are equal there.",
    )
    lines.step(
        r"\ge Q_W(\new{\mathbf{w}_1'}, \mathbf{w}_2)",
        Q_W(halfway),
        ask=r"Apply (16) and (17) to row 1. Which way can $Q_W$ move?",
        hint="The old row 1 is one of the rows that the minimisation could have chosen.",
        why=r"By Lemma 9.1 the new row minimises $Q_W$ over row 1, so it is at least as good as the old row.",
    )
    lines.step(
        r"\ge Q_W(\mathbf{w}_1', \new{\mathbf{w}_2'})",
        Q_W(new),
        ask="Now row 2. Which row 1 must its update use, if the same argument is to hold?",
        hint="The line above has the new row 1 in it.",
        why=r"Row 2 is the minimum of $Q_W$ with the new row 1 in place. That is why the rows are taken in turn.",
    )
    lines.step(
        r"\ge \new{Q}(\mathbf{w}_1', \mathbf{w}_2')",
        Q(new),
        ask=r"How do we get back from $Q_W$ to $Q$?",
        hint=r"Away from the point where they touch, is a tangent above or below the curve $P^{\gamma/2}$?",
        why=r"For $\gamma \le 2$ the tangents lie above their curves (Lemma 8.1), so $Q_W \ge Q$ at any rows.",
    )


# %% [markdown]
# So $Q(\mathbf{W}') \le Q(\mathbf{W})$. With more rows there are more middle lines, and with more bins we add up one such chain for each. Only the last line needed $\gamma \le 2$. For larger shapes the library shortens the step, as [appendix A5](A5_safeguards.ipynb) explains.

# %% [markdown]
# ### An iteration does not raise J
#
# We can now follow a whole iteration, from the old cost to the new.


# %% jupyter={"source_hidden": true}
@unfold("One iteration does not raise J")
def one_iteration(lines):
    x, w = np.array([[2, 3, 3], [4, 2, 8]]), np.array([1, 0.5])  # (F, T) and (F,)
    gamma, pi = np.array([1, 2]), np.array([0.75, 0.25])
    lam, rho = np.array([[1, 2], [4, 1]]), np.array([[2, 2, 2], [3, 3, 3]])  # (I, F) and (I, T)
    half, gamma_function = gamma[:, None, None] / 2, np.array([2, 1])[:, None, None]  # Γ(3) and Γ(2)

    def joint(w, pi, lam, rho):
        scales, P = lam[:, :, None] * rho[:, None, :], (w[:, None] * x) ** 2
        p = np.exp(-((P / scales) ** half)) / (np.pi * gamma_function * scales)
        return pi[:, None] * p.prod(axis=1)

    def J(w, *prior):
        return -np.log(joint(w, *prior).sum(axis=0)).mean() - 2 * np.log(w).sum()

    def Q(w, *prior):
        return np.sum(q * np.log(q / joint(w, *prior))) / 3 - 2 * np.log(w).sum()

    P = (w[:, None] * x) ** 2
    q = joint(w, pi, lam, rho) / joint(w, pi, lam, rho).sum(axis=0)
    new_pi = q.mean(axis=1)
    over_frames = np.sum(q[:, None] * (P / rho[:, None]) ** half, axis=2) / q.sum(axis=1)[:, None]
    new_lam = (half[:, 0] * over_frames) ** (1 / half[:, 0])
    new_rho = (half[:, 0] * np.mean((P / new_lam[:, :, None]) ** half, axis=1)) ** (1 / half[:, 0])
    scales = new_lam[:, :, None] * new_rho[:, None, :]
    phi = np.sum(q[:, None] * half * scales**-half * P ** (half - 1), axis=0)
    new_w = 1 / np.sqrt(np.mean(phi * x**2, axis=1))
    new_prior = (new_pi, new_lam, new_rho)

    lines.example = (
        r"one microphone, two bins, three frames and no loading. Bin 1 has $x = (2, 3, 3)$ and $w = 1$; bin 2 has "
        r"$x = (4, 2, 8)$ and $w = 0.5$. Component 1 has $\gamma = 1$, $\pi_1 = 0.75$, $\lambda = (1, 2)$ and every "
        r"$\rho = 2$. Component 2 has $\gamma = 2$, $\pi_2 = 0.25$, $\lambda = (4, 1)$ and every $\rho = 3$."
    )
    lines.start(
        r"J(\mathbf{W}, \pi, \lambda, \rho)", J(w, pi, lam, rho), why="The cost before the iteration."
    )
    lines.step(
        r"= \new{Q}(\mathbf{W}, \pi, \lambda, \rho, \new{q'})",
        Q(w, pi, lam, rho),
        ask=r"Step 1 finds new responsibilities $q'$. What is $Q$ with them?",
        hint="When does the Jensen bound hold with equality?",
        why=r"After the E-step, (8), the auxiliary function touches the cost (Lemma 6.1). From here on $q'$ stays fixed.",
    )
    lines.step(
        r"\ge Q(\mathbf{W}, \new{\pi'}, \lambda, \rho, q')",
        Q(w, new_pi, lam, rho),
        ask=r"Step 2 replaces the mixture coefficients. Can $Q$ go up?",
        hint="What problem does (10) solve?",
        why=r"The update (10) is the minimum of $Q$ over $\pi$, so it does at least as well as the old $\pi$.",
    )
    lines.step(
        r"\ge Q(\mathbf{W}, \pi', \new{\lambda'}, \rho, q')",
        Q(w, new_pi, new_lam, rho),
        ask="Step 3 replaces the spectra. Which frame gains does it hold fixed?",
        hint="Look at the line above.",
        why=r"The update (11) is the minimum of $Q$ over $\lambda$, with the old $\rho$ held.",
    )
    lines.step(
        r"\ge Q(\mathbf{W}, \pi', \lambda', \new{\rho'}, q')",
        Q(w, new_pi, new_lam, new_rho),
        ask="Step 4 replaces the frame gains. Which spectra must it use, the old or the new?",
        hint="A minimum is only sure to beat the line above if all else is as in that line.",
        why=r"The update (12) is the minimum of $Q$ over $\rho$, with the new $\lambda'$ held.",
    )
    lines.step(
        r"\ge Q(\new{\mathbf{W}'}, \pi', \lambda', \rho', q')",
        Q(new_w, new_pi, new_lam, new_rho),
        ask=r"Step 5 is no minimum of $Q$. Why can $Q$ still not go up?",
        hint="We have just proved something about this step.",
        why=r"By the previous derivation, lowering $Q_W$ cannot raise $Q$.",
    )
    lines.step(
        r"\ge \new{J}(\mathbf{W}', \pi', \lambda', \rho')",
        J(new_w, new_pi, new_lam, new_rho),
        ask=r"The responsibilities $q'$ are out of date by now. What can we still say about $Q$ and the new cost?",
        hint="For which responsibilities does the Jensen bound hold?",
        why=r"By Lemma 6.1, $Q$ lies above $J$ whatever the responsibilities are. "
        f"(Just before step 5, $J$ was {J(w, *new_prior):.3f}.)",
    )


# %% [markdown]
# The first and last lines say that the iteration has not raised $J$, and the middle ones that steps 2 to 5 have not raised $Q$. The next E-step brings $Q$ down on to the new cost, so it does not raise $Q$ either. That proves the theorem.
#
# It does *not* say that no step raises $J$, which would be false. Once $Q$ is above $J$, the cost has room to rise beneath a falling $Q$. In this very example, step 5 lowers $Q$, and raises $J$ from 9.627 to 9.629.

# %% [markdown]
# ### The same chain on speech
#
# Here are the first four iterations of our separation. In the upper panel, $Q$ goes down a staircase, and touches $J$ at the black dots. In the lower, the gap $Q - J$ opens as the parameters move away from those for which $q$ was computed, and every E-step closes it.
#
# Some steps open no visible gap, because with thousands of bins almost every $q$ is 0 or 1, and a new E-step would give nearly the same again.

# %% tags=["key-figure"]
lesson10.plot_staircase(trace[:21])

# %% [markdown]
# Lemma 6.1 and the theorem hold on all the snapshots. <span class="on-screen">Rounding errors grow with the size of the problem, so our test forgives $10^{-9} KF$. The slice `[::5]` picks the E-steps, and `[4::5]` the ends of the iterations.</span>

# %% tags=["on-screen"]
Q = np.array([step.bound for step in trace])
J = np.array([step.cost for step in trace])
rounding = 1e-9 * K * F

assert np.min(Q - J) > -rounding, "Q fell below J."
assert np.all((Q - J)[::5] < rounding), "Q does not touch J after an E-step."
assert np.all(np.diff(Q) < rounding), "A step raised Q."
assert np.all(np.diff(J[4::5]) < rounding), "An iteration raised J."
print("All four hold.")

# %% [markdown]
# **A good place to pause.** So far: step 1 makes $Q$ touch $J$, and the other four lower $Q$, so an iteration cannot raise $J$. Next we ask where the steps lead.

# %% [markdown]
# ## One equation at a time
#
# To hear each iteration, we apply projection back ([lesson 03](03_permutation_and_scale.ipynb)), demix, and invert the STFT. The signal-to-interference ratio (SIR) says by how many decibels the wanted talker is louder than the other.

# %%
sounds = [scene.mixture]  # at the start, the outputs are the microphones
for step in trace[4::5]:
    Y = scale.demix(scale.minimal_distortion(step.W), X)
    sounds.append(stft.inverse(Y, scene.mixture.shape[1]))
sirs = [iva.score(scene.references, audio).sir.mean() for audio in sounds]

# %% [markdown]
# <span class="on-screen">Each press of **Next** takes one step.</span> The figure's left panels show what a step changed, with the old values in grey, and for $q$, $\lambda$ and $\rho$ they show component 1 only. The bars show the gap $Q - J$ after each step, beginning with what the previous iteration left.
#
# A row of $\mathbf{W}$ is pictured by one number in each bin. Apart from its scale, an output is its own microphone plus $c$ times the other, and we plot the real part of $c$.
#
# **Predict.** Which of the five steps can change the sound? Which step can never change $J$? And when $J$ has made half of its whole fall, will the SIR have made half of its rise?

# %% jupyter={"source_hidden": true} tags=["stepper"]
# Step through the snapshots.
lesson10.stepper(trace, sounds, sirs).named(*({"n": n} for n in (6, 7, 8, 9, 10, 35, 60) if n <= len(trace)))

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# Only step 5 changes the sound, because $\mathbf{y} = \mathbf{W}\mathbf{x}$; the other four prepare its weights. The E-step can never change $J$, because $q$ does not appear in (6).
#
# The SIR lags far behind the cost. After 10 steps, 58% of the fall in $J$ is over, and the SIR is only 2 dB. After 35 steps, 98% is over and the SIR is 17 dB. The last 2% of the fall takes it to 26 dB. <span class="on-screen">Listen at 10, 35 and 60 steps for the second talker fading from each output.</span>
#
# </details>

# %% tags=["prose-check"]
# The numbers of the answer.
fallen = 100 * (costs[0] - np.array(costs)) / (costs[0] - costs[-1])
assert np.allclose(fallen[[2, 7]], [58, 98], atol=0.7)
assert np.allclose([sirs[2], sirs[7], sirs[12]], [2, 17, 26], atol=0.6)

# %% [markdown]
# ## What descent does and does not imply
#
# It is tempting to sum up the theorem as "the algorithm converges to the minimum". That sentence hides four claims, and descent gives us only the first.
#
# ### Does the cost converge? Yes
#
# A sequence that never rises, and is bounded below, has a limit. The loading supplies the lower bound, as [appendix A4](A4_departures.ipynb) proves. Without it, an output could cancel one frame exactly in every bin, and that frame's $\rho$ would go to 0 and take $J$ to $-\infty$.
#
# So the falls in $J$ shrink to zero, and a rule that stops when one is small must stop in the end. [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) stop at $10^{-6}$. But one small fall does not tell us how far there is still to go.

# %% [markdown]
# ### Do the parameters converge? Not by descent alone
#
# The cost can stand still while the parameters move. If a sixth step changed the sign of every $\mathbf{W}_f$, neither $P$ nor $|\det \mathbf{W}_f|$ would change. The proof would hold word for word, and yet $\mathbf{W}$ would flip for ever.
#
# Our cost has thousands of flat directions. Multiply *one row of one bin* by any complex $c \ne 0$, and that output's $\lambda_{fi}$ in that bin by $|c|^2$. Then $P/\rho\lambda$ is unchanged, the term $\log(\rho\lambda)$ in (3) rises by $2\log|c|$, and the determinant's term falls by just as much. This is the scale ambiguity of lesson 03. We can also double a component's $\lambda$ and halve its $\rho$.
#
# A proof about $J$ alone cannot rule out motion in these directions. Luckily, none of them changes what we hear after projection back.

# %% tags=["prose-check"]
# J is flat along the scale of each row of each bin, and along λ against ρ.
factors = np.exp(np.random.default_rng(10).normal(size=(K, F, 2)) @ [1, 1j])
rescaled_W, rescaled_prior = W * factors.T[:, :, None], iva.CGGMM(shapes)
rescaled_prior.log_pi, rescaled_prior.rho = prior.log_pi, prior.rho / 2
rescaled_prior.lam = 2 * prior.lam * np.abs(factors[:, None]) ** 2
rescaled_contrast = rescaled_prior.cost(covariance.output_power(rescaled_W, R))
assert np.isclose(mixture.cost(rescaled_contrast, rescaled_W), costs[-1], rtol=1e-9)

# %% [markdown]
# ### Do we reach a stationary point? Proved only for fixed points
#
# A **stationary point** of $J$ is one at which its gradient is zero, and descent alone need not take us to one. The cost $J(w) = w - 2 \log w$ has the derivative $1 - 2/w$, which is zero only at $w = 2$. Some other method might go from $w = 1$ to $1.25$, $1.375$, $1.4375$, halving each move. It lowers $J$ every time, and converges to $1.5$, where the derivative is $-\tfrac13$.
#
# Step 5 does not stall like that. From any $w$, (15) gives $V = 1/(2w)$, and so (17) moves to $\sqrt{2w}$. That goes from 1 to 1.41, 1.68, 1.83, and stands still only at $w = 2$.

# %% tags=["prose-check"]
# The numbers of both sequences.
stalling, ours = 1.5 - 0.5 ** np.arange(1, 20), [1.0]
for _ in range(3):
    ours.append(np.sqrt(2 * ours[-1]))
assert list(stalling[:4]) == [1, 1.25, 1.375, 1.4375] and np.all(np.diff(hand_cost(stalling)) < 0)
assert np.isclose((hand_cost(1.5001) - hand_cost(1.4999)) / 0.0002, -1 / 3)
assert np.allclose(ours, [1, 1.41, 1.68, 1.83], atol=0.005)

# %% [markdown]
# The reason is general. The gap between a bound and the cost is never negative, and is zero where they touch, so it has a minimum there, and a zero gradient. Hence **the bound and the cost have the same gradient where they touch**, as at point A of the earlier picture.
#
# Now take a **fixed point**, at which a whole iteration changes nothing. Each parameter already sits at the minimum of a bound that touches $J$, so the bound's derivative in that parameter is zero, and so is that of $J$. Every fixed point is therefore stationary. (For $\pi$ we mean the directions that keep its sum at 1.)

# %% [markdown]
# A real run never quite stands still, and we have not proved that what it approaches is stationary. [Wu (1983)](A6_bibliography.ipynb#Wu-(1983)) proved that for EM, and [Razaviyayn et al. (2013)](A6_bibliography.ipynb#Razaviyayn-et-al.-(2013)) for methods that lower a bound over one *block* of parameters at a time, such as one row of $\mathbf{W}$.
#
# But such theorems typically need each block to have a unique minimum, or the parameters to stay bounded while the cost is low. A row's free phase breaks the first condition, and its free scale the second. So the theorems tell us what to expect, and we do not claim them for CGGMM-IVA.

# %% [markdown]
# ### Is a stationary point the minimum? Not always
#
# It can be the **global minimum**, the lowest point of all; a **local minimum**, lower only than its surroundings; or a **saddle point**, from which some directions lead up and others down.
#
# A cost of two numbers can show all three. Take one microphone and one frame, with $x = 1$ in four bins. The two low bins share a demixing gain $w_1$, and the two high bins share $w_2$. The prior is held fixed, with $\rho = 1$ and two Gaussian components. Component 1 has $\lambda = 1$ in the low bins and 9 in the high bins, and component 2 has the reverse.
#
# So the cost has a valley near $(w_1, w_2) = (1, 3)$, where the output suits component 1, and another near $(3, 1)$. Here are that cost, and twenty iterations of steps 1 and 5.

# %%
toy_lam = np.array([[1, 9], [9, 1]])  # (component, pair of bins)


def toy_joint(w, pi_1):
    P = np.asarray(w)[..., None, :] ** 2
    one_bin = np.exp(-P / toy_lam) / (np.pi * toy_lam)  # (3) at γ = 2
    return np.array([pi_1, 1 - pi_1]) * np.prod(one_bin**2, axis=-1)  # π_i p_i; each w serves two bins


def toy_cost(w, pi_1):
    return -np.log(toy_joint(w, pi_1).sum(axis=-1)) - 4 * np.log(w).sum(axis=-1)  # (6)


def toy_path(w, pi_1):
    path = [w]
    for _ in range(20):
        joint = toy_joint(path[-1], pi_1)
        q = joint / joint.sum()  # (8)
        V = q @ (1 / toy_lam)  # (15)
        path.append(1 / np.sqrt(V))  # (17)
    return np.array(path)


# %% [markdown]
# Every run starts from $w_2 = 2$, and we vary $w_1$. With $\pi_1 = 0.5$ the two valleys are equally deep.
#
# **Predict.** Where does the run end if it starts at $w_1 = 2$, just between the valleys? What will the cost curve look like from $w_1 = 2.00001$? With $\pi_1 = 0.8$, the valley at $(1, 3)$ is the deeper. Will a run from $w_1 = 3$ find it?

# %% jupyter={"source_hidden": true} tags=["valleys"]
# Draw toy_cost, and toy_path from a start that you choose.
lesson10.explore_starts(toy_cost, toy_path).named({"w_1": 2}, {"w_1": 2.00001}, {"w_1": 3, "pi_1": 0.8})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# From $w_1 = 2$ the run goes straight to the saddle point at $(1.34, 1.34)$, and stays there. Both components fit equally well, so $q = (0.5, 0.5)$, and nothing ever breaks the tie.
#
# From $2.00001$ the run escapes, but only after a long, flat stretch. The first falls on that stretch are under $10^{-6}$, so the paper's rule would stop there, with 1.35 still to fall.
#
# With $\pi_1 = 0.8$, the run from $w_1 = 3$ ends at $(3, 1)$. That is a local minimum, whose cost is higher than the other valley's by 1.39. To get out, the run would have to climb or leap, but each of its bounds leads down into the valley that it is in.
#
# </details>

# %% tags=["prose-check"]
# The numbers of the answer.
saddle = toy_path((2, 2), 0.5)[-1]
along, across = (toy_cost(saddle + move, 0.5) - toy_cost(saddle, 0.5) for move in ([0.1, 0.1], [0.1, -0.1]))
assert np.allclose(saddle, 1.34, atol=0.005) and across < 0 < along
slow = toy_cost(toy_path((2.00001, 2), 0.5), 0.5)
stop = 1 + np.flatnonzero(-np.diff(slow) < 1e-6)[0]
assert abs(slow[stop] - slow[-1] - 1.35) < 0.006
deep, shallow = toy_path((1, 2), 0.8)[-1], toy_path((3, 2), 0.8)[-1]
assert np.allclose([deep, shallow], [[1, 3], [3, 1]], atol=0.005)
assert abs(toy_cost(shallow, 0.8) - toy_cost(deep, 0.8) - 1.39) < 0.006

# %% [markdown]
# So a run can rest at a saddle point, crawl past one, or settle in a local minimum, and its cost curve looks flat in all three cases. Resting at a saddle needs an exact tie, which is easy to make by accident: two components that start out identical stay so for ever. But local minima are the larger problem, since they can leave a whole band of bins with the wrong talker. [Lesson 14](14_local_minima.ipynb) is about escaping them.
#
# Nor need a lower cost mean a better separation, because $J$ never sees the true sources. And a falling cost does not show that a program is right, as [lesson 10b](10b_blank_cell.ipynb) will demonstrate.

# %% [markdown]
# ## Summary
#
# - One iteration of CGGMM-IVA updates $q$, $\pi$, $\lambda$, $\rho$ and $\mathbf{W}$, each from the newest values of the others.
# - The E-step makes $Q$ touch $J$, the M-steps minimise $Q$, and for $\gamma \le 2$ the demixing update lowers it through a second bound. So no iteration raises $J$ (Theorem 10.1), though a single step may.
#
# | Claim | Is it true? |
# | --- | --- |
# | The cost converges. | Yes: it never rises, and is bounded below. |
# | The parameters converge. | Not proved: the cost is flat along each row's scale. |
# | They end at a stationary point. | Proved only if they reach a fixed point. |
# | That point is the global minimum. | Not always: it can be a local minimum or a saddle point. |

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# [Dempster et al. (1977)](A6_bibliography.ipynb#Dempster-et-al.-(1977)) named EM, and showed that it never lowers the likelihood. Their argument that the parameters converge had a flaw, and [Wu (1983)](A6_bibliography.ipynb#Wu-(1983)) set out what can be proved. [Neal and Hinton (1998)](A6_bibliography.ipynb#Neal-and-Hinton-(1998)) saw that the E-step and the M-steps all improve one function, our $Q$, which is why the proof is a single chain. [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)) brought auxiliary functions to IVA, and [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) put Ono's bound inside that of EM.
#
# - [Hunter and Lange (2004)](A6_bibliography.ipynb#Hunter-and-Lange-(2004)) is a short tutorial on MM, and the easiest place to begin.
# - [Razaviyayn et al. (2013)](A6_bibliography.ipynb#Razaviyayn-et-al.-(2013)) states its assumptions plainly. Try each on our algorithm.

# %% [markdown]
# ## Exercises
#
# ### Exercise 10.1 · A descent check that can be trusted
#
# `costs` (N,) contains $J$ after each of N iterations of a problem with `K` sources and `F` bins. Return a Boolean array (N − 1,) whose entry `n` is true if the move from `costs[n]` to `costs[n + 1]` is at fault. It is at fault if $J$ rose by more than $10^{-9} KF$, or if either value is NaN.


# %% nbgrader={"grade": false, "grade_id": "10_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_faults(costs, K, F):
    """Return (N - 1,) Booleans: true where the run broke the guarantee."""
    ### BEGIN SOLUTION
    return ~(np.diff(costs) <= 1e-9 * K * F)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "10_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("10.1", my_faults)

# %% [markdown]
# ### Exercise 10.2 · A cost that drifts
#
# A program makes two mistakes. Its $\mathbf{V}$ is $a$ times the right one. And its cost has the term $-b \sum_f \log \lvert \det \mathbf{W}_f \rvert$, where ours has $b = 2$. It has run for so long that only the scale still changes: each iteration multiplies every $\mathbf{W}_f$ by one number $c$, and the M-steps follow by multiplying $\rho\lambda$ by $c^2$. Recall that the true $J$ does not change under that rescaling.
#
# By how much does the program's own cost change in each iteration? Return one number, negative for a fall. First find $c$ from the scaling $\mathbf{w} \leftarrow \mathbf{w} / \sqrt{\mathbf{w}^{\mathsf H} \mathbf{V} \mathbf{w}}$, (17), given that the right $\mathbf{V}$ would make $c = 1$. Then ask what $c$ does to the determinant of a $K \times K$ matrix.
#
# What does your formula say if only one of the two mistakes is made? [Appendix A4](A4_departures.ipynb) runs the case $a = 2$, $b = 1$, in which the cost falls for ever.


# %% nbgrader={"grade": false, "grade_id": "10_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_drift(a, b, K, F):
    """Return the new cost minus the old."""
    ### BEGIN SOLUTION
    c = a**-0.5
    return (2 - b) * K * F * np.log(c)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "10_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("10.2", my_drift)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# With only one mistake the change is zero. If $a = 1$, the scale stands still. If $b = 2$, the scale drifts but the cost does not notice. So a level cost curve does not rule out either mistake.
#
# </details>

# %% [markdown]
# ### Exercise 10.3 · Has it converged?
#
# A flat cost curve does not show that we have reached a stationary point, so let us test for one directly. Suppose that $\mathbf{W} \mathbf{V}_k \mathbf{w}_k = \mathbf{e}_k$. Entry $l$ of that equation is $\mathbf{w}_l^{\mathsf H} \mathbf{V}_k \mathbf{w}_k = \delta_{lk}$, which is 1 if $l = k$ and 0 otherwise. Then (16) returns the current $\mathbf{w}_k$, and (17) divides it by 1, so the row stays as it is.
#
# Leave out the loading, so that $\mathbf{V}_k = \frac1T \sum_t \varphi_t^k\, \mathbf{x}_t \mathbf{x}_t^{\mathsf H}$. You can then test this from the outputs $y_t^k = \mathbf{w}_k^{\mathsf H} \mathbf{x}_t$ alone, without $\mathbf{W}$ or $\mathbf{x}$.
#
# For one bin, take the complex outputs `y` (K, T) and their weights `phi` (K, T). Return the complex matrix (K, K) whose entry `[l, k]` is $\mathbf{w}_l^{\mathsf H} \mathbf{V}_k \mathbf{w}_k - \delta_{lk}$.


# %% nbgrader={"grade": false, "grade_id": "10_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_residual(y, phi):
    """Return the (K, K) matrix that vanishes at convergence."""
    ### BEGIN SOLUTION
    K, T = y.shape
    return y @ (phi * y.conj()).T / T - np.eye(K)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "10_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("10.3", my_residual)

# %% [markdown]
# ### Exercise 10.4 · How far is left to fall? (transfer)
#
# A stopping rule looks at one fall in $J$, but many small falls can add up. Near a minimum, an MM algorithm usually converges *linearly*: each fall is a fixed fraction $r < 1$ of the fall before. Suppose that this holds exactly. Given the latest three costs, oldest first, return the limit to which $J$ is heading.


# %% nbgrader={"grade": false, "grade_id": "10_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_limit(J0, J1, J2):
    """Return the cost after infinitely many more iterations."""
    ### BEGIN SOLUTION
    r = (J1 - J2) / (J0 - J1)
    return J2 - (J1 - J2) * r / (1 - r)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "10_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("10.4", my_limit)
