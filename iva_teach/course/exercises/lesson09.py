"""Exercises of lesson 09: the demixing update."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...derivation.demixing import demixing_bound, normalise_row, solve_row, weights
from ..checking import Exercise
from .common import case, complex_covariance, complex_normal, few, index_below, shares, sizes, without_phase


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
        small_cases=[
            case(
                [[1, 1j, 2], [1 - 1j, 2, -1j]],
                [1, 2j, -4],
                [[0.5, 0.25, 0.9], [0.5, 0.75, 0.1]],
                [[1, 2, 4], [3, 1, 0.5]],
                [1, 4],
                [1, 2],
            )
        ],
        hints=[
            (
                "(15), in “From Q to the weighted covariance”, is two formulas. The first gives one real "
                "weight φ for each frame, and uses everything but `x`. The second is the weighted covariance "
                "of exercise 03b.2. Write them one at a time."
            ),
            (
                "Make an (I, T) array of the terms of φ. For that, `gamma` and `lam` each need an axis for "
                "the frames, and `y_hat` goes in by its magnitude. Sum over the components, to get φ, (T,). "
                "Then weight the columns of `x`, multiply by the conjugate transpose of the unweighted `x`, "
                "and turn that sum over the frames into a mean."
            ),
        ],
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
        small_cases=[case([[1, 1j], [2, 1 - 1j]], [[4, 1 + 1j], [1 - 1j, 3]], 1)],
        hints=[
            (
                "Lemma 9.1 has both steps: (16) gives the direction of w, and (17) its length. Read (16) as "
                "a system of linear equations whose right side is e_k, a column of the identity. Remember "
                "that W stores wᴴ, and not w."
            ),
            (
                "Solve the system with `np.linalg.solve`. Work out wᴴVw, with the left w conjugated, and "
                "keep its real part. Scale w by (17), and put its conjugate in row k of a copy of W. As a "
                "test, the new W times `V_k` times w should be e_k."
            ),
        ],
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
        small_cases=[case([[1, 1j], [2, 1 - 1j]], [[4, 1 + 1j], [1 - 1j, 3]], 1)],
        hints=[
            (
                "g has two terms and you have two vectors, so make a table of four entries: wᴴVw and wᴴb, "
                "before and after. Two of them are just 1. One follows from row k of Wb = e_k, and the other "
                "from what (17) is for."
            ),
            (
                "By “The direction”, the new vector is z = V⁻¹b, scaled by (17). Put that into wᴴb, and "
                "simplify with Vz = b. Then subtract the new g from the current one. In code, b is column k "
                "of W⁻¹, and the current w is the conjugate of row k of W. As a test, a row that has just "
                "been updated should have nothing left to gain."
            ),
        ],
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
        small_cases=[case([[1, 1j], [2, 1 - 1j]], [[4, 1 + 1j], [1 - 1j, 3]], 1, [1, 1j], 2.0)],
        hints=[
            (
                "A squared magnitude is a number times its conjugate, and the conjugate of wᴴa is aᴴw. So "
                "write the penalty as wᴴ(…)w. What is the matrix in the middle, and what can you merge it "
                "with in g?"
            ),
            (
                "With the two quadratic terms merged, you have g with another matrix in place of V, and "
                "Lemma 9.1 minimises that. Build the matrix, noting that `np.outer` conjugates nothing by "
                "itself. Use it in both (16) and (17), and return w with no conjugate. A large `mu` should "
                "make wᴴa nearly 0."
            ),
        ],
    ),
}
