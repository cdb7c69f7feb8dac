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
# # 07 · The M-steps
#
# **Question.** We know how much of each frame belongs to each component of the prior. What should a component learn from its frames?
#
# **Aims.** By the end you can
#
# - fit Gaussian components by hand, with nothing but means;
# - derive the updates of the mixture coefficients, the spectra and the frame gains for any shape $\gamma$;
# - say why the spectrum and the gains must be updated in turn;
# - fit a mixture model to speech with your own code.
#
# **Time.** About 85 minutes to read, and 65 for the exercises.

# %%
import numpy as np
from scipy.optimize import minimize_scalar

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation import covariance, density, jensen, m_step, mixture
from iva_teach.experiments.demonstrations import slices_of_bound
from iva_teach.views import hidden, lesson07, listen, pipeline, plot_costs, show_source, unfold

# %% [markdown] tags=["recap"]
# ## Recap
#
# We work with one output $y_{ft}$, of $F$ bins and $T$ frames. Its prior is a mixture of $I$ components. Component $i$ has the mixture coefficient $\pi_i$ and a fixed shape $\gamma_i$, and gives each value the scale $\rho_{ti}\lambda_{fi}$, a frame gain times a spectrum.
#
# The E-step of [lesson 06](06_jensen_and_e_step.ipynb) finds the responsibility $q_{ti}$, the fraction of frame $t$ that we assign to component $i$. That makes the bound $Q$ touch the cost $J$ (Lemma 6.1), so whatever lowers $Q$ lowers $J$. The terms of (9) that contain this output's parameters are
#
# $$Q = \frac1T \sum_{t,i} q_{ti} \bigg[ -\log \pi_i + \sum_f \Big( \log (\rho_{ti}\lambda_{fi}) + \frac{|y_{ft}|^{\gamma_i}}{(\rho_{ti}\lambda_{fi})^{\gamma_i/2}} \Big) \bigg] + \text{const}.$$
#
# With the responsibilities and the outputs fixed, we minimise $Q$ over the coefficients $\pi$, then $\lambda$, then $\rho$. These three M-steps replace the one line with which [lesson 03b](03b_first_separator.ipynb) fitted its prior.

# %%
pipeline("prior")

# %% [markdown]
# ## What the M-steps learn
#
# Let us see the result before we derive it. The library fits two Gaussian components to four seconds of one talker. On the left is the talker's power, on the right are the two spectra, and in the middle is the scale $\rho\lambda$ that each frame gets from its likelier component.

# %% jupyter={"source_hidden": true} tags=["fit"]
# Fit two Gaussian components to one talker, and draw the scales that they give.
speech, stft = iva.voice("ljspeech", seconds=4), iva.STFT(1024)
R = covariance.covariance(stft.forward(speech[None]))
talker = covariance.output_power(np.ones((len(R), 1, 1)), R)  # the loaded power, (1, F, T)

model = iva.CGGMM(gamma=2)
model.start(talker, np.random.default_rng(7))
for _ in range(20):
    model.update(talker)

likelier = model.q[0].argmax(axis=0)  # (T,)
gains = model.rho[0, likelier, np.arange(len(likelier))]  # (T,)
fitted = model.lam[0, likelier].T * gains  # (F, T)
lesson07.plot_fit(talker[0], fitted, model.lam[0], seconds=4)

# %% [markdown]
# The prior has kept the rhythm and two broad spectral shapes, but lost the harmonics. A spectrogram drawn from it should sound like noise with the talker's timing. That is enough, for we need only know when, and in which bins, the talker is loud.

# %% tags=["fit-sounds"]
rng = np.random.default_rng(1)
# `fitted` is already the product ρλ, so we pass it as ρ, with λ = 1.
drawn = density.sample(rho=fitted, lam=1, gamma=2, size=fitted.shape, rng=rng)
listen({"the talker": speech, "a draw from the fitted prior": stft.inverse(drawn, len(speech))})

# %% [markdown]
# ### Three slices through the auxiliary function
#
# The figure plots $Q$ against three parameters of component 1, one at a time: its mixture coefficient (with $\pi_2 = 1 - \pi_1$), its $\lambda$ in bin 1, and its $\rho$ in frame 1. The data are 8 bins and 12 frames of noise. We can add a click in bin 1 of frame 1, and change component 1's responsibility for that frame.
#
# **Predict.** Which of the three minima will move if the click rises to 20 dB? And which if the responsibility then falls to 0.01?

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# Choose responsibilities and parameters at random, and slice Q through them.
rng = np.random.default_rng(7)
slice_q = rng.dirichlet([6, 3], 12).T  # (I, T)
slice_parameters = np.array([0.5, 0.5]), rng.uniform(0.5, 2, (2, 8)), rng.uniform(0.5, 2, (2, 12))  # π, λ, ρ
lesson07.explore_slices(slice_q, *slice_parameters).named({}, {"click": 20}, {"click": 20, "owned": 0.01})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The click raises the best $\lambda$ of its bin and the best $\rho$ of its frame, since either could explain it. It leaves $\pi_1$ alone, whose term does not contain the data.
#
# When the responsibility falls, component 1 loses almost a frame, so $\pi_1$ falls by nearly $1/12$. The best $\lambda$ comes back down, because the click is now the other component's to explain. The best $\rho$ does not move: its curve only flattens, since all its terms share that one responsibility.
#
# </details>

