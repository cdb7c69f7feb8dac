"""Checks on the checks: an error planted in a copy of the library fails both its test and its lesson."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pytest

pytestmark = pytest.mark.weekly

ROOT = Path(__file__).parents[2]


class Error(NamedTuple):
    module: str
    right: str
    wrong: str
    test: str
    lesson: str


ERRORS = {
    "1 for the 2 in J": Error(
        "mixture",
        "return 2 * log_abs_det(W)",
        "return log_abs_det(W)",
        "test_cost_is_unchanged_when_w_and_the_scales_change_together",
        "05_mixture_and_cost",
    ),
    "(8) without pi": Error(
        "jensen",
        "log_joint = log_pi[..., None] + log_p",
        "log_joint = log_p.copy()",
        "test_e_step_makes_the_bound_touch",
        "06_jensen_and_e_step",
    ),
    "(11) without its exponent": Error(
        "m_step",
        "sum_over_frames) ** (2 / gamma)",
        "sum_over_frames)",
        "test_lam_minimises_the_bound",
        "07_m_steps",
    ),
    "(12) without half gamma": Error(
        "m_step", "gamma / (2 * F) *", "1 / F *", "test_rho_minimises_the_bound", "07_m_steps"
    ),
    "(15) with gamma - 1": Error(
        "demixing",
        "= y_gamma / power",
        "= y_gamma / power**0.5",
        "test_demixing_bound_has_the_slope_of_q_where_they_touch",
        "09_demixing_update",
    ),
    "(17) left out": Error(
        "demixing",
        "normalise_row(solve_row(W, V[k], k), V[k])",
        "solve_row(W, V[k], k)",
        "test_ip_minimises_the_bound_over_each_row_in_turn",
        "09_demixing_update",
    ),
}
#: A fit on which some of the errors raise J. It prints whether J rose.
FIT = """
import numpy as np
import iva_teach as iva
from oracles import speech_mixture

fit = iva.fit(1000 * speech_mixture(2), n_iter=40, tol=0)
print(np.diff(fit.cost).max() > 1e-4)
"""
each_error = pytest.mark.parametrize("error", ERRORS.values(), ids=ERRORS)


@pytest.fixture
def copy(tmp_path):
    """A folder with the package, the equations' tests and nothing else."""
    shutil.copytree(ROOT / "iva_teach", tmp_path / "iva_teach", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("conftest.py", "oracles.py", "problems.py", "releases.py"):
        shutil.copy(ROOT / "tests" / name, tmp_path)
    others = shutil.ignore_patterns("__pycache__", Path(__file__).name)
    shutil.copytree(Path(__file__).parent, tmp_path / "equations", ignore=others)
    return tmp_path


def plant(error, copy):
    path = copy / "iva_teach" / "derivation" / f"{error.module}.py"
    text = path.read_text(encoding="utf-8")
    assert text.count(error.right) == 1, "the library's text has changed: bring ERRORS up to date"
    path.write_text(text.replace(error.right, error.wrong), encoding="utf-8")


def python(copy, *arguments):
    environment = os.environ | {"PYTHONPATH": str(copy), "PYTHONUTF8": "1"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, cwd=copy, env=environment, capture_output=True, encoding="utf-8", timeout=600
    )


def equation_failures(copy):
    """The exit code, and the names of the tests that failed by an assertion."""
    run = python(copy, "-m", "pytest", "equations", "--tb=no", "--junitxml=report.xml")
    return run.returncode, {
        case.get("name").split("[")[0]
        for case in ElementTree.parse(copy / "report.xml").iter("testcase")
        for failure in case.iter("failure")
        if failure.get("message").startswith(("AssertionError", "assert "))
    }


def run_lesson(copy, lesson):
    return python(copy, ROOT / "notebooks" / f"{lesson}.py")


@each_error
def test_the_equation_tests_see_the_error(error, copy):
    plant(error, copy)
    assert error.test in equation_failures(copy)[1]


@each_error
def test_the_lesson_sees_the_error(error, copy):
    plant(error, copy)
    traceback = run_lesson(copy, error.lesson).stderr
    assert "\nAssertionError" in traceback, traceback  # an exercise's WrongAnswer does not count


@pytest.mark.parametrize("name", ["(11) without its exponent", "(15) with gamma - 1"])
def test_the_loop_warns_of_an_error_that_raises_j(name, copy):
    plant(ERRORS[name], copy)
    run = python(copy, "-c", FIT)
    assert run.stdout.strip() == "True", run.stderr
    assert "DescentWarning: J rose" in run.stderr


def test_with_nothing_planted_j_falls_with_no_warning(copy):
    run = python(copy, "-c", FIT)
    assert (run.stdout.strip(), run.stderr) == ("False", "")


def test_with_nothing_planted_the_equation_tests_pass(copy):
    assert equation_failures(copy) == (0, set())


@pytest.mark.parametrize("lesson", sorted({error.lesson for error in ERRORS.values()}))
def test_with_nothing_planted_the_lesson_passes(lesson, copy):
    run = run_lesson(copy, lesson)
    assert run.returncode == 0, run.stderr
