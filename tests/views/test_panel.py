"""Lesson 17's panel, on the files that students bring, and its plan of the room."""

from datetime import UTC, datetime
from functools import partial
from itertools import product

import browser as driver
import numpy as np
import pytest
from handouts import code, save
from media import as_a_phone_records, encoded
from scipy.signal import resample_poly
from scipy.spatial.distance import pdist
from traitlets import Bunch

import iva_teach as iva
from iva_teach.experiments.own_recording import named_files
from iva_teach.views import lesson17
from iva_teach.views.controls import settings_of

FS = 48000
MIXTURE = resample_poly(iva.demo_scene(seconds=3).mixture, 3, 1, axis=1)


@pytest.fixture(scope="module")
def panel():
    return lesson17.RecordingPanel()


def shown_together(panel, files):
    about = {"type": "", "size": 0, "last_modified": datetime(2020, 1, 1, tzinfo=UTC)}
    panel.upload.value = [Bunch(about, name=name, content=memoryview(file)) for name, file in files.items()]
    return panel.output.value


def shown(panel, name, content):
    return shown_together(panel, {name: content})


def two_phones():
    left, right = iva.demo_scene(seconds=5).mixture
    ben = as_a_phone_records(right, 1.25, 22050, 80e-6)
    return {
        "anna.wav": encoded([left[None]], 16000, "wav", "pcm_s16le"),
        "ben & co.flac": encoded([ben[None]], 22050, "flac", "flac"),
    }


def test_two_phones_are_lined_up_and_that_is_no_alarm(panel):
    page = shown_together(panel, two_phones())
    assert "<b>anna.wav, ben &amp; co.flac</b>: 2 channels" in page and "alert" not in page
    assert "1.25 s of anna.wav. ben &amp; co.flac is resampled from 22050 to 16000 Hz" in page


def test_commas_part_names_unless_they_are_in_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one, two.wav").touch()
    assert named_files(' "one, two.wav" ') == ["one, two.wav"]
    assert named_files("'a b.m4a', c.m4a,") == ["a b.m4a", "c.m4a"] and named_files(" ") == []


def test_the_same_upload_twice_is_answered_twice(panel):
    for _ in range(2):
        panel.output.value = ""
        assert "memo.wav is damaged" in shown(panel, "memo.wav", b"no sound")


@pytest.mark.parametrize(("ending", "codec"), [("m4a", "aac"), ("mp4", "aac"), ("webm", "libopus")])
def test_a_phones_file_is_separated(panel, ending, codec):
    kind, video_seconds = ("ipod", 0) if ending == "m4a" else (ending, 3)
    page = shown(panel, f"memo.{ending}", encoded([MIXTURE], FS, kind, codec, video_seconds=video_seconds))
    assert "2 channels, 3.0 s at 48000 Hz" in page and "Download output 2" in page and "alert" not in page


@pytest.mark.parametrize(
    ("channels", "cause"), [([0], ">memo.wav is mono"), ([0, 0], "Left and right are the same in memo.wav")]
)
def test_mono_is_told_to_bring_a_second_phone(panel, channels, cause):
    page = shown(panel, "memo.wav", encoded([MIXTURE[channels]], FS, "wav", "pcm_s16le"))
    assert cause in page and "two phones" in page and "one file for each" not in page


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


def test_enter_separates_a_name_whose_end_arrives_after_it(panel, tmp_path):
    iva.write_audio(tmp_path / "friends.wav", MIXTURE, FS)
    panel.name.value = str(tmp_path / "fr")
    panel.name._handle_custom_msg({"event": "submit"}, [])
    assert "There is no file" in panel.output.value
    panel.name.value = str(tmp_path / "friends.wav")
    assert "<b>friends.wav</b>: 2 channels" in panel.output.value
    panel.name.value += ".old"  # typing alone separates nothing
    assert "<b>friends.wav</b>: 2 channels" in panel.output.value


