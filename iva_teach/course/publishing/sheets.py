"""A lesson's problem sheet and the exam, each with its solutions."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from .. import problems
from ..course_file import read_course
from ..lessons import find_lessons, lesson_number, read_notebook
from ..problems import Problem
from ..problems.selection import EXAM_MINUTES, exam_problems, is_ours, sheet_problems
from ..stripping import without_solutions
from .typesetting import Typesetter, call, literal, raw

RUBRIC = (
    "The marks for each part stand in brackets. Show your working. You need no calculator: an answer may be "
    "left as a fraction, a root or a logarithm, and log is the natural logarithm. The numbered equations "
    "are on the formula sheet at the end."
)


def _problem(number: int, problem: Problem, solutions: bool, setter: Typesetter) -> str:
    heading = f"## {number}. {problem.title}"
    size = raw(
        f"#block(sticky: true, quiet({literal(f'{problem.marks} marks, about {problem.minutes} minutes')}))"
    )
    blocks = [heading, size, problem.setting]
    for letter, part in zip(ascii_lowercase, problem.parts):
        blocks.append(call(f"part({literal(letter)}, {part.marks})", part.question))
        if solutions:
            sketch = raw(f"#image({setter.store(part.sketch().url())}, width: 100%)") if part.sketch else ""
            scheme = "; ".join(f"{marks} for {what}" for what, marks in part.scheme.items())
            blocks.append(call("solution", f"{part.solution}{sketch}\n\n*Marks:* {scheme}."))
    return problem.fill("\n\n".join(blocks))


def _as_text(words: str) -> str:
    """Markdown that sets `words` as they are, whatever signs they hold."""
    return f"`#{literal(words)}`{{=typst}}"


def _pdf(title: str, byline: Sequence[str], rubric: str, chosen: Sequence[Problem], solutions: bool) -> bytes:
    formulas = raw("#pagebreak()") + (files(problems) / "formulas.md").read_text(encoding="utf-8")
    with TemporaryDirectory() as folder:
        setter = Typesetter(Path(folder))
        body = [
            _problem(number, problem, solutions, setter) for number, problem in enumerate(chosen, start=1)
        ]
        opening = [f"# {_as_text(title)}", _as_text(" · ".join(filter(None, byline))), rubric]
        return setter.pdf(title, "\n\n".join([*opening, *body, formulas]))


def _seed_line(seed: int, solutions: bool) -> str:
    """Only the solutions name the seed: with it, anybody who has the package can print them."""
    return f" Printed with seed {seed}." if solutions else ""


def _title_of(lesson: Path) -> str:
    prose = [cell for cell in without_solutions(read_notebook(lesson)).cells if cell.cell_type == "markdown"]
    titles = [cell.source.partition("\n")[0] for cell in prose if cell.source.startswith("# ")]
    return titles[0].removeprefix("# ") if titles else lesson.stem


def sheet(lesson: str, seed: int, solutions: bool = False, source: Path | None = None) -> bytes:
    course = read_course(source)
    path, *others = find_lessons(source, [lesson])
    if others:
        raise ValueError(f"Several lessons start with {lesson!r}. Name one, such as {path.stem}.")
    if not is_ours(path):
        raise ValueError(f"{path.name} has no problems. They go with our lessons, under our file names.")
    chosen = sheet_problems(lesson_number(path), seed)
    title = f"{'Solutions' if solutions else 'Problems'} {_title_of(path)}"
    marks, minutes = sum(problem.marks for problem in chosen), sum(problem.minutes for problem in chosen)
    rubric = f"{marks} marks, about {minutes} minutes. {RUBRIC}{_seed_line(seed, solutions)}"
    return _pdf(title, [course.title, course.code, course.lecturer], rubric, chosen, solutions)


def exam(seed: int, solutions: bool = False, source: Path | None = None) -> bytes:
    course = read_course(source)
    chosen = exam_problems(seed, course)
    marks = sum(problem.marks for problem in chosen)
    rubric = (
        f"**Time allowed: {EXAM_MINUTES // 60} hours.** Answer all {len(chosen)} questions, "
        f"for {marks} marks. {RUBRIC}{_seed_line(seed, solutions)}"
    )
    title = f"{course.title}: {'mark scheme' if solutions else 'examination'}"
    return _pdf(title, [course.code, course.lecturer], rubric, chosen, solutions)
