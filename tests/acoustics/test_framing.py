import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from iva_teach.acoustics.framing import frames_of


@pytest.mark.parametrize(("frame", "hop"), [(8, 4), (7, 3), (5, 9), (40, 1)])
@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray, np.flip])
def test_frames_are_numpys_windows_a_hop_apart(frame, hop, layout):
    signal = layout(np.arange(240.0).reshape(2, 3, 40))
    expected = sliding_window_view(signal, frame, axis=-1)[..., ::hop, :]
    np.testing.assert_array_equal(frames_of(signal, frame, hop), expected, strict=True)


def test_a_signal_shorter_than_a_frame_has_none():
    assert frames_of(np.ones((2, 3)), 16, 4).shape == (2, 0, 16)
