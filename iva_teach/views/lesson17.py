"""Lesson 17: a panel that separates the student's own files, two clocks, and ways to fail."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from ..experiments.own_recording import METHOD_NAMES, named_files, separate_own
from ..separation.result import Separation, summarise
from .explorer import Explorer, choice, slider
from .live import show_live
from .player import audio_url, listen
from .plots import draw_spectrogram, powers_and_top
from .style import GREY, INK, ORANGE, RED, SOURCES, Picture, canvas, picture, styled

FRAMES = {"automatic": 0} | {f"{ms} ms": ms / 1000 for ms in (16, 32, 64, 128, 256, 512, 1024)}
MOST_COLUMNS = 5  # of spectrograms
#: A talker's disc on the plan, and the least distance between two, where the circle has a radius of 1.
DISC_POINTS, CLEARANCE = 19, 0.18


def _notice(text: str, colour: str, role: str = "alert") -> str:
    look = f"border-left:4px solid {colour};padding-left:0.6em;margin:0.4em 0"
    return f'<p role="{role}" style="{look}">{escape(text)}</p>'


def _spectrograms(sounds: Mapping[str, NDArray], fs: int) -> Picture:
    """Lower than the lessons' usual ones, so that a warning and the players fit on a small screen too."""
    powers, top = powers_and_top(sounds.values(), fs)
    columns = min(len(sounds), MOST_COLUMNS)
    rows = -(-len(sounds) // columns)
    figure, grid = canvas(rows, columns, 0.5 + 1.6 * rows, sharex=True, sharey=True, squeeze=False)
    with styled():
        for axes, (title, audio), power in zip(grid.flat, sounds.items(), powers):
            image = draw_spectrogram(axes, power, len(audio) / fs, fs, top)
            axes.set(title=title, xlabel="time (s)", ylabel="frequency (kHz)", ylim=(0, min(8, fs / 2000)))
            axes.xaxis.get_major_locator().set_params(prune="upper")  # it would touch the next panel's 0
            axes.label_outer()
        for axes in grid.flat[len(sounds) :]:
            axes.set_visible(False)
        figure.colorbar(image, ax=grid, label="level (dB)", pad=0.02)
    return picture(figure, f"Spectrograms of {'; '.join(sounds)}.")


def _results(names: Sequence[str], audio: NDArray, result: Separation, options: dict[str, Any]) -> str:
    """Spectrograms, players and download links."""
    fs = round(result.fs)
    heard, outputs = audio[result.channels[0]], result.sources
    sounds = {f"microphone {result.channels[0] + 1}": heard - heard.mean()}
    sounds |= {f"output {k}": output for k, output in enumerate(outputs, start=1)}
    links = (
        f'<a download="{escape(Path(names[0]).stem)}_source_{k}.wav" href="{audio_url(output, fs)}" '
        f'style="text-decoration:underline;margin-right:2em">Download output {k}</a>'
        for k, output in enumerate(0.9 * outputs / np.abs(outputs).max(), start=1)
    )
    facts = summarise(result, options["method"])
    levels = " ".join(f"Output {k + 1}: {result.describe(k)}." for k in range(len(outputs)))
    return (
        f'<p style="margin:0.4em 0"><b>{escape(", ".join(names))}</b>: {facts}<br>{levels}</p>'
        f"{_spectrograms(sounds, fs).html()}{listen(sounds, fs).data}<div>{' '.join(links)}</div>"
    )


class RecordingPanel:
    """Separates the named files, or else the uploaded ones, or else an example. It saves nothing to disk."""

    def __init__(self) -> None:
        self.upload = widgets.FileUpload(description="Upload files", multiple=True, layout={"width": "220px"})
        self.name = widgets.Text(description="or name them", placeholder="friends.wav, or anna.m4a, ben.m4a")
        self.name.style.description_width, self.name.layout.width = "110px", "430px"
        self.method = widgets.Dropdown(options=METHOD_NAMES, description="method", layout={"width": "220px"})
        self.frame = widgets.Dropdown(options=list(FRAMES.items()), description="frame length")
        self.frame.style.description_width = "110px"
        self.refine = widgets.Checkbox(True, description="refine", indent=False, layout={"width": "90px"})
        self.button = widgets.Button(description="Separate", button_style="primary")
        self.output = widgets.HTML()
        self.upload.observe(self._uploaded, "value")
        self.button.on_click(lambda _: self.run())
        self.name.on_msg(self._key_in_name)
        self.name.observe(self._name_changed, "value")
        self._uploads: dict[str, bytes] = {}
        self._failed = False
        self._name_that_failed = ""  # on Enter, until the name next changes
        rows = [self.upload, self.name], [self.method, self.frame, self.refine, self.button]
        boxes = [widgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows]
        self.widget = widgets.VBox([*boxes, self.output])
        self.widget.add_class("iva-recording")
        self.run()
        example = re.sub(r"<a download.*?</a>", "", self.output.value)  # each link holds a whole WAV
        # The site's recording.js finds this, and sets a panel of its own above it, with the same choices.
        choices = json.dumps({"methods": METHOD_NAMES, "frames": FRAMES})
        self.still = f'<div data-recording="{escape(choices)}">{example}</div>'

    def _uploaded(self, _: Any) -> None:
        files = self.upload.value
        if not files:
            return
        if isinstance(files, dict):  # ipywidgets 7, which Colab has
            self._uploads = {name: file["content"] for name, file in files.items()}
        else:
            self._uploads = {file.name: file.content for file in files}
        self.upload.set_trait("value", type(files)())  # or the same files again would be no change
        self.name.value = ""
        self.run()

    def _key_in_name(self, _: Any, message: dict[str, Any], __: Any) -> None:
        if message.get("event") == "submit":  # Enter, which unlike a change of value comes every time
            self.run()
            self._name_that_failed = self.name.value if self._failed else ""

    def _name_changed(self, _: Any) -> None:
        """The browser holds typing back while the kernel is slow to answer, so Enter may overtake it."""
        start, self._name_that_failed = self._name_that_failed, ""
        if start and self.name.value.startswith(start):
            self.run()

    def run(self) -> None:
        """Show the results for the controls' current values, or the reason why there are none."""
        options = {"method": self.method.value, "refine": self.refine.value}
        options["frame_seconds"] = self.frame.value or None
        self.button.disabled, self.output.value, html = True, "<progress></progress> Working…", ""
        try:
            files = dict.fromkeys(named_files(self.name.value)) or self._uploads
            outcome = separate_own(files, options)
            self._failed = outcome.result is None
            html = "".join(_notice(doubt, ORANGE) for doubt in outcome.doubts)
            if outcome.notes:
                html += _notice(" ".join(outcome.notes), GREY, role="status")
            if outcome.audio is None or outcome.result is None:
                html += _notice(outcome.fault, RED)
            else:
                names = [Path(name).name for name in files] or ["example"]
                html += _results(names, outcome.audio, outcome.result, options)
        finally:
            look = 'class="tex2jax_ignore mathjax_ignore" style="line-height:1.4"'
            self.output.value = f"<div {look}>{html}</div>"
            self.button.disabled = False

    def _ipython_display_(self) -> None:
        show_live(self.widget, self.still)


def plot_table_top() -> Picture:
    """Two talkers and their two phones, in one line, from above."""
    figure, axes = canvas(height=2)
    with styled():
        axes.set(xlim=(-1.3, 1.3), ylim=(-0.36, 0.26), aspect="equal")
        axes.set_axis_off()
        axes.add_patch(Rectangle((-0.75, -0.22), 1.5, 0.44, fill=False, color=GREY))
        for k, side in enumerate((1, -1)):  # talker 1 is towards 0°, on the side of phone 2
            axes.plot(side, 0, "o", color=SOURCES[k], ms=30)
            axes.text(side, 0.12, f"talker {k + 1}", ha="center")
            axes.add_patch(Rectangle((0.3 * side - 0.07, -0.035), 0.14, 0.07, color=INK))
            axes.text(0.3 * side, 0.12, f"phone {2 - k}", ha="center")
        for half, height, label in ((0.3, -0.13, "60 cm"), (1, -0.31, "2 m")):
            axes.annotate("", (-half, height), (half, height), arrowprops={"arrowstyle": "<->"})
            axes.text(0, height, label, ha="center", va="center", backgroundcolor="white")
    alt = "Two talkers sit 2 m apart across a table. Two phones lie 60 cm apart on the line between them."
    return picture(figure, alt)


def plot_path_difference(degrees: float) -> Picture:
    """A plane wave that reaches two microphones from the direction `degrees`, between 0 and 90."""
    towards = np.exp(1j * np.radians(degrees))  # points are complex numbers, with microphone 1 at 0
    foot = towards.real * towards  # where microphone 1's ray is as far from the talker as microphone 2 is
    figure, axes = canvas(height=3.2)

    def line(*points: complex, **look: Any) -> None:
        axes.plot(np.real(points), np.imag(points), **{"color": GREY, "ls": "-", "lw": 1, **look})

    def write(point: complex, words: str, ha: str = "center", colour: str = INK) -> None:
        axes.text(point.real, point.imag, words, ha=ha, va="center", color=colour)

    with styled():
        axes.set(xlim=(-1.2, 2.4), ylim=(-0.22, 1.1), aspect="equal")
        axes.set_axis_off()
        line(-0.5, 1.9)
        for start, end in ((foot + 0.7 * towards, foot), (1 + 0.7 * towards, 1 + 0.04 * towards)):
            arrow = {"arrowstyle": "-|>", "color": SOURCES[0], "lw": 2}
            axes.annotate("", (end.real, end.imag), (start.real, start.imag), arrowprops=arrow)
        line(foot, 1, ls="--")
        line(0, foot, color=RED, lw=4)
        line(*(0.16 * np.exp(1j * np.radians(np.linspace(0, degrees)))))
        line(0, 1, color=INK, ls="", marker="o", ms=10)
        write(0.24 * np.sqrt(towards), "θ")
        write(foot / 2 - 0.08, "extra path, d cos θ", "right", RED)
        write(-0.14j, "microphone 1")
        write(1 - 0.14j, "microphone 2")
        write(0.5 + 0.07j, "d")
        write(1.95, "0°", "left")
        write(1.08 + 0.7 * towards + 0.2j, "sound from a distant talker", colour=SOURCES[0])
    alt = (
        "Two parallel rays reach two microphones, a distance d apart, at the angle θ. The ray to "
        "microphone 1 is longer by d cos θ, one side of a right-angled triangle whose hypotenuse is d."
    )
    return picture(figure, alt)


def plot_determinants(hertz: NDArray, curves: Mapping[str, NDArray]) -> Picture:
    """|det A| at each frequency, for each seating plan."""
    figure, axes = canvas(height=3.2)
    with styled():
        for label, magnitudes in curves.items():
            axes.plot(hertz / 1000, magnitudes, label=label)
        axes.set(xlabel="frequency (kHz)", ylabel="|det A|", ylim=(-0.15, 2.1))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=len(curves), frameon=False)
    alt = (
        "For talkers far apart the determinant rises quickly to 2, and touches 0 again only at a few "
        "frequencies. For close talkers it rises slowly, and for talkers in front and behind it stays at 0."
    )
    return picture(figure, alt)


