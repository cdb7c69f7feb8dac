"""Lesson 13: two methods compared mixture by mixture, and what a smaller study would have found."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np
from IPython.display import HTML
from numpy.typing import NDArray

from ..experiments.claims import interval, verdict
from ..experiments.contenders import OUR_START, PAPER_START, STARTS, TANG_METHODS, labels
from ..experiments.demonstrations import imagined_studies
from ..experiments.tables import Row, per_mixture, read_table
from .explorer import Explorer, choice
from .replication import NAMES
from .source import show_table
from .style import GREY, INK, PALE, RED, Picture, canvas, picture


def explore_pairs() -> Explorer:
    """Any two methods of Fig. 3: each mixture's two scores, their differences, and the paired interval."""
    rows = read_table("tang_fig3")
    scores = cache(lambda method, condition: per_mixture(rows, method=method, condition=condition))
    figure, (left, right) = canvas(1, 2, 3.9, width_ratios=(2, 3))
    left.set(xlim=(-3, 42), ylim=(-3, 42), xlabel="SIR improvement of B (dB)", ylabel="of A (dB)")
    left.set_title("one dot a mixture")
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
        right.set_title(f"mean {mean:+.1f} dB, interval {low:+.1f} to {high:+.1f}".replace("-", "−"))
        claim = f"“{NAMES[a]} beats {NAMES[b]} in {condition}”"
        return f"{claim}: {verdict(low, high)}. A wins on {(d > 0).sum()} of the {len(d)} mixtures."

    methods = {"CGGMM paper": PAPER_START.label, "CGGMM ours": OUR_START.label}
    methods |= {NAMES[method.label]: method.label for method in TANG_METHODS if method not in STARTS}
    controls = {"a": choice("method A", methods), "b": choice("method B", methods, "av-gmm")}
    controls["condition"] = choice("experiment", ["Exp. 1", "Exp. 2"])
    alt = "Two methods' scores on 100 mixtures, and their sorted differences with the mean's 95% interval."
    return Explorer(figure, draw, controls, alt)


def explore_study_size(differences: NDArray) -> Explorer:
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
        tally = "; ".join(f"{name}, {count}" for name, count in Counter(found).most_common())
        return f"The mean is above zero in {(mean > 0).sum()} studies. Verdicts: {tally}."

    controls = {"n": choice("mixtures a study, n", [3, 6, 12, 25, 50, 100, 200, 400], 6)}
    return Explorer(figure, draw, controls, "Forty 95% intervals, which narrow as each study grows.")


def plot_component_weights() -> Picture:
    """Where π₁ ends in the runs of Fig. 3, from each start."""
    rows = read_table("tang_fig3")
    figure, grid = canvas(1, 2, 2.8, sharey=True)
    for axes, start in zip(grid, labels(STARTS)):
        weights = [row[f"pi_source_{k}"] for row in rows if row["method"] == start for k in (1, 2)]
        axes.hist(weights, np.linspace(0, 1, 26), color=GREY)
        axes.set(title=NAMES[start], xlabel="final π₁, the weight of the γ = 1.8 component")
    grid[0].set_ylabel("outputs")
    return picture(figure, "Histograms of the first component's final weight, from each start.")


def show_verdicts(rows: Iterable[Row]) -> HTML:
    """Rows of `claims.verdicts`, one line a claim, with the two starts side by side where there are two."""
    lines: dict[str, list[str]] = {}
    for row in rows:
        numbers = "{mean:.2f} [{low:.2f}, {high:.2f}]".format(**row).replace("-", "−")
        lines.setdefault(row["claim"], [row["claim"]]).extend([numbers, row["verdict"]])
    both = max(map(len, lines.values())) > 3
    columns = ["paper's start", "verdict", "our start"] if both else ["mean [95% interval]"]
    return show_table(["claim", *columns, "verdict"], lines.values())
