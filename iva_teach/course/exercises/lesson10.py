"""Exercises of lesson 10: descent, and the checks that go beyond it."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..checking import Exercise
from .common import case, complex_normal, few, sizes

ROUNDING = 1e-9  # the rise that is allowed, for each source and bin


def _faulty_run(rng: Generator) -> tuple[NDArray, int, int]:
    """Falls, a standstill, a large rise, a rise on each side of the allowance, and two NaNs."""
    K, F = few(rng), int(rng.integers(500, 2000))
    allowance = ROUNDING * K * F
    falls = -rng.uniform(1, 9, few(rng))
    changes = rng.permutation([*falls, 0, 20])
    place = rng.integers(len(changes) + 1)
    costs = np.cumsum([0, *np.insert(changes, place, rng.permutation([0.9, 1.1]) * allowance)])
    costs += rng.uniform(-0.2, 0.2) - costs[place]  # the small rises are near 0, where float32 sees them too
    return np.insert(costs, rng.integers(len(costs) + 1, size=2), np.nan), K, F


def _faults(costs: NDArray, K: int, F: int) -> NDArray:
    return ~(np.diff(costs) <= ROUNDING * K * F)


def _drift(a: float, b: float, K: int, F: int) -> float:
    return (b - 2) * K * F * np.log(a) / 2


def _outputs_and_weights(rng: Generator) -> tuple[NDArray, NDArray]:
    K, _, T = sizes(rng)
    return complex_normal(rng, K, T), rng.uniform(0.2, 3, (K, T))


def _residual(rows: NDArray, columns: NDArray) -> NDArray:
    """The mean over frames of rows[l] × columns[k], less δ_lk."""
    K, T = rows.shape
    return rows @ columns.T / T - np.eye(K)


def _three_costs(rng: Generator) -> tuple[float, ...]:
    limit, distance, ratio = rng.uniform(-100, 100), rng.uniform(5, 50), rng.uniform(0.3, 0.95)
    return tuple(limit + distance * ratio**n for n in range(3))


def _limit(J0: float, J1: float, J2: float) -> float:
    ratio = (J1 - J2) / (J0 - J1)
    return J2 - (J1 - J2) * ratio / (1 - ratio)


EXERCISES = {
    "10.1": Exercise(
        _faulty_run,
        _faults,
        {
            "Every comparison with NaN is false, so a run that blew up passes your check. Ask instead "
            "whether each move is good, and negate that.": (
                lambda costs, K, F: np.diff(costs) > ROUNDING * K * F
            ),
            "You flag a rise that is only rounding. Allow 1e-9·K·F.": (
                lambda costs, K, F: ~(np.diff(costs) <= 0)
            ),
            "True should mark a fault, not a good move.": lambda costs, K, F: ~_faults(costs, K, F),
        },
        "Compare np.diff(costs) with the allowance, and think what NaN does to a comparison.",
        special_cases=[
            (np.array([3.0, 2, 2, 1]), 2, 513),
            (np.array([np.nan, 3, 2, 1, np.nan, np.nan]), 2, 513),
        ],
        small_cases=[
            case([5, 3, 4, 4], 2, 500),
            case([5, np.nan, 3, 2], 2, 500),
            case([0, 9e-7, 2e-6, -1], 2, 500),
        ],
        hints=[
            (
                "`np.diff` gives all N − 1 moves at once, and a NaN at either end of a move makes it NaN. "
                "Now try `np.nan > 1` and `np.nan <= 1`. What would a plain test for a rise say of a run "
                "that has blown up?"
            ),
            (
                "Work out the allowance from K and F. Then there are two routes. Mark the moves that rise by "
                "more than the allowance, mark those that are NaN, and join the two with `|`. Or mark the "
                "moves that are certainly good, which no NaN is, and negate that array. A standstill is no "
                "fault."
            ),
        ],
    ),
    "10.2": Exercise(
        lambda rng: (2 ** rng.uniform(-2, 2), rng.uniform(0.2, 4), few(rng), int(rng.integers(100, 999))),
        _drift,
        {
            "(17) takes a square root: W is multiplied by 1/√a, not by 1/a.": (
                lambda a, b, K, F: 2 * _drift(a, b, K, F)
            ),
            "Check the sign. A larger V makes W smaller, and with b < 2 that lowers the cost.": (
                lambda a, b, K, F: -_drift(a, b, K, F)
            ),
            "That is the determinant's part alone. The prior's scales follow W, so the true J stays put.": (
                lambda a, b, K, F: b * K * F * np.log(a) / 2
            ),
        },
        "Find the factor c by which (17) scales W. The program's cost is J + (2 − b) Σ_f log|det W_f|.",
        small_cases=[case(4.0, 1.0, 2, 3)],
        hints=[
            (
                "There are two separate questions. If V is multiplied by a, what happens to the divisor in "
                "(17), and so to w? That gives c. And how does the program's cost differ from the true J? "
                "Write it as J plus a multiple of Σ log|det W|."
            ),
            (
                "The true J does not change, so only that extra term moves. Multiplying a K × K matrix by c "
                "multiplies each of its K rows by c: find what that adds to log|det W|, and count all F "
                "bins. Then put in your c. Your formula should give 0 if either mistake is absent, and a "
                "fall for a = 2 and b = 1."
            ),
        ],
    ),
    "10.3": Exercise(
        _outputs_and_weights,
        lambda y, phi: _residual(y, phi * y.conj()),
        {
            "The weight belongs to V_k, so it goes with the column k, not the row l.": (
                lambda y, phi: _residual(phi * y, y.conj())
            ),
            "The conjugate is on the wrong output: w_lᴴx is y_l, and xᴴw_k is the conjugate of y_k.": (
                lambda y, phi: _residual(y.conj(), phi * y)
            ),
            "V_k is a mean over frames: divide by T.": (
                lambda y, phi: _residual(y, y.shape[1] * phi * y.conj())
            ),
        },
        "Put the sum for V_k between w_lᴴ and w_k, and recognise y = wᴴx on each side.",
        small_cases=[case([[1, 1j, 2], [1 - 1j, 2, -1j]], [[1, 2, 4], [3, 1, 0.5]])],
        hints=[
            (
                "Put the sum for V_k between w_lᴴ and w_k, and take both vectors inside the sum. Each frame "
                "then has the factors w_lᴴx and xᴴw_k. The first is an output. What is the second?"
            ),
            (
                "Write entry [l, k] as a mean over the frames of three factors. Note which output is "
                "conjugated, and whose weight it is: the weight came with V_k. Two loops, over l and k, will "
                "do, and so will one matrix product. Subtract the identity at the end."
            ),
        ],
    ),
    "10.4": Exercise(
        _three_costs,
        _limit,
        {
            "You count the last fall twice. Those still to come begin with r times it.": (
                lambda J0, J1, J2: _limit(J0, J1, J2) - (J1 - J2)
            ),
            "That is the next cost only. Sum the whole geometric series of falls.": (
                lambda J0, J1, J2: J2 - (J1 - J2) ** 2 / (J0 - J1)
            ),
        },
        "r is the ratio of the two falls, not of two costs, and r + r² + … = r / (1 − r).",
        small_cases=[case(10.0, 6.0, 5.0)],
        hints=[
            (
                "Three costs give you two falls, and r is the ratio of those falls. Write down the next "
                "three falls, in terms of r and the latest one. What kind of series do they begin?"
            ),
            (
                "Sum that series to infinity, to get all that is left to fall. It starts with the next fall, "
                "since the latest one is already in `J2`. Take the sum away from the latest cost. As a test, "
                "the costs 8, 4 and 2 are heading for 0."
            ),
        ],
    ),
}
