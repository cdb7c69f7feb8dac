"""A faulty row update, diagnosed from a table of an invariant."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from sympy import I, Matrix, expand, sqrt

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion

FRAMES = 20
EFFECTS = {
    "A": "The rows have the right directions, and only their lengths are wrong. The fitted scales of the "
    "prior follow the outputs, and projection back removes the scale. So the sound is unharmed, "
    "unless the lengths drift far enough to overflow, but the proof of descent is lost.",
    "B": "The rows have the right directions, and are too short by a constant factor. The fitted scales of"
    " the prior follow the outputs, and projection back removes the scale. So the sound is unharmed, "
    "until the shrinking rows underflow, but the proof of descent is lost.",
    "C": "At a fixed point the old and new matrices agree, so the fixed points are the right ones, and a "
    "run that settles can sound right. But row 2 no longer minimises the bound, so the cost can rise "
    "and the run may not settle.",
    "D": "The weights of output 2 are never used, so the program has different fixed points. Output 2 is "
    "only made uncorrelated with output 1 under the weights of output 1. That may still separate a "
    "recording in which talker 1 pauses often, but the proof of descent is lost.",
}


def _logged(fault: str, covariances: NDArray) -> list[float]:
    """The magnitudes of the two test vectors, in one sweep of the faulty program from the identity."""
    W, logged = np.eye(2), []
    for k, correct in enumerate(covariances):
        V = {"B": FRAMES * correct, "D": covariances[0]}.get(fault, correct)
        w = np.linalg.inv(V if fault == "C" else W @ V)[:, k]
        W[k] = w if fault == "A" else w / np.sqrt(w @ V @ w)
        logged.extend(abs(W @ correct @ W[k]))
    return logged


def _table(fault: str, rng: Generator) -> str:
    lines = [r"| Bin | $\mathbf{t}_1$ | $\mathbf{t}_2$ |", "| :-: | :-: | :-: |"]
    for f in (1, 2, 3):
        diagonals, crosses = rng.uniform(2, 4, (2, 2)), rng.uniform(0.5, 1.5, 2) * [1, -1]
        covariances = np.array([[[a, c], [c, d]] for (a, d), c in zip(diagonals, crosses)])
        lines.append("| {} | ({:.2f}, {:.2f}) | ({:.2f}, {:.2f}) |".format(f, *_logged(fault, covariances)))
    return "\n".join(lines)


def faulty_row_update(rng: Generator) -> Problem:
    fault = pick(rng, *EFFECTS)
    unit, (first, last) = pick(rng, I, -I), pick(rng, (3, 2), (1, 2), (3, 1), (2, 2))
    V = Matrix([[first, unit], [-unit, last]])
    direction = expand(V.inv()[:, 0])
    W = Matrix([list(expand(direction.H / sqrt(direction[0]))), [0, 1]])
    return Problem(
        "Diagnosing a colleague's program",
        "long",
        minutes=MINUTES,
        setting=r"A colleague has programmed the algorithm of the formula sheet, CGGMM-IVA, for two talkers. "
        r"To test its row update, you compute the *test vector* $$\mathbf{t}_k = "
        r"\mathbf{W}\,\mathbf{V}_k\,\mathbf{w}_k$$ just after row $k$ has been stored in "
        r"$\mathbf{W}$. You use the program's $\mathbf{W}$ and $\mathbf{w}_k$, but your own, correct "
        r"$\mathbf{V}_k$. Row 1 is updated before row 2, and there is no diagonal loading.",
        parts=[
            Part(
                r"An iteration has five steps. Name what each one updates, in a valid order. Which step can "
                r"change the outputs? Which can never change the cost $J$, and why? What does that step do "
                r"to $Q - J$?",
                r"The steps update the responsibilities, the mixture coefficients, the spectra, the frame "
                r"gains, and the rows of the demixing matrices. Accept any order with the E-step first. Only "
                r"the update of the rows changes the outputs. The E-step cannot change $J$, in which the "
                r"responsibilities do not appear. It lowers $Q$ until $Q - J = 0$.",
                {
                    "the five steps, or 1 for four of them": 2,
                    "the step that changes the outputs": 1,
                    "the E-step, with the reason": 1,
                    "the closing of the gap": 1,
                },
            ),
            Part(
                r"Let $\hat{\mathbf{W}} = \mathbf{I}$ and $$\mathbf{V}_1 = «V».$$ Find $\mathbf{W}$ after a "
                r"correct update of row 1 by (16) and (17). Then prove that, for any data, a correct update "
                r"of row $k$ gives $\mathbf{t}_k = \mathbf{e}_k$.",
                r"Column 1 of $\mathbf{V}_1^{-1}$ is $«direction»$, and its weighted power is its first "
                r"entry. We divide by the square root of that, and store the conjugate transpose: "
                r"$$\mathbf{W} = «W».$$ In general, entry $l$ of $\mathbf{t}_k$ is "
                r"$\mathbf{w}_l^{\mathsf H} \mathbf{V}_k \mathbf{w}_k$. By (16), "
                r"$\hat{\mathbf{W}}\mathbf{V}_k\mathbf{w}_k$ is a multiple of $\mathbf{e}_k$. The rows "
                r"$l \ne k$ have not changed, so their entries are 0. By (17), entry $k$ is 1.",
                {
                    "the direction and the length": 2,
                    "the conjugate": 1,
                    "the entries as products of rows": 1,
                    "the entries that are 0": 2,
                    "the entry that is 1": 1,
                },
            ),
            Part(
                r"The program has exactly one of these faults."
                "\n\n"
                r"- **A:** it leaves out (17)."
                "\n"
                r"- **B:** it forms each $\mathbf{V}_k$ as a sum over the $T = «frames»$ frames, and not as "
                r"a mean."
                "\n"
                r"- **C:** in (16), both rows use the $\mathbf{W}$ from before row 1 was updated."
                "\n"
                r"- **D:** in (16) and (17), both rows use $\mathbf{V}_1$."
                "\n\n"
                r"For each fault, say which of the four entries of $\mathbf{t}_1$ and $\mathbf{t}_2$ are "
                r"sure to be as in $\mathbf{t}_k = \mathbf{e}_k$, with a brief reason. If a wrong entry does "
                r"not depend on the data, give its value. Then identify the fault from this table of the "
                r"magnitudes of the entries, in the first iteration."
                "\n\n"
                r"«table»",
                r"The zeros test the direction, and the ones test the length. **A:** the directions are "
                r"right, so both zeros remain, but each weighted power depends on the data. **B:** the "
                r"zeros remain, since a factor in $\mathbf{V}_k$ does not change the direction. But (17) "
                r"makes $T\,\mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k = 1$, so both ones become "
                r"$1/«frames»$. **C:** $\mathbf{t}_1$ is right, and (17) keeps the 1 in $\mathbf{t}_2$. "
                r"But $\mathbf{V}_2 \mathbf{w}_2$ is orthogonal to the old row 1, not the new, so the 0 "
                r"in $\mathbf{t}_2$ is lost. **D:** $\mathbf{t}_1$ is right, but row 2 meets both "
                r"conditions for $\mathbf{V}_1$, so neither entry of $\mathbf{t}_2$ need be right. Only "
                r"fault **«fault»** fits the table.",
                {"fault A": 2, "fault B": 2, "fault C": 2, "fault D": 2, "the diagnosis": 1},
            ),
            Part(
                r"The colleague replies: 'On my recording the cost fell and the outputs sounded clean, so "
                r"the program is right.' Assess this argument. What would the fault that you identified do "
                r"to the guarantee of descent, and to the sound after projection back?",
                r"The argument is unsound. Many wrong updates still lower the cost on an easy recording, and "
                r"the ear cannot hear a wrong scale or a slower run. The test vector checks an equality "
                r"that every correct update must meet, and one failure is enough. Take fault «fault». "
                r"«effect» Give full credit for a sound account of whichever fault was named in (c).",
                {
                    "why a falling cost and a good sound prove little": 2,
                    "the effect on descent": 1,
                    "the effect on the sound": 1,
                },
            ),
        ],
        values={
            "V": V,
            "direction": tuple(direction),
            "W": W,
            "frames": FRAMES,
            "table": _table(fault, rng),
            "fault": fault,
            "effect": EFFECTS[fault],
        },
    )


QUESTION = LongQuestion(
    faulty_row_update,
    "update",
    lessons=("03", "07", "09", "10", "10b"),
    aims=(("09", 2), ("09", 3), ("10", 1), ("10", 4), ("10b", 3)),
)
