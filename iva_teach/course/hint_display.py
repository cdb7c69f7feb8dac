"""Offering an exercise's hints in a notebook. Where there is no IPython, as in the site's pages, none is."""

import re
import sys
from collections.abc import Sequence
from html import escape
from typing import Any


def hints_html(hints: Sequence[str]) -> str:
    """Each hint is folded, and holds the next. It needs no script or style sheet, which Jupyter may drop."""
    html = ""
    for number, hint in reversed(list(enumerate(hints, start=1))):
        text = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(hint))
        # Jupyter would typeset the text between two dollar signs, unless an element parts them.
        text = re.sub(r"[$\\]", r"<span>\g<0></span>", text)
        title = f"Hint {number} of {len(hints)}" if len(hints) > 1 else "Hint"
        html = (
            f'<details><summary style="cursor: pointer"><b>{title}</b></summary>'
            f'<p style="max-width: 48em; margin: 0.4em 0 0.6em 1em">{text}</p>{html}</details>'
        )
    return html


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def offer_hints(hints: Sequence[str]) -> None:
    if hints and (shell := _shell()):
        shell.display_pub.publish({"text/html": hints_html(hints)})


def offer_hints_after_error(hints: Sequence[str], error: BaseException) -> None:
    """Offer them below `error`, if that is what the running cell ends in."""
    if not hints or not (shell := _shell()):
        return

    def offer_once(result: Any) -> None:
        shell.events.unregister("post_run_cell", offer_once)
        if result and result.error_in_exec is error:
            offer_hints(hints)

    shell.events.register("post_run_cell", offer_once)
