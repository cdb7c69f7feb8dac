"""What students saved with a released main still runs, and earns its marks.

The notebooks come from git, so these tests need the whole history. They never skip.
"""

import csv

import nbformat
import pytest
from handouts import cells_of, command, save
from nbclient import NotebookClient
from releases import RELEASES

from iva_teach.course.lessons import grade_id
from iva_teach.course.running import execute

pytestmark = pytest.mark.weekly
EXERCISED_IN = {"08e2123": [f"{number:02}" for number in range(1, 18)]}
EXERCISED_IN["cb07d7d"] = [*EXERCISED_IN["08e2123"], "03b", "10b", "18", "19", "20", "21", "22"]
OTHERS_IN = {"08e2123": ["00", "A1", "A2", "A3", "A4"], "cb07d7d": ["00", "A1", "A2", "A3", "A4", "A5"]}


def each_released(*tables):
    cases = [(commit, number) for commit in RELEASES for table in tables for number in table[commit]]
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


@each_released(EXERCISED_IN)
def test_released_copies_keep_their_marks_and_notes(release, tmp_path, number):
    solved_path, blank_path = release.solved_and_blank(number)
    solved, blank = cells_of(solved_path), cells_of(blank_path)
    answers = [grade_id(cell) for cell in solved if grade_id(cell).endswith("_answer")]
    exercises = [name.removesuffix("_answer") for name in answers]
    half = [ours if grade_id(ours) in answers[:2] else theirs for ours, theirs in zip(solved, blank)]
    for student, cells in {"solved": solved, "half": half, "untouched": blank}.items():
        save(tmp_path / "in" / student / solved_path.name, cells, paired=False)

    command("mark", tmp_path / "in", "--out", tmp_path / "marks.csv", "--jobs", 1)

    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    expected = {
        "solved": (len(exercises), []),
        "half": (2, [f"{name}: Not attempted." for name in exercises[2:]]),
        "untouched": (0, [f"{solved_path.stem}: not attempted"]),
    }
    for student, (right, notes) in expected.items():
        row = rows[student]
        assert [row[name] for name in exercises] == ["1"] * right + ["0"] * (len(exercises) - right)
        assert row["total"] == str(right)
        found = [note for note in row["notes"].lstrip("'").split(" | ") if note]
        assert [note for note in found if "earlier edition" not in note] == notes
        added_since = [name for name in row if name.startswith(number) and name not in exercises]
        assert [row[name] for name in added_since] == [""] * len(added_since)
