"""The book's index: the glossary's terms, and the numbered results.

Bold text counts as a definition only if the glossary has that term, since bold is also used for emphasis.
A term of one word may be ordinary English too, as "lead" and "memory" are. So it is looked for only in the
lessons that its entry names.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import NavigableString, Tag

from ..question_cells import QUESTION
from .markup import element
from .reading import Cell
from .typesetting import literal

RESULT = re.compile(r"(Lemma|Theorem|Proposition|Corollary|Definition) \w[\w.]*\w\b.*", re.DOTALL)
BRACKETED = re.compile(r" \(([^()]+)\)")
NOT_PROSE = "code, pre, .math, a"
FEWEST_MENTIONS = 3  # in a section that mainly uses a term
MOST_USES = 4  # of those sections, the ones with the most mentions are listed


@dataclass(eq=False)
class Entry:
    """`lessons` are the files that define it. `places` has its labels, and whether each is a definition."""

    name: str
    lessons: set[str] = field(default_factory=set)
    see: str = ""
    places: dict[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Mention:
    text: NavigableString
    lesson: str
    section: int
    is_definition: bool
    is_unmistakable: bool  # as a phrase or an abbreviation is


def _entry(name: str, item: Tag) -> Entry:
    if see := re.fullmatch(rf"{re.escape(name)}\. See (.+)\.", item.get_text().strip()):
        return Entry(name, see=see[1])
    return Entry(name, {unquote(urlsplit(str(link["href"])).path) for link in item.select("a[href]")})


def _forms(name: str) -> list[str]:
    """A term without its brackets, its plural, and its abbreviation unless that is a unit, as dB is."""
    term = BRACKETED.sub("", name).lower()
    plural = re.sub(r"(?<=[^aeiou])y$", "ie", term).replace("matrix", "matrice") + "s"
    return [term, plural, *(short.lower() for short in BRACKETED.findall(name) if short[0].isupper())]


def _is_definition(text: NavigableString, entry: Entry) -> bool:
    bold = text.find_parent(["strong", "b"])
    words = BRACKETED.sub("", bold.get_text()).lower() if bold else ""
    return words.removeprefix("the ") in _forms(entry.name)


def _prose(lessons: dict[Path, list[Cell]]) -> Iterator[tuple[NavigableString, str, int]]:
    """Each piece of the lessons' own text, with its lesson's file and a number for its section."""
    section = 0
    for path, cells in lessons.items():
        for cell in cells:
            if cell.written.cell_type != "markdown" or QUESTION in cell.written.metadata:
                continue
            for block in (block for root in cell.content for block in root.find_all(True, recursive=False)):
                section += block.name in ("h1", "h2")
                literal_text = {id(text) for tag in block.select(NOT_PROSE) for text in tag.strings}
                for text in block.find_all(string=True):
                    if id(text) not in literal_text:
                        yield text, path.name, section


def _mentions(entries: list[Entry], lessons: dict[Path, list[Cell]]) -> dict[Entry, list[Mention]]:
    """The longest term wins, so "source image" is no mention of "source"."""
    by_form = {form: entry for entry in entries if not entry.see for form in _forms(entry.name)}
    found: dict[Entry, list[Mention]] = defaultdict(list)
    if not by_form:
        return found
    forms = "|".join(map(re.escape, sorted(by_form, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w-])(?:{forms})(?![\w-])")
    for text, lesson, section in _prose(lessons):
        is_term = text.find_parent(["strong", "b"]) and not RESULT.fullmatch(text)
        plain = BRACKETED.sub("", text) if is_term else str(text)
        for match in pattern.finditer(plain.lower()):
            entry, written = by_form[match[0]], plain[match.start() : match.end()]
            is_unmistakable = not written.isalpha() or not written[1:].islower()
            found[entry].append(Mention(text, lesson, section, _is_definition(text, entry), is_unmistakable))
    return found


def _is_in_heading(mention: Mention) -> bool:
    return bool(mention.text.find_parent(re.compile(r"^h\d$")))


def _main_mentions(entry: Entry, mentions: list[Mention]) -> list[Mention]:
    """Where each lesson defines it, and its first mention in each of the sections that use it most."""
    mentions = [each for each in mentions if each.is_unmistakable or each.lesson in entry.lessons]
    by_lesson, by_section = defaultdict(list), defaultdict(list)
    for mention in mentions:
        if not _is_in_heading(mention):  # a heading's label would be repeated in the contents
            by_lesson[mention.lesson].append(mention)
            by_section[mention.section].append(mention)
    chosen = []
    for lesson, found in by_lesson.items():
        definitions = [each for each in found if each.is_definition]
        if definitions or lesson in entry.lessons:
            chosen.append((definitions or found)[0])
    headed = {mention.section for mention in mentions if _is_in_heading(mention)}
    taken = {mention.section for mention in chosen}
    uses = [
        found
        for section, found in by_section.items()
        if section not in taken and (section in headed or len(found) >= FEWEST_MENTIONS)
    ]
    uses.sort(key=lambda found: (found[0].section in headed, len(found)), reverse=True)
    return chosen + [found[0] for found in uses[:MOST_USES]]


def _results(lessons: dict[Path, list[Cell]]) -> list[Tag]:
    """The bold names of the block quotes that state a lemma or a theorem."""
    roots = [root for cells in lessons.values() for cell in cells for root in cell.content]
    names = [name for root in roots for name in root.select("blockquote > p:first-child > strong")]
    return [name for name in names if not name.previous_sibling and RESULT.fullmatch(name.get_text())]


def _alphabetical(entry: Entry) -> str:
    """Accents and case do not count, and Lemma 6.1 comes before Lemma 14.1."""
    letters = unicodedata.normalize("NFKD", entry.name.lower().replace("-", " "))
    return re.sub(r"\d+", lambda number: number[0].zfill(4), re.sub(r"[^\w ]", "", letters))


def _typst(entry: Entry) -> str:
    places = "".join(f"(<{label}>, {str(is_bold).lower()})," for label, is_bold in entry.places.items())
    initial = literal(_alphabetical(entry)[:1])
    return f"(name: {literal(entry.name)}, initial: {initial}, see: {literal(entry.see)}, places: ({places}))"


def make_index(glossary: dict[str, Tag], lessons: dict[Path, list[Cell]]) -> str:
    """Label the places in `lessons`, and return the Typst of their index, which may be nothing."""
    entries = [_entry(name, item) for name, item in glossary.items()]
    labels = (f"index-{number}" for number in count())

    def mark(entry: Entry, place: Tag | NavigableString, is_definition: bool) -> None:
        label = next(labels)
        place.insert_before(element("span", **{"iva-label": label}))
        entry.places[label] = is_definition

    for name in _results(lessons):
        entries.append(Entry(name.get_text().removesuffix(".")))
        mark(entries[-1], name, is_definition=True)
    for entry, mentions in _mentions(entries[: len(glossary)], lessons).items():
        for mention in _main_mentions(entry, mentions):
            mark(entry, mention.text, mention.is_definition)
    present = {form for entry in entries if entry.places for form in _forms(entry.name)}
    listed = [entry for entry in entries if entry.places or _forms(entry.see)[0] in present]
    return f"#index({', '.join(map(_typst, sorted(listed, key=_alphabetical)))})\n" if listed else ""
