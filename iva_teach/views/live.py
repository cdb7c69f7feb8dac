"""Showing a widget so that a notebook whose kernel is new, or restarted, has its picture, and no error."""

import ipywidgets as widgets
from IPython.display import display

WIDGET = "application/vnd.jupyter.widget-view+json"
WAKE = "To wake these controls, choose Run ▸ Run All Cells."
#: JupyterLab shows the widget while it lives, and the still in its place once it does not. Where a
#: notebook is not trusted, both this style and the widget are ignored, which leaves the still.
STYLE = """<style>
.iva-still { display: none; }
.jp-OutputArea-child:not(:has(.iva-live:not(.jupyter-widgets-disconnected))) + * .iva-still {
  display: block;
}
.jp-OutputArea-child:not(:has(.iva-live:not(.jupyter-widgets-disconnected))):has(+ * .iva-still) {
  display: none;
}
.iva-live.iva-stale img { opacity: 0.3; }
.iva-explorer img { max-height: 420px; object-fit: contain; object-position: left; }
.iva-explorer .widget-html-content { line-height: 1.4; }
</style>"""


def show_live(widget: widgets.Widget, still: str) -> None:
    """Display `widget`, and the HTML `still` that stands in for it when it has no kernel."""
    widget.add_class("iva-live")
    view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
    display({WIDGET: view, "text/plain": ""}, raw=True)
    html = f'{STYLE}<div class="iva-still tex2jax_ignore mathjax_ignore"><p><em>{WAKE}</em></p>{still}</div>'
    display({"text/html": html, "text/plain": WAKE}, raw=True)