def test_the_plan_shows_every_talker_clear_of_the_others_and_in_its_own_direction():
    explorer = lesson17.explore_failures(lambda *_: (None, np.zeros(2), np.zeros(2)))
    plan = explorer.figure.axes[0]
    angles, moves = ([value for _, value in settings_of(explorer.controls[n])] for n in ("angle", "move"))
    for angle, move, third in product(angles, moves, (False, True)):
        explorer._redrawing.plot(partial(explorer.draw, angle, 0.2, move, third))
        discs = [line for line in plan.lines if line.get_marker() == "o" and len(line.get_xdata()) == 1]
        places = np.array([disc.get_xydata()[0] for disc in discs])
        directions = np.degrees(np.arctan2(places[:, 1], places[:, 0]))
        assert np.allclose(directions, [45, angle] + [90] * third + [angle + move] * bool(move))
        width = (discs[0].get_markersize() + discs[0].get_markeredgewidth()) * explorer.figure.dpi / 72
        assert pdist(plan.transData.transform(places)).min() > width, (angle, move, third)


@pytest.fixture(scope="module")
def in_jupyterlab(browser, tmp_path_factory):
    """A page that shows the panel, beside a good recording and a long one of four talkers."""
    folder = tmp_path_factory.mktemp("panel")
    iva.write_audio(folder / "friends.wav", MIXTURE, FS)
    crowd = iva.simulate(
        [iva.voice(name, 7) for name in iva.VOICES[:4]], (20, 70, 110, 160), iva.Room(rt60=0.3)
    )
    iva.write_audio(folder / "crowd.wav", crowd.mixture, crowd.fs)
    for name, content in two_phones().items():
        (folder / name).write_bytes(content)
    source = """
from iva_teach.experiments import own_recording
from iva_teach.views import lesson17
own_recording.MOST_SAMPLES = 200_000
lesson17.RecordingPanel()
"""
    save(folder / "panel.ipynb", [code(source)], paired=False)
    with driver.jupyterlab(folder) as address:
        page, errors = driver.run_lesson(browser, address("panel.ipynb"))
        yield page
        assert errors == []


def enter(page, name):
    """Type with no pause between the keys, and press Enter. Returns the panel's text."""
    box = page.locator(".iva-recording")
    driver.act(page, partial(box.locator("input[type=text]").fill, ""))
    page.keyboard.type(name)
    driver.act(page, partial(page.keyboard.press, "Enter"))
    return box.inner_text()


@pytest.mark.slow
def test_enter_in_the_name_box_separates_every_time(in_jupyterlab):
    page, box = in_jupyterlab, in_jupyterlab.locator(".iva-recording")
    assert "There is no file enemies.wav" in enter(page, "enemies.wav")
    assert "friends.wav: 2 channels" in enter(page, "friends.wav")
    driver.act(page, partial(box.locator("select").first.select_option, label="gauss"))
    assert "Separated by cggmm" in box.inner_text()
    driver.act(page, partial(box.locator("input[type=text]").press, "Enter"))
    assert "Separated by gauss" in box.inner_text()


@pytest.mark.slow
def test_two_files_can_be_uploaded_again_or_named(in_jupyterlab, tmp_path):
    page, box = in_jupyterlab, in_jupyterlab.locator(".iva-recording")
    for name, content in two_phones().items():
        (tmp_path / name).write_bytes(content)
    for _ in range(2):
        assert "There is no file" in enter(page, "enemies.wav")
        with page.expect_file_chooser() as chooser:
            box.locator(".widget-upload").click()
        chooser.value.set_files(sorted(tmp_path.iterdir()))
        box.get_by_text("Download output 2").wait_for()
        driver.settle(page)
        assert "anna.wav, ben & co.flac: 2 channels" in box.inner_text() and "ppm fast" in box.inner_text()
    assert driver.height_over_a_small_screen(page, box) <= 0
    assert "ben & co.flac, anna.wav: 2 channels" in enter(page, "ben & co.flac, anna.wav")


@pytest.mark.slow
def test_the_panel_fits_a_small_screen_even_with_two_warnings(in_jupyterlab):
    shown_text = enter(in_jupyterlab, "crowd.wav")
    assert all(part in shown_text for part in ("only the first", "probably failed", "Download output 2"))
    assert driver.height_over_a_small_screen(in_jupyterlab, in_jupyterlab.locator(".iva-recording")) <= 0
