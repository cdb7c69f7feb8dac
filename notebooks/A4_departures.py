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
# # A4 · Where we depart from the papers
#
# **Question.** With the papers open beside the library, where will you find a difference, and why is it there?
#
# **What it is for.** The lessons use the corrected formulas and move on. This appendix shows what goes wrong without each correction, so that you can judge it for yourself. The papers are [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) and [Gu et al. (2019)](A6_bibliography.ipynb#Gu-et-al.-(2019)). We had their text and the authors' audio, but not their code, and their own programs may well do what ours does.
#
# **What it needs.** The cost of [lesson 05](05_mixture_and_cost.ipynb) and the loop of [lesson 10](10_descent.ipynb), which we restate. The sections on Gu et al. and on the other methods also need lessons [11](11_other_priors.ipynb) and [12](12_av_gmm.ipynb).
#
# **Time.** About 95 minutes to read.

# %% slideshow={"slide_type": "skip"}
import warnings
from copy import copy

import numpy as np
from scipy import special

import iva_teach as iva
from iva_teach.derivation import covariance, demixing, density, jensen, m_step, mixture, scale, tangent
from iva_teach.views import lesson05, lesson10, listen, show_table, unfold

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The departures at a glance
#
# | As published | In this course | Why |
# | --- | --- | --- |
# | $\log\lvert\det \mathbf{W}\rvert$ in the cost | $2\log\lvert\det \mathbf{W}\rvert$ | Without the 2, quieter outputs always cost less |
# | The power $\lvert y\rvert^2$ | The loaded power $P$ | Without loading, the cost has no minimum |
# | Every spectrum starts at 1 | The frames are split by loudness | The components should differ from the start |
# | Source $k$ at microphone $k$ | Every source at one microphone | The outputs then add up to the recording |
#
# We take these in order, and then list some smaller points. Three safeguards that the program needs, against underflow, an empty component and shapes above 2, are the subject of [appendix A5](A5_safeguards.ipynb).

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The formulas that we need
#
# There are $K$ sources ($k$), $F$ bins ($f$) and $T$ frames ($t$). In each bin, a demixing matrix turns the microphone signals into outputs, $\mathbf{y}_{ft} = \mathbf{W}_f \mathbf{x}_{ft}$. Each row of $\mathbf{W}_f$ is $\mathbf{w}^{\mathsf H}$ for a demixing vector $\mathbf{w}$.
#
# The prior of each output is a mixture model. Its component $i$ has a mixture coefficient $\pi_i$, a shape $\gamma_i$, a spectrum $\lambda_{fi}$ and a frame gain $\rho_{ti}$. The component gives frame $t$ of output $k$ a density $p_{ti}^k$. With the indices $k$ and $i$ left out, and with $\Gamma$ for the gamma function,
#
# $$-\log p_t = \sum_f \bigg[ \log(\rho_t\lambda_f) + \Big(\frac{|y_{ft}|^2}{\rho_t\lambda_f}\Big)^{\gamma/2} + \log\big(\pi\,\Gamma(2/\gamma + 1)\big) \bigg]. \qquad (3)$$

# %% [markdown] slideshow={"slide_type": "subslide"}
# The cost is the negative log-likelihood of the recording, per frame:
#
# $$J = -\frac1T \sum_{k,t} \log \sum_i \pi_i^k\, p_{ti}^k - 2\sum_f \log|\det \mathbf{W}_f| . \qquad (6)$$
#
# An iteration first finds the responsibility $q_{ti}$ of each component for each frame, and refits $\pi_i$, $\lambda$ and $\rho$. Then it forms a weighted covariance for each source and bin, from the current outputs $\hat y$:
#
# $$\mathbf{V} = \frac1T \sum_t \varphi_t\, \mathbf{x}_t \mathbf{x}_t^{\mathsf H}, \qquad \varphi_t = \sum_i q_{ti}\, \frac{\gamma_i}{2}\, (\rho_{ti}\lambda_i)^{-\gamma_i/2}\, |\hat y_t|^{\gamma_i - 2}. \qquad (15)$$
#
# Last, it updates each row $k$:
#
# $$\mathbf{w} \leftarrow (\mathbf{W}\mathbf{V})^{-1}\mathbf{e}_k, \quad (16) \qquad\qquad \mathbf{w} \leftarrow \mathbf{w} \big/ \sqrt{\mathbf{w}^{\mathsf H} \mathbf{V} \mathbf{w}}. \quad (17)$$

# %% [markdown] slideshow={"slide_type": "subslide"}
# All our experiments use two synthetic talkers in a simulated room. We separate them once with the library as it is. The function `outputs` turns a set of demixing matrices into sound, by projection back and the inverse STFT. The function `sir` scores them by the mean signal-to-interference ratio (SIR).

# %%
scene, stft = iva.demo_scene(), iva.STFT()
X = stft.forward(scene.mixture)  # (K, F, T)
K, F, T = X.shape
fit = iva.fit(X, "cggmm", n_iter=20)


def outputs(W, reference_mic=0):
    Y = scale.demix(scale.minimal_distortion(W, reference_mic), X)
    return stft.inverse(Y, scene.mixture.shape[1])


def sir(W):
    return iva.score(scene.references, outputs(W)).sir.mean()


