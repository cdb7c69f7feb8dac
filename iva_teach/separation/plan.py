"""Every length that `separate` uses, worked out in one place from how much sound there is."""

import sys
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..acoustics.stft import STFT, even_length
from ..methods.options import require_number

LEAST_SECONDS = 1.0
FRAME_SECONDS = 0.256
#: A recording with more sound than this is learnt from an excerpt, made of pieces.
EXCERPT_SECONDS, PIECE_SECONDS = 30, 2
#: Each round of leak cancellation: its short frame and its filter in seconds, and its sweeps.
LEAK_ROUNDS = ((0.128, 1.024, 4), (0.064, 0.768, 4), (0.032, 0.768, 4))
#: Less sound than this cannot fix so many numbers, so the fit's frame and the filters shrink.
AMPLE_SECONDS = 9
#: Less sound than this is learnt twice, the second time in frames this much longer.
SCANT_SECONDS, SECOND_FRAME = 6, 1.35
#: All the arrays together, the recording and the sources among them. A browser's Python has 32 bits.
MOST_BYTES = 9e9 if sys.maxsize > 2**32 else 1.5e9


class LeakRound(NamedTuple):
    frame: int
    n_taps: int
    sweeps: int


@dataclass(frozen=True)
class Plan:
    """The fit's `stft`, a `second_stft` if there are to be two fits, and lengths in samples.

    At most `excerpt` samples are learnt from, in pieces of `piece`. A frame within `margin` of a cut in
    them does not count, unless that is None.
    """

    stft: STFT
    excerpt: int
    piece: int
    margin: int | None
    leak_rounds: tuple[LeakRound, ...]
    second_stft: STFT | None = None
    lone_seconds: float = 0  # the longer of the two frames that tell a lone talker


class Size(NamedTuple):
    """How much there is to separate. `n_arrays` is the prior's, and `n_values` is channels × samples."""

    fs: float
    sound_seconds: float
    n_channels: int
    n_outputs: int
    n_arrays: int
    n_values: int


def _stft(size: Size, frame_seconds: float, overlap: float) -> STFT:
    """The STFT, if the sound fills one frame more than there are outputs."""
    frame_seconds = require_number("frame_seconds", frame_seconds, 0.004, 4)
    overlap = require_number("overlap", overlap, 0.25, 0.9)
    least = max(LEAST_SECONDS, (size.n_outputs + 1) * frame_seconds)
    if size.sound_seconds < least:
        seconds = np.floor(size.sound_seconds * 100) / 100
        shortfall = f"it has {seconds:g} s of sound, and needs at least {least:.3g} s"
        if least == LEAST_SECONDS:
            raise ValueError(f"The audio is too short: {shortfall}. Ten seconds work well.")
        raise ValueError(
            f"The audio is too short for frames of {1000 * frame_seconds:.0f} ms: {shortfall}. "
            "Choose a shorter frame, or record for longer."
        )
    frame = even_length(frame_seconds, size.fs)
    return STFT(frame, hop=max(1, round(frame * (1 - overlap))))


def _seconds_that_fit(size: Size, stft: STFT) -> float:
    """How much sound can be learnt from in the memory that the recording and the sources leave."""
    cells_a_second = size.fs / stft.hop * stft.frame / 2
    # A cell, one bin of one frame, has its R, the STFT's buffers, and the prior's arrays for each output.
    bytes_a_cell = 8 * size.n_outputs**2 + 48 * size.n_channels + 8 * size.n_arrays * size.n_outputs
    return (MOST_BYTES - 16 * size.n_values) / (cells_a_second * bytes_a_cell)


def _too_large(size: Size, seconds: float, advice: str) -> ValueError:
    return ValueError(
        f"The audio is too long for these settings: with {size.n_channels} channels at {size.fs:g} Hz, "
        f"{max(0, seconds):.0f} s of it fit in memory. {advice}"
    )


def plain_plan(size: Size, frame_seconds: float | None, overlap: float | None) -> Plan:
    """The papers' frames, on all the sound."""
    frame_seconds = FRAME_SECONDS if frame_seconds is None else frame_seconds
    stft = _stft(size, frame_seconds, 0.5 if overlap is None else overlap)
    if size.sound_seconds > (most := _seconds_that_fit(size, stft)):
        raise _too_large(size, most, "Leave `refine` on, which learns from an excerpt, or cut it into parts.")
    return Plan(stft, excerpt=size.n_values, piece=size.n_values, margin=None, leak_rounds=())


def refined_plan(size: Size, frame_seconds: float | None, overlap: float | None) -> Plan:
    """The tuned lengths."""
    shrink = np.sqrt(np.clip(size.sound_seconds, LEAST_SECONDS, AMPLE_SECONDS) / AMPLE_SECONDS)
    overlap = 0.75 if overlap is None else overlap
    second_stft = None
    if frame_seconds is None:
        frame_seconds = FRAME_SECONDS * shrink
        longer = SECOND_FRAME * frame_seconds
        if max(LEAST_SECONDS, (size.n_outputs + 1) * longer) <= size.sound_seconds < SCANT_SECONDS:
            second_stft = _stft(size, longer, overlap)
    stft = _stft(size, frame_seconds, overlap)

    most = _seconds_that_fit(size, stft)
    wanted = max(EXCERPT_SECONDS, 2 * (size.n_outputs + 1) * frame_seconds)
    if most < min(size.sound_seconds, wanted / 3):
        raise _too_large(size, most, "Choose fewer channels, or lower the sample rate or the overlap.")
    piece_seconds = max(PIECE_SECONDS, 4 * frame_seconds)

    leak_rounds = tuple(
        LeakRound(even_length(frame, size.fs), even_length(taps * shrink, size.fs), sweeps)
        for frame, taps, sweeps in LEAK_ROUNDS
    )
    return Plan(
        stft,
        excerpt=round(min(wanted, most) * size.fs),
        piece=round(piece_seconds * size.fs),
        margin=stft.frame * 3 // 8,
        leak_rounds=leak_rounds,
        second_stft=second_stft,
        lone_seconds=min(1.024, size.sound_seconds / 12),
    )
