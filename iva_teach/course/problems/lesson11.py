"""Problems of lesson 11: the weights of a new prior, and the natural gradient."""

from numpy.random import Generator
from sympy import I, Rational, conjugate

from .problem import Part, Problem, pick


def a_chain_of_two_bands(rng: Generator) -> Problem:
    low = pick(rng, 2, 3, 4, 5)
    high = pick(rng, *(length for length in (2, 3, 4, 5) if length != low))
    middle = pick(rng, 1, 2, 3)
    phi_low, phi_high = Rational(1, 2 * low), Rational(1, 2 * high)
    return Problem(
        "A chain of two bands",
        "proof",
        minutes=14,
        setting=r"A frame of one output has three bins, with the powers $P_1$, $P_2$ and $P_3$. A prior groups them into two bands, which both contain bin 2. "
        r"Its contrast function is the sum of the bands' lengths: $$G = a + b, \qquad a = \sqrt{P_1 + P_2}, \qquad b = \sqrt{P_2 + P_3}.$$ "
        r"A hat marks a current value. The current powers are $«powers»$.",
        parts=[
            Part(
                r"Find the weights $\varphi_1$, $\varphi_2$ and $\varphi_3$, first in terms of $\hat a$ and $\hat b$, and then as numbers.",
                r"A weight is the derivative of $G$ with respect to a power. The derivative of $a$ with respect to either of its powers is $1/(2a)$, and likewise for $b$. Bin 2 is in both bands, so it gets both derivatives: "
                r"$$\varphi_1 = \frac{1}{2\hat a}, \qquad \varphi_2 = \frac{1}{2\hat a} + \frac{1}{2\hat b}, \qquad \varphi_3 = \frac{1}{2\hat b}.$$ "
                r"Here $\hat a = «low»$ and $\hat b = «high»$, so the weights are $«weights»$.",
                {"the weights of bins 1 and 3": 1, "the weight of bin 2": 1, "the numbers": 1},
            ),
            Part(
                r"Prove that $G \le \sum_f \varphi_f P_f + C$ for all powers, with a constant $C$ for which the two sides are equal at the current powers. Find $C$. You may start from $(a - \hat a)^2 \ge 0$.",
                r"Expand the square, and divide by the positive number $2\hat a$. This gives $a \le a^2/(2\hat a) + \hat a/2$, with equality at $a = \hat a$. The same holds for $b$. Add the two inequalities, and write out $a^2$ and $b^2$: "
                r"$$G \le \frac{P_1 + P_2}{2\hat a} + \frac{P_2 + P_3}{2\hat b} + \frac{\hat a + \hat b}{2}.$$ "
                r"Each power is multiplied by its weight from (a), and $C = (\hat a + \hat b)/2 = «constant»$. At the current powers both inequalities are equalities, so the bound touches $G$.",
                {"the bound for one band": 2, "collecting the weights": 1, "$C$": 1, "why it touches": 1},
            ),
            Part(
                r"Suppose that the current $P_3$ had been $«louder»$, with the other powers as before. Find the three weights. No band contains both bin 1 and bin 3. Explain how this prior can still keep their outputs in the same order.",
                r"Now $\hat b = «new_high»$ and $\hat a$ is as before, so the weights are $«new_weights»$. The weight of bin 1 takes no notice of bin 3, whereas a spherical prior would have lowered all three. "
                r"But each band is like a small spherical prior, and favours one order for its two bins. So bins 1 and 2 are dependent, as are bins 2 and 3, and all three come to agree.",
                {"the new weights": 2, "the dependence through bin 2": 1},
            ),
        ],
        values={
            "powers": (low**2 - middle, middle, high**2 - middle),
            "low": low,
            "high": high,
            "weights": (phi_low, phi_low + phi_high, phi_high),
            "constant": Rational(low + high, 2),
            "louder": (2 * high) ** 2 - middle,
            "new_high": 2 * high,
            "new_weights": (phi_low, phi_low + phi_high / 2, phi_high / 2),
        },
    )


