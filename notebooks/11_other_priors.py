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
# # 11 · Other priors
#
# **Question.** Papers on IVA compare many methods, with names such as AuxIVA, SCGG and ILRMA. What does each of them change, and how hard would it be to add one of your own?
#
# **Aims.** By the end you can
#
# - turn a prior into weights by taking one derivative;
# - write a prior as a small Python class, and run it in the library's loop;
# - say what each of the usual priors assumes about speech;
# - compare the natural gradient, which needs a step size, with the row update, which does not.
#
# **Time.** About 105 minutes to read, and 45 for the exercises.

# %%
from contextlib import suppress
from itertools import combinations

import numpy as np
from scipy import stats
from scipy.optimize import minimize

import iva_teach as iva
from iva_teach.course import check
from iva_teach.course.exercises.lesson11 import fit_four_bands
from iva_teach.derivation import covariance, demixing, gu, scale
from iva_teach.methods.smm import SMM
from iva_teach.methods.spherical import SCGG
from iva_teach.views import lesson11, pipeline, show_source, show_table, unfold

# %% [markdown] tags=["cost"]
# ## Recap
#
# In bin $f$, a demixing vector $\mathbf{w}_f$ turns the microphone signals into one output, $y_{ft} = \mathbf{w}_f^{\mathsf H} \mathbf{x}_{ft}$, with the power $P_{ft} = |y_{ft}|^2$. The vector $\mathbf{P}_t$ collects the $F$ powers of frame $t$. A prior $p$ ignores phase, so its contrast function $G = -\log p$ depends only on $\mathbf{P}_t$. With $K$ outputs and $T$ frames, the cost of [lesson 05](05_mixture_and_cost.ipynb) is
#
# $$J = \sum_k \frac1T \sum_t G(\mathbf{P}_t^k) - 2 \sum_f \log|\det \mathbf{W}_f| .$$

# %% [markdown] tags=["weighted-covariance"]
# We lower $J$ by majorisation-minimisation (MM). The tangent bound of [lesson 08](08_tangent_bound.ipynb) gave the weights $\varphi$, and [lesson 09](09_demixing_update.ipynb) gathered each output's weights into the weighted covariance
#
# $$\mathbf{V}_f = \frac1T \sum_t \varphi_{ft}\, \mathbf{x}_{ft} \mathbf{x}_{ft}^{\mathsf H} . \qquad (15)$$
#
# The row update then makes the weighted power $\mathbf{w}_f^{\mathsf H} \mathbf{V}_f \mathbf{w}_f$ small, which cancels whatever is heard in the talker's pauses.
#
# You know two priors: the time-varying Gaussian of [lesson 03b](03b_first_separator.ipynb), and CGGMM, the mixture model of Tang et al. Here we change the prior again, and with it the weights.

# %% tags=["pipeline"]
pipeline("prior", "weights")

# %% [markdown]
# ## A new prior, by hand
#
# The first prior of IVA penalised a frame by its *length*, $G = r = \sqrt{\sum_f P_f}$. It is called the **spherical Laplace prior**, and was proposed by [Kim et al. (2006)](A6_bibliography.ipynb#Kim-et-al.-(2006)) and [Hiroe (2006)](A6_bibliography.ipynb#Hiroe-(2006)). What are its weights?
#
# Take a frame with two bins, $\mathbf{y} = (3, 4\mathrm{j})$. The powers are 9 and 16, so $G = \sqrt{25} = 5$. Add 1 to either power, and $G$ becomes $\sqrt{26} = 5.099$. So $G$ rises by about 0.1 for each unit of power. Calculus agrees: the derivative of $\sqrt{P_1 + P_2}$ is $1/(2r) = 0.1$. That is the weight, in both bins.

# %% [markdown]
# As in lesson 08, this derivative gives a bound. At the powers $(36, 64)$, which add up to 75 more, the tangent has the height $5 + 0.1 \times 75 = 12.5$. The true contrast there is only 10.
#
# Now let the talker pause, so that $r$ falls to a tenth. The table compares the weights with those of lesson 03b, which are one over the frame's mean power.
#
# | Frame | Powers | Length $r$ | Spherical Laplace, $1/(2r)$ | Lesson 03b |
# | :-- | :-: | :-: | :-: | :-: |
# | a word | 9, 16 | 5 | 0.1 | 0.08 |
# | a pause | 0.09, 0.16 | 0.5 | 1 | 8 |
#
# Both priors give the pause more weight than the word, one by a factor of 10 and the other by a factor of 100. The row update never sees a prior, only its weights, so this factor is the whole difference between the two methods. The picture shows the spherical Laplace weights as the slopes of two tangents.

# %% jupyter={"source_hidden": true} tags=["tangents"]
# Draw the contrast function, with its tangents at the word and at the pause.
lesson11.plot_tangents({"a pause": 0.09 + 0.16, "a word": 9 + 16})

# %% tags=["prose-check"]
# Check the numbers worked by hand above.
by_hand = np.array([[[9, 0.09], [16, 0.16]]])  # one output, two bins, two frames
laplace_by_hand = SCGG(gamma=1)
laplace_by_hand.alpha = 1
assert np.allclose(laplace_by_hand.weights(by_hand), [0.1, 1])
assert np.allclose(1 / by_hand.mean(axis=1), [0.08, 8])
assert round(np.sqrt(26), 3) == 5.099 and np.sqrt(36 + 64) == 10 and 5 + 0.1 * (36 + 64 - 25) == 12.5

# %% [markdown]
# ## From any prior to its weights
#
# The same steps work for any contrast function that is *concave* in the powers, which means that it never rises above any of its tangents. A frame has $F$ powers, so the tangent is a plane, with one partial derivative for each bin. A hat marks a current value. We take one output's part of the cost, and show that the tangent leads back to the weighted covariance.


