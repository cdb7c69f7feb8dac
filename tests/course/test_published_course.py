"""Our whole course as a site, as decks and as a book, all set from one run of each lesson.

They share a module so that they share a worker, and its runs.
test_pages.py and test_decks.py prove that the checks can fail.
On every commit, the slow electives are set with no outputs. The weekly tests run them too.
IVA_TEACH_LESSONS="04 10" narrows it to some lessons, and runs each of those.
"""

import os
import re
from contextlib import redirect_stderr
from io import BytesIO, StringIO
from pathlib import Path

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
from iva_teach.course.lessons import (
    HOME,
    find_lessons,
    grade_id,
    is_answer,
    is_collapsed,
    is_derivation,
    lesson_number,
    read_notebook,
)
from iva_teach.course.problem_files import lessons_with_problems
from iva_teach.course.publishing.executed import Run, read_for_publishing, run_lessons
from iva_teach.course.publishing.handout import handout
from iva_teach.course.publishing.lecture_slides import lecture_slides
from iva_teach.course.publishing.markup import element
from iva_teach.course.publishing.notebook_slides import notebook_slides
from iva_teach.course.publishing.notes import book
from iva_teach.course.publishing.outline import parts_of
from iva_teach.course.publishing.plumbing import without_plumbing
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
SLOW_ELECTIVES = find_lessons(names=["11", "12", "13", "14", "15", "16", "18", "19", "20", "21", "22"])
all_lessons = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


def needs(*names):
    is_run = set(find_lessons(names=names)) <= set(LESSONS)
    return pytest.mark.skipif(not is_run, reason="needs a lesson that was not run")


