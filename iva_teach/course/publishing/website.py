"""The static site, built by Sphinx: the executed lessons and, for our course, the docs and a reference."""

import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from ...saving import claim_folder
from ..course_file import Course, read_course
from ..lessons import HOME, find_lessons
from ..running import in_parallel
from ..stripping import without_solution_regions
from .assets import TEMPLATES, mathjax
from .executed import Run, run_lessons
from .front_page import write_front_page
from .lesson_page import write_lesson_page
from .page_python import PYODIDE, pyodide_address, write_python
from .page_sheets import write_sheets

#: Marks a folder as a site of ours, and lists the files that the next build may remove.
MANIFEST = ".iva-teach-site"
DOCUMENTED = ("derivation", "methods", "separation", "acoustics", "experiments")
PYTHON_BLOCK = re.compile(r"```python\n.*?```", re.DOTALL)
LEFT_OUT = "...  # the solution is left out of this site"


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


def _write_guides(pages: Path, solutions: bool) -> None:
    shutil.copytree(HOME / "docs", pages / "docs")
    _write_reference(pages / "reference")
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
        _write_guides(pages, solutions)
    write_front_page(pages, course, runs, guides)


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

    With `guides`, it is the package's own site, with its docs and reference.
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
