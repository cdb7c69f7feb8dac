"""`laplace`, `gauss` and `ilrma` against ssspy and pyroomacoustics, from the same start."""

from functools import cache

import numpy as np
import pytest

import iva_teach as iva

N_ITER = 20
each_size = pytest.mark.parametrize("K", [2, 3])


@cache
def spectrogram(K):
    return iva.STFT(512).forward(iva.demo_scene((45, 135, 90)[:K], seconds=3).mixture)


def difference_db(X, W, other):
    """How far apart the outputs are, for the worst source, once both are projected back to microphone 0."""
    Y, Z = (np.einsum("fk,fkm,mft->kft", np.linalg.inv(M)[:, 0], M, X) for M in (W, other))
    return 10 * np.log10((abs(Y - Z) ** 2).sum((1, 2)) / (abs(Z) ** 2).sum((1, 2))).max()


def assert_agrees(X, method, W, **options):
    def ours(n_iter):
        return iva.fit(X, method, n_iter=n_iter, tol=0, floor=1e-12, **options).W

    assert difference_db(X, ours(N_ITER), W) < -50
    assert difference_db(X, ours(2), W) > -30  # so the agreement is not that of doing nothing


@each_size
@pytest.mark.parametrize("method, name", [("laplace", "AuxLaplaceIVA"), ("gauss", "AuxGaussIVA")])
def test_auxiva_agrees_with_ssspy(method, name, K):
    X = spectrogram(K)
    peer = getattr(pytest.importorskip("ssspy.bss.iva"), name)(scale_restoration=False, record_loss=False)
    peer(X, n_iter=N_ITER)
    assert_agrees(X, method, peer.demix_filter)


@each_size
def test_ilrma_agrees_with_ssspy(K):
    X, rng, model = spectrogram(K), np.random.default_rng(0), iva.METHODS["ilrma"](2)
    model.basis, model.activation = (
        rng.uniform(0.1, 1, (K, X.shape[1], 2)),
        rng.uniform(0.1, 1, (K, 2, X.shape[2])),
    )
    peer = pytest.importorskip("ssspy.bss.ilrma").GaussILRMA(2, scale_restoration=False, record_loss=False)
    peer(X, n_iter=N_ITER, basis=model.basis, activation=model.activation)
    assert_agrees(X, model, peer.demix_filter)


@each_size
@pytest.mark.parametrize("method", ["laplace", "gauss"])
def test_auxiva_agrees_with_pyroomacoustics(method, K):
    from pyroomacoustics.bss import auxiva

    X = spectrogram(K)
    assert_agrees(X, method, auxiva(X.T, n_iter=N_ITER, model=method, return_filters=True)[1])
