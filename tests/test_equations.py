"""Each equation against something independent: quadrature, an optimiser, NumPy, or a literal loop.

The problems have few bins, unequal π and γ ≠ 2. With many bins q is 0 or 1, which hides an error in (8).
"""

from copy import copy
from types import SimpleNamespace

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oracles import random_complex, random_mixture
from scipy import integrate, optimize, special, stats
from scipy.linalg import eigh, expm, fractional_matrix_power

import iva_teach as iva
from iva_teach.derivation import (
    covariance,
    demixing,
    density,
    gu,
    jensen,
    linalg,
    m_step,
    mixture,
    pairs,
    scale,
    tangent,
)

each_shape = pytest.mark.parametrize("gamma", [0.3, 1, 1.8, 2, 4])
each_size = pytest.mark.parametrize("K", [2, 3, 4, 6])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def problem(gamma=(0.7, 1.8, 2), K=2, F=4, T=6, floor=1e-3):
    """Data, a W and parameters, none of them fitted, and a q that is not the posterior."""
    rng, I = np.random.default_rng(1), len(gamma)
    X, W = 0.5 * random_complex(rng, K, F, T), np.eye(K) + 0.3 * random_complex(rng, F, K, K)
    model = iva.CGGMM(gamma)
    model.pi = rng.dirichlet(np.full(I, 2), K)
    model.lam, model.rho = rng.uniform(0.7, 2, (K, I, F)), rng.uniform(0.7, 2, (K, I, T))
    q = rng.dirichlet(np.full(I, 4), (K, T)).mT
    model.log_q = np.log(q)
    R = oracles.covariance(X, floor)
    return SimpleNamespace(
        X=X, W=W, model=model, q=q, R=R, packed=covariance.covariance(X, floor), P=oracles.power(W, R)
    )


def J(p, W):
    return mixture.cost(p.model.cost(oracles.power(W, p.R)), W)


def Q(p, q):
    return mixture.cost(jensen.contrast_bound(q, p.model.log_pi, p.model.log_p(p.P)), p.W)


def minimiser(function, start):
    """Where BFGS ends, for a real function of a real or complex array."""
    start = np.ascontiguousarray(start)

    def unpack(x):
        return np.ascontiguousarray(x).view(start.dtype).reshape(start.shape)

    return unpack(optimize.minimize(lambda x: function(unpack(x)), start.view(float).ravel(), tol=1e-6).x)


def slope(function, h=1e-5):
    return (function(h) - function(-h)) / (2 * h)


def positive_matrices(rng, *shape):
    A = random_complex(rng, *shape, 2 * shape[-1])
    return A @ A.conj().mT / shape[-1]


def same_rows(W, other):
    """Whether the rows agree but for a phase each, which no cost sees."""
    phase = np.exp(1j * np.angle((W * other.conj()).sum(-1, keepdims=True)))
    return np.allclose(W, phase * other, atol=1e-4)


# The density (3)


def radial_integral(function, gamma, up_to=np.inf):
    """∫ function(|s|) p(s) over the disc |s| < up_to, by quadrature in log|s|, for ρ = 0.7 and λ = 3."""

    def integrand(u):
        return function(np.exp(u)) * density.density(np.exp(u), 0.7, 3, gamma) * 2 * np.pi * np.exp(2 * u)

    return integrate.quad(integrand, -12, min(np.log(up_to), 1 + 6 / gamma), limit=200)[0]


@pytest.mark.parametrize("gamma", [0.1, 0.3, 1, 1.8, 2, 4, 10])
def test_density_integrates_to_one_and_has_its_moments(gamma):
    assert_allclose(radial_integral(lambda r: 1, gamma), 1, rtol=1e-6)
    for order in (1, 2, 4):
        expected = radial_integral(lambda r, order=order: r**order, gamma)
        assert_allclose(density.moment(order, 0.7, 3, gamma), expected, rtol=1e-6)


def test_density_at_shape_two_is_two_real_gaussians(rng):
    s, part = random_complex(rng, 3, 5), stats.norm(scale=np.sqrt(0.7 * 3 / 2))
    assert_allclose(density.density(s, 0.7, 3, 2), part.pdf(s.real) * part.pdf(s.imag))


