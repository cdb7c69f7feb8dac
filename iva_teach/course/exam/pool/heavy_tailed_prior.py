"""A heavy-tailed prior, from its density to its weights and a proof of descent."""

from numpy.random import Generator
from sympy import Matrix, Rational, Symbol, exp, factor, limit, log, oo, pi, sqrt

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion


def heavy_tailed_prior(rng: Generator) -> Problem:
    P, u = Symbol("P", positive=True), Symbol("u")
    n, c = pick(rng, 3, 4, 5), pick(rng, 1, 2)
    # Each model has a contrast, a substitution u, exp(-h) dP/du, its integral, and two powers with simple
    # weights.
    h, substitution, integrand, integral, powers = pick(
        rng,
        (
            sqrt(P) / c - log(1 + sqrt(P) / c),
            sqrt(P) / c,
            2 * c**2 * u * (1 + u) * exp(-u),
            Rational(6 * c**2),
            (c**2, 9 * c**2),
        ),
        (
            n * log(1 + sqrt(P) / c),
            1 + sqrt(P) / c,
            2 * c**2 * (u - 1) / u**n,
            Rational(2 * c**2, (n - 1) * (n - 2)),
            (c**2, 9 * c**2),
        ),
        (
            n * sqrt(c**2 + P) - n * c,
            sqrt(c**2 + P) - c,
            2 * (u + c) * exp(-n * u),
            Rational(2 * (n * c + 1), n**2),
            (3 * c**2, 8 * c**2),
        ),
    )
    weight = factor(h.diff(P))
    weights = tuple(weight.subs(P, power) for power in powers)
    x1, x2 = sqrt(powers[0]) * Matrix([1, 1]), sqrt(powers[1]) * Matrix([1, -1])
    V = (weights[0] * x1 * x1.T + weights[1] * x2 * x2.T) / 2
    influence = limit(P * weight, P, oo)
    return Problem(
        "A prior with heavy tails",
        "long",
        minutes=MINUTES,
        setting=r"In one bin, each output $y$ has the fixed prior $p(y) = C\,e^{-h(P)}$, where $P = |y|^2$ "
        r"is its power and $$h(P) = «h».$$ There is no frame gain and no loading. Less a constant, "
        r"the cost is $J = \frac1T \sum_{k,t} h(|y_{kt}|^2) - 2\log|\det \mathbf{W}|$.",
        parts=[
            Part(
                r"Say what it means for a complex density to be circular, and why that suits an STFT "
                r"coefficient. Show that $1/C = \pi \int_0^\infty e^{-h(P)}\,dP$, and find $C$. The "
                r"substitution $u = «substitution»$ may help«reminder».",
                r"A circular density depends on the magnitude alone, so every phase is equally likely. "
                r"The phase of a coefficient depends on where the frame happens to start, so none is "
                r"preferred. A thin ring of radius $r$ has the area $2\pi r\,dr = \pi\,dP$, and the "
                r"density is constant on it. The total probability is therefore "
                r"$C\pi \int_0^\infty e^{-h}\,dP = 1$. The substitution gives "
                r"$$\int_0^\infty e^{-h}\,dP = \int_{«lowest»}^\infty «integrand»\,du = «integral»,$$ so "
                r"$C = «C»$.",
                {
                    "the definition": 1,
                    "the reason": 1,
                    "the area of a ring, and the total probability": 2,
                    "the integral and the constant": 2,
                },
            ),
            Part(
                r"Find the weight $\varphi = h'(P)$, and show that $h$ is concave for $P > 0$. A "
                r"recording has the two frames $\mathbf{x}_1 = «x1»$ and $\mathbf{x}_2 = «x2»$, and "
                r"$\hat{\mathbf{W}} = \mathbf{I}$. Find the weights of output 1, and its weighted "
                r"covariance "
                r"$\mathbf{V}_1 = \frac1T \sum_t \varphi_t\,\mathbf{x}_t \mathbf{x}_t^{\mathsf H}$.",
                r"The weight is $$\varphi = «weight».$$ Its denominator grows with $P$, so $h'$ falls and "
                r"$h$ is concave. Output 1 is microphone 1, with the powers $«powers»$, so its weights "
                r"are $«weights»$. The mean of $\varphi_t\,\mathbf{x}_t \mathbf{x}_t^{\mathsf H}$ is "
                r"$$\mathbf{V}_1 = «V».$$",
                {"the derivative": 2, "concavity": 1, "the two weights": 2, "the weighted covariance": 2},
            ),
            Part(
                r"Now take any recording, with $\mathbf{V}_k$ positive definite and no current output "
                r"equal to 0. We compute the weights of output $k$ from $\hat{\mathbf{W}}$, and replace "
                r"row $k$ by (16) and (17). Prove that $J$ does not rise. You may use that this row "
                r"minimises (14) when the other rows are held.",
                r"A concave function lies below its tangent, so "
                r"$h(P) \le h(\hat P) + \varphi\,(P - \hat P)$, with equality at $\hat P$. Apply this to "
                r"every frame of output $k$. Since $P_t = \mathbf{w}_k^{\mathsf H} \mathbf{x}_t "
                r"\mathbf{x}_t^{\mathsf H} \mathbf{w}_k$, the mean of $\varphi_t "
                r"P_t$ is $\mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k$. Hence $J \le B$, where $B "
                r"= \mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k - 2\log|\det \mathbf{W}| + "
                r"\text{const}$, and the constant contains the other outputs' terms. The two are equal at "
                r"$\hat{\mathbf{W}}$. As a function of row $k$, $B$ is (14) plus a constant, so the new "
                r"matrix $\mathbf{W}^+$ minimises it. Then "
                r"$J(\mathbf{W}^+) \le B(\mathbf{W}^+) \le B(\hat{\mathbf{W}}) = J(\hat{\mathbf{W}})$.",
                {
                    "the tangent, from concavity": 2,
                    "summing it to the form of (14)": 2,
                    "equality at the current matrix": 1,
                    "the chain": 1,
                },
            ),
            Part(
                r"A door slams in one frame, so that $\mathbf{x}_t = a\,(1, 1)$ with a very large $a$, "
                r"and $\hat{\mathbf{W}} = \mathbf{I}$. What happens to that frame's term "
                r"$\varphi_t\,\mathbf{x}_t \mathbf{x}_t^{\mathsf H}$ in $\mathbf{V}_1$ as $a \to \infty$? "
                r"Compare it with a Gaussian prior of fixed variance.",
                r"Every entry of the term is $P\,h'(P)$, with $P = a^2$. It «growth». A Gaussian prior "
                r"has a constant weight, so its term grows as $a^2$, and the slam has far more influence on "
                r"$\mathbf{V}_1$.",
                {"the behaviour for this prior": 1, "the comparison": 1},
            ),
            Part(
                r"Suppose that this prior fits each bin's histogram of speech better than a Gaussian. A "
                r"colleague concludes that using it in each bin, as above, will separate a whole "
                r"recording better than a Gaussian prior with a fitted frame gain. Do you agree? Give "
                r"your reasons, and say what you would use.",
                r"No. Heavy tails give the quiet frames more weight, so each bin may well be separated. "
                r"But the cost is a sum of one term for each bin, and does not change when a bin's "
                r"outputs are swapped: the permutation problem remains. A fitted frame gain makes the "
                r"bins dependent, and its changes of loudness also give a heavy-tailed histogram. Keep "
                r"the frame gain, or apply a concave $h$ to the total power of the frame. Accept also "
                r"this prior followed by a step that aligns the bins.",
                {
                    "granting that each bin can be separated": 1,
                    "seeing that swaps go unpenalised (1), unlike with a frame gain (1)": 2,
                    "a workable choice": 1,
                },
            ),
        ],
        values={
            "h": h,
            "substitution": substitution,
            "reminder": r", as may $\int_0^\infty v^m e^{-v}\,dv = m!$" if integrand.has(exp) else "",
            "lowest": substitution.subs(P, 0),
            "integrand": integrand,
            "integral": integral,
            "C": 1 / (pi * integral),
            "weight": weight,
            "powers": powers,
            "weights": weights,
            "x1": tuple(x1),
            "x2": tuple(x2),
            "V": V,
            "influence": influence,
            "growth": "grows without limit, but only in proportion to $a$"
            if influence == oo
            else f"tends to the finite limit ${influence}$",
        },
    )


QUESTION = LongQuestion(
    heavy_tailed_prior,
    "prior",
    lessons=("03", "04", "05", "06", "08", "09"),
    aims=(("04", 1), ("04", 4), ("08", 2), ("08", 3), ("09", 1)),
)
