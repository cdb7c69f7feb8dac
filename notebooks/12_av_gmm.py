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
# # 12 · States and gains: GMM-IVA to AV-GMM-IVA
#
# *This lesson is optional. Later lessons compare with its method, but do not need its derivation.*
#
# **Question.** A Gaussian mixture model can imitate almost any density. Yet as a prior for IVA it works poorly unless it has been trained on the talkers beforehand. Gu et al. gave it one more number for each frame, and it worked from a random start. Why does so small a change matter so much?
#
# **Aims.** By the end you can
#
# - derive the method of Gu et al.: its E-step, its M-steps, and a demixing update that is an eigenvector;
# - say exactly which special case of CGGMM-IVA it is;
# - explain what the components, the gain and pre-training each contribute.
#
# **Time.** About 95 minutes to read, and 45 for the exercises.

# %%
from functools import cache

import numpy as np
from scipy.optimize import minimize_scalar

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation import covariance, gu, scale
from iva_teach.methods.gmm import AVGMM, GMM
from iva_teach.views import hidden, lesson12, listen, pipeline, show_source, show_table, unfold

# %% [markdown]
# ## Recap
#
# This lesson has two sources and two microphones, with $F$ bins and $T$ frames. In each bin the outputs are $\mathbf{y}_t = \mathbf{W}\mathbf{x}_t$, and one output's power is $P_{ft} = |y_{ft}|^2$. The cost $J$ of [lesson 05](05_mixture_and_cost.ipynb) adds up each output's mean of $-\log p$, where $p$ is the prior, and subtracts $2\log|\det \mathbf{W}|$ for each bin.
#
# Our prior has been CGGMM. Its component $i$ has a mixture coefficient $\pi_i$, a shape $\gamma_i$, a spectrum $\lambda_{fi}$ and a frame gain $\rho_{ti}$. At $\gamma = 2$ it is Gaussian, with the variance $\rho_{ti}\lambda_{fi}$.

# %% [markdown] tags=["weighted-covariance"]
# We fit it by EM (lessons [06](06_jensen_and_e_step.ipynb) and [07](07_m_steps.ipynb)). The E-step's responsibilities $q$ give an auxiliary function $Q$, which touches $J$ from above, and the M-steps lower $Q$. The derivatives of that bound with respect to the powers are the weights $\varphi$ ([lesson 11](11_other_priors.ipynb)), which give output $k$ its weighted covariance,
#
# $$\mathbf{V}_k = \frac1T \sum_t \varphi_t^k\, \mathbf{x}_t \mathbf{x}_t^{\mathsf H} . \qquad (15)$$
#
# The method of [Gu et al. (2019)](A6_bibliography.ipynb#Gu-et-al.-(2019)) is the forerunner of Tang et al.'s. It has a simpler prior, and a different update of $\mathbf{W}$. A bare number such as (15) is Tang et al.'s, and we write "Gu's (15)" for the other paper.

# %% tags=["pipeline"]
pipeline("prior", "update")

# %% [markdown] tags=["vowel"]
# ## Why a mixture model needs a gain
#
# In a **Gaussian mixture model** (GMM), a component is a fixed list of variances, one for each bin. (Gu et al. call a component a *state*.) That suits speech, which moves from one sound to another. But fixed variances also fix the loudness.
#
# Take two bins, and three frames of the same vowel as it dies away into a pause. For a Gaussian the weight is one over the variance. The table gives the weights in bin 2 under two priors, which we work out below.
#
# | Frame | Powers | Two components | One, with a gain |
# | :-- | :-: | :-: | :-: |
# | loud | 400, 100 | 0.01 | 0.01 |
# | quiet | 4, 1 | 1.98 | 1 |
# | pause | 0.04, 0.01 | 1.98 | 100 |

# %% [markdown]
# A GMM needs three components for this one vowel. If it has only two, then two frames must go together, say the quiet one and the pause. Their variance in bin 2 is their mean power, 0.505, and both get the weight $1/0.505 = 1.98$. The pause then counts for no more than quiet speech.
#
# Now take a single component with the variances $(4, 1)$, and let each frame multiply them by a gain: 100, 1 and 0.01. All three frames are fitted exactly, and the pause stands out. A GMM with such a gain is what Gu et al. call the **amplitude-variable GMM** (AV-GMM).

# %% tags=["prose-check"]
# Check the table, with the library's M-steps and weights.
vowel, ones = np.array([[[400, 4, 0.04], [100, 1, 0.01]]]), np.ones((1, 3))
two_groups = np.array([[[1, 1e-12, 1e-12], [1e-12, 1, 1]]])
nu = gu.update_nu(vowel, np.log(two_groups), ones)
assert np.isclose(1 / nu[0, 1, 1], 0.505)
assert np.allclose(gu.weights(two_groups, nu, ones)[0, 1], [0.01, 1.98, 1.98], rtol=1e-3)
nu = 1 / np.array([[[4, 1]]])
h = gu.update_h(vowel, ones[None], nu)
assert np.allclose(gu.weights(ones[None], nu, h)[0, 1], [0.01, 1, 100]) and np.allclose(h, [0.01, 1, 100])
assert np.allclose(1 / gu.update_nu(vowel, np.log(ones[None]), h), [4, 1])

# %% [markdown]
# The same happens with speech. We fit two GMMs and an AV-GMM to one synthetic voice, with the STFT of Gu et al. (frames of 128 ms, which overlap by 75%). The picture shows the power that each prior expects, which is $1/\varphi$. Dark means a large weight.

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# Fit three priors to one voice, and draw what each expects.
scene, stft = iva.demo_scene(), iva.STFT(2048, 512)
voice = np.abs(stft.forward(scene.references[:1])) ** 2 + 1e-9  # with a little noise in the pauses
level = voice.mean(axis=-1, keepdims=True)  # the priors see each bin at a mean power of 1

