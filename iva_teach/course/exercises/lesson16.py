"""Exercises of lesson 16: means that forget."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...derivation.m_step import update_rho
from ..checking import Exercise
from .common import case, complex_covariance, complex_normal, few, sizes


def _half_life_hop_and_rate(rng: Generator) -> tuple[float, int, int]:
    hop = int(rng.choice([512, 1024, 1536, 2048]))
    fs = int(rng.choice([8000, 16000, 44100, 48000]))
    return rng.uniform(0.3, 3), hop, fs


def _values_and_forgetting(rng: Generator) -> tuple[NDArray, float]:
    _, _, T = sizes(rng)
    return rng.normal(1, 2, T), rng.uniform(0.5, 0.95)


def _running_mean(z: NDArray, alpha: float, start: float = 0) -> NDArray:
    means = [start]
    for value in z:
        means.append(alpha * means[-1] + (1 - alpha) * value)
    return np.array(means[1:])


def _spectrum_and_frame(rng: Generator) -> tuple[NDArray, NDArray, float, float, float, float]:
    _, F, _ = sizes(rng)
    pi, q = rng.uniform(0.1, 0.9), rng.uniform(0.1, 1)
    beta, gamma = rng.uniform(0.7, 0.95), rng.uniform(0.6, 2)
    return rng.uniform(0.5, 3, F), complex_normal(rng, F), pi, q, beta, gamma


def _step(pi: float, q: float, beta: float) -> float:
    return (1 - beta) * q / (beta * pi + (1 - beta) * q)


def _blend(lam: NDArray, y: NDArray, eta: float, gamma: float, blend_lam_itself: bool = False) -> NDArray:
    y_gamma = np.abs(y) ** gamma
    lam_of_frame = (gamma / 2 * y_gamma) ** (2 / gamma) / update_rho(y_gamma[:, None], lam, gamma)
    exponent = 1 if blend_lam_itself else gamma / 2
    return ((1 - eta) * lam**exponent + eta * lam_of_frame**exponent) ** (1 / exponent)


def _inverse_and_frame(rng: Generator) -> tuple[NDArray, NDArray, float, float]:
    K = few(rng)
    return complex_covariance(rng, K), complex_normal(rng, K), rng.uniform(0.5, 5), rng.uniform(0.6, 0.95)


def _next_inverse(U: NDArray, x: NDArray, old_factor: float, new_factor: float) -> NDArray:
    V = old_factor * np.linalg.inv(U) + new_factor * np.outer(x, x.conj())
    return np.linalg.inv(V)


EXERCISES = {
    "16.1": Exercise(
        _half_life_hop_and_rate,
        lambda half_life, hop, fs: 0.5 ** (hop / fs / half_life),
        {
            "That sets the memory 1/(1 − α). The coefficient should halve in that time.": (
                lambda half_life, hop, fs: 1 - hop / fs / half_life
            ),
            "α acts once a frame, not once a second.": lambda half_life, hop, fs: 0.5 ** (1 / half_life),
            "That leaves 1/e of the coefficient, not a half.": (
                lambda half_life, hop, fs: np.exp(-hop / fs / half_life)
            ),
        },
        "Count the frames n in a half-life, and solve αⁿ = 1/2.",
        small_cases=[case(0.5, 1000, 8000)],
        hints=[
            (
                "In “A mean that forgets”, a coefficient is multiplied by α with every frame. How many "
                "frames come in `half_life` seconds? It need not be a whole number."
            ),
            (
                "After that many frames, the factors α must multiply to one half. Write that as an equation, "
                "and solve it with a power. As a test, a half-life of exactly one frame should give 0.5."
            ),
        ],
    ),
    "16.2": Exercise(
        _values_and_forgetting,
        lambda z, alpha: _running_mean(z, alpha) / _running_mean(np.ones_like(z), alpha),
        {
            "That is still pulled towards 0. Divide by the sum of the coefficients.": _running_mean,
            "Starting from m = z[0] favours the first frame. Rescale all the coefficients alike.": (
                lambda z, alpha: _running_mean(z, alpha, start=z[0])
            ),
            "Each time has its own sum of coefficients: 1 − αᵗ after t frames.": (
                lambda z, alpha: _running_mean(z, alpha) / (1 - alpha ** len(z))
            ),
        },
        "After t frames the coefficients add up to 1 − αᵗ, where z[0] is frame t = 1.",
        small_cases=[case([16, 20, 12], 0.75)],
        hints=[
            (
                "Write out the coefficients of the first t frames, as in “Three frames, by hand”, and add "
                "them up. They make a geometric series, whose sum is less than 1."
            ),
            (
                "Run the ordinary recursion from 0, and record each mean divided by the sum of its "
                "coefficients. Carry the uncorrected mean on to the next frame. If you use a formula for the "
                "sum, count the frames from 1. Your first mean should be the first value itself."
            ),
        ],
    ),
    "16.3": Exercise(
        _spectrum_and_frame,
        lambda lam, y, pi, q, beta, gamma: _blend(lam, y, _step(pi, q, beta), gamma),
        {
            "It is λ^(γ/2) that is a running mean, not λ.": (
                lambda lam, y, pi, q, beta, gamma: _blend(
                    lam, y, _step(pi, q, beta), gamma, blend_lam_itself=True
                )
            ),
            "The step η is (1 − β) q over the new π, not the old.": (
                lambda lam, y, pi, q, beta, gamma: _blend(lam, y, (1 - beta) * q / pi, gamma)
            ),
            "The step η depends on q and π too: it is not 1 − β.": (
                lambda lam, y, pi, q, beta, gamma: _blend(lam, y, 1 - beta, gamma)
            ),
        },
        "Find ρ by (12) with the old λ, then the new π, then the step η.",
        small_cases=[case([1, 4], [2j, 3 + 4j], 0.25, 0.5, 0.8, 1.0)],
        hints=[
            (
                "“The spectrum, by hand” goes through these very steps with numbers. The quantity that is "
                "averaged over time is λ to the power γ/2, and not λ."
            ),
            (
                "Take a line for each step. Find the gain, one number, from the old spectrum. Find u in "
                "every bin, with that gain. Update π, and use the new π in the step η. Move the old power of "
                "λ towards u by that step, and undo the power last."
            ),
        ],
    ),
    "16.4": Exercise(
        _inverse_and_frame,
        lambda U, x, phi, alpha: _next_inverse(U, x, alpha, (1 - alpha) * phi),
        {
            "The old V is multiplied by α, so its inverse is U/α.": (
                lambda U, x, phi, alpha: _next_inverse(U, x, 1, (1 - alpha) * phi)
            ),
            "The new frame is multiplied by (1 − α) φ, not by φ alone.": (
                lambda U, x, phi, alpha: _next_inverse(U, x, alpha, phi)
            ),
            "The new frame lacks its weight φ.": lambda U, x, phi, alpha: _next_inverse(
                U, x, alpha, 1 - alpha
            ),
        },
        "Take B⁻¹ = U/α and c = (1 − α) φ. Note that np.outer does not conjugate.",
        small_cases=[case([[4, 1 + 1j], [1 - 1j, 3]], [1, 1j], 2.0, 0.8)],
        hints=[
            (
                "Match the update of V with the left side of the identity. What are B and c? B is not quite "
                "the old V, so what is its inverse, in terms of `U`?"
            ),
            (
                "Find the inverse of B by scaling, and multiply it by `x` once, since that vector appears "
                "three times. The top of the fraction is an outer product, whose second vector you must "
                "conjugate yourself. The bottom is a number. Test your result once against `np.linalg.inv`."
            ),
        ],
    ),
}
