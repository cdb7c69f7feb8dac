"""The student edition: no solutions in it, and no student's work ever lost."""

import json
import os
import sys
from types import SimpleNamespace

import nbformat
import pytest
from handouts import cells_of, code, command, documented_python, exercise, save, snapshot, text

from iva_teach.course.edition import RECORD
from iva_teach.course.lessons import LESSONS, find_lessons


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "mes leçons"


@pytest.fixture
def release(tmp_path, folder):
    """Publishes a version of a one-lesson course, and runs `init` on it."""

    def run(version):
        save(
            tmp_path / "source/one.ipynb", [text(f"# γ, version {version}"), *exercise("f", "42 * x", "f(1)")]
        )
        return command("init", folder, "--source", tmp_path / "source")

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
    with pytest.raises(ValueError, match="no partner"):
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


def test_every_lesson_starts_with_the_documented_colab_cell():
    for path in find_lessons():
        first = next(cell for cell in cells_of(path) if cell.cell_type == "code")
        assert first.source == documented_python("teaching.md").strip(), path.name


@pytest.mark.parametrize(
    ("colab", "installed", "typed", "installs"),
    [
        (False, False, "", None),
        (True, True, "", None),
        (True, False, "", "./course.whl"),
        (True, False, " git+https://example.org/course ", "git+https://example.org/course"),
        (True, False, "iva_teach", "./course.whl"),  # a bare name would fetch a stranger's package
    ],
)
def test_the_colab_cell_installs_only_on_colab_and_never_by_name(
    monkeypatch, colab, installed, typed, installs
):
    calls = []
    if colab:
        files = SimpleNamespace(upload=lambda: {"course.whl": b""})
        monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(files=files))
    with monkeypatch.context() as patch:
        patch.setattr("importlib.util.find_spec", lambda name: installed or None)
        patch.setattr("subprocess.check_call", calls.append)
        try:
            exec(documented_python("teaching.md"), {"input": lambda _: typed})
        except SystemExit as stop:
            assert "Restart" in str(stop)
    assert [call[-1] for call in calls] == [installs] * bool(installs)
