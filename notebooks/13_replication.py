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
# # 13 · Do the results replicate?
#
# **Question.** Tang et al. report that CGGMM-IVA beats four rivals, and in lesson 11 a prior of your own seemed to beat the priors that we tried there. How can we tell a better method from a lucky one? And if we repeat the papers' experiments with other talkers, do we find what they found?
#
# **Aims.** By the end you can
#
# - work out a paired interval by hand, and say what it does and does not show;
# - test a prior of your own with `iva.compare`;
# - say which claims of the two papers replicate, which do not, and which our data cannot settle.
#
# **Time.** About 105 minutes to read, and 50 for the exercises.

# %%
import itertools
import warnings

import numpy as np
from scipy import special, stats

import iva_teach as iva
from iva_teach.course import check
from iva_teach.experiments import claims
from iva_teach.experiments.demonstrations import imagined_studies
from iva_teach.experiments.tables import per_mixture, read_table, select
from iva_teach.views import hidden, lesson13, listen, pipeline, replication, show_source, show_table, unfold

# %% [markdown]
# ## Recap
#
# A *mixture* is one recording of several talkers. When we simulate it, we can score a separation as in [lesson 03](03_permutation_and_scale.ipynb), by the signal-to-interference ratio (SIR) or by the signal-to-distortion ratio (SDR), which counts every other error too. We average over the talkers, to get one score for a mixture.
#
# Here are the six methods that we shall meet most, under the names that the figures use.

# %% [markdown]
# | Method | In code | Its prior | Lesson |
# | :-- | :-- | :-- | :-- |
# | Gaussian | `gauss` | the time-varying Gaussian, whose variance changes from frame to frame | [03b](03b_first_separator.ipynb) |
# | CGGMM | `cggmm` | the mixture model of [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)), here with two components | [05](05_mixture_and_cost.ipynb) |
# | CL-AuxIVA, SCGG | `laplace`, `scgg` | spherical priors, which depend only on a frame's total power | [11](11_other_priors.ipynb) |
# | ILRMA | `ilrma` | a Gaussian whose variance is a sum of a few learnt spectra | [11](11_other_priors.ipynb) |
# | AV-GMM | `av-gmm` | the Gaussian mixture model of [Gu et al. (2019)](A6_bibliography.ipynb#Gu-et-al.-(2019)) | [12](12_av_gmm.ipynb) |
#
# CGGMM's prior can begin in two ways. The *paper's start* gives every component a flat spectrum, and *our start* is the split by loudness of [lesson 10b](10b_blank_cell.ipynb). Both have $\mathbf{W} = \mathbf{I}$.

# %%
pipeline("prior")

# %% [markdown]
# ## One mixture cannot rank two methods
#
# Let us run CGGMM, from the paper's start, and the Gaussian prior on two mixtures. The room and the directions are the same in both, and only the talkers change. We chose these two pairs of synthetic voices to make a point.

# %% jupyter={"source_hidden": true} tags=["two-mixtures"]
# Separate two mixtures with both methods, and keep each method's worse output on the second.
by_pair, sounds = [], {}
for names in (("ljspeech", "cori"), ("norman", "cori")):
    pair = iva.simulate([iva.voice(name, 10) for name in names])
    sirs = []
    for label, options in (("CGGMM", {"start": "paper"}), ("Gaussian", {"method": "gauss"})):
        with warnings.catch_warnings(action="ignore", category=iva.RecordingWarning):
            sources = iva.separate(pair.mixture, pair.fs, refine=False, n_iter=60, **options).sources
        scores = iva.score(pair.references, sources)
        sounds[f"{label}, the worse output"] = sources[scores.permutation[scores.sir.argmin()]]
        sirs.append(scores.sir.mean())
    by_pair.append([" and ".join(names), *sirs])
show_table(["talkers", "SIR of CGGMM (dB)", "SIR of Gaussian (dB)"], by_pair)

# %% [markdown]
# Each method wins once, by a wide margin. Here is the second mixture, on which CGGMM scores under 10 dB. <span class="on-screen">Listen for the other talker in its output.</span>

# %% tags=["worse-outputs"]
listen({"microphone 1": pair.mixture[0], **sounds}, pair.fs)

# %% [markdown]
# An author who showed you only one of these could make either method look better. So "method A beats method B" has to mean something about all the mixtures that we might meet, which statisticians call the *population*. We shall take it to mean that A's score is higher *on average* over that population.
#
# We cannot try every mixture. We can try a sample of them, and then ask how far the sample's average may be from the population's.

# %% [markdown]
# ## Four mixtures, by hand
#
# Suppose that we run two methods on the same four mixtures, and get these SIRs in decibels.
#
# | Mixture | 1 | 2 | 3 | 4 | Mean |
# | :-- | --: | --: | --: | --: | --: |
# | Method A | 17 | 23 | 28 | 32 | 25 |
# | Method B | 10 | 20 | 25 | 29 | 21 |
# | Difference, A − B | 7 | 3 | 3 | 3 | 4 |

# %% tags=["four-pairs"]
a = np.array([17, 23, 28, 32])
b = np.array([10, 20, 25, 29])
lesson13.plot_pairs(a, b, ["A", "B"], ["mixture 1", "mixture 2", "mixture 3", "mixture 4"])

# %% [markdown]
# In the left panel the scores range from 10 to 32 dB, and beside that a lead of 4 dB looks small. But most of that range has nothing to do with the methods. Mixture 1 is hard for both, and mixture 4 is easy for both. When we subtract the two scores on the *same* mixture, what they have in common drops out, and we get the steady differences of the right panel. This is called pairing. From here on we work with the differences alone.

# %% [markdown]
# Four other mixtures would have given a different mean. We estimate how different in three steps.
#
# 1. **How much does one difference vary?** Ours lie 3, −1, −1 and −1 from their mean, and the squares of these add up to 12. Divide by 3, which is one less than the number of mixtures, to get the variance 4. The standard deviation is 2 dB.
# 2. **How much does their mean vary?** It varies less, since high and low differences partly cancel. Divide the standard deviation by $\sqrt4$, to get 1 dB. This is the **standard error** of the mean.
# 3. **How many standard errors should we allow?** For four mixtures, and to be right 95% of the time, a table gives 3.18.

