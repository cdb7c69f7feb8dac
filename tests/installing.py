"""Building the package, and installing it away from the checkout. Needs the package index."""

import os
import shutil
import subprocess
import sys

from handouts import ROOT
from uv import find_uv_bin


def run(*arguments, **options):
    done = subprocess.run(
        list(map(str, arguments)), capture_output=True, encoding="utf-8", errors="replace", **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment(folder, *packages, python=sys.executable):
    """A new virtual environment. Returns its folder of programs."""
    run(find_uv_bin(), "venv", "--python", python, folder)
    run(find_uv_bin(), "pip", "install", "--python", folder, *packages)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def make_clone(folder):
    """A repository whose one commit is the checkout as it stands."""
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for step in (["init"], ["add", "."], ["commit", "-m", "All"], ["tag", "term"]):
        run(*git, *step, cwd=folder)
    return folder


def build_wheel(clone, folder):
    run(find_uv_bin(), "build", "--out-dir", folder, clone)
    return next(folder.glob("*.whl"))
