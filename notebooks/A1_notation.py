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
# # A1 · Notation and glossary
#
# **What it is for.** Use this appendix to look up a symbol or a term. The tables come first. They translate between the course, its two papers, its code and two other libraries. The glossary is at the end, and gives the other names that each thing has in the literature.
#
# The two papers are [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)), whose method is CGGMM-IVA, and [Gu et al. (2019)](A6_bibliography.ipynb#Gu-et-al.-(2019)), whose method is AV-GMM-IVA. The course takes its symbols from Tang et al., in the prose and in the code. A bare equation number, such as (11), is theirs, and the other paper's is "Gu's (11)". Prose counts from 1 and code from 0, so microphone 1 is `mixture[0]`.

# %% slideshow={"slide_type": "skip"}
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pyroomacoustics as pra

import iva_teach as iva
from iva_teach.derivation import covariance, mixture, scale

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Counts and signals
#
# | Meaning | Tang et al., and this course | Gu et al. | In the code |
# | --- | --- | --- | --- |
# | Sources, and as many microphones | $K$, index $k$ | $M$, index $[i]$ | `K`, `k` |
# | Bins | $F$, index $f$ | $F$, index $f$ | `F`, `f` |
# | Frames | $T$, index $t$ | $T$, index $t$ | `T`, `t` |
# | Components of a mixture model | $I$, index $i$ | $D$, index $d$ | `I`, `i`; the option `n_states` |
# | Sources | $\mathbf{s}_{ft}$, with entries $s_{ft}^k$ | $\mathbf{s}_{ft}$ | `S`, (K, F, T) |
# | Microphone signals | $\mathbf{x}_{ft} = \mathbf{A}_f \mathbf{s}_{ft}$ | the same; $\tilde{\mathbf{x}}_{ft}$ once whitened | `X`, (K, F, T) |
# | Outputs | $\mathbf{y}_{ft} = \mathbf{W}_f \mathbf{x}_{ft}$ | $\mathbf{y}_{ft} = \mathbf{W}_f \tilde{\mathbf{x}}_{ft}$ | `Y`, (K, F, T) |
# | Demixing matrix | $\mathbf{W}_f$ | $\mathbf{W}_f \mathbf{C}_f^{-1/2}$, with their $\mathbf{W}_f$ unitary and $\mathbf{C}_f$ the covariance of $\mathbf{x}_{ft}$ | `W`, (F, K, K) |
# | Demixing vector of output $k$ | $\mathbf{w}_f^k$, or $\mathbf{w}_k$ within one bin | $\mathbf{w}_f$, for source 1 | `W[f, k].conj()` |
#
# Vectors and matrices are bold. The index $k$ is a superscript in $y_{ft}^k$, and often a subscript where there is room, as in $\mathbf{w}_k$ and $\sigma_{kt}$. Its position does not change the meaning. The other indices always come in the order bin, frame, component, as in $\lambda_{fi}$ and $q_{ti}$, whatever the order of the array's axes. A star is the conjugate, $\mathsf T$ the transpose and $\mathsf H$ both together. A hat marks a current value, and $\log$ is the natural logarithm. An array of audio is always (channel, sample).

# %% [markdown] slideshow={"slide_type": "subslide"}
# Take care with the table's last row. The output is $y = \mathbf{w}^{\mathsf H} \mathbf{x}$, so a row of $\mathbf{W}$ is the *conjugate* of a demixing vector. <span class="on-screen">The next cell checks this at one point of a separated recording. It uses `np.vdot`, which conjugates its first argument, and so computes $\mathbf{w}^{\mathsf H} \mathbf{x}$.</span>

# %% tags=["on-screen"]
scene = iva.demo_scene(seconds=3)
X = iva.STFT(1024).forward(scene.mixture)
K, F, T = X.shape
fit = iva.fit(X, "cggmm", n_states=3, n_iter=5)
Y = scale.demix(fit.W, X)

