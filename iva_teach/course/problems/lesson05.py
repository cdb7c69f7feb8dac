"""Problems of lesson 05: the mixture model, the Jacobian, what the cost measures, and diagonal loading."""

import numpy as np
from numpy.random import Generator
from sympy import I, Matrix, Rational, Symbol, conjugate, expand, sqrt

from ...views.style import Picture, canvas, picture
from .problem import Part, Problem, pick


def how_components_tie_bins(rng: Generator) -> Problem:
    n = pick(rng, 3, 4, 5)
    pi_1, pi_2 = Rational(1, n), Rational(n - 1, n)
    quiet_1, quiet_2 = pick(rng, (1, 2), (2, 1), (1, 3), (3, 1))
    loud_1, loud_2 = quiet_1 + n * pick(rng, 1, 2), quiet_2 + n
    if pick(rng, True, False):
        first, second = (loud_1, loud_2), (quiet_1, quiet_2)
        meaning = "It is positive because component 1 is the louder in both bins. A loud bin 1 is evidence for that component, and so for a loud bin 2."
    else:
        first, second = (loud_1, quiet_2), (quiet_1, loud_2)
        meaning = "It is negative because component 1 is the louder in bin 1 and the quieter in bin 2. A loud bin 1 is evidence for that component, and so for a quiet bin 2."
    means = [pi_1 * one + pi_2 * other for one, other in zip(first, second)]
    joint = pi_1 * first[0] * first[1] + pi_2 * second[0] * second[1]
    return Problem(
        "How components make the bins dependent",
        "calculation",
        minutes=12,
        setting=r"A frame $(s_1, s_2)$ of two bins is drawn from the mixture model (4), with two components. Both have the shape $\gamma = 2$ and the frame gain $\rho = 1$. "
        r"Their mixture coefficients are $\pi_1 = «pi_1»$ and $\pi_2 = «pi_2»$, and their spectra are $\boldsymbol\Lambda_1 = «first»$ and $\boldsymbol\Lambda_2 = «second»$. "
        r"The powers of the two bins are $v_1 = |s_1|^2$ and $v_2 = |s_2|^2$.",
        parts=[
            Part(
                r"Find the mean power of each bin.",
                r"At $\gamma = 2$ the scale is the variance, so within a component the mean power of a bin is its entry of the spectrum. We average over the components: "
                r"$$\mathrm{E}[v_1] = «pi_1» \cdot «a1» + «pi_2» \cdot «b1» = «mean_1», \qquad \mathrm{E}[v_2] = «pi_1» \cdot «a2» + «pi_2» \cdot «b2» = «mean_2».$$",
                {"taking the scale as the variance": 1, "the two means": 1},
            ),
            Part(
                r"Find the covariance of the powers, $\mathrm{E}[v_1 v_2] - \mathrm{E}[v_1]\,\mathrm{E}[v_2]$, and explain its sign.",
                r"Within a component the bins are independent, so there the mean of the product is the product of the means. Hence "
                r"$$\mathrm{E}[v_1 v_2] = «pi_1» \cdot «a1» \cdot «a2» + «pi_2» \cdot «b1» \cdot «b2» = «joint»,$$ "
                r"and the covariance is $«joint» - «mean_1» \cdot «mean_2» = «covariance»$. " + meaning,
                {"independence within a component": 1, "the covariance": 1, "its sign": 1},
            ),
            Part(
                r"Find $\mathrm{E}[s_1 s_2^*]$, where the star is a complex conjugate. Are the two bins independent? Give a reason.",
                r"Within each component the bins are independent and have mean 0, so $\mathrm{E}[s_1 s_2^*] = 0$ in each, and therefore overall. The values are uncorrelated. "
                r"They are not independent, since the covariance in (b) would then be zero.",
                {"the mean of zero": 1, "why the bins are dependent": 1},
            ),
            Part(
                r"Another prior has the same coefficients and spectra, but chooses a component afresh for each bin. What do (a) and (b) become? "
                r"Suppose that a separator gives every output such a prior, with these coefficients, and fits the spectra to each output. Can it solve the permutation problem? Give a reason.",
                r"Each bin alone has the same density as before, so the mean powers are still $«mean_1»$ and $«mean_2»$. But the density of the frame is now a product over the bins, "
                r"so they are independent and the covariance is 0. The contrast is a sum over the bins. Swapping the outputs in one bin, with their fitted spectra, only reorders its terms, so this prior cannot find the order.",
                {"the same means": 1, "the covariance of zero": 1, "why it cannot see a swap": 1},
            ),
        ],
        values={
            "pi_1": pi_1,
            "pi_2": pi_2,
            "first": first,
            "second": second,
            "a1": first[0],
            "a2": first[1],
            "b1": second[0],
            "b2": second[1],
            "mean_1": means[0],
            "mean_2": means[1],
            "joint": joint,
            "covariance": joint - means[0] * means[1],
        },
    )


