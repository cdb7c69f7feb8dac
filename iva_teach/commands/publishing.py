"""`iva-teach slides`, `figures` and `site`: the lessons, run and published."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..saving import claim_file, whole_file
from .extras import require_extra
from .options import Lessons, Overwrite, Solutions, Source


def slides(
    lesson: Annotated[str, Argument(help="A lesson's number, such as 04, or a notebook's path.")],
    out: Annotated[Path | None, Option(help="The page to write, by default LESSON.slides.html.")] = None,
    source: Source = None,
    solutions: Solutions = False,
    overwrite: Overwrite = False,
    show: Annotated[bool, Option("--open/--no-open", help="Open the slides in the browser.")] = True,
) -> None:
    """Run a lesson, and turn it into slides: one HTML file that works offline."""
    require_extra("site")
    import webbrowser

    from ..course.course_file import read_course
    from ..course.lessons import find_lessons
    from ..course.publishing.executed import run_lessons
    from ..course.publishing.slides import deck

    path, *others = [Path(lesson)] if Path(lesson).is_file() else find_lessons(source, [lesson])
    if others:
        raise ValueError(f"Several lessons start with {lesson!r}. Name one, such as {path.stem}.")
    out = out or Path(f"{path.stem}.slides.html")
    claim_file(out, overwrite, inputs=[path])
    course = read_course(source or path.parent)
    print(f"Running {path.stem}, and drawing its widgets…", flush=True)
    (run,) = run_lessons([path], solutions, screen=True)
    page = deck(course, run)
    with whole_file(out, overwrite) as partial:
        partial.write_text(page, encoding="utf-8")
    print(f"Wrote {out}. The space bar moves on, and F fills the screen.")
    if show:
        webbrowser.open(out.resolve().as_uri())


def figures(
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("figures"),
    source: Source = None,
    lesson: Lessons = None,
    overwrite: Overwrite = False,
) -> None:
    """Run the lessons, and write the key figure of each to DIR as a PNG."""
    from ..course.publishing.figures import write_figures

    print(f"Wrote to {folder}. Figures: {write_figures(folder, source, lesson or (), overwrite)}.")


def site(
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("iva-site"),
    source: Source = None,
    lesson: Lessons = None,
    solutions: Solutions = False,
) -> None:
    """Build a site that works offline: the executed lessons and, without --source, our guides."""
    require_extra("site")
    from ..course.publishing.website import build_site

    build_site(folder, source, lesson or (), solutions)
    print(f"Open {folder / 'index.html'} in a browser.")
