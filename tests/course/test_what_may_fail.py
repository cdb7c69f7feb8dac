"""Prose checks run only in the author's tests, and only a student's Run All passes over a wrong answer."""

import subprocess
import sys

import pytest
from courses import answer, correct, editing, run, skip_the_trial, sources
from handouts import cells_of, code, command, exercise, save, text
from nbformat.v4 import new_output
from study_time import study_time

from iva_teach.course.edition.issuing import MAY_FAIL
from iva_teach.course.edition.trial import require_sound_exercises
from iva_teach.course.lessons import find_lessons, read_notebook
from iva_teach.course.marking.lesson import Lesson
from iva_teach.course.publishing.executed import read_for_publishing, run_lesson

GUARD = "assert gamma == 1"
CELLS = [
    text("# One"),
    code("gamma = 1"),
    code(GUARD, tags=["prose-check"]),
    *exercise("f", "42 * x", "assert f(1) == 42"),
    code("print(f(gamma))", tags=["key-figure"]),
    code("print(gamma)"),
]


@pytest.fixture
def lesson(tmp_path):
    return save(tmp_path / "course/one.ipynb", CELLS, paired=False)


@pytest.fixture
def init(lesson, tmp_path, monkeypatch):
    skip_the_trial(monkeypatch)

    def init(*options):
        command("init", tmp_path / "mine", "--source", lesson.parent, *options)
        return tmp_path / "mine" / lesson.name

    return init


def tags(path):
    return [cell.metadata.get("tags", []) for cell in cells_of(path) if cell.cell_type == "code"]


def test_a_student_gets_no_prose_check_and_is_stopped_by_no_answer(init):
    assert GUARD not in sources(mine := init())
    assert tags(mine) == [[], [MAY_FAIL], [MAY_FAIL], ["key-figure", MAY_FAIL], []]


def test_a_lecturer_gets_no_prose_check_and_is_stopped_by_a_wrong_solution(init):
    assert GUARD not in sources(mine := init("--solutions"))
    assert tags(mine) == [[], [], [], ["key-figure"], []]


def test_none_of_our_own_cells_may_fail():
    assert [path.name for path in find_lessons() if any(MAY_FAIL in each for each in tags(path))] == []


def test_a_prose_check_is_not_marked_published_or_timed(lesson):
    published = [read_for_publishing(lesson, solutions).cells for solutions in (False, True)]
    for cells in (Lesson(lesson).cells, Lesson(lesson).blank, *published):
        assert len(cells) == len(CELLS) - 1 and GUARD not in [cell.source for cell in cells]
    before = study_time(read_notebook(lesson))
    correct(lesson, GUARD, f"{GUARD}\n" * 100)
    assert study_time(read_notebook(lesson)) == before


def test_an_exercise_cannot_be_a_prose_check(lesson, init):
    with editing(lesson) as cells:
        cells[5].metadata.tags = ["prose-check"]
    with pytest.raises(ValueError, match="In one.ipynb: The cell f is part of an exercise"):
        init()


def test_an_update_takes_out_what_has_become_a_prose_check_and_keeps_the_work(lesson, init):
    save(lesson, [*CELLS[:2], code(GUARD), *CELLS[3:]], paired=False)
    mine = init()
    correct(mine, "gamma = 1", "gamma = 2")
    answer(mine)
    before = sources(mine)
    save(lesson, CELLS, paired=False)
    assert sources(init()) == [source for source in before if source != GUARD] != before


def test_an_update_replaces_the_saved_lines_of_a_derivation(lesson, init):
    def hand_out(lines):
        derivation = code('@unfold("A")\ndef a(lines): ...')
        derivation.outputs = [new_output("display_data", {"text/markdown": lines})]
        save(lesson, [derivation, code("1")], paired=False)
        return init()

    with editing(hand_out("all open")) as cells:
        run(cells[1], "mine")
    derivation, other = cells_of(hand_out("folded"))
    assert derivation.outputs[0].data["text/markdown"] == "folded" and other.outputs[0].text == "mine"


@pytest.mark.slow
def test_a_changed_number_fails_nbval_alone_and_a_wrong_solution_fails_all(lesson):
    correct(lesson, "gamma = 1", "gamma = 2")
    require_sound_exercises([lesson])
    run_lesson(lesson, solutions=True)

    correct(lesson, "42 * x", "41 * x")
    with pytest.raises(ValueError, match="your own solution fails the check f"):
        require_sound_exercises([lesson])
    with pytest.raises(ValueError, match="cell 6 failed"):
        run_lesson(lesson, solutions=True)
    nbval = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", lesson.name]
    assert b"2 failed, 4 passed" in subprocess.run(nbval, cwd=lesson.parent, capture_output=True).stdout
