"""A lesson as it is handed out.

Each cell is stamped, and the notebook lists its cells as they were issued. So a copy itself says what it was
made from, even after JupyterLab has saved an old version over a new one. The list holds hashes, and no text.
"""

import json
import re
from collections.abc import Container, Sequence
from copy import deepcopy

import nbformat
from nbformat import NotebookNode

from ..cell_code import as_python, names_bound, names_read
from ..colab import without_title
from ..lessons import grading, is_answer, is_check
from ..stamps import stamp
from ..stripping import without_solutions
from .links import with_links_only_to
from .record import digest

ISSUE = "iva_teach_issue"  # a key of the notebook's metadata
#: Jupyter's own tag. The cell shows its error as ever, and Run All goes on.
MAY_FAIL = "raises-exception"


def for_students(notebook: NotebookNode) -> NotebookNode:
    """`notebook` with no solutions. No answer, check or other use of an answer can stop Run All."""
    notebook = without_solutions(notebook)
    answered: set[str] = set()
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        python, tags = as_python(cell.source), cell.metadata.get("tags", [])
        if is_answer(cell):
            answered |= names_bound(python)
        if (is_answer(cell) or is_check(cell) or answered & names_read(python)) and MAY_FAIL not in tags:
            cell.metadata.tags = [*tags, MAY_FAIL]
    return notebook


def gist_of(cell: NotebookNode) -> str:
    """A hash of what a cell says. It stays the same when a link comes or goes, or Colab's title does."""
    if cell.cell_type == "markdown":
        text = with_links_only_to((), cell.source)
    else:
        text = without_title(cell.source)
    return digest([cell.cell_type, text.rstrip(), cell.get("attachments") or {}])


def headings_of(cell: NotebookNode) -> list[str]:
    """Those of a cell that opens a section. A comment in a block of code is no heading."""
    if cell.cell_type != "markdown" or not cell.source.startswith("#"):
        return []
    return re.findall(r"^#+ .*", cell.source.partition("```")[0], re.MULTILINE)


def task_of(cells: Sequence[NotebookNode], answer: int) -> Sequence[NotebookNode]:
    """The cells that lead up to an answer, from its heading or from the exercise before it."""
    start = answer
    while start > 0 and not is_answer(cells[start - 1]) and not grading(cells[start - 1]).get("grade"):
        start -= 1
        if headings_of(cells[start]):
            break
    return cells[start:answer]


def originals_of(cells: Sequence[NotebookNode]) -> list[NotebookNode]:
    """All that an update needs to know of each cell, once the student may have changed it."""
    originals = []
    for place, cell in enumerate(cells):
        task = digest([gist_of(before) for before in task_of(cells, place)]) if is_answer(cell) else ""
        original = {
            "id": cell.get("id", ""),
            "cell_type": cell.cell_type,
            "gist": gist_of(cell),
            "task": task,
        }
        originals.append(nbformat.from_dict({**original, "metadata": deepcopy(cell.metadata)}))
    return originals


def issue_of(notebook: NotebookNode) -> NotebookNode | None:
    """What `issued` wrote in a notebook: its `version`, its `originals`, and whether it has `solutions`."""
    issue = notebook.metadata.get(ISSUE)
    if isinstance(issue, dict) and issue.keys() == {"version", "originals", "solutions"}:
        return notebook.metadata[ISSUE]
    return None


def issued(notebook: NotebookNode, linked: Container[str] | None) -> NotebookNode:
    """`notebook`, stamped. A student's links only to the lessons in `linked`, and a lecturer's has None."""
    notebook = deepcopy(notebook)
    for place, cell in enumerate(notebook.cells):
        if linked is not None and cell.cell_type == "markdown":
            cell.source = with_links_only_to(linked, cell.source)
        cell.id = f"cell-{place}"
        cell.metadata.pop("lines_to_next_cell", None)  # blank lines in the .py make no new version
        stamp(cell)
    notebook.metadata[ISSUE] = {
        "version": digest(notebook.cells),
        "originals": originals_of(notebook.cells),
        "solutions": linked is None,
    }
    return notebook


def as_saved(notebook: NotebookNode) -> bytes:
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")  # half of a character becomes JSON's escape for it
