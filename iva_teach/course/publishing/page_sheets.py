"""The problem sheets on the site: a PDF for each lesson that has one, and the link at its page's end."""

from pathlib import Path
from urllib.parse import quote

from bs4 import Tag

from ..course_file import Course
from ..sheet_pointer import OPENING, SEED, how_to_get_sheet
from .markup import from_markdown
from .sheets import sheet_of


def sheet_file(lesson: Path) -> str:
    """Its path from the front page, or nothing if the lesson has no sheet."""
    return f"sheets/{lesson.stem}.pdf" if how_to_get_sheet(lesson) else ""


def link_to_sheet(lesson: Path) -> Tag:
    return from_markdown(f"{OPENING} [Open the sheet (PDF)](../{quote(sheet_file(lesson))}).")


def write_sheets(site: Path, course: Course, lessons: list[Path]) -> None:
    for lesson in lessons:
        if name := sheet_file(lesson):
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            (site / name).write_bytes(sheet_of(course, lesson, SEED))
