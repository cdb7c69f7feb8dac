"""An exam, a resit or a shorter test on paper: its cover sheet, its questions and its mark scheme."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..course_file import read_course
from ..exam.paper import Paper, draw_exam, draw_test
from ..exam.question import MARKS
from .layouts import LAYOUTS, Layout, as_text
from .sheets import RUBRIC, byline, formula_sheet, problem_text, seed_line

CHOICE = (
    "Answer **question 1**, which is compulsory, and **three** of questions 2 to 5. If you answer all "
    "four of those, your best three count."
)
MARKING = """## How to mark

- **Part marks.** Give whole marks. An item of several marks earns some of them for work that is partly
  right.
- **Errors carried forward.** A slip loses its mark once, where it is made. Later work that uses the wrong
  result correctly earns its full marks, unless the slip made that work easier or its result impossible,
  such as a negative variance. Then give the marks for the method alone. Write ECF beside such work.
- **"Show that".** The printed result earns nothing without the working, and no error is carried into it.
  A candidate may use it in later parts without having shown it.
- **Other routes.** Any correct method, or equivalent form of an answer, earns the same marks. Where
  a sign, a phase or a scale is free, accept any.
- **Judgements.** The marks are for the reasons. Accept any that are sound and bear on the case.
"""


def _duration(minutes: int) -> str:
    return f"{minutes // 60} hours" if minutes >= 120 else f"{minutes} minutes"


def _what_to_answer(paper: Paper) -> str:
    if paper.to_answer < len(paper.problems):
        return CHOICE
    return "Answer **all** the questions." if paper.to_answer > 1 else "Answer the one question."


def _cover(paper: Paper, layout: Layout) -> list[str]:
    numbers = [str(number) for number in range(1, len(paper.problems) + 1)]
    grid = [
        ["Question", *numbers, "Total"],
        ["Out of", *[str(MARKS)] * len(numbers), str(paper.marks)],
        ["Mark", *[""] * len(numbers), ""],
    ]
    return [
        layout.boxes([["Candidate’s number", ""]]),
        "## Instructions",
        "- Do not turn this page until you are told to.\n"
        "- Write your number above and on each answer book. Begin each question on a new page.\n"
        "- Cross out any work that you do not want marked.\n"
        "- No calculators, computers, notes or books are allowed.\n"
        "- You may use a result printed in one part in any later part, even if you have not shown it.\n"
        f"- {RUBRIC}",
        "## For the examiner",
        layout.boxes(grid),
    ]


def _aims(paper: Paper) -> list[str]:
    blocks = ["## The aims that each question tests"]
    for number, (problem, aims) in enumerate(zip(paper.problems, paper.aims), start=1):
        blocks += [f"**Question {number}.** {problem.title}", "\n".join(f"- {aim}" for aim in aims)]
    return blocks


def exam(
    seed: int,
    solutions: bool = False,
    source: Path | None = None,
    resit: bool = False,
    lessons: Sequence[str] = (),
    suffix: str = ".pdf",
) -> bytes:
    if resit and lessons:
        raise ValueError("A test on some lessons has no resit. Leave out --resit or --lesson.")
    course = read_course(source)
    paper = draw_test(seed, lessons, source) if lessons else draw_exam(seed, resit, source)
    kind = "test" if lessons else "resit examination" if resit else "examination"
    title = f"{course.title}: {kind}{', mark scheme' if solutions else ''}"
    blocks = [
        f"# {as_text(title)}",
        byline(course.code, course.lecturer),
        f"**Time allowed: {_duration(paper.minutes)}.**{seed_line(seed, solutions)}",
        f"{_what_to_answer(paper)} A question has {MARKS} marks, and the paper is out of {paper.marks}.",
    ]
    with TemporaryDirectory() as folder:
        layout = LAYOUTS[suffix](Path(folder))
        blocks += [MARKING, layout.page_break, *_aims(paper)] if solutions else _cover(paper, layout)
        for number, problem in enumerate(paper.problems, start=1):
            blocks += [layout.page_break, problem_text(number, problem, solutions, layout)]
        blocks += ["**End of the questions.**", formula_sheet(layout)]
        return layout.document(title, "\n\n".join(blocks))
