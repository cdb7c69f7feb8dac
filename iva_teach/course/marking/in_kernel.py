"""What runs beside the student's code while it is marked: each check, with names of its own."""

import ast
import builtins
import os
import random
import sys
from numbers import Real
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import publish_display_data

#: The kind of output that carries a check's result to the marker.
RESULT = "application/vnd.iva-teach.result+json"
_ABSENT = object()
_default_rng = np.random.default_rng


def fix_randomness() -> None:
    """Seed all that was left to chance, so that a notebook always gets the same mark."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 (the old interface, which a check or an answer may use)
    seeds = np.random.SeedSequence(0)

    def seeded_rng(seed: Any = None) -> np.random.Generator:
        return _default_rng(seeds.spawn(1)[0] if seed is None else seed)

    np.random.default_rng = seeded_rng


def points_from(value: Any, most: float) -> float | None:
    """The points for a check that ended in `value` without an error, or None if that can't be told."""
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if value is None or value is True:
        return most
    if isinstance(value, Real) and 0 <= float(value) <= most * (1 + 1e-9):
        return min(float(value), most)
    return None


class Checks:
    """Runs checks in a scope that follows the student's names, but never changes one.

    A name that only a check has defined is lent to later cells, as it would be in a notebook.
    """

    def __init__(self) -> None:
        self.shell = get_ipython()
        self.scope: dict[str, Any] = {}
        self.seen: dict[str, Any] = {}  # the notebook's names, as they were after the last check
        self.lent: set[str] = set()

    def run(self, source: str, most: float) -> None:
        """Run a check that is worth `most` points, and publish its result."""
        self._take_new_names()
        fix_randomness()
        try:
            value = self._last_value(source)
        finally:
            self._lend_names()
        result = {"points": points_from(value, most), "value": repr(value)[:80]}
        publish_display_data({RESULT: result})

    def _last_value(self, source: str) -> Any:
        module = ast.parse(self.shell.transform_cell(source))
        last = module.body[-1] if module.body else None
        if not isinstance(last, ast.Expr) or source.rstrip().endswith(";"):
            exec(compile(module, "<check>", "exec"), self.scope)
            return None
        module.body.pop()
        exec(compile(module, "<check>", "exec"), self.scope)
        return eval(compile(ast.Expression(last.value), "<check>", "eval"), self.scope)

    def _take_new_names(self) -> None:
        for name, value in self.shell.user_ns.items():
            if self.seen.get(name, _ABSENT) is not value:
                self.scope[name] = value
                self.lent.discard(name)

    def _lend_names(self) -> None:
        notebook = self.shell.user_ns
        self.lent |= self.scope.keys() - notebook.keys() - vars(builtins).keys()
        notebook.update({name: self.scope[name] for name in self.lent & self.scope.keys()})
        self.seen = dict(notebook)


checks = Checks()


def prepare() -> None:
    """Set the kernel up for marking."""
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    # IPython's own exit() stops the kernel a moment later, and some innocent cell would get the blame.
    checks.shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    fix_randomness()
