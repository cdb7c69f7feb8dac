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
# # 17 · Your recording
#
# **Question.** The bundled voices come apart. Will two of your friends? And if they do not, was it the room, the recorder or the file?
#
# **Aims.** By the end you can
#
# - separate a recording of your own, even if all you have is two phones;
# - measure the drift between two recorders' clocks, and undo it;
# - work out from the talkers' directions whether two microphones can tell them apart;
# - recognise four ways to fail, and say what a poor file format costs;
# - judge a result when you have no clean signals to compare it with.
#
# Everything here runs on synthetic voices until you bring your own. Ask people before you record them.
#
# **Time.** About 115 minutes to read, and 75 for the exercises.

# %%
import textwrap
import warnings
from contextlib import chdir
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
import soxr

import iva_teach as iva
from iva_teach.course import check
from iva_teach.views import hidden, lesson17, listen, pipeline, show_table, unfold

fs = 16000  # samples in a second

# %% [markdown]
# ## Recap
#
# In each bin $f$ and frame $t$ of the short-time Fourier transform (STFT), the microphones record an instantaneous mixture of the sources, provided that the frames are long compared with the room's echoes. That is the narrowband approximation of [lesson 02](02_rooms_and_stft.ipynb):
#
# $$\mathbf{x}_{ft} = \mathbf{A}_f\, \mathbf{s}_{ft} . \qquad (1)$$
#
# Column $k$ of the mixing matrix $\mathbf{A}_f$ is talker $k$'s steering vector: the gain and phase with which that talker reaches each microphone. A room's RT60 is the time in which its echoes fade by 60 decibels (dB).

# %% [markdown]
# In a simulation we also have each talker alone, and can compute the scores of [lesson 03](03_permutation_and_scale.ipynb): the signal-to-interference ratio (SIR) counts what is left of the other talkers, and the signal-to-distortion ratio (SDR) counts all errors. The function `iva.separate` runs CGGMM-IVA and then *refines* the result, by the methods of lessons [14](14_local_minima.ipynb) and [15](15_leak_cancellation.ipynb), which you need not have read. This lesson is about the one stage that no program controls, and that you do.

# %%
pipeline("room")

# %% [markdown]
# ## Separate a file
#
# You need at least as many microphones as talkers, as the channels of one file or as a file for each. They may be WAV, FLAC, M4A, MP3 or Ogg, or videos such as MP4 or WebM. This lesson has a panel that separates them, both in its notebook and on the course's website.
#
# <span class="on-screen">On the website, choose your files or drop them on the panel. Your browser separates them, so they stay on your device. In a notebook, either upload them all at once, or type their names with commas between and press Enter. Until then, the panel shows an example.</span>

# %% tags=["panel"]
lesson17.RecordingPanel()

# %% [markdown]
# The outputs come loudest first. Each is one talker as the first microphone recorded them, echoes included. If the result is poor, try a longer frame for an echoing room, or a shorter one for a short clip. <span class="on-screen">Then press **Separate**. Untick **refine** to hear a method by itself. The panel changes none of your files.</span>
#
# <span class="on-screen">If an upload to the notebook does nothing, the file may be too large: Jupyter drops large uploads without a message, unless it was started by `iva-teach lab`. Run the cell again, drag the file into the file browser beside this notebook, and type its name.</span>

# %% [markdown]
# The notebook's panel takes only the start of a long file, and the website's refuses one of over five minutes. To separate all of it, use a terminal:
#
# ```sh
# iva-teach separate friends.wav --out separated --report
# ```
#
# Or use Python. There, `n_sources=2` lets two talkers use three or more microphones, and `channels=[1, 2]` chooses among the microphones, counting from 0.
#
# ```python
# audio, rate = iva.read_audio("friends.wav")
# result = iva.separate(audio, rate)
# iva.write_audio("loudest.wav", result.sources[0], rate)
# ```

# %% [markdown]
# ## With two phones
#
# Few people own a recorder with two microphones, but any two friends own two phones. Here is the experiment.
#
# 1. Sit facing each other, about 2 m apart, in a quiet room. Lay the phones between you, about 60 cm apart, with one towards each of you.
# 2. Open a voice recorder on each. Choose its best quality, and turn off any noise reduction.
# 3. Start the two recordings within a minute of each other, and do not touch the phones again.
# 4. Read different texts aloud, both at once, for 20 s. Then each read alone for a few seconds, and stop the recordings.
# 5. Copy the files to your computer by a route that does not compress them again, and give both to the panel, or run `iva-teach separate anna.m4a ben.m4a`.

# %% tags=["table-top"]
lesson17.plot_table_top()

# %% [markdown]
# The files start at different moments, and may differ in sample rate and gain. Worse, no two clocks quite agree. The panel puts the second file on the first one's clock and tells you what it did, by a method that we derive under "Two clocks".
#
# We have tested this only on simulated phones. A real one may change its gain or suppress noise without asking, and no demixing matrix undoes that. So yours is a real experiment, and if it fails, the rest of this lesson helps you to find out why.

# %% [markdown]
# ### With only one
#
# Record each friend *alone* for 15 s, close up and in a quiet place, and then seat them in a simulated room. The voices are real, and since you have each of them alone, you can score the result. This function takes the first channel of a file, removes any constant offset, and brings it to our sample rate.


# %%
def load_talker(path):
    audio, rate = iva.read_audio(path)  # (channels, samples)
    talker = audio[0, : 20 * rate]  # 20 s is plenty
    talker = talker - talker.mean()
    return soxr.resample(talker, rate, fs)


# %% tags=["prose-check"]
# `load_talker` takes a stereo file at another rate.
with TemporaryDirectory() as hum_folder:
    hum = 0.5 * np.sin(2 * np.pi * 440 * np.arange(44100) / 44100)
    iva.write_audio(Path(hum_folder, "hum.wav"), np.array([hum, -hum]), 44100)
    loaded = load_talker(Path(hum_folder, "hum.wav"))
assert loaded.shape == (fs,) and np.abs(np.fft.rfft(loaded)).argmax() == 440

