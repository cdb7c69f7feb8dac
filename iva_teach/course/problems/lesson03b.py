"""Problems of lesson 03b: the weights, the weighted covariance and the row update."""

from numpy.random import Generator
from sympy import I, Matrix, Rational, expand

from .problem import Part, Problem, pick


def a_slip_in_the_row_update(rng: Generator) -> Problem:
    u, n, lean = pick(rng, I, -I), pick(rng, 2, 3, 4, 5), pick(rng, 2, 3)
    slip = pick(rng, 1, 2, 4)
    x1, x2 = Matrix([1, u]), Matrix([1, -u])
    W = Matrix([[1, 0], [-lean * u, 1]])
    V, b = x1 * x1.H + n * x2 * x2.H, W.inv()[:, 0]
    w = expand(V.adjugate() * b)
    written_V = V.T if slip == 1 else V
    written_b = W.inv()[0, :].T if slip == 2 else b
    written_w = expand(written_V.adjugate() * written_b)
    gains = [expand((w.H * x)[0]) for x in (x1, x2)]
    reasons = {
        1: r"The entry in row 1 and column 2 of $\mathbf{x}\mathbf{x}^{\mathsf H}$ is the first entry of $\mathbf{x}$ times the conjugate of the second. The student has conjugated the wrong factor, and so has the transpose of $\mathbf{V}_1$.",
        2: r"Multiplying a matrix by $\mathbf{e}_1$ picks out its first *column*. The student has taken the first row of $\mathbf{W}^{-1}$.",
        4: r"The row is $\mathbf{w}_1^{\mathsf H}$, so its entries are the conjugates of those of $\mathbf{w}_1$. The student has stored $\mathbf{w}_1$ as it is.",
    }
    return Problem(
        "A row update with complex numbers",
        "find the error",
        minutes=14,
        setting=r"One bin has $T = 2$ frames. In frame 1, talker 1 speaks alone, and the microphones read $\mathbf{x}_1 = «x1»$. In frame 2, talker 2 speaks alone, "
        r"and they read $\mathbf{x}_2 = «x2»$. The variance of output 1, its mean power over all the bins, is $«sigma_1»$ in frame 1 and $«sigma_2»$ in frame 2. The current demixing matrix is "
        r"$$\mathbf{W} = «W».$$ A student updates row 1, with the weighted covariance $\mathbf{V}_1 = \frac1T \sum_t \varphi_t\,\mathbf{x}_t\mathbf{x}_t^{\mathsf H}$ and the rule "
        r"$\mathbf{w}_1 = (\mathbf{W}\mathbf{V}_1)^{-1}\mathbf{e}_1$, and leaves its length for later. One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. The weights are $2$ and $«phi_2»$, so $\mathbf{V}_1 = «written_V»$."
        "\n\n"
        r"2. The rule is $\mathbf{w}_1 = \mathbf{V}_1^{-1}\mathbf{b}$, where $\mathbf{b} = \mathbf{W}^{-1}\mathbf{e}_1 = «written_b»$."
        "\n\n"
        r"3. The determinant of $\mathbf{V}_1$ is $«det»$, so $\mathbf{w}_1 = \frac{1}{«det»} «written_w»$."
        "\n\n"
        r"4. Row 1 of $\mathbf{W}$ becomes a positive multiple of $«written_row»$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 2, "the reason": 1},
            ),
            Part(
                r"Find the correct new row, up to a positive factor.",
                r"The weights are the reciprocals of the variances. With the factor $1/T$, "
                r"$$\mathbf{V}_1 = «outer_1» + «n» «outer_2» = «V», \qquad \mathbf{W}^{-1} = «inverse».$$ "
                r"The first column of the inverse is $\mathbf{b} = «b»$. Then "
                r"$$\mathbf{w}_1 = \frac{1}{«det»} «adjugate» «b_column» = \frac{1}{«det»} «w»,$$ and the row is a multiple of its conjugate, $«row»$.",
                {r"$\mathbf{V}_1$ and $\mathbf{b}$": 1, r"$\mathbf{w}_1$": 2, "the row": 1},
            ),
            Part(
                r"Take $\mathbf{x}_1$ and $\mathbf{x}_2$ as the steering vectors of talkers 1 and 2. For output 1, find the magnitude of the gain on talker 1 over that of the gain on talker 2, "
                r"before and after the correct update. Does setting the length by (17), $\mathbf{w}_1 \leftarrow \mathbf{w}_1 / \sqrt{\mathbf{w}_1^{\mathsf H}\mathbf{V}_1\mathbf{w}_1}$, change that ratio? Why is it done?",
                r"The old row, $(1, 0)$, has the gain 1 on both talkers, so the ratio was 1. The new row times $\mathbf{x}_1$ is $«gain_1»$, and times $\mathbf{x}_2$ it is $«gain_2»$. "
                r"The ratio of their magnitudes is $«ratio»$. Step (17) divides both gains by the same number, so the ratio stays. It gives the output a weighted power of 1 in every bin, so that "
                r"no bin dominates the next variances merely because its scale is large.",
                {"the two gains": 1, "both ratios": 1, "the effect of (17)": 1, "its purpose": 1},
            ),
        ],
        values={
            "slip": slip,
            "x1": tuple(x1),
            "x2": tuple(x2),
            "sigma_1": Rational(1, 2),
            "sigma_2": Rational(1, 2 * n),
            "phi_2": 2 * n,
            "n": n,
            "W": W,
            "written_V": written_V,
            "written_b": tuple(written_b),
            "det": V.det(),
            "written_w": tuple(written_w),
            "written_row": tuple(written_w if slip == 4 else written_w.H),
            "outer_1": x1 * x1.H,
            "outer_2": x2 * x2.H,
            "V": V,
            "inverse": W.inv(),
            "b": tuple(b),
            "b_column": b,
            "adjugate": V.adjugate(),
            "w": w,
            "row": tuple(w.H),
            "gain_1": gains[0],
            "gain_2": gains[1],
            "ratio": abs(gains[0] / gains[1]),
        },
    )


