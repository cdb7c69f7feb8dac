"""A lesson as one HTML file of slides, which holds its own scripts, pictures and sound.

This module sets out the blocks, and where a slide must begin. slides.js then splits what does not fit.
"""

import re
from html import escape

from jinja2 import Template
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..lessons import grading
from ..running import describe
from .assets import TEMPLATES, mathjax, reveal
from .executed import Run, is_key_figure
from .plumbing import without_plumbing

#: A link to another file, which a deck that travels alone cannot follow.
LOCAL_LINK = re.compile(r'<a href="(?![a-z]+:)[^"]*"[^>]*>(.*?)</a>', re.DOTALL)
BREAK = '<hr class="iva-break">'


def _code_html(code: str) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter())


def _markdown_html(text: str) -> str:
    html = MarkdownWithMath(IPythonRenderer(escape=False, exclude_anchor_links=True)).render(text)
    return LOCAL_LINK.sub(r"\1", html)


def _output_html(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return data["text/html"]
    if "text/markdown" in data:
        return _markdown_html(data["text/markdown"])
    if "image/svg+xml" in data:
        return f"<div>{data['image/svg+xml']}</div>"
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            return f'<img alt="{escape(data.get("text/plain", ""))}" src="data:{kind};base64,{data[kind]}">'
    if "text/latex" in data:
        return f"<p>{escape(data['text/latex'])}</p>"
    text = (
        describe(output) if output.output_type == "error" else output.get("text", data.get("text/plain", ""))
    )
    return f"<pre>{escape(strip_ansi(text).rstrip())}</pre>"


def _cell_html(cell: NotebookNode, code: str) -> str:
    slide_type = cell.metadata.get("slideshow", {}).get("slide_type")
    if slide_type in ("skip", "notes") or grading(cell).get("grade") or cell.cell_type == "raw":
        return ""
    if cell.cell_type == "markdown":
        html = _markdown_html(cell.source)
    else:
        html = (_code_html(code) if code else "") + "".join(map(_output_html, cell.outputs))
    if is_key_figure(cell):
        return BREAK + html + BREAK
    return BREAK + html if slide_type in ("slide", "subslide") else html


def deck(run: Run) -> str:
    """The slides of a lesson that was run for the screen."""
    lesson, notebook = run.path, run.notebook
    blocks = map(_cell_html, notebook.cells, without_plumbing(notebook))
    styles = [reveal() / "reveal.css", TEMPLATES / "shared/widgets.css", TEMPLATES / "slides/slides.css"]
    scripts = [
        reveal() / "reveal.js",
        TEMPLATES / "shared/widgets.js",
        TEMPLATES / "slides/slides.js",
        mathjax(),
    ]
    return Template((TEMPLATES / "slides/slides.html.j2").read_text(encoding="utf-8")).render(
        title=lesson.stem,
        styles=[HtmlFormatter().get_style_defs(".highlight"), *(path.read_text("utf-8") for path in styles)],
        scripts=[path.read_text("utf-8") for path in scripts],
        blocks=blocks,
    )