# %% [markdown]
# The list `files` takes the names of your two files. While it is empty, two bundled voices stand in for your friends. We seat them at 45° and 135°, separate the mixture, and print the two SIRs.

# %%
files = []  # for instance ["first.m4a", "second.m4a"]

if files:
    friends = [load_talker(path) for path in files]
else:
    friends = [iva.voice("kristin", seconds=8), iva.voice("norman", seconds=8)]

scene = iva.simulate(friends, angles=(45, 135), room=iva.Room(rt60=0.3), fs=fs)
outputs = iva.separate(scene.mixture, fs).sources
print("SIR (dB):", iva.score(scene.references, outputs).sir.round())
listen({"microphone 1": scene.mixture[0], "output 1": outputs[0], "output 2": outputs[1]})

# %% [markdown]
# To try other methods on this mixture, save it with `iva.write_audio("mixed.wav", scene.mixture, fs)`, and give that file to the panel.

# %% [markdown]
# ## How to record well
#
# Whatever you record with, the method assumes the narrowband approximation, (1), with a mixing matrix that is square, invertible and constant, and with independent sources. Each piece of advice protects one of these assumptions.
#
# | The method needs | So |
# | :-- | :-- |
# | a square matrix | Use as many microphones as there are talkers. Turn off music and fans, which count as sources. |
# | an invertible matrix | Keep the microphones about 10 cm apart or more, with a talker beyond each end of the pair. |
# | a constant matrix | Put the recorders down, and ask the talkers to sit still. |
# | one matrix for each bin | Choose a room with soft furnishings, and sit about a metre from the microphones. |
# | a linear mixture | Turn off noise suppression and automatic gain. Leave room for the loudest laugh, and save WAV or FLAC. |
# | independent sources | Record 10 to 30 s, with the two talkers reading different texts. Pauses help. |

# %% [markdown]
# ## Where to seat the talkers
#
# The second piece of advice can be worked out. We leave out the echoes, and take the talker to be far enough away that the sound arrives along parallel lines. As in [lesson 02](02_rooms_and_stft.ipynb), the talker's direction $\theta$ is measured from the line through the microphones, with 0° on the side of microphone 2. The microphones are a distance $d$ apart.

# %% tags=["path"]
lesson17.plot_path_difference(60)

# %% [markdown]
# ### One talker, by hand
#
# Take $d = 10$ cm and $\theta = 60^\circ$. To reach microphone 1, the sound must travel further by $d \cos\theta = 5$ cm. Now let the talker sing a tone whose wavelength is 20 cm. Since sound travels at 343 m/s, its frequency is $343 / 0.2 = 1715$ Hz.
#
# The extra 5 cm is a quarter of a wavelength, so microphone 2 is a quarter of a cycle *ahead* of microphone 1. Advancing a phase by a quarter of a cycle multiplies by $e^{\mathrm{j}\pi/2} = \mathrm{j}$. If we divide the steering vector by its first entry, it is therefore $(1, \mathrm{j})$.
#
# A talker at 90° is equally far from both microphones, and has $(1, 1)$. A talker at 120° is 5 cm nearer to microphone 1, and has $(1, -\mathrm{j})$.

# %% [markdown] tags=["steering"]
# ### Any direction, any frequency
#
# Write $c$ for the speed of sound, and $\tau$ for the **lead**, the time by which microphone 2 is ahead of microphone 1. A tone of $\nu$ hertz goes through $\nu\tau$ cycles in that time. So the steering vector $\mathbf{a}$ is
#
# $$\mathbf{a} = \begin{bmatrix} 1 \\ e^{+2\pi \mathrm{j}\, \nu \tau} \end{bmatrix}, \qquad \tau = \frac{d \cos\theta}{c} .$$
#
# The sign is plus because $\tau$ is a lead, where a delay would give a minus. With the wrong sign, a talker at 45° would be taken for one at 135°. Here is the formula in code, tried on our three cases.


# %%
def steering_vector(degrees, hertz, spacing=0.1):
    lead = spacing * np.cos(np.radians(degrees)) / 343  # in seconds
    return np.array([1, np.exp(2j * np.pi * hertz * lead)])


for degrees in (60, 90, 120):
    print(f"{degrees:3}°: second entry {steering_vector(degrees, 1715)[1]:z.2f}")

# %% [markdown]
# A sign is easy to get wrong, so we also ask the simulator. We play the tone for one second in a room with no echoes, and divide what microphone 2 records at that frequency by what microphone 1 records.

# %%
tone = np.sin(2 * np.pi * 1715 * np.arange(fs) / fs)
for degrees in (45, 60, 90, 120, 135):
    recorded = iva.simulate([tone], [degrees], iva.Room(rt60=0)).mixture  # (2, samples)
    x = np.fft.rfft(recorded)[:, 1715]  # one second of sound has a bin for each hertz
    simulated, predicted = x[1] / x[0], steering_vector(degrees, 1715)[1]
    print(f"{degrees:3}°: simulated {simulated:z.2f}, predicted {predicted:z.2f}")

# %% tags=["prose-check"]
# The three cases by hand, and the simulator's agreement.
assert np.allclose([steering_vector(seat, 1715) for seat in (60, 90, 120)], [[1, 1j], [1, 1], [1, -1j]])
for seat in (45, 60, 90, 120, 135):
    heard = np.fft.rfft(iva.simulate([tone], [seat], iva.Room(rt60=0)).mixture)[:, 1715]
    assert abs(heard[1] / heard[0] - steering_vector(seat, 1715)[1]) < 0.1

# %% [markdown]
# They agree. The small differences arise because the simulated talker is only a metre away, and so is a little louder at the nearer microphone.

