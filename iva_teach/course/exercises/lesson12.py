"""Lesson 12: the updates of Gu et al."""

import numpy as np
from numpy.typing import NDArray

from ..checking import Exercise


def _frames(rng: np.random.Generator) -> tuple[NDArray, NDArray]:
    return rng.normal(size=(5, 7, 2)) @ [1, 1j], rng.dirichlet(np.ones(3), 7).T


def _gain(y: NDArray, q: NDArray, nu: NDArray, a: float = 1, b: float = 0) -> NDArray:
    return (len(y) + a - 1) / (b + np.sum(nu @ q * np.abs(y) ** 2, axis=0))


def _m_steps(y: NDArray, q: NDArray, h: NDArray) -> tuple[NDArray, NDArray]:
    nu = q.sum(1) / (h * np.abs(y) ** 2 @ q.T)
    return nu, _gain(y, q, nu)


def _outputs(x: NDArray, phi: NDArray, conjugate: bool = True) -> NDArray:
    variances, axes = np.linalg.eigh(x @ x.conj().T / x.shape[1])
    white = axes / np.sqrt(variances) @ axes.conj().T @ x
    vectors = np.linalg.eigh((phi[0] - phi[1]) * white @ white.conj().T)[1]
    return (vectors.conj() if conjugate else vectors).T @ white


EXERCISES = {
    "12.1": Exercise(
        lambda rng: (*_frames(rng), rng.uniform(0.3, 3, 7)),
        _m_steps,
        {
            "The formulas give 1/ν and 1/h. Return the precisions, their reciprocals.": (
                lambda y, q, h: tuple(1 / part for part in _m_steps(y, q, h))
            ),
            "Gu's (16) needs the present gains: it averages h·|y|².": lambda y, q, h: _m_steps(y, q, h**0),
            "h multiplies a precision, so it multiplies |y|². It is ρ that divides.": (
                lambda y, q, h: _m_steps(y, q, 1 / h)
            ),
        },
        "Divide by Σ_t q in Gu's (16), and put the new ν, not 1/ν, into Gu's (17).",
    ),
    "12.2": Exercise(
        lambda rng: (rng.normal(size=(2, 12, 2)) @ [1, 1j], rng.uniform(0.2, 3, (2, 12))),
        _outputs,
        {
            "Your outputs are exchanged. Output 1 takes the smaller eigenvalue of Ṽ₁ − Ṽ₂.": (
                lambda x, phi: _outputs(x, phi)[::-1]
            ),
            "The rows of U are the conjugates of the eigenvectors.": lambda x, phi: _outputs(x, phi, False),
            "C is a mean over frames: divide by T.": lambda x, phi: _outputs(x, phi) / x.shape[1] ** 0.5,
        },
        "Check that y yᴴ / T is the identity, and that M is made from the whitened signals.",
        canonical=np.abs,
    ),
    "12.3": Exercise(
        lambda rng: (*_frames(rng), rng.uniform(0.3, 3, (5, 3)), rng.uniform(2, 5), rng.uniform(1, 4)),
        _gain,
        {
            "That is the posterior mean of h. The minimum of Q is its mode: the prior has h^(a − 1).": (
                lambda y, q, nu, a, b: _gain(y, q, nu, a + 1, b)
            ),
            "That is 1/h. Return h.": lambda y, q, nu, a, b: 1 / _gain(y, q, nu, a, b),
        },
        "Collect one frame's terms as A h − B log h, the prior's included. The minimum is at B/A.",
    ),
}
