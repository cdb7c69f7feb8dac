"""The source model of Tang et al.: a mixture of complex generalised Gaussians. Lessons 04–10."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..derivation import demixing, density, jensen, m_step
from .model import Mixture, require_count, require_frames, require_number, require_same_bins


class CGGMM(Mixture):
    """The prior (4), with `pi` (K, I), `lam` (K, I, F), `rho` (K, I, T) and `gamma` (I,).

    `gamma` is one shape from 0.1 to 10 for each component, or a single one for all `n_states` (2).
    To run your own version of an equation, subclass and set, say, `update_lam = staticmethod(mine)`.
    """

    log_density = staticmethod(density.log_density)  # (3)
    e_step = staticmethod(jensen.e_step)  # (8)
    update_pi = staticmethod(m_step.update_pi)  # (10)
    update_lam = staticmethod(m_step.update_lam)  # (11)
    update_rho = staticmethod(m_step.update_rho)  # (12)
    component_weights = staticmethod(demixing.weights)  # (15)

    lam: NDArray
    rho: NDArray
    _powers: tuple[NDArray | None, dict[float, NDArray]] = (None, {})

    def __init__(self, gamma: float | Sequence[float] | None = None, n_states: int | None = None) -> None:
        if n_states is not None:
            n_states = require_count("n_states", n_states, most=64)
        if gamma is None:
            gamma = np.linspace(1.8, 2, n_states or 2).tolist()
        shapes = [require_number("gamma (γ)", shape, 0.1, 10) for shape in np.ravel(gamma).tolist()]
        if np.ndim(gamma) == 0:
            shapes *= n_states or 2
        if not shapes or n_states not in (None, len(shapes)):
            raise ValueError(f"gamma has {len(shapes)} values. Give one number, or one for each of n_states.")
        self.gamma = np.array(shapes)
        self.exponent = max(shapes)

    def groups(self, power: NDArray) -> Iterator[tuple[slice, NDArray, float]]:
        """Each run of components that share a γ: their indices, |y|^γ and γ."""
        if power is not self._powers[0] or power.flags.writeable:  # the loop's arrays are read-only
            self._powers = (None, {})  # free the old powers first
            self._powers = (power, {g: power if g == 2 else power ** (g / 2) for g in set(self.gamma)})
        first = 0
        for gamma, run in groupby(self.gamma):
            i = slice(first, first := first + len(list(run)))
            yield i, self._powers[1][gamma], gamma

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_powers"}

    def start(self, power: NDArray, rng: np.random.Generator, paper: bool = False) -> None:
        (K, F, T), I = power.shape, len(self.gamma)
        if hasattr(self, "lam"):
            require_same_bins(self.lam, power)
            if self.rho.shape[-1] != T:
                self.refit_rho(power)
        elif paper:  # the paper gives only λ = 1; taking ρ from (12) keeps the input's level out of it
            self.pi, self.lam = np.full((K, I), 1 / I), np.ones((K, I, F))
            self.refit_rho(power)
        else:
            require_frames(I, power)
            self.log_q = m_step.split_by_loudness(power, I)
            self.rho = np.repeat(power.mean(1, keepdims=True), I, axis=1)
            self.log_pi = self.update_pi(self.log_q)
            self.refit_lam(power)
            self.refit_rho(power)

    def substeps(self, power: NDArray) -> Iterator[tuple[str, str]]:
        self.log_q = self.e_step(self.log_pi, self.log_p(power))
        yield "q", "(8)"
        self.log_pi = self.update_pi(self.log_q)
        yield "pi", "(10)"
        self.refit_lam(power)
        yield "lam", "(11)"
        self.refit_rho(power)
        yield "rho", "(12)"

    def log_p(self, power: NDArray) -> NDArray:
        parts = [self.log_density(y, self.rho[:, i], self.lam[:, i], g) for i, y, g in self.groups(power)]
        return np.concatenate(parts, axis=1)

    def refit_lam(self, power: NDArray) -> None:
        parts = [self.update_lam(y, self.log_q[:, i], self.rho[:, i], g) for i, y, g in self.groups(power)]
        self.lam = np.concatenate(parts, axis=1)

    def refit_rho(self, power: NDArray) -> None:
        parts = [self.update_rho(y, self.lam[:, i], g) for i, y, g in self.groups(power)]
        self.rho = np.concatenate(parts, axis=1)

    def weights(self, power: NDArray) -> NDArray:
        parts = (
            self.component_weights(power, y, self.q[:, i], self.rho[:, i], self.lam[:, i], g)
            for i, y, g in self.groups(power)
        )
        phi = next(parts)
        for part in parts:
            phi += part
        return phi

    def bin_bound(self, power: NDArray) -> NDArray:
        """The terms of (9) that hold y, for each bin: (1/T) Σ_kti q_ti |y_ft|^γ (ρ_ti λ_fi)^(−γ/2) → (F,)."""
        total = np.zeros(power.shape[1])
        for i, y, g in self.groups(power):
            frame_weights = self.q[:, i] * self.rho[:, i] ** (-g / 2)
            total += (self.lam[:, i] ** (-g / 2) * (frame_weights @ y.mT)).sum((0, 1))
        return total / power.shape[-1]
