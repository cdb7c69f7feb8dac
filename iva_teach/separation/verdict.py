"""Judging the outputs with no references: which are talkers, and whether those came apart. Lesson 17.

Two talkers seldom sound at the same point of a spectrogram. Two outputs that often do are still mixtures.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..acoustics.stft import STFT, even_length
from ..methods.filters import single_precision
from ..methods.leak import blur
from .excerpt import Excerpt
from .result import Demixer

MOST_SECONDS, PIECE_SECONDS = 60, 3
FRAME_SECONDS, LOWEST_HERTZ, HIGHEST_HERTZ = 0.064, 100, 4000
#: Outputs that overlap by more than this have probably not come apart. Two noises give about −5 dB.
OVERLAP_DB = -10.6
#: An output is noise if less than this share of its power comes in bursts.
STEADY_SHARE = 0.4
#: An output whose bursts are this far below the strongest's is echo. So is a third or later one that is less
#: faint, if it overlaps the first two.
ECHO_DB, SPARE_ECHO_DB = -18, -10

NO_TALKER = (
    "The separation has probably failed: no output comes and goes as speech does. The recording may hold "
    "only noise or steady sounds, or the talkers may be drowned by them. Record nearer to the talkers."
)
STILL_MIXED = (
    "The separation has probably failed: the outputs still share much of their sound. The likely causes are "
    "more talkers than microphones, or loud noise (add a microphone); two recorders, whose clocks drift (use "
    "one); a channel that the device has processed (choose the raw ones with `channels`, or --channels); and "
    "talkers who move, or a short or echoing recording (try 10 to 30 s in which all keep still)."
)


class Verdict(NamedTuple):
    """The outputs to keep, whether each output `is_talker`, and the warning if there is a `failure`."""

    kept: NDArray
    is_talker: NDArray
    failure: str | None


def overlap_db(first: NDArray, second: NDArray) -> float:
    """10 log₁₀(Σ min(P₁, P₂) / Σ (P₁ + P₂)), with each power (F, T) scaled to a mean of 1."""
    first, second = first / first.mean(), second / second.mean()
    return float(10 * np.log10(np.minimum(first, second).sum() / (first + second).sum()))


def _output_power(excerpt: Excerpt, demixer: Demixer) -> NDArray:
    """The outputs' blurred power in the band of speech, (K, F, T), for at most a minute in even pieces."""
    audio, fs = excerpt.audio, excerpt.fs
    if (every := int(np.ceil(audio.shape[1] / (MOST_SECONDS * fs)))) > 1:
        piece = round(PIECE_SECONDS * fs)
        audio = np.hstack([audio[:, at : at + piece] for at in range(0, audio.shape[1], every * piece)])
    outputs = demixer.run(single_precision(audio))
    stft = STFT(even_length(FRAME_SECONDS, fs))
    hertz = stft.frequencies(fs)
    S = stft.forward(outputs)
    return blur(np.abs(S[:, (hertz > LOWEST_HERTZ) & (hertz < HIGHEST_HERTZ)]) ** 2) + 1e-20


def judge(excerpt: Excerpt, demixer: Demixer, n_sources: int | None) -> Verdict:
    """Keep the `n_sources` outputs with the most speech in them. A steady fan may be louder, but has none."""
    power = _output_power(excerpt, demixer)
    third = power.shape[-1] // 3
    background = np.partition(power, third)[..., [third]]
    bursts = np.maximum(0, power - 4 * background).sum((1, 2)) + 1e-20
    ranking = np.argsort(-bursts)
    level_db = 10 * np.log10(bursts / bursts.max())
    is_talker = (bursts > STEADY_SHARE * power.sum((1, 2))) & (level_db > ECHO_DB)

    power /= np.sqrt(power.sum(0).mean(-1, keepdims=True))  # so that a few loud bins do not decide alone

    def mixed(k: int, l: int) -> bool:
        return overlap_db(power[k], power[l]) > OVERLAP_DB

    for k in ranking[2:]:
        if level_db[k] < SPARE_ECHO_DB and any(mixed(k, l) for l in ranking[:2]):
            is_talker[k] = False

    kept = ranking[:n_sources]
    talkers = [k for k in ranking[: max(2, len(kept))] if is_talker[k]]
    if not talkers:
        return Verdict(kept, is_talker, NO_TALKER)
    if any(mixed(k, l) for k, l in combinations(talkers, 2)):
        return Verdict(kept, is_talker, STILL_MIXED)
    return Verdict(kept, is_talker, None)
