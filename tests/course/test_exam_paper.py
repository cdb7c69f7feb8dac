"""What every long question keeps to, the rules of a paper, and the paper as it is printed."""

import re
import shutil
from functools import cache
from itertools import combinations
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pytest
from handouts import command
from pages import RAW_ON_PAPER
from pdfs import all_words, beyond_the_margin, words
from problem_checks import question, solution
from pypdf import PdfReader

from iva_teach.course.course_file import read_course
from iva_teach.course.exam.bank import entries, our_questions
from iva_teach.course.exam.paper import draw_exam, draw_test
from iva_teach.course.lessons import find_lessons, lesson_number
from iva_teach.course.problem_files import lessons_with_problems
from iva_teach.course.problems.selection import sheet_problems
from iva_teach.course.publishing.layouts import LAYOUTS
from iva_teach.course.publishing.sheets import problem_text

POOL = our_questions()
OFFICE = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


@cache
def versions(name):
    return [POOL[name].setter(np.random.default_rng(seed)) for seed in range(8)]


def asked(paper):
    """The pool's entries for the questions on a paper."""
    by_title = {problem.title: POOL[name] for name in POOL for problem in versions(name)}
    return [by_title[problem.title] for problem in paper.problems]


def test_there_are_fifteen_on_the_core_and_no_part_is_on_a_sheet():
    on_sheets = [problem for lesson in lessons_with_problems() for problem in sheet_problems(lesson, 0)]
    seen = {part.question for problem in on_sheets for part in problem.parts}
    core = set(map(lesson_number, read_course().core))
    assert len(POOL) >= 15
    for name in POOL:
        assert seen.isdisjoint(part.question for part in versions(name)[0].parts)
        assert set(POOL[name].lessons) <= core


@pytest.mark.parametrize("name", POOL)
def test_the_seed_changes_a_question_but_not_its_size(name):
    assert len(set(map(question, versions(name)))) >= 3
    for problem in versions(name):
        assert (problem.marks, problem.minutes, problem.kind) == (25, 30, "long")
        text = f"{question(problem)}\n\n{solution(problem)}"
        assert not re.findall(r"[«»]|\+ *-|\d{6}|\bnan\b|tilde{\\infty}", text)


def test_each_aim_is_a_bullet_of_a_lesson_that_the_question_needs():
    for entry in entries(None):
        assert entry.aims()
        for aim in entry.aims():
            lesson, bullet = re.fullmatch(r"Lesson (\w+): (.+)\.", aim).groups()
            (path,) = find_lessons(names=[lesson])
            assert path.name in entry.notebooks
            assert f"# - {bullet}" in path.with_suffix(".py").read_text(encoding="utf-8")


@pytest.mark.parametrize("seed", range(6))
def test_any_choice_has_the_prior_and_the_update_and_a_resit_shares_nothing(seed):
    first, resit = asked(draw_exam(seed)), asked(draw_exam(seed, resit=True))
    assert len({*first, *resit}) == 10
    for compulsory, *others in (first, resit):
        assert compulsory.topic == "ambiguities" and len(others) == 4
        for choice in combinations(others, 3):
            assert {each.topic for each in choice} == {"prior", "update"}


def test_every_question_comes_up():
    assert {each for seed in range(20) for each in asked(draw_exam(seed))} == set(POOL.values())


@pytest.mark.parametrize("lessons", [["01"], ["01", "02", "03", "04", "05"]], ids=len)
def test_a_test_needs_only_its_lessons(lessons):
    paper = draw_test(1, lessons)
    assert paper.to_answer == len(paper.problems) <= 3
    assert all(set(each.lessons) <= set(lessons) for each in asked(paper))


def test_too_small_a_core_is_refused_with_a_lesson_to_add(tmp_path):
    for path in find_lessons(names=["01", "02", "03"]):
        shutil.copy(path, tmp_path)
    (tmp_path / "course.toml").write_text('[[parts]]\ncore = true\nlessons = ["01", "02", "03"]')
    with pytest.raises(ValueError, match="cannot fill an exam.*'prior'.*also needs 04_"):
        draw_exam(1, source=tmp_path)


def test_the_paper_has_a_cover_and_the_scheme_has_its_rules_and_aims(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("exam", "--seed", 918273)
    command("exam", "--seed", 918273, "--solutions")
    cover, *pages, formulas = map(words, PdfReader("exam.pdf").pages)
    paper, scheme, drawn = all_words("exam.pdf"), all_words("exam-solutions.pdf"), draw_exam(918273)
    assert "Time allowed: 2 hours" in cover and "out of 100" in cover and "Candidate’s number" in cover
    assert not any(problem.title in cover for problem in drawn.problems) and "Formula sheet" in formulas
    in_brackets = re.findall(r"\[(\d+)\]", " ".join(pages))
    assert list(map(int, in_brackets)) == [part.marks for each in drawn.problems for part in each.parts]
    assert scheme.count("Marks:") == len(in_brackets)
    assert len(re.findall(r"Lesson \d+b?:", scheme)) == sum(map(len, drawn.aims))
    for secret in ("918273", "Marks:", "Errors carried forward"):
        assert secret in scheme and secret not in paper


def test_a_resit_and_a_test_say_what_they_are(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("exam", "--seed", 1, "--resit")
    resit = all_words("resit.pdf").replace("’", "'")
    assert "resit examination" in resit
    assert all(problem.title in resit for problem in draw_exam(1, resit=True).problems)
    command("exam", "--seed", 1, "--lesson", "01")
    test = all_words("test.pdf")
    assert "Time allowed: 30 minutes" in test and "compulsory" not in test


def test_a_word_file_has_each_formula_as_an_equation(tmp_path):
    command("exam", "--seed", 1, "--out", tmp_path / "exam.docx")
    with ZipFile(tmp_path / "exam.docx") as archive:
        document = ElementTree.fromstring(archive.read("word/document.xml"))
    text, problems = "".join(document.itertext()).replace("’", "'"), draw_exam(1).problems
    formulas = re.findall(r"\$\$.+?\$\$|\$.+?\$", " ".join(map(question, problems)))
    assert len(document.findall(f".//{OFFICE}oMath")) > len(formulas) > 50
    assert all(problem.title in text for problem in problems)
    assert not re.search(r"[$\\]|Solution|Marks:", text)


@pytest.mark.slow
@pytest.mark.parametrize("name", POOL)
def test_every_question_is_set_cleanly(tmp_path, name):
    for suffix, make_layout in LAYOUTS.items():
        layout = make_layout(tmp_path)
        body = "\n\n".join(problem_text(1, problem, True, layout) for problem in versions(name)[:3])
        (tmp_path / f"question{suffix}").write_bytes(layout.document(name, body))
    for page in PdfReader(tmp_path / "question.pdf").pages:
        assert RAW_ON_PAPER.findall(words(page)) == [] and beyond_the_margin(page) == []
