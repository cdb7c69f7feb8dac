"""Marking one copy: it is run once, from top to bottom, and the marks are read from its outputs."""

from collections.abc import Sequence
from dataclasses import replace

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..cell_code import as_python, imports_of, names_bound, names_read
from ..lessons import is_check
from ..running import describe
from ..stamps import STAMP
from ..stripping import HIDDEN_TESTS
from .in_kernel import RESULT
from .kernel import check_cell, run_cells
from .lesson import BUNDLED_CHECK, Lesson
from .marks import NOT_ATTEMPTED, Mark, Question, Status
from .restoring import Place, restored
from .work import work_at, written_mark

MOST_OTHER_ERRORS = 3


def _errors(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.outputs if output.output_type == "error"]


def _says_blank(error: NotebookNode) -> bool:
    return error.ename == "NotImplementedError" or describe(error) == "Not attempted."


def _without_demonstrations(places: list[Place]) -> list[Place]:
    """The untouched demonstrations are left out, unless another cell may need a name that they set."""
    code = {place: as_python(place.cell.source) for place in places}
    kept = [place for place in places if place.name or place.is_students or imports_of(code[place])]
    skipped = {name for place in places if place not in kept for name in names_bound(code[place])}
    needed = {name for place in kept for name in names_read(code[place])}
    return places if needed & (skipped | {"get_ipython"}) else kept


