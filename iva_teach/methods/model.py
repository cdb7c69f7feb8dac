"""What the loop asks of a source model. Lesson 11."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..derivation import jensen, mixture


def require_count(name: str, value: Any, least: int = 1, most: float = np.inf) -> int:
    """`value` as an int, or a ValueError that gives the range."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        allowed = f"of at least {least}" if most == np.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {allowed}, not {value!r}.")
    return int(value)


def require_number(name: str, value: Any, least: float, most: float) -> float:
    """`value` as a float, or a ValueError that gives the range."""
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise ValueError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}.")
    return float(value)


class SourceModel:
    """A prior. `power` is |y|², (K, F, T). Any object with `update`, `cost` and `weights` serves as one.

    A model may also define `demix(W, V)`, its own update of W.
    """

    #: Whether the model reads only each frame's mean power. The loop then passes that in every bin.
    spherical = False
    #: The largest exponent of |y| in the cost. Above 2, (13) fails and the loop calls `bin_bound`.
    exponent = 2.0

    def update(self, power: NDArray) -> None:
        """Refit the parameters to `power`."""
        for _ in self.substeps(power):
            pass

    def cost(self, power: NDArray) -> float:
        """The sources' part of J: −(1/T) Σ_kt log p(y_t)."""
        raise NotImplementedError

    def weights(self, power: NDArray) -> NDArray:
        """φ of (15): (K, F, T), or anything that broadcasts to it."""
        raise NotImplementedError

    def substeps(self, power: NDArray) -> Iterator[tuple[str, str]]:
        """`update` an equation at a time, yielding each one's name and number."""
        raise NotImplementedError

    def bound(self, power: NDArray) -> float:
        """The sources' part of the bound Q. With no hidden variables, it is the cost."""
        return self.cost(power)

    def start_demixing(self, W: NDArray, R: NDArray) -> NDArray:
        """The W to begin from, given the one asked for."""
        return W

    def start(self, power: NDArray, rng: np.random.Generator, paper: bool = False) -> None:
        """Set every parameter that has no value yet. `paper` asks for the start of Tang et al."""
        self.update(power)


class Mixture(SourceModel):
    """A prior with hidden states: log π is (K, I), and log q, which the E-step sets, is (K, I, T)."""

    log_pi: NDArray
    log_q: NDArray

    def log_p(self, power: NDArray) -> NDArray:
        """Each state's log-density of each frame, (K, I, T)."""
        raise NotImplementedError

    @property
    def pi(self) -> NDArray:
        return np.exp(self.log_pi)

    @pi.setter
    def pi(self, pi: NDArray) -> None:
        self.log_pi = np.log(pi)

    @property
    def q(self) -> NDArray:
        return np.exp(self.log_q)

    def cost(self, power: NDArray) -> float:
        return mixture.contrast(self.log_pi, self.log_p(power))

    def bound(self, power: NDArray) -> float:
        return jensen.contrast_bound(self.q, self.log_pi, self.log_p(power))


def require_same_bins(spectra: NDArray, power: NDArray) -> None:
    """Refuse a model whose spectra (K, I, F) were learnt on other sources or bins than `power` has."""
    if spectra.shape[::2] != power.shape[:2]:
        raise ValueError(
            f"The model was trained on (sources, bins) = {spectra.shape[::2]}, but this input has "
            f"{power.shape[:2]}. Use the same channels and frame length, or a fresh model."
        )


def require_frames(n_states: int, power: NDArray) -> None:
    """Refuse more states than there are frames to share among them."""
    if power.shape[-1] < n_states:
        raise ValueError(
            f"The input is too short: {n_states} states need at least {n_states} frames, and it has "
            f"{power.shape[-1]}. Give more audio, or lower n_states."
        )
