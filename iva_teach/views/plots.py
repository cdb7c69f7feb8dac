"""The plots that many lessons share."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from ..acoustics.stft import STFT
from .style import COLOUR_MAP, Picture, canvas, picture


def decibels(power: ArrayLike) -> NDArray:
    return 10 * np.log10(np.maximum(power, 1e-300))


def draw_spectrogram(
    axes: Axes, power: NDArray, seconds: float, fs: float = 16000, top_db: float | None = None
) -> Any:
    """Draw |y|² (F, T) over the 70 dB below `top_db`, in seconds and kilohertz. Returns the image."""
    for _ in range(2):  # average down to about the screen's resolution, which is also much faster to draw
        group = -(-len(power) // 420)
        power = power[: len(power) // group * group].reshape(-1, group, power.shape[1]).mean(1).T
    level = decibels(power)
    top = level.max() if top_db is None else top_db
    extent = (0, seconds, 0, fs / 2000)
    options: Any = {"origin": "lower", "aspect": "auto", "interpolation": "nearest", "extent": extent}
    return axes.imshow(level - top, COLOUR_MAP, vmin=-70, vmax=0, **options)


def powers_and_top(sounds: Iterable[NDArray], fs: int) -> tuple[list[NDArray], float]:
    """Each mono sound's |y|² in frames of 64 ms, and the `top_db` of a colour scale that suits them all."""
    stft = STFT(2 * round(0.032 * fs))
    powers = [np.abs(stft.forward(audio)) ** 2 for audio in sounds]
    return powers, float(decibels(max(power.max() for power in powers))) - 5


def plot_spectrograms(
    sounds: Mapping[str, NDArray], fs: int = 16000, columns: int = 3, alt: str | None = None
) -> Picture:
    """A titled spectrogram of each mono sound, all on one colour scale."""
    powers, top = powers_and_top(sounds.values(), fs)
    columns = min(columns, len(sounds))
    rows = -(-len(sounds) // columns)
    figure, grid = canvas(rows, columns, 0.6 + 2.3 * rows, sharex=True, sharey=True, squeeze=False)
    for axes, (title, audio), power in zip(grid.flat, sounds.items(), powers):
        image = draw_spectrogram(axes, power, len(audio) / fs, fs, top)
        axes.set_title(title, parse_math=False)
    for axes in grid.flat[len(sounds) :]:
        axes.set_visible(False)
    for axes in grid[-1]:
        axes.set_xlabel("time (s)")
        axes.xaxis.get_major_locator().set_params(prune="upper")  # it would touch the next panel's 0
    for axes in grid[:, 0]:
        axes.set(ylabel="frequency (kHz)", ylim=(0, min(8, fs / 2000)))  # where speech is, at any rate
    figure.colorbar(image, ax=grid, label="level (dB)", pad=0.02)
    return picture(figure, alt or f"Spectrograms of {'; '.join(sounds)}.")


def plot_costs(
    curves: Mapping[str, ArrayLike], ylabel: str = "cost J", log: bool = False, alt: str | None = None
) -> Picture:
    """One labelled curve for each run, against the iteration."""
    figure, axes = canvas(height=3.2)
    for label, values in curves.items():
        axes.plot(values, label=label)
    axes.set(xlabel="iteration", ylabel=ylabel, yscale="log" if log else "linear")
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.legend()
    return picture(figure, alt or f"The {ylabel} at each iteration, for {'; '.join(curves)}.")
