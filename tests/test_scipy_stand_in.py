"""What the tests give Pyodide for SciPy and soxr agrees with them, and has all that the page imports."""

import ast
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from inspect import ismodule
from pkgutil import resolve_name

import numpy as np
import pytest
import soxr
from pyodide_copy import STAND_IN

from iva_teach.course.publishing.page_python import PACKAGE, SHIPPED

RNG = np.random.default_rng(0)
TABLE = RNG.standard_normal((4, 5))
SIGNALS = RNG.standard_normal((2, 301))
POSITIVE = np.geomspace(0.01, 80, 25)
#: Each function, and the arguments and options of some calls.
CALLS = {
    "fft.rfft": [(SIGNALS,), (SIGNALS, 512), (SIGNALS.astype(np.float32),)],
    "fft.irfft": [(np.fft.rfft(SIGNALS),), (np.fft.rfft(SIGNALS).astype(np.complex64), 301)],
    "fft.rfftfreq": [(64, 1 / 8000), (7,)],
    "fft.fftshift": [(SIGNALS, {"axes": -1})],
    "fft.ifftshift": [(SIGNALS, {"axes": -1})],
    "fft.next_fast_len": [(n, {"real": real}) for n in (1, 13, 77, 5645, 66151) for real in (True, False)],
    "optimize.linear_sum_assignment": [(TABLE,), (TABLE[:, :4], {"maximize": True})],
    "signal.oaconvolve": [(SIGNALS[:1], SIGNALS[:, :40]), (SIGNALS[0], SIGNALS[1])],
    "signal.resample_poly": [(SIGNALS[0], 16000, rate) for rate in (8000, 44100, 48000)],
    "special.gamma": [(POSITIVE,), (0.5,)],
    "special.gammaln": [(POSITIVE,), (0.5,)],
    "special.gammaincc": [(POSITIVE[:, None], np.append(POSITIVE, 0))],
    "special.stdtrit": [(np.array([[1], [2], [9], [200]]), np.array([0.05, 0.5, 0.9, 0.975]))],
    "special.logsumexp": [(TABLE,), (900 * TABLE, {"axis": 0}), (TABLE, {"axis": -1, "keepdims": True})],
    "special.softmax": [(TABLE,), (900 * TABLE, {"axis": 1})],
    "special.xlogy": [(np.array([0, 0, 2.0]), np.array([0, 3, 0.5]))],
    "stats.t.ppf": [(0.975, 4), (np.array([0.1, 0.95]), {"df": 30})],
}


@pytest.fixture(scope="module")
def stand_ins():
    """Each is imported under a name of its own, so that the real one stays."""
    for name in ("scipy", "soxr"):
        spec = spec_from_file_location(f"stand_in_{name}", STAND_IN / name / "__init__.py")
        sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
    return lambda name: resolve_name(f"stand_in_{name}")


@pytest.mark.parametrize("name", CALLS)
def test_a_function_agrees_with_scipys(stand_ins, name):
    for call in CALLS[name]:
        *arguments, options = call if isinstance(call[-1], dict) else (*call, {})
        ours = np.asarray(stand_ins(f"scipy.{name}")(*arguments, **options))
        theirs = np.asarray(resolve_name(f"scipy.{name}")(*arguments, **options))
        tolerance = 1e-4 if theirs.dtype in (np.float32, np.complex64) else 1e-9
        np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance / 10, strict=True)


def test_every_function_is_compared(stand_ins):
    offered = set()
    for path in (STAND_IN / "scipy").glob("[!_]*.py"):
        module = import_module(f"stand_in_scipy.{path.stem}")
        real = import_module(f"scipy.{path.stem}")
        names = [name for name in vars(module) if name in real.__all__]
        offered |= {f"{path.stem}.{name}" for name in names}
    assert offered == {name.removesuffix(".ppf") for name in CALLS}


@pytest.mark.parametrize("rates", [(48000, 8000), (44100 * 1.00006, 48000), (1.0002, 1), (8000, 8000)])
def test_resampling_agrees_with_soxrs_below_the_top_of_the_band(stand_ins, rates):
    """The two low-pass filters differ near half the lower rate."""
    cycles = np.array([0.02, 0.17, 0.36]) * min(rates) / rates[0]
    tones = np.sin(2 * np.pi * np.outer(np.arange(9001), cycles)).mean(axis=1)
    faded = (tones * np.hanning(len(tones))).astype(np.float32)
    ours = stand_ins("soxr.resample")(faded, *rates)
    np.testing.assert_allclose(ours, soxr.resample(faded, *rates), atol=3e-4, strict=True)


def test_resampling_removes_what_would_alias(stand_ins):
    tone = np.sin(2 * np.pi * 4500 / 48000 * np.arange(9000)) * np.hanning(9000)
    assert np.abs(stand_ins("soxr.resample")(tone, 48000, 8000)).max() < 1e-3


def names_used(path):
    """The dotted names that a file takes from SciPy and soxr."""
    nodes, imported = list(ast.walk(ast.parse(path.read_text(encoding="utf-8")))), {}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and not node.level:
            imported |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Import):
            imported |= {alias.asname or alias.name: alias.name for alias in node.names}
    imported = {name: whole for name, whole in imported.items() if whole.startswith(("scipy", "soxr"))}
    yield from imported.values()
    for node in nodes:
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in imported:
            yield f"{imported[ast.unparse(node.value)]}.{node.attr}"


def test_all_that_the_shipped_code_imports_has_a_stand_in():
    paths = [path for folder in SHIPPED for path in (PACKAGE / folder).glob("*.py")]
    used = {name for path in paths for name in names_used(path) if not ismodule(resolve_name(name))}
    assert {"scipy.fft.rfft", "scipy.special.gammaln"} < used
    assert used - {f"scipy.{name}" for name in CALLS} == {"soxr.resample"}
