"""A duet of drums and piano, both synthesised, on which the stages made for speech must do no harm."""

import numpy as np
from everyday import FS, array_responses, case_of, draw_voices, image_of, office_responses
from scipy import signal

#: The semitones of each chord, above the key's own note.
CHORDS = ((0, 4, 7), (-3, 0, 4), (0, 5, 9), (-1, 2, 7))


def _piano_note(rng, semitone):
    """Three seconds of a struck string. Its partials are a little sharp, and the high ones die first."""
    seconds, pitch = np.arange(3 * FS) / FS, 440 * 2 ** ((semitone - 69) / 12)
    note = 0.1 * rng.normal(size=len(seconds)) * np.exp(-seconds / 0.01)  # the hammer
    for h in range(1, min(20, int(6000 / pitch))):
        phase = 2 * np.pi * pitch * h * np.sqrt(1 + 3e-4 * h**2) * seconds + rng.uniform(0, 7)
        note += np.sin(phase) * np.exp(-seconds * (0.8 + 0.3 * h)) / h**1.2
    return note * np.minimum(1, seconds / 0.003)


def _drum(rng, name):
    seconds = np.arange(FS // 2) / FS
    noise = rng.normal(size=len(seconds))
    if name == "kick":
        phase = 2 * np.pi * np.cumsum(55 + 90 * np.exp(-seconds / 0.03)) / FS
        return 2 * np.sin(phase) * np.exp(-seconds / 0.1) + 0.3 * noise * np.exp(-seconds / 0.005)
    if name == "snare":
        return (np.sin(2 * np.pi * 190 * seconds) + 0.6 * noise) * np.exp(-seconds / 0.06)
    hiss = signal.sosfilt(signal.butter(2, 4000, "high", fs=FS, output="sos"), noise)
    return 0.4 * hiss * np.exp(-seconds / 0.04)


def duet(data, half, number, seconds=10):
    """The piano holds a chord for each bar and plays a tune above it. The drums keep a rock beat."""
    rng, _ = draw_voices(data, half, "duet", number)
    key, quaver = rng.integers(48, 58), round(FS * 30 / rng.uniform(90, 130))
    piano, drums = np.zeros((2, (seconds + 4) * FS))

    def strike(track, first, sound):
        first += rng.integers(200)  # nobody plays exactly in time
        track[first : first + len(sound)] += rng.uniform(0.6, 1) * sound

    for count, first in enumerate(range(0, seconds * FS, quaver)):
        chord = key + np.array(CHORDS[count // 8 % 4])
        if count % 4 == 0:
            for semitone in chord:
                strike(piano, first, _piano_note(rng, semitone))
        if rng.random() < 0.6:
            strike(piano, first, _piano_note(rng, 12 + rng.choice(chord)))
        strike(drums, first, _drum(rng, "hi-hat"))
        if count % 2 == 0 or rng.random() < 0.2:
            strike(drums, first, _drum(rng, "snare" if count % 4 == 2 else "kick"))

    responses = office_responses(data, half, rng, 2) if number % 2 else array_responses(half, rng, 2, 2)[1]
    return case_of(
        [image_of(sound[: seconds * FS], each) for sound, each in zip((piano, drums), responses)], rng
    )