# %% [markdown]
# So we report a lead of $4 \pm 3.18$ dB, which is the interval from 0.82 to 7.18. All of it lies above zero, so we conclude that A is better on average, although we know very little about how much better.

# %% tags=["prose-check"]
# Check the two mixtures, the numbers worked by hand, and Student's factors below.
assert by_pair[0][1] > by_pair[0][2] + 4 and by_pair[1][1] < min(10, by_pair[1][2] - 10)
assert (a.mean(), b.mean()) == (25, 21) and list(a - b) == [7, 3, 3, 3]
assert np.var(a - b, ddof=1) == 4 and stats.sem(a - b) == 1
assert np.allclose(stats.ttest_rel(a, b).confidence_interval(), [0.82, 7.18], atol=0.005)
assert np.allclose(stats.t.ppf(0.975, [3, 9, 99, 1e6]), [3.18, 2.26, 1.98, 1.96], atol=0.005)

# %% [markdown]
# ## The paired interval
#
# Let $d_m$ be A's score less B's on mixture $m$, for $m = 1, \dots, n$. We draw the mixtures at random and independently, so each $d_m$ is a random number. Call its mean over the population $\mu$, and its variance $\sigma^2$. We want to know $\mu$, and what we have is the mean of our sample,
#
# $$\bar d = \frac1n \sum_m d_m .$$
#
# Imagine repeating the whole study many times, with fresh mixtures. Each time $\bar d$ would miss $\mu$ by some amount. We now work out the mean square of that error, writing $\mathrm E$ for the average over all such studies.


# %% jupyter={"source_hidden": true}
@unfold("The error of a mean")
def error_of_a_mean(lines):
    n, mu, variance = 3, 2, 12
    studies = np.array(list(itertools.product([-4, 4, 4, 4], repeat=n)))  # all equally likely
    d = studies.T  # (mixture, study)
    lines.example = (
        r"$n = 3$. A difference is $-4$ with probability $\frac14$, and otherwise $4$. "
        r"So $\mu = 2$ and $\sigma^2 = 12$."
    )
    lines.start(
        r"\mathrm E\big[(\bar d - \mu)^2\big]",
        np.mean((d.mean(axis=0) - mu) ** 2),
        why="The squared error of the sample's mean, averaged over all possible studies.",
    )
    lines.step(
        r"= \mathrm E\Big[\Big(\new{\frac1n \sum_m (d_m - \mu)}\Big)^2\Big]",
        np.mean((sum(d[m] - mu for m in range(n)) / n) ** 2),
        ask=r"Write $\bar d - \mu$ as one sum over the mixtures.",
        hint=r"$\mu$ is the mean of $n$ copies of itself.",
        why="The error of the mean is the mean of the single errors.",
    )
    lines.step(
        r"= \new{\frac{1}{n^2} \sum_m \sum_l} \mathrm E\big[\new{(d_m - \mu)(d_l - \mu)}\big]",
        sum(np.mean((d[m] - mu) * (d[l] - mu)) for m in range(n) for l in range(n)) / n**2,
        ask="Multiply out the square. Which products appear?",
        hint=r"Write the sum twice, and call its index $l$ the second time.",
        why="Every term meets every other, and the average of a sum is the sum of the averages.",
    )
    lines.step(
        r"= \frac{1}{n^2} \new{\sum_m \mathrm E\big[(d_m - \mu)^2\big]}",
        sum(np.mean((d[m] - mu) ** 2) for m in range(n)) / n**2,
        ask=r"What is the average of a product in which $l \ne m$?",
        hint="For independent numbers, the average of a product is the product of the averages.",
        why=r"Different mixtures are independent, and each error averages to zero. Only the terms with "
        r"$l = m$ are left.",
    )
    lines.step(
        r"= \new{\frac{\sigma^2}{n}}",
        variance / n,
        ask="How many terms are left, and how large is each?",
        hint="Each is the variance of one difference.",
        why=r"There are $n$ terms, each equal to $\sigma^2$, and we divide by $n^2$.",
    )


# %% [markdown]
# Taking the square root, the typical error of $\bar d$ is $\sigma/\sqrt n$. To halve it, we need four times as many mixtures. We do not know $\sigma$, so we put the sample's standard deviation $s$ in its place:
#
# $$s^2 = \frac{1}{n-1} \sum_m (d_m - \bar d)^2, \qquad \text{standard error} = \frac{s}{\sqrt n} .$$
#
# The divisor is $n - 1$ because the differences lie a little closer to their own mean $\bar d$ than to $\mu$. Dividing by $n$ would make $s^2$ too small on average.

# %% [markdown]
# A Gaussian number lies within 1.96 standard deviations of its mean 95% of the time. We must allow more than that, because in a small sample $s$ may itself come out too low. [Student (1908)](A6_bibliography.ipynb#Student-(1908)) found how much more. For Gaussian differences, the error of $\bar d$ divided by the standard error follows *Student's t distribution*, whose one parameter, the degrees of freedom, is $n - 1$.
#
# Let $t^*$ be the point with 97.5% of that distribution below it, so that 95% lies between $-t^*$ and $t^*$. It is 3.18 for four mixtures, 2.26 for ten, and 1.98 for a hundred.

# %% [markdown] tags=["interval"]
# In 95% of studies, then, $\bar d$ is within $t^*$ standard errors of $\mu$. That is the same as saying that $\mu$ is within $t^*$ standard errors of $\bar d$, which gives the **paired 95% confidence interval**:
#
# $$\bar d - t^* \frac{s}{\sqrt n} \;\le\; \mu \;\le\; \bar d + t^* \frac{s}{\sqrt n} .$$
#
# If it lies wholly above zero, we say that A is ahead, and if wholly below, that B is. If it includes zero, the winner *cannot be told*. That does not mean that the methods are equal, only that our sample is too small to say. The interval is about the *mean*: single mixtures often fall far outside it.

