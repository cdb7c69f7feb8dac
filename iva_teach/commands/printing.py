"""`iva-teach notes`, `sheet` and `exam`: the course on paper."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..saving import claim_file, whole_file
from .extras import require_extra
from .options import Lessons, Overwrite, Solutions, Source

Out = Annotated[Path | None, Option(help="The PDF to write. By default it is named after what it holds.")]
Seed = Annotated[
    int, Option(help="Chooses what is asked. Anyone with the package and this seed can print the solutions.")
]
WorkedSolutions = Annotated[bool, Option("--solutions", help="Print the worked solutions and the marks.")]
PaperOut = Annotated[
    Path | None,
    Option(help="The .pdf to write, or a .docx to edit. By default, a PDF named after what it holds."),
]
Resit = Annotated[bool, Option("--resit", help="A paper that shares no question with this seed's first.")]
TestedLessons = Annotated[
    list[str] | None, Option(help="Set a shorter test. Repeat it for each lesson that the class has had.")
]
PAPER_SUFFIXES = (".pdf", ".docx")


def _named(out: Path | None, name: str, solutions: bool, suffixes: Sequence[str] = (".pdf",)) -> Path:
    out = out or Path(f"{name}-solutions.pdf" if solutions else f"{name}.pdf")
    if out.suffix.lower() not in suffixes:
        raise ValueError(
            f"--out must name a {' or '.join(suffixes)} file, such as {name}.pdf, and not {out}."
        )
    return out


def _write(make: Callable[[], bytes], out: Path, overwrite: bool) -> None:
    claim_file(out, overwrite)
    content = make()
    with whole_file(out, overwrite) as partial:
        partial.write_bytes(content)
    print(f"Wrote {out}.")


def notes(
    out: Out = None,
    lesson: Lessons = None,
    source: Source = None,
    solutions: Solutions = False,
    overwrite: Overwrite = False,
) -> None:
    """Run the lessons, and set them as a book: one PDF."""
    require_extra("pdf")
    from ..course.publishing.notes import notes as make_notes

    _write(lambda: make_notes(source, lesson or (), solutions), _named(out, "notes", solutions), overwrite)


def sheet(
    lesson: Annotated[str, Argument(help="A lesson's number, such as 07.")],
    seed: Seed,
    out: PaperOut = None,
    source: Source = None,
    solutions: WorkedSolutions = False,
    overwrite: Overwrite = False,
) -> None:
    """Write a lesson's pen-and-paper problems, as a PDF or a Word file."""
    require_extra("pdf")
    from ..course.publishing.sheets import sheet as make_sheet

    path = _named(out, f"sheet-{lesson}", solutions, PAPER_SUFFIXES)
    _write(lambda: make_sheet(lesson, seed, solutions, source, path.suffix.lower()), path, overwrite)


def exam(
    seed: Seed,
    resit: Resit = False,
    lesson: TestedLessons = None,
    out: PaperOut = None,
    source: Source = None,
    solutions: WorkedSolutions = False,
    overwrite: Overwrite = False,
) -> None:
    """Write a two-hour paper on the core, or a shorter test, as a PDF or a Word file."""
    require_extra("pdf")
    from ..course.publishing.exam_paper import exam as make_exam

    name = "test" if lesson else "resit" if resit else "exam"
    path = _named(out, name, solutions, PAPER_SUFFIXES)
    suffix = path.suffix.lower()
    _write(lambda: make_exam(seed, solutions, source, resit, lesson or (), suffix), path, overwrite)