print(f"K = {K}, F = {F}, T = {T}. The SIR is {sir(fit.W):.1f} dB.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The missing factor of two
#
# Tang et al. print the cost with $\log|\det \mathbf{W}_f|$ in place of $2\log|\det \mathbf{W}_f|$. That is the Jacobian term for real data, and [appendix A2](A2_complex_calculus.ipynb) derives the one for complex data. We call the printed cost $J_1$:
#
# $$J_1 = J + \sum_f \log|\det \mathbf{W}_f| .$$
#
# Their updates agree with their cost. Their weight (15) leads with $\gamma_i$ where ours has $\gamma_i/2$, so their $\mathbf{V}$ is twice ours. Does it matter?
#
# ### Quieter outputs should not cost less
#
# Suppose that we halve every output, and divide every $\lambda$ by 4. The outputs are quieter, and the prior expects them to be quieter by just as much. The talkers are no better separated, so a sensible cost must stay the same.

# %% [markdown] slideshow={"slide_type": "subslide"}
# Try it with one microphone, one bin and one frame, at $\gamma = 2$ and $\rho = 1$. The demixing matrix is one number $w$. If the microphone reads $x = 1$, then apart from a constant, $J = \log\lambda + w^2/\lambda - 2\log w$.
#
# | $w$ | $\lambda$ | $\log\lambda$ | $w^2/\lambda$ | $-\log w$ | $J$ | $J_1$ |
# | --- | --- | --- | --- | --- | --- | --- |
# | 1 | 1 | 0 | 1 | 0 | 1 | 1 |
# | 1/2 | 1/4 | −1.39 | 1 | 0.69 | 1 | 0.31 |
# | 1/4 | 1/16 | −2.77 | 1 | 1.39 | 1 | −0.39 |
#
# $J$ counts the column $-\log w$ twice, which cancels $\log\lambda$. The printed cost counts it once, and falls by $\log 2 = 0.69$ at every halving.
#
# In general, multiply every $\mathbf{W}_f$ by a positive number $c$ and every $\lambda$ by $c^2$. We follow $J_1$ for one frame and one component, and leave out the constant.


# %% jupyter={"source_hidden": true}
@unfold("The printed cost under a change of scale")
def printed_cost_under_scaling(lines):
    K, F, c, gamma, rho, lam = 2, 3, 0.5, 1, 2, 2
    W, x = np.array([[[2, 1], [1j, 1]]] * F), np.array([1, 2])
    y, det = W @ x, np.linalg.det
    J_1 = np.sum(np.log(rho * lam) + (abs(y) ** 2 / (rho * lam)) ** (gamma / 2)) - np.log(abs(det(W))).sum()
    lines.example = (
        r"$K = 2$, $c = 1/2$, $\gamma = 1$ and $\rho = \lambda = 2$. Each of $F = 3$ bins has "
        r"$\mathbf{x} = (1, 2)$ and $\mathbf{W}_f = \begin{bmatrix} 2 & 1 \\ \mathrm{j} & 1 \end{bmatrix}$. "
        rf"Before the change, $J_1 = {J_1:.4g}$."
    )
    lines.start(
        r"\begin{aligned} &\sum_{k,f} \Big[ \log(c^2\rho\lambda) + \Big(\frac{|c y|^2}{c^2\rho\lambda}\Big)^{\gamma/2} \Big]"
        r" \\ &- \sum_f \log|\det (c\mathbf{W}_f)| \end{aligned}",
        np.sum(np.log(c**2 * rho * lam) + (abs(c * y) ** 2 / (c**2 * rho * lam)) ** (gamma / 2))
        - np.log(abs(det(c * W))).sum(),
        why=r"The printed cost after the change. Each output $y$ has become $cy$.",
    )
    lines.step(
        r"= \begin{aligned}[t] &\sum_{k,f} \Big[ \new{2\log c + \log(\rho\lambda)}"
        r" + \Big(\new{\frac{|y|^2}{\rho\lambda}}\Big)^{\gamma/2} \Big]"
        r" \\ &- \sum_f \log|\det (c\mathbf{W}_f)| \end{aligned}",
        np.sum(2 * np.log(c) + np.log(rho * lam) + (abs(y) ** 2 / (rho * lam)) ** (gamma / 2))
        - np.log(abs(det(c * W))).sum(),
        ask=r"What becomes of $c$ in each of the two terms in the square bracket?",
        hint="One term is the logarithm of a product, and the other contains a ratio.",
        why=r"$c^2$ comes out of the logarithm as $2\log c$, and cancels in the ratio.",
    )
    lines.step(
        r"= \begin{aligned}[t] &\sum_{k,f} \Big[ 2\log c + \log(\rho\lambda)"
        r" + \Big(\frac{|y|^2}{\rho\lambda}\Big)^{\gamma/2} \Big]"
        r" \\ &- \sum_f \Big[ \new{K\log c + \log|\det \mathbf{W}_f|} \Big] \end{aligned}",
        np.sum(2 * np.log(c) + np.log(rho * lam) + (abs(y) ** 2 / (rho * lam)) ** (gamma / 2))
        - np.sum(K * np.log(c) + np.log(abs(det(W)))),
        ask=r"What does multiplying a $K \times K$ matrix by $c$ do to its determinant?",
        hint=r"Multiplying one row by $c$ multiplies the determinant by $c$.",
        why=r"There are $K$ rows, so the determinant gains the factor $c^K$.",
    )
    lines.step(
        r"= \new{J_1 + 2KF\log c - KF\log c}",
        J_1 + 2 * K * F * np.log(c) - K * F * np.log(c),
        ask=r"Collect the terms that contain $c$. How many are there in each sum?",
        hint=r"The first sum runs over $KF$ pairs, and the second over $F$ bins.",
        why=r"The terms without $c$ are the printed cost before the change.",
    )


# %% [markdown] slideshow={"slide_type": "subslide"}
# In $J$ the last term is doubled, and the two terms in $c$ cancel. In $J_1$ they do not. The same holds with many frames and components, since every component of every frame changes by the same amount:
#
# $$J \to J, \qquad J_1 \to J_1 + KF\log c .$$
#
# So we can make $J_1$ as low as we like by choosing a small $c$. This gives a test that is worth running on any cost that you write: **it must not change when $\mathbf{W}$ is doubled and $\lambda$ is multiplied by 4.** We try it on our fit.


# %%
def both_costs(W, model):
    """J, and the printed cost J₁."""
    power = covariance.output_power(W, covariance.covariance(X))
    J = mixture.cost(model.cost(power), W)
    return J, J + np.log(abs(np.linalg.det(W))).sum()


louder = copy(fit.model)
louder.lam = 4 * fit.model.lam
change = np.subtract(both_costs(2 * fit.W, louder), both_costs(fit.W, fit.model))
print(f"J changes by {change[0]:z.2f}, and J₁ by {change[1]:.2f}. KF log 2 is {K * F * np.log(2):.2f}.")
assert np.allclose(change, [0, K * F * np.log(2)], atol=1e-6), "The change is not as derived."

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### The printed update makes the outputs quieter
#
# Doubling $\mathbf{V}$ does not change the direction that (16) finds. But the normalisation (17) divides by $\sqrt{\mathbf{w}^{\mathsf H}\mathbf{V}\mathbf{w}}$, so each row comes out shorter than ours by the factor $c = 1/\sqrt2$. The next iteration refits $\rho\lambda$ to the quieter outputs. We are then where we began, only at a smaller scale, and the update shortens the rows again.
#
# By the result above, each iteration therefore lowers $J_1$ by
#
# $$-KF\log c = \tfrac12 KF\log 2,$$
#
# which is 1420 for our two sources and 2049 bins. This steady fall, or drift, takes place whether or not the iteration separates anything.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### The drift can hide a useless update
#
# How much harm can the drift hide? The library lets a prior bring its own update of $\mathbf{W}$, as a method called `demix`. We write two. The first is the printed update. The second is a saboteur, which ignores the data. It mixes the two outputs together by a small rotation, and shrinks them by the same $1/\sqrt2$.


# %%
class AsPrinted(iva.CGGMM):
    def demix(self, W, V):
        return demixing.update_ip(W, 2 * V)


class Saboteur(iva.CGGMM):
    def demix(self, W, V):
        cos, sin = np.cos(0.04), np.sin(0.04)
        rotation = np.array([[cos, -sin], [sin, cos]])
        return rotation @ W / np.sqrt(2)


# %% [markdown] slideshow={"slide_type": "subslide"}
# Both start from the demixing matrices that we have found, with the talkers well apart, and run for 20 iterations. We record both costs after each update of $\mathbf{W}$. The library warns when $J$ rises, and we silence that warning because we expect it.

# %%
printed_costs, true_costs, path = {}, {}, {}
for name, prior in {"as printed": AsPrinted(), "saboteur": Saboteur()}.items():
    with warnings.catch_warnings(action="ignore", category=iva.DescentWarning):
        run = iva.steps(X, prior, start=fit.W, n_iter=20, tol=0)
        ends = [step for step in run if step.name == "W"]
    path[name] = [step.W for step in ends]
    true_costs[name] = [step.cost for step in ends]
    printed_costs[name] = [step.cost + np.log(abs(np.linalg.det(step.W))).sum() for step in ends]

# %% slideshow={"slide_type": "subslide"}
lesson10.plot_two_costs(printed_costs, true_costs)

# %% [markdown] slideshow={"slide_type": "subslide"}
# On the left, the printed cost falls in every iteration of both runs, and never levels off. On the right, the true cost settles under the printed update and, after a first dip, rises under the saboteur. The table gives the last iteration of each run.

# %% jupyter={"source_hidden": true}
# Measure the last iteration of each run.
falls = {name: -np.diff(costs) for name, costs in printed_costs.items()}
shrinkage = {name: np.linalg.norm(Ws[-1]) / np.linalg.norm(Ws[-2]) for name, Ws in path.items()}
rows = [[name, f"{shrinkage[name]:.2f}", f"{falls[name][-1]:.0f}", sir(path[name][-1])] for name in path]
show_table(["update", "norm of W multiplied by", "fall in J₁", "SIR (dB)"], rows)

# %% [markdown]
# The printed update shrinks $\mathbf{W}$ by $1/\sqrt2$ and lowers $J_1$ by the drift that we predicted. The saboteur has undone the separation, yet it passes the test "the cost never rises". <span class="on-screen">Listen for one talker in the first player, and for both in the second.</span>

# %% slideshow={"slide_type": "subslide"}
listen({name: outputs(path[name][-1])[0] for name in path}, shared_gain=False)

# %% [markdown] slideshow={"slide_type": "subslide"}
# So a falling $J_1$ is no evidence that a program works. The paper's rule, to stop when the cost falls by $10^{-6}$ or less, would never stop the loop either.
#
# Does the printed update change the sound? Projection back removes the scale of $\mathbf{W}$, so with one component it does not. With several, the responsibilities are computed while the prior still expects the earlier, louder outputs. That mismatch affects components of different shapes differently, so the run can take another course. We compare the two updates from the usual start.

# %%
by_update = []
for name, gamma in {"one, γ = 2": [2], "two, γ = (1.8, 2)": [1.8, 2]}.items():
    with warnings.catch_warnings(action="ignore", category=iva.DescentWarning):
        as_printed = iva.fit(X, AsPrinted(gamma), n_iter=20, tol=0)
    ours = iva.fit(X, "cggmm", gamma=gamma, n_iter=20, tol=0)
    by_update.append([name, sir(as_printed.W), sir(ours.W)])
show_table(["components", "SIR as printed (dB)", "SIR with the factor 2 (dB)"], by_update)

# %% tags=["prose-check"]
# Check the case by hand, and what the text says about the last two tables.
halved = np.array([1, 1 / 2, 1 / 4])
assert np.allclose([np.log(halved**2), -np.log(halved)], [[0, -1.39, -2.77], [0, 0.69, 1.39]], atol=0.005)
assert np.allclose(np.log(halved**2) + 1 - np.log(halved), [1, 0.31, -0.39], atol=0.005)
assert all(falls[name].min() > 500 and abs(shrinkage[name] - 2**-0.5) < 0.01 for name in path)
drift = K * F * np.log(2) / 2
assert round(drift) == 1420 and abs(falls["as printed"][-1] - drift) < 3
assert np.diff(true_costs["saboteur"]).max() > 100
assert sir(path["as printed"][-1]) > 20 and sir(path["saboteur"][-1]) < 3
assert abs(by_update[0][1] - by_update[0][2]) < 1e-3 and by_update[1][1] > by_update[1][2] + 0.5

# %% [markdown]
# With one component the scores are equal. With two they can differ, and on this recording the printed update happens to score higher. So our reason for the factor 2 is not the score. It is that the cost then settles, and its fall means something. With $2\log|\det \mathbf{W}_f|$ in the cost and $\gamma_i/2$ in the weight, the row update (16), (17) is right as printed.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The likelihood is unbounded
#
# Even with the factor 2, the cost has no minimum. The cause is that every frame has a gain of its own.
#
# Take the simplest prior, with one component, $\gamma = 2$ and $\lambda = 1$, which is the prior of [lesson 03b](03b_first_separator.ipynb). The best gain of a frame is then its mean power, $\rho_t = \frac1F\sum_f |y_{ft}|^2$. Put that into the density (3), and the frame adds
#
# $$\frac{F}{T}\,\big(\log \rho_t + 1 + \log\pi\big)$$
#
# to the cost. If an output is zero throughout one frame, then $\rho_t = 0$, and this is $-\infty$. The other frames add only finite amounts, so they cannot make up for it.

# %% [markdown] slideshow={"slide_type": "subslide"}
# A demixing vector can always make one frame zero. If the microphones read $(3, 4)$, the row $(4, -3)$ gives the output $12 - 12 = 0$. In general, for $(x_1, x_2)$ we take $(x_2, -x_1)$, and we can do so in every bin.
#
# The function `near_null` builds these rows for one frame, at unit length, and then adds a small number $\delta$ to the first entry. That frame's output is then proportional to $\delta$, and its gain to $\delta^2$. So dividing $\delta$ by 10 should lower the cost by $(F/T)\log 100$.


# %%
def near_null(delta, t=30):
    null = np.stack([X[1, :, t], -X[0, :, t]], axis=1)  # (F, 2)
    W = fit.W.copy()
    W[:, 0] = null / np.linalg.norm(null, axis=1, keepdims=True)
    W[:, 0, 0] += delta
    return W


def simple_cost(W, power):
    """J for γ = 2 and λ = 1, at the best gains. `power` is (K, F, T)."""
    rho = power.mean(axis=1)  # (K, T)
    frames = F / T * np.sum(np.log(rho) + 1 + np.log(np.pi))
    return frames - 2 * np.log(abs(np.linalg.det(W))).sum()


# %% slideshow={"slide_type": "subslide"}
deltas = np.logspace(-12, -2, 11)
matrices = [near_null(delta) for delta in deltas]
unloaded = [simple_cost(W, abs(scale.demix(W, X)) ** 2) for W in matrices]

fall, predicted = unloaded[1] - unloaded[0], F / T * np.log(100)
print(f"Dividing δ by 10 lowers J by {fall:.0f}. We predicted {predicted:.0f}.")

# %% [markdown]
# These rows were chosen with no regard for the talkers. Yet in exact arithmetic a small enough $\delta$ gives them a lower cost than the rows that separate. A search is unlikely to come upon them, but a recording can cause the same failure by itself: a frame of digital silence, in which every sample is 0, is zero for *every* demixing vector.

# %% [markdown] slideshow={"slide_type": "skip"}
# **A good place to pause.** So far: the factor 2 makes the cost ignore the scale of the outputs, but a single zero frame can still send it to $-\infty$. Next we cure that.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Diagonal loading
#
# The cure is to keep every power above zero. In every equation we replace $\mathbf{x}\mathbf{x}^{\mathsf H}$ by a matrix $\mathbf{R}$ with a little added to its diagonal, and $|y|^2$ by the **loaded power** $P$:
#
# $$\begin{aligned} \mathbf{R}_{ft} &= \mathbf{x}_{ft}\mathbf{x}_{ft}^{\mathsf H} + \varepsilon \mathbf{D}_f, \\ P_{ft} &= \mathbf{w}^{\mathsf H} \mathbf{R}_{ft} \mathbf{w} = |y_{ft}|^2 + \varepsilon\, \mathbf{w}^{\mathsf H} \mathbf{D}_f \mathbf{w}. \end{aligned}$$
#
# This is **diagonal loading**, a standard remedy in array processing, as in [Carlson (1988)](A6_bibliography.ipynb#Carlson-(1988)). The floor $\varepsilon$ is $10^{-6}$ unless you set the option `floor`. The diagonal matrix $\mathbf{D}_f$ contains each microphone's mean power in bin $f$, plus $10^{-4}$ of its mean over all bins, in case the bin is empty.

# %% [markdown] slideshow={"slide_type": "subslide"}
# We build the loaded power from this definition<span class="on-screen">, check it against the library's,</span> and compute the cost of the same rows again.

# %%
bin_power = np.mean(abs(X) ** 2, axis=2)  # (K, F)
D = bin_power + 1e-4 * bin_power.mean(axis=1, keepdims=True)  # the diagonals, (K, F)


def loaded_power(W, floor=1e-6):
    loading = np.einsum("fkm,mf->kf", abs(W) ** 2, D)  # wᴴ D w, a sum over the microphones m
    return abs(scale.demix(W, X)) ** 2 + floor * loading[..., None]


library_power = covariance.output_power(fit.W, covariance.covariance(X))
assert np.allclose(loaded_power(fit.W), library_power, rtol=1e-6, atol=0), "Our P and the library's differ."
loaded = [simple_cost(W, loaded_power(W)) for W in matrices]

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "subslide"}
# Plot the two costs against δ.
lesson05.plot_against(
    deltas,
    {"no loading": unloaded, "diagonal loading, ε = 10⁻⁶": loaded},
    xlabel="distance δ from the rows that make one frame zero",
    alt="As δ shrinks, the cost with no loading falls along a straight line. With loading it stays level.",
)

