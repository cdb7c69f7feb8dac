"""The answers to the problems of lessons 01 to 05, each found again by another route."""

from itertools import product

import numpy as np
import pytest
import sympy
from problem_checks import close, drawn, first_false, least
from scipy import integrate, optimize

from iva_teach.course.problems import lesson01, lesson02, lesson03, lesson03b, lesson04, lesson05
from iva_teach.derivation import demixing, density, m_step, mixture, scale
from iva_teach.derivation.gu import whitening


def contrast(y, rho, lam, gamma):
    """−log of the library's (3), for one frame."""
    return -density.log_density(np.abs(y)[:, None] ** gamma, np.array([rho]), np.array(lam), gamma).item()


def test_one_pause_is_enough():
    for v in drawn(lesson01.one_pause_is_enough):
        # Whitening leaves a rotation, and the sample gives its first column.
        M = whitening(v["C"][None])[0]
        cos, sin = M @ v["sample"] / np.linalg.norm(M @ v["sample"])
        A = np.linalg.solve(M, [[cos, -sin], [sin, cos]])
        close(A * np.sign(A[0]), v["A"])
        second = np.array([v["m"], 1])
        first = [1, 0] - v["c"] * second
        close([first @ A[:, 1], second @ A[:, 0]], 0)
        close([v["cross"], v["power"]], [v["C"][0] @ second, second @ v["C"] @ second])
        assert v["C"].all() and v["A"].all()


def test_uncorrelated_but_mixed():
    square = np.array(list(product((1, -1), repeat=2))).T
    for v in drawn(lesson01.uncorrelated_but_mixed):
        x = v["A"] @ square  # the corners have variance 1
        close(np.cov(x, bias=True), v["product"])
        close(x[:, :2].T, [v["sum"], v["difference"]])
        close(x[:, x[0].argmax()], [v["right_x"], v["right_y"]])
        assert v["product"][0, 1] == 0 and x.all()
        M = whitening(v["product"][None])[0]
        close(M / M.max() @ v["A"], v["B"])
        close(M.max() / M[v["louder"] - 1, v["louder"] - 1], v["stretch"])
        cos, sin = np.cos(np.arctan(v["slope"])), np.sin(np.arctan(v["slope"]))
        close([[cos, sin], [-sin, cos]] @ M @ v["A"], np.eye(2))


def test_why_fastica_is_fast():
    def step(b, kurtoses):
        """On sources that are 0 or ±√(κ + 3), with the expectation taken over all nine pairs."""
        fourth = np.add(kurtoses, 3)
        s = np.sqrt(fourth)[:, None] * np.array(list(product((-1, 0, 1), repeat=2))).T
        chance = np.where(s == 0, 1 - 1 / fourth[:, None], 0.5 / fourth[:, None]).prod(axis=0)
        b = b / np.linalg.norm(b)
        return s @ (chance * (b @ s) ** 3) - 3 * b

    for v in drawn(lesson01.why_fastica_is_fast):
        kurtoses, start = (v["kappa_1"], v["kappa_2"]), np.array([1, v["ratio"]])
        b, fixed = step(start, kurtoses), step(np.array([1, v["threshold"]]), kurtoses)
        close(b, kurtoses * (start / np.linalg.norm(start)) ** 3)
        close([b[1] / b[0], fixed[1] / fixed[0]], [v["next_ratio"], v["threshold"]])
        for _ in range(8):
            b = step(b, kurtoses)
        close(b / np.linalg.norm(b), np.eye(2)[v["winner"] - 1])
        close([step(start, (v["kappa_1"], 0))[1], *step(start, (0, 0))], 0)


def test_a_second_explanation():
    U = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
    for v in drawn(lesson01.a_second_explanation):
        variances = np.array([v["v1"], v["v2"]])
        s = np.diag(np.sqrt(variances))  # two samples with the sources' sums of squares
        u, x = s / v["written_sizes"][:, None], v["A"] @ s
        lines = (u @ u.T, np.eye(2)), (v["written_B"] @ u, x), (U @ U.T, np.eye(2))
        assert first_false(*lines, (v["written_other"] / np.sqrt(2) @ U @ u, x)) == v["slip"]
        close(v["other"] / np.sqrt(2) @ U @ (s / v["sizes"][:, None]), x)
        close([v["C"], v["twice_C"] / 2], [x @ x.T] * 2)
        assert not np.allclose(v["written_other"] @ v["written_other"].T, v["twice_C"])


