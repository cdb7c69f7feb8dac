"""`iva-teach lab`, `init` and `progress`: the student edition."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

LESSONS = "iva-lessons"


def lab(
    arguments: Annotated[list[str] | None, Argument(metavar="[DIR] [JUPYTERLAB OPTIONS]")] = None,
) -> None:
    """Open the course in JupyterLab, first writing it to DIR (./iva-lessons) if it is not there."""
    from ..course.edition import open_lab

    options = list(arguments or ())
    folder = options.pop(0) if options and not options[0].startswith("-") else LESSONS
    open_lab(Path(folder), options)


def init(
    folder: Annotated[Path, Argument(metavar="DIR")],
    source: Annotated[
        Path | None, Option(help="Your lecturer's handout, as a folder or a zip, or your own course.")
    ] = None,
    lesson: Annotated[
        list[str] | None,
        Option(help="Add this lesson, such as 04. A new DIR then has no others. May be repeated."),
    ] = None,
    colab: Annotated[bool | None, Option(help="Add the cell that installs the course on Colab.")] = None,
    solutions: Annotated[
        bool, Option("--solutions", help="Write a lecturer's own copy of the course, with the solutions.")
    ] = False,
) -> None:
    """Write the lessons to DIR, or update them and keep your work. DIR remembers these options."""
    from ..course.edition import write_edition

    for line in write_edition(folder, source, colab, lesson or (), solutions):
        print(line, flush=True)


def progress(
    folder: Annotated[Path, Argument(metavar="DIR", help="Your folder of lessons.")] = Path(LESSONS),
    timeout: Annotated[int, Option(min=1, help="Seconds that one answer or check may take.")] = 15,
) -> None:
    """Check your saved answers in DIR, and show which are done, wrong and untried. It changes no file."""
    from ..course.progress import progress_in, progress_table

    print(progress_table(progress_in(folder, timeout)))
