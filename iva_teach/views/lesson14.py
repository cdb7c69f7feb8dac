"""The pictures of lesson 14: stationary points, where runs end, alignment, and three updates."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from ..experiments.demonstrations import first_talkers_lead, race_updates
from ..methods.loop import Fit
from .explorer import Explorer, choice
from .plots import decibels
from .style import GREY, INK, RED, SKY, SOURCES, Picture, canvas, picture, styled


def _owner_axes(axes: Axes) -> None:
    axes.set(xscale="log", xlim=(80, 8000), ylim=(-65, 65), xlabel="frequency (Hz)")
    axes.set_xticks([100, 300, 1000, 3000, 8000], ["100", "300", "1000", "3000", "8000"])
    axes.set_ylabel("gain for talker 1 over 2 (dB)")
    axes.axhline(0, color=GREY, linewidth=1)


def _draw_owners(axes: Axes, W: NDArray, alone: Sequence[NDArray]) -> None:
    """Which talker output 1 favours in each bin, from each talker's own spectrogram."""
    ratio = decibels(first_talkers_lead(W, alone))
    hertz = np.linspace(0, 8000, len(W))
    for colour, side in zip(SOURCES, (np.maximum, np.minimum)):
        axes.fill_between(hertz[1:], side(ratio[1:], 0), color=colour, linewidth=0, step="mid")
    axes.set_title("who is in output 1")


def plot_landscape(cost: Callable[[float, float], float]) -> Picture:
    """`cost(low, high)` against the two bins' angles in degrees, with its stationary points marked."""
    degrees = np.linspace(-20, 110, 66)
    heights = [[cost(low, high) for high in degrees] for low in degrees]
    ridge = max(range(91), key=lambda high: cost(0, high))
    points = {
        "global minimum": ("*", 16, [(0, 0), (90, 90)]),
        "local minimum": ("o", 10, [(90, 0), (0, 90)]),
        "saddle point": ("X", 11, [(ridge, 0), (0, ridge), (90 - ridge, 90), (90, 90 - ridge)]),
        "maximum": ("^", 11, [(45, 45)]),
    }
    figure, axes = canvas(height=4)
    with styled():
        figure.colorbar(axes.contourf(degrees, degrees, heights, 26), label="cost J", pad=0.02)
        axes.plot([0, 90], [0, 0], "--", color=SKY)
        for label, (marker, size, places) in points.items():
            axes.plot(*zip(*places), marker, markersize=size, color="white", markeredgecolor=INK, label=label)
        axes.set(xlabel="angle of the high bin (degrees)", ylabel="angle of the low bin (degrees)")
        axes.set(xticks=[0, 45, 90], yticks=[0, 45, 90])
        figure.legend(loc="outside upper center", ncols=4, frameon=False)
    alt = (
        "A map of the cost. It is least where both bins have the same order, has a local minimum where one "
        "is swapped, saddle points between these, and a maximum where both bins are half mixed."
    )
    return picture(figure, alt)


def explore_starts(
    fits: Mapping[str, Fit], sirs: Mapping[str, float], alone: Sequence[NDArray], sounds: Callable
) -> Explorer:
    """Every run's last J and SIR, and the chosen run bin by bin. `sounds` maps a W to its outputs."""
    figure, (left, right) = canvas(1, 2, 3.6, width_ratios=(2, 3))
    left.plot([run.cost[-1] for run in fits.values()], [sirs[name] for name in fits], "o", color=GREY)
    left.set(xlabel="cost J at the end", ylabel="mean SIR (dB)", ylim=(0, 35), title="all the runs")
    left.set_xlim(left.get_xlim())
    _owner_axes(right)

    def draw(start: str) -> str:
        J = fits[start].cost[-1]
        left.plot(J, sirs[start], "o", color=RED, markersize=13, fillstyle="none", markeredgewidth=2)
        _draw_owners(right, fits[start].W, alone)
        return f"Start: {start}. The run ends at J = {J:.0f}, with an SIR of {sirs[start]:.1f} dB."

    alt = "SIR against the final cost for several starts, and which talker fills each bin of output 1."
    return Explorer(
        figure, draw, {"start": choice("start", list(fits))}, alt, sounds=lambda start: sounds(fits[start].W)
    )


