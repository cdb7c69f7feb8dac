"""A copy that does not list its originals, as one from an earlier release does not. They are inferred."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from glob import escape
from pathlib import Path

from nbformat import NotebookNode

from ..lessons import grade_id, is_answer, read_whole
from ..stamps import STAMP, hash_of, is_untouched, stamp
from ..stripping import CODE_STUB, TEXT_STUB
from .issuing import originals_of
from .source import has_our_id

STUBS = (CODE_STUB, TEXT_STUB)
#: The hash of the one released blank whose given code has changed since: that of 11.3, in release 0.1.0.
OUTDATED_BLANK = "13cc774837c51878"


def has_stamps(copy: NotebookNode) -> bool:
    return any(STAMP in cell.metadata for cell in copy.cells)


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")} - {""}


def _headers(code: str) -> set[str]:
    """The lines of each `def` or `class`, as far as the end of its docstring."""
    lines, found = code.split("\n"), []
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                first = node.body[0]
                last_line = first.end_lineno if ast.get_docstring(node) else node.lineno
                found += lines[node.lineno - 1 : last_line]
    return _lines("\n".join(found))


def _is_blank(answer: NotebookNode, new_blank: str) -> bool:
    """Whether an answer still has its stub, and differs from today's blank at most in its headers."""
    lines = _lines(answer.source)
    given = {*STUBS, *_lines(new_blank), *_headers(answer.source)}
    return hash_of(answer) == OUTDATED_BLANK or (not lines.isdisjoint(STUBS) and lines <= given)


def _blanks(lesson: NotebookNode) -> dict[str, NotebookNode]:
    return {grade_id(cell): cell for cell in lesson.cells if is_answer(cell)}


def _answers(cells: Sequence[NotebookNode], lesson: NotebookNode) -> list[NotebookNode]:
    blanks = {name: cell.source for name, cell in _blanks(lesson).items()}
    return [cell for cell in cells if is_answer(cell) and not _is_blank(cell, blanks.get(grade_id(cell), ""))]


def with_revised_answers(copy: NotebookNode, path: Path, lesson: NotebookNode) -> list[str]:
    """Fill the blanks of `copy` from the `.revised-…` copies that earlier releases put beside `path`."""
    remarks = []
    revised = path.parent.glob(f"{escape(path.stem)}.revised-*.ipynb")
    for other in sorted(revised, key=lambda other: other.stat().st_mtime, reverse=True):
        try:
            cells = read_whole(other).cells
        except ValueError:
            remarks.append(f"{other.name} cannot be read, so nothing was taken from it.")
            continue
        was_numbered = any(map(has_our_id, cells))
        added = [cell for cell in cells if was_numbered and not has_our_id(cell) and not grade_id(cell)]
        for answer in _answers(cells, lesson):
            name = grade_id(answer)
            answered = [cell.source for cell in _answers(copy.cells, lesson) if grade_id(cell) == name]
            places = [place for place, cell in enumerate(copy.cells) if grade_id(cell) == name]
            if not answered:
                place = places[0] if places else len(copy.cells)
                present = {cell.source for cell in copy.cells}
                above = cells[: cells.index(answer)]
                helpers = [cell for cell in added if cell in above and cell.source not in present]
                copy.cells[place : place + 1] = [*helpers, answer]
                remarks.append(
                    f"Your answer {name} was taken from {other.name}, with the cells that you added above "
                    "it. Other edits stay in that file."
                )
            elif answer.source not in answered:
                remarks.append(f"{other.name} has another answer to {name}, which stays there.")
    return remarks


def stamp_all_but_the_work(copy: NotebookNode, lesson: NotebookNode) -> None:
    """Take every cell for the lesson's own, but for the answers and the cells that Jupyter added."""
    ids_were_kept = any(map(has_our_id, copy.cells))
    answers = {id(cell) for cell in _answers(copy.cells, lesson)}
    for cell in copy.cells:
        if id(cell) in answers:
            cell.metadata[STAMP] = ""
        elif has_our_id(cell) or not ids_were_kept:
            stamp(cell)


def inferred_originals(copy: NotebookNode, lesson: NotebookNode) -> list[NotebookNode]:
    """One for each stamped cell. An edited cell is taken to be corrected, unless the new lesson shows not."""
    by_stamp = {cell.metadata[STAMP]: cell for cell in lesson.cells}
    blanks, cells, seen = _blanks(lesson), [], set()
    for cell in copy.cells:
        name = grade_id(cell)
        if STAMP not in cell.metadata or name in seen:
            continue
        if name:
            seen.add(name)
        original = deepcopy(cell)
        if not is_untouched(cell):
            if cell.metadata[STAMP] in by_stamp:
                original.source = by_stamp[cell.metadata[STAMP]].source
            elif name in blanks and _lines(blanks[name].source) <= {*STUBS, *_lines(cell.source)}:
                original.source = blanks[name].source
        cells.append(original)
    return originals_of(cells)
