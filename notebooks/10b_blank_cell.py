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
# # 10b · CGGMM-IVA from a blank cell
#
# **Question.** Can you write the whole algorithm yourself, from its formulas alone? How can you know that it is right? And does it beat your first separator?
#
# **Aims.** By the end you can
#
# - write CGGMM-IVA in plain NumPy, and separate two talkers with it;
# - say how the algorithm starts, and which orders of its steps are valid;
# - test an update with an equality, where a falling cost and a good sound would prove nothing;
# - measure whether a richer prior separates better, and whether its start matters.
#
# **Time.** About 105 minutes to read, and 160 for the exercises.

# %%
import warnings
from copy import copy

import numpy as np
from IPython.display import display
from scipy import special

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation import covariance, demixing, jensen, m_step, scale
from iva_teach.experiments import two_starts
from iva_teach.experiments.intervals import interval
from iva_teach.experiments.tables import read_table
from iva_teach.views import hidden, lesson10b, listen, pipeline, plot_costs, show_source, show_table, unfold

# %% [markdown]
# ## Recap
#
# We look for demixing matrices that leave one of $K$ talkers in each entry of $\mathbf{y}_{ft} = \mathbf{W}_f\, \mathbf{x}_{ft}$, in all $F$ bins $f$ and $T$ frames $t$. The prior of each output $k$ is a mixture of $I$ components. Component $i$ has a fixed shape $\gamma_i$, and we learn its mixture coefficient $\pi$, its spectrum $\lambda$ and its frame gain $\rho$.

# %% [markdown]
# In [lesson 10](10_descent.ipynb), the E-step chose the responsibilities $q$ so that an auxiliary function $Q$ touches the cost $J$ from above, and the other steps lowered $Q$. That gave Theorem 10.1:
#
# $$J_{\text{new}} \;\le\; Q_{\text{new}} \;\le\; Q_{\text{old}} \;=\; J_{\text{old}} .$$

# %% tags=["pipeline"]
pipeline("demix", "prior", "weights", "update", "cost")

# %% [markdown]
# ## What you are aiming for
#
# First, here is a right program at work, on two synthetic voices in a simulated room. The function `outputs` turns any $\mathbf{W}$ into sound, with projection back, and `sir` says by how many decibels the wanted talker is louder than the other.

# %%
stft = iva.STFT()


def outputs(W, scene):
    Y = scale.demix(scale.minimal_distortion(W), stft.forward(scene.mixture))
    return stft.inverse(Y, scene.mixture.shape[1])


def sir(audio, scene):
    return iva.score(scene.references, audio).sir.mean()


# %% tags=["target-costs"]
scene = iva.demo_scene()
X = stft.forward(scene.mixture)  # (K, F, T)
shapes = np.array([1.8, 2])
target = iva.fit(X, "cggmm", gamma=shapes, n_iter=20)
print("The first costs:", ", ".join(f"{cost:.1f}" for cost in target.cost[:4]))
plot_costs({"the library": target.cost})

# %% [markdown]
# Your program should give these same costs. <span class="on-screen">Listen for two voices at the microphone, and for one in each output.</span>

# %% tags=["target-sounds"]
separated = outputs(target.W, scene)
print(f"SIR: {sir(scene.mixture, scene):.0f} dB at the microphones, {sir(separated, scene):.0f} dB after")
listen({"microphone 1": scene.mixture[0], "output 1": separated[0], "output 2": separated[1]})

# %% [markdown]
# ## The start
#
# Each update needs the results of the others, so something must be set first. We take $\mathbf{W}_f = \mathbf{I}$, so that each output is one microphone.
#
# Every update treats identical components alike, and they would stay identical for ever. So we give them different frames to learn from. We **split the frames by loudness**: the quietest go to component 1, the next to component 2, and so on, in groups of equal size. ([Appendix A4](A4_departures.ipynb) compares this with Tang et al.'s start, $\lambda = 1$.)

# %% [markdown]
# Try it by hand, on one output with two components, both with $\gamma = 2$. Here $P$ is the output's power, and a frame's *rank* is the number of frames that are quieter than it.
#
# | | Frame 1 | Frame 2 | Frame 3 | Frame 4 |
# | --- | --- | --- | --- | --- |
# | $P$ in bin 1 | 3 | 6 | 6 | 3 |
# | $P$ in bin 2 | 9 | 2 | 18 | 1 |
# | Mean power, which is the first $\rho$ | 6 | 4 | 12 | 2 |
# | Rank | 2 | 1 | 3 | 0 |
# | Component | 2 | 1 | 2 | 1 |

# %% [markdown]
# Each frame has $q = 1$ for its own component and $q = 0$ for the other. At $\gamma = 2$ the three M-steps are plain averages.
#
# - Each component has half of the frames, so $\pi = (0.5, 0.5)$.
# - $\lambda$ is the mean of $P/\rho$ over a component's frames. For component 1, frame 2 gives $(6, 2)/4$ and frame 4 gives $(3, 1)/2$, so $\lambda = (1.5, 0.5)$. In the same way, component 2 gets $\lambda = (0.5, 1.5)$.
# - $\rho$ is the mean of $P/\lambda$ over the bins. Each component gets a gain for *every* frame, and not just for its own. In frame 1, component 1 gets $(3/1.5 + 9/0.5)/2 = 10$, and component 2 gets 6.

# %% [markdown]
# The components now differ, and the loop can begin. In code, one `argsort` lists the frames from the quietest to the loudest, and a second turns that list into each frame's rank.

# %%
hand_P = np.array([[3, 6, 6, 3], [9, 2, 18, 1]])  # (F, T)
mean_power = hand_P.mean(axis=0)  # (T,)
rank = mean_power.argsort().argsort()
component = rank * 2 // 4  # rank * I // T, counting from 0
print("ranks:", rank, " components, from 0:", component)

for i in range(2):
    hand_q = 1.0 * (component == i)  # (T,)
    hand_lam = (hand_P / mean_power) @ hand_q / hand_q.sum()  # (F,)
    hand_rho = np.mean(hand_P / hand_lam[:, None], axis=0)  # (T,)
    print(f"component {i + 1}: π = {hand_q.mean()}, λ = {hand_lam}, ρ = {hand_rho.round(2)}")

