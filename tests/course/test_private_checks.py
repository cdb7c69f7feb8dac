"""A mark on a private assignment is what the student saw, and a check that is not understood is refused."""

import ast
from copy import deepcopy

import assignments
import pytest
from assignments import CHECKS, answer, check, metadata
from handouts import cells_of, code, command, save, text
from nbformat.v4 import new_output

from iva_teach.course.edition.trial import require_sound_exercises
from iva_teach.course.marking.attempt import Attempt
from iva_teach.course.marking.lesson import Lesson
from iva_teach.course.marking.marks import Status
from iva_teach.course.marking.renaming import PREFIX, rename, spell_out_stars
from iva_teach.course.stamps import stamp
from iva_teach.course.unsound_checks import fault_of

F = answer("f_answer", "", "f = lambda x: x")


def attempted(path, cells):
    attempt = Attempt(Lesson(path), cells)
    attempt.run(timeout=60)
    return attempt


def handed_out(path):
    cells = deepcopy(Lesson(path).blank)
    for cell in cells:
        stamp(cell)
    return cells


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    source = save(folder / "source/awkward.ipynb", assignments.CELLS)
    return attempted(source, cells_of(assignments.hand_in(folder / "awkward.ipynb"))).marks


@pytest.mark.parametrize("name", CHECKS)
def test_a_right_answer_gets_what_the_check_says(awkward, name):
    assert awkward[name].points == CHECKS[name][1], awkward[name].note


@pytest.mark.parametrize(
    "source",
    [
        "r = 2\nfound = [r * x for x in range(3)]",
        "def r(r, s=1):\n    return r + s\nfound = r(r=1)",
        "r = 3\nfound = (lambda r=r: r)()",
        "class r:\n    r = 1\nclass T:\n    def r(self):\n        return r.r\nfound = T().r()",
        "def put():\n    global r\n    r = 4\nput()\nfound = r",
        "def outer():\n    r = 1\n    def inner():\n        nonlocal r\n        r += 1\n"
        "    inner()\n    return r\nfound = outer()",
        "try:\n    1 / 0\nexcept Exception as r:\n    found = str(r)",
        "from math import pi as r\nfound = r",
        "from cmath import *\nfound = (e, rect(1, 0))",
        "import os.path\nfound = os.path.sep",
        "for r in range(3):\n    found = f'{r}'\ndel r",
    ],
)
def test_a_check_means_the_same_under_other_names_and_leaves_the_students_alone(source):
    students = {"r": "theirs", "e": "theirs"}
    plain, renamed, tree = {}, dict(students), ast.parse(source)
    exec(source, plain)
    spell_out_stars(tree)
    rename(tree, {"r", "e", "os"})
    exec(ast.unparse(tree), renamed)
    assert renamed["found"] == plain["found"] and PREFIX in ast.unparse(tree)
    assert {name: renamed[name] for name in students} == students


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("### AUTOTEST f(3)", "AUTOTEST"),
        ("assert f(1)\n### BEGIN HIDDEN TESTS\n### HASHED AUTOTEST f(3)\n### END HIDDEN TESTS", "AUTOTEST"),
        ('"""Tests come later."""\n# soon', "runs no test"),
        ("def test_f():\n    assert f(1) == 2", "runs no test"),
        ("assert (f(1) == 2, 'wrong')", "always true"),
        ("f(1) == 2\nf(2) == 2", "throws away"),
        ("f(3) == 9;  # quietly", "throws away"),
        ("for x in range(4):\n    f(x) == x * x", "throws away"),
        ("np.allclose(f(3), 9)\nprint('ok')", "throws away"),
        ("assert [f(x) == x * x for x in range(5)]", "always true"),
        ("try:\n    assert f(3) == 9\nexcept AssertionError:\n    print('FAIL')", "passes whatever"),
        ("print(1 if f(3) == 9 else 0)", "passes whatever"),
        ("assert f(1) ==", "syntax error"),
        ("!pytest tests.py", "only printed"),
        ("%%writefile test.py\nassert f(1) == 2", "only printed"),
        ("import doctest\ndoctest.testmod();", "only printed"),
        ("%%capture\nf(1) == 2", "throws away"),
    ],
)
def test_a_check_that_is_not_understood_is_refused_by_name(tmp_path, source, fault):
    save(tmp_path / "source/hw.ipynb", [F, check("third", source)])
    save(tmp_path / "in/ana/hw.ipynb", [F, check("third", source)])
    for arguments in (["init", tmp_path / "handout"], ["mark", tmp_path / "in", "--out", tmp_path / "m.csv"]):
        with pytest.raises(ValueError, match=f"check third in hw.ipynb .*{fault}"):
            command(*arguments, "--source", tmp_path / "source")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "source"]


