"""The `iva-teach` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from .course import commands as course

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.add_typer(course.app)


@app.callback()
def commands() -> None:
    """Learn, teach and run independent vector analysis."""


@app.command()
def separate(files: Annotated[list[Path], typer.Argument()]) -> None:
    """Separate a recording."""


@app.command()
def replicate(
    out: Annotated[Path, typer.Option(help="Folder for the CSVs and figures.")] = Path("replication"),
    speech: Annotated[Path | None, typer.Option(help="Clean speech, one subfolder a talker.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="A few mixtures only.")] = False,
    jobs: Annotated[int, typer.Option(help="Processes to run; -1 is one a core.")] = -1,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace earlier results.")] = False,
) -> None:
    """Run the experiments of both papers, and write a CSV and a figure for each."""
    from .views.replication import replicate_and_plot

    replicate_and_plot(out, speech=speech, quick=quick, jobs=jobs, overwrite=overwrite)


def main() -> None:
    """Run the command. A fault in the input ends it with one line and no traceback."""
    try:
        app()
    except (ValueError, OSError) as error:
        sys.exit(f"iva-teach: {error}")
