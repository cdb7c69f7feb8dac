"""Checking a student's function on fixed inputs, with a hint for each usual mistake."""

import os
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from importlib import import_module
from numbers import Number
from types import TracebackType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .precision import MOST_ROUNDING, PRECISION_HINT, rounding_noise

SEED = 0  # fixed, so that the same answer always gets the same mark
TRIALS = 20
NOISE_MARGIN = 10  # an error is put down to rounding only within this multiple of the noise

NAN_HINT = "Your answer holds NaN. Look for 0/0, ∞ − ∞, or a root, power or log of a negative number."
COMPLEX_HINT = "It is right for real inputs, but these are complex: look for a missing conjugate or `abs`."

Arguments = tuple[Any, ...]


class WrongAnswer(AssertionError):
    """A failed check. A notebook shows its message with no traceback.

    `example` is a failing input, as preformatted text, and `hints` are those of the exercise.
    """

    def __init__(self, *message: object, example: str = "", hints: Sequence[str] = ()) -> None:
        super().__init__(*message)
        self.example, self.hints = example, tuple(hints)

    def _render_traceback_(self) -> list[str]:
        return [f"✗ {self}"]


@dataclass(frozen=True)
class Exercise:
    """`inputs(rng)` makes the arguments, and `solution` gives the right answer to them.

    `mistakes` maps a hint to a wrong solution that earns it, and `advice` meets any other wrong answer.
    Where several answers are right, `canonical` maps them all to one, for instance by removing a phase.
    `special_cases` are arguments that are always tried, since random ones might miss them.
    `tolerance` is relative. An answer that misses it only by its own rounding is told so.
    `hints` are offered one at a time until the answer is right: plain text, with `code` in backticks.
    """

    inputs: Callable[[np.random.Generator], Arguments]
    solution: Callable[..., Any]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    advice: str = "Compare your code with the formula, term by term."
    canonical: Callable[[Any], Any] = lambda answer: answer
    tolerance: float = 1e-6
    special_cases: Sequence[Arguments] = ()
    hints: Sequence[str] = ()

    def agree(self, answer: Any, expected: Any, equal_nan: bool = False, slack: Any = 0) -> bool:
        if not _is_numeric(answer) or _shape(answer) != _shape(expected):
            return False
        got, wanted, atol = self._compared(answer), self._compared(expected), self.tolerance * 1e-4 + slack
        return np.allclose(got, wanted, rtol=self.tolerance, atol=atol, equal_nan=equal_nan)

    def _compared(self, answer: Any) -> NDArray:
        return _entries(self.canonical(answer))

    def fault(self, function: Callable[..., Any], rng: np.random.Generator) -> str | None:
        """What is wrong with `function` on the inputs that `rng` gives, or None if nothing is."""
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            cases = [self.inputs(rng) for _ in range(TRIALS)] + list(self.special_cases)
            answers = [_call(function, case) for case in cases]
            if all(self.agree(answer, _call(self.solution, case)) for answer, case in zip(answers, cases)):
                return None
            return self._hint(function, answers, cases)

    def _match(
        self,
        function: Callable[..., Any],
        answers: list[Any],
        known: Callable[..., Any],
        cases: list[Arguments],
        equal_nan: bool = False,
    ) -> bool:
        """Whether the `answers` of `function` are those of the `known` one, apart from its own rounding."""
        sizes = np.abs(_entries(answers))
        largest = sizes[np.isfinite(sizes)].max(initial=0)
        for answer, case in zip(answers, cases):
            wanted = _call(known, case)
            if self.agree(answer, wanted, equal_nan):
                continue
            if not self.agree(answer, wanted, equal_nan, slack=MOST_ROUNDING * largest):
                return False
            if not self.agree(answer, wanted, equal_nan, slack=NOISE_MARGIN * self._noise(function, case)):
                return False
        return True

    def _noise(self, function: Callable[..., Any], case: Arguments) -> NDArray:
        return rounding_noise(lambda *nudged: self._compared(_call(function, nudged)), case)

    def _hint(self, function: Callable[..., Any], answers: list[Any], cases: list[Arguments]) -> str:
        if any(answer is None for answer in answers):
            return "Your function returned None. Is a `return` missing?"
        if not all(map(_is_numeric, answers)):
            return "Your answer holds something other than numbers. Return numbers, or arrays of them."
        for hint, mistake in self.mistakes.items():
            if self._match(function, answers, mistake, cases, equal_nan=True):
                return hint
        if self._match(function, answers, self.solution, cases):
            return PRECISION_HINT
        advice = COMPLEX_HINT if self._right_for_real_inputs(function, cases) else self.advice
        if any(np.isnan(_entries(answer)).any() for answer in answers):
            return f"{NAN_HINT} {advice}"
        for answer, case in zip(answers, cases):
            got, wanted = _shape(answer), _shape(_call(self.solution, case))
            if got != wanted:
                return f"Your answer has the shape {got}, where {wanted} was expected. {advice}"
        return f"The values differ from the expected ones. {advice}"

    def _right_for_real_inputs(self, function: Callable[..., Any], cases: list[Arguments]) -> bool:
        """Whether the fault goes with the imaginary parts, as a missing conjugate does wherever it is."""
        if not any(map(np.iscomplexobj, cases[0])):
            return False
        real_cases = [tuple(map(_without_imaginary_part, case)) for case in cases]
        try:
            answers = [_call(function, case) for case in real_cases]
            return self._match(function, answers, self.solution, real_cases)
        except Exception:  # the task promised no such inputs
            return False


