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
# # 00 · Start here
#
# Two people talk at once, and two microphones each pick up both. Can a computer pull the voices apart, knowing nothing about the talkers or the room?
#
# <span class="on-screen in-notebook">Click the cell below and press **Shift+Enter**.</span> <span class="on-screen">Listen to the three players, with headphones if you have them.</span>

# %% tags=["demo"]
import numpy as np

import iva_teach as iva
from iva_teach.views import lesson00, listen, pipeline, show_table, unfold

scene = iva.demo_scene()  # two synthetic voices in a simulated room
result = iva.separate(scene.mixture, scene.fs)  # fs is the number of samples in a second
listen({"microphone 1": scene.mixture[0], "output 1": result.sources[0], "output 2": result.sources[1]})

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two voices, pulled apart
#
# Following one voice in a crowd is the **cocktail party problem** of [Cherry (1953)](A6_bibliography.ipynb#Cherry-(1953)). Solving it from the recording alone is **blind source separation**.
#
# <span class="on-screen in-notebook">Press Shift+Enter for each cell as you come to it.</span> The picture shows the microphone signal, the two outputs and their *spectrograms*: time runs to the right, frequency upwards, and bright means loud. A voice draws a stack of stripes, its *harmonics*. At the microphone two stacks cross, and each output keeps one.

# %% tags=["key-figure"]
lesson00.plot_separation(scene.mixture, result.sources, scene.fs)

# %% [markdown] slideshow={"slide_type": "subslide"}
# Nothing was trained beforehand. From these ten seconds alone, `separate` found how to combine the microphones so that the outputs are nearly *independent*: how loud one is tells you nothing about the other.
#
# This is **independent vector analysis**, or IVA, introduced by [Kim et al. (2006)](A6_bibliography.ipynb#Kim-et-al.-(2006)) and [Hiroe (2006)](A6_bibliography.ipynb#Hiroe-(2006)). You will write the fast algorithm of [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)), find out why it works, and derive a recent version line by line.

# %% [markdown] slideshow={"slide_type": "subslide"}
# Every lesson shows this picture of the whole method, with its own part marked.

# %%
pipeline()

# %% [markdown]
# Along the top, the short-time Fourier transform (STFT) splits the sound into frequencies, a small matrix $\mathbf{W}$ unmixes each, and the outputs are rescaled and joined up again. The loop underneath finds $\mathbf{W}$ by improving a first guess.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How well did it work?
#
# In a simulation we know each voice by itself, so we can mark the result. The **signal-to-interference ratio**, or SIR, divides the power (the mean square) of the wanted voice by that of what is left of the other. It is quoted in **decibels** (dB), ten times the logarithm to base 10. At 0 dB the voices are equally strong, and at 20 dB the unwanted one has a hundredth of the power.

# %%
paper = iva.separate(scene.mixture, scene.fs, refine=False)
signals = {
    "the microphones": scene.mixture,
    "the paper's method": paper.sources,
    "the default": result.sources,
}
sir = {name: iva.score(scene.references, audio).sir.mean() for name, audio in signals.items()}
show_table(["", "SIR (dB)"], sir.items(), ".0f")

# %% tags=["remove-cell"]
if sir["the default"] > sir["the microphones"] + 10:
    print("Your installation works.")
else:
    print("The voices were not separated. If you have changed nothing above, your installation is faulty.")

# %% [markdown] slideshow={"slide_type": "subslide"}
# **The paper's method** is the one that we shall derive, the CGGMM-IVA of [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)). Our equations keep that paper's numbers, so some are skipped. You do not need to read it. **The default**, which we used at the top, adds further stages, chiefly those of lessons 14 and 15.
#
# This room is an easy one, with little echo and no noise, so expect lower figures from a real recording.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How a lesson works
#
# Each lesson recaps what it needs, works a small case by hand, derives the general one, and turns it into code. <span class="on-screen">An `assert` tests something that should always be true, and if you break it, its message says what went wrong.</span>
#
# <span class="on-screen in-notebook">Run the cells from the top, change whatever you like, and run any cell again. **Kernel ▸ Restart Kernel and Run All Cells** starts afresh. A cell that shows one line and three dots is collapsed, and a click opens it. You need not read it, but you must run it.</span>
#
# <span class="on-screen in-notebook">To **resume** after a pause, click where you stopped and choose **Run ▸ Run All Above Selected Cell**. A saved notebook keeps your answers, but not Python's variables.</span>

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### Derivations ask questions
#
# A derivation goes one line at a time. Try to answer each question before you see the line that follows it. <span class="on-screen">Then press **Next line**, or take the **Hint** if you are stuck.</span> The blue boxes give each line's value on a small example, so you can see that an "=" really holds.
#
# Try one. If the unwanted voice is left with a fraction $a$ of the wanted voice's *amplitude*, the size of its values, what is the SIR?


