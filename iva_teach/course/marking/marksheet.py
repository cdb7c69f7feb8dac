"""From handed-in files to a CSV, with a row a student and a column an exercise."""

import csv
import os
import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import gettempdir, mkstemp

from ...saving import whole_file
from ..lessons import find_lessons
from ..running import in_parallel
from .attempt import Marks, mark_copy
from .handed_in import File, Folder, read_handed_in
from .lesson import Lesson, load_lessons, recognise
from .names import BLACKBOARD, Student
from .roster import WORK_ENDINGS, Roster

#: Beside a notebook, other files are data. These may hold an answer, so the notes name them.
DOCUMENT_ENDINGS = (*WORK_ENDINGS, ".pdf", ".html", ".md", ".txt", ".doc", ".docx", ".odt", ".png", ".jpg")
Row = list[str]


def _as_text(text: str) -> str:
    """An apostrophe goes before anything that a spreadsheet would run, or turn into a number or a date."""
    converted = r"(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d"
    return f"'{text}" if text and (not text[0].isalpha() or re.match(converted, text.lower())) else text


def _as_id(number: str) -> str:
    """A spreadsheet keeps a whole number as it is, up to 15 digits and with no leading zero."""
    return number if re.fullmatch(r"[1-9]\d{0,14}", number) else _as_text(number)


def _as_number(points: float | None) -> str:
    return "" if points is None else f"{points:g}"


class Marksheet:
    """The class, the `lessons` that get columns, and the `marks` of each copy that has been run so far."""

    def __init__(
        self, students: Mapping[Student, list[File]], lesson_of: Mapping[File, Lesson], lessons: list[Lesson]
    ) -> None:
        self.students, self.lesson_of, self.lessons = students, lesson_of, lessons
        self.copies = [file for file, lesson in lesson_of.items() if lesson in lessons]
        self.marks: dict[File, Marks] = {}

    def mark(self, file: File, timeout: int) -> None:
        """Whatever one file does, the rest of the class still gets its marks."""
        lesson = self.lesson_of[file]
        if file.cells is None:
            self.marks[file] = Marks(dict.fromkeys(lesson.exercises, 0), [file.fault])
            return
        try:
            self.marks[file] = mark_copy(lesson, file.cells, timeout)
        except OSError:  # this computer's fault, which must not become a student's zero
            raise
        except Exception as error:
            self.marks[file] = Marks(dict.fromkeys(lesson.exercises), [f"NO MARK: {file.path.name}: {error}"])

    def _best(self, lesson: Lesson, files: list[File]) -> Marks:
        """The marks of a student's best copy of `lesson`."""
        name = lesson.path.stem
        copies = [file for file in files if self.lesson_of.get(file) is lesson]
        if not copies:
            return Marks(dict.fromkeys(lesson.exercises, 0), [f"{name}: not handed in"])
        if any(file not in self.marks for file in copies):
            return Marks(dict.fromkeys(lesson.exercises), [f"NO MARK: the run stopped before {name}"])

        def merit(file: File) -> tuple[float, bool, bool]:
            marks = self.marks[file]
            return marks.earned, marks.was_run, not marks.untouched

        best = max(copies, key=merit)
        notes = list(self.marks[best].notes)
        if len(copies) > 1:
            notes.append(f"{best.path.name} was marked as {name}, the best of {len(copies)} copies")
        elif name not in best.path.name:
            notes.append(f"{best.path.name} was marked as {name}")
        notes += [file.fault for file in copies if file.fault and file is not best]
        return Marks(self.marks[best].points, notes)

    def _unmarked(self, files: list[File]) -> list[str]:
        """A note on each file that is none of the lessons, and may hold work."""
        others = [file for file in files if file not in self.lesson_of]
        notes = []
        for file in others:
            receipt = BLACKBOARD.fullmatch(file.path.stem) and file.path.suffix == ".txt"
            document = file.path.suffix.lower() in DOCUMENT_ENDINGS and not receipt
            if file.meant_as_notebook or document or others == files:
                notes.append(file.fault or f"{file.path.name} is none of the lessons")
        return notes

    def _row(self, student: Student, files: list[File]) -> Row:
        best = [self._best(lesson, files) for lesson in self.lessons]
        points = {name: value for marks in best for name, value in marks.points.items()}
        total = None if None in points.values() else sum(marks.earned for marks in best)
        numbers = [*(points.get(name) for name in self.exercises), total]
        notes = self._unmarked(files) + [note for marks in best for note in marks.notes]
        ids = [_as_id(student.id)] if self.has_ids else []
        return [_as_text(student.name), *ids, *map(_as_number, numbers), _as_text(" | ".join(notes))]

    @property
    def exercises(self) -> list[str]:
        return [name for lesson in self.lessons for name in lesson.exercises]

    @property
    def has_ids(self) -> bool:
        return any(student.id for student in self.students)

    def rows(self) -> list[Row]:
        """The header, and then the students in order of name."""
        header = ["student", *(["id"] if self.has_ids else []), *self.exercises, "total", "notes"]
        in_order = sorted(self.students, key=lambda student: (student.name.casefold(), student.id))
        return [header, *(self._row(student, self.students[student]) for student in in_order)]


