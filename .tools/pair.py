"""Rewrite the .ipynb of each lesson named on the command line, or of all, from its .py."""

import sys
from pathlib import Path

import jupytext

for script in map(Path, sys.argv[1:] or sorted(Path(__file__).parents[1].glob("notebooks/*.py"))):
    notebook = jupytext.read(script)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"  # jupytext's ids are random, and would change every cell in a diff
    jupytext.write(notebook, script.with_suffix(".ipynb"))
