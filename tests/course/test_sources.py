"""Where a folder's lessons come from, which of them it gets, and what a copy of it can reach."""

import json
import shutil
import unicodedata
import zipfile
from pathlib import Path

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
    write_course,
)
from handouts import code, command, save, snapshot, text

from iva_teach.course.edition import RECORD, trial
from iva_teach.course.edition.links import with_links_only_to

HANDOUT, MINE, ONE = Path("handout"), Path("mine"), "01_one.ipynb"
COURSE, REAL_TRIAL = Path("private course"), trial.require_sound_exercises


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    skip_the_trial(monkeypatch)
    command("init", HANDOUT, "--source", write_course(COURSE), "--lesson", "01", "--lesson", "2")


def refused(match, folder, *options):
    """`init` must stop, and change nothing. Returns its message."""
    before = snapshot(Path())
    with pytest.raises((ValueError, OSError), match=match) as caught:
        command("init", folder, *options)
    assert snapshot(Path()) == before
    return str(caught.value)


def without_record(folder):
    return {name: content for name, content in snapshot(folder).items() if name != RECORD}


def zipped(form):
    with zipfile.ZipFile("handout.zip", "w") as archive:
        for name, content in snapshot(HANDOUT).items():
            if form == "no dot files" and name == RECORD:
                continue
            if form == "mac":
                archive.writestr(f"__MACOSX/handout/._{name}", b"\0\5\26\7")
                name = unicodedata.normalize("NFD", name).replace("\u0301", "??")
            name = name if form == "flat" else f"handout/{name}"
            archive.writestr(name.replace("/", "\\") if form == "powershell" else name, content)
    path = Path("handout.zip")  # a Mac's names are in UTF-8, with no flag that says so
    path.write_bytes(path.read_bytes().replace(b"cafe??", "cafe\u0301".encode()))
    return path


@pytest.mark.parametrize("form", ["folder", "flat", "wrapped", "mac", "powershell", "no dot files"])
def test_a_handout_is_a_source_and_is_not_stripped_again(form):
    command("init", MINE, "--source", HANDOUT if form == "folder" else zipped(form))
    assert without_record(MINE) == without_record(HANDOUT)
    assert BLANK in sources(MINE / ONE)


def test_a_colab_handout_keeps_its_one_installer():
    command("init", HANDOUT, "--colab")
    command("init", MINE, "--source", HANDOUT, "--colab")
    assert without_record(MINE) == without_record(HANDOUT)


def test_a_student_follows_the_handout_week_by_week():
    command("init", MINE, "--source", zipped("wrapped"))
    answer(MINE / ONE)
    assert lessons_in(MINE) == ["01", "02"] and sources(MINE / ONE)[-1] == "Go on to the third."
    command("init", HANDOUT, "--lesson", "03")
    zipped("wrapped")
    said = command("init", MINE)
    assert lessons_in(MINE) == ["01", "02", "03"] and ANSWER in sources(MINE / ONE)
    assert sources(MINE / ONE)[-1] == "Go on to [the third](03_three.ipynb#Summary)."
    assert "only links or layout" in said and "corrected" not in said


def test_naming_one_new_lesson_releases_no_other():
    command("init", "whole", "--source", COURSE)
    for name in ("04_ready.ipynb", "05_draft.ipynb"):
        shutil.copy(COURSE / ONE, COURSE / name)
    command("init", "whole", "--lesson", "04")
    command("init", "whole")
    assert lessons_in(Path("whole")) == ["01", "02", "03", "04"]


def test_a_solution_that_fails_its_check_stops_its_release(monkeypatch):
    monkeypatch.setattr(trial, "require_sound_exercises", REAL_TRIAL)
    correct(COURSE / "03_three.ipynb", "42 * x", "41 * x")
    refused("03_three.ipynb, your own solution fails", MINE, "--source", COURSE, "--lesson", "03")


def test_a_link_that_arrives_does_not_double_a_cell_that_the_student_edited():
    correct(HANDOUT / ONE, "Go on", "I shall go on")
    assert "edited" not in command("init", HANDOUT, "--lesson", "03")
    assert sources(HANDOUT / ONE)[-2:] == ["## Summary", "I shall go on to the third."]


def test_a_dropped_lesson_stays_with_those_who_have_it_and_is_not_linked():
    command("init", HANDOUT, "--lesson", "03")
    (COURSE / "03_three.ipynb").unlink()
    assert "03_three.ipynb is no longer in the source" in command("init", HANDOUT)
    assert lessons_in(HANDOUT) == ["01", "02", "03"] and sources(HANDOUT / ONE)[-1] == "Go on to the third."
    assert "up to date" in command("init", HANDOUT)


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ('[a [b]\nc](./x.ipynb), [d](<x.ipynb> "e")', "a [b]\nc, d"),
        ('<a href="x.ipynb#top">a</a>', "a"),
        ("$[0, 1)$ and [a](x.ipynb)", "$[0, 1)$ and a"),
        ("[a](my%20lesson.ipynb#b) [c](https://example.org/x.ipynb) [d](data/x.ipynb)", None),
        ("`[a](x.ipynb)`\n\n```\n\n[a](x.ipynb)\n```", None),
    ],
)
def test_only_a_link_to_an_absent_lesson_becomes_text(markdown, plain):
    assert with_links_only_to({"my lesson.ipynb"}, markdown) == (plain or markdown)


