"""Marking one awkward class, once, and the private assignment of the docs."""

import csv
import json
import os
import re
import shutil
from copy import deepcopy
from pathlib import Path

import jupytext
import pytest
from handouts import cells_of, code, command, documented_python, exercise, save, snapshot, text

from iva_teach.course.marking.attempt import Attempt
from iva_teach.course.marking.kernel import run_cells

LESSON = [
    text("# One"),
    code("from math import sqrt"),
    code("THREE = 3"),
    *exercise("double", "2 * x", "assert double(4) == 8, 'not doubled'"),
    *exercise("root", "sqrt(x)", "assert root(9) == 3"),
]
ANSWER, CHECK, LAST_ANSWER = 4, 5, 7


def work(first="return 2 * x"):
    """The lesson with `first` as its first answer, and its second answer right."""
    cells = deepcopy(LESSON)
    cells[ANSWER].source = f"def double(x):\n    {first}"
    return cells


def inserted(cells, index, cell):
    return [*cells[:index], cell, *cells[index:]]


def mark(folder, *options):
    out = folder.with_suffix(".csv")
    command("mark", folder, "--out", out, "--jobs", 2, *options)
    with out.open(encoding="utf-8-sig", newline="") as file:
        rows = {row.pop("student"): row for row in csv.DictReader(file)}
    for row in rows.values():
        row.pop("marking key", None)  # test_typed_marks.py covers it
    return rows


def scored(row, *marks, note=""):
    *points, total, notes = row.values()
    return list(map(float, points)) == list(marks) and float(total) == sum(marks) and note in notes


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return save(tmp_path_factory.mktemp("source") / "one.ipynb", LESSON).parent


@pytest.fixture(scope="module")
def blank(source, tmp_path_factory):
    command("init", folder := tmp_path_factory.mktemp("handout"), "--source", source)
    return cells_of(folder / "one.ipynb")


