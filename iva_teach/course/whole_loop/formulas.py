"""The formulas of lesson 10b's algorithm box. An argument is named after the array that it reads."""

from collections.abc import Callable
from functools import cache
from inspect import Parameter, signature

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, softmax

from ...derivation.covariance import noise_floor
from ...derivation.m_step import split_by_loudness

Formula = Callable[..., NDArray]
FLOOR = 1e-6
SHAPES = {
    "R": "FTKK",
    "P": "KFT",
    "log_p": "KIT",
    "q": "KIT",
    "pi": "KI",
    "lam": "KIF",
    "rho": "KIT",
    "V": "KFKK",
    "W": "FKK",
}


def outer(X: NDArray) -> NDArray:
    return np.einsum("ift,jft->ftij", X, X.conj())


def loaded(X: NDArray, D: NDArray) -> NDArray:
    """x xᴴ + εD, from the diagonal of D, (K, F)."""
    return outer(X) + FLOOR * D.T[:, None, :, None] * np.eye(len(X))


def loading(X: NDArray) -> NDArray:
    return loaded(X, noise_floor(np.mean(np.abs(X) ** 2, axis=-1)))


def loaded_power(W: NDArray, R: NDArray) -> NDArray:
    return np.einsum("fki,ftij,fkj->kft", W, R, W.conj()).real


def _scales(lam: NDArray, rho: NDArray) -> NDArray:
    """ρλ, (K, I, F, T)."""
    return lam[..., None] * rho[:, :, None]


def _raised(P: NDArray, scales: NDArray, gamma: NDArray) -> NDArray:
    """(P / scales)^(γ/2), (K, I, F, T)."""
    return (P[:, None] / scales) ** (gamma[:, None, None] / 2)


def log_gamma(P: NDArray, gamma: NDArray) -> NDArray:
    """F log Γ(2/γ + 1), (I, 1)."""
    return P.shape[1] * gammaln(2 / gamma + 1)[:, None]


def log_density(P: NDArray, lam: NDArray, rho: NDArray, gamma: NDArray) -> NDArray:
    scales = _scales(lam, rho)
    return -np.sum(np.log(np.pi * scales) + _raised(P, scales, gamma), axis=2) - log_gamma(P, gamma)


def with_squared_ratio(P: NDArray, lam: NDArray, rho: NDArray, gamma: NDArray) -> NDArray:
    raised = _raised(P, _scales(lam, rho), gamma)
    return log_density(P, lam, rho, gamma) + np.sum(raised - raised**2, axis=2)


def e_step(pi: NDArray, log_p: NDArray) -> NDArray:
    return softmax(np.log(pi)[..., None] + log_p, axis=1)


def update_pi(q: NDArray) -> NDArray:
    return q.mean(axis=-1)


def joint(pi: NDArray, log_p: NDArray) -> NDArray:
    return pi[..., None] * np.exp(log_p)


def root(mean: NDArray, gamma: NDArray) -> NDArray:
    """[(γ/2) mean]^(2/γ), with which both (11) and (12) end."""
    return (gamma[:, None] / 2 * mean) ** (2 / gamma[:, None])


def lam_mean(P: NDArray, q: NDArray, rho: NDArray, gamma: NDArray, times: int = 1) -> NDArray:
    raised = _raised(P, rho[:, :, None], times * gamma)
    return np.sum(q[:, :, None] * raised, axis=-1) / q.sum(axis=-1, keepdims=True)


def update_lam(P: NDArray, q: NDArray, rho: NDArray, gamma: NDArray) -> NDArray:
    return root(lam_mean(P, q, rho, gamma), gamma)


def rho_mean(P: NDArray, lam: NDArray, gamma: NDArray) -> NDArray:
    return _raised(P, lam[..., None], gamma).mean(axis=2)


def update_rho(P: NDArray, lam: NDArray, gamma: NDArray) -> NDArray:
    return root(rho_mean(P, lam, gamma), gamma)


def update_V(
    P: NDArray, q: NDArray, lam: NDArray, rho: NDArray, gamma: NDArray, R: NDArray, extra: float = 0
) -> NDArray:
    """(15). A slip multiplies each weight by P to an `extra` power."""
    derivatives = gamma[:, None, None] / 2 * _raised(P, _scales(lam, rho), gamma) / P[:, None]
    phi = np.sum(q[:, :, None] * derivatives, axis=1) * P**extra
    return np.einsum("kft,ftij->kfij", phi, R, optimize=True) / P.shape[-1]


def contrast(pi: NDArray, log_p: NDArray) -> NDArray:
    return -np.logaddexp.reduce(np.log(pi)[..., None] + log_p, axis=1).mean(axis=-1).sum()


def log_det(W: NDArray) -> NDArray:
    return np.linalg.slogdet(W).logabsdet.sum()


def cost(pi: NDArray, log_p: NDArray, W: NDArray) -> NDArray:
    return contrast(pi, log_p) - 2 * log_det(W)


def first_guess(X: NDArray, n_components: int) -> dict[str, NDArray]:
    """What the start begins from: W = I, the frames split by loudness, and ρ at each frame's mean power."""
    K, F, _ = X.shape
    W = np.tile(np.eye(K, dtype=complex), (F, 1, 1))
    P = loaded_power(W, loading(X))
    q = np.exp(split_by_loudness(P, n_components))
    return {"W": W, "q": q, "rho": np.repeat(P.mean(axis=1, keepdims=True), n_components, axis=1)}


@cache
def arguments_of(formula: Formula) -> tuple[str, ...]:
    """The arrays that a formula must be given."""
    parameters = signature(formula).parameters.values()
    return tuple(parameter.name for parameter in parameters if parameter.default is Parameter.empty)


FORMULAS: dict[str, Formula] = {
    "R": loading,
    "P": loaded_power,
    "log_p": log_density,
    "q": e_step,
    "pi": update_pi,
    "lam": update_lam,
    "rho": update_rho,
    "V": update_V,
    "cost": cost,
}
