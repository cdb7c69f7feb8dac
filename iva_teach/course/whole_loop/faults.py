"""What a student is told. A formula is blamed only where the check has reproduced the slip in it."""

from typing import NamedTuple

from ..checking import NAN_HINT

TITLES = {
    "R": "the loaded matrix R",
    "P": "the loaded power P",
    "log_p": "the log-density, (3)",
    "q": "the E-step, (8)",
    "pi": "the update of π, (10)",
    "lam": "the update of λ, (11)",
    "rho": "the update of ρ, (12)",
    "V": "the weighted covariance, (15)",
    "cost": "the cost, (6)",
    "direction": "the row update, (16)",
    "length": "the scaling, (17)",
    "start": "the start",
}
ADVICE = {
    "R": "R = x xᴴ + εD with ε = 1e-6. D is diagonal, and holds each microphone's mean power in that bin "
    "plus 1e-4 of its mean over all bins.",
    "P": "P = wᴴRw, where wᴴ is row k of W just as it is stored, and w is the conjugate of that row.",
    "log_p": "Each bin adds four terms: log π with π = 3.14…, log Γ(2/γ + 1), log ρλ and (P/ρλ)^(γ/2).",
    "q": "Add log π to log p, subtract the largest over i, exponentiate, and divide by the sum over i.",
    "pi": "π is the mean of q over the frames. Return π itself, and not its log.",
    "lam": "Average (P/ρ)^(γ/2) over the frames, counting each q times. Multiply by γ/2, and raise to 2/γ.",
    "rho": "Average (P/λ)^(γ/2) over the bins. Multiply by γ/2, and raise to 2/γ.",
    "V": "The weight φ is the sum over i of q (γ/2) (ρλ)^(−γ/2) P^(γ/2 − 1), and V is the mean of φR over "
    "the frames.",
    "cost": "Sum −log Σ_i π_i p_i over the sources, average it over the frames, and subtract "
    "2 Σ_f log|det W_f|.",
    "direction": "Solve (W V_k) w = e_k, and store the conjugate of w as row k.",
    "length": "Divide w by √(wᴴV_k w).",
}
NEWEST_VALUES = "Work out P again after W moves, and log p after P, λ or ρ does."


class Fault(NamedTuple):
    """`blamed` names a part that is surely wrong or missing, and `suspected` one that may be right.

    `example` gives the first entry that is wrong, where there is one.
    """

    message: str
    blamed: str | None = None
    suspected: str | None = None
    example: str = ""


STALE = Fault(
    f"A step is given a stale value, and the check cannot tell which. {NEWEST_VALUES} "
    "Give every step the newest q, λ and ρ, and let no other step come between forming V and using it."
)


def slipped(name: str, words: str, where: str = "") -> Fault:
    return Fault(f"The first fault is in {TITLES[name]}{where}. {words}", blamed=name)


def unexplained(name: str, is_finite: bool = True) -> Fault:
    message = (
        f"The first result that the check cannot reproduce is that of {TITLES[name]}, and it cannot tell "
        f"why. {ADVICE[name]} If you have typed just that, see that the step runs once, that it reads the "
        "arrays which you return and not other copies, and that nothing alters its result afterwards."
    )
    return Fault(message if is_finite else f"{message} {NAN_HINT}", suspected=name)