@each_shape
def test_sampler_draws_from_the_density(gamma, rng):
    s = density.sample(0.7, 3, gamma, 20000, rng)
    shares = np.array([0.02, 0.25, 0.5, 0.75, 0.98])
    inside = [radial_integral(lambda r: 1, gamma, radius) for radius in np.quantile(abs(s), shares)]
    assert np.all(abs(inside - shares) < 4 * np.sqrt(shares * (1 - shares) / s.size))
    assert stats.kstest(np.angle(s), stats.uniform(-np.pi, 2 * np.pi).cdf).pvalue > 1e-3
    assert abs(stats.spearmanr(abs(s), np.angle(s)).statistic) < 0.03


def test_sampler_gives_each_bin_and_frame_its_scale(rng):
    rho, lam = np.array([1, 9]), np.array([[1], [4], [0.1]])
    assert_allclose((abs(density.sample(rho, lam, 2, (20000, 3, 2), rng)) ** 2).mean(0), rho * lam, rtol=0.04)


# The packed covariance


@each_size
def test_packed_covariance_equals_the_plain_one(K, rng):
    X, W = random_mixture(K, 5, 7) * rng.lognormal(size=(K, 1, 1)), random_complex(rng, 5, K, K)
    packed, R = covariance.covariance(X, 0.01), oracles.covariance(X, 0.01)
    P = oracles.power(W, R)
    assert_allclose(covariance.output_power(W, packed), P)
    assert_allclose(covariance.output_power(W, packed, pooled=True), P.mean(1, keepdims=True))
    assert_allclose(covariance.mean_covariance(packed), R.mean(1))
    for phi in (rng.random((K, 5, 7)), rng.random((K, 1, 7))):
        assert_allclose(covariance.weighted_covariance(phi, packed), (phi[..., None, None] * R).mean(2))


@pytest.mark.parametrize("F, T", [(1, 3), (7, 3000), (2, 9000)])  # one slice, a ragged last one, a bin each
def test_without_a_floor_the_power_is_that_of_the_demixed_signal(F, T, rng):
    X, W = random_complex(rng, 2, F, T), random_complex(rng, F, 2, 2)
    Y = np.einsum("fkm,mft->kft", W, X)
    assert_allclose(scale.demix(W, X), Y)
    assert_allclose(covariance.output_power(W, covariance.covariance(X, 0)), abs(Y) ** 2, atol=1e-12)


def test_covariance_takes_a_given_floor(rng):
    X, D = np.zeros((3, 4, 2)), rng.random((3, 4))
    assert_allclose(
        covariance.mean_covariance(covariance.covariance(X, 0.1, D)), 0.1 * D.T[..., None] * np.eye(3)
    )


# The cost (4)–(6)


@pytest.mark.parametrize("gamma", [(1.3,), (1.8, 2), (1, 1, 3, 1)])
@pytest.mark.parametrize("K", [2, 3])
def test_cost_equals_the_literal_one(gamma, K):
    p = problem(gamma, K)
    assert_allclose(np.exp(p.model.log_pi[..., None] + p.model.log_p(p.P)), oracles.joint(p.P, p.model))
    assert_allclose(J(p, p.W), oracles.eq6(p.W, p.R, p.model))


def test_jacobian_is_that_of_the_real_map(rng):
    W = random_complex(rng, 5, 3, 3)
    as_real = np.block([[W.real, -W.imag], [W.imag, W.real]])
    assert_allclose(mixture.log_jacobian(W), np.linalg.slogdet(as_real).logabsdet)


def test_cost_is_unchanged_when_w_and_the_scales_change_together():
    p = problem()
    before = J(p, p.W)
    p.model.lam = 4 * p.model.lam
    assert_allclose(J(p, 2 * p.W), before)


def test_cost_of_gaussian_sources_is_the_likelihood_of_the_microphones():
    p = problem((2,), floor=0)
    total = 0
    for f, t in np.ndindex(p.X.shape[1:]):
        A, x = np.linalg.inv(p.W[f]), p.X[:, f, t]
        C = A * p.model.lam[:, 0, f] * p.model.rho[:, 0, t] @ A.conj().T
        real = stats.multivariate_normal(cov=np.block([[C.real, -C.imag], [C.imag, C.real]]) / 2)
        total -= real.logpdf(np.r_[x.real, x.imag])
    assert_allclose(J(p, p.W), total / p.X.shape[-1])


