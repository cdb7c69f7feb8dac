"""A cell's HTML as Typst. Text stays text, and a tag that has no look on paper gives its content."""

import re
from collections.abc import Iterable

from bs4 import Tag
from bs4.element import PageElement

from .markup import FIGURE, classes
from .media import COLUMN, SVG, data_url, shown_width, style_of
from .printed_formulas import hex_colour
from .typesetting import Typesetter, literal

#: The tags that are one function of Typst's, or of paper.typ.
FUNCTIONS = {
    **dict.fromkeys(("b", "strong", "summary", "dt", "th"), "strong"),
    **dict.fromkeys(("i", "em", "cite", "var", "dfn"), "emph"),
    **dict.fromkeys(("s", "del", "strike"), "strike"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **{"sup": "super", "sub": "sub", "mark": "highlight", "small": "text(size: 0.85em)", "q": "quote"},
    **{"blockquote": "quotation", "dd": "pad(left: 1.5em)", "center": "align(center)"},
    **{f"h{level}": f"heading(level: {level})" for level in range(1, 7)},
}
PARAGRAPHS = {"p", "div", "section", "article", "aside", "details", "summary", "dt", "figure", "figcaption"}
ALERTS = {"alert-info": "#0072B2", "alert-success": "#009E73", "alert-warning": "#E69F00"}
ALERTS |= {"alert-danger": "#D55E00", "alert": "#767676"}
WITH_NEXT = "iva-with-next"  # on a paragraph that must share a page with what follows it
ALIGNMENTS = ("left", "center", "right")
UNSEEN = "style, script, template, audio, a[download], [hidden]"
NEEDS_A_BROWSER = "canvas, object, embed, math"


def _escaped(text: str) -> str:
    """Markup that can only be text. Its quotation marks are left to curl."""
    return re.sub(r"[!#-&(-/:-@\[-`{-~]", r"\\\g<0>", re.sub(r"[ \t\r\n]+", " ", text))


def _paragraph(typst: str) -> str:
    return f"\n\n{typst.strip()}\n\n"


def _children(tag: Tag, *names: str) -> list[Tag]:
    return list(tag.find_all(names or True, recursive=False))


def _alignment(tag: Tag) -> str | None:
    asked = style_of(tag).get("text-align") or str(tag.get("align")).lower()
    return asked if asked in ALIGNMENTS else None


def _span(cell: Tag, attribute: str) -> int:
    given = str(cell.get(attribute, "")).strip()
    return max(1, int(given)) if given.isdecimal() else 1


def _styled(tag: Tag, typst: str) -> str:
    """The colours, weight and slant that a tag's `style` asks for."""
    style = style_of(tag)
    if style.get("font-weight") in ("bold", "700"):
        typst = f"#strong[{typst}]"
    if style.get("font-style") == "italic":
        typst = f"#emph[{typst}]"
    if colour := hex_colour(style.get("color") or str(tag.get("color", ""))):
        typst = f"#text(fill: rgb({literal(colour)}))[{typst}]"
    fill = _fill(tag)
    if fill and tag.name not in ("td", "th"):
        function = "block(width: 100%, inset: 8pt, " if tag.name in PARAGRAPHS else "highlight("
        typst = f"#{function}fill: {fill})[{typst}]"
    return typst


def _fill(tag: Tag) -> str | None:
    style = style_of(tag)
    colour = hex_colour(style.get("background-color") or style.get("background", ""))
    return f"rgb({literal(colour)})" if colour else None


class Paper:
    """Writes the Typst of one document, whose formulas `translate_formulas` has been through.

    A tag with an `iva-label` can be referred to by a link with that `iva-target`, or by an `iva-page-of`.
    """

    def __init__(self, setter: Typesetter) -> None:
        self.setter = setter

    def blocks(self, root: Tag) -> str:
        """A cell's text, or one of its outputs. Its sounds are listed at its end."""
        sounds = [str(player.get("aria-label", "a sound")) for player in root.select("audio")]
        for player in root.select("div > div + audio[aria-label]"):  # ours, each under its label
            player.find_parents("div")[0].clear()
        typst = self._all(root.children)
        if root.select(NEEDS_A_BROWSER) or (root.select("script") and not typst.strip()):
            raise ValueError(
                "Its HTML needs a browser to draw it, and cannot be set on paper. "
                "Show a picture in its place, or tag the cell remove-output."
            )
        if sounds:
            words = f"♪ To hear in the notebook: {'; '.join(sounds)}."
            typst += _paragraph(f"#block(quiet({literal(words)}))")
        return typst

    def _all(self, nodes: Iterable[PageElement]) -> str:
        return "".join(self._tag(node) if isinstance(node, Tag) else _escaped(str(node)) for node in nodes)

    def _bracketed(self, tag: Tag) -> str:
        return f"[{self._tag(tag).strip()}]"

    def _tag(self, tag: Tag) -> str:
        if tag.css.match(UNSEEN) or style_of(tag).get("display") == "none":
            return ""
        typst = self._special(tag)
        if typst is None:
            typst = self._all(tag.children)
            if tag.name in PARAGRAPHS or re.fullmatch(r"h\d|t[dh]", tag.name):
                typst = typst.strip()
            if tag.name in FUNCTIONS:
                typst = f"#{FUNCTIONS[tag.name]}[{typst}]"
            typst = _styled(tag, typst)
            if tag.name not in ("td", "th") and (alignment := _alignment(tag)):
                typst = f"#align({alignment})[{typst}]"
            if colour := next((ALERTS[name] for name in ALERTS if name in classes(tag)), None):
                typst = f"#alert(rgb({literal(colour)}))[{typst}]"
        if tag.has_attr(WITH_NEXT):
            typst = f"#with-next[{typst}]"
        if tag.has_attr("iva-label"):
            typst = f"#metadata(none)<{tag['iva-label']}>{typst}"
        return _paragraph(typst) if tag.name in PARAGRAPHS else typst

    def _special(self, tag: Tag) -> str | None:
        """The Typst of a tag that is more than a look for its content."""
        if tag.has_attr("typst"):
            return str(tag["typst"])
        if tag.has_attr("iva-page-of"):
            return f"#page-of(<{tag['iva-page-of']}>);"
        if "iva-whole-if-short" in classes(tag):
            return f"#whole-if-short[{self._all(tag.children)}]"
        if "iva-panels" in classes(tag):
            return self._panels(tag)
        if function := next((name for name in ("derivation", "step") if f"iva-{name}" in classes(tag)), None):
            return f"#{function}{''.join(map(self._bracketed, _children(tag)))}"
        match tag.name:
            case "br":
                return "#linebreak();"
            case "hr":
                return _paragraph("#horizontalrule")
            case "code" | "kbd" | "samp" | "tt":
                return f"#raw({literal(tag.get_text())});"
            case "pre":
                return _paragraph(self._listing(tag))
            case "a":
                return self._link(tag)
            case "ul" | "ol":
                return _paragraph(self._list(tag))
            case "table":
                return _paragraph(self._table(tag))
            case "img" | "svg":
                return self._picture(tag)
            case "iframe" | "video":
                return _paragraph(self._pointer(tag))
            case "input" if tag.get("type") == "checkbox":
                return "☑" if tag.has_attr("checked") else "☐"
        return None

    def _listing(self, tag: Tag) -> str:
        text = literal(tag.get_text().rstrip())
        if holder := tag.find_parent(attrs={"data-language": True}):
            return f"#raw({text}, block: true, lang: {literal(str(holder['data-language']))})"
        return f"#printed({text})"

    def _link(self, tag: Tag) -> str:
        words, address = self._all(tag.children), str(tag.get("href", ""))
        if tag.has_attr("iva-target"):
            return f"#link(<{tag['iva-target']}>)[{words}]"
        return f"#link({literal(address)})[{words}]" if re.match(r"https?:|ftp:|mailto:", address) else words

    def _list(self, tag: Tag) -> str:
        items = [self._bracketed(item) for item in _children(tag)]
        options = ["tight: false"] if tag.select(":scope > li > p") else []
        if tag.name == "ol" and tag.get("type") == "a":
            options.append('numbering: "(a)"')
        if tag.name == "ol" and str(tag.get("start")).isdecimal():
            options.append(f"start: {tag['start']}")
        return f"#{'enum' if tag.name == 'ol' else 'list'}({', '.join(options + items)})"

    def _table(self, tag: Tag) -> str:
        """Each cell takes the first place in its row that no earlier one spans."""
        taken: set[tuple[int, int]] = set()
        header: list[str] = []
        body: list[str] = []
        top = 0
        for group in sorted(_children(tag, "thead", "tbody", "tfoot"), key=lambda each: each.name != "thead"):
            rows = _children(group, "tr")
            for y, row in enumerate(rows, start=top):
                x = 0
                for cell in _children(row, "th", "td"):
                    while (x, y) in taken:
                        x += 1
                    across, down = _span(cell, "colspan"), min(_span(cell, "rowspan"), top + len(rows) - y)
                    taken.update((x + right, y + lower) for right in range(across) for lower in range(down))
                    place = f"x: {x}, y: {y}, colspan: {across}, rowspan: {down}"
                    look = f"align: {_alignment(cell) or 'left'}, fill: {_fill(cell) or 'none'}"
                    is_header = group.name == "thead" and top == 0
                    (header if is_header else body).append(
                        f"table.cell({place}, {look}){self._bracketed(cell)}"
                    )
            top += len(rows)
        if header:
            body.insert(0, f"table.header({', '.join(header)})")
        caption = "".join(f"#align(center){self._bracketed(each)}" for each in _children(tag, "caption"))
        columns = 1 + max((x for x, _ in taken), default=0)
        return f"{caption}#fitted-table(columns: {columns}, {', '.join(body)})"

    def _picture(self, tag: Tag) -> str:
        if tag.name == "svg":
            tag["xmlns"], tag["xmlns:xlink"] = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
            tag["src"] = data_url(SVG, str(tag).encode())
        address, alt = str(tag.get("src", "")), literal(str(tag.get("alt", "")))
        if not address.startswith("data:"):
            raise ValueError(
                f"The picture {address} is not on this computer. Save it in data/, and show that."
            )
        share = f"{min(100, 100 * shown_width(tag) / COLUMN * 1.3):.1f}%"  # a page is narrower than a screen
        if FIGURE in classes(tag):
            return _paragraph(f"#picture({self.setter.store(address)}, {alt}, {share})")
        return f"#inset-picture({self.setter.store(address)}, {alt}, {share});"

    def _panels(self, tag: Tag) -> str:
        panels = []
        for panel in _children(tag):
            setting, remark = literal(str(panel["alt"])), literal(str(panel["title"]))
            panels.append(f"({self.setter.store(str(panel['src']))}, {setting}, {remark})")
        return f"#settings({literal(str(tag['title']))}, {', '.join(panels)})"

    def _pointer(self, tag: Tag) -> str:
        address = str(tag.get("src", ""))
        if address.startswith("http"):
            return f"#quiet[▶ To see at #link({literal(address)})]"
        return "#quiet[▶ There is a film or a page to see here, in the notebook.]"
