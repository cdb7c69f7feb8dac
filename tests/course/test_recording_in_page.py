"""Lesson 17's panel on the site, in Chromium and real Pyodide."""

import re
from io import BytesIO

import numpy as np
import pytest
import soundfile
import soxr
from media import as_a_phone_records, encoded
from own_recording_page import Panel, write_panel_site
from scipy.signal import correlate

import iva_teach as iva

pytestmark = pytest.mark.slow
FS = 16000
MARKUP = "<img src=x onerror=alert(1)> $x$"
DROP = """(box, {name, bytes}) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    box.dispatchEvent(new DragEvent("drop", {dataTransfer, cancelable: true}));
}"""


@pytest.fixture(scope="module")
def scene():
    return iva.demo_scene(seconds=7)


@pytest.fixture(scope="module")
def mixture(scene):
    return 0.8 * scene.mixture / np.abs(scene.mixture).max()


@pytest.fixture(scope="module")
def path(tmp_path_factory, pyodide):
    return write_panel_site(tmp_path_factory.mktemp("panel"), pyodide.url)


@pytest.fixture(scope="module")
def shared_panel(browser, path, pyodide):
    """Python starts only once."""
    panel = Panel(browser, path, pyodide.url)
    yield panel
    panel.page.close()


@pytest.fixture
def panel(shared_panel, pyodide):
    """Whatever a test does, the page asks for nothing but Pyodide's own files."""
    yield shared_panel
    own_files = {("GET", pyodide.url + file.name) for file in pyodide.folder.iterdir()}
    assert set(shared_panel.requests) <= own_files and shared_panel.errors == []


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


def written(audio, fs=FS, kind="WAV", subtype="PCM_16"):
    soundfile.write(file := BytesIO(), np.transpose(audio), fs, subtype, format=kind)
    return file.getvalue()


def least_sir(scene, panel):
    """Of the outputs that are downloaded. The microphone's download tells where in the scene they begin."""
    sounds = np.array([soxr.resample(samples, rate, FS) for samples, rate in panel.downloads().values()])
    start = correlate(scene.mixture[0], sounds[0]).argmax() - sounds.shape[1] + 1
    references, outputs = scene.references[:, max(0, start) :], sounds[1:, max(0, -start) :]
    length = min(outputs.shape[1], references.shape[1])
    return iva.score(references[:, :length], outputs[:, :length]).sir.min()


def test_a_recording_is_separated_as_the_command_separates_it(panel, saved, mixture):
    panel.choose(file := saved("two friends.wav", written(mixture, subtype="FLOAT")))
    states, words = panel.outcome()
    assert states == ["done"] and "2 channels, 7.0 s at 16000 Hz" in words
    assert panel.requests and panel.page.locator("[data-recording]").is_hidden()

    downloads = panel.downloads()
    assert list(downloads) == [f"two friends_{name}.wav" for name in ("microphone", "source_1", "source_2")]
    ours = np.array([samples for samples, _ in downloads.values()])[1:]
    native = iva.separate(*iva.read_audio(file)).sources
    error = ours * native.std() / ours.std() - native
    assert error.std() < 1e-3 * native.std()


def test_two_phones_are_lined_up_and_separated(panel, saved, scene, mixture):
    ben = as_a_phone_records(mixture[1], 1.25, 44100, drift=80e-6)
    panel.choose(saved("anna.flac", written(mixture[0], kind="FLAC")))
    assert "one channel (mono)" in panel.outcome()[1]

    panel.choose(
        saved("ben.m4a", encoded([ben[None]], 44100, "mp4", "aac")), button="Add another phone’s file…"
    )
    states, words = panel.outcome()
    assert states == ["done"] and "the first 1.25 s of anna.flac" in words
    assert "decodes ben.m4a at 48000 Hz" in words and "decodes anna.flac" not in words
    assert float(re.search(r"ben.m4a is resampled .* ([\d.]+) ppm fast", words)[1]) == pytest.approx(
        80, abs=5
    )
    assert least_sir(scene, panel) > 12


