"""What `separate` promises."""

import tracemalloc

import numpy as np
import pytest
from scipy import signal

import iva_teach as iva
from iva_teach.acoustics.recordings import RECORDINGS, published_outputs, recording
from iva_teach.derivation.scale import demix, minimal_distortion

FS = 16000
SCENE = iva.demo_scene(seconds=6)


@pytest.mark.parametrize("refine", [True, False])
@pytest.mark.parametrize("method", list(iva.METHODS))
def test_result_can_be_trusted(method, refine):
    audio = SCENE.mixture[:, :50001] + 0.02
    before = audio.copy()
    result, again = (iva.separate(audio, FS, method, refine=refine, reference_mic=1, n_iter=6) for _ in "12")
    np.testing.assert_array_equal(audio, before)
    np.testing.assert_array_equal(again.sources, result.sources)
    np.testing.assert_array_equal(result.apply(audio), result.sources)
    np.testing.assert_allclose(result.sources.sum(0), audio[1] - audio[1].mean(), atol=1e-5)
    assert method == "ssl" or np.all(np.diff(result.cost) <= 1e-9 * result.W[..., 0].size)


@pytest.mark.parametrize("method", list(iva.METHODS))
def test_refining_serves_every_method(method):
    assert iva.score(SCENE.references, iva.separate(SCENE.mixture, FS, method).sources).sir.min() > 33


def test_three_talkers():
    scene = iva.demo_scene((30, 90, 150), seconds=6)
    result = iva.separate(scene.mixture, FS)
    assert iva.score(scene.references, result.sources).sir.min() > 25
    np.testing.assert_allclose(result.sources.sum(0), scene.mixture[0] - scene.mixture[0].mean(), atol=1e-5)


def test_without_refining_it_is_the_papers_method():
    audio = SCENE.mixture - SCENE.mixture.mean(-1, keepdims=True)
    stft = signal.ShortTimeFFT(signal.windows.hann(4096, sym=False), 2048, FS)
    fit = iva.fit(stft.stft(audio), n_iter=10)
    expected = stft.istft(demix(minimal_distortion(fit.W), stft.stft(audio)), k1=audio.shape[1])
    result = iva.separate(SCENE.mixture, FS, refine=False, n_iter=10)
    np.testing.assert_allclose(result.cost, fit.cost, rtol=1e-7)
    np.testing.assert_allclose(result.sources, expected[result.order], atol=1e-7)


def test_the_output_is_one_time_invariant_filter_that_suits_other_talkers():
    result = iva.separate(SCENE.mixture, FS)
    other = iva.simulate([iva.voice(name, 6) for name in iva.VOICES[2:4]])
    audio = other.mixture - other.mixture.mean(-1, keepdims=True)
    delayed = result.apply(np.pad(audio, ((0, 0), (333, 77))))
    np.testing.assert_allclose(delayed[:, 333:-77], result.apply(audio), atol=1e-10)
    assert iva.score(other.references, result.apply(audio)).sir.min() > 25
    with pytest.raises(ValueError, match="for 2 channels"):
        result.apply(audio[0])


@pytest.mark.parametrize(
    ("options", "same"),
    [
        ({"gamma": 1.4}, {}),
        ({"gamma": (1.4,) * 3}, {"n_states": 3}),
        ({"gamma": 3}, {"gamma": 3, "update": "ip"}),
    ],
)
def test_naming_a_default_changes_nothing(options, same):
    audio = SCENE.mixture[:, :40000]
    result, expected = iva.separate(audio, FS, **options), iva.separate(audio, FS, **same)
    np.testing.assert_array_equal(result.sources, expected.sources)
    assert len(result.model.gamma) == same.get("n_states", 4)


def test_the_filters_made_the_sources():
    audio = np.vstack([SCENE.mixture[0] ** 2, SCENE.mixture + 0.1])
    result = iva.separate(audio, FS, channels=[2, 1], reference_mic=1)
    assert result.fs == FS and result.channels == [2, 1]
    heard = audio[result.channels] - audio[result.channels].mean(-1, keepdims=True)
    middle = result.filters.shape[-1] // 2
    convolved = signal.fftconvolve(result.filters, heard[None], axes=-1).sum(1)
    np.testing.assert_allclose(convolved[:, middle : middle + audio.shape[1]], result.sources, atol=1e-9)
    np.testing.assert_allclose(result.sources.sum(0), heard[1], atol=1e-5)
    np.testing.assert_allclose(
        result.levels, 10 * np.log10(result.sources.var(-1) / heard[1].var()), atol=0.01
    )
    assert iva.separate(SCENE.mixture, FS, refine=False, n_iter=1).filters is None


def test_a_prior_that_raises_j_is_not_hidden():
    class UpsideDown(iva.METHODS["gauss"]):
        def weights(self, power):
            return self.sigma

    with pytest.warns(iva.DescentWarning, match="weights"):
        iva.separate(SCENE.mixture[:, :40000], FS, UpsideDown())


@pytest.mark.slow
@pytest.mark.parametrize("refine", [True, False])
def test_five_minutes_take_at_most_ten_times_their_size(refine):
    scene = iva.demo_scene(seconds=25)
    audio = np.tile(scene.mixture, 12)
    tracemalloc.start()
    sources = iva.separate(audio, FS, refine=refine, n_iter=5).sources
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak + audio.nbytes < 10 * audio.nbytes
    assert not refine or iva.score(scene.references, sources[:, -400000:]).sir.min() > 35


@pytest.mark.slow
@pytest.mark.parametrize("case", RECORDINGS)
def test_beats_the_authors_best_output(shared_data, case):
    scene = recording(case)
    theirs = max(
        iva.score(scene.references, output).sir.mean() for output in published_outputs(case).values()
    )
    result = iva.separate(scene.mixture, scene.fs)
    assert np.all(np.diff(result.cost) < 0)
    assert iva.score(scene.references, result.sources).sir.mean() > theirs + 4
