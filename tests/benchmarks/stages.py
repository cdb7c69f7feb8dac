"""What each stage of `separate` is worth: the default with and without it, on the input that it exists for.

    python tests/benchmarks/stages.py DATA [tune|report]

It prints the table of docs/performance.md. A stage that is worth under 0.3 dB should go.
"""

import sys
import warnings
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import corpus
import everyday
import numpy as np
from joblib import Parallel, delayed
from kinds import KINDS
from tables import table

import iva_teach as iva
from iva_teach.separation import plan
from iva_teach.separation.pieces import Pieces


class Stage(NamedTuple):
    """It is taken out by putting `stand_in` for `name`, and tried on recordings of this `kind`."""

    name: str
    stand_in: object
    kind: str
    method: str = "cggmm"


def unchanged(first, *_, **__):
    return first


def same_filters(_, filters, **__):
    return filters


def no_bins(*_):
    return np.empty(0, int)


def all_sound(recording):
    return [(0, recording.n_samples)]


def all_frames(excerpt, stft):
    return np.ones(stft.n_frames(excerpt.audio.shape[1]), bool)


def leak_rounds_without(number):
    """That round keeps its place, so that the bass is mended as often, but takes no sweep."""
    return [(frame, taps, sweeps * (n != number)) for n, (frame, taps, sweeps) in enumerate(plan.LEAK_ROUNDS)]


STAGES = {
    "Dropping silence": Stage("separation.pipeline.find_sound", all_sound, "gaps"),
    "Typical pieces first": Stage("separation.pieces.Pieces.typical", Pieces.diverse, "conversation, host"),
    "Then pieces from every direction": Stage(
        "separation.pieces.Pieces.diverse", Pieces.typical, "interview"
    ),
    "Leaving out applause": Stage("separation.pieces.NOISE_FLATNESS", 1, "interview, applause"),
    "Dropping frames at a cut": Stage("separation.excerpt.Excerpt.frames_that_count", all_frames, "office"),
    "Shorter frames for a short clip": Stage("separation.plan.AMPLE_SECONDS", 1, "two seconds"),
    "Two fits for a short clip": Stage("separation.plan.SCANT_SECONDS", 0, "five seconds"),
    "Leaving out hum": Stage("separation.hum.find_tones", no_bins, "hum"),
    "Noise for a lone talker": Stage("separation.learning.dither_if_one_source", unchanged, "lone talker"),
    "Leaving out empty bins": Stage("separation.band.bandwidth", lambda power, _: len(power), "48 kHz"),
    "Spare outputs": Stage("separation.pipeline.SPARE_OUTPUTS", 0, "fan"),
    "The warm start": Stage("separation.refinement.WARM_ITERATIONS", 0, "office"),
    "The first round": Stage("separation.refinement._rounds", lambda settings: [settings.n_iter], "office"),
    "Aligning with all bins": Stage("methods.alignment._against_all", no_bins, "RT60 0.6 s"),
    "Aligning with neighbours": Stage("methods.alignment._against_neighbours", no_bins, "five seconds"),
    "Swapping above a boundary": Stage("methods.alignment._above_a_boundary", no_bins, "three talkers"),
    "Outputs at one level, for `ssl`": Stage(
        "separation.refinement.at_one_level", unchanged, "unequal gains", "ssl"
    ),
    "A last alignment, for `gauss`": Stage("separation.learning.align", unchanged, "office", "gauss"),
    "Leak cancellation in 128 ms": Stage("separation.plan.LEAK_ROUNDS", leak_rounds_without(0), "office"),
    "Leak cancellation in 64 ms": Stage("separation.plan.LEAK_ROUNDS", leak_rounds_without(1), "office"),
    "Leak cancellation in 32 ms": Stage("separation.plan.LEAK_ROUNDS", leak_rounds_without(2), "office"),
    "Mending the bass": Stage("separation.learning.mend_bass", same_filters, "five seconds"),
    "Standing aside for music": Stage("separation.fine_spectrum.MUSIC_SHARE", 1, "duet"),
    "Limiting the gains": Stage("separation.learning.limit_gains", same_filters, "Exp. 2"),
}


def recording(data, half, kind, number):
    if kind in KINDS:
        return KINDS[kind][0](data, half, number)
    scene = corpus.mixture(Path(data, "speech"), half, kind, number)
    return everyday.Case(scene.mixture, scene.references)


def sdr(case, method):
    """A fit that diverges counts as 0 dB, which is about what the microphone itself scores."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return case.scores(iva.separate(case.mixture, case.fs, method, progress=False, **case.options))[1]
    except ValueError as error:
        if "The cost became" not in str(error):
            raise
        return 0.0


@cache
def default_sdr(data, half, kind, number, method):
    return sdr(recording(data, half, kind, number), method)


def with_and_without(data, half, name, number):
    stage = STAGES[name]
    with_it = default_sdr(data, half, stage.kind, number, stage.method)
    with patch(f"iva_teach.{stage.name}", stage.stand_in):
        return with_it, sdr(recording(data, half, stage.kind, number), stage.method)


def main(data, half="tune"):
    rows = []
    for name, stage in STAGES.items():
        count = min(40, KINDS[stage.kind][1]) if stage.kind in KINDS else corpus.MIXTURES
        jobs = (delayed(with_and_without)(data, half, name, number) for number in range(count))
        pairs = np.array(Parallel(n_jobs=-1, backend="multiprocessing")(jobs))
        gains = pairs[:, 0] - pairs[:, 1]
        most = f"{gains.max():.1f} (no. {gains.argmax()})"
        rows.append([name, f"{stage.kind}, {count}", *pairs.mean(0), gains.mean(), most])
    table(["Stage", "Recordings", "With", "Without", "Worth", "At most"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
