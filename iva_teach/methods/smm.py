"""A mixture of multivariate complex Student's t densities. Lesson 11."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from ..derivation import m_step
from .model import Mixture, require_frames, require_same_bins
from .options import require_count


class SMM(Mixture):
    """p_i = Γ(F + ν/2) (1 + 2δ/ν)^(−F−ν/2) / [Γ(ν/2) (πν/2)^F Π_f λ_f], where δ = Σ_f |y_f|²/λ_f.

    `pi` is (K, I) and `lam` (K, I, F). A frame's hidden precision has the mean u = (ν + 2F)/(ν + 2δ).
    """

    nu = 4.0
    lam: NDArray

    def __init__(self, n_states: int = 2) -> None:
        self.n_states = require_count("n_states", n_states, most=64)

    def start(self, power: NDArray, rng: np.random.Generator, paper: bool = False) -> None:
        if hasattr(self, "lam"):
            require_same_bins(self.lam, power)
            return
        require_frames(self.n_states, power)
        self.log_q = m_step.split_by_loudness(power, self.n_states)
        self.log_pi = m_step.update_pi(self.log_q)
        self.lam = m_step.update_lam(power, self.log_q, np.ones(1), gamma=2)

    def log_p(self, power: NDArray) -> NDArray:
        F, half = power.shape[1], self.nu / 2
        constant = gammaln(F + half) - gammaln(half) - F * np.log(np.pi * half)
        delta = 1 / self.lam @ power
        return constant - np.log(self.lam).sum(-1, keepdims=True) - (F + half) * np.log1p(delta / half)

    def precision(self, power: NDArray) -> NDArray:
        """u, (K, I, T)."""
        return (self.nu + 2 * power.shape[1]) / (self.nu + 2 * (1 / self.lam @ power))

    def substeps(self, power: NDArray) -> Iterator[tuple[str, str]]:
        self.refit_q(power)
        yield "q", "(8)"
        self.log_pi = m_step.update_pi(self.log_q)
        yield "pi", "(10)"
        # λ = Σ_t q u |y|² / Σ_t q u. Plain EM divides by Σ_t q, and only creeps toward λ's scale.
        self.lam = m_step.update_lam(power, self.log_q + np.log(self.precision(power)), np.ones(1), gamma=2)
        yield "lam", "(11)"
        self.refit_q(power)
        yield "q", "(8)"

    def weights(self, power: NDArray) -> NDArray:
        """φ = Σ_i q u / λ."""
        return (1 / self.lam).mT @ (self.q * self.precision(power))
