"""The figures of the replication, and `iva-teach replicate`, which writes them beside their CSVs."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from tqdm import tqdm

from ..acoustics.recordings import RECORDINGS, OutOfReach, recording
from ..experiments import published, simulations
from ..experiments.claims import SCORES, curves, seed_spread, verdicts
from ..experiments.corpus import load_talkers
from ..experiments.simulations import (
    GAMMAS,
    GU_METHODS,
    LAYOUTS,
    LEVELS,
    RANDOM_METHODS,
    STARTS,
    TANG_METHODS,
)
from ..experiments.tables import SHIPPED, Row, per_mixture, read_table, select, write_table
from ..saving import claim_folder, whole_file
from .plots import plot_spectrograms
from .style import GREY, INK, PALE, PINK, RED, SKY, Picture, canvas, picture

#: Each method's name, colour and dash, the same in every figure.
LOOKS = {
    "cggmm/paper": ("CGGMM, paper's start", RED, "-"),
    "cggmm/ours": ("CGGMM, our start", RED, "--"),
    "av-gmm": ("AV-GMM", INK, "-"),
    "laplace": ("CL-AuxIVA", SKY, "-"),
    "scgg": ("SCGG", SKY, "--"),
    "ilrma": ("ILRMA (NMF)", PINK, "-."),
    "gauss": ("Gaussian", GREY, ":"),
    "gmm": ("GMM", RED, ":"),
    "gmm/trained": ("GMM, pre-trained", RED, "-."),
    "ssl": ("SSL", SKY, "-"),
    "smm": ("Student's t", GREY, "-"),
}
NAMES = {label: look[0] for label, look in LOOKS.items()}


def _line(label: str) -> dict[str, Any]:
    return dict(zip(("label", "color", "linestyle"), LOOKS[label]))


def _boxes(axes: Axes, samples: Sequence[NDArray], names: Sequence[str]) -> None:
    """A box for each sample, the first on top: quartiles, whiskers to the extremes, and a dot at the mean."""
    least, lower, median, upper, most = np.percentile(samples, [0, 25, 50, 75, 100], axis=1)
    places = np.arange(len(names))
    axes.hlines(places, least, most, GREY, lw=1)
    axes.barh(places, upper - lower, 0.6, lower, fc="white", ec=INK, zorder=2)
    axes.vlines(median, places - 0.3, places + 0.3, INK, lw=1.5)
    axes.plot(np.mean(samples, axis=1), places, "o", color=RED)
    axes.set_yticks(places, names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.use_sticky_edges = False
    axes.grid(axis="x", color=PALE)


def tang_fig2(folder: str | Path = SHIPPED) -> Picture:
    rows, shapes = read_table("tang_fig2", folder), {f"/{g}": f"γ = ({g:g}, {g:g})" for g in GAMMAS}
    shapes[""] = "γ = (1.8, 2)"
    figure, grid = canvas(2, 2, 4.8, sharex="col", sharey=True)
    for pair, start in zip(grid, STARTS):
        for axes, (measure, column) in zip(pair, SCORES.items()):
            _boxes(axes, [per_mixture(rows, column, method=start + s) for s in shapes], [*shapes.values()])
            axes.set(title=NAMES[start], xlabel=f"{measure} improvement (dB)")
            axes.label_outer()
    return picture(figure, "Box plots of SIR and SDR improvement for five pairs of shapes, from each start.")


def tang_fig3(folder: str | Path = SHIPPED) -> Picture:
    rows = read_table("tang_fig3", folder)
    figure, grid = canvas(2, 2, 5.4, sharex="row", sharey=True)
    for pair, (measure, column) in zip(grid, SCORES.items()):
        for axes, condition in zip(pair, ("Exp. 1", "Exp. 2")):
            samples = [per_mixture(rows, column, method=label, condition=condition) for label in TANG_METHODS]
            _boxes(axes, samples, [NAMES[label] for label in TANG_METHODS])
            axes.set_xlabel(f"{measure} improvement (dB)")
    for axes, title in zip(grid[0], ("Exp. 1: 45° and 135°", "Exp. 2: 45° and 60°")):
        axes.set_title(title)
    return picture(figure, "Box plots of SIR and SDR improvement for seven methods, in Exp. 1 and Exp. 2.")


def convergence(table: str, folder: str | Path = SHIPPED) -> Picture:
    """Fig. 4 of either paper, from the `table` "tang_fig4" or "gu_fig4"."""
    points = read_table(table, folder)
    figure, axes = canvas(height=3.4)
    for label in dict.fromkeys(point["method"] for point in points):
        iterations, sir = curves(points, label)
        axes.plot(iterations, sir.mean(1), marker=".", **_line(label))
    axes.set(xscale="log", xlabel="iteration", ylabel="mean SIR improvement (dB)")
    axes.set_xticks(iterations, map(str, iterations))
    axes.minorticks_off()
    figure.legend(loc="outside right center", frameon=False, fontsize=11)
    return picture(figure, "Each method's mean SIR improvement against the iteration, on a logarithmic axis.")


def tang_table2(folder: str | Path = SHIPPED) -> Picture:
    rows = read_table("tang_table2", folder)
    names = {
        f"{s}{g}": f"{NAMES[s]}, {text}"
        for s in STARTS
        for g, text in (("/1.6", "(1.6, 1.6)"), ("/2.0", "(2, 2)"), ("", "(1.8, 2)"))
    }
    names |= {label: NAMES[label] for label in TANG_METHODS[2:]}
    figure, grid = canvas(2, 3, 7, sharex="row", sharey=True)
    for row, (measure, column) in zip(grid, SCORES.items()):
        for axes, angle in zip(row, (60, 90, 135)):
            samples = [per_mixture(rows, column, method=x, condition=f"45 and {angle}") for x in names]
            _boxes(axes, samples, [*names.values()])
            axes.set(title=f"45° and {angle}°", xlabel=f"{measure} gain (dB)")
    return picture(figure, "Box plots of each method's SIR and SDR improvement at three pairs of directions.")


def gu_levels(measure: str = "SIR", folder: str | Path = SHIPPED) -> Picture:
    """Gu's Fig. 2 ("SIR") or 3 ("SDR"), from each mixture's first seed. A bar is the mean SD over seeds."""
    rows, column = read_table("gu_fig2_3", folder), SCORES[measure]
    figure, grid = canvas(1, 4, 4.2, sharey=True)
    for axes, (layout, angles) in zip(grid, LAYOUTS.items()):
        here = select(rows, condition=layout)
        first = select(here, seed=tuple({row["seed"] for row in select(here, level_db=LEVELS[0])}))
        for label in GU_METHODS:
            means = [per_mixture(first, column, method=label, level_db=level).mean() for level in LEVELS]
            axes.plot(LEVELS, means, **_line(label))
            if label in RANDOM_METHODS:
                spread = seed_spread(here, label, column).mean()
                place = 10 + 0.25 * (RANDOM_METHODS.index(label) - 1)  # side by side
                axes.errorbar(place, means[LEVELS.index(10)], spread, c=LOOKS[label][1], capsize=3, lw=1)
        axes.set(title="{}: {}°, {}°; {}°".format(layout, *angles), xticks=LEVELS)
        axes.set_xlabel("third talker, dB down")
    grid[0].set_ylabel(f"{measure} improvement (dB)")
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    return picture(
        figure, f"Mean {measure} improvement of six methods against a third talker's level, in four layouts."
    )


def published_mixtures(folder: str | Path = SHIPPED) -> Picture:
    rows, labels = read_table("published", folder), published.ALL_METHODS
    figure, grid = canvas(2, 3, 6, sharex=True, sharey=True)
    for axes, case in zip(grid.flat, RECORDINGS):
        for by, look in (("us", {"c": INK, "s": 25}), ("authors", {"fc": "none", "ec": RED, "s": 90})):
            here = select(rows, condition=case, by=by)
            places = [labels.index(row["method"]) if row["method"] in labels else 0 for row in here]
            axes.scatter([row["sir"] for row in here], places, label=f"separated by {by}", zorder=2, **look)
        axes.set(title=case, xlabel="SIR (dB)", ylim=(len(labels) - 0.4, -0.6))
        axes.set_yticks(range(len(labels)), [NAMES[label] for label in labels])
        axes.grid(color=PALE)
        axes.label_outer()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    return picture(
        figure, "Each method's SIR on the six published mixtures: our run, and the authors' output."
    )


#: The figures that each simulation's tables give.
FIGURES: dict[Callable[..., simulations.Tables], dict[str, Callable[[Path], Picture]]] = {
    simulations.tang_simulation: {
        "tang_fig2": tang_fig2,
        "tang_fig3": tang_fig3,
        "tang_fig4": lambda folder: convergence("tang_fig4", folder),
    },
    simulations.gu_simulation: {
        "gu_fig2": lambda folder: gu_levels("SIR", folder),
        "gu_fig3": lambda folder: gu_levels("SDR", folder),
        "gu_fig4": lambda folder: convergence("gu_fig4", folder),
    },
    simulations.tang_meeting_room: {"tang_table2": tang_table2},
}
_BOTH = ("tang_fig2", "tang_fig3", "tang_fig4", "tang_table2", "tang_fig5", "gu_fig4", "published")
FILES = (
    *(name + ending for name in _BOTH for ending in (".csv", ".png")),
    *("gu_fig2_3.csv", "gu_fig2.png", "gu_fig3.png", "verdicts.csv"),
)


def _save(path: Path, drawn: Picture) -> None:
    with whole_file(path) as partial:
        partial.write_bytes(drawn.png)


def _lengths(rows: list[Row]) -> str:
    spare = [row["training_seconds"] for row in rows if "training_seconds" in row]
    training = f", pre-training on {min(spare):g} to {max(spare):g} s" if spare else ""
    return f"mixtures of {rows[0]['seconds']:g} s{training}"


def _replicate_published(out: Path, size: simulations.Size) -> None:
    """The six published mixtures, and Fig. 5 of Tang et al., which shows talker 2 of "real 1"."""
    scene, rows = recording("real 1"), []
    sounds = {"target": scene.references[1], "interference": scene.references[0], "mixture": scene.mixture[0]}
    for case in tqdm(RECORDINGS, "Published mixtures", unit="mixture"):
        for row, sources in published.outputs(case, size):
            rows.append(row)
            if (case, row["by"]) == ("real 1", "us") and row["method"] in TANG_METHODS[:6]:
                sounds[NAMES[row["method"]]] = sources[1]
    write_table(out / "published.csv", rows)
    write_table(out / "tang_fig5.csv", select(rows, condition="real 1"))
    _save(out / "published.png", published_mixtures(out))
    # Ten seconds, with the treble raised by a first difference: the claim is about the faint bins over 2 kHz.
    excerpts = {name: np.diff(sound[: 10 * scene.fs]) for name, sound in sounds.items()}
    _save(out / "tang_fig5.png", plot_spectrograms(excerpts))


def replicate_and_plot(
    out: str | Path,
    speech: str | Path | None = None,
    quick: bool = False,
    jobs: int = -1,
    overwrite: bool = False,
) -> None:
    """Run every experiment on the talkers in `speech`, or the bundled voices, and write `FILES` to `out`."""
    out, size = Path(out), simulations.QUICK if quick else simulations.FULL
    if jobs == 0:
        raise ValueError("--jobs cannot be 0. Give a number of processes, or -1 for one a core.")
    earlier = [out / name for name in FILES if (out / name).exists()]
    claim_folder(out, earlier, overwrite)
    talkers = load_talkers(None if speech is None else Path(speech))
    if speech is None:
        print("The intervals will speak for five synthetic voices alone. --speech takes real ones.")
    for simulation, figures in FIGURES.items():
        tables = simulation(talkers, size, jobs)
        while earlier:  # all at once, so that the folder never holds parts of two runs
            earlier.pop().unlink(missing_ok=True)
        for name, rows in tables.items():
            write_table(out / f"{name}.csv", rows)
        for name, draw in figures.items():
            _save(out / f"{name}.png", draw(out))
        print(f"Wrote {', '.join(figures)}: {_lengths(next(iter(tables.values())))}.")
    try:
        _replicate_published(out, size)
    except OutOfReach:
        print("The authors' recordings are out of reach, so their six mixtures and Fig. 5 are left out.")
    write_table(out / "verdicts.csv", judged := verdicts(out))
    tally = ", ".join(f"{name}: {n}" for name, n in Counter(row["verdict"] for row in judged).items())
    print(f"Wrote {out / 'verdicts.csv'} ({tally}).")
    if quick:
        print(f"--quick stops at {size.n_iter} iterations on a few mixtures: ignore its verdicts.")