expected = {"the voice": voice[0]}
priors = {"GMM, 2 components": GMM(2), "GMM, 4 components": GMM(4), "AV-GMM, 2 components": AVGMM(2)}
for name, prior in priors.items():
    prior.start(voice / level, np.random.default_rng(0))
    for _ in range(20):
        prior.update(voice / level)
    expected[name] = (level / prior.weights(voice / level))[0]
lesson12.plot_models(expected)

# %% [markdown]
# Each GMM switches between a few fixed spectra, and neither comes near the depth of the voice's pauses. The AV-GMM follows the loudness of every frame.

# %% [markdown] tags=["prior"]
# ## The prior in Gu's notation
#
# Gu et al. number the components $d = 1, \dots, D$, and write $p(d)$ for a mixture coefficient. In place of variances they use **precisions**, which are one over the variances. Component $d$ has the precision $\nu_{fd}$ in bin $f$, and frame $t$ multiplies all precisions by $h_t$. For one frame $\mathbf{s}_t$ of one source,
#
# $$p(\mathbf{s}_t) = \sum_{d=1}^{D} p(d) \prod_f \frac{\nu_{fd}\, h_t}{\pi} \exp\big(-\nu_{fd}\, h_t\, |s_{ft}|^2\big) . \qquad \text{Gu's (4)}$$
#
# We call $h_t$ the *inverse gain*, since it is one over the frame gain. A large $h_t$ means a quiet frame. Our vowel has $\nu = (\tfrac14, 1)$ and $h = (0.01, 1, 100)$. The plain GMM is the case $h_t = 1$.

# %% [markdown]
# Each factor of the product is a complex Gaussian, and so is CGGMM's at $\gamma = 2$. The table translates between the two methods. Setting $\gamma = 2$ is one of three restrictions that turn CGGMM-IVA into AV-GMM-IVA.
#
# | | Gu et al. | Tang et al. | Restriction |
# | :-- | :-- | :-- | :-- |
# | Mixture coefficient | $p(d)$ | $\pi_i$ | none |
# | Spectrum | $1/\nu_{fd}$ | $\lambda_{fi}$ | none |
# | Shape | Gaussian | $\gamma_i$ | every $\gamma_i$ is 2 |
# | Frame gain | $1/h_t$ | $\rho_{ti}$ | all components have the same $\rho_t$ |
# | Demixing matrix | whitens the outputs | any invertible matrix | explained below |

# %% tags=["prose-check"]
# Check the table: copy the fitted AV-GMM into a CGGMM, and find the same cost.
av_gmm, twin = priors["AV-GMM, 2 components"], iva.CGGMM(gamma=2, n_states=2)
twin.log_pi, twin.lam, twin.rho = av_gmm.log_pi, 1 / av_gmm.nu, np.stack([1 / av_gmm.h] * 2, axis=1)
assert np.isclose(twin.cost(voice / level), av_gmm.cost(voice / level), rtol=1e-10)

# %% [markdown] tags=["e-step"]
# ## The E-step
#
# The sources are independent, so we can fit the prior to one output at a time. The responsibility $q_t(d)$ of component $d$ for frame $t$ comes from Bayes' rule, as in lesson 06. It is that component's term of Gu's (4), scaled so that the responsibilities sum to 1 over $d$:
#
# $$q_t(d) \;\propto\; p(d) \prod_f \nu_{fd}\, h_t \exp(-\nu_{fd}\, h_t\, P_{ft}) . \qquad \text{Gu's (11)}$$
#
# The library works with logarithms, since a product over a thousand bins would overflow or underflow. On six bins of our usual recording, `scene`, we can take the product as it is written. `iva.steps` gives a snapshot after every equation, and we keep the last of each kind. In the code, $p(d)$ is `pi`.

# %%
X = stft.forward(scene.mixture)  # two synthetic voices in a simulated room
K, F, T = X.shape
six_bins = X[:, 40:46]
after = {step.name: step for step in iva.steps(six_bins, "av-gmm", n_iter=8)}  # q, pi, nu, h and W

prior = after["q"].model
P = covariance.output_power(after["q"].W, covariance.covariance(six_bins))[:, None]  # (K, 1, 6, T)
precision = prior.nu[:, :, :, None] * prior.h[:, None, None, :]  # (K, D, 6, T)
joint = prior.pi[:, :, None] * np.prod(precision * np.exp(-precision * P), axis=2)  # (K, D, T)
q = joint / joint.sum(axis=1, keepdims=True)
assert np.allclose(q, prior.q), "Gu's (11) and the library differ. Did the product underflow?"

# %% [markdown] tags=["auxiliary"]
# ## The M-steps
#
# As in lesson 06, the auxiliary function takes minus the logarithm of each component's term, and averages these with the responsibilities. One output's part of it is
#
# $$Q = \frac1T \sum_{t,d} q_t(d) \Big[ -\log p(d) + \sum_f \big( \nu_{fd}\, h_t\, P_{ft} - \log \nu_{fd} - \log h_t \big) \Big] + \text{const} .$$
#
# The mixture coefficients appear just as they did in lesson 07, so each becomes the mean of its responsibilities:
#
# $$p(d) = \frac1T \sum_t q_t(d) . \qquad \text{Gu's (18)}$$
#
# For the precisions and the inverse gains we set a derivative to zero. Each of them enters $Q$ in the form $Az - B\log z$, with $A$ and $B$ positive. That function of $z$ is convex, so the zero of its derivative is its minimum.


