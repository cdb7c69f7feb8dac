"""Where the students, the grades and the maximum are, in the export of Moodle, Canvas or Blackboard."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from .table import Row, Table, number_in, readings
from .wording import printable

#: "Participant 123", in any language.
MOODLE_PARTICIPANT = re.compile(r"(?P<word>[^\W\d][^\d,;\t]*)(?P<id>\d+)")
#: "Homework 1 (4711)"
CANVAS_HEADING = re.compile(r"(?P<title>.+) \(\d+\)")
#: "Homework 1 [Total Pts: 10 Score] |4711", in any language. A calculated column has "up to 10".
BLACKBOARD_HEADING = re.compile(
    r"(?P<title>.+?) *\[(?P<words>[^\[\]:]+): *(?P<most>\d[\d.,]*) *(?P<shown_as>[^\[\]]*)\] *\|\d+"
)
BLACKBOARD_UNGRADED = ("needs grading", "needs marking")


@dataclass(frozen=True)
class Entry:
    """A student's row. `id` is what the platform also puts in the names of the files that they hand in.

    `logins` are their usernames, addresses and student numbers. `grade` is "" if they have none.
    """

    row: int
    name: str
    id: str
    logins: list[str]
    grade: str
    is_locked: bool = False


class Column(NamedTuple):
    position: int
    heading: str
    title: str
    most: str


@dataclass(frozen=True)
class Export:
    """`platform` is named as the layout of its downloads is. `remarks` say what could not be read."""

    platform: str
    table: Table
    column: Column
    entries: list[Entry]
    remarks: list[str] = field(default_factory=list)


def _choose(columns: list[Column], wanted: str | None, path: Path) -> Column:
    if not columns:
        raise ValueError(f"{path} has no column that takes points. Make the assignment, and export again.")
    chosen = columns
    if wanted is not None:
        name = wanted.strip().casefold()
        chosen = [
            column for column in columns if name in (column.heading.casefold(), column.title.casefold())
        ]
    if len(chosen) == 1:
        return chosen[0]
    titles = [column.title for column in columns]
    names = [column.title if titles.count(column.title) == 1 else column.heading for column in columns]
    fault = (
        "has several columns that could take the marks" if chosen else f'has no column "{wanted}" for points'
    )
    listed = ", ".join(f'"{name}"' for name in names)
    raise ValueError(f"{path} {fault}. Give --column one of: {listed}.")


def _cells_under(header: Row, row: Row, *headings: str) -> list[str]:
    columns = [header.column_of(heading) for heading in headings]
    return [row[column] for column in columns if column is not None]


def _canvas(table: Table, header: Row, wanted: str | None) -> Export | None:
    """Canvas translates none of the headings that are read here."""
    ids = header.column_of("ID")
    has_names = header.column_of("Student") is not None or header.column_of("LastName") is not None
    if ids is None or not has_names or header.column_of("Section") is None:
        return None
    rows = table.below(header)
    possible = next((row for row in rows if "points possible" in map(str.casefold, row.cells)), None)
    if possible is None:
        raise ValueError(f'{table.path} has lost its row "Points Possible". Export it from Canvas again.')
    columns = [
        Column(position, heading, found["title"], possible[position])
        for position, heading in enumerate(header.cells)
        if (found := CANVAS_HEADING.fullmatch(heading)) and re.match(r"\d", possible[position])
    ]
    column = _choose(columns, wanted, table.path)
    entries = [
        Entry(
            row.number,
            name=", ".join(_cells_under(header, row, "Student", "LastName", "FirstName")),
            id=row[ids],
            logins=_cells_under(header, row, "SIS User ID", "SIS Login ID"),
            grade=row[column.position],
            is_locked=row[column.position] == "N/A",  # not assigned to them, or still anonymous
        )
        for row in rows
        if row[ids]
    ]
    return Export("canvas", table, column, entries)


def _blackboard(table: Table, header: Row, wanted: str | None) -> Export | None:
    headings = {
        position: found
        for position, heading in enumerate(header.cells)
        if (found := BLACKBOARD_HEADING.fullmatch(heading))
    }
    if not headings or (header.column_of("Username") is None and min(headings) < 3):
        return None
    columns = [
        Column(position, found[0], found["title"], found["most"]) for position, found in headings.items()
    ]
    column = _choose(columns, wanted, table.path)
    heading, remarks = headings[column.position], []
    if heading["words"].casefold() != "total pts":
        remarks.append(f'The column is shown as "{heading["shown_as"]}". Check that this means points.')
    elif heading["shown_as"].casefold() not in ("score", ""):
        raise ValueError(
            f'"{column.title}" in {table.path} is shown as {heading["shown_as"]}, and not in points. '
            "In Blackboard, set its primary display to Score, and download it again."
        )
    # In any language, these are the first four columns of a download.
    last, first, username, student_id = (
        usual if (found_at := header.column_of(english)) is None else found_at
        for usual, english in enumerate(("Last Name", "First Name", "Username", "Student ID"))
    )
    entries = [
        Entry(
            row.number,
            name=f"{row[first]} {row[last]}",
            id=row[username],
            logins=[row[username]] if student_id in headings else [row[username], row[student_id]],
            grade="" if row[column.position].casefold() in BLACKBOARD_UNGRADED else row[column.position],
        )
        for row in table.below(header)
        if row[username]
    ]
    return Export("blackboard", table, column, entries, remarks)


def _moodle_header(table: Table) -> Row | None:
    """Moodle translates every heading. In any language, the participants start in the row below them."""
    rows = [row for row in table.rows if len(row.fields) > 3 and sum(map(bool, row.cells)) > 1]
    for header, first in pairwise(rows):
        if MOODLE_PARTICIPANT.fullmatch(first[header.column_of("Identifier") or 0]):
            return header
    return None


def _moodle_columns(path: Path, header: Row, rows: list[Row]) -> list[Column]:
    grades, maxima = header.column_of("Grade"), header.column_of("Maximum grade")
    if grades is not None and maxima is not None:
        for row in rows:
            if number_in(row[maxima]) is None or number_in(row[maxima]) != number_in(rows[0][maxima]):
                raise ValueError(
                    f'{path}, row {row.number}, has "{printable(row[maxima])}" under "{header[maxima]}". '
                    "That must be the same number in every row: download the worksheet again."
                )
        return [Column(grades, header[grades], header[grades], rows[0][maxima])]
    # In another language, the grades stand just before a column that has the same number in each row.
    columns = []
    for position, heading in enumerate(header.cells):
        following = {number_in(row[position + 1]) for row in rows}
        holds_numbers = all(not row[position] or number_in(row[position]) is not None for row in rows)
        if holds_numbers and len(following) == 1 and None not in following and grades in (None, position):
            columns.append(Column(position, heading, heading, rows[0][position + 1]))
    return columns


def _moodle(table: Table, wanted: str | None) -> Export | None:
    header = _moodle_header(table)
    if header is None:
        return None
    ids = header.column_of("Identifier") or 0
    participants = [
        (row, found) for row in table.below(header) if (found := MOODLE_PARTICIPANT.fullmatch(row[ids]))
    ]
    columns = _moodle_columns(table.path, header, [row for row, _ in participants])
    if not columns:
        raise ValueError(
            f"{table.path} has no column of grades with one maximum beside it. If the assignment uses a "
            "scale, set its grade type to Point in Moodle. Then download the grading worksheet again."
        )
    column = _choose(columns, wanted, table.path)
    names = header.column_of("Full name")
    if names is None:  # translated, or anonymous
        names = ids if header[ids + 1].casefold() == "status" else ids + 1
    can_change, remarks = header.column_of("Grade can be changed"), []
    if can_change is None:
        remarks.append("Locked grades are told only in an English worksheet. Moodle skips them on upload.")
    entries = [
        Entry(
            row.number,
            name=row[names],
            id=found["id"],
            logins=[row[ids], found["word"].strip(), *row.cells[names + 1 : column.position]],
            grade=row[column.position],
            is_locked=can_change is not None and row[can_change].casefold() == "no",
        )
        for row, found in participants
    ]
    return Export("moodle", table, column, entries, remarks)


def read_export(path: Path, column: str | None) -> Export:
    tables = list(readings(path))
    for table in tables:
        for header in table.rows:
            if export := _canvas(table, header, column) or _blackboard(table, header, column):
                return export
    for table in tables:
        if export := _moodle(table, column):
            return export
    raise ValueError(
        f"{path} is not Moodle's grading worksheet, nor Canvas's or Blackboard's gradebook with a column for "
        "points. Download it again, and keep its headings and the order of its columns."
    )
