"""Speed and memory beside pyroomacoustics and ssspy, on one thread. Run it with nothing else running.

    python tests/benchmarks/speed.py [--avx512]

It prints the tables of docs/performance.md. Few laptops have AVX-512, so it is turned off unless asked for.
"""

import os
import platform
import sys

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
if platform.machine() in ("x86_64", "AMD64") and "--avx512" not in sys.argv:
    os.environ["NPY_DISABLE_CPU_FEATURES"] = "X86_V4 AVX512_ICL AVX512_SPR"  # as NumPy 2.4 names them
    os.environ["OPENBLAS_CORETYPE"] = "Haswell"

import subprocess
import tempfile
import tracemalloc
from functools import partial
from timeit import Timer

import numpy as np
from peers import PEERS
from tables import table

import iva_teach as iva

FS, ITERATIONS = 16000, 20
SIZES = [(2, 3), (2, 10), (2, 60), (2, 300), (3, 10), (4, 3), (4, 30), (6, 3), (6, 10), (6, 30)]


def seconds(function, *arguments, **options):
    """The best of three runs, or a single run if that takes over a second."""
    timer = Timer(partial(function, *arguments, **options))
    first = timer.timeit(1)
    return first if first > 1 else min(first, *timer.repeat(2, 1))


def speech(K, duration):
    """A little noise keeps the peers from meeting a singular matrix."""
    talkers = [np.resize(iva.voice(iva.VOICES[k % 5], start=k * 1.3), duration * FS) for k in range(K)]
    return iva.simulate(talkers, np.linspace(30, 150, K), iva.Room(n_mics=K), snr_db=40)


def fastest_peer(model, X, same_update=False):
    """The time of the variant that is quickest in a short trial: of all, or of those that use (16)–(17)."""
    others = (" IP2", " ISS") if same_update else ()
    variants = [run for name, run in PEERS.items() if model in name and not name.endswith(others)]
    sample = X[..., :160]
    return seconds(min(variants, key=lambda run: Timer(partial(run, sample, 4)).timeit(1)), X, ITERATIONS)


def fit_seconds(method, X):
    return seconds(iva.fit, X, method, n_iter=ITERATIONS, tol=0)


def peer_pipeline(audio):
    stft = iva.STFT(8192, 2048)
    return stft.inverse(PEERS["ssspy Gauss IP2"](stft.forward(audio), 50), audio.shape[1])


def main():
    print("np.power runs on", np.lib.introspect.opt_func_info("^power$")["power"]["ddd"]["current"])
    rows = []
    for K, duration in SIZES:
        X = iva.STFT().forward(speech(K, duration).mixture)
        laplace, ilrma, cggmm = (fit_seconds(method, X) for method in ("laplace", "ilrma", "cggmm"))
        auxiva, nmf = fastest_peer("Laplace", X), fastest_peer("ILRMA", X)
        ratios = (auxiva / laplace, fastest_peer("Laplace", X, True) / laplace, nmf / ilrma, nmf / cggmm)
        rows.append([K, duration, *(f"{ratio:.1f}×" for ratio in ratios)])
    table(["Sources", "Seconds", "`laplace`", "against IP alone", "`ilrma`", "`cggmm`"], rows)

    scene = speech(2, 10)
    X, rows = iva.STFT().forward(scene.mixture), []
    for method in iva.METHODS:
        model = {"laplace": "Laplace", "scgg": "Laplace", "ssl": "Laplace", "gauss": "Gauss"}.get(
            method, "ILRMA"
        )
        rows.append(
            [
                f"`{method}`",
                *(1000 * t / ITERATIONS for t in (fit_seconds(method, X), fastest_peer(model, X))),
                model,
            ]
        )
    table(["Method", "ms an iteration", "fastest peer", "the peer's model"], rows)

    rows = []
    for K, duration in [(2, 3), (2, 10), (2, 30), (2, 100), (2, 300), (3, 10), (6, 10)]:
        audio = speech(K, duration).mixture
        tracemalloc.start()
        iva.separate(audio, FS)
        peak = 1 + tracemalloc.get_traced_memory()[1] / audio.nbytes
        tracemalloc.stop()
        rows.append([K, duration, f"{seconds(iva.separate, audio, FS):.2f}", peak])
    table(["Sources", "Seconds", "`separate`, s", "Peak memory / audio"], rows)
    turns = [
        (seconds(iva.separate, scene.mixture, FS), seconds(peer_pipeline, scene.mixture)) for _ in range(7)
    ]
    ours, theirs = np.array(turns).T
    print(f"10 s of stereo: {np.median(ours):.2f} s against ssspy's {np.median(theirs):.2f} s.")
    print("The ratio in each turn:", np.sort(theirs / ours).round(1))

    print(f"online: {10 / seconds(iva.OnlineSeparator().process, scene.mixture):.0f} times real time")
    print(f"score: {seconds(iva.score, scene.references, scene.mixture):.3f} s")
    with tempfile.TemporaryDirectory() as folder:
        iva.write_audio(f"{folder}/mix.wav", scene.mixture, FS)
        command = ["-m", "iva_teach.commands", "separate", "mix.wav", "--overwrite"]
        for arguments in (["-c", "import iva_teach"], ["-c", "import pyroomacoustics"], command):
            took = seconds(
                subprocess.run, [sys.executable, *arguments], cwd=folder, check=True, capture_output=True
            )
            print(f"{' '.join(arguments[1:])}: {took:.2f} s")


if __name__ == "__main__":
    main()
