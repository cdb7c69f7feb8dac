"""A correction reaches a notebook that has been worked in, and no work is lost."""

import json
import random
import shutil
from itertools import count
from pathlib import Path

import pytest
from courses import (
    ANSWER,
    BLANK,
    answer,
    correct,
    duplicate,
    editing,
    lesson,
    run,
    skip_the_trial,
    sources,
    with_id,
    write_course,
)
from handouts import cells_of, code, command, exercise, save, snapshot, text

from iva_teach.course.edition import RECORD
from iva_teach.course.edition.issuing import ISSUE
from iva_teach.course.lessons import grade_id, is_answer, read_notebook
from iva_teach.course.stamps import is_untouched
from iva_teach.course.stripping import without_solutions

PICTURE = {"a.png": {"image/png": "AAAA"}}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    skip_the_trial(monkeypatch)
    command("init", "mine", "--source", write_course(Path("course")))


MASTER, MINE = Path("course/01_one.ipynb"), Path("mine/01_one.ipynb")


def update():
    """What `init` says. Running it again must change nothing."""
    said = command("init", "mine")
    after = snapshot(Path("mine"))
    assert command("init", "mine") == f"mine is up to date with {Path('course').resolve()}.\n"
    assert snapshot(Path("mine")) == after
    return said


def test_an_untouched_lesson_is_replaced_and_not_kept():
    correct(MASTER)
    assert update() == "Updated 01_one.ipynb: 1 cell corrected\n"
    command("init", "fresh", "--source", "course")
    assert MINE.read_bytes() == Path("fresh/01_one.ipynb").read_bytes()
    assert not Path("mine/earlier").exists()


def test_a_lesson_that_was_not_changed_is_not_rewritten():
    mine, written = answer(MINE), MINE.stat().st_mtime_ns
    correct(MASTER, "42 * x", "x * 42")  # students don't see a solution
    correct(Path("course/02_two.ipynb"))
    assert "01_one" not in update()
    assert (MINE.read_bytes(), MINE.stat().st_mtime_ns) == (mine, written)


def test_work_stays_in_place_with_its_outputs_and_pictures():
    note = text("![](attachment:a.png)")
    note.attachments = PICTURE
    answer(MINE)
    with editing(MINE) as cells:
        cells[3].source += " My remark."
        run(cells[2], "given")
        run(cells[5], "answer")
        cells.insert(2, note)
        cells.insert(0, code("import this"))
        run(cells[0], "added")
    before = MINE.read_bytes()
    correct(MASTER)
    with editing(MASTER) as cells:
        cells.insert(1, text("A new opening."))

    said = update()

    assert sources(MINE)[:9] == [
        *("import this", "# One", "A new opening.", "The first paragraph.", note.source, "a = 1"),
        *("The second paragraph. My remark.", "### Exercise f", ANSWER),
    ]
    cells = cells_of(MINE)
    assert [output.text for cell in cells for output in cell.get("outputs", ())] == [
        "added",
        "given",
        "answer",
    ]
    assert (cells[4].id, cells[4].attachments) == (note.id, PICTURE)
    assert [place for place, cell in enumerate(cells) if not is_untouched(cell)] == [0, 4, 6, 8]
    assert Path("mine/earlier/01_one.1.ipynb").read_bytes() == before
    assert "1 cell corrected, 1 cell added" in said and "earlier/01_one.1.ipynb" in said
    assert "Reload Notebook from Disk" in said and "task" not in said


def test_a_corrected_cell_loses_its_old_output_and_a_new_picture_arrives():
    with editing(MASTER) as cells:
        cells[1].update(source="![](attachment:a.png)", attachments=PICTURE)
    update()
    with editing(MINE) as cells:
        run(cells[2], "1")
    correct(MASTER, "a = 1", "a = 2")
    with editing(MASTER) as cells:
        cells[1].attachments = {"a.png": {"image/png": "BBBB"}}
    assert "2 cells corrected" in update()
    picture, given = cells_of(MINE)[1:3]
    assert (picture.attachments["a.png"]["image/png"], given.source, given.outputs) == ("BBBB", "a = 2", [])


