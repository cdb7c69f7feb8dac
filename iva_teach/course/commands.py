"""The commands for students and lecturers. Each imports what it needs when it runs, to start quickly."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer()

Source = Annotated[Path | None, Option(help="Your own folder of notebooks, in place of the course.")]
Lessons = Annotated[list[str] | None, Option(help="Only this lesson, such as 04. May be repeated.")]
Solutions = Annotated[bool, Option("--solutions", help="Show the exercises' solutions.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the output file if it exists.")]
EXTRAS = {"mark": ["nbgrader"], "site": ["myst_nb", "sphinx_book_theme", "sphinx_revealjs"]}


def _need(extra: str) -> None:
    if not all(map(find_spec, EXTRAS[extra])):
        raise ValueError(
            f"This needs the '{extra}' extra. In the clone, use `uv run --extra {extra} iva-teach ...`, "
            f'or run `pip install ".[{extra}]"`.'
        )


def _claim(out: Path, overwrite: bool) -> None:
    """Find out now, and not after the work, whether `out` may be written."""
    if out.is_dir():
        raise ValueError(f"{out} is a folder. Name a file with --out.")
    if out.exists() and not overwrite:
        raise ValueError(f"{out} exists. Pass --overwrite, or name another file with --out.")
    out.parent.mkdir(parents=True, exist_ok=True)


@app.command(context_settings={"ignore_unknown_options": True})
def lab(
    arguments: Annotated[list[str] | None, Argument(metavar="[DIR] [JUPYTERLAB OPTIONS]")] = None,
) -> None:
    """Open the course in JupyterLab, first writing it to DIR (./iva-lessons) if it is not there."""
    from .edition import open_lab

    options = list(arguments or ())
    folder = options.pop(0) if options and not options[0].startswith("-") else "iva-lessons"
    open_lab(Path(folder), options)


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")], source: Source = None) -> None:
    """Write the student edition to DIR, or update it. Notebooks that you have changed are kept."""
    from .edition import write_edition

    print("\n".join(write_edition(folder, source)) or f"{folder} is up to date.")


@app.command()
def mark(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="A subfolder for each student, or loose notebooks.")
    ],
    out: Annotated[Path, Option(help="The CSV to write.")] = Path("marks.csv"),
    source: Source = None,
    lesson: Lessons = None,
    timeout: Annotated[int, Option(min=1, help="Seconds that one cell may take.")] = 60,
    jobs: Annotated[int, Option(help="Notebooks to run at once; -1 is one a core.")] = -1,
    overwrite: Overwrite = False,
) -> None:
    """Mark the notebooks in DIR. This RUNS THE STUDENTS' CODE, with your rights: see docs/marking.md."""
    _need("mark")
    _claim(out, overwrite)
    from .marksheet import mark_folder

    print(f"Wrote {out}. Students: {mark_folder(folder, out, source, lesson or (), timeout, jobs)}.")


@app.command()
def slides(
    lesson: Annotated[str, Argument(help="A lesson's number, such as 04, or a notebook's path.")],
    out: Annotated[Path | None, Option(help="The page to write, by default LESSON.slides.html.")] = None,
    solutions: Solutions = False,
    overwrite: Overwrite = False,
    show: Annotated[bool, Option("--open/--no-open", help="Open the slides in the browser.")] = True,
) -> None:
    """Run a lesson, and turn it into slides: one HTML file that works offline."""
    _need("site")
    import webbrowser

    from . import publishing
    from .lessons import find_lessons

    path, *others = [Path(lesson)] if Path(lesson).is_file() else find_lessons(names=[lesson])
    if others:
        raise ValueError(f"Several lessons start with {lesson!r}. Name one, such as {path.stem}.")
    out = out or Path(f"{path.stem}.slides.html")
    _claim(out, overwrite)
    out.write_text(publishing.slides(path, solutions), encoding="utf-8")
    print(f"Wrote {out}. The space bar moves on, and F fills the screen.")
    if show:
        webbrowser.open(out.resolve().as_uri())


@app.command()
def figures(
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("figures"),
    source: Source = None,
    lesson: Lessons = None,
) -> None:
    """Run the lessons, and write the key figure of each to DIR as a PNG."""
    from .publishing import write_figures

    print(f"Wrote to {folder}. Figures: {write_figures(folder, source, lesson or ())}.")


@app.command()
def site(
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("iva-site"),
    source: Source = None,
    lesson: Lessons = None,
    solutions: Solutions = False,
) -> None:
    """Build a site that works offline: the executed lessons, the guides and the reference."""
    _need("site")
    from .website import build_site

    build_site(folder, source, lesson or (), solutions)
    print(f"Open {folder / 'index.html'} in a browser.")
