"""The pictures of lesson 08: the tangent of (13), MM on one number, and the guard for γ above 2."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..derivation.tangent import tangent_bound
from .explorer import Explorer, slider
from .style import GREY, INK, PALE, RED, SKY, Picture, canvas, picture, styled

OfFilter = Callable[[float, NDArray, float], float]  # a function of w, x and γ


@styled()
def plot_parabolas() -> Picture:
    """|y|, and the parabolas that touch it at |ŷ| = 2 and at |ŷ| = ½."""
    figure, panels = canvas(1, 2, 3.2, sharey=True)
    y = np.linspace(-4, 4, 401)
    for axes, y_hat, name, formula in zip(panels, (2, 0.5), ("2", "½"), ("¼ |y|² + 1", "|y|² + ¼")):
        bound = tangent_bound(y**2, y_hat**2, 1)
        axes.fill_between(y, np.abs(y), bound, color=SKY, alpha=0.2)
        axes.plot(y, np.abs(y), label="|y|")
        axes.plot(y, bound, label=formula)
        axes.plot([-y_hat, y_hat], [y_hat, y_hat], "o", color=INK)
        axes.set(xlim=(-4, 4), ylim=(0, 5), xlabel="output y", title=f"touching at |ŷ| = {name}")
        axes.legend(loc="upper center")
    alt = "The V of |y|, twice. A wide parabola touches it at ±2, and a narrow one at ±½. Both lie above it."
    return picture(figure, alt)


@styled()
def plot_step(w: NDArray, cost: NDArray, bound: NDArray, w_hat: float) -> Picture:
    """One MM step from `w_hat`, on a cost and its auxiliary function, both given on the grid `w`."""
    figure, axes = canvas(height=3.4)
    axes.plot(w, cost, label="cost J")
    axes.plot(w, bound, label="auxiliary function B")
    lowest = bound.argmin()
    points = [(w_hat, np.interp(w_hat, w, cost)), (w[lowest], bound[lowest]), (w[lowest], cost[lowest])]
    names, offsets = ("B(ŵ) = J(ŵ)", "B(w⁺)", "J(w⁺)"), ((10, -16), (-36, 14), (10, -16))
    for point, name, offset in zip(points, names, offsets):
        axes.plot(*point, "o", color=INK, markersize=8)
        axes.annotate(f"{name} = {point[1]:.2f}", point, offset, textcoords="offset points", fontsize=12)
    axes.plot([w[lowest]] * 2, [bound[lowest], cost[lowest]], ":", color=GREY)
    axes.set(xlabel="w", ylabel="value", ylim=(cost.min() - 0.5, None))
    axes.legend(loc="upper center")
    alt = "The auxiliary function touches the cost at the current w. At its minimum the cost is lower still."
    return picture(figure, alt)


def explore_tangent() -> Explorer:
    """Both sides of (13), against |y|² and against y."""
    figure, (by_power, by_value) = canvas(1, 2, sharey=True)
    by_power.set(xlim=(0, 4), xlabel="power P = |y|²", title="a tangent in P")
    by_value.set(xlim=(-2, 2), xlabel="output y", title="a parabola in y")
    y = np.linspace(-2, 2, 401)

    def draw(gamma: float, y_hat: float) -> str:
        curve, bound = np.abs(y) ** gamma, tangent_bound(y**2, y_hat**2, gamma)
        for axes, x, part, touch in (
            (by_power, y**2, y >= 0, [y_hat**2]),
            (by_value, y, slice(None), [-y_hat, y_hat]),
        ):
            axes.fill_between(x[part], curve[part], bound[part], color=SKY if gamma <= 2 else RED, alpha=0.2)
            axes.plot(x[part], curve[part], label="|y| to the power γ")
            axes.plot(x[part], bound[part], label="the tangent")
            axes.plot(touch, [y_hat**gamma] * len(touch), "o", color=INK)
        by_power.set_ylim(min(-0.5, 1.1 * bound.min()), 4)
        by_power.legend(loc="lower right")
        place = "on" if np.isclose(gamma, 2) else "above" if gamma < 2 else "below"
        slope = gamma / 2 * y_hat ** (gamma - 2)
        return f"The tangent lies {place} the curve. Its slope is {slope:.2f}."

    controls = {
        "gamma": slider("shape γ", 0.3, 4, 1, 0.1),
        "y_hat": slider("current output |ŷ|", 0.1, 1.4, 0.8, 0.05),
    }
    return Explorer(
        figure, draw, controls, "|y| to the power γ, with its tangent in |y|², which is a parabola in y."
    )


def explore_descent(J: OfFilter, mm_step: OfFilter, x: NDArray) -> Explorer:
    """The steps of `mm_step` on the cost `J` of one number w, with the bound behind the latest."""
    figure, (cost, error) = canvas(1, 2, width_ratios=[3, 2])
    cost.set(xlim=(0.2, 2.2), xlabel="w / best w", ylabel="J above its minimum")
    error.set(xlim=(-0.3, 6.3), ylim=(-1, 1), xlabel="step", ylabel="error, log(w / best w)")
    error.axhline(0, color=GREY, linewidth=1)
    grid = np.linspace(0.2, 2.2, 81)

    def draw(gamma: float, n_steps: int) -> str:
        data = x * (gamma / 2 * np.mean(np.abs(x) ** gamma)) ** (-1 / gamma)  # scaled so that the best w is 1
        path = [0.65]
        for _ in range(6):
            path.append(mm_step(path[-1], data, gamma))
        error.plot(np.log(path), "o-", color=PALE)
        path = path[: n_steps + 1]
        least, power = J(1, data, gamma), np.abs(data) ** 2
        heights = [J(w, data, gamma) - least for w in path]
        trials = np.append(grid, path[-1])
        bound = tangent_bound(np.outer(trials**2, power), path[-2] ** 2 * power, gamma).mean(1)
        bound -= 2 * np.log(trials) + least
        cost.plot(grid, [J(w, data, gamma) - least for w in grid], label="cost J")
        cost.plot(grid, bound[:-1], label="latest bound B")
        cost.plot(path, heights, "o:", color=GREY, linewidth=1)
        cost.plot([path[-1]] * 2, [bound[-1], heights[-1]], "o-", color=RED, linewidth=1)
        cost.set_ylim(min(-0.6, 1.2 * bound[-1]), max(2.2, 1.2 * max(heights)))  # wider if the steps diverge
        cost.legend(loc="upper left", bbox_to_anchor=(0.14, 1))
        error.plot(np.log(path), "o-", color=INK)
        return f"Step {n_steps} took J from {heights[-2]:z.4f} to {heights[-1]:z.4f} above its minimum."

    controls = {"gamma": slider("shape γ", 0.4, 4.2, 1, 0.1), "n_steps": slider("steps", 1, 6, 1)}
    return Explorer(
        figure, draw, controls, "A cost, the bound that touches it, and the error after each MM step."
    )


@styled()
def plot_guard(unguarded: NDArray, guarded: NDArray) -> Picture:
    """J at each iteration without and with `halve_step`."""
    figure, axes = canvas(height=3.2)
    axes.plot(guarded, label="guarded")
    axes.plot(unguarded, label="unguarded")
    rose = np.flatnonzero(np.diff(unguarded) > 0) + 1
    axes.plot(rose, unguarded[rose], "^", color=RED, markersize=8, label="J rose")
    axes.set(xlabel="iteration", ylabel="cost J", title="γ = 4", xticks=range(0, len(guarded), 2))
    axes.legend(loc="upper left", ncols=3)
    axes.margins(y=0.15)
    return picture(figure, "At γ = 4 the unguarded cost jumps up and down. The guarded cost falls steadily.")
