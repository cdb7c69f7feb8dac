"""One mixture, separated by each method as a paper ran it, and scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..acoustics.rooms import Room, Scene, simulate
from ..acoustics.scores import score
from ..acoustics.stft import STFT
from ..derivation.covariance import covariance, mean_covariance
from ..derivation.gu import whitening
from ..derivation.scale import demix, minimal_distortion
from ..methods.gmm import GMM
from ..methods.ilrma import ILRMA
from ..methods.loop import Loop, configure
from .corpus import Cast
from .tables import Row

#: The iterations after which a convergence curve is scored.
CHECKPOINTS = (2, 5, 10, 20, 30, 50, 100, 150, 200, 300)


@dataclass(frozen=True)
class Protocol:
    """How a `paper`, "tang" or "gu", ran its methods. `n_iter` and `tol` are those of `fit`."""

    paper: str
    n_iter: int
    tol: float = 1e-6

    @property
    def stft(self) -> STFT:
        return STFT() if self.paper == "tang" else STFT(2048, 512)

    def capped(self, n_iter: int) -> Self:
        return replace(self, n_iter=min(self.n_iter, n_iter))


#: Only Table I gives a count. The other two are our caps, above any that the papers report.
TANG, TANG_REAL, GU = Protocol("tang", 200), Protocol("tang", 100, tol=0), Protocol("gu", 300)


class Separator:
    """Runs the loop of `fit` on one scene. `spare` is other speech of its talkers, (2, samples)."""

    def __init__(self, scene: Scene, protocol: Protocol, spare: NDArray | None = None) -> None:
        self.scene, self.protocol, self.spare = scene, protocol, spare
        self.X = protocol.stft.forward(scene.mixture)
        self.R = covariance(self.X)

    def loop(self, label: str, seed: int = 0) -> Loop:
        """`label` is a method, "gmm/trained", or "cggmm/paper" or "cggmm/ours" with perhaps a shared "/γ"."""
        name, *variant = label.split("/")
        method: Any = name
        options: Row = {"n_iter": self.protocol.n_iter, "tol": self.protocol.tol, "seed": seed}
        if name == "cggmm":
            options["start"] = "paper" if variant[0] == "paper" else "identity"
            options["gamma"] = float(variant[1]) if variant[1:] else (1.8, 2)
        elif label == "gmm/trained" and self.spare is not None:
            # Gu et al. describe pre-training as the source of initial values, so the fit may move them.
            method = GMM().trained_on(self.protocol.stft.forward(self.spare), hold=False)
        elif name == "ilrma" and self.protocol.paper == "tang":
            options |= {"n_bases": 10, "start": whitening(mean_covariance(self.R))}
        elif name == "ilrma":
            method, rng, (K, F, T) = ILRMA(n_bases=2), np.random.default_rng(seed), self.X.shape
            method.basis, method.activation = (rng.uniform(0.999, 1.001, s) for s in ((K, F, 2), (K, 2, T)))
        return Loop(self.R, *configure(method, options))

    def sources(self, W: NDArray) -> NDArray:
        """Both outputs as microphone 0 hears them, which is where the references are taken."""
        return self.protocol.stft.inverse(demix(minimal_distortion(W), self.X), self.scene.mixture.shape[1])


@dataclass(frozen=True, eq=False)
class Trial:
    """A simulated mixture, and the `runs` on it: a method's label, a seed, and whether to score its curve.

    A third talker is `level` dB below each of the others, and is not among the references.
    """

    condition: str
    cast: Cast
    room: Room
    angles: Sequence[float]
    protocol: Protocol
    runs: Iterable[tuple[str, int, bool]]
    level: int = 0

    def rows(self) -> list[Row]:
        """A row for each run, in decibels of improvement over microphone 0, averaged over both talkers."""
        levels = (0, 0, -self.level)[: len(self.angles)]
        scene = simulate(self.cast.mixed(), self.angles, self.room, levels_db=levels)
        separator = Separator(scene, self.protocol, spare := self.cast.spare())
        before = score(scene.references[:2], scene.mixture[[0, 0]])

        def improvement(W: NDArray) -> Row:
            after = score(scene.references[:2], separator.sources(W))
            sir, sdr = (after.sir - before.sir).mean(), (after.sdr - before.sdr).mean()
            return {"sir_improvement": round(sir, 2), "sdr_improvement": round(sdr, 2)}

        about: Row = {"condition": self.condition, "mixture": self.cast.number}
        about["talkers"] = " ".join(f"[{name}]" for name in self.cast.names)  # never a number or a formula
        about["seconds"] = round(scene.mixture.shape[1] / scene.fs, 1)
        if self.level:
            about |= {"level_db": self.level, "training_seconds": round(spare.shape[1] / scene.fs, 1)}
        rows = []
        for label, seed, traced in self.runs:
            loop, curve = separator.loop(label, seed), {}
            checkpoints = [n for n in CHECKPOINTS if traced and n <= self.protocol.n_iter]
            for iteration, name, _ in loop:
                if name == "W" and iteration in checkpoints:
                    curve[iteration] = improvement(loop.W)
            last = curve.get(iteration) or improvement(loop.W)
            row = about | {"method": label, "seed": seed, "iterations": iteration} | last
            if label.startswith("cggmm"):  # each source's weight on its first component
                row |= {f"pi_source_{k + 1}": round(pi, 3) for k, pi in enumerate(loop.model.pi[:, 0])}
            rows.append(row | {"curve": {n: curve.get(n, last)["sir_improvement"] for n in checkpoints}})
        return rows
