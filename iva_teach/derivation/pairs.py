"""Two other updates that lower the bound (14), which neither paper has: IP2 and ISS. Lesson 14."""

import numpy as np
from numpy.typing import NDArray

from .demixing import normalise_row
from .linalg import adjoint, generalised_eigenvectors, product, solve


def update_ip2(W: NDArray, V: NDArray) -> NDArray:
    """The minimum of (14) over two rows (m, n) at once, for each pair of neighbours in turn.

    With Z_l = (W V_l)⁻¹ [e_m e_n] and G_l = Z_lᴴ V_l Z_l, solve G_m z = μ G_n z. The larger μ
    goes to m, w_l = Z_l z, and (17) follows. W (F, K, K), V (K, F, K, K) → a new W.
    """
    W, K = W.astype(complex, order="F"), len(V)
    if K == 2:  # Z spans everything, and the problem becomes V_1 w = μ V_2 w
        w = generalised_eigenvectors(V[0], V[1])
        for k in range(K):
            W[:, k] = normalise_row(w[..., k], V[k]).conj()
        return W
    for m in range(K):
        n = (m + 1) % K
        Z = {l: solve(product(W, V[l]), np.eye(K)[:, [m, n]]) for l in (m, n)}
        z = generalised_eigenvectors(*(product(adjoint(Z[l]), V[l], Z[l]) for l in (m, n)))
        for l, column in ((m, 1), (n, 0)):
            W[:, l] = normalise_row(product(Z[l], z)[..., column], V[l]).conj()
    return W


def update_iss(W: NDArray, V: NDArray) -> NDArray:
    """Iterative source steering: for each k, the minimum of (14) over W ← W − v w_kᴴ.

    v_m = w_mᴴ V_m w_k / w_kᴴ V_m w_k for m ≠ k, and v_k = 1 − (w_kᴴ V_k w_k)^(−1/2).
    W (F, K, K), V (K, F, K, K) → a new W.
    """
    W = W.astype(complex, order="F")
    for k in range(len(V)):
        Vw = product(V, W[:, k, :, None].conj())[..., 0].swapaxes(0, 1)  # V_m w_k, (F, m, K)
        wVw = (W[:, [k]] * Vw).sum(-1).real
        v = (W * Vw).sum(-1) / wVw
        v[:, k] = 1 - wVw[:, k] ** -0.5
        W -= v[..., None] * W[:, [k]]
    return W
