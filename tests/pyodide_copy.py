"""A copy of Pyodide for the tests, served from this computer.

Python is npm's copy of the release that users get. NumPy is PyPI's build for it, and SciPy and soxr,
of which PyPI has none, are stand-ins. Pyodide's other packages are listed, but fail to arrive.
"""

import json
import shutil
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from zipfile import ZipFile

import pooch

from iva_teach.course.publishing.page_python import PYODIDE_VERSION

#: PyPI has no earlier NumPy for this Pyodide.
WHEELS = ("numpy==2.6.0", "lazy_loader==0.5", "tqdm==4.67.3")
PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14", "--only-binary", ":all:")
STAND_IN = Path(__file__).with_name("scipy_stand_in")


def _downloaded():
    cache = pooch.os_cache("iva_teach_tests") / "-".join([PYODIDE_VERSION, *WHEELS])
    if not cache.exists():
        cache.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache.parent) as scratch:
            npm = [shutil.which("npm") or "npm", "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"]
            subprocess.run(npm, cwd=scratch, check=True)
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
                archive.extractall(scratch, filter="data")
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", *PLATFORM, *WHEELS]
            subprocess.run(pip, cwd=Path(scratch, "package"), check=True)
            if not cache.exists():  # another worker may have been quicker
                Path(scratch, "package").rename(cache)
    return cache


def _write_stand_in(name, folder):
    with ZipFile(folder / f"{name}-0-py3-none-any.whl", "w") as wheel:
        for path in (STAND_IN / name).glob("*.py"):
            wheel.write(path, f"{name}/{path.name}")
        wheel.writestr(f"{name}-0.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 0\n")


def write_pyodide(folder):
    """Pyodide's own list of packages stays, with these wheels in place of its own."""
    shutil.copytree(_downloaded(), folder)
    for name in ("scipy", "soxr"):
        _write_stand_in(name, folder)
    lock = json.loads((folder / "pyodide-lock.json").read_bytes())
    for wheel in folder.glob("*.whl"):
        entry = lock["packages"][wheel.name.partition("-")[0].replace("_", "-")]
        entry.update(file_name=wheel.name, sha256=sha256(wheel.read_bytes()).hexdigest())
    (folder / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")
    return folder


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = {".mjs": "text/javascript", ".js": "text/javascript", ".wasm": "application/wasm"}

    def send_head(self):
        self.server.asked.append(self.path.rpartition("/")[2])
        if any(part in self.path for part in self.server.refused):
            return self.send_error(503)
        return super().send_head()

    def end_headers(self):
        if self.server.is_cdn:
            self.send_header("Access-Control-Allow-Origin", "*")
        is_kept = self.server.is_cdn and not self.server.refused
        self.send_header("Cache-Control", "max-age=3600" if is_kept else "no-store")
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def serve(folder, is_cdn=True):
    """A server with its `url`, the files `asked` for so far, and a list of the names that are `refused`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.url, server.is_cdn = f"http://127.0.0.1:{server.server_port}/", is_cdn
        server.asked, server.refused, server.folder = [], [], folder
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
