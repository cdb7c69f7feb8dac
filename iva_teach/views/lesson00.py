"""Pictures for lesson 00: a mixture, and the voices that come out of it."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ..acoustics.rooms import Scene
from ..acoustics.stft import STFT
from ..experiments.demonstrations import in_talkers_order
from .explorer import Explorer, choice
from .plots import decibels, draw_spectrogram
from .style import GREY, SOURCES, Picture, canvas, picture

SECONDS, TOP_KHZ = 3, 4  # as much of the sound as shows its harmonics


def _power(audio: NDArray, fs: int) -> NDArray:
    return np.abs(STFT(1024, 256).forward(audio[..., : SECONDS * fs])) ** 2


def plot_separation(mixture: NDArray, sources: NDArray, fs: int) -> Picture:
    """Waveforms above spectrograms, for the first microphone and two outputs."""
    sounds = np.array([mixture[0], *sources])[:, : SECONDS * fs]
    powers = _power(sounds, fs)
    figure, (waves, spectra) = canvas(2, 3, 4.2, sharex=True, sharey="row", height_ratios=(1, 3))
    for n, title in enumerate(("microphone 1: both talkers", "output 1", "output 2")):
        waves[n].plot(np.arange(sounds.shape[1]) / fs, sounds[n], color=(GREY, *SOURCES)[n], lw=0.5)
        waves[n].set_title(title)
        waves[n].set_axis_off()
        image = draw_spectrogram(spectra[n], powers[n], SECONDS, fs, decibels(powers).max() - 5)
        spectra[n].set(xlabel="time (s)", ylim=(0, TOP_KHZ))
    spectra[0].set(ylabel="frequency (kHz)", yticks=range(TOP_KHZ + 1))
    figure.colorbar(image, ax=spectra, label="level (dB)", pad=0.02)
    alt = (
        "Waveforms and spectrograms of a microphone and two outputs. At the microphone the harmonics of "
        "two voices cross. Each output has the harmonics of one voice, with dark pauses between its words."
    )
    return picture(figure, alt)


def explore_iterations(scene: Scene, outputs: Mapping[int, NDArray]) -> Explorer:
    """Step through `outputs`, the sources after each number of iterations."""
    matched, sirs = {}, {}
    for n, sources in outputs.items():
        matched[n], sirs[n] = in_talkers_order(scene, sources)
    powers = {n: _power(sources, scene.fs) for n, sources in matched.items()}
    top = decibels(_power(scene.mixture[0], scene.fs)).max() - 5
    figure, row = canvas(1, 2, 3.2, sharey=True)
    for axes in row:
        axes.set(xlim=(0, SECONDS), ylim=(0, TOP_KHZ), xlabel="time (s)", title=" ")
    row[0].set(ylabel="frequency (kHz)", yticks=range(TOP_KHZ + 1))

    def draw(n: int) -> None:
        for k, (axes, power) in enumerate(zip(row, powers[n])):
            draw_spectrogram(axes, power, SECONDS, scene.fs, top)
            axes.set_title(f"talker {k + 1}: SIR {sirs[n][k]:z.0f} dB")

    def sounds(n: int) -> dict[str, NDArray]:
        return dict(zip(("talker 1", "talker 2"), matched[n]))

    alt = "Spectrograms of the two outputs, which each lose the other voice as the iterations go by."
    controls = {"n": choice("iterations", list(outputs))}
    return Explorer(figure, draw, controls, alt, sounds=sounds, fs=scene.fs)
