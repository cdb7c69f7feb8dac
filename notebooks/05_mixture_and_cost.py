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
# # 05 · The mixture model and the cost
#
# **Question.** We have a prior for one talker. How does it become a single number that is small when the talkers are apart, and in the same order in every bin?
#
# **Aims.** By the end you can
#
# - write down a mixture model, which gives a talker several spectra;
# - derive the cost $J$ from the likelihood of the recording, and explain its determinant;
# - split the cost into mutual information and model mismatch;
# - keep the cost finite by diagonal loading.
#
# **Time.** About 85 minutes to read, and 40 for the exercises.

# %%
import numpy as np
from scipy import special

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation import covariance, density, mixture, scale
from iva_teach.views import lesson05, pipeline, show_source, unfold

# %% [markdown] tags=["recap"]
# ## Recap
#
# We have $K$ talkers, $F$ bins and $T$ frames, and the outputs are $\mathbf{y}_{ft} = \mathbf{W}_f \mathbf{x}_{ft}$. [Lesson 04](04_shape_of_speech.ipynb) gave a frame $\mathbf{s}_t$ of one talker the prior
#
# $$p(\mathbf{s}_t \mid \rho_t \boldsymbol\Lambda, \gamma) = \prod_f \frac{1}{\pi\, \Gamma(2/\gamma + 1)\, \rho_t \lambda_f} \exp\left(-\left|\frac{s_{ft}}{\sqrt{\rho_t \lambda_f}}\right|^\gamma\right), \qquad (3)$$
#
# with the spectrum $\boldsymbol\Lambda = (\lambda_1, \dots, \lambda_F)$, the frame gain $\rho_t$ and the shape $\gamma$. At $\gamma = 2$ and $\rho_t = 1$, each factor is the Gaussian $e^{-|s|^2/\lambda}/(\pi\lambda)$. Fitting one gain to a frame makes its bins dependent, so that swapping some of them raises the *contrast* $G = -\log p$.

# %% tags=["pipeline"]
pipeline("prior", "cost")

# %% [markdown] tags=["two-kinds"]
# ## Several kinds of frame
#
# Say "ah", and then "ss". The first has its power at low frequencies and the second at high ones, and no frame gain can turn one into the other. We need more than one spectrum.
#
# Take a low bin and a high bin, with $\gamma = 2$ and $\rho_t = 1$. Let three frames in four be vowels, with the spectrum $(4, 1)$, and the rest hisses, with $(1, 4)$. For the frame $\mathbf{s} = (2, 1)$, whose powers are $(4, 1)$, the density (3) gives
#
# $$\text{vowel: } \frac{e^{-4/4}}{4\pi} \cdot \frac{e^{-1/1}}{\pi} = 0.00343, \qquad \text{hiss: } \frac{e^{-4/1}}{\pi} \cdot \frac{e^{-1/4}}{4\pi} = 0.00036 .$$
#
# Nobody tells us which kind this frame is, so by the law of total probability its density is $0.75 \times 0.00343 + 0.25 \times 0.00036 = 0.00266$.

# %%
s = np.array([2, 1])  # (F,)
pi = np.array([0.75, 0.25])  # the probability of each kind of frame
lam = np.array([[4, 1], [1, 4]])  # a row for each kind, and a column for each bin

each_bin = np.exp(-(abs(s) ** 2) / lam) / (np.pi * lam)
each_kind = each_bin.prod(axis=1)  # first multiply the bins
p = np.sum(pi * each_kind)  # then add the kinds
print(each_kind.round(5), p.round(5))

# %% [markdown] tags=["mixture-model"]
# Each kind of frame is a **component**. In general there are $I$ of them, and component $i$ has its own spectrum $\boldsymbol\Lambda_i$, gains $\rho_{ti}$ and shape $\gamma_i$. It is chosen with the probability $\pi_i$, its **mixture coefficient**, and the prior is a **mixture model**:
#
# $$p(\mathbf{s}_t) = \sum_{i=1}^{I} \pi_i\, p(\mathbf{s}_t \mid \rho_{ti} \boldsymbol\Lambda_i, \gamma_i), \qquad \pi_i \ge 0, \quad \sum_i \pi_i = 1. \qquad (4)$$
#
# This is the complex generalised Gaussian mixture model, or **CGGMM**. The word "mixture" here has nothing to do with mixing in a room: (4) describes *one* talker. Nor do we tell it about vowels and hisses, since its components will be fitted to the recording.
#
# A product over thousands of bins would overflow or underflow, so the library works in logs. `np.logaddexp` turns $\log a$ and $\log b$ into $\log(a + b)$.

# %%
from_library = mixture.log_mixture(np.log(pi), np.log(each_kind)[:, None])  # (I, T), with one frame
assert np.isclose(from_library, np.log(p)), "The library's (4) differs from the sum above."
show_source(mixture.log_mixture)

# %% [markdown]
# ### A second source of dependence
#
# The order of the product and the sum matters. In (4) we choose one component, and draw *all* the bins of the frame from it. Adding the components in each bin first would mean choosing afresh in every bin.
#
# The figure compares the two, with one component 20 dB louder than the other and the gains fixed. Bright is likely. On the left the two bins are loud together or quiet together, so they are dependent, although independent within each component. The caption says how much one bin tells us about the other: 0 *bits* if they are independent, and 1 if it always reveals which of two equally likely components was chosen.
#
# **Predict.** What happens to the dependence when $\pi_1 = 1$? And if, at $\pi_1 = 0.5$, both components have heavy tails, with shapes of 0.4?

