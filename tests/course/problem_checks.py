"""What the tests of the problems' answers share."""

import numpy as np
from numpy.testing import assert_allclose
from scipy import optimize

SEEDS = range(40)


def question(problem):
    return problem.fill("\n\n".join([problem.setting, *(part.question for part in problem.parts)]))


def solution(problem):
    return problem.fill("\n\n".join(part.solution for part in problem.parts))


def drawn(setter):
    """The values of each version, with every number, vector and matrix in NumPy's form."""

    def numerical(value):
        if isinstance(value, str | int) or getattr(value, "free_symbols", None):
            return value
        array = np.array(value, complex)
        return (array if array.imag.any() else array.real)[()]

    problems = [setter(np.random.default_rng(seed)) for seed in SEEDS]
    questions = {
        problem.fill(problem.setting + str([part.question for part in problem.parts])) for problem in problems
    }
    assert len(questions) >= 12
    return [{name: numerical(value) for name, value in problem.values.items()} for problem in problems]


def close(actual, expected, tolerance=1e-6):
    assert_allclose(actual, expected, rtol=tolerance, atol=tolerance * 1e-2)


def first_false(*lines):
    """The number of the first line whose two sides differ."""
    return next(number for number, (left, right) in enumerate(lines, start=1) if not np.allclose(left, right))


def least(function):
    """The positive argument at which a function is least."""
    return np.exp(optimize.minimize_scalar(lambda log_x: function(np.exp(log_x)), tol=1e-10).x)
