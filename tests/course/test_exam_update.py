"""The answers to the long questions on the update, each found again by another route."""

import re

import numpy as np
from exam_checks import SWEEPS, derivative, minimum, versions
from problem_checks import close, least
from scipy import linalg

from iva_teach.course.exam.pool import (
    both_rows_at_once,
    faulty_row_update,
    rank_one_update,
    spare_microphone,
    steered_row,
    three_step_rules,
)


def bound(W, covariances):
    """Equation (14), without its constant."""
    powers = sum(row @ V @ row.conj() for row, V in zip(W, covariances)).real
    return powers - 2 * np.log(abs(np.linalg.det(W)))


@SWEEPS
def test_spare_microphone(seeds):
    for v in versions(spare_microphone, seeds):
        steering = np.array([v["a1"], v["a2"]])
        null = linalg.null_space(steering)[:, 0]
        close(v["n"], null / null[2])
        assert v["n"][0] != 0
        deviations = np.sqrt(v["variances"])
        shortest = np.linalg.pinv(steering / deviations)[:, 0]
        close(v["best"], shortest / deviations)
        close(v["least"], shortest @ shortest)
        assert v["least"] < 0.5


@SWEEPS
def test_rank_one_update(seeds):
    def check(v):
        y = np.array([v["y1"], v["y2"]])
        gamma, scales = (1, 1 / 4) if r"\gamma = 1" in v["prior"] else (2, np.array([[4, 1], [1, 2]]))
        weights = derivative(lambda power: (power / scales) ** (gamma / 2), abs(y) ** 2)
        close([v["phi_1"], v["phi_2"]], weights)
        V = [(phi * y) @ y.conj().T / 2 for phi in weights]
        close([v["M"], v["S"], v["N"]], [V[0][0, 1], V[0][1, 1], V[1][1, 1]])
        best = minimum(lambda p: bound(np.array([[1, -p[0] - 1j * p[1]], [0, p[2]]]), V), [0, 0, 0.5]).x
        close([v["v"], v["c"]], [best[0] + 1j * best[1], abs(best[2])], 1e-4)

    for v in versions(rank_one_update, seeds):
        check(v)


def updated(W, V, k):
    """Equations (16) and (17)."""
    w = np.linalg.inv(W @ V)[:, k]
    W = W.copy()
    W[k] = w.conj() / np.sqrt(w.conj() @ V @ w).real
    return W


@SWEEPS
def test_both_rows_at_once(seeds):
    for v in versions(both_rows_at_once, seeds):
        V = v["V1"], v["V2"]
        close([v["small"], v["large"]], linalg.eigvalsh(*V))
        W = np.array([[1, 0.3j], [0.2, 1]])
        for k in [0, 1] * 20:
            W = updated(W, V[k], k)
        answer = np.array([v["w1"], v["w2"]]).conj()
        close(abs(answer @ np.linalg.inv(W)), np.eye(2))
        close(bound(W, V), 2 + np.log(np.linalg.det(V[1]).real * v["small"]))


@SWEEPS
def test_three_step_rules(seeds):
    def check(v):
        gamma, eta, louder = v["gamma"], v["eta"], v["louder"]
        x = (2 * v["z"] / gamma) ** (1 / gamma)

        def cost(x):
            return lambda w: (w * x) ** gamma - 2 * np.log(w)

        def mm_step(w):
            weight = derivative(lambda power: power ** (gamma / 2), (w * x) ** 2)
            return least(lambda new: weight * (new * x) ** 2 - 2 * np.log(new))

        close(v["natural"], 1 - eta * derivative(cost(x), 1))
        close(v["gradient_loud"], 1 - eta * louder * derivative(cost(louder * x), 1 / louder))
        close(v["mm"], mm_step(1))
        close(v["mm_rate"], derivative(mm_step, least(cost(x)), 1e-2), 1e-3)
        close(v["overshoot"], 1 - derivative(cost(x), 1) / (2 * gamma))
        best = least(cost(x))
        curvature = derivative(lambda w: w**2 * derivative(cost(x), w, 1e-3), best, 1e-3)
        close([1 - curvature / 4, v["longest"] * curvature - 1], [v["mm_rate"]] * 2, 1e-3)
        quiet, loud = (
            derivative(lambda w, J=J: derivative(J, w, 1e-3), least(J), 1e-3)
            for J in (cost(x), cost(louder * x))
        )
        close(1 - v["slow_rate"], quiet / loud, 1e-3)

    for v in versions(three_step_rules, seeds):
        check(v)


@SWEEPS
def test_steered_row(seeds):
    def check(v):
        def g(w):
            miss = w @ v["a"] - 1 if "- 1" in v["penalty"] else w - v["a"]
            return w @ v["V"] @ w - np.log(w[0] ** 2) + v["mu"] * np.sum(miss**2)

        close(v["unsteered"], updated(np.eye(2), v["V"], 0)[0])
        assert not np.allclose(v["best"], v["unsteered"])
        found = [minimum(g, [side, 0]) for side in (1, -1)]
        close(v["best"], min(found, key=lambda result: result.fun).x, 1e-4)
        close(v["roots"], [result.x[0] for result in found], 1e-4)
        close([float(v["quadratic"].subs("h", root)) for root in v["roots"]], [0, 0])

    for v in versions(steered_row, seeds):
        check(v)


@SWEEPS
def test_faulty_row_update(seeds):
    for v in versions(faulty_row_update, seeds):
        close(v["W"], updated(np.eye(2, dtype=complex), v["V"], 0))
        table = np.array(re.findall(r"\d+\.\d+", v["table"]), float).reshape(3, 4)
        right = (table == [1, 0, 0, 1]).all(axis=0).tolist()
        constant = np.all(table[:, [0, 3]] == 1 / v["frames"])
        fits = {
            "A": right == [False, True, True, False] and not constant,
            "B": right == [False, True, True, False] and constant,
            "C": right == [True, True, False, True],
            "D": right == [True, True, False, False],
        }
        assert [fault for fault in fits if fits[fault]] == [v["fault"]]