def test_an_added_cell_follows_its_cell_through_a_rewritten_passage():
    with editing(MINE) as cells:
        cells.insert(2, code("mine = 1"))
    correct(MASTER)
    with editing(MASTER) as cells:
        cells[1:2] = [text("Something new."), cells[1], text("More that is new.")]
    update()
    assert sources(MINE)[1:5] == ["Something new.", "The first paragraph.", "mine = 1", "More that is new."]


def test_a_changed_task_is_named():
    answer(MINE)
    correct(MASTER, "### Exercise f", "### Exercise f\n\nNow for any x.")
    correct(MASTER, "f(1) == 42", "f(2) == 84")
    said = update()
    assert 'The task of "Exercise f" (f_answer) has changed.' in said and "The check f has changed" in said
    assert sources(MINE)[4:7] == ["### Exercise f\n\nNow for any x.", ANSWER, "assert f(2) == 84"]


def test_a_changed_given_part_is_shown_below_the_answer_and_never_run():
    answer(MINE)
    correct(MASTER, "def f(x):", 'def f(x):\n    """Use ```no``` loop."""')
    assert "The task of" in update()
    mine, note = cells_of(MINE)[5:7]
    assert (grade_id(mine), mine.source, note.cell_type) == ("f_answer", ANSWER, "markdown")
    assert '````python\ndef f(x):\n    """Use ```no``` loop."""' in note.source
    correct(MASTER)
    assert "task" not in update()
    assert sources(MINE).count(note.source) == 1


def test_a_cell_that_both_changed_is_there_twice_and_the_correction_runs_last():
    correct(MINE, "a = 1", "a = 1\nb = 5")
    correct(MASTER, "a = 1", "a = 2")
    assert 'You had edited the cell "a = 2"' in update()
    correct(MASTER, "a = 2", "a = 3")
    update()
    mine, note, corrected = sources(MINE)[2:5]
    assert (mine, corrected) == ("a = 1\nb = 5", "a = 3") and "Yours is above" in note


def test_the_same_correction_on_both_sides_is_there_once():
    correct(MINE)
    correct(MASTER)
    update()
    assert len(sources(MINE)) == len(cells_of(MASTER)) and all(map(is_untouched, cells_of(MINE)))


def test_a_deleted_cell_comes_back_only_if_it_is_corrected_or_belongs_to_an_exercise():
    with editing(MINE) as cells:
        cells[5:7] = [code(ANSWER)]
        del cells[3], cells[1]
    correct(MASTER)
    assert update().count("It is back") == 3
    assert sources(MINE)[:7] == [
        *("# One", "The first paragraph.", "a = 1", "### Exercise f"),
        *(BLANK, ANSWER, "assert f(1) == 42"),
    ]


def test_a_moved_cell_stays_moved_and_is_corrected_there():
    with editing(MINE) as cells:
        cells.append(cells.pop(1))
    correct(MASTER)
    update()
    assert sources(MINE)[1] == "a = 1" and sources(MINE)[-1] == "The first paragraph."


def test_a_cell_that_the_lecturer_moved_takes_the_students_along():
    with editing(MINE) as cells:
        cells[2].source = "a = 7"
        cells.insert(3, code("print(a)"))
    with editing(MASTER) as cells:
        cells.append(cells.pop(2))
    update()
    assert sources(MINE)[-2:] == ["a = 7", "print(a)"] and "a = 1" not in sources(MINE)


def test_a_duplicate_is_the_students_own():
    with editing(MINE) as cells:
        cells.insert(6, duplicate(cells[5]))
        cells[6].source = ANSWER
        cells.insert(2, duplicate(cells[2]))
    correct(MASTER, "a = 1", "a = 2")
    update()
    assert sources(MINE)[2:8] == ["a = 1", "a = 2", "The second paragraph.", "### Exercise f", BLANK, ANSWER]