# %% [markdown]
# ## Did the prior of exercise 11.3 win?
#
# Exercise 11.3 gave each of four overlapping bands of frequency its own variance. On our usual recording, the demo scene, that prior beat all the others. We ran our own answer, and the Gaussian prior, on all ten pairs of the five voices that come with the course.
#
# The scores are saved with the library. `read_table` reads them, and `per_mixture` picks out one score for each mixture.

# %% tags=["ten-pairs"]
saved = read_table("banded_prior")
bands = per_mixture(saved, "sir", condition="bundled", method="banded")  # (10,)
gauss = per_mixture(saved, "sir", condition="bundled", method="gauss")  # (10,)

pairs = [" and ".join(pair) for pair in itertools.combinations(iva.VOICES, 2)]
lesson13.plot_pairs(bands, gauss, ["four bands", "Gaussian"], pairs)

# %% [markdown]
# The top row is the demo scene, where the bands lead by 4.5 dB. They lead on eight of the ten pairs, and lose heavily on the other two. Here is the paired interval in plain NumPy, one step to a line.

# %% tags=["ten-interval"]
d = bands - gauss  # one difference for each mixture
n = len(d)
mean = d.mean()
s = d.std(ddof=1)  # ddof=1 divides by n − 1
standard_error = s / np.sqrt(n)
t_star = stats.t.ppf(0.975, n - 1)
margin = t_star * standard_error
print(f"lead {mean:.1f} ± {margin:.1f} dB, from {mean - margin:.1f} to {mean + margin:.1f}")
limits = stats.ttest_rel(bands, gauss).confidence_interval()
print(f"by SciPy: from {limits.low:.1f} to {limits.high:.1f}")

# %% [markdown]
# The lead is 1.1 ± 5.4 dB, and SciPy agrees. On this evidence the bands might be 6.5 dB better or 4.3 dB worse, so their win on the demo scene told us almost nothing. Even this interval may be too narrow, since each voice appears in four of the pairs and the pairs are therefore not independent.
#
# The library's function makes the same computation. It gets $t^*$ from SciPy's `stdtrit`.

# %%
show_source(claims.interval)

# %% [markdown]
# To settle the question we need more mixtures, and more talkers. We made 100 mixtures in the same room from 65 people reading aloud, taken from the LibriSpeech corpus of [Panayotov et al. (2015)](A6_bibliography.ipynb#Panayotov-et-al.-(2015)).

# %% tags=["hundred"]
real_bands = per_mixture(saved, "sir", condition="librispeech", method="banded")  # (100,)
real_gauss = per_mixture(saved, "sir", condition="librispeech", method="gauss")  # (100,)
real_d = real_bands - real_gauss

mean, low, high = claims.interval(real_d)
print(f"lead {mean:.1f} dB, from {low:.1f} to {high:.1f}")
print(f"ahead on {np.sum(real_d > 0)} mixtures, and more than 10 dB behind on {np.sum(real_d < -10)}")

# %% [markdown]
# This interval lies above zero. In this room the bands do help, by about 2 dB on average, which is less than half of what the demo scene suggested. They also fall far behind on about one mixture in ten, which the demo scene could not have shown.

# %% tags=["prose-check"]
# Check what the text says about the four bands.
assert round(d[0], 1) == 4.5 and np.sum(d > 0) == 8 and np.sum(d < -8) == 2
assert (round(d.mean(), 1), round(margin, 1)) == (1.1, 5.4)
assert np.allclose([d.mean() - margin, d.mean() + margin], limits)
real_mean, real_low, _ = claims.interval(real_d)
assert real_low > 0 and round(real_mean) == 2 and real_mean < d[0] / 2 and 8 <= np.sum(real_d < -10) <= 12

# %% [markdown]
# ## Testing a prior of your own
#
# To make such a test yourself, you would simulate many mixtures, run every method on each, score the outputs, and form the intervals. Two functions of the library do that for you.
#
# We need a prior to try them on. In [lesson 11](11_other_priors.ipynb), a prior was an object with three functions: `update`, `weights` and `cost`. Each takes the outputs' powers, (K, F, T). Here again is the Gaussian prior in that form.


# %%
class TimeVaryingGaussian:
    def update(self, power):  # refit the variance of each frame
        self.sigma = power.mean(axis=1, keepdims=True)  # (K, 1, T)

    def weights(self, power):  # quiet frames count most
        return 1 / self.sigma

    def cost(self, power):  # the prior's part of the cost J
        G = np.sum(np.log(np.pi * self.sigma) + power / self.sigma, axis=1)  # (K, T)
        return G.mean(axis=1).sum()


# %% [markdown]
# `iva.random_scenes` draws the talkers, their directions and the room at random. A *scene* is a mixture together with the references that we score against. `iva.compare` then runs each method on every scene. We keep this run small, and `jobs=1` keeps it on one core.

# %%
scenes = iva.random_scenes(10, seconds=5, seed=0)
methods = {"mine": TimeVaryingGaussian(), "laplace": "laplace", "cggmm": "cggmm"}
table = iva.compare(methods, scenes, n_iter=30, jobs=1, progress=False)
table

# %% [markdown]
# The first method is set against each of the others. In the plot, a grey dot is the difference on one scene, and a red bar is the paired interval. By the means alone, we would rank `cggmm` first and `laplace` last, with gaps of 2 to 4 dB. But both bars cross zero, so ten scenes do not establish either gap.
#
# The result contains every score, and we can confirm that its interval is the one that we know.

# %%
differences = table.sdr["mine"] - table.sdr["laplace"]  # one for each scene
mean, low, high = table.difference("mine", "laplace")
print(f"lead in SDR {mean:.2f} dB, from {low:.2f} to {high:.2f}")
assert np.allclose([mean, low, high], claims.interval(differences)), (
    "compare's interval is not the paired one."
)

# %% tags=["prose-check"]
# Check what the text says about the small comparison.
for ahead, behind in (("mine", "laplace"), ("cggmm", "mine")):
    gap, gap_low, gap_high = table.difference(ahead, behind)
    assert 2 < gap < 4 and gap_low < 0 < gap_high

