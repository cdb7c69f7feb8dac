"""What lesson 17's panel runs: a student's file, separated, with all that there is to say about it."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..acoustics.files import read_start
from ..acoustics.rooms import demo_scene
from ..methods.catalogue import METHODS
from ..separation.pipeline import separate
from ..separation.result import Separation

METHOD_NAMES = tuple(METHODS)
#: Over all channels: 30 s of stereo at 48 kHz. The results live in the page, which must stay small.
MOST_SAMPLES = 2_880_000


@dataclass
class Outcome:
    """The `audio` and its `result`, or else the `fault` that stopped it. `doubts` are the warnings."""

    doubts: list[str]
    fault: str = ""
    audio: NDArray | None = None
    result: Separation | None = None


def _read(path: Path) -> tuple[NDArray, int]:
    """A file that has two channels or more, or only the start of a long one."""
    audio, fs, has_more = read_start(path, MOST_SAMPLES)
    advice = "Record in stereo, or see “With only a phone”, below."
    if len(audio) == 1:
        raise ValueError(f"{path} is mono, and separation needs a microphone for each talker. {advice}")
    if len(audio) == 2 and audio.any() and np.array_equal(*audio):
        raise ValueError(f"Left and right are the same in {path}, so it is really mono. {advice}")
    if has_more:
        message = (
            f"The panel takes only the first {audio.shape[1] / fs:.3g} s. "
            "For all of it, run iva-teach separate FILE in a terminal."
        )
        warnings.warn(message, stacklevel=2)
    return audio, fs


def _load(name: str, content: bytes | None, scratch: str) -> tuple[NDArray, int]:
    if not name:
        scene = demo_scene(seconds=8)
        return scene.mixture, scene.fs
    if content is None:
        return _read(Path(os.path.expanduser(name)))
    path = Path(scratch, Path(name).name)
    path.write_bytes(content)
    return _read(path)


def separate_own(name: str, content: bytes | None, options: dict[str, Any]) -> Outcome:
    """Separate an upload's `content`, or else the file called `name`. With no name, an example stands in."""
    outcome = Outcome([])
    with TemporaryDirectory() as scratch, warnings.catch_warnings(record=True, action="always") as caught:

        def in_words(problem: Any) -> str:
            return str(problem).replace(scratch + os.sep, "")  # the student knows an upload by its name

        try:
            outcome.audio, fs = _load(name, content, scratch)
            outcome.result = separate(outcome.audio, fs, progress=False, **options)
        except (ValueError, OSError) as error:
            outcome.fault = in_words(error)
        outcome.doubts = list(dict.fromkeys(in_words(warning.message) for warning in caught))
    return outcome
