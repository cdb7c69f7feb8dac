"""`init` on folders that earlier releases wrote. Their records are of format 1, and no cell has a stamp."""

import json
import shutil

import pytest
from courses import (
    ANSWER,
    BLANK,
    answer,
    correct,
    editing,
    lessons_in,
    run,
    skip_the_trial,
    sources,
    with_id,
    write_course,
)
from handouts import cells_of, code, command, snapshot

from iva_teach.course.edition import RECORD
from iva_teach.course.lessons import grade_id, is_answer

pytestmark = pytest.mark.slow
ONE = "01_one.ipynb"


@pytest.fixture(autouse=True)
def here(monkeypatch):
    skip_the_trial(monkeypatch)


@pytest.fixture
def course(tmp_path):
    return write_course(tmp_path / "course")


@pytest.fixture
def old(release, course, tmp_path):
    """The lecturer's small course, as the release handed it out."""
    release.command("init", tmp_path / "old", "--source", course)
    return tmp_path / "old"


def test_our_course_is_known_and_only_real_answers_are_carried_over(release, edition, tmp_path):
    folder = shutil.copytree(release.handout, tmp_path / "mine")
    answers = {}
    for path in sorted(folder.glob("[0-9]*.ipynb"))[1:]:  # all are run and saved, and each has one answer
        with editing(path) as cells:
            first = next(filter(is_answer, cells))
            first.source = with_id(cells_of(release.folder / "notebooks" / path.name), grade_id(first)).source
            answers[grade_id(first)] = first.source
    (folder / "my notes.txt").write_bytes(b"mine")
    before = snapshot(folder)

    said = command("init", folder)

    assert said.count("any other edits are in earlier/") == len(answers)
    assert (folder / "my notes.txt").read_bytes() == b"mine"
    for fresh in edition.glob("*.ipynb"):
        kept = folder / "earlier" / f"{fresh.stem}.1.ipynb"
        if not kept.exists():
            assert (folder / fresh.name).read_bytes() == fresh.read_bytes()
            continue
        assert kept.read_bytes() == before[fresh.name]
        merged = [source for source in sources(folder / fresh.name) if "delete this note" not in source]
        assert merged == [answers.get(grade_id(cell), cell.source) for cell in cells_of(fresh)]
    assert json.loads((folder / RECORD).read_bytes())["format"] == 2
    assert "up to date" in command("init", folder)


@pytest.mark.parametrize("release", ["cb07d7d"], indirect=True)
def test_our_colab_edition_is_known_and_stays_one(release, tmp_path):
    release.command("init", tmp_path / "mine", "--colab")
    command("init", tmp_path / "mine")
    assert "".join(sources(tmp_path / "mine/04_shape_of_speech.ipynb")).count("def install_course(") == 1


def test_a_changed_copy_of_our_course_needs_its_source(release, tmp_path):
    theirs = shutil.copytree(release.folder / "notebooks", tmp_path / "theirs")
    correct(next(theirs.glob("04_*.ipynb")), "speech", "music")
    release.command("init", folder := tmp_path / "mine", "--source", theirs)
    before = snapshot(folder)
    with pytest.raises(ValueError, match="Add --source"):
        command("init", folder)
    assert snapshot(folder) == before


def test_answers_and_added_cells_are_carried_over_and_other_edits_are_kept(old, course):
    with editing(old / ONE) as cells:
        cells[3].source = "My own words."
        run(cells[5], "ran")
        cells.insert(5, code("def helper(): ..."))
    correct(old / "02_two.ipynb", "NotImplementedError", "NotImplementedError\n    # half of an idea")
    before = answer(old / ONE)
    correct(course / ONE)
    correct(course / "03_three.ipynb", "def f(x):", "def f(y):")
    correct(old / "03_three.ipynb")

    command("init", old, "--source", course)

    assert sources(old / ONE)[1:7] == [
        *("The first paragraph.", "a = 1", "The second paragraph."),
        *("### Exercise f", "def helper(): ...", ANSWER),
    ]
    assert cells_of(old / ONE)[6].outputs[0].text == "ran"
    assert (old / "earlier/01_one.1.ipynb").read_bytes() == before
    assert "half of an idea" in sources(old / "02_two.ipynb")[5]
    assert sources(old / "03_three.ipynb")[5] == BLANK.replace("x", "y")  # an old blank is no answer


def test_answers_in_a_revised_copy_are_found(release, old, course):
    for name in (ONE, "02_two.ipynb"):
        correct(old / name, "a = 1", "a = 5")
        correct(course / name)
    answer(old / "02_two.ipynb", f"{ANSWER}, the first")
    release.command("init", old, "--source", course)
    for path in old.glob("*.revised-*.ipynb"):
        with editing(path) as cells:
            cells.insert(5, code("helper = abs"))
    revised = {path: answer(path) for path in old.glob("*.revised-*.ipynb")}

    said = command("init", old, "--source", course)

    assert "f_answer was taken from 01_one.revised-" in said and "has another answer to f_answer" in said
    assert sources(old / ONE)[5:7] == ["helper = abs", ANSWER]
    assert sources(old / "02_two.ipynb")[5] == f"{ANSWER}, the first"
    assert len(revised) == 2 and {path: path.read_bytes() for path in revised} == revised


@pytest.mark.parametrize("has_record", [True, False])
def test_a_released_handout_is_a_source_until_it_is_worked_in(old, tmp_path, has_record):
    if not has_record:
        (old / RECORD).unlink()
    command("init", tmp_path / "mine", "--source", old)
    assert lessons_in(tmp_path / "mine") == ["01", "02", "03"] and BLANK in sources(tmp_path / "mine" / ONE)
    for path in old.glob("*.ipynb"):
        answer(path)
    with pytest.raises(ValueError, match="somebody's answers"):
        command("init", tmp_path / "mine")
