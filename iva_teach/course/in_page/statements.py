"""A cell as separate statements, each of which knows the global names that it reads and sets."""

import ast
import dis
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cache
from types import CodeType

DISPLAYING = ("iva_teach.views", "IPython.display")
IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (*IMPORTS, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True, eq=False)
class Statement:
    """`reads` are looked up as it runs, and `reads_later` when a function that it makes is called.

    `changes` are the names into which it assigns, as `W[k] = w` does, or which a function declares global.
    """

    node: ast.stmt
    code: CodeType
    binds: set[str]
    changes: set[str]
    reads: set[str]
    reads_later: set[str]

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, DEFINITIONS) and not self.changes

    @property
    def always_binds(self) -> bool:
        return self.is_definition or isinstance(self.node, ast.Assign)

    @property
    def imports_a_display(self) -> bool:
        return isinstance(self.node, ast.ImportFrom) and (self.node.module or "").startswith(DISPLAYING)

    @property
    def imports_everything(self) -> bool:
        return isinstance(self.node, ast.ImportFrom) and self.node.names[0].name == "*"


def _inner_instructions(code: CodeType) -> Iterator[dis.Instruction]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from dis.get_instructions(inner)
            yield from _inner_instructions(inner)


def _changed(node: ast.stmt) -> Iterator[str]:
    for target in ast.walk(node):
        if isinstance(target, ast.Subscript | ast.Attribute) and not isinstance(target.ctx, ast.Load):
            root: ast.expr = target
            while isinstance(root, ast.Subscript | ast.Attribute):
                root = root.value
            if isinstance(root, ast.Name):
                yield root.id


def _statement(node: ast.stmt, file: str) -> Statement:
    """An expression is compiled so that running it gives its value, as the last of a cell must."""
    if isinstance(node, ast.Expr):
        code = compile(ast.Expression(node.value), file, "eval", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    else:
        code = compile(ast.Module([node], []), file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    binds, reads = set(), set()
    for instruction in dis.get_instructions(code):
        name = instruction.argval
        if instruction.opname in ("STORE_NAME", "STORE_GLOBAL"):
            binds.add(name)
        elif instruction.opname in ("LOAD_NAME", "LOAD_GLOBAL", "DELETE_NAME") and name not in binds:
            reads.add(name)
    inner = list(_inner_instructions(code))
    later = {each.argval for each in inner if each.opname in ("LOAD_NAME", "LOAD_GLOBAL")}
    changes = {each.argval for each in inner if each.opname == "STORE_GLOBAL"}
    if not isinstance(node, DEFINITIONS):
        changes.update(_changed(node))
    return Statement(node, code, binds, changes, reads, later)


def _one_name_each(node: ast.stmt) -> Iterator[ast.stmt]:
    if not isinstance(node, IMPORTS):
        yield node
        return
    for alias in node.names:
        single = copy(node)
        single.names = [alias]
        yield single


@cache
def statements_of(source: str, file: str) -> list[Statement]:
    """An import of several names is a statement for each. Raises `SyntaxError`."""
    nodes = ast.parse(source, file).body
    return [_statement(single, file) for node in nodes for single in _one_name_each(node)]
