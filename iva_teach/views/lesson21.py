"""Pictures for lesson 21: a small network, its training, and what it does as a prior."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray

from ..experiments.intervals import interval
from .explorer import Explorer, choice
from .plots import decibels
from .style import COLOUR_MAP, GREY, INK, PALE, RED, SOURCES, Picture, canvas, picture, styled

DECIBELS = Normalize(-35, 10)


def _paint_bands(axes: Axes, powers: NDArray) -> None:
    C, T = powers.shape
    look: Any = {"origin": "lower", "aspect": "auto", "interpolation": "nearest"}
    axes.imshow(decibels(powers), COLOUR_MAP, DECIBELS, extent=(0, T, 0.5, C + 0.5), **look)


def _paint_example(figure: Figure, panels: Sequence[Axes], u: NDArray, r: NDArray) -> None:
    """The leaky powers in the first panel, and the clean ones in the last."""
    leaky = 10**u
    C, T = u.shape
    _paint_bands(panels[0], leaky)
    _paint_bands(panels[-1], r * leaky.mean(axis=0))
    panels[0].set(title="with a leak", ylabel="band")
    panels[-1].set_title("clean")
    for axes in panels:
        axes.set(xlabel="frame", xlim=(0, T), ylim=(0.5, C + 0.5), yticks=[1, C // 2, C])
    figure.colorbar(ScalarMappable(DECIBELS, COLOUR_MAP), ax=panels, label="power (dB)", pad=0.02)


def plot_example(u: NDArray, r: NDArray) -> Picture:
    """The band powers behind the inputs `u` and the targets `r`, both (C, T)."""
    figure, panels = canvas(1, 2, 2.8, sharey=True)
    with styled():
        _paint_example(figure, panels, u, r)
    alt = "A talker's band powers with a leak, and without. The leak fills many of the dark gaps."
    return picture(figure, alt)


def plot_network() -> Picture:
    """Three columns of units, with values going forwards and gradients coming back."""
    figure, axes = canvas(height=3.4)
    columns = [[(x, y - (count - 1) / 2) for y in range(count)] for x, count in enumerate((4, 6, 4))]
    box = {"facecolor": "white", "edgecolor": GREY}
    names = ("16 inputs u\nthe leaky frame", "32 hidden units h", "16 answers z\nthe log of each factor")
    with styled():
        for left, right in pairwise(columns):
            for start, end in product(left, right):
                axes.plot(*zip(start, end), "-", color=PALE, lw=1)
        for x, (column, name) in enumerate(zip(columns, names)):
            axes.plot(*zip(*column), "o", ls="", color=INK, mfc="white", ms=16)
            axes.text(x, 3.2, name, ha="center", va="bottom")
        for middle, label in ((0.5, "tanh(Mu + b)"), (1.5, "Nh + d")):
            axes.text(middle, 0, label, ha="center", va="center", bbox=box)
        axes.annotate("", (2.38, 0), (2.08, 0), arrowprops={"arrowstyle": "->", "color": INK})
        axes.text(2.4, 0, "loss", va="center")
        axes.annotate("", (0, -3.3), (2.5, -3.3), arrowprops={"arrowstyle": "->", "color": RED, "lw": 2})
        axes.text(1.25, -3.6, "values go to the right, and gradients come back", ha="center", va="top")
        axes.set(xlim=(-0.35, 2.7), ylim=(-4.4, 4.6))
        axes.set_axis_off()
    alt = "A network: every input is joined to every hidden unit, and every hidden unit to every answer."
    return picture(figure, alt)


def explore_training(
    u: NDArray,
    r: NDArray,
    answers: Mapping[int, NDArray],
    losses: Mapping[str, Sequence[float]],
    copying: float,
) -> Explorer:
    """`answers[count]` is z (C, T) after that many steps, and each of `losses` has a value for each count."""
    counts = list(answers)
    figure, grid = canvas(2, 3, 4.6, height_ratios=(1.1, 1))
    for axes in grid[1]:
        axes.remove()
    with styled():
        _paint_example(figure, grid[0], u, r)
        grid[0, 1].set_title("the network's variances")
        chart = figure.add_subplot(grid[0, 0].get_gridspec()[1, :])
        curves = [chart.plot(values, marker="o", ms=4, label=name)[0] for name, values in losses.items()]
        chart.axhline(copying, color=GREY, ls=":", label="copying, held out")
        chart.set_xticks(range(len(counts)), map(str, counts))
        chart.set(xlabel="steps of training", ylabel="mean loss")
        chart.set(xlim=chart.get_xlim(), ylim=chart.get_ylim())
        chart.legend(ncols=3, frameon=False, loc="upper right")
        for (
            curve
        ) in curves:  # they have set the limits and the key; `draw` shows them only as far as the count
            curve.remove()

    def draw(count: int) -> str:
        place = counts.index(count)
        _paint_bands(grid[0, 1], np.mean(10**u, axis=0) * np.exp(answers[count]))
        for curve, values in zip(curves, losses.values()):
            colour, dashes = curve.get_color(), curve.get_linestyle()
            chart.plot(values[: place + 1], color=colour, ls=dashes, marker="o", ms=4)
        heights = [values[place] for values in losses.values()]
        chart.plot([place] * len(heights), heights, "o", ls="", color=INK, mfc="none", ms=12, clip_on=False)
        said = "; ".join(f"{name}, {height:z.1f}" for name, height in zip(losses, heights))
        return f"Mean loss after {count} steps: {said}.".replace("-", "−")

    alt = "The network's variances between the leaky and the clean band powers, above its falling loss."
    return Explorer(figure, draw, {"count": choice("steps of training", counts)}, alt, stepped=True)


def plot_leads(leads: Mapping[str, NDArray], pairs: Sequence[Sequence[str]]) -> Picture:
    """A panel for each comparison. Its `leads` are (pair, scene), for the held-out `pairs` of talkers."""
    figure, (panels,) = canvas(1, len(leads), 3.3, sharex=True, sharey=True, squeeze=False)
    with styled():
        for axes, (rival, values) in zip(panels, leads.items()):
            axes.axvline(0, color=GREY, lw=1)
            for row, of_pair in enumerate(values):
                axes.plot(of_pair, row + np.linspace(-0.15, 0.15, len(of_pair)), "o", ls="", color=GREY, ms=5)
            mean, _, high = interval(values.ravel())
            axes.errorbar(mean, len(pairs), xerr=high - mean, fmt="D", color=RED, capsize=4)
            axes.set(title=f"over {rival}", xlabel="lead in SDR (dB)", ylim=(len(pairs) + 0.5, -0.5))
        panels[0].set_yticks(range(len(pairs) + 1), [*map(" and ".join, pairs), "mean, 95% interval"])
    alt = f"The learnt prior's lead over {'; '.join(leads)}: a dot for each scene, and the interval."
    return picture(figure, alt)


def plot_descent(costs: Mapping[str, Sequence[float]]) -> Picture:
    """A panel for each prior. Its `costs` are J after the update and after the row update, in turn."""
    figure, panels = canvas(1, len(costs), 3.6, sharey=True)
    with styled():
        for axes, (name, values) in zip(panels, costs.items()):
            changes = np.diff(values)
            iterations = 1 + np.arange(1, len(values)) // 2
            axes.axhline(0, color=GREY, lw=1)
            axes.plot(iterations[1::2], changes[1::2], "^", ls="", color=RED, label="the prior's update")
            axes.plot(iterations[::2], changes[::2], "o", ls="", color=INK, ms=4, label="the row update")
            axes.set(title=name, xlabel="iteration")
        panels[0].set_yscale("symlog", linthresh=1)
        ticks = [-1000, -100, -10, 0, 10, 100]
        panels[0].set_yticks(ticks, [str(tick).replace("-", "−") for tick in ticks])
        panels[0].set(ylabel="change in J", ylim=(-10000, 200))
        key = panels[0].get_legend_handles_labels()
        figure.legend(*key, loc="outside lower center", ncols=2, frameon=False)
    alt = "The change in J at each step. Most late updates of the learnt prior raise it. Nothing else does."
    return picture(figure, alt)


def plot_orders(holders: Mapping[str, NDArray]) -> Picture:
    """A strip for each prior, from 0 to 8 kHz. Its `holders`, (F,), are the talkers in output 1, from 0."""
    figure, axes = canvas(height=2.6)
    look: Any = {"aspect": "auto", "interpolation": "nearest", "vmin": 0, "vmax": 1}
    with styled():
        for row, talkers in enumerate(holders.values()):
            axes.imshow(
                talkers[None], ListedColormap(SOURCES[:2]), extent=(0, 8, row + 0.4, row - 0.4), **look
            )
        axes.set_yticks(range(len(holders)), list(holders))
        axes.set(xlabel="frequency (kHz)", ylim=(len(holders) - 0.5, -0.5), title="the talker in output 1")
        key = [Patch(color=SOURCES[k], label=f"talker {k + 1}") for k in range(2)]
        figure.legend(handles=key, loc="outside right center", frameon=False)
    alt = "The talker in each bin of output 1. Under gauss it is one talker. The others swap blocks of bins."
    return picture(figure, alt)