# %% jupyter={"source_hidden": true}
@unfold("From a concave contrast function to the weighted covariance")
def to_the_weighted_covariance(lines):
    x = np.array([[[3, 3j], [0.3, -1]], [[4j, 4], [0.4j, 1j]]])  # (F, T, K)
    w_hat, w, F, T = np.array([1, 0]), np.array([1, 1j]), 2, 2
    P_hat, P = abs(x @ w_hat.conj()) ** 2, abs(x @ w.conj()) ** 2  # (F, T)

    def G(P):
        return np.sqrt(P.sum(axis=0))

    derivatives = (
        np.array([G(P_hat + 1e-6 * e[:, None]) - G(P_hat - 1e-6 * e[:, None]) for e in np.eye(F)]) / 2e-6
    )
    phi = np.array([[0.1, 1], [0.1, 1]])
    C = np.mean(G(P_hat) - np.sum(phi * P_hat, axis=0))
    lines.example = (
        r"$G = r$, with our word and our pause as the current frames. New demixing vectors "
        r"change their powers to $(36, 0)$ and $(1.09, 1.16)$."
    )
    lines.start(r"\frac1T \sum_t G(\mathbf{P}_t)", np.mean(G(P)), why="One output's part of the cost.")
    lines.step(
        r"\le \frac1T \sum_t \Big[ \new{G(\hat{\mathbf{P}}_t) + "
        r"\sum_f \frac{\partial G}{\partial P_{ft}}\, (P_{ft} - \hat P_{ft})} \Big]",
        np.mean(G(P_hat) + np.sum(derivatives * (P - P_hat), axis=0)),
        ask="What lies above a concave function, and touches it at the current powers?",
        hint="Start from the current height. Each bin adds its derivative times its change in power.",
        why="The tangent plane of each frame. The derivatives are taken at the current powers, so they are known numbers.",
    )
    lines.step(
        r"= \sum_f \frac1T \sum_t \new{\varphi_{ft}}\, P_{ft} + \new{C}",
        sum(np.mean(phi[f] * P[f]) for f in range(F)) + C,
        ask=r"Call the derivatives $\varphi_{ft}$. Which terms depend on the new powers?",
        hint="Everything with a hat is a constant.",
        why=r"Only derivative times new power does. $C$ collects the rest, and is 1.375 here.",
    )
    V = [sum(phi[f, t] * np.outer(x[f, t], x[f, t].conj()) for t in range(T)) / T for f in range(F)]
    lines.step(
        r"= \sum_f \new{\mathbf{w}_f^{\mathsf H} \mathbf{V}_f \mathbf{w}_f} + C",
        sum(w.conj() @ V[f] @ w for f in range(F)) + C,
        ask="How is a weighted mean of the powers written with the demixing vector?",
        hint=r"$P_{ft} = \mathbf{w}_f^{\mathsf H} \mathbf{x}_{ft} \mathbf{x}_{ft}^{\mathsf H} \mathbf{w}_f$.",
        why=r"$\mathbf{w}_f$ comes out of the sum over the frames, and leaves the weighted covariance (15).",
    )


# %% [markdown]
# The last line is the weighted power that the row update knows how to lower. So every concave contrast function gives a separation method that cannot raise its cost. All that we need to work out is
#
# $$\varphi_{ft} = \frac{\partial G}{\partial P_{ft}}, \quad \text{at the current powers.}$$
#
# Any parameters of the prior are held fixed while we differentiate, and are refitted in a step of their own. For a mixture model we first apply Jensen's inequality, as in [lesson 06](06_jensen_and_e_step.ipynb). The weight is then the mean of the components' weights, each counted by its responsibility.

# %% [markdown]
# ## A prior in code
#
# We can therefore write the loop once, and hand it any prior. The loop has just three things to ask of the prior, so a prior is a Python object with three methods. Each takes the outputs' powers, as an array `power` of shape (K, F, T).
#
# | Method | What the loop asks | What comes back |
# | :-- | :-- | :-- |
# | `update(power)` | Refit your parameters to these powers, without raising the cost. | nothing |
# | `weights(power)` | What are the derivatives of $G$ at these powers? | (K, F, T), or (K, 1, T) if all bins are alike |
# | `cost(power)` | What is $\sum_k \frac1T \sum_t G$ at these powers, with your parameters as they stand? | one number |

# %% [markdown]
# Let us put the prior of lesson 03b into this form. It makes every bin of frame $t$ a complex Gaussian with the variance $\sigma_t$, so that
#
# $$G = \sum_f \Big( \log(\pi\sigma_t) + \frac{P_{ft}}{\sigma_t} \Big) .$$
#
# Its derivative with respect to $P_{ft}$ is $1/\sigma_t$. With respect to $\sigma_t$ it is $F/\sigma_t - \sum_f P_{ft}/\sigma_t^2$, which is zero when $\sigma_t$ is the frame's mean power. That gives us all three methods.


# %% tags=["gaussian-class"]
class TimeVaryingGaussian:
    def update(self, power):
        self.sigma = power.mean(axis=1, keepdims=True)  # (K, 1, T)

    def weights(self, power):
        return 1 / self.sigma

    def cost(self, power):
        G = np.sum(np.log(np.pi * self.sigma) + power / self.sigma, axis=1)  # (K, T)
        return G.mean(axis=1).sum()


# %% [markdown]
# Here is the loop, on our usual recording of two synthetic voices. It is made of the library's functions for lesson 09, and nothing in it says which prior is in use. `R` contains the products $\mathbf{x}\mathbf{x}^{\mathsf H}$, with the diagonal loading that keeps every power above zero.

# %%
scene, stft = iva.demo_scene(), iva.STFT()
X = stft.forward(scene.mixture)
K, F, T = X.shape
R = covariance.covariance(X)

prior, costs = TimeVaryingGaussian(), []
W = np.tile(np.eye(K, dtype=complex), (F, 1, 1))
power = covariance.output_power(W, R)  # (K, F, T)
for _ in range(10):
    prior.update(power)
    V = covariance.weighted_covariance(prior.weights(power), R)  # (15)
    W = demixing.update_ip(W, V)  # (16) and (17), for every row
    power = covariance.output_power(W, R)
    log_det = np.log(np.abs(np.linalg.det(W)))  # (F,)
    costs.append(prior.cost(power) - 2 * log_det.sum())

# %% [markdown]
# Notice that `cost` is called after $\mathbf{W}$ has moved, with powers that `update` has not seen. So it must really use its argument.
#
# The library's `iva.fit` is this loop. It takes your own object, or the name of a built-in prior, and this one is called `gauss`. We confirm that both give the costs that we have just computed.

# %%
for method in (TimeVaryingGaussian(), "gauss"):
    by_library = iva.fit(X, method, n_iter=len(costs), tol=0).cost[1:]  # entry 0 is the cost at the start
    assert np.allclose(by_library, costs, rtol=1e-8), "Our loop and the library's give different costs."
print(f"All three agree: J falls from {costs[0]:.0f} to {costs[-1]:.0f}.")

