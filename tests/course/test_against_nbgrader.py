"""The same notebooks, marked by nbgrader's own commands and by `mark`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import assignments
import nbgrader
import pytest
from courses import with_id
from handouts import code, exercise, save
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from iva_teach.course.edition.issuing import for_students, issued
from iva_teach.course.lessons import is_check, read_notebook
from iva_teach.course.marking.marker import Marker

pytestmark = pytest.mark.slow
GUIDE = Path(nbgrader.__file__).parent / "docs/source/user_guide"
FILES = Path(nbgrader.__file__).parent / "tests/apps/files"
#: A written answer that still has nbgrader's own placeholder: we leave it to a person, and it gives 0.
NBGRADERS_BLANK = (None, 0)


def by_nbgrader(course):
    """The points of each student and cell. None waits for a person."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for step in ("generate_assignment", "autograde"):
        program = [sys.executable, "-m", "nbgrader", step, "ps1"]
        done = subprocess.run(program, cwd=course, capture_output=True, env={**os.environ, "PATH": path})
        assert done.returncode == 0, done.stderr.decode()
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        return {
            (grade.student.id, grade.name): grade.auto_score
            for submission in book.assignment_submissions("ps1")
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def by_mark(course):
    marker = Marker(course / "submitted", course / "source/ps1", layout="folders")
    marker.run(timeout=60, jobs=1)
    students = marker.marks().students
    return {(each.student.name, name): mark.points for each in students for name, mark in each.marks.items()}


def differences(course):
    ours, theirs = by_mark(course), by_nbgrader(course)
    assert ours.keys() == theirs.keys() and len(set(ours.values())) > 2
    return {key: (ours[key], theirs[key]) for key in ours if ours[key] != theirs[key]}


def test_our_awkward_assignment_differs_only_where_the_guide_says(tmp_path):
    save(tmp_path / "source/ps1/awkward.ipynb", assignments.CELLS, paired=False)
    assignments.hand_in(tmp_path / "submitted/ana/ps1/awkward.ipynb")
    assert differences(tmp_path) == {
        ("ana", name): (assignments.CHECKS[name][1], points)
        for name, points in assignments.NBGRADER_GIVES.items()
    }


def test_an_error_that_lets_run_all_go_on_earns_nothing_from_either(tmp_path):
    source = tmp_path / "source/ps1/half.ipynb"
    cells = [code("from iva_teach.course import Exercise, check")]
    answers = {
        "right": "def right(x): return 2 * x",
        "wrong": "def wrong(x): return 3 * x",
        "raising": "def raising(x): return x[99]",
        "unfinished": "def unfinished(x): return 2 *",
        "stub": "raise NotImplementedError",
    }
    for name in answers:
        heading, *graded = exercise(
            name, "2 * x", f"check(Exercise(lambda rng: (rng.normal(),), lambda x: 2 * x), {name})"
        )
        for cell in graded:
            unset = {"grade": False, "locked": False, "solution": False, "schema_version": 3}
            cell.metadata.nbgrader = unset | cell.metadata.nbgrader
        cells += [heading, *graded]
    notebook = issued(for_students(read_notebook(save(source, cells, paired=False))), linked=())
    for name, answer in answers.items():
        with_id(notebook.cells, f"{name}_answer").source = answer

    NotebookClient(notebook, kernel_name="python3").execute()  # which stops where Run All would

    assert [bool(cell.outputs) for cell in notebook.cells if is_check(cell)] == [True] * 5
    save(tmp_path / "submitted/ana/ps1/half.ipynb", notebook.cells, paired=False)
    deserved = {("ana", name): float(name == "right") for name in answers}
    assert by_mark(tmp_path) == by_nbgrader(tmp_path) == deserved


@pytest.mark.weekly
def test_the_example_course_of_nbgraders_guide(tmp_path):
    shutil.copytree(GUIDE / "source/ps1", tmp_path / "source/ps1")
    shutil.copytree(GUIDE / "submitted", tmp_path / "submitted")
    shutil.copytree(GUIDE / "source/ps1", tmp_path / "submitted/lecturer/ps1")
    assert differences(tmp_path) == {("bitdiddle", "sum_of_squares_application"): NBGRADERS_BLANK}


@pytest.mark.weekly
def test_nbgraders_own_tampered_submissions(tmp_path):
    (tmp_path / "source/ps1").mkdir(parents=True)
    shutil.copy(FILES / "submitted-unchanged.ipynb", tmp_path / "source/ps1/p1.ipynb")
    for path in FILES.glob("submitted-*.ipynb"):
        (tmp_path / "submitted" / path.stem / "ps1").mkdir(parents=True)
        shutil.copy(path, tmp_path / "submitted" / path.stem / "ps1/p1.ipynb")
    found = differences(tmp_path)
    assert set(found.values()) == {NBGRADERS_BLANK} and {name for _, name in found} == {"baz", "quux"}
