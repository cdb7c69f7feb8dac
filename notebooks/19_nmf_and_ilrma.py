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
# # 19 · NMF and ILRMA
#
# **Question.** A musical note is a ladder of harmonics, and a tune uses the same few notes again and again. Can the prior know that, and does it then separate better?
#
# **Aims.** By the end you can
#
# - write a spectrogram as a sum of a few spectra, and measure the fit by the Itakura–Saito divergence;
# - derive the updates of non-negative matrix factorisation (NMF), and look at and listen to what they find;
# - turn NMF into a prior, which gives the method called ILRMA;
# - say when ILRMA beats the separator of lesson 03b, and what start it needs.
#
# **Time.** About 125 minutes to read, and 65 for the exercises.

# %%
import numpy as np
from scipy.optimize import minimize
from scipy.signal import resample_poly

import iva_teach as iva
from iva_teach.course import check
from iva_teach.derivation.scale import demix, minimal_distortion
from iva_teach.views import hidden, lesson19, listen, pipeline, show_table, unfold

# %% [markdown]
# ## Recap
#
# This elective needs the core, lessons 01 to 10b, and the section "A prior in code" of [lesson 11](11_other_priors.ipynb). The last experiment uses the paired intervals of [lesson 13](13_replication.ipynb).
#
# There are $K$ sources, $F$ frequency bins and $T$ frames. In bin $f$, the demixing matrix $\mathbf{W}_f$ turns the microphone signals into $K$ outputs. One output has the values $y_{ft}$, and the powers $P_{ft} = |y_{ft}|^2$. Its prior is always a circular complex Gaussian here, with a variance $v_{ft}$. With a raised $k$ for the output, the cost of [lesson 05](05_mixture_and_cost.ipynb) is then
#
# $$J = \frac1T \sum_{k,f,t} \Big( \log(\pi v_{ft}^k) + \frac{P_{ft}^k}{v_{ft}^k} \Big) - 2 \sum_f \log|\det \mathbf{W}_f| .$$

# %% [markdown]
# The loop refits the variances, and then moves $\mathbf{W}_f$ by the row update. That update sees the prior only through the weights $\varphi_{ft} = 1/v_{ft}$. It cancels whatever the microphones record where the weights are large, which should be where the wanted source is quiet.
#
# The separator of [lesson 03b](03b_first_separator.ipynb) uses the time-varying Gaussian prior, which the library calls `gauss`. It gives all the bins of a frame one variance, $v_{ft} = \sigma_t$, which is their mean power.

# %% [markdown]
# We shall also need majorisation-minimisation (MM), from [lesson 06](06_jensen_and_e_step.ipynb): minimising a bound that touches the cost at the current point cannot raise the cost. A hat marks a current value, as in $\hat v$.
#
# In this lesson we change how the variances are fitted. The rest of the loop stays as it is.

# %% tags=["loop"]
pipeline("prior", "weights")

# %% [markdown]
# ## A duet that defeats our separator
#
# We begin by making some music. A note with a pitch of 220 Hz is a sum of sinusoids at 220, 440, 660 Hz and so on, which are its **harmonics**. Our notes last half a second, swell and fade as if bowed, and carry a little hiss. To keep the arrays small we take 8000 samples a second.

# %%
fs = 8000


