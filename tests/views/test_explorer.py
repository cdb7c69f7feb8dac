"""What a control shows is what is drawn, in a kernel and in the frames for a page."""

from math import prod

import ipywidgets as widgets
import numpy as np
import pytest

from iva_teach.views.explorer import Explorer, choice, slider
from iva_teach.views.frames import choose_stops, record
from iva_teach.views.style import canvas


def explorer_of(controls, **options):
    figure, axes = canvas(height=1)
    axes.set(xlim=(0, 1), ylim=(0, 10))

    def draw(**values):
        axes.plot([0, 1 / values["a"]])
        return str(list(values.values()))

    return Explorer(figure, draw, controls, "A line", **options)


def press(explorer, label):
    (button,) = [
        part for part in explorer.widget.children[0].children if getattr(part, "description", "") == label
    ]
    button.click()


def is_stale(explorer):
    return "iva-stale" in explorer.widget._dom_classes


def test_numbers_get_a_slider_and_names_a_list():
    assert isinstance(choice("n", {"1/2": 0.5, "1": 1}), widgets.SelectionSlider)
    for options in (["ip", "iss"], {"off": False, "on": True}, {"close": (45, 60), "apart": (45, 135)}):
        assert isinstance(choice("name", options), widgets.Dropdown)


def test_listen_never_plays_over_a_stale_picture():
    explorer = explorer_of(
        {"a": slider("a", 1, 9, 2)}, button="Run", sounds=lambda a: {f"at {a}": np.ones(9)}, plays="the hum"
    )
    press(explorer, "Listen to the hum")
    explorer.controls["a"].value = 5
    assert is_stale(explorer) and "Press Run" in explorer.notice.value
    assert (explorer.caption.value, explorer.players.value) == ("[2]", "")
    press(explorer, "Listen to the hum")
    assert not is_stale(explorer) and explorer.notice.value == ""
    assert explorer.caption.value == "[5]" and "at 5" in explorer.players.value


def test_a_setting_that_cannot_be_drawn_does_not_pass_for_the_last():
    explorer = explorer_of({"a": slider("a", 0, 9, 2)})
    with pytest.raises(ZeroDivisionError):
        explorer.controls["a"].value = 0
    assert is_stale(explorer) and "could not be drawn" in explorer.notice.value


def test_next_and_back_stop_at_the_ends_and_reset_returns():
    explorer, seen = explorer_of({"a": slider("a", 1, 3, 1)}, stepped=True), []
    for label in ("Back", "Next", "Next", "Next", "Back", "Reset"):
        press(explorer, label)
        seen.append(explorer.caption.value)
    assert seen == ["[1]", "[2]", "[3]", "[3]", "[2]", "[1]"]


@pytest.mark.parametrize("setting", [{"a": 0.33}, {"a": 5}, {"b": 1}])
def test_prose_cannot_name_a_setting_that_the_widget_lacks(setting):
    with pytest.raises(ValueError, match="control"):
        explorer_of({"a": slider("a", 0.25, 4, 1, 0.05)}).named(setting)


@pytest.mark.parametrize("seed", range(8))
def test_thinning_keeps_the_ends_every_name_and_the_named_settings(seed):
    rng = np.random.default_rng(seed)
    named = {"a": round(0.05 * int(rng.integers(5, 81)), 2), "b": int(rng.integers(100))}
    controls = {
        "a": slider("a", 0.25, 4, 0.45, 0.05),
        "b": slider("b", 0, 99, 7),
        "c": choice("c", list("xyz")),
    }
    most = int(rng.integers(60, 400))
    stops = choose_stops(explorer_of(controls, most_frames=most).named(named))
    values = {name: [value for _, value in settings] for name, settings in stops.items()}
    assert {0.25, 0.45, named["a"], 4} <= set(values["a"]) and values["a"] == sorted(values["a"])
    assert {0, 7, named["b"], 99} <= set(values["b"]) and values["c"] == list("xyz")
    assert 0.75 * most < prod(map(len, values.values())) <= most


def test_each_frame_is_drawn_for_its_own_setting_and_equal_pictures_are_stored_once():
    explorer = explorer_of({"a": choice("a", [0.2, 0.5]), "b": widgets.Checkbox(description="b")})
    recorded = record(explorer, choose_stops(explorer))
    assert recorded["labels"] == [["0.2", "0.5"], ["off", "on"]]
    assert [(frame["caption"], frame["picture"]) for frame in recorded["frames"]] == [
        ("[0.2, False]", 0),
        ("[0.2, True]", 0),
        ("[0.5, False]", 1),
        ("[0.5, True]", 1),
    ]
