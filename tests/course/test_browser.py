"""The student edition in JupyterLab, through Chromium, and proof that each check can fail.

IVA_TEACH_LESSONS="04 10" narrows it to some lessons.
"""

import re
import shutil
import sys
from pathlib import Path
from urllib.parse import quote

import browser as driver
import nbformat
import pages
import pytest
from handouts import SMALL_LESSON, code, command, each_lesson, save, text
from playwright.sync_api import expect

from iva_teach.views.live import WAKE

pytestmark = pytest.mark.slow
WIDGET = """
import sys, time
import ipywidgets
from iva_teach.views.explorer import Explorer, slider
from iva_teach.views.style import canvas

def explorer(draw, **options):
    figure, axes = canvas(height=1)
    axes.set(xlim=(0, 1), ylim=(0, 9))
    controls = {"a": slider("a", 0, 2, 1), "b": ipywidgets.Checkbox(description="b")}
    controls["c"] = ipywidgets.Dropdown(options=[0, 1], description="c")
    return Explorer(figure, lambda **v: axes.plot([0, draw(**v)]) and "", controls, "A line", **options)
"""
GOOD = [
    text("# Good\n\n$\\gamma^2$ and `$PATH`"),
    code(WIDGET),
    code("explorer(lambda a, b, c: time.sleep(0.8) or a + b + c)"),  # slow, as on a loaded machine
    code("explorer(lambda a, b, c: a + b + c, button='Run')"),
]
BAD = [
    text("An open $\\alpha"),
    text("$\\frac{1}{2$"),
    text("$\\nosuchcommand$"),
    code(WIDGET),
    code("explorer(lambda a, b, c: b + c)"),
    code("explorer(lambda a, b, c: a, button='Run', sounds=lambda **_: {}['no sound'])"),
    code("explorer(lambda a, b, c: 1 / a + b + c)"),
    code("print('worried', file=sys.stderr); ipywidgets.HTML('<img src=\"data:,\">')"),
    code("tall = explorer(lambda a, b, c: a + b + c); tall.widget.layout.height = '700px'; tall"),
    code("raise KeyError('in a cell')"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "mes leçons"
    command("init", folder)
    save(folder / "good.ipynb", GOOD, paired=False)
    save(folder / "bad.ipynb", BAD, paired=False)
    save(folder / "bare.ipynb", [text("**Predict.** What will move?"), code("1")], paired=False)
    save(folder / "small.ipynb", SMALL_LESSON, paired=False)
    return folder


@pytest.fixture(scope="module")
def address(folder):
    with driver.jupyterlab(
        folder, command=[sys.executable, "-c", "import iva_teach.commands as c; c.main()", "lab", "."]
    ) as address:
        yield address


@each_lesson(every_commit=["04"])
def test_lesson_in_jupyterlab(browser, address, lesson):
    assert driver.lesson_faults(browser, address(lesson.name)) == []


@pytest.mark.weekly
def test_a_good_notebook_with_a_slow_widget_passes(browser, address):
    assert driver.lesson_faults(browser, address("good.ipynb")) == []


@pytest.mark.weekly
def test_a_bad_notebook_fails_every_check(browser, address):
    faults = "\n".join(driver.lesson_faults(browser, address("bad.ipynb")))
    for expected in (
        r"unrendered: .*alpha",
        r"unrendered: .*(brace|frac)",
        r"unrendered: an unknown command",
        r"widget 1, a: the same picture",
        r"widget 2, b: the same picture",
        r"widget 2, c: the same picture",
        r"widget 2: Listen gives no player",
        r"widget 4: \d+ px too tall",
        r"kernel: .*ZeroDivisionError",
        r"error: worried",
        r"no alt text",
        r"error: (?s:.*)KeyError: 'in a cell'",
    ):
        assert re.search(expected, faults), f"{expected} is not among:\n{faults}"


def test_a_lesson_whose_widget_is_missing_fails(browser, address):
    assert driver.lesson_faults(browser, address("bare.ipynb")) == [
        "a prediction, but no widget to try it on"
    ]


@pytest.fixture
def small(browser, address):
    """A lesson of one derivation, one widget and one answer, after it has been run."""
    page, errors = driver.run_lesson(browser, address("small.ipynb"), has_touch=True)
    yield page
    driver.close_lesson(page)
    assert errors == []


def test_a_derivation_unfolds_by_keyboard_and_by_touch(small):
    driver.unfold_by_keyboard_and_touch(small)


def test_an_answer_is_hidden_until_asked_for(small):
    answer = small.locator("p", has_text="It rises.")
    expect(answer).to_be_hidden()
    small.locator("summary").first.tap()
    expect(answer).to_be_visible()
    small.locator("summary").first.press("Space")
    expect(answer).to_be_hidden()


def test_a_choice_slider_takes_no_typing_and_shows_what_is_drawn(small):
    box = small.locator(".iva-explorer")
    assert box.locator("[contenteditable=true]:visible").count() == 1  # that of the plain slider
    driver.act(small, lambda: box.locator(".noUi-handle").nth(1).press("ArrowRight"))
    expect(box.get_by_text("400", exact=True).filter(visible=True)).to_have_count(1)
    expect(box).to_contain_text("a = 2, n = 400, rising")
    readout = box.locator("[contenteditable=true]:visible")
    readout.fill("7")
    driver.act(small, lambda: readout.press("Enter"))
    expect(box).to_contain_text("a = 7, n = 400, rising")


def test_a_derivation_leaves_jupyterlab_its_shortcuts(small):
    forward = small.get_by_role("button", name="Next line")
    forward.click()
    driver.save_by_keyboard(small)
    place = small.evaluate(f"{driver.NOTEBOOK}.content.activeCellIndex")
    driver.act(small, lambda: forward.press("Shift+Enter"))
    assert small.evaluate(f"{driver.NOTEBOOK}.content.activeCellIndex") == place + 1


def test_once_the_kernel_is_restarted_a_still_stands_for_each_widget(browser, address):
    page, _ = driver.run_lesson(browser, address("small.ipynb"))
    handle, notice = page.locator(".noUi-handle").first, page.get_by_text(WAKE)
    expect(handle).to_be_visible()
    page.evaluate(f"{driver.NOTEBOOK}.sessionContext.restartKernel()")
    expect(handle).to_be_hidden()
    expect(notice).to_be_visible()
    expect(page.locator(".iva-still img")).to_be_visible()
    driver.run_all(page)
    expect(handle).to_be_visible()
    expect(notice).to_be_hidden()
    driver.close_lesson(page)


@pytest.mark.parametrize(
    "trusted",
    [True, pytest.param(False, marks=pytest.mark.weekly)],
    ids=["by its author", "by somebody else"],
)
@pytest.mark.parametrize(
    "name", ["small.ipynb", pytest.param("17_your_recording.ipynb", marks=pytest.mark.weekly)]
)
def test_a_saved_lesson_reopens_with_pictures_and_no_error(browser, folder, address, name, trusted):
    copy = Path(shutil.copy(folder / name, folder / f"saved {trusted} {name}"))
    page, _ = driver.run_lesson(browser, address(quote(copy.name)))
    widgets = page.locator(".iva-live").count()
    expect(page.get_by_text(WAKE).filter(visible=True)).to_have_count(0)
    page.evaluate(f"{driver.NOTEBOOK}.context.save()")
    driver.close_lesson(page)
    if not trusted:  # any change outside Jupyter voids its signature
        saved = nbformat.read(copy, 4)
        saved.cells[0].source += " "
        nbformat.write(saved, copy)

    page, _ = driver.open_lesson(browser, address(quote(copy.name)))
    assert page.evaluate(f"{driver.NOTEBOOK}.content.widgets.some(cell => cell.model.trusted)") == trusted
    if trusted:  # JupyterLab does write its error, once it has waited for the widget in vain
        expect(page.get_by_text("model not found")).to_have_count(widgets, timeout=60_000)
    assert not re.search("Error displaying|Loading widget", page.locator(".jp-Notebook").inner_text())
    stills = page.locator(".jp-OutputArea-output", has_text=WAKE)
    assert widgets and stills.count() == widgets
    for still in stills.all():
        expect(still.locator("img").first).to_be_visible()
        expect(still.get_by_text(WAKE)).to_be_visible()
    driver.close_lesson(page)


@pytest.mark.parametrize("way", ["as it says", pytest.param("run all", marks=pytest.mark.weekly)])
def test_lesson_00_leaves_the_student_at_the_players(browser, address, way):
    page, _ = driver.open_lesson(browser, address("00_start_here.ipynb"), viewport=pages.LAPTOP)
    if way == "run all":
        driver.run_all(page)
    else:
        page.locator(".jp-CodeCell .cm-content").first.click()
        driver.act(page, lambda: page.keyboard.press("Shift+Enter"))
    expect(page.locator("audio").last).to_be_in_viewport(timeout=30_000)
    driver.close_lesson(page)
