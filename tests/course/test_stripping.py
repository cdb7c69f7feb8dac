"""Nothing private is handed out, and prose is left alone."""

import re
from copy import deepcopy
from pathlib import Path

import nbgrader
import numpy as np
import pytest
from assignments import check, metadata
from handouts import code, command, save, snapshot, text
from nbformat.v4 import new_notebook
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

from iva_teach.course.lessons import find_lessons, read_notebook
from iva_teach.course.stripping import (
    ALL_HIDDEN,
    CODE_STUB,
    TEXT_STUB,
    without_lecturers_notes,
    without_prose_checks,
    without_solutions,
)

NBGRADER = Path(nbgrader.__file__).parent
EXAMPLES = [
    *NBGRADER.glob("docs/source/user_guide/source/ps1/*.ipynb"),
    *NBGRADER.glob("tests/*/files/test*.ipynb"),
]
KINDS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")


def stripped(*cells):
    return without_solutions(new_notebook(cells=list(cells))).cells


def by_us(notebook):
    return [cell.source.replace(ALL_HIDDEN, "").strip() for cell in without_solutions(notebook).cells]


def by_nbgrader(notebook):
    notebook = deepcopy(notebook)
    solutions = ClearSolutions(code_stub={"python": CODE_STUB}, text_stub=TEXT_STUB, enforce_metadata=False)
    for step in (
        solutions,
        ClearHiddenTests(enforce_metadata=False),
        ClearMarkScheme(enforce_metadata=False),
    ):
        notebook, _ = step.preprocess(notebook, {})
    return [cell.source.strip() for cell in notebook.cells]


def test_our_lessons_and_nbgraders_examples_are_stripped_as_nbgrader_strips_them():
    assert len(EXAMPLES) > 10
    for path in [*EXAMPLES, *find_lessons()]:
        notebook = without_prose_checks(read_notebook(path))
        assert by_us(notebook) == by_nbgrader(notebook), path


def test_random_cells_are_refused_or_stripped_as_nbgrader_strips_them():
    rng = np.random.default_rng(0)
    forms = ("### {}", "    # {}", "=== {} ===", "x = 1  # {} here", "<!-- {} -->")
    agreed = 0
    for _ in range(400):
        lines = []
        for kind in rng.choice(KINDS, rng.integers(3)):
            begin, end = (rng.choice(forms).format(f"{word} {kind}") for word in ("BEGIN", "END"))
            lines += ["public", begin, "secret", end]
        if len(lines) == 4:  # a lone region, with one of its lines moved
            lines.insert(rng.integers(len(lines)), lines.pop(rng.integers(len(lines))))
        cell = (code if rng.random() < 0.5 else text)("\n".join(lines))
        cell.metadata.nbgrader = {"solution": bool(rng.random() < 0.5)}
        try:
            ours = by_us(new_notebook(cells=[cell]))
        except ValueError as error:
            assert "no partner" in str(error)
        else:
            assert ours == by_nbgrader(new_notebook(cells=[cell]))
            agreed += 1
    assert 250 < agreed < 400


@pytest.mark.parametrize(
    "prose",
    [
        "Send solutions to me by Friday.",
        "At the end solution sets are compared, so begin solution 2 on a new page.",
        "## End solutions with a check",
        "# We append solution vectors, and recommend hidden tests",
    ],
)
def test_prose_is_no_marker(prose):
    assert stripped(text(prose))[0].source == prose


@pytest.mark.parametrize(
    "line",
    [
        "### begin solution",
        "    # Begin Solution here",
        "x = 1  # begin hidden tests",
        "### BEGIN HIDDEN TEST",
        "### BEGIN  SOLUTION",
        "### BEGIN_SOLUTION",
        "=== begin mark scheme ===",
        "BEGIN MARKING SCHEME",
        "<!-- end solution -->",
    ],
)
def test_a_misspelt_marker_is_refused(line):
    with pytest.raises(ValueError, match=re.escape(f"{line.strip()!r} looks like a marker")):
        stripped(code(f"{line}\nsecret = 1"))


def test_a_check_that_is_all_hidden_says_so():
    hidden = "### BEGIN HIDDEN TESTS\nassert f(1)\n### END HIDDEN TESTS"
    sources = [hidden, f'"""Is f right?"""\n# Let us see.\n{hidden}', f"assert f(0)\n{hidden}"]
    cells = stripped(*(check(f"q{number}", source) for number, source in enumerate(sources)))
    assert [cell.source.startswith(ALL_HIDDEN) for cell in cells] == [True, True, False]


def test_an_exercise_whose_slide_type_is_notes_is_refused_and_not_dropped():
    cell = code("assert f(1)", nbgrader=metadata("q", grade=True), slideshow={"slide_type": "notes"})
    with pytest.raises(ValueError, match="q is part of an exercise"):
        stripped(cell)


def test_nothing_private_reaches_a_handout(tmp_path):
    task = text(
        "![](attachment:open%20one.png)\n"
        "### BEGIN MARK SCHEME\nsecret ![](attachment:key.png)\n### END MARK SCHEME"
    )
    task.attachments = {"open one.png": {"image/png": "cHVibGlj"}, "key.png": {"image/png": "secretAA"}}
    notes = [text("A secret joke", "notes"), code("secret = 1", slideshow={"slide_type": "notes"})]
    source = save(tmp_path / "source/one.ipynb", [text("# One"), task, *notes]).parent
    for name in ("a/open.txt", ".private/key.txt", "a/.ipynb_checkpoints/b/key.txt", ".key"):
        (source / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (source / "data" / name).write_bytes(b"secret" if "key" in name else b"public")
    command("init", tmp_path / "handout", "--source", source)
    files = snapshot(tmp_path / "handout")
    assert files["data/a/open.txt"] == b"public" and b"cHVibGlj" in files["one.ipynb"]
    assert [name for name, content in files.items() if b"secret" in content] == []
    assert "secret" not in str(without_lecturers_notes(read_notebook(source / "one.ipynb")))
