"""What course.toml says of the lessons that are being published."""

from ..course_file import Course
from .executed import Run


def parts_of(course: Course, runs: list[Run]) -> list[tuple[str, list[Run]]]:
    """The name and the runs of each part that has any, in the course's order."""
    by_name = {run.path.name: run for run in runs}
    parts = [
        (part.name, [by_name[path.name] for path in part.lessons if path.name in by_name])
        for part in course.parts
    ]
    return [(name, members) for name, members in parts if members]


def byline(course: Course) -> str:
    """The course's code and lecturer, as far as it has them."""
    return " · ".join(filter(None, (course.code, course.lecturer)))