# %% jupyter={"source_hidden": true} tags=["two-bins"]
# Draw the joint density of the levels of two bins, with one choice for the frame and one for each bin.
bins_widget = lesson05.explore_tie()
bins_widget.named({"pi_1": 1}, {"gamma_1": 0.4, "gamma_2": 0.4})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# At $\pi_1 = 1$ it vanishes. One bin told us about the other only by revealing the component, and now there is no choice. Heavy tails shrink it, from 0.76 bits to 0.24, because the components overlap more, so that a level is weaker evidence of which was chosen.
#
# </details>

# %% tags=["prose-check"]
# The case by hand, and the answer against the widget's captions.
assert np.allclose([*each_kind, p], [0.00343, 0.00036, 0.00266], rtol=0, atol=5e-6)
for pi_1, shape, bits in [(0.5, 2, "0.76"), (1, 2, "0.00"), (0.5, 0.4, "0.24")]:
    caption = bins_widget.render({"pi_1": pi_1, "gamma_1": shape, "gamma_2": shape})[1]
    assert f"{bits} bits" in caption, caption

# %% [markdown]
# ## From the prior to a cost
#
# The prior is complete, and we want it to choose the matrices $\mathbf{W}_f$. We cannot simply make the outputs as probable as possible, because the prior is highest at zero, and $\mathbf{W}_f = \mathbf{0}$ would win. The candidates must be compared on something that they cannot change, the *recording*. If these $\mathbf{W}_f$ were right, how probable would the microphone signals be? That is the **likelihood**, and we maximise it.

# %% [markdown]
# ### The density of the microphone signals
#
# We know the density $p_y$ that the outputs should have, and need the density $p_x$ of the microphone signals. Begin with one microphone and one bin, so that $y = wx$. Multiplying by a complex $w$ turns the plane, and stretches *both* axes by $|w|$. In the picture $w = 1.2 + 1.6\mathrm{j}$, so $|w| = 2$.

# %% tags=["stretch"]
lesson05.plot_stretch(1.2 + 1.6j)

# %% [markdown]
# The same probability covers four times the area, so the density of $x$ is four times that of $y$. In general $p_x(x) = |w|^2\, p_y(wx)$. The factor by which a map stretches volume is its **Jacobian**.
#
# For a real matrix, that factor is the absolute value of the determinant. So write $\mathbf{W} = \mathbf{B} + \mathrm{j}\mathbf{C}$ with real $\mathbf{B}$ and $\mathbf{C}$. Multiplying out $\mathbf{y} = \mathbf{W}\mathbf{x}$ gives $\mathrm{Re}\,\mathbf{y} = \mathbf{B}\,\mathrm{Re}\,\mathbf{x} - \mathbf{C}\,\mathrm{Im}\,\mathbf{x}$ and $\mathrm{Im}\,\mathbf{y} = \mathbf{C}\,\mathrm{Re}\,\mathbf{x} + \mathbf{B}\,\mathrm{Im}\,\mathbf{x}$, a real map of $2K$ numbers whose determinant we want.


# %% jupyter={"source_hidden": true}
@unfold("The Jacobian of a complex matrix")
def the_jacobian(lines):
    W = np.array([[2, 1j], [1, 1]])
    B, C, det = W.real, W.imag, np.linalg.det
    lines.example = (
        r"$\mathbf{W} = \begin{bmatrix} 2 & \mathrm{j} \\ 1 & 1 \end{bmatrix}$, "
        r"with determinant $2 - \mathrm{j}$."
    )
    lines.start(
        r"\det \begin{bmatrix} \mathbf{B} & -\mathbf{C} \\ \mathbf{C} & \mathbf{B} \end{bmatrix}",
        det(np.block([[B, -C], [C, B]])),
        why="The real map, which acts on the real parts stacked above the imaginary parts.",
    )
    lines.step(
        r"""= \det \begin{bmatrix} \new{\mathbf{W}} & \new{\mathrm{j}\mathbf{W}} \\
        \mathbf{C} & \mathbf{B} \end{bmatrix}""",
        det(np.block([[W, 1j * W], [C, B]])),
        ask=r"Add $\mathrm{j}$ times the lower row of blocks to the upper row. What does the upper row become?",
        hint=r"$-\mathbf{C} + \mathrm{j}\mathbf{B} = \mathrm{j}\,(\mathbf{B} + \mathrm{j}\mathbf{C})$.",
        why=r"Adding $\mathrm{j}$ times the lower row to the upper leaves the determinant unchanged.",
    )
    lines.step(
        r"""= \det \begin{bmatrix} \mathbf{W} & \new{\mathbf{0}} \\
        \mathbf{C} & \new{\mathbf{B} - \mathrm{j}\mathbf{C}} \end{bmatrix}""",
        det(np.block([[W, np.zeros((2, 2))], [C, B - 1j * C]])),
        ask="Which operation on the columns makes the upper right block zero?",
        hint=r"That block is $\mathrm{j}$ times its left neighbour.",
        why=r"Subtract $\mathrm{j}$ times the left column from the right. The determinant is unchanged.",
    )
    lines.step(
        r"= \new{|\det \mathbf{W}|^2}",
        abs(det(W)) ** 2,
        ask="With that zero, the determinant is the product of those of the diagonal blocks. What is it?",
        hint=r"$\mathbf{B} - \mathrm{j}\mathbf{C}$ is the complex conjugate of $\mathbf{W}$.",
        why=r"With a zero block, we multiply the determinants of the diagonal blocks. These are "
        r"$\det \mathbf{W}$ and its conjugate: here $(2 - \mathrm{j})(2 + \mathrm{j})$.",
    )


