"""The closed form for two sources, as a generalised eigenproblem."""

from numpy.random import Generator
from sympy import I, Matrix, Rational, Symbol, diag, expand, factor

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion


def both_rows_at_once(rng: Generator) -> Problem:
    A = Matrix(
        pick(rng, [[1, 1], [1, -1]], [[1, 1], [0, 1]], [[1, 1], [I, -I]], [[1, 1], [0, I]], [[1, 0], [1, 1]])
    )
    p, q = pick(rng, (2, 3), (3, 2), (4, 2), (2, 4), (3, 3))
    V1, V2 = expand(A * diag(1, p) * A.H), expand(A * diag(q, 1) * A.H)
    vectors = expand(A.inv().H)
    # A vector is printed with 1 as its first entry that is not 0.
    u1, u2 = (expand(u / (u[0] or u[1])) for u in (vectors[:, 0], vectors[:, 1]))
    powers = tuple(expand((u.H * V * u)[0]) for u, V in ((u1, V1), (u2, V2)))
    return Problem(
        "Both rows at once",
        "long",
        minutes=MINUTES,
        setting=r"One bin has two outputs, whose weighted covariances $\mathbf{V}_1$ and $\mathbf{V}_2$ are "
        r"Hermitian and positive definite. We hold them fixed, and seek the least value of the bound "
        r"$$Q_W = \mathbf{w}_1^{\mathsf H} \mathbf{V}_1 \mathbf{w}_1 + \mathbf{w}_2^{\mathsf H} "
        r"\mathbf{V}_2 \mathbf{w}_2 - 2\log|\det \mathbf{W}|$$ over both rows at once. You may "
        r"assume that a minimum exists, and that every minimum meets the four conditions "
        r"$$\mathbf{w}_1^{\mathsf H} \mathbf{V}_1 \mathbf{w}_1 = \mathbf{w}_2^{\mathsf H} "
        r"\mathbf{V}_2 \mathbf{w}_2 = 1, \qquad \mathbf{w}_2^{\mathsf H} \mathbf{V}_1 \mathbf{w}_1 = "
        r"\mathbf{w}_1^{\mathsf H} \mathbf{V}_2 \mathbf{w}_2 = 0.$$",
        parts=[
            Part(
                r"Suppose first that every weight is 1, so that $\mathbf{V}_1 = \mathbf{V}_2 = \mathbf{C}$, "
                r"the covariance of the microphone signals. What do the four conditions then say about the "
                r"outputs? Show that $Q_W$ is the same at $\mathbf{U}\mathbf{W}$ as at $\mathbf{W}$, for "
                r"every unitary $\mathbf{U}$. What must the weights therefore do, if the talkers are to be "
                r"separated?",
                r"The conditions say that $\mathbf{W}\mathbf{C}\mathbf{W}^{\mathsf H} = \mathbf{I}$: the "
                r"outputs are uncorrelated and have the power 1, so they are white. The first two terms of "
                r"$Q_W$ are the trace of $\mathbf{W}\mathbf{C}\mathbf{W}^{\mathsf H}$, which $\mathbf{U}$ "
                r"does not change, and $|\det \mathbf{U}| = 1$. So the bound cannot choose among the "
                r"rotations of white outputs. The weights must vary from frame to frame, and differently for "
                r"the two outputs.",
                {
                    "white outputs": 2,
                    "the trace and the determinant": 2,
                    "weights that vary, and differ between the outputs": 1,
                },
            ),
            Part(
                r"Now let $$\mathbf{V}_1 = «V1», \qquad \mathbf{V}_2 = «V2».$$ Find the two numbers $\kappa$ "
                r"for which $\mathbf{V}_1 \mathbf{u} = \kappa\,\mathbf{V}_2 \mathbf{u}$ has a solution "
                r"$\mathbf{u} \ne \mathbf{0}$, and a solution for each: $\mathbf{u}_1$ for the smaller "
                r"number, and $\mathbf{u}_2$ for the larger. Check that $\mathbf{u}_2^{\mathsf H} "
                r"\mathbf{V}_2 \mathbf{u}_1 = 0$.",
                r"We need $\det(\mathbf{V}_1 - \kappa \mathbf{V}_2) = «polynomial» = 0$, so $\kappa$ is "
                r"$«small»$ or $«large»$. The first has $\mathbf{u}_1 = «u1»$, and the second has "
                r"$\mathbf{u}_2 = «u2»$, or any multiples of these. Then "
                r"$\mathbf{V}_2 \mathbf{u}_1 = «V2u1»$, whose product with $\mathbf{u}_2^{\mathsf H}$ is "
                r"0.",
                {"the polynomial": 2, "its roots": 1, "the two vectors": 3, "the check": 1},
            ),
            Part(
                r"For any $\mathbf{V}_1$ and $\mathbf{V}_2$, show that at a minimum $\mathbf{V}_1 "
                r"\mathbf{w}_1$ and $\mathbf{V}_2 \mathbf{w}_1$ are both orthogonal to $\mathbf{w}_2$. "
                r"Deduce that $\mathbf{V}_1 \mathbf{w}_1 = \kappa_1 \mathbf{V}_2 \mathbf{w}_1$ for some "
                r"number $\kappa_1$. You may then assume that $\mathbf{V}_1 \mathbf{w}_2 = \kappa_2 "
                r"\mathbf{V}_2 \mathbf{w}_2$ too.",
                r"One condition is $\mathbf{w}_2^{\mathsf H} \mathbf{V}_1 \mathbf{w}_1 = 0$. Since "
                r"$\mathbf{V}_2$ is Hermitian, the conjugate of another is $\mathbf{w}_2^{\mathsf H} "
                r"\mathbf{V}_2 \mathbf{w}_1 = 0$. At a minimum $\mathbf{W}$ is invertible, so $\mathbf{w}_2$ "
                r"and $\mathbf{V}_2 \mathbf{w}_1$ are not zero. In two dimensions, the vectors orthogonal "
                r"to $\mathbf{w}_2$ are therefore the multiples of $\mathbf{V}_2 \mathbf{w}_1$.",
                {
                    "the orthogonality, using that the matrix is Hermitian": 2,
                    "the argument from two dimensions": 1,
                },
            ),
            Part(
                r"By finding $\mathbf{W}\mathbf{V}_2\mathbf{W}^{\mathsf H}$, show that at a minimum $Q_W = 2 "
                r"+ \log\det \mathbf{V}_2 + \log\kappa_1$. Hence find a pair $\mathbf{w}_1$, $\mathbf{w}_2$ "
                r"that minimises $Q_W$ for the matrices of (b).",
                r"We have $1 = \mathbf{w}_1^{\mathsf H} \mathbf{V}_1 \mathbf{w}_1 = \kappa_1 "
                r"\mathbf{w}_1^{\mathsf H} \mathbf{V}_2 \mathbf{w}_1$, so "
                r"$\mathbf{W}\mathbf{V}_2\mathbf{W}^{\mathsf H} = \mathrm{diag}(1/\kappa_1, 1)$. Its "
                r"determinant gives $|\det \mathbf{W}|^2 \det \mathbf{V}_2 = 1/\kappa_1$. Both weighted "
                r"powers are 1, and the formula follows. So row 1 takes the smaller $\kappa$, and row 2, "
                r"which cannot be parallel to it, takes the other. Scaling each to a weighted power of 1 "
                r"gives $\mathbf{w}_1 = «w1»$ and $\mathbf{w}_2 = «w2»$, up to their phases.",
                {
                    "the diagonal matrix": 2,
                    "the value of the bound": 2,
                    "the smaller root for row 1": 1,
                    "the scaled vectors": 1,
                },
            ),
            Part(
                r"A colleague says: 'This is the global minimum, so with two talkers one such step separates "
                r"them, and we need not iterate.' Assess the claim, and say what the step does gain over "
                r"the row updates (16), (17). What would you conclude about a bin whose two values of "
                r"$\kappa$ are nearly equal?",
                r"It is the global minimum of the bound, and not of the cost. The weights came from the "
                r"old outputs, which were still mixed, so we must compute them again and repeat. The step "
                r"lowers the bound at least as far as a sweep of row updates, so fewer iterations are "
                r"likely, but they can still end in a local minimum of the cost. If the roots are nearly "
                r"equal, $\mathbf{V}_1$ is nearly a multiple of $\mathbf{V}_2$, as in (a). The weights "
                r"hardly tell the talkers apart, and small errors can turn the rows or swap them.",
                {
                    "telling the bound from the cost": 1,
                    "seeing that the weights change": 1,
                    "what the step does gain": 1,
                    "the ill-determined rows when the roots are nearly equal": 1,
                },
            ),
        ],
        values={
            "V1": V1,
            "V2": V2,
            "polynomial": factor(expand((V1 - Symbol("kappa") * V2).det())),
            "small": Rational(1, q),
            "large": p,
            "u1": tuple(u1),
            "u2": tuple(u2),
            "V2u1": tuple(expand(V2 * u1)),
            "w1": tuple(u1 / powers[0] ** Rational(1, 2)),
            "w2": tuple(u2 / powers[1] ** Rational(1, 2)),
        },
    )


QUESTION = LongQuestion(both_rows_at_once, "update", lessons=("01", "06", "09"), aims=(("09", 2), ("09", 4)))
