"""The report: what it says, and that it fits a phone."""

from base64 import b64decode
from dataclasses import replace
from functools import cache
from io import BytesIO

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

import iva_teach as iva
from iva_teach.views.report import report

FS = 16000
NAME = "m" * 196 + ".wav"
FAILURE = "The separation has probably failed. Perhaps <b>three</b> talkers & two microphones?"
PIXELS_AN_INCH, SMALLEST_POINTS = 160, 11  # of every picture, and of its labels


@cache
def separated(n_channels):
    talkers = [iva.voice(name, 3) for name in iva.VOICES[:2]]
    mixture = iva.simulate(talkers, room=iva.Room(n_mics=n_channels), snr_db=40).mixture
    return mixture, iva.separate(mixture, FS, method="gauss", refine=False, n_iter=10)


def page_about(n_channels, failure):
    """Each output is 12.5 dB below the one before, and all but the first two are noise."""
    mixture, result = separated(n_channels)
    outputs = np.arange(n_channels)
    result = replace(result, failure=failure, levels=-1 - 12.5 * outputs, is_talker=outputs < 2)
    return report(NAME, mixture, FS, result, {"method": "gauss", "channels": list(range(n_channels))})


def test_a_failure_comes_before_the_players_and_stays_text():
    page = BeautifulSoup(page_about(2, FAILURE), "html.parser")
    alert = page.find(role="alert")
    assert FAILURE in alert.text and not alert.find("b")
    assert not alert.find_previous("audio")
    assert not BeautifulSoup(page_about(2, None), "html.parser").find(role="alert")


def test_warnings_and_notes_stay_text_and_the_failure_is_told_once():
    mixture, result = separated(2)
    notes, doubts = ["<i>a</i>.wav is resampled."], ["<i>a</i>.wav may be cut short.", FAILURE]
    html = report(NAME, mixture, FS, replace(result, failure=FAILURE), {}, notes, doubts)
    page = BeautifulSoup(html, "html.parser")
    assert [p.text for p in page.find(role="alert")("p")] == doubts
    assert [p.text for p in page.select("#notes p")] == notes and not page.find("i")


def test_each_player_says_what_it_is_and_each_output_its_level():
    page = BeautifulSoup(page_about(3, None), "html.parser")
    assert [caption.text for caption in page.select("#recording figcaption")] == [
        f"Recording, channel {m}" for m in range(3)
    ]
    assert [caption.get_text(" ", strip=True) for caption in page.select("#result figcaption")] == [
        "Result, source 1 -1.0 dB against the reference microphone",
        "Result, source 2 -13.5 dB against the reference microphone",
        "Result, source 3 -26.0 dB against the reference microphone: looks like noise or echo",
    ]
    for card in page.select("figure"):
        assert card.audio["aria-label"] == card.h3.text


@pytest.mark.slow
@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("n_channels", [2, 6])
def test_the_page_fits_the_screen_with_legible_labels(browser, tmp_path, n_channels, width):
    path = tmp_path / "report.html"
    path.write_text(page_about(n_channels, FAILURE), encoding="utf-8")
    page = browser.new_page(viewport={"width": width, "height": 844}, is_mobile=width < 500, offline=True)
    page.goto(path.as_uri())
    page.wait_for_function("[...document.querySelectorAll('audio')].every(a => a.error || a.readyState)")
    page.screenshot(path=tmp_path / "report.png", full_page=True)

    assert page.evaluate("document.documentElement.scrollWidth") <= width
    alert = page.get_by_role("alert").bounding_box()
    assert alert["y"] + alert["height"] < 844
    durations = page.locator("audio").evaluate_all("players => players.map(player => player.duration)")
    assert durations == pytest.approx([3] * 2 * n_channels)
    images = page.locator("img").all()
    assert len(images) == 2 * n_channels + 1
    for image in images:
        png = Image.open(BytesIO(b64decode(image.get_attribute("src").partition(",")[2])))
        shown_pixels_an_inch = image.bounding_box()["width"] / (png.width / PIXELS_AN_INCH)
        assert SMALLEST_POINTS / 72 * shown_pixels_an_inch >= 12
    page.close()
