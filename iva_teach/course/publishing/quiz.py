"""The concept questions for a learning platform: Moodle XML, or a QTI 1.2 package for Canvas."""

import re
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

from bs4 import Tag
from jinja2 import Environment, FileSystemLoader

from ..course_file import Course, read_course
from ..lessons import find_lessons
from ..questions import Option, Question, questions_file, questions_of
from .assets import TEMPLATES
from .executed import naming, read_for_publishing
from .markup import DISPLAYED, classes, element, formulas_in, from_markdown, mark_formulas, tex_of
from .tex import Macros

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
Maths = Callable[[Tag], Tag | str]  # puts a formula as a platform wants it

_templates = Environment(
    loader=FileSystemLoader(TEMPLATES / "quiz"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


@dataclass(frozen=True)
class Quiz:
    """A lesson's questions, with HTML in place of their Markdown."""

    title: str
    identifier: str
    questions: list[Question]


def _moodle_maths(formula: Tag) -> str:
    r"""Its MathJax filter reads \(…\) and \[…\], and no single dollars."""
    return formula.get_text()


def _canvas_maths(formula: Tag) -> Tag:
    """What its own equation editor writes. Canvas draws the picture, and decodes the address twice."""
    is_displayed = DISPLAYED in classes(formula)
    tex = " ".join(tex_of(formula).split())
    tex = rf"\displaystyle {tex}" if is_displayed else tex
    address = f"/equation_images/{quote(quote(tex, safe=''), safe='')}"
    picture = element("img", class_="equation_image", src=address, title=tex, alt=f"LaTeX: {tex}")
    picture["data-equation-content"] = tex
    return element("span", picture, style="display: block; text-align: center") if is_displayed else picture


def _html(markdown: str, macros: Macros, maths: Maths) -> str:
    root = from_markdown(markdown)
    mark_formulas(root, macros)
    for shown in root.select("[src]:not([src^='http://'], [src^='https://'])"):
        raise ValueError(f"A quiz cannot carry {str(shown['src'])[:80]}. Give its address on the web.")
    for link in root.select("a[href]"):
        if not re.match("[a-z]+:", str(link["href"])):  # no lesson lies beside a quiz
            link.unwrap()
    for formula in formulas_in(root):
        formula.replace_with(maths(formula))
    return root.decode_contents()


def _title_and_macros(lesson: Path) -> tuple[str, Macros]:
    """A question may use the macros of its lesson, as it does at that lesson's end."""
    macros, titles = Macros(), []
    for cell in read_for_publishing(lesson).cells:
        if cell.cell_type == "markdown":
            root = from_markdown(cell.source)
            titles += [heading.get_text() for heading in root.select("h1")]
            mark_formulas(root, macros)
    return titles[0] if titles else lesson.stem, macros


def _quiz(course: Course, lesson: Path, maths: Maths) -> Quiz:
    title, macros = _title_and_macros(lesson)
    questions = []
    for question in questions_of(lesson):
        with naming(f"{questions_file(lesson)}, question {question.name!r}"):
            stem = _html(question.stem, macros, maths)
            options = [
                Option(_html(each.text, macros, maths), _html(each.feedback, macros, maths), each.is_right)
                for each in question.options
            ]
        questions.append(Question(question.name, stem, options))
    identifier = "iva" + sha256(f"{course.title}/{lesson.stem}".encode()).hexdigest()[:24]
    return Quiz(title, identifier, questions)


def _chosen(source: Path | None, names: Sequence[str], maths: Maths) -> tuple[Course, list[Quiz]]:
    """With no `names`, every lesson that has questions."""
    course, asked = read_course(source), find_lessons(source, names)
    lessons = [lesson for lesson in course.lessons if lesson in asked and questions_of(lesson)]
    for lesson in asked:
        if lesson not in lessons and (names or not lessons):
            raise ValueError(f"{lesson.name} has no questions. They belong in {questions_file(lesson)}.")
    return course, [_quiz(course, lesson, maths) for lesson in lessons]


def _xml(template: str, **values: object) -> bytes:
    """A character that XML cannot hold, such as Word's soft line break, becomes a space."""
    return NOT_IN_XML.sub(" ", _templates.get_template(template).render(values)).encode()


def moodle_xml(source: Path | None = None, names: Sequence[str] = ()) -> bytes:
    """A category for the course, and one within it for each lesson."""
    course, quizzes = _chosen(source, names, _moodle_maths)
    return _xml("moodle.xml.j2", course=course, quizzes=quizzes)


def canvas_zip(source: Path | None = None, names: Sequence[str] = ()) -> bytes:
    """A quiz for each lesson."""
    _, quizzes = _chosen(source, names, _canvas_maths)
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("imsmanifest.xml", _xml("manifest.xml.j2", quizzes=quizzes))
        for quiz in quizzes:
            package.writestr(f"{quiz.identifier}/{quiz.identifier}.xml", _xml("qti.xml.j2", quiz=quiz))
    return stream.getvalue()
