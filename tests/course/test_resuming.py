"""A student stops part-way through a lesson, and comes back, in JupyterLab with its own settings."""

import re

import browser as driver
import pages
import pytest
from handouts import cells_of, command
from playwright.sync_api import expect

from iva_teach.course.lessons import find_lessons, grade_id, is_check, is_derivation

pytestmark = pytest.mark.slow
CELLS = f"{driver.NOTEBOOK}.content.widgets"
LINES = ".iva-formula mjx-container:visible"
#: For each lesson, what stands in for the stub of some answers, and words of what the check then shows.
ATTEMPTS = {
    "02": {"02_1": ("return np.exp(2j * np.pi * hertz[:, None, None] * distances / 343) / distances", "✗")},
    "03b": {
        "03b_1": ("return np.mean(np.abs(Y) ** 2, axis=1)", "✗"),
        "03b_2": ("return (phi * x) @", "NameError"),
        "03b_3": ("return W[99]", "IndexError"),
    },
    "10b": {"10b_1": ("R = X", "NameError")},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resuming") / "mine"
    command("init", folder, *(f"--lesson={name}" for name in (*ATTEMPTS, "06", "A6")))
    return folder


@pytest.fixture(scope="module")
def address(folder):
    with driver.jupyterlab(folder, windowed=True) as address:
        yield address


def go_to(page, place):
    """Select a cell, and return it once it is on the screen."""
    page.evaluate(f"{driver.NOTEBOOK}.content.activeCellIndex = {place}")
    page.evaluate(f"{driver.NOTEBOOK}.content.scrollToItem({place}).then(() => 0)")
    cell = page.locator(f'.jp-NotebookPanel:visible .jp-Cell[data-windowed-list-index="{place}"]')
    cell.scroll_into_view_if_needed()
    return cell


def write(page, place, source):
    page.evaluate(f"source => {CELLS}[{place}].model.sharedModel.setSource(source)", source)


def unfold_with_no_script(cell):
    shown = cell.locator(LINES)
    expect(shown).to_have_count(1, timeout=60_000)
    expect(cell.locator(".iva-why:visible")).to_have_count(1)
    expect(cell.locator(".iva-hint:visible")).to_have_count(0)
    cell.locator("summary", has_text="Hint").first.click()
    expect(cell.locator(".iva-hint:visible")).to_have_count(1)
    cell.get_by_text("Show line 2 of").click()
    expect(shown).to_have_count(2)
    assert cell.evaluate(driver.RAW_LATEX) == []


def errors_in(cell):
    return [output for output in cell.get("outputs", ()) if output.output_type == "error"]


@pytest.mark.parametrize(
    "number", ["02", *(pytest.param(name, marks=pytest.mark.weekly) for name in ("03b", "10b"))]
)
def test_a_lesson_saved_at_a_pause_with_a_wrong_answer_runs_to_its_end(browser, folder, address, number):
    (path,), (solved,) = find_lessons(folder, [number]), find_lessons(names=[number])
    cells, attempts = cells_of(path), ATTEMPTS[number]
    places = {grade_id(cell): place for place, cell in enumerate(cells)}
    pause = next(place for place, cell in enumerate(cells) if "**A good place to pause.**" in cell.source)
    derivation = list(map(is_derivation, cells)).index(True)

    page, _ = driver.open_lesson(browser, address(path.name), viewport=pages.LAPTOP)
    for name, (attempt, _) in attempts.items():
        place = places[f"{name}_answer"]
        write(page, place, cells[place].source.replace("raise NotImplementedError", attempt))
    go_to(page, pause).click()
    driver.run_command(page, "notebook:run-all-above")
    driver.save_by_keyboard(page)
    driver.close_lesson(page)
    counts = [cell.execution_count for cell in cells_of(path)[:pause] if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))

    page, _ = driver.open_lesson(browser, address(path.name), viewport=pages.LAPTOP)
    expect(go_to(page, derivation).locator(LINES)).to_have_count(1, timeout=60_000)
    driver.run_command(page, "notebook:run-all-cells")
    for name, (_, words) in attempts.items():
        expect(go_to(page, places[name]).locator(driver.ERRORS)).to_contain_text(words)
    go_to(page, derivation).get_by_role("button", name="Next line").click()
    driver.save_by_keyboard(page)
    saved = [cell for cell in cells_of(path) if cell.cell_type == "code"]
    assert [cell.execution_count for cell in saved] == list(range(1, len(saved) + 1))
    assert {grade_id(cell).removesuffix("_answer") for cell in saved if errors_in(cell)} == set(attempts)
    assert all(cell.outputs for cell in saved if is_check(cell))

    first = next(iter(attempts))
    right = next(cell.source for cell in cells_of(solved) if grade_id(cell) == f"{first}_answer")
    write(page, places[f"{first}_answer"], right)
    go_to(page, places[f"{first}_answer"]).locator(".cm-content").click()
    for _ in range(2):
        driver.act(page, lambda: page.keyboard.press("Shift+Enter"))
    expect(go_to(page, places[first])).to_contain_text("✓ Correct.")
    driver.close_lesson(page)


def test_derivations_stay_folded_in_a_lesson_that_is_not_trusted(browser, folder, address):
    (path,) = find_lessons(folder, ["06"])
    cells = cells_of(path)
    imports = [cell.cell_type for cell in cells].index("code")
    first, second, *_ = (place for place, cell in enumerate(cells) if is_derivation(cell))

    page, _ = driver.open_lesson(browser, address(path.name), viewport=pages.LAPTOP)
    for place in (imports, first):
        go_to(page, place)
        driver.run_command(page, "notebook:run-cell")
    expect(go_to(page, first).get_by_role("button", name="Next line")).to_be_visible()
    unfold_with_no_script(go_to(page, second))  # as it was handed out, beside the first one's style sheet
    driver.save_by_keyboard(page)
    driver.close_lesson(page)

    page, _ = driver.open_lesson(browser, address(path.name), viewport=pages.LAPTOP)
    unfold_with_no_script(go_to(page, first))
    driver.close_lesson(page)


def test_a_citation_opens_its_entry(browser, folder, address):
    (path,) = find_lessons(folder, ["06"])
    cells = cells_of(path)
    page, _ = driver.open_lesson(browser, address(path.name), viewport=pages.LAPTOP)
    place = max(place for place, cell in enumerate(cells) if "A6_bibliography.ipynb#" in cell.source)
    works = re.findall(r"\[([^][]+)\]\(A6_bibliography\.ipynb#", cells[place].source)
    for work in (max(works), min(works)):  # the second finds A6 open already
        page.evaluate(
            "path => jupyterapp.commands.execute('docmanager:open', {path}).then(() => 0)", path.name
        )
        go_to(page, place).get_by_role("link", name=work).first.click()
        expect(page.get_by_role("heading", name=work)).to_be_in_viewport(timeout=60_000)
        expect(page.get_by_role("heading", name="A6 · Bibliography")).not_to_be_in_viewport()
    driver.close_lesson(page)
