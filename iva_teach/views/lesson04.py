"""Lesson 04: speech on the complex plane, the density (3) laid over it, and the gain of two bins."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.patches import Annulus
from matplotlib.ticker import NullLocator
from numpy.typing import NDArray

from ..derivation.demixing import weights
from ..derivation.density import density
from .explorer import Explorer, choice
from .plots import decibels, draw_spectrogram
from .style import COLOUR_MAP, GREY, INK, PALE, RED, Picture, canvas, picture, styled

REACH = 6.0  # the plane's half-width, for data of unit power
MARKED = {"quiet": 0.5, "loud": 5.0}  # the magnitudes |s| whose weights are written out
#: Closer together where the density changes fastest.
SHAPES = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 3, 3.5, 4)
FACTORS = {"1/2": 0.5, "1": 1, "2": 2}
SHADES = LogNorm(1e-5, 3)


def _draw_plane(axes: Axes, s: NDArray) -> Any:
    """A histogram in polar cells, which grow outwards as the data thin."""
    radii, angles = 1.5 * REACH * np.linspace(0, 1, 49) ** 1.5, np.linspace(-np.pi, np.pi, 49)
    counts = np.histogram2d(np.abs(s).ravel(), np.angle(s).ravel(), (radii, angles))[0]
    p = counts / (s.size * np.outer(np.diff(radii**2) / 2, np.diff(angles)))
    corners = np.outer(radii, np.exp(1j * angles))
    axes.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH), xlabel="Re s", xticks=[-4, 0, 4], yticks=[-4, 0, 4])
    axes.set_aspect("equal")
    return axes.pcolormesh(
        corners.real, corners.imag, np.maximum(p, 1e-9), cmap=COLOUR_MAP, norm=SHADES, zorder=-1
    )


def _ring_histogram(s: NDArray, edges: NDArray) -> NDArray:
    """The fraction of s in each ring over the ring's area, which estimates p(s)."""
    return np.histogram(np.abs(s), edges)[0] / (s.size * np.pi * np.diff(edges**2))


def plot_clouds(clouds: Mapping[str, NDArray], alt: str | None = None) -> Picture:
    """A histogram on the complex plane of each array, brought to unit power."""
    figure, row = canvas(1, len(clouds), 3.9, sharey=True)
    with styled():
        for axes, (title, s) in zip(row, clouds.items()):
            image = _draw_plane(axes, s / np.sqrt(np.mean(np.abs(s) ** 2)))
            axes.set_title(title)
        row[0].set_ylabel("Im s")
        figure.colorbar(image, ax=row, label="density")
    return picture(figure, alt or f"Circular histograms on the complex plane: {'; '.join(clouds)}.")


def plot_shapes() -> Picture:
    """exp(−|s|^γ) along a line through the origin, for four shapes."""
    s = np.linspace(-4, 4, 801)
    figure, axes = canvas(height=3.0)
    with styled():
        for gamma, name in ((2, " (Gaussian)"), (1, " (Laplace)"), (0.5, ""), (4, "")):
            axes.plot(s, np.exp(-(np.abs(s) ** gamma)), label=f"γ = {gamma}{name}")
        axes.set(
            xlim=(-4, 4), ylim=(0, 1.05), xlabel="s, along the real axis", ylabel="height of the exponential"
        )
        axes.legend(frameon=False)
    alt = "Four curves of height 1. A small γ gives a sharp peak and long tails, and γ = 4 a flat top."
    return picture(figure, alt)


