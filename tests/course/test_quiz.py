"""`iva-teach quiz`, read back by others' readers: moodle-xml-parser, and Pyslet for QTI."""

import re
import zipfile
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from courses import QUESTIONS, write_questions
from handouts import command, save, text
from moodle_xml_parser.parser import parse_file
from pyslet.qtiv1 import xml as qti

COURSE = Path("course")
ONE, TWO = COURSE / "01_one.ipynb", COURSE / "02_two.ipynb"
TITLE = '01 · "A/B" & <C'


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_questions(save(ONE, [text(f"# {TITLE}")]), QUESTIONS.replace("They differ", "They\vdiffer"))
    save(TWO, [text(r"$\newcommand{\w}{\mathbf w}$")])
    write_questions(TWO, QUESTIONS.replace("$a$", r"$\w$"))
    save(COURSE / "03_none.ipynb", [text("# Three")])
    (COURSE / "course.toml").write_bytes(b'title = "In/out"')


def page(html):
    return BeautifulSoup(html, "html.parser")


def test_moodle_gets_each_options_mark_and_feedback():
    command("quiz", "01", "--source", COURSE, "--out", "quiz.xml")
    first, second = parse_file("quiz.xml")["multichoice"]
    assert (first.name, second.name) == ("less & <more>", "code") and first.single
    assert [option.score_fraction for option in first.options] == [0, 100, 0]
    assert [option.feedback for option in first.options[::2]] == [
        "<p>That has the sign wrong ]]> here.</p>",
        "<p>They differ by 1.</p>",
    ]


def test_moodle_gets_a_category_for_each_lesson_and_the_maths_that_its_filter_reads():
    command("quiz", "--source", COURSE, "--out", "quiz.xml")
    root = ElementTree.parse("quiz.xml")
    paths = [re.split("(?<!/)/(?!/)", path.text) for path in root.findall("question/category/text")]
    assert [[name.replace("//", "/").strip() for name in path] for path in paths] == [
        ["$course$", "top", "In/out", title] for title in (TITLE, "02_two")
    ]
    stems = [page(stem.text) for stem in root.findall("question/questiontext/text")]
    assert r"How does \(a\) compare" in stems[0].text and r"\[a + 1 = b \quad 100\% ?\]" in stems[0].text
    assert r"\mathbf w" in stems[2].text and not stems[0].a
    options = [page(option.text).text for option in root.findall("question/answer/text")]
    assert options[:2] == ["Larger than <b> & $5 or $6", r"Smaller, as \(a<b\)"]


def canvas_quizzes():
    command("quiz", "--source", COURSE, "--out", "quiz.zip")
    with zipfile.ZipFile("quiz.zip") as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        for file in manifest.findall(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file"):
            document = qti.QTIDocument()
            document.read(src=BytesIO(package.read(file.get("href"))))
            yield document.root.Assessment


def items_of(quiz):
    (section,) = quiz.SectionMixin
    return section.SectionItemMixin


def within(parent, kind):
    return list(parent.find_children_depth_first(kind))


def shown(parent):
    return page(within(parent, qti.common.MatText)[0].get_value())


def test_canvas_gets_a_quiz_for_each_lesson_with_each_options_mark_and_feedback():
    quizzes = list(canvas_quizzes())
    assert [quiz.title for quiz in quizzes] == [TITLE, "02_two"]
    items = [item for quiz in quizzes for item in items_of(quiz)]
    assert len({item.ident for item in items}) == 4 and items[0].title == "less & <more>"
    options = {label.ident: shown(label).text for label in within(items[0], qti.item.ResponseLabel)}
    feedback = {each.ident: shown(each).text for each in items[0].ItemFeedback}
    outcomes = []
    for condition in within(items[0], qti.item.RespCondition):
        chosen = options[within(condition, qti.common.VarEqual)[0].get_value()]
        outcomes += [(chosen, feedback[each.linkRefID]) for each in condition.DisplayFeedback]
        outcomes += [(chosen, each.get_value()) for each in condition.SetVar]
    assert outcomes == [
        ("Larger than <b> & $5 or $6", "That has the sign wrong ]]> here."),
        ("Smaller, as ", "Since .\nAnd so it stays."),
        ("Equal", "They differ by 1."),
        ("Smaller, as ", "100"),
    ]


def test_canvas_gets_its_own_equation_images():
    stem = shown(items_of(next(canvas_quizzes()))[0].Presentation)
    addresses = [picture["src"].split("/") for picture in stem.select("img.equation_image")]
    assert [(folder, unquote(unquote(tex))) for _, folder, tex in addresses] == [
        ("equation_images", tex) for tex in ("a", "b", r"\displaystyle a + 1 = b \quad 100\% ?")
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["01", "--out", "quiz.pdf"], r"\.xml for Moodle or \.zip for Canvas"),
        (["01", "03", "--out", "quiz.xml"], "03_none.ipynb has no questions.*03_none.md"),
        (["09", "--out", "quiz.xml"], "no lesson '09'"),
        (["02", "--out", "quiz.zip"], "02_two.md, question 'code': A quiz cannot carry data/a.png"),
    ],
)
def test_what_cannot_be_exported_is_refused(arguments, message):
    write_questions(TWO, QUESTIONS.replace("Is this Python?", "![](data/a.png)"))
    with pytest.raises(ValueError, match=message):
        command("quiz", "--source", COURSE, *arguments)
    assert not list(Path().glob("quiz*"))
