"""`init --solutions`: a lecturer's own copy of the course, which takes our later releases."""

import shutil
from pathlib import Path

import pytest
from courses import answer, correct, editing, lessons_in, skip_the_trial, sources, with_id, write_course
from handouts import cells_of, code, command, save, snapshot

from iva_teach.course.course_file import read_course
from iva_teach.course.edition import RECORD
from iva_teach.course.lessons import LESSONS, find_lessons, is_prose_check
from iva_teach.course.stamps import is_untouched

OURS, THEIRS, HANDOUT, ONE = Path("release"), Path("my-course"), Path("handout"), "01_one.ipynb"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    skip_the_trial(monkeypatch)
    (write_course(OURS) / "course.toml").write_bytes(b'title = "Ours"')
    assert "Keep it from your students" in command("init", THEIRS, "--solutions", "--source", OURS)


def test_our_course_comes_whole_and_unpaired_and_hands_out_as_ours_does(edition):
    command("init", own := Path("own"), "--solutions")
    texts = [path.relative_to(LESSONS).as_posix() for path in LESSONS.glob("[!.]*/*.md")]
    assert snapshot(own).keys() == {RECORD, *(path.name for path in find_lessons()), "course.toml", *texts}
    assert (own / "course.toml").read_bytes() == (LESSONS / "course.toml").read_bytes()
    lesson = own / "04_shape_of_speech.ipynb"
    ours = cells_of(LESSONS / lesson.name)
    assert sources(lesson) == [cell.source for cell in ours if not is_prose_check(cell)]
    assert all(map(is_untouched, cells_of(lesson))) and b"jupytext" not in lesson.read_bytes()
    command("init", HANDOUT, "--source", own)
    assert snapshot(HANDOUT) | {RECORD: b""} == snapshot(edition) | {RECORD: b""}


def test_the_next_release_comes_in_and_their_changes_stay():
    (THEIRS / "02_two.ipynb").unlink()
    (THEIRS / "data/café.csv").unlink()
    (THEIRS / "course.toml").write_bytes(b'title = "Theirs"')
    with editing(THEIRS / ONE) as cells:
        with_id(cells, "f").metadata.nbgrader.points = 5
        cells[3].metadata.slideshow = {"slide_type": "notes"}
        cells[2:3] = [code("b = 2")]
    for path in OURS.glob("*.ipynb"):
        correct(path)
        correct(path, "a = 1", "a = 2")
        correct(path, "f(1) == 42", "f(2) == 84")
    shutil.copy(OURS / ONE, OURS / "04_four.ipynb")
    (OURS / "course.toml").write_bytes(b'title = "Ours, renamed"')

    assert "Kept your course.toml" in command("init", THEIRS)

    assert lessons_in(THEIRS) == ["01", "03", "04"] and not (THEIRS / "data/café.csv").exists()
    assert (THEIRS / "course.toml").read_bytes() == b'title = "Theirs"'
    assert sources(THEIRS / ONE)[1:4] == ["The first paragraph.", "b = 2", "The second paragraph."]
    cells = cells_of(THEIRS / ONE)
    assert cells[3].metadata.slideshow.slide_type == "notes" and "42 * x" in with_id(cells, "f_answer").source
    assert (cells[6].source, cells[6].metadata.nbgrader.points) == ("assert f(2) == 84", 5)
    assert "up to date" in command("init", THEIRS)


def test_where_both_changed_a_cell_theirs_stands_and_ours_never_reaches_a_student():
    correct(THEIRS / ONE, "42 * x", "x * 42")
    correct(THEIRS / ONE, "Teh", "Their")
    correct(OURS / ONE, "42 * x", "6 * 7 * x")
    correct(OURS / ONE, "Teh", "Our")
    command("init", THEIRS)
    assert "x * 42" in with_id(cells_of(THEIRS / ONE), "f_answer").source
    assert "6 * 7 * x" in "".join(sources(THEIRS / ONE))
    command("init", HANDOUT, "--source", THEIRS)
    assert sorted(snapshot(HANDOUT)) == [RECORD, ONE, "02_two.ipynb", "03_three.ipynb", "data/café.csv"]
    assert sources(HANDOUT / ONE)[1:3] == ["Their first paragraph.", "a = 1"]
    assert all(map(is_untouched, cells_of(HANDOUT / ONE)))
    stamp_of_solution = with_id(cells_of(THEIRS / ONE), "f_answer").metadata.iva_teach_stamp
    for secret in ("6 * 7", "x * 42", "Our first", stamp_of_solution):
        assert secret not in (HANDOUT / ONE).read_text(encoding="utf-8")


def test_a_lesson_of_their_own_is_not_replaced_by_ours_of_the_same_name():
    own = save(THEIRS / "04_four.ipynb", [code("mine = 4")]).read_bytes()
    shutil.copy(OURS / ONE, OURS / "04_four.ipynb")
    assert "Kept your own 04_four.ipynb" in command("init", THEIRS)
    assert (THEIRS / "04_four.ipynb").read_bytes() == own


@pytest.mark.parametrize("has_record", [True, False])
def test_no_flag_turns_one_kind_of_folder_into_the_other(has_record):
    command("init", HANDOUT, "--source", THEIRS)
    answer(HANDOUT / ONE)
    command("init", "clean", "--source", THEIRS)
    if not has_record:
        (HANDOUT / RECORD).unlink()
        (THEIRS / RECORD).unlink()
    before = snapshot(Path())
    for arguments in (
        [HANDOUT, "--solutions", "--source", OURS],
        [THEIRS, "--source", "clean"],
        [THEIRS, "--colab", "--source", OURS],
        ["new", "--solutions", "--source", "clean"],
        [OURS, "--solutions", "--source", THEIRS],
    ):
        with pytest.raises(ValueError, match="student edition|holds the solutions"):
            command("init", *arguments)
    assert snapshot(Path()) == before


def test_a_lesson_that_no_part_lists_goes_by_its_number(tmp_path):
    for stem in (
        "00_welcome",
        "01_blind_separation",
        "09b_mine",
        "11_other_priors",
        "A1_notation",
        "project",
    ):
        save(tmp_path / "own" / f"{stem}.ipynb", [])
    parts = [
        (part.name, [path.name[:2] for path in part.lessons]) for part in read_course(tmp_path / "own").parts
    ]
    assert parts == [
        ("", ["00"]),
        ("The core", ["01", "09"]),
        ("Electives", ["11"]),
        ("Appendices", ["A1"]),
        ("", ["pr"]),
    ]
