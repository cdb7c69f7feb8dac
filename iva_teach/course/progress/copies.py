"""What a student's copy is judged against, when the lecturer's own notebooks are not to be had."""

from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode

from ..edition.source import shows_solutions
from ..lessons import find_lessons, grade_id, is_answer, is_check, lesson_number
from ..marking.lesson import Lesson
from ..stamps import STAMP, is_untouched
from ..stripping import CODE_STUB, TEXT_STUB, is_stub


def _our_lesson(cells: list[NotebookNode]) -> Lesson | None:
    """The bundled lesson that has these exercises, unless a lecturer has added a check or changed one."""
    names = set(map(grade_id, cells)) - {""}
    numbers = {name.partition("_")[0] for name in names}
    paths = [path for path in find_lessons() if {lesson_number(path)} == numbers]
    if not paths:
        return None
    lesson = Lesson(paths[0])
    theirs = {cell.source.rstrip() for cell in cells if is_check(cell) and is_untouched(cell)}
    return lesson if names <= lesson.ids and theirs <= {cell.source for cell in lesson.blank} else None


def _as_handed_out(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The copy less the student's work, as far as its stamps tell. An earlier release's has none."""
    is_stamped = any(STAMP in cell.metadata for cell in cells)
    handed_out, seen = [], set()
    for cell in deepcopy(cells):
        name, cell.source = grade_id(cell), cell.source.rstrip()
        if name in seen or (is_stamped and not name and not is_untouched(cell)):
            continue
        if is_answer(cell) and not (is_untouched(cell) if is_stamped else is_stub(cell.source)):
            cell.source = CODE_STUB if cell.cell_type == "code" else TEXT_STUB
        handed_out.append(cell)
        if name:
            seen.add(name)
    return handed_out


def lesson_for(path: Path, notebook: NotebookNode) -> Lesson:
    """One of ours, or else the notebook itself, with the tests that it shows."""
    if ours := _our_lesson(notebook.cells):
        return ours
    return Lesson(path) if shows_solutions(notebook) else Lesson(path, _as_handed_out(notebook.cells))
