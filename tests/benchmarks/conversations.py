"""Talkers who take turns, and what intrudes on them: applause, a host and a door."""

from dataclasses import replace

import numpy as np
from everyday import (
    FS,
    SEATS,
    array_responses,
    case_of,
    draw_voices,
    image_of,
    interview,
    office_responses,
    office_seat,
)
from scipy import signal


def turns(rng, shares, n):
    """Who speaks when, (talker, sample). A turn of 2 to 8 s overlaps the next by up to half a second.

    The talker who is furthest behind their share of the time speaks next.
    """
    speaking = np.zeros((len(shares), n), bool)
    spoken, first = rng.uniform(0, 1, len(shares)), 0
    while first < n:
        talker, length = np.argmin(spoken / shares), int(rng.uniform(2, 8) * FS)
        speaking[talker, first : first + length] = True
        spoken[talker] += length
        first += length + int(rng.uniform(-0.5, 0.5) * FS)
    return speaking


def _spoken(voices, speaking):
    """Each seat's speech. Nobody in the data speaks for long, so several talkers follow each other in it."""
    sounds = np.zeros(speaking.shape)
    for k, sound in enumerate(sounds):
        sound[speaking[k]] = np.resize(np.concatenate(voices[k :: len(sounds)]), speaking[k].sum())
    return sounds


def _applause(data, half, rng, seconds=15):
    """Twelve people all round the office, who each clap four or five times a second, (2, samples)."""
    n, heard = seconds * FS, 0
    for seat in rng.choice(SEATS[half], 12, replace=False):
        times = np.cumsum(rng.uniform(0.9, 1.1, 5 * seconds) / rng.uniform(4, 5)) - rng.uniform(0, 0.15)
        claps = np.zeros(n)
        claps[(times[times < seconds] * FS).astype(int)] = 1
        decay = signal.lfilter([1], [1, -np.exp(-1 / (0.006 * FS))], claps)
        hands = signal.butter(1, rng.uniform(800, 2000) * np.array([0.5, 2]), "band", fs=FS, output="sos")
        heard += image_of(signal.sosfilt(hands, decay * rng.normal(size=n)), office_seat(data, seat))
    return heard / heard[0].std()


def _slam(rng):
    """One second of a door: a low thud, and the rattle of its latch."""
    seconds = np.arange(FS) / FS
    thud = signal.lfilter([1], [1, -0.97], rng.normal(size=FS)) * np.exp(-seconds / 0.12)
    return thud + 3 * rng.normal(size=FS) * np.exp(-seconds / 0.03)


def conversation(data, half, number, intruder=None, shares=(0.5, 0.5), scored_until=80):
    """Three minutes in turns, scored from 20 s. A third seat has the "host" or the "door".

    The "applause" takes the last 15 s and is 6 dB louder than a talker. The door is 20 dB louder.
    """
    rng, voices = draw_voices(data, half, "conversation", number)
    n = 180 * FS
    *responses, third_seat = office_responses(data, half, rng, 3)
    speaking, intrusion = turns(rng, shares, n), np.zeros((2, n))
    if intruder == "applause":
        speaking[:, -15 * FS :] = False
        intrusion[:, -15 * FS :] = 2 * _applause(data, half, rng)
    if intruder == "host":
        speaking[:, : 8 * FS] = False
        intrusion[:, : 8 * FS] = image_of(voices[-1][: 8 * FS], third_seat)
    if intruder == "door":
        for first in (3 * FS, 12 * FS, 170 * FS):
            intrusion[:, first : first + FS] = 10 * image_of(_slam(rng), third_seat)
    images = list(map(image_of, _spoken(voices[:-1], speaking), responses))
    return case_of(images, rng, intrusion, scored=slice(20 * FS, scored_until * FS))


def applauded_interview(data, half, number):
    """`interview`, followed by 15 s of applause."""
    case, (rng, _) = interview(data, half, number), draw_voices(data, half, "applause", number)
    applause = 2 * case.mixture[0].std() * _applause(data, half, rng)
    mixture = np.hstack([case.mixture, applause])
    references = np.pad(case.references, ((0, 0), (0, applause.shape[1])))
    return replace(case, mixture=mixture, references=references, scored=np.flatnonzero(case.scored))


def lecture(data, half, number):
    """One talker's seat for two minutes."""
    rng, voices = draw_voices(data, half, "lecture", number)
    (response,) = office_responses(data, half, rng, 1) if number % 2 else array_responses(half, rng, 1, 2)[1]
    sound = np.concatenate(voices)[: 120 * FS]
    return case_of([image_of(sound, response)], rng, scored=slice(30 * FS))


def three_in_turns(data, half, number):
    """Three talkers on two microphones, for 20 s to two minutes. The first two are scored, on 40 s."""
    rng, voices = draw_voices(data, half, "three in turns", number)
    n = (20, 30, 60, 120)[number // 2 % 4] * FS
    responses = office_responses(data, half, rng, 3) if number % 2 else array_responses(half, rng, 3, 2)[1]
    speaking = turns(rng, rng.uniform(0.6, 1, 3), n)
    case = case_of(list(map(image_of, _spoken(voices, speaking), responses)), rng)
    return replace(case, references=case.references[:2], scored=slice(40 * FS))
