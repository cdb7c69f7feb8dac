"""The rank-one update of iterative source steering, derived from the bound."""

from numpy.random import Generator
from sympy import I, Matrix, Rational, expand, sqrt

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion


def rank_one_update(rng: Generator) -> Problem:
    unit = pick(rng, I, -I)
    y1, y2 = Matrix([pick(rng, 2, 4), unit]), Matrix([1, pick(rng, 2, 3)])
    if pick(rng, True, False):
        prior = r"$\gamma = 1$, with $\rho\lambda = \frac14$ for both outputs in both frames"
        rule = r"1/|\hat y_{kt}|"
        phi_1, phi_2 = ([1 / abs(value) for value in y] for y in (y1, y2))
    else:
        prior = r"$\gamma = 2$. The product $\rho\lambda$ is 4 and then 1 for output 1, "
        prior += r"and 1 and then 2 for output 2"
        rule = r"1/(\rho\lambda)"
        phi_1, phi_2 = [Rational(1, 4), 1], [1, Rational(1, 2)]
    M = expand(sum(phi * a * b for phi, a, b in zip(phi_1, y1, y2)) / 2)
    S, N = (sum(phi * b**2 for phi, b in zip(weights, y2)) / 2 for weights in (phi_1, phi_2))
    return Problem(
        "An update with no inverse",
        "long",
        minutes=MINUTES,
        setting=r"One bin has two outputs. In place of the row update (16), (17), we try a step that needs "
        r"no matrix inverse: $$y_{1t} = \hat y_{1t} - v\,\hat y_{2t}, \qquad y_{2t} = c\,\hat "
        r"y_{2t},$$ with a complex $v$ and a real $c > 0$. There is no diagonal loading. With the "
        r"weights held at their current values, and a star for the conjugate, define $$M = \frac1T "
        r"\sum_t \varphi_{1t}\,\hat y_{1t}\,\hat y_{2t}^*, \qquad S = \frac1T \sum_t "
        r"\varphi_{1t}\,|\hat y_{2t}|^2, \qquad N = \frac1T \sum_t \varphi_{2t}\,|\hat y_{2t}|^2.$$",
        parts=[
            Part(
                r"Show that $\mathbf{w}_k^{\mathsf H} \mathbf{V}_k \mathbf{w}_k = \frac1T \sum_t "
                r"\varphi_{kt}\,|y_{kt}|^2$. For speech, which frames get the large weights in "
                r"$\mathbf{V}_1$, and why does making this weighted power small remove talker 2 from output "
                r"1? With one component, the weight $\varphi$ is a derivative: of what, with respect to "
                r"what, and at which point?",
                r"Since $y_{kt} = \mathbf{w}_k^{\mathsf H} \mathbf{x}_t$, we have $\mathbf{w}_k^{\mathsf H} "
                r"\mathbf{x}_t \mathbf{x}_t^{\mathsf H} \mathbf{w}_k = |y_{kt}|^2$, and (15) gives the "
                r"result. The weights are large where output 1 is quiet, in the pauses of talker 1. What the "
                r"microphones hear then is mostly talker 2, so a row of small weighted power must cancel "
                r"talker 2. The weight is the derivative of the contrast function with respect to the power "
                r"$|y|^2$, at the current output.",
                {"the identity": 2, "the pauses, and what they contain": 2, "the derivative, and where": 2},
            ),
            Part(
                r"There are two frames. The current outputs are $(\hat y_{11}, \hat y_{12}) = «y1»$ and "
                r"$(\hat y_{21}, \hat y_{22}) = «y2»$. Each prior has one component, of shape «prior». Find "
                r"the four weights, and $M$, $S$ and $N$.",
                r"By (15), the weight is $«rule»$. So output 1 has the weights $«phi_1»$, and output 2 "
                r"has $«phi_2»$. The means over the two frames are $M = «M»$, $S = «S»$ and $N = «N»$.",
                {"the form of the weight": 1, "the four weights": 2, "$M$": 1, "$S$ and $N$": 2},
            ),
            Part(
                r"For any data, find the matrix by which the step multiplies $\hat{\mathbf{W}}$, and show "
                r"that the step changes the bound (14) by $$S\,|v|^2 - 2\,\mathrm{Re}(v^* M) + (c^2 - 1)\,N "
                r"- 2\log c.$$",
                r"The step multiplies $\hat{\mathbf{W}}$ on the left by the matrix with the rows $(1, -v)$ "
                r"and $(0, c)$, whose determinant is $c$. So the log term of (14) changes by $-2\log c$. "
                r"Expanding $|\hat y_1 - v \hat y_2|^2$ shows that the weighted power of output 1 changes by "
                r"$S|v|^2 - 2\,\mathrm{Re}(v^* M)$. That of output 2 goes from $N$ to $c^2 N$.",
                {
                    "the matrix and its determinant": 1,
                    "the weighted power of output 1": 2,
                    "that of output 2": 1,
                },
            ),
            Part(
                r"For $S > 0$ and $N > 0$, find the $v$ and $c$ that minimise this change, and evaluate them "
                r"for (b). Show that, after the best step, $\frac1T \sum_t \varphi_{1t}\,y_{1t}\,y_{2t}^* = "
                r"0$.",
                r"The terms in $v$ are $S\,|v - M/S|^2 - |M|^2/S$, which is least at $v = M/S$. The terms in "
                r"$c$ are convex, with the derivative $2cN - 2/c$, so $c = 1/\sqrt N$. For (b), $v = «v»$ "
                r"and $c = «c»$. The weighted correlation after the step is $c\,(M - vS) = 0$.",
                {"the best $v$": 2, "the best $c$": 1, "their values": 1, "the correlation": 1},
            ),
            Part(
                r"With $K$ outputs, such a step rescales one output, and subtracts a multiple of it from "
                r"each of the others. A sweep gives each output this role in turn. A colleague says: 'This "
                r"sweep is cheaper than updating all $K$ rows by (15) to (17), so it is always the better "
                r"choice.' Say how the work in each kind of sweep grows with $K$ and $T$, for $T$ much "
                r"greater than $K$, and assess the claim.",
                r"A sweep of row updates forms $K$ weighted covariances, at about $K^2 T$ operations "
                r"each: $K^3 T$ in all. The new sweep has $K$ steps of about $KT$ operations: $K^2 T$. "
                r"Both are sure not to raise the cost. But the saving is a factor of order $K$, which is "
                r"slight for two outputs, and a cheaper sweep need not lower the cost as far. It is "
                r"attractive for many microphones, but 'always' needs a measurement of the time to reach "
                r"the same cost. Accept also the remark that it has no matrix to invert.",
                {
                    "the two counts": 2,
                    "telling the work per sweep from the time to converge": 1,
                    "a verdict that depends on the number of outputs": 1,
                },
            ),
        ],
        values={
            "y1": tuple(y1),
            "y2": tuple(y2),
            "prior": prior,
            "rule": rule,
            "phi_1": phi_1,
            "phi_2": phi_2,
            "M": M,
            "S": S,
            "N": N,
            "v": expand(M / S),
            "c": 1 / sqrt(N),
        },
    )


QUESTION = LongQuestion(
    rank_one_update,
    "update",
    lessons=("04", "06", "08", "09"),
    aims=(("04", 4), ("08", 3), ("09", 1), ("09", 2), ("09", 4)),
)
