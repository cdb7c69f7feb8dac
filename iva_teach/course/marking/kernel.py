"""Running a student's cells in a kernel that has none of the lecturer's environment."""

import os
import re
import shutil
import sys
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


def _prelude(lesson: Lesson) -> NotebookNode:
    uses_our_check = any(re.match(r"from iva_teach\.course\S* import .*\bcheck\b", x) for x in lesson.imports)
    offline = BUNDLED_SPEECH_ONLY if lesson.bundled else ""
    return new_code_cell(f"{offline}{IN_KERNEL}.prepare(set({sorted(lesson.names)}), {uses_our_check})")


def run_cells(cells: list[NotebookNode], lesson: Lesson, timeout: int) -> None:
    """Fill in the outputs. A cell that hangs or kills the kernel gets an error, and the rest run again."""
    started: list[NotebookNode] = []
    for _ in range(len(lesson.questions) + 2):
        prelude = _prelude(lesson)
        client = _Execute(new_notebook(), allow_errors=True, raise_on_iopub_timeout=True)
        client.nb.cells = [prelude, *cells]
        client.timeout_func = lambda cell, first=prelude: 180 if cell is first else timeout
        client.on_cell_execute = lambda cell, **_: started.append(cell)
        why = ""
        try:
            with TemporaryDirectory(ignore_cleanup_errors=True) as home:
                execute(client, lesson.path.parent, _environment(Path(home)))
        except CellTimeoutError:
            why = f"still running after {timeout} s"
        except DeadKernelError:
            why = "the kernel died"
        if prelude.outputs or started[-1] is prelude:
            raise OSError(f"A kernel could not load iva_teach: {why or prelude.outputs[0].evalue}")
        if not why:
            return
        started[-1].outputs = [new_output("error", ename="Stopped", evalue=why, traceback=[])]
        cells = [cell for cell in cells if cell.source != started[-1].source]  # nor is a check tried again
    raise ValueError(f"too many cells had to be stopped ({why})")