# %% tags=["prose-check"]
# The answer, against the minima that the widget marks.
minima = []
for click, owned in ((0, 0.99), (20, 0.99), (20, 0.01)):
    cuts = slices_of_bound(slice_q, slice_parameters, [[0.5]] * 3, 1.2, click, owned)
    minima.append(np.array([cut.best for cut in cuts]))  # π₁, λ and ρ
quiet, loud, disowned = minima
assert np.isclose(loud[0], quiet[0]) and np.all(loud[1:] > 2 * quiet[1:])
assert np.isclose(loud[0] - disowned[0], 0.98 / 12) and np.isclose(disowned[2], loud[2])
assert disowned[1] < 1.5 * quiet[1]

# %% [markdown]
# ## A Gaussian case by hand
#
# For Gaussian components we can guess all three minima, because the variance of a Gaussian is fitted by the mean of the powers $|y|^2$. We guess first, and prove afterwards.
#
# Take two bins, three frames and two components. We update component 1, and drop the index $i$ from its $q$, $\lambda$ and $\rho$, so that $\lambda_1$ is its scale in bin 1.
#
# | | frame 1 | frame 2 | frame 3 |
# | :-- | --: | --: | --: |
# | power in bin 1 | 4 | 6 | 24 |
# | power in bin 2 | 1 | 6 | 12 |
# | responsibility $q_t$ | 0.9 | 0.6 | 0.3 |
# | current gain $\rho_t$ | 1 | 2 | 4 |

# %% [markdown] tags=["spectrum-by-hand"]
# **The mixture coefficient** says how often the component is used. It has $0.9 + 0.6 + 0.3 = 1.8$ of the 3 frames, so $\pi_1 = 0.6$, the mean of its responsibilities.
#
# **The spectrum** says how loud each bin is at a gain of 1. So we divide each frame by its gain, which turns the powers of bin 1 into $(4, 3, 6)$, and take their mean. It is a weighted mean, because a frame should count only as far as it belongs to this component:
#
# $$\lambda_1 = \frac{0.9 \times 4 + 0.6 \times 3 + 0.3 \times 6}{0.9 + 0.6 + 0.3} = \frac{7.2}{1.8} = 4 .$$
#
# Try bin 2 yourself. The divided powers are $(1, 3, 3)$, and you should get $\lambda_2 = 2$.

# %% [markdown]
# **The gain** says how loud a frame is against the spectrum. So we divide each bin by its new $\lambda$, and take the mean over the bins: $\rho_2 = (6/4 + 6/2)/2 = 2.25$. This mean is a plain one, since both bins have the same responsibility.

# %%
table_powers = np.array([[4.0, 6, 24], [1, 6, 12]])  # |y|², (F, T)
table_q = np.array([0.9, 0.6, 0.3])  # component 1's responsibilities, (T,)
old_gains = np.array([1.0, 2, 4])  # (T,)

pi_1 = table_q.mean()
spectrum = np.average(table_powers / old_gains, axis=1, weights=table_q)  # over the frames, (F,)
frame_gains = np.mean(table_powers / spectrum[:, None], axis=0)  # over the bins, (T,)
print(f"π₁ = {pi_1:.1f}, λ = {spectrum}, ρ = {frame_gains}")

# %% [markdown]
# We must still show that these guesses minimise $Q$, which is what guarantees that the cost does not rise, and find the formulas for other shapes.

# %% [markdown]
# ## The mixture coefficients
#
# Component $i$ has been given $N_i = \sum_t q_{ti}$ frames, and in our example $N = (1.8, 1.2)$. Multiplying $Q$ by $T$ does not move its minimum, and the terms of $TQ$ that contain the mixture coefficients are
#
# $$h = -\sum_i N_i \log \pi_i .$$
#
# Setting the derivatives to zero fails, because $-N_i/\pi_i$ is always negative, and $h$ falls for ever as $\pi_i$ grows. We have forgotten the constraint that the $\pi_i$ sum to 1: one can grow only if another shrinks.

# %% [markdown]
# ### Lagrange multipliers
#
# At $\pi = (0.25, 0.75)$, the two derivatives are $-1.8/0.25 = -7.2$ and $-1.2/0.75 = -1.6$. Move a little probability $\delta$ from component 2 to component 1. The first term of $h$ falls by $7.2\,\delta$ and the second rises by only $1.6\,\delta$, so we were not at the minimum.
#
# Such a move helps whenever two derivatives differ, so **at the minimum they are all equal**. At $\pi = (0.6, 0.4)$ both are $-3$. The picture shows contours of $h$, and the black line on which we must stay.

