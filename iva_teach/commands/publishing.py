"""`iva-teach slides`, `figures` and `site`: the lessons, run and published."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..saving import claim_file, whole_file
from .extras import require_extra
from .options import Lessons, Overwrite, Solutions, Source


def slides(
    lesson: Annotated[str, Argument(help="A lecture or a lesson, such as 04 or overview, or its path.")],
    out: Annotated[Path | None, Option(help="By default LESSON.slides.html or LESSON.handout.pdf.")] = None,
    source: Source = None,
    as_pdf: Annotated[
        bool, Option("--handout", help="Write a PDF, with no notes and no answers to the votes.")
    ] = False,
    solutions: Annotated[
        bool, Option("--solutions", help="Show the solutions of a notebook that has no lecture.")
    ] = False,
    overwrite: Overwrite = False,
    show: Annotated[
        bool, Option("--open/--no-open", help="Open the slides in the browser. A handout is never opened.")
    ] = True,
) -> None:
    """Make a lecture's slides: one HTML file that works offline. A notebook with none is set as it is."""
    require_extra("pdf" if as_pdf else "site")
    import webbrowser

    from ..course.course_file import read_course
    from ..course.lectures import find_lecture_or_lesson
    from ..course.publishing.slides import deck, run_slides

    path = find_lecture_or_lesson(source, lesson)
    is_lecture = path.suffix == ".md"
    if is_lecture and solutions:
        raise ValueError(f"The lecture {path} holds no solutions. Leave out --solutions.")
    out = out or Path(f"{path.stem}.handout.pdf" if as_pdf else f"{path.stem}.slides.html")
    if (out.suffix.lower() == ".pdf") != as_pdf:
        raise ValueError(f"--out must end in .pdf with --handout, and only then. It is {out}.")
    folder = path.parent.parent if is_lecture else path.parent
    claim_file(out, overwrite, inputs=[path, *folder.glob("*.ipynb")])
    course = read_course(source or folder)
    print(f"Making the slides of {path.stem}…", flush=True)
    made = run_slides(course, path, solutions, screen=not as_pdf)
    if as_pdf:
        from ..course.publishing.handout import handout

        with whole_file(out, overwrite) as partial:
            partial.write_bytes(handout(course, made))
        print(f"Wrote {out}.")
        return
    with whole_file(out, overwrite) as partial:
        partial.write_text(deck(course, made), encoding="utf-8")
    print(f"Wrote {out}. The space bar moves on, F fills the screen, and S opens the speaker's notes.")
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
    pyodide: Annotated[
        str | None, Option(metavar="URL", help="Where the pages get Python, if not from Pyodide's makers.")
    ] = None,
) -> None:
    """Build a site that works offline: the executed lessons and, without --source, our guides."""
    require_extra("site")
    from ..course.publishing.website import build_site

    build_site(folder, source, lesson or (), solutions, pyodide)
    print(f"Open {folder / 'index.html'} in a browser.")
