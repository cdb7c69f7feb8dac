"""`iva-teach notes`, `sheet` and `exam`: the course on paper."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..saving import claim_file, whole_file
from .extras import require_extra
from .options import Lessons, Overwrite, Solutions, Source

Out = Annotated[Path | None, Option(help="The PDF to write. By default it is named after what it holds.")]
Seed = Annotated[
    int, Option(help="Chooses the numbers. Anyone with the package and this seed can print the solutions.")
]
WorkedSolutions = Annotated[bool, Option("--solutions", help="Print the worked solutions and the marks.")]


def _write(make: Callable[[], bytes], out: Path | None, name: str, solutions: bool, overwrite: bool) -> None:
    out = out or Path(f"{name}-solutions.pdf" if solutions else f"{name}.pdf")
    if out.suffix.lower() != ".pdf":
        raise ValueError(f"--out must name a PDF, such as {name}.pdf, and not {out}.")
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

    _write(lambda: make_notes(source, lesson or (), solutions), out, "notes", solutions, overwrite)


def sheet(
    lesson: Annotated[str, Argument(help="A lesson's number, such as 07.")],
    seed: Seed,
    out: Out = None,
    source: Source = None,
    solutions: WorkedSolutions = False,
    overwrite: Overwrite = False,
) -> None:
    """Write a lesson's pen-and-paper problems as a PDF."""
    require_extra("pdf")
    from ..course.publishing.sheets import sheet as make_sheet

    _write(lambda: make_sheet(lesson, seed, solutions, source), out, f"sheet-{lesson}", solutions, overwrite)


def exam(
    seed: Seed,
    out: Out = None,
    source: Source = None,
    solutions: WorkedSolutions = False,
    overwrite: Overwrite = False,
) -> None:
    """Write a two-hour paper on the core, with a formula sheet, as a PDF."""
    require_extra("pdf")
    from ..course.publishing.sheets import exam as make_exam

    _write(lambda: make_exam(seed, solutions, source), out, "exam", solutions, overwrite)
