"""The one loop that runs every method: refit the model, then lower the bound (14) over W. Lesson 10."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..derivation.covariance import covariance, n_channels, output_power, weighted_covariance
from ..derivation.demixing import halve_step, update_ip
from ..derivation.mixture import cost, log_jacobian
from ..derivation.pairs import update_ip2, update_iss
from .catalogue import make_model
from .model import SourceModel
from .options import require_count, require_number

UPDATES = {"ip": update_ip, "ip2": update_ip2, "iss": update_iss}
ROUNDING = 1e-8  # J may rise by this much for each source and bin


class DescentWarning(UserWarning):
    """J rose under a method that promises descent, so one of its equations is wrong.

    The message says whether it rose as the prior was refitted or as W moved, and what to check.

    Examples
    --------
    >>> import iva_teach as iva
    >>> import warnings
    >>> class UpsideDown(iva.CGGMM):
    ...     def weights(self, power):
    ...         return 1 / super().weights(power)
    >>> X = iva.STFT(1024).forward(iva.demo_scene(seconds=2).mixture)
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     fit = iva.fit(X, UpsideDown(), n_iter=2)
    >>> caught[0].category is iva.DescentWarning
    True
    """


@dataclass(frozen=True, eq=False)
class Fit:
    """W (F, K, K), with y = W x; J at the start and after each iteration; and the fitted source model."""

    W: NDArray = field(repr=False)
    cost: NDArray = field(repr=False)
    model: Any


@dataclass(frozen=True, eq=False)
class Step:
    """A snapshot after one equation. `name` is what it changed, and `bound` is Q of (7)."""

    iteration: int
    name: str
    equation: str
    cost: float
    bound: float
    W: NDArray = field(repr=False)
    model: Any = field(repr=False)


@dataclass(frozen=True)
class Settings:
    """The options of the loop, checked."""

    n_iter: int = 100
    tol: float = 1e-6
    start: str | NDArray = "identity"
    update: str | None = None
    floor: float = 1e-6
    seed: int | None = 0

    def __post_init__(self) -> None:
        require_count("n_iter", self.n_iter, least=0)
        require_number("tol", self.tol, 0, np.inf)
        require_number("floor", self.floor, 0, 1)
        if self.seed is not None:
            require_count("seed", self.seed, least=0)
        if self.update not in (None, *UPDATES):
            raise ValueError(f"Unknown update {self.update!r}. Choose from {', '.join(UPDATES)}.")
        if isinstance(self.start, str) and self.start not in ("identity", "paper"):
            raise ValueError(f"Unknown start {self.start!r}. Choose identity, paper or an array W (F, K, K).")


def configure(
    method: Any, options: dict[str, Any], extra: tuple[str, ...] = ()
) -> tuple[SourceModel, Settings]:
    """Share the options between a new model and the loop. `extra` names the caller's own, for messages."""
    names = tuple(setting.name for setting in fields(Settings))
    model = make_model(method, {k: v for k, v in options.items() if k not in names}, names + extra)
    settings = Settings(**{k: v for k, v in options.items() if k in names})
    if settings.update and model.demix:
        name = method if isinstance(method, str) else type(method).__name__
        raise ValueError(f"{name} has its own update of W, `demix`: leave out the option 'update'.")
    require_number("The prior's exponent", model.exponent, 0, np.inf)
    if settings.update == "ip2" and model.exponent > 2:
        raise ValueError("update='ip2' needs an exponent gamma (γ) ≤ 2. Above that, use 'ip' or 'iss'.")
    return model, settings


