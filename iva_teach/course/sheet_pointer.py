"""The last cell of a lesson that has a problem sheet. It is added as the concept questions are."""

from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .lessons import lesson_number
from .problem_files import has_our_problems, own_sheet_files

SHEET = "iva_teach_sheet"  # a key of the cell's metadata
SEED = 0
OPENING = "## Problem sheet\n\nThis lesson has a sheet of problems to work with pen and paper."


def how_to_get_sheet(lesson: Path) -> str:
    """A sentence for a student, whose folder has no problems/. It is empty if the lesson has no sheet."""
    number = lesson_number(lesson)
    if own_sheet_files(lesson, lesson.parent):
        return "Your lecturer hands it out."
    if has_our_problems(lesson):
        return f"With the `pdf` extra installed, `iva-teach sheet {number} --seed {SEED}` writes it as a PDF."
    return ""


def with_sheet_pointer(notebook: NotebookNode, lesson: Path) -> NotebookNode:
    """`notebook`, ending with a pointer to the sheet of `lesson` in place of any that it had."""
    how = how_to_get_sheet(lesson)
    if not how:
        return notebook
    notebook = deepcopy(notebook)
    notebook.cells = [cell for cell in notebook.cells if SHEET not in cell.metadata]
    metadata = {SHEET: True, "slideshow": {"slide_type": "skip"}}
    notebook.cells.append(new_markdown_cell(f"{OPENING} {how}", metadata=metadata))
    return notebook
