"""A CSV or tab-separated file, in which one cell can change while every other byte stays as it was."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bs4 import UnicodeDammit

DELIMITERS = ",;\t"
QUOTED = r'"(?:[^"]++|"")*+"'


@dataclass(frozen=True)
class Row:
    """`number` counts from 1, as a spreadsheet does. `fields` and `ending` are as in the file."""

    number: int
    fields: list[str]
    ending: str

    def __getitem__(self, column: int) -> str:
        """A cell's text, with no quotes or padding. A short row ends in empty cells."""
        text = self.fields[column].strip() if column < len(self.fields) else ""
        if re.fullmatch(QUOTED, text):
            return text[1:-1].replace('""', '"').strip()
        return text

    @cached_property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.fields))]

    def column_of(self, heading: str) -> int | None:
        """Capitals count only where they tell two headings apart."""
        if heading in self.cells:
            return self.cells.index(heading)
        headings = [cell.casefold() for cell in self.cells]
        return headings.index(heading.casefold()) if heading.casefold() in headings else None


@dataclass(frozen=True)
class Table:
    path: Path
    rows: list[Row]
    delimiter: str
    encoding: str
    byte_order_mark: bytes

    def below(self, header: Row) -> list[Row]:
        """The rows under `header` that hold anything."""
        return [row for row in self.rows[header.number :] if any(row.cells)]

    def with_cells(self, column: int, texts: Mapping[int, str]) -> bytes:
        """The file, with new `texts` in one column. They are keyed by the row's number."""
        lines = []
        for row in self.rows:
            fields = list(row.fields)
            if row.number in texts:
                fields += [""] * (column + 1 - len(fields))
                text = texts[row.number]
                needs_quotes = self.delimiter in text or fields[column].startswith('"')
                fields[column] = f'"{text}"' if needs_quotes else text
            lines.append(self.delimiter.join(fields) + row.ending)
        return self.byte_order_mark + "".join(lines).encode(self.encoding)


def _rows(text: str, delimiter: str) -> list[Row]:
    """The `csv` module would forget how each field was quoted."""
    pattern = rf"((?: *{QUOTED})?[^{delimiter}\r\n]*)({delimiter}|\r*\n|\r|\Z)"
    rows: list[Row] = []
    fields = []
    for found in re.finditer(pattern, text):
        fields.append(found[1])
        if found[2] != delimiter:
            rows.append(Row(len(rows) + 1, fields, found[2]))
            fields = []
    return rows


def readings(path: Path) -> Iterator[Table]:
    """The file as split by each delimiter. The right one is that in which the caller finds its header."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}.")
    data = path.read_bytes()
    if not data:
        raise ValueError(f"{path} is empty.")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if "\0" in text or decoded.contains_replacement_characters:
        raise ValueError(f"{path} is not a text file. In your spreadsheet, save it as CSV UTF-8.")
    byte_order_mark = data.removesuffix(text.encode(encoding))
    for delimiter in DELIMITERS:
        yield Table(path, _rows(text, delimiter), delimiter, encoding, byte_order_mark)


def number_in(text: str) -> float | None:
    """The value of a cell such as 7, 7.5 or 7,5. Anything else, a negative number too, gives None."""
    if re.fullmatch(r"\+?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]\d\d)?", text):
        return float(text.replace(",", "."))
    return None
