"""What else a recording has in it must not spoil the talkers: a host, applause, or music's notes."""

import numpy as np
import pytest

import iva_teach as iva
from iva_teach.separation.excerpt import Excerpt, find_sound, n_samples
from iva_teach.separation.fine_spectrum import FineSpectrum
from iva_teach.separation.pieces import Pieces, evenly_spaced
from iva_teach.separation.plan import Size, refined_plan
from iva_teach.separation.screening import screen

FS = 16000
ROOM = iva.Room(rt60=0.2)


def pieces_of(mixture):
    recording = screen(mixture, FS, None, None, 0)
    plan = refined_plan(Size(FS, mixture.shape[1] / FS, 2, 2, 1, mixture.size), None, None)
    return Pieces(recording, find_sound(recording), plan)


def seconds_within(stretches, first, end):
    return sum(max(0, min(b, end * FS) - max(a, first * FS)) for a, b in stretches) / FS


@pytest.fixture(scope="module")
def programme():
    """A host for 6 s, two talkers in turns of 6 s until 78 s, and then 12 s of diffuse noise."""
    seconds = np.arange(90 * FS) / FS
    who = np.where(seconds < 6, 2, seconds // 6 % 2)
    speech = [np.resize(iva.voice(name), len(who)) * (who == k) for k, name in enumerate(iva.VOICES[:3])]
    mixture = iva.simulate(speech, (40, 140, 90), ROOM, levels_db=(0, 0, -8), snr_db=50).mixture
    mixture[:, 78 * FS :] = np.random.default_rng(0).normal(0, 2 * mixture.std(), (2, 12 * FS))
    return pieces_of(mixture)


def test_typical_pieces_have_both_talkers_and_no_intruder(programme):
    chosen = programme.typical()
    assert n_samples(chosen) == pytest.approx(30 * FS, rel=0.05)
    assert seconds_within(chosen, 0, 6) < 0.1 and seconds_within(chosen, 78, 90) < 0.1
    first_talker = sum(seconds_within(chosen, start, start + 6) for start in range(12, 78, 12))
    assert 8 < first_talker < 22


def test_diverse_pieces_leave_out_the_noise(programme):
    chosen = programme.diverse()
    assert n_samples(chosen) >= 30 * FS and seconds_within(chosen, 78, 90) < 0.1


@pytest.mark.parametrize("seed", range(5))
def test_pieces_of_any_lengths_add_up_to_what_was_asked_for(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.choice([50, 2000], 400) if seed else np.tile([50, 2000], 200)
    pieces = [(3000 * p, 3000 * p + int(length)) for p, length in enumerate(lengths)]
    chosen = evenly_spaced(pieces, 30000)
    assert 28000 <= n_samples(chosen) <= 32000 and set(chosen) <= set(pieces)
    assert chosen[0][0] < 0.15 * pieces[-1][0] and chosen[-1][0] > 0.85 * pieces[-1][0]


@pytest.mark.filterwarnings("error")
def test_a_talker_who_seldom_speaks_is_found():
    long, first = 200 * FS, 123 * FS
    question = np.zeros(long)
    question[first : first + 3 * FS] = iva.voice("john", 3)
    answers = np.resize(np.concatenate([iva.voice(name) for name in iva.VOICES[::2]]), long)
    scene = iva.simulate([answers, question], room=ROOM, levels_db=(0, -18), snr_db=45)
    around = slice(first - FS, first + 4 * FS)
    sources = iva.separate(scene.mixture, FS).sources
    assert iva.score(scene.references[:, around], sources[:, around]).sdr.min() > 15


def is_music(audio):
    return FineSpectrum(Excerpt(audio, FS, np.array([0, audio.shape[1]]), None)).is_music()


def test_a_tune_is_music_and_speech_is_not_even_with_hum():
    speech = iva.demo_scene().mixture
    pitches = np.repeat(220 * 2 ** (np.random.default_rng(0).integers(12, size=20) / 12), FS // 2)

    def harmonics(hertz):
        sound = sum(np.sin(2 * np.pi * k * np.cumsum(hertz) / FS) / k for k in range(1, 6))
        return speech.std() * sound

    assert is_music(speech + harmonics(pitches))
    assert not is_music(speech) and not is_music(speech + harmonics(np.full(10 * FS, 100)))
