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
# # 04 · The shape of speech
#
# **Question.** A blind method knows a talker only through a probability density. Which density describes speech, and how can it keep all the frequencies of one talker in one output?
#
# **Aims.** By the end you can
#
# - derive the complex generalised Gaussian density, and say what its parameters describe;
# - show that fitting one gain to each frame makes the bins dependent, the central step of IVA;
# - explain why changes of loudness look like heavy tails;
# - turn a density into the weight that a separator uses.
#
# **Time.** About 100 minutes to read, and 55 for the exercises.

# %%
import numpy as np
from scipy import integrate, optimize, special

import iva_teach as iva
from iva_teach.acoustics.recordings import recording_or
from iva_teach.course import check
from iva_teach.derivation import demixing, density
from iva_teach.views import (
    hidden,
    lesson04,
    listen,
    pipeline,
    plot_spectrograms,
    show_source,
    show_table,
    unfold,
)

# %% [markdown]
# ## Recap
#
# The STFT turns a source into complex values $s_{ft}$, in $F$ bins and $T$ frames, with magnitude $|s|$ and power $|s|^2$. The *prior* $p$ is the density that we assume for a source, and we seek outputs $\mathbf{y}_{ft} = \mathbf{W}_f \mathbf{x}_{ft}$ whose *contrast function* $G = -\log p$ is small. Bins that are treated separately come out in different orders, which is the permutation problem. Your separator of [lesson 03b](03b_first_separator.ipynb) avoided it by giving all the bins of a frame one variance, and so one *weight*:
#
# $$\sigma_{kt} = \frac1F \sum_f |y_{ft}^k|^2, \qquad \varphi_{kt} = \frac{1}{\sigma_{kt}} .$$
#
# Why does that work, and can the prior be better?

# %% tags=["pipeline"]
pipeline("prior", "weights")

# %% [markdown]
# ## Speech on the complex plane
#
# Let us look at the data first: one synthetic voice with no room, from 0.1 to 4 kHz, without its pauses.

# %%
stft = iva.STFT(4096)


def speech_bins(audio):
    hertz = stft.frequencies(16000)
    S = stft.forward(audio)[(hertz > 100) & (hertz < 4000)]
    frame_power = np.mean(abs(S) ** 2, axis=0)
    return S[:, frame_power > 0.01 * frame_power.mean()]


S = speech_bins(iva.voice("cori"))  # (F, T)

# %% [markdown]
# We pool all the bins and frames in one histogram on the complex plane, beside complex Gaussian noise. Both have a mean power of 1, and brighter means more values.

# %% jupyter={"source_hidden": true} tags=["clouds"]
# Draw speech beside Gaussian noise, and count the very small and very large values of each.
rng = np.random.default_rng(4)
noise = (rng.normal(size=S.shape) + 1j * rng.normal(size=S.shape)) / np.sqrt(2)
fractions = {}
for name, values in {"speech": S, "noise": noise}.items():
    magnitude = abs(values) / np.sqrt(np.mean(abs(values) ** 2))
    fractions[name] = np.mean(magnitude < 0.1), np.mean(magnitude > 5)
    print(f"{name}: {fractions[name][0]:.1%} of magnitudes are below 0.1, {fractions[name][1]:.2%} above 5")
lesson04.plot_clouds(
    {"speech": S, "Gaussian noise": noise},
    alt="Two circular clouds. Speech has a tiny bright core and a wide halo. Gaussian noise is a soft disc.",
)

# %% [markdown]
# The phase of a value depends on where its frame happens to start, so no phase is preferred. A density that depends on the magnitude $|s|$ alone is called **circular**.
#
# Speech is also *super-Gaussian*, with a sharp peak and heavy tails. More than half of its magnitudes are below 0.1, yet nearly one in a hundred exceeds 5, which the Gaussian, as we shall see, does about once in $10^{11}$ draws. We need circular densities whose tails we can choose.

# %% [markdown]
# ## A Gaussian with an adjustable exponent
#
# A complex Gaussian of variance (mean power) $\lambda$ has independent real and imaginary parts of variance $\lambda/2$, so its density is proportional to $e^{-(\mathrm{Re}\,s)^2/\lambda}\, e^{-(\mathrm{Im}\,s)^2/\lambda} = \exp(-|s/\sqrt\lambda|^2)$. The square makes its tails fall fast, so we replace that 2 by any $\gamma > 0$, called the **shape**:
#
# $$p(s) = \frac{1}{Z} \exp\left(-\left|\frac{s}{\sqrt\lambda}\right|^\gamma\right).$$
#
# This is the **complex generalised Gaussian** density ([Novey et al. (2010)](A6_bibliography.ipynb#Novey-et-al.-(2010))). The **scale** $\lambda$ sets its width, and the **normaliser** $Z$ makes the total probability 1. Here is the exponential alone, for $\lambda = 1$.

# %% tags=["shapes"]
lesson04.plot_shapes()

# %% [markdown]
# At $|s| = 3$ the Gaussian has the height $e^{-9} \approx 0.0001$, while $\gamma = 1$, the Laplace density, has $e^{-3} \approx 0.05$. A shape below 2 gives a sharp peak and heavy tails, as speech has, and one above 2 a flat top and hardly any tails.

# %% [markdown]
# ### The normaliser
#
# We cannot ignore $Z$, because we shall fit $\lambda$ to data. The exponential alone grows with $\lambda$, so without $Z$ the best fit would be infinitely wide.
#
# A density on the complex plane is probability per unit of *area*. Ours is circular, so we cut the plane into rings of radius $r = |s|$, width $dr$ and area $2\pi r\,dr$.

# %%
lesson04.plot_ring()

