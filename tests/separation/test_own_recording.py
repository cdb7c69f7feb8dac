"""Recordings as people really make them separate as the clean one does, or are refused with the cause."""

from functools import cache

import numpy as np
import pytest
import soundfile
from scipy.signal import butter, resample_poly, sosfiltfilt

import iva_teach as iva

FS = 16000
SCENE = iva.demo_scene(rt60=0.2, seconds=6)
MIX, REFERENCES = SCENE.mixture, SCENE.references
NOISE = np.random.default_rng(0).standard_normal(MIX.shape)


def sir(sources, references=REFERENCES):
    return iva.score(references, sources).sir.mean()


@cache
def clean_sir(refine=True):
    """What the clean recording gives, up to 36 dB. Beyond that, this clip has local minima 4 dB apart."""
    return min(36, sir(iva.separate(MIX, FS, refine=refine).sources))


def saved(path, audio=MIX, fs=FS, **options):
    soundfile.write(path, audio.T, fs, **options)
    return iva.read_audio(path)


def microphones(n_mics, **options):
    talkers = [iva.voice(name, 6) for name in iva.VOICES[:2]]
    return iva.simulate(talkers, room=iva.Room(rt60=0.2, n_mics=n_mics), **options)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("16 bit.WAV", {"subtype": "PCM_16"}),
        ("réunion à deux.wav", {"subtype": "PCM_24"}),
        ("a.wav", {"subtype": "PCM_32"}),
        ("a.wav", {"subtype": "FLOAT"}),
        ("a.wav", {"format": "WAVEX"}),
        ("a.wav", {"format": "RF64"}),
        ("a.flac", {}),
        ("a.aiff", {}),
    ],
)
def test_lossless_files(tmp_path, name, options):
    assert sir(iva.separate(*saved(tmp_path / name, **options)).sources) > clean_sir() - 3


@pytest.mark.parametrize(
    ("name", "audio", "options"),
    [
        ("a.wav", MIX, {"subtype": "PCM_U8"}),
        ("a.ogg", MIX, {}),
        ("a.mp3", MIX, {}),
        ("a.wav", np.clip(MIX, *np.quantile(MIX, [0.001, 0.999])), {}),
    ],
    ids=["8 bit", "Ogg", "MP3", "clipped"],
)
def test_harmful_forms_do_no_worse_refined(tmp_path, name, audio, options):
    audio, fs = saved(tmp_path / name, audio, **options)
    refined, plain = (sir(iva.separate(audio, fs, refine=refine).sources) for refine in (True, False))
    assert refined >= plain


@pytest.mark.parametrize("fs", [8000, 11025, 22051, 44100, 48000, 96000])
def test_any_rate_even_with_nothing_in_the_top_bins(fs):
    audio = resample_poly(MIX, fs, FS, axis=1)
    sources = iva.separate(np.round(audio * 2**15), fs).sources
    references = resample_poly(resample_poly(REFERENCES, fs, FS, axis=1), FS, fs, axis=1)
    assert sir(resample_poly(sources, FS, fs, axis=1), references) > clean_sir() - 3


@pytest.mark.parametrize("method", list(iva.METHODS))
def test_every_method_bears_unequal_microphones(method):
    assert sir(iva.separate(MIX * [[1], [0.03]], FS, method).sources) > clean_sir() - 6


@pytest.mark.parametrize("fs", [22050, 24000, 48000])
def test_the_papers_method_ignores_empty_bins(fs):
    sources = iva.separate(np.round(resample_poly(MIX, fs, FS, axis=1) * 2**15), fs, refine=False).sources
    assert sir(resample_poly(sources, FS, fs, axis=1)) > clean_sir(refine=False) - 3


def test_telephone_band_in_a_48_khz_file():
    low = butter(16, 3600, fs=FS, output="sos")
    audio = np.round(resample_poly(sosfiltfilt(low, MIX), 3, 1, axis=1) * 2**15)
    sources = resample_poly(iva.separate(audio, 48000).sources, 1, 3, axis=1)
    assert sir(sources, sosfiltfilt(low, REFERENCES)) > clean_sir() - 3


@pytest.mark.parametrize("refine", [True, False])
@pytest.mark.parametrize(
    "audio",
    [
        (MIX * 2**15).astype(np.int16),
        (MIX * 2**31).astype(np.int32),
        (MIX * 2**15 + 2**15).astype(np.uint16),
        np.asfortranarray(MIX.astype(np.float32)),
        MIX * 1e-9,
        MIX * 1e9,
        MIX + [[0.5], [-0.2]],
        MIX * [[1], [10**-1.5]],
        MIX * [[10**-1.5], [1]],
        MIX[:, :-1237],
    ],
    ids=["int16", "int32", "uint16", "float32", "1e-9", "1e9", "DC", "1 quiet", "0 quiet", "ragged"],
)
def test_arrays(audio, refine):
    sources = iva.separate(audio, FS, refine=refine).sources
    assert sir(sources, REFERENCES[:, : audio.shape[1]]) > clean_sir(refine) - 3


