"""What the name of a file or folder says about whose it is."""

import re
import unicodedata
from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple

CANVAS = re.compile(
    r"(?P<name>[^_]+)(_LATE|_late)?_(?!20\d\d_\d\d?_)(?P<id>[1-9]\d*)_([1-9]\d*_|(text|link)\.html$)"
)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
BLACKBOARD = re.compile(r"(?P<assignment_and_name>.+_.+?)_attempt_\d{4}(-\d\d){5}")
#: What Jupyter, Colab, browsers, Windows, macOS and our own `init` add to the name of a copy.
COPY_MARK = re.compile(r"^Copy of |( ?\(\d+\)|-Copy\d+| (- )?[Cc]opy( \d+)?|\.revised-[0-9a-f]{6})$")
ENDING = re.compile(r"(\.ipynb.*|\.tar\.\w+|\.\w+)$", re.IGNORECASE)
#: A word that tells one version or piece of work from another, and not one person from another.
VERSION_WORD = re.compile(
    r"(old|new|final|first|second|last|latest|draft|backup|copy|attempt|try|version|v|fixed|corrected|late"
    r"|untitled|my|mine|work|solved|solution|answer|submission|resubmission|notebook|week|hw|homework"
    r"|assignment|lesson|lab|part|exercise|iva)s?\d{0,2}"
)


class Student(NamedTuple):
    """`id` is the learning platform's number, and keeps namesakes apart."""

    name: str
    id: str = ""


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold())


def names_nobody(text: str) -> bool:
    """Whether `text` is empty, or like "final", "week 2" or "old_v3"."""
    others = [word for word in words(text) if not VERSION_WORD.fullmatch(word)]
    if len(others) == len(words(text)):
        return not others
    return all(word.isdigit() and len(word) <= 2 for word in others)


def _blackboard_user(name: str, neighbours: Sequence[str]) -> str | None:
    """Both the assignment and the user may hold underscores. The assignment is what the class shares."""
    if not (found := BLACKBOARD.match(name)):
        return None
    parts = found["assignment_and_name"].split("_")
    others = [other[1].split("_") for other in map(BLACKBOARD.match, neighbours) if other]
    shared = commonprefix([other[:-1] for other in others if other[0] == parts[0]])
    return "_".join(parts[len(shared) :])


def on_platform(name: str, neighbours: Sequence[str]) -> Student | None:
    """The student of a name that Blackboard, Moodle or Canvas gave. `neighbours` are all its folder's."""
    if user := _blackboard_user(name, neighbours):
        return Student(user)
    found = MOODLE.match(name) or CANVAS.match(name)
    if found and not names_nobody(found["name"]):
        return Student(unicodedata.normalize("NFC", found["name"]), found["id"])
    return None


def without_ending(file_name: str) -> str:
    """A file's name, less its ending and the marks of copying: "Copy of a (1).ipynb" gives "a"."""
    stem = ENDING.sub("", file_name)
    while COPY_MARK.search(stem):
        stem = COPY_MARK.sub("", stem)
    return stem


def lesson_pattern(stems: Sequence[str]) -> re.Pattern[str]:
    """Finds a lesson's name, also with spaces for underscores or cut short after its second word."""
    forms = []
    for stem in stems:
        parts = [re.escape(word) for word in words(stem)]
        forms += [r"[\W_]".join(parts[:count]) for count in range(min(2, len(parts)), len(parts) + 1)]
    longest_first = "|".join(sorted(forms, key=len, reverse=True))
    return re.compile(rf"(?<![^\W\d_])(?:{longest_first})(?![^\W\d_])", re.IGNORECASE)


def around_lesson(stem: str, lessons: re.Pattern[str]) -> tuple[str, str]:
    """What stands before and after the lesson's name, where that may name somebody.

    With no lesson's name in it, all of `stem` counts as after.
    """
    stem = unicodedata.normalize("NFC", stem)
    before, after = ("", stem)
    if found := list(lessons.finditer(stem)):
        last = found[-1]
        before = stem[: last.start()].strip(" _-.")
        after = re.sub(r"-\d\d?$", "", stem[last.end() :]).strip(" _-.")  # Canvas numbers a second upload
    return ("" if names_nobody(before) else before), ("" if names_nobody(after) else after)
