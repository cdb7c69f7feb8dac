"""The editor, its buttons and its saved answers, on a lecturer's small course in Chromium."""

import csv
import json
import re
import shutil
from base64 import b64decode
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import nbformat
import pages
import pytest
from answering import Box, bring_in, download, open_page, write_unrun_site
from handouts import cells_of, code, command, exercise, save, text
from playwright.sync_api import expect
from pyodide_copy import serve

from iva_teach.course.lessons import grade_id
from iva_teach.course.publishing.page_python import PYODIDE, PYODIDE_VERSION

pytestmark = pytest.mark.slow
RIGHT, WRONG = "def double(x):\n    return 2 * x", "def double(x):\n    return 3 * x"
HIDDEN = "### BEGIN HIDDEN TESTS\nassert triple(7919) == 23757\n### END HIDDEN TESTS"
OWN_CHECK = """from iva_teach.course import Exercise, check
halving = Exercise(lambda rng: (rng.normal(),), lambda x: x / 2, hints=["Think of <b>two</b>.", "Divide."])
check(halving, half)"""
ESSAY = {"grade_id": "why", "solution": True, "grade": True, "points": 1}
CELLS = [
    text("# Homework"),
    code("import numpy as np"),
    *exercise("double", "x + x", "assert double(2) == 4"),
    *exercise("triple", "x + 104729 * 0 + double(x)", f"assert triple(1) == 3\n{HIDDEN}"),
    *exercise("half", "x / 2", OWN_CHECK),
    text("### Why?"),
    nbformat.v4.new_markdown_cell("Because of 15485863.", metadata={"nbgrader": ESSAY}),
]
PAGE = "notebooks/homework.html"


def build(folder, pyodide, cells=CELLS, title="Signals"):
    source = save(folder.with_name(f"{folder.name}-source") / "homework.ipynb", cells, paired=False).parent
    (source / "course.toml").write_text(f'title = "{title}"', encoding="utf-8")
    return write_unrun_site(folder, pyodide, source)


@pytest.fixture(scope="module")
def site(pyodide, tmp_path_factory):
    return build(tmp_path_factory.mktemp("host") / "signals", pyodide)


@pytest.fixture
def context(browser):
    with browser.new_context() as context:
        yield context


@pytest.fixture
def page(context, site):
    return open_page(context, site / PAGE)


@pytest.fixture(scope="module")
def running(browser, site):
    """One page on a web server for the tests that need Python, which then starts once."""
    with serve(site, is_cdn=False) as host, browser.new_context() as context:
        yield open_page(context, host.url + PAGE)


def test_reading_and_typing_fetch_no_python(browser, site):
    with pages.Opened(browser, site / PAGE) as opened:
        Box(opened.page, "double_answer").editor.fill(RIGHT)
        assert [url for url in opened.loaded if "/python/" in url or not url.startswith("file:")] == []
        assert opened.faults + pages.phone_faults(opened.page) == []


def test_no_solution_or_hidden_test_is_in_any_file(site):
    contents = [path.read_bytes() for path in site.rglob("*") if path.is_file()]
    script = (site / "_static/python/lesson-homework.js").read_text(encoding="utf-8")
    with ZipFile(BytesIO(b64decode(script.split('"')[1]))) as archive:
        cells = b"".join(map(archive.read, archive.namelist()))
    assert b"triple(1) == 3" in cells
    secret = re.compile(rb"triple\(7919|== 23757|104729 \*|of 15485863")
    assert not any(map(secret.search, [*contents, cells]))


def test_the_default_address_is_the_one_that_pyodides_own_loader_uses(pyodide):
    loader = (pyodide.folder / "pyodide.mjs").read_text(encoding="utf-8")
    (address,) = re.findall(r"`(https://[^`]*/pyodide/v\$\{\w+\}/full/)`", loader)
    assert re.sub(r"\$\{\w+\}", PYODIDE_VERSION, address) == PYODIDE


def test_print_works_and_stays_text(running):
    box = Box(running, "double_answer")
    assert box.check(f"print('<b>γ</b>')\n{RIGHT}") == "done"
    assert box.printed.inner_text().strip() == "<b>γ</b>"


