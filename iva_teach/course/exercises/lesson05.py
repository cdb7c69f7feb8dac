"""Exercises of lesson 05: the mixture model (4), the cost (6) and diagonal loading."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...derivation.density import log_density
from ...derivation.mixture import contrast, cost, log_jacobian, log_mixture
from ...derivation.scale import demix
from ..checking import Exercise
from .common import case, complex_normal, shares, sizes


def gaussian_log_density(y: NDArray, lam: NDArray) -> NDArray:
    """(3) at γ = 2 and ρ = 1. y (…, F, T), lam (…, I, F) → (…, I, T)."""
    return log_density(np.abs(y) ** 2, np.ones(y.shape[-1]), lam, gamma=2)


def _demixing_data_and_spectra(rng: Generator) -> tuple[NDArray, NDArray, NDArray]:
    K, F, T = sizes(rng)
    return complex_normal(rng, F, K, K), complex_normal(rng, K, F, T), rng.uniform(0.5, 3, (K, F))


def _cost(W: NDArray, X: NDArray, lam: NDArray) -> float:
    log_pi = np.zeros((len(X), 1))
    log_p = gaussian_log_density(demix(W, X), lam[:, None])
    return cost(contrast(log_pi, log_p), W)


def _vector_data_and_floor(rng: Generator) -> tuple[NDArray, NDArray, NDArray, float]:
    K, _, T = sizes(rng)
    return complex_normal(rng, K), complex_normal(rng, K, T), rng.uniform(1, 3, K), rng.uniform(0.1, 0.5)


def _floored_power(w: NDArray, x: NDArray, d: NDArray, eps: float) -> NDArray:
    return np.abs(w.conj() @ x) ** 2 + eps * d @ np.abs(w) ** 2


def _coefficients_and_densities(rng: Generator) -> tuple[NDArray, NDArray]:
    I, F, T = sizes(rng)
    return shares(rng, I), rng.uniform(-4, 1, (I, F, T))


def _untied(pi: NDArray, log_p: NDArray) -> NDArray:
    each_bin = log_mixture(np.log(pi), log_p.swapaxes(0, 1))
    return each_bin.sum(axis=0)


EXERCISES = {
    "05.1": Exercise(
        _demixing_data_and_spectra,
        _cost,
        {
            "The Jacobian of complex data is |det W|², so the cost needs 2 log|det W|.": (
                lambda W, X, lam: _cost(W, X, lam) + log_jacobian(W).sum() / 2
            ),
            "The determinant is missing.": lambda W, X, lam: _cost(W, X, lam) + log_jacobian(W).sum(),
            "Keep the π of the normaliser.": lambda W, X, lam: _cost(W, X, lam) - lam.size * np.log(np.pi),
        },
        "Sum over sources and bins, but average over frames. Each bin costs log(πλ) + |y|²/λ.",
        small_cases=[case([[[1, 1j], [2, 1 - 1j]]], [[[1, 1j, 2]], [[0, 2, -1j]]], [[2], [4]])],
        hints=[
            (
                "With one component, the sum over i in (6) has a single term, and the log meets the "
                "exponential. Write −log of the task's Gaussian prior on paper. That is what one value of "
                "one output costs, and the rest of (6) says how to add these up."
            ),
            (
                "First demix: in bin f the outputs are `W[f] @ X[:, f]`. Find the cost of every value, "
                "giving `lam` an axis for the frames. Sum over the outputs and the bins, but average over "
                "the frames. Then bring in the determinant's term of (6), with its sign and its factor. "
                "`np.linalg.det` takes the whole stack, and its results are complex."
            ),
        ],
    ),
    "05.2": Exercise(
        _vector_data_and_floor,
        _floored_power,
        {
            "The output is wᴴx: conjugate w.": lambda w, x, d, eps: _floored_power(w.conj(), x, d, eps),
            "εD stands between wᴴ and w too, so it adds ε wᴴDw.": (
                lambda w, x, d, eps: _floored_power(w, x, d, eps=0) + eps * d.sum()
            ),
            "That is |y|² alone. The diagonal loading is missing.": lambda w, x, d, eps: _floored_power(
                w, x, d, eps=0
            ),
        },
        "Expand wᴴ(x xᴴ + εD)w into two terms. Both are real.",
        small_cases=[case([1, 2j], [[1, 1j, 2], [1 - 1j, 2, -1j]], [1, 3], 0.5)],
        hints=[
            (
                "Multiply out the bracket, to get two terms. In the first, wᴴx is a number that you know by "
                "another name, and xᴴw is its conjugate. For the second, write out wᴴDw with K = 2 and a "
                "diagonal D."
            ),
            (
                "One product of a vector with `x` gives the output in all T frames: mind the conjugate in "
                "wᴴ. The first term is that output's power. The second is a single real number, the same in "
                "every frame, and is a sum over the microphones that needs only `d`, `eps` and the "
                "magnitudes of `w`. Add the two."
            ),
        ],
    ),
    "05.3": Exercise(
        _coefficients_and_densities,
        _untied,
        {
            "That is (4), with one choice for the frame. Sum over i in each bin, then multiply the bins.": (
                lambda pi, log_p: log_mixture(np.log(pi), log_p.sum(axis=1))
            ),
            "The sum over i is of densities, not of their logs.": lambda pi, log_p: pi @ log_p.sum(axis=1),
            "Multiply each component's density by its mixture coefficient π.": lambda pi, log_p: _untied(
                np.ones_like(pi), log_p
            ),
        },
        small_cases=[case([0.25, 0.75], [[[-1, 0, -2], [-3, -1, 0]], [[0, -2, -1], [-1, -1, -4]]])],
        hints=[
            (
                "In (4), a component's density is a product over the bins, and the sum over the components "
                "comes last. Now every bin is a small mixture of its own, and the bins are independent. "
                "Write the frame's density with its Σ and its Π. Which is outside?"
            ),
            (
                "Stay in logs, where multiplying by a coefficient is adding its log. `pi` needs two more "
                "axes to line up with `log_p`. Mix the components with `special.logsumexp`, which leaves the "
                "log-density of every bin, (F, T). Then combine the bins: what does their product become in "
                "logs?"
            ),
        ],
    ),
}
