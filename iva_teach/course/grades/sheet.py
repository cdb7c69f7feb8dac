"""The sheet of marks: a CSV with a row a student and a column an exercise."""

import csv
import io
import re

from ..marking.marks import ClassMarks, Question, Status, StudentMarks
from . import keys
from .totals import final_total, questions_with
from .wording import as_number

BETWEEN_NOTES = " | "
TO_MARK, TYPED = "TO MARK: ", "Typed: "


def _as_text(text: str) -> str:
    """An apostrophe goes before anything that a spreadsheet would run, or turn into a number or a date."""
    converted = r"(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d"
    return f"'{text}" if text and (not text[0].isalpha() or re.match(converted, text.lower())) else text


def _as_id(number: str) -> str:
    """A spreadsheet keeps a whole number as it is, up to 15 digits and with no leading zero."""
    return number if re.fullmatch(r"[1-9]\d{0,14}", number) else _as_text(number)


def _notes(found: StudentMarks, final: StudentMarks) -> list[str]:
    typed = [name for name, mark in found.marks.items() if final.marks[name] is not mark]
    settled = [f"{name}: {found.marks[name].note}" for name in typed]
    notes = [note for note in found.notes if note not in settled]
    if typed:
        notes.insert(0, TYPED + ", ".join(typed))
    if waiting := questions_with(final, Status.TO_MARK):
        notes.insert(0, TO_MARK + ", ".join(waiting))
    return notes


def _keys(questions: list[Question], found: StudentMarks, final: StudentMarks) -> str:
    open_cells = {}
    for question in questions:
        mark = found.marks[question.name]
        if keys.is_open(question, mark):
            ours = as_number(mark.points) if final.marks[question.name] is mark else ""
            open_cells[question.name] = keys.Key(keys.task_hash(question), keys.answer_hash(mark), ours)
    return keys.write_keys(open_cells)


def sheet(found: ClassMarks, final: ClassMarks) -> bytes:
    """`found` is what marking gave, and `final` has the same `Mark` objects, but for those typed."""
    names = [question.name for question in found.questions]
    has_ids = any(marked.student.id for marked in found.students)
    rows = [["student", *(["id"] if has_ids else []), *names, "total", "notes", keys.HEADING]]
    for before, after in zip(found.students, final.students):
        student = after.student
        rows.append(
            [
                _as_text(student.name),
                *([_as_id(student.id)] if has_ids else []),
                *(as_number(after.marks[name].points) for name in names),
                as_number(final_total(after)),
                _as_text(BETWEEN_NOTES.join(_notes(before, after))),
                _as_text(_keys(found.questions, before, after)),
            ]
        )
    if not any(row[-1] for row in rows[1:]):  # there is nothing to type
        rows = [row[:-1] for row in rows]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the "sig"
