"""The slips that are usual in each formula: what to tell the student, and the wrong formula."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ...derivation.covariance import noise_floor
from . import formulas as box
from .formulas import Formula

NO_FACTOR = "The factor γ/2 inside the bracket is missing."
NO_EXPONENT = "The exponent 2/γ outside the bracket is missing."
TWICE_THE_POWER = "The ratio is raised to γ. P is a square already, so the exponent is γ/2."
UNDERFLOW = "With many bins exp(log p) underflows to 0. Subtract the largest of the logs first."

#: Slips in x xᴴ. They show off the diagonal of R, whatever the loading is.
PRODUCT_SLIPS: dict[str, Formula] = {
    "A conjugate is missing: entry (m, n) of x xᴴ is x_m times the conjugate of x_n.": (
        lambda X: np.einsum("ift,jft->ftij", X, X)
    ),
    "A conjugate is missing from x xᴴ. And R is complex, so do not take its `.real`.": (
        lambda X: np.einsum("ift,jft->ftij", X, X).real
    ),
    "The conjugate is on the wrong side: entry (m, n) of x xᴴ is x_m times the conjugate of x_n.": (
        lambda X: box.outer(X).conj()
    ),
    "R has lost its imaginary part. Create it with dtype=complex, and do not take its `.real`.": (
        lambda X: box.outer(X).real
    ),
}

SLIPS: dict[str, dict[str, Formula]] = {
    "R": {
        "The diagonal loading εD is missing. ε times the identity will not do in its place.": box.outer,
        "The loading is ε times the identity, where it should be εD.": (
            lambda X: box.loaded(X, np.ones(X.shape[:2]))
        ),
        "A conjugate is missing from D. The power of a complex x is np.abs(x) ** 2.": (
            lambda X: box.loaded(X, noise_floor(np.mean(X**2, axis=-1).real))
        ),
        "D lacks its second term, 1e-4 of the mean power over all bins.": (
            lambda X: box.loaded(X, np.mean(np.abs(X) ** 2, axis=-1))
        ),
    },
    "P": {
        "You use |y|², which leaves out the loading. Use wᴴRw.": (
            lambda W, X: np.abs(np.einsum("fki,ift->kft", W, X)) ** 2
        ),
        "The conjugate is on the wrong side. Row k of W is wᴴ already, so conjugate it on the right.": (
            lambda W, R: box.loaded_power(W.conj(), R)
        ),
        "A conjugate is missing. Row k of W is wᴴ, and its conjugate is w.": (
            lambda W, R: np.einsum("fki,ftij,fkj->kft", W, R, W).real
        ),
        "You use the columns of W. The demixing vectors are in its rows.": (
            lambda W, R: box.loaded_power(W.mT, R)
        ),
    },
    "log_p": {
        "The term log Γ(2/γ + 1) is missing. It differs between the components, so it matters.": (
            lambda P, lam, rho, gamma: box.log_density(P, lam, rho, gamma) + box.log_gamma(P, gamma)
        ),
        "The term log Γ(2/γ + 1) is counted once. Each of the F bins has it.": (
            lambda P, lam, rho, gamma: (
                box.log_density(P, lam, rho, gamma) + box.log_gamma(P, gamma) * (1 - 1 / P.shape[1])
            )
        ),
        "The term log π, with π = 3.14…, is missing.": (
            lambda P, lam, rho, gamma: box.log_density(P, lam, rho, gamma) + P.shape[1] * np.log(np.pi)
        ),
        "The minus sign in front of the sum is missing.": (
            lambda P, lam, rho, gamma: -box.log_density(P, lam, rho, gamma)
        ),
        TWICE_THE_POWER: box.with_squared_ratio,
    },
    "q": {
        "The mixture coefficients π are missing: add log π to log p.": lambda log_p: softmax(log_p, axis=1),
        "You add π to log p. Add log π.": lambda pi, log_p: box.e_step(np.exp(pi), log_p),
        "You normalise over the frames. In each frame, q must sum to 1 over the components.": (
            lambda pi, log_p: softmax(np.log(pi)[..., None] + log_p, axis=2)
        ),
        "The division by the sum over the components is missing.": (
            lambda pi, log_p: box.e_step(pi, log_p) / box.e_step(pi, log_p).max(axis=1, keepdims=True)
        ),
        UNDERFLOW: lambda pi, log_p: box.joint(pi, log_p) / box.joint(pi, log_p).sum(axis=1, keepdims=True),
    },
    "pi": {"You sum q over the frames. Divide by T.": lambda q: q.sum(axis=-1)},
    "lam": {
        NO_EXPONENT: lambda P, q, rho, gamma: gamma[:, None] / 2 * box.lam_mean(P, q, rho, gamma),
        NO_FACTOR: lambda P, q, rho, gamma: box.lam_mean(P, q, rho, gamma) ** (2 / gamma[:, None]),
        TWICE_THE_POWER: lambda P, q, rho, gamma: box.root(box.lam_mean(P, q, rho, gamma, times=2), gamma),
        "You divide by T. Divide by the sum of q over the frames.": (
            lambda P, q, rho, gamma: box.root(box.lam_mean(P, q, rho, gamma) * q.mean(2)[..., None], gamma)
        ),
        "The responsibilities q are missing, so every component learns from every frame.": (
            lambda P, rho, gamma: box.update_lam(P, np.ones_like(rho), rho, gamma)
        ),
    },
    "rho": {
        NO_FACTOR: lambda P, lam, gamma: box.rho_mean(P, lam, gamma) ** (2 / gamma[:, None]),
        NO_EXPONENT: lambda P, lam, gamma: gamma[:, None] / 2 * box.rho_mean(P, lam, gamma),
        TWICE_THE_POWER: lambda P, lam, gamma: box.root(box.rho_mean(P, lam, 2 * gamma), gamma),
        "You sum over the bins. Divide by F.": (
            lambda P, lam, gamma: box.root(P.shape[1] * box.rho_mean(P, lam, gamma), gamma)
        ),
    },
    "V": {
        "The weight has |y| to the power γ − 1. It needs γ − 2, which is P^(γ/2 − 1).": (
            lambda P, q, lam, rho, gamma, R: box.update_V(P, q, lam, rho, gamma, R, extra=0.5)
        ),
        "The weight has P^(γ/2). It needs P^(γ/2 − 1).": (
            lambda P, q, lam, rho, gamma, R: box.update_V(P, q, lam, rho, gamma, R, extra=1)
        ),
        "V is twice too large. The weight's factor is γ/2, although the paper prints γ.": (
            lambda P, q, lam, rho, gamma, R: box.update_V(P, 2 * q, lam, rho, gamma, R)
        ),
        "The weight's factor γ/2 is missing.": (
            lambda P, q, lam, rho, gamma, R: box.update_V(P, 2 * q / gamma[:, None], lam, rho, gamma, R)
        ),
        "The responsibilities q are missing from the weight.": (
            lambda P, lam, rho, gamma, R: box.update_V(P, np.ones_like(rho), lam, rho, gamma, R)
        ),
        "The weights φ are missing, so this is the plain covariance.": (
            lambda P, R: np.array([R.mean(axis=1)] * len(P))
        ),
        "You sum over the frames. Divide by T.": (
            lambda P, q, lam, rho, gamma, R: box.update_V(P, q.shape[-1] * q, lam, rho, gamma, R)
        ),
        "You average x xᴴ, which leaves out the loading. Average R.": (
            lambda P, q, lam, rho, gamma, X: box.update_V(P, q, lam, rho, gamma, box.outer(X))
        ),
        "V has lost its imaginary part. Create it with dtype=complex.": (
            lambda P, q, lam, rho, gamma, R: box.update_V(P, q, lam, rho, gamma, R.real)
        ),
    },
    "cost": {
        "The determinant's term has the factor 1. Complex data need 2.": (
            lambda pi, log_p, W: box.contrast(pi, log_p) - box.log_det(W)
        ),
        "The determinant's term is missing.": box.contrast,
        "The determinant's term is added. Subtract it.": (
            lambda pi, log_p, W: box.contrast(pi, log_p) + 2 * box.log_det(W)
        ),
        "You sum over the frames. Divide that sum by T.": (
            lambda pi, log_p, W: log_p.shape[-1] * box.contrast(pi, log_p) - 2 * box.log_det(W)
        ),
        "The mixture coefficients π are missing.": lambda pi, log_p, W: box.cost(np.ones_like(pi), log_p, W),
        UNDERFLOW: lambda pi, log_p: -np.log(box.joint(pi, log_p).sum(axis=1)).mean(axis=-1).sum(),
    },
}


class Slip(NamedTuple):
    """One of the `SLIPS` in the formula for the array `name`."""

    name: str
    words: str


def formula_of(name: str, slip: Slip | None) -> Formula:
    """The right formula, unless the `slip` is in this one."""
    return SLIPS[name][slip.words] if slip and slip.name == name else box.FORMULAS[name]
