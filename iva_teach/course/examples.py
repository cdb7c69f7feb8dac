"""A failing input as text: the arguments by name, what came back, and what should have."""

import reprlib
from collections.abc import Callable, Sequence
from inspect import signature
from textwrap import indent
from typing import Any, NamedTuple

import numpy as np

from .returned import entries_of, is_numeric, place_of, shape_of

WIDTH = 76
MOST_ENTRIES = 24  # a larger array is given by its shape
LEAST_DIGITS = 4
EXACT_DIGITS = 6  # an argument that needs no more than these is given in full
ROUNDING = 1e-14  # an entry below this share of the largest is shown as 0
NOT_UNIQUE = "Other answers pass too, as the task says, but yours is not one of them."


class Difference(NamedTuple):
    """Two numbers that should have been equal, and their place among all those of the answer."""

    entry: int
    got: complex
    wanted: complex


def number_text(number: Any, digits: int) -> str:
    """As Python would read it. A whole float keeps its point, so that it is not taken for an integer."""
    if isinstance(number, bool | np.bool_ | int | np.integer):
        return str(number)
    real, imaginary = (f"{part + 0.0:.{digits}g}" for part in (number.real, number.imag))
    if not np.iscomplexobj(number):
        return f"{real}." if real.lstrip("-").isdigit() else real
    if imaginary == "0" or real == "nan":
        return real
    if real == "0":
        return f"{imaginary}j"
    return f"{real}{imaginary}j" if imaginary.startswith("-") else f"{real}+{imaginary}j"


def digits_to_tell_apart(got: complex, wanted: complex) -> int:
    """Enough for the two to differ in more than the rounding of their last digit."""
    gap = abs(got - wanted) / np.maximum(abs(got), abs(wanted))
    return int(np.clip(np.ceil(-np.log10(gap)) + 2, LEAST_DIGITS, 17)) if gap > 0 else LEAST_DIGITS


def _without_rounding(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind not in "fc":
        return array
    least = ROUNDING * np.abs(array[np.isfinite(array)]).max(initial=0)
    array = array.copy()
    for part in (array.real, array.imag) if np.iscomplexobj(array) else (array,):
        part[np.abs(part) < least] = 0
    return array


def array_text(array: np.ndarray, digits: int, start: str = "", end: str = "") -> str:
    """On one line if it is a vector, and otherwise a row to a line, with the columns lined up."""
    array = _without_rounding(array)
    if array.ndim == 0:
        return start + number_text(array[()], digits) + end
    width = max((len(number_text(each, digits)) for each in array.flat), default=0) if array.ndim > 1 else 0
    text = np.array2string(
        array,
        max_line_width=WIDTH,
        threshold=MOST_ENTRIES,
        edgeitems=2,
        separator=", ",
        prefix=start,
        formatter={"all": lambda number: number_text(number, digits).rjust(width)},
    )
    return start + "\n".join(filter(None, text.split("\n"))) + end


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic | float | complex) and is_numeric(value)


def _is_too_large(value: Any) -> bool:
    return _is_array(value) and np.size(value) > MOST_ENTRIES


def _is_exact(value: Any) -> bool:
    if not _is_array(value) or _is_too_large(value):
        return True
    parts = [part for entry in entries_of(value) for part in (entry.real, entry.imag)]
    return all(float(f"{part:.{EXACT_DIGITS}g}") == part or np.isnan(part) for part in parts)


def _argument_text(name: str, value: Any, digits: int) -> str:
    if not _is_array(value):
        return f"{name} = {reprlib.repr(value)}"
    if _is_too_large(value):
        return f"{name}: {'a complex' if np.iscomplexobj(value) else 'an'} array of shape {value.shape}"
    digits = EXACT_DIGITS if _is_exact(value) else digits
    if np.ndim(value):
        return array_text(value, digits, f"{name} = np.array(", ")").replace("nan", "np.nan")
    return array_text(np.asarray(value), digits, f"{name} = ")


def _answer_text(answer: Any, digits: int) -> str:
    if not is_numeric(answer):
        return reprlib.repr(answer)
    if isinstance(answer, tuple | list) and not _is_vector(answer):
        if len(answer) > 4:
            return f"{len(answer)} arrays, which start with\n{_answer_text(answer[0], digits)}"
        parts = ",\n".join(_answer_text(part, digits) for part in answer)
        return f"({indent(parts, ' ').lstrip()})"
    array = np.asarray(answer)
    if array.size > MOST_ENTRIES:
        return f"an array of shape {array.shape}"
    return array_text(entries_of(array).reshape(array.shape) if array.dtype == object else array, digits)


def _is_vector(parts: Sequence[Any]) -> bool:
    return all(shape_of(part) == () for part in parts)


def _names(function: Callable[..., Any], count: int) -> list[str]:
    """What `function` calls its first arguments."""
    try:
        parameters = list(signature(function).parameters.values())
    except (TypeError, ValueError):  # it is no function, or one of NumPy's own
        parameters = []
    names = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    return [*names, *(f"argument_{number + 1}" for number in range(len(names), count))][:count]


def shapes_text(function: Callable[..., Any], arguments: Sequence[Any]) -> str:
    """The arguments in a few words, as in "x of shape (2, 9), k = 1"."""
    described = [
        f"{name} of shape {value.shape}"
        if isinstance(value, np.ndarray)
        else _argument_text(name, value, LEAST_DIGITS)
        for name, value in zip(_names(function, len(arguments)), arguments)
    ]
    return ", ".join(described) or "no arguments"


def example_text(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    answer: Any,
    expected: Any,
    difference: Difference | None,
    is_unique: bool,
) -> str:
    """Unless the right answer `is_unique`, no entry of `answer` can be called wrong by itself."""
    digits = digits_to_tell_apart(difference.got, difference.wanted) if difference else LEAST_DIGITS
    names = _names(function, len(arguments))
    given = [_argument_text(name, value, digits) for name, value in zip(names, arguments)]
    blocks = {
        "For example, given" if all(map(_is_exact, arguments)) else "For example, given (rounded here)": (
            "\n".join(given) or "no arguments"
        ),
        "your function returns": _answer_text(answer, digits),
        "but should return" if is_unique else "but one right answer is": _answer_text(expected, digits),
    }
    lines = [f"{heading}\n{indent(text, '    ')}" for heading, text in blocks.items()]
    if not difference:
        if is_numeric(answer):
            lines.append(f"Yours has the shape {shape_of(answer)}, and not {shape_of(expected)}.")
    elif not is_unique:
        lines.append(NOT_UNIQUE)
    elif place := place_of(difference.entry, expected):
        got, wanted = (_entry_text(each, difference.entry, digits) for each in (answer, expected))
        lines.append(f"They first differ at {place}: {got} should be {wanted}")
    return "\n".join(lines)


def _entry_text(answer: Any, entry: int, digits: int) -> str:
    number = _without_rounding(entries_of(answer))[entry]
    if isinstance(answer, np.ndarray) and answer.dtype == bool:
        return str(bool(number))
    return number_text(number, digits)
