"""Handing the course out: writing a folder of lessons, and updating it without losing any work.

`source` reads a course or a handout, and `issuing` makes each lesson as it is handed out. `record` is what a
folder remembers, and `plan` decides from it what the folder should hold. `trial` marks a lecturer's
solutions. `update` then writes the files, with `merge` for a lesson that has been worked in.
"""

from .lab import open_lab
from .record import RECORD
from .update import EARLIER, write_edition

__all__ = ["EARLIER", "RECORD", "open_lab", "write_edition"]