# %% jupyter={"source_hidden": true}
@unfold("From amplitude to decibels")
def amplitude_to_decibels(lines):
    P, a = 4, 0.1
    lines.example = "the wanted voice has the power $P = 4$, and $a = 0.1$."
    lines.start(
        r"10 \log_{10} \frac{P}{a^2 P}",
        10 * np.log10(P / (a**2 * P)),
        why="This is the SIR. Power is a mean of squares, so the unwanted voice has the power $a^2 P$.",
    )
    lines.step(
        r"= 10 \log_{10} \new{a^{-2}}",
        10 * np.log10(a**-2),
        ask="Does it matter how loud the wanted voice is?",
        hint="Look for something to cancel.",
        why="$P$ cancels, so turning the volume up or down does not change the SIR.",
    )
    lines.step(
        r"= \new{-20} \log_{10} a",
        -20 * np.log10(a),
        ask="Can the exponent be taken out of the logarithm?",
        hint="A logarithm turns a power into a product.",
        why="The exponent $-2$ comes out as a factor. A tenth of the amplitude is therefore 20 dB.",
    )


# %% [markdown] slideshow={"slide_type": "subslide"}
# ### Experiments follow a prediction
#
# Commit to a prediction before you see the result, because you will remember it better. <span class="on-screen">A slider also takes the arrow keys, **Listen** plays the current setting, and a slow widget waits for its button.</span>
#
# **Predict.** The paper's method starts from the microphone signals, and each turn of its loop is one *iteration*. How many does it need to reach an SIR of 20 dB: about ten, a hundred or a thousand?

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "subslide"}
# Stop the method after more and more iterations, and show the widget.
import warnings

counts = (1, 2, 4, 6, 8, 10, 15, 20, 40)
with warnings.catch_warnings(action="ignore", category=iva.RecordingWarning):  # stopped early, it has failed
    outputs = {n: iva.separate(scene.mixture, scene.fs, refine=False, n_iter=n).sources for n in counts}
lesson00.explore_iterations(scene, outputs).named({"n": 4}, {"n": 10})

# %% tags=["prose-check"]
# Check the table of SIRs, the length of the recording, and the answer below.
assert sir["the microphones"] < 5 and sir["the paper's method"] > 20 and sir["the default"] > 30
assert scene.mixture.shape[1] == 10 * scene.fs
assert iva.score(scene.references, outputs[4]).sir.mean() < 20
assert iva.score(scene.references, outputs[10]).sir.mean() > 20

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# About ten on this recording, though a harder one can need fifty or more. Unlike gradient descent, this method has no step size to tune, and [lesson 08](08_tangent_bound.ipynb) shows why.
#
# </details>

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### Exercises check themselves
#
# From lesson 01 on, each exercise is a function whose body is `raise NotImplementedError`, for you to complete in the lesson's notebook or on the course's website. One marked *transfer* goes a step beyond the lesson.
#
# <span class="on-screen">Replace that line. On the website, press **Check**, and in a notebook, run the cell and the `check` below it. Your function is tried on many inputs, and you see "✓ Correct" or one on which it fails. Each exercise has two hints to ask for, and you can leave it and come back.</span> <span class="on-screen in-notebook">In a terminal, `iva-teach progress` shows which you have done.</span>

