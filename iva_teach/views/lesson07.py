"""The pictures of lesson 07: a fitted model, slices through Q, and the valley of ρλ."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ..experiments.demonstrations import slices_of_bound
from .explorer import Explorer, slider
from .plots import decibels, draw_spectrogram
from .style import INK, PALE, RED, Picture, canvas, picture

Pair = tuple[NDArray, NDArray]  # λ and ρ


def plot_fit(power: NDArray, fitted: NDArray, lam: NDArray, seconds: float) -> Picture:
    """|y|² and the fitted ρλ, both (F, T), beside the spectra `lam` (I, F)."""
    figure, (data, model, spectra) = canvas(1, 3, 3.4, sharey=True, width_ratios=[3, 3, 2])
    for axes, values, title in ((data, power, "the talker, |y|²"), (model, fitted, "the model, ρλ")):
        draw_spectrogram(axes, values, seconds, top_db=decibels(power.max()) - 5)
        axes.set(title=title, xlabel="time (s)")
    for i, spectrum in enumerate(lam, start=1):
        spectra.plot(decibels(spectrum), np.linspace(0, 8, len(spectrum)), "-", lw=1.2, label=f"i = {i}")
    data.set_ylabel("frequency (kHz)")
    spectra.set(title="its spectra, λ", xlabel="level (dB)")
    spectra.legend(loc="upper right", handlelength=0.8)
    return picture(figure, "A spectrogram of speech, and the model's copy: two spectra under a varying gain.")


def explore_slices(q: NDArray, pi: NDArray, lam: NDArray, rho: NDArray) -> Explorer:
    """Q along π₁, one λ and one ρ of the first of two components, with (10)–(12) marked."""
    figure, panels = canvas(1, 3, 3.3, sharey=True)
    grids = np.linspace(0.05, 0.97, 50), np.geomspace(0.05, 100, 50), np.geomspace(0.05, 100, 50)
    for axes, grid, label in zip(panels, grids, ("weight π₁", "λ in bin 1", "ρ in frame 1")):
        axes.set(xlabel=label, xscale="linear" if axes is panels[0] else "log", xlim=grid[[0, -1]])
    panels[0].set(xlim=(0, 1), ylim=(-0.04, 0.8), ylabel="Q above its minimum")

    def draw(gamma: float, click: float, owned: float) -> None:
        slices = slices_of_bound(q, (pi, lam, rho), grids, gamma, click, owned)
        for axes, grid, name, along in zip(panels, grids, ("(10): π₁", "(11): λ", "(12): ρ"), slices):
            least = along.heights.min()
            axes.plot(grid, along.heights - least)
            axes.plot(along.best, along.height_at_best - least, "o", color=RED, markersize=9)
            axes.set_title(f"{name} = {along.best:.2f}")

    controls = {
        "gamma": slider("shape γ", 0.9, 3, 1.2, 0.1),
        "click": slider("click (dB)", 0, 20, 0),
        "owned": slider("responsibility q", 0.01, 0.99, 0.99, 0.02),
    }
    return Explorer(figure, draw, controls, "Q along π, λ and ρ. Each update marks its curve's minimum.")


def plot_turns(
    excess_at: Callable[[float, float], float],
    paths: Mapping[str, Sequence[Pair]],
    excess: Mapping[str, Sequence[float]],
    best: Pair,
) -> Picture:
    """Paths of (λ, ρ) as multiples (a, b) of the `best` pair, over the contours of Q, and Q along them."""
    figure, (plane, history) = canvas(1, 2, 3.8)
    grid = np.geomspace(1 / 16, 16, 41)
    heights = [[excess_at(a, b) for a in grid] for b in grid]
    plane.contour(grid, grid, heights, [1, 4, 10, 20, 50], colors=PALE, linewidths=1)
    plane.plot(grid, 1 / grid, "-", color=PALE, linewidth=6)
    plane.text(0.13, 9, "ab = 1", color=INK)
    for (name, path), colour, dash in zip(paths.items(), (INK, RED), ("o-", "s--")):
        a, b = np.array([[(now / then).mean() for now, then in zip(pair, best)] for pair in path]).T
        plane.plot(a, b, dash, color=colour)
        history.plot(excess[name], dash, color=colour, label=name)
    plane.annotate("start", (a[0], b[0]), (0, 9), textcoords="offset points", ha="center")
    plane.set(xscale="log", yscale="log", xlabel="a, the factor on λ", ylabel="b, the factor on ρ")
    history.set(xlabel="sweep", ylabel="Q above its minimum", xticks=range(len(a)))
    history.legend(loc="lower right", bbox_to_anchor=(1, 0.08))
    return picture(
        figure, "Updates in turn reach the valley ab = 1. Updates at once jump back and forth over it."
    )
