"""One self-contained HTML page about a separation, which fits a phone."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ..separation.result import Separation
from .player import audio_tags
from .plots import draw_spectrogram, powers_and_top
from .source import show_table
from .style import INK, RED, Picture, canvas, picture

SECONDS = 60  # of audio in the page, which would otherwise grow too large to open
#: Inches. A picture is drawn as narrow as a phone, so that its labels are never shrunk to fit.
PICTURE_SIZE = (3.8, 2.2)
STYLE = f"""
body {{font-family: sans-serif; line-height: 1.4; max-width: 940px; margin: 1.5em auto; padding: 0 1em;
    overflow-wrap: anywhere}}
h1 small {{display: block; font-size: 1rem; font-weight: normal}}
h3, figure {{margin: 0}}
figcaption p {{margin: 0 0 0.4em}}
audio {{width: 100%}}
td, th {{text-align: left; vertical-align: top}}
td:first-child {{padding-right: 1.5em; overflow-wrap: normal}}
.cards {{display: grid; gap: 1.5em; grid-template-columns: repeat(auto-fill, minmax(min(100%, 340px), 1fr))}}
.failure {{border: 3px solid {RED}; background: #fff3eb; padding: 0.2em 1em}}
"""


def _narrow_canvas() -> tuple[Figure, Axes]:
    figure, axes = canvas()
    figure.set_size_inches(PICTURE_SIZE)
    return figure, axes


def _spectrograms(sounds: Mapping[str, NDArray], fs: int) -> dict[str, Picture]:
    """A picture of each sound, all on one colour scale."""
    powers, top = powers_and_top(sounds.values(), fs)
    pictures = {}
    for (label, audio), power in zip(sounds.items(), powers):
        figure, axes = _narrow_canvas()
        image = draw_spectrogram(axes, power, len(audio) / fs, fs, top)
        axes.set(xlabel="time (s)", ylabel="frequency (kHz)", ylim=(0, min(8, fs / 2000)))
        scale = figure.colorbar(image, pad=0.02)
        scale.set_label("level (dB)", size=12)
        scale.ax.tick_params(labelsize=11)
        pictures[label] = picture(figure, f"A spectrogram. {label}.")
    return pictures


def _cost_curve(cost: NDArray) -> Picture:
    figure, axes = _narrow_canvas()
    axes.plot(cost, color=INK)
    axes.set(xlabel="iteration", ylabel="cost J")
    axes.locator_params("x", integer=True)
    return picture(figure, "The cost J at each iteration.")


def _paragraphs(texts: Sequence[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def _warnings(doubts: Sequence[str], failure: str | None) -> str:
    texts = [*doubts] if failure is None or failure in doubts else [*doubts, failure]
    if not texts:
        return ""
    heading = "Warning" if len(texts) == 1 else "Warnings"
    return f'<div class="failure" role="alert"><h2>{heading}</h2>{_paragraphs(texts)}</div>'


def report(
    title: str,
    audio: NDArray,
    fs: int,
    result: Separation,
    settings: Mapping[str, Any],
    notes: Sequence[str] = (),
    doubts: Sequence[str] = (),
) -> str:
    """Any warnings, each sound's player and spectrogram, the cost and the settings.

    `notes` say what was done to the files, and `doubts` are the run's warnings. They and `title` stay text.
    """
    heard = audio[:, : SECONDS * fs]
    inputs = {f"Recording, channel {m}": heard[m] - heard[m].mean() for m in result.channels}
    outputs = {f"Result, source {k}": y[: SECONDS * fs] for k, y in enumerate(result.sources, start=1)}
    players = audio_tags(inputs | outputs, fs)
    pictures = _spectrograms(inputs | outputs, fs)

    def card(label: str, about: str = "") -> str:
        caption = f"<figcaption><h3>{label}</h3>{about}</figcaption>"
        return f"<figure>{caption}{players[label]}{pictures[label].html()}</figure>"

    abouts = [f"<p>{result.describe(k)}</p>" for k in range(len(outputs))]
    facts = {
        **settings,
        "sample rate": f"{fs} Hz",
        "length": f"{audio.shape[1] / fs:.1f} s",
        "frame and hop": f"{result.stft.frame} and {result.stft.hop} samples",
        "iterations in the last fit": len(result.cost) - 1,
    }
    shortened = f"<p>This page has only the first {SECONDS} s.</p>" if audio.shape[1] > SECONDS * fs else ""
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title><style>{STYLE}</style></head><body>
<h1>Separation <small>{escape(title)}</small></h1>
{_warnings(doubts, result.failure)}<div id="notes">{_paragraphs(notes)}</div>{shortened}
<section id="result"><h2>The result</h2>
<p>The separated sources, loudest first. All players share one gain, and all pictures one colour scale.</p>
<div class="cards">{"".join(map(card, outputs, abouts))}</div></section>
<section id="recording"><h2>The recording</h2>
<p>What each microphone heard, before separation. Channels count from 0.</p>
<div class="cards">{"".join(map(card, inputs))}</div></section>
<h2>The cost in the last fit</h2><div class="cards">{_cost_curve(result.cost).html()}</div>
<h2>Settings</h2>{show_table(["setting", "value"], [(k, str(v)) for k, v in facts.items()]).data}
</body></html>
"""
