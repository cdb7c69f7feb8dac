"""Tiny notebooks, and a way to run the command, for the tests of the course's tooling."""

import re
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from typer.testing import CliRunner

from iva_teach.commands import app

ROOT = Path(__file__).parents[1]


def command(*arguments):
    """What `iva-teach` prints. A fault in the input comes out as the exception that it is."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def text(source, slide="-"):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": slide}})


def code(source, **metadata):
    return new_code_cell(source, metadata=metadata)


def exercise(name, solution, test):
    """The heading, answer and check of an exercise that asks for the function `name(x)`."""
    answer = f"def {name}(x):\n    ### BEGIN SOLUTION\n    return {solution}\n    ### END SOLUTION"
    return [
        text(f"### Exercise {name}", "slide"),
        code(answer, nbgrader={"grade_id": f"{name}_answer", "solution": True}),
        code(test, nbgrader={"grade_id": name, "grade": True, "locked": True, "points": 1}),
    ]


def save(path, cells, paired=True):
    notebook = new_notebook(metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}})
    if paired:
        notebook.metadata.jupytext = {"formats": "ipynb,py:percent"}
    notebook.cells = [nbformat.from_dict({**cell, "id": f"c{number}"}) for number, cell in enumerate(cells)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")
    return path


def cells_of(path):
    return nbformat.read(path, 4).cells


def snapshot(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def documented_python(page):
    """The first block of Python on a page of the docs."""
    return re.search(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S)[1]
