"""Exercises of lesson 12: the updates of Gu et al."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...derivation.gu import whitening
from ..checking import Exercise
from .common import case, complex_normal, shares, sizes, without_phase


def _outputs_posteriors_and_gains(rng: Generator) -> tuple[NDArray, NDArray, NDArray]:
    D, F, T = sizes(rng)
    return complex_normal(rng, F, T), shares(rng, D, T), rng.uniform(0.3, 3, T)


def _gain(y: NDArray, q: NDArray, nu: NDArray, a: float = 1, b: float = 0) -> NDArray:
    return (len(y) + a - 1) / (b + np.sum(nu @ q * np.abs(y) ** 2, axis=0))


def _m_steps(y: NDArray, q: NDArray, h: NDArray) -> tuple[NDArray, NDArray]:
    nu = q.sum(axis=1) / (h * np.abs(y) ** 2 @ q.T)
    return nu, _gain(y, q, nu)


def _microphones_and_weights(rng: Generator) -> tuple[NDArray, NDArray]:
    _, _, T = sizes(rng)
    return complex_normal(rng, 2, T), rng.uniform(0.2, 3, (2, T))


def _outputs(x: NDArray, phi: NDArray, conjugate: bool = True) -> NDArray:
    C = x @ x.conj().T / x.shape[1]
    white = whitening(C[None])[0] @ x
    _, vectors = np.linalg.eigh((phi[0] - phi[1]) * white @ white.conj().T)
    U = vectors.conj().T if conjugate else vectors.T
    return U @ white


def _outputs_model_and_prior(rng: Generator) -> tuple[NDArray, NDArray, NDArray, float, float]:
    y, q, _ = _outputs_posteriors_and_gains(rng)
    nu = rng.uniform(0.3, 3, (len(y), len(q)))
    return y, q, nu, rng.uniform(1.2, 5), rng.uniform(0.5, 4)


EXERCISES = {
    "12.1": Exercise(
        _outputs_posteriors_and_gains,
        _m_steps,
        {
            "The formulas give 1/ν and 1/h. Return their reciprocals, ν and h.": (
                lambda y, q, h: tuple(1 / part for part in _m_steps(y, q, h))
            ),
            "Gu's (16) needs the current h: it averages h·|y|².": (
                lambda y, q, h: _m_steps(y, q, np.ones_like(h))
            ),
            "h multiplies a precision, so it multiplies |y|². It is ρ that divides.": (
                lambda y, q, h: _m_steps(y, q, 1 / h)
            ),
        },
        "Divide by Σ_t q in Gu's (16), and put the new ν, not 1/ν, into Gu's (17).",
        small_cases=[case([[1, 2j, -1], [1 + 1j, 1, 3j]], [[0.5, 0.25, 0.9], [0.5, 0.75, 0.1]], [1, 2, 0.5])],
        hints=[
            (
                "Both formulas are in “The M-steps”. Write the shape beside each symbol, and note which "
                "index each sum removes. Gu's parameters are inverses, so the powers stand in the "
                "denominators."
            ),
            (
                "Find the powers once. For the precisions, the sum over the frames is a product of an (F, T) "
                "array with a (T, D) one, and uses the old `h`. For the new `h`, first blend the new "
                "precisions by the responsibilities, which gives (F, T), and then sum over the bins."
            ),
        ],
    ),
    "12.2": Exercise(
        _microphones_and_weights,
        _outputs,
        {
            "Your outputs are exchanged. Output 1 takes the smaller eigenvalue of Ṽ₁ − Ṽ₂.": (
                lambda x, phi: _outputs(x, phi)[::-1]
            ),
            "The rows of U are the conjugates of the eigenvectors.": (
                lambda x, phi: _outputs(x, phi, conjugate=False)
            ),
            "C is a mean over frames: divide by T.": lambda x, phi: _outputs(x, phi) / x.shape[1] ** 0.5,
            "Those are the magnitudes. Return the complex outputs: each has one free phase, not T of them.": (
                lambda x, phi: np.abs(_outputs(x, phi))
            ),
            "Those are the conjugates of the outputs. y is U x̃, with no conjugate on x̃.": (
                lambda x, phi: _outputs(x, phi).conj()
            ),
        },
        "Check that y yᴴ / T is the identity, and that M is made from the whitened signals.",
        canonical=without_phase,
        small_cases=[case([[1, 1j, 2], [1 - 1j, 2, -1j]], [[1, 2, 4], [3, 1, 0.5]])],
        hints=[
            (
                "There are two eigenproblems. The first whitens x, as in “Whitening leaves a rotation”. The "
                "second is that of “The rotation is an eigenvector”, and is posed on the white signals."
            ),
            (
                "Find the covariance of `x`, and build its inverse square root from the eigenvalues and "
                "eigenvectors. Whiten. Form both weighted covariances of the white signals, and find the "
                "eigenvectors of their difference. Decide which of these output 1 should get, if it is to "
                "have the least weighted power. The rows of U are their conjugates."
            ),
        ],
    ),
    "12.3": Exercise(
        _outputs_model_and_prior,
        _gain,
        {
            "The density has h^(a − 1), so log h is counted F + a − 1 times, and not F + a.": (
                lambda y, q, nu, a, b: _gain(y, q, nu, a + 1, b)
            ),
            "That is 1/h. Return h.": lambda y, q, nu, a, b: 1 / _gain(y, q, nu, a, b),
        },
        "Collect one frame's terms as A h − B log h, the prior's included. The minimum is at B/A.",
        small_cases=[
            case(
                [[1, 2j, -1], [1 + 1j, 1, 3j]],
                [[0.5, 0.25, 0.9], [0.5, 0.75, 0.1]],
                [[1, 2], [3, 0.5]],
                3.0,
                0.5,
            )
        ],
        hints=[
            (
                "Take one frame. Its terms of Q that contain h are a multiple of h and a multiple of log h, "
                "as in “The M-steps”. Write out −log p(h), and you will find one more term of each kind."
            ),
            (
                "Merge the terms of each kind, differentiate by h, and solve. The sum over the bins and "
                "states is the one in Gu's (17), which you had in exercise 12.1. As a test, a = 1 and b = 0 "
                "should give his update back."
            ),
        ],
    ),
}
