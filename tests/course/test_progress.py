"""`iva-teach progress` says what `mark` would, runs little, and changes no file."""

import shutil

import nbformat
import pytest
from assignments import CELLS, CHECKS, POINTS, answer, check, hand_in, metadata
from handouts import cells_of, code, command, model_answers, save, snapshot, text
from nbformat.v4 import new_markdown_cell, new_output

from iva_teach.course.lessons import find_lessons, grade_id, is_answer, is_check
from iva_teach.course.marking.marker import Marker
from iva_teach.course.marking.marks import Status
from iva_teach.course.progress import progress_in, progress_table
from iva_teach.course.progress.standing import State

SECONDS = 6


def answers_to(number):
    (lesson,) = find_lessons(names=[number])
    return model_answers(lesson)


def write_in(path, answers, after=()):
    """Type in the `answers`, by their grade_id, and add the cells `after` the last."""
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        cell.source = answers.get(grade_id(cell), cell.source)
    notebook.cells += after
    nbformat.write(notebook, path)
    return path


def copy_of(edition, number, folder):
    folder.mkdir(parents=True, exist_ok=True)
    (path,) = edition.glob(f"{number}_*.ipynb")
    return shutil.copy(path, folder / path.name)


def standings(progress):
    return {
        each.name: each for lessons in progress.parts.values() for row in lessons.values() for each in row
    }


def signs(progress):
    return " ".join(each.state.value for each in standings(progress).values())


def signs_by_marking(folder):
    marker = Marker(folder, layout="one")
    marker.run(SECONDS, jobs=1)
    (student,) = marker.marks().students
    marks = [mark for mark in student.marks.values() if mark.status is not Status.ABSENT]
    return " ".join("·" if mark.status is Status.NOT_ATTEMPTED else "✗✓"[int(mark.points)] for mark in marks)


def test_an_untouched_course_needs_no_kernel(edition, tmp_path, monkeypatch):
    monkeypatch.setattr("iva_teach.course.marking.kernel.execute", lambda *_: pytest.fail("it was run"))
    monkeypatch.chdir(tmp_path)
    for number in ("00", "01", "11"):
        copy_of(edition, number, tmp_path / "iva-lessons")
    assert command("progress").split("\n") == [
        "The core                   0/4",
        "  01   Blind separation    0/4  · · · ·",
        "",
        "Electives                  0/3",
        "  11   Other priors        0/3  · · ·",
        "",
        "✓ 0 done   ✗ 0 wrong   · 7 untried",
        "",
        "Next: try exercise 01.1, in 01_blind_separation.ipynb.",
        "Open it with `iva-teach lab iva-lessons`. Only saved work counts here.",
        "",
    ]


@pytest.fixture(scope="module")
def begun(edition, tmp_path_factory):
    """A folder with every kind of answer, and its progress."""
    folder = tmp_path_factory.mktemp("begun")
    four, seven, ten = map(answers_to, ("04", "07", "10"))
    answers = {
        "04_1_answer": four["04_1_answer"] + "\nopen('trace.txt', 'w').close()\nleft_behind = 1\n1 / 0",
        "04_2_answer": four["04_2_answer"].replace("gammaincc", "gammainc"),
        "04_3_answer": four["04_3_answer"] + "\n(",
    }
    path = write_in(copy_of(edition, "04", folder), answers)
    notebook = nbformat.read(path, 4)
    for cell in filter(is_check, notebook.cells):
        cell.source, cell.outputs = "pass", [new_output("stream", text="✓ Correct.\n")]
    nbformat.write(notebook, path)
    answers = {
        "07_1_answer": "def my_rho(*given):\n    while True:\n        pass",
        "07_2_answer": "def pin_scale(*given):\n    return helper(*given)",
        "07_3_answer": "import os\ndef pi_with_prior(*given):\n    os._exit(1)",
        "07_4_answer": "%%time\n" + seven["07_4_answer"],
    }
    write_in(
        copy_of(edition, "07", folder), answers, [code(seven["07_2_answer"].replace("pin_scale", "helper"))]
    )
    answers = {
        "10_1_answer": ten["10_1_answer"].replace("1e-9", "allowed['rise']"),
        "10_2_answer": "1 / 0\n" + ten["10_2_answer"],
        "10_3_answer": ten["10_3_answer"].replace("np.eye(K)", "left_behind * np.eye(K)"),
    }
    write_in(
        copy_of(edition, "10", folder), answers, [code("allowed = {}"), code("allowed.update(rise=1e-9)")]
    )
    before = snapshot(folder)
    progress = progress_in(folder, SECONDS)
    assert snapshot(folder) == before
    return progress


def test_each_answer_is_run_and_a_loop_or_a_crash_costs_only_its_own(begun):
    assert signs(begun) == "✓ ✗ ✗ · ✗ ✓ ✗ ✓ ✓ ✗ ✗ ·"
    table = progress_table(begun)
    for line in (
        "✓ 4 done   ✗ 6 wrong   · 2 untried",
        "✗ 04.2  That is the probability of |s| < r.",
        "✗ 04.3  SyntaxError: ",
        f"✗ 07.1  Stopped: still running after {SECONDS} s",
        "✗ 07.3  Stopped: the kernel died",
        "✗ 10.3  NameError: name 'left_behind' is not defined",
        "Next: mend exercise 04.2, in 04_shape_of_speech.ipynb.",
    ):
        assert f"\n{line}" in table


