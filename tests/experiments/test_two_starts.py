"""The evidence that ends the core: its two starts, its shipped scores, and their page."""

import numpy as np
import pytest
from handouts import ROOT
from oracles import speech_mixture

import iva_teach as iva
from iva_teach.experiments.intervals import interval
from iva_teach.experiments.tables import read_table, select
from iva_teach.experiments.two_starts import (
    INGREDIENTS,
    STARTS,
    fit_after_gauss,
    leads,
    real_scenes,
    score_runs,
)

RUNS = STARTS | INGREDIENTS


def test_the_cold_start_is_an_ordinary_fit():
    X = speech_mixture(2)
    assert np.allclose(fit_after_gauss(X, "cggmm", 0, n_iter=5).W, iva.fit(X, "cggmm", n_iter=5, tol=0).W)


def test_the_two_stages_share_the_iterations():
    X = speech_mixture(2)
    assert np.allclose(fit_after_gauss(X, "gauss", 3, n_iter=5).W, iva.fit(X, "gauss", n_iter=5, tol=0).W)


def test_the_page_gives_every_lead_of_the_shipped_run():
    page, rows = (ROOT / "docs" / "replication.md").read_text(encoding="utf-8"), read_table("two_starts")
    for label in RUNS.keys() - {"gauss"}:
        values = leads(rows, label)
        assert len(values) == 30
        lead = "{:.1f} [{:.1f}, {:.1f}]".format(*interval(values)).replace("-", "−")
        assert f"| {label} | {lead} | {np.sum(values > 0)} |" in page


@pytest.mark.weekly
def test_the_shipped_scores_are_what_the_code_gives(shared_data):
    shipped = select(read_table("two_starts"), scene=(0, 1))
    assert score_runs(real_scenes()[:2], RUNS) == [pytest.approx(row, abs=0.05) for row in shipped]
