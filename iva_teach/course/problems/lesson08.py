"""Problems of lesson 08: the tangent bound."""

import numpy as np
from numpy.random import Generator
from sympy import Rational, Symbol

from ...views.style import Picture, canvas, picture
from .problem import Part, Problem, pick


def tangent_by_hand(rng: Generator) -> Problem:
    half, two_thirds = Rational(1, 2), Rational(2, 3)
    gamma, y_hat, y = pick(
        rng, (half, 4, 1), (half, 4, 9), (half, 1, 4), (two_thirds, 8, 1), (two_thirds, 1, 8)
    )
    divisor, louder = pick(rng, 2, 3), pick(rng, 2, 3, 5)
    height, term = y_hat**gamma / divisor, y**gamma / divisor
    weight = gamma / 2 * height / y_hat**2
    constant = height - weight * y_hat**2
    bound = weight * y**2 + constant
    return Problem(
        "A tangent by hand",
        "calculation",
        minutes=9,
        setting=r"Apart from a constant, an output has the contrast function $$G(y) = \frac{|y|^\gamma}{(\rho\lambda)^{\gamma/2}},$$ "
        r"with the shape $\gamma = «gamma»$ and the scale $\rho\lambda = «scale»$. Its current magnitude is $|\hat y| = «y_hat»$.",
        parts=[
            Part(
                r"Use inequality (13), the tangent bound, to find numbers $\varphi$ and $C$ such that "
                r"$G(y) \le \varphi |y|^2 + C$ for every $y$, with equality at $|y| = |\hat y|$.",
                r"We divide (13) by $(\rho\lambda)^{\gamma/2} = «divisor»$. The current contrast is $G(\hat y) = «height»$, and the factor in front of $|y|^2$ is "
                r"$$\varphi = \frac{\gamma}{2}\, \frac{|\hat y|^{\gamma - 2}}{(\rho\lambda)^{\gamma/2}} = \frac{\gamma}{2}\, \frac{G(\hat y)}{|\hat y|^2} = «weight».$$ "
                r"The terms without $y$ are $C = G(\hat y) - \varphi |\hat y|^2 = «constant»$.",
                {"(13) divided by the scale's power": 1, "the weight": 1, "the constant": 1},
            ),
            Part(
                r"By how much does your bound exceed $G(y)$ at $|y| = «y»$?",
                r"The bound is $«weight» \cdot «y»^2 + «constant» = «bound»$, and $G(y) = «term»$. So the gap is $«gap»$.",
                {"the bound's value": 1, "the gap": 1},
            ),
            Part(
                r"In a louder frame, $|\hat y|$ is $«louder»$ times as large, and $\rho\lambda$ is $«louder_squared»$ times as large. Find $\varphi$ and $C$ for that frame.",
                r"The top and the bottom of $G(\hat y)$ are both multiplied by $«louder»^\gamma$, so $G(\hat y)$ is the same. But $|\hat y|^2$ is $«louder_squared»$ times as large, so the weight falls to $«louder_weight»$. "
                r"The product $\varphi |\hat y|^2$ does not change, and $C$ is still $«constant»$. The louder frame counts for less, although the prior fits it just as well.",
                {"the weight": 1, "the constant": 1},
            ),
        ],
        values={
            "gamma": gamma,
            "scale": divisor ** (2 / gamma),
            "divisor": divisor,
            "y_hat": y_hat,
            "y": y,
            "height": height,
            "weight": weight,
            "constant": constant,
            "bound": bound,
            "term": term,
            "gap": bound - term,
            "louder": louder,
            "louder_squared": louder**2,
            "louder_weight": weight / louder**2,
        },
    )


