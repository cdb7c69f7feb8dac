"""From a method's name, or a user's own object, to a source model."""

from copy import deepcopy
from inspect import signature
from typing import Any

from .cggmm import CGGMM
from .gmm import AVGMM, GMM
from .ilrma import ILRMA
from .model import SourceModel
from .smm import SMM
from .spherical import SCGG, SSL, Gauss, Laplace

METHODS: dict[str, type[SourceModel]] = {
    "cggmm": CGGMM,
    "av-gmm": AVGMM,
    "gmm": GMM,
    "smm": SMM,
    "laplace": Laplace,
    "scgg": SCGG,
    "gauss": Gauss,
    "ilrma": ILRMA,
    "ssl": SSL,
}


def make_model(method: Any, options: dict[str, Any], other_options: tuple[str, ...] = ()) -> Any:
    """A new model. An object is copied, so that fitting never changes the caller's."""
    named = isinstance(method, str) and method in METHODS
    if not named and (
        isinstance(method, type) or not all(hasattr(method, name) for name in ("update", "cost", "weights"))
    ):
        raise ValueError(
            f"Unknown method {method!r}. Choose from {', '.join(METHODS)}, or pass an object (not a class) "
            "with update, cost and weights."
        )
    valid = list(signature(METHODS[method]).parameters) if named else []
    if unknown := [name for name in options if name not in valid]:
        raise ValueError(
            f"The method {method if named else type(method).__name__} has no option {unknown[0]!r}. "
            f"Its options are {', '.join([*valid, *other_options])}."
        )
    return METHODS[method](**options) if named else deepcopy(method)
