"""The exercises of lesson 14: alignment, IP2 and ISS."""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from ...derivation.pairs import update_ip2
from ..checking import Exercise


def _complex(rng: np.random.Generator, *shape: int) -> NDArray:
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def _envelopes(rng: np.random.Generator) -> tuple[NDArray, NDArray]:
    """Three outputs in a cyclic order, of which one suits two of the guides best."""
    guide = np.linalg.qr(rng.normal(size=(20, 3)))[0].T
    match = np.array([[0.8, 0.7, 0], [0.1, 0.5, 0], [0, 0, 0.9]]) + rng.uniform(0, 0.04, (3, 3))
    return np.roll(match @ guide, rng.integers(1, 3), axis=0), guide


def _order(v: NDArray, guide: NDArray) -> NDArray:
    return np.array(max(permutations(range(len(v))), key=lambda order: np.sum(v[list(order)] * guide)))


def _covariances(rng: np.random.Generator) -> tuple[NDArray, ...]:
    return tuple(x @ x.conj().T / 6 for x in _complex(rng, 2, 2, 6))


def _ip2(V_1: NDArray, V_2: NDArray) -> NDArray:
    return update_ip2(np.eye(2)[None], np.array([V_1, V_2])[:, None])[0]


def _without_phase(W: NDArray) -> NDArray:
    return np.asarray(W) * np.exp(-1j * np.angle(np.asarray(W)[:, :1]))


def _steer(y: NDArray, phi: NDArray, k: int, conjugate: bool = False, rescale: bool = True) -> NDArray:
    d = np.mean(phi * np.abs(y[k]) ** 2, axis=1)
    v = np.mean(phi * y * y[k].conj(), axis=1) / d
    v[k] = 1 - d[k] ** -0.5 if rescale else 0
    return y - np.outer(v.conj() if conjugate else v, y[k])


def _add_to_column(A: NDArray, column: NDArray, k: int) -> NDArray:
    return A + np.outer(column, np.eye(len(A))[k])


EXERCISES = {
    "14.1": Exercise(
        _envelopes,
        _order,
        {
            "That is the inverse order. order[k] is the output that goes to place k.": lambda v, g: (
                np.argsort(_order(v, g))
            ),
            "Two places have taken the same output. Score whole orders.": lambda v, g: (g @ v.T).argmax(1),
        },
        "Try every order, and keep the one with the largest sum of inner products.",
    ),
    "14.2": Exercise(
        _covariances,
        _ip2,
        {
            "The rows of W are wᴴ: conjugate them.": lambda A, B: _ip2(A, B).conj(),
            "The eigenvectors are right, but w₁ takes the smaller μ.": lambda A, B: np.array(
                [w / np.sqrt((w @ V @ w.conj()).real) for w, V in zip(_ip2(A, B)[::-1], (A, B))]
            ),
            "The directions are right. Now give each its length, by (17).": lambda A, B: (
                _ip2(A, B) / np.linalg.norm(_ip2(A, B), axis=1, keepdims=True)
            ),
        },
        "The w are the eigenvectors of V₂⁻¹V₁, which is not Hermitian: use `eig`, and sort its eigenvalues.",
        _without_phase,
    ),
    "14.3": Exercise(
        lambda rng: (_complex(rng, 3, 12), rng.uniform(0.2, 3, (3, 12)), int(rng.integers(3))),
        _steer,
        {
            "The conjugate belongs on output k.": lambda y, phi, k: _steer(y, phi, k, conjugate=True),
            "Output k moves too: it is rescaled.": lambda y, phi, k: _steer(y, phi, k, rescale=False),
            "v_m takes the weights of output m, not of k.": lambda y, phi, k: _steer(y, phi[[k] * len(y)], k),
        },
        "Put (15) into w_mᴴ V_m w_k, and recognise the outputs. Remember its 1/T.",
    ),
    "14.4": Exercise(
        lambda rng: (_complex(rng, 3, 3), 0.3 * _complex(rng, 3), int(rng.integers(3))),
        lambda A, v, k: _add_to_column(A, A @ v / (1 - v[k]), k),
        {
            "That is right only if v_k = 0. Multiply out, and see what is left.": lambda A, v, k: (
                _add_to_column(A, A @ v, k)
            ),
            "The inverse of a product reverses its order.": lambda A, v, k: (
                A + np.outer(v, A[k]) / (1 - v[k])
            ),
        },
        "Try I + c v e_kᵀ as the inverse of I − v e_kᵀ, and solve for the number c.",
    ),
}
