"""Ways in which a student's function can come to use float32."""

import ast

import numpy as np

SINGLE, DOUBLE = {"f": np.float32, "c": np.complex64}, {"f": np.float64, "c": np.complex128}


def cast(value, types=SINGLE):
    if type(value) is dict:
        return {name: cast(part, types) for name, part in value.items()}
    if type(value) in (tuple, list):
        return type(value)(cast(part, types) for part in value)
    if isinstance(value, float | complex | np.inexact | np.ndarray) and np.asarray(value).dtype.kind in types:
        return types[np.asarray(value).dtype.kind](value)
    return value


class _RoundEveryResult(ast.NodeTransformer):
    def visit_BinOp(self, node):
        return ast.Call(ast.Name("cast", ast.Load()), [self.generic_visit(node)], [])

    visit_Call = visit_BinOp


def rounding_every_result(source, names):
    """Run `source` in `names`, with the result of each operation and call held in single precision."""
    tree = ast.fix_missing_locations(_RoundEveryResult().visit(ast.parse(source)))
    names["cast"] = cast
    exec(compile(tree, "<answer>", "exec"), names)


def with_one_single_input(function):
    return lambda first, *others: function(cast(first), *others)


def returning_singles(function):
    return lambda *given: cast(function(*cast(given)))


def cast_back(function):
    return lambda *given: cast(returning_singles(function)(*given), DOUBLE)


WAYS = [with_one_single_input, returning_singles, cast_back]
