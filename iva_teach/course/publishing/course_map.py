"""The front page's map of the course, read from the lessons' own pages. progress.js marks its exercises."""

from copy import copy
from urllib.parse import quote

from bs4 import Tag

from .markup import element, opens_with

QUESTION = "Question."


def link_to(lesson: str, anchor: str = "") -> str:
    """From the front page, for the stem of a lesson's file."""
    return f"notebooks/{quote(lesson)}.html#{quote(anchor)}".removesuffix("#")


def _words(block: Tag) -> list:
    """A copy of its content that can stand on another page."""
    block = copy(block)
    for tag in block.select("[src]"):
        tag.extract()
    for tag in block.select("a"):
        tag.unwrap()
    for tag in block.select("[id]"):
        del tag["id"]
    return list(block.contents)


def _title(page: Tag) -> Tag:
    return page.find_all("h1", recursive=False)[0]


def _line_about(page: Tag) -> list[Tag]:
    """The lesson's question, or else its first paragraph, which the page cuts short. A bold label goes."""
    paragraphs = [block for block in _title(page).find_next_siblings("p") if block.get_text().strip()]
    questions = [paragraph for paragraph in paragraphs[:3] if opens_with(paragraph, QUESTION)]
    if not paragraphs:
        return []
    line = element("p", *_words(questions[0] if questions else paragraphs[0]))
    if not questions:
        line["class"] = "iva-excerpt"
    label = line.find("strong")
    if label and label.get_text().endswith(".") and opens_with(line, label.get_text()):
        label.decompose()
    return [line]


def _exercise_link(lesson: str, number: int, box: Tag) -> Tag:
    heading = box.find_previous_sibling(["h1", "h2", "h3", "h4"])
    about = {
        "data-lesson": lesson,
        "data-answer": str(box["id"]),
        "data-number": str(number),
        "data-heading": heading.get_text() if heading else "",
    }
    return element("a", str(number), href=link_to(lesson, str(box["id"])), class_="iva-chip", **about)


def exercises_of(page: Tag) -> list[Tag]:
    """The boxes that have an editor. A site with solutions has none."""
    return list(page.select(".iva-exercise"))


def _card(lesson: str, page: Tag) -> Tag:
    card = element("li", element("a", *_words(_title(page)), href=link_to(lesson)), *_line_about(page))
    if links := [_exercise_link(lesson, number, box) for number, box in enumerate(exercises_of(page), 1)]:
        card.append(element("div", *links, class_="iva-chips", role="group", **{"aria-label": "Exercises"}))
    return card


def map_of(pages: dict[str, Tag]) -> Tag:
    """A card for each of some lessons' `pages`, which go by the stems of their files."""
    return element("ul", *(_card(lesson, page) for lesson, page in pages.items()), class_="iva-map")