def a_step_that_is_too_long(rng: Generator) -> Problem:
    size, sign, u = pick(rng, 8, 12), pick(rng, 1, -1), pick(rng, I, -I)
    eta, slip = pick(rng, Rational(1, 10), Rational(1, 4)), pick(rng, 1, 2, 3)
    y, z = (1, 2 * sign), (size * u, 4 * u)
    phi = (Rational(1, 4), Rational(1, 8))
    M = (phi[0] * y[0] * conjugate(z[0]) + phi[1] * y[1] * conjugate(z[1])) / 2
    S = (phi[0] * abs(z[0]) ** 2 + phi[1] * abs(z[1]) ** 2) / 2
    written_M = {1: 2 * M, 2: conjugate(M), 3: M}[slip]
    reasons = {
        1: r"A weight is the derivative of $G$ with respect to a *power*. Since $G = \sqrt{\sum_f P_f}$, that derivative is $1/(2r)$. The student has used $1/r$.",
        2: r"The formula for $M_{12}$ takes the conjugate of output 2. The student has left it out, and since output 2 is imaginary, that changes the sign.",
        3: r"Off its diagonal, the identity matrix has 0 and not 1. So $E_{12} = -\eta M_{12}$.",
    }
    return Problem(
        "How long may a step be?",
        "find the error",
        minutes=14,
        setting=r"In one bin, the natural gradient replaces $\mathbf{W}$ by $(\mathbf{I} + \mathbf{E})\mathbf{W}$, where "
        r"$$\mathbf{E} = \eta\,(\mathbf{I} - \mathbf{M}), \qquad M_{kl} = \frac1T \sum_t \varphi_t^k\, y_t^k\, (y_t^l)^*.$$ "
        r"Here $\eta$ is the step size, $\varphi_t^k$ is the weight of output $k$ in frame $t$, and a star is a conjugate. There are two frames. In this bin, output 1 has the values $«y»$, and output 2 has $«z»$. "
        r"The prior is the spherical Laplace prior, $G = r$, where $r$ is the length of a frame over all its bins. For output 1, the two frames have $r = 2$ and $r = 4$. "
        r"A student finds $E_{12}$ for $\eta = «eta»$. One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. The weights of output 1 in the two frames are $«written_phi»$."
        "\n\n"
        r"2. The mean over the frames gives $M_{12} = «written_M»$."
        "\n\n"
        r"3. So $E_{12} = \eta\,(«written_entry» - M_{12}) = «written_E»$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 1, "the reason": 1},
            ),
            Part(
                r"Find the correct $M_{12}$ and $E_{12}$.",
                r"The weights are $«phi»$, so $$M_{12} = \frac12 \left( \frac14 \cdot 1 \cdot «(first_conjugate)» + \frac18 \cdot «(second)» \cdot «(second_conjugate)» \right) = «M»,$$ and $E_{12} = -\eta M_{12} = «E»$.",
                {"$M_{12}$": 1, "$E_{12}$": 1},
            ),
            Part(
                r"Apply only this entry of $\mathbf{E}$, with any $\eta > 0$, so that $y_t^1$ becomes $y_t^1 - \eta M_{12}\, y_t^2$. Use the correct weights and $M_{12}$, hold them fixed, and let $S = \frac1T \sum_t \varphi_t^1 |y_t^2|^2$. "
                r"Show that the weighted power $\frac1T \sum_t \varphi_t^1 |y_t^1|^2$ changes by $|M_{12}|^2 (\eta^2 S - 2\eta)$. Find, as a number, the limit that $\eta$ must stay below if this power is to fall. Is the student's step size below it?",
                r"The new power in frame $t$ is $$|y_t^1|^2 - 2\eta\,\mathrm{Re}\,(M_{12}^*\, y_t^1\, (y_t^2)^*) + \eta^2 |M_{12}|^2 |y_t^2|^2.$$ "
                r"Multiply by $\varphi_t^1$, and average over the frames. The middle term becomes $-2\eta |M_{12}|^2$, and the last becomes $\eta^2 |M_{12}|^2 S$. Their sum is negative when $\eta < 2/S$. "
                r"Here $S = \frac12 («first_power»/4 + 16/8) = «S»$, so we need $\eta < «limit»$. The student's step size, $«eta»$, is «verdict».",
                {"the expansion": 2, "the means": 1, "$S$": 1, "the limit and the verdict": 1},
            ),
            Part(
                r"As the talkers come apart, output 1 gets quieter in the frames in which output 2 is loud. If output 2 stays as it is, what does that do to the limit on $\eta$ in (c), and why?",
                r"Those frames get larger weights $\varphi_t^1$, so $S$ grows and the limit $2/S$ falls. A step size that was safe at the start can become too long later.",
                {"a larger $S$": 1, "a lower limit": 1},
            ),
        ],
        values={
            "slip": slip,
            "y": y,
            "z": z,
            "eta": eta,
            "written_phi": tuple(2 * weight for weight in phi) if slip == 1 else phi,
            "written_M": written_M,
            "written_entry": int(slip == 3),
            "written_E": eta * (int(slip == 3) - written_M),
            "phi": phi,
            "first_conjugate": conjugate(z[0]),
            "second": y[1],
            "second_conjugate": conjugate(z[1]),
            "M": M,
            "E": -eta * M,
            "first_power": size**2,
            "S": S,
            "limit": 2 / S,
            "verdict": "short enough" if eta < 2 / S else "too long",
        },
    )


PROBLEMS = [a_chain_of_two_bands, a_step_that_is_too_long]
