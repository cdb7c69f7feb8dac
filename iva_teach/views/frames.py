"""A widget for a page with no kernel: its pictures and sounds, drawn beforehand, behind native controls."""

import json
from base64 import b64encode
from html import escape
from io import BytesIO
from itertools import pairwise, product
from math import prod
from typing import Any

from numpy.typing import NDArray
from PIL import Image

from .controls import is_slider, settings_of
from .explorer import Explorer
from .player import audio_urls
from .printed import in_words

Stops = list[tuple[str, Any]]  # the label and value of each setting of one control
CLASSES = "iva-frames tex2jax_ignore mathjax_ignore"
MOST_SOUNDS = 16  # a widget with no more frames than this has sound for all of them


def choose_stops(explorer: Explorer) -> dict[str, Stops]:
    """Each control's settings on a page: every name, a slider's ends, all that the prose names, and then as
    many more as `most_frames` allows. The first control is the one that matters most, so it gets more."""
    offered = {name: settings_of(control) for name, control in explorer.controls.items()}
    kept: dict[str, set[int]] = {}
    for name, settings in offered.items():
        values = [value for _, value in settings]
        named = {values.index(setting[name]) for setting in explorer.named_settings}
        every = not is_slider(explorer.controls[name])
        kept[name] = set(range(len(values))) if every else named | {0, len(values) - 1}

    def has_room(name: str) -> bool:
        counts = {other: len(places) for other, places in kept.items()}
        counts[name] += 1
        return len(kept[name]) < len(offered[name]) and prod(counts.values()) <= explorer.most_frames

    def fineness(name: str) -> float:
        return len(kept[name]) / (2 if name == next(iter(kept)) else 1)

    while growing := list(filter(has_room, kept)):
        name = min(growing, key=fineness)
        kept[name].add(_roundest_in_widest_gap(offered[name], kept[name]))
    return {name: [offered[name][place] for place in sorted(kept[name])] for name in kept}


def _roundest_in_widest_gap(settings: Stops, kept: set[int]) -> int:
    low, high = max(pairwise(sorted(kept)), key=lambda ends: ends[1] - ends[0])
    margin, middle = max(1, (high - low) // 3), (low + high) / 2
    central = range(low + margin, high - margin + 1)
    return min(central, key=lambda place: (len(settings[place][0].rstrip("0")), abs(place - middle)))


def _webp_url(pixels: NDArray) -> str:
    stream = BytesIO()
    Image.fromarray(pixels).convert("RGB").save(stream, "webp", quality=80, method=2)
    return "data:image/webp;base64," + b64encode(stream.getvalue()).decode()


def record(explorer: Explorer, stops: dict[str, Stops]) -> dict[str, Any]:
    """A frame for each combination of `stops`, with the last control changing fastest.

    A frame gives its picture and sounds as places in `media`, so that equal ones are stored once.
    """
    media: dict[str, int] = {}

    def store(url: str) -> int:
        return media.setdefault(url, len(media))

    combinations = list(product(*([value for _, value in settings] for settings in stops.values())))
    frames = []
    for combination in combinations:
        values = dict(zip(stops, combination))
        pixels, caption = explorer.render(values)
        frame: dict[str, Any] = {"picture": store(_webp_url(pixels)), "caption": caption}
        if explorer.sounds and (len(combinations) <= MOST_SOUNDS or values in explorer.named_settings):
            urls = audio_urls(explorer.sounds(**values), explorer.fs, compressed=True)
            frame["sounds"] = [[label, store(url)] for label, url in urls.items()]
        frames.append(frame)
    labels = [[label for label, _ in settings] for settings in stops.values()]
    return {"labels": labels, "frames": frames, "media": list(media)}


def _control_html(control: Any, settings: Stops, value: Any) -> str:
    start = [offered for _, offered in settings].index(value)
    if is_slider(control):
        field = f'<input type="range" max="{len(settings) - 1}" value="{start}" autocomplete="off">'
        field += f"<output>{escape(settings[start][0])}</output>"
    else:
        options = (
            f"<option{' selected' if place == start else ''}>{escape(label)}</option>"
            for place, (label, _) in enumerate(settings)
        )
        field = f'<select autocomplete="off">{"".join(options)}</select>'
    return f"<label><span>{escape(control.description)}</span>{field}</label>"


def page_html(explorer: Explorer) -> str:
    """The widget as HTML, which `widgets.js` of the site and the slides brings to life."""
    stops, opening = choose_stops(explorer), explorer.named_settings[0]
    data = json.dumps(record(explorer, stops)).replace("<", r"\u003c")
    pixels, caption = explorer.render(opening)
    height, width, _ = pixels.shape
    controls = [_control_html(explorer.controls[name], stops[name], opening[name]) for name in stops]
    labels = {"next": "Next", "back": "Back", "reset": "Reset"} if explorer.stepped else {}
    if explorer.sounds:
        labels["listen"] = explorer.listen_label
    buttons = [f'<button type="button" name="{name}">{escape(labels[name])}</button>' for name in labels]
    return (
        f'<div class="{CLASSES}">'
        f'<div class="iva-controls">{"".join(controls + buttons)}</div>'
        f'<img alt="{escape(explorer.alt)}" width="{width}" height="{height}" src="{_webp_url(pixels)}">'
        f'<p class="iva-caption" aria-live="polite">{escape(caption)}</p><div class="iva-players"></div>'
        f'<script type="application/json">{data}</script></div>'
    )


def still_html(explorer: Explorer) -> str:
    """The widget as it opens, with no controls."""
    setting = escape(in_words(explorer, explorer.named_settings[0]))
    return f'<div class="{CLASSES}" data-setting="{setting}">{explorer.still}</div>'