def test_a_solution_that_fails_its_own_check_is_refused(tmp_path):
    path = save(
        tmp_path / "hw.ipynb", [F, check("good", "assert f(1) == 1"), check("bad", "assert f(1) == 2")]
    )
    with pytest.raises(ValueError, match="hw.ipynb, your own solution fails the check bad"):
        require_sound_exercises([path])


def test_a_hint_quotes_no_hidden_test_and_the_lecturers_note_does(tmp_path):
    def hidden(test):
        return f"### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"

    checks = {
        "open": "assert f(1) == 2, 'not doubled'",
        "secret": hidden("assert f(17) == 34, 'f(17) is 34'"),
        "hinted": hidden("from iva_teach.course.checking import WrongAnswer\nraise WrongAnswer('Try 2.')"),
        "pytests_code": "import enum\nenum.IntEnum('ExitCode', ['FAILED']).FAILED",
    }
    path = save(tmp_path / "hw.ipynb", [F, *(check(*pair) for pair in checks.items())])
    marks = attempted(path, cells_of(path)).marks
    assert "not doubled" in marks["open"].hint and marks["hinted"].hint == "Try 2."
    assert "34" in marks["secret"].note and "34" not in marks["secret"].hint
    assert marks["pytests_code"].status is Status.NO_MARK


def test_deleted_cells_go_back_to_their_places_and_a_students_settings_change_nothing(tmp_path):
    given = code("TWO = 2", nbgrader=metadata("given", locked=True))
    cells = [given, F, code("x = TWO"), check("f", "assert f(x) == 2\nf(0.5)\npass"), code("x = 3")]
    path = save(tmp_path / "hw.ipynb", cells)
    settings = code("get_ipython().ast_node_interactivity = 'all'")
    assert attempted(path, [settings, F, cells[2], cells[4]]).marks["f"].points == 2


def test_a_copy_with_no_trace_of_an_exercise_gets_no_mark(tmp_path):
    save(tmp_path / "source/hw.ipynb", [F, check("f", "assert f(1)")])
    save(tmp_path / "in/ana/hw.ipynb", [code("f = abs")])
    with pytest.warns(UserWarning, match="no total: 1"):
        command("mark", tmp_path / "in", "--source", tmp_path / "source", "--out", tmp_path / "m.csv")
    assert b'"ana","","","NO MARK: hw.ipynb: it has none' in (tmp_path / "m.csv").read_bytes()


def test_written_answers_and_tasks_wait_for_a_person(tmp_path):
    why, task = text("Because."), text("Draw it.\n### BEGIN MARK SCHEME\nAxes: 1\n### END MARK SCHEME")
    why.metadata.nbgrader = metadata("why", solution=True, grade=True, points=1)
    task.metadata.nbgrader = metadata("draw", task=True, locked=True, points=3)
    path = save(tmp_path / "hw.ipynb", [text("Say why."), why, task, text("The end.")])
    assert [(q.name, q.most, q.task) for q in Lesson(path).questions] == [
        ("why", 1, "Say why."),
        ("draw", 3, "Draw it."),
    ]
    cells = handed_out(path)
    assert [mark.status for mark in attempted(path, cells).marks.values()] == [
        Status.NOT_ATTEMPTED,
        Status.TO_MARK,
    ]
    cells[1].source = "It doubles."
    cells.insert(3, code("plot()"))
    marks = attempted(path, cells).marks
    assert [[cell.source for cell in mark.answer] for mark in marks.values()] == [["It doubles."], ["plot()"]]
    assert {mark.status for mark in marks.values()} == {Status.TO_MARK}


