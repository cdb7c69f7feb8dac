"""Our whole course as a site, as decks and as a book, all set from one run of each lesson.

They share a module so that they share a worker, and its runs.
test_pages.py and test_decks.py prove that the checks can fail.
IVA_TEACH_LESSONS="04 10" narrows it to some lessons.
"""

import os
import shutil
import sys
from contextlib import redirect_stderr
from io import BytesIO, StringIO

import browser as driver
import decks
import pages
import pytest
from bs4 import BeautifulSoup
from handouts import each_lesson
from nbformat import NotebookNode
from playwright.sync_api import expect
from pypdf import PdfReader

from iva_teach.course.course_file import read_course
from iva_teach.course.lectures import find_lectures, read_lecture
from iva_teach.course.lessons import HOME, find_lessons, is_derivation
from iva_teach.course.publishing.executed import Run, run_lessons
from iva_teach.course.publishing.handout import handout
from iva_teach.course.publishing.lecture_slides import lecture_slides
from iva_teach.course.publishing.markup import element
from iva_teach.course.publishing.notebook_slides import notebook_slides
from iva_teach.course.publishing.notes import book
from iva_teach.course.publishing.reading import read_lesson
from iva_teach.course.publishing.slide_parts import Slide, fit_for_slides
from iva_teach.course.publishing.slides import deck
from iva_teach.course.publishing.website import write_site

pytestmark = pytest.mark.slow
NAMES = os.environ.get("IVA_TEACH_LESSONS", "").split()
LESSONS = find_lessons(names=NAMES)
WITH_NO_LECTURE = [path for path in LESSONS if path.stem not in [each.stem for each in find_lectures()]]
#: `pages.PICTURE` for Firefox, whose `decode` fails if a key's picture is still on its way.
LOADED_PICTURE = """box => new Promise(resolve => {
    const picture = box.querySelector('img');
    const look = () => picture.complete && picture.naturalWidth ? resolve(picture.src) : setTimeout(look, 50);
    setTimeout(look, 200);
})"""
all_lessons = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def runs():
    with redirect_stderr(StringIO()) as warnings:
        runs = run_lessons(LESSONS, screen=True, paper=True)
    assert warnings.getvalue() == ""
    return runs


