"""Imports run one way, and the numerical library loads no plotting."""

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
    "experiments": {"derivation", "acoustics", "methods"},
    "views": {"derivation", "acoustics", "methods", "experiments"},
}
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
    assert [(file, name) for file, name in ours if name[:2] not in allowed] == []


@pytest.mark.parametrize("layer", ["derivation", "acoustics", "methods", "experiments"])
def test_numerical_modules_import_no_plotting(layer):
    assert [(file, name) for file, name in imported_by(layer) if name[0] in PLOTTING] == []


def test_derivation_needs_only_numpy_and_scipy():
    outside = {name[0] for _, name in imported_by("derivation")} - sys.stdlib_module_names
    assert outside <= {"iva_teach", "numpy", "scipy"}


def test_importing_the_package_loads_nothing_slow():
    code = "import sys, iva_teach; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True)
    slow = PLOTTING | {"pyroomacoustics", "fast_bss_eval", "pooch", "sympy", "scipy.signal"}
    assert slow & set(loaded.stdout.split()) == set()
