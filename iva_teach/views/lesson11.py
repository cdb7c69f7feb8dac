"""The pictures of lesson 11: what each prior expects, and how fast each gets there."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .explorer import Explorer, choice
from .plots import decibels, draw_spectrogram
from .style import INK, PALE, RED, Picture, canvas, picture, styled

Progress = Mapping[str, Mapping[int, float]]
SECONDS = 10


def _draw_expectation(axes: Axes, power: NDArray) -> Any:
    """The lower half of the bins, up to 4 kHz, against the picture's own peak."""
    lower = power[: len(power) // 2]
    return draw_spectrogram(axes, lower, SECONDS, 8000, float(decibels(np.quantile(lower, 0.999))))


def plot_tangents(frames: Mapping[str, float]) -> Picture:
    """The spherical Laplace contrast against a frame's total power, with its tangent at each of `frames`."""
    figure, axes = canvas(height=3.2)
    powers = np.linspace(0, 10, 200) ** 2
    axes.plot(powers, np.sqrt(powers), label="contrast G = r")
    for name, power in frames.items():
        length = np.sqrt(power)
        weight = 1 / (2 * length)
        label = f"tangent at {name}: φ = {weight:g}"
        (tangent,) = axes.plot(powers, length + weight * (powers - power), label=label)
        axes.plot(power, length, "o", color=tangent.get_color(), markersize=9)
    axes.set(xlim=(-2, 100), ylim=(0, 13), xlabel="total power of the frame, r²", ylabel="contrast G")
    with styled():
        axes.legend(loc="lower right")
    return picture(figure, "The square root lies under its tangents. The one at the pause is the steeper.")


def plot_spherical_weights(levels: NDArray, weights: Mapping[str, NDArray]) -> Picture:
    """Each prior's weight for frames at `levels` in dB, relative to its weight at 0 dB."""
    figure, axes = canvas(height=3.2)
    for name, values in weights.items():
        axes.semilogy(levels, values, label=name)
    axes.set(xlabel="level of the frame, relative to the speech (dB)", ylabel="relative weight φ")
    with styled():
        axes.legend(loc="upper right")
    return picture(figure, "The weight rises as a frame grows quieter, and more steeply the smaller β is.")


def plot_expectations(expected: Mapping[str, NDArray]) -> Picture:
    """1/φ (F, T) under each of six priors."""
    figure, grid = canvas(2, 3, 5, sharex=True, sharey=True)
    for axes, (name, power) in zip(grid.flat, expected.items()):
        image = _draw_expectation(axes, power)
        axes.set(title=name, xlabel="time (s)", ylabel="frequency (kHz)")
        axes.label_outer()
    with styled():
        figure.colorbar(image, ax=grid, label="expected power 1/φ (dB)", pad=0.02)
    return picture(figure, "The power that six priors expect of one talker. All are dark in the pauses.")


def prior_explorer(
    expected: Mapping[str, NDArray],
    progress: Progress,
    sounds: Mapping[str, NDArray],
    opening: str | None = None,
) -> Explorer:
    """One prior's 1/φ, and its SIR among the others'."""
    figure, (left, right) = canvas(1, 2)
    left.set(xlim=(0, SECONDS), ylim=(0, 4), xlabel="time (s)", ylabel="frequency (kHz)")
    for sirs in progress.values():
        right.plot(list(sirs), list(sirs.values()), "-", color=PALE)
    right.set(xlim=(0, 41), ylim=right.get_ylim(), xlabel="iteration", ylabel="SIR (dB)")

    def draw(name: str) -> None:
        sirs = list(progress[name].values())
        _draw_expectation(left, expected[name])
        left.set_title(f"{name}: expected power 1/φ")
        right.plot(list(progress[name]), sirs, "o-", color=RED)
        right.set_title(f"it ends at {sirs[-1]:.1f} dB")

    def heard(name: str) -> dict[str, NDArray]:
        return {f"{name}, output {k + 1}": audio for k, audio in enumerate(sounds[name])}

    alt = "The power that the chosen prior expects, and its SIR at each iteration beside the other priors'."
    return Explorer(figure, draw, {"name": choice("prior", list(expected), opening)}, alt, sounds=heard)


def step_size_explorer(gradient: Mapping[float, Sequence[float]], mm: NDArray) -> Explorer:
    """The natural gradient's costs for one step size, against those of MM."""
    figure, axes = canvas()
    least, fall = mm.min(), mm[0] - mm.min()
    axes.plot(mm - least, color=INK, label="row update (laplace)")
    axes.set(xlim=(0, len(mm) - 1), ylim=(-0.05 * fall, 1.5 * fall))
    axes.set(xlabel="iteration", ylabel="cost J above its least value")

    def draw(eta: float) -> None:
        costs = np.array(gradient[eta]) - least
        rises = np.flatnonzero(np.diff(costs) > 0)
        axes.plot(costs.clip(max=100 * fall), "--", color=RED, label="natural gradient (ssl)")
        axes.legend(loc="upper right")
        axes.set_title(
            f"η = {eta:g}: J " + (f"first rises in iteration {rises[0] + 1}" if rises.size else "never rises")
        )

    alt = "The cost at each iteration, for the row update and for the natural gradient at one step size."
    return Explorer(figure, draw, {"eta": choice("step size η", list(gradient), 0.1)}, alt)


def plot_race(progress: Progress) -> Picture:
    """Every prior's SIR against the iteration."""
    figure, axes = canvas(height=4)
    for name, sirs in progress.items():
        values = list(sirs.values())
        look = {"linewidth": 4, "marker": "o"} if name == "yours" else {}
        axes.plot(list(sirs), values, label=f"{name}: {values[-1]:.1f} dB", **look)
    axes.set(xlabel="iteration", ylabel="SIR (dB)")
    with styled():
        axes.legend(loc="lower right", ncols=2)
    return picture(figure, f"SIR against the iteration for these priors: {', '.join(progress)}.")