# %% [markdown]
# ## Spherical priors: one weight for a frame
#
# A prior is **spherical** if it depends only on the frame's length, $r_t = \sqrt{\sum_f P_{ft}}$. The spherical Laplace prior is that of the original AuxIVA, by [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)), and the library calls it `laplace`. It is the case $\beta = 1$ of a family with $p \propto \exp[-(r_t/\alpha)^\beta]$. Here $\alpha$ is a scale, which `update` fits, and $\beta$ is a shape, at most 2, which plays the part of our $\gamma$.
#
# The family is the spherical complex generalised Gaussian (SCGG, `scgg`) of [Ono (2012b)](A6_bibliography.ipynb#Ono-(2012b)). Tang et al. compare their method with it at $\beta = 0.4$, and we use that value too. Let us find its weight.


# %% jupyter={"source_hidden": true}
@unfold("The weight of a spherical prior")
def spherical_weight(lines):
    beta, alpha, P_1, P_2 = 0.5, 4, 9, 16
    r = np.sqrt(P_1 + P_2)

    def derivative(function):
        return (function(P_1 + 1e-4) - function(P_1 - 1e-4)) / 2e-4

    lines.example = r"$\beta = 0.5$, $\alpha = 4$, and the powers $(9, 16)$, so that $r = 5$. We take bin 1."
    lines.start(
        r"\varphi = \frac{\partial}{\partial P_f} \Big(\frac{r}{\alpha}\Big)^{\beta}",
        derivative(lambda P: (np.sqrt(P + P_2) / alpha) ** beta),
        why=r"The only term of $G$ that contains the powers. We leave out the index $t$.",
    )
    lines.step(
        r"= \new{\alpha^{-\beta}}\, \frac{\partial}{\partial P_f} \new{(r^2)^{\beta/2}}",
        alpha**-beta * derivative(lambda P: (P + P_2) ** (beta / 2)),
        ask="The powers add up to the square of the length. Can you write the term with that square?",
        hint=r"Squaring $r$ halves the exponent that is left.",
        why=r"$r^\beta = (r^2)^{\beta/2}$, and the constant $\alpha^{-\beta}$ comes outside.",
    )
    lines.step(
        r"= \alpha^{-\beta}\, \new{\frac{\beta}{2}\, (r^2)^{\beta/2 - 1}\, \frac{\partial r^2}{\partial P_f}}",
        alpha**-beta * beta / 2 * (r**2) ** (beta / 2 - 1) * derivative(lambda P: P + P_2),
        ask="What does the chain rule give?",
        hint=r"Differentiate with respect to $r^2$ first.",
        why=r"The rule for a power, times the derivative of $r^2$.",
    )
    lines.step(
        r"= \frac{\beta}{2}\, \alpha^{-\beta}\, \new{r^{\beta - 2}}",
        beta / 2 * alpha**-beta * r ** (beta - 2),
        ask=r"What is the derivative of $r^2$ with respect to one bin's power?",
        hint=r"$r^2 = P_1 + \dots + P_F$.",
        why="It is 1, whichever bin we take.",
    )


# %% [markdown]
# So the weight is
#
# $$\varphi_t = \frac{\beta}{2}\, \alpha^{-\beta}\, r_t^{\,\beta - 2} .$$
#
# It has no index $f$. All the bins are told of the same pauses, and this keeps them in the same order. In the library's version, `r2` is $r_t^2$, and the shape is stored as `gamma`.

# %%
show_source(SCGG.weights)

# %% [markdown]
# The weight of lesson 03b is $F/r_t^2$, which has the exponent that $\beta = 0$ would give. So one number orders all these priors, as the picture shows. Take a pause that is 40 dB below the speech, so that its $r_t$ is 100 times smaller. It counts 100 times as much as the speech under `laplace`, and 10,000 times as much under `gauss`. At $\beta = 2$ all frames count alike, and lesson 09 showed that equal weights do not separate.

# %% jupyter={"source_hidden": true} tags=["spherical-picture"]
# Draw the weight against the level of a frame.
levels = np.linspace(-40, 0, 41)
shapes = {"gauss": 0, "scgg, β = 0.4": 0.4, "laplace, β = 1": 1, "β = 2": 2}
relative = {name: (10 ** (levels / 20)) ** (beta - 2) for name, beta in shapes.items()}
lesson11.plot_spherical_weights(levels, relative)

# %% tags=["prose-check"]
# Check the two ratios, and that our loop descended.
assert np.allclose([relative["laplace, β = 1"][0], relative["gauss"][0]], [100, 10_000])
assert np.all(np.diff(costs) < 0)

# %% [markdown]
# **A good place to pause.** So far: a prior reaches the demixing matrix only through its weights, which are the derivatives of $G$ with respect to the powers. In code it has the methods `update`, `weights` and `cost`. Spherical priors give all the bins of a frame one weight. Next come two priors that tell the bins apart.

# %% [markdown] tags=["student-contrast"]
# ## Student's t: a random gain
#
# CGGMM describes a frame by a spectrum $\lambda_f$ and a frame gain $\rho_t$, and *fits* the gain to each frame. We could instead treat the gain as random. Let the bins be Gaussian with the variances $\rho\lambda_f$. Draw $1/\rho$ from a Gamma density, which is a standard density for positive numbers, with its mean set to 1. Then average the frame's density over $\rho$. The result is the multivariate **Student's t**, whose contrast function we quote:
#
# $$G = \Big(F + \frac{\nu}{2}\Big) \log\Big(\delta_t + \frac{\nu}{2}\Big) + \text{terms without } P, \qquad \delta_t = \sum_f \frac{P_{ft}}{\lambda_f} .$$
#
# The number $\nu$ is called the degrees of freedom. The smaller it is, the more the gain varies. We use $\nu = 4$.

# %% [markdown] tags=["student-weight"]
# A logarithm is concave, so our rule applies. The derivative of $\delta_t$ with respect to $P_{ft}$ is $1/\lambda_f$, and the chain rule gives
#
# $$\varphi_{ft} = \frac{u_t}{\lambda_f}, \qquad u_t = \frac{F + \nu/2}{\delta_t + \nu/2} .$$
#
# Take our two bins again, with $\lambda_f = 1$, so that $F + \nu/2 = 4$. The word has $\delta_t = 25$, and gets the weight $4/27 = 0.15$. The pause has $\delta_t = 0.25$, and gets $4/2.25 = 1.78$. Even perfect silence would get only 2, so this weight has an upper limit.
#
# With thousands of bins, $\nu/2$ hardly matters except in the quietest frames. Then $1/u_t$ is close to $\delta_t/F$, which is the frame gain that CGGMM would fit at $\gamma = 2$. When a frame contains so much evidence, averaging over its gain is much the same as fitting it.

