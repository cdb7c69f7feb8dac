"""Which of a student's own cells belong to which question."""

from itertools import takewhile

from ..lessons import grade_id, is_answer
from ..stamps import STAMP
from .lesson import Lesson
from .marks import NOT_ATTEMPTED, Mark, Question, Status
from .restoring import Place


def _is_loose(place: Place) -> bool:
    return place.is_students and not place.name and not is_answer(place.cell)


def _is_edited(place: Place) -> bool:
    """Whether it is a cell of the lesson's text or code that the student changed, and not one they added."""
    return _is_loose(place) and STAMP in place.cell.metadata and not grade_id(place.cell)


def work_at(question: Question, lesson: Lesson, places: list[Place], is_stamped: bool) -> list[Place]:
    """What the student wrote from a question's answer to its check, and in the cells around them."""
    names = {question.name, *lesson.answers[question.name]}
    found = [index for index, place in enumerate(places) if place.name in names]
    if not found:
        return []
    above, below = places[: found[0]][::-1], places[found[-1] + 1 :]
    if question.is_written:  # an answer may be typed into its question, but is never added above it
        above = list(takewhile(_is_edited, above))
        below = list(takewhile(lambda place: _is_loose(place) and not _is_edited(place), below))
    elif is_stamped:
        above, below = list(takewhile(_is_loose, above)), list(takewhile(_is_loose, below))
    else:  # an earlier edition's cells would look like the student's
        above, below = [], []
    near = [*reversed(above), *places[found[0] : found[-1] + 1], *below]
    return [place for place in near if place.is_students and place.name in {"", *names}]


def written_mark(question: Question, places: list[Place], work: dict[str, list[Place]]) -> Mark:
    """With nothing at its place, the answer may be in any text of the student's that no question has."""
    if work[question.name]:
        return Mark(Status.TO_MARK, answer=[place.cell for place in work[question.name]])
    claimed = {place for near in work.values() for place in near}
    blanks = [place.cell for place in places if place.name == question.name and is_answer(place.cell)]
    kinds = {"markdown", "raw", *(blank.cell_type for blank in blanks)}
    strays = [place.cell for place in places if _is_loose(place) and place not in claimed]
    strays = [cell for cell in strays if cell.cell_type in kinds]
    if strays:
        return Mark(Status.TO_MARK, answer=strays, note="nothing is at its place, so other cells are shown")
    return NOT_ATTEMPTED if blanks else Mark(Status.TO_MARK)