# %% [markdown]
# For a result that you mean to report, use real talkers and more scenes. These lines download 17 MB of speech the first time, and use all your cores. You can also give `speech` a folder of your own, with a subfolder for each talker.
#
# ```python
# scenes = iva.random_scenes(100, seconds=10, seed=0, speech="librispeech")
# iva.compare(methods, scenes, n_iter=50)
# ```
#
# If you tune your prior on these scenes, make the final test on fresh ones, with another `seed`. Otherwise you will have picked the settings that happened to suit the sample.

# %% [markdown]
# ### Two ways to flatter a prior
#
# One way is to leave out the mixtures on which it crashes, since those are often the hard ones. `compare` therefore scores a crashed run as if it had returned the microphone signal unchanged, and reports the error.
#
# The other way is to test it inside `iva.separate`, which by default *refines*: it adds a better start and further stages around the prior. To see the danger, we turn the weights upside down, so that the loud frames count most.


# %%
class UpsideDown(TimeVaryingGaussian):
    def weights(self, power):
        return self.sigma  # wrong on purpose


# %% [markdown]
# **Predict.** The Gaussian prior, unrefined, scores about 20 dB of SDR on the demo scene. What will the upside-down prior score without refining? And with it?

# %% tags=["flattered"]
priors = {
    "right": TimeVaryingGaussian(),
    "upside down": UpsideDown(),
    "upside down, refined": (UpsideDown(), {"refine": True}),  # a method with an option of its own
}
with warnings.catch_warnings(action="ignore", category=iva.ComparisonWarning):
    flattered = iva.compare(priors, [iva.demo_scene()], n_iter=10, jobs=1, progress=False)
rows = [[name, sdr[0]] for name, sdr in flattered.sdr.items()]
hidden(show_table(["prior", "SDR (dB)"], rows))

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# Alone, it separates nothing. Refined, it scores even more than the right prior does alone, because the other stages do the work. Someone who saw only that score would believe that the prior was sound.
#
# The warning that we silenced would have told us otherwise. It reports that the cost rose, which cannot happen with the right weights.
#
# </details>

# %% tags=["prose-check"]
# Check what the text says about the upside-down prior.
right, wrong, refined = (sdr[0] for sdr in flattered.sdr.values())
assert abs(right - 20) < 2.5 and wrong < 1 and refined > right
assert {(w.method, w.kind) for w in flattered.warnings} >= {("upside down, refined", "DescentWarning")}

# %% [markdown]
# A refined score measures the whole pipeline more than the prior, so `compare` does not refine unless you ask it to.

# %% [markdown]
# **A good place to pause.** So far: run both methods on the same mixtures, subtract their scores, and put an interval of $t^*$ standard errors around the mean difference. `iva.compare` does this for any prior. In the rest of the lesson we apply the same test to the claims of the two papers.

# %% [markdown]
# ## The main experiment of Tang et al.
#
# Tang et al. simulate 100 mixtures of 10 s in a small room. The talkers stand at 45° and 135° in their Exp. 1, and at 45° and 60° in their Exp. 2. We repeated both, using the code behind `compare`, with LibriSpeech talkers in place of theirs and at most 200 iterations.
#
# We ran CGGMM from both starts, and added the Gaussian prior, which the paper does not try. As in the paper, a score is the *improvement* over the microphone signal. This makes no change to a paired difference, since both methods start from the same signal.
#
# Here is our version of their Fig. 3. A box spans the middle half of the mixtures, its whiskers reach the extremes, and the dot is the mean.

# %% tags=["key-figure"]
replication.tang_fig3()

# %% [markdown]
# The paper finds CGGMM the best of its five methods. In our run, CGGMM from the paper's start has the highest mean in none of the four panels. But the boxes overlap widely, and they do not show which scores belong to the same mixture. We need the paired intervals.
#
# A claim names a range for the mean $\mu$: "A beats B" says that it is above zero. We say that the claim **replicates** if our interval lies wholly inside that range, and that it *does not* if the interval lies wholly outside. Otherwise it *cannot be told*.

# %% [markdown]
# The next figure pairs two methods, A and B, beginning with CGGMM and CL-AuxIVA. On the left, a dot above the diagonal is a mixture on which A wins. On the right are the 100 differences in order, on an axis that is stretched near zero, with the interval as a red band.
#
# **Predict.** In Exp. 1, CGGMM from the paper's start trails AV-GMM by 3 dB on average. Does it lose by about 3 dB on most mixtures, or by a great deal on a few? <span class="on-screen">Decide, and then set method B to AV-GMM.</span>

# %% jupyter={"source_hidden": true} tags=["pairs-widget"]
# The widget, with the settings that the text names.
lesson13.explore_pairs(rival="laplace").named({"b": "av-gmm"}, {"b": "ilrma", "condition": "Exp. 2"})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# It loses by a great deal on a few. CGGMM wins on 41 of the 100 mixtures, and the median difference is only −1 dB. But on 23 mixtures it loses by more than 10 dB, and those decide the mean. [Lesson 14](14_local_minima.ipynb) looks into such failures.
#
# Against ILRMA in Exp. 2, the interval starts at +0.03 dB, so the claim replicates, but one different mixture could have changed that verdict.
#
# </details>

# %% [markdown]
# The table gives CGGMM's lead over each of the paper's rivals, in decibels of SIR, with the interval in brackets. The picture under it draws the same intervals.

# %% jupyter={"source_hidden": true}
# Show the verdicts on Fig. 3.
fig3, judged = read_table("tang_fig3"), claims.verdicts()
main = [
    row
    for row in select(judged, paper="Tang", where="Fig. 3")
    if row["claim"].startswith("Beats") and row["claim"].endswith("SIR")
]
cggmm, av_gmm = (per_mixture(fig3, method=m, condition="Exp. 1") for m in ("cggmm/paper", "av-gmm"))
leads = cggmm - av_gmm
lesson13.show_verdicts(main)

# %% jupyter={"source_hidden": true} tags=["verdicts"]
# Draw the same intervals.
lesson13.plot_verdicts(main)

# %% tags=["prose-check"]
# Check what the text says about Fig. 3.
for condition, column in itertools.product(("Exp. 1", "Exp. 2"), claims.SCORES.values()):
    ours, *rivals = (
        per_mixture(fig3, column, method=method, condition=condition).mean()
        for method in ("cggmm/paper", *claims.RIVALS)
    )
    assert ours < max(rivals)
