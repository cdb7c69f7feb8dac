"""A derivation that unfolds a line at a time, with each line's value on a small example."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Any

import numpy as np
from IPython.display import display
from numpy.typing import ArrayLike, NDArray

RELATION = re.compile(r"\s*(=|<|>|\\leq?(?![a-z])|\\geq?(?![a-z])|\\approx)")
#: The sign of right − left that each inequality claims.
SIGNS = {"<": 1, r"\le": 1, r"\leq": 1, ">": -1, r"\ge": -1, r"\geq": -1}
CHANGED = re.compile(r"\\new(?![a-zA-Z])")
MARKER = r"\bbox[2px,background-color:#E69F0044]"  # translucent, so that it suits a dark theme too
#: All the style that a notebook keeps if it is not trusted. The script replaces it by the style sheet's.
PLAIN_STYLES = {
    "derivation": "border-left:4px solid #0072b2;padding:0.3em 0.9em",
    "title": "font-weight:bold",
    "step": "border-top:1px solid rgba(136,136,136,0.3);padding-top:0.4em",
    "ask": "font-style:italic",
    "line": "display:flex;flex-wrap:wrap;align-items:center;justify-content:space-between;padding:0.4em 0",
    "statement": "flex-basis:60%;flex-grow:1",
    "value": "background-color:rgba(86,180,233,0.13);padding:0.2em 0.5em;text-align:right",
}


class WrongLine(AssertionError):
    """A line of a derivation does not hold on its example."""


@dataclass(frozen=True)
class Line:
    """`formula` and `numbers` are TeX. The rest is text, with TeX between dollar signs."""

    formula: str
    numbers: str
    why: str
    ask: str = ""
    hint: str = ""
    difference: str = ""


class Derivation:
    r"""Lines of mathematics, each of which is tested as it is added.

    A line comes with its value on the example: a number, a vector or a small matrix. The relation that is
    tested is read from the TeX. `\new{…}` marks what has changed. The reader sees `ask`, may take the
    `hint`, and then sees the line with `why` beside it.
    """

    def __init__(self, title: str) -> None:
        self.title = title
        self.example = ""
        self.lines: list[Line] = []
        self._last_value: NDArray | None = None

    def start(self, formula: str, value: ArrayLike, *, why: str, ask: str = "", hint: str = "") -> None:
        """An expression from which a chain of steps sets out."""
        self._add(Line(formula, _tex_of(value), why, ask, hint), value)

    def step(
        self, formula: str, value: ArrayLike, *, ask: str, hint: str, why: str, tolerance: float = 1e-6
    ) -> None:
        r"""A line that begins with =, \le, \ge, <, > or \approx, and so is compared with the line above."""
        if self._last_value is None:
            raise ValueError(f"{self.title}: begin with start() or claim().")
        relation, difference = self._test(self._last_value, formula, value, tolerance)
        self._add(Line("{}" + formula, f"{relation} {_tex_of(value)}", why, ask, hint, difference), value)

    def claim(
        self,
        formula: str,
        left: ArrayLike,
        right: ArrayLike,
        *,
        why: str,
        ask: str = "",
        hint: str = "",
        tolerance: float = 1e-6,
    ) -> None:
        r"""A line with two sides, such as "a && \le b", where && stands before the relation to be tested."""
        before, _, after = formula.partition("&&")
        relation, difference = self._test(np.asarray(left), after, right, tolerance)
        numbers = f"{_tex_of(left)} {relation} {_tex_of(right)}"
        self._add(Line(before + after, numbers, why, ask, hint, difference), right)

    def _add(self, line: Line, value: ArrayLike) -> None:
        if self.lines and not (line.ask and line.hint):
            raise ValueError(f"{self._place()} needs a question, `ask`, and a `hint`.")
        self.lines.append(line)
        self._last_value = np.array(value)

    def _place(self) -> str:
        return f"Line {len(self.lines) + 1} of “{self.title}”"

    def _test(self, left: NDArray, formula: str, value: ArrayLike, tolerance: float) -> tuple[str, str]:
        """The relation with which `formula` begins, if it holds, and how far apart its sides are."""
        if not (found := RELATION.match(formula)):
            raise ValueError(f"{self._place()} has no relation at its start, or after its &&.")
        relation, right = found[1], np.asarray(value)
        sides = f"{left.tolist()} {relation} {right.tolist()}"
        if left.shape != right.shape or not (np.isfinite(left).all() and np.isfinite(right).all()):
            raise WrongLine(f"{self._place()} compares values of two shapes, or not finite: {sides}.")
        is_equal = np.allclose(left, right, rtol=tolerance, atol=tolerance * 1e-2)
        if relation in SIGNS and is_equal:
            raise WrongLine(f"{self._place()} cannot be tested: choose an example that opens a gap. {sides}.")
        holds = np.all(SIGNS[relation] * (right - left) > 0) if relation in SIGNS else is_equal
        if not holds:
            raise WrongLine(f"{self._place()} does not hold on the example: it says {sides}.")
        return relation, _tex_of(np.abs(right - left)) if relation in SIGNS else ""

    def _box(self, set_text: Callable[[str], str]) -> str:
        """Each line but the first waits in a <details>, with all that follow. This needs no script."""
        steps = ""
        for number, line in reversed(list(enumerate(self.lines, start=1))):
            ask, shown = _div("ask", set_text(line.ask)), _line(line, set_text) + steps
            if number > 1:
                hint = _details("Hint", _div("hint", set_text(line.hint)))
                shown = hint + _details(f"<b>Show line {number} of {len(self.lines)}</b>", shown)
            steps = _div("step", ask + shown)
        title = _div("title", set_text(f"{self.title}."))
        heading = _div("heading", f"{title} {set_text(f'Example: {self.example}')}")
        return (
            f'<div class="iva-derivation mathjax_process" style="{PLAIN_STYLES["derivation"]}" role="group" '
            f'aria-label="{escape(self.title)}">{heading}{_div("lines", steps)}</div>'
        )

    def markdown(self) -> str:
        """For a notebook that has not been run, and for Colab."""
        return self._box(_markdown_of)

    def html(self) -> str:
        """The box, and a style sheet and a script that give it buttons where the notebook is trusted."""
        static = files(__package__) / "static"
        style = (static / "unfolding.css").read_text(encoding="utf-8")
        script = (static / "unfolding.js").read_text(encoding="utf-8")
        return f"<style>{style}</style>{self._box(_html_of)}<script>{script}</script>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        bundle = {"text/markdown": self.markdown(), "text/plain": f"A derivation: {self.title}."}
        if "google.colab" not in sys.modules:  # Colab sets no TeX inside an HTML output
            bundle["text/html"] = self.html()
        return bundle


def unfold(title: str) -> Callable[[Callable[[Derivation], None]], Derivation]:
    """Show the derivation that the decorated function writes. Its example's names stay out of the lesson."""

    def show(write: Callable[[Derivation], None]) -> Derivation:
        derivation = Derivation(title)
        write(derivation)
        if len(derivation.lines) < 2 or not derivation.example:
            raise ValueError(f"“{title}” needs an `example`, and at least two lines.")
        display(derivation)
        return derivation

    return show


