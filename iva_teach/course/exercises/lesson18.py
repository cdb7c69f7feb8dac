"""Exercises of lesson 18: beam patterns."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...derivation.scale import minimal_distortion
from ..checking import Exercise
from .common import case, complex_covariance, complex_normal, decibels, few, sizes

SPEED = 343


def _array_and_directions(rng: Generator) -> tuple[NDArray, NDArray, float, NDArray]:
    M, _, D = sizes(rng)
    positions = rng.uniform(-0.1, 0.1, (M, 2))
    return complex_normal(rng, M), positions, rng.uniform(300, 4000), rng.uniform(0, 360, D)


def _pattern(w: NDArray, positions: NDArray, hertz: float, degrees: NDArray) -> NDArray:
    theta = np.radians(degrees)
    metres = np.outer(positions[:, 0], np.cos(theta)) + np.outer(positions[:, 1], np.sin(theta))
    return np.abs(w.conj() @ np.exp(2j * np.pi * hertz * metres / SPEED))


def _column(theta: float, hertz: float, spacing: float, factor: complex) -> tuple[NDArray, float, float]:
    alpha = 2 * np.pi * hertz * spacing * np.cos(np.radians(theta)) / SPEED
    return factor * np.array([1, np.exp(1j * alpha)]), hertz, spacing


def _random_column(rng: Generator) -> tuple[NDArray, float, float]:
    factor = complex_normal(rng, 1)[0]
    return _column(rng.uniform(5, 175), rng.uniform(500, 8000), rng.uniform(0.05, 0.2), factor)


def _candidates(b: NDArray, hertz: float, spacing: float, turns: range = range(-6, 7)) -> NDArray:
    alphas = np.angle(b[1] / b[0]) + 2 * np.pi * np.array(turns)
    cosines = SPEED * alphas / (2 * np.pi * hertz * spacing)
    return np.degrees(np.arccos(cosines[np.abs(cosines) <= 1]))[::-1]


def _demixing_matrix(rng: Generator) -> tuple[NDArray]:
    K = few(rng)
    return (complex_normal(rng, K, K),)


def _projected(W: NDArray) -> NDArray:
    return minimal_distortion(W[None])[0]


def _hiss(rows: NDArray) -> NDArray:
    return decibels(np.sum(np.abs(rows) ** 2, axis=1))


def _conditions(rng: Generator) -> tuple[NDArray, NDArray, NDArray]:
    L = int(rng.integers(1, 4))
    M = L + int(rng.integers(1, 4))
    return complex_normal(rng, M, L), rng.uniform(0, 1, L), complex_covariance(rng, M)


def _least_noise(A: NDArray, g: NDArray, U: NDArray) -> NDArray:
    Z = np.linalg.solve(U, A)
    return Z @ np.linalg.solve(A.conj().T @ Z, g)


def _sum_of_mvdr(A: NDArray, g: NDArray, U: NDArray) -> NDArray:
    Z = np.linalg.solve(U, A)
    return Z @ (g / np.sum(A.conj() * Z, axis=0))


EXERCISES = {
    "18.1": Exercise(
        _array_and_directions,
        _pattern,
        {
            "That is the pattern turned by 180°. Conjugate w, and give a lead a positive phase.": (
                lambda w, positions, hertz, degrees: _pattern(w.conj(), positions, hertz, degrees)
            ),
            "That is the gain in power. Return the modulus, not its square.": (
                lambda w, positions, hertz, degrees: _pattern(w, positions, hertz, degrees) ** 2
            ),
            "The directions are in degrees, and np.cos takes radians.": (
                lambda w, positions, hertz, degrees: _pattern(w, positions, hertz, np.degrees(degrees))
            ),
            "That is the relative gain. Do not divide by the greatest gain.": (
                lambda w, positions, hertz, degrees: _pattern(w, positions, hertz, degrees) / np.abs(w).sum()
            ),
        },
        "Form the leads (M, D), turn each into exp(+j 2π ν lead), and take the modulus of wᴴa.",
        small_cases=[case([1, 1j], [[0, 0.05], [0.1, 0]], 1000.0, [0, 60, 90])],
        hints=[
            (
                "“The gain in every direction” builds a steering vector from each microphone's lead. Only "
                "the leads are new here. A sound that arrives early has a positive phase."
            ),
            (
                "Make a (2, D) array of unit vectors, from the angles in radians. One matrix product with "
                "`positions` then gives all the leads, (M, D). Turn those into steering vectors, one in each "
                "column. Apply wᴴ, and take the magnitudes."
            ),
        ],
    ),
    "18.2": Exercise(
        _random_column,
        _candidates,
        {
            "The directions are right. Put them in rising order: a larger cosine is a smaller angle.": (
                lambda b, hertz, spacing: _candidates(b, hertz, spacing)[::-1]
            ),
            "Those are mirrored about 90°. The phase α is that of b[1] / b[0].": (
                lambda b, hertz, spacing: _candidates(b[::-1], hertz, spacing)
            ),
            "That is only the direction of np.angle's phase. Add whole turns to it.": (
                lambda b, hertz, spacing: _candidates(b, hertz, spacing, turns=range(1))
            ),
            "Some are missing. Whole turns can be taken away from the phase as well as added.": (
                lambda b, hertz, spacing: _candidates(b, hertz, spacing, turns=range(7))
            ),
        },
        "Add each whole number of turns from −5 to 5 to the phase, and keep the cosines from −1 to 1.",
        special_cases=[_column(10, 8000, 0.21, 1j), _column(170, 8000, 0.21, -2), _column(60, 500, 0.1, 1j)],
        small_cases=[case([1 + 1j, -1 + 1j], 3430.0, 0.1)],
        hints=[
            (
                "As in “False nulls”, the phase between the two entries is known only up to whole turns. "
                "Write cos θ in terms of that phase plus n turns. Which whole numbers n give a possible "
                "cosine?"
            ),
            (
                "Find the phase from the ratio of the entries. Try every n that five wavelengths allow, both "
                "negative and positive, and keep the cosines from −1 to 1. Convert them to degrees, and sort "
                "last, since a larger cosine is a smaller angle."
            ),
        ],
    ),
    "18.3": Exercise(
        _demixing_matrix,
        lambda W: _hiss(_projected(W)),
        {
            "Apply projection back first: the scale of a row of W is arbitrary.": _hiss,
            "Projection back takes the first row of the inverse, not its first column.": (
                lambda W: _hiss(np.linalg.inv(W)[:, :1] * W)
            ),
            "The hisses are independent, so add their powers, and not their amplitudes.": (
                lambda W: decibels(np.abs(_projected(W).sum(axis=1)) ** 2)
            ),
            "A power in decibels takes 10 log₁₀, not 20.": lambda W: 2 * _hiss(_projected(W)),
        },
        "Scale each row, add the squared moduli of its entries, and take 10 log₁₀.",
        small_cases=[case([[1, 1j], [2, 1 - 1j]])],
        hints=[
            (
                "An output is a weighted sum of the microphones, and independent hisses add their powers. "
                "How much power does one microphone's hiss bring through one entry of a row?"
            ),
            (
                "Scale the rows first: your K factors must run down the rows, so they need a second axis. "
                "Then add up each row's powers, and convert to decibels. Multiplying a row of `W` by any "
                "number should not change your answer."
            ),
        ],
    ),
    "18.4": Exercise(
        _conditions,
        _least_noise,
        {
            "That is the row wᴴ. Return the column w.": lambda A, g, U: _least_noise(A, g, U).conj(),
            "The gains are right, but that is the shortest w, and not the quietest. Use U.": (
                lambda A, g, U: _least_noise(A, g, np.eye(len(U)))
            ),
            "The gains are right, but it is the inverse of U that turns the noise down.": (
                lambda A, g, U: _least_noise(A, g, np.linalg.inv(U))
            ),
            "Each MVDR beamformer passes some of the other talkers. Solve for all L gains together.": (
                _sum_of_mvdr
            ),
        },
        "Let U w = A c, put that w into Aᴴw = g, and solve for the L numbers c.",
        small_cases=[case([[1, 1j], [1j, 2], [1, -1]], [1, 0.5], [[2, 1j, 0], [-1j, 3, 1], [0, 1, 4]])],
        hints=[
            (
                "Follow “The best beamformer”. Any other allowed vector differs from the best one by a d "
                "with dᴴa = 0 for every steering vector. For which vectors Uw is the cross term dᴴUw then "
                "sure to vanish?"
            ),
            (
                "Write Uw as a combination of the columns of A, with L unknown coefficients, and solve that "
                "for w. Write all L conditions as one matrix equation, and put your w into it. That is an L "
                "× L system for the coefficients. With one steering vector and a gain of 1, you should get "
                "MVDR."
            ),
        ],
    ),
}
