"""Finding a check that could pass whatever the answer is, which `init` and `mark` both refuse."""

import ast
import re
from collections.abc import Iterator

from .cell_code import as_python, without_wrapper
from .stripping import statements_of

DEFINITIONS = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
ALWAYS_TRUE = ast.Tuple | ast.List | ast.ListComp | ast.GeneratorExp
PRINTS_FAILURE = re.compile(
    r"(get_ipython\(\)\.(system|run_cell_magic)|doctest\.\w+|pytest\.main|ipytest\.run)\("
)
COMPARES = re.compile(r"(np|numpy|math)\.(allclose|isclose|array_equal|all|any)\(")


def _unguarded(node: ast.AST) -> Iterator[ast.AST]:
    """All under `node`, but for the body of a `try` or a `with`, whose error may be wanted or swallowed."""
    is_guard = isinstance(node, ast.With) or bool(getattr(node, "handlers", None))
    guarded = getattr(node, "body", []) if is_guard else []
    yield node
    for child in ast.iter_child_nodes(node):
        if child not in guarded:
            yield from _unguarded(child)


def _shown_statement(check: str, python: str, module: ast.Module) -> ast.stmt | None:
    """The last one, unless `%%capture` or a semicolon keeps its value from being shown."""
    last = module.body[-1]
    after = python.encode().split(b"\n")[(last.end_lineno or 1) - 1][last.end_col_offset :]
    return None if check.lstrip().startswith("%%capture") or after.lstrip().startswith(b";") else last


def _is_comparison(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) or (
        isinstance(node, ast.Call) and bool(COMPARES.match(ast.unparse(node)))
    )


def _can_report_failure(node: ast.AST) -> bool:
    if isinstance(node, ast.Expr):
        return not isinstance(node.value, ast.Constant) and not ast.unparse(node).startswith("print(")
    return isinstance(node, ast.Assert | ast.Raise | ast.With)


def fault_of(check: str) -> str:
    """What is wrong with the source of a check, as the rest of a sentence. Empty if nothing is."""
    python = as_python(without_wrapper(check))
    module = ast.parse(python)
    nodes, unguarded = list(ast.walk(module)), list(_unguarded(module))
    if re.search(r"^\s*#.*AUTOTEST", check, re.MULTILINE):
        return "uses AUTOTEST, which is not supported"
    if all(isinstance(statement, DEFINITIONS) for statement in statements_of(module)):
        return "runs no test, or has a syntax error"
    if any(isinstance(node, ast.Expr) and PRINTS_FAILURE.match(ast.unparse(node)) for node in nodes):
        return "leaves its tests to a shell, a cell magic, doctest or pytest, whose failure is only printed"
    if any(isinstance(node, ast.Assert) and isinstance(node.test, ALWAYS_TRUE) for node in nodes):
        return "asserts something in brackets, which is always true"
    shown = _shown_statement(check, python, module)
    if any(
        isinstance(node, ast.Expr) and node is not shown and _is_comparison(node.value) for node in unguarded
    ):
        return "throws away the result of a comparison"
    if any(map(_is_comparison, nodes)) and not any(map(_can_report_failure, unguarded)):
        return "makes a comparison, but passes whatever that finds"
    return ""
