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
# # 14 · Local minima
#
# **Question.** The algorithm never raises the cost, and yet it sometimes stops with the talkers still mixed. Where has it stopped, and how can we get it out?
#
# **Aims.** By the end you can
#
# - say what a falling cost does and does not promise, and tell a local minimum from a saddle point by experiment;
# - explain why a lower cost need not sound better;
# - recognise a block of bins that is in the wrong order, and mend it by alignment;
# - derive IP2 and ISS, two other updates of the demixing matrix.
#
# **Time.** About 100 minutes to read, and 65 for the exercises.

# %%
from copy import deepcopy
from itertools import permutations

import numpy as np

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation import covariance, demixing, mixture, pairs, scale
from iva_teach.experiments.demonstrations import first_talkers_lead, race_updates
from iva_teach.methods.alignment import align, envelopes
from iva_teach.views import hidden, lesson14, listen, pipeline, show_source, show_table, unfold

# %% [markdown] tags=["cost"]
# ## Recap
#
# In bin $f$ and frame $t$ the $K$ outputs are $\mathbf{y}_{ft} = \mathbf{W}_f \mathbf{x}_{ft}$. The cost of [lesson 05](05_mixture_and_cost.ipynb) says how improbable they are under the prior $p$:
#
# $$J = -\frac1T \sum_{k,t} \log p(\mathbf{y}_t^k) - 2\sum_f \log|\det \mathbf{W}_f| .$$
#
# The vector $\mathbf{y}_t^k$ contains all $F$ bins of output $k$. The prior is a mixture model, and each component has a mixture coefficient $\pi$, a spectrum $\lambda$ and frame gains $\rho$.

# %% [markdown]
# Each iteration refits the prior and updates every $\mathbf{W}_f$, and by Theorem 10.1 of [lesson 10](10_descent.ipynb) none raises $J$. The cost favours giving all the bins the same order of outputs, which is how IVA meets the permutation problem of [lesson 03](03_permutation_and_scale.ipynb), but the algorithm still has to find that order. We measure its success by the signal-to-interference ratio (SIR).
#
# This lesson is about where the loop stops. None of its remedies is in the course's two papers.

# %% tags=["pipeline"]
pipeline("update", "cost")

# %% [markdown] tags=["powers"]
# ## Two bins, by hand
#
# We begin with a cost that is small enough to draw. There are two frames and two bins, a low one and a high one. In frame 1, talker 1 says a vowel, which is strongest in the low bin. In frame 2, talker 2 says "s", which is strongest in the high bin. Here are their powers.
#
# | | Frame 1: low, high | Frame 2: low, high |
# | :-- | :-: | :-: |
# | Talker 1 | 9, 2 | 1, 1 |
# | Talker 2 | 1, 1 | 2, 9 |
#
# Suppose that both bins are perfectly separated, but that the high bin may have its outputs the wrong way round.

# %% [markdown] tags=["rotation"]
# To pass smoothly from one order to the other, we rotate a bin's two outputs through an angle $\theta$:
#
# $$\mathbf{W}_f(\theta) = \begin{bmatrix} \cos\theta & \sin\theta \\ -\sin\theta & \cos\theta \end{bmatrix} \mathbf{W}_f .$$
#
# The powers of independent talkers add, so each output hands the fraction $\sin^2\theta$ of its power to the other. At 45° each has half of both talkers, and at 90° they have changed places. A rotation has determinant 1, so the second term of $J$ stays as it was.
#
# For the first term we take the time-varying Gaussian prior of [lesson 03b](03b_first_separator.ipynb). Its contrast for a frame of one output is $F \log\sigma + E/\sigma$ and a constant, where $\sigma$ is the variance and $E$ is the total power of the bins. The best variance is $\sigma = E/F$, which leaves $F \log E$ and another constant. The cost divides this by $T$, and here $F/T = 1$.

# %% [markdown]
# So, apart from a constant, $J$ is the sum of four logarithms, one for each output in each frame. We leave the low bin alone, and rotate the high one.
#
# | High bin | Frame 1: outputs 1, 2 | Frame 2: outputs 1, 2 | Cost |
# | :-- | :-: | :-: | :-: |
# | right, 0° | 9 + 2, 1 + 1 | 1 + 1, 2 + 9 | log(11 · 2 · 2 · 11) = 6.18 |
# | half-way, 45° | 9 + 1.5, 1 + 1.5 | 1 + 5, 2 + 5 | log(10.5 · 2.5 · 6 · 7) = 7.01 |
# | swapped, 90° | 9 + 1, 1 + 2 | 1 + 9, 2 + 1 | log(10 · 3 · 10 · 3) = 6.80 |
#
# The right order is the cheapest, as it should be. But to get there from the swapped order, we must first go *up*, since on the way the high bin is not separated at all. The map shows the cost when both bins may rotate. Our table runs along its dashed line.


# %% jupyter={"source_hidden": true} tags=["landscape"]
# Draw the cost of the two-bin example.
def two_bin_cost(low, high):
    power = np.array([[[9, 1], [2, 1]], [[1, 2], [1, 9]]])  # (K, F, T)
    moved = np.sin(np.radians([[low], [high]])) ** 2
    rotated_power = (1 - moved) * power + moved * power[::-1]
    return np.log(rotated_power.sum(axis=1)).sum()


lesson14.plot_landscape(two_bin_cost)

# %% tags=["prose-check"]
# Check the table above.
by_hand = np.log([11 * 2 * 2 * 11, 10.5 * 2.5 * 6 * 7, 10 * 3 * 10 * 3])
assert np.allclose([two_bin_cost(0, high) for high in (0, 45, 90)], by_hand)
assert np.allclose(by_hand, [6.18, 7.01, 6.80], atol=0.005)

# %% [markdown]
# At each marked point the gradient of $J$ is zero, so it is a stationary point. The map shows the three kinds that lesson 10 described, and a maximum.
#
# - At a local minimum, no small move lowers the cost. The swapped order is one, on this map.
# - A global minimum has the lowest cost of all. There are two, since it does not matter which talker is in output 1.
# - At a saddle point, the cost rises in some directions and falls in others, as on a mountain pass.
# - At the maximum in the middle, it falls in every direction.

