"""The whole replication: what it refuses, and the files that it writes."""

import csv
from pathlib import Path

import numpy as np
import pytest
from handouts import command
from untidy_speech import NAMES, write_untidy_speech

from iva_teach.acoustics.recordings import OutOfReach
from iva_teach.experiments import replication
from iva_teach.experiments.tables import read_table, select
from iva_teach.views.replication import sounds_png, tables_png

FIGURES = replication.Figures(tables_png, sounds_png)


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    return write_untidy_speech(tmp_path_factory.mktemp("speech"))


def test_too_few_talkers_are_refused_before_anything_is_written(speech, tmp_path):
    with pytest.raises(ValueError, match="subfolder of their own"):
        replication.replicate(tmp_path / "out", FIGURES, speech=speech / NAMES[0])
    with pytest.raises(ValueError, match="no folder"):
        replication.replicate(tmp_path / "out", FIGURES, speech=speech / "absent")
    assert not (tmp_path / "out").exists()


def test_earlier_results_are_refused_before_the_speech_is_read(tmp_path):
    (tmp_path / "gu_fig3.png").write_bytes(b"mine")
    with pytest.raises(FileExistsError, match="--overwrite"):
        replication.replicate(tmp_path, FIGURES, speech=tmp_path / "absent")
    with pytest.raises(NotADirectoryError, match="is a file"):
        replication.replicate(tmp_path / "gu_fig3.png", FIGURES, overwrite=True)
    with pytest.raises(ValueError, match="--jobs"):
        replication.replicate(tmp_path, FIGURES, jobs=0, overwrite=True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]


def test_the_run_says_which_speech_it_uses(shared_data, speech, tmp_path, monkeypatch, capsys):
    def stop(talkers, size, jobs):
        raise StopIteration(len(talkers))

    monkeypatch.setattr(replication, "SIMULATIONS", {stop: ()})
    monkeypatch.chdir(tmp_path)
    for given, n, words in (
        (None, 5, "synthetic"),
        (Path("librispeech"), 65, "CC BY"),
        (speech, 4, "folder"),
    ):
        with pytest.raises(StopIteration, match=f"^{n}$"):
            replication.replicate("out", FIGURES, speech=given)
        assert words in capsys.readouterr().out.partition("Speech:")[2]


@pytest.mark.weekly
def test_quick_run_replaces_an_earlier_one_without_the_recordings(speech, tmp_path, monkeypatch, capsys):
    def out_of_reach(case):
        raise OutOfReach

    monkeypatch.setattr(replication, "recording", out_of_reach)
    for name in ("tang_fig5.csv", "tang_fig3.csv", "notes.txt"):
        (tmp_path / name).write_text("earlier", encoding="utf-8")
    replication.replicate(tmp_path, FIGURES, speech=speech, quick=True, jobs=2, overwrite=True)
    assert capsys.readouterr().out.count("out of reach") == 1
    simulated = {name for name in replication.FILES if not name.startswith(("published", "tang_fig5"))}
    assert {path.name for path in tmp_path.iterdir()} == simulated | {"notes.txt"}
    with (tmp_path / "tang_fig3.csv").open(encoding="utf-8-sig", newline="") as file:
        talkers = " ".join(row["talkers"] for row in csv.DictReader(file))
    assert all(f"[{name}]" in talkers for name in NAMES)


@pytest.mark.weekly
def test_quick_run_writes_every_file(shared_data, tmp_path):
    command("replicate", "--out", tmp_path, "--quick", "--jobs", 1)
    assert {path.name for path in tmp_path.iterdir()} == set(replication.FILES)
    rows = read_table("published", tmp_path)
    assert np.isfinite([row["sir"] for row in rows]).all()
    assert select(rows, by="authors", condition="Exp. 1", method="cggmm")[0]["sir"] == pytest.approx(27.94)
