"""Which long questions a paper holds, and with which numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..course_file import COURSE_FILE, read_course
from ..lessons import find_lessons
from ..problems import Problem
from ..problems.selection import generator
from .bank import Entry, entries
from .question import MARKS, MINUTES, Topic

#: Two questions on each of two topics, so that any three of the four take in both.
PLACES: dict[Topic, int] = {"ambiguities": 1, "prior": 2, "update": 2}
MOST_IN_A_TEST = 3


@dataclass(frozen=True)
class Paper:
    """A candidate answers `to_answer` of the `problems`. `aims` has a list for each, in Markdown."""

    problems: list[Problem]
    aims: list[list[str]]
    to_answer: int

    @property
    def marks(self) -> int:
        return self.to_answer * MARKS

    @property
    def minutes(self) -> int:
        return self.to_answer * MINUTES


def _in_turn(bank: Sequence[Entry], lessons: Sequence[Path], seed: int) -> list[Entry]:
    """Those that need only `lessons`, shuffled. A lecturer's come first, since ours are public."""
    taught = {path.name for path in lessons}
    usable = [entry for entry in bank if entry.notebooks <= taught]
    return sorted(usable, key=lambda entry: (not entry.is_own, generator(seed, entry.name).random()))


def _drawn(chosen: Sequence[Entry], seed: int, to_answer: int) -> Paper:
    problems = [entry.setter(generator(seed, f"exam {entry.name}")) for entry in chosen]
    return Paper(problems, [entry.aims() for entry in chosen], to_answer)


def _nearest(bank: Sequence[Entry], lessons: Sequence[Path]) -> str:
    """A sentence that names the fewest lessons that would bring in one more question."""
    taught = {path.name for path in lessons}
    lacking = [sorted(entry.notebooks - taught) for entry in bank if not entry.notebooks <= taught]
    if not lacking:
        return ""
    fewest = min(lacking, key=lambda names: (len(names), names))
    return f" The nearest question also needs {', '.join(Path(name).stem for name in fewest)}."


def draw_exam(seed: int, resit: bool = False, source: Path | None = None) -> Paper:
    """The compulsory question and four more, on the core. A resit takes the next in turn on each topic."""
    core, bank = read_course(source).core, entries(source)
    chosen = []
    for topic, places in PLACES.items():
        on_topic = [entry for entry in bank if entry.topic == topic]
        usable = _in_turn(on_topic, core, seed)
        needed = 2 * places if resit else places
        if len(usable) < needed:
            raise ValueError(
                f"The core's lessons cannot fill {'an exam and its resit' if resit else 'an exam'}. On the "
                f"topic {topic!r} they allow {len(usable)} of the {needed} questions needed."
                f"{_nearest(on_topic, core)} In {COURSE_FILE}, put more of our lessons in a part with "
                "`core = true`. Or write questions in problems/exam.md, or set a shorter test with --lesson."
            )
        chosen += usable[needed - places : needed]
    return _drawn(chosen, seed, to_answer=len(chosen) - 1)


def draw_test(seed: int, names: Sequence[str], source: Path | None = None) -> Paper:
    """A few questions that need only the lessons with these `names`, all to be answered."""
    lessons, bank = find_lessons(source, names), entries(source)
    chosen = _in_turn(bank, lessons, seed)[:MOST_IN_A_TEST]
    if not chosen:
        raise ValueError(
            f"No question needs only {', '.join(path.stem for path in lessons)}. Repeat --lesson for every "
            f"lesson that the class has had.{_nearest(bank, lessons)}"
        )
    return _drawn(chosen, seed, to_answer=len(chosen))
