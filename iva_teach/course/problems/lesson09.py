"""Problems of lesson 09: the weights, the weighted covariance and the row update."""

import numpy as np
from numpy.random import Generator
from sympy import I, Matrix, Rational, conjugate, diag, expand, eye, sqrt, symbols

from ...views.style import Picture, canvas, picture
from .problem import Part, Problem, pick


def from_the_prior_to_a_null(rng: Generator) -> Problem:
    u, half = pick(rng, I, -I), Rational(1, 2)
    loud_q, loud_root, loud_variance = pick(rng, (half, 1, 4), (Rational(2, 3), 2, 2))
    quiet_q, quiet_precision = pick(
        rng, (half, 4), (half, 8), (half, 12), (Rational(1, 4), 6), (Rational(3, 4), 6), (Rational(3, 4), 14)
    )
    x1, x2 = Matrix([2, 2 * u]), Matrix([1, -u])
    loud_slopes = Rational(1, 4 * loud_root), Rational(1, loud_variance)
    phi_1 = loud_q * loud_slopes[0] + (1 - loud_q) * loud_slopes[1]
    phi_2 = quiet_q * 2 + (1 - quiet_q) * quiet_precision
    V = expand((phi_1 * x1 * x1.H + phi_2 * x2 * x2.H) / 2)
    det = expand(V.det())
    direction = V.adjugate()[:, 0]
    gain_1, gain_2 = expand(direction.H * Matrix([[1, 1], [u, -u]]))
    return Problem(
        "From the prior to a null",
        "calculation",
        minutes=13,
        setting=r"A recording has two frames. Talker 1 speaks alone in frame 1, and talker 2 in frame 2. In one bin, the microphones read $\mathbf{x}_1 = «x1»$ and $\mathbf{x}_2 = «x2»$. Currently $\hat{\mathbf{W}} = \mathbf{I}$, and there is no loading. "
        r"The prior of output 1 has two components, with the shapes $\gamma = (1, 2)$. In frame 1 they have the responsibilities $«loud_q»$ and the scales $\rho\lambda = «loud_scales»$. "
        r"In frame 2 they have the responsibilities $«quiet_q»$ and the scales $\rho\lambda = «quiet_scales»$.",
        parts=[
            Part(
                r"Find the weights of output 1 in the two frames.",
                r"Output 1 is microphone 1, so $|\hat y|$ is 2 in frame 1 and 1 in frame 2. In (15), the first component has the weight $1/(2|\hat y|\sqrt{\rho\lambda})$, and the second has $1/(\rho\lambda)$. "
                r"These are $«loud_slopes»$ in frame 1, and $«quiet_slopes»$ in frame 2. Their means under the responsibilities are $«phi_1»$ and $«phi_2»$.",
                {"the components' weights": 1, "frame 1": 1, "frame 2": 1},
            ),
            Part(
                r"Find the weighted covariance $\mathbf{V}_1$.",
                r"We average $\varphi_t\,\mathbf{x}_t\mathbf{x}_t^{\mathsf H}$ over the two frames: $$\mathbf{V}_1 = \frac12 \left( «phi_1» «outer_1» + «phi_2» «outer_2» \right) = «V».$$",
                {"the outer products": 1, r"$\mathbf{V}_1$": 1},
            ),
            Part(
                r"Update $\mathbf{w}_1$ by (16) and (17), and write down the new first row of $\mathbf{W}$.",
                r"Since $\hat{\mathbf{W}} = \mathbf{I}$, the direction is column 1 of $\mathbf{V}_1^{-1}$. The determinant of $\mathbf{V}_1$ is $«det»$, so $\mathbf{z} = \frac{1}{«det»} «direction»$. "
                r"Because $\mathbf{V}_1\mathbf{z} = \mathbf{e}_1$, its weighted power is $\mathbf{z}^{\mathsf H}\mathbf{e}_1 = «power»$. We divide by the square root of this. The row is the conjugate transpose: "
                r"$$\mathbf{w}_1^{\mathsf H} = \frac{1}{\sqrt{«norm_squared»}} «row».$$",
                {"the direction": 1, "the weighted power": 1, "the length": 1, "the conjugate": 1},
            ),
            Part(
                r"The talkers' steering vectors are $«a1»$ and $«x2»$. Find the ratio of the new row's gain on talker 1 to its gain on talker 2. What was that ratio before the update?",
                r"The length of the row does not affect the ratio. The products of $«row»$ with the two steering vectors are $«gain_1»$ and $«gain_2»$, so the ratio is $«ratio»$. The old row, $(1, 0)$, had the gain 1 on both talkers, and so the ratio 1.",
                {"the two gains": 1, "the two ratios": 1},
            ),
        ],
        values={
            "x1": tuple(x1),
            "x2": tuple(x2),
            "a1": (1, u),
            "loud_q": (loud_q, 1 - loud_q),
            "loud_scales": (loud_root**2, loud_variance),
            "quiet_q": (quiet_q, 1 - quiet_q),
            "quiet_scales": (Rational(1, 16), Rational(1, quiet_precision)),
            "loud_slopes": loud_slopes,
            "quiet_slopes": (2, quiet_precision),
            "phi_1": phi_1,
            "phi_2": phi_2,
            "outer_1": x1 * x1.H,
            "outer_2": x2 * x2.H,
            "V": V,
            "det": det,
            "direction": tuple(direction),
            "power": direction[0] / det,
            "norm_squared": direction[0] * det,
            "row": tuple(conjugate(direction)),
            "gain_1": gain_1,
            "gain_2": gain_2,
            "ratio": gain_1 / gain_2,
        },
    )


