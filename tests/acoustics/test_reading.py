"""A file is read to its end, or refused by name."""

import struct
import sys
import tracemalloc
import warnings
from io import BytesIO
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from media import encoded
from PIL import Image
from scipy.signal import correlate, resample_poly

import iva_teach as iva
from iva_teach.acoustics import files, limit

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
FS = 48000
AUDIO = resample_poly(np.array([iva.voice(name, 4) for name in iva.VOICES[:2]]), 3, 1, axis=1)
N = AUDIO.shape[1]
CODECS = {
    "m4a": ("ipod", "aac"),
    "aac": ("adts", "aac"),
    "mp3": ("mp3", "libmp3lame"),
    "opus": ("ogg", "libopus"),
    "webm": ("webm", "libopus"),
    "flac": ("flac", "flac"),
    "wav": ("wav", "pcm_s16le"),
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def made(ending, audio=AUDIO, fs=FS, **options):
    return encoded([audio], fs, *CODECS[ending], **options)


def by_soundfile(kind, audio=AUDIO, fs=FS, **options):
    file = BytesIO()
    soundfile.write(file, audio.T, fs, format=kind, **options)
    return file.getvalue()


def read(name, content):
    Path(name).write_bytes(content)
    return iva.read_audio(name)[0]


def wav_claiming(n_bytes):
    wav = by_soundfile("WAV")
    riff_size = min(n_bytes + 36, 2**32 - 1)
    return wav[:4] + struct.pack("<I", riff_size) + wav[8:40] + struct.pack("<I", n_bytes) + wav[44:]


def flac_claiming(n_samples):
    flac = by_soundfile("FLAC")
    return flac[:22] + struct.pack(">I", n_samples) + flac[26:]


def assert_is_the_audio(audio, delay=0):
    """Whole, in channel order, and late by exactly `delay`. AAC pads its last frame."""
    assert N <= audio.shape[1] - delay < N + 1152
    for channel, original in zip(audio, AUDIO, strict=True):
        assert correlate(channel, original).argmax() - (N - 1) == delay
        assert np.corrcoef(channel[delay : delay + N], original)[0, 1] > 0.95


LOSSLESS = {
    "WAV": ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW"],
    "WAVEX": ["PCM_24"],
    "RF64": ["PCM_16", "FLOAT"],
    "W64": ["PCM_24"],
    "AIFF": ["PCM_S8", "PCM_16", "PCM_24", "FLOAT"],
    "CAF": ["PCM_16", "ALAC_16"],
    "FLAC": ["PCM_S8", "PCM_16", "PCM_24"],
}


@pytest.mark.parametrize("n_channels", [1, 2, 6, 8, 12, 16])
@pytest.mark.parametrize(("kind", "subtype"), [(kind, s) for kind in LOSSLESS for s in LOSSLESS[kind]])
def test_lossless_files_give_the_samples_that_soundfile_gives(kind, subtype, n_channels):
    if kind == "FLAC" or subtype == "ALAC_16":
        n_channels = min(n_channels, 8 if kind == "FLAC" else 2)
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, (n_channels, 9004))
    noise[:, :2] = -1, 1
    audio = read("no ending", by_soundfile(kind, noise, subtype=subtype))
    assert audio.dtype == float and audio.flags.c_contiguous and audio.flags.writeable
    np.testing.assert_array_equal(audio, soundfile.read("no ending", always_2d=True)[0].T)


@pytest.mark.parametrize("subtype", ["VORBIS", "OPUS"])
@pytest.mark.parametrize("n_channels", [3, 4, 5, 6, 7, 8, 12])
def test_ogg_keeps_its_channel_order(subtype, n_channels):
    hertz = 40 + 10 * np.arange(n_channels)  # low enough for a subwoofer's channel
    tones = 0.3 * np.sin(2 * np.pi * hertz[:, None] * np.arange(FS) / FS)
    audio = read("a.ogg", by_soundfile("OGG", tones, subtype=subtype))
    assert list(np.abs(np.fft.rfft(audio, FS)).argmax(1)) == list(hertz)


def test_twelve_channels_that_decode_to_a_plane_each():
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, (12, 9000))
    audio = read("a.wv", encoded([noise], FS, "wv", "wavpack", layout="7.1.4"))
    np.testing.assert_allclose(audio, noise, atol=2**-8)  # the encoder's first choice is 8 bits


@pytest.mark.parametrize("ending", ["m4a", "mp3", "opus", "webm"])
def test_lossy_files_are_whole_and_not_shifted(ending):
    assert_is_the_audio(read(f"a.{ending}", made(ending)))


@pytest.mark.parametrize("ending", ["flac", "wav", "opus", "webm"])
def test_files_written_to_a_pipe(ending):
    assert_is_the_audio(read(f"a.{ending}", made(ending, pipe=True)))


