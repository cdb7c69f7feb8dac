"""Concept questions: reading them, and how they reach a student's lesson, the site and the notes."""

import shutil
from io import BytesIO
from pathlib import Path

import browser as driver
import pytest
from bs4 import BeautifulSoup
from courses import ANSWER, QUESTIONS, answer, skip_the_trial, sources, write_course, write_questions
from handouts import cells_of, command, snapshot
from playwright.sync_api import expect
from pypdf import PdfReader

from iva_teach.course.course_file import read_course
from iva_teach.course.edition import RECORD
from iva_teach.course.publishing.executed import Run, read_for_publishing
from iva_teach.course.publishing.notes import book
from iva_teach.course.publishing.reading import read_lesson
from iva_teach.course.questions import Option, questions_of, read_questions
from iva_teach.course.stamps import is_untouched

COURSE, HANDOUT, STUDENT, ONE = Path("course"), Path("handout"), Path("student"), "01_one.ipynb"
FILE = COURSE / "questions/01_one.md"
GOOD = "## q\n\nWhich?\n\n- [ ] One\n\n  No.\n\n- [x] Two\n\n  Yes.\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    skip_the_trial(monkeypatch)
    write_questions(write_course(COURSE) / ONE)


def zipped(folder):
    return shutil.make_archive(str(folder), "zip", base_dir=folder)


