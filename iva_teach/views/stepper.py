"""The stepper of lesson 10: the loop, the formula just applied, what it changed, and the gap Q − J."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from ..methods.loop import Step
from .explorer import Explorer, slider
from .pipeline import draw_arrow, draw_box
from .plots import decibels
from .style import GREY, INK, PALE, RED, SOURCES, WIDTH, canvas, styled

HEIGHT = 4.1  # inches, in which all places here are given
BEFORE = "#B0B0B0"
TOP_KHZ, SHOWN_KHZ = 8, 4
BINS_IN_A_BAND = 8
START = r"At the start $\mathbf{W} = \mathbf{I}$, so each output is one microphone."


def _by_frequency(values: NDArray) -> tuple[NDArray, NDArray]:
    """Kilohertz, and the median of `values` (F,) in narrow bands, since single bins are too many to see."""
    width = BINS_IN_A_BAND if len(values) > 1000 else 1
    count = len(values) // width * width
    both = np.array([np.linspace(0, TOP_KHZ, len(values)), values])[:, :count]
    khz, medians = np.median(both.reshape(2, -1, width), axis=-1)
    return khz[khz <= SHOWN_KHZ], medians[khz <= SHOWN_KHZ]


def _counted(values: NDArray) -> tuple[NDArray, NDArray]:
    return np.arange(1, len(values) + 1), values


def _other_microphone(step: Step, k: int) -> tuple[NDArray, NDArray]:
    """The real part of c, where output k is a multiple of x_k + c x_other."""
    return _by_frequency((step.W[:, k, 1 - k] / step.W[:, k, k]).real)


class Quantity(NamedTuple):
    """One step of the loop. `curve(step, k)` gives the x and y that picture what it changes in output k."""

    symbol: str
    box: str
    formula: str
    xlabel: str
    ylabel: str
    curve: Callable[[Step, int], tuple[NDArray, NDArray]]


QUANTITIES = {
    "q": Quantity(
        "q",
        "E-step (8)",
        r"$q_{ti} = \dfrac{\pi_i\, p_{ti}}{\Sigma_l\, \pi_l\, p_{tl}}$",
        "frame",
        "q of component 1",
        lambda step, k: _counted(step.model.q[k, 0]),
    ),
    "pi": Quantity(
        "π",
        "Update π (10)",
        r"$\pi_i = \dfrac{1}{T}\, \Sigma_t\, q_{ti}$",
        "component",
        "π",
        lambda step, k: _counted(step.model.pi[k]),
    ),
    "lam": Quantity(
        "λ",
        "Update λ (11)",
        r"$\lambda_{fi} = [\, \dfrac{\gamma_i}{2}\, \Sigma_t\, q_{ti}\, (P_{ft} / \rho_{ti})^{\gamma_i/2}"
        r"\; /\; \Sigma_t\, q_{ti} \,]^{2/\gamma_i}$",
        "frequency (kHz)",
        "λ of component 1 (dB)",
        lambda step, k: _by_frequency(decibels(step.model.lam[k, 0])),
    ),
    "rho": Quantity(
        "ρ",
        "Update ρ (12)",
        r"$\rho_{ti} = [\, \dfrac{\gamma_i}{2F}\, \Sigma_f\, (P_{ft} / \lambda_{fi})^{\gamma_i/2}"
        r" \,]^{2/\gamma_i}$",
        "frame",
        "ρ of component 1 (dB)",
        lambda step, k: _counted(decibels(step.model.rho[k, 0])),
    ),
    "W": Quantity(
        "W",
        "Update W (15)–(17)",
        r"$\mathbf{V} = \dfrac{1}{T}\, \Sigma_t\, \varphi_t\, \mathbf{R}_t, \qquad "
        r"\mathbf{w} \leftarrow (\mathbf{W} \mathbf{V})^{-1} \mathbf{e}_k, \qquad "
        r"\mathbf{w} \leftarrow \mathbf{w}\, /\, \sqrt{\mathbf{w}^{\mathsf{H}} \mathbf{V} \mathbf{w}}$",
        "frequency (kHz)",
        "Re c, the gain on the\nother microphone",
        _other_microphone,
    ),
}
BOX_PLACES = dict(zip(QUANTITIES, ((x, 3.7) for x in (0.85, 2.45, 4.15, 5.85, 7.8))))


def _add_axes(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    return figure.add_axes((left / WIDTH, bottom / HEIGHT, width / WIDTH, height / HEIGHT))


def _draw_loop(sheet: Axes) -> None:
    boxes = [draw_box(sheet, QUANTITIES[name].box, place) for name, place in BOX_PLACES.items()]
    for start, end in pairwise(boxes):
        draw_arrow(sheet, start, end)
    (first, _), (last, _) = BOX_PLACES["q"], BOX_PLACES["W"]
    sheet.plot([last, last, first, first], [3.86, 4.04, 4.04, 3.93], "-", color=INK, linewidth=1)
    sheet.plot(first, 3.91, "v", color=INK, markersize=5)


def _panels(figure: Figure, name: str, trace: Sequence[Step]) -> list[Axes]:
    """Axes for one quantity of each output, with limits that suit the whole run."""
    quantity, panels = QUANTITIES[name], [_add_axes(figure, left, 0.55, 2.55, 1.85) for left in (0.9, 3.6)]
    curves = [quantity.curve(step, k) for step in trace if step.name == name for k in range(2)]
    x, y = np.concatenate(curves or [quantity.curve(trace[0], 0)], axis=1)
    fixed = {"q": (-0.1, 1.1), "pi": (0, 1), "W": (-2, 2)}
    ylim = fixed.get(name, (y.min() - 3, y.max() + 3))
    for k, axes in enumerate(panels):
        axes.set(xlabel=quantity.xlabel, ylim=ylim, title=f"output {k + 1}")
        axes.set_xlim(0, 1.03 * x.max())
        axes.locator_params(nbins=4)
        if name == "pi":
            axes.set(xlim=(0.4, x.max() + 0.6), xticks=np.unique(x))
    panels[0].set_ylabel(quantity.ylabel)
    panels[1].set_yticks([])
    return panels


def _draw_change(axes: Axes, name: str, k: int, before: Step | None, after: Step) -> None:
    if name == "q" and before:
        (frames, old), (_, new) = (QUANTITIES[name].curve(step, k) for step in (before, after))
        axes.vlines(frames, old, new, color=BEFORE, linewidth=1.5, zorder=1)
    for step, colour, is_after in ((before, BEFORE, False), (after, SOURCES[k], True)):
        if step is None:
            continue
        x, y = QUANTITIES[name].curve(step, k)
        if name == "pi":
            axes.bar(x + (0.2 if is_after else -0.2), y, 0.38, color=colour)
        elif name == "q":
            axes.plot(x, y, "o", color=colour, markersize=3 if is_after else 5)
        else:
            axes.plot(x, y, "-", color=colour, linewidth=1.3 if is_after else 3)


def _amount(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{max(value, 0):.1f}".removesuffix(".0")


def _change(symbol: str, before: float, after: float) -> str:
    fall = before - after
    if abs(fall) < 0.005:
        return f"{symbol} stayed at {after:.2f}"
    return f"{symbol} {'fell' if fall > 0 else 'rose'} by {abs(fall):.2f} to {after:.2f}"


def stepper(trace: Sequence[Step], sounds: Sequence[NDArray], sirs: Sequence[float]) -> Explorer:
    """Walk along the `trace` of a CGGMM with two sources, from before its first step.

    `sounds` (2, sample) and `sirs` are for the start and after each iteration.
    """
    period = len(QUANTITIES)
    gaps = np.array([step.bound - step.cost for step in trace])
    figure, sheet = canvas(height=HEIGHT)
    figure.set_layout_engine("none")
    with styled():
        sheet.set(position=(0, 0, 1, 1), xlim=(0, WIDTH), ylim=(0, HEIGHT))
        sheet.set_axis_off()
        _draw_loop(sheet)
        panels = {name: _panels(figure, name, trace) for name in QUANTITIES}
        gap_axes = _add_axes(figure, 6.45, 0.55, 2.5, 1.85)
        gap_axes.set(xlim=(-1.6, period - 0.4), ylim=(0, 1.15 * max(gaps.max(), 0.1)), yticks=[])
        gap_axes.set_xticks(range(-1, period), ["W", *(quantity.symbol for quantity in QUANTITIES.values())])
        gap_axes.set(title="the gap Q − J", xlabel="after the update of")
        gap_axes.spines["left"].set_visible(False)
        gap_axes.axvline(-0.5, color=GREY, linestyle=":", linewidth=1)
        sheet.add_line(Line2D([0.2, 0.5], [3.1, 3.1], color=BEFORE, linewidth=4))
        sheet.text(0.57, 3.1, "before", va="center")
        for left, colour in zip((0.2, 0.35), SOURCES):
            sheet.add_line(Line2D([left, left + 0.15], [2.88, 2.88], color=colour))
        sheet.text(0.57, 2.88, "after", va="center")

    def draw_gaps(n: int) -> None:
        """The steps of this iteration so far, and the last of the iteration before."""
        first = (n - 1) // period * period
        shown = np.arange(max(first - 1, 0), n)
        gap_axes.bar(shown - first, gaps[shown], color=[PALE] * (len(shown) - 1) + [RED])
        for place in shown.tolist():
            look: dict[str, Any] = {"color": RED, "weight": "bold"} if place == n - 1 else {"color": GREY}
            gap_axes.text(place - first, gaps[place], _amount(gaps[place]), ha="center", va="bottom", **look)

    def draw(n: int) -> str:
        step = trace[max(n - 1, 0)]  # the first E-step changes only q, so it shows the start's W and J too
        name, before = step.name if n else "W", trace[n - 2] if n > 1 else None
        for other, pair in panels.items():
            for axes in pair:
                axes.set_visible(other == name)
        for k, axes in enumerate(panels[name]):
            _draw_change(axes, name, k, before, step)
        words = QUANTITIES[name].formula if n else START
        sheet.text(WIDTH / 2 + 0.4, 3.05, words, ha="center", va="center", size=15 if n else 13)
        sir = f"SIR {sirs[n // period]:.1f} dB."
        if not n:
            return f"Before the first step. J = {step.cost:.2f}. {sir} Press Next."
        draw_box(sheet, QUANTITIES[name].box, BOX_PLACES[name], lit=True)
        draw_gaps(n)
        place = f"Iteration {step.iteration}, after {step.equation}."
        if before is None:
            return f"{place} The first Q touches J at {step.cost:.2f}. {sir}"
        changes = _change("Q", before.bound, step.bound), _change("J", before.cost, step.cost)
        return f"{place} {'. '.join(changes)}. {sir}"

    def heard(n: int) -> dict[str, NDArray]:
        return {f"output {k + 1}": audio for k, audio in enumerate(sounds[n // period])}

    alt = (
        "The loop's five steps with the current one marked, its formula, the quantity that it changed in "
        "each output before and after, and bars of the gap between Q and J."
    )
    controls = {"n": slider("steps taken", 0, len(trace), 0)}
    return Explorer(figure, draw, controls, alt, sounds=heard, stepped=True, most_frames=len(trace) + 1)
