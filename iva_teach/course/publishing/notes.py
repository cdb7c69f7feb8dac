"""The course, or some of its lessons, as a book."""

import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode

from ..lessons import find_lessons, grading, lesson_number, read_notebook
from .executed import Run, run_lessons
from .plumbing import without_plumbing
from .printed_outputs import is_hidden, output_markdown
from .typesetting import Typesetter, call, inline, literal, raw

GLOSSARY, BIBLIOGRAPHY = "A1_notation", "A6_bibliography"
ENTRY = re.compile(r"^- \*\*(?P<key>.+?)\.?\*\*.*\n?", re.MULTILINE)  # of the glossary or the bibliography
LINK = re.compile(r"\[(?P<words>[^][\n]*)\]\((?P<file>[\w./-]+)(#[^)]*)?\)")
DETAILS = re.compile(r"</?details>|<summary>.*?</summary>")
MARKERS = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)
PREFACE = """
These notes are made from the notebooks of the iva_teach course. A *cell* is a block of code, and those
that only draw a picture or check a number are left out. Where a notebook has a widget, the notes show the
settings that the text discusses. A sound is marked ♪. Each line of a derivation has a question, a reason,
and its value on a small example; to work through one, cover all below the question.
The answers to the predictions are at the end of each lesson.
"""


def _label(name: str) -> str:
    return "to-" + re.sub(r"[^a-z0-9]+", "-", name.lower())


def _anchor(name: str) -> str:
    return inline(f"#metadata(none)<{_label(name)}>")


def _chapter(lesson: Path, notebook: NotebookNode, setter: Typesetter) -> str:
    """A lesson as Markdown. What it hides until asked for goes to its end."""
    body: list[str] = []
    answers: list[str] = []
    follows_an_answer = False

    def add(text: str, hidden: bool) -> None:
        nonlocal follows_an_answer
        if hidden and not follows_an_answer:
            number = len(answers) + 1
            asked, answered = f"{lesson.stem} asked {number}", f"{lesson.stem} answered {number}"
            body.append(
                f"*See answer {number}, on {inline(f'#page-of(<{_label(answered)}>)')}.*{_anchor(asked)}"
            )
            back = inline(f"#page-of(<{_label(asked)}>)")
            answers.append(f"### Answer {number}, from {back}{_anchor(answered)}")
        if hidden:
            answers[-1] += f"\n\n{text}"
        else:
            body.append(text)
        follows_an_answer = hidden

    for cell, code in zip(notebook.cells, without_plumbing(notebook)):
        if cell.cell_type == "markdown":
            add(DETAILS.sub("", cell.source).strip(), hidden=cell.source.startswith("<details>"))
        elif cell.cell_type == "code" and (grading(cell).get("solution") or not grading(cell).get("grade")):
            if code:
                add(f"````python\n{MARKERS.sub('', code).rstrip()}\n````", hidden=False)
            for output in cell.outputs:
                add(output_markdown(output, setter), is_hidden(output))
    ending = ["## Answers", *answers] if answers else []
    text = "\n\n".join([raw(f"#metadata(none)<{_label(lesson.stem)}>"), *body, *ending])
    return call(f"chapter({literal(lesson_number(lesson))})", text)


def _look_up_chapter(lesson: Path, notebook: NotebookNode, text: str) -> str:
    """The glossary or the bibliography, with only the entries that `text` uses."""
    prose = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    used = [entry[0].strip() for entry in ENTRY.finditer(prose) if entry["key"].lower() in text.lower()]
    title = "Glossary" if lesson.stem == GLOSSARY else "Bibliography"
    return call(f"chapter({literal(title)})", "\n".join([f"# {title}\n", *used])) if used else ""


def _with_cross_references(text: str, lessons: Sequence[Path]) -> str:
    """Links lead to a lesson's chapter or to a work's entry. One to what the book lacks is plain text."""
    cited = {link["words"] for link in LINK.finditer(text) if Path(link["file"]).stem == BIBLIOGRAPHY}
    targets = {lesson.stem for lesson in lessons}

    def mark_entry(entry: re.Match[str]) -> str:
        if entry["key"] not in cited or entry["key"] in targets:
            return entry[0]
        targets.add(entry["key"])
        return f"- {_anchor(entry['key'])}{entry[0][2:]}"

    def relink(link: re.Match[str]) -> str:
        found = [name for name in (link["words"], Path(link["file"]).stem) if name in targets]
        if found:
            return f"[{link['words']}](#{_label(found[0])})"
        return link["words"] if link["file"].endswith((".ipynb", ".md")) else link[0]

    return LINK.sub(relink, ENTRY.sub(mark_entry, text))


def book(runs: list[Run], source: Path | None = None, solutions: bool = False) -> bytes:
    """The PDF of lessons that were run for paper. A few get their part of the glossary and bibliography."""
    lessons = [run.path for run in runs]
    look_up = [path for path in find_lessons(source) if path.stem in (GLOSSARY, BIBLIOGRAPHY)]
    look_up = [path for path in look_up if path not in lessons]
    with TemporaryDirectory() as folder:
        setter = Typesetter(Path(folder))
        text = "".join(_chapter(run.path, run.notebook, setter) for run in runs)
        text += "".join(_look_up_chapter(path, read_notebook(path), text) for path in look_up)
        subtitle = f"Lecture notes{', with solutions' * solutions} · iva_teach {version('iva_teach')}"
        front = call(f"front-matter({literal(subtitle)})", PREFACE)
        return setter.pdf("Independent vector analysis", front + _with_cross_references(text, lessons))


def notes(source: Path | None = None, names: Sequence[str] = (), solutions: bool = False) -> bytes:
    """Run the lessons, and return their `book`."""
    return book(run_lessons(find_lessons(source, names), solutions, paper=True), source, solutions)
