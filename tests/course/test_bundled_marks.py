"""The bundled lessons are marked more forgivingly than Run All, and quickly."""

from copy import deepcopy

import pytest
from handouts import cells_of, code, command, each_lesson, model_answers, save, text

from iva_teach.course.course_file import read_course
from iva_teach.course.edition.trial import require_sound_exercises
from iva_teach.course.lessons import find_lessons, grade_id, is_answer, is_check, lesson_number
from iva_teach.course.marking.attempt import Attempt
from iva_teach.course.marking.lesson import Lesson
from iva_teach.course.marking.marker import Marker
from iva_teach.course.marking.marks import Status

(FOUR,) = find_lessons(names=["04"])


def solved(lesson, blank, names=None):
    """The cells `blank`, with the model answers to the exercises `names`, or to all."""
    answers = model_answers(lesson)
    cells = deepcopy(blank)
    for cell in filter(is_answer, cells):
        if names is None or grade_id(cell).removesuffix("_answer") in names:
            cell.source = answers[grade_id(cell)]
    return cells


def attempted(lesson, cells):
    attempt = Attempt(Lesson(lesson), cells)
    attempt.run(timeout=120)
    return attempt


def place(cells, name):
    return [grade_id(cell) for cell in cells].index(name)


def points(marks):
    return [mark.points for mark in marks.values()]


@pytest.fixture
def blank(edition):
    return cells_of(edition / FOUR.name)


def test_answers_and_helpers_count_wherever_they_are_and_the_imports_always_run(blank):
    cells, model = deepcopy(blank), solved(FOUR, blank)
    first, second, third, fourth = (place(cells, f"04_{number}_answer") for number in range(1, 5))
    name = model[third].source.split("(")[0].removeprefix("def ")
    cells[third].source = f"def {name}(*arguments):\n    return helper(*arguments)"
    cells.append(code(model[third].source.replace(name, "helper")))
    cells[fourth].source = model[fourth].source + "\ncheck = None"
    cells.insert(second + 2, code(model[second].source))  # below its check
    cells.insert(first, code(model[first].source))  # above its blank
    imports = next(cell for cell in cells if cell.cell_type == "code")
    imports.source = f"import google.colab\n{imports.source}"

    attempt = attempted(FOUR, cells)

    assert points(attempt.marks) == [1, 1, 1, 1]
    assert ["below its check" in mark.note for mark in attempt.marks.values()] == [False, True, True, False]
    assert len(attempt.notes) == 1 and "No module named 'google" in attempt.notes[0]


def test_only_an_untouched_answer_is_not_attempted(blank):
    cells = deepcopy(blank)
    cells.insert(place(cells, "04_3") + 1, text("I would take the log."))
    cells.insert(place(cells, "04_2"), code("def mine(:"))
    cells[place(cells, "04_1_answer")].source += "\n  return ("
    cells.insert(2, code("check = print"))
    first, second, third, fourth = attempted(FOUR, cells).marks.values()
    assert "IndentationError" in first.hint and "SyntaxError" in second.hint and "Markdown" in third.hint
    assert [mark.status for mark in (first, second, third)] == [Status.MARKED] * 3
    assert (fourth.status, fourth.points) == (Status.NOT_ATTEMPTED, 0)


def test_each_exercise_gets_its_best_mark_among_a_students_copies(blank, tmp_path):
    save(tmp_path / "ana" / FOUR.name, solved(FOUR, blank, ["04_1", "04_2"]))
    save(tmp_path / "ana" / f"{FOUR.stem}.revised-0a1b2c.ipynb", solved(FOUR, blank, ["04_3", "04_4"]))
    marker = Marker(tmp_path)
    marker.run(timeout=120, jobs=1)
    (ana,) = marker.marks().students
    assert points(ana.marks) == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("addition", "is_stamped", "runs_whole"),
    [("x = 1", True, False), ("def mine():\n    return shown", True, True), ("x = 1", False, True)],
)
def test_demonstrations_run_only_if_they_may_be_needed(
    blank, tmp_path, monkeypatch, addition, is_stamped, runs_whole
):
    ran = []
    monkeypatch.setattr("iva_teach.course.marking.attempt.run_cells", lambda cells, *_: ran.extend(cells))
    first = place(blank, "04_1_answer")
    cells = [code("shown = 1"), *blank[first : first + 2]]
    lesson = save(tmp_path / "one.ipynb", cells)
    for cell in [] if is_stamped else cells:
        cell.metadata.pop("iva_teach_stamp", None)
    attempted(lesson, [*cells, code(addition)])
    assert [cell.source for cell in ran].count("shown = 1") == runs_whole


@pytest.mark.slow
def test_a_changed_solution_that_fails_its_check_is_found_before_it_is_handed_out(tmp_path):
    cells = cells_of(FOUR)
    cells[place(cells, "04_2_answer")].source = cells[place(cells, "04_2_answer")].source.replace(
        "return ", "return 2 * "
    )
    with pytest.raises(ValueError, match="your own solution fails the check 04_2"):
        require_sound_exercises([save(tmp_path / FOUR.name, cells)])
    require_sound_exercises([save(tmp_path / FOUR.name, [*cells_of(FOUR), code("mine = 1")])])


def test_an_untouched_course_is_not_attempted_and_nothing_is_run(tmp_path, monkeypatch):
    monkeypatch.setattr("iva_teach.course.marking.attempt.run_cells", lambda *_: pytest.fail("it was run"))
    command("init", tmp_path / "ana", "--colab")
    marker = Marker(tmp_path)
    marker.run(timeout=60, jobs=1)
    (ana,) = marker.marks().students
    exercised = [path for path in read_course().lessons if any(map(is_check, cells_of(path)))]
    assert ana.notes == [f"{path.stem}: not attempted" for path in exercised]


@pytest.mark.slow
@each_lesson(every_commit=[lesson_number(path) for path in find_lessons() if path not in read_course().core])
def test_the_model_answers_earn_full_marks(edition, lesson):
    """On every commit, test_course_in_pyodide.py marks the core."""
    attempt = attempted(lesson, solved(lesson, cells_of(edition / lesson.name)))
    assert points(attempt.marks) == [1] * sum(map(is_check, cells_of(lesson)))
    assert attempt.notes + [mark.note for mark in attempt.marks.values() if mark.note] == []