# %% jupyter={"source_hidden": true}
@unfold("The precisions and the inverse gains")
def two_m_steps(lines):
    P, q = np.array([[8, 1], [2, 3]]), np.array([[0.75, 0.4], [0.25, 0.6]])  # (F, T) and (D, T)
    nu, h, F, T = np.array([[0.5, 2], [4, 1]]), np.array([0.5, 4]), 2, 2  # nu is (F, D)

    def Q(nu, h):
        precision = nu[:, :, None] * h
        return np.sum(q * (precision * P[:, None] - np.log(precision))) / T

    def Q_of_nu(value):
        return Q(np.array([[value, nu[0, 1]], nu[1]]), h)

    def Q_of_h(value):
        return Q(nu, np.array([value, h[1]]))

    def best(function):
        return minimize_scalar(function, bounds=(0.01, 10), options={"xatol": 1e-9}).x

    lines.example = (
        r"two frames, with the powers $(8, 2)$ and $(1, 3)$, the responsibilities $(0.75, 0.25)$ and "
        r"$(0.4, 0.6)$, and $h = (0.5, 4)$. The two components have the precisions $(0.5, 4)$ and $(2, 1)$. "
        r"We vary the first precision, and then the first $h$."
    )
    lines.claim(
        r"\frac{\partial Q}{\partial \nu_{fd}} && = \frac1T \sum_t q_t(d) \Big( h_t P_{ft} - \frac{1}{\nu_{fd}} \Big)",
        (Q_of_nu(0.5 + 1e-6) - Q_of_nu(0.5 - 1e-6)) / 2e-6,
        np.sum(q[0] * (h * P[0] - 1 / nu[0, 0])) / T,
        why="A precision belongs to one bin and one component, so only the sum over the frames is left.",
    )
    lines.claim(
        r"\frac{1}{\nu_{fd}} && = \new{\frac{\sum_t q_t(d)\, h_t P_{ft}}{\sum_t q_t(d)}}",
        1 / best(Q_of_nu),
        np.sum(q[0] * h * P[0]) / np.sum(q[0]),
        ask="Where is that derivative zero?",
        hint=r"$1/\nu_{fd}$ is the same in every frame, so it comes out of its sum.",
        why=r"The derivative is zero where $\sum_t q_t(d)\, h_t P_{ft}$ equals $1/\nu_{fd}$ times $\sum_t q_t(d)$. "
        "The number on the left comes from a numerical search.",
        tolerance=1e-5,
    )
    lines.claim(
        r"\frac{\partial Q}{\partial h_t} && = \new{\frac1T \sum_{f,d} q_t(d) \Big( \nu_{fd} P_{ft} - \frac{1}{h_t} \Big)}",
        (Q_of_h(0.5 + 1e-6) - Q_of_h(0.5 - 1e-6)) / 2e-6,
        sum(q[d, 0] * (nu[f, d] * P[f, 0] - 1 / h[0]) for f in range(F) for d in range(2)) / T,
        ask=r"What is the derivative with respect to $h_t$?",
        hint=r"$h_t$ belongs to one frame, but to every bin and every component.",
        why="This time the sums over the bins and the components are left.",
    )
    weighted = sum(q[d, 0] * nu[f, d] * P[f, 0] for f in range(F) for d in range(2))
    lines.step(
        r"= \frac1T \Big( \sum_{f,d} q_t(d)\, \nu_{fd} P_{ft} - \new{\frac{F}{h_t}} \Big)",
        (weighted - F / h[0]) / T,
        ask=r"How many times is $1/h_t$ counted?",
        hint="A frame's responsibilities sum to 1.",
        why=r"The sum over $d$ gives 1, and the sum over $f$ gives $F$.",
    )
    lines.claim(
        r"\frac{1}{h_t} && = \new{\frac1F \sum_{f,d} q_t(d)\, \nu_{fd} P_{ft}}",
        1 / best(Q_of_h),
        weighted / F,
        ask="Where is that derivative zero?",
        hint=r"Set the bracket to zero, and divide by $F$.",
        why="The two terms of the bracket must be equal. The number on the left again comes from a numerical search.",
        tolerance=1e-5,
    )


# %% [markdown] tags=["m-steps"]
# The two M-steps are
#
# $$\frac{1}{\nu_{fd}} = \frac{\sum_t q_t(d)\, h_t\, P_{ft}}{\sum_t q_t(d)}, \qquad \text{Gu's (16)}$$
#
# $$\frac{1}{h_t} = \frac1F \sum_{f,d} q_t(d)\, \nu_{fd}\, P_{ft} . \qquad \text{Gu's (17)}$$
#
# The first says that a component's variance is the mean power of its frames, *after they have been brought to one loudness*. For our vowel, $h_t P_{ft}$ is $(4, 1)$ in all three frames. The second says how much louder a frame is than its components. For the loud frame it gives $\tfrac12 (400/4 + 100/1) = 100$.
#
# Each step holds the other's parameter fixed. So we take them in turn, and give the second the result of the first. Writing them in NumPy is exercise 12.1.

# %% [markdown]
# We can test the library's M-steps against $Q$ itself. Here is $Q$ for our six bins, typed from its formula. The coefficients are rescaled, so that they still sum to 1 if we change them.


# %%
def Q(q, pi, nu, h):
    precision = nu[:, :, :, None] * h[:, None, None, :]  # (K, D, 6, T)
    log_pi = np.log(pi / pi.sum(axis=1, keepdims=True))  # (K, D)
    bracket = -log_pi[:, :, None] + np.sum(precision * P - np.log(precision), axis=2)  # (K, D, T)
    return np.sum(q * bracket) / T


# %% [markdown]
# If a step has found the minimum, then $Q$ must rise whichever way we perturb the parameter that it has just set.

