"""Marking one awkward class, once, and the private assignment of the docs."""

import csv
import re
from copy import deepcopy

import jupytext
import pytest
from handouts import cells_of, code, command, documented_python, exercise, save, snapshot, text

from iva_teach.course.lessons import LESSONS, find_lessons

LESSON = [
    text("# One"),
    code("from math import sqrt"),
    code("THREE = 3"),
    *exercise("double", "2 * x", "assert double(4) == 8, 'not doubled'"),
    *exercise("root", "sqrt(x)", "assert root(9) == 3"),
]
IMPORTS, ANSWER, CHECK, LAST_ANSWER = 1, 4, 5, 7


def work(first="return 2 * x"):
    """The lesson with `first` as its first answer, and its second answer right."""
    cells = deepcopy(LESSON)
    cells[ANSWER].source = f"def double(x):\n    {first}"
    return cells


def mark(folder, *options):
    out = folder.with_suffix(".csv")
    command("mark", folder, "--out", out, "--jobs", 2, *options)
    with out.open(encoding="utf-8-sig", newline="") as file:
        return {row.pop("student"): row for row in csv.DictReader(file)}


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
    del untidy[IMPORTS]
    retyped = [code(cell.source) if cell.cell_type == "code" else cell for cell in work("return (")]
    for name, cells in {
        "Zoë Ng/week 1/final (2).ipynb": untidy,
        "Zoë Ng/one.ipynb": blank,
        "cheat/one.ipynb": cheat,
        "cheat/.ipynb_checkpoints/one-checkpoint.ipynb": work(),
        "retyped/mine.ipynb": retyped,
        "killer_one.ipynb": work("import os; os._exit(1)"),
        "stranger.ipynb": [text("# Another course")],
        **{f"{name}/one.ipynb": blank for name in ("=cmd", "007", "May 4", "-1", "Mayra")},
    }.items():
        save(folder / name, cells)
    (folder / "absent").mkdir()
    for name, content in {
        "cut_one.ipynb": b'{"cells": [',
        "list_one.ipynb": b"[]",
        "packed.zip": b"PK\xff",
    }.items():
        (folder / name).write_bytes(content)
    before = snapshot(folder)
    found = mark(folder, "--source", source)
    assert snapshot(folder) == before
    return found


@pytest.mark.parametrize(
    ("student", "marks", "note"),
    [
        (
            "Zoë Ng",
            (1, 1),
            "2 copies of the cell double_answer | final (2).ipynb was marked as one, the best of 2",
        ),
        ("cheat", (0, 1), "double: AssertionError: not doubled"),
        ("retyped", (0, 1), "SyntaxError"),
        ("retyped", (0, 1), "the cell root_answer is missing"),
        ("killer", (0, 1), "double: Stopped: the kernel died"),
        ("Mayra", (0, 0), "not attempted"),
        ("stranger", (0, 0), "none of the lessons"),
        ("cut", (0, 0), "not a readable notebook"),
        ("list", (0, 0), "not a readable notebook"),
        ("packed", (0, 0), "unpack"),
        ("absent", (0, 0), "not handed in"),
    ],
)
def test_each_fault_costs_only_its_own_marks(rows, student, marks, note):
    assert scored(rows[student], *marks, note=note), rows[student]


def test_names_stay_text_in_a_spreadsheet(rows):
    assert {"'=cmd", "'007", "'May 4", "'-1", "Mayra", "Zoë Ng"} <= rows.keys()
    assert list(rows["cheat"]) == ["double", "root", "total", "notes"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "answer",
    [
        "while True: pass",
        "while True: print('x' * 999)",
        "import signal; signal.signal(2, signal.SIG_IGN)\n    while True: pass",
    ],
)
def test_an_answer_that_never_ends_costs_only_its_own_mark(tmp_path, source, answer):
    save(tmp_path / "in/ana/one.ipynb", work(answer))
    row = mark(tmp_path / "in", "--source", source, "--timeout", 10)["ana"]
    assert scored(row, 0, 1, note="double: Stopped: still running after 10 s"), row


def test_demonstrations_run_only_for_an_answer_that_needs_them(tmp_path, monkeypatch):
    visits = tmp_path / "visits"
    demonstration = code(f"THREE = 3; open({str(visits)!r}, 'ab', buffering=0).write(b'x')")
    monkeypatch.setattr("iva_teach.course.lessons.LESSONS", tmp_path / "course")
    save(tmp_path / "course/one.ipynb", [*LESSON[:2], demonstration, *LESSON[3:]])
    save(tmp_path / "in/ana_one.ipynb", [*LESSON[:2], demonstration, *work("return (THREE - 1) * x")[3:]])
    assert scored(mark(tmp_path / "in")["ana"], 1, 1)
    assert visits.read_bytes() == b"x"  # the second run alone


def test_an_existing_csv_is_replaced_only_when_asked(tmp_path, source, blank):
    save(tmp_path / "in/ana/one.ipynb", blank)
    (tmp_path / "in.csv").write_bytes(b"adjusted marks")
    with pytest.raises(ValueError, match="--overwrite"):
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
    for student, answer in {"right": "(1 + r * r) ** -1", "constant": "0.5"}.items():
        answered = handout.replace("raise NotImplementedError", f"return {answer}")
        (tmp_path / f"in/{student}_weights.ipynb").write_text(answered, encoding="utf-8")
    rows = mark(tmp_path / "in", "--source", source)
    assert scored(rows["right"], 2)
    assert scored(rows["constant"], 0, note="not elsewhere")


@pytest.mark.slow
@pytest.mark.parametrize(
    "lesson", [path.name for path in find_lessons() if re.match(r"(?!00)\d\d", path.name)]
)
def test_a_real_lesson_gives_full_marks_to_its_solutions_and_none_to_blanks(tmp_path, lesson):
    command("init", tmp_path / "edition")
    save(tmp_path / "in/solved" / lesson, cells_of(LESSONS / lesson))
    save(tmp_path / "in/blank" / lesson, [code("check = print"), *cells_of(tmp_path / "edition" / lesson)])
    rows = mark(tmp_path / "in")
    count = len(rows["solved"]) - 2
    assert count >= 3
    assert scored(rows["solved"], *[1] * count), rows["solved"]
    assert scored(rows["blank"], *[0] * count, note="Not attempted"), rows["blank"]
