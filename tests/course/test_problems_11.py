"""The answers to the problems of lessons 11 to 22, each found again by another route."""

import numpy as np
import pytest
from problem_checks import close, drawn, first_false, least
from scipy import linalg, optimize, signal, stats

from iva_teach.course.problems import (
    lesson11,
    lesson12,
    lesson13,
    lesson14,
    lesson15,
    lesson16,
    lesson17,
    lesson18,
    lesson19,
    lesson20,
    lesson21,
    lesson22,
)
from iva_teach.derivation import demixing, gu
from iva_teach.experiments.intervals import verdict
from iva_teach.methods.ilrma import ILRMA
from iva_teach.methods.leak import best_step
from iva_teach.methods.spherical import SSL, Gauss


def slopes(function, point):
    """The gradient, by central differences."""
    steps = 1e-5 * np.eye(len(point))
    return np.array([function(point + step) - function(point - step) for step in steps]) / 2e-5


def steering(cosine, hertz, centimetres):
    lead = centimetres / 100 * np.asarray(cosine) / 340
    return np.array([np.ones_like(lead), np.exp(2j * np.pi * hertz * lead)])


def test_a_chain_of_two_bands():
    def G(power):
        return np.sqrt(power[0] + power[1]) + np.sqrt(power[1] + power[2])

    trials = np.random.default_rng(0).exponential(10, (3, 500))
    for v in drawn(lesson11.a_chain_of_two_bands):
        close(slopes(G, v["powers"]), v["weights"])
        close(slopes(G, np.array([*v["powers"][:2], v["louder"]])), v["new_weights"])
        close(v["weights"] @ v["powers"] + v["constant"], G(v["powers"]))
        assert np.all(G(trials) <= v["weights"] @ trials + v["constant"]) and v["powers"].min() > 0


def test_a_step_that_is_too_long():
    for v in drawn(lesson11.a_step_that_is_too_long):
        prior = SSL(step_size=v["eta"])
        prior.alpha = 1
        phi = prior.weights(np.array([[[2.0, 4.0]]]) ** 2)[0, 0]
        y = np.array([v["y"], v["z"]])
        V = phi * y @ y.conj().T / 2
        E = prior.demix(np.eye(2, dtype=complex)[None], np.array([[V], [V]]))[0, 0, 1]
        lines = (v["written_phi"], phi), (v["written_M"], V[0, 1]), (v["written_E"], E)
        assert first_false(*lines) == v["slip"] and v["written_E"] != pytest.approx(E)
        close([v["M"], v["E"], v["S"]], [V[0, 1], E, V[1, 1]])
        etas = np.array([[0], [v["limit"]], [v["eta"]]])
        before, at_limit, after = np.abs(y[0] - etas * v["M"] * y[1]) ** 2 @ phi / 2
        close([at_limit, after - before], [before, abs(v["M"]) ** 2 * (v["eta"] * v["S"] - 2) * v["eta"]])
        assert (v["verdict"] == "short enough") == (after < before)


def test_from_covariances_to_a_rotation():
    for v in drawn(lesson12.from_covariances_to_a_rotation):
        V, whitener = np.array([[v["V1"]], [v["V2"]]]), gu.whitening(v["C"][None])
        U = gu.update_unitary(V, whitener)
        close(whitener @ V[:, 0] @ whitener, [v["white_1"], v["white_2"]])
        close(np.linalg.eigvalsh(v["M"]), [v["smaller"], v["larger"]])
        phase = U[0, 0, 0] / abs(U[0, 0, 0])
        close(U[0, 0] / phase, v["u"].conj() / v["length"])
        close((U @ whitener)[0, 0] / phase, v["row"] / v["length"])
        for W, name in (U @ whitener, "least"), (whitener, "start"):
            close(demixing.demixing_bound(W, V) - np.log(np.linalg.det(v["C"])), v[name])
        close(np.abs(v["row"]) ** 2, [v["power_1"], v["power_2"]])
        V[0] += 3 * v["C"]
        close(np.abs(gu.update_unitary(V, whitener) @ U.conj().mT)[0], np.eye(2))
        assert np.linalg.eigvalsh([v["V1"], v["V2"]]).min() > 0