# Jensen's bound (7), (9) and the E-step (8)


def test_bound_equals_the_literal_one_and_lies_above_the_cost(rng):
    p = problem()
    posterior = oracles.eq8(p.P, p.model)
    for q in rng.dirichlet(np.ones(3), (5, 2, 6)).mT:
        assert_allclose(Q(p, q), [oracles.eq7(p.W, p.R, p.model, q), oracles.eq9(p.W, p.R, p.model, q)])
        assert_allclose(Q(p, q) - J(p, p.W), stats.entropy(q, posterior, axis=1).mean(-1).sum())
        assert Q(p, q) > J(p, p.W)


def test_e_step_makes_the_bound_touch():
    p = problem()
    q = np.exp(jensen.e_step(p.model.log_pi, p.model.log_p(p.P)))
    assert_allclose(Q(p, q), J(p, p.W), rtol=1e-12)
    assert_allclose(q, oracles.eq8(p.P, p.model))


def test_e_step_survives_huge_log_densities():
    log_pi, log_p = np.log([0.25, 0.75]), -1e9 + np.array([[0, 0], [0, -5000.0]])
    log_q = jensen.e_step(log_pi, log_p)
    assert_allclose(np.exp(log_q).sum(0), 1, rtol=1e-14)
    assert_allclose(log_q, [[np.log(0.25), 0], [np.log(0.75), np.log(3) - 5000]], atol=1e-6)


# The M-steps (10)–(12)


def best(p, name, positive=np.exp):
    """The value of the parameter `name` at which an optimiser finds the literal (9) least."""
    m = copy(p.model)

    def bound(free):
        setattr(m, name, positive(free))
        return oracles.eq9(p.W, p.R, m, p.q)

    return positive(minimiser(bound, np.zeros_like(getattr(m, name))))


def test_pi_minimises_the_bound():
    p = problem(F=2, T=3)
    expected = best(p, "pi", lambda free: special.softmax(free, axis=-1))
    assert_allclose(np.exp(m_step.update_pi(np.log(p.q))), expected, rtol=1e-3)


@each_shape
def test_lam_minimises_the_bound(gamma):
    p = problem((gamma, gamma), F=2, T=3)
    lam = m_step.update_lam(p.P ** (gamma / 2), np.log(p.q), p.model.rho, gamma)
    assert_allclose(lam, best(p, "lam"), rtol=2e-3)


@each_shape
def test_rho_minimises_the_bound(gamma):
    p = problem((gamma, gamma), F=3, T=2)
    assert_allclose(m_step.update_rho(p.P ** (gamma / 2), p.model.lam, gamma), best(p, "rho"), rtol=2e-3)


def test_equations_serve_one_component_as_they_serve_all():
    p = problem((1.5, 1.5))
    y, lam, rho, log_q = p.P**0.75, p.model.lam, p.model.rho, np.log(p.q)
    for function, arrays in [
        (density.log_density, (rho, lam)),
        (m_step.update_lam, (log_q, rho)),
        (m_step.update_rho, (lam,)),
    ]:
        assert_allclose(function(y[1], *(a[1, 0] for a in arrays), 1.5), function(y, *arrays, 1.5)[1, 0])


def test_a_component_that_lost_every_frame_still_has_parameters():
    p = problem((1.5, 1.5))
    lost = np.log(p.q) - 5000  # every q underflows to 0
    assert_allclose(m_step.update_lam(p.P**0.75, lost, p.model.rho, 1.5), oracles.eq11(p.P, p.model, p.q))
    assert_allclose(m_step.update_pi(lost), np.log(oracles.eq10(p.q)) - 5000, rtol=1e-12)


def test_split_by_loudness_makes_equal_groups_in_order():
    power = np.array([[[5, 1, 9, 3, 7, 2]], [[1, 2, 3, 4, 5, 6]]]) * np.ones((1, 4, 1))
    q = np.exp(m_step.split_by_loudness(power, 3))
    assert_array_equal(q.sum(1), 1)
    assert_array_equal(q.argmax(1), [[1, 0, 2, 1, 2, 0], [0, 0, 1, 1, 2, 2]])


# The tangent (13), the bound (14) and the updates (15)–(17)


