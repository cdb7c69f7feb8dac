"""The outputs' scale, against mixtures whose sources are known."""

import numpy as np
from numpy.testing import assert_allclose
from oracles import random_complex
from problems import each_size, problem

from iva_teach.derivation import (
    scale,
)


@each_size
def test_minimal_distortion_gives_each_source_as_a_microphone_hears_it(K, rng):
    A, S = random_complex(rng, 5, K, K), random_complex(rng, K, 5, 7)
    images = np.einsum("fmk,kft->mkft", A, S)
    W, X = random_complex(rng, 5, K, 1) * np.linalg.inv(A), images.sum(1)
    for mic in range(K):
        assert_allclose(scale.demix(scale.minimal_distortion(W, mic), X), images[mic])
    assert_allclose(scale.demix(scale.minimal_distortion(W, None), X), images[range(K), range(K)])


def test_unit_power_only_rescales_the_rows():
    p = problem(K=3)
    assert_allclose(scale.unit_power(p.W, p.R.mean(1)), p.W / np.sqrt(p.P.mean(-1)).T[..., None])