# %% [markdown] slideshow={"slide_type": "subslide"}
# Read the plot from right to left. As $\delta$ shrinks, the cost without loading keeps falling, and the cost with loading levels off.
#
# Next we try two awkward recordings. One has a frame of digital silence. In the other the two channels are identical, so that without loading $\mathbf{V}$ is singular and the row update (16) has no solution.


# %%
def outcome(recording, floor):
    try:
        with np.errstate(all="ignore"):
            costs = iva.fit(recording, floor=floor, n_iter=5).cost
    except ValueError:  # the library stops when J is NaN or infinite
        return "not finite"
    return "descends" if np.diff(costs).max() < 1e-9 * K * F else "rises"


with_silence = X.copy()
with_silence[:, :, 30] = 0
recordings = {"one silent frame": with_silence, "identical channels": X[[0, 0]]}
outcomes = [[name, outcome(data, 0), outcome(data, 1e-6)] for name, data in recordings.items()]
show_table(["recording", "J with ε = 0", "J with ε = 1e-6"], outcomes)

# %% tags=["prose-check"]
# Check the two costs against δ, the table, and the constant κ below.
assert np.isclose(fall, predicted, rtol=0.01) and abs(loaded[1] - loaded[0]) < 0.01
assert all(row[1] != "descends" and row[2] == "descends" for row in outcomes)
for shape in (1, 1.8, 2):
    scales = np.linspace(0.5, 4.5, 1001)
    least = min(-np.log(density.density(2, 1, each, shape)) for each in scales)
    kappa = 2 / shape * (1 + np.log(shape / 2)) + np.log(np.pi * special.gamma(2 / shape + 1))
    assert np.isclose(least, np.log(4) + kappa)

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### With loading, the cost is bounded below
#
# Loading has cured both. Could there be some other way to reach $-\infty$? We show that there is not, from two facts.
#
# The first concerns one bin of one frame. Its term in the density (3) depends on the scale $v = \rho\lambda$, and is least at $v = (\gamma/2)^{2/\gamma} P$. (This is the best gain of [lesson 04](04_shape_of_speech.ipynb), for a frame of one bin.) That least value is $\log P + \kappa_\gamma$, where $\kappa_\gamma$ depends only on the shape:
#
# $$\kappa_\gamma = \frac2\gamma\Big(1 + \log\frac\gamma2\Big) + \log\big(\pi\,\Gamma(2/\gamma + 1)\big).$$
#
# The second is **Hadamard's inequality**: the magnitude of a determinant is at most the product of the lengths of its rows. For a real $2 \times 2$ matrix, it says that a parallelogram with given sides has the largest area when it is a rectangle.
#
# We follow the cost of one bin and one frame, with one component.


