"""Which problems a sheet or an exam holds, and with which numbers."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from zlib import crc32

import numpy as np

from ..course_file import COURSE_FILE, Course, read_course
from ..lessons import find_lessons, lesson_number
from .problem import Problem

Setter = Callable[[np.random.Generator], Problem]
NOT_EXAMINED = ("03b",)  # a preview, whose results lessons 08 and 09 derive
MOST_DRAWS = 2000
EXAM_MINUTES = 120
SPARE_MINUTES = (5, 15)  # the least and the most that the exam leaves for reading and checking


def lessons_with_problems() -> list[str]:
    modules = (module.name for module in iter_modules(import_module(__package__).__path__))
    return sorted(name.removeprefix("lesson") for name in modules if name.startswith("lesson"))


def setters(lesson: str) -> list[Setter]:
    if lesson not in lessons_with_problems():
        raise ValueError(
            f"Lesson {lesson} has no problems. Choose from {', '.join(lessons_with_problems())}."
        )
    return import_module(f"{__package__}.lesson{lesson}").PROBLEMS


def _generator(seed: int, purpose: str) -> np.random.Generator:
    """Each problem has a stream of its own, so a sheet's solutions say nothing of the same seed's exam."""
    if seed < 0:
        raise ValueError(f"The seed must be a whole number, 0 or more, not {seed}.")
    return np.random.default_rng([crc32(purpose.encode()), seed])


def sheet_problems(lesson: str, seed: int) -> list[Problem]:
    return [setter(_generator(seed, f"sheet {setter.__name__}")) for setter in setters(lesson)]


def is_ours(lesson: Path) -> bool:
    """A lecturer's lesson may have the number of one of ours, but only ours has its file name."""
    return lesson.name in {path.name for path in find_lessons()}


def examined_lessons(course: Course) -> list[str]:
    numbers = (lesson_number(path) for path in course.core if is_ours(path))
    return [number for number in numbers if number in lessons_with_problems() and number not in NOT_EXAMINED]


def _spare_minutes(chosen: list[Problem]) -> int:
    return EXAM_MINUTES - sum(problem.minutes for problem in chosen)


def _one_from_each(pools: list[list[Problem]], rng: np.random.Generator) -> list[Problem]:
    return [pool[rng.integers(len(pool))] for pool in pools]


def _as_many_as_fit(pools: list[list[Problem]], rng: np.random.Generator) -> list[Problem]:
    """The lessons take turns to give a problem, until the time is full. The paper is in their order."""
    turns = [
        (turn, rng.random(), lesson, index)
        for lesson, pool in enumerate(pools)
        for turn, index in enumerate(rng.permutation(len(pool)))
    ]
    places, minutes = [], 0
    for _, _, lesson, index in sorted(turns):
        if minutes < EXAM_MINUTES - SPARE_MINUTES[1]:
            places.append((lesson, index))
            minutes += pools[lesson][index].minutes
    return [pools[lesson][index] for lesson, index in sorted(places)]


def exam_problems(seed: int, course: Course | None = None) -> list[Problem]:
    """Problems of every kind that fill the time: one from each lesson of the core, if those can fill it."""
    lessons = examined_lessons(course or read_course())
    pools = [[setter(_generator(seed, f"exam {setter.__name__}")) for setter in setters(n)] for n in lessons]
    kinds = {problem.kind for pool in pools for problem in pool}
    rng = _generator(seed, "exam")
    for draw in (_one_from_each, _as_many_as_fit):
        for _ in range(MOST_DRAWS):
            chosen = draw(pools, rng)
            fills_the_time = SPARE_MINUTES[0] <= _spare_minutes(chosen) <= SPARE_MINUTES[1]
            if fills_the_time and {problem.kind for problem in chosen} == kinds:
                return chosen
    raise ValueError(
        f"The problems of the core's lessons ({', '.join(lessons) or 'none has any'}) cannot fill an exam of "
        f"{EXAM_MINUTES} minutes. In {COURSE_FILE}, put more of our lessons in a part with `core = true`."
    )