# %% [markdown]
# [Rafique et al. (2019)](A6_bibliography.ipynb#Rafique-et-al.-(2019)) used a mixture model of Student's t densities as a prior for IVA. The library's `smm` is our own version of that idea, with two components. It refits their spectra by the EM algorithm of lesson 06, in a faster form due to [Liu et al. (1998)](A6_bibliography.ipynb#Liu-et-al.-(1998)).

# %% tags=["prose-check"]
# Check the three weights against the library, and against the derivative of its contrast.
student = SMM(n_states=1)
student.lam, student.log_q = np.ones((1, 1, 2)), np.zeros((1, 1, 3))
with_silence = np.array([[[9, 0.09, 0], [16, 0.16, 0]]])
rise = student.log_p(with_silence) - student.log_p(with_silence + [[1e-7], [0]])
assert np.allclose(student.weights(with_silence), [4 / 27, 4 / 2.25, 2])
assert np.allclose(rise / 1e-7, [0.15, 1.78, 2], atol=0.005)

# %% [markdown] tags=["nmf"]
# ## ILRMA: spectra that add
#
# A mixture model picks *one* spectrum for each frame. We could instead *add* several. Take two bins, a low and a high one. Let a vowel have the spectrum $(9, 1)$, and a hiss the spectrum $(1, 4)$. Three frames contain the vowel, the hiss, and both. Their variances, with a row for each bin, are a product of two matrices:
#
# $$\begin{bmatrix} 9 & 1 & 10 \\ 1 & 4 & 5 \end{bmatrix} = \underbrace{\begin{bmatrix} 9 & 1 \\ 1 & 4 \end{bmatrix}}_{\text{spectra}}\; \underbrace{\begin{bmatrix} 1 & 0 & 1 \\ 0 & 1 & 1 \end{bmatrix}}_{\text{activations}} .$$
#
# An **activation** says how strongly a spectrum sounds in a frame. Writing a matrix as such a product, with no negative entries, is **non-negative matrix factorisation** (NMF), made popular by [Lee and Seung (1999)](A6_bibliography.ipynb#Lee-and-Seung-(1999)).

# %% [markdown] tags=["ilrma"]
# **Independent low-rank matrix analysis** (ILRMA, `ilrma`), by [Kitamura et al. (2016)](A6_bibliography.ipynb#Kitamura-et-al.-(2016)), is our loop with NMF in the prior. ([Lesson 19](19_nmf_and_ilrma.ipynb) is all about it.) Each source is Gaussian, with a variance $v_{ft}$ made of $N$ spectra $b_{fn}$ and their activations $a_{nt}$:
#
# $$v_{ft} = \sum_{n=1}^{N} b_{fn}\, a_{nt}, \qquad G = \sum_f \Big( \log(\pi v_{ft}) + \frac{P_{ft}}{v_{ft}} \Big), \qquad \varphi_{ft} = \frac{1}{v_{ft}} .$$
#
# The library uses $N = 2$, and starts both factors at random. In our example the low bin has nine times as much weight during the hiss as during the vowel, while the high bin has less. So a frame can count as a pause in some bins and not in others.

# %% [markdown]
# The weights were easy, but `update` is harder, because the unknowns are added together inside a logarithm and a fraction. MM helps again. Hold the activations fixed, take one bin, and drop $f$. We bound the logarithm by its tangent.
#
# For the fraction we use Jensen's inequality in this form: the reciprocal of a mean is at most the mean of the reciprocals. For the numbers 1 and 3, it says $\tfrac12 \le \tfrac23$. We shall take the mean with the fractions $c_{nt} = \hat b_n a_{nt} / \hat v_t$, which say how much of the current variance each spectrum supplies. They sum to 1 over $n$.


# %% jupyter={"source_hidden": true}
@unfold("Refitting the spectra of ILRMA")
def ilrma_spectra(lines):
    a, P = np.array([[1, 0.5], [3, 2]]), np.array([6, 20])  # a is (N, T)
    b_hat, b = np.array([2, 1]), np.array([1, 4])
    v_hat, v = b_hat @ a, b @ a
    c = b_hat[:, None] * a / v_hat

    def tangent(b):
        return np.log(v_hat) + (b @ a - v_hat) / v_hat

    def bound(b):
        return np.sum(tangent(b) + P * np.sum(c**2 / (b[:, None] * a), axis=0))

    lines.example = (
        r"two frames with the powers $(6, 20)$. The activations are $(1, 0.5)$ for spectrum 1 and $(3, 2)$ "
        r"for spectrum 2. We stand at $\hat b = (2, 1)$, and try $b = (1, 4)$."
    )
    lines.start(
        r"\sum_t \Big( \log v_t + \frac{P_t}{v_t} \Big)",
        np.sum(np.log(v) + P / v),
        why=r"This bin's terms of the cost, without constant factors and terms. Here $v_t = \sum_n b_n a_{nt}$.",
    )
    lines.step(
        r"\le \sum_t \Big( \new{\log \hat v_t + \frac{v_t - \hat v_t}{\hat v_t}} + \frac{P_t}{v_t} \Big)",
        np.sum(np.log(v_hat) + (v - v_hat) / v_hat + P / v),
        ask=r"What is the tangent to $\log v$ at $\hat v$?",
        hint=r"The derivative of the logarithm there is $1/\hat v$.",
        why="The logarithm is concave, so it lies under its tangent.",
    )
    lines.step(
        r"\le \sum_t \Big( \log \hat v_t + \frac{v_t - \hat v_t}{\hat v_t} + "
        r"P_t \new{\sum_n \frac{c_{nt}^2}{b_n a_{nt}}} \Big)",
        bound(b),
        ask=r"Write $v_t$ as a mean, $\sum_n c_{nt}\, (b_n a_{nt} / c_{nt})$. What bounds its reciprocal?",
        hint=r"Turn each bracket upside down, and take the same mean.",
        why=r"The mean of the reciprocals is $\sum_n c_{nt} \cdot c_{nt} / (b_n a_{nt})$. "
        r"At $b = \hat b$ every bracket equals $\hat v_t$, so the bound touches.",
    )
    A, B = np.sum(a / v_hat, axis=1), b_hat**2 * np.sum(a * P / v_hat**2, axis=1)
    lines.step(
        r"= \new{\sum_n \Big( A_n b_n + \frac{B_n}{b_n} \Big)} + \text{const}",
        np.sum(A * b + B / b) + np.sum(np.log(v_hat) - 1),
        ask=r"Collect the terms of one $b_n$. What multiplies $b_n$, and what multiplies $1/b_n$?",
        hint=r"Put in $v_t = \sum_n b_n a_{nt}$ and $c_{nt} = \hat b_n a_{nt} / \hat v_t$.",
        why=r"$A_n = \sum_t a_{nt} / \hat v_t$ and $B_n = \hat b_n^2 \sum_t a_{nt} P_t / \hat v_t^2$. "
        "Each unknown has terms of its own.",
    )
    lines.claim(
        r"b_n && = \new{\sqrt{B_n / A_n}}",
        np.exp(minimize(lambda log_b: bound(np.exp(log_b)), [0, 0], jac="3-point", tol=1e-9).x),
        np.sqrt(B / A),
        ask=r"Which $b_n$ makes the bound least?",
        hint=r"The derivative is $A_n - B_n / b_n^2$.",
        why="The derivative is zero there. The numbers on the left come from a numerical search.",
        tolerance=1e-5,
    )