# %% [markdown]
# Try $\gamma = 1$ and $\lambda = 1$ first. Then $Z = 2\pi \int_0^\infty r e^{-r}\,dr$, and integration by parts gives $Z = 2\pi$.
#
# For other shapes we change the variable until the integral is a **Gamma function**, $\Gamma(a) = \int_0^\infty u^{a-1} e^{-u}\,du$. This extends the factorial: $\Gamma(a + 1) = a\,\Gamma(a)$, and $\Gamma(n + 1) = n!$ for a whole number $n$.


# %% jupyter={"source_hidden": true}
@unfold("The normaliser")
def the_normaliser(lines):
    gamma, lam = 0.5, 3

    def integral(f):
        return integrate.quad(f, 0, np.inf)[0]

    lines.example = r"$\gamma = 0.5$ and $\lambda = 3$. The integrals are done numerically."
    lines.start(
        r"Z = \int_0^\infty e^{-(r/\sqrt\lambda)^\gamma}\, 2\pi r\,dr",
        integral(lambda r: np.exp(-((r / np.sqrt(lam)) ** gamma)) * 2 * np.pi * r),
        why="The height on each ring times the ring's area, added up over the rings.",
    )
    lines.step(
        r"= \new{\pi \int_0^\infty e^{-(v/\lambda)^{\gamma/2}}\, dv}",
        np.pi * integral(lambda v: np.exp(-((v / lam) ** (gamma / 2)))),
        ask=r"Use the power $v = r^2$ as the variable. What does the area $2\pi r\,dr$ become?",
        hint=r"Differentiate $v = r^2$.",
        why=r"With $v = r^2$ we have $dv = 2r\,dr$, so a ring has the area $\pi\,dv$.",
    )
    lines.step(
        r"= \pi \int_0^\infty \new{e^{-u}\; \lambda\, \frac{2}{\gamma}\, u^{2/\gamma - 1}\, du}",
        np.pi * integral(lambda u: np.exp(-u) * lam * 2 / gamma * u ** (2 / gamma - 1)),
        ask=r"We want a plain $e^{-u}$, so put $u = (v/\lambda)^{\gamma/2}$. What is $dv$?",
        hint=r"Solve for $v$ first: $v = \lambda u^{2/\gamma}$.",
        why=r"Put $v = \lambda u^{2/\gamma}$, whose derivative is $\lambda\,(2/\gamma)\,u^{2/\gamma - 1}$.",
    )
    lines.step(
        r"= \pi \lambda\, \frac{2}{\gamma}\, \new{\Gamma(2/\gamma)}",
        np.pi * lam * 2 / gamma * special.gamma(2 / gamma),
        ask="Take the constants outside. Which integral is left?",
        hint=r"Compare it with $\Gamma(a) = \int_0^\infty u^{a-1} e^{-u}\,du$.",
        why=r"It is the Gamma function at $a = 2/\gamma$.",
    )
    lines.step(
        r"= \pi\, \new{\Gamma(2/\gamma + 1)}\, \lambda",
        np.pi * special.gamma(2 / gamma + 1) * lam,
        ask=r"How can the factor $2/\gamma$ be taken into the Gamma function?",
        hint=r"$a\,\Gamma(a) = \Gamma(a + 1)$.",
        why=r"Use $a\,\Gamma(a) = \Gamma(a + 1)$. In the example, $\Gamma(5) = 24$ and $Z = 72\pi$.",
    )


# %% [markdown] tags=["one-value"]
# So the density of one value is
#
# $$p(s) = \frac{1}{\pi\, \Gamma(2/\gamma + 1)\, \lambda} \exp\left(-\left|\frac{s}{\sqrt\lambda}\right|^\gamma\right).$$
#
# At $\gamma = 1$ and $\lambda = 1$ the normaliser is $\pi\,\Gamma(3) = 2\pi$, as by hand. At $\gamma = 2$ we have the complex Gaussian, $p(s) = e^{-|s|^2/\lambda} / (\pi\lambda)$.

# %% [markdown]
# ### Drawing samples, and the mean power
#
# The derivation labelled each ring by $u = |s/\sqrt\lambda|^\gamma$. With $a = 2/\gamma$, its third line says that a ring adds $\pi\lambda a\, u^{a-1} e^{-u}\,du$ to a total of $\pi\lambda a\,\Gamma(a)$. Dividing the one by the other, we find that $u$ has the density $u^{a-1} e^{-u} / \Gamma(a)$, the *Gamma distribution* with parameter $a$.
#
# For a Gaussian, $a = 1$ and this density is $e^{-u}$. The magnitude exceeds 5 when $u > 25/\lambda$, which has the probability $e^{-25/\lambda}$. At $\lambda = 1$, that is our once in $10^{11}$ draws.
#
# To draw $s$, we draw $u$, turn it into a magnitude, and choose a random phase.

# %%
gamma, lam = 1.0, 3.0
rng = np.random.default_rng(1)
u = rng.gamma(2 / gamma, size=200_000)
magnitude = np.sqrt(lam) * u ** (1 / gamma)
phase = rng.uniform(0, 2 * np.pi, size=200_000)
draws = magnitude * np.exp(1j * phase)
print(f"mean power: {np.mean(abs(draws) ** 2):.0f}")

# %% [markdown] tags=["mean-power"]
# The scale was 3, but the mean power is 18. The power is $|s|^2 = \lambda u^a$, and the mean of $u^a$ is $\int_0^\infty u^a\, u^{a-1} e^{-u}\,du\,/\,\Gamma(a) = \Gamma(2a)/\Gamma(a)$, so
#
# $$\mathrm{E}|s|^2 = \lambda\, \frac{\Gamma(4/\gamma)}{\Gamma(2/\gamma)} .$$
#
# The ratio is 1 at $\gamma = 2$, but 6 at $\gamma = 1$ and 840 at $\gamma = 0.5$. **The scale is the variance only when $\gamma = 2$**, so never compare scales across shapes.

