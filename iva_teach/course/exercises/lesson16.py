"""The exercises of lesson 16: means that forget."""

import numpy as np
from numpy.typing import NDArray

from ...derivation.m_step import update_rho
from ..checking import Exercise

F, T, K = 5, 9, 3


def _complex(rng: np.random.Generator, *shape: int) -> NDArray:
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def _weights(alpha: float) -> NDArray:
    """ω of frame τ at time t, (T, T)."""
    return np.tril((1 - alpha) * alpha ** np.subtract.outer(np.arange(T), np.arange(T)))


def _blend(lam: NDArray, y: NDArray, share: float, gamma: float, exponent: float) -> NDArray:
    y_gamma = np.abs(y) ** gamma
    alone = (gamma / 2 * y_gamma) ** (2 / gamma) / update_rho(y_gamma[:, None], lam, gamma)
    return ((1 - share) * lam**exponent + share * alone**exponent) ** (1 / exponent)


def _share(pi: float, q: float, beta: float) -> float:
    return (1 - beta) * q / (beta * pi + (1 - beta) * q)


def _inverse(U: NDArray, x: NDArray, old: float, new: float) -> NDArray:
    return np.linalg.inv(old * np.linalg.inv(U) + new * np.outer(x, x.conj()))


EXERCISES = {
    "16.1": Exercise(
        lambda rng: (rng.uniform(0.5, 3), int(rng.choice([512, 1536, 2048])), 16000),
        lambda half_life, hop, fs: 0.5 ** (hop / fs / half_life),
        {
            "That sets the memory 1/(1 − α). The weight should halve in that time.": lambda half, hop, fs: (
                1 - hop / fs / half
            ),
            "α acts once a frame, not once a second.": lambda half, hop, fs: 0.5 ** (1 / half),
            "That leaves 1/e of the weight, not a half.": lambda half, hop, fs: np.exp(-hop / fs / half),
        },
        "Count the frames n in a half-life, and solve αⁿ = 1/2.",
    ),
    "16.2": Exercise(
        lambda rng: (rng.normal(3, 1, T), rng.uniform(0.7, 0.95)),
        lambda z, alpha: _weights(alpha) @ z / _weights(alpha).sum(1),
        {
            "That is still pulled towards 0. Divide by the sum of the weights.": lambda z, a: _weights(a) @ z,
            "Starting from m = z[0] gives the first frame all the missing weight. Share it.": lambda z, a: (
                _weights(a) @ z + a ** np.arange(1, T + 1) * z[0]
            ),
            "Each time has its own sum of weights: 1 − αᵗ after t frames.": lambda z, a: (
                _weights(a) @ z / (1 - a**T)
            ),
        },
        "After t frames the weights add up to 1 − αᵗ, where z[0] is frame t = 1.",
    ),
    "16.3": Exercise(
        lambda rng: (
            rng.uniform(0.5, 3, F),
            _complex(rng, F),
            *rng.uniform([0.3, 0.7, 0.8, 0.8], [0.5, 1, 0.95, 1.6]),
        ),
        lambda lam, y, pi, q, beta, g: _blend(lam, y, _share(pi, q, beta), g, g / 2),
        {
            "It is λ^(γ/2) that is a running mean, not λ.": lambda lam, y, pi, q, beta, g: _blend(
                lam, y, _share(pi, q, beta), g, 1
            ),
            "The share is (1 − β) q over the new π, not the old.": lambda lam, y, pi, q, beta, g: _blend(
                lam, y, (1 - beta) * q / pi, g, g / 2
            ),
            "The share depends on q and π too: it is not 1 − β.": lambda lam, y, pi, q, beta, g: _blend(
                lam, y, 1 - beta, g, g / 2
            ),
        },
        "Find ρ by (12) with the old λ, then the new π, then the share η.",
    ),
    "16.4": Exercise(
        lambda rng: (
            np.cov(_complex(rng, K, 20)),
            _complex(rng, K),
            rng.uniform(2, 5),
            rng.uniform(0.7, 0.9),
        ),
        lambda U, x, phi, alpha: _inverse(U, x, alpha, (1 - alpha) * phi),
        {
            "The old V is multiplied by α, so its inverse is U/α.": lambda U, x, phi, a: _inverse(
                U, x, 1, (1 - a) * phi
            ),
            "The new frame has the weight (1 − α) φ, not φ.": lambda U, x, phi, a: _inverse(U, x, a, phi),
            "The new frame's weight lacks φ.": lambda U, x, phi, a: _inverse(U, x, a, 1 - a),
        },
        "Take A⁻¹ = U/α and c = (1 − α) φ. Note that np.outer does not conjugate.",
    ),
}