# %% jupyter={"source_hidden": true} tags=["constraint"]
# Draw h over both mixture coefficients.
counts = np.array([table_q.sum(), (1 - table_q).sum()])
lesson07.plot_constraint(counts)

# %% tags=["prose-check"]
# The numbers worked by hand.
divided = table_powers / old_gains
assert np.allclose(divided, [[4, 3, 6], [1, 3, 3]]) and np.isclose(table_q @ divided[0], 7.2)
assert np.isclose(pi_1, 0.6) and np.allclose(spectrum, [4, 2]) and np.isclose(frame_gains[1], 2.25)
assert np.allclose(counts, [1.8, 1.2])
assert np.allclose(-counts / [0.25, 0.75], [-7.2, -1.6]) and np.allclose(-counts / [0.6, 0.4], -3)

# %% [markdown]
# On the left, the downhill arrow (the negative gradient) leans along the line, so we can slide that way. On the right it is at a right angle to the line, and the only way down breaks the constraint.
#
# Call the common derivative $-\mu$, where the unknown $\mu$ is the **Lagrange multiplier**. Adding $\mu(\sum_i \pi_i - 1)$ to $h$ adds $\mu$ to every derivative, so the derivatives of the result must be zero. We solve for the $\pi_i$ in terms of $\mu$, and then find $\mu$ from the constraint.


# %% jupyter={"source_hidden": true}
@unfold("The update of the mixture coefficients")
def the_update_of_pi(lines):
    q, T = np.array([[0.9, 0.6, 0.3], [0.1, 0.4, 0.7]]), 3
    N = q.sum(axis=1)

    def h(pi):
        return -N @ np.log(pi)

    first = minimize_scalar(lambda p: h([p, 1 - p]), bounds=(0.01, 0.99), options={"xatol": 1e-9}).x
    pi, step = np.round([first, 1 - first], 6), np.array([1e-6, 0])
    mu = -(h(pi + step) - h(pi - step)) / 2e-6
    lines.example = (
        rf"$N = (1.8, 1.2)$ and $T = 3$. A numerical search finds the minimum at $\pi = ({pi[0]:g}, {pi[1]:g})$, "
        rf"where the derivatives give $\mu = {mu:.3g}$. We test each line there."
    )
    lines.start(
        r"-\sum_i N_i \log\pi_i + \mu \Big( \sum_i \pi_i - 1 \Big)",
        -np.sum(N * np.log(pi)) + mu * (pi.sum() - 1),
        why="The function $h$ with the added term. It is called the Lagrangian.",
    )
    lines.claim(
        r"\new{-\frac{N_i}{\pi_i} + \mu} && = 0",
        -N / pi + mu,
        np.zeros(2),
        ask=r"Set its derivative with respect to one $\pi_i$ to zero. What do you get?",
        hint=r"Only one term of each sum contains that $\pi_i$.",
        why=r"The derivative of $\log\pi_i$ is $1/\pi_i$. There is one such equation for each component.",
    )
    lines.claim(
        r"\pi_i && = \new{\frac{N_i}{\mu}}",
        pi,
        N / mu,
        ask=r"Solve for $\pi_i$.",
        hint=r"Multiply through by $\pi_i$.",
        why=r"Each $\pi_i$ is in proportion to its number of frames. Only $\mu$ is still unknown.",
    )
    lines.claim(
        r"\mu && = \new{\sum_i N_i}",
        mu,
        N.sum(),
        ask=r"We have not yet used the constraint. What must $\mu$ be?",
        hint=r"Sum both sides over $i$.",
        why=r"The $\pi_i$ sum to 1, so $1 = \sum_i N_i / \mu$.",
    )
    lines.step(
        r"= \new{T}",
        T,
        ask="How many frames do the components have between them?",
        hint="The responsibilities for each frame sum to 1.",
        why="Every frame is divided among the components, with nothing left over.",
    )
    lines.claim(
        r"\pi_i && = \new{\frac1T \sum_t q_{ti}}",
        pi,
        q.sum(axis=1) / T,
        ask=r"Put this $\mu$ back. What is $\pi_i$?",
        hint=r"$N_i = \sum_t q_{ti}$.",
        why=r"This is $N_i / \mu$, with both written out.",
    )


# %% [markdown]
# So our guess was right, and for every shape:
#
# $$\pi_i = \frac1T \sum_t q_{ti}. \qquad (10)$$
#
# This is a minimum, because each term $-N_i \log\pi_i$ is convex.

# %% [markdown]
# **A good place to pause.** So far: a mixture coefficient is the mean of its responsibilities. Our guesses for the spectrum and the gains remain to be proved.