def plot_ring() -> Picture:
    """A thin ring of the complex plane, and the strip that it makes when it is cut and laid flat."""
    radius, width, left = 1.0, 0.16, 2.4
    length = 2 * np.pi * radius
    arrow: dict[str, Any] = {"arrowstyle": "-|>", "color": INK, "shrinkA": 0, "shrinkB": 0}
    figure, axes = canvas(height=2.3)
    with styled():
        axes.set(xlim=(-1.4, 9.7), ylim=(-1.35, 1.35), aspect="equal")
        axes.set_axis_off()
        axes.plot([-1.3, 1.3, np.nan, 0, 0], [0, 0, np.nan, -1.3, 1.3], "-", color=PALE, lw=1, zorder=0)
        axes.add_patch(Annulus((0, 0), radius + width / 2, width, color=RED, lw=0))
        axes.annotate("", (0.7, 0.7), (0, 0), arrowprops=arrow)
        axes.text(0.2, 0.42, "r", size=13)
        axes.annotate("", (left - 0.25, 0), (1.55, 0), arrowprops=arrow)
        axes.fill_between([left, left + length], -width / 2, width / 2, color=RED, lw=0)
        axes.text(left + length / 2, 0.25, "the ring, cut and laid flat: length 2πr", ha="center", size=13)
        axes.text(left + length + 0.1, 0, "width dr", va="center", size=13)
        axes.text(left + length / 2, -0.45, "area 2πr dr", ha="center", size=13)
    return picture(figure, "A thin ring of radius r is laid flat as a strip of length 2πr and width dr.")


def plot_factors(power: NDArray, scale: NDArray) -> Picture:
    """The first 60 frames of a spectrogram from 0.1 to 4 kHz, of its scales ρλ, and of their ratio."""
    figure, row = canvas(1, 3, 3.2, sharey=True)
    top = float(decibels(power.max())) - 5
    panels = {"speech, |s|²": (power, top), "scale, ρλ": (scale, top), "|s|² / ρλ": (power / scale, 20)}
    with styled():
        for axes, (title, (values, top_db)) in zip(row, panels.items()):
            image = draw_spectrogram(axes, values[:, :60], 60, 8000, top_db)
            image.set_extent((0, 60, 0.1, 4))
            axes.set(title=title, xlabel="frame t")
        row[0].set_ylabel("frequency (kHz)")
        figure.colorbar(image, ax=row, label="relative level (dB)", pad=0.02)
    alt = "Speech has harmonics. The product ρλ is a pattern of stripes without them. They stay in the ratio."
    return picture(figure, alt)


def plot_gains(orders: Mapping[str, Sequence[Sequence[float]]], contrast: Callable[..., NDArray]) -> Picture:
    """Each output's `contrast(powers, ρ)` against ρ. `orders` gives the outputs' powers for each panel."""
    rho = np.geomspace(0.3, 50, 2000)
    figure, row = canvas(1, len(orders), 3.5, sharey=True)
    with styled():
        for axes, (title, outputs) in zip(row, orders.items()):
            total = 0
            for k, powers in enumerate(outputs):
                G = contrast(powers, rho)
                best, least = rho[G.argmin()], G.min()
                axes.plot(rho, G, label=f"output {k + 1}, powers {tuple(powers)}")
                axes.plot(best, least, "o", color=INK, mec="white", ms=9, zorder=3)
                axes.text(best, least + 0.6, f"{least:.2f}", ha="center")
                total += least
            axes.set(xscale="log", xlim=(0.3, 50), ylim=(0, 14), xlabel="frame gain ρ")
            axes.set_title(f"{title}: {total:.2f} in all")
            axes.set_xticks([1, 5, 9, 25], ["1", "5", "9", "25"])
            axes.xaxis.set_minor_locator(NullLocator())
            axes.legend(loc="upper right", frameon=False)
        row[0].set_ylabel("contrast G")
    alt = "Each output's contrast against its frame gain. The two minima add up to more after a swap."
    return picture(figure, alt)


def _figures(value: float) -> str:
    """Two significant figures, with no exponent."""
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")


