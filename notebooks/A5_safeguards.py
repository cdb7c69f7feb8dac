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
# # A5 · Safeguards
#
# **Question.** Typed in exactly as they are written, the equations can give NaN, or raise the cost. Where does that happen, and what does the library do about it?
#
# **What it is for.** Read this appendix if your own program gives NaN, or if you want a shape $\gamma$ above 2. It has three parts. The first two are about numbers too small for a float, and their safeguards change only the arithmetic. The third changes the algorithm, and we prove what can be proved about it.
#
# **What it needs.** The E-step of [lesson 06](06_jensen_and_e_step.ipynb) and the M-steps of [lesson 07](07_m_steps.ipynb). The third part also needs lessons [08](08_tangent_bound.ipynb) and [09](09_demixing_update.ipynb). Each part restates its formulas.
#
# **Time.** About 95 minutes to read.

# %% slideshow={"slide_type": "skip"}
import warnings

import numpy as np
from scipy import special

import iva_teach as iva
from iva_teach.derivation import covariance, demixing, jensen, m_step, scale
from iva_teach.views import lesson08, listen, show_source, show_table, unfold
from iva_teach.views.style import canvas, picture

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The setting
#
# There are $K$ sources ($k$), $F$ bins ($f$) and $T$ frames ($t$). The prior of each output $y$ is a mixture model. Its component $i$ has a mixture coefficient $\pi_i$, a shape $\gamma_i$, a spectrum $\lambda_{fi}$ and a frame gain $\rho_{ti}$. The cost $J$ is low when the outputs fit their priors. Wherever $|y|^2$ would appear, we use the loaded power $P$ of [lesson 05](05_mixture_and_cost.ipynb), which is slightly larger and never zero.
#
# All our experiments use two synthetic talkers in a simulated room. We first separate them with the library as it is.

