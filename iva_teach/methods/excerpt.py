"""The part of a recording that the filters are learnt from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..acoustics.stft import STFT, even_length

MAX_SECONDS, PIECES = 90, 30
SILENCE_SECONDS = 0.064


def sounding(audio: NDArray, fs: float) -> NDArray:
    """Which samples lie outside silence, (samples,): a block 60 dB below the mean on every channel."""
    block = min(round(SILENCE_SECONDS * fs), audio.shape[1])
    whole = audio.shape[1] // block * block
    power = np.array([channel[:whole].reshape(-1, block).var(-1, dtype=float) for channel in audio])
    loud = (power > 1e-6 * power.mean(-1, keepdims=True)).any(0)
    sound = np.pad(loud.repeat(block), (0, audio.shape[1] - whole), "edge")
    for edge in block * (1 + np.flatnonzero(np.diff(loud))):  # follow digital silence to its very end
        inward = 1 if loud[edge // block] else -1
        samples = np.arange(edge - block, edge + block)[::inward][block - 1 :]
        same = (audio[:, samples] == audio[:, samples[:1]]).all(0)
        sound[samples[: same.argmin()]] = False
    return sound


def silenced(audio: NDArray, fs: float) -> NDArray:
    """`audio` with its silences at exactly zero, and no DC offset in the rest."""
    sound = sounding(audio, fs)
    return (audio - audio.mean(-1, keepdims=True, where=sound)) * sound


def is_one_source(audio: NDArray, fs: float) -> bool:
    """Whether `audio` is one talker with no noise at all.

    Then a bin's second eigenvalue is only the error of x = A s, which frames four times as long cut sixteen
    times. A second source keeps it up.
    """
    x, ratios = (audio / audio.std(-1, keepdims=True)).astype(np.float32), []
    longest = min(1.024, x.shape[1] / fs / 12)
    for seconds in (longest, longest / 4):
        X = STFT(even_length(seconds, fs)).forward(x)[..., 2:-2]
        X = X[:, np.linspace(0, min(8000 * seconds, X.shape[1] - 1), 256, dtype=int)].swapaxes(0, 1)
        values = np.linalg.svd(X, compute_uv=False) + 1e-20
        ratios.append(np.median(values[:, 1] / values[:, 0]) ** 2)
    return bool(ratios[0] < 0.17 * ratios[1])


@dataclass(frozen=True, eq=False)
class Excerpt:
    """`audio` (channel, sample) with no DC offset, and the samples at which it was cut, ends included."""

    audio: NDArray
    cuts: NDArray
    fs: float

    @classmethod
    def of(cls, audio: NDArray, fs: float) -> "Excerpt":
        """The stretches of sound, joined. Of more than `MAX_SECONDS`, that much is taken in even pieces."""
        keep = sounding(audio, fs)
        if (total := np.count_nonzero(keep)) > MAX_SECONDS * fs:
            period = total // PIECES
            piece = np.abs(np.arange(period) - period / 2) < MAX_SECONDS * fs / PIECES / 2
            keep[keep.copy()] = np.resize(piece, total)
        joined = audio.compress(keep, axis=1).astype(float, copy=False)
        joined -= joined.mean(-1, keepdims=True)
        lengths = np.diff(np.flatnonzero(np.diff(keep, prepend=False, append=False)))[::2]
        if is_one_source(joined, fs):  # the model insists on two, and would split the talker: give it noise
            joined += np.random.default_rng(0).normal(0, 0.03 * joined.std(-1, keepdims=True), joined.shape)
        return cls(joined, np.cumsum([0, *lengths]), fs)

    def intact(self, stft: STFT, margin: float) -> NDArray:
        """Which frames, (T,), lie more than `margin` seconds from a cut, where x = A s does not hold.

        If there are so many cuts that under half would remain, only the two ends count.
        """
        centres = stft.times(self.audio.shape[1], self.fs) * self.fs
        inside = (centres > margin * self.fs) & (centres < self.cuts[-1] - margin * self.fs)
        before, after = (np.searchsorted(self.cuts, centres + side * margin * self.fs) for side in (-1, 1))
        clear = inside & (before == after)
        return clear if clear.mean() > 0.5 else inside
