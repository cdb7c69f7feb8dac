"""The small problems that a program is given, and reading the arrays that it returns."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .formulas import SHAPES

Program = Callable[[NDArray, NDArray, int], Any]
#: A program's arrays. V and the costs are None if they cannot be read, since no other step depends on them.
State = dict[str, Any]
N_ITER = 3
#: (K, I, F, T). Few bins leave q in doubt, so that every input matters. The last has enough to underflow.
SIZES = ((2, 3, 5, 23), (3, 2, 4, 25), (2, 2, 64, 13))


class Unreadable(Exception):
    """What a program returned cannot be judged."""


def problem(rng: np.random.Generator, K: int, I: int, F: int, T: int) -> tuple[NDArray, NDArray]:
    """X and γ. A nearly silent frame and a weak bin make both terms of the loading matter.

    X is so loud that a tiny number added for safety, as lesson 03b adds 1e-10, changes nothing.
    """

    def noise(*shape: int) -> NDArray:
        return rng.normal(size=shape) + 1j * rng.normal(size=shape)

    sources = noise(K, F, T) * rng.uniform(0.3, 3, (K, 1, T))
    X = 1e5 * np.einsum("fmk,kft->mft", np.eye(K) + 0.3 * noise(F, K, K), sources)
    X[:, :, rng.integers(T)] *= 1e-3
    X[:, rng.integers(F)] *= 3e-2
    return X, np.array([*rng.uniform(1.1, 1.7, I - 1), 2])


def _array(result: Mapping[str, Any], name: str, shape: tuple[int, ...]) -> NDArray | None:
    """A copy of a returned array, or None if it isn't numbers of this shape."""
    try:
        array = np.array(result[name])
    except ValueError:  # ragged
        return None
    if array.dtype.kind not in "biufc" or array.shape != shape:
        return None
    is_real = not np.any(np.abs(array.imag) > 1e-6 * np.abs(array.real))
    return array.real.astype(float) if is_real else array.astype(complex)


def run(program: Program, X: NDArray, gamma: NDArray, n: int) -> State:
    """The arrays after n iterations."""
    result = program(X.copy(), gamma.copy(), n)
    sizes = dict(zip("KFTI", (*X.shape, len(gamma))))
    if result is None:
        raise Unreadable(f"With n_iter = {n} your function returned None. Keep the `return` after the loop.")
    if not isinstance(result, Mapping):
        raise Unreadable("Return a dictionary of your arrays, as the last line of the answer cell does.")
    if absent := [name for name in (*SHAPES, "costs") if name not in result]:
        raise Unreadable(f"The dictionary that you return lacks {', '.join(absent)}.")
    state = {"costs": _array(result, "costs", (n + 1,))}
    for name, axes in SHAPES.items():
        shape = tuple(sizes[axis] for axis in axes)
        state[name] = _array(result, name, shape)
        if state[name] is None and name != "V":
            found = f"its shape is {result[name].shape}" if hasattr(result[name], "shape") else "it is not"
            raise Unreadable(
                f"`{name}` must be an array of numbers of shape ({', '.join(axes)}) = {shape}, but with "
                f"n_iter = {n} {found}."
            )
    if n == 0:
        state["V"] = None  # there is none yet, so it may hold anything
    return state


def not_finite(state: State) -> list[str]:
    return [name for name in SHAPES if state[name] is not None and not np.isfinite(state[name]).all()]
