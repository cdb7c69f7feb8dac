"""Files that are cut short, joined, or laid out unusually. Whole ones must give no warning."""

import struct
from io import BytesIO

import numpy as np
import pytest
import soundfile
from media import encoded

import iva_teach as iva
from iva_teach.acoustics import limit

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
FS = 16000
AUDIO = np.random.default_rng(0).uniform(-0.5, 0.5, (2, 3 * FS))
FRAGMENTS = {"movflags": "empty_moov+default_base_moof", "frag_duration": "500000"}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "recording").write_bytes(content)
        return iva.read_audio(tmp_path / "recording")

    return read


def by_soundfile(kind, audio=AUDIO, **options):
    file = BytesIO()
    soundfile.write(file, audio.T, FS, format=kind, **options)
    return file.getvalue()


def by_pyav(kind, codec, **options):
    return encoded([AUDIO], FS, kind, codec, **options)


WRITERS = {
    "live WebM": lambda: by_pyav("webm", "libopus", pipe=True),
    "WebM with video": lambda: by_pyav("webm", "libopus", video_seconds=3),
    "Ogg Opus": lambda: by_pyav("ogg", "libopus"),
    "Ogg Vorbis": lambda: by_soundfile("OGG"),
    "fragmented MP4": lambda: by_pyav("mp4", "aac", pipe=True, muxing=FRAGMENTS),
    "CAF": lambda: by_soundfile("CAF"),
    "RF64": lambda: by_soundfile("RF64"),
    "Wave64": lambda: by_soundfile("W64"),
    "AIFF": lambda: by_soundfile("AIFF"),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_only_a_file_that_is_cut_short_gets_one_warning(kind, read):
    content = WRITERS[kind]()
    for whole in (content, content + bytes(100)):
        audio, fs = read(whole)
        assert audio.shape[1] / fs == pytest.approx(3, abs=0.15)
    with pytest.warns(UserWarning, match="may be cut short") as caught:
        audio, fs = read(content[: len(content) * 3 // 5])
    assert len(caught) == 1 and 0.9 < audio.shape[1] / fs < 2.1


@pytest.mark.parametrize("kind", ["wav", "caf"])
def test_a_size_that_was_never_written_is_no_sign_of_a_cut(kind, read):
    assert read(by_pyav(kind, "pcm_s16le", pipe=True))[0].shape == AUDIO.shape


def test_an_ogg_that_ends_on_a_whole_page_needs_no_closing_flag(read):
    content = by_pyav("ogg", "libopus")
    assert read(content[: content.rindex(b"OggS")])[0].size


@pytest.mark.parametrize("muxing", [None, FRAGMENTS])
def test_joined_m4as_are_refused(muxing, read):
    with pytest.raises(ValueError, match="is several recordings joined end to end"):
        read(2 * by_pyav("ipod", "aac", muxing=muxing))


@pytest.mark.parametrize("kind", ["RF64", "W64", "AIFF"])
def test_joined_uncompressed_files_are_refused(kind, read):
    with pytest.raises(ValueError, match="goes on past the end"):
        read(2 * by_soundfile(kind))


@pytest.mark.parametrize("n_channels", range(3, 9))
def test_alac_in_caf_comes_in_soundfiles_order(n_channels, read):
    content = by_soundfile("CAF", AUDIO[0, : 5000 * n_channels].reshape(n_channels, -1), subtype="ALAC_16")
    np.testing.assert_array_equal(read(content)[0], soundfile.read(BytesIO(content))[0].T)


def as_arecord_writes_s24_le(words):
    """Its header says PCM and 24 bits, but four bytes for each sample."""
    data = words.T.astype("<i4").tobytes()
    form = struct.pack("<HHIIHH", 1, len(words), FS, 4 * len(words) * FS, 4 * len(words), 24)
    body = b"WAVEfmt " + struct.pack("<I", 16) + form + b"data" + struct.pack("<I", len(data)) + data
    return b"RIFF" + struct.pack("<I", len(body)) + body


def test_24_bits_padded_to_32(read, monkeypatch):
    words = np.random.default_rng(0).integers(-(2**23), 2**23, (3, FS))
    monkeypatch.setattr(limit, "MAX_SIZE", words.size)  # FFmpeg overstates such a file's length by a third
    for padded in (words, words & 0xFFFFFF):
        np.testing.assert_array_equal(read(as_arecord_writes_s24_le(padded))[0], words / 2**23)
    with pytest.raises(ValueError, match="24 bits, but they fill 32"):
        read(as_arecord_writes_s24_le(words << 8))


@pytest.mark.parametrize(("kind", "codec"), [("mov", "pcm_s24le"), ("matroska", "flac")])
def test_a_mono_track_for_each_microphone_gives_a_channel_each(kind, codec, read):
    microphones = AUDIO.reshape(3, 2 * FS)
    audio, _ = read(encoded(microphones[:, None], FS, kind, codec, video_seconds=2))
    np.testing.assert_allclose(audio, microphones, atol=2**-15)


def test_tracks_that_end_apart_are_cut_with_a_warning(read):
    with pytest.warns(UserWarning, match="do not end together, and are cut to 1.0 s"):
        audio, _ = read(encoded([AUDIO[:1], AUDIO[1:, :FS]], FS, "mov", "pcm_s16le"))
    np.testing.assert_allclose(audio, AUDIO[:, :FS], atol=2**-15)


@pytest.mark.parametrize("tracks", [[AUDIO, AUDIO[::-1]], [AUDIO[:1], AUDIO[1:]]], ids=["stereo", "mono"])
def test_a_films_languages_are_not_microphones(tracks, read):
    with pytest.warns(UserWarning, match="has 2 audio tracks. Only track 1 is read"):
        audio, _ = read(encoded(tracks, FS, "matroska", "flac", video_seconds=3, languages=["eng", "fra"]))
    np.testing.assert_allclose(audio, tracks[0], atol=2**-15)
