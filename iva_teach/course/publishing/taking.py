"""What a lecture's `![[…]]` names in a lesson: a cell, one kind of thing in a cell, or a concept question."""

import ast
import re
from copy import copy
from dataclasses import dataclass
from pathlib import Path

from bs4 import Tag
from nbformat import NotebookNode

from ..lessons import find_lessons, gives_answer_away, is_derivation, is_prose_check, read_notebook
from ..questions import Question, questions_of
from ..stripping import is_speakers_note
from .executed import has_tag
from .markup import DISPLAYED, FIGURE, code_block, element, formula, tex_of
from .reading import Cell
from .slide_parts import blocks_of, free_pictures, open_hidden

#: What each kind selects in a cell's HTML.
KINDS = {
    "picture": "img:not(.iva-frames img, table img), svg",
    "widget": ".iva-frames",
    "sound": ".iva-sound, audio:not(.iva-sound audio)",
    "table": "table",
    "text": ":scope > :is(pre, p):not(:has(img, svg, audio))",
    "code": ".highlight",
    "formula": f".{DISPLAYED}",
    "quote": "blockquote",
}
SHOWN_UNASKED = ", ".join(KINDS[kind] for kind in ("picture", "widget", "sound", "table"))
SHOWN_UNASKED += ", .iva-derivation"

_VOTE = re.compile(r"vote\s*:\s*(?P<name>.+)")
_LESSON = re.compile(r"(?P<lesson>[\w.-]+)/(?P<name>.+)")
_KIND = re.compile(r"(?P<name>.+?)\s*:\s*(?P<kind>[a-z]+)(?:\s+(?P<which>\d+))?")

#: The stop or comma with which a formula ends its sentence. Its number may follow.
_PUNCTUATION = re.compile(
    r"(?<!\\)(?<!\\right)[.,;]"
    r"(?=(?:\s|\\\s|\\q?quad|\\end\{[\w*]+\}|"
    r"\([\w.]+\)|\\(?:tag|label)\{[^{}]*\}|\\text\{[^{}]*\(\w+\)\})*$)"
)


@dataclass(frozen=True)
class Excerpt:
    """The cell with this `number` in a lesson: all of it, all of one `kind`, or one of those, from 1."""

    lesson: Path
    number: int
    is_code: bool
    kind: str | None = None
    which: int | None = None


def _derivation_titles(cell: NotebookNode) -> list[str]:
    literals = re.findall(r"""^@unfold\(\s*(r?".*"|r?'.*')\s*\)""", cell.source, re.MULTILINE)
    return [ast.literal_eval(literal) for literal in literals] if is_derivation(cell) else []


