"""The gradient, the natural gradient and MM, in bins of different levels."""

from numpy.random import Generator
from sympy import Rational

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion


def three_step_rules(rng: Generator) -> Problem:
    gamma, z = pick(rng, (Rational(1), 4), (Rational(1), 9), (Rational(1, 2), 4), (Rational(2, 3), 4))
    eta, louder = pick(rng, Rational(1, 20), Rational(1, 40)), pick(rng, 10, 20)
    fall = 2 * eta * (z - 1)
    return Problem(
        "Three ways to take a step",
        "long",
        minutes=MINUTES,
        setting=r"One microphone records a bin. The output is $y_t = w x_t$, with $w > 0$, and the cost is "
        r"$$J(w) = m\,w^\gamma - 2\log w, \qquad m = \frac1T \sum_t |x_t|^\gamma, \qquad \gamma = "
        r"«gamma».$$ Write $z = \frac\gamma2\,m\,w^\gamma$. With a step size $\eta > "
        r"0$, we compare three rules: the *gradient* step $w - \eta "
        r"J'(w)$, the *natural gradient* step $w - \eta\,w^2 "
        r"J'(w)$, and the step of majorisation-minimisation (MM).",
        parts=[
            Part(
                r"Use (13) to build an auxiliary function $B$ for $J$ at $\hat w$, with its constant. Check "
                r"that it touches $J$, and show that it is least at $\hat w / \sqrt{\hat z}$, where "
                r"$\hat z$ is the current $z$. Assume that no $x_t$ is 0.",
                r"Applying (13) to every frame gives $m w^\gamma \le m \hat w^\gamma + \frac\gamma2\,m\,"
                r"\hat w^{\gamma - 2} (w^2 - \hat w^2)$. So $B = m \hat w^\gamma + \hat z\,(w^2/\hat w^2 - "
                r"1) - 2\log w$. At $\hat w$ the bracket vanishes, which leaves $J(\hat w)$. $B$ is convex, "
                r"and its derivative $2\hat z w/\hat w^2 - 2/w$ vanishes at $w = \hat w/\sqrt{\hat z}$.",
                {"the bound, with its constant": 3, "that it touches": 1, "its minimum": 2},
            ),
            Part(
                r"Show that $J'(w) = 2(z - 1)/w$. Bin A has $\hat w = 1$ and $\hat z = «z»$. Bin B has "
                r"the same signal multiplied by $«louder»$, and $\hat w = 1/«louder»$, so that its output "
                r"is the same. With $\eta = «eta»$, find the factor by which each rule multiplies $w$ in "
                r"each bin. Which rules do not depend on the level of the signal?",
                r"The derivative is $\gamma m w^{\gamma - 1} - 2/w = 2(z - 1)/w$. Both bins have the same "
                r"$z$, since it depends only on the output. The gradient step multiplies $w$ by "
                r"$1 - 2\eta(z - 1)/w^2$. This is $«natural»$ in A, and $«gradient_loud»$ in B, where it "
                r"takes $w$ out of the allowed range. The natural gradient multiplies it by "
                r"$1 - 2\eta(z - 1) = «natural»$ in both, and MM by $1/\sqrt z = «mm»$ in both. These "
                r"last two do not depend on the level.",
                {
                    "the derivative": 1,
                    "the same output gives the same z": 1,
                    "the gradient": 2,
                    "the other two rules": 2,
                    "the conclusion": 1,
                },
            ),
            Part(
                r"Let $w_*$ be the minimum of $J$. Near it, a step multiplies the error $w - w_*$ by a "
                r"factor $r$, the derivative of the new $w$ with respect to the old one at $w_*$. Find "
                r"$r$ for each rule, in terms of $\gamma$, $\eta$ and $w_*$. For the first two rules, "
                r"find the $\eta$ for which $|r| < 1$. If the gradient rule uses the $\eta$ that makes "
                r"$r = 0$ in bin B, what is $r$ in bin A?",
                r"At the minimum $z = 1$, and $dz/dw = \gamma z/w$, so $J''(w_*) = 2\gamma/w_*^2$. The "
                r"gradient rule has $r = 1 - 2\eta\gamma/w_*^2$, and needs $\eta < w_*^2/\gamma$. Since "
                r"$J'(w_*) = 0$, the natural gradient has "
                r"$r = 1 - \eta w_*^2 J''(w_*) = 1 - 2\eta\gamma$, and needs $\eta < 1/\gamma$. The MM "
                r"step is a constant times $w^{1 - \gamma/2}$, so $r = 1 - \gamma/2 = «mm_rate»$. In bin "
                r"A, $w_*$ is $«louder»$ times that of bin B. So $2\eta\gamma/w_*^2$, which is 1 in B, is "
                r"$1/«louder»^2$ in A, and $r = «slow_rate»$.",
                {
                    "the second derivative": 1,
                    "the gradient, and its limit": 2,
                    "the natural gradient, and its limit": 2,
                    "MM": 2,
                    "the quiet bin": 1,
                },
            ),
            Part(
                r"A colleague says: 'With the right $\eta$, the natural gradient has $r = 0$ in every "
                r"bin, which MM does not. So it should be the default in a program for other people's "
                r"recordings.' Assess the claim, and choose a default.",
                r"Near the minimum the claim is right: $\eta = 1/(2\gamma)$ gives $r = 0$ at every level. "
                r"But that is a local result. With this $\eta$ the factor is $1 - (z - 1)/\gamma$, which "
                r"is negative if $z > 1 + \gamma$, as at the start in (b). So a poor start can wreck the "
                r"run, and with several microphones the best $\eta$ depends on the sources too. MM never "
                r"raises the cost, from any start, and has nothing to tune. It is the safer default. "
                r"Accept also the natural gradient with a line search, or after some steps of MM.",
                {
                    "the claim holds locally": 1,
                    "it can fail far away, where MM cannot": 2,
                    "a reasoned choice": 1,
                },
            ),
        ],
        values={
            "gamma": gamma,
            "z": z,
            "eta": eta,
            "louder": louder,
            "natural": 1 - fall,
            "gradient_loud": 1 - fall * louder**2,
            "mm": z ** Rational(-1, 2),
            "mm_rate": 1 - gamma / 2,
            "slow_rate": 1 - Rational(1, louder**2),
        },
    )


QUESTION = LongQuestion(
    three_step_rules, "update", lessons=("05", "06", "08"), aims=(("05", 2), ("06", 2), ("08", 1), ("08", 3))
)
