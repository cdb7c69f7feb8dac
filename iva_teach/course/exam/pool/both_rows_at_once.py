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
        r"Hermitian and positive definite. We hold them fixed, and seek the least value of the "
        r"bound $$Q_W = \mathbf{w}_1^{\mathsf H} \mathbf{V}_1 \mathbf{w}_1 + \mathbf{w}_2^{\mathsf "
        r"H} \mathbf{V}_2 \mathbf{w}_2 - 2\log|\det "
        r"\mathbf{W}|$$ over both rows at once. You may assume that a minimum exists, and that at a "
        r"minimum $\mathbf{w}_l^{\mathsf H} \mathbf{V}_k \mathbf{w}_k$ is 1 for $l = k$ and 0 "
        r"otherwise.",
        parts=[
            Part(
                r"Suppose first that every weight is 1, so that "
                r"$\mathbf{V}_1 = \mathbf{V}_2 = \mathbf{C}$, the covariance of the microphone signals. "
                r"What do the conditions above then say about the outputs? Show that $Q_W$ is the same at "
                r"$\mathbf{U}\mathbf{W}$ as at $\mathbf{W}$, for every unitary $\mathbf{U}$. What must "
                r"the weights do if the talkers are to be separated, and which property of speech lets "
                r"them?",
                r"The conditions say that $\mathbf{W}\mathbf{C}\mathbf{W}^{\mathsf H} = \mathbf{I}$: the "
                r"outputs are uncorrelated and have the power 1, so they are white. The first two terms "
                r"of $Q_W$ are the trace of $\mathbf{W}\mathbf{C}\mathbf{W}^{\mathsf H}$, which "
                r"$\mathbf{U}$ does not change, and $|\det \mathbf{U}| = 1$. So the bound cannot choose "
                r"among the rotations of white outputs. The weights must vary from frame to frame, and "
                r"differently for the two outputs. They can, because talkers grow loud and pause at "
                r"different times.",
                {
                    "white outputs": 2,
                    "the trace and the determinant": 2,
                    "the weights, and the property of speech": 2,
                },
            ),
            Part(
                r"Now let $$\mathbf{V}_1 = «V1», \qquad \mathbf{V}_2 = «V2».$$ Find the two numbers "
                r"$\kappa$ for which $\mathbf{V}_1 \mathbf{u} = \kappa\,\mathbf{V}_2 \mathbf{u}$ has a "
                r"solution $\mathbf{u} \ne \mathbf{0}$, and a solution for each. Check that your two "
                r"vectors satisfy $\mathbf{u}_2^{\mathsf H} \mathbf{V}_2 \mathbf{u}_1 = 0$.",
                r"We need $\det(\mathbf{V}_1 - \kappa \mathbf{V}_2) = «polynomial» = 0$, so $\kappa$ is "
                r"$«small»$ or $«large»$. The first has $\mathbf{u}_1 = «u1»$, and the second has "
                r"$\mathbf{u}_2 = «u2»$, or any multiples of these. Then "
                r"$\mathbf{V}_2 \mathbf{u}_1 = «V2u1»$, whose product with $\mathbf{u}_2^{\mathsf H}$ is "
                r"0.",
                {"the polynomial": 2, "its roots": 1, "the two vectors": 3, "the check": 1},
            ),
            Part(
                r"For any $\mathbf{V}_1$ and $\mathbf{V}_2$, prove that at a minimum each $\mathbf{w}_k$ "
                r"satisfies $\mathbf{V}_1 \mathbf{w}_k = \kappa_k \mathbf{V}_2 \mathbf{w}_k$ for some "
                r"$\kappa_k$. By considering $\mathbf{W}\mathbf{V}_2\mathbf{W}^{\mathsf H}$, show that "
                r"there $Q_W = 2 + \log\det \mathbf{V}_2 + \log\kappa_1$. Hence find the best "
                r"$\mathbf{w}_1$ and $\mathbf{w}_2$ for (b), with their lengths.",
                r"The conditions give $\mathbf{w}_2^{\mathsf H} \mathbf{V}_1 \mathbf{w}_1 = 0$ and, on "
                r"conjugating, $\mathbf{w}_2^{\mathsf H} \mathbf{V}_2 \mathbf{w}_1 = 0$. So "
                r"$\mathbf{V}_1 \mathbf{w}_1$ and $\mathbf{V}_2 \mathbf{w}_1$ are both orthogonal to "
                r"$\mathbf{w}_2$. In two dimensions they must be parallel, and neither is zero. The same "
                r"argument holds for $\mathbf{w}_2$. Next, "
                r"$1 = \mathbf{w}_1^{\mathsf H} \mathbf{V}_1 \mathbf{w}_1 = \kappa_1 "
                r"\mathbf{w}_1^{\mathsf H} \mathbf{V}_2 \mathbf{w}_1$, so "
                r"$\mathbf{W}\mathbf{V}_2\mathbf{W}^{\mathsf H} = \mathrm{diag}(1/\kappa_1, 1)$. Its "
                r"determinant gives $|\det \mathbf{W}|^2 \det \mathbf{V}_2 = 1/\kappa_1$. Both weighted "
                r"powers are 1, and the formula follows. So row 1 takes the smaller $\kappa$, and row 2 "
                r"the other. Scaling each to a weighted power of 1 gives $\mathbf{w}_1 = «w1»$ and "
                r"$\mathbf{w}_2 = «w2»$, up to their phases.",
                {
                    "the two vectors are parallel": 3,
                    "the value of the bound": 3,
                    "the smaller root for row 1": 1,
                    "the lengths": 1,
                },
            ),
            Part(
                r"A colleague says: 'This is the global minimum, so with two talkers one such step "
                r"separates them, and we need not iterate.' Assess the claim. What would you conclude "
                r"about a bin whose two values of $\kappa$ are nearly equal?",
                r"It is the global minimum of the bound, and not of the cost. The weights came from the "
                r"old outputs, which were still mixed, so we must compute them again and repeat. The step "
                r"lowers the bound at least as far as a sweep of row updates, so fewer iterations are "
                r"likely, but they can still end in a local minimum of the cost. If the roots are nearly "
                r"equal, $\mathbf{V}_1$ is nearly a multiple of $\mathbf{V}_2$, as in (a). The weights "
                r"hardly tell the talkers apart, and small errors can turn the rows or swap them.",
                {
                    "the bound is not the cost, and the weights change": 2,
                    "what the step does gain": 1,
                    "nearly equal roots leave the rows ill determined": 1,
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