# %%
rng = np.random.default_rng(0)
for name in ("pi", "nu", "h"):
    prior = after[name].model
    best = {"q": prior.q, "pi": prior.pi, "nu": prior.nu, "h": prior.h}
    change = 1e-5 * rng.normal(size=best[name].shape)
    for sign in (1, -1):
        perturbed = dict(best)
        perturbed[name] = best[name] * (1 + sign * change)
        assert Q(**perturbed) > Q(**best), f"The M-step for {name} missed the minimum of Q."
print("Every perturbation raises Q.")

# %% [markdown] tags=["weights"]
# The weights need no tangent, because $Q$ is already linear in each power. The derivative of a frame's term is the mean of the components' precisions:
#
# $$\varphi_{ft} = \sum_d q_t(d)\, \nu_{fd}\, h_t .$$

# %% [markdown]
# **A good place to pause.** So far: the AV-GMM is a Gaussian mixture model with one gain for each frame. EM fits it to an output, and gives the weights $\varphi$. It remains to move the demixing matrix.

# %% [markdown] tags=["whitening"]
# ## Whitening leaves a rotation
#
# We could now apply the row update of [lesson 09](09_demixing_update.ipynb). Gu et al. take the route of [lesson 01](01_blind_separation.ipynb) instead. Independent outputs are uncorrelated, and their scale is ours to choose. So they look only among matrices that make the outputs *white*: uncorrelated, and each of power 1.
#
# Take one bin, and drop $f$. First whiten the microphone signals, with their covariance $\mathbf{C}$:
#
# $$\mathbf{C} = \frac1T \sum_t \mathbf{x}_t \mathbf{x}_t^{\mathsf H}, \qquad \tilde{\mathbf{x}}_t = \mathbf{C}^{-1/2}\, \mathbf{x}_t . \qquad \text{Gu's (7), (8)}$$
#
# The matrix $\mathbf{C}^{-1/2}$ has the eigenvectors of $\mathbf{C}$, with each eigenvalue replaced by one over its square root. A tilde marks what has been whitened.

# %% [markdown] tags=["rotation"]
# Then apply a second matrix, $\mathbf{y}_t = \mathbf{U}\tilde{\mathbf{x}}_t$, so that $\mathbf{W} = \mathbf{U}\mathbf{C}^{-1/2}$. The covariance of $\tilde{\mathbf{x}}$ is the identity $\mathbf{I}$, so that of the outputs is $\mathbf{U}\mathbf{U}^{\mathsf H}$. They stay white just when $\mathbf{U}\mathbf{U}^{\mathsf H} = \mathbf{I}$. Such a matrix is called **unitary**. It is the complex counterpart of a rotation: its rows $\mathbf{u}_1^{\mathsf H}$ and $\mathbf{u}_2^{\mathsf H}$ have length 1, and are orthogonal.
#
# A unitary matrix has $|\det \mathbf{U}| = 1$, so the determinant in the cost is a constant. All that depends on $\mathbf{U}$ is the sum of the outputs' weighted powers,
#
# $$Q_U = \mathbf{u}_1^{\mathsf H} \tilde{\mathbf{V}}_1 \mathbf{u}_1 + \mathbf{u}_2^{\mathsf H} \tilde{\mathbf{V}}_2 \mathbf{u}_2, \qquad \tilde{\mathbf{V}}_k = \frac1T \sum_t \varphi_t^k\, \tilde{\mathbf{x}}_t \tilde{\mathbf{x}}_t^{\mathsf H} .$$

# %% [markdown] tags=["rotation-by-hand"]
# ### The best rotation, by hand
#
# Take the two frames of [lesson 03b](03b_first_separator.ipynb). Talker 1 speaks alone in $\mathbf{x}_1 = (1, -1)$, and talker 2 in $\mathbf{x}_2 = (1, 1)$. Their covariance is $\mathbf{I}$, so they are white already. Output 1 gives these two frames the weights $(0.02, 2)$, and output 2 gives them $(2, 0.02)$:
#
# $$\tilde{\mathbf{V}}_1 = \begin{bmatrix} 1.01 & 0.99 \\ 0.99 & 1.01 \end{bmatrix}, \qquad \tilde{\mathbf{V}}_2 = \begin{bmatrix} 1.01 & -0.99 \\ -0.99 & 1.01 \end{bmatrix} .$$
#
# A rotation by the angle $\theta$ has $\mathbf{u}_1 = (\cos\theta, \sin\theta)$ and $\mathbf{u}_2 = (-\sin\theta, \cos\theta)$. Multiply out, and each weighted power is $1.01 + 1.98 \sin\theta\cos\theta$. So $Q_U = 2.02 + 1.98 \sin 2\theta$.

# %% [markdown]
# This is least at $\theta = -45°$, where it is 0.04. There $\mathbf{u}_1$ points along $(1, -1)$, and cancels talker 2 exactly. We found both rows in one step, because the first row settles the second.
#
# For a hint of the general rule, subtract the two matrices. The difference has zeros on its diagonal, and 1.98 off it. Multiplying it by $(1, -1)$ gives $-1.98$ times $(1, -1)$. So the best $\mathbf{u}_1$ is an eigenvector of the difference, and its eigenvalue is the $-1.98$ in $2.02 - 1.98 = 0.04$.

# %% tags=["prose-check"]
# Check the numbers worked by hand above.
frames = np.array([[1, 1], [-1, 1]])  # one frame a column
V_1, V_2 = (phi * frames @ frames.T / 2 for phi in (np.array([0.02, 2]), np.array([2, 0.02])))
assert np.allclose(frames @ frames.T / 2, np.eye(2))
assert np.allclose([V_1, V_2], [[[1.01, 0.99], [0.99, 1.01]], [[1.01, -0.99], [-0.99, 1.01]]])
for angle in (1, 0.3, -np.pi / 4):
    u_1, u_2 = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    assert np.allclose([u_1 @ V_1 @ u_1, u_2 @ V_2 @ u_2], (2.02 + 1.98 * np.sin(2 * angle)) / 2)