def _tex_of(value: ArrayLike) -> str:
    """A number to four figures, a vector as a row in brackets, or a matrix."""
    array = np.asarray(value)
    if array.ndim == 2:
        rows = (" & ".join(map(_tex_of, row)) for row in array)
        return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
    if array.ndim == 1:
        return "(" + r",\ ".join(map(_tex_of, array)) + ")"
    real, imaginary = _figures(array.real.item()), _figures(array.imag.item())
    if imaginary == "0":
        return real
    imaginary = {"1": "", "-1": "-"}.get(imaginary, imaginary) + r"\mathrm{j}"
    return imaginary if real == "0" else f"{real} + {imaginary}".replace("+ -", "- ")


def _figures(number: float) -> str:
    rounded = round(number, 7)  # so that what is left of a zero by rounding reads 0
    return (
        f"{rounded:.0f}"
        if abs(rounded) >= 1000
        else np.format_float_positional(rounded + 0.0, precision=4, fractional=False, trim="-")
    )


def _displayed(formula: str) -> str:
    return r"$\displaystyle " + CHANGED.sub(lambda _: MARKER, " ".join(formula.split())) + "$"


def _html_of(text: str) -> str:
    return re.sub(r"\$(.+?)\$", r"\\(\1\\)", escape(text, quote=False))


def _markdown_of(text: str) -> str:
    """A paragraph between two tags. Its formulas stay as they are, since Jupyter escapes them itself."""
    escaped = re.sub(r"(\$.+?\$)|[<>&]", lambda found: found[1] or escape(found[0]), text)
    return f"\n\n{escaped}\n\n" if text else ""


def _div(part: str, content: str) -> str:
    style = f' style="{PLAIN_STYLES[part]}"' if part in PLAIN_STYLES else ""
    return f'<div class="iva-{part}"{style}>{content}</div>'


def _details(summary: str, content: str) -> str:
    return f'<details><summary style="cursor:pointer">{summary}</summary>{content}</details>'


def _line(line: Line, set_text: Callable[[str], str]) -> str:
    statement = _div("formula", set_text(_displayed(line.formula))) + _div("why", set_text(line.why))
    value = set_text(f"${line.numbers}$")
    if line.difference:
        value += _div("difference", set_text(f"difference ${line.difference}$"))
    return _div("line", _div("statement", statement) + _div("value", value))