# %% [markdown]
# ## The algorithm box
#
# Keep this section in view as you write. You are given the complex array `X` (K, F, T), the shapes `gamma` (I,), each above 0 and at most 2, and `n_iter`. Your program must work for any $K$, $F$ and $I$, and any $T \ge I$.
#
# | Entry | Symbol | Shape | Type |
# | --- | --- | --- | --- |
# | `R[f, t]` | $\mathbf{R}_{ft}$ | (F, T, K, K) | complex |
# | `W[f, k]` | the row $(\mathbf{w}_f^k)^{\mathsf H}$ | (F, K, K) | complex |
# | `P[k, f, t]` | $P_{ft}^k$ | (K, F, T) | real |
# | `log_p[k, i, t]`, and `q`, `rho` | $\log p_{ti}^k$, $q_{ti}^k$, $\rho_{ti}^k$ | (K, I, T) | real |
# | `pi[k, i]` | $\pi_i^k$ | (K, I) | real |
# | `lam[k, i, f]` | $\lambda_{fi}^k$ | (K, I, F) | real |
# | `V[k, f]` | $\mathbf{V}_f^k$ | (K, F, K, K) | complex |
# | `costs[n]` | $J$ after $n$ iterations | (n_iter + 1,) | real |

# %% [markdown] tags=["part-a"]
# ### Part A: the data, formed once
#
# Let $b_f^m$ be the mean power of microphone $m$ in bin $f$. The matrix $\mathbf{D}_f$ is diagonal, with the entries $d_f^m$, and the floor is $\varepsilon = 10^{-6}$:
#
# $$b_f^m = \frac1T \sum_t |x_{ft}^m|^2, \qquad d_f^m = b_f^m + 10^{-4}\, \frac1F \sum_{f'} b_{f'}^m, \qquad \mathbf{R}_{ft} = \mathbf{x}_{ft} \mathbf{x}_{ft}^{\mathsf H} + \varepsilon \mathbf{D}_f .$$
#
# The loading keeps every power above zero, so you need add no other small number anywhere.

# %% [markdown] tags=["part-b"]
# ### Part B: three formulas that recur
#
# The loaded power, which stands in for $|y|^2$, must be worked out again after each demixing update. (A new row changes only its own output, so you can wait until all the rows have moved.)
#
# $$P_{ft}^k = (\mathbf{w}_f^k)^{\mathsf H}\, \mathbf{R}_{ft}\, \mathbf{w}_f^k .$$
#
# In the log-density, a bare $\pi$ is `np.pi`:
#
# $$\log p_{ti}^k = -\sum_f \bigg[ \log \pi + \log \Gamma\Big(\frac{2}{\gamma_i} + 1\Big) + \log(\rho_{ti}^k \lambda_{fi}^k) + \Big( \frac{P_{ft}^k}{\rho_{ti}^k \lambda_{fi}^k} \Big)^{\gamma_i/2} \bigg] . \qquad (3)$$
#
# The cost always uses $\log p$ from the newest $P$, $\lambda$ and $\rho$:
#
# $$J = -\frac1T \sum_{k,t} \log \sum_i \exp\big( \log \pi_i^k + \log p_{ti}^k \big) \; - \; 2 \sum_f \log |\det \mathbf{W}_f| . \qquad (6)$$

# %% [markdown]
# ### Part C: the start
#
# 1. Set every $\mathbf{W}_f = \mathbf{I}$, and work out $P$. Fill `V` with zeros, as a place to store it later.
# 2. For every component, set $\rho_{ti}^k = \frac1F \sum_f P_{ft}^k$, the frame's mean power.
# 3. For each output, rank the frames by that mean power, from 0 for the quietest. Set $q_{ti}^k = 1$ if `rank * I // T` equals $i$, counting $i$ from 0, and $q_{ti}^k = 0$ otherwise.
# 4. Apply the M-steps (10), (11) and (12) of part D, in that order.
# 5. Work out $\log p$, and record $J$ as `costs[0]`.

# %% [markdown] tags=["part-d"]
# ### Part D: one iteration, repeated n_iter times
#
# **The E-step.** With $a_{ti}^k = \log \pi_i^k + \log p_{ti}^k$, and $\hat a_t^k$ for the largest of these over $i$,
#
# $$q_{ti}^k = \frac{\exp(a_{ti}^k - \hat a_t^k)}{\sum_l \exp(a_{tl}^k - \hat a_t^k)} . \qquad (8)$$
#
# Subtracting $\hat a$ does not change the ratio, but without it the exponentials underflow to zero.
#
# **The M-steps.** Take them in turn, so that (12) uses the $\lambda$ that (11) has just given:
#
# $$\begin{aligned} \pi_i^k &= \frac1T \sum_t q_{ti}^k, && (10) \\ \lambda_{fi}^k &= \bigg[ \frac{\gamma_i}{2}\, \frac{\sum_t q_{ti}^k\, (P_{ft}^k / \rho_{ti}^k)^{\gamma_i/2}}{\sum_t q_{ti}^k} \bigg]^{2/\gamma_i}, && (11) \\ \rho_{ti}^k &= \bigg[ \frac{\gamma_i}{2}\, \frac1F \sum_f (P_{ft}^k / \lambda_{fi}^k)^{\gamma_i/2} \bigg]^{2/\gamma_i} . && (12) \end{aligned}$$