assert len(leads) == 100 and round(leads.mean()) == -3 and round(np.median(leads)) == -1
assert np.sum(leads > 0) == 41 and np.sum(leads < -10) == 23 and round(leads.std(ddof=1)) == 8
assert select(main, claim="Beats ILRMA in Exp. 2, SIR", start="paper")[0]["low"] == 0.03
assert len(main) == 16 and all(row["low"] > 0 for row in main if "CL-AuxIVA" in row["claim"])
assert sum(row["high"] < 0 for row in select(main, start="paper") if "Exp. 1" in row["claim"]) == 3
assert sum(row["low"] > 0 for row in select(main, start="ours") if "Exp. 2" in row["claim"]) == 3

# %% [markdown]
# CGGMM beats CL-AuxIVA in both experiments and from either start. In Exp. 1, from the paper's start, it loses to the other three rivals. In Exp. 2, from our start, it beats three of the four.
#
# These verdicts are about CGGMM from $\mathbf{W} = \mathbf{I}$, where a rich prior is at its weakest. [Lesson 10b](10b_blank_cell.ipynb) found it no better than the Gaussian prior from there, and about 1 dB ahead when it starts from that prior's result.
#
# Do not lean on a verdict whose interval barely clears zero. One interval in twenty misses its $\mu$, and this table alone has sixteen. Each talker also appears in about three mixtures, so our intervals are probably a little too narrow.

# %% [markdown]
# ## How many mixtures are enough?
#
# Tang et al. also record in a real room, with six mixtures for each pair of directions. To see what six can show, imagine forty laboratories. Each draws $n$ of our mixtures at random, and works out CGGMM's lead over AV-GMM in Exp. 1. The population is now our own hundred mixtures, so we know the right answer: $\mu$ is about −3 dB. We draw each laboratory's mean as a dot, and its interval as a bar.
#
# **Predict.** With six mixtures each, how many of the forty will get an interval that lies wholly below zero? How many mixtures do they need before nearly all of them do?

# %% jupyter={"source_hidden": true} tags=["size-widget"]
# The widget, on CGGMM's hundred leads over AV-GMM.
lesson13.explore_study_size(leads, opening=400).named({"n": 6}, {"n": 100})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# With six mixtures, only 3 of the 40 intervals lie below zero. Six laboratories even get a mean above zero, and would name the wrong winner if they reported no interval. It takes about 100 mixtures for nearly all to find the truth.
#
# </details>

# %% [markdown]
# You can estimate the number beforehand. For large $n$, $t^*$ is close to 2, so the interval reaches about $2s/\sqrt n$ to each side. These differences have a standard deviation $s$ of about 8 dB. For a margin of ±1 dB we need $\sqrt n = 16$, which is 256 mixtures.
#
# The t distribution assumes Gaussian differences, and ours are far from Gaussian. That matters little for large $n$, because a mean of many terms is nearly Gaussian whatever the terms are. We can test this with 2000 imagined studies of each size, by counting how many of their intervals contain $\mu$. That fraction is called the *coverage*.

# %%
rng = np.random.default_rng(13)
mu = leads.mean()  # leads is CGGMM's 100 leads over AV-GMM
coverage = {}
for size in (6, 100):
    studies = rng.choice(leads, (2000, size))
    _, low, high = np.transpose([claims.interval(study) for study in studies])
    coverage[size] = np.mean((low <= mu) & (mu <= high))
    print(f"with {size} mixtures, {coverage[size]:.0%} of the intervals contain μ")

# %% [markdown]
# With 100 mixtures the promise of 95% is kept. With six, the intervals miss a little more often than they should.

# %% tags=["prose-check"]
# Check what the text says about the imagined studies.
assert 0.93 < coverage[100] < 0.97 and 0.85 < coverage[6] < 0.94 and 2 * 8 / np.sqrt(256) == 1
means, _, highs = imagined_studies(leads, 6)
assert np.sum(highs < 0) == 3 and np.sum(means > 0) == 6
assert np.sum(imagined_studies(leads, 50)[2] < 0) < 35 <= np.sum(imagined_studies(leads, 100)[2] < 0)

# %% [markdown]
# ### More seeds are not more mixtures
#
# ILRMA and AV-GMM start from random numbers, so it is tempting to raise $n$ by running each mixture from several seeds. But runs on the same mixture are not independent, and our derivation needed independence.
#
# Take the extreme case in which the seed changes nothing, and run each of our four hand-worked mixtures 25 times. We would have 100 differences, and the formula would give ±0.35 dB in place of ±3.18, although we had learnt nothing new.
#
# So average over the seeds first, and let $n$ count the mixtures. For the same reason, an experiment in one room says nothing about other rooms, however many talkers it has.

# %% tags=["prose-check"]
# Check the margin of the repeated runs.
centre, _, upper = claims.interval(np.repeat(a - b, 25))
assert round(upper - centre, 2) == 0.35

# %% [markdown]
# ## Did only one thing change?
#
# An interval tells us that two methods differ, but not why. Each component of CGGMM has a shape $\gamma$, which is 2 for a Gaussian and less for heavier tails. In their Fig. 2, Tang et al. try several pairs of equal shapes, and then $\gamma = (1.8, 2)$, which does best. They conclude that *unequal* shapes suit speech better. That follows only if the shapes were all that changed.
#
# Component $i$ also has a mixture coefficient $\pi_i$, a spectrum $\lambda$ with one scale for each bin, and a frame gain $\rho$ for each frame. The paper's start sets every $\lambda$ to 1. It is silent on the rest, so we take $\pi_1 = \pi_2 = \tfrac12$ and fit $\rho$ to the frames.

# %% [markdown]
# Now follow one iteration with equal shapes.
#
# 1. The two components are identical, so the E-step makes each one half responsible for every frame.
# 2. The M-steps fit both to the same frames, so they get the same $\pi$, $\lambda$ and $\rho$.
# 3. The demixing matrix changes, but both components see the same new output. We are back at step 1.
#
# The components never part. If $p$ is the density of either, the mixture model is $\tfrac12 p + \tfrac12 p = p$, which has just *one* component.

