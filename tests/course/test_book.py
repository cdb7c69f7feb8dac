"""What makes the notes a book: numbered sections, equation numbers, the index, and no talk of a screen."""

import re
from io import BytesIO
from itertools import pairwise

import pytest
from handouts import code, save, text
from nbformat.v4 import new_markdown_cell
from pypdf import PdfReader

from iva_teach.course.course_file import read_course
from iva_teach.course.publishing.executed import Run, read_for_publishing
from iva_teach.course.publishing.notes import book
from iva_teach.course.publishing.screen_only import without_asserts

WIDE = " + ".join(f"x_{{{n}}}" for n in range(30))
FORMULAS = [
    r"a = 101 , \qquad (1)",
    rf"{WIDE} + 102 \qquad (2)",
    r"b = 103 , \quad (3) \qquad\qquad c = 104 . \qquad (4)",
    r"\begin{aligned} d &= 105, && (5) \\ e &= \frac{f}{g} + h + 106 \qquad (6) \end{aligned}",
    r"i = 107 \tag{7}",
    r"j = 108 \qquad \text{Gu's (8)}",
    r"k = f(9) \qquad l = 109",
]
ONE = [
    text("# 01 · One\n\n## Equations"),
    *(text(f"$${formula}$$") for formula in FORMULAS),
    text('## Terms\n\nKept. <span class="on-screen">Press **Next**, for $x$.</span> Kept too.'),
    text('- <span class="on-screen">Press again.</span>\n- An item'),
    text("**A good place to pause.** Press on later."),
    new_markdown_cell("Press here.", metadata={"tags": ["on-screen"]}),
    code("total = 1\n# Press the point.\nassert total"),
    text("We define **demixing matrices** and the **lead**, and say that this **really matters**."),
    text("> **Lemma 1.1 (the upper bound).** It holds."),
]
TWO = [
    text("# 02 · Two\n\n## In passing\n\nOne demixing matrix. These lead, and lead, and lead to a **lead**."),
]
THREE = [text("# 03 · Three\n\n## At length\n\nA demixing matrix is a DM, and all DMs or any DM will do.")]
GLOSSARY = """# A1 · Glossary

- **Demixing matrix (DM).** It unmixes. ([Lesson 01](01_one.ipynb))
- **Lead.** A delay. ([Lesson 01](01_one.ipynb))
- **Never used.** A term. ([Lesson 01](01_one.ipynb))
- **Unmixing matrix.** See *demixing matrix*.
- **Unused.** See *never used*.
- **Upper bound.** It lies above. ([Lesson 01](01_one.ipynb))
"""


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    lessons = {"01_one": ONE, "02_two": TWO, "03_three": THREE, "A1_notation": [text(GLOSSARY)]}
    paths = [save(folder / f"{name}.ipynb", cells) for name, cells in lessons.items()]
    return book(read_course(folder), [Run(path, read_for_publishing(path)) for path in paths])


@pytest.fixture(scope="module")
def pages(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(pdf)).pages]


def test_sections_are_numbered_within_their_lesson(pages):
    assert re.findall(r"0\d\.\d \w+", pages[1]) == ["01.1 Equations", "01.2 Terms", "02.1 In", "03.1 At"]
    assert "02.1 In passing" in pages[3]


def test_equation_numbers_are_flush_right_beside_their_formulas(pdf):
    page = PdfReader(BytesIO(pdf)).pages[2]
    pieces = []

    def look(piece, outer, inner, *_):
        if piece.strip():
            pieces.append((piece.strip(), inner[4] * outer[0] + outer[4], inner[5] * outer[3] + outer[5]))

    page.extract_text(visitor_text=look)
    margin, width_of_a_number = float(page.mediabox.width) - 2.1 / 2.54 * 72, 14
    numbered = [(before, piece) for before, piece in pairwise(pieces) if re.fullmatch(r"\(\d\)", piece[0])]
    assert [number for _, (number, *_) in numbered] == [f"({number})" for number in range(1, 8)]
    for (_, last_x, last_y), (number, x, y) in numbered:
        assert x == pytest.approx(margin - width_of_a_number, abs=0.5), number
        assert y == pytest.approx(last_y, abs=0.5) and x - last_x > 15, number
    assert {words: x for words, x, _ in pieces}["Gu’s (8)"] > margin - 45


def test_what_is_only_for_a_screen_is_left_out(pages):
    assert "Kept. Kept too. • An item total = 1 We define" in pages[2] and "Press" not in pages[2]


def pages_of(folder, cells):
    """Those of a lone lesson, after the title and the contents."""
    path = save(folder / "01_one.ipynb", [text("# 01 · One"), *cells])
    pdf = book(read_course(folder), [Run(path, read_for_publishing(path))])
    return [page.extract_text().split("\n") for page in PdfReader(BytesIO(pdf)).pages[2:]]


def test_a_long_line_of_code_is_not_broken(tmp_path):
    line = "total = 1  # " + "word " * 19 + "ok"
    assert len(line) == 110 and line in pages_of(tmp_path, [code(line)])[0]


@pytest.mark.parametrize("following", [r"$$\sum_a^b \frac{c}{d}$$", "<details>It does.</details>"])
def test_no_page_ends_before_a_paragraphs_formula_or_its_pointer_to_an_answer(tmp_path, following):
    cells = [text(f"{'Filler.<br>' * (count % 5)}Lead in.\n\n{following}") for count in range(60)]
    assert not any("Lead in." in "".join(lines[-2:]) for lines in pages_of(tmp_path, cells))


def test_the_index_has_definitions_main_uses_and_results_and_nothing_else(pages):
    assert pages[-1].partition("mainly used. ")[2] == (
        "Demixing matrix (DM), 3, 5 Lead, 3 Lemma 1.1 (the upper bound), 3 "
        "Unmixing matrix, see demixing matrix Upper bound, 3 7"
    )


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("a = 1  # one\n\n# Test it.\nassert a, (\n    'No.'\n)\n\nb = 2", "a = 1  # one\n\nb = 2"),
        ("# Each.\nfor a in b:\n    if a:\n        assert a\nc = 1", "c = 1"),
        ("for a in b:\n    assert a\n    print(a)", "for a in b:\n    print(a)"),
        ("def test(a):\n    assert a", "def test(a):\n    assert a"),
        ("if a:\n    assert b\nelse:\n    c = 1", "if a:\n    assert b\nelse:\n    c = 1"),
        ("γ = 1; assert γ\nassert γ; b = 2", "γ = 1; assert γ\nassert γ; b = 2"),
        ("a = '''\nassert b\n'''", "a = '''\nassert b\n'''"),
    ],
)
def test_asserts_are_left_out_where_the_rest_can_stand_without_them(written, printed):
    assert without_asserts(written) == printed
