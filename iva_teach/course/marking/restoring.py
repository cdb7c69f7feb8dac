"""A student's copy, with its checks and locked cells as the lecturer wrote them."""

from collections.abc import Sequence
from dataclasses import dataclass

from nbformat import NotebookNode

from ..colab import without_colab
from ..lessons import grade_id, grading, is_answer, is_check
from ..stamps import STAMP, is_inits_note, is_untouched
from ..stripping import is_stub
from .lesson import Lesson


@dataclass(eq=False)
class Place:
    """A cell of the copy. `name` is its grade_id, if the lesson has that one."""

    cell: NotebookNode
    name: str
    is_students: bool
    was_edited: bool = False  # and is now restored


def _places(lesson: Lesson, cells: Sequence[NotebookNode]) -> list[Place]:
    handed_out, present = [cell.source for cell in lesson.blank], set(map(grade_id, cells))
    # A cell that was pasted as text has lost its id, and is known by its source.
    unique = [cell for cell in lesson.blank if handed_out.count(cell.source) == 1]
    lost = {cell.source: grade_id(cell) for cell in unique if grade_id(cell) not in present}
    places = []
    for cell in without_colab(cells):
        cell.source = cell.source.rstrip()
        name = grade_id(cell) if grade_id(cell) in lesson.ids else lost.get(cell.source, "")
        is_ours = is_untouched(cell)
        if is_answer(cell):  # a lecturer's copy is stamped with its solutions, and an old one not at all
            is_early = lesson.bundled and STAMP not in cell.metadata
            is_ours = is_stub(cell.source) and (is_ours or is_early)
        if cell.source and not is_inits_note(cell):
            places.append(Place(cell, name, not is_ours and cell.source not in handed_out))
    return places


def restored(lesson: Lesson, cells: Sequence[NotebookNode]) -> list[Place]:
    """A deleted check or locked cell goes back after the cell that it followed, and after its answers.

    If an exercise's check and answers are all gone, it stays out.
    """
    places, previous = _places(lesson, cells), -1
    for ours, blank in zip(lesson.cells, lesson.blank):
        name = grade_id(ours)
        if not name:
            onwards = range(previous + 1, len(places))
            previous = next(
                (index for index in onwards if places[index].cell.source == blank.source), previous
            )
            continue
        found = [index for index, place in enumerate(places) if place.name == name]
        previous = max(found, default=previous)
        if is_answer(ours) or not any(map(grading(ours).get, ("grade", "locked", "task"))):
            continue
        original = Place(ours if is_check(ours) else blank, name, is_students=False)
        answers = lesson.answers[name] if is_check(ours) else []
        answered_at = [index for index, place in enumerate(places) if place.name in answers]
        if found:
            # Of duplicates, the real one is the last that is unedited. The others are the student's cells.
            previous = max(found, key=lambda index: (not places[index].is_students, index))
            for index in found:
                places[index].name = ""
            theirs, places[previous] = places[previous], original
            original.was_edited = theirs.is_students and theirs.cell.source != ours.source
            if original.was_edited and ours.cell_type != "code":  # it may hold the answer to a task
                places.insert(previous + 1, theirs)
        elif answered_at or not answers:
            previous = max([previous, *answered_at]) + 1
            places.insert(previous, original)
    return places
