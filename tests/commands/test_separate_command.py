"""`iva-teach separate`: its files, its messages, and what it leaves behind."""

import re
import struct
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
import soundfile
from bs4 import BeautifulSoup
from media import as_a_phone_records, encoded

import iva_teach as iva
from iva_teach.acoustics.limit import MAX_SIZE
from iva_teach.acoustics.recordings import RECORDINGS, recording
from iva_teach.commands import main
from iva_teach.separation import folder as results_folder

FS = 16000
SCENE = iva.demo_scene(seconds=4)
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs `separate` in a folder that holds mix.wav. Returns its message, or None on success."""
    folder = tmp_path / "cours d'été"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr("warnings.formatwarning", warnings.formatwarning)
    soundfile.write("mix.wav", SCENE.mixture.T, FS)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["iva-teach", "separate", "--out", "out", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code

    return run


def written():
    return np.array([soundfile.read(path)[0] for path in sorted(Path("out").glob("source_*.wav"))])


def limited(limit, size, *arguments):
    """The command in a process of its own, under a resource limit."""
    code = (
        f"import resource, signal; resource.setrlimit(resource.{limit}, ({size}, {size})); "
        "signal.signal(signal.SIGXFSZ, signal.SIG_IGN); from iva_teach.commands import main; main()"
    )
    line = [sys.executable, "-c", code, "separate", "--out", "out", *arguments]
    return subprocess.run(line, capture_output=True, encoding="utf-8", timeout=60)


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ([], {}),
        (
            ["--no-refine", "--gamma", "1.2,2", "--n-iter", "4"],
            {"refine": False, "gamma": (1.2, 2), "n_iter": 4},
        ),
        (
            ["--method", "ilrma", "--seed", "3", "--n-bases", "3"],
            {"method": "ilrma", "seed": 3, "n_bases": 3},
        ),
    ],
)
def test_writes_what_the_function_returns(command, arguments, options):
    assert not command("mix.wav", *arguments)
    np.testing.assert_allclose(
        written(), iva.separate(*iva.read_audio("mix.wav"), **options).sources, atol=1e-7
    )


def test_one_file_for_each_microphone(command):
    soundfile.write("left.flac", SCENE.mixture[0], FS)
    soundfile.write("right.wav", np.pad(SCENE.mixture[1], (0, FS)), FS)
    with pytest.warns(UserWarning, match="cut to 4.0 s"):
        assert not command("left.flac", "right.wav")
    assert iva.score(SCENE.references, written()).sir.min() > 30


def test_files_that_start_apart_are_lined_up_in_one_line(command):
    soundfile.write("left.wav", SCENE.mixture[0], FS)
    soundfile.write("right.wav", SCENE.mixture[1, 1440:], FS)
    line = [sys.executable, "-m", "iva_teach.commands", "separate", "left.wav", "right.wav"]
    run = subprocess.run(line, capture_output=True, encoding="utf-8", check=True)
    assert re.fullmatch(r"iva-teach: .* lined up .* 90 ms of left.wav.\n", run.stderr)


def test_the_report_has_every_warning_of_the_terminal(command):
    soundfile.write("R&D.wav", np.array([SCENE.mixture[0], np.zeros(4 * FS)]).T, FS)
    soundfile.write("ben.wav", as_a_phone_records(SCENE.mixture[1], 0.5, 22050, 80e-6), 22050)
    Path("ben.wav").write_bytes(Path("ben.wav").read_bytes()[:-20000])
    with pytest.warns(UserWarning) as caught:
        assert not command("R&D.wav", "ben.wav", "--report")
    html = Path("out/report.html").read_text(encoding="utf-8")
    page = BeautifulSoup(html, "html.parser")
    doubts, notes = page.find(role="alert"), page.find(id="notes")
    assert sorted(p.text for p in doubts("p") + notes("p")) == sorted(str(each.message) for each in caught)
    assert "ben.wav may be cut short" in doubts.text and "channel 1 is silent" in doubts.text
    assert "500 ms of R&D.wav" in notes.text and "ppm fast" in notes.text and "R&D" not in html


@pytest.mark.parametrize("pattern", ["mic*.wav", "mic?.wav"])
def test_wildcards_that_the_shell_left_alone_give_the_files_in_order(command, pattern):
    Path("take [1]").mkdir()
    for m in (1, 0):
        soundfile.write(f"take [1]/mic{m}.wav", SCENE.mixture[m], FS)
    assert not command(f"take [1]/{pattern}")
    assert np.corrcoef(written().sum(0), SCENE.mixture[0])[0, 1] > 0.9999


def test_a_name_with_brackets_is_not_a_pattern(command):
    Path("mix.wav").rename("take[1].wav")
    Path("take1.wav").touch()
    assert not command("take[1].wav")


def test_loud_sources_share_a_gain_and_do_not_clip(command):
    soundfile.write("loud.wav", 50 * SCENE.mixture.T, FS, subtype="FLOAT")
    assert not command("loud.wav")
    assert 0.9 < np.abs(written()).max() < 1
    assert np.corrcoef(written().sum(0), SCENE.mixture[0])[0, 1] > 0.99999


def test_never_overwrites_unless_told(command):
    Path("out").mkdir()
    Path("out/source_2.wav").write_bytes(b"mine")
    assert "--overwrite" in command("mix.wav")
    assert [path.read_bytes() for path in Path("out").iterdir()] == [b"mine"]
    assert not command("mix.wav", "--overwrite")
    assert written().shape == SCENE.references.shape


def test_progress_shows_once_the_work_is_slow(command, capsys, monkeypatch):
    monkeypatch.setattr("iva_teach.separation.progress.PATIENCE_SECONDS", 600)
    command("mix.wav")
    assert not capsys.readouterr().err
    monkeypatch.setattr("iva_teach.separation.progress.PATIENCE_SECONDS", 0)
    command("mix.wav", "--overwrite")
    assert "100%" in capsys.readouterr().err


def test_channels_choose_the_microphones(command):
    soundfile.write("array.wav", np.vstack([SCENE.mixture[0] ** 2, SCENE.mixture]).T, FS)
    assert not command("array.wav", "--channels", "1,2")
    assert len(written()) == 2 and iva.score(SCENE.references, written()).sir.min() > 30
    assert "whole numbers" in command("array.wav", "--channels", "left", "--overwrite")


def test_levels_are_printed_and_a_lone_talkers_echo_is_named(command, capsys):
    soundfile.write("lone.wav", iva.simulate([iva.voice("john", 4)], [60], snr_db=40).mixture.T, FS)
    assert not command("lone.wav")
    first, second = capsys.readouterr().out.splitlines()
    assert re.search(r"source_1.wav  [+-]0\.\d dB against the reference microphone$", first)
    assert re.search(r"source_2.wav  -\d\d\.\d dB .*looks like noise or echo$", second)


def test_a_failure_is_told_in_the_terminal_and_the_report(command):
    three = iva.simulate([iva.voice(name, 6) for name in iva.VOICES[:3]], (30, 90, 150), iva.Room(rt60=0.3))
    soundfile.write("three.wav", three.mixture.T, FS)
    line = [sys.executable, "-m", "iva_teach.commands", "separate", "three.wav", "--out", "out", "--report"]
    run = subprocess.run(line, capture_output=True, encoding="utf-8")
    assert "iva-teach: The separation has probably failed" in run.stderr and run.returncode == 0
    assert len(written()) == 2 and "probably failed" in Path("out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.wav"], "no file absent.wav"),
        (["absent*.wav"], r"no file absent\*.wav"),
        (["empty.wav"], "empty.wav is empty"),
        (["header.wav"], "header.wav is empty"),
        (["notes.wav"], "notes.wav is damaged"),
        (["voice memo.m4a"], "voice memo.m4a (is damaged|has no audio)"),
        (["mono.wav"], "one channel"),
        (["mono.wav", "mono.wav"], "Left and right are the same"),
        (["dual.wav"], "Left and right are the same"),
        (["mix.wav", "--frame-seconds", "2"], "too short for frames of 2000 ms.* 6 s.*shorter frame"),
        (["mix.wav", "--method", "ica"], "cggmm, av-gmm"),
        (["mix.wav", "--gamma", "0"], "gamma"),
        (["mix.wav", "--gamma", "high"], "numbers"),
        (["mix.wav", "--n-iter", "-1"], "n_iter"),
        (["mix.wav", "--n-sources", "3"], "3 microphones"),
        (["mix.wav", "--bases", "3"], "no option --bases.*--n-bases"),
        (["mix.wav", "--out", "mono.wav"], "is a file"),
    ],
)
def test_refusals_are_one_line(command, arguments, cause):
    Path("empty.wav").touch()
    Path("notes.wav").write_bytes(b"These are not samples. " * 50)
    Path("voice memo.m4a").write_bytes(b"\0\0\0\x1cftypM4A \0\0\2\0M4A isomiso2" + bytes(500))
    soundfile.write("header.wav", np.zeros((0, 2)), FS)
    soundfile.write("mono.wav", SCENE.mixture[0], FS)
    soundfile.write("dual.wav", SCENE.mixture[[0, 0]].T, FS)
    message = command(*arguments)
    assert re.search(cause, message) and "\n" not in message
    assert not Path("out").exists()


def test_the_limit_allows_an_hour_of_stereo_and_ten_minutes_of_four_channels():
    assert max(2 * 3600, 4 * 600) * 48000 < MAX_SIZE


@posix_only
def test_input_past_the_limit_is_refused_from_its_header(command):
    size = 2 * MAX_SIZE + 4  # bytes of 16-bit stereo, one sample past the limit
    with open("long.wav", "wb") as file:
        layout = (b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 2, 48000, 192000, 4, 16, b"data", size)
        file.write(struct.pack("<4sI8sIHHIIHH4sI", *layout))
        file.truncate(size + 44)
    run = limited("RLIMIT_AS", 2**30, "long.wav")
    assert run.returncode == 1
    assert re.fullmatch(r"iva-teach: long.wav is too long: .*207,500,000.*\n", run.stderr)


@posix_only
def test_a_full_disk_leaves_no_file(command):
    run = limited("RLIMIT_FSIZE", 100_000, "mix.wav")
    assert run.returncode == 1 and re.fullmatch(
        r"iva-teach: .*source_1.wav could not be written.*\n", run.stderr
    )
    assert not Path("out").exists()


def test_an_interrupt_leaves_no_file(command, monkeypatch):
    def interrupted(path, audio, fs):
        path.write_bytes(b"RIFF")
        if len(list(path.parent.iterdir())) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(results_folder, "write_wav", interrupted)
    assert command("mix.wav") == 130
    assert not Path("out").exists()


def test_report_is_self_contained_and_keeps_names_as_text(command):
    name = "$a_1$ &amp; é" + ("" if sys.platform == "win32" else "<b>") + ".wav"
    Path("mix.wav").rename(name)
    assert not command(name, "--report", "--method", "gauss")
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "$a_1$ &amp;amp; é" in page and "<b>" not in page and "<td>gauss</td>" in page
    addresses = re.findall(r'(?:src|href)="([^;"]*)', page)
    assert sorted(addresses) == ["data:audio/wav"] * 4 + ["data:image/png"] * 5


@pytest.mark.slow
def test_the_authors_meeting_saved_as_a_phone_saves_it(shared_data, command):
    scene = recording("real 1")
    options = {"b": "128k", "aac_coder": "twoloop"}  # FFmpeg's default coder depends on its version
    Path("memo.m4a").write_bytes(encoded([scene.mixture], scene.fs, "ipod", "aac", options=options))
    assert not command("memo.m4a")
    sir = iva.score(scene.references, written()[:, : scene.mixture.shape[1]]).sir.mean()
    print(f"real 1 as AAC: SIR {sir:.1f} dB")
    assert sir > 20


@pytest.mark.weekly
@pytest.mark.parametrize("case", RECORDINGS)
def test_every_method_runs_on_the_authors_mixtures(shared_data, command, case):
    (mixture,) = (shared_data / "recordings" / RECORDINGS[case]).glob("mixture/*.wav")
    references = recording(case).references
    for method in iva.METHODS:
        assert not command(str(mixture), "--method", method, "--overwrite")
        sir = iva.score(references, written()).sir.mean()
        print(f"{case}, {method}: SIR {sir:.1f} dB")
        assert sir > 10
