"""A notebook that copies are marked against."""

import re
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from ..cell_code import as_python, imports_of, names_bound, names_read, without_wrapper
from ..colab import without_colab
from ..lessons import grade_id, grading, is_answer, is_check, is_written, read_notebook
from ..stripping import without_lecturers_notes, without_solutions
from ..unsound_checks import fault_of
from .marks import Question
from .names import lesson_pattern

BUNDLED_CHECK = re.compile(r'check\("(\d\d[a-z]?\.\d+)", \w+\)')


class Lesson:
    """The lecturer's `cells`, and beside each the `blank` one that students got.

    `answers` has the ids of each question's answer cells. `names` are the global names that the lecturer's
    code uses outside its checks. In a `bundled` lesson, every check is one of the package's.
    Where the lecturer's own notebook is not to be had, the cells that were `handed_out` stand in for it.
    """

    def __init__(self, path: Path, handed_out: list[NotebookNode] | None = None) -> None:
        self.path = path
        if handed_out is None:
            notebook = read_notebook(path)
            self.cells = without_colab(without_lecturers_notes(notebook).cells)
            self.blank = without_colab(without_solutions(notebook).cells)
        else:
            self.cells = self.blank = without_colab(handed_out)
        self.ids = set(map(grade_id, self.blank)) - {""}
        self.questions: list[Question] = []
        self.answers: dict[str, list[str]] = {}
        self._find_questions()
        given = [cell.source for cell in self.cells if cell.cell_type == "code" and not is_check(cell)]
        code = [as_python(without_wrapper(source)) for source in given]
        self.names = {name for python in code for name in names_bound(python) | names_read(python)}
        self.imports = [statement for python in code for statement in imports_of(python)]
        checks = [cell.source for cell in self.cells if is_check(cell)]
        self.bundled = bool(checks) and all(map(BUNDLED_CHECK.fullmatch, checks))

    def _find_questions(self) -> None:
        task, is_answered = "", False
        answers: list[str] = []
        for cell in self.blank:
            name = grade_id(cell)
            if cell.cell_type == "markdown" and not is_answer(cell):
                task = cell.source
            if is_answer(cell):
                answers = [name] if is_answered else [*answers, name]
                is_answered = False
            if is_check(cell) or is_written(cell):
                most = float(grading(cell).get("points") or 0)
                self.questions.append(Question(name, self.path.stem, most, is_written(cell), task))
                self.answers[name] = answers if is_check(cell) else [name]
                is_answered = is_answered or is_check(cell)

    def likeness(self, file_name: str, cells: Sequence[NotebookNode]) -> tuple[int, bool, bool]:
        """How many of our exercises a copy has; failing that our title; failing that our file name.

        A notebook whose exercises are all somebody else's is not ours, whatever it is called.
        """
        theirs = set(map(grade_id, cells)) - {""}
        shared = len(theirs & self.ids)
        if theirs and not shared:
            return 0, False, False
        titled = _title(cells) == _title(self.blank) != ""
        return shared, titled, bool(lesson_pattern([self.path.stem]).search(file_name))


def _title(cells: Sequence[NotebookNode]) -> str:
    return next((cell.source.split("\n")[0] for cell in cells if cell.source.startswith("# ")), "")


def recognise(lessons: Sequence[Lesson], file_name: str, cells: Sequence[NotebookNode]) -> Lesson | None:
    """The lesson that a file is a copy of, if any."""
    lesson = max(lessons, key=lambda lesson: lesson.likeness(file_name, cells))
    return lesson if any(lesson.likeness(file_name, cells)) else None


def require_sound_checks(lessons: Sequence[Lesson]) -> None:
    names = [question.name for lesson in lessons for question in lesson.questions]
    for lesson in lessons:
        for question in lesson.questions:
            if not question.name or names.count(question.name) > 1:
                raise ValueError(f"In {lesson.path.name}, {question.name!r} needs a grade_id of its own.")
        for cell in filter(is_check, lesson.cells):
            if grading(cell).get("points") and (fault := fault_of(cell.source)):
                raise ValueError(f"The check {grade_id(cell)} in {lesson.path.name} {fault}. Use `assert`.")
