"""The STFT against SciPy, scores against mir_eval, rooms against geometry, and where the audio comes from."""

import hashlib
import socket
import threading
import tracemalloc
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import numpy as np
import pooch
import pytest
import soundfile
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

import iva_teach as iva
from iva_teach.acoustics import recordings, rooms, speech


@pytest.fixture
def rng():
    return np.random.default_rng(0)


# The STFT

each_stft = pytest.mark.parametrize(
    "frame, hop",
    [(64, 32), (64, 16), (64, 27), (64, 1), (64, 63), (63, 31), (63, 32), (63, 20), (65, 50), (5, 2)],
)


@each_stft
@pytest.mark.parametrize("sine", [False, True])
def test_stft_equals_scipys(frame, hop, sine, rng):
    window = signal.get_window("hann", frame) ** (0.5 if sine else 1)
    ours, theirs = iva.STFT(frame, hop, sine), signal.ShortTimeFFT(window, hop, 8000, phase_shift=None)
    assert_allclose(ours.frequencies(8000), theirs.f)
    for n in [frame, *range(200, 200 + hop + 1)]:
        assert_allclose(ours.times(n, 8000), theirs.t(n), atol=1e-12)
    for n in (frame, 3 * frame + 1, 10 * hop + frame):
        audio = rng.normal(size=(2, n))
        X = ours.forward(audio)
        assert_allclose(X, theirs.stft(audio), atol=1e-10)
        X *= rng.random(X.shape)  # no longer any signal's transform, so the synthesis window matters
        assert_allclose(ours.inverse(X, n), theirs.istft(X, k1=n), rtol=1e-6, atol=1e-10)


@each_stft
def test_stft_inverts_at_any_length(frame, hop, rng):
    stft = iva.STFT(frame, hop)
    for n in (1, 2, hop, frame - 1, frame + 1, 333):
        audio = rng.normal(size=n)
        assert_allclose(stft.inverse(stft.forward(audio), n), audio, atol=1e-9)


def test_stft_defaults_precision_and_refusals(rng):
    stft, audio = iva.STFT(), rng.normal(size=(2, 3, 9000))
    assert (stft.frame, stft.hop) == (4096, 2048)
    single = stft.forward(audio.astype(np.float32))
    assert (single.dtype, stft.inverse(single, 9000).dtype) == (np.complex64, np.float32)
    assert_allclose(stft.inverse(single, 9000), audio, atol=1e-5)
    for hop in (0, -1, 64, 65):
        with pytest.raises(ValueError, match="hop must"):
            iva.STFT(64, hop)


def test_with_the_sine_window_the_inverse_is_the_adjoint(rng):
    stft, audio = iva.STFT(64, sine=True), rng.normal(size=500)
    X = stft.forward(audio)
    Z = stft.forward(rng.normal(size=500)) * rng.random(X.shape)
    mirrored = np.r_[1, np.full(31, 2), 1][:, None]  # the bins that the one-sided transform leaves out
    assert_allclose(np.vdot(mirrored * X, Z).real / 64, audio @ stft.inverse(Z, 500))


# Scores


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("order", [[1, 0], [1, 2, 0]])
def test_scores_equal_mir_evals(order, rng):
    mir_eval, K = pytest.importorskip("mir_eval.separation"), len(order)
    references = np.array([iva.voice(name, 0.5, start=2) for name in iva.VOICES[:K]])
    references += 0.002 * rng.normal(size=references.shape)
    sources = signal.lfilter([1, 0.5, -0.2], 1, (np.eye(K) + 0.1 * rng.normal(size=(K, K))) @ references)
    sources = (sources + 0.002 * rng.normal(size=sources.shape))[order]
    mixture = rng.uniform(0.5, 1, (K, K)) @ references + 0.002 * rng.normal(size=sources.shape)
    ours = iva.score(references, sources, mixture)
    *expected, permutation = mir_eval.bss_eval_sources(references, sources)
    assert_allclose([ours.sdr, ours.sir, ours.sar], expected, atol=1e-5)
    assert_array_equal(ours.permutation, permutation)
    assert_array_equal(ours.permutation, np.argsort(order))
    before = mir_eval.bss_eval_sources(references, mixture[[0] * K], compute_permutation=False)
    assert_allclose(
        [ours.sdr_improvement, ours.sir_improvement], np.subtract(expected, before[:3])[:2], atol=1e-5
    )