def _write(rows: list[Row], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as sheet:  # Excel needs the "sig"
        csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows(rows)


def _write_elsewhere(rows: list[Row], out: Path, tag: str) -> Path:
    """Save the rows under a new name beside `out` or, failing that, among the temporary files."""

    def write_in(folder: Path | str) -> Path:
        handle, name = mkstemp(".csv", f"{out.stem}-{tag}-", folder)
        os.close(handle)
        _write(rows, Path(name))
        return Path(name)

    try:
        return write_in(out.parent)
    except OSError:
        return write_in(gettempdir())


def _recognised(root: Folder, lessons: list[Lesson]) -> dict[File, Lesson]:
    notebooks = [file for file in root.all_files() if file.meant_as_notebook]
    found = {file: recognise(lessons, file.path.name, file.cells or []) for file in notebooks}
    return {file: lesson for file, lesson in found.items() if lesson}


def _prepare(handed_in: Path, source: Path | None, names: Sequence[str]) -> Marksheet:
    """Everything that can be refused is refused here, before any notebook runs."""
    lessons, chosen = load_lessons(source), find_lessons(source, names)
    wanted = [lesson for lesson in lessons if lesson.exercises and lesson.path in chosen]
    exercises = [name for lesson in wanted for name in lesson.exercises]
    if not exercises or len(set(exercises)) < len(exercises):
        raise ValueError("The lessons to mark need check cells, each with a grade_id of its own.")
    root = read_handed_in(handed_in)
    lesson_of = _recognised(root, lessons)
    present = [lesson for lesson in wanted if lesson in lesson_of.values()]
    if not present:
        which = f"lesson {' or '.join(names)}" if names else "any lesson with exercises"
        advice = "Check --source." if source else "For an assignment of your own, give --source."
        raise ValueError(f"No notebook in {handed_in} matches {which}. {advice}")
    owner = handed_in.resolve().name if handed_in.is_dir() else handed_in.stem
    stem_of = {file: lesson.path.stem for file, lesson in lesson_of.items()}
    roster = Roster(root, owner, stem_of, [lesson.path.stem for lesson in lessons])
    if others := [str(file.path) for file in roster.passed_over if file.path.suffix != ".csv"]:
        warnings.warn(f"Not marked, being no student's notebook: {', '.join(others)}.", stacklevel=3)
    return Marksheet(roster.students, lesson_of, wanted if names else present)


def mark_class(
    handed_in: Path,
    out: Path,
    source: Path | None,
    names: Sequence[str],
    timeout: int,
    jobs: int,
    overwrite: bool,
) -> int:
    """Write to `out` a row for each student in a folder or zip, and return their number."""
    sheet = _prepare(handed_in, source, names)
    try:
        in_parallel(lambda file: sheet.mark(file, timeout), sheet.copies, jobs)
    except BaseException:  # an interrupt too
        if sheet.marks:
            kept = _write_elsewhere(sheet.rows(), out, "unfinished")
            warnings.warn(f"Marking stopped early. The marks so far are in {kept}.", stacklevel=2)
        raise
    header, *rows = sheet.rows()
    try:
        with whole_file(out, overwrite) as partial:
            _write([header, *rows], partial)
    except OSError as error:
        kept = _write_elsewhere([header, *rows], out, "saved")
        raise OSError(
            f"{str(error).rstrip('.')}. Is it open in a spreadsheet? All the marks are in {kept}."
        ) from error
    if unmarked := sum(not row[header.index("total")] for row in rows):
        warnings.warn(f"Students with no total: {unmarked}. See NO MARK in their notes.", stacklevel=2)
    return len(rows)
