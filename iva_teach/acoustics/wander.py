"""The small delay that is left between two long recordings, once a first estimate of their drift is undone.

Over a block of a few seconds, the coherence is a signature of who spoke from where. Two blocks with the same
signature differ only by the delay that has built up between them, which turns its phase. Blocks with
different talkers are left out of the comparison, or a change of talker would pass for a delay.
"""

import numpy as np
from numpy.typing import NDArray

from .drift import HERTZ, cross_spectra
from .offsets import RATE

LEAST_BLOCK_SECONDS, MOST_BLOCKS = 2, 600
#: A pair of blocks counts as this power of their likeness, which is 1 for equal signatures.
SELECTIVITY = 8
#: The delay is a straight line between knots this many seconds apart.
KNOT_SECONDS = 60
STIFFNESS = 1e-3
SILENCE = 1e-6  # of the range of a signal, which is 1
RADIANS_A_SECOND = (2 * np.pi * HERTZ).astype(np.float32)
#: The delay is undone by a windowed sinc, which changes every so many samples.
HALF_TAPS, STEP_SAMPLES = 24, 4096


class Blocks:
    """Two signals of one length, as the `signatures` (B, F) of blocks centred at `seconds` (B,)."""

    def __init__(self, first: NDArray, second: NDArray) -> None:
        length = max(LEAST_BLOCK_SECONDS * RATE, len(first) // MOST_BLOCKS)
        starts = np.arange(0, len(first) - length + 1, length)
        pairs = ((first[at : at + length], second[at : at + length]) for at in starts)
        signatures = np.array([_signature(*pair) for pair in pairs])
        self.signatures = signatures / (np.linalg.norm(signatures, axis=1, keepdims=True) + np.float32(1e-12))
        self.seconds = (starts + length / 2) / RATE

    def turned_back(self, delays: NDArray) -> NDArray:
        """The signatures, with each block's delay in seconds taken out."""
        return self.signatures * np.exp(-1j * np.outer(delays, RADIANS_A_SECOND)).astype(np.complex64)

    def match(self, knots: NDArray, delays: NDArray) -> float:
        """The sum of the weights of all pairs, which is greatest for the right `delays` at `knots`."""
        return float(_pair_weights(self.turned_back(np.interp(self.seconds, knots, delays))).sum()) + 1e-30

    def fit(self, knots: NDArray) -> NDArray:
        """The delay at each of `knots`, up to a constant, by Gauss-Newton steps.

        A phase shows a delay only within a cycle. So near blocks are compared first, and then further ones.
        """
        basis = np.array([np.interp(self.seconds, knots, unit) for unit in np.eye(len(knots))]).T
        bends = np.diff(np.eye(len(knots)), 2, axis=0)
        apart = np.abs(self.seconds[:, None] - self.seconds)
        delays, reach = np.zeros(len(knots)), 2 * apart[0, 1]
        while reach < 8 * apart.max():
            turned = self.turned_back(basis @ delays)
            weights = _pair_weights(turned) * (apart <= reach)
            laplacian = np.diag(weights.sum(axis=1)) - weights
            normal = basis.T @ laplacian @ basis
            stiffness = STIFFNESS * normal.diagonal().mean() * bends.T @ bends  # it bridges a silence
            pull = basis.T @ (weights * _pair_delays(turned)).sum(axis=1) - stiffness @ delays
            delays = delays + np.linalg.lstsq(normal + stiffness, pull, rcond=1e-9)[0]
            reach *= 2
        return delays


def _signature(first: NDArray, second: NDArray) -> NDArray:
    """The coherence, (F,). It is zero in digital silence, where every block's rounding errors are alike."""
    if min(first.std(), second.std()) < SILENCE:
        return np.zeros(len(HERTZ), np.complex64)
    return cross_spectra(first, second).sum(axis=1)


def _pair_weights(signatures: NDArray) -> NDArray:
    """How much each pair of blocks counts, (B, B)."""
    likeness = (signatures @ signatures.conj().T).real.astype(float)
    np.fill_diagonal(likeness, 0)
    return np.maximum(0, likeness) ** SELECTIVITY


def _pair_delays(signatures: NDArray) -> NDArray:
    """By how much block b's delay exceeds block a's, at [b, a]: Σ ω Im(c_b c_a*) / Σ ω² |c_b| |c_a|."""
    weighted = signatures * RADIANS_A_SECOND
    magnitude = np.abs(weighted)
    return (weighted @ signatures.conj().T).imag / (magnitude @ magnitude.T + 1e-12)


def undo_wander(signal: NDArray, knots: NDArray, delays: NDArray) -> NDArray:
    """`signal`, advanced by a delay that changes slowly. `knots` and the `delays` at them are in samples."""
    margin = HALF_TAPS + int(np.abs(delays).max()) + 2
    padded, advanced = np.pad(signal, margin), np.empty_like(signal)
    taps, window = np.arange(-HALF_TAPS, HALF_TAPS + 1), np.kaiser(2 * HALF_TAPS + 1, 7)
    for start in range(0, len(signal), STEP_SAMPLES):
        piece = advanced[start : start + STEP_SAMPLES]
        delay = np.interp(start + len(piece) / 2, knots, delays)
        whole = round(delay)
        interpolator = np.sinc(taps - (delay - whole)) * window
        first = margin + start + whole - HALF_TAPS
        source = padded[first : first + len(piece) + 2 * HALF_TAPS]
        piece[:] = np.correlate(source, interpolator.astype(signal.dtype))
    return advanced