# %% tags=["prose-check"]
# The numbers so far, and the library's density, moments and sampler.
assert fractions["speech"][0] > 0.5 and 1 / 150 < fractions["speech"][1] < 1 / 100
assert 1e-11 < np.exp(-25) < 2e-11
assert np.allclose([np.exp(-9), np.exp(-3)], [0.0001, 0.05], rtol=0.01, atol=3e-5)
beyond_5 = integrate.quad(lambda r: 2 * np.pi * r * density.density(r, 1, 9, 2), 5, np.inf)[0]
assert np.isclose(beyond_5, np.exp(-25 / 9))
assert np.isclose(density.density(0, 1, 1, 1), 1 / (2 * np.pi))
assert np.isclose(density.density(2j, 1, 3, 0.5), np.exp(-((2 / np.sqrt(3)) ** 0.5)) / (72 * np.pi))
assert np.allclose([density.moment(2, 1, 1, shape) for shape in (2, 1, 0.5)], [1, 6, 840])
for sample in (draws, density.sample(2, 1.5, 1, 200_000, np.random.default_rng(2))):
    assert abs(np.mean(abs(sample) ** 2) - 18) < 0.4 and abs(sample.mean()) < 0.05

# %% [markdown]
# ## From one bin to a frame
#
# One scale cannot serve a whole spectrogram, since low frequencies are stronger than high ones, and some syllables louder than others. So [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) give bin $f$ of frame $t$ the scale $\rho_t \lambda_f$. The **spectrum** $\boldsymbol\Lambda = (\lambda_1, \dots, \lambda_F)$ says how strong each bin usually is, and the **frame gain** $\rho_t$ how loud the whole frame is. With the spectrum $(4, 1)$, a frame with $\rho_t = 10$ has the scales $(40, 10)$.

# %% [markdown]
# For now, let $\lambda_f$ be the mean power of bin $f$, and $\rho_t$ that of frame $t$ once $\lambda_f$ is divided out. ([Lesson 07](07_m_steps.ipynb) fits both properly.)


# %% tags=["factors"]
def scales(S):
    lam = np.mean(abs(S) ** 2, axis=1, keepdims=True)  # (F, 1)
    rho = np.mean(abs(S) ** 2 / lam, axis=0)  # (T,)
    return rho, lam


speech_rho, speech_lam = scales(S)
speech_scale = speech_rho * speech_lam  # (F, T)
lesson04.plot_factors(abs(S) ** 2, speech_scale)

# %% [markdown] tags=["frame-density"]
# In the middle, the horizontal stripes are $\lambda_f$ and the vertical ones $\rho_t$. They follow the tilt of the spectrum and the rhythm of the syllables, but not the harmonics, the bright dashes that move with the pitch. Those remain in the ratio on the right (which has its own colour scale), and the shape must allow for them.
#
# Given their scales, we take the bins to be independent, so the density of a frame $\mathbf{s}_t = (s_{1t}, \dots, s_{Ft})$ is a product. It is the paper's equation (3):
#
# $$p(\mathbf{s}_t \mid \rho_t \boldsymbol\Lambda, \gamma) = \prod_f \frac{1}{\pi\, \Gamma(2/\gamma + 1)\, \rho_t \lambda_f} \exp\left(-\left|\frac{s_{ft}}{\sqrt{\rho_t \lambda_f}}\right|^\gamma\right). \qquad (3)$$

# %% [markdown]
# ## What makes the bins dependent
#
# There seems to be a fault in (3). Its contrast $G = -\log p$ is a *sum* over the bins, just what gave us the permutation problem. With fixed scales, each $\mathbf{W}_f$ would appear in its own terms only, and each bin would choose its own order.
#
# But nobody tells us how loud a talker is in frame $t$, so we choose the $\rho_t$ that minimises the contrast. That choice ties all the bins of the frame together, and IVA rests on this **dependence between bins**.

# %% [markdown]
# ### Two bins by hand
#
# Take one frame of one output, with two bins, $\gamma = 2$ and $\lambda_1 = \lambda_2 = 1$. By (3), each bin adds $\log(\pi\rho) + |y_f|^2/\rho$ to the contrast, in natural logs. Without the constant,
#
# $$G = 2\log\rho + \frac{|y_1|^2 + |y_2|^2}{\rho} .$$
#
# The first term penalises a gain that is too large, and the second penalises one that is too small. The derivative $2/\rho - (|y_1|^2 + |y_2|^2)/\rho^2$ is zero when $\rho$ is the *mean of the two powers*. At that best gain the second term is 2, so $G = 2\log\rho + 2$.

# %% [markdown]
# Suppose that talker 1 has the power 9 in both bins, and talker 2 the power 1. Both bins are perfectly separated, but bin 2 may be in the wrong order. Each output gets its own best gain.
#
# | | Powers in output 1 | Powers in output 2 | Best gains | Sum of the two contrasts |
# | :-- | :-: | :-: | :-: | :-- |
# | bins in order | (9, 9) | (1, 1) | 9 and 1 | (2 log 9 + 2) + (2 log 1 + 2) = 8.39 |
# | bin 2 swapped | (9, 1) | (1, 9) | 5 and 5 | (2 log 5 + 2) + (2 log 5 + 2) = 10.44 |
#
# The swap costs about 2 more. It leaves each output with a loud bin and a quiet one, and the compromise $\rho = 5$ suits neither.


# %% jupyter={"source_hidden": true} tags=["gains"]
# Draw the contrast of each output against its gain, with a dot at each minimum.
def two_bin_contrast(powers, rho):
    return 2 * np.log(rho) + sum(powers) / rho


lesson04.plot_gains({"Bins in order": [(9, 9), (1, 1)], "Bin 2 swapped": [(9, 1), (1, 9)]}, two_bin_contrast)

