"""The pictures of lesson 10b: planted errors, why the cost hardly shows them, and how the method fares."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from ..experiments.intervals import interval
from .explorer import Explorer, choice
from .lesson03 import add_talkers_key, paint_owners
from .lesson10 import plot_audit
from .style import GREY, INK, PALE, RED, Picture, canvas, picture, styled

__all__ = ["explore_errors", "plot_audit", "plot_flat_minimum", "plot_leads", "plot_swapped_band"]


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


@styled()
def plot_leads(leads: Mapping[str, NDArray], title: str) -> Picture:
    """Each run's lead over `gauss` on each scene, with their mean and its 95% interval."""
    figure, axes = canvas(height=1.5 + 0.55 * len(leads))
    verdicts = []
    for row, values in enumerate(leads.values()):
        mean, low, high = interval(values)
        spread = np.linspace(-0.3, -0.05, len(values))  # so that equal leads do not hide each other
        axes.plot(values, row + spread, "o", color=GREY, alpha=0.6, markersize=4)
        axes.errorbar(mean, row + 0.15, xerr=high - mean, fmt="D", color=RED, capsize=4, markersize=5)
        numbers = f"{mean:+.1f} [{low:z.1f}, {high:z.1f}]".replace("-", "−")
        verdicts.append(f"{numbers}\nahead on {np.sum(values > 0)} of {len(values)}")
    axes.axvline(0, color=INK, linewidth=1)
    axes.set(title=title, xlabel="lead in SDR over gauss (dB)", ylim=(len(leads) - 0.5, -0.5))
    axes.set_yticks(range(len(leads)), list(leads))
    margin = axes.secondary_yaxis("right")
    margin.set_yticks(range(len(leads)), verdicts)
    margin.tick_params(length=0)
    margin.spines["right"].set_visible(False)
    results = "; ".join(f"{name}: {verdict}" for name, verdict in zip(leads, verdicts)).replace("\n", ", ")
    return picture(figure, f"{title}. The mean lead over gauss in dB, with its 95% interval. {results}.")


@styled()
def plot_swapped_band(outputs: Mapping[str, NDArray], seconds: float, fs: int) -> Picture:
    """Outputs up to 6 kHz, coloured by talker, from each talker's part of each, (2, F, T)."""
    figure, panels = canvas(1, len(outputs), 3.8, sharey=True)
    for axes, (title, parts) in zip(panels, outputs.items()):
        axes.set(xlim=(0, seconds), ylim=(0, 6), xlabel="time (s)", title=title)
        paint_owners(axes, parts, fs)
    panels[0].set_ylabel("frequency (kHz)")
    add_talkers_key(figure)
    alt = "From the cold start, output 1 changes talker at 3 kHz. From the warm start it keeps to one."
    return picture(figure, alt)
