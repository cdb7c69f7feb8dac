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
# # 02 · Rooms and the STFT
#
# **Question.** The method of lesson 01 failed in a room. What does a room do to a sound, and when can we treat it as a matrix after all?
#
# **Aims.** You need no acoustics or signal processing. By the end you can
#
# - describe a room by its impulse responses;
# - compute a short-time Fourier transform (STFT), and read a spectrogram;
# - derive one mixing matrix for each frequency;
# - measure how good that description is, and choose a frame length.
#
# **Time.** About 85 minutes to read, and 55 for the exercises.

# %%
import numpy as np
from scipy.signal import fftconvolve

import iva_teach as iva
from iva_teach.acoustics.rooms import impulse_response
from iva_teach.course import check
from iva_teach.derivation.scale import demix, minimal_distortion
from iva_teach.views import lesson02, listen, pipeline, plot_spectrograms, show_source, show_table, unfold

# %% [markdown]
# ## Recap
#
# In [lesson 01](01_blind_separation.ipynb), the microphones recorded $\mathbf{x} = \mathbf{A}\mathbf{s}$. Each talker's samples lay on one line, along that talker's column of the mixing matrix $\mathbf{A}$, so a demixing matrix $\mathbf{W}$ could cancel one talker in each of the outputs $\mathbf{y} = \mathbf{W}\mathbf{x}$.
#
# We now need complex numbers. Picture $r e^{\mathrm{j}\alpha}$ as an arrow, whose length $r$ is its **magnitude** and whose angle $\alpha$ is its *phase*. Multiplying by it stretches another arrow by $r$, and turns it anticlockwise by $\alpha$. We write $\mathbf{w}^{\mathsf H}$ for the conjugate transpose of $\mathbf{w}$.

# %%
pipeline("room", "stft", "inverse")

# %% [markdown]
# ## What a room does to a sound
#
# Here is the course's simulated room. A talker's direction $\theta$ is measured from the line through the microphones: 0° is on the side of microphone 2, and 90° is straight ahead.

# %% tags=["key-figure"]
lesson02.draw_room()

# %% [markdown]
# Two things happen here that a matrix of gains cannot describe. First, sound takes time to travel. It covers 343 metres in a second, while we record 16,000 samples, so each metre delays it by about 47 samples. If the microphones are a distance $d$ apart, the path to microphone 1 is longer by about $d\cos\theta$. Ours are 10 cm apart, so talker 1, at 45°, has an extra path of 7 cm, and reaches microphone 2 earlier by 3.3 samples.
#
# Second, the walls reflect sound. After the direct sound come its echoes, ever denser and fainter.

# %% [markdown]
# We can record all of this by making one click at the talker's place: a single sample of height 1. What a microphone then picks up is the **impulse response** $h[\tau]$, the gain of whatever arrives $\tau$ samples late. Here is talker 1's.

# %% tags=["response"]
fs = 16000  # samples a second
h = impulse_response(iva.Room(rt60=0.3), angle=45)  # (microphone, delay)
lesson02.plot_response(h)

# %% [markdown]
# On the left, the click reaches microphone 2 about three samples early. (The simulator adds 2.5 ms to every path, and a delay that falls between two samples makes a ripple.) On the right, the echoes die away. The scale is in **decibels** (dB), $10\log_{10}$ of a ratio of powers: twice the power is about 3 dB, and a tenth is −10 dB.
#
# The time that echoes take to fade by 60 dB is the **reverberation time**, or RT60. We asked the simulator for 0.3 s, like a furnished room, and it meets that roughly. The course's usual room, at 0.13 s, has very little echo.

# %% [markdown] tags=["tiny-room"]
# The impulse response tells us what the room does to *any* sound, because a sound is a row of clicks, one for each sample. Take the source $s = (4, 2, -2)$, and a tiny room with $h = (1, 0, 0.5)$: the direct sound, and one echo two samples later.
#
# | Sample $n$ | 0 | 1 | 2 | 3 | 4 |
# | :-- | --: | --: | --: | --: | --: |
# | the direct sound, $s[n]$ | 4 | 2 | −2 | 0 | 0 |
# | the echo, $0.5\,s[n-2]$ | 0 | 0 | 2 | 1 | −1 |
# | their sum, $x[n]$ | 4 | 2 | 0 | 1 | −1 |
#
# A real room adds one such row for every delay $\tau$. The sum is called the **convolution** of $h$ and $s$:
#
# $$x[n] = \sum_\tau h[\tau]\,s[n-\tau].$$

# %% [markdown]
# SciPy's `fftconvolve` computes this sum quickly. The echoes make the voice sound more distant.

# %% tags=["echoes"]
s = np.array([iva.voice("ljspeech", seconds=6), iva.voice("john", seconds=6)])  # (source, sample)
image = np.array([fftconvolve(h[0], s[0]), fftconvolve(h[1], s[0])])  # (microphone, sample)

n, tau = 30000, np.arange(h.shape[1])
assert np.isclose(image[0, n], np.sum(h[0, tau] * s[0, n - tau])), "Sample n differs from the formula."
listen({"the source": s[0], "at microphone 1": image[0]}, shared_gain=False)

