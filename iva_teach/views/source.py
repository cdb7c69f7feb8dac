"""The library's own code, and small tables, shown in a lesson."""

import inspect
import re
from collections.abc import Iterable, Sequence
from html import escape
from textwrap import dedent
from typing import Any

from IPython.display import HTML, Markdown

#: The rest of a docstring from its first numpydoc heading, such as Parameters.
SECTIONS = re.compile(r'\n\n +[A-Z][\w ]+\n +-{3,}\n.*?(?=""")', re.DOTALL)


def show_source(*functions: Any) -> Markdown:
    """The code that really runs, in the notebook's own theme, with each docstring cut to its summary."""
    code = "\n\n".join(dedent(inspect.getsource(function)) for function in functions)
    code = SECTIONS.sub("", code)
    return Markdown(f"```python\n{code}```")


def show_table(header: Sequence[str], rows: Iterable[Sequence[Any]], number_format: str = ".1f") -> HTML:
    """A table. Floats take `number_format`, and everything else stays text."""

    def line(cells: Sequence[Any], tag: str) -> str:
        texts = (format(cell, number_format) if isinstance(cell, float) else str(cell) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    body = "".join(line(row, "td") for row in rows)
    return HTML(f'<table class="table"><thead>{line(header, "th")}</thead><tbody>{body}</tbody></table>')