# %% [markdown]
# ## What descent promises
#
# Lesson 10 established how far the proof of descent takes us on such a map.
#
# **The cost converges.** It never rises, and the diagonal loading of lesson 05 keeps it above a fixed number. So its values approach a limit. That alone does not prove that the parameters approach one.
#
# **A fixed point of the updates is a stationary point.** The gap between a bound and $J$ is least where they touch, so there the two have the same gradient. Each step goes to the minimum of a bound over some of the parameters. If no step moves, all those derivatives must be zero already. [Razaviyayn et al. (2013)](A6_bibliography.ipynb#Razaviyayn-et-al.-(2013)) give conditions under which this also holds for points that the parameters only approach.

# %% [markdown]
# **Nothing more is promised.** The stationary point need not be the global minimum, or even a local one. A run that lands exactly on a saddle point can stay there. Near a saddle point the gradient is small, so the cost can look settled for many iterations and then fall again.
#
# A flat curve of $J$ therefore does not tell us what kind of place we have reached. That takes an experiment.

# %% [markdown]
# ## Eight starts on one recording
#
# We give one mixture of two synthetic talkers to the algorithm eight times, and change nothing but the start. In the code, `X` is the mixture's STFT, `R` its loaded matrices from lesson 05, and `hertz` each bin's frequency. The helper `outputs(W)` makes the sound, and `sir(W)` scores it.

# %% jupyter={"source_hidden": true}
# Plumbing: the mixture, and each talker's own recording, which serves only to tell who went where.
scene, stft = iva.demo_scene(), iva.STFT()
X = stft.forward(scene.mixture)  # (K, F, T)
R = covariance.covariance(X)
hertz = stft.frequencies(scene.fs)  # (F,)
places = zip(iva.VOICES, (45, 135))
alone = [stft.forward(iva.simulate([iva.voice(name, 10)], [angle]).mixture) for name, angle in places]


def outputs(W):
    Y = scale.demix(scale.minimal_distortion(W), X)
    y = stft.inverse(Y, scene.mixture.shape[-1])
    return {"output 1": y[0], "output 2": y[1]}


def sir(W):
    return iva.score(scene.references, list(outputs(W).values())).sir.mean()


# %% [markdown]
# Two starts have $\mathbf{W} = \mathbf{I}$. Tang et al. set $\lambda = 1$, whereas [lesson 10b](10b_blank_cell.ipynb) splits the frames among the components by loudness. The others keep that split, and change $\mathbf{W}$:
#
# - A *warm start* is the result of a few iterations with a simpler prior, here that of lesson 03b. It is the start that lesson 10b recommends.
# - A random start draws a matrix for each bin.
# - The **oracle** cheats. It is shown the right outputs, and fits $\mathbf{W}_f$ to them by least squares.
# - Three starts take a good solution, and swap its rows in all the bins above some frequency.


# %%
def swapped(W, cut):
    W = W.copy()
    W[hertz >= cut] = W[hertz >= cut, ::-1]
    return W


# %%
rng = np.random.default_rng(14)
good = iva.fit(X, n_iter=40).W  # (F, K, K)
right_outputs = stft.forward(scene.references)  # (K, F, T)
starts = {
    "λ = 1": "paper",
    "split": "identity",
    "warm": iva.fit(X, "gauss", n_iter=10, update="ip2").W,  # IP2 is explained below
    "random": rng.normal(size=good.shape) + 1j * rng.normal(size=good.shape),
    "oracle": right_outputs.swapaxes(0, 1) @ np.linalg.pinv(X.swapaxes(0, 1)),
    "swap 1 kHz": swapped(good, 1000),
    "swap 3 kHz": swapped(good, 3000),
    "swap 4 kHz": swapped(good, 4000),
}
fits = {name: iva.fit(X, start=start, n_iter=40) for name, start in starts.items()}
sirs = {name: sir(fit.W) for name, fit in fits.items()}

# %% [markdown]
# The figure's left panel has a dot for each run, and a ring around the chosen one. The right panel is blue in the bins where output 1 favours talker 1, and orange where it favours talker 2. A good separation is all one colour. Ignore the lowest bins, in which one of the voices is silent.
#
# **Predict.** Will the runs with lower costs always have higher SIRs? Will the oracle's run end lowest?

# %% tags=["starts-widget"]
lesson14.explore_starts(fits, sirs, alone, outputs).named({"start": "swap 1 kHz"}, {"start": "swap 3 kHz"})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# No, on both counts. The swaps at 3 and 4 kHz keep their two colours, and have both a high cost and a poor SIR. But the run from $\lambda = 1$ costs more than one of them, and separates well. The swap at 1 kHz ends with a lower cost than the oracle's run, and an SIR that is about 8 dB worse. The warm start gains about 1 dB over the split, as in lesson 10b, though on other voices it too can stop with a block of bins swapped.
#
# </details>

# %% tags=["prose-check"]
# Check the answer above, and what the next section says about the swap at 1 kHz.
assert np.allclose(sum(alone), X) and X.shape == (2, 2049, 80) and round(sirs["warm"] - sirs["split"]) == 1
final = {name: fit.cost[-1] for name, fit in fits.items()}
assert final["λ = 1"] > final["swap 4 kHz"] > final["split"] + 500 and sirs["λ = 1"] > 27
assert final["swap 3 kHz"] > final["split"] + 500 and max(sirs["swap 3 kHz"], sirs["swap 4 kHz"]) < 15
assert final["swap 1 kHz"] < final["oracle"] and 7 < sirs["oracle"] - sirs["swap 1 kHz"] < 9.5
assert fits["λ = 1"].model.pi.min() < 0.1

favours_1 = first_talkers_lead(fits["swap 1 kHz"].W, alone) > 1
wrong = favours_1 != (favours_1.mean() > 0.5)
energy = np.array([np.sum(np.abs(image[0]) ** 2, axis=1) for image in alone])  # (K, F)
energy /= energy.sum(axis=1, keepdims=True)
assert wrong.sum() < 20 and 0.02 < energy[:, wrong & (abs(hertz - 150) < 25)].sum(axis=1).max() < 0.04
assert energy[:, hertz < 130].sum(axis=1).min() < 0.001

