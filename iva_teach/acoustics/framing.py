"""Overlapping frames of a signal, with no copy."""

from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray


def frames_of(signal: NDArray, frame: int, hop: int) -> NDArray:
    """Every whole frame that starts on a multiple of `hop`, as a read-only view. (…, sample) → (…, T, frame).

    `sliding_window_view(...)[::hop]` first makes a frame for every sample. A browser's NumPy counts bytes in
    32 bits, and refuses a view so large.
    """
    count = max(0, (signal.shape[-1] - frame) // hop + 1)
    step = signal.strides[-1]
    shape = (*signal.shape[:-1], count, frame)
    return as_strided(signal, shape, (*signal.strides[:-1], hop * step, step), writeable=False)
