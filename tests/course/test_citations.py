"""Every citation leads to an entry of the bibliography, and the two lists for look-up are in order."""

import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from pair import with_anchors

from iva_teach.course.edition.links import with_links_only_to

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
SCRIPTS = sorted(NOTEBOOKS.glob("*.py"))
LINK = re.compile(r"\[([^][]*)\]\(A6_bibliography\.ipynb[^)]*\)")
NAMES_THE_APPENDIX = re.compile(r"\bA6\b|bibliography", re.IGNORECASE)
ENTRY = re.compile(r"^# - \*\*(.+?)\.\*\* (.*)", re.MULTILINE)
WORK = re.compile(r"^# ### (.+)\n#\n# (.*)", re.MULTILINE)
KEY = re.compile(r"(?P<first>.+?)(?: and (?P<second>.+)|(?P<others> et al\.))? \(\d{4}[a-z]?\)")
AUTHOR = re.compile(r"(?:[A-Z]\.[ -])+([^.,(]+?)(?:, | and |(?P<last>\. | \(editors\)))")


def read(name):
    return (NOTEBOOKS / name).read_text(encoding="utf-8")


BIBLIOGRAPHY = WORK.findall(read("A6_bibliography.py"))
GLOSSARY = ENTRY.findall(read("A1_notation.py").partition("# ## Glossary")[2])


def cited(text):
    return {label for label in LINK.findall(text) if not NAMES_THE_APPENDIX.search(label)}


def alphabetical(key):
    """Accents and capitals do not count, and a hyphen is a space."""
    letters = (letter for letter in unicodedata.normalize("NFKD", key) if not unicodedata.combining(letter))
    return "".join(letters).casefold().replace("-", " ")


def surnames(reference):
    names = []
    for author in AUTHOR.finditer(reference):
        names.append(author[1])
        if author["last"]:
            break
    return names or [reference.partition(".")[0]]  # "Student" has no initials


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_every_citation_has_an_entry(script):
    assert cited(read(script.name)) - dict(BIBLIOGRAPHY).keys() == set()


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_every_citation_is_anchored_to_the_heading_of_its_entry(script):
    anchors = {key: key.replace(" ", "-") for key, _ in BIBLIOGRAPHY}  # as JupyterLab names a heading
    lines = "\n\n".join(line for line in read(script.name).splitlines() if LINK.search(line))
    for link in BeautifulSoup(MarkdownIt().render(lines), "html.parser").select("a[href^=A6]"):
        if not NAMES_THE_APPENDIX.search(link.text):
            assert unquote(link["href"]).partition("#")[2] == anchors[link.text], "run python .tools/pair.py"


@pytest.mark.parametrize("anchor", ["", "#Ono-(2011)", "#Ono-(2012a)"])
def test_an_anchor_follows_its_words_and_goes_with_its_link(anchor):
    text = with_anchors(f"([Ono (2012a)](A6_bibliography.ipynb{anchor})), [A6](A6_bibliography.ipynb)")
    assert text == "([Ono (2012a)](A6_bibliography.ipynb#Ono-(2012a))), [A6](A6_bibliography.ipynb)"
    assert with_links_only_to((), text) == "(Ono (2012a)), A6"


def test_a_citation_is_any_link_that_does_not_name_the_appendix():
    labels = ("Ono (2012a)", "Ono 2011", "appendix A6", "the bibliography")
    text = " and ".join(f"[{label}](A6_bibliography.ipynb)" for label in labels)
    assert cited(text) == {"Ono (2012a)", "Ono 2011"}


@pytest.mark.parametrize("entries", [BIBLIOGRAPHY, GLOSSARY], ids=["bibliography", "glossary"])
def test_keys_are_unique_and_in_order(entries):
    keys = [alphabetical(key) for key, _ in entries]
    assert len(keys) > 50
    assert keys == sorted(set(keys))


@pytest.mark.parametrize(("key", "reference"), BIBLIOGRAPHY, ids=[key for key, _ in BIBLIOGRAPHY])
def test_a_key_names_its_authors(key, reference):
    parts, authors = KEY.fullmatch(key), surnames(reference)
    if parts["others"]:
        assert len(authors) > 2 and authors[0] == parts["first"]
    else:
        assert authors == [name for name in parts.group("first", "second") if name]


def test_every_term_of_the_glossary_leads_somewhere():
    terms = [alphabetical(term) for term, _ in GLOSSARY]
    for term, text in GLOSSARY:
        if other := re.fullmatch(r"See \*(.+)\*\.", text):
            assert any(known.startswith(alphabetical(other[1])) for known in terms), term
        else:
            assert ".ipynb)" in text, term