# %% [markdown]
# ## The best value of one scale
#
# No term of $Q$ contains two components, so we again take one, and drop $i$. The terms of $TQ$ with its spectrum and gains are
#
# $$\sum_t q_t \sum_f \bigg[ \log(\rho_t\lambda_f) + \frac{|y_{ft}|^\gamma}{(\rho_t\lambda_f)^{\gamma/2}} \bigg].$$
#
# We shall find that, as a function of any one $\lambda_f$ or $\rho_t$, called $v$, this is a constant plus
#
# $$g(v) = A \log v + B\, v^{-\gamma/2} ,$$
#
# with $A$ and $B$ positive. The first term penalises a scale that is needlessly large, and the second penalises one that is too small for the data.

# %% [markdown]
# [Lesson 04](04_shape_of_speech.ipynb) minimised just this function to find the best gain of a frame (it wrote $F$ for $A$, and $U$ for $B$). The derivative is zero only where $A/v = \frac{\gamma}{2} B\, v^{-\gamma/2 - 1}$, that is, where $v^{\gamma/2} = \gamma B/(2A)$. So the one minimum is the *best scale*,
#
# $$v = \Big( \frac{\gamma}{2}\, \frac{B}{A} \Big)^{2/\gamma} ,$$
#
# which at $\gamma = 2$ is simply $B/A$. All that is left is to find $A$ and $B$. The picture shows the two terms for $A = 2$, $B = 16$ and $\gamma = 1.5$, on a logarithmic axis.

# %% tags=["balance"]
lesson07.plot_balance(A=2, B=16, gamma=1.5)

# %% [markdown]
# ## The spectrum
#
# The scale $\lambda_f$ of one bin is used in every frame, so its terms form a sum over $t$. We rearrange them until $A$ and $B$ appear.


# %% jupyter={"source_hidden": true}
@unfold("The update of the spectrum")
def the_update_of_lambda(lines):
    y, q, rho, gamma = np.sqrt([4, 6, 24]), np.array([0.9, 0.6, 0.3]), np.array([1, 2, 4]), 1.5

    def bound(lam):
        return -q @ density.log_density(y[None] ** gamma, rho, np.array([lam]), gamma)

    lam = minimize_scalar(bound, bounds=(0.1, 50), options={"xatol": 1e-9}).x
    lines.example = (
        r"bin 1 of the table, with $|y|^2 = (4, 6, 24)$, $q = (0.9, 0.6, 0.3)$ and $\rho = (1, 2, 4)$, "
        rf"but $\gamma = 1.5$. A numerical search finds the minimum of $Q$ at $\lambda_f = {lam:.3f}$."
    )
    lines.start(
        r"\sum_t q_t \bigg[ \log\lambda_f + \frac{|y_{ft}|^\gamma}{(\rho_t\lambda_f)^{\gamma/2}} \bigg]",
        np.sum(q * (np.log(lam) + y**gamma / (rho * lam) ** (gamma / 2))),
        why=r"The terms that contain $\lambda_f$. We have split $\log(\rho_t\lambda_f)$, and dropped $\log\rho_t$, which is fixed.",
    )
    lines.step(
        r"= \sum_t q_t \bigg[ \log\lambda_f + \new{\frac{|y_{ft}|^\gamma}{\rho_t^{\gamma/2}}\, \lambda_f^{-\gamma/2}} \bigg]",
        np.sum(q * (np.log(lam) + y**gamma / rho ** (gamma / 2) * lam ** (-gamma / 2))),
        ask=r"How can we separate $\lambda_f$ from $\rho_t$ in the second term?",
        hint=r"$(ab)^n = a^n b^n$.",
        why="A power of a product is the product of the powers.",
    )
    lines.step(
        r"= \underbrace{\new{\Big( \sum_t q_t \Big)}}_{A} \log\lambda_f"
        r" + \underbrace{\new{\Big( \sum_t q_t \frac{|y_{ft}|^\gamma}{\rho_t^{\gamma/2}} \Big)}}_{B} \lambda_f^{-\gamma/2}",
        np.sum(q) * np.log(lam) + np.sum(q * y**gamma / rho ** (gamma / 2)) * lam ** (-gamma / 2),
        ask=r"Write this as $A \log\lambda_f + B \lambda_f^{-\gamma/2}$. What are $A$ and $B$?",
        hint=r"$\lambda_f$ is the same in every frame, so it can be taken out of a sum over $t$.",
        why=r"Split the sum in two, and take out of each part the factor that contains $\lambda_f$.",
    )
    lines.claim(
        r"\lambda_f && = \new{\bigg( \frac{\gamma}{2}\, \frac{\sum_t q_t\, |y_{ft}|^\gamma / \rho_t^{\gamma/2}}{\sum_t q_t} \bigg)^{2/\gamma}}",
        lam,
        (gamma / 2 * np.sum(q * y**gamma / rho ** (gamma / 2)) / np.sum(q)) ** (2 / gamma),
        ask="Where is the minimum?",
        hint=r"The best scale is $(\gamma B / (2A))^{2/\gamma}$.",
        why="Put this $A$ and $B$ into the formula for the best scale.",
    )


