"""EM for a mixture of a pause and speech, whose scales are tied."""

from numpy.random import Generator
from sympy import Rational, log

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion


def pause_component(rng: Generator) -> Problem:
    gamma, kappa = pick(rng, (1, 2), (2, 4))
    pi_1 = pick(rng, Rational(1, 2), Rational(2, 3))
    odds = pick(rng, (2, 1, Rational(1, 2)), (2, Rational(1, 2), Rational(1, 2)), (2, 2, Rational(1, 2)))
    order = Rational(2, gamma)
    odds_at_zero = pi_1 / (1 - pi_1) * kappa**order
    decay = 1 - Rational(1, kappa)
    multiples = tuple(log(odds_at_zero / each, 2) / decay for each in odds)
    q = tuple(Rational(each, 1 + each) for each in odds)
    weighted_sum = sum(u * (q_t + (1 - q_t) / kappa) for u, q_t in zip(multiples, q))
    return Problem(
        "A component for the pauses",
        "long",
        minutes=MINUTES,
        setting=r"One bin of an output is modelled by two components, a pause and speech, with the mixture "
        r"coefficients $\pi_1$ and $\pi_2$. Both are the density (3) with $\gamma = «gamma»$ and "
        r"$\rho = 1$. In terms of $u = «u»$, $$p_i(y) = \frac{1}{«normaliser»}\,e^{-u/\sigma_i}.$$ "
        r"The scales are *tied*: $\sigma_1 = \sigma$ and $\sigma_2 = «kappa»\sigma$, with one "
        r"unknown $\sigma$. The output is held fixed, and the cost is "
        r"$J = -\frac1T \sum_t \log \sum_i \pi_i\,p_i(y_t)$.",
        parts=[
            Part(
                r"For one frame and any positive $q_1$, $q_2$ that sum to 1, use Jensen's inequality to "
                r"prove that $$-\log \sum_i \pi_i p_i \le \sum_i q_i\,(\log q_i - \log \pi_i - \log "
                r"p_i).$$ Show that the posterior makes the two sides equal. Why is the bound easier "
                r"to minimise than the cost?",
                r"Write $\sum_i \pi_i p_i = \sum_i q_i\,(\pi_i p_i / q_i)$. By Jensen's inequality, its "
                r"log is at least $\sum_i q_i \log(\pi_i p_i / q_i)$, and changing the signs gives the "
                r"bound. With the posterior, every ratio $\pi_i p_i / q_i$ equals $\sum_l \pi_l p_l$, so "
                r"the sides are equal. The cost has the log of a sum. The bound has the log of each "
                r"$p_i$ on its own, which undoes its exponential, so a derivative can be solved by hand.",
                {"the bound": 2, "equality": 2, "why it is easier": 1},
            ),
            Part(
                r"Currently $\sigma = 1$ and $\pi_1 = «pi_1»$. Three frames have "
                r"$u_t = «multiples» \times \log 2$. Find $q_{t1}/q_{t2}$ as a function of $u_t$, the "
                r"three responsibilities $q_{t1}$ of the pause, and the new $\pi_1$.",
                r"By (8), the ratio is $\pi_1 p_1 / (\pi_2 p_2) = «odds_at_zero» \exp\left(-«decay» "
                r"u_t\right)$. In the three frames it is $«odds»$, so $q_{t1} = "
                r"«q»$. The new $\pi_1$ is their mean, $«new_pi»$.",
                {"the ratio": 2, "the responsibilities": 2, "the coefficient": 1},
            ),
            Part(
                r"Equation (11) does not apply to tied scales. Derive the M-step for $\sigma$, for any "
                r"frames and responsibilities, and show that it is a minimum of the bound. Evaluate it "
                r"for the frames of (b).",
                r"Put $n = 2/\gamma = «order»$. Since $q_{t1} + q_{t2} = 1$, the terms of the bound that "
                r"contain $\sigma$ are $$n \log\sigma + \frac{S}{\sigma}, \qquad S = \frac1T \sum_t u_t "
                r"\left(q_{t1} + \frac{q_{t2}}{«kappa»}\right).$$ The derivative is $(n\sigma - "
                r"S)/\sigma^2$. It is negative below $\sigma = "
                r"S/n$ and positive above, so that is the minimum. For the frames of (b), $S = "
                r"«S»$, and the new $\sigma$ is $«new_sigma»$.",
                {
                    "the terms in the scale, from both components": 3,
                    "the update": 1,
                    "showing that it is a minimum": 1,
                    "its value": 1,
                },
            ),
            Part(
                r"Another recording has $u = 0$ in one frame, and $u > 0$ in the rest. Hold $\pi_1$ and "
                r"$\pi_2$ fixed and positive. (i) Show that $J$ has no lower bound if $\sigma_1$ and "
                r"$\sigma_2$ are free. (ii) Show that it has one if they are tied. It may help to find one "
                r"function of $u$ and $\sigma$ that lies above both densities.",
                r"(i) Hold $\sigma_2$ and let $\sigma_1 \to 0$. The silent frame's density "
                r"grows without limit, and every other frame's stays above $\pi_2 p_2$, so "
                r"$J \to -\infty$. (ii) Both densities are at most a constant times "
                r"$\sigma^{-n} e^{-u/(«kappa»\sigma)}$, with $n = 2/\gamma$. So "
                r"$J \ge n \log\sigma + \bar u/(«kappa»\sigma) + \text{const}$, where the mean $\bar u$ "
                r"is positive, and this has a finite minimum.",
                {
                    "the silent frame (1) and the other frames (1), with free scales": 2,
                    "a bound on both tied densities": 1,
                    "the bound on $J$ (1), and its finite minimum (1)": 2,
                },
            ),
            Part(
                r"A colleague says: 'Free scales include tied ones, so they can only fit better. I shall "
                r"free them, run EM from many starts, and keep the run of least cost.' The recordings "
                r"contain some digital silence. Assess this plan, and say what you would do.",
                r"The least cost can indeed only fall. But the winning run will be one whose pause "
                r"component has collapsed on to the exact zeros, which says nothing about real pauses, "
                r"and more starts make that more likely. The tie prevents it, at the price of a fixed "
                r"ratio that may be far from that of real speech to pauses. Free the scales, but load the "
                r"powers so that none is 0. Accept also a lower limit or a prior on the scales, removing "
                r"the silent frames, or a tie with a better ratio.",
                {
                    "what is true in the claim": 1,
                    "seeing that the least cost picks a collapsed fit (1), which is useless (1)": 2,
                    "a remedy": 1,
                },
            ),
        ],
        values={
            "gamma": gamma,
            "kappa": kappa,
            "u": "|y|" if gamma == 1 else "|y|^2",
            "normaliser": r"2\pi\sigma_i^2" if gamma == 1 else r"\pi\sigma_i",
            "pi_1": pi_1,
            "multiples": multiples,
            "odds_at_zero": odds_at_zero,
            "decay": decay,
            "odds": odds,
            "q": q,
            "new_pi": sum(q) / 3,
            "order": order,
            "S": weighted_sum / 3 * log(2),
            "new_sigma": weighted_sum / 3 / order * log(2),
        },
    )


QUESTION = LongQuestion(
    pause_component,
    "prior",
    lessons=("04", "05", "06", "07"),
    aims=(("05", 1), ("06", 1), ("06", 3), ("07", 2)),
)
