"""Where each exercise in a student's folder stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from ..course_file import read_course
from ..edition.source import notebooks_in
from ..lessons import grade_id, is_check, read_notebook
from ..marking.kernel import Run, run_in_turn
from ..marking.lesson import BUNDLED_CHECK, Lesson
from ..marking.marker import merit
from ..marking.marks import Mark, Question, Status
from ..stamps import STAMP, is_untouched
from ..stripping import ALL_HIDDEN
from .copies import lesson_for
from .quick_attempt import QuickAttempt


class State(Enum):
    """Each value is the sign for it in the table."""

    DONE = "✓"
    PASSES_WHAT_IS_SHOWN = "(✓)"
    WRONG = "✗"
    UNKNOWN = "?"
    UNTRIED = "·"


@dataclass(frozen=True)
class Standing:
    """`name` is as the student knows it, such as "04.1". `why` explains a state that is WRONG or UNKNOWN."""

    name: str
    path: Path
    state: State
    why: str = ""


@dataclass
class Progress:
    """`parts` holds the exercises by part and by the lesson's title. `faults` names what cannot be read."""

    folder: Path
    parts: dict[str, dict[str, list[Standing]]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)


@dataclass(eq=False)
class _Copy:
    path: Path
    part: str
    attempt: QuickAttempt
    run: Run

    def marks(self) -> dict[str, Mark]:
        if self.run.fault:
            stopped = Mark(Status.NO_MARK, note=f"In its notebook, {self.run.fault}.")
            return {question.name: stopped for question in self.run.lesson.questions}
        self.attempt.read_marks()
        return self.attempt.marks


def _state(question: Question, mark: Mark, lesson: Lesson) -> tuple[State, str]:
    if mark.status is Status.NOT_ATTEMPTED:
        return State.UNTRIED, ""
    if mark.status is Status.TO_MARK:
        return State.UNKNOWN, "Your lecturer marks this one."
    if mark.status is Status.NO_MARK:
        return State.UNKNOWN, mark.note.removeprefix("NO MARK: ")
    check = next(cell for cell in lesson.cells if is_check(cell) and grade_id(cell) == question.name)
    if STAMP in check.metadata and not is_untouched(check) and lesson.cells is lesson.blank:
        return State.UNKNOWN, "Its check cell has been edited, and marking will use the original."
    if BUNDLED_CHECK.fullmatch(check.source):
        return (State.WRONG, mark.hint) if mark.hint else (State.DONE, "")
    if mark.hint:
        return State.WRONG, mark.hint
    if lesson.answers[question.name] and not mark.answer:  # the tests that are shown pass a blank
        return State.UNTRIED, ""
    if ALL_HIDDEN in check.source:
        return State.UNKNOWN, "All its tests are hidden until it is marked."
    return State.PASSES_WHAT_IS_SHOWN, ""


def _standings(copies: list[_Copy]) -> Iterator[Standing]:
    """As in marking, each exercise has the best of its copies."""
    marks = {copy: copy.marks() for copy in copies}
    for question in copies[0].run.lesson.questions:
        each = {copy: found[question.name] for copy, found in marks.items()}
        copy = max(each, key=lambda copy: merit(question, each[copy]))
        if each[copy].status is not Status.ABSENT:
            name = re.sub(r"^(\d\d[a-z]?)_(\d+)$", r"\1.\2", question.name)
            yield Standing(name, copy.path, *_state(question, each[copy], copy.run.lesson))


def _title(lesson: Lesson) -> str:
    headings = (cell.source for cell in lesson.blank if cell.cell_type == "markdown")
    return next((text.split("\n")[0][2:] for text in headings if text.startswith("# ")), lesson.path.stem)


def _copies(progress: Progress) -> Iterator[_Copy]:
    for part in read_course(progress.folder).parts:
        for path in part.lessons:
            try:
                notebook = read_notebook(path)
                if any(map(grade_id, notebook.cells)):
                    attempt = QuickAttempt(lesson_for(path, notebook), notebook.cells)
                    yield _Copy(path, part.name, attempt, Run(attempt.lesson, attempt.cells_to_run()))
            except ValueError as error:
                progress.faults.append(f"{path.name} was left out: {error}")


def progress_in(folder: Path, timeout: int) -> Progress:
    """Run the saved answers of the notebooks in `folder`, in a scratch folder. No saved output counts."""
    if not notebooks_in(folder):
        raise ValueError(
            f"There is no notebook in {folder}. Give the folder with your lessons, or start the course with "
            "`iva-teach lab`."
        )
    progress = Progress(folder)
    copies = list(_copies(progress))
    run_in_turn([copy.run for copy in copies if copy.run.cells], folder, timeout)
    by_lesson: dict[tuple[str, ...], list[_Copy]] = {}
    for copy in copies:
        lesson = copy.run.lesson
        by_lesson.setdefault((_title(lesson), *(each.name for each in lesson.questions)), []).append(copy)
    for (title, *_), same in by_lesson.items():
        if standings := list(_standings(same)):
            progress.parts.setdefault(same[0].part, {}).setdefault(title, []).extend(standings)
    return progress
