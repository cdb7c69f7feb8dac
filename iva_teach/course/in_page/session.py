"""Running some cells of a lesson afresh, with as much as they need of those above."""

import ast
import linecache
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from inspect import CO_COROUTINE
from io import StringIO
from traceback import extract_tb, format_exception_only
from types import ModuleType
from typing import Any

from ..check_cells import unittest_reports
from .fetching import Needed, NeedsNotebook
from .needs import Step, steps_to_run
from .statements import Statement, statements_of

MOST_FRAMES = 6


@dataclass(frozen=True)
class Cell:
    """A code cell as it was handed out. `kind` is "answer", "check" or "given", and `name` is its grade_id.

    `is_bundled` if the package ships it, and `has_hidden_tests` if marking will run more than `source`.
    """

    kind: str
    name: str
    source: str
    is_bundled: bool = False
    points: float = 1
    has_hidden_tests: bool = False


def _get_ipython() -> None:
    raise NeedsNotebook("It uses one of IPython's magics.")


def why_not_here(error: BaseException) -> str:
    """Why a browser is to blame for `error`, or nothing if it is not."""
    if isinstance(error, NeedsNotebook):
        return str(error)
    if isinstance(error, ModuleNotFoundError):
        return f"The page has no module {error.name}."
    return ""


class Session:
    """`answers` holds the student's text for each answer cell. `used` names those that have been run."""

    def __init__(self, cells: Sequence[Cell], answers: Mapping[str, str]) -> None:
        self.cells, self.answers = cells, answers
        self.used: set[str] = set()
        self.places = {f"<cell {place}>": place for place in range(len(cells))}
        self.unreadable: dict[Statement, SyntaxError] = {}
        self.main = ModuleType("__main__")
        vars(self.main).update(display=print, get_ipython=_get_ipython)

    def _source(self, place: int) -> str:
        cell = self.cells[place]
        return self.answers.get(cell.name, cell.source) if cell.kind == "answer" else cell.source

    def _statements(self, place: int, is_own: bool) -> list[Statement]:
        """An earlier answer with a syntax error is a fault only if a name that it owes is needed."""
        file, source = f"<cell {place}>", self._source(place)
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        try:
            return statements_of(source, file)
        except SyntaxError as error:
            if is_own:
                raise
            with suppress(SyntaxError):
                owed = statements_of(self.cells[place].source, file)
                self.unreadable |= dict.fromkeys(owed, error)
                return owed
            return []

    async def _execute(self, statement: Statement) -> Any:
        if statement in self.unreadable:
            raise self.unreadable[statement]
        earlier = sys.modules["__main__"]
        sys.modules["__main__"] = self.main  # unittest and pickle look there
        try:
            value = eval(statement.code, vars(self.main))
            return await value if statement.code.co_flags & CO_COROUTINE else value
        finally:
            sys.modules["__main__"] = earlier

    async def _prepare(self, step: Step, must_succeed: bool) -> None:
        """Run a step of an earlier cell, unseen. Nothing is fetched for one that is merely tried."""
        cell = self.cells[step.cell]
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()), unittest_reports():
            if not must_succeed:
                with suppress(Exception, Needed, SystemExit):
                    await self._execute(step.statement)
            elif cell.kind == "answer":
                self.used.add(cell.name)
                await self._execute(step.statement)
            else:
                try:
                    await self._execute(step.statement)
                except Exception as error:
                    if not why_not_here(error) and self._is_in_an_answer(error):
                        raise
                    line = ast.unparse(step.statement.node).partition("\n")[0]
                    cause = why_not_here(error) or f"{type(error).__name__}: {error}"
                    raise NeedsNotebook(f"It needs the lesson's line `{line}`. {cause}") from error

    async def run(self, own: Sequence[int]) -> AsyncIterator[tuple[Cell, Any]]:
        """Run the cells at the places `own`, and yield each with its value as soon as it has run."""
        steps = [
            Step(statement, place, is_unvouched=not cell.is_bundled)
            for place, cell in enumerate(self.cells[: max(own) + 1])
            for statement in self._statements(place, place in own)
        ]
        plan = steps_to_run(steps, {place for place, step in enumerate(steps) if step.cell in own})
        for place in range(max(own) + 1):
            value = None
            for number in (number for number in plan if steps[number].cell == place):
                if place in own:
                    value = await self._execute(steps[number].statement)
                else:
                    await self._prepare(steps[number], plan[number])
            if place in own:
                yield self.cells[place], None if self._source(place).rstrip().endswith(";") else value

    def _lines(self, error: BaseException) -> list[tuple[int, int]]:
        """The cell and the line of each frame that is the lesson's or the student's, outermost first."""
        frames = [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno))
        return [(self.places[file], line or 1) for file, line in frames if file in self.places]

    def _is_in_an_answer(self, error: BaseException) -> bool:
        return any(self.cells[place].kind == "answer" for place, _ in self._lines(error))

    def describe(self, error: BaseException) -> dict[str, Any]:
        """An error's `message`, and the `lines` that led to it: the student's own, if there are any."""
        lines = list(dict.fromkeys(self._lines(error)))
        theirs = [(place, line) for place, line in lines if self.cells[place].kind == "answer"]
        if isinstance(error, SyntaxError):
            message = f"{type(error).__name__}: {error.msg}"
        else:
            message = "".join(format_exception_only(error)).strip()
        shown = [
            {
                "answer": self.cells[place].name if theirs else "",
                "line": line,
                "code": linecache.getline(f"<cell {place}>", line).strip(),
            }
            for place, line in (theirs or lines)[-MOST_FRAMES:]
        ]
        return {"message": message, "lines": shown}
