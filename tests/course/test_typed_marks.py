"""The sheet, the marks that a lecturer types into it, and the runs that come after."""

import random
from dataclasses import replace
from pathlib import Path

import pytest
from class_marks import (
    CHECK,
    ESSAY,
    blank,
    class_of,
    finish,
    prepare,
    read_sheet,
    save_sheet,
    scored,
    type_marks,
    wrote,
)

from iva_teach.course.marking.marks import Mark, Status

pytestmark = pytest.mark.filterwarnings("ignore:Students with no total")
BACK = {"written": ["marks.csv"]}


def homework(questions=(CHECK, ESSAY), **changes):
    students = {
        "Zoë": [scored(4), wrote()],
        "Sam": [scored(1), blank()],
        "Ana": [scored(0), wrote("No idea.")],
    }
    students = {name: marks for name, marks in (students | changes).items() if marks}
    return class_of(students, questions=questions)


@pytest.fixture(autouse=True)
def first_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    finish(homework())


def column(name, path="marks.csv"):
    return [row[name] for row in read_sheet(path).values()]


def earlier():
    return list(Path().glob("marks-earlier-*.csv"))


def test_a_total_with_marks_to_give_is_empty():
    assert column("why") == ["", "0", ""]
    assert column("total") == ["", "1", ""]
    assert column("notes") == ["TO MARK: why", "", "TO MARK: why"]


def test_a_sheet_with_nothing_to_type_has_no_key_and_its_text_stays_text():
    finish(class_of({("=cmd", "007"): 4, ("May 4", "12"): 0.5}), out="plain.csv")
    assert Path("plain.csv").read_bytes().decode().splitlines() == [
        '\ufeff"student","id","weight","total","notes"',
        '"\'=cmd","\'007","4","4",""',
        '"\'May 4","12","0.5","0.5",""',
    ]
    assert not Path("plain-written.html").exists()


@pytest.mark.parametrize(
    ("text", "saved_as"),
    [
        ("1.5", {}),
        ("1,5", {"encoding": "cp1252", "delimiter": ";"}),
        (" 1.50", {"encoding": "utf-16", "delimiter": "\t"}),
    ],
)
def test_typed_marks_are_read_back_run_after_run(text, saved_as):
    type_marks("why", {"Zoë": text, "Sam": "2", "Ana": "0"}, **saved_as)
    for options in (BACK, BACK, {"overwrite": True}):
        finish(homework(), **options)
        assert column("total") == ["5.5", "3", "0"]
    assert column("notes") == ["Typed: why"] * 3
    assert not earlier()


def test_the_files_that_go_with_the_sheet_need_no_overwrite():
    Path("Grades.csv").write_text("Identifier,Full name,Grade,Maximum grade\nParticipant 1,Ana,,6\n", "utf-8")
    options = {"gradebook": Path("Grades.csv"), "feedback": Path("feedback")}
    finish(homework(), overwrite=True, **options)
    type_marks("why", {"Ana": "1"})
    finish(homework(), **BACK, **options)
    assert "Ana,1,6" in Path("Grades-marked.csv").read_text("utf-8")
    assert "1 of 6" in Path("feedback/Ana feedback.html").read_text("utf-8")
    assert not list(Path().glob("*earlier*"))


def test_a_second_run_replaces_only_the_sheet_that_it_reads():
    Path("copy.csv").write_bytes(Path("marks.csv").read_bytes())
    with pytest.raises(FileExistsError, match="marks.csv exists"):
        prepare(homework(), written=["copy.csv"])


@pytest.mark.parametrize("text", ["3", "-1", "good", "01-May", "nan", "1e0", "50%", "=1+1"])
def test_a_bad_mark_is_refused_with_its_row_and_column(text):
    type_marks("why", {"Ana": text})
    with pytest.raises(ValueError, match=r'row 4 \(Ana\), column "why" has .* from 0 to 2'):
        prepare(homework(), **BACK)
    finish(homework(), overwrite=True)
    assert column("why", *earlier())[2] == text


@pytest.mark.parametrize("status", [Status.NO_MARK, Status.ABSENT])
def test_a_typed_mark_fills_an_exercise_that_has_none(status):
    marks = homework(Sam=[Mark(status, note="NO MARK: its value is a list"), blank()])
    finish(marks, overwrite=True)
    type_marks("weight", {"Sam": "3"})
    finish(marks, **BACK)
    assert read_sheet()["Sam"]["total"] == "3" and read_sheet()["Sam"]["notes"] == "Typed: weight"
    assert not earlier()


def test_our_own_marks_are_not_read_back():
    finish(homework(Sam=[Mark(Status.NO_MARK), wrote("Sorry that this is late.")]), **BACK)
    assert [read_sheet()["Sam"][name] for name in ("weight", "why", "total")] == ["", "", ""]


def test_the_zero_of_a_damaged_file_is_ours_too_and_can_be_typed_over():
    damaged = [Mark(Status.MARKED, 0), Mark(Status.MARKED, 0)]
    finish(homework(Sam=damaged, Ana=damaged), overwrite=True)
    type_marks("why", {"Ana": "1"})
    finish(homework(Sam=[scored(1), wrote()], Ana=damaged), **BACK)
    assert column("why") == ["", "", "1"]


def test_a_check_cannot_be_typed_over(capsys):
    type_marks("weight", {"Ana": "2"})
    finish(homework(), **BACK)
    assert column("weight")[2] == "0" and column("weight", *earlier())[2] == "2"
    assert "Ana, weight: was 2, and is 0" in capsys.readouterr().out