# %% [markdown]
# **Predict.** A more flexible prior would give every *bin* of every frame its own gain, and so fit any output at least as well. What would the two rows cost? Is it the better prior for separation?

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# Each gain would equal its bin's power, for a contrast of $\log|y|^2 + 1$. Both rows contain the same four powers, so both would cost 8.39. This prior cannot see the swap, and is useless to us: many bins must share *one* fitted gain.
#
# </details>

# %% tags=["prose-check"]
# The table, and the answer.
assert round(two_bin_contrast((9, 9), 9) + two_bin_contrast((1, 1), 1), 2) == 8.39
assert round(two_bin_contrast((9, 1), 5) + two_bin_contrast((1, 9), 5), 2) == 10.44
assert round(2 * (np.log(9) + 9 / 9) + 2 * (np.log(1) + 1 / 1), 2) == 8.39

# %% [markdown]
# **A good place to pause.** So far: with two bins, fitting one gain to the frame makes a swap cost more.

# %% [markdown] tags=["any-frame"]
# ### Any number of bins, and any shape
#
# We repeat the two moves: find the best gain, and put it back. (Statisticians call this *profiling out* the gain.) Take $-\log$ of (3) for one frame of an output, and drop $t$:
#
# $$G = F\log\rho + \rho^{-\gamma/2}\, U + C, \qquad U = \sum_f \left(\frac{|y_f|^2}{\lambda_f}\right)^{\gamma/2} .$$
#
# Here $U$ measures how loud the frame is against the spectrum; by hand it was $|y_1|^2 + |y_2|^2$. The rest of the normaliser, $C = \sum_f \log\big(\pi\,\Gamma(2/\gamma + 1)\,\lambda_f\big)$, contains neither $\rho$ nor $y$. Since $G$ grows without limit as $\rho$ goes to 0 or $\infty$, its minimum is where its derivative is zero.


# %% jupyter={"source_hidden": true}
@unfold("Minimising over the frame gain")
def the_profiled_gain(lines):
    F, gamma, lam, y = 3, 0.5, np.array([9, 4, 1]), np.array([3, 8j, -9])
    U = np.sum((abs(y) ** 2 / lam) ** (gamma / 2))
    C = np.sum(np.log(np.pi * special.gamma(2 / gamma + 1) * lam))

    def G(rho):
        return -density.log_density(abs(y[:, None]) ** gamma, np.array([rho]), lam, gamma).item()

    rho = np.exp(optimize.minimize_scalar(lambda log_rho: G(np.exp(log_rho))).x)
    lines.example = (
        r"$F = 3$, $\gamma = 0.5$, $\boldsymbol\Lambda = (9, 4, 1)$ and magnitudes $|y_f| = (3, 8, 9)$, so that "
        rf"$U = 1 + 2 + 3 = 6$. A numerical search finds the best gain $\rho = {rho:.4f}$."
    )
    lines.start(
        r"G - C = F\log\rho + \rho^{-\gamma/2}\, U",
        G(rho) - C,
        why=r"The part of the contrast that depends on $\rho$.",
    )
    lines.claim(
        r"\frac{F}{\rho} && = \frac{\gamma}{2}\, \rho^{-\gamma/2 - 1}\, U",
        F / rho,
        gamma / 2 * rho ** (-gamma / 2 - 1) * U,
        ask=r"Differentiate by $\rho$, and set the derivative to zero. Which two terms must be equal?",
        hint=r"The derivative of $\log\rho$ is $1/\rho$, and that of $\rho^b$ is $b\,\rho^{b-1}$.",
        why="At the best gain, the first term rises just as fast as the second falls.",
        tolerance=1e-5,
    )
    lines.claim(
        r"\new{\rho^{-\gamma/2}\, U} && = \new{\frac{2F}{\gamma}}",
        rho ** (-gamma / 2) * U,
        2 * F / gamma,
        ask=r"What does that make the second term of the contrast, $\rho^{-\gamma/2}\,U$?",
        hint=r"Multiply both sides by $2\rho/\gamma$.",
        why=r"Multiply by $2\rho/\gamma$. The term is the same however loud the frame is. By hand it was 2.",
        tolerance=1e-5,
    )
    lines.claim(
        r"\new{\rho} && = \new{\left(\frac{\gamma\, U}{2F}\right)^{2/\gamma}}",
        rho,
        (gamma * U / (2 * F)) ** (2 / gamma),
        ask=r"Solve for $\rho$.",
        hint=r"First get $\rho^{\gamma/2}$ alone on one side.",
        why=r"$\rho^{\gamma/2} = \gamma U / (2F)$. Raise both sides to the power $2/\gamma$.",
        tolerance=1e-5,
    )
    lines.claim(
        r"G - C && = \new{\frac{2F}{\gamma} \log\frac{\gamma\, U}{2F}} + \new{\frac{2F}{\gamma}}",
        G(rho) - C,
        2 * F / gamma * np.log(gamma * U / (2 * F)) + 2 * F / gamma,
        ask="Put the last two lines into the first. What is the contrast at the best gain?",
        hint=r"The log brings the exponent $2/\gamma$ down as a factor.",
        why=r"The fourth line gives $F\log\rho$, and the third gives the other term. No $\rho$ is left.",
    )
    lines.step(
        r"= \new{\frac{2F}{\gamma} \log U} + \frac{2F}{\gamma} \left(\log\frac{\gamma}{2F} + 1\right)",
        2 * F / gamma * np.log(U) + 2 * F / gamma * (np.log(gamma / (2 * F)) + 1),
        ask="Which part of this depends on the output?",
        hint=r"The output appears only in $U$. Split the log of the product.",
        why="Only the first term depends on the output. The second is a constant.",
    )


