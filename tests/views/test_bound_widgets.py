"""The widgets of lessons 06 and 08 keep their marked points in the frame, at the ends of their sliders."""

from itertools import product

import numpy as np
import pytest
from scipy.special import xlogy

from iva_teach.views import lesson06, lesson08


def jensen_widget():
    pi, lam = np.array([0.7, 0.3]), np.array([1, 12])

    def cost_if_known(w):
        return -np.log(pi) + 3 * (w**2 / lam + np.log(np.pi * lam)) - 6 * np.log(w)

    def bound(w, q_1):
        q = np.array([q_1, 1 - q_1])
        return q @ cost_if_known(w) + xlogy(q, q).sum()

    return lesson06.explore_bound(lambda w: -np.logaddexp.reduce(-cost_if_known(w)), bound)


def descent_widget():
    def cost(w, x, gamma):
        return np.mean((w * x) ** gamma) - 2 * np.log(w)

    def step(w, x, gamma):
        return np.mean(gamma / 2 * (w * x) ** (gamma - 2) * x**2) ** -0.5

    return lesson08.explore_descent(cost, step, np.array([1, 3]))


@pytest.mark.parametrize("make", [jensen_widget, descent_widget])
def test_every_marked_point_is_in_the_frame(make):
    explorer = make()
    for ends in product(*((slider.min, slider.max) for slider in explorer.controls.values())):
        explorer.render(dict(zip(explorer.controls, ends)))
        for axes in explorer.figure.axes:
            points = np.vstack([line.get_xydata() for line in axes.lines if line.get_marker() == "o"])
            low, high = np.transpose([axes.get_xlim(), axes.get_ylim()])
            assert np.all((low <= points) & (points <= high)), ends
