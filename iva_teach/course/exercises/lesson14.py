"""Exercises of lesson 14: alignment, IP2 and ISS."""

from itertools import permutations, product

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...derivation.pairs import update_ip2
from ..checking import Exercise
from .common import case, complex_covariance, complex_normal, few, index_below, sizes, without_phase

ORDERS = [list(order) for order in permutations(range(3))]


def _envelopes_and_guides(rng: Generator) -> tuple[NDArray, NDArray]:
    """As in the lesson: all have mean zero, the envelopes have unit length, and the guides are longer."""
    _, _, T = sizes(rng)
    curves = rng.normal(size=(2, 3, T))
    curves -= curves.mean(axis=-1, keepdims=True)
    v, directions = curves / np.linalg.norm(curves, axis=-1, keepdims=True)
    return v, directions * rng.uniform(1, 9, (3, 1))


def _traps_for_greed() -> list[tuple[NDArray, NDArray]]:
    """In every arrangement, a case whose best order leaves out the pair that agrees best."""
    inner_products = np.array([[0.9, 0.8, 0], [0.8, 0.1, 0], [0, 0, 0.5]])  # (output, guide)
    guide_lengths = np.array([2, 20, 2])  # by correlation, another order would win
    along_guides = inner_products / guide_lengths
    remainder = np.sqrt(1 - np.sum(along_guides**2, axis=1))
    T = 8
    cosines = np.sqrt(2 / T) * np.cos(np.outer([1, 2, 3, 4], np.arange(T) + 0.5) * np.pi / T)  # orthonormal
    v = np.column_stack([along_guides, remainder]) @ cosines
    guide = guide_lengths[:, None] * cosines[:3]
    return [(v[outputs], guide[places]) for outputs, places in product(ORDERS, ORDERS)]


def _best_order(v: NDArray, guide: NDArray) -> list[int]:
    return max(ORDERS, key=lambda order: np.sum(v[order] * guide))


def _each_takes_its_best(choosers: NDArray, offered: NDArray) -> list[int]:
    """Each chooser in turn takes the best of what is left."""
    left, taken = list(range(len(offered))), []
    for chooser in choosers:
        best = np.argmax(offered[left] @ chooser)
        taken.append(left.pop(best))
    return taken


def _best_pair_first(v: NDArray, guide: NDArray) -> NDArray:
    agreement = guide @ v.T
    order = np.zeros(len(v), int)
    for _ in order:
        place, output = np.unravel_index(agreement.argmax(), agreement.shape)
        order[place] = output
        agreement[place, :] = agreement[:, output] = -np.inf
    return order


def _ip2(V_1: NDArray, V_2: NDArray) -> NDArray:
    return update_ip2(np.eye(2)[None], np.array([V_1, V_2])[:, None])[0]


def _ip2_exchanged(V_1: NDArray, V_2: NDArray) -> NDArray:
    rows = _ip2(V_1, V_2)[::-1]
    return np.array([row / np.sqrt(row @ V @ row.conj()) for row, V in zip(rows, (V_1, V_2))])


def _unit_rows(W: NDArray) -> NDArray:
    return W / np.linalg.norm(W, axis=1, keepdims=True)


def _outputs_and_weights(rng: Generator) -> tuple[NDArray, NDArray, int]:
    K, _, T = sizes(rng)
    return complex_normal(rng, K, T), rng.uniform(0.2, 3, (K, T)), index_below(rng, K)


def _steer(y: NDArray, phi: NDArray, k: int, conjugate: bool = False, rescale: bool = True) -> NDArray:
    d = np.mean(phi * np.abs(y[k]) ** 2, axis=1)
    v = np.mean(phi * y * y[k].conj(), axis=1) / d
    v[k] = 1 - d[k] ** -0.5 if rescale else 0
    return y - np.outer(v.conj() if conjugate else v, y[k])


def _mixing_and_step(rng: Generator) -> tuple[NDArray, NDArray, int]:
    K = few(rng)
    return complex_normal(rng, K, K), 0.3 * complex_normal(rng, K), index_below(rng, K)


def _add_to_column(A: NDArray, column: NDArray, k: int) -> NDArray:
    return A + np.outer(column, np.eye(len(A))[k])


THREE_ENVELOPES = [[0.5, 0.5, -0.5, -0.5], [0.5, -0.5, 0.5, -0.5], [0.5, -0.5, -0.5, 0.5]]

