"""Leak cancellation, which neither paper has: long filters, with a cost in short frames. Lesson 15.

It minimises C = Σ_k Σ_ft log(blur |S_k|² + δ_k), where S_k is the short STFT of output y_k, by steps
y_k ← y_k − μ e ∗ y_l. Such a step has determinant 1, so C needs no Jacobian term.
"""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from ..acoustics.stft import STFT
from .filters import Blocks, apply_filters, response, single_precision, taper

DAMPING = 0.05  # added to the curvature, so that e stays small where y_l has little power
IGNORED_FRAME_FLOOR = 1e12  # a frame under a floor this high adds only a constant to C


def blur(power: NDArray) -> NDArray:
    """The 3 × 3 mean with repeated edges, which is its own adjoint. (…, F, T) → the same."""
    for _ in ("frames", "bins"):
        total = np.empty_like(power)
        np.add(power[..., :-1], power[..., 1:], out=total[..., :-1])
        total[..., -1] = 2 * power[..., -1]
        total[..., 1:] += power[..., :-1]
        total[..., 0] += power[..., 0]
        power = total.mT
    return power / 9


def leak_floor(S: NDArray) -> NDArray:
    """δ_f: 1e-4 of the bin's mean power, plus half its noise level (its first decile).

    S (…, F, T) → (…, F, 1).
    """
    power, tenth = blur(np.abs(S) ** 2), S.shape[-1] // 10
    delta = 1e-4 * power.mean(-1, keepdims=True) + 0.5 * np.partition(power, tenth)[..., [tenth]]
    return delta + 0.01 * delta.mean(-2, keepdims=True) + 1e-20  # so that empty bins get no weight


def leak_cost(S: NDArray, delta: NDArray) -> float:
    """C = Σ log(blur |S|² + δ). S (…, F, T), delta (…, F, 1) → a number."""
    return float(np.log(blur(np.abs(S) ** 2) + delta).sum(dtype=float))


def leak_weights(S: NDArray, delta: NDArray) -> NDArray:
    """u = blur(1 / (blur |S|² + δ)): the tangent of the log bounds C by Σ u |S|², plus a constant."""
    return blur(1 / (blur(np.abs(S) ** 2) + delta))


def best_step(u: NDArray, S: NDArray, D: NDArray) -> float:
    """μ = Re⟨uD, S⟩ / ⟨uD, D⟩, the minimum of Σ u |S − μD|². All three are (F, T)."""
    uD = (u * D).T
    return float(np.vdot(uD, S.T).real / (np.vdot(uD, D.T).real + 1e-30))


class LeakCanceller:
    """One round on `audio` (M, samples), from `filters` (K, M, L).

    `frame` is the short STFT's length, and `n_taps` that of e. Only the `intact` frames count. If the
    outputs of `filters` add up to a microphone, those of `filters()` do too. `y` is kept near unit power.
    """

    def __init__(
        self,
        audio: NDArray,
        filters: NDArray,
        frame: int = 1024,
        n_taps: int = 12288,
        intact: NDArray | None = None,
    ) -> None:
        self.short, self.long = STFT(frame, sine=True), STFT(n_taps, sine=True)
        self.y = apply_filters(filters, single_precision(audio))
        self.y /= self.y.std()
        self.S = self.short.forward(self.y)
        self.delta = leak_floor(self.S)
        if intact is not None:
            self.delta = np.where(intact, self.delta, IGNORED_FRAME_FLOOR)
        self.n_fft = max(3 * n_taps // 4 * 2, filters.shape[-1])
        self.G = response(filters, self.n_fft)  # y = G x
        self.a = np.ones_like(self.G[:, 0])  # Σ_k a_k y_k stays what Σ_k y_k was at the start
        self._taper = np.sqrt(taper(n_taps)).astype(np.float32)
        self._scales: dict[tuple[int, int], NDArray] = {}
        self._previous: dict[tuple[int, int], tuple[NDArray, float, NDArray]] = {}

    def cost(self) -> float:
        return leak_cost(self.S, self.delta)

    def filters(self) -> NDArray:
        """The whole separation so far, a_k G_k, as FIR filters (K, M, taps)."""
        return fft.fftshift(fft.irfft(self.a[:, None] * self.G), axes=-1)

    def sweep(self) -> None:
        """Take one step for each ordered pair of outputs. C cannot rise."""
        for k, l in permutations(range(len(self.y)), 2):
            self.step(k, l)

    def step(self, k: int, l: int) -> None:
        """y_k ← y_k − μ e ∗ y_l, where e is only a good direction but μ is exact."""
        u, y_l = leak_weights(self.S[k], self.delta[k]), Blocks(self.y[l], self.long.frame)
        gradient = y_l.correlate(self.short.inverse(u * self.S[k], y_l.n))  # of the bound, up to a factor −2
        e = self._direction(k, l, u, gradient)
        leak = y_l.convolve(e)
        D = self.short.forward(leak)
        mu = best_step(u, self.S[k], D)
        self.y[k] -= mu * leak
        self.S[k] -= mu * D
        E = response(mu * e, self.n_fft)
        self.G[k] -= E * self.G[l]
        self.a[l] += E * self.a[k]

    def _direction(self, k: int, l: int, u: NDArray, gradient: NDArray) -> NDArray:
        """Conjugate gradients, scaled by the bound's curvature at each frequency, tapered over the lags."""
        if (k, l) not in self._scales:
            Z = self.long.forward(self.short.inverse(np.sqrt(u) * self.S[l], self.y.shape[1]))
            curvature = (np.abs(Z) ** 2).mean(-1) * self.short.frame / self.long.frame
            self._scales[k, l] = (curvature + DAMPING) ** -0.5
        e = self._taper * gradient
        for window in (self._taper**2, self._taper):
            e = window * fft.irfft(self._scales[k, l] * fft.rfft(e))
        derivative = float(e @ gradient)
        if (k, l) in self._previous:
            old_gradient, old_derivative, old_e = self._previous[k, l]
            e += max(0.0, (derivative - float(e @ old_gradient)) / (old_derivative + 1e-30)) * old_e
        self._previous[k, l] = gradient, derivative, e
        return e
