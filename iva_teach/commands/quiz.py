"""`iva-teach quiz`: the concept questions, for Moodle or Canvas."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..saving import claim_file, whole_file
from .extras import require_extra
from .options import Overwrite, Source


def quiz(
    out: Annotated[Path, Option(help="The file to write: NAME.xml for Moodle, or NAME.zip for Canvas.")],
    lessons: Annotated[
        list[str] | None, Argument(help="Lessons' numbers, such as 07. By default, all that have questions.")
    ] = None,
    source: Source = None,
    overwrite: Overwrite = False,
) -> None:
    """Write lessons' concept questions, with their feedback, as Moodle XML or as QTI for Canvas."""
    require_extra("site")
    from ..course.publishing.quiz import canvas_zip, moodle_xml

    make = {".xml": moodle_xml, ".zip": canvas_zip}.get(out.suffix.lower())
    if not make:
        raise ValueError(f"--out must end in .xml for Moodle or .zip for Canvas, and {out} does not.")
    claim_file(out, overwrite)
    content = make(source, lessons or ())
    with whole_file(out, overwrite) as partial:
        partial.write_bytes(content)
    print(f"Wrote {out}.")
