"""Pictures for lesson 02: the room, tones, frames, and how well one matrix for each bin describes a room."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike, NDArray

from ..acoustics.stft import STFT
from .explorer import Explorer, choice, slider
from .plots import decibels, draw_spectrogram
from .style import GREY, INK, PALE, RED, SOURCES, Picture, canvas, picture, styled


def _direction(degrees: ArrayLike) -> NDArray:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def _arrow(axes: Axes, start: ArrayLike, end: ArrayLike, colour: str, gap: float = 0, **look: Any) -> None:
    """An arrow that stops `gap` points short of `end`."""
    style = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": gap, **look}
    axes.annotate("", tuple(np.asarray(end)), tuple(np.asarray(start)), arrowprops=style)


def _mark_angle(axes: Axes, corner: NDArray, radius: float, degrees: float) -> None:
    arc = corner[:, None] + radius * _direction(np.linspace(0, degrees))
    axes.plot(arc[0], arc[1], "-", color=INK, lw=1)
    _write(axes, corner + 1.3 * radius * _direction(degrees / 2), "θ")


def _write(axes: Axes, place: ArrayLike, words: str, colour: str = INK, ha: str = "center") -> None:
    across, up = np.asarray(place)
    axes.text(across, up, words, color=colour, ha=ha, va="center", size=12)


def _draw_plan(axes: Axes) -> None:
    """The default `Room`, to scale, with the talkers of the demo scene."""
    width, depth = 4.45, 3.55
    centre = np.array([width, depth]) / 2
    axes.add_patch(Rectangle((0, 0), width, depth, fill=False, ec=INK, lw=3))
    axes.set(xlim=(-0.05, width + 0.05), ylim=(-0.3, depth + 0.1), title="the room, seen from above")
    axes.plot([0.65, width - 0.45], [centre[1]] * 2, ":", color=GREY, lw=1)
    _write(axes, (width - 0.25, centre[1]), "0°")
    _write(axes, (0.35, centre[1]), "180°")
    axes.plot(centre[0] + np.array([-0.05, 0.05]), [centre[1]] * 2, "o", color=INK, ms=6)
    _write(axes, centre + (0, -0.35), "microphones 1 and 2,\n10 cm apart")
    _mark_angle(axes, centre, 0.45, 45)
    for k, (angle, side, ha) in enumerate([(45, 0.17, "left"), (135, -0.17, "right")]):
        talker = centre + _direction(angle)
        axes.plot(*talker, "o", color=SOURCES[k], ms=14)
        _write(axes, talker + (side, 0), f"talker {k + 1}\nat {angle}°", ha=ha)
        _arrow(axes, talker, centre, SOURCES[k], gap=7)
    talker = centre + _direction(45)
    mirrored = np.array([talker[0], 2 * depth - talker[1]])
    bounce = centre + (mirrored - centre) * (depth - centre[1]) / (mirrored[1] - centre[1])
    axes.plot(*np.column_stack([talker, bounce]), "--", color=SOURCES[0], lw=1.5)
    _arrow(axes, bounce, centre, SOURCES[0], gap=7, ls="--", lw=1.5)
    _write(axes, (2.9, 3.2), "an echo", ha="left")
    _write(axes, centre + (-0.5, 0.25), "direct path, 1 m", ha="right")
    _write(axes, (width / 2, -0.2), f"{width} m by {depth} m", GREY)


def _draw_close_up(axes: Axes) -> None:
    """Parallel paths to two microphones a unit apart, and the extra length of the first."""
    first, second, towards = np.zeros(2), np.array([1.0, 0]), _direction(45)
    front = towards[0] * towards
    axes.set(xlim=(-0.45, 1.85), ylim=(-0.75, 1.69), title="close to the microphones")
    axes.plot([-0.3, 1.8], [0, 0], ":", color=GREY, lw=1)
    _arrow(axes, front + 0.9 * towards, front, SOURCES[0])
    _arrow(axes, second + 0.9 * towards, second, SOURCES[0], gap=6)
    axes.plot(*np.column_stack([front, first]), "-", color=RED, lw=4)
    axes.plot(*np.column_stack([second, front + 0.25 * _direction(135)]), "--", color=GREY, lw=1)
    axes.plot([0, 1], [0, 0], "o", color=INK, ms=11)
    _mark_angle(axes, first, 0.27, 45)
    _write(axes, (0.15, 0.45), "extra path\nd cos θ", RED, "right")
    _write(axes, (1.3, 1.3), "from talker 1")
    _arrow(axes, (0, -0.14), (1, -0.14), INK, arrowstyle="<->", lw=1)
    _write(axes, (0.5, -0.24), "d")
    for m in range(2):
        _write(axes, (m, -0.4), f"microphone {m + 1}")


def draw_room() -> Picture:
    """The course's room, its convention for angles, and why one microphone leads the other."""
    figure, (left, right) = canvas(1, 2, 4.8, width_ratios=(1.25, 1))
    with styled():
        _draw_plan(left)
        _draw_close_up(right)
        for axes in (left, right):
            axes.set_aspect("equal")
            axes.set_axis_off()
    alt = (
        "Left: a room from above, with microphone 1 to the left of microphone 2 at its centre. Angles run "
        "anticlockwise from 0 degrees on the right. Talkers stand at 45 and 135 degrees, with a direct path "
        "each, and one echo bounces off a wall. Right: sound from 45 degrees reaches microphone 2 first, "
        "and travels a further d cos θ to microphone 1."
    )
    return picture(figure, alt)


