"""A lesson with its outputs, ready for a page that has no kernel."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from ...views import live
from ..lessons import grading, read_notebook
from ..question_cells import QUESTION, with_questions
from ..questions import QUESTIONS
from ..running import BUNDLED_SPEECH_ONLY, describe, execute, in_parallel
from ..sheet_pointer import with_sheet_pointer
from ..stripping import without_lecturers_notes, without_solutions

KEY_FIGURE = "key-figure"
NEEDS_KERNEL = "These controls need a running notebook: open this lesson in JupyterLab to use them."
#: A progress bar is then text on stderr, which is kept off the page, and not a widget.
BARS_AS_TEXT = "import tqdm.auto as _auto, tqdm.std as _std; _auto.tqdm = _std.tqdm"
SHOW_FOR = "import iva_teach.views.published as _published; _published.show_for({}, {})"


def has_tag(cell: NotebookNode, tag: str) -> bool:
    """As in Jupyter Book, remove_cell is remove-cell."""
    return tag in (given.replace("_", "-") for given in cell.metadata.get("tags", ()))


def is_key_figure(cell: NotebookNode) -> bool:
    return has_tag(cell, KEY_FIGURE)


def is_spoiler(cell: NotebookNode) -> bool:
    """Whether its code teaches, though a screen keeps it closed until it is asked for."""
    return has_tag(cell, "spoiler")


def place_of(cell: NotebookNode, lesson: Path) -> str:
    """Where the lecturer finds a cell: all the cells of their own file count, from 1."""
    if QUESTION in cell.metadata:
        return f"{QUESTIONS}/{lesson.stem}.md, question {cell.metadata[QUESTION]!r}"
    return f"{lesson.name}, cell {cell.metadata['number']}"


@contextmanager
def naming(place: str) -> Iterator[None]:
    """A refusal from within says where its cause is."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from error


def read_for_publishing(path: Path, solutions: bool = False) -> NotebookNode:
    """A lesson with its questions, less all that is private. Each cell that is left knows its number."""
    strip = without_lecturers_notes if solutions else without_solutions
    notebook, kept = with_sheet_pointer(with_questions(read_notebook(path), path), path), []
    for number, cell in enumerate(notebook.cells, start=1):
        cell.metadata["number"] = number
        with naming(place_of(cell, path)):
            kept += strip(NotebookNode(cells=[cell])).cells
    notebook.cells = kept
    return notebook


@dataclass(frozen=True)
class Run:
    """A lesson that has been run. Setting the site, a deck or the notes from it leaves it as it is."""

    path: Path
    notebook: NotebookNode


def _cell_of_ours(code: str) -> NotebookNode:
    return new_code_cell(code, metadata={"number": 0})


def run_lesson(
    path: Path,
    solutions: bool = False,
    screen: bool = False,
    paper: bool = False,
    to_key_figure: bool = False,
    only: Collection[int] = (),
) -> Run:
    """Run a lesson. Its widgets are drawn for the `screen`, for `paper`, for both, or else as one still.

    Given the numbers of `only` some cells, it stops after the last, and draws the widgets of no others.
    Any error stops it, even one in a widget's callback, which fails no cell. Text on stderr is passed on
    as a warning, and kept off the page.
    """
    setup = BARS_AS_TEXT + BUNDLED_SPEECH_ONLY + SHOW_FOR.format(screen, paper)
    notebook = read_for_publishing(path, solutions)
    if to_key_figure:
        last = [is_key_figure(cell) for cell in notebook.cells].index(True)
        del notebook.cells[last + 1 :]
    if only:
        notebook.cells = [cell for cell in notebook.cells if cell.metadata["number"] <= max(only)]
    running = new_notebook()  # it shares the lesson's cells, which get the outputs
    running.cells = [_cell_of_ours(setup)]
    for cell in notebook.cells:
        if only and cell.cell_type == "code":
            is_drawn = cell.metadata["number"] in only
            running.cells.append(_cell_of_ours(SHOW_FOR.format(screen and is_drawn, paper and is_drawn)))
        if solutions or not grading(cell).get("grade"):
            running.cells.append(cell)
    client = NotebookClient(running, timeout=1800, allow_errors=True, coalesce_streams=True)
    try:
        execute(client, path.parent, only_public_data=True)
    except (CellTimeoutError, DeadKernelError) as error:
        raise ValueError(f"{path.name} did not finish: {str(error).splitlines()[0]}") from error
    for cell in running.cells:
        if cell.cell_type == "code":
            _report_faults(cell, path)
            cell.outputs = list(filter(_belongs_on_a_page, cell.outputs))
            for output in cell.outputs:
                _replace_live_controls(output.get("data", {}))
    return Run(path, notebook)


def run_lessons(
    paths: list[Path], solutions: bool = False, screen: bool = False, paper: bool = False
) -> list[Run]:
    """`run_lesson` of each, one to a core."""
    return in_parallel(lambda path: run_lesson(path, solutions, screen, paper), paths)


def _report_faults(cell: NotebookNode, lesson: Path) -> None:
    """Raise a cell's error, and pass on what it wrote to stderr."""
    for output in cell.outputs:
        if output.output_type == "error" and not has_tag(cell, "raises-exception"):
            raise ValueError(f"{place_of(cell, lesson)} failed at {cell.source[:50]!r}: {describe(output)}")
        if output.get("name") == "stderr":
            print(f"Warning from {lesson.name}: {output.text.strip()}", file=sys.stderr)


def _belongs_on_a_page(output: NotebookNode) -> bool:
    data = output.get("data", {})
    if live.WIDGET in data:
        return bool(data.get("text/plain"))  # one of ours has no text, and its still comes next
    return output.get("name") != "stderr"


def _replace_live_controls(data: dict[str, Any]) -> None:
    """Put a note in place of what needs a kernel."""
    if data.pop(live.WIDGET, None):
        data.setdefault("text/html", f"<p><em>{NEEDS_KERNEL}</em></p>")
    elif data.get("text/plain") == live.WAKE:
        data["text/html"] = data["text/html"].replace(live.STYLE, "").replace(live.WAKE, NEEDS_KERNEL)
