"""From a folder of handed-in files to a CSV, with a row a student and a column an exercise."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from .lessons import find_lessons, read_notebook
from .marking import Lesson, Marks
from .running import in_parallel

HIDDEN = (".", "__MACOSX")
Result = tuple[Lesson | None, Marks]  # which lesson a file is, and what it earned


def _handed_in(folder: Path, lessons: list[Lesson]) -> dict[str, list[Path]]:
    """Each student's files. A subfolder is a student, and so is a loose file's name less the lesson's."""
    stems = "|".join(re.escape(lesson.path.stem) for lesson in lessons)
    students: dict[str, list[Path]] = defaultdict(list)
    for entry in sorted(folder.iterdir()):
        files = [
            file
            for file in (sorted(entry.rglob("*")) if entry.is_dir() else [entry])
            if re.search(r"\.ipynb\b|\.zip$", file.name.lower()) and not file.is_dir()
            if not any(part.startswith(HIDDEN) for part in file.relative_to(folder).parts)
        ]
        if files or (entry.is_dir() and not entry.name.startswith(HIDDEN)):
            loose = re.sub(rf"({stems})(\.revised-[0-9a-f]{{6}})?", "", entry.stem).strip(" _-.")
            name = entry.name if entry.is_dir() else loose or folder.resolve().name
            students[unicodedata.normalize("NFC", name)] += files
    if not any(students.values()):
        raise ValueError(f"There is no notebook in {folder} or its subfolders.")
    return students


def _mark_file(file: Path, lessons: list[Lesson], wanted: list[Lesson], timeout: int) -> Result:
    lesson = next((lesson for lesson in lessons if any(lesson.likeness(file, []))), None)
    try:
        cells = read_notebook(file).cells
        lesson = max(lessons, key=lambda lesson: lesson.likeness(file, cells))
        if not any(lesson.likeness(file, cells)):
            return None, ({}, [f"{file.name} is none of the lessons"])
        return lesson, lesson.mark(cells, timeout) if lesson in wanted else ({}, [])
    except OSError:  # this computer's fault, which must not become a student's zero
        raise
    except Exception as error:  # whatever one file does, the rest of the class still gets its marks
        reason = "unpack it first" if file.suffix.lower() == ".zip" else str(error)
        return lesson, ({}, [reason if file.name in reason else f"{file.name}: {reason}"])


def _as_text(text: str) -> str:
    """An apostrophe goes before anything that a spreadsheet would run, or turn into a number or a date."""
    converted = r"(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d"
    return f"'{text}" if text and (not text[0].isalpha() or re.match(converted, text.lower())) else text


def _row(student: str, results: dict[Path, Result], lessons: list[Lesson]) -> list[str]:
    marks: list[float] = []
    notes = [note for found, (_, reasons) in results.values() if found is None for note in reasons]
    for lesson in lessons:
        name = lesson.path.stem
        copies = {file: earned for file, (found, earned) in results.items() if found is lesson}
        best = max(
            copies, key=lambda file: (sum(copies[file][0].values()), len(copies[file][0])), default=None
        )
        points, reasons = copies[best] if best else ({}, [f"{name}: not handed in"])
        marks += [points.get(exercise, 0) for exercise in lesson.exercises]
        notes += reasons
        if best and (len(copies) > 1 or name not in best.stem):
            choice = f", the best of {len(copies)} copies" if len(copies) > 1 else ""
            notes.append(f"{best.name} was marked as {name}{choice}")
    return [_as_text(student), *(f"{mark:g}" for mark in [*marks, sum(marks)]), _as_text(" | ".join(notes))]


def mark_folder(
    folder: Path, out: Path, source: Path | None, names: Sequence[str], timeout: int, jobs: int
) -> int:
    """Write to `out` a row for each student in `folder`, and return their number."""
    lessons = [Lesson(path, private=source is not None) for path in find_lessons(source)]
    wanted = [lesson for lesson in lessons if lesson.exercises and lesson.path in find_lessons(source, names)]
    exercises = [name for lesson in wanted for name in lesson.exercises]
    if not exercises or len(set(exercises)) < len(exercises):
        raise ValueError("The lessons to mark need check cells, each with a grade_id of its own.")
    students = _handed_in(folder, lessons)
    files = [file for own in students.values() for file in own]
    results = dict(zip(files, in_parallel(lambda f: _mark_file(f, lessons, wanted, timeout), files, jobs)))
    shown = [lesson for lesson in wanted if names or any(lesson is found for found, _ in results.values())]
    header = ["student", *(name for lesson in shown for name in lesson.exercises), "total", "notes"]
    rows = [_row(student, {file: results[file] for file in own}, shown) for student, own in students.items()]
    with out.open("w", encoding="utf-8-sig", errors="replace", newline="") as sheet:  # Excel needs the "sig"
        csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows([header, *rows])
    return len(rows)