# %% [markdown]
# With the index $f$ put back, the new spectra are
#
# $$b_{fn} = \hat b_{fn} \sqrt{\frac{\sum_t a_{nt}\, P_{ft} / \hat v_{ft}^2}{\sum_t a_{nt} / \hat v_{ft}}} .$$
#
# If the variances already equal the powers, the two sums are the same, and nothing changes. If the powers are larger, the spectrum grows. We only ever multiply by a positive number, so no entry can turn negative. The update of the activations is exercise 11.2.

# %% tags=["prose-check"]
# Check the product worked by hand, and that the library's ILRMA takes the step that we derived.
assert np.array_equal(np.array([[9, 1], [1, 4]]) @ [[1, 0, 1], [0, 1, 1]], [[9, 1, 10], [1, 4, 5]])
before, after = (iva.fit(X, "ilrma", n_iter=n) for n in (0, 1))
b, a, P = before.model.basis, before.model.activation, covariance.output_power(before.W, R)
assert b.shape[-1] == 2
assert np.allclose(after.model.basis / b, np.sqrt((P / (b @ a) ** 2) @ a.mT / ((1 / (b @ a)) @ a.mT)))

# %% [markdown]
# ## Six priors on one recording
#
# We have met six priors, counting CGGMM. We fit each to our recording. We also test each one's weights, as you should test those of any new prior: change the powers slightly, and compare the change in the cost with what the weights predict. The built-in priors have a further method, `bound`. It is the same as `cost`, except that for a mixture model it is the auxiliary function of lesson 06, with the responsibilities held fixed.

# %%
names = ("laplace", "scgg", "gauss", "smm", "cggmm", "ilrma")
fits = {name: iva.fit(X, name, n_iter=40) for name in names}

rng = np.random.default_rng(0)
for name, fit in fits.items():
    power = covariance.output_power(fit.W, R)
    change = 1e-5 * rng.random(power.shape) * power
    measured = (fit.model.bound(power + change) - fit.model.bound(power - change)) / 2
    predicted = np.sum(fit.model.weights(power) * change) / T
    assert np.isclose(measured, predicted, rtol=1e-6, atol=0), f"{name}: the weights are not ∂G/∂P."
    assert np.diff(fit.cost).max() < 1e-9 * K * F, f"{name}: J rose by more than rounding."
print("For every prior, the weights are the derivatives of the cost.")

# %% [markdown]
# For a Gaussian the weight is one over the variance. So we can read $1/\varphi$ as the power that a prior *expects*, and draw it like a spectrogram. Here it is for the output with talker 1, after projection back.


# %% jupyter={"source_hidden": true}
# Plumbing: the sound of the outputs, their mean SIR, and that SIR as the iterations go by.
def outputs(W, X):
    return stft.inverse(scale.demix(scale.minimal_distortion(W), X), scene.mixture.shape[1])


def sir(W):
    return iva.score(scene.references, outputs(W, X)).sir.mean()


def race(method):
    W = {step.iteration: step.W for step in iva.steps(X, method, n_iter=40, tol=0) if step.name == "W"}
    return {n: sir(W[n]) for n in (3, 6, 10, 20, 40)}


# %% jupyter={"source_hidden": true} tags=["key-figure"]
# Draw 1/φ for each prior, at the scale of microphone 1.
sounds = {name: outputs(fit.W, X) for name, fit in fits.items()}
expected = {}
for name, fit in fits.items():
    k = iva.score(scene.references, sounds[name]).permutation[0]
    phi = fit.model.weights(covariance.output_power(fit.W, R))[k]
    expected[name] = np.abs(np.linalg.inv(fit.W)[:, 0, [k]]) ** 2 / phi
lesson11.plot_expectations(expected)

# %% [markdown]
# Dark means a large weight. Each picture in the top row is a single spectrum, turned up and down in time. (A spherical prior expects the same power in every bin. The spectrum that you see is the scale that projection back gives each bin.) From left to right the pauses grow darker. In the bottom row the spectrum can also change from frame to frame.
#
# Which prior separates this recording well? Their costs cannot tell us, because a prior with more parameters can reach a lower cost without separating any better. So we plot the signal-to-interference ratio (SIR), which says how far each talker stands above the other.
#
# **Predict.** Put `laplace`, `scgg` and `gauss` in order of their final SIR. Will the three priors that learn spectra do much better?

# %% jupyter={"source_hidden": true} tags=["prior-widget"]
# The widget.
progress = {name: race(name) for name in fits}
lesson11.prior_explorer(expected, progress, sounds, opening="scgg").named(
    {"name": "laplace"}, {"name": "gauss"}, {"name": "ilrma"}
)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# `laplace`, whose pauses have the least weight, is the slowest, and reaches about 20 dB in these 40 iterations. <span class="on-screen">It is the one in which to listen for the other talker.</span> `scgg` and `gauss` both end between 28 and 29 dB, too close to put in order.
#
# The two mixture models end near 28 dB, so from this start their spectra have gained nothing. `ilrma` starts more slowly than `gauss`, and ends near 31 dB.
#
# </details>

