"""A student's total, and whether it is final."""

from ..marking.marks import Status, StudentMarks


def questions_with(marks: StudentMarks, *statuses: Status) -> list[str]:
    return [name for name, mark in marks.marks.items() if mark.status in statuses]


def points_so_far(marks: StudentMarks) -> float:
    return sum(mark.points or 0 for mark in marks.marks.values())


def final_total(marks: StudentMarks) -> float | None:
    """None while a mark is still to be given. An exercise that the copy lacks counts for nothing."""
    if questions_with(marks, Status.TO_MARK, Status.NO_MARK):
        return None
    return points_so_far(marks)
