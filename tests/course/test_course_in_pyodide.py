"""Our exercises, answered on the site in real Pyodide. IVA_TEACH_LESSONS="04 10" narrows them."""

import csv
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
import soundfile
from answering import Box, download, open_page, write_unrun_site
from handouts import cells_of, command, each_lesson, model_answers

import iva_teach as iva
from iva_teach.course.checking import find_exercise
from iva_teach.course.course_file import read_course
from iva_teach.course.lessons import find_lessons, is_answer, lesson_number

pytestmark = pytest.mark.slow
CORE = list(map(lesson_number, read_course().core))
AS_DATA = """async player => {
    const reader = new FileReader();
    reader.readAsDataURL(await (await fetch(player.src)).blob());
    await new Promise(resolve => reader.onload = resolve);
    return reader.result.split(",")[1];
}"""
PASTE = """const [field, text] = arguments;
field.focus();
field.select();
document.execCommand("insertText", false, text);"""


@pytest.fixture(scope="module")
def site(pyodide, tmp_path_factory):
    """It is always whole: a download links only to the site's lessons, and the edition to all."""
    return write_unrun_site(tmp_path_factory.mktemp("answered") / "site été", pyodide)


@pytest.fixture(scope="module")
def context(browser):
    with browser.new_context() as context:
        yield context


def number_of(name):
    return name.removesuffix("_answer").replace("_", ".")


def wrong_answer(name, model):
    """An answer with one of the mistakes that the check knows, and words that it should earn."""
    number = number_of(name)
    if number == "10b.1":
        return model.replace("W[:, k] = w.conj()", "W[:, k] = w"), "conj"
    function = [line for line in model.split("\n") if line.startswith("def ")][-1][4:].partition("(")[0]
    hint = next(iter(find_exercise(number).mistakes))
    lookup = "from iva_teach.course.checking import find_exercise\n"
    return f"{lookup}{function} = find_exercise({number!r}).mistakes[{hint!r}]", hint.replace("`", "")


def heard_sir(page):
    """The lower SIR of the two outputs that the page plays."""
    box = page.locator(".iva-hear")
    box.get_by_role("button", name="Hear your separator").click()
    box.locator("audio, .iva-verdict p").first.wait_for()
    assert box.locator(".iva-verdict").inner_text() == ""
    files = [box.get_by_label(f"your output {k}").evaluate(AS_DATA) for k in (1, 2)]
    outputs = [soundfile.read(BytesIO(b64decode(file)))[0] for file in files]
    return iva.score(iva.demo_scene().references, np.array(outputs)).sir.min()


def marks_of(folder):
    command("mark", folder, "--out", folder.with_name("marks.csv"))
    with open(folder.with_name("marks.csv"), encoding="utf-8-sig") as sheet:
        (row,) = csv.DictReader(sheet)
    return float(row["total"])


@each_lesson(every_commit=CORE)
def test_each_exercise_is_answered_wrongly_and_rightly_and_the_download_is_marked(
    context, site, edition, lesson, tmp_path
):
    answers = model_answers(lesson)
    if not answers:
        pytest.skip("has no exercises")
    with open_page(context, site / f"notebooks/{lesson.stem}.html") as page:
        for name, model in answers.items():
            box, (wrong, hint) = Box(page, name), wrong_answer(name, model)
            assert box.check(wrong) == "wrong"
            assert hint in box.verdict.inner_text()
            assert box.check(model) == "done", box.verdict.inner_text()
            offered = box.whole.locator(".iva-hints p").all_text_contents()
            assert offered == [hint.replace("`", "") for hint in find_exercise(number_of(name)).hints]
        if lesson_number(lesson) in ("03b", "10b"):
            assert heard_sir(page) > 15
        saved = download(page, tmp_path / "ana")

    handed_out = cells_of(edition / lesson.name)
    for cell, model in zip(filter(is_answer, handed_out), answers.values(), strict=True):
        cell.source = model
    assert cells_of(saved) == handed_out
    assert marks_of(tmp_path / "ana") == len(answers)


def test_a_lesson_is_answered_in_firefox(firefox, site, tmp_path):
    from marionette_driver import Wait

    (lesson,) = find_lessons(names=["03b"])
    wait = Wait(firefox, timeout=120).until
    firefox.navigate((site / f"notebooks/{lesson.stem}.html").resolve().as_uri())

    def part(name, selector):
        return firefox.find_element("css selector", f'[id="{name}"] {selector}')

    def check(name, answer):
        firefox.execute_script(PASTE, [part(name, "textarea"), answer])
        part(name, ".iva-main").send_keys("\ue007")
        return wait(lambda _: part(name, ".iva-verdict").get_attribute("data-state"))

    answers = model_answers(lesson)
    for name, model in answers.items():
        wrong, hint = wrong_answer(name, model)
        assert check(name, wrong) == "wrong"
        assert hint in part(name, ".iva-verdict").text
        assert check(name, model) == "done"
    firefox.find_element("css selector", ".iva-hear .iva-main").send_keys("\ue007")
    assert len(wait(lambda _: firefox.find_elements("css selector", ".iva-hear audio"))) == 3

    firefox.refresh()
    assert {name: part(name, "textarea").get_property("value") for name in answers} == answers
    with firefox.using_prefs(
        {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path / "ana")}
    ):
        (tmp_path / "ana").mkdir()
        firefox.find_element("css selector", "#your-answers button").send_keys("\ue007")
        saved = tmp_path / "ana" / lesson.name
        wait(lambda _: saved.exists() and saved.stat().st_size)
    assert marks_of(tmp_path / "ana") == len(answers)