# %% [markdown]
# ## Why a lower cost need not sound better
#
# The first reason is that $J$ depends on the prior's parameters as well, whereas only $\mathbf{W}$ makes the sound. To compare two solutions fairly, we hold each $\mathbf{W}$ still, and fit a new prior to its outputs.


# %%
def refitted_cost(W):
    power = covariance.output_power(W, R)  # (K, F, T)
    prior = iva.CGGMM()
    prior.start(power, np.random.default_rng(0))  # the split by loudness
    for _ in range(20):
        prior.update(power)  # the E-step and the M-steps
    return mixture.cost(prior.cost(power), W)


# %% jupyter={"source_hidden": true} tags=["refitted"]
# Tabulate three runs, and the oracle's own W.
refitted = {name: refitted_cost(fits[name].W) for name in ("λ = 1", "split", "oracle")}
rows = [[f"run from {name}", fits[name].cost[-1], cost, sirs[name]] for name, cost in refitted.items()]
oracle_cost, oracle_sir = refitted_cost(starts["oracle"]), sir(starts["oracle"])
rows.append(["the oracle itself", "", oracle_cost, oracle_sir])
show_table(["W", "J", "J with a new prior", "mean SIR (dB)"], rows)

# %% tags=["prose-check"]
# Check what the text says about the table.
assert abs(refitted["λ = 1"] - refitted["split"]) < (final["λ = 1"] - final["split"]) / 3
assert refitted["oracle"] < oracle_cost - 100 and 2 < oracle_sir - sirs["oracle"] < 4

# %% [markdown]
# Compare the first two rows. Most of the difference in cost vanishes with a new prior. The run from $\lambda = 1$ had left one component with very few frames, which raised $J$ and here did $\mathbf{W}$ no harm.

# %% [markdown]
# The last two rows show a second reason. From the oracle, the algorithm lowers the cost and *loses* about 3 dB. Speech does not follow our prior exactly, and we have only 80 frames, so the $\mathbf{W}$ that fits best is not the one that separates best.
#
# The third reason is that the SIR counts energy, so the loud bins decide it. In $J$ each bin is measured against its own scale $\lambda_f$, so a loud bin counts no more than a faint one. After the swap at 1 kHz, fewer than 20 of the 2049 bins stay wrong, which $J$ hardly notices. But those near 150 Hz contain 3% of one talker's energy.

# %% [markdown]
# ## Is the swapped block a local minimum?
#
# We turn to the worst run, the swap at 3 kHz. A whole band of bins in the wrong order is called a *block permutation*. Each output then has one talker's vowels with the other's "s" sounds.

# %% tags=["stuck"]
stuck = fits["swap 3 kHz"]
listen(outputs(stuck.W), scene.fs)

# %% [markdown]
# As we did by hand, let us rotate the upper block from its current order to the right one. At each angle we fit a new prior, so even 0° costs less than the run did.

# %% jupyter={"source_hidden": true} tags=["ridge"]
# Rotate the bins above 3 kHz, and plot the cost against the angle.
angles, ridge = np.linspace(0, 90, 10), []
for angle in np.radians(angles):
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    W = scale.minimal_distortion(stuck.W)
    W[hertz >= 3000] = rotation @ W[hertz >= 3000]
    ridge.append(refitted_cost(W))
lesson14.plot_ridge(angles, ridge)

# %% [markdown]
# There is a ridge between the two orders, as in our table. But this is only one path among thousands of directions, and a saddle point also goes uphill in some. A way down might be there, and merely be slow.
#
# Here is a better test. Let the run converge, perturb it in a random direction, and run again. A random perturbation almost surely has a part along any way down that exists. At a saddle point that part grows, and the run leaves. At a local minimum the run comes back. The function below changes both the spectra and the demixing matrices by about the fraction `size`.


# %%
def after_perturbing(fit, size, seed):
    rng = np.random.default_rng(seed)
    prior = deepcopy(fit.model)
    prior.lam = prior.lam * np.exp(size * rng.normal(size=prior.lam.shape))
    noise = rng.normal(size=fit.W.shape) + 1j * rng.normal(size=fit.W.shape)
    W = fit.W + size * noise @ fit.W
    return iva.fit(X, prior, start=W, n_iter=60, tol=0)  # tol=0: do not stop early


# %% [markdown]
# We first give the stuck run 150 more iterations. For comparison we also make a run whose two components start identical. They receive identical updates, and so can never part. We let that run converge too.
#
# **Predict.** Which of the two will come back from a perturbation of 0.1%? Will a perturbation of 20% mend the block?

# %% jupyter={"source_hidden": true} tags=["perturbed"]
# Let both runs converge, and perturb them.
converged = iva.fit(X, stuck.model, start=stuck.W, n_iter=150, tol=0)
identical = iva.fit(X, gamma=2, start="paper", n_iter=100, tol=0)

trials = [("identical components", identical, 0.001)]
trials += [("swapped block", converged, size) for size in (0.001, 0.001, 0.001, 0.2)]
by_trial, changes = [], {}
for seed, (name, fit, size) in enumerate(trials):
    again = after_perturbing(fit, size, seed)
    by_trial.append([name, f"{size:.1%}", fit.cost[-1], again.cost[0], again.cost[-1], sir(again.W)])
    changes.setdefault(name, again.cost - fit.cost[-1])  # the picture has each run's first trial
header = ["run", "perturbation", "J before", "J just after", "60 iterations later", "mean SIR (dB)"]
hidden(lesson14.plot_perturbed(changes), show_table(header, by_trial, ".2f"))

