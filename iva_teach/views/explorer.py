"""The one widget behind every lesson: controls, and a picture that follows them."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from numpy.typing import NDArray

from .player import listen
from .style import Picture, encode_png, picture, styled


def _look(label: str) -> dict[str, Any]:
    return {"description": label, "style": {"description_width": "160px"}, "layout": {"width": "430px"}}


def slider(label: str, least: float, most: float, value: float, step: float = 1) -> widgets.Widget:
    """A slider, over whole numbers if `step` is an int."""
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return kind(value=value, min=least, max=most, step=step, **_look(label))


def choice(label: str, options: Sequence[Any] | Mapping[str, Any], value: Any = None) -> widgets.Widget:
    """A slider over listed values. A mapping gives each value its label."""
    control = widgets.SelectionSlider(options=options, **_look(label))
    if value is not None:
        control.value = value
    return control


class Explorer:
    """Calls `draw(**values)` whenever a control moves.

    Set up `figure` first: limits, labels, and whatever never changes. That is rendered once. `draw` then
    plots as on empty axes, and may set titles and return a caption; what it added last time is gone. It is
    several times slower if it changes an axis's limits. With `button`, it runs only when that is pressed.
    `sounds(**values)` gives the labelled audio for a Listen button.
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
    ) -> None:
        self.figure, self.draw, self.controls, self.alt = figure, draw, controls, alt
        self.sounds, self.fs = sounds, fs
        self.image, self.caption, self.players = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.busy = widgets.HTML()
        self._fixed = {axes: set(axes.get_children()) for axes in figure.axes}
        self._added: list[Artist] = []
        self._limits: list[Any] = []
        self._plot()
        self.still = picture(figure, alt)
        self._still_caption = self.caption.value
        figure.set_layout_engine("none")
        self._show()
        buttons = [self._button(button, self.refresh)] if button else []
        buttons += [self._button("Listen", self._listen)] if sounds else []
        for control in controls.values():
            control.observe(self._moved if button else lambda _: self.refresh(), "value")
        panel = widgets.HBox([*controls.values(), *buttons, self.busy], layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([panel, self.image, self.caption, self.players])
        self.widget.add_class("iva-explorer")

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def refresh(self) -> None:
        """Draw the picture for the controls' present values."""
        self._plot()
        self._show()
        self.players.value = ""

    def _plot(self) -> None:
        for artist in self._added:
            if artist in artist.axes.get_children():  # type: ignore[union-attr]
                artist.remove()
        for axes in self._fixed:
            axes.containers.clear()
        try:
            with styled():
                for axes in self._fixed:
                    axes.set_prop_cycle(None)
                self.caption.value = escape(self.draw(**self.values) or "")
        finally:
            self._added = [
                a for axes, old in self._fixed.items() for a in axes.get_children() if a not in old
            ]

    def _show(self) -> None:
        canvas: Any = self.figure.canvas
        on_top = [a for axes in self._fixed for a in (axes.title, axes.get_legend()) if a]
        changing = sorted(dict.fromkeys(self._added + on_top), key=lambda artist: artist.zorder)
        limits = [(axes.get_xlim(), axes.get_ylim()) for axes in self._fixed]
        with styled():
            if limits != self._limits:
                self._background, self._limits = self._render_without(changing), limits
            canvas.restore_region(self._background)
            for artist in changing:
                self.figure.draw_artist(artist)
        self.image.value = Picture(encode_png(np.asarray(canvas.buffer_rgba()), effort=1), self.alt).html()

    def _render_without(self, artists: list[Artist]) -> Any:
        canvas: Any = self.figure.canvas
        for artist in artists:
            artist.set_visible(False)
        canvas.draw()
        for artist in artists:
            artist.set_visible(True)
        return canvas.copy_from_bbox(self.figure.bbox)

    def _moved(self, _: Any) -> None:
        self.busy.value = "Press the button to see this setting."

    def _listen(self) -> None:
        assert self.sounds
        self.players.value = listen(self.sounds(**self.values), self.fs).data

    def _button(self, label: str, action: Callable[[], None]) -> widgets.Button:
        def run(button: widgets.Button) -> None:
            button.disabled, self.busy.value = True, "<progress></progress> Working…"
            try:
                action()
            finally:
                button.disabled, self.busy.value = False, ""

        button = widgets.Button(description=label, button_style="primary", layout={"width": "auto"})
        button.on_click(run)
        return button

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget, and a still picture for pages that have no kernel."""
        still = f"{self.still.html()}<p>{self._still_caption}</p>"
        return {**self.widget._repr_mimebundle_(**options), "text/html": still, "text/plain": self.alt}
