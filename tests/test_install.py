"""The package as a user gets it: built, and installed away from the checkout. Needs the package index.

IVA_TEACH_LESSONS="04 10" narrows the lessons that are run on Colab's packages.
"""

import csv
import os
import shutil
import subprocess
import sys
import zipfile
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import browser as driver
import nbformat
import numpy as np
import pytest
from handouts import ROOT, cells_of, code, each_lesson, model_answers, save
from installing import environment, run
from media import encoded
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from pypdf import PdfReader
from uv import find_uv_bin

import iva_teach as iva
from iva_teach.course.colab import INSTALLER
from iva_teach.course.lessons import grade_id

pytestmark = pytest.mark.slow
LESSONS = sorted(path.name for path in ROOT.glob("notebooks/*.ipynb"))


@pytest.fixture(scope="module", params=["wheel", pytest.param("git", marks=pytest.mark.weekly)])
def program(request, wheel, clone, tmp_path_factory):
    package = wheel if request.param == "wheel" else f"git+{clone.as_uri()}@term"
    return environment(tmp_path_factory.mktemp("home") / "Zoë's cours d'été", package) / "iva-teach"


def test_the_wheel_holds_lessons_speech_docs_and_templates(wheel):
    wanted = [f"notebooks/{name}" for name in LESSONS] + [f"acoustics/voices/{v}.flac" for v in iva.VOICES]
    wanted += ["docs/teaching.md", "course/publishing/templates/site/conf.py", "views/static/unfolding.js"]
    wanted += ["course/lab_config/labconfig/page_config.json", "experiments/results/two_starts.csv"]
    wanted += ["course/publishing/templates/quiz/qti.xml.j2"]
    wanted += [path.relative_to(ROOT).as_posix() for path in ROOT.glob("notebooks/[!.]*/*.md")]
    with zipfile.ZipFile(wheel) as archive:
        assert {f"iva_teach/{name}" for name in wanted} <= set(archive.namelist())


def test_separate(program, tmp_path):
    scene = iva.demo_scene()
    iva.write_audio(tmp_path / "mélange 1.wav", scene.mixture / abs(scene.mixture).max() / 2, scene.fs)
    run(program, "separate", "mélange 1.wav", "--out", "voix séparées", cwd=tmp_path)
    sources = [iva.read_audio(tmp_path / f"voix séparées/source_{k}.wav")[0][0] for k in (1, 2)]
    assert iva.score(scene.references, np.array(sources)).sir.min() > 10


def test_init(program, tmp_path):
    run(program, "init", "mes leçons", cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.glob("mes leçons/*.ipynb")) == LESSONS


def test_lab_opens_the_first_lesson_with_its_own_kernel(browser, program, tmp_path, monkeypatch):
    decoy = tmp_path / "jupyter/kernels/python3/kernel.json"
    decoy.parent.mkdir(parents=True)
    decoy.write_text(
        '{"argv": ["another-python"], "display_name": "Other", "language": "python"}', encoding="utf-8"
    )
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    with driver.jupyterlab(tmp_path, command=[program, "lab"]) as address:
        front = urlsplit(address(""))._replace(path="/").geturl()
        page, errors = driver.run_lesson(browser, front)
        assert page.evaluate(f"{driver.NOTEBOOK}.context.path") == "00_start_here.ipynb"
        assert errors == [] and page.locator("audio").count()
        where = code("import iva_teach; assert 'site-packages' in iva_teach.__file__; print('installed')")
        save(tmp_path / "iva-lessons/where.ipynb", [where], paired=False)
        page, _ = driver.run_lesson(browser, address("where.ipynb"))
        assert page.locator(".jp-OutputArea-output").inner_text().strip() == "installed"


