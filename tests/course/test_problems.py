"""What every problem keeps to. The files test_problems_NN.py check their answers."""

import re
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from handouts import command, save, text
from problem_checks import question, solution
from pypdf import PdfReader

from iva_teach.course.course_file import read_course
from iva_teach.course.lessons import find_lessons, lesson_number
from iva_teach.course.problem_files import lessons_with_problems
from iva_teach.course.problems.selection import setters
from iva_teach.course.publishing.typesetting import as_typst

CORE = [f"{number:02}" for number in range(1, 11)]
SETTERS = [setter for lesson in lessons_with_problems() for setter in setters(lesson)]
each_problem = pytest.mark.parametrize("setter", SETTERS, ids=lambda setter: setter.__name__)


@cache
def versions(setter):
    return [setter(np.random.default_rng(seed)) for seed in range(30)]


def test_there_are_enough_for_every_lesson():
    _, core, electives, _ = read_course().parts
    taught = [lesson_number(path) for path in core.lessons + electives.lessons]
    taught.remove("10b")  # its one long exercise takes the place of a sheet
    assert [lesson for lesson in taught if len(setters(lesson)) < (3 if lesson in CORE else 1)] == []
    assert len({setter.__name__ for setter in SETTERS}) == len(SETTERS) >= 40


@each_problem
def test_its_answers_have_a_test(setter):
    tests = "".join(
        path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("test_problems_*.py")
    )
    assert f"def test_{setter.__name__}(" in tests


@each_problem
def test_the_seed_changes_the_question_and_the_solution_but_not_the_marks(setter):
    assert len(set(map(question, versions(setter)))) >= 8
    assert len(set(map(solution, versions(setter)))) >= 8
    assert len({(problem.marks, problem.minutes, problem.kind) for problem in versions(setter)}) == 1
    assert question(setter(np.random.default_rng(0))) == question(versions(setter)[0])


@each_problem
def test_its_numbers_stay_easy_and_are_well_written(setter):
    for problem in versions(setter):
        text = f"{question(problem)}\n\n{solution(problem)}"
        assert not re.findall(r"[«»]|\+ *-|\d{6}|\bnan\b|tilde{\\infty}", text)
        assert (problem.kind == "sketch") <= any(part.sketch for part in problem.parts)


@pytest.mark.parametrize("lesson", lessons_with_problems())
@pytest.mark.weekly
def test_every_formula_can_be_set(lesson):
    problems = [problem for setter in setters(lesson) for problem in versions(setter)[:8]]
    typst = as_typst("\n\n".join(f"{question(problem)}\n\n{solution(problem)}" for problem in problems))
    assert r"\$" not in typst


def own_course(folder, numbers, course_file=""):
    for path in find_lessons(names=numbers):
        shutil.copy(path, folder)
    (folder / "course.toml").write_text(course_file, encoding="utf-8")
    return folder


def test_a_lesson_that_only_shares_a_number_with_ours_gets_none_of_our_problems(tmp_path):
    own_course(tmp_path, ["01", "02"])
    save(tmp_path / "07_beamformers.ipynb", [text("# 07 · Beamformers")])
    with pytest.raises(ValueError, match="07_beamformers.ipynb has no problems"):
        command("sheet", "07", "--seed", 1, "--source", tmp_path, "--out", tmp_path / "sheet.pdf")


@pytest.mark.slow
@pytest.mark.parametrize("paper", [["sheet", "07"], ["exam"]], ids=lambda paper: paper[0])
def test_a_paper_bears_the_courses_names_as_text(tmp_path, paper):
    names = {"title": "C# & *sound* `1` $x$", "code": "EE_5 <b>", "lecturer": 'Zoë "Z" @ng \\'}
    own_course(tmp_path, CORE, "\n".join(f"{key} = '{name}'" for key, name in names.items()))
    command(*paper, "--seed", 1, "--source", tmp_path, "--out", tmp_path / "paper.pdf")
    first_page = " ".join(PdfReader(tmp_path / "paper.pdf").pages[0].extract_text().split())
    assert all(name.replace('"Z"', "“Z”") in first_page for name in names.values())  # quotes curl
    assert "Independent vector analysis" not in first_page
