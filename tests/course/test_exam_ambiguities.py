"""The answers of the compulsory questions, each found again by another route."""

from itertools import permutations

import numpy as np
import pytest
from problem_checks import close
from scipy import optimize

from iva_teach.course.exam.pool import diagnosing_a_run, price_of_a_wrong_scale, sorting_by_envelopes
from iva_teach.derivation.demixing import demixing_bound
from iva_teach.derivation.scale import minimal_distortion

each_sweep = pytest.mark.parametrize("seeds", [12, pytest.param(200, marks=pytest.mark.weekly)])


def drawn(module, seeds):
    for seed in range(seeds):
        problem = module.QUESTION.setter(np.random.default_rng(seed))
        values = {
            name: value if isinstance(value, str) else np.real_if_close(np.array(value, complex))[()]
            for name, value in problem.values.items()
        }
        yield problem, values


@each_sweep
def test_sorting_by_envelopes(seeds):
    verdicts, talkers = set(), set()
    for _, v in drawn(sorting_by_envelopes, seeds):
        W, outputs = v["W"].astype(complex), np.array([v["first"], v["second"]])
        close(W @ v["inverse"], np.eye(2))
        projected = abs(minimal_distortion(W[None])[0] @ np.linalg.solve(W, outputs))
        close(projected, [v["first"], v["v_2"]])
        below = np.array([v["u_1"], v["u_2"]])
        for envelopes, answer in [(outputs, v["before"]), (projected, v["after"])]:
            kept, exchanged = (np.sum((below - each) ** 2) for each in (envelopes, envelopes[::-1]))
            close(answer, (exchanged - kept) / 2)
        assert v["before"] > 0 and v["after"] != 0
        assert ("wrongly" in v["verdict"]) == (exchanged < kept)

        orders = len(list(permutations(range(int(v["talkers"])))))
        step = np.where(np.eye(orders), v["right"], (1 - v["right"]) / (orders - 1))
        for n in (1, 7, 1000):
            close(v["limit"] + v["rest"] * v["rate"] ** n, np.linalg.matrix_power(step, n)[0, 0])
        verdicts.add(v["verdict"])
        talkers.add(v["talkers"])
    assert len(verdicts) == len(talkers) == 2


def si_sdr(output, reference):
    gain, (error,), *_ = np.linalg.lstsq(reference.reshape(-1, 1), output.ravel(), rcond=None)
    return np.sum((gain * reference) ** 2) / error


@each_sweep
def test_price_of_a_wrong_scale(seeds):
    rules = set()
    for problem, v in drawn(price_of_a_wrong_scale, seeds):
        A, W = np.array([v["A_1"], v["A_2"]]), np.array([v["W_1"], v["W_2"]])
        sources = np.sqrt([v["source_power"], 1])[:, None, None] * np.array([[1, 1], [1, -1]])
        outputs, reference = W @ A @ sources, A[:, 0, :1] * sources[:, 0]
        close(W @ A * (1 - np.eye(2)), 0)
        rules.add(has_unit_diagonal := "on the diagonal" in problem.parts[1].question)
        if has_unit_diagonal:
            close(W.diagonal(axis1=1, axis2=2), 1)
        else:
            close(outputs, np.sign(sources))
        close(outputs[:, 0], v["d"][:, None] * reference)
        close(v["P"], np.mean(reference**2, axis=1))
        close(v["scaled_score"], si_sdr(outputs[:, 0], reference))
        images = minimal_distortion(W) @ A @ sources
        close(v["swapped_score"], si_sdr(np.array([images[0, 0], images[1, 1]]), reference))
    assert rules == {True, False}


def least_bound(order, weight):
    """(14) in the bin of the table, at the best gains."""
    A = np.array([[1, 2], [3, -1]])
    x = A @ np.array([[1, 1, 0, 0], [0, 0, 1, 1]])
    V = np.array([(x * phi) @ x.T / 4 for phi in ([1, weight, 1, 1], [1, 1, 1, weight])])

    def bound(log_gains):
        W = np.exp(log_gains)[:, None] * np.linalg.inv(A)[order]
        return demixing_bound(W[None], V[:, None])[0]

    return optimize.minimize(bound, [0, 0]).fun


@each_sweep
def test_diagnosing_a_run(seeds):
    for _, v in drawn(diagnosing_a_run, seeds):
        close(v["decibels_1"], 10 * np.log10(v["low_1"] / v["high_2"]))
        close(v["decibels_2"], 10 * np.log10(v["low_2"] / v["high_1"]))
        close(v["margin"], least_bound([0, 1], v["weight"]) - least_bound([1, 0], v["weight"]), 1e-4)


@pytest.mark.parametrize("is_projected_back", [True, False])
@pytest.mark.parametrize("edge", [3, 4, 5])
def test_the_figure_of_a_run_shows_what_the_solution_says(edge, is_projected_back):
    cost, X, Y = diagnosing_a_run.stuck_run(edge, is_projected_back)
    assert np.all(np.diff(cost) < 1e-9) and cost[-5] - cost[-1] < 1e-2 * (cost[0] - cost[-1])
    first_half, second_half = (np.sum(abs(half) ** 2, axis=-1) for half in np.split(Y, 2, axis=-1))
    lead = 10 * np.log10(first_half / second_half)
    is_low = np.arange(Y.shape[1]) < edge * Y.shape[1] / 8
    assert np.all(lead * np.where([is_low, ~is_low], 1, -1) > 30)

    def fall(signal):
        return 10 * np.log10(np.sum(abs(signal[:8]) ** 2) / np.sum(abs(signal[-8:]) ** 2))

    assert fall(X[0]) > 15
    assert all(fall(output) > 15 if is_projected_back else abs(fall(output)) < 5 for output in Y)