# %% [markdown]
# So the Jacobian of one bin is $|\det \mathbf{W}_f|^2$. Each bin is stretched by its own matrix, and the factors multiply. With $\mathbf{x}_t$ and $\mathbf{y}_t$ for all the microphone signals and all the outputs in frame $t$,
#
# $$p_x(\mathbf{x}_t) = p_y(\mathbf{y}_t)\, \prod_f |\det \mathbf{W}_f|^2 .$$

# %% [markdown]
# ### The cost of one number, by hand
#
# The cost $J$ is minus the log of the likelihood. Take one microphone, one bin and one frame, with $x = 2$ and a Gaussian prior of variance 1. Then $p_x = |w|^2\, e^{-|y|^2}/\pi$, and without its constant $J = |y|^2 - 2\log|w|$.
#
# | w | Output y = wx | Contrast, y² | Jacobian term, −2 log w | Cost J |
# | :-: | :-: | :-: | :-: | :-: |
# | 0.25 | 0.5 | 0.25 | 2.77 | 3.02 |
# | 0.5 | 1 | 1 | 1.39 | **2.39** |
# | 1 | 2 | 4 | 0 | 4 |
#
# The contrast alone would shrink $w$ to zero, but the Jacobian term resists. Their sum is least where the output has just the power that the prior expects.

# %% [markdown]
# ### The cost of a recording
#
# We assume that the talkers are independent, which is what lets us separate them. We also assume that the frames are independent given the prior's parameters, which is not quite true of speech, but keeps the cost simple.
#
# Write $\mathbf{y}_t^k$ for the $F$ bins of output $k$ in frame $t$. Each output's prior $p(\mathbf{y}_t^k)$ has its own parameters. We divide by $T$, so that $J$ is a cost per frame.


# %% jupyter={"source_hidden": true}
@unfold("From the likelihood to the cost")
def the_cost(lines):
    T, lam = 2, np.array([1, 4])
    W = np.array([[[2, 1j], [1, 1]], [[1, 0], [1, 2]]])
    x = np.array([[1, 0], [1, -1]])  # a row for each frame, the same in both bins
    y = np.einsum("fkm,tm->tkf", W, x)
    dets = abs(np.linalg.det(W))

    def gaussian(z, C):
        return np.exp(-(z.conj() @ np.linalg.solve(C, z)).real) / np.linalg.det(np.pi * C).real

    # The density of x comes from its covariance, with no use of the Jacobian.
    covariances = [A @ np.diag(lam) @ A.conj().T for A in np.linalg.inv(W)]
    p_x = np.array([np.prod([gaussian(x_t, C) for C in covariances]) for x_t in x])
    p_y = np.array([gaussian(y_t.ravel(), np.diag(np.repeat(lam, 2))) for y_t in y])
    p = np.prod(np.exp(-(abs(y) ** 2) / lam[:, None]) / (np.pi * lam[:, None]), axis=2)  # (T, K)
    lines.example = (
        r"two bins, with $\mathbf{W}_1 = \begin{bmatrix} 2 & \mathrm{j} \\ 1 & 1 \end{bmatrix}$ and "
        r"$\mathbf{W}_2 = \begin{bmatrix} 1 & 0 \\ 1 & 2 \end{bmatrix}$. In both bins the microphones read "
        r"$(1, 0)$ in frame 1 and $(1, -1)$ in frame 2. The two priors are Gaussian, with variances 1 and 4."
    )
    lines.start(
        r"J = -\frac1T \log \prod_t p_x(\mathbf{x}_t)",
        -np.log(np.prod(p_x)) / T,
        why="The frames are independent, so the likelihood is the product of their densities.",
    )
    lines.step(
        r"= -\frac1T \new{\sum_t \log} \Big( \new{p_y(\mathbf{y}_t) \prod_f |\det \mathbf{W}_f|^2} \Big)",
        -np.sum(np.log(p_y * np.prod(dets**2))) / T,
        ask=r"Take the log into the product. How is $p_x$ written in terms of the outputs?",
        hint="Use the Jacobian of each bin.",
        why=r"The log of a product is a sum of logs, and $p_x$ is $p_y$ times the Jacobians.",
    )
    lines.step(
        r"= -\frac1T \sum_t \log p_y(\mathbf{y}_t) \new{{} - 2\sum_f \log|\det \mathbf{W}_f|}",
        -np.sum(np.log(p_y)) / T - 2 * np.sum(np.log(dets)),
        ask="Split the log again. What becomes of the Jacobians in the mean over the frames?",
        hint=r"$\mathbf{W}_f$ is the same in every frame.",
        why=r"The mean of $T$ equal terms is that term. The log turns the square into a factor 2.",
    )
    lines.step(
        r"= -\frac1T \sum_t \new{\sum_k \log p(\mathbf{y}_t^k)} - 2\sum_f \log|\det \mathbf{W}_f|",
        -np.sum(np.log(p)) / T - 2 * np.sum(np.log(dets)),
        ask=r"We have not yet used that the talkers are independent. What does it say about $p_y$?",
        hint="The joint density of independent variables is a product.",
        why=r"$p_y$ is the product of the $K$ priors, so its log is a sum over the outputs.",
    )


