"""A comparison as a notebook shows it: the table, what went wrong, and the paired differences."""

import warnings
from html import escape

import numpy as np
from IPython.display import HTML

from ..experiments.comparison import Comparison
from .source import show_table
from .style import GREY, INK, RED, Picture, canvas, picture, styled

LONGEST_NAME = 24  # characters on an axis. The table has the whole name.
NARROWEST = 0.01  # dB on each side of zero, so that rounding errors are not spread across the plot


def _short(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"


def plot_differences(comparison: Comparison) -> Picture:
    """The first method's lead over each other one: a dot for each scene, and the mean with its interval."""
    first, *rivals = comparison.sdr
    if not rivals:
        raise ValueError("A difference needs two methods.")
    figure, axes = canvas(height=1.4 + 0.55 * len(rivals))
    scatter = np.random.default_rng(0).uniform(-0.3, -0.05, comparison.n_scenes)  # so that no dot hides
    marks = {}
    with styled():
        axes.axvline(0, color=GREY, lw=1)
        for row, rival in enumerate(rivals):
            leads = comparison.differences(first, rival)
            failed = np.zeros(len(leads), bool)
            failed[comparison.failed_scenes(first) + comparison.failed_scenes(rival)] = True
            marks["one scene"] = axes.scatter(leads[~failed], row + scatter[~failed], 16, GREY)
            if failed.any():
                marks["a run failed"] = axes.scatter(
                    leads[failed], row + scatter[failed], 50, INK, marker="x"
                )
            if len(leads) > 1:
                mean, _, high = comparison.difference(first, rival)
                bar = axes.errorbar(mean, row + 0.15, xerr=high - mean, fmt="D", color=RED, capsize=4)
                marks["mean and 95% interval"] = bar
        axes.set_yticks(range(len(rivals)), [f"over {_short(name)}" for name in rivals], parse_math=False)
        axes.update_datalim([(-NARROWEST, 0), (NARROWEST, 0)])
        axes.autoscale_view()
        axes.set_ylim(len(rivals) - 0.5, -0.5)
        axes.set_xlabel(f"lead of {_short(first)} in SDR (dB)", parse_math=False)
        figure.legend(marks.values(), marks, loc="outside upper right", ncols=3, frameon=False)
    alt = (
        f"The lead of {first} in SDR over {', '.join(rivals)}: "
        "a dot for each scene, and the mean with its 95% interval."
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not")  # a name in another script
        return picture(figure, alt)


def show_comparison(comparison: Comparison) -> HTML:
    """All of it. The classes keep MathJax from reading a dollar sign in a name as the start of a formula."""
    parts = [show_table(*comparison.table()).data, f"<p>{escape(comparison.setting())}</p>"]
    parts += [f"<p><b>{escape(sentence)}</b></p>" for sentence in comparison.troubles()]
    if len(comparison.sdr) > 1:
        parts.append(plot_differences(comparison).html())
    return HTML(f'<div class="mathjax_ignore tex2jax_ignore">{"".join(parts)}</div>')
