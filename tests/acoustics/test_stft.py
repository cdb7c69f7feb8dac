"""The STFT, against SciPy's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import signal

import iva_teach as iva

each_stft = pytest.mark.parametrize(
    "frame, hop",
    [(64, 32), (64, 16), (64, 27), (64, 1), (64, 63), (63, 31), (63, 32), (63, 20), (65, 50), (5, 2)],
)


@each_stft
@pytest.mark.parametrize("sine", [False, True])
def test_stft_equals_scipys(frame, hop, sine, rng):
    window = signal.get_window("hann", frame) ** (0.5 if sine else 1)
    ours, theirs = iva.STFT(frame, hop, sine), signal.ShortTimeFFT(window, hop, 8000, phase_shift=None)
    assert_allclose(ours.frequencies(8000), theirs.f)
    for n in [frame, *range(200, 200 + hop + 1)]:
        assert_allclose(ours.times(n, 8000), theirs.t(n), atol=1e-12)
    for n in (frame, 3 * frame + 1, 10 * hop + frame):
        audio = rng.normal(size=(2, n))
        X = ours.forward(audio)
        assert_allclose(X, theirs.stft(audio), atol=1e-10)
        X *= rng.random(X.shape)  # no longer any signal's transform, so the synthesis window matters
        assert_allclose(ours.inverse(X, n), theirs.istft(X, k1=n), rtol=1e-6, atol=1e-10)


@each_stft
def test_stft_inverts_at_any_length(frame, hop, rng):
    stft = iva.STFT(frame, hop)
    for n in (1, 2, hop, frame - 1, frame + 1, 333):
        audio = rng.normal(size=n)
        assert_allclose(stft.inverse(stft.forward(audio), n), audio, atol=1e-9)


def test_stft_defaults_precision_and_refusals(rng):
    stft, audio = iva.STFT(), rng.normal(size=(2, 3, 9000))
    assert (stft.frame, stft.hop) == (4096, 2048)
    single = stft.forward(audio.astype(np.float32))
    assert (single.dtype, stft.inverse(single, 9000).dtype) == (np.complex64, np.float32)
    assert_allclose(stft.inverse(single, 9000), audio, atol=1e-5)
    for hop in (0, -1, 64, 65):
        with pytest.raises(ValueError, match="hop must"):
            iva.STFT(64, hop)


def test_with_the_sine_window_the_inverse_is_the_adjoint(rng):
    stft, audio = iva.STFT(64, sine=True), rng.normal(size=500)
    X = stft.forward(audio)
    Z = stft.forward(rng.normal(size=500)) * rng.random(X.shape)
    mirrored = np.r_[1, np.full(31, 2), 1][:, None]  # the bins that the one-sided transform leaves out
    assert_allclose(np.vdot(mirrored * X, Z).real / 64, audio @ stft.inverse(Z, 500))


def test_a_frame_in_seconds_is_refused():
    with pytest.raises(ValueError, match="whole numbers of samples, not 0.256"):
        iva.STFT(0.256)
