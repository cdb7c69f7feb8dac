"""Names, points and lists, as the lecturer reads them in a terminal."""

from collections.abc import Sequence

from ..marking.names import Student


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def as_number(points: float | None) -> str:
    return "" if points is None else f"{points:g}"


def label(student: Student) -> str:
    return f"{student.name} ({student.id})" if student.id else student.name


def listing(heading: str, items: Sequence[str]) -> list[str]:
    """A heading with its count, and a line for each item. With no items, there are no lines."""
    if not items:
        return []
    return [f"{heading}: {len(items)}", *(f"  {printable(item)}" for item in items)]
