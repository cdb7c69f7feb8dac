"""Whether a program whose formulas are all right takes its steps in an order that the lesson allows."""

from functools import cache
from itertools import compress, permutations, product

from .faults import NEWEST_VALUES, STALE, Fault
from .history import NEW, OLD, History, InputAges, as_seen_by, valid_ages
from .rows import V_CASES, fitting_rows

UPDATES = ("pi", "lam", "rho", "W")
NO_E_STEP_AT_AN_END = Fault(
    "The updates are right, but Q does not touch J where you record the cost. An E-step with the newest "
    "values must begin the iteration or end it. Yours stands in the middle, or is given a stale log p: "
    f"the check cannot tell which. {NEWEST_VALUES}"
)


@cache
def _orders(e_step_at_an_end: bool) -> list[dict[str, InputAges]]:
    """What each step is given, in every order of the updates with E-steps before, between or after them."""
    orders = []
    for updates, e_steps in product(permutations(UPDATES), product((False, True), repeat=len(UPDATES) + 1)):
        if e_step_at_an_end != (e_steps[0] or e_steps[-1]) or not any(e_steps):
            continue
        current, given = InputAges(OLD, OLD, OLD, OLD, OLD), {}
        for update, e_step_first in zip((*updates, None), e_steps):
            if e_step_first:
                current = current._replace(q=as_seen_by("q", current))
            if update:
                given[update] = as_seen_by("V" if update == "W" else update, current)
                current = current._replace(**{update: NEW})
        orders.append({"q": current.q, **given})
    return orders


def order_fault(history: History, n: int) -> Fault | None:
    found = {"W": [set(compress(V_CASES, fits)) for fits in fitting_rows(history, n)]}
    for step in ("q", "pi", "lam", "rho"):
        cases = valid_ages(step)
        found[step] = [set(compress(cases, fits)) for fits in history.fitting(step, cases, n)]

    def follows_one_of(orders: list[dict[str, InputAges]], k: int) -> bool:
        return any(all(ages in found[step][k] for step, ages in order.items()) for order in orders)

    invalid = [k for k in history.sources if not follows_one_of(_orders(e_step_at_an_end=True), k)]
    if not invalid:
        return None
    is_in_middle = all(follows_one_of(_orders(e_step_at_an_end=False), k) for k in invalid)
    return NO_E_STEP_AT_AN_END if is_in_middle else STALE
