"""`--gradebook`: the marks go into a copy of the platform's export, and nothing else in it changes."""

import csv
import io
import random
from pathlib import Path

import pytest
from class_marks import CHECK, ESSAY, class_of, finish, prepare, scored, wrote

from iva_teach.course.grades.table import readings
from iva_teach.course.marking.marks import Mark, Status

# Each {} is the cell of a grade.
MOODLE = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",'
    '"Last modified (submission)","Online text","Last modified (grade)","Feedback comments"\n'
    '"Participant 101","Zoë Ng",zng@example.org,"Submitted for grading",{},10.00,Yes,'
    '"Monday, 4 January 2027, 9:00 AM","<p>Two\n""lines""</p>",-,\n'
    '"Participant 102","Sam O\'Neil",son@example.org,"Submitted for grading",{},10.00,Yes,-,,-,\n'
    '"Participant 103","Ana Silva",asi@example.org,"No submission",,10.00,Yes,-,,-,\n'
)
GERMAN_MOODLE = (
    "ID;Vollständiger Name;Matrikelnummer;Status;Gruppe;Bewertung;Bestwertung;"
    "Bewertung kann geändert werden;Zuletzt geändert (Bewertung)\r\n"
    "Teilnehmer/in101;Zoë Ng;5001;Zur Bewertung abgegeben;;{};10,00;Ja;-\r\n"
    "Teilnehmer/in102;Sam O'Neil;5002;Zur Bewertung abgegeben;;{};10,00;Ja;-\r\n"
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Homework 1 (8),Current Score (2027)\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,5.00,10.00,(read only)\n"
    '"Ng, Zoë",101,5001,zng,A,4.00,{},80.00\n'
    '"O\'Neil, Sam",102,5002,son,A,,{},\n'
    '"Silva, Ana",103,5003,asi,A,,,\n'
)
BLACKBOARD = (
    '\ufeff"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 10 Score] |7"\t'
    '"Homework 1, part a [Total Pts: 10 Score] |8"\r\n'
    '"Ng"\t"Zoë"\t"zng"\t"5001"\t""\t"{}"\r\n'
    '"O\'Neil"\t"Sam"\t"son"\t"5002"\t""\t"{}"\r\n'
)
ZOE, SAM = ("Zoë Ng", "101"), ("Sam ONeil", "102")
ON_MOODLE = class_of({ZOE: 3, SAM: 0}, "moodle")
ON_CANVAS = class_of({("ngzoe", "101"): 3, ("oneilsam", "102"): 0}, "canvas")
ON_BLACKBOARD = class_of({"ZNG": 3, "son": 0}, "blackboard")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(text, before=("", ""), encoding="utf-8", name="Grades.csv"):
    Path(name).write_bytes(text.format(*before).encode(encoding))
    return Path(name)


def assert_grades(text, *grades):
    assert Path("Grades-marked.csv").read_bytes().decode() == text.format(*grades)


@pytest.mark.parametrize(
    ("text", "encoding", "marks", "column", "before", "after"),
    [
        (MOODLE, "utf-8", ON_MOODLE, None, "", "7.5"),
        (GERMAN_MOODLE, "cp1252", ON_MOODLE, None, "", "7,5"),
        (CANVAS, "utf-8", ON_CANVAS, "homework 1", "", "7.5"),
        (CANVAS.replace("10.00", '"10,00"'), "utf-8", ON_CANVAS, "Homework 1 (8)", "", '"7,5"'),
        (BLACKBOARD, "utf-16-le", ON_BLACKBOARD, None, "Needs Grading", "7.5"),
        (BLACKBOARD.replace('"', ""), "utf-16-be", ON_BLACKBOARD, None, "", "7.5"),
    ],
    ids=["moodle", "moodle from excel", "canvas", "decimal comma", "blackboard", "blackboard from excel"],
)
def test_only_the_grades_change(text, encoding, marks, column, before, after, capsys):
    path = export(text, (before, before), encoding, "Grades.xls")
    finish(marks, gradebook=path, column=column)
    assert Path("Grades-marked.xls").read_bytes() == text.format(after, "0").encode(encoding)
    assert path.read_bytes() == text.format(before, before).encode(encoding)
    assert "Totals out of 4 were scaled to its maximum of 10" in capsys.readouterr().out


