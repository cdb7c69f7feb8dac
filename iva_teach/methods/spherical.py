"""Priors that see only a frame's total power r² = Σ_f |y_ft|². Lesson 11."""

import numpy as np
from numpy.typing import NDArray

from ..derivation.covariance import mean_covariance
from ..derivation.gu import whitening
from ..derivation.linalg import adjoint, product
from .model import SourceModel, require_number


def frame_power(power: NDArray) -> NDArray:
    """r² = Σ_f |y_ft|². (K, F, T) → (K, 1, T)."""
    if power.strides[1] == 0:  # the loop has pooled the bins already
        return power.shape[1] * power[:, :1]
    return power.sum(1, keepdims=True)


class SCGG(SourceModel):
    """SCGG-AuxIVA: cost (r/α)^β + 2F log α, with the shape β = `gamma` from 0.1 to 2.

    Fitting the scale `alpha` (K, 1, 1) leaves the audio as it is, and stops a slow drift of W's scale.
    """

    spherical = True

    def __init__(self, gamma: float = 0.4) -> None:
        self.gamma = require_number("gamma (γ)", gamma, 0.1, 2)

    def update(self, power: NDArray) -> None:
        """α^β = β mean_t(r^β) / 2F."""
        beta, F = self.gamma, power.shape[1]
        r_beta = frame_power(power) ** (beta / 2)
        self.alpha = (beta * r_beta.mean(-1, keepdims=True) / (2 * F)) ** (1 / beta)

    def cost(self, power: NDArray) -> float:
        r, F = np.sqrt(frame_power(power)), power.shape[1]
        return float(((r / self.alpha) ** self.gamma + 2 * F * np.log(self.alpha)).mean(-1).sum())

    def weights(self, power: NDArray) -> NDArray:
        """φ = (β/2) α^(−β) r^(β−2)."""
        return self.gamma / 2 * self.alpha**-self.gamma * frame_power(power) ** (self.gamma / 2 - 1)


class Laplace(SCGG):
    """CL-AuxIVA: the spherical Laplace prior, β = 1."""

    def __init__(self) -> None:
        super().__init__(gamma=1)


class SSL(Laplace):
    """SSL-IVA: the spherical Laplace prior, descended by the natural gradient. J can rise."""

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


class Gauss(SourceModel):
    """Time-varying Gaussian AuxIVA: cost F log πσ_t + r²/σ_t, with the variance `sigma` (K, 1, T)."""

    spherical = True

    def update(self, power: NDArray) -> None:
        """σ_t = r²/F."""
        self.sigma = frame_power(power) / power.shape[1]

    def cost(self, power: NDArray) -> float:
        F = power.shape[1]
        return float((F * np.log(np.pi * self.sigma) + frame_power(power) / self.sigma).mean(-1).sum())

    def weights(self, power: NDArray) -> NDArray:
        """φ = 1/σ_t."""
        return 1 / self.sigma
