"""The complex generalised Gaussian density (3). Lesson 04."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln


def y_to_the_gamma(power: NDArray, gamma: float) -> NDArray:
    """|y|^γ = exp((γ/2) log|y|²), which most processors do faster than a general power. Any shape."""
    if gamma == 2:
        return power
    with np.errstate(divide="ignore"):  # log 0 = −∞ gives the right 0
        exponent = np.log(power)
    exponent *= gamma / 2
    return np.exp(exponent, out=exponent)


def log_density(y_gamma: NDArray, rho: NDArray, lam: NDArray, gamma: float) -> NDArray:
    """(3): log p(y_t) = −Σ_f [log(π Γ(2/γ + 1) ρ_t λ_f) + |y_ft|^γ / (ρ_t λ_f)^(γ/2)].

    y_gamma (…, F, T), rho (…, T), lam (…, F) → (…, T).
    """
    F = lam.shape[-1]
    normaliser = F * (np.log(np.pi * rho) + gammaln(2 / gamma + 1)) + np.log(lam).sum(-1, keepdims=True)
    sum_over_bins = lam ** (-gamma / 2) @ y_gamma  # Σ_f |y_ft|^γ λ_f^(−γ/2)
    return -normaliser - rho ** (-gamma / 2) * sum_over_bins


def density(s: ArrayLike, rho: float, lam: float, gamma: float) -> NDArray:
    """(3) in one bin: p(s) = exp(−|s/√(ρλ)|^γ) / (π Γ(2/γ + 1) ρλ), for complex s of any shape."""
    y_gamma = np.abs(s).reshape(1, -1) ** gamma
    return np.exp(log_density(y_gamma, np.array([rho]), np.array([lam]), gamma)).reshape(np.shape(s))


def moment(order: float, rho: float, lam: float, gamma: float) -> float:
    """The moments of (3): E|s|ⁿ = (ρλ)^(n/2) Γ((n + 2)/γ) / Γ(2/γ)."""
    return (rho * lam) ** (order / 2) * np.exp(gammaln((order + 2) / gamma) - gammaln(2 / gamma))


def sample(
    rho: ArrayLike, lam: ArrayLike, gamma: float, size: int | tuple[int, ...], rng: np.random.Generator
) -> NDArray:
    """Draws from (3): |s/√(ρλ)|^γ is Gamma(2/γ, 1), and the phase is uniform. → `size`, complex."""
    radius = np.sqrt(np.multiply(rho, lam)) * rng.gamma(2 / gamma, size=size) ** (1 / gamma)
    return radius * np.exp(2j * np.pi * rng.random(size))
