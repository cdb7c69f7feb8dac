"""The static site, built by Sphinx: the executed lessons and, for our course, the docs and a reference."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from ...saving import claim_folder
from ..course_file import Course, read_course
from ..lessons import HOME, find_lessons
from ..running import in_parallel
from ..stripping import without_solution_regions
from .assets import TEMPLATES, mathjax
from .executed import KEY_FIGURE, Run, run_lessons
from .lesson_page import write_lesson_page
from .outline import byline, parts_of
from .page_python import PYODIDE, pyodide_address, write_python
from .page_sheets import write_sheets

#: Marks a folder as a site of ours, and lists the files that the next build may remove.
MANIFEST = ".iva-teach-site"
DOCUMENTED = ("derivation", "methods", "separation", "acoustics", "experiments")
PYTHON_BLOCK = re.compile(r"```python\n.*?```", re.DOTALL)
LEFT_OUT = "...  # the solution is left out of this site"
#: The links at the top of the front page: each lesson's file, the place in it, and the link's words.
DOORS = (
    ("00_start_here.ipynb", "", "Start with lesson 00"),
    ("04_shape_of_speech.ipynb", f"#{KEY_FIGURE}", "Move γ, and watch the prior change"),
)


def _unlink_absent(text: str, folder: Path) -> str:
    """Markdown in which links to files that the site lacks, such as the tests, are plain text."""
    link = r"(?<![\w\]])!?\[([^][\n]*)\]\(([\w./-]+)(#[^)]*)?\)"
    return re.sub(link, lambda found: found[0] if (folder / found[2]).is_file() else found[1], text)


def _write_reference(folder: Path) -> None:
    folder.mkdir()
    exports = "iva_teach\n=========\n\n.. automodule:: iva_teach\n   :members:\n"
    (folder / "iva_teach.rst").write_text(exports, encoding="utf-8")
    for package in DOCUMENTED:
        text = f"{package}\n{'=' * len(package)}\n\n.. automodule:: iva_teach.{package}\n"
        for module in sorted(Path(__file__).parents[2].glob(f"{package}/[!_]*.py")):
            text += f"\n{module.stem}\n{'-' * len(module.stem)}\n\n"
            text += f".. automodule:: iva_teach.{package}.{module.stem}\n   :members:\n"
        (folder / f"{package}.rst").write_text(text, encoding="utf-8")


def _as_text(words: str) -> str:
    """Markdown in which `words` can only be text."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda sign: f"&#{ord(sign[0])};", " ".join(words.split()))


def _contents(caption: str, entries: list[str], is_hidden: bool) -> str:
    """A group of pages in the sidebar, and unless `is_hidden`, in the text too."""
    options = [f":caption: {json.dumps(caption, ensure_ascii=False)}"] if caption else []
    options += [":hidden:"] if is_hidden else [":maxdepth: 1"]
    return "\n".join(["~~~{toctree}", *options, "", *entries, "~~~\n"])


def _lesson_contents(course: Course, runs: list[Run], is_hidden: bool) -> list[str]:
    return [
        _contents(name, [f"notebooks/{run.path.name}" for run in members], is_hidden)
        for name, members in parts_of(course, runs)
    ]


def _our_front_page(course: Course, runs: list[Run], pages: Path) -> list[str]:
    """The README, with links to where a reader should begin under its first paragraph."""
    readme = HOME / "README.md"
    text = readme.read_text(encoding="utf-8") if readme.exists() else metadata("iva_teach")["Description"]
    title, opening, rest = text.split("\n\n", 2)
    present = {run.path.name for run in runs}
    doors = "".join(
        f'<a href="notebooks/{Path(name).stem}.html{place}">{words}</a>'
        for name, place, words in DOORS
        if name in present
    )
    parts = [title, opening, f'<p class="iva-doors">{doors}</p>', rest]
    parts += _lesson_contents(course, runs, is_hidden=True)
    guides = [f"docs/{path.name}" for path in sorted(pages.glob("docs/*.md"))]
    reference = [f"reference/{package}.rst" for package in ("iva_teach", *DOCUMENTED)]
    parts += [_contents("Guides", guides, is_hidden=True), _contents("Reference", reference, is_hidden=True)]
    return parts