def test_the_lecturer_sees_the_saved_output_of_code_that_a_person_marks(tmp_path):
    cell = code("plot()", nbgrader=metadata("picture", solution=True, grade=True, points=1))
    save(tmp_path / "source/hw.ipynb", [cell])
    cell.outputs = [new_output("stream", name="stdout", text="It rises.\n")]
    save(tmp_path / "in/ana/hw.ipynb", [cell])
    command("mark", tmp_path / "in", "--source", tmp_path / "source", "--out", tmp_path / "m.csv")
    assert "It rises." in (tmp_path / "m-written.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "source",
    [
        "score = 0\ntry:\n    assert f(1) == 1\n    score += 1\nexcept AssertionError:\n    pass\nscore",
        "with pytest.raises(TypeError):\n    f(1) < 'a'",
        "with patch('builtins.input'):\n    assert f(1) == 1",
        "if f(1) != 1:\n    raise ValueError",
        "np.testing.assert_array_equal(f(x) > 0, True);",
        "try:\n    assert f(1) == 1\nfinally:\n    print('done')",
        "try:\n    assert f(1) == 1\nexcept AssertionError:\n    print('no')\n    raise",
        "np.allclose(f(1), 1)  # é; or not",
    ],
)
def test_a_check_that_can_fail_is_understood(source):
    assert fault_of(source) == ""


def test_a_handout_is_refused_as_the_source_of_marks(tmp_path):
    save(tmp_path / "source/hw.ipynb", [text("# Homework")])
    command("init", tmp_path / "handout", "--source", tmp_path / "source")
    with pytest.raises(ValueError, match="handout is a student edition"):
        command("mark", tmp_path / "handout", "--source", tmp_path / "handout", "--out", tmp_path / "m.csv")


def test_a_rewritten_duplicate_of_a_check_is_the_students_code_and_an_edited_check_is_named(tmp_path):
    g = answer("g_answer", "", "g = abs")
    path = save(
        tmp_path / "hw.ipynb", [F, check("f", "assert f(1) == 1"), g, check("g", "assert g(-1) == 1")]
    )
    cells = handed_out(path)
    cells.insert(2, deepcopy(cells[1]))
    cells[2].source, cells[3].source, cells[4].source = "helper = abs", "g = helper", "pass"
    attempt = attempted(path, cells)
    assert [mark.points for mark in attempt.marks.values()] == [0, 2]
    assert attempt.notes == ["the locked cell g differs from yours, which was run instead"]


def test_a_check_that_needs_a_correction_which_the_copy_lacks_gives_no_mark(tmp_path):
    path = save(tmp_path / "hw.ipynb", [code("small = 1"), F, check("f", "assert f(small) == 1")])
    cells = handed_out(path)
    cells[1].source = "f = abs"
    save(path, [code("small, big = 1, 5"), F, check("f", "assert f(big) == 5")])
    assert attempted(path, cells).marks["f"].status is Status.NO_MARK


@pytest.fixture
def essay(tmp_path):
    """A question and its answer cell, a task, and a last line."""
    why, task = text("Because."), text("Draw it.")
    why.metadata.nbgrader = metadata("why", solution=True, grade=True, points=1)
    task.metadata.nbgrader = metadata("draw", task=True, locked=True, points=3)
    return save(tmp_path / "source/hw.ipynb", [text("Say why."), why, task, text("The end.")])


def answers_in(path, cells):
    return [[cell.source for cell in mark.answer] for mark in attempted(path, cells).marks.values()]


def test_a_written_answer_is_shown_under_its_own_question_wherever_it_was_typed(essay):
    question, why, task, end = handed_out(essay)
    typed_in, asked_in = deepcopy(task), deepcopy(question)
    typed_in.source += " Drawn."
    asked_in.source += " So."
    assert answers_in(essay, [question, why, text("More."), typed_in, end]) == [
        ["More."],
        ["Draw it. Drawn."],
    ]
    assert answers_in(essay, [asked_in, why, task, end]) == [["Say why. So."], []]
    assert answers_in(essay, [question, text("Retyped."), task, end])[0] == ["Retyped."]
    assert answers_in(essay, [question, why, task, end, text("Q1: so.")])[0] == ["Q1: so."]


def test_written_answers_from_two_copies_are_told_apart(essay, tmp_path):
    for name in ("draft", "final"):
        cells = handed_out(essay)
        cells[1].source = f"My {name} answer."
        save(tmp_path / f"in/ana/{name}.ipynb", cells)
    command("mark", tmp_path / "in", "--source", essay.parent, "--out", tmp_path / "m.csv", "--layout", "one")
    page = (tmp_path / "m-written.html").read_text(encoding="utf-8")
    places = [page.index(words) for words in ("From draft.ipynb", "My draft", "From final.ipynb", "My final")]
    assert places == sorted(places)
