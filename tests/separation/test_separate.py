"""What `separate` promises, and its stages against things that we did not write."""

import tracemalloc

import numpy as np
import pytest
from scipy import ndimage, optimize, signal

import iva_teach as iva
from iva_teach.acoustics.recordings import RECORDINGS, published_outputs, recording
from iva_teach.derivation.covariance import covariance
from iva_teach.derivation.scale import demix, minimal_distortion
from iva_teach.methods import excerpt, filters, leak
from iva_teach.methods.alignment import align

FS = 16000
SCENE = iva.demo_scene(seconds=6)
RNG = np.random.default_rng(0)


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


@pytest.mark.parametrize("n", [5, 64, 1000, 4001])
def test_filters_equal_numpys_convolution(n):
    taps, audio = RNG.standard_normal((3, 2, 64)), RNG.standard_normal((2, n))
    expected = [sum(np.convolve(h, x)[32 : 32 + n] for h, x in zip(row, audio)) for row in taps]
    np.testing.assert_allclose(filters.apply_filters(taps, audio), expected, atol=1e-11)
    blocks = filters.Blocks(audio[0], 64)
    assert blocks.convolve(taps[0, 0]) @ audio[1] == pytest.approx(blocks.correlate(audio[1]) @ taps[0, 0])


@pytest.mark.parametrize("hop", [8, 10, 16])
def test_working_in_stretches_leaves_no_seam(hop):
    stft, W, audio = iva.STFT(32, hop), RNG.standard_normal((17, 2, 2)), RNG.standard_normal((2, 5000))
    whole = stft.inverse(demix(W, stft.forward(audio)), 5000)
    np.testing.assert_allclose(filters.apply_in_frames(W, stft, audio), whole, atol=1e-12)


@pytest.mark.parametrize("K", [2, 3, 4])
def test_alignment_mends_shuffled_bins(K):
    activity = np.random.default_rng(K).gamma(0.5, size=(K, 1, 200))
    X = activity * (RNG.standard_normal((K, 120, 200)) + 1j * RNG.standard_normal((K, 120, 200)))
    A = np.eye(K) + 0.5
    W = np.array([np.linalg.inv(A)[RNG.permutation(K) if f % 3 == 0 else np.arange(K)] for f in range(120)])
    aligned = align(W, covariance(demix(np.tile(A, (120, 1, 1)), X)))
    np.testing.assert_allclose(aligned @ A, np.tile(np.eye(K), (120, 1, 1)), atol=1e-12)


def test_leak_equations():
    S, D = RNG.standard_normal((2, 9, 12)) + 1j * RNG.standard_normal((2, 9, 12))
    power, delta = np.abs(S) ** 2, leak.leak_floor(S)
    np.testing.assert_allclose(leak.blur(power), ndimage.uniform_filter(power, 3, mode="nearest"))
    u = leak.leak_weights(S, delta)

    def bound(mu):
        return leak.leak_cost(S, delta) + np.sum(u * (np.abs(S - mu * D) ** 2 - power))

    for mu in (-1, -0.1, -1e-3, 1e-3, 0.1, 1):
        assert bound(mu) >= leak.leak_cost(S - mu * D, delta)
    assert leak.best_step(u, S, D) == pytest.approx(optimize.minimize_scalar(bound).x, abs=1e-6)


@pytest.mark.parametrize("angles", [(45, 135), (45, 60), (30, 90, 150)])
def test_no_step_raises_the_leak_cost(angles):
    scene = iva.demo_scene(angles, seconds=4)
    W = iva.separate(scene.mixture, FS, refine=False, n_iter=10).W
    canceller = leak.LeakCanceller(scene.mixture, filters.to_filters(minimal_distortion(W)), 1024, 4096)
    costs = [canceller.cost()]
    for _ in range(8):
        canceller.sweep()
        costs.append(leak.leak_cost(canceller.short.forward(canceller.y), canceller.delta))
    assert np.all(np.diff(costs) < 0)


def test_a_long_excerpt_is_spread_over_the_whole():
    fs = 1000
    clock = np.tile(np.arange(600 * fs, dtype=float), (2, 1))
    taken = excerpt.Excerpt.of(clock, fs)
    assert taken.audio.shape[1] == pytest.approx(excerpt.MAX_SECONDS * fs, rel=0.01)
    assert np.ptp(taken.audio) > 570 * fs
    np.testing.assert_array_equal(np.flatnonzero(np.diff(taken.audio[0]) > 2) + 1, taken.cuts[1:-1])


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
