"""A small lesson's page and deck in Chromium, and proof that each check can fail."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import browser as driver
import pages
import pytest
from handouts import SMALL_LESSON, code, save, text
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """The small lesson as a page of a site, and as a deck."""
    folder = tmp_path_factory.mktemp("small")
    return pages.publish(save(folder / "source/small.ipynb", SMALL_LESSON), folder)


@pytest.fixture(params=["site", "deck"])
def page(browser, small, request):
    with pages.Opened(browser, small[request.param], has_touch=True) as opened:
        yield opened.page
        assert opened.faults == []


on_the_site = pytest.mark.parametrize("page", ["site"], indirect=True)
in_the_deck = pytest.mark.parametrize("page", ["deck"], indirect=True)


def go_to(page, selector):
    page.locator(selector).first.evaluate(pages.GO_TO_SLIDE)
    return page.locator(selector).first


def test_the_small_lesson_has_no_fault(browser, small):
    assert [fault for path in small.values() for fault in pages.page_faults(browser, path)] == []


@on_the_site
def test_a_derivation_unfolds_by_keyboard_and_by_touch(page):
    go_to(page, ".iva-derivation")
    driver.unfold_by_keyboard_and_touch(page)


def test_a_widget_shows_what_its_controls_say_and_plays_the_named_settings(page):
    box = go_to(page, ".iva-frames")
    expect(box.locator(".iva-caption")).to_have_text("a = 2, n = 200, rising </script> $x$")
    box.locator("select").select_option("falling")
    box.locator("input").nth(1).press("End")
    box.get_by_role("button", name="Back").tap()
    expect(box.locator(".iva-caption")).to_contain_text("a = 1, n = 400, falling")
    expect(box.locator("output")).to_have_text(["1", "400"])
    box.get_by_role("button", name="Listen to the outputs").click()
    expect(box.locator("audio")).to_have_count(0)
    box.get_by_role("button", name="a: 8; n: 200; way: rising").click()
    expect(box.locator(".iva-caption")).to_contain_text("a = 8, n = 200, rising")
    expect(box.locator("audio")).to_have_count(2)
    box.get_by_role("button", name="Reset").click()
    expect(box.locator(".iva-caption")).to_contain_text("a = 2, n = 200, rising")
    expect(box.locator("audio")).to_have_count(0)


@on_the_site
def test_space_plays_and_one_player_stops_another(page):
    for name, paused in (("one", [False, True]), ("two", [True, False])):
        player = page.locator(f"audio[aria-label={name}]")
        player.evaluate(pages.HAS_SOUND)
        player.press("Space")
        page.wait_for_function(
            "paused => [...document.querySelectorAll('audio')].every((a, n) => a.paused === paused[n])",
            arg=paused,
        )


@in_the_deck
def test_each_thing_is_on_the_slide_where_it_belongs(page):
    slides = page.locator(".iva-body").all_text_contents()

    def slide_of(words):
        (index,) = [index for index, content in enumerate(slides) if words in content]
        return index

    assert slide_of("What will the line do?") + 2 == slide_of("Listen") + 1 == slide_of("It rises.")
    assert slide_of("And the table?") + 1 == slide_of("a secret")
    assert slide_of("row 0") < slide_of("row 20") <= slide_of("row 39")
    assert page.locator("tbody tr").count() == 41
    assert page.locator(".slides a").all_text_contents() == ["A far link"]
    assert "See the next" in slides[1]


@in_the_deck
def test_tab_stays_on_the_present_slide(page):
    reached = []
    for index in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate(f"Reveal.slide({index})")
        for _ in range(10):
            page.keyboard.press("Tab")
            reached.append(page.evaluate("document.activeElement.closest('section')?.className"))
    assert set(reached) == {"present", None}


@on_the_site
def test_answers_are_hidden_until_asked_for(page):
    for label, answer in (("Show the answer", "It rises."), ("Show the result", "a secret")):
        expect(page.get_by_text(answer, exact=True)).to_be_hidden()
        page.locator("summary", has_text=label).press("Enter")
        expect(page.get_by_text(answer, exact=True)).to_be_visible()


@on_the_site
def test_a_cut_equation_says_so(page):
    expect(page.locator(".iva-displayed.iva-cut")).to_have_count(0)
    assert pages.phone_faults(page) == []
    expect(page.locator(".iva-displayed.iva-cut")).to_have_count(1)
    unmark = "document.querySelector('.iva-displayed').classList.remove('iva-cut')"
    # In one step, or the page would mark it again.
    assert page.evaluate(f"() => {{ {unmark}; return ({pages.CUT_UNMARKED})(); }}") == 1


@on_the_site
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_tables_are_readable(page, theme):
    page.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
    for words in ("row", "row 0", "row 1"):
        assert pages.contrast(page.get_by_text(words, exact=True)) > 4.5


def test_a_tap_enlarges_a_widgets_picture_at_that_place(browser, small):
    with pages.Opened(browser, small["site"], viewport=pages.PHONE, has_touch=True) as opened:
        box, dialog = opened.page.locator(".iva-frames"), opened.page.get_by_role("dialog")
        expect(box.get_by_role("button", name="Enlarge")).to_have_css("opacity", "1")
        box.locator("input").first.press("End")
        shown, size = box.evaluate(pages.PICTURE), box.locator("img").bounding_box()
        box.locator("img").tap(position={"x": size["width"] - 5, "y": 5})
        assert dialog.evaluate(pages.PICTURE) == shown
        enlarged = dialog.locator("img").bounding_box()
        assert size["width"] < 390 and enlarged["width"] == 900
        assert enlarged["x"] + enlarged["width"] == pytest.approx(390, abs=1)
        dialog.get_by_role("button", name="Close").tap()
        expect(dialog).to_have_count(0)
        assert opened.faults == []


@on_the_site
def test_a_figure_is_enlarged_panned_and_closed_by_keyboard(page):
    page.set_viewport_size(pages.PHONE)
    button = page.get_by_role("button", name="Enlarge").first
    button.press("Enter")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("document.querySelector('.iva-view').scrollLeft > 0", timeout=5000)
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(button).to_be_focused()


def test_search_shows_no_tex(browser, small):
    """Only a served site quotes its pages: a file may not read another."""
    handler = partial(SimpleHTTPRequestHandler, directory=small["site"].parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/search.html?q=zebra")
        quote = page.locator("p.context").inner_text()
        page.close()
        server.shutdown()
    assert "for a zebra" in quote and "\\" not in quote


BAD_HTML = """
<a href="bad.ipynb#gone">a</a> <audio src="data:,"></audio>
<img alt="" src="http://127.0.0.1:9/far.png"> <span style="font-size:9px">small</span>
<div style="width:1500px;height:900px;position:relative" >wide</div>
"""
DEAF = """
from iva_teach.views.explorer import Explorer, slider
from iva_teach.views.style import canvas
Explorer(canvas(height=1)[0], lambda a: "", {"a": slider("a", 1, 3, 2)}, "Nothing")
"""


def test_a_bad_lesson_fails_every_check(browser, tmp_path):
    cells = [text(source) for source in ("# Bad", "An open $\\alpha", "$\\nosuchcommand$", "$\\frac{1}{2$")]
    cells += [text(BAD_HTML), text("$$" + "x + " * 70 + "x$$"), code(DEAF)]
    cells += [code("print('They are out of reach.')"), code("print()", jupyter={"source_hidden": True})]
    pages.publish(save(tmp_path / "source/bad.ipynb", cells), tmp_path)
    on_site = [
        *pages.dead_links(tmp_path / "site"),
        *pages.page_faults(browser, tmp_path / "site/notebooks/bad.html"),
    ]
    in_deck = pages.page_faults(browser, tmp_path / "deck.html")
    both = ["no sound", "far.png", "alpha", "unknown command", "brace|frac", "one picture at both ends"]
    for faults, more in (
        (on_site, ["#gone", "scrolls sideways", "out of reach", "over nothing"]),
        (in_deck, ["text of 9 px", r"a formula of \d+ px", "does not fit"]),
    ):
        for expected in both + more:
            assert re.search(expected, "\n".join(faults)), f"{expected} is not among {faults}"
