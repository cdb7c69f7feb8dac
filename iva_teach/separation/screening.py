"""Whether a recording can be separated, and which of its channels to use. Lesson 17."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..acoustics.limit import require_within_limit
from ..methods.options import RecordingWarning, require_count, require_number

MAX_CHANNELS = 16
CHUNK = 2**18  # samples worked on at a time, so that a long recording is never copied whole
#: 10 log₁₀(1 − |correlation|) below which two channels are copies, and below which they may be.
COPY_DB, SUSPECT_DB = -50, -30


@dataclass(frozen=True, eq=False)
class Recording:
    """The `channels` of the caller's `audio` that are in use. `reference` counts among those."""

    audio: NDArray
    fs: float
    channels: list[int]
    reference: int = 0

    @property
    def n_samples(self) -> int:
        return self.audio.shape[1]

    def part(self, first: int, end: int) -> NDArray:
        """A copy of some samples, (channel, sample), as floats."""
        return self.audio[self.channels, first:end].astype(float, copy=False)

    def in_blocks(self, block: int) -> Iterator[NDArray]:
        """All the whole blocks of that length, some at a time: (channel, block, sample)."""
        step = block * max(1, CHUNK // block)
        whole = self.n_samples - self.n_samples % block
        for first in range(0, whole, step):
            yield self.part(first, min(first + step, whole)).reshape(len(self.channels), -1, block)

    def offsets(self) -> NDArray:
        """Each channel's DC offset, (channel, 1)."""
        return np.array([[self.audio[m].mean(dtype=float)] for m in self.channels])


def as_audio(audio: ArrayLike) -> NDArray:
    """`audio` as a finite, real (channel, sample) array. It may be the caller's own: do not write to it."""
    try:
        audio = np.asarray(audio)
    except ValueError:
        raise ValueError("The channels differ in length. Cut them to the shortest.") from None
    if audio.dtype.kind not in "iuf" or audio.ndim not in (1, 2):
        raise ValueError(
            f"Audio must be real numbers, (channel, sample), not {audio.dtype} of shape {audio.shape}. "
            "For a file use read_audio(), and for a spectrogram fit()."
        )
    audio = np.atleast_2d(audio)
    if not audio.size:
        raise ValueError("The audio is empty. Give at least a second of it.")
    if len(audio) > audio.shape[1]:
        raise ValueError(
            f"Audio must be (channel, sample), but {audio.shape} is (sample, channel). Pass audio.T."
        )
    require_within_limit("The audio", *audio.shape)
    if not np.isfinite(peak := max(abs(float(audio.min())), abs(float(audio.max())))):
        raise ValueError("The audio is not finite: it contains NaN or infinity. Replace those samples.")
    if peak and not 1e-15 < peak < 1e20:
        raise ValueError(f"The audio's peak is {peak:.0e}, outside 1e-15 to 1e20. Scale it to about 1.")
    return audio


def _chosen(channels: Any, n_channels: int) -> list[int]:
    """The channels that the user asked for, by default all."""
    if channels is None:
        channels = range(n_channels)
    elif np.ndim(channels) != 1:
        raise ValueError(f"channels must be a list of numbers, such as [0, 1], not {channels!r}.")
    chosen = [require_count("Each of channels", m, 0, n_channels - 1) for m in channels]
    if len(set(chosen)) < len(chosen):
        raise ValueError(f"channels names a channel twice: {chosen}.")
    if n_channels == 1:
        raise ValueError(
            "The audio has one channel (mono), and separation needs a microphone for each talker. "
            "Record in stereo, or give one file for each microphone."
        )
    if not 2 <= len(chosen) <= MAX_CHANNELS:
        raise ValueError(
            f"Separation takes at least 2 channels, and the limit is {MAX_CHANNELS}, not {len(chosen)}. "
            "Choose them with `channels` (--channels in the command)."
        )
    return chosen


def _gram(recording: Recording) -> NDArray:
    """The inner products of the channels, less their DC offsets, (M, M)."""
    offsets = recording.offsets()
    gram = np.zeros((len(offsets), len(offsets)))
    for first in range(0, recording.n_samples, CHUNK):
        centred = recording.part(first, first + CHUNK) - offsets
        gram += centred @ centred.T
    return gram


class Fault(NamedTuple):
    """A `channel` that is a copy of another, or else is silent."""

    channel: int
    copy_of: int | None = None

    def __str__(self) -> str:
        if self.copy_of is None:
            return f"channel {self.channel} is silent"
        return f"channel {self.channel} is a copy or multiple of channel {self.copy_of}"


def _faults_and_doubts(recording: Recording) -> tuple[dict[int, Fault], list[tuple[int, int]]]:
    """What is wrong with each unusable channel, and the pairs of usable ones that are nearly the same."""
    channels, gram = recording.channels, _gram(recording)
    faults = {}
    for m, level in zip(channels, gram.diagonal()):
        constant = recording.audio[m].min() == recording.audio[m].max()
        if constant or level <= 1e-7 * gram.max():  # 70 dB down, there is only the converter's own noise
            faults[m] = Fault(m)
    doubts = []
    for (i, m), (j, n) in combinations(enumerate(channels), 2):
        if m in faults or n in faults:
            continue
        difference = 1 - abs(gram[i, j]) / np.sqrt(gram[i, i]) / np.sqrt(gram[j, j])
        if difference < 10 ** (COPY_DB / 10):
            faults[n] = Fault(n, copy_of=m)
        elif difference < 10 ** (SUSPECT_DB / 10):
            doubts.append((m, n))
    return faults, [pair for pair in doubts if not faults.keys() & pair]


def _usable_channels(recording: Recording, needed: int) -> list[int]:
    """The channels that are neither silent nor copies, if at least `needed` are."""
    if needed > len(recording.channels):
        raise ValueError(
            f"{needed} sources need {needed} microphones, not {len(recording.channels)}. Lower n_sources."
        )
    faults, doubts = _faults_and_doubts(recording)
    good = [m for m in recording.channels if m not in faults]
    summary = "Counting from 0, " + ", and ".join(str(faults[m]) for m in sorted(faults))
    if not good:
        raise ValueError("The audio is all silence. Check the microphones, and record again.")
    if len(recording.audio) == 2 and any(fault.copy_of is not None for fault in faults.values()):
        raise ValueError(
            "Left and right are the same sound (dual mono): channel 1 is a copy or multiple of channel 0. "
            "Record with 2 microphones in different places."
        )
    if len(good) < needed:
        raise ValueError(f"{summary}. Record with {needed} working microphones in different places.")
    if faults:
        warnings.warn(f"{summary}. Going on with channels {good}.", RecordingWarning, stacklevel=4)
    for m, n in doubts[:1]:
        doubt = f"Channels {m} and {n} are nearly the same."
        warnings.warn(f"{doubt} If they came from one microphone, nothing can separate.", RecordingWarning, 4)
    return good


def screen(
    audio: ArrayLike, fs: float, channels: Sequence[int] | None, n_sources: int | None, reference_mic: int
) -> Recording:
    """The recording with its usable channels, or a ValueError that says why it cannot be separated.

    If channel 0 is the reference but is not in use, the first that is takes its place.
    """
    fs = require_number("fs, the sample rate in hertz,", fs, 1000, 384000)
    needed = 2 if n_sources is None else max(2, require_count("n_sources", n_sources))
    audio = as_audio(audio)
    good = _usable_channels(Recording(audio, fs, _chosen(channels, len(audio))), needed)
    if require_count("reference_mic", reference_mic, 0, len(audio) - 1) not in (0, *good):
        raise ValueError(
            f"reference_mic {reference_mic} is silent, a copy or not chosen. Choose from {good}."
        )
    return Recording(audio, fs, good, good.index(reference_mic) if reference_mic in good else 0)
