"""Reading what a student's function returned: a number, an array, or several of these in a tuple or list."""

from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray


def is_numeric(answer: Any) -> bool:
    if isinstance(answer, tuple | list):
        return all(map(is_numeric, answer))
    array = np.asarray(answer)
    return array.dtype.kind in "biufc" or all(isinstance(entry, Number) for entry in array.flat)


def shape_of(answer: Any) -> Any:
    """An array's shape, or a list of shapes for several arrays returned together."""
    if not isinstance(answer, tuple | list) or not answer:
        return np.shape(answer)
    shapes = [shape_of(part) for part in answer]
    stackable = all(isinstance(shape, tuple) and shape == shapes[0] for shape in shapes)
    return (len(shapes), *shapes[0]) if stackable else shapes


def entries_of(answer: Any) -> NDArray:
    """All the numbers of an answer, in one row."""
    if isinstance(answer, tuple | list) and answer:
        return np.concatenate([entries_of(part) for part in answer])
    return np.asarray(answer, dtype=complex).ravel()


def place_of(entry: int, answer: Any) -> str:
    """The subscripts, such as "[1][0, 2]", of the number at this place in `entries_of(answer)`."""
    if isinstance(answer, tuple | list):
        for number, part in enumerate(answer):
            if entry < (size := entries_of(part).size):
                return f"[{number}]{place_of(entry, part)}"
            entry -= size
    return subscripts(np.unravel_index(entry, np.shape(answer)))


def subscripts(index: Any) -> str:
    return f"[{', '.join(map(str, index))}]" if len(index) else ""
