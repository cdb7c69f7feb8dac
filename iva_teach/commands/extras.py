"""The optional packages that some commands need."""

from importlib.util import find_spec

PDF = ["html5lib", "mdit_py_plugins", "pypandoc", "typst"]
EXTRAS = {
    "pdf": PDF,
    "mark": ["jinja2", "latex2mathml", "yaml"],
    "site": [*PDF, "myst_parser", "sphinx_book_theme", "sphinx_revealjs"],
}


def require_extra(extra: str) -> None:
    if not all(map(find_spec, EXTRAS[extra])):
        raise ValueError(
            f"This needs the '{extra}' extra. In the clone, use `uv run --extra {extra} iva-teach ...`, "
            f'or run `pip install ".[{extra}]"`.'
        )
