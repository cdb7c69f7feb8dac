"""The online separator."""

import pickle

import numpy as np
import pytest

import iva_teach as iva

FS = 16000
MIX = iva.demo_scene(seconds=3).mixture


def run(audio, **options):
    """The outputs with the latency taken out."""
    online = iva.OnlineSeparator(len(audio), FS, **options)
    return online.process(np.pad(audio, ((0, 0), (0, online.latency))))[:, online.latency :]


def test_output_does_not_depend_on_the_blocks():
    cuts = np.sort([0, 1, 1, 2, 1536, 3072, *np.random.default_rng(0).integers(0, 48000, 40)])
    online, blocks = iva.OnlineSeparator(2, FS), np.split(MIX, cuts, axis=1)
    outputs = [online.process(block) for block in blocks]
    assert [output.shape for output in outputs] == [block.shape for block in blocks]
    np.testing.assert_array_equal(np.hstack(outputs), iva.OnlineSeparator(2, FS).process(MIX))


@pytest.mark.parametrize("angles", [(45, 135), (30, 90, 150)])
def test_outputs_add_up_to_the_microphone_exactly_latency_late(angles):
    audio = iva.demo_scene(angles, seconds=2).mixture
    np.testing.assert_allclose(run(audio, reference_mic=1).sum(0), audio[1], atol=1e-10)


def test_follows_a_talker_who_jumps():
    talkers = [np.resize(iva.voice(name), 30 * FS) for name in iva.VOICES[:2]]
    before, after = (iva.simulate(talkers, (45, angle)) for angle in (135, 100))
    sources = run(np.hstack([before.mixture[:, : 15 * FS], after.mixture[:, 15 * FS :]]))
    for scene, start in ((before, 10), (after, 25)):
        stretch = slice(start * FS, (start + 5) * FS)
        assert iva.score(scene.references[:, stretch], sources[:, stretch]).sir.mean() > 20


def test_state_neither_grows_nor_drifts():
    online, sizes = iva.OnlineSeparator(2, FS, frame_seconds=0.032), set()
    for _ in range(12):
        online.process(MIX[:, :40960])
        sizes.add(len(pickle.dumps(online)))
    assert max(sizes) - min(sizes) < 8  # the frame counter gains a byte
    np.testing.assert_allclose(np.linalg.norm(online.W, axis=-1), 1)


@pytest.mark.filterwarnings("error", "ignore::iva_teach.RecordingWarning")
@pytest.mark.parametrize(
    "audio", [0 * MIX, MIX[[0, 0]], MIX * [[1], [0]], np.pad(MIX, ((0, 0), (9000, 9000)))]
)
def test_silence_and_copies_stay_finite(audio):
    np.testing.assert_allclose(run(audio).sum(0), audio[0], atol=1e-9)


@pytest.mark.parametrize("level", [1e-9, 1e9])
def test_level_does_not_matter(level):
    np.testing.assert_allclose(run(level * MIX) / level, run(MIX), atol=1e-6)


def test_a_refused_block_changes_nothing():
    online = iva.OnlineSeparator(2, FS)
    for block, cause in ((MIX.T, "2, samples"), (MIX[0], "2, samples"), (MIX * np.nan, "NaN")):
        with pytest.raises(ValueError, match=cause):
            online.process(block)
    np.testing.assert_array_equal(online.process(MIX), iva.OnlineSeparator(2, FS).process(MIX))


@pytest.mark.parametrize("option", [{"forgetting": 1}, {"gamma": 3}, {"n_channels": 1}, {"reference_mic": 2}])
def test_refused_options(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        iva.OnlineSeparator(**option)


@pytest.mark.parametrize("dead", [0, 1, 2])
@pytest.mark.parametrize("hiss", [0, 1e-7])
def test_goes_on_without_a_dead_channel_and_says_so(dead, hiss):
    scene = iva.demo_scene(seconds=8)
    audio = np.insert(scene.mixture, dead, np.random.default_rng(0).normal(0, hiss, 8 * FS), axis=0)
    with pytest.warns(iva.RecordingWarning, match=f"channel {dead} is silent") as caught:
        outputs = run(audio)[:, 5 * FS :]
    assert len(caught) == 1 and not outputs[2].any()
    assert iva.score(scene.references[:, 5 * FS :], outputs[:2]).sir.mean() > 18


def test_a_channel_that_comes_back_is_used_again():
    audio = iva.demo_scene((30, 90, 150), seconds=3).mixture.copy()
    audio[1, : 2 * FS] = 0
    online = iva.OnlineSeparator(3, FS)
    with pytest.warns(iva.RecordingWarning, match="channel 1 is (silent|back)") as caught:
        online.process(audio)
    assert len(caught) == 2 and online.channels == [0, 1, 2]