# %% [markdown]
# No other bin's $\lambda$ appeared, so we can update all the bins together. With $i$ put back,
#
# $$\lambda_{fi} = \bigg( \frac{\gamma_i}{2}\, \frac{\sum_t q_{ti}\, |y_{ft}|^{\gamma_i} / \rho_{ti}^{\gamma_i/2}}{\sum_t q_{ti}} \bigg)^{2/\gamma_i}. \qquad (11)$$
#
# Read it from the inside. We divide each power by its frame's gain, raise it to $\gamma/2$, and take the weighted mean. The outer exponent undoes the inner one, and the factor $\gamma/2$ came from the derivative. At $\gamma = 2$ only the weighted mean is left, as we guessed.


# %%
def new_spectrum(powers, q, rho, gamma):
    """The update (11) for one component. powers (F, T), q and rho (T,) → (F,)."""
    terms = (powers / rho) ** (gamma / 2)
    mean = np.average(terms, axis=1, weights=q)  # over the frames
    return (gamma / 2 * mean) ** (2 / gamma)


# %% [markdown]
# What do the exponents achieve? Take one bin, with gains and responsibilities of 1, and compare the powers $(1, 1, 1, 1)$ with $(1, 1, 1, 81)$, which end in a click.

# %%
two_cases = np.array([[1, 1, 1, 1], [1, 1, 1, 81]])  # passed as two bins, which are fitted separately
for gamma in (2, 1):
    calm, clicked = new_spectrum(two_cases, np.ones(4), np.ones(4), gamma)
    print(f"γ = {gamma}: the click raises λ from {calm:g} to {clicked:g}")

# %% tags=["prose-check"]
# The factors by which the click raises λ.
assert np.allclose(new_spectrum(two_cases, np.ones(4), np.ones(4), 2), [1, 21])
assert np.allclose(new_spectrum(two_cases, np.ones(4), np.ones(4), 1), [0.25, 0.25 * 9])

# %% [markdown]
# The click multiplies a Gaussian's scale by 21. At $\gamma = 1$ it multiplies the scale by only 9, because we average the square roots $(1, 1, 1, 9)$, and square their mean. A heavy-tailed component expects the odd loud value, and is less disturbed by one. (Why is $\lambda$ only 0.25 without the click? That is the factor $\gamma/2$, squared: the scale is the variance only at $\gamma = 2$.)
#
# For a component with no frames, (11) is $0/0$; [appendix A5](A5_safeguards.ipynb) shows how the library avoids that.

# %% [markdown]
# ## The frame gains
#
# The gain $\rho_t$ of one frame is used in every bin, so its terms form a sum over $f$. Watch what becomes of the responsibility.


# %% jupyter={"source_hidden": true}
@unfold("The update of a frame's gain")
def the_update_of_rho(lines):
    y, q, lam, gamma, F = np.sqrt([6, 6]), 0.6, np.array([4, 2]), 1.5, 2

    def bound(rho):
        return -q * density.log_density(y[:, None] ** gamma, np.array([rho]), lam, gamma).item()

    rho = minimize_scalar(bound, bounds=(0.1, 50), options={"xatol": 1e-9}).x
    lines.example = (
        r"frame 2 of the table, with $F = 2$, $|y|^2 = (6, 6)$ and $q_t = 0.6$; $\lambda = (4, 2)$ and $\gamma = 1.5$. "
        rf"A numerical search finds the minimum of $Q$ at $\rho_t = {rho:.3f}$."
    )
    lines.start(
        r"q_t \sum_f \bigg[ \log\rho_t + \frac{|y_{ft}|^\gamma}{(\rho_t\lambda_f)^{\gamma/2}} \bigg]",
        q * np.sum(np.log(rho) + y**gamma / (rho * lam) ** (gamma / 2)),
        why=r"The terms that contain $\rho_t$. This time we have dropped $\log\lambda_f$.",
    )
    lines.step(
        r"= \underbrace{\new{q_t F}}_{A}\, \log\rho_t"
        r" + \underbrace{\new{\Big( q_t \sum_f \frac{|y_{ft}|^\gamma}{\lambda_f^{\gamma/2}} \Big)}}_{B} \rho_t^{-\gamma/2}",
        q * F * np.log(rho) + q * np.sum(y**gamma / lam ** (gamma / 2)) * rho ** (-gamma / 2),
        ask=r"Write this as $A \log\rho_t + B \rho_t^{-\gamma/2}$. What are $A$ and $B$?",
        hint=r"$\rho_t$ is the same in all $F$ bins.",
        why=r"$\log\rho_t$ is added $F$ times, and $\rho_t^{-\gamma/2}$ comes out of the other sum.",
    )
    lines.claim(
        r"\rho_t && = \new{\bigg( \frac{\gamma}{2}\, \frac{q_t \sum_f |y_{ft}|^\gamma / \lambda_f^{\gamma/2}}{q_t F} \bigg)^{2/\gamma}}",
        rho,
        (gamma / 2 * q * np.sum(y**gamma / lam ** (gamma / 2)) / (q * F)) ** (2 / gamma),
        ask="Where is the minimum?",
        hint=r"The best scale is $(\gamma B / (2A))^{2/\gamma}$.",
        why="Put this $A$ and $B$ into the formula for the best scale.",
    )
    lines.step(
        r"= \bigg( \frac{\gamma}{2}\, \new{\frac1F \sum_f} \frac{|y_{ft}|^\gamma}{\lambda_f^{\gamma/2}} \bigg)^{2/\gamma}",
        (gamma / 2 / F * np.sum(y**gamma / lam ** (gamma / 2))) ** (2 / gamma),
        ask="Something cancels here that did not cancel for the spectrum. What?",
        hint="How many different responsibilities does the fraction contain?",
        why=r"All the bins of a frame have the one responsibility $q_t$, so a plain mean is left.",
    )


