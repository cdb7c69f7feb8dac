"""What slides are made of, whether a lecture or a notebook's Slide Types set them out."""

import re
from dataclasses import dataclass, field
from typing import Any

from bs4 import Tag

from ...views.printed import LINES
from ...views.unfolding import RELATION
from ..course_file import Course
from .markup import FIGURE, element, gather_paragraphs, mark_formulas, take_summary
from .outline import byline
from .reading import Cell
from .tex import Macros

FRAGMENT = "fragment custom"  # reveal.js gives each the class `visible`, one at a click
INEXACT = {"<": "<", ">": ">", r"\le": "≤", r"\leq": "≤", r"\ge": "≥", r"\geq": "≥", r"\approx": "≈"}


@dataclass
class Slide:
    """`place` is where it was written. The blocks of one that `flows` may go on to further slides."""

    place: str
    title: Tag | None = None
    blocks: list[Tag] = field(default_factory=list)
    notes: list[Tag] = field(default_factory=list)
    minute: int | None = None
    flows: bool = False

    @property
    def is_title_slide(self) -> bool:
        return self.title is not None and self.title.name == "h1"


def course_line(course: Course) -> Tag:
    """For a title slide: the course's title, with its code and lecturer under it."""
    return element("header", element("p", element("b", course.title)), element("p", byline(course)))


def blocks_of(root: Tag) -> list[Tag]:
    return list(root.find_all(True, recursive=False))


def _step(line: dict[str, str], number: int) -> Tag:
    formula = " ".join(line["formula"].split())
    parts = {
        "ask": line["ask"],
        "hint": line["hint"],
        "formula": rf"$\displaystyle {formula}$",
        "value": f"${line['numbers']}$",
        "why": line["why"],
    }
    children = (element("div", text, class_=f"iva-{name}") for name, text in parts.items())
    look = "iva-step" if number == 1 else f"iva-step {FRAGMENT}"
    relation = RELATION.match(line["numbers"])  # only a line that goes on from the last begins with one
    data = {"data-number": str(number), "data-relation": INEXACT.get(relation[1], "") if relation else ""}
    return element("div", *children, class_=look, **data)


def _derivation(written: dict[str, Any]) -> Tag:
    example = element("div", f"Example: {written['example']}", class_="iva-example")
    steps = (_step(line, number) for number, line in enumerate(written["lines"], start=1))
    box = element("div", example, *steps, class_="iva-derivation", **{"aria-label": written["title"]})
    mark_formulas(box, Macros())
    return box


def _sound(player: Tag) -> Tag:
    """One of our players, under its label."""
    del player["style"]
    return element("div", element("div", str(player["aria-label"])), player, class_="iva-sound")


def fit_for_slides(cell: Cell) -> None:
    """Give a cell's derivations and players their shape on a slide. A deck travels alone, so links go."""
    lines = (
        output.data[LINES] for output in cell.written.get("outputs", ()) if LINES in output.get("data", {})
    )
    for root in cell.content:
        if root.select(".iva-derivation") and (written := next(lines, None)):
            root.clear()
            root.append(_derivation(written))
        for row in root.select("div:has(> div > div + audio[aria-label])"):
            row.replace_with(element("div", *map(_sound, row.select("audio")), class_="iva-sounds"))
        for still in root.select(".iva-still"):
            still.unwrap()
        unlink(root)


def unlink(root: Tag) -> None:
    """Only a link to the web can work."""
    for link in root.select("a[href]"):
        if not re.match("[a-z]+:", str(link["href"])):
            link.unwrap()


def open_hidden(hidden: Tag) -> Tag | None:
    """Put its content in the place of a <details>, and return its summary, if that says anything."""
    summary = take_summary(hidden)
    hidden.unwrap()
    return summary


def free_pictures(root: Tag) -> None:
    """A picture that is alone in its paragraph becomes a figure, which takes the room that is left."""
    gather_paragraphs(root)
    for picture in root.select(":scope > p > img:only-child"):
        paragraph = picture.find_parents("p")[0]
        if not paragraph.get_text().strip():
            picture["class"] = FIGURE
            paragraph.replace_with(picture)


def title_of_slides(course: Course, slides: list[Slide]) -> str:
    return f"{slides[0].title.get_text()} — {course.title}" if slides[0].title else course.title