# %% jupyter={"source_hidden": true}
@unfold("A lower bound on the cost")
def lower_bound_on_the_cost(lines):
    K, gamma, floor = 2, 1, 0.01
    W, x, D, v = np.array([[1, 1j], [1, 2]]), np.array([1, 2]), np.diag([1.0, 4.0]), np.array([2, 3])
    loading = np.array([row @ D @ row.conj() for row in W]).real
    P = abs(W @ x) ** 2 + floor * loading
    normaliser = np.log(np.pi * special.gamma(2 / gamma + 1))
    kappa = 2 / gamma * (1 + np.log(gamma / 2)) + normaliser
    jacobian = np.log(abs(np.linalg.det(W)) ** 2)
    lines.example = (
        r"$\mathbf{W} = \begin{bmatrix} 1 & \mathrm{j} \\ 1 & 2 \end{bmatrix}$, $\mathbf{x} = (1, 2)$, "
        r"$\mathbf{D} = \mathrm{diag}(1, 4)$, $\varepsilon = 0.01$ and $\gamma = 1$. "
        r"The two outputs have the scales $v = 2$ and $v = 3$."
    )
    ending = r" + K \kappa_\gamma - \log|\det \mathbf{W}|^2"
    lines.start(
        r"\sum_k \big(-\log p^k\big) - \log|\det \mathbf{W}|^2",
        np.sum(np.log(v) + (P / v) ** (gamma / 2) + normaliser) - jacobian,
        why=r"The cost, with the loaded power $P_k$ in the density of output $k$.",
    )
    lines.step(
        r"\ge \sum_k \new{\log P_k}" + ending,
        np.log(P).sum() + K * kappa - jacobian,
        ask="What is the least that each output can cost, whatever its scale?",
        hint="Use the first fact.",
        why=r"No scale does better than the best one, which costs $\log P_k + \kappa_\gamma$.",
    )
    lines.step(
        r"\ge \sum_k \log\big(\new{\varepsilon\, \mathbf{w}_k^{\mathsf H}\mathbf{D}\mathbf{w}_k}\big)"
        + ending,
        np.log(floor * loading).sum() + K * kappa - jacobian,
        ask=r"What is the least that $P_k$ can be, whatever the data?",
        hint=r"$P_k$ is $|y_k|^2$ plus the loading.",
        why=r"$|y_k|^2$ is never negative, so $P_k$ is at least the loading.",
    )
    lines.step(
        r"\ge \new{\log\big(\varepsilon^K\, |\det \mathbf{W}|^2 \det \mathbf{D}\big)}" + ending,
        np.log(floor**K * abs(np.linalg.det(W)) ** 2 * np.linalg.det(D)) + K * kappa - jacobian,
        ask=r"The sum contains the logarithm of $\prod_k \mathbf{w}_k^{\mathsf H}\mathbf{D}\mathbf{w}_k$. "
        "How small can that product be?",
        hint=r"Each factor is the squared length of a row of $\mathbf{W}\mathbf{D}^{1/2}$.",
        why=r"By Hadamard's inequality it is at least $|\det(\mathbf{W}\mathbf{D}^{1/2})|^2$.",
    )
    lines.step(
        r"= \new{\log\det(\varepsilon\mathbf{D})} + K \kappa_\gamma",
        np.log(np.linalg.det(floor * D)) + K * kappa,
        ask="What cancels?",
        hint=r"$|\det \mathbf{W}|^2$ appears twice.",
        why=r"The demixing matrix has gone, and $\varepsilon^K \det\mathbf{D} = \det(\varepsilon\mathbf{D})$.",
    )


