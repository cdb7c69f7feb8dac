"""From a method's name, or a user's own object, to a source model."""

from copy import deepcopy
from inspect import signature
from typing import Any

from .cggmm import CGGMM
from .gmm import AVGMM, GMM
from .ilrma import ILRMA
from .model import PlainPrior, SourceModel
from .smm import SMM
from .spherical import SCGG, SSL, Gauss, Laplace

#: The prior behind each name that `fit` takes as a method.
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
#: The methods that every prior has.
REQUIRED = ("update", "cost", "weights")


def _refuse_other_options(name: str, options: dict[str, Any], valid: list[str]) -> None:
    for option in options:
        if option not in valid:
            raise ValueError(
                f"The method {name} has no option {option!r}. Its options are {', '.join(valid)}."
            )


def make_model(method: Any, options: dict[str, Any], other_options: tuple[str, ...] = ()) -> SourceModel:
    """A new model. An object is copied, so that fitting never changes the caller's."""
    if isinstance(method, str) and method in METHODS:
        _refuse_other_options(method, options, [*signature(METHODS[method]).parameters, *other_options])
        return METHODS[method](**options)
    missing = [name for name in REQUIRED if not callable(getattr(method, name, None))]
    if isinstance(method, type) and not missing:
        raise ValueError(f"A prior must be an object, not a class. Pass {method.__name__}(), with brackets.")
    if len(missing) == len(REQUIRED):
        raise ValueError(
            f"Unknown method {method!r}. Choose from {', '.join(METHODS)}, or pass an object "
            "with update, cost and weights."
        )
    if missing:
        raise ValueError(
            f"The prior has no method {' or '.join(missing)}. It needs update, cost and weights."
        )
    _refuse_other_options(type(method).__name__, options, list(other_options))
    prior = deepcopy(method)
    return prior if isinstance(prior, SourceModel) else PlainPrior(prior)
