"""A folder of speech for the experiments."""

import numpy as np
import soundfile
from scipy.signal import resample_poly

import iva_teach as iva

NAMES = ["007", "1e5", "=1+1", "Zoë, 3-4"]


def save(path, audio, fs=16000):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, audio, fs)


def write_untidy_speech(folder):
    """Four talkers of 6 s, kept as untidily as people keep them."""
    a, b, c, d = (0.5 * iva.voice(name, 6) for name in iva.VOICES[:4])
    save(folder / NAMES[0] / "left silent.WAV", np.outer(resample_poly(a, 441, 160), [0, 1]), 44100)
    save(folder / NAMES[1] / "chapter" / "1.flac", b[:40000])
    save(folder / NAMES[1] / "chapter" / "2.flac", resample_poly(b[40000:], 1, 2), 8000)
    save(folder / NAMES[2] / "late.wav", np.concatenate([np.zeros(160000), c]))
    save(folder / NAMES[3] / "offset.wav", d + 0.1)
    save(folder / "short" / "word.wav", a[:16000])
    save(folder / "mute" / "silence.wav", np.zeros(96000))
    for stray in (
        "README.txt",
        f"{NAMES[0]}/transcript.txt",
        f"{NAMES[0]}/broken.wav",
        f"{NAMES[0]}/._a.wav",
    ):
        (folder / stray).write_text("not audio", encoding="utf-8")
    return folder
