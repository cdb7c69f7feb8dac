"""Sources that are not Gaussian but have a kurtosis of 0, and a moment that separates them."""

from numpy.random import Generator
from sympy import Rational, binomial, factorial2, sqrt, symbols

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion


def hidden_from_kurtosis(rng: Generator) -> Problem:
    skewed = (Rational(1, 3), Rational(1, 2), Rational(1, 6))
    symmetric = (Rational(1, 6), Rational(2, 3), Rational(1, 6))
    levels, chances, n = pick(
        rng, ((-1, 0, 2), skewed, 3), ((1, 0, -2), skewed, 3), ((-sqrt(3), 0, sqrt(3)), symmetric, 6)
    )
    # Beside a Gaussian, the third moment would leave too little to do in (c).
    second_is_gaussian = n == 6 and pick(rng, True, False)
    moments = [sum(p * s**power for s, p in zip(levels, chances)) for power in range(7)]
    gaussian = [0 if power % 2 else factorial2(power - 1) for power in range(7)]
    second = gaussian if second_is_gaussian else moments
    b1, b2 = symbols("b_1 b_2")
    expansion = sum(binomial(n, i) * moments[i] * second[n - i] * b1**i * b2 ** (n - i) for i in range(n + 1))
    excess = (moments[n] - gaussian[n]) * b1**n + (second[n] - gaussian[n]) * b2**n
    return Problem(
        "Sources that the kurtosis cannot see",
        "long",
        minutes=MINUTES,
        setting=r"Two independent real sources have i.i.d. samples. Source 1 takes the values $«levels»$ "
        r"with the probabilities $«chances»$. Source 2 «second». The sources are mixed by an unknown "
        r"invertible $2 \times 2$ matrix, $\mathbf{x} = \mathbf{A}\mathbf{s}$. A Gaussian $g$ of "
        r"mean 0 and variance 1 has $\mathrm{E}[g^4] = 3$ and $\mathrm{E}[g^6] = 15$, and its odd "
        r"moments are 0.",
        parts=[
            Part(
                r"For any independent sources of mean 0 and variance 1, say how to whiten $\mathbf{x}$, "
                r"and prove that the whitened signals are $\mathbf{z} = \mathbf{B}\mathbf{s}$ with an "
                r"orthogonal $\mathbf{B}$. Explain why $\mathbf{B}$ cannot be found if both sources are "
                r"Gaussian.",
                r"Take $\mathbf{z} = \mathbf{C}^{-1/2}\mathbf{x}$, where "
                r"$\mathbf{C} = \mathrm{E}[\mathbf{x}\mathbf{x}^{\mathsf T}]$, so that $\mathbf{z}$ has "
                r"the covariance $\mathbf{I}$. Then $\mathbf{z} = \mathbf{B}\mathbf{s}$ with "
                r"$\mathbf{B} = \mathbf{C}^{-1/2}\mathbf{A}$. The sources also have the covariance "
                r"$\mathbf{I}$, so $\mathbf{I} = \mathrm{E}[\mathbf{z}\mathbf{z}^{\mathsf T}] = "
                r"\mathbf{B}\mathbf{B}^{\mathsf T}$. If both are Gaussian, the density of $\mathbf{z}$ "
                r"depends only on $\|\mathbf{z}\|$. It is the same for every orthogonal $\mathbf{B}$, so "
                r"no amount of data can tell them apart.",
                {"whitening": 2, "the proof": 2, "the Gaussian case": 2},
            ),
            Part(
                r"Find the mean, the variance, $\mathrm{E}[s_1^3]$ and $\mathrm{E}[s_1^4]$ of source 1. "
                r"After whitening and a rotation, an output is $y = b_1 s_1 + b_2 s_2$, with $b_1^2 + b_2^2 "
                r"= 1$. By expanding $y^4$, show that its kurtosis, $\mathrm{E}[y^4] - 3$, is 0 at every "
                r"angle.",
                r"In the order asked, the moments are $«moments»$. By independence, the mean of a product of "
                r"powers of $s_1$ and $s_2$ is the product of their means, so the terms in $s_1^3 s_2$ and "
                r"$s_1 s_2^3$ vanish. Both sources have the fourth moment 3, which leaves $\mathrm{E}[y^4] = "
                r"3b_1^4 + 6b_1^2 b_2^2 + 3b_2^4 = 3(b_1^2 + b_2^2)^2 = 3$. So the kurtosis is 0.",
                {
                    "the moments, less 1 for each that is wrong": 3,
                    "the expansion, using independence": 2,
                    "the result": 2,
                },
            ),
            Part(
                r"Let $D = \mathrm{E}[y^«n»] - \mathrm{E}[g^«n»]$. Show that $D = «excess»$. Find, with "
                r"proof, every $(b_1, b_2)$ at which $|D|$ is greatest. Hence describe how to recover "
                r"both sources from $\mathbf{z}$.",
                r"Source 1 has $\mathrm{E}[s_1^«n»] = «top_moment»$. The binomial expansion and "
                r"independence give $$\mathrm{E}[y^«n»] = «expansion».$$ The same expansion for two "
                r"Gaussian sources gives $\mathrm{E}[g^«n»]$, since their $y$ is a Gaussian of variance "
                r"1. Every mixed term is the same in both, so subtracting leaves $D = «excess»$. Now "
                r"$|b|^«n» \le b^2$ for $|b| \le 1$, with equality only if $|b|$ is 0 or 1. So "
                r"$|D| \le «greatest»$, with equality exactly at $«best»$. Rotate $\mathbf{z}$ until the "
                r"measured $|D|$ of the first output is greatest. That output is a source, up to its "
                r"sign. Since $\mathbf{B}$ is orthogonal, the output at right angles to it is the other "
                r"source.",
                {
                    "the expansion": 2,
                    "the formula for the difference": 2,
                    "the greatest value, and all its places": 2,
                    "both sources": 2,
                },
            ),
            Part(
                r"One colleague says: 'The kurtosis is 0 at every angle, so no blind method can separate "
                r"this mixture.' Another says: 'The moment of (c) works here, so we should use it for speech "
                r"too.' Assess both claims. Say what separation does require of the sources, and which "
                r"contrast function you would use for speech.",
                r"The first is wrong. Independent sources can be separated if no more than one of them is "
                r"Gaussian, and source 1 is not Gaussian. It is this contrast function that fails, as (c) "
                r"shows. The second does not follow, since a contrast function must suit the sources. "
                r"«speech» A slowly growing contrast function, such as $|y|$, suits the heavy tails of "
                r"speech. Accept any other that is argued to be robust.",
                {
                    "the condition on the sources": 1,
                    "seeing that only this contrast function fails": 1,
                    "why this moment is poor for speech": 1,
                    "a better choice": 1,
                },
            ),
        ],
        values={
            "levels": levels,
            "chances": chances,
            "n": n,
            "second": "is Gaussian, with mean 0 and variance 1"
            if second_is_gaussian
            else "has the same distribution",
            "moments": tuple(moments[1:5]),
            "top_moment": moments[n],
            "expansion": expansion,
            "excess": excess,
            "greatest": abs(moments[n] - gaussian[n]),
            "best": r"(\pm 1, 0)" if second_is_gaussian else r"(\pm 1, 0) \text{ and } (0, \pm 1)",
            "speech": "Speech is nearly symmetric, so its third moment is small and unreliable."
            if n == 3
            else "A sixth power lets a few loud samples outweigh all the others.",
        },
    )


QUESTION = LongQuestion(
    hidden_from_kurtosis, "prior", lessons=("01",), aims=(("01", 2), ("01", 3), ("01", 4))
)
