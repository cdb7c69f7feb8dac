"""Imports run one way, the numerical modules load no plotting, and views only draw."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import iva_teach

PACKAGE = Path(iva_teach.__file__).parent
#: Each layer, and the others that it may import.
LAYERS = {
    "derivation": set(),
    "acoustics": set(),
    "methods": {"derivation", "acoustics"},
    "separation": {"derivation", "acoustics", "methods"},
    "experiments": {"derivation", "acoustics", "methods", "separation"},
    "views": {"derivation", "acoustics", "methods", "separation", "experiments"},
}
#: A comparison draws itself in a notebook. The last test here shows that the import waits until then.
LAZY_VIEW = ("comparison.py", ("iva_teach", "views", "comparison", "show_comparison"))
#: All that a view may take from the other layers.
FOR_VIEWS = (
    # The types of the results that it is given
    "acoustics.rooms.Scene",
    "experiments.comparison",
    "methods.loop.Fit",
    "methods.loop.Step",
    "separation.result",
    # Formulas to plot
    "acoustics.stft",
    "derivation.demixing.demixing_bound",
    "derivation.demixing.weights",
    "derivation.density",
    "derivation.tangent",
    # Saved results, their statistics, and the names in them
    "acoustics.recordings.RECORDINGS",
    "experiments.claims",
    "experiments.contenders",
    "experiments.intervals",
    *(f"experiments.tables.{name}" for name in ("Row", "per_mixture", "read_table", "select")),
    # The results that a view must fetch, because saved notebooks pass it none
    "experiments.demonstrations",
    "experiments.leak_study",
    "experiments.own_recording",
)
WRITING = {"open", "mkdir", "unlink", "savefig", "write_bytes", "write_text", "print"}
PLOTTING = {"matplotlib", "ipywidgets", "IPython"}


def imports(path):
    """The dotted name of all that a file imports, inside functions too, as tuples."""
    package = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((*module.split("."), alias.name) for alias in node.names)


def imported_by(layer):
    found = [(path.name, name) for path in (PACKAGE / layer).rglob("*.py") for name in imports(path)]
    assert found
    return found


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    allowed = {("iva_teach", other) for other in LAYERS[layer] | {layer, "saving"}}
    ours = [(file, name) for file, name in imported_by(layer) if name[0] == "iva_teach"]
    upwards = [(file, name) for file, name in ours if name[:2] not in allowed]
    assert [found for found in upwards if found != LAZY_VIEW] == []


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer != "views"])
def test_numerical_modules_import_no_plotting(layer):
    assert [(file, name) for file, name in imported_by(layer) if name[0] in PLOTTING] == []


def test_views_import_nothing_that_fits_simulates_scores_or_saves():
    def allowed(name):
        is_constant = name[1] == "experiments" and name[-1].isupper()
        return is_constant or f"{'.'.join(name[1:])}.".startswith(
            tuple(f"{x}." for x in ("views", *FOR_VIEWS))
        )

    ours = [(file, name) for file, name in imported_by("views") if name[0] == "iva_teach"]
    assert [(file, name) for file, name in ours if not allowed(name)] == []


def called_by(path):
    """The last name of each function that a file calls, except Pillow's `Image.open`."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call) and ast.unparse(node.func) != "Image.open":
            yield ast.unparse(node.func).rpartition(".")[2]


def test_views_write_no_file():
    views = list((PACKAGE / "views").glob("*.py"))
    assert [(path.name, name) for path in views for name in called_by(path) if name in WRITING] == []


def test_commands_neither_compute_nor_plot():
    numerical = PLOTTING | {"numpy", "scipy"}
    assert [(file, name) for file, name in imported_by("commands") if name[0] in numerical] == []


def test_every_test_has_a_name_of_its_own_and_a_folder_of_the_package():
    tests = Path(__file__).parent
    files = list(tests.rglob("test_*.py"))
    assert len({path.name for path in files}) == len(files)
    folders = {path.parent.relative_to(tests) for path in files} - {Path("benchmarks")}
    assert [folder for folder in folders if not (PACKAGE / folder).is_dir()] == []


def test_derivation_needs_only_numpy_and_scipy():
    outside = {name[0] for _, name in imported_by("derivation")} - sys.stdlib_module_names
    assert outside <= {"iva_teach", "numpy", "scipy"}


def test_importing_the_package_loads_nothing_slow():
    code = "import sys, iva_teach; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True)
    slow = PLOTTING | {"pyroomacoustics", "fast_bss_eval", "joblib", "pooch", "sympy", "scipy.signal"}
    assert slow & set(loaded.stdout.split()) == set()
