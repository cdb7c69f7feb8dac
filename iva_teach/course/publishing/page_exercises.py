"""Marking a page's exercises, so that exercises.js can put an editor in place of each answer cell."""

import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

from bs4 import Tag
from nbformat import NotebookNode

from ..cell_code import as_python, names_bound, names_read
from ..checking import Exercise, find_exercise
from ..in_page.hearing import HEARD
from ..lessons import grade_id, is_answer, is_check
from ..marking.lesson import BUNDLED_CHECK
from .markup import element

NOTEBOOK_ONLY = "This cell uses your answer, and runs only in the notebook."


def _wrap(holder: Tag, **attributes: str) -> None:
    holder.append(element("div", *list(holder.children), **attributes))


def _checks_after(place: int, cells: list[NotebookNode]) -> list[NotebookNode]:
    """The checks that follow an answer, as far as the next answer in code."""
    checks = []
    for cell in cells[place + 1 :]:
        if is_answer(cell) and cell.cell_type == "code":
            break
        if is_check(cell) and grade_id(cell):
            checks.append(cell)
    return checks


def _bundled_exercise(check: NotebookNode) -> Exercise | None:
    """The exercise of ours that a cell checks, if it does nothing else."""
    if found := BUNDLED_CHECK.fullmatch(check.source.strip()):
        with suppress(ValueError):
            return find_exercise(found[1])
    return None


def _mark_answer(place: int, cells: list[NotebookNode], holder: Tag, lesson: Path) -> None:
    cell = cells[place]
    is_code = cell.cell_type == "code"
    checks = _checks_after(place, cells) if is_code else []
    bundled = filter(None, map(_bundled_exercise, checks))
    about = {
        "lesson": lesson.stem,
        "name": grade_id(cell),
        "start": cell.source,
        "isCode": is_code,
        "checks": list(map(grade_id, checks)),
        "hints": [hint for exercise in bundled for hint in exercise.hints],
    }
    _wrap(holder, class_="iva-exercise", id=grade_id(cell), **{"data-exercise": json.dumps(about)})


def mark_exercises(cells: list[NotebookNode], holders: list[Tag], lesson: Path) -> None:
    """`holders` have the HTML of the `cells`. An answer needs a grade_id of its own to be saved."""
    counts = Counter(map(grade_id, cells))
    answered_by: dict[str, str] = {}
    unheard = set(HEARD)
    for place, (cell, holder) in enumerate(zip(cells, holders)):
        python = as_python(cell.source) if cell.cell_type == "code" else ""
        used = {answered_by[name] for name in names_read(python) if name in answered_by}
        if is_answer(cell) and grade_id(cell) and counts[grade_id(cell)] == 1:
            answered_by |= dict.fromkeys(names_bound(python), grade_id(cell))
            _mark_answer(place, cells, holder, lesson)
        elif is_check(cell):
            if used and _bundled_exercise(cell):
                holder.clear()  # the Check button takes its place
        elif used:
            if heard := min(used & unheard, default=""):
                unheard.remove(heard)
                _wrap(holder, class_="iva-hear", **{"data-answer": heard})
            elif holder.get_text().strip():
                holder.append(element("p", NOTEBOOK_ONLY, class_="iva-aside"))
