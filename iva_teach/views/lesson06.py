"""Lesson 06: Jensen's inequality, the bound against the cost, and q over a spectrogram."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .explorer import Explorer, choice, slider
from .plots import draw_spectrogram
from .style import GREY, INK, RED, SKY, Picture, canvas, picture, styled


def plot_chord() -> Picture:
    """The log, one of its chords, and its tangent at the mean."""
    ends, q, u = np.array([0.5, 6]), np.array([0.6, 0.4]), np.linspace(0.35, 7, 200)
    mean = q @ ends
    figure, axes = canvas(height=3.3)
    with styled():
        axes.plot(u, np.log(u), "-", color=INK, label="log u")
        axes.plot(ends, np.log(ends), "o--", color=RED, label="chord")
        axes.plot(u, np.log(mean) + u / mean - 1, ":", color=GREY, label="tangent at m")
        axes.plot([mean, mean], [np.log(mean), q @ np.log(ends)], "o-", color=SKY, mec=INK, lw=3)
        axes.text(mean - 0.05, np.log(mean) + 0.15, "log of the mean", ha="right")
        axes.text(mean + 0.1, q @ np.log(ends) - 0.25, "mean of the logs")
        axes.set_xticks([ends[0], mean, ends[1]], ["u₁", "m = q₁u₁ + q₂u₂", "u₂"])
        axes.legend(loc="lower right")
    return picture(figure, "The log curves above its chord, so the log of a mean exceeds the mean of logs.")


def explore_bound(cost: Callable[[float], float], bound: Callable[[float, float], float]) -> Explorer:
    """J(w) and Q(w, q₁) for a filter that is one number, against each of w and q₁."""
    gains, shares = np.geomspace(0.4, 8, 90), np.linspace(0, 1, 51)
    figure, (left, right) = canvas(1, 2, 3.9, sharey=True, width_ratios=(1.4, 1))
    with styled():
        J = np.array([cost(w) for w in gains])
        left.plot(gains, J, "-", color=INK, label="cost J")
        left.set(xscale="log", xlim=(0.4, 8), ylim=(J.min() - 1.5, J.min() + 7), xlabel="filter w")
        left.set_xticks([0.5, 1, 2, 4, 8], ["0.5", "1", "2", "4", "8"])
        left.minorticks_off()
        left.set_ylabel("cost")
        right.set(xlim=(-0.03, 1.03), xlabel="q₁")

    def draw(q_1: float, w: float) -> str:
        J, Q = cost(w), bound(w, q_1)
        left.plot(gains, [bound(gain, q_1) for gain in gains], "--", color=RED, label="bound Q")
        right.plot(shares, [bound(w, share) for share in shares], "--", color=RED)
        right.axhline(J, color=INK)
        for axes, at in ((left, w), (right, q_1)):
            axes.plot([at, at], [J, Q], "o-", color=SKY, mec=INK, lw=3, label="gap")
        left.legend(loc="lower center", ncols=3, frameon=False)
        left.set_title(f"Against w, with q₁ = {q_1:.2f}")
        right.set_title(f"Against q₁, with w = {w:.2f}")
        return f"J = {J:.3f}, Q = {Q:.3f}, gap = {Q - J:.3f}"

    controls = {
        "q_1": slider("share q₁", 0, 1, 0.2, 0.01),
        "w": slider("present filter w", 0.6, 4, 1.6, 0.05),
    }
    alt = "A cost with two valleys lies under a bound with one. Against q₁, the bound dips to touch the cost."
    return Explorer(figure, draw, controls, alt)


def explore_posterior(power: NDArray, seconds: float, posterior: Callable[[int], NDArray]) -> Explorer:
    """A spectrogram (F, T) under `posterior(n)`, the q (I, T) that n of its bins give."""
    F, T = power.shape
    edges = np.linspace(0, seconds, T + 1)
    figure, (top, bottom) = canvas(2, 1, 4.6, sharex=True, height_ratios=(1, 1.7))
    with styled():
        draw_spectrogram(bottom, power, seconds)
        bottom.set(xlim=(0, seconds), xlabel="time (s)", ylabel="frequency (kHz)")
        top.set(ylim=(0, 1), ylabel="q")

    def draw(n: int) -> str:
        q = posterior(n)[0]
        top.stairs(q, edges, fill=True, color=RED, lw=0)
        top.stairs(np.ones(T), edges, baseline=q, fill=True, color=SKY, lw=0)
        top.set_title(f"Component 1 (red, below) and 2 (blue, above), from {n} of {F} bins")
        return f"{np.sum(np.abs(q - 0.5) < 0.49)} of {T} frames are in doubt, with q between 0.01 and 0.99."

    control = choice("bins in the E-step", [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, F], 8)
    alt = "Each frame's posterior above the spectrogram of one talker. With few bins, many are in doubt."
    return Explorer(figure, draw, {"n": control}, alt)
