"""The pictures of lesson 15: the frame-length dilemma, one step's bound, and the leak itself."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..acoustics.stft import STFT
from ..methods.filters import apply_filters, to_filters
from ..methods.leak import LeakCanceller
from .explorer import Explorer, choice
from .plots import decibels
from .style import GREY, INK, PALE, SOURCES, Picture, canvas, picture

FS, MARGIN, GROUP = 16000, 16000, 64  # the silence around a click, and the samples behind a plotted point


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


def _click(response: NDArray, audio: NDArray) -> NDArray:
    """`response` (M, taps) amid silence, coloured so that microphone 1 has the spectrum of `audio` there."""
    click, stft = np.pad(response, ((0, 0), (MARGIN, MARGIN)))[:, : 2 * MARGIN], STFT(512)
    speech, room = (np.sum(np.abs(stft.forward(sound[0])) ** 2, axis=-1) for sound in (audio, click))
    colour = to_filters(np.sqrt(speech / room)[:, None, None] * np.eye(len(click)))
    return apply_filters(colour, click)


def _click_power(filters: NDArray, click: NDArray) -> NDArray:
    """The outputs' power over time, (K, points), for a `click` at the microphones."""
    return (apply_filters(filters, click) ** 2).reshape(len(filters), -1, GROUP).mean(-1)


def explore_leak(filters: NDArray, alone: Sequence[NDArray], responses: Sequence[NDArray]) -> Explorer:
    """Leak cancellation from `filters`, given each talker's own recording and room response, (M, samples)."""
    figure, panels = canvas(1, 2, 3.7, sharey=True)
    lag = (np.arange(0, 2 * MARGIN, GROUP) + GROUP / 2 - MARGIN) * 1000 / FS
    before = np.array([apply_filters(filters, audio) for audio in alone])  # (talker, output, sample)
    home = np.var(before[0], axis=-1).argmax()
    homes = home, 1 - home  # each talker's output
    clicks = [_click(response, audio) for response, audio in zip(responses, alone)]
    tops = [_click_power(filters, h)[k].max() for h, k in zip(clicks, homes)]
    for axes, h, k, top in zip(panels, clicks, homes, tops):
        leak = decibels(_click_power(filters, h)[1 - k] / top)
        axes.fill_between(lag, -100, leak, color=PALE, linewidth=0, label="leak before")
        axes.set(xlim=(-250, 350), ylim=(-70, 5), xlabel="time after the click (ms)")
    panels[0].set_ylabel("level (dB)")

    @lru_cache(maxsize=4)
    def learn(frame: int, n_taps: int, sweeps: int) -> tuple[NDArray, NDArray]:
        canceller = LeakCanceller(np.sum(alone, axis=0), filters, frame, n_taps)
        for _ in range(sweeps):
            canceller.sweep()
        learnt = canceller.filters()
        return learnt, np.array([apply_filters(learnt, audio) for audio in alone])

    def draw(**values: int) -> str:
        learnt, after = learn(**values)
        for talker, (axes, h, k, top) in enumerate(zip(panels, clicks, homes, tops)):
            level = decibels(_click_power(learnt, h) / top)
            axes.plot(lag, level[k], "-", color=INK, linewidth=1, label="own output")
            axes.plot(lag, level[1 - k], "-", color=SOURCES[talker], linewidth=1.5, label="leak now")
            axes.set_title(f"a click from talker {talker + 1}")
            axes.legend(loc="upper right", handlelength=1, frameon=False)
        old, new = (
            decibels(y[[1, 0], homes].var(-1) / y[[0, 1], homes].var(-1)).mean() for y in (before, after)
        )
        return (
            f"With speech, the leak averaged {old:.0f} dB against the wanted talker, and is now {new:.0f} dB."
        )

    def sounds(**values: int) -> dict[str, NDArray]:
        after = learn(**values)[1]
        return {
            "talker 1's output": after[:, home].sum(0),
            "its leak before, raised 12 dB": 4 * before[1, home],
            "its leak now, raised 12 dB": 4 * after[1, home],
        }

    controls = {
        "frame": choice("short frame N", [256, 512, 1024, 2048, 4096, 8192], 1024),
        "n_taps": choice("filter taps L", [512, 1024, 2048, 4096, 8192, 16384], 8192),
        "sweeps": choice("sweeps", [0, 1, 2, 5, 10, 20], 10),
    }
    alt = "Each talker's impulse response to its own output and to the other. The sweeps lower the second."
    return Explorer(figure, draw, controls, alt, "Run", sounds)
