"""The student edition: no solutions in it, and no student's work ever lost."""

import json
import os
import subprocess
import sys

import browser as driver
import nbformat
import pytest
from handouts import cells_of, code, command, exercise, save, snapshot, text

from iva_teach.course.edition import RECORD
from iva_teach.course.lessons import LESSONS, find_lessons


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "mes leçons"


@pytest.fixture
def release(tmp_path, folder):
    """Publishes a version of a one-lesson course, and runs `init` on it."""

    def run(version, *options):
        save(
            tmp_path / "source/one.ipynb", [text(f"# γ, version {version}"), *exercise("f", "42 * x", "f(1)")]
        )
        return command("init", folder, "--source", tmp_path / "source", *options)

    return run


def run_and_save(path):
    notebook = nbformat.read(path, 4)
    notebook.cells[-1].execution_count = 1
    nbformat.write(notebook, path)
    return path.read_bytes()


def test_the_course_is_handed_out_valid_unpaired_and_unsolved(folder):
    command("init", folder)
    assert sorted(snapshot(folder)) == [RECORD, *(path.name for path in find_lessons())]
    for path in folder.glob("*.ipynb"):
        notebook = nbformat.read(path, 4)
        nbformat.validate(notebook)
        assert "jupytext" not in notebook.metadata
        for cell, master in zip(notebook.cells, cells_of(LESSONS / path.name), strict=True):
            assert "SOLUTION" not in cell.source
            if "SOLUTION" in master.source:
                assert "raise NotImplementedError" in cell.source
                compile(cell.source, path.name, "exec")
            else:
                assert cell.source == master.source.rstrip()


def test_an_untouched_lesson_is_updated_in_place(release, folder):
    release(1)
    assert cells_of(folder / "one.ipynb")[2].source == "def f(x):\n    raise NotImplementedError"
    assert "up to date" in release(1)
    assert "Updated" in release(2)
    assert sorted(snapshot(folder)) == [RECORD, "one.ipynb"]
    assert cells_of(folder / "one.ipynb")[0].source == "# γ, version 2"


def test_a_revision_goes_beside_a_touched_lesson_once(release, folder):
    release(1)
    mine = run_and_save(folder / "one.ipynb")
    assert "up to date" in release(1)
    assert "Kept your one.ipynb" in release(2)
    (revised,) = folder.glob("one.revised-*.ipynb")
    assert "version 2" in cells_of(revised)[0].source
    also_mine = run_and_save(revised)
    assert "up to date" in release(2)
    release(3)
    assert ((folder / "one.ipynb").read_bytes(), revised.read_bytes()) == (mine, also_mine)
    copies = list(folder.glob("one.revised-*.ipynb"))
    assert len(copies) == 2
    for copy in copies:
        copy.unlink()
    assert "up to date" in release(3)


@pytest.mark.parametrize(
    "record", [None, b"", b"\xff{", b"[]", b'{"format": 1, "files": 3}', b'{"format": 1}']
)
def test_work_survives_a_lost_or_damaged_record(release, folder, record):
    release(1)
    run_and_save(folder / "one.ipynb")
    release(2)
    run_and_save(next(folder.glob("one.revised-*")))
    before = snapshot(folder)
    (folder / RECORD).unlink() if record is None else (folder / RECORD).write_bytes(record)
    release(2)
    assert snapshot(folder) == before


def test_a_record_of_another_format_is_not_believed(release, folder):
    release(1)
    first, record = (folder / "one.ipynb").read_bytes(), json.loads((folder / RECORD).read_bytes())
    (folder / RECORD).write_text(json.dumps({**record, "format": record["format"] + 1}), encoding="utf-8")
    assert "Kept your" in release(2)
    assert (folder / "one.ipynb").read_bytes() == first


def test_an_untouched_lesson_goes_to_the_colab_edition_and_back(release, folder):
    release(1)
    plain = snapshot(folder)
    assert "Updated" in release(1, "--colab")
    assert "install_course()" in cells_of(folder / "one.ipynb")[2].source
    assert "up to date" in release(1, "--colab")
    release(1)
    assert snapshot(folder) == plain