def test_five_mixtures_and_two_claims():
    for v in drawn(lesson13.five_mixtures_and_two_claims):
        d = v["a"] - v["b"]
        lines = (
            ([*v["differences"], v["mean"]], [*d, d.mean()]),
            (v["written_variance"], d.var(ddof=1)),
            (v["written_error"], stats.sem(d)),
            (v["written_factor"], stats.t.ppf(0.975, 4).round(2)),
        )
        assert first_false(*lines) == v["slip"]
        low, high = stats.ttest_rel(v["a"], v["b"]).confidence_interval()
        assert [v["low"], v["high"]] == pytest.approx([low, high], abs=0.01)
        assert v["first_verdict"].startswith(verdict(low, high))
        assert v["second_verdict"].startswith(verdict(low, high, (8, np.inf)))
        close(2 * d.std(ddof=1) / np.sqrt(v["needed"]), 0.5)
    close(stats.t.ppf(0.975, [3, 4, 5, np.inf]).round(2), [3.18, 2.78, 2.57, 1.96])


def test_more_seeds_or_more_mixtures():
    def variance(n, S, A, B):
        """The variance of a mean is the mean entry of the covariance matrix."""
        same_mixture = np.kron(np.eye(n), np.ones((S, S)))
        return np.mean(A * same_mixture + B * np.eye(n * S))

    for v in drawn(lesson13.more_seeds_or_more_mixtures):
        n, S, A, B = v["n"], v["S"], v["A"], v["B"]
        close([variance(n, S, A, B), variance(v["runs"], 1, A, B)], [v["with_seeds"], v["with_mixtures"]])
        close([variance(n, S, A, 0), variance(v["needed"], 1, A, B)], [v["floor"] ** 2, 1])
        assert v["with_mixtures"] < v["with_seeds"] and v["floor"] > 1


def test_a_ridge_is_not_enough():
    def g(v, theta, other_theta):
        """From the library's cost, less its constant."""
        F, is_swapped = v["F"], np.arange(v["F"]) < v["n"]
        talkers = np.array([[[v["loud"], 1]] * F, [[1, v["loud"]]] * F])
        start = np.where(is_swapped[:, None], talkers[::-1], talkers)
        handed = np.sin(np.where(is_swapped, theta, other_theta))[:, None] ** 2
        power, prior = (1 - handed) * start + handed * start[::-1], Gauss()
        prior.update(power)
        return np.exp(prior.cost(power) / F) * (F / np.pi / np.e) ** 2

    angles = np.linspace(0, np.pi / 2, 10)
    for v in drawn(lesson14.a_ridge_is_not_enough):
        ridge = optimize.minimize_scalar(lambda theta, v=v: -g(v, theta, 0), bounds=(0, np.pi / 2))
        close([np.cos(ridge.x) ** 2, -ridge.fun], [v["ridge"], v["top"]], 1e-4)
        other_path = [g(v, 0, angle) for angle in angles]
        close([other_path[0], other_path[-1], g(v, np.pi / 2, 0)], [v["start"], v["end"], v["end"]])
        close(float((v["first"] * v["second"]).subs("x", v["n"])), v["start"])
        assert np.all(np.diff(other_path) < 0) and g(v, 0.01, 0) > v["start"]


def test_the_leak_that_a_step_leaves():
    def cleaned(y, other, phi):
        """There are two samples, and talker k speaks alone in sample k. So the samples are the gains."""
        return y - best_step(np.array([phi]), y[None], other[None]) * other

    for v in drawn(lesson15.the_leak_that_a_step_leaves):
        y_1, y_2 = np.array([1, v["a"]]), np.array([v["b"], 1])
        equal, first = cleaned(y_1, y_2, [1.0, 1.0]), cleaned(y_1, y_2, [v["ratio"], 1])
        second, with_old = cleaned(y_2, first, [1, v["ratio"]]), cleaned(y_2, y_1, [1, v["ratio"]])
        close([equal[1] / equal[0], first[1] / first[0]], [v["equal"], v["first"]])
        close([second[0] / second[1], with_old[0] / with_old[1]], [v["second"], v["with_old"]])
        assert abs(v["first"]) < v["a"] < abs(v["equal"]) and abs(v["second"]) < abs(v["with_old"])


