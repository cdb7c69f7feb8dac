"""Problems of lesson 04: the density (3), the dependence between bins, and the weight."""

import numpy as np
from numpy.random import Generator
from sympy import I, Rational

from ...views.style import Picture, canvas, picture
from .problem import Part, Problem, pick


def _draw_sizes(width: int) -> Picture:
    figure, (left, right) = canvas(1, 2, height=2.4)
    r = np.linspace(0, 6 * width, 301)
    left.plot(r, np.exp(-r / width) / (2 * np.pi * width**2))
    left.set_yticks([0, 1 / (2 * np.pi * width**2)], ["0", f"1/({2 * width**2}π)"])
    right.plot(r, r * np.exp(-r / width) / width**2)
    right.set_yticks([0, 1 / (np.e * width)], ["0", f"1/({width}e)"])
    right.vlines(width, 0, 1 / (np.e * width), linewidth=1, linestyle=":")
    for axes, title in (left, "$p(s)$"), (right, "$h(r)$"):
        axes.set(
            title=title, xlabel="magnitude $r$", xticks=width * np.arange(7), xlim=(0, r[-1]), ylim=(0, None)
        )
    return picture(
        figure, f"p falls from a sharp peak at 0. h rises from 0 to a peak at {width}, and then falls."
    )


def the_likeliest_size(rng: Generator) -> Problem:
    rho, lam, width = pick(rng, (2, 2, 2), (2, 8, 4), (8, 2, 4), (3, 3, 3), (3, 12, 6), (18, 2, 6), (5, 5, 5))
    multiple = pick(rng, 2, 3, 4, 5)
    return Problem(
        "The likeliest value and the likeliest magnitude",
        "sketch",
        minutes=11,
        setting=r"One complex value $s$ is drawn from the density (3), with a single bin, the shape $\gamma = 1$, the frame gain $\rho = «rho»$ and $\lambda = «lam»$. Its magnitude is $r = |s|$.",
        parts=[
            Part(
                r"Write down $p(s)$. Find the density $h(r)$ of the magnitude, so that $h(r)\,dr$ is the probability of a magnitude between $r$ and $r + dr$.",
                r"The scale is $\rho\lambda = «scale»$, and $\Gamma(3) = 2$. So $p(s) = e^{-r/«width»} / («twice_scale»\pi)$. This is probability per unit of area. "
                r"The magnitudes between $r$ and $r + dr$ fill a ring of area $2\pi r\,dr$, and so $$h(r) = 2\pi r\,p(s) = \frac{r}{«scale»}\,e^{-r/«width»}.$$",
                {"$p(s)$": 1, "the area of a ring": 1, "$h(r)$": 1},
            ),
            Part(
                r"Sketch $p(s)$ and $h(r)$ against $r$, each on its own axes, and mark the place and the height of each maximum. Why are the two places different?",
                r"$p(s)$ falls from its peak of $1/(«twice_scale»\pi)$ at $r = 0$. The derivative of $h$ is $(1 - r/«width»)\,e^{-r/«width»} / «scale»$, which is zero at $r = «width»$. "
                r"So $h$ rises from 0 to a peak of $1/(«width»e)$ there, and then dies away. The density is highest at the origin, but the rings near the origin have almost no area, and so contain little probability.",
                {
                    "the curve of $p$, with its peak": 1,
                    "the curve of $h$": 1,
                    "the peak of $h$": 1,
                    "the reason": 1,
                },
                lambda: _draw_sizes(width),
            ),
            Part(
                r"Find the probability that $r > «limit»$.",
                r"Put $u = r/«width»$, so that $h(r)\,dr = u\,e^{-u}\,du$, and integrate by parts: "
                r"$$\int_{«multiple»}^\infty u\,e^{-u}\,du = \left[ -(u + 1)\,e^{-u} \right]_{«multiple»}^\infty = «coefficient»\,e^{-«multiple»}.$$",
                {"the integral and its limits": 1, "its value": 1},
            ),
        ],
        values={
            "rho": rho,
            "lam": lam,
            "scale": rho * lam,
            "twice_scale": 2 * rho * lam,
            "width": width,
            "multiple": multiple,
            "limit": multiple * width,
            "coefficient": multiple + 1,
        },
    )


