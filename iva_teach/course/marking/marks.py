"""What marking finds: a mark for each student and question."""

from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import PurePosixPath

from nbformat import NotebookNode

from .names import Student


class Status(Enum):
    MARKED = auto()
    NOT_ATTEMPTED = auto()  # or not handed in: 0 points
    TO_MARK = auto()  # a written answer or a task, which waits for a person
    NO_MARK = auto()  # the points could not be told, and the note says why
    ABSENT = auto()  # the student's copy lacks the exercise, as an earlier edition may


@dataclass(frozen=True)
class Question:
    """A check, or a written answer or task that a person marks. `name` is its grade_id.

    `lesson` is its notebook's stem, and `task` the Markdown that sets it, as students got it.
    """

    name: str
    lesson: str
    most: float
    is_written: bool
    task: str


@dataclass
class Mark:
    """`points` is a number if the status is MARKED or NOT_ATTEMPTED, and otherwise None.

    `answer` has the student's cells, and `hint` may be shown to them. `note` is for the lecturer alone,
    since it may quote a hidden test.
    """

    status: Status
    points: float | None = None
    answer: list[NotebookNode] = field(default_factory=list)
    hint: str = ""
    note: str = ""


NOT_ATTEMPTED = Mark(Status.NOT_ATTEMPTED, 0, hint="Not attempted.", note="Not attempted.")


@dataclass
class StudentMarks:
    """A mark for every question, by its name. `notes` are for the lecturer, and include each mark's own."""

    student: Student
    files: list[PurePosixPath]
    marks: dict[str, Mark]
    notes: list[str]


@dataclass
class ClassMarks:
    """The students in order of name. `layout` is one of `roster.LAYOUTS`."""

    layout: str
    questions: list[Question]
    students: list[StudentMarks]