def _write_our_pages(course: Course, runs: list[Run], pages: Path, solutions: bool) -> None:
    shutil.copytree(HOME / "docs", pages / "docs")
    _write_reference(pages / "reference")
    (pages / "index.md").write_text("\n\n".join(_our_front_page(course, runs, pages)), encoding="utf-8")
    for page in pages.rglob("*.md"):
        text = _unlink_absent(page.read_text(encoding="utf-8"), page.parent)
        if not solutions:  # the guide to marking has an assignment that a lecturer may set as it stands
            text = PYTHON_BLOCK.sub(lambda block: without_solution_regions(block[0], LEFT_OUT), text)
        page.write_text(text, encoding="utf-8")


def _write_pages(
    pages: Path, course: Course, runs: list[Run], solutions: bool, guides: bool, pyodide: str
) -> None:
    """Lay out Sphinx's input as the repository is laid out, so that relative links hold."""
    shutil.copytree(TEMPLATES / "site", pages)
    shutil.copytree(TEMPLATES / "shared", pages / "static", dirs_exist_ok=True)
    shutil.copy(mathjax(), pages / "static" / "mathjax.js")
    (pages / "title.txt").write_text(course.title, encoding="utf-8")
    (pages / "extra/media").mkdir(parents=True)
    (pages / "notebooks").mkdir()
    for run in runs:
        (pages / "notebooks" / run.path.name).touch()  # so that links to it are kept
    write_python(pages / "static", course, [] if solutions else [run.path for run in runs], pyodide)
    in_parallel(lambda run: write_lesson_page(run, pages, can_be_answered=not solutions), runs)
    if guides:
        _write_our_pages(course, runs, pages, solutions)
    else:
        front = [f"# {_as_text(course.title)}", _as_text(byline(course))]
        front += _lesson_contents(course, runs, is_hidden=False)
        (pages / "index.md").write_text("\n\n".join(front), encoding="utf-8")


def _run_sphinx(pages: Path, html: Path, trees: Path) -> None:
    command = [sys.executable, "-m", "sphinx", "--quiet", "-d", trees, pages, html]
    sphinx = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")
    print(sphinx.stderr, end="", file=sys.stderr)
    if sphinx.returncode:
        raise ValueError("Sphinx could not build the site: see its message above.")


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _claim_site(folder: Path) -> None:
    claim_folder(folder)
    if folder.exists() and not (folder / MANIFEST).is_file() and any(folder.iterdir()):
        raise ValueError(
            f"{folder} holds files, and is not a site built by this command. Name another folder."
        )


def write_site(
    folder: Path,
    course: Course,
    runs: list[Run],
    solutions: bool = False,
    guides: bool = False,
    pyodide: str = PYODIDE,
) -> None:
    """Set lessons that were run for the screen. An earlier build is replaced, and others' files stay.

    With `guides`, it is the package's own site, with its README, docs and reference.
    """
    manifest = folder / MANIFEST
    with TemporaryDirectory() as scratch:
        pages, html = Path(scratch, "pages"), Path(scratch, "html")
        _write_pages(pages, course, runs, solutions, guides, pyodide)
        print("Setting the pages…", flush=True)
        with ThreadPoolExecutor() as pool:  # Sphinx keeps one core busy, and the sheets another
            sphinx = pool.submit(_run_sphinx, pages, html, Path(scratch, "trees"))
            write_sheets(html, course, [run.path for run in runs])
            sphinx.result()
        folder.mkdir(parents=True, exist_ok=True)
        earlier = manifest.read_text(encoding="utf-8").splitlines() if manifest.exists() else []
        for name in _files(folder).intersection(earlier):
            (folder / name).unlink()
        manifest.write_text("\n".join(sorted(_files(html))), encoding="utf-8")
        shutil.copytree(html, folder, dirs_exist_ok=True)


def build_site(
    folder: Path,
    source: Path | None = None,
    names: Sequence[str] = (),
    solutions: bool = False,
    pyodide: str | None = None,
) -> None:
    """Run the lessons, and write their site in `folder`."""
    address = pyodide_address(pyodide)
    _claim_site(folder)
    course = read_course(source)
    runs = run_lessons(find_lessons(source, names), solutions, screen=True)
    write_site(folder, course, runs, solutions, guides=source is None, pyodide=address)
