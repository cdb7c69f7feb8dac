"""The source models of Gu et al.: Gaussian mixtures, with whitening and a unitary W. Lesson 12."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..derivation import gu, m_step
from ..derivation.covariance import mean_covariance, noise_floor
from ..derivation.linalg import adjoint, product
from ..derivation.scale import unit_power
from .model import Mixture, require_frames, require_same_bins
from .options import require_count


class AVGMM(Mixture):
    """AV-GMM-IVA, for two sources: `pi` (2, D), precisions `nu` (2, D, F) and frame gains `h` (2, T)."""

    most_sources = 2
    has_gain = True
    held = False
    nu: NDArray
    h: NDArray

    def __init__(self, n_states: int = 2) -> None:
        self.n_states = require_count("n_states", n_states, most=64)

    def start_demixing(self, W: NDArray, R: NDArray) -> NDArray:
        """C^(−1/2) for W = I, and otherwise the nearest matrix to W that whitens."""
        if W.shape[-1] > self.most_sources:
            raise ValueError(
                f"av-gmm and gmm separate exactly two sources, as Gu et al. derive them, not {W.shape[-1]}. "
                "Use two channels, or the method cggmm."
            )
        C = mean_covariance(R)
        self.whitener = np.asfortranarray(gu.whitening(C))
        if np.all(np.eye(2) == W):
            return self.whitener
        W = unit_power(W, C)
        return product(gu.whitening(product(W, C, adjoint(W))), W)

    def start(self, power: NDArray, rng: np.random.Generator, paper: bool = False) -> None:
        """Their random start: every parameter from a uniform distribution on (0.999, 1.001)."""
        (K, F, T), D = power.shape, self.n_states
        if not hasattr(self, "nu"):
            prior = rng.uniform(0.999, 1.001, (K, D))
            self.pi, self.nu = prior / prior.sum(-1, keepdims=True), rng.uniform(0.999, 1.001, (K, D, F))
        require_same_bins(self.nu, power)
        if not self.is_set_by_hand("h", T):
            self.h = rng.uniform(0.999, 1.001, (K, T)) if self.has_gain else np.ones((K, T))
        self._started = True

    def log_p(self, power: NDArray) -> NDArray:
        return gu.log_density(power, self.nu, self.h)

    def substeps(self, power: NDArray) -> Iterator[tuple[str, str]]:
        self.refit_q(power)
        yield "q", "Gu (11)"
        if not self.held:
            self.log_pi = m_step.update_pi(self.log_q)
            yield "pi", "Gu (18)"
            self.nu = gu.update_nu(power, self.log_q, self.h)
            yield "nu", "Gu (16)"
        if self.has_gain:
            self.h = gu.update_h(power, self.q, self.nu)
            yield "h", "Gu (17)"

    def weights(self, power: NDArray) -> NDArray:
        return gu.weights(self.q, self.nu, self.h)

    def demix(self, W: NDArray, V: NDArray) -> NDArray:
        """W = U C^(−1/2), with U from Gu's (15)."""
        return product(gu.update_unitary(V, self.whitener), self.whitener)

    def trained_on(self, S: NDArray, n_iter: int = 30, floor: float = 1e-6, hold: bool | None = None) -> Self:
        """A copy pre-trained by EM on the talkers' clean spectrograms S (2, F, T), to pass as `method`.

        Each bin is scaled to unit power, as the outputs of a whitening W are. With `hold`, a fit leaves
        `pi` and `nu` as trained. Without, they are only a start, and the first M-step overwrites them.
        GMM holds by default. AVGMM does not: with the gain, held states separate worse than free ones.
        """
        power = np.abs(S) ** 2
        if power.ndim != 3 or not np.isfinite(power).all() or not power.any((1, 2)).all():
            raise ValueError(
                "S must hold one finite spectrogram with sound in it for each talker: (K, F, T)."
            )
        require_frames(self.n_states, power)
        power += floor * noise_floor(power.mean(-1))[..., None]
        power /= power.mean(-1, keepdims=True)
        model = deepcopy(self)
        model.held, model.ended_at = False, None
        model.h, model.log_q = np.ones(power.shape[::2]), m_step.split_by_loudness(power, self.n_states)
        model.log_pi, model.nu = m_step.update_pi(model.log_q), gu.update_nu(power, model.log_q, model.h)
        for _ in range(n_iter):
            model.update(power)
        del model.h, model.log_q  # these belong to the training frames
        if hold is None:
            hold = not self.has_gain
        model.held = hold
        return model


class GMM(AVGMM):
    """GMM-IVA: AV-GMM-IVA with the gain held at h = 1. It needs `trained_on` to separate well."""

    has_gain = False

    def __init__(self, n_states: int = 15) -> None:
        super().__init__(n_states)
