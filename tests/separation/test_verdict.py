"""`separate` says when it has failed, and not when it has not."""

import numpy as np
import pytest
from scipy.signal import resample

import iva_teach as iva
from iva_teach.separation.measures import worst_coherence_db

FS = 16000
VOICES = [iva.voice(name, 6) for name in iva.VOICES[:3]]
ROOM = iva.Room(rt60=0.3)
TWO, THREE = iva.simulate(VOICES[:2], room=ROOM), iva.simulate(VOICES, (30, 90, 150), ROOM)


def drifting():
    left, right = TWO.mixture
    return np.array([left, resample(right, len(right) + 20)[: len(left)]])


@pytest.mark.parametrize("refine", [True, False])
@pytest.mark.parametrize(
    ("audio", "scene"), [(THREE.mixture, THREE), (drifting(), TWO)], ids=["three", "drift"]
)
def test_rubbish_comes_with_its_likely_causes(audio, scene, refine):
    with pytest.warns(
        iva.RecordingWarning,
        match="probably failed.*more talkers.*drift.*processed.*mono source.*compression",
    ) as caught:
        result = iva.separate(audio, FS, refine=refine)
    assert result.failure == str(caught[0].message)
    assert iva.score(scene.references[:2], result.sources).sdr.mean() < 5


def test_two_talkers_in_one_direction_do_not_pass_for_one():
    with pytest.warns(iva.RecordingWarning, match="Only one voice was found. If more people spoke.*failed"):
        assert iva.separate(iva.simulate(VOICES[:2], (60, 60), ROOM, snr_db=50).mixture, FS).failure


@pytest.mark.filterwarnings("error")
def test_one_voice_is_no_surprise_to_someone_who_asks_for_one():
    lone = iva.simulate(VOICES[:1], [60], ROOM, snr_db=40)
    assert iva.separate(lone.mixture, FS, n_sources=1).failure is None


def test_fewer_voices_than_were_asked_for_are_counted():
    scene = iva.simulate(VOICES[:2], room=iva.Room(n_mics=3), snr_db=40)
    with pytest.warns(iva.RecordingWarning, match="Only 2 voices were found"):
        iva.separate(scene.mixture, FS, n_sources=3)


def test_channels_that_start_seconds_apart_have_nothing_in_common():
    left, right = TWO.mixture
    with pytest.warns(iva.RecordingWarning, match="almost no sound in common"):
        iva.separate([left[: 3 * FS], right[3 * FS :]], FS)


def test_a_third_talker_who_waits_their_turn_is_noticed():
    speech = [iva.voice(name, 12) for name in iva.VOICES[:3]]
    whose_turn = np.arange(12 * FS) // (2 * FS) % 3
    in_turns = [voice * (whose_turn == k) for k, voice in enumerate(speech)]
    scene = iva.simulate(in_turns, (30, 60, 150), levels_db=(0, -3, 0), snr_db=50)
    with pytest.warns(iva.RecordingWarning, match="probably failed.*more talkers than microphones"):
        iva.separate(scene.mixture, FS)


@pytest.mark.parametrize(("share", "is_seen"), [(0, False), (0.05, False), (0.2, True)])
def test_a_sound_in_both_outputs_is_seen_once_it_takes_enough_of_the_time(share, is_seen):
    real, imaginary = np.random.default_rng(0).normal(size=(2, 2, 100, 3200))
    first, second = real + 1j * imaginary
    shared = round(share * 3200)
    second[:, :shared] = 1j * first[:, :shared]
    assert (worst_coherence_db(np.array([first, second])) > -3) == is_seen


def test_noise_alone_is_no_success():
    with pytest.warns(iva.RecordingWarning, match="no output comes and goes"):
        assert not iva.separate(np.random.default_rng(0).normal(size=(2, 3 * FS)), FS).is_talker.any()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("levels_db", [(0, 0), (0, -10), (0, -20)])
def test_a_good_result_has_no_warning(levels_db):
    scene = iva.simulate(VOICES[:2], room=ROOM, levels_db=levels_db)
    result = iva.separate(scene.mixture, FS)
    assert result.failure is None and result.is_talker.all()
    assert iva.score(scene.references, result.sources).sdr.mean() > 12
