"""Faults in the list of costs, of a program whose other arrays are right."""

from itertools import product

import numpy as np

from ..checking import NAN_HINT
from .faults import Fault, slipped, unexplained
from .formulas import contrast, log_det
from .history import History, InputAges, valid_ages
from .slips import SLIPS, Slip


def _first_is_stale(history: History) -> bool:
    """Whether the cost after iteration 1 is (6) of some mix of old and new values, for each source apart."""
    inputs = [
        (history.states[1 - ages.pi]["pi"], history.compute("log_p", ages, 1, None))
        for ages in valid_ages("q")  # the E-step reads just what the first term of J does
    ]
    terms = [[contrast(pi[[k]], log_p[[k]]) for pi, log_p in inputs] for k in history.sources]
    terms.append([-2 * log_det(history.states[n]["W"]) for n in (0, 1)])
    candidates = np.sum(list(product(*terms)), axis=1)
    tolerance = history.tolerance / 1000  # among so many, a loose match would come by chance
    return bool(np.isclose(candidates, history.states[1]["costs"][1], rtol=tolerance, atol=0).any())


def cost_fault(history: History) -> Fault | None:
    everywhere = [0, *history.iterations]
    lists = [history.states[n]["costs"] for n in everywhere]
    is_complete = all(costs is not None for costs in lists)
    if not is_complete or not all(history.agree(lists[n][:-1], lists[n - 1]) for n in history.iterations):
        message = "`costs` must hold n_iter + 1 numbers: J after the start, and after each iteration."
        if is_complete and not np.isfinite(lists[-1]).all():
            message += f" {NAN_HINT}"
        return Fault(f"The separation is right, but not the list of costs. {message}")
    costs = lists[-1]

    def follows(slip: Slip | None) -> bool:
        return history.agree(costs, [history.compute("cost", InputAges(), n, slip) for n in everywhere])

    if follows(None):
        return None
    for name in ("cost", "P", "log_p"):
        for words in SLIPS[name]:
            if follows(Slip(name, words)):
                return slipped(name, words, "" if name == "cost" else ", as computed for the cost, (6)")
    if _first_is_stale(history):
        return Fault(
            "The separation is right, and so is the formula for the cost, (6), but it is given stale "
            "values. After the iteration's last update work out P, then log p, and then J."
        )
    return unexplained("cost", np.isfinite(costs).all())