def soup_of(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


@pytest.fixture(scope="module", params=["most", pytest.param("all", marks=pytest.mark.weekly)])
def executed(request):
    """The lessons that are run."""
    left_out = SLOW_ELECTIVES if request.param == "most" and not NAMES else []
    return [lesson for lesson in LESSONS if lesson not in left_out]


@pytest.fixture(scope="module")
def runs(executed):
    with redirect_stderr(StringIO()) as warnings:
        done = {run.path: run for run in run_lessons(executed, screen=True, paper=True)}
    assert warnings.getvalue() == ""
    return [done.get(lesson) or Run(lesson, read_for_publishing(lesson)) for lesson in LESSONS]


def require_run(lessons, executed):
    if not set(lessons) <= set(executed):
        pytest.skip("needs a lesson that was not run")


@pytest.fixture(scope="module")
def site(runs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "site été"
    with redirect_stderr(StringIO()) as warnings:
        write_site(folder, read_course(), runs, guides=True)
    assert warnings.getvalue() == ""
    return folder


def test_the_book_is_set_cleanly(runs, executed):
    reader = PdfReader(BytesIO(book(read_course(), [run for run in runs if run.path in executed])))
    chapters = [entry.title.split()[0] for entry in reader.outline if not isinstance(entry, list)]
    assert chapters[: len(executed)] == list(map(lesson_number, executed))
    for number, page in enumerate(reader.pages, start=1):
        assert pages.paper_faults(page) == [], f"page {number}"


def faults_of(slides, browser, folder):
    """The site's tests work the same widgets and players, so these only look."""
    (folder / "slides.html").write_text(deck(read_course(), slides), encoding="utf-8")
    return pages.page_faults(browser, folder / "slides.html", plays=False)


@pytest.mark.parametrize("path", find_lectures(), ids=lambda path: path.stem)
def test_a_lectures_deck_and_handout(browser, runs, executed, path, tmp_path):
    lecture = read_lecture(path)
    require_run(decks.lessons_of(lecture), executed)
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
    guide = soup_of(site / "docs/marking.html").text
    assert "def weight(r)" in guide and "1 / (1 + r**2)" not in guide and "np.log1p" not in guide
    assert b"minimal_distortion" in (site / "reference/derivation.html").read_bytes()


@all_lessons
def test_a_lesson_on_the_site(browser, site, executed, lesson):
    require_run([lesson], executed)
    page = site / f"notebooks/{lesson.stem}.html"
    assert pages.page_faults(browser, page) == []
    assert ('class="iva-frames' in page.read_text("utf-8")) >= lesson.name[0].isdigit()


def test_the_other_pages_of_the_site(browser, site):
    others = [path for path in pages.site_pages(site) if not {"_modules", "notebooks"} & set(path.parts)]
    assert [fault for path in others for fault in pages.page_faults(browser, path)] == []


@needs("00", "04")
def test_the_front_page_opens_on_three_sounds_the_gamma_slider_and_a_way_in(browser, site):
    with pages.Opened(browser, site / "index.html") as opened:
        page, players = opened.page, opened.page.locator("audio").all()
        start = page.get_by_role("link", name="Start the course")
        for thing in (*players, page.get_by_label("shape γ"), start):
            expect(thing).to_be_in_viewport()
        assert len({player.get_attribute("src") for player in players}) == 3
        assert not [url for url in opened.loaded if url.endswith(".wav") or "/python/" in url]
        assert start.get_attribute("href") == "notebooks/00_start_here.html"


def test_the_map_and_the_sidebar_have_each_part_with_its_lessons(site, runs):
    front = soup_of(site / "index.html")
    parts = [(name, [run.path.stem for run in members]) for name, members in parts_of(read_course(), runs)]

    def listed(headings):
        links = ((each.text, each.find_next_sibling("ul").select(":scope > li > a")) for each in headings)
        return [(name, [Path(link["href"]).stem for link in each]) for name, each in links]

    assert listed(front.select("#the-course > h3")) == parts
    assert listed(front.select("nav.bd-links .caption"))[: len(parts)] == parts
    for card, lesson in zip(front.select(".iva-map > li"), LESSONS, strict=True):
        assert card.p.text.endswith("?") or lesson.name[:2] in ("A1", "A6")
        answers = [grade_id(cell) for cell in read_notebook(lesson).cells if is_answer(cell)]
        assert [link["href"].partition("#")[2] for link in card.select(".iva-chip")] == answers
    assert front.select("article a[href='docs/installing.html']")
    assert front.select("article a[href^='reference/']")


@needs("04")
def test_the_map_follows_the_answers_in_another_tab(browser, site):
    with browser.new_context() as context:
        context.route(re.compile("^https?:"), lambda route: route.abort())
        front, lesson = context.new_page(), context.new_page()
        front.goto((site / "index.html").as_uri())
        chips = front.locator("a[data-lesson='04_shape_of_speech']")
        expect(chips).to_have_text(["○ 1", "○ 2", "○ 3", "○ 4"])
        lesson.goto(chips.nth(2).evaluate("link => link.href"))
        lesson.locator(":target textarea").fill("x = 1")
        record = "([name, state]) => ivaAnswers.record('04_shape_of_speech', name, {}, {state})"
        for verdict in (["04_1_answer", "done"], ["04_2_answer", "wrong"], ["04_4_answer", "partial"]):
            lesson.evaluate(record, verdict)
        expect(chips).to_have_text(["✓ 1", "✗ 2", "✎ 3", "◐ 4"])
        expect(chips.nth(1)).to_have_accessible_name(re.compile("Exercise 04.2 · .*: wrong"))
        expect(front.locator(".iva-key")).to_contain_text("✓ 1 done ✗ 1 wrong")


@needs("02", "03", "06", "19")
def test_a_search_finds_the_lesson_on_a_topic_first(browser, site):
    expected = {
        "Jensen": "notebooks/06",
        "permutation": "notebooks/03_",
        "STFT": "notebooks/02",
        "NMF": "notebooks/19",
        "E-step": "notebooks/06",
        "minimal_distortion": "reference/",
    }
    with pages.Opened(browser, site / "search.html") as opened:
        for query, page in expected.items():
            opened.page.goto(f"{(site / 'search.html').as_uri()}?q={query}")
            expect(opened.page.locator("ul.search a").first).to_have_attribute("href", re.compile(f"^{page}"))


def test_each_page_with_a_sheet_ends_with_a_link_to_it(site):
    for lesson in LESSONS:
        name = f"sheets/{lesson.stem}.pdf"
        page = (site / f"notebooks/{lesson.stem}.html").read_text("utf-8")
        assert (f'href="../{name}"' in page) == (lesson_number(lesson) in lessons_with_problems())
        assert "iva-teach sheet" not in page
    for path in site.glob("sheets/*.pdf"):
        assert PdfReader(path).pages[0].extract_text().startswith(f"Problems {lesson_number(path)}")


@needs("03b")
def test_the_whole_program_is_closed_on_a_screen_and_printed_on_paper(site, runs):
    section = soup_of(site / "notebooks/03b_first_separator.html").select_one("#the-whole-program")
    (closed,) = section.select("details:not([open])")
    assert closed.summary.text.startswith("The whole program") and "def separate_file" in closed.text
    (run,) = [run for run in runs if lesson_number(run.path) == "03b"]
    assert [is_collapsed(cell) for cell in run.notebook.cells if "def separate_file" in cell.source] == [True]
    assert any("def separate_file" in code for code in without_plumbing(run.notebook))


@each_lesson(every_commit=["04", "17"])
def test_a_lesson_on_the_site_in_firefox(firefox, site, executed, lesson):
    from marionette_driver.keys import Keys

    require_run([lesson], executed)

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
