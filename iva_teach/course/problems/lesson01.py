"""Problems of lesson 01: mixing, whitening, kurtosis, and what makes sources identifiable."""

import numpy as np
from numpy.random import Generator
from sympy import Integer, Matrix, Rational, diag

from ...views.style import INK, PALE, SOURCES, Picture, canvas, picture
from .problem import Part, Problem, pick


def one_pause_is_enough(rng: Generator) -> Problem:
    a, slope, b = pick(rng, 1, 2, 3), pick(rng, 2, -2, -1), pick(rng, 1, 2)
    gain = Integer(pick(rng, *(g for g in (-3, 3, 5) if a**2 * slope + b * (g + slope * b) != 0)))
    A = Matrix([[a, b], [a * slope, gain + slope * b]])
    C = A * A.T
    size = pick(rng, 2, 3, 4)
    return Problem(
        "One pause is enough",
        "calculation",
        minutes=12,
        setting=r"Two independent sources, of mean 0 and variance 1, give the microphone signals $\mathbf{x} = \mathbf{A}\mathbf{s}$. "
        r"The mixing matrix $\mathbf{A}$ is real and unknown. We measure the covariance "
        r"$$\mathbf{C} = \mathrm{E}[\mathbf{x}\mathbf{x}^{\mathsf T}] = «C».$$ "
        r"We also know that source 2 was zero at one instant, when the microphones read $\mathbf{x} = «sample»$.",
        parts=[
            Part(
                r"Find the number $m$ for which the output $y_2 = x_2 + m x_1$ contains nothing of source 1.",
                r"At that instant $\mathbf{x}$ was a multiple of column 1 of $\mathbf{A}$. An output that is zero on one "
                r"multiple of the column is zero on all of them. So we need $«second» + «size»\,m = 0$, and $m = «m»$.",
                {"placing the sample on column 1": 1, "the value of $m$": 1},
            ),
            Part(
                r"Find the number $c$ for which $y_1 = x_1 - c\,y_2$ is uncorrelated with $y_2$. "
                r"Explain why this $y_1$ contains nothing of source 2.",
                r"We need $\mathrm{E}[y_1 y_2] = \mathrm{E}[x_1 y_2] - c\,\mathrm{E}[y_2^2] = 0$. Both expectations come from $\mathbf{C}$: "
                r"$$\mathrm{E}[x_1 y_2] = C_{12} + m\,C_{11} = «C12» + «(m)» \cdot «C11» = «cross»,$$ "
                r"$$\mathrm{E}[y_2^2] = C_{22} + 2m\,C_{12} + m^2 C_{11} = «C22» + «(middle)» + «last» = «power».$$ "
                r"So $c = «c»$. Now $y_2 = g s_2$ for some $g \ne 0$. If $y_1 = b_1 s_1 + b_2 s_2$, then "
                r"$\mathrm{E}[y_1 y_2] = b_2 g$, and this is zero only if $b_2 = 0$.",
                {
                    r"$\mathrm{E}[x_1 y_2]$": 1,
                    r"$\mathrm{E}[y_2^2]$": 1,
                    "the value of $c$": 1,
                    "the reason": 1,
                },
            ),
            Part(
                r"Find $\mathbf{A}$, taking both entries of its first row to be positive. Why could no measurement "
                r"of $\mathbf{x}$ have settled those two signs?",
                r"Microphone 1 is $x_1 = y_1 + c\,y_2$, and the term $c\,y_2$ is all that it has of source 2. The variance of that term is "
                r"$A_{12}^2 = c^2 \cdot «power» = «b_squared»$, so $A_{12} = «b»$. The rest of $C_{11}$ is "
                r"$A_{11}^2 = «C11» - «b_squared» = «a_squared»$, so $A_{11} = «a»$. Column 1 lies along $«sample»$, so $A_{21} = «A21»$. "
                r"Last, $C_{12} = A_{11}A_{21} + A_{12}A_{22}$ gives $A_{22} = («C12» - «(first_term)») / A_{12} = «A22»$. So "
                r"$$\mathbf{A} = «A».$$ "
                r"Changing the sign of a column and of its source together leaves $\mathbf{x}$ as it was. This is part of the scale ambiguity.",
                {"the first row": 2, "the second row": 1, "the scale ambiguity": 1},
            ),
        ],
        values={
            "A": A,
            "C": C,
            "C11": C[0, 0],
            "C12": C[0, 1],
            "C22": C[1, 1],
            "size": size,
            "second": size * slope,
            "sample": (size, size * slope),
            "m": -slope,
            "cross": b * gain,
            "middle": -2 * slope * C[0, 1],
            "last": slope**2 * C[0, 0],
            "power": gain**2,
            "c": b / gain,
            "a": a,
            "b": b,
            "a_squared": a**2,
            "b_squared": b**2,
            "A21": A[1, 0],
            "A22": A[1, 1],
            "first_term": a**2 * slope,
        },
    )


