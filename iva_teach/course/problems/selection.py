"""Which problems of ours a sheet holds, and with which numbers."""

from collections.abc import Callable
from importlib import import_module
from zlib import crc32

import numpy as np

from .problem import Problem

Setter = Callable[[np.random.Generator], Problem]


def setters(lesson: str) -> list[Setter]:
    return import_module(f"{__package__}.lesson{lesson}").PROBLEMS


def generator(seed: int, purpose: str) -> np.random.Generator:
    """Each problem has a stream of its own, so adding one changes the numbers of no other."""
    if seed < 0:
        raise ValueError(f"The seed must be a whole number, 0 or more, not {seed}.")
    return np.random.default_rng([crc32(purpose.encode()), seed])


def sheet_problems(lesson: str, seed: int) -> list[Problem]:
    return [setter(generator(seed, f"sheet {setter.__name__}")) for setter in setters(lesson)]