# %% [markdown] tags=["gain-update"]
# With $i$ put back,
#
# $$\rho_{ti} = \bigg( \frac{\gamma_i}{2}\, \frac1F \sum_f \frac{|y_{ft}|^{\gamma_i}}{\lambda_{fi}^{\gamma_i/2}} \bigg)^{2/\gamma_i}. \qquad (12)$$
#
# This is lesson 04's best gain. The responsibility has cancelled, which explains our third slice through $Q$. If $q_{ti} = 0$, the gain drops out of $Q$ and any value would do, but we still use (12), so that every component comes to the next E-step with its best fit to every frame.


# %%
def new_gains(powers, lam, gamma):
    """The update (12) for one component. powers (F, T), lam (F,) → (T,)."""
    terms = (powers / lam[:, None]) ** (gamma / 2)
    mean = np.mean(terms, axis=0)  # over the bins
    return (gamma / 2 * mean) ** (2 / gamma)


# %% [markdown]
# Take a single Gaussian component, and hold its spectrum at $\lambda_f = 1$. Then every responsibility is 1, and this update is all that is left of EM. It reads $\rho_t = \frac1F \sum_f |y_{ft}|^2$, which is the variance of [lesson 03b](03b_first_separator.ipynb). **The line that you wrote there was an M-step.**

# %% tags=["on-screen"]
sigma = np.mean(table_powers, axis=0)  # the line of lesson 03b
assert np.allclose(new_gains(table_powers, np.ones(2), gamma=2), sigma), "(12) should reduce to that line."

# %% [markdown]
# ## Taking turns
#
# Each of these updates uses the other's parameter. Must the second see the result of the first?
#
# $Q$ contains only the products $\rho_t\lambda_f$, so doubling the spectrum and halving the gains changes nothing, and either factor can correct an error in the product. Take one Gaussian component, one bin and one frame, of power 1. Then $Q = \log(\rho\lambda) + 1/(\rho\lambda)$ is least at $\rho\lambda = 1$, and the updates reduce to $\lambda = 1/\rho$ and $\rho = 1/\lambda$.

# %% [markdown]
# Start from $\lambda = 8$ and $\rho = 2$, whose product is 16 times too large. The spectrum's update chooses $\lambda = 1/2$, which alone makes the product 1. Now for the gain.
#
# | The update of $\rho$ is given | and chooses | so that $\rho\lambda$ is | and $Q$, which was 2.8, is |
# | :-- | :-- | :-- | :-- |
# | the new $\lambda = 1/2$ | $\rho = 2$ | 1 | 1 |
# | the old $\lambda = 8$ | $\rho = 1/8$ | 1/16 | 13.2 |
#
# In the first row the updates go *in turn*, and the second finds nothing left to correct. In the second they go *at once*. Each removes the whole factor of 16, so the product ends 16 times too small, and $Q$ rises.

# %% [markdown]
# **Predict.** If we go on updating at once, will the product settle at 1, move ever further from it, or do something else? Work one more iteration by hand.

# %% jupyter={"source_hidden": true} tags=["turns"]
# Take four iterations each way from λ = 8 and ρ = 2, and draw the paths.
one = np.ones(1)
paths = {"in turn": [(8 * one, 2 * one)], "at once": [(8 * one, 2 * one)]}
for name, path in paths.items():
    for _ in range(4):
        old_lam, old_rho = path[-1]
        new_lam = new_spectrum(one[None], one, old_rho, gamma=2)
        new_rho = new_gains(one[None], new_lam if name == "in turn" else old_lam, gamma=2)
        path.append((new_lam, new_rho))

