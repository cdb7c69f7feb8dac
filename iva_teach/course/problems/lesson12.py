"""Problems of lesson 12: the demixing update of Gu et al."""

from numpy.random import Generator
from sympy import I, Matrix, diag, expand, eye, sqrt

from .problem import Part, Problem, pick


def from_covariances_to_a_rotation(rng: Generator) -> Problem:
    root = diag(*pick(rng, (2, 1), (1, 2), (3, 1), (1, 3)))  # the square root of C
    d, size = pick(rng, (3, 4), (-3, 4), (4, 3), (-4, 3))
    z, shift = size * pick(rng, I, -I), pick(rng, 1, 2)
    M = Matrix([[shift + d, z], [-z, shift - d]])  # its eigenvalues are shift ± 5
    white_2 = pick(rng, 5, 6) * eye(2) + diag(0, 1)
    white_1 = white_2 + M
    ratio = -(d + 5) / z
    u = Matrix([1, ratio]) * abs(ratio).q
    length_squared = expand(u.H * u)[0]
    return Problem(
        "From covariances to a rotation",
        "calculation",
        minutes=16,
        setting=r"In one bin, two microphone signals have the covariance $\mathbf{C}$, and the two outputs have the weighted covariances $\mathbf{V}_1$ and $\mathbf{V}_2$ of (15), made with the weights $\varphi_t^k$: "
        r"$$\mathbf{C} = «C», \qquad \mathbf{V}_1 = «V1», \qquad \mathbf{V}_2 = «V2».$$ "
        r"Gu et al. whiten the signals, $\tilde{\mathbf{x}} = \mathbf{C}^{-1/2}\mathbf{x}$, and take $\mathbf{W} = \mathbf{U}\mathbf{C}^{-1/2}$. The matrix $\mathbf{U}$ is unitary, with the rows $\mathbf{u}_k^{\mathsf H}$, and they choose it to minimise "
        r"$$Q_U = \mathbf{u}_1^{\mathsf H} \tilde{\mathbf{V}}_1 \mathbf{u}_1 + \mathbf{u}_2^{\mathsf H} \tilde{\mathbf{V}}_2 \mathbf{u}_2, \qquad \tilde{\mathbf{V}}_k = \frac1T \sum_t \varphi_t^k\, \tilde{\mathbf{x}}_t \tilde{\mathbf{x}}_t^{\mathsf H}.$$",
        parts=[
            Part(
                r"Find $\tilde{\mathbf{V}}_1$ and $\tilde{\mathbf{V}}_2$.",
                r"The whitening matrix is $\mathbf{C}^{-1/2} = \mathrm{diag}«whitener»$. It acts on both factors of $\mathbf{x}\mathbf{x}^{\mathsf H}$, so $\tilde{\mathbf{V}}_k = \mathbf{C}^{-1/2} \mathbf{V}_k \mathbf{C}^{-1/2}$: "
                r"$$\tilde{\mathbf{V}}_1 = «white_1», \qquad \tilde{\mathbf{V}}_2 = «white_2».$$",
                {"whitening on both sides": 1, "the two matrices": 1},
            ),
            Part(
                r"Find the best $\mathbf{u}_1$, taking its first entry to be real and positive. Find the least $Q_U$, and compare it with the value at $\mathbf{U} = \mathbf{I}$. "
                r"You may use that $\mathbf{u}_1^{\mathsf H} \tilde{\mathbf{V}}_2 \mathbf{u}_1 + \mathbf{u}_2^{\mathsf H} \tilde{\mathbf{V}}_2 \mathbf{u}_2$ is the trace of $\tilde{\mathbf{V}}_2$, the sum of its diagonal.",
                r"We use the trace to get rid of $\mathbf{u}_2$. That gives $Q_U = \mathrm{tr}\, \tilde{\mathbf{V}}_2 + \mathbf{u}_1^{\mathsf H} \mathbf{M} \mathbf{u}_1$, with "
                r"$$\mathbf{M} = \tilde{\mathbf{V}}_1 - \tilde{\mathbf{V}}_2 = «M».$$ "
                r"The eigenvalues of $\mathbf{M}$ have the sum $«trace»$ and the product $«det»$, so they are $«smaller»$ and $«larger»$. Among vectors of length 1, the eigenvector of the smaller makes $\mathbf{u}_1^{\mathsf H} \mathbf{M} \mathbf{u}_1$ least, and equal to that eigenvalue. "
                r"The first row of $\mathbf{M}\mathbf{u}_1 = «smaller»\,\mathbf{u}_1$ says that its second entry is $«ratio»$ times its first. With length 1, it is $\mathbf{u}_1 = «u» / «length»$. "
                r"The least value is $Q_U = «trace_2» + «(smaller)» = «least»$. At $\mathbf{U} = \mathbf{I}$ it was $«start_1» + «start_2» = «start»$.",
                {
                    r"$\mathbf{M}$": 1,
                    "its eigenvalues": 1,
                    "the eigenvector of the smaller, with length 1": 2,
                    "the two values of $Q_U$": 2,
                },
            ),
            Part(
                r"Find the first row of $\mathbf{W}$, and check from $\mathbf{C}$ that output 1 has a mean power of 1.",
                r"We conjugate $\mathbf{u}_1$, and multiply by the whitening matrix: $$\mathbf{w}_1^{\mathsf H} = \mathbf{u}_1^{\mathsf H} \mathbf{C}^{-1/2} = \frac{1}{«length»} «row».$$ "
                r"The mean power of output 1 is $\mathbf{w}_1^{\mathsf H} \mathbf{C} \mathbf{w}_1 = («C11» \cdot «power_1» + «C22» \cdot «power_2») / «length_squared» = 1$.",
                {"the row": 1, "its power": 1},
            ),
            Part(
                r"Show that adding one positive constant $c$ to every weight $\varphi_t^1$ would not change the best $\mathbf{U}$.",
                r"The whitened signals have the covariance $\mathbf{I}$, so the constant adds $c\,\mathbf{I}$ to $\tilde{\mathbf{V}}_1$. Since $\mathbf{u}_1$ has length 1, this adds $c$ to $Q_U$ for every $\mathbf{U}$, and the minimum stays where it was. "
                r"Only the way in which the weights vary from frame to frame can move the rotation.",
                {r"the change in $\tilde{\mathbf{V}}_1$": 2, "the change in $Q_U$": 1},
            ),
        ],
        values={
            "C": root**2,
            "V1": root * white_1 * root,
            "V2": root * white_2 * root,
            "whitener": tuple(root.inv().diagonal()),
            "white_1": white_1,
            "white_2": white_2,
            "M": M,
            "trace": M.trace(),
            "det": M.det(),
            "smaller": shift - 5,
            "larger": shift + 5,
            "ratio": ratio,
            "u": tuple(u),
            "length": sqrt(length_squared),
            "length_squared": length_squared,
            "trace_2": white_2.trace(),
            "least": white_2.trace() + shift - 5,
            "start_1": white_1[0, 0],
            "start_2": white_2[1, 1],
            "start": white_1[0, 0] + white_2[1, 1],
            "row": tuple(u.H * root.inv()),
            "C11": root[0, 0] ** 2,
            "C22": root[1, 1] ** 2,
            "power_1": abs(u[0] / root[0, 0]) ** 2,
            "power_2": abs(u[1] / root[1, 1]) ** 2,
        },
    )


PROBLEMS = [from_covariances_to_a_rotation]