# %% [markdown]
# ### Two talkers
#
# Two steering vectors side by side make the mixing matrix $\mathbf{A}$, which can be inverted unless its determinant is zero. At 1715 Hz, for talkers at 60° and 120°,
#
# $$\det \mathbf{A} = \det \begin{bmatrix} 1 & 1 \\ \mathrm{j} & -\mathrm{j} \end{bmatrix} = -2\mathrm{j} .$$
#
# Its magnitude is 2, the most that it can be. For two talkers in the same direction the columns are equal, and it is 0. Let us find the magnitude for any two leads, $\tau_1$ and $\tau_2$.


# %% jupyter={"source_hidden": true}
@unfold("The determinant for two talkers")
def determinant_for_two(lines):
    nu, tau_1, tau_2 = 1000, 200e-6, -100e-6
    turn = 1j * np.pi * nu
    A = np.array([[1, 1], [np.exp(2 * turn * tau_1), np.exp(2 * turn * tau_2)]])
    lines.example = r"$\nu = 1000$ Hz, and leads of $\tau_1 = 200$ µs and $\tau_2 = -100$ µs."
    lines.start(
        r"\left| \det \begin{bmatrix} 1 & 1 \\ e^{2\pi \mathrm{j} \nu \tau_1} & e^{2\pi \mathrm{j} \nu \tau_2} \end{bmatrix} \right|",
        abs(np.linalg.det(A)),
        why="The columns are the two steering vectors.",
    )
    lines.step(
        r"= \big| \new{e^{2\pi \mathrm{j} \nu \tau_2} - e^{2\pi \mathrm{j} \nu \tau_1}} \big|",
        abs(np.exp(2 * turn * tau_2) - np.exp(2 * turn * tau_1)),
        ask="What is this determinant?",
        hint="Take the product along the main diagonal, less the product along the other.",
        why="The top row has only ones, so we are left with the difference of the bottom entries.",
    )
    lines.step(
        r"= \new{\big| e^{\pi \mathrm{j} \nu (\tau_1 + \tau_2)} \big|}\, "
        r"\big| e^{\new{\pi \mathrm{j} \nu (\tau_2 - \tau_1)}} - e^{\new{-\pi \mathrm{j} \nu (\tau_2 - \tau_1)}} \big|",
        abs(np.exp(turn * (tau_1 + tau_2)))
        * abs(np.exp(turn * (tau_2 - tau_1)) - np.exp(-turn * (tau_2 - tau_1))),
        ask="Which common factor would leave two terms with equal and opposite phases?",
        hint="Take out the phase that lies half-way between the two.",
        why="Each phase is the mean of the two, plus or minus half their difference.",
    )
    lines.step(
        r"= \big| \new{2\mathrm{j} \sin \pi\nu(\tau_2 - \tau_1)} \big|",
        abs(2j * np.sin(np.pi * nu * (tau_2 - tau_1))),
        ask="What is the first factor, and which familiar function is in the second?",
        hint=r"$e^{\mathrm{j} b} = \cos b + \mathrm{j} \sin b$ for any real $b$.",
        why=r"The first factor is a pure phase, of magnitude 1. In the second the cosines cancel, and the sines add.",
    )
    lines.step(
        r"= \new{2}\, \big| \sin \pi\nu\new{(\tau_1 - \tau_2)} \big|",
        2 * abs(np.sin(np.pi * nu * (tau_1 - tau_2))),
        ask="What can be taken out of the magnitude? Does the order of the talkers matter?",
        hint=r"$|2\mathrm{j}| = 2$, and the sine is an odd function.",
        why="Exchanging the talkers changes only the sign, which the magnitude removes.",
    )


# %% [markdown] tags=["determinant"]
# So what counts is the gap between the two *leads*:
#
# $$|\det \mathbf{A}| = 2\, \big| \sin \pi\nu(\tau_1 - \tau_2) \big| .$$
#
# The formula for the inverse of a 2 × 2 matrix divides by its determinant. So where the determinant is small, the demixing matrix has large entries, and it magnifies any noise. Here is the determinant for three seating plans.

# %% tags=["determinants"]
hertz = np.linspace(0, 8000, 401)
curves = {}
for first, second in [(45, 135), (45, 50), (90, 270)]:
    matrices = [np.column_stack([steering_vector(first, nu), steering_vector(second, nu)]) for nu in hertz]
    curves[f"{first}° and {second}°"] = np.abs(np.linalg.det(matrices))

lesson17.plot_determinants(hertz, curves)

# %% [markdown]
# With one talker on each side, the determinant is large at most frequencies. It is small in the bass, and in narrow bands where the leads differ by a whole number of cycles. With the talkers 5° apart it is small over a wide band.
#
# The third plan is an easy mistake to make. One friend sits straight in front of the recorder, at 90°, and the other straight behind it, at 270°. They are as far apart as they can be, but both have a lead of zero. The determinant is zero at every frequency, and only the echoes can tell them apart.

# %% tags=["prose-check"]
# Check the case worked by hand, and the three curves.
assert np.isclose(np.linalg.det([steering_vector(60, 1715), steering_vector(120, 1715)]), -2j)
apart, close, opposite = curves.values()
assert np.allclose(apart, 2 * np.abs(np.sin(np.pi * hertz * 0.1 * np.sqrt(2) / 343)))
assert np.mean(apart > 1) > 0.6 and close.max() < 1 and np.allclose(opposite, 0)

# %% [markdown]
# **A good place to pause.** So far: you can separate a recording from one recorder or two phones. Two microphones tell talkers apart by their leads, $\tau = d\cos\theta / c$, so seat the talkers where those differ. Next we see what a second clock does to a lead, and then we break the rules on purpose.

