"""What the site reads of a file for itself, since a browser's decoder does not tell it."""

from io import BytesIO

import numpy as np
import pytest
import soundfile
from media import encoded

from iva_teach.course.in_page.file_headers import is_cut_short, own_rate

NOISE = np.random.default_rng(0).uniform(-0.5, 0.5, (2, 32000))


def saved(rate, kind):
    soundfile.write(file := BytesIO(), NOISE.T, rate, format=kind)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["WAV", "WAVEX", "RF64", "FLAC"])
def test_a_lossless_file_keeps_its_rate_if_every_browser_has_it(kind):
    rates = [own_rate(saved(rate, kind)) for rate in (4000, 8000, 22050, 96000, 192000)]
    assert rates == [0, 8000, 22050, 96000, 0]


def test_a_wavs_format_is_found_after_a_chunk_of_odd_length():
    wav = saved(16000, "WAV")
    assert own_rate(wav[:12] + b"JUNK\x05\0\0\0fmt x\0" + wav[12:]) == 16000


@pytest.mark.parametrize("content", [saved(16000, "MP3"), b"RIFF\0\0\0\0WAVE", b"fLaC", b"words"], ids=len)
def test_any_other_file_has_no_rate_that_is_read(content):
    assert own_rate(content) == 0


@pytest.mark.parametrize(
    ("kind", "codec", "muxing"),
    [
        ("wav", "pcm_s16le", None),
        ("flac", "flac", None),
        ("mp3", "libmp3lame", None),
        ("ogg", "libopus", None),
        ("webm", "libopus", None),
        ("mp4", "aac", {"movflags": "frag_keyframe+empty_moov"}),
    ],
)
def test_half_a_file_is_cut_short(kind, codec, muxing):
    whole = encoded([NOISE], 16000, kind, codec, muxing=muxing)
    assert not is_cut_short(whole, stated_seconds=2.05, decoded_seconds=2)
    assert is_cut_short(whole[: len(whole) // 2], stated_seconds=2.05, decoded_seconds=1)


def test_a_wav_whose_size_was_never_filled_in_is_whole():
    piped = encoded([NOISE], 16000, "wav", "pcm_s16le", pipe=True)
    assert not is_cut_short(piped, stated_seconds=0, decoded_seconds=2)
