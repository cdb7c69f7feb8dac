"""An inverse-gamma prior on the frame gain, and whether it can replace the loading."""

from numpy.random import Generator
from sympy import Rational

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion


def prior_on_the_gain(rng: Generator) -> Problem:
    gamma = pick(rng, 1, 2)
    alpha, beta = pick(rng, 2, 4), pick(rng, 1, 3, 5)
    magnitudes = pick(rng, (1, 2), (1, 4), (2, 3))
    bins = pick(rng, 499, 999)
    per_bin = Rational(2, gamma)
    S = sum(magnitude**gamma for magnitude in magnitudes)
    sigma = (S + beta) / (2 * per_bin + alpha)
    weights = tuple(Rational(magnitude) ** (gamma - 2) / (per_bin * sigma) for magnitude in magnitudes)
    return Problem(
        "A prior on the frame gain",
        "long",
        minutes=MINUTES,
        setting=r"A frame of $F$ bins has the density (3), with $\gamma = «gamma»$ and every "
        r"$\lambda_f = 1$. There is no loading. Write $\sigma = «sigma_is»$ for its gain, "
        r"$S = \sum_f «term»$ and $n = «n_is»$. Less a constant, its contrast function is then "
        r"$$G = n \log\sigma + \frac{S}{\sigma}.$$",
        parts=[
            Part(
                r"Minimise $G$ over $\sigma$, and give the contrast function that remains. Explain why a "
                r"fitted $\sigma$ makes the bins dependent, where a fixed one does not, and why that matters "
                r"for separation. What goes wrong in a frame of digital silence, where every $y_f$ is 0?",
                r"The derivative $n/\sigma - S/\sigma^2$ changes from negative to positive at "
                r"$\sigma = S/n$, which leaves $G = n\log S + \text{const}$. With a fixed $\sigma$, $G$ "
                r"is a sum of one term for each bin, so the density is a product. The log of a sum is not "
                r"of that form. Exchanging the outputs in some bins therefore changes the cost, and this "
                r"is how IVA avoids the permutation problem. In silence $S = 0$, so the gain is 0 and the "
                r"contrast is $-\infty$.",
                {
                    "the gain and the contrast": 2,
                    "the dependence": 2,
                    "the permutation problem": 1,
                    "silence": 1,
                },
            ),
            Part(
                r"We give the gain a prior density proportional to $\sigma^{-\alpha} e^{-\beta/\sigma}$, "
                r"with $\alpha > 1$ and $\beta > 0$, and add minus its log to $G$. Find the best "
                r"$\sigma$, and show that, less a constant, it leaves $$G = (n + \alpha)\log(S + \beta).$$ "
                r"For $F = 2$, $\alpha = «alpha»$, $\beta = «beta»$ and the magnitudes "
                r"$|y_f| = «magnitudes»$, find that $\sigma$, and the two weights "
                r"$\varphi_f = \partial G / \partial |y_f|^2$.",
                r"The sum is $(n + \alpha)\log\sigma + (S + \beta)/\sigma$. It has the form of (a), so "
                r"$\sigma = (S + \beta)/(n + \alpha)$, and substituting gives the result. "
                r"Differentiating, $$\varphi_f = \frac{n + \alpha}{S + \beta}\,\frac{\partial S}{\partial "
                r"|y_f|^2} = «weight_is».$$ Here $n = «n»$ and $S = «S»$, so $\sigma = "
                r"«sigma»$ and the weights are $«weights»$.",
                {"the best gain": 2, "the contrast": 1, "the formula for the weight": 2, "the values": 2},
            ),
            Part(
                r"We use the contrast function of (b) in the cost (5), for any $F$, $\alpha$ and $\beta$. "
                r"In a fraction $z$ of the frames, every microphone reads exactly 0. In the others, "
                r"output 1 has $S > 0$. Row 1 of every $\mathbf{W}_f$ is now multiplied by the same "
                r"$c > 0$. Show that, as $c \to \infty$, $J = b \log c + \text{const}$ plus terms that "
                r"vanish, and find $b$. Find the threshold on $z$ above which $J$ tends to $-\infty$, and "
                r"evaluate it for $F = «bins»$ and $\alpha = «alpha»$.",
                r"Each of the $F$ determinants is multiplied by $c$, which adds $-2F\log c$ to $J$. Each "
                r"$S$ of output 1 becomes $c^\gamma S$. A silent frame keeps the contrast "
                r"$(n + \alpha)\log\beta$. Any other has $(n + \alpha)\log(c^\gamma S + \beta)$, which "
                r"approaches $(n + \alpha)(\gamma\log c + \log S)$. Since $2F = \gamma n$, "
                r"$$b = \gamma\,(1 - z)(n + \alpha) - 2F = \gamma\,\big(\alpha - z\,(n + \alpha)\big).$$ "
                r"The cost tends to $-\infty$ if $b < 0$, which means $z > \alpha/(n + \alpha)$. For the "
                r"numbers given, this is $«threshold»$.",
                {
                    "the determinants": 2,
                    "the two kinds of frame": 3,
                    "the coefficient": 1,
                    "the limit on the silence, and its value": 2,
                },
            ),
            Part(
                r"A colleague says: 'With this prior no gain can reach 0, so we can do without diagonal "
                r"loading.' Assess the claim. Loading replaces each power $|y|^2$ by "
                r"$|y|^2 + \varepsilon\,\mathbf{w}^{\mathsf H} \mathbf{D} \mathbf{w}$, where "
                r"$\varepsilon > 0$ and $\mathbf{D}$ is a fixed diagonal matrix with a positive diagonal. "
                r"Explain whether loading has the weakness that (c) exposes.",
                r"The gain is indeed at least $\beta/(n + \alpha)$, so every frame has a finite contrast. "
                r"But $\beta$ is a fixed level of the output, and a row can escape it by growing. By (c), "
                r"with many bins, a very little silence then sends the cost to $-\infty$. The loaded "
                r"power is multiplied by $c^2$ along with the output, even in silence, so every frame "
                r"pays for the growth, as if $z$ were 0, and $b = \gamma\alpha > 0$. Keep the loading. "
                r"Credit also that loading keeps $\mathbf{V}_k$ invertible, which this prior does not.",
                {
                    "what the prior does achieve": 1,
                    "seeing that rescaling escapes a fixed floor": 1,
                    "seeing that the loading scales with the row (1), and a verdict (1)": 2,
                },
            ),
        ],
        values={
            "gamma": gamma,
            "alpha": alpha,
            "beta": beta,
            "magnitudes": magnitudes,
            "bins": bins,
            "sigma_is": r"\sqrt\rho" if gamma == 1 else r"\rho",
            "term": "|y_f|" if gamma == 1 else "|y_f|^2",
            "n_is": "2F" if gamma == 1 else "F",
            "weight_is": r"\frac{1}{2\sigma\,|y_f|}" if gamma == 1 else r"\frac{1}{\sigma}",
            "n": 2 * per_bin,
            "S": S,
            "sigma": sigma,
            "weights": weights,
            "threshold": alpha / (bins * per_bin + alpha),
        },
    )


QUESTION = LongQuestion(
    prior_on_the_gain, "prior", lessons=("04", "05"), aims=(("04", 2), ("04", 4), ("05", 2), ("05", 4))
)