@pytest.fixture(scope="module")
def rows(source, blank, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "rendus été"
    cheat, untidy = work("return 0"), work("import sys; print('!', file=sys.stderr); return helper(x)")
    cheat[CHECK].source = "pass"
    untidy[ANSWER:ANSWER] = [
        code("def helper(x): return 2 * x"),
        code("1 / 0"),
        code("exit()"),
        blank[ANSWER],
    ]
    retyped = [code(cell.source) if cell.cell_type == "code" else cell for cell in work("return (")]
    half = [*blank[:LAST_ANSWER], *work()[LAST_ANSWER:]]
    right = "def double(x):\n    return 2 * x"
    converted = text(right)
    converted.metadata = blank[ANSWER].metadata
    for name, cells in {
        "below/one.ipynb": inserted(half, CHECK + 1, code(right)),
        "two copies/one.ipynb": half,
        "two copies/one.revised-0a1b2c.ipynb": [*work()[:LAST_ANSWER], *blank[LAST_ANSWER:]],
        "no check/one.ipynb": [cell for place, cell in enumerate(work()) if place != CHECK],
        "no exercise/one.ipynb": [*work()[:ANSWER], *work()[CHECK + 1 :]],
        "converted/one.ipynb": [*half[:ANSWER], converted, *half[CHECK:]],
        "prose/one.ipynb": inserted(blank, CHECK, text("It is `2 * x`.")),
        "both/one.ipynb": blank,
        "browser/one.json": work(),
        "Zoë Ng/week 1/final (2).ipynb": untidy,
        "Zoë Ng/one.ipynb": blank,
        "cheat/one.ipynb": cheat,
        "cheat/.ipynb_checkpoints/one-checkpoint.ipynb": work(),
        "retyped/mine.ipynb": retyped,
        "killer/one.ipynb": work("import os; os._exit(1)"),
        "stranger/other.ipynb": [text("# Another course")],
        "Mayra/one.ipynb": blank,
    }.items():
        save(folder / name, cells)
    for name in ("absent", "=cmd", "007", "May 4", "-1"):
        (folder / name).mkdir()
    for name, content in {
        "cut/one.ipynb": b'{"cells": [',
        "list/one.ipynb": b"[]",
        "packed/packed.zip": b"PK\xff",
        "script/script_one.py": right.encode(),
        "both/answers.json": b'{"double": 8}',
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    before = snapshot(folder)
    found = mark(folder, "--source", source)
    assert snapshot(folder) == before
    return found


@pytest.mark.parametrize(
    ("student", "marks", "note"),
    [
        ("Zoë Ng", (1, 1), "2 copies of the cell double_answer | one: a cell failed with ZeroDivisionError"),
        ("cheat", (0, 1), "double: AssertionError: not doubled"),
        ("retyped", (0, 1), "SyntaxError"),
        ("retyped", (0, 1), "the cell root_answer is missing"),
        ("killer", (0, 1), "double: Stopped: the kernel died"),
        ("Mayra", (0, 0), "not attempted"),
        ("stranger", (0, 0), "none of the lessons"),
        ("cut", (0, 0), "not a readable notebook"),
        ("list", (0, 0), "not a readable notebook"),
        ("packed", (0, 0), "packed.zip is damaged"),
        ("absent", (0, 0), "not handed in"),
        ("below", (0, 1), "double: There is code, but the answer still raises"),
        ("two copies", (1, 1), "each exercise has its best mark of 2 copies"),
        ("no check", (1, 1), ""),
        ("converted", (0, 1), "double: There is text in a Markdown or raw cell"),
        ("prose", (0, 0), "double: There is text in a Markdown or raw cell"),
        ("script", (0, 0), "script_one.py is not a notebook"),
        ("both", (0, 0), "answers.json is not a readable notebook"),
        ("browser", (1, 1), ""),
    ],
)
def test_each_fault_costs_only_its_own_marks(rows, student, marks, note):
    assert scored(rows[student], *marks, note=note), rows[student]


def test_only_untouched_work_is_called_not_attempted(rows):
    called = {student for student, row in rows.items() if "one: not attempted" in row["notes"]}
    assert called == {"Mayra", "both"}


def test_an_exercise_that_a_copy_lacks_is_left_empty(rows):
    *points, total, notes = rows["no exercise"].values()
    assert (points, total) == (["", "1"], "1") and "double: not in this copy" in notes


def test_names_stay_text_in_a_spreadsheet(rows):
    assert {"'=cmd", "'007", "'May 4", "'-1", "Mayra", "Zoë Ng"} <= rows.keys()
    assert list(rows["cheat"]) == ["double", "root", "total", "notes"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "answer",
    [
        "import signal; signal.signal(2, signal.SIG_IGN)\n    while True: pass",
        pytest.param("while True: print('x' * 999)", marks=pytest.mark.weekly),
    ],
)
def test_an_answer_that_never_ends_costs_only_its_own_mark(tmp_path, source, answer):
    save(tmp_path / "in/ana/one.ipynb", work(answer))
    row = mark(tmp_path / "in", "--source", source, "--timeout", 10)["ana"]
    assert scored(row, 0, 1, note="double: Stopped: still running after 10 s"), row


def test_an_existing_csv_is_replaced_only_when_asked(tmp_path, source, blank):
    save(tmp_path / "in/ana/one.ipynb", blank)
    (tmp_path / "in.csv").write_bytes(b"adjusted marks")
    with pytest.raises(FileExistsError, match="--overwrite"):
        mark(tmp_path / "in", "--source", source)
    assert (tmp_path / "in.csv").read_bytes() == b"adjusted marks"
    assert "ana" in mark(tmp_path / "in", "--source", source, "--overwrite")


def test_an_empty_folder_or_unknown_lesson_is_named(tmp_path, source):
    (tmp_path / "in").mkdir()
    with pytest.raises(ValueError, match="no notebook in"):
        mark(tmp_path / "in", "--source", source)
    with pytest.raises(ValueError, match="no lesson '99'"):
        mark(tmp_path / "in", "--source", source, "--lesson", 99)


def test_the_private_assignment_of_the_docs(tmp_path):
    source = tmp_path / "homework"
    save(source / "weights.ipynb", jupytext.reads(documented_python("marking.md"), "py:percent").cells)
    command("init", tmp_path / "handout", "--source", source)
    handout = (tmp_path / "handout/weights.ipynb").read_text(encoding="utf-8")
    assert "isclose" in handout and "slope" not in handout and "1 + r**2" not in handout
    (tmp_path / "in").mkdir()
    assert "`r` is a NumPy array" in handout
    helper = r"slope(r) / (2 * r)\ndef slope(r):\n    return 2 * r / (1 + r * r)"
    for student, answer in {"right": helper, "constant": "0.5"}.items():
        answered = handout.replace("raise NotImplementedError", f"return {answer}")
        (tmp_path / f"in/{student}_weights.ipynb").write_text(answered, encoding="utf-8")
    rows = mark(tmp_path / "in", "--source", source)
    assert scored(rows["right"], 2)
    assert scored(rows["constant"], 0, note="not elsewhere")


def assignment(folder, *checks, points=2):
    """A private assignment with one function and these checks, and a hand-in of its solution."""
    cells = [code("import numpy as np"), *exercise("f", "x", "")[:2]]
    for number, check in enumerate(checks):
        cells.append(code(check, nbgrader={"grade_id": f"q{number}", "grade": True, "points": points}))
    save(folder / "source/hw.ipynb", cells)
    save(folder / "in/ana/hw.ipynb", cells)
    return folder / "in", "--source", folder / "source"


def test_only_a_value_that_is_points_earns_them(tmp_path):
    endings = {
        "np.isclose([f(1), f(2)], [5, 6]).sum()": "0",
        "np.isclose([f(1), f(2)], [1, 6]).sum()": "1",
        "np.float32(0.5)": "0.5",
        "np.array(1.5)": "1.5",
        "np.isclose(f(1), 5)": "0",
        "f(1) == 5": "0",
        "f(1) == 1": "2",
        "assert f(1) == 1": "2",
        "np.arange(3);": "2",
        "np.isclose([f(1), f(2)], [5, 6])": "",
        "str('wrong')": "",
        "np.nan": "",
        "-1": "",
        "3": "",
    }
    with pytest.warns(UserWarning, match="no total: 1"):
        *points, total, notes = mark(*assignment(tmp_path, *endings))["ana"].values()
    assert dict(zip(endings, points)) == endings
    assert total == "" and notes.count("NO MARK") == 5 and "array([False, False])" in notes


def test_an_unseeded_check_gives_every_copy_the_same_mark(tmp_path):
    draws = "np.random.default_rng().random()", "np.random.rand()", "hash('a') % 997 / 997"
    arguments = assignment(tmp_path, *draws)
    shutil.copytree(tmp_path / "in/ana", tmp_path / "in/ben")
    rows = mark(*arguments)
    assert rows["ana"] == rows["ben"] and 0 < float(rows["ana"]["total"]) < 3


def test_students_code_sees_no_variable_or_home_of_the_lecturers(tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURERS_TOKEN", "secret")
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}secret")
    seen = tmp_path / "seen"
    look = "import os, pathlib\nfound = f'{pathlib.Path.home()}|{dict(os.environ)}'\n"
    look += f"pathlib.Path({str(seen)!r}).write_text(found, 'utf-8');"
    assert scored(mark(*assignment(tmp_path, look))["ana"], 2)
    home, variables = seen.read_text(encoding="utf-8").split("|", 1)
    assert "secret" not in variables and "PYTEST" not in variables
    assert Path(home) != Path.home() and not Path(home).exists()


@pytest.mark.parametrize("name", ["one.ipynb", "04_shape_of_speech.ipynb"])
def test_a_forgotten_source_is_an_error(tmp_path, name):
    save(tmp_path / "in/ana" / name, work())
    with pytest.raises(ValueError, match="matches any lesson.*--source"):
        mark(tmp_path / "in")
    assert not (tmp_path / "in.csv").exists()


def test_an_out_that_cannot_be_written_is_found_before_the_run(tmp_path, source, monkeypatch):
    save(tmp_path / "in/ana/one.ipynb", work())
    monkeypatch.setattr(Attempt, "run", lambda *_: pytest.fail("a notebook was run"))
    with pytest.raises(OSError, match="is a file"):
        command("mark", tmp_path / "in", "--source", source, "--out", tmp_path / "in/ana/one.ipynb/m.csv")


def test_marks_survive_a_sheet_that_is_open_in_excel(tmp_path, source, blank, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    save(tmp_path / "in/ana/one.ipynb", blank)
    (tmp_path / "in.csv").write_bytes(b"earlier")
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(OSError, match="All the marks are in .*in-saved-") as caught:
        mark(tmp_path / "in", "--source", source, "--overwrite")
    (kept,) = tmp_path.glob("in-saved-*.csv")
    assert kept.name in str(caught.value) and b'"ana","0","0","0"' in kept.read_bytes()
    assert (tmp_path / "in.csv").read_bytes() == b"earlier"


def test_marks_survive_a_run_that_stops(tmp_path, source, blank, monkeypatch):
    def no_kernel(cells, *arguments):
        if any("2 * x" in cell.source for cell in cells):
            raise OSError("No Jupyter kernel would start")
        run_cells(cells, *arguments)

    save(tmp_path / "in/ana/one.ipynb", blank)
    save(tmp_path / "in/ben/one.ipynb", work())
    monkeypatch.setattr("iva_teach.course.marking.attempt.run_cells", no_kernel)
    with pytest.raises(OSError, match="kernel"), pytest.warns(UserWarning, match="marks so far"):
        mark(tmp_path / "in", "--source", source)
    (kept,) = tmp_path.glob("in*.csv")
    assert b'"ana","0","0","0"' in kept.read_bytes() and b'"ben","","","","NO MARK' in kept.read_bytes()


def save_as_colab(path, cells):
    """Write `cells` with the metadata, outputs, badge and empty last cell that Colab's files have."""
    badge = (
        '<a href="https://colab.research.google.com/github/ana/iva/blob/main/one.ipynb" target="_parent">'
        '<img src="https://colab.research.google.com/assets/colab-badge.svg" alt="Open In Colab"/></a>'
    )
    saved = []
    for number, cell in enumerate([text(badge), *deepcopy(cells), code("")]):
        cell.metadata.id = cell.pop("id")
        if cell.cell_type == "code":
            cell.metadata.update(colab={"base_uri": "https://localhost:8080/"}, outputId=str(number))
            cell.outputs = [{"output_type": "stream", "name": "stdout", "text": ["Installed.\n"]}]
        title = re.sub(r"^#@title (.*)", r'# @title \1 { display-mode: "form" }', cell.source)
        saved.append({**cell, "source": title.splitlines(keepends=True)})
    metadata = {"colab": {"provenance": []}, "widgets": {"application/vnd.jupyter.widget-state+json": {}}}
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = {"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": saved}
    path.write_text(json.dumps(notebook), encoding="utf-8")


def test_a_colab_copy_is_marked_like_any_other(tmp_path):
    collapsed = code("# A number.\nFOUR = 4", jupyter={"source_hidden": True})
    form = code("#@title The lecturer's own form\nFIVE = 5", cellView="form")
    source = save(tmp_path / "source/one.ipynb", [*LESSON, collapsed, form]).parent
    command("init", tmp_path / "in/handed out", "--source", source, "--colab")
    command("init", tmp_path / "in/plain", "--source", source)
    blank = cells_of(tmp_path / "in/handed out/one.ipynb")
    copies = {name: deepcopy(blank) for name in ("untouched", "address", "half")}
    copies["address"][1].source = re.sub(r"input\(.*\)", "'git+https://example.org/iva'", blank[1].source)
    copies["half"][ANSWER + 1].source = "def double(x):\n    return 2 * x"
    for student, cells in copies.items():
        save_as_colab(tmp_path / "in" / student / "Copy of one.ipynb", cells)
    rows = mark(tmp_path / "in", "--source", source)
    assert list(rows["plain"].values()) == ["0", "0", "0", "one: not attempted"]
    for student in ("handed out", "untouched", "address"):
        assert scored(rows[student], 0, 0, note="one: not attempted"), rows[student]
        assert "cell" not in rows[student]["notes"]
    assert scored(rows["half"], 1, 0, note="root: Not attempted."), rows["half"]
