"""The site's front page: something to hear and to move, the map of the course, and then the guides."""

import json
import re
from copy import copy
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from ..course_file import Course
from .course_map import exercises_of, link_to, map_of
from .executed import KEY_FIGURE, Run
from .markup import element
from .outline import byline, parts_of

#: The map would be found by almost any search.
SETTINGS = "---\nnosearch: true\nhtml_theme.sidebar_secondary.remove: true\n---"
LEDE = (
    "Two people talk at once. Learn how a computer pulls their voices apart, knowing nothing about them or "
    "the room, and write the program yourself."
)
INSTALLING = "docs/installing.md"
SOUNDS_LESSON, WIDGET_LESSON = "00_start_here", "04_shape_of_speech"
#: The labels of that lesson's first players, and what the front page calls them.
SOUNDS = {
    "microphone 1": "The mixture",
    "output 1": "Separated: one talker",
    "output 2": "Separated: the other",
}


def _as_text(words: str) -> str:
    """Markdown in which `words` can only be text."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda sign: f"&#{ord(sign[0])};", " ".join(words.split()))


def _as_html(*blocks: Tag) -> str:
    """Markdown that passes `blocks` on as they are. On one line, nothing in them can close the fence."""
    return "~~~{raw} html\n" + " ".join("".join(map(str, blocks)).splitlines()) + "\n~~~"


def _contents(caption: str, entries: list[str], *options: str) -> str:
    """A group of pages in the sidebar, and unless it is `:hidden:`, in the text too."""
    captions = [f":caption: {json.dumps(caption, ensure_ascii=False)}"] if caption else []
    return "\n".join(["~~~{toctree}", *captions, *options, "", *entries, "~~~"])


def _showpiece(introduction: Tag, piece: Tag) -> str:
    """The front page is one folder above the lesson from which `piece` comes."""
    return _as_html(element("div", introduction, piece, class_="iva-showpiece")).replace(
        '"../media/', '"media/'
    )


def _sounds(page: Tag) -> list[str]:
    players = [page.find("audio", attrs={"aria-label": label}) for label in SOUNDS]
    row = element("div", class_="iva-players")
    for name, player in zip(SOUNDS.values(), players):
        if not player:  # a lecturer has changed the lesson
            return []
        attributes = {"src": str(player["src"]), "controls": "", "preload": "none", "aria-label": name}
        row.append(element("div", name, element("audio", **attributes)))
    words = " Two synthetic voices in a simulated room, before and after separation."
    return [_showpiece(element("p", element("strong", "Hear it."), words), row)]


def _widget(page: Tag) -> list[str]:
    words = " It shapes the model of speech on which the separation rests, and "
    lesson = element("a", "lesson 04", href=link_to(WIDGET_LESSON, KEY_FIGURE))
    introduction = element("p", element("strong", "Move γ."), words, lesson, " explains how.")
    return [_showpiece(introduction, copy(widget)) for widget in page.select(f"#{KEY_FIGURE} + .iva-frames")]


def _opening(course: Course, lessons: dict[str, Tag], is_ours: bool) -> list[str]:
    start = element("a", "Start the course", href=link_to(next(iter(lessons))))
    doors = element("p", start, element("a", "See the map", href="#the-course"), class_="iva-doors")
    lines = [byline(course), LEDE if is_ours else ""]
    blocks = [f"# {_as_text(course.title)}"]
    blocks.append(_as_html(*(element("p", line, class_="iva-lede") for line in lines if line), doors))
    if SOUNDS_LESSON in lessons:
        blocks += _sounds(lessons[SOUNDS_LESSON])
    if WIDGET_LESSON in lessons:
        blocks += _widget(lessons[WIDGET_LESSON])
    return blocks


def _course(parts: list[tuple[str, list[Run]]], lessons: dict[str, Tag]) -> list[str]:
    blocks = ["## The course"]
    if any(map(exercises_of, lessons.values())):
        blocks.append(_as_html(element("p", class_="iva-key")))
    for name, runs in parts:
        heading = [element("h3", name)] if name else []
        blocks.append(_as_html(*heading, map_of({run.path.stem: lessons[run.path.stem] for run in runs})))
        blocks.append(_contents(name, [f"notebooks/{run.path.name}" for run in runs], ":hidden:"))
    return blocks


def _manual(pages: Path) -> list[str]:
    def found(pattern: str) -> list[str]:
        return [path.relative_to(pages).as_posix() for path in sorted(pages.glob(pattern))]

    exports = "reference/iva_teach.rst"
    reference = sorted(found("reference/*.rst"), key=lambda name: name != exports)
    guides = sorted(found("docs/*.md"), key=lambda name: name != INSTALLING)
    options = (":maxdepth: 1", ":class: iva-manual")
    return [
        "## For lecturers and programmers",
        "The lessons are also Jupyter notebooks, and run on a small Python library, `iva_teach`. "
        f"[Install it]({INSTALLING}) to teach the course, to change it, or to use the library yourself.",
        _contents("Guides", guides, *options),
        _contents("Reference", reference, *options),
    ]


def write_front_page(pages: Path, course: Course, runs: list[Run], guides: bool) -> None:
    """It is made from the other `pages`, which are written first. With `guides`, the course is ours."""
    parts = parts_of(course, runs)
    lessons: dict[str, Tag] = {
        run.path.stem: BeautifulSoup((pages / "notebooks" / run.path.name).read_text("utf-8"), "html.parser")
        for _, members in parts
        for run in members
    }
    blocks = [SETTINGS, *_opening(course, lessons, guides), *_course(parts, lessons)]
    if guides:
        blocks += _manual(pages)
    (pages / "index.md").write_text("\n\n".join(blocks), encoding="utf-8")
