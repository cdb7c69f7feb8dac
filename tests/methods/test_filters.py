"""Demixing by convolution, against NumPy's."""

import numpy as np
import pytest

import iva_teach as iva
from iva_teach.derivation.scale import demix
from iva_teach.methods import filters

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("n", [5, 64, 1000, 4001])
def test_filters_equal_numpys_convolution(n):
    taps, audio = RNG.standard_normal((3, 2, 64)), RNG.standard_normal((2, n))
    expected = [sum(np.convolve(h, x)[32 : 32 + n] for h, x in zip(row, audio)) for row in taps]
    np.testing.assert_allclose(filters.apply_filters(taps, audio), expected, atol=1e-11)
    blocks = filters.Blocks(audio[0], 64)
    assert blocks.convolve(taps[0, 0]) @ audio[1] == pytest.approx(blocks.correlate(audio[1]) @ taps[0, 0])


@pytest.mark.parametrize("hop", [8, 10, 16])
def test_working_in_stretches_leaves_no_seam(hop):
    stft, W, audio = iva.STFT(32, hop), RNG.standard_normal((17, 2, 2)), RNG.standard_normal((2, 5000))
    whole = stft.inverse(demix(W, stft.forward(audio)), 5000)
    np.testing.assert_allclose(filters.apply_in_frames(W, stft, audio), whole, atol=1e-12)
