"""Lesson 03's spectrograms, coloured by talker."""

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from iva_teach.views.lesson03 import paint_owners
from iva_teach.views.style import SOURCES


@pytest.mark.parametrize("frame", [256, 1000, 4096, 6000])
def test_a_band_has_its_talkers_colour_at_any_frame_length(frame):
    is_low = np.fft.rfftfreq(frame, 1 / 16000) < 500
    parts = np.array([is_low, ~is_low])[..., None] * np.ones(3)
    axes = Figure().subplots()
    axes.set_ylim(0, 1)
    paint_owners(axes, parts, 16000)
    column = np.asarray(axes.images[0].get_array())[:, 0]
    distances = [np.linalg.norm(column - to_rgb(colour), axis=1) for colour in SOURCES[:2]]
    owners = np.argmin(distances, axis=0)
    assert np.all(np.diff(owners) >= 0)
    assert owners.mean() == pytest.approx(0.5, abs=1.5 / len(owners))  # the edge falls within a row