def test_the_comb_of_one_echo():
    for v in drawn(lesson02.the_comb_of_one_echo):
        h = np.zeros(16000)  # so that bin n is at n hertz
        h[[v["direct"], v["late"]]] = 1, v["echo"]
        power = np.abs(np.fft.rfft(h)[:2001]) ** 2
        close(power, v["mean"] + 2 * v["echo"] * np.cos(v["delay"] * 2 * np.pi * np.arange(2001) / 16000))
        peaks, dips = (np.flatnonzero(np.abs(power - v[name]) < 1e-9) for name in ("peak", "dip"))
        close([power.max(), power.min()], [v["peak"], v["dip"]])
        assert list(peaks) == list(range(0, 2001, v["period"])) and dips[0] == v["first_dip"]
        spacing = np.fft.rfftfreq(v["N"], 1 / 16000)[1]
        close([v["bins"], v["far_bins"]], [peaks[1] / spacing, 16000 / v["far"] / spacing])


def test_cancelling_a_late_arrival():
    def steering(hertz, delay, amplitude):
        n = np.arange(800)  # a whole number of cycles
        tones = [
            np.cos(2 * np.pi * hertz * n / 16000),
            amplitude * np.cos(2 * np.pi * hertz * (n - delay) / 16000),
        ]
        first, second = np.fft.rfft(tones)[:, hertz // 20]
        return np.array([1, second / first])

    for v in drawn(lesson02.cancelling_a_late_arrival):
        a = steering(v["hertz"], v["delay"], v["amplitude"])
        lines = (v["written_omega"] * 16000, 2 * np.pi * v["hertz"]), (v["written_a"], a)
        assert first_false(*lines, ([1, v["written_r"]] @ a, 0), (np.vdot(v["written_w"], a), 0)) == v["slip"]
        close([np.vdot(v["w"], a), abs(np.vdot(v["w"], [1, 1])) ** 2], [0, v["power"]])
        assert abs(np.vdot(v["written_w"], a)) > 1
        hertz = np.arange(1, 8001)
        for name, delay in ("aliased", v["delay"]), ("doubled", v["delay"] / 2):
            assert hertz[np.isclose(np.exp(2j * np.pi * hertz * delay / 16000), 1)][0] == v[name]


def test_what_a_frame_misses():
    for v in drawn(lesson02.what_a_frame_misses):
        x = np.convolve(v["s"], [1, v["echo"]], "valid")
        s_f, x_f, response = np.fft.fft([v["s"][1:], x, [1, v["echo"], 0, 0]])
        close(x, v["x"])
        close([s_f[1], x_f[1], response[1] * s_f[1]], [v["s_f"], v["x_f"], v["product"]])
        close(x_f - response * s_f, v["error"])
        assert v["error"] != 0


def test_an_echo_from_the_side():
    for v in drawn(lesson02.an_echo_from_the_side):
        c = np.outer(v["a"], [1, 1j]) * np.sqrt(v["direct"] / 2) + np.outer(v["b"], [1, -1j]) * np.sqrt(
            v["late"] / 2
        )
        w = v["w"] / np.sqrt(2)
        close([np.vdot(w, v["a"]), np.vdot(w, w), np.linalg.norm(w.conj() @ c) ** 2], [0, 1, v["late"]])
        close(c @ c.conj().T, v["M"])
        larger, smaller = np.linalg.svd(c, compute_uv=False) ** 2
        close([larger, smaller, smaller / (larger + smaller)], [v["larger"], v["smaller"], v["error"]])
        assert v["smaller"] < v["late"]


def test_projecting_back_a_leak():
    s = sympy.symbols("s_1 s_2")
    for v in drawn(lesson03.projecting_back_a_leak):
        gains = scale.minimal_distortion(v["W"][None])[0] @ v["A"]
        for names, expected in (("y1", "y2"), v["W"] @ v["A"]), (("rescaled_1", "rescaled_2"), gains):
            close([[float(v[name].coeff(source)) for source in s] for name in names], expected)
        close([(gains[1, 1] / gains[1, 0]) ** 2, gains[0, 0] / v["A"][0, 0]], [v["ratio"], v["factor"]])
        close(gains.sum(axis=0), v["A"][0])
        assert v["W"].all() and v["factor"] > 0 and v["factor"] != 1


def test_the_level_that_iva_chooses():
    rng = np.random.default_rng(0)
    for v in drawn(lesson03.the_level_that_iva_chooses):
        W, X = rng.normal(size=(v["F"], 2, 2)), rng.normal(size=(2, v["F"], 3))

        def contrasts(W, X):
            return np.linalg.norm(scale.demix(W, X), axis=1).mean(axis=1)

        X *= v["contrast"] / contrasts(W, X)[0]

        def J(c, W=W, X=X):
            return mixture.cost(contrasts(W * [[c], [1]], X).sum(), W * [[c], [1]])

        tripled = W * [[3], [1]]
        contrast, factor = (
            float(v[name].subs(*v[name].free_symbols, 3)) for name in ("written_contrast", "written_factor")
        )
        lines = (contrast, contrasts(tripled, X)[0]), (factor, np.linalg.det(tripled) / np.linalg.det(W))
        assert (
            first_false(*lines, (contrast - v["contrast"] - v["written_logs"] * np.log(3), J(3) - J(1)))
            == v["slip"]
        )
        close(J(3) - J(1), 2 * v["contrast"] - v["logs"] * np.log(3))
        assert J(v["best"]) < min(J(v["best"] * 0.999), J(v["best"] * 1.001), J(v["written_best"]))
        close(scale.minimal_distortion(tripled), scale.minimal_distortion(W))


def test_the_price_of_swapped_bins():
    for v in drawn(lesson03.the_price_of_swapped_bins):
        F = v["F"]
        is_swapped = np.arange(F) < np.arange(F + 1)[:, None]  # (n, bin)
        Y = np.array(
            [np.where(is_swapped, v["quiet"], v["loud"]), np.where(is_swapped, v["loud"], v["quiet"])]
        )
        iva = np.linalg.norm(Y, axis=2).sum(axis=0)
        close(Y.sum(axis=(0, 2)), v["ica"])
        close([iva[0], iva[F], iva[v["half"]] ** 2], [v["ends"], v["ends"], v["middle_squared"]])
        close(
            [float(v[name].subs("n", 3)) for name in ("energy_1", "energy_2")], np.sum(Y[:, 3] ** 2, axis=1)
        )
        assert np.all(np.diff(iva, 2) < 0)
        n = v["start"]
        while (better := min(max(n - 1, 0), n, min(n + 1, F), key=iva.__getitem__)) != n:
            n = better
        assert n == v["end"]


def test_three_scores_are_two():
    for v in drawn(lesson03.three_scores_are_two):
        for when in "", "new_":
            target, interference = np.array([np.sqrt(v[f"{when}sir"]), 0, 0]), np.array([0, 1, 0])
            artefacts = np.array([0, 0, np.linalg.norm(target + interference) / np.sqrt(v[f"{when}sar"])])
            close(np.sum(target**2) / np.sum((interference + artefacts) ** 2), v[f"{when}sdr"])
        assert v["new_sir"] > v["sir"] and v["new_sar"] < v["sar"] and v["new_sdr"] != v["sdr"]
        assert (v["verdict"] == "helps") == (v["new_sdr"] > v["sdr"])


def test_a_slip_in_the_row_update():
    for v in drawn(lesson03b.a_slip_in_the_row_update):
        x = np.array([v["x1"], v["x2"]]).T
        V = x / [v["sigma_1"], v["sigma_2"]] @ x.conj().T / 2
        w = demixing.solve_row(v["W"][None], V[None], 0)[0] * v["det"]
        lines = (v["written_V"], V), (v["W"] @ v["written_b"], [1, 0]), (v["written_w"], w)
        assert first_false(*lines, (v["written_row"], w.conj())) == v["slip"]
        close(v["row"], w.conj())
        close(v["row"] @ x, [v["gain_1"], v["gain_2"]])
        gains = np.abs(demixing.update_ip(v["W"][None], np.array([[V], [V]]))[0, 0] @ x)
        close(gains[0] / gains[1], v["ratio"])
        assert abs(np.linalg.det([v["row"], v["written_row"]])) > 1


def test_a_small_advantage_grows():
    A = np.array([[1, 2j], [0.5 - 1j, 1]])  # its columns are also the two frames

    def leaks_after_an_iteration(gains):
        V = np.array([[A / row**2 @ A.conj().T / 2] for row in gains])
        new = np.abs(demixing.update_ip((gains @ np.linalg.inv(A))[None], V)[0] @ A)
        return new[0, 1] / new[0, 0], new[1, 0] / new[1, 1]

    for v in drawn(lesson03b.a_small_advantage_grows):
        close(leaks_after_an_iteration(np.array([v["g"], v["h"]])), [v["new_leak"], v["new_other_leak"]])
    close(leaks_after_an_iteration(np.array([[1, 1], [-1, 1]])), 1)


def test_the_likeliest_size():
    for v in drawn(lesson04.the_likeliest_size):
        r = np.linspace(0, 300, 30001)
        p = density.density(r, v["rho"], v["lam"], 1)
        h, beyond = 2 * np.pi * r * p, 100 * v["limit"]
        close(
            [p[0], r[h.argmax()], h.max()],
            [1 / (v["twice_scale"] * np.pi), v["width"], 1 / (v["width"] * np.e)],
        )
        close(integrate.simpson(h[beyond:], x=r[beyond:]), v["coefficient"] * np.exp(-v["multiple"]))


def test_one_bin_moves_another():
    def fitted(y, lam):
        rho = least(lambda rho: contrast(y, rho, lam, 1))
        nudged = [np.sqrt(np.abs(y) ** 2 + 1e-5 * step) for step in np.eye(2)]
        return rho, *((contrast(sizes, rho, lam, 1) - contrast(y, rho, lam, 1)) / 1e-5 for sizes in nudged)

    for v in drawn(lesson04.one_bin_moves_another):
        close(fitted(v["y"], v["lam"]), [v["rho"], v["phi_1"], v["phi_2"]], 1e-4)
        close(fitted([v["y"][0], v["louder"]], v["lam"])[:2], [v["new_root_rho"] ** 2, v["new_phi"]], 1e-4)


def test_when_the_tie_is_right():
    def total(power):
        lam = np.ones(2)
        return -density.log_density(power, m_step.update_rho(power, lam, 2), lam, 2).sum(axis=0)

    for v in drawn(lesson04.when_the_tie_is_right):
        power = np.array([[v["a_first"], v["a_second"]], [v["b_first"], v["b_second"]]]).mT  # (K, F, T)
        rise = total(np.stack([power[:, 0], power[::-1, 1]], axis=1)) - total(power)
        close([*rise, rise.sum()], 2 * np.log([v["ratio_1"], v["ratio_2"], v["product"]]))
        close(
            [v["swapped_1"] - v["in_order_1"], v["swapped_2"] - v["in_order_2"]],
            (power[0] - power[1]).prod(axis=0),
        )
        assert rise[0] > 0 > rise[1] and v["product"] != 1
        assert ("right order" in v["verdict"]) == (rise.sum() > 0)


def test_heavy_tails_from_gaussians():
    def ratio(gamma):
        return density.moment(4, 1, 1, gamma) / density.moment(2, 1, 1, gamma) ** 2

    for v in drawn(lesson04.heavy_tails_from_gaussians):
        mean, fourth = (
            v["fraction"] * density.moment(n, v["loud"], 1, 2) + v["rest"] * density.moment(n, 1, 1, 2)
            for n in (2, 4)
        )
        lines = (
            (np.pi * density.density(2, 3, 1, 2), np.exp(-4 / 3) / 3),
            (v["factor"], density.moment(4, 1, 1, 2)),
        )
        assert first_false(*lines, (v["written_mean"], mean), (v["written_fourth"], fourth)) == v["slip"]
        close([v["ratio"], v["laplace"], 2], [fourth / mean**2, ratio(1), ratio(2)])
        assert v["written_ratio"] != pytest.approx(v["ratio"])
        gamma = optimize.brentq(lambda gamma, R=v["ratio"]: ratio(gamma) - R, 0.3, 2)
        assert abs(gamma - 1) > 0.01 and (v["shape"] == "below 1") == (gamma < 1)


def test_how_components_tie_bins():
    points, sizes = np.polynomial.legendre.leggauss(60)
    points, sizes = 200 * (points + 1), 200 * sizes  # for powers from 0 to 400
    power = np.array(list(product(points, repeat=2))).T
    areas = np.pi**2 * np.outer(sizes, sizes).ravel()
    for v in drawn(lesson05.how_components_tie_bins):
        log_p = [density.log_density(power, np.ones(len(areas)), v[name], 2) for name in ("first", "second")]
        chance = areas * np.exp(mixture.log_mixture(np.log([v["pi_1"], v["pi_2"]]), np.array(log_p)))
        close(power @ chance, [v["mean_1"], v["mean_2"]])
        close(np.cov(power, aweights=chance, bias=True)[0, 1], v["covariance"])
        assert v["covariance"] != 0


def test_the_likelihood_of_a_frame():
    def likelihood(W, x, lam):
        """From the covariance of x, with no use of the Jacobian."""
        A = np.linalg.inv(W)
        C = A @ np.diag([1, lam]) @ A.conj().T
        return np.exp(-np.vdot(x, np.linalg.solve(C, x)).real) / np.linalg.det(np.pi * C).real

    for v in drawn(lesson05.the_likelihood_of_a_frame):
        W, x, lam = v["W"], v["x"], v["lam"]
        rest = np.exp(-v["exponent"]) / np.pi**2
        p_x, p_y = likelihood(W, x, lam) / rest, likelihood(np.eye(2), W @ x, lam) / rest
        stretch = np.linalg.det(np.block([[W.real, -W.imag], [W.imag, W.real]]))
        lines = (v["y"], W @ x), (1 / v["written_normaliser"], p_y), (v["written_jacobian"], stretch)
        assert first_false(*lines, (v["written_coefficient"], p_x)) == v["slip"]
        close(v["jacobian"] / lam, p_x)
        assert v["written_coefficient"] != pytest.approx(p_x)
        found = optimize.minimize_scalar(
            lambda c, W=W, x=x, lam=lam: -np.log(likelihood(c * W, x, lam)), bounds=(0.1, 2)
        )
        close(found.x**2, v["best_squared"], 1e-4)


def test_a_prior_that_only_decorrelates():
    def J(W, C):
        power = np.abs(W @ np.linalg.cholesky(2 * C)) ** 2  # two frames of covariance C
        log_p = [density.log_density(row[None], np.ones(2), row.mean(keepdims=True), 2) for row in power]
        return mixture.cost(-np.mean(log_p, axis=1).sum(), W[None])

    rng = np.random.default_rng(0)
    for v in drawn(lesson05.a_prior_that_only_decorrelates):
        C, W = v["C"], rng.normal(size=(2, 2)) + 1j * rng.normal(size=(2, 2))
        lowest = J(np.array([[1, 0], [v["beta"], 1]]), C)
        (v1, c), (_, v2) = W @ C @ W.conj().T
        close(J(W, C) - lowest, -np.log(1 - abs(c) ** 2 / (v1 * v2).real))
        close(J(whitening(C[None])[0], C), lowest)
        close(J(np.eye(2), C) - lowest, np.log(v["drop"]))


def test_bottomless_wells():
    def J(u, x, floor):
        power = ((x[0] - u[:, None] * x[1]) ** 2 + floor * (1 + u[:, None] ** 2))[:, None]
        log_p = density.log_density(power, m_step.update_rho(power, np.ones(1), 2), np.ones(1), 2)
        return -log_p.mean(axis=1) - np.log(np.pi) - 1

    for v in drawn(lesson05.bottomless_wells):
        x, wells = np.array([v["x1"], v["x2"]]).T, np.array([v["low"], v["high"]])
        between = np.linspace(*wells, 101)[1:-1]
        cost = J(between, x, 0)
        close([between[cost.argmax()], cost.max()], [v["middle"], np.log(v["top"])])
        assert np.all(J(wells + 1e-12, x, 0) < -20)
        floor = 10.0 ** -v["digits"]
        close(J(wells, x, floor)[0], np.log(v["product"] * floor) / 2, 1e-4)
