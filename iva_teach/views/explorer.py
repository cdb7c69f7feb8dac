"""The one widget behind every lesson: controls, and a picture that follows them."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any, Self

import ipywidgets as widgets
from matplotlib.figure import Figure
from numpy.typing import NDArray

from .controls import choice, settings_of, slider, with_readout
from .live import show_live
from .player import listen
from .redrawing import Redrawing
from .style import Picture, encode_png, picture

__all__ = ["Explorer", "choice", "slider"]


class Explorer:
    """Calls `draw(**values)` whenever a control moves.

    Set up `figure` first: limits, labels, and whatever never changes. That is rendered once. `draw` then
    plots as on empty axes, and may set titles and return a caption; what it added last time is gone. It is
    several times slower if it changes an axis's limits. With `button`, it runs only when that is pressed.
    `sounds(**values)` gives the labelled audio for a button, "Listen to" and then `plays`. `stepped` adds
    Next, Back and Reset, which move the first control. A page with no kernel offers about `most_frames` of
    the settings.
    """

    def __init__(
        self,
        figure: Figure,
        draw: Callable[..., str | None],
        controls: Mapping[str, widgets.Widget],
        alt: str,
        button: str | None = None,
        sounds: Callable[..., Mapping[str, NDArray]] | None = None,
        fs: int = 16000,
        stepped: bool = False,
        most_frames: int | None = None,
        plays: str = "the outputs",
    ) -> None:
        self.figure, self.draw, self.controls, self.alt = figure, draw, controls, alt
        self.sounds, self.fs, self.stepped = sounds, fs, stepped
        self.listen_label = f"Listen to {plays}"
        self.most_frames = most_frames or (24 if button else 120)
        self.named_settings = [self.values]
        self.image = widgets.HTML()
        self.caption = widgets.HTML()
        self.players = widgets.HTML()
        self.notice = widgets.HTML()

        self._redrawing = Redrawing(figure)
        self._drawn = self.values
        opening, caption = self.photograph(self._drawn)
        self.still = f"{opening.html()}<p>{escape(caption)}</p>"
        figure.set_layout_engine("none")
        self._show(self._redrawing.pixels(), caption)

        self._button_label = button
        for control in controls.values():
            control.observe(self._moved, "value")
        parts = [*map(with_readout, controls.values()), *self._buttons(), self.notice]
        panel = widgets.HBox(parts, layout={"flex_flow": "row wrap", "align_items": "center"})
        self.widget = widgets.VBox([panel, self.image, self.caption, self.players])
        self.widget.add_class("iva-explorer")

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def named(self, *settings: Mapping[str, Any]) -> Self:
        """Declare the settings that the prose names, so that the site and slides show and play them.

        Each gives the values of some controls. The others are as the widget opens.
        """
        for setting in settings:
            for name, value in setting.items():
                if name not in self.controls:
                    raise ValueError(f"There is no control {name!r}. Choose from {', '.join(self.controls)}.")
                if value not in [offered for _, offered in settings_of(self.controls[name])]:
                    raise ValueError(f"The control {name!r} cannot be set to {value!r}.")
            self.named_settings.append({**self.named_settings[0], **setting})
        return self

    def render(self, values: Mapping[str, Any]) -> tuple[NDArray, str]:
        """The pixels and the caption for these values of the controls."""
        caption = self._redrawing.plot(lambda: self.draw(**values))
        return self._redrawing.pixels(), caption

    def photograph(self, values: Mapping[str, Any]) -> tuple[Picture, str]:
        """`render`, but slower, and sharp enough for a projector or for paper."""
        caption = self._redrawing.plot(lambda: self.draw(**values))
        return picture(self.figure, self.alt), caption

    def refresh(self) -> None:
        """Draw the picture for the controls' current values."""
        values = self.values
        self._show(*self.render(values))
        self._drawn = values

    def _show(self, pixels: NDArray, caption: str) -> None:
        self.image.value = Picture(encode_png(pixels, effort=1), self.alt).html()
        self.caption.value = escape(caption)

    def _moved(self, _: Any) -> None:
        self.players.value = ""
        try:
            if not self._button_label:
                self.refresh()
        finally:
            self._mark_if_stale()

    def _mark_if_stale(self) -> None:
        """Dim a picture that is not of the current setting, and say why."""
        if self.values == self._drawn:
            self.widget.remove_class("iva-stale")
            self.notice.value = ""
        else:
            self.widget.add_class("iva-stale")
            label = escape(self._button_label or "")
            self.notice.value = f"Press {label} to see this setting." if label else "This could not be drawn."

    def _listen(self) -> None:
        assert self.sounds
        if self.values != self._drawn:
            self.refresh()
        self.players.value = listen(self.sounds(**self._drawn), self.fs).data

    def _step(self, by: int) -> None:
        control = next(iter(self.controls.values()))
        values = [value for _, value in settings_of(control)]
        place = values.index(control.value) + by
        if 0 <= place < len(values):
            control.value = values[place]

    def _reset(self) -> None:
        for name, control in self.controls.items():
            control.value = self.named_settings[0][name]

    def _buttons(self) -> list[widgets.Button]:
        buttons = []
        if self.stepped:
            buttons.append(_button("Next", lambda _: self._step(1)))
            buttons.append(_button("Back", lambda _: self._step(-1)))
            buttons.append(_button("Reset", lambda _: self._reset()))
        if self._button_label:
            buttons.append(_button(self._button_label, self._slowly(self.refresh)))
        if self.sounds:
            buttons.append(_button(self.listen_label, self._slowly(self._listen)))
        return buttons

    def _slowly(self, action: Callable[[], None]) -> Callable[[widgets.Button], None]:
        """`action`, with a sign that it is under way."""

        def run(button: widgets.Button) -> None:
            button.disabled = True
            self.notice.value = "<progress></progress> Working…"
            try:
                action()
            finally:
                button.disabled = False
                self._mark_if_stale()

        return run

    def _ipython_display_(self) -> None:
        show_live(self.widget, self.still)


def _button(label: str, action: Callable[[widgets.Button], None]) -> widgets.Button:
    button = widgets.Button(description=label, button_style="primary", layout={"width": "auto"})
    button.on_click(action)
    return button
