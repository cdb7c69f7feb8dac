"""A Markdown file of a lecturer's, cut at its headings. What could not be printed is refused, by its line."""

import re
from base64 import b64encode
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from PIL import Image

from ..publishing.typesetting import as_typst

READER = MarkdownIt().use(dollarmath_plugin, double_inline=True, allow_space=False).disable("math_block")
COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
PICTURE = re.compile(r"(!\[[^\]]*\])\(([^)]+)\)")
OTHER_MATHS = re.compile(r"(?<!\\)\\[(\[]")
LOOSE_TEX = re.compile(r"\$\$|\\[a-zA-Z]{2,}")
FAILED_HEADING = re.compile(r"^\W*(solution\W*$|part\s*\(\s*\d)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Passage:
    """Text, with the file and the number of the line that it came from."""

    path: Path
    number: int
    text: str

    def fault(self, cause: str) -> ValueError:
        return ValueError(f"{self.path}, line {self.number}: {cause}")


@dataclass(frozen=True)
class Section:
    level: int
    heading: Passage
    lines: list[Passage]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines).strip()


def _with_pictures(line: Passage) -> Passage:
    def embedded(found: re.Match[str]) -> str:
        path = line.path.parent / unquote(found[2])
        try:
            with Image.open(path, formats=["PNG", "JPEG"]) as picture:
                kind = picture.get_format_mimetype()
        except OSError:
            raise line.fault(f"There is no PNG or JPEG picture {found[2]} in {line.path.parent}.") from None
        return f"{found[1]}(data:{kind};base64,{b64encode(path.read_bytes()).decode()})"

    return Passage(line.path, line.number, PICTURE.sub(embedded, line.text))


def _require_plain(token: Token, line: Passage) -> None:
    kinds = {each.type for each in [token, *(token.children or ())]}
    if kinds & {"html_block", "html_inline"}:
        raise line.fault("HTML cannot be printed. Use Markdown, and end any comment with -->.")
    if "image" in kinds and not PICTURE.search(token.content):
        raise line.fault("Write a picture on one line, as ![what it shows](file.png).")
    if token.type == "inline" and OTHER_MATHS.search(token.content):
        raise line.fault("Write a formula between dollar signs, as $x$ or $$x$$.")
    if any(LOOSE_TEX.search(child.content) for child in token.children or () if child.type == "text"):
        raise line.fault(
            "Some TeX in this paragraph is outside a formula. Leave no space just inside a single $. Between "
            "$$ and $$, leave no blank line, and begin no line with a + or - and a space."
        )


def _require_no_failed_heading(paragraph: Token, line: Passage) -> None:
    """A solution under a heading that Markdown does not see would be printed with the question."""
    if found := FAILED_HEADING.search(paragraph.content):
        number = line.number + paragraph.content[: found.start()].count("\n")
        raise Passage(line.path, number, "").fault("To make this a heading, begin it with ## and a space.")


def _require_formulas(lines: list[Passage], tokens: list[Token]) -> None:
    """pandoc takes a while to start, so the paragraphs are tried one by one only if the whole fails."""
    try:
        as_typst("\n".join(line.text for line in lines))
    except ValueError:
        for token in tokens:
            if token.type == "inline" and token.map:
                try:
                    as_typst(token.content)
                except ValueError as error:
                    raise lines[token.map[0]].fault(str(error)) from None
        raise


def read_sections(path: Path) -> list[Section]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        number = error.object[: error.start].count(b"\n") + 1
        raise Passage(path, number, "").fault("This is not UTF-8. Save the file as UTF-8.") from None
    text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    # The last heading is ours. It ends the last section, and is lost if a block of code was left open.
    texts = [*text.split("\n"), "", "# End"]
    lines = [Passage(path, number, line) for number, line in enumerate(texts, start=1)]
    tokens = READER.parse("\n".join(texts))
    headings = []
    for place, token in enumerate(tokens):
        if token.map:
            _require_plain(token, lines[token.map[0]])
        if token.map and token.type == "paragraph_open":
            _require_no_failed_heading(tokens[place + 1], lines[token.map[0]])
        if token.map and token.type == "heading_open":
            heading = Passage(path, token.map[0] + 1, tokens[place + 1].content)
            headings.append((int(token.tag[1]), heading, token.map[1]))
        if token.map and token.type == "fence" and token.map[1] == len(lines):
            raise lines[token.map[0]].fault("This block of code has no end.")
    _require_formulas(lines, tokens)
    for line in lines[: headings[0][1].number - 1]:
        if line.text.strip():
            raise line.fault("This stands above the first title, which is written as `# A title`.")
    return [
        Section(level, heading, [_with_pictures(line) for line in lines[start : following.number - 1]])
        for (level, heading, start), (_, following, _) in pairwise(headings)
    ]