# %% [markdown]
# These runs all began at $\mathbf{W} = \mathbf{I}$, and [lesson 10b](10b_blank_cell.ipynb) showed that **a rich prior needs a good start**: it can learn to fit outputs that are still mixed. So we run the three rich priors again, for 20 iterations after 20 of `gauss`. ILRMA's factors start at random, so it gets four seeds.

# %% tags=["two-starts"]
warm = iva.fit(X, "gauss", n_iter=20).W
by_start = []
for name, seed in [("smm", 0), ("cggmm", 0), ("ilrma", 0), ("ilrma", 1), ("ilrma", 2), ("ilrma", 3)]:
    from_identity = fits[name] if seed == 0 else iva.fit(X, name, n_iter=40, seed=seed)
    from_gauss = iva.fit(X, name, start=warm, n_iter=20, seed=seed)
    by_start.append([name, seed, sir(from_identity.W), sir(from_gauss.W)])
show_table(["prior", "seed", "SIR from W = I (dB)", "SIR from gauss (dB)"], by_start)

# %% [markdown]
# From the identity, one run of ILRMA does not separate at all. From the warm start every run ends ahead of `gauss`, though the mixture models do so by less than 1 dB. One recording cannot rank priors that are so close, and [lesson 13](13_replication.ipynb) shows how to compare them on many.

# %% tags=["prose-check"]
# Check what the text says about the widget and the two starts.
final = {name: sirs[40] for name, sirs in progress.items()}
assert np.allclose([final[name] for name in ("laplace", "smm", "cggmm", "ilrma")], [20, 28, 28, 31], atol=0.6)
assert 28 < final["scgg"] < 29 and 28 < final["gauss"] < 29
assert progress["ilrma"][10] < progress["gauss"][10] - 5
assert all(min(progress, key=lambda name: progress[name][n]) == "laplace" for n in (6, 10, 20, 40))
assert by_start[-1][2] < 5 and min(row[3] for row in by_start) > final["gauss"]
assert max(row[3] for row in by_start[:2]) < final["gauss"] + 1

# %% [markdown]
# ## Before the row update: the natural gradient
#
# Two methods can also differ in how they move $\mathbf{W}$. The IVA of [Kim et al. (2007)](A6_bibliography.ipynb#Kim-et-al.-(2007)) has the spherical Laplace prior, but it is older than the row update, and takes small steps downhill. Papers call it SSL-IVA, for "spherically symmetric Laplace", and the library calls it `ssl`.
#
# Take one bin. We describe a step as a slight remixing of the current outputs, by a $K \times K$ matrix $\mathbf{E}$ with small entries. Then $\mathbf{W}$ becomes $(\mathbf{I} + \mathbf{E})\mathbf{W}$, and output $k$ changes by $\Delta y_t^k = \sum_l E_{kl}\, y_t^l$. We want the change $\Delta J$ in the cost, neglecting products of two small numbers.


# %% jupyter={"source_hidden": true}
@unfold("The cost after a small remixing")
def small_remixing(lines):
    y = np.array([[4, 2], [2j, -1]])  # (K, T)
    E, identity, T = 0.001 * np.array([[2, -2j], [-1, 1]]), np.eye(2), 2
    phi, moved = 1 / (2 * abs(y)), y + E @ y
    log_det = np.log(abs(np.linalg.det(identity + E)))
    lines.example = (
        r"$G = |y|$, so that $\varphi = 1/(2|y|)$. The outputs are $(4, 2\mathrm{j})$ in frame 1 and $(2, -1)$ in frame 2, "
        r"and $\mathbf{E} = 0.001 \begin{bmatrix} 2 & -2\mathrm{j} \\ -1 & 1 \end{bmatrix}$."
    )
    lines.start(
        r"\Delta J = \frac1T \sum_{k,t} \Delta G_t^k - 2\log|\det(\mathbf{I} + \mathbf{E})|",
        np.sum(abs(moved) - abs(y)) / T - 2 * log_det,
        why=r"The contrasts change, and the determinant of $\mathbf{W}$ is multiplied by that of $\mathbf{I} + \mathbf{E}$.",
    )
    lines.step(
        r"\approx \frac1T \sum_{k,t} \new{\varphi_t^k\, \Delta P_t^k} - 2\log|\det(\mathbf{I} + \mathbf{E})|",
        np.sum(phi * (abs(moved) ** 2 - abs(y) ** 2)) / T - 2 * log_det,
        ask="How much does a contrast change when its power changes a little?",
        hint="We have a name for that derivative.",
        why="The weight is the derivative of the contrast function with respect to the power.",
        tolerance=5e-3,
    )
    first_term = np.sum(phi * 2 * (y.conj() * (E @ y)).real) / T
    lines.step(
        r"\approx \frac1T \sum_{k,t} \varphi_t^k\, \new{2\,\mathrm{Re} \sum_l E_{kl}\, y_t^l\, (y_t^k)^*}"
        r" - 2\log|\det(\mathbf{I} + \mathbf{E})|",
        first_term - 2 * log_det,
        ask=r"How much does the power $|y|^2$ change when $y$ changes by $\Delta y$?",
        hint=r"Multiply out $(y + \Delta y)(y + \Delta y)^*$.",
        why=r"It changes by $2\,\mathrm{Re}(\Delta y\; y^*) + |\Delta y|^2$, and we neglect the last term.",
        tolerance=5e-3,
    )
    M = np.array([[np.mean(phi[k] * y[k] * y[l].conj()) for l in range(2)] for k in range(2)])  # noqa: E741
    lines.step(
        r"= 2\,\mathrm{Re} \sum_{k,l} E_{kl}\, \new{M_{kl}^*} - 2\log|\det(\mathbf{I} + \mathbf{E})|",
        2 * np.sum(E * M.conj()).real - 2 * log_det,
        ask=r"Do the sum over the frames first. What multiplies $E_{kl}$?",
        hint=r"$\mathbf{E}$ is the same in every frame.",
        why=r"It is the conjugate of $M_{kl} = \frac1T \sum_t \varphi_t^k\, y_t^k\, (y_t^l)^*$, a weighted covariance of the outputs.",
    )
    lines.step(
        r"\approx 2\,\mathrm{Re} \sum_{k,l} E_{kl}\, \new{(\mathbf{M} - \mathbf{I})_{kl}^*}",
        2 * np.sum(E * (M - identity).conj()).real,
        ask="What is left of the determinant if we neglect products of small numbers?",
        hint=r"For two sources it is $(1 + E_{11})(1 + E_{22}) - E_{12} E_{21}$.",
        why=r"It is about $1 + \sum_k E_{kk}$, and the logarithm of its magnitude is about $\mathrm{Re} \sum_k E_{kk}$. "
        r"That takes 1 from each diagonal entry of $\mathbf{M}$.",
        tolerance=5e-3,
    )