@pytest.mark.parametrize("opening", ["loud", "silent"])
def test_a_variable_rate_mp3_with_no_length_is_whole(opening):
    """A length guessed from the first frames is too short if they are loud, and too long if silent."""
    audio = np.zeros((2, 25 * FS))
    noisy = slice(0, FS) if opening == "loud" else slice(FS, None)
    audio[:, noisy] = np.random.default_rng(0).normal(0, 0.1, audio[:, noisy].shape)
    mp3 = made("mp3", audio, pipe=True, options={"flags": "+qscale", "global_quality": "472"})
    assert read("a.mp3", mp3).shape[1] / FS == pytest.approx(25, abs=0.05)


def test_an_mp3_that_does_not_state_its_encoders_delay_keeps_it():
    assert_is_the_audio(read("a.mp3", made("mp3", pipe=True)), delay=1105)


@pytest.mark.parametrize("size", [0, 0x7FFF0000, 0xFFFFFFFF])
def test_a_wav_whose_size_was_never_written(size):
    np.testing.assert_array_equal(read("a.wav", wav_claiming(size)), read("b.wav", by_soundfile("WAV")))


def test_a_wav_whose_size_is_out_of_date_is_refused():
    with pytest.raises(ValueError, match="a.wav is damaged: it goes on past"):
        read("a.wav", wav_claiming(4 * FS))


def test_tags_after_a_wavs_samples_are_neither_sound_nor_damage():
    title = b"INFOINAM" + struct.pack("<I", 6) + "Zoë é\0".encode("latin-1")
    tags = b"LIST" + struct.pack("<I", len(title)) + title + b"JUNK" + struct.pack("<I", N) + b"x" * N
    body = by_soundfile("WAV")[8:] + tags
    assert read("a.wav", b"RIFF" + struct.pack("<I", len(body)) + body).shape == AUDIO.shape


@pytest.mark.parametrize("tail", [bytes(1000), b"TAG" + b"x" * 125], ids=["padding", "tag"])
def test_an_mp3_with_a_tail(tail):
    assert_is_the_audio(read("a.mp3", made("mp3") + tail))


def test_cover_art_is_passed_over():
    Image.new("RGB", (8, 8)).save(png := BytesIO(), "PNG")
    picture = struct.pack(">II9s6I", 3, 9, b"image/png", 0, 8, 8, 24, 0, png.tell()) + png.getvalue()
    flac = by_soundfile("FLAC")
    assert_is_the_audio(
        read("a.flac", flac[:42] + struct.pack(">I", 6 << 24 | len(picture)) + picture + flac[42:])
    )


@pytest.mark.parametrize(("kind", "codec"), [("mp4", "aac"), ("mov", "pcm_s16le"), ("webm", "libopus")])
def test_a_video_gives_its_sound(kind, codec):
    assert_is_the_audio(read(f"a.{kind}", encoded([AUDIO], FS, kind, codec, video_seconds=6)))


def test_a_video_with_no_sound_is_refused():
    with pytest.raises(ValueError, match="a.mp4 has no audio track"):
        read("a.mp4", encoded([], FS, "mp4", None, video_seconds=2))


def test_of_several_tracks_the_first_is_read_with_a_warning():
    with pytest.warns(UserWarning, match="a.mp4 has 2 audio tracks. Only track 1"):
        assert_is_the_audio(read("a.mp4", encoded([AUDIO, AUDIO[:1]], FS, "mp4", "aac")))


@pytest.mark.parametrize("ending", ["mp3", "aac", "opus", "webm", "flac", "wav"])
def test_joined_files_are_whole_or_refused(ending):
    try:
        audio = read(f"both.{ending}", made(ending) + made(ending, AUDIO[::-1]))
    except ValueError as error:
        assert f"both.{ending} is damaged" in str(error)
    else:
        assert audio.shape[1] / FS == pytest.approx(8, abs=0.1)


def test_chained_ogg_is_whole():
    audio = read("a.ogg", by_soundfile("OGG") + by_soundfile("OGG", AUDIO[::-1]))
    assert audio.shape[1] / FS == pytest.approx(8, abs=0.05)


@pytest.mark.parametrize("second", [{"fs": 44100}, {"audio": AUDIO[:1]}], ids=["rate", "channels"])
def test_a_change_of_form_is_refused(second):
    with pytest.raises(ValueError, match="a.aac changes its sample rate, channels"):
        read("a.aac", made("aac") + made("aac", **second))
    with pytest.raises(ValueError, match="^a.ogg "):
        read("a.ogg", by_soundfile("OGG") + by_soundfile("OGG", **second))


@pytest.mark.parametrize("ending", ["m4a", "aac", "mp3", "opus", "webm", "flac"])
def test_a_hole_in_the_middle_is_refused(ending):
    content = bytearray(made(ending))
    middle = len(content) * 2 // 5
    content[middle : middle + 3000] = bytes(3000)
    with pytest.raises(ValueError, match=f"a.{ending} is damaged"):
        read(f"a.{ending}", content)