def _draw_corner(size: int, centre: int, start: int, new: int) -> Picture:
    def J(u: np.ndarray) -> np.ndarray:
        return 2 * size * np.abs(u) + (u - centre) ** 2

    def B(u: np.ndarray) -> np.ndarray:
        return size * (u**2 / abs(start) + abs(start)) + (u - centre) ** 2

    figure, axes = canvas(height=3)
    best = centre - size * np.sign(centre)
    ticks = np.array([-start, 0, start, new, best])
    u = np.linspace(ticks.min() - 0.5, ticks.max() + 1, 600)
    on_cost = np.array([-start, start, new, best])
    axes.plot(u, J(u), label="cost $J$")
    axes.plot(u, B(u), label="bound $B$")
    axes.plot([*on_cost, new], [*J(on_cost), B(np.array(new))], "ko", linestyle="none", markersize=4)
    axes.set(xlabel="$u$", xticks=ticks)
    figure.legend(loc="outside right center", frameon=False)
    return picture(
        figure,
        "The cost has a corner at zero. A parabola lies above it, and touches it on both sides of the corner.",
    )


def a_parabola_over_a_corner(rng: Generator) -> Problem:
    size, centre, start = pick(
        rng,
        *[(2, 3, 4), (3, 4, 3), (4, 6, 4), (4, 5, 6), (3, 6, 6), (5, 6, 5)],  # starts beyond the minimum
        *[(1, 4, 1), (2, 6, 2), (2, 6, 1), (3, 8, 1)],  # starts between the corner and the minimum
    )
    sign = pick(rng, 1, -1)
    centre, start = sign * centre, sign * start
    weight = Rational(size, abs(start))
    new, best = centre / (1 + weight), centre - sign * size
    u = Symbol("u", real=True)
    J = 2 * size * abs(u) + (u - centre) ** 2
    parabola = weight * u**2 + size * abs(start)
    return Problem(
        "A parabola over a corner",
        "sketch",
        minutes=12,
        setting=r"A cost of one real number is $$J(u) = «factor» |u| + («shifted»)^2.$$ It is least at $u = «best»$. We stand at $\hat u = «start»$, and take one step of majorisation-minimisation.",
        parts=[
            Part(
                r"Apply the tangent bound (13) to $|u|$ alone, to find an auxiliary function $B(u)$. Find the point $u^+$ at which $B$ is least.",
                r"At $\gamma = 1$ the bound is $|u| \le u^2 / (2|\hat u|) + |\hat u|/2$. We multiply it by $«factor»$, and keep the square as it is: "
                r"$$B(u) = «parabola» + («shifted»)^2.$$ The derivative of $B$ is $«slope»$, which is zero at $u^+ = «new»$.",
                {r"the bound on $|u|$": 1, "$B$": 1, "$u^+$": 1},
            ),
            Part(
                r"Find $J(\hat u)$, $B(u^+)$ and $J(u^+)$.",
                r"They are $J(\hat u) = «before»$, $B(u^+) = «bound»$ and $J(u^+) = «after»$. Each is lower than the one before, as it must be in such a step.",
                {"the two costs": 1, "the bound": 1},
            ),
            Part(
                r"Sketch $J$ and $B$ on one pair of axes. Show every point at which they touch, the minimum of each, and the shape of $J$ at $u = 0$.",
                r"On each side of 0, $J$ is a piece of a parabola, and the two pieces meet in a corner. $B$ is a single parabola. The gap is $B - J = «gap»$, so they touch at both $\hat u$ and $-\hat u$. "
                r"The minimum of $B$, at $«new»$, lies between $\hat u$ and the minimum of $J$, at $«best»$.",
                {"the corner": 1, "$B$ above $J$, touching twice": 1, "the two minima": 1},
                lambda: _draw_corner(size, centre, start, int(new)),
            ),
            Part(
                r"What happens to $B$, and to the length of the step, if we start very close to 0?",
                r"The weight on $u^2$ is $«size»/|\hat u|$, which grows without limit, so $B$ becomes a very narrow parabola. Its minimum is at $u^+ = «centre» |\hat u| / (|\hat u| + «size»)$, which tends to 0 with $\hat u$. "
                r"So the step becomes very short, although the minimum of $J$ is not at 0.",
                {"the narrow parabola": 1, "the short step": 1},
            ),
        ],
        values={
            "size": size,
            "factor": 2 * size,
            "centre": centre,
            "shifted": u - centre,
            "start": start,
            "best": best,
            "parabola": parabola,
            "slope": 2 * (weight + 1) * u - 2 * centre,
            "new": new,
            "before": J.subs(u, start),
            "bound": parabola.subs(u, new) + (new - centre) ** 2,
            "after": J.subs(u, new),
            "gap": weight * (abs(u) - abs(start)) ** 2,
        },
    )


