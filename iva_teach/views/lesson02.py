"""Pictures for lesson 02: echoes, frames, and how well one matrix for each bin describes a room."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..acoustics.stft import STFT
from .explorer import Explorer, choice, slider
from .plots import decibels, draw_spectrogram
from .style import GREY, INK, PALE, RED, SOURCES, Picture, canvas, picture


def plot_response(h: NDArray, fs: int = 16000) -> Picture:
    """One talker's impulse responses (2, taps): the first arrival at both microphones, then the echoes."""
    figure, (left, right) = canvas(1, 2, 3.2, width_ratios=(1, 1.5), sharey=True)
    ms, arrival = 1000 * np.arange(h.shape[1]) / fs, np.abs(h[0]).argmax()
    for m, near in enumerate(h[:, arrival - 12 : arrival + 13]):
        left.plot(ms[arrival - 12 : arrival + 13], near, marker=".", label=f"mic {m + 1}")
    left.set(xlabel="delay (ms)", ylabel="h", title="the direct sound")
    left.legend(loc="upper right")
    right.plot(ms, h[0], lw=0.8)
    right.set(xlim=(0, 150), xlabel="delay (ms)", title="and its echoes, at microphone 1")
    return picture(
        figure, "A sharp pulse reaches microphone 2 just before microphone 1; fading echoes follow."
    )


def explore_frames(audio: NDArray, fs: int = 16000) -> Explorer:
    """The spectrogram of mono `audio` below 2 kHz, as the frame length changes."""
    figure, axes = canvas()
    seconds = len(audio) / fs
    axes.set(xlim=(0, seconds), ylim=(0, 2), xlabel="time (s)", ylabel="frequency (kHz)")

    def draw(N: int) -> str:
        power = np.abs(STFT(N).forward(audio)) ** 2
        draw_spectrogram(axes, power[: N // 8 + 1], seconds, fs / 4)
        F, T = power.shape
        return f"T = {T} frames of {1000 * N / fs:g} ms, and F = {F} bins, {fs / N:.1f} Hz apart."

    controls = {"N": choice("frame N (samples)", [2**n for n in range(6, 14)], 512)}
    return Explorer(
        figure, draw, controls, "A spectrogram of speech: each vowel is a stack of bright harmonics."
    )


def explore_columns(mixing: Callable[..., NDArray], fs: int = 16000) -> Explorer:
    """What tells the columns of A_f apart. `mixing(angles, rt60)` gives A (F, 2, 2)."""
    figure, (left, right) = canvas(1, 2)
    left.set(xlim=(0, fs / 2000), ylim=(-185, 185), yticks=range(-180, 181, 90), xlabel="frequency (kHz)")
    left.set(ylabel="phase (degrees)", title="lead of microphone 2 over 1")
    right.set(xlim=(0, fs / 2000), ylim=(0, 92), yticks=(0, 30, 60, 90), xlabel="frequency (kHz)")
    right.set(ylabel="angle (degrees)", title="angle between the columns")
    keys = [left.plot([], [], "o", color=SOURCES[k], label=f"talker {k + 1}")[0] for k in range(2)]
    figure.legend(handles=keys, loc="outside lower left", ncols=2, frameon=False)

    def draw(first: int, second: int, rt60: float) -> str:
        A = mixing((first, second), rt60)[1:-1]
        khz, unit = np.linspace(0, fs / 2000, len(A) + 2)[1:-1], A / np.linalg.norm(A, axis=1, keepdims=True)
        for k in range(2):
            left.plot(khz, np.angle(A[:, 1, k] / A[:, 0, k], deg=True), ".", color=SOURCES[k], ms=3)
        apart = np.degrees(np.arccos(np.abs(np.vecdot(unit[..., 0], unit[..., 1])).clip(0, 1)))
        right.plot(khz, apart, ".", color=INK, ms=3, clip_on=False)
        return f"The columns are within 10° of each other in {np.mean(apart < 10):.0%} of the bins."

    controls = {
        "first": slider("talker 1 (degrees)", 0, 180, 45, 15),
        "second": slider("talker 2 (degrees)", 0, 180, 135, 15),
        "rt60": choice("RT60 (s)", [0, 0.13, 0.2, 0.3]),
    }
    alt = "Each talker's phase difference is a wrapped line. Where the lines cross, the columns coincide."
    return Explorer(figure, draw, controls, alt)


def explore_error(
    responses: Mapping[float, NDArray],
    frames: Sequence[int],
    errors: Mapping,
    sounds: Callable,
    fs: int = 16000,
) -> Explorer:
    """`responses[rt60]` under the window, and `errors[rt60]` in decibels, one for each of the `frames`."""
    figure, (left, right) = canvas(1, 2)
    left.set(xlim=(-10, 520), ylim=(-70, 3), xlabel="delay (ms)", ylabel="level of h (dB)")
    right.set(xscale="log", ylim=(-36, 5), xlabel="frame N (samples)", ylabel="error of (1) (dB)")
    right.set_xticks(frames[::2], map(str, frames[::2]))
    right.minorticks_off()
    for rt60, curve in errors.items():
        right.plot(frames, curve, "-", color=PALE)
        right.text(frames[-1] * 1.15, curve[-1], f"{rt60:g} s", color=GREY, va="center")
    right.set_xlim(frames[0] / 1.2, frames[-1] * 2.6)

    @cache
    def level(rt60: float) -> NDArray:
        energy = np.add.reduceat(responses[rt60] ** 2, np.arange(0, len(responses[rt60]), fs // 500))
        return decibels(energy / energy.max())

    def draw(rt60: float, N: int) -> str:
        error = errors[rt60][frames.index(N)]
        left.axvspan(0, 1000 * N / fs, color=RED, alpha=0.15, lw=0)
        left.plot(2 * np.arange(len(level(rt60))), level(rt60), color=INK, lw=1)
        left.set_title(f"shaded: one frame of {1000 * N / fs:g} ms")
        right.plot(frames, errors[rt60], color=INK)
        right.plot(N, error, "o", color=RED, ms=10)
        return f"The error is {error:.1f} dB: {100 * 10 ** (error / 10):.3g}% of the microphone's energy."

    controls = {"rt60": choice("RT60 (s)", list(errors), 0.3), "N": choice("frame N (samples)", frames, 1024)}
    alt = "A room's decay against one frame, and an error that falls with frame length and rises with RT60."
    return Explorer(figure, draw, controls, alt, sounds=sounds, fs=fs)