# %%
scene, stft = iva.demo_scene(), iva.STFT()
X = stft.forward(scene.mixture)  # (K, F, T)
K, F, T = X.shape
R = covariance.covariance(X)  # the data, in the form that output_power takes
fit = iva.fit(X, "cggmm", n_iter=20)
print(f"K = {K}, F = {F}, T = {T}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Underflow in the E-step
#
# Let $p_i$ be the density of one frame of one output under component $i$. The E-step gives each component its responsibility for the frame:
#
# $$q_i = \frac{\pi_i\, p_i}{\sum_l \pi_l\, p_l}. \qquad (8)$$
#
# The density $p_i$ is a product of one factor for each bin. Suppose that each of our 2049 factors is an ordinary number such as $e^{-1}$. Then $p_i = e^{-2049}$. But a float can store only the positive numbers from about $e^{-745}$ to $e^{709}$. A smaller number is rounded to 0, which is called **underflow**, and a larger one to $\infty$, which is **overflow**.

# %% [markdown] slideshow={"slide_type": "subslide"}
# Here is the E-step typed as it is written, for the prior that we have just fitted. We count the frames in which its denominator is 0 or $\infty$.

# %%
log_p = fit.model.log_p(covariance.output_power(fit.W, R))  # (K, I, T), for I components
with np.errstate(all="ignore"):
    joint = fit.model.pi[..., None] * np.exp(log_p)
    total = joint.sum(axis=1, keepdims=True)
    literal_q = joint / total

print(f"log p runs from {log_p.min():.0f} to {log_p.max():.0f}.")
print(f"Of {K * T} frames, {np.sum(total == 0)} give 0/0 and {np.sum(np.isinf(total))} give ∞/∞.")

# %% [markdown]
# Most frames give NaN, "not a number". The density of a loud frame is wide and low, so it underflows. That of a quiet frame is narrow and tall, so it overflows. The M-steps sum over the frames, and a single NaN would spread from there to every parameter.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### Subtract the largest logarithm
#
# The responsibilities depend only on the *ratios* of the terms $\pi_i p_i$. Write $a_i = \log\pi_i + \log p_i$ for their logarithms, and suppose that $a = (-1000, -1001)$. Both terms underflow. But their ratio is simply $e$, so we may as well use the terms $(1, e^{-1})$. These sum to 1.37, and give $q = (0.73, 0.27)$.
#
# What we did was to subtract the largest $a_i$, which we call $m$, before taking the exponentials. Here is the general rule. Its example has milder numbers with the same difference, so that the first line can be computed too.


# %% jupyter={"source_hidden": true}
@unfold("The E-step in logarithms")
def e_step_in_logarithms(lines):
    a, m = np.array([-10.0, -11.0]), -10
    lines.example = r"$a = (-10, -11)$, so that $m = -10$. Each value is the pair for $i = 1, 2$."
    lines.start(
        r"\log q_i = \log \frac{e^{a_i}}{\sum_l e^{a_l}}",
        np.log(np.exp(a) / np.exp(a).sum()),
        why=r"The logarithm of (8), with $\pi_i p_i = e^{a_i}$.",
    )
    lines.step(
        r"= \log \frac{e^{\new{a_i - m}}}{\sum_l e^{\new{a_l - m}}}",
        np.log(np.exp(a - m) / np.exp(a - m).sum()),
        ask="How can we make the largest term equal to 1 without changing the fraction?",
        hint="Divide the top and the bottom by the same number.",
        why=r"Dividing by $e^m$ subtracts $m$ from every exponent.",
    )
    lines.step(
        r"= \new{(a_i - m)} - \log \sum_l e^{a_l - m}",
        (a - m) - np.log(np.exp(a - m).sum()),
        ask="The top can still underflow. How can we avoid computing it?",
        hint="The logarithm of a fraction is a difference.",
        why="The logarithm undoes the exponential on top.",
    )


# %% [markdown] slideshow={"slide_type": "subslide"}
# So the safe form of the E-step is
#
# $$\log q_i = (a_i - m) - \log \sum_l e^{a_l - m}, \qquad m = \max_l a_l .$$
#
# No exponent is above 0, so nothing overflows. One exponent is exactly 0, so the sum is at least 1, and it does no harm if its other terms underflow. The library's E-step is this formula.

# %%
show_source(jensen.e_step)

# %% [markdown] slideshow={"slide_type": "subslide"}
# We apply it to the same frames as before.

# %%
log_q = jensen.e_step(fit.model.log_pi, log_p)
print(f"Every frame has an answer. The least log q is {log_q.min():.0f}.")

# %% tags=["prose-check"]
# Check the numbers in the text.
assert np.isnan(literal_q).any(axis=1).mean() > 0.5 and (total == 0).any() and np.isinf(total).any()
assert np.isfinite(log_q).all() and np.allclose(np.exp(log_q).sum(axis=1), 1)
with np.errstate(all="ignore"):
    assert np.exp(-746) == 0 and np.isfinite(np.exp(709)) and np.isinf(np.exp(710))
assert abs(np.log(np.finfo(float).smallest_subnormal) + 745) < 1 and log_q.min() < -746
by_hand = np.exp(jensen.e_step(np.zeros(2), np.array([[-1000.0], [-1001.0]])))
assert np.allclose(by_hand.ravel(), [0.73, 0.27], atol=0.005) and round(1 + np.exp(-1), 2) == 1.37
loudness = covariance.output_power(fit.W, R).mean(axis=1)
assert np.median(loudness[total[:, 0] == 0]) > np.median(loudness[np.isinf(total[:, 0])])

# %% [markdown]
# As a plain number, that least responsibility would underflow to 0. Usually this is harmless, because it is added to much larger ones. The next part shows the exception, which is why the function returns $\log q$ and not $q$.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A component with no frames
#
# The update of a component's spectrum is an average over the frames, in which each frame counts in proportion to its responsibility. With the component's index left out, it is
#
# $$\lambda_f = \bigg(\frac{\gamma}{2}\, \frac{\sum_t q_t\, (P_{ft}/\rho_t)^{\gamma/2}}{\sum_t q_t}\bigg)^{2/\gamma}. \qquad (11)$$
#
# If the component fits *every* frame far worse than another does, then all its $q_t$ underflow, and this is 0/0. To see it happen, we type (11) as it is written, and put it into the library's loop through a subclass. The dots in the shapes stand for the sources and components.


# %%
def literal_lam(y_gamma, log_q, rho, gamma):
    """y_gamma is P to the power γ/2, (…, F, T). log_q and rho are (…, T). Returns λ, (…, F)."""
    q = np.exp(log_q)
    top = (q * rho ** (-gamma / 2)) @ y_gamma.mT  # the sum over t
    bottom = q.sum(axis=-1, keepdims=True)
    return (gamma / 2 * top / bottom) ** (2 / gamma)


class Literal(iva.CGGMM):
    update_lam = staticmethod(literal_lam)


# %% [markdown] slideshow={"slide_type": "subslide"}
# We start as [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) do, from $\lambda = 1$, which gives nearly all the frames to one component ([appendix A4](A4_departures.ipynb) says why). After each E-step, we print $\sum_t q_t$ for the two components of source 1.

# %%
try:
    with np.errstate(all="ignore"):
        for step in iva.steps(X, Literal(), start="paper", n_iter=10):
            if step.name == "q":
                last = step.model
                first, second = last.q[0].sum(axis=-1)
                print(f"iteration {step.iteration}: the sums are {first:.2g} and {second:.2g}")
except ValueError as failure:
    print("The library stopped:", failure)

print(f"The largest log q of component 2 is {last.log_q[0, 1].max():.0f}.")

# %% tags=["prose-check"]
# Check that the run failed as the text says.
assert second == 0 and step.iteration == 2 and not np.isfinite(step.cost)

# %% [markdown]
# In the first iteration the sum for component 2 is tiny, but a float can store it. In the second it is exactly 0, and the cost becomes NaN. Other voices may escape this, so one clean run does not show that a program is safe.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### Divide before summing
#
# Again only ratios matter. Write $r_t = q_t / \sum_{t'} q_{t'}$, where $t'$ also runs over the frames. Then the update of the spectrum is
#
# $$\lambda_f = \Big(\frac{\gamma}{2} \sum_t r_t\, (P_{ft}/\rho_t)^{\gamma/2}\Big)^{2/\gamma}.$$
#
# Take two frames with the powers 4 and 8, at $\gamma = 2$ and $\rho = 1$. Let their responsibilities be $3e^{-2000}$ and $e^{-2000}$. Both underflow, but the first is three times the second. So $r = (0.75, 0.25)$, and $\lambda = 0.75 \cdot 4 + 0.25 \cdot 8 = 5$.
#
# We get the $r_t$ from $\log q_t$ just as we got the responsibilities from the $a_i$, by subtracting the largest. The only difference is that we normalise over the frames, and not over the components. SciPy calls this operation `softmax`.

# %% slideshow={"slide_type": "subslide"}
tiny_log_q = np.array([np.log(3) - 2000, -2000])
P, rho = np.array([[4.0, 8.0]]), np.ones(2)  # one bin, two frames

r = special.softmax(tiny_log_q)
with np.errstate(all="ignore"):
    literal = literal_lam(P, tiny_log_q, rho, gamma=2)
print(f"r = {r}. As written, λ = {literal[0]}. By the ratios, λ = {r @ P[0]:.2f}.")

# %% [markdown] slideshow={"slide_type": "subslide"}
# The library uses the ratios. In effect, the component learns its spectrum from the frames for which its responsibility is largest, however small that is.
#
# The update of the mixture coefficient, $\pi = \frac1T\sum_t q_t$, which is (10), needs the same care. If $\pi$ were rounded to 0, the E-step could never give the component a frame again. So the library keeps $\log\pi$ as well. We run it from the start that has just failed.

# %%
recovered = iva.fit(X, "cggmm", start="paper", n_iter=20)
sums = recovered.model.q[0].sum(axis=-1)
print(f"After 20 iterations, the sums are {sums[0]:.0f} and {sums[1]:.0f}.")

# %% tags=["prose-check"]
# Check the two frames by hand, and the recovery.
assert np.allclose(r, [0.75, 0.25]) and np.isnan(literal[0])
assert np.isclose(m_step.update_lam(P, tiny_log_q, rho, gamma=2)[0], 5)
assert np.isfinite(recovered.cost).all() and sums[1] > 0.5

# %% [markdown]
# The run stays finite, and component 2 has won frames back. The safeguard makes that possible, but does not guarantee it. A good start is still needed.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Shapes above two
#
# For the update of the demixing matrices, we hold the responsibilities and the prior's parameters fixed. The auxiliary function $Q$ of lesson 06 lies above $J$ and touches it after the E-step, whatever the shapes are. So $J$ cannot rise over an iteration if no step raises $Q$.
#
# Each bin has its own part of $Q$, so take one bin. Its demixing matrix $\mathbf{W}$ has the rows $\mathbf{w}_k^{\mathsf H}$. The loaded power of output $k$ is $P_t^k = \mathbf{w}_k^{\mathsf H}\mathbf{R}_t\mathbf{w}_k$, where $\mathbf{R}_t$ is $\mathbf{x}_t\mathbf{x}_t^{\mathsf H}$ for the microphone signals $\mathbf{x}_t$, with diagonal loading. To keep the formulas short, we give all components one shape $\gamma$. Apart from a constant,
#
# $$Q(\mathbf{W}) = \sum_k \frac1T \sum_t c_t^k\, (P_t^k)^{\gamma/2} - 2\log|\det \mathbf{W}| ,$$
#
# where the positive numbers $c_t = \sum_i q_{ti}\,(\rho_{ti}\lambda_i)^{-\gamma/2}$ come from the prior of each output.

# %% [markdown] slideshow={"slide_type": "subslide"}
# A hat marks a current value. Lemma 8.1 replaced $P^{\gamma/2}$ by its tangent at $\hat P$:
#
# $$P^{\gamma/2} \le \hat P^{\gamma/2} + \frac\gamma2\, \hat P^{\gamma/2 - 1} (P - \hat P), \qquad \text{for } \gamma \le 2. \qquad (13)$$
#
# That turns $Q$ into a simpler function, with a weight $\varphi_t$ for each frame and a weighted covariance $\mathbf{V}_k$ for each output:
#
# $$Q_W(\mathbf{W}) = \sum_k \mathbf{w}_k^{\mathsf H}\mathbf{V}_k\mathbf{w}_k - 2\log|\det \mathbf{W}| + \text{const}, \qquad (14)$$
#
# $$\mathbf{V}_k = \frac1T\sum_t \varphi_t^k\, \mathbf{R}_t, \qquad \varphi_t^k = \frac\gamma2\, c_t^k\, (\hat P_t^k)^{\gamma/2 - 1}. \qquad (15)$$
#
# Iterative projection then moves each row in turn to the minimum of $Q_W$. Tang et al. state (13) with no condition on $\gamma$, and their own shapes are safe. But above 2 the tangent lies *below* the curve. Then $Q_W$ is not an upper bound, and lowering it may raise $Q$.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### The step is too long
#
# Take one microphone and one frame, so that $\mathbf{W}$ is a single positive number $w$. Let $x = 1$, $c = 1/2$ and $\gamma = 4$, with no loading. With one component $Q$ is the cost itself, and
#
# $$Q(w) = \tfrac12 w^4 - 2\log w ,$$
#
# whose minimum is at $w = 1$. Start from $\hat w = 0.5$, where $Q = 1.42$. There $\hat P = 0.25$, so (15) gives $V = 2 \cdot \frac12 \cdot 0.25 = 0.25$. The minimum of $Q_W = V w^2 - 2\log w + \text{const}$ is at $w = 1/\sqrt V = 2$. But at that point $Q = 6.61$, far higher than where we began.

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "subslide"}
# Draw the example.
w, marked = np.linspace(0.25, 2.1, 186), np.array([0.5, 1.25, 2])
toy_Q, marked_Q = (v**4 / 2 - 2 * np.log(v) for v in (w, marked))
toy_Q_W = (0.5**4 / 2 - 0.25 * 0.5**2) + 0.25 * w**2 - 2 * np.log(w)

