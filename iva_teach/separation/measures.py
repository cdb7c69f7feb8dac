"""What can be measured of the outputs with no references. Lesson 17.

Two talkers seldom sound at the same point of a spectrogram. Two outputs that often do are still mixtures.
"""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ..acoustics.stft import STFT, even_length
from ..methods.leak import blur

FRAME_SECONDS, LOWEST_HERTZ, HIGHEST_HERTZ = 0.064, 100, 4000
FRAMES_A_SECOND = 32
#: The share of the seconds that count as the worst. A host or a door takes less, and a third talker more.
WORST_SHARE = 0.13


def speech_band(audio: NDArray, fs: float) -> NDArray:
    """The spectrogram in the band of speech, (channel, F, T)."""
    stft = STFT(even_length(FRAME_SECONDS, fs))
    hertz = stft.frequencies(fs)
    return stft.forward(audio)[:, (hertz > LOWEST_HERTZ) & (hertz < HIGHEST_HERTZ)]


def overlap_db(first: NDArray, second: NDArray) -> float:
    """10 log₁₀(Σ min(P₁, P₂) / Σ (P₁ + P₂)), with each power (F, T) scaled to a mean of 1."""
    first, second = first / first.mean(), second / second.mean()
    return float(10 * np.log10(np.minimum(first, second).sum() / (first + second).sum()))


def worst_coherence_db(Y: NDArray) -> float:
    """How coherent any two of the outputs' spectrograms Y (K, F, T), of like power, are in the worst seconds.

    In one second a pair has 2 Σ_f |Σ_t Y_k Y_l*| / Σ_kft |Y|². That is near 1 for a talker whom neither
    output cancels, and small for talkers who have come apart, even while both speak.
    """
    starts = np.arange(0, max(1, Y.shape[-1] - FRAMES_A_SECOND + 1), FRAMES_A_SECOND)
    shared = [
        np.abs(np.add.reduceat(first * second.conj(), starts, axis=1)).sum(0)
        for first, second in combinations(Y, 2)
    ]
    power = np.add.reduceat((np.abs(Y) ** 2).sum((0, 1)), starts)
    coherence = 2 * np.max(shared, axis=0) / (power + 0.2 * power.mean())  # so that a pause has none
    return float(10 * np.log10(np.quantile(coherence, 1 - WORST_SHARE) + 1e-20))


def channel_coherence(X: NDArray) -> float:
    """The magnitude of the coherence in the median bin, for the most coherent two channels of X (M, F, T)."""
    X = X.swapaxes(0, 1)
    X = X / np.sqrt(np.abs(X) + 1e-20)  # so that a few loud frames do not decide alone
    X /= np.linalg.norm(X, axis=-1, keepdims=True) + 1e-20
    return float(np.triu(np.median(np.abs(X @ X.conj().mT), axis=0), 1).max())


class Bursts:
    """What stands four times above a bin's usual level, in the outputs' spectrograms Y (K, F, T).

    For each output: the `share` of its power that is in bursts, their `level_db` against the strongest
    output's, and that level in its `median_bin_db`. `ranking` lists the outputs, strongest first.
    """

    def __init__(self, Y: NDArray) -> None:
        power = blur(np.abs(Y) ** 2) + 1e-20
        third = power.shape[-1] // 3
        background = np.partition(power, third)[..., [third]]
        by_bin = np.maximum(0, power - 4 * background).sum(-1) + 1e-20
        total = by_bin.sum(-1)

        self.ranking = np.argsort(-total)
        self.share = total / power.sum((1, 2))
        self.level_db = 10 * np.log10(total / total.max())
        self.median_bin_db = 10 * np.log10(np.median(by_bin / by_bin.max(0), axis=-1))

        weights = power.sum(0).mean(-1, keepdims=True) ** -0.5  # so that a few loud bins do not decide alone
        self.weighted_power = power * weights
        #: What gives Y those weights, and each output a power of 1. (K, F, 1).
        self.gains = np.sqrt(weights / self.weighted_power.mean((1, 2), keepdims=True))

    def overlap_db(self, k: int, l: int) -> float:
        return overlap_db(self.weighted_power[k], self.weighted_power[l])

    def spread_db(self, k: int, l: int) -> float:
        """The interquartile range, over the bins, of the ratio of two outputs' mean powers."""
        ratio_db = 10 * np.log10(self.weighted_power[k].mean(-1) / self.weighted_power[l].mean(-1))
        return float(np.ptp(np.quantile(ratio_db, [0.25, 0.75])))

    def share_of_time(self, k: int) -> float:
        """The share of the frames in which output k is within 13 dB of its loudest."""
        loudness = self.weighted_power[k].sum(0)
        return float(np.mean(loudness > 0.05 * np.quantile(loudness, 0.99)))
