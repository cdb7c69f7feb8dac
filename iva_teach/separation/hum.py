"""Mains hum and other steady tones. Each is one source too many in its bins, so it is left out of the fit."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .excerpt import Excerpt
from .fine_spectrum import PROMINENCE, FineSpectrum

MOST_TONES = 40
MAINS_HERTZ, MAINS_HARMONICS = (50, 60), 16
#: A tone's amplitude and phase are measured in blocks, and may drift over about this long.
BLOCK_SECONDS, DRIFT_SECONDS = 0.1, 1.5


def _with_all_harmonics(hertz: NDArray, power: NDArray) -> NDArray:
    """If most of these tones' power is mains hum, add its other harmonics, which speech may have hidden."""
    for mains in MAINS_HERTZ:
        number = np.maximum(1, np.round(hertz / mains))
        of_mains = np.abs(hertz / number - mains) < 0.5
        if power[of_mains].sum() > 0.9 * power.sum():
            weights = (power * number**2)[of_mains]  # a loud, high harmonic tells the frequency best
            fundamental = np.average((hertz / number)[of_mains], weights=weights)
            numbers = np.union1d(number[of_mains], np.arange(1, MAINS_HARMONICS + 1))
            return np.concatenate([fundamental * numbers, hertz[~of_mains]])
    return hertz


def find_tones(spectrum: FineSpectrum) -> NDArray:
    """The frequencies, in hertz, that stand far above their neighbours nearly all the time.

    A faint hum or a room's resonance does no harm, so there are none unless they are loud too.
    """
    steady = spectrum.steady
    if not steady.size:
        return np.empty(0)
    neighbours = np.median(sliding_window_view(np.pad(steady, 20, "reflect"), 41), axis=1)
    prominence = steady / neighbours

    peaks = 1 + np.flatnonzero((steady[1:-1] > steady[:-2]) & (steady[1:-1] >= steady[2:]))
    tones = peaks[(prominence[peaks] > PROMINENCE) & (steady[peaks] > 1e-4)]
    if steady[tones].sum() < 1e-3:
        return np.empty(0)
    tones = tones[np.argsort(-steady[tones])[:MOST_TONES]]
    below, here, above = np.log([steady[tones - 1], steady[tones], steady[tones + 1]])
    between_bins = (above - below) / (2 * (2 * here - below - above))  # the top of a parabola through them
    return _with_all_harmonics((tones + between_bins) * spectrum.bin_hertz, steady[tones])


def _tones_in(audio: NDArray, hertz: NDArray, fs: float) -> NDArray:
    """The tones alone in `audio` (channel, sample)."""
    M, n = audio.shape
    block = round(BLOCK_SECONDS * fs)
    blocks = np.pad(audio, ((0, 0), (0, -n % block))).reshape(M, -1, block)
    starts = np.arange(blocks.shape[1]) * block / fs
    within_block = np.exp(2j * np.pi * np.outer(np.arange(block) / fs, hertz))
    at_start = np.exp(2j * np.pi * np.outer(starts, hertz))
    measured = 2 / block * (blocks @ within_block.conj()) * at_start.conj()  # (channel, block, tone)

    # Average over nearby blocks, and then again with less trust in those where speech got in the way.
    nearness = np.exp(-0.5 * ((starts[:, None] - starts) / DRIFT_SECONDS) ** 2)
    rough = nearness @ measured / nearness.sum(1, keepdims=True)
    error = (np.abs(measured - rough) ** 2).sum(0)
    trust = 1 / (error + 0.1 * error.mean(0) + 1e-100)
    amplitudes = nearness @ (trust * measured) / (nearness @ trust)
    return ((amplitudes * at_start) @ within_block.T).real.reshape(M, -1)[:, :n]


def remove_tones(excerpt: Excerpt, spectrum: FineSpectrum) -> Excerpt:
    """The excerpt without its steady tones."""
    hertz = find_tones(spectrum)
    hertz = hertz[hertz < excerpt.fs / 2]
    if not hertz.size:
        return excerpt
    stretches = [excerpt.audio[:, first:end] for first, end in pairwise(excerpt.cuts)]
    tones = np.hstack([_tones_in(stretch, hertz, excerpt.fs) for stretch in stretches])
    return replace(excerpt, audio=excerpt.audio - tones)
