"""Marking a lecturer's own solutions, before the exercises are handed out."""

from collections.abc import Sequence
from pathlib import Path

from .. import lessons
from ..marking.attempt import Attempt
from ..marking.lesson import Lesson, require_sound_checks
from ..running import in_parallel
from ..stamps import stamp
from ..stripping import without_prose_checks

TIMEOUT = 600  # seconds for one cell


def _code(path: Path) -> list[str]:
    cells = without_prose_checks(lessons.read_notebook(path)).cells
    return [cell.source.rstrip() for cell in cells if cell.cell_type == "code"]


def _try_solutions(path: Path) -> None:
    lesson, ours = Lesson(path), lessons.LESSONS / path.name
    require_sound_checks([lesson])
    if ours.is_file() and _code(ours) == _code(path):
        return
    for cell in lesson.cells:
        stamp(cell)
    attempt = Attempt(lesson, lesson.cells)
    attempt.run(TIMEOUT)
    for question in lesson.questions:
        mark = attempt.marks[question.name]
        if not question.is_written and mark.points != question.most:
            raise ValueError(
                f"In {path.name}, your own solution fails the check {question.name}, so a right answer would "
                f"lose marks. Nothing was handed out. {' | '.join([mark.note, *attempt.notes])}"
            )


def require_sound_exercises(paths: Sequence[Path]) -> None:
    """Refuse a check that is not understood, or that gives its own solution less than full marks."""
    in_parallel(_try_solutions, list(paths))
