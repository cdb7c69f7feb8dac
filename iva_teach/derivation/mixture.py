"""The mixture (4) and the cost (6). Lesson 05."""

import numpy as np
from numpy.typing import NDArray

from .linalg import log_abs_det


def log_mixture(log_pi: NDArray, log_p: NDArray) -> NDArray:
    """(4): log p(y_t) = log Σ_i π_i p_i(y_t).

    log_pi (…, I), log_p (…, I, T) → (…, T).
    """
    return np.logaddexp.reduce(log_pi[..., None] + log_p, axis=-2)


def contrast(log_pi: NDArray, log_p: NDArray) -> float:
    """The sources' part of (6): −(1/T) Σ_kt log Σ_i π_i p_i(y_t).

    log_pi (K, I), log_p (K, I, T) → a number.
    """
    return float(-log_mixture(log_pi, log_p).mean(-1).sum())


def log_jacobian(W: NDArray) -> NDArray:
    """The demixing part of (6): 2 log|det W_f|. Appendix A4 is about the factor 2.

    W (F, K, K) → (F,).
    """
    return 2 * log_abs_det(W)


def cost(contrast: float, W: NDArray) -> float:
    """(5), (6): J = contrast − 2 Σ_f log|det W_f|.

    contrast a number, W (F, K, K) → a number.
    """
    return float(contrast - log_jacobian(W).sum())