def note(pitch, rng):
    t = np.arange(fs // 2) / fs  # half a second
    sound = 0.3 * rng.normal(size=len(t))  # the hiss
    for h in range(1, int(fs / 2 / pitch) + 1):  # the harmonics up to 4 kHz, ever weaker
        sound += np.sin(2 * np.pi * h * pitch * t) / np.sqrt(h)
    return sound * np.sin(2 * np.pi * t)  # swell and fade


def play(pitches, rng, range_db=0):
    levels_db = rng.uniform(-range_db, 0, len(pitches))  # with no range, all notes are equally loud
    notes = [10 ** (level / 20) * note(pitch, rng) for pitch, level in zip(pitches, levels_db)]
    return np.concatenate(notes)


# %% [markdown]
# Two instruments know three notes each, and each plays a tune of sixteen notes, chosen from its three at random. We record them with two microphones in the usual simulated room. The picture shows each instrument alone, and underneath its variance $\sigma_t$.

# %% tags=["duet"]
rng = np.random.default_rng(19)
stft = iva.STFT(1024)
scales = [[262, 330, 392], [147, 175, 220]]  # each instrument's pitches, in Hz

tunes = [play(rng.choice(pitches, 16), rng) for pitches in scales]
duet = iva.simulate(tunes, fs=fs)
X = stft.forward(duet.mixture)  # (K, F, T)
lesson19.plot_duet(np.abs(stft.forward(duet.references)) ** 2, seconds=8, fs=fs)

# %% [markdown]
# To the eye these two are easy to tell apart. Let us try the prior of lesson 03b. Our two helpers apply the demixing matrices with projection back, and score the outputs by their mean signal-to-distortion ratio (SDR). The unprocessed microphone scores about 0 dB.


# %%
def outputs_of(W):
    Y = demix(minimal_distortion(W), X)  # with projection back
    return stft.inverse(Y, duet.mixture.shape[1])


def sdr_of(W):
    return iva.score(duet.references, outputs_of(W)).sdr.mean()


# %% tags=["gauss-fails"]
gauss = iva.fit(X, "gauss", n_iter=50)
print(f"SDR with the time-varying Gaussian prior: {sdr_of(gauss.W):z.1f} dB")
listen({"microphone 1": duet.mixture[0], "output 1": outputs_of(gauss.W)[0]}, fs)

# %% [markdown] tags=["two-bins"]
# It has failed, and the curves of $\sigma_t$ show why. The instruments play in step, so they are loud together and quiet together. Neither has a pause in which the other can be heard alone.
#
# Here is the trouble in two bins and two frames. The table gives the power of each source.
#
# | | Source 1, frame 1 | Source 1, frame 2 | Source 2, frame 1 | Source 2, frame 2 |
# | :-- | :-: | :-: | :-: | :-: |
# | bin 1 | 9 | 1 | 1 | 9 |
# | bin 2 | 1 | 9 | 9 | 1 |
# | mean, $\sigma_t$ | 5 | 5 | 5 | 5 |
#
# Even if we knew the sources, every weight $1/\sigma_t$ would be $1/5$. [Lesson 09](09_demixing_update.ipynb) showed that equal weights only make the outputs uncorrelated, and do not separate them.

# %% [markdown]
# Now read the row of bin 1 alone. There, frame 2 *is* a pause of source 1, and source 2 is loud in it. A prior that knew this would give that bin the weights $1/9$ and $1$. The information is in the recording, and the mean over the bins threw it away.
#
# We cannot just give every entry a variance of its own. The best variance would be $v_{ft} = P_{ft}$, the bins would be independent, and the permutation problem would be back. We need something between one variance for a whole frame and one for every entry.

# %% [markdown] tags=["two-notes"]
# ## A spectrogram as a sum of notes
#
# A tune repeats its notes, so we can describe it by saying what each note is like, and when it is played. Take three bins and two notes. Note 1 has a harmonic in bin 1, note 2 has one in bin 2, and both have one in bin 3. We play note 1 loudly, then note 2, and then both together. The variances, with a row for each bin and a column for each frame, are
#
# $$\begin{bmatrix} 4 & 0 & 2 \\ 0 & 1 & 1 \\ 4 & 1 & 3 \end{bmatrix} = \underbrace{\begin{bmatrix} 1 & 0 \\ 0 & 1 \\ 1 & 1 \end{bmatrix}}_{\mathbf{B}}\; \underbrace{\begin{bmatrix} 4 & 0 & 2 \\ 0 & 1 & 1 \end{bmatrix}}_{\mathbf{A}} .$$
#
# Each column of $\mathbf{B}$ is the *spectrum* of a note, which papers call a *basis*. Each row of $\mathbf{A}$ contains the *activations* of that note, which say how strongly it sounds in each frame. The last frame is a sum, because the variances of independent sounds add. (In this lesson $\mathbf{A}$ is never the mixing matrix.)

# %% [markdown]
# With $N$ spectra, numbered by $n$, the matrix $\mathbf{B}$ is $F \times N$ and $\mathbf{A}$ is $N \times T$. Their product gives the variances
#
# $$v_{ft} = \sum_{n=1}^{N} b_{fn}\, a_{nt}, \qquad b_{fn} \ge 0, \quad a_{nt} \ge 0 .$$
#
# Fitting such a product to data is **non-negative matrix factorisation** (NMF), which [Lee and Seung (1999)](A6_bibliography.ipynb#Lee-and-Seung-(1999)) made widely known. With no negative entries, one spectrum can never cancel another, so the spectra tend to be parts of the sound. The product has a rank of at most $N$, and we keep $N$ far smaller than $F$ and $T$.

# %% [markdown]
# Let instrument 1 play a melody of eight notes on its own. We call its powers `P`, and add a tiny amount to each so that none is zero.


# %%
def power_of(sound):
    P = np.abs(stft.forward(sound)) ** 2  # (F, T)
    return P + 1e-6 * P.mean()


# %%
order = np.array([0, 1, 2, 1, 0, 2, 0, 1])  # which of its three notes is played on each beat
melody = play(np.take(scales[0], order), np.random.default_rng(1))
P = power_of(melody)
print(f"P has {P.size} entries. With N = 3, the two factors have {3 * sum(P.shape)}.")

# %% [markdown]
# Since we wrote this melody, we can build its factors with no fitting. The spectra are the mean powers of the three notes, and the activations follow the order in which we played them. In the picture, the spectra stand to the left of their product and the activations above it.

# %% jupyter={"source_hidden": true} tags=["factors"]
# Build B from the three notes, and A from the score.
times = stft.times(len(melody), fs)
beats = np.clip(2 * times, 0, 7).astype(int)
known_A = (order[beats] == np.arange(3)[:, None]) * (np.sin(2 * np.pi * times) ** 2 + 0.02)
known_B = (P @ (known_A > 0).T) / known_A.sum(axis=1)
lesson19.plot_factors(P, known_B, known_A, seconds=4, fs=fs)

# %% [markdown]
# Three spectra reproduce the pattern of the whole melody. They do not reproduce the speckle between the harmonics, and they should not. The product is a *variance*, and each power is a random draw around it. Our task is to find such factors from the powers alone.

# %% [markdown]
# ## How to measure the fit
#
# To fit $v$ to $P$ we need to measure how far apart they are. We could use the squared error, but the cost has already chosen for us. Each entry contributes $\log(\pi v) + P/v$, which is least when $v = P$. Let us see by how much it exceeds that least value.


# %% jupyter={"source_hidden": true}
@unfold("From the cost to a divergence")
def to_the_divergence(lines):
    P, v = 8, 2
    lines.example = r"one entry, with the power $P = 8$ and the variance $v = 2$."
    lines.start(
        r"\Big( \log(\pi v) + \frac{P}{v} \Big) - \Big( \log(\pi P) + \frac{P}{P} \Big)",
        (np.log(np.pi * v) + P / v) - (np.log(np.pi * P) + P / P),
        why=r"The entry's cost, less its cost with the best variance, $v = P$.",
    )
    lines.step(
        r"= \frac{P}{v} + \new{\log v - \log P - 1}",
        P / v + np.log(v) - np.log(P) - 1,
        ask="Remove the brackets. What cancels?",
        hint=r"Look for $\pi$ in both brackets.",
        why=r"$\log\pi$ appears once with each sign, and $P/P = 1$.",
    )
    lines.step(
        r"= \frac{P}{v} \new{{}- \log\frac{P}{v}} - 1",
        P / v - np.log(P / v) - 1,
        ask=r"Can you write this so that $P$ and $v$ appear only as a ratio?",
        hint="Join the two logarithms.",
        why=r"$\log v - \log P = -\log(P/v)$.",
    )


# %% [markdown]
# The result is the **Itakura–Saito divergence**,
#
# $$d(P, v) = \frac{P}{v} - \log\frac{P}{v} - 1 .$$
#
# It is zero when $v = P$, and positive otherwise. The amount that we subtracted does not depend on $v$. So while the outputs are held fixed, lowering the cost is the same as lowering the sum of $d$ over all entries. [Févotte et al. (2009)](A6_bibliography.ipynb#Févotte-et-al.-(2009)) set out this link between NMF and the Gaussian likelihood.


# %% tags=["divergence"]
def divergence(P, v):
    return P / v - np.log(P / v) - 1


lesson19.plot_divergence(divergence)

# %% [markdown]
# Here are three poor fits, measured both ways.
#
# | Power $P$ | Variance $v$ | Squared error | Divergence $d$ |
# | :-: | :-: | :-: | :-: |
# | 4 | 1 | 9 | $4 - \log 4 - 1 = 1.61$ |
# | 400 | 100 | 90 000 | $4 - \log 4 - 1 = 1.61$ |
# | 1 | 4 | 9 | $0.25 + \log 4 - 1 = 0.64$ |
#
# The first two rows show that *only the ratio counts*. The squared error would attend to the loudest harmonics and neglect the rest. The divergence fits quiet entries just as carefully, and that is what we need, for the quiet entries get the largest weights. The last row shows that it is not symmetric: a variance that is too small costs more than one that is too large.

# %% [markdown]
# ## Fitting the factors by MM
#
# There is no formula for the best $\mathbf{B}$ and $\mathbf{A}$. We shall improve them in turn, each with the other held, as lesson 07 did for the parameters of the mixture model. Take the activations first. With $\mathbf{B}$ held, each frame is a problem of its own, so we drop $t$. Leaving out constants, we must lower
#
# $$\sum_f \Big( \log v_f + \frac{P_f}{v_f} \Big), \qquad v_f = \sum_n b_{fn}\, a_n .$$
#
# The difficulty is that the unknowns $a_n$ are added together, once inside a logarithm and once under a fraction. We want a bound in which each has terms of its own. It takes one inequality for the logarithm, and one for the fraction.

# %% [markdown]
# ### The logarithm: a tangent
#
# The logarithm is concave, so it lies under its tangent at the current value $\hat v$:
#
# $$\log v \le \log \hat v + \frac{v - \hat v}{\hat v} .$$
#
# The right-hand side is linear in $v$, so a sum inside it comes apart. Let us try this on the smallest problem, with one bin and one spectrum, $b = 1$, so that $v = a$. Let $P = 16$, and start from $\hat a = 1$. The bound on $\log a + 16/a$ is $a - 1 + 16/a$. Its derivative, $1 - 16/a^2$, is zero at $a = 4$. From there the next bound is $a/4 + 16/a$ plus a constant, which is least at $a = 8$.

# %% jupyter={"source_hidden": true} tags=["steps"]
# Draw the two steps.
lesson19.plot_steps(16, [1, 4, 8])

# %% [markdown] tags=["jensen"]
# The best activation is of course 16. Each step multiplies $\hat a$ by the *square root* of the factor that is still missing: first by $\sqrt{16}$, and then by $\sqrt{4}$. Look out for that square root in the general result.
#
# ### The fraction: Jensen's inequality
#
# Let two spectra contribute $u_1$ and $u_2$ to a variance. Choose any two positive numbers $c_1$ and $c_2$ that sum to 1. Then we can write the sum as a mean of $u_1/c_1$ and $u_2/c_2$:
#
# $$u_1 + u_2 = c_1\, \frac{u_1}{c_1} + c_2\, \frac{u_2}{c_2} .$$
#
# Lemma 6.1 used Jensen's inequality for the logarithm, which lies under its tangents. The function $1/u$ is *convex*: it lies above its tangents, so the same proof gives the opposite inequality. The reciprocal of a mean is at most the mean of the reciprocals:
#
# $$\frac{1}{u_1 + u_2} \le c_1\, \frac{c_1}{u_1} + c_2\, \frac{c_2}{u_2} = \frac{c_1^2}{u_1} + \frac{c_2^2}{u_2} .$$

# %% [markdown]
# On the right, the two unknowns have come apart. With $c_1 = c_2 = \tfrac12$ and $u = (1, 3)$, the inequality says $\tfrac14 \le \tfrac14 + \tfrac1{12}$. With $u = (1, 1)$ it says $\tfrac12 \le \tfrac14 + \tfrac14$, so there the bound touches. It touches whenever each $c_n$ is the fraction of the total that $u_n$ supplies. To make it touch at the current point, we therefore choose
#
# $$c_{fn} = \frac{b_{fn}\, \hat a_n}{\hat v_f} .$$
#
# These fractions play the part that the responsibilities played in lesson 06. We can now use both inequalities in every bin, and find the minimum of the bound.


# %% jupyter={"source_hidden": true}
@unfold("The update of the activations")
def activations_by_mm(lines):
    b, P = np.array([[3, 1], [1, 2], [2, 4]]), np.array([20, 2, 12])  # b is (F, N)
    a_hat, a = np.array([2, 0.5]), np.array([3, 2])
    v_hat, v = b @ a_hat, b @ a
    c, C = b * a_hat / v_hat[:, None], np.sum(np.log(v_hat) - 1)

    def bound(a):
        return np.sum(b * a / v_hat[:, None] + P[:, None] * c**2 / (b * a)) + C

    lines.example = (
        r"three bins with the powers $(20, 2, 12)$, and the two spectra $(3, 1, 2)$ and $(1, 2, 4)$. "
        r"We stand at $\hat a = (2, 0.5)$, and try $a = (3, 2)$."
    )
    lines.start(
        r"\sum_f \Big( \log v_f + \frac{P_f}{v_f} \Big)",
        np.sum(np.log(v) + P / v),
        why=r"One frame's terms of the cost, with $v_f = \sum_n b_{fn} a_n$.",
    )
    lines.step(
        r"\le \sum_f \Big( \new{\frac{v_f}{\hat v_f}} + \frac{P_f}{v_f} \Big) + \new{C}",
        np.sum(v / v_hat + P / v) + C,
        ask=r"Replace each logarithm by its tangent. Which part of the tangent depends on $v_f$?",
        hint=r"$(v - \hat v)/\hat v = v/\hat v - 1$, and $\hat v$ is a known number.",
        why=r"The rest is the constant $C = \sum_f (\log \hat v_f - 1)$.",
    )
    lines.step(
        r"\le \sum_f \Big( \frac{v_f}{\hat v_f} + P_f \new{\sum_n \frac{c_{fn}^2}{b_{fn} a_n}} \Big) + C",
        np.sum(v / v_hat + P * np.sum(c**2 / (b * a), axis=1)) + C,
        ask=r"What does Jensen's inequality put in the place of $1/v_f$?",
        hint=r"Spectrum $n$ contributes $u_n = b_{fn} a_n$.",
        why=r"No power is negative, so multiplying by $P_f$ keeps the direction of the inequality.",
    )
    lines.step(
        r"= \sum_f \sum_n \Big( \new{\frac{b_{fn}}{\hat v_f}\, a_n} + "
        r"\new{\frac{b_{fn} P_f}{\hat v_f^2}\, \frac{\hat a_n^2}{a_n}} \Big) + C",
        np.sum(b / v_hat[:, None] * a + b * (P / v_hat**2)[:, None] * a_hat**2 / a) + C,
        ask=r"Write out $v_f$ and $c_{fn}$. What does each term become?",
        hint=r"$c_{fn}^2 = b_{fn}^2 \hat a_n^2 / \hat v_f^2$, and one factor $b_{fn}$ cancels.",
        why=r"Every term now contains just one unknown, either as $a_n$ or as $1/a_n$.",
    )
    alpha, beta = (1 / v_hat) @ b, a_hat**2 * ((P / v_hat**2) @ b)
    lines.step(
        r"= \sum_n \Big( \new{\alpha_n}\, a_n + \frac{\new{\beta_n}}{a_n} \Big) + C",
        np.sum(alpha * a + beta / a) + C,
        ask=r"Do the sum over the bins first. What multiplies $a_n$, and what multiplies $1/a_n$?",
        hint=r"Neither $a_n$ nor $\hat a_n$ depends on $f$.",
        why=r"The known numbers are $\alpha_n = \sum_f b_{fn} / \hat v_f$ and "
        r"$\beta_n = \hat a_n^2 \sum_f b_{fn} P_f / \hat v_f^2$.",
    )
    lines.claim(
        r"a_n && = \new{\sqrt{\beta_n / \alpha_n}}",
        np.exp(minimize(lambda log_a: bound(np.exp(log_a)), [0, 0], jac="3-point", tol=1e-9).x),
        np.sqrt(beta / alpha),
        ask=r"Which $a_n$ makes the bound least?",
        hint=r"The derivative is $\alpha_n - \beta_n / a_n^2$, as in the problem with one bin.",
        why="The derivative is zero there. The numbers on the left come from a numerical search.",
        tolerance=1e-5,
    )


# %% [markdown]
# We put the index $t$ back. The spectra enter the product in just the same way as the activations, so their update is the same with bins and frames exchanged. Together they are the **multiplicative updates** of NMF:
#
# $$a_{nt} = \hat a_{nt} \sqrt{\frac{\sum_f b_{fn}\, P_{ft} / \hat v_{ft}^2}{\sum_f b_{fn} / \hat v_{ft}}}, \qquad\qquad b_{fn} = \hat b_{fn} \sqrt{\frac{\sum_t a_{nt}\, P_{ft} / \hat v_{ft}^2}{\sum_t a_{nt} / \hat v_{ft}}} .$$
#
# Look at the first. Each term of the upper sum is the term below it times $P_{ft}/\hat v_{ft}$. So the fraction is a mean of those ratios, in which bin $f$ counts in proportion to $b_{fn}/\hat v_{ft}$. That is largest in the bins whose variance comes mostly from spectrum $n$. If those bins are louder than we predicted, the activation grows. If they are quieter, it shrinks.

# %% [markdown] tags=["one-update"]
# ### One update, by hand
#
# Take our two notes again, with the spectra $(1, 0, 1)$ and $(0, 1, 1)$. A frame has the powers $P = (5, 0.5, 4)$, and we start from $\hat a = (1, 1)$. Then $\hat v = (1, 1, 2)$. Note 1 looks at bins 1 and 3, and note 2 at bins 2 and 3:
#
# $$a_1 = 1 \cdot \sqrt{\frac{5/1 + 4/4}{1/1 + 1/2}} = \sqrt{4} = 2, \qquad a_2 = 1 \cdot \sqrt{\frac{0.5/1 + 4/4}{1/1 + 1/2}} = \sqrt{1} = 1 .$$
#
# Note 1 is too weak in both of its bins, so it grows. Note 2 is too strong in one and too weak in the other, and stays. The variances become $(2, 1, 3)$, and the total divergence falls from 2.89 to 0.82.
#
# We only ever multiply, so a positive entry stays positive. But an entry that is zero stays zero for ever, so we must not start any there.

# %% [markdown]
# **A good place to pause.** So far: NMF writes the variances as spectra times activations, the Gaussian cost measures their fit by the Itakura–Saito divergence, and MM gives two updates that cannot raise it. Next we run them, and then put them inside the separator.

# %% [markdown]
# ## NMF in code
#
# Each sum in the updates is a matrix product. We write the transpose as `.mT`, which exchanges the last two axes, so that the same code will later serve all $K$ outputs at once. Each function computes `v` afresh, because the bound must touch at the current point.


# %%
def update_spectra(P, B, A):
    v = B @ A  # (F, T)
    upper = (P / v**2) @ A.mT  # the sums over the frames, (F, N)
    lower = (1 / v) @ A.mT
    return B * np.sqrt(upper / lower)


def update_activations(P, B, A):
    v = B @ A
    upper = B.mT @ (P / v**2)  # the sums over the bins, (N, T)
    lower = B.mT @ (1 / v)
    return A * np.sqrt(upper / lower)


# %% [markdown]
# NMF starts from random positive factors, and applies the two updates in turn. Like IVA it can stop in a local minimum, so we also write a function that tries several starts, and keeps the best fit.


# %%
def nmf(P, N, n_iter=60, seed=0):
    F, T = P.shape
    rng = np.random.default_rng(seed)
    B = rng.uniform(0.1, 1, (F, N))
    A = rng.uniform(0.1, 1, (N, T))
    history = []  # the mean divergence after each iteration
    for _ in range(n_iter):
        B = update_spectra(P, B, A)
        A = update_activations(P, B, A)
        history.append(divergence(P, B @ A).mean())
    return B, A, history


def best_nmf(P, N):
    runs = [nmf(P, N, seed=seed) for seed in range(6)]
    return min(runs, key=lambda run: run[2][-1])  # the lowest final divergence


# %% [markdown]
# We repeat the update that we worked by hand. Then we run NMF on the melody from six starts, and check that the divergence never rises.

# %%
two_notes, one_frame = np.array([[1, 0], [0, 1], [1, 1]]), np.array([[5], [0.5], [4]])
print("The activations become", update_activations(one_frame, two_notes, np.ones((2, 1))).ravel())

histories = np.array([nmf(P, 3, seed=seed)[2] for seed in range(6)])  # (start, iteration)
assert np.all(np.diff(histories) < 1e-9), "The divergence rose, so an update does not minimise its bound."
print("The mean divergence ends at", histories[:, -1].round(2))

# %% tags=["prose-check"]
# The cases worked by hand, the failure of `gauss`, and the starts that end in different places.
assert np.array_equal(two_notes @ [[4, 0, 2], [0, 1, 1]], [[4, 0, 2], [0, 1, 1], [4, 1, 3]])
assert np.allclose(divergence(np.array([4, 400, 1]), np.array([1, 100, 4])), [1.61, 1.61, 0.64], atol=0.005)
grid = np.arange(1, 2001) / 100
assert [grid[np.argmin(grid / a_hat + 16 / grid)] for a_hat in (1, 4)] == [4, 8]
assert np.allclose(update_activations(one_frame, two_notes, np.ones((2, 1))), [[2], [1]])
assert np.allclose(divergence(one_frame, two_notes @ [[1, 2], [1, 1]]).sum(axis=0), [2.89, 0.82], atol=0.005)
assert abs(sdr_of(gauss.W)) < 2 and abs(iva.score(duet.references, duet.mixture[[0, 0]]).sdr.mean()) < 1
assert np.ptp(histories[:, -1]) > 0.03

# %% [markdown]
# The starts do end in different places. None comes near zero, because a power scatters widely around its variance even when the variance is right.
#
# ### Listening to a spectrum
#
# A spectrum has no phases, so we cannot play it directly. We can, however, ask which part of the recording it accounts for. Spectrum $n$ supplies the fraction $c = b_{fn} a_{nt} / v_{ft}$ of an entry's variance, and we give it the same fraction of the entry's complex value $y_{ft}$. In the frame that we worked by hand, bin 3 ends with the variance $2 + 1$, so note 1 gets two thirds of it. This rule is the **Wiener filter**. If each spectrum stands for an independent Gaussian sound, the filter gives the expected value of that sound, given the sum that we recorded.


# %%
def parts_of(sound, B, A):
    Y, v = stft.forward(sound), B @ A  # both (F, T)
    fractions = [np.outer(B[:, n], A[n]) / v for n in range(len(A))]
    return stft.inverse(np.array(fractions) * Y, len(sound))  # (N, samples)


# %% [markdown]
# ## What does NMF find?
#
# The widget shows the best of six starts, for the melody and for four seconds of speech. Each spectrum and each row of activations is scaled to fill its panel, so compare only their shapes. <span class="on-screen">The Listen button plays the part that each spectrum accounts for.</span>
#
# **Predict.** With $N = 1$, one spectrum has to serve all three notes of the melody. Nobody has told NMF about pitch or harmonics: will it find the three notes at $N = 3$? How much will a fourth spectrum gain? Will four describe speech equally well?

# %% jupyter={"source_hidden": true}
# Fit NMF to both sounds for the widget.
sounds = {"melody": melody, "speech": resample_poly(iva.voice("ljspeech", 4), 1, 2)}
fits = {name: {} for name in sounds}
for name, sound in sounds.items():
    for N in (1, 2, 3, 4):
        B, A, history = best_nmf(power_of(sound), N)
        fits[name][N] = (power_of(sound), B, A, history[-1])


def sounds_of(name, N):
    return parts_of(sounds[name], *fits[name][N][1:3])


# %% tags=["prose-check"]
# The parts add up to the melody, each contains one note, and the divergences are as quoted.
assert np.allclose(sounds_of("melody", 3).sum(axis=0), melody)
by_beat = np.sum(sounds_of("melody", 3).reshape(3, 8, -1) ** 2, axis=2)
energy = by_beat @ np.eye(3)[order]  # (part, note)
assert len(set(energy.argmax(axis=0))) == 3 and np.all(energy.max(axis=0) > 0.95 * energy.sum(axis=0))
assert np.allclose([fits["melody"][count][3] for count in (1, 3, 4)], [0.95, 0.55, 0.52], atol=0.02)
assert abs(fits["speech"][4][3] - 1.1) < 0.05

# %% jupyter={"source_hidden": true} tags=["key-figure"]
# The widget.
lesson19.explore_factors(fits, sounds_of, seconds=4, fs=fs).named(
    {"N": 3}, {"N": 4}, {"N": 4, "sound": "speech"}
)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# At $N = 3$ each spectrum is one note, in no particular order, and its activations show when that note is played. Each part contains over 95% of the energy of one note, and so has a single pitch. The mean divergence has fallen from about 0.95 to 0.55.
#
# A fourth spectrum lowers it only to about 0.52, for there is no fourth note to find.
#
# With four spectra, speech still has a divergence of about 1.1. A voice glides from pitch to pitch and from vowel to vowel, so its frames do not repeat as notes do. The spectra are left to describe broad kinds of sound.
#
# </details>

# %% [markdown]
# ## ILRMA: NMF as the prior
#
# NMF can find the notes of one instrument, but it cannot say which notes of a duet belong to which player. The microphones can, since the players stand in different places. So we combine the two. Every output gets its own $\mathbf{B}$ and $\mathbf{A}$, and one iteration does this:
#
# 1. Update each output's spectra, and then its activations, to fit its powers.
# 2. Form the weights $\varphi_{ft} = 1/v_{ft}$, which now differ from bin to bin.
# 3. Move $\mathbf{W}_f$ by the row update, as always.
#
# This is **independent low-rank matrix analysis** (ILRMA), by [Kitamura et al. (2016)](A6_bibliography.ipynb#Kitamura-et-al.-(2016)). No step can raise $J$. With $N = 1$ and a flat spectrum, the best activations are $\sigma_t$, and we are back at lesson 03b. The bins are still dependent, because all the bins of an output must use the same $N$ rows of activations.

# %% [markdown]
# The factors need a start. We draw them at random, unless we have been given spectra. In either case we rescale each bin of the spectra, so that the variances begin at the level of the powers in that bin. Without this, a few bins that are much louder than the spectra predict would have a huge ratio $P/v$. They would dominate the first update of the activations, although they may contain the other instrument.


# %%
def first_factors(power, N, spectra=None):
    K, F, T = power.shape
    rng = np.random.default_rng(0)
    A = rng.uniform(0.1, 1, (K, N, T))
    B = rng.uniform(0.1, 1, (K, F, N)) if spectra is None else spectra
    mismatch = np.mean(power / (B @ A), axis=2, keepdims=True)  # (K, F, 1)
    return B * mismatch, A


# %% [markdown]
# As in lesson 11, a prior is an object with three methods, each of which takes the outputs' powers, (K, F, T). If ours is given `spectra`, it refits only the activations. We shall use that shortly.


# %%
class LowRank:
    def __init__(self, N, spectra=None):
        self.N, self.spectra, self.A = N, spectra, None

    def update(self, power):
        if self.A is None:  # the first call
            self.B, self.A = first_factors(power, self.N, self.spectra)
        if self.spectra is None:
            self.B = update_spectra(power, self.B, self.A)
        self.A = update_activations(power, self.B, self.A)

    def weights(self, power):
        return 1 / (self.B @ self.A)

    def cost(self, power):
        v = self.B @ self.A
        return np.sum(np.log(np.pi * v) + power / v) / power.shape[2]


# %% [markdown]
# We hand it to the library's loop, `iva.fit`, with three spectra for each instrument. The library has an ILRMA of its own. From the same factors, it should give the same costs.

# %%
blind = iva.fit(X, LowRank(3), n_iter=50)
assert np.all(np.diff(blind.cost) < 1e-6), "J rose, so `update`, `weights` and `cost` do not agree."

start = iva.fit(X, LowRank(3), n_iter=0).model
built_in = iva.METHODS["ilrma"](3)
built_in.basis, built_in.activation = start.B, start.A
ours, theirs = (iva.fit(X, prior, n_iter=5).cost for prior in (LowRank(3), built_in))
assert np.allclose(ours, theirs), "LowRank no longer takes the same steps as the library's ILRMA."

print(f"SDR with ILRMA: {sdr_of(blind.W):z.1f} dB")

# %% [markdown]
# **A good place to pause.** So far: ILRMA is our loop, with NMF to supply the variances. It separates the duet better than the prior of lesson 03b does, but not yet well. Next we ask why, and look for a cure.

# %% [markdown]
# ## Is it the prior, or the search?
#
# That is better than `gauss`, but poor for a prior that was made for this music. A method can fail in two ways. Its prior may be wrong, so that the cost does not favour separated outputs. Or the cost may favour them, and the search may stop in a local minimum before it gets there.
#
# Let us give the search some help. Before the concert, each player rehearses alone, with a different tune and outside the room. NMF learns three spectra from each rehearsal, and ILRMA refits only the activations. This is no longer blind, but it uses nothing of the duet or of where the players stand.

# %%
rng = np.random.default_rng(2)
rehearsals = [play(np.take(pitches, order), rng) for pitches in scales]
spectra = np.array([best_nmf(power_of(sound), 3)[0] for sound in rehearsals])  # (K, F, N)

rehearsed = iva.fit(X, LowRank(3, spectra), n_iter=50)
print(f"SDR with rehearsed spectra: {sdr_of(rehearsed.W):.1f} dB")

# %% [markdown]
# The picture shows the first four seconds of output 1 under each method. The colour says which instrument each point came from, so a separated output has just one colour.

# %% jupyter={"source_hidden": true} tags=["owners"]
# Send each instrument through each method's demixing matrices on its own, and draw output 1.
demixers = {"gauss": gauss.W, "ILRMA, blind": blind.W, "ILRMA, rehearsed": rehearsed.W}
alone = stft.forward(duet.images[..., : 4 * fs])  # (instrument, microphone, F, T)
owners = {name: np.array([demix(minimal_distortion(W), x)[0] for x in alone]) for name, W in demixers.items()}
lesson19.plot_owners(owners, seconds=4, fs=fs)

# %% [markdown]
# With rehearsed spectra nearly all the harmonics have one colour. Compare blind ILRMA with that. It has let in a few faint harmonics of instrument 2, and has lost some of instrument 1 to the other output: look below 0.5 kHz. That is the permutation problem.
#
# Blind ILRMA has to discover the notes and separate them at the same time. Once a spectrum has learnt a harmonic of the wrong instrument, it keeps that harmonic in its output. <span class="on-screen">In the players, listen for the lower instrument behind the higher one.</span>

# %% tags=["three-outputs"]
listen({name: outputs_of(W)[0] for name, W in demixers.items()}, fs)

# %% [markdown]
# We now own a good set of demixing matrices, and can use it to tell the two kinds of failure apart. We start each blind method from there. If its cost favours separation, it will stay, and end with a lower cost than it found on its own.
#
# **Predict.** Started from the separated outputs, will `gauss` stay there? Will blind ILRMA?

# %% tags=["restarts"]
rows = []
for name, prior, from_identity in (("gauss", "gauss", gauss), ("ILRMA, blind", LowRank(3), blind)):
    from_separated = iva.fit(X, prior, n_iter=50, start=rehearsed.W)
    for origin, fit in (("the microphones", from_identity), ("the separated outputs", from_separated)):
        rows.append((name, origin, fit.cost[-1], sdr_of(fit.W)))
hidden(show_table(["method", "started from", "final cost J", "SDR (dB)"], rows, "z.1f"))

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# `gauss` walks away from the separated outputs, and its SDR falls from about 17 dB to under 5. No iteration raises the cost, so its cost must prefer these mixed outputs, and no better search could rescue it. The prior is at fault.
#
# Blind ILRMA stays at about 17 dB, with a cost that is over 20 lower than the one that it reached from the microphones. Its prior is right, and its search had stopped short.
#
# Compare costs only within one method. ILRMA has more parameters, which lower its cost whether it separates or not.
#
# </details>

# %% tags=["prose-check"]
# What the text says about the duet.
assert sdr_of(gauss.W) + 1 < sdr_of(blind.W) < 10 and abs(sdr_of(rehearsed.W) - 17) < 0.7
(_, _, gauss_costs, gauss_sdrs), (_, _, ilrma_costs, ilrma_sdrs) = zip(*rows[:2]), zip(*rows[2:])
assert gauss_sdrs[1] < 5 and ilrma_costs[1] < ilrma_costs[0] - 20 and abs(ilrma_sdrs[1] - 17) < 0.7
assert gauss_costs[1] < iva.fit(X, "gauss", n_iter=0, start=rehearsed.W).cost[0]

# %% [markdown]
# ## A blind cure
#
# Why is the search so easily stopped? Think of an output that contains instrument 1 in some bins and instrument 2 in the others. It has six notes, so three spectra fit it badly, and the cost rises. That is how ILRMA keeps the bins in order. But the spectra adapt to whatever the output contains, so they soon fit a wrong order fairly well, and six spectra would fit it as well as a clean one. In the extreme, with $N = F$, every bin has activations of its own, and the bins are independent.
#
# [Lesson 10b](10b_blank_cell.ipynb) met the same trouble in the mixture model: *a rich prior needs a good start*. Its cure, the warm start, needs no rehearsal. We let `gauss` put the bins in order, and start ILRMA from its result. Each gets half of the 50 iterations, so that the comparison is fair.


# %%
def warm_ilrma(N, stft):
    """A method for `iva.compare`: a function from the mixture to the outputs."""

    def separate(mixture, fs):
        X = stft.forward(mixture)
        W = iva.fit(X, "gauss", n_iter=25).W
        W = iva.fit(X, LowRank(N), n_iter=25, start=W).W
        return stft.inverse(demix(minimal_distortion(W), X), mixture.shape[1])

    return separate


# %% [markdown]
# One duet cannot rank methods, so we run them on six, each with new tunes and new directions. We make two kinds. In the *even* duets all notes are equally loud, as so far. In the others each note's level is drawn from a range of 20 dB, so that one instrument is often quiet while the other is loud, as in most music. We call ILRMA *cold* when it starts from $\mathbf{W} = \mathbf{I}$.

# %%
n_scenes, options = 6, {"n_iter": 50, "jobs": 1, "progress": False}


def compare_on_duets(range_db, seed=0):
    rng, scenes = np.random.default_rng(seed), []
    for _ in range(n_scenes):
        tunes = [play(rng.choice(pitches, 16), rng, range_db) for pitches in scales]
        angles = rng.permutation([rng.uniform(20, 75), rng.uniform(105, 160)])
        scenes.append(iva.simulate(tunes, angles, fs=fs))
    methods = {"gauss": "gauss", "ILRMA, cold": LowRank(3), "ILRMA, warm": warm_ilrma(3, stft)}
    return iva.compare(methods, scenes, frame_seconds=1024 / fs, **options)


on_duets = {"duets, even": compare_on_duets(0), "duets, loud and soft": compare_on_duets(20)}

# %% [markdown]
# We add six scenes of speech, in random rooms and with frames of 256 ms. A voice has more than three sounds, so here we give ILRMA ten spectra.
#
# **Predict.** On which of the three kinds of recording will cold ILRMA be reliably ahead of `gauss`? On which will the warm start help, and on which can it not?

# %%
methods = {"gauss": "gauss", "ILRMA, cold": LowRank(10), "ILRMA, warm": warm_ilrma(10, iva.STFT(4096))}
on_speech = iva.compare(methods, iva.random_scenes(n_scenes, seconds=6), frame_seconds=0.256, **options)

# %% jupyter={"source_hidden": true} tags=["comparison"]
# Draw every score, and tabulate each lead over `gauss` with its paired interval.
comparisons = {**on_duets, "speech": on_speech}
leads = {
    (kind, name): comparison.difference(name, "gauss")
    for kind, comparison in comparisons.items()
    for name in list(comparison.sdr)[1:]
}
header = ["recordings", "method", "lead over gauss (dB)", "95% interval: from", "to"]
hidden(
    lesson19.plot_scores(comparisons),
    "A grey line is one scene, and a red diamond is a mean.",
    show_table(header, [(*key, *lead) for key, lead in leads.items()], "z.1f"),
)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# On none of them is cold ILRMA reliably ahead. Where `gauss` works, cold ILRMA is a little better on some scenes and far worse on others, so its intervals are wide, and include zero.
#
# With loud and soft notes, `gauss` has the pauses that it needs, and scores about 19 dB. The warm start keeps its order, and adds about 2 dB. It is ahead on all six duets. On speech it also leads by about 2 dB, though that lead is less sure: try other seeds, or ask `random_scenes` for forty scenes of real talkers, with `speech="librispeech"`.
#
# On the even duets `gauss` separates nothing, so it has no good start to give, and ILRMA gains only a decibel or two at best.
#
# </details>

# %% tags=["prose-check"]
# What the answer says about the comparisons.
even, uneven, speech = comparisons.values()
assert not any(result.failures for result in (even, uneven, speech))
assert abs(even.sdr["gauss"].mean()) < 1 and abs(uneven.sdr["gauss"].mean() - 19) < 1
assert max(leads["duets, even", f"ILRMA, {origin}"][0] for origin in ("cold", "warm")) < 2.5
for recordings in ("duets, loud and soft", "speech"):
    cold_leads = comparisons[recordings].differences("ILRMA, cold", "gauss")
    assert cold_leads.max() > 1 and cold_leads.min() < -5
    assert leads[recordings, "ILRMA, cold"][1] < 0 < leads[recordings, "ILRMA, cold"][2]
    assert abs(leads[recordings, "ILRMA, warm"][0] - 2) < 0.7
assert uneven.differences("ILRMA, warm", "gauss").min() > 0

# %% [markdown]
# Do not judge ILRMA by the even duets. We built them as the worst case: both instruments swell and fade in exact step, so no frame favours either, and only the rehearsal rescued them. On ordinary recordings, start ILRMA from `gauss`, and expect it to sharpen a separation that `gauss` has begun.

# %% [markdown]
# ## Summary
#
# - **NMF** writes the variances of a spectrogram as a product $\mathbf{B}\mathbf{A}$ of a few spectra and their activations. For a tune, the spectra can be its notes.
# - The Gaussian cost measures the fit by the **Itakura–Saito divergence**. It depends only on the ratio $P/v$, so quiet entries count as much as loud ones.
# - A tangent and Jensen's inequality give the **multiplicative updates**, which cannot raise the divergence.
# - **ILRMA** is the usual loop with the weights $1/v_{ft}$ from NMF. It can use a pause in one bin, where the prior of lesson 03b needs a pause in a whole frame.
# - Its prior suits music, but from $\mathbf{W} = \mathbf{I}$ its search often stops in a poor local minimum. A warm start from `gauss` is the blind cure. Where `gauss` itself fails, spectra learnt beforehand can guide the search, and [lesson 21](21_learnt_prior.ipynb) takes that idea further.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# [Lee and Seung (1999)](A6_bibliography.ipynb#Lee-and-Seung-(1999)) showed that NMF finds the parts of images and texts, and fitted it by multiplicative updates. [Févotte et al. (2009)](A6_bibliography.ipynb#Févotte-et-al.-(2009)) treated NMF with the Itakura–Saito divergence as a model of a Gaussian's variance, and applied it to music. [Sawada et al. (2013)](A6_bibliography.ipynb#Sawada-et-al.-(2013)) are among those who extended NMF to several microphones. [Kitamura et al. (2016)](A6_bibliography.ipynb#Kitamura-et-al.-(2016)) joined that line of work to AuxIVA, which gave ILRMA.

# %% [markdown]
# - [Sawada et al. (2019)](A6_bibliography.ipynb#Sawada-et-al.-(2019)) follow both routes to ILRMA in one notation, and derive every update by MM. Read this first. They write $\mathbf{T}$ and $\mathbf{V}$ for our $\mathbf{B}$ and $\mathbf{A}$.
# - [Févotte and Idier (2011)](A6_bibliography.ipynb#Févotte-and-Idier-(2011)) derive the MM updates for a family of divergences that includes ours and the squared error. They also discuss the updates without the square root, which you will meet in much software.

# %% [markdown]
# ## Exercises
#
# ### Exercise 19.1 · The best gain
#
# You have the powers `P` of a recording, and variances `v` that were fitted to another take of the same piece, played at another level. Both are positive, (F, T). Find on paper the one gain $g$ that makes the mean of $d(P_{ft},\, g\, v_{ft})$ over all entries least. Return that least mean divergence, which is one number.


# %% nbgrader={"grade": false, "grade_id": "19_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def least_divergence(P, v):
    """Return the mean divergence at the best gain."""
    ### BEGIN SOLUTION
    # The mean of P/(g v) + log g has the derivative -mean(P/v)/g² + 1/g.
    g = np.mean(P / v)
    ratio = P / (g * v)
    return np.mean(ratio - np.log(ratio) - 1)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "19_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("19.1", least_divergence)

# %% [markdown]
# ### Exercise 19.2 · The scale of a spectrum
#
# The cost sees only the product $\mathbf{B}\mathbf{A}$, so the scale of a spectrum on its own means nothing. Before we compare the activations of two notes, we have to fix it. Rescale ILRMA's factors so that every spectrum sums to 1 over the bins, and the product is unchanged.
#
# `B` is (K, F, N), and `A` is (K, N, T). Return the new pair, `B, A`, in the same shapes.


# %% nbgrader={"grade": false, "grade_id": "19_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def normalised(B, A):
    """Return the rescaled B, (K, F, N), and A, (K, N, T)."""
    ### BEGIN SOLUTION
    totals = B.sum(axis=1)  # (K, N)
    return B / totals[:, None, :], A * totals[:, :, None]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "19_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("19.2", normalised)

# %% [markdown]
# ### Exercise 19.3 · A damaged recording
#
# Some entries of a spectrogram have been spoilt by interference. If we fit NMF to the others, $\mathbf{B}\mathbf{A}$ will predict the variances in the gaps. Leave the damaged entries out of the cost, and follow that change through the derivation.
#
# `P` is (F, T), `B` is (F, N) and `A` is (N, T). The Boolean array `is_known`, (F, T), is false where `P` is damaged, and every frame has at least one known entry. Return the activations after one update.


# %% nbgrader={"grade": false, "grade_id": "19_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def activations_with_gaps(P, B, A, is_known):
    """Return the new activations, (N, T)."""
    ### BEGIN SOLUTION
    v = B @ A
    upper = B.T @ (is_known * P / v**2)
    lower = B.T @ (is_known / v)
    return A * np.sqrt(upper / lower)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "19_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("19.3", activations_with_gaps)

# %% [markdown]
# ### Exercise 19.4 · Few notes at a time (transfer)
#
# An instrument plays few of its notes at once, so most activations should be near zero. To encourage that, hold the spectra fixed, and lower
#
# $$\sum_{f,t} d(P_{ft}, v_{ft}) + \mu \sum_{n,t} a_{nt},$$
#
# where $\mu$ is a positive number. The new term needs no bound of its own. Add it to the bound that we derived, and find the minimum again. `P`, `B` and `A` are as in exercise 19.3. Return the activations after one update.


# %% nbgrader={"grade": false, "grade_id": "19_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def sparse_activations(P, B, A, mu):
    """Return the new activations, (N, T)."""
    ### BEGIN SOLUTION
    # The bound becomes (α + μ) a + β / a.
    v = B @ A
    alpha = B.T @ (1 / v)
    beta = A**2 * (B.T @ (P / v**2))
    return np.sqrt(beta / (alpha + mu))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "19_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("19.4", sparse_activations)
