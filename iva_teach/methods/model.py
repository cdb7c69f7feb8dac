"""The contract between the loop and a prior. Lesson 11."""

from collections.abc import Iterator
from copy import deepcopy
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..derivation import jensen, mixture
from ..derivation.covariance import output_power


class SourceModel:
    """A prior is three methods of `power`, which is |y|², (K, F, T): `update`, `cost` and `weights`.

    All else that the loop asks of it is declared here, with a default. The loop calls `start_demixing`,
    `observe` and `start` once, and then `refit`, `weights`, `observe` and `cost` in each iteration.
    """

    #: The largest exponent of |y| in the cost. Above 2, (13) fails and the loop shortens its steps.
    exponent: Any = 2.0
    #: Whether no iteration may raise J. The loop warns if one does.
    descends = True
    #: The prior's own update of W, as a method `demix(W, V)`, in place of (16)–(17).
    demix: Any = None
    #: The most sources that it can model.
    most_sources = 16
    #: How many arrays the size of `power` an iteration holds at once, for the limit on memory.
    n_arrays: Any = 4
    #: A sample of |y|² where the last fit ended. A fit that begins there resumes, with no `start`.
    ended_at: NDArray | None = None
    _started = False  # set by a `start` that has per-frame parameters

    def update(self, power: NDArray) -> None:
        """Refit the parameters, so that `cost` does not rise.

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².
        """
        for _ in self.substeps(power):
            pass

    def cost(self, power: NDArray) -> float:
        """The sources' part of J.

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².

        Returns
        -------
        float
            −(1/T) Σ_kt log p(y_t).
        """
        raise NotImplementedError

    def weights(self, power: NDArray) -> NDArray:
        """φ of (15): the derivative of −log p(y_t) with respect to |y_ft|².

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².

        Returns
        -------
        ndarray, (K, F, T) or (K, 1, T)
            The weights. The second shape is for those that all bins share.
        """
        raise NotImplementedError

    def substeps(self, power: NDArray) -> Iterator[tuple[str, str]]:
        """Do `update` one equation at a time. A prior defines either of the two.

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².

        Yields
        ------
        tuple of str
            After each equation, the name of what it changed, and its number.
        """
        raise NotImplementedError

    def refit(self, power: NDArray) -> Iterator[tuple[str, str]]:
        """Run `substeps`, unless the prior has an `update` of its own, which then counts as one step.

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².

        Yields
        ------
        tuple of str
            After each equation, the name of what it changed, and its number.
        """
        if type(self).update is SourceModel.update:
            yield from self.substeps(power)
        else:
            self.update(power)
            yield "model", "its own"

    def bound(self, power: NDArray) -> float:
        """The sources' part of the bound Q.

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².

        Returns
        -------
        float
            At least `cost`, and equal to it if the prior has no hidden variables.
        """
        return self.cost(power)

    def bin_costs(self, power: NDArray, W: NDArray) -> NDArray:
        """What a step of W must not raise in each bin, if `exponent` is over 2.

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².
        W : ndarray, (F, K, K)
            The demixing matrices.

        Returns
        -------
        ndarray, (F,)
            By default all of Q in every bin, so that all shorten their steps alike.
        """
        return np.full(len(W), mixture.cost(self.bound(power), W))

    def start_demixing(self, W: NDArray, R: NDArray) -> NDArray:
        """The W to begin from.

        Parameters
        ----------
        W : ndarray, (F, K, K)
            The one that was asked for.
        R : ndarray, (F, K², T)
            The packed covariance of the microphones.

        Returns
        -------
        ndarray, (F, K, K)
            By default, that same W.
        """
        return W

    def start(self, power: NDArray, rng: np.random.Generator, paper: bool = False) -> None:
        """Initialise the per-frame parameters, and keep any per-frequency ones from an earlier fit.

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².
        rng : numpy.random.Generator
            For a random start.
        paper : bool, default False
            Whether to take the start of Tang et al.
        """
        self.update(power)

    def is_set_by_hand(self, name: str, T: int) -> bool:
        """Whether the user set a per-frame parameter for this audio, so that `start` must keep it.

        Parameters
        ----------
        name : str
            The attribute, whose last axis is the frames.
        T : int
            The number of frames.

        Returns
        -------
        bool
            False once `start` has run: the parameter is then left over from earlier audio.
        """
        return not self._started and hasattr(self, name) and getattr(self, name).shape[-1] == T

    def observe(self, W: NDArray, R: NDArray) -> Any:
        """The `power` that the other methods are given for this W.

        Parameters
        ----------
        W : ndarray, (F, K, K)
            The demixing matrices.
        R : ndarray, (F, K², T)
            The packed covariance of the microphones.

        Returns
        -------
        ndarray, (K, F, T)
            |y|², read-only.
        """
        power = output_power(W, R)
        power.setflags(write=False)  # a prior that wrote into it would spoil J
        return power

    def snapshot(self, ended_at: NDArray) -> Any:
        """A copy for the user to keep.

        Parameters
        ----------
        ended_at : ndarray, (K, T)
            A sample of |y|², by which a later fit knows that it resumes this one.

        Returns
        -------
        SourceModel
            The copy.
        """
        copy = deepcopy(self)
        copy.ended_at = ended_at
        return copy


class PlainPrior(SourceModel):
    """A user's object with the three methods, and perhaps some of the declarations, as a `SourceModel`."""

    METHODS = ("cost", "weights", "bound", "bin_costs", "demix", "observe", "start", "start_demixing")
    DECLARATIONS = ("exponent", "descends", "most_sources", "n_arrays")

    def __init__(self, prior: Any) -> None:
        self.prior = prior
        for name in self.METHODS:
            if callable(getattr(prior, name, None)):
                setattr(self, name, getattr(prior, name))
        for name in self.DECLARATIONS:
            if hasattr(prior, name):
                setattr(self, name, getattr(prior, name))
        try:
            signature(self.start).bind("power", "rng", "paper")
        except TypeError:
            raise ValueError(
                f"{type(prior).__name__}.start must be start(self, power, rng, paper). "
                "The loop calls it once, in place of the first update."
            ) from None

    def update(self, power: NDArray) -> None:
        self.prior.update(power)

    def snapshot(self, ended_at: NDArray) -> Any:
        return deepcopy(self.prior)


class Mixture(SourceModel):
    """A prior with hidden states: log π is (K, I), and log q, which the E-step sets, is (K, I, T)."""

    e_step = staticmethod(jensen.e_step)  # (8)

    log_pi: NDArray
    log_q: NDArray

    def log_p(self, power: NDArray) -> NDArray:
        """Each state's log-density of each frame.

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².

        Returns
        -------
        ndarray, (K, I, T)
            log p_i(y_t).
        """
        raise NotImplementedError

    def refit_q(self, power: NDArray) -> None:
        """Set `log_q` by the E-step (8).

        Parameters
        ----------
        power : ndarray, (K, F, T)
            The outputs' power |y|².
        """
        self.log_q = self.e_step(self.log_pi, self.log_p(power))

    @property
    def pi(self) -> NDArray:
        """The mixture coefficients π, (K, I)."""
        return np.exp(self.log_pi)

    @pi.setter
    def pi(self, pi: NDArray) -> None:
        self.log_pi = np.log(pi)

    @property
    def q(self) -> NDArray:
        """The responsibilities, (K, I, T)."""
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
