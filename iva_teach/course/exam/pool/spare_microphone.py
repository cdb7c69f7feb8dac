"""Two talkers and three microphones: why the update fails, and what the third can buy."""

from numpy.random import Generator
from sympy import Matrix, Rational, diag

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion


def spare_microphone(rng: Generator) -> Problem:
    p, q = pick(rng, (1, 0), (1, 1), (2, 0), (2, 1), (1, 2), (2, -1))
    hiss = pick(rng, 1, 2, 4)
    a1, a2 = Matrix([1, 1, p]), Matrix([1, -1, q])
    n = -a1.cross(a2) / 2
    N = diag(1, 1, hiss)
    two_microphones = Matrix([Rational(1, 2), Rational(1, 2), 0])
    cross, curvature = two_microphones.dot(N * n), n.dot(N * n)
    best = two_microphones - cross / curvature * n
    return Problem(
        "A spare microphone",
        "long",
        minutes=MINUTES,
        setting=r"In one bin, three microphones record two talkers: "
        r"$\mathbf{x}_t = \mathbf{a}_1 s_{1t} + \mathbf{a}_2 s_{2t}$, with $\mathbf{a}_1 = «a1»$ "
        r"and $\mathbf{a}_2 = «a2»$. Take all demixing vectors to be real. Until (c), there is no "
        r"noise and no loading.",
        parts=[
            Part(
                r"Explain where the term $-2\log|\det \mathbf{W}|$ of the cost comes from, including its "
                r"factor 2, and what would go wrong without it. Say what diagonal loading is, and what it "
                r"prevents.",
                r"The prior is a density of the outputs, and the likelihood is one of the microphone "
                r"signals. The change of variables $\mathbf{y} = \mathbf{W}\mathbf{x}$ multiplies the "
                r"density by the factor by which $\mathbf{W}$ scales volumes. A complex value has two "
                r"real coordinates, so the factor is $|\det \mathbf{W}|^2$. Without it, the cost would be "
                r"lowered by shrinking $\mathbf{W}$ to 0, and nothing would keep the rows apart. Loading "
                r"adds a small positive diagonal matrix to each $\mathbf{x}_t \mathbf{x}_t^{\mathsf H}$. "
                r"No row can then give a power of 0, so the weights stay finite, $\mathbf{V}_k$ is "
                r"invertible, and the cost cannot fall without limit by silencing a frame.",
                {
                    "the change of variables": 2,
                    "the factor 2": 1,
                    "the collapse without it": 1,
                    "loading and its purpose": 2,
                },
            ),
            Part(
                r"We run the algorithm with three outputs, from $\hat{\mathbf{W}} = \mathbf{I}$. Find the "
                r"vector $\mathbf{n}$ with $n_3 = 1$ for which $\mathbf{n}^{\mathsf T} \mathbf{x}_t = 0$ "
                r"in every frame. Show that $\mathbf{V}_1$ is singular, whatever the weights are. By "
                r"considering $\mathbf{w}_1 = \mathbf{e}_1 + c\,\mathbf{n}$, show that the bound (14) has "
                r"no minimum.",
                r"Solving $\mathbf{n}^{\mathsf T} \mathbf{a}_1 = \mathbf{n}^{\mathsf T} \mathbf{a}_2 = 0$ "
                r"gives $\mathbf{n} = «n»$. Then $\mathbf{V}_1 \mathbf{n} = \frac1T \sum_t "
                r"\varphi_t\,\mathbf{x}_t\,(\mathbf{x}_t^{\mathsf H} \mathbf{n}) = "
                r"\mathbf{0}$, so $\mathbf{V}_1$ is singular and (16) cannot be computed. Adding "
                r"$c\,\mathbf{n}$ to $\mathbf{w}_1$ leaves its weighted power unchanged. But the "
                r"determinant becomes $1 + c\,n_1$, and $n_1 \ne 0$. So the bound tends to $-\infty$ as "
                r"$|c|$ grows.",
                {
                    "the vector": 2,
                    "the singular matrix": 2,
                    "the unchanged power": 1,
                    "the determinant and the conclusion": 2,
                },
            ),
            Part(
                r"Each microphone now adds its own independent hiss, with the variances $«variances»$. We "
                r"want an output $\mathbf{w}^{\mathsf T} \mathbf{x}$ with the gain 1 on talker 1 and 0 on "
                r"talker 2. Find the $\mathbf{w}_0$ that does this without microphone 3, and the power of "
                r"its hiss. Then find every $\mathbf{w}$ that does it, the one with the least hiss, and "
                r"that least power.",
                r"With $w_3 = 0$, the conditions are $w_1 + w_2 = 1$ and $w_1 - w_2 = 0$. So "
                r"$\mathbf{w}_0 = (\frac12, \frac12, 0)$, and its hiss has the power $\frac12$. Two "
                r"solutions differ by a vector orthogonal to both steering vectors, so every solution is "
                r"$\mathbf{w}_0 + c\,\mathbf{n}$. With the diagonal matrix $\mathbf{N}$ of the variances, "
                r"the hiss has the power $$\mathbf{w}^{\mathsf T} \mathbf{N} \mathbf{w} = \frac12 + "
                r"2c\,\mathbf{w}_0^{\mathsf T} \mathbf{N} \mathbf{n} + c^2\,\mathbf{n}^{\mathsf T} "
                r"\mathbf{N} \mathbf{n},$$ where $\mathbf{w}_0^{\mathsf T} \mathbf{N} \mathbf{n} = "
                r"«cross»$ and $\mathbf{n}^{\mathsf T} \mathbf{N} \mathbf{n} = "
                r"«curvature»$. This is least at $c = «c»$, which gives $\mathbf{w} = "
                r"«best»$ and the power $«least»$.",
                {
                    "the row without microphone 3, and its hiss": 2,
                    "all the solutions": 2,
                    "the hiss as a quadratic": 2,
                    "the best row and its hiss": 2,
                },
            ),
            Part(
                r"In a real room, with hiss and unknown steering vectors, you could (i) discard "
                r"microphone 3, (ii) keep the two principal components of each bin, which are its "
                r"directions of greatest power, or (iii) separate three outputs. Give a merit or a risk "
                r"of each, and make a choice.",
                r"(i) is simplest and cheapest, but gives up the reduction of hiss found in (c). (ii) "
                r"uses all the microphones and keeps the problem square, but chooses by power, so it can "
                r"discard a quiet talker in favour of loud noise. (iii) discards nothing, and the hiss "
                r"makes $\mathbf{V}_k$ invertible. But it costs more, needs loading where the hiss is "
                r"weak, and leaves us to find which two outputs are talkers. Accept any choice that is "
                r"tied to conditions: for instance (ii) if both talkers are well above the noise, and "
                r"(iii) otherwise.",
                {"a sound point on each of the three": 3, "a reasoned choice": 1},
            ),
        ],
        values={
            "a1": tuple(a1),
            "a2": tuple(a2),
            "n": tuple(n),
            "variances": (1, 1, hiss),
            "cross": cross,
            "curvature": curvature,
            "c": -cross / curvature,
            "best": tuple(best),
            "least": best.dot(N * best),
        },
    )


QUESTION = LongQuestion(
    spare_microphone, "update", lessons=("01", "05", "09"), aims=(("05", 2), ("05", 4), ("09", 1), ("09", 2))
)
