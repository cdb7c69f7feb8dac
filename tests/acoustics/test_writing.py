"""Writing audio."""

import numpy as np
import pytest

import iva_teach as iva

FS = 16000
SCENE = iva.demo_scene(seconds=1)


def test_write_audio_never_clips_or_overwrites(tmp_path):
    iva.write_audio(tmp_path / "é.wav", 50 * SCENE.mixture, FS)
    with pytest.raises(FileExistsError):
        iva.write_audio(tmp_path / "é.wav", SCENE.references, FS)
    audio, fs = iva.read_audio(tmp_path / "é.wav")
    assert fs == FS
    np.testing.assert_allclose(audio, 0.99 * SCENE.mixture / np.abs(SCENE.mixture).max(), atol=1e-7)