def one_bin_moves_another(rng: Generator) -> Problem:
    root_lam = pick(rng, (2, 1), (3, 1), (1, 2), (3, 2))
    root_rho, first, growth = pick(rng, 2, 3), pick(rng, 2, 3), pick(rng, 2, 3)
    U = 4 * root_rho
    sizes = (first * root_lam[0], (U - first) * root_lam[1])
    weights = [Rational(1, 2 * root_rho * root * size) for root, size in zip(root_lam, sizes)]
    return Problem(
        "One bin changes the weight of another",
        "calculation",
        minutes=11,
        setting=r"One frame of an output has two bins, with the values $(y_1, y_2) = «y»$. Its prior is the density (3), with the shape $\gamma = 1$, the spectrum "
        r"$(\lambda_1, \lambda_2) = «lam»$ and a frame gain $\rho$. The contrast function is $G = -\log p$.",
        parts=[
            Part(
                r"Write $G$ as a function of $\rho$, leaving out the constants, and find the gain that minimises it.",
                r"Each bin has the contrast $\log\rho + |y_f| / \sqrt{\rho\lambda_f}$ and a constant. The two values of $|y_f| / \sqrt{\lambda_f}$ are $«first»$ and $«second»$, so "
                r"$$G = 2\log\rho + \frac{«U»}{\sqrt\rho}, \qquad \frac{dG}{d\rho} = \frac{2}{\rho} - \frac{«half_U»}{\rho^{3/2}}.$$ "
                r"The derivative passes from negative to positive at $\sqrt\rho = «root_rho»$, so the best gain is $\rho = «rho»$.",
                {"$G$": 1, "its derivative, or the formula for the best gain": 1, "the gain": 1},
            ),
            Part(
                r"The weight $\varphi_f$ is the derivative of $G$ with respect to the power $|y_f|^2$, with $\rho$ held at its best value. Find a formula for it, and both weights.",
                r"With $v = |y_f|^2$, the bin's term is $\sqrt{v} / \sqrt{\rho\lambda_f}$, and the derivative of $\sqrt v$ is $1/(2\sqrt v)$. So "
                r"$$\varphi_f = \frac{1}{2\sqrt{\rho\lambda_f}\,|y_f|}, \qquad \varphi_1 = \frac{1}{2 \cdot «width_1» \cdot «size_1»} = «phi_1», \qquad \varphi_2 = \frac{1}{2 \cdot «width_2» \cdot «size_2»} = «phi_2».$$",
                {"the formula": 1, "the two weights": 2},
            ),
            Part(
                r"Now $|y_2|$ grows to $«louder»$, while $y_1$ stays as it was, and the gain is fitted again. Find the new $\varphi_1$. Why is it useful for separation that $\varphi_1$ has changed?",
                r"The $«U»$ in $G$ becomes $«first» + «new_second» = «new_U»$. As in (a), $\sqrt\rho$ is a quarter of that, $«new_root_rho»$, which is $«growth»$ times what it was. "
                r"So $\varphi_1$ is divided by $«growth»$, and becomes $«new_phi»$. A loud bin 2 is evidence that this talker is speaking, so the frame counts for less in bin 1 too. "
                r"All the bins then use the pauses of the same talker, which keeps them in the same order.",
                {"the new gain": 1, "the new weight": 1, "the dependence between bins": 1},
            ),
        ],
        values={
            "y": (I * sizes[0], -sizes[1]),
            "lam": tuple(root**2 for root in root_lam),
            "first": first,
            "second": U - first,
            "U": U,
            "half_U": U // 2,
            "root_rho": root_rho,
            "rho": root_rho**2,
            "width_1": root_rho * root_lam[0],
            "width_2": root_rho * root_lam[1],
            "size_1": sizes[0],
            "size_2": sizes[1],
            "phi_1": weights[0],
            "phi_2": weights[1],
            "louder": (growth * U - first) * root_lam[1],
            "new_second": growth * U - first,
            "new_U": growth * U,
            "new_root_rho": growth * root_rho,
            "growth": growth,
            "new_phi": weights[0] / growth,
        },
    )