def why_fastica_is_fast(rng: Generator) -> Problem:
    kappa_1, root = pick(rng, 1, 2, 3), pick(rng, 2, 3)
    ratio = pick(rng, *(Rational(*pair) for pair in [(1, 4), (1, 5), (2, 3), (3, 4)]))
    factor = root**2 * ratio**2
    if factor < 1:
        ending = r"Our start is below $«threshold»$, so $r$ falls to 0, and the output ends as source 1."
    else:
        ending = r"Our start is above $«threshold»$, so $r$ grows without limit. The output ends as source 2, although it began with more of source 1."
    return Problem(
        "Why FastICA is fast",
        "proof",
        minutes=12,
        setting=r"Two independent real sources have mean 0, variance 1, and the kurtoses $\kappa_k = \mathrm{E}[s_k^4] - 3$. "
        r"After whitening, an output is $y = b_1 s_1 + b_2 s_2$, with $b_1^2 + b_2^2 = 1$. One step of FastICA replaces both gains at once by "
        r"$$b_k \leftarrow \mathrm{E}[y^3 s_k] - 3 b_k,$$ and then divides both by one number, so that their squares again add up to 1.",
        parts=[
            Part(
                r"Prove that $\mathrm{E}[y^3 s_1] - 3 b_1 = \kappa_1 b_1^3$. Say where you use independence.",
                r"Expand the cube, and multiply by $s_1$: "
                r"$$\mathrm{E}[y^3 s_1] = b_1^3\,\mathrm{E}[s_1^4] + 3 b_1^2 b_2\,\mathrm{E}[s_1^3 s_2] + 3 b_1 b_2^2\,\mathrm{E}[s_1^2 s_2^2] + b_2^3\,\mathrm{E}[s_1 s_2^3].$$ "
                r"By independence, each expectation that contains both sources splits into a product. The second and fourth then have a "
                r"factor $\mathrm{E}[s_2] = 0$ or $\mathrm{E}[s_1] = 0$, and the third is $1 \cdot 1$. With $\mathrm{E}[s_1^4] = \kappa_1 + 3$, "
                r"$$\mathrm{E}[y^3 s_1] = \kappa_1 b_1^3 + 3 b_1 (b_1^2 + b_2^2) = \kappa_1 b_1^3 + 3 b_1.$$",
                {"the expansion": 1, "the three terms that split": 2, "the use of $b_1^2 + b_2^2 = 1$": 1},
            ),
            Part(
                r"Let $\kappa_1 = «kappa_1»$ and $\kappa_2 = «kappa_2»$. Show that a step turns the ratio $r = b_2 / b_1$ into a constant "
                r"times $r^3$. Starting from $r = «ratio»$, find $r$ after one step.",
                r"In the same way, $b_2$ becomes $\kappa_2 b_2^3$. Dividing both gains by one number does not change their ratio, so "
                r"$$r \leftarrow \frac{\kappa_2 b_2^3}{\kappa_1 b_1^3} = «constant»\,r^3.$$ "
                r"From our start this gives $«constant» \cdot «cube» = «next_ratio»$.",
                {"the rule for $r$": 1, "its new value": 1},
            ),
            Part(
                r"Which positive $r$ does a step leave unchanged? From the start in (b), which source does the output become after many steps, and why?",
                r"A step multiplies $r$ by $«constant»\,r^2$, which is 1 at $r = «threshold»$. Below that value the factor is less than 1 "
                r"and shrinks at every step. Above it, the factor is more than 1 and grows. "
                + ending
                + " Each step cubes the ratio, apart from a constant, which is why so few steps are needed.",
                {"the unchanged ratio": 1, "the source, with a reason": 1},
            ),
            Part(
                r"What does one step do if source 2 is Gaussian instead? What if both sources are?",
                r"A Gaussian has kurtosis 0. If only $\kappa_2 = 0$, then $b_2$ becomes 0, and the output is source 1 after a single step. "
                r"If both are 0, both gains become 0, and the step gives no direction. If their samples are i.i.d., two such sources are not identifiable.",
                {"one Gaussian": 1, "two Gaussians": 1},
            ),
        ],
        values={
            "kappa_1": kappa_1,
            "kappa_2": kappa_1 * root**2,
            "constant": root**2,
            "ratio": ratio,
            "cube": ratio**3,
            "next_ratio": factor * ratio,
            "threshold": Rational(1, root),
            "winner": 1 if factor < 1 else 2,
        },
    )


