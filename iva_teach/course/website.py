"""The static site: the README, the executed lessons, the docs and a reference, built by Sphinx."""

import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from ..saving import claim_folder
from .lessons import HOME, find_lessons
from .publishing import TEMPLATES, mathjax, save_key_figure
from .running import in_parallel, run_lesson

#: Marks a folder as a site of ours, and lists the files that the next build may remove.
MANIFEST = ".iva-teach-site"
DOCUMENTED = ("derivation", "methods", "separation", "acoustics", "experiments")


def _unlink_absent(text: str, folder: Path) -> str:
    """Markdown in which links to files that the site lacks, such as the tests, are plain text."""
    link = r"(?<![\w\]])!?\[([^][\n]*)\]\(([\w./-]+)(#[^)]*)?\)"
    return re.sub(link, lambda found: found[0] if (folder / found[2]).is_file() else found[1], text)


def _write_reference(folder: Path) -> None:
    folder.mkdir()
    for package in DOCUMENTED:
        text = f"{package}\n{'=' * len(package)}\n\n.. automodule:: iva_teach.{package}\n"
        for module in sorted(Path(__file__).parents[1].glob(f"{package}/[!_]*.py")):
            text += f"\n{module.stem}\n{'-' * len(module.stem)}\n\n"
            text += f".. automodule:: iva_teach.{package}.{module.stem}\n   :members:\n"
        (folder / f"{package}.rst").write_text(text, encoding="utf-8")


def _write_pages(pages: Path, lessons: list[Path], solutions: bool) -> None:
    """Lay out Sphinx's input as the repository is laid out, so that relative links hold."""
    shutil.copytree(TEMPLATES / "site", pages)
    shutil.copy(mathjax(), pages / "static" / "mathjax.js")
    for name in ("docs", "figures"):
        if (HOME / name).is_dir():
            shutil.copytree(HOME / name, pages / name)
    (pages / "notebooks").mkdir()
    for lesson in lessons:
        (pages / "notebooks" / lesson.name).touch()
    for lesson, notebook in zip(lessons, in_parallel(lambda path: run_lesson(path, solutions), lessons)):
        save_key_figure(notebook, pages / "figures" / f"{lesson.stem}.png")
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = _unlink_absent(cell.source, pages / "notebooks")
        nbformat.write(notebook, pages / "notebooks" / lesson.name)
    _write_reference(pages / "reference")
    readme = HOME / "README.md"
    front = readme.read_text(encoding="utf-8") if readme.exists() else metadata("iva_teach")["Description"]
    for caption, folder in {"Lessons": "notebooks", "Guides": "docs", "Reference": "reference"}.items():
        front += f"\n\n```{{toctree}}\n:caption: {caption}\n:hidden:\n:glob:\n\n{folder}/*\n```\n"
    (pages / "index.md").write_text(front, encoding="utf-8")
    for page in pages.rglob("*.md"):
        page.write_text(_unlink_absent(page.read_text(encoding="utf-8"), page.parent), encoding="utf-8")


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def build_site(
    folder: Path, source: Path | None = None, names: Sequence[str] = (), solutions: bool = False
) -> None:
    """Build the site in `folder`. An earlier build is replaced, and files that others put there stay."""
    claim_folder(folder)
    manifest = folder / MANIFEST
    if folder.exists() and not manifest.is_file() and any(folder.iterdir()):
        raise ValueError(
            f"{folder} holds files, and is not a site built by this command. Name another folder."
        )
    with TemporaryDirectory() as scratch:
        pages, html = Path(scratch, "pages"), Path(scratch, "html")
        _write_pages(pages, find_lessons(source, names), solutions)
        command = [sys.executable, "-m", "sphinx", "--quiet", "-d", Path(scratch, "trees"), pages, html]
        if subprocess.run(list(map(str, command))).returncode:
            raise ValueError("Sphinx could not build the site: see its message above.")
        folder.mkdir(parents=True, exist_ok=True)
        earlier = manifest.read_text(encoding="utf-8").splitlines() if manifest.exists() else []
        for name in _files(folder).intersection(earlier):
            (folder / name).unlink()
        manifest.write_text("\n".join(sorted(_files(html))), encoding="utf-8")
        shutil.copytree(html, folder, dirs_exist_ok=True)
