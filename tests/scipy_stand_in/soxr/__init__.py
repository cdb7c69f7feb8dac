"""What the tests give Pyodide in place of soxr. test_scipy_stand_in.py compares it with the real one."""

import numpy as np

ZERO_CROSSINGS, CUTOFF, N_PHASES, CHUNK = 32, 0.95, 4096, 4096


def resample(x, in_rate, out_rate):
    """One channel, by a windowed sinc, which is tabulated at each of `N_PHASES` fractions of a sample."""
    step = in_rate / out_rate
    band = CUTOFF / max(1, step)
    half = int(np.ceil(ZERO_CROSSINGS / band))
    taps = np.arange(2 * half)
    distances = taps - half + 1 - np.linspace(0, 1, N_PHASES + 1)[:, None]
    window = np.cos(np.pi / 2 * distances / half) ** 4
    table = (band * np.sinc(band * distances) * window).astype(x.dtype)

    padded, resampled = np.pad(x, (half - 1, half + 1)), np.empty(int(len(x) / step + 0.5), x.dtype)
    for first in range(0, len(resampled), CHUNK):
        piece = resampled[first : first + CHUNK]
        whole, fraction = np.divmod((first + np.arange(len(piece))) * step, 1)
        neighbours = padded[whole.astype(int)[:, None] + taps]
        piece[:] = np.vecdot(neighbours, table[np.rint(fraction * N_PHASES).astype(int)])
    return resampled
