"""The pictures of lesson 09: weighted covariances, a slice through (14), and the row update."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..derivation.demixing import demixing_bound
from ..experiments.demonstrations import row_updates
from .explorer import Explorer, slider
from .plots import decibels
from .style import GREY, INK, PALE, RED, SOURCES, Picture, canvas, picture, styled


@styled()
def plot_pauses(A: NDArray, s: NDArray) -> Picture:
    """The real mixture A s, with its frames weighted equally and by each source's quietness."""
    figure, panels = canvas(1, 3, 3.4, sharex=True, sharey=True)
    x, circle = A @ s, np.exp(1j * np.linspace(0, 2 * np.pi, 100))
    titles = "all frames alike", "source 1 quiet: V₁", "source 2 quiet: V₂"
    for axes, phi, title in zip(panels, [np.ones(s.shape[1]), *1 / (s**2 + 0.01)], titles):
        phi = phi / phi.mean()
        axes.scatter(*x, s=6 * phi, color=GREY, alpha=0.5, linewidths=0)
        for k, column in enumerate(A.T):
            axes.axline((0, 0), column, color=SOURCES[k], linewidth=1.5, label=f"source {k + 1}")
        axes.plot(*2 * np.linalg.cholesky(phi * x @ x.T / len(phi)) @ [circle.real, circle.imag], color=INK)
        axes.set(xlim=(-4, 4), ylim=(-4, 4), aspect="equal", title=title, xlabel="microphone 1")
    panels[0].set_ylabel("microphone 2")
    panels[0].legend(loc="upper left", handlelength=1, frameon=False, borderpad=0)
    return picture(
        figure, "Weighting the frames where one source is quiet turns the covariance to the other."
    )


@styled()
def plot_slice(Q: Callable[[float], float], Q_W: Callable[[float], float]) -> Picture:
    """Q and its bound (14) along a line through Ŵ."""
    figure, axes = canvas(height=3)
    steps = np.linspace(-0.2, 0.2, 41)
    axes.plot(steps, [Q(a) for a in steps], label="Q")
    axes.plot(steps, [Q_W(a) for a in steps], label="its bound (14)")
    axes.plot(0, Q(0), "o", color=INK)
    axes.set(xlabel="distance from Ŵ along one direction", ylabel="value")
    axes.legend(loc="upper center")
    return picture(
        figure, "The bound (14) lies above Q, and touches it with the same derivative at the current W."
    )


@styled()
def plot_direction_and_length(V: NDArray, best: NDArray) -> Picture:
    """The two steps to the best first row from Ŵ = I, for a real V (2, 2) whose `best` direction is given."""
    figure, (plane, along) = canvas(1, 2, 3.9)
    power = best @ V @ best
    circle = np.exp(1j * np.linspace(0, 2 * np.pi, 400))
    unit_ellipse = np.linalg.solve(np.linalg.cholesky(V).T, [circle.real, circle.imag])
    for level, colour in ((power, INK), (2 * power, PALE), (4 * power, PALE)):
        plane.plot(*np.sqrt(level) * unit_ellipse, "-", color=colour, linewidth=1.5)
    plane.axvline(best[0], color=RED, linestyle="--")
    plane.text(best[0] + 0.08, 0.75, "equal\ndeterminant", color=RED)
    plane.plot(*best, "o", color=INK, markersize=8)
    label = f"({best[0]:g}, {best[1]:g})".replace("-", "−")
    plane.annotate(label, best, (22, 14), textcoords="offset points", arrowprops={"arrowstyle": "-"})
    plane.set(xlim=(-2.2, 3), ylim=(-2.2, 2.2), aspect="equal", xlabel="u", ylabel="v")
    plane.set(xticks=range(-2, 4), yticks=range(-2, 3), title="the direction")

    best_c = power**-0.5
    c = best_c * np.linspace(0.2, 2.2, 101)
    along.plot(c, power * c**2 - 2 * np.log(c * abs(best[0])))
    lowest = best_c, 1 - 2 * np.log(best_c * abs(best[0]))
    along.plot(*lowest, "o", color=INK, markersize=8)
    along.annotate(f"c = {best_c:.3f}", lowest, (0, 22), textcoords="offset points", ha="center")
    along.set(xlabel="multiple c", ylabel="g", title="the length")
    alt = (
        "Left: a vertical line of equal determinant touches the smallest of several ellipses of equal "
        "weighted power. Right: along the direction of that point, g has one minimum."
    )
    return picture(figure, alt)


def explore_rows(A: NDArray, s: NDArray) -> Explorer:
    """(16) and (17) on the real mixture A s, over the contours of (14) for each row."""
    figure, panels = canvas(1, 2, 4.0)
    grid = np.linspace(-2, 2, 60)
    points = np.stack(np.meshgrid(grid, grid), axis=-1).reshape(-1, 2)
    for k, axes in enumerate(panels):
        axes.axline((0, 0), np.linalg.inv(A)[k], color=SOURCES[k], linestyle="--", linewidth=1.2)
        axes.set(xlim=(-2, 2), ylim=(-2, 2), aspect="equal", xticks=range(-2, 3), yticks=range(-2, 3))
        axes.set(xlabel="coefficient of microphone 1", ylabel="coefficient of microphone 2")

    def draw(count: int, gamma: float) -> str:
        path, V = row_updates(A @ s, gamma, count)
        for k, axes in enumerate(panels):
            moved, trials = k == (count - 1) % 2, np.tile(path[-1], (len(points), 1, 1))
            trials[:, k] = points
            with np.errstate(all="ignore"):
                bound = demixing_bound(trials, V).reshape(len(grid), -1)
            levels = np.nanmin(bound) + np.array([0.03, 0.2, 0.6, 1.5, 3])
            axes.contour(
                grid, grid, bound, levels, colors=INK if moved else PALE, linewidths=1, linestyles="-"
            )
            axes.plot(*np.outer(path[-1, 1 - k], [-9, 9]), "-", color=GREY, linewidth=3)
            axes.plot(*path[:, k].T, ".-", color=SOURCES[k], linewidth=1.5)
            axes.plot(*path[-1, k], "o", color=SOURCES[k], markersize=9, markeredgecolor=INK)
            axes.set_title(f"w{'₁₂'[k]} {'has just moved' if moved else 'is held'}")
        gains = (path[-1] @ A) ** 2
        leaks = decibels(gains[[0, 1], [1, 0]] / gains.diagonal())
        return f"The other source is at {leaks[0]:.0f} dB in output 1, and {leaks[1]:.0f} dB in output 2."

    controls = {"count": slider("row updates", 1, 30, 1), "gamma": slider("shape γ", 0.6, 2, 1, 0.1)}
    alt = "Contours of (14) for each demixing vector. An update moves one vector to its minimum."
    return Explorer(figure, draw, controls, alt, stepped=True)