# %% [markdown] slideshow={"slide_type": "subslide"}
# The last line is the same in every frame, so the mean over frames obeys it too. Several components do not help, because a mixture model's density is an average of its components' densities, and cannot exceed the largest. With $\kappa_{\min}$ for the least of their constants $\kappa_\gamma$, the sum over the bins gives
#
# $$J \ge \sum_f \log\det(\varepsilon \mathbf{D}_f) + KF \kappa_{\min}.$$
#
# No choice of the demixing matrices or of the prior's parameters can take the cost below this number. As $\varepsilon \to 0$, the number goes to $-\infty$, as it must.
#
# Why not simply clip $|y|^2$ wherever it causes trouble? The updates were derived for a power that is a quadratic form in $\mathbf{w}$. The loaded power is one, and a clipped power is not. So with loading, the proof that no iteration raises $J$ holds line for line.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### Loading is not a model of noise
#
# It is tempting to read $\varepsilon\mathbf{D}$ as the covariance of a faint noise in the microphones. But a model of noise would give a different cost. Take one Gaussian output with scale $v$, and write $n = \varepsilon\,\mathbf{w}^{\mathsf H}\mathbf{D}\mathbf{w}$. Noise would add $n$ to the *variance*, whereas loading adds it to the observed *power*:
#
# $$\text{noise: } \log \pi(v + n) + \frac{|y|^2}{v + n}, \qquad \text{loading: } \log \pi v + \frac{|y|^2}{v} + \frac{n}{v}.$$
#
# The first is minus the logarithm of a density. The second is the negative log-likelihood with no noise, plus a penalty $n/v$ on small scales. It belongs to the density times $e^{-n/v}$, which does not integrate to 1. Loading is a *regulariser*, a term added to keep a fit from degenerating, and **$J$ is the negative log-likelihood only in the limit $\varepsilon \to 0$.**