@each_shape
def test_tangent_touches_and_lies_above_up_to_shape_two(gamma):
    y = np.geomspace(1e-3, 1e3, 61)
    gap = tangent.tangent_bound(y[:, None] ** 2, y**2, gamma) / y[:, None] ** gamma - 1
    assert_allclose(gap.diagonal(), 0, atol=1e-12)
    apart = gap[~np.eye(len(y), dtype=bool)]
    assert np.all(abs(apart) < 1e-3 if gamma == 2 else np.sign(apart) == np.sign(2 - gamma))


def weighted(p):
    return covariance.weighted_covariance(p.model.weights(p.P), p.packed)


@pytest.mark.parametrize("gamma", [(0.3, 1), (1.8, 2), (2, 2), (1.5, 4)])
def test_demixing_bound_has_the_slope_of_q_where_they_touch(gamma, rng):
    p = problem(gamma, K=3)
    V, E = weighted(p), random_complex(rng, *p.W.shape)
    assert_allclose(
        slope(lambda h: demixing.demixing_bound(p.W + h * E, V).sum()),
        slope(lambda h: oracles.eq9(p.W + h * E, p.R, p.model, p.q)),
        rtol=1e-6,
    )
    assert_allclose(V, oracles.eq15(p.W, p.R, p.model, p.q))
    assert_allclose(demixing.demixing_bound(p.W, V).sum(), oracles.eq14(p.W, V))


def test_demixing_bound_lies_above_q(rng):
    p = problem()
    V = weighted(p)

    def gap(W):
        return demixing.demixing_bound(W, V).sum() - oracles.eq9(W, p.R, p.model, p.q)

    for size in np.geomspace(1e-3, 10, 20):
        assert gap(p.W + size * random_complex(rng, *p.W.shape)) > gap(p.W)


def test_bin_costs_hold_every_term_of_q_that_depends_on_w(rng):
    p = problem((1, 4))
    W = p.W.copy()
    W[2] += 0.2 * random_complex(rng, 2, 2)
    before, after = (p.model.bin_costs(oracles.power(M, p.R), M) for M in (p.W, W))
    change = oracles.eq9(W, p.R, p.model, p.q) - oracles.eq9(p.W, p.R, p.model, p.q)
    assert_allclose(after - before, [0, 0, change, 0], atol=1e-10)


def best_rows(W, V, rows):
    """W with `rows` moved to where an optimiser finds the literal (14) least."""

    def placed(values):
        moved = W.copy()
        moved[:, rows] = values
        return moved

    return placed(minimiser(lambda values: oracles.eq14(placed(values), V), W[:, rows]))


@each_size
def test_ip_minimises_the_bound_over_each_row_in_turn(K, rng):
    W, V = random_complex(rng, 1, K, K), positive_matrices(rng, K, 1, K)
    updated = demixing.update_ip(W, V)
    assert_allclose(np.einsum("fkm,kfmn,fkn->fk", updated, V, updated.conj()), 1)
    assert_allclose(updated, oracles.eq16_17(W, V))
    for k in range(K):
        W = best_rows(W, V, [k])
    assert same_rows(updated, W)


@pytest.mark.parametrize("K", [2, 3, 4])
def test_ip2_minimises_the_bound_over_each_pair_in_turn(K, rng):
    W, V = random_complex(rng, 1, K, K), positive_matrices(rng, K, 1, K)
    updated = pairs.update_ip2(W, V)
    for k in range(K):
        W = best_rows(W, V, [k, (k + 1) % K])
    assert same_rows(updated, W)


@pytest.mark.parametrize("K", [2, 3, 4])
def test_iss_minimises_the_bound_over_each_steering_in_turn(K, rng):
    W, V = random_complex(rng, 1, K, K), positive_matrices(rng, K, 1, K)
    updated = pairs.update_iss(W, V)
    for k in range(K):
        v = minimiser(lambda v, W=W, k=k: oracles.eq14(W - v * W[:, [k]], V), np.zeros((K, 1), complex))
        W = W - v * W[:, [k]]
    assert same_rows(updated, W)


@pytest.mark.parametrize("update", [demixing.update_ip, pairs.update_ip2, pairs.update_iss])
@pytest.mark.parametrize("K", [2, 3])
def test_updates_treat_bins_apart_and_leave_their_input_alone(update, K, rng):
    W, V = np.asfortranarray(random_complex(rng, K, K, K)), positive_matrices(rng, K, K, K)
    W.flags.writeable = V.flags.writeable = False
    assert_allclose(update(W, V), [update(W[[f]], V[:, [f]])[0] for f in range(K)])