def the_likelihood_of_a_frame(rng: Generator) -> Problem:
    a, u, slip = pick(rng, 3, 4), pick(rng, I, -I), pick(rng, 2, 3, 4)
    b, lam = pick(rng, (1, 2), (2, 5), (3, 2), (3, 5))
    W, x = Matrix([[a, u], [1, b]]), Matrix([1, u])
    y, det = expand(W * x), expand(W.det())
    powers = [expand(value * conjugate(value)) for value in y]
    exponent, jacobian = powers[0] + powers[1] / lam, expand(det * conjugate(det))
    written_normaliser = 1 if slip == 2 else lam
    written_jacobian = sqrt(jacobian) if slip == 3 else jacobian
    reasons = {
        2: r"A Gaussian of variance $\lambda$ is $e^{-|y|^2/\lambda} / (\pi\lambda)$. The student has used the variance $«lam»$ in the exponent, but left it out of the normaliser.",
        3: r"A complex number has two real axes, and both are stretched. So the Jacobian is $|\det \mathbf{W}|^2$. The student's $|\det \mathbf{W}|$ is right only for real data.",
        4: r"The same probability fills a larger volume of $\mathbf{y}$ than of $\mathbf{x}$, so the density of $\mathbf{x}$ is the higher. We must multiply by the Jacobian, and the student has divided.",
    }
    return Problem(
        "The likelihood of one frame",
        "find the error",
        minutes=11,
        setting=r"In one bin and one frame, the microphones read $\mathbf{x} = «x»$, and the demixing matrix is $$\mathbf{W} = «W».$$ "
        r"The priors of the two outputs are independent complex Gaussians, of variances 1 and $«lam»$: they are (3) with $\gamma = 2$ and $\rho = 1$. "
        r"A student computes the likelihood $p_x$, the density of the microphone signals. One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. The outputs are $\mathbf{y} = \mathbf{W}\mathbf{x} = «y»$, and their powers are $«power_1»$ and $«power_2»$."
        "\n\n"
        r"2. Their density is $p_y = e^{-«power_1»}\,e^{-«power_2»/«lam»} / «written_denominator»$."
        "\n\n"
        r"3. Since $\det \mathbf{W} = «det»$, the map from $\mathbf{x}$ to $\mathbf{y}$ stretches volume by the Jacobian $«written_jacobian»$."
        "\n\n"
        r"4. So $p_x = p_y «operation» «written_jacobian» = «written_coefficient»\,e^{-«exponent»} / \pi^2$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 1, "the reason": 1},
            ),
            Part(
                r"Find the correct $p_x$, and the cost $J = -\log p_x$.",
                r"The density of the outputs is $p_y = e^{-«exponent»} / («lam»\pi^2)$, and the Jacobian is $|«det»|^2 = «jacobian»$. So "
                r"$$p_x = \frac{«jacobian»\,e^{-«exponent»}}{«lam»\pi^2}, \qquad J = «exponent» + \log(«lam»\pi^2) - \log «jacobian».$$",
                {"$p_x$": 1, "$J$": 1},
            ),
            Part(
                r"The whole of $\mathbf{W}$ is now multiplied by a number $c > 0$. Find the $c$ of least cost. What would happen to $c$ if the cost left out the Jacobian?",
                r"Both powers are multiplied by $c^2$. Both rows are multiplied by $c$, so the determinant is multiplied by $c^2$, and the Jacobian by $c^4$. The part of $J$ that depends on $c$ is "
                r"$«exponent» c^2 - 4\log c$. Its derivative, $«twice_exponent» c - 4/c$, is zero at $c^2 = «best_squared»$, so $c = \sqrt{«best_squared»}$. "
                r"Without the Jacobian only $«exponent» c^2$ is left. That falls as $c$ goes to 0, and so the outputs would be silenced.",
                {"the contrast": 1, "the Jacobian": 2, "the best $c$": 1, "the silenced outputs": 1},
            ),
        ],
        values={
            "slip": slip,
            "x": tuple(x),
            "W": W,
            "lam": lam,
            "y": tuple(y),
            "power_1": powers[0],
            "power_2": powers[1],
            "written_normaliser": written_normaliser,
            "written_denominator": r"\pi^2" if slip == 2 else rf"({lam}\pi^2)",
            "det": det,
            "written_jacobian": written_jacobian,
            "operation": "/" if slip == 4 else r"\cdot",
            "written_coefficient": written_jacobian ** (-1 if slip == 4 else 1) / written_normaliser,
            "exponent": exponent,
            "twice_exponent": 2 * exponent,
            "jacobian": jacobian,
            "best_squared": 2 / exponent,
        },
    )