@pytest.fixture(scope="module")
def site(runs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "site été"
    with redirect_stderr(StringIO()) as warnings:
        write_site(folder, read_course(), runs, guides=True)
    assert warnings.getvalue() == ""
    return folder


def test_the_book_is_set_cleanly(runs):
    reader = PdfReader(BytesIO(book(read_course(), runs)))
    chapters = [entry.title.split()[0] for entry in reader.outline if not isinstance(entry, list)]
    assert chapters[: len(LESSONS)] == [lesson.stem.partition("_")[0] for lesson in LESSONS]
    for number, page in enumerate(reader.pages, start=1):
        assert pages.paper_faults(page) == [], f"page {number}"


def faults_of(slides, browser, folder):
    """The site's tests work the same widgets and players, so these only look."""
    (folder / "slides.html").write_text(deck(read_course(), slides), encoding="utf-8")
    return pages.page_faults(browser, folder / "slides.html", plays=False)


@pytest.mark.parametrize("path", find_lectures(), ids=lambda path: path.stem)
def test_a_lectures_deck_and_handout(browser, runs, path, tmp_path):
    lecture = read_lecture(path)
    if not set(decks.lessons_of(lecture)) <= set(LESSONS):
        pytest.skip("needs a lesson that was not run")
    slides = lecture_slides(read_course(), lecture, runs)
    assert list(decks.answers_in(slides, decks.lessons_of(lecture))) == []
    assert faults_of(slides, browser, tmp_path) == []
    reader = PdfReader(BytesIO(handout(read_course(), slides)))
    assert len(reader.pages) == len(slides)
    assert [fault for page in reader.pages for fault in pages.paper_faults(page)] == []


def test_every_derivation_fits_a_slide(browser, runs, tmp_path):
    """A lecturer may take any of them, and not only those that our lectures do."""
    slides = []
    for run in runs:
        cells = NotebookNode(cells=list(filter(is_derivation, run.notebook.cells)))
        for cell in read_lesson(Run(run.path, cells)):
            fit_for_slides(cell)
            boxes = [box for root in cell.content for box in root.select(".iva-derivation")]
            slides += [Slide(cell.place, element("h2", cell.place), [box]) for box in boxes]
    if not slides and NAMES:
        pytest.skip("these lessons have no derivation")
    assert faults_of(slides, browser, tmp_path) == []


@pytest.mark.parametrize("lesson", WITH_NO_LECTURE, ids=lambda path: path.stem)
def test_the_deck_of_a_lesson_with_no_lecture(browser, runs, lesson, tmp_path):
    slides = notebook_slides(read_course(), runs[LESSONS.index(lesson)])
    assert list(decks.answers_in(slides, [lesson])) == []
    assert faults_of(slides, browser, tmp_path) == []


def test_the_site_is_whole_and_small_and_holds_no_solution(site):
    assert list(pages.dead_links(site)) == []
    assert sum(path.stat().st_size for path in site.rglob("*")) < 250e6
    assert not [path for path in pages.site_pages(site) if b"### BEGIN SOLUTION" in path.read_bytes()]
    assert not [path for path in pages.site_pages(site) if str(HOME).encode() in path.read_bytes()]


def test_our_site_has_the_guides_less_their_solutions_and_the_reference(site):
    guide = BeautifulSoup((site / "docs/marking.html").read_bytes(), "html.parser").text
    assert "def weight(r)" in guide and "1 / (1 + r**2)" not in guide and "np.log1p" not in guide
    assert b"minimal_distortion" in (site / "reference/derivation.html").read_bytes()


@all_lessons
def test_a_lesson_on_the_site(browser, site, lesson):
    page = site / f"notebooks/{lesson.stem}.html"
    assert pages.page_faults(browser, page) == []
    assert ('class="iva-frames' in page.read_text("utf-8")) >= lesson.name[0].isdigit()


def test_the_other_pages_of_the_site(browser, site):
    others = [path for path in pages.site_pages(site) if not {"_modules", "notebooks"} & set(path.parts)]
    assert [fault for path in others for fault in pages.page_faults(browser, path)] == []


@pytest.mark.skipif(bool(NAMES), reason="needs the whole site")
def test_the_front_page_leads_to_lesson_00_and_to_the_gamma_widget(browser, site):
    with pages.Opened(browser, site / "index.html") as opened:
        expect(opened.page.get_by_role("link", name="Start with lesson 00")).to_be_in_viewport()
        opened.page.get_by_role("link", name="Move γ").click()
        expect(opened.page.locator("#key-figure + .iva-frames").get_by_label("shape γ")).to_be_in_viewport()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program or sys.platform != "linux" or sys.version_info >= (3, 13):
        pytest.skip("needs Firefox, on Linux, and a Python that still has telnetlib")
    from marionette_driver.marionette import Marionette

    log = str(tmp_path_factory.mktemp("firefox") / "gecko.log")
    browser = Marionette(bin=program, headless=True, port=driver.free_port(), gecko_log=log)
    browser.start_session()
    yield browser
    browser.quit(in_app=False, clean=True)


@each_lesson(every_commit=["04", "17"])
def test_a_lesson_on_the_site_in_firefox(firefox, site, lesson):
    from marionette_driver.keys import Keys

    def outcome(function, *arguments):
        script = f"Promise.resolve(({function})(arguments[0])).then(arguments[arguments.length - 1])"
        return firefox.execute_async_script(script, arguments, sandbox=None)

    firefox.navigate((site / f"notebooks/{lesson.stem}.html").resolve().as_uri())
    outcome("() => MathJax.startup.promise.then(() => 0)", None)
    assert outcome(driver.RAW_LATEX, firefox.find_element("css selector", "main")) == []
    for box in firefox.find_elements("css selector", ".iva-frames"):
        for listen in box.find_elements("css selector", "button[name=listen]"):
            listen.send_keys(Keys.ENTER)
            assert outcome(pages.HAS_SOUND, box.find_element("css selector", "audio"))
        for field in box.find_elements("css selector", "input, select"):
            home = field.get_property("value")
            field.send_keys(Keys.HOME)
            first = outcome(LOADED_PICTURE, box)
            field.send_keys(Keys.END)
            assert outcome(LOADED_PICTURE, box) != first
            firefox.execute_script("arguments[0].value = arguments[1]", [field, home])
    for box in firefox.find_elements("css selector", ".iva-derivation"):
        second = box.find_elements("css selector", ".iva-line")[1]
        assert not second.is_displayed()
        box.find_element("css selector", ".iva-next").send_keys(Keys.ENTER)
        assert second.is_displayed()
