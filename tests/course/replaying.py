"""Run a lesson, then each of its cells again, and print how their outputs differ.

    python tests/course/replaying.py notebooks/04_*.ipynb

The second round goes backwards, so that each cell meets all that the later ones left behind.
"""

import difflib
import hashlib
import re
import sys
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from iva_teach.course.lessons import is_prose_check, read_notebook

WIDGET_ID_OR_ADDRESS = re.compile(r"(?<='model_id': ')\w+|(?<= at 0x)\w+")
PICTURE_OR_SOUND = re.compile(r"(?<=base64,)[\w+/=]+")
#: A cell that reads a clock may show other numbers, and draw other pictures.
CLOCK = re.compile(r"\b(perf_counter|process_time|timeit|milliseconds)\b|\biva\.compare\(|(?<![.\w])repeat\(")


def output_of(shell, source):
    with capture_output() as captured:
        shell.display_trap.hook = sys.displayhook  # so that the cell's last value is captured too
        result = shell.run_cell(source)
    if not result.success:
        return f"raised {result.error_before_exec or result.error_in_exec!r}"
    shown = [str(data) for output in captured.outputs for data in output.data.values()]
    text = WIDGET_ID_OR_ADDRESS.sub("", "\n".join([captured.stdout, *shown]))
    if CLOCK.search(source):
        return re.sub(r"[\d., ]+", "", PICTURE_OR_SOUND.sub("", text))
    return PICTURE_OR_SOUND.sub(lambda found: hashlib.sha256(found[0].encode()).hexdigest()[:8], text)


def faults(path):
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    cells = [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]
    sources = [cell.source for cell in cells if not is_prose_check(cell)]
    first_outputs = [output_of(shell, source) for source in sources]
    for source, first in reversed(list(zip(sources, first_outputs))):
        label = f"The cell that begins {source[:70]!r}"
        if first.startswith("raised "):
            yield f"{label} {first}"
        elif (again := output_of(shell, source)) != first:
            lines = difflib.ndiff(*(re.split(r"\n|(?=<img|<tr|<p>)", text) for text in (first, again)))
            changes = [line[:100] + "…" + line[-40:] if line[140:] else line for line in lines]
            changed = [line for line in changes if line[0] in "+-"]
            yield "\n    ".join([f"{label} shows something else when it is run again:", *changed[:6]])


if __name__ == "__main__":
    sys.exit("\n".join(list(faults(Path(sys.argv[1])))) or None)