def plot_ridge(degrees: NDArray, costs: Sequence[float]) -> Picture:
    """J along a path from the swapped block to the mended one."""
    figure, axes = canvas(height=2.8)
    axes.plot(degrees, costs, "o-")
    axes.set(xlabel="rotation θ of the upper block (degrees)", ylabel="cost J")
    axes.set_xticks([0, 30, 60, 90], ["0: stuck", "30", "60", "90: mended"])
    return picture(figure, "A ridge of high cost lies between the stuck solution and the lower, mended one.")


def plot_perturbed(changes: Mapping[str, NDArray]) -> Picture:
    """For each run, J in the iterations after a small perturbation, less its value before."""
    figure, panels = canvas(1, len(changes), 3.2)
    for axes, (name, change) in zip(panels, changes.items()):
        axes.axhline(0, color=GREY, linewidth=1)
        axes.plot(change, color=INK)
        axes.set(title=name, xlabel="iterations after the perturbation", ylabel="change in J")
    return picture(
        figure, "After a small perturbation, one run falls far below its old cost. One returns to it."
    )


def plot_envelopes(envelope: NDArray, seconds: float) -> Picture:
    """One output's envelope (F, T), over time and frequency."""
    figure, axes = canvas(height=3.2)
    bands = envelope[1:].reshape(-1, 8, envelope.shape[1]).mean(1)
    image = axes.imshow(bands, "gray", origin="lower", aspect="auto", extent=(0, seconds, 0, 8))
    image.set(clim=(-0.15, 0.15), interpolation="nearest")
    axes.set(xlabel="time (s)", ylabel="frequency (kHz)")
    figure.colorbar(image, label="envelope of output 1", pad=0.02)
    return picture(figure, "The envelopes form vertical stripes, which turn to their negative above the cut.")


def explore_repair(
    repair: Callable[[int], Sequence[Fit]], sir: Callable, alone: Sequence[NDArray], sounds: Callable
) -> Explorer:
    """`repair(hertz)` gives the rounds that follow a swap of all the bins above `hertz`."""
    figure, (left, right) = canvas(1, 2, 3.6, width_ratios=(2, 3))
    left.set(xlim=(0, 92), ylim=(-600, 4500), xlabel="iteration", ylabel="cost J", title="round by round")
    _owner_axes(right)
    rounds = cache(repair)

    def draw(hertz: int, count: int) -> str:
        first = 0
        for run in rounds(hertz)[: count + 1]:
            left.plot(first + np.arange(len(run.cost)), run.cost, "-", color=INK)
            first += len(run.cost) - 1
        run = rounds(hertz)[count]
        _draw_owners(right, run.W, alone)
        return f"Round {count + 1} ends at J = {run.cost[-1]:.0f}, with an SIR of {sir(run.W):.1f} dB."

    controls = {
        "hertz": choice("swap above (Hz)", [500, 1000, 2000, 3000, 4000, 5000, 6000, 7000], 3000),
        "count": choice("alignments", [0, 1, 2]),
    }
    alt = "The cost falls within each round and jumps between them. Alignment mends the swapped block."
    return Explorer(figure, draw, controls, alt, "Run", lambda hertz, count: sounds(rounds(hertz)[count].W))


def explore_updates() -> Explorer:
    """IP, IP2 and ISS from W = I, on the same mixture and prior."""
    figure, axes = canvas(height=3.4)
    axes.set(
        yscale="log", xlim=(0, 40), ylim=(0.1, 1e5), xlabel="iteration", ylabel="J above the lowest found"
    )
    styles = {"ip": ("-", INK), "ip2": ("--", RED), "iss": ("-.", SKY)}

    def draw(method: str, angles: tuple[int, ...]) -> str:
        costs = race_updates(method, angles, n_iter=40)
        lowest = min(cost[-1] for cost in costs.values())
        for update, (dashes, colour) in styles.items():
            axes.plot(np.maximum(costs[update] - lowest, 1e-3), dashes, color=colour, label=update.upper())
        axes.legend(loc="upper right", ncols=3)
        return "J at the end: " + ", ".join(f"{name.upper()} {J[-1]:.0f}" for name, J in costs.items()) + "."

    controls = {
        "method": choice("prior", {"Laplace": "laplace", "Gauss": "gauss", "CGGMM": "cggmm"}),
        "angles": choice("talkers", {"2 apart": (45, 135), "2 close": (45, 60), "3": (30, 90, 150)}),
    }
    return Explorer(
        figure, draw, controls, "The cost under three updates. IP2 falls fastest at first.", "Run"
    )