def test_a_missing_extra_is_named(program, tmp_path):
    done = subprocess.run([program, "notes"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 1 and b"--extra pdf" in done.stderr and b"Traceback" not in done.stderr


@pytest.fixture(scope="module")
def oldest(clone, tmp_path_factory):
    """The programs of an install in which each dependency that we name is at its lower bound."""
    folder = tmp_path_factory.mktemp("oldest") / "env"
    extras = ("--extra", "mark", "--extra", "site", "--extra", "pdf")
    return environment(
        folder, "--resolution", "lowest-direct", "-r", clone / "pyproject.toml", *extras, clone
    )


@pytest.mark.weekly
def test_the_lower_bounds_read_and_separate(oldest, tmp_path):
    scene = iva.demo_scene()
    (tmp_path / "memo.m4a").write_bytes(encoded([scene.mixture], scene.fs, "ipod", "aac"))
    run(oldest / "iva-teach", "separate", "memo.m4a", "--report", cwd=tmp_path)
    sources = iva.read_audio(*sorted(tmp_path.glob("separated/*.wav")))[0][:, : scene.mixture.shape[1]]
    assert iva.score(scene.references, sources).sir.min() > 10
    tests = (ROOT / "tests/acoustics/test_reading.py", ROOT / "tests/course/test_notebook_pairs.py")
    run(oldest / "pytest", "-o", "addopts=", "-p", "no:cacheprovider", *tests, cwd=tmp_path)


@pytest.mark.weekly
def test_the_lower_bounds_mark(oldest, tmp_path):
    (tmp_path / "class/ada").mkdir(parents=True)
    shutil.copy(ROOT / "notebooks/04_shape_of_speech.ipynb", tmp_path / "class/ada")
    run(oldest / "iva-teach", "mark", "class", "--lesson", "04", cwd=tmp_path)
    with open(tmp_path / "marks.csv", encoding="utf-8-sig") as sheet:
        (row,) = csv.DictReader(sheet)
    assert float(row["total"]) == 4


@pytest.mark.weekly
def test_the_lower_bounds_publish(oldest, tmp_path):
    run(oldest / "iva-teach", "slides", "04", "--no-open", "--out", "slides.html", cwd=tmp_path)
    assert "data:image/png" in (tmp_path / "slides.html").read_text(encoding="utf-8")
    run(oldest / "iva-teach", "site", "--lesson", "17", cwd=tmp_path)
    assert "Separated by cggmm" in (tmp_path / "iva-site/notebooks/17_your_recording.html").read_text("utf-8")
    run(oldest / "iva-teach", "exam", "--seed", "1", "--solutions", cwd=tmp_path)
    assert "Formula sheet" in PdfReader(tmp_path / "exam-solutions.pdf").pages[-1].extract_text()


@pytest.mark.parametrize(
    "machine", ["x86_64-apple-darwin", "x86_64-pc-windows-msvc", "aarch64-manylinux_2_28"]
)
def test_no_compiler_is_needed(machine, clone):
    """Allowing wheels alone changes no version. fast_bss_eval has none, but is plain Python."""
    resolve = (find_uv_bin(), "pip", "compile", "pyproject.toml", "--python-platform", machine, "--no-header")
    wheels_alone = ("--only-binary", ":all:", "--no-binary", "fast-bss-eval")
    assert run(*resolve, *wheels_alone, cwd=clone) == run(*resolve, cwd=clone)


def test_the_site_builds_from_the_wheel(wheel, tmp_path):
    run(environment(tmp_path / "env", f"{wheel}[site]") / "iva-teach", "site", "--lesson", "00", cwd=tmp_path)
    for page in ("index", "docs/teaching", "notebooks/00_start_here", "reference/methods"):
        assert (tmp_path / f"iva-site/{page}.html").is_file()


def test_notes_sheet_and_exam_come_from_the_wheel(wheel, tmp_path):
    program = environment(tmp_path / "env", f"{wheel}[pdf]") / "iva-teach"
    run(program, "notes", "--lesson", "07", cwd=tmp_path)
    run(program, "sheet", "07", "--seed", "1", cwd=tmp_path)
    run(program, "exam", "--seed", "1", cwd=tmp_path)
    for name, words in {"notes": "Lagrange", "sheet-07": "The M-steps", "exam": "Formula sheet"}.items():
        assert any(words in page.extract_text() for page in PdfReader(tmp_path / f"{name}.pdf").pages)


@pytest.mark.skipif(os.name == "nt", reason="Binder runs Linux")
def test_binders_build_script(clone, tmp_path):
    programs = environment(tmp_path / "env", "pip", "--requirement", clone / "pyproject.toml")
    shutil.copytree(clone, tmp_path / "home")
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    run("./.binder/postBuild", cwd=tmp_path / "home", env={**os.environ, "PATH": path})
    assert sorted(path.name for path in tmp_path.glob("home/iva-lessons/*.ipynb")) == LESSONS


COLAB_STAND_IN = """
import pathlib, sys, types
uploads = {name: pathlib.Path(path).read_bytes() for name, path in %r.items()}
sys.modules["google.colab"] = types.SimpleNamespace(files=types.SimpleNamespace(upload=lambda: uploads))
input = lambda prompt: ""
"""
MOVE_EVERY_WIDGET = """
import gc
from iva_teach.views.controls import settings_of
from iva_teach.views.explorer import Explorer
for explorer in [thing for thing in gc.get_objects() if type(thing) is Explorer]:
    for control in explorer.controls.values():
        control.value = settings_of(control)[-1][1]
    explorer._listen() if explorer.sounds else explorer.refresh()
"""
UPLOAD_TO_THE_PANEL = """
import iva_teach as iva
from iva_teach.views import lesson17
iva.write_audio("memo.wav", iva.demo_scene(seconds=3).mixture, 16000)
panel, content = lesson17.RecordingPanel(), pathlib.Path("memo.wav").read_bytes()
panel.upload.set_state({"metadata": [{"name": "mine.wav"}], "data": [memoryview(content)], "_counter": 1})
print(panel.output.value.partition("<img")[0])
"""


class Colab:
    """A kernel on Colab's versions of the packages. Colab's upload dialogue is played by a stand-in.

    IVA_TEACH_COLAB_PYTHON may name a Python of Colab's version, which is otherwise that of the tests.
    """

    def __init__(self, folder):
        self.folder = folder
        python = os.environ.get("IVA_TEACH_COLAB_PYTHON", sys.executable)
        packages = ("--no-deps", "--requirement", ROOT / "tests/colab_packages.txt")
        self.python = environment(folder / "env", *packages, python=python) / "python"
        run(self.python, "-m", "ipykernel", "install", "--prefix", folder, "--name", "colab")

    def versions(self):
        return set(run(self.python, "-m", "pip", "list", "--format=freeze").split())

    def run(self, cells, uploads=None):
        """Run `cells` in a new session, and return what they printed. An error or a warning fails."""
        notebook = nbformat.v4.new_notebook()
        notebook.cells = [code(COLAB_STAND_IN % (uploads or {})), *cells]
        with pytest.MonkeyPatch.context() as patch, TemporaryDirectory() as session:
            patch.setenv("JUPYTER_PATH", str(self.folder / "share/jupyter"))
            NotebookClient(notebook, kernel_name="colab", timeout=900, startup_timeout=180).execute(
                cwd=session
            )
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
        assert [out for out in outputs if out.output_type == "error" or out.get("name") == "stderr"] == []
        return "".join(output.get("text", "") for output in outputs)


@pytest.fixture(scope="module")
def colab(wheel, tmp_path_factory):
    """`Colab`, once the installer has been given a wheel that was renamed on a second upload."""
    colab = Colab(tmp_path_factory.mktemp("colab"))
    colab.own_versions = colab.versions()
    cells = [code(INSTALLER), code("import iva_teach; print(iva_teach.__file__)")]
    colab.first_session = colab.run(cells, {f"{wheel.stem} (1).whl": str(wheel)})
    return colab


def test_the_colab_cell_replaces_no_package_and_needs_no_restart(colab):
    assert {"numpy==2.1.3", "ipywidgets==7.7.1"} <= colab.own_versions < colab.versions()
    assert "site-packages" in colab.first_session


@pytest.mark.weekly
def test_the_colab_cell_refuses_a_course_that_would_replace_a_package(tmp_path):
    colab = Colab(tmp_path)
    needy = tmp_path / "iva_teach-9-py3-none-any.whl"
    with zipfile.ZipFile(needy, "w") as archive:
        about = "Metadata-Version: 2.1\nName: iva_teach\nVersion: 9\nRequires-Dist: numpy>=2.2\n"
        archive.writestr("iva_teach-9.dist-info/METADATA", about)
        archive.writestr("iva_teach-9.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("iva_teach-9.dist-info/RECORD", "")
    before = colab.versions()
    with pytest.raises(CellExecutionError, match="conflicting dependencies"):
        colab.run([code(INSTALLER)], {needy.name: str(needy)})
    assert colab.versions() == before


@each_lesson(every_commit=["04"])
def test_a_lesson_runs_on_colabs_packages(colab, lesson, tmp_path):
    """Its Colab edition, with the answers filled in so that the checks run too."""
    run(colab.python, "-m", "iva_teach.commands", "init", ".", "--colab", cwd=tmp_path)
    cells = cells_of(tmp_path / lesson.name)
    answers = model_answers(lesson)
    for cell in cells:
        cell.source = answers.get(grade_id(cell), cell.source)
    assert colab.run([*cells, code(MOVE_EVERY_WIDGET)]).count("✓") >= len(answers)


def test_the_panel_takes_an_upload_on_colabs_packages(colab):
    page = colab.run([code(UPLOAD_TO_THE_PANEL)])
    assert "<b>mine.wav</b>: 2 channels, 3.0 s" in page and "alert" not in page
