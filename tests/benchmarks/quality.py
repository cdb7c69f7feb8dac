"""Separation quality beside pyroomacoustics and ssspy, in one run.

    python tests/benchmarks/quality.py DATA [tune|report] [PICTURE]

DATA is laid out as for IVA_TEACH_DATA. It prints the tables of docs/performance.md.
"""

import os
import sys
import warnings
from pathlib import Path

import numpy as np
from corpus import CLEAN, CONDITIONS, MIXTURES, mixture, moving_talker
from joblib import Parallel, delayed
from peers import PEERS
from tables import table

import iva_teach as iva
from iva_teach.acoustics.recordings import RECORDINGS, published_outputs, recording
from iva_teach.derivation.scale import minimal_distortion
from iva_teach.methods.filters import apply_in_frames
from iva_teach.views import style

PEER_ITERATIONS = 50
RIVALS = [(name, frame) for name in PEERS if not name.endswith((" IP", " ISS")) for frame in (4096, 8192)]
OURS, PLAIN = "default", "the paper's CGGMM (`refine=False`)"


def scores(references, sources):
    result = iva.score(references, sources)
    return result.sir.mean(), result.sdr.mean()


def rival_scores(scene, name, frame):
    """NaN for a crash or an output that is not finite."""
    stft = iva.STFT(frame, frame // 4)
    try:
        with warnings.catch_warnings(action="ignore"):
            Y = PEERS[name](stft.forward(scene.mixture), PEER_ITERATIONS)
        return scores(scene.references, stft.inverse(Y, scene.mixture.shape[1]))
    except (np.linalg.LinAlgError, ValueError):
        return np.nan, np.nan


def trial(speech, half, condition, number):
    """Every contender's (SIR, SDR) on one mixture, and ours on two seconds of it."""
    scene = mixture(speech, half, condition, number)
    warnings.simplefilter("ignore", iva.RecordingWarning)
    results = {}
    for prior, method in (("CGGMM", "cggmm"), ("Gaussian", "gauss")):
        result = iva.separate(scene.mixture, scene.fs, method)
        unswept = apply_in_frames(minimal_distortion(result.W), result.stft, scene.mixture)
        results[f"{prior}, warm start and alignment"] = scores(scene.references, unswept)
        results[OURS if method == "cggmm" else "Gaussian, every stage"] = scores(
            scene.references, result.sources
        )
    results[PLAIN] = scores(scene.references, iva.separate(scene.mixture, scene.fs, refine=False).sources)
    for refine in (True, False):
        short = iva.separate(scene.mixture[:, 32000:64000], scene.fs, refine=refine)
        results["short", refine] = scores(scene.references[:, 32000:64000], short.sources)
    return results | {rival: rival_scores(scene, *rival) for rival in RIVALS}


def online_trial(speech, half, number):
    scene, online = moving_talker(speech, half, number), iva.OnlineSeparator()
    sources = online.process(np.pad(scene.mixture, ((0, 0), (0, online.latency))))[:, online.latency :]
    return [
        scores(scene.references[:, a : a + 80000], sources[:, a : a + 80000])[0] for a in (160000, 400000)
    ]


def draw(path, ours, plain, best):
    figure, grid = style.canvas(1, 2, 3.8, sharey=True)
    series = (
        ("iva_teach", ours, style.RED),
        ("best peer", best, style.INK),
        ("paper's method", plain, style.PALE),
    )
    for measure, (axes, name) in enumerate(zip(grid, ("SIR", "SDR"))):
        for place, (label, values, colour) in enumerate(series):
            axes.barh(
                np.arange(len(values)) + 0.27 * place, values[:, measure], 0.25, color=colour, label=label
            )
        axes.set_xlabel(f"mean {name} (dB)")
    grid[0].set_yticks(np.arange(len(ours)) + 0.27, list(CONDITIONS))
    grid[0].invert_yaxis()
    grid[1].legend(loc="lower right", frameon=False)
    Path(path).write_bytes(style.picture(figure, "").png)


def main(data, half="report", picture=None):
    os.environ["IVA_TEACH_DATA"], speech = data, Path(data, "speech")
    jobs = (delayed(trial)(speech, half, name, number) for name in CONDITIONS for number in range(MIXTURES))
    trials = Parallel(n_jobs=-1)(jobs)
    grid = {key: np.reshape([t[key] for t in trials], (len(CONDITIONS), MIXTURES, 2)) for key in trials[0]}
    means = {key: np.nanmean(values, axis=1) for key, values in grid.items()}
    rivals = np.array([means[rival] for rival in RIVALS])
    best, clean = np.nanmax(rivals, axis=0), [name in CLEAN for name in CONDITIONS]

    header = ["Condition", "SIR", "best peer", "lead", "SDR", "best peer", "lead", "Peer with the best SDR"]
    figures = np.stack([means[OURS], best, means[OURS] - best], axis=-1).reshape(-1, 6)
    winners = ["{}, {}".format(*RIVALS[i]) for i in np.nanargmax(rivals[..., 1], axis=0)]
    rows = [[name, *row, winner] for name, row, winner in zip(CONDITIONS, figures, winners)]
    table(header, [*rows, ["**The first four**", *figures[clean].mean(0), ""]])
    table(
        ["Stages", "SIR", "SDR"],
        [[key, *m[clean].mean(0)] for key, m in means.items() if isinstance(key, str)],
    )
    print("Lowest SIRs of the first four:", np.sort(grid[OURS][clean][..., 0], axis=None)[:5].round(1))
    for name, refined, plain in (("10 s", OURS, PLAIN), ("2 s", ("short", True), ("short", False))):
        gains = np.sort(grid[refined][..., 1] - grid[plain][..., 1], axis=None)
        print(f"Least SDR gained by refining, {name}:", gains[:5].round(1))
    print("Crashes:", {rival: n for rival in RIVALS if (n := int(np.isnan(grid[rival][..., 0]).sum()))})
    online = Parallel(n_jobs=-1)(delayed(online_trial)(speech, half, number) for number in range(12))
    print(
        "Online SIR at 10–15 and 25–30 s: mean",
        np.mean(online, 0).round(1),
        "least",
        np.min(online, 0).round(1),
    )

    rows = []
    for case in RECORDINGS:
        scene = recording(case)
        theirs = max(scores(scene.references, output)[0] for output in published_outputs(case).values())
        ours = scores(scene.references, iva.separate(scene.mixture, scene.fs).sources)[0]
        rows.append([case, ours, theirs, ours - theirs])
    rows.append(["**Mean**", *np.mean([row[1:] for row in rows], axis=0)])
    table(["Recording", "SIR", "the authors' best", "lead"], rows)
    if picture:
        draw(picture, means[OURS], means[PLAIN], best)


if __name__ == "__main__":
    main(*sys.argv[1:])
