"""Exercises of lesson 21: a learnt prior."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..checking import Exercise
from .common import case, sizes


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
        small_cases=[
            case(
                [[1, -1], [0.5, 2]],
                [[0.5], [-1]],
                [[1, 0.5], [-1, 0.25]],
                [[0], [0.5]],
                [[1, 0, -1], [0.5, 1, 0.25]],
                [[1, 4, 2], [3, 1, 0.5]],
            )
        ],
        hints=[
            (
                "Go through “Backpropagation” line by line. The tanh appears twice: once on the way forward, "
                "and once, as its derivative, on the way back. What is the derivative of max(a, 0), on each "
                "side of 0?"
            ),
            (
                "Run forward, and keep a. Find the gradient by z as the lesson does, remembering that the "
                "loss is a mean over the examples. Pass it back through N, and then through the rectifier. "
                "The gradient by M pairs that with the inputs. At each step, a gradient has the shape of its "
                "array."
            ),
        ],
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
        small_cases=[case([[1, 4, 2], [9, 1, 3]], [[0, 1, -1], [1, 0.5, 0]])],
        hints=[
            (
                "Take one frame, put v = ρ exp(z) into its cost, and split the log. The terms in ρ are those "
                "of a Gaussian with one unknown scale, as in lesson 07."
            ),
            (
                "Differentiate by ρ, counting log ρ once for each bin, and solve. That gives one gain for "
                "each frame, from a mean over the bins. Return the variances, and not the gains. Adding a "
                "constant to `z` should not change your answer."
            ),
        ],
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
        small_cases=[case([1, 2, 4, 9], np.array([[0, 1], [1, 2], [2, 3], [3, 0]]), 4)],
        hints=[
            (
                "Take one talker. You need a Boolean array, (n,), that is true for the scenes in which "
                "neither entry of the pair is that talker."
            ),
            (
                "Compare `pairs` with the talker's number, which gives (n, 2), and combine the two columns: "
                "must both differ, or only one? Index `leads` with the result, and take the mean. Do that "
                "for each talker in turn."
            ),
        ],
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
        small_cases=[case([[1, 2], [3, 0.5]], [1, 2], [2, 0.5], [[1, 4, 2], [9, 1, 3]])],
        hints=[
            (
                "The power of one bin reaches G through every a_j. So the chain rule gives a sum over j, of "
                "the derivative of G by a_j times that of a_j by the power. Write down each."
            ),
            (
                "Run forward to get a, (H, T), giving `b` an axis for the frames. The gradient by a has the "
                "same shape. Then go back through M with one matrix product, which must remove the axis H "
                "and leave (F, T)."
            ),
        ],
    ),
}