def test_step_is_halved_in_each_bin_until_the_bound_does_not_rise():
    least = np.array([1, 0.3, 0.1, -1, 1])

    def bound(W):  # the last bin is undefined at the full step
        return np.where([0, 0, 0, 0, W[4, 0, 0] == 1], np.nan, (W[:, 0, 0] - least) ** 2)

    moved = demixing.halve_step(np.zeros((5, 1, 1)), np.ones((5, 1, 1)), bound)
    assert_array_equal(moved.ravel(), [1, 0.5, 0.125, 0, 0.5])


@pytest.mark.parametrize("gamma", [(1.8, 2), (0.5, 0.5, 1.4), (1,)])
@pytest.mark.parametrize("start", ["identity", "paper"])
@pytest.mark.parametrize("K", [2, 3])
def test_fit_equals_the_literal_loops(gamma, start, K):
    X = random_mixture(K, 5, 15)
    first, last = (iva.fit(X, gamma=gamma, start=start, n_iter=n, floor=1e-4) for n in (0, 3))
    W, m, R = first.W, first.model, oracles.covariance(X, 1e-4)
    for cost in last.cost[1:]:
        W, m = oracles.tang_iteration(W, R, m)
        assert_allclose(cost, oracles.eq6(W, R, m), rtol=1e-9)
    assert_allclose(last.W, W)
    for name in ("pi", "lam", "rho"):
        assert_allclose(getattr(last.model, name), getattr(m, name))


# The scale


@each_size
def test_minimal_distortion_gives_each_source_as_a_microphone_hears_it(K, rng):
    A, S = random_complex(rng, 5, K, K), random_complex(rng, K, 5, 7)
    images = np.einsum("fmk,kft->mkft", A, S)
    W, X = random_complex(rng, 5, K, 1) * np.linalg.inv(A), images.sum(1)
    for mic in range(K):
        assert_allclose(scale.demix(scale.minimal_distortion(W, mic), X), images[mic])
    assert_allclose(scale.demix(scale.minimal_distortion(W, None), X), images[range(K), range(K)])


def test_unit_power_only_rescales_the_rows():
    p = problem(K=3)
    assert_allclose(scale.unit_power(p.W, p.R.mean(1)), p.W / np.sqrt(p.P.mean(-1)).T[..., None])


# Gu et al.


def gu_problem(rng):
    p = problem((2, 2), F=2, T=4)
    p.nu, p.h = 1 / p.model.lam, rng.uniform(0.5, 2, (2, 4))

    def bound(P=p.P, nu=p.nu, h=p.h):  # their (10), negated, less its constants
        return -(p.q * np.log(oracles.gu4(P, SimpleNamespace(pi=p.model.pi, nu=nu, h=h)))).sum()

    return p, bound


def test_gu_density_is_a_product_of_gaussians(rng):
    y, nu, h = random_complex(rng, 2, 5, 7), rng.uniform(0.5, 2, (2, 3, 5)), rng.uniform(0.5, 2, (2, 7))
    part = stats.norm(scale=(2 * nu[..., None] * h[:, None, None]) ** -0.5)
    expected = (part.logpdf(y.real[:, None]) + part.logpdf(y.imag[:, None])).sum(2)
    assert_allclose(gu.log_density(abs(y) ** 2, nu, h), expected)


@each_size
def test_gu_whitening_is_the_inverse_square_root(K, rng):
    C = positive_matrices(rng, 3, K)
    assert_allclose(gu.whitening(C), [fractional_matrix_power(C_f, -0.5) for C_f in C])


def test_gu_nu_and_h_minimise_the_bound(rng):
    p, bound = gu_problem(rng)
    nu = np.exp(minimiser(lambda free: bound(nu=np.exp(free)), np.zeros_like(p.nu)))
    h = np.exp(minimiser(lambda free: bound(h=np.exp(free)), np.zeros_like(p.h)))
    assert_allclose(gu.update_nu(p.P, np.log(p.q), p.h), nu, rtol=1e-4)
    assert_allclose(gu.update_h(p.P, p.q, p.nu), h, rtol=1e-4)


