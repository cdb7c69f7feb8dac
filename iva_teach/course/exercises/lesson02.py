"""Exercises of lesson 02: a room without walls, the inverse STFT, and a measured mixing matrix."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..checking import Exercise
from .common import complex_normal, few, sizes


def _hertz_and_distances(rng: Generator) -> tuple[NDArray, NDArray]:
    K, F, _ = sizes(rng)
    return rng.uniform(50, 8000, F), rng.uniform(0.5, 3, (K, K))


def _open_air(hertz: NDArray, distances: NDArray) -> NDArray:
    return np.exp(-2j * np.pi * hertz[:, None, None] * distances / 343) / distances


def _frames_window_and_hop(rng: Generator) -> tuple[NDArray, NDArray, int]:
    """Frames that disagree where they overlap, at a hop that need not divide their length."""
    N, T = int(rng.choice([12, 16, 20])), 2 + few(rng)
    X = np.fft.rfft(rng.normal(size=(N, T)), axis=0)
    return X, rng.uniform(0.2, 1, N), int(rng.integers(3, 9))


def _overlap_add(frames: NDArray, hop: int) -> NDArray:
    N, T = frames.shape
    places = np.arange(N)[:, None] + hop * np.arange(T)
    return np.bincount(places.ravel(), frames.ravel())


def _weighted_sum(X: NDArray, window: NDArray, hop: int) -> NDArray:
    return _overlap_add(window[:, None] * np.fft.irfft(X, axis=0), hop)


def _coverage(X: NDArray, window: NDArray, hop: int) -> NDArray:
    """At each sample, the sum of the window over the frames that cover it."""
    return _overlap_add(np.outer(window, np.ones(X.shape[1])), hop)


def _microphones_and_sources(rng: Generator) -> tuple[NDArray, NDArray]:
    shape = sizes(rng)
    return complex_normal(rng, *shape), complex_normal(rng, *shape)


def _correlation(X: NDArray, S: NDArray) -> NDArray:
    return np.einsum("mft,kft->fmk", X, S.conj())


def _measurement(X: NDArray, S: NDArray) -> NDArray:
    return _correlation(X, S) @ np.linalg.inv(_correlation(S, S))


EXERCISES = {
    "02.1": Exercise(
        _hertz_and_distances,
        _open_air,
        {
            "Your sound arrives before it is made: a delay has a negative phase.": (
                lambda hertz, distances: _open_air(-hertz, distances)
            ),
            "Hertz count whole turns, and the exponent needs radians: 2π is missing.": (
                lambda hertz, distances: _open_air(hertz / (2 * np.pi), distances)
            ),
            "The phases are right. Now let the amplitude fall as 1/r.": (
                lambda hertz, distances: _open_air(hertz, distances) * distances
            ),
        },
        "A delay of r/343 seconds turns a tone of ν hertz back by 2πνr/343 radians.",
    ),
    "02.2": Exercise(
        _frames_window_and_hop,
        lambda X, g, hop: _weighted_sum(X, g, hop) / _coverage(X, g**2, hop),
        {
            "Divide each sample by the sum of g² over the frames that cover it.": _weighted_sum,
            "That inverts an untouched STFT, but is not the least-squares fit. Multiply each frame by g.": (
                lambda X, g, hop: _weighted_sum(X, np.ones_like(g), hop) / _coverage(X, g, hop)
            ),
            "Each frame contains g twice by now, so the divisor sums g², not g.": (
                lambda X, g, hop: _weighted_sum(X, g, hop) / _coverage(X, g, hop)
            ),
        },
        "Keep two arrays of the output's length. Add g × frame into one and g² into the other, then divide.",
    ),
    "02.3": Exercise(
        _microphones_and_sources,
        _measurement,
        {
            "Over a finite T the sources are not quite uncorrelated: invert all of Σ s sᴴ.": (
                lambda X, S: _correlation(X, S) / _correlation(S, S).diagonal(axis1=1, axis2=2)[:, None]
            ),
            "For complex data the normal equations need sᴴ, not sᵀ.": (
                lambda X, S: _correlation(X, S.conj()) @ np.linalg.inv(_correlation(S, S.conj()))
            ),
            "Yours is transposed: A[f, m, k] leads from talker k to microphone m.": (
                lambda X, S: _measurement(X, S).mT
            ),
        },
        "At the minimum the residual is orthogonal to the sources: Σ_t (x − A s) sᴴ = 0.",
    ),
}