products = {name: np.prod(path, axis=(1, 2)) for name, path in paths.items()}
heights = {name: np.log(product) + 1 / product for name, product in products.items()}
excess = {name: height - 1 for name, height in heights.items()}
hidden(lesson07.plot_turns(lambda lam, rho: np.log(rho * lam) + 1 / (rho * lam) - 1, paths, excess))

# %% tags=["prose-check"]
# The table, and the answer.
assert np.allclose(np.ravel([steps[1] for steps in paths.values()]), [1 / 2, 2, 1 / 2, 1 / 8])
assert np.allclose(products["in turn"], [16, 1, 1, 1, 1])
assert np.allclose(products["at once"], [16, 1 / 16, 16, 1 / 16, 16])
assert np.allclose([*heights["at once"][:2], heights["in turn"][1]], [2.8, 13.2, 1], atol=0.05)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# It swings for ever, since the next iteration gives $\lambda = 8$ and $\rho = 2$ again. All the best pairs lie along the grey valley $\rho\lambda = 1$. Updates in turn reach it in one step, whereas updates at once jump across it and back, and every other jump raises $Q$, as the right panel shows.
#
# </details>

# %% [markdown]
# Each formula minimises $Q$ *with the other parameter held fixed*, and promises nothing otherwise. So **give the second update the result of the first**, which is called *coordinate descent*. With many bins and frames, one pass seldom reaches the joint minimum, and it need not: it is enough that neither update can raise $Q$.

# %% [markdown]
# ## Fitting a talker
#
# Here is one whole iteration of EM, with one shape for all components. The density (3) and the E-step (8) are the library's, and the M-steps are ours.


# %% tags=["iteration"]
def em_iteration(powers, pi, lam, rho, gamma):
    """powers (F, T), pi (I,), lam (I, F), rho (I, T) → the new pi, lam and rho."""
    log_p = density.log_density(powers ** (gamma / 2), rho, lam, gamma)  # (I, T)
    q = np.exp(jensen.e_step(np.log(pi), log_p))  # (8)

    pi = q.mean(axis=1)  # (10)
    lam, rho = lam.copy(), rho.copy()
    for i in range(len(pi)):
        lam[i] = new_spectrum(powers, q[i], rho[i], gamma)  # (11)
        rho[i] = new_gains(powers, lam[i], gamma)  # (12), given the new spectrum
    return pi, lam, rho


# %% [markdown]
# We run it on the loaded power of the talker from the start of the lesson. We choose $\gamma = 1.5$, because at $\gamma = 2$ a forgotten $\gamma/2$ or $2/\gamma$ would go unnoticed.
#
# The components must start out different, or they would receive the same updates for ever. We borrow the library's start, which fits one to the quieter half of the frames and the other to the louder half<span class="on-screen">, and compare our parameters with the library's at each iteration</span>.

# %% tags=["descent"]
gamma = 1.5
library = iva.CGGMM(gamma=gamma)  # the library's mixture model, with two components
library.start(talker, np.random.default_rng(7))
pi, lam, rho = library.pi[0], library.lam[0], library.rho[0]  # [0] picks our only output

costs = []
for _ in range(15):
    log_p = density.log_density(talker[0] ** (gamma / 2), rho, lam, gamma)
    costs.append(mixture.contrast(np.log(pi), log_p))

    pi, lam, rho = em_iteration(talker[0], pi, lam, rho, gamma)
    library.update(talker)  # one iteration of the library's EM
    assert np.allclose(pi, library.pi[0]), "Our π differs from the library's. See (10)."
    assert np.allclose(lam / library.lam[0], 1), "Our λ differs from the library's. See (11)."
    assert np.allclose(rho / library.rho[0], 1), "Our ρ differs from the library's. See (12)."

assert np.all(np.diff(costs) < 1e-6), "The cost rose, which no iteration of EM can make it do."
plot_costs({f"our EM, γ = {gamma}": costs}, ylabel="prior's part of J")

# %% [markdown]
# The cost never rises, and soon levels off. (It is negative because a narrow density can be far above 1.)
#
# The library's M-steps differ from ours only in bookkeeping. They take $|y|^\gamma$ as `y_gamma`, and keep $q$ and $\pi$ as logs, so `logaddexp.reduce(log_q)` is $\log\sum_t q_t$, and `softmax(log_q)` is $q_t / \sum_t q_t$.

# %%
show_source(m_step.update_pi, m_step.update_lam, m_step.update_rho)

