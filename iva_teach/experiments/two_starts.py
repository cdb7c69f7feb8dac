"""Richer priors against `gauss`, from W = I and from `gauss`'s result. The end of lesson 10b."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..acoustics.rooms import Scene
from ..acoustics.stft import STFT
from ..derivation.scale import demix, minimal_distortion
from ..methods.cggmm import CGGMM
from ..methods.loop import Fit, fit
from .comparing import compare
from .scenes import Scenes, random_scenes
from .tables import Row, select

N_ITER = 50  # for every run, both stages together
COLD, WARM = 0, 30  # how many of those `gauss` takes first


class Run(NamedTuple):
    """A `prior`, which takes over after `n_gauss` iterations of `gauss`."""

    prior: Any
    n_gauss: int


#: By their labels in the tables. The lesson runs these three itself.
STARTS = {
    "gauss": Run("gauss", COLD),
    "CGGMM, cold": Run("cggmm", COLD),
    "CGGMM, warm": Run("cggmm", WARM),
}
#: The mixture alone, the shape alone, and both. One component with γ = 2 would be `gauss`.
INGREDIENTS = {
    "4 components, γ = 2": Run(CGGMM(2, n_states=4), WARM),
    "1 component, γ = 1.4": Run(CGGMM(1.4, n_states=1), WARM),
    "4 components, γ = 1.4": Run(CGGMM(1.4, n_states=4), WARM),
}


def fit_after_gauss(X: NDArray, prior: Any, n_gauss: int, n_iter: int = N_ITER) -> Fit:
    """Give `gauss` the first `n_gauss` of the `n_iter` iterations, and `prior` the rest."""
    W = fit(X, "gauss", n_iter=n_gauss, tol=0).W  # the identity, if n_gauss is 0
    return fit(X, prior, start=W, n_iter=n_iter - n_gauss, tol=0)


def _separate(run: Run, mixture: NDArray, fs: int) -> NDArray:
    stft = STFT()
    X = stft.forward(mixture)
    W = fit_after_gauss(X, run.prior, run.n_gauss).W
    return stft.inverse(demix(minimal_distortion(W), X), mixture.shape[1])


def score_runs(scenes: Iterable[Scene], runs: Mapping[str, Run] = STARTS) -> list[Row]:
    """A row for each run on each scene, with its SDR and SIR in dB, averaged over the talkers."""
    methods = {label: partial(_separate, run) for label, run in runs.items()}
    scores = compare(methods, scenes, jobs=1, progress=False)
    return [
        {"scene": m, "method": label}
        | {"sdr": round(scores.sdr[label][m], 2), "sir": round(scores.sir[label][m], 2)}
        for m in range(scores.n_scenes)
        for label in runs
    ]


def real_scenes() -> Scenes:
    """The scenes of the shipped table, "two_starts"."""
    return random_scenes(30, seconds=10, seed=5, speech="librispeech")


def leads(rows: Sequence[Row], method: str, over: str = "gauss") -> NDArray:
    """The SDR of `method` less that of `over`, for each scene."""
    pairs = zip(select(rows, method=method), select(rows, method=over), strict=True)
    return np.array([ours["sdr"] - theirs["sdr"] for ours, theirs in pairs])