# %% [markdown]
# ## Two clocks
#
# A recorder counts its samples by a quartz crystal. Suppose that phone 2's runs fast by a fraction $\delta$, the **clock drift**, of 50 parts in a million (ppm). For every million samples of phone 1 it takes 50 more, so each sound lies a little further into its file. We read both files at the rate that they claim, so phone 2 seems to hear everything late, and ever later: after $u$ seconds the delay is $\delta u$. In 5 s that is 250 microseconds (µs), the time in which sound travels 8.6 cm, as if the phone were sliding across the table.
#
# The delay comes off the talker's lead, which becomes $\tau - \delta u$. Take a single talker with no echoes, and let $x_1$ and $x_2$ be the phones' values in the bin at $\nu$ hertz, in the frame at $u$ seconds. By the formula for the steering vector,
#
# $$x_2 = e^{2\pi \mathrm{j} \nu (\tau - \delta u)}\, x_1, \qquad x_1 x_2^* = |x_1|^2\, e^{-2\pi \mathrm{j} \nu \tau}\, e^{2\pi \mathrm{j} \nu \delta u} .$$
#
# The product $x_1 x_2^*$ is the **cross-spectrum**. The talker's own phase cancels in it, so on one recorder its phase stands still. With two clocks it turns steadily, by $\nu\delta$ cycles a second, which at 1000 Hz is once round in 20 s.

# %% [markdown]
# Let us watch it turn. Resampling to a slightly higher rate simulates a fast clock, and a steady hiss puts sound in every bin and frame.

# %%
drift = 50e-6
stft = iva.STFT(4096)  # frames of 256 ms


def resampled(signal, rate, new_rate):
    """The signal at the new rate, cut or padded to the length that it had."""
    result = soxr.resample(signal, rate, new_rate)
    return np.pad(result, (0, len(signal)))[: len(signal)]


def on_two_phones(mixture):
    return np.array([mixture[0], resampled(mixture[1], fs, fs * (1 + drift))])


# %% tags=["phases"]
hiss = np.random.default_rng(0).normal(size=10 * fs)
hiss_heard = iva.simulate([hiss], [80], iva.Room(rt60=0)).mixture

phases = {}
for name, audio in {"one recorder": hiss_heard, "two phones": on_two_phones(hiss_heard)}.items():
    x1, x2 = stft.forward(audio)  # each (F, T)
    phases[name] = np.angle(x1 * x2.conj())

lesson17.plot_phases(stft.times(10 * fs, fs), stft.frequencies(fs), phases)

# %% [markdown]
# The higher the bin, the steeper the line. (The jump at 3000 Hz is only the phase passing from 180° to −180°.) A demixing vector cancels a talker only at one phase, so no fixed matrix can follow this. But the slopes also give the drift away. With two talkers there are no such clean lines to read, so we want a method that does not need them.
#
# ### One bin, by hand
#
# At 1000 Hz, the 250 µs that 50 ppm adds in 5 s is a quarter of a cycle. Take $\tau = 0$ and $|x_1| = 1$. The cross-spectra at 0, 5, 10 and 15 s are then $1, \mathrm{j}, -1, -\mathrm{j}$. We try a drift $\hat\delta$, turn each one back by the angle that this drift would cause, and take the mean.
#
# | Trial $\hat\delta$ | Turned back every 5 s by | Phases left | Magnitude of the mean |
# | :-- | :-- | :-- | :-- |
# | 0 | 0° | 0°, 90°, 180°, 270° | 0 |
# | 25 ppm | 45° | 0°, 45°, 90°, 135° | 0.65 |
# | 50 ppm | 90° | 0°, 0°, 0°, 0° | 1 |

# %% jupyter={"source_hidden": true} tags=["arrows"]
# Lay the four values end to end, for each row of the table.
phases_left = {"no correction": 90, "25 ppm": 45, "50 ppm": 0}  # in degrees, from one frame to the next
lesson17.plot_turning_back(
    {name: np.exp(1j * np.radians(left_over) * np.arange(4)) for name, left_over in phases_left.items()}
)

# %% [markdown]
# At the true drift all four point the same way, and their mean is as long as it can be. They would at 250 ppm too, which turns each back by whole cycles more. But other bins have their false matches at other drifts, and only the true one suits them all.

# %% [markdown] tags=["coherence"]
# ### Any bin, any number of frames
#
# Let bin $f$ lie at $\nu_f$ hertz, and frame $t$ at $u_t$ seconds. We turn each frame back, sum, and divide by the channels' levels, so that the phones' gains drop out. The result is the **coherence** of the corrected channels,
#
# $$c_f(\hat\delta) = \frac{\sum_t x_{1,ft}\, x_{2,ft}^*\, e^{-2\pi \mathrm{j} \nu_f \hat\delta u_t}}{\sqrt{\sum_t |x_{1,ft}|^2 \sum_t |x_{2,ft}|^2}} .$$
#
# Its magnitude is at most 1, and is 1 if the corrected channels differ by the same factor in every frame. So for our single talker, no trial should do better than the truth. The derivation keeps to one bin, and leaves out $f$.


# %% jupyter={"source_hidden": true}
@unfold("The true drift gives the greatest coherence")
def greatest_coherence(lines):
    nu, tau, delta, trial = 1000, 100e-6, 50e-6, 25e-6
    u, x1 = np.array([0, 5, 10, 15]), np.array([1, 2j, -1 + 1j, 0.5])
    turn = 2j * np.pi * nu
    x2, power = np.exp(turn * (tau - delta * u)) * x1, np.abs(x1) ** 2
    lines.example = (
        r"the four frames by hand, with $\hat\delta = 25$ ppm, but now with $\tau = 100$ µs and "
        r"$x_1 = (1,\ 2\mathrm{j},\ \mathrm{j} - 1,\ 0.5)$."
    )
    lines.start(
        r"|c(\hat\delta)| = \frac{\big| \sum_t x_{1,t}\, x_{2,t}^*\, e^{-2\pi \mathrm{j} \nu \hat\delta u_t} \big|}{\sum_t |x_{1,t}|^2}",
        abs(np.sum(x1 * x2.conj() * np.exp(-turn * trial * u))) / power.sum(),
        why="The channels differ only in phase, so the two sums under the root are equal.",
    )
    lines.step(
        r"= \frac{\big| \sum_t \new{|x_{1,t}|^2\, e^{-2\pi \mathrm{j} \nu \tau}\, e^{2\pi \mathrm{j} \nu (\delta - \hat\delta) u_t}} \big|}{\sum_t |x_{1,t}|^2}",
        abs(np.sum(power * np.exp(-turn * tau) * np.exp(turn * (delta - trial) * u))) / power.sum(),
        ask="What is the cross-spectrum of a single talker?",
        hint=r"It is $|x_1|^2 e^{-2\pi \mathrm{j} \nu \tau} e^{2\pi \mathrm{j} \nu \delta u}$. Join the two factors that depend on the time.",
        why="Only the error in the trial is left to turn the phase.",
    )
    lines.step(
        r"= \frac{\big| \sum_t \new{|x_{1,t}|^2}\, e^{2\pi \mathrm{j} \nu (\delta - \hat\delta) u_t} \big|}{\sum_t |x_{1,t}|^2}",
        abs(np.sum(power * np.exp(turn * (delta - trial) * u))) / power.sum(),
        ask="Which factor is the same in every frame?",
        hint="Take it out of the sum. What is its magnitude?",
        why="The lead's factor has magnitude 1, so we need not know where the talker sits.",
    )
    lines.step(
        r"\le \frac{\new{\sum_t |x_{1,t}|^2}}{\sum_t |x_{1,t}|^2} = 1",
        np.sum(np.abs(power * np.exp(turn * (delta - trial) * u))) / power.sum(),
        ask="How large can the magnitude of a sum be, and when is it that large?",
        hint="Use the triangle inequality.",
        why=r"Equality needs every term to point the same way, as all do at $\hat\delta = \delta$.",
    )


