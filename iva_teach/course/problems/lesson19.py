"""Problems of lesson 19: the multiplicative updates, and how a low rank makes the bins dependent."""

from numpy.random import Generator
from sympy import Integer, Matrix, Rational, sqrt

from .problem import Part, Problem, pick


def a_slip_in_the_activations(rng: Generator) -> Problem:
    P_1, P_2 = map(Integer, pick(rng, (11, 4), (3, 36), (26, 4), (23, 16), (11, 64), (44, 16), (39, 36)))
    slip = pick(rng, 1, 2, 3)
    alpha, beta = Rational(3, 4), P_1 + P_2 / 4
    written_slopes = (1 / P_1, 1 / P_2) if slip == 1 else (Rational(1, 2), Rational(1, 4))
    written_alpha = sum(written_slopes)
    written_factor = Rational(1, 2) if slip == 2 else Rational(1, 4)
    written_beta = P_1 + written_factor * P_2
    reasons = {
        1: r"A tangent must be taken at the current variance, where the logarithm has the slope $1/\hat v_f$. The student has used $1/P_f$, and that line does not touch at the current point.",
        2: r"Each note supplies the fraction $\frac12$ of $\hat v_2$, and Jensen's inequality has the *squares* of these fractions on top. The student's right-hand side is an upper bound, but it does not touch: at the current point it is $\frac12$, and $1/\hat v_2 = \frac14$.",
        3: r"The derivative of $\alpha a_1 + \beta/a_1$ is $\alpha - \beta/a_1^2$, which is zero at $a_1 = \sqrt{\beta/\alpha}$. The student has left out the square root.",
    }
    return Problem(
        "A slip in the activations",
        "find the error",
        minutes=14,
        setting=r"A frame has two bins, with the powers $P = «P»$. Two notes have the spectra $(1, 1)$ and $(0, 2)$. With the activations $a_1$ and $a_2$, the variances are $v_1 = a_1$ and $v_2 = a_1 + 2a_2$. We want to lower the cost "
        r"$$\log v_1 + \log v_2 + \frac{P_1}{v_1} + \frac{P_2}{v_2}.$$ "
        r"We stand at $\hat a = (2, 1)$, where $\hat v = (2, 4)$. A student updates $a_1$ by MM, with a bound that should touch the cost there. One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. The two logarithms lie under their tangents at $\hat v$, which have the slopes $«written_slopes»$. So the bound has the term $«written_alpha»\,a_1$."
        "\n\n"
        r"2. Jensen's inequality, made to touch at $\hat a$, gives $\frac{1}{v_2} \le «written_factor» \left(\frac{1}{a_1} + \frac{1}{2a_2}\right)$. So the cost's two fractions together give the bound the term $«written_beta»/a_1$."
        "\n\n"
        r"3. The sum of these two terms is least at $a_1 = «written_best»$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 1, "the reason": 1},
            ),
            Part(
                r"Write down the correct bound, apart from its constant, with the terms in both activations. Minimise it, to find the new $a_1$ and $a_2$.",
                r"The tangents give $v_1/2 + v_2/4$, and Jensen's inequality has the factor $\left(\frac12\right)^2$. So the bound is "
                r"$$\frac34\,a_1 + \frac{«beta»}{a_1} + \frac12\,a_2 + \frac{«second_beta»}{2a_2}.$$ "
                r"Each activation has terms of its own. Setting the two derivatives to zero gives $a_1 = \sqrt{«a_1_squared»} = «a_1»$ and $a_2 = \sqrt{«second_beta»} = «a_2»$.",
                {"the terms in $a_1$": 2, "the terms in $a_2$": 2, "the new activations": 2},
            ),
            Part(
                r"Show that the new activations have a lower cost than the old ones, without working out either cost.",
                r"The cost at the new activations is at most the bound there. The new activations are the only minimum of the bound, and $a_1$ has moved, so the bound is lower there than at the old ones. "
                r"At the old activations the bound equals the cost, because it touches. So the cost has fallen.",
                {"the bound lies above the cost": 1, "the bound falls": 1, "the bound touches": 1},
            ),
        ],
        values={
            "slip": slip,
            "P": (P_1, P_2),
            "written_slopes": written_slopes,
            "written_alpha": written_alpha,
            "written_factor": written_factor,
            "written_beta": written_beta,
            "written_best": written_beta / written_alpha if slip == 3 else sqrt(written_beta / written_alpha),
            "beta": beta,
            "second_beta": P_2 / 4,
            "a_1_squared": beta / alpha,
            "a_1": sqrt(beta / alpha),
            "a_2": sqrt(P_2 / 4),
        },
    )