class Names:
    """Looks up the names in one lecture, whose own `lesson` need not exist. It reads each notebook once."""

    def __init__(self, lesson: Path) -> None:
        self.lesson = lesson
        self._cells: dict[Path, list[NotebookNode]] = {}

    def look_up(self, inside: str) -> Excerpt | Question:
        if vote := _VOTE.fullmatch(inside):
            return _question(*self._split(vote["name"]))
        if self.lesson.is_file() and inside in self._named(self.lesson):  # a title may hold / or :
            return self._excerpt(self.lesson, inside)
        lesson, name = self._split(inside)
        if not lesson.is_file():
            raise ValueError(
                f"There is no lesson {lesson.name} to take {name!r} from. Name one, as in ![[04/{name}]]."
            )
        found = _KIND.fullmatch(name)
        if not found or name in self._named(lesson):
            return self._excerpt(lesson, name)
        if found["kind"] not in KINDS:
            raise ValueError(f"There is no kind {found['kind']!r}. Choose from {', '.join(KINDS)}.")
        which = int(found["which"]) if found["which"] else None
        return self._excerpt(lesson, found["name"], found["kind"], which)

    def _split(self, name: str) -> tuple[Path, str]:
        if not (found := _LESSON.fullmatch(name)):
            return self.lesson, name
        lesson, *others = find_lessons(self.lesson.parent, [found["lesson"]])
        if others:
            raise ValueError(f"Several lessons start with {found['lesson']!r}. Name one, as {lesson.stem}.")
        return lesson, found["name"].strip()

    def _named(self, lesson: Path) -> dict[str, list[int]]:
        """For each tag and each derivation's title, the numbers of the cells that have it."""
        if lesson not in self._cells:
            self._cells[lesson] = read_notebook(lesson).cells
        named: dict[str, list[int]] = {}
        for number, cell in enumerate(self._cells[lesson], start=1):
            for name in {*cell.metadata.get("tags", ()), *_derivation_titles(cell)}:
                named.setdefault(name, []).append(number)
        return named

    def _excerpt(self, lesson: Path, name: str, kind: str | None = None, which: int | None = None) -> Excerpt:
        named = self._named(lesson)
        if name not in named:
            offered = ", ".join(map(repr, sorted(set(named) - {"prose-check"}))) or "none"
            raise ValueError(f"{lesson.name} has no tag or derivation {name!r}. It has {offered}.")
        number, *others = named[name]
        if others:
            raise ValueError(
                f"In {lesson.name}, {name!r} names both cell {number} and cell {others[0]}. Rename one."
            )
        cell, subject = self._cells[lesson][number - 1], f"{name!r}, cell {number} of {lesson.name},"
        if gives_answer_away(self._cells[lesson])[number - 1]:
            raise ValueError(f"{subject} is an exercise's answer or check, which no lecture may show.")
        if is_prose_check(cell) or is_speakers_note(cell) or has_tag(cell, "remove-cell"):
            raise ValueError(f"{subject} is never published, because of its tags or its Slide Type.")
        return Excerpt(lesson, number, cell.cell_type == "code", kind, which)


def _question(lesson: Path, name: str) -> Question:
    questions = {question.name: question for question in questions_of(lesson)}
    if name not in questions:
        offered = ", ".join(map(repr, questions)) or "none"
        raise ValueError(f"questions/{lesson.stem}.md has no question {name!r}. It has {offered}.")
    return questions[name]


def _select(roots: list[Tag], selector: str) -> list[Tag]:
    found = [tag for root in roots for tag in root.select(selector)]
    return [tag for tag in found if not any(parent is other for parent in tag.parents for other in found)]


def _of_kind(cell: Cell, roots: list[Tag], kind: str) -> list[Tag]:
    found = _select(roots, KINDS[kind])
    if kind == "code" and not found and cell.teaching_code:
        return [code_block(cell.teaching_code)]
    return found


def _as_block(tag: Tag) -> Tag:
    if tag.name in ("img", "svg"):
        tag["class"] = FIGURE
    if tag.css.match(KINDS["sound"]):
        return element("div", tag, class_="iva-sounds")
    if tag.css.match(KINDS["formula"]):
        return element("p", formula(_PUNCTUATION.sub("", tex_of(tag)), is_displayed=True))
    return tag


def take(excerpt: Excerpt, cell: Cell) -> list[Tag]:
    """The blocks that `excerpt` names in its `cell`, which stays as it is."""
    roots = list(map(copy, cell.content))
    for root in roots:
        for hidden in root.select("details"):
            open_hidden(hidden)
        free_pictures(root)
    if excerpt.kind:
        found = _of_kind(cell, roots, excerpt.kind)
    else:
        found = _select(roots, SHOWN_UNASKED) if excerpt.is_code else []
        found = found or [block for root in roots for block in blocks_of(root)]
    if excerpt.which is not None:
        found = found[excerpt.which - 1 : excerpt.which]
    if not found:
        counts = {kind: len(_of_kind(cell, roots, kind)) for kind in KINDS}
        held = ", ".join(f"{kind} ({count})" for kind, count in counts.items() if count) or "nothing"
        wanted = f"{excerpt.kind or 'output'} {'' if excerpt.which is None else excerpt.which}".strip()
        raise ValueError(f"{cell.place} has no {wanted}. It has {held}.")
    return list(map(_as_block, found))
