"""Marking one notebook: the student's code goes into our copy of the lesson, and nbgrader runs that."""

import re
from collections import defaultdict
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output
from nbgrader.preprocessors import Execute
from nbgrader.utils import determine_grade

from .lessons import grading, read_notebook, without_solutions
from .running import describe, execute

#: IPython's own exit() stops the kernel a moment later, and some innocent cell would get the blame.
PRELUDE = "import os; from sys import exit, exit as quit; os.environ['NBGRADER_EXECUTION'] = 'autograde'"
DEFINES = re.compile(r"^(import|from|def|class) ", re.MULTILINE)
Marks = tuple[dict[str, float], list[str]]  # the points for each exercise, and why any were lost


def _id(cell: NotebookNode) -> str:
    return str(grading(cell).get("grade_id", ""))


def _is_check(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(grading(cell).get("grade")) and not grading(cell).get("solution")


def _title(cells: list[NotebookNode]) -> str:
    return next((cell.source.split("\n")[0] for cell in cells if cell.cell_type == "markdown"), "")


class _Execute(Execute):
    def output(self, outs: Any, msg: Any, *rest: Any) -> Any:
        """Drop what is printed: it could fill the memory, and nbgrader gives 0 for anything on stderr."""
        return None if msg["msg_type"] in ("stream", "display_data") else super().output(outs, msg, *rest)


def _run(cells: list[NotebookNode], source: Path, timeout: int) -> None:
    """Fill in the outputs. A cell that hangs or kills the kernel gets an error, and the rest run again."""
    started: list[NotebookNode] = []
    for _ in range(sum(map(_is_check, cells)) + 2):
        client = _Execute(timeout=timeout, interrupt_on_timeout=False)
        client.nb = new_notebook()
        client.nb.cells = [new_code_cell(PRELUDE), *cells]
        client.on_cell_execute = lambda cell, **_: started.append(cell)
        try:
            return execute(client, source)
        except CellTimeoutError:
            why = f"still running after {timeout} s"
        except DeadKernelError:
            why = "the kernel died"
        started[-1].outputs = [new_output("error", ename="Stopped", evalue=why, traceback=[])]
        cells = [cell for cell in cells if cell is not started[-1]]
    raise ValueError(f"too many cells had to be stopped ({why})")


class Lesson:
    """A notebook with its solutions and checks, against which students' copies are marked."""

    def __init__(self, path: Path, private: bool) -> None:
        self.path, self.private, self.master = path, private, read_notebook(path)
        self.blank = without_solutions(self.master).cells
        self.answers = {n: _id(cell) for n, cell in enumerate(self.blank) if grading(cell).get("solution")}
        self.exercises = [_id(cell) for cell in self.master.cells if _is_check(cell)]

    def likeness(self, file: Path, cells: list[NotebookNode]) -> tuple[int, bool, bool]:
        """Whether these are our exercises; failing that, our title; failing that, our file name."""
        shared = {_id(cell) for cell in cells} & {_id(cell) for cell in self.blank} - {""}
        titled = bool(_title(cells)) and _title(cells) == _title(self.blank)
        return len(shared), titled, self.path.stem.lower() in file.stem.lower()

    def _own_code(self, cells: list[NotebookNode]) -> dict[int, list[str]]:
        """The code that the student wrote, by the index of our cell that it replaces or follows."""
        by_text = {cell.source: index for index, cell in enumerate(self.blank)}
        by_id = {_id(cell): index for index, cell in enumerate(self.blank) if _id(cell)}
        code, place = defaultdict(list), 0
        for cell in cells:
            text = cell.source.rstrip()
            place = by_id.get(_id(cell), by_text.get(text, place))
            locked = _id(cell) in by_id and place not in self.answers
            if cell.cell_type == "code" and text and text != self.blank[place].source and not locked:
                retyped = place + 1 in self.answers and _id(cell) not in by_id  # it must follow our blank
                code[place + retyped].append(text)
        return code

    def _attempt(self, code: dict[int, list[str]], whole: bool, timeout: int) -> Marks:
        cells: list[NotebookNode] = []
        answer: list[NotebookNode] = []  # the student's cells since the last of our answer cells
        checks = []
        for index, (ours, blank) in enumerate(zip(self.master.cells, self.blank)):
            if _is_check(ours):
                checks.append((check := deepcopy(ours), answer[:]))
                if re.search(r"^check\(\"\d\d\.", check.source):  # the name may have been reused
                    check.source = f"from iva_teach.course import check\n{check.source}"
                cells.append(check)
            elif ours.cell_type == "code" and (whole or grading(ours) or DEFINES.search(ours.source)):
                cells.append(new_code_cell(blank.source))
            theirs = [new_code_cell(text) for text in code.get(index, ())]
            answer = theirs if index in self.answers else answer + theirs
            cells += theirs
        _run(cells, self.path.parent, timeout)
        points, notes = {}, []
        for check, answer in checks:
            earned, most = determine_grade(check)
            points[_id(check)] = earned
            if earned < most:
                errors = [
                    out for cell in (*answer, check) for out in cell.outputs if out.output_type == "error"
                ]
                notes.append(
                    f"{_id(check)}: {', '.join(dict.fromkeys(map(describe, errors))) or 'partly right'}"
                )
        return points, notes

    def mark(self, cells: list[NotebookNode], timeout: int) -> Marks:
        """Our lessons' demonstrations are slow, so they run only if an answer turns out to need them."""
        if code := self._own_code(cells):
            points, notes = self._attempt(code, self.private, timeout)
            if not self.private and any("NameError" in note for note in notes):
                points, notes = self._attempt(code, True, timeout)
        else:
            points, notes = {}, [f"{self.path.stem}: not attempted"]
        counts = {name: [_id(cell) for cell in cells].count(name) for name in self.answers.values()}
        return points, notes + [
            f"{n} copies of the cell {name}" if n else f"the cell {name} is missing"
            for name, n in counts.items()
            if n != 1
        ]
