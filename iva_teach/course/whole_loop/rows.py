"""The row updates: (16) fixes a row's direction, and (17) its length. Its phase is free."""

from collections.abc import Callable
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm
from numpy.typing import NDArray

from .faults import STALE, Fault, slipped, unexplained
from .history import OLD, History, valid_ages

#: The V that a row is solved with is that of the old row, though the program may form it again later.
V_CASES = tuple(ages for ages in valid_ages("V") if ages.W == OLD)


class Turn(NamedTuple):
    """What the update of row k can read: W as it is then, W as the iteration began, and every V."""

    k: int
    W: NDArray
    old_W: NDArray
    V: NDArray


#: A Direction gives w, (…, F, K). A Divisor takes that and V_k, and gives what to divide it by.
Direction = Callable[[Turn], NDArray]
Divisor = Callable[[NDArray, NDArray], NDArray]


def _solved(matrix: NDArray, k: int) -> NDArray:
    """matrix⁻¹ e_k. A singular matrix gives NaN, and no error."""
    is_singular = np.linalg.det(matrix) == 0
    return np.linalg.inv(np.where(is_singular[..., None, None], np.nan, matrix))[..., k]


def _form(left: NDArray, V_k: NDArray, right: NDArray) -> NDArray:
    return np.einsum("...i,...ij,...j->...", left, V_k, right)


def right_direction(turn: Turn) -> NDArray:
    return _solved(turn.W @ turn.V[turn.k], turn.k)


def right_divisor(w: NDArray, V_k: NDArray) -> NDArray:
    return np.sqrt(_form(w.conj(), V_k, w).real)


DIRECTION_SLIPS: dict[str, Direction] = {
    "Every row is solved with the old W. Put each new row into W before you solve for the next.": (
        lambda turn: right_direction(turn._replace(W=turn.old_W))
    ),
    "A conjugate is missing. (16) gives w, and row k of W is wᴴ.": lambda turn: right_direction(turn).conj(),
    "Every row is solved with the first source's V. Row k needs V[k].": (
        lambda turn: _solved(turn.W @ turn.V[0], turn.k)
    ),
    "Every row is solved with the last source's V. Row k needs V[k].": (
        lambda turn: _solved(turn.W @ turn.V[-1], turn.k)
    ),
    "The product is the wrong way round. Solve with W V.": (
        lambda turn: _solved(turn.V[turn.k] @ turn.W, turn.k)
    ),
    "You take row k of the inverse. (WV)⁻¹ e_k is its column k.": (
        lambda turn: _solved((turn.W @ turn.V[turn.k]).mT, turn.k)
    ),
    "W has lost its imaginary part. Create it with dtype=complex.": lambda turn: right_direction(turn).real,
}
NO_CONJUGATE = "A conjugate is missing from wᴴVw. You have wᵀVw, which is not real."
DIVISOR_SLIPS: list[tuple[str, Divisor]] = [
    ("That step is missing. Divide w by √(wᴴVw).", lambda w, V_k: np.ones(1)),
    ("The square root is missing.", lambda w, V_k: right_divisor(w, V_k) ** 2),
    ("You scale w to length 1. Divide it by √(wᴴVw).", lambda w, V_k: norm(w, axis=-1)),
    ("The conjugate in wᴴVw is on the wrong side.", lambda w, V_k: right_divisor(w.conj(), V_k)),
    (NO_CONJUGATE, lambda w, V_k: np.sqrt(_form(w, V_k, w))),
    (NO_CONJUGATE, lambda w, V_k: np.sqrt(_form(w, V_k, w)).real),
    (NO_CONJUGATE, lambda w, V_k: np.sqrt(_form(w, V_k, w).real)),
    (NO_CONJUGATE, lambda w, V_k: np.sqrt(np.abs(_form(w, V_k, w).real))),
]


def _are_parallel(got: NDArray, wanted: NDArray, tolerance: float) -> NDArray:
    """Whether one vector is a complex multiple of the other."""
    got, wanted = (row / norm(row, axis=-1, keepdims=True) for row in (got, wanted))
    across = got - wanted * np.sum(wanted.conj() * got, axis=-1, keepdims=True)
    return np.all(np.abs(across) < tolerance, axis=-1)


def fitting_rows(
    history: History, n: int, direction: Direction = right_direction, divisor: Divisor | None = right_divisor
) -> NDArray:
    """Whether these formulas give each row, (K, V_CASES). With no divisor, any length will do."""
    old_W, new_W = history.states[n - 1]["W"], history.states[n]["W"]
    V = history.compute_each("V", V_CASES, n, None)
    tolerance = 10 * history.tolerance  # solving magnifies a rounding error in V

    @cache
    def fitting(k: int, earlier: tuple[int, ...]) -> NDArray:
        W = np.where(np.isin(history.sources, earlier)[:, None], new_W, old_W)
        got, w = new_W[:, k].conj(), direction(Turn(k, W, old_W, V))
        fits = _are_parallel(got, w, tolerance) | ~np.isfinite(got).all(axis=-1)
        if divisor:
            lengths = norm(w, axis=-1) / np.abs(divisor(w, V[k]))
            fits &= np.isclose(norm(got, axis=-1), lengths, rtol=tolerance, atol=0, equal_nan=True)
        return fits.all(axis=-1) & np.isfinite(V[k]).all(axis=(1, 2, 3))

    found = np.zeros((len(V), len(V_CASES)), dtype=bool)
    for order in permutations(history.sources):
        if all(fitting(k, order[:place]).any() for place, k in enumerate(order)):
            found |= [fitting(k, order[: order.index(k)]) for k in history.sources]
    return found


def row_fault(history: History) -> Fault | None:
    def explains(direction: Direction, divisor: Divisor | None) -> bool:
        return all(fitting_rows(history, n, direction, divisor).any() for n in history.iterations)

    if explains(right_direction, right_divisor):
        return None
    first, last = history.states[0]["W"], history.states[history.iterations[-1]]["W"]
    if has_right_direction := explains(right_direction, None):
        for words, divisor in DIVISOR_SLIPS:
            if explains(right_direction, divisor):
                return slipped("length", words)
    elif _are_parallel(last, first, history.tolerance).all():
        words = "Either the row update, (16), is missing, or it has W * V where it needs W @ V."
        return Fault(f"No row of W ever changes its direction. {words}", blamed="direction")
    elif still := [k for k in history.sources if history.agree(last[:, k], first[:, k])]:
        return slipped("direction", f"It is missing for row {still[0] + 1}, which never changes.")
    else:
        for words, direction in DIRECTION_SLIPS.items():
            if explains(direction, None):
                return slipped("direction", words)
    if not np.isfinite(last).all():
        return None  # it may only have been handed NaN, which is reported next
    return (
        STALE
        if fitting_rows(history, 1).any()
        else unexplained("length" if has_right_direction else "direction")
    )
