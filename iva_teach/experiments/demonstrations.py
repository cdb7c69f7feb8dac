"""The small runs behind those widgets that a lesson gives no function to call."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..acoustics.rooms import Scene, demo_scene
from ..acoustics.scores import score
from ..acoustics.stft import STFT
from ..derivation import covariance, demixing, density, jensen, m_step
from ..derivation.scale import demix
from ..methods.loop import UPDATES, fit
from .claims import interval


def in_talkers_order(scene: Scene, sources: NDArray) -> tuple[NDArray, NDArray]:
    """`sources` in the order of the scene's talkers, and their SIRs. Lesson 00."""
    scores = score(scene.references, sources)
    return sources[scores.permutation], scores.sir


class Slice(NamedTuple):
    """Q at each value of one parameter, the `best` value by its closed form, and Q there."""

    heights: NDArray
    best: float
    height_at_best: float


def slices_of_bound(
    q: NDArray,
    parameters: Sequence[NDArray],
    grids: Sequence[NDArray],
    gamma: float,
    click_db: float,
    owned: float,
) -> list[Slice]:
    """Q along the first entry of each of the `parameters` π, λ and ρ, for two components. Lesson 07.

    The data are noise with a click in the first bin and frame. Component 1 has the share `owned` of it.
    """
    _, lam, rho = parameters
    sizes = np.random.default_rng(0).rayleigh(1, (lam.shape[1], rho.shape[1]))
    sizes[0, 0] = 10 ** (click_db / 20)
    q = q.copy()
    q[:, 0] = owned, 1 - owned
    y_gamma, log_q = sizes**gamma, np.log(q)

    def bound(which: int, value: float) -> float:
        moved = [parameter.copy() for parameter in parameters]
        moved[which].flat[0] = value
        pi, lam, rho = moved
        pi[1] = 1 - pi[0]
        return jensen.contrast_bound(q, np.log(pi), density.log_density(y_gamma, rho, lam, gamma))

    closed_forms = (
        np.exp(m_step.update_pi(log_q))[0],
        m_step.update_lam(y_gamma, log_q, rho, gamma)[0, 0],
        m_step.update_rho(y_gamma, lam, gamma)[0, 0],
    )
    return [
        Slice(np.array([bound(which, value) for value in grid]), best, bound(which, best))
        for which, (grid, best) in enumerate(zip(grids, closed_forms))
    ]


def row_updates(x: NDArray, gamma: float, count: int) -> tuple[NDArray, NDArray]:
    """W (count + 1, 2, 2) from I through each row's update, and the last V. Lesson 09.

    The mixture x (2, T) is real, and the prior has a variance of 1.
    """
    R = covariance.covariance(x[:, None])
    ones = np.ones((2, 1, x.shape[1]))
    lam = np.full((1, 1), 1 / density.moment(2, 1, 1, gamma))
    path = [np.eye(2, dtype=complex)[None]]
    for n in range(count):
        W, k = path[-1].copy(), n % 2
        if k == 0:
            power = covariance.output_power(W, R)
            phi = demixing.weights(power, power ** (gamma / 2), ones, ones, lam, gamma)
            V = covariance.weighted_covariance(phi, R)
        W[:, k] = demixing.normalise_row(demixing.solve_row(W, V[k], k), V[k]).conj()
        path.append(W)
    return np.concatenate(path).real, V


def imagined_studies(differences: NDArray, n: int) -> NDArray:
    """The mean and interval's ends, (3, 40), of studies that each draw n ≤ 400 `differences`. Lesson 13."""
    draws = np.random.default_rng(13).choice(differences, (40, 400))
    return np.transpose([interval(study[:n]) for study in draws])


def first_talkers_lead(W: NDArray, alone: Sequence[NDArray]) -> NDArray:
    """Output 1's power gain for talker 1 over talker 2, (F,), from each one's own spectrogram. Lesson 14."""
    first, second = (np.var(demix(W, X)[0], axis=-1) / np.var(X[0], axis=-1) for X in alone)
    return first / second


def race_updates(method: str, angles: Sequence[float], n_iter: int) -> dict[str, NDArray]:
    """J at each iteration under each update of W, on the bundled voices at `angles`. Lesson 14."""
    X = STFT().forward(demo_scene(angles).mixture)
    return {update: fit(X, method, update=update, n_iter=n_iter, tol=0).cost for update in UPDATES}
