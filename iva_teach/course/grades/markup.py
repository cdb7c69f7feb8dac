"""Tasks and answers as HTML that needs no script and no other file. A student's text stays text."""

import html
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote
from xml.etree.ElementTree import tostring

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
CODE_OR_FORMULA = re.compile(r"(`++).*?\1|\\.|(?P<dollars>\$\$?+)(?:(?!\n\n).)+?(?P=dollars)", re.DOTALL)


def _with_formulas_on_one_line(text: str) -> str:
    """Jupyter finds formulas before lists, so a line of one that starts with a minus is no bullet."""

    def joined(found: re.Match[str]) -> str:
        return re.sub(r"((?<!\\)%.*)?\n", " ", found[0]) if found["dollars"] else found[0]

    return CODE_OR_FORMULA.sub(joined, text)


def _formula(tex: str, display: str) -> str:
    """MathML, which browsers set by themselves. What can't be converted is shown as it was typed."""
    from latex2mathml.converter import convert_to_element  # the sheet alone needs no extra

    with suppress(Exception):  # the converter's errors have no common class
        formula = convert_to_element(tex, display=display)
        for element in formula.iter():
            element.text = html.unescape(element.text or "")  # it writes symbols as entities
            for unsafe in ("href", "src", "style", "class"):
                element.attrib.pop(unsafe, None)
        return tostring(formula, encoding="unicode")
    return str(Markup("<code>{}</code>").format(tex))


def _picture(bundle: object, description: str) -> Markup:
    """The picture among the forms of an attachment or an output, if there is one."""
    if not isinstance(bundle, dict):
        return Markup()
    for kind in PICTURE_TYPES:
        if isinstance(data := bundle.get(kind), str):
            address = f"data:{kind},{quote(data)}" if "<" in data else f"data:{kind};base64,{data}"
            return Markup('<img alt="{}" src="{}">').format(description, address)
    return Markup()


def _render_formula(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    return _formula(token.content, "inline" if token.type == "math_inline" else "block")


def _render_picture(_: Any, tokens: Sequence[Token], index: int, __: Any, env: dict[str, Any]) -> str:
    token = tokens[index]
    name = unquote(str(token.attrs["src"])).removeprefix("attachment:")
    if name.startswith("data:image/"):
        return str(Markup('<img alt="{}" src="{}">').format(token.content, token.attrs["src"]))
    env["shown"].add(name)
    return str(_picture(env["attachments"].get(name), token.content) or escape(f"[picture: {name}]"))


def _render_link(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """A link to another file leads nowhere from here."""
    address = str(tokens[index].attrs["href"])
    return str(Markup('<a href="{}">').format(address)) if address.startswith(("http:", "https:")) else "<a>"


def _reader(allow_html: bool) -> MarkdownIt:
    reader = MarkdownIt("js-default", {"html": allow_html})
    reader.use(dollarmath_plugin, double_inline=True, allow_labels=False).use(amsmath_plugin)
    reader.disable("math_block")
    for kind in ("math_inline", "math_inline_double", "amsmath"):
        reader.add_render_rule(kind, _render_formula)
    reader.add_render_rule("image", _render_picture)
    reader.add_render_rule("link_open", _render_link)
    return reader


TASK_READER, ANSWER_READER = _reader(allow_html=True), _reader(allow_html=False)


def task_html(task: str) -> Markup:
    return Markup(TASK_READER.render(_with_formulas_on_one_line(task), {"attachments": {}, "shown": set()}))


def answer_html(cell: NotebookNode) -> Markup:
    if cell.cell_type != "markdown":
        return Markup("<pre>{}</pre>").format(cell.source)
    attachments = cell.get("attachments")
    env: dict[str, Any] = {
        "attachments": attachments if isinstance(attachments, dict) else {},
        "shown": set(),
    }
    text = Markup(ANSWER_READER.render(_with_formulas_on_one_line(cell.source), env))
    # These were put in by an <img> tag, which is shown as text.
    others = [
        name for name in env["attachments"] if name not in env["shown"] and name in unquote(cell.source)
    ]
    return text + Markup().join(_picture(env["attachments"][name], name) for name in others)


def outputs_html(cell: NotebookNode) -> Markup:
    """The pictures and the text that a code cell was saved with."""
    parts = []
    outputs = cell.get("outputs")
    for output in outputs if isinstance(outputs, list) else []:
        if not isinstance(output, dict):
            continue
        data = output.get("data")
        text = data.get("text/plain") if isinstance(data, dict) else output.get("text")
        if picture := _picture(data, "saved output"):
            parts.append(picture)
        elif text:
            parts.append(Markup('<pre class="output">{}</pre>').format(text))
    return Markup().join(parts)
