"""Marking handed-in notebooks: the student's code goes into our copy of the lesson, and nbgrader runs it."""

import csv
import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output
from nbgrader.preprocessors import Execute
from nbgrader.utils import determine_grade

from .lessons import find_lessons, grading, read_notebook, without_solutions
from .running import describe, execute, in_parallel

#: IPython's own exit() stops the kernel a moment later, and some innocent cell would get the blame.
PRELUDE = "import os; from sys import exit, exit as quit; os.environ['NBGRADER_EXECUTION'] = 'autograde'"
DEFINES = re.compile(r"^(import|from|def|class) ", re.MULTILINE)
Marks = tuple[dict[str, float], list[str]]  # the points for each exercise, and why any were lost


def _id(cell: NotebookNode) -> str:
    return str(grading(cell).get("grade_id", ""))


def _is_check(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(grading(cell).get("grade")) and not grading(cell).get("solution")


def _title(cells: list[NotebookNode]) -> str:
    return next((cell.source.split("\n")[0] for cell in cells if cell.cell_type == "markdown"), "")


class _Execute(Execute):
    def output(self, outs: Any, msg: Any, *rest: Any) -> Any:
        """Drop what is printed: it could fill the memory, and nbgrader gives 0 for anything on stderr."""
        return None if msg["msg_type"] in ("stream", "display_data") else super().output(outs, msg, *rest)


def _run(cells: list[NotebookNode], data: Path, timeout: int) -> None:
    """Fill in the outputs. A cell that hangs or kills the kernel gets an error, and the rest run again."""
    started: list[NotebookNode] = []
    for _ in range(sum(map(_is_check, cells)) + 2):
        client = _Execute(timeout=timeout, interrupt_on_timeout=False)
        client.nb = new_notebook()
        client.nb.cells = [new_code_cell(PRELUDE), *cells]
        client.on_cell_execute = lambda cell, **_: started.append(cell)
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            if data.is_dir():
                shutil.copytree(data, Path(folder, "data"))
            try:
                return execute(client, folder)
            except (CellTimeoutError, DeadKernelError) as error:
                why = (
                    f"still running after {timeout} s"
                    if isinstance(error, TimeoutError)
                    else "the kernel died"
                )
        started[-1].outputs = [new_output("error", ename="Stopped", evalue=why, traceback=[])]
        cells = [cell for cell in cells if cell is not started[-1]]
    raise ValueError(f"too many cells had to be stopped ({why})")


class Lesson:
    """A notebook with its solutions and checks, against which students' copies are marked."""

    def __init__(self, path: Path, private: bool) -> None:
        self.path, self.private, self.master = path, private, read_notebook(path)
        self.blank = without_solutions(self.master).cells
        self.answers = {n: _id(cell) for n, cell in enumerate(self.blank) if grading(cell).get("solution")}
        self.exercises = [_id(cell) for cell in self.master.cells if _is_check(cell)]

    def likeness(self, file: Path, cells: list[NotebookNode]) -> tuple[int, bool, bool]:
        """Whether these are our exercises; failing that, our title; failing that, our file name."""
        shared = {_id(cell) for cell in cells} & {_id(cell) for cell in self.blank} - {""}
        titled = bool(_title(cells)) and _title(cells) == _title(self.blank)
        return len(shared), titled, self.path.stem.lower() in file.stem.lower()

    def _own_code(self, cells: list[NotebookNode]) -> dict[int, list[str]]:
        """The code that the student wrote, by the index of our cell that it replaces or follows."""
        by_text = {cell.source: index for index, cell in enumerate(self.blank)}
        by_id = {_id(cell): index for index, cell in enumerate(self.blank) if _id(cell)}
        code, place = defaultdict(list), 0
        for cell in cells:
            text = cell.source.rstrip()
            place = by_id.get(_id(cell), by_text.get(text, place))
            locked = _id(cell) in by_id and place not in self.answers
            if cell.cell_type == "code" and text and text != self.blank[place].source and not locked:
                retyped = place + 1 in self.answers and _id(cell) not in by_id  # it must follow our blank
                code[place + retyped].append(text)
        return code

    def _attempt(self, code: dict[int, list[str]], whole: bool, timeout: int) -> Marks:
        cells: list[NotebookNode] = []
        answer: list[NotebookNode] = []  # the student's cells since the last of our answer cells
        checks = []
        for index, (ours, blank) in enumerate(zip(self.master.cells, self.blank)):
            if _is_check(ours):
                checks.append((check := deepcopy(ours), answer[:]))
                if re.search(r"^check\(\"\d\d\.", check.source):  # the name may have been reused
                    check.source = f"from iva_teach.course import check\n{check.source}"
                cells.append(check)
            elif ours.cell_type == "code" and (whole or grading(ours) or DEFINES.search(ours.source)):
                cells.append(new_code_cell(blank.source))
            theirs = [new_code_cell(text) for text in code.get(index, ())]
            answer = theirs if index in self.answers else answer + theirs
            cells += theirs
        _run(cells, self.path.parent / "data", timeout)
        points, notes = {}, []
        for check, answer in checks:
            earned, most = determine_grade(check)
            points[_id(check)] = earned
            if earned < most:
                errors = [
                    out for cell in (*answer, check) for out in cell.outputs if out.output_type == "error"
                ]
                notes.append(
                    f"{_id(check)}: {', '.join(dict.fromkeys(map(describe, errors))) or 'partly right'}"
                )
        return points, notes

    def mark(self, cells: list[NotebookNode], timeout: int) -> Marks:
        """Our lessons' demonstrations are slow, so they run only if an answer turns out to need them."""
        if code := self._own_code(cells):
            points, notes = self._attempt(code, self.private, timeout)
            if not self.private and any("NameError" in note for note in notes):
                points, notes = self._attempt(code, True, timeout)
        else:
            points, notes = {}, [f"{self.path.stem}: not attempted"]
        counts = {name: [_id(cell) for cell in cells].count(name) for name in self.answers.values()}
        return points, notes + [
            f"{n} copies of the cell {name}" if n else f"the cell {name} is missing"
            for name, n in counts.items()
            if n != 1
        ]


def _handed_in(folder: Path, lessons: list[Lesson]) -> dict[str, list[Path]]:
    """Each student's files. A subfolder is a student, and so is a loose file's name less the lesson's."""
    stems = "|".join(re.escape(lesson.path.stem) for lesson in lessons)
    students = defaultdict(list)
    for entry in sorted(folder.iterdir()):
        files = [
            file
            for file in (sorted(entry.rglob("*")) if entry.is_dir() else [entry])
            if file.suffix.lower() in (".ipynb", ".zip") or ".ipynb." in file.name
            if not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(folder).parts)
        ]
        if files or (entry.is_dir() and not entry.name.startswith((".", "__MACOSX"))):
            loose = (
                re.sub(rf"({stems})(\.revised-[0-9a-f]{{6}})?", "", entry.stem).strip(" _-.") or entry.stem
            )
            students[unicodedata.normalize("NFC", entry.name if entry.is_dir() else loose)] += files
    if not any(students.values()):
        raise ValueError(f"There is no notebook in {folder} or its subfolders.")
    return students


