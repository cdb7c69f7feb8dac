"""The marks as a CSV, with a row a student and a column an exercise."""

import csv
import os
import re
import warnings
from pathlib import Path
from tempfile import gettempdir, mkstemp

from ...saving import whole_file
from ..marking.marker import Marker
from ..marking.marks import ClassMarks, Status

Row = list[str]


def _as_text(text: str) -> str:
    """An apostrophe goes before anything that a spreadsheet would run, or turn into a number or a date."""
    converted = r"(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d"
    return f"'{text}" if text and (not text[0].isalpha() or re.match(converted, text.lower())) else text


def _as_id(number: str) -> str:
    """A spreadsheet keeps a whole number as it is, up to 15 digits and with no leading zero."""
    return number if re.fullmatch(r"[1-9]\d{0,14}", number) else _as_text(number)


def _as_number(points: float | None) -> str:
    return "" if points is None else f"{points:g}"


def _rows(marks: ClassMarks) -> list[Row]:
    """The header, and then the students."""
    has_ids = any(each.student.id for each in marks.students)
    names = [question.name for question in marks.questions]
    rows = [["student", *(["id"] if has_ids else []), *names, "total", "notes"]]
    for each in marks.students:
        points = [each.marks[name].points for name in names]
        is_open = any(mark.status in (Status.NO_MARK, Status.TO_MARK) for mark in each.marks.values())
        total = None if is_open else sum(filter(None, points))
        ids = [_as_id(each.student.id)] if has_ids else []
        numbers = map(_as_number, [*points, total])
        rows.append([_as_text(each.student.name), *ids, *numbers, _as_text(" | ".join(each.notes))])
    return rows


def _write(rows: list[Row], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as sheet:  # Excel needs the "sig"
        csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows(rows)


def _write_elsewhere(rows: list[Row], out: Path, tag: str) -> Path:
    """Save the rows under a new name beside `out` or, failing that, among the temporary files."""

    def write_in(folder: Path | str) -> Path:
        handle, name = mkstemp(".csv", f"{out.stem}-{tag}-", folder)
        os.close(handle)
        _write(rows, Path(name))
        return Path(name)

    try:
        return write_in(out.parent)
    except OSError:
        return write_in(gettempdir())


def mark_class(marker: Marker, out: Path, timeout: int, jobs: int, overwrite: bool) -> int:
    """Run the marker, write to `out` a row for each student, and return their number."""
    try:
        marker.run(timeout, jobs)
    except BaseException:  # an interrupt too
        if marker.found:
            kept = _write_elsewhere(_rows(marker.marks()), out, "unfinished")
            warnings.warn(f"Marking stopped early. The marks so far are in {kept}.", stacklevel=2)
        raise
    header, *rows = _rows(marker.marks())
    try:
        with whole_file(out, overwrite) as partial:
            _write([header, *rows], partial)
    except OSError as error:
        kept = _write_elsewhere([header, *rows], out, "saved")
        raise OSError(
            f"{str(error).rstrip('.')}. Is it open in a spreadsheet? All the marks are in {kept}."
        ) from error
    if unmarked := sum(not row[header.index("total")] for row in rows):
        warnings.warn(f"Students with no total: {unmarked}. See NO MARK in their notes.", stacklevel=2)
    return len(rows)
