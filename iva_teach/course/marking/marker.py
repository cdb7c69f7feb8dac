"""Marking a class: every copy is run, and each exercise gets the best of a student's copies."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nbformat.v4 import new_raw_cell

from ..edition.source import is_handout
from ..lessons import find_lessons
from ..running import in_parallel
from .attempt import Attempt
from .handed_in import File, read_handed_in
from .lesson import Lesson, recognise, require_sound_checks
from .marks import NOT_ATTEMPTED, ClassMarks, Mark, Question, Status, StudentMarks
from .names import Student
from .roster import Roster

#: Beside a notebook, other files are data. These may hold an answer, so the notes name them.
DOCUMENT = re.compile(r"\.(py|json|zip|rar|7z|gz|pdf|html|md|txt|docx?|odt|png|jpe?g)", re.IGNORECASE)


def merit(question: Question, mark: Mark) -> tuple[bool, bool, float, bool, bool]:
    """A mark that could not be told may be the highest, so only full marks beat it."""
    is_open = mark.status in (Status.NO_MARK, Status.TO_MARK)
    is_there = mark.status is not Status.ABSENT
    return mark.points == question.most, is_open, mark.points or 0, bool(mark.answer), is_there


def _best(question: Question, marks: dict[File, Mark]) -> Mark:
    best = max(marks.values(), key=lambda mark: merit(question, mark))
    versions = {
        tuple(cell.source for cell in mark.answer): file for file, mark in marks.items() if mark.answer
    }
    if best.status is not Status.TO_MARK or len(versions) < 2:
        return best
    answer = []
    for file in versions.values():  # a person picks the best of these
        answer += [new_raw_cell(f"From {file.path.name}:"), *marks[file].answer]
    return replace(best, answer=answer)


def _same_for_all(lesson: Lesson, mark: Mark) -> dict[str, Mark]:
    return {question.name: replace(mark) for question in lesson.questions}


class Marker:
    """All that can be refused is refused when this is made, before any notebook runs."""

    def __init__(
        self,
        handed_in: Path,
        source: Path | None = None,
        names: Sequence[str] = (),
        layout: str | None = None,
    ) -> None:
        if source and is_handout(source):
            raise ValueError(
                f"{source} is a student edition, which has no hidden tests. Give --source the folder with "
                "your solutions."
            )
        course, chosen = list(map(Lesson, find_lessons(source))), find_lessons(source, names)
        self.lessons = [lesson for lesson in course if lesson.questions and lesson.path in chosen]
        if not self.lessons:
            raise ValueError("The lessons to mark have no check cells, and no written answers with points.")
        root = read_handed_in(handed_in)
        notebooks = [file for file in root.all_files() if file.meant_as_notebook]
        found = {file: recognise(course, file.path.name, file.cells or []) for file in notebooks}
        self.lesson_of = {file: lesson for file, lesson in found.items() if lesson}
        present = [lesson for lesson in self.lessons if lesson in self.lesson_of.values()]
        if not present:
            which = f"lesson {' or '.join(names)}" if names else "any lesson with exercises"
            advice = "Check --source." if source else "For an assignment of your own, give --source."
            raise ValueError(f"No notebook in {handed_in} matches {which}. {advice}")
        self.lessons = self.lessons if names else present
        require_sound_checks(self.lessons)
        owner = handed_in.resolve().name if handed_in.is_dir() else handed_in.stem
        stem_of = {file: lesson.path.stem for file, lesson in self.lesson_of.items()}
        self.roster = Roster(root, owner, stem_of, [lesson.path.stem for lesson in course], layout)
        self.description = self.roster.description
        if others := [str(file.path) for file in self.roster.passed_over if file.path.suffix != ".csv"]:
            warnings.warn(f"Not marked, being no student's notebook: {', '.join(others)}.", stacklevel=2)
        self.found: dict[File, tuple[dict[str, Mark], list[str]]] = {}

    def run(self, timeout: int, jobs: int) -> None:
        files = dict.fromkeys(file for files in self.roster.students.values() for file in files)
        copies = [file for file in files if self.lesson_of.get(file) in self.lessons]
        in_parallel(lambda file: self.found.update({file: self._mark(file, timeout)}), copies, jobs)

    def _mark(self, file: File, timeout: int) -> tuple[dict[str, Mark], list[str]]:
        """Whatever one file does, the rest of the class still gets its marks."""
        lesson = self.lesson_of[file]
        if file.cells is None:
            return _same_for_all(lesson, Mark(Status.MARKED, 0, hint=file.fault)), [file.fault]
        try:
            attempt = Attempt(lesson, file.cells)
            attempt.run(timeout)
        except OSError:  # this computer's fault, which must not become a student's zero
            raise
        except Exception as error:
            return _same_for_all(lesson, Mark(Status.NO_MARK)), [f"NO MARK: {file.path.name}: {error}"]
        return attempt.marks, attempt.notes

    def _lesson_marks(self, lesson: Lesson, files: list[File]) -> tuple[dict[str, Mark], list[str]]:
        stem = lesson.path.stem
        copies = [file for file in files if self.lesson_of.get(file) is lesson]
        if not copies:
            nothing = Mark(Status.NOT_ATTEMPTED, 0, hint="Not handed in.")
            return _same_for_all(lesson, nothing), [f"{stem}: not handed in"]
        if any(file not in self.found for file in copies):
            return _same_for_all(lesson, Mark(Status.NO_MARK)), [f"NO MARK: the run stopped before {stem}"]
        marks = {
            question.name: _best(question, {file: self.found[file][0][question.name] for file in copies})
            for question in lesson.questions
        }
        notes = [f"{name}: {mark.note}" for name, mark in marks.items() if mark.note]
        if {mark.status for mark in marks.values()} - {Status.ABSENT} == {Status.NOT_ATTEMPTED}:
            notes = [f"{stem}: not attempted", *(note for note in notes if NOT_ATTEMPTED.note not in note)]
        notes += [note for file in copies for note in self.found[file][1]]
        if len(copies) > 1:
            notes.append(f"{stem}: each exercise has its best mark of {len(copies)} copies")
        elif stem not in copies[0].path.name:
            notes.append(f"{copies[0].path.name} was marked as {stem}")
        return marks, notes

    def _student_marks(self, student: Student, files: list[File]) -> StudentMarks:
        marks: dict[str, Mark] = {}
        notes = []
        others = [file for file in files if file not in self.lesson_of]
        for file in others:
            if file.meant_as_notebook or DOCUMENT.fullmatch(file.path.suffix) or others == files:
                notes.append(file.fault or f"{file.path.name} is none of the lessons")
        for lesson in self.lessons:
            lesson_marks, lesson_notes = self._lesson_marks(lesson, files)
            marks |= lesson_marks
            notes += lesson_notes
        return StudentMarks(student, [file.path for file in files], marks, list(dict.fromkeys(notes)))

    def marks(self) -> ClassMarks:
        """The marks so far. What has not been run has no mark."""
        students = self.roster.students
        in_order = sorted(students, key=lambda student: (student.name.casefold(), student.id))
        questions = [question for lesson in self.lessons for question in lesson.questions]
        rows = [self._student_marks(student, students[student]) for student in in_order]
        return ClassMarks(self.roster.layout, questions, rows)