class Loop:
    """One run on the packed covariance R. Iterating over it runs one equation at a time."""

    def __init__(self, R: NDArray, model: SourceModel, settings: Settings) -> None:
        self.R, self.model, self.settings = R, model, settings
        W = _first_demixing(settings.start, F=len(R), K=n_channels(R))
        self.move_to(np.asfortranarray(model.start_demixing(W, R)))
        if not self._resumes():
            paper = isinstance(settings.start, str) and settings.start == "paper"
            model.start(self.power, np.random.default_rng(settings.seed), paper)
        self.costs = [self.cost()]
        self._has_warned = False

    def move_to(self, W: NDArray) -> None:
        self.W = W
        self.power = self.model.observe(W, self.R)

    def cost(self) -> float:
        return cost(_one_number("cost", self.model.cost(self.power)), self.W)

    def bound(self) -> float:
        return cost(_one_number("bound", self.model.bound(self.power)), self.W)

    def next_demixing(self) -> NDArray:
        """(15), and then (16)–(17) or what stands in for them."""
        model = self.model
        V = weighted_covariance(self._weights(), self.R)
        demix = model.demix or UPDATES[self.settings.update or "ip"]
        proposal = demix(self.W, V)
        if np.shape(proposal) != self.W.shape:
            raise ValueError(f"demix() must return the new W, (F, K, K), not the shape {np.shape(proposal)}.")
        if model.exponent <= 2:
            return proposal

        def bin_costs(W: NDArray) -> NDArray:
            return model.bin_costs(model.observe(W, self.R), W)

        # |y|^γ curves γ/2 times as much as (14) supposes, so the first step tried is 2/γ.
        return halve_step(self.W, proposal, bin_costs, step=2 / model.exponent)

    def __iter__(self) -> Iterator[tuple[int, str, str]]:
        for iteration in range(1, self.settings.n_iter + 1):
            for name, equation in self.model.refit(self.power):
                yield iteration, name, equation
            earlier_W = self.W
            with np.errstate(all="ignore"):
                self.move_to(self.next_demixing())
                self.costs.append(self.cost())
            self._check_descent(iteration, earlier_W)
            yield iteration, "W", "its own" if self.model.demix else "(15)–(17)"
            if self.settings.tol and abs(self.costs[-2] - self.costs[-1]) <= self.settings.tol:
                return

    def run(self, tick: Callable[[], Any] = lambda: None) -> Fit:
        """Go to the end, calling `tick` after each iteration."""
        for _, name, _ in self:
            if name == "W":
                tick()
        return Fit(np.ascontiguousarray(self.W), np.array(self.costs), self.snapshot())

    def snapshot(self) -> Any:
        """A copy of the model as it is now."""
        return self.model.snapshot(self._power_sample())

    def _power_sample(self) -> NDArray:
        """A sample of |y|², (K, T), which tells this audio and this W from any other."""
        some_bins = slice(None, None, 1 + len(self.R) // 16)
        return output_power(self.W[some_bins], self.R[some_bins], pooled=True)[:, 0]

    def _resumes(self) -> bool:
        """Whether the model's last fit ended just where this one begins."""
        ended_at = self.model.ended_at
        if ended_at is None:
            return False
        sample = self._power_sample()
        return ended_at.shape == sample.shape and np.allclose(ended_at, sample, rtol=1e-6, atol=0)

    def _weights(self) -> NDArray:
        """The model's φ, as (K, F, T) or (K, 1, T)."""
        F, K, _ = self.W.shape
        T = self.R.shape[-1]
        phi = np.asarray(self.model.weights(self.power))
        if phi.ndim != 3 or any(n not in (1, full) for n, full in zip(phi.shape, (K, F, T))):
            raise ValueError(f"weights() must return (K, F, T) or (K, 1, T), not the shape {phi.shape}.")
        if np.iscomplexobj(phi):
            raise ValueError("weights() must return real numbers, not complex ones.")
        return np.broadcast_to(phi, (K, phi.shape[1], T))

    def _check_descent(self, iteration: int, earlier_W: NDArray) -> None:
        """Refuse a J that is not finite, and report the first rise with the step that caused it."""
        before, after = self.costs[-2:]
        if not np.isfinite(after):
            advice = "Raise `floor`, or check the model's equations if it is your own."
            if hasattr(self.model, "step_size"):
                advice = "Lower `step_size`, or raise `floor`."
            raise ValueError(f"The cost became {after} in iteration {iteration}. {advice}")
        F, K, _ = self.W.shape
        rounding = ROUNDING * K * F
        if after <= before + rounding or not self.model.descends or self._has_warned:
            return
        between = cost(self.model.cost(output_power(earlier_W, self.R)), earlier_W)
        if self.settings.floor < 1e-8:
            advice = "With a `floor` under 1e-8 that may be rounding: raise it."
        elif between > before + rounding:
            advice = "It rose as the prior was refitted: check that `update` lowers `cost`."
        elif self.model.demix:
            advice = "It rose as W moved: check `demix` and `weights`, or declare `descends = False`."
        else:
            advice = (
                "It rose as W moved: check that `weights` is the derivative of `cost` with respect to |y|², "
                "and that `exponent` is declared if the cost grows faster than |y|²."
            )
        message = f"J rose by {after - before:.3g}, from {before:,.1f}, in iteration {iteration}. {advice}"
        warnings.warn(message, DescentWarning, stacklevel=5)
        self._has_warned = True


def _one_number(name: str, value: Any) -> float:
    """What a prior's `cost` or `bound` returned, if that is one real number."""
    if np.ndim(value) != 0:
        raise ValueError(
            f"{name}() must return one number, not an array of shape {np.shape(value)}. "
            "Take the mean over the frames, and the sum over the sources and bins."
        )
    if np.asarray(value).dtype.kind not in "iuf":
        raise ValueError(f"{name}() must return one real number, not {value!r}.")
    return value


def _first_demixing(start: str | NDArray, F: int, K: int) -> NDArray:
    W = np.broadcast_to(np.eye(K), (F, K, K)) if isinstance(start, str) else np.asarray(start)
    if W.shape != (F, K, K):
        raise ValueError(f"start must be a W of shape (F, K, K) = {(F, K, K)}, not {W.shape}.")
    with np.errstate(all="ignore"):
        if not np.isfinite(log_jacobian(W)).all():
            raise ValueError("start must be finite and invertible in every bin.")
    return W.astype(complex, order="F")


def _begin(X: ArrayLike, method: Any, options: dict[str, Any]) -> Loop:
    model, settings = configure(method, options)
    X = np.asarray(X)
    if X.ndim != 3 or X.dtype.kind not in "iufc" or not 2 <= len(X) <= min(X.shape[-1], 16) or not X.size:
        raise ValueError(
            "X must be a spectrogram (K, F, T) with 2 to 16 channels and at least as many frames, "
            f"not {X.dtype} of shape {X.shape}. For audio, use separate()."
        )
    if not np.isfinite(X).all():
        raise ValueError("X holds NaN or infinity. Replace those values.")
    if silent := [k for k, channel in enumerate(X) if not channel.any()]:
        raise ValueError(f"Channel {silent[0]} of X is silent. Leave it out.")
    return Loop(covariance(X, settings.floor), model, settings)


def fit(X: ArrayLike, method: Any = "cggmm", **options: Any) -> Fit:
    """Fit a demixing matrix in each bin of a spectrogram, by a paper's updates and no others.

    The defaults do not change between releases. For a recording, `separate` does better.

    Parameters
    ----------
    X : array_like of complex, (K, F, T)
        The spectrogram of 2 to 16 microphones, from `STFT` or `scipy.signal.ShortTimeFFT`.
    method : str or prior, default "cggmm"
        A name in `METHODS`, or an object with `update`, `cost` and `weights`, which is copied. A fitted
        model keeps its per-frequency parameters. With the same X and `start=fit.W`, it resumes exactly.
    **options
        Those below, and a named method's own: `gamma`, `n_states`, `n_bases` or `step_size`. An option that
        the method does not take is an error.

    Returns
    -------
    Fit
        `W`, (F, K, K), gives y = W x at the scale of the fit, and `derivation.scale.minimal_distortion`
        restores the talkers' scale. `cost` is J at the start and after each iteration. `model` is the
        fitted prior.

    Other Parameters
    ----------------
    n_iter : int, default 100
        The most iterations.
    tol : float, default 1e-6
        Stop once J changes by no more than this. 0 runs every iteration.
    start : "identity", "paper" or ndarray, default "identity"
        "identity" is W = I, with the frames split among the components by loudness. "paper" is W = I,
        λ = 1 and ρ from (12). An array is the first W, (F, K, K).
    update : "ip", "ip2" or "iss", default "ip"
        The update of W. "ip" is (16)–(17), and "ip2" needs γ ≤ 2. A method with its own update refuses this.
    floor : float, default 1e-6
        ε of the diagonal loading R = x xᴴ + ε D, which keeps J bounded. Below 1e-8, rounding can break
        the descent.
    seed : int or None, default 0
        For the methods that start at random: "av-gmm", "gmm" and "ilrma".

    Warns
    -----
    DescentWarning
        If J rises under a method that promises descent.

    Examples
    --------
    >>> import iva_teach as iva
    >>> X = iva.STFT(1024).forward(iva.demo_scene(seconds=2).mixture)
    >>> fit = iva.fit(X, "cggmm", gamma=(1.5, 2), n_iter=5)
    >>> fit.W.shape, len(fit.cost)
    ((513, 2, 2), 6)
    >>> print(all(fit.cost[1:] < fit.cost[:-1]))
    True
    """
    return _begin(X, method, options).run()


def steps(X: ArrayLike, method: Any = "cggmm", **options: Any) -> Iterator[Step]:
    """Run the loop of `fit` one equation at a time.

    Parameters
    ----------
    X : array_like of complex, (K, F, T)
        The spectrogram, as for `fit`.
    method : str or prior, default "cggmm"
        The method, as for `fit`.
    **options
        Those of `fit`.

    Returns
    -------
    iterator of Step
        A snapshot after each equation: its `iteration`, the `name` of what changed, the `equation`'s number,
        the `cost` J, the `bound` Q of (7) with all its constants, and copies of `W` and `model`.

    Examples
    --------
    >>> import iva_teach as iva
    >>> X = iva.STFT(1024).forward(iva.demo_scene(seconds=2).mixture)
    >>> for step in iva.steps(X, n_iter=1):
    ...     print(step.name, step.equation)
    q (8)
    pi (10)
    lam (11)
    rho (12)
    W (15)–(17)
    """
    loop = _begin(X, method, options)
    return (Step(*label, loop.cost(), loop.bound(), loop.W.copy(), loop.snapshot()) for label in loop)
