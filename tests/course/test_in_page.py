"""The Python behind a page's Check button, run natively."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import assignments
import pytest
from handouts import code, exercise, model_answers, save

import iva_teach as iva
from iva_teach.course.course_file import read_course
from iva_teach.course.edition.issuing import for_students
from iva_teach.course.in_page import fetching
from iva_teach.course.in_page.answering import CELLS, check_answer
from iva_teach.course.lessons import read_notebook
from iva_teach.course.publishing.page_python import cells_of, pyodide_address


@pytest.fixture
def checker(tmp_path, monkeypatch):
    """Gives the Check button of a lesson. What that changes in this process is put back."""
    monkeypatch.setattr(fetching, "SITE", tmp_path)
    monkeypatch.setattr(iva, "demo_scene", iva.demo_scene)
    monkeypatch.setenv("NBGRADER_EXECUTION", "")
    monkeypatch.chdir(tmp_path)

    def button_of(lesson):
        cells = cells_of(for_students(read_notebook(lesson)), lesson)
        (tmp_path / "lesson").mkdir()
        (tmp_path / "lesson" / CELLS).write_text(json.dumps(list(map(asdict, cells))), encoding="utf-8")

        def press(name, checks, answers):
            with ThreadPoolExecutor() as thread:  # Playwright may have a loop running in this one
                return thread.submit(asyncio.run, check_answer("lesson", name, checks, answers)).result()

        return press

    return button_of


@pytest.fixture
def verdict(checker, tmp_path):
    """The verdict on an answer that must return 3, below some given cells."""

    def verdict(given, answer, **earlier):
        cells = [*map(code, given), *exercise("g", "1", "g(0);"), *exercise("f", "3", "assert f(0) == 3")]
        press = checker(save(tmp_path / "own/homework.ipynb", cells))
        return press("f_answer", ["f"], {"f_answer": f"def f(x):\n    return {answer}", **earlier})

    return verdict


@pytest.mark.parametrize("lesson", read_course().lessons, ids=lambda path: path.stem)
def test_a_model_answer_passes_with_all_the_others_blank(checker, lesson):
    press = checker(lesson)
    for name, model in model_answers(lesson).items():
        check = name.removesuffix("_answer")
        assert press(name, [check], {})["state"] == "blank"
        assert press(name, [check], {name: model})["state"] == "done"


@pytest.mark.parametrize(
    "given",
    [
        ["n = 3"],
        ["n = 1", "n += 2"],
        ["a = []", "a.append(3)", "n = a[0]"],
        ["def set_it():\n    global n\n    n = 3", "set_it()"],
        ["n = 1", "for _ in range(2):\n    n = n + 1"],
        ["from math import *", "n = floor(pi)"],
        ["import no_such_module\nn = 3"],
        ["%matplotlib inline\nn = 3"],
        ["import asyncio\nn = await asyncio.sleep(0, 3)"],
    ],
)
def test_an_answer_sees_the_names_that_it_would_in_a_notebook(verdict, given):
    assert verdict(given, "n")["state"] == "done"


def test_what_the_page_cannot_run_is_not_blamed_on_the_student(verdict):
    found = verdict(["import no_such_module\nn = no_such_module.n"], "n")
    assert found["state"] == "unable" and "no_such_module" in found["message"]


def test_a_broken_earlier_answer_does_no_harm_if_it_is_not_used(verdict):
    assert verdict([], "3", g_answer="def g(:") == {"state": "done", "used": []}


def test_a_broken_earlier_answer_that_is_used_is_named(verdict):
    found = verdict([], "g(x)", g_answer="\ndef g(:")
    assert found["state"] == "wrong" and found["used"] == ["g_answer"]
    assert found["lines"] == [{"answer": "g_answer", "line": 2, "code": "def g(:"}]


@pytest.mark.parametrize(
    "name", sorted(set(assignments.CHECKS) - {"semicolon", "students_name", "shared_name"})
)
def test_the_page_passes_a_check_only_if_marking_gives_it_full_marks(checker, tmp_path, name):
    """Those that rest on hidden tests are left out."""
    lesson = save(tmp_path / "own/awkward.ipynb", assignments.CELLS)
    found = checker(lesson)("weight", [name], model_answers(lesson))
    assert found["state"] == ("done" if assignments.CHECKS[name][1] == assignments.POINTS else "wrong"), found


@pytest.mark.parametrize("given", ["https://a.org/py", "https://a.org/py/", "https://a.org/py/pyodide.mjs"])
def test_pyodides_address_is_its_folder(given):
    assert pyodide_address(given) == "https://a.org/py/"


@pytest.mark.parametrize("given", ["", "C:\\pyodide", "javascript:alert(1)", "https://a.org/?x=1"])
def test_any_other_address_is_refused(given):
    with pytest.raises(ValueError, match="folder that holds pyodide.mjs"):
        pyodide_address(given)
