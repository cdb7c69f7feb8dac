"""Lesson 04: speech on the complex plane, and the density (3) laid over it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.ticker import NullLocator
from numpy.typing import NDArray

from ..derivation.demixing import weights
from ..derivation.density import density, sample
from .explorer import Explorer, choice, slider
from .plots import decibels, draw_spectrogram
from .style import COLOUR_MAP, GREY, INK, PALE, RED, SKY, Picture, canvas, picture, styled

REACH, LOUD = 6.0, 5.0  # the plane's half-width and the loud bin's |s|, for data of unit power
FACTORS = {"1/4": 0.25, "1/3": 1 / 3, "1/2": 0.5, "2/3": 2 / 3, "1": 1.0, "3/2": 1.5, "2": 2, "3": 3, "4": 4}
WORST = -3.2  # the lowest mean log p that is drawn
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
    """The share of s in each ring over the ring's area, which estimates p(s)."""
    return np.histogram(np.abs(s), edges)[0] / (s.size * np.pi * np.diff(edges**2))


def plot_clouds(clouds: Mapping[str, NDArray], alt: str) -> Picture:
    """A histogram on the complex plane of each array, brought to unit power."""
    figure, row = canvas(1, len(clouds), 4.3, sharey=True)
    with styled():
        for axes, (title, s) in zip(row, clouds.items()):
            image = _draw_plane(axes, s / np.sqrt(np.mean(np.abs(s) ** 2)))
            axes.set_title(title)
        row[0].set_ylabel("Im s")
        figure.colorbar(image, ax=row, label="density")
    return picture(figure, alt)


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
        figure.colorbar(image, ax=row, label="level (dB)", pad=0.02)
    alt = "Speech has harmonics. The product ρλ is a plaid without them, and they remain in the ratio."
    return picture(figure, alt)


def explore_shape(
    s: NDArray, best_scale: Callable[..., float], log_likelihood: Callable[..., float]
) -> Explorer:
    """(3) over speech s of unit power. The functions take (|s|, γ) and (|s|, ρλ, γ)."""
    size, r = np.abs(s).ravel(), np.linspace(1e-3, 10, 400)
    shapes = np.r_[np.linspace(0.25, 1, 16), np.linspace(1.1, 4, 30)]
    fits = np.array([log_likelihood(size, best_scale(size, shape), shape) for shape in shapes])
    best, edges = shapes[fits.argmax()], np.linspace(0, 10, 51)
    histogram, angle = _ring_histogram(s, edges), np.linspace(0, 2 * np.pi, 120)
    right_half = np.linspace(0, REACH, 160) + 1j * np.linspace(-REACH, REACH, 320)[:, None]

    figure, grid = canvas(2, 2, 6.9, height_ratios=(2.3, 1), width_ratios=(1, 0.97))
    (plane, tails), (fit, weight) = grid
    with styled():
        _draw_plane(plane, s)
        plane.set(ylabel="Im s", title="The density on the complex plane")
        tails.stairs(histogram, edges, fill=True, color=PALE, label="speech")
        tails.plot(r, density(r, 1, 1, 2), "--", color=INK, lw=1.3, label="Gaussian")
        tails.set(xlim=(0, 10), yscale="log", ylim=(3e-7, 30), xlabel="|s|", ylabel="p(s)", title="Its tails")
        weight.stairs(1e-3 * (histogram / 3e-7) ** 0.75, edges, fill=True, color=PALE, alpha=0.4)
        weight.axhline(1, ls="--", color=INK, lw=1.3)
        weight.text(1, 2e-3, "speech", color=GREY)
        weight.set(xlim=(0, 10), yscale="log", ylim=(1e-3, 1e3), xlabel="|s|", ylabel="weight φ")
        weight.set_yticks([0.01, 1, 100], ["0.01", "1", "100"])
        fit.plot(shapes, fits, "-", color=GREY)
        fit.plot([best, best], [WORST, fits.max()], ":", color=INK, lw=1.3)
        fit.plot(best, fits.max(), "*", color=INK, ms=10)
        fit.text(best * 1.05, WORST + 0.12, f"best γ ≈ {best:.2f}")
        fit.set(xscale="log", xlim=(0.24, 4.2), ylim=(WORST, -1.1), xlabel="shape γ", ylabel="mean log p")
        fit.set_xticks([0.25, 0.5, 1, 2, 4], ["0.25", "0.5", "1", "2", "4"])
        fit.set_title("The fit to speech")
        for axis in (fit.xaxis, weight.yaxis, tails.yaxis):
            axis.set_minor_locator(NullLocator())

    def draw(gamma: float, factor: float, rho: float) -> str:
        lam = factor * best_scale(size, gamma)
        p, draws = density(r, rho, lam, gamma), sample(rho, lam, gamma, 50000, np.random.default_rng(0))

        shade = np.maximum(density(right_half, rho, lam, gamma), 1e-9)
        plane.imshow(shade, COLOUR_MAP, SHADES, extent=(0, REACH, -REACH, REACH), interpolation="nearest")
        for radius in np.interp([-1e-2, -1e-3, -1e-4], -p, r):
            plane.plot(radius * np.cos(angle), radius * np.sin(angle), "-", color="white", lw=0.6, alpha=0.6)
        dots = draws[(draws.real > 0) & (draws.imag < 0)][:400]
        plane.plot(dots.real, dots.imag, "o", color=SKY, ms=2.2, mew=0)
        plane.text(-5.7, 5.2, "speech", color="white", size=13)
        plane.text(5.7, 5.2, "density (3)", color="white", size=13, ha="right")
        plane.text(5.7, -5.6, "samples", color=SKY, size=13, ha="right")

        tails.plot(r, np.maximum(p, 1e-30), "-", color=RED, lw=2.5, label=f"density (3), γ = {gamma:.2f}")
        counted = _ring_histogram(draws, edges)
        tails.plot(edges[1:] - 0.1, counted, "o", color=SKY, mec=INK, mew=0.4, ms=4.5, label="samples")
        tails.legend(loc="upper right", frameon=False)

        at, one = np.r_[r, LOUD][None], np.ones((1, 1))
        phi = weights(at**2, at**gamma, np.ones_like(at), np.full_like(at, rho), lam * one, gamma)[0]
        weight.plot(r, phi[:-1], "-", color=RED, lw=2.5)
        weight.plot(LOUD, phi[-1], "o", color=RED, mec="white", ms=10)
        weight.set_title(f"In (15), a loud bin weighs {phi[-1]:.{2 if phi[-1] < 1 else 3}g}")

        score = log_likelihood(size, rho * lam, gamma)
        marker = "o" if score > WORST else "v"
        fit.plot(gamma, max(score, WORST), marker, color=RED, mfc="none", mew=2.5, ms=15, clip_on=False)
        return f"λ = {lam:.2g}, ρ = {rho:.2g}, mean log p = {score:.2f}. Rings: p = 0.01, 0.001 and 0.0001."

    controls = {
        "gamma": slider("shape γ", 0.25, 4, round(best, 2), 0.05),
        "factor": choice("scale λ / best λ", FACTORS, 1.0),
        "rho": choice("frame gain ρ", FACTORS, 1.0),
    }
    alt = (
        "A histogram of speech beside the generalised Gaussian density and its samples, on the complex plane "
        f"and on a log axis. The fit is best at γ = {best:.2f}, where the tails are far heavier than a "
        "Gaussian's and loud bins get little weight."
    )
    return Explorer(figure, draw, controls, alt)
