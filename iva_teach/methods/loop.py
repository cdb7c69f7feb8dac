"""The one loop that runs every method: refit the model, then lower the bound (14) over W. Lesson 10."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..derivation.covariance import covariance, output_power, weighted_covariance
from ..derivation.demixing import halve_step, update_ip
from ..derivation.mixture import cost, log_jacobian
from ..derivation.pairs import update_ip2, update_iss
from .catalogue import make_model
from .model import SourceModel, require_count, require_number

UPDATES = {"ip": update_ip, "ip2": update_ip2, "iss": update_iss}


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


def configure(method: Any, options: dict[str, Any], extra: tuple[str, ...] = ()) -> tuple[Any, Settings]:
    """Share the options between a new model and the loop. `extra` names the caller's own, for messages."""
    names = tuple(setting.name for setting in fields(Settings))
    model = make_model(method, {k: v for k, v in options.items() if k not in names}, names + extra)
    settings = Settings(**{k: v for k, v in options.items() if k in names})
    if settings.update and hasattr(model, "demix"):
        raise ValueError("av-gmm, gmm and ssl bring their own update of W: leave out the option 'update'.")
    if settings.update == "ip2" and getattr(model, "exponent", 2) > 2:
        raise ValueError("update='ip2' needs gamma (γ) ≤ 2. Above that, use 'ip' or 'iss'.")
    return model, settings


class Loop:
    """One run on the packed covariance R. Iterating takes it an equation at a time."""

    def __init__(self, R: NDArray, model: Any, settings: Settings) -> None:
        self.R, self.model, self.settings = R, model, settings
        W = _first_demixing(settings.start, F=len(R), K=round(R.shape[1] ** 0.5))
        if isinstance(model, SourceModel):
            self.move_to(np.asfortranarray(model.start_demixing(W, R)))
            paper = isinstance(settings.start, str) and settings.start == "paper"
            model.start(self.power, np.random.default_rng(settings.seed), paper)
        else:
            self.move_to(W)
            model.update(self.power)
        self.costs = [self.cost()]

    def power_at(self, W: NDArray) -> NDArray:
        """|y|² (K, F, T), read-only, so that a model may keep what it derives from it."""
        power = output_power(W, self.R, pooled=getattr(self.model, "spherical", False))
        return np.broadcast_to(power, (W.shape[1], len(W), self.R.shape[-1]))

    def move_to(self, W: NDArray) -> None:
        self.W, self.power = W, self.power_at(W)

    def cost(self) -> float:
        return cost(self.model.cost(self.power), self.W)

    def bound(self) -> float:
        return cost(getattr(self.model, "bound", self.model.cost)(self.power), self.W)

    def next_demixing(self) -> NDArray:
        """(15), and then (16)–(17) or what stands in for them."""
        model, (K, _, T) = self.model, self.power.shape
        phi = np.asarray(model.weights(self.power))
        if phi.ndim != 3 or any(n not in (1, full) for n, full in zip(phi.shape, self.power.shape)):
            raise ValueError(f"weights() must return (K, F, T) or (K, 1, T), not the shape {phi.shape}.")
        V = weighted_covariance(np.broadcast_to(phi, (K, phi.shape[1], T)), self.R)
        W = getattr(model, "demix", UPDATES[self.settings.update or "ip"])(self.W, V)
        if getattr(model, "exponent", 2) <= 2:
            return W
        # |y|^γ curves γ/2 times as much as (14) supposes, so the first step tried is 2/γ.
        return halve_step(
            self.W, W, lambda W: model.bin_bound(self.power_at(W)) - log_jacobian(W), 2 / model.exponent
        )

    def __iter__(self) -> Iterator[tuple[int, str, str]]:
        for iteration in range(1, self.settings.n_iter + 1):
            if type(self.model).update is SourceModel.update:
                for name, equation in self.model.substeps(self.power):
                    yield iteration, name, equation
            else:
                self.model.update(self.power)
                yield iteration, "model", "its own"
            with np.errstate(all="ignore"):
                self.move_to(self.next_demixing())
                self.costs.append(self.cost())
            if not np.isfinite(self.costs[-1]):
                raise ValueError(
                    f"The cost became {self.costs[-1]} in iteration {iteration}. Raise `floor`, lower "
                    "`step_size`, or check the model's equations if it is your own."
                )
            yield iteration, "W", "its own" if hasattr(self.model, "demix") else "(15)–(17)"
            if self.settings.tol and abs(self.costs[-2] - self.costs[-1]) <= self.settings.tol:
                return

    def run(self, tick: Callable[[], Any] = lambda: None) -> Fit:
        """Go to the end, calling `tick` after each iteration."""
        for _, name, _ in self:
            if name == "W":
                tick()
        return Fit(np.ascontiguousarray(self.W), np.array(self.costs), deepcopy(self.model))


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
    """Run a method on the spectrogram X (K, F, T).

    Parameters
    ----------
    method : a name in `METHODS`, or an object with `update`, `cost` and `weights`, which is copied.
    n_iter : at most this many iterations (100).
    tol : stop once J changes by no more than this (1e-6); 0 runs them all.
    start : "identity" (W = I, frames split by loudness), "paper" (W = I, λ = 1) or an array W.
    update : "ip", which is (16)–(17), "ip2" or "iss".
    floor : ε in R = x xᴴ + ε D (1e-6). Below 1e-8, rounding can break the descent.
    seed : for the methods that start at random (0).
    gamma, n_states, n_bases, step_size : for the methods that have them.
    """
    return _begin(X, method, options).run()


def steps(X: ArrayLike, method: Any = "cggmm", **options: Any) -> Iterator[Step]:
    """The loop of `fit`, with the same options, as a `Step` after each equation."""
    loop = _begin(X, method, options)
    return (Step(*place, loop.cost(), loop.bound(), loop.W.copy(), deepcopy(loop.model)) for place in loop)