def _corners(mixing: Matrix) -> list[tuple[int, ...]]:
    """Where the corners of the sources' square go, in order round it."""
    return [tuple(mixing * Matrix(corner)) for corner in [(1, 1), (1, -1), (-1, -1), (-1, 1)]]


def _draw_region(mixing: Matrix, letter: str, alt: str) -> Picture:
    figure, axes = canvas(height=2.9)
    corners = np.array(_corners(mixing), float)
    axes.fill(*corners.T, facecolor=PALE, edgecolor=INK)
    for x, y in corners:
        label = f"({x:g}, {y:g})".replace("-", "−")
        axes.annotate(label, (x, y), (np.sign(x) * 5, np.sign(y) * 2), textcoords="offset points",
                      ha="left" if x > 0 else "right", va="bottom" if y > 0 else "top")  # fmt: skip
    for k, column in enumerate(np.array(mixing.T, float)):
        axes.plot(
            [0, column[0]], [0, column[1]], "-o", color=SOURCES[k], markevery=[1], label=f"column {k + 1}"
        )
    height = 1.3 * np.abs(corners[:, 1]).max()
    width = np.abs(corners[:, 0]).max() + 0.7 * height
    axes.set(aspect="equal", xlim=(-width, width), ylim=(-height, height))
    axes.set(xlabel=f"${letter}_1$", ylabel=f"${letter}_2$")
    figure.legend(loc="outside right center", frameon=False)
    return picture(figure, alt)


