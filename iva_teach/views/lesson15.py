"""The pictures of lesson 15: the frame-length dilemma, one step's bound, and the leak itself."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from numpy.typing import NDArray

from ..experiments.leak_study import MILLISECONDS, LeakStudy
from .explorer import Explorer, choice
from .plots import decibels
from .style import GREY, INK, PALE, SOURCES, Picture, canvas, picture


def plot_dilemma(frames: Sequence[int], sirs: Mapping[str, Sequence[float]]) -> Picture:
    """A labelled curve of SIR against the frame length for each way of finding W."""
    figure, axes = canvas(height=3)
    for label, values in sirs.items():
        axes.plot(frames, values, marker="o", label=label)
    axes.set(xscale="log", xlabel="frame length N (samples)", ylabel="mean SIR (dB)")
    axes.set_xticks(frames, map(str, frames))
    axes.minorticks_off()
    axes.legend()
    return picture(figure, "The oracle's SIR rises with the frame length. The blind SIR peaks and collapses.")


def plot_step(ratios: NDArray, costs: NDArray, bounds: NDArray) -> Picture:
    """The change in C and in its bound, against the step as a multiple of the best one."""
    figure, axes = canvas(height=3)
    axes.plot(ratios, costs, label="the cost C")
    axes.plot(ratios, bounds, label="its bound")
    axes.plot(0, 0, "o", color=INK)
    axes.axvline(1, color=GREY, linewidth=1)
    axes.set(xlabel="step, as a multiple of μ", ylabel="change")
    axes.legend(loc="upper center")
    return picture(figure, "A parabola touches the cost at no step, lies above it, and is lowest at μ.")


def explore_leak(filters: NDArray, alone: Sequence[NDArray], responses: Sequence[NDArray]) -> Explorer:
    """Leak cancellation from `filters`, given each talker's own recording and room response, (M, samples)."""
    study = LeakStudy(filters, alone, responses)
    before, after = study.before, lru_cache(maxsize=4)(study.after)
    figure, panels = canvas(1, 2, 3.7, sharey=True)
    for axes, (_, leak) in zip(panels, decibels(before.clicks)):
        axes.fill_between(MILLISECONDS, -100, leak, color=PALE, linewidth=0, label="leak before")
        axes.set(xlim=(-250, 350), ylim=(-70, 5), xlabel="time after the click (ms)")
    panels[0].set_ylabel("level (dB)")

    def draw(**values: int) -> str:
        now = after(**values)
        for talker, (axes, (own, leak)) in enumerate(zip(panels, decibels(now.clicks))):
            axes.plot(MILLISECONDS, own, "-", color=INK, linewidth=1, label="own output")
            axes.plot(MILLISECONDS, leak, "-", color=SOURCES[talker], linewidth=1.5, label="leak now")
            axes.set_title(f"a click from talker {talker + 1}")
            axes.legend(loc="upper right", handlelength=1, frameon=False)
        return (
            f"With speech, the leak averaged {before.mean_db:.0f} dB against the wanted talker, "
            f"and is now {now.mean_db:.0f} dB."
        )

    def sounds(**values: int) -> dict[str, NDArray]:
        (wanted, _), (_, leak) = after(**values).speech
        return {
            "talker 1's output": wanted + leak,
            "its leak before, raised 12 dB": 4 * before.speech[1, 1],
            "its leak now, raised 12 dB": 4 * leak,
        }

    controls = {
        "frame": choice("short frame N", [256, 512, 1024, 2048, 4096, 8192], 1024),
        "n_taps": choice("filter taps L", [512, 1024, 2048, 4096, 8192, 16384], 8192),
        "sweeps": choice("sweeps", [0, 1, 2, 5, 10, 20], 10),
    }
    alt = "Each talker's impulse response to its own output and to the other. The sweeps lower the second."
    return Explorer(figure, draw, controls, alt, "Run", sounds)