def test_questions_are_read_in_order_and_code_is_not_taken_for_structure():
    first, second = questions_of(COURSE / ONE)
    assert (first.name, second.name) == ("less & <more>", "code")
    assert first.options[1] == Option("*Smaller*, as $a<b$", "Since $a_1 < b_1$.\n\nAnd so it stays.", True)
    assert "## no heading\n- [x] no option" in second.stem and len(second.options) == 2
    assert questions_of(COURSE / "02_two.ipynb") == []


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + GOOD.replace("\n", "\r\n"),
        GOOD.replace("\n", "  \n"),
        GOOD.replace("  ", "\t").replace("[x]", "[X]").replace("- ", "* ").rstrip(),
        "# Lesson 1\n\nMy own note.\n\n" + GOOD.replace("No.\n\n", "No.\n"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_questions(saved):
    FILE.write_bytes(GOOD.encode())
    clean = read_questions(FILE)
    FILE.write_bytes(saved.encode())
    assert read_questions(FILE) == clean != []


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (GOOD.replace("[x]", "[ ]"), "line 1: .* exactly one .* has 0"),
        (GOOD.replace("[ ]", "[x]"), "line 1: .* exactly one .* has 2"),
        (GOOD.replace("Which?", ""), "line 1: .* asks nothing"),
        (GOOD.replace("- [ ] One", "One"), "line 1: .* options, and has 1"),
        (GOOD.replace("Two", ""), "line 9: this option has no text"),
        (GOOD.replace("  No.", ""), "line 5: this option has no feedback"),
        (GOOD.replace("  No.", "No."), "line 7: indent this line"),
        (GOOD.replace("- [x]", "  - [x]"), "line 9: an option must not be indented"),
        (GOOD.replace("## q", "### q"), "line 5: this option is in no question"),
        (GOOD + "\n" + GOOD, "line 13: an earlier question is called 'q'"),
        (GOOD + "é", "not in UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_nothing_is_handed_out(saved, message):
    FILE.write_bytes(saved.encode("latin-1"))
    with pytest.raises(ValueError, match=f"01_one.md.*{message}"):
        command("init", HANDOUT, "--source", COURSE)
    assert not HANDOUT.exists()


def test_questions_pass_once_from_a_course_through_a_lecturers_copy_and_a_handout():
    for name in ("lectures/01_one.md", "problems/exam.md"):
        (COURSE / name).parent.mkdir()
        (COURSE / name).write_bytes(b"SECRET")
    command("init", "mine", "--solutions", "--source", zipped(COURSE))
    assert snapshot(Path("mine")).keys() == snapshot(COURSE).keys() | {RECORD}
    assert sources(Path("mine", ONE)) == sources(COURSE / ONE)
    command("init", HANDOUT, "--source", zipped("mine"))
    command("init", STUDENT, "--source", zipped(HANDOUT))
    assert sorted(snapshot(STUDENT)) == [RECORD, ONE, "02_two.ipynb", "03_three.ipynb", "data/café.csv"]
    assert not any(b"SECRET" in content for content in snapshot(HANDOUT).values())
    openings = [source[:15] for source in sources(STUDENT / ONE)[len(sources(COURSE / ONE)) :]]
    assert openings == ["## Concept ques", "**Question 1.**", "**Question 2.**"]
    assert all(map(is_untouched, cells_of(STUDENT / ONE)))
    write_questions(HANDOUT / ONE)
    assert len(read_for_publishing(HANDOUT / ONE).cells) == len(cells_of(STUDENT / ONE))


def test_new_corrected_and_withdrawn_questions_reach_a_student_around_their_work():
    FILE.unlink()
    command("init", STUDENT, "--source", COURSE)
    answer(STUDENT / ONE)
    before = sources(STUDENT / ONE)
    write_questions(COURSE / ONE)
    assert "3 cells added" in command("init", STUDENT)
    write_questions(COURSE / ONE, QUESTIONS.replace("And so it stays", "And so it remains"))
    assert "1 cell corrected" in command("init", STUDENT)
    assert "so it remains" in sources(STUDENT / ONE)[-2] and sources(STUDENT / ONE)[:-3] == before
    FILE.unlink()
    assert "3 cells removed" in command("init", STUDENT)
    assert sources(STUDENT / ONE) == before and ANSWER in before


def test_a_lecturers_edits_to_questions_outlast_our_next_release():
    write_questions(COURSE / "02_two.ipynb")
    write_questions(COURSE / "03_three.ipynb")
    command("init", mine := Path("mine"), "--solutions", "--source", zipped(COURSE))
    write_questions(mine / ONE, GOOD)
    (mine / "questions/02_two.md").unlink()
    for lesson in COURSE.glob("*.ipynb"):
        write_questions(lesson, GOOD.replace("Which", "What"))
    zipped(COURSE)
    report = command("init", mine)
    assert "Kept your questions/01_one.md" in report and "course.zip" in report
    stems = [[each.stem for each in questions_of(lesson)] for lesson in sorted(mine.glob("*.ipynb"))]
    assert stems == [["Which?"], [], ["What?"]]


def test_on_a_page_every_option_looks_alike_until_it_is_opened():
    cells = read_lesson(Run(COURSE / ONE, read_for_publishing(COURSE / ONE)))
    options = BeautifulSoup(str(cells[-2].content[0]), "html.parser").select("details")
    summaries = [option.summary.extract().text for option in options]
    assert summaries == ["(a) Larger than <b> & $5 or $6", r"(b) Smaller, as \(a<b\)", "(c) Equal"]
    assert [option.attrs for option in options] == [{"class": ["iva-option"]}] * 3
    assert [option.text.split()[0] for option in options] == ["Wrong.", "Right.", "Wrong."]


def test_on_paper_the_feedback_is_at_the_chapters_end():
    pdf = book(read_course(COURSE), [Run(COURSE / ONE, read_for_publishing(COURSE / ONE))])
    printed = " ".join(" ".join(page.extract_text() for page in PdfReader(BytesIO(pdf)).pages[2:]).split())
    asked, _, answered = printed.partition("See answer 1")
    assert "(c) Equal" in asked and "Question 2." in asked and "Right." not in asked
    assert "(b) Right. Since" in answered and "(c) Wrong. They differ" in answered


@pytest.mark.slow
def test_in_jupyterlab_a_click_shows_that_options_feedback_alone(browser):
    command("init", STUDENT, "--source", COURSE)
    with driver.jupyterlab(STUDENT) as address:
        page, _ = driver.open_lesson(browser, address(ONE))
        expect(page.locator("summary mjx-container")).to_have_count(1, timeout=60_000)
        expect(page.locator("summary").first).to_have_text("(a) Larger than <b> & $5 or $6")
        page.locator("summary", has_text="Equal").click()
        shown = page.locator(".jp-Notebook").inner_text()
        page.close()
    assert "Wrong. They differ" in shown and "Right." not in shown and shown.count("Wrong.") == 1
