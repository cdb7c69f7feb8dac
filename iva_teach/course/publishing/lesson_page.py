"""A lesson's page of the site, as HTML. The templates' lesson_parser.py cuts it into sections for Sphinx."""

import re
import shutil
from pathlib import Path
from urllib.parse import quote, urlsplit

from bs4 import Tag

from ..sheet_pointer import SHEET
from ..stripping import public_data
from .executed import KEY_FIGURE, Run, has_tag, is_key_figure, is_spoiler, naming
from .markup import code_block, element
from .media import local_file, with_media_in_files
from .page_exercises import mark_exercises
from .page_sheets import link_to_sheet, sheet_file
from .reading import Cell, read_lesson


def _folded(content: Tag, label: str) -> Tag:
    return element("details", element("summary", label), content, class_="iva-folded-cell")


def _named_fold(content: Tag, code: str) -> Tag:
    """Code with no output is behind nothing. Like a collapsed cell, it goes by its opening comment."""
    if comment := re.match(r"(#.*\n?)+", code):
        name = " ".join(line.lstrip("# ") for line in comment[0].splitlines())
    else:
        name = "Imports" if code.startswith(("import ", "from ")) else "Supporting code"
    pieces = [element("code", piece) if place % 2 else piece for place, piece in enumerate(name.split("`"))]
    return element("details", element("summary", *pieces), content, class_="iva-named-code")


def _relink(link: Tag, folder: Path, pages: Path) -> None:
    """A link leads to a lesson's page, or to a copy of a file in data/. Any other file stays off the site."""
    file = local_file(str(link["href"]), folder.absolute())
    if not file:
        return
    if not file.is_file():
        link.unwrap()
    elif (
        file.suffix == ".ipynb"
        and file.parent.samefile(folder)
        and (pages / "notebooks" / file.name).exists()
    ):
        fragment = urlsplit(str(link["href"])).fragment
        link["href"] = f"{quote(file.stem)}.html#{fragment}".removesuffix("#")
    elif public := [path for path in public_data(folder) if path.name == file.name and path.samefile(file)]:
        name = public[0].relative_to(folder)
        (pages / "extra" / name.parent).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, pages / "extra" / name)
        link["href"] = f"../{quote(name.as_posix())}"
    else:
        link.unwrap()


def _code_cell(cell: Cell) -> Tag:
    whole = element("div", class_="iva-cell")
    if cell.code:
        code = element("div", code_block(cell.code), class_="iva-code")
        if cell.teaching_code and not has_tag(cell.written, "hide-input") and not is_spoiler(cell.written):
            whole.append(code)
        elif cell.content:
            whole.append(_folded(code, "Show the code behind this"))
        else:
            whole.append(_named_fold(code, cell.code))
    for root in cell.content:
        root["class"] = "iva-output"
        whole.append(_folded(root, "Show the output") if has_tag(cell.written, "hide-output") else root)
    if cell.content and is_key_figure(cell.written):
        cell.content[0].insert(0, element("div", id=KEY_FIGURE))
    return whole


def _cell_html(cell: Cell) -> Tag:
    if cell.written.cell_type == "code":
        holder = element("div", _code_cell(cell))
    else:
        holder = element("div", *(block for root in cell.content for block in list(root.children)))
        for table in holder.select("table"):
            table["class"] = "table"
            table.wrap(element("div", class_="pst-scrollable-table-container", tabindex="-1"))
    if has_tag(cell.written, "hide-cell"):
        return element("div", _folded(holder, "Show this cell"))
    return holder


def write_lesson_page(run: Run, pages: Path, can_be_answered: bool) -> None:
    """The page takes the notebook's own name, so that the guides' links to the notebook find it."""
    cells, holders, html = read_lesson(run), [], ""
    for cell in cells:
        with naming(cell.place):
            for link in (link for root in cell.content for link in root.select("a[href]")):
                _relink(link, run.path.parent, pages)
            if SHEET in cell.written.metadata and sheet_file(run.path):
                cell.content[:] = [link_to_sheet(run.path)]
            holders.append(_cell_html(cell))
    if can_be_answered:
        mark_exercises([cell.written for cell in cells], holders, run.path)
    for cell, holder in zip(cells, holders):
        with naming(cell.place):
            html += with_media_in_files(holder.decode_contents(), pages / "extra/media", "../media")
    (pages / "notebooks" / run.path.name).write_text(html, encoding="utf-8")
