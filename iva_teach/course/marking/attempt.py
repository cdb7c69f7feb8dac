"""Marking one copy: the student's code goes into our own copy of the lesson, and that is run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..lessons import grading
from ..running import BUNDLED_SPEECH_ONLY, describe
from .kernel import check_cell, result_of, run_cells
from .lesson import Edition, Lesson, grade_id, is_answer, is_check
from .work import Work

DEFINES = re.compile(r"^(import|from|def|class) ", re.MULTILINE)
BUNDLED_CHECK = re.compile(r'^check\("\d\d', re.MULTILINE)
NOT_ATTEMPTED = ("Not attempted.", "NotImplementedError")


@dataclass
class Marks:
    """The `points` for each exercise of the copy's edition, and `notes` on why any were lost.

    An exercise whose check gave no readable points has None.
    """

    points: dict[str, float | None]
    notes: list[str] = field(default_factory=list)
    was_run: bool = False
    untouched: bool = False

    @property
    def earned(self) -> float:
        return sum(points or 0 for points in self.points.values())


@dataclass
class _Trial:
    """One run of the check at `index`, with the student's cells whose errors would explain a failure."""

    index: int
    check: NotebookNode
    answer: list[NotebookNode]
    remark: str = ""

    @property
    def points(self) -> float | None:
        result = result_of(self.check)
        return result["points"] if result else 0

    def errors(self) -> list[str]:
        outputs = [output for cell in (*self.answer, self.check) for output in cell.outputs]
        return list(dict.fromkeys(describe(output) for output in outputs if output.output_type == "error"))


class _Attempt:
    """The cells to run for a student's `work`. Unless `whole`, the lesson's demonstrations are left out."""

    def __init__(self, edition: Edition, work: Work, whole: bool) -> None:
        self.edition, self.work = edition, work
        self.cells: list[NotebookNode] = []
        self.trials: list[_Trial] = []
        since_answer: list[NotebookNode] = []
        for index, (ours, blank) in enumerate(zip(edition.cells, edition.blank)):
            if is_check(ours):
                self._add_trial(index, since_answer)
            elif ours.cell_type == "code" and (whole or grading(ours) or DEFINES.search(ours.source)):
                self.cells.append(new_code_cell(blank.source))
            theirs = [new_code_cell(source) for source in work.code.get(index, ())]
            since_answer = theirs if is_answer(ours) else since_answer + theirs
            self.cells += theirs
        for first in list(self.trials):
            self._retry_with_strays(first.index)

    def _add_trial(self, index: int, answer: list[NotebookNode], remark: str = "") -> None:
        ours = self.edition.cells[index]
        source = ours.source
        if BUNDLED_CHECK.search(source):  # the student may have reused the name
            source = f"from iva_teach.course import check\n{source}"
        self.cells.append(check_cell(source, float(grading(ours)["points"])))
        self.trials.append(_Trial(index, self.cells[-1], list(answer), remark))

    def _retry_with_strays(self, check: int) -> None:
        """An answer below its check, or above our blank, earns a tick as soon as the student reruns both."""
        strays = [
            new_code_cell(source)
            for answer in self.work.answers_for(check)
            for index, source in self.work.strays(answer)
            if index >= check or (index < answer and answer not in self.work.code)
        ]
        if strays:
            self.cells += strays
            self._add_trial(check, strays, "marked from a cell outside its answer cell")

    def marks(self) -> Marks:
        """Read the outputs, once the cells have run."""
        marks = Marks({}, was_run=True)
        for index in dict.fromkeys(trial.index for trial in self.trials):
            first, *retries = [trial for trial in self.trials if trial.index == index]
            trials = [*retries, first] if _is_blank(first) else [first, *retries]
            best = max(trials, key=lambda trial: trial.points or 0)
            name = grade_id(self.edition.cells[index])
            marks.points[name] = best.points
            if reasons := [*self._reasons(best), *filter(None, [best.remark])]:
                marks.notes.append(f"{name}: {', '.join(reasons)}")
        return marks

    def _reasons(self, trial: _Trial) -> list[str]:
        """Why a trial did not earn all its points."""
        most = float(grading(self.edition.cells[trial.index])["points"])
        result = result_of(trial.check)
        if result and result["points"] is None:
            return [f"NO MARK: its check ends in {result['value']}, not in points from 0 to {most:g}"]
        if result and result["points"] == most:
            return []
        if _is_blank(trial):
            return [self._what_stands_near(trial.index) or trial.errors()[0]]
        return trial.errors() or ["partly right" if trial.points else "its check gave no points"]

    def _what_stands_near(self, check: int) -> str:
        """What the student wrote at an exercise whose answer still raises NotImplementedError."""
        answers = self.work.answers_for(check) or [check]
        near = range(answers[0] - 1, check + 1)
        if any(index in self.work.text for index in near):
            return "there is text in a Markdown or raw cell, which is not run: read it"
        if any(index in self.work.code for index in near):
            return "there is code, but the answer still raises NotImplementedError: read it"
        return ""


def _is_blank(trial: _Trial) -> bool:
    return bool(trial.errors()) and set(trial.errors()) <= set(NOT_ATTEMPTED)


def _run(lesson: Lesson, edition: Edition, work: Work, whole: bool, timeout: int) -> Marks:
    attempt = _Attempt(edition, work, whole)
    offline = [] if lesson.private else [new_code_cell(BUNDLED_SPEECH_ONLY)]
    run_cells(offline + attempt.cells, lesson.path.parent, timeout, restarts=len(attempt.trials) + 1)
    return attempt.marks()


def _notes_on_cells(cells: Sequence[NotebookNode], edition: Edition, work: Work) -> list[str]:
    """Answer cells that are missing or doubled, and answers that only a person can mark."""
    notes = []
    for index, ours in enumerate(edition.blank):
        if not is_answer(ours):
            continue
        name = grade_id(ours)
        copies = [grade_id(cell) for cell in cells].count(name)
        if copies != 1:
            notes.append(f"{copies} copies of the cell {name}" if copies else f"the cell {name} is missing")
        for_a_person = ours.cell_type != "code" or grading(ours).get("grade")
        if for_a_person and (index in work.text or index in work.code):
            notes.append(f"{name}: a written answer, for you to mark")
    return notes


def mark_copy(lesson: Lesson, cells: Sequence[NotebookNode], timeout: int) -> Marks:
    """The marks of a copy of `lesson`, by the edition that it was made from."""
    edition = lesson.edition_of(cells)
    work = Work(cells, edition)
    if work.code:
        marks = _run(lesson, edition, work, lesson.private, timeout)
        # Our lessons' demonstrations are slow, so they run only if an answer turns out to need them.
        if not lesson.private and any("NameError" in note for note in marks.notes):
            marks = _run(lesson, edition, work, True, timeout)
    else:
        what = "no code, but text in a Markdown or raw cell: read it" if work.text else "not attempted"
        marks = Marks(dict.fromkeys(edition.exercises, 0), [f"{lesson.path.stem}: {what}"])
        marks.untouched = not work.text
    marks.notes += _notes_on_cells(cells, edition, work)
    if added := [name for name in lesson.exercises if name not in edition.exercises]:
        marks.notes.append(f"{lesson.path.stem}: an earlier edition, which has no {', '.join(added)}")
    return marks
