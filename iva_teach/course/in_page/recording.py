"""Lesson 17's panel on the site. The browser decodes a student's files, and they are separated here."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import iva_teach as iva

from ...acoustics.lining_up import LinedUpWarning, line_up, notes_and_doubts
from ...separation.pipeline import separate
from ...separation.result import Separation, summarise
from .calling import tell_progress
from .hearing import use_rendered_scene, wav_files

OUT_OF_MEMORY = "The browser has run out of memory. Try a shorter recording, or use iva-teach separate."
Outcome = dict[str, Any]


def _tell_share(share: float) -> None:
    tell_progress(f"Separating… {share:.0%}")


def _sounds(audio: NDArray, result: Separation) -> list[dict[str, Any]]:
    """The reference microphone, and then each output."""
    heard = audio[result.channels[0]]
    sounds = {f"microphone {result.channels[0] + 1}": heard - heard.mean()}
    sounds |= {f"output {k}": source for k, source in enumerate(result.sources, start=1)}
    captions = ["before separation", *map(result.describe, range(len(result.sources)))]
    wavs = wav_files(sounds, round(result.fs))
    return [
        {"label": label, "caption": caption, "wav": wavs[label]} for label, caption in zip(wavs, captions)
    ]


def _separated(load: Callable[[], tuple[NDArray, int]], options: Mapping[str, Any]) -> Outcome:
    """The `sounds`, the `facts` and any `failure`, or else the `fault` that stopped the work.

    `notes` say what was done to line the files up, and `doubts` are all the other warnings.
    """
    options = {**options, "frame_seconds": options["frame_seconds"] or None}
    outcome: Outcome = {}
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            audio, fs = load()
            _tell_share(0)
            result = separate(audio, fs, progress=_tell_share, **options)
            outcome = {
                "sounds": _sounds(audio, result),
                "facts": summarise(result, options["method"]),
                "failure": result.failure or "",
            }
        except ValueError as error:
            outcome = {"fault": str(error)}
        except MemoryError:
            outcome = {"fault": OUT_OF_MEMORY}
    notes, doubts = notes_and_doubts(warning.message for warning in caught)
    doubts = [doubt for doubt in doubts if doubt != outcome.get("failure")]
    return outcome | {"notes": notes, "doubts": doubts}


def _lined_up(files: Sequence[Mapping[str, Any]]) -> tuple[NDArray, int]:
    recordings = [np.array(file["channels"], np.float32) for file in files]
    rates, names = [file["rate"] for file in files], [file["name"] for file in files]
    for file in files:
        if file["isCut"]:
            warnings.warn(f"{file['name']} may be cut short: it has less sound than it says.", stacklevel=1)
        if not file["isOwnRate"]:
            note = f"The browser decodes {file['name']} at {file['rate']} Hz, whatever its own rate."
            warnings.warn(note, LinedUpWarning, stacklevel=1)
    if len(files) == 1:
        return recordings[0].astype(float), rates[0]
    tell_progress("Lining up the files…")
    lined_up = line_up(recordings, rates, names)
    lined_up.warn()
    return lined_up.audio, lined_up.fs


def prepare() -> None:
    """A call to this has started Python and imported all of the above, which is most of a first wait."""


def separate_files(files: Sequence[Mapping[str, Any]], options: Mapping[str, Any]) -> Outcome:
    """Each file has its `name`, the samples of its `channels`, their `rate`, `isOwnRate` and `isCut`."""
    return _separated(lambda: _lined_up(files), options)


def separate_example(options: Mapping[str, Any]) -> Outcome:
    use_rendered_scene()
    scene = iva.demo_scene()
    return _separated(lambda: (scene.mixture, scene.fs), options)
