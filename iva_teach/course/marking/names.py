"""What the name of a file or folder says about whose it is."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

#: The word before the time is "attempt", in the course's language.
BLACKBOARD = re.compile(r"(?P<title_and_name>.+?_.+?)_[^\W\d_]+_\d{4}(-\d\d){5}(?=_|\.txt$|$)")
RECORD = ".iva-teach.json"  # `init` leaves it in a student's folder
RECEIPT = re.compile(rf"submission_metadata\.yml|{BLACKBOARD.pattern}\.txt|{re.escape(RECORD)}")
#: What Colab, Jupyter, Windows, macOS and our own `init` add to the name of a copy.
COPY_MARK = re.compile(r"^(Copy of )+|-Copy\d+| - Copy( \(\d+\))?| copy( \d+)?$|\.revised-[0-9a-f]{6}")
#: What browsers and Canvas add to a name that is taken, whether by the same student or by another.
NUMBER = re.compile(r"( ?\(\d+\)|-\d\d?)+$")
ENDING = re.compile(r"(\.ipynb.*|\.tar\.\w+|\.\w+)$", re.IGNORECASE)


class Student(NamedTuple):
    """`id` is the learning platform's number, and keeps namesakes apart."""

    name: str
    id: str = ""


def words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s_.,()/-]+", normalize("NFC", text).casefold()))


def lesson_pattern(stems: Sequence[str]) -> re.Pattern[str]:
    """Finds a lesson's name, also with spaces for underscores or cut short after its second word."""
    forms = []
    for stem in stems:
        parts = [re.escape(word) for word in words(stem)]
        forms += [r"[\W_]+".join(parts[:count]) for count in range(min(2, len(parts)), len(parts) + 1)]
    longest_first = "|".join(sorted(forms, key=len, reverse=True))
    return re.compile(rf"(?<![^\W\d_])(?:{longest_first})(?![^\W\d_])", re.IGNORECASE)