# %% [markdown]
# At $\gamma = 2$ we can go further. One component gives the output $y_t$ of a bin the variance $\rho_t \lambda$, and the Gaussian prior gives it just $\rho_t$. We shall see that $\lambda$ makes no difference, because the bin's demixing matrix $\mathbf{W}$ can absorb it.
#
# Divide the row of $\mathbf{W}$ that makes this output by $\sqrt\lambda$. Call the new matrix $\mathbf{W}'$, and its output $y'_t$. We start from the terms of the cost $J$ that contain this $\lambda$ or this row, averaged over the $T$ frames.


# %% jupyter={"source_hidden": true}
@unfold("The demixing matrix absorbs the spectrum")
def absorbing_lambda(lines):
    lam, rho = 4, np.array([0.5, 2])
    W, x = np.array([[2, 2j], [1, 3]]), np.array([[1, 2], [1, 1j]])  # a column of x is a frame
    W_new = np.array([W[0] / np.sqrt(lam), W[1]])
    y, y_new = W[0] @ x, W_new[0] @ x
    det, det_new = abs(np.linalg.det(W)), abs(np.linalg.det(W_new))
    lines.example = (
        r"$\lambda = 4$, $\rho = (0.5, 2)$ and $y = (2 + 2\mathrm{j}, 2)$, made by the first row of "
        r"$\mathbf{W} = \begin{bmatrix} 2 & 2\mathrm{j} \\ 1 & 3 \end{bmatrix}$."
    )
    lines.start(
        r"\frac1T \sum_t \frac{|y_t|^2}{\rho_t \lambda} + \log\lambda - 2\log|\det \mathbf{W}|",
        np.mean(abs(y) ** 2 / (rho * lam)) + np.log(lam) - 2 * np.log(det),
        why="The Gaussian's exponent, the part of its normaliser that has the scale, and the determinant.",
    )
    lines.step(
        r"= \frac1T \sum_t \new{\frac{|y'_t|^2}{\rho_t}} + \log\lambda - 2\log|\det \mathbf{W}|",
        np.mean(abs(y_new) ** 2 / rho) + np.log(lam) - 2 * np.log(det),
        ask=r"Write the first term with the new output $y'_t$.",
        hint=r"$y'_t = y_t / \sqrt\lambda$.",
        why=r"The new output has the power $|y_t|^2 / \lambda$.",
    )
    lines.step(
        r"= \frac1T \sum_t \frac{|y'_t|^2}{\rho_t} + \log\lambda"
        r" - 2\log\big(\new{\sqrt\lambda\, |\det \mathbf{W}'|}\big)",
        np.mean(abs(y_new) ** 2 / rho) + np.log(lam) - 2 * np.log(np.sqrt(lam) * det_new),
        ask=r"How is $\det \mathbf{W}$ related to $\det \mathbf{W}'$?",
        hint="Multiplying one row by a number multiplies the determinant by that number.",
        why=r"We get $\mathbf{W}$ back by multiplying one row of $\mathbf{W}'$ by $\sqrt\lambda$.",
    )
    lines.step(
        r"= \frac1T \sum_t \frac{|y'_t|^2}{\rho_t} \new{{} - 2\log|\det \mathbf{W}'|}",
        np.mean(abs(y_new) ** 2 / rho) - 2 * np.log(det_new),
        ask="Split the last logarithm. What cancels?",
        hint=r"$2\log\sqrt\lambda = \log\lambda$.",
        why=r"The determinant gives $-\log\lambda$, which cancels the normaliser's $+\log\lambda$.",
    )


# %% [markdown]
# What is left has no $\lambda$ in it, and is just the Gaussian prior's cost. The two outputs differ only by a scale, which projection back removes. So from the paper's start, CGGMM with $\gamma = (2, 2)$ should be the separator that you built in lesson 03b. Let us run it on the demo scene, beside CGGMM with one component and the Gaussian prior itself.

# %% tags=["three-costs"]
X = iva.STFT().forward(iva.demo_scene().mixture)
two = iva.fit(X, "cggmm", gamma=(2, 2), start="paper", n_iter=50)
one = iva.fit(X, "cggmm", gamma=2, n_states=1, start="paper", n_iter=50)
plain = iva.fit(X, "gauss", n_iter=50)

print(f"J with two components {two.cost[-1]:.2f}, with one {one.cost[-1]:.2f}, Gaussian {plain.cost[-1]:.2f}")

# %% [markdown]
# The three costs agree. Here is our version of Fig. 2, on 50 mixtures. In the upper panels, the first four boxes have in effect one component, and only the last has two. So the shapes and the number of components change together. The lower panels are the fair test, since our start makes the components differ whatever their shapes.

# %% tags=["shapes"]
replication.tang_fig2()

# %% [markdown]
# We agree with the paper that $\gamma$ should be near 2. But the last row of the table shows that unequal shapes lose 3 dB from the paper's start, and show no gain from ours.

# %% jupyter={"source_hidden": true}
# Show the verdicts on Fig. 2.
lesson13.show_verdicts(select(judged, paper="Tang", where="Fig. 2"))

# %% tags=["prose-check"]
# Check the three costs, and what the text says about Fig. 2.
assert np.allclose(two.cost, one.cost) and np.isclose(two.cost[-1], plain.cost[-1])
equal_shapes = per_mixture(read_table("tang_fig2"), method="cggmm/paper/2.0")
assert np.allclose(equal_shapes, per_mixture(fig3, method="gauss", condition="Exp. 1")[:50], atol=0.05)
papers, ours = select(judged, claim="γ = (1.8, 2) beats (2, 2), SIR")
assert round(papers["mean"]) == -3 and papers["high"] < 0 and ours["mean"] < 0 < ours["high"]

# %% [markdown]
# Even with unequal shapes, the paper's start often loses a component. The histograms show where the mixture coefficient $\pi_1$ ends, over all our runs of Fig. 3. From the paper's start, about half of the outputs end with one component taking under 2% of the frames. From ours, none does. Exercise 13.2 looks at the cause, and [appendix A4](A4_departures.ipynb) has more on the start.

