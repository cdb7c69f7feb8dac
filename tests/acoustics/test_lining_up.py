"""Files from separate recorders are lined up, and all others stay as they are."""

import re
import tracemalloc
from functools import cache

import numpy as np
import pytest
import soundfile
from media import as_a_phone_records
from scipy.optimize import minimize_scalar
from scipy.signal import resample_poly
from scipy.signal.windows import tukey

import iva_teach as iva
from iva_teach.acoustics.lining_up import LinedUpWarning, line_up
from iva_teach.acoustics.recordings import RECORDINGS, published_outputs, recording
from iva_teach.acoustics.wander import undo_wander

pytestmark = pytest.mark.filterwarnings(
    "error::UserWarning", "ignore:The files do not end", "ignore::iva_teach.RecordingWarning"
)
FS = 16000
SPACING = 8  # samples: a little more than the delay between neighbouring microphones


@cache
def scene(rt60=0.2, snr_db=None, n_mics=2):
    talkers = [iva.voice(name, 10) for name in iva.VOICES[:2]]
    return iva.simulate(talkers, room=iva.Room(rt60=rt60, n_mics=n_mics), snr_db=snr_db)


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Saves each channel in a file of its own, and reads them together."""
    monkeypatch.chdir(tmp_path)

    def saved_and_read(*channels, fs=FS):
        names = [f"{m}.wav" for m in range(len(channels))]
        for name, channel in zip(names, channels):
            soundfile.write(name, channel.T, fs, "DOUBLE")
        return iva.read_audio(*names)[0]

    return saved_and_read


def starts(*channels, fs=FS):
    """The samples dropped from each of some channels that were made on one clock."""
    lined_up = line_up([np.atleast_2d(channel) for channel in channels], [fs] * len(channels))
    assert not any(lined_up.drifts)
    return [round(seconds * fs) for seconds in lined_up.dropped]


def residue_db(channel, truth):
    """How far `channel` is from `truth` with the best constant delay and gain, in dB."""
    n = min(len(channel), len(truth)) - FS // 10
    ours, theirs = (np.fft.rfft(signal[:n] * tukey(n, 0.05))[: 3 * n // 8] for signal in (channel, truth))
    cross, cycles = theirs * ours.conj(), np.arange(len(ours)) / n
    whole = (np.fft.irfft(cross, n).argmax() + n // 2) % n - n // 2
    likeness = minimize_scalar(
        lambda delay: -np.real(cross @ np.exp(2j * np.pi * cycles * delay)), bounds=(whole - 1, whole + 1)
    ).fun / (np.linalg.norm(ours) * np.linalg.norm(theirs))
    return 10 * np.log10(1 - likeness**2)


@pytest.mark.parametrize("seed", range(4))
def test_any_start_rate_gain_and_clock_are_undone(seed):
    rng = np.random.default_rng(seed)
    left, right = scene().mixture
    before = rng.normal(0, 0.01, int(rng.uniform(1, 60) * FS))
    rate, drift = (8000, 22050, 44100, 16000)[seed], (200e-6, -200e-6, 7e-6, -60e-6)[seed]
    heard = [np.append(before, left), right] if seed % 2 else [left, np.append(before, right)]
    second = as_a_phone_records(rng.uniform(0.01, 9) * heard[1], 0, rate, drift)
    lined_up = line_up([heard[0][None], second[None]], [FS, rate])

    assert lined_up.fs == FS and not lined_up.doubts
    assert lined_up.drifts == pytest.approx([0, drift], abs=0.7e-6)
    assert lined_up.dropped[seed % 2] == 0
    assert lined_up.dropped[1 - seed % 2] == pytest.approx(len(before) / FS, abs=0.015)
    cut, n = round(lined_up.dropped[0] * FS), lined_up.audio.shape[1]
    assert n == pytest.approx(10 * FS, abs=0.015 * FS)
    np.testing.assert_array_equal(lined_up.audio[0], heard[0][cut : cut + n])
    if rate >= FS:
        assert residue_db(lined_up.audio[1], right) < -30


def test_the_warnings_say_what_was_done(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    a, b, c = scene(n_mics=3).mixture
    soundfile.write("anna.flac", a, FS)
    soundfile.write("ben.wav", np.transpose([as_a_phone_records(x, 2, 24000, -90e-6) for x in (b, c)]), 24000)
    with pytest.warns(LinedUpWarning) as caught:
        audio, fs = iva.read_audio("anna.flac", "ben.wav")
    lined, resampled = (str(warning.message) for warning in caught)
    assert lined.endswith("dropping the first 2.00 s of anna.flac.")
    assert re.fullmatch(r"ben.wav is resampled from 24000 to 16000 Hz, .* (89|90)\.\d ppm slow\.", resampled)
    assert fs == FS and len(audio) == 3 and residue_db(audio[2], c[2 * FS :]) < -30


def test_a_drift_is_undone_in_files_that_start_together():
    left, right = scene().mixture
    lined_up = line_up([left[None], as_a_phone_records(right, 0, FS, 20e-6)[None]], [FS, FS])
    assert lined_up.dropped == [0, 0] and lined_up.drifts[1] == pytest.approx(20e-6, abs=0.7e-6)


def test_two_files_from_one_recorder_get_one_correction():
    a, b, c = scene(n_mics=3).mixture
    others = [as_a_phone_records(x, 1, FS, 50e-6)[None] for x in (b, c)]
    lined_up = line_up([a[None], *others], [FS] * 3)
    assert lined_up.drifts[1] == lined_up.drifts[2] == pytest.approx(50e-6, abs=0.7e-6)


def test_a_talker_who_moves_is_not_a_drift():
    talkers = [iva.voice(name, 10) for name in iva.VOICES[:2]]
    moved = iva.simulate(talkers, (45, 128), iva.Room(rt60=0.2)).mixture
    assert starts(*np.where(np.arange(10 * FS) < 5 * FS, scene().mixture, moved)) == [0, 0]


@cache
def two_speeches(seconds):
    """One noise from 45° for the first half, and another from 60° for the second. Both come in bursts."""
    rng = np.random.default_rng(0)
    sound = rng.normal(size=seconds * FS) * rng.uniform(size=seconds * 10).repeat(FS // 10) ** 3
    sound = resample_poly(resample_poly(sound, 1, 2), 2, 1)
    early = np.arange(len(sound)) < len(sound) / 2
    return iva.simulate([sound * early, sound * ~early], (45, 60), iva.Room(rt60=0.2), snr_db=40).mixture


def test_a_change_of_talker_is_not_a_drift():
    assert starts(*two_speeches(40)) == [0, 0]


def test_a_recorder_that_was_paused_is_told():
    left, right = two_speeches(40)
    (doubt,) = line_up([left[None], np.delete(right, slice(24 * FS, 26 * FS))[None]], [FS, FS]).doubts
    assert re.search(r"recording 2 is out of step with recording 1 at about 3\d s.*paused", doubt)


@pytest.mark.slow
def test_a_drift_that_changes_is_followed():
    left, right = two_speeches(240)
    second = as_a_phone_records(right, 0, FS, 120e-6, change=5e-6)
    lined_up = line_up([left[None, 3 * FS :], second[None]], [FS, FS])
    assert "not steadily" in lined_up.notes[1] and not lined_up.doubts
    assert residue_db(lined_up.audio[1], right[3 * FS :]) < -28  # a constant drift leaves -11


def test_undoing_a_wander_reads_a_tone_at_the_later_times():
    samples, knots, delays = (
        np.arange(200_000.0),
        np.array([0, 90_000, 200_000]),
        np.array([-1.7, -1.2, -1.6]),
    )
    advanced = undo_wander(np.sin(samples), knots, delays)
    expected = np.sin(samples + np.interp(samples, knots, delays))
    np.testing.assert_allclose(advanced[50:-50], expected[50:-50], atol=0.015)


@pytest.mark.parametrize("cause", ["another scene", "too late", "fast", "far too fast", "too short"])
def test_files_that_cannot_be_lined_up_are_named(read, cause):
    left, right = scene().mixture
    other = {
        "another scene": lambda: iva.voice(iva.VOICES[2], 10),
        "too late": lambda: np.pad(right, (70 * FS, 0)),
        "fast": lambda: as_a_phone_records(right, 0, FS, 450e-6),
        "far too fast": lambda: as_a_phone_records(right, 0, FS, 2000e-6),
        "too short": lambda: right[FS : FS + 300],
    }[cause]()
    with pytest.warns(UserWarning, match="1.wav could not be lined up with 0.wav"):
        audio = read(left, other)
    np.testing.assert_array_equal(audio[1], other[: 10 * FS])


@pytest.mark.parametrize("ms", [15, 90, 500, 2000])
@pytest.mark.parametrize("late", [0, 1])
@pytest.mark.slow
def test_files_that_start_apart_separate_as_if_they_had_not(read, ms, late):
    offset, channels = ms * FS // 1000, list(scene().mixture)
    channels[late] = channels[late][offset:]
    said = f"{ms} ms" if ms < 1000 else "2.00 s"
    with pytest.warns(UserWarning, match=f"lined up by dropping the first {said} of {1 - late}.wav"):
        audio = read(*channels)
    n = audio.shape[1]
    assert n == pytest.approx(10 * FS - offset, abs=SPACING)
    references = scene().references[:, offset - SPACING :][:, :n]  # the score forgives a late estimate
    together = iva.score(references, iva.separate(scene().mixture[:, offset:][:, :n], FS).sources).sir.mean()
    lined_up = iva.score(references, iva.separate(audio, FS).sources).sir.mean()
    print(f"{ms} ms apart: SIR {lined_up:.1f} dB, against {together:.1f} dB")
    assert lined_up > max(together - 3, 25)


@pytest.mark.parametrize(("rt60", "snr_db"), [(0.2, 0), (0.6, None), (0.6, 10)])
def test_echoes_and_noise_neither_hide_an_offset_nor_make_one(read, rt60, snr_db):
    left, right = mixture = scene(rt60, snr_db).mixture
    assert starts(left, right[5000:]) == pytest.approx([5000, 0], abs=SPACING)
    np.testing.assert_array_equal(read(left, right), mixture)


def test_an_offset_within_10_ms_stays():
    left, right = scene().mixture
    assert starts(left, right[150:]) == [0, 0]


def test_three_files():
    a, b, c = scene(n_mics=3).mixture
    assert starts(a, b, c) == [0, 0, 0]
    assert starts(a[9000:], b, c[30000:]) == pytest.approx([21000, 30000, 0], abs=2 * SPACING)
    assert starts(0 * a, b, c[9000:]) == pytest.approx([9000, 9000, 0], abs=SPACING)


def test_files_that_share_no_moment_are_refused(read):
    a, b, c = scene(n_mics=3).mixture
    with pytest.raises(ValueError, match="1.wav ends before another file starts"):
        read(a, b[:24000], c[30000:])


def test_files_from_one_recorder_move_together():
    a, b, c = scene(n_mics=3).mixture
    assert starts(a[9000:], b, c)[1] == starts(a[9000:], b, c)[2] == pytest.approx(9000, abs=SPACING)
    assert starts(np.array([0 * a, b]), c[9000:]) == pytest.approx([9000, 0], abs=SPACING)


def test_empty_treble_an_inverted_microphone_and_a_dc_offset():
    left, right = resample_poly(scene().mixture, 3, 1, axis=1)
    assert starts(left + 0.3, -0.01 * right[9000:], fs=3 * FS) == pytest.approx([9000, 0], abs=3 * SPACING)


@pytest.mark.parametrize("rt60", [0.2, 0.6])
def test_unrelated_files_stay(rt60):
    time = np.arange(10 * FS) / FS
    hum = np.sin(2 * np.pi * 150 * time + np.array([[0], [1]]))
    separated = [iva.separate(scene(rt60).mixture, FS, refine=refine).sources for refine in (True, False)]
    for pair in (scene(rt60).references, *separated, hum, 0 * hum):
        np.testing.assert_array_equal(line_up(pair[:, None], [FS, FS]).audio, pair)


@pytest.mark.slow
def test_long_files_are_compared_where_there_is_sound_and_in_bounded_memory():
    left, right = np.pad(scene().mixture, ((0, 0), (600 * FS, 600 * FS)))
    tracemalloc.start()
    found = starts(left, right[9000:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == pytest.approx([9000, 0], abs=SPACING) and peak < 3 * left.nbytes  # the result takes 2


@pytest.mark.slow
@pytest.mark.parametrize("case", RECORDINGS)
def test_the_authors_recordings(shared_data, case):
    left, right = recording(case).mixture
    assert starts(left, right[1440:]) == pytest.approx([1440, 0], abs=SPACING)
    for together in (recording(case).mixture, recording(case).references, *published_outputs(case).values()):
        assert not any(starts(*together))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_real_talkers_in_reverberant_rooms(shared_data, seed):
    rng = np.random.default_rng(seed)
    paths = rng.choice(sorted(shared_data.glob("speech/*/*.flac")), 2, replace=False)
    talkers = [np.resize(iva.read_audio(path)[0], 10 * FS) for path in paths]
    room = iva.Room(rt60=(0.3, 0.5, 0.7)[seed % 3], n_mics=3)
    heard = iva.simulate(talkers, rng.uniform(0, 180, 2), room, snr_db=(None, 10)[seed % 2])
    a, b, c = heard.mixture
    assert starts(a, b, c) == [0, 0, 0] and starts(*heard.references) == [0, 0]
    assert starts(a, b[1440:], c[31000:]) == pytest.approx([31000, 29560, 0], abs=2 * SPACING)
