"""One mixture, separated by each method as a paper ran it, and scored."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import NDArray

from ..acoustics.rooms import Room, simulate
from ..acoustics.scores import score
from .contenders import Contender
from .corpus import Cast
from .protocols import Problem, Protocol
from .tables import Row

#: The iterations after which a convergence curve is scored.
CHECKPOINTS = (2, 5, 10, 20, 30, 50, 100, 150, 200, 300)


@dataclass(frozen=True)
class Run:
    """A method and its seed. If it is `traced`, its convergence curve is scored too."""

    method: Contender
    seed: int = 0
    traced: bool = False


@dataclass(frozen=True, eq=False)
class Trial:
    """A simulated mixture, and the `runs` on it.

    A third talker is `level` dB below each of the others, and is not among the references.
    """

    condition: str
    cast: Cast
    room: Room
    angles: Sequence[float]
    protocol: Protocol
    runs: Sequence[Run]
    level: int = 0

    def rows(self) -> list[Row]:
        """A row for each run, in decibels of improvement over microphone 0, averaged over both talkers."""
        levels = (0, 0, -self.level)[: len(self.angles)]
        scene = simulate(self.cast.mixed(), self.angles, self.room, levels_db=levels)
        spare = self.cast.spare()
        problem = Problem(scene, self.protocol, spare)
        before = score(scene.references[:2], scene.mixture[[0, 0]])

        def improvement(W: NDArray) -> Row:
            after = score(scene.references[:2], problem.sources(W))
            sir, sdr = (after.sir - before.sir).mean(), (after.sdr - before.sdr).mean()
            return {"sir_improvement": round(sir, 2), "sdr_improvement": round(sdr, 2)}

        about: Row = {"condition": self.condition, "mixture": self.cast.number}
        about["talkers"] = " ".join(f"[{name}]" for name in self.cast.names)  # never a number or a formula
        about["seconds"] = round(scene.mixture.shape[1] / scene.fs, 1)
        if self.level:
            about |= {"level_db": self.level, "training_seconds": round(spare.shape[1] / scene.fs, 1)}
        rows = []
        for run in self.runs:
            loop = run.method.loop(problem, run.seed)
            checkpoints = [n for n in CHECKPOINTS if run.traced and n <= self.protocol.n_iter]
            curve = {}
            for iteration, name, _ in loop:
                if name == "W" and iteration in checkpoints:
                    curve[iteration] = improvement(loop.W)
            last = curve.get(iteration) or improvement(loop.W)
            row = about | {"method": run.method.label, "seed": run.seed, "iterations": iteration}
            row |= last | run.method.columns(loop.model)
            row["curve"] = {n: curve.get(n, last)["sir_improvement"] for n in checkpoints}
            rows.append(row)
        return rows
