"""The marks that a person typed into a sheet, and whether each still belongs to the work in hand."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..marking.marks import ClassMarks, Mark, Question, Status, StudentMarks
from . import keys
from .sheet import BETWEEN_NOTES, TO_MARK, TYPED
from .table import Row, Table, number_in, readings
from .wording import as_number, label, printable


@dataclass(frozen=True)
class Typed:
    """A cell that a person filled. It has no `key` in a sheet of their own making."""

    row: Row
    question: str
    text: str
    key: keys.Key | None


@dataclass
class Outcome:
    """What became of a sheet's marks. Each list has a line for each cell."""

    unused: list[str] = field(default_factory=list)
    unsure: list[str] = field(default_factory=list)


def _plain(text: str) -> str:
    """Without the apostrophe that keeps it text, which a spreadsheet may have dropped."""
    return unicodedata.normalize("NFC", text).lstrip("'").strip()


def _points(text: str, question: Question) -> float | None:
    points = number_in(_plain(text))
    if points is None or (points > question.most and as_number(points) != as_number(question.most)):
        return None
    return min(points, question.most)


def _find_header(path: Path) -> tuple[Table, Row]:
    for table in readings(path):
        for row in table.rows:
            if row.column_of("student") is not None and len(row.fields) > 1:
                return table, row
    raise ValueError(
        f'{path} is no sheet of marks: it has no column "student". Give the CSV that mark wrote.'
    )


