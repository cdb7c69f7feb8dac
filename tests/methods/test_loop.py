"""What `fit` and `steps` promise: their defaults, options and errors, snapshots, and models of one's own."""

import pickle
from copy import deepcopy

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oracles import random_complex, random_mixture

import iva_teach as iva
from iva_teach.derivation import m_step
from iva_teach.derivation.scale import demix, minimal_distortion
from iva_teach.methods.model import SourceModel

K, F, T = 2, 7, 40
X = random_mixture(K, F, T)
X.flags.writeable = False  # so every test also shows that the caller's array is left alone
each_method = pytest.mark.parametrize("method", iva.METHODS)


def arrays(model):
    return {name: value for name, value in vars(model).items() if isinstance(value, np.ndarray)}


def assert_same_model(model, other):
    assert arrays(model).keys() == arrays(other).keys()
    for name, value in arrays(model).items():
        assert_array_equal(value, getattr(other, name), err_msg=name)


def test_the_methods():
    assert " ".join(iva.METHODS) == "cggmm av-gmm gmm smm laplace scgg gauss ilrma ssl"


def test_defaults_are_the_papers():
    fit = iva.fit(X, n_iter=3)
    assert_array_equal(fit.W, iva.fit(X, "cggmm", gamma=(1.8, 2), start="identity", update="ip", n_iter=3).W)
    shapes = [a.shape for a in (fit.W, fit.cost, fit.model.pi, fit.model.lam, fit.model.rho, fit.model.gamma)]
    assert shapes == [(F, K, K), (4,), (K, 2), (K, 2, F), (K, 2, T), (2,)]
    assert iva.fit(X, "scgg", n_iter=0).model.gamma == 0.4


def test_starts():
    W = random_complex(np.random.default_rng(0), F, K, K)
    W.flags.writeable = False
    ours, paper, given = (iva.fit(X, n_iter=0, start=start) for start in ("identity", "paper", W))
    assert_array_equal([ours.W, paper.W], np.broadcast_to(np.eye(K), (2, F, K, K)))
    assert_array_equal(given.W, W)
    assert_array_equal(paper.model.lam, 1)
    loudness = oracles.power(ours.W, oracles.covariance(X)).sum(1)
    assert_array_equal(ours.model.q[:, 1], loudness > np.median(loudness, axis=1, keepdims=True))
    assert iva.fit(X, start=W, n_iter=2).cost[0] == given.cost[0]


def test_equal_shapes_from_the_papers_start_stay_one_component():
    two, one = (iva.fit(X, gamma=gamma, start="paper", n_iter=5) for gamma in ((1.5, 1.5), (1.5,)))
    assert_allclose(two.cost, one.cost)
    assert_allclose(two.W, one.W)


@pytest.mark.parametrize("method", ["av-gmm", "gmm"])
def test_gus_methods_keep_the_outputs_white(method):
    C = oracles.covariance(X).mean(1)
    for start in ("identity", random_complex(np.random.default_rng(0), F, K, K)):
        for n_iter in (0, 3):
            W = iva.fit(X, method, start=start, n_iter=n_iter).W
            assert_allclose(W @ C @ W.conj().mT - np.eye(K), 0, atol=1e-10)


@each_method
@pytest.mark.parametrize("n_iter", [0, 3])
def test_last_cost_is_j_at_the_returned_w_and_model(method, n_iter):
    fit = iva.fit(X, method, n_iter=n_iter, floor=1e-3)
    assert len(fit.cost) == n_iter + 1
    assert_allclose(fit.cost[-1], oracles.cost(method, fit.W, oracles.covariance(X, 1e-3), fit.model))


def test_tol_stops_at_the_first_small_fall_and_zero_runs_them_all():
    full = iva.fit(X, "laplace", n_iter=300, tol=0).cost
    assert len(full) == 301
    for options, tol in [({"tol": 1e-2}, 1e-2), ({}, 1e-6)]:
        stop = np.flatnonzero(-np.diff(full) <= tol)[0] + 1
        assert_array_equal(iva.fit(X, "laplace", n_iter=300, **options).cost, full[: stop + 1])


