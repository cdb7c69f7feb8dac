"""The part of a recording that the filters are learnt from, and which of its frames count."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..acoustics.stft import STFT
from .plan import Plan
from .screening import Recording

BLOCK_SECONDS = 0.064
Stretch = tuple[int, int]  # the first sample, and the one after the last


def _repeats(audio: NDArray) -> int:
    """How many samples after the first equal it on every channel."""
    differs = (audio[:, 1:] != audio[:, :1]).any(0)
    return int(differs.argmax()) if differs.any() else len(differs)


def find_sound(recording: Recording) -> list[Stretch]:
    """The stretches between silences. A silence is a block 60 dB below the mean on every channel."""
    n = recording.n_samples
    block = min(round(BLOCK_SECONDS * recording.fs), n)
    n_blocks = n // block
    power = np.hstack([chunk.var(-1) for chunk in recording.in_blocks(block)])
    loud = (power > 1e-6 * power.mean(-1, keepdims=True)).any(0)

    changes = np.flatnonzero(np.diff(loud, prepend=False, append=False))
    stretches = []
    for first_block, end_block in changes.reshape(-1, 2):
        first, end = first_block * block, end_block * block
        # Digital silence seldom ends with a block, so follow it to its last sample.
        if first_block > 0:
            first += _repeats(recording.part(first - 1, first + block))
        if end_block < n_blocks:
            end -= _repeats(recording.part(end - block, end + 1)[:, ::-1])
        else:
            end = n
        if first < end:
            stretches.append((int(first), int(end)))
    return stretches


def n_samples(stretches: list[Stretch]) -> int:
    return sum(end - first for first, end in stretches)


@dataclass(frozen=True, eq=False)
class Excerpt:
    """`audio` (channel, sample) with no DC offset, and the samples at which it was cut, ends included."""

    audio: NDArray
    fs: float
    cuts: NDArray
    margin: int | None

    def frames_that_count(self, stft: STFT) -> NDArray:
        """Which frames, (T,), lie further than `margin` from a cut, where x = A s does not hold.

        All do if there is no margin, or if under half would remain.
        """
        centres = stft.times(self.audio.shape[1], fs=1)
        everything = np.ones(len(centres), bool)
        if self.margin is None:
            return everything
        distance = np.abs(centres[:, None] - self.cuts).min(1)
        clear = (distance > self.margin) & (centres > 0) & (centres < self.cuts[-1])
        return clear if clear.mean() > 0.5 else everything


def take_excerpt(recording: Recording, stretches: list[Stretch], plan: Plan) -> Excerpt:
    """These `stretches` of the recording, joined."""
    audio = np.hstack([recording.part(first, end) for first, end in stretches])
    audio -= audio.mean(-1, keepdims=True)
    cuts = np.cumsum([0, *(end - first for first, end in stretches)])
    return Excerpt(audio, recording.fs, cuts, plan.margin)