# %% jupyter={"source_hidden": true}
# Plot the final mixture coefficients.
lesson13.plot_component_weights()

# %% [markdown]
# But is this really the paper's start? Fitting $\rho$ to the frames was our guess, and another reader might begin with $\rho = 1$. We try both on the demo scene, at two levels: with the audio between −1 and 1, and 32768 times larger, as it is in a 16-bit file.

# %% jupyter={"source_hidden": true}
# Run ten iterations from each reading of the paper's start, at each level.
K, F, T = X.shape
flat = iva.CGGMM()
flat.pi, flat.lam, flat.rho = np.full((K, 2), 0.5), np.ones((K, 2, F)), np.ones((K, 2, T))
by_level = []
for name, model in (("ρ fitted", "cggmm"), ("ρ = 1", flat)):
    for level in (1, 32768):
        pi = iva.fit(level * X, model, start="paper", n_iter=10).model.pi  # (K, I)
        by_level.append([name, level, *pi[:, 0]])
show_table(["start", "level", "π₁ of source 1", "π₁ of source 2"], by_level, ".2f")

# %% tags=["prose-check"]
# Check what the text says about the histograms and the table.
lost = {}
for start in ("cggmm/paper", "cggmm/ours"):
    final_pi = np.array([[row["pi_source_1"], row["pi_source_2"]] for row in select(fig3, method=start)])
    lost[start] = np.mean(np.minimum(final_pi, 1 - final_pi) < 0.02)
assert 0.45 < lost["cggmm/paper"] < 0.55 and lost["cggmm/ours"] == 0
assert np.allclose(by_level[0][2:], by_level[1][2:], atol=0.02)
assert min(by_level[2][2:]) > 0.1 and max(by_level[2][2:]) < 0.9 and min(by_level[3][2:]) > 0.98

# %% [markdown]
# With our guess, the level does not matter. With $\rho = 1$, both components survive at one level, and the first takes nearly every frame at the other. We cannot know which of these the authors had, so our verdicts are about the paper as we read it.

# %% [markdown]
# ## The claims of Gu et al.
#
# You can read this section without the optional [lesson 12](12_av_gmm.ipynb). GMM is an older method, whose Gaussian mixture model has no frame gain and is usually pre-trained, which means learnt beforehand from clean speech. Gu et al. add the frame gain, and claim that the result, AV-GMM, needs no pre-training and converges fast. Their rivals are ILRMA, which they call NMF-IVA, and SSL, which is the spherical Laplace prior with the natural gradient.
#
# They record two talkers and a quieter third, in four layouts of a real room. We simulate the room, with 8 mixtures for each layout, and have to guess two of the layouts. Each panel's title gives the three directions, and a vertical bar is the standard deviation over seeds.

# %% tags=["gu-levels"]
replication.gu_levels("SIR")

# %% [markdown]
# AV-GMM lies far above GMM in every layout. Pre-training hardly helps GMM here, but we had only a few seconds of each talker to train it on. The next figure follows the SIR through the iterations. AV-GMM is nearly done after five, while SSL is still climbing at 300.

# %%
replication.convergence("gu_fig4")

# %% [markdown]
# The central claim replicates, with a lead of 11 dB over GMM. Two claims do not replicate, and both are matters of degree. AV-GMM stops after 40 iterations, where the claim allows 30. And GMM gains 5 dB, where we took "barely separates" to mean under 3.

# %% jupyter={"source_hidden": true}
# Show the main verdicts on Gu et al.
gu = [row for row in select(judged, paper="Gu") if not row["claim"].endswith(("SDR", "SD of SIR"))]
lesson13.show_verdicts(gu)

# %% tags=["prose-check"]
# Check what the text says about Gu et al.
assert [round(row["mean"]) for row in select(gu, verdict="does not")] == [5, 40]
(central,) = select(gu, claim="AV-GMM-IVA beats untrained GMM-IVA, SIR")
assert round(central["mean"]) == 11 and central["mixtures"] == 4 * 8
iterations, fast = claims.curves(read_table("gu_fig4"), "av-gmm")
_, slow = claims.curves(read_table("gu_fig4"), "ssl")
assert fast[iterations == 5].mean() > fast[-1].mean() - 1.5 and slow[-1].mean() > slow[-2].mean() + 0.3

# %% [markdown]
# ## Is the fault ours?
#
# When a result does not replicate, suspect the replication first. Our speech differs from the authors', and our code might be wrong. We can tell these causes apart, because the authors published six mixtures together with their own outputs. On those mixtures only the code and the seeds differ. In the figure, a dot is our SIR and a ring is theirs.

# %% jupyter={"source_hidden": true} tags=["published"]
# Plot our scores beside the authors'.
replication.published_mixtures()

# %% tags=["prose-check"]
# Check what the text says about them.
published = read_table("published")
gaps = {}  # our SIR less theirs, for each method
for theirs in select(published, by="authors"):
    our_name = "cggmm/paper" if theirs["method"] == "cggmm" else theirs["method"]
    (our_row,) = select(published, by="us", condition=theirs["condition"], method=our_name)
    gaps.setdefault(our_name, []).append(our_row["sir"] - theirs["sir"])
assert np.abs(gaps["laplace"] + gaps["scgg"]).max() < 2 and round(gaps["ilrma"][0]) == 13
assert round(max(gaps["cggmm/paper"]), 1) == -0.5 and round(min(gaps["cggmm/paper"])) == -3

# %% [markdown]
# CL-AuxIVA and SCGG use no random numbers, and on them we come within 2 dB of the authors. We even fail as they do on "real 1". That is good evidence for the code that all our methods have in common.
#
# Our CGGMM, from the paper's start, is 0.5 to 3 dB below theirs. That is as large as some of the leads that we judged, so our guesses about the start may be costing it something. On "Exp. 1" our ILRMA is 13 dB above theirs, so we may also have given CGGMM a stronger rival.
#
# A claim that does not replicate has therefore not been shown to be false. It has failed to carry over to other talkers and a second implementation.

