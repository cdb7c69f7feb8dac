"""What the tests of the long questions on the prior and the update share."""

import numpy as np
import pytest
from scipy import optimize

SWEEPS = pytest.mark.parametrize(
    "seeds",
    [pytest.param(range(16), id="few"), pytest.param(range(16, 200), id="many", marks=pytest.mark.weekly)],
)


def versions(module, seeds):
    """The values of each different version, with every number, vector and matrix in NumPy's form."""

    def numerical(value):
        if isinstance(value, str | int) or getattr(value, "free_symbols", None):
            return value
        array = np.array(value, complex)
        return (array if array.imag.any() else array.real)[()]

    problems = [module.QUESTION.setter(np.random.default_rng(seed)) for seed in seeds]
    assert {problem.marks for problem in problems} == {25}
    different = {str(problem.values): problem.values for problem in problems}
    assert len(different) > 3
    return [{name: numerical(value) for name, value in values.items()} for values in different.values()]


def derivative(function, x, step=1e-5):
    return (function(x * (1 + step)) - function(x * (1 - step))) / (2 * step * x)


def minimum(function, start):
    return optimize.minimize(function, start, method="BFGS", jac="3-point", options={"gtol": 1e-8})