def _draw_ellipse(half_axes: tuple[int, int], other_row: tuple[int, int], best: Matrix) -> Picture:
    figure, axes = canvas(height=3.2)
    angle = np.linspace(0, 2 * np.pi, 200)
    reach = 1.25 * max(half_axes)
    line = np.outer(other_row, [-3 * reach, 3 * reach]) / np.hypot(*other_row)
    w = np.array(best, float)
    axes.plot(half_axes[0] * np.cos(angle), half_axes[1] * np.sin(angle), label="weighted power 1")
    axes.plot(*line, label="$g$ is infinite")
    axes.plot(*(line + w), label="same determinant as the new row")
    axes.plot(*np.hstack([w, -w]), "ko", linestyle="none", label="the two minima")
    axes.set(aspect="equal", xlim=(-reach, reach), ylim=(-reach, reach), xlabel="$u$", ylabel="$v$")
    axes.set(xticks=[-half_axes[0], 0, half_axes[0]], yticks=[-half_axes[1], 0, half_axes[1]])
    figure.legend(loc="outside right center", frameon=False)
    return picture(
        figure,
        "An ellipse, a line through its centre, and a parallel line that touches the ellipse at the new row.",
    )


def the_best_row_on_an_ellipse(rng: Generator) -> Problem:
    a, b, left, right = pick(rng, (3, 4, 1, 1), (3, 2, 2, 1), (3, 1, 4, 1), (4, 1, 3, 1), (2, 1, 3, 2))
    if pick(rng, True, False):
        a, b, left, right = b, a, right, left
    left *= pick(rng, 1, -1)
    W, V = Matrix([[1, 0], [left, right]]), diag(Rational(1, a**2), Rational(1, b**2))
    column = W.inv()[:, 0]
    z = V.inv() * column
    power = z.dot(column)
    best = z / sqrt(power)
    u, v = symbols("u v")
    return Problem(
        "The best row in a picture",
        "sketch",
        minutes=12,
        setting=r"In one bin, everything is real. The current demixing matrix, and the weighted covariance of output 1, are $$\hat{\mathbf{W}} = «W», \qquad \mathbf{V}_1 = «V».$$ "
        r"We replace row 1 by $(u, v)$, and hold row 2. Write $g(u, v)$ for the part of the bound (14) that depends on row 1.",
        parts=[
            Part(
                r"Write down $g$. Show that the best multiple of any row with finite $g$ has the weighted power 1.",
                r"The weighted power is $m = «weighted»$, and the determinant is $«det»$. So $$g = «weighted» - 2\log|«det»|.$$ "
                r"Multiplying the row by $c > 0$ gives $m c^2 - 2\log c$, plus terms without $c$. The derivative $2mc - 2/c$ is zero at $m c^2 = 1$, and $m c^2$ is the new weighted power.",
                {"$g$": 1, "the best multiple": 2},
            ),
            Part(
                r"Find the new row by the update (16), (17).",
                r"Column 1 of $\hat{\mathbf{W}}^{-1}$ is $\mathbf{b} = «column»$, so the direction is $\mathbf{z} = \mathbf{V}_1^{-1}\mathbf{b} = «z»$. Its weighted power is $\mathbf{z}^{\mathsf T}\mathbf{V}_1\mathbf{z} = \mathbf{z}^{\mathsf T}\mathbf{b} = «power»$. "
                r"Dividing by the square root of that gives the row $«best»$.",
                {r"$\mathbf{b}$": 1, "the direction": 1, "the length": 1},
            ),
            Part(
                r"In the plane of $(u, v)$, sketch the rows of weighted power 1, and the rows at which $g$ is infinite. Mark every minimum of $g$. "
                r"Add the line of rows that give the same determinant as the new row, and explain why it is a tangent to your curve.",
                r"The rows of weighted power 1 form an ellipse, which meets the axes at $u = \pm «a»$ and $v = \pm «b»$. The bound is infinite on the line through the origin and $«other_row»$, where the two rows are parallel. "
                r"The minima are the new row and its negative. On the ellipse, $g$ is $1 - 2\log|\det \mathbf{W}|$, so the best row has the largest $|\det \mathbf{W}|$. "
                r"The lines of equal determinant are parallel to row 2, and $|\det \mathbf{W}|$ grows with their distance from the origin. The furthest one that still meets the ellipse is a tangent to it.",
                {
                    "the ellipse": 1,
                    "the line of infinite $g$": 1,
                    "the two minima": 1,
                    "the tangent, with a reason": 1,
                },
                lambda: _draw_ellipse((a, b), (left, right), best),
            ),
        ],
        values={
            "W": W,
            "V": V,
            "a": a,
            "b": b,
            "other_row": (left, right),
            "weighted": u**2 / a**2 + v**2 / b**2,
            "det": right * u - left * v,
            "column": tuple(column),
            "z": tuple(z),
            "power": power,
            "best": tuple(best),
        },
    )


