"""What every lesson keeps to. nbval runs the notebooks themselves."""

import re
from importlib import import_module
from pathlib import Path

import jupytext
import numpy as np
import pytest

from iva_teach.course import check
from iva_teach.course.checking import WrongAnswer, find_exercise

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
SCRIPTS = sorted(NOTEBOOKS.glob("*.py"))
WITH_EXERCISES = [script for script in SCRIPTS if re.match(r"(?!00)\d\d", script.name)]
CHECK = re.compile(r'^check\("(\d\d\.\d+)", (\w+)\)', re.MULTILINE)
EXERCISES = [name for script in SCRIPTS for name, _ in CHECK.findall(script.read_text(encoding="utf-8"))]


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


@pytest.mark.parametrize("name", EXERCISES)
def test_check_passes_the_solution_and_hints_at_mistakes(name):
    exercise = find_exercise(name)
    assert len(exercise.mistakes) >= 2
    for seed in range(10):
        assert exercise.fault(exercise.solution, np.random.default_rng(seed)) is None
        for hint, mistake in exercise.mistakes.items():
            assert exercise.fault(mistake, np.random.default_rng(seed)) == hint


@pytest.mark.parametrize("name", EXERCISES)
def test_check_fails_the_blank(name, capsys, monkeypatch):
    def blank(*_):
        raise NotImplementedError

    check(name, blank)
    assert capsys.readouterr().out.startswith("Not attempted")
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(WrongAnswer, match="Not attempted"):
        check(name, blank)