@pytest.mark.parametrize("ending", ["mp3", "webm", "flac", "wav"])
def test_a_file_cut_short_gives_what_it_holds_with_a_warning(ending):
    content = made(ending)
    with pytest.warns(UserWarning, match=f"a.{ending} may be cut short"):
        assert read(f"a.{ending}", content[: len(content) // 2]).shape[1] / FS == pytest.approx(2, abs=0.4)


def test_an_m4a_that_lost_its_index_is_refused():
    with pytest.raises(ValueError, match="a.m4a is damaged"):
        read("a.m4a", made("m4a")[:20000])


@pytest.mark.parametrize("ending", CODECS)
def test_any_damage_gives_audio_or_a_refusal_by_name(ending):
    warnings.simplefilter("ignore")
    rng, whole = np.random.default_rng(0), made(ending, AUDIO[:, :FS])
    for _ in range(40):
        content = bytearray(whole[: rng.choice([10, 60, 500, len(whole), len(whole), len(whole)])])
        for place in rng.integers(min(len(content), rng.choice([64, 10**6])), size=3):
            content[place] = rng.integers(256)
        try:
            assert read(f"a.{ending}", content).size
        except ValueError as error:
            assert str(error).startswith(f"a.{ending} ")


PLAYLISTS = {
    "list.ffconcat": "ffconcat version 1.0\nfile other.mp3\n",
    "list.wav": "ffconcat version 1.0\nfile other.mp3\n",
    "list.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nother.mp3\n#EXT-X-ENDLIST\n",
}


@pytest.mark.parametrize("name", PLAYLISTS)
def test_a_playlist_opens_no_other_file(name):
    Path("other.mp3").write_bytes(made("mp3"))
    with pytest.raises(ValueError, match=f"{name} is damaged, or is not one audio recording"):
        read(name, PLAYLISTS[name].encode())
    with av.open(name) as unguarded:
        assert next(unguarded.decode(audio=0)).samples


@pytest.mark.skipif(sys.platform == "win32", reason="a name cannot hold a colon")
@pytest.mark.parametrize(
    "name", ["concat:other.mp3|other.mp3", "file:other.mp3", "cache:other.mp3", "12:30.mp3"]
)
def test_a_name_is_never_an_address(name):
    Path("other.mp3").write_bytes(made("mp3", AUDIO[:1]))
    with pytest.raises(ValueError, match="There is no file"):
        iva.read_audio(name)
    assert_is_the_audio(read(name, made("mp3")))


@pytest.fixture
def limit_of_two_seconds(monkeypatch):
    monkeypatch.setattr(limit, "MAX_SIZE", 2 * 2 * FS)


@pytest.mark.parametrize("ending", CODECS)
def test_a_true_header_past_the_limit_is_refused_with_no_decoding(ending, limit_of_two_seconds, monkeypatch):
    monkeypatch.delattr(files, "decode")
    with pytest.raises(ValueError, match=f"a.{ending} is too long: .*96,000 samples"):
        read(f"a.{ending}", made(ending))


@pytest.mark.parametrize("claimed", [0, 1000])
def test_the_limit_holds_when_the_header_understates(claimed, limit_of_two_seconds):
    with pytest.raises(ValueError, match="a.flac is too long"):
        read("a.flac", flac_claiming(claimed))


def test_decoding_stops_soon_after_the_limit(limit_of_two_seconds):
    Path("a.flac").write_bytes(made("flac", np.zeros((2, 120 * FS)), pipe=True))
    tracemalloc.start()
    with pytest.raises(ValueError, match="too long"):
        iva.read_audio("a.flac")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6  # all of it takes 23 MB or more


def test_the_limit_is_exact(limit_of_two_seconds):
    assert read("a.wav", by_soundfile("WAV", AUDIO[:, : 2 * FS])).shape == (2, 2 * FS)
    with pytest.raises(ValueError, match="too long"):
        read("a.wav", by_soundfile("WAV", AUDIO[:, : 2 * FS + 1]))


def test_a_header_that_overstates_past_the_limit_does_not_refuse_a_short_file():
    mp3 = bytearray(made("mp3"))
    struct.pack_into(">I", mp3, mp3.index(b"Info") + 8, 10**6)  # its count of frames
    for name, content in {"a.flac": flac_claiming(2**31), "a.mp3": mp3}.items():
        with pytest.warns(UserWarning, match="may be cut short"):
            assert_is_the_audio(read(name, content))


def test_the_limit_applies_to_the_time_that_several_files_share(limit_of_two_seconds):
    soundfile.write("long.wav", AUDIO[0], FS)
    soundfile.write("short.wav", AUDIO[0, :FS], FS)
    with pytest.warns(UserWarning, match="cut to 1.0 s"):
        assert iva.read_audio("long.wav", "short.wav")[0].shape == (2, FS)
    with pytest.raises(ValueError, match=r"long.wav \+ long.wav is too long"):
        iva.read_audio("long.wav", "long.wav")
