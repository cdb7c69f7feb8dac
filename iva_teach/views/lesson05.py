"""Lesson 05: the tie between bins, the cost of a swap, and two costs with no minimum."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import rel_entr

from ..derivation.density import density, moment
from .explorer import Explorer, choice, slider
from .plots import decibels, draw_spectrogram
from .style import INK, SKY, Picture, canvas, picture, styled


def explore_tie() -> Explorer:
    """Two bins under (4), with a quiet component and one 20 dB louder, and the same bins untied."""
    levels = np.linspace(-35, 35, 141)
    size = 10 ** (levels / 20)
    figure, (tied, untied) = canvas(1, 2, 4.3, sharey=True)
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
        return f"Under (4), one bin tells us {bits:.2f} bits about the other."

    controls = {
        "gamma_1": slider("quiet shape γ₁", 0.4, 4, 2, 0.1),
        "gamma_2": slider("loud shape γ₂", 0.4, 4, 2, 0.1),
        "pi_1": slider("quiet share π₁", 0, 1, 0.5, 0.05),
    }
    alt = "The joint density of two bins' levels: two patches on the diagonal when tied, four when not."
    return Explorer(figure, draw, controls, alt)


def explore_swap(
    cuts: NDArray, costs: Mapping[str, NDArray], output: Callable[[int], NDArray], sounds: Callable
) -> Explorer:
    """Each prior's J at each cut, beside `output(cut)`: output 1 (F, T) with the bins from `cut` swapped."""
    khz = 8 * cuts / cuts[-1]
    top = float(decibels(np.abs(output(cuts[-1])).max() ** 2)) - 3
    figure, (left, right) = canvas(1, 2, 4.2, width_ratios=(1, 1.25))
    with styled():
        left.set(xlim=(0, 10), ylim=(0, 8), xlabel="time (s)", ylabel="frequency (kHz)", title="Output 1")
        for label, J in costs.items():
            right.plot(khz, J - J[-1], label=label)
        right.set(xlim=(-0.2, 8.2), xlabel="swapped above (kHz)", ylabel="rise in J", title="The cost")
        figure.legend(loc="outside lower center", ncols=2, frameon=False)

    def draw(n: int) -> str:
        draw_spectrogram(left, np.abs(output(cuts[n])) ** 2, 10, top_db=top)
        left.axhline(khz[n], color=SKY, ls="--")
        rises = {label: J[n] - J[-1] for label, J in costs.items()}
        right.plot([khz[n]] * len(rises), list(rises.values()), "o", color=INK, mec="white", ms=8)
        return "J rises by: " + "; ".join(f"{round(rise)} ({label})" for label, rise in rises.items())

    control = choice("swapped above (kHz)", {f"{f:.1f}": n for n, f in enumerate(khz)}, len(cuts) // 4)
    alt = "A spectrogram that changes talker at the cut. The cost rises with a swap only if bins are tied."
    return Explorer(figure, draw, {"n": control}, alt, sounds=lambda n: sounds(cuts[n]))


def plot_against(x: NDArray, curves: Mapping[str, ArrayLike], xlabel: str, alt: str) -> Picture:
    """Costs against a quantity on a log axis."""
    figure, axes = canvas(height=3.2)
    with styled():
        for label, values in curves.items():
            axes.plot(x, values, label=label)
        axes.set(xscale="log", xlabel=xlabel, ylabel="cost J")
        axes.legend()
    return picture(figure, alt)