# %% [markdown]
# ### Two talkers in a room
#
# With echoes and a second talker, even the true drift leaves the coherence below 1. But as long as nobody moves, the drift is the only thing that turns the phase steadily, and it is the same in every bin. So we average $|c_f|^2$ over the bins, and try every drift in turn. We simulate the two friends at their table, with the phones 60 cm apart and a drift of 50 ppm, and use the bins under 4 kHz, which have most of the speech.

# %%
pair = [iva.voice(name, seconds=10) for name in iva.VOICES[:2]]
table_top = iva.simulate(pair, (20, 160), iva.Room((6, 5, 3), rt60=0.3, spacing=0.6), snr_db=50)
phones = on_two_phones(table_top.mixture)


def mean_coherence(X, trial_drift):
    """The mean of |c|² over the bins of X (2, F, T)."""
    nu = stft.frequencies(fs)[: X.shape[1], None]  # (F, 1)
    u = np.arange(X.shape[2]) * stft.hop / fs  # (T,)
    turned_back = X[0] * X[1].conj() * np.exp(-2j * np.pi * nu * trial_drift * u)
    energy = np.sum(np.abs(X) ** 2, axis=2)  # (2, F)
    c = turned_back.sum(axis=1) / np.sqrt(energy[0] * energy[1])
    return np.mean(np.abs(c) ** 2)


# %% tags=["peak"]
speech_band = stft.forward(phones)[:, stft.frequencies(fs) < 4000]
trial_drifts = 1e-6 * np.arange(-100, 101)
coherences = [mean_coherence(speech_band, trial_drift) for trial_drift in trial_drifts]
estimate = trial_drifts[np.argmax(coherences)]

lesson17.plot_coherence(trial_drifts, coherences)

# %% [markdown]
# The peak is at 50 ppm, and we found it without separating anything. To undo the drift, we resample phone 2 from the rate that it really had to the rate that it claims.
#
# **Predict.** One recorder gives an SDR of over 20 dB here. By the end of the 10 s, the drift comes to only 8 samples in 160,000. How much does it cost, and how much of that does the correction win back?


# %% tags=["clock-scores"]
def separate_quietly(audio, **options):
    """Separate with no warning of failure, for the cases in which we expect one."""
    with warnings.catch_warnings(action="ignore", category=iva.RecordingWarning):
        return iva.separate(audio, fs, **options)


corrected = np.array([phones[0], resampled(phones[1], fs * (1 + estimate), fs)])
versions = {"one recorder": table_top.mixture, "two phones": phones, "two phones, corrected": corrected}

clock_sdr, talker_1 = {}, {}
for name, audio in versions.items():
    separated = separate_quietly(audio).sources
    scores = iva.score(table_top.references, separated)
    clock_sdr[name], talker_1[name] = scores.sdr.mean(), separated[scores.permutation[0]]

clock_table = show_table(["recording", "mean SDR (dB)"], clock_sdr.items(), ".0f")
hidden(clock_table, "The output for talker 1:", listen(talker_1), label="Show the scores")

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# Those 8 samples cost more than 12 dB, since they are half a cycle at 1000 Hz. The correction wins back nearly all of that.
#
# </details>

# %% [markdown]
# ### In the library
#
# `iva.read_audio` does this whenever it is given several files. It first finds how far apart they start, up to a minute, by matching the moments at which the sound rises. It then seeks a drift of up to 200 ppm much as we did, on the loudest 10 s. On a long recording it refines that over the whole length, and follows it if it changes. Files from one recorder are left as they are, and you are warned if the files cannot be lined up, or fall out of step part-way.
#
# `iva.separate` does none of this: it takes an array to be on one clock. So give `read_audio` each phone's own file, and do not first join them in an editor.
#
# We save the two phones' files, with Anna's started 2 s late and Ben's at 44.1 kHz. What `read_audio` did comes as warnings, which we print.

# %%
with TemporaryDirectory() as folder, chdir(folder), warnings.catch_warnings(record=True) as notes:
    warnings.simplefilter("always")
    iva.write_audio("anna.wav", phones[0, 2 * fs :], fs)
    iva.write_audio("ben.wav", soxr.resample(phones[1], fs, 44100), 44100)
    lined_up, _ = iva.read_audio("anna.wav", "ben.wav")

for note in notes:
    print(textwrap.fill(str(note.message), 80))