@pytest.mark.weekly
def test_marking_agrees(begun):
    assert signs(begun) == signs_by_marking(begun.folder)


@pytest.mark.slow
def test_the_model_answers_finish_the_course(edition, tmp_path):
    for lesson in find_lessons():
        number = lesson.name.partition("_")[0]
        write_in(copy_of(edition, number, tmp_path), answers_to(number))
    checks = sum(is_check(cell) for lesson in find_lessons() for cell in cells_of(lesson))
    assert command("progress", tmp_path).endswith(
        f"✓ {checks} done   ✗ 0 wrong   · 0 untried\n\nEvery exercise is done.\n"
    )


@pytest.mark.weekly
def test_the_notebooks_of_a_release_are_judged_as_in_marking(release, tmp_path):
    solved, _ = release.solved_and_blank("04")
    shutil.copy(solved, tmp_path)
    shutil.copy(release.solved_and_blank("05")[1], tmp_path)
    solved, blank = release.solved_and_blank("07")
    answers = {grade_id(cell): cell.source for cell in cells_of(solved) if grade_id(cell) == "07_1_answer"}
    answers["07_2_answer"] = "def pin_scale(lam, rho):\n    return lam, rho"
    write_in(copy_of(blank.parent, "07", tmp_path), answers)
    found = signs(progress_in(tmp_path, SECONDS))
    assert set(found.split()) == set("✓✗·")
    assert found == signs_by_marking(tmp_path)


def test_the_best_copy_counts_and_a_damaged_one_is_named(edition, tmp_path):
    path = copy_of(edition, "08", tmp_path)
    shutil.copy(path, second := tmp_path / "mine.ipynb")
    write_in(second, {"08_2_answer": answers_to("08")["08_2_answer"]})
    (tmp_path / "09_demixing_update.ipynb").write_text("{", encoding="utf-8")
    progress = progress_in(tmp_path, 60)
    assert signs(progress) == "· ✓ ·"
    assert standings(progress)["08.2"].path == second
    assert "09_demixing_update.ipynb is not a readable notebook." in progress_table(progress)


def test_a_folder_with_no_exercise_is_refused(tmp_path):
    with pytest.raises(ValueError, match="There is no notebook in .* `iva-teach lab`"):
        command("progress", tmp_path / "absent")
    save(tmp_path / "notes.ipynb", [text("# Notes")])
    with pytest.raises(ValueError, match="No exercise was found"):
        command("progress", tmp_path)


def test_a_lecturers_own_course_says_where_tests_are_hidden(tmp_path):
    def hidden(test):
        return f"### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"

    cells = [text("# Homework"), code("offsets = []"), code("offsets.append(int(open('data/n.txt').read()))")]
    checks = {
        "shown": "assert shown(1) == 8\n" + hidden("assert shown(2) == 9"),
        "wrong": "assert wrong(1) == 8, 'Add it.'",
        "blank": "assert blank(1) == 8",
        "secret": hidden("assert secret(1) == 8"),
        "secret_blank": hidden("assert secret_blank(1) == 8"),
        "edited": "assert edited(1) == 8",
    }
    for name, source in checks.items():
        cells += [answer(f"{name}_answer", "", f"{name} = lambda x: x + offsets[0]"), check(name, source)]
    for name in ("essay", "no_essay"):
        essay = metadata(name, grade=True, solution=True, points=1)
        cells.append(new_markdown_cell("Because.", metadata={"nbgrader": essay}))
    save(tmp_path / "course/homework.ipynb", cells, paired=False)
    (tmp_path / "course/data").mkdir()
    (tmp_path / "course/data/n.txt").write_text("7", encoding="utf-8")
    command("init", tmp_path / "mine", "--source", tmp_path / "course")
    answers = {f"{name}_answer": f"{name} = lambda x: 0" for name in ("wrong", "secret", "edited")}
    answers |= {"shown_answer": "shown = lambda x: 1 + offsets[0]", "edited": "pass", "essay": "I think so."}
    write_in(tmp_path / "mine/homework.ipynb", answers)

    progress = progress_in(tmp_path / "mine", 60)
    assert signs(progress) == "(✓) ✗ · ? · ? ? ·"
    table = progress_table(progress)
    for words in (
        "Marking may run hidden ones too.",
        "✗ wrong  AssertionError: Add it.",
        "? secret  All its",
    ):
        assert words in table


@pytest.mark.slow
def test_awkward_checks_are_judged_as_in_marking(tmp_path):
    notebook = nbformat.read(hand_in(tmp_path / "awkward.ipynb"), 4)
    for cell, original in zip(notebook.cells, CELLS):
        if not is_answer(cell):
            cell.source = original.source
    nbformat.write(notebook, tmp_path / "awkward.ipynb")
    found = standings(progress_in(tmp_path, 60))
    shown = [name for name in CHECKS if not name.endswith("_name")]  # those two need a hidden test
    assert [name for name in shown if found[name].state is State.WRONG] == [
        name for name in shown if CHECKS[name][1] < POINTS
    ]
