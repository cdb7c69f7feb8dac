"""Reading a cell's code without running it."""

import ast
import symtable
from collections.abc import Iterator

from IPython.core.inputtransformer2 import TransformerManager


def as_python(source: str) -> str:
    """`source` with IPython's magics as the calls that they stand for. Empty if it has a syntax error."""
    try:
        python = TransformerManager().transform_cell(source)
        symtable.symtable(python, "cell", "exec")
    except (SyntaxError, ValueError):
        return ""
    return python


def _global_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
    for inner in table.get_children():
        yield from _global_symbols(inner)


def names_bound(python: str) -> set[str]:
    """The global names that the code assigns, defines, imports or deletes."""
    symbols = _global_symbols(symtable.symtable(python, "cell", "exec"))
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def names_read(python: str) -> set[str]:
    """The global names that the code reads, inside its functions too."""
    symbols = _global_symbols(symtable.symtable(python, "cell", "exec"))
    return {symbol.get_name() for symbol in symbols if symbol.is_referenced()}


def imports_of(python: str) -> list[str]:
    statements = ast.parse(python).body
    return [ast.unparse(each) for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]


def without_wrapper(source: str) -> str:
    """The Python under `%%capture` or `%%time`, which run it as a cell."""
    first, _, rest = source.lstrip().partition("\n")
    return rest if first.split()[:1] in (["%%capture"], ["%%time"]) else source
