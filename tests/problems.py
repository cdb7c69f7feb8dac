"""Small problems, and the tools to check an equation on them: an optimiser, a slope, the literal loops.

The problems have few bins, unequal π and γ ≠ 2. With many bins q is 0 or 1, which hides an error in (8).
"""

from types import SimpleNamespace

import numpy as np
import oracles
import pytest
from oracles import random_complex
from scipy import optimize

import iva_teach as iva
from iva_teach.derivation import (
    covariance,
    jensen,
    mixture,
)

each_shape = pytest.mark.parametrize("gamma", [0.3, 1, 1.8, 2, 4])
each_size = pytest.mark.parametrize("K", [2, 3, 4, 6])


def problem(gamma=(0.7, 1.8, 2), K=2, F=4, T=6, floor=1e-3):
    """Data, a W and parameters, none of them fitted, and a q that is not the posterior."""
    rng, I = np.random.default_rng(1), len(gamma)
    X, W = 0.5 * random_complex(rng, K, F, T), np.eye(K) + 0.3 * random_complex(rng, F, K, K)
    model = iva.CGGMM(gamma)
    model.pi = rng.dirichlet(np.full(I, 2), K)
    model.lam, model.rho = rng.uniform(0.7, 2, (K, I, F)), rng.uniform(0.7, 2, (K, I, T))
    q = rng.dirichlet(np.full(I, 4), (K, T)).mT
    model.log_q = np.log(q)
    R = oracles.covariance(X, floor)
    return SimpleNamespace(
        X=X, W=W, model=model, q=q, R=R, packed=covariance.covariance(X, floor), P=oracles.power(W, R)
    )


def J(p, W):
    return mixture.cost(p.model.cost(oracles.power(W, p.R)), W)


def Q(p, q):
    return mixture.cost(jensen.contrast_bound(q, p.model.log_pi, p.model.log_p(p.P)), p.W)


def minimiser(function, start):
    """Where BFGS ends, for a real function of a real or complex array."""
    start = np.ascontiguousarray(start)

    def unpack(x):
        return np.ascontiguousarray(x).view(start.dtype).reshape(start.shape)

    return unpack(optimize.minimize(lambda x: function(unpack(x)), start.view(float).ravel(), tol=1e-6).x)


def slope(function, h=1e-5):
    return (function(h) - function(-h)) / (2 * h)


def positive_matrices(rng, *shape):
    A = random_complex(rng, *shape, 2 * shape[-1])
    return A @ A.conj().mT / shape[-1]


def same_rows(W, other):
    """Whether the rows agree but for a phase each, which no cost sees."""
    phase = np.exp(1j * np.angle((W * other.conj()).sum(-1, keepdims=True)))
    return np.allclose(W, phase * other, atol=1e-4)