def remixing_the_microphones(rng: Generator) -> Problem:
    leak, gain = pick(rng, I, -I, 2 * I, 1 + I), pick(rng, 2, 3, 4)
    row = Matrix([[pick(rng, 1, 3), gain * pick(rng, I, -I)]])
    M = Matrix([[1, 0], [leak, gain]])
    return Problem(
        "Remixing the microphones",
        "proof",
        minutes=11,
        setting=r"Two programs work on one bin, with the same fixed prior and responsibilities, and no loading. The first has the frames $\mathbf{x}_t$, and starts from $\hat{\mathbf{W}}$. "
        r"The second has $\mathbf{x}_t' = \mathbf{M}\mathbf{x}_t$, for an invertible matrix $\mathbf{M}$, and starts from $\hat{\mathbf{W}}' = \hat{\mathbf{W}}\mathbf{M}^{-1}$. A prime marks the second program's values.",
        parts=[
            Part(
                r"Prove that their weighted covariances are related by $\mathbf{V}_k' = \mathbf{M}\mathbf{V}_k\mathbf{M}^{\mathsf H}$.",
                r"Both have the same outputs, since $\hat{\mathbf{W}}\mathbf{M}^{-1}\mathbf{M}\mathbf{x}_t = \hat{\mathbf{W}}\mathbf{x}_t$. The weights in (15) depend on the data only through the outputs, so they are the same too. "
                r"Each $\mathbf{x}_t\mathbf{x}_t^{\mathsf H}$ becomes $\mathbf{M}\mathbf{x}_t\mathbf{x}_t^{\mathsf H}\mathbf{M}^{\mathsf H}$, and the two outer factors come out of the sum.",
                {"the equal weights": 1, "the covariance": 1},
            ),
            Part(
                r"Both programs update row $k$ by (16) and (17). Prove that they again have the same output $k$.",
                r"Write $\mathbf{z}$ for the result of (16). By (a), $\hat{\mathbf{W}}'\mathbf{V}_k' = \hat{\mathbf{W}}\mathbf{V}_k\mathbf{M}^{\mathsf H}$. The inverse of a product reverses its order, so "
                r"$$\mathbf{z}' = (\mathbf{M}^{\mathsf H})^{-1} (\hat{\mathbf{W}}\mathbf{V}_k)^{-1}\mathbf{e}_k = (\mathbf{M}^{\mathsf H})^{-1}\mathbf{z}.$$ "
                r"So $\mathbf{M}^{\mathsf H}\mathbf{z}' = \mathbf{z}$, and the weighted power $\mathbf{z}'^{\mathsf H}\mathbf{M}\mathbf{V}_k\mathbf{M}^{\mathsf H}\mathbf{z}'$ equals $\mathbf{z}^{\mathsf H}\mathbf{V}_k\mathbf{z}$. "
                r"Both programs therefore divide by the same number in (17). The second program's new row is $\mathbf{w}_k^{\mathsf H}\mathbf{M}^{-1}$, and its output is $\mathbf{w}_k^{\mathsf H}\mathbf{M}^{-1}\mathbf{M}\mathbf{x}_t = \mathbf{w}_k^{\mathsf H}\mathbf{x}_t$.",
                {"the direction": 2, "the equal weighted powers": 1, "the output": 1},
            ),
            Part(
                r"The first program's new row is $\mathbf{w}_k^{\mathsf H} = «row»$, and $$\mathbf{M} = «M».$$ Find the second program's new row. Which program has the higher cost $J$, and by how much?",
                r"We multiply the row by the inverse of $\mathbf{M}$: $$«row» \cdot \frac{1}{«gain»} «adjugate» = «new_row».$$ "
                r"The outputs are the same, and so are their contrasts. But $\mathbf{W}' = \mathbf{W}\mathbf{M}^{-1}$ and $\det \mathbf{M} = «gain»$, so $\det \mathbf{W}' = \det \mathbf{W} / «gain»$. The second program's cost is therefore the higher by $2\log «gain»$, although it separates just as well.",
                {"the inverse": 1, "the row": 1, "the difference in cost": 1},
            ),
        ],
        values={
            "M": M,
            "gain": gain,
            "row": tuple(row),
            "adjugate": M.adjugate(),
            "new_row": tuple(expand(row * M.inv())),
        },
    )