def test_a_failure_does_not_look_like_a_success(panel, saved):
    whole = written(np.random.default_rng(0).uniform(-0.5, 0.5, (2, 24000)), 8000)
    panel.choose(saved("hiss.wav", whole[: len(whole) // 2]))
    states, words = panel.outcome()
    assert states == ["wrong", "unable"] and panel.box.locator("audio").count() == 3
    assert words.count("has probably failed") == 1 and "hiss.wav may be cut short" in words


REFUSED = {
    "twice.wav": (lambda mixture: written(mixture[[0, 0]]), "Left and right are the same"),
    "silent.wav": (lambda mixture: written(0 * mixture), "all silence"),
    "brief.wav": (lambda mixture: written(mixture[:, :8000]), "too short"),
    "seven.wav": (
        lambda mixture: written(mixture[[0, 1] * 3 + [0]]),
        "7 channels, and this page takes up to 6",
    ),
    "empty.wav": (lambda _: b"", "empty.wav is empty"),
    "notes.txt": (lambda _: b"Some words.", "notes.txt is not a recording"),
    "alac.m4a": (lambda mixture: encoded([mixture], FS, "mp4", "alac"), "cannot decode alac.m4a"),
    "long.flac": (
        lambda _: written(np.zeros(310 * 8000), 8000, "FLAC"),
        "310 s, and this page takes up to 5",
    ),
    "large.wav": (lambda _: bytes(101_000_000), "101 MB, and this page takes up to 100 MB"),
    "dense.flac": (lambda _: written(np.zeros((4, 80 * 96000), "i2"), 96000, "FLAC"), "31 million samples"),
}


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.weekly] if name == "dense.flac" else []) for name in REFUSED],
)
def test_bad_input_is_refused_with_its_cause(panel, saved, mixture, name):
    content, cause = REFUSED[name]
    panel.choose(saved(name, content(mixture)))
    states, words = panel.outcome()
    assert states == ["wrong"] and cause in words and not panel.box.locator("audio").count()


def test_a_file_can_be_dropped_and_its_name_stays_text(panel):
    panel.box.evaluate(DROP, {"name": MARKUP, "bytes": [1, 2, 3]})
    assert f"{MARKUP} is not a recording" in panel.outcome()[1] and not panel.box.locator("img").count()


def test_with_no_network_it_says_so(browser, path, pyodide, saved, mixture):
    offline = Panel(browser, path, pyodide.url, offline=True)
    assert offline.requests == []
    offline.choose(saved("friends.wav", written(mixture)))
    assert "Python could not be fetched" in offline.outcome()[1]
    offline.page.close()


@pytest.mark.weekly
@pytest.mark.parametrize(
    ("name", "fs", "kind", "codec"),
    [
        ("a.wav", 44100, "wav", "pcm_s24le"),
        ("a.flac", 48000, "flac", "flac"),
        ("a.mp3", 44100, "MP3", None),
        ("a.m4a", 44100, "mp4", "aac"),
        ("a.m4a", 48000, "mp4", "aac"),
        ("a.opus", 48000, "ogg", "libopus"),
        ("a.webm", 48000, "webm", "libopus"),
    ],
)
def test_each_format_separates_as_well_as_with_the_command(
    panel, saved, scene, mixture, name, fs, kind, codec
):
    audio = soxr.resample(mixture.T, FS, fs).T
    content = (
        encoded([audio], fs, kind, codec, options={"b": "256k"}) if codec else written(audio, fs, kind, None)
    )
    panel.choose(file := saved(name, content))
    assert panel.outcome()[0] == ["done"]
    native = soxr.resample(iva.separate(*iva.read_audio(file)).sources.T, fs, FS).T
    native_sir = iva.score(scene.references, native[:, : mixture.shape[1]]).sir.min()
    assert least_sir(scene, panel) > native_sir - 3


def test_the_example_shows_progress_and_can_be_stopped(panel):
    panel.press("Separate the example")
    panel.box.get_by_text(re.compile(r"Separating… \d+%")).wait_for()
    panel.press("Stop")
    assert panel.outcome()[0] == ["halted"] and panel.box.locator("progress").is_hidden()


@pytest.mark.weekly
def test_the_settings_reach_separate(panel):
    panel.press("Separate the example")
    panel.outcome()
    panel.box.get_by_label("method").select_option("gauss")
    panel.box.get_by_label("frame length").select_option(label="128 ms")
    panel.box.get_by_label("refine").uncheck()
    panel.press("Separate")
    assert "Separated by gauss, not refined, in frames of 128 ms" in panel.outcome()[1]


@pytest.mark.weekly
def test_settings_that_would_not_fit_in_32_bits_are_refused(panel, saved, mixture):
    panel.box.get_by_label("refine").uncheck()
    panel.choose(saved("long.wav", written(np.tile(mixture, 120), 48000)))
    assert "too long for these settings" in panel.outcome()[1]