# %% [markdown] tags=["log-of-sum"]
# The best gain is $\rho = \big(\frac{\gamma U}{2F}\big)^{2/\gamma}$. With $U$ written out, the contrast that remains is
#
# $$\min_\rho\, G = \frac{2F}{\gamma}\, \log \sum_f \left(\frac{|y_f|^2}{\lambda_f}\right)^{\gamma/2} + \text{terms without } y .$$
#
# **The sum over the bins is inside the log, so the contrast is no longer a sum of one term for each bin.** The log is steep for a small sum and flat for a large one, so a loud bin is expensive in a quiet output and cheap in a loud one. Bins that are loud at the same times are drawn into the same output. Lesson 03 chose a square root for this effect; here the log has come out of the prior.

# %% [markdown]
# With $\gamma = 2$ and every $\lambda_f = 1$, the best gain is $\frac1F \sum_f |y_f|^2$, the variance $\sigma_{kt}$ of lesson 03b. Your separator's prior is a special case of (3), and this dependence is what kept its bins in order.
#
# To test the formula, we take two clean voices as outputs, and swap the upper half of their bins. Each output has its own spectrum, so a swapped bin takes its $\lambda_f$ with it, and we can divide by $\lambda_f$ first. For comparison, we also fix the gain at 1.

# %% tags=["swap-test"]
first = stft.forward(iva.voice("ljspeech", seconds=10))  # (F, T)
second = stft.forward(iva.voice("john", seconds=10))
in_order = abs(np.array([first, second])) ** 2 + 1e-6  # (K, F, T); 1e-6 keeps the pauses above 0
in_order /= in_order.mean(axis=2, keepdims=True)  # |y|²/λ

