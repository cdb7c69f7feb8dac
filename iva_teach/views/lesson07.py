"""The pictures of lesson 07: a fitted prior, the minima of Q, and the valley of ρλ."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from ..experiments.demonstrations import slices_of_bound
from .explorer import Explorer, slider
from .plots import decibels, draw_spectrogram
from .style import GREY, INK, PALE, RED, SKY, Picture, canvas, picture, styled

Pair = tuple[NDArray, NDArray]  # λ and ρ


def plot_fit(power: NDArray, fitted: NDArray, lam: NDArray, seconds: float) -> Picture:
    """|y|² and the fitted ρλ, both (F, T), beside the spectra `lam` (I, F)."""
    figure, (data, model, spectra) = canvas(1, 3, 3.4, sharey=True, width_ratios=[3, 3, 2])
    for axes, values, title in ((data, power, "the talker, |y|²"), (model, fitted, "the fitted scales, ρλ")):
        draw_spectrogram(axes, values, seconds, top_db=decibels(power.max()) - 5)
        axes.set(title=title, xlabel="time (s)")
    for i, (spectrum, colour) in enumerate(zip(lam, cycle((RED, SKY, INK, GREY))), start=1):
        kilohertz = np.linspace(0, 8, len(spectrum))
        spectra.plot(decibels(spectrum), kilohertz, "-", color=colour, lw=1.2, label=f"i = {i}")
    data.set_ylabel("frequency (kHz)")
    spectra.set(title="the spectra, λ", xlabel="level (dB)")
    spectra.legend(loc="lower left", handlelength=0.8)
    return picture(figure, "A spectrogram of speech, and the prior's copy: two spectra under a varying gain.")


def explore_slices(q: NDArray, pi: NDArray, lam: NDArray, rho: NDArray) -> Explorer:
    """Q along π₁, one λ and one ρ of the first of two components, with (10)–(12) marked."""
    figure, panels = canvas(1, 3, 3.3, sharey=True)
    grids = np.linspace(0.05, 0.97, 50), np.geomspace(0.05, 100, 50), np.geomspace(0.05, 100, 50)
    labels = ("mixture coefficient π₁", "scale λ of bin 1", "gain ρ of frame 1")
    for axes, grid, label in zip(panels, grids, labels):
        axes.set(xlabel=label, xscale="linear" if axes is panels[0] else "log", xlim=grid[[0, -1]])
    panels[0].set(xlim=(0, 1), ylim=(-0.04, 0.8), ylabel="Q above its minimum")

    def draw(gamma: float, click: float, owned: float) -> None:
        slices = slices_of_bound(q, (pi, lam, rho), grids, gamma, click, owned)
        for axes, grid, name, along in zip(panels, grids, ("best π₁", "best λ", "best ρ"), slices):
            least = along.heights.min()
            axes.plot(grid, along.heights - least)
            axes.plot(along.best, along.height_at_best - least, "o", color=RED, markersize=9)
            axes.set_title(f"{name} = {along.best:.2f}")

    controls = {
        "click": slider("click (dB)", 0, 20, 0),
        "owned": slider("responsibility q", 0.01, 0.99, 0.99, 0.02),
        "gamma": slider("shape γ", 0.9, 3, 1.2, 0.1),
    }
    return Explorer(figure, draw, controls, "Q along π, λ and ρ. Each update marks its curve's minimum.")


def plot_constraint(counts: NDArray) -> Picture:
    """The contours of h = −Σ N log π for two `counts` N, the line Σ π = 1, and the way downhill from it."""
    grid = np.linspace(0.05, 1.05, 120)
    heights = -counts[0] * np.log(grid) - counts[1] * np.log(grid)[:, None]
    best = counts / counts.sum()
    least = -counts @ np.log(best)
    cases = ((np.array([0.25, 0.75]), "Not the minimum"), (best, "The minimum"))
    figure, panels = canvas(1, 2, 3.6, sharey=True)
    with styled():
        for axes, (pi, verdict) in zip(panels, cases):
            descent = counts / pi  # minus the gradient of h
            levels = least + 0.4 * np.arange(-4, 7)
            axes.contour(grid, grid, heights, levels, colors=PALE, linewidths=1, linestyles="-")
            axes.contour(grid, grid, heights, [-counts @ np.log(pi)], colors=SKY, linewidths=2)
            axes.plot([0, 1], [1, 0], "-", color=INK)
            tip = pi + 0.3 * descent / np.linalg.norm(descent)
            axes.annotate("", tip, pi, arrowprops={"arrowstyle": "-|>", "color": RED, "lw": 2, "shrinkA": 0})
            axes.text(tip[0] + 0.01, tip[1], "downhill", color=RED)
            axes.plot(*pi, "o", color=INK, ms=8)
            axes.text(0.52, 0.1, "π₁ + π₂ = 1", bbox={"fc": "white", "ec": "none", "pad": 1})
            axes.set(xlim=(0, 1.05), ylim=(0, 1.05), aspect="equal", xlabel="π₁")
            axes.set_title(f"{verdict}: π = ({pi[0]:g}, {pi[1]:g})")
        panels[0].set_ylabel("π₂")
    alt = (
        "Contours of h, and the line on which the mixture coefficients sum to 1. Away from the minimum a "
        "contour crosses the line. At the minimum it only touches, and downhill is at a right angle to it."
    )
    return picture(figure, alt)


def plot_balance(A: float, B: float, gamma: float) -> Picture:
    """The two terms of g(v) = A log v + B v^(−γ/2), their sum, and its minimum."""
    v = np.geomspace(1, 200, 400)
    rising, falling = A * np.log(v), B * v ** (-gamma / 2)
    g = rising + falling
    figure, axes = canvas(height=3.3)
    with styled():
        axes.plot(v, g, "-", color=INK, label="g(v), the sum of two terms")
        axes.plot(v, rising, "--", color=RED, label="first term: rises with v")
        axes.plot(v, falling, "-.", color=SKY, label="second term: falls with v")
        axes.plot(v[g.argmin()], g.min(), "o", color=INK, ms=9)
        axes.set(xscale="log", xlim=v[[0, -1]], xlabel="scale v", ylabel="cost")
        axes.set_xticks([1, 3, 10, 30, 100], ["1", "3", "10", "30", "100"])
        axes.minorticks_off()
        axes.legend(loc="upper center", frameon=False)
    return picture(figure, "One term rises with the scale and the other falls. Their sum has one minimum.")


def plot_turns(
    excess_at: Callable[[float, float], float],
    paths: Mapping[str, Sequence[Pair]],
    excess: Mapping[str, Sequence[float]],
    best: Pair | None = None,
) -> Picture:
    """Paths of (λ, ρ) over the contours of Q, and Q along them.

    With a `best` pair of arrays, each (λ, ρ) is drawn as its multiples (a, b) of that pair.
    """
    xlabel, ylabel, valley = "a, the factor on λ", "b, the factor on ρ", "ab = 1"
    if best is None:
        best, xlabel, ylabel, valley = (np.ones(1), np.ones(1)), "scale λ", "gain ρ", "ρλ = 1"
    figure, (plane, history) = canvas(1, 2, 3.8)
    grid = np.geomspace(1 / 16, 16, 41)
    heights = [[excess_at(a, b) for a in grid] for b in grid]
    with styled():
        plane.contour(grid, grid, heights, [1, 2, 4, 10, 20, 50], colors=PALE, linewidths=1)
        plane.plot(grid, 1 / grid, "-", color=PALE, linewidth=6)
        plane.text(0.13, 9, valley, color=INK)
        for (name, path), colour, dash in zip(paths.items(), (INK, RED), ("o-", "s--")):
            a, b = np.array([[(now / then).mean() for now, then in zip(pair, best)] for pair in path]).T
            plane.plot(a, b, dash, color=colour)
            history.plot(excess[name], dash, color=colour, label=name)
        plane.annotate("start", (a[0], b[0]), (0, 9), textcoords="offset points", ha="center")
        plane.set(xscale="log", yscale="log", xlabel=xlabel, ylabel=ylabel)
        for axis in (plane.xaxis, plane.yaxis):
            axis.set_ticks([1 / 8, 1 / 2, 2, 8], ["1/8", "1/2", "2", "8"])
        plane.minorticks_off()
        history.set(xlabel="iteration", ylabel="Q above its minimum", xticks=range(len(a)))
        history.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    alt = f"Updates in turn reach the valley {valley}. Updates at once jump back and forth over it."
    return picture(figure, alt)
