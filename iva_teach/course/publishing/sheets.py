"""A lesson's problem sheet with its solutions, and the pieces that an exam shares with it."""

from importlib.resources import files
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from .. import problems
from ..course_file import Course, read_course
from ..lessons import find_lessons, lesson_number, read_notebook
from ..problem_files import has_our_problems, lessons_with_problems
from ..problems import Part, Problem
from ..problems.own import own_sheet_problems
from ..problems.selection import sheet_problems
from ..stripping import without_solutions
from .layouts import LAYOUTS, Layout, as_text

RUBRIC = (
    "The marks for each part stand in brackets. Show your working. You need no calculator: an answer may be "
    "left as a fraction, a root or a logarithm, and log is the natural logarithm. The numbered equations "
    "are on the formula sheet at the end."
)


def _scheme(part: Part, is_listed: bool) -> str:
    items = [f"{marks} for {what}" for what, marks in part.scheme.items()]
    if is_listed:
        return "*Marks:*\n\n" + "\n".join(f"- {item}" for item in items)
    return f"*Marks:* {'; '.join(items)}."


def problem_text(number: int, problem: Problem, solutions: bool, layout: Layout) -> str:
    size = layout.aside(f"{problem.marks} marks, about {problem.minutes} minutes")
    blocks = [f"## {number}. {problem.title}", size, problem.fill(problem.setting)]
    for letter, part in zip(ascii_lowercase, problem.parts):
        figure = layout.picture(part.figure()) if part.figure else ""
        blocks.append(layout.part(letter, part.marks, problem.fill(part.question) + figure))
        if solutions:
            sketch = layout.picture(part.sketch()) if part.sketch else ""
            scheme = _scheme(part, is_listed=problem.kind == "long")
            blocks.append(layout.solution(problem.fill(f"{part.solution}{sketch}\n\n{scheme}")))
    return "\n\n".join(blocks)


def formula_sheet(layout: Layout) -> str:
    return layout.page_break + (files(problems) / "formulas.md").read_text(encoding="utf-8")


def byline(*names: str) -> str:
    return as_text(" · ".join(filter(None, names)))


def seed_line(seed: int, solutions: bool) -> str:
    """Only the solutions name the seed: with it, anybody who has the package can print them."""
    return f" Printed with seed {seed}." if solutions else ""


def _title_of(lesson: Path) -> str:
    prose = [cell for cell in without_solutions(read_notebook(lesson)).cells if cell.cell_type == "markdown"]
    titles = [cell.source.partition("\n")[0] for cell in prose if cell.source.startswith("# ")]
    return titles[0].removeprefix("# ") if titles else lesson.stem


def _problems_of(path: Path, seed: int) -> list[Problem]:
    number = lesson_number(path)
    ours = sheet_problems(number, seed) if has_our_problems(path) else []
    chosen = ours + own_sheet_problems(path, path.parent)
    if not chosen:
        raise ValueError(
            f"{path.name} has no problems. Ours go with lessons {', '.join(lessons_with_problems())}, under "
            f"our file names. Write your own in problems/{path.stem}.md of your course."
        )
    return chosen


def sheet_of(course: Course, path: Path, seed: int, solutions: bool = False, suffix: str = ".pdf") -> bytes:
    chosen = _problems_of(path, seed)
    title = f"{'Solutions' if solutions else 'Problems'} {_title_of(path)}"
    marks, minutes = sum(problem.marks for problem in chosen), sum(problem.minutes for problem in chosen)
    opening = [
        f"# {as_text(title)}",
        byline(course.title, course.code, course.lecturer),
        f"{marks} marks, about {minutes} minutes. {RUBRIC}{seed_line(seed, solutions)}",
    ]
    with TemporaryDirectory() as folder:
        layout = LAYOUTS[suffix](Path(folder))
        body = [problem_text(n, problem, solutions, layout) for n, problem in enumerate(chosen, start=1)]
        return layout.document(title, "\n\n".join([*opening, *body, formula_sheet(layout)]))


def sheet(
    lesson: str, seed: int, solutions: bool = False, source: Path | None = None, suffix: str = ".pdf"
) -> bytes:
    """`sheet_of` the lesson that has this number or name."""
    course = read_course(source)
    path, *others = find_lessons(source, [lesson])
    if others:
        raise ValueError(f"Several lessons start with {lesson!r}. Name one, such as {path.stem}.")
    return sheet_of(course, path, seed, solutions, suffix)