# %% [markdown]
# One talker as the microphones record them, echoes included, is a **source image**, and the mixture is the sum of the images. With $K$ talkers, and an impulse response $h_{mk}$ from talker $k$ to microphone $m$, it is
#
# $$x_m[n] = \sum_{k=1}^{K} \sum_\tau h_{mk}[\tau]\,s_k[n-\tau].$$
#
# This is a **convolutive mixture**. Each of the four unknown gains of lesson 01 has become a list of thousands.

# %% [markdown]
# ## What a room does to a tone
#
# Convolution is simple for one kind of sound, a pure tone. We write it as the **complex exponential** $s[n] = e^{\mathrm{j}\omega n}$, an arrow that turns by the angle $\omega$ at every sample. A loudspeaker would play its real part, $\cos\omega n$.
#
# A tone of $\nu$ turns a second, or hertz (Hz), has $\omega = 2\pi\nu/16000$. The picture has $\omega = \pi/4$, so one turn takes eight samples, and the frequency is 2 kHz.

# %% tags=["tone"]
lesson02.plot_tone()

# %% [markdown] tags=["tone-in-a-room"]
# The complex form turns a delay into a multiplication. A tone delayed by $\tau$ samples is $e^{\mathrm{j}\omega(n-\tau)} = e^{-\mathrm{j}\omega\tau}\,e^{\mathrm{j}\omega n}$, the same arrow turned back by $\omega\tau$. **A delay gives a negative phase.**
#
# Send the pictured tone through our tiny room. The echo is two samples late, which is a quarter turn back, or a multiplication by $-\mathrm{j}$. So the microphone records $s[n] - 0.5\,\mathrm{j}\,s[n]$, the tone times $1 - 0.5\,\mathrm{j}$. At 4 kHz the same echo is half a turn late, and the factor is $1 - 0.5 = 0.5$.
#
# In any room, each echo contributes one such term:
#
# $$x[n] = \sum_\tau h[\tau]\,e^{\mathrm{j}\omega(n-\tau)} = a(\omega)\,s[n], \qquad a(\omega) = \sum_\tau h[\tau]\,e^{-\mathrm{j}\omega\tau}.$$
#
# The complex number $a(\omega)$ is the room's **frequency response**. At any one frequency, all the echoes together amount to a single gain, as in lesson 01.

# %% tags=["prose-check"]
# Check the numbers quoted about the room, the tiny room and the tone.
room = iva.Room()
assert (room.size[:2], room.spacing, room.distance, room.rt60) == ((4.45, 3.55), 0.1, 1, 0.13)
extra_path = room.spacing * np.cos(np.radians(45))
assert (round(fs / 343), round(100 * extra_path), round(fs * extra_path / 343, 1)) == (47, 7, 3.3)
arrivals = np.abs(h).argmax(axis=1)
assert arrivals[0] - arrivals[1] == 3 and abs(arrivals.mean() - fs / 343 - 0.0025 * fs) < 1
assert np.allclose(10 * np.log10([2, 0.1, 0.01]), [3, -10, -20], atol=0.02)
assert np.allclose(np.convolve([1, 0, 0.5], [4, 2, -2]), [4, 2, 0, 1, -1])
for tone_hertz, tone_gain in [(2000, 1 - 0.5j), (4000, 0.5)]:
    tone = np.exp(2j * np.pi * tone_hertz / fs * np.arange(16))
    assert np.allclose(np.convolve([1, 0, 0.5], tone)[2:16], tone_gain * tone[2:])
assert np.allclose(np.fft.rfft([0, 1, 0, -1]), [0, -2j, 0])

# %% [markdown]
# ## The short-time Fourier transform
#
# Speech is not a steady tone, but any short piece of it is a sum of tones. To measure the tone $\omega$ in a piece, we multiply the samples by $e^{-\mathrm{j}\omega n}$ and add them up. This turns each sample back by the angle through which that tone has advanced, so its terms line up, while those of other tones cancel.
#
# Try $(0, 1, 0, -1)$, one cycle of a sine wave with $\omega = \pi/2$. At that frequency the multipliers are $(1, -\mathrm{j}, -1, \mathrm{j})$, and the sum is $-\mathrm{j} - \mathrm{j} = -2\mathrm{j}$. At $\omega = \pi$ they are $(1, -1, 1, -1)$, and the sum is $-1 + 1 = 0$, because that tone is absent.

# %% [markdown]
# Repeating this measurement on one short piece after another gives the **short-time Fourier transform**, or STFT. The picture shows its three steps on a vowel.
#
# 1. Cut out a **frame** of $N$ samples. Each frame starts a **hop** of $N/2$ samples after the last.
# 2. Multiply it by a **window** $g$ that fades it in and out, since a sudden cut would add tones that the voice does not have. We use the Hann window, $g[n] = \sin^2(\pi n/N)$ inside the frame and 0 outside it.
# 3. Measure the tones that make 0, 1, 2, …, $N/2$ turns in a frame. Each of these $F = N/2 + 1$ frequencies is a **bin**. The last is at 8 kHz, where a turn takes two samples. Any faster cosine has the same samples as a slower one.

# %% jupyter={"source_hidden": true} tags=["framing"]
# Draw the three steps, for a stretch of a vowel.
lesson02.plot_framing(s[0, 8000:], N=512)

