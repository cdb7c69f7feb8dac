"""CGGMM-IVA a frame at a time: every mean over t becomes one that forgets. Lesson 16."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import fft

from ..acoustics.stft import STFT, even_length
from ..derivation.covariance import covariance, noise_floor, weighted_covariance
from ..derivation.pairs import update_ip2
from ..derivation.scale import demix, minimal_distortion
from .alignment import align
from .cggmm import CGGMM
from .options import require_count, require_number

FLOOR = 1e-5  # a short memory has few frames, and needs more floor than a whole recording does
PRIOR_MEMORY = 10  # a voice changes more slowly than a position, so π and λ remember this many times longer
RECENT_FRAMES, ALIGN_EVERY = 50, 10


class OnlineCGGMM(CGGMM):
    """The CGGMM for one frame at a time. (8) and (12) are as they were; (10) and (11) are running means."""

    def absorb(self, power: NDArray, forgetting: float) -> None:
        """Take in a frame, (K, F, 1): π ← βπ + (1 − β) q, and λ^(γ/2) moves by the share (1 − β) q / π."""
        self.refit_rho(power)
        self.log_q = self.e_step(self.log_pi, self.log_p(power))
        log_new = np.log1p(-forgetting) + self.log_q[..., 0]
        self.log_pi = np.logaddexp(np.log(forgetting) + self.log_pi, log_new)
        share, half, old = np.exp(log_new - self.log_pi)[..., None], self.gamma[:, None] / 2, self.lam
        self.refit_lam(power)  # (11) for this frame alone
        self.lam = ((1 - share) * old**half + share * self.lam**half) ** (1 / half)
        self.refit_rho(power)


class OnlineSeparator:
    """Separates audio as it arrives, in constant memory. The outputs add up to `reference_mic`.

    `forgetting` is α for each frame, so V remembers about 1/(1 − α) frames, which overlap by half.
    `latency` is in samples. `W`, `V` and `model` are the present state.
    """

    def __init__(
        self,
        n_channels: int = 2,
        fs: float = 16000,
        *,
        forgetting: float = 0.94,
        frame_seconds: float = 0.192,
        gamma: float | Sequence[float] = (1.8, 2),
        reference_mic: int = 0,
    ) -> None:
        K = require_count("n_channels", n_channels, 2, 16)
        self.forgetting = require_number("forgetting", forgetting, 0.5, 0.9999)
        self.reference_mic = require_count("reference_mic", reference_mic, 0, K - 1)
        self.model = OnlineCGGMM(gamma)
        if self.model.exponent > 2:
            raise ValueError("Online separation needs gamma (γ) ≤ 2, where (13) holds.")
        frame_seconds = require_number("frame_seconds", frame_seconds, 0.004, 4)
        self.stft = STFT(even_length(frame_seconds, require_number("fs", fs, 1000, 384000)))
        self.latency, F, I = self.stft.frame, self.stft.frame // 2 + 1, len(self.model.gamma)
        self.model.pi, self.model.lam = np.full((K, I), 1 / I), np.ones((K, I, F))
        self.W = np.tile(np.eye(K, dtype=complex), (F, 1, 1))
        self.V = np.tile(0.01 * self.W, (K, 1, 1, 1))
        self._bin_power = np.zeros((K, F))
        self._recent, self._count = np.zeros((K, F, RECENT_FRAMES), complex), 0
        self._waiting, self._tail, self._ready = np.zeros((3, K, self.stft.hop))

    def process(self, block: ArrayLike) -> NDArray:
        """Take (channel, sample) of any length, and return as many samples, `latency` late."""
        block, (K, hop) = np.asarray(block), self._tail.shape
        if block.ndim != 2 or len(block) != K or block.dtype.kind not in "iuf":
            raise ValueError(
                f"A block must be real numbers, ({K}, samples), not {block.dtype} {block.shape}."
            )
        if not np.isfinite(block).all():
            raise ValueError("The block holds NaN or infinity. Replace those samples, and pass it again.")
        waiting, done = np.hstack([self._waiting, block]), [self._ready]
        while waiting.shape[1] >= 2 * hop:
            x = fft.rfft(waiting[:, : 2 * hop] * self.stft.window)[..., None]
            if np.ptp(waiting[:, : 2 * hop], axis=1).all():  # silence teaches nothing, and must not be a loss
                self.learn(x)
                self._realign(x)
            y = fft.irfft(demix(minimal_distortion(self.W, self.reference_mic), x)[..., 0]) * self.stft.dual
            done.append(self._tail + y[:, :hop])
            waiting, self._tail = waiting[:, hop:], y[:, hop:]
        output = np.hstack(done)
        self._waiting, self._ready = waiting.copy(), output[:, block.shape[1] :].copy()
        return output[:, : block.shape[1]]

    def learn(self, x: NDArray) -> None:
        """One iteration on one frame x (K, F, 1), with (15) as V ← αV + (1 − α) φ R."""
        alpha = self.forgetting
        self._bin_power = alpha * self._bin_power + (1 - alpha) * np.abs(x[..., 0]) ** 2
        R = covariance(x, FLOOR, noise_floor(self._bin_power))
        power = self.model.observe(self.W, R)
        self.model.absorb(power, 1 - (1 - alpha) / PRIOR_MEMORY)
        self.V = alpha * self.V + (1 - alpha) * weighted_covariance(self.model.weights(power), R)
        self.W = update_ip2(self.W, self.V)
        self._rescale()

    def _realign(self, x: NDArray) -> None:
        """Now and then, mend swapped bins by the recent frames (lesson 14). V and λ follow their rows."""
        self._recent[..., self._count % RECENT_FRAMES] = x[..., 0]
        self._count += 1
        if self._count % ALIGN_EVERY == 0 and self._count > ALIGN_EVERY:
            W = align(self.W, covariance(self._recent[..., : self._count]))
            rows, f = (W[:, :, None] == self.W[:, None]).all(-1).argmax(-1).T, np.arange(len(W))
            self.W, self.V, self.model.lam = W, self.V[rows, f], self.model.lam[rows, :, f].swapaxes(1, 2)

    def _rescale(self) -> None:
        """Give W's rows unit norm, and V and λ the scales that match. No output changes; nothing drifts."""
        norms = (np.abs(self.W) ** 2).sum(-1).T
        self.W *= norms.T[..., None] ** -0.5
        self.V *= norms[..., None, None]
        self.model.lam /= norms[:, None]
        self.model.lam /= self.model.lam.mean(-1, keepdims=True)  # only ρλ matters, and ρ is found afresh
