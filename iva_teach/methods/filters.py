"""Demixing as true convolution. A filter's taps are centred: lag 0 is tap L/2. Lesson 15."""

from collections.abc import Callable
from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from ..acoustics.framing import frames_of
from ..acoustics.stft import STFT
from ..derivation.scale import demix


def single_precision(audio: NDArray) -> NDArray:
    """`audio` at unit power, in the 32-bit floats that are enough to learn filters from, and faster."""
    rms = np.linalg.norm(audio) / np.sqrt(audio.size)
    return (audio / rms).astype(np.float32)


def taper(n_taps: int) -> NDArray:
    """A Hann window that is 1 at lag 0."""
    return np.sin(np.pi * np.arange(n_taps) / n_taps) ** 2


def to_filters(W: NDArray) -> NDArray:
    """W as tapered FIR filters. (F, K, M) → (K, M, 2F − 2)."""
    taps = fft.fftshift(fft.irfft(np.moveaxis(W, 0, -1)), axes=-1)
    return taps * taper(taps.shape[-1])


def response(taps: NDArray, n_fft: int) -> NDArray:
    """The frequency response of centred taps (…, L), for an even n_fft ≥ L → (…, n_fft/2 + 1)."""
    margin = (n_fft - taps.shape[-1]) // 2
    return fft.rfft(fft.ifftshift(np.pad(taps, [(0, 0)] * (taps.ndim - 1) + [(margin, margin)]), axes=-1))


class Blocks:
    """A signal (…, samples), transformed once for filters of L taps, by overlap and save."""

    def __init__(self, signal: NDArray, n_taps: int) -> None:
        self.L, self.n = n_taps, signal.shape[-1]
        # The FFT takes four blocks as fast as one. Each block repeats L samples, so longer ones waste less.
        count = 4 * ceil(self.n / (12 * n_taps))
        least_length = ceil(self.n / count) + n_taps
        self.n_fft = 2 * fft.next_fast_len(ceil(least_length / 2), real=True)
        self.hop = self.n_fft - n_taps
        padded = np.zeros((*signal.shape[:-1], count * self.hop + n_taps), signal.dtype)
        padded[..., n_taps // 2 : n_taps // 2 + self.n] = signal
        self.spectra = fft.rfft(frames_of(padded, self.n_fft, self.hop))

    def convolve(self, taps: NDArray) -> NDArray:
        """taps ∗ signal, summed over the signal's channels if it has any → (samples,)."""
        product = fft.rfft(taps, self.n_fft)[..., None, :] * self.spectra
        if product.ndim == 3:
            product = product.sum(0)
        return fft.irfft(product)[:, self.L :].ravel()[: self.n]

    def correlate(self, other: NDArray) -> NDArray:
        """The adjoint of `convolve`: Σ_n other(n) signal(n − lag), for each lag → (L,)."""
        pieces = np.pad(other, (0, len(self.spectra) * self.hop - self.n)).reshape(-1, self.hop)
        product = self.spectra.conj() * fft.rfft(pieces, self.n_fft)
        return fft.irfft(product.sum(0))[self.hop :]


def in_stretches(run: Callable[[int, int], NDArray], outputs: NDArray, reach: int) -> NDArray:
    """Fill `outputs` (K, samples) a stretch at a time, to bound the memory.

    `run(first, end)` filters those samples of the input, with a filter that sees `reach` samples away.
    """
    stretch = 30 * reach
    for start in range(0, outputs.shape[1], stretch):
        context = min(start, reach)
        filtered = run(start - context, start + stretch + reach)
        outputs[:, start : start + stretch] = filtered[:, context : context + stretch]
    return outputs


def convolve(filters: NDArray, audio: NDArray) -> NDArray:
    """`apply_filters`, on all of `audio` at once."""
    blocks = Blocks(audio, filters.shape[-1])
    return np.array([blocks.convolve(taps) for taps in filters.astype(audio.dtype)])


def apply_filters(filters: NDArray, audio: NDArray) -> NDArray:
    """y_k = Σ_m filters[k, m] ∗ audio[m], with no delay. (K, M, L), (M, samples) → (K, samples)."""
    outputs = np.empty((len(filters), audio.shape[1]), audio.dtype)
    return in_stretches(lambda first, end: convolve(filters, audio[:, first:end]), outputs, filters.shape[-1])


def multiply(W: NDArray, stft: STFT, audio: NDArray) -> NDArray:
    """`apply_in_frames`, on all of `audio` at once."""
    return stft.inverse(demix(W, stft.forward(audio)), audio.shape[1])


def frame_reach(stft: STFT) -> int:
    """The fewest whole hops that are longer than a frame, in samples."""
    return (stft.frame // stft.hop + 1) * stft.hop


def apply_in_frames(W: NDArray, stft: STFT, audio: NDArray) -> NDArray:
    """The papers' way: multiply the STFT by W and invert it. (F, K, M), (M, samples) → (K, samples)."""
    outputs = np.empty((W.shape[1], audio.shape[1]), audio.dtype)
    return in_stretches(lambda first, end: multiply(W, stft, audio[:, first:end]), outputs, frame_reach(stft))
