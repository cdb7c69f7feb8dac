"""Which problems of ours a sheet holds, and with which numbers."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from zlib import crc32

import numpy as np

from ..lessons import find_lessons
from .problem import Problem

Setter = Callable[[np.random.Generator], Problem]


def lessons_with_problems() -> list[str]:
    modules = (module.name for module in iter_modules(import_module(__package__).__path__))
    return sorted(name.removeprefix("lesson") for name in modules if name.startswith("lesson"))


def setters(lesson: str) -> list[Setter]:
    return import_module(f"{__package__}.lesson{lesson}").PROBLEMS


def generator(seed: int, purpose: str) -> np.random.Generator:
    """Each problem has a stream of its own, so adding one changes the numbers of no other."""
    if seed < 0:
        raise ValueError(f"The seed must be a whole number, 0 or more, not {seed}.")
    return np.random.default_rng([crc32(purpose.encode()), seed])


def sheet_problems(lesson: str, seed: int) -> list[Problem]:
    return [setter(generator(seed, f"sheet {setter.__name__}")) for setter in setters(lesson)]


def is_ours(lesson: Path) -> bool:
    """A lecturer's lesson may have the number of one of ours, but only ours has its file name."""
    return lesson.name in {path.name for path in find_lessons()}
