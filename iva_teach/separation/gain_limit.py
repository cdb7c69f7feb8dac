"""The last stage: turn the filters down wherever they make more sound than there was.

Where the mixing is nearly singular, the filters have enormous gains that cancel on the talkers but not on
noise or on the click at which a recording stops. Independent talkers' powers add up to the microphone's,
so a large excess over it is such an error.
"""

import numpy as np
from numpy.typing import NDArray

from ..acoustics.stft import STFT
from ..derivation.linalg import adjoint, solve
from ..methods.filters import apply_filters, single_precision, to_filters
from ..methods.leak import blur

ALLOWANCE = 5  # chance alone seldom gives this ratio of powers


def cancelling_parts(y: NDArray, stft: STFT) -> NDArray:
    """The parts of the outputs y (K, samples) that only cancel each other. They add up to nothing."""
    S = stft.forward(y)
    power, heard = np.abs(S) ** 2 + 1e-20, np.abs(S.sum(0)) ** 2 + 1e-20
    surplus = np.maximum(0, 1 - ALLOWANCE * blur(heard) / blur(power.sum(0)))
    usual = np.minimum(power, heard).mean(-1, keepdims=True)
    return stft.inverse(surplus * (S - usual / usual.sum(0) * S.sum(0)), y.shape[1])


def limit_gains(audio: NDArray, filters: NDArray, frame: int) -> NDArray:
    """`filters` (K, M, L), less the least-squares predictor of their excess from `audio` (M, samples).

    The outputs' sum is unchanged, and so is any frequency with no excess.
    """
    x, long = single_precision(audio), STFT(filters.shape[-1])
    error = cancelling_parts(apply_filters(filters, x), STFT(frame, sine=True))
    X, E = (long.forward(signal).swapaxes(0, 1).astype(complex, order="C") for signal in (x, error))
    C = X @ adjoint(X)
    C += 1e-12 * np.diag(C.mean(0).diagonal())
    return filters - to_filters(adjoint(solve(C, X @ adjoint(E))))