# %% tags=["prose-check"]
# Check the ridge, and the answer below.
assert ridge[-1] + 300 < ridge[0] < min(stuck.cost[-1], max(ridge) - 1000)
assert np.ptp(converged.cost[-50:]) < 1e-6 and np.ptp(identical.cost[-10:]) < 1e-3
before, just_after, at_the_end, its_sir = np.array([row[2:] for row in by_trial]).T
assert at_the_end[0] < before[0] - 1000
assert np.all(just_after[1:] > before[1:]) and np.all(abs(at_the_end - before)[1:4] < 1e-6)
assert abs(at_the_end[4] - before[4]) > 0.1 and its_sir[1:].max() < 15

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The identical components were on a saddle point. The perturbation lets them drift apart, and the cost falls by more than 1000.
#
# The swapped block comes back from each small perturbation to the same cost, to six decimal places. The large one sends it to a different minimum, but the SIR shows that the block is still swapped.
#
# </details>

# %% [markdown]
# So this block permutation is a local minimum, as far as an experiment can show, and more iterations will not mend it.
#
# The reason is the one that we met by hand. The prior has been fitted to the swapped outputs, so it expects sound whenever either block is loud. The update of $\mathbf{W}$ works on one bin at a time, with that prior held, and finds that the bin already fits. What we need is to exchange the rows of many bins outright, without passing through the mixed states in between.

# %% [markdown]
# **A good place to pause.** So far: descent promises a stationary point at best. A block of bins in the wrong order can be a local minimum, with every bin well separated. What is left is to sort such bins, and then to speed up the descent.

# %% [markdown] tags=["power-ratio"]
# ## Alignment
#
# Sorting the bins after they have been separated is called **permutation alignment**. [Murata et al. (2001)](A6_bibliography.ipynb#Murata-et-al.-(2001)) did it by using the fact that one talker's bins grow loud and quiet together. Following [Sawada et al. (2007)](A6_bibliography.ipynb#Sawada-et-al.-(2007)), we compare not the powers themselves, but the **power ratio**
#
# $$r_{ft}^k = \frac{|y_{ft}^k|^2}{\sum_l |y_{ft}^l|^2} .$$
#
# The outputs are first rescaled by projection back, so that each is as loud as its talker is at microphone 1. The ratio is then near 1 while output $k$ dominates the bin, and near 0 while another does, however loud the bin is.

# %% [markdown] tags=["envelopes-by-hand"]
# Take one bin's ratios in all the frames, subtract their mean, and scale the result to length 1. We call this vector the bin's **envelope**, $\mathbf{v}_f$. The inner product of two envelopes is the correlation of their ratios. Here is output 1 in three bins and four frames.
#
# | Bin | Power ratio | Envelope |
# | :-: | :-: | :-: |
# | 1 | 0.9, 0.9, 0.1, 0.1 | 0.5, 0.5, −0.5, −0.5 |
# | 2 | 0.85, 0.55, 0.45, 0.15 | 0.7, 0.1, −0.1, −0.7 |
# | 3 | 0.45, 0.15, 0.85, 0.55 | −0.1, −0.7, 0.7, 0.1 |
#
# Bins 1 and 2 say that output 1 speaks first, and bin 3 disagrees. With two outputs, swapping a bin turns $r$ into $1 - r$, which just changes the sign of its envelope.

# %% [markdown] tags=["centroid"]
# To find the odd bin by rule, we compare each envelope with the **centroid** $\mathbf{g}$ of them all. Only its direction matters, so we use their sum:
#
# $$\mathbf{g} = \sum_f \mathbf{v}_f, \qquad \text{and swap bin } f \text{ if } \mathbf{v}_f \cdot \mathbf{g} < 0 .$$
#
# Here $\mathbf{g} = (1.1, -0.1, 0.1, -1.1)$, and the three inner products are 1, 1.52 and −0.08. So we swap bin 3. The decision was close, because the wrong bin was itself a part of the centroid. Afterwards $\mathbf{g} = (1.3, 1.3, -1.3, -1.3)$, and the products are 2.6, 2.08 and 2.08. Each swap makes the centroid a better guide, so it pays to repeat the rule.

# %% tags=["prose-check"]
# Check the numbers worked by hand above.
ratios = np.array([[0.9, 0.9, 0.1, 0.1], [0.85, 0.55, 0.45, 0.15], [0.45, 0.15, 0.85, 0.55]])
three = envelopes(np.array([ratios, 1 - ratios]))[0]
assert np.allclose(three, [[0.5, 0.5, -0.5, -0.5], [0.7, 0.1, -0.1, -0.7], [-0.1, -0.7, 0.7, 0.1]], atol=1e-5)
assert np.allclose([*three.sum(0), *three @ three.sum(0)], [1.1, -0.1, 0.1, -1.1, 1, 1.52, -0.08], atol=1e-5)
three[2] *= -1
assert np.allclose([*three.sum(0), *three @ three.sum(0)], [1.3, 1.3, -1.3, -1.3, 2.6, 2.08, 2.08], atol=1e-5)

# %% [markdown]
# Let us compute the envelopes of the stuck run, and draw them with time across and frequency upwards.

# %% tags=["envelopes"]
power = covariance.output_power(scale.minimal_distortion(stuck.W), R)  # (K, F, T)
ratio = power[0] / power.sum(axis=0)  # output 1's power ratio, (F, T)
v = ratio - ratio.mean(axis=1, keepdims=True)
v /= np.linalg.norm(v, axis=1, keepdims=True)
assert np.allclose(v, envelopes(power)[0], atol=1e-4), "Our envelopes and the library's differ."
lesson14.plot_envelopes(v, seconds=10)

# %% [markdown]
# The vertical stripes show who dominates at each moment. At 3 kHz, light and dark change places. So we can see the fault without knowing the sources. We apply the rule four times, and then exchange the rows of the bins that it has marked.

# %% tags=["alignment"]
sign = np.ones(len(v))  # −1 marks a bin to be swapped, (F,)
for _ in range(4):
    centroid = sign @ v  # (T,)
    sign = np.sign(v @ centroid)

mended = stuck.W.copy()
mended[sign < 0] = mended[sign < 0, ::-1]
by_library = align(stuck.W, R)
print(f"SIR: {sir(stuck.W):.1f} dB before, {sir(mended):.1f} by our rule, {sir(by_library):.1f} by align().")