def test_gu_eigenvector_is_the_best_unitary_matrix(rng):
    p, bound = gu_problem(rng)
    whitener = gu.whitening(p.R.mean(1))

    def unitary(free):
        return expm(free - free.conj().mT)

    free = minimiser(lambda free: bound(oracles.power(unitary(free) @ whitener, p.R)), 0.1 * p.W)
    U = gu.update_unitary(covariance.weighted_covariance(gu.weights(p.q, p.nu, p.h), p.packed), whitener)
    assert same_rows(U, unitary(free))


@pytest.mark.parametrize("method", ["av-gmm", "gmm"])
def test_gu_fit_equals_the_literal_loops(method):
    X = random_mixture(2, 5, 20)
    first, last = (iva.fit(X, method, n_states=3, n_iter=n, tol=0) for n in (0, 4))
    W, m, R = first.W, first.model, oracles.covariance(X)
    for cost in last.cost[1:]:
        W, m = oracles.gu_iteration(W, R, m, gain=method == "av-gmm")
        assert_allclose(cost, oracles.cost(method, W, R, m), rtol=1e-8)
    assert same_rows(last.W, W)
    for name in ("pi", "nu", "h"):
        assert_allclose(getattr(last.model, name), getattr(m, name), rtol=1e-6)


# The other priors


def test_smm_density_is_scipys_multivariate_t(rng):
    y, model = random_complex(rng, 2, 5, 7), iva.METHODS["smm"](3)
    model.lam = rng.uniform(0.5, 2, (2, 3, 5))
    log_p = model.log_p(abs(y) ** 2)
    for k, i in np.ndindex(2, 3):
        real = stats.multivariate_t(shape=np.diag(np.tile(model.lam[k, i], 2) / 2), df=model.nu)
        assert_allclose(log_p[k, i], real.logpdf(np.vstack([y[k].real, y[k].imag]).T))


@pytest.mark.parametrize("method", iva.METHODS)
def test_weights_are_the_slope_of_the_cost_in_the_power(method, rng):
    """This is what makes (14) touch J, whatever the prior."""
    X = random_mixture(2, 6, 40)
    fit = iva.fit(X, method, n_iter=2)
    model, P = fit.model, oracles.power(fit.W, oracles.covariance(X))
    if hasattr(model, "log_q"):
        model.log_q = jensen.e_step(model.log_pi, model.log_p(P))
    change = P * rng.normal(size=P.shape)
    expected = slope(lambda h: model.cost(P + h * change))
    assert_allclose((model.weights(P) * change).mean(-1).sum(), expected, rtol=1e-6)


@pytest.mark.parametrize("method, name", [("laplace", "alpha"), ("scgg", "alpha"), ("gauss", "sigma")])
def test_spherical_update_minimises_the_cost(method, name):
    p, model = problem(), iva.METHODS[method]()
    model.update(p.P)
    fitted = getattr(model, name)

    def cost(free):
        setattr(model, name, np.exp(free))
        return oracles.cost(method, p.W, p.R, model)

    assert_allclose(fitted, np.exp(minimiser(cost, np.zeros_like(fitted))), rtol=1e-4)


def test_ilrma_equals_the_plain_formulas_across_its_bands_of_bins(rng):
    P, model = rng.exponential(size=(2, 40, 2000)), iva.METHODS["ilrma"](3)
    model.start(P, rng)
    B, A = model.basis.copy(), model.activation.copy()
    B *= np.sqrt((P / (B @ A) ** 2) @ A.mT / ((1 / (B @ A)) @ A.mT))
    A *= np.sqrt(B.mT @ (P / (B @ A) ** 2) / (B.mT @ (1 / (B @ A))))
    model.update(P)
    assert_allclose(model.weights(P), 1 / (B @ A))
    assert_allclose(model.cost(P), (np.log(np.pi * B @ A) + P / (B @ A)).mean(-1).sum())


def test_ssl_steps_along_the_natural_gradient(rng):
    """With W ← (I + E) W, the step is E = −η ∂J/∂E*."""
    p = problem()
    fit = iva.fit(p.X, "ssl", start=p.W, n_iter=1, step_size=0.05, floor=1e-3)
    gradient = (np.eye(2) - fit.W @ np.linalg.inv(p.W)) / 0.05
    for E in random_complex(rng, 3, *p.W.shape):
        expected = slope(lambda h, E=E: oracles.cost("ssl", p.W + h * E @ p.W, p.R, fit.model))
        assert_allclose(2 * np.vdot(gradient, E).real, expected, rtol=1e-6)