@pytest.fixture
def noises(rng):
    audio = rng.normal(size=(2, 8000))
    audio.flags.writeable = False
    return audio


def test_a_perfect_estimate_scores_the_ceiling(noises):
    scores = iva.score(noises, -3 * noises[::-1])
    assert_allclose([scores.sdr, scores.sir, scores.sar], 120, atol=0.01)
    assert_array_equal(scores.permutation, [1, 0])
    assert scores.sdr_improvement is scores.sir_improvement is None


def test_a_single_reference_has_no_interference(noises):
    scores = iva.score(noises[0], noises[0] + 0.1 * noises[1])
    assert_allclose([scores.sdr, scores.sar, scores.sir], [[20], [20], [120]], atol=0.5)


def test_scores_ignore_level_and_type(noises):
    sources = noises + 0.1 * noises[::-1]
    expected = iva.score(noises, sources).sir
    assert_allclose(expected, 20, atol=0.5)
    assert_allclose(iva.score(noises * [[1e-9], [1e9]], sources * [[1e9], [1e-9]]).sir, expected)
    assert_allclose(iva.score(*(np.int16(5000 * a) for a in (noises, sources))).sir, expected, atol=0.01)


@pytest.mark.parametrize(
    "arguments, message",
    [
        (lambda a: (a * [[1], [0]], a), "Row 1 of the references is silent"),
        (lambda a: (a, a * [[0], [1]]), "Row 0 of the sources is silent"),
        (lambda a: (a, a * np.nan), "sources hold NaN"),
        (lambda a: (a[[0, 0]], a), "copies of each other"),
        (lambda a: (a[[0, 0]] * [[1], [0.3]], a), "copies of each other"),
        (lambda a: (a[:, :900], a[:, :900]), "too short"),
        (lambda a: (a, a, a.T), "mixture must be"),
    ],
)
def test_score_refuses_what_has_no_score(arguments, message, noises):
    with pytest.raises(ValueError, match=message):
        iva.score(*arguments(noises))


@pytest.mark.parametrize(
    "shapes",
    [[(10**7, 2)] * 2, [(2, 10**7), (10**7, 2)], [(2, 10**7), (2, 10**7 - 1)], [(2, 10**7), (3, 10**7)]],
)
def test_score_refuses_wrong_shapes_before_it_allocates(shapes):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="Transpose|same length"):
            iva.score(*(np.broadcast_to(1.0, shape) for shape in shapes))
        assert tracemalloc.get_traced_memory()[1] < 10**6
    finally:
        tracemalloc.stop()


# Rooms


@pytest.mark.parametrize("angle", [0, 45, 90, 135])
@pytest.mark.parametrize("rt60, fs", [(0, 16000), (0.13, 16000), (0, 44100)])
def test_direct_sound_arrives_when_geometry_says(angle, rt60, fs):
    room = iva.Room(rt60=rt60, n_mics=3, spacing=0.2, distance=1.2)
    response = rooms.impulse_response(room, angle, fs)
    metres = abs(1.2 * np.exp(1j * np.radians(angle)) - np.array([-0.2, 0, 0.2]))
    fine = signal.resample(response[:, :400], 20 * min(400, response.shape[1]), axis=1)
    assert_allclose(fine.argmax(1) / 20 - 40, metres / 343 * fs, atol=0.15)  # pyroomacoustics adds 40 samples
    assert_allclose(fine.max(1) * metres, fine[0].max() * metres[0], rtol=0.05)


@pytest.mark.parametrize("rt60", [0.13, 0.3, 0.4])
def test_reverberation_decays_at_the_rate_asked_for(rt60):
    energy = rooms.impulse_response(iva.Room(rt60=rt60), 45)[0] ** 2
    remaining_db = 10 * np.log10(energy[::-1].cumsum()[::-1] / energy.sum() + 1e-30)  # Schroeder's curve
    stretch = np.flatnonzero((remaining_db < -5) & (remaining_db > -25))
    measured = -60 / np.polyfit(stretch / 16000, remaining_db[stretch], 1)[0]
    # The walls come from Sabine's formula. In a dry room sound dies sooner, down to the time of Eyring's.
    x, y, z = iva.Room().size
    absorption = 0.161 * x * y * z / (2 * (x * y + y * z + z * x) * rt60)
    assert rt60 * absorption / -np.log(1 - absorption) < measured < 1.25 * rt60