def explore_shape(
    s: NDArray, best_scale: Callable[..., float], log_likelihood: Callable[..., float]
) -> Explorer:
    """(3) over speech s of unit power, and its weight. The functions take (|s|, γ) and (|s|, ρλ, γ)."""
    magnitude, r = np.abs(s).ravel(), np.linspace(1e-3, 10, 400)
    scales = {gamma: best_scale(magnitude, gamma) for gamma in SHAPES}
    fits = {gamma: log_likelihood(magnitude, scale, gamma) for gamma, scale in scales.items()}
    best = max(fits, key=fits.__getitem__)
    edges = np.linspace(0, 10, 51)
    right_half = np.linspace(0, REACH, 130) + 1j * np.linspace(-REACH, REACH, 260)[:, None]

    figure, (plane, tails, weight) = canvas(1, 3, 3.4, width_ratios=(1.12, 1, 0.88))
    with styled():
        _draw_plane(plane, s)
        plane.set(ylabel="Im s", title="The complex plane")
        plane.yaxis.labelpad = -4

        tails.stairs(_ring_histogram(s, edges), edges, fill=True, color=PALE)
        tails.plot(r, density(r, 1, 1, 2), "--", color=INK, lw=1.2)
        tails.text(0.25, 2e-5, "speech", color=INK)
        tails.annotate("Gaussian", (1.2, 0.08), (2.6, 0.15), arrowprops={"arrowstyle": "-", "color": GREY})
        tails.set(yscale="log", ylim=(3e-7, 100), yticks=[1e-6, 1e-4, 1e-2, 1], title="The density p")

        weight.set(yscale="log", ylim=(2e-4, 200), title="The weight φ")
        weight.set_yticks([0.001, 0.01, 0.1, 1, 10, 100], ["0.001", "0.01", "0.1", "1", "10", "100"])
        for axes in (tails, weight):
            axes.set(xlim=(0, 10), xticks=[0, 5, 10], xlabel="magnitude |s|")
            axes.yaxis.set_minor_locator(NullLocator())

    def draw(gamma: float, factor: float, rho: float) -> str:
        lam = factor * scales[gamma]

        shade = np.maximum(density(right_half, rho, lam, gamma), 1e-9)
        plane.imshow(shade, COLOUR_MAP, SHADES, extent=(0, REACH, -REACH, REACH), interpolation="nearest")
        plane.text(-5.7, 5.0, "speech", color="white", size=12)
        plane.text(5.7, 5.0, "prior", color="white", size=12, ha="right")

        tails.plot(r, np.maximum(density(r, rho, lam, gamma), 1e-30), "-", color=RED, lw=2.5)
        tails.text(9.8, 7, f"γ = {gamma:.2f}", color=RED, size=17, weight="bold", ha="right")

        def phi(at: NDArray) -> NDArray:
            at, one = at[None], np.ones((1, 1))
            return weights(at**2, at**gamma, np.ones_like(at), np.full_like(at, rho), lam * one, gamma)[0]

        weight.plot(r, phi(r), "-", color=RED, lw=2.5)
        quiet, loud = phi(np.array(list(MARKED.values())))
        for (name, at), value in zip(MARKED.items(), (quiet, loud)):
            weight.plot(at, value, "o", color=INK, mec="white", ms=9)
            lift = 1.5 if gamma <= 2 else 0.35  # to the side that the curve leaves free
            weight.text(at + 0.3, lift * value, f"{name}: {_figures(value)}")

        fit = log_likelihood(magnitude, rho * lam, gamma)
        return (
            f"Mean log-likelihood {fit:.2f}; the best is {fits[best]:.2f}, at γ = {best:g}. "
            f"Quiet weight ÷ loud weight = {_figures(quiet / loud)}."
        ).replace(" -", " −")

    controls = {
        "gamma": choice("shape γ", SHAPES, best),
        "factor": choice("scale λ ÷ best λ", FACTORS, 1),
        "rho": choice("frame gain ρ", FACTORS, 1),
    }
    alt = (
        "A histogram of speech beside the generalised Gaussian prior, on the complex plane and on a log "
        f"axis, and the prior's weight. The fit is best at γ = {best:g}, where the tails are far heavier "
        "than a Gaussian's and loud values get little weight."
    )
    return Explorer(figure, draw, controls, alt, most_frames=len(SHAPES) * len(FACTORS) ** 2)
