"""The student edition of our course, and `lab`. test_sources.py and test_merging.py test its updates."""

import os
import shutil
import subprocess
import sys

import browser as driver
import nbformat
import pytest
from handouts import cells_of, code, command, save, snapshot

from iva_teach.course.edition import RECORD
from iva_teach.course.lessons import LESSONS, find_lessons, is_prose_check
from iva_teach.course.question_cells import QUESTION
from iva_teach.course.sheet_pointer import SHEET


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "mes leçons"


def run_and_save(path):
    notebook = nbformat.read(path, 4)
    notebook.cells[-1].execution_count = 1
    nbformat.write(notebook, path)
    return path.read_bytes()


def test_the_course_is_handed_out_valid_unpaired_and_unsolved(edition):
    assert sorted(snapshot(edition)) == [RECORD, *(path.name for path in find_lessons())]
    for path in edition.glob("*.ipynb"):
        notebook = nbformat.read(path, 4)
        nbformat.validate(notebook)
        assert "jupytext" not in notebook.metadata
        masters = [cell for cell in cells_of(LESSONS / path.name) if not is_prose_check(cell)]
        cells = [cell for cell in notebook.cells if not {QUESTION, SHEET} & cell.metadata.keys()]
        for cell, master in zip(cells, masters, strict=True):
            assert "SOLUTION" not in cell.source
            if "SOLUTION" in master.source:
                assert "raise NotImplementedError" in cell.source
                compile(cell.source, path.name, "exec")
            else:
                assert cell.source == master.source.rstrip()


def test_a_copy_of_the_whole_of_our_course_follows_the_package(edition, folder):
    shutil.copytree(edition, folder)
    (folder / "04_shape_of_speech.ipynb").unlink()
    assert command("init", folder) == "Wrote 04_shape_of_speech.ipynb\n"
    assert snapshot(folder) == snapshot(edition)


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


@pytest.mark.parametrize("name", ["05_theirs.ipynb", "course.toml", RECORD])
def test_lab_never_writes_our_course_into_another(tmp_path, monkeypatch, name):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", lambda _: None)
    (tmp_path / name).write_bytes(b"{}")
    command("lab", tmp_path)
    assert snapshot(tmp_path) == {name: b"{}"}


def test_lab_names_the_cure_for_widgets_that_it_could_not_show(tmp_path, monkeypatch):
    monkeypatch.setattr("iva_teach.course.edition.lab.version", {"ipywidgets": "7.7.1"}.get)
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
    page, requests = browser.new_page(), []
    try:
        driver.wait_for_server(f"http://127.0.0.1:{port}/api", server)
        page.set_default_timeout(240_000)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"http://127.0.0.1:{port}/lab?token=test")
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        page.wait_for_timeout(5000)
        return page.locator(".jp-toast-message").all_inner_texts(), any(
            "/api/news" in url for url in requests
        )
    finally:
        page.close()
        server.terminate()
        server.wait()


@pytest.mark.weekly
@pytest.mark.parametrize("subscribed", [False, True], ids=["never asked", "said yes"])
def test_lab_shows_no_news_and_leaves_the_users_settings_alone(browser, tmp_path, monkeypatch, subscribed):
    settings = tmp_path / "config/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    if subscribed:
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "true"}', encoding="utf-8")
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "config"))
    assert news_on_opening(browser, tmp_path, "iva_teach.commands", "lab") == ([], False)
    pop_ups, fetched = news_on_opening(browser, tmp_path, "jupyterlab", "--allow-root")
    assert fetched if subscribed else "Jupyter news" in "".join(pop_ups)  # plain JupyterLab is as it was
