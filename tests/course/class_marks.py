"""A class's marks, made with no kernel, and the ways in which a lecturer handles the results."""

import csv
from pathlib import Path, PurePosixPath

from nbformat.v4 import new_code_cell, new_markdown_cell

from iva_teach.course.grades.results import Results, Wanted
from iva_teach.course.marking.marks import ClassMarks, Mark, Question, Status, StudentMarks
from iva_teach.course.marking.names import Student

CHECK = Question("weight", "homework", 4, False, "Return the weight of a frame.")
ESSAY = Question("why", "homework", 2, True, "Why is the prior spherical?")


def scored(points, **more):
    return Mark(Status.MARKED, points, [new_code_cell("def weight(r):\n    return 1 / r")], **more)


def wrote(text="It ties the bins together.", **more):
    return Mark(Status.TO_MARK, answer=[new_markdown_cell(text, **more)])


def blank():
    return Mark(Status.NOT_ATTEMPTED, 0)


def class_of(students, layout="folders", questions=(CHECK,)):
    """`students` has a list of marks, or one check's points, for each name or pair of name and id."""
    rows = []
    for who, marks in students.items():
        student = Student(who) if isinstance(who, str) else Student(*who)
        marks = marks if isinstance(marks, list) else [scored(marks)]
        by_name = {question.name: mark for question, mark in zip(questions, marks, strict=True)}
        notes = [f"{name}: {mark.note}" for name, mark in by_name.items() if mark.note]
        rows.append(StudentMarks(student, [PurePosixPath("homework.ipynb")], by_name, notes))
    return ClassMarks(layout, list(questions), rows)


def prepare(marks, out="marks.csv", written=(), **options):
    """What `mark` does before any notebook runs, in the current folder."""
    students = {marked.student: [Mark(Status.NO_MARK) for _ in marks.questions] for marked in marks.students}
    wanted = Wanted(Path(out), written=[Path(name) for name in written], **options)
    return Results(wanted, Path("handed-in"), class_of(students, marks.layout, marks.questions))


def finish(marks, **options):
    prepare(marks, **options).save(marks)


def read_sheet(path="marks.csv"):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def save_sheet(rows, path="marks.csv", encoding="utf-8-sig", delimiter=","):
    rows = list(rows)
    with open(path, "w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def type_marks(column, marks, path="marks.csv", **saved_as):
    rows = read_sheet(path)
    for name, text in marks.items():
        rows[name][column] = text
    save_sheet(rows.values(), path, **saved_as)