# %% tags=["prose-check"]
# The figures about clocks, the table by hand, the peak, the answer, and the library's agreement.
assert np.isclose(drift * 5, 250e-6) and round(100 * 343 * 250e-6, 1) == 8.6 and round(drift * 10 * fs) == 8
by_hand = [abs(np.mean(np.exp(1j * np.radians(left_over * np.arange(4))))) for left_over in (90, 45, 0)]
assert np.allclose(by_hand, [0, 0.65, 1], atol=0.005)
assert np.isclose(estimate, 50e-6, atol=1e-9)
one_clock, two_clocks, mended = clock_sdr.values()
assert one_clock > 20 and two_clocks < one_clock - 12 and mended > one_clock - 1.5
assert "2.00 s of ben.wav" in str(notes[0].message)
assert abs(float(str(notes[1].message).split()[-3]) - 50) < 0.5

# %% [markdown]
# ## Four ways to fail
#
# We now ignore the advice, one piece at a time. The room is 7 m by 6 m, the talkers stand 1.5 m from the microphones, and there is faint noise, 40 dB down. Talker 1 is always at 45°. We can change talker 2's direction and the RT60, make talker 2 take one step half-way through, or add a third voice at 90°.
#
# The function `trial` simulates one such recording, separates it, and scores the outputs.

# %%
voices = [iva.voice(name, seconds=8) for name in iva.VOICES[:3]]
late = np.arange(8 * fs) >= 4 * fs  # true for the second half


def trial(angle=135, rt60=0.2, move=0, third=False):
    """Return the outputs for talkers 1 and 2, their SIRs and their SDRs."""
    room = iva.Room((7, 6, 3), rt60, distance=1.5)
    K = 3 if third else 2
    before = iva.simulate(voices[:K], [45, angle, 90][:K], room, snr_db=40)
    after = iva.simulate(voices[:K], [45, angle + move, 90][:K], room, snr_db=40)
    mixture = np.where(late, after.mixture, before.mixture)
    references = np.where(late, after.references, before.references)

    outputs = separate_quietly(mixture).sources  # two, since there are two microphones
    outputs = np.vstack([outputs, references[2:]])  # `score` needs an output for a third voice too
    scores = iva.score(references, outputs)
    in_order = outputs[scores.permutation]
    return in_order[:2], scores.sir[:2], scores.sdr[:2]


# %% [markdown]
# We begin with everything as advised. <span class="on-screen">Change one control at a time, and press **Separate**.</span>
#
# **Predict.** Which of these does most harm: talker 2 at 50°, only 5° from talker 1; an RT60 of 0.8 s; a step of 10° by talker 2; or a third voice? And when talker 2 steps, whose output suffers more?

# %% tags=["key-figure"]
lesson17.explore_failures(trial).named({"angle": 50}, {"rt60": 0.8}, {"move": 10}, {"third": True})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The third voice is by far the worst: both SIRs fall from about 40 dB to under 10. With two microphones, a demixing vector can cancel only one steering vector in each bin, and each output has two other voices to remove.
#
# The step is only about 26 cm, yet it takes talker 1 down to about 20 dB. Talker 2 suffers much less. Output 1 depends on cancelling talker 2, who has left the place that it cancels.
#
# The gap of only 5° and the long echoes each cost more than 10 dB, but both do much less harm than the third voice.
#
# </details>

# %% jupyter={"source_hidden": true}
# Run the five cases.
trials = {
    "as advised": trial(),
    "5° apart": trial(angle=50),
    "RT60 of 0.8 s": trial(rt60=0.8),
    "a step of 10°": trial(move=10),
    "a third voice": trial(third=True),
}
header = ["case", "SIR, talker 1 (dB)", "SIR, talker 2 (dB)", "mean SDR (dB)"]
trial_rows = [[name, *sir, sdr.mean()] for name, (_, sir, sdr) in trials.items()]
players = listen({name: outputs[0] for name, (outputs, _, _) in trials.items()})
table = show_table(header, trial_rows, ".0f")
hidden(table, "The output for talker 1 in each case:", players, label="Show all five cases")

# %% tags=["prose-check"]
# Check the numbers in the answer.
good, near, echoing, stepped, crowded = (sir for _, sir, _ in trials.values())
assert np.allclose(good, 40, atol=5) and crowded.max() < 10
assert all(crowded.max() + 5 < sir.min() and sir.max() < good.min() - 10 for sir in (near, echoing))
assert abs(stepped[0] - 20) < 4 and stepped[1] > stepped[0] + 8
assert round(100 * 2 * 1.5 * np.sin(np.radians(10 / 2))) == 26

# %% [markdown]
# When a recording of your own comes out badly, this table may help you to find the cause.
#
# | Listen for | Likely cause | Try |
# | :-- | :-- | :-- |
# | both voices in one output, or raised hiss and some of the other voice | talkers with nearly the same lead | turning the recorder, or moving a chair |
# | the other voice as a distant echo | a long RT60 | sitting nearer, or a longer frame and recording |
# | a leak that changes part-way through | movement | cutting the file there, or [lesson 16](16_online.ipynb) |
# | other voices throughout | more sources than microphones | another microphone |
# | the other voice throughout, on two phones | a drift that was not undone | giving each phone's own file |
# | one talker's bass under the other's treble | a block permutation: a band of bins in the wrong order | **refine**, and [lesson 14](14_local_minima.ipynb) |

# %% [markdown]
# ## Judging without references
#
# A real recording comes with no references, so we cannot compute its SIR. But the outputs themselves contain some evidence. Two talkers seldom make a sound at the same time *and* the same frequency, so the spectrograms of two clean outputs overlap little. If both outputs still contain some of the same voice, they overlap a lot.
#
# From such evidence `separate` judges its own result, and gives the first of these warnings that applies.
#
# - *No voice.* No output comes and goes as speech does.
# - *Nothing in common.* The channels are hardly coherent, so nothing could be cancelled, as when two phones have not been lined up.
# - *Only one voice.* That is right if one person spoke. But two talkers in one direction look just like one, and only you know how many there were.
# - *Still mixed.* The outputs overlap too much.
# - *Too many directions.* For some seconds the outputs are coherent with each other, as they are while someone speaks whom neither cancels. This can catch three talkers who take turns.
#
# The panel shows the warning above its players, and in Python it is also the result's `failure`. In our room two voices raise none, and three at once are found to be still mixed.

