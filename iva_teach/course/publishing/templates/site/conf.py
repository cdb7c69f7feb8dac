"""Sphinx's settings for the site."""

import re
import sys
from html import escape
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
sys.path.append(str(HERE))

project = "iva_teach"
html_title = (HERE / "title.txt").read_text(encoding="utf-8")
extensions = ["myst_parser", "lesson_parser", "sphinx.ext.githubpages"]
if (HERE / "reference").is_dir():
    extensions += ["sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.viewcode"]

myst_enable_extensions = ["amsmath", "dollarmath"]
myst_dmath_double_inline = True
myst_dmath_allow_labels = False
myst_heading_anchors = 4
exclude_patterns = ["extra"]
suppress_warnings = ["myst.header"]
mathjax_path = "mathjax.js"

default_role = "code"
add_module_names = False
toc_object_entries_show_parents = "hide"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True  # a default's value may be a path on the computer that builds the site
autodoc_typehints = "none"
napoleon_google_docstring = napoleon_use_param = napoleon_use_rtype = False
napoleon_custom_sections = [("Attributes", "params_style")]
viewcode_follow_imported_members = False

html_theme = "sphinx_book_theme"
html_theme_options = {
    "logo": {"text": escape(html_title)},  # the theme takes this as HTML
    "use_download_button": False,
    "use_fullscreen_button": False,
    "navbar_persistent": [],
    "footer_content_items": [],
    "back_to_top_button": False,
}
html_static_path = ["static"]
html_css_files = ["widgets.css", "site.css", "front.css", "enlarge.css", "exercises.css", "recording.css"]
html_js_files = ["course.js", "answers.js", "python.js", "widgets.js", "site.js"]
html_js_files += ["search.js", "enlarge.js", "progress.js"]
html_js_files += ["exercises-editor.js", "exercises-notebook.js", "exercises.js", "recording.js"]
html_extra_path = ["extra"]
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False


def _escape(app: Any, kind: str, name: str, thing: Any, options: Any, lines: list[str]) -> None:
    """Docstrings are plain text, in which |y| is a modulus and * a product or a conjugate."""
    end = lines.index("Examples") if "Examples" in lines else len(lines)
    for number, line in enumerate(lines[:end]):
        lines[number] = re.sub(r"(`[^`]*`)|[|*]", lambda found: found[1] or "\\" + found[0], line)


def setup(app: Any) -> None:
    app.set_html_assets_policy("always")  # Sphinx cannot see the TeX in a lesson, which is raw HTML
    if "sphinx.ext.autodoc" in extensions:
        app.connect("autodoc-process-docstring", _escape, priority=400)  # before napoleon adds its markup