# %% [markdown] tags=["part-d-demixing"]
# **The demixing update.** For each output $k$ in turn, form the weights $\varphi$ and the weighted covariance of every bin:
#
# $$\varphi_{ft}^k = \sum_i q_{ti}^k\, \frac{\gamma_i}{2}\, (\rho_{ti}^k \lambda_{fi}^k)^{-\gamma_i/2}\, (P_{ft}^k)^{\gamma_i/2 - 1}, \qquad \mathbf{V}_f^k = \frac1T \sum_t \varphi_{ft}^k\, \mathbf{R}_{ft} . \qquad (15)$$
#
# Then find the new row's direction and its length, with $\mathbf{e}_k$ for column $k$ of the identity:
#
# $$\mathbf{w} = (\mathbf{W}_f \mathbf{V}_f^k)^{-1} \mathbf{e}_k, \qquad (16) \qquad\qquad \mathbf{w} \leftarrow \frac{\mathbf{w}}{\sqrt{\mathbf{w}^{\mathsf H} \mathbf{V}_f^k \mathbf{w}}} . \qquad (17)$$
#
# Store the *conjugate* of $\mathbf{w}$ as row $k$ of $\mathbf{W}_f$, before you go on to the next output.
#
# **The cost.** Work out $P$ and $\log p$ again, and add $J$ to `costs`.

# %% [markdown]
# ### Which orders are valid
#
# If you keep the box's order, you can skip this section. The proof of descent allows any order that keeps two rules.
#
# 1. **Every step uses the newest value of everything.** That includes $P$ and $\log p$, and it includes $\mathbf{V}$: do not let an M-step or an E-step come between forming $\mathbf{V}$ and using it.
# 2. **An E-step begins the iteration, or ends it.** Then $Q$ comes down to touch each cost that you record, before any parameter moves again.
#
# So the updates of $\pi$, $\lambda$, $\rho$ and $\mathbf{W}$, once each, may come in any order, and extra E-steps may go between them. The rows too may be taken in any order, and you may form $\mathbf{V}$ for all outputs first, or for each in turn. If your E-step ends the iteration, put one before the loop too. (The exercise's check also lets you leave that one out, and begin with the $q$ of part C.)

# %% [markdown]
# ## From the box to NumPy
#
# Loop over the outputs and components, which are few, and let NumPy handle the bins and frames. For one $k$ and one $i$, the products $\rho\lambda$ are `np.outer(lam[k, i], rho[k, i])`, which matches `P[k]`.
#
# For the matrices, `np.einsum` lets you type a formula by its subscripts. It multiplies its arguments, and sums over each letter that does not appear after the arrow. Here are the patterns that you will need, each tested in one bin.

# %%
rng = np.random.default_rng(0)
u = rng.normal(size=(5, 2)) + 1j * rng.normal(size=(5, 2))  # a vector in each of 5 bins
M = rng.normal(size=(5, 2, 2)) + 1j * rng.normal(size=(5, 2, 2))  # a matrix in each

outer = np.einsum("fm,fn->fmn", u, u.conj())  # u uᴴ
assert np.allclose(outer[3], np.outer(u[3], u[3].conj())), "`outer` is not u uᴴ."

form = np.einsum("fm,fmn,fn->f", u.conj(), M, u)  # uᴴ M u
assert np.allclose(form[3], u[3].conj() @ M[3] @ u[3]), "`form` is not uᴴ M u."

diagonal = u[:, :, None] * np.eye(2)  # the diagonal matrix with the entries u
assert np.allclose(diagonal[3], np.diag(u[3])), "`diagonal` is not diag(u)."

solved = np.linalg.solve(M, np.eye(2)[0])  # M⁻¹ e₁; @ and np.linalg.det also work on stacks
assert np.allclose(M[3] @ solved[3], [1, 0]), "`solved` is not M⁻¹ e₁."

# %% [markdown]
# Frames only add a letter: `np.einsum("ft,ftmn->fmn", phi, R)` is $\sum_t \varphi\, \mathbf{R}$ in every bin. The letters may come in any order, so `X` needs no transposing: call its axes `"mft"`. Take care that `W[f, k]` is $\mathbf{w}^{\mathsf H}$ already, so in $P$ its `.conj()` goes on the *right*.
#
# NumPy returns $\mathbf{w}^{\mathsf H} \mathbf{R} \mathbf{w}$ as a complex number, so take `.real`. From SciPy, `special.gammaln(z)` is $\log \Gamma(z)$, and `special.logsumexp(a, axis=1)` gives the $\log \sum \exp$ of (6) without underflow.

# %% [markdown]
# **A good place to pause.** So far: the box gives every formula. Writing the program takes a sitting of its own.

# %% [markdown]
# ## Write it
#
# ### Exercise 10b.1 · The whole loop
#
# Write `my_cggmm` from the box, with no call to `iva_teach`. About 50 lines are enough. The last line is written for you: it returns your arrays as they stand after `n_iter` iterations, so use the box's names. Do not apply projection back.
#
# Type each formula once, as a small function, and call it from both the start and the loop. Work in stages. Write parts A, B and C first, and run the check. When it reports that the E-step is missing, the arrays of your start are right. It looks at the cost last, so test that yourself: `my_cggmm(X, shapes, 0)["costs"]` should contain the first cost that the library printed above.
#
# Next write a loop with only the last paragraph of part D, the cost. Then put the other steps in front of it one at a time, running the check after each. Until the last is in place the check will still fail, but if it only names a step that you have yet to write, carry on.
#
# The check runs your program for 0, 1, 2 and 3 iterations on small problems. It compares each of your arrays with what the box gives from *your own* other arrays, so one error does not make everything after it look wrong.