def plot_phases(seconds: NDArray, hertz: NDArray, phases: Mapping[str, NDArray]) -> Picture:
    """The phase of a cross-spectrum (F, T) against time in three bins, with a panel for each recording."""
    figure, panels = canvas(1, len(phases), 3.2, sharey=True)
    with styled():
        for axes, (title, phase) in zip(panels, phases.items()):
            for shown, colour, marker in ((500, GREY, "s"), (1000, INK, "o"), (3000, RED, "^")):
                degrees = np.degrees(phase[np.abs(hertz - shown).argmin()])
                points = seconds[:-1], degrees[:-1]  # the last frame lies past the end of the sound
                axes.plot(*points, ls="", marker=marker, ms=3, color=colour, label=f"{shown} Hz")
            axes.set(title=title, xlabel="time (s)", ylim=(-190, 190), yticks=range(-180, 181, 90))
        panels[0].set(ylabel="phase (degrees)")
        panels[0].legend(loc="upper left", frameon=False, markerscale=2)
    alt = (
        "The phase of the cross-spectrum in three bins. On one recorder each is constant. On two phones each "
        "climbs in a straight line, more steeply at a higher frequency, and wraps from 180° to −180°."
    )
    return picture(figure, alt)


def plot_turning_back(phasors: Mapping[str, NDArray]) -> Picture:
    """For each trial drift, the frames' cross-spectra as arrows laid end to end, and their sum."""
    figure, panels = canvas(1, len(phasors), 2.6, sharex=True, sharey=True)
    with styled():
        for axes, (title, values) in zip(panels, phasors.items()):
            corners = np.cumsum([0, *values])
            points = np.column_stack([corners.real, corners.imag])
            points -= (points.min(axis=0) + points.max(axis=0)) / 2
            axes.plot(*points[[0, -1]].T, "-o", color=RED, lw=7, ms=7, alpha=0.5)
            for start, end in pairwise(points):
                arrow = {"arrowstyle": "-|>", "color": INK, "lw": 2, "shrinkA": 0, "shrinkB": 0}
                axes.annotate("", end, start, arrowprops=arrow)
            axes.text(0, -1.8, f"|mean| = {abs(values.mean()):.2f}", ha="center", color=RED)
            axes.set(title=title, xlim=(-2.3, 2.3), ylim=(-2, 1.5), aspect="equal")
            axes.set_axis_off()
    alt = (
        "The cross-spectra as arrows laid end to end, with their sum as a bar. With no correction they "
        "close into a square. At half the drift they form an arc, and at the true drift a straight line."
    )
    return picture(figure, alt)