def test_a_translated_blackboard_is_read_by_its_order(capsys):
    text = "Apellidos,Nombre,Usuario,ID,T1 [Puntos totales: 4 Puntuación] |8\nNg,Zoë,zng,,{}\nO,Sam,son,,{}\n"
    finish(ON_BLACKBOARD, gradebook=export(text))
    assert_grades(text, "3", "0")
    said = capsys.readouterr().out
    assert 'shown as "Puntuación"' in said and "scaled" not in said


def test_an_english_worksheet_is_read_in_any_order():
    text = "Maximum grade,Full name,Grade,Identifier\n4,Ng,{},Participant 101\n4,Sam,{},Participant 102"
    finish(ON_MOODLE, gradebook=export(text))
    assert_grades(text, "3", "0")


def test_anonymous_marking_on_moodle():
    text = "Identifier,Status,Grade,Maximum grade\nParticipant 101,Sent,{},4\nParticipant 102,Sent,{},4\n"
    finish(class_of({("Participant", "101"): 3, ("Participant", "102"): 1}, "moodle"), gradebook=export(text))
    assert_grades(text, "3", "1")


@pytest.mark.parametrize("grade", ["9.00", "0", "EX"])
def test_a_grade_that_is_there_is_kept_and_listed(grade, capsys):
    finish(ON_CANVAS, gradebook=export(CANVAS, (grade, "")), column="Homework 1")
    assert_grades(CANVAS, grade, "0")
    assert f"ngzoe (101): has {grade}, and ours is 7.5" in capsys.readouterr().out


def test_a_grade_that_cannot_be_changed_stays_empty(capsys):
    text = MOODLE.replace("Yes", "No", 1)
    finish(ON_MOODLE, gradebook=export(text))
    assert_grades(text, "", "0")
    assert "lets no grade be set: 1\n  Zoë Ng (101)" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore:Students with no total")
@pytest.mark.parametrize("open_mark", [wrote(), Mark(Status.NO_MARK)])
def test_only_a_final_total_gets_there(open_mark, capsys):
    students = {ZOE: [scored(4), open_mark], SAM: [scored(4), Mark(Status.ABSENT)]}
    finish(class_of(students, "moodle", [CHECK, ESSAY]), gradebook=export(MOODLE))
    assert_grades(MOODLE, "", "6.67")
    said = capsys.readouterr().out
    assert "not final: 1\n  Zoë Ng (101)" in said
    assert "their copy lacks: 1\n  Sam ONeil (102): why" in said


def test_the_unmatched_are_listed_both_ways(capsys):
    students = {ZOE: 4, ("Sam ONeil", "999"): 4, ("Ben Okoro", "103"): 4}
    finish(class_of(students, "moodle"), gradebook=export(MOODLE))
    assert_grades(MOODLE, "10", "")
    said = capsys.readouterr().out
    assert "Sam ONeil (999): no row" in said and "Ben Okoro (103): that number is Ana Silva's" in said
    assert "Sam O'Neil (row 3)" in said and "Ana Silva (row 4)" in said


@pytest.mark.parametrize("name", ["Zoë Ng", "ng_zoe\u0308", "ZNG", "5001"])
def test_a_folder_is_matched_by_name_or_login(name):
    finish(class_of({name: 4, "102": 4}), gradebook=export(CANVAS), column="Homework 1")
    assert_grades(CANVAS, "10", "")


def test_the_ids_of_another_platform_mean_nothing():
    marks = class_of({("Zoë Ng", "102"): 4, ("Ben Okoro", "101"): 1}, "moodle")
    finish(marks, gradebook=export(CANVAS), column="Homework 1")
    assert_grades(CANVAS, "10", "")


def test_namesakes_get_no_mark(capsys):
    text = MOODLE.replace("Ana Silva", "Zoë Ng")
    finish(class_of({"Zoë Ng": 4, "Sam O'Neil": 2}), gradebook=export(text))
    assert_grades(text, "", "5")
    assert "Zoë Ng: fits rows 2, 4" in capsys.readouterr().out


def test_two_students_never_share_a_row():
    students = {("Zoë Ng", "1"): 4, ("Zoë Ng", "2"): 1, ("Sam O'Neil", "3"): 2}
    finish(class_of(students, "gradescope"), gradebook=export(MOODLE))
    assert_grades(MOODLE, "", "5")