# %% [markdown] slideshow={"slide_type": "subslide"}
# How much does that matter? We fit with four values of the floor. For each fit, we compute the cost again with $|y|^2$ in place of $P$, which is its true negative log-likelihood, and see by how much $J$ exceeds it.

# %%
by_floor = []
for floor in (1e-2, 1e-4, 1e-6, 1e-8):
    result = iva.fit(X, "cggmm", floor=floor, n_iter=20)
    plain_power = abs(scale.demix(result.W, X)) ** 2
    excess = result.cost[-1] - mixture.cost(result.model.cost(plain_power), result.W)
    by_floor.append([f"{floor:.0e}", excess, sir(result.W)])
show_table(["floor ε", "J less the negative log-likelihood", "SIR (dB)"], by_floor)

# %% tags=["prose-check"]
# Check what the text says about the table.
_, excesses, sirs = zip(*by_floor)
assert np.all(np.diff(excesses) < 0) and 0 < excesses[-1] < 1
assert sirs[0] < sirs[2] - 10 and abs(sirs[2] - sirs[3]) < 0.5

# %% [markdown]
# The difference shrinks with the floor. A floor of $10^{-2}$ loses more than 10 dB of SIR. Separation depends on the pauses, and so large a loading fills them in. On this recording the default of $10^{-6}$ separates as well as $10^{-8}$. A much smaller floor brings trouble with rounding, as [appendix A3](A3_packed_covariance.ipynb) shows. The floor is part of the method, so state it when you report a result.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The start
#
# Tang et al. start every $\lambda$ at 1, and give no start for the other parameters. The option `start="paper"` follows them. It fills the gaps with equal mixture coefficients, the best gain for each frame, and the identity for $\mathbf{W}$.
#
# Our default is the start of [lesson 10b](10b_blank_cell.ipynb). It ranks each output's frames by their power, and gives the quieter half to component 1 and the louder half to component 2. Then it fits each component to its own frames.
#
# We run three starts for 30 iterations. For each source we count the frames of each component, which is the sum of its responsibilities, $\sum_t q_{ti}$.