def _as_text(text: str) -> str:
    """An apostrophe goes before anything that a spreadsheet would run, or turn into a number or a date."""
    converted = r"(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d"
    return f"'{text}" if text and (not text[0].isalpha() or re.match(converted, text.lower())) else text


def mark_folder(
    folder: Path,
    out: Path,
    source: Path | None = None,
    names: Sequence[str] = (),
    timeout: int = 60,
    jobs: int = -1,
) -> int:
    """Write to `out` a row for each student in `folder`, and return their number."""
    lessons = [Lesson(path, private=source is not None) for path in find_lessons(source)]
    wanted = [lesson for lesson in lessons if lesson.exercises and lesson.path in find_lessons(source, names)]
    exercises = [name for lesson in wanted for name in lesson.exercises]
    if not exercises or len(set(exercises)) < len(exercises):
        raise ValueError("The lessons to mark need check cells, each with a grade_id of its own.")
    students = _handed_in(folder, lessons)

    def mark_file(file: Path) -> tuple[Lesson | None, Marks]:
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

    files = [file for own in students.values() for file in own]
    results = dict(zip(files, in_parallel(mark_file, files, jobs)))
    wanted = [lesson for lesson in wanted if names or any(lesson is found for found, _ in results.values())]
    exercises = [name for lesson in wanted for name in lesson.exercises]
    rows: list[list[Any]] = [["student", *exercises, "total", "notes"]]
    for student, own in students.items():
        points, notes = {}, [note for file in own if results[file][0] is None for note in results[file][1][1]]
        for lesson in wanted:
            copies = {file: results[file][1] for file in own if results[file][0] is lesson}
            if not copies:
                notes.append(f"{lesson.path.stem}: not handed in")
                continue
            best = max(copies, key=lambda file: (sum(copies[file][0].values()), len(copies[file][0])))
            points |= copies[best][0]
            notes += copies[best][1]
            if len(copies) > 1 or lesson.path.stem not in best.stem:
                notes.append(
                    f"{best.name} was marked as {lesson.path.stem}"
                    + f", the best of {len(copies)} copies" * (len(copies) > 1)
                )
        marks = [points.get(name, 0) for name in exercises]
        rows.append(
            [_as_text(student), *(f"{mark:g}" for mark in [*marks, sum(marks)]), _as_text(" | ".join(notes))]
        )
    with out.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:  # Excel needs the "sig"
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(rows)
    return len(students)
