"""The guard that every command passes before it works, and what `--overwrite` removes."""

import ctypes
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import soundfile
from handouts import code, command, save, snapshot

import iva_teach as iva
from iva_teach.saving import claim_file, whole_file

#: Each command, up to the place that it writes to. Starting the work would raise another error.
FOLDER_COMMANDS = {
    "separate": ["separate", "absent.wav", "--out"],
    "replicate": ["replicate", "--speech", "absent", "--out"],
    "figures": ["figures", "--source", "source"],
    "site": ["site", "--source", "source"],
    "init": ["init"],
    "lab": ["lab"],
}
FILE_COMMANDS = {
    "mark": ["mark", "absent", "--out"],
    "slides": ["slides", "source/bad.ipynb", "--no-open", "--out"],
}
COMMANDS = FOLDER_COMMANDS | FILE_COMMANDS
MIXTURE = iva.demo_scene(seconds=2).mixture


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "source/bad.ipynb", [code("1 / 0", tags=["key-figure"])])
    soundfile.write("mix.wav", MIXTURE.T, 16000)
    return tmp_path


@contextmanager
def bound_by_permissions():
    """Root may write anywhere. On Linux, this thread gives up that power for the length of the block."""
    if os.geteuid() != 0:
        yield
        return
    if sys.platform != "linux":
        pytest.skip("root may write anywhere")
    libc, override_permissions = ctypes.CDLL(None), 1 << 1  # CAP_DAC_OVERRIDE
    header, powers = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert libc.capget(header, powers) == 0
    reduced = (ctypes.c_uint32 * 6)(powers[0] & ~override_permissions, *powers[1:])
    assert libc.capset(header, reduced) == 0
    try:
        yield
    finally:
        libc.capset(header, powers)


@pytest.mark.skipif(os.name == "nt", reason="a folder's mode means nothing on Windows")
@pytest.mark.parametrize("below", ["", "new/newer"])
@pytest.mark.parametrize("name", COMMANDS)
def test_a_read_only_folder_is_named_before_the_work(name, below):
    Path("locked").mkdir(0o555)
    target = Path("locked", below, "file" if name in FILE_COMMANDS else "")
    with bound_by_permissions(), pytest.raises(PermissionError, match="locked is read-only"):
        command(*COMMANDS[name], target)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_file_where_a_folder_is_needed(name):
    with pytest.raises(NotADirectoryError, match="mix.wav is a file"):
        command(*COMMANDS[name], "mix.wav/below")


@pytest.mark.parametrize("name", FILE_COMMANDS)
def test_a_folder_where_a_file_is_needed(name):
    with pytest.raises(IsADirectoryError, match="source is a folder"):
        command(*COMMANDS[name], "source", "--overwrite")


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("separate", "source_7.wav"),
        ("replicate", "verdicts.csv"),
        ("figures", "bad.png"),
        ("mark", "marks.csv"),
        ("slides", "bad.html"),
    ],
)
def test_an_existing_output_needs_overwrite(name, output):
    Path(output).write_bytes(b"mine")
    with pytest.raises(FileExistsError, match=f"{output} exists.*--overwrite"):
        command(*COMMANDS[name], output if name in FILE_COMMANDS else ".")
    assert Path(output).read_bytes() == b"mine"


def test_slides_never_replace_their_notebook():
    with pytest.raises(FileExistsError, match="is an input"):
        command(*COMMANDS["slides"], "source/../source/bad.ipynb", "--overwrite")


def test_a_claim_and_a_failed_write_leave_nothing_behind(here):
    before = sorted(here.rglob("*"))
    claim_file(Path("new/newer/file"), overwrite=False)
    with pytest.raises(KeyboardInterrupt), whole_file(Path("new/newer/file")) as partial:
        partial.write_bytes(b"half")
        raise KeyboardInterrupt
    assert sorted(here.rglob("*")) == before


@pytest.fixture
def out():
    """The results of a run on three channels, among files of the user's own."""
    noise = np.random.default_rng(0).normal(0, 0.01, MIXTURE[:1].shape)
    soundfile.write("three.wav", np.vstack([MIXTURE, noise]).T, 16000)
    command("separate", "three.wav", "--out", "out", "--report", "--method", "gauss")
    for name in OWN:
        Path("out", name).write_bytes(b"mine")
    return Path("out")


OWN = {"source_notes.wav", "source_03.wav", "source_3.wav.bak", "source_4.flac", "notes.html"}


def test_overwrite_removes_the_rest_of_an_earlier_run_and_nothing_else(out):
    assert {"source_3.wav", "report.html"} < set(snapshot(out))
    command("separate", "mix.wav", "--out", out, "--overwrite")
    assert set(snapshot(out)) == OWN | {"source_1.wav", "source_2.wav"}


def test_a_failed_run_removes_nothing(out):
    before = snapshot(out)
    with pytest.raises(ValueError, match="too short"):
        command("separate", "mix.wav", "--out", out, "--overwrite", "--frame-seconds", "2")
    assert snapshot(out) == before


def test_an_input_is_neither_removed_nor_replaced(out):
    content = Path("mix.wav").read_bytes()
    for name in ("source_2.wav", "source_3.wav"):
        (out / name).write_bytes(content)
    with pytest.raises(FileExistsError, match="source_2.wav is an input"):
        command("separate", (out / "source_2.wav").resolve(), "--out", out, "--overwrite")
    assert (out / "source_2.wav").read_bytes() == content
    command("separate", (out / "source_3.wav").resolve(), "--out", out, "--overwrite")
    assert (out / "source_3.wav").read_bytes() == content


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_files_that_no_run_wrote_are_not_in_the_way(flags):
    for name in ("report.html", "source_notes.wav"):
        Path(name).write_bytes(b"mine")
    command("separate", "mix.wav", "--out", ".", *flags)
    assert Path("report.html").read_bytes() == Path("source_notes.wav").read_bytes() == b"mine"
