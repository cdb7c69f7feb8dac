"""`iva-teach mark`: from handed-in notebooks to a sheet of marks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..saving import claim_file
from .options import Lessons, Overwrite, Source


def mark(
    handed_in: Annotated[
        Path, Argument(metavar="DIR", help="A folder or zip: a subfolder for each student, or loose files.")
    ],
    out: Annotated[Path, Option(help="The CSV to write.")] = Path("marks.csv"),
    source: Source = None,
    lesson: Lessons = None,
    layout: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="How DIR is laid out, if that is ambiguous: moodle, canvas, blackboard, brightspace, "
            "gradescope, folders, files or one.",
        ),
    ] = None,
    timeout: Annotated[int, Option(min=1, help="Seconds that one cell may take.")] = 60,
    jobs: Annotated[int, Option(help="Notebooks to run at once; -1 is one a core.")] = -1,
    overwrite: Overwrite = False,
) -> None:
    """Mark the notebooks in DIR. This RUNS THE STUDENTS' CODE, with your rights: see docs/marking.md."""
    claim_file(out, overwrite)
    from ..course.grades.sheet import mark_class
    from ..course.marking.marker import Marker

    marker = Marker(handed_in, source, lesson or (), layout)
    print(marker.description, flush=True)
    n_students = mark_class(marker, out, timeout, jobs, overwrite)
    print(f"Wrote {out}. Students: {n_students}.")
