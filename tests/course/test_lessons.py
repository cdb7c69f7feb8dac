"""What every lesson keeps to. nbval runs the notebooks themselves."""

import re
from importlib import import_module
from pathlib import Path

import jupytext
import pytest

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
SCRIPTS = sorted(NOTEBOOKS.glob("*.py"))
WITH_EXERCISES = [script for script in SCRIPTS if re.match(r"(?!00)\d\d", script.name)]
CHECK = re.compile(r'^check\("(\d\d\.\d+)", (\w+)\)', re.MULTILINE)


def each(scripts):
    return pytest.mark.parametrize("script", scripts, ids=lambda script: script.stem)


def contents(path):
    noise = ("lines_to_next_cell",)
    return [
        (
            cell.cell_type,
            cell.source,
            {key: value for key, value in cell.metadata.items() if key not in noise},
        )
        for cell in jupytext.read(path).cells
    ]


def test_every_notebook_has_a_script():
    assert sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")) == [script.stem for script in SCRIPTS]


@each(SCRIPTS)
def test_pair_has_not_drifted_and_holds_no_outputs(script):
    notebook = script.with_suffix(".ipynb")
    assert contents(notebook) == contents(script), "run python .tools/pair.py"
    assert not any(cell.get("outputs") for cell in jupytext.read(notebook).cells)


@each(SCRIPTS)
def test_links_lead_to_lessons(script):
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", script.read_text(encoding="utf-8")):
        assert not target.endswith(".ipynb") or (NOTEBOOKS / target).is_file()


@each(WITH_EXERCISES)
def test_lesson_has_its_parts(script):
    text, cells = script.read_text(encoding="utf-8"), jupytext.read(script).cells
    for part in ("**Question.**", "**Aims.**", "**Predict.**", "(transfer)", "\nassert "):
        assert part in text
    assert sum("key-figure" in cell.metadata.get("tags", ()) for cell in cells) == 1
    assert sum(cell.metadata.get("slideshow", {}).get("slide_type") == "slide" for cell in cells) >= 5
    names = [name for name, _ in CHECK.findall(text)]
    assert len(names) >= 3
    assert names == list(import_module(f"iva_teach.course.exercises.lesson{script.name[:2]}").EXERCISES)
    marked = [cell.metadata.nbgrader.grade_id for cell in cells if "nbgrader" in cell.metadata]
    assert marked == [name.replace(".", "_") + end for name in names for end in ("_answer", "")]
