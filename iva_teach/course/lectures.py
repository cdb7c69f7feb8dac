"""Finding and reading a course's lectures, which are `lectures/NAME.md`."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

from . import lessons
from .lessons import called, find_lessons

LECTURES = "lectures"

_TAKING = re.compile(r"!\[\[(?P<inside>.+)\]\]")
_NOTES = re.compile(r"\s{0,3}(?:\*\*Notes:\*\*|Notes:)\s*(?P<rest>.*)")
_MINUTE = re.compile(r"\s*Minute\s+(?P<minute>\d+)(?:[.:](?!\d)|$)", re.MULTILINE)
_CODE_OR_COMMENT = re.compile(r"(`+).*?\1|<!--.*?-->")


@dataclass(frozen=True)
class Text:
    """Markdown. Its `place` is the file and the line, for a message."""

    place: str
    markdown: str


@dataclass(frozen=True)
class Taking:
    """A line that takes something from a lesson. `inside` is what stands between its brackets."""

    place: str
    inside: str


@dataclass
class WrittenSlide:
    """`heading` begins with # for a title slide, and otherwise with ##. `minute` is when to be there."""

    heading: Text
    parts: list[Text | Taking] = field(default_factory=list)
    notes: Text | None = None
    minute: int | None = None


@dataclass(frozen=True)
class Lecture:
    path: Path
    slides: list[WrittenSlide]

    @property
    def lesson(self) -> Path:
        """The notebook of the same name, which need not exist."""
        return self.path.parent.parent / f"{self.path.stem}.ipynb"


@dataclass(frozen=True)
class _Line:
    place: str
    text: str
    is_heading: bool
    is_code: bool
    is_comment: bool

    @property
    def is_literal(self) -> bool:
        return self.is_code or self.is_comment


def find_lectures(source: Path | None = None) -> list[Path]:
    return sorted(((source or lessons.LESSONS) / LECTURES).glob("[!.]*.md"))


def find_lecture_or_lesson(source: Path | None, name: str) -> Path:
    """The lecture with this name, number or path, or else the notebook, if that has no lecture."""
    if (path := Path(name)).is_file():
        if path.suffix != ".md":
            lecture = path.parent / LECTURES / f"{path.stem}.md"
            return lecture if lecture.is_file() else path
        if path.resolve().parent.name != LECTURES:
            raise ValueError(f"Put {path} in the folder {LECTURES}/ of its course, and name it there.")
        return path.resolve()
    by_name = {path.stem: path for path in [*find_lessons(source), *find_lectures(source)]}
    found = [by_name[name]] if name in by_name else called(name, sorted(by_name.values()))
    if not found:
        raise ValueError(f"There is no lesson or lecture {name!r}. Choose from {', '.join(sorted(by_name))}.")
    if len(found) > 1:
        raise ValueError(f"Several lessons start with {name!r}. Name one, such as {found[0].stem}.")
    return found[0]


def _lines(path: Path) -> list[_Line]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not in UTF-8. Save it again, with that encoding.") from None
    lines = text.split("\n")
    headings, code, comments = set[int](), set[int](), set[int]()
    for token in MarkdownIt("commonmark", {"html": False}).parse(text):
        if token.map and token.type == "heading_open" and token.level == 0 and token.markup in ("#", "##"):
            headings.add(token.map[0])
        elif token.map and token.type in ("fence", "code_block"):
            code.update(range(*token.map))
    for token in MarkdownIt().parse(text):
        if token.map and token.type == "html_block" and token.content.lstrip().startswith("<!--"):
            comments.update(range(*token.map))
    return [
        _Line(
            f"{path}, line {index + 1}", line, index in headings - comments, index in code, index in comments
        )
        for index, line in enumerate(lines)
    ]


def _texts(lines: list[_Line]) -> list[Text]:
    """The lines as one `Text`, or as none if they are blank."""
    for line in lines:
        if not line.is_literal and "![[" in _CODE_OR_COMMENT.sub("", line.text):
            raise ValueError(f"{line.place}: ![[…]] must stand alone on its line, and before the notes.")
    first = next((line for line in lines if line.text.strip()), None)
    return [Text(first.place, "\n".join(line.text for line in lines).strip("\n"))] if first else []


def _parts(lines: list[_Line]) -> list[Text | Taking]:
    parts: list[Text | Taking] = []
    start = 0
    for index, line in enumerate(lines):
        found = _TAKING.fullmatch(line.text.strip())
        if found and not line.is_literal and "![[" not in found["inside"]:
            parts += [*_texts(lines[start:index]), Taking(line.place, found["inside"].strip())]
            start = index + 1
    return [*parts, *_texts(lines[start:])]


def _slide(heading: _Line, lines: list[_Line]) -> WrittenSlide:
    (title,) = _texts([heading])
    for index, line in enumerate(lines):
        if not line.is_literal and (opening := _NOTES.match(line.text)):
            (notes,) = _texts(lines[index:])
            words = notes.markdown[opening.start("rest") :]
            slide = WrittenSlide(title, _parts(lines[:index]))
            if found := _MINUTE.match(words):
                slide.minute, words = int(found["minute"]), words[found.end() :]
            slide.notes = Text(notes.place, words.strip())
            return slide
    return WrittenSlide(title, _parts(lines))


def read_lecture(path: Path) -> Lecture:
    lines = _lines(path)
    starts = [index for index, line in enumerate(lines) if line.is_heading]
    for line in lines[: starts[0] if starts else None]:
        if line.text.strip() and not line.is_comment:
            raise ValueError(f"{line.place}: This is on no slide. Begin the lecture with '# Its title'.")
    if not starts:
        raise ValueError(f"{path} has no slide. Begin the lecture with '# Its title'.")
    ends = [*starts[1:], len(lines)]
    return Lecture(path, [_slide(lines[start], lines[start + 1 : end]) for start, end in zip(starts, ends)])
