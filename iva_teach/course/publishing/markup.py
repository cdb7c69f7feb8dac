"""Markdown and HTML, read as JupyterLab reads them.

It lifts the maths out of the Markdown, reads the rest as GitHub's Markdown with raw HTML, and puts the maths
back as text. MathJax then looks for formulas in the text of the page. An HTML output gets only that step.
"""

import re
from collections.abc import Iterator
from html import escape

from bs4 import BeautifulSoup, Comment, Tag
from bs4.element import PageElement
from markdown_it import MarkdownIt
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from .tex import Macros, rows_of, tokens_of

FORMULA, DISPLAYED, FIGURE = "math", "iva-displayed", "iva-figure"  # classes
CLOSING = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]"}
OPENING = r"\$\$?|\\begin\{[a-zA-Z]*\*?\}"
FENCED_CODE = r"^[ >]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)^[ >]*(?P=fence)"
CODE_SPAN = r"(?<!`)(?P<ticks>`+)[^`\n].*?(?<!`)(?P=ticks)(?!`)"
#: Markdown eats one backslash of \\(. Code and other escapes are matched only to be passed over.
IN_MARKDOWN = re.compile(
    rf"(?P<opening>{OPENING}|\\\\[(\[])|(?P<dollar>\\\$)|{FENCED_CODE}|{CODE_SPAN}|\\\\\$|\\[`\\](?![(\[]|begin)",
    re.MULTILINE,
)
IN_TEXT = re.compile(
    rf"(?P<opening>{OPENING}|\\[(\[])|(?P<reference>\\(?:eq)?ref\{{.*?\}})|(?P<escaped>\\[\\$])"
)
#: Stands for what is lifted out. To Markdown it is punctuation, as a dollar is, and nobody types its U+E000.
LIFTED = re.compile("@(\\d+)(?:\ue000|%EE%80%80)@")
#: The tags in which MathJax looks for nothing, and the classes that stop it or start it again.
LITERAL = {"code", "pre", "script", "style", "textarea", "svg", "math", "select"}
IGNORED, PROCESSED = "mathjax_ignore", "mathjax_process"
BLOCKS = {
    *("address", "article", "aside", "blockquote", "center", "details", "div", "dl", "fieldset", "figure"),
    *("footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "nav", "ol", "p", "pre"),
    *("script", "section", "style", "summary", "table", "ul"),
}
USUAL_SUMMARIES = ("Show the answer", "Show the result")

_markdown = MarkdownIt("commonmark", {"tasklists": True, "strikethrough_single_tilde": True})
_markdown.enable(["table", "strikethrough"]).use(gfm_autolink_plugin)
_markdown.validateLink = lambda url: not url.lower().startswith("javascript:")  # type: ignore[method-assign]


def element(name: str, *children: PageElement | str, **attributes: str) -> Tag:
    """A new tag. A string in it stays text. `class_` stands for `class`."""
    tag = BeautifulSoup("", "html.parser").new_tag(name)
    tag.attrs = {key.rstrip("_"): value for key, value in attributes.items()}
    tag.extend(children)
    return tag


def classes(tag: Tag) -> list[str]:
    return " ".join(tag.get_attribute_list("class")).split()


def opens_with(paragraph: Tag, words: str) -> bool:
    """Whether it begins with these words in bold."""
    bold = paragraph.find("strong")
    return bool(bold and bold.get_text() == words and paragraph.get_text().lstrip().startswith(words))


def parse(html: str) -> Tag:
    """A <div> with what a browser would make of `html`, less its comments. No tag is left open."""
    root = element("div", *BeautifulSoup(f"<body>{html}", "html5lib").select("body")[0].contents)
    for comment in root.find_all(string=lambda text: isinstance(text, Comment)):
        comment.extract()
    return root


def _end_of_formula(text: str, opening: re.Match[str], stop: int) -> int | None:
    """The place after its closing delimiter, outside any braces, if that comes before `stop`."""
    closing = CLOSING.get(opening[0]) or opening[0].replace("begin", "end", 1)
    depth = 0
    for found in re.compile(rf"{re.escape(closing)}|\\.|[{{}}]", re.DOTALL).finditer(
        text, opening.end(), stop
    ):
        if found[0] == closing and depth == 0:
            return found.end()
        depth = max(0, depth + {"{": 1, "}": -1}.get(found[0], 0))
    return None


def _scan(text: str, pattern: re.Pattern[str], limit: str) -> Iterator[tuple[str | None, str]]:
    """`text` in pieces, each with the name of the group that it matched. No formula passes `limit`."""
    done = 0
    while found := pattern.search(text, done):
        kind, end = found.lastgroup, found.end()
        if kind == "opening":
            stop = re.compile(limit).search(text, end)
            closed = _end_of_formula(text, found, stop.start() if stop else len(text))
            kind, end = ("formula", closed) if closed else (None, end)
        yield None, text[done : found.start()]
        yield kind, text[found.start() : end]
        done = end
    yield None, text[done:]


def from_markdown(text: str) -> Tag:
    """Markdown as HTML, with its maths still as text. Like JupyterLab, it has no scripts or style sheets."""
    lifted: list[str] = []
    pieces = []
    for kind, piece in _scan(re.sub(r"\r\n?", "\n", text), IN_MARKDOWN, limit=r"\n\s*\n"):
        if kind in ("formula", "dollar"):
            lifted.append(piece[1:-3] + piece[-2:] if piece.startswith("\\\\") else piece)
            piece = f"@{len(lifted) - 1}\ue000@"
        pieces.append(piece)
    html = _markdown.render("".join(pieces)).rstrip()
    root = parse(LIFTED.sub(lambda found: escape(lifted[int(found[1])]), html))
    for tag in root.select("script, style"):
        tag.decompose()
    for code in root.select("pre > code:only-child"):
        language = "".join(classes(code)[:1]).removeprefix("language-")
        code.find_parents("pre")[0].replace_with(code_block(code.get_text(), language))
    return root


def code_block(code: str, language: str = "ipython3") -> Tag:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    block = BeautifulSoup(highlight(code, lexer, HtmlFormatter()), "html.parser").select("div")[0]
    block["data-language"] = language
    return block


def take_summary(hidden: Tag) -> Tag | None:
    """Take the summary out of a <details>, as a heading: "Show the map" gives "The map"."""
    summary = hidden.find("summary", recursive=False)
    if not summary or summary.extract().get_text().strip() in ("", *USUAL_SUMMARIES):
        return None
    opening = next(text for text in summary.find_all(string=True) if text.strip())
    opening.replace_with(re.sub(r"^\s*Show (\w)", lambda found: found[1].upper(), opening))
    return summary


def formula(tex: str, is_displayed: bool = False) -> Tag:
    """The one form in which a formula reaches a page, a slide or the book."""
    if is_displayed:
        return element("span", rf"\[{tex}\]", class_=f"{FORMULA} {DISPLAYED} {PROCESSED}")
    return element("span", rf"\({tex}\)", class_=f"{FORMULA} {PROCESSED}")


def formulas_in(root: Tag) -> list[Tag]:
    return list(root.select(f"span.{FORMULA}.{PROCESSED}"))


def tex_of(formula: Tag) -> str:
    return formula.get_text()[2:-2]


def _marked(kind: str | None, piece: str, macros: Macros) -> Tag | str:
    if kind == "reference":
        return formula(piece)
    if kind != "formula":
        return piece[1:] if kind == "escaped" else piece
    is_inline = not piece.startswith(("$$", r"\[", r"\begin"))
    if not piece.startswith(r"\begin"):
        piece = piece[1:-1] if is_inline and piece.startswith("$") else piece[2:-2]
    tex = macros.expand(piece)
    if (
        not is_inline and len(rows_of(tokens_of(tex))) > 1
    ):  # JupyterLab's MathJax breaks the line; ours would not
        tex = rf"\begin{{gather*}}{tex}\end{{gather*}}"
    return formula(tex, not is_inline) if tex.strip() else ""


def mark_formulas(tag: Tag, macros: Macros, is_ignored: bool = False) -> None:
    """Turn each formula that MathJax would find under `tag` into a `formula`."""
    if tag.name in LITERAL:
        return
    is_ignored = (is_ignored or IGNORED in classes(tag)) and PROCESSED not in classes(tag)
    for child in list(tag.children):
        if isinstance(child, Tag):
            mark_formulas(child, macros, is_ignored)
        elif not is_ignored and IN_TEXT.search(str(child)):
            pieces = _scan(str(child), IN_TEXT, limit=r"\Z")
            child.replace_with(*(_marked(kind, piece, macros) for kind, piece in pieces))


def gather_paragraphs(root: Tag) -> None:
    """Put each run of loose text in a paragraph, so that `root` holds only blocks."""
    runs: list[list] = [[]]
    for child in root.contents:
        if isinstance(child, Tag) and (child.name in BLOCKS or FIGURE in classes(child)):
            runs.append([])
        elif isinstance(child, Tag) or runs[-1] or str(child).strip():
            runs[-1].append(child)
    for run in filter(None, runs):
        run[0].insert_before(paragraph := element("p"))
        paragraph.extend(run)
    for paragraph in root.find_all("p", recursive=False):
        if not paragraph.get_text().strip() and not paragraph.find(True) and not paragraph.attrs:
            paragraph.decompose()
