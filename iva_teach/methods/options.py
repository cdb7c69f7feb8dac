"""Checks of a user's options, each with a message that gives the range, and the warning about a recording."""

from numbers import Integral, Real
from typing import Any

import numpy as np


class RecordingWarning(UserWarning):
    """The separation went ahead, but with fewer channels or with a doubt, or it has probably failed.

    Examples
    --------
    >>> import iva_teach as iva
    >>> import warnings
    >>> mixture = iva.demo_scene(seconds=2).mixture
    >>> mixture[1] = 0
    >>> with warnings.catch_warnings(record=True, action="always", category=iva.RecordingWarning) as caught:
    ...     outputs = iva.OnlineSeparator().process(mixture)
    >>> print(caught[0].message)
    Counting from 0, channel 1 is silent. Only channel 0 is left, so it passes unseparated.
    """


def require_count(name: str, value: Any, least: int = 1, most: float = np.inf) -> int:
    """`value` as an int, or a ValueError that gives the range."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        allowed = f"of at least {least}" if most == np.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {allowed}, not {value!r}.")
    return int(value)


def require_number(name: str, value: Any, least: float, most: float) -> float:
    """`value` as a float, or a ValueError that gives the range."""
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise ValueError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}.")
    return float(value)
