"""The methods that the papers compare, each set up as its paper describes."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..derivation.covariance import mean_covariance
from ..derivation.gu import whitening
from ..methods import gmm, ilrma, smm, spherical
from ..methods.cggmm import CGGMM
from ..methods.loop import Loop, configure
from ..methods.model import SourceModel
from .protocols import Problem
from .tables import Row


@dataclass(frozen=True, eq=False)
class Contender:
    """A `prior`, which each run copies, and a `start` for `fit`. `label` names its rows in the tables."""

    label: str
    prior: SourceModel
    start: str = "identity"

    def prior_for(self, problem: Problem, seed: int) -> SourceModel:
        return self.prior

    def start_for(self, problem: Problem) -> str | NDArray:
        return self.start

    def columns(self, model: Any) -> Row:
        """What the tables record of the fitted model."""
        return {}

    def loop(self, problem: Problem, seed: int = 0) -> Loop:
        protocol, start = problem.protocol, self.start_for(problem)
        options = {"n_iter": protocol.n_iter, "tol": protocol.tol, "seed": seed, "start": start}
        return Loop(problem.R, *configure(self.prior_for(problem, seed), options))


class TangCGGMM(Contender):
    """The method of Tang et al."""

    def with_shape(self, gamma: float) -> Self:
        """The same, with one γ for both components."""
        return replace(self, label=f"{self.label}/{gamma}", prior=CGGMM(gamma))

    def columns(self, model: CGGMM) -> Row:
        """Each source's weight on its first component."""
        return {f"pi_source_{k}": round(pi, 3) for k, pi in enumerate(model.pi[:, 0], start=1)}


class Whitened(Contender):
    """Starts from the W that whitens."""

    def start_for(self, problem: Problem) -> NDArray:
        return whitening(mean_covariance(problem.R))


@dataclass(frozen=True, eq=False)
class Pretrained(Contender):
    """Learns from the talkers' spare speech. Gu et al. take that as initial values, so the fit moves them."""

    prior: gmm.AVGMM

    def prior_for(self, problem: Problem, seed: int) -> SourceModel:
        if problem.spare is None:
            raise ValueError(f"{self.label} needs spare speech to train on.")
        return self.prior.trained_on(problem.protocol.stft.forward(problem.spare), hold=False)


@dataclass(frozen=True, eq=False)
class NearlyFlat(Contender):
    """ILRMA from the start of Gu et al.: every parameter from a uniform distribution on (0.999, 1.001)."""

    prior: ilrma.ILRMA

    def prior_for(self, problem: Problem, seed: int) -> SourceModel:
        K, F, T = problem.X.shape
        rng = np.random.default_rng(seed)
        model = ilrma.ILRMA(self.prior.n_bases)
        model.basis = rng.uniform(0.999, 1.001, (K, F, model.n_bases))
        model.activation = rng.uniform(0.999, 1.001, (K, model.n_bases, T))
        return model


PAPER_START = TangCGGMM("cggmm/paper", CGGMM((1.8, 2)), start="paper")
OUR_START = TangCGGMM("cggmm/ours", CGGMM((1.8, 2)))
AV_GMM = Contender("av-gmm", gmm.AVGMM())
GMM = Contender("gmm", gmm.GMM())
TRAINED_GMM = Pretrained("gmm/trained", gmm.GMM())
SMM = Contender("smm", smm.SMM())
LAPLACE = Contender("laplace", spherical.Laplace())
SCGG = Contender("scgg", spherical.SCGG())
GAUSS = Contender("gauss", spherical.Gauss())
SSL = Contender("ssl", spherical.SSL())
TANG_ILRMA = Whitened("ilrma", ilrma.ILRMA(n_bases=10))
GU_ILRMA = NearlyFlat("ilrma", ilrma.ILRMA(n_bases=2))

STARTS = (PAPER_START, OUR_START)
TANG_RIVALS = (AV_GMM, LAPLACE, SCGG, TANG_ILRMA)
TANG_METHODS = (*STARTS, *TANG_RIVALS, GAUSS)
GU_METHODS = (AV_GMM, GMM, TRAINED_GMM, GU_ILRMA, SSL, GAUSS)
#: Those of Gu's whose result depends on the seed.
RANDOM_METHODS = (AV_GMM, GMM, GU_ILRMA)


def labels(methods: tuple[Contender, ...]) -> tuple[str, ...]:
    return tuple(method.label for method in methods)
