"""Problems of lesson 06: responsibilities, Jensen's bound and its gap, and a step of EM."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit
from sympy import Integer, Rational

from ...views.style import Picture, canvas, picture
from .problem import Part, Problem, pick


def leaving_a_component_out(rng: Generator) -> Problem:
    root_1, root_2 = pick(rng, (2, 3), (3, 2), (2, 4), (4, 2))
    k1, k2, k3 = Integer(root_1**2), Integer(root_2**2), Integer(pick(rng, 2, 3, 5))
    offset = pick(rng, 2000, 3000, 5000)
    terms = (k1 / 4, k2 / 4, k3 / 2)
    total = sum(terms)
    r = tuple(term / total for term in terms)
    kept = r[0] + r[1]
    return Problem(
        "Leaving a component out",
        "calculation",
        minutes=11,
        setting=r"A prior has three components, with the mixture coefficients $\pi_1 = \pi_2 = \frac14$ and $\pi_3 = \frac12$. Under them, one frame has the log-densities "
        r"$$\log p_1 = -«offset» + \log «k1», \qquad \log p_2 = -«offset» + \log «k2», \qquad \log p_3 = -«offset» + \log «k3».$$ "
        r"The frame's cost is $-\log \sum_i \pi_i p_i$. For responsibilities $q_i$, Jensen's bound on it is $\sum_i q_i (\log q_i - \log\pi_i - \log p_i)$. Leave logs in your answers.",
        parts=[
            Part(
                r"Find the posterior $(r_1, r_2, r_3)$ and the frame's cost. Why must a program not begin by computing the $p_i$?",
                r"The three products $\pi_i p_i$ are $e^{-«offset»}$ times $«terms»$, and these three numbers add up to $«total»$. The common factor cancels from the posterior, so "
                r"$$r = «r», \qquad \text{cost} = «offset» - \log «total».$$ "
                r"In floating point $e^{-«offset»}$ is rounded to zero, and the posterior would be $0/0$. A program must subtract the largest log before it takes exponentials.",
                {"the products": 1, "the posterior": 1, "the cost": 1, "the underflow": 1},
            ),
            Part(
                r"To save time, a program leaves out component 3, and takes $q = (\frac12, \frac12, 0)$. How far does the bound lie above the cost? Write your answer as a single log.",
                r"The gap is $\mathrm{KL}(q \,\|\, r)$, in which a term with $q_i = 0$ counts as 0. Here $q_1/r_1 = «ratio_1»$ and $q_2/r_2 = «ratio_2»$, so the gap is "
                r"$$\frac12 \log «ratio_1» + \frac12 \log «ratio_2» = \log «even_gap».$$",
                {"the KL divergence, or the bound less the cost": 1, "the single log": 1},
            ),
            Part(
                r"Of all responsibilities with $q_3 = 0$, which give the lowest bound? Find the gap that they leave. Is the bound then an auxiliary function at the current parameters?",
                r"With $q_3 = 0$, the bound is Jensen's bound on $-\log(\pi_1 p_1 + \pi_2 p_2)$. It is least when $q_1$ and $q_2$ are in proportion to $\pi_1 p_1$ and $\pi_2 p_2$, so $q = «best»$. "
                r"Both ratios $q_i/r_i$ are then $«least_gap»$, and the gap is $\log «least_gap»$. This is positive. The bound does not touch the cost, and so it is not an auxiliary function.",
                {"the responsibilities": 1, "the gap": 1, "seeing that the bound does not touch": 1},
            ),
        ],
        values={
            "offset": offset,
            "k1": k1,
            "k2": k2,
            "k3": k3,
            "terms": terms,
            "total": total,
            "r": r,
            "ratio_1": 1 / (2 * r[0]),
            "ratio_2": 1 / (2 * r[1]),
            "even_gap": 2 * total / (root_1 * root_2),
            "best": (r[0] / kept, r[1] / kept, 0),
            "least_gap": 1 / kept,
        },
    )


def _draw_responsibility(odds: int, ratio: int, width: int) -> Picture:
    figure, axes = canvas(height=2.7)
    P = np.linspace(0, width * (np.log(odds * ratio) + 3), 800)
    for F, label in (1, "one bin"), (1000, "1000 bins"):
        axes.plot(P, expit(np.log(odds) + F * (np.log(ratio) - P / width)), label=label)
    crossings = width * np.log([ratio, odds * ratio])
    axes.plot(crossings, [0.5, 0.5], "ko", linestyle="none")
    axes.set_xticks([0, *crossings], ["0", f"{width} log {ratio}", f"{width} log {odds * ratio}"])
    axes.set_yticks(
        [0, 0.5, odds * ratio / (odds * ratio + 1)], ["0", "1/2", f"{odds * ratio}/{odds * ratio + 1}"]
    )
    axes.set(xlabel="mean power $P$", ylabel="$q_1$")
    figure.legend(loc="outside right center", frameon=False)
    return picture(
        figure,
        "With one bin, the responsibility falls gently. With 1000, it drops from 1 to 0 at a lower power.",
    )


def quiet_or_loud(rng: Generator) -> Problem:
    quiet, loud = pick(rng, (1, 2), (2, 4), (2, 6), (3, 6), (3, 12), (4, 12))
    odds = pick(rng, 2, 3, 4, 5)
    ratio, width = loud // quiet, quiet * loud // (loud - quiet)
    return Problem(
        "Quiet or loud?",
        "sketch",
        minutes=11,
        setting=r"A prior has two Gaussian components ($\gamma = 2$), with the frame gain held at $\rho = 1$. Component 1 has the variance $«quiet»$ in every bin, and component 2 has $«loud»$. "
        r"Their mixture coefficients are $\pi_1 = «pi_1»$ and $\pi_2 = «pi_2»$. A frame has $F$ bins, and the mean power $P = \frac1F \sum_f |y_f|^2$. The E-step gives it the responsibilities $q_1$ and $q_2$.",
        parts=[
            Part(
                r"Find $\log(q_1/q_2)$ in terms of $F$ and $P$.",
                r"By the density (3), a component of variance $\lambda$ has $\log p = -F \log(\pi\lambda) - FP/\lambda$. The E-step makes $q_1/q_2 = \pi_1 p_1 / (\pi_2 p_2)$. Since $1/«quiet» - 1/«loud» = 1/«width»$, "
                r"$$\log\frac{q_1}{q_2} = \log «odds» + F \left( \log «ratio» - \frac{P}{«width»} \right).$$",
                {"the log-density": 1, "the log of the ratio": 1},
            ),
            Part(
                r"For $F = 1$, find $q_1$ at $P = 0$, and the power at which $q_1 = \frac12$. What does that power tend to as $F$ grows?",
                r"At $F = 1$ and $P = 0$ the ratio $q_1/q_2$ is $«odds» \cdot «ratio» = «product»$, so $q_1 = «at_zero»$. The responsibilities are equal when the log of their ratio is zero, which is at "
                r"$$P = «width» \log «ratio» + \frac{«width» \log «odds»}{F}.$$ For one bin this is $«width» \log «product»$. As $F$ grows, it falls to $«width» \log «ratio»$.",
                {"$q_1$ at zero": 1, "the power for one bin": 1, "the limit": 1},
            ),
            Part(
                r"On one pair of axes, sketch $q_1$ against $P$ for $F = 1$ and for $F = 1000$. Mark the values from (b).",
                r"The log of the ratio is a straight line in $P$, with the slope $-F/«width»$. For one bin, $q_1$ falls smoothly from $«at_zero»$ towards 0. "
                r"For 1000 bins the line is 1000 times as steep. So $q_1$ is almost 1 up to about $«width» \log «ratio»$, and almost 0 beyond it.",
                {
                    "a smooth fall for one bin": 1,
                    "a step for 1000 bins": 1,
                    "the step on the left of the other crossing": 1,
                },
                lambda: _draw_responsibility(odds, ratio, width),
            ),
            Part(
                r"A faulty E-step leaves out the mixture coefficients. Would you test for this fault with $F = 1$ or with $F = 1000$, and why?",
                r"With $F = 1$. The fault removes the term $\log «odds»$, and so moves the curve to the left by $(«width» \log «odds») / F$. With 1000 bins the step hardly moves, and almost every frame gets the same responsibilities as before.",
                {"one bin, with the reason": 1},
            ),
        ],
        values={
            "quiet": quiet,
            "loud": loud,
            "pi_1": Rational(odds, odds + 1),
            "pi_2": Rational(1, odds + 1),
            "odds": odds,
            "ratio": ratio,
            "width": width,
            "product": odds * ratio,
            "at_zero": Rational(odds * ratio, odds * ratio + 1),
        },
    )


def jensen_for_another_sum(rng: Generator) -> Problem:
    b, start, factor = pick(rng, 2, 3, 4, 5), pick(rng, 1, 2, 3), pick(rng, 2, 3)
    n = factor * (start + b)
    q = Rational(start, start + b)
    return Problem(
        "Jensen's inequality for another sum",
        "proof",
        minutes=11,
        setting=r"The cost $$J(\theta) = \theta - «n» \log(\theta + «b»), \qquad \theta > 0,$$ contains the log of a sum, as the cost of a mixture model does. It is least at $\theta = «best»$. We shall approach that point by majorisation-minimisation.",
        parts=[
            Part(
                r"Prove that for any $q$ with $0 < q < 1$, $J(\theta)$ is at most $$Q(\theta) = \theta - «n» \left( q \log\frac{\theta}{q} + (1 - q) \log\frac{«b»}{1 - q} \right).$$",
                r"Multiply and divide, to write $\theta + «b» = q u_1 + (1 - q) u_2$ with $u_1 = \theta/q$ and $u_2 = «b»/(1 - q)$. This is a mean of two positive numbers. By Jensen's inequality, "
                r"$$\log(\theta + «b») \ge q \log u_1 + (1 - q) \log u_2.$$ Multiplying by $-«n»$ reverses the inequality, and adding $\theta$ gives $J \le Q$.",
                {"the sum as a mean": 1, "Jensen's inequality": 1, "the change of sign": 1},
            ),
            Part(
                r"Which $q$ makes $Q$ touch $J$ at a current value $\hat\theta$? With that $q$, find the $\theta^+$ that minimises $Q$. Evaluate both for $\hat\theta = «start»$.",
                r"Jensen's inequality is an equality when $u_1 = u_2$, which gives $q = \hat\theta / (\hat\theta + «b»)$. With $q$ held, $Q$ is $\theta - «n» q \log\theta$ plus a constant. "
                r"Its derivative, $1 - «n» q/\theta$, passes from negative to positive at $$\theta^+ = «n» q = \frac{«n»\,\hat\theta}{\hat\theta + «b»}.$$ From $\hat\theta = «start»$ we get $q = «q»$ and $\theta^+ = «new»$.",
                {"the $q$ that touches": 1, r"the formula for $\theta^+$": 1, "the two values": 1},
            ),
            Part(
                r"Prove that from any $\hat\theta > 0$ other than $«best»$, the step moves towards $«best»$ and does not pass it.",
                r"Subtract $«best»$ from the formula for $\theta^+$, over a common denominator: "
                r"$$\theta^{+} - «best» = \frac{«n»\,\hat\theta - «best» (\hat\theta + «b»)}{\hat\theta + «b»} = \frac{«b»}{\hat\theta + «b»}\,(\hat\theta - «best»).$$ "
                r"The last fraction lies between 0 and 1. So the error becomes smaller, and keeps its sign.",
                {"the new error in terms of the old": 2, "the conclusion": 1},
            ),
        ],
        values={"n": n, "b": b, "best": n - b, "start": start, "q": q, "new": n * q},
    )


def a_slip_in_a_step_of_em(rng: Generator) -> Problem:
    size, slip = pick(rng, 1, 2), pick(rng, 2, 3, 4)
    flat = Integer(3 * size)
    first, second = (size * Integer(lam) for lam in pick(rng, (2, 6), (6, 2)))
    pi_1 = pick(rng, Rational(1, 3), Rational(3, 5), Rational(3, 4))
    normalisers = flat**2, first * second

    def responsibility(coefficient: Rational) -> Rational:
        joint = coefficient / normalisers[0], (1 - coefficient) / normalisers[1]
        return joint[0] / sum(joint)

    q = responsibility(pi_1)
    V = q / flat + (1 - q) / first
    written_q = responsibility(Rational(1, 2)) if slip == 2 else q
    if slip == 3:
        V_formula, written_V = rf"1 / ({flat} q_1 + {first} q_2)", 1 / (q * flat + (1 - q) * first)
    else:
        V_formula, written_V = rf"q_1/{flat} + q_2/{first}", written_q / flat + (1 - written_q) / first
    reasons = {
        2: r"The student has left out the mixture coefficients. The E-step makes $q_i$ proportional to $\pi_i p_i$.",
        3: r"The bound is a mean of the $-\log p_i$, each of which contains $w^2$ divided by its own variance. So $V$ is the mean of one over the variance. The student has taken one over the mean variance.",
        4: r"The derivative of $V w^2$ is $2Vw$. The student has lost the factor 2.",
    }
    return Problem(
        "A slip in a step of EM",
        "find the error",
        minutes=11,
        setting=r"One microphone records one frame of two bins, with $x = 1$ in both. The output is $(w, 1)$, where $w > 0$ is the demixing matrix of bin 1, and bin 2 is held fixed. "
        r"The prior is fixed too. It has two Gaussian components with $\rho = 1$, the mixture coefficients $\pi_1 = «pi_1»$ and $\pi_2 = «pi_2»$, and the spectra $\boldsymbol\Lambda_1 = («flat», «flat»)$ and $\boldsymbol\Lambda_2 = («first», «second»)$. "
        r"A student takes one step of EM from $w = 1$. One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. At $w = 1$ the components' densities are $p_1 = e^{-«exponent»} / («normaliser_1»\pi^2)$ and $p_2 = e^{-«exponent»} / («normaliser_2»\pi^2)$."
        "\n\n"
        r"2. So the E-step gives $q_1 = «q_formula» = «written_q»$, and $q_2 = 1 - q_1$."
        "\n\n"
        r"3. Apart from a constant, the bound is $Q = V w^2 - 2\log w$, where $V = «V_formula» = «written_V»$."
        "\n\n"
        r"4. Its derivative is $«slope» - 2/w$, so the M-step moves to $w^2 = «written_square»$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 1, "the reason": 1},
            ),
            Part(
                r"Find the correct $q_1$, $V$ and new $w^2$.",
                r"The exponentials and $\pi^2$ cancel from the E-step. What is left of $\pi_1 p_1$ and $\pi_2 p_2$ is $«joint_1»$ and $«joint_2»$, so $q_1 = «q»$. Then "
                r"$$V = «q» \cdot \frac{1}{«flat»} + «q_2» \cdot \frac{1}{«first»} = «V».$$ The derivative $2Vw - 2/w$ is zero at $w^2 = 1/V = «square»$.",
                {"$q_1$": 1, "$V$": 1, "$w^2$": 1},
            ),
            Part(
                r"After the correct step, will the next E-step raise or lower $q_1$? Is the fall in the cost $J$ smaller than the fall in $Q$, the same, or larger? Give your reasons.",
                r"The part of $\log(p_1/p_2)$ that depends on $w$ is $w^2 (1/«first» - 1/«flat»)$. The bracket is «sign», and the step has raised $w^2$, so the next E-step will «verdict» $q_1$. "
                r"The old responsibilities are therefore no longer the posterior, and $Q$ now lies above $J$ by their KL divergence from it. The two were equal before the step, so the fall in $J$ is the larger.",
                {
                    "how the densities change": 1,
                    "the direction of $q_1$": 1,
                    "the gap that opens": 1,
                    "the larger fall of $J$": 1,
                },
            ),
        ],
        values={
            "slip": slip,
            "pi_1": pi_1,
            "pi_2": 1 - pi_1,
            "flat": flat,
            "first": first,
            "second": second,
            "exponent": str(2 / flat),
            "normaliser_1": normalisers[0],
            "normaliser_2": normalisers[1],
            "q_formula": "p_1 / (p_1 + p_2)" if slip == 2 else r"\pi_1 p_1 / (\pi_1 p_1 + \pi_2 p_2)",
            "written_q": written_q,
            "V_formula": V_formula,
            "written_V": written_V,
            "slope": "Vw" if slip == 4 else "2Vw",
            "written_square": (2 if slip == 4 else 1) / written_V,
            "joint_1": pi_1 / normalisers[0],
            "joint_2": (1 - pi_1) / normalisers[1],
            "q": q,
            "q_2": 1 - q,
            "V": V,
            "square": 1 / V,
            "sign": "positive" if first < flat else "negative",
            "verdict": "raise" if first < flat else "lower",
        },
    )


PROBLEMS = [leaving_a_component_out, quiet_or_loud, jensen_for_another_sum, a_slip_in_a_step_of_em]
