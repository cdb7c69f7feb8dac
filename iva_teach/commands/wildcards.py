"""Wildcards in file names, which the shells of Windows leave to the program."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path


def expand_wildcards(names: Iterable[Path]) -> list[Path]:
    """Replace each name that holds * or ? by its matches, in order. A file's own name is never a pattern."""
    paths = []
    for name in names:
        pattern = os.path.expanduser(name).replace("[", "[[]")  # brackets are common in names
        matches = [] if os.path.exists(name) else sorted(glob.glob(pattern))
        paths += [Path(match) for match in matches] or [name]
    return paths
