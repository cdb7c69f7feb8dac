"""Simulated rooms, against geometry."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import signal

import iva_teach as iva
from iva_teach.acoustics import rooms


@pytest.fixture
def noises(rng):
    audio = rng.normal(size=(2, 8000))
    audio.flags.writeable = False
    return audio


@pytest.mark.parametrize("angle", [0, 45, 90, 135])
@pytest.mark.parametrize("rt60, fs", [(0, 16000), (0.13, 16000), (0, 44100)])
def test_direct_sound_arrives_when_geometry_says(angle, rt60, fs):
    room = iva.Room(rt60=rt60, n_mics=3, spacing=0.2, distance=1.2)
    response = rooms.impulse_response(room, angle, fs)
    metres = abs(1.2 * np.exp(1j * np.radians(angle)) - np.array([-0.2, 0, 0.2]))
    fine = signal.resample(response[:, :400], 20 * min(400, response.shape[1]), axis=1)
    assert_allclose(fine.argmax(1) / 20 - 40, metres / 343 * fs, atol=0.15)  # pyroomacoustics adds 40 samples
    assert_allclose(fine.max(1) * metres, fine[0].max() * metres[0], rtol=0.05)


@pytest.mark.parametrize("rt60", [0.13, 0.3, 0.4])
def test_reverberation_decays_at_the_rate_asked_for(rt60):
    energy = rooms.impulse_response(iva.Room(rt60=rt60), 45)[0] ** 2
    remaining_db = 10 * np.log10(energy[::-1].cumsum()[::-1] / energy.sum() + 1e-30)  # Schroeder's curve
    stretch = np.flatnonzero((remaining_db < -5) & (remaining_db > -25))
    measured = -60 / np.polyfit(stretch / 16000, remaining_db[stretch], 1)[0]
    # The walls come from Sabine's formula. In a dry room sound dies sooner, down to the time of Eyring's.
    x, y, z = iva.Room().size
    absorption = 0.161 * x * y * z / (2 * (x * y + y * z + z * x) * rt60)
    assert rt60 * absorption / -np.log(1 - absorption) < measured < 1.25 * rt60


def test_a_scene_is_the_sum_of_the_talkers_convolved(noises):
    scene = iva.simulate([noises[0], noises[1, :6000]], (45, 60), levels_db=(0, -10))
    images = np.array(
        [
            [np.convolve(talker, h)[:6000] for h in rooms.impulse_response(iva.Room(), angle)]
            for talker, angle in zip(noises, (45, 60))
        ]
    )
    images *= (scene.references.std(1) / images[:, 0].std(1))[:, None, None]
    assert_allclose(scene.references, images[:, 0], atol=1e-12)
    assert_allclose(scene.mixture, images.sum(0), atol=1e-12)
    assert_allclose(np.diff(20 * np.log10(scene.references.std(1))), -10)


def test_sensor_noise_has_its_level_and_seed(noises):
    clean = iva.simulate(noises).mixture
    first, again, other = (iva.simulate(noises, snr_db=15, seed=seed).mixture - clean for seed in (1, 1, 2))
    assert_allclose(20 * np.log10(clean.std() / first.std()), 15, atol=0.2)
    assert np.array_equal(first, again) and not np.allclose(first, other)


def test_impossible_scenes_are_refused(noises):
    with pytest.raises(ValueError, match="one angle for each talker"):
        iva.simulate(noises, (45,))
    with pytest.raises(ValueError, match="silent"):
        iva.simulate(noises * [[1], [0]])
    with pytest.raises(ValueError, match="RT60"):
        iva.simulate(noises, room=replace(iva.Room(), rt60=0.01))


def test_demo_scene():
    scene = iva.demo_scene()
    assert (scene.mixture.shape, scene.references.shape, scene.fs) == ((2, 160000), (2, 160000), 16000)
    assert abs(scene.mixture).max() < 1
    assert iva.demo_scene((30, 90, 150), seconds=1).mixture.shape == (3, 16000)
