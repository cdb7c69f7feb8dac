"""Random scenes: that they are seeded, varied and honest about their speech."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from untidy_speech import NAMES, save, write_untidy_speech

import iva_teach as iva

OPEN_AIR = iva.Room(rt60=0)


def test_a_seed_fixes_the_scenes_and_more_extend_fewer():
    few, many, other = (iva.random_scenes(n, 1, seed) for n, seed in ((2, 3), (9, 3), (2, 4)))
    assert (len(few), len(many), len(many[1:4])) == (2, 9, 3)
    assert np.array_equal(few[-1].mixture, many[1:4][0].mixture)
    assert not np.allclose(few[1].mixture, other[1].mixture)
    assert [scene.mixture.shape for scene in few] == [(2, 16000)] * 2
    with pytest.raises(ValueError, match="read-only"):
        few[0].mixture[0] = 0


@pytest.mark.parametrize("n_sources", [2, 3, 5])
def test_rooms_and_angles_vary_and_talkers_take_turns(n_sources):
    recipes = iva.random_scenes(200, 1, n_sources=n_sources).recipes
    gaps = [abs(a - b) for recipe in recipes for a, b in combinations(recipe.angles, 2)]
    angles, rt60s = [recipe.angles for recipe in recipes], [recipe.room.rt60 for recipe in recipes]
    assert (min(gaps), np.min(angles), np.max(angles)) == (30, 15, 165)
    assert (min(rt60s), max(rt60s)) == (0.15, 0.3)
    assert len({recipe.room for recipe in recipes}) == 200
    assert all(len(set(recipe.cast.names)) == recipe.room.n_mics == n_sources for recipe in recipes)
    turns = Counter(name for recipe in recipes for name in recipe.cast.names)
    assert len(turns) == 5 and max(turns.values()) < 1.3 * min(turns.values())


def test_what_is_given_is_fixed_and_the_scene_is_what_it_says():
    scenes = iva.random_scenes(3, 28, talkers=["john", "cori"], room=OPEN_AIR, angles=(20, 80), snr_db=20)
    for scene in scenes:
        assert sorted(scene.talkers) == ["cori", "john"] and "synthetic" in scene.speech
        clean = iva.simulate([iva.voice(name) for name in scene.talkers], (20, 80), OPEN_AIR)
        assert np.allclose(scene.images, clean.images)
        assert scene.noise.std() == pytest.approx(clean.mixture.std() / 10, rel=0.01)
    assert abs(np.corrcoef(scenes[0].noise[0], scenes[1].noise[0])[0, 1]) < 0.01


def test_a_noise_source_keeps_clear_of_the_talkers_and_changes_nothing_else(rng):
    fan = iva.NoiseSource(rng.normal(size=48000), snr_db=6)
    quiet, noisy = (iva.random_scenes(100, 1, room=OPEN_AIR, noise=noise) for noise in (None, fan))
    assert np.array_equal(quiet[3].images, noisy[3].images)
    assert 20 * np.log10(quiet[3].mixture[0].std() / noisy[3].noise[0].std()) == pytest.approx(6)
    gaps = [abs(recipe.noise.angle - angle) for recipe in noisy.recipes for angle in recipe.angles]
    assert min(gaps) == 30
    assert len({recipe.noise.audio[0] for recipe in noisy.recipes}) > 90

    behind = iva.random_scenes(50, 1, angles=(270, 330), noise=fan).recipes
    assert all(abs(recipe.noise.angle - 90) >= 30 for recipe in behind)
    assert iva.random_scenes(1, 1, room=OPEN_AIR, noise=replace(fan, angle=200))[0].noise_angle == 200


def test_a_folder_is_named_and_short_talkers_are_left_out_openly(tmp_path):
    write_untidy_speech(tmp_path)
    assert iva.random_scenes(1, 5, speech=str(tmp_path)).speech == f"the folder {tmp_path}"
    for name in NAMES[:2]:
        save(tmp_path / name / "more.wav", iva.voice("cori", 3))
    (scene,) = iva.random_scenes(1, 8, speech=tmp_path, room=OPEN_AIR)
    assert sorted(scene.talkers) == NAMES[:2] and scene.mixture.shape == (2, 128000)
    assert scene.speech == f"the folder {tmp_path}, less 2 with under 8 s"


@pytest.mark.parametrize(
    "options, message",
    [
        ({"n": 0}, "number of scenes"),
        ({"n": 2.5}, "number of scenes"),
        ({"seconds": 0.1}, "seconds must be"),
        ({"seconds": 30}, "0 of the 5"),
        ({"seed": -1}, "seed"),
        ({"speech": "libri"}, "no folder libri.*librispeech"),
        ({"speech": None}, "speech must be"),
        ({"talkers": "john"}, "list of names"),
        ({"talkers": ["john", "jon"]}, "Unknown talker 'jon'"),
        ({"talkers": ["john"]}, "needs 2 talkers"),
        ({"n_sources": 6}, "from 2 to 5"),
        ({"n_sources": 3, "angles": (1, 2)}, "one angle for each"),
        ({"n_sources": 3, "room": OPEN_AIR}, "3 microphones"),
        ({"snr_db": np.nan}, "snr_db"),
        ({"noise": np.ones(160000)}, "NoiseSource"),
        ({"noise": iva.NoiseSource(np.ones(100))}, "longer noise"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        iva.random_scenes(**{"n": 2} | options)
