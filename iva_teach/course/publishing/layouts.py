"""The pieces of a sheet or an exam that Markdown lacks, for a PDF and for Word. Each returns Markdown."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import punctuation
from textwrap import indent

from ...views.style import Picture
from .typesetting import Typesetter, as_docx, call, literal, raw

DATA_URL = re.compile(r"(?<=\]\()data:image/[^)]+")
BLOCK = re.compile(r"([-*+>]|\d+[.)])\s|\||```|~~~")  # how a list, a quotation, a table or code begins


def as_text(words: str) -> str:
    """Markdown that sets `words` as they are, whatever signs they hold."""
    return re.sub(f"[{re.escape(punctuation)}]", r"\\\g<0>", " ".join(words.split()))


class PdfLayout:
    page_break = raw("#pagebreak(weak: true)")

    def __init__(self, folder: Path) -> None:
        self._setter = Typesetter(folder)

    def aside(self, words: str) -> str:
        return raw(f"#block(sticky: true, quiet({literal(words)}))")

    def picture(self, picture: Picture) -> str:
        return raw(f"#image({self._setter.store(picture.url())}, width: 100%, alt: {literal(picture.alt)})")

    def part(self, letter: str, marks: int, question: str) -> str:
        return call(f"part({literal(letter)}, {marks})", question)

    def solution(self, solution: str) -> str:
        return call("solution", solution)

    def boxes(self, rows: Sequence[Sequence[str]]) -> str:
        cells = ", ".join(literal(cell) for row in rows for cell in row)
        return raw(f"#boxes({len(rows[0])}, {cells})")

    def document(self, title: str, markdown: str) -> bytes:
        """Typst reads a lecturer's pictures from files, so each data URL gives way to a file's name."""
        with_files = DATA_URL.sub(lambda url: self._setter.store(url[0]).strip('"'), markdown)
        return self._setter.pdf(title, with_files)


def _word(xml: str) -> str:
    return f"\n\n```{{=openxml}}\n{xml}\n```\n\n"


def _word_paragraph(words: str, properties: str) -> str:
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{escape(words)}</w:t></w:r></w:p>"


def _labelled(label: str, markdown: str) -> str:
    gap = "\n\n" if BLOCK.match(markdown) else " "
    return f"**{label}**{gap}{markdown}"


class WordLayout:
    page_break = _word('<w:p><w:r><w:br w:type="page"/></w:r></w:p>')

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def aside(self, words: str) -> str:
        return f"*{as_text(words)}*"

    def picture(self, picture: Picture) -> str:
        return f"\n\n![{as_text(picture.alt)}]({picture.url()})\n\n"

    def part(self, letter: str, marks: int, question: str) -> str:
        at_the_right = _word_paragraph(f"[{marks}]", '<w:spacing w:after="0"/><w:jc w:val="right"/>')
        return _labelled(f"({letter})", question) + _word(at_the_right)

    def solution(self, solution: str) -> str:
        return indent(_labelled("Solution.", solution), "> ", lambda _: True)

    def boxes(self, rows: Sequence[Sequence[str]]) -> str:
        """pandoc's own tables have no rules to write between."""
        sides = ("top", "left", "bottom", "right", "insideH", "insideV")
        rules = "".join(f'<w:{side} w:val="single" w:sz="4"/>' for side in sides)
        table = f'<w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblBorders>{rules}</w:tblBorders></w:tblPr>'
        table += "<w:tblGrid>" + f'<w:gridCol w:w="{9000 // len(rows[0])}"/>' * len(rows[0]) + "</w:tblGrid>"
        roomy = '<w:spacing w:before="100" w:after="100"/><w:jc w:val="center"/>'
        for row in rows:
            cells = "".join(f"<w:tc>{_word_paragraph(cell, roomy)}</w:tc>" for cell in row)
            table += f"<w:tr>{cells}</w:tr>"
        return _word(f"<w:tbl>{table}</w:tbl>")

    def document(self, title: str, markdown: str) -> bytes:
        return as_docx(markdown, self._folder)


Layout = PdfLayout | WordLayout
LAYOUTS: dict[str, type[Layout]] = {".pdf": PdfLayout, ".docx": WordLayout}