def when_the_tie_is_right(rng: Generator) -> Problem:
    # Talker 1 is louder in both bins of frame 1. In frame 2, each talker is louder in one bin.
    loud_1, loud_2 = pick(rng, (3, 5), (5, 3), (7, 5), (5, 7), (9, 3), (3, 9))
    high, low = pick(rng, 2, 4, 6), pick(rng, 2, 3)
    in_order = ((loud_1 + loud_2) * 2, (high + 1) * (1 + low))
    swapped = ((loud_1 + 1) * (1 + loud_2), (high + low) * 2)
    ratios = [Rational(after, before) for after, before in zip(swapped, in_order)]
    product = ratios[0] * ratios[1]
    if product == 1:
        return when_the_tie_is_right(rng)
    return Problem(
        "When does the frame gain choose the right order?",
        "proof",
        minutes=12,
        setting=r"The prior of each of two outputs is the density (3), with two bins, $\gamma = 2$ and $\lambda_1 = \lambda_2 = 1$. Each output has its own frame gain $\rho$, "
        r"which is chosen in each frame to minimise the contrast $G = -\log p$. In one frame, talker 1 has the powers $(a_1, a_2)$ in the two bins, and talker 2 has $(b_1, b_2)$. "
        r"All four are positive. Both bins are perfectly separated, but bin 2 may have its outputs swapped.",
        parts=[
            Part(
                r"Show that, at its best gain, an output whose two powers add up to $U$ has $G = 2\log U$ plus a constant.",
                r"By (3), $G = 2\log(\pi\rho) + U/\rho$. Its derivative, $2/\rho - U/\rho^2$, passes from negative to positive at $\rho = U/2$. There "
                r"$G = 2\log(\pi U/2) + 2$, which is $2\log U$ plus a constant.",
                {"$G$": 1, "the best gain": 1, "the contrast there": 1},
            ),
            Part(
                r"Prove that the swap raises the sum of the two contrasts if and only if the same talker is the louder one in both bins.",
                r"Apart from the constants, the sum is $2\log\big((a_1 + a_2)(b_1 + b_2)\big)$ with the bins in order, and $2\log\big((a_1 + b_2)(b_1 + a_2)\big)$ after the swap. "
                r"The log is increasing, so we compare the two products. Multiplied out, both contain $a_1 b_1$ and $a_2 b_2$. The second less the first is therefore "
                r"$$a_1 a_2 + b_1 b_2 - a_1 b_2 - a_2 b_1 = (a_1 - b_1)(a_2 - b_2).$$ "
                r"This is positive exactly when its two factors have the same sign, which means that the same talker is louder in both bins.",
                {
                    "the two sums": 1,
                    "the difference of the products": 1,
                    "its factors": 1,
                    "the conclusion": 1,
                },
            ),
            Part(
                r"A recording has two frames. In the first, $(a_1, a_2) = «a_first»$ and $(b_1, b_2) = «b_first»$. In the second, $(a_1, a_2) = «a_second»$ and $(b_1, b_2) = «b_second»$. "
                r"A swap applies to both frames. By how much does it change the total of all four contrasts, and does the prior prefer bin 2 in order or swapped?",
                r"In frame 1 the swap takes the product from $«in_order_1»$ to $«swapped_1»$, and in frame 2 from $«in_order_2»$ to $«swapped_2»$. So frame 1 favours the right order, "
                r"and frame 2 the wrong one. The total changes by $$2\log\left( «ratio_1» \cdot «ratio_2» \right) = 2\log «product».$$ «verdict»",
                {"frame 1": 1, "frame 2": 1, "the total and the verdict": 1},
            ),
        ],
        values={
            "a_first": (loud_1, loud_2),
            "b_first": (1, 1),
            "a_second": (high, 1),
            "b_second": (1, low),
            "in_order_1": in_order[0],
            "in_order_2": in_order[1],
            "swapped_1": swapped[0],
            "swapped_2": swapped[1],
            "ratio_1": ratios[0],
            "ratio_2": ratios[1],
            "product": product,
            "verdict": "This is positive, so the prior prefers the right order."
            if product > 1
            else "This is negative, so on these two frames the prior prefers the wrong order.",
        },
    )