@each_method
def test_only_random_starts_depend_on_the_seed(method):
    first, again, other = (iva.fit(X, method, n_iter=2, seed=seed).W for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert np.array_equal(first, other) == (method not in ("av-gmm", "gmm", "ilrma"))


def test_each_update_is_a_different_path_to_one_minimum():
    data = random_mixture(3, F, 200)
    costs = [iva.fit(data, "laplace", update=u, n_iter=500, tol=1e-10).cost for u in ("ip", "ip2", "iss")]
    assert len({cost[1] for cost in costs}) == 3
    assert np.ptp([cost[-1] for cost in costs]) < 1e-6


@pytest.mark.parametrize(
    "options, gamma",
    [
        ({"gamma": 1.4}, [1.4, 1.4]),
        ({"gamma": 1.4, "n_states": 3}, [1.4, 1.4, 1.4]),
        ({"gamma": [1]}, [1]),
        ({"gamma": np.array([2, 1, 2]), "n_states": np.int64(3)}, [2, 1, 2]),
        ({"n_states": 3}, [1.8, 1.9, 2]),
    ],
)
def test_gamma_and_n_states(options, gamma):
    model = iva.fit(X, n_iter=1, **options).model
    assert_allclose(model.gamma, gamma)
    assert model.lam.shape == (K, len(gamma), F)


@pytest.mark.parametrize(
    "convert",
    [np.complex64, np.asfortranarray, np.real, np.ndarray.tolist, lambda X: (1000 * X.real).astype(np.int16)],
    ids=["single", "fortran", "real", "list", "int16"],
)
def test_any_numeric_array_is_fitted_as_its_values(convert):
    data = convert(X)
    expected = iva.fit(np.array(data, dtype=complex), n_iter=3)
    assert_allclose(iva.fit(data, n_iter=3).cost, expected.cost, rtol=1e-9)


@pytest.mark.parametrize(
    "method, options, message",
    [
        ("auxiva", {}, "Unknown method 'auxiva'.*cggmm, av-gmm"),
        (iva.CGGMM, {}, "not a class"),
        (object(), {}, "update, cost and weights"),
        ("cggmm", {"n_bases": 2}, "no option 'n_bases'.*gamma, n_states, n_iter"),
        ("laplace", {"gamma": 1}, "no option 'gamma'"),
        ("gauss", {"n_states": 2}, "no option 'n_states'"),
        ("ilrma", {"step_size": 1}, "no option 'step_size'.*n_bases"),
        (iva.CGGMM(), {"gamma": 1}, "no option 'gamma'"),
        *[("cggmm", {"gamma": g}, "gamma.*0.1 to 10") for g in (0, -1, 0.09, 11, np.nan, "2", (1, 0))],
        ("cggmm", {"gamma": ()}, "gamma has 0 values"),
        ("cggmm", {"gamma": (1, 2), "n_states": 3}, "gamma has 2 values"),
        ("scgg", {"gamma": 3}, "gamma.*0.1 to 2"),
        *[(m, {"n_states": 0}, "n_states must") for m in ("cggmm", "av-gmm", "gmm", "smm")],
        *[(m, {"n_states": T + 1}, "too short") for m in ("cggmm", "smm")],
        ("ilrma", {"n_bases": -1}, "n_bases must"),
        ("ssl", {"step_size": 0}, "step_size must"),
        *[("cggmm", {"n_iter": n}, "n_iter must be a whole number") for n in (-1, 2.5, True, "3")],
        *[
            ("cggmm", {name: bad}, f"{name} must")
            for name in ("tol", "floor", "seed")
            for bad in (-1, np.nan)
        ],
        ("cggmm", {"update": "ip3"}, "Unknown update.*ip, ip2, iss"),
        ("cggmm", {"update": "ip2", "gamma": (1, 2.1)}, "ip2.*≤ 2"),
        *[(m, {"update": "ip"}, "its own update") for m in ("av-gmm", "gmm", "ssl")],
        ("cggmm", {"start": "random"}, "Unknown start.*identity, paper"),
        ("cggmm", {"start": np.eye(K)}, r"start must be a W of shape \(F, K, K\)"),
        *[
            ("cggmm", {"start": np.full((F, K, K), v)}, "finite and invertible")
            for v in (0, 1, np.nan, np.inf)
        ],
    ],
)
def test_a_bad_option_is_refused_at_once(method, options, message):
    for run in (iva.fit, iva.steps):  # `steps` too refuses before its first step is asked for
        with pytest.raises(ValueError, match=message):
            run(X, method, **options)


@pytest.mark.parametrize(
    "data, message",
    [
        (X[0], r"use separate\(\)"),
        (X[:1], "2 to 16 channels"),
        (X.T, "2 to 16 channels"),
        (X[..., :1], "at least as many frames"),
        (X[:, :0], "must be a spectrogram"),
        (X.astype(str), "must be a spectrogram"),
        (np.where(np.arange(T) == 3, np.nan, X), "NaN or infinity"),
        (X * [[[1]], [[0]]], "Channel 1 of X is silent"),
    ],
)
def test_a_bad_spectrogram_is_refused(data, message):
    with pytest.raises(ValueError, match=message):
        iva.fit(data)


@pytest.mark.parametrize("method", ["av-gmm", "gmm"])
def test_gus_methods_refuse_three_sources(method):
    with pytest.raises(ValueError, match="exactly two sources"):
        iva.fit(random_mixture(3, F, T), method)


# Steps


@each_method
def test_steps_are_the_loop_of_fit(method):
    fit, steps = iva.fit(X, method, n_iter=4), list(iva.steps(X, method, n_iter=4))
    assert [(s.iteration, s.cost) for s in steps if s.name == "W"] == list(enumerate(fit.cost))[1:]
    assert_array_equal(steps[-1].W, fit.W)
    assert_same_model(steps[-1].model, fit.model)


def test_each_step_changes_what_it_names_and_reports_j_and_q():
    steps, R = list(iva.steps(X, n_iter=2)), oracles.covariance(X)
    assert [(step.name, step.equation) for step in steps] == 2 * [
        ("q", "(8)"),
        ("pi", "(10)"),
        ("lam", "(11)"),
        ("rho", "(12)"),
        ("W", "(15)–(17)"),
    ]
    for before, step in zip([iva.fit(X, n_iter=0), *steps], steps):
        for name in ("q", "pi", "lam", "rho", "W"):
            old, new = (getattr(s if name == "W" else s.model, name) for s in (before, step))
            assert np.array_equal(old, new) == (name != step.name)
        assert_allclose(step.cost, oracles.eq6(step.W, R, step.model))
        assert_allclose(step.bound, oracles.eq7(step.W, R, step.model, step.model.q))


@each_method
def test_a_step_is_a_snapshot(method):
    kept = [(step, deepcopy(step)) for step in iva.steps(X, method, n_iter=3)]
    for step, as_it_was in kept:
        assert_array_equal(step.W, as_it_was.W)
        assert_same_model(step.model, as_it_was.model)
    for (_, as_it_was), step in zip(kept, iva.steps(X, method, n_iter=3)):
        assert step.cost == as_it_was.cost
        for array in (step.W, *arrays(step.model).values()):  # nor does spoiling it reach the loop
            array[...] = np.nan


def test_a_fit_can_be_pickled_and_holds_no_spectrogram():
    data = random_mixture(K, 100, 100)
    fit = iva.fit(data, n_iter=1)
    assert len(pickle.dumps(fit)) < data.nbytes / 8
    assert_same_model(pickle.loads(pickle.dumps(fit)).model, fit.model)


def test_a_model_sees_a_change_made_in_place_to_its_input():
    model, power = iva.fit(X, n_iter=1).model, abs(X) ** 2
    model.cost(power)
    power *= 2
    assert model.cost(power) == model.cost(power.copy())


# Models of one's own


class OwnGauss:
    def update(self, power):
        self.variance = power.mean(1, keepdims=True)

    def cost(self, power):
        return (np.log(np.pi * self.variance) + power / self.variance).mean(-1).sum()

    def weights(self, power):
        return 1 / self.variance


class InheritedGauss(OwnGauss, SourceModel):
    pass


@pytest.mark.parametrize("model", [OwnGauss(), InheritedGauss()])
@pytest.mark.parametrize("update", ["ip", "ip2", "iss"])
def test_an_object_with_three_methods_runs_in_the_loop(model, update):
    own, ours = (iva.fit(X, method, n_iter=4, update=update) for method in (model, "gauss"))
    assert_allclose(own.cost, ours.cost)
    assert_allclose(own.W, ours.W)
    assert not vars(model)
    steps = list(iva.steps(X, model, n_iter=1))
    assert [(step.name, step.bound) for step in steps] == [("model", steps[0].cost), ("W", steps[1].cost)]


@pytest.mark.parametrize(
    "weights, message",
    [
        (lambda power: 1 / power.mean(1), r"weights\(\) must return"),
        (lambda power: 1 / power.mT, r"weights\(\) must return"),
        (lambda power: -1 / power, "cost became nan in iteration 1"),
    ],
)
def test_wrong_weights_are_named(weights, message):
    model = OwnGauss()
    model.weights = weights
    with pytest.raises(ValueError, match=message):
        iva.fit(X, model)


def own_gauss_with(**methods):
    return type("Mine", (OwnGauss,), methods)()


def test_a_plain_priors_start_is_called_as_a_subclasss_is():
    def start(self, power, rng, paper):
        self.variance = rng.uniform(1, 2, (K, 1, power.shape[-1]))

    def start_demixing(self, W, R):
        return 2 * W

    methods = {"start": start, "start_demixing": start_demixing}
    plain = iva.fit(X, own_gauss_with(**methods), n_iter=0)
    inherited = iva.fit(X, type("Mine", (InheritedGauss,), methods)(), n_iter=0)
    assert_array_equal(plain.cost, inherited.cost)
    assert plain.W[0, 0, 0] == 2 and 1 <= plain.model.variance.min() <= plain.model.variance.max() <= 2


@pytest.mark.parametrize(
    "methods, options, message",
    [
        ({"start": lambda self, power: None}, {}, r"Mine.start must be start\(self, power, rng, paper\)"),
        ({"demix": lambda self, W, V: W}, {"update": "iss"}, "^Mine has its own update of W"),
        ({"demix": lambda self, W, V: None}, {}, r"demix\(\) must return the new W"),
        ({"cost": lambda self, power: power.mean(-1)}, {}, r"cost\(\) must return one number, not an array"),
        ({"cost": lambda self, power: None}, {}, r"cost\(\) must return one real number, not None"),
        ({"bound": lambda self, power: power}, {}, r"bound\(\) must return one number"),
        ({"weights": lambda self, power: 1j * power}, {}, r"weights\(\) must return real"),
        ({"weights": None}, {}, "The prior has no method weights"),
        ({"exponent": "2"}, {}, "exponent must be a number"),
    ],
)
def test_a_mistake_in_a_prior_is_named(methods, options, message):
    with pytest.raises(ValueError, match=message):
        list(iva.steps(X, own_gauss_with(**methods), n_iter=1, **options))


@pytest.mark.parametrize(
    "name", ["log_density", "e_step", "update_pi", "update_lam", "update_rho", "component_weights"]
)
def test_one_equation_can_be_replaced(name):
    def with_error(size):
        def equation(*arguments):
            value = getattr(iva.CGGMM, name)(*arguments)
            return value * np.linspace(1, 1 + size, value.shape[-1])

        own = staticmethod(equation)
        return iva.fit(X, type("Own", (iva.CGGMM,), {name: own})(), n_iter=2).cost

    assert_array_equal(with_error(0), iva.fit(X, n_iter=2).cost)
    assert not np.allclose(with_error(0.1), with_error(0))


# Trained models


@each_method
def test_a_fit_resumes_from_its_w_and_model(method):
    half, whole = (iva.fit(X, method, n_iter=n, tol=0) for n in (3, 6))
    as_it_was = deepcopy(half.model)
    rest = iva.fit(X, half.model, start=half.W, n_iter=3, tol=0)
    assert_allclose(rest.cost[1:], whole.cost[4:])
    assert_same_model(half.model, as_it_was)


@pytest.mark.parametrize(
    "method, spectra", [("cggmm", "lam"), ("smm", "lam"), ("av-gmm", "nu"), ("gmm", "nu"), ("ilrma", "basis")]
)
def test_a_trained_model_keeps_its_spectra_for_other_frames_and_refuses_other_bins(method, spectra):
    model, longer = iva.fit(X, method, n_iter=3).model, random_mixture(K, F, 2 * T, seed=1)
    assert_array_equal(getattr(iva.fit(longer, model, n_iter=0).model, spectra), getattr(model, spectra))
    assert np.all(np.diff(iva.fit(longer, model, n_iter=3).cost) < 0)
    with pytest.raises(ValueError, match="trained on"):
        iva.fit(X[:, 1:], model)


def test_pre_training_is_em_on_the_clean_speech():
    S, blank = random_mixture(K, F, T, seed=2), iva.METHODS["gmm"](3)
    power = abs(S) ** 2 / (abs(S) ** 2).mean(-1, keepdims=True)
    q = np.exp(m_step.split_by_loudness(power, 3))
    for n_iter in range(3):
        model = blank.trained_on(S, n_iter, floor=0)
        assert_allclose(model.pi, q.mean(-1))
        assert_allclose(1 / model.nu, q @ power.mT / q.sum(-1, keepdims=True))
        model.h = np.ones((K, T))
        q = oracles.gu4(power, model) / oracles.gu4(power, model).sum(1, keepdims=True)
    assert not arrays(blank)
    with pytest.raises(ValueError, match="sound in it"):
        blank.trained_on(0 * S)


def test_pre_trained_gmm_separates_other_speech_of_the_same_talkers():
    stft, names = iva.STFT(256), iva.VOICES[:2]
    clean, heard = (
        stft.forward(np.array([iva.voice(name, seconds, start)[::2] for name in names]))
        for seconds, start in ((10, 10), (5, 0))
    )
    A = np.broadcast_to([[1, 0.8], [-0.7, 1]], (heard.shape[1], 2, 2))
    W = minimal_distortion(iva.fit(demix(A, heard), iva.METHODS["gmm"]().trained_on(clean), n_iter=30).W)
    parts = np.einsum("fkj,jf->kj", abs(W @ A) ** 2, (abs(heard) ** 2).mean(-1))
    assert np.all(parts.diagonal() > 30 * parts[::-1].diagonal())  # in the order of training, too
