"""A Sphinx extension for a lesson's page, which is already HTML. It makes a section of each heading."""

from typing import Any

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx.parsers import Parser

LEVELS = {f"h{level}": level for level in range(1, 7)}
INLINE = {"code": nodes.literal, "em": nodes.emphasis, "i": nodes.emphasis, "strong": nodes.strong}
INLINE |= {"b": nodes.strong, "sup": nodes.superscript, "sub": nodes.subscript}


def _words(piece: Any) -> list[nodes.Node]:
    """A piece of a heading, in the form that Sphinx can repeat in its tables of contents."""
    if not isinstance(piece, Tag):
        return [nodes.Text(str(piece))]
    if "math" in piece.get_attribute_list("class"):
        return [nodes.inline("", piece.get_text(), classes=["math", "mathjax_process"])]
    inside = [node for child in piece.children for node in _words(child)]
    if piece.name in INLINE:
        return [INLINE[piece.name]("", "", *inside)]
    opening, closing, _ = str(piece).partition(">")
    tags = (nodes.raw("", html, format="html") for html in (opening + closing, f"</{piece.name}>"))
    return [next(tags), *inside] if piece.is_empty_element else [next(tags), *inside, next(tags)]


def _section(heading: Tag, document: nodes.document) -> nodes.section:
    """It answers to the name that JupyterLab gives the heading, and to the one that Sphinx would."""
    section = nodes.section(names=[nodes.fully_normalize_name(heading.get_text())])
    section += nodes.title("", "", *(node for child in heading.children for node in _words(child)))
    document.set_id(section)
    for name in (heading.get("id"), heading.get_text().strip().replace(" ", "-")):
        if name and name not in document.ids:
            section["ids"].append(name)
            document.ids[str(name)] = section
    return section


class LessonParser(Parser):
    supported = ("lesson",)

    def parse(self, html: Any, document: nodes.document) -> None:
        """The first title is the page's. All that follows belongs under it."""
        blocks = BeautifulSoup(html, "html.parser").find_all(True, recursive=False)
        title = next(block for block in blocks if block.name == "h1")
        open_sections: list[tuple[int, nodes.Element]] = [(-1, document)]
        for block in blocks:
            if block.name not in LEVELS or (len(open_sections) == 1 and block is not title):
                open_sections[-1][1].append(nodes.raw("", str(block), format="html"))
                continue
            level = 0 if block is title else LEVELS[block.name]
            while open_sections[-1][0] >= level:
                open_sections.pop()
            section = _section(block, document)
            if block is title:
                section["classes"].append("mathjax_ignore")  # the formulas are marked already
            open_sections[-1][1].append(section)
            open_sections.append((level, section))


def setup(app: Any) -> None:
    app.add_source_suffix(".ipynb", "lesson")
    app.add_source_parser(LessonParser)