@pytest.mark.parametrize(("first", "second"), [([], ["--colab"]), (["--colab"], [])])
def test_changing_edition_loses_no_work(release, folder, first, second):
    release(1, *first)
    run_and_save(folder / "one.ipynb")
    assert "Kept your one.ipynb" in release(1, *second)
    run_and_save(next(folder.glob("one.revised-*.ipynb")))
    work = {path: path.read_bytes() for path in folder.glob("*.ipynb")}
    for version, options in [(1, first), (1, second), (2, first), (2, second)]:
        release(version, *options)
        assert {path: path.read_bytes() for path in work} == work


def test_a_deleted_lesson_comes_back(release, folder):
    release(1)
    before = snapshot(folder)
    (folder / "one.ipynb").unlink()
    release(1)
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    "source", ["### BEGIN SOLUTION\n42", "42\n### END HIDDEN TESTS", "# begin solution\n42"]
)
def test_a_stray_marker_stops_a_solution_from_leaking(tmp_path, folder, source):
    save(tmp_path / "source/one.ipynb", [code(source)])
    with pytest.raises(ValueError, match="no partner|in capitals"):
        command("init", folder, "--source", tmp_path / "source")
    assert not folder.exists()


def test_only_notebooks_and_data_are_handed_out_and_never_over_their_source(tmp_path, folder):
    source = save(tmp_path / "source/one.ipynb", [code("42", nbgrader={"solution": True})]).parent
    (source / "data").mkdir()
    for name in ("data/mix.wav", "one.py"):
        (source / name).write_bytes(b"42")
    command("init", folder, "--source", source)
    assert sorted(snapshot(folder)) == [RECORD, "data/mix.wav", "one.ipynb"]
    assert cells_of(folder / "one.ipynb")[0].source == "raise NotImplementedError"
    with pytest.raises(ValueError, match="holds the solutions"):
        command("init", source, "--source", source)


@pytest.mark.parametrize("named", [[], ["mes leçons"]])
def test_lab_writes_a_missing_edition_and_passes_options_on(tmp_path, monkeypatch, named):
    launches = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launches.append)
    command("lab", *named, "--port", "8899", "--no-browser")
    first = tmp_path.resolve() / (named or ["iva-lessons"])[0] / "00_start_here.ipynb"
    assert launches[0][0] == str(first.parent)
    assert launches[0][-3:] == ["--port", "8899", "--no-browser"]
    mine = run_and_save(first)
    command("lab", *named)
    assert first.read_bytes() == mine


def test_lab_names_the_cure_for_widgets_that_it_could_not_show(tmp_path, monkeypatch):
    monkeypatch.setattr("iva_teach.course.edition.version", {"ipywidgets": "7.7.1"}.get)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", lambda _: pytest.fail("it started"))
    with pytest.raises(ValueError, match="ipywidgets>=8.1"):
        command("lab", tmp_path)


def news_on_opening(browser, folder, *program):
    """The pop-ups that a new JupyterLab shows, and whether it asks its server for news."""
    port = driver.free_port()
    options = [f"--port={port}", "--no-browser", "--ip=127.0.0.1", "--IdentityProvider.token=test"]
    options += ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
    # The server then fetches nothing from outside. The page asks its question all the same.
    options += ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    server = subprocess.Popen(
        [sys.executable, "-m", *program, *options], cwd=folder, stderr=subprocess.DEVNULL
    )
    try:
        driver.wait_for_server(f"http://127.0.0.1:{port}/api", server)
        page, requests = browser.new_page(), []
        page.set_default_timeout(240_000)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"http://127.0.0.1:{port}/lab?token=test")
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        page.wait_for_timeout(5000)
        return page.locator(".jp-toast-message").all_inner_texts(), any(
            "/api/news" in url for url in requests
        )
    finally:
        server.terminate()
        server.wait()


@pytest.mark.slow
@pytest.mark.parametrize("subscribed", [False, True], ids=["never asked", "said yes"])
def test_lab_shows_no_news_and_leaves_the_users_settings_alone(tmp_path, monkeypatch, subscribed):
    settings = tmp_path / "config/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    if subscribed:
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "true"}', encoding="utf-8")
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "config"))
    with driver.chromium() as browser:
        assert news_on_opening(browser, tmp_path, "iva_teach.commands", "lab") == ([], False)
        pop_ups, fetched = news_on_opening(browser, tmp_path, "jupyterlab", "--allow-root")
    assert fetched if subscribed else "Jupyter news" in "".join(pop_ups)  # plain JupyterLab is as it was
