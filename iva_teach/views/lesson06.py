"""Lesson 06: Bayes' rule as areas, a step of MM, Jensen's inequality, its bound, and q over time."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from .explorer import Explorer, choice, slider
from .plots import draw_spectrogram
from .style import GREY, INK, RED, SKY, Picture, canvas, picture, styled


def plot_areas(pi: NDArray, p: NDArray) -> Picture:
    """Two components as rectangles of width π and height p, beside the posterior that their areas give."""
    areas = pi * p
    posterior = areas / areas.sum()
    figure, (left, right) = canvas(1, 2, 3.2, width_ratios=(1.7, 1))
    with styled():
        for i, colour in enumerate((RED, SKY)):
            middle = pi[:i].sum() + pi[i] / 2
            left.bar(middle, p[i], pi[i], color=colour, ec=INK)
            words = f"component {i + 1}\n{pi[i]:g} × {p[i]:g} = {areas[i]:.2g}"
            left.annotate(words, (middle, p[i]), (0, 5), textcoords="offset points", ha="center")
            bar = right.bar(f"component {i + 1}", posterior[i], 0.6, color=colour, ec=INK)
            right.bar_label(bar, [f"{areas[i]:.2g} / {areas.sum():.2g} = {posterior[i]:.2g}"], padding=4)
        left.set(xlim=(0, 1.05), ylim=(0, 1.3 * p.max()), xticks=[0, pi[0], 1])
        left.set(xlabel="width: the mixture coefficient πᵢ", ylabel="height: the density pᵢ")
        left.set_title("Each area is πᵢpᵢ")
        right.set(xlim=(-0.6, 1.6), ylim=(0, 1), ylabel="posterior rᵢ", title="Fractions of the total area")
    alt = (
        "Component 1 is a wide, low rectangle, and component 2 a narrow, tall one. Their areas are the "
        f"fractions {posterior[0]:.2g} and {posterior[1]:.2g} of the total."
    )
    return picture(figure, alt)


def plot_mm_step() -> Picture:
    """The cost θ², its auxiliary function θ² + (θ − 6)², and the step from 6 to 3."""
    theta = np.linspace(-1, 7.6, 200)
    figure, axes = canvas(height=3.6)
    with styled():
        axes.plot(theta, theta**2, "-", color=INK, label="cost J")
        axes.plot(theta, theta**2 + (theta - 6) ** 2, "--", color=RED, label="auxiliary function Q")
        axes.plot([3, 3], [18, 9], ":", color=GREY)
        axes.plot([6, 3, 3], [36, 18, 9], "o", color=SKY, mec=INK, ms=9)
        axes.text(6.15, 33, "1. Q touches J\n    at 36", va="top")
        axes.text(3, 23, "2. The minimum\nof Q is 18", ha="center")
        axes.text(3.2, 7.5, "3. There J is lower still, at 9", va="top")
        axes.set_xticks([0, 3, 6], ["0", "3 (new)", "6 (current)"])
        axes.set(xlim=(-1, 7.6), ylim=(-2, 56), xlabel="parameter θ", ylabel="cost")
        axes.legend(loc="upper center", ncols=2, frameon=False)
    alt = (
        "A dashed parabola Q lies above the cost J and touches it at θ = 6, at height 36. "
        "Its minimum is 18, at θ = 3, where the cost is 9."
    )
    return picture(figure, alt)


def plot_chord() -> Picture:
    """The log, its chord from 2 to 10, and its tangent at their mean under q = (0.75, 0.25)."""
    ends, q, u = np.array([2, 10]), np.array([0.75, 0.25]), np.linspace(1.3, 11, 200)
    mean = q @ ends
    log_of_mean, mean_of_logs = np.log(mean), q @ np.log(ends)
    figure, axes = canvas(height=3.6)
    with styled():
        axes.plot(u, np.log(u), "-", color=INK, label="log u")
        axes.plot(ends, np.log(ends), "o--", color=RED, label="chord")
        axes.plot(u, log_of_mean + (u - mean) / mean, ":", color=GREY, label="tangent at m")
        axes.plot([mean, mean], [log_of_mean, mean_of_logs], "o-", color=SKY, mec=INK, lw=3)
        axes.text(mean, log_of_mean + 0.12, f"log of the mean, {log_of_mean:.2f}", ha="right")
        axes.text(mean + 0.1, mean_of_logs - 0.2, f"mean of the logs, {mean_of_logs:.2f}")
        axes.set_xticks([ends[0], mean, ends[1]], ["u₁ = 2", "m = 4", "u₂ = 10"])
        axes.set(ylim=(0.2, 2.8), xlabel="u", ylabel="log u")
        axes.legend(loc="lower right")
    alt = (
        "The log curves above its chord and below its tangent. At the mean m, the height of the curve is "
        "the log of the mean, and the lower height of the chord is the mean of the logs."
    )
    return picture(figure, alt)


def explore_bound(cost: Callable[[float], float], bound: Callable[[float, float], float]) -> Explorer:
    """J(w) and Q(w, q₁) for a demixing matrix that is one number, against each of w and q₁."""
    gains, responsibilities = np.geomspace(0.4, 8, 90), np.linspace(0, 1, 51)
    lowest, highest = 0.6, 4
    tallest = max(bound(w, q_1) for w in (lowest, highest) for q_1 in (0, 1))
    figure, (left, right) = canvas(1, 2, 3.6, sharey=True, width_ratios=(1.4, 1))
    with styled():
        J = np.array([cost(w) for w in gains])
        left.plot(gains, J, "-", color=INK, label="cost J")
        # Linear near the least cost and logarithmic far above it, so that the widest gap fits too.
        least = J.min()
        left.set_yscale("function", functions=(lambda v: np.arcsinh(v - least), lambda u: np.sinh(u) + least))
        left.set_yticks(np.round(least) + np.array([0, 1, 3, 8, 18, 38]))
        left.set(xscale="log", xlim=(0.4, 8), ylim=(least - 1, 1.25 * tallest), xlabel="w")
        left.set_xticks([0.5, 1, 2, 4, 8], ["0.5", "1", "2", "4", "8"])
        left.minorticks_off()
        left.set_ylabel("cost (compressed at the top)")
        right.set(xlim=(-0.03, 1.03), xlabel="responsibility q₁")

    def draw(q_1: float, w: float) -> str:
        J, Q = cost(w), bound(w, q_1)
        left.plot(gains, [bound(gain, q_1) for gain in gains], "--", color=RED, label="bound Q")
        right.plot(responsibilities, [bound(w, q) for q in responsibilities], "--", color=RED)
        right.axhline(J, color=INK)
        for axes, at in ((left, w), (right, q_1)):
            axes.plot([at, at], [J, Q], "o-", color=SKY, mec=INK, lw=3, label="gap")
        left.legend(loc="lower center", ncols=3, frameon=False)
        left.set_title(f"Against w, with q₁ = {q_1:.2f}")
        right.set_title(f"Against q₁, with w = {w:.2f}")
        return f"J = {J:.3f}, Q = {Q:.3f}, gap = {Q - J:.3f}"

    controls = {
        "q_1": slider("responsibility q₁", 0, 1, 0.2, 0.01),
        "w": slider("current w", lowest, highest, 1.6, 0.05),
    }
    alt = "A cost with two minima lies under a bound with one. Against q₁, the bound dips to touch the cost."
    return Explorer(figure, draw, controls, alt)


def plot_em(
    cost: Callable[[float], float], bound: Callable[[float, float], float], rows: Sequence[Sequence]
) -> Picture:
    """A panel for each iteration of EM. `rows` has (name, q₁, w, Q, J) after each E-step and each M-step."""
    grid = np.linspace(0.6, 2.2, 100)
    J = np.array([cost(w) for w in grid])
    iterations = list(zip(rows[::2], rows[1::2]))
    figure, panels = canvas(1, len(iterations), 3.6, sharey=True, squeeze=False)
    with styled():
        for number, (axes, (e_step, m_step)) in enumerate(zip(panels[0], iterations), start=1):
            _, q_1, old_w, _, old_J = e_step
            _, _, new_w, new_Q, new_J = m_step
            axes.plot(grid, J, "-", color=INK, label="cost J")
            axes.plot(grid, [bound(w, q_1) for w in grid], "--", color=RED, label="bound Q")
            axes.plot([new_w, new_w], [new_Q, new_J], ":", color=GREY)
            axes.plot(old_w, old_J, "o", color="white", mec=INK, ms=10, label="E-step: Q touches")
            axes.plot(new_w, new_J, "o", color=SKY, mec=INK, ms=10, label="M-step: to the minimum of Q")
            axes.set(xlim=grid[[0, -1]], ylim=(J.min() - 0.3, J.max() + 1), xlabel="w")
            axes.set_title(f"Iteration {number}: q₁ = {q_1:.2f}")
        panels[0, 0].set_ylabel("cost")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    alt = "In each iteration a new bound touches the cost, and w moves to its minimum, where J is lower."
    return picture(figure, alt)


def explore_posterior(power: NDArray, seconds: float, posterior: Callable[[int], NDArray]) -> Explorer:
    """A spectrogram (F, T) under `posterior(n)`, the q (I, T) that n of its bins give."""
    F, T = power.shape
    edges = np.linspace(0, seconds, T + 1)
    figure, (top, bottom) = canvas(2, 1, 3.8, sharex=True, height_ratios=(1, 1.5))
    with styled():
        draw_spectrogram(bottom, power, seconds)
        bottom.set(xlim=(0, seconds), xlabel="time (s)", ylabel="frequency (kHz)")
        top.set(ylim=(0, 1), ylabel="responsibility")

    def draw(n: int) -> str:
        q = posterior(n)[0]
        top.stairs(q, edges, fill=True, color=RED, lw=0)
        top.stairs(np.ones(T), edges, baseline=q, fill=True, color=SKY, lw=0)
        top.set_title(f"Component 1 (red, below) and 2 (blue, above), from {n} of {F} bins")
        return f"{np.sum(np.abs(q - 0.5) < 0.49)} of {T} frames are in doubt, with q between 0.01 and 0.99."

    control = choice("bins in the E-step", [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, F], 8)
    alt = "Each frame's responsibilities, as a red and a blue bar, above the spectrogram of one output."
    return Explorer(figure, draw, {"n": control}, alt)
