"""Pictures for lesson 03: whose voice is in which bin, how the bins move together, and the array sliced."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from numpy.typing import NDArray

from .explorer import Explorer, choice
from .plots import decibels
from .style import GREY, INK, PALE, RED, SOURCES, Picture, canvas, picture, styled


def _panels(
    titles: Sequence[str], seconds: float, top_khz: int, height: float = 4.2
) -> tuple[Figure, NDArray]:
    figure, row = canvas(1, len(titles), height, sharey=True)
    for axes, title in zip(row, titles):
        axes.set(xlim=(0, seconds), ylim=(0, top_khz), xlabel="time (s)", title=title)
    row[0].set_ylabel("frequency (kHz)")
    add_talkers_key(figure)
    return figure, row


def add_talkers_key(figure: Figure) -> None:
    keys = [Patch(color=SOURCES[k], label=f"talker {k + 1}") for k in range(2)]
    with styled():
        figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False)


def paint_owners(axes: Axes, parts: NDArray, fs: int) -> None:
    """One output's spectrogram, from each talker's part of it (2, F, T): hue says who, and depth how loud."""
    extent = (*axes.get_xlim(), *axes.get_ylim())
    power = np.abs(parts[:, : round((parts.shape[1] - 1) * 2000 * extent[3] / fs)]) ** 2
    n_bins = power.shape[1]
    first_bins = np.linspace(0, n_bins, min(n_bins, 256), endpoint=False, dtype=int)
    power = np.add.reduceat(power, first_bins, axis=1)  # at most about one row to a pixel
    total = power.sum(0) + 1e-300
    hue = np.tensordot(power / total, [to_rgb(colour) for colour in SOURCES[:2]], (0, 0))
    depth = np.clip(1 + decibels(total / np.quantile(total, 0.97)) / 40, 0, 1)[..., None]
    axes.imshow(1 - depth * (1 - hue), origin="lower", aspect="auto", interpolation="nearest", extent=extent)


def plot_owners(outputs: Mapping[str, NDArray], seconds: float, alt: str, fs: int = 16000) -> Picture:
    """The lowest kilohertz of each output, coloured by talker, from each talker's part of it, (2, F, T)."""
    figure, row = _panels(list(outputs), seconds, top_khz=1)
    for axes, parts in zip(row, outputs.values()):
        paint_owners(axes, parts, fs)
    return picture(figure, alt)


def explore_swaps(swap_band: Callable, parts: Callable, audio: Callable, seconds: float, fs: int) -> Explorer:
    """`swap_band(low, high)` gives a W; `parts(W)` is (output, talker, F, T), and `audio(W)` its sound."""
    figure, row = _panels(("output 1", "output 2"), seconds, top_khz=4, height=3.6)

    def draw(low: int, width: int) -> str:
        outputs = parts(swap_band(low, low + width))
        for axes, output in zip(row, outputs):
            paint_owners(axes, output, fs)
        energy = (np.abs(outputs) ** 2).sum((2, 3))
        one, two = decibels(energy.diagonal() / energy[:, ::-1].diagonal())
        return f"Talker 1 over 2 in output 1: {one:.1f} dB. Talker 2 over 1 in output 2: {two:.1f} dB."

    def sounds(low: int, width: int) -> dict[str, NDArray]:
        return dict(zip(("output 1", "output 2"), audio(swap_band(low, low + width))))

    controls = {
        "low": choice("swap from (Hz)", [0, 250, 500, 1000, 1500, 2000, 3000], 1000),
        "width": choice("over a band of (Hz)", [0, 100, 250, 500, 1000, 2000, 8000], 500),
    }
    alt = "Two spectrograms, each in one talker's colour except for a band in which they have changed places."
    return Explorer(figure, draw, controls, alt, sounds=sounds, fs=fs)


def plot_envelopes(S: NDArray, hertz: NDArray, times: NDArray, bins: Sequence[int]) -> Picture:
    """The level over time of a few `bins` of each talker's spectrogram, S (2, F, T)."""
    figure, grid = canvas(len(bins), 2, 4.2, sharex=True, sharey=True)
    for row, f in zip(grid[::-1], bins):
        row[0].set_ylabel(f"{hertz[f]:.0f} Hz\n(dB)")
        for k, axes in enumerate(row):
            level = decibels(np.abs(S[k, f] / np.abs(S[k, f]).max()) ** 2)
            axes.fill_between(times, -60, level.clip(-60), color=SOURCES[k], lw=0)
    for k in range(2):
        grid[0, k].set(title=f"talker {k + 1}", xlim=(0, times[-1]), ylim=(-60, 0), yticks=(-40, 0))
        grid[-1, k].set_xlabel("time (s)")
    return picture(
        figure, "Levels in three bins of each talker. One talker's bins share their peaks and pauses."
    )


def _draw_sheet(axes: Axes, left: float, by_bin: bool) -> None:
    """One output's 5 bins by 6 frames, cut into rows or into columns, of which the third is marked."""
    n_bins, n_frames, width, height = 5, 6, 1.7, 1.9
    across, up = width / n_frames, height / n_bins
    wide, tall = (across, 0.7 * up) if by_bin else (0.7 * across, up)
    for f, t in np.ndindex(n_bins, n_frames):
        marked = (f if by_bin else t) == 2
        face, edge = (RED, INK) if marked else (PALE, GREY)
        corner = (left + t * across + (across - wide) / 2, f * up + (up - tall) / 2)
        axes.add_patch(Rectangle(corner, wide, tall, facecolor=face, edgecolor=edge, linewidth=0.8))


def plot_slices() -> Picture:
    """The K × F × T array of outputs, cut into bins by ICA and into frames by IVA."""
    figure, panels = canvas(1, 2, 3.6)
    titles = "ICA cuts between the bins", "IVA keeps a frame's bins together"
    notes = (
        "Red: one bin of both outputs.\nIt is a problem of its own, with T samples.",
        "Red: one frame of each output.\nEach is one vector, with F entries.",
    )
    with styled():
        for axes, title, note, by_bin in zip(panels, titles, notes, (True, False)):
            axes.set(xlim=(-0.4, 3.9), ylim=(-0.95, 2.25), title=title)
            axes.set_axis_off()
            for k, left in enumerate((0, 1.95)):
                _draw_sheet(axes, left, by_bin)
                axes.text(left + 0.85, 1.97, f"output k = {k + 1}", ha="center", va="bottom")
                axes.text(left + 0.85, -0.07, "frame t →", ha="center", va="top")
            axes.text(-0.08, 0.95, "bin f →", rotation=90, ha="right", va="center")
            axes.text(1.82, -0.45, note, ha="center", va="top", size=12)
    alt = (
        "Two outputs, each a grid of bins by frames. ICA cuts the grids into rows, one for each bin. "
        "IVA cuts them into columns, so that all the bins of one frame form a vector."
    )
    return picture(figure, alt)
