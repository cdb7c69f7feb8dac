"""The row update with a penalty that has a linear term."""

from numpy.random import Generator
from sympy import Matrix, eye, sqrt

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion

# The entries V11, V12 and V22, and the penalty's strength, chosen so that the quadratic has rational roots.
TOWARDS_A_GAIN = ((1, 1, 2, 1), (1, 2, 5, 1), (2, 2, 3, 1), (2, 2, 5, 1))
TOWARDS_A_ROW = ((1, 1, 2, 1), (2, -1, 1, 1), (1, 1, 3, 1), (1, -2, 5, 1))


def steered_row(rng: Generator) -> Problem:
    target = Matrix([1, 1])
    if pick(rng, True, False):
        v11, v12, v22, mu = pick(rng, *TOWARDS_A_GAIN)
        curvature = target * target.T
        penalty = r"(\mathbf{w}^{\mathsf T} \mathbf{a} - 1)^2"
        meaning = r"$\mathbf{a}$ is a guess at talker 1's steering vector"
        added = r"\mathbf{a}\mathbf{a}^{\mathsf T}"
    else:
        v11, v12, v22, mu = pick(rng, *TOWARDS_A_ROW)
        curvature = eye(2)
        penalty = r"\|\mathbf{w} - \mathbf{a}\|^2"
        meaning = r"$\mathbf{a}$ is a guess at the row that keeps talker 1"
        added = r"\mathbf{I}"
    V = Matrix([[v11, v12], [v12, v22]])
    D = V + mu * curvature
    free = V.inv()[:, 0]
    u, v = D.inv()[:, 0], D.inv() * mu * target
    roots = tuple((v[0] + sign * sqrt(v[0] ** 2 + 4 * u[0])) / 2 for sign in (1, -1))
    return Problem(
        "A row that is pulled towards a target",
        "long",
        minutes=MINUTES,
        setting=r"In one bin, everything is real. We update row 1, $\mathbf{w}^{\mathsf T}$, and hold the "
        r"other rows of the invertible matrix $\hat{\mathbf{W}}$. To steer output 1 towards talker "
        r"1, we add a penalty to the bound (14), and minimise "
        r"$$g(\mathbf{w}) = \mathbf{w}^{\mathsf T} \mathbf{V} \mathbf{w} - "
        r"2\log|\mathbf{w}^{\mathsf T} \mathbf{b}| + "
        r"\mu\,«penalty».$$ Here $\mathbf{V}$ is the weighted covariance of output 1, $\mathbf{b} = "
        r"\hat{\mathbf{W}}^{-1} \mathbf{e}_1$, $\mu \ge 0$, and «meaning».",
        parts=[
            Part(
                r"Show that $\mathbf{V}$ is positive definite if the weights are positive and the frames "
                r"$\mathbf{x}_t$ span the space. Show that replacing row 1 by $\mathbf{w}^{\mathsf T}$ "
                r"multiplies $\det \hat{\mathbf{W}}$ by $\mathbf{w}^{\mathsf T} \mathbf{b}$. What does "
                r"the log term therefore keep the new row from doing?",
                r"For $\mathbf{w} \ne \mathbf{0}$, $\mathbf{w}^{\mathsf T} \mathbf{V} \mathbf{w} = "
                r"\frac1T \sum_t \varphi_t\,(\mathbf{w}^{\mathsf T} "
                r"\mathbf{x}_t)^2$. No term is negative, and they cannot all be 0 if the frames span the "
                r"space. The matrix $\mathbf{W}\hat{\mathbf{W}}^{-1}$ is the identity, except that its "
                r"first row is $\mathbf{w}^{\mathsf T} \hat{\mathbf{W}}^{-1}$. Its determinant is thus "
                r"its first diagonal entry, $\mathbf{w}^{\mathsf T} \mathbf{b}$. The log term is infinite "
                r"where that is 0, so the new row cannot vanish, or become a combination of the other "
                r"rows.",
                {"positive definiteness": 2, "the determinant": 3, "the role of the log": 1},
            ),
            Part(
                r"Let $\hat{\mathbf{W}} = \mathbf{I}$, $\mathbf{a} = «a»$ and $$\mathbf{V} = «V».$$ Find "
                r"a best $\mathbf{w}$ for $\mu = 0$. Then, for $\mu = «mu»$, write $g$ as "
                r"$\mathbf{w}^{\mathsf T} \mathbf{D} \mathbf{w} - 2\,\mathbf{c}^{\mathsf T} \mathbf{w} - "
                r"2\log|\mathbf{w}^{\mathsf T} \mathbf{b}|$ plus a constant, and give the symmetric "
                r"matrix $\mathbf{D}$ and the vector $\mathbf{c}$.",
                r"For $\mu = 0$, (16) gives column 1 of $\mathbf{V}^{-1}$, which is $«free»$. Its "
                r"weighted power is its first entry, so (17) gives $\mathbf{w} = «unsteered»$, or minus "
                r"this. Expanding the penalty gives $$\mathbf{D} = \mathbf{V} + \mu\,«added» = «D», "
                r"\qquad \mathbf{c} = \mu\,\mathbf{a} = «c».$$",
                {"the direction": 2, "the length": 1, "the matrix and the vector": 2},
            ),
            Part(
                r"Take any positive definite $\mathbf{D}$, and any $\mathbf{c}$. Put "
                r"$\mathbf{u} = \mathbf{D}^{-1}\mathbf{b}$, $\mathbf{v} = \mathbf{D}^{-1}\mathbf{c}$ and "
                r"$h = \mathbf{w}^{\mathsf T} \mathbf{b}$. Show that the gradient of $g$ vanishes only "
                r"where $$\mathbf{w} = \mathbf{v} + \frac{\mathbf{u}}{h}, \qquad h^2 - "
                r"(\mathbf{b}^{\mathsf T} \mathbf{v})\,h - \mathbf{b}^{\mathsf T} \mathbf{u} = "
                r"0.$$ Show that one root $h$ is positive and one negative. If $\mathbf{b}^{\mathsf T} "
                r"\mathbf{v} > 0$, prove that the positive root has the lower $g$.",
                r"The gradient is $2\mathbf{D}\mathbf{w} - 2\mathbf{c} - 2\mathbf{b}/h$, which vanishes "
                r"at $\mathbf{w} = \mathbf{v} + \mathbf{u}/h$. Multiplying by $h\,\mathbf{b}^{\mathsf T}$ "
                r"gives the quadratic. The product of its roots is "
                r"$-\mathbf{b}^{\mathsf T} \mathbf{D}^{-1} \mathbf{b} < 0$, so they have opposite signs. "
                r"At either point, $\mathbf{w}^{\mathsf T} \mathbf{D} \mathbf{w} = \mathbf{c}^{\mathsf T} "
                r"\mathbf{w} + 1$, and $\mathbf{c}^{\mathsf T} \mathbf{w} = \mathbf{c}^{\mathsf T} "
                r"\mathbf{v} + s/h$, where $s = \mathbf{c}^{\mathsf T} \mathbf{u} = \mathbf{b}^{\mathsf "
                r"T} \mathbf{v}$. So $g = \text{const} - s/h - 2\log|h|$. The roots add up to $s > "
                r"0$, so the positive one has the larger magnitude. Both terms are therefore lower there.",
                {
                    "the gradient, and the form of the row": 2,
                    "the quadratic": 1,
                    "the signs": 1,
                    "the comparison": 3,
                },
            ),
            Part(
                r"Find the best $\mathbf{w}$ for the numbers of (b), with $\mu = «mu»$.",
                r"Here $\mathbf{b} = \mathbf{e}_1$, $\mathbf{u} = «u»$ and $\mathbf{v} = «v»$. The roots "
                r"of $h^2 - «s» h - «r» = 0$ are $«roots»$. The positive one gives $\mathbf{w} = «best»$.",
                {"the two vectors": 1, "the root": 1, "the row": 1},
            ),
            Part(
                r"We have such a guess in every bin, from the direction of talker 1, but it ignores the "
                r"room's echoes. Which ambiguities of blind separation can the penalty remove? Would you "
                r"choose a very large $\mu$, a small one, or one that changes during the run? Give your "
                r"reasons.",
                r"The penalty treats output 1 differently from the others, and favours the same talker in "
                r"every bin, so it can settle the order. It also prefers one scale and sign. But the "
                r"guess is wrong in a real room, and a very large $\mu$ enforces it whatever the data "
                r"say, which distorts talker 1 or lets the others through. A good plan is to start with a "
                r"large $\mu$, to choose the order, and then reduce it, so that the data place the nulls. "
                r"Accept also a small fixed $\mu$, with this reason.",
                {
                    "the order": 1,
                    "the scale": 1,
                    "the harm of enforcing a wrong guess": 1,
                    "a reasoned choice": 1,
                },
            ),
        ],
        values={
            "penalty": penalty,
            "meaning": meaning,
            "added": added,
            "a": tuple(target),
            "V": V,
            "mu": mu,
            "free": tuple(free),
            "unsteered": tuple(free / sqrt(free[0])),
            "D": D,
            "c": tuple(mu * target),
            "u": tuple(u),
            "v": tuple(v),
            "s": v[0],
            "r": u[0],
            "roots": roots,
            "best": tuple(v + u / roots[0]),
        },
    )


QUESTION = LongQuestion(steered_row, "update", lessons=("03", "09"), aims=(("03", 1), ("09", 1), ("09", 2)))
