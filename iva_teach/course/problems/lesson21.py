"""Problems of lesson 21: backpropagation, and the cautious prior."""

from numpy.random import Generator
from sympy import Rational

from .problem import Part, Problem, pick


def a_slip_in_the_backward_pass(rng: Generator) -> Problem:
    u, h, slip = pick(rng, 2, 3), Rational(1, 2), pick(rng, 1, 2, 3, 4)
    N, r = pick(rng, (2, 4), (6, 4), (2, -4), (6, -4)), (pick(rng, 3, 5), Rational(1, 2))
    P = pick(rng, (5, 1), (5, 3), (7, 1), (3, 5))
    delta = [1 - target for target in r]
    derivative_h = N[0] * delta[0] + N[1] * delta[1]
    derivative_a = (1 - h**2) * derivative_h
    written_delta = [1 + target for target in r] if slip == 1 else delta
    written_h = N[0] * written_delta[0] + (0 if slip == 2 else N[1] * written_delta[1])
    written_a = (1 - h if slip == 3 else 1 - h**2) * written_h
    sigma = Rational(sum(P), 2)
    new_fractions = P[0] / (2 * sigma) + 2 * P[1] / sigma
    reasons = {
        1: r"The derivative of $e^{-z}$ is $-e^{-z}$, so the derivative with respect to $z_c$ is $1 - r_c\,e^{-z_c}$. The student has lost the minus sign.",
        2: r"The hidden unit feeds both bands, so we must add up its effects on both. The student has counted band 1 alone.",
        3: r"The derivative of the tanh is $1 - h^2$, which is $\frac34$. The student has used $\frac12$, as if the derivative were $1 - h$.",
        4: r"A change in $M$ is multiplied by the input $u$ before it reaches $a$. The student has multiplied by $h$ instead.",
    }
    return Problem(
        "A slip in the backward pass",
        "find the error",
        minutes=14,
        setting=r"A network has one input $u$, one hidden unit $h$, and an answer $z_c$ for each of two bands. With the targets $r_c$, its loss is $\ell$: "
        r"$$a = Mu + b, \qquad h = \tanh a, \qquad z_c = N_c h + d_c, \qquad \ell = \sum_c \left(z_c + r_c\,e^{-z_c}\right).$$ "
        r"It has $N = «N»$. On an example with $u = «u»$ and $r = «r»$, the forward pass gives $h = \frac12$ and $z = (0, 0)$. "
        r"A student finds the derivatives of $\ell$ by backpropagation. One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. The derivatives with respect to $z_1$ and $z_2$ are $«written_delta»$."
        "\n\n"
        r"2. So the derivative with respect to $h$ is $«written_h»$."
        "\n\n"
        r"3. Going back through the tanh, the derivative with respect to $a$ is $«written_a»$."
        "\n\n"
        r"4. So the derivative with respect to $M$ is $«written_M»$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 1, "the reason": 1},
            ),
            Part(
                r"Find the correct derivatives with respect to $N_1$, $N_2$, $b$ and $M$.",
                r"The derivatives with respect to the answers are $1 - r_c$, which gives $«delta»$. Multiplying them by $h$ gives the derivatives with respect to $N_1$ and $N_2$, which are $«derivative_N»$. "
                r"The derivative with respect to $h$ is $«N_1» \cdot «(delta_1)» + «(N_2)» \cdot \frac12 = «derivative_h»$. Multiplying by $1 - h^2 = \frac34$ gives $«derivative_a»$ for $a$, and the same for $b$. "
                r"Multiplying that by $u$ gives $«derivative_M»$ for $M$.",
                {"$N_1$ and $N_2$": 2, "the hidden unit": 1, "$b$": 1, "$M$": 1},
            ),
            Part(
                r"Later, the network serves as a prior. A frame of an output has two bins, one in each band, with the powers $P = «P»$. Both variances currently equal the frame's mean power $\sigma$, and the network proposes $v = (2\sigma, \sigma/2)$. "
                r"By how much would that change the frame's cost, $\sum_f (\log v_f + P_f/v_f)$? Does the cautious prior accept the proposal?",
                r"One logarithm rises by $\log 2$ and the other falls by $\log 2$, so only the fractions matter. With $\sigma = «sigma»$, they added up to 2 before. "
                r"Now they add up to $«first_fraction» + «second_fraction» = «new_fractions»$, so the cost changes by $«change»$. The cautious prior accepts only variances that cost no more than the old ones, so it «verdict» these.",
                {"the logarithms": 1, "the fractions": 2, "the decision": 1},
            ),
        ],
        values={
            "slip": slip,
            "u": u,
            "r": r,
            "N": N,
            "N_1": N[0],
            "N_2": N[1],
            "written_delta": written_delta,
            "written_h": written_h,
            "written_a": written_a,
            "written_M": (h if slip == 4 else u) * written_a,
            "delta": delta,
            "delta_1": delta[0],
            "derivative_N": [h * derivative for derivative in delta],
            "derivative_h": derivative_h,
            "derivative_a": derivative_a,
            "derivative_M": u * derivative_a,
            "P": P,
            "sigma": sigma,
            "first_fraction": P[0] / (2 * sigma),
            "second_fraction": 2 * P[1] / sigma,
            "new_fractions": new_fractions,
            "change": new_fractions - 2,
            "verdict": "accepts" if new_fractions <= 2 else "refuses",
        },
    )


PROBLEMS = [a_slip_in_the_backward_pass]
