"""Priors that see only a frame's total power r² = Σ_f |y_ft|². Lesson 11."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..derivation.covariance import mean_covariance, output_power
from ..derivation.gu import whitening
from ..derivation.linalg import adjoint, product
from .model import SourceModel
from .options import require_number


class FramePower(NamedTuple):
    """All that a spherical prior reads of |y|²: `r2` = Σ_f |y_ft|², (K, 1, T), and the number of bins."""

    r2: NDArray
    F: int


def frame_power(power: NDArray | FramePower) -> FramePower:
    """The `FramePower` of |y|², (K, F, T), unless it is one already."""
    if isinstance(power, FramePower):
        return power
    return FramePower(power.sum(1, keepdims=True), power.shape[1])


class Spherical(SourceModel):
    """A class that sets `reads_frames_only` is given a `FramePower`, and no F × T array is ever made.

    The promise is not inherited, since a subclass may well look at single bins.
    """

    reads_frames_only = False

    def __init_subclass__(cls) -> None:
        cls.reads_frames_only = vars(cls).get("reads_frames_only", False)

    def observe(self, W: NDArray, R: NDArray) -> Any:
        if not self.reads_frames_only:
            return super().observe(W, R)
        F = len(W)
        return FramePower(F * output_power(W, R, pooled=True), F)


class SCGG(Spherical):
    """SCGG-AuxIVA: cost (r/α)^β + 2F log α, with the shape β = `gamma` from 0.1 to 2.

    Fitting the scale `alpha` (K, 1, 1) leaves the audio as it is, and stops a slow drift of W's scale.
    """

    reads_frames_only = True

    def __init__(self, gamma: float = 0.4) -> None:
        self.gamma = require_number("gamma (γ)", gamma, 0.1, 2)

    @property
    def exponent(self) -> float:
        return self.gamma

    def update(self, power: NDArray) -> None:
        """α^β = β mean_t(r^β) / 2F."""
        r2, F = frame_power(power)
        beta = self.gamma
        r_beta = r2 ** (beta / 2)
        self.alpha = (beta * r_beta.mean(-1, keepdims=True) / (2 * F)) ** (1 / beta)

    def cost(self, power: NDArray) -> float:
        r2, F = frame_power(power)
        frame_costs = (np.sqrt(r2) / self.alpha) ** self.gamma + 2 * F * np.log(self.alpha)
        return float(frame_costs.mean(-1).sum())

    def weights(self, power: NDArray) -> NDArray:
        """φ = (β/2) α^(−β) r^(β−2)."""
        r2, _ = frame_power(power)
        beta = self.gamma
        return beta / 2 * self.alpha**-beta * r2 ** (beta / 2 - 1)


class Laplace(SCGG):
    """CL-AuxIVA: the spherical Laplace prior, β = 1."""

    reads_frames_only = True

    def __init__(self) -> None:
        super().__init__(gamma=1)


class SSL(Laplace):
    """SSL-IVA: the spherical Laplace prior, descended by the natural gradient. J can rise."""

    reads_frames_only = True
    descends = False

    def __init__(self, step_size: float = 0.1) -> None:
        super().__init__()
        self.step_size = require_number("step_size", step_size, 1e-6, 10)

    def start_demixing(self, W: NDArray, R: NDArray) -> NDArray:
        """In place of W = I, whiten, so that one step size suits every bin."""
        return whitening(mean_covariance(R)) if np.all(np.eye(W.shape[-1]) == W) else W

    def demix(self, W: NDArray, V: NDArray) -> NDArray:
        """W ← W + η (I − E[φ y yᴴ]) W, where row k of E[φ y yᴴ] is w_kᴴ V_k Wᴴ."""
        rows = np.concatenate([product(W[:, [k]], V[k]) for k in range(len(V))], axis=1)
        return W + self.step_size * (W - product(np.asfortranarray(rows), adjoint(W), W))


class Gauss(Spherical):
    """Time-varying Gaussian AuxIVA: cost F log πσ_t + r²/σ_t, with the variance `sigma` (K, 1, T)."""

    reads_frames_only = True

    def update(self, power: NDArray) -> None:
        """σ_t = r²/F."""
        r2, F = frame_power(power)
        self.sigma = r2 / F

    def cost(self, power: NDArray) -> float:
        r2, F = frame_power(power)
        frame_costs = F * np.log(np.pi * self.sigma) + r2 / self.sigma
        return float(frame_costs.mean(-1).sum())

    def weights(self, power: NDArray) -> NDArray:
        """φ = 1/σ_t."""
        return 1 / self.sigma