assert np.isclose(u_1 @ V_1 @ u_1 + u_2 @ V_2 @ u_2, 0.04) and np.isclose(u_1 @ [1, 1], 0)
assert np.allclose((V_1 - V_2) @ u_1, -1.98 * u_1)

# %% [markdown]
# ## The rotation is an eigenvector
#
# The general proof uses two facts. First, a unitary matrix keeps the length of a vector. So in every frame, the powers of the two outputs add up to $\|\tilde{\mathbf{x}}_t\|^2$. Multiply this by the weight $\varphi_t^2$ of output 2 (the 2 is an index, not a square), and average over the frames:
#
# $$\mathbf{u}_1^{\mathsf H} \tilde{\mathbf{V}}_2 \mathbf{u}_1 + \mathbf{u}_2^{\mathsf H} \tilde{\mathbf{V}}_2 \mathbf{u}_2 = \frac1T \sum_t \varphi_t^2\, \|\tilde{\mathbf{x}}_t\|^2 .$$
#
# The right-hand side does not depend on $\mathbf{U}$. It is the sum of the diagonal of $\tilde{\mathbf{V}}_2$, its trace $\operatorname{tr} \tilde{\mathbf{V}}_2$.
#
# Second, the difference $\mathbf{M} = \tilde{\mathbf{V}}_1 - \tilde{\mathbf{V}}_2$ is Hermitian, so it has real eigenvalues $m_1 \le m_2$, with orthogonal eigenvectors $\mathbf{v}_1$ and $\mathbf{v}_2$ of length 1. Any $\mathbf{u}_1$ of length 1 is $c_1\mathbf{v}_1 + c_2\mathbf{v}_2$, where $|c_1|^2 + |c_2|^2 = 1$.


# %% jupyter={"source_hidden": true}
@unfold("The best unitary matrix")
def best_unitary(lines):
    V_1, V_2 = np.array([[3, 1j], [-1j, 2]]), np.array([[2, -1j], [1j, 4]])
    u_1, u_2 = np.array([0.6, 0.8j]), np.array([0.8, -0.6j])
    M = V_1 - V_2
    (m_1, m_2), v = np.linalg.eigh(M)
    c_1, c_2 = v.conj().T @ u_1
    lines.example = (
        r"$\tilde{\mathbf{V}}_1 = \begin{bmatrix} 3 & \mathrm{j} \\ -\mathrm{j} & 2 \end{bmatrix}$ and "
        r"$\tilde{\mathbf{V}}_2 = \begin{bmatrix} 2 & -\mathrm{j} \\ \mathrm{j} & 4 \end{bmatrix}$, "
        r"so that $m_1 = -3$ and $m_2 = 2$. We try $\mathbf{u}_1 = (0.6, 0.8\mathrm{j})$ and $\mathbf{u}_2 = (0.8, -0.6\mathrm{j})$."
    )
    lines.start(
        r"Q_U = \mathbf{u}_1^{\mathsf H} \tilde{\mathbf{V}}_1 \mathbf{u}_1 + "
        r"\mathbf{u}_2^{\mathsf H} \tilde{\mathbf{V}}_2 \mathbf{u}_2",
        (u_1.conj() @ V_1 @ u_1 + u_2.conj() @ V_2 @ u_2).real,
        why="The function to minimise.",
    )
    lines.step(
        r"= \mathbf{u}_1^{\mathsf H} \tilde{\mathbf{V}}_1 \mathbf{u}_1 + \new{\operatorname{tr} \tilde{\mathbf{V}}_2"
        r" - \mathbf{u}_1^{\mathsf H} \tilde{\mathbf{V}}_2 \mathbf{u}_1}",
        (u_1.conj() @ V_1 @ u_1 + np.trace(V_2) - u_1.conj() @ V_2 @ u_1).real,
        ask=r"How can we get rid of $\mathbf{u}_2$?",
        hint="Use the first of the two facts.",
        why="Output 2 takes the total, less what output 1 takes.",
    )
    lines.step(
        r"= \operatorname{tr} \tilde{\mathbf{V}}_2 + \new{\mathbf{u}_1^{\mathsf H} \mathbf{M} \mathbf{u}_1}",
        (np.trace(V_2) + u_1.conj() @ M @ u_1).real,
        ask=r"Combine the two terms in $\mathbf{u}_1$.",
        hint="They differ only in the matrix in the middle.",
        why=r"$\mathbf{M} = \tilde{\mathbf{V}}_1 - \tilde{\mathbf{V}}_2$.",
    )
    lines.step(
        r"= \operatorname{tr} \tilde{\mathbf{V}}_2 + \new{m_1 |c_1|^2 + m_2 |c_2|^2}",
        np.trace(V_2).real + m_1 * abs(c_1) ** 2 + m_2 * abs(c_2) ** 2,
        ask=r"Put in $\mathbf{u}_1 = c_1\mathbf{v}_1 + c_2\mathbf{v}_2$. What is left?",
        hint=r"$\mathbf{M}\mathbf{u}_1 = m_1 c_1 \mathbf{v}_1 + m_2 c_2 \mathbf{v}_2$.",
        why="The cross terms vanish, because the eigenvectors are orthogonal.",
    )
    lines.step(
        r"\ge \operatorname{tr} \tilde{\mathbf{V}}_2 + \new{m_1}",
        np.trace(V_2).real + m_1,
        ask="How small can this be?",
        hint=r"$|c_1|^2$ and $|c_2|^2$ add up to 1, so the last two terms are a mean of the eigenvalues.",
        why=r"A mean is at least the smaller value. It equals that value when $c_2 = 0$, so that $\mathbf{u}_1$ lies along $\mathbf{v}_1$.",
    )


