"""A small lecture in Chromium and on paper, and proof that each check of a deck can fail."""

import re
from io import BytesIO

import pages
import pytest
from handouts import SMALL_LESSON, code, command, save
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from iva_teach.course.course_file import read_course
from iva_teach.course.lectures import read_lecture
from iva_teach.course.publishing.handout import handout
from iva_teach.course.publishing.lecture_slides import lecture_slides, run_for_lecture
from iva_teach.course.publishing.slides import deck

pytestmark = pytest.mark.slow
LONG = r"""
@unfold("A long way")
def long_way(lines):
    lines.example = "$n = 1$."
    lines.start(r"\sum_{t=1}^{T} \frac{a}{b}", 1, why="The start.")
    lines.step(r"\le 2", 2, ask="Bound it.", hint="Look.", why="A bound.")
    for n in range(11):
        lines.step(r"= \sum_{t=1}^{T} \frac{a}{b}", 2, ask=f"Ask {n}.", hint="Look.", why=f"Reason {n}.")
"""
CELLS = [
    *SMALL_LESSON[:6],
    code("explorer.draw = None\nexplorer", tags=["not-taken"]),  # to draw it would be an error
    code("tone = np.sin(np.arange(480000) / 5)\nlisten({'one': tone, 'two': tone / 2})", tags=["tones"]),
    code("print('printed')\nhidden(show_table(['name'], [['opened']]))", tags=["table"]),
    code(LONG.strip()),
    code("1 / 0"),
]
QUESTIONS = "## way\n\nWhich way?\n\n- [ ] Down\n\n  FEEDBACK no.\n\n- [x] Up\n\n  FEEDBACK yes.\n"
LECTURE = """# Small

Notes: Minute 0. SPOKEN first.

## Move it

![[key-figure]]

Notes: Minute 2. SPOKEN, with $x^2$.

## Hear it

![[tones]]

![[table]]

Notes: Minute 5. SPOKEN third.

## Derive it

![[A square]]

## Vote

![[vote: way]]

![[key-figure]]

## At length

![[A long way]]
"""
WIDGET, SOUNDS, SQUARE, VOTE, AT_LENGTH = range(1, 6)
PLACE = "() => [Reveal.getIndices().h, Reveal.getCurrentSlide().querySelectorAll('.visible').length]"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = save(tmp_path_factory.mktemp("cours été") / "small.ipynb", CELLS).parent
    (folder / "course.toml").write_text('title = "Signals"\ncode = "EE5"\nlecturer = "Zoë"', encoding="utf-8")
    for name, content in (("lectures", LECTURE), ("questions", QUESTIONS)):
        (folder / name).mkdir()
        (folder / name / "small.md").write_text(content, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def slides_of(source):
    """Sets any lecture that takes no more than the small one, from one run."""
    runs = run_for_lecture(read_lecture(source / "lectures/small.md"))

    def set_slides(markdown):
        (source / "lectures/other.md").write_text(markdown, encoding="utf-8")
        return lecture_slides(read_course(source), read_lecture(source / "lectures/other.md"), runs)

    return set_slides


def write_deck(source, slides, path):
    path.write_text(deck(read_course(source), slides), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def small(source, slides_of):
    named = LECTURE.replace("![[", "![[small/").replace("small/vote: ", "vote: small/")
    return write_deck(source, slides_of(named), source / "small.html")


@pytest.fixture
def page(browser, small):
    with pages.Opened(browser, small) as opened:
        yield opened.page
        assert opened.faults == []


def go_to(page, index):
    page.evaluate(f"Reveal.slide({index}, 0, -1)")
    return page.locator("section.present .iva-slide")


def test_the_small_lecture_has_no_fault_and_only_what_it_takes(browser, small):
    assert pages.page_faults(browser, small) == []
    body = small.read_text(encoding="utf-8").rpartition("</head>")[2]
    assert "EE5 · Zoë" in body and "opened" in body and "printed" not in body and "zebra" not in body


def test_a_kind_that_a_code_cell_lacks_is_refused(slides_of):
    with pytest.raises(ValueError, match=r"line 3: .*cell 9 has no sound. It has table \(1\), text"):
        slides_of("# T\n\n![[small/table: sound]]")


def test_a_clickers_keys_work_after_any_control_has_been_touched(page):
    touches = [(WIDGET, "input", 0.9), (WIDGET, "select", 0.5), (WIDGET, "button[name=listen]", 0.5)]
    touches += [(SOUNDS, "audio", 0.04), (SOUNDS, "audio", 0.5)]  # its button, and its timeline
    keys = {"Space": 1, "PageDown": 1, "ArrowRight": 1, "ArrowDown": 1}
    keys |= {"PageUp": -1, "ArrowLeft": -1, "ArrowUp": -1}
    for index, selector, across in touches:
        for key, by in keys.items():
            control = go_to(page, index).locator(selector).first
            box = control.bounding_box()
            if selector == "select":
                control.focus()  # a click would leave its list open
            else:
                page.mouse.click(box["x"] + across * box["width"], box["y"] + box["height"] / 2)
            page.evaluate("new Promise(resolve => setTimeout(resolve))")
            caption = page.locator(".iva-caption").first.text_content()
            page.keyboard.press(key)
            assert page.evaluate(PLACE) == [index + by, 0], f"{key} after {selector}"
            assert page.locator(".iva-caption").first.text_content() == caption


def test_back_takes_back_a_line_or_an_answer_before_it_leaves_the_slide(page):
    go_to(page, SQUARE)
    places = [[SQUARE, 0], [SQUARE, 1], [SQUARE, 2], [VOTE, 0], [VOTE, 1], [AT_LENGTH, 0]]
    for key, route in (("PageDown", places[1:]), ("PageUp", places[-2::-1])):
        for index, clicks in route:
            page.keyboard.press(key)
            assert page.evaluate(PLACE) == [index, clicks]
            if index == SQUARE:
                expect(page.locator(".present .iva-formula:visible")).to_have_count(clicks + 1)


def test_a_vote_marks_its_answer_with_a_tick_at_the_next_click(page):
    options = go_to(page, VOTE).locator("li")
    ticks = "all => all.map(option => getComputedStyle(option, '::after').visibility)"
    expect(options).to_have_text(["ADown", "BUp"])
    assert options.evaluate_all(ticks) == ["hidden", "hidden"]
    page.keyboard.press("Space")
    assert options.evaluate_all(ticks) == ["hidden", "visible"]


def test_a_long_derivation_folds_its_middle_lines_and_keeps_its_inequality(page):
    slide = go_to(page, AT_LENGTH)
    for _ in range(11):
        page.keyboard.press("Space")
    shown = slide.locator(".iva-step:visible").evaluate_all("all => all.map(step => +step.dataset.number)")
    assert shown[:2] == [1, 2] and shown[2] > 3 and shown[-3:] == [11, 12, 13]
    expect(slide.locator(":is(.iva-why, .iva-ask):visible")).to_have_text(["Reason 9.", "Ask 10."])


def test_keys_move_a_slider_and_play_a_sound(page):
    slide = go_to(page, WIDGET)
    page.keyboard.press("-")
    expect(slide.locator(".iva-caption")).to_contain_text("a = 1, n = 200")
    for key in ("Tab", "Tab", "+"):
        page.keyboard.press(key)
    expect(slide.locator(".iva-caption")).to_contain_text("a = 1, n = 400")
    players = go_to(page, SOUNDS).locator("audio")
    for key, paused in (("2", [True, False]), ("1", [False, True]), ("1", [True, True])):
        page.keyboard.press(key)
        for player, is_paused in zip(players.all(), paused):
            expect(player).to_have_js_property("paused", is_paused)


def test_s_opens_the_notes_which_stay_in_step_with_the_deck(page):
    page.clock.install()
    go_to(page, WIDGET).locator("input").first.focus()
    with page.expect_popup() as opening:
        page.keyboard.press("s")
    speaker = opening.value
    notes, now, coming = (speaker.locator(f".iva-{name}") for name in ("notes", "now", "coming"))
    expect(notes).to_contain_text("SPOKEN, with")
    assert notes.locator("mjx-container > svg").bounding_box()["height"] > 15
    expect(coming).to_contain_text("Hear it")
    expect(speaker.locator(".iva-minute")).to_have_text("Here by minute 2. Next by 5.")
    page.keyboard.press("-")
    expect(now).to_contain_text("a = 1, n = 200")
    page.clock.fast_forward("06:10")
    expect(speaker.locator(".iva-elapsed")).to_contain_text("6:")
    expect(speaker.locator(".iva-minute")).to_contain_text("late")
    page.keyboard.press("Space")
    expect(notes).to_have_text("SPOKEN third.")
    for _ in range(2):
        speaker.keyboard.press("PageDown")
    assert page.evaluate(PLACE) == [SQUARE, 1]
    expect(now.locator(".iva-formula:visible")).to_have_count(2)
    expect(notes).to_contain_text("The middle one.")


def test_the_handout_has_a_page_for_each_slide_and_no_notes_or_answers(source, tmp_path):
    command("slides", "small", "--source", source, "--handout", "--out", tmp_path / "small.pdf")
    reader = PdfReader(tmp_path / "small.pdf")
    texts = [" ".join(page.extract_text().split()) for page in reader.pages]
    assert len(texts) == 6 and "Signals EE5 · Zoë Small" in texts[0]
    assert len(reader.pages[WIDGET].images) == 1 and "a: 2; n: 200; way: rising" in texts[WIDGET]
    assert re.search("♪ ?one ♪ ?two", texts[SOUNDS]) and "A Down B Up" in texts[VOTE]
    assert all(f"Reason {n}." in texts[AT_LENGTH] for n in range(11))
    assert not re.search("SPOKEN|FEEDBACK|✓|Minute", " ".join(texts))
    assert [fault for page in reader.pages for fault in pages.paper_faults(page)] == []


def test_a_handout_is_the_same_whichever_option_is_right(source, slides_of):
    contents = []
    for questions in (QUESTIONS, QUESTIONS.replace("[x]", "[]").replace("[ ]", "[x]")):
        (source / "questions/other.md").write_text(questions, encoding="utf-8")
        pdf = handout(read_course(source), slides_of("# T\n\n## V\n\n![[vote: way]]"))
        contents.append(PdfReader(BytesIO(pdf)).pages[1].get_contents().get_data())
    assert contents[0] == contents[1]


TOO_FULL = "# T\n\nNotes: Minute 0. So.\n\n## Full\n\n" + "".join(f"- Point {n}\n" for n in range(30))


def test_a_slide_that_is_too_full_is_shrunk_and_loses_nothing(browser, source, slides_of, tmp_path):
    slides = slides_of(TOO_FULL)
    with pages.Opened(browser, write_deck(source, slides, tmp_path / "full.html")) as opened:
        expect(go_to(opened.page, 1).get_by_text("Point 29")).to_be_in_viewport(ratio=1)
    _, page = PdfReader(BytesIO(handout(read_course(source), slides))).pages
    assert "Point 29" in page.extract_text() and pages.paper_faults(page) == []


def test_a_tall_picture_gives_way_to_the_formula_under_it(browser, source, slides_of, tmp_path):
    Image.new("RGB", (900, 600)).save(source / "lectures/tall.png")
    slides = slides_of("## Tall\n\n![Tall](tall.png)\n\nSo $\\sum_{f} \\lambda_{fi}^{\\gamma/2}$ is small.")
    assert pages.page_faults(browser, write_deck(source, slides, tmp_path / "tall.html")) == []


def test_a_bad_deck_fails_every_check(browser, source, slides_of, tmp_path):
    Image.new("RGB", (400, 400)).save(source / "lectures/square.png")
    crowded = "## Crowded\n\n![A square](square.png)\n\n<div style='height: 300px'></div>"
    derivation = "## Derive it\n\n![[small/A square]]\n\n## Late\n\n![[small/tones]]\n\nNotes: Minute 11."
    slides = slides_of(f"{TOO_FULL}\n{crowded}\n\n{derivation}")
    path = write_deck(source, slides, tmp_path / "bad.html")
    sabotage = "<style>.iva-example + *, .iva-ask { translate: 0 -900px }</style>"
    path.write_text(path.read_text("utf-8").replace("<body>", f"<body>{sabotage}"), encoding="utf-8")
    faults = "\n".join(pages.page_faults(browser, path))
    expected = ["2: 61 words", r"2: text of \d+ px", "2: it does not fit", "3: a picture only"]
    for fault in (*expected, "4: the first line is out", "4: the question is out", "nothing to hear or move"):
        assert re.search(fault, faults), f"{fault} is not among {faults}"
