"""The demixing (2) and the minimal distortion principle. Lesson 03."""

import numpy as np
from numpy.typing import NDArray

from .linalg import product, solve


def demix(W: NDArray, X: NDArray) -> NDArray:
    """(2): y_ft = W_f x_ft.

    W (F, K, K), X (K, F, T) → (K, F, T).
    """
    return (W @ X.swapaxes(0, 1)).swapaxes(0, 1)


def minimal_distortion(W: NDArray, reference_mic: int | None = 0) -> NDArray:
    """W_f ← diag(row `reference_mic` of W_f⁻¹) W_f: each source as that microphone hears it.

    With None it is diag(W⁻¹) W, as in some papers: source k at microphone k. W (F, K, K) → (F, K, K).
    """
    A = solve(W, np.eye(W.shape[-1]))
    gains = A.diagonal(axis1=1, axis2=2) if reference_mic is None else A[:, reference_mic]
    return gains[..., None] * W


def unit_power(W: NDArray, C: NDArray) -> NDArray:
    """W with each row scaled so that w_kᴴ C w_k = 1: another way to fix the scale.

    W and C (F, K, K) → (F, K, K).
    """
    return W * (product(W, C) * W.conj()).real.sum(-1, keepdims=True) ** -0.5