# %% [markdown]
# So the best $\mathbf{u}_1$ is the eigenvector with the *smaller* eigenvalue of
#
# $$\mathbf{M} = \frac1T \sum_t (\varphi_t^1 - \varphi_t^2)\, \tilde{\mathbf{x}}_t \tilde{\mathbf{x}}_t^{\mathsf H}, \qquad \text{Gu's (15)}$$
#
# and $\mathbf{u}_2$ is the other eigenvector. The rows of $\mathbf{U}$ are their conjugate transposes. This is the exact minimum over both rows at once. With three sources the first row would not settle the others, which is why the method is for two.
#
# Let us compute it in a bin near 800 Hz, with the weights of the second iteration on the whole recording. `R` contains the products $\mathbf{x}\mathbf{x}^{\mathsf H}$, with diagonal loading. Whitening acts on both factors of $\mathbf{x}\mathbf{x}^{\mathsf H}$, so $\tilde{\mathbf{V}}_k = \mathbf{C}^{-1/2}\, \mathbf{V}_k\, \mathbf{C}^{-1/2}$.

# %%
R = covariance.covariance(X)
C = covariance.mean_covariance(R)  # (F, 2, 2)
whitener = gu.whitening(C)  # C^(−1/2), (F, 2, 2)

second = iva.fit(X, "av-gmm", n_iter=2)
phi = second.model.weights(covariance.output_power(second.W, R))  # (2, F, T)
V = covariance.weighted_covariance(phi, R)  # (2, F, 2, 2)

f = 100
V_white = whitener[f] @ V[:, f] @ whitener[f]  # (2, 2, 2)
M = V_white[0] - V_white[1]
_, eigenvectors = np.linalg.eigh(M)  # in columns, from the smaller eigenvalue up
U = eigenvectors.conj().T

# %% [markdown]
# The library does the same for all the bins at once. Its rows may differ from ours by a phase, which changes no power.

# %%
by_library = gu.update_unitary(V, whitener)[f]
assert np.allclose(np.abs(by_library @ U.conj().T), np.eye(2)), (
    "Our U and the library's differ by more than phases."
)
show_source(gu.update_unitary)

# %% [markdown]
# Apart from those phases, a unitary matrix is described by two angles: the rotation $\theta$, and a phase $\psi$ between the two whitened signals.
#
# $$\mathbf{U} = \begin{bmatrix} \cos\theta & e^{\mathrm{j}\psi} \sin\theta \\ -e^{-\mathrm{j}\psi} \sin\theta & \cos\theta \end{bmatrix} .$$
#
# We can test our result by trying all pairs of angles, and drawing $Q_U$ as a map.
#
# **Predict.** How many local minima will the map have? And what are the outputs at its maximum? The case by hand will help.

# %% jupyter={"source_hidden": true} tags=["map"]
# Evaluate Q_U on a grid of both angles.
theta, psi = np.meshgrid(np.linspace(0, np.pi / 2, 91), np.linspace(-np.pi, np.pi, 181), indexing="ij")
a, b = np.cos(theta), np.exp(1j * psi) * np.sin(theta)
grid = np.moveaxis([[a, b], [-b.conj(), a]], (0, 1), (2, 3))
landscape = np.einsum("...ki,kij,...kj->...", grid, V_white, grid.conj()).real
hidden(lesson12.plot_rotations(landscape, U), label="Show the map")

# %% tags=["prose-check"]
# Check that the eigenvectors give the two extremes of the map.
ours, exchanged = (np.einsum("ki,kij,kj->", each, V_white, each.conj()).real for each in (U, U[::-1]))
assert ours <= landscape.min() and exchanged >= landscape.max()
assert np.isclose(ours, landscape.min(), rtol=0.01) and abs(stft.frequencies(scene.fs)[f] - 800) < 25

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# There is one minimum, and the eigenvector with the smaller eigenvalue sits in it. The maximum is at the other eigenvector, where we get the same two outputs, exchanged. In the case by hand that is $\theta = +45°$.
#
# So this step also chooses the order of the outputs in each bin. It takes the order that agrees better with the two sets of weights.
#
# </details>

# %% [markdown]
# ## The whole method
#
# 1. **Start.** Whiten each bin, and set $\mathbf{U} = \mathbf{I}$. Draw the prior's parameters at random between 0.999 and 1.001, as Gu et al. do, and scale the mixture coefficients to sum to 1.
# 2. **Repeat.** Update the responsibilities, the mixture coefficients, the precisions and the inverse gains. Then compute the weights, and the best $\mathbf{U}$ in each bin.
# 3. **Project back.** White outputs have the same power in every bin. The projection back of [lesson 03](03_permutation_and_scale.ipynb), applied to $\mathbf{W} = \mathbf{U}\mathbf{C}^{-1/2}$, restores each talker's spectrum.
#
# Every update is an exact minimum of $Q$, so the cost cannot rise, by Theorem 10.1 of [lesson 10](10_descent.ipynb). [Appendix A4](A4_departures.ipynb) lists where our version differs from the paper.


# %% jupyter={"source_hidden": true}
# Plumbing: `outputs(W)` is the sound after projection back, and `sir(W)` is its mean SIR.
def outputs(W):
    return stft.inverse(scale.demix(scale.minimal_distortion(W), X), scene.mixture.shape[1])


def sir(W):
    return iva.score(scene.references, outputs(W)).sir.mean()


# %% [markdown]
# We run 15 iterations, and check that no step raises $Q$ and that the outputs are white. Our helper `outputs` makes the sound, and `sir` gives the signal-to-interference ratio (SIR). <span class="on-screen">Listen for one voice in each output.</span>