def test_the_answer_to_a_removed_exercise_stays_and_is_its_answer_again_if_it_returns():
    answer(MINE)
    whole = MASTER.read_bytes()
    with editing(MASTER) as cells:
        del cells[4:7]
    assert "The exercise f_answer was removed" in update()
    assert sources(MINE)[3:6] == ["The second paragraph.", ANSWER, "## Summary"]
    MASTER.write_bytes(whole)
    update()
    assert [cell.source for cell in cells_of(MINE) if is_answer(cell)] == [ANSWER]
    assert sources(MINE)[4:6] == ["### Exercise f", ANSWER]


@pytest.mark.parametrize(
    "damaged",
    [b"", b'{"cells": [{"sour', b"[]", b"\xff\xfe", b'{"nbformat": 4, "metadata": {}, "cells": [{}]}'],
)
def test_a_damaged_notebook_is_kept_and_written_afresh(damaged):
    MINE.write_bytes(damaged)
    assert "could not be read" in update()
    assert Path("mine/earlier/01_one.1.ipynb").read_bytes() == damaged and BLANK in sources(MINE)


def test_a_deleted_lesson_comes_back():
    before = snapshot(Path("mine"))
    MINE.unlink()
    assert update() == "Wrote 01_one.ipynb\n"
    assert snapshot(Path("mine")) == before


def test_edited_data_is_left_until_it_is_corrected_and_then_kept():
    mine, ours = Path("mine/data/café.csv"), Path("course/data/café.csv")
    ours.write_bytes(b"second")
    assert update() == "Updated data/café.csv\n"
    mine.write_bytes(b"mine")
    assert "up to date" in update() and mine.read_bytes() == b"mine"
    ours.write_bytes(b"third")
    assert "earlier/data/café.1.csv" in update()
    assert (mine.read_bytes(), Path("mine/earlier/data/café.1.csv").read_bytes()) == (b"third", b"mine")


def test_no_earlier_file_is_overwritten():
    kept = []
    for number in range(3):
        kept.append(answer(MINE, f"{ANSWER} {number}"))
        correct(MASTER, "first", "very first")
        update()
    assert [path.read_bytes() for path in sorted(Path("mine/earlier").iterdir())] == kept


def test_a_correction_returns_after_jupyterlab_has_saved_the_old_version_over_it():
    still_open = answer(MINE)
    correct(MASTER)
    update()
    MINE.write_bytes(still_open)
    answer(MINE, f"{ANSWER}, and more")
    update()
    assert sources(MINE)[1] == "The first paragraph." and sources(MINE)[5] == f"{ANSWER}, and more"


def test_a_copy_saved_without_ids_or_the_notebooks_metadata_still_merges():
    answer(MINE)
    correct(MINE, "second paragraph", "second paragraph, which I like")
    saved = json.loads(MINE.read_bytes())
    saved["nbformat_minor"] = 0
    del saved["metadata"][ISSUE]
    for cell in saved["cells"]:
        cell["metadata"]["id"] = cell.pop("id")
    MINE.write_text(json.dumps(saved), encoding="utf-8-sig")
    correct(MASTER)
    update()
    assert sources(MINE)[1:6] == [
        *("The first paragraph.", "a = 1", "The second paragraph, which I like."),
        *("### Exercise f", ANSWER),
    ]


def test_work_goes_to_the_colab_edition_and_back():
    with editing(MASTER) as cells:
        cells[2].metadata.jupyter = {"source_hidden": True}
    update()
    answer(MINE)
    plain = sources(MINE)
    command("init", "mine", "--colab")
    assert "up to date" in update()
    assert "install_course()" in sources(MINE)[2] and ANSWER in sources(MINE)
    assert "corrected" not in command("init", "mine", "--no-colab")
    assert sources(MINE) == plain


def test_a_long_lesson_merges():
    save(MASTER, [text(f"Paragraph {number}.") for number in range(600)])
    update()
    with editing(MINE) as cells:
        cells.insert(500, code("mine = 1"))
    correct(MASTER, "0.", "0!")
    command("init", "mine")
    assert sources(MINE)[499:502] == ["Paragraph 499.", "mine = 1", "Paragraph 500!"]


