"""What students saved with a released main still runs, and earns its marks.

The notebooks come from git, so these tests need the whole history. They never skip.
"""

import csv

import nbformat
import pytest
from handouts import cells_of, command, save
from nbclient import NotebookClient
from releases import RELEASES

from iva_teach.course.lessons import grade_id, is_check
from iva_teach.course.running import execute

EXERCISED_IN = {"08e2123": [f"{number:02}" for number in range(1, 18)]}
EXERCISED_IN["cb07d7d"] = [*EXERCISED_IN["08e2123"], "03b", "10b", "18", "19", "20", "21", "22"]
OTHERS_IN = {"08e2123": ["00", "A1", "A2", "A3", "A4"], "cb07d7d": ["00", "A1", "A2", "A3", "A4", "A5"]}


def each_released(*tables):
    """Lesson 07 is tried on every commit, and the others weekly."""
    cases = [
        pytest.param(commit, number, marks=pytest.mark.slow if number == "07" else pytest.mark.weekly)
        for commit in RELEASES
        for table in tables
        for number in table[commit]
    ]
    return pytest.mark.parametrize(("release", "number"), cases, indirect=["release"], scope="session")


@each_released(EXERCISED_IN, OTHERS_IN)
def test_a_released_notebook_runs_to_the_end(release, number):
    path, _ = release.solved_and_blank(number)
    notebook = nbformat.read(path, 4)
    execute(NotebookClient(notebook, timeout=600), path.parent)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert outputs
    assert [output for output in outputs if output.output_type == "error"] == []  # a widget's, too
    ticks = sum(output.get("text", "").count("✓") for output in outputs)
    assert ticks >= sum(grade_id(cell).endswith("_answer") for cell in notebook.cells)


def marked(folder):
    command("mark", folder / "in", "--out", folder / "marks.csv", "--jobs", 1, "--layout", "folders")
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def assert_marks(row, solved, right, notes):
    """The first `right` exercises have their point, and any that were added since are left empty."""
    exercises = [grade_id(cell) for cell in solved if is_check(cell)]
    added_since = [name for name in row if name[0].isdigit() and name not in exercises]
    assert [row[name] for name in exercises] == ["1"] * right + ["0"] * (len(exercises) - right)
    assert [row[name] for name in added_since] == [""] * len(added_since)
    assert row["total"] == str(right)
    found = [note for note in row["notes"].lstrip("'").split(" | ") if note]
    assert [note for note in found if "earlier edition" not in note] == notes


@each_released(EXERCISED_IN)
def test_a_solved_copy_keeps_its_marks(release, tmp_path, number):
    path, _ = release.solved_and_blank(number)
    solved = cells_of(path)
    save(tmp_path / "in/ana" / path.name, solved, paired=False)
    assert_marks(marked(tmp_path)["ana"], solved, sum(map(is_check, solved)), [])


@each_released({"08e2123": ["04", "11"], "cb07d7d": ["03b", "10b"]})
def test_an_unfinished_copy_keeps_its_marks_and_notes(release, tmp_path, number):
    path, blank_path = release.solved_and_blank(number)
    solved, blank = cells_of(path), cells_of(blank_path)
    first, *others = [grade_id(cell) for cell in solved if is_check(cell)]
    begun = [ours if grade_id(ours) == f"{first}_answer" else theirs for ours, theirs in zip(solved, blank)]
    save(tmp_path / "in/begun" / path.name, begun, paired=False)
    save(tmp_path / "in/untouched" / path.name, blank, paired=False)
    rows = marked(tmp_path)
    assert_marks(rows["begun"], solved, 1, [f"{name}: Not attempted." for name in others])
    assert_marks(rows["untouched"], solved, 0, [f"{path.stem}: not attempted"])