def plot_coherence(drifts: NDArray, coherences: Sequence[float]) -> Picture:
    """The mean squared coherence at each trial drift, with its peak marked."""
    ppm, best = 1e6 * drifts, int(np.argmax(coherences))
    figure, axes = canvas(height=3.2)
    with styled():
        axes.plot(ppm, coherences, color=INK)
        axes.plot(ppm[best], coherences[best], "o", color=RED)
        axes.annotate(
            f"{ppm[best]:z.0f} ppm", (ppm[best], coherences[best]), (8, 2), textcoords="offset points"
        )
        axes.set(xlabel="trial drift (ppm)", ylabel="mean of |c|²", ylim=(0, 1.2 * coherences[best]))
    return picture(figure, f"The coherence against the trial drift. It peaks at {ppm[best]:z.0f} ppm.")


def _places(angles: Sequence[float]) -> list[complex]:
    """Where to draw a talker at each angle: on the unit circle or, if that place is taken, further in."""
    places: list[complex] = []
    for degrees in angles:
        direction, radius = np.exp(1j * np.radians(degrees)), 1.0
        while any(abs(radius * direction - other) < 0.99 * CLEARANCE for other in places):
            radius -= CLEARANCE
        places.append(radius * direction)
    return places


def _draw_talkers(plan: Axes, angle: int, move: int, third: bool) -> str:
    """Each talker as a numbered disc on a ray from the microphones. Returns what the plan needs said."""
    talkers = [("1", 0, 45), ("2", 1, angle)]
    if third:
        talkers.append(("3", 2, 90))
    if move:
        talkers.append(("2′", 1, angle + move))
    places = _places([degrees for _, _, degrees in talkers])
    for (label, k, _), place in zip(talkers, places):
        plan.plot([0, place.real], [0, place.imag], "-", color=GREY, lw=0.7, zorder=1)
        fill = "white" if label == "2′" else SOURCES[k]
        plan.plot(place.real, place.imag, "o", mfc=fill, mec=SOURCES[k], mew=2, ms=DISC_POINTS)
        ink = INK if k == 1 else "white"
        plan.text(place.real, place.imag, label, color=ink, weight="bold", ha="center", va="center_baseline")
    notes = ["2′ is talker 2 after the step."] if move else []
    if min(map(abs, places)) < 0.99:
        notes.append("All talkers stand on the dotted circle; one that would be hidden is drawn inside it.")
    return " ".join(notes)


