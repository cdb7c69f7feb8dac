"""The options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Option

Source = Annotated[Path | None, Option(help="Your own course, a folder of notebooks, in place of ours.")]
Lessons = Annotated[list[str] | None, Option(help="Only this lesson, such as 04. May be repeated.")]
Solutions = Annotated[bool, Option("--solutions", help="Show the exercises' solutions.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace earlier results.")]