# %%
room = iva.Room((7, 6, 3), 0.2, distance=1.5)
three = iva.simulate(voices, [45, 135, 90], room, snr_db=40)

failure = separate_quietly(three.mixture).failure
print(textwrap.fill(failure or "There is no warning.", 80))

# %% tags=["prose-check"]
# Three voices raise the warning, and two do not.
two = iva.simulate(voices[:2], [45, 135], room, snr_db=40)
assert "still share" in failure and separate_quietly(two.mixture).failure is None

# %% [markdown]
# The warning is only a guess. It can miss a result that is merely poor, and it can doubt a good one. So gather your own evidence too: during the recording, have each friend speak alone for a few seconds. One output should then fall nearly silent. Exercise 17.3 turns that into a number.

# %% [markdown]
# ## What the file costs
#
# A demixing vector cancels a talker by subtracting one channel from the other, with just the right gain and phase. An error that differs between the channels survives that subtraction. Saving a file can add such errors in three ways:
#
# - *Rounding.* Each sample is stored with a limited number of bits.
# - *Clipping.* A sample outside the range from −1 to 1 is cut back to it.
# - *Compression.* MP3 and Ogg put their errors where a loud sound hides them from the ear. When we remove the loud sound, the errors remain.
#
# The next function stores audio as a file in memory, and reads it back.


# %%
def stored(audio, kind, subtype=None):
    file = BytesIO()
    soundfile.write(file, np.clip(audio, -1, 1).T, fs, subtype, format=kind)
    file.seek(0)
    samples, _ = soundfile.read(file)  # (samples, channels)
    return samples.T[:, : audio.shape[1]]  # an encoder may add a little at the end


# %% [markdown]
# We store one good mixture in six ways. For two of them we turn it up too far, so that it clips.

# %%
clean = iva.demo_scene(seconds=8)
full = 0.9 * clean.mixture / np.abs(clean.mixture).max()

forms = {"WAV, 16 bit": stored(full, "WAV", "PCM_16"), "WAV, 8 bit": stored(full, "WAV", "PCM_U8")}
for gain in (2, 4):
    clipped = np.mean(np.abs(gain * full) > 1)
    forms[f"{clipped:.1%} clipped"] = stored(gain * full, "WAV", "PCM_16")
forms["MP3"] = stored(full, "MP3")
forms["Ogg Vorbis"] = stored(full, "OGG")

# %% [markdown]
# Then we separate each, with and without refining. The scores are in dB, averaged over the two talkers.

# %%
rows = []
for name, audio in forms.items():
    plain = iva.score(clean.references, separate_quietly(audio, refine=False).sources)
    refined = iva.score(clean.references, separate_quietly(audio).sources)
    rows.append([name, plain.sir.mean(), refined.sir.mean(), plain.sdr.mean(), refined.sdr.mean()])

show_table(["file", "SIR", "SIR, refined", "SDR", "SDR, refined"], rows, ".0f")

# %% [markdown]
# On the 16-bit file, refining takes the SDR past 30 dB. After MP3 or Ogg it stays under 20 dB, since what is left in those outputs is mostly damage to the file, which no demixing removes. Clipping just one sample in a thousand costs about 10 dB of the refined SDR, so it is better to record too quietly than too loudly.
#
# This is one mixture, with the encoders at their default settings, and a higher bit rate does less harm. Converting an MP3 to WAV afterwards brings nothing back.

# %% tags=["prose-check"]
# Check the numbers quoted about the table.
refined_sdr = np.array([row[-1] for row in rows])
assert refined_sdr[0] > 30 and np.all(refined_sdr[4:] < 20)
assert rows[2][0] == "0.1% clipped" and 7 < refined_sdr[0] - refined_sdr[2] < 14

# %% [markdown]
# ## When it refuses
#
# Some input cannot be separated with any setting. `separate` then raises a `ValueError` that gives the cause and the cure, and the panel shows such a message too. We try six hopeless inputs. The second is worth remembering, since many "stereo" files contain one microphone twice. The two rows of $\mathbf{A}_f$ are then proportional, and it has no inverse.

# %%
left, right = full
with_a_gap = full.copy()
with_a_gap[0, 100] = np.nan

