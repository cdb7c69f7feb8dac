"""Quality on recordings as people make them, and how well `separate` knows that it has failed.

    python tests/benchmarks/robustness.py DATA [tune|report] [--no-peers]

It prints the tables of docs/performance.md.
"""

import argparse
import sys
import warnings
from dataclasses import replace

import corpus
import numpy as np
from joblib import Parallel, delayed
from kinds import KINDS
from pyroomacoustics import bss
from quality import PEER_ITERATIONS, RIVALS, rival_scores
from stages import recording
from tables import table

import iva_teach as iva

WITH_SPARE_MICROPHONES = ("fan", "murmur")
BESIDE_THE_PEERS = ("office", "microphones 3 cm apart", "a talker shifts by 13 cm")
#: False warnings are counted on the other kinds, which have two talkers.
NOT_TWO_TALKERS = ("lone talker", "lecture", "duet", "three talkers", "interview, three talkers")


def ours(case):
    """SDR, and whether the result came with a warning of failure."""
    with warnings.catch_warnings(action="ignore"):
        result = iva.separate(case.mixture, case.fs, progress=False, **case.options)
    return case.scores(result)[1], result.failure is not None


def pyroomacoustics_sdr(case, n_src, model, frame):
    """OverIVA if `n_src` is under the number of microphones, and AuxIVA otherwise. NaN for a crash."""
    stft = iva.STFT(frame, frame // 4)
    X = np.ascontiguousarray(stft.forward(case.mixture).T)
    try:
        Y = bss.auxiva(X, n_src=n_src, n_iter=PEER_ITERATIONS, model=model, proj_back=True)
        return case.scores_of(stft.inverse(Y.T, case.mixture.shape[1]))[1]
    except (np.linalg.LinAlgError, ValueError):
        return np.nan


def trial(data, half, kind, number, with_peers):
    case = recording(data, half, kind, number)
    results = dict(zip(("sdr", "warned"), ours(case)))
    if kind == "hum":
        results["without the hum"] = ours(replace(case, mixture=case.mixture - case.hum, hum=0))[0]
    if kind in WITH_SPARE_MICROPHONES:
        results["without `n_sources`"] = ours(replace(case, options={}))[0]
    if kind in WITH_SPARE_MICROPHONES and with_peers:
        for name, n_src in (("OverIVA", 2), ("AuxIVA", len(case.mixture))):
            for model in ("laplace", "gauss"):
                results[f"pyroomacoustics {name} {model}"] = pyroomacoustics_sdr(case, n_src, model, 4096)
    if kind in BESIDE_THE_PEERS and with_peers:
        results |= {f"{name}, {frame}": rival_scores(case, name, frame)[1] for name, frame in RIVALS}
    return results


def beside(trials):
    """The figures to compare with: our own, and the best peer's."""
    means = {key: np.nanmean([each[key] for each in trials]) for key in list(trials[0])[2:]}
    shown = [key for key in means if key.startswith("without")]
    if peers := [key for key in means if key not in shown]:
        shown.append(max(peers, key=means.get))
    return "; ".join(f"{means[key]:.1f} {key}" for key in shown)


def warned_of(warned):
    return f"{warned.sum()} of {len(warned)}" if len(warned) else ""


def main(data, half, with_peers):
    counts = {kind: count for kind, (_, count) in KINDS.items()}
    counts |= dict.fromkeys(corpus.CONDITIONS, corpus.MIXTURES)
    rows, judged = [], []
    for kind, count in counts.items():
        jobs = (delayed(trial)(data, half, kind, number, with_peers) for number in range(count))
        trials = Parallel(n_jobs=-1)(jobs)
        sdr, warned = (np.array([each[key] for each in trials]) for key in ("sdr", "warned"))
        if kind not in NOT_TWO_TALKERS:
            judged += zip(sdr, warned)
        bad, good = warned_of(warned[sdr < 4]), warned_of(warned[sdr > 12])
        rows.append([kind, count, sdr.mean(), sdr.min(), warned.sum(), bad, good, beside(trials)])
        print(*rows[-1], file=sys.stderr)
    table(["Recording", "Count", "SDR", "Worst", "Warned", "under 4 dB", "over 12 dB", "Beside"], rows)

    sdr, warned = np.array(judged).T
    bands = {"under 4 dB": sdr < 4, "4 to 12 dB": (sdr >= 4) & (sdr <= 12), "over 12 dB": sdr > 12}
    rows = [
        [name, band.sum(), int(warned[band].sum()), f"{warned[band].mean():.0%}"]
        for name, band in bands.items()
    ]
    table(["SDR", "Results", "Warned", "Share"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("half", nargs="?", choices=corpus.ROOMS, default="report")
    parser.add_argument("--no-peers", action="store_true", help="leave out the peers, which take longest")
    arguments = parser.parse_args()
    main(arguments.data, arguments.half, not arguments.no_peers)