# %% nbgrader={"grade": false, "grade_id": "10b_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_cggmm(X, gamma, n_iter):
    """Run CGGMM-IVA on X (K, F, T), with the shapes gamma (I,). Return the arrays of the box."""
    ### BEGIN SOLUTION
    K, F, T = X.shape
    I = len(gamma)

    # Part A
    b = np.mean(np.abs(X) ** 2, axis=2)  # (K, F)
    d = b + 1e-4 * b.mean(axis=1, keepdims=True)
    D = d.T[:, :, None] * np.eye(K)  # (F, K, K)
    R = np.einsum("mft,nft->ftmn", X, X.conj()) + 1e-6 * D[:, None]

    # Part B, and the M-steps, which both the start and the loop use
    def loaded_power(W):
        return np.einsum("fkm,ftmn,fkn->kft", W, R, W.conj()).real

    def log_density(P, lam, rho):  # (3)
        log_p = np.zeros((K, I, T))
        for k, i in np.ndindex(K, I):
            scales = np.outer(lam[k, i], rho[k, i])  # (F, T)
            normaliser = np.log(np.pi * scales) + special.gammaln(2 / gamma[i] + 1)
            log_p[k, i] = -np.sum(normaliser + (P[k] / scales) ** (gamma[i] / 2), axis=0)
        return log_p

    def cost(pi, log_p, W):  # (6)
        log_mixture = special.logsumexp(np.log(pi)[:, :, None] + log_p, axis=1)  # (K, T)
        return -log_mixture.sum() / T - 2 * np.log(np.abs(np.linalg.det(W))).sum()

    def m_steps(P, q, old_rho):
        lam, rho = np.zeros((K, I, F)), np.zeros((K, I, T))
        for k, i in np.ndindex(K, I):
            half = gamma[i] / 2
            over_frames = (P[k] / old_rho[k, i]) ** half @ q[k, i] / q[k, i].sum()
            lam[k, i] = (half * over_frames) ** (1 / half)  # (11)
            over_bins = np.mean((P[k] / lam[k, i, :, None]) ** half, axis=0)
            rho[k, i] = (half * over_bins) ** (1 / half)  # (12)
        return q.mean(axis=2), lam, rho  # the first is (10)

    # Part C
    W = np.tile(np.eye(K, dtype=complex), (F, 1, 1))
    V = np.zeros((K, F, K, K), dtype=complex)
    P = loaded_power(W)
    mean_power = P.mean(axis=1)  # (K, T)
    rank = mean_power.argsort(axis=1).argsort(axis=1)
    q = np.stack([1.0 * (rank * I // T == i) for i in range(I)], axis=1)
    pi, lam, rho = m_steps(P, q, np.stack([mean_power] * I, axis=1))
    log_p = log_density(P, lam, rho)
    costs = [cost(pi, log_p, W)]

    # Part D
    for _ in range(n_iter):
        a = np.log(pi)[:, :, None] + log_p
        q = np.exp(a - a.max(axis=1, keepdims=True))
        q = q / q.sum(axis=1, keepdims=True)  # (8)
        pi, lam, rho = m_steps(P, q, rho)
        for k in range(K):
            phi = np.zeros((F, T))
            for i in range(I):
                half, scales = gamma[i] / 2, np.outer(lam[k, i], rho[k, i])
                phi += q[k, i] * half * scales**-half * P[k] ** (half - 1)
            V[k] = np.einsum("ft,ftmn->fmn", phi, R) / T  # (15)
            w = np.linalg.solve(W @ V[k], np.eye(K)[k])  # (16)
            w = w / np.sqrt(np.einsum("fm,fmn,fn->f", w.conj(), V[k], w).real)[:, None]  # (17)
            W[:, k] = w.conj()
        P = loaded_power(W)
        log_p = log_density(P, lam, rho)
        costs.append(cost(pi, log_p, W))
    ### END SOLUTION
    return dict(R=R, W=W, P=P, log_p=log_p, q=q, pi=pi, lam=lam, rho=rho, V=V, costs=costs)


# %% nbgrader={"grade": true, "grade_id": "10b_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("10b.1", my_cggmm)

# %% [markdown] tags=["on-screen"]
# ### Hear your own program
#
# Now give your program the two voices. If you kept the box's order, your costs should be the library's. Another valid order takes a different path down, and may end at another cost.

# %% tags=["on-screen"]
try:
    mine = my_cggmm(X, shapes, 20)
    my_outputs = outputs(mine["W"], scene)
    print(f"Your cost ends at {mine['costs'][-1]:.1f}, and the library's at {target.cost[-1]:.1f}.")
    print(f"Your SIR is {sir(my_outputs, scene):.0f} dB.")
    display(plot_costs({"the library": target.cost, "your program": mine["costs"]}))
    display(listen({"your output 1": my_outputs[0], "your output 2": my_outputs[1]}))
except NotImplementedError:
    print("Your program is not written yet. Once it is, this cell will show its cost and play its outputs.")
except Exception as error:  # the rest of the lesson does not need your program
    print(f"Your program does not work on the two voices yet. {type(error).__name__}: {error}")

# %% [markdown]
# ## The hunt for planted errors
#
# When you write an algorithm of your own, nobody will have a check ready for it. The two obvious tests are to watch the cost fall and to listen. To find out what they are worth, we plant errors in a right program. Each of these five subclasses of the library's prior makes one slip that anyone might make. The argument `y_gamma` is $P^{\gamma/2}$.


# %%
class NoCoefficients(iva.CGGMM):
    def e_step(self, log_pi, log_p):  # (8) without π
        return jensen.e_step(0 * log_pi, log_p)


class NoExponent(iva.CGGMM):
    def update_lam(self, y_gamma, log_q, rho, gamma):  # (11) without the exponent 2/γ
        return m_step.update_lam(y_gamma, log_q, rho, gamma) ** (gamma / 2)


class NoFactor(iva.CGGMM):
    def update_rho(self, y_gamma, lam, gamma):  # (12) without the factor γ/2
        return m_step.update_rho(2 / gamma * y_gamma, lam, gamma)


class WrongPower(iva.CGGMM):
    def component_weights(self, power, *others):  # (15) with |y|^(γ−1) in place of |y|^(γ−2)
        return demixing.weights(power, *others) * np.sqrt(power)


class NoScaling(iva.CGGMM):
    def demix(self, W, V):  # (16) without (17)
        W = W.copy()
        for k in range(len(V)):
            W[:, k] = demixing.solve_row(W, V[k], k).conj()
        return W


# %% [markdown]
# We run each on the two voices, and silence the library's warning of a rising cost, which would give the answer away.

# %%
programs = {
    "no error": iva.CGGMM(),
    "(8) without π": NoCoefficients(),
    "(11) without 2/γ": NoExponent(),
    "(12) without γ/2": NoFactor(),
    "(15) with γ − 1": WrongPower(),
    "(17) left out": NoScaling(),
}
curves, sounds, sirs = {}, {}, {}
for name, prior in programs.items():
    with warnings.catch_warnings(action="ignore", category=iva.DescentWarning):
        fit = iva.fit(X, prior, n_iter=20, tol=0)  # tol=0: do not stop early
    curves[name], sounds[name] = fit.cost, outputs(fit.W, scene)
    sirs[name] = sir(sounds[name], scene)

# %% [markdown]
# The widget's right-hand panel is logarithmic on both sides of zero, so that a small rise in the cost would show.
#
# **Predict.** How many of the five wrong programs will ever raise the cost? How many will fail to separate the talkers?

# %% jupyter={"source_hidden": true} tags=["planted-errors"]
# Draw the cost of the program that you choose.
lesson10b.explore_errors(curves, sounds, sirs).named(
    {"program": "(11) without 2/γ"}, {"program": "(15) with γ − 1"}, {"program": "(17) left out"}
)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# Only one raises the cost here, and only once: without (17), it rises in the first iteration. (On other recordings a wrong (15) sometimes shows itself too.) And all five separate. The wrong power in (15) does the most harm, and still reaches 18 dB, against the right program's 28. With nothing to compare it with, that would pass for success.
#
# Leaving out (17) does little harm, because it only changes each row's scale. The next update of $\lambda$ absorbs that scale, as lesson 10's flat directions allow, and projection back removes it from the sound. Only the recorded cost and the E-step in between can notice.
#
# This program and the one with a wrong (11) even reach 30 dB. That is luck: from another start their lead vanishes.
#
# </details>

# %% tags=["prose-check"]
# The numbers of the answer.
rises = {label: np.flatnonzero(np.diff(curve) > 0).tolist() for label, curve in curves.items()}
assert {label: places for label, places in rises.items() if places} == {"(17) left out": [0]}
assert abs(sirs["no error"] - 28) < 0.6 and abs(sirs["(15) with γ − 1"] - 18) < 0.6
assert min(sirs, key=sirs.get) == "(15) with γ − 1"
assert np.allclose([sirs["(11) without 2/γ"], sirs["(17) left out"]], 30, atol=0.8)

# One component needs no E-step, and then leaving out (17) changes nothing after projection back.
with warnings.catch_warnings(action="ignore", category=iva.DescentWarning):
    alike = [iva.fit(X[:, 100:164], kind([1.8]), n_iter=5, tol=0).W for kind in (iva.CGGMM, NoScaling)]
assert not np.allclose(*alike) and np.allclose(*map(scale.minimal_distortion, alike))

# %% [markdown]
# ## Tests that can fail
#
# We need a sharper test. Descent is an *inequality*, and four right steps can make up for a fifth that is merely near the mark. But we derived much more: each M-step lands exactly on a minimum of
#
# $$Q = \frac1T \sum_{k,t,i} q_{ti}^k\, \big( \log q_{ti}^k - \log \pi_i^k - \log p_{ti}^k \big) \; - \; 2 \sum_f \log |\det \mathbf{W}_f| , \qquad (7)$$
#
# and that gives an *equality*. Let us find it for (12), in one frame of one component, dropping $k$, $t$ and $i$. How large are the powers, compared with the scales $\rho\lambda_f$, just after the update?


# %% jupyter={"source_hidden": true}
@unfold("What must hold after the update of ρ")
def after_the_update(lines):
    P, lam, gamma = np.array([36, 4]), np.array([4, 4 / 25]), 1
    rho = m_step.update_rho(P[:, None] ** (gamma / 2), lam, gamma)[0]
    lines.example = (
        r"two bins, with $P = (36, 4)$ and $\lambda = (4, 0.16)$, and $\gamma = 1$. "
        r"The update (12) gives $\rho = [\frac12 \cdot \frac12 (3 + 5)]^2 = 4$."
    )
    lines.start(
        r"\frac{\gamma}{2}\, \frac1F \sum_f \Big( \frac{P_f}{\rho \lambda_f} \Big)^{\gamma/2}",
        gamma / 2 * np.mean((P / (rho * lam)) ** (gamma / 2)),
        why=r"The last term of (3), averaged over the bins, and multiplied by $\gamma/2$.",
    )
    lines.step(
        r"= \new{\rho^{-\gamma/2}} \cdot \frac{\gamma}{2}\, \frac1F \sum_f \Big( \frac{P_f}{\lambda_f} \Big)^{\gamma/2}",
        rho ** (-gamma / 2) * gamma / 2 * np.mean((P / lam) ** (gamma / 2)),
        ask="What can be taken outside the sum?",
        hint=r"Which symbol has no subscript $f$?",
        why=r"All the bins of a frame have the same gain $\rho$.",
    )
    lines.step(
        r"= \rho^{-\gamma/2} \cdot \new{\rho^{\gamma/2}}",
        rho ** (-gamma / 2) * rho ** (gamma / 2),
        ask=r"You have seen the second factor in the box. What is it, in terms of the new $\rho$?",
        hint=r"Raise both sides of (12) to the power $\gamma/2$.",
        why=r"The second factor is the bracket of (12), and $\rho$ is that bracket to the power $2/\gamma$.",
    )
    lines.step(
        r"= \new{1}",
        1,
        ask="What is left?",
        hint="Add the exponents.",
        why="The two powers cancel, whatever the data were.",
    )


# %% [markdown]
# So straight after a right update of $\rho$, in every frame and for every component,
#
# $$\frac{\gamma}{2}\, \frac1F \sum_f \Big( \frac{P_f}{\rho \lambda_f} \Big)^{\gamma/2} = 1 .$$
#
# The left side is our test. If a program's $\rho$ is $c$ times the right one, it reads $c^{-\gamma/2}$. How much does $Q$ suffer? In each bin, two terms of (3) contain $\rho$. The first, $\log(\rho\lambda)$, rises by $\log c$. The second, $(P/\rho\lambda)^{\gamma/2}$, has the mean $2/\gamma$ at the right $\rho$, by the equality above, and is multiplied by $c^{-\gamma/2}$. Together they rise by $\log c + \frac{2}{\gamma}(c^{-\gamma/2} - 1)$.
#
# Leaving out the factor $\gamma/2$ at $\gamma = 1.8$ makes $c = (2/\gamma)^{2/\gamma} = 1.12$. The test reads 0.9, which nobody could mistake for 1, while the two terms rise by only 0.006. A function is level at its minimum, so a near miss costs almost nothing.


# %% jupyter={"source_hidden": true} tags=["flat-minimum"]
# Draw both curves at γ = 1.8, from the terms of (3) in one bin.
def last_term(c):
    return 2 / 1.8 * c**-0.9  # (P/ρλ)^(γ/2), which is 2/γ at the right ρ


def rise_in_Q(c):
    return np.log(c) + last_term(c) - last_term(1)


too_large = m_step.update_rho(np.full((1, 1), 2 / 1.8), np.ones(1), 1.8)[0]
too_large /= m_step.update_rho(np.ones((1, 1)), np.ones(1), 1.8)[0]
lesson10b.plot_flat_minimum(rise_in_Q, lambda c: 0.9 * last_term(c), too_large)

# %% tags=["prose-check"]
# The numbers of the derivation's example, and of the prose.
assert np.isclose(m_step.update_rho(np.sqrt([[36], [4]]), np.array([4, 0.16]), 1)[0], 4)
assert abs(too_large - 1.12) < 0.005 and np.isclose(0.9 * last_term(too_large), 0.9)
assert abs(rise_in_Q(too_large) - 0.006) < 0.0005

# %% [markdown]
# ### An equality for every step
#
# The rise of those two terms has the derivative $(1 - c^{-\gamma/2})/c$. Its numerator is 1 less the test's reading, so the test reads 1 just when $\partial Q / \partial \rho = 0$. Every step has an equality of the same kind.
#
# | After | This must hold | Because |
# | --- | --- | --- |
# | the E-step, (8) | $Q = J$ | the bound touches (Lemma 6.1) |
# | each M-step, (10) to (12) | $Q$ has zero gradient in that parameter, with $\sum_i \pi_i$ kept at 1 | $Q$ is at a minimum |
# | the weights, (15) | $\partial Q / \partial P_{ft}^k = \varphi_{ft}^k / T$ | $\varphi$ comes from a tangent (Lemma 8.1) |
# | the row update, (16), (17) | $\mathbf{W}_f \mathbf{V}_f^k \mathbf{w}_f^k = \mathbf{e}_k$ | the row is at a minimum (Lemma 9.1) |
#
# In the last, entry $l$ of the left side is $(\mathbf{w}_f^l)^{\mathsf H} \mathbf{V}_f^k \mathbf{w}_f^k$. The direction (16) makes it 0 for every other row $l$, and the length (17) makes it 1 for $l = k$. That stops being true once the next row moves, so we test only the last row.

# %% [markdown]
# A test should not reuse the formula that it is testing, so we differentiate numerically. The function `derivative` nudges every entry of an array by a tiny random percentage, up and down, and sees how much a function changes. The answer is zero if the gradient is, and otherwise almost surely not.
#
# The test problem matters too. At $\gamma = 2$ the errors in (11) and (12) vanish, since $\gamma/2 = 1$. And with thousands of bins nearly every $q$ is 0 or 1 whatever $\pi$ may be, which hides the error in (8). So we keep $\gamma = (1.8, 2)$, and take only eight bins.


# %%
def derivative(function, at, h=1e-5):
    direction = np.random.default_rng(0).normal(size=at.shape)
    up, down = at * np.exp(h * direction), at * np.exp(-h * direction)
    return (function(up) - function(down)) / (2 * h)


def derivative_of_Q(prior, P, parameter):
    def Q(value):
        if parameter == "pi":
            value = value / value.sum(axis=-1, keepdims=True)  # keep the sum at 1
        nudged = copy(prior)
        setattr(nudged, parameter, value)
        return nudged.bound(P)  # Q, less the determinant's term

    return derivative(Q, getattr(prior, parameter))


# %% [markdown]
# The function `audit` takes the library's snapshot after each step of the third iteration, and returns how far each equality is from holding. A snapshot is named after what its step changed, and its `model` is the prior.


# %%
def audit(program, X):
    K, _, T = X.shape
    after = {step.name: step for step in iva.steps(X, program, n_iter=3)}  # keeps the last of each name
    R = covariance.covariance(X)
    P = covariance.output_power(after["q"].W, R)  # the powers before W moves

    # (8): Q = J. Then (10), (11) and (12): Q has zero gradient.
    gap = after["q"].bound - after["q"].cost
    gradients = [derivative_of_Q(after[name].model, P, name) for name in ("pi", "lam", "rho")]

    # (15): Q has the same derivative in P as the sum of φP/T.
    prior = after["rho"].model
    phi = prior.weights(P)
    tangent = derivative(prior.bound, P) - derivative(lambda P: np.sum(phi * P) / T, P)

    # (16), (17): W V w = e, for the last row.
    W, V = after["W"].W, covariance.weighted_covariance(phi, R)
    last_row = np.einsum("flm,fmn,fn->fl", W, V[-1], W[:, -1].conj()) - np.eye(K)[-1]
    return np.abs([gap, *gradients, tangent, np.abs(last_row).max()])


# %% tags=["key-figure"]
with warnings.catch_warnings(action="ignore", category=iva.DescentWarning):
    residuals = {name: audit(program, X[:, 100:108]) for name, program in programs.items()}
lesson10b.plot_audit(residuals, ["(8)", "(10)", "(11)", "(12)", "(15)", "(16), (17)"])

# %% [markdown]
# Each row is a program, and each column an equality. The right program meets all six to within rounding. Each wrong one breaks exactly one, by many orders of magnitude, and that one names the wrong equation.
#
# These tests trust the code for $Q$ and $J$, which needs a test of its own: the cost must not change when we double every $\mathbf{W}_f$ and multiply every $\lambda$ by 4. A wrong factor before the determinant fails it, as [appendix A4](A4_departures.ipynb) shows.

# %% tags=["prose-check"]
# Each planted error breaks its own equality, and no other.
broken = [np.flatnonzero(~(row < 1e-7)).tolist() for row in residuals.values()]
assert broken == [[], [0], [2], [3], [4], [5]]

# %% [markdown]
# **A good place to pause.** So far: equalities catch the errors that descent misses. One question remains.

# %% [markdown]
# ## Was it worth it?
#
# [Lesson 03b](03b_first_separator.ipynb) asked whether the prior could be better. Its separator is the library's `gauss`, and we now race it against CGGMM-IVA from two starts. The **cold start** is $\mathbf{W} = \mathbf{I}$. The **warm start** is the result of 30 iterations of `gauss`. To be fair, every run gets 50 iterations in all.

# %%
show_source(two_starts.fit_after_gauss)

# %% [markdown]
# Some scenes are far easier than others, so we *pair* the runs: on each of eight random scenes we subtract `gauss`'s score from the other's. The score is the SDR, which counts distortion as well as the other talker. A grey dot is one scene's lead. The red bar is the 95% confidence interval of the mean lead, and a bar that crosses zero decides nothing.
#
# **Predict.** On how many of the eight scenes will the richer prior win from the cold start? And from the warm one?

# %%
live = two_starts.score_runs(iva.random_scenes(8, seed=5))
live_leads = {run: two_starts.leads(live, run) for run in ("CGGMM, cold", "CGGMM, warm")}
hidden(lesson10b.plot_leads(live_leads, "Synthetic voices"))

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# From the cold start it wins about half, and the leads scatter so widely that we cannot say that it is better. From the warm start it wins them all, by about 1 dB. With other seeds the warm start wins most scenes, though eight are too few to be sure of the mean.
#
# </details>

# %% [markdown]
# ### On real voices
#
# Those scenes draw on only five synthetic voices, which is thin evidence. So here are the saved scores of the same experiment on 30 scenes of people reading, from LibriSpeech. The last three rows are warm starts too, and take the prior apart: a mixture without heavy tails, heavy tails without a mixture, and both.

# %% tags=["real-voices"]
saved = read_table("two_starts")
runs = ["CGGMM, cold", "CGGMM, warm", *two_starts.INGREDIENTS]
real_leads = {run: two_starts.leads(saved, run) for run in runs}
lesson10b.plot_leads(real_leads, "Real voices")

# %% [markdown]
# So the answer is **yes, by about a decibel, if the prior has a good start**. From the cold start it loses a decibel on average, though the scenes scatter too widely to be sure of that.
#
# The mixture alone gains 1.4 dB, heavy tails alone 1.1 dB, and both together only 1.5 dB. The two seem to do much the same job.

# %% tags=["prose-check"]
# The claims about both runs.
assert 3 <= np.sum(live_leads["CGGMM, cold"] > 0) <= 5 and np.all(live_leads["CGGMM, warm"] > 0)
assert abs(live_leads["CGGMM, warm"].mean() - 1) < 0.3
for both in (live_leads, real_leads):
    assert interval(both["CGGMM, cold"])[1] < 0 < interval(both["CGGMM, cold"])[2]
    assert interval(both["CGGMM, warm"])[1] > 0
assert np.allclose([lead.mean() for lead in real_leads.values()], [-1.1, 1.2, 1.4, 1.1, 1.5], atol=0.05)
assert abs(two_starts.leads(saved, "4 components, γ = 1.4", "1 component, γ = 1.4").mean() - 0.4) < 0.05

# %% [markdown]
# ### One failure
#
# Why does the cold start sometimes lose badly? We picked this scene because it fails there. As in lesson 03, output 1 is coloured by the talker that its energy came from.

# %% jupyter={"source_hidden": true} tags=["block-permutation"]
# Run both starts on one scene, and pass each talker alone through each result.
hard = iva.random_scenes(8, seed=0)[7]
hard_fits, hard_sounds, parts = {}, {}, {}
for start, n_gauss in {"cold": 0, "warm": 30}.items():
    result = two_starts.fit_after_gauss(stft.forward(hard.mixture), "cggmm", n_gauss)
    audio, projected = outputs(result.W, hard), scale.minimal_distortion(result.W)
    title = f"{start}: J = {result.cost[-1]:.0f}, SIR {sir(audio, hard):.0f} dB".replace("-", "−")
    parts[title] = np.array([scale.demix(projected, stft.forward(image))[0] for image in hard.images])
    hard_fits[start], hard_sounds[f"{start} start, output 1"] = result, audio[0]
display(lesson10b.plot_swapped_band(parts, hard.mixture.shape[1] / hard.fs, hard.fs))
listen(hard_sounds)

# %% [markdown]
# From the cold start most bins are separated, but the output changes talker at 3 kHz. This is a **block permutation**. The titles show that the right order has the lower cost, but the run is in the wrong valley, and more iterations do not bring it out. A rich prior can explain a wrong order tolerably well: with one component for each talker's band, the two bands need not be loud together.
#
# `gauss` has only one variance for the whole frame, which pulls all the bins together. It can fall into this trap too, and the richer prior then inherits the fault, but seldom makes it worse. So let `gauss` choose the order, and let the richer prior sharpen the weights. The same advice holds for the still richer priors of lessons 19 and 21.

# %% tags=["prose-check"]
# The cold start has the higher cost and changes talker at 3 kHz, and the warm one does not.
assert hard_fits["cold"].cost[-1] > hard_fits["warm"].cost[-1] + 100
for talkers, swapped in zip(parts.values(), (True, False)):
    owners = np.sum(np.abs(talkers) ** 2, axis=2).argmax(axis=0)  # (F,); 3 kHz is bin 768
    assert (abs(owners[:768].mean() - owners[768:].mean()) > 0.8) == swapped

# %% [markdown]
# ### Three talkers
#
# Nothing that we derived needed $K = 2$. Here is the warm start with three talkers and three microphones. Each row must now cancel two talkers, so expect a lower SIR.

# %% tags=["three-talkers"]
trio = iva.demo_scene(angles=(30, 90, 150))
trio_outputs = outputs(two_starts.fit_after_gauss(stft.forward(trio.mixture), "cggmm", 30).W, trio)
trio_before = iva.score(trio.references, trio.mixture[[0, 0, 0]]).sir
trio_after = iva.score(trio.references, trio_outputs).sir
trio_sirs = [("at microphone 1", *trio_before), ("in the outputs", *trio_after)]
display(show_table(["SIR in dB", "talker 1", "talker 2", "talker 3"], trio_sirs))
listen({"microphone 1": trio.mixture[0]} | {f"output {k + 1}": y for k, y in enumerate(trio_outputs)})

# %% tags=["prose-check"]
# All three talkers come apart, and less well than two did.
assert trio_after.min() > 8
assert sir(trio_outputs, trio) < sir(separated, scene) and sir(separated, scene) > 25

# %% [markdown]
# ### A map of the field
#
# What would we use? Always `gauss` first, since it is short, fast and hard to beat, and then a richer prior for the last decibel. A wrong order can cost ten times as much, so on a real recording we would call `iva.separate`, which also realigns the bins and cancels what still leaks through.
#
# Most research on IVA changes one of three things, and so do the electives.
#
# | What changes | To what |
# | --- | --- |
# | The prior | other shapes ([lesson 11](11_other_priors.ipynb)), shared gains ([lesson 12](12_av_gmm.ipynb)), low-rank spectrograms ([lesson 19](19_nmf_and_ilrma.ipynb)), a neural network ([lesson 21](21_learnt_prior.ipynb)) |
# | The update | two rows at once, no inverse, realignment ([lesson 14](14_local_minima.ipynb)); frame by frame ([lesson 16](16_online.ipynb)) |
# | The mixing model | longer filters ([lesson 15](15_leak_cancellation.ipynb)), spare microphones and past frames ([lesson 20](20_overiva_and_wpe.ipynb)), data sets in place of bins ([lesson 22](22_beyond_sound.ipynb)) |
#
# The other electives test the papers' claims ([lesson 13](13_replication.ipynb)), separate your own recording ([lesson 17](17_your_recording.ipynb)), and look inside $\mathbf{W}$ ([lesson 18](18_beam_patterns.ipynb)).

# %% [markdown]
# ## Summary
#
# - CGGMM-IVA is about 50 lines of NumPy: the loaded data, a split by loudness, and a loop of five steps.
# - A wrong program can lower the cost and separate the talkers. So test equalities, with few bins and a shape other than 2.
# - The richer prior gains about 1 dB when it starts from `gauss`'s result. From $\mathbf{W} = \mathbf{I}$ it is a gamble.
#
# This completes the core of the course.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# The algorithm in the box is that of [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)). Its frame gain comes from [Gu et al. (2019)](A6_bibliography.ipynb#Gu-et-al.-(2019)), and its demixing update from [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)). The loading and our starts are this course's additions.
#
# - [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) is short, and you can now read every equation in it. Keep [appendix A4](A4_departures.ipynb) beside you, for the places where our box differs.
# - [Neal and Hinton (1998)](A6_bibliography.ipynb#Neal-and-Hinton-(1998)) explains why the steps of EM may be reordered, or only partly done.
# - [Bishop (2006)](A6_bibliography.ipynb#Bishop-(2006)), chapter 9, gives EM for a mixture of Gaussians as an algorithm box. It is a good second program on which to try the tests of this lesson.

# %% [markdown]
# ## Exercises
#
# Exercise 10b.1 is the program above.
#
# ### Exercise 10b.2 · A test for the update of λ
#
# We found a quantity that equals 1 straight after the update of $\rho$. Find its partner for the update of $\lambda$, (11). It is a multiple of an average of $\big(P_{ft} / (\rho_t \lambda_f)\big)^{\gamma/2}$ over the frames, and it equals 1 in every bin when $\lambda$ has just been updated.
#
# For one component of one output, take `P` (F, T), `q` (T,), `lam` (F,), `rho` (T,) and the number `gamma`. Return that quantity for each bin, (F,). The check will also give you spectra for which it is not 1.


# %% nbgrader={"grade": false, "grade_id": "10b_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_lam_test(P, q, lam, rho, gamma):
    """Return (F,) numbers, which are all 1 if lam is the result of (11)."""
    ### BEGIN SOLUTION
    ratios = (P / np.outer(lam, rho)) ** (gamma / 2)  # (F, T)
    return gamma / 2 * (ratios @ q) / q.sum()
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "10b_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("10b.2", my_lam_test)

# %% [markdown]
# ### Exercise 10b.3 · Frames that cannot be trusted (transfer)
#
# A door slams during the recording, and you do not want the prior to learn from those frames. So you give each frame a trust $m_t$ between 0 and 1, and replace the mean over frames by $\sum_t m_t (\ldots) / \sum_t m_t$. For one output, the part of $Q$ that contains the prior's parameters becomes
#
# $$-\frac{1}{\sum_t m_t} \sum_{t,i} m_t\, q_{ti}\, \big( \log \pi_i + \log p_{ti} \big) .$$
#
# Work out the three M-steps for this $Q$. You need not differentiate again: compare it with the usual case, in which every $m_t$ is 1. Which of the three does not change? A frame with $m_t = 0$ drops out of $Q$, so any gain would do for it: use the same formula as for the other frames.
#
# Take `P` (F, T), `q` (I, T), the old `rho` (I, T), `gamma` (I,) and `trust` (T,). Return the new `pi` (I,), `lam` (I, F) and `rho` (I, T), updated in that order.


# %% nbgrader={"grade": false, "grade_id": "10b_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_trusting_m_steps(P, q, rho, gamma, trust):
    """Return pi (I,), lam (I, F) and rho (I, T)."""
    ### BEGIN SOLUTION
    counts = q * trust  # (I, T)
    pi = counts.sum(axis=1) / trust.sum()
    lam, new_rho = [], []
    for i, half in enumerate(gamma / 2):
        over_frames = (P / rho[i]) ** half @ counts[i] / counts[i].sum()
        lam.append((half * over_frames) ** (1 / half))
        over_bins = np.mean((P / lam[i][:, None]) ** half, axis=0)
        new_rho.append((half * over_bins) ** (1 / half))
    return pi, np.array(lam), np.array(new_rho)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "10b_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("10b.3", my_trusting_m_steps)