@pytest.mark.parametrize("has_record", [True, False])
def test_a_copy_of_a_handout_leads_nowhere_until_it_is_given_a_source(has_record):
    shutil.copytree(HANDOUT, MINE)
    if not has_record:
        (MINE / RECORD).unlink()
    assert not any(b"private" in content for content in snapshot(MINE).values())
    for options in ([], ["--lesson", "03"]):
        assert "private" not in refused("Add --source", MINE, *options)
    answer(MINE / ONE)
    command("init", HANDOUT, "--lesson", "03")
    command("init", MINE, "--source", zipped("wrapped"))
    assert lessons_in(MINE) == ["01", "02", "03"] and ANSWER in sources(MINE / ONE)
    assert "up to date" in command("init", MINE) and "up to date" in command("init", HANDOUT)


def test_another_user_gets_nothing_from_a_shared_handout(monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", "a student's home")
    assert "private" not in refused("Add --source", HANDOUT, "--lesson", "03")


def test_a_folder_that_its_owner_moves_still_knows_its_source_and_lessons():
    Path("term").mkdir()
    HANDOUT.rename("term/renamed")
    correct(COURSE / ONE)
    assert command("init", "term/renamed") == f"Updated {ONE}: 1 cell corrected\n"


@pytest.mark.parametrize("has_record", [True, False])
def test_a_handout_on_a_new_machine_releases_nothing_unasked(monkeypatch, has_record):
    monkeypatch.setenv("JUPYTER_DATA_DIR", "a new machine")
    if not has_record:
        (HANDOUT / RECORD).unlink()
    command("init", HANDOUT, "--source", COURSE)
    assert "up to date" in command("init", HANDOUT)
    assert lessons_in(HANDOUT) == ["01", "02"]


def test_a_copy_of_part_of_our_course_fetches_no_more_of_it():
    command("init", "part", "--lesson", "01")
    shutil.copytree("part", MINE)
    refused("Add --source", MINE)
    refused("Add --source", MINE, "--lesson", "02")
    command("init", "part", "--lesson", "02")
    assert lessons_in(Path("part")) == ["01", "02"]


def test_a_source_that_has_gone_changes_nothing():
    COURSE.rename("elsewhere")
    refused("private course, which has gone", HANDOUT, "--lesson", "03")
    refused("There is no folder or zip", HANDOUT, "--source", "misspelt")
    assert "up to date" in command("init", HANDOUT, "--source", "elsewhere")


@pytest.mark.parametrize(
    "record",
    [b"", b"\xff{", b"[]", b'{"format": 1, "files": 3}', b'{"format": 1}', b'{"format": 2, "lessons": 1}']
    + [b'{"format": 3, "is_all_of_ours": true}'],
)
def test_a_damaged_record_is_not_believed_and_work_survives_it(record):
    answer(HANDOUT / ONE)
    correct(COURSE / ONE)
    (HANDOUT / RECORD).write_bytes(record)
    refused("Add --source", HANDOUT)
    command("init", HANDOUT, "--source", COURSE)
    assert {ANSWER, "The first paragraph."} <= set(sources(HANDOUT / ONE))
    assert json.loads((HANDOUT / RECORD).read_bytes())["format"] == 2


@pytest.mark.parametrize("has_record", [True, False])
@pytest.mark.parametrize("work", ["answer", "added cell", "deleted cell", "own notebook", "solutions"])
def test_a_worked_folder_is_no_source(work, has_record):
    if work == "answer":
        answer(HANDOUT / ONE)
    elif work == "own notebook":
        save(HANDOUT / "Untitled.ipynb", [code(ANSWER)])
    elif work == "solutions":
        shutil.copy(COURSE / "03_three.ipynb", HANDOUT)
    else:
        with editing(HANDOUT / ONE) as cells:
            cells[1:2] = [cells[1], code(ANSWER)] if work == "added cell" else []
    if not has_record:
        (HANDOUT / RECORD).unlink()
    refused("somebody's answers", MINE, "--source", HANDOUT)


def test_a_handout_that_was_only_run_is_a_source_and_passes_no_output_on():
    clean = without_record(HANDOUT)
    with editing(HANDOUT / ONE) as cells:
        run(cells[2], "an output")
        cells.append(code(""))
    command("init", MINE, "--source", HANDOUT)
    assert without_record(MINE) == clean


def test_what_is_no_source_or_no_lesson_is_refused():
    Path("cut.zip").write_bytes(zipped("flat").read_bytes()[:-40])
    Path("empty").mkdir()
    refused("a zip that can be read", MINE, "--source", "cut.zip")
    refused("no notebook", MINE, "--source", "empty")
    refused("no lesson '09'", HANDOUT, "--lesson", "09")
    refused("is the handout itself", HANDOUT, "--source", HANDOUT)
    refused("holds the solutions", COURSE, "--source", COURSE)
    refused("holds the solutions", COURSE, "--source", HANDOUT)
    refused("Name another folder", COURSE / "data/handout", "--source", COURSE)


def test_a_fault_in_a_lesson_is_named_and_stops_only_its_own_release():
    save(COURSE / "03_three.ipynb", [text("# Three"), code("### BEGIN SOLUTION\n42")])
    assert "up to date" in command("init", HANDOUT)
    refused("In 03_three.ipynb: .* no partner", HANDOUT, "--lesson", "03")


def test_data_that_is_made_private_leaves_the_handout():
    (COURSE / "data/.private").mkdir()
    (COURSE / "data/café.csv").rename(COURSE / "data/.private/café.csv")
    assert "Removed data/café.csv" in command("init", HANDOUT)
    assert not (HANDOUT / "data/café.csv").exists()


def test_a_private_folder_with_no_markers_is_never_taken_for_a_students():
    save(Path("private/hw.ipynb"), [code("f = abs", nbgrader={"grade_id": "f_answer", "solution": True})])
    refused("holds the solutions", Path("private"))
