"""Pictures for lesson 16: means that forget, and separation as time goes by."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .explorer import Explorer, choice
from .style import GREY, INK, PALE, RED, SOURCES, Picture, canvas, picture

FACTORS = (0.5, 0.7, 0.8, 0.9, 0.94, 0.97, 0.99, 0.999)
FROZEN_ALT = "Both SIRs are high until the jump. Then talker 1's collapses, while talker 2's stays high."


def _frame(axes: Axes, seconds: float, jump: float) -> None:
    axes.set(xlim=(0, seconds), ylim=(-5, 45), xlabel="time (s)", ylabel="SIR (dB)")
    axes.grid(axis="y", alpha=0.3)
    axes.axvline(jump, color=GREY, lw=1, ls="--")
    axes.text(jump - 0.2, -3, "talker 2 jumps", color=GREY, ha="right")
    for k, label in enumerate(("talker 1, who stays", "talker 2, who jumps")):
        axes.plot([], [], color=SOURCES[k], ls="-", marker="os"[k], label=label)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False)


def _tracks(axes: Axes, sir: NDArray, seconds: float) -> None:
    centres = (np.arange(sir.shape[1]) + 0.5) * seconds / sir.shape[1]
    for k, track in enumerate(sir):
        axes.plot(centres, track, color=SOURCES[k], ls="-", marker="os"[k])


def plot_tracks(sir: NDArray, seconds: float, jump: float, alt: str = FROZEN_ALT) -> Picture:
    """Each talker's SIR in equal stretches of time, (2, stretches)."""
    figure, axes = canvas()
    _frame(axes, seconds, jump)
    _tracks(axes, sir, seconds)
    return picture(figure, alt)


def plot_forgetting(z: NDArray, running_mean: Callable, factors: Sequence[float]) -> Picture:
    """The coefficients of `running_mean(z, alpha)`, and how it follows the values z."""
    figure, (left, right) = canvas(1, 2, 3.3, width_ratios=(1, 1.7))
    right.plot(z, ".", color=GREY, ms=3, alpha=0.6)
    for alpha, colour, dash in zip(factors, (RED, INK), ("-", "--")):
        left.plot(running_mean(np.eye(61)[0], alpha), color=colour, ls=dash, label=f"α = {alpha}")
        right.plot(running_mean(z, alpha), color=colour, ls=dash, lw=1.5)
    left.set(xlabel="age n of a frame", ylabel="its coefficient ω", title="how frames fade")
    right.set(xlabel="frame t", ylabel="z and its mean m", title="following a jump")
    left.legend()
    alt = "Coefficients that fall steeply give a quick, noisy mean. A slow fall gives a smooth, late one."
    return picture(figure, alt)


def plot_taps(taps: NDArray, fs: int, look_ahead_ms: float) -> Picture:
    """One output's filters (microphone, taps), with delay 0 in the middle, and the taps that are dropped."""
    delays = (np.arange(taps.shape[1]) - taps.shape[1] // 2) * 1000 / fs
    figure, panels = canvas(len(taps), 1, 3.8, sharex=True, sharey=True)
    for m, (axes, filter_taps) in enumerate(zip(panels, taps), start=1):
        axes.axvspan(delays[0], -look_ahead_ms, color=PALE, alpha=0.6, lw=0)
        axes.plot(delays, filter_taps, color=INK, lw=1)
        axes.set(xlim=(delays[0], delays[-1]), ylabel="tap")
        axes.text(0.99, 0.95, f"from microphone {m}", transform=axes.transAxes, ha="right", va="top")
    label = f"dropped: more than {look_ahead_ms:g} ms ahead"
    panels[0].text(0.01, 0.95, label, transform=panels[0].transAxes, va="top")
    panels[-1].set(xlabel="delay τ (ms)")
    alt = "The taps of one output's filters. The large ones are near delay 0, and those dropped are small."
    return picture(figure, alt)


def explore_forgetting(
    run: Callable[[float], NDArray], track: Callable, jump: int, hop_seconds: float, fs: int = 16000
) -> Explorer:
    """`run(alpha)` separates a recording with a jump at `jump` seconds, and `track` scores its outputs."""
    outputs = cache(run)
    seconds = outputs(0.94).shape[1] / fs
    figure, axes = canvas(height=3.4)
    _frame(axes, seconds, jump)

    def draw(alpha: float) -> str:
        sir = track(outputs(alpha))
        _tracks(axes, sir, seconds)
        memory = 1 / (1 - alpha)
        return f"α = {alpha}: a memory of {memory:.0f} frames, or {memory * hop_seconds:.1f} s."

    def sounds(alpha: float) -> dict[str, NDArray]:
        clips = outputs(alpha)[:, (jump - 3) * fs : (jump + 7) * fs]
        return {f"output {k}, from 3 s before the jump": clip for k, clip in enumerate(clips, start=1)}

    alt = "Each talker's SIR against time. That of the talker who stays falls at the jump, and climbs back."
    controls = {"alpha": choice("forgetting factor α", FACTORS, 0.94)}
    return Explorer(figure, draw, controls, alt, button="Run", sounds=sounds, fs=fs)


def plot_wandering(times: NDArray, costs: Sequence[float], batch: float) -> Picture:
    """The cost of the online W at `times`, above that of the batch W."""
    figure, axes = canvas(height=3.2)
    axes.plot(times, costs, "o-", color=INK, label="the online W")
    rose = np.diff(costs, prepend=np.inf) > 0
    axes.plot(times[rose], np.array(costs)[rose], "^", color=RED, ms=11, label="J rose")
    axes.axhline(batch, color=GREY, ls="--", label="the batch W")
    axes.set(xlabel="audio heard so far (s)", ylabel="batch cost J")
    axes.legend()
    return picture(figure, "The online cost falls at first, then wanders up and down above the batch cost.")
