"""The released commits, as students and lecturers got them. They come from git, which needs its history."""

import subprocess
import sys
import zipfile
from io import BytesIO
from pathlib import Path

ROOT = Path(__file__).parents[1]
#: Each release, oldest first, and the module that is its `iva-teach`.
RELEASES = {"08e2123": "iva_teach.cli", "cb07d7d": "iva_teach.commands"}


class Release:
    """The released tree in `folder`, and in `handout` the student edition that its own `init` writes."""

    def __init__(self, commit, folder):
        self.commit, self.folder, self.handout = commit, folder, folder / "handout"
        archive = subprocess.run(["git", "archive", "--format=zip", commit], cwd=ROOT, capture_output=True)
        assert archive.returncode == 0, f"Run `git fetch --unshallow`: {archive.stderr}"
        zipfile.ZipFile(BytesIO(archive.stdout)).extractall(folder)
        self.command("init", self.handout)

    def command(self, *arguments):
        """Run that release's `iva-teach`. Give it absolute paths."""
        program = [sys.executable, "-m", RELEASES[self.commit]]
        subprocess.run([*program, *map(str, arguments)], cwd=self.folder, check=True, capture_output=True)

    def solved_and_blank(self, number):
        (path,) = self.folder.glob(f"notebooks/{number}_*.ipynb")
        return path, self.handout / path.name
