"""Pictures for lesson 20: an array with spare microphones, and echoes predicted from past frames."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from ..acoustics.rooms import Scene
from .explorer import Explorer, choice
from .plots import decibels, draw_spectrogram, powers_and_top
from .style import GREY, INK, PALE, RED, SKY, SOURCES, Picture, canvas, picture, styled

FS = 16000
BLOCK = 128  # the samples over which an impulse response's energy is summed: 8 ms
SHOWN = slice(0, 5 * FS // 2)  # the part of a recording that a spectrogram shows


def _prepare_spectrogram(axes: Axes) -> None:
    axes.set(xlim=(0, 2.4), ylim=(0, 8), xlabel="time (s)", ylabel="frequency (kHz)")


def plot_array(scene: Scene) -> Picture:
    """The floor plan of a simulated scene with a fan, beside the spectrogram of microphone 1."""
    room = scene.room
    assert room and scene.angles and scene.noise_angle is not None
    figure, (plan, chart) = canvas(1, 2, 3.3)
    sources = [(f"talker {k + 1}", angle, SOURCES[k], "o") for k, angle in enumerate(scene.angles)]
    with styled():
        for name, angle, colour, marker in [*sources, ("fan", scene.noise_angle, GREY, "X")]:
            across, up, _ = room.position(angle) - room.centre
            plan.plot([0, across], [0, up], "-", color=PALE, lw=1)
            plan.plot(across, up, marker, color=colour, ms=12)
            plan.text(across, up + 0.1, name, ha="center")
        plan.plot(*(room.microphones - room.centre)[:, :2].T, "o", color=INK, ms=4)
        plan.text(0, -0.18, f"microphones 1 to {room.n_mics}", ha="center")
        plan.set(xlim=(-1, 1.2), ylim=(-0.3, 1.15), aspect="equal", title="from above")
        plan.set(xlabel="metres", ylabel="metres")
        (power,), top = powers_and_top([scene.mixture[0, SHOWN]], FS)
        draw_spectrogram(chart, power, 2.5, FS, top)
        _prepare_spectrogram(chart)
        chart.set_title("microphone 1")
    alt = "Two talkers and a fan around a short line of microphones, and a spectrogram that noise fills."
    return picture(figure, alt)


def explore_microphones(
    sdr: Mapping[tuple[int, int], NDArray], audio: Callable[[int, int], NDArray]
) -> Explorer:
    """`sdr[microphones, fan]` has a value for each talker, whose outputs `audio(microphones, fan)` gives.

    `fan` is the fan's level above the talkers, in dB.
    """
    counts, fans = (sorted(set(values)) for values in zip(*sdr))
    figure, (scores, *charts) = canvas(1, 3, 3.4)
    with styled():
        scores.set(xlim=(counts[0] - 0.4, counts[-1] + 0.4), xticks=counts, ylim=(-25, 17))
        scores.set(xlabel="microphones", ylabel="SDR (dB)")
        scores.axhline(0, color=PALE, lw=1, ls="-")
        for k, marker in enumerate("os"):
            scores.plot([], [], f"-{marker}", color=SOURCES[k], label=f"talker {k + 1}")
            _prepare_spectrogram(charts[k])
            charts[k].set_title(f"output for talker {k + 1}")
        scores.legend(loc="lower right", frameon=False, borderpad=0, labelspacing=0.2)

    def draw(microphones: int, fan: int) -> str:
        used = [count for count in counts if count <= microphones]
        powers, top = powers_and_top(audio(microphones, fan)[:, SHOWN], FS)
        for k, marker in enumerate("os"):
            scores.plot(used, [sdr[count, fan][k] for count in used], f"-{marker}", color=SOURCES[k])
            draw_spectrogram(charts[k], powers[k], 2.5, FS, top)
        return f"Mean SDR with {microphones} microphones: {sdr[microphones, fan].mean():z.1f} dB."

    def sounds(microphones: int, fan: int) -> dict[str, NDArray]:
        return dict(zip(("output for talker 1", "output for talker 2"), audio(microphones, fan)))

    controls = {"microphones": choice("microphones", counts), "fan": choice("fan's level (dB)", fans, 0)}
    alt = "Each talker's SDR against the number of microphones, and the spectrograms of the two outputs."
    return Explorer(figure, draw, controls, alt, sounds=sounds)


def plot_stack(microphones: int, delay: int, taps: int) -> Picture:
    """One bin as a grid of microphones by frames, with the frames that predict the current one."""
    figure, axes = canvas(height=2.3)
    oldest = delay + taps - 1
    with styled():
        for age in range(oldest + 3):
            colour = RED if age == 0 else SKY if delay <= age <= oldest else "white"
            for m in range(microphones):
                axes.add_patch(Rectangle((-age - 0.45, m + 0.58), 0.9, 0.84, fc=colour, ec=GREY))
        axes.text(-(delay + oldest) / 2, 0.4, f"the stacked past: {taps} frames", ha="center")
        axes.text(-delay / 2, 0.4, "left out", ha="center")
        axes.text(0, 0.4, "current", ha="center")
        ages = range(oldest + 3)
        axes.set_xticks([-age for age in ages], [f"t − {age}" if age else "t" for age in ages])
        axes.set(xlim=(-oldest - 2.6, 0.6), ylim=(microphones + 0.5, 0), yticks=range(1, microphones + 1))
        axes.set(xlabel="frame", ylabel="microphone")
        axes.spines[:].set_visible(False)
    alt = (
        f"A grid of {microphones} microphones by frames. The frames from t − {oldest} to t − {delay}, "
        "at all the microphones, are used to predict frame t."
    )
    return picture(figure, alt)


def _energies(response: NDArray) -> NDArray:
    """The energy in each `BLOCK` of the first half second."""
    blocks = FS // 2 // BLOCK
    return np.sum(response[: blocks * BLOCK].reshape(blocks, BLOCK) ** 2, axis=1)


def _draw_decay(axes: Axes, response: NDArray, original: NDArray, colour: str, label: str = "") -> None:
    levels = decibels(_energies(response) / _energies(original).max())
    milliseconds = (np.arange(len(levels)) + 0.5) * BLOCK * 1000 / FS
    axes.plot(milliseconds, levels, "-", color=colour, label=label)


def explore_echoes(
    response: NDArray, recorded: NDArray, result: Callable[[int, int, bool], Sequence]
) -> Explorer:
    """`response` is the room's at microphone 1, and `recorded` is that microphone's sound.

    `result(microphones, delay, weighted)` gives the output, what is left of the response, and the SDR.
    """
    figure, (decay, chart) = canvas(1, 2, 3.4)
    _, top = powers_and_top([recorded[SHOWN]], FS)
    with styled():
        _draw_decay(decay, response, response, GREY, "the room")
        decay.plot([], [], "-", color=RED, label="the room, then WPE")
        decay.set(xlim=(0, 500), ylim=(-65, 5), xlabel="time (ms)", ylabel="energy (dB)")
        decay.set_title("the response to a click")
        decay.legend(loc="upper right", frameon=False)
        _prepare_spectrogram(chart)
        chart.set_title("the output")

    def draw(microphones: int, delay: int, weighted: bool) -> str:
        output, remaining, sdr = result(microphones, delay, weighted)
        _draw_decay(decay, remaining, response, RED)
        (power,), _ = powers_and_top([output[SHOWN]], FS)
        draw_spectrogram(chart, power, 2.5, FS, top)
        change = decibels(output.var() / recorded.var())
        return f"SDR: {sdr:z.1f} dB. The output has {-change:z.1f} dB less power than microphone 1."

    def sounds(microphones: int, delay: int, weighted: bool) -> dict[str, NDArray]:
        return {"microphone 1": recorded, "the output": result(microphones, delay, weighted)[0]}

    controls = {
        "microphones": choice("microphones", [1, 2, 4], 1),
        "delay": choice("delay (frames)", [1, 2, 6], 2),
        "weighted": choice("weights", {"1 / variance": True, "all equal": False}),
    }
    alt = "The decay of a room's impulse response before and after WPE, and the output's spectrogram."
    return Explorer(
        figure, draw, controls, alt, button="Run WPE", sounds=sounds, plays="the input and output"
    )
