"""The docs' examples run as printed, links lead somewhere, and plans add up."""

import re
from pathlib import Path

import jupytext
import pytest
from study_time import study_time

from iva_teach.course.lectures import find_lectures
from iva_teach.course.lessons import find_lessons
from iva_teach.course.problems.selection import sheet_problems

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_examples_run(page, capsys):
    text = (ROOT / page).read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
    sirs = re.findall(r"[\d.]+", capsys.readouterr().out.splitlines()[0])
    assert len(sirs) == 2 and min(map(float, sirs)) > 35


def test_links_in_the_docs_lead_to_files():
    """The site shows a link to a file that it lacks as plain text, which would hide a misspelt one."""
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"`[^`\n]+`", "", page.read_text(encoding="utf-8"))
        for target in re.findall(r"\]\(([\w./-]+)(?:#[^)]*)?\)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_each_week_of_the_plans_names_the_decks_of_its_lessons():
    guide = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    weeks = re.findall(r"^\| \d+ \| ([\db, ]+)\|[^|]*\| [\d.]+ \|([^|]*)\|", guide, re.MULTILINE)
    lectures = [path.stem.partition("_")[0] for path in find_lectures()]
    assert len(weeks) == 6 + 12
    for lessons, decks in weeks:
        assert re.findall(r"`(\w+)`", decks) == [
            name for name in re.findall(r"\w+", lessons) if name in lectures
        ]


def hours_of_study(lessons, sheets):
    """By the lessons' own Time paragraphs, and the problems' minutes."""
    minutes = sum(problem.minutes for sheet in sheets for problem in sheet_problems(sheet, seed=0))
    for path in find_lessons(names=lessons):
        minutes += sum(study_time(jupytext.read(path)))
    return minutes / 60


def test_the_hours_of_the_teaching_plans_follow_from_the_lessons():
    guide = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    weeks = re.findall(r"^\| \d+ \| ([\db, ]+)\|([\db, ]+)\| ([\d.]+) \|", guide, re.MULTILINE)
    assert len(weeks) == 6 + 12
    for lessons, sheets, hours in weeks:
        expected = hours_of_study(re.findall(r"\w+", lessons), re.findall(r"\w+", sheets))
        assert float(hours) == pytest.approx(expected, abs=0.5), lessons