def a_small_advantage_grows(rng: Generator) -> Problem:
    g1, g2 = pick(rng, (2, 1), (3, 1), (3, 2), (4, 3))
    h1, h2 = pick(rng, (1, 2), (-1, 2), (1, 3), (-1, 3), (-2, 3))
    leak, other_leak = Rational(g2, g1), abs(Rational(h1, h2))
    new_leak = leak**2 * other_leak
    return Problem(
        "A small advantage grows",
        "proof",
        minutes=15,
        setting=r"Two talkers take turns. In half of the frames, talker 1 has magnitude 1 in every bin and talker 2 is silent. In the other half it is the other way round. "
        r"In every bin, the mixing matrix $\mathbf{A}$ has the columns $\mathbf{a}_1$ and $\mathbf{a}_2$, and both $\mathbf{A}$ and $\mathbf{W}$ are invertible. The outputs' gains on the talkers are real, are not zero, and do not change from bin to bin: "
        r"$$\mathbf{W}\mathbf{A} = \begin{bmatrix} g_1 & g_2 \\ h_1 & h_2 \end{bmatrix}.$$ "
        r"The *leak* of output 1 is $r_1 = |g_2 / g_1|$, and that of output 2 is $r_2 = |h_1 / h_2|$. The weight $\varphi_t$ of an output is the reciprocal of its mean power over the bins of frame $t$.",
        parts=[
            Part(
                r"Show that the weighted covariance of output 1, $\mathbf{V}_1 = \frac1T \sum_t \varphi_t\,\mathbf{x}_t\mathbf{x}_t^{\mathsf H}$, is "
                r"$\mathbf{A}\,\mathrm{diag}(p_1, p_2)\,\mathbf{A}^{\mathsf H}$, and find $p_1$ and $p_2$.",
                r"While talker $l$ speaks, output 1 has the power $g_l^2$ in every bin, so its weight is $1/g_l^2$. In those frames $\mathbf{x}_t = \mathbf{a}_l s$ with $|s| = 1$, "
                r"so $\mathbf{x}_t\mathbf{x}_t^{\mathsf H} = \mathbf{a}_l\mathbf{a}_l^{\mathsf H}$. Each talker has half of the frames, and so "
                r"$$\mathbf{V}_1 = \frac{1}{2g_1^2}\,\mathbf{a}_1\mathbf{a}_1^{\mathsf H} + \frac{1}{2g_2^2}\,\mathbf{a}_2\mathbf{a}_2^{\mathsf H}.$$ That is the form asked for, with $p_l = 1/(2g_l^2)$.",
                {"the weights": 1, "the outer products": 1, "$p_1$ and $p_2$": 1},
            ),
            Part(
                r"Row 1 is updated by $\mathbf{w}_1 = (\mathbf{W}\mathbf{V}_1)^{-1}\mathbf{e}_1$. Prove that its leak becomes $r_1^2\,r_2$. Start from $\mathbf{A}^{\mathsf H}\mathbf{w}_1$, "
                r"whose entries are the conjugates of the new gains.",
                r"We have $\mathbf{W}\mathbf{V}_1 = (\mathbf{W}\mathbf{A})\,\mathrm{diag}(p_1, p_2)\,\mathbf{A}^{\mathsf H}$. Invert the three factors in reverse order, and the $\mathbf{A}^{\mathsf H}$ cancels: "
                r"$$\mathbf{A}^{\mathsf H}\mathbf{w}_1 = \mathrm{diag}(2g_1^2, 2g_2^2)\,(\mathbf{W}\mathbf{A})^{-1}\mathbf{e}_1.$$ "
                r"The first column of $(\mathbf{W}\mathbf{A})^{-1}$ is $(h_2, -h_1)$ divided by the determinant. So the new gains are proportional to $(g_1^2 h_2,\ -g_2^2 h_1)$, and the new leak is "
                r"$$\left| \frac{g_2^2 h_1}{g_1^2 h_2} \right| = r_1^2\,r_2.$$",
                {"the inverse of the product": 2, "the column of the inverse": 1, "the ratio": 1},
            ),
            Part(
                r"Let $(g_1, g_2) = «g»$ and $(h_1, h_2) = «h»$. Find both leaks after one iteration, in which row 1 is updated and stored, and then row 2.",
                r"At the start $r_1 = «leak»$ and $r_2 = «other_leak»$. Row 1 gets the leak $«leak_squared» \cdot «other_leak» = «new_leak»$. With the roles exchanged, the rule for row 2 is "
                r"$r_2^2\,r_1$, and it sees the *new* row 1. So its leak becomes $«other_squared» \cdot «new_leak» = «new_other_leak»$.",
                {"the leak of output 1": 1, "the use of the new row": 1, "the leak of output 2": 1},
            ),
            Part(
                r"What happens to the leaks over many iterations, if we start from $(g_1, g_2) = (1, 1)$ and $(h_1, h_2) = (-1, 1)$? Explain this by the weights.",
                r"Both leaks are 1, and $1^2 \cdot 1 = 1$, so they stay at 1 for ever. Each output is equally loud whoever speaks, so all its weights are equal and mark no pauses. "
                r"The loop magnifies an advantage, but needs one to start from.",
                {"the unchanged leaks": 1, "the equal weights": 1},
            ),
        ],
        values={
            "g": (g1, g2),
            "h": (h1, h2),
            "leak": leak,
            "other_leak": other_leak,
            "leak_squared": leak**2,
            "other_squared": other_leak**2,
            "new_leak": new_leak,
            "new_other_leak": other_leak**2 * new_leak,
        },
    )


PROBLEMS = [a_slip_in_the_row_update, a_small_advantage_grows]
