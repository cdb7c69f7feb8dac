"""Problems of lesson 22: the residual covariance of IVA-G."""

from numpy.random import Generator
from sympy import Matrix, Rational

from .problem import Part, Problem, pick


def what_more_subjects_can_predict(rng: Generator) -> Problem:
    r = pick(rng, Rational(1, 2), Rational(1, 3), Rational(2, 3), Rational(3, 4))
    n, c = pick(rng, 2, 3, 4), pick(rng, 1, Rational(1, 2), Rational(1, 3))
    coefficient = r / (1 + (n - 1) * r)
    residual = 1 - n * r * coefficient
    return Problem(
        "What more subjects can predict",
        "calculation",
        minutes=17,
        setting=r"A subject of a study has two independent real sources, $s_1$ and $s_2$, of mean 0 and variance 1. Its scans are "
        r"$$\mathbf{x} = \mathbf{A}\mathbf{s}, \qquad \mathbf{A} = «A».$$ "
        r"There are $n$ other subjects, who are already separated. Their first outputs $z_1, \dots, z_n$ have mean 0 and variance 1, and are independent of $s_2$. "
        r"Any two of $s_1, z_1, \dots, z_n$ have the correlation $r = «r»$. IVA-G is about to update the first row of our subject's demixing matrix, which is currently $\mathbf{W} = \mathbf{I}$.",
        parts=[
            Part(
                r"By symmetry, the least-squares prediction of $s_1$ from the other subjects is $\beta\,(z_1 + \dots + z_n)$. Find the $\beta$ that makes the variance of the residual least, and that variance $v$, in terms of $n$ and $r$. Work out $v$ for $n = «n»$.",
                r"Call the sum $Z$. Then $\mathrm{E}[s_1 Z] = nr$. The square of $Z$ has $n$ squares and $n(n - 1)$ other products, so $\mathrm{E}[Z^2] = n + n(n - 1)\,r$. "
                r"The residual has the variance $1 - 2\beta\,\mathrm{E}[s_1 Z] + \beta^2\,\mathrm{E}[Z^2]$. This is least at $\beta = \mathrm{E}[s_1 Z]/\mathrm{E}[Z^2]$, which gives "
                r"$$\beta = \frac{r}{1 + (n - 1)\,r}, \qquad v = 1 - \frac{n r^2}{1 + (n - 1)\,r}.$$ For $n = «n»$ we have $\beta = «coefficient»$ and $v = «residual»$.",
                {"the two expectations": 2, r"$\beta$": 1, "$v$": 1, "its value": 1},
            ),
            Part(
                r"Show that the residual covariance is $\mathbf{V} = \mathbf{A}\,\mathrm{diag}(v, 1)\,\mathbf{A}^{\mathsf T}$.",
                r"Prediction is linear, and nothing of $s_2$ can be predicted. So the residual of the scans is $\mathbf{A}$ times the vector $(s_1 - \beta Z,\ s_2)$. "
                r"Its two entries are uncorrelated, with the variances $v$ and 1, and that gives the result.",
                {"the residual of the scans": 1, "its covariance": 1},
            ),
            Part(
                r"The row update points $\mathbf{w}$ along $\mathbf{V}^{-1}\mathbf{e}_1$. For $n = «n»$, find the new output's gain on source 2, divided by its gain on source 1.",
                r"The two gains are the entries of $\mathbf{A}^{\mathsf T}\mathbf{w}$. By (b), "
                r"$$\mathbf{A}^{\mathsf T}\mathbf{V}^{-1}\mathbf{e}_1 = \mathrm{diag}(1/v, 1)\,\mathbf{A}^{-1}\mathbf{e}_1.$$ "
                r"The first column of $\mathbf{A}^{-1}$ lies along $(1, «c»)$, so the gains lie along $(1/v, «c»)$. Their ratio is $«c» \cdot v = «leak»$.",
                {"the gains in terms of $v$": 2, r"the column of $\mathbf{A}^{-1}$": 1, "the ratio": 1},
            ),
            Part(
                r"What does the ratio in (c) approach as $n$ grows without limit? Why is that not zero?",
                r"The fraction in $v$ approaches $r$, so $v$ approaches $1 - r = «own»$, and the ratio approaches $«least_leak»$. "
                r"Very many subjects reveal the template that they have in common. But the rest of $s_1$ is our subject's own, and nobody else can predict it. So one update cannot finish the separation.",
                {"the limit": 2, "the subject's own part": 1},
            ),
        ],
        values={
            "A": Matrix([[1, 1], [-c, 1]]),
            "r": r,
            "n": n,
            "c": c,
            "coefficient": coefficient,
            "residual": residual,
            "leak": c * residual,
            "own": 1 - r,
            "least_leak": c * (1 - r),
        },
    )


PROBLEMS = [what_more_subjects_can_predict]