def plot_tone() -> Picture:
    """A complex exponential with eight samples to a turn, in the complex plane and against time."""
    figure, (left, right) = canvas(1, 2, 3.2, width_ratios=(1, 1.7))
    n, fine = np.arange(17), np.linspace(0, 16, 200)
    tone, curve = np.exp(1j * np.pi * n / 4), np.exp(1j * np.pi * fine / 4)
    with styled():
        left.plot(curve.real, curve.imag, "-", color=PALE)
        left.plot(tone.real, tone.imag, "o", color=INK)
        for sample, point in enumerate(1.27 * tone[:8]):
            _write(left, (point.real, point.imag), str(sample))
        _arrow(left, (0, 0), (1, 0), GREY, gap=3)
        _arrow(left, (0, 0), _direction(45), RED, gap=3)
        _write(left, 0.55 * _direction(22), "ω")
        left.set(xlim=(-1.5, 1.5), ylim=(-1.5, 1.5), aspect="equal", xticks=(-1, 0, 1), yticks=(-1, 0, 1))
        left.set(xlabel="real part", ylabel="imaginary part", title="samples 0 to 7")
        right.plot(fine, curve.real, "-", color=PALE)
        right.plot(n, tone.real, "o", color=INK)
        right.set(ylim=(-1.5, 1.5), xticks=n[::2], yticks=(-1, 0, 1), xlabel="sample n", ylabel="real part")
        right.set_title("the real part is a cosine")
    alt = "Eight samples go anticlockwise round the unit circle, ω apart. Their real parts trace a cosine."
    return picture(figure, alt)


