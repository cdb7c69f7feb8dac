"""Lesson 10: descent, and the checks that go beyond it."""

import numpy as np

from ..checking import Exercise


def _run(rng: np.random.Generator) -> tuple:
    """Costs with true falls, a true rise, a rise within rounding, and a NaN."""
    K, F = int(rng.integers(2, 5)), int(rng.integers(500, 2000))
    changes = [*-rng.uniform(1, 9, 4), *(1e-9 * K * F * np.array([0.3, 3]))]
    return np.append(np.cumsum([0, *rng.permutation(changes)]), [np.nan, -99]), K, F


def _outputs(rng: np.random.Generator) -> tuple:
    return rng.normal(size=(3, 7, 2)) @ [1, 1j], rng.uniform(0.2, 3, (3, 7))


EXERCISES = {
    "10.1": Exercise(
        _run,
        lambda costs, K, F: ~(np.diff(costs) <= 1e-9 * K * F),
        {
            "Every comparison with NaN is false, so a run that blew up passes your check. Ask instead "
            "whether each move is good, and negate that.": lambda J, K, F: np.diff(J) > 1e-9 * K * F,
            "You flag a rise that is only rounding. Allow 1e-9·K·F.": lambda J, K, F: ~(np.diff(J) <= 0),
            "True should mark a fault, not a good move.": lambda J, K, F: np.diff(J) <= 1e-9 * K * F,
        },
        "Compare np.diff(costs) with the allowance, and think what NaN does to a comparison.",
    ),
    "10.2": Exercise(
        lambda rng: (rng.uniform(1.5, 4), rng.uniform(0.2, 0.9), 3, int(rng.integers(100, 999))),
        lambda a, b, K, F: (b - 2) * K * F * np.log(a) / 2,
        {
            "(17) takes a square root: W is multiplied by 1/√a, not by 1/a.": (
                lambda a, b, K, F: (b - 2) * K * F * np.log(a)
            ),
            "Check the sign. A larger V makes W smaller, and with b < 2 that lowers the cost.": (
                lambda a, b, K, F: (2 - b) * K * F * np.log(a) / 2
            ),
            "That is the determinant's part alone. The model shrinks too, and (3)'s normaliser with it.": (
                lambda a, b, K, F: b * K * F * np.log(a) / 2
            ),
        },
        "Find the factor c by which (17) scales W, and repeat the sum for ΔJ₁ with b in place of 1.",
    ),
    "10.3": Exercise(
        _outputs,
        lambda y, phi: y @ (phi * y.conj()).T / y.shape[1] - np.eye(len(y)),
        {
            "The weight belongs to V_k, so it goes with the column k, not the row l.": (
                lambda y, phi: (phi * y) @ y.conj().T / y.shape[1] - np.eye(len(y))
            ),
            "The conjugate is on the wrong output: w_lᴴx is y_l, and xᴴw_k is the conjugate of y_k.": (
                lambda y, phi: y.conj() @ (phi * y).T / y.shape[1] - np.eye(len(y))
            ),
            "V_k is a mean over frames: divide by T.": lambda y, phi: y @ (phi * y.conj()).T - np.eye(len(y)),
        },
        "Put the sum for V_k between w_lᴴ and w_k, and recognise y = wᴴx on each side.",
    ),
    "10.4": Exercise(
        lambda rng: tuple(rng.normal() + rng.uniform(5, 50) * rng.uniform(0.6, 0.95) ** np.arange(3)),
        lambda J0, J1, J2: J2 - (J1 - J2) ** 2 / (J0 - 2 * J1 + J2),
        {
            "You count the last fall twice. Those still to come begin with r times it.": (
                lambda J0, J1, J2: J2 - (J1 - J2) * (J0 - J1) / (J0 - 2 * J1 + J2)
            ),
            "That is the next cost only. Sum the whole geometric series of falls.": (
                lambda J0, J1, J2: J2 - (J1 - J2) ** 2 / (J0 - J1)
            ),
        },
        "r is the ratio of the two falls, not of two costs, and r + r² + … = r / (1 − r).",
    ),
}
