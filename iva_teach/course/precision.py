"""Measuring how much of a function's result is rounding.

A type does not show it, since float32 may be used in one line and cast back in the next. But a formula,
right or wrong, changes smoothly with its inputs, and rounding does not.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial import polynomial
from numpy.typing import NDArray

PRECISION_HINT = (
    "The trouble is precision: your answer is right to within its own rounding, but that is too coarse. "
    "Use float64 and complex128 throughout, and not float32 or complex64."
)
#: A relative change that float32 can see, and over which a cubic follows a smooth formula.
NUDGE = 1e-4
N_NUDGES = 12
#: As shares of the largest entry: doubles leave less noise than this, and more is a jump and not rounding.
LEAST_ROUNDING, MOST_ROUNDING = 1e-9, 1e-3


def _nudged(argument: Any, step: float, rng: np.random.Generator) -> Any:
    """The argument with each of its floats changed a little, in a direction that `rng` draws."""
    if type(argument) in (tuple, list):
        return type(argument)(_nudged(part, step, rng) for part in argument)
    if not isinstance(argument, float | complex | np.ndarray) or np.asarray(argument).dtype.kind not in "fc":
        return argument
    along, across = step * NUDGE * rng.uniform(-1, 1, (2, *np.shape(argument)))
    nudged = argument * (1 + along + 1j * across if np.iscomplexobj(argument) else 1 + along)
    # A NumPy scalar in place of Python's would turn float32 into float64.
    return nudged.item() if type(argument) in (float, complex) else nudged


def rounding_noise(function: Callable[..., NDArray], arguments: tuple[Any, ...]) -> NDArray:
    """How far each entry of a result, (N,), strays from a smooth curve as the arguments change a little."""
    steps = np.cos(np.linspace(0, np.pi, N_NUDGES))  # uneven, so that they cannot all round alike
    try:
        values = np.array([function(*_nudged(arguments, step, np.random.default_rng(0))) for step in steps])
    except Exception:  # the task promised no such inputs
        return np.zeros(1)
    changes = np.nan_to_num(values - values[0], posinf=0, neginf=0)
    smooth = polynomial.polyval(steps, polynomial.polyfit(steps, changes, deg=3)).T
    return np.abs(changes - smooth).max(axis=0)


def is_coarse(function: Callable[..., list[NDArray]], arguments: tuple[Any, ...]) -> bool:
    """Whether one of the arrays that a function returns has far more rounding in it than doubles leave."""

    def relative(*nudged: Any) -> NDArray:
        return np.concatenate([array.ravel() / np.linalg.norm(array) for array in function(*nudged)])

    return bool(LEAST_ROUNDING < rounding_noise(relative, arguments).max() < MOST_ROUNDING)