# %% [markdown] tags=["cost"]
# Each $-\log p(\mathbf{y}_t^k)$ is a contrast, so for any prior
#
# $$J = \frac1T \sum_{k,t} G(\mathbf{y}_t^k) - 2\sum_f \log|\det \mathbf{W}_f| . \qquad (5)$$
#
# With the mixture model (4), and a superscript $k$ on the parameters of output $k$, this is
#
# $$J = -\frac{1}{T} \sum_{k,t} \log \sum_i \pi_i^k\, p(\mathbf{y}_t^k \mid \rho_{ti}^k \boldsymbol\Lambda_i^k, \gamma_i) - 2\sum_f \log|\det \mathbf{W}_f| . \qquad (6)$$
#
# The first term is small when each output looks like one talker. The second, which [lesson 03](03_permutation_and_scale.ipynb) took on trust, is infinite if a determinant is zero, so it forbids switching an output off or copying another. We shall minimise $J$ over the matrices and all the $\pi_i$, $\lambda$ and $\rho$, with the shapes fixed.
#
# [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) print (5) and (6) without the 2, as would be right for real-valued data. [Appendix A4](A4_departures.ipynb) shows what that changes.

# %% [markdown]
# Here is (6) with plain loops, on random numbers. `density.log_density` is the log of (3), and takes $|y|^\gamma$ first.

# %%
rng = np.random.default_rng(5)
K, F, T, I = 2, 3, 5, 2
X = rng.normal(size=(K, F, T)) + 1j * rng.normal(size=(K, F, T))
W = rng.normal(size=(F, K, K)) + 1j * rng.normal(size=(F, K, K))
coefficients = rng.dirichlet(np.ones(I), K)  # π, (K, I)
gamma = np.linspace(1.0, 1.6, I)
spectra, gains = rng.uniform(1, 3, (K, I, F)), rng.uniform(1, 3, (K, I, T))

Y = scale.demix(W, X)  # y = Wx in every bin and frame
log_p = np.zeros((K, I, T))
J = -2 * np.log(abs(np.linalg.det(W))).sum()
for k in range(K):
    for i in range(I):
        log_p[k, i] = density.log_density(abs(Y[k]) ** gamma[i], gains[k, i], spectra[k, i], gamma[i])
    prior = coefficients[k] @ np.exp(log_p[k])  # (4) for each frame, (T,)
    J += -np.log(prior).mean()

# %% [markdown]
# The library has a function for each term, and one that joins them.

# %%
library_J = mixture.cost(mixture.contrast(np.log(coefficients), log_p), W)
assert np.isclose(library_J, J), "The library's cost differs from that of our loops."
show_source(mixture.contrast, mixture.log_jacobian, mixture.cost)

# %% [markdown]
# **A good place to pause.** So far: the prior is the mixture model (4), and the cost (6) is minus the recording's log-likelihood per frame.

# %% [markdown]
# ## What the cost measures
#
# We set out to make the outputs independent, and have ended by maximising a likelihood. To relate the two aims we need to compare densities. If $\tilde p$ is the true density of a variable and $p$ the one that we assume, their **Kullback–Leibler (KL) divergence** is
#
# $$\mathrm{KL}(\tilde p \,\|\, p) = \mathrm{E}\left[\log \frac{\tilde p}{p}\right],$$
#
# with the expectation under the true density. It is the mean extra contrast that comes of assuming $p$: zero if the two are equal, and otherwise positive, as [lesson 06](06_jensen_and_e_step.ipynb) will prove.

# %% [markdown]
# For example, let each of two outputs be loud or quiet with equal probability, and let them leak into each other, so that they usually agree:
#
# | True probability | Output 2 loud | Output 2 quiet |
# | :-- | :-: | :-: |
# | Output 1 loud | 0.4 | 0.1 |
# | Output 1 quiet | 0.1 | 0.4 |
#
# If they were independent, every entry would be 0.25. The divergence from that table is $0.8 \log(0.4/0.25) + 0.2 \log(0.1/0.25) = 0.19$. This divergence, of a joint density from the product of its marginals, is the **mutual information**, and is zero exactly when the outputs are independent. (With logs to base 2 it is in bits, as for our two bins.)
#
# A second divergence compares *one* output with its prior. If the prior said "loud with probability 0.2", it would be $0.5 \log(0.5/0.2) + 0.5 \log(0.5/0.8) = 0.22$. Summed over the outputs, this is the **model mismatch**.

