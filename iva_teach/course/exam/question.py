"""What a long question consists of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from numpy.random import Generator

from ..problems import Problem

Topic = Literal["ambiguities", "prior", "update"]
MARKS = 25
MINUTES = 30


@dataclass(frozen=True)
class LongQuestion:
    """`setter` draws a problem of `MARKS` marks and `MINUTES` minutes, whose kind is "long".

    `lessons` has every lesson that a candidate needs, such as ("04", "08", "10"). Each of the `aims` that
    the question tests is a lesson, and the number of a bullet under that lesson's Aims, counted from 1.
    """

    setter: Callable[[Generator], Problem]
    topic: Topic
    lessons: tuple[str, ...]
    aims: tuple[tuple[str, int], ...]
