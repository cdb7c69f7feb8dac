"""Taking out what is private. This follows nbgrader's markers, without making anyone install nbgrader."""

import ast
import re
from copy import deepcopy
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from .lessons import grading, is_answer, is_check, is_prose_check, is_written

SOLUTION, HIDDEN_TESTS, MARK_SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
CODE_STUB, TEXT_STUB = "raise NotImplementedError", "Your answer here."
ALL_HIDDEN = "# All the tests of this check are hidden. They run when your work is marked."

_MARKER = r"(begin|end)[ _-]*(solution|hidden[ _-]*test|mark(ing)?[ _-]*scheme)"
#: A misspelt marker fills its line, or opens a comment. The same words within a sentence are prose.
MISSPELT = re.compile(rf"^\W*{_MARKER}s?\W*$|(#|<!--) *{_MARKER}((?<=test)s)?\b", re.IGNORECASE)


def _replace_regions(text: str, kind: str, stub: str = "") -> str:
    """`text` with `stub` for each region from a line with BEGIN `kind` to one with END `kind`."""
    kept, is_inside = [], False
    for line in text.split("\n"):
        if f"BEGIN {kind}" in line:
            if is_inside:
                break
            is_inside = True
            if stub:
                kept.append(line.removesuffix(line.lstrip()) + stub)
        elif f"END {kind}" in line:
            if not is_inside:
                raise ValueError(f"'END {kind}' has no partner, in: {text[:60]!r}")
            is_inside = False
        elif not is_inside:
            kept.append(line)
    if is_inside:
        raise ValueError(f"'BEGIN {kind}' has no partner, in: {text[:60]!r}")
    return "\n".join(kept)


def without_solution_regions(text: str, stub: str) -> str:
    """`text` with `stub` for each solution, and with no hidden tests or mark scheme."""
    text = _replace_regions(text, SOLUTION, stub)
    text = _replace_regions(text, HIDDEN_TESTS)
    text = _replace_regions(text, MARK_SCHEME)
    for line in filter(MISSPELT.search, text.split("\n")):
        raise ValueError(
            f"{line.strip()!r} looks like a marker, and would hide nothing. Write it in capitals, as "
            f"BEGIN or END and then {SOLUTION}, {HIDDEN_TESTS} or {MARK_SCHEME}."
        )
    return text


def statements_of(node: ast.Module | ast.FunctionDef) -> list[ast.stmt]:
    """All but its docstring."""
    return node.body if ast.get_docstring(node) is None else node.body[1:]


def _has_statements(code: str) -> bool:
    try:
        return bool(statements_of(ast.parse(code)))
    except SyntaxError:  # one of IPython's magics, for instance
        return True


def is_stub(code: str) -> bool:
    """Whether `code` only defines things, and one of its functions still begins with CODE_STUB."""
    try:
        module = ast.parse(code)
    except (SyntaxError, ValueError):
        return False
    if not all(isinstance(statement, ast.FunctionDef | ast.ClassDef) for statement in module.body):
        return False
    functions = [node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)]
    return any(ast.unparse(first) == CODE_STUB for each in functions for first in statements_of(each)[:1])


def _cut_to(cell: NotebookNode, source: str) -> None:
    """Give `cell` what is left of its source, and drop the outputs and pasted pictures of the rest."""
    if cell.cell_type == "code" and source.rstrip() != cell.source.rstrip():
        cell.outputs = []
    cell.source = source.rstrip()
    pasted = cell.pop("attachments", {})
    used = {name: picture for name, picture in pasted.items() if _shows(cell.source, name)}
    if used:
        cell.attachments = used


def _shows(markdown: str, attachment: str) -> bool:
    return bool(re.search(rf"attachment:{re.escape(attachment)}(?![\w.-])", unquote(markdown)))


def is_speakers_note(cell: NotebookNode) -> bool:
    return cell.metadata.get("slideshow", {}).get("slide_type") == "notes"


def without_prose_checks(notebook: NotebookNode) -> NotebookNode:
    """`notebook` less the cells that would stop anyone who changed one of its numbers."""
    notebook = deepcopy(notebook)
    for cell in filter(is_prose_check, notebook.cells):
        if is_answer(cell) or is_check(cell) or is_written(cell):
            raise ValueError(
                f"The cell {grading(cell).get('grade_id')} is part of an exercise, but has the tag "
                "prose-check, so students would never get it. Remove the tag."
            )
    notebook.cells = [cell for cell in notebook.cells if not is_prose_check(cell)]
    return notebook


def without_lecturers_notes(notebook: NotebookNode) -> NotebookNode:
    """`notebook` with its solutions, but no mark scheme, prose check, or cell whose Slide Type is Notes."""
    notebook = without_prose_checks(notebook)
    for cell in filter(is_speakers_note, notebook.cells):
        if is_answer(cell) or is_check(cell) or is_written(cell):
            raise ValueError(
                f"The cell {grading(cell).get('grade_id')} is part of an exercise, but its Slide Type is "
                "Notes, which students never get. Change its Slide Type to Skip."
            )
    notebook.cells = [cell for cell in notebook.cells if not is_speakers_note(cell)]
    for cell in notebook.cells:
        without_solution_regions(cell.source, "")  # refuses a stray or misspelt marker
        _cut_to(cell, _replace_regions(cell.source, MARK_SCHEME))
    return notebook


def without_solutions(notebook: NotebookNode) -> NotebookNode:
    """What a student gets: `without_lecturers_notes`, and no solutions or hidden tests either."""
    notebook = without_lecturers_notes(notebook)
    for cell in notebook.cells:
        stub = CODE_STUB if cell.cell_type == "code" else TEXT_STUB
        if is_answer(cell) and f"BEGIN {SOLUTION}" not in cell.source:
            source = stub
        else:
            source = without_solution_regions(cell.source, stub)
        if is_check(cell) and f"BEGIN {HIDDEN_TESTS}" in cell.source and not _has_statements(source):
            source = f"{ALL_HIDDEN}\n{source}"
        _cut_to(cell, source)
        if grading(cell):
            cell.metadata.update(deletable=False, editable=not grading(cell).get("locked"))
    return notebook


def is_hidden_path(path: Path) -> bool:
    """Whether a path within a course names a hidden file, or anything under a hidden folder."""
    return any(part.startswith(".") for part in path.parts)


def public_data(course: Path) -> list[Path]:
    """The files in a course's `data/` that students get."""
    files = (path for path in course.glob("data/**/*") if path.is_file())
    return sorted(path for path in files if not is_hidden_path(path.relative_to(course)))
