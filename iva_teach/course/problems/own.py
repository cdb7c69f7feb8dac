"""A lecturer's own problems: the Markdown files in their course's `problems/`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from string import ascii_lowercase

from ..problem_files import own_files, own_sheet_files
from .own_markdown import Passage, Section, read_sections
from .problem import Part, Problem

PART = re.compile(r"part\s*\(\s*([1-9]\d*)\s*marks?\s*\)", re.IGNORECASE)
HEADINGS = "`# A title`, then `## Part (3 marks)` and `## Solution` for each part"


@dataclass(frozen=True)
class OwnProblem:
    """`fields` are the lines such as `Minutes: 10` under the title."""

    title: Passage
    fields: Mapping[str, Passage]
    setting: str
    parts: Sequence[Part]

    def problem(self, minutes: int) -> Problem:
        return Problem(self.title.text, "own", minutes, self.setting, self.parts, values={})


def _fields_and_setting(opening: Section, keys: Sequence[str]) -> tuple[dict[str, Passage], str]:
    lines = list(opening.lines)
    fields: dict[str, Passage] = {}
    while lines and len(fields) < len(keys):
        line = lines.pop(0)
        if not line.text.strip():
            continue
        key, _, value = (piece.strip() for piece in line.text.partition(":"))
        if key.capitalize() not in keys or key.capitalize() in fields or not value:
            break
        fields[key.capitalize()] = Passage(line.path, line.number, value)
    if missing := [key for key in keys if key not in fields]:
        raise opening.heading.fault(f"Straight under this title, give a line `{missing[0]}: …`.")
    return fields, "\n".join(line.text for line in lines)


def _is_solution(section: Section) -> bool:
    return section.heading.text.lower() == "solution"


def _parts(opening: Section, sections: Sequence[Section]) -> list[Part]:
    """Every part must have its solution, or one under a mistyped heading would be printed as a question."""
    parts = []
    for before, section in pairwise([opening, *sections]):
        if not (_is_solution(section) or PART.fullmatch(section.heading.text)):
            raise section.heading.fault(f"This heading is not understood. Use {HEADINGS}.")
        if not section.text:
            raise section.heading.fault("There is nothing under this heading.")
        if _is_solution(section) and (before is opening or _is_solution(before)):
            raise section.heading.fault("A solution must follow a heading such as `## Part (3 marks)`.")
    for section, after in zip(sections, [*sections[1:], None]):
        if marks := PART.fullmatch(section.heading.text):
            if not (after and _is_solution(after)):
                raise section.heading.fault("This part has no `## Solution` after it.")
            parts.append(Part(section.text, after.text, {"the solution above": int(marks[1])}))
    if not 1 <= len(parts) <= len(ascii_lowercase):
        raise opening.heading.fault(f"A problem has from 1 to {len(ascii_lowercase)} parts. Use {HEADINGS}.")
    return parts


def read_problems(path: Path, keys: Sequence[str]) -> list[OwnProblem]:
    """Each problem must give all the `keys`."""
    sections = read_sections(path)
    if not sections or sections[0].level != 1:
        raise Passage(path, 1, "").fault(f"The file must begin with a title. Use {HEADINGS}.")
    starts = [place for place, section in enumerate(sections) if section.level == 1]
    problems = []
    for start, end in pairwise([*starts, len(sections)]):
        opening = sections[start]
        fields, setting = _fields_and_setting(opening, keys)
        parts = _parts(opening, sections[start + 1 : end])
        problems.append(OwnProblem(opening.heading, fields, setting, parts))
    return problems


def own_sheet_problems(lesson: Path, source: Path) -> list[Problem]:
    own_files(source)  # refuses a file that is named after no lesson
    problems = []
    for path in own_sheet_files(lesson, source):
        for own in read_problems(path, ["Minutes"]):
            minutes = own.fields["Minutes"]
            if not minutes.text.isdecimal():
                raise minutes.fault(f"The minutes must be a whole number, and not {minutes.text!r}.")
            problems.append(own.problem(int(minutes.text)))
    return problems
