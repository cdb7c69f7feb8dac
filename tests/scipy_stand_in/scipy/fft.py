from itertools import count

from numpy.fft import fftshift, ifftshift, irfft, rfft, rfftfreq  # noqa: F401


def next_fast_len(target, real=False):
    factors = (2 * 3 * 5 if real else 2 * 3 * 5 * 7 * 11) ** 64
    return next(length for length in count(target) if factors % length == 0)
