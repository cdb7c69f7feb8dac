"""Write docs/gamma.gif, the README's picture: lesson 04's key widget, as γ goes up and comes down again."""

import json
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import numpy as np
from bs4 import BeautifulSoup
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from iva_teach.course.lessons import find_lessons
from iva_teach.course.publishing.executed import run_lesson
from iva_teach.views.style import BLUE, INK, PALE

BAR = 44  # pixels above the picture, for the slider
FONT = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 18)


def with_slider(picture, label, fraction):
    frame = Image.new("RGB", (picture.width, picture.height + BAR), "white")
    frame.paste(picture, (0, BAR))
    pen, middle = ImageDraw.Draw(frame), BAR // 2
    left, right = 200, picture.width - 200
    handle = left + fraction * (right - left)
    pen.text((left - 20, middle), "shape γ", INK, FONT, anchor="rm")
    pen.line((left, middle, right, middle), PALE, 6)
    pen.ellipse((handle - 10, middle - 10, handle + 10, middle + 10), BLUE)
    pen.text((right + 20, middle), label, INK, FONT, anchor="lm")
    return frame


(lesson,) = find_lessons(names=["04"])
output = run_lesson(lesson, screen=True, to_key_figure=True).notebook.cells[-1].outputs[-1]
widget = BeautifulSoup(output.data["text/html"], "html.parser")
recorded = json.loads(widget.script.string)
other_places = [int(field["value"]) for field in widget.select("input")[1:]]
sizes, shapes = list(map(len, recorded["labels"])), recorded["labels"][0]

frames = []
for place, label in enumerate(shapes):
    frame = recorded["frames"][np.ravel_multi_index([place, *other_places], sizes)]
    content = b64decode(recorded["media"][frame["picture"]].partition(",")[2])
    frames.append(with_slider(Image.open(BytesIO(content)), label, place / (len(shapes) - 1)).quantize(80))
there_and_back = frames[1:] + frames[-3:0:-2]  # it comes back at twice the speed
frames[0].save(
    Path(__file__).parents[1] / "docs/gamma.gif", append_images=there_and_back, duration=280, loop=0
)
