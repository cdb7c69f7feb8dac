"""Recordings as people make them, in two halves that share no talker, seat or simulated room.

Each function takes the data folder, the half and a number, and gives one seeded `Case`.
"""

from dataclasses import dataclass, field, replace
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
import soundfile
from corpus import ROOMS, talkers
from scipy import signal

import iva_teach as iva
from iva_teach.acoustics.rooms import impulse_response

FS = 16000
#: The measured office has a seat at every 5°. Each half takes every other one.
SEATS = {"tune": range(-90, 91, 10), "report": range(-85, 86, 10)}


@dataclass(frozen=True)
class Case:
    """The outputs are scored on the `scored` samples, after `clean_up`. `options` go to `separate`."""

    mixture: np.ndarray
    references: np.ndarray
    fs: int = FS
    scored: object = field(default_factory=lambda: slice(None))
    options: dict = field(default_factory=dict)
    hum: object = 0

    def scores(self, result):
        """Mean SIR and SDR. With hum, they are those of the speech alone, through the learnt filters."""
        sources = result.apply(self.mixture - self.hum) if np.any(self.hum) else result.sources
        return self.scores_of(sources)

    def scores_of(self, sources):
        sources = signal.resample_poly(sources, FS, self.fs, axis=1)
        scores = iva.score(self.references[:, self.scored], sources[:, self.scored])
        return scores.sir.mean(), scores.sdr.mean()


@cache
def _speech(file):
    speech = iva.read_audio(file)[0][0]
    return speech / speech.std()


def draw_voices(data, half, kind, number):
    """A seeded generator, and the half's talkers in an order of its choosing."""
    rng = np.random.default_rng([list(ROOMS).index(half), number, *kind.encode()])
    return rng, [_speech(file) for file in rng.permutation(talkers(Path(data, "speech"), half))]


def office_seat(data, degrees):
    return iva.read_audio(Path(data, f"rooms/surrey-a/azimuth_{degrees}.wav"))[0]


def office_responses(data, half, rng, n_talkers):
    """Measured responses (2, taps) from seats at least 30° apart."""
    while True:
        seats = rng.choice(SEATS[half], n_talkers, replace=False)
        if np.all(np.diff(np.sort(seats)) >= 30):
            return [office_seat(data, seat) for seat in seats]


def array_responses(half, rng, n_talkers, n_mics, spacing=0.1, rt60=0.3):
    """A simulated room, and its responses from seats about 35° apart or more."""
    room = iva.Room(ROOMS[half][1 + rng.integers(2)], rt60, n_mics, spacing)
    angles = rng.choice(np.arange(20, 161, 35), n_talkers, replace=False) + rng.uniform(-5, 5, n_talkers)
    return room, [impulse_response(room, angle) for angle in angles]


def image_of(sound, response):
    """What the microphones hear, at unit power at the first for as long as there is sound."""
    image = signal.oaconvolve(sound[None], response, axes=1)[:, : len(sound)]
    return image / image[0, sound != 0].std()


def case_of(images, rng, noise=0, snr_db=50, **details):
    images = np.array(images)
    hiss = rng.normal(0, 10 ** (-snr_db / 20), images.shape[1:])
    return Case(0.03 * (images.sum(0) + noise + hiss), 0.03 * images[:, 0], **details)


def _rumble(rng, n):
    """Noise that falls by 6 dB an octave above 250 Hz, like a fan's."""
    return signal.lfilter([1], [1, -0.9], rng.normal(size=n))


def office(data, half, number, seconds=10, n_talkers=2):
    rng, voices = draw_voices(data, half, "office", number)
    first = rng.integers(10 * FS - seconds * FS + 1)
    responses = office_responses(data, half, rng, n_talkers)
    images = [image_of(voice[: 10 * FS], response) for voice, response in zip(voices, responses)]
    return case_of([image[:, first : first + seconds * FS] for image in images], rng)


