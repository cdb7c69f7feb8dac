"""Keep the lessons of the released commit named on the command line, so that `mark` knows their copies."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
(commit,) = sys.argv[1:]
archive = ROOT / "iva_teach/course/marking/editions" / f"{commit}.zip"
archive.parent.mkdir(exist_ok=True)
command = ["git", "archive", "-9", f"--output={archive}", f"{commit}:notebooks", "[0-9]*.ipynb"]
subprocess.run(command, cwd=ROOT, check=True)
