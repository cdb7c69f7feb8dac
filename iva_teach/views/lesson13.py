"""Lesson 13: two methods compared mixture by mixture, and what a smaller study would have found."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from IPython.display import HTML
from numpy.typing import NDArray

from ..experiments.contenders import OUR_START, PAPER_START, STARTS, TANG_METHODS, labels
from ..experiments.demonstrations import imagined_studies
from ..experiments.intervals import interval, signed, verdict
from ..experiments.tables import Row, per_mixture, read_table, select
from .explorer import Explorer, choice
from .replication import NAMES
from .source import show_table
from .style import GREY, INK, PALE, RED, Picture, canvas, picture, styled

#: Each verdict on the claim that A beats B: where the interval is, and what follows.
FINDINGS = {
    "replicates": "lies above zero, so the claim that A beats B replicates",
    "does not": "lies below zero, so the claim that A beats B does not replicate",
    "cannot be told": "includes zero, so we cannot tell whether A beats B",
}


def plot_pairs(a: NDArray, b: NDArray, methods: Sequence[str], mixtures: Sequence[str]) -> Picture:
    """Two methods' SIRs on each of a few mixtures, and beside them the differences."""
    figure, (left, right) = canvas(1, 2, 1.7 + 0.27 * len(a), sharey=True, width_ratios=(3, 2))
    places = np.arange(len(a))
    with styled():
        left.hlines(places, a, b, PALE, lw=3)
        left.plot(a, places, "o", color=RED, ms=8, label=methods[0])
        left.plot(b, places, "s", color=INK, ms=7, label=methods[1])
        left.set(xlabel="SIR (dB)", ylim=(len(a) - 0.5, -0.5))
        left.set_yticks(places, mixtures)
        left.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
        right.barh(places, a - b, 0.5, color=GREY)
        right.axvline(0, color=INK, lw=1)
        right.axvline(np.mean(a - b), color=RED, ls="--", label="mean difference")
        right.set_xlabel(f"{methods[0]} − {methods[1]} (dB)")
        right.legend(loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    alt = (
        f"Left: the SIRs of {methods[0]} and {methods[1]} on {len(a)} mixtures. "
        f"Right: their differences, of which {np.sum(a > b)} are above zero."
    )
    return picture(figure, alt)


def explore_pairs(rival: str = "av-gmm") -> Explorer:
    """Any two methods of Fig. 3: each mixture's two scores, their differences, and the paired interval."""
    rows = read_table("tang_fig3")
    scores = cache(lambda method, condition: per_mixture(rows, method=method, condition=condition))
    figure, (left, right) = canvas(1, 2, 3.7, width_ratios=(2, 3))
    left.set(
        xlim=(-3, 42), ylim=(-3, 42), xlabel="SIR improvement of B (dB)", ylabel="SIR improvement of A (dB)"
    )
    left.set_title("one dot for each mixture")
    left.axline((0, 0), slope=1, color=GREY, lw=1)
    right.set(xlim=(0, 101), xlabel="mixtures, sorted", ylabel="difference A − B (dB)")
    right.set_yscale("asinh", linear_width=3)
    right.set_yticks(ticks := [-30, -10, -3, 0, 3, 10, 30], [f"{t}".replace("-", "−") for t in ticks])
    right.set_ylim(-40, 40)
    right.minorticks_off()
    right.axhline(0, color=GREY, lw=1)

    def draw(a: str, b: str, condition: str) -> str:
        d = scores(a, condition) - scores(b, condition)
        mean, low, high = interval(d)
        left.plot(scores(b, condition), scores(a, condition), "o", color=INK, ms=4, alpha=0.6)
        right.fill_between((0, 101), low, high, color=RED, alpha=0.25, lw=0)
        right.plot((0, 101), (mean, mean), "-", color=RED)
        right.plot(np.arange(len(d)) + 1, np.sort(d), "o", color=INK, ms=3)
        ends = f"{signed(low)} to {signed(high)}"
        right.set_title(f"mean {signed(mean)} dB, interval {ends}")
        if a == b:
            return "A and B are the same method, so every difference is zero. Change one of them."
        wins = f"A is ahead on {(d > 0).sum()} of the {len(d)} mixtures."
        return f"{wins} The 95% interval, {ends} dB, {FINDINGS[verdict(low, high)]}."

    methods = {"CGGMM, paper's": PAPER_START.label, "CGGMM, ours": OUR_START.label}
    methods |= {NAMES[method.label]: method.label for method in TANG_METHODS if method not in STARTS}
    controls = {"a": choice("method A", methods), "b": choice("method B", methods, rival)}
    controls["condition"] = choice("experiment", ["Exp. 1", "Exp. 2"])
    alt = "Two methods' scores on 100 mixtures, and their sorted differences with the mean's 95% interval."
    return Explorer(figure, draw, controls, alt)


def explore_study_size(differences: NDArray, opening: int = 6) -> Explorer:
    """Forty imagined studies, each of n mixtures drawn with replacement from `differences`."""
    figure, axes = canvas(height=3.4)
    axes.set(xlim=(0, 41), ylim=(-15, 15), xlabel="study", ylabel="mean difference (dB)")
    axes.axhline(0, color=GREY, lw=1)
    axes.axhline(differences.mean(), color=RED, lw=1, ls="--", label="mean of all our mixtures")
    axes.legend(loc="upper right", framealpha=1)

    def draw(n: int) -> str:
        mean, low, high = imagined_studies(differences, n)
        found = [verdict(*ends) for ends in zip(low, high)]
        studies = np.arange(len(mean)) + 1
        axes.vlines(studies, low, high, [PALE if v == "cannot be told" else INK for v in found], lw=4)
        axes.plot(studies, mean, "o", color=RED, ms=4)
        axes.set_title(f"40 studies of {n} mixtures: a dark interval leaves out zero")
        count = Counter(found)
        return (
            f"The mean is above zero in {(mean > 0).sum()} of the 40 studies. The interval lies above zero "
            f"in {count['replicates']}, lies below it in {count['does not']}, and includes it in "
            f"{count['cannot be told']}."
        )

    controls = {"n": choice("mixtures in a study", [3, 6, 12, 25, 50, 100, 200, 400], opening)}
    return Explorer(figure, draw, controls, "Forty 95% intervals, which narrow as each study grows.")


def plot_component_weights() -> Picture:
    """Where π₁ ends in the runs of Fig. 3, from each start."""
    rows = read_table("tang_fig3")
    figure, grid = canvas(1, 2, 2.8, sharey=True)
    for axes, start in zip(grid, labels(STARTS)):
        coefficients = [row[f"pi_source_{k}"] for row in rows if row["method"] == start for k in (1, 2)]
        axes.hist(coefficients, np.linspace(0, 1, 26), color=GREY)
        axes.set(title=NAMES[start], xlabel="final mixture coefficient π₁")
    grid[0].set_ylabel("outputs")
    return picture(figure, "Histograms of the first component's final mixture coefficient, from each start.")


def plot_verdicts(rows: Sequence[Row]) -> Picture:
    """The interval of each claim in `rows` that CGGMM beats a rival, in a panel for each start."""
    figure, grid = canvas(1, 2, 3.8, sharex=True, sharey=True)
    for axes, start, label in zip(grid, ("paper", "ours"), labels(STARTS)):
        here = select(rows, start=start)
        places = np.arange(len(here))
        mean, low, high = ([row[end] for row in here] for end in ("mean", "low", "high"))
        colours = [PALE if row["verdict"] == "cannot be told" else INK for row in here]
        axes.hlines(places, low, high, colours, lw=5)
        axes.plot(mean, places, "o", color=RED)
        axes.axvline(0, color=GREY, lw=1)
        axes.set(title=NAMES[label], xlabel="lead over the rival (dB)", ylim=(len(here) - 0.5, -0.5))
        axes.set_yticks(places, [row["claim"] for row in here])
    return picture(figure, "CGGMM's lead over each rival, from each start. A dark interval leaves out zero.")


def show_verdicts(rows: Iterable[Row]) -> HTML:
    """Rows of `claims.verdicts`, one line a claim, with the two starts side by side where there are two."""
    lines: dict[str, list[str]] = {}
    for row in rows:
        numbers = "{} [{}, {}]".format(*(signed(row[end]) for end in ("mean", "low", "high"))).replace(
            "+", ""
        )
        lines.setdefault(row["claim"], [row["claim"]]).extend([numbers, row["verdict"]])
    both = max(map(len, lines.values())) > 3
    columns = ["paper's start", "verdict", "our start"] if both else ["mean [95% interval]"]
    return show_table(["claim", *columns, "verdict"], lines.values())
