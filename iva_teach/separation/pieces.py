"""Choosing which pieces of a long recording to learn from, by the directions that they are heard from."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..derivation.linalg import adjoint
from .excerpt import BLOCK_SECONDS, Stretch, n_samples
from .plan import Plan
from .screening import Recording

#: The frequencies at which the pieces are compared.
PROBE_HERTZ = np.linspace(125, 4000, 48)
#: A piece is as typical as its likeness to the nearest this share of the recording.
NEIGHBOURS = 0.15
#: This share of the pieces, the least typical, is not learnt from.
UNTYPICAL = 0.25
MOST_COMPARED = 300
#: A piece is noise or applause if its `flatness` is over this, and so many times that of the clearest pieces.
NOISE_FLATNESS, FLATTER = 0.35, 1.5


def cut_into_pieces(stretches: list[Stretch], length: int) -> list[Stretch]:
    """The stretches, cut into pieces of about `length`."""
    pieces: list[Stretch] = []
    for first, end in stretches:
        count = max(1, round((end - first) / length))
        pieces += pairwise(np.linspace(first, end, count + 1, dtype=int).tolist())
    return pieces


def _joined(pieces: list[Stretch]) -> list[Stretch]:
    """Sorted pieces, with neighbours made one."""
    stretches = pieces[:1]
    for first, end in pieces[1:]:
        if first == stretches[-1][1]:
            stretches[-1] = (stretches[-1][0], end)
        else:
            stretches.append((first, end))
    return stretches


def evenly_spaced(pieces: list[Stretch], length: int) -> list[Stretch]:
    """As many of the pieces as make about `length` samples, spread evenly among them."""
    share = length / n_samples(pieces)
    chosen, owed = [], 0.0
    for first, end in pieces:
        owed += share * (end - first)
        if owed >= (end - first) / 2:
            chosen.append((first, end))
            owed -= end - first
    return _joined(chosen)


def flatness(power: NDArray) -> NDArray:
    """The geometric over the arithmetic mean of `power` (F, blocks) in time, averaged over frequency.

    Speech comes and goes in every bin, and has about 0.1. Two talkers at once have 0.2, and applause 0.5.
    """
    power = power + 1e-100
    return np.mean(np.exp(np.log(power).mean(-1)) / power.mean(-1))


class Pieces:
    """A recording's sound in pieces, each with its spatial covariance C at the probe frequencies.

    C is (piece, 48, M, M). Speech of any level has a trace near 1. A pause has far less, so that its noise
    does not look like a new direction.
    """

    def __init__(self, recording: Recording, sound: list[Stretch], plan: Plan) -> None:
        self.pieces, self.length = cut_into_pieces(sound, plan.piece), plan.excerpt
        block, M = round(BLOCK_SECONDS * recording.fs), len(recording.channels)
        hertz = PROBE_HERTZ * min(1, recording.fs / 8400)
        seconds = np.arange(block) / recording.fs
        waves = np.hanning(block)[:, None] * np.exp(-2j * np.pi * np.outer(seconds, hertz))

        C = np.zeros((len(self.pieces), len(hertz), M, M), complex)
        flatnesses = np.ones(len(self.pieces))
        for p, (first, end) in enumerate(self.pieces):
            if end - first < block:
                continue
            blocks = recording.part(first, end - (end - first) % block).reshape(M, -1, block)
            X = (blocks @ waves.view(float)).view(complex).transpose(2, 0, 1)  # (frequency, channel, block)
            C[p] = X @ adjoint(X)
            flatnesses[p] = flatness((np.abs(X) ** 2).sum(1))
        self.is_noise = flatnesses > max(NOISE_FLATNESS, FLATTER * np.quantile(flatnesses, 0.1))

        gains = np.sqrt(C.diagonal(axis1=2, axis2=3).real.mean((0, 1)))
        C /= np.outer(gains, gains)
        trace = np.trace(C, axis1=2, axis2=3).real
        self.C = C / (trace + 0.1 * trace.mean(0) + 1e-12)[..., None, None]

    def _candidates(self) -> NDArray:
        """The numbers of the pieces that are not noise, or of all if those are too few to learn from."""
        lengths = np.diff(self.pieces)[:, 0]
        if lengths[~self.is_noise].sum() < self.length:
            return np.arange(len(self.pieces))
        return np.flatnonzero(~self.is_noise)

    def _signatures(self, numbers: NDArray) -> NDArray:
        """A unit vector for each of these pieces. Two from one direction have an inner product near 1."""
        C, identity = self.C[numbers], np.eye(self.C.shape[-1])
        # Whitening sets the directions apart, however close the microphones are.
        whitening = np.linalg.inv(np.linalg.cholesky(C.mean(0) + 1e-6 * identity))
        C = whitening @ C @ adjoint(whitening)
        C /= np.trace(C, axis1=2, axis2=3).real[..., None, None] + 1e-12
        vectors = (C - identity / len(identity)).reshape(len(C), -1).view(float)
        return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)

    def survey(self) -> list[Stretch]:
        """A fair sample of the speech, twice as long as an excerpt."""
        return evenly_spaced([self.pieces[p] for p in self._candidates()], 2 * self.length)

    def typical(self) -> list[Stretch]:
        """Evenly spaced pieces from the usual directions, which leaves out a host or a door."""
        numbers = self._candidates()
        signatures = self._signatures(numbers)
        compared = signatures[:: 1 + len(signatures) // MOST_COMPARED]
        likeness = np.quantile(signatures @ compared.T, 1 - NEIGHBOURS, axis=1)

        lengths = np.diff(self.pieces)[numbers, 0]
        wanted = max(self.length, (1 - UNTYPICAL) * lengths.sum())
        ranking = np.argsort(-likeness)
        count = 1 + np.searchsorted(np.cumsum(lengths[ranking]), wanted)
        return evenly_spaced([self.pieces[p] for p in np.sort(numbers[ranking[:count]])], self.length)

    def diverse(self) -> list[Stretch]:
        """Pieces that together show every direction, so that a talker who seldom speaks is among them.

        Each step adds the piece that most raises Σ_f log det S_f, where S sums the chosen pieces' C.
        """
        left = list(self._candidates())
        S = 1e-3 * np.eye(self.C.shape[-1])
        chosen = []
        room = self.length
        while room > 0 and left:
            volume = np.linalg.slogdet(S + self.C[left]).logabsdet.sum(-1)
            best = left.pop(int(volume.argmax()))
            S = S + self.C[best]
            first, end = self.pieces[best]
            chosen.append((first, end))
            room -= end - first
        return _joined(sorted(chosen))
