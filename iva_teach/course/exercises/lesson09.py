"""Exercises of lesson 09: the demixing update."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...derivation.demixing import demixing_bound, normalise_row, solve_row, weights
from ..checking import Exercise
from .common import complex_covariance, complex_normal, few, index_below, shares, sizes, without_phase


def _frames_and_model(rng: Generator) -> tuple[NDArray, ...]:
    K, _, T = sizes(rng)
    I = few(rng)
    x, y_hat = complex_normal(rng, K, T), complex_normal(rng, T)
    rho, lam, gamma = rng.uniform(0.5, 3, (I, T)), rng.uniform(0.5, 3, I), rng.uniform(0.6, 2, I)
    return x, y_hat, shares(rng, I, T), rho, lam, gamma


def _phi(y_hat: NDArray, q: NDArray, rho: NDArray, lam: NDArray, gamma: NDArray) -> NDArray:
    size = np.abs(y_hat)[None]
    each_component = [
        weights(size**2, size**shape, q[[i]], rho[[i]], lam[[i], None], shape)[0]
        for i, shape in enumerate(gamma)
    ]
    return np.sum(each_component, axis=0)


def _V(x: NDArray, y_hat: NDArray, *model: NDArray, phi_factor: NDArray | float = 1) -> NDArray:
    return phi_factor * _phi(y_hat, *model) * x @ x.conj().T / x.shape[1]


def _one_bin(rng: Generator) -> tuple[NDArray, NDArray, int]:
    K = few(rng)
    return complex_normal(rng, K, K), complex_covariance(rng, K), index_below(rng, K)


def _direction(W: NDArray, V: NDArray, k: int) -> NDArray:
    return solve_row(W[None], V[None], k)[0]


def _normalised(w: NDArray, V: NDArray) -> NDArray:
    return normalise_row(w[None], V[None])[0]


def _best_filter(W: NDArray, V: NDArray, k: int) -> NDArray:
    return _normalised(_direction(W, V, k), V)


def _with_filter(W: NDArray, k: int, w: NDArray) -> NDArray:
    W = W.copy()
    W[k] = w.conj()
    return W


def _updated(W: NDArray, V: NDArray, k: int) -> NDArray:
    return _with_filter(W, k, _best_filter(W, V, k))


def _normalised_with_no_conjugate(W: NDArray, V: NDArray, k: int) -> NDArray:
    w = _direction(W, V, k)
    return _with_filter(W, k, w / np.sqrt(w @ V @ w))


def _normalised_by_a_real_part(W: NDArray, V: NDArray, k: int) -> NDArray:
    w = _direction(W, V, k)
    return _with_filter(W, k, w / np.sqrt((w @ V @ w).real))


def _fall(W: NDArray, V: NDArray, k: int) -> float:
    every_V = np.array([[V]] * len(W))  # the other rows' terms cancel, whatever their V
    before, after = demixing_bound(np.array([W, _updated(W, V, k)]), every_V)
    return before - after


def _quadratic_fall(W: NDArray, V: NDArray, k: int) -> float:
    return (W[k] @ V @ W[k].conj()).real - 1


def _one_bin_and_fan(rng: Generator) -> tuple[NDArray, NDArray, int, NDArray, float]:
    W, V, k = _one_bin(rng)
    return W, V, k, complex_normal(rng, len(W)), rng.uniform(0.5, 5)


def _avoiding_filter(W: NDArray, V: NDArray, k: int, a: NDArray, mu: float) -> NDArray:
    return _best_filter(W, V + mu * np.outer(a, a.conj()), k)


EXERCISES = {
    "09.1": Exercise(
        _frames_and_model,
        _V,
        {
            "That is twice too large: the weight has γ/2, not γ.": lambda *given: 2 * _V(*given),
            "Divide the sum over the frames by T.": lambda x, *others: x.shape[1] * _V(x, *others),
            "The conjugate is on the wrong side: x xᴴ conjugates the second x.": lambda *given: _V(*given).T,
            "A conjugate is missing: that is x xᵀ, and (15) has x xᴴ.": (
                lambda x, *others: _phi(*others) * x @ x.T / x.shape[1]
            ),
            "The derivative is taken in |y|², so the exponent of |ŷ| is γ − 2, not γ − 1.": (
                lambda x, y_hat, *model: _V(x, y_hat, *model, phi_factor=abs(y_hat))
            ),
            "γ|ŷ|^(γ − 1) is the derivative in |y|. That in |y|² is (γ/2)|ŷ|^(γ − 2).": (
                lambda x, y_hat, *model: _V(x, y_hat, *model, phi_factor=2 * abs(y_hat))
            ),
        },
        "Form φ (T,) first, summing over the components, and then average φ x xᴴ.",
    ),
    "09.2": Exercise(
        _one_bin,
        _updated,
        {
            "Row k of W is wᴴ: conjugate w as you store it.": (
                lambda W, V, k: _with_filter(W, k, _best_filter(W, V, k).conj())
            ),
            "A conjugate is missing in (17): it has wᴴVw, not wᵀVw.": _normalised_with_no_conjugate,
            "A conjugate is missing in (17): it has wᴴVw. The real part of wᵀVw can be negative.": (
                _normalised_by_a_real_part
            ),
            "The direction is right. Now set the length by (17).": (
                lambda W, V, k: _with_filter(W, k, _direction(W, V, k))
            ),
            "(17) makes wᴴVw one, not wᴴw.": (
                lambda W, V, k: _with_filter(W, k, _normalised(_direction(W, V, k), np.eye(len(W))))
            ),
        },
        "Solve (W V) w = e_k, divide by √(wᴴVw), and store the conjugate in row k.",
        canonical=without_phase,
    ),
    "09.3": Exercise(
        _one_bin,
        _fall,
        {
            "That is the change in the bound. The fall is before less after.": (
                lambda W, V, k: -_fall(W, V, k)
            ),
            "That is only the quadratic term. The determinant changes too.": _quadratic_fall,
            "The bound has 2 log|det W|, which gives log|wᴴb|², not log|wᴴb|.": (
                lambda W, V, k: (_fall(W, V, k) + _quadratic_fall(W, V, k)) / 2
            ),
            "A conjugate is missing: row k of W is wᴴ, so the current w is W[k].conj().": (
                lambda W, V, k: _fall(W, V, k) - _quadratic_fall(W, V, k) + _quadratic_fall(W.conj(), V, k)
            ),
        },
        "The current w, W[k].conj(), has wᴴb = 1. The new one has wᴴVw = 1: what is its wᴴb?",
    ),
    "09.4": Exercise(
        _one_bin_and_fan,
        _avoiding_filter,
        {
            "The direction is right, but the penalty belongs in (17) as well.": (
                lambda W, V, k, a, mu: _normalised(_avoiding_filter(W, V, k, a, mu), V)
            ),
            "The conjugate is on the wrong a: |wᴴa|² is wᴴ a aᴴ w.": (
                lambda W, V, k, a, mu: _avoiding_filter(W, V, k, a.conj(), mu)
            ),
            "That is the row wᴴ. Return the column w.": (
                lambda W, V, k, a, mu: _avoiding_filter(W, V, k, a, mu).conj()
            ),
        },
        "Write the penalty as a quadratic form in w, and merge it with wᴴVw. np.outer does not conjugate.",
        canonical=without_phase,
    ),
}