figure, axes = canvas(height=3.2)
axes.plot(w, toy_Q, label="$Q$")
axes.plot(w, toy_Q_W, label="$Q_W$, built at the start")
axes.plot(marked, marked_Q, "ko")
for name, *point in zip(("start", "half step", "full step"), marked, marked_Q):
    axes.annotate(name, point, xytext=(-12, 12), textcoords="offset points", ha="center", fontsize=11)
axes.set(xlabel="w", ylabel="value", title="γ = 4")
axes.legend(fontsize=11)
picture(
    figure,
    "The two curves touch at w = 0.5 and both fall. Q turns up again at w = 1, but the simpler "
    "function lies below it and falls until w = 2. The full step ends high on Q, and the half step low.",
)

# %% [markdown] slideshow={"slide_type": "subslide"}
# The curves touch at $w = 0.5$, where both fall to the right. So the step sets off in the right direction. But the dashed curve is too flat, and its minimum lies far beyond that of $Q$. If we go only half of the way, to $w = 1.25$, then $Q$ falls to 0.77.
#
# How far should we go for another shape? The same example is then $Q = \frac2\gamma w^\gamma - 2\log w$. At its minimum, $w = 1$, its second derivative is $2\gamma$. The function $Q_W$ built there is $w^2 - 2\log w + \text{const}$, whose second derivative is 4. The step is suited to a curvature of 4, so near the minimum it is $2\gamma/4 = \gamma/2$ times too long. This suggests going $2/\gamma$ of the way.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### The guard
#
# Above $\gamma = 2$, the library treats the result $\mathbf{W}^+$ of iterative projection as a **proposal**, and goes a fraction $\eta$ of the way to it from the current matrix $\hat{\mathbf{W}}$:
#
# $$\mathbf{W}(\eta) = \hat{\mathbf{W}} + \eta\,(\mathbf{W}^+ - \hat{\mathbf{W}}).$$
#
# In each bin separately, it does this:
#
# 1. Try $\eta = 2/\gamma$, with the largest $\gamma$ of the components.
# 2. If the bin's part of $Q$ has not risen, accept the step. Otherwise halve $\eta$ and try again.
# 3. After eight failed tries, leave the bin at $\hat{\mathbf{W}}$ for this iteration.
#
# We call this the **guard**. Shortening a step until the function falls is known as a backtracking line search, and is usually credited to [Armijo (1966)](A6_bibliography.ipynb#Armijo-(1966)). In the source, `steps` contains the $\eta$ of every bin.

