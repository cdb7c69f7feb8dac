"""Slides as one HTML file, which holds its own scripts, pictures and sound."""

from pathlib import Path

from jinja2 import Template
from pygments.formatters import HtmlFormatter

from ..course_file import Course
from ..lectures import read_lecture
from .assets import TEMPLATES, mathjax, reveal
from .executed import run_lessons
from .lecture_slides import lecture_slides, run_for_lecture
from .notebook_slides import notebook_slides
from .slide_parts import Slide, title_of_slides

STYLES = ("shared/widgets.css", "slides/slides.css", "slides/speaker.css")
SCRIPTS = (
    "shared/widgets.js",
    "slides/fitting.js",
    "slides/flowing.js",
    "slides/speaker.js",
    "slides/slides.js",
)


def run_slides(course: Course, path: Path, solutions: bool = False, screen: bool = True) -> list[Slide]:
    """Run what is needed, and return the slides of a lecture, or of a notebook by its Slide Types.

    Unless they are for the `screen`, each widget is only its opening picture.
    """
    if path.suffix == ".md":
        lecture = read_lecture(path)
        return lecture_slides(course, lecture, run_for_lecture(lecture, screen))
    (run,) = run_lessons([path], solutions, screen)
    return notebook_slides(course, run, solutions)


def deck(course: Course, slides: list[Slide]) -> str:
    styles = [reveal() / "reveal.css", *(TEMPLATES / name for name in STYLES)]
    scripts = [reveal() / "reveal.js", *(TEMPLATES / name for name in SCRIPTS), mathjax()]
    return Template((TEMPLATES / "slides/slides.html.j2").read_text(encoding="utf-8")).render(
        title=title_of_slides(course, slides),
        styles=[HtmlFormatter().get_style_defs(".highlight"), *(path.read_text("utf-8") for path in styles)],
        scripts=[path.read_text("utf-8") for path in scripts],
        slides=slides,
    )