# linalg.py


def awkward_matrices(rng, K):
    """Plain matrices, then ones with zero or tiny pivots, and ones of an extreme scale."""
    A = random_complex(rng, 60, K, K)
    for f in range(10, 40):
        shuffled = np.eye(K)[rng.permutation(K)]
        A[f] = shuffled + A[f] * (0, 1e-17, 1e-9)[f % 3]
    A[40:45, 0, 0] = 0 if K > 1 else 1
    A[45:50] *= 1e-100
    A[50:55] *= 1e100
    A[55:] *= np.geomspace(1e-9, 1e9, K)
    return A


@pytest.mark.parametrize("K", [1, 2, 3, 6])
@pytest.mark.parametrize("order", "CF")
def test_solve_and_determinant_equal_numpys(K, order, rng):
    A = np.asarray(awkward_matrices(rng, K), order=order)
    A.flags.writeable = False
    for B in (np.eye(K), random_complex(rng, K, 1), random_complex(rng, len(A), K, 3)):
        expected = np.linalg.solve(A, B)
        size = abs(expected).max(-1, keepdims=True)
        assert_allclose(linalg.solve(A, B) / size, expected / size, atol=1e-10)
    assert_allclose(linalg.log_abs_det(A), np.linalg.slogdet(A).logabsdet, atol=1e-10)


@pytest.mark.parametrize("K", [2, 3])
def test_a_singular_bin_is_not_finite_and_spoils_no_other(K, rng):
    A = random_complex(rng, 4, K, K)
    A[0], A[1], A[2, :, 0] = 0, 1, 0
    with np.errstate(all="ignore"):
        log_det, inverse = linalg.log_abs_det(A), linalg.solve(A, np.eye(K))
    assert_array_equal(np.isfinite(log_det), [False, False, False, True])
    assert_array_equal(np.isfinite(inverse).all((1, 2)), [False, False, False, True])
    assert_allclose(inverse[3], np.linalg.inv(A[3]))


def test_products_equal_numpys(rng):
    A, B, C = random_complex(rng, 2, 5, 3, 4), random_complex(rng, 5, 4, 2), random_complex(rng, 5, 2, 1)
    assert_allclose(linalg.product(A, B, C), A @ B @ C)
    assert_array_equal(linalg.adjoint(B), [B_f.conj().T for B_f in B])
    w, V = random_complex(rng, 5, 3), positive_matrices(rng, 5, 3)
    assert_allclose(linalg.quadratic_form(w, V), [np.vdot(w_f, V_f @ w_f) for w_f, V_f in zip(w, V)])


def hermitian_pairs(rng):
    """Random 2 × 2 Hermitian matrices, and degenerate ones: diagonal, of rank one, with equal eigenvalues."""
    A = random_complex(rng, 20, 2, 2)
    special_cases = [np.zeros((2, 2)), np.eye(2), -3 * np.eye(2), np.diag([1, 2]), np.diag([2, 1])]
    special_cases += [
        np.ones((2, 2)),
        [[0, 1j], [-1j, 0]],
        [[1, 1e-20], [1e-20, 1]],
        [[1, 1e-12], [1e-12, -1]],
    ]
    return np.concatenate([A + A.conj().mT, special_cases])


@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
def test_eigenvectors_equal_numpys(size, rng):
    M = hermitian_pairs(rng)
    U = linalg.eigenvectors(size * M)
    assert_allclose(U.conj().mT @ U - np.eye(2), 0, atol=1e-14)
    assert_allclose(M @ U, U * np.linalg.eigvalsh(M)[:, None], atol=1e-13)


def test_generalised_eigenvectors_equal_scipys(rng):
    A = hermitian_pairs(rng)
    B = positive_matrices(rng, len(A), 2)
    A[0], B[1] = 2 * B[0], np.diag([1e-3, 1e3])
    Z, mu = linalg.generalised_eigenvectors(A, B), np.array([eigh(*pair)[0] for pair in zip(A, B)])
    assert_allclose(Z.conj().mT @ B @ Z - np.eye(2), 0, atol=1e-12)
    assert_allclose(A @ Z, B @ Z * mu[:, None], atol=1e-9)
