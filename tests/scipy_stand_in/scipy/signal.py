import math

import numpy as np


def oaconvolve(first, second):
    """The full convolution, over every axis."""
    shape, axes = np.add(first.shape, second.shape) - 1, range(first.ndim)
    return np.fft.irfftn(np.fft.rfftn(first, shape, axes) * np.fft.rfftn(second, shape, axes), shape, axes)


def resample_poly(x, up, down):
    """One channel: put zeros between its samples, filter it, and keep every `down`th."""
    divisor = math.gcd(up, down)
    up, down = up // divisor, down // divisor
    half = 10 * max(up, down)
    taps = np.sinc(np.arange(-half, half + 1) / max(up, down)) * np.kaiser(2 * half + 1, 5)
    spread = np.zeros(len(x) * up)
    spread[::up] = x
    return oaconvolve(spread, up * taps / taps.sum())[half : half + len(spread) : down]