# %% [markdown]
# ### The expected cost
#
# Both divergences are expectations, whereas $J$ comes from one recording. To compare them we need the expectation of $J$, and so must say what is random.
#
# Think of how you would simulate two talkers. First you write a timetable of their variances: in frame 1, say, talker 1 has the variance 9 and talker 2 has 1. Then a random generator draws values with those variances. Another seed gives another recording with the same timetable. **$\mathrm{E}$ is the mean over seeds, and not over frames**, with $\mathbf{W}_f$ and the prior held fixed.
#
# For example, let an output have the variance 9 in some frame, while its Gaussian prior says 5. Its power $|y|^2$ may be 2 with one seed and 15 with the next, but averages 9. So its contrast, $\log(5\pi) + |y|^2/5$, has the expectation $\log(5\pi) + 9/5$.

# %% [markdown]
# Each frame has its own entry in the timetable, and so its own true densities. We therefore take one frame, and drop $t$. Its true densities are $\tilde p(\mathbf{x})$ for the microphones, $\tilde p(\mathbf{y})$ for all the outputs together, and $\tilde p(\mathbf{y}^k)$ for output $k$ alone.


# %% jupyter={"source_hidden": true}
@unfold("Splitting the cost of a frame")
def the_split(lines):
    C_x, W, lam = np.diag([9, 1]), np.array([[1, 1], [-1, 1]]), 5
    C_y = W @ C_x @ W.T
    variances = np.diag(C_y)

    def mean_log(assumed, true):
        """E log p, where p is a complex Gaussian of one covariance and the data have another."""
        assumed, true = np.atleast_2d(assumed, true)
        return -np.log(np.linalg.det(np.pi * assumed)) - np.trace(np.linalg.solve(assumed, true))

    priors = sum(mean_log(lam, v) for v in variances)
    alone = sum(mean_log(v, v) for v in variances)
    information = -np.log(1 - C_y[0, 1] ** 2 / variances.prod())
    mismatch = np.sum(variances / lam - 1 - np.log(variances / lam))
    entropy = np.sum(np.log(np.pi * np.e * np.diag(C_x)))
    lines.example = (
        r"one bin. The microphones record independent Gaussians of variances 9 and 1, and "
        r"$\mathbf{W} = \begin{bmatrix} 1 & 1 \\ -1 & 1 \end{bmatrix}$ mixes them. Each output has the "
        r"variance 10, but its prior is a Gaussian of variance 5."
    )
    lines.start(
        r"-\sum_k \mathrm{E} \log p(\mathbf{y}^k) - 2\sum_f \log|\det \mathbf{W}_f|",
        -priors - 2 * np.log(abs(np.linalg.det(W))),
        why="The cost (5) of this frame, averaged over the seeds.",
    )
    lines.step(
        r"""= -\sum_k \mathrm{E} \log p(\mathbf{y}^k)
        + \new{\mathrm{E} \log \tilde p(\mathbf{y}) - \mathrm{E} \log \tilde p(\mathbf{x})}""",
        -priors + mean_log(C_y, C_y) - mean_log(C_x, C_x),
        ask="The Jacobian links the true densities too. What can replace the determinants?",
        hint=r"Take logs in $\tilde p(\mathbf{x}) = \tilde p(\mathbf{y}) \prod_f |\det \mathbf{W}_f|^2$.",
        why=r"The Jacobian links the true densities too, so its log is "
        r"$\log \tilde p(\mathbf{x}) - \log \tilde p(\mathbf{y})$.",
    )
    lines.step(
        r"""= \begin{aligned}[t]
        & \mathrm{E} \log \tilde p(\mathbf{y}) \new{{} - \sum_k \mathrm{E} \log \tilde p(\mathbf{y}^k)} \\
        & \new{{} + \sum_k \mathrm{E} \log \tilde p(\mathbf{y}^k)} - \sum_k \mathrm{E} \log p(\mathbf{y}^k)
        - \mathrm{E} \log \tilde p(\mathbf{x}) \end{aligned}""",
        mean_log(C_y, C_y) - alone + alone - priors - mean_log(C_x, C_x),
        ask="Both of our divergences need a term that is still missing. What should we subtract and add?",
        hint="Both compare something with the true density of each output alone.",
        why="We reorder the terms, and subtract and add the same sum.",
    )
    lines.step(
        r"""= \new{\mathrm{E} \log \frac{\tilde p(\mathbf{y})}{\prod_k \tilde p(\mathbf{y}^k)}}
        + \new{\sum_k \mathrm{E} \log \frac{\tilde p(\mathbf{y}^k)}{p(\mathbf{y}^k)}}
        - \mathrm{E} \log \tilde p(\mathbf{x})""",
        information + mismatch + entropy,
        ask="Join the first four terms in pairs. Do you recognise the results?",
        hint="A difference of logs is the log of a ratio.",
        why=f"The mutual information (here {information:.2f}), the model mismatch ({mismatch:.2f}), "
        f"and a last term ({entropy:.2f}).",
    )


# %% [markdown]
# The last term depends on the microphone signals alone, so no choice of ours can change it. Averaging over the frames,
#
# $$\mathrm{E}[J] = \frac1T \sum_t \big( \text{mutual information}_t + \text{model mismatch}_t \big) + \text{constant} .$$
#
# **A low cost asks for outputs that are independent of each other, and that look like their priors.** The mutual information is between whole outputs, each a vector of $F$ bins that are free to depend on each other. That is the "vector" in independent vector analysis.

