"""Clean speech from a folder, and the talkers that each mixture draws from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..acoustics.files import read_audio
from ..acoustics.speech import FS, VOICES, voice

SHORTEST, LONGEST = 4, 65  # seconds of a talker: less is too little to separate, and no experiment takes more
MOST_TALKERS = 100


def _mono(path: Path) -> NDArray:
    """A file's loudest channel at 16 kHz, less its DC offset and any quarter-second of digital silence."""
    from scipy.signal import resample_poly  # slow to import

    audio, fs = read_audio(path)
    if not np.isfinite(audio).all():
        raise ValueError(f"{path} holds NaN or infinity.")
    speech = audio[audio.var(-1).argmax()]
    blocks = [block for block in np.split(speech, range(fs // 4, len(speech), fs // 4)) if np.ptp(block)]
    if not blocks:
        raise ValueError(f"{path} is silent.")
    speech = np.concatenate(blocks)[: LONGEST * fs]
    return resample_poly(speech - speech.mean(), FS, fs).astype(np.float32)


def _talker(folder: Path, skipped: list[Path]) -> NDArray:
    """The audio files at any depth in `folder`, joined in the order of their names."""
    parts = [np.zeros(0, np.float32)]
    for path in sorted(folder.rglob("[!.]*")):
        if path.is_file() and sum(map(len, parts)) < LONGEST * FS:
            try:
                parts.append(_mono(path))
            except ValueError:
                skipped.append(path)
    return np.concatenate(parts)[: LONGEST * FS]


def load_talkers(folder: Path | None = None) -> dict[str, NDArray]:
    """Each talker's speech at 16 kHz, from one subfolder a talker, or else the bundled voices."""
    if folder is None:
        return {name: voice(name) for name in VOICES}
    if not folder.is_dir():
        raise ValueError(f"There is no folder {folder}. Give one that holds a subfolder for each talker.")
    subfolders = sorted(path for path in folder.glob("[!.]*") if path.is_dir())
    talkers: dict[str, NDArray] = {}
    skipped: list[Path] = []
    short = []
    for index in np.random.default_rng(0).permutation(len(subfolders)):
        if len(speech := _talker(subfolders[index], skipped)) < SHORTEST * FS:
            short.append(subfolders[index].name)
        else:
            talkers[subfolders[index].name] = speech
        if len(talkers) == MOST_TALKERS:
            break
    if skipped:
        print(f"Files skipped as silent, damaged or not audio: {len(skipped)}, such as {str(skipped[0])!r}.")
    if short:
        print(
            f"Talkers left out for having under {SHORTEST} s of speech: {len(short)}, such as {short[0]!r}."
        )
    if len(talkers) < 3:
        raise ValueError(
            f"The experiments need 3 talkers with {SHORTEST} s of speech or more, and {folder} has "
            f"{len(talkers)}. Put each talker's audio files in a subfolder of their own."
        )
    return dict(sorted(talkers.items()))


@dataclass(frozen=True, eq=False)
class Cast:
    """The talkers of mixture `number`, and the stretch of each one's speech that it uses."""

    number: int
    names: list[str]
    speech: list[NDArray]
    stretches: list[slice]

    def mixed(self) -> list[NDArray]:
        return [speech[stretch].astype(float) for speech, stretch in zip(self.speech, self.stretches)]

    def spare(self) -> NDArray:
        """What the mixture leaves of its first two talkers, cut to the shorter: (2, samples)."""
        rest = [np.delete(speech, stretch) for speech, stretch in zip(self.speech[:2], self.stretches)]
        return np.array([speech[: min(map(len, rest))] for speech in rest], float)


def casts(talkers: Mapping[str, NDArray], size: int, seconds: float, spare: float = 0) -> Iterator[Cast]:
    """Endless seeded groups of `size` talkers, dealt like cards so that all appear about equally often.

    Each has `seconds` to mix and `spare` to train on. Both shrink until half the talkers, and three, qualify.
    """
    lengths = sorted(map(len, talkers.values()), reverse=True)
    needed = min(round((seconds + spare) * FS), lengths[max(2, (len(lengths) - 1) // 2)])
    n = round(needed * seconds / (seconds + spare))
    deck = [name for name, speech in talkers.items() if len(speech) >= needed]
    rng, number = np.random.default_rng(size), 0
    while True:
        for hand in rng.permutation(len(deck))[: len(deck) // size * size].reshape(-1, size):
            speech = [talkers[deck[i]] for i in hand]
            starts = [int(rng.integers(len(s) - n + 1)) for s in speech]
            yield Cast(number, [deck[i] for i in hand], speech, [slice(a, a + n) for a in starts])
            number += 1
