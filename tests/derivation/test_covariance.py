"""The packed covariance, against the plain one."""

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose
from oracles import random_complex, random_mixture
from problems import each_size

from iva_teach.derivation import (
    covariance,
    scale,
)


@each_size
def test_packed_covariance_equals_the_plain_one(K, rng):
    X, W = random_mixture(K, 5, 7) * rng.lognormal(size=(K, 1, 1)), random_complex(rng, 5, K, K)
    packed, R = covariance.covariance(X, 0.01), oracles.covariance(X, 0.01)
    P = oracles.power(W, R)
    assert_allclose(covariance.output_power(W, packed), P)
    assert_allclose(covariance.output_power(W, packed, pooled=True), P.mean(1, keepdims=True))
    assert_allclose(covariance.mean_covariance(packed), R.mean(1))
    for phi in (rng.random((K, 5, 7)), rng.random((K, 1, 7))):
        assert_allclose(covariance.weighted_covariance(phi, packed), (phi[..., None, None] * R).mean(2))


@pytest.mark.parametrize("F, T", [(1, 3), (7, 3000), (2, 9000)])  # one slice, a ragged last one, a bin each
def test_without_a_floor_the_power_is_that_of_the_demixed_signal(F, T, rng):
    X, W = random_complex(rng, 2, F, T), random_complex(rng, F, 2, 2)
    Y = np.einsum("fkm,mft->kft", W, X)
    assert_allclose(scale.demix(W, X), Y)
    assert_allclose(covariance.output_power(W, covariance.covariance(X, 0)), abs(Y) ** 2, atol=1e-12)


def test_covariance_takes_a_given_floor(rng):
    X, D = np.zeros((3, 4, 2)), rng.random((3, 4))
    assert_allclose(
        covariance.mean_covariance(covariance.covariance(X, 0.1, D)), 0.1 * D.T[..., None] * np.eye(3)
    )