# %% [markdown]
# ### Why the prior matters
#
# We care about the mutual information, but can minimise only its sum with the mismatch. Take one bin with two Gaussian sources, each already alone in its microphone. Their variances are 9 and 1 in half of the frames, and 1 and 9 in the rest. Let $\mathbf{W}$ be a rotation, which keeps them apart at 0° and 90°, and mixes them equally at 45°. One Gaussian prior has the fixed variance 5. The other has each output's true variance in each frame, like an ideal frame gain.

# %% jupyter={"source_hidden": true} tags=["split"]
# Work out both parts of the cost at each angle.
degrees = np.arange(91)
cos2, sin2 = np.cos(np.radians(degrees)) ** 2, np.sin(np.radians(degrees)) ** 2
variances = np.array([9 * cos2 + sin2, 9 * sin2 + cos2])  # the other frames only exchange these two
information = np.log(variances.prod(axis=0) / 9)
assumptions = {"One fixed variance": 5, "A variance for each frame": variances}
mismatches = {
    title: np.sum(variances / assumed - 1 - np.log(variances / assumed), axis=0)
    for title, assumed in assumptions.items()
}
lesson05.plot_split(degrees, information, mismatches)

# %% tags=["prose-check"]
# The two parts add up to the expected cost, and the numbers of the cases by hand.
for title, assumed in assumptions.items():
    mean_cost = np.sum(np.log(np.pi * assumed) + variances / assumed, axis=0)  # a rotation has det 1
    assert np.ptp(mean_cost - information - mismatches[title]) < 1e-9
assert np.ptp(information + mismatches["One fixed variance"]) < 1e-9 and information.argmax() == 45
assert np.allclose(variances[:, 45], 5)

assert round(0.8 * np.log(0.4 / 0.25) + 0.2 * np.log(0.1 / 0.25), 2) == 0.19
assert round(0.5 * np.log(0.5 / 0.2) + 0.5 * np.log(0.5 / 0.8), 2) == 0.22
tabled = np.array([0.25, 0.5, 1])
assert np.allclose(-2 * np.log(tabled), [2.77, 1.39, 0], rtol=0, atol=0.005)
assert np.allclose((2 * tabled) ** 2 - 2 * np.log(tabled), [3.02, 2.39, 4], rtol=0, atol=0.005)
assert np.isclose(min(np.arange(1, 200) / 100, key=lambda w: (2 * w) ** 2 - 2 * np.log(w)), 0.5)

# %% [markdown]
# On the left, the prior is exactly right at 45°, where each output always has the variance 5. As the sources come apart, the variances move away from 5, and the mismatch rises just as fast as the mutual information falls. The cost is flat, and this prior separates nothing. On the right there is no mismatch, and lowering the cost *is* lowering the mutual information. That is why we fit the prior as we go: fitting shrinks the mismatch.
#
# The split assumed a prior fixed beforehand, though. We fit each gain to the very values that it then judges, which makes them look more probable than those of another seed would. So the $J$ that we compute is only a guide to the mutual information.

# %% [markdown]
# ## Does the cost notice a swap?
#
# We separate two synthetic talkers, and then spoil the result by exchanging the outputs in every bin above some cut. Exchanging rows leaves $|\det \mathbf{W}_f|$ as it was, so only the prior can notice. We try four Gaussian priors, refitted at every cut: with two components, with a frame gain, with both, and with neither.


# %% jupyter={"source_hidden": true}
# A prior whose gains stay at 1, and the helpers that swap bins and refit a prior.
class NoGain(iva.CGGMM):
    @staticmethod
    def update_rho(y_gamma, lam, gamma):
        return np.ones((*lam.shape[:-1], y_gamma.shape[-1]))


def swapped(W, cut):
    return np.concatenate([W[:cut], W[cut:, ::-1]])


def refitted_cost(prior, W, power):
    prior.start(power, np.random.default_rng(5))
    for _ in range(10):
        prior.update(power)
    return mixture.cost(prior.cost(power), W)


def first_output(cut):
    return scale.demix(scale.minimal_distortion(swapped(separating, cut)), recorded)[0]


# %% jupyter={"source_hidden": true}
# Separate the talkers, and find each prior's cost at each cut.
scene, stft = iva.demo_scene(), iva.STFT()
recorded = stft.forward(scene.mixture)
R = covariance.covariance(recorded)
separating = scale.unit_power(iva.fit(recorded, "cggmm", n_iter=30).W, covariance.mean_covariance(R))
priors = {
    "neither": (NoGain, 1),
    "two components": (NoGain, 2),
    "frame gain": (iva.CGGMM, 1),
    "both": (iva.CGGMM, 2),
}
cuts = np.linspace(0, recorded.shape[1], 17).astype(int)
costs = {name: np.zeros(len(cuts)) for name in priors}
for n, cut in enumerate(cuts):
    spoilt = swapped(separating, cut)
    power = covariance.output_power(spoilt, R)
    for name, (Prior, n_components) in priors.items():
        costs[name][n] = refitted_cost(Prior(gamma=2, n_states=n_components), spoilt, power)

