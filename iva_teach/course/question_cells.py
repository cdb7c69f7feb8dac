"""A lesson's concept questions as Markdown cells, which need no kernel, script or trust.

Each option is the summary of a <details> that holds its feedback. The cells are made whenever a lesson is
handed out or published, and a lecturer's own notebooks never have them.
"""

from copy import deepcopy
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .questions import LETTERS, Option, Question, questions_of

QUESTION = "iva_teach_question"  # a key of the cell's metadata: the question's name, or "" for the heading
OPTION = "iva-option"  # the class of an option's <details>
HEADING = """## Concept questions

Each has one right option, and takes about a minute with no pen. \
<span class="on-screen">Decide first, and then click your choice.</span>"""

_inline = MarkdownIt().enable("strikethrough").use(dollarmath_plugin, double_inline=True)
_inline.add_render_rule("math_inline", lambda _, tokens, at, *__: f"${tokens[at].content}$")
_inline.add_render_rule("math_inline_double", lambda _, tokens, at, *__: f"$${tokens[at].content}$$")


def _option(letter: str, option: Option) -> str:
    """Markdown is not read within a <summary>, so the option is put as HTML. Its maths stays as written."""
    html = _inline.renderInline(option.text.replace(r"\\$", r"\\&#36;"))  # a dollar sign stays escaped
    summary = f"<summary><b>({letter})</b> {html}</summary>"
    verdict = "**Right.**" if option.is_right else "**Wrong.**"
    return f'<details class="{OPTION}">{summary}\n\n{_after(verdict, option.feedback)}\n\n</details>'


def _after(label: str, markdown: str) -> str:
    """`label` joins the first paragraph, unless the text opens with a list, a table or code."""
    opening = MarkdownIt().enable("table").parse(markdown)[:1]
    is_paragraph = any(token.type == "paragraph_open" for token in opening)
    return f"{label} {markdown}" if is_paragraph else f"{label}\n\n{markdown}"


def _cell(markdown: str, name: str) -> NotebookNode:
    return new_markdown_cell(markdown, metadata={QUESTION: name, "slideshow": {"slide_type": "skip"}})


def _question_cell(number: int, question: Question) -> NotebookNode:
    stem = _after(f"**Question {number}.**", question.stem)
    return _cell("\n\n".join([stem, *map(_option, LETTERS, question.options)]), question.name)


def with_questions(notebook: NotebookNode, lesson: Path) -> NotebookNode:
    """`notebook`, ending with the questions of `lesson` in place of any that it was handed out with."""
    questions = questions_of(lesson)
    if not questions:
        return notebook
    notebook = deepcopy(notebook)
    notebook.cells = [cell for cell in notebook.cells if QUESTION not in cell.metadata]
    notebook.cells.append(_cell(HEADING, ""))
    notebook.cells += [_question_cell(number, question) for number, question in enumerate(questions, 1)]
    return notebook