# %% slideshow={"slide_type": "subslide"}
show_source(demixing.halve_step)

# %% [markdown] slideshow={"slide_type": "subslide"}
# Let us run $\gamma = 4$ on our recording, with and without the guard. A prior declares its largest shape as `exponent`, and the loop uses the guard if that is above 2. So we switch the guard off by declaring a false value. The library warns when $J$ rises, and we silence that warning because we expect it.

# %%
prior = iva.CGGMM(gamma=4)
prior.exponent = 2
with warnings.catch_warnings(action="ignore", category=iva.DescentWarning):
    unguarded = iva.fit(X, prior, n_iter=20, tol=0)
guarded = iva.fit(X, "cggmm", gamma=4, n_iter=20, tol=0)

rises = np.sum(np.diff(unguarded.cost) > 0)
print(f"Without the guard, J rose in {rises} of {len(unguarded.cost) - 1} iterations.")
assert np.diff(guarded.cost).max() < 1e-9 * K * F, "J rose in spite of the guard."

# %% slideshow={"slide_type": "subslide"}
lesson08.plot_guard(unguarded.cost, guarded.cost)

# %% [markdown] slideshow={"slide_type": "subslide"}
# With the guard, the cost falls in every iteration. We turn each result into sound, and score it by the mean signal-to-interference ratio (SIR).

# %%
sounds, by_run = {}, []
for name, result in {"γ = 4, unguarded": unguarded, "γ = 4, guarded": guarded, "γ = (1.8, 2)": fit}.items():
    Y = scale.demix(scale.minimal_distortion(result.W), X)
    sources = stft.inverse(Y, scene.mixture.shape[1])
    scores = iva.score(scene.references, sources)
    sounds[name] = sources[scores.permutation[0]]  # the output with most of talker 1
    by_run.append([name, scores.sir.mean()])
show_table(["run", "SIR (dB)"], by_run)

# %% tags=["prose-check"]
# Check the numbers of the example, and what the text says about the three runs.
assert np.isclose(w[toy_Q.argmin()], 1) and np.isclose(w[toy_Q_W.argmin()], 2)
assert np.allclose(marked_Q, [1.42, 0.77, 6.61], atol=0.005)
near = 1 + 1e-4 * np.array([-1, 0, 1])
curvatures = [np.diff(near**g * 2 / g - 2 * np.log(near), 2)[0] / 1e-8 for g in (4, 3, 2)]
assert np.allclose(curvatures, [8, 6, 4], rtol=1e-3)
assert rises >= 3 and np.diff(guarded.cost).max() < 0 and by_run[0][1] + 6 < by_run[1][1] < by_run[2][1]

# %% [markdown] slideshow={"slide_type": "subslide"}
# The guard makes $\gamma = 4$ usable. It does not make it a good prior for speech, whose tails are heavy, and the default shapes still separate better. <span class="on-screen">In each player, listen for the second talker behind the first.</span>

