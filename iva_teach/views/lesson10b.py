"""The pictures of lesson 10b: planted errors, and why the cost hardly shows them."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from .explorer import Explorer, choice
from .lesson10 import plot_audit
from .style import GREY, INK, PALE, RED, Picture, canvas, picture, styled

__all__ = ["explore_errors", "plot_audit", "plot_flat_minimum"]


def explore_errors(
    costs: Mapping[str, NDArray], sounds: Mapping[str, NDArray], sirs: Mapping[str, float]
) -> Explorer:
    """Each program's J by iteration, its outputs (2, sample) and its SIR. The first is the right one."""
    figure, (whole, changes) = canvas(1, 2, 3.4)
    right, table = next(iter(costs.values())), np.array(list(costs.values()))
    iterations, margin = np.arange(len(right)), 0.05 * np.ptp(table)
    with styled():
        whole.plot(right, "-", color=PALE, linewidth=6)
        whole.set(ylim=(table.min() - margin, table.max() + margin), ylabel="cost J")
        whole.set_title("grey: the right program")
        changes.set_yscale("symlog", linthresh=0.01)
        changes.set(ylim=(-2e4, 2e4), ylabel="change in J", title="a bar above 0 is a rise")
        changes.set_yticks([-1000, -1, 0, 1, 1000], ["−1000", "−1", "0", "1", "1000"])
        changes.minorticks_off()
        changes.axhline(0, color=GREY, linewidth=1)
        for axes in (whole, changes):
            axes.set(xlim=(-0.6, len(right) - 0.4), xlabel="iteration", xticks=iterations[::5])

    def draw(program: str) -> str:
        J, steps = costs[program], np.diff(costs[program])
        whole.plot(J, ".-", color=INK, linewidth=1.5)
        changes.bar(iterations[1:], steps, color=np.where(steps > 0, RED, GREY))
        rises = f"J rose in {np.sum(steps > 0)} of {len(steps)} iterations"
        return f"{rises}, and ended at {J[-1]:.0f}. The SIR is {sirs[program]:.1f} dB."

    def heard(program: str) -> dict[str, NDArray]:
        return {f"output {k + 1}": audio for k, audio in enumerate(sounds[program])}

    alt = "The cost of the chosen program beside that of the right one, and its change in each iteration."
    return Explorer(figure, draw, {"program": choice("planted error", list(costs))}, alt, sounds=heard)


def plot_flat_minimum(
    excess: Callable[[NDArray], NDArray], test: Callable[[NDArray], NDArray], wrong: float
) -> Picture:
    """What a ρ that is c times the right one adds to Q, and does to the test, with c = `wrong` marked."""
    figure, panels = canvas(1, 2, 3.2)
    c, marked = np.linspace(0.6, 1.6, 100), np.array([1, wrong])
    titles = ("Q hardly changes", "the test changes at once")
    ylabels = ("rise in Q, for each bin", "the test's value")
    with styled():
        for axes, curve, title, ylabel, low in zip(panels, (excess, test), titles, ylabels, (-0.3, 0.7)):
            axes.plot(c, curve(c), color=GREY)
            for x, y, colour, label in zip(marked, curve(marked), (INK, RED), ("right", "without γ/2")):
                axes.plot(x, y, "o", color=colour, label=label)
            axes.set(title=title, xlabel="ρ, as a multiple c of the right ρ", ylabel=ylabel)
            axes.set_ylim(low, low + 0.6)  # one scale for both
        panels[0].legend(loc="lower right")
    alt = "Near the right ρ, the curve of Q is level, while the curve of the test is steep."
    return picture(figure, alt)
