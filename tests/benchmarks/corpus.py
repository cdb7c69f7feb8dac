"""The benchmark's mixtures, in two halves that share no talker and no room."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import iva_teach as iva
from iva_teach.acoustics.rooms import EXP_1, EXP_2

#: Sizes of the dry room and of the two livelier ones. The report half has the paper's own room.
ROOMS = {
    "tune": [(4.1, 3.8, 2.6), (6.2, 4.7, 2.8), (7.5, 5.1, 3.1)],
    "report": [(4.45, 3.55, 2.5), (5.6, 5.0, 2.7), (8.0, 6.0, 3.0)],
}
#: Name: RT60 in seconds, angles (or how many to draw), SNR in dB.
CONDITIONS = {
    "Exp. 1": (0.13, EXP_1, None),
    "Exp. 2": (0.13, EXP_2, None),
    "RT60 0.3 s": (0.3, 2, None),
    "three talkers": (0.2, 3, None),
    "RT60 0.6 s": (0.6, 2, None),
    "SNR 30 dB": (0.2, 2, 30),
    "SNR 15 dB": (0.2, 2, 15),
}
MIXTURES = 9  # in each condition
#: No noise, and an RT60 of at most 0.3 s.
CLEAN = [name for name, (rt60, _, snr_db) in CONDITIONS.items() if rt60 <= 0.3 and snr_db is None]


def talkers(folder, half):
    files = sorted(Path(folder).glob("*/*.flac"))
    return files[list(ROOMS).index(half) :: 2]


def mixture(folder, half, condition, number):
    """Ten seconds of one seeded mixture."""
    rt60, angles, snr_db = CONDITIONS[condition]
    rng = np.random.default_rng([list(ROOMS).index(half), list(CONDITIONS).index(condition), number])
    size = ROOMS[half][0 if rt60 < 0.2 else 1 + number % 2]
    if isinstance(angles, int):
        angles = tuple(rng.choice(np.arange(20, 161, 35), angles, replace=False) + rng.uniform(-5, 5, angles))
    files = rng.choice(talkers(folder, half), len(angles), replace=False)
    speech = [iva.read_audio(file)[0][0, :160000] for file in files]
    room = replace(iva.Room(), size=size, rt60=rt60, n_mics=len(angles))
    return iva.simulate(speech, angles, room, snr_db=snr_db, seed=number)


def moving_talker(folder, half, number):
    """Exp. 1 for 30 s, in which the second talker jumps from 135° to 100° at 15 s.

    The talkers have under 30 s each, so each one's speech repeats.
    """
    rng = np.random.default_rng([list(ROOMS).index(half), len(CONDITIONS), number])
    files = rng.choice(talkers(folder, half), 2, replace=False)
    speech = [np.resize(iva.read_audio(file)[0][0], 480000) for file in files]
    before, after = (iva.simulate(speech, (45, angle), iva.Room(ROOMS[half][0])) for angle in (135, 100))
    early = np.arange(480000) < 240000
    return iva.Scene(
        np.where(early, before.mixture, after.mixture),
        np.where(early, before.references, after.references),
        16000,
    )