# %% [markdown] tags=["natural-gradient"]
# Here $\mathbf{M}$ is a weighted covariance of the outputs. Think of a matrix as one long vector, which lists the real and imaginary parts of its entries. The last line then says that $\Delta J$ is twice the inner product of $\mathbf{E}$ with $\mathbf{M} - \mathbf{I}$. Among all steps of one length, the cost falls most when $\mathbf{E}$ points the opposite way, $\mathbf{E} = \eta\,(\mathbf{I} - \mathbf{M})$, where $\eta > 0$ is a step size:
#
# $$\mathbf{W} \leftarrow \mathbf{W} + \eta\, (\mathbf{I} - \mathbf{M})\, \mathbf{W}, \qquad M_{kl} = \frac1T \sum_t \varphi_t^k\, y_t^k\, (y_t^l)^* .$$
#
# This is the **natural gradient** update of [Amari et al. (1996)](A6_bibliography.ipynb#Amari-et-al.-(1996)). For example, if $M_{12} = 0.5$, then output 1 still resembles output 2 during its pauses, and a step with $\eta = 0.1$ subtracts 0.05 times output 2 from it.

# %% [markdown]
# The steps stop when $\mathbf{M} = \mathbf{I}$. The row update stops at the same points, as exercise 10.3 of [lesson 10](10_descent.ipynb) shows. So the question is which gets there sooner. We start both from whitened outputs, with the same prior, and so this time their costs can be compared.
#
# **Predict.** Is there a step size at which the natural gradient keeps up with the row update? If a step size works for 20 iterations, is it safe?

# %% jupyter={"source_hidden": true} tags=["step-widget"]
# The widget. A run whose cost overflows raises a ValueError, and we keep its costs up to there.
white = gu.whitening(covariance.mean_covariance(R))
mm = iva.fit(X, "laplace", start=white, n_iter=60, tol=0)
gradient = {eta: [mm.cost[0]] for eta in (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 1.0)}
for eta, history in gradient.items():
    with suppress(ValueError):
        for step in iva.steps(X, "ssl", step_size=eta, n_iter=60, tol=0):
            if step.name == "W":
                history.append(step.cost)
lesson11.step_size_explorer(gradient, mm.cost).named({"eta": 0.2}, {"eta": 0.3}, {"eta": 0.4})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The answer to both is no. Small steps are slow. Here, at $\eta = 0.2$, the natural gradient has not reached in 60 iterations the cost that the row update reached in 10. At 0.4 the cost falls for more than 20 iterations and then shoots up, and even 0.3 fails in the end.
#
# As the talkers come apart, each output gets large weights in frames where the other is loud. A small leak then costs much more than it did. So the cost bends more sharply, and a step that was safe at the start becomes too long. The row update builds a new bound from the new weights in every iteration.
#
# </details>

# %% tags=["prose-check"]
# Check what the answer says about the widget, and that the library takes the step that we derived.
rises = {eta: np.flatnonzero(np.diff(history) > 0) for eta, history in gradient.items()}
assert rises[0.2].size == 0 and rises[0.3].size > 0 and rises[0.4][0] > 20
assert all(min(history) > mm.cost[10] for history in gradient.values() if np.all(np.diff(history) < 0))
assert all(min(history[:11]) > mm.cost[10] + 100 for history in gradient.values())
one_step = iva.fit(X, "ssl", start=white, step_size=0.1, n_iter=1, floor=1e-12)
Y = scale.demix(white, X)
step_phi = one_step.model.weights(np.abs(Y) ** 2)
M = np.einsum("kft,lft->fkl", step_phi * Y, Y.conj()) / T
assert np.allclose(one_step.W @ np.linalg.inv(white), np.eye(K) + 0.1 * (np.eye(K) - M), atol=1e-4)
bends = []  # of the cost along E[k, l]: the power of output l under the weights of output k
for result in (one_step, mm):
    powers = covariance.output_power(result.W, R)
    bends.append(np.mean(result.model.weights(powers) * powers[::-1], axis=-1).max())
assert bends[1] > 2 * bends[0]

# %% [markdown]
# ## Summary
#
# - A prior reaches the demixing matrix only through its weights, $\varphi = \partial G / \partial P$. If $G$ is concave in the powers, the row update cannot raise the cost.
# - In code, a prior is an object with the methods `update`, `weights` and `cost`.
# - The natural gradient seeks the same points as the row update, but it needs a step size.
# - A prior that learns spectra needs a good start, and one recording cannot rank the priors.
#
# | Prior | Weight $\varphi_{ft}$ | What it assumes of a frame |
# | :-- | :-- | :-- |
# | `laplace`, `ssl` | $\propto 1/r_t$ | its loudness varies |
# | `scgg` | $\propto r_t^{\beta - 2}$ | it varies more, the smaller $\beta$ is |
# | `gauss` | $F / r_t^2$ | it may have any loudness at all |
# | `smm` | $u_t / \lambda_f$ for each component | it has one of a few spectra, with a random gain |
# | `cggmm` | as in lesson 09 | it has one of a few spectra, with a fitted gain |
# | `ilrma` | $1 / v_{ft}$ | it is a sum of a few spectra |

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# The natural gradient was developed for ICA by [Amari et al. (1996)](A6_bibliography.ipynb#Amari-et-al.-(1996)), and as the "relative gradient" by [Cardoso and Laheld (1996)](A6_bibliography.ipynb#Cardoso-and-Laheld-(1996)). IVA began with that update and a spherical prior. [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)) kept the prior and brought in the row update, and many later methods keep the row update and change the prior. Two that change both are the subject of [lesson 12](12_av_gmm.ipynb), which is optional.
#
# - [Sawada et al. (2019)](A6_bibliography.ipynb#Sawada-et-al.-(2019)) review the two routes to ILRMA, one from ICA and IVA and one from NMF. Read this first.
# - [Ono (2012b)](A6_bibliography.ipynb#Ono-(2012b)) treats the weights that are a power of the frame's length, in four pages.
# - [Févotte et al. (2009)](A6_bibliography.ipynb#Févotte-et-al.-(2009)) explain NMF as a model of a Gaussian's variance, which is how ILRMA uses it.