def a_prior_that_only_decorrelates(rng: Generator) -> Problem:
    first, z, left = pick(rng, 2, 3, 4), pick(rng, I, -I, 1 + I, 1 - I, 2 * I), pick(rng, 1, 2, 3)
    corner, explained = expand(first * z), expand(first * z * conjugate(z))
    second = explained + left
    return Problem(
        "What a constant Gaussian prior measures",
        "proof",
        minutes=13,
        setting=r"In one bin, two microphones have the covariance $\mathbf{C} = \frac1T \sum_t \mathbf{x}_t\mathbf{x}_t^{\mathsf H}$. The outputs $\mathbf{y}_t = \mathbf{W}\mathbf{x}_t$ then have the covariance "
        r"$$\mathbf{W}\mathbf{C}\mathbf{W}^{\mathsf H} = \begin{bmatrix} v_1 & c \\ c^* & v_2 \end{bmatrix},$$ where a star is a complex conjugate. Both $\mathbf{C}$ and $\mathbf{W}$ are invertible. "
        r"The prior of output $k$ is the Gaussian $e^{-|y|^2/\lambda_k} / (\pi\lambda_k)$, with the same $\lambda_k$ in every frame.",
        parts=[
            Part(
                r"Show that, with the best $\lambda_1$ and $\lambda_2$, the cost (5) is $J = \log(v_1 v_2) - 2\log|\det \mathbf{W}|$ plus a constant.",
                r"The mean power of output $k$ is $v_k$, so its mean contrast is $\log(\pi\lambda_k) + v_k/\lambda_k$. The derivative, $1/\lambda_k - v_k/\lambda_k^2$, passes from negative to positive at $\lambda_k = v_k$. "
                r"There the mean contrast is $\log v_k + \log\pi + 1$. Adding the two outputs and the term of the determinant gives the result, with the constant $2\log\pi + 2$.",
                {"the mean contrast": 1, r"the best $\lambda_k$": 1, "the cost": 1},
            ),
            Part(
                r"By taking the determinant of the outputs' covariance, prove that $J = -\log\left(1 - \frac{|c|^2}{v_1 v_2}\right)$ plus terms without $\mathbf{W}$. Which matrices minimise $J$?",
                r"The determinant of a product is the product of the determinants, so $v_1 v_2 - |c|^2 = |\det \mathbf{W}|^2 \det \mathbf{C}$. Taking logs, "
                r"$-2\log|\det \mathbf{W}| = \log\det \mathbf{C} - \log(v_1 v_2 - |c|^2)$. Put this into (a): "
                r"$$J = -\log\frac{v_1 v_2 - |c|^2}{v_1 v_2} + \log\det \mathbf{C} + \text{constant}.$$ "
                r"The first term is the one asked for. It is 0 if $c = 0$, and positive otherwise. So every $\mathbf{W}$ that makes the outputs uncorrelated is a minimum.",
                {"the determinant": 1, "the substitution": 1, "the minima": 1},
            ),
            Part(
                r"Let $$\mathbf{C} = «C», \qquad \mathbf{W} = \begin{bmatrix} 1 & 0 \\ \beta & 1 \end{bmatrix}.$$ Find the complex $\beta$ of least cost, and how far $J$ then lies below its value at $\beta = 0$. "
                r"If both microphones hear both talkers, has this $\mathbf{W}$ separated them?",
                r"The outputs are $y_1 = x_1$ and $y_2 = \beta x_1 + x_2$. So $c$, the mean of $y_1 y_2^*$, is $«first»\beta^* + «(corner)»$, and it is zero at $\beta = «beta»$. The first term of $J$ is then 0. "
                r"At $\beta = 0$ it was $-\log\left(1 - \frac{«corner_power»}{«first» \cdot «second»}\right) = \log «drop»$, and that is the fall. "
                r"The talkers are not separated, since output 1 is just microphone 1. Yet no matrix has a lower cost, so this prior cannot separate.",
                {"$c$": 1, r"$\beta$": 1, "the fall": 1, "why the talkers are not separated": 1},
            ),
        ],
        values={
            "C": Matrix([[first, corner], [conjugate(corner), second]]),
            "first": first,
            "second": second,
            "corner": corner,
            "corner_power": first * explained,
            "beta": -conjugate(z),
            "drop": second / left,
        },
    )


