"""Pictures for lesson 01: clouds of samples, as they are mixed, whitened and turned."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .explorer import Explorer, choice, slider
from .style import GREY, INK, PINK, RED, SOURCES, Picture, canvas, picture

REACH = 5  # standard deviations from the centre of a scatter plot to its edge


def _frame(axes: Axes, symbol: str, title: str = "", unit: int = 1) -> None:
    limits, ticks = (-REACH * unit, REACH * unit), (-4 * unit, 0, 4 * unit)
    axes.set(xlim=limits, ylim=limits, xticks=ticks, yticks=ticks, aspect="equal")
    axes.set(xlabel=f"{symbol}₁", ylabel=f"{symbol}₂", title=title)


def _cloud(axes: Axes, pair: NDArray, directions: NDArray | None = None, unit: int = 1) -> None:
    """About 6000 samples of `pair`, and an arrow for each talker along its column of `directions`."""
    axes.plot(*pair[:, :: max(1, pair.shape[1] // 6000)], ".", color=GREY, ms=3, mew=0, alpha=0.5)
    for k, (dx, dy) in enumerate(() if directions is None else 3.5 * directions.T):
        axes.arrow(0, 0, dx, dy, width=0.06 * unit, head_width=0.35 * unit, color=SOURCES[k], zorder=3)
        axes.text(1.28 * dx, 1.28 * dy, str(k + 1), color=SOURCES[k], weight="bold", ha="center", va="center")


def plot_clouds(clouds: Mapping[str, tuple[str, NDArray, NDArray | None]], alt: str) -> Picture:
    """A scatter plot for each title, from its symbol, its samples (2, L) and its arrows (2, 2) or None."""
    figure, row = canvas(1, len(clouds), 3.9 if len(clouds) < 3 else 3.3)
    for axes, (title, (symbol, pair, directions)) in zip(row, clouds.items()):
        unit = max(1, round(pair.std(axis=1).max()))
        _frame(axes, symbol, title, unit)
        _cloud(axes, pair, directions, unit)
    return picture(figure, alt)


def plot_instants(s: NDArray, x: NDArray) -> Picture:
    """A few numbered samples (2, L) of the sources and the microphones, and the line of each lone talker."""
    figure, row = canvas(1, 2, 3.9)
    for axes, symbol, title, points in zip(row, "sx", ("sources", "microphone signals"), (s, x)):
        _frame(axes, symbol, title)
        axes.set(xticks=range(-4, 5, 2), yticks=range(-4, 5, 2))
        for k in range(2):
            alone = points[:, np.flatnonzero(s[1 - k] == 0)[0]]
            axes.axline((0, 0), tuple(alone), color=SOURCES[k], ls="-", label=f"talker {k + 1} alone")
        axes.plot(*points, "o", color=INK, mfc="white", ms=16)
        for n, (across, up) in enumerate(points.T):
            axes.text(across, up, str(n + 1), size=11, ha="center", va="center_baseline")
    figure.legend(handles=row[0].get_legend_handles_labels()[0], loc="outside right center", fontsize=11)
    alt = (
        "Five numbered samples. As sources, the first four lie on the two axes. At the microphones they lie "
        "on two slanting lines, one for each talker. The fifth, in which both speak, lies on neither."
    )
    return picture(figure, alt)


def plot_halves(whitened: Mapping[str, NDArray]) -> Picture:
    """A scatter plot of each whitened mixture (2, L), with a colour for each half of the recording."""
    figure, row = canvas(1, len(whitened), 3.6)
    halves = {"first half": INK, "second half": PINK}
    for axes, (title, z) in zip(row, whitened.items()):
        _frame(axes, "z", title)
        for half, colour in zip(np.array_split(z, 2, axis=1), halves.values()):
            axes.plot(*half[:, :2000], ".", color=colour, ms=3, mew=0, alpha=0.6)
    keys = [row[0].plot([], [], "o", color=colour, label=label)[0] for label, colour in halves.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False, fontsize=11)
    alt = (
        "Whitened Gaussian mixtures. With constant variances both halves of the recording are the same disc. "
        "With variances that change together they are a large disc and a small one. With variances that "
        "change differently they are two ellipses, which form a tilted cross."
    )
    return picture(figure, alt)


def explore_whitening(s: NDArray, whitener: Callable[[NDArray], NDArray], fs: int = 16000) -> Explorer:
    """The columns of A turn. `whitener(x)` is the matrix that whitens x."""
    figure, (left, right) = canvas(1, 2, 3.9)
    _frame(left, "x", "microphone signals")
    _frame(right, "z", "whitened")

    def mix(first: float, second: float) -> tuple[NDArray, NDArray]:
        angles = np.radians([first, second])
        A = np.array([np.cos(angles), np.sin(angles)])
        return A, whitener(A @ s) @ A

    def draw(first: float, second: float) -> str:
        A, B = mix(first, second)
        _cloud(left, A @ s, A)
        _cloud(right, B @ s, B)
        one, two = np.degrees(np.arctan2(B[1], B[0]))
        return (
            f"After whitening, the arms are {(two - one) % 360:.0f}° apart, and arm 1 points to {one:z.0f}°."
        )

    def sounds(first: float, second: float) -> dict[str, NDArray]:
        return dict(zip(("whitened z₁", "whitened z₂"), mix(first, second)[1] @ s))

    controls = {"first": slider("column a₁ (degrees)", 0, 80, 0, 5)}
    controls["second"] = slider("column a₂ (degrees)", 90, 170, 90, 5)
    alt = "Two crosses of samples, before and after whitening, with an arrow along each talker's arm."
    return Explorer(figure, draw, controls, alt, sounds=sounds, fs=fs, plays="the whitened pair")


def explore_rotation(
    whitened: Mapping[str, NDArray], rotation: Callable, contrast: Callable, fs: int = 16000
) -> Explorer:
    """Turn any of the `whitened` mixtures by `rotation(degrees)`, beside the cost `contrast(y)`."""
    angles = np.arange(0, 181, 2)
    curves = {kind: [contrast(rotation(a) @ z) for a in angles] for kind, z in whitened.items()}
    figure, (left, right) = canvas(1, 2, 3.9, width_ratios=(1, 1.3))
    _frame(left, "y", "outputs")
    right.set(xlim=(0, 180), ylim=(1.05, 1.8), xticks=range(0, 181, 45), title="cost")
    right.set(xlabel="rotation θ (degrees)", ylabel="J(θ)")

    def draw(theta: int, kind: str) -> str:
        y = rotation(theta) @ whitened[kind]
        _cloud(left, y)
        right.plot(angles, curves[kind], color=INK)
        right.plot(theta, contrast(y), "o", color=RED, ms=10, clip_on=False)
        return f"J = {contrast(y):.3f}. The correlation of y₁ and y₂ is {np.corrcoef(y)[0, 1]:z.3f}."

    def sounds(theta: int, kind: str) -> dict[str, NDArray]:
        return dict(zip(("output y₁", "output y₂"), rotation(theta) @ whitened[kind]))

    controls = {"theta": slider("rotation θ (degrees)", 0, 179, 0), "kind": choice("sources", list(whitened))}
    alt = "A cross of output samples, beside a curve of the cost with two valleys that lie 90 degrees apart."
    return Explorer(figure, draw, controls, alt, sounds=sounds, fs=fs)
