"""A term, played from the wheel by the commands that docs/handing-out.md prints."""

import csv
import os
import re
import shutil
import zipfile

import nbformat
import pytest
from handouts import ROOT, cells_of, documented_python, snapshot
from installing import environment, run
from pypdf import PdfReader

from iva_teach.course.lessons import grade_id, is_answer

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="the commands are for sh")]
GUIDE = (ROOT / "docs/handing-out.md").read_text(encoding="utf-8")
FIRST, OWN = "01_blind_separation.ipynb", "01b_decibels.ipynb"
WORKSHEET = (
    'Identifier,"Full name",Status,Grade,"Maximum grade"\n'
    '"Participant 101","Ana Silva","Submitted for grading",,100.00\n'
    '"Participant 102","Ben Ode","Submitted for grading",,100.00\n'
    '"Participant 103","Cy Young","No submission",,100.00\n'
)


def printed(step, language="sh"):
    section = re.search(rf"^## {step}\. .*?(?=^## )", GUIDE, re.DOTALL | re.MULTILINE)[0]
    (block,) = re.findall(rf"```{language}\n(.*?)```", section, re.DOTALL)
    return block


class Person:
    """Somebody with the wheel installed, and a home of their own."""

    def __init__(self, home, programs):
        home.mkdir()
        self.home, self.lessons = home, home / "iva-lessons"
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        self.variables = {**os.environ, "PATH": path, "JUPYTER_DATA_DIR": str(home / ".jupyter")}

    def types(self, commands):
        return run("sh", "-ec", commands, cwd=self.home, env=self.variables)

    def follows(self, step):
        return self.types(printed(step))


def rewrite(path, name, change):
    """Change the cell with this grade_id, or this heading."""
    notebook = nbformat.read(path, 4)
    (cell,) = [cell for cell in notebook.cells if grade_id(cell) == name or f"### {name}" in cell.source]
    cell.source = change(cell.source)
    nbformat.write(notebook, path)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_term(wheel, tmp_path):
    programs = environment(tmp_path / "installed", f"{wheel}[mark,pdf]")
    lecturer, ana, ben = (Person(tmp_path / name, programs) for name in ("lecturer", "ana", "ben"))
    course = lecturer.home / "my-course"

    lecturer.follows(2)
    parts = (course / "course.toml").read_text(encoding="utf-8").partition("\n")[2]
    (course / "course.toml").write_text(printed(2, "toml") + parts, encoding="utf-8")
    (course / "01b_decibels.py").write_text(documented_python("handing-out.md"), encoding="utf-8")
    lecturer.follows(3)
    lecturer.follows(4)

    for student in (ana, ben):
        shutil.copy(lecturer.home / "handout.zip", student.home)
        student.follows(5)
    assert sorted(path.name for path in ana.lessons.glob("*.ipynb")) == ["00_start_here.ipynb", FIRST]
    answers = [cell for cell in cells_of(course / FIRST) if is_answer(cell)]
    solution = re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", answers[0].source)
    rewrite(ana.lessons / FIRST, "01_1_answer", lambda blank: solution)
    worked = (ana.lessons / FIRST).read_bytes()

    rewrite(course / FIRST, "Exercise 01.1", lambda task: f"{task}\n\nUse no loop.")
    lecturer.follows(6)
    for student in (ben, ana):
        shutil.copy(lecturer.home / "handout.zip", student.home)
        said = student.follows(7)
    assert re.search(r'The task of "Exercise 01\.1.* has changed', said) and f"Wrote {OWN}" in said
    merged = [cell.source for cell in cells_of(ana.lessons / FIRST)]
    assert merged[merged.index(solution) - 1].endswith("Use no loop.")
    assert (ana.lessons / "earlier/01_blind_separation.1.ipynb").read_bytes() == worked
    assert "up to date" in ana.follows(7)
    for content in snapshot(ana.lessons).values():
        assert b"SOLUTION" not in content and b"my-course" not in content

    rewrite(ana.lessons / OWN, "depth_answer", lambda blank: "def depth(a):\n    return 20 * np.log10(1 / a)")
    rewrite(ben.lessons / OWN, "depth_answer", lambda blank: "def depth(a):\n    return -10 * np.log10(a)")
    with zipfile.ZipFile(lecturer.home / "download.zip", "w") as download:
        for student, name in ((ana, "Ana Silva_101"), (ben, "Ben Ode_102")):
            for lesson in (FIRST, OWN):
                download.write(student.lessons / lesson, f"{name}_assignsubmission_file/{lesson}")
    (lecturer.home / "Grades.csv").write_text(WORKSHEET, encoding="utf-8")
    lecturer.follows(8)

    marks = rows_of(lecturer.home / "marks.csv")
    assert [(row["student"], row["01_1"], row["depth"]) for row in marks] == [
        ("Ana Silva", "1", "1"),
        ("Ben Ode", "0", "0"),
    ]
    anas, bens, absent = (row["Grade"] for row in rows_of(lecturer.home / "Grades-marked.csv"))
    assert float(anas) == pytest.approx(100 * 2 / (len(answers) + 1), abs=0.01)
    assert (float(bens), absent) == (0, "")
    (page,) = [page for name, page in snapshot(lecturer.home / "feedback").items() if "Ben Ode" in name]
    assert b"That is for a power" in page

    lecturer.types("iva-teach exam --seed 1 --source my-course")
    front = " ".join(PdfReader(lecturer.home / "exam.pdf").pages[0].extract_text().split())
    assert "Separating sound: examination" in front and "ECE 513 · Zoë Ng" in front