# %% tags=["separated"]
trace = list(iva.steps(X, "av-gmm", n_iter=15))
W = trace[-1].W
assert np.diff([step.bound for step in trace]).max() < 1e-9 * K * F, "A step raised Q by more than rounding."
assert np.allclose(W @ C @ W.conj().mT, np.eye(2), atol=1e-6), "The outputs are not white."
print(f"Mean SIR after 15 iterations: {sir(W):.1f} dB")
output_1, output_2 = outputs(W)
listen({"microphone 1": scene.mixture[0], "output 1": output_1, "output 2": output_2}, scene.fs)

# %% [markdown]
# ### The price of whitening
#
# Independent talkers are uncorrelated only on average. Over ten seconds they have a small correlation by chance, and a matrix that must remove it cannot recover them exactly. This is one reason why [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) do without whitening.
#
# We can measure the loss. With one component, the AV-GMM and a Gaussian CGGMM are the same prior. So we run the first, and then let the second go on from there with any $\mathbf{W}$.

# %% tags=["price"]
white = iva.fit(X, "av-gmm", n_states=1)
free = iva.fit(X, "cggmm", gamma=2, n_states=1, start=white.W)
rows = [("must whiten", white.cost[-1], sir(white.W)), ("free", free.cost[-1], sir(free.W))]
show_table(["demixing matrix", "cost J", "mean SIR (dB)"], rows)

# %% [markdown]
# The free matrix finds a lower cost, but here it gains less than 1 dB. In a typical bin the two clean talkers have a correlation of 0.05. To remove it, each output takes in about half that much of the other talker, which is a gain of 0.025, or −32 dB. The separation's other errors are larger than this, which is why the free matrix gains so little. In a shorter recording the chance correlation tends to be greater.

# %% tags=["prose-check"]
# Check the numbers in the paragraph above.
S = stft.forward(scene.references)
chance = np.abs(np.mean(S[0] * S[1].conj(), axis=-1)) / np.sqrt(np.mean(np.abs(S) ** 2, axis=-1).prod(axis=0))
assert abs(np.median(chance) - 0.05) < 0.005 and round(20 * np.log10(0.025)) == -32
assert free.cost[-1] < white.cost[-1] - 1 and 0 < sir(free.W) - sir(white.W) < 1 and sir(free.W) < 30
assert sir(W) > 18

# %% [markdown]
# ## A gain, or pre-training?
#
# [Hao et al. (2010)](A6_bibliography.ipynb#Hao-et-al.-(2010)) used the plain GMM as a prior for IVA. One way to help it is **pre-training**: its components are first learnt from clean speech of the same talkers. Our recording uses the first 10 s of each voice, so we train on the other 18 s.
#
# Trained components can be used in two ways. They can be a *start*, which the M-steps go on to refit, or they can be *held* as they are. We load the clean speech and define the experiment, in which `trained_on` runs EM with no demixing matrix.

# %%
clean = stft.forward(np.array([iva.voice(name, start=10) for name in iva.VOICES[:2]]))


# %%
@cache  # each setting is run only once
def experiment(n_states, gain, training):
    prior = AVGMM(n_states) if gain else GMM(n_states)
    if training != "none":
        prior = prior.trained_on(clean, hold=training == "held")
    fit = iva.fit(X, prior, n_iter=30)
    return fit, outputs(fit.W), sir(fit.W)


# %% [markdown]
# Under each output the figure draws the level that the prior expects, which should dip in that talker's pauses, and counts the components that have won a frame. The first setting is plain GMM-IVA as Gu et al. tested it, with 15 components and no training.
#
# **Predict.** Which will help most: another number of components, the gain, or pre-training? With the gain on, how few components are enough?

# %% jupyter={"source_hidden": true} tags=["states-widget"]
# The widget.
lesson12.states_explorer(experiment).named(
    {"n_states": 4},
    {"training": "held"},
    {"n_states": 2, "gain": True},
    {"n_states": 1, "gain": True},
)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# With no gain and no training, 15 components reach about 4 dB. Four reach about 12 dB, but that is the luck of this random start. Trained and held, the 15 reach about 22 dB.
#
# The gain does as well as that, with no clean speech to learn from. It gives about 23 or 24 dB, and one component is as good as two or 15.
#
# </details>

# %% [markdown]
# ### What each part contributes
#
# The table puts eight of the settings side by side.

# %% jupyter={"source_hidden": true}
# Run eight settings.
settings = [
    (15, False, "none"),
    (4, False, "none"),
    (15, False, "as a start"),
    (15, False, "held"),
    (1, True, "none"),
    (2, True, "none"),
    (15, True, "none"),
    (15, True, "held"),
]
by_setting = []
for D, gain, training in settings:
    value = experiment(n_states=D, gain=gain, training=training)[-1]
    by_setting.append((D, "on" if gain else "off", training, value))
table = show_table(["components", "frame gain", "pre-training", "mean SIR (dB)"], by_setting)
hidden(table, label="Show the table")

# %% [markdown]
# - *The plain GMM separates poorly*, as Gu et al. found. Its components are first fitted to outputs that still contain both talkers. They can learn what those blends look like, and the weights then favour outputs that go on looking like that.
# - *Pre-training helps, if the components are held.* They then describe one talker alone. As a start they do not help here, since the first M-step refits them before $\mathbf{U}$ has moved.
# - *The gain needs no training.* A single spectrum cannot learn the blends, and the gain marks the pauses, as in lesson 03b.

# %% [markdown]
# So the plain GMM is a rich prior, and as in [lesson 10b](10b_blank_cell.ipynb), a rich prior needs a good start. The same fault spoils the last row of the table. Let us run both of these failures again, from the result of one component with a gain. Trained components belong to one talker each, so we first put the outputs in the talkers' order.

