"""A copy of a platform's gradebook, with the final totals filled in."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..marking.marks import ClassMarks, Status
from .matching import match
from .platforms import Export, read_export
from .table import number_in
from .totals import final_total, questions_with
from .wording import as_number, label, listing, printable


@dataclass
class Filled:
    """The new file, its grades by the number of their row, and what to tell the lecturer."""

    data: bytes
    grades: dict[int, str]
    report: list[str]


def _maximum(export: Export) -> float:
    text = export.column.most
    where = f'The maximum of "{printable(export.column.title)}" in {export.table.path} is {text}'
    most = number_in(text)
    if most is None or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        raise ValueError(f"{where}, which can be read in two ways. Write it with no separator of thousands.")
    if most == 0:
        raise ValueError(f"{where}. Give the assignment its points on the platform, and export it again.")
    return most


class Gradebook:
    """Making one refuses all that can be refused, so `marks` need only name the students and questions."""

    def __init__(self, path: Path, column: str | None, marks: ClassMarks) -> None:
        self.export = read_export(path, column)
        self.out = path.with_stem(f"{path.stem}-marked")
        self.most = _maximum(self.export)
        self.our_most = sum(question.most for question in marks.questions)
        if self.our_most == 0:
            raise ValueError("The exercises carry no points, so there is nothing to put in a gradebook.")
        numbers = [self.export.column.most, *(entry.grade for entry in self.export.entries)]
        self.has_decimal_comma = any(re.fullmatch(r"\d+,\d+", number) for number in numbers)
        self.is_by_id = marks.layout == self.export.platform
        self.matches = match(self.export, marks.layout, [marked.student for marked in marks.students])
        if not self.matches.entries:
            raise ValueError(f"No student could be matched to a row of {path}. {self._why_none_match()}")

    def _why_none_match(self) -> str:
        platform = self.export.platform.capitalize()
        if not self.is_by_id:
            return f"Mark {platform}'s own download, or name each student's folder as the gradebook does."
        if platform == "Moodle":
            return "Moodle numbers each assignment's participants afresh: use this assignment's worksheet."
        return "Is it the gradebook of another course, or is the download anonymous?"

    def _as_grade(self, total: float) -> str:
        text = as_number(min(round(total * self.most / self.our_most, 2), self.most))
        return text.replace(".", ",") if self.has_decimal_comma else text

    def _heading(self, n_filled: int) -> list[str]:
        export = self.export
        where = f'"{printable(export.column.title)}" of {export.platform.capitalize()}\'s gradebook'
        lines = [f"Wrote {self.out}. Filled in, under {where}: {n_filled} of {len(export.entries)} rows."]
        if self.most != self.our_most:
            lines.append(f"Totals out of {self.our_most:g} were scaled to its maximum of {self.most:g}.")
        if not self.is_by_id:
            lines.append("Students were matched by name or login, since the download has none of its ids.")
        return lines + [printable(remark) for remark in export.remarks]

    def _unmatched(self) -> list[str]:
        failures = [f"{label(student)}: {reason}" for student, reason in self.matches.failures.items()]
        taken = {entry.row for entry in self.matches.entries.values()}
        others = [
            f"{entry.name} (row {entry.row})" for entry in self.export.entries if entry.row not in taken
        ]
        return [
            *listing("Handed in, but NOT MATCHED to a row", failures),
            *listing("In the gradebook, but matched to no hand-in, and left as they were", others),
        ]

    def fill(self, marks: ClassMarks) -> Filled:
        grades, locked, kept, waiting, lacking = {}, [], [], [], []
        for marked in marks.students:
            entry = self.matches.entries.get(marked.student)
            if entry is None:
                continue
            who, total = label(marked.student), final_total(marked)
            ours = "not final" if total is None else self._as_grade(total)
            if entry.is_locked:
                locked.append(f"{who}: ours is {ours}")
            elif entry.grade:
                kept.append(f"{who}: has {entry.grade}, and ours is {ours}")
            elif total is None:
                waiting.append(who)
            else:
                grades[entry.row] = ours
                if absent := questions_with(marked, Status.ABSENT):
                    lacking.append(f"{who}: {', '.join(absent)}")
        report = [
            *self._heading(len(grades)),
            *listing("Filled in, but out of a maximum that counts exercises which their copy lacks", lacking),
            *listing("Kept, since the cell is not empty", kept),
            *listing("Left alone, since the platform lets no grade be set", locked),
            *listing("Left empty, since the total is not final", waiting),
            *self._unmatched(),
        ]
        return Filled(self.export.table.with_cells(self.export.column.position, grades), grades, report)

    def would_lose_a_grade(self, filled: Filled) -> bool:
        """Whether an earlier run's copy has a grade that `filled` lacks. A person may have typed it."""
        if not self.out.exists():
            return False
        try:
            earlier = read_export(self.out, self.export.column.heading)
        except ValueError:
            return True
        grades = {entry.id: filled.grades.get(entry.row, entry.grade) for entry in self.export.entries}
        return any(entry.grade not in ("", grades.get(entry.id)) for entry in earlier.entries)
