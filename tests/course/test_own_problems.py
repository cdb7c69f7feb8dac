"""A lecturer's own problems, on sheets and exams."""

import re
import shutil
from zipfile import ZipFile

import pytest
from courses import skip_the_trial, write_course
from handouts import command
from pdfs import all_words
from PIL import Image
from pypdf import PdfReader

from iva_teach.course.exam.paper import draw_exam, draw_test
from iva_teach.course.lessons import HOME, LESSONS
from iva_teach.course.problems.own import own_sheet_problems

SHEET = """# A null
Minutes: 10

A leak has the amplitude $a$, « roughly ».

## Part (3 marks)
Find its power.

## Solution
It is Confidential.

## Part (1 mark)
1. Halve it.

## Solution
A quarter is Confidential.
"""
EXAM = """# Our own prior
Topic: prior
Lessons: 04, 5
Aims: Choose a prior.

## Part (25 marks)
Choose one.

## Solution
Confidential.
"""


def write(course, name, text):
    path = course / "problems" / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.fixture
def small(tmp_path):
    return write_course(tmp_path / "course")


@pytest.fixture
def ours(tmp_path):
    (tmp_path / "ours").mkdir()
    for path in [*LESSONS.glob("[01]*.ipynb"), LESSONS / "course.toml"]:
        shutil.copy(path, tmp_path / "ours")
    return tmp_path / "ours"


def test_they_follow_ours_on_a_sheet_with_their_pictures_and_without_their_solutions(ours, tmp_path):
    with_picture = SHEET.replace("Find its power.", "![A leak](a%20leak.png) <!-- Confidential -->")
    Image.new("RGB", (40, 20), "red").save(write(ours, "07.md", with_picture).with_name("a leak.png"))
    sheet = ["sheet", "07", "--seed", 1, "--source", ours, "--out"]
    command(*sheet, tmp_path / "sheet.pdf")
    command(*sheet, tmp_path / "solved.pdf", "--solutions")
    command(*sheet, tmp_path / "sheet.docx")
    printed = all_words(tmp_path / "sheet.pdf")
    assert "5. A null 4 marks, about 10 minutes" in printed and "Confidential" not in printed
    assert sum(len(page.images) for page in PdfReader(tmp_path / "sheet.pdf").pages) == 1
    assert all_words(tmp_path / "solved.pdf").count("Confidential") == 2
    with ZipFile(tmp_path / "sheet.docx") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"A null" in content and b"PNG" in content and b"Confidential" not in content


def test_a_long_question_takes_the_place_of_one_of_ours_but_is_not_set_again_in_the_resit(ours, tmp_path):
    write(ours, "exam.md", EXAM)
    first, resit = draw_exam(1, source=ours), draw_exam(1, resit=True, source=ours)
    assert first.problems[1].title == "Our own prior" and first.aims[1] == ["Choose a prior."]
    assert len({problem.title for problem in first.problems + resit.problems}) == 10
    assert draw_test(1, ["04", "05"], ours).problems[0].title == "Our own prior"
    assert "Our own prior" not in [problem.title for problem in draw_test(1, ["01", "04"], ours).problems]
    command("exam", "--seed", 1, "--source", ours, "--out", tmp_path / "exam.pdf")
    printed = all_words(tmp_path / "exam.pdf")
    assert "Choose one." in printed and "Confidential" not in printed


def test_students_are_handed_none_of_them(small, tmp_path, monkeypatch):
    skip_the_trial(monkeypatch)
    write(small, "01.md", SHEET)
    write(small, "exam.md", EXAM)
    command("init", tmp_path / "student", "--source", small)
    handed = [path.read_bytes() for path in (tmp_path / "student").rglob("*") if path.is_file()]
    assert handed and not any(b"Confidential" in content for content in handed)


def test_a_file_from_windows_reads_as_a_clean_one(small):
    write(small, "01_one.md", SHEET)
    clean = own_sheet_problems(small / "01_one.ipynb", small)
    write(small, "01_one.md", "\ufeff" + SHEET.replace("\n", "\r\n").replace("## Solution", "##  solution "))
    assert own_sheet_problems(small / "01_one.ipynb", small) == clean
    assert [part.marks for part in clean[0].parts] == [3, 1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Minutes: 10", "", "line 1: .*`Minutes: …`"),
        ("Minutes: 10", "Minutes: ten", "line 2: .*whole number"),
        ("# A null", "A null", "line 1: .*above the first title"),
        ("(3 marks)", "(three marks)", "line 6: This heading is not understood"),
        ("## Solution\nIt", "## Answer\nIt", "line 9: This heading is not understood"),
        ("## Solution\nIt", "It", "line 6: This part has no `## Solution`"),
        ("## Solution\nIt", "##Solution\nIt", "line 9: To make this a heading"),
        ("Find its power.", "Find it.\n**Solution:**\nConfidential", "line 8: To make this a heading"),
        ("Find its power.", "", "line 6: There is nothing"),
        ("Find its power.", "```", "line 7: This block of code has no end"),
        ("Find its power.", "<!-- Confidential", "line 7: HTML cannot be printed"),
        ("Find its power.", r"$\nosuchcommand a$", "line 7: .*nosuchcommand"),
        ("Find its power.", r"\(a\)", "line 7: .*between dollar signs"),
        ("Find its power.", "$$\na\n+ b\n$$", "line 7: Some TeX .* outside a formula"),
        ("Find its power.", "![A leak](lost.png)", "line 7: There is no PNG or JPEG picture lost.png"),
    ],
)
def test_a_mistake_is_refused_by_its_line(small, old, new, message):
    write(small, "01.md", SHEET.replace(old, new))
    with pytest.raises(ValueError, match=re.compile(rf"01\.md, {message}", re.DOTALL)):
        own_sheet_problems(small / "01_one.ipynb", small)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("exam.md", EXAM.replace("Topic: prior", "Topic: EM"), "line 2: The topic must be one of"),
        ("exam.md", EXAM.replace("04, 5", "99"), "line 3: There is no lesson '99'"),
        ("exam.md", EXAM.replace("25", "20"), "line 1: An exam question has 25 marks"),
        ("exam.md", EXAM.replace("one.", "café").encode("cp1252"), "line 7: This is not UTF-8"),
        ("final.md", EXAM, "is named after no lesson"),
    ],
    ids=["topic", "lesson", "marks", "encoding", "name"],
)
def test_a_mistake_in_an_exam_question_is_refused(ours, name, content, message):
    write(ours, name, content)
    with pytest.raises(ValueError, match=f"{name},? {message}"):
        draw_exam(1, source=ours)


def test_the_guides_examples_are_read(ours):
    guide = (HOME / "docs/exam.md").read_text(encoding="utf-8")
    on_sheet, opening = re.findall(r"```markdown\n(.*?)```", guide, re.DOTALL)
    write(ours, "09.md", on_sheet)
    write(ours, "exam.md", opening + EXAM[EXAM.index("## Part") :])
    assert own_sheet_problems(next(ours.glob("09_*")), ours)[0].marks == 5
    assert f"# {draw_exam(1, source=ours).problems[3].title}\n" in opening