# %%
starts = {
    "λ = 1, γ = (2, 2)": iva.fit(X, start="paper", gamma=(2, 2), n_iter=30),
    "λ = 1, γ = (1.8, 2)": iva.fit(X, start="paper", gamma=(1.8, 2), n_iter=30),
    "split by loudness, γ = (1.8, 2)": iva.fit(X, gamma=(1.8, 2), n_iter=30),
}
rows = []
for name, result in starts.items():
    counts = result.model.q.sum(axis=-1)  # (K, I)
    frames = [f"{first:.0f} + {second:.0f}" for first, second in counts]
    rows.append([name, *frames, result.cost[-1], sir(result.W)])
show_table(["start", "frames, source 1", "frames, source 2", "J", "SIR (dB)"], rows)

# %% tags=["prose-check"]
# Check what the text says about the three starts.
equal, unequal, split = starts.values()
assert np.allclose(equal.model.lam[:, 0], equal.model.lam[:, 1]) and np.allclose(equal.model.q, 0.5)
assert np.allclose(next(iva.steps(X, start="paper")).model.q[:, 0], 1)
assert unequal.model.pi.min() < 0.1 and split.model.pi.min() > 0.2
assert split.cost[-1] < min(equal.cost[-1], unequal.cost[-1]) - 500
by_start = [sir(each.W) for each in starts.values()]
assert np.ptp(by_start) < 2 and by_start[2] < max(by_start[:2])

# %% [markdown] slideshow={"slide_type": "subslide"}
# With equal shapes, the two components begin identical. Each takes half the responsibility for every frame, so they get identical updates and stay identical. We have paid for two components and fitted one.
#
# With unequal shapes, both still begin with a flat spectrum. Speech is far from flat, so the heavier tail fits the average bin a little better. Summed over all the bins, that small advantage gives component 1 every frame in the first iteration. The other component may win frames back later, but for one of these two voices it hardly does.
#
# The split keeps all four components in use. Here it also reaches the lowest cost, but not the best SIR, and with other voices it may do neither. A good start for $\mathbf{W}$ matters more, as lesson 10b shows. [Lesson 14](14_local_minima.ipynb) looks at why a lower cost need not mean a better separation.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The reference microphone
#
# Both papers restore the scale of the outputs by the minimal distortion principle of [Matsuoka and Nakashima (2001)](A6_bibliography.ipynb#Matsuoka-and-Nakashima-(2001)). Gu et al. write it out, and in our notation they multiply output $k$ by entry $(k, k)$ of $\mathbf{W}_f^{-1}$. That gives source $k$ as microphone $k$ records it.
#
# Our projection back uses entry $(1, k)$, which gives every source as microphone 1 records it. The option `reference_mic` chooses another microphone, and `minimal_distortion(W, None)` gives the papers' rule. We compare the two rules by the signal-to-distortion ratio (SDR), against the source images at microphone 1.

# %%
by_rule = []
for name, mic in {"source k at microphone k": None, "both at microphone 1": 0}.items():
    sources = outputs(fit.W, mic)
    adds_up = np.allclose(sources.sum(axis=0), scene.mixture[0])
    sdr = iva.score(scene.references, sources).sdr.mean()
    by_rule.append([name, sdr, "yes" if adds_up else "no"])
show_table(["rule", "mean SDR (dB)", "the outputs add up to microphone 1"], by_rule)

# %% tags=["prose-check"]
# Check what the text says about the two rules.
assert by_rule[1][1] > by_rule[0][1] + 1.5 and [row[2] for row in by_rule] == ["no", "yes"]

# %% [markdown]
# The papers' rule is not wrong, but it scores lower against these references. Its output 2 is the talker at microphone 2, and the SDR counts some of the difference between two paths through the room as distortion. When you compare scores, make sure that the outputs and the references belong to the same microphone.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Smaller points in Tang et al.
#
# | In the paper | In this course | See |
# | --- | --- | --- |
# | $\lambda$ is called a variance | It is a scale. The mean power is $\rho\lambda\,\Gamma(4/\gamma)/\Gamma(2/\gamma)$, which is $\rho\lambda$ only at $\gamma = 2$ | [04](04_shape_of_speech.ipynb) |
# | The updates of $\lambda$ and $\rho$, (11) and (12), have no stated order | Each holds the other fixed, so the second must use the result of the first | [07](07_m_steps.ipynb) |
# | The tangent bound on $\lvert y\rvert^\gamma$, (13), is an equality only at $\lvert y\rvert = \lvert\hat y\rvert$ | At $\gamma = 2$ it is an equality everywhere | [08](08_tangent_bound.ipynb) |
# | Our copy has $\mathbf{w} \mathbf{V} \mathbf{w}$ in the auxiliary function (14) and the normalisation (17) | $\mathbf{w}^{\mathsf H} \mathbf{V} \mathbf{w}$ | [A2](A2_complex_calculus.ipynb) |
# | Updating the demixing matrices takes $O(K^4 F)$ operations | Forming the weighted covariances takes more, $O(K^3 F T)$ | [A3](A3_packed_covariance.ipynb) |
# | The loop stops when the cost falls by $10^{-6}$ or less | The same, as the option `tol`, but it also stops after `n_iter` iterations | [10](10_descent.ipynb) |

