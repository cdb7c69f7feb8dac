"""Slides, figures and the site, on tiny lessons. test_published_course.py looks at the real ones."""

import re

import numpy as np
import pytest
from handouts import code, command, exercise, save, snapshot, text
from nbformat.v4 import new_notebook
from PIL import Image
from pypdf import PdfReader

from iva_teach.course.publishing.executed import NEEDS_KERNEL, run_lesson
from iva_teach.course.publishing.plumbing import without_plumbing
from iva_teach.views.live import WAKE, WIDGET
from iva_teach.views.printed import SETTINGS

EXPLORER = """
from iva_teach.views.explorer import Explorer, slider
from iva_teach.views.style import canvas
figure, axes = canvas(height=1)
axes.set(xlim=(0, 1), ylim=(0, 3))
Explorer(figure, lambda a: axes.plot([0, a]) and "", {"a": slider("a", 1, 3, 2)}, "A rising line")
"""
LESSON = [
    text("# Tiny\n\n$\\gamma^2$", "slide"),
    text("An aside", "skip"),
    text("A picture", "subslide"),
    text("Say this", "notes"),
    code(EXPLORER, tags=["key-figure"]),
    code("from iva_teach.acoustics.recordings import recording_or\nprint(recording_or('real 1', 'bundled'))"),
    code("import sys\nprint('wor' + 'ried', file=sys.stderr)"),
    code("from iva_teach.experiments.harness import tqdm\nbar = list(tqdm([1], 'Wait' + 'ing'))"),
    *exercise("f", "424242 * x", "print('got', f(2))"),
]


@pytest.fixture
def source(tmp_path):
    return save(tmp_path / "mes leçons/tiny.ipynb", LESSON).parent


def test_slides_follow_the_metadata_and_hold_neither_solutions_nor_the_authors_audio(source, tmp_path):
    out = tmp_path / "tiny.html"
    printed = command("slides", "tiny", "--source", source, "--out", out, "--no-open")
    head, body = out.read_text(encoding="utf-8").rsplit("</head>", 1)
    assert body.count("<section") == 6  # the title, three that are asked for, the key figure, and after it
    assert '<aside class="iva-notes"><p>Say this</p></aside>' in body.split("<section")[3]
    assert 'alt="A rising line"' in body and "NotImplementedError" in body and "stands in.\nbundled<" in body
    for absent in ("424242", "An aside", "import", "worried", "Waiting", NEEDS_KERNEL, WIDGET):
        assert absent not in body
    assert "Warning from tiny.ipynb: worried" in printed
    assert not re.search(r"<(script|link) [^>]*(src|href)=", head)
    with pytest.raises(FileExistsError, match="--overwrite"):
        command("slides", source / "tiny.ipynb", "--out", out, "--no-open")


def test_an_error_in_a_callback_stops_the_build(tmp_path):
    callback = "import ipywidgets; b = ipywidgets.Button(); b.on_click(lambda _: 1 / 0); b.click()"
    with pytest.raises(ValueError, match=r"bad\.ipynb, cell 1 failed.*ZeroDivisionError"):
        run_lesson(save(tmp_path / "bad.ipynb", [code(callback)]))


def test_a_widget_that_has_no_frames_says_that_it_needs_a_kernel(tmp_path):
    ours = "from iva_teach.views.live import show_live; show_live(ipywidgets.Text(), '<p>A still</p>')"
    notebook = run_lesson(
        save(tmp_path / "a.ipynb", [code("import ipywidgets; ipywidgets.Text()"), code(ours)])
    ).notebook
    for cell in notebook.cells:
        (output,) = cell.outputs
        assert NEEDS_KERNEL in output.data["text/html"] and WAKE not in output.data["text/html"]
        assert WIDGET not in output.data
    assert "A still" in output.data["text/html"]


@pytest.mark.parametrize(
    ("medium", "kinds"), [("screen", {"text/plain", "text/html"}), ("paper", {"text/plain", SETTINGS})]
)
def test_a_widget_is_drawn_only_for_the_medium_that_is_asked_for(tmp_path, medium, kinds):
    run = run_lesson(save(tmp_path / "a.ipynb", [code(EXPLORER)]), **{medium: True})
    assert set(run.notebook.cells[0].outputs[0].data) == kinds


def test_plumbing_is_told_from_the_code_that_teaches():
    cells = {
        "import numpy as np\nfrom iva_teach.views import lesson04, listen": "",
        "# Hear it\nlisten({'a': x})": "",
        "y = W @ x  # demix\nlesson04.explore(\n y\n).named({})": "y = W @ x  # demix",
        "alt = 300\npressure(alt=alt)": "alt = 300\npressure(alt=alt)",
        "import os; y = 1": "import os; y = 1",
        "%time y = 1": "%time y = 1",
    }
    others = [
        code("y = 1", jupyter={"source_hidden": True}),
        code("y = 1", tags=["key-figure"]),
        text("y = 1"),
    ]
    notebook = new_notebook(cells=[*map(code, cells), *others])
    assert without_plumbing(notebook) == [*cells.values(), "", "", ""]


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
    assert Image.open(site / re.search(r'src="../(media/[^"]+)', page)[1]).size == (900, 100)
    assert b"iva-chip" not in (site / "index.html").read_bytes()  # with no editors, there is no progress
    (site / "CNAME").write_bytes(b"mine")
    extra.unlink()
    (source / "problems").mkdir()
    (source / "problems/tiny.md").write_text(
        "# Mine\nMinutes: 5\n## Part (1 mark)\nHalve it.\n## Solution\nConfidential.", encoding="utf-8"
    )
    command("site", site, "--source", source)
    files = snapshot(site)
    assert files["CNAME"] == b"mine" and "notebooks/extra.html" not in files
    assert not [name for name, content in files.items() if b"424242" in content or b"848484" in content]
    assert b'href="notebooks/tiny.html#f_answer"' in files["index.html"]
    assert b'href="../sheets/tiny.pdf"' in files["notebooks/tiny.html"]
    sheet = PdfReader(site / "sheets/tiny.pdf").pages[0].extract_text()
    assert "Halve it." in sheet and "Confidential" not in sheet
