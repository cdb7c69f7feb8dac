"""What runs beside the student's code while it is marked."""

import ast
import builtins
import os
import random
import sys

import numpy as np
from IPython import get_ipython
from IPython.display import publish_display_data

from ..cell_code import as_python, names_bound
from ..check_cells import points_from, require_success, unittest_reports
from ..checking import check
from .renaming import PREFIX, rename, spell_out_stars

#: The kind of output that carries a check's result to the marker.
RESULT = "application/vnd.iva-teach.result+json"


class Checks:
    """Runs each check as a cell of the student's notebook, among the student's names.

    Where a check would set a name that only the student introduced, it is given another name for it.
    """

    def __init__(self, lecturers_names: set[str], uses_our_check: bool) -> None:
        self.shell, self.lecturers_names = get_ipython(), lecturers_names
        self.names_at_start = dict(self.shell.user_ns)
        self.renamed = {"check"} if uses_our_check else set()
        self.shell.user_ns[PREFIX + "check"] = check
        self.set_by_checks: set[str] = set()
        self.passed: set[str] = set()
        self.is_running = False

    def visit(self, code: ast.AST) -> ast.AST:
        """IPython passes all code through here, even that under a magic."""
        if self.is_running:
            spell_out_stars(code)
        bound = names_bound(as_python(ast.unparse(code)))
        if not self.is_running:
            self.set_by_checks -= bound
            return code
        present = vars(builtins) | self.shell.user_ns
        for name in bound & present.keys() - self.lecturers_names - self.set_by_checks - self.renamed:
            self.renamed.add(name)
            self.shell.user_ns[PREFIX + name] = present[name]
        self.set_by_checks |= bound
        rename(code, self.renamed)
        return code

    async def run(self, name: str, source: str, most: float) -> None:
        """Run a check that is worth `most` points, unless it has passed, and publish its result."""
        if name in self.passed:
            return
        self.is_running, self.shell.ast_node_interactivity = True, "last_expr"
        with unittest_reports() as reports:
            python = self.shell.transform_cell(source)
            outcome = await self.shell.run_cell_async(source, store_history=True, transformed_cell=python)
        self.is_running = False
        require_success(reports)
        points = points_from(outcome.result, most, reports) if outcome.success else 0
        publish_display_data({RESULT: {"points": points, "value": repr(outcome.result)[:80]}})
        if points == most and outcome.success:
            self.passed.add(name)


def prepare(lecturers_names: set[str], uses_our_check: bool) -> None:
    """Set the kernel up. All that was left to chance is seeded, so a notebook always gets the same mark."""
    global checks
    checks = Checks(lecturers_names, uses_our_check)
    checks.shell.ast_transformers.append(checks)
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    # IPython's own exit() stops the kernel a moment later, and some innocent cell would get the blame.
    checks.shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 (the old interface, which a check or an answer may use)
    seeds, default_rng = np.random.SeedSequence(0), np.random.default_rng
    np.random.default_rng = lambda seed=None: default_rng(seeds.spawn(1)[0] if seed is None else seed)


def forget() -> None:
    """Drop the names and the checks of one notebook, so that the kernel can be prepared for another."""
    checks.shell.ast_transformers.remove(checks)
    checks.shell.user_ns.clear()
    checks.shell.user_ns.update(checks.names_at_start)


checks: Checks
