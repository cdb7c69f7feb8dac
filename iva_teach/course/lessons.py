"""Finding and reading the lessons, and telling their cells apart."""

import re
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

_PACKAGE = Path(__file__).parents[1]
#: The folder that holds notebooks/ and docs/: the package if it came from a wheel, or else the checkout.
HOME = _PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent
LESSONS = HOME / "notebooks"


def find_lessons(source: Path | None = None, names: Sequence[str] = ()) -> list[Path]:
    """The notebooks in `source`, by default the course. `names` picks some, as in "04"."""
    paths = sorted((source or LESSONS).glob("[!.]*.ipynb"))
    if not paths:
        raise ValueError(f"There is no notebook (.ipynb) in {source or LESSONS}.")
    picked = set()
    for name in names:
        if not (found := called(name, paths)):
            raise ValueError(f"There is no lesson {name!r}. Choose from {', '.join(p.stem for p in paths)}.")
        picked.update(found)
    return sorted(picked) if names else paths


def called(name: str, paths: list[Path]) -> list[Path]:
    """The lessons with this number, so that "03" is not also "03b", or else those whose names start so."""
    number = re.sub(r"^\d(?!\d)", r"0\g<0>", name).lower()
    numbered = [path for path in paths if lesson_number(path).lower() == number]
    start = name.zfill(2) if name.isdigit() else name
    return numbered or [path for path in paths if path.name.startswith(start)]


def lesson_number(path: Path) -> str:
    """What a lesson's name begins with, such as "03b"."""
    return path.stem.partition("_")[0]


def is_collapsed(cell: NotebookNode) -> bool:
    """Whether a cell's code is folded away, as that of a derivation or of plumbing is."""
    return cell.cell_type == "code" and bool(cell.metadata.get("jupyter", {}).get("source_hidden"))


def is_prose_check(cell: NotebookNode) -> bool:
    """Whether a cell only guards what the prose says. It runs in the author's tests, and nowhere else."""
    return "prose-check" in cell.metadata.get("tags", ())


def is_derivation(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(re.search(r"^@unfold\(", cell.source, re.MULTILINE))


def read_with_derivations(path: Path) -> NotebookNode:
    """`read_notebook`, but each derivation keeps its saved lines, to be read before anything is run."""
    notebook = read_notebook(path)
    saved = nbformat.reader.reads(path.read_text(encoding="utf-8-sig"))
    for cell, saved_cell in zip(notebook.cells, saved.cells):
        if is_derivation(cell):
            texts = [output.get("data", {}).get("text/markdown") for output in saved_cell.outputs]
            cell.outputs = [nbformat.v4.new_output("display_data", {"text/markdown": t}) for t in texts if t]
    return notebook


def _as_written(saved: NotebookNode, number: int) -> NotebookNode:
    makers = {"code": nbformat.v4.new_code_cell, "markdown": nbformat.v4.new_markdown_cell}
    cell = makers.get(saved.cell_type, nbformat.v4.new_raw_cell)(saved.source, id=f"cell-{number}")
    cell.metadata = dict(saved.metadata)
    if saved.get("attachments") and cell.cell_type != "code":
        cell.attachments = dict(saved.attachments)
    return cell


def parse_notebook(content: bytes, name: str, is_handed_in: bool = False) -> NotebookNode:
    """A notebook's cells alone, as they were before it was run: no outputs, and no jupytext pairing.

    One that is handed in keeps its outputs if a person is to mark a part of it.
    """
    try:
        saved = nbformat.reader.reads(content.decode("utf-8-sig"))
        cells = [_as_written(cell, number) for number, cell in enumerate(saved.cells)]
        if is_handed_in and any(map(is_written, cells)):
            for cell, saved_cell in zip(cells, saved.cells):
                cell.outputs = saved_cell.get("outputs", [])
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(f"{name} is not a readable notebook.") from error
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    return nbformat.from_dict({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def read_notebook(path: Path) -> NotebookNode:
    """`parse_notebook` of a file."""
    return parse_notebook(path.read_bytes(), path.name)


def read_whole(path: Path) -> NotebookNode:
    """A notebook as it was saved, with its outputs, ids and metadata."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_text(encoding="utf-8-sig")), 4)
        for cell in notebook.cells:
            if not (isinstance(cell.cell_type, str) and isinstance(cell.source, str)):
                raise TypeError("A cell has a type and a source, which are text.")
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path.name} is not a readable notebook.") from error
    return notebook


def grading(cell: NotebookNode) -> dict:
    """A cell's nbgrader metadata, which is empty outside the exercises."""
    found = cell.metadata.get("nbgrader")
    return found if isinstance(found, dict) else {}


def grade_id(cell: NotebookNode) -> str:
    return str(grading(cell).get("grade_id") or "")


def is_answer(cell: NotebookNode) -> bool:
    return bool(grading(cell).get("solution"))


def is_check(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(grading(cell).get("grade")) and not is_answer(cell)


def is_written(cell: NotebookNode) -> bool:
    """Whether a person marks it: nbgrader's manually graded answer, or its task."""
    return bool(grading(cell).get("task") or grading(cell).get("grade")) and not is_check(cell)


def gives_answer_away(cells: list[NotebookNode]) -> list[bool]:
    """For each cell, whether it is an exercise's answer or check, or a hidden text that follows one."""
    found, is_after_exercise = [], False
    for cell in cells:
        is_text = cell.cell_type == "markdown"
        if is_answer(cell) or is_check(cell):
            is_after_exercise = True
            found.append(True)
            continue
        if is_text and re.match(r"\s*#+ ", cell.source):
            is_after_exercise = False
        found.append(is_after_exercise and is_text and "<details" in cell.source)
    return found
