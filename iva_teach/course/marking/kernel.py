"""Running a student's cells in a kernel that has none of the lecturer's environment."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib
import matplotlib.font_manager  # noqa: F401 (importing it writes the list of fonts that each kernel is given)
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output

from ..running import BUNDLED_SPEECH_ONLY, execute
from . import in_kernel
from .lesson import Lesson

IN_KERNEL = f"__import__('importlib').import_module({in_kernel.__name__!r})"
#: A key of a cell's metadata, for a time limit of its own.
SECONDS = "iva_teach_seconds"


def check_cell(name: str, source: str, most: float) -> NotebookNode:
    """A cell that runs the check `source`, which is worth `most` points."""
    return new_code_cell(f"await {IN_KERNEL}.checks.run({name!r}, {source!r}, {most!r})")


class _Execute(NotebookClient):
    def output(self, outs: Any, msg: Any, *rest: Any) -> Any:
        """Keep only errors and the checks' results. What is printed could fill the memory."""
        if msg["msg_type"] == "error" or in_kernel.RESULT in msg["content"].get("data", ()):
            return super().output(outs, msg, *rest)
        return None


def _environment(home: Path) -> dict[str, str]:
    """All the variables that the student's code gets: enough to find this Python and its packages."""
    plotting = home / "matplotlib"
    plotting.mkdir()
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist*.json"):  # slow to make afresh
        shutil.copy(fonts, plotting)
    folders = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
    variables = {
        **dict.fromkeys(folders, str(home)),
        "MPLCONFIGDIR": str(plotting),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join(os.path.abspath(path) for path in sys.path if path),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }
    if os.name == "nt":  # Windows opens no socket without it
        variables["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
    return variables


@dataclass
class Run:
    """The cells of one copy of `lesson`. `fault` says why they could not all be run."""

    lesson: Lesson
    cells: list[NotebookNode]
    stops: int = 0
    fault: str = ""

    def stop(self, cell: NotebookNode, why: str) -> None:
        cell.outputs = [new_output("error", ename="Stopped", evalue=why, traceback=[])]
        self.cells = [other for other in self.cells if other.source != cell.source]  # nor is a check retried
        self.stops += 1
        if self.stops == len(self.lesson.questions) + 2:
            self.fault = f"too many cells had to be stopped ({why})"


def _prelude(lesson: Lesson, follows_another: bool) -> NotebookNode:
    uses_our_check = any(re.match(r"from iva_teach\.course\S* import .*\bcheck\b", x) for x in lesson.imports)
    lines = [f"{IN_KERNEL}.forget()"] if follows_another else []
    if lesson.bundled:
        lines.append(BUNDLED_SPEECH_ONLY)
    lines.append(f"{IN_KERNEL}.prepare(set({sorted(lesson.names)}), {uses_our_check})")
    return new_code_cell("\n".join(lines), metadata={SECONDS: 180})


def _run_until_stopped(runs: list[Run], source: Path, timeout: int) -> list[Run]:
    """Go through the `runs` in one kernel. If it has to be stopped, return those that are unfinished."""
    preludes = [_prelude(run.lesson, follows_another=place > 0) for place, run in enumerate(runs)]
    started: list[NotebookNode] = []
    client = _Execute(new_notebook(), allow_errors=True, raise_on_iopub_timeout=True)
    client.nb.cells = [cell for prelude, run in zip(preludes, runs) for cell in (prelude, *run.cells)]
    client.timeout_func = lambda cell: cell.metadata.get(SECONDS, timeout)
    client.on_cell_execute = lambda cell, **_: started.append(cell)
    why = ""
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as home:
            execute(client, source, _environment(Path(home)))
    except CellTimeoutError:
        why = f"still running after {client.timeout_func(started[-1])} s"
    except DeadKernelError:
        why = "the kernel died"
    if preludes[0].outputs or started[-1] is preludes[0]:
        raise OSError(f"A kernel could not load iva_teach: {why or preludes[0].outputs[0].evalue}")
    for place, (prelude, run) in enumerate(zip(preludes, runs)):
        if prelude.outputs or (why and started[-1] is prelude):  # an earlier copy has spoilt the kernel
            return runs[place:]
        if why and any(cell is started[-1] for cell in run.cells):
            run.stop(started[-1], why)
            return runs[place + 1 :] if run.fault else runs[place:]
    return []


def run_in_turn(runs: list[Run], source: Path, timeout: int) -> None:
    """Fill in the outputs, beside a copy of `source`/data.

    A cell that hangs or kills the kernel gets an error, and the others of its copy run again. The copies
    share a kernel, though no names, so they must all be one student's.
    """
    while runs:
        runs = _run_until_stopped(runs, source, timeout)


def run_cells(cells: list[NotebookNode], lesson: Lesson, timeout: int) -> None:
    """`run_in_turn`, for one copy in a kernel of its own."""
    run = Run(lesson, cells)
    run_in_turn([run], lesson.path.parent, timeout)
    if run.fault:
        raise ValueError(run.fault)
