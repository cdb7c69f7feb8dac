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
        setting=r"In one bin, three microphones record two talkers: $\mathbf{x}_t = \mathbf{a}_1 s_{1t} + "
        r"\mathbf{a}_2 s_{2t}$, with $\mathbf{a}_1 = «a1»$ and $\mathbf{a}_2 = «a2»$. The signals "
        r"are complex, but you may take every demixing vector to be real.",
        parts=[
            Part(
                r"Explain where the term $-2\log|\det \mathbf{W}|$ of the cost comes from, including its "
                r"factor 2. Say what diagonal loading is, and what it prevents.",
                r"The prior is a density of the outputs, but the likelihood needs the density of the "
                r"microphone signals. The change of variables $\mathbf{y} = \mathbf{W}\mathbf{x}$ multiplies "
                r"the density by the factor by which $\mathbf{W}$ scales volumes. A complex value has two "
                r"real coordinates, so the factor is $|\det \mathbf{W}|^2$. The cost has minus its log. "
                r"Loading adds a small positive diagonal matrix to each $\mathbf{x}_t \mathbf{x}_t^{\mathsf "
                r"H}$. No row can then give a power of 0, so the weights stay finite, $\mathbf{V}_k$ is "
                r"invertible, and the cost cannot fall without limit by silencing a frame.",
                {
                    "the change of variables": 2,
                    "the factor 2": 1,
                    "what loading is": 1,
                    "one thing that it prevents": 1,
                },
            ),
            Part(
                r"We run the algorithm with three outputs, from $\hat{\mathbf{W}} = \mathbf{I}$, with no "
                r"noise and no loading. Find the vector $\mathbf{n}$ with $n_3 = 1$ for which "
                r"$\mathbf{n}^{\mathsf T} \mathbf{x}_t = 0$ in every frame. Show that $\mathbf{V}_1$ is "
                r"singular, whatever the weights are. By considering $\mathbf{w}_1 = \mathbf{e}_1 + "
                r"c\,\mathbf{n}$ for real $c$, with the other rows fixed, show that the bound (14) has no "
                r"minimum.",
                r"Solving $\mathbf{n}^{\mathsf T} \mathbf{a}_1 = \mathbf{n}^{\mathsf T} \mathbf{a}_2 = 0$ "
                r"gives $\mathbf{n} = «n»$. Then $\mathbf{V}_1 \mathbf{n} = \frac1T \sum_t "
                r"\varphi_{1t}\,\mathbf{x}_t\,(\mathbf{x}_t^{\mathsf H} \mathbf{n}) = \mathbf{0}$, so "
                r"$\mathbf{V}_1$ is singular and (16) cannot be computed. Adding $c\,\mathbf{n}$ to "
                r"$\mathbf{w}_1$ leaves its weighted power unchanged. But the determinant becomes $1 + "
                r"c\,n_1$, and $n_1 \ne 0$. So the bound tends to $-\infty$ as $|c|$ grows.",
                {
                    "the vector": 2,
                    "the singular matrix": 2,
                    "the unchanged power": 1,
                    "the determinant and the conclusion": 2,
                },
            ),
            Part(
                r"Each microphone now adds its own independent hiss, of mean 0. The three variances are "
                r"$«variances»$. Knowing $\mathbf{a}_1$ and $\mathbf{a}_2$, we want an output "
                r"$\mathbf{w}^{\mathsf T} \mathbf{x}$ with the gain 1 on talker 1 and 0 on talker 2. Find "
                r"the vector $\mathbf{w}_0$ that does this without microphone 3, and the power of the hiss "
                r"in its output. Then, using all three microphones, find every $\mathbf{w}$ that does it. "
                r"Which has the least hiss, and of what power?",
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
                    "the best row": 2,
                    "its hiss": 1,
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
