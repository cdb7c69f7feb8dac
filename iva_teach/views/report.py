"""One self-contained HTML page about a separation."""

from collections.abc import Mapping
from html import escape
from typing import Any

from numpy.typing import NDArray

from ..methods.separation import Separation
from .player import listen
from .plots import plot_costs, plot_spectrograms
from .source import show_table

SECONDS = 60  # of audio in the page, which would otherwise grow too large to open


def report(title: str, audio: NDArray, fs: int, result: Separation, settings: Mapping[str, Any]) -> str:
    """Players, spectrograms before and after, the cost curve and the settings. `title` stays text."""
    inputs = {f"channel {m}": audio[m, : SECONDS * fs].copy() for m in result.channels}
    for channel in inputs.values():
        channel -= channel.mean()
    outputs = {f"source {k}": source[: SECONDS * fs] for k, source in enumerate(result.sources, start=1)}
    facts = {
        **settings,
        "sample rate": f"{fs} Hz",
        "length": f"{audio.shape[1] / fs:.1f} s",
        "frame and hop": f"{result.stft.frame} and {result.stft.hop} samples",
        "iterations in the last round": len(result.cost) - 1,
    }
    shortened = f"<p>This page holds the first {SECONDS} s.</p>" if audio.shape[1] > SECONDS * fs else ""
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{escape(title)}</title>
<style>body {{font-family: sans-serif; max-width: 940px; margin: 2em auto; padding: 0 1em}}
td, th {{text-align: left; padding-right: 2em}}</style></head><body>
<h1>Separation of {escape(title)}</h1>{shortened}
<h2>Listen</h2>{listen(inputs | outputs, fs).data}
<h2>Before and after</h2>{plot_spectrograms(inputs | outputs, fs, columns=min(len(inputs), 4)).html()}
<h2>The cost in the last round</h2>{plot_costs({"J": result.cost}).html()}
<h2>Settings</h2>{show_table(["setting", "value"], [(k, str(v)) for k, v in facts.items()]).data}
</body></html>
"""
