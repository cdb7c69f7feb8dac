"""Judging the outputs with no references: which are talkers, and whether those came apart. Lesson 17."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..methods.filters import single_precision
from . import failures
from .excerpt import Stretch, n_samples
from .learning import Learnt
from .measures import Bursts, channel_coherence, speech_band, worst_coherence_db
from .pieces import cut_into_pieces, evenly_spaced
from .screening import Recording

MOST_SECONDS, PIECE_SECONDS = 60, 3
#: Outputs that overlap by more than this have probably not come apart. Two noises give about −5 dB.
OVERLAP_DB = -10.6
#: Outputs this coherent in their worst seconds share a direction that neither of them cancels.
COHERENCE_DB = -8
#: An output is noise if less than this share of its power comes in bursts.
STEADY_SHARE = 0.4
#: The second output, or a later one, is echo if it is this faint and overlaps a stronger one.
ECHO_DB, SPARE_ECHO_DB = -18, -10
#: An output is only a remnant if its median bin is this faint, or this far below its own level.
REMNANT_DB, NARROW_DB = -32, -16
#: Two outputs whose ratio spreads this widely over the bins are one voice, shared out by frequency.
SPLIT_DB = 25
#: If the second output's median bin is this faint, and the channels this incoherent, nothing was cancelled.
FAINT_DB, UNRELATED = -20, 0.15
#: A talker who is heard for less of the time than this was hardly learnt from.
SELDOM = 0.1


class Verdict(NamedTuple):
    """The outputs to keep, whether each output `is_talker`, and the warning if there is a `failure`.

    `n_well_heard` counts the talkers who are neither faint nor seldom heard in the excerpt.
    """

    kept: NDArray
    is_talker: NDArray
    failure: str | None
    n_well_heard: int


def _spectrogram(recording: Recording, stretches: list[Stretch], learnt: Learnt | None) -> NDArray:
    """That of the outputs, or with nothing `learnt` of the channels, in at most a minute of the stretches.

    Each stretch is filtered with the sound on either side, since a cut would click in every output.
    """
    fs = recording.fs
    if n_samples(stretches) > MOST_SECONDS * fs:
        pieces = cut_into_pieces(stretches, round(PIECE_SECONDS * fs))
        stretches = evenly_spaced(pieces, round(MOST_SECONDS * fs))
    reach = learnt.demixer.reach if learnt else 0
    parts, is_wanted = [], []
    for first, end in stretches:
        samples = np.arange(max(0, first - reach), min(recording.n_samples, end + reach))
        parts.append(recording.part(samples[0], samples[-1] + 1))
        is_wanted.append((first <= samples) & (samples < end))
    audio = np.hstack(parts)
    audio = single_precision(audio - audio.mean(-1, keepdims=True))
    if learnt:
        audio = learnt.demixer.run(audio)
    return speech_band(audio.compress(np.concatenate(is_wanted), axis=1), fs)


def find_talkers(bursts: Bursts, is_speech: bool) -> NDArray:
    """Which outputs are not noise, a remnant or an echo, (K,). An instrument may be steady and narrow."""
    is_talker = bursts.median_bin_db > REMNANT_DB
    if is_speech:
        is_talker &= bursts.share > STEADY_SHARE
        is_talker &= bursts.median_bin_db > bursts.level_db + NARROW_DB
        first, second = bursts.ranking[:2]
        if is_talker[first] and bursts.spread_db(first, second) > SPLIT_DB:
            is_talker[second] = False
    for place, k in enumerate(bursts.ranking):
        is_faint = bursts.level_db[k] < (ECHO_DB if place < 2 else SPARE_ECHO_DB)
        stronger = bursts.ranking[: min(place, 2)]
        if is_faint and any(bursts.overlap_db(k, l) > OVERLAP_DB for l in stronger):
            is_talker[k] = False
    return is_talker


def judge(
    recording: Recording, excerpt: list[Stretch], survey: list[Stretch], learnt: Learnt, n_sources: int | None
) -> Verdict:
    """Keep the `n_sources` outputs with the most speech in them. A steady fan may be louder, but has none.

    The outputs are judged on the `excerpt` that was learnt from. Directions that it left out are sought in
    the `survey`, a fair sample of the whole recording.
    """
    Y = _spectrogram(recording, excerpt, learnt)
    bursts = Bursts(Y)
    is_talker = find_talkers(bursts, learnt.is_speech)
    kept = bursts.ranking[:n_sources]
    talkers = [k for k in bursts.ranking[: max(2, len(kept))] if is_talker[k]]
    pairs = list(combinations(talkers, 2))
    is_faint = bursts.median_bin_db < FAINT_DB

    def channels_are_unrelated() -> bool:
        return channel_coherence(_spectrogram(recording, excerpt, None)) < UNRELATED

    def has_another_direction() -> bool:
        surveyed = bursts.gains * (Y if survey == excerpt else _spectrogram(recording, survey, learnt))
        return worst_coherence_db(surveyed[talkers]) > COHERENCE_DB

    failure = None
    if not talkers:
        failure = failures.NO_TALKER
    elif is_faint[bursts.ranking[1]] and channels_are_unrelated():
        failure = failures.NOTHING_IN_COMMON
    elif len(talkers) < (n_sources or 2):
        failure = failures.too_few_voices(len(talkers))
    elif any(bursts.overlap_db(k, l) > OVERLAP_DB for k, l in pairs):
        failure = failures.STILL_MIXED
    elif pairs and has_another_direction():
        failure = failures.TOO_MANY_DIRECTIONS
    well_heard = [k for k in talkers if not is_faint[k] and bursts.share_of_time(k) > SELDOM]
    return Verdict(kept, is_talker, failure, len(well_heard))