def uncorrelated_but_mixed(rng: Generator) -> Problem:
    p, q = pick(rng, (2, 1), (1, 2), (3, 1), (1, 3), (3, 2), (2, 3))
    louder, stretch = pick(rng, 1, 2), pick(rng, 2, 3)
    B = Matrix([[p, -q], [q, p]])
    A = (diag(stretch, 1) if louder == 1 else diag(1, stretch)) * B
    C = A * A.T / 3
    corners, square = _corners(A), _corners(B)
    return Problem(
        "Uncorrelated, but still mixed",
        "sketch",
        minutes=11,
        setting=r"Two independent sources are each uniform between $-1$ and $1$, so that each has the variance $1/3$. "
        r"The microphone signals are $$\mathbf{x} = \mathbf{A}\mathbf{s}, \qquad \mathbf{A} = «A».$$",
        parts=[
            Part(
                r"Find the covariance matrix of $\mathbf{x}$.",
                r"The sources have the covariance $\mathbf{I}/3$, so $\mathbf{x}$ has "
                r"$$\mathbf{C} = \frac13 \mathbf{A}\mathbf{A}^{\mathsf T} = \frac13 «product».$$ The microphone signals are uncorrelated.",
                {"the variances": 1, "the covariance of zero": 1},
            ),
            Part(
                r"Sketch the region of the plane that the samples $(x_1, x_2)$ fill, with the coordinates of its corners and the two "
                r"columns of $\mathbf{A}$. Use the sketch to show that $x_1$ and $x_2$ are not independent.",
                r"The sources fill the square with the corners $(\pm 1, \pm 1)$. The matrix sends those to $\pm «sum»$ and $\pm «difference»$, "
                r"the sum and the difference of its columns. The region is a parallelogram, whose sides are parallel to the columns. "
                r"When $x_1$ is near its largest value, $«right_x»$, the sample is near one corner, so $x_2$ must be near $«right_y»$. "
                r"Knowing $x_1$ tells us something about $x_2$, and so they are not independent.",
                {"the corners": 1, "a parallelogram with sides along the columns": 2, "the dependence": 1},
                lambda: _draw_region(
                    A, "x", "A tilted parallelogram, with sides parallel to the two columns of A."
                ),
            ),
            Part(
                r"Divide the louder microphone signal by the positive number that makes the two variances equal, and call the pair $\mathbf{z}$. "
                r"(This is whitening, apart from a common factor.) Sketch the region again. Through what angle must it be turned clockwise, "
                r"so that the first coordinate becomes a positive multiple of $s_1$? Give the angle as an arctangent.",
                r"The variance of $x_«louder»$ is $«variance_ratio»$ times the other, so we divide $x_«louder»$ by $«stretch»$. Then "
                r"$$\mathbf{z} = «B» \mathbf{s}.$$ These columns are perpendicular and equally long, so the region is a square, with the corners "
                r"$\pm «square_sum»$ and $\pm «square_difference»$. Column 1 must be turned on to the first axis, through the angle $\theta = \arctan «slope»$.",
                {"the divisor": 1, "a tilted square": 1, "the angle": 1},
                lambda: _draw_region(
                    B, "z", "A tilted square, with sides parallel to two perpendicular columns."
                ),
            ),
        ],
        values={
            "A": A,
            "B": B,
            "product": 3 * C,
            "sum": corners[0],
            "difference": corners[1],
            "right_x": corners[1][0],
            "right_y": corners[1][1],
            "louder": louder,
            "stretch": stretch,
            "variance_ratio": stretch**2,
            "square_sum": square[0],
            "square_difference": square[1],
            "slope": Rational(q, p),
        },
    )


