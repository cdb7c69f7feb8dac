"""The Check and Hear buttons: an answer is run, and then the lesson's own check cells."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..check_cells import points_from, require_success, unittest_reports
from ..checking import WrongAnswer
from .fetching import archive
from .hearing import HEARD, use_rendered_scene
from .session import Cell, Session, why_not_here

CELLS = "cells.json"
Verdict = dict[str, Any]


def _open_lesson(name: str) -> list[Cell]:
    """Its cells. They run in its folder, which has the files of data/ that they name."""
    os.chdir(archive(name))
    os.environ["NBGRADER_EXECUTION"] = "page"  # `check` then raises on an answer that was not attempted
    use_rendered_scene()
    return [Cell(**cell) for cell in json.loads(Path(CELLS).read_text(encoding="utf-8"))]


def _place_of(name: str, cells: list[Cell]) -> int:
    for place, cell in enumerate(cells):
        if cell.name == name:
            return place
    raise ValueError("The site has changed since this page was opened. Reload the page.")


def _failure(error: BaseException, session: Session) -> Verdict:
    cause, hints = error, []
    if isinstance(error, WrongAnswer):
        cause, hints = error.__context__ or error, list(error.hints)
    if isinstance(cause, NotImplementedError):
        return {**session.describe(cause), "state": "blank", "hints": hints}
    if isinstance(error, WrongAnswer):
        return {"state": "wrong", "message": str(error), "example": error.example, "hints": hints}
    if reason := why_not_here(error):
        return {**session.describe(error), "state": "unable", "message": reason}
    return {**session.describe(error), "state": "wrong"}


async def _verdict(session: Session, own: list[int]) -> Verdict:
    checks = [session.cells[place] for place in own[1:]]
    with unittest_reports() as reports:
        async for cell, value in session.run(own):
            if cell.kind == "answer":
                if value is not None:
                    print(repr(value))
            else:
                require_success(reports)
                if (points := points_from(value, cell.points, reports)) is None:
                    return {"state": "wrong", "message": f"The check ended in {repr(value)[:80]}."}
                if points < cell.points:
                    return {"state": "wrong", "message": f"The check gives {points:g} of {cell.points:g}."}
            reports.clear()
    if not checks:
        return {"state": "ran"}
    return {"state": "partial" if any(cell.has_hidden_tests for cell in checks) else "done"}


async def check_answer(lesson: str, name: str, checks: list[str], answers: Mapping[str, str]) -> Verdict:
    """The `state` of the answer `name`, and the earlier answers that it `used`.

    It is "done" or "wrong"; "blank" if not attempted; "partial" if it passes but more tests are hidden; "ran"
    if it has no check; or "unable" if the page cannot tell.
    """
    cells = _open_lesson(lesson)
    session, own = Session(cells, answers), [_place_of(each, cells) for each in (name, *checks)]
    try:
        verdict = await _verdict(session, own)
    except (Exception, SystemExit, KeyboardInterrupt) as error:
        verdict = _failure(error, session)
    return {**verdict, "used": sorted(session.used)}


async def hear_answer(lesson: str, name: str, answers: Mapping[str, str]) -> Verdict:
    """The `sounds` of a student's separator, as WAV files by their labels, or else why there are none."""
    cells = _open_lesson(lesson)
    place = _place_of(name, cells)
    session = Session([*cells[: place + 1], Cell("given", "", HEARD[name])], answers)
    try:
        values = [value async for _, value in session.run([place + 1])]
    except (Exception, SystemExit, KeyboardInterrupt) as error:
        return _failure(error, session)
    return {"state": "heard", "sounds": values[-1]}