# %%
listen(sounds, scene.fs)

# %% [markdown] slideshow={"slide_type": "skip"}
# **A good place to pause.** So far: logarithms keep the E-step and the M-steps finite, and above $\gamma = 2$ a shortened step keeps the cost falling. It remains to show why a shorter step helps.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Why a shorter step goes downhill
#
# One thing is true by construction. The guard accepts a step only if $Q$ has not risen, and otherwise does not move. So for every shape, **no iteration raises $J$**, apart from rounding.
#
# But a guard that never moved would keep that promise too. We want to know that a short enough step really lowers $Q$. Write $s$ for the **directional derivative** of $Q$ along the step, at its beginning:
#
# $$s = \lim_{\eta \to 0} \frac{Q(\mathbf{W}(\eta)) - Q(\hat{\mathbf{W}})}{\eta}.$$
#
# If $s$ is negative, then this fraction is negative for every small enough $\eta > 0$. For those $\eta$ the step lowers $Q$, and if we halve often enough we must reach one of them. So the question is the sign of $s$. We settle it first for a step that changes one row.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### The derivative along any step of one row
#
# Move the demixing vector of row $k$ from $\hat{\mathbf{w}}$ to $\hat{\mathbf{w}} + \eta\boldsymbol\delta$, where $\boldsymbol\delta$ is any vector, and hold the other rows. We leave out the index $k$.
#
# As in lesson 09, let $\mathbf{b} = \hat{\mathbf{W}}^{-1}\mathbf{e}_k$ be column $k$ of the inverse. Row $k$ of $\hat{\mathbf{W}}$ times this column is 1, that is, $\hat{\mathbf{w}}^{\mathsf H}\mathbf{b} = 1$. That lesson also showed that replacing the row by $\mathbf{w}^{\mathsf H}$ multiplies the determinant by $\mathbf{w}^{\mathsf H}\mathbf{b}$. Along our step, the power and the determinant are therefore
#
# $$\begin{aligned} P_t &= \hat P_t + 2\eta\,\mathrm{Re}(\boldsymbol\delta^{\mathsf H}\mathbf{R}_t\hat{\mathbf{w}}) + \eta^2\,\boldsymbol\delta^{\mathsf H}\mathbf{R}_t\boldsymbol\delta, \\ |\det\mathbf{W}|^2 &= |\det\hat{\mathbf{W}}|^2\, \big(1 + 2\eta\,\mathrm{Re}(\boldsymbol\delta^{\mathsf H}\mathbf{b}) + \eta^2\,|\boldsymbol\delta^{\mathsf H}\mathbf{b}|^2\big). \end{aligned}$$
#
# Both are real quadratics in the real number $\eta$, so ordinary calculus gives the derivative.


# %% jupyter={"source_hidden": true}
@unfold("The derivative of Q along a step of one row")
def derivative_along_one_row(lines):
    gamma, c, x = 3, np.array([2, 2]), np.array([[1, 1j], [2, 1]])  # x[t]
    W_hat, delta = np.array([[1, 0], [1, 1]]), np.array([-1, 1j])
    w_hat, b = W_hat[0].conj(), np.linalg.inv(W_hat)[:, 0]
    R = np.array([np.outer(x_t, x_t.conj()) for x_t in x])
    P_hat = (w_hat.conj() @ R @ w_hat).real

    def P(eta):
        return abs(x @ (w_hat + eta * delta).conj()) ** 2

    def log_jacobian(eta):
        return np.log(abs(np.linalg.det([(w_hat + eta * delta).conj(), W_hat[1]])) ** 2)

    def derivative(function, h=1e-5):
        return (function(h) - function(-h)) / (2 * h)

    phi = gamma / 2 * c * P_hat ** (gamma / 2 - 1)
    V = np.mean(phi[:, None, None] * R, axis=0)
    lines.example = (
        r"$\gamma = 3$, $c_1 = c_2 = 2$, $\mathbf{x}_1 = (1, \mathrm{j})$, $\mathbf{x}_2 = (2, 1)$, and no loading. "
        r"Row 1 of $\hat{\mathbf{W}} = \begin{bmatrix} 1 & 0 \\ 1 & 1 \end{bmatrix}$ moves, with "
        r"$\boldsymbol\delta = (-1, \mathrm{j})$. So $\mathbf{b} = (1, -1)$ and $\varphi = (3, 6)$."
    )
    by_eta = r"\frac{\mathrm{d}}{\mathrm{d}\eta}"
    determinant = rf" - {by_eta} \log|\det\mathbf{{W}}|^2"
    power = r"2\,\mathrm{Re}(\boldsymbol\delta^{\mathsf H}\mathbf{R}_t\hat{\mathbf{w}})"
    lines.start(
        rf"s = {by_eta} \Big[ \frac1T\sum_t c_t\, P_t^{{\gamma/2}} - \log|\det\mathbf{{W}}|^2 \Big]",
        derivative(lambda eta: np.mean(c * P(eta) ** (gamma / 2)) - log_jacobian(eta)),
        why=r"These are the terms of $Q$ that contain the row. Every derivative is taken at $\eta = 0$.",
    )
    lines.step(
        r"= \frac1T\sum_t \new{\varphi_t\, \frac{\mathrm{d}P_t}{\mathrm{d}\eta}}" + determinant,
        np.mean(phi * derivative(P)) - derivative(log_jacobian),
        ask=r"Apply the chain rule to $c_t P_t^{\gamma/2}$. Where have you seen the factor that appears?",
        hint=r"The derivative of $P^{\gamma/2}$ is $\frac\gamma2 P^{\gamma/2 - 1}$.",
        why=r"The chain rule gives the factor $\frac\gamma2 c_t \hat P_t^{\gamma/2 - 1}$, the weight of (15). "
        r"This holds for every $\gamma$.",
    )
    lines.step(
        rf"= \frac1T\sum_t \varphi_t\, \new{{{power}}}"
        r" - \new{2\,\mathrm{Re}(\boldsymbol\delta^{\mathsf H}\mathbf{b})}",
        np.mean(phi * 2 * (delta.conj() @ R @ w_hat).real) - 2 * (delta.conj() @ b).real,
        ask=r"Read the two derivatives from the two quadratics above. What are they at $\eta = 0$?",
        hint=r"The terms in $\eta^2$ add nothing there, and the derivative of the logarithm is 1 at 1.",
        why=r"Each derivative is the coefficient of $\eta$ in its quadratic.",
    )
    lines.step(
        r"= 2\,\mathrm{Re}\big[\boldsymbol\delta^{\mathsf H}(\new{\mathbf{V}}\hat{\mathbf{w}} - \mathbf{b})\big]",
        2 * (delta.conj() @ (V @ w_hat - b)).real,
        ask=r"Take $\boldsymbol\delta^{\mathsf H}$ and $\hat{\mathbf{w}}$ outside the sum. What is left inside?",
        hint=r"Only $\varphi_t$ and $\mathbf{R}_t$ depend on the frame.",
        why=r"$\frac1T\sum_t \varphi_t\mathbf{R}_t$ is the weighted covariance.",
    )


