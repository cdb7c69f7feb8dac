"""Exercises of lesson 21: a learnt prior."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..checking import Exercise
from .common import sizes


def _network_and_examples(rng: Generator) -> tuple[NDArray, ...]:
    C, H, T = sizes(rng)
    parameters = [rng.normal(0, 0.4, shape) for shape in ((H, C), (H, 1), (C, H), (C, 1))]
    return *parameters, rng.normal(size=(C, T)), rng.uniform(0.1, 3, (C, T))


def _gradient(*given: NDArray, unit: str = "rectifier") -> NDArray:
    """`unit` names the function whose derivative the backward pass uses."""
    M, b, N, d, u, r = given
    h = np.maximum(M @ u + b, 0)
    delta = 1 - r * np.exp(-(N @ h + d))
    derivative = {"rectifier": np.sign(h), "tanh": 1 - h**2, "identity": np.ones_like(h)}[unit]
    return (N.T @ delta * derivative) @ u.T / u.shape[1]


def _powers_and_answers(rng: Generator) -> tuple[NDArray, NDArray]:
    _, F, T = sizes(rng)
    return rng.uniform(0.1, 5, (F, T)), rng.normal(size=(F, T))


def _variances(power: NDArray, z: NDArray) -> NDArray:
    return np.exp(z) * np.mean(power / np.exp(z), axis=0)


def _leads_and_pairs(rng: Generator) -> tuple[NDArray, NDArray, int]:
    """Every talker comes first in some scene, and second in another."""
    n_talkers = int(rng.integers(4, 8))
    ring = [(talker, (talker + 1) % n_talkers) for talker in range(n_talkers)]
    others = [rng.choice(n_talkers, 2, replace=False) for _ in range(rng.integers(2, 8))]
    pairs = rng.permutation(np.vstack([ring, others]))
    return rng.normal(1, 4, len(pairs)), pairs, n_talkers


def _takes_part(pairs: NDArray, n_talkers: int) -> NDArray:
    """(talker, scene)."""
    return np.any(pairs == np.arange(n_talkers)[:, None, None], axis=2)


def _means(leads: NDArray, is_counted: NDArray) -> NDArray:
    return is_counted @ leads / is_counted.sum(axis=1)


def _contrast_network(rng: Generator) -> tuple[NDArray, ...]:
    H, F, T = sizes(rng)
    return tuple(rng.uniform(0.1, 2, shape) for shape in ((H, F), H, H, (F, T)))


def _weights(M: NDArray, b: NDArray, n: NDArray, power: NDArray) -> NDArray:
    return (M.T * n) @ (1 / (M @ power + b[:, None]))


def _without_n(M: NDArray, b: NDArray, n: NDArray, power: NDArray) -> NDArray:
    return _weights(M, b, np.ones_like(n), power)


def _without_b(M: NDArray, b: NDArray, n: NDArray, power: NDArray) -> NDArray:
    return _weights(M, np.zeros_like(b), n, power)


EXERCISES = {
    "21.1": Exercise(
        _network_and_examples,
        _gradient,
        {
            "That is for the sum over the examples. Divide by their number.": (
                lambda *given: _gradient(*given) * given[-1].shape[1]
            ),
            "1 − h² is the derivative of the tanh. The rectifier's is 1 where a > 0, and 0 elsewhere.": (
                lambda *given: _gradient(*given, unit="tanh")
            ),
            "A hidden unit with a < 0 passes no gradient back. Test a itself, since h is never negative.": (
                lambda *given: _gradient(*given, unit="identity")
            ),
            "That is the direction of the step. Return the gradient, which points uphill.": (
                lambda *given: -_gradient(*given)
            ),
        },
        "Go forwards to z, form δ, and go back through the transpose of N and the rectifier's derivative.",
    ),
    "21.2": Exercise(
        _powers_and_answers,
        _variances,
        {
            "That keeps the mean power as the gain. Divide each power by exp(z) before the mean.": (
                lambda power, z: np.exp(z) * power.mean(axis=0)
            ),
            "That matches the frame's total power. The best gain is a mean of ratios.": (
                lambda power, z: np.exp(z) * power.mean(axis=0) / np.exp(z).mean(axis=0)
            ),
            "Each of the F bins has a term log ρ, so the gain is a mean and not a sum.": (
                lambda power, z: len(z) * _variances(power, z)
            ),
            "That fits a scale to each bin. A frame gain is a mean over the bins.": (
                lambda power, z: _variances(power.T, z.T).T
            ),
        },
        "The terms with ρ are F log ρ + Σ P exp(−z) / ρ. Set their derivative to zero, and return ρ exp(z).",
    ),
    "21.3": Exercise(
        _leads_and_pairs,
        lambda leads, pairs, n_talkers: _means(leads, ~_takes_part(pairs, n_talkers)),
        {
            "Those are the scenes with each talker. Take the others.": (
                lambda leads, pairs, n_talkers: _means(leads, _takes_part(pairs, n_talkers))
            ),
            "A talker may be in either column of pairs.": (
                lambda leads, pairs, n_talkers: _means(leads, ~_takes_part(pairs[:, :1], n_talkers))
            ),
            "Divide by the number of scenes that are left, and not by n.": (
                lambda leads, pairs, n_talkers: ~_takes_part(pairs, n_talkers) @ leads / len(leads)
            ),
        },
        "For each talker, keep the scenes in which both entries of pairs differ from that talker.",
    ),
    "21.4": Exercise(
        _contrast_network,
        _weights,
        {
            "The derivative of G for a hidden a is n / a. The factor n is missing.": _without_n,
            "The constant b is part of a, so it stays in the denominator.": _without_b,
            "Those are the variances. The weight is the derivative itself.": lambda *given: (
                1 / _weights(*given)
            ),
            "G is one frame's contrast, so do not divide by the number of frames.": (
                lambda *given: _weights(*given) / given[-1].shape[1]
            ),
        },
        "Form a, (H, T), and the derivative of G for it. Then go back through the transpose of M.",
    ),
}
