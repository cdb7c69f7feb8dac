"""Going through the algorithm box in its order, on each small problem, to find a program's first fault."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..checking import NAN_HINT, Exercise, WrongAnswer
from ..precision import PRECISION_HINT, is_coarse
from . import steps
from .costs import cost_fault
from .evidence import evidence
from .faults import Fault, slipped
from .history import History
from .order import order_fault
from .rows import row_fault
from .running import N_ITER, SIZES, Program, State, Unreadable, not_finite, problem, run
from .slips import UNDERFLOW

TOLERANCE = 1e-6
COARSE_TOLERANCES = (1e-3, 1e-2, 1e-1)  # for a program in float32
UNREPEATABLE = Fault(
    "Two calls with the same arguments gave different arrays, so the check cannot tell which equation is "
    "wrong. Use no random numbers, and change no variable outside your function."
)


def _count_fault(history: History) -> Fault | None:
    """Whether these are the arrays after 0, 1, 2 and 3 iterations at all."""
    states, identity = history.states, history.states[-1]["W"]
    if not history.agree(states[0]["W"], identity):
        words = "Run exactly n_iter iterations, and return W without projection back."
        return slipped("start", f"With n_iter = 0, W must be the identity in every bin. {words}")
    if 2 not in states or not_finite(states[2]):
        return None
    has_moved = not history.agree(states[2]["W"], identity)
    skips_first, skips_second = (history.are_same(states[n - 1], states[n]) for n in (1, 2))
    if (skips_first and not skips_second) or (has_moved and skips_second):
        words = "Run exactly n_iter iterations, each going on from the one before."
        return Fault(f"Two values of n_iter gave the same arrays. {words}", blamed="loop")
    if has_moved and np.allclose(np.linalg.pinv(states[2]["W"]).diagonal(axis1=1, axis2=2), 1):
        return Fault("Your W has been projected back. Return it as (17) leaves it.", blamed="loop")
    return None


def _breakdown(history: History) -> Fault | None:
    """NaN that has gone round the loop, so that every equation may only have been handed it."""
    last = len(history.iterations)
    if not (names := not_finite(history.states[last])):
        return None
    message = (
        f"With n_iter = {last} there is NaN or infinity in {', '.join(names)}. The check cannot "
        f"tell which had it first: print them after each step. {NAN_HINT}"
    )
    if "q" in names and history.given["X"].shape[1] == SIZES[-1][2]:
        message += f" Since few bins gave no trouble, look first at the E-step, (8). {UNDERFLOW}"
    return Fault(message)


def _faults(history: History) -> Iterator[tuple[str, Fault | None]]:
    """In the order of the box, each with the array that shows it. Each assumes that none came before."""
    yield "R", steps.data_fault(history)
    yield "", _count_fault(history)
    yield from ((name, steps.start_fault(history, name)) for name in steps.START)
    yield from ((name, steps.loop_fault(history, name)) for name in steps.START)
    yield "V", steps.covariance_fault(history)
    yield "W", row_fault(history)
    yield "", _breakdown(history)
    if len(history.iterations) == N_ITER:
        yield from (("", order_fault(history, n)) for n in reversed(history.iterations))
        yield "costs", cost_fault(history)


def _fault_on(program: Program, X: NDArray, gamma: NDArray, tolerance: float) -> Fault | None:
    """If the program raises an error, a fault in its earlier iterations is reported in place of that."""
    states: list[State] = []
    stopped_by: Exception | None = None
    try:
        for n in range(N_ITER + 1):
            states.append(run(program, X, gamma, n))
            if not_finite({**states[-1], "V": None}):
                break
        repeated = run(program, X, gamma, n)
    except Exception as error:
        error.add_note(f"The check had X of shape {X.shape}, I = {len(gamma)} and n_iter = {n}.")
        stopped_by = error
    if states:
        history = History(X, gamma, states, tolerance)
        if not stopped_by and not history.are_same(repeated, states[-1]):
            return UNREPEATABLE
        for name, fault in _faults(history):
            if fault:
                return fault._replace(example=evidence(history, name))
    if isinstance(stopped_by, Unreadable):
        return Fault(str(stopped_by))
    if stopped_by:
        raise stopped_by
    return None


def _is_in_single_precision(program: Program, X: NDArray, gamma: NDArray) -> bool:
    def arrays(n: int, X: NDArray, gamma: NDArray) -> list[NDArray]:
        return [array for array in run(program, X, gamma, n).values() if array is not None]

    return any(is_coarse(partial(arrays, n), (X, gamma)) for n in (0, 1))


def first_fault(program: Program, rng: np.random.Generator) -> Fault | None:
    """What is first wrong with `program(X, gamma, n_iter)`, on small problems that `rng` draws."""
    is_too_coarse = False
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        for place, (K, I, F, T) in enumerate(SIZES):
            X, gamma = problem(rng, K, I, F, T)
            fault = _fault_on(program, X, gamma, TOLERANCE)
            if fault and _is_in_single_precision(program, X, gamma):
                is_too_coarse = True
                for tolerance in COARSE_TOLERANCES:  # where an output is nearly silent, P loses most digits
                    fault = _fault_on(program, X, gamma, tolerance)
                    if not fault or fault.suspected != "P":
                        break
            if fault and place > 0:
                where = f"It is right on a first problem, but not with K = {K}, I = {I}, F = {F}, T = {T}."
                return fault._replace(message=f"{where} {fault.message}")
            if fault:
                return fault
    return Fault(PRECISION_HINT) if is_too_coarse else None


class WholeLoop(Exercise):
    """An exercise whose answer is a whole CGGMM-IVA. Any valid order of its steps passes."""

    def fault(
        self, function: Callable[..., Any], rng: np.random.Generator, with_example: bool = False
    ) -> WrongAnswer | None:
        if not (fault := first_fault(function, rng)):
            return None
        return WrongAnswer(fault.message, example=fault.example if with_example else "", hints=self.hints)
