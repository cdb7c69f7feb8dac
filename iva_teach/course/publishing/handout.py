"""Slides as a PDF, one to a page, with no notes and no answers to the votes."""

from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory

from bs4 import Tag
from nbformat.v4 import new_markdown_cell

from ..course_file import Course
from .executed import naming
from .markup import FIGURE, classes, element
from .paper import Paper
from .printed_formulas import translate_formulas
from .reading import Cell
from .slide_parts import Slide, blocks_of, title_of_slides
from .typesetting import Typesetter, literal, place_mark


class _Handout:
    """Writes calls of the functions in handout.typ."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper

    def _content(self, *tags: Tag) -> str:
        return f"[{self.paper.blocks(element('div', *tags)).strip()}]"

    def _inside(self, tag: Tag) -> str:
        return f"[{self.paper.blocks(tag).strip()}]"

    def _picture(self, picture: Tag) -> str:
        return (
            f"filling({self.paper.setter.store(str(picture['src']))}, {literal(str(picture.get('alt', '')))})"
        )

    def _widget(self, widget: Tag) -> list[str]:
        """Its opening picture, with its setting and its caption."""
        words = (str(widget.get("data-setting", "")), widget.select("p")[0].get_text())
        return [self._picture(widget.select("img")[0]), f"remark({literal('. '.join(filter(None, words)))})"]

    def _derivation(self, box: Tag) -> str:
        lines = []
        for step in box.select(".iva-step"):
            parts = (step.select(f".iva-{name}")[0] for name in ("formula", "why", "value"))
            lines.append(f"({', '.join(map(self._inside, parts))})")
        return f"unfolded({self._inside(box.select('.iva-example')[0])}, {', '.join(lines)})"

    def _vote(self, vote: Tag) -> str:
        *stem, options = blocks_of(vote)
        texts = (self._inside(text) for text in options.select(":scope > li > div"))
        return f"vote({self._content(*stem)}, {', '.join(texts)})"

    def _items(self, block: Tag) -> list[str]:
        kinds = classes(block)
        if FIGURE in kinds and str(block.get("src")).startswith("data:"):
            return [self._picture(block)]
        if "iva-frames" in kinds:
            return self._widget(block)
        if "iva-derivation" in kinds:
            return [self._derivation(block)]
        if "iva-vote" in kinds:
            return [self._vote(block)]
        if "iva-sounds" in kinds:
            names = (literal(str(player.get("aria-label", "a sound"))) for player in block.select("audio"))
            return [f"sounds({', '.join(names)})"]
        return [self._content(block)]

    def page(self, slide: Slide, root: Tag) -> str:
        """`root` holds copies of the slide's title and blocks, with their formulas translated."""
        blocks = blocks_of(root)
        title = self._inside(blocks.pop(0)) if slide.title else "none"
        options = f"flows: {str(slide.flows).lower()}, is-title: {str(slide.is_title_slide).lower()}"
        with naming(slide.place):
            if blocks and blocks[0].name == "header":
                options += f", course: {self._inside(blocks.pop(0))}"
            items = [item for block in blocks for item in self._items(block)]
        return f"{place_mark(slide.place)}#slide({title}, {options}, {', '.join(items)})\n"


def _printed_parts(slide: Slide) -> Tag:
    root = element("div", *map(copy, filter(None, [slide.title, *slide.blocks])))
    for unprinted in root.select(".iva-step > :is(.iva-ask, .iva-hint)"):
        unprinted.decompose()
    return root


def handout(course: Course, slides: list[Slide]) -> bytes:
    roots = list(map(_printed_parts, slides))
    translate_formulas(
        [Cell(new_markdown_cell(), slide.place, "", "", [root]) for slide, root in zip(slides, roots)]
    )
    with TemporaryDirectory() as folder:
        paper = Paper(Typesetter(Path(folder)))
        pages = "".join(map(_Handout(paper).page, slides, roots))
        return paper.setter.book(title_of_slides(course, slides), pages, look="handout")
