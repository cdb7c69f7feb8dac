"""The papers' simulations: which mixtures, which methods, and which figure each row belongs to."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from joblib import Parallel, delayed
from numpy.typing import NDArray
from tqdm import tqdm

from ..acoustics.rooms import EXP_1, EXP_2, GU_ROOM, MEETING_ROOM, Room
from .corpus import casts
from .tables import Row
from .trial import GU, TANG, TANG_REAL, Trial

Tables = dict[str, list[Row]]
Talkers = Mapping[str, NDArray]

STARTS = ("cggmm/paper", "cggmm/ours")
TANG_METHODS = (*STARTS, "av-gmm", "laplace", "scgg", "ilrma", "gauss")
GU_METHODS = ("av-gmm", "gmm", "gmm/trained", "ilrma", "ssl", "gauss")
RANDOM_METHODS = ("av-gmm", "gmm", "ilrma")
GAMMAS = (1.2, 1.6, 1.8, 2.0)
#: Gu's Table 2: two talkers and a third. Their audio gives 50°, 120° and 170°; the rest are guesses.
LAYOUTS = {"a": (170, 50, 120), "b": (120, 50, 170), "c": (70, 30, 120), "d": (90, 10, 50)}
LEVELS = (6, 8, 10, 12, 14)


@dataclass(frozen=True)
class Size:
    """How many mixtures each figure takes, and limits on the seconds and iterations that a paper asks for."""

    fig2: int = 50
    fig3: int = 100
    fig4: int = 30
    table2: int = 12
    per_layout: int = 8
    seeds: int = 4
    seconds: float = 65
    n_iter: int = 300


FULL, QUICK = Size(), Size(3, 4, 2, 2, 1, 2, seconds=4, n_iter=20)


def _run(title: str, trials: list[Trial], jobs: int) -> tuple[list[Row], list[Row]]:
    """A row for each run, and a row for each point of each convergence curve."""
    results = Parallel(jobs, return_as="generator")(delayed(trial.rows)() for trial in trials)
    rows = [row for result in tqdm(results, title, len(trials), unit="mixture") for row in result]
    points = [
        {key: row[key] for key in ("condition", "mixture", "method")}
        | {"iteration": n, "sir_improvement": sir}
        for row in rows
        for n, sir in row.pop("curve").items()
    ]
    return rows, points


def tang_simulation(talkers: Talkers, size: Size, jobs: int) -> Tables:
    """Figs. 2 to 4 of Tang et al. They share their mixtures, and their runs at γ = (1.8, 2)."""
    protocol, trials = TANG.capped(size.n_iter), []
    sweep = [f"{start}/{gamma}" for start in STARTS for gamma in GAMMAS]
    for cast in islice(casts(talkers, 2, min(10, size.seconds)), size.fig3):
        m = cast.number
        runs = [(label, m, m < size.fig4) for label in TANG_METHODS]
        runs += [(label, m, False) for label in sweep if m < size.fig2]
        trials.append(Trial("Exp. 1", cast, Room(), EXP_1, protocol, runs))
        trials.append(Trial("Exp. 2", cast, Room(), EXP_2, protocol, [(x, m, False) for x in TANG_METHODS]))
    rows, points = _run("Tang, Figs. 2-4", trials, jobs)
    swept = [row for row in rows if row["condition"] == "Exp. 1" and row["mixture"] < size.fig2]
    return {
        "tang_fig2": [row for row in swept if row["method"].startswith("cggmm")],
        "tang_fig3": [row for row in rows if row["method"] in TANG_METHODS],
        "tang_fig4": points,
    }


def tang_meeting_room(talkers: Talkers, size: Size, jobs: int) -> Tables:
    """Table II of Tang et al., in a simulation of the room of their Table I."""
    protocol = TANG_REAL.capped(size.n_iter)
    labels = [*TANG_METHODS, *(f"{start}/{gamma}" for start in STARTS for gamma in (1.6, 2.0))]
    trials = [
        Trial(
            f"45 and {angle}",
            cast,
            MEETING_ROOM,
            (45, angle),
            protocol,
            [(x, cast.number, False) for x in labels],
        )
        for cast in islice(casts(talkers, 2, size.seconds), size.table2)
        for angle in (60, 90, 135)
    ]
    return {"tang_table2": _run("Tang, Table II", trials, jobs)[0]}


def gu_simulation(talkers: Talkers, size: Size, jobs: int) -> Tables:
    """Figs. 2 to 4 of Gu et al. Each layout has its own mixtures. Curves and more seeds are at 10 dB."""
    protocol, trials, seconds = GU.capped(size.n_iter), [], min(10, size.seconds)
    for cast in islice(casts(talkers, 3, seconds, spare=0.4 * seconds), len(LAYOUTS) * size.per_layout):
        layout, first = list(LAYOUTS)[cast.number % len(LAYOUTS)], cast.number * size.seeds
        for level in LEVELS:
            runs = [(x, first, level == 10 and x in ("av-gmm", "ilrma", "ssl", "gauss")) for x in GU_METHODS]
            if level == 10:
                runs += [(x, first + i, False) for x in RANDOM_METHODS for i in range(1, size.seeds)]
            trials.append(Trial(layout, cast, GU_ROOM, LAYOUTS[layout], protocol, runs, level))
    return dict(zip(("gu_fig2_3", "gu_fig4"), _run("Gu, Figs. 2-4", trials, jobs)))
