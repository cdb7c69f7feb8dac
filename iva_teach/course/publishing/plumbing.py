"""Telling the code that teaches from the code that only imports, or puts a result on the screen."""

import ast

from nbformat import NotebookNode

from ..in_page.statements import DISPLAYING
from ..lessons import is_collapsed
from .executed import is_key_figure, is_spoiler


def _statements(cell: NotebookNode) -> list[ast.stmt]:
    try:
        return ast.parse(cell.source).body if cell.cell_type == "code" else []
    except SyntaxError:  # IPython's magics, which are shown as they stand
        return []


def _callee(expression: ast.expr) -> str:
    """The first name in, say, `lesson04.explore_shape(s).named(...)`."""
    return ast.unparse(expression).partition("(")[0].partition(".")[0]


def _is_plumbing(statement: ast.stmt, views: set[str]) -> bool:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return True
    return isinstance(statement, ast.Expr | ast.Assign) and _callee(statement.value) in views


def without_plumbing(notebook: NotebookNode) -> list[str]:
    """For each cell, the code that is worth showing to an audience, which may be none."""
    views = {
        alias.asname or alias.name
        for cell in notebook.cells
        for statement in _statements(cell)
        if isinstance(statement, ast.ImportFrom) and (statement.module or "").startswith(DISPLAYING)
        for alias in statement.names
    }
    return [_teaching_code(cell, views) for cell in notebook.cells]


def _teaching_code(cell: NotebookNode, views: set[str]) -> str:
    if cell.cell_type != "code" or is_key_figure(cell) or (is_collapsed(cell) and not is_spoiler(cell)):
        return ""
    left_out: set[int] = set()
    needed: set[int] = set()  # a line may hold a statement of each kind
    for statement in _statements(cell):
        numbers = range(statement.lineno, (statement.end_lineno or 0) + 1)
        (left_out if _is_plumbing(statement, views) else needed).update(numbers)
    left_out -= needed
    lines = [line for number, line in enumerate(cell.source.split("\n"), 1) if number not in left_out]
    only_comments = all(line.lstrip().startswith("#") or not line.strip() for line in lines)
    return "" if only_comments else "\n".join(lines).strip("\n")
