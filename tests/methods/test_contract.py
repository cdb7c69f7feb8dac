"""What the loop promises a prior, and what it says when a prior breaks its side."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from oracles import random_mixture

import iva_teach as iva
from iva_teach.methods.spherical import Gauss

K, F, T = 2, 7, 40
X = random_mixture(K, F, T)
pytestmark = pytest.mark.filterwarnings("error::iva_teach.DescentWarning")


class BinsApart:
    """A Gaussian with one variance a frame for the low bins, and another for the high."""

    def update(self, power):
        halves = np.split(power, [3], axis=1)
        self.variance = np.hstack([np.broadcast_to(h.mean(1, keepdims=True), h.shape) for h in halves])

    def cost(self, power):
        return (np.log(np.pi * self.variance) + power / self.variance).mean(-1).sum()

    def weights(self, power):
        return 1 / self.variance


class Cubic:
    exponent = 3

    def update(self, power):
        pass

    def cost(self, power):
        return (power**1.5).mean(-1).sum()

    def weights(self, power):
        return 1.5 * power**0.5


@pytest.mark.parametrize("gamma", [(4, 4), 4])
def test_gamma_may_be_set_after_construction(gamma):
    model = iva.CGGMM()
    model.gamma = gamma
    cost = iva.fit(X, model, n_iter=30).cost
    assert np.all(np.diff(cost) <= 1e-9)
    assert_allclose(cost, iva.fit(X, gamma=(4, 4), n_iter=30).cost)


@pytest.mark.parametrize(
    ("method", "of_frames"), [("cggmm", "rho"), ("av-gmm", "h"), ("ilrma", "activation")]
)
def test_new_audio_of_the_same_length_starts_as_any_other_does(method, of_frames):
    model, other = iva.fit(X, method, n_iter=5).model, random_mixture(K, F, T, seed=1)
    started = iva.fit(other, model, n_iter=0).cost
    setattr(model, of_frames, getattr(model, of_frames)[..., 1:])  # as if from audio of another length
    assert_allclose(started, iva.fit(other, model, n_iter=0).cost)


@pytest.mark.parametrize("method", iva.METHODS)
def test_resuming_on_the_same_audio_does_not_raise_j(method):
    fit = iva.fit(X, method, n_iter=5)
    assert iva.fit(X, fit.model, start=fit.W, n_iter=0).cost[0] <= fit.cost[-1] + 1e-9


def test_frame_gains_set_by_hand_are_kept():
    model = iva.CGGMM()
    model.pi, model.lam, model.rho = np.full((K, 2), 0.5), np.ones((K, 2, F)), np.full((K, 2, T), 3.0)
    assert np.all(iva.fit(X, model, n_iter=0).model.rho == 3)


def test_a_subclass_of_a_spherical_prior_sees_each_bin():
    class Inherited(BinsApart, Gauss):
        pass

    inherited, plain, spherical = (iva.fit(X, m, n_iter=5).cost for m in (Inherited(), BinsApart(), "gauss"))
    assert_allclose(inherited, plain)
    assert inherited[-1] < spherical[-1] - 0.1


def test_a_plain_object_may_declare_an_exponent_over_two():
    fit = iva.fit(X, Cubic(), n_iter=30)
    assert np.all(np.diff(fit.cost) <= 1e-9) and fit.cost[-1] < fit.cost[0] - 1
    assert isinstance(fit.model, Cubic)


class UpsideDown(BinsApart):
    def weights(self, power):
        return self.variance


class Backwards(BinsApart):
    def update(self, power):
        started = hasattr(self, "variance")
        super().update(power)
        if started:
            self.variance = self.variance[..., ::-1]


class Shrinking(BinsApart):
    def demix(self, W, V):
        return W / 3


@pytest.mark.parametrize(
    ("prior", "where"),
    [
        (UpsideDown, "`weights` is the derivative"),
        (Backwards, "`update` lowers"),
        (Shrinking, "check `demix`"),
    ],
)
def test_a_rise_is_reported_once_with_where_to_look(prior, where):
    with pytest.warns(iva.DescentWarning, match=f"J rose by .* in iteration .*{where}") as caught:
        cost = iva.fit(X, prior(), n_iter=5, tol=0).cost
    assert len(caught) == 1 and caught[0].filename == __file__
    assert len(cost) == 6


def test_a_method_that_promises_no_descent_may_rise_in_silence():
    prior = Shrinking()
    prior.descends = False
    assert np.diff(iva.fit(X, prior, n_iter=3).cost).max() > 1
