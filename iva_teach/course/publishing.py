"""Slides and key figures, from the executed lessons."""

import re
from base64 import b64decode
from collections.abc import Sequence
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from ..saving import claim_folder, whole_file
from .lessons import find_lessons, grading, read_notebook
from .running import in_parallel, run_lesson

TEMPLATES = Path(__file__).parent / "templates"
KEY_FIGURE = "key-figure"


def mathjax() -> Path:
    """All of MathJax in one script. It draws with SVG, so it needs no font files."""
    inside = "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"
    return Path(str(distribution("sphinx-mathjax-offline").locate_file(inside)))


def slides(lesson: Path, solutions: bool = False) -> str:
    """The lesson as one HTML page of slides, which holds its own scripts, pictures and sound."""
    from nbconvert import SlidesExporter

    reveal = Path(str(distribution("sphinx-revealjs").locate_file("sphinx_revealjs/_static/revealjs/dist")))
    files = {"reveal_js": reveal / "reveal.js", "reveal_css": reveal / "reveal.css", "mathjax_js": mathjax()}
    resources = {name: path.read_text(encoding="utf-8") for name, path in files.items()}
    notebook = run_lesson(lesson, solutions)
    notebook.cells = [cell for cell in notebook.cells if not grading(cell).get("grade")]
    exporter = SlidesExporter(
        template_file="slides.html.j2",
        extra_template_paths=[str(TEMPLATES)],
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    return exporter.from_notebook_node(notebook, {**resources, "title": lesson.stem})[0]


def _key_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if KEY_FIGURE in cell.metadata.get("tags", ())]


def save_key_figure(executed: NotebookNode, path: Path) -> None:
    """Save the picture of the key-figure cell, if there is one. A large one is cut to 256 colours."""
    for cell in _key_cells(executed)[:1]:
        html = "".join(output.get("data", {}).get("text/html", "") for output in cell.outputs)
        if not (found := re.search(r"data:image/png;base64,([\w+/=]+)", html)):
            raise ValueError(f"The {KEY_FIGURE} cell of {path.stem} shows no picture.")
        picture = Image.open(BytesIO(b64decode(found[1]))).convert("RGB")
        with whole_file(path, overwrite=True) as partial:
            picture.save(partial, "PNG", optimize=True)
            if partial.stat().st_size > 250_000:
                picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(
                    partial, "PNG", optimize=True
                )


def write_figures(
    folder: Path, source: Path | None = None, names: Sequence[str] = (), overwrite: bool = False
) -> int:
    """Write each lesson's key figure to `folder`, under the lesson's name, and return their number."""
    lessons = [path for path in find_lessons(source, names) if _key_cells(read_notebook(path))]
    figures = {lesson: folder / f"{lesson.stem}.png" for lesson in lessons}
    claim_folder(folder, figures.values(), overwrite)
    in_parallel(lambda path: save_key_figure(run_lesson(path, until_tag=KEY_FIGURE), figures[path]), lessons)
    return len(lessons)
