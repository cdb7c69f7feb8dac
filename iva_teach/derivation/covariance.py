"""The data as every equation sees it: R_ft = x_ft x_ftᴴ + ε D_f. Lesson 05 and appendix A3.

R is Hermitian, so the K² real numbers Re R + Im R hold all of it and keep its inner products. That makes
|y|² and (15) one real matrix product each. Nothing outside this module looks inside a packed R.
"""

import numpy as np
from numpy.typing import NDArray


def noise_floor(bin_power: NDArray) -> NDArray:
    """The diagonal of D_f: each microphone's mean power in bin f, plus 1e-4 of its mean over all bins.

    bin_power (K, F) → (K, F).
    """
    return bin_power + 1e-4 * bin_power.mean(-1, keepdims=True)


def _outer(x: NDArray) -> NDArray:
    """Re + Im of x xᴴ, which is (a + b) aᵀ + (b − a) bᵀ for x = a + ib. (K, …) → (K, K, …)."""
    a, b = np.ascontiguousarray(x.real, float), np.ascontiguousarray(x.imag, float)
    return np.einsum("pi...,pj...->ij...", np.array([a + b, b - a]), np.array([a, b]))


def covariance(X: NDArray, floor: float = 1e-6, D: NDArray | None = None) -> NDArray:
    """R_ft = x_ft x_ftᴴ + ε D_f, packed, with ε = `floor`. D is the `noise_floor` of X unless given.

    X (K, F, T), D (K, F) → (F, K², T).
    """
    K, F, T = X.shape
    R = np.empty((F, K * K, T))
    bins = max(1, 2**14 // (K * T))  # a slice at a time, so that the work stays in the cache
    for f in range(0, F, bins):
        R[f : f + bins] = _outer(X[:, f : f + bins]).reshape(K * K, -1, T).swapaxes(0, 1)
    diagonal = R[:, :: K + 1]
    diagonal += floor * (noise_floor(diagonal.mean(-1).T) if D is None else D).T[..., None]
    return R


def output_power(W: NDArray, R: NDArray, pooled: bool = False) -> NDArray:
    """|y_ft|² with the floor: w_kᴴ R_ft w_k. `pooled` gives only its mean over the bins, (K, 1, T).

    W (F, K, K), R (F, K², T) → (K, F, T).
    """
    F, K, _ = W.shape
    ww = np.ascontiguousarray(_outer(W.T.conj()).reshape(-1, K, F).transpose(1, 2, 0))  # (K, F, K²)
    if pooled:
        return (ww.reshape(K, -1) @ R.reshape(-1, R.shape[-1]))[:, None] / F
    power = np.empty((K, F, R.shape[-1]))
    np.matmul(ww.swapaxes(0, 1), R, out=power.swapaxes(0, 1))
    return power


def weighted_covariance(phi: NDArray, R: NDArray) -> NDArray:
    """(15): V_f = (1/T) Σ_t φ_ft R_ft, for each source.

    phi (K, F, T), or (K, 1, T) if all bins share it; R (F, K², T) → (K, F, K, K).
    """
    F, size, T = R.shape
    K = round(size**0.5)
    shared = phi.shape[1] == 1
    packed = R.reshape(-1, T) @ phi[:, 0].T if shared else R @ phi.transpose(1, 2, 0)
    packed = np.multiply(packed.reshape(F, K, K, -1).T, 0.5 / T, order="C")  # bins innermost
    V = np.empty(packed.shape, complex)
    np.add(packed, packed.swapaxes(1, 2), out=V.real)
    np.subtract(packed, packed.swapaxes(1, 2), out=V.imag)
    return V.transpose(0, 3, 2, 1)


def mean_covariance(R: NDArray) -> NDArray:
    """C_f = (1/T) Σ_t R_ft.

    R (F, K², T) → (F, K, K).
    """
    return weighted_covariance(np.ones((1, 1, R.shape[-1])), R)[0]