def test_a_scene_is_the_sum_of_the_talkers_convolved(noises):
    scene = iva.simulate([noises[0], noises[1, :6000]], (45, 60), levels_db=(0, -10))
    images = np.array(
        [
            [np.convolve(talker, h)[:6000] for h in rooms.impulse_response(iva.Room(), angle)]
            for talker, angle in zip(noises, (45, 60))
        ]
    )
    images *= (scene.references.std(1) / images[:, 0].std(1))[:, None, None]
    assert_allclose(scene.references, images[:, 0], atol=1e-12)
    assert_allclose(scene.mixture, images.sum(0), atol=1e-12)
    assert_allclose(np.diff(20 * np.log10(scene.references.std(1))), -10)


def test_sensor_noise_has_its_level_and_seed(noises):
    clean = iva.simulate(noises).mixture
    first, again, other = (iva.simulate(noises, snr_db=15, seed=seed).mixture - clean for seed in (1, 1, 2))
    assert_allclose(20 * np.log10(clean.std() / first.std()), 15, atol=0.2)
    assert np.array_equal(first, again) and not np.allclose(first, other)


def test_impossible_scenes_are_refused(noises):
    with pytest.raises(ValueError, match="one angle for each talker"):
        iva.simulate(noises, (45,))
    with pytest.raises(ValueError, match="silent"):
        iva.simulate(noises * [[1], [0]])
    with pytest.raises(ValueError, match="RT60"):
        iva.simulate(noises, room=replace(iva.Room(), rt60=0.01))


def test_demo_scene():
    scene = iva.demo_scene()
    assert (scene.mixture.shape, scene.references.shape, scene.fs) == ((2, 160000), (2, 160000), 16000)
    assert abs(scene.mixture).max() < 1
    assert iva.demo_scene((30, 90, 150), seconds=1).mixture.shape == (3, 16000)


# The bundled speech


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


# The authors' recordings

CASE, FOLDER = "real 1", "demo/real/sample 1"
FILES = ["mixture/mix (1).wav", "target/source 1.wav", "target/source 2.wav", "separated/mix_AVGMMIVA.wav"]


@pytest.fixture
def authors(tmp_path, monkeypatch, rng):
    """A local server laid out like the authors' repository, with its own hashes and an empty cache."""
    served = tmp_path / "served" / recordings.COMMITS["CGGMM-IVA"] / FOLDER
    audio, lines, requests = [], [], []
    for name in FILES:
        audio.append(rng.uniform(-1, 1, (2, 120 if "target" in name else 100)))
        (served / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(served / name, audio[-1].T, 16000, "DOUBLE")
        lines.append(
            f"{hashlib.sha256((served / name).read_bytes()).hexdigest()}  CGGMM-IVA/{FOLDER}/{name}\n"
        )
    (tmp_path / "recordings.sha256").write_text("".join(lines), encoding="utf-8")

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(unquote(self.path))

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "served"))
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()

    def stop():
        server.shutdown()
        server.server_close()
        thread.join()

    monkeypatch.setattr(recordings, "HOST", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(recordings, "__file__", str(tmp_path / "recordings.py"))
    monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path / "the caché")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("IVA_TEACH_DATA", raising=False)
    yield SimpleNamespace(
        served=served, audio=audio, requests=requests, stop=stop, cache=tmp_path / "the caché"
    )
    stop()


def test_a_recording_is_downloaded_once_from_the_pinned_commit(authors, capsys):
    for _ in range(2):
        scene = recordings.recording_or(CASE, fallback=None)
        assert_array_equal(scene.mixture, authors.audio[0])
        assert_array_equal(scene.references, [authors.audio[1][0, :100], authors.audio[2][0, :100]])
        assert authors.requests == [
            f"/{recordings.COMMITS['CGGMM-IVA']}/{FOLDER}/{name}" for name in FILES[:3]
        ]
    assert_array_equal(recordings.published_outputs(CASE)["av-gmm"], authors.audio[3])
    assert capsys.readouterr() == ("", "")


