"""AV-GMM-IVA. Numbers in this module are those of Gu et al. (2019). Lesson 12.

Each of D states has precisions ν_fd, and all share the gain h_t. Their E-step (11) and prior update (18)
are `jensen.e_step` and `m_step.update_pi`, and their (9) is `scale.minimal_distortion` of W = U C^(−1/2).
"""

import numpy as np
from numpy.typing import NDArray

from . import density, m_step
from .linalg import adjoint, eigenvectors, product


def log_density(power: NDArray, nu: NDArray, h: NDArray) -> NDArray:
    """One state of Gu's (4): Σ_f [log(ν_fd h_t / π) − ν_fd h_t |y_ft|²], which is Tang's (3) at γ = 2.

    power (K, F, T), nu (K, D, F), h (K, T) → (K, D, T).
    """
    return density.log_density(power, 1 / h[..., None, :], 1 / nu, gamma=2)


def whitening(C: NDArray) -> NDArray:
    """C^(−1/2), which turns data of covariance C into data of covariance I. It is (8) of Gu's paper.

    C (F, K, K) → (F, K, K).
    """
    variances, axes = np.linalg.eigh(C)
    return (axes / np.sqrt(variances)[:, None]) @ axes.conj().mT


def weights(q: NDArray, nu: NDArray, h: NDArray) -> NDArray:
    """The expected precision in Gu's (14): φ_ft = Σ_d q_t(d) ν_fd h_t.

    q (K, D, T), nu (K, D, F), h (K, T) → (K, F, T).
    """
    return nu.mT @ (q * h[..., None, :])  # Σ_d


def update_unitary(V: NDArray, whitener: NDArray) -> NDArray:
    """Gu's (15): M = C^(−1/2) (V_1 − V_2) C^(−1/2).

    U's first row is the conjugate of M's eigenvector with the lesser eigenvalue.
    V (2, F, 2, 2), whitener (F, 2, 2) → the unitary U (F, 2, 2).
    """
    return adjoint(eigenvectors(product(whitener, V[0] - V[1], adjoint(whitener))))


def update_nu(power: NDArray, log_q: NDArray, h: NDArray) -> NDArray:
    """Gu's (16): 1/ν_fd = Σ_t q_t(d) h_t |y_ft|² / Σ_t q_t(d), which is Tang's (11) at γ = 2.

    power (K, F, T), log_q (K, D, T), h (K, T) → (K, D, F).
    """
    return 1 / m_step.update_lam(power, log_q, 1 / h[..., None, :], gamma=2)


def update_h(power: NDArray, q: NDArray, nu: NDArray) -> NDArray:
    """Gu's (17): 1/h_t = (1/F) Σ_fd q_t(d) ν_fd |y_ft|².

    power (K, F, T), q (K, D, T), nu (K, D, F) → (K, T).
    """
    F = nu.shape[-1]
    sum_over_bins = nu @ power  # Σ_f ν_fd |y_ft|²
    return F / (q * sum_over_bins).sum(-2)