def interview(data, half, number, pauses=False, n_askers=1, taking_turns=False):
    """Ten minutes from one seat, and four questions of 3 s from each other, scored 2 s either side.

    Nobody in the data speaks for that long, so the half's talkers follow each other in the first seat.
    With `pauses` it is empty two thirds of the time. With `taking_turns` it is silent under a question.
    """
    rng, voices = draw_voices(data, half, "interview", number)
    n, question = 600 * FS, 3 * FS
    answers = np.resize(np.concatenate(voices[n_askers:]), n)
    starts = FS * (10 + 20 * rng.choice(29, (n_askers, 4), replace=False) + rng.uniform(0, 8, (n_askers, 4)))
    sounds, scored = [answers], np.zeros(n, bool)
    for voice, own_starts in zip(voices, starts.astype(int)):
        sounds.append(np.zeros(n))
        for start, words in zip(own_starts, np.resize(voice, (4, question))):
            sounds[-1][start : start + question] = words
            scored[start - 2 * FS : start + question + 2 * FS] = True
            answers[start : start + question] *= not taking_turns
    if pauses:
        answers *= scored | (np.arange(n) // (20 * FS) % 3 == 0)
    responses = (
        office_responses(data, half, rng, 2)
        if n_askers == 1
        else array_responses(half, rng, 3, 3, rt60=0.25)[1]
    )
    return case_of(list(map(image_of, sounds, responses)), rng, snr_db=45, scored=scored)


def spare_microphones(data, half, number, noise, n_mics=4):
    """Two talkers on microphones 3 cm apart, with a "fan" 5 dB or a "murmur" 15 dB below each."""
    rng, voices = draw_voices(data, half, noise, number)
    room, responses = array_responses(half, rng, 2, n_mics, spacing=0.03)
    far, n = replace(room, distance=2.0), 10 * FS
    if noise == "fan":
        background = 10 ** (-5 / 20) * image_of(_rumble(rng, n), impulse_response(far, rng.uniform(190, 350)))
    else:
        crowd = zip(voices[2:], range(15, 360, 30))
        background = sum(image_of(voice[:n], impulse_response(far, angle)) for voice, angle in crowd)
        background *= 10 ** (-15 / 20) / background[0].std()
    images = [image_of(voice[:n], response) for voice, response in zip(voices, responses)]
    return case_of(images, rng, background, options={"n_sources": 2})


def hum(data, half, number):
    """`office`, with mains hum 10 dB below the mixture: ten harmonics of about 50 or 60 Hz."""
    clean, (rng, _) = office(data, half, number), draw_voices(data, half, "hum", number)
    seconds = np.arange(clean.mixture.shape[1]) / FS
    hertz = (50, 60)[number % 2] + rng.uniform(-0.05, 0.05) + 0.01 * np.sin(seconds / 3)
    phase = 2 * np.pi * np.cumsum(hertz) / FS
    gains = rng.uniform(0.5, 1, (10, 2, 1))
    lines = [gains[k - 1] / k * np.sin(k * phase + rng.uniform(0, 7, (2, 1))) for k in range(1, 11)]
    buzz = sum(lines) * 10 ** (-10 / 20) * clean.mixture.std() / sum(lines).std()
    return replace(clean, mixture=clean.mixture + buzz, hum=buzz)


def simulated(data, half, number, n_talkers=2, n_mics=2, spacing=0.1, snr_db=50):
    rng, voices = draw_voices(data, half, "simulated", number)
    _, responses = array_responses(half, rng, n_talkers, n_mics, spacing)
    images = [image_of(voice[: 10 * FS], response) for voice, response in zip(voices, responses)]
    return case_of(images, rng, snr_db=snr_db)


def rumbling_talker(data, half, number):
    """A dry room, in which the first talker's seat also gives rumble from 40 to 100 Hz, 10 dB down."""
    rng, voices = draw_voices(data, half, "rumble", number)
    _, responses = array_responses(half, rng, 2, 2, rt60=0.2)
    low = signal.sosfilt(signal.butter(3, (40, 100), "band", fs=FS, output="sos"), rng.normal(size=10 * FS))
    sounds = voices[0][: 10 * FS] + 10**-0.5 * low / low.std(), voices[1][: 10 * FS]
    return case_of(list(map(image_of, sounds, responses)), rng)


def too_many_talkers(data, half, number):
    """Three talkers on two microphones. The first two are scored."""
    case = (office if number % 2 else simulated)(data, half, number, n_talkers=3)
    return replace(case, references=case.references[:2])


def drifting_recorders(data, half, number):
    """The second channel's clock is 10 to 200 parts in a million fast."""
    case = (office if number % 2 else simulated)(data, half, number)
    fine = signal.resample_poly(case.mixture[1], 16, 1)
    ppm = (10, 30, 60, 100, 200)[number % 5]
    late = np.interp(np.arange(10 * FS) * 16 * (1 + ppm * 1e-6), np.arange(len(fine)), fine)
    return replace(case, mixture=np.array([case.mixture[0], late]))


def processed_channel(data, half, number):
    """An array's own output, a beam with noise suppression and a gain control, and one raw microphone."""
    case = simulated(data, half, number, n_mics=4, spacing=0.04)
    stft = iva.STFT(512, 128)
    beam = stft.forward(case.mixture.mean(0))
    power = np.abs(beam) ** 2
    beam *= power / (power + np.median(power, axis=1, keepdims=True))
    beam /= np.sqrt(signal.lfilter([0.02], [1, -0.98], power.mean(0)) + 0.1 * power.mean())
    processed = stft.inverse(beam, 10 * FS)
    return replace(case, mixture=np.array([case.mixture[0], 0.03 * processed / processed.std()]))


def shifting_talker(data, half, number):
    """Half-way through, the second talker moves by 13 cm: one seat of the office."""
    rng, voices = draw_voices(data, half, "shift", number)
    seats = rng.choice(SEATS[half][1:8]), rng.choice(SEATS[half][11:-1])
    still, before, after = (office_seat(data, seat) for seat in (*seats, seats[1] + 5))
    early = np.arange(10 * FS) < 5 * FS
    moving = np.where(early, image_of(voices[1][: 10 * FS], before), image_of(voices[1][: 10 * FS], after))
    return case_of([image_of(voices[0][: 10 * FS], still), moving], rng)


def lone_talker(data, half, number):
    rng, voices = draw_voices(data, half, "lone", number)
    (response,) = office_responses(data, half, rng, 1) if number % 2 else array_responses(half, rng, 1, 2)[1]
    return case_of([image_of(voices[0][: 10 * FS], response)], rng, snr_db=(200, 50, 30)[number % 3])


def at_rate(data, half, number, fs):
    """`office`, resampled and saved in 16 bits, so that the top of the band is empty."""
    case = office(data, half, number)
    return replace(case, mixture=np.round(signal.resample_poly(case.mixture, fs, FS, axis=1) * 2**15), fs=fs)


def unequal_gains(data, half, number):
    """`office`, with the second microphone 30 dB quieter."""
    case = office(data, half, number)
    return replace(case, mixture=case.mixture * [[1], [0.03]])


def with_gaps(data, half, number):
    """`office`, with digital silence before it and in three gaps, as an editor leaves them."""
    case = office(data, half, number)
    places = np.repeat([0, 40000, 80000, 120000], 2 * FS)
    mixture, references = (np.insert(audio, places, 0, axis=1) for audio in (case.mixture, case.references))
    return Case(mixture, references)


def late_channel(data, half, number):
    """The second channel starts 2.5 to 5 s late, and nobody has lined it up."""
    case, (rng, _) = office(data, half, number), draw_voices(data, half, "late", number)
    late = int(rng.uniform(2.5, 5) * FS)
    return Case(np.array([case.mixture[0, :-late], case.mixture[1, late:]]), case.references[:, :-late])


def one_direction(data, half, number):
    """Two talkers in one seat of the office, or one half a metre behind the other in a simulated room."""
    rng, voices = draw_voices(data, half, "one direction", number)
    responses = 2 * office_responses(data, half, rng, 1)
    if number % 2:
        room, angle = array_responses(half, rng, 1, 2)[0], rng.uniform(20, 160)
        responses = [impulse_response(replace(room, distance=metres), angle) for metres in (1, 1.5)]
    return case_of([image_of(voice[: 10 * FS], response) for voice, response in zip(voices, responses)], rng)


def quiet_talker(data, half, number):
    """The second talker is 20 dB quieter than the first."""
    rng, voices = draw_voices(data, half, "quiet", number)
    responses = office_responses(data, half, rng, 2) if number % 2 else array_responses(half, rng, 2, 2)[1]
    loud, quiet = (image_of(voice[: 10 * FS], response) for voice, response in zip(voices, responses))
    return case_of([loud, 0.1 * quiet], rng)


def _compressed(audio, level):
    """Through Ogg Vorbis and back. A `level` of 1 is the encoder's lowest quality."""
    file = BytesIO()
    soundfile.write(file, audio.T, FS, format="OGG", compression_level=level)
    file.seek(0)
    return soundfile.read(file)[0].T


def heavily_compressed(data, half, number):
    case = (office if number % 2 else simulated)(data, half, number)
    return replace(case, mixture=_compressed(case.mixture, 1))


def mono_source(data, half, number):
    """One microphone, panned into two channels and compressed, so that they are no exact copies."""
    case = office(data, half, number)
    return replace(case, mixture=_compressed(case.mixture[0] * [[1], [0.7]], (0.3, 0.6, 0.9)[number % 3]))