@pytest.mark.parametrize(
    ("line", "error"), [("return x / missing", "NameError"), ("return (x", "SyntaxError")]
)
def test_an_error_shows_the_students_line(running, line, error):
    box = Box(running, "double_answer")
    assert box.check(f"def double(x):\n    x = 1\n    {line}") == "wrong"
    expect(box.verdict).to_contain_text(error)
    expect(box.verdict).to_contain_text(f"Line 3: {line}")
    expect(box.whole.locator(".iva-faulty")).to_have_text(line)


def test_an_answer_that_passes_the_visible_tests_is_not_called_correct(running):
    box = Box(running, "triple_answer")
    assert box.check("def triple(x):\n    return 3") == "partial"
    assert box.check("def triple(x):\n    return 4") == "wrong"


def test_a_verdict_lapses_when_an_answer_that_it_used_changes(running):
    first, second = Box(running, "double_answer"), Box(running, "triple_answer")
    first.editor.fill(RIGHT)
    assert second.check("def triple(x):\n    return x + double(x)") == "partial"
    first.editor.fill(WRONG)
    expect(second.verdict).to_have_class(re.compile("iva-outdated"))
    assert running.evaluate("ivaAnswers.state('homework', 'triple_answer')") == "written"


def test_a_lecturers_hints_come_one_at_a_time_and_a_failure_shows_its_input(running):
    box = Box(running, "half_answer")
    assert box.check() == "blank"
    box.whole.get_by_text("Hint 1 of 2").click()
    expect(box.whole.get_by_text("Think of <b>two</b>.")).to_be_visible()
    expect(box.whole.get_by_text("Divide.")).to_be_hidden()
    assert box.check("def half(x):\n    return x") == "wrong"
    expect(box.verdict.locator("pre")).to_contain_text("but should return")


def test_stop_ends_an_endless_loop_and_loses_nothing(running):
    box, endless = Box(running, "double_answer"), "print('off we go')\nwhile True:\n    pass"
    box.editor.fill(endless)
    box.press("Check")
    box.printed.get_by_text("off we go").wait_for()
    box.press("Stop")
    expect(box.verdict).to_have_text("Stopped. Your answer is kept.")
    expect(box.editor).to_have_value(endless)
    assert box.check(RIGHT) == "done"


@pytest.mark.weekly
def test_an_answer_that_kills_python_is_told_so_and_the_next_check_works(running):
    box = Box(running, "double_answer")
    assert box.check("import os\nos._exit(1)") == "halted"
    assert box.check(RIGHT) == "done"


@pytest.mark.parametrize(
    "refused", ["pyodide", *(pytest.param(name, marks=pytest.mark.weekly) for name in (".wasm", "numpy"))]
)
def test_with_no_network_the_button_says_so_and_works_later(page, pyodide, monkeypatch, refused):
    box = Box(page, "double_answer")
    with monkeypatch.context() as patch:
        patch.setattr(pyodide, "refused", [refused])
        assert box.check(RIGHT) == "halted"
    expect(box.verdict).to_contain_text("Check your connection, and try again. Your answer is kept.")
    assert box.check() == "done"
    page.reload()
    expect(box.verdict).to_have_text("✓ Correct.")


@pytest.mark.weekly
def test_pyodide_may_be_a_folder_of_the_site(context, pyodide, tmp_path):
    site = build(tmp_path / "whole", SimpleNamespace(url="pyodide/"))
    shutil.copytree(pyodide.folder, site / "pyodide")
    with serve(tmp_path, is_cdn=False) as host:
        assert Box(open_page(context, f"{host.url}whole/{PAGE}"), "double_answer").check(RIGHT) == "done"