# %% [markdown]
# ## Summary
#
# - Run both methods on the same mixtures, and report the mean difference with its paired interval, $\bar d \pm t^* s/\sqrt n$. Here $n$ counts mixtures, and not runs.
# - Occasional failures make the differences vary widely, so a lead of a few decibels takes about a hundred mixtures to show. The prior of exercise 11.3 could not be told from the Gaussian on ten, and was about 2 dB ahead on a hundred.
# - `iva.compare` makes this test for any prior. It does not refine, and it keeps failed runs in the mean.
# - On our talkers, and from $\mathbf{W} = \mathbf{I}$, CGGMM beats CL-AuxIVA, but is not the best method in Exp. 1. From the paper's start, equal shapes leave one component. The central claim of Gu et al. replicates.
#
# The page `docs/replication.md` lists every verdict, and `iva-teach replicate` repeats the experiments. [Lesson 14](14_local_minima.ipynb) asks why a method sometimes fails, and what can be done about it.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# "Student" was the pen name of W. S. Gosset, who worked for the Guinness brewery in Dublin, where experiments had to be small. His paper of 1908 showed how far the mean of a few measurements can be trusted, and R. A. Fisher later gave the t distribution its modern form. The scores SIR and SDR are those of [Vincent et al. (2006)](A6_bibliography.ipynb#Vincent-et-al.-(2006)). Our last check was possible only because the authors of both papers published their audio.
#
# - [Student (1908)](A6_bibliography.ipynb#Student-(1908)) opens with a plain account of samples and populations. Read the introduction, and then the example of two sleeping drugs, which is a paired comparison.
# - [Vandewalle et al. (2009)](A6_bibliography.ipynb#Vandewalle-et-al.-(2009)) explain why results in signal processing are hard to reproduce. The start of an algorithm is among the details that they find are often left out.
# - [Bouthillier et al. (2021)](A6_bibliography.ipynb#Bouthillier-et-al.-(2021)) measure how much the sample of data, the start and the tuning move the results of benchmarks in machine learning. Read it before you plan a comparison of your own.

# %% [markdown]
# ## Exercises
#
# ### Exercise 13.1 · An interval with seeds
#
# Two methods have each been run from $S$ seeds on each of $n$ mixtures. The arrays `a` and `b` contain their scores, both of shape (n, S), and row $m$ of both is the same mixture. Return the ends `(low, high)` of the paired 95% interval for A's lead over B.
#
# Decide first what counts as one independent difference. `stats.t.ppf(p, df)` gives the point below which Student's t, with `df` degrees of freedom, has the probability `p`.


# %% nbgrader={"grade": false, "grade_id": "13_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_interval(a, b):
    """a and b (n, S) → (low, high)."""
    ### BEGIN SOLUTION
    d = (a - b).mean(axis=1)
    half = stats.t.ppf(0.975, len(d) - 1) * d.std(ddof=1) / np.sqrt(len(d))
    return d.mean() - half, d.mean() + half
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "13_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("13.1", my_interval)

# %% [markdown]
# ### Exercise 13.2 · The first E-step
#
# Why does the paper's start lose a component? Take one output, with the value $y_{ft}$ in bin $f$ of frame $t$, and $F$ bins. With $\lambda = 1$, the density (3) of a frame under a component of shape $\gamma$ has the logarithm
#
# $$\log p = -F \log\big(\pi\, \Gamma(2/\gamma + 1)\, \rho_t\big) - \frac{\sum_f |y_{ft}|^\gamma}{\rho_t^{\gamma/2}} ,$$
#
# where $\Gamma$ is the Gamma function. Each component takes its own frame gain from the update of $\rho$:
#
# $$\rho_t = \Big( \frac{\gamma}{2F} \sum_f |y_{ft}|^\gamma \Big)^{2/\gamma} . \qquad (12)$$

# %% [markdown]
# The two mixture coefficients are equal, so the E-step gives responsibilities $q_{t1}$ and $q_{t2}$ in the same ratio as the two densities. Return the log-odds $\log(q_{t1}/q_{t2})$ of every frame. Put (12) into the last term of $\log p$ first, and you will find that $y$ drops out of that term.
#
# `y` is complex, (F, T), and `gamma` contains the two shapes. `special.gammaln` is $\log\Gamma$. Your formula should be $F$ times something that does not grow with $F$. Call it on `X[0]` with the shapes `(1.8, 2)`, and see how one-sided the first E-step is.


# %% nbgrader={"grade": false, "grade_id": "13_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_log_odds(y, gamma):
    """y (F, T), gamma (2,) → log(q₁/q₂), (T,)."""

    ### BEGIN SOLUTION
    def cost_of_a_bin(g):
        rho = (g / 2 * (np.abs(y) ** g).mean(axis=0)) ** (2 / g)
        return np.log(rho) + special.gammaln(2 / g + 1) + 2 / g

    return len(y) * (cost_of_a_bin(gamma[1]) - cost_of_a_bin(gamma[0]))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "13_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("13.2", my_log_odds)

# %% [markdown]
# ### Exercise 13.3 · A test with no Gaussian in it (transfer)
#
# With few mixtures, we would rather not assume Gaussian differences. Suppose instead that A and B are interchangeable. Then each difference $d_m$ was just as likely to come out as $-d_m$, and all $2^n$ ways of giving signs to the $n$ differences are equally likely.
#
# Return the fraction of those $2^n$ patterns whose sum is at least as far from zero as the sum observed. This fraction is a *p-value*: a small one says that interchangeable methods would seldom give such a lead. For the differences 1, 2 and 3, two of the eight patterns have a sum of 6 or −6, so the answer is $\tfrac14$.
#
# `d` has the shape (n,), with $n \le 12$, and `itertools.product` may help. What is the smallest value that six mixtures can ever give?


# %% nbgrader={"grade": false, "grade_id": "13_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_p_value(d):
    """d (n,) → a number from 0 to 1."""
    ### BEGIN SOLUTION
    signs = np.array(list(itertools.product((1, -1), repeat=len(d))))
    return np.mean(np.abs(signs @ d) >= abs(d.sum()))  # at least 2/2ⁿ, which is 0.031 for six
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "13_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("13.3", my_p_value)