# %% tags=["prose-check"]
# What the text says of the four curves, and that output 1 changes talker at the cut.
assert np.ptp(costs["neither"]) < 1e-3
assert all(abs(curve[0] - curve[-1]) < 1e-3 for curve in costs.values())
rises = {label: curve - curve[-1] for label, curve in costs.items()}
assert all(rises[label][1:-1].min() > 30 for label in ("two components", "frame gain", "both"))
assert np.all(rises["frame gain"][1:9] > 2 * rises["two components"][1:9])
assert costs["both"][8] < min(costs["both"][7], costs["both"][9]) - 30  # the dip at 4 kHz
errors = abs(first_output(cuts[4]) - stft.forward(scene.references)) ** 2
assert errors[:, : cuts[4]].sum(axis=(1, 2)).argmin() != errors[:, cuts[4] :].sum(axis=(1, 2)).argmin()

# %% [markdown]
# The figure shows output 1, and how far each cost has risen above that of the unswapped result, the cut at 8 kHz. The curves are traced only down to the cut. Below the dashed line the output follows one talker, and above it the other. <span class="on-screen">Listen for the low tones of one under the consonants of the other.</span>
#
# **Predict.** Why is one curve flat? And where will the other three end when the cut is at 0, so that *every* bin is swapped?

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# Show output 1 and the four costs, for a cut that you choose.
lesson05.explore_swap(
    cuts,
    costs,
    output=first_output,
    sounds=lambda cut: {"output 1": stft.inverse(first_output(cut), scene.mixture.shape[1])},
    traced=True,
).named({"n": 0}, {"n": 16})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# With neither a gain nor a choice of component, $J$ is a sum over bins, and a swap only reorders its terms.
#
# The other three return to zero, since swapping every bin only renames the talkers. A partial swap costs more because one gain, or one choice of component, must serve two talkers who speak at different times.
#
# </details>

# %% [markdown]
# The frame gain is the safer protection. Components alone penalise a cut at a low frequency far less. With other voices, an imperfect refit can even leave that swap cheaper than the right order. Look too at the dip near 4 kHz in the curve for both. Moving the cut either way raises the cost, although the order is wrong. A descent method can be caught in such a local minimum, which is the subject of [lesson 14](14_local_minima.ipynb).

# %% [markdown]
# ## Diagonal loading
#
# The cost needs one repair. If an output is exactly zero in all the bins of one frame, its best gain is zero, and the $\log\rho_t$ from the normaliser of (3) sends $J$ to $-\infty$, however badly the other frames are separated.
#
# This really happens. A frame of exact zeros, called digital silence, does it, and so can the matrices. If the microphones read $\mathbf{x} = (1, 1)$ in some frame, the demixing vector $\mathbf{w} = (1, -1)$ gives $y = \mathbf{w}^{\mathsf H}\mathbf{x} = 0$, and every bin can choose such a vector for that frame.

# %% [markdown] tags=["loading"]
# The cost uses an output only through its power, $|y|^2 = \mathbf{w}^{\mathsf H} \mathbf{x}\mathbf{x}^{\mathsf H} \mathbf{w}$. So we add a little to the diagonal of $\mathbf{x}\mathbf{x}^{\mathsf H}$, which is called **diagonal loading**, and use the **loaded power** $P$ in place of $|y|^2$:
#
# $$\mathbf{R}_{ft} = \mathbf{x}_{ft}\mathbf{x}_{ft}^{\mathsf H} + \varepsilon \mathbf{D}_f, \qquad P_{ft} = \mathbf{w}^{\mathsf H} \mathbf{R}_{ft} \mathbf{w} = |y_{ft}|^2 + \varepsilon\, \mathbf{w}^{\mathsf H} \mathbf{D}_f \mathbf{w} .$$
#
# The small number $\varepsilon$ is the **floor**, the library's option `floor`, and we take $10^{-6}$. The diagonal matrix $\mathbf{D}_f$ makes the loading follow the level of the recording. Its entry for microphone $m$ is that microphone's mean power in bin $f$, plus a little of its mean over all bins in case bin $f$ is empty:
#
# $$[\mathbf{D}_f]_{mm} = \frac1T \sum_t |x_{ft}^m|^2 + 10^{-4} \cdot \frac{1}{FT} \sum_{f',t} |x_{f't}^m|^2 .$$
#
# In our example, a diagonal of $(2, 3)$ gives $P = 0 + \varepsilon\,(2 + 3) = 5 \times 10^{-6}$, whose log is finite. An ordinary power hardly changes.

# %% [markdown]
# We silence one frame of our random recording, and compute the loaded power in one bin, by hand and with the library.

# %%
silenced = X.copy()
silenced[:, :, 0] = 0  # digital silence in the first frame
bin_power = np.mean(abs(silenced) ** 2, axis=2)  # (K, F)
d = bin_power + 1e-4 * bin_power.mean(axis=1, keepdims=True)  # column f is the diagonal of D_f

k, f, floor = 0, 1, 1e-6
w = W[f, k].conj()  # row k of W_f is wᴴ
P = np.zeros(T)
for t in range(T):
    x = silenced[:, f, t]
    R_ft = np.outer(x, x.conj()) + floor * np.diag(d[:, f])
    P[t] = (w.conj() @ R_ft @ w).real
print(f"P = {P[0]:.1e} in the silent frame, and {P[1]:.1e} in the next")

library_P = covariance.output_power(W, covariance.covariance(silenced, floor))  # (K, F, T)
assert np.allclose(library_P[k, f], P, rtol=1e-7, atol=0), "The library's loaded power differs from ours."

# %% tags=["prose-check"]
# The case by hand.
null = np.array([1, -1])
assert np.isclose(null @ (np.ones((2, 2)) + 1e-6 * np.diag([2, 3])) @ null, 5e-6)

