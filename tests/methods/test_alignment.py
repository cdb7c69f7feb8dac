"""Alignment, on bins whose true order is known."""

import numpy as np
import pytest

from iva_teach.derivation.covariance import covariance
from iva_teach.derivation.scale import demix
from iva_teach.methods.alignment import align

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("K", [2, 3, 4])
def test_alignment_mends_shuffled_bins(K):
    activity = np.random.default_rng(K).gamma(0.5, size=(K, 1, 200))
    X = activity * (RNG.standard_normal((K, 120, 200)) + 1j * RNG.standard_normal((K, 120, 200)))
    A = np.eye(K) + 0.5
    W = np.array([np.linalg.inv(A)[RNG.permutation(K) if f % 3 == 0 else np.arange(K)] for f in range(120)])
    aligned = align(W, covariance(demix(np.tile(A, (120, 1, 1)), X)))
    np.testing.assert_allclose(aligned @ A, np.tile(np.eye(K), (120, 1, 1)), atol=1e-12)
