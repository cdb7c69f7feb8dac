"""A course with most of our lessons dropped, and the lesson of docs/publishing.md added, by the commands."""

import shutil

import jupytext
import pytest
from bs4 import BeautifulSoup
from handouts import command, documented_python
from pypdf import PdfReader

from iva_teach.course.lessons import find_lessons


@pytest.fixture(scope="module")
def my_course(tmp_path_factory):
    """Lesson 00, which links to all others, with the glossary, the bibliography and the guide's lesson."""
    folder = tmp_path_factory.mktemp("my course")
    for path in find_lessons(names=["00", "A1", "A6"]):
        shutil.copy(path, folder)
    lesson = jupytext.reads(documented_python("publishing.md"), "py:percent")
    jupytext.write(lesson, folder / "09b_my_lesson.ipynb")
    return folder


@pytest.mark.slow
def test_the_site(my_course, tmp_path):
    command("site", tmp_path / "site", "--source", my_course)
    start = BeautifulSoup((tmp_path / "site/notebooks/00_start_here.html").read_bytes(), "html.parser")
    assert "12 States and gains" in start.text and not start.select("a[href*='12_av_gmm']")
    assert start.select("a[href='09b_my_lesson.html']")
    assert "A quarter is left." in (tmp_path / "site/notebooks/09b_my_lesson.html").read_text("utf-8")


@pytest.mark.slow
def test_the_notes(my_course, tmp_path):
    command("notes", "--source", my_course, "--out", tmp_path / "notes.pdf")
    reader = PdfReader(tmp_path / "notes.pdf")
    chapters = [entry for entry in reader.outline if not isinstance(entry, list)]
    assert [chapter.title.split()[0] for chapter in chapters] == ["00", "09b", "A1", "A6", "Index"]
    assert (
        "A quarter is left." in reader.pages[reader.get_destination_page_number(chapters[1])].extract_text()
    )
