"""Project 3 of the teaching guide, done small: is another microphone worth it, and is WPE?

python tests/benchmarks/project_microphones.py
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

import iva_teach as iva

sys.path.append(str(Path(__file__).parents[1]))
from handouts import lesson_code  # noqa: E402

N_SCENES, SECONDS = 12, 8
ROOM = iva.Room((6, 5, 3), rt60=0.5, n_mics=4)
OVERIVA = ("separate", "overiva", "first_rows", "iterate", "by_bin", "steering_vectors", "weights")
WPE = ("wpe", "stacked_past", "prediction_filters", "weights")
separate, wpe = lesson_code("20", *OVERIVA)[0], lesson_code("20", *WPE)[0]


def design(mixture, fs, n_mics, with_wpe=False):
    audio = mixture[:n_mics]
    if with_wpe:
        stft = iva.STFT(1024, hop=256)
        audio = stft.inverse(wpe(stft.forward(audio))[0], audio.shape[1])
    return separate(audio)


def main():
    whirr = lfilter([1], [1, -0.9], np.random.default_rng(1).normal(size=60 * 16000))
    with_and_without_wpe = {
        "4 and WPE": partial(design, n_mics=4, with_wpe=True),
        "4": partial(design, n_mics=4),
    }
    designs = with_and_without_wpe | {str(n): partial(design, n_mics=n) for n in (3, 2)}
    for snr_db in (20, 5):
        fan = iva.NoiseSource(whirr, snr_db=snr_db)
        scenes = list(iva.random_scenes(N_SCENES, SECONDS, 0, "librispeech", room=ROOM, snr_db=40, noise=fan))
        result = iva.compare(designs, scenes, dry_references=True, jobs=1)
        print(f"\nThe fan is {snr_db} dB down.\n{result}")
        for more, fewer in (("3", "2"), ("4", "3")):
            mean, low, high = result.difference(more, fewer)
            print(f"Microphone {more} adds {mean:.1f} dB [{low:.1f}, {high:.1f}].")
        print(iva.compare(with_and_without_wpe, scenes, jobs=1))


if __name__ == "__main__":
    main()
