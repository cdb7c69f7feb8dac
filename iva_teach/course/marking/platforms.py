"""The students that a learning platform has named in its download."""

import re
from collections.abc import Iterator
from os.path import commonprefix

import yaml

from .handed_in import Entry, File, Folder
from .names import BLACKBOARD, Student

PLATFORMS = ("moodle", "brightspace", "blackboard", "gradescope", "canvas")
NAMING = {
    "moodle": r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_",
    "brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- [^-]*\d{4}",
    "canvas": r"(LATE_)?(?P<name>[^_]+(_\D[^_]*)*?)(_LATE|_late)?_(?!20\d\d_\d\d?_)"  # a date is not two ids
    r"(?P<id>[1-9]\d*|(?<=anon_)[^_]+)_([1-9]\d*_|(text|link)\.html$)",
}
Claim = tuple[Student, Entry]


def _named(folder: Folder, platform: str, lesson_name: re.Pattern[str]) -> Iterator[Claim]:
    for entry in folder.entries():
        if not (found := re.match(NAMING[platform], entry.path.name)):
            continue
        lesson = lesson_name.search(entry.path.name)
        if platform == "canvas" and lesson and lesson.start() < found.end():
            continue  # the 10 in ana_123456_10_descent is a lesson's number, and not a file's id
        name = f"anon_{found['id']}" if found["name"] == "anon" else found["name"]
        yield Student(name, found["id"] or ""), entry


def _blackboard(folder: Folder) -> Iterator[Claim]:
    """Title and username may both hold underscores. A receipt's first line has the username in brackets."""
    matches = {entry: found for entry in folder.entries() if (found := BLACKBOARD.match(entry.path.name))}
    title = commonprefix([found["title_and_name"].split("_")[:-1] for found in matches.values()])
    receipts = {file.path.stem: file.receipt for file in folder.files if file.receipt}
    for entry, found in matches.items():
        stated = re.match(r".*\((.+)\)\r?\n", receipts.get(found[0], b"").decode("utf-8", "replace"))
        after_title = found["title_and_name"].split("_", len(title))[-1]
        yield Student(stated[1] if stated else after_title), entry


def _gradescope(folder: Folder) -> Iterator[Claim]:
    entries = {entry.path.name: entry for entry in folder.entries()}
    if isinstance(file := entries.get("submission_metadata.yml"), File):
        try:
            for name, submission in yaml.load(file.receipt or b"", yaml.BaseLoader).items():
                for person in submission[":submitters"]:
                    student = Student(person[":name"], person.get(":sid") or person.get(":email", ""))
                    yield student, entries.get(name, file)
        except (yaml.YAMLError, AttributeError, KeyError, TypeError):
            raise ValueError(f"{file.path} is damaged. Export the submissions again.") from None


def claims_of(platform: str, folder: Folder, lesson_name: re.Pattern[str]) -> list[Claim]:
    """The outermost files and folders that `platform` has named, each with its student."""
    if platform == "blackboard":
        claims = list(_blackboard(folder))
    elif platform == "gradescope":
        claims = list(_gradescope(folder))
    else:
        claims = list(_named(folder, platform, lesson_name))
    for name in sorted(set(folder.folders) - {entry.path.name for _, entry in claims}):
        claims += claims_of(platform, folder.folders[name], lesson_name)
    return claims
