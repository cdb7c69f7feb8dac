"""The first entry of a program's arrays that shows its fault. The input is too large to print."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..examples import LEAST_DIGITS, array_text, digits_to_tell_apart, number_text
from ..returned import subscripts
from .history import IN_START, OLD, History, InputAges
from .rows import Turn, right_direction, right_divisor

#: What each equation is given in an iteration that keeps the order of the box.
IN_THE_BOX = {
    "P": InputAges(),
    "log_p": InputAges(),
    "q": InputAges(W=OLD, pi=OLD, lam=OLD, rho=OLD),
    "pi": InputAges(),
    "lam": InputAges(W=OLD, rho=OLD),
    "rho": InputAges(W=OLD),
    "V": InputAges(W=OLD),
}


def _by_the_box(history: History, name: str) -> Iterator[tuple[int, NDArray]]:
    """Each n_iter at which an array may be at fault, with what the box makes of the program's others."""
    if name == "R":
        yield 0, history.given["R"]
    elif name == "costs":
        everywhere = [0, *history.iterations]
        yield everywhere[-1], np.array([history.compute("cost", InputAges(), n, None) for n in everywhere])
    else:
        if name == "q":
            if not history.explains(name, [0]):
                yield 0, history.states[-1]["q"]
        elif name in IN_START:
            yield 0, history.compute(name, IN_START[name], 0, None)
        for n in history.iterations:
            if history.states[n][name] is not None and not history.explains(name, [n]):
                yield n, history.compute(name, IN_THE_BOX[name], n, None)


def _text(history: History, n: int, entry: str, got: str, wanted: str) -> str:
    X, gamma = history.given["X"], history.given["gamma"]
    given = f"X of shape {X.shape}, gamma ≈ {array_text(gamma, LEAST_DIGITS)} and n_iter = {n}"
    source = "from X" if entry.startswith("R") else "from your other arrays, in the box's order of steps,"
    return (
        f"For example, given\n    {given}\nyour function returns\n    {entry} = {got}\n"
        f"but {source} it should be\n    {entry} = {wanted}"
    )


def _wrong_entry(history: History, name: str) -> str:
    for n, wanted in _by_the_box(history, name):
        got = history.states[n][name]
        if got is not None and not history.agree(got, wanted):
            index = tuple(np.argwhere(~history.close(got, wanted))[0])
            digits = digits_to_tell_apart(got[index], wanted[index])
            numbers = number_text(got[index], digits), number_text(wanted[index], digits)
            return _text(history, n, name + subscripts(index), *numbers)
    return ""


def _wrong_row(history: History) -> str:
    """A row's phase is free, so the right row is turned to lie as near to the program's as it can."""
    for n in history.iterations:
        old_W, new_W = history.states[n - 1]["W"], history.states[n]["W"]
        V = history.compute("V", IN_THE_BOX["V"], n, None)
        for k in history.sources:
            W = np.concatenate([new_W[:, :k], old_W[:, k:]], axis=1)
            w = right_direction(Turn(k, W, old_W, V))
            rows = w.conj() / right_divisor(w, V[k])[:, None]
            for f, (got, wanted) in enumerate(zip(new_W[:, k], rows)):
                if np.isfinite(got).all():
                    wanted = wanted * np.exp(1j * np.angle(np.vdot(wanted, got)))
                if np.linalg.norm(got - wanted) <= 100 * history.tolerance * np.linalg.norm(wanted):
                    continue
                worst = np.argmax(np.abs(got - wanted))
                digits = digits_to_tell_apart(got[worst], wanted[worst])
                texts = array_text(got, digits), array_text(wanted, digits)
                return f"{_text(history, n, f'W[{f}, {k}]', *texts)}\nAny phase of that row would pass."
    return ""


def evidence(history: History, name: str) -> str:
    """An example of the fault in the array `name`. It is empty if no one entry shows the fault."""
    if not name:
        return ""
    return _wrong_row(history) if name == "W" else _wrong_entry(history, name)
