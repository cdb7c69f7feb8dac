"""The shipped results: that the code gives them, and that their page reports them."""

import numpy as np
import pytest
from handouts import ROOT

import iva_teach as iva
from iva_teach.acoustics.recordings import RECORDINGS
from iva_teach.experiments import claims, contenders, published, simulations
from iva_teach.experiments.corpus import casts, load_talkers
from iva_teach.experiments.protocols import TANG
from iva_teach.experiments.tables import per_mixture, read_table, select
from iva_teach.experiments.trial import Run, Trial

PAGE = ROOT / "docs" / "replication.md"


def test_the_shipped_run_is_the_full_one():
    size = simulations.FULL
    mixtures = {"tang_fig2": size.fig2, "tang_fig3": size.fig3, "tang_fig4": size.fig4}
    mixtures |= {"tang_table2": size.table2, "gu_fig2_3": 4 * size.per_layout, "gu_fig4": 4 * size.per_layout}
    for name, n in mixtures.items():
        values = per_mixture(read_table(name))
        assert len(values) == n and np.isfinite(values).all()


def test_the_shipped_run_is_what_the_code_gives(shared_data):
    cast = next(casts(load_talkers(shared_data / "speech"), 2, 10))
    (row,) = Trial("Exp. 2", cast, iva.Room(), (45, 60), TANG, [Run(contenders.GAUSS)]).rows()
    (shipped,) = select(read_table("tang_fig3"), condition="Exp. 2", mixture=0, method="gauss")
    assert row["talkers"] == shipped["talkers"]
    assert row["sir_improvement"] == pytest.approx(shipped["sir_improvement"], abs=0.1)


def page_rows():
    lines = PAGE.read_text(encoding="utf-8").splitlines()
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]


def test_the_page_gives_every_verdict_of_the_shipped_run_and_no_other():
    judged, expected = claims.verdicts(), {}
    assert [row["verdict"] for row in judged] == [row["verdict"] for row in read_table("verdicts")]
    for row in judged:
        ours = f"{row['mean']:g}" + (f" [{row['low']:g}, {row['high']:g}]" if row["mixtures"] > 1 else "")
        start = [row["where"], row["claim"], row["in_paper"], str(row["mixtures"])]
        expected.setdefault(row["claim"], start).extend([ours.replace("-", "−"), row["verdict"]])
    on_page = [row for row in page_rows() if row[-1] in ("replicates", "does not", "cannot be told")]
    assert on_page == list(expected.values())


def test_the_page_gives_the_scores_on_the_published_mixtures():
    rows = read_table("published")
    for label in published.LABELS:
        cells = [f"`{label}`"]
        for case in RECORDINGS:
            (ours,) = select(rows, condition=case, by="us", method=label)
            theirs = select(rows, condition=case, by="authors", method=label.removesuffix("/paper"))
            cells.append(f"{ours['sir']:.1f}" + "".join(f" ({row['sir']:.1f})" for row in theirs))
        assert cells in page_rows()