EXERCISES = {
    "14.1": Exercise(
        _envelopes_and_guides,
        _best_order,
        {
            "That is the inverse order. order[k] is the output that goes to place k.": (
                lambda v, guide: np.argsort(_best_order(v, guide))
            ),
            "Two places have taken the same output. Score whole orders.": (
                lambda v, guide: np.argmax(guide @ v.T, axis=1)
            ),
            "That is greedy: an early place may take what a later one needs more. Score whole orders.": (
                lambda v, guide: _each_takes_its_best(guide, v)
            ),
            "That is greedy: an early output may take what a later one needs more. Score whole orders.": (
                lambda v, guide: np.argsort(_each_takes_its_best(v, guide))
            ),
            "That is greedy: the best pair need not be part of the best order. Score whole orders.": (
                _best_pair_first
            ),
        },
        "Try every order, and keep the one with the largest sum of inner products.",
        special_cases=_traps_for_greed(),
        small_cases=[
            case(THREE_ENVELOPES, [[1, -1, 1, -1], [2, -2, -2, 2], [1, 1, -1, -1]]),
            case(THREE_ENVELOPES, [[9, 1, -1, -9], [5, 3, -3, -5], [1, -1, -1, 1]]),
        ],
        hints=[
            (
                "Do not choose for one place at a time: the best match for the first place may be the only "
                "good match for the second. There are just six orders, so you can score them all."
            ),
            (
                "Write the score of one order: reorder the rows of `v`, multiply by `guide` entry by entry, "
                "and add everything up. `permutations` gives tuples, and NumPy reorders rows only by a list "
                "or an array. Keep the order with the largest score."
            ),
        ],
    ),
    "14.2": Exercise(
        lambda rng: (complex_covariance(rng, 2), complex_covariance(rng, 2)),
        _ip2,
        {
            "The rows of W are wᴴ: conjugate them.": lambda V_1, V_2: _ip2(V_1, V_2).conj(),
            "The eigenvectors are right, but w₁ takes the smaller μ.": _ip2_exchanged,
            "The directions are right. Scale each so that w_kᴴ V_k w_k = 1.": (
                lambda V_1, V_2: _unit_rows(_ip2(V_1, V_2))
            ),
        },
        "The w are the eigenvectors of V₂⁻¹V₁, which is not Hermitian: use `eig`, and sort its eigenvalues.",
        canonical=without_phase,
        small_cases=[case([[4, 1 + 1j], [1 - 1j, 3]], [[1, 1j], [-1j, 5]])],
        hints=[
            (
                "Lemma 14.1 says which eigenproblem gives both directions, and which eigenvector goes to "
                "which output. The lengths then come from (17), as they always do."
            ),
            (
                "Move V₂ to the other side, to get an ordinary eigenproblem. Its matrix is not Hermitian, so "
                "use `np.linalg.eig`. It returns the eigenvectors as columns, and in no fixed order, so sort "
                "them by the real parts of their eigenvalues. Scale each with its own output's V, and stack "
                "the conjugates as rows."
            ),
        ],
    ),
    "14.3": Exercise(
        _outputs_and_weights,
        _steer,
        {
            "The conjugate belongs on output k.": lambda y, phi, k: _steer(y, phi, k, conjugate=True),
            "Output k moves too: it is rescaled.": lambda y, phi, k: _steer(y, phi, k, rescale=False),
            "v_m takes the weights of output m, not of k.": (
                lambda y, phi, k: _steer(y, np.broadcast_to(phi[k], y.shape), k)
            ),
        },
        "Write out V_m in w_mᴴ V_m w_k, and recognise the outputs. Remember its 1/T.",
        small_cases=[case([[1, 1j, 2], [1 - 1j, 2, -1j]], [[1, 2, 4], [3, 1, 0.5]], 1)],
        hints=[
            (
                "Take c and d from “ISS: subtract one output from all”. Put in the sum for V, and move the "
                "demixing vectors inside it. Each wᴴx is an output, and each xᴴw is the conjugate of one."
            ),
            (
                "Find c and d for every m at once, as means over the frames, each with the weights of output "
                "m. Form v from them, and then overwrite entry k, which has a formula of its own. "
                "Multiplying the step for W by x gives the step for the outputs. Use the old output k "
                "throughout."
            ),
        ],
    ),
    "14.4": Exercise(
        _mixing_and_step,
        lambda A, v, k: _add_to_column(A, A @ v / (1 - v[k]), k),
        {
            "That is right only if v_k = 0. Multiply out, and see what is left.": (
                lambda A, v, k: _add_to_column(A, A @ v, k)
            ),
            "The inverse of a product reverses its order.": (
                lambda A, v, k: A + np.outer(v, A[k]) / (1 - v[k])
            ),
        },
        "Try I + c v e_kᵀ as the inverse of I − v e_kᵀ, and solve for the number c.",
        small_cases=[case([[1, 1j], [2, 1 - 1j]], [0.5j, 0.5], 1)],
        hints=[
            (
                "The inverse of a product is the product of the inverses, in reverse order. So you need the "
                "inverse of I − v e_kᵀ. Guess that it is I plus some multiple of v e_kᵀ, and multiply the "
                "two together."
            ),
            (
                "In that product, e_kᵀv is just entry k of v, so you can solve for the multiple. Then "
                "multiply A by your inverse, on the right. A matrix that ends in e_kᵀ is zero outside one "
                "column. Test your result once against `np.linalg.inv`."
            ),
        ],
    ),
}
