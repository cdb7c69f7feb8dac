"""All the long questions that a course can draw on: those of our pool, and the lecturer's own."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import get_args

from ..lessons import find_lessons, read_notebook
from ..problem_files import EXAM_FILE, own_files
from ..problems.own import OwnProblem, read_problems
from ..problems.selection import Setter
from . import pool
from .question import MARKS, MINUTES, LongQuestion, Topic


@dataclass(frozen=True)
class Entry:
    """`notebooks` are the file names of the lessons that it needs. `aims` gives those that it tests."""

    name: str
    topic: str
    notebooks: frozenset[str]
    setter: Setter
    aims: Callable[[], list[str]]
    is_own: bool


def our_questions() -> dict[str, LongQuestion]:
    names = sorted(module.name for module in iter_modules(pool.__path__))
    return {name: import_module(f"{pool.__name__}.{name}").QUESTION for name in names}


@cache
def aims_of(lesson: str) -> list[str]:
    """The bullets under the Aims of one of our lessons, less the stop at the end of each."""
    (path,) = find_lessons(names=[lesson])
    opening = next(cell.source for cell in read_notebook(path).cells if "**Aims.**" in cell.source)
    bullets = opening.partition("**Aims.**")[2].split("\n\n")[1]
    return [bullet.removeprefix("- ").rstrip(";.") for bullet in bullets.splitlines()]


def _ours(name: str, question: LongQuestion) -> Entry:
    def aims() -> list[str]:
        return [f"Lesson {lesson}: {aims_of(lesson)[bullet - 1]}." for lesson, bullet in question.aims]

    notebooks = frozenset(path.name for path in find_lessons(names=question.lessons))
    return Entry(name, question.topic, notebooks, question.setter, aims, is_own=False)


def _own(own: OwnProblem, source: Path | None) -> Entry:
    problem = own.problem(MINUTES)
    topic, lessons = own.fields["Topic"], own.fields["Lessons"]
    if topic.text.lower() not in get_args(Topic):
        raise topic.fault(f"The topic must be one of {', '.join(get_args(Topic))}, and not {topic.text!r}.")
    if problem.marks != MARKS:
        raise own.title.fault(f"An exam question has {MARKS} marks, but these parts have {problem.marks}.")
    try:
        needed = find_lessons(source, re.split(r"[,\s]+", lessons.text.strip(", ")))
    except ValueError as error:
        raise lessons.fault(str(error)) from None
    notebooks = frozenset(path.name for path in needed)
    aims = [own.fields["Aims"].text]
    name = f"{own.title.path.name} {problem.title}"
    return Entry(name, topic.text.lower(), notebooks, lambda _: problem, lambda: aims, is_own=True)


def entries(source: Path | None) -> list[Entry]:
    files = [path for path in own_files(source) if EXAM_FILE.match(path.name)]
    own = [problem for path in files for problem in read_problems(path, ("Topic", "Lessons", "Aims"))]
    ours = [_ours(name, question) for name, question in our_questions().items()]
    return [*(_own(problem, source) for problem in own), *ours]
