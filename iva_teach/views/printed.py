"""Widgets and derivations as data, for notes on paper."""

from dataclasses import asdict
from typing import Any

from .controls import settings_of
from .explorer import Explorer
from .unfolding import Derivation

SETTINGS, LINES = "application/vnd.iva-teach.settings+json", "application/vnd.iva-teach.lines+json"


def in_words(explorer: Explorer, values: dict[str, Any]) -> str:
    """A setting as its controls would show it, such as "shape γ: 2; prior: gauss"."""
    words = []
    for name, control in explorer.controls.items():
        label = next(label for label, value in settings_of(control) if value == values[name])
        words.append(f"{control.description}: {label}")
    return "; ".join(words)


def settings_on_paper(explorer: Explorer) -> dict[str, Any]:
    """A panel for each setting that the prose names, or else for the opening one."""
    named = explorer.named_settings[1:] or explorer.named_settings
    panels = []
    for words, values in {in_words(explorer, values): values for values in named}.items():
        picture, caption = explorer.photograph(values)
        panels.append({"setting": words, "url": picture.url(), "caption": caption})
    return {"alt": explorer.alt, "panels": panels}


def lines_on_paper(derivation: Derivation) -> dict[str, Any]:
    lines = [asdict(line) for line in derivation.lines]
    return {"title": derivation.title, "example": derivation.example, "lines": lines}
