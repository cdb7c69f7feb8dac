"""Reading what is to be handed out: a course with its solutions, or a handout. Either may be zipped."""

import json
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode

from ..course_file import COURSE_FILE
from ..lessons import find_lessons, is_answer, read_whole
from ..questions import QUESTIONS
from ..stamps import STAMP, is_untouched
from ..stripping import CODE_STUB, SOLUTION, public_data
from .issuing import issue_of
from .record import Record, read_record

LECTURERS_FOLDERS = ("data", "lectures", "problems", QUESTIONS)


@dataclass(frozen=True)
class Source:
    """A handout has been stripped already, and a second stripping would wipe what its answer cells give."""

    folder: Path
    is_handout: bool

    def other_files(self, solutions: bool) -> list[Path]:
        """What goes out beside the lessons. A lecturer's copy has all that a course is made of."""
        if not solutions:
            return public_data(self.folder)
        paths = [self.folder / COURSE_FILE]
        for name in LECTURERS_FOLDERS:
            paths += sorted(self.folder.glob(f"{name}/**/*"))
        return [path for path in paths if path.is_file() and path.parent.name != ".ipynb_checkpoints"]


def hash_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def shows_solutions(notebook: NotebookNode) -> bool:
    return any(f"BEGIN {SOLUTION}" in cell.source for cell in notebook.cells)


def has_our_id(cell: NotebookNode) -> bool:
    """Whether `init` numbered this cell. Jupyter gives a new cell a random id."""
    return bool(re.fullmatch(r"cell-\d+|install", str(cell.get("id"))))


def is_students(notebook: NotebookNode) -> bool:
    """Whether `init` made this notebook for a student. An earlier release shows it only in its answers."""
    if issue := issue_of(notebook):
        return not issue.solutions
    answers = [cell for cell in notebook.cells if is_answer(cell)]
    return not shows_solutions(notebook) and any(
        CODE_STUB in cell.source or (has_our_id(cell) and cell.metadata.get("deletable") is False)
        for cell in answers
    )


def is_handout(folder: Path) -> bool:
    """Whether `init` wrote this folder, or a notebook in it, for students."""
    record = read_record(folder)
    issues = filter(None, (issue_of(read_whole(path)) for path in notebooks_in(folder)))
    return bool(record and not record.solutions) or any(not issue.solutions for issue in issues)


def _is_as_handed_out(path: Path, record: Record | None) -> bool:
    """Whether a notebook holds nothing but what `init` wrote. Outputs don't count: none is passed on."""
    notebook = read_whole(path)
    if issue := issue_of(notebook):
        cells = [cell for cell in notebook.cells if cell.source.strip()]
        stamps = [cell.metadata.get(STAMP) for cell in notebook.cells if STAMP in cell.metadata]
        is_whole = stamps == [original.metadata[STAMP] for original in issue.originals]
        return not issue.solutions and is_whole and all(map(is_untouched, cells))
    if record:
        return record.files.get(path.name) == hash_of_file(path)
    # An earlier release wrote each cell's source as one string, and Jupyter saves it as a list of lines.
    saved = json.loads(path.read_bytes())["cells"]
    return all(has_our_id(cell) and isinstance(cell["source"], str) for cell in saved)


def _require_unworked(source: Source, record: Record | None, given: Path) -> None:
    changed = [path.name for path in find_lessons(source.folder) if not _is_as_handed_out(path, record)]
    for path in source.other_files(solutions=False):
        name = path.relative_to(source.folder).as_posix()
        if record and name in record.files and record.files[name] != hash_of_file(path):
            changed.append(name)
    if changed:
        raise ValueError(
            f"{given} is a student edition, and {changed[0]} in it is not as `init` wrote it, so it may hold "
            "somebody's answers. Give --source a handout that nobody has worked in, or a course with its "
            "solutions, as `iva-teach init DIR --solutions` writes it."
        )


def _without_wrapper(folder: Path) -> Path:
    """Zipping a folder, and unzipping it, may each put another folder around it."""
    inside = [path for path in folder.glob("[!.]*") if path.is_dir() and path.name != "__MACOSX"]
    if len(inside) == 1 and not inside[0].is_symlink() and not notebooks_in(folder):
        return _without_wrapper(inside[0])
    return folder


def _unzip(archive: Path, folder: Path) -> None:
    """A Mac writes names in UTF-8 without saying so, with accents apart. PowerShell writes backslashes."""
    try:
        with zipfile.ZipFile(archive, metadata_encoding="utf-8") as zipped:
            for entry in zipped.infolist():
                entry.filename = unicodedata.normalize("NFC", entry.filename).replace("\\", "/")
                zipped.extract(entry, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
        raise ValueError(
            f"{archive} is not a folder, or a zip that can be read: {error}. Download it again, or unzip it "
            "and give --source the folder."
        ) from None


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    with TemporaryDirectory() as unzipped:
        if path.is_file():
            _unzip(path, Path(unzipped))
        folder = _without_wrapper(Path(unzipped) if path.is_file() else path)
        if not notebooks_in(folder):
            raise ValueError(f"There is no notebook (.ipynb) in {path}.")
        record = read_record(folder)
        students = [lesson for lesson in find_lessons(folder) if is_students(read_whole(lesson))]
        if students and record and record.solutions:
            raise ValueError(
                f"{students[0].name} in {path} is a student's edition, with no solutions. Take it out, or "
                "put the lesson with its solutions in its place."
            )
        source = Source(folder, is_handout=not record.solutions if record else bool(students))
        if source.is_handout:
            _require_unworked(source, record, path)
        yield source
