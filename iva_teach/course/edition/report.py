"""Saying what an update changed in a lesson."""

from collections.abc import Mapping
from textwrap import shorten

from nbformat import NotebookNode

from ..lessons import grade_id, is_answer, is_check
from .issuing import headings_of, task_of
from .matching import Cells


def _quoted(line: str) -> str:
    return f'"{shorten(line.lstrip("# "), 60, placeholder="…")}"'


def _opening(cell: NotebookNode) -> str:
    return _quoted(cell.source.strip().partition("\n")[0])


class Changes:
    """`remarks` are what the owner should look at, each a sentence or two. Exercises come first."""

    def __init__(self, lesson: Cells) -> None:
        self.lesson = lesson
        self.counts: dict[str, int] = {}
        self.remarks: list[str] = []

    def _name(self, place: int) -> str:
        cell = self.lesson[place]
        if not is_answer(cell):
            return f"the cell {_opening(cell)}"
        headings = [line for before in task_of(self.lesson, place) for line in headings_of(before)]
        return f"{_quoted(headings[-1])} ({grade_id(cell)})" if headings else grade_id(cell)

    def compare(self, originals: Cells, new_originals: Cells, successor: Mapping[int, int]) -> None:
        """Note how the lesson itself has changed."""
        corrected = {new for old, new in successor.items() if originals[old].gist != new_originals[new].gist}
        self.counts = {
            "corrected": len(corrected),
            "added": len(new_originals) - len(successor),
            "removed": len(originals) - len(successor),
        }
        predecessor = {new: originals[old] for old, new in successor.items()}
        for place, new in enumerate(new_originals):
            if is_answer(new) and place not in predecessor:
                self.remarks.append(f"There is a new exercise: {self._name(place)}.")
            elif is_answer(new) and (place in corrected or predecessor[place].task != new.task):
                self.remarks.append(f"The task of {self._name(place)} has changed. Read it again.")
            elif is_check(new) and place in corrected:
                self.remarks.append(f"The check {grade_id(new)} has changed. Run it again.")
        for place, old in enumerate(originals):
            if is_answer(old) and place not in successor:
                self.remarks.append(f"The exercise {grade_id(old)} was removed.")

    def changed_by_both(self, place: int) -> None:
        what = (
            f"the answer cell of {self._name(place)}" if is_answer(self.lesson[place]) else self._name(place)
        )
        self.remarks.append(f"You had edited {what}, which has changed. Both are there, with a note.")

    def restored(self, place: int) -> None:
        self.remarks.append(f"You had deleted {self._name(place)}. It is back.")

    def outlived(self, cell: NotebookNode) -> None:
        self.remarks.append(f"The cell {_opening(cell)} has left the lesson. Your version of it is kept.")

    @property
    def summary(self) -> str:
        """As in "2 cells corrected, 1 cell added"."""
        counted = [
            f"{number} {'cell' if number == 1 else 'cells'} {what}"
            for what, number in self.counts.items()
            if number
        ]
        return ", ".join(counted) or "only links or layout"
