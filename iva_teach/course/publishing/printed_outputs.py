"""Derivations and widgets for paper, as HTML that `paper.py` knows by its classes."""

from typing import Any

from bs4 import Tag

from .markup import IGNORED, element


def derivation_on_paper(derivation: dict[str, Any]) -> Tag:
    """Its heading, and then its steps. Each step has its question, formula, numbers and reason."""
    steps = element("div")
    for line in derivation["lines"]:
        formula = " ".join(line["formula"].split())
        numbers = f"${line['numbers']}$"
        if line["difference"]:
            numbers += f" (difference ${line['difference']}$)"
        parts = (line["ask"], rf"$\displaystyle {formula}$", numbers, line["why"])
        steps.append(element("div", *(element("span", part) for part in parts), class_="iva-step"))
    title = element("b", f"{derivation['title']}.")
    heading = element("span", title, f" Example: {derivation['example']}")
    return element("div", heading, steps, class_="iva-derivation")


def panels_on_paper(widget: dict[str, Any]) -> Tag:
    panels = (
        element("img", src=panel["url"], alt=panel["setting"], title=panel["caption"])
        for panel in widget["panels"]
    )
    return element("div", *panels, title=widget["alt"], class_=f"iva-panels {IGNORED}")
