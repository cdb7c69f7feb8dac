"""Scores, against mir_eval's and on cases whose answer is known."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

import iva_teach as iva


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("order", [[1, 0], [1, 2, 0]])
def test_scores_equal_mir_evals(order, rng):
    mir_eval, K = pytest.importorskip("mir_eval.separation"), len(order)
    references = np.array([iva.voice(name, 0.5, start=2) for name in iva.VOICES[:K]])
    references += 0.002 * rng.normal(size=references.shape)
    sources = signal.lfilter([1, 0.5, -0.2], 1, (np.eye(K) + 0.1 * rng.normal(size=(K, K))) @ references)
    sources = (sources + 0.002 * rng.normal(size=sources.shape))[order]
    mixture = rng.uniform(0.5, 1, (K, K)) @ references + 0.002 * rng.normal(size=sources.shape)
    ours = iva.score(references, sources, mixture)
    *expected, permutation = mir_eval.bss_eval_sources(references, sources)
    assert_allclose([ours.sdr, ours.sir, ours.sar], expected, atol=1e-5)
    assert_array_equal(ours.permutation, permutation)
    assert_array_equal(ours.permutation, np.argsort(order))
    before = mir_eval.bss_eval_sources(references, mixture[[0] * K], compute_permutation=False)
    assert_allclose(
        [ours.sdr_improvement, ours.sir_improvement], np.subtract(expected, before[:3])[:2], atol=1e-5
    )


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("places", [[0, 1], [3, 0], [2, 1], [3, 0, 2]], ids=str)
def test_spare_outputs_are_left_out_and_the_rest_score_as_in_mir_eval(places, rng):
    mir_eval, K = pytest.importorskip("mir_eval.separation"), len(places)
    references = np.array([iva.voice(name, 0.5, start=2) for name in iva.VOICES[:K]])
    references += 0.002 * rng.normal(size=references.shape)
    sources = 0.002 * rng.normal(size=(4, references.shape[1]))
    sources[places] += (np.eye(K) + 0.1 * rng.normal(size=(K, K))) @ references
    mixture = rng.uniform(0.5, 1, (4, K)) @ references + 0.002 * rng.normal(size=sources.shape)
    after = np.array(mir_eval.bss_eval_sources(references, sources[places], compute_permutation=False)[:3])
    before = np.array(mir_eval.bss_eval_sources(references, mixture[[0] * K], compute_permutation=False)[:3])

    plain, improved = iva.score(references, sources), iva.score(references, sources, mixture)

    for ours in (plain, improved):
        assert_array_equal(ours.permutation, places)
        assert_allclose([ours.sdr, ours.sir, ours.sar], after, atol=1e-5)
    assert_allclose([improved.sdr_improvement, improved.sir_improvement], (after - before)[:2], atol=1e-5)


def test_a_noisy_spare_output_is_not_matched_for_its_high_sir(noises, rng):
    leaky = noises + 0.5 * noises[::-1]
    noisy = noises[0] + rng.normal(size=noises.shape[1])
    assert iva.score(noises, [noisy, leaky[1]]).sir[0] > iva.score(noises, leaky).sir[0] + 3
    assert_array_equal(iva.score(noises, [noisy, *leaky]).permutation, [1, 2])


def test_the_mixture_is_never_matched_in_place_of_an_output(noises, rng):
    poor = np.vstack([noises, np.zeros_like(noises[0])]) + 3 * rng.normal(size=(3, noises.shape[1]))
    scores = iva.score(noises, poor, mixture=noises + 0.1 * noises[::-1])
    assert_array_equal(scores.permutation, [0, 1])
    assert scores.sdr_improvement[0] < -20


@pytest.fixture
def noises(rng):
    audio = rng.normal(size=(2, 8000))
    audio.flags.writeable = False
    return audio


def test_a_perfect_estimate_scores_the_ceiling(noises):
    scores = iva.score(noises, -3 * noises[::-1])
    assert_allclose([scores.sdr, scores.sir, scores.sar], 120, atol=0.01)
    assert_array_equal(scores.permutation, [1, 0])
    assert scores.sdr_improvement is scores.sir_improvement is None


def test_a_single_reference_has_no_interference(noises):
    scores = iva.score(noises[0], noises[0] + 0.1 * noises[1])
    assert_allclose([scores.sdr, scores.sar, scores.sir], [[20], [20], [120]], atol=0.5)


def test_scores_ignore_level_and_type(noises):
    sources = noises + 0.1 * noises[::-1]
    expected = iva.score(noises, sources).sir
    assert_allclose(expected, 20, atol=0.5)
    assert_allclose(iva.score(noises * [[1e-9], [1e9]], sources * [[1e9], [1e-9]]).sir, expected)
    assert_allclose(iva.score(*(np.int16(5000 * a) for a in (noises, sources))).sir, expected, atol=0.01)


@pytest.mark.parametrize(
    "arguments, message",
    [
        (lambda a: (a * [[1], [0]], a), "Row 1 of the references is silent"),
        (lambda a: (a, a * [[0], [1]]), "Row 0 of the sources is silent"),
        (lambda a: (a, a * np.nan), "sources hold NaN"),
        (lambda a: (a[[0, 0]], a), "copies of each other"),
        (lambda a: (a[[0, 0]] * [[1], [0.3]], a), "copies of each other"),
        (lambda a: (a[:, :900], a[:, :900]), "too short"),
        (lambda a: (a, a, a.T), "mixture must be"),
    ],
)
def test_score_refuses_what_has_no_score(arguments, message, noises):
    with pytest.raises(ValueError, match=message):
        iva.score(*arguments(noises))


@pytest.mark.parametrize(
    "shapes",
    [[(10**7, 2)] * 2, [(2, 10**7), (10**7, 2)], [(2, 10**7), (2, 10**7 - 1)], [(3, 10**7), (2, 10**7)]],
)
def test_score_refuses_wrong_shapes_before_it_allocates(shapes):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="Transpose|same length"):
            iva.score(*(np.broadcast_to(1.0, shape) for shape in shapes))
        assert tracemalloc.get_traced_memory()[1] < 10**6
    finally:
        tracemalloc.stop()
