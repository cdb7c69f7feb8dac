"""What `separate` returns, and how what it learnt is applied to audio."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..acoustics.stft import STFT
from ..methods.filters import convolve, frame_reach, in_stretches, multiply
from .screening import CHUNK, Recording, as_audio


@dataclass(frozen=True, eq=False)
class Demixer:
    """What was learnt: FIR `filters` (K, M, L). Only if there are none is W (F, K, M) applied, by `stft`."""

    W: NDArray
    stft: STFT
    filters: NDArray | None = None

    def only(self, outputs: NDArray) -> Self:
        """The same for these outputs alone, in this order."""
        filters = None if self.filters is None else self.filters[outputs]
        return replace(self, W=self.W[:, outputs], filters=filters)

    @property
    def reach(self) -> int:
        """An output sample depends on no input further away than this."""
        return frame_reach(self.stft) if self.filters is None else self.filters.shape[-1]

    def run(self, audio: NDArray) -> NDArray:
        """The outputs (K, samples) for a short piece of audio (M, samples), in its own precision."""
        if self.filters is None:
            return multiply(self.W, self.stft, audio)
        return convolve(self.filters, audio)

    def apply(self, recording: Recording, tick: Callable[[float], Any] = lambda share: None) -> NDArray:
        """The outputs for a whole recording, less its DC offsets. `tick` is told what share is reached."""
        offsets = recording.offsets()

        def run_on(first: int, end: int) -> NDArray:
            tick(min(1, end / recording.n_samples))
            return self.run(recording.part(first, end) - offsets)

        return in_stretches(run_on, np.empty((self.W.shape[1], recording.n_samples)), self.reach)


def levels_db(sources: NDArray, recording: Recording) -> NDArray:
    """Each source's power against that of the reference microphone, in decibels, (K,)."""
    reference = recording.audio[recording.channels[recording.reference]]
    offset = reference.mean(dtype=float)
    chunks = (reference[first : first + CHUNK] - offset for first in range(0, len(reference), CHUNK))
    heard = sum(float(chunk @ chunk) for chunk in chunks)
    return 10 * np.log10(np.vecdot(sources, sources) / heard + 1e-20)


def put_in_order(sources: NDArray, order: NDArray) -> None:
    """`sources[order]`, in place, since a long recording leaves no room for a second copy."""
    for first in range(0, sources.shape[1], CHUNK):
        chunk = sources[:, first : first + CHUNK]
        chunk[:] = chunk[order]


@dataclass(frozen=True, eq=False)
class Separation:
    """The `sources` (source, sample) at the rate `fs`, loudest first, from the input's `channels`.

    `levels` are theirs in dB against the reference microphone, and `is_talker` is False for one that looks
    like noise or echo. `failure` is the warning, if the separation has probably failed or found one voice.

    W (F, outputs, channels), `cost` and `model` are those of the last fit, in the frames of `stft`. Source k
    grew from row `order[k]` of W and of the model.
    """

    sources: NDArray = field(repr=False)
    fs: float
    channels: list[int]
    levels: NDArray
    is_talker: NDArray
    failure: str | None
    W: NDArray = field(repr=False)
    cost: NDArray = field(repr=False)
    model: Any
    order: NDArray
    _demixer: Demixer = field(repr=False)
    _n_channels: int = field(repr=False)

    @property
    def stft(self) -> STFT:
        return self._demixer.stft

    @property
    def filters(self) -> NDArray | None:
        """The FIR taps (source, channel, lag) that made `sources` from `channels`, with lag 0 in the middle.

        Without `refine` there are none.
        """
        return self._demixer.filters

    def describe(self, k: int) -> str:
        """Source k's level, and whether it looks like a talker, in words."""
        level = f"{self.levels[k]:+z.1f} dB against the reference microphone"
        return level if self.is_talker[k] else f"{level}: looks like noise or echo"

    def apply(self, audio: ArrayLike) -> NDArray:
        """Run the learnt filters, every stage included, on any audio of the same channels and sample rate."""
        audio = as_audio(audio)
        if len(audio) != self._n_channels:
            raise ValueError(f"The filters are for {self._n_channels} channels; this audio has {len(audio)}.")
        return self._demixer.apply(Recording(audio, self.fs, self.channels))


def summarise(result: Separation, method: str) -> str:
    """What was separated and how, in words."""
    seconds, frame_ms = result.sources.shape[1] / result.fs, 1000 * result.stft.frame / result.fs
    refined = "not refined" if result.filters is None else "refined"
    return (
        f"{result._n_channels} channels, {seconds:.1f} s at {round(result.fs)} Hz. "
        f"Separated by {method}, {refined}, in frames of {frame_ms:.0f} ms."
    )
