"""The pictures of lesson 15: frame lengths, the plan, the weights, the descent, and the leak itself."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..experiments.leak_study import FS, MILLISECONDS, LeakStudy
from .explorer import Explorer, choice
from .pipeline import draw_arrow, draw_box
from .plots import decibels
from .style import GREY, INK, PALE, SOURCES, Picture, canvas, picture, styled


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


def plot_plan() -> Picture:
    """One step as a diagram: the waveforms along the top and the left, and the weights below."""
    places = {
        "k": ("Output 1,\nwith a leak", (0.6, 2.25)),
        "minus": ("Subtract", (5.0, 2.25)),
        "new": ("Output 1,\nwith less leak", (7.9, 2.25)),
        "l": ("Output 2,\nthe other talker", (2.3, 1.35)),
        "filter": ("Long filter μe", (5.0, 1.35)),
        "short": ("STFT with\nshort frames", (0.6, 0.35)),
        "weights": ("Weights φ,\nlarge in the pauses", (2.7, 0.35)),
        "fit": ("Weighted\nleast squares", (5.0, 0.35)),
    }
    figure, axes = canvas(height=2.8)
    with styled():
        axes.set(xlim=(-0.1, 8.8), ylim=(0, 2.6))
        axes.set_axis_off()
        boxes = {name: draw_box(axes, *places[name], lit=name == "filter") for name in places}
        for route in ("k minus new", "l filter minus", "k short weights fit filter"):
            for start, end in pairwise(route.split()):
                draw_arrow(axes, boxes[start], boxes[end])
    alt = (
        "Output 2 passes through a long filter, and is subtracted from output 1. The filter is set by "
        "weighted least squares, with weights that come from a short-frame STFT of output 1."
    )
    return picture(figure, alt)


def plot_weights(S: NDArray, weights: NDArray) -> Picture:
    """The first two seconds and 2 kHz of an output's short STFT (F, T), beside the weights there."""
    hop = len(S) - 1
    part = np.s_[: hop // 4, : 2 * FS // hop]
    figure, panels = canvas(1, 2, 3.2, sharey=True)
    with styled():
        for axes, title, values in zip(panels, ("power of output 1", "weight φ"), (np.abs(S) ** 2, weights)):
            level = decibels(values[part] / values[part].max())
            image = axes.imshow(level, origin="lower", aspect="auto", extent=(0, 2, 0, 2), vmin=-50, vmax=0)
            axes.set(title=title, xlabel="time (s)")
        panels[0].set_ylabel("frequency (kHz)")
        figure.colorbar(image, label="dB below the largest", pad=0.02)
    return picture(figure, "A spectrogram and its weights, which are large wherever the spectrogram is dark.")


def plot_descent(costs: NDArray) -> Picture:
    """The cost before each step, against its value at the start."""
    figure, axes = canvas(height=2.8)
    axes.plot(costs - costs[0], "o-")
    axes.set(xlabel="steps taken (two in each sweep)", ylabel="change in the cost C")
    axes.xaxis.get_major_locator().set_params(integer=True)
    return picture(figure, "The cost falls at every step, quickly at first and then more slowly.")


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
            axes.plot(MILLISECONDS, leak, "-", color=SOURCES[talker], linewidth=1.5, label="leak after")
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
            "its leak after, raised 12 dB": 4 * leak,
        }

    controls = {
        "frame": choice("frame length N", [256, 512, 1024, 2048, 4096, 8192], 1024),
        "n_taps": choice("filter taps L", [1024, 2048, 4096, 8192, 16384], 8192),
        "sweeps": choice("sweeps", [0, 1, 2, 5, 10, 20], 10),
    }
    alt = "Each talker's impulse response to its own output and to the other. The sweeps lower the second."
    return Explorer(figure, draw, controls, alt, "Run", sounds, plays="the leak")
