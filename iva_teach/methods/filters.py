"""Demixing as true convolution. A filter's taps are centred: lag 0 is tap L/2. Lesson 15."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from ..acoustics.stft import STFT
from ..derivation.scale import demix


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
        padded = np.zeros((*signal.shape[:-1], (-(-self.n // n_taps) + 1) * n_taps), signal.dtype)
        padded[..., n_taps // 2 : n_taps // 2 + self.n] = signal
        self.spectra = fft.rfft(sliding_window_view(padded, 2 * n_taps, axis=-1)[..., ::n_taps, :])

    def convolve(self, taps: NDArray) -> NDArray:
        """taps ∗ signal, summed over the signal's channels if it has any → (samples,)."""
        product = fft.rfft(taps, 2 * self.L)[..., None, :] * self.spectra
        return fft.irfft(product.sum(0) if product.ndim == 3 else product)[:, self.L :].ravel()[: self.n]

    def correlate(self, other: NDArray) -> NDArray:
        """The adjoint of `convolve`: Σ_n other(n) signal(n − lag), for each lag → (L,)."""
        pieces = np.pad(other, (0, -self.n % self.L)).reshape(-1, self.L)
        return fft.irfft((self.spectra.conj() * fft.rfft(pieces, 2 * self.L)).sum(0))[self.L :]


def _in_stretches(run: Callable[[NDArray], NDArray], audio: NDArray, n_outputs: int, reach: int) -> NDArray:
    """`run(audio)` a stretch at a time, to bound the memory, for a filter that sees `reach` samples away."""
    outputs, stretch = np.empty((n_outputs, audio.shape[1]), audio.dtype), 30 * reach
    for start in range(0, audio.shape[1], stretch):
        first = max(0, start - reach)
        piece = run(audio[:, first : start + stretch + reach])
        outputs[:, start : start + stretch] = piece[:, start - first :][:, :stretch]
    return outputs


def apply_filters(filters: NDArray, audio: NDArray) -> NDArray:
    """y_k = Σ_m filters[k, m] ∗ audio[m], with no delay. (K, M, L), (M, samples) → (K, samples)."""

    def convolve(piece: NDArray) -> NDArray:
        blocks = Blocks(piece, filters.shape[-1])
        return np.array([blocks.convolve(taps) for taps in filters.astype(audio.dtype)])

    return _in_stretches(convolve, audio, len(filters), filters.shape[-1])


def apply_in_frames(W: NDArray, stft: STFT, audio: NDArray) -> NDArray:
    """The papers' way: multiply the STFT by W and invert it. (F, K, M), (M, samples) → (K, samples)."""

    def multiply(piece: NDArray) -> NDArray:
        return stft.inverse(demix(W, stft.forward(piece)), piece.shape[1])

    return _in_stretches(multiply, audio, W.shape[1], (stft.frame // stft.hop + 1) * stft.hop)
