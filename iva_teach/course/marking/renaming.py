"""Giving a check other names for its globals, so that it cannot change a student's."""

import ast
from contextlib import suppress
from typing import Any

PREFIX = "checks_own_"


def spell_out_stars(code: ast.AST) -> None:
    for node in ast.walk(code):
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            names: dict[str, Any] = {}
            with suppress(Exception):  # the check itself will raise it again
                exec(ast.unparse(node), {}, names)
                node.names = list(map(ast.alias, names))


def rename(node: ast.AST, names: set[str], in_class: bool = False) -> None:
    """Put PREFIX before these global names. Parameters and a class's own attributes keep theirs."""
    if isinstance(node, ast.Name) and node.id in names and not (in_class and type(node.ctx) is ast.Store):
        node.id = PREFIX + node.id
    elif isinstance(node, ast.Global | ast.Nonlocal):
        node.names = [PREFIX + name if name in names else name for name in node.names]
    elif isinstance(node, ast.Import):  # `import a.b` binds a
        node.names += [ast.alias(each.name.split(".")[0]) for each in node.names if not each.asname]
    elif isinstance(node, ast.alias):
        if (node.asname or node.name) in names:
            node.asname = PREFIX + (node.asname or node.name)
    elif getattr(node, "name", None) in names and not in_class:  # def, class and except ... as
        node.name = PREFIX + node.name  # type: ignore[attr-defined]
    inside = names
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        inside = names - {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        in_class = False
    for child in ast.iter_child_nodes(node):
        in_scope = names if isinstance(child, ast.arguments) else inside
        rename(child, in_scope, in_class or isinstance(node, ast.ClassDef))