class Attempt:
    """A copy of `lesson`. Once it has `run`, it has a mark for each question, and `notes` on the whole."""

    def __init__(self, lesson: Lesson, cells: Sequence[NotebookNode]) -> None:
        self.lesson, self.places = lesson, restored(lesson, cells)
        self.is_stamped = any(STAMP in cell.metadata for cell in cells)
        self.may_skip = lesson.bundled and self.is_stamped
        self.checks = {place.name: place for place in self.places if place.name and is_check(place.cell)}
        self.ran: dict[Place, NotebookNode] = {}
        self.retried: dict[str, NotebookNode] = {}
        self.marks: dict[str, Mark] = {}
        self.notes: list[str] = []

    def run(self, timeout: int) -> None:
        if cells := self.cells_to_run():
            run_cells(cells, self.lesson, timeout)
        self.read_marks()

    def read_marks(self) -> None:
        """Call this once the `cells_to_run` have their outputs."""
        questions = self.lesson.questions
        work = {each.name: work_at(each, self.lesson, self.places, self.is_stamped) for each in questions}
        for question in questions:
            if question.is_written:
                mark = written_mark(question, self.places, work)
            else:
                mark = self._checked_mark(question, work[question.name])
            self.marks[question.name] = replace(mark)
        self._take_notes()

    def cells_to_run(self) -> list[NotebookNode]:
        is_untouched = not any(place.is_students for place in self.places)
        if not self.checks or (self.may_skip and is_untouched):
            return []
        code = [place for place in self.places if place.cell.cell_type == "code"]
        if self.may_skip:
            code = _without_demonstrations(code)
        self.ran = {place: new_code_cell(place.cell.source) for place in code}
        for question in self.lesson.questions:
            if check := self.checks.get(question.name):
                self.ran[check] = check_cell(question.name, check.cell.source, question.most)
                if BUNDLED_CHECK.fullmatch(check.cell.source):
                    self.retried[question.name] = new_code_cell(self.ran[check].source)
        if not self.retried:
            return list(self.ran.values())
        # Our own exercises forgive: a blank runs first, so that it can't replace an answer above it.
        ours = {name for retried in self.retried for name in self.lesson.answers[retried]}
        code.sort(key=lambda place: place.is_students or place.name not in ours)
        imports = new_code_cell("\n".join(self.lesson.imports))
        return [imports, *(self.ran[place] for place in code), *self.retried.values()]

    def _checked_mark(self, question: Question, work: list[Place]) -> Mark:
        answer = [place.cell for place in work]
        if not (check := self.checks.get(question.name)):
            return Mark(Status.ABSENT, note="not in this copy, which may be an earlier edition")
        if not self.ran:
            return NOT_ATTEMPTED
        run, remark = self.ran[check], ""
        again = self.retried.get(question.name)
        if again and again.outputs and (not _errors(again) or all(map(_says_blank, _errors(run)))):
            run, remark = again, "marked at the end, since it needs a cell below its check"
        if _errors(run):
            blanks = [
                self.ran[place] for place in self.ran if place.name in self.lesson.answers[question.name]
            ]
            if not work and any(_says_blank(error) for blank in blanks for error in _errors(blank)):
                return NOT_ATTEMPTED
            if _errors(run)[0].ename == "NameError" and self._predates_a_correction():
                note = f"NO MARK: {describe(_errors(run)[0])}, in a copy from before you corrected its code"
                return Mark(Status.NO_MARK, answer=answer, note=note)
            return self._failure(_errors(run), work, has_hidden_tests=HIDDEN_TESTS in check.cell.source)
        result: dict = run.outputs[-1].data[RESULT] if run.outputs else {"points": None, "value": "nothing"}
        if result["points"] is None:
            note = f"NO MARK: its check ends in {result['value']}, not in points from 0 to {question.most:g}"
            return Mark(Status.NO_MARK, answer=answer, note=note)
        if result["points"] < question.most:
            hint = "It passes only some of the tests." if result["points"] else "Its check gave no points."
            return Mark(Status.MARKED, result["points"], answer, hint, note=hint)
        return Mark(Status.MARKED, question.most, answer, note=remark)

    def _predates_a_correction(self) -> bool:
        """Whether a private check may need given code that this copy never had."""
        today = {cell.source for cell in self.lesson.blank}
        given = [place.cell for place in self.ran if not place.name and not place.is_students]
        return not self.lesson.bundled and any(cell.source not in today for cell in given)

    def _failure(self, errors: list[NotebookNode], work: list[Place], has_hidden_tests: bool) -> Mark:
        own_errors = [error for place in work if place in self.ran for error in _errors(self.ran[place])]
        answer = [place.cell for place in work]
        is_converted = any(place.name and place.cell.cell_type != "code" for place in work)
        if is_converted or all(map(_says_blank, own_errors + errors)):
            if not answer:
                return NOT_ATTEMPTED
            if any(cell.cell_type != "code" for cell in answer):
                hint = "There is text in a Markdown or raw cell, which is not run."
            else:
                hint = "There is code, but the answer still raises NotImplementedError."
            return Mark(Status.MARKED, 0, answer, hint, note=f"{hint} Read it.")
        errors = [error for error in own_errors + errors if not _says_blank(error)]
        hints = []
        for error in errors:
            if has_hidden_tests and error not in own_errors and error.ename not in ("WrongAnswer", "Stopped"):
                hints.append("It fails a test. Some of the tests are hidden.")  # the error may quote one
            else:
                hints.append(describe(error))
        note = " · ".join(dict.fromkeys(map(describe, errors)))
        return Mark(Status.MARKED, 0, answer, " · ".join(dict.fromkeys(hints)), note)

    def _take_notes(self) -> None:
        names = [place.name for place in self.places]
        for question in self.lesson.questions:
            for name in self.lesson.answers[question.name]:
                if names.count(name) > 1:
                    self.notes.append(f"{names.count(name)} copies of the cell {name}")
                elif name not in names and self.marks[question.name].status is not Status.ABSENT:
                    self.notes.append(f"the cell {name} is missing")
        for place in self.places:
            if place.was_edited and place.cell.cell_type == "code":
                self.notes.append(f"the locked cell {place.name} differs from yours, which was run instead")
        told = " ".join(mark.note for mark in self.marks.values())
        others = [cell for place, cell in self.ran.items() if place.name not in self.checks]
        errors = [describe(error) for cell in others for error in _errors(cell) if not _says_blank(error)]
        for error in [error for error in dict.fromkeys(errors) if error not in told][:MOST_OTHER_ERRORS]:
            self.notes.append(f"{self.lesson.path.stem}: a cell failed with {error}")
        if not self.checks and any(mark.status is Status.ABSENT for mark in self.marks.values()):
            raise ValueError("it has none of the lesson's answer cells or checks")
        is_changed = self.is_stamped and any(place.is_students for place in self.places)
        if is_changed and not any(mark.answer for mark in self.marks.values()):
            self.notes.append(f"{self.lesson.path.stem}: only cells away from the exercises were changed")