@pytest.mark.parametrize(
    ("text", "marks", "column", "message"),
    [
        (MOODLE.replace("Participant 1", "Participant 2"), ON_MOODLE, None, "this assignment's worksheet"),
        (MOODLE.replace("10.00", "#REF!", 1), ON_MOODLE, None, 'row 2, has "#REF!"'),
        (
            MOODLE.replace("10.00", '"Fail\nPass"').replace("Maximum grade", "Scale"),
            ON_MOODLE,
            None,
            "uses a scale",
        ),
        (GERMAN_MOODLE.replace("10,00", '"gut\nschlecht"'), ON_MOODLE, None, "uses a scale"),
        (MOODLE, ON_CANVAS, None, "Mark Moodle's own download"),
        (CANVAS, ON_CANVAS, None, 'several columns.*"Quiz", "Homework 1"\\.'),
        (CANVAS, ON_CANVAS, "Current Score", 'no column "Current Score"'),
        (CANVAS.replace("Quiz", "Homework 1"), ON_CANVAS, "Homework 1", r'"Homework 1 \(7\)"'),
        (CANVAS.replace("10.00", "0.00"), ON_CANVAS, "Homework 1", "Give the assignment its points"),
        (CANVAS.replace("Points Possible", ""), ON_CANVAS, "Homework 1", "lost its row"),
        (BLACKBOARD.replace("10 Score", "10 Letter"), ON_BLACKBOARD, None, "shown as Letter"),
        (BLACKBOARD.replace("10 Score", "1,000 Score"), ON_BLACKBOARD, None, "read in two ways"),
        ("student,total\nZoë Ng,3\n", ON_MOODLE, None, "is not Moodle's grading worksheet"),
        ("", ON_MOODLE, None, "is empty"),
        ("PK\3\4\0\0", ON_MOODLE, None, "save it as CSV"),
    ],
    ids=range(15),
)
def test_what_cannot_be_filled_is_refused_before_marking(text, marks, column, message):
    with pytest.raises(ValueError, match=message):
        prepare(marks, gradebook=export(text), column=column)
    assert [path.name for path in Path().iterdir()] == ["Grades.csv"]


def test_no_input_is_replaced():
    for out, message in [("Grades.csv", "is an input"), ("Grades-marked.csv", "another --out")]:
        with pytest.raises((ValueError, OSError), match=message):
            prepare(ON_MOODLE, gradebook=export(MOODLE), out=out, overwrite=True)
    with pytest.raises(ValueError, match="Give --gradebook"):
        prepare(ON_MOODLE, column="Homework 1")


def test_a_grade_typed_into_the_copy_is_not_lost():
    finish(ON_MOODLE, gradebook=export(MOODLE))
    with pytest.raises(FileExistsError, match="Grades-marked.csv exists"):
        prepare(ON_MOODLE, gradebook=export(MOODLE), out="again.csv")
    finish(ON_MOODLE, gradebook=export(MOODLE), overwrite=True)
    assert not list(Path().glob("*earlier*"))
    by_hand = export(MOODLE, ("7.5", "2"), name="Grades-marked.csv").read_bytes()
    finish(ON_MOODLE, gradebook=export(MOODLE), overwrite=True)
    assert [path.read_bytes() for path in Path().glob("Grades-marked-earlier-*.csv")] == [by_hand]


@pytest.mark.parametrize("seed", range(30))
def test_any_table_is_read_as_csv_reads_it_and_written_back_whole(seed):
    draw = random.Random(seed)
    cells = [
        ["".join(draw.choices('ë,;\t"\n\r a1', k=draw.randrange(6))) for _ in range(4)] for _ in range(5)
    ]
    delimiter, encoding = draw.choice(",;\t"), draw.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    text = io.StringIO()
    quoting = draw.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(cells)
    path = export(text.getvalue(), encoding=encoding)
    tables = {table.delimiter: table for table in readings(path)}
    assert all(table.with_cells(0, {}) == path.read_bytes() for table in tables.values())
    cells[2][1] = "7,5"
    path.write_bytes(tables[delimiter].with_cells(1, {3: "7,5"}))
    assert (
        list(csv.reader(io.StringIO(path.read_bytes().decode(encoding), newline=""), delimiter=delimiter))
        == cells
    )
    assert tables[delimiter].rows[0].cells == [cell.strip() for cell in cells[0]]