@pytest.mark.parametrize("refine", [True, False])
@pytest.mark.parametrize("offset", [0, 0.1])
@pytest.mark.parametrize("where", [0, 48000, 96000], ids=["start", "middle", "end"])
def test_digital_silence(where, offset, refine):
    """The filters are judged on the whole audio, since no filter can mend a word that was cut in two."""
    result = iva.separate(np.insert(MIX, [where] * 50001, 0, axis=1) + offset, FS, refine=refine)
    assert sir(result.apply(MIX)) > clean_sir(refine) - 3


@pytest.mark.parametrize(("n_mics", "snr_db"), [(3, None), (3, 30), (4, 30)])
def test_naming_the_talkers_is_no_worse_than_taking_every_output(n_mics, snr_db):
    scene = microphones(n_mics, snr_db=snr_db)
    result, every = iva.separate(scene.mixture, FS, n_sources=2), iva.separate(scene.mixture, FS)
    assert result.sources.shape == scene.references.shape and result.filters.shape[:2] == (2, n_mics)
    ours, best = (iva.score(scene.references, each.sources).sdr for each in (result, every))
    assert ours.min() > 15 and np.all(ours >= best - 1e-6)
    assert every.is_talker.tolist() == [True, True] + [False] * (n_mics - 2) and not every.failure


@pytest.mark.filterwarnings("ignore::iva_teach.RecordingWarning")
def test_a_fan_louder_than_the_talkers_is_not_taken_for_one():
    talkers = [*(iva.voice(name, 6) for name in iva.VOICES[:2]), NOISE[0]]
    room = iva.Room(rt60=0.2, n_mics=3)
    scene = iva.simulate(talkers, (45, 135, 260), room, levels_db=(0, 0, 3), snr_db=50)
    result = iva.separate(scene.mixture, FS, n_sources=2)
    assert iva.score(scene.references[:2], result.sources).sir.min() > 12
    loudest = iva.separate(scene.mixture, FS)
    assert not loudest.is_talker[0] and loudest.is_talker.sum() == 2


@pytest.mark.parametrize(("method", "n_mics"), [("av-gmm", 3), ("cggmm", 7)])
def test_more_microphones_than_outputs(method, n_mics):
    scene = microphones(n_mics, snr_db=40)
    result = iva.separate(scene.mixture[:, :48000], FS, method, n_sources=2)
    assert result.W.shape[1:] == (n_mics - 1, n_mics)
    assert sir(result.sources, scene.references[:, :48000]) > 20


@pytest.mark.parametrize("hertz", [50, 60.03])
def test_hum_spoils_no_speech(hertz):
    scene = iva.demo_scene(rt60=0.3)
    phase = 2 * np.pi * hertz * np.arange(10 * FS) / FS
    hum = sum(np.sin(k * phase + [[k], [k * k]]) / k for k in range(1, 9))
    hum *= 10**-0.5 * scene.mixture.std() / hum.std()
    result, clean = iva.separate(scene.mixture + hum, FS), iva.separate(scene.mixture, FS)
    sdr, clean_sdr = (iva.score(scene.references, r.apply(scene.mixture)).sdr.mean() for r in (result, clean))
    assert sdr > clean_sdr - 2


@pytest.mark.parametrize("snr_db", [None, 30])
@pytest.mark.parametrize("rt60", [0, 0.13, 0.4])
def test_a_lone_talker_is_the_first_source(rt60, snr_db):
    scene = iva.simulate([iva.voice("john", 6)], [60], iva.Room(rt60=rt60), snr_db=snr_db)
    with pytest.warns(iva.RecordingWarning, match="Only one voice was found"):
        result = iva.separate(scene.mixture, FS)
    first, second = result.sources
    assert np.var(first - scene.references[0]) < 0.1 * np.var(first)
    assert np.var(second) < 0.1 * np.var(first)


@pytest.mark.parametrize("loud", [0, 1])
def test_sources_come_loudest_first(loud):
    scene = microphones(2, levels_db=np.eye(2)[loud] * 6)
    assert iva.score(scene.references, iva.separate(scene.mixture, FS).sources).permutation[loud] == 0


