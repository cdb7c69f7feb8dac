"""Tiny notebooks, and a way to run the command, for the tests of the course's tooling."""

import ast
import os
import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from typer.testing import CliRunner

from iva_teach.commands import app
from iva_teach.course.lessons import find_lessons, grade_id, is_answer, lesson_number

ROOT = Path(__file__).parents[1]


def command(*arguments):
    """What `iva-teach` prints. A fault in the input comes out as the exception that it is."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def each_lesson(every_commit):
    """Runs a test on each `lesson` that IVA_TEACH_LESSONS allows. Those not in `every_commit` are weekly."""
    cases = []
    for path in find_lessons(names=os.environ.get("IVA_TEACH_LESSONS", "").split()):
        marks = [] if lesson_number(path) in every_commit else [pytest.mark.weekly]
        cases.append(pytest.param(path, id=path.stem, marks=marks))
    return pytest.mark.parametrize("lesson", cases)


def text(source, slide="-"):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": slide}})


def code(source, **metadata):
    return new_code_cell(source, metadata=metadata)


DERIVATION = r"""
@unfold("A square")
def square(lines):
    a, b = 2, 3
    lines.example = "$a = 2$ and $b = 3$."
    lines.start("(a + b)^2", (a + b) ** 2, why="We begin here.")
    lines.step(
        r"= \new{a^2 + 2ab + b^2}", a**2 + 2 * a * b + b**2,
        ask="Multiply out.", hint="There are three terms.", why="By the binomial theorem.",
    )
    lines.step(
        r"\ge a^2 + b^2", a**2 + b**2,
        ask="Drop a term.", hint="The middle one.", why="It is $2|a||b| > 0$, and not <b>bold</b>.",
    )
"""
EXPLORER = """
figure, axes = canvas(height=1)
axes.set(xlim=(0, 1), ylim=(-10, 10))


def draw(a, n, way):
    axes.plot([n / 100, a if way == "rising" else -a])
    return f"a = {a}, n = {n}, {way} </script> $x$"


def sounds(a, n, way):
    return {name: np.sin(a * np.arange(48000) / period) for name, period in (("low", 20), ("high", 10))}


controls = {"a": slider("a", 1, 9, 2), "n": choice("n", [100, 200, 400], 200)}
controls["way"] = choice("way", ["rising", "falling"])
explorer = Explorer(figure, draw, controls, "A line", sounds=sounds, stepped=True, most_frames=30)
"""
#: One of each thing that a lesson shows.
SMALL_LESSON = [
    text("# Small\n\nSee [the next](other.ipynb), and $\\gamma^2$ for a zebra.", "slide"),
    code(
        "import numpy as np\nfrom iva_teach.views import hidden, listen, show_table, unfold\n"
        "from iva_teach.views.explorer import Explorer, choice, slider\n"
        "from iva_teach.views.style import canvas"
    ),
    code(DERIVATION.strip(), jupyter={"source_hidden": True}),
    code(EXPLORER, jupyter={"source_hidden": True}),
    text("**Predict.** What will the line do?"),
    code("explorer.named({'a': 8})", tags=["key-figure"]),
    text("<details><summary><b>Show the answer</b></summary>\n\nIt rises.\n\n</details>"),
    text("**Predict.** And the table?", "subslide"),
    code("hidden(show_table(['name'], [['a secret']]))"),
    text("## Sounds\n\n[A far link](https://example.org/)", "slide"),
    code("tone = np.sin(np.arange(48000) / 5)\nlisten({'one': tone, 'two': tone / 2})"),
    code("show_table(['row'], [[f'row {n}'] for n in range(40)])"),
    text("$$" + " + ".join(f"x_{{{n}}}" for n in range(10)) + "$$", "slide"),
]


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


def model_answers(lesson):
    return {grade_id(cell): cell.source for cell in cells_of(lesson) if is_answer(cell)}


def snapshot(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def documented_python(page):
    """The first block of Python on a page of the docs."""
    return re.search(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S)[1]


def lesson_code(number, *names):
    """A lesson's imports, and its own top-level functions, classes and constants with these names."""
    (script,) = ROOT.glob(f"notebooks/{number}_*.py")
    found = {}
    for statement in ast.parse(script.read_text(encoding="utf-8")).body:
        name = (
            ast.unparse(statement.targets[0])
            if isinstance(statement, ast.Assign)
            else getattr(statement, "name", "")
        )
        if name in names or isinstance(statement, ast.Import | ast.ImportFrom):
            exec(compile(ast.Module([statement], []), script.name, "exec"), found)
    return [found[name] for name in names]