def test_a_damaged_cache_is_downloaded_again(authors):
    recordings.recording(CASE)
    for file in authors.cache.iterdir():
        file.write_bytes(b"damaged")
    assert_array_equal(recordings.recording(CASE).mixture, authors.audio[0])


@pytest.mark.parametrize("fault", ["wrong hash", "missing", "no server"])
def test_a_failed_download_keeps_nothing_and_a_lesson_goes_on(fault, authors, capsys):
    mixture = authors.served / FILES[0]
    {
        "wrong hash": lambda: mixture.write_bytes((authors.served / FILES[3]).read_bytes()),
        "missing": mixture.unlink,
        "no server": authors.stop,
    }[fault]()
    with pytest.raises(recordings.OutOfReach, match="IVA_TEACH_DATA"):
        recordings.recording(CASE)
    assert not list(authors.cache.glob("*"))
    fallback = object()
    assert recordings.recording_or(CASE, fallback) is fallback
    (line,) = capsys.readouterr().out.splitlines()
    assert "out of reach" in line


def test_the_data_folder_comes_first_and_is_checked(authors, tmp_path, monkeypatch):
    monkeypatch.setenv("IVA_TEACH_DATA", str(tmp_path / "my données"))
    local = tmp_path / "my données" / "recordings" / "CGGMM-IVA" / FOLDER / FILES[0]
    local.parent.mkdir(parents=True)
    local.write_bytes((authors.served / FILES[0]).read_bytes())
    assert_array_equal(recordings.recording(CASE).mixture, authors.audio[0])
    assert [Path(path).name for path in authors.requests] == ["source 1.wav", "source 2.wav"]
    local.write_bytes((authors.served / FILES[3]).read_bytes())
    with pytest.raises(ValueError, match="differs from the authors' file"):
        recordings.recording(CASE)


def test_an_unknown_recording_is_refused():
    with pytest.raises(ValueError, match="Choose from Exp. 1"):
        recordings.recording("Exp. 3")


def test_under_pytest_the_real_host_is_refused_before_any_connection(tmp_path, monkeypatch):
    def forbidden(*_, **__):
        pytest.fail("conftest.py let a download reach for the network")

    for name in ("getaddrinfo", "gethostbyname", "socket"):
        monkeypatch.setattr(socket, name, forbidden)
    monkeypatch.setattr("requests.utils.proxy_bypass", lambda _: False)  # on macOS it may look the host up
    monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path)
    monkeypatch.delenv("IVA_TEACH_DATA", raising=False)
    with pytest.raises(recordings.OutOfReach):
        recordings.recording(CASE)


@pytest.mark.parametrize(
    "case, method, seconds, own_sir, best_sir",
    [
        ("Exp. 1", "cggmm", 10, 27.94, 27.94),
        ("Exp. 2", "cggmm", 10, 18.81, 18.81),
        pytest.param("real 1", "cggmm", 65, 19.71, 19.71, marks=pytest.mark.slow),
        pytest.param("real 2", "cggmm", 65, 16.74, 17.40, marks=pytest.mark.slow),
        ("config1", "av-gmm", 10, 16.51, 16.53),
        ("config2", "av-gmm", 10, 16.01, 16.01),
    ],
)
def test_the_authors_outputs_have_their_known_scores(case, method, seconds, own_sir, best_sir, shared_data):
    scene, outputs = recordings.recording(case), recordings.published_outputs(case)
    assert scene.mixture.shape == scene.references.shape
    assert round(scene.mixture.shape[1] / scene.fs) == seconds
    assert set(outputs) <= set(iva.METHODS) and len(outputs) == (5 if method == "cggmm" else 4)
    sirs = {}
    for name, sources in outputs.items():
        n = min(sources.shape[1], scene.mixture.shape[1])
        sirs[name] = iva.score(scene.references[:, :n], sources[:, :n]).sir.mean()
    assert_allclose([sirs[method], max(sirs.values())], [own_sir, best_sir], atol=0.02)
