"""Running notebooks with no browser."""

import os
import shutil
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any, ClassVar
from weakref import WeakSet

from joblib import effective_n_jobs
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbformat import NotebookNode
from tqdm import tqdm

from .stripping import public_data

#: Kernels run side by side, one to a core, and would be many times slower if each used every core.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
#: Runs before a lesson that is to be published. The authors' audio has no licence, so it must stay out.
BUNDLED_SPEECH_ONLY = """
import unittest.mock as _mock, iva_teach.acoustics.recordings as _recordings
_mock.patch.object(_recordings, "_fetch", side_effect=_recordings.OutOfReach).start()
"""


class OwnKernel(AsyncKernelManager):
    """This very Python, whatever other kernels the computer has."""

    made: ClassVar[WeakSet["OwnKernel"]] = WeakSet()
    lock = Lock()

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        with self.lock:
            self.made.add(self)

    @classmethod
    def kill_all(cls) -> None:
        """A kernel has a process group of its own, so Ctrl-C does not reach it."""
        with cls.lock:
            provisioners = [kernel.provisioner for kernel in cls.made]
        for provisioner in filter(None, provisioners):
            with suppress(OSError, AssertionError):  # it has just ended, or is yet to start
                if run_sync(provisioner.poll)() is None:
                    run_sync(provisioner.kill)()


def _copy_data(source: Path, folder: Path, only_public: bool) -> None:
    if only_public:
        for path in public_data(source):
            copy = folder / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
    elif (source / "data").is_dir():
        shutil.copytree(source / "data", folder / "data")


def execute(
    client: NotebookClient,
    source: Path,
    environment: Mapping[str, str] = os.environ,
    attempts: int = 3,
    only_public_data: bool = False,
) -> None:
    """Run the client's notebook in a fresh kernel, in a scratch folder with a copy of `source`/data."""
    client.kernel_manager_class, client.kernel_name = OwnKernel, "python3"
    client.startup_timeout, client.iopub_timeout, client.record_timing = 180, 60, False
    client.shutdown_kernel, client.store_widget_state = "immediate", False
    client.log.disabled = True  # whatever it logs, it raises too
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            _copy_data(source, Path(folder), only_public_data)
            client.execute(cwd=folder, env={**environment, **ONE_THREAD}, stdout=DEVNULL, stderr=DEVNULL)
    except RuntimeError as error:  # kernels that start together now and then pick the same port
        if client.code_cells_executed:
            raise
        if attempts == 1:
            raise OSError(f"No Jupyter kernel would start: {error}") from error
        execute(client, source, environment, attempts - 1, only_public_data)


def in_parallel(function: Any, tasks: list[Any], jobs: int = -1) -> list[Any]:
    """`function` of each task, with a progress bar. Threads will do, since the kernels do the work.

    Even one job gets a thread: in the main one, nbclient would turn an interrupt into a dead kernel.
    """
    if jobs == 0:
        raise ValueError("--jobs cannot be 0. Give a number of notebooks, or -1 for one a core.")
    pool = ThreadPoolExecutor(effective_n_jobs(jobs))
    futures = []
    try:
        for task in tasks:
            futures.append(pool.submit(function, task))
        return [future.result() for future in tqdm(futures, unit="notebook", disable=None, leave=False)]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        _stop(futures)


def _stop(futures: list[Future]) -> None:
    """After a fault or Ctrl-C, kill the kernels until every task has given up and cleared its folder."""
    while not all(future.done() for future in futures):
        with suppress(KeyboardInterrupt):  # a second one
            OwnKernel.kill_all()
            time.sleep(0.1)


def describe(error: NotebookNode) -> str:
    """An error output, in one short line."""
    text = f"{error.ename}: {error.evalue}".removeprefix("WrongAnswer: ")
    return " ".join(text[:300].split()).strip(":")