def a_second_explanation(rng: Generator) -> Problem:
    A = Matrix(pick(rng, [[1, 1], [1, 2]], [[2, 1], [1, 1]], [[1, 2], [-1, 1]], [[1, -1], [2, 1]]))
    sizes = pick(rng, (2, 3), (3, 2), (1, 3), (3, 1))
    slip = pick(rng, 1, 2, 4)
    turn = Matrix([[1, 1], [-1, 1]])  # √2 U
    D = diag(*sizes)
    B = A * D
    other = B * turn.T  # √2 A′
    written_D = D**2 if slip == 1 else D
    written_B = written_D * A if slip == 2 else A * written_D
    reasons = {
        1: r"Multiplying a variable by a number multiplies its variance by the *square* of that number. So $\mathbf{D}$ must contain the standard deviations, and not the variances.",
        2: r"Putting $\mathbf{s} = \mathbf{D}\mathbf{u}$ into $\mathbf{A}\mathbf{s}$ gives $\mathbf{A}\mathbf{D}\mathbf{u}$. The student's $\mathbf{D}\mathbf{A}$ scales the rows, which belong to the microphones, and not the columns, which belong to the sources.",
        4: r"Putting $\mathbf{u} = \mathbf{U}^{\mathsf T}\mathbf{r}$ into $\mathbf{B}\mathbf{u}$ gives $\mathbf{B}\mathbf{U}^{\mathsf T}\mathbf{r}$. The student has exchanged the two matrices, which changes their product.",
    }
    return Problem(
        "A second explanation of one recording",
        "find the error",
        minutes=11,
        setting=r"Two independent Gaussian sources have i.i.d. samples, with mean 0 and the variances $«v1»$ and $«v2»$. A student wants to explain "
        r"their mixture $\mathbf{x} = \mathbf{A}\mathbf{s}$ by other independent sources $\mathbf{r}$, of variance 1, and another mixing matrix $\mathbf{A}'$. "
        r"The student uses a rotation $\mathbf{U}$: "
        r"$$\mathbf{A} = «A», \qquad \mathbf{U} = \frac{1}{\sqrt2} «turn».$$ One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. Write $\mathbf{s} = \mathbf{D}\mathbf{u}$, with $\mathbf{D} = \mathrm{diag}«written_sizes»$. Then $\mathbf{u}$ has the covariance $\mathbf{I}$."
        "\n\n"
        r"2. So $\mathbf{x} = \mathbf{B}\mathbf{u}$, where $\mathbf{B} = «B_formula» = «written_B»$."
        "\n\n"
        r"3. Let $\mathbf{r} = \mathbf{U}\mathbf{u}$. Then $r_1$ and $r_2$ are independent, and their covariance matrix is $\mathbf{U}\mathbf{U}^{\mathsf T} = \mathbf{I}$."
        "\n\n"
        r"4. Since $\mathbf{u} = \mathbf{U}^{\mathsf T}\mathbf{r}$, we have $\mathbf{x} = \mathbf{A}'\mathbf{r}$, where $\mathbf{A}' = «other_formula» = \frac{1}{\sqrt2} «written_other»$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». "
                + reasons[slip]
                + " The reasoning of line 3 is sound: independent Gaussians of equal variance have a circular density, which a rotation does not change.",
                {"the line": 1, "the reason": 1},
            ),
            Part(
                r"Find the correct $\mathbf{A}'$. Check that both explanations give $\mathbf{x}$ the same covariance.",
                r"With $\mathbf{D} = \mathrm{diag}«sizes»$, "
                r"$$\mathbf{B} = \mathbf{A}\mathbf{D} = «B», \qquad \mathbf{A}' = \mathbf{B}\mathbf{U}^{\mathsf T} = \frac{1}{\sqrt2} «other».$$ "
                r"The first explanation gives the covariance $\mathbf{A}\,\mathrm{diag}(«v1», «v2»)\,\mathbf{A}^{\mathsf T} = \mathbf{B}\mathbf{B}^{\mathsf T}$, and the second gives $\mathbf{A}'\mathbf{A}'^{\mathsf T}$: "
                r"$$\mathbf{B}\mathbf{B}^{\mathsf T} = «C», \qquad \mathbf{A}'\mathbf{A}'^{\mathsf T} = \frac12 «twice_C».$$ They are equal.",
                {r"$\mathbf{A}'$": 2, "the two covariances": 2},
            ),
            Part(
                r"The recording now has two explanations. Why is this worse than the usual ambiguities of order and scale? Which line of the mended argument "
                r"would fail if the sources were not Gaussian, and why?",
                r"Each $r_k$ is an equal blend of $u_1$ and $u_2$, and so contains both sources. It is not one source, reordered or rescaled. "
                r"A blind method has no reason to prefer $\mathbf{s}$ to $\mathbf{r}$, so it cannot separate. For other sources, line 3 fails. "
                r"The covariance is still $\mathbf{I}$, so $r_1$ and $r_2$ are uncorrelated. But the density is no longer circular, and they are not independent.",
                {"seeing that each new source is a blend": 1, "line 3": 1, "the reason that it fails": 1},
            ),
        ],
        values={
            "slip": slip,
            "A": A,
            "v1": sizes[0] ** 2,
            "v2": sizes[1] ** 2,
            "turn": turn,
            "written_sizes": tuple(written_D.diagonal()),
            "B_formula": r"\mathbf{D}\mathbf{A}" if slip == 2 else r"\mathbf{A}\mathbf{D}",
            "written_B": written_B,
            "other_formula": r"\mathbf{U}^{\mathsf T}\mathbf{B}"
            if slip == 4
            else r"\mathbf{B}\mathbf{U}^{\mathsf T}",
            "written_other": turn.T * written_B if slip == 4 else written_B * turn.T,
            "sizes": sizes,
            "B": B,
            "other": other,
            "C": B * B.T,
            "twice_C": other * other.T,
        },
    )


PROBLEMS = [one_pause_is_enough, uncorrelated_but_mixed, why_fastica_is_fast, a_second_explanation]