k, f, t = 1, 40, 20
w = fit.W[f, k].conj()
assert np.isclose(Y[k, f, t], np.vdot(w, X[:, f, t])), "The output is wᴴx, where w is the row's conjugate."
print(f"K = {K}, F = {F}, T = {T}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The prior
#
# Each source has its own parameters. We drop the index $k$ wherever one source is in view.
#
# | Meaning | Tang et al., and this course | Gu et al. | In the code |
# | --- | --- | --- | --- |
# | Mixture coefficient | $\pi_i$ | $p(d)$ | `pi`, (K, I) |
# | Spectrum | the scale $\lambda_{fi}$ | the precision $\nu_{fd} = 1/\lambda_{fi}$ | `lam` or `nu`, (K, I, F) |
# | Frame gain | $\rho_{ti}$ | $h_t = 1/\rho_t$, the same for all components | `rho`, (K, I, T), or `h`, (K, T) |
# | Shape | $\gamma_i$ | always 2 | `gamma`, (I,) |
# | Responsibility | $q_{ti}$ | $q_t(d)$ | `q`, (K, I, T) |
# | All the parameters | $\Theta$ in the paper | $\theta$ | `model` |
# | Cost | $J$, minimised | the log-likelihood, maximised | `cost` |
# | Auxiliary function | $Q$, above the cost | below the log-likelihood | `bound` |
# | Weighted covariance | $\mathbf{V}_f^k$ | only the difference $\mathbf{M}_f$, whitened | `V`, (K, F, K, K) |

# %% [markdown] slideshow={"slide_type": "subslide"}
# To test the table, we fit the prior of Gu et al., and translate its parameters into those of Tang et al. The two costs should be equal.

# %%
theirs = iva.fit(X, "av-gmm", n_states=3, n_iter=5)
ours = iva.CGGMM(gamma=2, n_states=3)
ours.pi, ours.lam = theirs.model.pi, 1 / theirs.model.nu
ours.rho = np.repeat(1 / theirs.model.h[:, None], 3, axis=1)

power = covariance.output_power(theirs.W, covariance.covariance(X))
J = mixture.cost(ours.cost(power), theirs.W)
print(f"J in Gu's terms: {theirs.cost[-1]:.4f}. In Tang's: {J:.4f}")
assert np.isclose(J, theirs.cost[-1], rtol=1e-10), "The translated parameters give another cost."

# %% tags=["prose-check"]
# The shapes in the tables.
assert fit.W.shape == (F, K, K)
assert [a.shape for a in (fit.model.pi, fit.model.lam, fit.model.rho)] == [(K, 3), (K, 3, F), (K, 3, T)]

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Symbols that the course adds
#
# | Symbol | Meaning | In the code | Lesson |
# | --- | --- | --- | --- |
# | $\mathrm{j}$ | the imaginary unit | `1j` | [02](02_rooms_and_stft.ipynb) |
# | $h[\tau]$ | an impulse response, at a delay of $\tau$ samples | `h` | [02](02_rooms_and_stft.ipynb) |
# | $N$ | the length of a frame, in samples | the first argument of `STFT` | [02](02_rooms_and_stft.ipynb) |
# | $g[n]$ | the window | `STFT.window` | [02](02_rooms_and_stft.ipynb) |
# | $\mathbf{c}_{ft}$ | a source image | | [02](02_rooms_and_stft.ipynb) |
# | $\sigma_{kt}$ | the variance of output $k$ in frame $t$ | | [03b](03b_first_separator.ipynb) |
# | $\varphi$ | the weight | `phi` or `weights` | [03b](03b_first_separator.ipynb), [04](04_shape_of_speech.ipynb) |
# | $\mathbf{e}_k$ | column $k$ of the identity matrix $\mathbf{I}$ | | [03b](03b_first_separator.ipynb) |
# | $\psi$ | the score function | | [04](04_shape_of_speech.ipynb) |
# | $\varepsilon$ | the floor | the option `floor` | [05](05_mixture_and_cost.ipynb) |
# | $\mathbf{R}_{ft}$ | $\mathbf{x}_{ft} \mathbf{x}_{ft}^{\mathsf H} + \varepsilon \mathbf{D}_f$, where $\varepsilon \mathbf{D}_f$ is the diagonal loading | `R`, packed as (F, K², T) | [05](05_mixture_and_cost.ipynb), [A3](A3_packed_covariance.ipynb) |
# | $P_{ft}$ | the loaded power $\mathbf{w}^{\mathsf H} \mathbf{R}_{ft} \mathbf{w}$, which stands in for $\lvert y_{ft}\rvert^2$ | `power`, (K, F, T) | [05](05_mixture_and_cost.ipynb) |
# | $P_{ft}^{\gamma/2}$ | likewise for $\lvert y_{ft}\rvert^\gamma$ | `y_gamma`, (K, F, T) | [05](05_mixture_and_cost.ipynb) |
# | $r_i$ | the posterior of component $i$ | | [06](06_jensen_and_e_step.ipynb) |
# | $\mathbf{U}_f$ | Gu's unitary matrix, so that $\mathbf{W}_f = \mathbf{U}_f \mathbf{C}_f^{-1/2}$ | `U`, (F, 2, 2) | [12](12_av_gmm.ipynb) |
#
# Where a probability could underflow, the code keeps its logarithm: `log_pi`, `log_q`, `log_p`.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### Letters with more than one meaning
#
# | Letter | Usually | Elsewhere |
# | --- | --- | --- |
# | $\alpha$ | in lesson 16, the forgetting factor | in lesson 11, the scale of a spherical prior |
# | $D$ | in bold, the matrix of the diagonal loading | in Gu et al. and lesson 12, the number of components; in lesson 16, the look-ahead; in lesson 20, the prediction delay; in lesson 22, the number of data sets |
# | $h$ | in lesson 02, an impulse response | in Gu et al. and lesson 12, one over the frame gain |
# | $I$ | the number of components; in bold, the identity matrix | in ssspy, the number of bins |
# | $i$ | a component | in Gu et al., a source; in ssspy, a bin |
# | $\lambda$ | the scale of a bin | in Gu's (12), a Lagrange multiplier, and then an eigenvalue |
# | $\mu$ | in lesson 07, a Lagrange multiplier | in lesson 14, an eigenvalue; in lesson 15, the length of a step |
# | $N$ | the length of a frame | in lesson 11, the number of NMF's spectra; in ssspy, the number of sources |
# | $\nu$ | in lesson 12, a precision | in lesson 11, the degrees of freedom of Student's t; in lesson 17, a frequency |
# | $P$ | the loaded power; in bold, those of a whole frame | in Tang et al., in bold, all the frame gains of a component |
# | $\pi$ | with a subscript, a mixture coefficient | without one, 3.14…; the auxiliary function (9) has both |
# | $r$ | the magnitude of an output, or the length of a frame's vector | in lessons 01 and 22, a correlation; in lesson 06, the posterior; in lesson 14, the power ratio |
# | $\varphi$ | the weight | in Gu's (14), the difference of the two sources' precisions |
# | $\hat y$ | the output at the current $\mathbf{W}$, where a bound touches | in Gu's (9), the output with its scale restored |

# %% [markdown] slideshow={"slide_type": "slide"}
# ## From an equation to its function
#
# All are in `iva_teach.derivation`, and `show_source` from `iva_teach.views` displays any of them.
#
# | Equation | What it gives | Function | Lesson |
# | --- | --- | --- | --- |
# | (1), (2) | the narrowband approximation, and the outputs | `scale.demix` | [02](02_rooms_and_stft.ipynb) |
# | (3) | the density | `density.log_density` | [04](04_shape_of_speech.ipynb) |
# | (4) | the mixture model | `mixture.log_mixture` | [05](05_mixture_and_cost.ipynb) |
# | (5), (6) | the cost $J$ | `mixture.contrast`, `mixture.cost` | [05](05_mixture_and_cost.ipynb) |
# | (7), (9) | the auxiliary function $Q$ | `jensen.contrast_bound` | [06](06_jensen_and_e_step.ipynb) |
# | (8) | the E-step | `jensen.e_step` | [06](06_jensen_and_e_step.ipynb) |
# | (10), (11), (12) | the M-steps for $\pi$, $\lambda$ and $\rho$ | `m_step.update_pi`, `update_lam`, `update_rho` | [07](07_m_steps.ipynb) |
# | (13) | the tangent bound | `tangent.tangent_bound` | [08](08_tangent_bound.ipynb) |
# | (14) | the auxiliary function $Q_W$ of the demixing matrix | `demixing.demixing_bound` | [09](09_demixing_update.ipynb) |
# | (15) | the weight $\varphi$ and the weighted covariance $\mathbf{V}$ | `demixing.weights`, `covariance.weighted_covariance` | [09](09_demixing_update.ipynb) |
# | (16), (17) | the row update | `demixing.solve_row`, `normalise_row` | [09](09_demixing_update.ipynb) |

# %% [markdown] slideshow={"slide_type": "subslide"}
# [Lesson 12](12_av_gmm.ipynb) derives Gu's equations.
#
# | Gu's equation | What it gives | Function | In Tang et al. |
# | --- | --- | --- | --- |
# | (4) | the density of a component | `gu.log_density` | (3) at $\gamma = 2$ |
# | (7), (8) | the whitening | `covariance.mean_covariance`, `gu.whitening` | not needed |
# | (9) | the scale of the outputs | `scale.minimal_distortion` | cited |
# | (11), (18) | $q$ and $p(d)$ | `jensen.e_step`, `m_step.update_pi` | (8), (10) |
# | (15) | the unitary $\mathbf{U}$ | `gu.update_unitary` | (15)–(17) do its job |
# | (16), (17) | $\nu$ and $h$ | `gu.update_nu`, `gu.update_h` | (11) and (12) do their jobs |

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### The numbered results
#
# | Result | What it says | Lesson |
# | --- | --- | --- |
# | Lemma 6.1, the Jensen bound | $Q \ge J$, with equality at the posteriors | [06](06_jensen_and_e_step.ipynb) |
# | Lemma 8.1, the tangent bound | for shapes up to 2, $\lvert y\rvert^\gamma$ lies under its tangent in the power | [08](08_tangent_bound.ipynb) |
# | Lemma 9.1, the row update | (16) and (17) minimise (14) over one row | [09](09_demixing_update.ipynb) |
# | Theorem 10.1, descent | no iteration raises $J$ | [10](10_descent.ipynb) |
# | Lemma 14.1, the closed form for two sources | generalised eigenvectors minimise (14) over both rows | [14](14_local_minima.ipynb) |
# | Theorem 22.1, identifiability of Gaussian sources | when their covariances across the data sets tell them apart | [22](22_beyond_sound.ipynb) |

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Names of the methods
#
# | `method=` | Tang et al. | Gu et al. | pyroomacoustics, in `bss` | ssspy, in `bss.iva` or `bss.ilrma` |
# | --- | --- | --- | --- | --- |
# | `"cggmm"` | CGGMM-IVA | | | |
# | `"av-gmm"` | AV-GMM-IVA | AV-GMM-IVA | | |
# | `"gmm"` | GMM | GMM-IVA | | |
# | `"smm"` | SMM | | | |
# | `"laplace"` | CL-AuxIVA | | `auxiva(model="laplace")` | `AuxLaplaceIVA` |
# | `"scgg"` | SCGG-AuxIVA | | | |
# | `"gauss"` | | | `auxiva(model="gauss")` | `AuxGaussIVA` |
# | `"ilrma"` | ILRMA | NMF-IVA | `ilrma` | `GaussILRMA` |
# | `"ssl"` | | SSL-IVA | | `NaturalGradLaplaceIVA` |
#
# Each row names one prior and one kind of update. The programs start and normalise in different ways, so their outputs need not agree.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two other libraries
#
# This table is for pyroomacoustics 0.11 and ssspy 0.2.0.
#
# | | `iva_teach` | pyroomacoustics | ssspy |
# | --- | --- | --- | --- |
# | STFT | (K, F, T) | (T, F, K): pass `X.T` | (K, F, T) |
# | Letters for sources, bins, frames | $K$, $F$, $T$ | `n_src`, `n_freq`, `n_frames` | $N$, $I$, $J$ |
# | Demixing matrices, (F, K, K) in all three | `.W`, as fitted | `return_filters=True`, as fitted | `.demix_filter`, with the scale restored |
# | First $\mathbf{W}$ | `start=` | `W0=` | `demix_filter=` |
# | Iterations, by default | at most 100 | 20 | 100 |
# | Update of $\mathbf{W}$ | `update=`: `"ip"`, `"ip2"`, `"iss"` | IP | `spatial_algorithm=`: `"IP"`, `"IP2"`, `"ISS"` and more |
# | Cost at each iteration | `.cost` | | `.loss`, with other constants |
# | Number of ILRMA's spectra | `n_bases` | `n_components` | `n_basis` |
# | Projection back | $\mathbf{W}^{-1}$, at `reference_mic` | least squares, on microphone 1 | $\mathbf{W}^{-1}$, at `reference_id` |

# %% [markdown] slideshow={"slide_type": "subslide"}
# With those translations, one method should give one answer. We turn our diagonal loading almost off, and apply our projection back to every $\mathbf{W}$ before we compare the outputs. We print the power of each difference relative to our outputs, so a very negative number of decibels means close agreement.

# %%
W = iva.fit(X, "laplace", n_iter=20, tol=0, floor=1e-12).W
Y_ours = scale.demix(scale.minimal_distortion(W), X)


def difference_db(other):
    return 20 * np.log10(np.linalg.norm(other - Y_ours) / np.linalg.norm(Y_ours))


Y_pra, W_pra = pra.bss.auxiva(X.T, n_iter=20, model="laplace", return_filters=True)
rescaled = difference_db(scale.demix(scale.minimal_distortion(W_pra), X))
as_returned = difference_db(Y_pra.T)
print(f"pyroomacoustics differs by {rescaled:.0f} dB, or by {as_returned:.0f} dB with its own scale")

if find_spec("ssspy"):
    peer = import_module("ssspy.bss.iva").AuxLaplaceIVA()
    difference = difference_db(peer(X, n_iter=20))
    print(f"ssspy differs by {difference:.0f} dB")
else:
    print("To compare with ssspy too, install it: pip install ssspy")

# %% tags=["prose-check"]
# The libraries agree, but for the scale of pyroomacoustics.
assert rescaled < -50 < as_returned
if find_spec("ssspy"):
    assert difference < -50 and np.allclose(scale.minimal_distortion(peer.demix_filter), peer.demix_filter)

# %% [markdown]
# Up to their scale, the demixing vectors agree. Yet the outputs that pyroomacoustics returns are not ours, because it scales each output to fit microphone 1 by least squares. That equals the projection back of [lesson 03](03_permutation_and_scale.ipynb) only when the outputs are exactly uncorrelated. When two libraries seem to disagree, look at the scale first.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Glossary
#
# Each entry gives the meaning that the term has in this course, any other names under which you may meet it, and the lesson that defines it. Where two lessons are named, the second takes it further. A few of the terms, such as *leak*, *guard* and *floor*, are the course's own, so use their other names when you search the literature.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### A to B
#
# - **Activation.** How strongly one of NMF's spectra sounds in a frame. *Also called:* a temporal gain. ([Lesson 11](11_other_priors.ipynb))
# - **Amplitude-variable GMM (AV-GMM).** The prior of Gu et al.: a Gaussian mixture model whose variances are all multiplied by one gain in each frame. ([Lesson 12](12_av_gmm.ipynb))
# - **AMUSE.** Separation by whitening, and then taking the eigenvectors of one lagged covariance. It needs sources with different spectra. SOBI does the same with many lags. ([Lesson 01](01_blind_separation.ipynb))
# - **Autocorrelation.** The mean product $\mathrm{E}\big[s[n]\,s[n-\tau]\big]$ of a signal of variance 1 with itself, a lag of $\tau$ samples earlier. ([Lesson 01](01_blind_separation.ipynb))
# - **Auxiliary function.** A function $Q$ that never lies below the cost, and touches it at the current parameters. Lowering it therefore lowers the cost. *Also called:* a surrogate function, a majoriser, or simply a bound. ([Lesson 06](06_jensen_and_e_step.ipynb))
# - **AuxIVA.** IVA that repeats three steps: the weights, the weighted covariances and the row updates. *Also called:* auxiliary-function-based IVA. ([Lesson 03b](03b_first_separator.ipynb))
# - **Background.** In OverIVA, the outputs that are not targets. They are taken to be Gaussian, with a constant variance. *Also called:* the noise subspace. ([Lesson 20](20_overiva_and_wpe.ipynb))
# - **Backpropagation.** Finding the gradient of a network's loss, by applying the chain rule from the loss backwards. *Also called:* reverse-mode differentiation. ([Lesson 21](21_learnt_prior.ipynb))
# - **Batch.** Said of a method that reads the whole recording in every iteration. *Also called:* offline. ([Lesson 16](16_online.ipynb))
# - **Beam pattern.** The gain $|\mathbf{w}^{\mathsf H}\mathbf{a}(\theta)|$ of a demixing vector on a sound from each direction $\theta$, with no echoes. *Also called:* a directivity pattern. ([Lesson 18](18_beam_patterns.ipynb))
# - **Beamformer.** A combination of the microphone signals that favours some steering vectors over others. Every demixing vector is one. *Also called:* a spatial filter. ([Lesson 03b](03b_first_separator.ipynb))
# - **Bin.** One of the $F$ frequencies of the STFT. *Also called:* a frequency bin or a subband. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Blind source separation (BSS).** Recovering the sources from the mixture alone, with no knowledge of the voices or the room. *Also called:* blind signal separation. ([Lesson 00](00_start_here.ipynb), [lesson 01](01_blind_separation.ipynb))
# - **Block permutation.** A whole band of bins whose outputs are in a different order from the rest. ([Lesson 10b](10b_blank_cell.ipynb), [lesson 14](14_local_minima.ipynb))

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### C to D
#
# - **Causal.** Said of a filter that uses no sample before that sample has arrived. ([Lesson 16](16_online.ipynb))
# - **Centroid.** The sum of one output's envelopes, with which each bin is compared in permutation alignment. ([Lesson 14](14_local_minima.ipynb))
# - **CGGMM.** The complex generalised Gaussian mixture model (4), which is the prior of Tang et al. ([Lesson 05](05_mixture_and_cost.ipynb))
# - **CGGMM-IVA.** IVA with the CGGMM prior. Each iteration takes an E-step, three M-steps and the row updates. ([Lesson 10](10_descent.ipynb), [lesson 10b](10b_blank_cell.ipynb))
# - **Circular.** Said of a complex random variable whose density depends on its magnitude alone, so that no phase is preferred. *Also called:* circularly symmetric. ([Lesson 04](04_shape_of_speech.ipynb), [appendix A2](A2_complex_calculus.ipynb))
# - **Clock drift.** The fraction $\delta$ by which one recorder's clock runs faster than another's, usually given in parts per million. It can be estimated from the recordings and undone. *Also called:* the sampling rate offset, or sampling frequency mismatch. ([Lesson 17](17_your_recording.ipynb))
# - **Cocktail party problem.** The problem of following one voice among several. ([Lesson 00](00_start_here.ipynb))
# - **Coherence.** The cross-spectrum of two channels in one bin, summed over the frames and divided by their levels. Its magnitude is at most 1, and clock drift lowers it. ([Lesson 17](17_your_recording.ipynb))
# - **Cold start.** Starting from $\mathbf{W} = \mathbf{I}$. ([Lesson 10b](10b_blank_cell.ipynb))
# - **Complex exponential.** The tone $e^{\mathrm{j}\omega n}$, an arrow of length 1 that turns by the angle $\omega$ at every sample. A room changes only its magnitude and phase. *Also called:* a complex sinusoid. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Complex generalised Gaussian.** The density (3), proportional to $\exp(-\lvert s/\sqrt{\rho\lambda}\rvert^\gamma)$. At $\gamma = 2$ it is the complex Gaussian. *Also called:* CGGD or an exponential power distribution. ([Lesson 04](04_shape_of_speech.ipynb))
# - **Component.** One of the $I$ densities in a mixture model, which describes one kind of frame. It is not the "component" in the name of ICA, which is a source. *Also called:* a state, by Gu et al. ([Lesson 05](05_mixture_and_cost.ipynb))
# - **Contrast function.** The penalty $G$ that the cost puts on an output. When it comes from a prior $p$, it is $-\log p$. *Also called:* a contrast. ([Lesson 01](01_blind_separation.ipynb))
# - **Convolution.** The sum of delayed copies of a signal, each multiplied by a gain. It is what a room does to a voice. *Also called:* linear filtering. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Convolutive mixture.** A mixture in which each source reaches each microphone through an impulse response. *Also called:* a convolved or reverberant mixture. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Coordinate descent.** Minimising over one group of parameters at a time, with the others held at their latest values. *Also called:* block coordinate descent. ([Lesson 07](07_m_steps.ipynb))
# - **Cost.** The number $J$ that a method minimises: the mean contrast of the outputs, less $2\sum_f \log\lvert\det \mathbf{W}_f\rvert$. *Also called:* the objective, the loss or the negative log-likelihood. ([Lesson 03](03_permutation_and_scale.ipynb), [lesson 05](05_mixture_and_cost.ipynb))
# - **Cross-spectrum.** The product $x_1 x_2^*$ of two channels in one bin and frame. The talker's own phase cancels in it. ([Lesson 17](17_your_recording.ipynb))
# - **Cross-validation.** Training several times, each time with another part of the data held out for the test. ([Lesson 21](21_learnt_prior.ipynb))
# - **Data set.** One of several mixtures that are separated together, such as a frequency bin or one subject's scans. ([Lesson 22](22_beyond_sound.ipynb))
# - **Decibel (dB).** Ten times the logarithm to base 10 of a ratio of powers. Ten times the power is 10 dB, and a hundred times is 20 dB. ([Lesson 00](00_start_here.ipynb), [lesson 02](02_rooms_and_stft.ipynb))
# - **Delay-and-sum.** The beamformer that brings one direction into step at all the microphones, and takes their mean. ([Lesson 18](18_beam_patterns.ipynb))
# - **Demixing matrix.** The matrix $\mathbf{W}$ that turns the microphone signals into the outputs, $\mathbf{y} = \mathbf{W}\mathbf{x}$. Each bin has its own. *Also called:* the separation, separating or unmixing matrix. ([Lesson 01](01_blind_separation.ipynb))
# - **Demixing vector.** The vector $\mathbf{w}$ that makes one output, $y = \mathbf{w}^{\mathsf H}\mathbf{x}$. A row of the demixing matrix is $\mathbf{w}^{\mathsf H}$. *Also called:* a separation filter, by Tang et al., or a demixing filter. ([Lesson 01](01_blind_separation.ipynb))
# - **Dependence between bins.** What an IVA prior assumes of the bins of one frame, for example through a fitted frame gain. It makes a swap of some bins raise the cost. *Also called:* inter-frequency dependency. ([Lesson 03](03_permutation_and_scale.ipynb), [lesson 04](04_shape_of_speech.ipynb))
# - **Dereverberation.** Removing the late echoes from a recording. ([Lesson 20](20_overiva_and_wpe.ipynb))
# - **Descent.** The property that no iteration raises the cost. It is Theorem 10.1. *Also called:* monotonicity. ([Lesson 10](10_descent.ipynb))
# - **Determined.** Having as many microphones as sources. With more microphones a problem is overdetermined, and with fewer it is underdetermined. ([Lesson 01](01_blind_separation.ipynb))
# - **Diagonal loading.** Adding a little to the diagonal of $\mathbf{x}\mathbf{x}^{\mathsf H}$, which gives $\mathbf{R} = \mathbf{x}\mathbf{x}^{\mathsf H} + \varepsilon\mathbf{D}$. It keeps every power above zero, and so keeps the cost finite. *Also called:* Tikhonov regularisation. ([Lesson 05](05_mixture_and_cost.ipynb), [appendix A4](A4_departures.ipynb))
# - **Directional derivative.** The rate at which a function changes along one direction, such as that of a proposed step. ([Appendix A5](A5_safeguards.ipynb))

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### E to H
#
# - **E-step.** The step (8) of EM, which sets the responsibilities to the posterior. It makes the auxiliary function touch the cost. *Also called:* the expectation step. ([Lesson 06](06_jensen_and_e_step.ipynb))
# - **EM.** See *expectation-maximisation*.
# - **Envelope.** One bin's power ratios in all the frames, less their mean and scaled to length 1. In other texts it is usually the bin's magnitude over time. ([Lesson 14](14_local_minima.ipynb))
# - **Envelope theorem.** To differentiate a minimum, hold the minimiser fixed. It has nothing to do with a bin's envelope. ([Lesson 04](04_shape_of_speech.ipynb))
# - **Expectation-maximisation (EM).** Fitting a model that has hidden variables by taking E-steps and M-steps in turn. It is a case of MM. ([Lesson 06](06_jensen_and_e_step.ipynb))
# - **FastICA.** A method of ICA that finds the demixing vectors of whitened signals by a fast iteration, in place of a search over angles. *Also called:* the fixed-point algorithm. ([Lesson 01](01_blind_separation.ipynb))
# - **FastMNMF.** A full-rank model with variances from NMF, in which one matrix in each bin makes the covariances of all the sources diagonal. ([Lesson 22](22_beyond_sound.ipynb))
# - **Filter.** A list of gains, one for each delay, with which a signal is convolved. In one bin it amounts to a single complex gain, so a row of the demixing matrices, taken over all the bins, is a filter for each microphone. *Also called:* a finite impulse response (FIR) filter. ([Lesson 03](03_permutation_and_scale.ipynb), [lesson 15](15_leak_cancellation.ipynb))
# - **Fixed point.** Parameters that a whole iteration leaves unchanged. Every fixed point of our loop is a stationary point. ([Lesson 10](10_descent.ipynb))
# - **Floor.** The small number $\varepsilon$ in diagonal loading, which the option `floor` sets. *Also called:* the loading factor. ([Lesson 05](05_mixture_and_cost.ipynb))
# - **Forgetting factor.** The fraction $\alpha$ of its old value that a running mean keeps at each frame. *Also called:* a smoothing factor. ([Lesson 16](16_online.ipynb))
# - **Frame.** A short piece of a signal, $N$ samples long, whose frequencies the STFT measures. The word also means that piece's $F$ values in the STFT. *Also called:* a time frame or a segment. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Frame gain.** The number $\rho_t$ that says how loud frame $t$ is. It multiplies the scale of every bin. *Also called:* a weight, by Tang et al.; Gu et al. call its reciprocal an amplitude adjusting factor. ([Lesson 04](04_shape_of_speech.ipynb))
# - **Frequency response.** The complex gain that a room or a filter applies to a tone, as a function of the tone's frequency. *Also called:* a transfer function. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Full-rank model.** A model that describes a source image by a covariance matrix in each bin, in place of a steering vector. ([Lesson 22](22_beyond_sound.ipynb))
# - **Gamma function.** The function $\Gamma$ that extends the factorial to numbers that are not whole, with $\Gamma(n + 1) = n!$. ([Lesson 04](04_shape_of_speech.ipynb))
# - **Gaussian mixture model (GMM).** A mixture model whose components are Gaussians. As a prior for IVA, each component has a fixed variance for each bin. *Also called:* a mixture of Gaussians. ([Lesson 12](12_av_gmm.ipynb))
# - **Global minimum.** A point at which the cost is as low as it is anywhere. ([Lesson 10](10_descent.ipynb), [lesson 14](14_local_minima.ipynb))
# - **Gradient.** The derivatives of a function with respect to all its parameters. For a real function of a complex vector $\mathbf{w}$, it is the derivative with respect to $\mathbf{w}^*$. It points in the direction in which the function rises fastest. ([Appendix A2](A2_complex_calculus.ipynb))
# - **Guard.** For shapes above 2, halving the step towards the proposal until the auxiliary function does not rise. *Also called:* a backtracking line search. ([Appendix A5](A5_safeguards.ipynb))
# - **Hadamard's inequality.** The magnitude of a determinant is at most the product of the lengths of its rows. ([Appendix A4](A4_departures.ipynb))
# - **Harmonic.** One of the sinusoids that make up a note. Its frequency is a whole multiple of the pitch. ([Lesson 19](19_nmf_and_ilrma.ipynb))
# - **Held out.** Said of data that are kept out of the training, so that they can test it. *Also called:* unseen, or test data. ([Lesson 21](21_learnt_prior.ipynb))
# - **Hermitian.** Said of a matrix that equals its own conjugate transpose, as every covariance does. It is the complex counterpart of symmetric. *Also called:* self-adjoint. ([Lesson 03b](03b_first_separator.ipynb))
# - **Hidden unit.** One of the values that a neural network computes between its input and its answer. *Also called:* a neuron. ([Lesson 21](21_learnt_prior.ipynb))
# - **Hidden variable.** A quantity that takes part in making the data, but is not observed. Ours is the component that made a frame. *Also called:* a latent variable or missing data. ([Lesson 06](06_jensen_and_e_step.ipynb))
# - **Hop.** The number of samples from the start of one frame to the start of the next. *Also called:* the frame shift. ([Lesson 02](02_rooms_and_stft.ipynb))

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### I to K
#
# - **ICA.** See *independent component analysis*.
# - **Identifiable.** Said of sources that the mixture determines, up to order and scale. Gaussian sources with i.i.d. samples are not. The routes out are non-Gaussianity, changing variances and different spectra, and with several data sets the dependence across them. *Also called:* separable. ([Lesson 01](01_blind_separation.ipynb), [lesson 22](22_beyond_sound.ipynb))
# - **ILRMA.** See *independent low-rank matrix analysis*.
# - **Impulse response.** What a microphone records when a single click is made at a talker's place. *Also called:* a room impulse response, or RIR. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Independent and identically distributed (i.i.d.).** Said of samples that are each a fresh draw from the same density. ([Lesson 01](01_blind_separation.ipynb))
# - **Independent component analysis (ICA).** Finding the demixing matrix that makes the outputs independent. Run in each bin separately, it is known as frequency-domain ICA. ([Lesson 01](01_blind_separation.ipynb))
# - **Independent low-rank matrix analysis (ILRMA).** IVA with a Gaussian prior whose variances come from NMF. *Also called:* NMF-IVA, by Gu et al., or rank-1 multichannel NMF. ([Lesson 11](11_other_priors.ipynb))
# - **Independent vector analysis (IVA).** ICA for vectors. All the bins of one output in one frame form a vector, whose entries may depend on each other, and the vectors of different outputs are made independent. *Also called:* multivariate ICA. ([Lesson 00](00_start_here.ipynb), [lesson 03](03_permutation_and_scale.ipynb))
# - **Independent vector extraction.** Finding one wanted source, while all else is treated as one background. ([Lesson 22](22_beyond_sound.ipynb))
# - **Instantaneous mixture.** A mixture with no delays or echoes, $\mathbf{x} = \mathbf{A}\mathbf{s}$. *Also called:* a memoryless mixture. ([Lesson 01](01_blind_separation.ipynb))
# - **IP2.** An update that lowers the auxiliary function over two rows of the demixing matrix at once. For two sources it finds the exact minimum. *Also called:* the pairwise update. ([Lesson 14](14_local_minima.ipynb))
# - **ISS.** See *iterative source steering*.
# - **Itakura–Saito divergence.** The misfit $P/v - \log(P/v) - 1$ of a variance $v$ to a power $P$. It depends only on their ratio. ([Lesson 19](19_nmf_and_ilrma.ipynb))
# - **Iterative projection (IP).** Applying the row update to each row of the demixing matrix in turn. *Also called:* IP1, to tell it from IP2. ([Lesson 03b](03b_first_separator.ipynb), [lesson 09](09_demixing_update.ipynb))
# - **Iterative source steering (ISS).** An update that subtracts a multiple of one output from every output. It lowers the same auxiliary function as IP, with no matrix inverse. *Also called:* the rank-1 update. ([Lesson 14](14_local_minima.ipynb))
# - **IVA.** See *independent vector analysis*.
# - **IVA-G.** IVA whose prior is a Gaussian with a covariance across the data sets. ([Lesson 22](22_beyond_sound.ipynb))
# - **Jacobian.** The factor by which a map stretches area or volume. For complex outputs $\mathbf{y} = \mathbf{W}\mathbf{x}$ it is $\lvert\det \mathbf{W}\rvert^2$. *Also called:* the Jacobian determinant. ([Lesson 05](05_mixture_and_cost.ipynb), [appendix A2](A2_complex_calculus.ipynb))
# - **Jensen's inequality.** The log of a mean is at least the mean of the logs. It gives EM its auxiliary function. ([Lesson 06](06_jensen_and_e_step.ipynb))
# - **Joint blind source separation.** Separating several related data sets together, so that their outputs come in one order. ([Lesson 22](22_beyond_sound.ipynb))
# - **Kullback–Leibler (KL) divergence.** The amount by which the mean contrast rises when we assume one density and another is true. It is zero if they are equal, and positive otherwise. *Also called:* relative entropy. ([Lesson 05](05_mixture_and_cost.ipynb))
# - **Kurtosis.** For a real variable of mean 0 and variance 1, the number $\mathrm{E}[y^4] - 3$. It is 0 for a Gaussian, and positive for speech. *Also called:* excess kurtosis. ([Lesson 01](01_blind_separation.ipynb))

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### L to M
#
# - **Lagrange multiplier.** An extra unknown that lets us minimise under a constraint, such as that the mixture coefficients sum to 1. ([Lesson 07](07_m_steps.ipynb))
# - **Latency.** The delay between a sound's arrival and its output. Demixing in frames makes it one frame. The same demixing matrices, applied as causal filters, need only their look-ahead. *Also called:* algorithmic delay. ([Lesson 16](16_online.ipynb))
# - **Latent variable.** See *hidden variable*.
# - **Lead.** The time by which a sound reaches microphone 2 before microphone 1. Of a method, it is how far its score lies above another's. *Also called:* the time difference of arrival, whose sign varies between authors. ([Lesson 17](17_your_recording.ipynb))
# - **Leak.** What is left of one talker in another talker's output. *Also called:* interference or residual crosstalk. ([Lesson 15](15_leak_cancellation.ipynb))
# - **Likelihood.** The density of the recording, taken as a function of the demixing matrices and the prior's parameters. ([Lesson 05](05_mixture_and_cost.ipynb))
# - **Loaded power.** The number $P = \mathbf{w}^{\mathsf H}\mathbf{R}\mathbf{w}$, which is an output's power with diagonal loading. It stands in for $\lvert y\rvert^2$ in every equation. ([Lesson 05](05_mixture_and_cost.ipynb))
# - **Local minimum.** A point from which no small move lowers the cost, although a large move may. ([Lesson 10](10_descent.ipynb), [lesson 14](14_local_minima.ipynb))
# - **Look-ahead.** The number of samples by which a filter's output is held back, so that it can use samples that come slightly later. ([Lesson 16](16_online.ipynb))
# - **Loss.** The number that training lowers, which says how bad a network's answer is. ([Lesson 21](21_learnt_prior.ipynb))
# - **M-step.** A step of EM that holds the responsibilities fixed, and fits the prior's parameters. Ours update the mixture coefficients (10), the spectra (11) and the frame gains (12). *Also called:* the maximisation step. ([Lesson 06](06_jensen_and_e_step.ipynb), [lesson 07](07_m_steps.ipynb))
# - **Magnitude.** The length $\lvert z\rvert$ of a complex number. *Also called:* the modulus or the absolute value. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Majorisation-minimisation (MM).** Lowering a cost by building an auxiliary function, lowering that, and repeating. *Also called:* the auxiliary function technique. ([Lesson 06](06_jensen_and_e_step.ipynb))
# - **Memory.** The number of frames, about $1/(1 - \alpha)$, over which a running mean with the forgetting factor $\alpha$ remembers. *Also called:* the time constant. ([Lesson 16](16_online.ipynb))
# - **Microphone signal.** What one microphone records, written $x$. *Also called:* an observation or a channel. ([Lesson 01](01_blind_separation.ipynb))
# - **Minimal distortion principle.** Of all the ways to scale a separated output, choose the one that stays closest to what a microphone recorded. Projection back follows it. ([Lesson 03](03_permutation_and_scale.ipynb))
# - **Minimum variance distortionless response (MVDR) beamformer.** The beamformer that passes the least noise while it keeps a gain of 1 on one steering vector. *Also called:* the Capon beamformer. ([Lesson 18](18_beam_patterns.ipynb))
# - **Mixing matrix.** The matrix $\mathbf{A}$ in $\mathbf{x} = \mathbf{A}\mathbf{s}$, with a row for each microphone and a column for each source. ([Lesson 01](01_blind_separation.ipynb))
# - **Mixture.** All the microphone signals together. It is a different thing from a mixture model. *Also called:* the observations or the recording. ([Lesson 01](01_blind_separation.ipynb))
# - **Mixture coefficient.** The probability $\pi_i$ that a frame comes from component $i$. *Also called:* a mixing coefficient or a mixture weight. ([Lesson 05](05_mixture_and_cost.ipynb))
# - **Mixture model.** A density of the form $\sum_i \pi_i\, p_i$ (4), which chooses one of several components at random and draws from it. It describes one talker, and has nothing to do with mixing in a room. *Also called:* a mixture distribution. ([Lesson 05](05_mixture_and_cost.ipynb))
# - **MM.** See *majorisation-minimisation*.
# - **Model mismatch.** The KL divergence of each output's true density from its prior, added up over the outputs. ([Lesson 05](05_mixture_and_cost.ipynb))
# - **Multiplicative update.** A step of NMF that multiplies each entry of a factor by a positive number, so that none becomes negative. ([Lesson 19](19_nmf_and_ilrma.ipynb))
# - **Mutual information.** The KL divergence of the outputs' joint density from the product of their separate densities. It is zero exactly when they are independent. *Also called:* total correlation, for more than two outputs. ([Lesson 05](05_mixture_and_cost.ipynb))
# - **MVDR.** See *minimum variance distortionless response*.

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### N to P
#
# - **Narrowband approximation.** Treating each bin of a convolutive mixture as an instantaneous mixture, $\mathbf{x}_{ft} = \mathbf{A}_f \mathbf{s}_{ft}$ (1). It needs frames that are long compared with the echoes. *Also called:* the multiplicative transfer function approximation. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Natural gradient.** An update that takes a small step downhill by multiplying $\mathbf{W}$ by a matrix near the identity. It needs a step size. *Also called:* the relative gradient. ([Lesson 11](11_other_priors.ipynb))
# - **Neural network.** A function made of matrix products, with a simple nonlinear function between them. *Also called:* a multilayer perceptron, for the kind that we use. ([Lesson 21](21_learnt_prior.ipynb))
# - **NMF.** See *non-negative matrix factorisation*.
# - **Noise covariance.** The covariance $\mathbf{U}$ of all that a beamformer should not pass, other talkers included. ([Lesson 18](18_beam_patterns.ipynb))
# - **Non-negative matrix factorisation (NMF).** Writing a matrix as a product of two with no negative entries. For a spectrogram, one contains spectra and the other their activations. ([Lesson 11](11_other_priors.ipynb))
# - **Normaliser.** The number by which a function is divided to make it a density, with a total probability of 1. *Also called:* the normalising constant or the partition function. ([Lesson 04](04_shape_of_speech.ipynb))
# - **Null.** A deep dip in a beamformer's gain at one steering vector. To keep one talker, a demixing vector puts a null on the other. *Also called:* a spatial zero. ([Lesson 03b](03b_first_separator.ipynb))
# - **Null beamformer.** A beamformer that is designed to cancel one direction. ([Lesson 18](18_beam_patterns.ipynb))
# - **Objective.** See *cost*.
# - **Online.** Said of a method that sees each frame once, as it arrives, and gives its outputs straight away. *Also called:* adaptive or streaming. ([Lesson 16](16_online.ipynb))
# - **Oracle.** A method that is shown the right answer, and serves only for comparison. Ours fits the demixing matrices to the right outputs by least squares. ([Lesson 14](14_local_minima.ipynb))
# - **Orthogonal constraint.** The condition, in OverIVA, that the background is uncorrelated with the targets. ([Lesson 20](20_overiva_and_wpe.ipynb))
# - **Output.** A signal $y$ that a method produces. If all goes well, it contains one talker. *Also called:* a source estimate or a separated signal. ([Lesson 01](01_blind_separation.ipynb))
# - **Overdetermined IVA (OverIVA).** IVA with more microphones than talkers, in which only the targets have weights, and the background is kept uncorrelated with them. ([Lesson 20](20_overiva_and_wpe.ipynb))
# - **Overfitting.** Learning the accidents of the training examples, so that the loss on held-out data rises. ([Lesson 21](21_learnt_prior.ipynb))
# - **Overflow.** What happens when a number is too large for a float, and becomes infinity. ([Appendix A5](A5_safeguards.ipynb))
# - **Packing.** Storing a Hermitian matrix as the sum of its real and imaginary parts, which takes $K^2$ real numbers and loses nothing. ([Appendix A3](A3_packed_covariance.ipynb))
# - **Paired 95% confidence interval.** A range for the mean difference between two methods, found from their differences on the same mixtures. Such a range contains the true mean in 95% of studies. *Also called:* a paired t interval. ([Lesson 13](13_replication.ipynb))
# - **Permutation alignment.** Sorting the outputs of each bin after they have been separated, so that all the bins are in the same order. ([Lesson 14](14_local_minima.ipynb))
# - **Permutation ambiguity.** Nothing in a mixture says which talker is number 1, so the outputs can come in any order. *Also called:* the permutation indeterminacy. ([Lesson 01](01_blind_separation.ipynb))
# - **Permutation problem.** Bins that are separated one by one each have an order of their own, so that an output mixes the talkers again. IVA is designed to avoid it. ([Lesson 03](03_permutation_and_scale.ipynb))
# - **Pivot.** The entry of a matrix by which a step of Gaussian elimination divides. ([Appendix A3](A3_packed_covariance.ipynb))
# - **Positive definite.** Said of a Hermitian matrix with $\mathbf{w}^{\mathsf H}\mathbf{V}\mathbf{w} > 0$ for every non-zero $\mathbf{w}$. Its eigenvalues are positive, so it has an inverse. ([Lesson 03b](03b_first_separator.ipynb))
# - **Posterior.** The probability of each component once we have seen the frame, as Bayes' rule gives it. ([Lesson 06](06_jensen_and_e_step.ipynb))
# - **Power ratio.** One output's power in a bin and a frame, divided by that of all the outputs there. ([Lesson 14](14_local_minima.ipynb))
# - **Pre-training.** Learning a prior's parameters from clean speech, before separating. ([Lesson 12](12_av_gmm.ipynb))
# - **Precision.** One over a variance. ([Lesson 12](12_av_gmm.ipynb))
# - **Prediction delay.** The age $D$, in frames, of the newest frame from which WPE predicts. It keeps the voice itself from being predicted. ([Lesson 20](20_overiva_and_wpe.ipynb))
# - **Prediction error.** What is left of a frame when its prediction from earlier frames has been subtracted. It is the output of WPE. *Also called:* the prediction residual. ([Lesson 20](20_overiva_and_wpe.ipynb))
# - **Prediction filter.** The vector $\mathbf{g}$ with which WPE predicts a microphone's late echoes from the stacked past. *Also called:* the regression coefficients. ([Lesson 20](20_overiva_and_wpe.ipynb))
# - **Prior.** The density that a method assumes for a source. *Also called:* the source model or the source prior. ([Lesson 03b](03b_first_separator.ipynb))
# - **Profiling out.** Replacing a parameter by its best value, as we do with the frame gain. The result is a profile likelihood. ([Lesson 04](04_shape_of_speech.ipynb))
# - **Projection back.** Multiplying output $k$ by $[\mathbf{W}_f^{-1}]_{1k}$, which gives its talker as microphone 1 records them. It solves the scale problem. *Also called:* back projection. ([Lesson 03](03_permutation_and_scale.ipynb))
# - **Proposal.** For shapes above 2, the result of the row updates, which the guard may accept only in part. ([Appendix A5](A5_safeguards.ipynb))

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### R to S
#
# - **Rank-one error.** The fraction of a source image's energy that lies off the best single line in each bin. It measures the part of the narrowband approximation that separation needs. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Reference.** The signal with which an output is compared when we score it. Ours is the source image at microphone 1. *Also called:* the ground truth. ([Lesson 03](03_permutation_and_scale.ipynb))
# - **Replicate.** A claim replicates if our paired 95% interval lies wholly inside the range that it names, and does not if the interval lies wholly outside. Otherwise it cannot be told. ([Lesson 13](13_replication.ipynb))
# - **Residual covariance.** The covariance of what is left of one data set, once we subtract its prediction from output $k$ of the others. IVA-G uses it in place of the weighted covariance. ([Lesson 22](22_beyond_sound.ipynb))
# - **Responsibility.** The fraction $q_{ti}$ of frame $t$ that we assign to component $i$. The E-step sets it to the posterior. *Also called:* a soft assignment; Tang et al. say posterior probability. ([Lesson 06](06_jensen_and_e_step.ipynb))
# - **Reverberation time (RT60).** The time that a room's echoes take to fade by 60 dB. *Also called:* T60. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Row update.** The two steps that replace one demixing vector: (16) sets $\mathbf{w}_k = (\mathbf{W}\mathbf{V}_k)^{-1}\mathbf{e}_k$, and (17) rescales it so that $\mathbf{w}_k^{\mathsf H}\mathbf{V}_k\mathbf{w}_k = 1$. *Also called:* the IP update. ([Lesson 03b](03b_first_separator.ipynb), [lesson 09](09_demixing_update.ipynb))
# - **Running mean.** A mean that keeps a fixed fraction of its old value at each frame, and makes up the rest from the new one. *Also called:* an exponential moving average or recursive averaging. ([Lesson 16](16_online.ipynb))
# - **Saddle point.** A stationary point from which the cost rises in some directions and falls in others. ([Lesson 10](10_descent.ipynb), [lesson 14](14_local_minima.ipynb))
# - **SAR.** See *signal-to-artefacts ratio*.
# - **Scale.** The number that sets the width of the density (3): $\lambda_f$ for bin $f$, or $\rho_t\lambda_f$ with the frame gain. It is the variance only at the shape 2. *Also called:* a variance, by Tang et al., whatever the shape. ([Lesson 04](04_shape_of_speech.ipynb))
# - **Scale ambiguity.** A loud voice with small gains gives the same mixture as a soft voice with large gains, so the scale of a source cannot be recovered. *Also called:* the scaling indeterminacy. ([Lesson 01](01_blind_separation.ipynb))
# - **Scale-invariant SDR (SI-SDR).** An SDR that forgives a wrong gain, but not a filter. *Also called:* SI-SNR. ([Lesson 03](03_permutation_and_scale.ipynb))
# - **Scale problem.** Each bin has a scale ambiguity of its own, which changes the tone of a voice. Projection back solves it. *Also called:* the scaling problem. ([Lesson 03](03_permutation_and_scale.ipynb))
# - **Score function.** The derivative $\psi$ of the contrast function $-\log p$ with respect to the magnitude of an output. In statistics the score has the opposite sign, and is usually a derivative with respect to a parameter. *Also called:* the nonlinearity, in papers on ICA. ([Lesson 04](04_shape_of_speech.ipynb))
# - **SDR.** See *signal-to-distortion ratio*.
# - **Shape.** The exponent $\gamma$ in the density (3). A shape of 2 gives a Gaussian, and a smaller one gives heavier tails. *Also called:* the shape parameter. ([Lesson 04](04_shape_of_speech.ipynb))
# - **Short-time Fourier transform (STFT).** The transform that cuts a signal into frames, multiplies each by a window, and measures its frequencies. It gives $F \times T$ complex numbers, and can be undone. *Also called:* a time-frequency representation. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Signal cancellation.** The loss of the wanted talker in an MVDR beamformer, when the covariance contains that talker and the steering vector is slightly wrong. ([Lesson 18](18_beam_patterns.ipynb))
# - **Signal-to-artefacts ratio (SAR).** The energy of all the talkers in an output, over that of whatever else is there. It asks whether the sound was damaged. *Also called:* the sources-to-artifacts ratio. ([Lesson 03](03_permutation_and_scale.ipynb))
# - **Signal-to-distortion ratio (SDR).** The energy of the wanted talker in an output, over that of the interference and the artefacts together. *Also called:* the source-to-distortion ratio. ([Lesson 03](03_permutation_and_scale.ipynb))
# - **Signal-to-interference ratio (SIR).** The energy of the wanted talker in an output, over that of the other talkers. *Also called:* the source-to-interference ratio. ([Lesson 00](00_start_here.ipynb), [lesson 03](03_permutation_and_scale.ipynb))
# - **SIR.** See *signal-to-interference ratio*.
# - **Source.** The signal $s$ that one talker produces. *Also called:* an independent component, in papers on ICA. ([Lesson 01](01_blind_separation.ipynb))
# - **Source component vector.** The values of one source in all the data sets, at one sample. ([Lesson 22](22_beyond_sound.ipynb))
# - **Source image.** One talker as the microphones record them, echoes included. The mixture is the sum of the source images. *Also called:* a spatial image. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Source model.** See *prior*.
# - **Spatial aliasing.** Two directions having the same steering vector, which can happen once the microphones are half a wavelength apart. It gives a beam pattern false nulls. ([Lesson 18](18_beam_patterns.ipynb))
# - **Spectrogram.** A picture of the STFT's power in decibels, with time across and frequency upwards. Papers also use the word for the STFT itself. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Spectrum.** The list $\boldsymbol\Lambda = (\lambda_1, \dots, \lambda_F)$ of the scales of the bins, which says how strong each usually is. *Also called:* a variance vector, by Tang et al., or a basis, in NMF. ([Lesson 04](04_shape_of_speech.ipynb))
# - **Spherical.** Said of a prior that depends only on the length of a frame's vector. It gives all the bins of a frame one weight. *Also called:* spherically symmetric. ([Lesson 11](11_other_priors.ipynb))
# - **Spherical Laplace prior.** The spherical prior whose contrast function is the length of the frame's vector. *Also called:* the SSL, circular Laplace or multivariate Laplace prior. ([Lesson 11](11_other_priors.ipynb))
# - **Split by loudness.** Our start for a mixture model. The frames are ranked by power, and dealt to the components in groups of equal size. ([Lesson 10b](10b_blank_cell.ipynb), [appendix A4](A4_departures.ipynb))
# - **Stacked past.** The column $\bar{\mathbf{x}}_t$ of several earlier frames of all the microphones, in one bin. ([Lesson 20](20_overiva_and_wpe.ipynb))
# - **Standard error.** An estimate of how far the mean of a sample typically lies from the mean of the population. For $n$ independent values with the standard deviation $s$, it is $s/\sqrt n$. *Also called:* the standard error of the mean. ([Lesson 13](13_replication.ipynb))
# - **State.** See *component*.
# - **Stationary point.** A point at which the gradient of the cost is zero. It need not be a minimum. *Also called:* a critical point. ([Lesson 10](10_descent.ipynb), [lesson 14](14_local_minima.ipynb))
# - **Steering vector.** A column of the mixing matrix $\mathbf{A}_f$, which says how one talker arrives at the microphones in bin $f$. *Also called:* a mixing vector or, once divided by its first entry, a relative transfer function. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **STFT.** See *short-time Fourier transform*.
# - **Stochastic gradient descent.** Taking small steps against the gradient of the loss on a few examples, drawn at random for each step. *Also called:* SGD. ([Lesson 21](21_learnt_prior.ipynb))
# - **Student's t.** A density with heavy tails, which results from a Gaussian whose variance is itself random. ([Lesson 11](11_other_priors.ipynb))
# - **Super-Gaussian.** Having heavier tails than a Gaussian: usually small, and occasionally very large. Speech is of this kind. *Also called:* leptokurtic or heavy-tailed. ([Lesson 01](01_blind_separation.ipynb))
# - **Surrogate function.** See *auxiliary function*.
# - **Sweep.** One iteration of leak cancellation, in which each output in turn is cleaned with the other. ([Lesson 15](15_leak_cancellation.ipynb))

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### T to W
#
# - **Talker.** A person who speaks in the recording. *Also called:* a speaker. ([Lesson 01](01_blind_separation.ipynb))
# - **Tangent bound.** The inequality (13): for shapes up to 2, $\lvert y\rvert^\gamma$ lies under its tangent against the power $\lvert y\rvert^2$. The slope of that tangent gives the weight. *Also called:* a quadratic majoriser. ([Lesson 08](08_tangent_bound.ipynb))
# - **Tap.** One of the gains of a filter in time, each of which belongs to one delay. *Also called:* a filter coefficient. ([Lesson 15](15_leak_cancellation.ipynb))
# - **Target.** In OverIVA, an output that is meant to contain a talker. In scoring, the part of an output that the wanted reference explains. ([Lesson 20](20_overiva_and_wpe.ipynb))
# - **Time-varying Gaussian prior.** The prior in which all the bins of a frame are Gaussian with one variance, which may change freely from frame to frame. *Also called:* a non-stationary Gaussian model. ([Lesson 03b](03b_first_separator.ipynb))
# - **Trace.** The sum of the diagonal of a matrix. ([Appendix A2](A2_complex_calculus.ipynb))
# - **Underflow.** What happens when a number is too small for a float, and is rounded to 0. Working with logarithms avoids it. ([Appendix A5](A5_safeguards.ipynb))
# - **Unitary.** Said of a matrix with $\mathbf{U}\mathbf{U}^{\mathsf H} = \mathbf{I}$. It is the complex counterpart of a rotation, and keeps white signals white. ([Lesson 12](12_av_gmm.ipynb))
# - **Unmixing matrix.** See *demixing matrix*.
# - **Warm start.** Starting from the demixing matrices of a simpler prior, such as `gauss`, which has already put the bins in order. A rich prior needs it. ([Lesson 10b](10b_blank_cell.ipynb), [lesson 14](14_local_minima.ipynb))
# - **Weight.** The number $\varphi$ by which a frame counts in the weighted covariance. It is the derivative of the contrast function with respect to the power, and is large where the talker is quiet. *Also called:* the weighting function. ([Lesson 03b](03b_first_separator.ipynb), [lesson 04](04_shape_of_speech.ipynb))
# - **Weighted covariance.** The matrix $\mathbf{V} = \frac1T \sum_t \varphi_t\, \mathbf{x}_t\mathbf{x}_t^{\mathsf H}$ of (15), for one output in one bin. It describes what the microphones record while that talker is quiet. *Also called:* an auxiliary variable. ([Lesson 03b](03b_first_separator.ipynb), [lesson 09](09_demixing_update.ipynb))
# - **Weighted prediction error (WPE).** Dereverberation that predicts the late echoes from the stacked past by weighted least squares, and subtracts them. *Also called:* variance-normalised delayed linear prediction. ([Lesson 20](20_overiva_and_wpe.ipynb))
# - **Whitening.** Transforming signals so that they are uncorrelated and have variance 1. *Also called:* sphering or pre-whitening. ([Lesson 01](01_blind_separation.ipynb))
# - **Wiener filter.** The rule that gives each part of a sum the same fraction of the value as it supplies of the variance. ([Lesson 19](19_nmf_and_ilrma.ipynb))
# - **Window.** The function $g$ that fades a frame in and out. Ours is usually the Hann window, which some papers call Hanning. *Also called:* a taper. ([Lesson 02](02_rooms_and_stft.ipynb))
# - **Wirtinger derivatives.** The derivatives with respect to a complex number and to its conjugate, each taken as if the other were fixed. *Also called:* CR-calculus. ([Appendix A2](A2_complex_calculus.ipynb))
