"""The table with which marking ends: how the class did on each exercise."""

from collections import Counter
from statistics import fmean

from ..marking.marks import ClassMarks, Mark, Question, Status
from .wording import as_number, printable

LONGEST_MISTAKE = 100


def _commonest_mistake(question: Question, marks: list[Mark]) -> str:
    lost = [mark for mark in marks if mark.status is Status.MARKED and (mark.points or 0) < question.most]
    mistakes = Counter(printable(mark.note) for mark in lost if mark.note)
    if not mistakes:
        return ""
    [(mistake, count)] = mistakes.most_common(1)
    if len(mistake) > LONGEST_MISTAKE:
        mistake = f"{mistake[:LONGEST_MISTAKE]}..."
    return f"({count}) {mistake}"


def _row(question: Question, marks: list[Mark]) -> list[str]:
    points = [mark.points for mark in marks if mark.points is not None]
    return [
        printable(question.name),
        f"{fmean(points):.2f}" if points else "-",
        as_number(question.most),
        str(sum(mark.status is Status.NOT_ATTEMPTED for mark in marks)),
        str(len(marks) - len(points)),
        _commonest_mistake(question, marks),
    ]


def summary(marks: ClassMarks) -> list[str]:
    """The mean is over those who have a mark, which is 0 for an exercise that was not attempted."""
    rows = [["exercise", "mean", "maximum", "not attempted", "no mark", "commonest mistake"]]
    for question in marks.questions:
        rows.append(_row(question, [marked.marks[question.name] for marked in marks.students]))
    name_width, *widths, _ = (max(map(len, column)) for column in zip(*rows))
    return [
        "  ".join([name.ljust(name_width), *map(str.rjust, numbers, widths), mistake]).rstrip()
        for name, *numbers, mistake in rows
    ]
