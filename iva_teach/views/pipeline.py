"""The pipeline from talkers to outputs, on which each lesson shows where it stands."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.text import Text

from .style import GREY, INK, RED, Picture, canvas, picture, styled

#: Each stage's words, and its place in inches.
STAGES = {
    "room": ("Room and\nmicrophones", (1.65, 2.05)),
    "stft": ("STFT", (3.05, 2.05)),
    "demix": ("Demix\ny = Wx", (4.2, 2.05)),
    "scale": ("Projection\nback", (5.6, 2.05)),
    "inverse": ("Inverse\nSTFT", (7.0, 2.05)),
    "prior": ("Fit the prior\nto the outputs", (6.2, 0.85)),
    "weights": ("Weights φ and\ncovariances V", (4.2, 0.85)),
    "update": ("Update the\ndemixing matrix W", (2.0, 0.85)),
    "cost": ("Each turn of this loop lowers the cost J", (4.2, 0.2)),
}
PATH = ("talkers", "room", "stft", "demix", "scale", "inverse", "outputs")
LOOP = ("demix", "prior", "weights", "update", "demix")


def draw_box(axes: Axes, words: str, place: tuple[float, float], lit: bool = False) -> Text:
    """Words in a rounded box, which is red and heavy if it is `lit`."""
    look = {"fc": "#FCE9DC", "ec": RED, "lw": 2.5} if lit else {"fc": "white", "ec": GREY, "lw": 1}
    box = {"boxstyle": "round,pad=0.4", **look}
    return axes.text(*place, words, ha="center", va="center", color=INK, bbox=box)


def draw_arrow(axes: Axes, start: Text, end: Text) -> None:
    """An arrow from the edge of one box to the edge of another."""
    arrow: dict[str, Any] = {"arrowstyle": "-|>", "color": INK, "shrinkA": 2, "shrinkB": 2}
    arrow |= {"patchA": start.get_bbox_patch(), "patchB": end.get_bbox_patch()}
    axes.annotate("", end.get_position(), start.get_position(), arrowprops=arrow, zorder=4)


def pipeline(*here: str, descends: bool = True) -> Picture:
    """The whole method, with some of the `STAGES` marked. Unless it `descends`, it promises no fall in J."""
    if unknown := set(here) - set(STAGES):
        raise ValueError(f"There is no stage {unknown.pop()!r}. Choose from {', '.join(STAGES)}.")
    figure, axes = canvas(height=2.5)
    with styled():
        axes.set(xlim=(0, 8.9), ylim=(0, 2.4))
        axes.set_axis_off()
        boxes = {name: draw_box(axes, words, place, name in here) for name, (words, place) in STAGES.items()}
        if not descends:
            boxes["cost"].set_text("Does each turn of this loop still lower the cost J?")
        boxes["talkers"] = draw_box(axes, "Talkers", (0.35, 2.05))
        boxes["outputs"] = draw_box(axes, "One voice\nin each", (8.35, 2.05))
        for name in {"talkers", "outputs", "cost"} - set(here):
            boxes[name].get_bbox_patch().set(ec="none", fc="none")  # type: ignore[union-attr]
        for route in (PATH, LOOP):
            for start, end in zip(route, route[1:]):
                draw_arrow(axes, boxes[start], boxes[end])
    alt = (
        "The pipeline: room and microphones, STFT, demixing, projection back, inverse STFT. Under the "
        "demixing, a loop fits the prior, forms weights and covariances, and updates the demixing matrix."
    )
    if here:
        marked = "; ".join(" ".join(STAGES[name][0].split()) for name in here)
        alt = f"The pipeline from talkers to outputs, with this lesson's part marked: {marked}."
    return picture(figure, alt)
