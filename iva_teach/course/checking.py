"""Checking a student's function on fixed inputs, with a hint for each usual mistake."""

import os
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from importlib import import_module
from itertools import chain
from types import TracebackType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .examples import Difference, example_text, shapes_text
from .hint_display import offer_hints, offer_hints_after_error
from .precision import MOST_ROUNDING, PRECISION_HINT, rounding_noise
from .returned import entries_of, is_numeric, shape_of

SEED = 0  # fixed, so that the same answer always gets the same mark
TRIALS = 20
NOISE_MARGIN = 10  # an error is put down to rounding only within this multiple of the noise
#: nbgrader's variable. The site's pages set it too, to a value of their own.
MARKING = "NBGRADER_EXECUTION"
#: Its values where hidden tests may run, and where no student is looking.
UNWATCHED = ("autograde", "validate")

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
        return [f"✗ {self}", "", self.example] if self.example else [f"✗ {self}"]


def _unchanged(answer: Any) -> Any:
    return answer


@dataclass(frozen=True)
class Exercise:
    """`inputs(rng)` makes the arguments, and `solution` gives the right answer to them.

    `mistakes` maps a hint to a wrong solution that earns it, and `advice` meets any other wrong answer.
    Where several answers are right, `canonical` maps them all to one, for instance by removing a phase.
    `special_cases` are arguments that are always tried, since random ones might miss them.
    `tolerance` is relative. An answer that misses it only by its own rounding is told so.
    `small_cases` are arguments that can be worked by hand. They illustrate a failure, and never cause one.
    `hints` are offered one at a time until the answer is right: plain text, with `code` in backticks.
    """

    inputs: Callable[[np.random.Generator], Arguments]
    solution: Callable[..., Any]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    advice: str = "Compare your code with the formula, term by term."
    canonical: Callable[[Any], Any] = _unchanged
    tolerance: float = 1e-6
    special_cases: Sequence[Arguments] = ()
    small_cases: Sequence[Arguments] = ()
    hints: Sequence[str] = ()

    def __post_init__(self) -> None:
        if isinstance(self.hints, str) or not all(isinstance(hint, str) for hint in self.hints):
            raise TypeError('`hints` must be a list of strings, as in hints=["Where to start.", "A plan."].')

    def agree(self, answer: Any, expected: Any, equal_nan: bool = False, slack: Any = 0) -> bool:
        if not is_numeric(answer) or shape_of(answer) != shape_of(expected):
            return False
        return bool(self._are_close(answer, expected, equal_nan, slack).all())

    def _are_close(self, answer: Any, expected: Any, equal_nan: bool = False, slack: Any = 0) -> NDArray:
        got, wanted, atol = self._compared(answer), self._compared(expected), self.tolerance * 1e-4 + slack
        return np.isclose(got, wanted, rtol=self.tolerance, atol=atol, equal_nan=equal_nan)

    def _compared(self, answer: Any) -> NDArray:
        return entries_of(self.canonical(answer))

    def fault(
        self, function: Callable[..., Any], rng: np.random.Generator, with_example: bool = False
    ) -> WrongAnswer | None:
        """What is wrong with `function` on the inputs that `rng` gives, or None if nothing is."""
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            cases = [self.inputs(rng) for _ in range(TRIALS)] + list(self.special_cases)
            answers = [_call_or_explain(function, case, with_example) for case in cases]
            if all(self.agree(answer, _call(self.solution, case)) for answer, case in zip(answers, cases)):
                return None
            message = self._hint(function, answers, cases)
            example = self._example(function, answers, cases) if with_example else ""
        return WrongAnswer(message, example=example, hints=self.hints)

    def _example(self, function: Callable[..., Any], answers: list[Any], cases: list[Arguments]) -> str:
        """The first of the small cases that fails, or else the smallest of the `cases` that does."""
        tried = sorted(zip(cases, answers), key=lambda pair: _size(pair[0]))
        for case, answer in chain(self._small_answers(function), tried):
            expected = _call(self.solution, case)
            if not self.agree(answer, expected):
                is_unique = self.canonical is _unchanged
                difference = self._difference(answer, expected)
                return example_text(function, case, answer, expected, difference, is_unique)
        return ""

    def _small_answers(self, function: Callable[..., Any]) -> Iterator[tuple[Arguments, Any]]:
        for case in self.small_cases:
            try:
                answer = _call(function, case)
            except Exception:  # it got through the trials, so this error is not the fault that they found
                continue
            yield case, answer

    def _difference(self, answer: Any, expected: Any) -> Difference | None:
        """The first entry that is wrong, if the two have entries to compare."""
        if not is_numeric(answer) or shape_of(answer) != shape_of(expected):
            return None
        entry = int(np.argmin(self._are_close(answer, expected)))
        return Difference(entry, self._compared(answer)[entry], self._compared(expected)[entry])

    def _match(
        self,
        function: Callable[..., Any],
        answers: list[Any],
        known: Callable[..., Any],
        cases: list[Arguments],
        equal_nan: bool = False,
    ) -> bool:
        """Whether the `answers` of `function` are those of the `known` one, apart from its own rounding."""
        sizes = np.abs(entries_of(answers))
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
        if not all(map(is_numeric, answers)):
            return "Your answer holds something other than numbers. Return numbers, or arrays of them."
        for hint, mistake in self.mistakes.items():
            if self._match(function, answers, mistake, cases, equal_nan=True):
                return hint
        if self._match(function, answers, self.solution, cases):
            return PRECISION_HINT
        advice = COMPLEX_HINT if self._right_for_real_inputs(function, cases) else self.advice
        if any(np.isnan(entries_of(answer)).any() for answer in answers):
            return f"{NAN_HINT} {advice}"
        for answer, case in zip(answers, cases):
            got, wanted = shape_of(answer), shape_of(_call(self.solution, case))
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


def _call_or_explain(function: Callable[..., Any], arguments: Arguments, with_shapes: bool) -> Any:
    try:
        return _call(function, arguments)
    except Exception as error:
        if with_shapes and not isinstance(error, NotImplementedError):
            error.add_note(f"The check had {shapes_text(function, arguments)}.")
        raise


def _size(arguments: Arguments) -> int:
    return sum(argument.size if isinstance(argument, np.ndarray) else 1 for argument in arguments)


def _without_imaginary_part(argument: Any) -> Any:
    return argument.real + 0j if np.iscomplexobj(argument) else argument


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
    Until it is solved, a notebook offers the exercise's `hints`.
    """
    if isinstance(exercise, str):
        exercise = find_exercise(exercise)
    marking = os.environ.get(MARKING)
    offered = exercise.hints if marking is None else ()
    try:
        fault = exercise.fault(function, np.random.default_rng(SEED), with_example=marking not in UNWATCHED)
    except NotImplementedError:
        if marking is not None:
            raise WrongAnswer("Not attempted.", hints=exercise.hints) from None
        print("Not attempted yet: replace `raise NotImplementedError` above, and run both cells again.")
        offer_hints(offered)
        return
    except Exception as error:
        offer_hints_after_error(offered, error)
        error.__traceback__ = _without_our_frames(error.__traceback__)
        raise  # a bare raise adds no frame of its own
    if fault:
        offer_hints_after_error(offered, fault)
        raise fault
    print("✓ Correct.")
