"""Ctrl-C, as a terminal sends it, while a command runs a lesson."""

import os
import signal
import subprocess
import sys
import time

import pytest
from handouts import code, save

from iva_teach.course.publishing.executed import run_lessons

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs process groups")]


def endless_lesson(path):
    """It leaves its kernel's process id in a name beside itself, and then waits."""
    wait = f"import os, time\nos.mkdir({str(path)!r} + f'.{{os.getpid()}}.pid')\ntime.sleep(600)"
    return save(path, [code(wait)])


def kernels(folder):
    return [int(path.suffixes[-2][1:]) for path in folder.glob("*.pid")]


def assert_gone(ids):
    for kernel in ids:
        with pytest.raises(ProcessLookupError):
            os.kill(kernel, 0)


@pytest.mark.parametrize(
    "arguments", [["site"], ["notes"], ["slides", "a", "--no-open"]], ids=lambda each: each[0]
)
def test_it_prints_no_traceback_and_leaves_no_kernel_and_no_file(tmp_path, arguments):
    source, work = tmp_path / "source", tmp_path / "work"
    for name in "abc":
        endless_lesson(source / f"{name}.ipynb")
    work.mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "iva_teach.commands", *arguments, "--source", source],
        cwd=work,
        env={**os.environ, "TMPDIR": str(work)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as program:
        while not kernels(source) and program.poll() is None:
            time.sleep(0.05)
        os.killpg(program.pid, signal.SIGINT)
        _, printed = program.communicate(timeout=30)
    assert (program.returncode, printed) == (130, b"")
    assert_gone(kernels(source))
    assert list(work.iterdir()) == []


def test_a_lesson_that_fails_stops_the_others(tmp_path):
    start = time.monotonic()
    with pytest.raises(ValueError, match="a.ipynb, cell 1 failed"):
        run_lessons([save(tmp_path / "a.ipynb", [code("1 / 0")]), endless_lesson(tmp_path / "b.ipynb")])
    assert time.monotonic() - start < 300
    assert_gone(kernels(tmp_path))
