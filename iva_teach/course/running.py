"""Running notebooks with no browser."""

import re
import sys
from copy import deepcopy
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

from joblib import Parallel, delayed
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from tqdm import tqdm

from .lessons import grading, read_notebook, without_solutions

WIDGET = "application/vnd.jupyter.widget-view+json"
#: Runs before a lesson that is to be published. The authors' audio has no licence, so it must stay out.
BUNDLED_SPEECH_ONLY = """
import unittest.mock as _mock, iva_teach.acoustics.recordings as _recordings
_mock.patch.object(_recordings, "_fetch", side_effect=_recordings.OutOfReach).start()
"""


class OwnKernel(AsyncKernelManager):
    """This very Python, whatever other kernels the computer has."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))


def execute(client: NotebookClient, folder: str, attempts: int = 3) -> None:
    """Run the client's notebook in a fresh kernel that works in `folder`."""
    client.kernel_manager_class, client.kernel_name, client.shutdown_kernel = (
        OwnKernel,
        "python3",
        "immediate",
    )
    client.startup_timeout, client.iopub_timeout, client.record_timing = 180, 60, False
    client.store_widget_state = False
    client.log.disabled = True  # whatever it logs, it raises too
    try:
        client.execute(cwd=folder, stdout=DEVNULL, stderr=DEVNULL)
    except RuntimeError as error:  # kernels that start together now and then pick the same port
        if client.code_cells_executed:
            raise
        if attempts == 1:
            raise OSError(f"No Jupyter kernel would start: {error}") from error
        execute(client, folder, attempts - 1)


def in_parallel(function: Any, tasks: list[Any], jobs: int = -1) -> list[Any]:
    """`function` of each task, with a progress bar. Threads will do, since the kernels do the work."""
    results = Parallel(jobs, prefer="threads", return_as="generator")(map(delayed(function), tasks))
    return list(tqdm(results, total=len(tasks), unit="notebook", disable=None, leave=False))


def describe(error: NotebookNode) -> str:
    """An error output, in one short line."""
    return re.sub(r"\s+", " ", f"{error.ename}: {error.evalue}".removeprefix("WrongAnswer: "))[:200].strip(
        ": "
    )


def run_lesson(path: Path, solutions: bool = False, until_tag: str | None = None) -> NotebookNode:
    """The lesson with its outputs, ready for a page with no kernel: a still stands for each widget.

    Any error stops it, even one in a widget's callback, which fails no cell. Text on stderr is passed on
    as a warning, and kept off the page.
    """
    notebook = read_notebook(path) if solutions else without_solutions(read_notebook(path))
    cells = notebook.cells = [
        c for c in notebook.cells if c.cell_type != "code" or "google.colab" not in c.source
    ]
    if until_tag:
        del cells[1 + [until_tag in cell.metadata.get("tags", ()) for cell in cells].index(True) :]
    running = deepcopy(notebook)
    running.cells = [new_code_cell(BUNDLED_SPEECH_ONLY)] + [
        c for c in cells if solutions or not grading(c).get("grade")
    ]
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            execute(NotebookClient(running, timeout=600, allow_errors=True, coalesce_streams=True), folder)
        except (CellTimeoutError, DeadKernelError) as error:
            raise ValueError(f"{path.name} did not finish: {str(error).splitlines()[0]}") from error
    for cell in running.cells:
        for output in list(cell.get("outputs", ())):
            if output.output_type == "error" and "raises-exception" not in cell.metadata.get("tags", ()):
                raise ValueError(f"{path.name} failed at {cell.source[:50]!r}: {describe(output)}")
            if output.get("name") == "stderr":
                print(f"Warning from {path.name}: {output.text.strip()}", file=sys.stderr)
                cell.outputs.remove(output)
            elif output.get("data", {}).pop(WIDGET, None):
                output.data.setdefault("text/html", "<p><em>These controls need a running notebook.</em></p>")
    return notebook