F, gamma = len(first), 1.0
swapped = in_order.copy()
swapped[:, F // 2 :] = in_order[::-1, F // 2 :]

fixed, fitted = {}, {}
for name, power in {"in order": in_order, "swapped": swapped}.items():
    U = np.sum(power ** (gamma / 2), axis=1)  # (K, T)
    fixed[name] = U.sum(axis=0).mean()  # add the outputs, and average the frames
    fitted[name] = (2 * F / gamma * np.log(U)).sum(axis=0).mean()

show_table(
    ["bins", "gain fixed", "gain fitted"], [(name, fixed[name], fitted[name]) for name in fixed], ".0f"
)

# %% tags=["prose-check"]
# What the swap costs.
assert np.isclose(fixed["swapped"], fixed["in order"])
assert fitted["swapped"] > fitted["in order"] + 1000

# %% [markdown]
# Constants are left out, so only differences matter. With the gain fixed the swap is free, and with the gain fitted it costs over a thousand per frame.
#
# This rests on an assumption. A frame in which the talkers really had the powers (9, 1) and (1, 9) would favour the wrong order. IVA works because one talker's bins *mostly* rise and fall together.

# %% [markdown]
# Here is the library's log of (3). Its `sum_over_bins` is $U$, `y_gamma` is $|y_{ft}|^\gamma$, and `gammaln` is $\log\Gamma$.

# %%
show_source(density.log_density)

# %% [markdown]
# ## Which γ fits speech?
#
# We choose the shape with the largest *mean log-likelihood*, the mean of $\log p(s)$ over the values. Each $\gamma$ first gets its best scale: treat all the values as one long frame with every $\lambda_f = 1$, and use the formula for the best gain, in which $U/F$ is now the mean of $|s|^\gamma$. For $\gamma$ itself we must search. We try the search on our samples, drawn with $\gamma = 1$.


# %%
def best_scale(s, gamma):
    return (gamma / 2 * np.mean(abs(s) ** gamma)) ** (2 / gamma)


def log_likelihood(s, scale, gamma):
    Z = np.pi * special.gamma(2 / gamma + 1) * scale
    return -np.log(Z) - np.mean(abs(s) ** gamma) / scale ** (gamma / 2)


def best_gamma(s):
    def misfit(gamma):
        return -log_likelihood(s, best_scale(s, gamma), gamma)

    return optimize.minimize_scalar(misfit, bounds=(0.05, 10)).x


# %%
print(f"γ = {best_gamma(draws):.2f}")

# %% [markdown]
# Next we fit speech, raw and with the gain, the spectrum or both divided out. We also try another talker: a second synthetic voice or, in a notebook that can fetch one, a person from the paper's recordings. As a control we add an impostor, Gaussian noise multiplied by our talker's $\sqrt{\rho_t\lambda_f}$. It has the stripes of speech, but every value is Gaussian.
#
# **Predict.** Which $\gamma$ will best fit the impostor's raw values: 2, a little less than 2, or much less?

# %% jupyter={"source_hidden": true} tags=["impostor", "remove-stdout"]
# Fit γ to three signals, each with four choices of what is divided out.
impostor = noise * np.sqrt(speech_scale)
human = recording_or("real 1", fallback=iva.demo_scene()).references[0]
fits = {}
for name, values in {"impostor": impostor, "our talker": S, "another talker": speech_bins(human)}.items():
    gain, spectrum = scales(values)
    fits[name] = [best_gamma(abs(values) / np.sqrt(scale)) for scale in (1, gain, spectrum, gain * spectrum)]
rows = [(name, *row) for name, row in fits.items()]
hidden(
    show_table(["best γ for", "s", "s / √ρ", "s / √λ", "s / √(ρλ)"], rows, ".2f"),
    lesson04.plot_clouds(
        {"the impostor": impostor, "with ρλ divided out": impostor / np.sqrt(speech_scale)},
        alt="The impostor has a bright core and a wide halo. Without its scales it is a Gaussian disc.",
    ),
)

# %% tags=["prose-check"]
# The fitted shapes, and the answer's small example.
assert abs(best_gamma(draws) - 1) < 0.02 and abs(best_scale(draws, 1) - 3) < 0.1
assert abs(fits["impostor"][0] - 0.26) < 0.01 and abs(fits["impostor"][-1] - 2) < 0.05
assert abs(fits["our talker"][0] - 0.22) < 0.01 and abs(fits["our talker"][-1] - 0.46) < 0.01
assert all(row[-1] == max(row) for row in fits.values()) and fits["another talker"][-1] < 1.2
assert np.isclose(0.9 * 0.1 + 0.1 * 9.1, 1)
assert round(0.9 * np.exp(-25 / 0.1) + 0.1 * np.exp(-25 / 9.1), 3) == 0.006

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# Much less: 0.26, close to the 0.22 of the speech itself. The narrow Gaussians pile up into a peak, while the wide ones spread into tails. With the scales divided out, $\gamma$ is 2 again.
#
# For example, let nine values in ten have the variance 0.1, and the tenth 9.1. The mean power is 1, yet a magnitude exceeds 5 with probability $0.1\,e^{-25/9.1} \approx 0.006$, nearly as often as in speech.
#
# </details>

# %% [markdown]
# **A heavy tail may be only a change of scale that the prior has left out.** Our talker's shape rises from 0.22 to 0.46 when $\rho_t\lambda_f$ is divided out, and stays far below 2 because the harmonics are further changes of scale.
#
# This is why a Gaussian prior could work in lesson 03b. Gaussian sources are not identifiable if their samples are independent and identically distributed (i.i.d.). [Lesson 01](01_blind_separation.ipynb) gave three ways out: the sources may be non-Gaussian, their variances may change differently, or their samples may be correlated differently in time, which gives them different spectra. A prior with frame gains uses the second way, the changing variances.

# %% [markdown]
# ## The score function and the weight
#
# A separator asks how the contrast would change if an output changed a little, so it needs a derivative. That of $G$ with respect to the magnitude $r = |y|$ is the **score function**, $\psi$.
#
# The derivative with respect to the power $r^2$ is the cost of a little more power in one value. For the Gaussian of lesson 03b, $G = r^2/\sigma_{kt}$ plus terms without $y$, and this derivative is your weight, $1/\sigma_{kt}$. We define the weight $\varphi$ of any prior in the same way.
#
# Try $\gamma = 1$ and $\rho\lambda = 1$, so that $G = r$ plus a constant, and add 0.1 to the power. From $r^2 = 1$, $G$ rises by $\sqrt{1.1} - 1 \approx 0.05$, but from $r^2 = 100$ by only 0.005. Dividing by 0.1, the weights are 0.5 and 0.05: the same leak from another talker costs ten times as much in the quiet value.

# %% [markdown]
# ### May we hold the gain fixed?
#
# More power in one bin also raises the frame's best gain, and we have just ignored that. Does it matter? Go back to the two Gaussian bins with the powers $(9, 1)$ and the best gain 5, and add 0.1 to the first power. If the gain stays at 5, $G$ rises by $0.1/5 = 0.02$. If it moves to its new best value, 5.05, $G$ rises by $2\log(5.05/5) = 0.0199$.
#
# Refitting saves almost nothing, because the gain sat at the flat bottom of its curve, like the dots in our picture of two bins. For the derivative it makes no difference at all. Call the powers $v_1$ and $v_2$, and differentiate with respect to $v_1$ in both ways.
#
# - *With the gain fixed*, $G = 2\log\rho + (v_1 + v_2)/\rho$, and the derivative is $1/\rho$.
# - *With the gain following*, $\rho = (v_1 + v_2)/2$ and $G = 2\log\frac{v_1 + v_2}{2} + 2$. The derivative is $2/(v_1 + v_2)$, which is $1/\rho$ again.

# %% [markdown] tags=["envelope"]
# The chain rule shows that this holds for any shape. The power acts on $G$ directly and through the gain, but the best gain is just where $\partial G/\partial\rho = 0$:
#
# $$\frac{dG}{dv_1} = \frac{\partial G}{\partial v_1} + \underbrace{\frac{\partial G}{\partial \rho}}_{0}\, \frac{d\rho}{dv_1} .$$
#
# This is the **envelope theorem**: to differentiate a minimum, hold the minimiser fixed. So we fit the gain, and then treat it as a constant in each value's contrast, $G = (\rho\lambda)^{-\gamma/2}\, r^\gamma$ plus terms without $y$.


# %% jupyter={"source_hidden": true}
@unfold("From the score function to the weight")
def the_weight(lines):
    gamma, rho, lam, r, h = 0.5, 2, 8, 25, 1e-3

    def G(r):
        return -np.log(density.density(r, rho, lam, gamma))

    psi = (G(r + h) - G(r - h)) / (2 * h)
    phi = (G(np.sqrt(r**2 + h)) - G(np.sqrt(r**2 - h))) / (2 * h)
    lines.example = (
        r"$\gamma = 0.5$, $\rho\lambda = 16$ and $r = 25$. The derivatives on the left are found numerically."
    )
    lines.claim(
        r"\psi = \frac{dG}{dr} && = \gamma\, (\rho\lambda)^{-\gamma/2}\, r^{\gamma - 1}",
        psi,
        gamma * (rho * lam) ** (-gamma / 2) * r ** (gamma - 1),
        why=r"The score function. The derivative of $r^\gamma$ is $\gamma\, r^{\gamma - 1}$.",
    )
    lines.claim(
        r"\varphi = \frac{dG}{d(r^2)} && = \new{\frac{\psi}{2r}}",
        phi,
        psi / (2 * r),
        ask=r"How is the derivative with respect to the power $r^2$ related to $\psi$?",
        hint=r"A small step $dr$ changes the power by $2r\,dr$.",
        why=r"A step $dr$ changes $G$ by $\psi\,dr$ and the power by $2r\,dr$. The weight is their ratio.",
    )
    lines.step(
        r"= \new{\frac{\gamma}{2}\, (\rho\lambda)^{-\gamma/2}\, r^{\gamma - 2}}",
        gamma / 2 * (rho * lam) ** (-gamma / 2) * r ** (gamma - 2),
        ask=r"Put in $\psi$. Which power of $r$ is left?",
        hint=r"Dividing by $r$ lowers the exponent by 1.",
        why=r"The first line, divided by $2r$.",
    )


# %% tags=["prose-check"]
# The weights by hand, the envelope theorem on two bins, and the library's weight.
assert np.allclose(np.sqrt([1.1, 100.1]) - [1, 10], [0.05, 0.005], rtol=0.03)
assert np.isclose(two_bin_contrast((9.1, 1), 5) - two_bin_contrast((9, 1), 5), 0.02)
assert round(two_bin_contrast((9.1, 1), 5.05) - two_bin_contrast((9, 1), 5), 4) == 0.0199
minima = [two_bin_contrast((v, 1), (v + 1) / 2) for v in (9 - 1e-4, 9 + 1e-4)]
assert np.isclose((minima[1] - minima[0]) / 2e-4, 1 / 5)
one = np.ones((1, 1))
assert np.isclose(demixing.weights(625 * one, 5 * one, one, 2 * one, 8 * one, 0.5), 0.25 / 16**0.25 / 25**1.5)

# %% [markdown] tags=["weight"]
# So the weight is the score function divided by twice the magnitude:
#
# $$\varphi_{ft} = \frac{\psi}{2\,|y_{ft}|} = \frac{\gamma}{2}\, (\rho_t\lambda_f)^{-\gamma/2}\, |y_{ft}|^{\gamma - 2} .$$
#
# Papers that use gradient descent give a prior's score function, and those that use weighted covariances give its weight. The update of $\mathbf{W}_f$ needs nothing else from the prior ([lesson 09](09_demixing_update.ipynb)).
#
# The dependence between bins reaches that update through $\rho_t$, which was fitted to *all* of them. When a talker pauses, the gain falls and the weight rises in every bin at once.

# %% [markdown]
# ## What γ does to the density and the weight
#
# The figure lays the prior over our talker's values, with $\rho_t\lambda_f$ divided out. On the plane, speech is on the left and the prior on the right, so a good fit leaves no seam. The middle panel shows the tails, and the last the weight, with a quiet value, $|s| = 0.5$, and a loud one, $|s| = 5$, marked. The scale follows $\gamma$ to its best value, and is then multiplied by a factor on $\lambda$ and by the gain $\rho$.
#
# **Predict.**
#
# 1. We start near our best fit. What will the weight's curve look like at $\gamma = 2$, and at $\gamma = 4$?
# 2. What will change if you double $\lambda$ and halve $\rho$?

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# Lay the prior over the speech, and draw its weight.
shape_widget = lesson04.explore_shape(S / np.sqrt(speech_scale), best_scale, log_likelihood)
shape_widget.named({"gamma": 2}, {"gamma": 4}, {"factor": 2, "rho": 0.5})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# 1. At $\gamma = 0.45$ the quiet value weighs 35 times as much as the loud one. At $\gamma = 2$ the curve is flat, because a Gaussian penalises extra power equally in every value. (It also misses both the peak and the tail of the speech.) At $\gamma = 4$ the loud value weighs 100 times as much as the quiet one.
# 2. Nothing. Only the product $\rho\lambda$ appears in (3), so no data can fix either factor alone.
#
# </details>

# %% tags=["prose-check"]
# The answer, against the widget's captions.
captions = {
    setting: shape_widget.render(dict(zip(("gamma", "factor", "rho"), setting)))[1]
    for setting in [(0.45, 1, 1), (0.45, 2, 0.5), (2, 1, 1), (4, 1, 1)]
}
assert "at γ = 0.45" in captions[0.45, 1, 1] and captions[0.45, 1, 1] == captions[0.45, 2, 0.5]
assert all(
    captions[shape, 1, 1].endswith(f"= {ratio}.") for shape, ratio in {0.45: 35, 2: 1, 4: 0.01}.items()
)

# %% [markdown]
# In lesson 03b you listened in a talker's pauses. The frame gain does that for whole frames. A shape below 2 does it within a frame as well, by giving extra weight to the gaps between harmonics.

# %% [markdown]
# ## The sound of the prior
#
# How much does (3) know about speech? We draw a spectrogram from it with our talker's scales. The spectrum alone gives steady noise, and the gain adds the sentence's rhythm. The numbers are the correlations of each sound's frame gains with the talker's.

# %% jupyter={"source_hidden": true} tags=["prior-sounds"]
# Draw spectrograms from (3), with and without the frame gain, and turn them into sound.
rng = np.random.default_rng(3)
clip = iva.voice("cori", seconds=6)
spectrogram = stft.forward(clip)
clip_rho, clip_lam = scales(spectrogram)
sounds, rhythm = {"the talker": clip}, {}
for label, gain in {"spectrum alone": 1, "spectrum and frame gain": clip_rho}.items():
    drawn = density.sample(gain, clip_lam, 2, spectrogram.shape, rng)
    sounds[label] = stft.inverse(drawn, clip.size)
    heard_rho, _ = scales(stft.forward(sounds[label]))
    rhythm[label] = np.corrcoef(heard_rho, clip_rho)[0, 1]
    print(f"{label}: {rhythm[label]:.2f}")
listen(sounds, shared_gain=False)

# %% tags=["prior-spectrograms"]
plot_spectrograms(sounds, alt="The spectrum alone is steady. The frame gain adds the talker's syllables.")

# %% tags=["prose-check"]
# Only the frame gain keeps the rhythm.
assert abs(rhythm["spectrum alone"]) < 0.5 and rhythm["spectrum and frame gain"] > 0.9

# %% [markdown]
# There are no words, since the prior keeps nothing of how the spectrum moves. For separation, one voice need only be more probable than a mixture of two. Indeed Tang et al. use shapes of 1.8 and 2, far from our best fit, and leave most of the work to the gain. [Lesson 11](11_other_priors.ipynb) compares priors by how well they separate.

# %% [markdown]
# ## Summary
#
# - Speech is circular, and has heavy tails that come partly from changes of scale. The density (3) gives it a shape $\gamma$ and a scale $\rho_t\lambda_f$.
# - Once the gain is fitted, the contrast is the *log* of a sum over bins. The bins are therefore dependent, and swapping some of them raises the cost. This is how IVA avoids the permutation problem.
# - The weight is the derivative of the contrast with respect to the power. Below $\gamma = 2$, quiet values weigh most.
#
# One spectrum cannot describe both a vowel and a hiss, so [lesson 05](05_mixture_and_cost.ipynb) allows several.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# [Kim et al. (2006)](A6_bibliography.ipynb#Kim-et-al.-(2006)) and [Hiroe (2006)](A6_bibliography.ipynb#Hiroe-(2006)) showed that a prior over a whole frame could prevent the permutation problem. Theirs depend on the length of the frame's vector. [Ono (2012b)](A6_bibliography.ipynb#Ono-(2012b)) used a Gaussian with a variance for each frame, [Gu et al. (2019)](A6_bibliography.ipynb#Gu-et-al.-(2019)) multiplied fitted spectra by a frame gain, and [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) added the shape.
#
# - [Kim et al. (2007)](A6_bibliography.ipynb#Kim-et-al.-(2007)) give the full account of IVA.
# - [Novey et al. (2010)](A6_bibliography.ipynb#Novey-et-al.-(2010)) sample and fit the complex generalised Gaussian, circular or not.
# - [Kitamura et al. (2016)](A6_bibliography.ipynb#Kitamura-et-al.-(2016)) replace $\rho_t\lambda_f$ by a sum of such products, which can follow a changing spectrum.

# %% [markdown]
# ## Exercises
#
# ### Exercise 04.1 · A scale for a given power
#
# One value is drawn from the density (3), with the scale $\rho\lambda$. Find the $\lambda$ for which its mean power $\mathrm{E}|s|^2$ equals `power`. All three arguments are numbers, and $\Gamma$ is `special.gamma`.


# %% nbgrader={"grade": false, "grade_id": "04_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def lam_for_power(power, rho, gamma):
    """Return λ, a number."""
    ### BEGIN SOLUTION
    return power / rho * special.gamma(2 / gamma) / special.gamma(4 / gamma)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "04_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("04.1", lam_for_power)

# %% [markdown]
# ### Exercise 04.2 · How rare is a loud bin?
#
# Find the probability that one value drawn from (3) has a magnitude $|s| > r$. The number `scale` is $\rho\lambda$, and `r` is an array. Recall that $u = |s/\sqrt{\rho\lambda}|^\gamma$ has a Gamma distribution, and ask how large $u$ is when $|s| = r$. A Gamma variable with parameter $a$ exceeds $x$ with probability `special.gammaincc(a, x)`.


# %% nbgrader={"grade": false, "grade_id": "04_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def tail_probability(r, scale, gamma):
    """Return P(|s| > r), in the shape of r."""
    ### BEGIN SOLUTION
    return special.gammaincc(2 / gamma, (r / np.sqrt(scale)) ** gamma)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "04_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("04.2", tail_probability)

# %% [markdown]
# ### Exercise 04.3 · The density of a frame
#
# Write the log of the frame's density (3) without the library: form the scale of every value, take the log of its density, and add up the bins. `S` is complex with shape (F, T), `rho` is (T,), `lam` is (F,) and `gamma` is a number.


# %% nbgrader={"grade": false, "grade_id": "04_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def frame_log_density(S, rho, lam, gamma):
    """Return log p(s_t) for each frame, (T,)."""
    ### BEGIN SOLUTION
    scale = lam[:, None] * rho
    normaliser = np.pi * special.gamma(2 / gamma + 1) * scale
    return np.sum(-np.log(normaliser) - abs(S / np.sqrt(scale)) ** gamma, axis=0)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "04_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("04.3", frame_log_density)

# %% [markdown]
# ### Exercise 04.4 · A still heavier tail (transfer)
#
# The tails of this circular density fall only as a power of $|s|$, for $\lambda > 0$ and $\nu > 0$:
#
# $$p(s) = C \left(1 + \frac{|s|^2}{\lambda}\right)^{-(\nu + 1)} .$$
#
# Find the constant $C$ that makes the total probability 1, by integrating over rings with the power $v = |s|^2$ as the variable. Then derive the weight $\varphi$, the derivative of $-\log p$ with respect to $v$. `s` is a complex array, and `lam` and `nu` are numbers. As $s \to 0$, what happens to this $\varphi$, and to that of (3)?


# %% nbgrader={"grade": false, "grade_id": "04_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def power_law(s, lam, nu):
    """Return the pair (p, phi), each in the shape of s."""
    ### BEGIN SOLUTION
    # With v = |s|², a ring has area π dv, and the integral is C π λ / ν.
    p = nu / (np.pi * lam) * (1 + abs(s) ** 2 / lam) ** -(nu + 1)
    # This φ stays finite at s = 0. That of (3) does not, if γ < 2.
    return p, (nu + 1) / (lam + abs(s) ** 2)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "04_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("04.4", power_law)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# This weight stays finite as $s \to 0$. That of (3) is proportional to $|s|^{\gamma - 2}$, so for $\gamma < 2$ it grows without limit, and one nearly silent value could outweigh all the others.
#
# </details>
