"""Telling what a student wrote from what was handed out, and which exercise it belongs to."""

import re
from collections import defaultdict
from collections.abc import Sequence

from nbformat import NotebookNode

from .lesson import Edition, grade_id, is_answer

DEFINITION = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=(?!=))", re.MULTILINE)


def defined_names(code: str) -> set[str]:
    """The functions, classes and variables that `code` sets at its top level."""
    return {function or variable for function, variable in DEFINITION.findall(code)}


def _first_line(cell: NotebookNode) -> str:
    return cell.source.split("\n")[0].rstrip()


class Work:
    """The student's own `code` and `text`, each by the index of our cell that it replaces or follows."""

    def __init__(self, cells: Sequence[NotebookNode], edition: Edition) -> None:
        self.blank = edition.blank
        self.code: dict[int, list[str]] = defaultdict(list)
        self.text: dict[int, list[str]] = defaultdict(list)
        by_id = {grade_id(cell): index for index, cell in enumerate(self.blank) if grade_id(cell)}
        place = 0
        for cell in cells:
            source, labelled = cell.source.rstrip(), grade_id(cell) in by_id
            place = by_id[grade_id(cell)] if labelled else self._place_of(cell, place)
            locked = labelled and not is_answer(self.blank[place])
            if not source or source == self.blank[place].source or locked:
                continue
            if cell.cell_type != "code":
                self.text[place].append(source)
            elif not labelled and any(map(is_answer, self.blank[place + 1 : place + 2])):
                self.code[place + 1].append(source)  # a retyped answer must run after our blank
            else:
                self.code[place].append(source)

    def _place_of(self, cell: NotebookNode, place: int) -> int:
        """The next of our cells that `cell` equals or, being text, starts like. Else `place` as it is."""
        onwards = [*range(place + 1, len(self.blank)), *range(place + 1)]
        for index in onwards:
            if self.blank[index].source == cell.source.rstrip():
                return index
        for index in onwards:
            ours = self.blank[index]
            if cell.cell_type == ours.cell_type == "markdown" and _first_line(cell) == _first_line(ours):
                return index
        return place

    def answers_for(self, check: int) -> list[int]:
        """The indices of the run of answer cells that comes last before the check at `check`."""
        found: list[int] = []
        for index in reversed(range(check)):
            if is_answer(self.blank[index]):
                found.insert(0, index)
            elif found and grade_id(self.blank[index]):
                break
        return found

    def strays(self, answer: int) -> list[tuple[int, str]]:
        """Code that defines what the answer cell at `answer` asks for, outside any answer cell."""
        wanted = defined_names(self.blank[answer].source)
        return [
            (index, source)
            for index, sources in sorted(self.code.items())
            for source in sources
            if not is_answer(self.blank[index]) and wanted & defined_names(source)
        ]