def a_tangent_to_the_log(rng: Generator) -> Problem:
    n, best, start = pick(rng, 2, 3, 4), pick(rng, 1, 2, 3), pick(rng, 3, 4, 5)
    c = (n - 1) * best
    weight = Rational(n, c + start**2)
    return Problem(
        "A tangent to the log",
        "proof",
        minutes=11,
        setting=r"A prior with very heavy tails has the contrast function $h(P) = «n» \log(«c» + P)$, apart from a constant, where $P = |y|^2$ is the power of the output. The current power is $\hat P$.",
        parts=[
            Part(
                r"Prove that $h(P) \le h(\hat P) + \varphi\,(P - \hat P)$ for every $P \ge 0$, with a weight $\varphi$ that you should find. You may use $\log v \le v - 1$ for $v > 0$.",
                r"The difference of two logs is the log of a ratio. Take that ratio as $v$: "
                r"$$h(P) - h(\hat P) = «n» \log\frac{«c» + P}{«c» + \hat P} \le «n» \left( \frac{«c» + P}{«c» + \hat P} - 1 \right) = \frac{«n»}{«c» + \hat P}\,(P - \hat P).$$ "
                r"So $\varphi = «n» / («c» + \hat P)$. This is the derivative $h'(\hat P)$, and the bound is the tangent.",
                {"the log of a ratio": 1, "the inequality": 1, "the weight": 1},
            ),
            Part(
                r"What is the largest weight that an output can get? Is there a largest weight if the contrast function is $|y|$ instead?",
                r"The weight is largest for a silent output, where it is $«largest»$. For $|y|$ there is no largest. Its weight is $1/(2|\hat y|)$, which grows without limit as the output goes to zero.",
                {"both answers": 1},
            ),
            Part(
                r"One microphone records one frame, $x = 1$, so that $y = w$ and the cost is $J(w) = h(w^2) - 2\log w$, for $w > 0$. Use your bound to find the step from $\hat w$ to $w^+$. Evaluate $(w^+)^2$ for $\hat w = «start»$.",
                r"By (a), $J$ is at most $\varphi w^2 - 2\log w$ plus a constant, with equality at $\hat w$. The derivative $2\varphi w - 2/w$ is zero at "
                r"$$(w^+)^2 = \frac{1}{\varphi} = \frac{«c» + \hat w^2}{«n»}.$$ From $\hat w = «start»$ this is $«new»$.",
                {"the step": 1, "its value": 1},
            ),
            Part(
                r"Find the value of $w^2$ that a step leaves unchanged. Prove that repeated steps converge to it from every start.",
                r"Solving $«n» w^2 = «c» + w^2$ gives $w^2 = «best»$. Subtract this from both sides of the step: "
                r"$$(w^+)^2 - «best» = \frac{«c» + \hat w^2 - «n» \cdot «best»}{«n»} = \frac{\hat w^2 - «best»}{«n»}.$$ "
                r"Every step divides the error in $w^2$ by $«n»$, so the error tends to zero.",
                {"the unchanged value": 1, "the new error in terms of the old": 1, "the conclusion": 1},
            ),
        ],
        values={"n": n, "c": c, "best": best, "start": start, "largest": Rational(n, c), "new": 1 / weight},
    )


