"""Help in steps: the hints that a student may ask for, and the example that comes with a failed check."""

import re
from copy import deepcopy
from functools import wraps

import nbformat
import numpy as np
import pytest
from assignments import answer as answer_cell
from assignments import check as check_cell
from bs4 import BeautifulSoup
from handouts import code, command, save, snapshot, text
from model_answers import ANSWER_CELLS, each_exercise, notebook_answer
from nbclient import NotebookClient
from other_answers import OTHER_ANSWERS

from iva_teach.course import Exercise, WrongAnswer, check
from iva_teach.course.checking import find_exercise
from iva_teach.course.examples import NOT_UNIQUE
from iva_teach.course.lessons import find_lessons
from iva_teach.course.running import execute

each_small_exercise = pytest.mark.parametrize("name", [name for name in ANSWER_CELLS if name != "10b.1"])


def failure(exercise, function):
    with pytest.raises(WrongAnswer) as caught:
        check(exercise, function)
    return caught.value


def without_spaces(words):
    return "".join(words.split())


@each_exercise
def test_an_exercise_has_two_hints_and_neither_has_a_line_of_its_answer(name):
    hints = find_exercise(name).hints
    assert len(set(hints)) == 2
    said = without_spaces(" ".join(hints))
    body = "\n".join(re.findall(r"BEGIN SOLUTION(.*?)### END", ANSWER_CELLS[name][0], re.DOTALL))
    lines = [line.partition("#")[0].strip() for line in body.split("\n")]
    values = [re.sub(r"^return |^[\w, .\[\]]+ [-+]?= ", "", line) for line in lines]
    telling = [each for each in map(without_spaces, lines + values) if len(each) > 12]
    assert telling
    assert [each for each in telling if each in said] == []


@each_exercise
def test_a_hint_is_plain_text_and_names_only_sections_that_its_lesson_has(name):
    (lesson,) = find_lessons(names=[name.partition(".")[0]])
    script = lesson.with_suffix(".py").read_text(encoding="utf-8")
    for hint in find_exercise(name).hints:
        assert hint.count("`") % 2 == 0
        assert not re.search(r"[$\\]", hint)
        assert set(re.findall("“(.*?)”", hint)) <= set(re.findall(r"^# #+ (.*)", script, re.MULTILINE))


def test_one_string_is_refused_as_hints():
    with pytest.raises(TypeError, match="list of strings"):
        Exercise(lambda rng: (), lambda: 1, hints="Add one.")


@each_small_exercise
def test_right_answers_pass_the_small_cases(name):
    exercise = find_exercise(name)
    assert exercise.small_cases
    for case in exercise.small_cases:
        for function in (notebook_answer(name), OTHER_ANSWERS[name]):
            assert exercise.agree(function(*deepcopy(case)), exercise.solution(*deepcopy(case)))


@each_small_exercise
def test_each_mistake_gets_a_small_example_that_a_student_can_paste(name):
    exercise, right = find_exercise(name), notebook_answer(name)
    for mistake in exercise.mistakes.values():
        example = failure(name, wraps(right)(lambda *given, mistake=mistake: mistake(*given))).example
        assert example.count("\n") < 22
        assert max(map(len, example.split("\n"))) <= 80
        given, got, wanted = (block.strip() for block in re.split(r"(?m)^\S.*$", example)[1:4])
        assert without_spaces(got) != without_spaces(wanted)
        arguments = {}
        exec(re.sub(r"(?m)^ {4}", "", given), {"np": np}, arguments)
        shown = eval(wanted)
        assert np.allclose(exercise._compared(right(**arguments)), exercise._compared(shown), 0.02, 1e-3)


def test_an_example_in_full():
    assert failure("07.3", lambda q, alpha: q.mean(axis=1)).example == (
        "For example, given\n"
        "    q = np.array([[ 0.5, 0.25,  0.9],\n"
        "                  [ 0.5, 0.75,  0.1]])\n"
        "    alpha = 2.\n"
        "your function returns\n"
        "    [0.55, 0.45]\n"
        "but should return\n"
        "    [0.5214, 0.4786]\n"
        "They first differ at [0]: 0.55 should be 0.5214"
    )


def test_a_small_error_is_given_the_digits_that_show_it():
    example = failure("10.4", lambda *given: notebook_answer("10.4")(*given) * (1 + 3e-6)).example
    assert example.endswith("returns\n    4.6666807\nbut should return\n    4.6666667")


def test_no_entry_is_called_wrong_where_several_answers_are_right():
    example = failure("09.2", lambda W, V_k, k: W).example
    assert example.endswith(NOT_UNIQUE)
    assert "one right answer" in example


def test_a_fault_that_needs_a_large_input_is_shown_by_shapes():
    example = failure(
        "06.1", notebook_answer("06.1", "log_joint - log_joint.max(axis=0)", "log_joint")
    ).example
    assert "y: a complex array of shape (1000, " in example
    assert re.search(r"first differ at \[0, 0\]: nan should be 0\.\d+$", example)


@pytest.mark.parametrize(
    ("returned", "words"), [(None, "returns\n    None\n"), (np.ones(3), "the shape (3,), and not (2,).")]
)
def test_an_answer_with_nothing_to_compare_is_shown_as_it_is(returned, words):
    assert words in failure("07.3", lambda q, alpha: returned).example


def test_a_lecturers_exercise_shows_its_smallest_failing_input():
    exercise = Exercise(lambda rng: ("sum", rng.normal(size=rng.integers(1, 4))), lambda kind, x: x.sum())
    example = failure(exercise, lambda kind, x: x[0]).example
    assert re.match(r".*\(rounded here\)\n    kind = 'sum'\n    x = np.array\(\[[^,]+, [^,]+\]\)\n", example)


