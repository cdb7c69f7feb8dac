"""What students saved with a released main still runs, earns its marks and survives an update.

The notebooks come from git, so these tests need the whole history. They never skip.
"""

import csv
import json
import subprocess
import sys
import zipfile
from io import BytesIO

import nbformat
import pytest
from handouts import ROOT, cells_of, command, save, snapshot
from nbclient import NotebookClient

from iva_teach.course.marking.lesson import EDITIONS
from iva_teach.course.running import execute

pytestmark = pytest.mark.slow
RELEASE = "08e2123"
WITH_EXERCISES = [f"{number:02}" for number in range(1, 18)]
NOTEBOOKS = ["00", *WITH_EXERCISES, "A1", "A2", "A3", "A4"]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The released tree, and in its `handout/` the student edition that its own `init` writes."""
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "archive", "--format=zip", RELEASE], cwd=ROOT, capture_output=True)
    assert archive.returncode == 0, f"Run `git fetch --unshallow`: {archive.stderr}"
    zipfile.ZipFile(BytesIO(archive.stdout)).extractall(folder)
    subprocess.run([sys.executable, "-m", "iva_teach.cli", "init", "handout"], cwd=folder, check=True)
    return folder


def solved_and_blank(release, number):
    (path,) = release.glob(f"notebooks/{number}_*.ipynb")
    return path, release / "handout" / path.name


def grade_id(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_a_released_notebook_runs_to_the_end(release, number):
    path, _ = solved_and_blank(release, number)
    notebook = nbformat.read(path, 4)
    execute(NotebookClient(notebook, timeout=600), path.parent)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert outputs
    assert [output for output in outputs if output.output_type == "error"] == []  # a widget's, too
    ticks = sum(output.get("text", "").count("✓") for output in outputs)
    assert ticks >= sum(grade_id(cell).endswith("_answer") for cell in notebook.cells)


@pytest.mark.parametrize("number", WITH_EXERCISES)
def test_released_copies_keep_their_marks_and_notes(release, tmp_path, number):
    solved_path, blank_path = solved_and_blank(release, number)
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


def test_the_marker_keeps_the_released_lessons_as_they_were(release):
    with zipfile.ZipFile(EDITIONS / f"{RELEASE}.zip") as kept:
        lessons = {name: kept.read(name) for name in kept.namelist()}
    assert lessons == {path.name: path.read_bytes() for path in release.glob("notebooks/[0-9]*.ipynb")}


def test_init_on_a_released_folder_loses_nothing(release, tmp_path):
    for name, content in snapshot(release / "handout").items():
        (tmp_path / name).write_bytes(content)
    for number in WITH_EXERCISES[::2]:
        solved, _ = solved_and_blank(release, number)
        save(tmp_path / solved.name, cells_of(solved), paired=False)
    (tmp_path / "my notes.txt").write_bytes(b"mine")
    handed_out, before = snapshot(release / "handout"), snapshot(tmp_path)
    work = {name: content for name, content in before.items() if content != handed_out.get(name)}
    assert len(work) == 10

    command("init", tmp_path)

    after = snapshot(tmp_path)
    assert before.keys() <= after.keys()
    assert {name: after[name] for name in work} == work
    command("init", fresh := tmp_path / "fresh")
    for name in handed_out.keys() - work.keys() - {".iva-teach.json"}:  # the old record vouched for these
        assert after[name] == (fresh / name).read_bytes()
    assert json.loads(after[".iva-teach.json"])["files"].keys() >= handed_out.keys() - {".iva-teach.json"}
    assert "up to date" in command("init", tmp_path)
