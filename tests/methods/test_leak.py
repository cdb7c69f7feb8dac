"""Leak cancellation, against SciPy's filter and optimiser."""

import numpy as np
import pytest
from scipy import ndimage, optimize

import iva_teach as iva
from iva_teach.derivation.scale import minimal_distortion
from iva_teach.methods import filters, leak

FS = 16000
RNG = np.random.default_rng(0)


def test_leak_equations():
    S, D = RNG.standard_normal((2, 9, 12)) + 1j * RNG.standard_normal((2, 9, 12))
    power, delta = np.abs(S) ** 2, leak.leak_floor(S)
    np.testing.assert_allclose(leak.blur(power), ndimage.uniform_filter(power, 3, mode="nearest"))
    u = leak.leak_weights(S, delta)

    def bound(mu):
        return leak.leak_cost(S, delta) + np.sum(u * (np.abs(S - mu * D) ** 2 - power))

    for mu in (-1, -0.1, -1e-3, 1e-3, 0.1, 1):
        assert bound(mu) >= leak.leak_cost(S - mu * D, delta)
    assert leak.best_step(u, S, D) == pytest.approx(optimize.minimize_scalar(bound).x, abs=1e-6)


@pytest.mark.parametrize("angles", [(45, 135), (45, 60), (30, 90, 150)])
def test_no_step_raises_the_leak_cost(angles):
    scene = iva.demo_scene(angles, seconds=4)
    W = iva.separate(scene.mixture, FS, refine=False, n_iter=10).W
    canceller = leak.LeakCanceller(scene.mixture, filters.to_filters(minimal_distortion(W)), 1024, 4096)
    costs = [canceller.cost()]
    for _ in range(8):
        canceller.sweep()
        costs.append(leak.leak_cost(canceller.short.forward(canceller.y), canceller.delta))
    assert np.all(np.diff(costs) < 0)
