"""Pictures for lesson 19: a duet, a spectrogram beside its factors, the divergence, and its bound."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray

from ..experiments.comparison import Comparison
from .explorer import Explorer, choice
from .plots import decibels
from .style import GREY, INK, RED, SOURCES, Picture, canvas, picture, styled

TOP_KHZ = 2  # few enough harmonics to be told apart on a screen
RANGE_DB = 50


def _draw_power(axes: Axes, power: NDArray, seconds: float, fs: int, peak: float) -> None:
    """A spectrogram, (F, T), over the `RANGE_DB` below `peak`."""
    extent = (0, seconds, 0, fs / 2000)
    level = decibels(power / peak)
    axes.imshow(level, origin="lower", aspect="auto", extent=extent, vmin=-RANGE_DB, vmax=0)


def plot_duet(powers: NDArray, seconds: float, fs: int) -> Picture:
    """Each instrument's power, (2, F, T), and under it the mean over the bins."""
    figure, (top, bottom) = canvas(2, 2, 4.2, sharex=True, sharey="row", height_ratios=(3, 1))
    with styled():
        for k, power in enumerate(powers):
            _draw_power(top[k], power, seconds, fs, powers.max())
            top[k].set(title=f"instrument {k + 1}", ylim=(0, TOP_KHZ))
            sigma = power.mean(axis=0)
            times = np.linspace(0, seconds, len(sigma))
            bottom[k].plot(times, sigma / powers.mean(), "-", color=SOURCES[k], linewidth=1.5)
            bottom[k].set(xlabel="time (s)", xlim=(0, seconds))
        top[0].set_ylabel("frequency (kHz)")
        bottom[0].set_ylabel("relative\nvariance σ")
    alt = (
        "Spectrograms of two instruments. Each note is a ladder of harmonics, and the two play different "
        "notes. Underneath, their variances rise and fall at the same moments."
    )
    return picture(figure, alt)


def _factor_panels(seconds: float) -> tuple[Figure, dict[str, Axes]]:
    """The spectra stand to the left of their product, and the activations above it."""
    figure, (top, bottom) = canvas(2, 3, 4, width_ratios=(3, 4, 4), height_ratios=(2, 5))
    panels = {"A": top[1], "B": bottom[0], "v": bottom[1], "P": bottom[2]}
    with styled():
        top[0].set_axis_off()
        top[2].set_axis_off()
        panels["A"].set(title="activations A", xlim=(0, seconds), ylim=(0, 1), xticks=[], yticks=[])
        panels["B"].set(title="spectra B", xlim=(0, 1), ylim=(0, TOP_KHZ), xticks=[])
        panels["B"].set_xlabel("level (dB)", labelpad=21)  # under the spectra's numbers
        panels["B"].set_ylabel("frequency (kHz)")
        for name, title in (("v", "variances v = BA"), ("P", "powers P")):
            panels[name].set(title=title, xlabel="time (s)", xlim=(0, seconds), ylim=(0, TOP_KHZ), yticks=[])
    return figure, panels


def _draw_factors(panels: Mapping[str, Axes], P: NDArray, B: NDArray, A: NDArray, fs: int) -> None:
    """Each spectrum and each activation has a lane, which it fills at its peak."""
    N, seconds = len(A), panels["v"].get_xlim()[1]
    khz, times = np.linspace(0, fs / 2000, len(B)), np.linspace(0, seconds, A.shape[1])
    for n in range(N):
        level = np.clip(1 + decibels(B[:, n] / B[:, n].max()) / 40, 0, 1)
        panels["B"].fill_betweenx(khz, n / N, (n + 0.9 * level) / N, color=GREY, linewidth=0)
        panels["B"].text((n + 0.2) / N, -0.04 * TOP_KHZ, str(n + 1), ha="center", va="top", color=RED)
        base = 1 - (n + 1) / N
        panels["A"].fill_between(times, base, base + 0.9 * A[n] / A[n].max() / N, color=GREY, linewidth=0)
        panels["A"].text(-0.02 * seconds, base + 0.4 / N, str(n + 1), ha="right", va="center", color=RED)
    for name, power in (("v", B @ A), ("P", P)):
        _draw_power(panels[name], power, seconds, fs, P.max())


def plot_factors(P: NDArray, B: NDArray, A: NDArray, seconds: float, fs: int) -> Picture:
    """Powers P, (F, T), beside the product of the spectra B, (F, N), and the activations A, (N, T)."""
    figure, panels = _factor_panels(seconds)
    with styled():
        _draw_factors(panels, P, B, A, fs)
    alt = (
        "Three spectra, each a ladder of harmonics, and three activations, which mark when each note is "
        "played. Their product looks like the melody's spectrogram, without its speckle."
    )
    return picture(figure, alt)


