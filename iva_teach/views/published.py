"""How a kernel shows widgets and derivations while a lesson runs to be published."""

from typing import Any

from IPython import get_ipython
from IPython.display import display

from .explorer import Explorer
from .frames import page_html, still_html
from .printed import LINES, SETTINGS, lines_on_paper, settings_on_paper
from .unfolding import Derivation


def show_for(screen: bool, paper: bool) -> None:
    """From now on, each output has a MIME type for each medium that is asked for, and draws no other.

    With neither, a widget is its opening picture.
    """

    def show_explorer(explorer: Explorer) -> None:
        bundle: dict[str, Any] = {"text/plain": explorer.alt}
        if screen:
            bundle["text/html"] = page_html(explorer)
        if paper:
            bundle[SETTINGS] = settings_on_paper(explorer)
        if not (screen or paper):
            bundle["text/html"] = still_html(explorer)
        display(bundle, raw=True)

    def show_derivation(derivation: Derivation) -> None:
        display({"text/html": derivation.html(), LINES: lines_on_paper(derivation)}, raw=True)

    formatter = get_ipython().display_formatter.ipython_display_formatter
    formatter.for_type(Explorer, show_explorer)
    formatter.for_type(Derivation, show_derivation)
