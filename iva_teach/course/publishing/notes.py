"""The course, or some of its lessons, as a book."""

from collections.abc import Sequence
from importlib.metadata import version
from itertools import pairwise
from os.path import normpath
from pathlib import Path
from tempfile import TemporaryDirectory

from bs4 import Tag

from ..course_file import Course, read_course
from ..lessons import find_lessons, lesson_number
from .executed import Run, naming, read_for_publishing, run_lessons
from .markup import DISPLAYED, classes, code_block, element
from .media import local_file
from .outline import byline, parts_of
from .paper import WITH_NEXT, Paper
from .printed_answers import POINTER, with_answers_at_end
from .printed_formulas import translate_formulas
from .printed_index import make_index
from .printed_questions import set_feedback_apart
from .reading import Cell, read_lesson
from .screen_only import without_screen_only
from .typesetting import Typesetter, literal, place_mark

LOOK_UP = {"A1_notation": "Glossary", "A6_bibliography": "Bibliography"}
MARKERS = ("### BEGIN SOLUTION", "### END SOLUTION")
Lessons = dict[Path, list[Cell]]


def _roots(cells: list[Cell]) -> list[Tag]:
    return [root for cell in cells for root in cell.content]


def _read_chapter(run: Run) -> list[Cell]:
    """A work of the bibliography has a heading for links to find. On paper it is an item of a list."""
    cells = without_screen_only(read_lesson(run, paper=True))
    set_feedback_apart(cells)
    if LOOK_UP.get(run.path.stem) == "Bibliography":
        for root in _roots(cells):
            works = element("ul")
            for heading in root.select("h3:has(+ p)"):
                key = element("strong", f"{heading.get_text()}.")
                reference = heading.find_next_siblings("p")[0]
                works.append(element("li", key, " ", *reference.extract().contents))
                heading.decompose()
            if works.contents:
                root.append(works)
    return cells


def _entries(cells: list[Cell]) -> dict[str, Tag]:
    """The items of the glossary or of the bibliography, by the bold words with which each begins."""
    keys = (key for root in _roots(cells) for key in root.select("li > strong, li > p > strong"))
    return {
        key.get_text().removesuffix("."): key.find_parents("li")[0]
        for key in keys
        if not key.previous_sibling
    }


def _read_entries(path: Path) -> dict[str, Tag]:
    return _entries(_read_chapter(Run(path, read_for_publishing(path))))


def _look_up_chapter(path: Path, text: str) -> list[Cell]:
    """The glossary or the bibliography, with only the entries that `text` uses."""
    used = [entry for key, entry in _read_entries(path).items() if key.lower() in text.lower()]
    content = element("div", element("h1", LOOK_UP[path.stem]), element("ul", *used))
    return [Cell.of_ours(content, path)] if used else []


def _cross_refer(lessons: Lessons, chosen: list[Path]) -> None:
    """Links lead to a lesson's chapter or to a work's entry. One to what the book lacks stays plain text."""
    targets = {
        Path(normpath(path)): f"lesson-{number}" for number, path in enumerate(lessons) if path in chosen
    }
    works = {}
    for path, cells in lessons.items():
        if LOOK_UP.get(path.stem) == "Bibliography":
            for number, (key, entry) in enumerate(_entries(cells).items()):
                entry["iva-label"] = works[Path(normpath(path)), key] = f"work-{number}"
    for path, cells in lessons.items():
        for link in (link for root in _roots(cells) for link in root.select("a[href]")):
            file = local_file(str(link["href"]), path.parent)
            if file and (target := works.get((file, link.get_text())) or targets.get(file)):
                link["iva-target"] = target


def _index(course: Course, lessons: Lessons) -> str:
    glossaries = [path for path in course.lessons if LOOK_UP.get(path.stem) == "Glossary"]
    terms = {term: entry for path in glossaries for term, entry in _read_entries(path).items()}
    return make_index(terms, {path: cells for path, cells in lessons.items() if path.stem not in LOOK_UP})


def _opens_with_formula(block: Tag) -> bool:
    first = next((child for child in block.children if str(child).strip()), None)
    return isinstance(first, Tag) and DISPLAYED in classes(first)


def _keep_together(cells: list[Cell]) -> None:
    """No page ends between a paragraph and its displayed formula, or the pointer to its answer."""
    blocks = [block for root in _roots(cells) for block in root.find_all(True, recursive=False)]
    for block, following in pairwise(blocks):
        if block.name == "p" and (POINTER in classes(following) or _opens_with_formula(following)):
            block[WITH_NEXT] = ""


def _cell_typst(cell: Cell, paper: Paper) -> str:
    code = "\n".join(line for line in cell.teaching_code.split("\n") if line.strip() not in MARKERS)
    listing = [element("div", code_block(code, "python"))] if code else []
    with naming(cell.place):
        return place_mark(cell.place) + "".join(map(paper.blocks, [*listing, *cell.content]))


def _chapter(path: Path, cells: list[Cell], name: str, part: str, paper: Paper) -> str:
    """`part` names the part of the course that begins with this chapter, if one does."""
    translate_formulas(cells)
    cells = with_answers_at_end(cells, name, path)
    _keep_together(cells)
    body = "".join(_cell_typst(cell, paper) for cell in cells)
    return f"#chapter({literal(lesson_number(path))}, {literal(part)})[#metadata(none)<{name}>{body}]\n"


def book(course: Course, runs: list[Run], solutions: bool = False) -> bytes:
    """The PDF of lessons that were run for paper. A few get their part of the glossary and bibliography."""
    parts = parts_of(course, runs)
    lessons = {run.path: _read_chapter(run) for _, members in parts for run in members}
    chosen = list(lessons)
    text = " ".join(root.get_text() for cells in lessons.values() for root in _roots(cells))
    for path in course.lessons:
        if path.stem in LOOK_UP and path not in chosen and (cells := _look_up_chapter(path, text)):
            lessons[path] = cells
    _cross_refer(lessons, chosen)
    index = _index(course, lessons)
    part_names = {members[0].path: name for name, members in parts}
    subtitle = "Lecture notes, with solutions" if solutions else "Lecture notes"
    front = (course.title, byline(course), f"{subtitle} · iva_teach {version('iva_teach')}")
    with TemporaryDirectory() as folder:
        paper = Paper(Typesetter(Path(folder)))
        chapters = [
            _chapter(path, cells, f"lesson-{number}", part_names.get(path, ""), paper)
            for number, (path, cells) in enumerate(lessons.items())
        ]
        opening = f"{place_mark('course.toml')}#front-matter({', '.join(map(literal, front))})\n"
        return paper.setter.book(course.title, opening + "".join(chapters) + index)


def notes(source: Path | None = None, names: Sequence[str] = (), solutions: bool = False) -> bytes:
    """Run the lessons, and return their `book`."""
    course = read_course(source)
    return book(course, run_lessons(find_lessons(source, names), solutions, paper=True), solutions)
