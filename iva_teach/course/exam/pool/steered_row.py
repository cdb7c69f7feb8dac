"""The row update with a penalty that has a linear term."""

from numpy.random import Generator
from sympy import Matrix, Symbol, eye, sqrt

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion

# The entries V11, V12 and V22, and the penalty's strength, chosen so that the quadratic has rational roots.
TOWARDS_A_GAIN = ((1, 1, 2, 1), (1, 2, 5, 1), (2, 2, 3, 1), (2, 2, 5, 1))
TOWARDS_A_ROW = ((1, 1, 2, 1), (2, 1, 2, 1), (1, 1, 3, 1), (1, -2, 5, 1))


def steered_row(rng: Generator) -> Problem:
    target = Matrix([1, 1])
    if pick(rng, True, False):
        v11, v12, v22, mu = pick(rng, *TOWARDS_A_GAIN)
        curvature = target * target.T
        penalty = r"(\mathbf{w}^{\mathsf T} \mathbf{a} - 1)^2"
        meaning = r"$\mathbf{a}$ is a guess at the steering vector of talker 1"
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
    h = Symbol("h")
    roots = tuple((v[0] + sign * sqrt(v[0] ** 2 + 4 * u[0])) / 2 for sign in (1, -1))
    return Problem(
        "A row that is pulled towards a target",
        "long",
        minutes=MINUTES,
        setting=r"In one bin, everything is real. We update row 1, $\mathbf{w}^{\mathsf T}$, and hold the "
        r"other rows of the invertible matrix $\hat{\mathbf{W}}$. To steer output 1 towards talker "
        r"1, we add a penalty to the bound (14), and minimise $$g(\mathbf{w}) = \mathbf{w}^{\mathsf "
        r"T} \mathbf{V} \mathbf{w} - 2\log|\mathbf{w}^{\mathsf T} \mathbf{b}| + \mu\,«penalty».$$ "
        r"Here $\mathbf{V}$ is the weighted covariance of output 1, which is positive definite, "
        r"$\mathbf{b} = \hat{\mathbf{W}}^{-1} \mathbf{e}_1$, $\mu \ge 0$, and «meaning».",
        parts=[
            Part(
                r"Let $\mathbf{W}$ be $\hat{\mathbf{W}}$ with row 1 replaced by $\mathbf{w}^{\mathsf T}$. By "
                r"considering $\mathbf{W}\hat{\mathbf{W}}^{-1}$, or otherwise, show that $\det \mathbf{W} = "
                r"(\mathbf{w}^{\mathsf T} \mathbf{b}) \det \hat{\mathbf{W}}$. Which new rows does the log "
                r"term therefore rule out?",
                r"The matrix $\mathbf{W}\hat{\mathbf{W}}^{-1}$ is the identity, except that its first row is "
                r"$\mathbf{w}^{\mathsf T} \hat{\mathbf{W}}^{-1}$. Its determinant is thus its first "
                r"diagonal entry, $\mathbf{w}^{\mathsf T} \mathbf{b}$. The log term is infinite where that "
                r"is 0, so the new row cannot vanish, or be a combination of the other rows.",
                {"the form of the product": 2, "its determinant": 1, "the rows that are ruled out": 1},
            ),
            Part(
                r"Let $\hat{\mathbf{W}} = \mathbf{I}$, $\mathbf{a} = «a»$ and $$\mathbf{V} = «V».$$ Find a "
                r"$\mathbf{w}$ that minimises $g$ for $\mu = 0$. Then, for $\mu = «mu»$, write $g$ as "
                r"$\mathbf{w}^{\mathsf T} \mathbf{D} \mathbf{w} - 2\,\mathbf{c}^{\mathsf T} \mathbf{w} - "
                r"2\log|\mathbf{w}^{\mathsf T} \mathbf{b}|$ plus a constant, and give the symmetric matrix "
                r"$\mathbf{D}$ and the vector $\mathbf{c}$.",
                r"For $\mu = 0$, (16) gives column 1 of $\mathbf{V}^{-1}$, which is $«free»$. Its "
                r"weighted power is its first entry, so (17) gives $\mathbf{w} = «unsteered»$, or minus "
                r"this. Expanding the penalty gives $$\mathbf{D} = \mathbf{V} + \mu\,«added» = «D», "
                r"\qquad \mathbf{c} = \mu\,\mathbf{a} = «c».$$",
                {"the direction": 2, "the length": 1, "the matrix": 2, "the vector": 1},
            ),
            Part(
                r"Take $g$ in that form, with any symmetric positive definite $\mathbf{D}$, any $\mathbf{c}$ "
                r"and any $\mathbf{b} \ne \mathbf{0}$. Put $\mathbf{u} = \mathbf{D}^{-1}\mathbf{b}$, "
                r"$\mathbf{v} = \mathbf{D}^{-1}\mathbf{c}$ and $h = \mathbf{w}^{\mathsf T} \mathbf{b}$. Show "
                r"that the gradient of $g$ vanishes only where $$\mathbf{w} = \mathbf{v} + "
                r"\frac{\mathbf{u}}{h}, \qquad h^2 - (\mathbf{b}^{\mathsf T} \mathbf{v})\,h - "
                r"\mathbf{b}^{\mathsf T} \mathbf{u} = 0.$$ Show that one root $h$ is positive and one "
                r"negative.",
                r"The gradient is $2\mathbf{D}\mathbf{w} - 2\mathbf{c} - 2\mathbf{b}/h$, which vanishes only "
                r"at $\mathbf{w} = \mathbf{v} + \mathbf{u}/h$. Multiplying by $h\,\mathbf{b}^{\mathsf T}$ "
                r"gives the quadratic. The product of its roots is $-\mathbf{b}^{\mathsf T} \mathbf{D}^{-1} "
                r"\mathbf{b} < 0$, so they are real, with opposite signs.",
                {"the gradient": 2, "the form of the row": 1, "the quadratic": 1, "the signs": 1},
            ),
            Part(
                r"Completing the square shows that, at these two points, $g = \mathbf{b}^{\mathsf T} "
                r"\mathbf{u}/h^2 - 2\log|h|$ plus the same constant. Taking this as given, prove that the "
                r"positive root has the lower $g$ if $\mathbf{b}^{\mathsf T} \mathbf{v} > 0$. Hence find the "
                r"best $\mathbf{w}$ for the numbers of (b), with $\mu = «mu»$.",
                r"The roots add up to $\mathbf{b}^{\mathsf T} \mathbf{v} > 0$, so the positive one has the "
                r"larger magnitude. Since $\mathbf{b}^{\mathsf T} \mathbf{u} > 0$, both terms of $g$ fall as "
                r"$|h|$ grows. For (b), $\mathbf{b} = \mathbf{e}_1$, $\mathbf{u} = «u»$ and $\mathbf{v} = "
                r"«v»$. The roots of $«quadratic» = 0$ are $«roots»$, and the positive one gives $\mathbf{w} "
                r"= «best»$.",
                {
                    "which root has the larger magnitude": 1,
                    "the comparison": 1,
                    "the two vectors": 2,
                    "the root": 1,
                    "the row": 1,
                },
            ),
            Part(
                r"We have a guess $\mathbf{a}$ in every bin, made from the direction of talker 1, but it "
                r"ignores the room's echoes. Which ambiguities of blind separation can the penalty remove? "
                r"Would you choose a very large $\mu$, a small one, or one that changes during the run? Give "
                r"your reasons.",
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
            "quadratic": h**2 - v[0] * h - u[0],
            "roots": roots,
            "best": tuple(v + u / roots[0]),
        },
    )


QUESTION = LongQuestion(steered_row, "update", lessons=("03", "09"), aims=(("03", 1), ("09", 2)))