# %% [markdown]
# ## Exercises
#
# ### Exercise 11.1 · From a contrast function to its weights
#
# A spherical prior has $G = \sqrt{c^2 + r_t^2}$, where $r_t$ is the length of frame $t$ and `c` is a positive number. For loud frames it is the spherical Laplace prior, but no pause can get an infinite weight. Given one complex output `y`, (F, T), return its weights $\varphi_t$, (T,).


# %% nbgrader={"grade": false, "grade_id": "11_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_weights(y, c):
    """Return the weight of each frame, (T,)."""
    ### BEGIN SOLUTION
    return 0.5 / np.sqrt(c**2 + np.sum(np.abs(y) ** 2, axis=0))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "11_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("11.1", my_weights)

# %% [markdown]
# ### Exercise 11.2 · ILRMA's activations
#
# Derive the update of the activations. In $v_{ft} = \sum_n b_{fn} a_{nt}$ the two factors play the same part, so you can follow the update of the spectra, with bins and frames exchanged.
#
# You have one complex output `y`, (F, T), its spectra `b`, (F, N), and its current activations `a`, (N, T). Return the activations after one update, with `b` held fixed.


# %% nbgrader={"grade": false, "grade_id": "11_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_activations(y, b, a):
    """Return the new activations, (N, T)."""
    ### BEGIN SOLUTION
    v = b @ a
    return a * np.sqrt((b.T @ (np.abs(y) ** 2 / v**2)) / (b.T @ (1 / v)))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "11_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("11.2", my_activations)

# %% [markdown]
# ### Exercise 11.3 · A prior of your own (transfer)
#
# A vowel is loud at low frequencies and an "s" at high ones, so each is a pause in the other's band. Let us give each *band* $c$ a variance $\sigma_{ct}$ of its own. Bands with hard edges could settle on different orders of the talkers, so we let them overlap. A fraction $B_{cf} \ge 0$ of bin $f$ belongs to band $c$, where $\sum_c B_{cf} = 1$, and
#
# $$G = \sum_c \sum_f B_{cf} \Big( \log(\pi\sigma_{ct}) + \frac{P_{ft}}{\sigma_{ct}} \Big) .$$
#
# Derive the best $\sigma_{ct}$ and the weights, and complete the class, following `TimeVaryingGaussian`. `B` is (C, F) for C bands, and `power` is (K, F, T), so `B @ power` is (K, C, T). `cost` returns one number, for the powers that it is given. `weights` returns (K, F, T).


# %% nbgrader={"grade": false, "grade_id": "11_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
class MyPrior:
    def __init__(self, B):
        self.B = B

    def update(self, power):
        ### BEGIN SOLUTION
        self.width = self.B.sum(1, keepdims=True)
        self.sigma = self.B @ power / self.width
        ### END SOLUTION

    def cost(self, power):
        ### BEGIN SOLUTION
        return (self.width * np.log(np.pi * self.sigma) + self.B @ power / self.sigma).mean(-1).sum()
        ### END SOLUTION

    def weights(self, power):
        ### BEGIN SOLUTION
        return self.B.T @ (1 / self.sigma)
        ### END SOLUTION


def my_cost_and_weights(B, power):  # for the check: leave this as it is
    prior = MyPrior(B)
    prior.update(power)
    cost, weights = prior.cost(power), prior.weights(power)
    is_stuck = cost is not None and np.array_equal(prior.cost(2 * power), cost)
    assert not is_stuck, "`cost` ignores its argument. The loop calls it on new powers, after W has moved."
    return cost, weights


# %% nbgrader={"grade": true, "grade_id": "11_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("11.3", my_cost_and_weights)

# %% [markdown]
# ### Try your prior
#
# This code makes four overlapping triangular bands, runs your prior on our recording with our helper `race`, and draws its SIR among the others.

# %%
n_bands = 4
place = np.linspace(0, n_bands - 1, F)  # where each bin lies: band c has its peak at c
B = np.array([np.maximum(0, 1 - np.abs(place - c)) for c in range(n_bands)])  # (C, F)

entries = dict(progress)  # the SIRs of the six priors, from the widget
try:
    entries["yours"] = race(MyPrior(B))
except NotImplementedError:
    print("Your prior will appear here once you have solved exercise 11.3.")
except Exception as error:  # a prior that is still being written must not stop the notebook
    print(f"Your prior did not finish: {error!r}")
lesson11.plot_race(entries)

# %% [markdown]
# A right answer ends near 33 dB, above all the others. It is tempting to call it the winner, but this is still one recording. The course comes with five voices, which make ten pairs. Here is our own answer against `gauss` on every pair, in the same room.

# %% jupyter={"source_hidden": true}
# Run both priors on all ten pairs.
rows = []
for pair in combinations(iva.VOICES, 2):
    recording = iva.simulate([iva.voice(name, 10) for name in pair], [45, 135])
    X_pair = stft.forward(recording.mixture)
    both = fit_four_bands(X_pair, n_iter=40), iva.fit(X_pair, "gauss", n_iter=40).W
    bands, gauss = (iva.score(recording.references, outputs(W, X_pair)).sir.mean() for W in both)
    rows.append((" and ".join(pair), bands, gauss, bands - gauss))
show_table(["voices", "four bands (dB)", "gauss (dB)", "lead (dB)"], rows)

# %% tags=["prose-check"]
# Check the numbers in the text.
leads = np.array([row[-1] for row in rows])
margin = stats.t.ppf(0.975, len(leads) - 1) * stats.sem(leads)
assert abs(rows[0][1] - 33) < 0.6 and rows[0][1] > max(final.values())
assert np.sum(leads > 0) == 8 and np.sum(leads < -8) == 2
assert abs(leads.mean() - 1.1) < 0.2 and abs(margin - 5.4) < 0.2

# %% [markdown]
# The bands lead on eight pairs, and lose by more than 8 dB on the other two. Their mean lead is 1.1 dB, with a margin of error of ±5.4 dB (a 95% confidence interval, which treats the pairs as independent). So even ten recordings do not show which prior is better, and [lesson 13](13_replication.ipynb) takes up the question with a hundred.
#
# You can go on by changing `B`. Try one band (which prior is that?), or 64, or bands that do not overlap.
