"""One talker with no noise at all. The model insists on two sources, and would split the voice."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..acoustics.stft import STFT, even_length
from .excerpt import Excerpt


def _second_direction(x: NDArray, fs: float, frame_seconds: float) -> float:
    """The power of a bin's second direction over that of its first: the median of 256 bins up to 8 kHz."""
    X = STFT(even_length(frame_seconds, fs)).forward(x)[..., 2:-2]
    top = min(8000 * frame_seconds, X.shape[1] - 1)
    some_bins = X[:, np.linspace(0, top, 256, dtype=int)].swapaxes(0, 1)
    values = np.linalg.svd(some_bins, compute_uv=False) + 1e-20
    return float(np.median(values[:, 1] / values[:, 0]) ** 2)


def dither_if_one_source(excerpt: Excerpt, frame_seconds: float) -> Excerpt:
    """The excerpt, with noise 30 dB down if it holds a single source, for the other outputs to take.

    With one source, a bin's second direction is only the error of x = A s, which frames four times as long
    cut about sixteen times. A second source keeps it up.
    """
    level = excerpt.audio.std(-1, keepdims=True)
    x = (excerpt.audio / level).astype(np.float32)
    in_long_frames = _second_direction(x, excerpt.fs, frame_seconds)
    in_short_frames = _second_direction(x, excerpt.fs, frame_seconds / 4)
    if in_long_frames >= 0.17 * in_short_frames:
        return excerpt
    return replace(excerpt, audio=excerpt.audio + np.random.default_rng(0).normal(0, 0.03 * level, x.shape))
