"""Reading a lesson's concept questions, from `questions/NN_name.md` beside it."""

import re
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from textwrap import dedent
from typing import NamedTuple

from markdown_it import MarkdownIt

QUESTIONS = "questions"
LETTERS = ascii_lowercase  # of the options, in the order written

_HEADING = re.compile(r"##\s+(?P<name>\S.*)")
_OPTION = re.compile(r"[-*+]\s+\[(?P<mark>[ xX]?)\](?:\s+(?P<text>.*)|$)")


@dataclass(frozen=True)
class Option:
    """`text` and `feedback` are Markdown."""

    text: str
    feedback: str
    is_right: bool


@dataclass(frozen=True)
class Question:
    """`stem` is Markdown. Exactly one of the `options` is right."""

    name: str
    stem: str
    options: list[Option]


class _Line(NamedTuple):
    place: str  # the file and the line's number, for a message
    text: str
    is_code: bool


def _lines(path: Path) -> list[_Line]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not in UTF-8. Save it again, with that encoding.") from None
    fences = [token.map for token in MarkdownIt().parse(text) if token.type == "fence" and token.map]
    fenced = {index for fence in fences for index in range(*fence)}
    return [
        _Line(f"{path}, line {index + 1}", line.rstrip(), index in fenced)
        for index, line in enumerate(text.split("\n"))
    ]


def _split(lines: list[_Line], opening: re.Pattern) -> tuple[list[_Line], list[tuple[re.Match, list[_Line]]]]:
    """The lines before the first `opening`, and then the match of each with the lines that it begins."""
    before: list[_Line] = []
    groups = []
    current = before
    for line in lines:
        if not line.is_code and (match := opening.match(line.text)):
            current = []
            groups.append((match, current))
        current.append(line)
    return before, groups


def _markdown(lines: list[_Line]) -> str:
    return dedent("\n".join(line.text.expandtabs(4) for line in lines)).strip()


def _option(match: re.Match, lines: list[_Line]) -> Option:
    gap = next((index for index, line in enumerate(lines) if not line.text), len(lines))
    text = "\n".join([match["text"] or "", _markdown(lines[1:gap])]).strip()
    if not text:
        raise ValueError(f"{lines[0].place}: this option has no text.")
    for line in lines[1:]:
        if _OPTION.match(line.text.lstrip()) and not line.is_code:
            raise ValueError(f"{line.place}: an option must not be indented.")
    for line in lines[gap:]:
        if line.text and not line.text[0].isspace():
            raise ValueError(
                f"{line.place}: indent this line if it is feedback. "
                "An option begins with '- [ ] ' or '- [x] ', and a question with '## '."
            )
    if not (feedback := _markdown(lines[gap:])):
        raise ValueError(
            f"{lines[0].place}: this option has no feedback. Leave a blank line, and indent the feedback."
        )
    return Option(text, feedback, match["mark"].lower() == "x")


def _question(name: str, lines: list[_Line]) -> Question:
    stem, groups = _split(lines[1:], _OPTION)
    question = Question(name, _markdown(stem), [_option(*group) for group in groups])
    subject = f"{lines[0].place}: the question {name!r}"
    if not question.stem:
        raise ValueError(f"{subject} asks nothing. Write it between the heading and the options.")
    if not 2 <= len(groups) <= len(LETTERS):
        raise ValueError(
            f"{subject} needs from 2 to {len(LETTERS)} options, and has {len(groups)}. "
            "Begin each with '- [ ] ', and the right one with '- [x] '."
        )
    right = sum(option.is_right for option in question.options)
    if right != 1:
        raise ValueError(f"{subject} needs exactly one option marked '- [x] ', and has {right}.")
    return question


def read_questions(path: Path) -> list[Question]:
    """The questions in a file. What stands before the first `## name` is the author's own note."""
    note, groups = _split(_lines(path), _HEADING)
    for line in note:
        if _OPTION.match(line.text) and not line.is_code:
            raise ValueError(f"{line.place}: this option is in no question. Begin one with '## its-name'.")
    questions: dict[str, Question] = {}
    for match, lines in groups:
        name = match["name"]
        if name in questions:
            raise ValueError(f"{lines[0].place}: an earlier question is called {name!r} too. Rename one.")
        questions[name] = _question(name, lines)
    return list(questions.values())


def questions_file(lesson: Path) -> Path:
    return lesson.parent / QUESTIONS / f"{lesson.stem}.md"


def questions_of(lesson: Path) -> list[Question]:
    """The questions of the notebook at `lesson`. It need have none."""
    path = questions_file(lesson)
    return read_questions(path) if path.is_file() else []
