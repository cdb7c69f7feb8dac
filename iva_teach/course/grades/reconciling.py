"""Putting the typed marks of earlier sheets together with what this run found."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...saving import is_among
from ..marking.marks import ClassMarks
from .keys import HEADING
from .typed import TypedSheet
from .wording import listing


@dataclass
class Reconciled:
    """The `marks`, typed ones too. `keep_sheet` says that replacing the old sheet would lose something."""

    marks: ClassMarks
    keep_sheet: bool = False
    unused: list[str] = field(default_factory=list)
    unsure: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)

    @property
    def report(self) -> list[str]:
        return [
            *listing("Typed marks that were NOT USED", self.unused),
            *listing(
                f'Taken as typed, though with no "{HEADING}" they may be an earlier run\'s', self.unsure
            ),
            *listing("Checks whose marks differ from the sheet's, and can't be typed over", self.changed),
        ]

    def read_written(self, path: Path, found: ClassMarks, is_output: bool) -> None:
        """Take the marks of a sheet that was asked for. One that `is_output` stays if it holds more."""
        try:
            sheet = TypedSheet(path, found)
        except (ValueError, OSError) as error:  # it has changed since the run began
            self.unused.append(str(error))
            if is_output and path.is_file():
                self.keep_sheet = True
            return
        outcome, changed = sheet.give_marks(self.marks), sheet.changed_checks()
        self.unused += outcome.unused + sheet.missing_columns()
        self.unsure += outcome.unsure
        self.changed += changed
        if is_output and (outcome.unused or changed or sheet.holds_more()):
            self.keep_sheet = True

    def read_replaced(self, path: Path, found: ClassMarks) -> None:
        """Take the marks typed into a sheet that is to be replaced. It stays if any is left there."""
        try:
            sheet = TypedSheet(path, found, is_asked_for=False)
        except (ValueError, OSError):
            self.keep_sheet = any(question.is_written for question in found.questions)
            return
        outcome = sheet.give_marks(self.marks)
        self.unused += outcome.unused
        self.keep_sheet = bool(outcome.unused)


def reconcile(found: ClassMarks, written: Sequence[Path], out: Path) -> Reconciled:
    """Where two sheets give a mark, the first counts, and `out` comes last unless it is among `written`."""
    students = [replace(marked, marks=dict(marked.marks)) for marked in found.students]
    result = Reconciled(replace(found, students=students))
    for path in written:
        result.read_written(path, found, is_output=is_among(out, [path]))
    if out.is_file() and not is_among(out, written):
        result.read_replaced(out, found)
    return result
