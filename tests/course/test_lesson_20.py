"""Lesson 20's own OverIVA and WPE, against pyroomacoustics and nara_wpe."""

import numpy as np
import pyroomacoustics as pra
import pytest
from handouts import lesson_code

import iva_teach as iva


@pytest.fixture(scope="module")
def X():
    """Sixteen bins of two talkers at four microphones. The hiss keeps OverIVA's weights moderate."""
    voices = [iva.voice(name, 4) for name in iva.VOICES[:2]]
    scene = iva.simulate(voices, (60, 135), iva.Room(rt60=0.2, n_mics=4), snr_db=15)
    return iva.STFT(512).forward(scene.mixture)[:, 20:180:10, 2:-2]


@pytest.mark.parametrize(("M", "K"), [(2, 1), (2, 2), (3, 2), (4, 2), (4, 3)])
def test_overiva_gives_the_targets_of_pyroomacoustics(X, M, K):
    overiva, *_ = lesson_code(
        "20", "overiva", "by_bin", "first_rows", "iterate", "steering_vectors", "weights"
    )
    x = X[:M].swapaxes(0, 1)
    start = np.linalg.svd(x, full_matrices=False).U[:, :, :K].conj().mT
    theirs = pra.bss.auxiva(X[:M].T, n_src=K, n_iter=5, W0=start, model="gauss", proj_back=False).T

    # Projection back, as the least-squares fit of microphone 1 by all the targets together.
    gains = np.array([np.linalg.lstsq(theirs[:, f].T, X[0, f])[0] for f in range(len(x))])
    expected = gains.T[:, :, None] * theirs
    assert np.linalg.norm(overiva(X[:M], K, n_iter=5) - expected) < 1e-6 * np.linalg.norm(expected)


@pytest.mark.parametrize(("M", "delay", "taps"), [(1, 3, 4), (2, 1, 1), (4, 2, 6)])
def test_wpe_gives_the_outputs_of_nara_wpe(X, M, delay, taps):
    peer = pytest.importorskip("nara_wpe.wpe")
    wpe, *_ = lesson_code("20", "wpe", "stacked_past", "prediction_filters", "weights")
    expected = peer.wpe(X[:M].swapaxes(0, 1), taps=taps, delay=delay, iterations=3).swapaxes(0, 1)

    def their_limit(variance):
        return 1 / np.maximum(variance, 1e-10 * variance.max())

    # Where an output comes close to zero, the lesson limits its weight sooner than the peer does.
    ours, _ = wpe(X[:M], delay, taps, weights=their_limit)
    assert np.linalg.norm(ours - expected) < 1e-6 * np.linalg.norm(expected)
    as_taught, _ = wpe(X[:M], delay, taps)
    assert np.linalg.norm(as_taught - expected) < 0.03 * np.linalg.norm(expected)


@pytest.mark.parametrize("start", ["eigenvectors", "identity"])
def test_the_cost_without_background_rows_differs_from_the_full_one_by_a_constant(X, start):
    cost, by_bin, first_rows, iterate, *_ = lesson_code(
        "20", "cost", "by_bin", "first_rows", "iterate", "steering_vectors", "weights"
    )
    x, C = by_bin(X)
    W, gaps = first_rows(C, 2, start), []
    for _ in range(3):
        W = iterate(W, x, C)
        background = np.linalg.svd(W @ C).Vh[:, 2:]  # rows whose outputs are uncorrelated with the targets
        z, sigma = background @ x, np.mean(np.abs(W @ x) ** 2, axis=0)
        full = len(x) * np.log(sigma).mean(axis=1).sum() + np.linalg.slogdet(z @ z.conj().mT)[1].sum()
        gaps.append(full - 2 * np.linalg.slogdet(np.hstack([W, background]))[1].sum() - cost(W, x, C))
    assert np.ptp(gaps) < 1e-6
