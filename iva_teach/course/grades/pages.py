"""A page of feedback for each student, and one for the lecturer with the class's written answers."""

import re
import unicodedata
from dataclasses import replace
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..marking.marks import ClassMarks, Status, StudentMarks
from ..marking.names import Student
from .markup import answer_html, outputs_html, task_html
from .totals import final_total, points_so_far
from .wording import as_number, label

LONGEST_NAME = 50  # letters, of up to four bytes each

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals["Status"] = Status
TEMPLATES.filters.update(
    answer=answer_html, outputs=outputs_html, task=cache(task_html), number=as_number, label=label
)


def _page(template: str, **values: object) -> bytes:
    return TEMPLATES.get_template(template).render(values).encode(errors="replace")


def _for_file_name(text: str) -> str:
    """No path, no hidden file, and no underscore, at which Moodle would split the name."""
    kept = (
        letter if unicodedata.category(letter)[0] in "LMN" or letter == "-" else " "
        for letter in unicodedata.normalize("NFC", text)
    )
    return re.sub(" +", " ", "".join(kept))[:LONGEST_NAME].strip(" -") or "student"


def feedback_paths(marks: ClassMarks) -> dict[Student, Path]:
    """Moodle finds the student by the number in a folder's name. Before 4.1 it needs the last underscore."""
    paths, taken = {}, set()
    for marked in marks.students:
        student, name = marked.student, _for_file_name(marked.student.name)
        if marks.layout == "moodle" and student.id.isdecimal():
            paths[student] = Path(f"{name}_{student.id}_assignsubmission_file_", "feedback.html")
            continue
        stem = first_choice = f"{name} {_for_file_name(student.id)}" if student.id else name
        count = 1
        while stem.casefold() in taken:
            count += 1
            stem = f"{first_choice} ({count})"
        taken.add(stem.casefold())
        paths[student] = Path(f"{stem} feedback.html")
    return paths


def feedback_page(marks: ClassMarks, marked: StudentMarks) -> bytes:
    """The template is given no note, since one may quote a hidden test."""
    exercises = [(question, replace(marked.marks[question.name], note="")) for question in marks.questions]
    return _page(
        "feedback.html",
        name=marked.student.name,
        exercises=exercises,
        is_final=final_total(marked) is not None,
        total=points_so_far(marked),
        most=sum(question.most for question in marks.questions),
    )


def written_page(marks: ClassMarks, sheet_name: str) -> bytes:
    questions = [question for question in marks.questions if question.is_written]
    return _page("written.html", questions=questions, students=marks.students, sheet_name=sheet_name)
