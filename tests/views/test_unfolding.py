"""A derivation tests its own lines, and a wrong line in a lesson stops that lesson."""

from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from handouts import DERIVATION
from pair import paired

from iva_teach.views import unfold
from iva_teach.views.unfolding import Derivation, WrongLine

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
WORDS = {"ask": "What next?", "hint": "Look.", "why": "Because."}


def chain(first, formula, second, **options):
    derivation = Derivation("A chain")
    derivation.start("a", first, why="Given.")
    derivation.step(formula, second, **WORDS, **options)
    return derivation.lines[-1]


@pytest.mark.parametrize("relation", ["=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\approx"])
@pytest.mark.parametrize("second", [1, 2, 3, np.nan, np.inf, [2, 2]])
def test_a_line_passes_only_if_the_example_shows_its_relation(relation, second):
    right = {"<": 3, r"\le": 3, r"\leq": 3, ">": 1, r"\ge": 1, r"\geq": 1}.get(relation, 2)
    if second == right:
        assert chain(2, f"{relation} b", second).numbers == f"{relation} {second}"
    else:
        with pytest.raises(WrongLine, match="Line 2 of “A chain”"):
            chain(2, f"{relation} b", second)


def test_small_values_are_compared_as_strictly_as_large_ones_and_zero_forgives_rounding():
    with pytest.raises(WrongLine):
        chain(1e-6, "= b", 2e-6)
    assert chain(0, "= b", -1e-15).numbers == "= 0"
    assert chain(1, r"\approx b", 1.01, tolerance=0.02).numbers == r"\approx 1.01"


def test_a_claim_tests_its_two_sides_and_a_step_goes_on_from_its_right():
    derivation = Derivation("Claims")
    derivation.claim(r"\sum_{i=1}^2 a_i && \le b", 1, 3, why="Given.")
    derivation.step("= c", 3, **WORDS)
    assert [(line.numbers, line.difference) for line in derivation.lines] == [(r"1 \le 3", "2"), ("= 3", "")]
    with pytest.raises(WrongLine, match="Line 3"):
        derivation.claim("a && = b", [1, 2j], [1, -2j], **WORDS)


@pytest.mark.parametrize(
    ("value", "tex"),
    [
        (1 / 3, "0.3333"),
        (12345.6, "12346"),
        (1 - 1j, r"1 - \mathrm{j}"),
        (0.5j, r"0.5\mathrm{j}"),
        ([1, -0.0], r"(1,\ 0)"),
        (np.eye(2), r"\begin{bmatrix}1 & 0 \\ 0 & 1\end{bmatrix}"),
    ],
)
def test_values_are_set_as_a_person_would_write_them(value, tex):
    assert chain(value, "= b", value).numbers == f"= {tex}"


def test_an_authors_slips_are_named():
    with pytest.raises(ValueError, match="no relation"):
        chain(1, r"\left( b \right)", 2)
    with pytest.raises(ValueError, match="begin with start"):
        Derivation("A").step("= b", 1, **WORDS)
    with pytest.raises(ValueError, match="needs an `example`"):
        unfold("A")(lambda lines: lines.start("a", 1, why="Given."))


def test_words_stay_text():
    names = {"unfold": unfold}
    exec(DERIVATION, names)
    assert "and not <b>bold</b>." in BeautifulSoup(names["square"].html(), "html.parser").text
    assert "It is $2|a||b| > 0$, and not &lt;b&gt;bold&lt;/b&gt;." in names["square"].markdown()


@pytest.mark.parametrize(
    ("lesson", "right", "wrong"),
    [
        ("06_jensen_and_e_step", r'r"\le \sum_i q_i', r'r"\ge \sum_i q_i'),
        ("06_jensen_and_e_step", "(u - m) / m)", "(u + m) / m)"),
    ],
)
def test_a_wrong_line_planted_in_a_lesson_fails(tmp_path, lesson, right, wrong):
    source = (NOTEBOOKS / f"{lesson}.py").read_text(encoding="utf-8")
    assert right in source
    (tmp_path / "planted.py").write_text(source.replace(right, wrong, 1), encoding="utf-8")
    with pytest.raises(WrongLine, match="does not hold on the example"):
        paired(tmp_path / "planted.py")