def test_forgetting_the_old_place():
    def frames_to_cross(alpha, old):
        is_new = np.arange(-2000, 200) >= 0
        u, v = signal.lfilter([1 - alpha], [1, -alpha], [old * ~is_new, is_new])[:, is_new]
        return 1 + np.flatnonzero(np.isclose(u, v)).item()

    for v in drawn(lesson16.forgetting_the_old_place):
        alpha, hop = 0.5 ** (1 / v["half_life"]), v["hop"] / 1000
        assert frames_to_cross(alpha, v["old"]) == v["crossing"]
        close([v["crossing"] * hop, frames_to_cross(np.sqrt(alpha), v["old"]) * hop / 2], v["seconds"])
        close(frames_to_cross(alpha, 1) * hop, v["equal_seconds"])


def test_two_phones_and_two_clocks():
    for v in drawn(lesson17.two_phones_and_two_clocks):
        cosines = np.cos(np.radians([v["angle_1"], v["angle_2"]]))
        close(1e4 * v["centimetres"] * cosines / 340, [v["lead_1"], v["lead_2"]])
        hertz = np.arange(0, 8000, 100)
        determinants = [abs(np.linalg.det(steering(cosines, nu, v["centimetres"]))) for nu in hertz]
        close(hertz[np.isclose(determinants, 2)][0], v["hertz"])
        A = steering(cosines, v["hertz"], v["centimetres"])
        close(A.T, [v["a_1"], v["a_2"]])
        seconds = np.linspace(0, 2, 21) * v["seconds"]
        turn = np.exp(2j * np.pi * v["hertz"] * v["drift"] * 1e-6 * seconds)
        gains = np.abs(A[0] + v["z"] * turn[:, None] * A[1])
        close(gains[::10], [[2, 0], [np.sqrt(2)] * 2, [0, 2]])
        assert np.all(gains[:10, 0] > gains[:10, 1])


def test_which_null_is_the_talker():
    cosines = np.arange(-120, 121) / 120

    def nulls(row, hertz, centimetres):
        return cosines[np.abs(row @ steering(cosines, hertz, centimetres)) < 1e-9]

    for v in drawn(lesson18.which_null_is_the_talker):
        d = v["centimetres"]
        first = nulls(v["row"], v["hertz"], d)
        second = nulls([1, -np.exp(-1j * np.radians(v["other_phase"]))], v["other_hertz"], d)
        close(first, v["nulls"])
        close(second, v["other_nulls"])
        close(np.intersect1d(first, second), [v["cosine"]])
        doubled_row = steering(v["cosine"], v["double"], d).conj() * [1, -1]
        assert len(first) > 1 and set(first) < set(nulls(doubled_row, v["double"], d))


def test_cancelling_the_wanted_talker():
    def least_power(U, b):
        """The w with a gain of 1 on b, found by least squares over the direction that b leaves free."""
        root, free = np.linalg.cholesky(U).conj().T, linalg.null_space(b.conj()[None])
        return b / 2 - free @ np.linalg.lstsq(root @ free, root @ b / 2)[0]

    for v in drawn(lesson18.cancelling_the_wanted_talker):
        a, b = v["a"], v["b"]
        mixing = np.column_stack([np.sqrt(v["p"]) * a, np.eye(2)])  # of the talker and the two hisses
        close(mixing @ mixing.conj().T, v["U"])
        plain, w = least_power(np.eye(2), b), least_power(v["U"], b)
        close(w, v["numerator"] / v["divisor"])
        close([np.vdot(plain, a), np.vdot(w, a)], [v["plain_product"] / 2, v["product"] / v["divisor"]])
        close(np.abs([np.vdot(plain, a), np.vdot(w, a)]) ** 2, [0.5, v["kept"]])
        close(least_power(v["U"], a), a / 2)


def test_a_slip_in_the_activations():
    B, start = np.array([[1.0, 0], [1, 2]]), np.array([2.0, 1])
    for v in drawn(lesson19.a_slip_in_the_activations):

        def cost(a, v=v):
            return np.sum(np.log(B @ a) + v["P"] / (B @ a))

        def bound(a, v=v):
            return 3 / 4 * a[0] + v["beta"] / a[0] + a[1] / 2 + v["second_beta"] / (2 * a[1])

        # The library updates the spectra first, so we give it the problem transposed.
        prior = ILRMA(2)
        prior.basis, prior.activation = start[None, None], B.T[None]
        prior.update(v["P"][None, None])
        new = prior.basis[0, 0]
        close(new, [v["a_1"], v["a_2"]])
        lines = (
            (v["written_slopes"], slopes(lambda variances: np.log(variances).sum(), B @ start)),
            (v["written_factor"] * (1 / 2 + 1 / 2), 1 / (B @ start)[1]),
            (v["written_best"], new[0]),
        )
        assert first_false(*lines) == v["slip"] and v["written_best"] != pytest.approx(new[0])
        close(slopes(bound, start), slopes(cost, start))
        assert cost(new) - cost(start) <= bound(new) - bound(start) < 0 and new[0] != pytest.approx(start[0])


