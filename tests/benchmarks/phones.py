"""Phones on a simulated table, against one recorder with its microphones in the same places.

    python tests/benchmarks/phones.py DATA [tune|report]    # the scores
    python tests/benchmarks/phones.py DATA hour             # the time and memory of the command

Each phone has its own rate, gain, start and clock. None has a gain control or noise suppression.
"""

import os
import subprocess
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from corpus import ROOMS
from everyday import FS, draw_voices, image_of
from scipy import signal
from tables import table

import iva_teach as iva
from iva_teach.acoustics.lining_up import line_up
from iva_teach.acoustics.rooms import impulse_response

sys.path.append(str(Path(__file__).parents[1]))
from media import as_a_phone_records, encoded

RATES = (48000, 44100, 48000)
#: Each kind's number of recordings, and the arguments of `on_a_table`.
KINDS = {
    "10 s of both at once": (12, {"seconds": 10}),
    "Five minutes in turns, as 64 kbit/s AAC": (4, {"seconds": 300, "aac": {}}),
    "Three phones and three talkers, 20 s at once": (6, {"seconds": 20, "n_phones": 3}),
    "Ten minutes in turns, with a drift that changes by 1 ppm": (2, {"seconds": 600, "change": 1e-6}),
}


@dataclass(frozen=True)
class Table:
    """What the phones saved, and the `mixture` and `references` at 16 kHz from when the last one started."""

    recordings: list
    head_start: float  # of the first phone, in seconds
    mixture: np.ndarray
    references: np.ndarray


def in_turns(voices, n_seats, n_samples, rng):
    """Turns of 2 to 12 s. Nobody in the data speaks for long, so several talkers share each seat."""
    speeches = [np.resize(np.concatenate(voices[k::n_seats]), n_samples) for k in range(n_seats)]
    ends = np.cumsum(rng.uniform(2, 12, n_samples // FS)) * FS
    seat = np.searchsorted(ends, np.arange(n_samples)) % n_seats
    return [speech * (seat == k) for k, speech in enumerate(speeches)]


def aac_file(sound, rate, path, options):
    """At 64 kbit/s. FFmpeg's default coder depends on its version."""
    path.write_bytes(encoded([sound[None]], rate, "ipod", "aac", options={"b": "64k"} | options))
    return path


def through_aac(sound, rate, options):
    with TemporaryDirectory() as folder:
        return iva.read_audio(aac_file(sound, rate, Path(folder, "phone.m4a"), options))[0][0]


def on_a_table(data, half, number, seconds, n_phones=2, change=0.0, aac=None):
    """Phones 60 cm apart, each towards a talker 1 m from the middle. Up to a minute of talk comes first."""
    rng, voices = draw_voices(data, half, f"phones {seconds}", number)
    directions = np.arange(n_phones) * 360 / n_phones
    places = 0.3 / np.sin(np.pi / n_phones) * np.exp(1j * np.radians(directions))
    room = iva.Room(ROOMS[half][1 + number % 2], 0.3, mics=[(place.real, place.imag) for place in places])
    starts = rng.uniform(0, 60) * np.roll(np.linspace(0, 1, n_phones), number)
    n_before = round(starts.max() * FS)

    sounds = in_turns(voices[n_phones:], n_phones, n_before + seconds * FS, rng)
    if seconds <= 60:
        for sound, voice in zip(sounds, voices):
            sound[n_before:] = np.resize(voice, seconds * FS)
    seats = directions + rng.uniform(-40, 40, n_phones)
    images = 0.03 * np.array([image_of(s, impulse_response(room, seat)) for s, seat in zip(sounds, seats)])
    mixture = images.sum(0) + rng.normal(0, 0.03 * 10 ** (-50 / 20), images.shape[1:])

    recordings = []
    for m, (sound, start, rate) in enumerate(zip(mixture, starts, RATES)):
        clock = (rng.choice([-1, 1]) * rng.uniform(5e-6, 200e-6), change) if m else (0, 0)
        saved = as_a_phone_records(rng.uniform(0.2, 1) * sound, start, rate, *clock)
        if aac is not None:
            saved = through_aac(saved, rate, aac)
        recordings.append(saved[None].astype(np.float32))
    return Table(recordings, starts.max() - starts[0], mixture[:, n_before:], images[:, 0, n_before:])


def mean_sdr(references, sources):
    n = min(references.shape[1], sources.shape[1])
    return float(iva.score(references[:, :n], sources[:, :n]).sdr.mean())


def sdr_of_one_recorder(case, aac=None):
    """With `aac`, each channel is stored as its phone's was, but all on one clock."""
    mixture = case.mixture
    if aac is not None:
        stored = [
            through_aac(signal.resample_poly(x, rate, FS), rate, aac) for x, rate in zip(mixture, RATES)
        ]
        n = mixture.shape[1]
        mixture = np.array([signal.resample_poly(x, FS, rate)[:n] for x, rate in zip(stored, RATES)])
    return mean_sdr(case.references, iva.separate(mixture, FS, progress=False).sources)


def sdr_of_phones(case):
    lined_up = line_up(case.recordings, RATES[: len(case.recordings)])
    sources = iva.separate(lined_up.audio, lined_up.fs, progress=False).sources
    sources = signal.resample_poly(sources, FS, lined_up.fs, axis=1)
    # The cut is known only to the time that sound takes between the phones. The score forgives a late output.
    late = round((lined_up.dropped[0] - case.head_start) * FS) + 32
    return mean_sdr(case.references, np.roll(sources, late, axis=1))


def row(data, half, kind):
    count, arguments = KINDS[kind]
    scores = []
    for number in range(count):
        case = on_a_table(data, half, number, **arguments)
        one = sdr_of_one_recorder(case)
        stored_alike = sdr_of_one_recorder(case, arguments["aac"]) if "aac" in arguments else one
        scores.append([one, stored_alike, sdr_of_phones(case)])
        print(kind, np.round(scores[-1], 1), file=sys.stderr)
    return [kind, count, *np.mean(scores, axis=0), np.min(scores, axis=0)[-1]]


def print_scores(data, half):
    header = ["Mean SDR (dB)", "Recordings", "One recorder", "The same, stored alike", "Phones", "Worst"]
    table(header, [row(data, half, kind) for kind in KINDS])


def write_an_hour(data, folder):
    case = on_a_table(data, "tune", 0, seconds=3600, change=1e-6)
    for m, (recording, rate) in enumerate(zip(case.recordings, RATES)):
        aac_file(recording[0], rate, Path(folder, f"{m}.m4a"), {"aac_coder": "fast"})


def print_cost(folder):
    """The command's own processor time and peak memory, from reading the files to writing the sources."""
    line = [sys.executable, "-m", "iva_teach.commands", "separate", "0.m4a", "1.m4a"]
    _, status, usage = os.wait4(subprocess.Popen(line, cwd=folder).pid, 0)
    assert status == 0
    print(f"{usage.ru_utime + usage.ru_stime:.0f} s of CPU time, and {usage.ru_maxrss / 1e6:.1f} GB")


if __name__ == "__main__":
    warnings.simplefilter("ignore", iva.RecordingWarning)
    data, task = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else "tune"
    if task == "hour":
        with TemporaryDirectory() as folder:
            with ProcessPoolExecutor(1) as apart:  # or the command would inherit this peak of memory
                apart.submit(write_an_hour, data, folder).result()
            print_cost(folder)
    else:
        print_scores(data, task)
