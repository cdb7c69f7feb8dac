"""The answers to the long questions on the prior, each found again by another route."""

import re
from itertools import product

import numpy as np
import sympy
from exam_checks import SWEEPS, derivative, versions
from problem_checks import close, least
from scipy import integrate, special

from iva_teach.course.exam.pool import (
    bands_and_swaps,
    heavy_tailed_prior,
    hidden_from_kurtosis,
    light_tails,
    pause_component,
    prior_on_the_gain,
)


def density(magnitude, scale, gamma):
    """Equation (3) for one bin, with `scale` for the product of the gain and the spectrum."""
    return np.exp(-(magnitude**gamma) / scale ** (gamma / 2)) / (np.pi * special.gamma(2 / gamma + 1) * scale)


@SWEEPS
def test_heavy_tailed_prior(seeds):
    def check(v):
        h = sympy.lambdify(list(v["h"].free_symbols), v["h"], "math")
        close(v["C"] * integrate.quad(lambda r: 2 * np.pi * r * np.exp(-h(r**2)), 0, np.inf)[0], 1)
        integrand = sympy.lambdify(sympy.Symbol("u"), v["integrand"], "math")
        close(v["integral"], integrate.quad(integrand, v["lowest"], np.inf)[0])
        x = np.array([v["x1"], v["x2"]])
        weights = [derivative(h, power) for power in x[:, 0] ** 2]
        close(v["weights"], weights)
        close(v["V"], x.T @ np.diag(weights) @ x / 2)
        assert np.all(np.diff([derivative(h, power) for power in np.logspace(-2, 3)]) < 0)
        slam, louder_slam = (a**2 * derivative(h, a**2) for a in (1e6, 1e7))
        if "without limit" in v["growth"]:
            close(louder_slam / slam, 10, 1e-4)
        else:
            close(louder_slam, v["influence"], 1e-4)

    for v in versions(heavy_tailed_prior, seeds):
        check(v)


def total_contrast(bands, swapped, a):
    outputs = np.where(swapped, 1, a), np.where(swapped, a, 1)
    return sum(len(band) * np.log(powers[band].sum()) for band in bands for powers in outputs)


@SWEEPS
def test_bands_and_swaps(seeds):
    for v in versions(bands_and_swaps, seeds):
        bands = [np.array(band.split(","), int) - 1 for band in re.findall(r"\{([\d, ]+)", v["bands"])]
        totals = {swapped: total_contrast(bands, swapped, v["a"]) for swapped in product((0, 1), repeat=4)}
        right = totals[0, 0, 0, 0]
        close(v["one_swap"], totals[0, 0, 1, 0] - right)
        close(v["two_swaps"], totals[0, 0, 1, 1] - right)
        assert v["free"] == np.isclose(list(totals.values()), right).sum()


def test_pairs_put_a_lone_bin_right_but_not_a_swapped_block():
    pairs, bins = [[f, f + 1] for f in range(99)], np.arange(1, 101)

    def worth_changing(swapped):
        after = np.array([total_contrast(pairs, swapped ^ (bins == f), 4) for f in bins])
        return list(bins[after < total_contrast(pairs, swapped, 4) - 1e-9])

    assert worth_changing((bins == 20) | (bins > 60)) == [20]
    assert worth_changing(bins > 60) == []


@SWEEPS
def test_pause_component(seeds):
    def check(v):
        gamma = v["gamma"]
        magnitudes = (v["multiples"] * np.log(2)) ** (1 / gamma)

        def joint(sigma):
            scales = np.array([[sigma], [v["kappa"] * sigma]]) ** (2 / gamma)
            return np.array([[v["pi_1"]], [1 - v["pi_1"]]]) * density(magnitudes, scales, gamma)

        q = joint(1) / joint(1).sum(axis=0)
        close(v["q"], q[0])
        close(v["new_pi"], q[0].mean())
        close(v["new_sigma"], least(lambda sigma: -np.sum(q * np.log(joint(sigma)))))

    for v in versions(pause_component, seeds):
        check(v)


@SWEEPS
def test_hidden_from_kurtosis(seeds):
    nodes, weights = np.polynomial.hermite_e.hermegauss(5)
    weights = weights / weights.sum()
    angles = np.radians(np.arange(0, 360, 15))
    b1, b2 = np.cos(angles), np.sin(angles)
    for v in versions(hidden_from_kurtosis, seeds):
        levels, chances, n = v["levels"], v["chances"], v["n"]
        second, second_chances = (nodes, weights) if "Gaussian" in v["second"] else (levels, chances)
        y = b1[:, None, None] * levels[:, None] + b2[:, None, None] * second
        close(v["moments"], [chances @ levels**power for power in (1, 2, 3, 4)])
        close(y**4 @ second_chances @ chances, 3)
        excess = y**n @ second_chances @ chances - weights @ nodes**n
        close(sympy.lambdify(sympy.symbols("b_1 b_2"), v["excess"])(b1, b2), excess)
        close(v["greatest"], abs(excess).max())
        assert np.isclose(abs(excess), abs(excess).max()).sum() == 2 * v["best"].count("pm")


@SWEEPS
def test_prior_on_the_gain(seeds):
    def check(v):
        gamma, alpha, beta = v["gamma"], v["alpha"], v["beta"]

        def fitted(magnitudes):
            """The best gain, and the contrast that it leaves."""

            def contrast(sigma):
                log_p = np.log(density(magnitudes, sigma ** (2 / gamma), gamma)).sum()
                return alpha * np.log(sigma) + beta / sigma - log_p

            sigma = least(contrast)
            return sigma, contrast(sigma)

        first, second = v["magnitudes"]
        close(v["sigma"], fitted(v["magnitudes"])[0])
        close(v["weights"][0], derivative(lambda P: fitted(np.array([P**0.5, second]))[1], first**2), 1e-4)
        close(v["weights"][1], derivative(lambda P: fitted(np.array([first, P**0.5]))[1], second**2), 1e-4)

        def cost(c, silent):
            contrasts = (2 * v["bins"] / gamma + alpha) * np.log(np.array([0, c**gamma]) + beta)
            return contrasts @ [silent, 1 - silent] - 2 * v["bins"] * np.log(c)

        below, above = (cost(1e12, z) - cost(1e10, z) for z in v["threshold"] * np.array([0.99, 1.01]))
        assert below > 0 > above

    for v in versions(prior_on_the_gain, seeds):
        check(v)


@SWEEPS
def test_light_tails(seeds):
    def check(v):
        p, start = v["gamma"] / 2, v["start"]

        def cost(u):
            return u**p / p - np.log(u)

        def step(u):
            slope = derivative(lambda u: u**p / p, u)
            return least(lambda new: slope * new - np.log(new))

        close(v["new"], step(start))
        close(v["gain"] - np.log(v["ratio"]), cost(step(start)) - cost(start))
        assert v["gain"] > v["ceiling"] > np.log(v["ratio"])
        growth = np.log(step(step(start))) / np.log(start)
        close(v["rate"] ** 2, growth, 1e-4)
        assert {0.25: "converges", 1: "for ever", 4: "diverges"}[round(growth, 2)] in v["fate"]
        y, first, second = np.random.default_rng(0).normal(size=(3, 100))
        halves = abs(y + 2 * first) ** (2 * p) / 2 + abs(y + 2 * second) ** (2 * p) / 2
        assert np.all(abs(y + first + second) ** (2 * p) <= halves)

    for v in versions(light_tails, seeds):
        check(v)
