"""The part of a recording that the filters are learnt from, and which of its frames count."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..acoustics.stft import STFT
from ..derivation.linalg import adjoint
from .plan import Plan
from .screening import Recording

BLOCK_SECONDS = 0.064
#: The frequencies at which the pieces' directions are compared.
PROBE_HERTZ = np.linspace(125, 4000, 48)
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


def cut_into_pieces(stretches: list[Stretch], length: int) -> list[Stretch]:
    """The stretches, cut into pieces of about `length`."""
    pieces: list[Stretch] = []
    for first, end in stretches:
        count = max(1, round((end - first) / length))
        pieces += pairwise(np.linspace(first, end, count + 1, dtype=int).tolist())
    return pieces


def _directions(recording: Recording, pieces: list[Stretch]) -> NDArray:
    """Each piece's spatial covariance at the probe frequencies, (pieces, 48, M, M).

    Speech of any level has a trace near 1. A pause has far less, so that its noise does not look new.
    """
    block, M = round(BLOCK_SECONDS * recording.fs), len(recording.channels)
    hertz = PROBE_HERTZ * min(1, recording.fs / 8400)
    seconds = np.arange(block) / recording.fs
    waves = np.hanning(block)[:, None] * np.exp(-2j * np.pi * np.outer(seconds, hertz))
    C = np.empty((len(pieces), len(hertz), M, M), complex)
    for p, (first, end) in enumerate(pieces):
        blocks = recording.part(first, end - (end - first) % block).reshape(M, -1, block)
        X = (blocks @ waves.view(float)).view(complex).transpose(2, 0, 1)  # (frequency, channel, block)
        C[p] = X @ adjoint(X)
    gains = np.sqrt(C.diagonal(axis1=2, axis2=3).real.mean((0, 1)))
    C /= np.outer(gains, gains)
    trace = np.trace(C, axis1=2, axis2=3).real
    return C / (trace + 0.1 * trace.mean(0) + 1e-12)[..., None, None]


def choose_pieces(recording: Recording, stretches: list[Stretch], plan: Plan) -> list[Stretch]:
    """Pieces that together show every direction, so that a talker who seldom speaks is among them.

    Each step adds the piece that most raises Σ_f log det S_f, where S sums the chosen pieces' covariances.
    """
    pieces = cut_into_pieces(stretches, plan.piece)
    C = _directions(recording, pieces)
    S = 1e-3 * np.eye(C.shape[-1])
    chosen: list[int] = []
    room = plan.excerpt
    while room > 0 and len(chosen) < len(pieces):
        volume = np.linalg.slogdet(S + C).logabsdet.sum(-1)
        volume[chosen] = -np.inf
        chosen.append(best := int(volume.argmax()))
        S = S + C[best]
        room -= pieces[best][1] - pieces[best][0]
    return _joined(sorted(pieces[p] for p in chosen))


def _joined(pieces: list[Stretch]) -> list[Stretch]:
    """Sorted pieces, with neighbours made one."""
    stretches = pieces[:1]
    for first, end in pieces[1:]:
        if first == stretches[-1][1]:
            stretches[-1] = (stretches[-1][0], end)
        else:
            stretches.append((first, end))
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
    """The `stretches` of sound, joined. If they are more than the plan allows, pieces of them."""
    if n_samples(stretches) > plan.excerpt:
        stretches = choose_pieces(recording, stretches, plan)
    audio = np.hstack([recording.part(first, end) for first, end in stretches])
    audio -= audio.mean(-1, keepdims=True)
    cuts = np.cumsum([0, *(end - first for first, end in stretches)])
    return Excerpt(audio, recording.fs, cuts, plan.margin)
