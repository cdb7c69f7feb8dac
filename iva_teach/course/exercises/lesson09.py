"""The exercises of lesson 09: the demixing update."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...derivation.demixing import demixing_bound, normalise_row, solve_row, weights
from ..checking import Exercise

K, I, T = 3, 2, 9


def _normal(rng: np.random.Generator, *shape: int) -> NDArray:
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def _frames(rng: np.random.Generator) -> tuple[NDArray, ...]:
    model = rng.dirichlet([2, 3], T).T, rng.uniform(0.5, 3, (I, T)), rng.uniform(0.5, 3, I)
    return _normal(rng, K, T), _normal(rng, T), *model, rng.uniform(0.6, 1.7, I)


def _bin(rng: np.random.Generator) -> tuple[NDArray, NDArray, int]:
    x = _normal(rng, K, T)
    return _normal(rng, K, K), x @ x.conj().T / T, int(rng.integers(K))


def _V(x: NDArray, y: NDArray, q: NDArray, rho: NDArray, lam: NDArray, gamma: NDArray) -> NDArray:
    size = np.abs(y)[None]
    phi = sum(weights(size**2, size**g, q[[i]], rho[[i]], lam[[i], None], g) for i, g in enumerate(gamma))
    return phi * x @ x.conj().T / T


def _filter(W: NDArray, V: NDArray, k: int, V_of_length: NDArray | None = None) -> NDArray:
    return normalise_row(solve_row(W[None], V[None], k), (V if V_of_length is None else V_of_length)[None])[0]


def _put(W: NDArray, k: int, w: NDArray) -> NDArray:
    return np.where(np.arange(K)[:, None] == k, w.conj(), W)


def _fall(W: NDArray, V: NDArray, k: int) -> float:
    before, after = demixing_bound(np.array([W, _put(W, k, _filter(W, V, k))]), np.array([[V]] * K))
    return before - after


def _excess(W: NDArray, V: NDArray, k: int) -> float:
    return (W[k] @ V @ W[k].conj()).real - 1


def _penalised(V: NDArray, a: NDArray, mu: float) -> NDArray:
    return V + mu * np.outer(a, a.conj())


def _without_phase(rows: Any) -> NDArray:
    return np.asarray(rows) * np.exp(-1j * np.angle(np.asarray(rows)[..., :1]))


EXERCISES = {
    "09.1": Exercise(
        _frames,
        _V,
        {
            "That is twice ours: use γ/2 where the paper prints γ.": lambda *given: 2 * _V(*given),
            "Divide the sum over the frames by T.": lambda *given: T * _V(*given),
            "The conjugate is on the wrong side: x xᴴ conjugates the second x.": lambda *given: _V(*given).T,
        },
        "Form φ (T,) first, summing over the components, and then average φ x xᴴ.",
    ),
    "09.2": Exercise(
        _bin,
        lambda W, V, k: _put(W, k, _filter(W, V, k)),
        {
            "Row k of W is wᴴ: conjugate w as you store it.": lambda W, V, k: _put(
                W, k, _filter(W, V, k).conj()
            ),
            "The direction is right. Now set the length by (17).": lambda W, V, k: _put(
                W, k, solve_row(W[None], V[None], k)[0]
            ),
            "(17) makes wᴴVw one, not wᴴw.": lambda W, V, k: _put(W, k, _filter(W, V, k, np.eye(K))),
        },
        "Solve (W V) w = e_k, divide by √(wᴴVw), and store the conjugate in row k.",
        _without_phase,
    ),
    "09.3": Exercise(
        _bin,
        _fall,
        {
            "That is the change in the bound. The fall is before less after.": lambda *given: -_fall(*given),
            "That is only the quadratic term. The determinant changes too.": _excess,
            "The bound has 2 log|det W|, which gives log|wᴴb|², not log|wᴴb|.": lambda *given: (
                (_fall(*given) + _excess(*given)) / 2
            ),
        },
        "The old filter, W[k].conj(), has wᴴb = 1. The new one has wᴴVw = 1: what is its wᴴb?",
    ),
    "09.4": Exercise(
        lambda rng: (*_bin(rng), _normal(rng, K), rng.uniform(2, 5)),
        lambda W, V, k, a, mu: _filter(W, _penalised(V, a, mu), k),
        {
            "The direction is right, but the penalty belongs in (17) as well.": lambda W, V, k, a, mu: (
                _filter(W, _penalised(V, a, mu), k, V)
            ),
            "The conjugate is on the wrong a: |wᴴa|² is wᴴ a aᴴ w.": lambda W, V, k, a, mu: _filter(
                W, _penalised(V, a.conj(), mu), k
            ),
            "That is the row wᴴ. Return the column w.": lambda W, V, k, a, mu: _filter(
                W, _penalised(V, a, mu), k
            ).conj(),
        },
        "Write the penalty as a quadratic form in w, and merge it with wᴴVw. np.outer does not conjugate.",
        _without_phase,
    ),
}
