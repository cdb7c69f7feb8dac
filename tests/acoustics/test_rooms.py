"""Simulated and measured rooms, against geometry and plain convolution."""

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


def test_microphones_may_stand_anywhere():
    mics = [(0.1, 0), (-0.5, 0.7), (0, -0.3, 0.6)]
    room = iva.Room((4, 5, 3), rt60=0, mics=np.array([(*mic, 0)[:3] for mic in mics]))
    assert room == iva.Room((4, 5, 3), rt60=0, mics=mics) and room.n_mics == 3
    assert_allclose(room.microphones, [(2.1, 2.5, 1.2), (1.5, 3.2, 1.2), (2, 2.2, 1.8)])
    assert_allclose(room.position(90), (2, 3.5, 1.2))
    response = rooms.impulse_response(room, 90)
    fine = signal.resample(response, 20 * response.shape[1], axis=1)
    metres = np.sqrt([0.1**2 + 1, 0.5**2 + 0.3**2, 1.3**2 + 0.6**2])
    assert_allclose(fine.argmax(1) / 20 - 40, metres / 343 * 16000, atol=0.15)


def test_a_scene_keeps_its_geometry_and_every_image(noises):
    room = iva.Room(n_mics=3)
    scene = iva.simulate(noises, [30, 100], room, snr_db=20)
    assert (scene.room, scene.angles) == (room, (30, 100))
    for talker, angle, image in zip(noises, scene.angles, scene.images):
        alone = np.array([np.convolve(talker, h)[:8000] for h in rooms.impulse_response(room, angle)])
        assert_allclose(image, alone * 0.05 / alone[0].std(), atol=1e-12)
    assert_allclose(scene.images.sum(0) + scene.noise, scene.mixture)
    assert scene.noise.any() and not iva.simulate(noises).noise.any()


def test_measured_responses_take_the_place_of_the_room(noises, rng):
    responses = [rng.normal(size=(3, taps)) for taps in (50, 70, 20)]
    fan = iva.NoiseSource(rng.normal(size=9000), response=responses[2], snr_db=6)
    scene = iva.simulate(noises, responses=responses[:2], fs=8000, noise=fan)
    for audio, response, image in zip([*noises, fan.audio], responses, [*scene.images, scene.noise]):
        alone = np.array([np.convolve(audio, h)[:8000] for h in response])
        assert_allclose(image, alone * image[0].std() / alone[0].std(), atol=1e-12)
    assert (scene.room, scene.angles, scene.fs) == (None, None, 8000)


@pytest.mark.filterwarnings("ignore::iva_teach.RecordingWarning")
def test_two_talkers_in_a_measured_office_come_apart(shared_data):
    files = [shared_data / "rooms" / "surrey-a" / f"azimuth_{angle}.wav" for angle in (-45, 45)]
    responses = [iva.read_audio(file)[0] for file in files]
    scene = iva.simulate([iva.voice(name, 8) for name in iva.VOICES[:2]], responses=responses)
    sources = iva.separate(scene.mixture, scene.fs, "gauss", refine=False, n_iter=30).sources
    assert iva.score(scene.references, sources, scene.mixture).sir_improvement.mean() > 8


def test_a_noise_source_has_its_place_and_level(noises, rng):
    fan = rng.normal(size=8000)
    scene = iva.simulate(noises, noise=iva.NoiseSource(fan, angle=270, snr_db=6))
    clean, fan_alone = iva.simulate(noises), iva.simulate([fan], [270]).mixture
    assert_allclose(scene.mixture - clean.mixture, fan_alone * scene.noise[0].std() / 0.05, atol=1e-12)
    assert_allclose(20 * np.log10(clean.mixture[0].std() / scene.noise[0].std()), 6)
    assert np.array_equal(scene.references, clean.references) and scene.noise_angle == 270


TAPS, HISS = np.ones((2, 100)), np.arange(8000.0)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"responses": [TAPS]}, "one response for each talker"),
        ({"responses": [TAPS, np.ones((3, 100))]}, "same channels"),
        ({"responses": [TAPS.T, TAPS.T]}, "Transpose"),
        ({"responses": TAPS}, "channel, taps"),
        ({"responses": [TAPS, np.nan * TAPS]}, "finite"),
        ({"responses": [TAPS, 0 * TAPS]}, "silent"),
        ({"responses": [TAPS, TAPS], "angles": (10, 20)}, "Leave those out"),
        ({"responses": [TAPS, TAPS], "noise": iva.NoiseSource(HISS, 90)}, "needs a response"),
        ({"noise": HISS}, "NoiseSource"),
        ({"noise": iva.NoiseSource(HISS)}, "either an angle or a measured response"),
        ({"room": (4, 3, 2.5)}, "room must be a Room"),
        ({"angles": (45, np.nan)}, "angles takes numbers"),
        ({"levels_db": (0, np.nan)}, "levels_db takes numbers"),
        ({"snr_db": np.nan}, "snr_db takes numbers"),
        ({"noise": iva.NoiseSource(HISS[:100], 90)}, "as long as"),
        ({"noise": iva.NoiseSource(0 * HISS, 90)}, "noise is silent"),
        ({"room": iva.Room(distance=5)}, "outside the room"),
        ({"room": iva.Room(mics=[(0, 0), (1, 0)]), "angles": (0, 90)}, "on top of a microphone"),
    ],
)
def test_impossible_responses_noises_and_places_are_refused(noises, options, message):
    with pytest.raises(ValueError, match=message):
        iva.simulate(noises, **options)


@pytest.mark.parametrize("mics", [[], [0.1, 0.2], [(0, 0, 0, 0)], [(0, 0), (5, 0)], [(np.nan, 0)]])
def test_impossible_microphones_are_refused(mics):
    with pytest.raises(ValueError, match="Give mics"):
        iva.Room(mics=mics)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"spacing": 10}, "A microphone is outside the room.*Lower spacing, which is in metres"),
        ({"spacing": np.nan}, "spacing takes numbers"),
        ({"rt60": "0.3"}, "rt60 takes numbers"),
        ({"size": (4, 3)}, "size must be"),
        ({"size": 4}, "size must be"),
        ({"size": (4, 3, 1)}, "enlarge the room"),
        ({"n_mics": 2.5}, "n_mics must be"),
        ({"distance": -1}, "distance must be"),
    ],
)
def test_an_impossible_room_is_refused_when_it_is_made(options, message):
    with pytest.raises(ValueError, match=message):
        iva.Room(**options)


def test_the_dry_voices_are_the_images_less_the_room(noises, rng):
    responses = rng.normal(size=(2, 2, 30))
    scene = iva.simulate(noises, responses=responses, levels_db=(0, -6))
    for dry, response, reference in zip(scene.dry, responses, scene.references):
        assert_allclose(np.convolve(dry, response[0])[: len(dry)], reference, atol=1e-12)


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