# %% [markdown] slideshow={"slide_type": "subslide"}
# So, for every shape and every step of one row,
#
# $$s = 2\,\mathrm{Re}\big[\boldsymbol\delta^{\mathsf H}(\mathbf{V}\hat{\mathbf{w}} - \mathbf{b})\big].$$
#
# This is also the derivative of $Q_W$, as the picture of the touching curves suggested. Above $\gamma = 2$ the tangent is on the wrong side of the curve, but it still has the right derivative. If the components have different shapes, each adds its own term to the weight, and the result is the same.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### The derivative towards the row update is negative
#
# Next we choose $\boldsymbol\delta = \mathbf{w}^+ - \hat{\mathbf{w}}$, where $\mathbf{w}^+$ is the row update. Its direction (16) is $\mathbf{w} = (\hat{\mathbf{W}}\mathbf{V})^{-1}\mathbf{e}_k = \mathbf{V}^{-1}\mathbf{b}$. The normalisation (17) divides that by the positive number $u = \sqrt{\mathbf{w}^{\mathsf H}\mathbf{V}\mathbf{w}}$, so
#
# $$\mathbf{w}^+ = \frac{\mathbf{V}^{-1}\mathbf{b}}{u}, \qquad u = \sqrt{\mathbf{b}^{\mathsf H}\mathbf{V}^{-1}\mathbf{b}}.$$
#
# We need two consequences. Multiplying by $\mathbf{V}$ gives $\mathbf{V}\mathbf{w}^+ = \mathbf{b}/u$. And $(\mathbf{w}^+)^{\mathsf H}\mathbf{b} = u^2/u = u$.
#
# We also need $\mathbf{V}$ to be positive definite: $\boldsymbol\delta^{\mathsf H}\mathbf{V}\boldsymbol\delta > 0$ for every $\boldsymbol\delta \ne \mathbf{0}$. Diagonal loading ensures that.


