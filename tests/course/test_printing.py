"""The notes and the sheets, read back with pypdf."""

import re
import shutil
from io import BytesIO

import pytest
from handouts import SMALL_LESSON, code, command, exercise, save, text
from pages import RAW_ON_PAPER
from pdfs import all_words, beyond_the_margin, words
from pypdf import PdfReader

from iva_teach.course.lessons import find_lessons
from iva_teach.course.problem_files import lessons_with_problems
from iva_teach.course.problems.selection import sheet_problems
from iva_teach.course.publishing.typesetting import Typesetter

ODD = r'#panic("x") $a$ \ ` ``` *b* <c> @d'
OTHER = [
    text(
        "# Other\n\nA prior, by [Ono (2011)](A6_bibliography.ipynb#Ono-(2011)). "
        "See [the first](small.ipynb), [a lost one](lost.ipynb)."
    ),
    code(
        f"from iva_teach.views import show_table\nprint({ODD!r})\nshow_table(['name'], [[{ODD!r}]])",
        jupyter={"source_hidden": True},
    ),
    text("$$" + " + ".join(f"x_{{{n}}}" for n in range(30)) + "+ 777$$"),
    *exercise("f", "424242 * x", "print('got', f(2))"),
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A lecturer's own folder: two notebooks, with our glossary and bibliography."""
    folder = tmp_path_factory.mktemp("mes leçons")
    save(folder / "small.ipynb", SMALL_LESSON)
    save(folder / "other.ipynb", OTHER)
    for path in find_lessons(names=["A1", "A6"]):
        shutil.copy(path, folder)
    return folder


@pytest.fixture(scope="module")
def book(source, tmp_path_factory):
    out = tmp_path_factory.mktemp("book") / "notes été.pdf"
    command("notes", "--source", source, "--lesson", "small", "--lesson", "other", "--out", out)
    return out


def test_the_notes_are_a_book(book):
    reader = PdfReader(book)
    chapters = [entry.title for entry in reader.outline if not isinstance(entry, list)]
    assert chapters == ["Other", "Small", "Glossary", "Bibliography"]
    assert re.match(r"Contents Other[ .]+3 Small[ .]+4", words(reader.pages[1]))
    assert words(reader.pages[4]).startswith("Small")  # the running head
    assert "Figure small.1: A line" in all_words(book)
    assert [piece for page in reader.pages for piece in beyond_the_margin(page)] == []
    assert "777" in words(reader.pages[2])


def test_derivations_are_unfolded_and_a_widget_shows_its_named_settings(book):
    printed = all_words(book)
    assert printed.index("Multiply out.") < printed.index("By the binomial theorem.")
    assert "difference 12" in printed and "There are three terms." not in printed
    assert "(a) a: 8; n: 200; way: rising." in printed


def test_answers_are_at_the_end_on_the_page_that_the_question_names(book):
    pages = list(map(words, PdfReader(book).pages))
    for number, answer in enumerate(["It rises.", "a secret"], start=1):
        named = int(re.search(rf"See answer {number},[a-z ,]* on page (\d+)", " ".join(pages))[1])
        assert f"Answer {number}, from page 4" in pages[named - 1]
        assert all_words(book).index(answer) > all_words(book).index("Answers Answer 1")


def test_a_predictions_panels_go_with_its_answer(book):
    printed = all_words(book)
    assert "What will the line do? See answer 1, with the figure, on page" in printed
    assert printed.index("It rises.") < printed.index("(a) a: 8") < printed.index("Answer 2, from")


def test_links_lead_to_chapters_and_to_entries_and_only_what_is_used_is_listed(book):
    reader = PdfReader(book)
    targets = {
        reader.get_page_number(link.get_object()["/Dest"].get_object()[0].get_object())
        for link in reader.pages[2]["/Annots"]
    }
    assert targets == {3, len(reader.pages) - 1}
    assert "Ono (2011)" in words(reader.pages[-1]) and "Hiroe" not in words(reader.pages[-1])
    assert "a lost one" in words(reader.pages[2])


def test_plumbing_and_solutions_are_left_out_and_text_stays_text(book, source, tmp_path):
    printed = all_words(book)
    assert not re.search("import|424242|Explorer|BEGIN", printed) and "NotImplementedError" in printed
    assert ODD in printed and r"\ ` ``` *b* <c> @d" in printed.partition(ODD)[2]  # printed, and in a table
    command("notes", "--source", source, "--lesson", "other", "--solutions", "--out", tmp_path / "with.pdf")
    assert "424242" in all_words(tmp_path / "with.pdf") and "BEGIN" not in all_words(tmp_path / "with.pdf")


def test_a_matrix_keeps_its_rows_when_the_last_entry_of_one_is_marked(tmp_path):
    formula = r"$$\begin{bmatrix} 111 & \boxed{222} \\ 333 & 444 \end{bmatrix}$$"
    (page,) = PdfReader(BytesIO(Typesetter(tmp_path).pdf("A matrix", formula))).pages
    (first_row,) = [
        line for line in page.extract_text(extraction_mode="layout").splitlines() if "222" in line
    ]
    assert "333" not in first_row


def test_a_formula_that_cannot_be_set_is_named_and_nothing_is_written(tmp_path):
    save(tmp_path / "source/bad.ipynb", [text("# Bad\n\n$\\nosuchcommand x$")])
    with pytest.raises(ValueError, match="nosuchcommand"):
        command("notes", "--source", tmp_path / "source", "--out", tmp_path / "notes.pdf")
    assert not (tmp_path / "notes.pdf").exists()


def test_a_sheet_and_its_solutions_match_and_only_the_solutions_name_the_seed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("sheet", "07", "--seed", 918273)
    command("sheet", "07", "--seed", 918273, "--solutions")
    sheet, solved = all_words("sheet-07.pdf"), all_words("sheet-07-solutions.pdf")
    assert "918273" in solved and "918273" not in sheet and "Marks:" not in sheet
    assert solved.count("Marks:") == sum(len(problem.parts) for problem in sheet_problems("07", 918273))
    with pytest.raises(FileExistsError, match="--overwrite"):
        command("sheet", "07", "--seed", 2)
    command("sheet", "7", "--seed", 918273, "--out", "again.pdf")
    command("sheet", "07", "--seed", 2, "--out", "other.pdf")
    assert all_words("again.pdf") == sheet != all_words("other.pdf")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sheet", "00", "--seed", "1"], "has no problems"),
        (["sheet", "99", "--seed", "1"], "There is no lesson"),
        (["exam", "--seed", "-1"], "0 or more"),
        (["exam", "--seed", "1", "--out", "exam.doc"], r"must name a \.pdf or \.docx file"),
        (["exam", "--seed", "1", "--lesson", "04"], "No question needs only 04.*also needs"),
        (["exam", "--seed", "1", "--lesson", "01", "--resit"], "has no resit"),
    ],
)
def test_a_wrong_request_is_refused_with_its_cause(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=cause):
        command(*arguments)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("lesson", lessons_with_problems())
def test_every_sheet_is_set_cleanly(tmp_path, lesson):
    command("sheet", lesson, "--seed", 3, "--solutions", "--out", tmp_path / "sheet.pdf")
    for page in PdfReader(tmp_path / "sheet.pdf").pages:
        assert RAW_ON_PAPER.findall(words(page)) == [] and beyond_the_margin(page) == []
