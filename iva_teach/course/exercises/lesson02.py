"""Exercises of lesson 02: a room without walls, the inverse STFT, and a measured mixing matrix."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..checking import Exercise
from .common import case, complex_normal, few, sizes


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
        small_cases=[case([85.75], [[1, 2], [0.5, 4]])],
        hints=[
            (
                "Take one path and one frequency. In “What a room does to a tone”, a(ω) has a term for each "
                "echo, and here there is only the direct sound. What do a delay and a gain do to a tone, as "
                "one complex number?"
            ),
            (
                "Turn each distance into a delay in seconds. A tone of ν hertz makes ν turns in a second, "
                "each of 2π radians, and a delay turns it backwards. That gives the phase, and the distance "
                "gives the magnitude. To get all the bins at once, give `hertz` two more axes of length 1, "
                "so that it broadcasts against the (K, K) array."
            ),
        ],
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
        small_cases=[case([[4, 0], [2 - 2j, 4j], [0, 4]], [0.25, 1, 0.75, 0.5], 3)],
        hints=[
            (
                "Take a sample x that just two frames cover, at places where the window is g₁ and g₂. Its "
                "terms are (u₁ − g₁x)² + (u₂ − g₂x)². Differentiate by x, and solve. What would a third "
                "frame add to the top of your fraction, and to the bottom?"
            ),
            (
                "Make two arrays of zeros, as long as the sound: one for the top of your fraction, and one "
                "for the bottom. Go through the columns of `X`. Turn each into a frame with `np.fft.irfft`, "
                "and add its share to both arrays, in the N samples from `t * hop`. Divide only once, after "
                "the loop."
            ),
        ],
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
        small_cases=[case([[[1, 2j, 0]], [[1j, 1, 2]]], [[[1, 1j, 0]], [[0, 1, 1j]]])],
        hints=[
            (
                "Work in one bin. Multiply out the condition in the task, and take A outside the sum, since "
                "it is the same in every frame. You are left with an equation between three (K, K) matrices, "
                "two of which you can compute from the data."
            ),
            (
                "In bin f, `X[:, f]` and `S[:, f]` are (K, T), with a frame in each column. For such "
                "matrices, `a @ b.conj().T` is the sum over the frames of a bᴴ. Form the two sums in your "
                "equation, and solve it for A. Matrices do not commute, so mind the side on which the "
                "inverse goes. Then stack the bins."
            ),
        ],
    ),
}