def one_spectrum_sees_a_swap(rng: Generator) -> Problem:
    m, low = pick(rng, 2, 3, 4, 5, 9), pick(rng, 1, 2, 3)
    high = pick(rng, *(level for level in (1, 2, 4) if level != low))
    return Problem(
        "One spectrum sees a swap",
        "proof",
        minutes=18,
        setting=r"There are two bins and two frames. An output should contain one source, with the powers $\mathbf{P}_\text{right}$. But its bin 2 has been swapped, and contains the other source, so that it has $\mathbf{P}_\text{swapped}$. With a row for each bin, "
        r"$$\mathbf{P}_\text{right} = «right», \qquad \mathbf{P}_\text{swapped} = «swapped».$$ "
        r"NMF with one spectrum fits the variances $v_{ft} = b_f\,a_t$. It minimises the total Itakura–Saito divergence, $$D = \sum_{f,t} \left(R_{ft} - \log R_{ft} - 1\right), \qquad R_{ft} = P_{ft}/v_{ft}.$$",
        parts=[
            Part(
                r"Find a spectrum and activations that give $D = 0$ for $\mathbf{P}_\text{right}$.",
                r"The second column is $«m»$ times the first. So the spectrum $«spectrum»$ and the activations $(1, «m»)$ give $v = P$ in every entry, and $D = 0$.",
                {"the factors": 2},
            ),
            Part(
                r"For $\mathbf{P}_\text{swapped}$, let $x = \sqrt{R_{11}R_{22}}$. Show that $\sqrt{R_{12}R_{21}} = «m»\,x$, whatever the factors are. Then prove that "
                r"$$D \ge «slope»\,x - 4\log x - 2\log «m» - 4.$$ You may use $u + w \ge 2\sqrt{uw}$ for positive $u$ and $w$.",
                r"Both $v_{11}v_{22}$ and $v_{12}v_{21}$ equal $b_1 b_2 a_1 a_2$. So the variances cancel in $$\frac{R_{12}R_{21}}{R_{11}R_{22}} = \frac{P_{12}P_{21}}{P_{11}P_{22}} = «m»^2,$$ and we take the square root. "
                r"Now $R_{11} + R_{22} \ge 2x$ and $R_{12} + R_{21} \ge 2 \cdot «m»\,x$, so the four ratios add up to at least $«slope»\,x$. "
                r"Their product is $«m»^2 x^4$, so their logarithms add up to $4\log x + 2\log «m»$. Putting both into $D$ gives the result.",
                {"the variances cancel": 2, "the sum of the ratios": 2, "the sum of the logarithms": 1},
            ),
            Part(
                r"Find the least value of this bound over $x$. Show that it is reached by factors with $a_1 = a_2 = 1$.",
                r"The derivative, $«slope» - 4/x$, is zero at $x = «x»$. There the first term is 4, and the bound is $-4\log «x» - 2\log «m» = 2\log «ratio»$, which is positive. "
                r"With equal activations, take each $b_f$ to be the mean power of its bin, so that $b = «means»$. Then $R_{11} = R_{22} = «x»$ and $R_{12} = R_{21}$. Both inequalities are equalities, and so this is the least $D$.",
                {"the best $x$": 1, "the least value": 2, "factors that reach it": 2},
            ),
            Part(
                r"What is the least $D$ for $\mathbf{P}_\text{swapped}$ with two spectra? Give factors that reach it. What does that mean for the choice of the number of spectra in ILRMA?",
                r"It is 0. Take the spectra $(1, 0)$ and $(0, 1)$, and let their activations be the two rows of powers. The swap then costs nothing, so nothing keeps the bins in order. "
                r"ILRMA should have no more spectra than one source needs, so that a wrong output fits badly.",
                {"factors with $D = 0$": 2, "the conclusion": 1},
            ),
        ],
        values={
            "m": m,
            "right": Matrix([[low, low * m], [high, high * m]]),
            "swapped": Matrix([[low, low * m], [high * m, high]]),
            "spectrum": (low, high),
            "slope": 2 * (1 + m),
            "x": Rational(2, 1 + m),
            "ratio": Rational((1 + m) ** 2, 4 * m),
            "means": (Rational(low * (1 + m), 2), Rational(high * (1 + m), 2)),
        },
    )


PROBLEMS = [a_slip_in_the_activations, one_spectrum_sees_a_swap]
