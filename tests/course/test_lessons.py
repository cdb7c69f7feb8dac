"""What every lesson keeps to. nbval runs the notebooks themselves."""

import re
import tomllib
from importlib import import_module
from pathlib import Path

import jupytext
import pytest
from pair import paired
from study_time import study_time, with_time

from iva_teach.course.course_file import COURSE_FILE, read_course
from iva_teach.course.lessons import lesson_number

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
SCRIPTS = sorted(NOTEBOOKS.glob("*.py"))
_, CORE, ELECTIVES, _ = read_course().parts
WITH_EXERCISES = [NOTEBOOKS / f"{lesson.stem}.py" for lesson in CORE.lessons + ELECTIVES.lessons]
CHECK = re.compile(r'^check\("(\d\d[a-z]?\.\d+)", (\w+)\)', re.MULTILINE)
ANSWER = "<details><summary><b>Show the answer</b></summary>\n\n"
PARTS = (
    *("**Question.**", "**Aims.**", "**Time.**", "## Recap", "\npipeline(", "## Summary"),
    *("## Who had the ideas, and what to read next", "## Exercises"),
)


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


def test_the_course_file_lists_every_notebook_once_and_in_order():
    parts = tomllib.loads((NOTEBOOKS / COURSE_FILE).read_text(encoding="utf-8"))["parts"]
    assert [name for part in parts for name in part["lessons"]] == [script.stem for script in SCRIPTS]


def test_every_notebook_has_a_script():
    assert sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")) == [script.stem for script in SCRIPTS]


@each(SCRIPTS)
def test_pair_has_not_drifted_and_holds_no_outputs_but_its_derivations(script):
    notebook = script.with_suffix(".ipynb")
    assert contents(notebook) == contents(script), "run python .tools/pair.py"
    saved, fresh = jupytext.read(notebook).cells, paired(script).cells
    assert [cell.get("outputs") for cell in saved] == [cell.get("outputs") for cell in fresh]


@each(SCRIPTS)
def test_its_time_follows_the_rule_and_a_long_lesson_can_be_paused(script):
    text, notebook = script.read_text(encoding="utf-8"), jupytext.read(script)
    assert with_time(text, notebook) == text, "run python .tools/pair.py"
    if "**Time.**" in text:
        assert text.count("**A good place to pause.**") >= (study_time(notebook)[0] - 1) // 60


@each(SCRIPTS)
def test_each_prediction_has_a_hidden_answer(script):
    prose = [cell.source for cell in jupytext.read(script).cells if cell.cell_type == "markdown"]
    marks = ["?" if "**Predict.**" in text else "!" if text.startswith(ANSWER) else "" for text in prose]
    assert "??" not in "".join(marks) + "?"
    assert all(text.endswith("\n\n</details>") for text in prose if "<details" in text)
    assert not [text for text in prose if "<details" in text and ("**Predict.**" in text or "\n#" in text)]


@each(SCRIPTS)
def test_headings_hold_no_tex(script):
    """It would show raw in the contents and in the site's search."""
    assert re.findall(r"^# #+ .*\$.*", script.read_text(encoding="utf-8"), re.MULTILINE) == []


@each(SCRIPTS)
def test_links_lead_to_lessons(script):
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", script.read_text(encoding="utf-8")):
        assert not target.endswith(".ipynb") or (NOTEBOOKS / target).is_file()


@each(WITH_EXERCISES)
def test_lesson_has_its_parts(script):
    text, cells = script.read_text(encoding="utf-8"), jupytext.read(script).cells
    places = [text.index(part) for part in PARTS]
    assert places == sorted(places)
    for part in ("**Predict.**", "\n@unfold(", "(transfer)", "\nassert ", "](A6_bibliography.ipynb#"):
        assert part in text
    assert sum("key-figure" in cell.metadata.get("tags", ()) for cell in cells) == 1
    assert not any("slideshow" in cell.metadata for cell in cells)  # its lecture sets its slides
    names = [name for name, _ in CHECK.findall(text)]
    assert len(names) >= 3
    exercises = import_module(f"iva_teach.course.exercises.lesson{lesson_number(script)}").EXERCISES
    assert names == list(exercises)
    marked = [cell.metadata.nbgrader.grade_id for cell in cells if "nbgrader" in cell.metadata]
    assert marked == [name.replace(".", "_") + end for name in names for end in ("_answer", "")]
