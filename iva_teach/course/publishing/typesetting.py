"""Setting a PDF with Typst, and no TeX. pandoc translates formulas and Markdown, also for Word."""

import json
import re
import shutil
import subprocess
from io import BytesIO
from itertools import starmap
from pathlib import Path
from typing import Any

import matplotlib
import pypandoc
import typst
from PIL import Image

from .assets import TEMPLATES
from .media import SVG, decode, open_picture

MARKDOWN = "commonmark+tex_math_dollars+pipe_tables+raw_attribute+smart"
FOR_TYPST = f"--lua-filter={TEMPLATES / 'formulas.lua'}"
FOR_WORD = f"--lua-filter={TEMPLATES / 'word.lua'}"
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
PLACE = "// From "
LARGEST_PNG = 150_000  # bytes; a larger picture is a spectrogram or the like, which JPEG suits


def literal(text: str) -> str:
    """`text` as a Typst string, in which it can only be text."""
    return (
        '"'
        + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("`", "\\u{60}")
        + '"'
    )


def raw(code: str) -> str:
    """Typst code, as a block of Markdown."""
    return f"\n\n```{{=typst}}\n{code}\n```\n\n"


def place_mark(place: str) -> str:
    """A comment in Typst, by which a fault in the lines that follow is traced to `place`."""
    return f"\n\n{PLACE}{' '.join(place.split())}\n"


def call(function: str, *contents: str) -> str:
    """A function of paper.typ, given pieces of Markdown. `function` may end in arguments of its own."""
    return raw(f"#{function}[") + raw("][").join(contents) + raw("]")


class Typesetter:
    """Sets one document, with `folder` for its files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pictures = 0

    def store(self, url: str) -> str:
        """Save a picture that is given as a data URL. Returns its file's name, as a Typst string."""
        kind, content = decode(url)
        ending = "svg"
        if kind != SVG:
            content, ending = _for_typst(content)
        self._pictures += 1
        name = f"picture{self._pictures}.{ending}"
        (self.folder / name).write_bytes(content)
        return literal(name)

    def pdf(self, title: str, markdown: str) -> bytes:
        """Set Markdown of our own, which may hold `raw` Typst."""
        body = f"#show table.cell.where(y: 0): strong\n{as_typst(markdown)}"
        return self._compile(title, body, ignore_system_fonts=True)

    def book(self, title: str, body: str, look: str = "paper") -> bytes:
        """Set Typst as PDF/A, in which a character that no font has is an error, and not an empty box."""
        return self._compile(title, f"#set document(date: auto)\n{body}", look, pdf_standards=["a-2b"])

    def _compile(self, title: str, body: str, look: str = "paper", **options: Any) -> bytes:
        """`look` names a file of the templates, and the function in it that sets the pages."""
        source = f'#import "{look}.typ": *\n#show: {look}.with({literal(title)})\n{body}'
        for template in TEMPLATES.glob("*.typ"):
            shutil.copy(template, self.folder)
        (self.folder / "main.typ").write_text(source, encoding="utf-8")
        fonts = self.folder / "fonts"  # for rare characters. The last resort would draw any as a box
        shutil.copytree(FONTS, fonts, ignore=shutil.ignore_patterns("LastResort*"), dirs_exist_ok=True)
        try:
            return typst.compile(self.folder / "main.typ", font_paths=[fonts], **options)
        except typst.TypstError as error:
            raise ValueError(_explained(error, source)) from error


def _explained(error: typst.TypstError, source: str) -> str:
    """Typst's message, after the place that was last marked above the picture or the line at fault."""
    above = []
    if picture := re.search(r"picture\d+\.\w+", error.diagnostic):
        above = source.partition(literal(picture[0]))[0].split("\n")
    elif line := re.search(r"main\.typ:(\d+)", error.diagnostic):
        above = source.split("\n")[: int(line[1])]
    places = [text.removeprefix(PLACE) for text in above if text.startswith(PLACE)]
    if not places:
        return f"The PDF could not be set: {error.diagnostic}"
    cure = " Install a font that has it, or leave it out." if "font" in error.message else ""
    return f"{places[-1]}: This cannot be set on paper: {error.message}.{cure}"


def _for_typst(content: bytes) -> tuple[bytes, str]:
    """A picture in a format that Typst reads, and of a size that suits a book, with its file's ending."""
    picture = open_picture(content)
    if picture.format == "JPEG" or (picture.format == "PNG" and len(content) <= LARGEST_PNG):
        return content, picture.format.lower()
    on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    stream = BytesIO()
    on_white.convert("RGB").save(stream, "jpeg", quality=88, subsampling=0)
    return stream.getvalue(), "jpeg"


def _pandoc(text: str, reader: str, writer: str, *options: str) -> str:
    command = [pypandoc.get_pandoc_path(), "--from", reader, "--to", writer, "--wrap=none", *options]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise ValueError(f"The text could not be set: {done.stderr.strip()[:1500]}")
    return done.stdout


def as_typst(markdown: str) -> str:
    """pandoc would leave a formula that it cannot read as raw TeX, so that is an error."""
    writer = "typst-smart"  # it keeps curly quotes. Typst would set the straight one of "1's" as a prime
    return _pandoc(markdown, MARKDOWN, writer, "--fail-if-warnings", FOR_TYPST)


def as_docx(markdown: str, folder: Path) -> bytes:
    """A Word file, whose formulas are Word's own equations. It is made in `folder`."""
    path = folder / "main.docx"
    options = ["--fail-if-warnings", FOR_WORD, "--metadata=lang:en-GB", f"--output={path}"]
    _pandoc(markdown, MARKDOWN, "docx", *options)
    return path.read_bytes()


def _formula_block(tex: str, is_displayed: bool) -> dict[str, Any]:
    kind = "DisplayMath" if is_displayed else "InlineMath"
    return {"t": "Plain", "c": [{"t": "Math", "c": [{"t": kind}, tex]}]}


def formulas_as_typst(formulas: list[tuple[str, bool]]) -> list[str | None]:
    """Each formula comes with whether it is displayed. One that pandoc cannot read gives None."""
    document = {"pandoc-api-version": [1, 23], "meta": {}, "blocks": list(starmap(_formula_block, formulas))}
    blocks = json.loads(_pandoc(json.dumps(document), "json", "json", FOR_TYPST))["blocks"]
    written = [block["c"][0]["c"][1] for block in blocks]
    return [None if re.match(r"(#displayed\[)?\\\$", each) else each for each in written]
