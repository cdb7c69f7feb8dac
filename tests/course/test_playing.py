"""A student may change any number and run all, or run any cell again."""

import ast
import subprocess
import sys
from pathlib import Path

import jupytext
import pytest
from cell_names import changed_in_place, code_cells, generators
from handouts import code, each_lesson, save

SCRIPTS = sorted(Path(__file__).parents[2].glob("notebooks/*.py"))


def cells_in(script):
    return code_cells(jupytext.reads(script, "py:percent"), script)


def bare_asserts(cells):
    for cell in cells:
        for node in ast.walk(cell.tree):
            if isinstance(node, ast.Assert) and node.msg is None and not cell.is_prose_check:
                yield f"{cell.label}: `{ast.unparse(node)[:70]}` needs a message, or a prose-check cell"


def names_of_prose_checks(cells):
    for check in (cell for cell in cells if cell.is_prose_check):
        for cell in (cell for cell in cells if not cell.is_prose_check):
            for name in sorted(check.binds & (cell.reads | cell.binds) - {"_"}):
                yield f"`{name}` is bound by a prose check, {check.label}, and used by {cell.label}"


def names_bound_again(cells):
    """A name that passes from cell to cell, or that a function reads, has one cell that binds it."""
    for name in sorted(set().union(*(cell.binds for cell in cells))):
        binders = [cell for cell in cells if name in cell.binds]
        readers = [cell for cell in cells if name in cell.reads]
        read_too_soon = any(name in cell.reads_first for cell in cells[: cells.index(binders[0]) + 1])
        if readers and (len(binders) > 1 or read_too_soon):
            bound = "".join(f"\n    bound by {cell.label}" for cell in binders)
            read = "".join(f"\n    read by {cell.label}" for cell in readers)
            yield f"`{name}` is read from another cell or by a function, so bind it in one cell:{bound}{read}"


def changes_in_place(cells):
    bound = set().union(*(cell.binds for cell in cells))
    for cell in cells:
        for name in sorted(changed_in_place(cell) & bound):
            yield f"`{name}` comes from another cell, and is changed in place by {cell.label}"


def shared_generators(cells):
    shared = set().union(*map(generators, cells))
    for cell in cells:
        for name in sorted(shared & (cell.reads_first | cell.functions_read - cell.binds)):
            yield f"`{name}` is another cell's random generator, and {cell.label} draws from it"


RULES = (bare_asserts, names_of_prose_checks, names_bound_again, changes_in_place, shared_generators)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_lesson_keeps_the_rules(script):
    cells = cells_in(script.read_text(encoding="utf-8"))
    if faults := [fault for rule in RULES for fault in rule(cells)]:
        pytest.fail("\n".join(faults), pytrace=False)


CHECK = ' tags=["prose-check"]\n'


@pytest.mark.parametrize(
    ("sources", "broken"),
    [
        (["\ndef f():\n    assert 1"], [bare_asserts]),
        (["\nassert 1, 'why'", CHECK + "assert 1"], []),
        ([CHECK + "a = 1", "\nprint(a)"], [names_of_prose_checks]),
        (["\na = 1", "\nprint(a)", "\na = 2"], [names_bound_again]),
        (["\na = 1", "\na += 1"], [names_bound_again]),
        (["\na = 1\nf = lambda: a", "\na = 2"], [names_bound_again]),
        (["\nprint(sum([]))", "\nsum = 2"], [names_bound_again]),
        (["\na = 1\nprint(a)", "\nfor a in [2]:\n    print([a + b for b in [3]])", "\nb = 1"], []),
        (["\na = [1]", "\na[0] += 1"], [changes_in_place]),
        (["\na = [1]", "\na.append(1)"], [changes_in_place]),
        (["\nrng = np.random.default_rng(1)", "\nrng.normal()"], [shared_generators]),
        (["\nrng = np.random.default_rng(1)\nrng.normal()"] * 2, []),
    ],
)
def test_each_rule_finds_its_fault_and_no_other(sources, broken):
    cells = cells_in("".join(f"# %%{source}\n\n" for source in sources))
    assert [rule for rule in RULES if list(rule(cells))] == broken


def replay(lesson, folder):
    """What differs when each cell is run again. It is empty if nothing does."""
    command = [sys.executable, "-X", "utf8", Path(__file__).with_name("replaying.py"), lesson]
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    return result.stderr if result.returncode else ""


@pytest.mark.slow
@each_lesson(every_commit=["05"])
def test_any_cell_run_again_shows_the_same(lesson, tmp_path):
    if faults := replay(lesson, tmp_path):
        pytest.fail(faults, pytrace=False)


@pytest.mark.slow
def test_the_replay_sees_a_changed_number_or_picture(tmp_path):
    sources = [
        "from iva_teach.views.style import canvas, picture\nheights = [1, 2]",
        "print('the sum is', sum(heights))",
        "figure, axes = canvas()\naxes.plot(heights)\npicture(figure, 'A line')",
        "object()",
        "heights[0] = 5",
    ]
    faults = replay(save(tmp_path / "a.ipynb", map(code, sources)), tmp_path)
    assert faults.count("shows something else") == 2
    assert "+ the sum is 7" in faults and "A line" in faults
