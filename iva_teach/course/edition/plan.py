"""What a folder is to hold, from what it remembers and what is asked now. Nothing is written here."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from ..colab import for_colab
from ..lessons import find_lessons, grading, read_whole, read_with_derivations
from ..question_cells import with_questions
from ..sheet_pointer import with_sheet_pointer
from ..stamps import STAMP
from ..stripping import without_prose_checks
from .issuing import for_students, issue_of, issued
from .record import Record, new_token, our_course, remembered_source
from .source import Source, is_students, notebooks_in, shows_solutions


@dataclass(frozen=True)
class Request:
    """The options of `init`. What is left out stays as the folder remembers it."""

    folder: Path
    source: Path | None
    lessons: Sequence[str]
    colab: bool | None
    solutions: bool


def _readable_notebooks(folder: Path) -> list[NotebookNode]:
    notebooks = []
    for path in notebooks_in(folder):
        with suppress(ValueError, OSError):
            notebooks.append(read_whole(path))
    return notebooks


def _holds_a_course(folder: Path) -> bool:
    if any((our_course() / path.name).exists() for path in notebooks_in(folder)):
        return True
    return any(issue_of(notebook) or is_students(notebook) for notebook in _readable_notebooks(folder))


def _is_a_source(notebook: NotebookNode) -> bool:
    """An answer cell with no markers is a solution too."""
    return shows_solutions(notebook) or any(map(grading, notebook.cells))


def choose_source(request: Request, record: Record | None) -> Path:
    """Our course is the source only of a new folder, and of one that is known to hold it."""
    folder = request.folder
    if request.source:
        if not request.source.exists():
            raise FileNotFoundError(f"There is no folder or zip {request.source}. Nothing was changed.")
        return request.source.resolve()
    if record.is_all_of_ours if record else not _holds_a_course(folder):
        return our_course()
    if record and (source := remembered_source(folder, record)):
        if not source.exists():
            raise FileNotFoundError(
                f"{folder} was made from {source}, which has gone. Nothing was changed. Put it back, or say "
                "where it is now with --source."
            )
        return source
    raise ValueError(
        f"{folder} does not say where its lessons came from, so nothing was changed. Add --source with the "
        "latest handout from your lecturer, as a folder or a zip, or with your own course if you teach it."
    )


def _wants_solutions(request: Request, record: Record | None) -> bool:
    """A folder is a student's or a lecturer's for good: a change would leak solutions, or lose them."""
    folder = request.folder
    if record:
        is_for_students = not record.solutions
    else:
        notebooks = _readable_notebooks(folder)
        is_for_students = any(map(is_students, notebooks))
        issues = [issue for issue in map(issue_of, notebooks) if issue]
        was_written_so = any(issue.solutions for issue in issues)
        if was_written_so and not request.solutions:
            raise ValueError(f"{folder} holds the solutions. Add --solutions, or name another folder.")
        if not issues and not is_for_students and any(map(_is_a_source, notebooks)):
            raise ValueError(
                f"{folder} holds the solutions, and `init` did not write it. Name another folder."
            )
    if request.solutions and is_for_students:
        raise ValueError(f"{folder} is a student edition. Name a new folder for the copy with solutions.")
    return record.solutions if record else request.solutions


def _choose_lessons(
    request: Request, record: Record | None, source: Source, is_known: bool
) -> list[str] | None:
    available = {path.name for path in find_lessons(source.folder)}
    asked = {path.name for path in find_lessons(source.folder, request.lessons) if request.lessons}
    present = available & {path.name for path in notebooks_in(request.folder)}
    if not record and not present:
        return sorted(asked) or None
    if source.is_handout and not is_known:
        return None  # in a copy of a handout, the choice was the lecturer's, and the new handout holds theirs
    if record and record.lessons is not None:
        return sorted({*record.lessons, *asked})
    if record and not asked:
        return None
    # No choice is on record. What the folder has never had may be held back, so it stays out.
    had = present | (available & record.files.keys()) if record else present
    return None if had == available else sorted(had | asked)


def choose_edition(request: Request, record: Record | None, path: Path, source: Source) -> Record:
    """The folder's new record, with the files that it has had so far."""
    folder = request.folder
    if folder.resolve() == source.folder.resolve() or folder.resolve().is_relative_to(path / "data"):
        what = "is the handout itself" if source.is_handout else "holds the solutions"
        raise ValueError(f"{folder} {what}. Name another folder for the student edition.")
    solutions = _wants_solutions(request, record)
    colab = bool(record and record.colab) if request.colab is None else request.colab
    if solutions and source.is_handout:
        raise ValueError(f"{folder} is for a course with its solutions, but {path} is a student edition.")
    if solutions and colab:
        raise ValueError("--colab is for a student edition. Leave it out here, and add it for the handout.")
    remembered = remembered_source(folder, record) if record else None
    lessons = _choose_lessons(request, record, source, is_known=remembered == path)
    is_all_of_ours = path == our_course() and lessons is None
    if is_all_of_ours:
        token = ""
    else:
        token = record.token if record and remembered else new_token()
    return Record(record.files if record else {}, lessons, colab, solutions, is_all_of_ours, token)


def lessons_to_issue(source: Source, edition: Record) -> dict[Path, NotebookNode]:
    paths = [
        path
        for path in find_lessons(source.folder)
        if edition.lessons is None or path.name in edition.lessons
    ]
    names = {path.name for path in paths}
    lessons = {}
    for path in paths:
        notebook = read_with_derivations(path)
        if source.is_handout:  # running its last cell may have left an empty one
            notebook.cells = [
                cell for cell in notebook.cells if cell.source.strip() or STAMP in cell.metadata
            ]
        else:
            if not edition.solutions:  # a lecturer gets questions/ and problems/ themselves
                notebook = with_sheet_pointer(with_questions(notebook, path), path)
            try:
                notebook = without_prose_checks(notebook) if edition.solutions else for_students(notebook)
            except ValueError as error:
                raise ValueError(f"In {path.name}: {error}") from None
        if edition.colab:
            notebook = for_colab(notebook)
        lessons[path] = issued(notebook, linked=None if edition.solutions else names)
    return lessons
