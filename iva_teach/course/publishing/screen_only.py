"""Leaving out of the notes what only makes sense on a screen."""

import ast
from dataclasses import replace

from bs4 import Tag

from ..lessons import is_check
from .executed import NEEDS_KERNEL, has_tag
from .markup import opens_with
from .reading import Cell

ON_SCREEN = "on-screen"  # a cell's tag, and a class in Markdown
PAUSE = "A good place to pause."
BLOCKS = (ast.For, ast.While, ast.With, ast.If)


def _only_asserts(statement: ast.stmt) -> bool:
    if isinstance(statement, BLOCKS):
        return all(map(_only_asserts, [*statement.body, *getattr(statement, "orelse", ())]))
    return isinstance(statement, ast.Assert)


def _asserts_in(module: ast.Module) -> list[ast.stmt]:
    """Those that can go without leaving a block empty, and the loops that hold nothing else."""
    found: list[ast.stmt] = []
    for node in ast.walk(module):
        for body in (getattr(node, "body", None), getattr(node, "orelse", None)):
            if isinstance(body, list) and (node is module or not all(map(_only_asserts, body))):
                found += filter(_only_asserts, body)
    return found


def without_asserts(code: str) -> str:
    """A comment directly above an assert goes with it."""
    try:
        module = ast.parse(code)
    except SyntaxError:  # IPython's magics, which are shown as they stand
        return code
    lines, left_out = code.split("\n"), set[int]()
    for statement in _asserts_in(module):
        first, last = statement.lineno - 1, (statement.end_lineno or 0) - 1
        before = lines[first].encode()[: statement.col_offset]
        after = lines[last].encode()[statement.end_col_offset :]
        if before.strip() or after.lstrip().startswith(b";"):  # it shares its line
            continue
        while first and lines[first - 1].lstrip().startswith("#"):
            first -= 1
        left_out.update(range(first, last + 1))
        if first and not lines[first - 1].strip() and not "".join(lines[last + 1 : last + 2]).strip():
            left_out.add(first - 1)  # or two blank lines would meet
    return "\n".join(line for number, line in enumerate(lines) if number not in left_out).strip("\n")


def _remove_marked(root: Tag) -> None:
    for paragraph in root.select("p"):
        is_above_still = paragraph.get_text() == NEEDS_KERNEL and paragraph.find_next_sibling()
        if opens_with(paragraph, PAUSE) or is_above_still:
            paragraph.extract()
    for marked in root.select(f".{ON_SCREEN}"):
        holders = marked.find_parents(["p", "li"])
        marked.extract()
        for holder in holders:
            if not holder.get_text().strip() and not holder.find("img"):
                holder.extract()


def without_screen_only(cells: list[Cell]) -> list[Cell]:
    cells = [cell for cell in cells if not is_check(cell.written) and not has_tag(cell.written, ON_SCREEN)]
    for root in (root for cell in cells for root in cell.content):
        _remove_marked(root)
    return [replace(cell, teaching_code=without_asserts(cell.teaching_code)) for cell in cells]