def a_slip_in_the_tangent(rng: Generator) -> Problem:
    gamma, y_hat, x = pick(
        rng,
        (Rational(1, 2), 4, 2),
        (Rational(3, 2), 4, 2),
        (Rational(3, 2), 9, 3),
        (Rational(3, 2), 16, 4),
        (Rational(2, 3), 8, 2),
        (Rational(2, 3), 8, 4),
        (Rational(4, 3), 8, 2),
        (Rational(4, 3), 8, 4),
    )
    slip = pick(rng, 2, 3, 4)
    start, power, height = y_hat // x, y_hat**2, y_hat**gamma
    weight = gamma / 2 * height / power
    written_factor = gamma if slip == 2 else gamma / 2
    written_weight = written_factor * height / power
    written_point = y_hat if slip == 3 else power
    written_constant = height - written_weight * written_point
    written_V = written_weight * (x if slip == 4 else x**2)
    reasons = {
        2: r"The derivative of $P^{\gamma/2}$ has the factor $\gamma/2 = «half»$. The student has brought down $\gamma$, which belongs to a derivative with respect to $|y|$.",
        3: r"The tangent is a line in the power, so it must pass through the current power, $«power»$. The student has subtracted the current magnitude, $«y_hat»$.",
        4: r"The power of the output is $P = |wx|^2 = «x_squared» w^2$. The student has not squared $x$.",
    }
    if slip == 2:
        verdict = r"So the two meet. But the student's line is steeper than the curve, and crosses it there. Just below $\hat w$, $B$ lies under $J$. So $B$ is not an auxiliary function."
    else:
        verdict = r"So $B$ does not touch $J$ at $\hat w$, and is not an auxiliary function there."
    return Problem(
        "A slip in the tangent",
        "find the error",
        minutes=10,
        setting=r"One microphone records one frame, $x = «x»$. The output is $y = wx$, with $w > 0$, and the cost is $J(w) = |y|^\gamma - 2\log w$, with $\gamma = «gamma»$. "
        r"A student builds an auxiliary function $B$ at $\hat w = «start»$. One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. In terms of the power $P = |y|^2$, the first term is $h(P) = P^{«exponent»}$. Currently $\hat P = «power»$, and $h(\hat P) = «height»$."
        "\n\n"
        r"2. The weight is the derivative there, $\varphi = «written_factor» \hat P^{«lowered»} = «written_weight»$."
        "\n\n"
        r"3. The tangent is $«height» + \varphi\,(P - «written_point») = «written_weight» P + «(written_constant)»$."
        "\n\n"
        r"4. Putting in $y = wx$ gives $B(w) = «written_V» w^2 + «(written_constant)» - 2\log w$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 1, "the reason": 1},
            ),
            Part(
                r"Compare the student's $B(\hat w)$ with $J(\hat w)$. Is the student's $B$ an auxiliary function at $\hat w$? Give a reason.",
                r"Both have the same term $-2\log\hat w$. The rest of $J(\hat w)$ is $«height»$, and the rest of the student's $B(\hat w)$ is $«written_height»$. "
                + verdict,
                {"the two values": 1, "the verdict, with a reason": 1},
            ),
            Part(
                r"Find the correct $B$, and the value of $w^2$ that minimises it. Why is the correct tangent sure to lie nowhere below $h$?",
                r"The weight is $\varphi = «half» \hat P^{«lowered»} = «weight»$, and the tangent is $«height» + \varphi\,(P - «power»)$. With $P = «x_squared» w^2$, "
                r"$$B(w) = «V» w^2 + «constant» - 2\log w.$$ A function $V w^2 - 2\log w$ is least at $w^2 = 1/V$, which here is $«square»$. "
                r"The tangent lies above $h$ because $\gamma \le 2$, which makes $h$ concave.",
                {"the tangent": 1, "$B$": 1, "the step": 1, "concavity": 1},
            ),
        ],
        values={
            "slip": slip,
            "gamma": gamma,
            "half": gamma / 2,
            "exponent": str(gamma / 2),
            "lowered": str(gamma / 2 - 1),
            "x": x,
            "x_squared": x**2,
            "start": start,
            "y_hat": y_hat,
            "power": power,
            "height": height,
            "written_factor": written_factor,
            "written_weight": written_weight,
            "written_point": written_point,
            "written_constant": written_constant,
            "written_V": written_V,
            "written_height": written_V * start**2 + written_constant,
            "weight": weight,
            "V": weight * x**2,
            "constant": height - weight * power,
            "square": 1 / (weight * x**2),
        },
    )


PROBLEMS = [tangent_by_hand, a_parabola_over_a_corner, a_tangent_to_the_log, a_slip_in_the_tangent]