class TypedSheet:
    """A sheet as the lecturer saved it, beside the `found` marks of this run.

    One that `--written` did not ask for is about to be replaced. Only marks with a key are taken from it.
    """

    def __init__(self, path: Path, found: ClassMarks, is_asked_for: bool = True) -> None:
        self.is_asked_for = is_asked_for
        table, self.header = _find_header(path)
        self.path, self.found, self.rows = path, found, table.below(self.header)
        self.questions = {question.name: question for question in found.questions}
        self.has_keys = self.header.column_of(keys.HEADING) is not None
        self.owners = self._owners()
        self.typed = [typed for row in self.rows for typed in self._typed_in(row)]

    def _cell(self, row: Row, heading: str) -> str:
        column = self.header.column_of(heading)
        return "" if column is None else row[column]

    def _owners(self) -> dict[int, StudentMarks]:
        """The student of each row, by its number. A row with an id is matched by that alone."""
        with_id: dict[str, list[StudentMarks]] = {}
        named: dict[str, list[StudentMarks]] = {}
        for marked in self.found.students:
            with_id.setdefault(_plain(marked.student.id), []).append(marked)
            named.setdefault(_plain(marked.student.name), []).append(marked)
        owners = {}
        for row in self.rows:
            name, number = _plain(self._cell(row, "student")), _plain(self._cell(row, "id"))
            fits = with_id.get(number, []) if number else named.get(name, [])
            if len(fits) == 1:
                owners[row.number] = fits[0]
        return owners

    def _typed_in(self, row: Row) -> Iterator[Typed]:
        row_keys = keys.read_keys(self._cell(row, keys.HEADING))
        for name, key in row_keys.items():
            text = self._cell(row, name)
            is_ours = key.ours and number_in(text) == number_in(key.ours)
            if text and not is_ours:
                yield Typed(row, name, text, key)
        owner = self.owners.get(row.number)
        for name, question in self.questions.items():
            may_be_typed = question.is_written
            if owner and self.is_asked_for and not self.has_keys:
                may_be_typed = keys.is_open(question, owner.marks[name])
            if may_be_typed and name not in row_keys and (text := self._cell(row, name)):
                yield Typed(row, name, text, None)

    def _where(self, typed: Typed) -> str:
        student = self._cell(typed.row, "student").removeprefix("'")
        return printable(f'{self.path}, row {typed.row.number} ({student}), column "{typed.question}"')

    def refuse_faults(self) -> None:
        if all(self.header.column_of(name) is None for name in self.questions):
            raise ValueError(
                f"{self.path} has a column for none of these exercises. Is it another assignment's?"
            )
        if not self.owners:
            raise ValueError(f"{self.path} has a row for none of these students. Is it another assignment's?")
        seen: dict[tuple[object, str], Typed] = {}
        for typed in self.typed:
            question, owner = self.questions.get(typed.question), self.owners.get(typed.row.number)
            if question is None or owner is None:
                continue
            if typed.key and typed.key.task != keys.task_hash(question):
                raise ValueError(
                    f"{self._where(typed)} was marked for another task, or other points. "
                    "If the sheet is another assignment's, leave out --written. "
                    f'If its marks hold, delete its column "{keys.HEADING}".'
                )
            if _points(typed.text, question) is None:
                raise ValueError(
                    f'{self._where(typed)} has "{printable(typed.text)}". '
                    f"Type a number from 0 to {question.most:g}, or leave it empty."
                )
            first = seen.setdefault((owner.student, typed.question), typed)
            if _points(first.text, question) != _points(typed.text, question):
                raise ValueError(f"{self._where(typed)} differs from their row {first.row.number}. Keep one.")

    def _why_unusable(self, typed: Typed) -> str:
        question, owner = self.questions.get(typed.question), self.owners.get(typed.row.number)
        if question is None:
            return "that exercise was not marked this time"
        if owner is None:
            return "the row fits no one student of this download"
        mark = owner.marks[question.name]
        if _points(typed.text, question) is None:
            return f"it is not a number from 0 to {question.most:g}"
        if not keys.is_open(question, mark):
            return f"its check now gives {as_number(mark.points)}"
        if typed.key is None:
            return "" if self.is_asked_for else "the sheet does not say for which answer"
        if typed.key.task != keys.task_hash(question):
            return "it was given for another task"
        if typed.key.answer != keys.answer_hash(mark):
            return "the answer has changed since"
        return ""

    def give_marks(self, final: ClassMarks) -> Outcome:
        """Put the typed marks into `final`, where an earlier sheet has not given them."""
        outcome = Outcome()
        marks_of = {marked.student: marked.marks for marked in final.students}
        for typed in self.typed:
            cell = f"{self._where(typed)} has {typed.text}"
            if reason := self._why_unusable(typed):
                outcome.unused.append(f"{cell}, but {reason}")
                continue
            question = self.questions[typed.question]
            owner, points = self.owners[typed.row.number], _points(typed.text, question)
            marks = marks_of[owner.student]
            mark = marks[question.name]
            if mark is not owner.marks[question.name]:
                if mark.points != points:
                    outcome.unused.append(f"{cell}, but {as_number(mark.points)} was read first")
            elif typed.key or points != mark.points:
                marks[question.name] = Mark(Status.MARKED, points, mark.answer)
                if typed.key is None and (points == 0 or not question.is_written):
                    outcome.unsure.append(cell)
        return outcome

    def missing_columns(self) -> list[str]:
        """A spreadsheet may have turned a heading such as 1-2 into a date."""
        written = [name for name, question in self.questions.items() if question.is_written]
        return [
            f"{self.path} has no column {name}" for name in written if self.header.column_of(name) is None
        ]

    def changed_checks(self) -> list[str]:
        """The marks of checks that differ from this run's. A person may have changed them."""
        typed, changes = {(typed.row.number, typed.question) for typed in self.typed}, []
        for row in self.rows:
            owner = self.owners.get(row.number)
            if owner is None:
                continue
            for name, mark in owner.marks.items():
                text, now = self._cell(row, name), as_number(mark.points)
                is_check = not self.questions[name].is_written and (row.number, name) not in typed
                if is_check and text and as_number(number_in(text)) != now:
                    changes.append(f"{label(owner.student)}, {name}: was {text}, and is {now or 'empty'}")
        return changes

    def holds_more(self) -> bool:
        """Whether it has a row, a column or a note that this run's sheet will lack."""
        ours = map(self.header.column_of, ["student", "id", *self.questions, "total", "notes", keys.HEADING])
        known = set(ours)
        for row in self.rows:
            owner = self.owners.get(row.number)
            if owner is None or any(text and column not in known for column, text in enumerate(row.cells)):
                return True
            notes = self._cell(row, "notes").removeprefix("'").split(BETWEEN_NOTES)
            rest = [note for note in notes if not _lists_exercises(note, self.questions)]
            if any(note not in BETWEEN_NOTES.join(owner.notes) for note in rest):
                return True
        return False


def _lists_exercises(note: str, questions: dict[str, Question]) -> bool:
    names = note.removeprefix(TO_MARK).removeprefix(TYPED).split(", ")
    return note.startswith((TO_MARK, TYPED)) and all(name in questions for name in names)
