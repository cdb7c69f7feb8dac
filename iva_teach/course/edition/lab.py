"""Opening a folder of lessons in JupyterLab."""

import os
import sys
from importlib.metadata import version
from pathlib import Path

from ..course_file import COURSE_FILE
from .record import RECORD, read_record
from .source import notebooks_in
from .update import write_edition

FIRST_LESSON = "00_start_here.ipynb"
#: Jupyter reads this folder beside the user's own settings. It turns off the pop-ups about news.
LAB_CONFIG = Path(__file__).parents[1] / "lab_config"


def _awaits_our_course(folder: Path) -> bool:
    """Whether `folder` holds no course at all, or the writing of ours was interrupted."""
    if record := read_record(folder):
        return record.is_all_of_ours and not record.solutions and not record.files
    return not notebooks_in(folder) and not any((folder / name).exists() for name in (RECORD, COURSE_FILE))


def open_lab(folder: Path, options: list[str]) -> None:
    """Run JupyterLab in `folder`, on the first lesson. `options` go to JupyterLab."""
    if version("ipywidgets").startswith("7."):  # our bound allows it, since Colab has it
        raise ValueError(
            'JupyterLab needs ipywidgets 8 to show the widgets. Run `pip install "ipywidgets>=8.1"`.'
        )
    if _awaits_our_course(folder):
        print(f"Wrote {len(list(write_edition(folder)))} notebooks to {folder}.", flush=True)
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
