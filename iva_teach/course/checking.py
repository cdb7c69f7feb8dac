"""Checking a student's function on fresh inputs, with a hint for each usual mistake."""

import os
import re
import warnings
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

TRIALS = 3


class WrongAnswer(AssertionError):
    """A failed check. A notebook shows its message alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"✗ {self}"]


@dataclass(frozen=True)
class Exercise:
    """`inputs(rng)` makes the arguments, and `solution` gives the right answer to them.

    `mistakes` maps a hint to a wrong solution that earns it, and `advice` meets any other wrong answer.
    Where several answers are right, `canonical` maps them all to one, for instance by removing a phase.
    """

    inputs: Callable[[np.random.Generator], tuple[Any, ...]]
    solution: Callable[..., Any]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    advice: str = "Compare your code with the formula, term by term."
    canonical: Callable[[Any], Any] = lambda answer: answer
    tolerance: float = 1e-6

    def agree(self, answer: Any, expected: Any) -> bool:
        if _shape(answer) != _shape(expected):
            return False
        return _close(self.canonical(answer), self.canonical(expected), self.tolerance)

    def fault(self, function: Callable[..., Any], rng: np.random.Generator) -> str | None:
        """What is wrong with `function` on fresh inputs, or None if nothing is."""
        cases = [self.inputs(rng) for _ in range(TRIALS)]

        def run(candidate: Callable[..., Any]) -> list[Any]:
            with warnings.catch_warnings(action="ignore"):
                return [candidate(*deepcopy(arguments)) for arguments in cases]

        answers, expected = run(function), run(self.solution)
        if all(map(self.agree, answers, expected)):
            return None
        if any(answer is None for answer in answers):
            return "Your function returned None. Is a `return` missing?"
        for hint, mistake in self.mistakes.items():
            if all(map(self.agree, answers, run(mistake))):
                return hint
        for got, wanted in zip(map(_shape, answers), map(_shape, expected)):
            if got != wanted:
                return f"Your answer has the shape {got}, where {wanted} was expected. {self.advice}"
        return f"The values differ from the expected ones. {self.advice}"


def _shape(answer: Any) -> Any:
    """An array's shape, or a list of shapes for several arrays returned together."""
    if isinstance(answer, tuple | list) and len({str(_shape(part)) for part in answer}) > 1:
        return [_shape(part) for part in answer]
    return np.shape(answer)


def _close(answer: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(expected, tuple):
        return all(_close(*pair, tolerance) for pair in zip(answer, expected))
    if np.asarray(answer).dtype.kind not in "biufc":
        return False
    return bool(np.allclose(answer, expected, rtol=tolerance, atol=tolerance * 1e-4, equal_nan=True))


def find_exercise(name: str) -> Exercise:
    """The bundled exercise called, say, "04.1"."""
    try:
        if re.fullmatch(r"\d\d\.\d+", name):
            return import_module(f"{__package__}.exercises.lesson{name[:2]}").EXERCISES[name]
    except (ModuleNotFoundError, KeyError):
        pass
    raise ValueError(f'There is no exercise {name!r}. Names look like "04.1".')


def check(exercise: str | Exercise, function: Callable[..., Any]) -> None:
    """Say that `function` solves the exercise, or raise `WrongAnswer` with a hint.

    An exercise not yet attempted lets the notebook run on, except while nbgrader is marking it.
    """
    if isinstance(exercise, str):
        exercise = find_exercise(exercise)
    try:
        fault = exercise.fault(function, np.random.default_rng())
    except NotImplementedError:
        if "NBGRADER_EXECUTION" in os.environ:
            raise WrongAnswer("Not attempted.") from None
        print("Not attempted yet: replace `raise NotImplementedError` above, and run both cells again.")
        return
    if fault:
        raise WrongAnswer(fault)
    print("✓ Correct.")
