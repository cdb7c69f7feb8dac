"""The `iva-teach` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def commands() -> None:
    """Learn, teach and run independent vector analysis."""


@app.command()
def separate(files: Annotated[list[Path], typer.Argument()]) -> None:
    """Separate a recording."""


def main() -> None:
    """Run the command. A fault in the input ends it with one line and no traceback."""
    try:
        app()
    except (ValueError, OSError) as error:
        sys.exit(f"iva-teach: {error}")
