"""The source model of Tang et al.: a mixture of complex generalised Gaussians. Lessons 04–10."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..derivation import demixing, density, m_step, mixture
from .model import Mixture, require_frames, require_same_bins
from .options import require_count, require_number


class CGGMM(Mixture):
    """The prior (4) of Tang et al.: a mixture of I complex generalised Gaussians for each source.

    To run your own version of an equation, subclass it and set `log_density`, `e_step`, `update_pi`,
    `update_lam`, `update_rho` or `component_weights` to a `staticmethod`. Each has the signature of the
    function in `iva_teach.derivation` that it replaces.

    Parameters
    ----------
    gamma : float or sequence of float, default (1.8, 2)
        The shape γ, from 0.1 to 10: one for each component, or one for all. Above 2, inequality (13)
        reverses, so the loop shortens its step in each bin until the bound falls.
    n_states : int, optional
        The number of components I: by default 2, or one for each γ. Alone, it spreads γ from 1.8 to 2.

    Attributes
    ----------
    lam : ndarray, (K, I, F)
        Each bin's scale λ. Like `rho`, `pi` and `q`, it is set by a fit.
    rho : ndarray, (K, I, T)
        Each frame's scale ρ.

    Examples
    --------
    >>> import iva_teach as iva
    >>> X = iva.STFT(1024).forward(iva.demo_scene(seconds=2).mixture)
    >>> iva.fit(X, iva.CGGMM(gamma=(1, 1.5, 2)), n_iter=2).model.lam.shape
    (2, 3, 513)

    The loop's calls can also be made by hand.

    >>> import numpy as np
    >>> model, power = iva.CGGMM(), np.abs(X) ** 2 + 1e-9
    >>> model.start(power, np.random.default_rng(0))
    >>> before = model.cost(power)
    >>> model.update(power)
    >>> model.cost(power) < before, model.weights(power).shape
    (True, (2, 513, 64))
    """

    log_density = staticmethod(density.log_density)  # (3)
    update_pi = staticmethod(m_step.update_pi)  # (10)
    update_lam = staticmethod(m_step.update_lam)  # (11)
    update_rho = staticmethod(m_step.update_rho)  # (12)
    component_weights = staticmethod(demixing.weights)  # (15)

    lam: NDArray
    rho: NDArray
    _declared_exponent: float | None = None
    #: The `power` that `observe` last gave, and |y|^γ of it for each γ.
    _observed: tuple[NDArray | None, dict[float, NDArray]] = (None, {})

    def __init__(self, gamma: float | Sequence[float] | None = None, n_states: int | None = None) -> None:
        if n_states is not None:
            n_states = require_count("n_states", n_states, most=64)
        self._gamma = np.linspace(1.8, 2, n_states or 2)
        if gamma is not None:
            self.gamma = gamma
        if n_states not in (None, len(self.gamma)):
            raise ValueError(
                f"gamma has {len(self.gamma)} values. Give one number, or one for each of n_states."
            )

    @property
    def gamma(self) -> NDArray:
        """Each component's shape γ, (I,)."""
        return self._gamma

    @gamma.setter
    def gamma(self, gamma: Any) -> None:
        shapes = [require_number("gamma (γ)", shape, 0.1, 10) for shape in np.ravel(gamma).tolist()]
        if np.ndim(gamma) == 0:  # one shape for every component
            shapes *= len(self._gamma)
        if not shapes or (hasattr(self, "lam") and len(shapes) != self.lam.shape[1]):
            raise ValueError(f"gamma has {len(shapes)} values. Give one number, or one for each component.")
        self._gamma = np.array(shapes)

    @property
    def exponent(self) -> float:
        """The largest γ, unless another value was assigned, as appendix A5 does to switch off the guard."""
        return self._declared_exponent or float(self.gamma.max())

    @exponent.setter
    def exponent(self, exponent: float) -> None:
        self._declared_exponent = exponent

    @property
    def n_arrays(self) -> int:
        """|y|^γ for each γ, beside |y|² and three for φ."""
        return len(set(self.gamma)) + 4

    def observe(self, W: NDArray, R: NDArray) -> NDArray:
        self._observed = (None, {})  # free the old arrays first
        power = super().observe(W, R)
        self._observed = (power, {})
        return power

    def __getstate__(self) -> dict[str, Any]:
        """A copy holds the parameters alone."""
        return {name: value for name, value in vars(self).items() if name != "_observed"}

    def y_gamma(self, power: NDArray, gamma: float) -> NDArray:
        """|y|^γ. Five equations need it, so for the loop's own `power` it is worked out once.

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².
        gamma : float
            The shape γ.

        Returns
        -------
        ndarray, (K, F, T)
            |y|^γ.
        """
        observed, known = self._observed
        if power is not observed:
            return density.y_to_the_gamma(power, gamma)
        if gamma not in known:
            known[gamma] = density.y_to_the_gamma(power, gamma)
        return known[gamma]

    def groups(self, power: NDArray) -> Iterator[tuple[slice, NDArray, float]]:
        """Neighbouring components with one γ, which go through an equation together.

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².

        Yields
        ------
        (slice, ndarray, float)
            Their slice of the components, |y|^γ and γ.
        """
        changes = 1 + np.flatnonzero(np.diff(self.gamma))
        for first, end in pairwise([0, *changes, len(self.gamma)]):
            gamma = self.gamma[first]
            yield slice(first, end), self.y_gamma(power, gamma), gamma

    def start(self, power: NDArray, rng: np.random.Generator, paper: bool = False) -> None:
        K, F, T = power.shape
        I = len(self.gamma)
        set_by_hand = self.is_set_by_hand("rho", T)
        self._started = True
        if hasattr(self, "lam"):
            require_same_bins(self.lam, power)
            if set_by_hand:
                return
        elif paper:  # the paper gives only λ = 1; taking ρ from (12) keeps the input's level out of it
            self.pi, self.lam = np.full((K, I), 1 / I), np.ones((K, I, F))
        else:
            require_frames(I, power)
            self.log_q = m_step.split_by_loudness(power, I)
            self.rho = np.repeat(power.mean(1, keepdims=True), I, axis=1)
            self.log_pi = self.update_pi(self.log_q)
            self.refit_lam(power)
        self.refit_rho(power)

    def substeps(self, power: NDArray) -> Iterator[tuple[str, str]]:
        self.refit_q(power)
        yield "q", "(8)"
        self.log_pi = self.update_pi(self.log_q)
        yield "pi", "(10)"
        self.refit_lam(power)
        yield "lam", "(11)"
        self.refit_rho(power)
        yield "rho", "(12)"

    def log_p(self, power: NDArray) -> NDArray:
        parts = []
        for i, y_gamma, gamma in self.groups(power):
            parts.append(self.log_density(y_gamma, self.rho[:, i], self.lam[:, i], gamma))
        return np.concatenate(parts, axis=1)

    def refit_lam(self, power: NDArray) -> None:
        """Set `lam` by (11).

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².
        """
        parts = []
        for i, y_gamma, gamma in self.groups(power):
            parts.append(self.update_lam(y_gamma, self.log_q[:, i], self.rho[:, i], gamma))
        self.lam = np.concatenate(parts, axis=1)

    def refit_rho(self, power: NDArray) -> None:
        """Set `rho` by (12).

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².
        """
        parts = []
        for i, y_gamma, gamma in self.groups(power):
            parts.append(self.update_rho(y_gamma, self.lam[:, i], gamma))
        self.rho = np.concatenate(parts, axis=1)

    def weights(self, power: NDArray) -> NDArray:
        parts = (
            self.component_weights(power, y_gamma, self.q[:, i], self.rho[:, i], self.lam[:, i], gamma)
            for i, y_gamma, gamma in self.groups(power)
        )
        phi = next(parts)
        for part in parts:  # Σ over the groups, in place
            phi += part
        return phi

    def bin_costs(self, power: NDArray, W: NDArray) -> NDArray:
        """The terms of (9) that depend on W_f.

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².
        W : ndarray, (F, K, K)
            The demixing matrices.

        Returns
        -------
        ndarray, (F,)
            (1/T) Σ_kti q_ti |y_ft|^γ (ρ_ti λ_fi)^(−γ/2) − 2 log|det W_f|.
        """
        _, F, T = power.shape
        total = np.zeros(F)
        for i, y_gamma, gamma in self.groups(power):
            frame_factor = self.q[:, i] * self.rho[:, i] ** (-gamma / 2)
            sum_over_frames = frame_factor @ y_gamma.mT
            total += (self.lam[:, i] ** (-gamma / 2) * sum_over_frames).sum((0, 1))  # Σ_ki
        return total / T - mixture.log_jacobian(W)