def heavy_tails_from_gaussians(rng: Generator) -> Problem:
    loud, one_in = pick(rng, (4, 3), (5, 4), (7, 3), (9, 4), (6, 5), (11, 5), (7, 6))
    slip = pick(rng, 2, 3, 4)
    fraction = Rational(1, one_in)
    mean, mean_square = 1 - fraction + fraction * loud, 1 - fraction + fraction * loud**2
    ratio, laplace = 2 * mean_square / mean**2, Rational(10, 3)
    factor = 3 if slip == 2 else 2
    written_mean = Rational(1 + loud, 2) if slip == 3 else mean
    written_fourth = factor * (mean**2 if slip == 4 else mean_square)
    averaged = r"«rest» \cdot 1 + «fraction» \cdot «loud»"
    squares = r"\left(«rest» \cdot 1^2 + «fraction» \cdot «loud»^2\right)"
    reasons = {
        2: r"By line 1, $\mathrm{E}[v^2] = \int_0^\infty v^2 e^{-v/\sigma}\,dv / \sigma = \Gamma(3)\,\sigma^2 = 2\sigma^2$. The factor 3 belongs to a *real* Gaussian.",
        3: r"The two kinds of frame are not equally common, so each variance must be multiplied by its probability.",
        4: r"The result of line 2 holds for one variance at a time, so we must square each variance and then average. The student has averaged first, as though all the values came from one Gaussian.",
    }
    return Problem(
        "Heavy tails from Gaussians",
        "find the error",
        minutes=11,
        setting=r"In each frame, a value $s$ is complex Gaussian, $p(s) = e^{-|s|^2/\sigma} / (\pi\sigma)$. Its variance is $\sigma = «loud»$ in $«fraction»$ of the frames, "
        r"and $\sigma = 1$ in the rest. A student pools all the frames, and measures the tails of the power $v = |s|^2$ by the ratio $R = \mathrm{E}[v^2] / (\mathrm{E}[v])^2$. "
        r"One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. A thin ring has the area $\pi\,dv$. So for a given $\sigma$, the power has the density $e^{-v/\sigma} / \sigma$."
        "\n\n"
        r"2. For a given $\sigma$, therefore, $\mathrm{E}[v] = \sigma$ and $\mathrm{E}[v^2] = «factor»\sigma^2$."
        "\n\n"
        r"3. Over all the frames, $\mathrm{E}[v] = "
        + (r"(1 + «loud»)/2" if slip == 3 else averaged)
        + r" = «written_mean»$."
        "\n\n"
        r"4. Over all the frames, $\mathrm{E}[v^2] = «factor» \cdot "
        + (r"«mean»^2" if slip == 4 else squares)
        + r" = «written_fourth»$."
        "\n\n"
        r"5. So $R = «written_ratio»$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 1, "the reason": 1},
            ),
            Part(
                "Find the correct $R$.",
                r"We average each result for a given variance over the two kinds of frame: $$\mathrm{E}[v] = "
                + averaged
                + r" = «mean», \qquad \mathrm{E}[v^2] = 2 "
                + squares
                + r" = «fourth».$$ So $R = «fourth» / «mean»^2 = «ratio»$.",
                {"the two means": 1, "the ratio": 1},
            ),
            Part(
                r"In one bin of fixed scale $\lambda$, the density (3) has $\mathrm{E}|s|^n = \lambda^{n/2}\,\Gamma\big((n + 2)/\gamma\big) / \Gamma(2/\gamma)$. Find its $R$ at $\gamma = 2$ and at $\gamma = 1$. "
                r"Given that $R$ falls as $\gamma$ grows, does the shape that matches the pooled values lie below 1, between 1 and 2, or above 2?",
                r"We need $n = 4$ and $n = 2$, and $\lambda$ cancels: $R = \Gamma(6/\gamma)\,\Gamma(2/\gamma) / \Gamma(4/\gamma)^2$. At $\gamma = 2$ this is $2!\,0!/(1!)^2 = 2$. "
                r"At $\gamma = 1$ it is $5!\,1!/(3!)^2 = «laplace»$. Our $R = «ratio»$ is «place», so the shape lies «shape».",
                {r"$R$ at $\gamma = 2$": 1, r"$R$ at $\gamma = 1$": 1, "the range of the shape": 1},
            ),
            Part(
                r"Each value is now divided by the $\sqrt\sigma$ of its own frame. What is $R$, and which shape matches? What does this say about heavy tails?",
                r"Every value is then Gaussian with variance 1, so $R = 2$ and $\gamma = 2$. The heavy tails were only a change of scale, which a prior with a frame gain removes.",
                {"the ratio and the shape": 1, "the change of scale": 1},
            ),
        ],
        values={
            "slip": slip,
            "loud": loud,
            "fraction": fraction,
            "rest": 1 - fraction,
            "factor": factor,
            "written_mean": written_mean,
            "written_fourth": written_fourth,
            "written_ratio": written_fourth / written_mean**2,
            "mean": mean,
            "fourth": 2 * mean_square,
            "ratio": ratio,
            "laplace": laplace,
            "place": "above both" if ratio > laplace else "between these",
            "shape": "below 1" if ratio > laplace else "between 1 and 2",
        },
    )


PROBLEMS = [the_likeliest_size, one_bin_moves_another, when_the_tie_is_right, heavy_tails_from_gaussians]