# %% [markdown]
# The block is mended, without a single iteration. The library's `align` begins with the same rule, giving faint bins less influence. It then applies the rule with centroids of nearby bins only, since neighbours are more alike than distant bins. Last, it looks for a frequency at which the bands on either side disagree, and swaps everything above it. <span class="on-screen">Listen for each voice having its own "s" sounds again.</span>

# %% tags=["mended"]
listen(outputs(by_library), scene.fs)

# %% [markdown]
# ## Descend, align, descend again
#
# After an alignment, the prior still describes the outputs as they were, and could pull the bins back. So we discard it, and descend again with a new one. We call each such descent a *round*. The function below plants a swap, and runs three rounds.


# %%
def repair(cut):
    rounds = [iva.fit(X, start=swapped(good, cut), n_iter=30)]
    for _ in range(2):
        aligned = align(rounds[-1].W, R)
        rounds.append(iva.fit(X, start=aligned, n_iter=30))
    return rounds


# %% [markdown]
# The figure follows the cost through the rounds, and shows who is in output 1 at the end.
#
# **Predict.** What does $J$ do at the moment when a new round begins? And which swaps will the first round mend with no alignment: those near the middle of the band, or those near its ends?

# %% tags=["key-figure"]
lesson14.explore_repair(repair, sir, alone, outputs).named({"count": 1}, {"hertz": 1000}, {"hertz": 7000})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# $J$ jumps up. The new prior has hardly been fitted, and the alignment never looks at $J$. The proof of descent holds within each round, and not from one to the next.
#
# The swap at 7000 Hz mends itself. The smaller block has only an eighth of the bins, so the frame gains follow the larger one, and draw the rest into its order. The swap at 1000 Hz does so more slowly and less surely, and every low bin that stays wrong costs the SIR dearly. At 3000 Hz both blocks are large enough to shape the prior. One alignment and a new round bring all three cases to more than 28 dB.
#
# </details>

# %% tags=["prose-check"]
# Check the mended block, and what the answer says about the widget.
assert min(sir(mended), sir(by_library)) > sir(stuck.W) + 8
for cut in (1000, 3000, 7000):
    first, second, third = repair(cut)
    assert all(np.diff(run.cost).max() < 1e-6 for run in (first, second, third))
    assert second.cost[0] > first.cost[-1] and third.cost[0] > second.cost[-1]
    assert (sir(first.W) > 28) == (cut == 7000) and (sir(first.W) > 18) == (cut != 3000)
    assert sir(second.W) > 28

# %% [markdown]
# Alignment has no guarantee, but it is cheap. The default `iva.separate` makes a warm start, and then runs two short rounds, each beginning with an alignment. It goes on to the stage of [lesson 15](15_leak_cancellation.ipynb). To make its few iterations count, it uses a faster update of $\mathbf{W}$, which we derive next.

# %% [markdown] tags=["bound"]
# ## IP2: both rows at once
#
# We return to a single bin, in which row $k$ of $\mathbf{W}$ is $\mathbf{w}_k^{\mathsf H}$. [Lesson 09](09_demixing_update.ipynb) gave each output weights $\varphi_t^k$, large in its talker's pauses, and the weighted covariance $\mathbf{V}_k = \frac1T \sum_t \varphi_t^k\, \mathbf{x}_t \mathbf{x}_t^{\mathsf H}$. Apart from a constant, the bound on the cost was
#
# $$Q_W(\mathbf{W}) = \sum_k \mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k - 2\log|\det \mathbf{W}| . \qquad (14)$$
#
# Iterative projection (IP) minimises this over one row at a time, by Lemma 9.1. After its row update, $\mathbf{W} \mathbf{V}_k \mathbf{w}_k = \mathbf{e}_k$, but moving the next row spoils that equation. For two sources, the **IP2** of [Ono (2012a)](A6_bibliography.ipynb#Ono-(2012a)) satisfies it for both rows together, in closed form.

# %% [markdown] tags=["ip2-by-hand"]
# Try the numbers of lesson 09, where the talkers arrive along $(1, -1)$ and $(1, 1)$. Each one's pauses contain mostly the other:
#
# $$\mathbf{V}_1 = \begin{bmatrix} 1.01 & 0.99 \\ 0.99 & 1.01 \end{bmatrix}, \qquad \mathbf{V}_2 = \begin{bmatrix} 1.01 & -0.99 \\ -0.99 & 1.01 \end{bmatrix} .$$
#
# From $\mathbf{W} = \mathbf{I}$, one row update gives the direction $(1.01, -0.99)$. The perfect $\mathbf{w}_1$, which cancels talker 2 exactly, lies along $(1, -1)$. It has a special property. $\mathbf{V}_1$ turns it into $(0.02, -0.02)$, and $\mathbf{V}_2$ into $(2, -2)$. These are parallel, with the ratio 0.01. The perfect $\mathbf{w}_2$, along $(1, 1)$, has the same property, with the ratio 100. Let us show that the minimum of (14) always has it.


