"""The stages that the default `separate` puts around the papers' loop. Lessons 14 and 15."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from ..acoustics.stft import STFT, even_length
from ..derivation.covariance import output_power
from .alignment import align
from .cggmm import CGGMM
from .excerpt import Excerpt
from .leak import LeakCanceller
from .loop import Fit, Loop, Settings
from .restraint import restrain
from .spherical import Gauss

WARM_ITERATIONS, ROUNDS = 10, 2
#: Each round of leak cancellation: the short frame and the length of e in seconds, and the sweeps.
LEAK_ROUNDS = ((0.128, 1.024, 4), (0.064, 0.768, 4), (0.032, 0.768, 4))


def fit_in_rounds(
    R: NDArray, model: Any, settings: Settings, warm: bool, tick: Callable[[], Any]
) -> tuple[Fit, NDArray]:
    """A Gaussian warm start, then rounds of alignment and a fresh `model`.

    Returns the last round's fit, and the W to build filters from.
    """
    if warm:
        fit = Loop(R, Gauss(), replace(settings, n_iter=WARM_ITERATIONS, update="ip2")).run(tick)
    else:
        fit = Loop(R, deepcopy(model), settings).run(tick)
    for _ in range(ROUNDS):
        W = fit.W
        if getattr(
            model, "reads_frames_only", False
        ):  # it weighs bins by their level, so swapped rows must match
            W = W * output_power(W, R, pooled=True).mean(-1) ** -0.5
        fit = Loop(R, deepcopy(model), replace(settings, start=align(W, R))).run(tick)
    return fit, fit.W if isinstance(model, CGGMM) else align(fit.W, R)  # cruder priors let bins slip again


def most_ticks(n_iter: int, warm: bool) -> int:
    """The iterations and sweeps of both stages together, for a progress bar."""
    return (WARM_ITERATIONS if warm else n_iter) + ROUNDS * n_iter + sum(plan[-1] for plan in LEAK_ROUNDS)


def cancel_leaks(excerpt: Excerpt, filters: NDArray, tick: Callable[[], Any]) -> NDArray:
    """Leak cancellation from `filters` (K, M, L), in rounds of ever shorter frames → longer filters."""
    seconds = excerpt.audio.shape[1] / excerpt.fs
    for frame_seconds, filter_seconds, sweeps in LEAK_ROUNDS:
        n_taps = even_length(min(filter_seconds, seconds / 8), excerpt.fs)  # a short clip cannot fix more
        frame = even_length(min(frame_seconds, seconds / 32), excerpt.fs)
        intact = excerpt.intact(STFT(frame), min(0.1, seconds / 40))
        canceller = LeakCanceller(excerpt.audio, filters, frame, n_taps, intact)
        for _ in range(sweeps):
            canceller.sweep()
            tick()
        filters = canceller.filters()
    return restrain(excerpt.audio, filters, 2 * frame)