def plot_framing(audio: NDArray, N: int, fs: int = 16000) -> Picture:
    """The first five frames of mono `audio`, and the third as it is windowed and transformed."""
    figure, (left, middle, right) = canvas(1, 3, 3.1, width_ratios=(1.6, 1, 1.3))
    window, sound = STFT(N).window, audio[: 3 * N] / np.abs(audio[: 3 * N]).max()
    frame, bins = window * sound[N : 2 * N], np.arange(N // 16 + 1)
    with styled():
        left.plot(sound, "-", color=INK, lw=0.6)
        for t in range(5):
            left.plot(t * N // 2 + np.arange(N), 1.1 + window, "-", color=RED if t == 2 else PALE)
        left.axvspan(N, 2 * N, color=RED, alpha=0.12, lw=0)
        left.set(xticks=N * np.arange(4), yticks=(), xlabel="sample", title="1. cut out a frame")
        middle.plot(frame, "-", color=INK, lw=0.6)
        middle.plot(window, "-", color=RED)
        middle.set(xticks=(0, N), yticks=(), xlabel="sample in the frame", title="2. apply the window")
        strength = np.abs(np.fft.rfft(frame))[bins]
        right.vlines(bins * fs / N, 0, strength, color=INK, lw=1)
        right.plot(bins * fs / N, strength, ".", color=INK)
        right.set(yticks=(), xlabel="frequency (Hz)", ylabel="magnitude", title="3. measure each tone")
    alt = (
        "A vowel's waveform lies under five overlapping, bell-shaped windows. One frame is faded in and out "
        "by its window. Its Fourier transform has one value for each bin, with peaks at the harmonics."
    )
    return picture(figure, alt)


def plot_response(h: NDArray, fs: int = 16000) -> Picture:
    """One talker's impulse responses (2, taps): the first arrival at both microphones, then the echoes."""
    figure, (left, right) = canvas(1, 2, 3.2, width_ratios=(1, 1.5), sharey=True)
    ms, arrival = 1000 * np.arange(h.shape[1]) / fs, np.abs(h[0]).argmax()
    for m, near in enumerate(h[:, arrival - 12 : arrival + 13]):
        left.plot(ms[arrival - 12 : arrival + 13], near, marker=".", label=f"microphone {m + 1}")
    left.set(xlabel="delay (ms)", ylabel="h", title="the direct sound")
    left.locator_params(axis="x", nbins=4)
    left.legend(loc="upper right", fontsize=11)
    left.set_ylim(top=1.5 * np.abs(h).max())  # room for the legend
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
    right.set(ylabel="angle (degrees)", title="angle between the steering vectors")
    keys = [left.plot([], [], "o", color=SOURCES[k], label=f"talker {k + 1}")[0] for k in range(2)]
    figure.legend(handles=keys, loc="outside lower left", ncols=2, frameon=False, fontsize=11)

    def draw(first: int, second: int, rt60: float) -> str:
        A = mixing((first, second), rt60)[1:-1]
        khz, unit = np.linspace(0, fs / 2000, len(A) + 2)[1:-1], A / np.linalg.norm(A, axis=1, keepdims=True)
        for k in range(2):
            left.plot(khz, np.angle(A[:, 1, k] / A[:, 0, k], deg=True), ".", color=SOURCES[k], ms=3)
        apart = np.degrees(np.arccos(np.abs(np.vecdot(unit[..., 0], unit[..., 1])).clip(0, 1)))
        right.plot(khz, apart, ".", color=INK, ms=3, clip_on=False)
        return f"The steering vectors are within 10° of each other in {np.mean(apart < 10):.0%} of the bins."

    controls = {
        "first": slider("talker 1 (degrees)", 0, 180, 45, 15),
        "second": slider("talker 2 (degrees)", 0, 180, 135, 15),
        "rt60": choice("RT60 (s)", [0, 0.13, 0.2, 0.3]),
    }
    alt = "Each talker's phase lead is a wrapped line. Where the lines cross, the steering vectors coincide."
    return Explorer(figure, draw, controls, alt)


def plot_one_bin(images: Mapping[str, NDArray]) -> Picture:
    """For each title, one bin (2, T) of a source image, with the phase between the microphones removed."""
    figure, row = canvas(1, len(images), 3.6)
    for axes, (title, (first, second)) in zip(row, images.items()):
        aligned = second * np.exp(-1j * np.angle(np.vdot(first, second)))
        points = np.real([first, aligned]) / np.abs(np.real([first, aligned])).max()
        line = np.linalg.eigh(points @ points.T).eigenvectors[:, -1]
        axes.axline((0, 0), tuple(line), color=SOURCES[0], ls="-", lw=1)
        axes.plot(*points, ".", color=INK, ms=5)
        axes.set(xlim=(-1.1, 1.1), ylim=(-1.1, 1.1), xticks=(-1, 0, 1), yticks=(-1, 0, 1), aspect="equal")
        axes.set(xlabel="microphone 1", ylabel="microphone 2", title=title)
    alt = "One talker in one bin. With no walls the frames lie on a line. With echoes they scatter about it."
    return picture(figure, alt)


def explore_error(
    responses: Mapping[float, NDArray],
    frames: Sequence[int],
    errors: Mapping,
    sounds: Callable,
    fs: int = 16000,
) -> Explorer:
    """`responses[rt60]` beside a frame, and `errors[rt60]` in decibels, one for each of the `frames`.

    The curves are drawn as far as the chosen frame length, so that the widget opens without the answer.
    """
    figure, (left, right) = canvas(1, 2)
    left.set(xlim=(-10, 520), ylim=(-70, 3), xlabel="delay (ms)", ylabel="level of h (dB)")
    every = np.array(list(errors.values()))
    right.set(xscale="log", xlabel="frame N (samples)", ylabel="rank-one error (dB)")
    right.set(xlim=(frames[0] / 1.3, frames[-1] * 1.3), ylim=(every.min() - 3, max(0, every.max() + 3)))
    right.set_xticks(frames[::2], map(str, frames[::2]))
    right.minorticks_off()
    right.set_title("this room, and the others in grey")

    @cache
    def level(rt60: float) -> NDArray:
        energy = np.add.reduceat(responses[rt60] ** 2, np.arange(0, len(responses[rt60]), fs // 500))
        return decibels(energy / energy.max())

    def draw(rt60: float, N: int) -> str:
        shown = frames.index(N) + 1
        error = errors[rt60][shown - 1]
        left.axvspan(0, 1000 * N / fs, color=RED, alpha=0.15, lw=0)
        left.plot(2 * np.arange(len(level(rt60))), level(rt60), color=INK, lw=1)
        left.set_title(f"shaded: one frame of {1000 * N / fs:g} ms")
        right.plot(frames[:shown], every[:, :shown].T, ".-", color=PALE)
        right.plot(frames[:shown], errors[rt60][:shown], ".-", color=INK)
        right.plot(N, error, "o", color=RED, ms=10)
        return f"The error is {error:.1f} dB: {100 * 10 ** (error / 10):.3g}% of the recorded energy."

    controls = {"rt60": choice("RT60 (s)", list(errors), 0.3), "N": choice("frame N (samples)", frames)}
    alt = "A room's decay against one frame, and an error that falls with frame length and rises with RT60."
    return Explorer(figure, draw, controls, alt, sounds=sounds, fs=fs, plays="the two parts")
