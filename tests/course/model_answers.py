"""The lessons' own answers to their exercises, as functions."""

import itertools
import re
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest
from scipy import special, stats

from iva_teach.derivation.gu import whitening

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
CHECK = re.compile(r'^check\("(\d\d[a-z]?\.\d+)", (\w+)\)', re.MULTILINE)
#: What the answers take from their lessons' cells of imports.
IMPORTED = {
    "np": np,
    "special": special,
    "stats": stats,
    "itertools": itertools,
    "permutations": itertools.permutations,
    "whitening": whitening,
}


def answer_cells():
    """For each exercise, its answer's source, and the name of the function that is checked."""
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        cells = nbformat.read(path, 4).cells
        for answer, following in itertools.pairwise(cells):
            for name, function in CHECK.findall(following.source):
                yield name, (answer.source, function)


ANSWER_CELLS = dict(answer_cells())
each_exercise = pytest.mark.parametrize("name", ANSWER_CELLS)


@cache
def notebook_answer(name, right="", wrong=""):
    """The lesson's own solution, with `wrong` written in place of `right`."""
    source, function = ANSWER_CELLS[name]
    assert right in source
    names = dict(IMPORTED)
    exec(source.replace(right, wrong), names)
    return names[function]
