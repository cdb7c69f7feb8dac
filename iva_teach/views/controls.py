"""A widget's controls, and the settings that each can take."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import ipywidgets as widgets
import numpy as np


def _look(label: str, width: int = 400) -> dict[str, Any]:
    return {"description": label, "style": {"description_width": "150px"}, "layout": {"width": f"{width}px"}}


def slider(label: str, least: float, most: float, value: float, step: float = 1) -> widgets.Widget:
    """A slider, over whole numbers if `step` is an int."""
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return kind(value=value, min=least, max=most, step=step, **_look(label))


def choice(label: str, options: Sequence[Any] | Mapping[str, Any], value: Any = None) -> widgets.Widget:
    """A slider over listed numbers, or a list of names. A mapping gives each value its label."""
    pairs = list(options.items()) if isinstance(options, Mapping) else [(str(v), v) for v in options]
    if all(isinstance(v, Real) and not isinstance(v, bool) for _, v in pairs):
        control = widgets.SelectionSlider(options=pairs, readout=False, **_look(label, 320))
    else:
        control = widgets.Dropdown(options=pairs, **_look(label, 320))
    if value is not None:
        control.value = value
    return control


def with_readout(control: widgets.Widget) -> widgets.Widget:
    """`control` as it is shown. A `choice` slider's own readout would take typing, and ignore it."""
    if not isinstance(control, widgets.SelectionSlider) or control.readout:
        return control
    readout = widgets.Label(layout={"width": "72px"})
    widgets.dlink((control, "label"), (readout, "value"))
    return widgets.HBox([control, readout], layout={"width": "404px"})


def is_slider(control: widgets.Widget) -> bool:
    return isinstance(control, widgets.IntSlider | widgets.FloatSlider | widgets.SelectionSlider)


def settings_of(control: widgets.Widget) -> list[tuple[str, Any]]:
    """The label and value of each setting, in order. A text box, say, has just its current one."""
    if isinstance(control, widgets.IntSlider | widgets.FloatSlider):
        grid = np.arange(control.min, control.max + control.step / 1e6, control.step)
        values = sorted({*grid.round(10).tolist(), control.value, control.max})
        return [(f"{value:g}", type(control.value)(value)) for value in values]
    if hasattr(control, "options") and not isinstance(control.index, tuple):
        return list(zip(control._options_labels, control._options_values))
    if isinstance(control.value, bool):
        return [("off", False), ("on", True)]
    return [(str(control.value), control.value)]
