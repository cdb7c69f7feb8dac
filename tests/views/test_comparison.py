"""A comparison in a notebook: its table, its plot, and users' names in both."""

from html import escape

import numpy as np
import pytest

import iva_teach as iva
from iva_teach.experiments.comparison import Incident
from iva_teach.views import comparison as view


def made_up(scores, speech="made up", **more):
    scores = {name: np.array(values, float) for name, values in scores.items()}
    return iva.Comparison(scores, scores, scores, speech, **more)


def test_the_table_shows_enough_digits_to_explain_each_verdict():
    spread = np.array([-1, 0, 1])  # whose interval is ±2.4841
    leads = {"mine": 0 * spread, "just": 2.487 + spread, "nearly": 2.48 + spread, "better": spread - 5}
    leads["same"] = 2e-13 + 1e-14 * spread
    scores = {name: 10 - lead for name, lead in leads.items()}
    _, rows = made_up(scores, seconds={"mine": np.array([9, 0.25, 0.2])}).table()
    assert rows == [
        ["mine", "10.00", "10.00", "0.25", "0", "", ""],
        ["just", "7.51", "7.51", "", "0", "+2.49 [+0.003, +4.97]", "mine is ahead"],
        ["nearly", "7.52", "7.52", "", "0", "+2.48 [−0.004, +4.96]", "cannot be told"],
        ["better", "15.00", "15.00", "", "0", "−5.00 [−7.48, −2.52]", "better is ahead"],
        ["same", "10.00", "10.00", "", "0", "0.00 [0.00, 0.00]", "no difference"],
    ]


def test_the_plot_has_every_difference_and_marks_the_failed_ones(monkeypatch):
    monkeypatch.setattr(view, "picture", lambda figure, alt: figure)
    table = made_up({"a": [5, 0, 9], "b": [4, 6, 6]}, failures=(Incident("a", 1, "KeyError", ""),))
    (axes,) = view.plot_differences(table).axes
    dots, crosses, bar = axes.collections
    assert dots.get_offsets()[:, 0].tolist() == [1, 3] and crosses.get_offsets()[:, 0].tolist() == [-6]
    assert np.allclose(bar.get_segments()[0][:, 0], table.difference("a", "b")[1:])


def test_the_plot_does_not_magnify_rounding_errors(monkeypatch):
    monkeypatch.setattr(view, "picture", lambda figure, alt: figure)
    (axes,) = view.plot_differences(made_up({"a": [5, 7], "b": [5 - 2e-13, 7 - 3e-13]})).axes
    assert np.ptp(axes.get_xlim()) > 0.01


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ['"><b>x</b> & y', r"$\nonsense{$", "先験\n分布", "long " * 99])
def test_names_stay_text(name):
    scores = {name: [1, 2], f"{name}!": [0, 3]}
    html = made_up(scores, speech=name, failures=(Incident(name, 0, "KeyError", name),))._repr_html_()
    assert f"<td>{escape(name)}</td>" in html and "<b>x" not in html and html.count("<img") == 1
    assert html.startswith('<div class="mathjax_ignore')


def test_one_method_or_one_scene_can_be_shown():
    assert "<img" not in made_up({"a": [1, 2]})._repr_html_()
    assert made_up({"a": [1], "b": [2]}).table()[1][1] == ["b", "2.00", "2.00", "", "0", "", ""]
    assert "<img" in made_up({"a": [1], "b": [2]})._repr_html_()
