"""What the site's pages fetch once a student checks or downloads an answer. None of it is loaded before.

A page that was opened from a file may load a script, but may read no other file. So each is a script.
"""

import ast
import json
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from nbformat import NotebookNode

from ...acoustics.rooms import demo_scene
from ..cell_code import as_python, without_wrapper
from ..course_file import Course
from ..edition.issuing import as_saved
from ..edition.plan import lessons_to_issue
from ..edition.record import Record, digest, our_course
from ..edition.source import Source, is_handout
from ..in_page.answering import CELLS
from ..in_page.hearing import SCENE, SCENE_FILE
from ..in_page.session import Cell
from ..lessons import grade_id, grading, is_answer, is_check, read_notebook
from ..stripping import ALL_HIDDEN, HIDDEN_TESTS, public_data
from .assets import TEMPLATES

PYODIDE_VERSION = "314.0.8"
PYODIDE = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
PACKAGE = Path(__file__).parents[2]
#: The folders of the package whose Python goes to the browser. Problems and exams do not.
SHIPPED = (
    *(".", "derivation", "methods", "separation", "acoustics", "experiments"),
    *("course", "course/exercises", "course/whole_loop", "course/in_page"),
)


def pyodide_address(given: str | None) -> str:
    """The folder that holds pyodide.mjs: on the web, or by its path from the site's front page."""
    if given is None:
        return PYODIDE
    parts = urlsplit(given)
    is_on_web = parts.scheme in ("http", "https") and parts.netloc
    if not (is_on_web or parts.path and not parts.scheme) or parts.query or parts.fragment:
        raise ValueError(
            f"--pyodide is {given!r}. Give the web address of the folder that holds pyodide.mjs, such as "
            "https://example.org/pyodide/, or its path from the site's front page, such as pyodide/."
        )
    folder = re.sub(r"pyodide\.m?js$", "", given) or "."
    return folder.rstrip("/") + "/"


def _zipped(files: Mapping[str, bytes]) -> str:
    """No date goes in, so that a browser fetches again only what has changed."""
    with ZipFile(stream := BytesIO(), "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return b64encode(stream.getvalue()).decode()


def _package() -> dict[str, bytes]:
    paths = [path for folder in SHIPPED for path in (PACKAGE / folder).glob("*.py")]
    paths.append(PACKAGE / "__init__.pyi")
    return {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}


def _scene() -> dict[str, bytes]:
    scene, stream = demo_scene(), BytesIO()
    mixture, references = scene.mixture.astype(np.float32), scene.references.astype(np.float32)
    np.savez(stream, mixture=mixture, references=references, fs=scene.fs)
    return {SCENE_FILE: stream.getvalue()}


def cells_of(edition: NotebookNode, path: Path) -> list[Cell]:
    """The code of a student's `edition`. The lesson at `path` is read only to see which checks hide tests."""
    written, ours = read_notebook(path).cells, our_course() / path.name
    hiding = {grade_id(cell) for cell in written if f"BEGIN {HIDDEN_TESTS}" in cell.source}
    bundled = read_notebook(ours).cells if ours.is_file() else []
    our_code, our_names = {cell.source.rstrip() for cell in bundled}, set(map(grade_id, bundled)) - {""}
    may_hide = is_handout(path.parent)  # it no longer says where tests were taken out
    cells = []
    for cell in (cell for cell in edition.cells if cell.cell_type == "code"):
        name, python = grade_id(cell), as_python(without_wrapper(cell.source)) or cell.source
        if is_answer(cell):
            cells.append(Cell("answer", name, python, is_bundled=name in our_names))
            continue
        is_bundled = cell.source.rstrip() in our_code
        if is_check(cell):
            hides = name in hiding or ALL_HIDDEN in cell.source or (may_hide and not is_bundled)
            cells.append(
                Cell("check", name, python, is_bundled, float(grading(cell).get("points", 1)), hides)
            )
        else:
            cells.append(Cell("given", "", python, is_bundled))
    return cells


def _strings(cells: list[Cell]) -> Iterator[str]:
    for cell in cells:
        for node in ast.walk(ast.parse(as_python(cell.source))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value


def _lesson(edition: NotebookNode, path: Path) -> dict[str, bytes]:
    """Its code, and the files of data/ that this names. As with links, no other file goes on the site."""
    cells = cells_of(edition, path)
    named = {string.rpartition("/")[2] for string in _strings(cells)}
    data = [file for file in public_data(path.parent) if file.name in named]
    files = {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in data}
    return files | {CELLS: json.dumps(list(map(asdict, cells))).encode()}


def _editions(lessons: list[Path]) -> dict[Path, NotebookNode]:
    """Those of `lessons` that have exercises, just as `init` writes them."""
    if not lessons:
        return {}
    source = Source(lessons[0].parent, is_handout(lessons[0].parent))
    editions = lessons_to_issue(source, Record(lessons=[path.name for path in lessons]))
    return {path: edition for path, edition in editions.items() if any(map(is_answer, edition.cells))}


def write_python(static: Path, course: Course, lessons: list[Path], pyodide: str) -> None:
    """Write python/ and course.js, which lists it. `lessons` are those that can be answered in the page."""
    worker = (TEMPLATES / "worker.js").read_text(encoding="utf-8")
    contents = {"worker": worker, "package": _zipped(_package()), SCENE: _zipped(_scene())}
    for path, edition in _editions(lessons).items():
        contents[f"lesson-{path.stem}"] = _zipped(_lesson(edition, path))
        contents[f"notebook-{path.stem}"] = as_saved(edition).decode()
    (static / "python").mkdir()
    for name, content in contents.items():
        script = f"document.currentScript.deliver({json.dumps(content)});\n"
        (static / "python" / f"{name}.js").write_text(script, encoding="utf-8")
    versions = {name: digest(content) for name, content in contents.items()}
    heading = digest([course.title, course.code, course.lecturer])
    about = {"heading": heading, "pyodide": pyodide, "versions": versions}
    (static / "course.js").write_text(f"window.ivaCourse = {json.dumps(about)};\n", encoding="utf-8")