# %% tags=["prose-check"]
# Check the first three rows of the table.
assert np.allclose([density.moment(2, 1, 1, gamma) for gamma in (2, 1)], [1, 6])  # Γ(4)/Γ(2) = 6
*_, after_lam, after_rho, _ = iva.steps(X, gamma=2, n_iter=1)
first_power = loaded_power(after_lam.W)
assert np.allclose(after_rho.model.rho, m_step.update_rho(first_power, after_lam.model.lam, gamma=2))
assert np.allclose(tangent.tangent_bound(first_power, 3.0, gamma=2), first_power)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Departures from Gu et al.
#
# Our copy of this paper lacks five of its displayed equations: the density, the likelihood, the E-step and two of the M-steps, which are their (4), (5), (11), (16) and (17). [Lesson 12](12_av_gmm.ipynb) derives them from the text around them, so our forms may differ from the printed ones. Diagonal loading and the reference microphone apply to their method too. There are three further changes, and only the last alters the result.
#
# **One E-step for each source.** They compute a responsibility for every *pair* of components, one from each source. The sources are independent, so this is the product of one responsibility for each source, and we compute those.

# %% [markdown] slideshow={"slide_type": "subslide"}
# **Whitening inside the demixing matrix.** They whiten the data with $\mathbf{C}^{-1/2}$, where $\mathbf{C}$ is the covariance of the microphone signals in a bin, and then seek a unitary matrix $\mathbf{U}$. We leave the data as they are, and return $\mathbf{W} = \mathbf{U} \mathbf{C}^{-1/2}$. Since $|\det \mathbf{U}| = 1$, the Jacobian term is a constant. Apart from that constant, the log-likelihood that they maximise is proportional to our $-J$, so all our methods can be compared on one cost.
#
# **Trained components are held fixed.** They describe training on clean speech as a way to get starting values. But the first M-step overwrites those values before $\mathbf{W}$ has moved, and in lesson 12 such a start does not help. So `GMM.trained_on` holds the mixture coefficients and the spectra as trained. For their version, pass `hold=False`.
#
# Their update of $\mathbf{U}$ is for two sources. We do not extend it, so `av-gmm` and `gmm` refuse more.

# %% tags=["prose-check"]
# Check the first two changes, on so few bins that plain densities fit in a float.
few = X[:, 100:104]
gu_start, gu_fit = (iva.fit(few, "av-gmm", n_iter=n) for n in (0, 10))
log_p = gu_fit.model.log_p(covariance.output_power(gu_fit.W, covariance.covariance(few)))

of_1, of_2 = gu_fit.model.pi[..., None] * np.exp(log_p)
pairs = of_1[:, None] * of_2[None, :]  # (component of source 1, component of source 2, frame)
q = np.exp(jensen.e_step(gu_fit.model.log_pi, log_p))
assert np.allclose(pairs / pairs.sum(axis=(0, 1)), q[0][:, None] * q[1][None, :])

U = gu_fit.W @ np.linalg.inv(gu_start.W)  # the start is C^(−1/2)
assert np.allclose(U @ U.conj().mT, np.eye(2))
assert np.allclose(mixture.log_jacobian(gu_fit.W), mixture.log_jacobian(gu_start.W))

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The other methods in the papers
#
# The papers name several other methods without deriving them. [Lesson 11](11_other_priors.ipynb) covers our versions, which differ from the usual ones in these ways.
#
# | Method | In the library |
# | --- | --- |
# | `laplace`, `scgg` | We also fit one scale for each source. This keeps the norm of $\mathbf{W}$ steady, and does not change the sound |
# | `ilrma` | It starts from the identity. Tang et al. whiten first, as we do only to replicate their experiments. Its factors start well spread, where Gu et al. draw them between 0.999 and 1.001 |
# | `ssl` | It starts from whitened data, so that one step size suits every bin |
# | `smm` | Tang et al. only cite a mixture model of Student's t densities. Ours is our own derivation, and has not been checked against the work that they cite |
#
# Our experiments also differ from theirs, in the speech and the rooms. [Lesson 13](13_replication.ipynb) says how.

# %% tags=["prose-check"]
# Check the two starts that the table names.
C = covariance.mean_covariance(covariance.covariance(X))
W_ilrma, W_ssl = (iva.fit(X, method, n_iter=0).W for method in ("ilrma", "ssl"))
assert np.allclose(W_ilrma, np.eye(K)) and np.allclose(W_ssl @ C @ W_ssl.conj().mT, np.eye(K), atol=1e-6)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What neither paper has
#
# - A warm start from a simpler prior is in [lesson 10b](10b_blank_cell.ipynb).
# - The updates IP2 and ISS, and the alignment of bins are in [lesson 14](14_local_minima.ipynb).
# - Leak cancellation is in [lesson 15](15_leak_cancellation.ipynb).
# - Online separation, which Tang et al. suggest but do not derive, is in [lesson 16](16_online.ipynb).
#
# By default, `iva.separate` uses such additions, so its scores are not those of the papers' methods. To measure one of those, use `iva.fit`, `iva.steps` or `iva.separate(..., refine=False)`.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Who had the ideas, and what to read next
#
# - [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)) introduced iterative projection for IVA. Read it beside Tang et al., whose row update comes from it.
# - [Bishop (2006)](A6_bibliography.ipynb#Bishop-(2006)), in chapter 9, explains an unbounded likelihood of the same kind: one component of a Gaussian mixture model shrinks on to a single data point.
# - [Carlson (1988)](A6_bibliography.ipynb#Carlson-(1988)) studies diagonal loading for an array whose covariance is estimated from too few samples.
