"""What the lessons' checks share. Sizes vary from case to case, so that an answer cannot assume one."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray


def case(*arguments: Any) -> tuple[Any, ...]:
    """Arguments that are written out. A list becomes an array, and its whole numbers become floats."""

    def as_array(entries: list[Any]) -> NDArray:
        array = np.array(entries)
        return array.astype(float) if array.dtype.kind == "i" else array

    return tuple(as_array(each) if isinstance(each, list) else each for each in arguments)


def few(rng: Generator) -> int:
    """A number of sources or of components."""
    return int(rng.integers(2, 5))


def sizes(rng: Generator) -> tuple[int, int, int]:
    """(K or I, F, T). They all differ, so that no axis can stand for another."""
    return few(rng), int(rng.integers(5, 8)), int(rng.integers(8, 13))


def index_below(rng: Generator, count: int) -> int:
    return int(rng.integers(count))


def complex_normal(rng: Generator, *shape: int) -> NDArray:
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def complex_covariance(rng: Generator, K: int) -> NDArray:
    """A Hermitian, positive definite matrix, (K, K)."""
    x = complex_normal(rng, K, 3 * K)
    return x @ x.conj().T / x.shape[1]


def shares(rng: Generator, *shape: int) -> NDArray:
    """Unequal positive numbers that sum to 1 over the first axis, as π and q do."""
    amounts = rng.uniform(0.1, 1, shape)
    return amounts / amounts.sum(axis=0)


def decibels(power_ratio: ArrayLike) -> NDArray:
    return 10 * np.log10(power_ratio)


def without_phase(rows: ArrayLike) -> NDArray:
    """Each row, turned so that its first entry is real and positive."""
    rows = np.asarray(rows, dtype=complex)
    return rows * np.exp(-1j * np.angle(rows[..., :1]))