# %% jupyter={"source_hidden": true}
@unfold("The row update points downhill")
def row_update_points_downhill(lines):
    V, w_hat, b = np.array([[2, 3j], [-3j, 9]]) / 9, np.array([1, 0]), np.array([1, 0])
    w_new = demixing.update_ip(np.eye(2)[None], np.array([[V], [V]]))[0, 0].conj()
    u, delta = np.sqrt(b @ np.linalg.solve(V, b)).real, w_new - w_hat
    lines.example = (
        r"$\mathbf{V} = \frac19 \begin{bmatrix} 2 & 3\mathrm{j} \\ -3\mathrm{j} & 9 \end{bmatrix}$ and "
        r"$\hat{\mathbf{w}} = \mathbf{b} = (1, 0)$. So $u = 3$, $\mathbf{w}^+ = (3, \mathrm{j})$ and "
        r"$\boldsymbol\delta = (2, \mathrm{j})$."
    )
    quadratic = r"2\,\boldsymbol\delta^{\mathsf H}\mathbf{V}\boldsymbol\delta"
    lines.start(
        r"s = 2\,\mathrm{Re}\big[\boldsymbol\delta^{\mathsf H}(\mathbf{V}\hat{\mathbf{w}} - \mathbf{b})\big]",
        2 * (delta.conj() @ (V @ w_hat - b)).real,
        why="The derivative that we have just found.",
    )
    lines.step(
        r"= 2\,\mathrm{Re}\big[\boldsymbol\delta^{\mathsf H}(\mathbf{V}\new{\mathbf{w}^+} - \mathbf{b})\big]"
        rf" - \new{{{quadratic}}}",
        2 * (delta.conj() @ (V @ w_new - b)).real - 2 * (delta.conj() @ V @ delta).real,
        ask=r"We know $\mathbf{V}\mathbf{w}^+$, but not $\mathbf{V}\hat{\mathbf{w}}$. How can we bring it in?",
        hint=r"$\hat{\mathbf{w}} = \mathbf{w}^+ - \boldsymbol\delta$.",
        why=r"The extra term $\boldsymbol\delta^{\mathsf H}\mathbf{V}\boldsymbol\delta$ is real already.",
    )
    lines.step(
        r"= 2\,\new{\Big(\frac1u - 1\Big)}\,\mathrm{Re}(\boldsymbol\delta^{\mathsf H}\mathbf{b}) - "
        + quadratic,
        2 * (1 / u - 1) * (delta.conj() @ b).real - 2 * (delta.conj() @ V @ delta).real,
        ask=r"What is $\mathbf{V}\mathbf{w}^+ - \mathbf{b}$?",
        hint="Use the first consequence.",
        why=r"$\mathbf{V}\mathbf{w}^+ = \mathbf{b}/u$, so the bracket is a real multiple of $\mathbf{b}$.",
    )
    lines.step(
        r"= \new{-\frac{2\,(u - 1)^2}{u}} - " + quadratic,
        -2 * (u - 1) ** 2 / u - 2 * (delta.conj() @ V @ delta).real,
        ask=r"What is $\boldsymbol\delta^{\mathsf H}\mathbf{b}$?",
        hint=r"$(\mathbf{w}^+)^{\mathsf H}\mathbf{b} = u$ and $\hat{\mathbf{w}}^{\mathsf H}\mathbf{b} = 1$.",
        why=r"$\boldsymbol\delta^{\mathsf H}\mathbf{b} = u - 1$, and $1/u - 1 = -(u - 1)/u$.",
    )
    lines.step(
        r"< \new{0}",
        0,
        ask="What is the sign of each term?",
        hint=r"$u$ is positive, and $\mathbf{V}$ is positive definite.",
        why=r"The first term is never positive. The second is negative unless $\boldsymbol\delta = \mathbf{0}$.",
    )


# %% [markdown] slideshow={"slide_type": "subslide"}
# We have proved that, for one row,
#
# $$s = -\frac{2\,(u - 1)^2}{u} - 2\,\boldsymbol\delta^{\mathsf H}\mathbf{V}\boldsymbol\delta .$$
#
# Either the row update leaves the row where it is, or $s$ is negative, and the step is a *descent direction*. **So a short enough step towards the update of one row lowers $Q$, for every shape $\gamma$.** The proof does not say how short. The first try of $2/\gamma$ and the limit of eight tries are practical choices.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When several rows move at once
#
# The library's proposal is not the update of one row. It updates row 1, then row 2 with the new row 1 in place, and so on. The guard then moves all the rows together. The derivative along such a step is the sum of the derivatives of its rows:
#
# $$s = \sum_k 2\,\mathrm{Re}\big[\boldsymbol\delta_k^{\mathsf H}(\mathbf{V}_k\hat{\mathbf{w}}_k - \mathbf{b}_k)\big], \qquad \mathbf{b}_k = \hat{\mathbf{W}}^{-1}\mathbf{e}_k .$$
#
# Our proof covers the first term. It does not cover the others, because row 2 was solved with a column from the inverse of a matrix whose first row had already moved, and that column is not $\mathbf{b}_2$. If row 1 moves little, the two columns are close, and we can expect a negative derivative. But it is not guaranteed, as an example shows.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### A proposal that begins uphill
#
# We start from the identity, with two weighted covariances that were chosen to cause trouble:
#
# $$\mathbf{V}_1 = \begin{pmatrix} 2 & -1 \\ -1 & 1 \end{pmatrix}, \qquad \mathbf{V}_2 = \begin{pmatrix} 0.3 & -0.4 \\ -0.4 & 0.7 \end{pmatrix}.$$
#
# The function `row_derivatives` computes each term of the sum for $s$, for any number of bins.


# %%
def row_derivatives(W, proposal, V):
    """The derivative of Q due to each row's step, (K, F). W and proposal are (F, K, K), and V is (K, F, K, K)."""
    derivatives = []
    for k in range(len(V)):
        w = W[:, k].conj()  # (F, K)
        b = np.linalg.inv(W)[:, :, k]
        delta = proposal[:, k].conj() - w
        Vw = np.einsum("fmn,fn->fm", V[k], w)
        derivatives.append(2 * np.sum(delta.conj() * (Vw - b), axis=1).real)
    return np.array(derivatives)


W = np.eye(2)[None]  # one bin
V = np.array([[[[2, -1], [-1, 1]]], [[[0.3, -0.4], [-0.4, 0.7]]]])
proposal = demixing.update_ip(W, V)
print("the proposal:", proposal[0].real.round(2).tolist())
print("the derivatives of its rows:", row_derivatives(W, proposal, V).ravel().round(2))

# %% [markdown] slideshow={"slide_type": "subslide"}
# Row 1 has the derivative −2, which is negative as we proved. But row 2 has the derivative 3.6, so their sum is 1.6. The table follows $Q_W$ along the step. Remember that $Q$ begins with the same derivative.

# %% jupyter={"source_hidden": true}
# Evaluate (14) along the step.
etas = [0, 0.01, 0.1, 0.25, 0.5, 1]
along = [demixing.demixing_bound(W + eta * (proposal - W), V)[0] for eta in etas]
show_table(["fraction η", *map(str, etas)], [["the function (14), less its constant", *along]], ".3f")

