"""The student edition: writing it, updating it without losing any work, and opening it."""

import json
import os
import sys
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from ..saving import claim_folder, whole_file
from .colab import for_colab
from .lessons import find_lessons, read_with_derivations
from .stamps import stamp
from .stripping import public_data, without_solutions

#: Holds the hash of each file as last handed out. A file that differs from it is the student's.
RECORD, RECORD_FORMAT = ".iva-teach.json", 1
FIRST_LESSON = "00_start_here.ipynb"
#: Jupyter reads this folder beside the user's own settings. It turns off the pop-ups about news.
LAB_CONFIG = Path(__file__).with_name("lab_config")


def _read_record(path: Path) -> dict[str, str]:
    """A record that is lost, damaged or of another format vouches for nothing, so no file gets replaced."""
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
        return dict(record["files"]) if record["format"] == RECORD_FORMAT else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def _write(path: Path, content: bytes) -> None:
    """All or nothing, so that a full disk leaves no half a lesson to be taken for a student's work."""
    with whole_file(path, overwrite=True) as partial:
        partial.write_bytes(content)


def _student_files(source: Path | None, colab: bool) -> dict[str, bytes]:
    files = {}
    for path in find_lessons(source):
        notebook = without_solutions(read_with_derivations(path))
        if colab:
            notebook = for_colab(notebook)
        for cell in notebook.cells:
            stamp(cell)
            cell.metadata.pop("lines_to_next_cell", None)  # blank lines in the .py make no new version
        text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
        files[path.name] = f"{text}\n".encode()
    if source:
        files |= {path.relative_to(source).as_posix(): path.read_bytes() for path in public_data(source)}
    return files


def write_edition(folder: Path, source: Path | None = None, colab: bool = False) -> list[str]:
    """Write or update the student edition of `source` in `folder`. Returns a line for each file written."""
    if folder.resolve() == find_lessons(source)[0].parent.resolve():
        raise ValueError(f"{folder} holds the solutions. Name another folder for the student edition.")
    claim_folder(folder)
    record, report = _read_record(folder / RECORD), []
    for name, content in _student_files(source, colab).items():
        path, new, old = folder / name, sha256(content).hexdigest(), record.get(name)
        present = sha256(path.read_bytes()).hexdigest() if path.is_file() else None
        beside = path.with_stem(f"{path.stem}.revised-{new[:6]}")
        if not os.path.lexists(path) or (present and present == old != new):
            _write(path, content)
            report.append(f"{'Updated' if present else 'Wrote'} {name}")
        elif new not in (present, old) and not os.path.lexists(beside):
            _write(beside, content)
            report.append(f"Kept your {name}, and put the current version beside it as {beside.name}")
        record[name] = new
    _write(folder / RECORD, json.dumps({"format": RECORD_FORMAT, "files": record}, indent=1).encode())
    return report


def open_lab(folder: Path, options: list[str]) -> None:
    """Run JupyterLab in `folder`, on the first lesson. `options` go to JupyterLab."""
    if version("ipywidgets").startswith("7."):  # our bound allows it, since Colab has it
        raise ValueError(
            'JupyterLab needs ipywidgets 8 to show the widgets. Run `pip install "ipywidgets>=8.1"`.'
        )
    if not (folder / FIRST_LESSON).exists() and not (folder / RECORD).exists():
        print(f"Wrote {len(write_edition(folder))} notebooks to {folder}.", flush=True)
    # Put this environment first, or a kernel called python3 from some other project would be used.
    ours = {"JUPYTER_PATH": Path(sys.prefix, "share", "jupyter"), "PATH": Path(sys.executable).parent}
    ours["JUPYTER_CONFIG_PATH"] = LAB_CONFIG
    for variable, path in ours.items():
        os.environ[variable] = os.pathsep.join(filter(None, [str(path), os.environ.get(variable)]))
    if (folder / FIRST_LESSON).exists() and not any("default_url" in option for option in options):
        options = [f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}", *options]
    # Jupyter would otherwise drop an upload of over 10 MB, such as a minute of WAV, without a word.
    options = [f"--ServerApp.tornado_settings={{'websocket_max_message_size': {2**31}}}", *options]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options = ["--allow-root", *options]

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance([str(folder.resolve()), *options])
