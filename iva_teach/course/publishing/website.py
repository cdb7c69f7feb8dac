"""The static site: the README, the executed lessons, the docs and a reference, built by Sphinx."""

import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from copy import deepcopy
from importlib.metadata import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from ...saving import claim_folder
from ..lessons import HOME, find_lessons
from ..running import in_parallel
from ..stripping import without_solution_regions
from .assets import TEMPLATES, mathjax
from .executed import KEY_FIGURE, Run, is_key_figure, run_lessons
from .media import with_media_in_files
from .plumbing import without_plumbing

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
    for package in DOCUMENTED:
        text = f"{package}\n{'=' * len(package)}\n\n.. automodule:: iva_teach.{package}\n"
        for module in sorted(Path(__file__).parents[2].glob(f"{package}/[!_]*.py")):
            text += f"\n{module.stem}\n{'-' * len(module.stem)}\n\n"
            text += f".. automodule:: iva_teach.{package}.{module.stem}\n   :members:\n"
        (folder / f"{package}.rst").write_text(text, encoding="utf-8")


def _write_lesson(run: Run, pages: Path) -> None:
    lesson, notebook = run.path, deepcopy(run.notebook)
    for cell, teaching_code in zip(notebook.cells, without_plumbing(notebook)):
        if cell.cell_type == "markdown":
            cell.source = _unlink_absent(cell.source, pages / "notebooks")
        elif not teaching_code:
            cell.metadata.tags = [*cell.metadata.get("tags", ()), "hide-input"]
        shown = [output.data for output in cell.get("outputs", ()) if "text/html" in output.get("data", {})]
        for data in shown:
            data["text/html"] = with_media_in_files(data["text/html"], pages / "extra/media", "../media")
        if shown and is_key_figure(cell):
            shown[0]["text/html"] = f'<div id="{KEY_FIGURE}"></div>{shown[0]["text/html"]}'
    nbformat.write(notebook, pages / "notebooks" / lesson.name)


def _front_page(lessons: list[Path]) -> str:
    """The README, with links to where a reader should begin under its first paragraph."""
    readme = HOME / "README.md"
    text = readme.read_text(encoding="utf-8") if readme.exists() else metadata("iva_teach")["Description"]
    title, opening, rest = text.split("\n\n", 2)
    present = {lesson.name for lesson in lessons}
    doors = "".join(
        f'<a href="notebooks/{Path(name).stem}.html{place}">{words}</a>'
        for name, place, words in DOORS
        if name in present
    )
    parts = [title, opening, f'<p class="iva-doors">{doors}</p>', rest]
    for caption, folder in {"Lessons": "notebooks", "Guides": "docs", "Reference": "reference"}.items():
        parts.append(f"```{{toctree}}\n:caption: {caption}\n:hidden:\n:glob:\n\n{folder}/*\n```\n")
    return "\n\n".join(parts)


def _write_pages(pages: Path, runs: list[Run], solutions: bool) -> None:
    """Lay out Sphinx's input as the repository is laid out, so that relative links hold."""
    lessons = [run.path for run in runs]
    shutil.copytree(TEMPLATES / "site", pages)
    shutil.copytree(TEMPLATES / "shared", pages / "static", dirs_exist_ok=True)
    shutil.copy(mathjax(), pages / "static" / "mathjax.js")
    shutil.copytree(HOME / "docs", pages / "docs")
    (pages / "extra/media").mkdir(parents=True)
    (pages / "notebooks").mkdir()
    for lesson in lessons:
        (pages / "notebooks" / lesson.name).touch()  # so that links to it are kept
    in_parallel(lambda run: _write_lesson(run, pages), runs)
    _write_reference(pages / "reference")
    (pages / "index.md").write_text(_front_page(lessons), encoding="utf-8")
    for page in pages.rglob("*.md"):
        text = _unlink_absent(page.read_text(encoding="utf-8"), page.parent)
        if not solutions:  # the guide to marking has an assignment that a lecturer may set as it stands
            text = PYTHON_BLOCK.sub(lambda block: without_solution_regions(block[0], LEFT_OUT), text)
        page.write_text(text, encoding="utf-8")


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _claim_site(folder: Path) -> None:
    claim_folder(folder)
    if folder.exists() and not (folder / MANIFEST).is_file() and any(folder.iterdir()):
        raise ValueError(
            f"{folder} holds files, and is not a site built by this command. Name another folder."
        )


def write_site(folder: Path, runs: list[Run], solutions: bool = False) -> None:
    """Set lessons that were run for the screen. An earlier build is replaced, and others' files stay."""
    manifest = folder / MANIFEST
    with TemporaryDirectory() as scratch:
        pages, html = Path(scratch, "pages"), Path(scratch, "html")
        _write_pages(pages, runs, solutions)
        print("Setting the pages…", flush=True)
        command = [sys.executable, "-m", "sphinx", "--quiet", "-d", Path(scratch, "trees"), pages, html]
        sphinx = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")
        print(sphinx.stderr, end="", file=sys.stderr)
        if sphinx.returncode:
            raise ValueError("Sphinx could not build the site: see its message above.")
        folder.mkdir(parents=True, exist_ok=True)
        earlier = manifest.read_text(encoding="utf-8").splitlines() if manifest.exists() else []
        for name in _files(folder).intersection(earlier):
            (folder / name).unlink()
        manifest.write_text("\n".join(sorted(_files(html))), encoding="utf-8")
        shutil.copytree(html, folder, dirs_exist_ok=True)


def build_site(
    folder: Path, source: Path | None = None, names: Sequence[str] = (), solutions: bool = False
) -> None:
    """Run the lessons, and write their site in `folder`."""
    _claim_site(folder)
    write_site(folder, run_lessons(find_lessons(source, names), solutions, screen=True), solutions)
