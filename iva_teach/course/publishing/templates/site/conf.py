"""Sphinx's settings for the site."""

import re
from typing import Any

project = html_title = "iva_teach"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.viewcode", "sphinx.ext.githubpages"]

nb_execution_mode = "off"  # the lessons arrive executed
myst_enable_extensions = ["amsmath", "dollarmath"]
myst_dmath_double_inline = True
myst_dmath_allow_labels = False
myst_heading_anchors = 4
nb_code_prompt_show = "Show the code behind this"
nb_code_prompt_hide = "Hide the code"
exclude_patterns = ["extra"]
suppress_warnings = ["myst.header", "mystnb.unknown_mime_type"]  # what is for paper is passed over
mathjax_path = "mathjax.js"

default_role = "code"
add_module_names = toc_object_entries = False
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True  # a default's value may be a path on the computer that builds the site
autodoc_typehints = "none"
viewcode_follow_imported_members = False

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "navbar_persistent": [],
    "footer_content_items": [],
    "back_to_top_button": False,
}
html_static_path = ["static"]
html_css_files = ["widgets.css", "site.css"]
html_js_files = ["widgets.js", "site.js"]
html_extra_path = ["extra"]
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False


def _escape(app: Any, kind: str, name: str, thing: Any, options: Any, lines: list[str]) -> None:
    """Docstrings are plain text, in which |y| is a modulus and * a product or a conjugate."""
    lines[:] = [re.sub(r"(`[^`]*`)|[|*]", lambda found: found[1] or "\\" + found[0], line) for line in lines]


def setup(app: Any) -> None:
    app.set_html_assets_policy("always")  # Sphinx cannot see the TeX in a derivation, which is raw HTML
    app.connect("autodoc-process-docstring", _escape)
