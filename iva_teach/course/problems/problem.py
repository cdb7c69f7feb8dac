"""What a problem consists of, and how its numbers get into its text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import sympy
from numpy.random import Generator

from ...views.style import Picture


@dataclass(frozen=True)
class Part:
    """A question and its worked solution, in Markdown. `scheme` gives the marks for each thing shown.

    A `figure` is printed with the question, and a `sketch` with the solution.
    """

    question: str
    solution: str
    scheme: Mapping[str, int]
    sketch: Callable[[], Picture] | None = None
    figure: Callable[[], Picture] | None = None

    @property
    def marks(self) -> int:
        return sum(self.scheme.values())


@dataclass(frozen=True)
class Problem:
    """`values` holds the numbers that were drawn, and the answers computed from them.

    In the setting and the parts, «name» stands for a value. «(name)» is bracketed if it is negative or a sum.
    """

    title: str
    kind: Literal["calculation", "proof", "sketch", "find the error", "long", "own"]
    minutes: int
    setting: str
    parts: Sequence[Part]
    values: Mapping[str, Any] = field(repr=False)

    @property
    def marks(self) -> int:
        return sum(part.marks for part in self.parts)

    def fill(self, text: str) -> str:
        """`text` with the values written in. A lecturer's own problem has none, and may quote with « »."""
        if self.kind == "own":
            return text

        def written(found: re.Match[str]) -> str:
            value = tex(self.values[found["name"]])
            needs_brackets = found["bracket"] and re.search("[-+]", value)
            return rf"\left({value}\right)" if needs_brackets else value

        return re.sub(r"«(?P<bracket>\()?(?P<name>\w+)\)?»", written, text)


def pick(rng: Generator, *options: Any) -> Any:
    """One of the options, as it is: `rng.choice` would turn it into a NumPy value."""
    return options[rng.integers(len(options))]


def tex(value: Any) -> str:
    """An exact number, a SymPy expression or matrix, or a tuple of these, as TeX. A string is TeX already."""
    if isinstance(value, str):
        return value
    if isinstance(value, tuple | list):
        return r"\left(" + r",\ ".join(map(tex, value)) + r"\right)"
    if isinstance(value, float):
        return f"{value:zg}"
    return sympy.latex(value, imaginary_unit="rj", mat_str="bmatrix", mat_delim="")