def explore_factors(
    fits: Mapping[str, Mapping[int, Sequence]], parts: Callable, seconds: float, fs: int
) -> Explorer:
    """`fits[sound][N]` holds P, B, A and the mean divergence. `parts(sound, N)` is each spectrum's audio."""
    figure, panels = _factor_panels(seconds)

    def draw(N: int, sound: str) -> str:
        P, B, A, divergence = fits[sound][N]
        _draw_factors(panels, P, B, A, fs)
        return f"With N = {N}, the mean divergence is {divergence:.2f}."

    def sounds(N: int, sound: str) -> dict[str, NDArray]:
        return {f"part {n + 1}": audio for n, audio in enumerate(parts(sound, N))}

    counts = list(next(iter(fits.values())))
    controls = {"N": choice("spectra N", counts), "sound": choice("sound", list(fits))}
    alt = "The spectra and activations that NMF finds, their product, and the powers that it was fitted to."
    return Explorer(figure, draw, controls, alt, sounds=sounds, fs=fs, plays="the parts")


def plot_divergence(divergence: Callable) -> Picture:
    """`divergence(P, v)` against the ratio of the variance to the power."""
    figure, axes = canvas(height=2.8)
    ratios, marked = np.geomspace(1 / 8, 8, 200), np.array([1 / 4, 1, 4])
    with styled():
        axes.semilogx(ratios, divergence(1, ratios))
        axes.plot(marked, divergence(1, marked), "o", color=RED)
        for ratio, words in zip(marked, ("variance too small", "exact", "variance too large")):
            side = "left" if ratio < 1 else "center" if ratio == 1 else "right"
            axes.text(ratio, divergence(1, ratio) + 0.3, words, ha=side)
        axes.set_xticks(2.0 ** np.arange(-3, 4), ["1/8", "1/4", "1/2", "1", "2", "4", "8"])
        axes.minorticks_off()
        axes.set(xlabel="variance v, as a multiple of the power P", ylabel="divergence d")
    alt = (
        "The divergence is zero where the variance equals the power, and rises more steeply below than above."
    )
    return picture(figure, alt)


def plot_steps(P: float, steps: Sequence[float]) -> Picture:
    """log a + P/a, and the bounds whose minima lead from each of three `steps` to the next."""
    figure, row = canvas(1, 2, 3, sharey=True)
    a = np.linspace(0.5, 20, 400)
    with styled():
        for number, (axes, a_hat, a_new) in enumerate(zip(row, steps, steps[1:]), 1):
            axes.plot(a, np.log(a) + P / a, label="log a + P / a")
            axes.plot(a, np.log(a_hat) + (a - a_hat) / a_hat + P / a, label="bound")
            axes.plot(a_hat, np.log(a_hat) + P / a_hat, "o", color=INK, label="current value")
            least = np.log(a_hat) + (a_new - a_hat) / a_hat + P / a_new
            axes.plot(a_new, least, "D", color=RED, label="minimum of the bound")
            axes.set(title=f"step {number}: from {a_hat:g} to {a_new:g}", xlabel="activation a")
            axes.set(xlim=(0, 20), ylim=(2, 19), xticks=range(0, 21, 4), yticks=(5, 10, 15))
        row[1].legend(frameon=False)
    alt = "Two steps of MM. Each bound touches the cost at the current value, and is least at the next."
    return picture(figure, alt)


def plot_owners(outputs: Mapping[str, NDArray], seconds: float, fs: int) -> Picture:
    """One output of each method, coloured by instrument, from each instrument's part of it, (2, F, T)."""
    figure, row = canvas(1, len(outputs), 3.8, sharey=True)
    keys = [Patch(color=SOURCES[k], label=f"instrument {k + 1}") for k in range(2)]
    with styled():
        for axes, (title, parts) in zip(row, outputs.items()):
            axes.set(title=title, xlabel="time (s)", xlim=(0, seconds), ylim=(0, TOP_KHZ))
            power = np.abs(parts) ** 2
            total = power.sum(axis=0) + 1e-300
            hue = np.tensordot(power / total, [to_rgb(colour) for colour in SOURCES[:2]], (0, 0))
            depth = np.clip(1.3 + decibels(total / total.max()) / 20, 0, 1)[..., None]  # hides the hiss
            extent = (0, seconds, 0, fs / 2000)
            axes.imshow(1 - depth * (1 - hue), origin="lower", aspect="auto", extent=extent)
        row[0].set_ylabel("frequency (kHz)")
        figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False)
    return picture(figure, f"Spectrograms of output 1, coloured by instrument, for {'; '.join(outputs)}.")


def plot_scores(comparisons: Mapping[str, Comparison]) -> Picture:
    """A panel for each kind of recording, with every scene's SDR under every method."""
    figure, row = canvas(1, len(comparisons), 3.4, sharey=True)
    with styled():
        for axes, (title, comparison) in zip(row, comparisons.items()):
            scores = np.array(list(comparison.sdr.values()))  # (method, scene)
            axes.plot(scores, ".-", color=GREY, linewidth=0.6)
            axes.plot(scores.mean(axis=1), "D", color=RED)
            names = [name.replace(", ", ",\n") for name in comparison.sdr]
            axes.set_xticks(range(len(names)), names)
            axes.set(title=title, xlim=(-0.4, len(names) - 0.6))
        row[0].set_ylabel("SDR (dB)")
    return picture(
        figure, f"Each scene's SDR under each method, and the means, for {'; '.join(comparisons)}."
    )
