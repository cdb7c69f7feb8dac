"""The bundled speech."""

from pathlib import Path

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_array_equal

import iva_teach as iva
from iva_teach.acoustics import speech


def test_bundled_speech_is_small_and_has_distinct_voices():
    files = list(Path(speech.__file__).with_name("voices").iterdir())
    assert sum(file.stat().st_size for file in files) <= 3_000_000
    assert {soundfile.info(file).samplerate for file in files} == {speech.FS}
    voices = np.array([iva.voice(name) for name in iva.VOICES])
    assert len(voices) >= 4 and voices.shape[1] == 28 * speech.FS
    assert abs(voices).max() < 1 and voices.std(1).min() > 0.01
    assert abs(np.corrcoef(voices) - np.eye(len(voices))).max() < 0.05


def test_a_stretch_of_a_voice():
    name = iva.VOICES[0]
    assert_array_equal(iva.voice(name, 2, start=1), iva.voice(name)[16000:48000])
    for arguments in [("nobody",), (name, 29), (name, 0), (name, 1, -1), (name, 2, 27)]:
        with pytest.raises(ValueError, match="voice"):
            iva.voice(*arguments)
