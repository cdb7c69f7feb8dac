"""Exercises of lesson 02: a room without walls, the inverse STFT, and a measured mixing matrix."""

import numpy as np
from numpy.typing import NDArray

from ..checking import Exercise


def _free_field(hertz: NDArray, distances: NDArray, turn: complex = -2j * np.pi) -> NDArray:
    return np.exp(turn * hertz[:, None, None] * distances / 343) / distances


def _frames(rng: np.random.Generator) -> tuple[NDArray, NDArray, int]:
    return np.fft.rfft(rng.normal(size=(16, 6)), axis=0), rng.uniform(0.2, 1, 16), int(rng.choice([4, 8]))


def _overlap_add(X: NDArray, above: NDArray, below: NDArray | None, hop: int) -> NDArray:
    """Σ_t `above` × frame t over Σ_t `below`, each moved to its frame's place."""
    places = (np.arange(len(above))[:, None] + hop * np.arange(X.shape[1])).ravel()
    total = np.bincount(places, (above[:, None] * np.fft.irfft(X, axis=0)).ravel())
    return total if below is None else total / np.bincount(places, below.repeat(X.shape[1]))


def _cross(X: NDArray, S: NDArray) -> NDArray:
    return np.einsum("mft,kft->fmk", X, S.conj())


def _measure(X: NDArray, S: NDArray) -> NDArray:
    return _cross(X, S) @ np.linalg.inv(_cross(S, S))


EXERCISES = {
    "02.1": Exercise(
        lambda rng: (rng.uniform(50, 8000, 5), rng.uniform(0.5, 3, (3, 3))),
        _free_field,
        {
            "Your sound arrives before it is made: a delay has a negative phase.": lambda f, r: _free_field(
                f, r, 2j * np.pi
            ),
            "Hertz count whole turns, and the exponent needs radians: 2π is missing.": lambda f, r: (
                _free_field(f, r, -1j)
            ),
            "The phases are right. Now let the amplitude fall as 1/r.": lambda f, r: _free_field(f, r) * r,
        },
        "A delay of r/343 seconds turns a tone of ν hertz back by 2πνr/343 radians.",
    ),
    "02.2": Exercise(
        _frames,
        lambda X, g, hop: _overlap_add(X, g, g**2, hop),
        {
            "Divide each sample by the sum of g² over the frames that cover it.": lambda X, g, hop: (
                _overlap_add(X, g, None, hop)
            ),
            "That inverts an untouched STFT, but is not the least-squares fit. Weight each frame by g.": (
                lambda X, g, hop: _overlap_add(X, g**0, g, hop)
            ),
            "Each frame holds g twice by now, so the divisor sums g², not g.": lambda X, g, hop: _overlap_add(
                X, g, g, hop
            ),
        },
        "Keep two arrays of the output's length. Add g × frame into one and g² into the other, then divide.",
    ),
    "02.3": Exercise(
        lambda rng: tuple(rng.normal(size=(2, 3, 5, 20)) + 1j * rng.normal(size=(2, 3, 5, 20))),
        _measure,
        {
            "Over a finite T the sources are not quite uncorrelated: invert all of Σ s sᴴ.": lambda X, S: (
                _cross(X, S) / _cross(S, S).diagonal(axis1=1, axis2=2)[:, None]
            ),
            "For complex data the normal equations need sᴴ, not sᵀ.": lambda X, S: (
                _cross(X, S.conj()) @ np.linalg.inv(_cross(S, S.conj()))
            ),
            "Yours is transposed: A[f, m, k] leads from talker k to microphone m.": lambda X, S: (
                _measure(X, S).mT
            ),
        },
        "At the minimum the residual is orthogonal to the sources: Σ_t (x − A s) sᴴ = 0.",
    ),
}