# %% tags=["good-start"]
warm = white.W[:, iva.score(scene.references, outputs(white.W)).permutation]
rich = {"plain GMM": GMM(15), "held, with the gain": AVGMM(15).trained_on(clean, hold=True)}
from_warm = [(name, sir(iva.fit(X, prior, start=warm, n_iter=30).W)) for name, prior in rich.items()]
show_table(["15 components", "mean SIR from a good start (dB)"], from_warm)

# %% [markdown]
# Both now stay within about 1 dB of their start. The plain GMM can keep a separation, and what the gain adds is the power to *find* one. [Lesson 13](13_replication.ipynb) tests that on many recordings.

# %% tags=["prose-check"]
# Check the length of the clean speech, and what the text says about the two tables.
assert round(clean.shape[-1] * 512 / scene.fs) == 18
assert np.allclose([row[-1] for row in by_setting], [4, 12, 1, 22, 23.5, 23.5, 23.5, 11], atol=0.7)
assert sir(iva.fit(X, GMM(4), n_iter=30, seed=1).W) < 5
assert all(abs(row[1] - sir(warm)) < 1.4 for row in from_warm)

# %% [markdown]
# ## Summary
#
# - A plain GMM has to use its components to describe loudness. The AV-GMM gives that job to one gain for each frame, which marks the pauses, and lets the method work from a random start.
# - AV-GMM-IVA is CGGMM-IVA with three restrictions: $\gamma = 2$, the same gain for all components, and a demixing matrix that whitens.
# - Its M-steps are means of powers: over the frames for the variances $1/\nu$, and over the bins and components for the gains $1/h$.
# - After whitening, only a unitary matrix is left to find. For two sources, the best one is given by the eigenvectors of $\tilde{\mathbf{V}}_1 - \tilde{\mathbf{V}}_2$.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# [Hao et al. (2010)](A6_bibliography.ipynb#Hao-et-al.-(2010)) replaced the spherical Laplace prior of IVA by a GMM for each source, and fitted it by EM. [Gu et al. (2019)](A6_bibliography.ipynb#Gu-et-al.-(2019)) added the gain, so as to do without pre-training. [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) then freed the shape, and replaced whitening by the row update.
#
# - [Gu et al. (2019)](A6_bibliography.ipynb#Gu-et-al.-(2019)) is five pages long, and you can now follow it. They maximise a likelihood where we minimise a cost, and write $\mathbf{W}$ for our $\mathbf{U}$.
# - [Hao et al. (2010)](A6_bibliography.ipynb#Hao-et-al.-(2010)) also derive an online version, and one that allows for noise in the microphones.
# - [Ono (2012a)](A6_bibliography.ipynb#Ono-(2012a)) finds both demixing vectors at once without whitening, again from an eigenvalue problem. We use that update in [lesson 14](14_local_minima.ipynb).

# %% [markdown]
# ## Exercises
#
# ### Exercise 12.1 · The two M-steps, in turn
#
# You have one complex output `y`, (F, T), the responsibilities `q`, (D, T), whose columns sum to 1, and the current inverse gains `h`, (T,). Update the precisions by Gu's (16), and then the inverse gains by Gu's (17). Return the new precisions, (F, D), and the new `h`, (T,).


# %% nbgrader={"grade": false, "grade_id": "12_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_m_steps(y, q, h):
    """Return nu (F, D) and the new h (T,)."""
    ### BEGIN SOLUTION
    power = np.abs(y) ** 2
    nu = q.sum(1) / ((h * power) @ q.T)
    return nu, len(y) / np.sum((nu @ q) * power, axis=0)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "12_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("12.1", my_m_steps)

# %% [markdown]
# ### Exercise 12.2 · One bin, from microphones to outputs
#
# For one bin you have the complex microphone signals `x`, (2, T), which are *not* white, and the weights of both outputs, `phi`, (2, T). Whiten, find the best $\mathbf{U}$, and return the complex outputs $\mathbf{y} = \mathbf{U}\tilde{\mathbf{x}}$, (2, T). Use no diagonal loading. Each output may have any phase.
#
# `np.linalg.eigh` returns the eigenvalues in rising order, and the eigenvectors as columns. You can use it for $\mathbf{C}^{-1/2}$ too.


# %% nbgrader={"grade": false, "grade_id": "12_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_outputs(x, phi):
    """Return the outputs y, (2, T)."""
    ### BEGIN SOLUTION
    variances, axes = np.linalg.eigh(x @ x.conj().T / x.shape[1])
    white = (axes / np.sqrt(variances)) @ axes.conj().T @ x
    _, vectors = np.linalg.eigh(((phi[0] - phi[1]) * white) @ white.conj().T)
    return vectors.conj().T @ white
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "12_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("12.2", my_outputs)

# %% [markdown]
# ### Exercise 12.3 · A prior on the gain (transfer)
#
# In a frame of perfect silence, Gu's (17) sends $h_t$ to infinity. The library prevents that by diagonal loading. Another way is to give each $h_t$ the Gamma density $p(h) \propto h^{a-1} e^{-bh}$, which adds $-\frac1T \sum_t \log p(h_t)$ to $Q$.
#
# Derive the $h_t$ that minimises the new bound. You have `y`, (F, T), `q`, (D, T), `nu`, (F, D), and the numbers $a > 1$ and $b > 0$. Return `h`, (T,). Then compare your formula with the $u_t$ of Student's t in [lesson 11](11_other_priors.ipynb).


# %% nbgrader={"grade": false, "grade_id": "12_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_gain(y, q, nu, a, b):
    """Return the most probable h, (T,)."""
    ### BEGIN SOLUTION
    return (len(y) + a - 1) / (b + np.sum((nu @ q) * np.abs(y) ** 2, axis=0))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "12_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("12.3", my_gain)
