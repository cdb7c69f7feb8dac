"""Light tails: how the tangent bound fails, and a bound that works."""

from numpy.random import Generator
from sympy import Rational, log

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion


def light_tails(rng: Generator) -> Problem:
    # At each start, the step raises the cost.
    gamma, start = pick(
        rng,
        (3, Rational(1, 16)),
        (3, Rational(1, 25)),
        (4, Rational(1, 3)),
        (4, Rational(1, 4)),
        (6, Rational(1, 2)),
        (6, Rational(1, 3)),
    )
    p = Rational(gamma, 2)
    new = start ** (1 - p)
    ceiling = int(log(new / start)) + 1
    fates = {
        3: "The error changes its sign and halves, so $u$ converges to 1, although not by descent.",
        4: "The error only changes its sign, so $u$ jumps between two values for ever.",
        6: "The error changes its sign and doubles, so $u$ swings ever more widely and diverges.",
    }
    return Problem(
        "A shape above 2",
        "long",
        minutes=MINUTES,
        setting=r"A source with light tails has the contrast function $|y|^\gamma$, with "
        r"$\gamma = «gamma»$. In (b) and (c), one microphone records it, and the output is "
        r"$y_t = w x_t$. The mean of $|x_t|^\gamma$ is $2/\gamma$, so in terms of $u = |w|^2$ the cost is "
        r"$$J(u) = \frac{u^p}{p} - \log u, \qquad p = \frac\gamma2 = «p».$$",
        parts=[
            Part(
                r"State the two conditions on an auxiliary function, and prove that minimising it cannot "
                r"raise the cost. Which property of $P^{\gamma/2}$, as a function of the power $P$, gives "
                r"the tangent bound (13)? Which of your conditions fails if $\gamma > 2$?",
                r"An auxiliary function $B$ at $\hat\theta$ has $B(\theta) \ge J(\theta)$ everywhere, and "
                r"$B(\hat\theta) = J(\hat\theta)$. If $\theta^+$ minimises it, then "
                r"$J(\theta^+) \le B(\theta^+) \le B(\hat\theta) = J(\hat\theta)$. For $\gamma \le 2$, "
                r"$P^{\gamma/2}$ is concave, so it lies below its tangents. For $\gamma > 2$ it is "
                r"convex. The tangent still touches, but lies below, so the first condition fails.",
                {"the conditions": 2, "the chain": 2, "concavity": 1, "the condition that fails": 1},
            ),
            Part(
                r"A program replaces $u^p/p$ by its tangent at $\hat u$ all the same, and minimises the "
                r"result. Show that its step is $u^+ = \hat u^{1 - p}$. From $\hat u = «start»$, find "
                r"$u^+$, and show that $J$ rises. You may use $«estimate»$.",
                r"The tangent has the slope $\hat u^{p - 1}$, so the program minimises "
                r"$\hat u^{p - 1} u - \log u$, which gives $u^+ = \hat u^{1 - p} = «new»$. The change in "
                r"the cost is $$J(u^+) - J(\hat u) = «gain» - \log «ratio».$$ The first term exceeds "
                r"$«ceiling»$, and the log is less than that, so the cost rises.",
                {"the step": 2, "its value": 1, "the rise": 2},
            ),
            Part(
                r"Find the $u$ that minimises $J$. Find what a step does to $\log u$, and hence what "
                r"repeated steps do from $u = «start»$.",
                r"The derivative $u^{p - 1} - 1/u$ changes from negative to positive at $u = 1$. So "
                r"$\log u$ is the error, and each step multiplies it by $1 - p = «rate»$. «fate»",
                {"the minimum": 1, "the factor": 1, "the behaviour": 1},
            ),
            Part(
                r"With two microphones and real values, a frame's output is "
                r"$y = \hat y + d_1 x_1 + d_2 x_2$, where $d_m$ is the change in entry $m$ of the demixing "
                r"row, and $\hat y$, $x_1$ and $x_2$ are fixed. (i) Show that no parabola in $y$ lies above "
                r"$|y|^\gamma$ everywhere. (ii) Use the convexity of $|y|^\gamma$ to find an upper bound on "
                r"it of the form $B_1(d_1) + B_2(d_2)$, and show that the bound touches it at "
                r"$d_1 = d_2 = 0$. It may help to write $y$ as the mean of two numbers.",
                r"(i) Since $\gamma > 2$, $|y|^\gamma / y^2 \to \infty$ as $|y|$ grows, while a parabola "
                r"divided by $y^2$ tends to a constant. (ii) The output is the mean of "
                r"$\hat y + 2d_1 x_1$ and $\hat y + 2d_2 x_2$. A convex function of a mean is at most the "
                r"mean of its values, so $$|y|^\gamma \le \tfrac12\,|\hat y + 2d_1 x_1|^\gamma + "
                r"\tfrac12\,|\hat y + 2d_2 x_2|^\gamma.$$ At $d_1 = d_2 = 0$, both sides are $|\hat "
                r"y|^\gamma$. Accept any other positive shares that sum to 1, in place of the halves.",
                {"no parabola": 2, "the output as a mean": 2, "the inequality": 2, "touching": 1},
            ),
            Part(
                r"A colleague says: 'Given a valid bound, this prior is safe, so let us try it on "
                r"speech.' Find how the weight, the derivative of $|y|^\gamma$ with respect to $|y|^2$, "
                r"depends on $|y|$, and assess the proposal. For what kind of source would you use this "
                r"prior?",
                r"The weight is proportional to $|y|^{\gamma - 2}$, so the loud frames count most and the "
                r"pauses hardly at all. Speech has heavy tails, and mixing makes them lighter, so this "
                r"prior prefers mixtures to separated talkers. A valid bound only ensures that the cost "
                r"falls, and here it is the wrong cost. The prior suits sources with lighter tails than a "
                r"Gaussian's. Accept any such example: a hum, uniform noise, or a signal of constant "
                r"magnitude.",
                {
                    "the weight": 1,
                    "why the prior is wrong for speech (1), which descent does not mend (1)": 2,
                    "a suitable source": 1,
                },
            ),
        ],
        values={
            "gamma": gamma,
            "p": p,
            "start": start,
            "new": new,
            "gain": (new**p - start**p) / p,
            "ratio": new / start,
            "ceiling": ceiling,
            "estimate": rf"\log {new / start} < {ceiling}",
            "rate": 1 - p,
            "fate": fates[gamma],
        },
    )


QUESTION = LongQuestion(
    light_tails,
    "prior",
    lessons=("04", "06", "08"),
    aims=(("04", 4), ("06", 2), ("06", 3), ("08", 1), ("08", 3)),
)