@pytest.mark.parametrize("method", list(iva.METHODS))
@pytest.mark.parametrize(
    ("audio", "cause"),
    [
        (MIX[0], "one channel"),
        (MIX[:1], "one channel"),
        (MIX[[0, 0]], "channel 1 is a copy"),
        (np.round(MIX[[0, 0]] * [[2**15], [-(2**13)]]), "copy or multiple"),
        (MIX * [[1], [0]], "channel 1 is silent"),
        (MIX * [[0], [1]] + 0.3, "channel 0 is silent"),
        (0 * MIX, "all silence"),
        (MIX.T, r"\(sample, channel\).*audio\.T"),
        (np.where(np.arange(96000) == 7, np.nan, MIX), "NaN or infinity"),
        (np.where(np.arange(96000) == 7, -np.inf, MIX), "NaN or infinity"),
        (MIX[:, 8000:12000], "too short.* at least 1 s"),
        (np.pad(MIX[:, 8000:12000], ((0, 0), (0, 90000))), "too short"),
        (MIX[:, :0], "empty"),
        (MIX + 0j, "real numbers"),
        ("mix.wav", "read_audio"),
        ([MIX[0], MIX[1, :-1]], "differ in length"),
        (np.broadcast_to(0.0, (2, 10**10)), "too long"),
        (np.broadcast_to(0.0, (17, 20000)), "limit is 16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused_audio(audio, cause, method):
    with pytest.raises(ValueError, match=cause):
        iva.separate(audio, FS, method)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n_sources": 3}, "3 sources need 3 microphones"),
        ({"n_sources": 0}, "n_sources"),
        ({"n_iter": -1}, "n_iter"),
        ({"n_states": -2}, "n_states"),
        ({"gamma": 0}, "gamma"),
        ({"gamma": (1, -1)}, "gamma"),
        ({"method": "ica"}, "cggmm, av-gmm"),
        ({"iterations": 3}, "no option 'iterations'.*n_iter.*n_sources"),
        ({"method": "laplace", "gamma": 1}, "no option 'gamma'"),
        ({"method": "ssl", "update": "ip"}, "own update"),
        ({"reference_mic": 2}, "reference_mic"),
        ({"channels": [0, 2]}, "from 0 to 1, not 2"),
        ({"channels": [1, 1]}, "twice"),
        ({"channels": [1]}, "at least 2 channels"),
        ({"channels": 2}, "list of numbers"),
        ({"overlap": 1}, "overlap"),
        ({"frame_seconds": 0}, "frame_seconds"),
        ({"frame_seconds": 3}, "at least 9 s"),
        ({"fs": 0}, "sample rate"),
    ],
)
def test_refused_options(options, cause):
    with pytest.raises(ValueError, match=cause):
        iva.separate(MIX, **{"fs": FS} | options)


@pytest.mark.parametrize(
    ("audio", "message", "channels"),
    [
        (np.vstack([0 * MIX[:1], MIX]), "channel 0 is silent", [1, 2]),
        (np.vstack([MIX[:1], 0.5 * MIX[:1], MIX[1:]]), "channel 1 is a copy", [0, 2]),
    ],
)
def test_goes_on_with_the_good_channels_and_says_so(audio, message, channels):
    with pytest.warns(iva.RecordingWarning, match=message):
        result = iva.separate(audio, FS)
    assert result.channels == channels
    assert sir(result.sources) > clean_sir() - 3
    np.testing.assert_array_equal(result.apply(audio), result.sources)


def test_nearly_equal_channels_separate_with_a_warning():
    with pytest.warns(iva.RecordingWarning, match="nearly the same"):
        assert np.isfinite(iva.separate(MIX[[0, 0]] + 0.01 * MIX.std() * NOISE, FS).sources).all()


@pytest.mark.filterwarnings("ignore::iva_teach.RecordingWarning")
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(90))
@pytest.mark.slow
def test_any_array_gives_finite_audio_or_our_error(seed):
    rng = np.random.default_rng(seed)
    fs, M = int(rng.choice([8000, 8001, 11025, 16000])), rng.choice([2, 2, 2, 3, 4])
    n = int(rng.choice([3, 700, fs, 1.3 * fs, 1.7 * fs], p=[0.05, 0.05, 0.3, 0.3, 0.3]))
    tones = np.sin(np.arange(n) * rng.uniform(0, 3, (M, 1)))
    speech = np.array([iva.voice(name)[9000 : 9000 + n] for name in iva.VOICES[:M]])
    kinds = [rng.standard_normal((M, n)), tones, speech, speech, 1.0 * (rng.random((M, n)) < 2e-3)]
    audio = rng.standard_normal((M, M)) @ kinds[rng.integers(len(kinds))]
    if rng.random() < 0.3:
        audio[rng.integers(M), : n // 2] = 0
    dtype = rng.choice(["f8", "f4", "i2", "i1"])
    audio *= (100 if dtype[0] == "i" else 10.0 ** rng.uniform(-9, 9)) / (np.abs(audio).max() or 1)
    method, refine = list(iva.METHODS)[seed % 9], bool(rng.random() < 0.7)
    try:
        sources = iva.separate(audio.astype(dtype), fs, method, refine=refine, n_iter=8).sources
    except ValueError as error:
        causes = ["short", "silen", "copy", "exactly two", "audio.T"]
        if method == "ssl":  # the one method with no promise of descent
            causes.append("step_size")
        assert any(cause in str(error) for cause in causes)
    else:
        assert sources.shape[1] == n and np.isfinite(sources).all()
