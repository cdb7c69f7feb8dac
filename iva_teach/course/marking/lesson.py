"""The notebooks that copies are marked against: today's lessons, and those of earlier releases."""

from collections.abc import Sequence
from pathlib import Path
from zipfile import ZipFile

from nbformat import NotebookNode

from ..colab import without_colab
from ..lessons import find_lessons, grading, parse_notebook, read_notebook
from ..stripping import without_solutions
from .names import lesson_pattern

#: A zip of the lessons of each release, which `.tools/keep_edition.py` writes.
EDITIONS = Path(__file__).with_name("editions")


def grade_id(cell: NotebookNode) -> str:
    return str(grading(cell).get("grade_id", ""))


def is_answer(cell: NotebookNode) -> bool:
    return bool(grading(cell).get("solution"))


def is_check(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(grading(cell).get("grade")) and not is_answer(cell)


def _ids(cells: Sequence[NotebookNode]) -> set[str]:
    return {grade_id(cell) for cell in cells} - {""}


def _texts(cells: Sequence[NotebookNode]) -> set[str]:
    return {cell.source.rstrip() for cell in cells if not is_answer(cell)}


def _title(cells: Sequence[NotebookNode]) -> str:
    return next((cell.source.split("\n")[0] for cell in cells if cell.cell_type == "markdown"), "")


class Edition:
    """One version of a lesson: its `cells` with solutions and hidden tests, and the `blank` handed out."""

    def __init__(self, notebook: NotebookNode) -> None:
        # A copy is read `without_colab`, so a lecturer's own forms must lose their titles too.
        self.cells = without_colab(notebook.cells)
        self.blank = without_colab(without_solutions(notebook).cells)
        self.exercises = [grade_id(cell) for cell in self.cells if is_check(cell)]


class Lesson:
    """A lesson in all its `editions`, today's first. A `private` one is the lecturer's own."""

    def __init__(self, path: Path, private: bool) -> None:
        self.path, self.private = path, private
        self.editions = [Edition(read_notebook(path))]
        self.exercises = self.editions[0].exercises
        self._name = lesson_pattern([path.stem])
        for archive in [] if private else sorted(EDITIONS.glob("*.zip")):
            with ZipFile(archive) as released:
                if path.name in released.namelist():
                    self.editions.append(Edition(parse_notebook(released.read(path.name), path.name)))

    def likeness(self, file_name: str, cells: Sequence[NotebookNode]) -> tuple[int, bool, bool]:
        """How many of our exercises a copy has; failing that our title; failing that our file name.

        A notebook whose exercises are all somebody else's is not ours, whatever it is called.
        """
        shared = len(_ids(cells) & _ids(self.editions[0].blank))
        if _ids(cells) and not shared:
            return 0, False, False
        titled = _title(cells) in {_title(edition.blank) for edition in self.editions} - {""}
        return shared, titled, bool(self._name.search(file_name))

    def edition_of(self, cells: Sequence[NotebookNode]) -> Edition:
        """The edition that a copy was made from: it has the copy's exercises, and differs from it least."""

        def distance(edition: Edition) -> tuple[int, int]:
            return len(_ids(cells) - _ids(edition.blank)), len(_texts(cells) ^ _texts(edition.blank))

        related = [edition for edition in self.editions if _texts(cells) & _texts(edition.blank)]
        return min(related, key=distance, default=self.editions[0])


def load_lessons(source: Path | None) -> list[Lesson]:
    return [Lesson(path, private=source is not None) for path in find_lessons(source)]


def recognise(lessons: Sequence[Lesson], file_name: str, cells: Sequence[NotebookNode]) -> Lesson | None:
    """The lesson that a file is a copy of, if any."""
    lesson = max(lessons, key=lambda lesson: lesson.likeness(file_name, cells))
    return lesson if any(lesson.likeness(file_name, cells)) else None