@pytest.mark.parametrize("options", [BACK, {"overwrite": True}])
@pytest.mark.parametrize(
    ("later", "reason"),
    [
        (homework(Zoë=None), "no one student"),
        (homework(Zoë=[scored(4), wrote("A better answer.")]), "the answer has changed"),
        (class_of({"Zoë": 4, "Sam": 1, "Ana": 0}), "not marked this time"),
    ],
    ids=["left the download", "handed in again", "another --lesson"],
)
def test_a_mark_with_no_place_in_the_new_sheet_is_kept_and_can_come_back(later, reason, options, capsys):
    type_marks("why", {"Zoë": "2"})
    typed = Path("marks.csv").read_bytes()
    finish(later, **options)
    assert read_sheet().get("Zoë", {}).get("why", "") == ""
    [kept] = earlier()
    said = capsys.readouterr().out
    assert kept.read_bytes() == typed and reason in said and kept.name in said
    finish(homework(), written=["marks.csv", kept])
    assert read_sheet()["Zoë"]["total"] == "6"


@pytest.mark.parametrize("change", [{"task": "Why whiten?"}, {"lesson": "homework2"}, {"most": 5}])
def test_another_assignment_with_the_same_ids_inherits_nothing(change):
    type_marks("why", {"Zoë": "2", "Sam": "1"})
    other = homework([CHECK, replace(ESSAY, **change)])
    with pytest.raises(ValueError, match="another task"):
        prepare(other, **BACK)
    finish(other, overwrite=True)
    assert column("why") == ["", "0", ""]
    assert column("why", *earlier()) == ["2", "1", ""]


def test_a_sheet_with_no_keys_is_taken_as_it_stands(capsys):
    rows = [{"Student": "Zoë", "why": "2"}, {"Student": "Ana", "why": "0"}, {"Student": "Sam", "why": "0"}]
    save_sheet(rows, "mine.csv")
    finish(homework(), written=["mine.csv"], out="new.csv")
    assert column("total", "new.csv") == ["6", "1", "0"]
    assert "an earlier run's: 1\n  mine.csv, row 3 (Ana)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"name": "Zoë", "why": "2"}], 'no column "student"'),
        ([{"student": "Zoë", "how": "2"}], "none of these exercises"),
        ([{"student": "Ben", "why": "2"}], "none of these students"),
        ([{"student": "Zoë", "why": "2"}, {"student": "Zoë", "why": "1"}], "differs from their row 2"),
    ],
)
def test_a_sheet_that_does_not_fit_is_refused(rows, message):
    save_sheet(rows)
    with pytest.raises(ValueError, match=message):
        prepare(homework(), **BACK)


@pytest.mark.parametrize("heading", ["notes", "my comments"])
def test_the_lecturers_own_words_are_kept(heading):
    type_marks(heading, {"Zoë": "See me"})
    finish(homework(), **BACK)
    assert column(heading, *earlier())[0] == "See me"


def test_marks_typed_while_the_notebooks_run_count():
    results = prepare(homework(), **BACK)
    type_marks("why", {"Zoë": "2"})
    results.save(homework())
    assert column("total")[0] == "6"


def test_marks_survive_an_interrupt_and_a_locked_sheet(monkeypatch):
    type_marks("why", {"Zoë": "2"})
    typed, results = Path("marks.csv").read_bytes(), prepare(homework(), **BACK)
    results.save_unfinished(results.unmarked)
    with pytest.warns(UserWarning, match="stopped early"):
        results.save_unfinished(homework())

    def locked(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(OSError, match="open in a spreadsheet.*marks-saved-"):
        results.save(homework())
    assert Path("marks.csv").read_bytes() == typed
    for tag in ("unfinished", "saved"):
        assert column("total", *Path().glob(f"marks-{tag}-*.csv"))[0] == "6"


@pytest.mark.parametrize("seed", range(10))
def test_over_any_runs_a_typed_mark_is_never_lost_and_never_given_to_other_work(seed):
    draw, given = random.Random(seed), {}
    for _ in range(8):
        answers = {name: draw.choice(["", "one", "two"]) for name in ["Zoë", *draw.sample(["Sam", "Ana"], 1)]}
        students = {name: [scored(1), wrote(text) if text else blank()] for name, text in answers.items()}
        finish(class_of(students, questions=[CHECK, ESSAY]), **draw.choice([BACK, {"overwrite": True}]))
        on_disk = {mark for path in Path().glob("*.csv") for mark in column("why", path)}
        assert set(given) <= on_disk
        for name, row in read_sheet().items():
            if row["why"] in given:
                assert given[row["why"]] == (name, answers[name])
            else:
                assert row["why"] == ("" if answers[name] else "0")
                mark = f"{(len(given) + 1) / 100:g}"
                given[mark] = (name, answers[name])
                type_marks("why", {name: mark})


def test_the_command_ends_with_each_exercises_mean_and_commonest_mistake(capsys):
    students = {
        "a": [scored(4, note="was tried again"), wrote()],
        "b": [scored(4, note="was tried again"), wrote()],
        "c": [scored(0, note="a rare slip"), wrote()],
        "d": [scored(0, note="\x1b[2Jwrong\nsign"), wrote()],
        "e": [scored(1, note="\x1b[2Jwrong\nsign"), wrote()],
        "f": [blank(), wrote()],
        "g": [Mark(Status.ABSENT), wrote()],
    }
    finish(class_of(students, questions=[CHECK, ESSAY]), out="other.csv")
    assert capsys.readouterr().out.splitlines()[-3:] == [
        "exercise  mean  maximum  not attempted  no mark  commonest mistake",
        "weight    1.50        4              1        1  (2) [2Jwrong sign",
        "why          -        2              0        7",
    ]
