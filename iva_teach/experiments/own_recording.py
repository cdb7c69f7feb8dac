"""What lesson 17's panel runs: a student's files, separated, with all that there is to say about it."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..acoustics.files import read_start
from ..acoustics.lining_up import notes_and_doubts
from ..acoustics.rooms import demo_scene
from ..methods.catalogue import METHODS
from ..separation.pipeline import separate
from ..separation.result import Separation

METHOD_NAMES = tuple(METHODS)
#: Over all channels: 30 s of stereo at 48 kHz. The results live in the page, which must stay small.
MOST_SAMPLES = 2_880_000


@dataclass
class Outcome:
    """The `audio` and its `result`, or else the `fault` that stopped it.

    `notes` say what was done to line the files up, and `doubts` are all the other warnings.
    """

    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    fault: str = ""
    audio: NDArray | None = None
    result: Separation | None = None


def named_files(text: str) -> list[str]:
    """The names in `text`, which commas part unless it is all the name of one file."""

    def tidy(name: str) -> str:
        return os.path.expanduser(name.strip().strip("\"'"))  # a copied path often comes in quotes

    names = [text] if os.path.isfile(tidy(text)) else text.split(",")
    return [tidy(name) for name in names if tidy(name)]


def _read(paths: list[Path]) -> tuple[NDArray, int]:
    """Files that have two channels or more between them, or only the start of long ones."""
    audio, fs, has_more = read_start(paths, MOST_SAMPLES)
    advice = "Record in stereo, or give the files of two phones together."
    if len(audio) == 1:
        raise ValueError(f"{paths[0]} is mono, and separation needs a microphone for each talker. {advice}")
    if len(paths) == 1 and len(audio) == 2 and audio.any() and np.array_equal(*audio):
        raise ValueError(f"Left and right are the same in {paths[0]}, so it is really mono. {advice}")
    if has_more:
        message = (
            f"The panel takes only the first {audio.shape[1] / fs:.3g} s. "
            "For all of it, run iva-teach separate in a terminal."
        )
        warnings.warn(message, stacklevel=2)
    return audio, fs


def _load(files: Mapping[str, bytes | None], scratch: str) -> tuple[NDArray, int]:
    if not files:
        scene = demo_scene(seconds=8)
        return scene.mixture, scene.fs
    paths = []
    for name, content in files.items():
        if content is None:
            paths.append(Path(name))
        else:
            paths.append(Path(scratch, Path(name).name))
            paths[-1].write_bytes(content)
    return _read(paths)


def separate_own(files: Mapping[str, bytes | None], options: dict[str, Any]) -> Outcome:
    """Separate `files`: each name's uploaded content, or None to read it from disk. With none, an example."""
    outcome = Outcome()
    with TemporaryDirectory() as scratch, warnings.catch_warnings(record=True, action="always") as caught:

        def in_words(problem: Any) -> str:
            return str(problem).replace(scratch + os.sep, "")  # the student knows an upload by its name

        try:
            outcome.audio, fs = _load(files, scratch)
            outcome.result = separate(outcome.audio, fs, progress=False, **options)
        except (ValueError, OSError) as error:
            outcome.fault = in_words(error)
        notes, doubts = notes_and_doubts(warning.message for warning in caught)
        outcome.notes, outcome.doubts = list(map(in_words, notes)), list(map(in_words, doubts))
    return outcome
