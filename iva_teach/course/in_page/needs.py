"""Which of a lesson's earlier statements an answer needs, so as to see the names that it would in a notebook.

Running them all would take too long, and most of them draw. In a cell that the package ships, a variable is
changed by no later cell, so the rest can be skipped. A lecturer's own cells promise no such thing: once any
variable is needed, they are all tried.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .statements import Statement


@dataclass(frozen=True)
class Step:
    """A statement, the place of its `cell`, and whether that cell may do what no name shows."""

    statement: Statement
    cell: int
    is_unvouched: bool


def _sources_of(name: str, steps: Sequence[Step], before: int) -> Iterator[int]:
    """The steps that give `name` the value that it has at the place `before`."""
    for place in reversed(range(before)):
        statement = steps[place].statement
        if name in statement.binds | statement.changes or statement.imports_everything:
            yield place
        if name in statement.binds and statement.always_binds:
            return


def _companions(place: int, steps: Sequence[Step], displays: set[str]) -> Iterator[int]:
    """The steps of a variable's own cell that may bear on it: those before, and any that act on it later."""
    step = steps[place]
    if step.statement.is_definition or step.is_unvouched:
        return
    for other, beside in enumerate(steps):
        statement = beside.statement
        only_shows = isinstance(statement.node, ast.Expr) and statement.reads & displays
        if beside.cell != step.cell or statement.is_definition or only_shows:
            continue
        acts_on_it = statement.reads & step.statement.binds and not statement.always_binds
        if other < place or acts_on_it:
            yield other


def _closure(wanted: set[int], steps: Sequence[Step], own: set[int]) -> set[int]:
    displays = {"print", "display"}.union(
        *(s.statement.binds for s in steps if s.statement.imports_a_display)
    )
    found, waiting = set(), set(wanted)
    while waiting:
        found.add(place := waiting.pop())
        statement = steps[place].statement
        for name in statement.reads | statement.reads_later:
            waiting.update(_sources_of(name, steps, place))
        for name in statement.reads_later:
            waiting.update(_sources_of(name, steps, len(steps)))
        if place not in own:
            waiting.update(_companions(place, steps, displays))
        waiting -= found
    return found


def steps_to_run(steps: Sequence[Step], own: set[int]) -> dict[int, bool]:
    """The places of the steps to run with those at `own`, in order, and whether each must succeed."""
    needed = _closure(own, steps, own)
    tried: set[int] = set()
    if not all(steps[place].statement.is_definition for place in needed - own):
        unvouched = {place for place, step in enumerate(steps) if step.is_unvouched}
        tried = _closure(
            {place for place in unvouched if not steps[place].statement.is_definition}, steps, own
        )
    return {place: place in needed for place in sorted(needed | tried)}