# %% [markdown]
# ## Summary
#
# - A mixture coefficient (10) is the mean of its component's responsibilities.
# - The spectrum (11) is a weighted mean over frames, with the gains divided out. A gain (12) is a plain mean over bins, with the spectrum divided out. Both are cases of the best scale.
# - Only the product $\rho\lambda$ matters. Update the two in turn, or the same error is corrected twice.
#
# It remains to improve the outputs themselves, through the demixing matrix inside $|y|^\gamma$. [Lesson 08](08_tangent_bound.ipynb) makes the tool for that.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# [Meng and Rubin (1993)](A6_bibliography.ipynb#Meng-and-Rubin-(1993)) studied this variant of EM, in which several simple steps replace one hard M-step. [Hao et al. (2010)](A6_bibliography.ipynb#Hao-et-al.-(2010)) fitted Gaussian mixture models for IVA, and [Gu et al. (2019)](A6_bibliography.ipynb#Gu-et-al.-(2019)) added the frame gain.
#
# - [Bishop (2006)](A6_bibliography.ipynb#Bishop-(2006)) derives the M-steps of an ordinary Gaussian mixture model in section 9.2, and explains Lagrange multipliers in appendix E.
# - [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)), section III, state our three updates without their derivation.
# - [Févotte et al. (2009)](A6_bibliography.ipynb#Févotte-et-al.-(2009)) describe a variance by a *sum* of products of a spectrum and a gain, the idea behind ILRMA in [lesson 11](11_other_priors.ipynb).

# %% [markdown]
# ## Exercises
#
# ### Exercise 07.1 · The gains, from complex outputs
#
# Our `new_gains` took the powers and a single component. Write the update of the frame gains, (12), for all the components of one output, each with its own shape. Write all the steps inside your function.
#
# `y` is complex, (F, T); `lam` is (I, F); `gamma` is (I,). Return $\rho$ as (I, T).


# %% nbgrader={"grade": false, "grade_id": "07_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_rho(y, lam, gamma):
    """Return ρ of (12), (I, T)."""
    ### BEGIN SOLUTION
    rho = []
    for spectrum, shape in zip(lam, gamma):
        terms = (np.abs(y) ** 2 / spectrum[:, None]) ** (shape / 2)  # (F, T)
        rho.append((shape / 2 * terms.mean(axis=0)) ** (2 / shape))
    return np.array(rho)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "07_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("07.1", my_rho)

# %% [markdown]
# ### Exercise 07.2 · Pin down the scale
#
# Multiplying a component's spectrum by any $c > 0$, and dividing its gains by $c$, changes nothing. To compare the spectra of two fits, you must first remove that freedom.
#
# Given `lam` (I, F) and `rho` (I, T), return a new pair `(lam, rho)` with the same products $\rho_{ti}\lambda_{fi}$, in which $\sum_f \log\lambda_{fi} = 0$ for each component.


# %% nbgrader={"grade": false, "grade_id": "07_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def pin_scale(lam, rho):
    """Return (lam, rho), of shapes (I, F) and (I, T)."""
    ### BEGIN SOLUTION
    c = np.exp(np.log(lam).mean(axis=1, keepdims=True))  # the geometric mean, (I, 1)
    return lam / c, rho * c
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "07_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("07.2", pin_scale)

# %% [markdown]
# ### Exercise 07.3 · Keep every mixture coefficient above zero
#
# Once a mixture coefficient is 0, the E-step never gives its component a frame again. To prevent this, add the penalty $-\frac{\alpha}{T}\sum_i \log\pi_i$ to $Q$, for some $\alpha > 0$. (In Bayesian statistics this is called a Dirichlet prior on $\pi$.) Find the new $h$, and repeat the derivation with the Lagrange multiplier.
#
# `q` is (I, T) and `alpha` is a number. Return $\pi$ as (I,). What does a component with no frames get?


# %% nbgrader={"grade": false, "grade_id": "07_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def pi_with_prior(q, alpha):
    """Return the π that minimises Q plus the penalty, (I,)."""
    ### BEGIN SOLUTION
    I, T = q.shape
    return (q.sum(axis=1) + alpha) / (T + I * alpha)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "07_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("07.3", pi_with_prior)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# A small coefficient, but never zero. The penalty acts as if every component had been given $\alpha$ extra frames.
#
# </details>

# %% [markdown]
# ### Exercise 07.4 · One spectrum for all (transfer)
#
# Suppose that all the components have the same spectrum, $\lambda_{fi} = \lambda_f$, and the same shape $\gamma$, but keep their own gains. Collect the terms of $Q$ that contain $\lambda_f$, which come from every component. Find the new $A$ and $B$, and use the formula for the best scale.
#
# `y` is complex, (F, T); `q` and `rho` are (I, T); `gamma` is a number. Return $\lambda$ as (F,). Can this update ever be 0/0?


# %% nbgrader={"grade": false, "grade_id": "07_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def shared_lam(y, q, rho, gamma):
    """Return the shared λ that minimises Q, (F,)."""
    ### BEGIN SOLUTION
    A = q.sum()  # which is T, and never 0
    frame_factor = np.sum(q / rho ** (gamma / 2), axis=0)  # over the components, (T,)
    B = np.abs(y) ** gamma @ frame_factor  # over the frames, (F,)
    return (gamma * B / (2 * A)) ** (2 / gamma)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "07_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("07.4", shared_lam)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# No. The denominator adds up the responsibilities of all the components, and that sum is always $T$.
#
# </details>