def _draw_wells(zeros: tuple[int, int], size: int, floor: float) -> Picture:
    figure, axes = canvas(height=2.7)
    near = np.geomspace(1e-9, 1, 200)
    u = np.concatenate(
        [
            np.linspace(zeros[0] - 2.001, zeros[1] + 2, 400),
            *(z + side * near for z in zeros for side in (-1, 1)),
        ]
    )
    u.sort()
    for eps, label in (0, "ε = 0"), (floor, "with diagonal loading"):
        loading = eps * (1 + u**2)
        J = np.log(((u - zeros[0]) ** 2 + loading) * (size**2 * (u - zeros[1]) ** 2 + loading)) / 2
        axes.plot(u, J, label=label, linewidth=2.5 if eps else 1)
    bottoms = J[[np.abs(u - zero).argmin() for zero in zeros]]
    axes.plot(zeros, bottoms, "o", color=axes.lines[-1].get_color(), label="its lowest points")
    top = size * (zeros[1] - zeros[0]) ** 2 // 4
    axes.set_yticks([0, np.log(top)], ["0", f"log {top}"])
    axes.grid(axis="y", linestyle=":")
    axes.set(
        xlabel="$u$", ylabel="$J$", xticks=[zeros[0], sum(zeros) / 2, zeros[1]], ylim=(J.min() - 4, None)
    )
    figure.legend(loc="outside right center", frameon=False)
    return picture(
        figure,
        "The cost has two narrow wells with a hump between. They are bottomless, until the loading gives each a floor.",
    )