def test_the_editor_indents_and_lets_the_keyboard_leave(page):
    box = Box(page, "double_answer")
    box.editor.fill("")
    box.editor.press_sequentially("if “x”:\ny\n")
    for key in ("Backspace", "z", "Tab", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(box.editor).to_have_value('if "x":\n    y\n    z')
    expect(box.whole.get_by_role("button", name="Check")).to_be_focused()


def test_answers_survive_a_reload_and_a_second_tab(context, site, page):
    other = open_page(context, site / PAGE)
    Box(page, "double_answer").editor.fill(RIGHT)
    Box(other, "why").editor.fill("It is *so*.")
    expect(Box(other, "double_answer").editor).to_have_value(RIGHT)
    other.close()
    page.reload()
    expect(Box(page, "double_answer").editor).to_have_value(RIGHT)
    expect(Box(page, "why").editor).to_have_value("It is *so*.")


def test_start_again_keeps_the_answer_among_its_earlier_versions(page):
    box = Box(page, "double_answer")
    box.editor.fill(RIGHT)
    box.press("Start again")
    page.reload()
    expect(box.editor).to_have_value(re.compile("NotImplementedError"))
    box.whole.get_by_text("Earlier versions (1)").click()
    box.press("Restore")
    expect(box.editor).to_have_value(RIGHT)


def test_answers_survive_a_new_build_and_stay_out_of_another_course(context, site, pyodide):
    mine = build(site.with_name("mine"), pyodide)
    with serve(site.parent, is_cdn=False) as host:
        page = open_page(context, f"{host.url}mine/{PAGE}")
        Box(page, "double_answer").editor.fill(RIGHT)
        Box(page, "why").editor.fill("My reasons")

        other = open_page(context, f"{host.url}signals/{PAGE}")
        expect(Box(other, "double_answer").editor).to_have_value(re.compile("NotImplementedError"))
        other.get_by_role("button", name="Bring in 2 answers from the site at /mine/").click()
        expect(Box(other, "double_answer").editor).to_have_value(RIGHT)
        Box(other, "double_answer").editor.fill(WRONG)

        build(mine, pyodide, [CELLS[0], text("A correction."), *CELLS[1:-2]], "Signals II")
        page.reload()
        expect(page.get_by_text("A correction.")).to_be_visible()
        expect(Box(page, "double_answer").editor).to_have_value(RIGHT)
        expect(page.locator("#your-answers")).to_contain_text("My reasons")


@pytest.mark.parametrize(
    "refusal",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException(); }})",
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); }",
    ],
    ids=["blocked", "full"],
)
def test_a_browser_that_stores_nothing_is_named_and_the_download_still_works(
    context, site, refusal, tmp_path
):
    context.add_init_script(refusal)
    page = open_page(context, site / PAGE)
    box = Box(page, "double_answer")
    box.editor.fill(RIGHT)
    expect(box.whole.get_by_role("alert")).to_contain_text("not saving your answers")
    assert RIGHT in [cell.source for cell in cells_of(download(page, tmp_path))]


def test_a_download_is_marked_with_the_hidden_tests_and_opens_in_another_browser(
    browser, site, page, tmp_path
):
    answers = {"double_answer": RIGHT, "triple_answer": "def triple(x):\n    return 3", "why": "γ </script>"}
    for name, answer in answers.items():
        Box(page, name).editor.fill(answer)
    saved = download(page, tmp_path / "ana")
    nbformat.validate(nbformat.read(saved, 4))
    source, sheet = site.with_name("signals-source"), tmp_path / "marks.csv"
    command("mark", saved.parent, "--source", source, "--out", sheet)
    with open(sheet, encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["double"], row["triple"]) == ("1", "0")

    with browser.new_context() as elsewhere:
        page = open_page(elsewhere, site / PAGE)
        Box(page, "double_answer").editor.fill(WRONG)
        Box(page, "half_answer").editor.fill("half = 1")
        assert bring_in(page, saved).startswith("Brought in 3 answers.")
        for name, answer in {**answers, "half_answer": "half = 1"}.items():
            expect(Box(page, name).editor).to_have_value(answer)
        expect(Box(page, "double_answer").whole.locator(".iva-versions")).to_contain_text("3 * x")


def test_a_notebook_as_jupyter_saves_it_comes_in_and_any_other_file_changes_nothing(page, tmp_path):
    notebook = json.loads(download(page, tmp_path).read_bytes())
    (answer,) = [cell for cell in notebook["cells"] if grade_id(nbformat.from_dict(cell)) == "double_answer"]
    answer["source"] = ["def double(x):\r\n", "    return 2 * x"]
    files = {
        "saved.ipynb": ("\ufeff" + json.dumps(notebook), "Brought in 1 answer."),
        "cut.ipynb": (json.dumps(notebook)[:-99], "is not a readable notebook"),
        "other.ipynb": ('{"cells": [{"source": "x"}]}', "has no exercise of this lesson"),
    }
    for name, (content, said) in files.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
        assert said in bring_in(page, tmp_path / name)
        expect(Box(page, "double_answer").editor).to_have_value(RIGHT)
