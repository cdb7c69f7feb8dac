"""A course's `course.toml`: its title, code and lecturer, and its parts with their lessons."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import lessons
from .lessons import find_lessons, lesson_number

COURSE_FILE = "course.toml"
COURSE_KEYS: dict[str, type] = {"title": str, "code": str, "lecturer": str, "parts": list}
PART_KEYS: dict[str, type] = {"name": str, "core": bool, "lessons": list}
EXAMPLES = {str: '"text in quotes"', bool: "true or false", list: "a list"}


@dataclass(frozen=True)
class Part:
    """A run of lessons. The exam is set on those that are `core`."""

    name: str
    core: bool
    lessons: list[Path]


@dataclass(frozen=True)
class Course:
    """`code` and `lecturer` may be empty. Every notebook of the folder is in exactly one of the `parts`."""

    title: str
    code: str
    lecturer: str
    parts: list[Part]

    @property
    def lessons(self) -> list[Path]:
        return [lesson for part in self.parts for lesson in part.lessons]

    @property
    def core(self) -> list[Path]:
        return [lesson for part in self.parts if part.core for lesson in part.lessons]


def _require_keys(table: Any, kinds: dict[str, type], path: Path) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"In {path}, begin each part with a line [[parts]].")
    for key, value in table.items():
        if key not in kinds:
            raise ValueError(f"In {path}, there is no key {key!r} at that place. Use {', '.join(kinds)}.")
        if not isinstance(value, kinds[key]):
            raise ValueError(f"In {path}, {key} must be {EXAMPLES[kinds[key]]}, and not {value!r}.")


def _read_table(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path} is not TOML in UTF-8: {error}") from None
    _require_keys(table, COURSE_KEYS, path)
    for part in table.get("parts", ()):
        _require_keys(part, PART_KEYS, path)
        if not all(isinstance(name, str) for name in part.get("lessons", ())):
            raise ValueError(f'In {path}, write each lesson in quotes, as in "04".')
    return table


def _parts(tables: list[dict[str, Any]], notebooks: list[Path]) -> list[Part]:
    """A lesson that no part lists goes by its number, as 09b follows 09. With no number, it comes last."""
    unplaced, parts = list(notebooks), []
    for table in tables:
        part = Part(table.get("name", ""), table.get("core", False), [])
        for name in table.get("lessons", ()):
            found = [path for path in unplaced if name in (path.name, path.stem, lesson_number(path))]
            part.lessons.extend(found)
            unplaced = [path for path in unplaced if path not in found]
        parts.append(part)
    first, last = Part("", False, []), Part("", False, [])
    for lesson in unplaced:
        earlier = [(path, part) for part in parts for path in part.lessons if path.name < lesson.name]
        if not lesson.name[0].isdigit() or not any(part.lessons for part in parts):
            last.lessons.append(lesson)
        elif earlier:
            path, part = max(earlier, key=lambda pair: pair[0].name)
            part.lessons.insert(part.lessons.index(path) + 1, lesson)
        else:
            first.lessons.append(lesson)
    return [part for part in (first, *parts, last) if part.lessons]


def read_course(source: Path | None = None) -> Course:
    """The course in the folder `source`, by default ours. A key that its file lacks has our value."""
    table = _read_table(lessons.LESSONS / COURSE_FILE)
    if source:
        table |= _read_table(source / COURSE_FILE)
    parts = _parts(table["parts"], find_lessons(source))
    return Course(table["title"], table.get("code", ""), table.get("lecturer", ""), parts)