# %% jupyter={"source_hidden": true}
@unfold("The minimum of (14) for two sources")
def both_rows(lines):
    V_1, V_2 = np.array([[2, 1j], [-1j, 1]]), np.array([[2, 1], [1, 3]])
    W = np.eye(2)[None]
    for _ in range(200):
        W = demixing.update_ip(W, np.array([V_1, V_2])[:, None])
    W = W[0]
    w_1, w_2 = W.conj()
    mu_1 = np.linalg.eigvals(np.linalg.solve(V_2, V_1)).real.min()
    lines.example = (
        r"$\mathbf{V}_1$ has the rows $(2, \mathrm{j})$ and $(-\mathrm{j}, 1)$, and $\mathbf{V}_2$ the rows $(2, 1)$ and $(1, 3)$. "
        r"The minimum $\mathbf{W}$ was found by repeating IP until nothing moved. "
        rf"Here $\mu_1 = {mu_1:.4f}$."
    )
    lines.claim(
        r"\mathbf{W} \mathbf{V}_1 \mathbf{w}_1 && = \mathbf{e}_1",
        W @ V_1 @ w_1,
        [1, 0],
        why=r"At the minimum, no row update can help. So this holds, and so does "
        r"$\mathbf{W} \mathbf{V}_2 \mathbf{w}_2 = \mathbf{e}_2$.",
    )
    lines.claim(
        r"\new{\mathbf{w}_2^{\mathsf H}} \mathbf{V}_1 \mathbf{w}_1 && = 0",
        w_2.conj() @ V_1 @ w_1,
        0,
        ask="What does the second entry of that equation say?",
        hint=r"Row 2 of $\mathbf{W}$ is $\mathbf{w}_2^{\mathsf H}$.",
        why=r"That is the second entry. The first says that $\mathbf{w}_1^{\mathsf H} \mathbf{V}_1 \mathbf{w}_1 = 1$.",
    )
    lines.claim(
        r"\mathbf{w}_2^{\mathsf H} \new{\mathbf{V}_2} \mathbf{w}_1 && = 0",
        w_2.conj() @ V_2 @ w_1,
        0,
        ask=r"What does the equation for row 2 say about $\mathbf{V}_2 \mathbf{w}_1$?",
        hint=r"Conjugate its first entry, and use $\mathbf{V}_2^{\mathsf H} = \mathbf{V}_2$.",
        why=r"The first entry of row 2's equation is $\mathbf{w}_1^{\mathsf H} \mathbf{V}_2 \mathbf{w}_2 = 0$. "
        "This is its conjugate.",
    )
    lines.claim(
        r"\mathbf{V}_1 \mathbf{w}_1 && = \new{\mu_1} \mathbf{V}_2 \mathbf{w}_1",
        V_1 @ w_1,
        mu_1 * V_2 @ w_1,
        ask=r"Two vectors are both orthogonal to $\mathbf{w}_2$. How are they related?",
        hint="We are in two dimensions.",
        why=r"Only one direction is orthogonal to $\mathbf{w}_2$, so one vector is a multiple $\mu_1$ of the other. "
        r"The same argument holds for $\mathbf{w}_2$.",
    )
    lines.claim(
        r"\mathbf{W} \mathbf{V}_2 \mathbf{W}^{\mathsf H} && = \begin{bmatrix} \new{1/\mu_1} & 0 \\ 0 & 1 \end{bmatrix}",
        W @ V_2 @ W.conj().T,
        [[1 / mu_1, 0], [0, 1]],
        ask=r"To evaluate (14) we need the determinant. Which matrix has the entries "
        r"$\mathbf{w}_k^{\mathsf H} \mathbf{V}_2 \mathbf{w}_l$, and what are they?",
        hint=r"We know three. For the fourth, multiply the line above by $\mathbf{w}_1^{\mathsf H}$.",
        why=r"Its second column is $\mathbf{e}_2$. The line above, times $\mathbf{w}_1^{\mathsf H}$, gives "
        r"$1 = \mu_1 \mathbf{w}_1^{\mathsf H} \mathbf{V}_2 \mathbf{w}_1$.",
    )
    lines.claim(
        r"Q_W && = 2 + \new{\log \mu_1} + \log\det \mathbf{V}_2",
        (w_1.conj() @ V_1 @ w_1 + w_2.conj() @ V_2 @ w_2).real - 2 * np.log(abs(np.linalg.det(W))),
        2 + np.log(mu_1) + np.log(np.linalg.det(V_2)),
        ask="What is the value of (14) there?",
        hint="Take the determinant of both sides of the line above.",
        why=r"Each weighted power is 1, and $|\det \mathbf{W}|^2 \det \mathbf{V}_2 = 1/\mu_1$.",
    )


# %% [markdown]
# Both demixing vectors therefore solve a *generalised eigenvalue problem*. The bound grows with $\log\mu_1$, so $\mathbf{w}_1$ takes the *smaller* eigenvalue, which was 0.01 in the case by hand.
#
# > **Lemma 14.1 (the closed form for two sources).** Let $\mathbf{V}_1$ and $\mathbf{V}_2$ be Hermitian and positive definite, and $2 \times 2$. If the two eigenvalues $\mu$ of $\mathbf{V}_1 \mathbf{w} = \mu\, \mathbf{V}_2 \mathbf{w}$ differ, then (14) is least when $\mathbf{w}_1$ is the eigenvector of the smaller and $\mathbf{w}_2$ that of the larger, each scaled so that $\mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k = 1$.
#
# These are the eigenvectors of $\mathbf{V}_2^{-1} \mathbf{V}_1$. With more than two sources no closed form is known, and the library updates one pair of rows after another.

# %% [markdown] tags=["iss"]
# ## ISS: subtract one output from all
#
# **Iterative source steering (ISS)**, by [Scheibler and Ono (2020)](A6_bibliography.ipynb#Scheibler-and-Ono-(2020)), lowers the same bound with no matrix inverse. It picks one output $k$, and subtracts a complex multiple $v_m$ of it from each output $m$, including $k$ itself:
#
# $$y_m \leftarrow y_m - v_m\, y_k, \qquad \text{that is,} \qquad \mathbf{W} \leftarrow \mathbf{W} - \mathbf{v}\, \mathbf{w}_k^{\mathsf H} .$$
#
# This $\mathbf{v} = (v_1, \dots, v_K)$ has nothing to do with the envelopes. Subtracting a multiple of one row from *another* leaves a determinant unchanged. So for $m \ne k$, the number $v_m$ appears in just one term of (14), the weighted power of output $m$, and we can minimise that alone.


