"""Lesson 05: dependence between bins, the Jacobian, the two parts of the cost, and a swap."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import rel_entr

from ..derivation.density import density, moment
from .explorer import Explorer, choice, slider
from .plots import decibels, draw_spectrogram
from .style import GREY, INK, PALE, RED, SKY, Picture, canvas, picture, styled


def explore_tie() -> Explorer:
    """Two bins under (4), with a quiet component and one 20 dB louder, and the same bins untied."""
    levels = np.linspace(-35, 35, 141)
    size = 10 ** (levels / 20)
    figure, (tied, untied) = canvas(1, 2, 3.6, sharey=True)
    for axes, title in ((tied, "One choice for the frame: (4)"), (untied, "One choice for each bin")):
        axes.set(xlim=(-35, 35), ylim=(-35, 35), xlabel="level of bin 1 (dB)")
        axes.set_title(title, size=13)
    tied.set_ylabel("level of bin 2 (dB)")

    def draw(gamma_1: float, gamma_2: float, pi_1: float) -> str:
        pi, components = np.array([pi_1, 1 - pi_1]), ((0.1, gamma_1), (10, gamma_2))
        p = np.array([size**2 * density(size, 1, power / moment(2, 1, 1, g), g) for power, g in components])
        p /= p.sum(1, keepdims=True)  # the chance of each step in level, whose ring has an area ∝ |s|²
        joint, product = (pi * p.T) @ p, np.outer(pi @ p, pi @ p)
        for axes, chance in ((tied, joint), (untied, product)):
            shade = np.sqrt(chance / joint.max())
            axes.imshow(shade, vmin=0, vmax=1, origin="lower", extent=(-35, 35, -35, 35), aspect="auto")
        bits = max(rel_entr(joint, product).sum() / np.log(2), 0)
        return f"On the left, one bin tells us {bits:.2f} bits about the other. On the right, nothing."

    controls = {
        "pi_1": slider("coefficient π₁ (quiet)", 0, 1, 0.5, 0.05),
        "gamma_1": slider("shape γ₁ (quiet)", 0.4, 4, 2, 0.1),
        "gamma_2": slider("shape γ₂ (loud)", 0.4, 4, 2, 0.1),
    }
    alt = "The joint density of two bins' levels: two patches with one choice, and four with a choice each."
    return Explorer(figure, draw, controls, alt)


def plot_stretch(w: complex) -> Picture:
    """Points spread evenly over a unit square of the complex plane, before and after y = wx."""
    grid = (np.arange(6) + 0.5) / 6
    points, corners = (grid + 1j * grid[:, None]).ravel(), np.array([0, 1, 1 + 1j, 1j])
    figure, row = canvas(1, 2, 3.3)
    with styled():
        for axes, name, factor in zip(row, "xy", (1, w)):
            axes.fill((factor * corners).real, (factor * corners).imag, fc=PALE, ec=GREY)
            axes.plot((factor * points).real, (factor * points).imag, "o", color=RED, ms=4)
            axes.set(xlim=(-2.2, 2.2), ylim=(-0.2, 3), yticks=[0, 1, 2, 3], aspect="equal")
            axes.set(xlabel=f"Re {name}", ylabel=f"Im {name}")
            axes.set_title(f"{name}: side {abs(factor):g}, area {abs(factor) ** 2:g}")
    alt = "A square of dots, and the same dots after multiplication by w: turned, and spread more thinly."
    return picture(figure, alt)


def plot_split(degrees: NDArray, information: NDArray, mismatches: Mapping[str, NDArray]) -> Picture:
    """The mutual information with each prior's model mismatch stacked on it, against the angle of W."""
    figure, row = canvas(1, len(mismatches), 3.5, sharey=True)
    with styled():
        for axes, (title, mismatch) in zip(row, mismatches.items()):
            total = information + mismatch
            axes.fill_between(degrees, information, color=SKY, lw=0, label="mutual information")
            axes.fill_between(degrees, information, total, color=PALE, lw=0, label="model mismatch")
            axes.plot(degrees, total, "-", color=INK, lw=2.5, label="their sum: the cost, less a constant")
            axes.set(xlim=(0, 90), ylim=(0, 1.15 * total.max()), xticks=[0, 45, 90], title=title)
            axes.set_xlabel("angle of W (degrees)")
        row[0].set_ylabel("mean over the frames")
        figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    alt = (
        "The mutual information is a hill between 0 and 90 degrees. With one fixed variance, the model "
        "mismatch fills in both sides and the cost is flat. With fitted variances the cost is the hill."
    )
    return picture(figure, alt)


def explore_swap(
    cuts: NDArray,
    costs: Mapping[str, NDArray],
    output: Callable[[int], NDArray],
    sounds: Callable,
    traced: bool = False,
) -> Explorer:
    """Each prior's J at each cut, beside `output(cut)`: output 1 (F, T) with the bins from `cut` swapped.

    With `traced`, the curves are drawn only as far down as the cut, so that the rest can be predicted.
    """
    khz = 8 * cuts / cuts[-1]
    rises = {label: J - J[-1] for label, J in costs.items()}
    highest = max(rise.max() for rise in rises.values())
    top = float(decibels(np.abs(output(cuts[-1])).max() ** 2)) - 3
    figure, (left, right) = canvas(1, 2, 3.6, width_ratios=(1, 1.25))
    with styled():
        left.set(xlim=(0, 10), ylim=(0, 8), xlabel="time (s)", ylabel="frequency (kHz)", title="Output 1")
        for label in rises:
            right.plot([], [], label=label)
        right.set(xlim=(-0.2, 8.2), ylim=(-0.05 * highest, 1.05 * highest), title="The cost")
        right.set(xlabel="swapped above (kHz)", ylabel="rise in J")
        figure.legend(loc="outside lower center", ncols=4, frameon=False, columnspacing=1.5)

    def draw(n: int) -> str:
        draw_spectrogram(left, np.abs(output(cuts[n])) ** 2, 10, top_db=top)
        left.axhline(khz[n], color=SKY, ls="--")
        first = n if traced else 0
        for rise in rises.values():
            right.plot(khz[first:], rise[first:])
        right.plot([khz[n]] * len(rises), [r[n] for r in rises.values()], "o", color=INK, mec="white", ms=8)
        return "J rises by: " + "; ".join(f"{round(rise[n])} ({label})" for label, rise in rises.items())

    control = choice("swapped above (kHz)", {f"{f:.1f}": n for n, f in enumerate(khz)}, len(cuts) // 4)
    alt = "A spectrogram that changes talker at the cut. Only dependent bins make a swap raise the cost."
    return Explorer(figure, draw, {"n": control}, alt, sounds=lambda n: sounds(cuts[n]), plays="output 1")


def plot_against(x: NDArray, curves: Mapping[str, ArrayLike], xlabel: str, alt: str) -> Picture:
    """Costs against a quantity on a log axis."""
    figure, axes = canvas(height=3.2)
    with styled():
        for label, values in curves.items():
            axes.plot(x, values, label=label)
        axes.set(xscale="log", xlabel=xlabel, ylabel="cost J")
        axes.legend()
    return picture(figure, alt)
