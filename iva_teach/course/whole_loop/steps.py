"""Faults in the steps whose results a program returns: R, P, log p, q, π, λ, ρ and V."""

from collections.abc import Sequence

import numpy as np

from .faults import ADVICE, NEWEST_VALUES, STALE, TITLES, Fault, slipped, unexplained
from .history import History, depends_on
from .slips import PRODUCT_SLIPS, SLIPS, Slip

#: What each result must be after the start. They are judged in this order, there and in the loop.
START = {
    "P": "P must be the loaded power of W = I.",
    "log_p": "log p must be (3) of the P, λ and ρ that you return.",
    "q": "q must hold the split by loudness, as 0s and 1s. The frame of rank r, counting from 0 for the "
    "quietest, goes to component r * I // T. Ranks take argsort twice.",
    "pi": "π must be (10) of the split by loudness.",
    "lam": "λ must be (11) of the split by loudness, with ρ at each frame's mean of P over the bins. "
    "(12) comes after it.",
    "rho": "ρ must be (12) of the start's λ.",
}
UNTRACEABLE = Fault(
    "The arrays of your loop do not follow from one another, and the check cannot tell which step is at "
    "fault. See that each update runs once in an iteration, that it reads the newest of the arrays which "
    "you return, and that the loop uses the same formulas as the start."
)


def data_fault(history: History) -> Fault | None:
    X, R = history.given["X"], history.states[0]["R"]
    if history.agree(R, history.given["R"]):
        return None
    off_diagonal = ~np.eye(len(X), dtype=bool)
    for words, product in PRODUCT_SLIPS.items():
        if history.agree(R[..., off_diagonal], product(X)[..., off_diagonal]):
            return slipped("R", words)
    for words, formula in SLIPS["R"].items():
        if history.agree(R, formula(X)):
            return slipped("R", words)
    return unexplained("R", history.is_finite("R", 0))


def _usual_slip(history: History, name: str, iterations: Sequence[int], where: str = "") -> Fault | None:
    """A slip that reproduces the result, in its own formula or in one that feeds it."""
    feeding = [other for other in ("P", "log_p", "q") if other in depends_on(name)]
    for other in (name, *feeding):
        for words in SLIPS[other]:
            if history.explains(name, iterations, Slip(other, words)):
                return slipped(other, words, where if other == name else f", as computed for {TITLES[name]}")
    return None


def start_fault(history: History, name: str) -> Fault | None:
    is_split = name == "q" and history.agree(history.states[0]["q"], history.states[-1]["q"])
    if is_split or history.explains(name, [0]):  # an E-step before the loop may have replaced the split
        return None
    is_in_loop = not history.never_changes(name)  # a student may have written only the start so far
    if is_in_loop and not history.explains(name, [1]):
        return loop_fault(history, name)  # which says more
    if fault := _usual_slip(history, name, [0], ", where the start uses it"):
        return fault
    advice = "" if is_in_loop or name == "q" else f" {ADVICE[name]}"
    return slipped("start", f"With n_iter = 0, {START[name]}{advice}")


def loop_fault(history: History, name: str) -> Fault | None:
    iterations = history.iterations
    if history.explains(name, iterations):
        return None
    if name != "V" and history.never_changes(name):
        return slipped(name, f"That step is missing from the loop: `{name}` keeps its first value.")
    if fault := _usual_slip(history, name, iterations):
        return fault
    # No value is too old in iteration 1, so it shows a formula to be right. But its W = I may hide a wrong P.
    if name != "P" and history.explains(name, [1]):
        if "q" in depends_on(name):
            return STALE  # here, or in an E-step whose q was overwritten
        return Fault(f"The formula is right in {TITLES[name]}, but its input is stale. {NEWEST_VALUES}")
    if name not in ("P", "q", "V") and history.explains(name, [0]):  # the start has this formula right
        return UNTRACEABLE
    moving_scales = [scale for scale in ("lam", "rho") if not history.never_changes(scale)]
    if name == "q" and not all(history.explains(scale, [1]) for scale in moving_scales):
        return UNTRACEABLE  # an update that runs twice hands on values that are never returned
    return unexplained(name, history.is_finite(name, iterations[-1]))


def covariance_fault(history: History) -> Fault | None:
    returned = [history.states[n]["V"] for n in history.iterations]
    if any(V is None for V in returned):
        return Fault("`V` must hold the weighted covariances (15) of all sources, with shape (K, F, K, K).")
    if returned and not any(V.any() for V in returned):
        return slipped("V", "That step is missing from the loop, or its result is not stored in `V`.")
    return loop_fault(history, "V")
