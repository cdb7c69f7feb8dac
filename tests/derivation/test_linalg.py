"""Linear algebra in each bin, against NumPy's and SciPy's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oracles import random_complex
from problems import positive_matrices
from scipy.linalg import eigh

from iva_teach.derivation import (
    linalg,
)


def awkward_matrices(rng, K):
    """Plain matrices, then ones with zero or tiny pivots, and ones of an extreme scale."""
    A = random_complex(rng, 60, K, K)
    for f in range(10, 40):
        shuffled = np.eye(K)[rng.permutation(K)]
        A[f] = shuffled + A[f] * (0, 1e-17, 1e-9)[f % 3]
    A[40:45, 0, 0] = 0 if K > 1 else 1
    A[45:50] *= 1e-100
    A[50:55] *= 1e100
    A[55:] *= np.geomspace(1e-9, 1e9, K)
    return A


@pytest.mark.parametrize("K", [1, 2, 3, 6])
@pytest.mark.parametrize("order", "CF")
def test_solve_and_determinant_equal_numpys(K, order, rng):
    A = np.asarray(awkward_matrices(rng, K), order=order)
    A.flags.writeable = False
    for B in (np.eye(K), random_complex(rng, K, 1), random_complex(rng, len(A), K, 3)):
        expected = np.linalg.solve(A, B)
        size = abs(expected).max(-1, keepdims=True)
        assert_allclose(linalg.solve(A, B) / size, expected / size, atol=1e-10)
    assert_allclose(linalg.log_abs_det(A), np.linalg.slogdet(A).logabsdet, atol=1e-10)


@pytest.mark.parametrize("K", [2, 3])
def test_a_singular_bin_is_not_finite_and_spoils_no_other(K, rng):
    A = random_complex(rng, 4, K, K)
    A[0], A[1], A[2, :, 0] = 0, 1, 0
    with np.errstate(all="ignore"):
        log_det, inverse = linalg.log_abs_det(A), linalg.solve(A, np.eye(K))
    assert_array_equal(np.isfinite(log_det), [False, False, False, True])
    assert_array_equal(np.isfinite(inverse).all((1, 2)), [False, False, False, True])
    assert_allclose(inverse[3], np.linalg.inv(A[3]))


def test_products_equal_numpys(rng):
    A, B, C = random_complex(rng, 2, 5, 3, 4), random_complex(rng, 5, 4, 2), random_complex(rng, 5, 2, 1)
    assert_allclose(linalg.product(A, B, C), A @ B @ C)
    assert_array_equal(linalg.adjoint(B), [B_f.conj().T for B_f in B])
    w, V = random_complex(rng, 5, 3), positive_matrices(rng, 5, 3)
    assert_allclose(linalg.quadratic_form(w, V), [np.vdot(w_f, V_f @ w_f) for w_f, V_f in zip(w, V)])


def hermitian_pairs(rng):
    """Random 2 × 2 Hermitian matrices, and degenerate ones: diagonal, of rank one, with equal eigenvalues."""
    A = random_complex(rng, 20, 2, 2)
    special_cases = [np.zeros((2, 2)), np.eye(2), -3 * np.eye(2), np.diag([1, 2]), np.diag([2, 1])]
    special_cases += [
        np.ones((2, 2)),
        [[0, 1j], [-1j, 0]],
        [[1, 1e-20], [1e-20, 1]],
        [[1, 1e-12], [1e-12, -1]],
    ]
    return np.concatenate([A + A.conj().mT, special_cases])


@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
def test_eigenvectors_equal_numpys(size, rng):
    M = hermitian_pairs(rng)
    U = linalg.eigenvectors(size * M)
    assert_allclose(U.conj().mT @ U - np.eye(2), 0, atol=1e-14)
    assert_allclose(M @ U, U * np.linalg.eigvalsh(M)[:, None], atol=1e-13)


def test_generalised_eigenvectors_equal_scipys(rng):
    A = hermitian_pairs(rng)
    B = positive_matrices(rng, len(A), 2)
    A[0], B[1] = 2 * B[0], np.diag([1e-3, 1e3])
    Z, mu = linalg.generalised_eigenvectors(A, B), np.array([eigh(*pair)[0] for pair in zip(A, B)])
    assert_allclose(Z.conj().mT @ B @ Z - np.eye(2), 0, atol=1e-12)
    assert_allclose(A @ Z, B @ Z * mu[:, None], atol=1e-9)