# %% [markdown]
# Number the bins $f = 1, \dots, F$ and the frames $t = 1, \dots, T$. Bin $f$ has the frequency $\omega_f = 2\pi(f-1)/N$, and frame $t$ starts at sample $n_t$. The STFT of $x$ is
#
# $$x_{ft} = \sum_n g[n]\;x[n_t + n]\;e^{-\mathrm{j}\omega_f n}.$$
#
# The magnitude of $x_{ft}$ says how strong the tone of bin $f$ is during frame $t$, and its phase says where in its cycle that tone begins. `np.fft.rfft` does step 3 for all the bins at once.


# %%
def plain_stft(x, N):
    """The STFT of one signal x, (F, T)."""
    window = np.sin(np.pi * np.arange(N) / N) ** 2
    columns = []
    for start in range(0, len(x) - N + 1, N // 2):
        frame = x[start : start + N]
        columns.append(np.fft.rfft(window * frame))
    return np.column_stack(columns)


# %% [markdown]
# The library's `iva.STFT` does the same, but pads the signal with zeros, which here adds a frame at each end. It loses nothing: its inverse, which you will write in exercise 02.2, returns the sound exactly.

# %%
short_stft = iva.STFT(512)
S = short_stft.forward(s[0])  # (F, T)
plain = plain_stft(s[0], short_stft.frame)
assert np.allclose(S[:, 1 : 1 + plain.shape[1]], plain), "plain_stft differs from the library's STFT."
assert np.allclose(short_stft.inverse(S, len(s[0])), s[0]), "The inverse did not return the sound."
print("(F, T) =", S.shape)

# %% [markdown]
# A picture of the power $|x_{ft}|^2$ in decibels is a **spectrogram**. Here is our voice, without and with the room.

# %% jupyter={"source_hidden": true} tags=["spectrograms"]
# Draw the spectrograms of the source and of its image, at equal power.
plot_spectrograms(
    {"the source": s[0] / s[0].std(), "at microphone 1": image[0, : 6 * fs] / image[0].std()},
    alt="Two spectrograms of one sentence. In the room, each syllable trails off into the pause after it.",
)

# %% [markdown]
# A vowel is a stack of stripes, its *harmonics*, at whole multiples of the voice's pitch. An "s" is a cloud near the top. The room smears every sound to the right, into the pause that follows it.
#
# **Predict.** The frame length $N$ is ours to choose. What will happen to the harmonics when the frames are very short, and to the syllables when they are very long?

# %% jupyter={"source_hidden": true} tags=["frames-widget"]
# Show the spectrogram for each frame length.
lesson02.explore_frames(s[0, : 2 * fs]).named({"N": 64}, {"N": 8192})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# The bins are $16000/N$ hertz apart. At $N = 64$ that is 250 Hz, too coarse to tell the harmonics apart, although the timing is sharp. At $N = 8192$ it is 2 Hz, but a frame lasts half a second, and the syllables run together. A longer frame gives more bins and fewer frames.
#
# </details>

# %% [markdown]
# **A good place to pause.** So far: a room convolves each source with an impulse response, which for a steady tone is one complex gain. The STFT describes any sound by its tones.

# %% [markdown]
# ## One mixing matrix for each bin
#
# A room multiplies a tone by $a(\omega)$, so we may hope that it multiplies each entry $s_{ft}$ of the source's STFT by $a(\omega_f)$. This is not quite true, because echoes carry some of each frame's sound into later frames. The derivation shows what we must neglect, for one talker, one microphone, and a frame that starts at $n_t = 0$.


# %% jupyter={"source_hidden": true}
@unfold("The STFT of a convolution")
def narrowband(lines):
    N, h, omega = 64, [1, 0, 0.5], np.pi / 4
    n = np.arange(-10, N + 10)  # wider than the window, so the sums are over all n

    def g(n):
        return np.where((n >= 0) & (n < N), np.sin(np.pi * n / N) ** 2, 0)

    def s(n):
        return (1 + n / 64) * np.cos(np.pi * n / 4)

    def turn(n):
        return np.exp(-1j * omega * n)

    delays = range(len(h))
    lines.example = (
        r"the tiny room $h = (1, 0, 0.5)$, a swelling tone $s[n] = (1 + n/64)\cos(\pi n/4)$, "
        r"a frame of $N = 64$, and the bin with $\omega_f = \pi/4$."
    )
    lines.start(
        r"\sum_n g[n]\,x[n]\,e^{-\mathrm{j}\omega_f n}",
        np.sum(g(n) * np.convolve(h, s(n))[: len(n)] * turn(n)),
        why=r"This is $x_{ft}$, the STFT of the microphone signal.",
    )
    lines.step(
        r"= \new{\sum_\tau h[\tau]} \sum_n g[n]\,\new{s[n-\tau]}\,e^{-\mathrm{j}\omega_f n}",
        sum(h[tau] * np.sum(g(n) * s(n - tau) * turn(n)) for tau in delays),
        ask=r"Write $x[n]$ in terms of the source. Which sum can then go outside?",
        hint=r"$x[n] = \sum_\tau h[\tau]\,s[n-\tau]$, and $h[\tau]$ does not depend on $n$.",
        why="We put in the convolution, and exchange the order of the two sums.",
    )
    lines.step(
        r"= \sum_\tau h[\tau] \sum_n g[\new{n+\tau}]\,s[\new{n}]\,e^{-\mathrm{j}\omega_f \new{(n+\tau)}}",
        sum(h[tau] * np.sum(g(n + tau) * s(n) * turn(n + tau)) for tau in delays),
        ask=r"The source's own STFT has $s[n]$ in it. How can we get that in the inner sum?",
        hint=r"Replace $n$ by $n + \tau$ everywhere in the inner sum.",
        why=r"The sum runs over all $n$, so shifting $n$ by $\tau$ leaves it unchanged.",
    )
    lines.step(
        r"= \sum_\tau h[\tau]\,\new{e^{-\mathrm{j}\omega_f \tau}} \sum_n g[n+\tau]\,s[n]\,e^{-\mathrm{j}\omega_f n}",
        sum(h[tau] * turn(tau) * np.sum(g(n + tau) * s(n) * turn(n)) for tau in delays),
        ask="Which part of the exponential can leave the inner sum?",
        hint=r"Split it into a factor with $n$ and a factor with $\tau$.",
        why=r"The factor $e^{-\mathrm{j}\omega_f \tau}$ does not depend on $n$. So far everything is exact.",
    )
    lines.step(
        r"\approx \sum_\tau h[\tau]\,e^{-\mathrm{j}\omega_f \tau} \sum_n \new{g[n]}\,s[n]\,e^{-\mathrm{j}\omega_f n}",
        sum(h[tau] * turn(tau) * np.sum(g(n) * s(n) * turn(n)) for tau in delays),
        ask=r"What still keeps the inner sum from being $s_{ft}$, and when may we neglect it?",
        hint=r"The window has slipped by $\tau$ samples. Compare $\tau$ with its length $N$.",
        why=r"If the window is much longer than the delays, it hardly changes in $\tau$ samples.",
        tolerance=0.02,
    )
    lines.step(
        r"= \new{a(\omega_f)\,s_{ft}}",
        (1 - 0.5j) * np.fft.rfft(g(np.arange(N)) * s(np.arange(N)))[N // 8],
        ask="The two sums have come apart. What is each of them?",
        hint="We met the first when we sent a tone through the room.",
        why="The first sum is the frequency response, and the second is the STFT of the source.",
    )


# %% [markdown] tags=["narrowband"]
# So $x_{ft} \approx a(\omega_f)\,s_{ft}$, provided that the frame is long compared with the echoes. With several talkers, their terms add. Stack the $K$ microphones into a vector $\mathbf{x}_{ft}$ and the $K$ sources into $\mathbf{s}_{ft}$, and let entry $(m, k)$ of $\mathbf{A}_f$ be the frequency response from talker $k$ to microphone $m$ at $\omega_f$. Then
#
# $$\mathbf{x}_{ft} = \mathbf{A}_f\,\mathbf{s}_{ft}. \qquad (1)$$
#
# This is the **narrowband approximation**, usually written with an equals sign. $\mathbf{A}_f$ has no index $t$, because we assume that nobody moves. Each bin is now an instantaneous mixture like that of lesson 01, with its own complex mixing matrix, and with the $T$ frames as its samples.

# %% [markdown] tags=["steering-vector"]
# ## Steering vectors
#
# A column of $\mathbf{A}_f$ is a **steering vector**: it says how one talker arrives at all the microphones in that bin. A blind method cannot know its scale, so we may divide it by its first entry.
#
# Without echoes, both microphones receive the talker about equally loudly, but microphone 2 is *earlier* by $d\cos\theta/343$ seconds, and a lead gives a positive phase. So at $\nu$ hertz, the steering vector is
#
# $$\mathbf{a} \approx \begin{bmatrix} 1 \\ e^{+\mathrm{j}\,2\pi\nu\, d\cos\theta / 343} \end{bmatrix}.$$
#
# The plus sign rests on two conventions: our STFT multiplies by $e^{-\mathrm{j}\omega n}$, and 0° is on the side of microphone 2. With the wrong sign, a talker at 45° would appear to be at 135°.

# %% [markdown]
# For example, sound travels 34.3 cm during one cycle at 1 kHz. At 45° the extra path of 7.07 cm is 0.206 of a cycle, so the phase should be +74°. We test this with `iva.simulate`, which convolves each voice for its direction. An RT60 of 0 removes the walls, and we compare the two microphones in the loudest frame.

# %%
phases = []
for theta in (45, 90, 135):
    recording = iva.simulate([s[0]], [theta], iva.Room(rt60=0)).mixture
    x_1, x_2 = iva.STFT(4096).forward(recording)[:, 256]  # the bin at 256 × 16000 / 4096 = 1000 Hz
    t = np.argmax(np.abs(x_1))  # the loudest frame
    measured = np.angle(x_2[t] / x_1[t], deg=True)
    predicted = 360 * 1000 * 0.1 * np.cos(np.radians(theta)) / 343
    phases.append((theta, predicted, measured))
show_table(["direction θ (°)", "predicted phase (°)", "measured phase (°)"], phases, "z.0f")

# %% [markdown]
# The formula and its sign agree with the simulator. The next figure shows all the bins. On the left is that phase for each talker, which is proportional to the frequency and wraps round at ±180°. (The curl near 8 kHz is the simulator's error.) On the right is the angle between the two steering vectors, whose cosine is $|\mathbf{a}_1^{\mathsf H}\mathbf{a}_2|$ when both have length 1. Where that angle is zero, the columns are parallel, and $\mathbf{A}_f$ has no inverse.
#
# Low frequencies are hard to separate, since a wave several metres long is almost the same at both microphones. So are the bins near 2.4, 4.9 and 7.3 kHz, where the two talkers' phases differ by whole turns. This is called *spatial aliasing*.
#
# **Predict.** Which bins will be hard if talker 2 moves to 60°, close to talker 1? And what will echoes do to the straight lines?


# %% jupyter={"source_hidden": true}
# Define mixing(angles, rt60, N), which gives the room's true A_f for every bin, (F, K, K).
def mixing(angles, rt60, N=1024):
    A = np.zeros((N // 2 + 1, 2, len(angles)), complex)
    for k, angle in enumerate(angles):
        for m, response in enumerate(impulse_response(iva.Room(rt60=rt60), angle)):
            # Every bin's tone repeats after N samples, so delays that are N apart can be added first.
            folded = np.bincount(np.arange(len(response)) % N, response, minlength=N)
            A[:, m, k] = np.fft.rfft(folded)
    return A


# %% jupyter={"source_hidden": true} tags=["steering-widget"]
# Show the steering vectors of the simulated room.
lesson02.explore_columns(mixing).named({"second": 60}, {"rt60": 0.3})

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# With talker 2 at 60°, the steering vectors stay within 10° of each other up to about 900 Hz, a band that contains most of this voice's power. At 135° they had parted that far by 130 Hz. Close talkers are harder to separate.
#
# Echoes scatter the points, because each adds a term from another direction. This is why we shall learn each matrix from the recording, and not compute it from the geometry.
#
# </details>

# %% tags=["prose-check"]
# Check the numbers quoted about the steering vectors and the widgets.
assert all(abs(row[2] - row[1]) < 2 for row in phases)
assert np.isclose(mixing((45, 135), 0.3)[30, 1, 0], np.sum(h[1] * np.exp(-2j * np.pi * 30 * tau / 1024)))
assert (round(100 * extra_path, 2), round(extra_path / 0.343, 3), round(phases[0][1])) == (7.07, 0.206, 74)
assert (fs / 64, round(fs / 8192), round(8192 / fs, 1)) == (250, 2, 0.5)
bin_hertz, apart = iva.STFT(4096).frequencies(fs), {}
for second in (60, 135):
    unit = mixing((45, second), 0, 4096)
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    apart[second] = np.degrees(np.arccos(np.abs(np.vecdot(unit[..., 0], unit[..., 1])).clip(0, 1)))
edges = [bin_hertz[(bin_hertz > 50) & (degrees > 10)][0] for degrees in apart.values()]
assert np.allclose(edges, [900, 130], rtol=0.1)
assert np.all(np.interp([2400, 4900, 7300], bin_hertz, apart[135]) < 6)
assert np.sum(np.abs(S[short_stft.frequencies(fs) < 900]) ** 2) > 0.6 * np.sum(np.abs(S) ** 2)
dry, echoing = (mixing((45,), rt60)[..., 0] for rt60 in (0, 0.3))
assert np.median(np.abs(np.angle(echoing[:, 1] / echoing[:, 0] * dry[:, 0] / dry[:, 1], deg=True))) > 30

# %% [markdown]
# ## How wrong is (1)?
#
# In lesson 01 we could cancel a talker because all that talker's samples lay on one line, and we need the same from the narrowband approximation. Write $\mathbf{c}_{ft}$ for the STFT of one source image, with an entry for each microphone. Within a bin, the $\mathbf{c}_{ft}$ of all the frames should be complex multiples of a single vector, since whatever lies off that line will leak through when we cancel the talker.
#
# The picture has a point for each frame of talker 1 at 500 Hz. To fit two complex numbers on a page, we remove microphone 2's phase lead and draw the real parts.

# %% jupyter={"source_hidden": true} tags=["one-bin"]
# Draw one bin of talker 1's image, without and with echoes.
open_air = impulse_response(iva.Room(rt60=0), 45)
direct_image = fftconvolve(open_air, s[:1], axes=1)
one_bin = {"no walls": direct_image, "RT60 of 0.3 s": image}
lesson02.plot_one_bin(
    {title: iva.STFT(512).forward(pair)[:, 16] for title, pair in one_bin.items()}
)  # 500 Hz

# %% [markdown]
# With no walls, the frames lie on a line. With echoes they scatter, because each frame also contains earlier speech that is arriving from other directions.
#
# To measure the scatter, take a bin with only two frames, $(3, 3)$ and $(1, -1)$, whose energies, or squared lengths, are 18 and 2. The best line runs along $(1, 1)$. It captures all of the first frame and none of the second, so it misses 2 parts in 20, or −10 dB.

# %% [markdown]
# In this example, $\sum_t \mathbf{c}_{ft}\mathbf{c}_{ft}^{\mathsf H}$ has the rows $(10, 8)$ and $(8, 10)$, and its eigenvalues are 18 and 2. As with a covariance in lesson 01, the larger is the energy along the best line, and the smaller is the energy off it. If the smaller is zero, the frames lie on one line, and the matrix has rank one. Adding up over the bins gives the **rank-one error**:
#
# $$\text{rank-one error} = \frac{\sum_f \text{smaller eigenvalue in bin } f}{\sum_f \text{both eigenvalues in bin } f}.$$
#
# Its worst value, a half or −3 dB, would mean that the talker has no direction.


# %%
def rank_one_error(image, N):
    """In decibels, for a source image of shape (2, samples)."""
    c = iva.STFT(N).forward(image).swapaxes(0, 1)  # (F, microphone, T)
    products = c @ c.conj().mT  # Σ_t c cᴴ, (F, 2, 2); .mT transposes each matrix
    eigenvalues = np.linalg.eigvalsh(products)  # (F, 2), the smaller first
    return 10 * np.log10(eigenvalues[:, 0].sum() / eigenvalues.sum())


# %% [markdown]
# Why not simply compare the two sides of (1)? Here are both measures with no walls, at $N = 512$.

# %% jupyter={"source_hidden": true}
# Compare the two measures with no walls.
left_side = iva.STFT(512).forward(direct_image[:, : s.shape[1]])
right_side = mixing((45,), 0, 512)[..., 0].T[..., None] * iva.STFT(512).forward(s[0])
difference = 10 * np.log10(np.sum(np.abs(left_side - right_side) ** 2) / np.sum(np.abs(left_side) ** 2))
off_the_line = rank_one_error(direct_image, 512)
delayed = rank_one_error(np.pad(direct_image, ((0, 0), (200, 0))), 512)
show_table(
    ["measure", "error (dB)"],
    [
        ("the difference between the two sides of (1)", difference),
        ("the rank-one error", off_the_line),
        ("the rank-one error, with both microphones 200 samples later", delayed),
    ],
)

# %% tags=["prose-check"]
# Check the example worked by hand, and the numbers quoted about the two measures.
two_frames = np.array([[3, 1], [3, -1]])
assert (two_frames @ two_frames.T).tolist() == [[10, 8], [8, 10]]
assert np.allclose(np.linalg.eigvalsh(two_frames @ two_frames.T), [2, 18])
lateness = np.abs(open_air).argmax(axis=1)
assert np.all((lateness >= 85) & (lateness < 90)) and np.allclose(512 / lateness, 6, atol=0.2)
assert abs(10 ** (difference / 10) - 1 / 3) < 0.04
assert abs(off_the_line + 39) < 0.5 and abs(delayed - off_the_line) < 0.5

# %% [markdown]
# The two sides of (1) differ by a third of the recorded energy, and yet the image is of rank one to within −39 dB. The sound arrives nearly 90 samples late, a sixth of this frame, so the frames of the recording and of the source contain different stretches of speech.
#
# But a blind method never sees the source. A voice that arrives late gives the same recording as a voice spoken later, and we are content to recover that one. So a delay common to both microphones does not count, as the last row confirms. What counts is the *spread* of the delays, above all between the direct sound and its echoes.

# %% [markdown]
# The next figure shades one frame against the impulse response, and traces the rank-one error as the frame grows. <span class="on-screen">**Listen** plays the parts on and off the line.</span>
#
# **Predict.** Speech is often analysed in frames of 512 samples. At an RT60 of 0.3 s, will that bring the error under 1%, or −20 dB? If not, how long must the frame be?


# %% jupyter={"source_hidden": true}
# Split a source image into its parts on and off each bin's best line, for the Listen button.
def on_and_off(image, N):
    c = iva.STFT(N).forward(image).swapaxes(0, 1)  # (F, microphone, T)
    line = np.linalg.eigh(c @ c.conj().mT).eigenvectors[..., -1:]  # (F, microphone, 1)
    on = iva.STFT(N).inverse((line @ line.conj().mT @ c)[:, 0], image.shape[1])
    return {"microphone 1": image[0], "the part on the line": on, "the part off the line": image[0] - on}


# %% jupyter={"source_hidden": true} tags=["error-widget"]
# Measure the rank-one error of talker 1 in four rooms.
responses = {rt60: impulse_response(iva.Room(rt60=rt60), 45) for rt60 in (0.13, 0.2, 0.3, 0.5)}
images = {rt60: fftconvolve(pair, s[:1], axes=1) for rt60, pair in responses.items()}
lengths = [256, 512, 1024, 2048, 4096, 8192, 16384]
errors = {rt60: [rank_one_error(images[rt60], N) for N in lengths] for rt60 in images}

first_microphone = {rt60: pair[0] for rt60, pair in responses.items()}
widget = lesson02.explore_error(
    first_microphone, lengths, errors, lambda rt60, N: on_and_off(images[rt60], N)
)
widget.named({"N": 512}, {"N": 8192}, {"rt60": 0.13, "N": 4096})

# %% tags=["prose-check"]
# Check the numbers quoted about the rank-one error.
assert abs(errors[0.3][1] + 10) < 0.5 and errors[0.3][5] < -21 and errors[0.3][4] > -19.5
assert abs(errors[0.13][4] + 28) < 0.5
assert np.all(np.diff(list(errors.values()), axis=0) > 0) and np.all(np.diff(list(errors.values())) < 0)

# %% [markdown]
# <details><summary><b>Show the answer</b></summary>
#
# No: it is still about −10 dB. It first falls under 1% at 8192 samples, which is half a second and longer than the RT60 itself. Separation needs much longer frames than most speech processing.
#
# </details>

# %% [markdown]
# The error falls as the frame grows, and rises with the RT60. The course follows [Tang et al. (2020)](A6_bibliography.ipynb#Tang-et-al.-(2020)) in taking $N = 4096$ and an RT60 of 0.13 s, where it is −28 dB.

# %% [markdown]
# ## Demixing, bin by bin
#
# If each bin is mixed by its own matrix, it can be demixed by its own matrix $\mathbf{W}_f$:
#
# $$\mathbf{y}_{ft} = \mathbf{W}_f\,\mathbf{x}_{ft}. \qquad (2)$$
#
# Row $k$ of $\mathbf{W}_f$ is written $\mathbf{w}_k^{\mathsf H}$, where the column $\mathbf{w}_k$ is the demixing vector of output $k$. That output is $y_{ft}^k = \mathbf{w}_k^{\mathsf H}\mathbf{x}_{ft}$, in which the raised $k$ is an index, not a power. The inverse STFT turns it back into a sound.
#
# For example, near 1.2 kHz and without echoes, our talkers have phases of ±90°, and so the steering vectors $(1, \mathrm{j})$ and $(1, -\mathrm{j})$. The row $\mathbf{w}_1^{\mathsf H} = (0.5, -0.5\,\mathrm{j})$ gives talker 1 the gain $0.5 + 0.5 = 1$, and talker 2 the gain $0.5 - 0.5 = 0$.
#
# In code, (2) is `Y[:, f] = W[f] @ X[:, f]`. The library does all the bins at once, with the shapes that the whole course uses.

# %%
show_source(demix)

# %% [markdown]
# Is (1) good enough to separate voices? For once we use our knowledge of the room: `mixing` computes the true $\mathbf{A}_f$ from the impulse responses, and we set $\mathbf{W}_f = \mathbf{A}_f^{-1}$.

# %% tags=["true-inverse"]
image_1 = iva.simulate([s[0]], [45]).mixture  # (microphone, sample)
image_2 = iva.simulate([s[1]], [135]).mixture
mixture = image_1 + image_2

stft = iva.STFT(4096)
X = stft.forward(mixture)  # (K, F, T)
W = np.linalg.inv(mixing((45, 135), rt60=0.13, N=stft.frame))  # (F, K, K)
y = stft.inverse(demix(W, X), mixture.shape[1])  # (output, sample)
listen({"microphone 1": mixture[0], "output 1": y[0], "output 2": y[1]}, shared_gain=False)

# %% [markdown]
# The table gives the outputs' mean SIR, the power of the wanted talker over that of the other, at four frame lengths. Beside $\mathbf{A}_f^{-1}$ stands the blind method that you will build in [lesson 03b](03b_first_separator.ipynb). Both are scaled as [lesson 03](03_permutation_and_scale.ipynb) explains.

# %% jupyter={"source_hidden": true} tags=["frame-lengths"]
# Measure the true inverse and the blind method at four frame lengths.
by_length = []
for N in (256, 1024, 4096, 16384):
    transform = iva.STFT(N)
    both = transform.forward(np.array([image_1, image_2]))  # (talker, microphone, F, T)
    ratios = []
    for demixing in np.linalg.inv(mixing((45, 135), 0.13, N)), iva.fit(both.sum(0), "gauss", n_iter=50).W:
        scaled = minimal_distortion(demixing)
        power = [transform.inverse(demix(scaled, one), mixture.shape[1]).var(axis=1) for one in both]
        ratios.append(np.mean(np.abs(10 * np.log10(power[0] / power[1]))))
    by_length.append((N, both.shape[-1], *ratios))
show_table(["frame N", "frames T", "inverse of the true A (dB)", "blind (dB)"], by_length)

# %% tags=["prose-check"]
# Check the example worked by hand, and what is said of the table.
assert np.allclose(np.array([0.5, -0.5j]) @ [[1, 1], [1j, -1j]], [1, 0])
assert abs(360 * 1200 * extra_path / 343 - 90) < 2
assert np.allclose(demix(W, X)[:, 100], W[100] @ X[:, 100])
_, frame_counts, informed, blind = np.transpose(by_length)
assert np.all(np.diff(informed) > 5) and informed[2] > 25 and abs(blind[0] - informed[0] - 3) < 0.6
assert blind.argmax() == 2 and blind[3] < 10 and frame_counts[3] == 13

# %% [markdown]
# With the true matrices, longer frames separate better, because (1) becomes more accurate. Yet the inverse is not the best demixing matrix: at $N = 256$ the blind method beats it by about 3 dB. The inverse cancels a talker only as far as (1) is true, whereas the blind method fits its matrices to the frames as they really are.
#
# The blind method, however, fails at the longest frame. It has only 13 frames to learn from, and each lasts a second, which smooths away the changes of loudness that make speech identifiable. So a frame must be long enough to cover the echoes, and short enough to follow the speech.

# %% [markdown]
# ## Summary
#
# - A room convolves each source with an impulse response for each microphone, which gives its source image.
# - The STFT rewrites a sound as $F$ bins by $T$ frames of complex numbers, and can be undone.
# - If the frame is long compared with the echoes, each bin is an instantaneous mixture, $\mathbf{x}_{ft} = \mathbf{A}_f\,\mathbf{s}_{ft}$ (1), and is demixed by $\mathbf{y}_{ft} = \mathbf{W}_f\,\mathbf{x}_{ft}$ (2).
# - A column of $\mathbf{A}_f$ is a steering vector.
# - Longer frames bring each image nearer to rank one, but leave fewer frames to learn from.
#
# [Lesson 03](03_permutation_and_scale.ipynb) tries to separate every bin blindly, and meets a new difficulty.

# %% [markdown]
# ## Who had the ideas, and what to read next
#
# [Allen and Rabiner (1977)](A6_bibliography.ipynb#Allen-and-Rabiner-(1977)) gave a unified account of the STFT and its inverse. Our rooms are simulated as in [Allen and Berkley (1979)](A6_bibliography.ipynb#Allen-and-Berkley-(1979)), where each echo comes from a talker mirrored in the walls.
#
# - [Vincent et al. (2018)](A6_bibliography.ipynb#Vincent-et-al.-(2018)) is a book on audio source separation, with introductory and advanced chapters.
# - [Avargel and Cohen (2007)](A6_bibliography.ipynb#Avargel-and-Cohen-(2007)) study the limits of the narrowband approximation.
# - [Duong et al. (2010)](A6_bibliography.ipynb#Duong-et-al.-(2010)) give up rank one, and describe each source image by a full covariance matrix.

# %% [markdown]
# ## Exercises
#
# ### Exercise 02.1 · A room with no walls
#
# In the open air, a sound that travels $r$ metres arrives $r/343$ seconds late, with its amplitude multiplied by $1/r$. The array `distances`, of shape (K, K), holds at `[m, k]` the distance from talker $k$ to microphone $m$. Return the mixing matrix $\mathbf{A}_f$ at each of the frequencies in `hertz`, of shape (F,). Keep the whole delay and gain of each path: do not divide a column by its first entry.


# %% nbgrader={"grade": false, "grade_id": "02_1_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_open_air(hertz, distances):
    """Return the mixing matrices A, complex, (F, K, K)."""
    ### BEGIN SOLUTION
    delays = distances / 343  # seconds, (K, K)
    phases = -2 * np.pi * hertz[:, None, None] * delays  # (F, K, K)
    return np.exp(1j * phases) / distances
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "02_1", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("02.1", my_open_air)

# %% [markdown]
# ### Exercise 02.2 · The way back
#
# `np.fft.irfft` turns column $t$ of an STFT back into a frame $u_t$ of $N$ samples. If the STFT is untouched, then $u_t[n] = g[n]\,x[n_t + n]$. After demixing, frames that overlap may disagree. So the inverse STFT returns the sound that fits them best, the $x$ that minimises
#
# $$\sum_t \sum_{n=0}^{N-1} \big(u_t[n] - g[n]\,x[n_t + n]\big)^2.$$
#
# Pick one sample of $x$. It appears in one term for each frame that covers it. Set the derivative with respect to that sample to zero, and code the result. `X` is (F, T), and the window `g` is (N,) and, unlike the Hann window, nowhere zero. There is no padding: column `t` starts at sample `t * hop`, and `hop` need not be $N/2$.


# %% nbgrader={"grade": false, "grade_id": "02_2_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_inverse(X, g, hop):
    """Return the sound, real, of length (T - 1) * hop + N."""
    ### BEGIN SOLUTION
    N, T = len(g), X.shape[1]
    total, coverage = np.zeros((2, (T - 1) * hop + N))
    for t in range(T):
        total[t * hop : t * hop + N] += g * np.fft.irfft(X[:, t])
        coverage[t * hop : t * hop + N] += g**2
    return total / coverage
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "02_2", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("02.2", my_inverse)

# %% [markdown]
# ### Exercise 02.3 · Measuring a room (transfer)
#
# Suppose that you play known sounds through $K$ loudspeakers, all at once, and record them. The problem is then not blind. Given the STFTs `X` of the microphones and `S` of the sources, both (K, F, T), return for each bin the $\mathbf{A}_f$ that minimises $\sum_t \lVert \mathbf{x}_{ft} - \mathbf{A}_f\,\mathbf{s}_{ft} \rVert^2$.
#
# This is a least-squares problem. At its minimum, what is left over is uncorrelated with every source. For complex numbers, that means $\sum_t (\mathbf{x}_{ft} - \mathbf{A}_f\,\mathbf{s}_{ft})\,\mathbf{s}_{ft}^{\mathsf H} = \mathbf{0}$.


# %% nbgrader={"grade": false, "grade_id": "02_3_answer", "locked": false, "schema_version": 3, "solution": true, "task": false}
def my_measurement(X, S):
    """Return the least-squares mixing matrices A, complex, (F, K, K)."""
    ### BEGIN SOLUTION
    X, S = X.swapaxes(0, 1), S.swapaxes(0, 1)  # (F, K, T)
    cross = X @ S.conj().mT  # Σ_t x sᴴ
    own = S @ S.conj().mT  # Σ_t s sᴴ
    return cross @ np.linalg.inv(own)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "02_3", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("02.3", my_measurement)
