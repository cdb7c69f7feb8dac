"""Problems of lesson 15: what one step of leak cancellation leaves."""

from numpy.random import Generator
from sympy import Rational

from .problem import Part, Problem, pick


def the_leak_that_a_step_leaves(rng: Generator) -> Problem:
    a = Rational(1, pick(rng, 5, 6, 8))
    b = Rational(1, pick(rng, 2, 3, 4))
    ratio = Rational(1, pick(rng, 5, 10, 20))
    return Problem(
        "The leak that a step leaves",
        "proof",
        minutes=16,
        setting=r"Two outputs contain the real signals $s_1$ and $s_2$ of two talkers: $$y_1 = s_1 + a\,s_2, \qquad y_2 = s_2 + b\,s_1.$$ "
        r"We measure an output's leak by its gain on the other talker, divided by its gain on its own. So the leaks are $a$ and $b$, and both are less than 1 in magnitude. "
        r"A step replaces $y_1$ by $y_1 - \mu y_2$, with the $\mu$ that minimises $\sum_n \varphi[n]\,(y_1[n] - \mu y_2[n])^2$. With these weights $\varphi$, the talkers have "
        r"$$\sum_n \varphi\, s_1^2 = p, \qquad \sum_n \varphi\, s_2^2 = q, \qquad \sum_n \varphi\, s_1 s_2 = 0.$$",
        parts=[
            Part(
                r"Show that the best multiple is $\mu = (pb + qa) / (pb^2 + q)$.",
                r"After the step, output 1 is $(1 - \mu b)\,s_1 + (a - \mu)\,s_2$. When we square this, the cross term in $s_1 s_2$ sums to zero. So we must minimise $p\,(1 - \mu b)^2 + q\,(a - \mu)^2$. "
                r"This is a parabola in $\mu$, and it is least where its derivative is zero: $$pb\,(1 - \mu b) + q\,(a - \mu) = 0.$$ Collecting the terms in $\mu$ gives the result.",
                {"the weighted sum of squares": 2, "its derivative": 1, r"solving for $\mu$": 1},
            ),
            Part(
                r"Prove that after the step, the leak of output 1 is $-bp/q$, whatever $a$ was.",
                r"The new leak is $(a - \mu) / (1 - \mu b)$. Its denominator is $1 - \mu b = q\,(1 - ab)/(pb^2 + q)$, which is not zero. "
                r"In (a) we found that $q\,(a - \mu) = -pb\,(1 - \mu b)$. Divide both sides by $q\,(1 - \mu b)$, and the new leak is $-bp/q$.",
                {"the new leak as a ratio": 1, "the result": 2},
            ),
            Part(
                r"Let $a = «a»$ and $b = «b»$, and let the talkers be equally loud. Find the new leak if all the weights are equal, and if the weights favour talker 1's pauses so that $p/q = «ratio»$. Does each step help?",
                r"Equal weights give $p = q$, so the new leak is $«equal»$. That is larger in magnitude than $«a»$, so the step does harm. "
                r"With weights that favour the pauses it is $-«b» \cdot «ratio» = «first»$, which is smaller in magnitude than before.",
                {"equal weights": 1, "weights that favour the pauses": 1, "the comparisons": 1},
            ),
            Part(
                r"After the better of those steps, we finish the sweep by cleaning output 2 with the new output 1. This step has weights of its own, which favour talker 2's pauses. With them $q/p = «ratio»$, and $\sum_n \varphi\, s_1 s_2$ is again 0. Find the leak that is left in output 2. Would it have been as small with the old output 1?",
                r"The new output 1 has a gain other than 1 on its own talker, but the best $\mu$ makes up for any such factor. So (b) applies with the talkers exchanged: we multiply the leak of output 1 by $-q/p$. "
                r"The leak of output 2 becomes $-«(first)» \cdot «ratio» = «second»$. With the old output 1 it would have been $-«a» \cdot «ratio» = «with_old»$, which is larger in magnitude. Each step gains from the purer copy that the last one made.",
                {"exchanging the talkers": 1, "the leak": 1, "the leak with the old output": 1},
            ),
        ],
        values={
            "a": a,
            "b": b,
            "ratio": ratio,
            "equal": -b,
            "first": -b * ratio,
            "second": b * ratio**2,
            "with_old": -a * ratio,
        },
    )


PROBLEMS = [the_leak_that_a_step_leaves]
