"""Lesson 17's panel, on the files that students bring."""

from datetime import UTC, datetime

import numpy as np
import pytest
from media import encoded
from scipy.signal import resample_poly
from traitlets import Bunch

import iva_teach as iva
from iva_teach.views import lesson17

FS = 48000
MIXTURE = resample_poly(iva.demo_scene(seconds=3).mixture, 3, 1, axis=1)


@pytest.fixture(scope="module")
def panel():
    return lesson17.RecordingPanel()


def shown(panel, name, content):
    upload = {"name": name, "type": "", "size": len(content), "last_modified": datetime.now(UTC)}
    panel.upload.value = [Bunch(upload, content=memoryview(content))]
    return panel.output.value


@pytest.mark.parametrize(("ending", "codec"), [("m4a", "aac"), ("mp4", "aac"), ("webm", "libopus")])
def test_a_phones_file_is_separated(panel, ending, codec):
    kind, video_seconds = ("ipod", 0) if ending == "m4a" else (ending, 3)
    page = shown(panel, f"memo.{ending}", encoded([MIXTURE], FS, kind, codec, video_seconds=video_seconds))
    assert "2 channels, 3.0 s at 48000 Hz" in page and "Download output 2" in page and "alert" not in page


@pytest.mark.parametrize(
    ("channels", "cause"), [([0], ">memo.wav is mono"), ([0, 0], "Left and right are the same in memo.wav")]
)
def test_mono_points_to_the_section_on_phones(panel, channels, cause):
    page = shown(panel, "memo.wav", encoded([MIXTURE[channels]], FS, "wav", "pcm_s16le"))
    assert cause in page and "With only a phone" in page and "one file for each" not in page


def test_only_the_start_of_a_long_file_is_decoded(panel, monkeypatch):
    monkeypatch.setattr("iva_teach.experiments.own_recording.MOST_SAMPLES", 2 * 2 * FS)
    damaged_later = encoded([np.tile(MIXTURE, 2)], FS, "adts", "aac") + encoded(
        [MIXTURE[:1]], FS, "adts", "aac"
    )
    page = shown(panel, "long.aac", damaged_later)
    assert "only the first 2 s" in page and "2 channels, 2.0 s" in page


def test_a_clip_too_short_for_the_frame_names_it(panel):
    panel.frame.value = 1.024
    page = shown(panel, "short.wav", encoded([MIXTURE], FS, "wav", "pcm_s16le"))
    panel.frame.value = 0
    assert "too short for frames of 1024 ms" in page


def test_a_failure_is_told_above_the_players(panel):
    three = iva.simulate([iva.voice(name, 6) for name in iva.VOICES[:3]], (30, 90, 150), iva.Room(rt60=0.3))
    page = shown(panel, "three.wav", encoded([three.mixture], 16000, "wav", "pcm_s16le"))
    assert page.index("has probably failed") < page.index("<audio")
    assert page.count("dB against the reference microphone") == 2