# %% jupyter={"source_hidden": true}
@unfold("How much to subtract")
def how_much(lines):
    V, w_m, w_k, v = np.array([[2, 1j], [-1j, 1]]), np.array([1, 2]), np.array([1, -1]), 1 + 1j
    c, d, before = w_m @ V @ w_k, (w_k @ V @ w_k).real, (w_m @ V @ w_m).real
    lines.example = (
        r"$\mathbf{V}_m$ has the rows $(2, \mathrm{j})$ and $(-\mathrm{j}, 1)$. "
        r"We take $\mathbf{w}_m = (1, 2)$, $\mathbf{w}_k = (1, -1)$ and $v_m = 1 + \mathrm{j}$."
    )
    lines.start(
        r"(\mathbf{w}_m^{\mathsf H} - v_m \mathbf{w}_k^{\mathsf H})\, \mathbf{V}_m\, (\mathbf{w}_m - v_m^* \mathbf{w}_k)",
        ((w_m - v * w_k) @ V @ (w_m - np.conj(v) * w_k)).real,
        why=r"The weighted power of output $m$ after the step.",
    )
    lines.step(
        r"= \mathbf{w}_m^{\mathsf H} \mathbf{V}_m \mathbf{w}_m \new{{} - v_m^* c_m - v_m c_m^* + d_m |v_m|^2}",
        (before - np.conj(v) * c - v * np.conj(c) + d * abs(v) ** 2).real,
        ask="What do you get if you multiply out?",
        hint="There are four terms, of which two are conjugates of each other.",
        why=r"We write $c_m = \mathbf{w}_m^{\mathsf H} \mathbf{V}_m \mathbf{w}_k$ and "
        r"$d_m = \mathbf{w}_k^{\mathsf H} \mathbf{V}_m \mathbf{w}_k$. The second is real and positive.",
    )
    lines.step(
        r"= \mathbf{w}_m^{\mathsf H} \mathbf{V}_m \mathbf{w}_m \new{{} - \frac{|c_m|^2}{d_m} "
        r"+ d_m \Big| v_m - \frac{c_m}{d_m} \Big|^2}",
        before - abs(c) ** 2 / d + d * abs(v - c / d) ** 2,
        ask=r"How can $v_m$ be gathered into one place?",
        hint="Complete the square.",
        why=r"Only the last term contains $v_m$. It is never negative, and is zero at $v_m = c_m / d_m$.",
    )


# %% [markdown]
# As in the derivation, write $c_m = \mathbf{w}_m^{\mathsf H} \mathbf{V}_m \mathbf{w}_k$ and $d_m = \mathbf{w}_k^{\mathsf H} \mathbf{V}_m \mathbf{w}_k$. Output $k$ itself is just multiplied by $1 - v_k$, so its weighted power becomes $|1 - v_k|^2\, d_k$. The best scale makes that 1, as it does in the row update. So the step is
#
# $$v_m = \frac{c_m}{d_m} \quad (m \ne k), \qquad v_k = 1 - \frac{1}{\sqrt{d_k}} .$$
#
# In the case by hand, with $\mathbf{W} = \mathbf{I}$ and $k = 2$, this subtracts $v_1 = 0.99/1.01$ of output 2 from output 1. An iteration takes one step for each $k$. You will write both updates in the exercises. Here is the library's ISS, which works on all the bins at once.

# %%
show_source(pairs.update_iss)

# %% tags=["prose-check"]
# Check the case by hand, and test the library's IP2 and ISS against our formulas on speech.
V_1, V_2 = np.array([[1.01, 0.99], [0.99, 1.01]]), np.array([[1.01, -0.99], [-0.99, 1.01]])
assert np.allclose([V_1 @ [1, -1], V_2 @ [1, -1]], [[0.02, -0.02], [2, -2]])
assert np.allclose(V_1 @ [1, 1], 100 * V_2 @ [1, 1])
for update, direction in ((demixing.update_ip, -0.99 / 1.01), (pairs.update_ip2, -1)):
    row = update(np.eye(2)[None], np.array([V_1, V_2])[:, None])[0, 0]
    assert np.isclose(row[1] / row[0], direction)

early = iva.fit(X, n_iter=1)
V = covariance.weighted_covariance(early.model.weights(covariance.output_power(early.W, R)), R)
mu = np.linalg.eigvals(np.linalg.solve(V[1], V[0])).real.min(axis=-1)
least = 2 + np.log(mu) + np.linalg.slogdet(V[1])[1]
assert np.allclose(demixing.demixing_bound(pairs.update_ip2(early.W, V), V), least, atol=1e-5)
steered = pairs.update_iss(early.W, V)  # its last step has k = 2, and must leave c_1 = 0 and d_2 = 1
assert np.allclose(np.einsum("fmi,mfij,fj->fm", steered, V, steered[:, 1].conj()), [0, 1], atol=1e-6)

# %% [markdown]
# ## The three updates compared
#
# All three updates lower the same bound, so none can raise $J$. We run each from $\mathbf{W} = \mathbf{I}$, and plot its cost above the lowest that any of them reached. The priors are those of [lesson 11](11_other_priors.ipynb).
#
# **Predict.** Which update lowers the cost fastest at first? Must it also end lowest, with two talkers or with three?

# %% tags=["updates-widget"]
lesson14.explore_updates().named({"method": "gauss"}, {"method": "gauss", "angles": (30, 90, 150)})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# IP2 is the fastest at first. With the Gaussian prior and two talkers far apart, it is well ahead after five iterations, and ISS is last. The merit of ISS is that an iteration can be made cheaper, as exercise 14.3 shows.
#
# But with the same prior and three talkers, IP2 is still about 1000 above IP after 40 iterations. Each update takes its own path, and can reach a different local minimum, or the neighbourhood of a saddle point. None of the three mends our block permutation either.
#
# </details>

# %% tags=["prose-check"]
# Check what the answer says.
of_two, of_three = race_updates("gauss", (45, 135), 5), race_updates("gauss", (30, 90, 150), 40)
assert of_two["ip2"][5] + 300 < of_two["ip"][5] < of_two["iss"][5] and of_three["ip2"][5] < of_three["ip"][5]
assert 800 < of_three["ip2"][-1] - of_three["ip"][-1] < 1200
for update in ("ip", "ip2", "iss"):
    assert sir(iva.fit(X, start=stuck.W, update=update, n_iter=20).W) < 15

