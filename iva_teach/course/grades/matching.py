"""Which row of a gradebook is whose. Where two answers fit, there is none."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass

from ..marking.names import Student
from .platforms import Entry, Export


@dataclass
class Matches:
    """`failures` has the reason for each student who has no entry."""

    entries: dict[Student, Entry]
    failures: dict[Student, str]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _words(name: str) -> tuple[str, ...]:
    """In order of the alphabet, so that "Doe, Jane" is "jane_doe". File names lose quotes and slashes."""
    return tuple(sorted(filter(None, re.split(r"[\s,._()-]+", re.sub(r"['’\"`/]", "", _folded(name))))))


def _names_agree(student: Student, entry: Entry) -> bool:
    """Moodle may put a group before the name of a folder, or "Participant" in its place."""
    ours, theirs = set(_words(student.name)), set(_words(entry.name))
    return ours <= theirs or theirs <= ours or _words(student.name) in map(_words, entry.logins)


def _by_id(export: Export, students: list[Student]) -> dict[Student, list[Entry]]:
    with_id = defaultdict(list)
    for entry in export.entries:
        with_id[_folded(entry.id)].append(entry)
    if export.platform == "blackboard":
        return {student: with_id[_folded(student.name)] for student in students}
    return {student: with_id[_folded(student.id)] for student in students}


def _by_name(export: Export, students: list[Student]) -> dict[Student, list[Entry]]:
    named, with_login = defaultdict(list), defaultdict(list)
    for entry in export.entries:
        named[_words(entry.name)].append(entry)
        for login in entry.logins:
            with_login[_folded(login)].append(entry)
    found = {student: named[_words(student.name)] + with_login[_folded(student.name)] for student in students}
    return {student: list({entry.row: entry for entry in found[student]}.values()) for student in students}


def match(export: Export, layout: str, students: list[Student]) -> Matches:
    """An id means something only on its own platform. There, a name never stands in for it."""
    has_ids = layout == export.platform
    candidates = _by_id(export, students) if has_ids else _by_name(export, students)
    claims = Counter(entry.row for entries in candidates.values() for entry in entries)
    matches = Matches({}, {})
    for student, entries in candidates.items():
        if not entries:
            matches.failures[student] = "no row"
        elif len(entries) > 1:
            matches.failures[student] = f"fits rows {', '.join(str(entry.row) for entry in entries)}"
        elif claims[entries[0].row] > 1:
            matches.failures[student] = f"another student fits row {entries[0].row} too"
        elif has_ids and layout == "moodle" and not _names_agree(student, entries[0]):
            matches.failures[student] = f"that number is {entries[0].name}'s"
        else:
            matches.entries[student] = entries[0]
    return matches