# %% [markdown]
# **From here on, wherever an equation has $|y|^2$, the library uses $P$**, which it calls `power`. For $|y|^\gamma$ it uses $P^{\gamma/2}$. Both $|y|^2$ and $P$ have the form $\mathbf{w}^{\mathsf H} (\text{a matrix})\, \mathbf{w}$, so the derivations to come hold for $P$ exactly.
#
# Loading is a deliberate change to the cost, and not a model of noise: $J$ is the negative log-likelihood only as $\varepsilon \to 0$. [Appendix A4](A4_departures.ipynb) shows the cost falling without it.

# %% [markdown]
# ## Summary
#
# - The mixture model (4) chooses one component for each whole frame, which also makes the bins dependent.
# - The cost (6) is the outputs' contrast, less the log of the Jacobian, which keeps them from vanishing or copying each other.
# - For fixed parameters, the expected cost is mutual information plus model mismatch plus a constant.
# - Diagonal loading keeps the cost finite.
#
# We know what to minimise, but (6) has a sum inside a log, and setting its derivatives to zero gives equations that we cannot solve. [Lesson 06](06_jensen_and_e_step.ipynb) finds a way round that.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# [Comon (1994)](A6_bibliography.ipynb#Comon-(1994)) gave ICA its mathematical footing, and [Kim et al. (2006)](A6_bibliography.ipynb#Kim-et-al.-(2006)) based IVA on the mutual information between whole vectors. [Hao et al. (2010)](A6_bibliography.ipynb#Hao-et-al.-(2010)) gave IVA a Gaussian mixture model, which [Gu et al. (2019)](A6_bibliography.ipynb#Gu-et-al.-(2019)) and [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) extended to (4).
#
# - [Cardoso (1998)](A6_bibliography.ipynb#Cardoso-(1998)) derives the approaches to ICA, and relates them. Read it next.
# - [Pham and Cardoso (2001)](A6_bibliography.ipynb#Pham-and-Cardoso-(2001)) treat sources whose variances change over time.
# - [Bishop (2006)](A6_bibliography.ipynb#Bishop-(2006)) has the KL divergence in chapter 1, and mixture models, with their unbounded likelihood, in chapter 9.

# %% [markdown]
# ## Exercises
#
# ### Exercise 05.1 · The cost from scratch
#
# Write the cost (6) without the library, for one component with $\gamma = 2$ and $\rho = 1$, and no diagonal loading. Each value of output $k$ in bin $f$ then has the Gaussian prior $e^{-|y|^2/\lambda}/(\pi\lambda)$, where $\lambda$ is `lam[k, f]`. Keep every constant. `W` is (F, K, K) and `X` is (K, F, T), both complex, and `lam` is (K, F).


# %% nbgrader={"grade": false, "grade_id": "05_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def simple_cost(W, X, lam):
    """Return J, a number."""
    ### BEGIN SOLUTION
    Y = np.einsum("fkm,mft->kft", W, X)
    contrast = np.sum(np.log(np.pi * lam) + np.mean(abs(Y) ** 2, axis=-1) / lam)
    return contrast - 2 * np.log(abs(np.linalg.det(W))).sum()
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "05_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("05.1", simple_cost)

# %% [markdown]
# ### Exercise 05.2 · The loaded power
#
# Compute the loaded power $P_t = \mathbf{w}^{\mathsf H} (\mathbf{x}_t \mathbf{x}_t^{\mathsf H} + \varepsilon \mathbf{D})\, \mathbf{w}$ for all the frames of one bin, without forming any matrix. The demixing vector `w` is (K,) and the data `x` are (K, T), both complex. `d` is the diagonal of $\mathbf{D}$, (K,), and `eps` is the floor $\varepsilon$.


# %% nbgrader={"grade": false, "grade_id": "05_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def floored_power(w, x, d, eps):
    """Return P, (T,)."""
    ### BEGIN SOLUTION
    return abs(w.conj() @ x) ** 2 + eps * np.sum(d * abs(w) ** 2)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "05_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("05.2", floored_power)

# %% [markdown]
# ### Exercise 05.3 · A choice in every bin (transfer)
#
# Write the log-density of a frame for a prior that chooses a component afresh in every bin, unlike the mixture model (4). `pi` contains the mixture coefficients, (I,), and `log_p[i, f, t]` is the log-density of bin $f$ of frame $t$ under component $i$. You may use `special.logsumexp(a, axis)`, which is the log of the sum of `np.exp(a)` along that axis. With $\rho = 1$ and the same coefficients for both outputs, which curve of the swap experiment would this prior give, and why?


# %% nbgrader={"grade": false, "grade_id": "05_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def untied_log_density(pi, log_p):
    """Return log p(s_t) for each frame, (T,)."""
    ### BEGIN SOLUTION
    # A sum over bins: if each bin's parameters move with it, a swap only reorders terms, and J is flat.
    return special.logsumexp(np.log(pi)[:, None, None] + log_p, axis=0).sum(axis=0)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "05_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("05.3", untied_log_density)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The flat one. With no gain and no choice for the whole frame, the contrast is a sum over bins. Each bin takes its $\lambda$ with it, so a swap only changes the order of the terms.
#
# </details>