# %% [markdown]
# ## Summary
#
# - Descent promises that $J$ converges, and that a fixed point is a stationary point. It may be a saddle point or a local minimum. A small random perturbation tells them apart.
# - A lower cost need not sound better. $J$ also measures the fit of the prior, counts faint bins as much as loud ones, and has its minimum a little away from the best separation.
# - A block permutation can be a local minimum. Alignment leaves it by matching the bins' envelopes. $J$ falls within each round, and may jump between rounds.
# - IP2 minimises the bound (14) over two rows at once. ISS subtracts one output from all, and inverts nothing. Neither removes the need for alignment.
#
# Even the oracle leaves a little of the other talker. [Lesson 15](15_leak_cancellation.ipynb), which is optional, removes more. [Lesson 16](16_online.ipynb) uses IP2 to follow talkers who move.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# Alignment is older than IVA, since ICA in each bin cannot do without it. [Murata et al. (2001)](A6_bibliography.ipynb#Murata-et-al.-(2001)) sorted the bins by their envelopes. [Sawada et al. (2004)](A6_bibliography.ipynb#Sawada-et-al.-(2004)) combined such correlations with the talkers' directions, and [Sawada et al. (2007)](A6_bibliography.ipynb#Sawada-et-al.-(2007)) brought in the power ratio.
#
# [Ono (2012a)](A6_bibliography.ipynb#Ono-(2012a)) gave the joint update for two sources that later papers call IP2, and [Scheibler and Ono (2020)](A6_bibliography.ipynb#Scheibler-and-Ono-(2020)) introduced ISS.

# %% [markdown]
# - [Wu (1983)](A6_bibliography.ipynb#Wu-(1983)) asks for EM what we asked here: does it converge, and to what kind of point? Note how carefully it separates the convergence of the likelihood from that of the parameters.
# - [Sawada et al. (2004)](A6_bibliography.ipynb#Sawada-et-al.-(2004)) explain the strengths and weaknesses of the two clues to a bin's order.
# - [Scheibler and Ono (2020)](A6_bibliography.ipynb#Scheibler-and-Ono-(2020)) is short, and you know its notation. Read it after exercises 14.3 and 14.4.

# %% [markdown]
# ## Exercises
#
# ### Exercise 14.1 · Aligning three talkers
#
# With three talkers, a swap is no longer a change of sign. Each output has its own centroid, and a bin has six possible orders. Find the order that gives the largest sum of the $K$ inner products between an envelope and the centroid in its place.
#
# Row `v[k]` is the envelope of output `k` in one bin, and `guide[k]` is the centroid for place `k`. Both arrays are real, (K, T). Return `order`, (K,) integers from 0, such that `v[order]` lines up with `guide`. You may use `permutations(range(K))`, which lists every order.


# %% nbgrader={"grade": false, "grade_id": "14_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def best_order(v, guide):
    """Return the order, (K,), in which v agrees best with guide."""
    ### BEGIN SOLUTION
    orders = [list(order) for order in permutations(range(len(v)))]
    return max(orders, key=lambda order: np.sum(v[order] * guide))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "14_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("14.1", best_order)

# %% [markdown]
# ### Exercise 14.2 · IP2 in one bin
#
# Write IP2 for two sources with `np.linalg`. The weighted covariances `V_1` and `V_2` are complex, Hermitian and positive definite, (2, 2). Return the matrix $\mathbf{W}$ that minimises the bound (14), as (2, 2). Remember that its rows are the $\mathbf{w}_k^{\mathsf H}$. Each row may have any phase. You can test yourself on the case by hand.


# %% nbgrader={"grade": false, "grade_id": "14_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_ip2(V_1, V_2):
    """Return the W that minimises (14), (2, 2)."""
    ### BEGIN SOLUTION
    mu, vectors = np.linalg.eig(np.linalg.solve(V_2, V_1))
    filters = vectors.T[np.argsort(mu.real)]
    return np.array([w.conj() / np.sqrt(np.vdot(w, V @ w).real) for w, V in zip(filters, (V_1, V_2))])
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "14_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("14.2", my_ip2)

# %% [markdown]
# ### Exercise 14.3 · ISS with no matrices
#
# Put $\mathbf{V}_m = \frac1T \sum_t \varphi_t^m\, \mathbf{x}_t \mathbf{x}_t^{\mathsf H}$ into $c_m$ and $d_m$, and write both in terms of the outputs $y_t^k = \mathbf{w}_k^{\mathsf H} \mathbf{x}_t$ and the weights alone. This is how ISS saves work: it need never form a weighted covariance.
#
# Take one step of ISS in that way, in one bin and with no diagonal loading. `y` is complex, (K, T); `phi` contains the weights, (K, T); `k` counts from 0. Return all the new outputs, (K, T).


# %% nbgrader={"grade": false, "grade_id": "14_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def steer(y, phi, k):
    """Return the outputs after one step of ISS with output k, (K, T)."""
    ### BEGIN SOLUTION
    c, d = np.mean(phi * y * y[k].conj(), axis=1), np.mean(phi * np.abs(y[k]) ** 2, axis=1)
    v = c / d
    v[k] = 1 - 1 / np.sqrt(d[k])
    return y - v[:, None] * y[k]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "14_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("14.3", steer)

# %% [markdown]
# ### Exercise 14.4 · Why "steering"? (transfer)
#
# Column $k$ of $\mathbf{A} = \mathbf{W}^{-1}$ is our estimate of source $k$'s steering vector. Find what a step of ISS does to $\mathbf{A}$, without inverting a matrix. It helps to write the step as $\mathbf{W} \leftarrow (\mathbf{I} - \mathbf{v}\, \mathbf{e}_k^{\mathsf T})\, \mathbf{W}$. How many columns change?
#
# `A` is complex, (K, K); `v` is complex, (K,); `k` counts from 0. Return the new $\mathbf{A}$, (K, K).


# %% nbgrader={"grade": false, "grade_id": "14_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def steered_mixing(A, v, k):
    """Return the inverse of W − v w_kᴴ, given A = W⁻¹, as (K, K)."""
    ### BEGIN SOLUTION
    A = A.copy()
    A[:, k] += A @ v / (1 - v[k])  # only the steering vector of source k moves
    return A
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "14_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("14.4", steered_mixing)
