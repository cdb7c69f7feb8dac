"""A lesson that has a problem sheet ends by pointing to it. test_published_course.py follows the links."""

import re

from courses import skip_the_trial, write_course
from handouts import cells_of, command

from iva_teach.course.publishing.executed import read_for_publishing
from iva_teach.course.sheet_pointer import SHEET

PROBLEM = "# A null\nMinutes: 5\n\n## Part (3 marks)\nFind it.\n\n## Solution\nIt is Confidential.\n"


def pointers(cells):
    return [cell.source for cell in cells if SHEET in cell.metadata]


def test_our_lessons_end_with_the_command_that_writes_their_sheet(edition, tmp_path):
    without = [path.name[:3] for path in sorted(edition.glob("*.ipynb")) if not pointers(cells_of(path)[-1:])]
    assert without == ["00_", "10b", "A1_", "A2_", "A3_", "A4_", "A5_", "A6_"]
    (pointer,) = pointers(cells_of(edition / "03b_first_separator.ipynb"))
    command(*re.findall("`iva-teach (.*?)`", pointer)[0].split(), "--out", tmp_path / "sheet.pdf")
    assert (tmp_path / "sheet.pdf").read_bytes().startswith(b"%PDF")


def test_a_handout_that_is_published_has_one_pointer(edition):
    assert len(pointers(read_for_publishing(edition / "07_m_steps.ipynb").cells)) == 1


def test_a_lecturers_own_sheet_is_theirs_to_hand_out(tmp_path, monkeypatch):
    skip_the_trial(monkeypatch)
    course = write_course(tmp_path / "course")
    (course / "problems").mkdir()
    (course / "problems/02_two.md").write_text(PROBLEM)
    command("init", tmp_path / "student", "--source", course)
    command("init", tmp_path / "lecturer", "--source", course, "--solutions")
    (pointer,) = pointers(cells_of(tmp_path / "student/02_two.ipynb"))
    assert "Your lecturer" in pointer and "iva-teach" not in pointer
    assert pointers(cells_of(tmp_path / "student/01_one.ipynb")) == []  # though our lesson 01 has a sheet
    assert pointers(cells_of(tmp_path / "lecturer/02_two.ipynb")) == []


def test_handing_out_does_not_read_the_problems(tmp_path, monkeypatch):
    """That would need the pdf extra, and a half-written problem would stop it."""
    skip_the_trial(monkeypatch)
    course = write_course(tmp_path / "course")
    (course / "problems").mkdir()
    for name in ("02_two.md", "ideas.md"):
        (course / "problems" / name).write_text("Something on nulls", encoding="utf-8")
    command("init", tmp_path / "student", "--source", course)
    assert pointers(cells_of(tmp_path / "student/02_two.ipynb"))
