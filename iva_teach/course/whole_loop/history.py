"""A program's arrays after each iteration, and which values its equations can have been given."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .formulas import FORMULAS, arguments_of, first_guess, loading
from .running import State
from .slips import Slip, formula_of

#: How many iterations ago a value was computed. An older one is stale in every order of the steps.
NEW, OLD = 0, 1
#: What an iteration hands on to the next. P and log p follow from these.
PARAMETERS = ("W", "pi", "lam", "rho", "q")


class InputAges(NamedTuple):
    """The age of each value that an equation is given. One that it does not depend on counts as NEW.

    A later E-step may have overwritten q. So `q` can also be the `InputAges` of the E-step that made it.
    """

    W: int = NEW
    pi: int = NEW
    lam: int = NEW
    rho: int = NEW
    q: Any = NEW


#: What each equation is given in the start, where OLD is the first guess.
IN_START = dict.fromkeys(("P", "log_p", "q", "rho"), InputAges())
IN_START |= {"pi": InputAges(q=OLD), "lam": InputAges(q=OLD, rho=OLD)}


@cache
def depends_on(name: str) -> tuple[str, ...]:
    """The arrays that an equation reads, itself or through P and log p."""
    found = arguments_of(FORMULAS[name])
    for between in ("log_p", "P"):
        if between in found:
            found += arguments_of(FORMULAS[between])
    return found


@cache
def as_seen_by(name: str, ages: InputAges) -> InputAges:
    return InputAges(**{read: getattr(ages, read) for read in PARAMETERS if read in depends_on(name)})


@cache
def valid_ages(name: str) -> tuple[InputAges, ...]:
    """Every way to give an equation values that some order of the steps would leave it."""
    choices: dict[str, list[Any]] = {read: [NEW, OLD] for read in PARAMETERS if read in depends_on(name)}
    if "q" in choices:
        choices["q"] += valid_ages("q")
    return tuple(InputAges(**dict(zip(choices, chosen))) for chosen in product(*choices.values()))


class History:
    """`states[n]` holds the arrays after n iterations, and `states[-1]` what the start begins from."""

    def __init__(self, X: NDArray, gamma: NDArray, states: Sequence[State], tolerance: float) -> None:
        self.given = {"X": X, "gamma": gamma, "R": loading(X)}
        self.states = {-1: first_guess(X, len(gamma)), **dict(enumerate(states))}
        self.sources, self.iterations = range(len(X)), range(1, len(states))
        self.tolerance = tolerance
        self.compute, self.compute_each = cache(self._compute), cache(self._compute_each)

    def close(self, got: Any, wanted: Any) -> NDArray:
        """Entry by entry, so that the quiet frames, where the loading matters, count as much as the loud."""
        return np.isclose(got, wanted, rtol=self.tolerance, atol=1e-12, equal_nan=True)

    def agree(self, got: Any, wanted: Any) -> bool:
        return bool(self.close(got, wanted).all())

    def _compute(self, name: str, ages: InputAges, n: int, slip: Slip | None) -> NDArray:
        """What an equation gives in iteration n. A `slip` may be in it, or in one that feeds it."""
        formula = formula_of(name, slip)
        return formula(*(self._input(read, ages, n, slip) for read in arguments_of(formula)))

    def _compute_each(self, name: str, cases: tuple[InputAges, ...], n: int, slip: Slip | None) -> NDArray:
        """The same for many cases, (K, cases, …). They can go through as so many more sources."""
        if name == "P":
            return np.stack([self.compute(name, ages, n, slip) for ages in cases], axis=1)
        formula, inputs = formula_of(name, slip), dict(self.given)
        for read in set(arguments_of(formula)) - set(self.given):
            inputs[read] = np.concatenate([self._input(read, ages, n, slip) for ages in cases])
        results = formula(*(inputs[read] for read in arguments_of(formula)))
        return np.stack(np.split(results, len(cases)), axis=1)

    def _input(self, name: str, ages: InputAges, n: int, slip: Slip | None) -> NDArray:
        if name in self.given:
            return self.given[name]
        if name not in PARAMETERS:
            return self.compute(name, as_seen_by(name, ages), n, slip)
        age = getattr(ages, name)
        if isinstance(age, InputAges):
            return self.compute(name, age, n, slip)
        return self.states[n - age][name]

    def fitting(self, name: str, cases: tuple[InputAges, ...], n: int, slip: Slip | None = None) -> NDArray:
        """Whether the equation gives each source's result in each case, (K, cases)."""
        close = self.close(self.states[n][name][:, None], self.compute_each(name, cases, n, slip))
        return np.all(close.reshape(len(self.sources), len(cases), -1), axis=-1)

    def explains(self, name: str, iterations: Sequence[int], slip: Slip | None = None) -> bool:
        """Whether, in each of these iterations, some ages fit each source. Iteration 0 is the start."""
        inputs = [read for read in PARAMETERS if read in depends_on(name)]
        return all(
            self.fitting(name, valid_ages(name) if n else (IN_START[name],), n, slip).any(axis=1).all()
            for n in iterations
            # A NaN that the equation may merely have been handed says nothing about it.
            if self.is_finite(name, n) or all(self.is_finite(read, n) for read in inputs)
        )

    def is_finite(self, name: str, n: int) -> bool:
        return bool(np.isfinite(self.states[n][name]).all())

    def never_changes(self, name: str) -> bool:
        return all(self.agree(self.states[n][name], self.states[0][name]) for n in self.iterations)

    def are_same(self, one: State, other: State) -> bool:
        return all(self.agree(one[name], other[name]) for name in PARAMETERS)