hopeless = {
    "mono": left,
    "one microphone twice": [left, 0.5 * left],
    "a dead microphone": [left, 0 * right],
    "half a second": full[:, : fs // 2],
    "rows and columns swapped": full.T,
    "a NaN": with_a_gap,
}

# %%
messages = {}
for name, audio in hopeless.items():
    try:
        iva.separate(audio, fs)
    except ValueError as error:
        messages[name] = error

show_table(["input", "message"], messages.items())

# %% tags=["prose-check"]
# All six are refused.
assert list(messages) == list(hopeless)

# %% [markdown]
# If a channel is dead or a copy, but two good ones remain, you get a warning and a result.

# %% [markdown]
# ## Summary
#
# - You need as many microphones as talkers, and two phones will do.
# - A talker in the direction $\theta$ has the lead $\tau = d \cos\theta / c$, and the steering vector $(1, e^{2\pi \mathrm{j} \nu \tau})$. Seat the talkers where their leads differ.
# - A drift $\delta$ between two clocks turns the cross-spectrum by $\nu\delta$ cycles a second. We estimate it as the trial drift that makes the channels most coherent, and undo it by resampling.
# - Keep the talkers still, and let nothing clip, compress or process the sound.
# - In our trials, one source too many did more harm than nearly equal leads, echoes or a small step.
# - With no references, listen to each output while its talker is silent.
#
# For a project, predict how the separation in a real room will change with the talkers' distance or direction, and then measure it.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# [Cherry (1953)](A6_bibliography.ipynb#Cherry-(1953)) named the cocktail party problem, in a study of how people follow one voice among several. Choosing gains and phases for a set of microphones so as to cancel a direction is called null beamforming, and it is much older than IVA. [Araki et al. (2003a)](A6_bibliography.ipynb#Araki-et-al.-(2003a)) showed that blind separation in frequency bins amounts to a set of such beamformers, which is why the seating plan matters to a method that is never told it. [Miyabe et al. (2015)](A6_bibliography.ipynb#Miyabe-et-al.-(2015)) treated a drift as a phase that turns in the STFT, and estimated it by maximum likelihood. [Wang and Doclo (2016)](A6_bibliography.ipynb#Wang-and-Doclo-(2016)) chose the drift whose correction makes the channels most correlated, as we did. Our simulated rooms use the image method of [Allen and Berkley (1979)](A6_bibliography.ipynb#Allen-and-Berkley-(1979)).

# %% [markdown]
# - [Araki et al. (2003a)](A6_bibliography.ipynb#Araki-et-al.-(2003a)) explain what a demixing matrix does in a room, and why echoes limit it.
# - [Vincent et al. (2006)](A6_bibliography.ipynb#Vincent-et-al.-(2006)) define SIR and SDR. Read it before you report scores of your own.
# - [Vincent et al. (2018)](A6_bibliography.ipynb#Vincent-et-al.-(2018)) is a textbook that goes on to cases that defeated us here, such as more sources than microphones.

# %% [markdown]
# ## Exercises
#
# ### Exercise 17.1 · Check the seating plan
#
# Your friends could sit at any of the `angles` (K,), in degrees from the line through two microphones that are `spacing` metres apart. Which two seats are the hardest to tell apart? Return the smallest gap $|\tau_k - \tau_l|$ between the leads of any two seats, in microseconds, with $c = 343$ m/s.


# %% nbgrader={"grade": false, "grade_id": "17_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def least_gap(angles, spacing):
    """Return the smallest gap between two seats' leads, in microseconds."""
    ### BEGIN SOLUTION
    leads = 1e6 * spacing * np.cos(np.radians(angles)) / 343
    return np.diff(np.sort(leads)).min()
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "17_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("17.1", least_gap)

# %% [markdown]
# ### Exercise 17.2 · How quiet is too quiet?
#
# A file of $b$ bits divides the range from −1 to 1 into $2^b$ steps of size $\Delta$. Take the rounding error to be uniformly distributed between $-\Delta/2$ and $\Delta/2$, and work out its power, which is its mean square. Return the mean square of the samples `x` (N,) over that power, in decibels. The argument `bits` is $b$. How far could you turn a 16-bit recording down before it was as noisy as an 8-bit one?


# %% nbgrader={"grade": false, "grade_id": "17_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def rounding_snr(x, bits):
    """Return the predicted signal-to-noise ratio, in dB."""
    ### BEGIN SOLUTION
    step = 2 / 2**bits  # each bit is worth 6 dB, so eight of them are worth 48
    return 10 * np.log10(np.mean(x**2) / (step**2 / 12))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "17_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("17.2", rounding_snr)

# %% [markdown]
# ### Exercise 17.3 · A score with no references (transfer)
#
# Your friends took turns for part of the recording, and you noted when. `y` (2, N) contains the outputs, in the talkers' order. `alone` (2, N) is Boolean, and its row $k$ is true at the samples where talker $k$ speaks and the other does not. Estimate each output's SIR as its mean power while its own talker speaks alone, over its mean power while the other does. Return both in decibels, (2,).
#
# Then try it on a recording. Will the noise of the room make the estimate too high or too low?


# %% nbgrader={"grade": false, "grade_id": "17_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def sir_from_turns(y, alone):
    """Return the estimated SIR of each output in dB, (2,)."""
    ### BEGIN SOLUTION
    wanted = np.array([np.mean(y[k, alone[k]] ** 2) for k in range(2)])
    leaked = np.array([np.mean(y[k, alone[1 - k]] ** 2) for k in range(2)])
    return 10 * np.log10(wanted / leaked)  # noise counts as leak, so this errs low
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "17_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("17.3", sir_from_turns)

# %% [markdown]
# ### Exercise 17.4 · Where was the talker?
#
# The inverse of a demixing matrix estimates the mixing matrix. So each of its columns estimates a steering vector, but only up to an unknown complex factor. `a` (2,) is such a column, in the bin at `hertz`, for microphones that are `spacing` metres apart. There are no echoes, and the frequency is low enough that the lead is less than half a cycle. Return the talker's direction $\theta$, in degrees from 0 to 180, with $c = 343$ m/s. `np.angle` gives the phase of a complex number, in radians.


# %% nbgrader={"grade": false, "grade_id": "17_4_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def direction_of(a, hertz, spacing):
    """Return θ in degrees."""
    ### BEGIN SOLUTION
    phase = np.angle(a[1] / a[0])  # the unknown factor cancels
    lead = phase / (2 * np.pi * hertz)
    return np.degrees(np.arccos(343 * lead / spacing))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "17_4", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("17.4", direction_of)

# %% [markdown]
# ### Exercise 17.5 · Read the drift off the phase
#
# Two phones record one source, with no echoes or noise. `cross` (T,) is their cross-spectrum $x_1 x_2^*$ in the bin at `hertz`, in frames that are `hop` seconds apart. Its phase turns by less than half a cycle from one frame to the next, but may go round several times in all. Return the drift $\delta$ in ppm, positive if phone 2 runs fast. No search is needed.
#
# Why does the lesson search, when this is so much quicker?


# %% nbgrader={"grade": false, "grade_id": "17_5_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def drift_of(cross, hertz, hop):
    """Return δ in parts in a million."""
    ### BEGIN SOLUTION
    turns = np.angle(cross[1:] / cross[:-1])  # in radians a frame
    return 1e6 * turns.mean() / (2 * np.pi * hertz * hop)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "17_5", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("17.5", drift_of)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# With two talkers, a bin's phase jumps whenever the other becomes the louder, and in a pause it is that of the noise. These jumps are far larger than the turn from one frame to the next. The search compares frames that are many seconds apart, in hundreds of bins, so it finds the steady turn beneath them.
#
# </details>