# %% [markdown] slideshow={"slide_type": "subslide"}
# ### How long it takes
#
# Each lesson's times come from a rule, and not from timing students. We allow a minute for 100 words or 4 lines of code, a minute and a half for each displayed formula or line of a derivation, and 5 minutes for each prediction. An exercise gets 10 minutes, and 2 more for each line of our answer.
#
# **Time.** About 30 minutes to read.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The map
#
# You need linear algebra, probability and NumPy, and no acoustics. **The core** is one argument, so take it in order. By lesson 03b you will have written a separator of your own, and lessons 04 to 10b ask why it works and how it could be better.
#
# | The core | Its question |
# | :-- | :-- |
# | [01 Blind separation](01_blind_separation.ipynb) | What can be recovered from a mixture, and how? |
# | [02 Rooms and the STFT](02_rooms_and_stft.ipynb) | How does a room become one matrix for each frequency? |
# | [03 Permutation and scale](03_permutation_and_scale.ipynb) | Why does separating each frequency by itself sound wrong? |
# | [03b Your first separator](03b_first_separator.ipynb) | Can you separate two talkers in twenty lines? |
# | [04 The shape of speech](04_shape_of_speech.ipynb) | How is a voice distributed, and how do its frequencies depend on each other? |
# | [05 The mixture model and the cost](05_mixture_and_cost.ipynb) | What exactly do we minimise? |
# | [06 Jensen and the E-step](06_jensen_and_e_step.ipynb) | How can a hard cost be replaced by an easier one? |
# | [07 The M-steps](07_m_steps.ipynb) | How is the description of each voice fitted? |
# | [08 The tangent bound](08_tangent_bound.ipynb) | Why is no step size needed? |
# | [09 The demixing update](09_demixing_update.ipynb) | Where does the update of $\mathbf{W}$ come from? |
# | [10 Descent](10_descent.ipynb) | Does the cost really never increase? |
# | [10b From a blank cell](10b_blank_cell.ipynb) | Can you write the whole method, and how well does it do? |

# %% [markdown] slideshow={"slide_type": "subslide"}
# After the core, choose among **the electives**. The last column names the lessons that each leans on.
#
# | Closer to the paper | Its question | Needs |
# | :-- | :-- | :-- |
# | [11 Other priors](11_other_priors.ipynb) | What do the other IVA methods change? | 08–10 |
# | [12 States and gains](12_av_gmm.ipynb) (optional) | How did the paper's forerunner do without training? | 01, 06, 07 |
# | [13 Replication](13_replication.ipynb) | Is one method really better than another? | 03, 11 |
# | [14 Local minima](14_local_minima.ipynb) | Does a lower cost mean better sound? | 03, 09, 10 |
# | [15 Leak cancellation](15_leak_cancellation.ipynb) (optional) | Can a longer filter remove what is left of the other voice? | 02, 08 |
# | [16 Online separation](16_online.ipynb) | Can it follow a talker who moves? | 09, 10 |
# | [17 Your recording](17_your_recording.ipynb) | Will it work on your friends, even with two phones? | 02, 03 |

# %% [markdown] slideshow={"slide_type": "subslide"}
# | Out into the field | Its question | Needs |
# | :-- | :-- | :-- |
# | [18 Beam patterns](18_beam_patterns.ipynb) | What has the filter learnt? | 02–03b |
# | [19 NMF and ILRMA](19_nmf_and_ilrma.ipynb) | Can the prior know about harmonics? | 06, 08, 11, 13 |
# | [20 Spare microphones and past frames](20_overiva_and_wpe.ipynb) | What can OverIVA do about noise, and WPE about echoes? | 02–03b, 09 |
# | [21 A learnt prior](21_learnt_prior.ipynb) | Can the prior be learnt? | 11, 13 |
# | [22 Beyond sound](22_beyond_sound.ipynb) | Is IVA only about sound? | 01, 05, 09 |

# %% [markdown] slideshow={"slide_type": "subslide"}
# | For looking things up | What it contains |
# | :-- | :-- |
# | [A1 Notation and glossary](A1_notation.ipynb) | Every symbol and term, with the other names that papers use |
# | [A2 Complex calculus](A2_complex_calculus.ipynb) | The gradient with respect to a complex vector |
# | [A3 The packed covariance](A3_packed_covariance.ipynb) | What makes the library fast |
# | [A4 Departures](A4_departures.ipynb) | Where we differ from the papers, and why |
# | [A5 Safeguards](A5_safeguards.ipynb) | What keeps the method working on a real computer |
# | [A6 Bibliography](A6_bibliography.ipynb) | All that the lessons cite |

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Where we are going
#
# In lesson 10b you will write the paper's method yourself, and the way there begins with [lesson 01](01_blind_separation.ipynb). <span class="on-screen">Here is how that method sounds.</span>

# %%
listen({"microphone 1": scene.mixture[0], "output 1": paper.sources[0], "output 2": paper.sources[1]})
