"""Jensen's bound (7), (9) and the E-step (8). Lesson 06 and appendix A5."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy


def contrast_bound(q: NDArray, log_pi: NDArray, log_p: NDArray) -> float:
    """The sources' part of (7): (1/T) Σ_kti q_ti (log q_ti − log π_i − log p_i(y_t)).

    `mixture.cost` adds the determinants' term to make Q. With (3) written out for log p it is (9).
    q and log_p (K, I, T), log_pi (K, I) → a number.
    """
    return float((xlogy(q, q) - q * (log_pi[..., None] + log_p)).mean(-1).sum())


def e_step(log_pi: NDArray, log_p: NDArray) -> NDArray:
    """(8): q_ti = π_i p_i(y_t) / Σ_l π_l p_l(y_t), as log q, because q itself underflows.

    log_pi (…, I), log_p (…, I, T) → (…, I, T).
    """
    log_joint = log_pi[..., None] + log_p
    log_joint -= log_joint.max(-2, keepdims=True)  # leaves q as it is, and keeps exp from giving 0/0
    return log_joint - np.log(np.exp(log_joint).sum(-2, keepdims=True))
