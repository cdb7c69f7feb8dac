"""Marking a copy with its answers and checks whole, but only those other statements that they need."""

import ast

from nbformat import NotebookNode

from ..cell_code import as_python, without_wrapper
from ..in_page.needs import Step, steps_to_run
from ..in_page.statements import Statement, statements_of
from ..marking.attempt import Attempt
from ..marking.kernel import SECONDS
from ..stamps import STAMP

LESSONS_SECONDS = 120  # for a cell that the student did not write, such as a slow import


def _statements(source: str) -> list[Statement]:
    try:
        return statements_of(as_python(without_wrapper(source)), "cell")
    except SyntaxError:
        return []


class QuickAttempt(Attempt):
    def cells_to_run(self) -> list[NotebookNode]:
        cells = super().cells_to_run()
        places = {id(cell): place for place, cell in self.ran.items()}
        places |= {id(cell): self.checks[name] for name, cell in self.retried.items()}
        exercises = {*self.checks, *(name for names in self.lesson.answers.values() for name in names)}
        steps, whole = [], set()
        for number, cell in enumerate(cells):
            place = places.get(id(cell))  # the lesson's imports have none
            if place and place.name in exercises:
                whole.add(number)
            elif not (place and place.is_students):
                cell.metadata[SECONDS] = LESSONS_SECONDS
            is_added = bool(
                place and self.is_stamped and place.is_students and STAMP not in place.cell.metadata
            )
            is_unvouched = is_added or not self.lesson.bundled
            source = place.cell.source if place else cell.source
            steps += [Step(statement, number, is_unvouched) for statement in _statements(source)]
        own = {number for number, step in enumerate(steps) if step.cell in whole}
        needed = [steps[number] for number in steps_to_run(steps, own)]
        for number, cell in enumerate(cells):
            if number not in whole:
                nodes = [step.statement.node for step in needed if step.cell == number]
                cell.source = "\n".join(map(ast.unparse, nodes))
        return [cell for cell in cells if cell.source]
