"""A lesson that has been run, read as HTML. The site, the decks and the notes all set what this gives."""

import json
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path

from bs4 import Tag
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from ...views.printed import LINES, SETTINGS
from ..running import describe
from .executed import Run, has_tag, naming, place_of
from .markup import FIGURE, element, from_markdown, gather_paragraphs, mark_formulas, parse
from .media import embed_files, shown_width
from .plumbing import without_plumbing
from .printed_outputs import derivation_on_paper, panels_on_paper
from .tex import Macros

#: In JupyterLab's order of preference, after HTML, Markdown and LaTeX.
PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp")
NARROWEST_FIGURE = 400  # pixels. A wider output fills a slide, and has a number on paper


@dataclass(frozen=True)
class Cell:
    """`content` has a <div> of blocks for a cell's text, or one for each of its outputs.

    `code` is all that may be shown of its code, and `teaching_code` is that without the plumbing.
    """

    written: NotebookNode
    place: str
    code: str
    teaching_code: str
    content: list[Tag]

    @classmethod
    def of_ours(cls, root: Tag, lesson: Path) -> "Cell":
        """Text that the lesson did not have."""
        return cls(new_markdown_cell(), lesson.name, "", "", [root])


def _picture(kind: str, output: NotebookNode) -> Tag:
    content = output.data[kind]
    encoded = b64encode(content.encode()).decode() if kind == "image/svg+xml" else "".join(content.split())
    about = output.get("metadata", {}).get(kind, {})
    given = {name: str(about[name]) for name in ("alt", "width", "height") if name in about}
    return element("div", element("img", **{"alt": "", **given, "src": f"data:{kind};base64,{encoded}"}))


def _printed(text: str) -> Tag:
    return element("div", element("pre", strip_ansi(text).rstrip()))


def _output(output: NotebookNode, paper: bool) -> Tag:
    if output.output_type == "error":
        return _printed(describe(output))
    if output.output_type == "stream":
        return _printed(output.text)
    data = output.data
    if paper and LINES in data:
        return element("div", derivation_on_paper(data[LINES]))
    if paper and SETTINGS in data:
        return element("div", panels_on_paper(data[SETTINGS]))
    if "text/html" in data:
        return parse(data["text/html"])
    if "text/markdown" in data:
        return from_markdown(data["text/markdown"])
    if "text/latex" in data:
        return element("div", data["text/latex"])
    for kind in PICTURES:
        if kind in data:
            return _picture(kind, output)
    if "application/json" in data:
        return _printed(json.dumps(data["application/json"], indent=1, ensure_ascii=False))
    if unknown := sorted(set(data) - {"text/plain"}):
        raise ValueError(
            f"An output of the type {unknown[0]} needs JupyterLab. "
            "Show a picture in its place, or tag the cell remove-output."
        )
    return _printed(data.get("text/plain", ""))


def _content(cell: NotebookNode, paper: bool) -> list[Tag]:
    if cell.cell_type == "markdown":
        return [from_markdown(cell.source)]
    if cell.cell_type == "raw":
        return [_printed(cell.source)] if cell.source.strip() else []
    if has_tag(cell, "remove-output") or has_tag(cell, "remove-cell"):
        return []
    removed = ("stdout",) if has_tag(cell, "remove-stdout") else ()
    return [_output(output, paper) for output in cell.outputs if output.get("name") not in removed]


def _mark_figures(output: Tag) -> None:
    for picture in output.select(
        "img:not(p img, table img, li img, a img, .iva-frames img, .iva-panels img)"
    ):
        if shown_width(picture) >= NARROWEST_FIGURE:
            picture["class"] = " ".join([*picture.get_attribute_list("class"), FIGURE])


def _finish(root: Tag, cell: NotebookNode, folder: Path) -> None:
    embed_files(root, cell.get("attachments", {}), folder)
    if cell.cell_type == "code":
        _mark_figures(root)
    for holder in (root, *root.select("details")):
        gather_paragraphs(holder)


def _headings(cells: list[Cell]) -> list[Tag]:
    """Those of the lesson's own text, and not of an output or a folded cell."""
    texts = [cell for cell in cells if cell.written.cell_type == "markdown"]
    roots = [root for cell in texts if not has_tag(cell.written, "hide-cell") for root in cell.content]
    return [heading for root in roots for heading in root.select(":scope > :is(h1, h2, h3)")]


def read_lesson(run: Run, paper: bool = False) -> list[Cell]:
    """The cells that are shown. On `paper`, widgets are panels and derivations are unfolded."""
    macros, cells = Macros(), []
    for cell, teaching_code in zip(run.notebook.cells, without_plumbing(run.notebook)):
        place = place_of(cell, run.path)
        with naming(place):
            content = _content(cell, paper)
            for root in content:
                mark_formulas(root, macros)  # a cell that is removed may still define macros
            hides_source = has_tag(cell, "remove-input")
            if has_tag(cell, "remove-cell") or (hides_source and cell.cell_type != "code"):
                continue
            for root in content:
                _finish(root, cell, run.path.parent)
        code = cell.source if cell.cell_type == "code" and not hides_source else ""
        cells.append(Cell(cell, place, code, teaching_code if code else "", content))
    headings = _headings(cells)
    if not headings or headings[0].name != "h1":
        cells.insert(0, Cell.of_ours(element("div", element("h1", run.path.stem)), run.path))
    return cells


def title_of(cells: list[Cell]) -> Tag:
    """`read_lesson` calls a lesson after its file, if its first heading is not a title."""
    return _headings(cells)[0]
