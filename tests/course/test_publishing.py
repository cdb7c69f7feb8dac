"""Slides, figures and the site, on tiny lessons. test_browser.py looks at the real ones."""

import re
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from handouts import code, command, documented_python, exercise, save, snapshot, text
from PIL import Image

from iva_teach.course.running import WIDGET, run_lesson

EXPLORER = """
from iva_teach.views.explorer import Explorer, slider
from iva_teach.views.style import canvas
figure, axes = canvas(height=1)
axes.set(xlim=(0, 1), ylim=(0, 3))
Explorer(figure, lambda a: axes.plot([0, a]) and "", {"a": slider("a", 1, 3, 2)}, "A rising line")
"""
LESSON = [
    text("# Tiny\n\n$\\gamma^2$", "slide"),
    code(documented_python("teaching.md")),
    text("An aside", "skip"),
    text("A picture", "subslide"),
    code(EXPLORER, tags=["key-figure"]),
    code("from iva_teach.acoustics.recordings import recording_or\nprint(recording_or('real 1', 'bundled'))"),
    code("import sys; print('wor' + 'ried', file=sys.stderr)"),
    *exercise("f", "424242 * x", "print('got', f(2))"),
]


@pytest.fixture
def source(tmp_path):
    return save(tmp_path / "mes leçons/tiny.ipynb", LESSON).parent


def test_slides_follow_the_metadata_and_hold_neither_solutions_nor_the_authors_audio(source, tmp_path):
    out = tmp_path / "tiny.html"
    printed = command("slides", source / "tiny.ipynb", "--out", out, "--no-open")
    head, body = out.read_text(encoding="utf-8").rsplit("</head>", 1)
    assert body.count("<section") == 5  # two stacks, which hold three screens
    assert 'alt="A rising line"' in body and "NotImplementedError" in body and "\nbundled\n" in body
    for absent in ("424242", "An aside", "colab", "worried", WIDGET):
        assert absent not in body
    assert "Warning from tiny.ipynb: worried" in printed
    assert not re.search(r"<(script|link) [^>]*(src|href)=", head)
    with pytest.raises(FileExistsError, match="--overwrite"):
        command("slides", source / "tiny.ipynb", "--out", out, "--no-open")


def test_an_error_in_a_callback_stops_the_build(tmp_path):
    callback = "import ipywidgets; b = ipywidgets.Button(); b.on_click(lambda _: 1 / 0); b.click()"
    with pytest.raises(ValueError, match=r"bad\.ipynb failed.*ZeroDivisionError"):
        run_lesson(save(tmp_path / "bad.ipynb", [code(callback)]))


def test_figures_runs_as_far_as_the_key_figure_and_saves_it(tmp_path):
    save(tmp_path / "source/tiny.ipynb", [code(EXPLORER, tags=["key-figure"]), code("1 / 0")])
    save(tmp_path / "source/appendix.ipynb", [code("1 / 0")])
    command("figures", tmp_path / "figures", "--source", tmp_path / "source")
    assert list(snapshot(tmp_path / "figures")) == ["tiny.png"]
    pixels = np.asarray(Image.open(tmp_path / "figures/tiny.png").convert("RGB"))
    assert pixels.shape == (160, 1440, 3)
    assert pixels.min() < 50 and tuple(pixels[0, 0]) == (255, 255, 255)


def test_the_site_leaves_a_folder_that_is_not_its_own_alone(source):
    before = snapshot(source)
    with pytest.raises(ValueError, match="not a site built by this command"):
        command("site", source, "--source", source)
    assert snapshot(source) == before


@pytest.mark.slow
def test_rebuilding_the_site_removes_its_old_pages_and_solutions_and_nothing_else(source, tmp_path):
    site, extra = tmp_path / "site été", save(source / "extra.ipynb", [text("# Extra")])
    command("site", site, "--source", source, "--solutions")
    page = (site / "notebooks/tiny.html").read_text(encoding="utf-8")
    assert "424242" in page and "got 848484" in page
    assert Image.open(BytesIO(b64decode(re.search(r"png;base64,([^\"]+)", page)[1]))).size == (1440, 160)
    (site / "CNAME").write_bytes(b"mine")
    extra.unlink()
    command("site", site, "--source", source)
    files = snapshot(site)
    assert files["CNAME"] == b"mine" and "notebooks/extra.html" not in files
    assert not [name for name, content in files.items() if b"424242" in content or b"848484" in content]
    assert b"minimal_distortion" in files["reference/derivation.html"]