def test_one_spectrum_sees_a_swap():
    def divergence(P, variances):
        return np.sum(P / variances - np.log(P / variances) - 1)

    def least_divergence(P):
        return optimize.minimize(
            lambda logs: divergence(P, np.exp(logs[:2, None] + logs[2:])), np.zeros(4)
        ).fun

    for v in drawn(lesson19.one_spectrum_sees_a_swap):
        lowest = 2 * np.log(v["ratio"])
        close(np.outer(v["spectrum"], [1, v["m"]]), v["right"])
        close([least_divergence(v["swapped"]), divergence(v["swapped"], v["means"][:, None])], lowest)
        x = least(lambda x, v=v: v["slope"] * x - 4 * np.log(x))
        close([x, v["slope"] * x - 4 * np.log(x) - 2 * np.log(v["m"]) - 4], [v["x"], lowest])


def test_three_prediction_delays():
    def predicted(x, delay):
        """Signals are lists of gains on white noise, so an expectation is an inner product."""
        past = np.roll(x, delay)
        g = x @ past / (past @ past)
        return g, x - g * past

    for v in drawn(lesson20.three_prediction_delays):
        angle = np.arcsin(2 * v["neighbours"] / v["p"]) / 2
        s = np.sqrt(v["p"]) * np.pad([np.cos(angle), np.sin(angle)], (0, 100))
        x = signal.lfilter([1], [1, 0, -v["h"]], s)
        (g, early), (right_g, right), (late_g, late) = (predicted(x, delay) for delay in (1, 2, 4))
        close([x @ x, x @ np.roll(x, 1)], [v["total"], v["c"]])
        close([g, right_g, late_g], [v["g"], v["h"], v["late_g"]])
        close([right, late], [s, s + v["h"] * np.roll(s, 2)])
        close([early @ early, late @ late], [v["early_power"], v["late_power"]])
        assert v["early_power"] < v["p"]


def test_a_slip_in_the_backward_pass():
    for v in drawn(lesson21.a_slip_in_the_backward_pass):

        def loss(nudges, v=v):
            """With z, N, h, b and M each moved from where they stand."""
            z, N, (h, b, M) = nudges[:2], v["N"] + nudges[2:4], nudges[4:]
            h = h + np.tanh(np.arctanh(0.5) + M * v["u"] + b)
            z = z + N * h - v["N"] / 2
            return np.sum(z + v["r"] * np.exp(-z))

        found = slopes(loss, np.zeros(7))
        lines = (
            (v["written_delta"], found[:2]),
            *zip([v["written_h"], v["written_a"], v["written_M"]], found[4:]),
        )
        assert first_false(*lines) == v["slip"] and v["written_M"] != pytest.approx(found[6])
        close(
            found, [*v["delta"], *v["derivative_N"], v["derivative_h"], v["derivative_a"], v["derivative_M"]]
        )
        variances = v["P"].mean() * np.array([[1, 1], [2, 0.5]])
        before, after = np.sum(np.log(variances) + v["P"] / variances, axis=1)
        close(after - before, v["change"])
        assert (v["verdict"] == "accepts") == (after < before)


def test_what_more_subjects_can_predict():
    def after_update(n, r, A):
        Sigma = r + (1 - r) * np.eye(n)  # of the other subjects
        cross = np.outer(A[:, 0], np.full(n, r))  # between the scans and the other subjects
        prediction = np.linalg.solve(Sigma, cross.T).T
        V = A @ A.T - prediction @ cross.T
        gains = demixing.solve_row(np.eye(2)[None], V[None], 0)[0] @ A
        return prediction[0, 0], V, gains[1] / gains[0]

    for v in drawn(lesson22.what_more_subjects_can_predict):
        coefficient, V, leak = after_update(v["n"], v["r"], v["A"])
        close([coefficient, leak], [v["coefficient"], v["leak"]])
        close(V, v["A"] @ np.diag([v["residual"], 1]) @ v["A"].T)
        close(after_update(200, v["r"], v["A"])[2], v["least_leak"], 1e-2)
