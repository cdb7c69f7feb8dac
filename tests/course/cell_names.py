"""Which global names each cell of a lesson binds, reads and changes, found without running it."""

import ast
import dis
from dataclasses import dataclass
from types import CodeType

from iva_teach.course.lessons import is_prose_check

BINDING = {"STORE_NAME", "DELETE_NAME", "STORE_GLOBAL"}
CHANGING_METHODS = {"add", "append", "clear", "extend", "fill", "insert", "pop", "remove", "sort", "update"}


@dataclass
class Cell:
    label: str
    tree: ast.Module
    is_prose_check: bool
    #: The names that it assigns, defines or deletes. Imports are not counted.
    binds: set
    #: The names that it reads as it runs, before it has bound them.
    reads_first: set
    #: The global names that its functions read, which they do whenever they are called.
    functions_read: set

    @property
    def reads(self):
        """The names whose values another cell could decide."""
        return self.reads_first | self.functions_read


def _instructions(code, in_function=False):
    """Each instruction of the cell, those of its functions too, and whether it is inside a function."""
    for instruction in dis.get_instructions(code):
        if not (in_function and instruction.opname == "STORE_NAME"):  # which is a class's attribute
            yield instruction, in_function
        if isinstance(inner := instruction.argval, CodeType):
            runs_at_once = inner.co_name in ("<genexpr>", "<listcomp>", "<dictcomp>", "<setcomp>")
            yield from _instructions(inner, in_function or not runs_at_once)


def _read_cell(cell, line):
    tree = ast.parse(cell.source)
    binds, reads_first, functions_read = set(), set(), set()
    last = ""
    for instruction, in_function in _instructions(compile(tree, "cell", "exec")):
        action, name = instruction.opname, instruction.argval
        if action == "LOAD_GLOBAL" and in_function:
            functions_read.add(name)
        elif action in ("LOAD_NAME", "LOAD_GLOBAL") and not in_function and name not in binds:
            reads_first.add(name)
        elif action in BINDING and not last.startswith("IMPORT_"):
            binds.add(name)
        last = action
    label = f"the cell at line {line} ({cell.source.splitlines()[0][:40]!r})"
    return Cell(label, tree, is_prose_check(cell), binds, reads_first, functions_read)


def code_cells(notebook, script):
    """The code cells of `notebook`, each labelled with its line in `script`, the text that it came from."""
    starts = [number for number, line in enumerate(script.splitlines(), start=1) if line.startswith("# %%")]
    pairs = zip(notebook.cells, starts, strict=True)
    return [_read_cell(cell, line) for cell, line in pairs if cell.cell_type == "code" and cell.source]


def _root(node):
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return getattr(node, "id", None)


def changed_in_place(cell):
    """The names from other cells of which the cell sets a part, or to which it appends."""
    changed = set()
    for node in ast.walk(cell.tree):
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            changed.add(_root(node))
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in CHANGING_METHODS:
            changed.add(_root(node.func))
    return changed & (cell.reads - cell.binds)


def generators(cell):
    """The global names to which the cell gives a random generator."""
    return cell.binds & {
        _root(statement.targets[0])
        for statement in cell.tree.body
        if isinstance(statement, ast.Assign)
        and isinstance(statement.value, ast.Call)
        and ast.unparse(statement.value.func).endswith("default_rng")
    }