def test_a_small_case_changes_no_verdict():
    def inverse(x):
        return 1 / x

    exercise = Exercise(lambda rng: (rng.uniform(1, 2),), lambda x: 1 / x if x else 0, small_cases=[(0.0,)])
    check(exercise, inverse)
    assert "(rounded here)" in failure(exercise, lambda x: 2 * inverse(x)).example


def test_an_error_is_told_the_shapes_that_led_to_it():
    with pytest.raises(ValueError, match="broadcast") as caught:
        check("07.3", lambda q, alpha: q + q.T)
    assert re.fullmatch(r"The check had q of shape \(\d, \d+\), alpha = [\d.]+", *caught.value.__notes__)


@pytest.mark.parametrize(
    ("right", "wrong", "n_iter", "entry"),
    [
        ("1e-6 * D", "0 * D", 0, "R"),
        ("rank * I // T == i", "rank % I == i", 0, "q"),
        ("(half * over_frames) **", "over_frames **", 0, "lam"),
        ("np.log(pi)[:, :, None] + log_p\n", "log_p\n", 1, "q"),
        ("phi, R) / T", "phi, R)", 1, "V"),
        ("W[:, k] = w.conj()", "W[:, k] = w", 1, "W"),
        ("- 2 * np.log", "- np.log", 3, "costs"),
    ],
)
def test_the_whole_loop_shows_its_first_wrong_entry(right, wrong, n_iter, entry):
    example = failure("10b.1", notebook_answer("10b.1", right, wrong)).example
    got, wanted = re.findall(rf"(?m)^    {entry}\[[\d, ]+\] = (.*)", example)
    assert f"n_iter = {n_iter}\n" in example
    assert got != wanted


@pytest.mark.parametrize(
    ("value", "has_example"), [("page", True), ("autograde", False), ("validate", False)]
)
def test_marking_makes_no_example_but_the_page_does(monkeypatch, value, has_example):
    monkeypatch.setenv("NBGRADER_EXECUTION", value)
    for name, function in [("07.3", lambda q, alpha: q), ("10b.1", notebook_answer("10b.1", "1e-6", "0"))]:
        error = failure(name, function)
        assert bool(error.example) == has_example
        assert error.hints == tuple(find_exercise(name).hints)
        assert "\n" not in str(error)


def test_a_notebook_offers_the_hints_until_the_answer_is_right(tmp_path):
    hints = ["Is `a < b` <b>bold</b>, for $1 or $2?", "A plan."]
    sources = {
        "setup": "import os\nfrom iva_teach.course import Exercise, check\n"
        f"own = Exercise(lambda rng: (rng.normal(),), lambda x: x, hints={hints})\n"
        "def blank(x):\n    raise NotImplementedError",
        "blank": "check(own, blank)",
        "wrong": "check(own, lambda x: -x)",
        "error": "check(own, lambda x: y)",
        "right": "check(own, lambda x: x)",
        "caught": "try:\n    check(own, lambda x: -x)\nexcept AssertionError:\n    pass",
        "marked": "os.environ['NBGRADER_EXECUTION'] = 'autograde'\ncheck(own, lambda x: -x)",
        "marked blank": "check(own, blank)",
    }
    cells = {name: nbformat.v4.new_code_cell(source) for name, source in sources.items()}
    notebook = nbformat.v4.new_notebook()
    notebook.cells = list(cells.values())
    execute(NotebookClient(notebook, timeout=120, allow_errors=True), tmp_path)
    assert {name: [output.output_type for output in cell.outputs] for name, cell in cells.items()} == {
        "setup": [],
        "blank": ["stream", "display_data"],
        "wrong": ["error", "display_data"],
        "error": ["error", "display_data"],
        "right": ["stream"],
        "caught": [],
        "marked": ["error"],
        "marked blank": ["error"],
    }
    assert "should return" in cells["wrong"].outputs[0].traceback[-1]
    assert len(cells["marked"].outputs[0].traceback) == 1
    shown = BeautifulSoup(cells["wrong"].outputs[1].data["text/html"], "html.parser")
    assert shown.select_one("details > p").text == hints[0].replace("`", "")
    assert shown.select_one("details > p > code").text == "a < b"
    assert shown.select_one("details > details > p").text == hints[1]
    assert not shown.select("[open], p b")


def test_a_hidden_exercise_gives_away_no_input_or_value_in_marking(tmp_path):
    hidden = (
        "### BEGIN HIDDEN TESTS\nfrom iva_teach.course import Exercise, check\n"
        "check(Exercise(lambda rng: (7351.0,), lambda x: x + 1, hints=['Add one.']), f)\n### END HIDDEN TESTS"
    )
    cells = [text("# Private"), answer_cell("f_answer", "", "f = lambda x: x + 1"), check_cell("f", hidden)]
    save(tmp_path / "course/private.ipynb", cells, paired=False)
    cells[1] = code("f = lambda x: x", **cells[1].metadata)
    save(tmp_path / "in/ana/private.ipynb", cells, paired=False)
    out = tmp_path / "out"
    out.mkdir()
    options = ("--source", tmp_path / "course", "--layout", "folders", "--feedback", out / "feedback")
    command("mark", tmp_path / "in", "--out", out / "marks.csv", *options)
    written = b"".join(snapshot(out).values()).decode()
    assert written.count("The values differ") >= 2  # the sheet, and the page
    assert not re.search("735[12]|Add one", written)
