"""Each lesson's key figure, as a file."""

import re
from base64 import b64decode
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

from PIL import Image

from ...saving import claim_folder, whole_file
from ..lessons import find_lessons, read_notebook
from ..running import in_parallel
from .executed import KEY_FIGURE, is_key_figure, run_lesson


def _save_key_figure(lesson: Path, path: Path) -> None:
    """Save the picture of the key-figure cell. A large one is cut to 256 colours."""
    cell = run_lesson(lesson, to_key_figure=True).notebook.cells[-1]
    html = "".join(output.get("data", {}).get("text/html", "") for output in cell.get("outputs", ()))
    if not (found := re.search(r"data:image/png;base64,([\w+/=]+)", html)):
        raise ValueError(f"The {KEY_FIGURE} cell of {lesson.stem} shows no picture.")
    picture = Image.open(BytesIO(b64decode(found[1]))).convert("RGB")
    with whole_file(path, overwrite=True) as partial:
        picture.save(partial, "PNG", optimize=True)
        if partial.stat().st_size > 250_000:
            picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(partial, "PNG", optimize=True)


def write_figures(
    folder: Path, source: Path | None = None, names: Sequence[str] = (), overwrite: bool = False
) -> int:
    """Write each lesson's key figure to `folder`, under the lesson's name, and return their number."""
    lessons = [
        path for path in find_lessons(source, names) if any(map(is_key_figure, read_notebook(path).cells))
    ]
    figures = {lesson: folder / f"{lesson.stem}.png" for lesson in lessons}
    claim_folder(folder, figures.values(), overwrite)
    in_parallel(lambda lesson: _save_key_figure(lesson, figures[lesson]), lessons)
    return len(lessons)
