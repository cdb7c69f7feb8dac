"""Rewrite the .ipynb of each lesson named on the command line, or of all, from its .py.

First the .py's Time paragraph is brought up to date, and each citation is led to its entry.

The only outputs are the derivations' lines. To get them, the lesson's first code cell, which holds its
imports, is run, and then each derivation.
"""

import re
import sys
from pathlib import Path
from unittest.mock import patch

import jupytext
from nbformat.v4 import new_output
from study_time import with_time

from iva_teach.course.lessons import is_derivation

CITATION = re.compile(r"\[(?P<work>[^][]+ \(\d{4}[a-z]?\))\]\(A6_bibliography\.ipynb(#(\(\w+\)|[^()])*)?\)")


def with_anchors(text):
    """Each entry of A6 has a heading, since JupyterLab finds no other anchor in a notebook that it opens."""
    return CITATION.sub(
        lambda link: f"[{link['work']}](A6_bibliography.ipynb#{link['work'].replace(' ', '-')})", text
    )


def paired(script):
    notebook = jupytext.read(script)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"  # jupytext's ids are random, and would change every cell in a diff
    names = {}
    if derivations := list(filter(is_derivation, notebook.cells)):
        exec(next(cell.source for cell in notebook.cells if cell.cell_type == "code"), names)
    for cell in derivations:
        with patch("iva_teach.views.unfolding.display") as display:
            exec(cell.source, dict(names))
        shown = (call.args[0].markdown() for call in display.call_args_list)
        cell.outputs = [new_output("display_data", {"text/markdown": text}) for text in shown]
        cell.execution_count = 0  # nbval refuses an output with no count
    return notebook


if __name__ == "__main__":
    for script in map(Path, sys.argv[1:] or sorted(Path(__file__).parents[1].glob("notebooks/*.py"))):
        timed = with_time(script.read_text(encoding="utf-8"), jupytext.read(script))
        script.write_text(with_anchors(timed), encoding="utf-8", newline="\n")
        jupytext.write(paired(script), script.with_suffix(".ipynb"))