def two_rows_in_turn(rng: Generator) -> Problem:
    m, a, b = pick(rng, (1, 3, 4), (1, 4, 3), (2, 2, 3), (3, 1, 4), (4, 1, 3), (3, 4, 5), (4, 3, 5))
    m *= pick(rng, 1, -1)
    slip = pick(rng, 2, 3, 4)
    V1, V2 = Matrix([[1 + m**2, m], [m, 1]]), diag(Rational(1, a**2), Rational(1, b**2))
    W = Matrix([[1, -m], [0, 1]])
    column = W.inv()[:, 1]
    z = V2.inv() * column
    power = z.dot(column)
    row = z / sqrt(power)
    written_column = eye(2)[:, 1] if slip == 2 else column
    written_z = (V1 if slip == 3 else V2).inv() * written_column
    written_power = written_z.dot(V2 * written_z)
    reasons = {
        2: r"The student has taken $\mathbf{b}$ from the old matrix, $\mathbf{I}$. Row 2 must be the best row with the new row 1 in place, so that row must go into the matrix first.",
        3: r"Each output has its own weighted covariance. Row 2 needs $\mathbf{V}_2$, and the student has used $\mathbf{V}_1$ again.",
        4: r"The weighted power grows with the square of the row's length. To bring it to 1, (17) divides by its square root, which the student has left out.",
    }
    return Problem(
        "Two rows in turn",
        "find the error",
        minutes=11,
        setting=r"In one bin, the demixing matrix is $\mathbf{I}$ and the weighted covariances are $$\mathbf{V}_1 = «V1», \qquad \mathbf{V}_2 = «V2».$$ "
        r"A student updates row 1 and then row 2, by iterative projection. One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. Column 1 of $\mathbf{V}_1^{-1}$ is $«first_row»$. Its weighted power is already 1, so it is the new row 1."
        "\n\n"
        r"2. For row 2 we need column 2 of the inverse of the demixing matrix, $\mathbf{b} = «written_column»$."
        "\n\n"
        r"3. The best direction is $\mathbf{z} = \mathbf{V}_«written_index»^{-1}\mathbf{b} = «written_z»$."
        "\n\n"
        r"4. Its weighted power is $\mathbf{z}^{\mathsf T}\mathbf{V}_2\mathbf{z} = «written_power»$, so the new row 2 is $«written_row»$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 1, "the reason": 1},
            ),
            Part(
                r"Find the correct row 2.",
                r"After row 1 has moved, $$\mathbf{W} = «W», \qquad \mathbf{W}^{-1} = «inverse».$$ "
                r"So $\mathbf{b} = «column»$, and $\mathbf{z} = \mathbf{V}_2^{-1}\mathbf{b} = «z»$. Its weighted power is $\mathbf{z}^{\mathsf T}\mathbf{V}_2\mathbf{z} = \mathbf{z}^{\mathsf T}\mathbf{b} = «power»$. Dividing by $«root»$ gives the row $«row»$.",
                {"the direction": 1, "the length": 1},
            ),
            Part(
                r"Evaluate the bound (14), without its constant, at the start and after each of the two correct updates.",
                r"At the start the weighted powers are $«start_1»$ and $«start_2»$, and the determinant is 1, so the bound is $«at_start»$. The first update brings the first power to 1 and leaves the determinant at 1, which gives $«after_one»$. "
                r"After the second, both powers are 1 and the determinant is $«root»$. The bound is then $2 - 2\log «root»$.",
                {"the start": 1, "after row 1": 1, "after row 2": 1},
            ),
            Part(
                r"With the same $\mathbf{V}_1$, would a further update leave row 1 as it is? Decide from $\mathbf{w}_2^{\mathsf T}\mathbf{V}_1\mathbf{w}_1$.",
                r"By (16), row 1 keeps its direction only if $\mathbf{W}\mathbf{V}_1\mathbf{w}_1$ is a multiple of $\mathbf{e}_1$. So the second entry, $\mathbf{w}_2^{\mathsf T}\mathbf{V}_1\mathbf{w}_1$, must be zero. "
                r"Here $\mathbf{V}_1\mathbf{w}_1 = (1, 0)$, and that entry is $«residual»$. Row 1 would move again, because it was the best row only for the old row 2.",
                {"the condition": 1, "the value and the verdict": 1},
            ),
        ],
        values={
            "slip": slip,
            "V1": V1,
            "V2": V2,
            "first_row": (1, -m),
            "written_column": tuple(written_column),
            "written_index": 1 if slip == 3 else 2,
            "written_z": tuple(written_z),
            "written_power": written_power,
            "written_row": tuple(written_z / (written_power if slip == 4 else sqrt(written_power))),
            "W": W,
            "inverse": W.inv(),
            "column": tuple(column),
            "z": tuple(z),
            "power": power,
            "root": sqrt(power),
            "row": tuple(row),
            "start_1": V1[0, 0],
            "start_2": V2[1, 1],
            "at_start": V1[0, 0] + V2[1, 1],
            "after_one": 1 + V2[1, 1],
            "residual": row[0],
        },
    )


PROBLEMS = [from_the_prior_to_a_null, the_best_row_on_an_ellipse, remixing_the_microphones, two_rows_in_turn]