# %% tags=["prose-check"]
# Check the numbers in the text.
assert np.allclose(row_derivatives(W, proposal, V).ravel(), [-2, 3.6])
assert np.isclose(
    (demixing.demixing_bound(W + 1e-7 * (proposal - W), V)[0] - along[0]) / 1e-7, 1.6, rtol=1e-4
)
assert min(along[1:4]) > along[0] > along[-1] and np.allclose(proposal[0], [[1, 1], [-3, -1]])

# %% [markdown]
# The proposal is lower than the start, as iterative projection promises. But the straight line to it climbs first, so here the *short* steps are the ones that fail. If the guard's longer tries fail too, the bin stays where it is.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### How often does it happen?
#
# This we can only measure. We replay a guarded run. In every bin of every iteration, we compute the derivative towards the proposal, and recover the fraction $\eta$ that the guard took from the distance that the matrix moved.


# %%
def replay(gamma):
    """Each row's derivative, (iteration, K, F), and the η that was taken, (iteration, F)."""
    derivatives, etas = [], []
    for step in iva.steps(X, gamma=gamma, n_iter=20, tol=0):
        if step.name == "rho":  # the last snapshot before W moves
            W = step.W
            phi = step.model.weights(covariance.output_power(W, R))
            V = covariance.weighted_covariance(phi, R)
            proposal = demixing.update_ip(W, V)
            derivatives.append(row_derivatives(W, proposal, V))
        if step.name == "W":
            moved = np.linalg.norm(step.W - W, axis=(1, 2))
            etas.append(moved / np.linalg.norm(proposal - W, axis=(1, 2)))
    return np.array(derivatives), np.array(etas)


runs = {gamma: replay(gamma) for gamma in (3, 4, 10)}

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "subslide"}
# Count the steps of each kind.
columns, uphill, stayed = [], {}, {}
for gamma, (derivatives, taken) in runs.items():
    uphill[gamma], stayed[gamma] = derivatives.sum(axis=1) > 0, taken == 0
    kinds = (
        np.ones_like(taken, bool),
        derivatives[:, 0] > 1e-10,
        uphill[gamma],
        np.isclose(taken, 2 / gamma),
        stayed[gamma],
        stayed[gamma] & uphill[gamma],
        stayed[gamma][-1],
    )
    columns.append([int(kind.sum()) for kind in kinds])

names = [
    "steps, counting every bin of 20 iterations",
    "row 1 began uphill",
    "the whole step began uphill",
    "the first try was accepted",
    "the bin stayed where it was",
    "it stayed, and the step began uphill",
    "bins that stayed in the last iteration",
]
show_table(["", *(f"γ = {gamma}" for gamma in runs)], zip(names, *columns))

# %% tags=["prose-check"]
# Check what the text says about the table.
assert all(column[1] == 0 and column[2] > 0 and column[5] > 0.95 * column[4] for column in columns)
assert uphill[4].mean() < 0.01 and columns[1][3] > 0.95 * columns[1][0]
assert uphill[4].sum(axis=1).argmax() == 0
assert columns[0][-1] == columns[1][-1] == 0 and columns[2][-1] > 0
assert columns[0][2] < columns[1][2] < columns[2][2]

# %% [markdown] slideshow={"slide_type": "subslide"}
# Row 1 never begins uphill, which agrees with the proof. The whole step sometimes does, and more often for larger shapes. At $\gamma = 4$ it happens in under 1% of the steps, most often in the first iteration, and the guard accepts its first try in over 95%.
#
# When a bin stays where it is, an uphill start is nearly always the reason. That bin need not be stuck for good, since the other bins go on changing the frame gains, and with them its weights. Here, at $\gamma = 3$ and $\gamma = 4$, every bin is moving by the last iteration. At $\gamma = 10$, the largest shape that the library accepts, some are not.
#
# If a program applied the guard after *each* row, our proof would cover all its steps. But it would have to evaluate $Q$ about $K$ times as often.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Summary
#
# - A frame's density does not fit in a float. Compute the E-step from logarithms, and subtract the largest first.
# - All of a component's responsibilities can underflow together. Keep $\log q$ and $\log\pi$, and normalise over the frames before updating the spectrum.
# - Above $\gamma = 2$ the row update can overshoot, so the guard shortens it and checks $Q$.
#
# | Statement about the guard | How we know |
# | --- | --- |
# | No iteration raises $J$ | Proved: no step that raises $Q$ is accepted |
# | A short enough step towards the update of one row lowers $Q$, unless the row is there already | Proved, for every shape |
# | The same for the proposal of all the rows | False in general: we gave an example |
# | At moderate shapes, nearly every step begins downhill and passes at the first try | Measured, on one recording |

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Who had the ideas, and what to read next
#
# - [Blanchard et al. (2021)](A6_bibliography.ipynb#Blanchard-et-al.-(2021)) analyse the rounding errors of softmax and of the logarithm of a sum of exponentials, with and without subtracting the largest term.
# - [Armijo (1966)](A6_bibliography.ipynb#Armijo-(1966)) proves, in three pages, that gradient descent converges when its step is halved until the function falls by enough. Our guard asks only that the function does not rise, so his theorem does not apply to it.
# - [Hunter and Lange (2004)](A6_bibliography.ipynb#Hunter-and-Lange-(2004)) explain majorisation-minimisation, which needs no such search as long as its bound holds.
