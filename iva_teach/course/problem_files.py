"""Which lessons have problems, and in which files. Reading those takes SymPy or pandoc, and this does not."""

import re
from collections.abc import Sequence
from pathlib import Path

from .lessons import find_lessons, lesson_number

EXAM_FILE = re.compile("exam", re.IGNORECASE)


def lessons_with_problems() -> list[str]:
    modules = Path(__file__).parent.glob("problems/lesson*.py")
    return sorted(module.stem.removeprefix("lesson") for module in modules)


def has_our_problems(lesson: Path) -> bool:
    """A lecturer's lesson may have the number of one of ours, but only ours has its file name."""
    is_ours = lesson.name in {path.name for path in find_lessons()}
    return is_ours and lesson_number(lesson) in lessons_with_problems()


def _lessons_of(path: Path, lessons: Sequence[Path]) -> list[Path]:
    """The lesson with this file's name, or else those with its number."""
    named = [lesson for lesson in lessons if lesson.stem == path.stem]
    return named or [lesson for lesson in lessons if lesson_number(lesson) == lesson_number(path)]


def _markdown_in_problems(source: Path) -> list[Path]:
    return sorted(path for path in source.glob("problems/[!.]*") if path.suffix.lower() == ".md")


def own_files(source: Path | None) -> list[Path]:
    """A file that is neither a lesson's nor the exam's is refused, since it would never be printed."""
    if not source:
        return []
    paths, lessons = _markdown_in_problems(source), find_lessons(source)
    for path in paths:
        if not (EXAM_FILE.match(path.name) or _lessons_of(path, lessons)):
            raise ValueError(
                f"{path} is named after no lesson. Call it exam.md, or after its lesson, as in "
                f"{lessons[0].stem}.md."
            )
    return paths


def own_sheet_files(lesson: Path, source: Path) -> list[Path]:
    paths = (path for path in _markdown_in_problems(source) if not EXAM_FILE.match(path.name))
    return [path for path in paths if lesson in _lessons_of(path, find_lessons(source))]
