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
        r"$$J(w) = m\,w^\gamma - 2\log w, \qquad m = \frac1T \sum_t |x_t|^\gamma, \qquad 0 < \gamma "
        r"< 2.$$ Write $z = \frac\gamma2\,m\,w^\gamma$. With a step size $\eta > 0$, we compare "
        r"three rules for the new $w$: the *gradient* step $w - \eta J'(w)$, the *natural gradient* "
        r"step $w - \eta\,w^2 J'(w)$, and the step $w/\sqrt z$ of *majorisation-minimisation* (MM).",
        parts=[
            Part(
                r"Show that $J'(w) = 2(z - 1)/w$, and deduce that $J$ is least where $z = 1$. This cost "
                r"comes from a prior with one component and $\rho\lambda = 1$. Show that the MM step is the "
                r"update (15) to (17) for that prior, if no $x_t$ is 0.",
                r"The derivative is $\gamma m w^{\gamma - 1} - 2/w = 2(z - 1)/w$. Since $z$ grows with $w$, "
                r"$J$ falls until $z = 1$, and then rises. At the current $\hat w$, (15) gives $\varphi_t = "
                r"\frac\gamma2\,|\hat w x_t|^{\gamma - 2}$, so $V = \frac\gamma2\,m\,\hat w^{\gamma - 2} = "
                r"\hat z/\hat w^2$. With one microphone, (16) gives a positive number, and (17) scales it to "
                r"$1/\sqrt V = \hat w/\sqrt{\hat z}$.",
                {
                    "the derivative": 1,
                    "the minimum": 1,
                    "the weight": 1,
                    "the weighted covariance": 2,
                    "the step": 1,
                },
            ),
            Part(
                r"A quiet bin starts at $w = 1$, where $z = «z»$. A loud bin has the same $x_t$ multiplied "
                r"by $«louder»$, and starts at $w = 1/«louder»$, so that its output is the same. With $\eta "
                r"= «eta»$, find the factor by which one step of each rule multiplies $w$ in each bin. Which "
                r"rules do not depend on the level of the signal?",
                r"Both bins have the same $z$, since it depends only on the output. The gradient step "
                r"multiplies $w$ by $1 - 2\eta(z - 1)/w^2$. This is $«natural»$ in the quiet bin, and "
                r"$«gradient_loud»$ in the loud one, where it takes $w$ out of the allowed range. The "
                r"natural gradient multiplies it by $1 - 2\eta(z - 1) = «natural»$ in both, and MM by "
                r"$1/\sqrt z = «mm»$ in both. These last two do not depend on the level.",
                {
                    "the same $z$ in both bins": 1,
                    "the gradient": 2,
                    "the natural gradient": 2,
                    "MM": 1,
                    "the conclusion": 1,
                },
            ),
            Part(
                r"Let $J$ be least at $w_*$. Near it, a step multiplies the error $w - w_*$ by a factor $r$, "
                r"which is the derivative of the new $w$ with respect to the old one, at $w_*$. Show that "
                r"the gradient rule has $r = 1 - 2\eta\gamma/w_*^2$, and find $r$ for the other two rules.",
                r"At the minimum $z = 1$, and $dz/dw = \gamma z/w$, so $J''(w_*) = 2\gamma/w_*^2$. The "
                r"gradient rule has $r = 1 - \eta J''(w_*)$, as required. Since $J'(w_*) = 0$, the natural "
                r"gradient has $r = 1 - \eta w_*^2 J''(w_*) = 1 - 2\eta\gamma$. The MM step is a constant "
                r"times $w^{1 - \gamma/2}$, and leaves $w_*$ unchanged, so $r = 1 - \gamma/2$.",
                {"the gradient": 2, "the natural gradient": 1, "MM": 2},
            ),
            Part(
                r"Let $\gamma = «gamma»$. For which $\eta$ does the natural gradient have a smaller $|r|$ "
                r"than MM? If the gradient rule uses the $\eta$ that makes $r = 0$ in the loud bin of (b), "
                r"what is its $r$ in the quiet bin?",
                r"MM has $r = «mm_rate»$, and $|1 - 2\eta\gamma|$ is less than this for $\frac14 < \eta < "
                r"«longest»$. In the quiet bin, $w_*$ is $«louder»$ times that of the loud bin. So "
                r"$2\eta\gamma/w_*^2$, which is 1 in the loud bin, is $1/«louder»^2$ in the quiet one, and "
                r"$r = «slow_rate»$.",
                {"the two ends of the range": 2, "the quiet bin": 1},
            ),
            Part(
                r"A colleague says: 'With the right $\eta$, the natural gradient has $r = 0$ in every bin, "
                r"which MM does not. So it should be the default in a program that must cope with any "
                r"recording.' Try that $\eta$ from the start in (b), with the $\gamma$ of (d). Assess the "
                r"claim, and choose a default.",
                r"Near the minimum the claim is right: $\eta = 1/(2\gamma)$ gives $r = 0$ at every level. "
                r"But that is a local result. With this $\eta$ the factor is $1 - (z - 1)/\gamma$, which is "
                r"$«overshoot»$ at the start in (b), and makes $w$ negative. So a poor start can wreck the "
                r"run, and with several microphones the best $\eta$ depends on the sources too. MM never "
                r"raises the cost, from any start, and has nothing to tune. It is the safer default. Accept "
                r"also the natural gradient with a line search, or after some steps of MM.",
                {
                    "seeing that the claim holds locally": 1,
                    "the failure from the start in (b)": 1,
                    "the guarantee of MM": 1,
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
            "longest": 1 / gamma - Rational(1, 4),
            "overshoot": 1 - (z - 1) / gamma,
            "slow_rate": 1 - Rational(1, louder**2),
        },
    )


QUESTION = LongQuestion(three_step_rules, "update", lessons=("06", "08", "09"), aims=(("08", 3), ("09", 2)))
