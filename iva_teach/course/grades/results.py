"""Every file that marking writes: claimed before a notebook runs, and written so that no mark is lost."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir, mkstemp

from ...saving import claim_file, claim_folder, is_among, whole_file
from ..marking.marks import ClassMarks, Status
from .gradebook import Gradebook
from .pages import feedback_page, feedback_paths, written_page
from .reconciling import Reconciled, reconcile
from .sheet import sheet
from .summary import summary
from .totals import questions_with
from .typed import TypedSheet
from .wording import listing


@dataclass(frozen=True)
class Wanted:
    """The options of `iva-teach mark` that name its results."""

    out: Path
    gradebook: Path | None = None
    column: str | None = None
    feedback: Path | None = None
    written: Sequence[Path] = ()
    overwrite: bool = False


def _write(path: Path, data: bytes, overwrite: bool) -> None:
    with whole_file(path, overwrite) as partial:
        partial.write_bytes(data)


def _write_beside(path: Path, tag: str, data: bytes) -> Path:
    """Save under a new name beside `path` or, failing that, among the temporary files."""

    def write_in(folder: Path | str) -> Path:
        handle, name = mkstemp(path.suffix, f"{path.stem}-{tag}-", folder)
        with os.fdopen(handle, "wb") as file:
            file.write(data)
        return Path(name)

    try:
        return write_in(path.parent)
    except OSError:
        return write_in(gettempdir())


class Results:
    """Making one refuses all that can be refused. `unmarked` are the marks before any notebook has run."""

    def __init__(self, wanted: Wanted, handed_in: Path, unmarked: ClassMarks) -> None:
        self.wanted, self.unmarked, out = wanted, unmarked, wanted.out
        if wanted.column is not None and wanted.gradebook is None:
            raise ValueError("--column names a column of a gradebook. Give --gradebook too.")
        for path in wanted.written:
            TypedSheet(path, unmarked).refuse_faults()
        self.gradebook = Gradebook(wanted.gradebook, wanted.column, unmarked) if wanted.gradebook else None
        self.has_written = any(question.is_written for question in unmarked.questions)
        self.written_page = out.with_name(f"{out.stem}-written.html")
        # Reading a sheet back into itself continues the run that wrote it, and its other files.
        self.overwrite = wanted.overwrite or is_among(out, wanted.written)
        self._claim(handed_in)

    def _claim(self, handed_in: Path) -> None:
        wanted = self.wanted
        inputs = [handed_in, wanted.gradebook] if wanted.gradebook else [handed_in]
        claim_file(wanted.out, self.overwrite, inputs)
        if self.has_written:
            claim_file(self.written_page, self.overwrite, inputs)
        if self.gradebook:
            if self.gradebook.out.resolve() == wanted.out.resolve():
                raise ValueError(f"{wanted.out} is where the gradebook's copy goes. Give another --out.")
            claim_file(self.gradebook.out, self.overwrite, [*inputs, *wanted.written])
        if folder := wanted.feedback:
            if folder.resolve().is_relative_to(handed_in.resolve()):
                raise ValueError(
                    f"{folder} would lie among the hand-ins. Give --feedback a folder elsewhere."
                )
            self._claim_feedback(folder)

    def _claim_feedback(self, folder: Path) -> None:
        """The whole folder is zipped and sent to students, so nothing of the lecturer's may go there."""
        private = [self.wanted.out, self.gradebook.out] if self.gradebook else [self.wanted.out]
        for path in private:
            if path.resolve().is_relative_to(folder.resolve()):
                raise ValueError(f"{folder} would hold {path}, too. Give --feedback a folder of its own.")
        pages = [folder / path for path in feedback_paths(self.unmarked).values()]
        claim_folder(folder, pages, self.overwrite)

    def _reconcile(self, found: ClassMarks) -> Reconciled:
        """The sheets are read afresh, since the lecturer may have typed on while the notebooks ran."""
        return reconcile(found, self.wanted.written, self.wanted.out)

    def save_unfinished(self, found: ClassMarks) -> None:
        if found != self.unmarked:
            data = sheet(found, self._reconcile(found).marks)
            kept = _write_beside(self.wanted.out, "unfinished", data)
            warnings.warn(f"Marking stopped early. The marks so far are in {kept}.", stacklevel=2)

    def _save_sheet(self, found: ClassMarks, result: Reconciled) -> list[str]:
        out, data = self.wanted.out, sheet(found, result.marks)
        lines = [f"Wrote {out}. Students: {len(found.students)}.", *result.report]
        try:
            if result.keep_sheet:
                kept = _write_beside(out, "earlier", out.read_bytes())
                lines.append(f"The earlier sheet holds more than the new one, so it is kept whole as {kept}.")
            _write(out, data, self.overwrite)
        except OSError as error:
            saved = _write_beside(out, "saved", data)
            raise OSError(
                f"{str(error).rstrip('.')}. Is it open in a spreadsheet? All the marks are in {saved}."
            ) from error
        return lines

    def _save_written_page(self, marks: ClassMarks) -> list[str]:
        out = self.wanted.out
        _write(self.written_page, written_page(marks, out.name), self.overwrite)
        lines = [f"Wrote {self.written_page}, with the written answers."]
        if waiting := sum(len(questions_with(marked, Status.TO_MARK)) for marked in marks.students):
            lines.append(
                f"Marks still to give: {waiting}. Type them into {out}, and run again with --written {out}."
            )
        return lines

    def _save_feedback(self, folder: Path, marks: ClassMarks) -> list[str]:
        paths = feedback_paths(marks)
        for marked in marks.students:
            _write(folder / paths[marked.student], feedback_page(marks, marked), self.overwrite)
        lines = [f"Wrote a page for each student in {folder}."]
        if marks.layout == "moodle":
            lines.append(
                'Zip that folder, and give it to Moodle\'s "Upload multiple feedback files in a zip".'
            )
        ours = {path.parts[0] for path in paths.values()}
        others = sorted(path.name for path in folder.glob("[!.]*") if path.name not in ours)
        return lines + listing("Also in that folder, and not from this run", others)

    def _save_gradebook(self, gradebook: Gradebook, marks: ClassMarks) -> list[str]:
        filled = gradebook.fill(marks)
        lines = list(filled.report)
        if gradebook.would_lose_a_grade(filled):
            kept = _write_beside(gradebook.out, "earlier", gradebook.out.read_bytes())
            lines.append(f"The earlier copy has other grades, so it is kept whole as {kept}.")
        _write(gradebook.out, filled.data, self.overwrite)
        return lines

    def save(self, found: ClassMarks) -> None:
        """The sheet comes first, so a later fault loses no mark."""
        result = self._reconcile(found)
        marks = result.marks
        print(*self._save_sheet(found, result), sep="\n")
        if unmarked := sum(bool(questions_with(marked, Status.NO_MARK)) for marked in marks.students):
            warnings.warn(f"Students with no total: {unmarked}. See NO MARK in their notes.", stacklevel=2)
        if self.has_written:
            print(*self._save_written_page(marks), sep="\n")
        if self.wanted.feedback:
            print(*self._save_feedback(self.wanted.feedback, marks), sep="\n")
        if self.gradebook:
            print(*self._save_gradebook(self.gradebook, marks), sep="\n")
        print("", *summary(marks), sep="\n")
