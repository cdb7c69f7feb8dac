"""The stages that the default `separate` puts around the papers' loop. Lessons 14 and 15."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..acoustics.stft import STFT
from ..derivation.covariance import output_power
from ..methods.alignment import align
from ..methods.leak import LeakCanceller
from ..methods.loop import Fit, Loop, Settings
from ..methods.model import SourceModel
from ..methods.spherical import Gauss, Spherical
from .excerpt import Excerpt
from .plan import LeakRound

WARM_ITERATIONS = 8
Tick = Callable[[], Any]


def _rounds(settings: Settings) -> tuple[int, ...]:
    """Each round's iterations. The first only prepares a better alignment for the second."""
    return (settings.n_iter + 1) // 2, settings.n_iter


def at_one_level(W: NDArray, R: NDArray) -> NDArray:
    """W with outputs of unit power. A spherical prior weighs bins by level, so swapped rows must match."""
    return W / np.sqrt(output_power(W, R, pooled=True).mean(-1))


def fit_in_rounds(R: NDArray, model: SourceModel, settings: Settings, warm: bool, tick: Tick) -> Fit:
    """A warm start by the Gaussian prior, and then rounds, each an alignment and a fit of a fresh `model`.

    Without `warm`, the model itself makes the start, from where the user said.
    """
    if warm:
        fit = Loop(R, Gauss(), replace(settings, n_iter=WARM_ITERATIONS, update="ip2")).run(tick)
    else:
        fit = Loop(R, deepcopy(model), settings).run(tick)
    for n_iter in _rounds(settings):
        W = at_one_level(fit.W, R) if isinstance(model, Spherical) else fit.W
        fit = Loop(R, deepcopy(model), replace(settings, n_iter=n_iter, start=align(W, R))).run(tick)
    return fit


def n_iterations(settings: Settings, warm: bool) -> int:
    """The most that `fit_in_rounds` takes."""
    return (WARM_ITERATIONS if warm else settings.n_iter) + sum(_rounds(settings))


def cancel_leaks(excerpt: Excerpt, filters: NDArray, leak_round: LeakRound, tick: Tick) -> NDArray:
    """One round of leak cancellation from `filters` (K, M, L) → longer filters."""
    counts = excerpt.frames_that_count(STFT(leak_round.frame))
    canceller = LeakCanceller(excerpt.audio, filters, leak_round.frame, leak_round.n_taps, counts)
    for _ in range(leak_round.sweeps):
        canceller.sweep()
        tick()
    return canceller.filters()
