"""A solution notebook opens in Jupyter whichever file of its pair is the newer, as after a git checkout."""

import os
import shutil
from pathlib import Path

import jupytext
import pytest

NOTEBOOKS = sorted(Path(__file__).parents[2].glob("notebooks/*.ipynb"))


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_newer_than_its_script_opens(notebook, tmp_path):
    shutil.copy(notebook, tmp_path)
    script = shutil.copy(notebook.with_suffix(".py"), tmp_path)
    an_hour_ago = os.path.getmtime(script) - 3600
    os.utime(script, (an_hour_ago, an_hour_ago))
    opened = jupytext.TextFileContentsManager(root_dir=str(tmp_path)).get(notebook.name)
    assert len(opened["content"].cells) == len(jupytext.read(notebook).cells)
