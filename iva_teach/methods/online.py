"""CGGMM-IVA a frame at a time: every mean over t becomes one that forgets. Lesson 16."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import fft

from ..acoustics.stft import STFT, even_length
from ..derivation.covariance import covariance, noise_floor, weighted_covariance
from ..derivation.pairs import update_ip2
from ..derivation.scale import demix, minimal_distortion
from .alignment import best_order
from .cggmm import CGGMM
from .options import RecordingWarning, require_count, require_number

FLOOR = 1e-5  # a short memory has few frames, and needs more floor than a whole recording does
PRIOR_MEMORY = 10  # a voice changes more slowly than a position, so π and λ remember this many times longer
RECENT_FRAMES, ALIGN_EVERY = 50, 10
#: A channel is dropped after this many frames 70 dB below the loudest, and is back after as many with sound.
PATIENCE = 5


class OnlineCGGMM(CGGMM):
    """The CGGMM for one frame at a time. (8) and (12) are as they were; (10) and (11) are running means."""

    def absorb(self, power: NDArray, forgetting: float) -> None:
        """Take in a frame, (K, F, 1): π ← βπ + (1 − β) q, and λ^(γ/2) moves by the share (1 − β) q / π."""
        self.refit_rho(power)
        self.refit_q(power)
        log_new = np.log1p(-forgetting) + self.log_q[..., 0]
        self.log_pi = np.logaddexp(np.log(forgetting) + self.log_pi, log_new)
        share = np.exp(log_new - self.log_pi)[..., None]
        half = self.gamma[:, None] / 2
        old = self.lam
        self.refit_lam(power)  # (11) for this frame alone
        self.lam = ((1 - share) * old**half + share * self.lam**half) ** (1 / half)
        self.refit_rho(power)


class OnlineSeparator:
    """Separate audio as it arrives, in constant memory, by CGGMM-IVA with means that forget.

    Every ten frames it aligns the bins by the last fifty. Descent is not promised.

    A channel that stays 70 dB below the loudest for five frames is dropped, and is taken back when it
    returns. Either gives a `RecordingWarning`, and learning starts afresh.

    Parameters
    ----------
    n_channels : int, default 2
        The number of microphones, from 2 to 16, and so of outputs.
    fs : float, default 16000
        The sample rate, in hertz.
    forgetting : float, default 0.94
        α, from 0.5 to 0.9999: V remembers about 1/(1 − α) frames. Less follows a moving talker sooner,
        and more is more precise.
    frame_seconds : float, default 0.192
        The length of a frame, which is also the latency. Frames overlap by half.
    gamma : float or sequence of float, default (1.8, 2)
        The shapes, as for `CGGMM`, but at most 2.
    reference_mic : int, default 0
        The outputs add up to this channel.

    Attributes
    ----------
    latency : int
        The samples by which the outputs are late.
    channels : list of int
        The channels in use. Outputs beyond their number are silent.
    W : ndarray, (F, K, K)
        The current demixing matrices, for those K channels.
    V : ndarray, (K, F, K, K)
        The current weighted covariances (15).
    model : OnlineCGGMM
        The current prior.

    Examples
    --------
    >>> import iva_teach as iva
    >>> import numpy as np
    >>> online = iva.OnlineSeparator(n_channels=2, fs=16000)
    >>> blocks = np.split(iva.demo_scene(seconds=2).mixture, 100, axis=1)
    >>> outputs = np.hstack([online.process(block) for block in blocks])
    >>> outputs.shape, online.latency
    ((2, 32000), 3072)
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
        self.latency = self.stft.frame
        self._waiting, self._tail, self._ready = np.zeros((3, K, self.stft.hop))
        # For how many frames in a row each channel has been silent while in use, or sounding while not.
        self._disagreeing = np.zeros(K, int)
        self._begin(list(range(K)))

    def _begin(self, channels: list[int]) -> None:
        """Start to learn afresh, from these channels."""
        self.channels = channels
        K, I, F = len(channels), len(self.model.gamma), self.stft.frame // 2 + 1
        self.model.pi, self.model.lam = np.full((K, I), 1 / I), np.ones((K, I, F))
        self.W = np.tile(np.eye(K, dtype=complex), (F, 1, 1))
        self.V = np.tile(0.01 * self.W, (K, 1, 1, 1))
        self._bin_power = np.zeros((K, F))
        self._recent, self._count = np.zeros((K, F, RECENT_FRAMES), complex), 0

    def process(self, block: ArrayLike) -> NDArray:
        """Take the next block of audio, and return as many separated samples.

        Parameters
        ----------
        block : array_like, (channel, sample)
            Of any length. The outputs do not depend on how the audio is cut into blocks.

        Returns
        -------
        ndarray, (source, sample)
            The outputs, `latency` samples late.

        Examples
        --------
        >>> import iva_teach as iva
        >>> block = iva.demo_scene(seconds=2).mixture[:, :500]
        >>> iva.OnlineSeparator().process(block).shape
        (2, 500)
        """
        block, (K, hop) = np.asarray(block), self._tail.shape
        if block.ndim != 2 or len(block) != K or block.dtype.kind not in "iuf":
            raise ValueError(
                f"A block must be real numbers, ({K}, samples), not {block.dtype} {block.shape}."
            )
        if not np.isfinite(block).all():
            raise ValueError("The block holds NaN or infinity. Replace those samples, and pass it again.")
        waiting, done = np.hstack([self._waiting, block]), [self._ready]
        while waiting.shape[1] >= 2 * hop:
            y = self._separate_frame(waiting[:, : 2 * hop])
            done.append(self._tail + y[:, :hop])
            waiting, self._tail = waiting[:, hop:], y[:, hop:]
        output = np.hstack(done)
        self._waiting, self._ready = waiting.copy(), output[:, block.shape[1] :].copy()
        return output[:, : block.shape[1]]

    def _separate_frame(self, frame: NDArray) -> NDArray:
        """Learn from one frame of samples, and return its outputs, windowed for overlap and add."""
        is_constant = np.ptp(frame, axis=1) == 0  # rounding can give a constant a tiny variance
        level = np.where(is_constant, 0, frame.var(-1))
        sounding = level > 1e-7 * level.max()
        if sounding.any():  # silence on all channels says nothing about any
            self._watch_channels(sounding)
        x = fft.rfft(frame[self.channels] * self.stft.window)[..., None]
        if len(x) > 1 and sounding[self.channels].all():  # a silent frame would only make V forget
            self.learn(x)
            self._realign(x)
        reference = self.channels.index(self.reference_mic) if self.reference_mic in self.channels else 0
        y = np.zeros(frame.shape)
        y[: len(x)] = fft.irfft(demix(minimal_distortion(self.W, reference), x)[..., 0]) * self.stft.dual
        return y

    def _watch_channels(self, sounding: NDArray) -> None:
        """Drop a channel that has fallen silent, take back one that has sound again, and warn."""
        in_use = np.isin(np.arange(len(sounding)), self.channels)
        self._disagreeing = np.where(sounding == in_use, 0, self._disagreeing + 1)
        if self._disagreeing.max() < PATIENCE:
            return
        changed = sounding != in_use  # take every change at once, so that some channel always remains
        self._disagreeing[:] = 0
        self._begin(np.flatnonzero(sounding).tolist())
        changes = [f"channel {m} {'is silent' if in_use[m] else 'is back'}" for m in np.flatnonzero(changed)]
        action = f"Learning afresh from channels {self.channels}"
        if len(self.channels) == 1:
            action = f"Only channel {self.channels[0]} is left, so it passes unseparated"
        message = f"Counting from 0, {', and '.join(changes)}. {action}."
        warnings.warn(message, RecordingWarning, stacklevel=4)

    def learn(self, x: NDArray) -> None:
        """One iteration on one frame x (K, F, 1), with (15) as V ← αV + (1 − α) φ R.

        Parameters
        ----------
        x : ndarray of complex, (K, F, 1)
            The frame's spectrum at each microphone. `process` calls this for every frame.

        Examples
        --------
        >>> import iva_teach as iva
        >>> online = iva.OnlineSeparator()
        >>> X = online.stft.forward(iva.demo_scene(seconds=2).mixture)
        >>> online.learn(X[:, :, 5:6])
        >>> online.W.shape
        (1537, 2, 2)
        """
        alpha = self.forgetting
        self._bin_power = alpha * self._bin_power + (1 - alpha) * np.abs(x[..., 0]) ** 2
        R = covariance(x, FLOOR, noise_floor(self._bin_power))
        power = self.model.observe(self.W, R)
        self.model.absorb(power, 1 - (1 - alpha) / PRIOR_MEMORY)
        self.V = alpha * self.V + (1 - alpha) * weighted_covariance(self.model.weights(power), R)
        self.W = update_ip2(self.W, self.V)
        self._rescale()

    def _realign(self, x: NDArray) -> None:
        """Now and then, align the bins by the recent frames (lesson 14). V and λ follow their rows."""
        self._recent[..., self._count % RECENT_FRAMES] = x[..., 0]
        self._count += 1
        if self._count % ALIGN_EVERY == 0 and self._count > ALIGN_EVERY:
            order = best_order(self.W, covariance(self._recent[..., : self._count]))  # (F, K)
            self.W = np.take_along_axis(self.W, order[:, :, None], axis=1)
            self.V = np.take_along_axis(self.V, order.T[:, :, None, None], axis=0)
            self.model.lam = np.take_along_axis(self.model.lam, order.T[:, None, :], axis=0)

    def _rescale(self) -> None:
        """Give W's rows unit norm, and V and λ the scales that match. No output changes; nothing drifts."""
        norms = (np.abs(self.W) ** 2).sum(-1).T
        self.W *= norms.T[..., None] ** -0.5
        self.V *= norms[..., None, None]
        self.model.lam /= norms[:, None]
        self.model.lam /= self.model.lam.mean(-1, keepdims=True)  # only ρλ matters, and ρ is found afresh