@pytest.mark.parametrize("is_first_run", [False, True])
def test_an_interrupt_at_any_write_loses_nothing_and_the_next_run_finishes(monkeypatch, is_first_run):
    work = [answer(MINE), answer(Path("mine/02_two.ipynb")), b"mine"]
    Path("mine/data/café.csv").write_bytes(b"mine")
    Path("course/data/café.csv").write_bytes(b"new")
    for path in Path("course").glob("*.ipynb"):
        correct(path)
    shutil.copytree("mine", "start")
    arguments = ["init", "mine", "--source", "course"] if is_first_run else ["init", "mine"]
    really_replace, results = Path.replace, []
    for allowed in count():
        shutil.rmtree("mine")
        if not is_first_run:
            shutil.copytree("start", "mine")
        writes = count()

        def replace(partial, path, writes=writes, allowed=allowed):
            if next(writes) == allowed:
                raise SystemExit(0)
            return really_replace(partial, path)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", replace)
            command(*arguments)
        assert is_first_run or set(work) <= set(snapshot(Path("mine")).values())
        command(*(["init", "mine"] if Path("mine", RECORD).exists() else arguments))
        files = snapshot(Path("mine"))
        results.append(files | {RECORD: json.loads(files[RECORD])["files"]})
        if next(writes) <= allowed:
            break
    assert len(results) > 6 and all(result == results[-1] for result in results)


def edit_at_random(cells, rng, new_line, is_lecturer):
    for _ in range(rng.randint(1, 6)):
        place = rng.randrange(len(cells))
        action = rng.choice(["edit", "edit", "add", "move", "duplicate", "delete", "exercise"])
        if action == "edit":
            cells[place].source += f"\n{new_line()}"
        elif action == "add":
            cells.insert(place, rng.choice([code, text])(new_line()))
        elif action == "move":
            cells.insert(rng.randrange(len(cells)), cells.pop(place))
        elif action == "duplicate" and not (is_lecturer and grade_id(cells[place])):
            cells.insert(rng.randrange(len(cells)), duplicate(cells[place]))
        elif action == "delete" and len(cells) > 3:
            del cells[place]
        elif action == "exercise" and is_lecturer:
            cells[place:place] = exercise(f"g{rng.getrandbits(30)}", "x", new_line())
        elif action == "exercise":
            for cell in filter(is_answer, cells):
                cell.source += f"\n{new_line()}"


def lines_of(cells, author):
    return [line for cell in cells for line in cell.source.split("\n") if line.startswith(f"# {author}")]


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_on_both_sides_lose_no_line_and_miss_no_correction(seed):
    rng, numbers = random.Random(seed), count()
    save(MASTER, [*lesson(), *exercise("h", "x", "h(1)"), code("a = 1")])
    for other in ("02_two", "03_three"):
        Path(f"course/{other}.ipynb").unlink()
    command("init", "mine")
    for _ in range(4):
        with editing(MINE) as cells:
            edit_at_random(cells, rng, lambda: f"# student {next(numbers)}", is_lecturer=False)
        before, known = cells_of(MINE), lines_of(cells_of(MASTER), "lecturer")
        with editing(MASTER) as cells:
            edit_at_random(cells, rng, lambda: f"# lecturer {next(numbers)}", is_lecturer=True)

        update()

        after, handed_out = cells_of(MINE), without_solutions(read_notebook(MASTER)).cells
        assert len(sources(MINE)) == len(after)
        assert sorted(lines_of(after, "student")) == sorted(lines_of(before, "student"))
        assert set(lines_of(handed_out, "lecturer")) - set(known) <= set(lines_of(after, "lecturer"))
        for name in map(grade_id, filter(is_answer, handed_out)):
            answers = [[cell for cell in cells if grade_id(cell) == name] for cells in (before, after)]
            assert with_id(after, name)
            assert sorted(lines_of(answers[0], "student")) == sorted(lines_of(answers[1], "student"))