def _call(function: Callable[..., Any], arguments: Arguments) -> Any:
    """Call on copies, so that work in place does no harm."""
    return function(*deepcopy(arguments))


def _without_imaginary_part(argument: Any) -> Any:
    return argument.real + 0j if np.iscomplexobj(argument) else argument


def _is_numeric(answer: Any) -> bool:
    if isinstance(answer, tuple | list):
        return all(map(_is_numeric, answer))
    array = np.asarray(answer)
    return array.dtype.kind in "biufc" or all(isinstance(entry, Number) for entry in array.flat)


def _shape(answer: Any) -> Any:
    """An array's shape, or a list of shapes for several arrays returned together."""
    if not isinstance(answer, tuple | list) or not answer:
        return np.shape(answer)
    shapes = [_shape(part) for part in answer]
    stackable = all(isinstance(shape, tuple) and shape == shapes[0] for shape in shapes)
    return (len(shapes), *shapes[0]) if stackable else shapes


def _entries(answer: Any) -> NDArray:
    """All the numbers of an answer, in one row."""
    if isinstance(answer, tuple | list) and answer:
        return np.concatenate([_entries(part) for part in answer])
    return np.asarray(answer, dtype=complex).ravel()


def _without_our_frames(traceback: TracebackType | None) -> TracebackType | None:
    while traceback and traceback.tb_frame.f_globals.get("__name__", "").startswith(f"{__package__}."):
        traceback = traceback.tb_next
    return traceback


def find_exercise(name: str) -> Exercise:
    """The bundled exercise called, say, "04.1"."""
    try:
        if found := re.fullmatch(r"(\d\d[a-z]?)\.\d+", name):
            return import_module(f"{__package__}.exercises.lesson{found[1]}").EXERCISES[name]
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
        fault = exercise.fault(function, np.random.default_rng(SEED))
    except NotImplementedError:
        if "NBGRADER_EXECUTION" in os.environ:
            raise WrongAnswer("Not attempted.", hints=exercise.hints) from None
        print("Not attempted yet: replace `raise NotImplementedError` above, and run both cells again.")
        return
    except Exception as error:
        error.__traceback__ = _without_our_frames(error.__traceback__)
        raise  # a bare raise adds no frame of its own
    if fault:
        raise WrongAnswer(fault, hints=exercise.hints)
    print("✓ Correct.")
