"""Every name that the package exports is documented, by numpydoc's standard, with an example that runs."""

import doctest
import inspect
import re

import pytest
from numpydoc.validate import validate

import iva_teach as iva
from iva_teach.views.source import show_source

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

#: numpydoc's codes: known sections in order, and a type and words for each argument and result.
REQUIRED = {"GL06", "GL07", "GL08", "SS01", "PR01", "PR02", "PR03", "PR04", "PR07", "RT01", "RT03", "YD01"}
CONSTANTS = [name for name in iva.__all__ if not callable(getattr(iva, name))]


def first_with_a_docstring(cls, member):
    """A method that overrides another inherits its docstring, in `help` and on the site."""
    versions = [vars(ancestor)[member] for ancestor in cls.__mro__ if member in vars(ancestor)]
    return next((method for method in versions if method.__doc__), None)


def documented():
    """Each exported function and class, and the classes' public methods, by name."""
    for name in sorted(set(iva.__all__) - set(CONSTANTS)):
        exported = getattr(iva, name)
        yield name, exported
        if inspect.isclass(exported):
            for member in dir(exported):
                method = inspect.getattr_static(exported, member)  # CGGMM's staticmethods are equations
                if inspect.isfunction(method) and not member.startswith("_"):
                    yield f"{name}.{member}", first_with_a_docstring(exported, member) or method


DOCUMENTED = dict(documented())
#: The loop calls CGGMM's methods in turn, and the class's own example shows them together.
WITH_EXAMPLES = {name: thing for name, thing in DOCUMENTED.items() if not name.startswith("CGGMM.")}


@pytest.mark.parametrize("name", DOCUMENTED)
def test_each_argument_and_result_is_documented(name):
    thing = DOCUMENTED[name]
    errors = validate(f"{thing.__module__}.{thing.__qualname__}")["errors"]
    faults = {code: words for code, words in errors if code in REQUIRED}
    if "**options" in str(thing.__doc__):  # which may be listed as parameters of their own
        faults.pop("PR02", None)
        faults.pop("PR03", None)
    assert faults == {}


@pytest.mark.parametrize("name", CONSTANTS)
def test_the_package_documents_its_constants(name):
    assert re.search(rf"^{name} : .+\n    \w", iva.__doc__, re.MULTILINE)


@pytest.mark.parametrize("name", ["iva_teach", *WITH_EXAMPLES])
def test_the_example_runs_as_printed(name):
    docstring = inspect.getdoc(WITH_EXAMPLES.get(name, iva))
    example = doctest.DocTestParser().get_doctest(docstring, {}, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


def test_a_lesson_shows_a_docstrings_summary_and_all_the_code():
    shown = show_source(iva.OnlineSeparator.learn, iva.STFT.n_frames).data
    assert 'φ R."""\n    alpha = self.forgetting\n' in shown and "return (self.lead" in shown
    assert "Parameters" not in shown and ">>>" not in shown