def explore_failures(trial: Callable[..., tuple[NDArray, NDArray, NDArray]]) -> Explorer:
    """`trial(angle, rt60, move, third)` gives two outputs, their SIRs and SDRs. Talker 1 is at 45°."""
    trial = lru_cache(maxsize=1)(trial)
    figure, (plan, bars) = canvas(1, 2, 3.2, width_ratios=(1.4, 1))
    with styled():
        plan.set(xlim=(-1.15, 1.15), ylim=(-0.25, 1.15), aspect="equal", title="the room from above")
        plan.set_axis_off()
        arc = np.exp(1j * np.linspace(0, np.pi))
        plan.plot(arc.real, arc.imag, ":", color=GREY, lw=1)
        plan.plot([-0.05, 0.05], [0, 0], "o", color=INK, ms=5)
        plan.text(0, -0.2, "microphones", ha="center")
        plan.text(1, -0.14, "0°", ha="center")
        bars.set(xlim=(-0.6, 1.6), ylim=(-12, 57), ylabel="dB", title="talker 1 (left) and talker 2")
        bars.set_xticks([0, 1], ["SIR", "SDR"])
        bars.axhline(0, color=GREY, lw=1)

    def draw(angle: int, rt60: float, move: int, third: bool) -> str:
        _, sir, sdr = trial(angle, rt60, move, third)
        for k in range(2):
            values = sir[k], sdr[k]
            drawn = bars.bar(np.arange(2) + 0.4 * k - 0.2, np.clip(values, -5, 50), 0.36, color=SOURCES[k])
            bars.bar_label(drawn, [f"{value:z.0f}" for value in values])
        return _draw_talkers(plan, angle, move, third)

    def sounds(angle: int, rt60: float, move: int, third: bool) -> dict[str, NDArray]:
        return dict(zip(("output for talker 1", "output for talker 2"), trial(angle, rt60, move, third)[0]))

    controls = {
        "angle": slider("talker 2 at (degrees)", 45, 135, 135, 5),
        "rt60": slider("RT60 (s)", 0.2, 0.8, 0.2, 0.1),
        "move": slider("its step (degrees)", 0, 40, 0, 5),
        "third": choice("a third voice", {"no": False, "yes": True}),
    }
    alt = "A plan of the talkers around two microphones, beside bars for each talker's SIR and SDR."
    return Explorer(figure, draw, controls, alt, button="Separate", sounds=sounds)
