"""What every test runs under: one BLAS thread, and no way to the authors' recordings over the network.

pytest puts this file's folder on the path, so a test in any folder can import the helpers beside it.
"""

import os
import shutil
import sys
from pathlib import Path

import pytest
from releases import RELEASES, Release

# These go in the environment before NumPy loads, and notebooks' kernels and subprocesses inherit them.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[variable] = "1"

# pooch downloads with requests, which reads a proxy for one host from `<scheme>://<host>_proxy`, and refuses
# one of an unknown kind before it opens a socket. Other hosts, such as a package index, are left alone.
os.environ["https://raw.githubusercontent.com_proxy"] = "offline://tests"  # noqa: SIM112


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Notebooks outside the core are slow tests, unless asked for by name."""
    from iva_teach.course.course_file import read_course

    notebooks = [item for item in items if item.path.suffix == ".ipynb"]
    core = {path.name for path in read_course().core} if notebooks else set()
    for item in notebooks:
        if item.path.name not in core and not any(item.path.name in given for given in config.args):
            item.add_marker(pytest.mark.slow)
    if config.option.markexpr == "slow":  # a weekly test in a slow module is weekly
        config.option.markexpr = "slow and not weekly"


@pytest.fixture(scope="session", autouse=True)
def own_jupyter_data(tmp_path_factory):
    """`init` notes each folder's source there."""
    os.environ["JUPYTER_DATA_DIR"] = str(tmp_path_factory.mktemp("jupyter"))


@pytest.fixture(scope="session")
def browser():
    from browser import chromium

    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program or sys.platform != "linux" or sys.version_info >= (3, 13):
        pytest.skip("needs Firefox, on Linux, and a Python that still has telnetlib")
    from browser import free_port
    from marionette_driver.marionette import Marionette

    log = str(tmp_path_factory.mktemp("firefox") / "gecko.log")
    browser = Marionette(bin=program, headless=True, port=free_port(), gecko_log=log)
    browser.start_session()
    yield browser
    browser.quit(in_app=False, clean=True)


@pytest.fixture(scope="session")
def pyodide(tmp_path_factory):
    """A server of Pyodide on this computer, whose `url` a site takes in place of its makers'."""
    from pyodide_copy import serve, write_pyodide

    with serve(write_pyodide(tmp_path_factory.mktemp("served") / "pyodide")) as server:
        yield server


@pytest.fixture(scope="session")
def edition(tmp_path_factory):
    """The student edition of our course, which no test may change."""
    from handouts import command

    command("init", folder := tmp_path_factory.mktemp("edition") / "mes leçons")
    return folder


@pytest.fixture(scope="session", params=RELEASES)
def release(request, tmp_path_factory):
    return Release(request.param, tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    from installing import make_clone

    return make_clone(tmp_path_factory.mktemp("repository"))


@pytest.fixture(scope="session")
def wheel(clone, tmp_path_factory):
    from installing import build_wheel

    return build_wheel(clone, tmp_path_factory.mktemp("dist"))


@pytest.fixture
def rng():
    import numpy as np  # only now that the environment is set

    return np.random.default_rng(0)


@pytest.fixture
def shared_data(monkeypatch):
    """The folder of real audio, with `recordings/` and `speech/`, which IVA_TEACH_DATA then names.

    The test is skipped only if there is no such folder. One that is named but incomplete fails it.
    """
    beside = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not os.environ.get("IVA_TEACH_DATA") and not beside.is_dir():
        pytest.skip("needs the real audio: set IVA_TEACH_DATA")
    folder = Path(os.environ.get("IVA_TEACH_DATA") or beside)
    monkeypatch.setenv("IVA_TEACH_DATA", str(folder))
    return folder