def bottomless_wells(rng: Generator) -> Problem:
    low, gap = pick(rng, -3, -2, -1), pick(rng, 4, 6)
    high, size, digits = low + gap, pick(rng, 2, 3), pick(rng, 4, 6)
    u = Symbol("u")
    return Problem(
        "Two bottomless wells",
        "sketch",
        minutes=12,
        setting=r"A recording has one bin and two frames, $\mathbf{x}_1 = «x1»$ and $\mathbf{x}_2 = «x2»$. The rows of $\mathbf{W}$ are $\mathbf{w}^{\mathsf H} = (1, -u)$ and $(0, 1)$, where $u$ is real. "
        r"Output 1 has the loaded power $P_t = |\mathbf{w}^{\mathsf H}\mathbf{x}_t|^2 + \varepsilon\,\mathbf{w}^{\mathsf H}\mathbf{D}\mathbf{w}$ in frame $t$, and we take $\mathbf{D} = \mathbf{I}$. "
        r"Its contrast is $G = \log(\pi\rho_t) + P_t/\rho_t$, with the best frame gain $\rho_t$ in each frame.",
        parts=[
            Part(
                r"Show that the cost (5) is $\frac12 \log(P_1 P_2)$ plus terms without $u$. From here on, $J$ leaves those terms out.",
                r"The derivative of $G$ is $1/\rho_t - P_t/\rho_t^2$, so the best gain is $\rho_t = P_t$, and there $G = \log P_t + \log\pi + 1$. The mean over the two frames is $\frac12 \log(P_1 P_2)$ plus a constant. "
                r"Output 2 does not depend on $u$, and neither does $\det \mathbf{W} = 1$.",
                {"the best gain": 1, "the mean contrast": 1, "the other terms": 1},
            ),
            Part(
                r"Sketch $J$ against $u$ for $\varepsilon = 0$. Mark where it is unbounded below, and the place and the height of its local maximum.",
                r"Output 1 is $«y1»$ in frame 1, and $«y2»$ in frame 2. So $$J = \log\left( «size»\,|«from_low»|\,|«from_high»| \right).$$ "
                r"It falls to $-\infty$ at $u = «low»$ and at $u = «high»$, where the output is zero in one frame. Between them the product is a parabola, so it is highest halfway, at $u = «middle»$. "
                r"There $J = \log(«size» \cdot «half_gap» \cdot «half_gap») = \log «top»$. Far out on both sides, $J$ rises slowly. The sketch also has the curve for (c).",
                {"$J$": 1, "the two wells": 1, "the maximum": 1, "the shape": 1},
                lambda: _draw_wells((low, high), size, 10.0**-digits),
            ),
            Part(
                r"Now let $\varepsilon = 10^{-«digits»}$. Find $J$ at $u = «low»$ approximately, leaving it as a logarithm. Add the new curve to your sketch, where only its shape matters. Why is the cost with $\varepsilon = 0$ unsafe, even on a recording with many frames?",
                r"The loading is $\varepsilon\,(1 + u^2)$. At $u = «low»$ it is all of $P_1 = «loading» \cdot 10^{-«digits»}$, and we can neglect it in $P_2 \approx «other_size»^2 = «other_power»$. So "
                r"$$J \approx \tfrac12 \log\left( «product» \cdot 10^{-«digits»} \right).$$ The curve hardly changes, except that each well has a finite bottom. "
                r"With $\varepsilon = 0$, cancelling any one frame sends the cost to $-\infty$, however badly all the other frames are separated.",
                {"the estimate": 1, "wells of finite depth": 1, "why one frame can decide the cost": 1},
            ),
        ],
        values={
            "x1": (low, 1),
            "x2": (size * high, size),
            "y1": low - u,
            "y2": size * high - size * u,
            "size": size,
            "from_low": u - low,
            "from_high": u - high,
            "low": low,
            "high": high,
            "middle": low + gap // 2,
            "half_gap": gap // 2,
            "top": size * (gap // 2) ** 2,
            "digits": digits,
            "loading": 1 + low**2,
            "other_size": size * gap,
            "other_power": (size * gap) ** 2,
            "product": (1 + low**2) * (size * gap) ** 2,
        },
    )


PROBLEMS = [
    how_components_tie_bins,
    the_likelihood_of_a_frame,
    a_prior_that_only_decorrelates,
    bottomless_wells,
]
