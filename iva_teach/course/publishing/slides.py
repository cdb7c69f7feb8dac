"""A lesson as one HTML file of slides, which holds its own scripts, pictures and sound.

This module sets out the blocks, and where a slide must begin. slides.js then splits what does not fit.
"""

import re
from copy import copy

from bs4 import Tag
from jinja2 import Template
from pygments.formatters import HtmlFormatter

from ..course_file import Course
from ..lessons import is_check
from .assets import TEMPLATES, mathjax, reveal
from .executed import Run, is_key_figure
from .markup import code_block, element, take_summary
from .outline import byline, parts_of
from .reading import Cell, read_lesson, title_of

BREAK = '<hr class="iva-break">'


def _open_answers(root: Tag) -> None:
    """What is hidden until asked for is open, but never on the slide of its question."""
    for hidden in root.find_all("details", recursive=False):
        summary = take_summary(hidden)
        heading = element("h3", *(summary.contents if summary else ["Answer"]), class_="iva-answer")
        hidden.insert_before(element("hr", class_="iva-break"), heading)
        hidden.unwrap()


def _cell_html(cell: Cell) -> str:
    slide_type = cell.written.metadata.get("slideshow", {}).get("slide_type")
    if slide_type == "skip" or is_check(cell.written):
        return ""
    html = str(code_block(cell.teaching_code)) if cell.teaching_code else ""
    for root in cell.content:
        _open_answers(root)
        for link in root.select("a[href]"):
            if not re.match("[a-z]+:", str(link["href"])):  # a deck travels alone, with no other file
                link.unwrap()
        html += root.decode_contents()
    if is_key_figure(cell.written):
        return BREAK + html + BREAK
    return BREAK + html if slide_type in ("slide", "subslide") else html


def _title_slide(course: Course, run: Run, title: Tag) -> str:
    part = "".join(name for name, _ in parts_of(course, [run]))
    lines = [element("p", words) for words in (byline(course), part) if words]
    slide = element("div", element("h2", course.title), *lines, copy(title), class_="iva-title-slide")
    return f"{slide}{BREAK}"


def deck(course: Course, run: Run) -> str:
    """The slides of a lesson that was run for the screen."""
    cells = read_lesson(run)
    title = title_of(cells)
    styles = [reveal() / "reveal.css", TEMPLATES / "shared/widgets.css", TEMPLATES / "slides/slides.css"]
    scripts = [
        reveal() / "reveal.js",
        TEMPLATES / "shared/widgets.js",
        TEMPLATES / "slides/slides.js",
        mathjax(),
    ]
    return Template((TEMPLATES / "slides/slides.html.j2").read_text(encoding="utf-8")).render(
        title=f"{title.get_text()} — {course.title}",
        styles=[HtmlFormatter().get_style_defs(".highlight"), *(path.read_text("utf-8") for path in styles)],
        scripts=[path.read_text("utf-8") for path in scripts],
        blocks=[_title_slide(course, run, title), *map(_cell_html, cells)],
    )
