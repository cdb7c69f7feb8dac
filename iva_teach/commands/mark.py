"""`iva-teach mark`: from handed-in notebooks to marks, feedback and a filled gradebook."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..saving import claim_file
from .extras import require_extra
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
    gradebook: Annotated[
        Path | None,
        Option(metavar="FILE", help="An export from Moodle, Canvas or Blackboard. A copy gets the totals."),
    ] = None,
    column: Annotated[
        str | None, Option(metavar="NAME", help="The gradebook's column to fill, if it has several.")
    ] = None,
    feedback: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write a page of feedback for each student here.")
    ] = None,
    written: Annotated[
        list[Path] | None,
        Option(metavar="CSV", help="An earlier sheet, with the marks that you typed. May be repeated."),
    ] = None,
    timeout: Annotated[int, Option(min=1, help="Seconds that one cell may take.")] = 60,
    jobs: Annotated[int, Option(help="Notebooks to run at once; -1 is one a core.")] = -1,
    overwrite: Overwrite = False,
) -> None:
    """Mark the notebooks in DIR. This RUNS THE STUDENTS' CODE, with your rights: see docs/marking.md."""
    claim_file(out, overwrite or bool(written))  # before a large download is read
    from ..course.grades.results import Results, Wanted
    from ..course.marking.marker import Marker

    marker = Marker(handed_in, source, lesson or (), layout)
    print(marker.description, flush=True)
    wanted = Wanted(out, gradebook, column, feedback, written or (), overwrite)
    results = Results(wanted, handed_in, marker.marks())
    if feedback or results.has_written:
        require_extra("mark")
    try:
        marker.run(timeout, jobs)
    except BaseException:  # an interrupt too
        results.save_unfinished(marker.marks())
        raise
    results.save(marker.marks())
