"""How long a lesson takes a student, by the one rule that lesson 00 states."""

import re

from iva_teach.course.lessons import grading, is_collapsed, is_derivation, is_prose_check
from iva_teach.course.publishing.executed import is_spoiler

WORDS_A_MINUTE, CODE_LINES_A_MINUTE = 100, 4
MINUTES_A_FORMULA, MINUTES_A_PREDICTION = 1.5, 5
MINUTES_AN_EXERCISE, MINUTES_A_LINE_OF_ANSWER = 10, 2
TIME = re.compile(r"\*\*Time\.\*\*.*")


def _count_code(source):
    return sum(bool(line.strip()) and not line.strip().startswith("#") for line in source.splitlines())


def _reading_minutes(cell):
    if is_derivation(cell):
        return MINUTES_A_FORMULA * len(re.findall(r"\.(start|step|claim)\(", cell.source))
    if cell.cell_type == "code":
        is_plumbing = is_collapsed(cell) and not is_spoiler(cell)
        unread = grading(cell) or is_plumbing or is_prose_check(cell)
        return 0 if unread else _count_code(cell.source) / CODE_LINES_A_MINUTE
    prose, formulas = re.subn(r"\$\$.*?\$\$", "", TIME.sub("", cell.source), flags=re.DOTALL)
    words = len(re.sub(r"\$.*?\$", "x", prose).split())
    predictions = prose.count("**Predict.**")
    return words / WORDS_A_MINUTE + MINUTES_A_FORMULA * formulas + MINUTES_A_PREDICTION * predictions


def _exercise_minutes(cell):
    if not grading(cell).get("solution"):
        return 0
    answer = "\n".join(re.findall(r"BEGIN SOLUTION\n(.*?)### END", cell.source, re.DOTALL))
    return MINUTES_AN_EXERCISE + MINUTES_A_LINE_OF_ANSWER * _count_code(answer)


def study_time(notebook):
    """The minutes of reading and of exercises, each to the nearest five."""
    totals = (sum(map(minutes, notebook.cells)) for minutes in (_reading_minutes, _exercise_minutes))
    return tuple(5 * round(total / 5) for total in totals)


def with_time(text, notebook):
    """`text`, with its Time paragraph brought up to date."""
    reading, exercises = study_time(notebook)
    ending = f", and {exercises} for the exercises." if exercises else "."
    return TIME.sub(f"**Time.** About {reading} minutes to read{ending}", text, count=1)
