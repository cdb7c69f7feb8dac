"""Problems of lesson 03: the scale problem, the permutation problem, and the scores."""

import numpy as np
from numpy.random import Generator
from sympy import Matrix, Rational, Symbol, diag, divisors, sqrt, symbols

from ...views.style import Picture, canvas, picture
from .problem import Part, Problem, pick


def projecting_back_a_leak(rng: Generator) -> Problem:
    A = Matrix(pick(rng, [[1, 1], [1, 2]], [[2, 1], [1, 1]], [[1, 2], [1, 3]], [[1, 1], [2, 1]]))
    first, leak, second = pick(rng, 2, 3, -2), pick(rng, 1, -1), pick(rng, 4, 5, 6)
    gains = Matrix([[first, 0], [leak, second]])
    W = gains * A.inv()
    back = W.inv()[0, :]
    s = Matrix(symbols("s_1 s_2"))
    y, rescaled = gains * s, diag(*back) * gains
    return Problem(
        "Projection back when one output leaks",
        "calculation",
        minutes=10,
        setting=r"In one bin, two independent sources of equal power are mixed and demixed, $\mathbf{x} = \mathbf{A}\mathbf{s}$ and $\mathbf{y} = \mathbf{W}\mathbf{x}$, by "
        r"$$\mathbf{A} = «A», \qquad \mathbf{W} = «W».$$",
        parts=[
            Part(
                r"Write each output in terms of $s_1$ and $s_2$. In the output that contains both, find the power of the stronger source over that of the weaker.",
                r"The outputs are $\mathbf{y} = \mathbf{W}\mathbf{A}\mathbf{s}$, with $$\mathbf{W}\mathbf{A} = «gains»,$$ so $y_1 = «y1»$ and $y_2 = «y2»$. Output 1 is perfectly separated. "
                r"Power goes with the square of a gain, so in output 2 the ratio is $«ratio»$.",
                {"the outputs": 1, "the ratio": 1},
            ),
            Part(
                r"Apply projection back to microphone 1, and write the rescaled outputs $\tilde y_1$ and $\tilde y_2$ in terms of the sources. Has the ratio in (a) changed?",
                r"The determinant of $\mathbf{W}$ is $«det»$, and the first row of $\mathbf{W}^{-1}$ is $«back»$. Output $k$ is multiplied by entry $k$ of that row: "
                r"$$\tilde y_1 = «rescaled_1», \qquad \tilde y_2 = «rescaled_2».$$ The ratio is still $«ratio»$, because both sources in an output are multiplied by the same number.",
                {"the row of the inverse": 1, "the rescaled outputs": 1, "the same ratio": 1},
            ),
            Part(
                r"Write $\tilde y_1$ as a factor times talker 1's part of $x_1$. Prove that $\tilde y_1 + \tilde y_2 = x_1$ for "
                r"any invertible $\mathbf{W}$, and use this to explain why the factor is not 1.",
                r"Microphone 1 records talker 1 as $«image»$, so the factor is $«factor»$. Row 1 of $\mathbf{x} = \mathbf{W}^{-1}\mathbf{y}$ reads "
                r"$$x_1 = [\mathbf{W}^{-1}]_{11}\,y_1 + [\mathbf{W}^{-1}]_{12}\,y_2 = \tilde y_1 + \tilde y_2.$$ "
                r"So the two outputs' terms in $s_1$ must add up to $«image»$. Output 2 already contains $«leaked»$, and output 1 is wrong by just the opposite amount. "
                r"A leak in one output spoils the scale of the other, even if that one is perfectly separated.",
                {"the factor": 1, "the sum": 1, "the explanation": 1},
            ),
        ],
        values={
            "A": A,
            "W": W,
            "gains": gains,
            "y1": y[0],
            "y2": y[1],
            "ratio": second**2,
            "det": W.det(),
            "back": tuple(back),
            "rescaled_1": (rescaled * s)[0],
            "rescaled_2": (rescaled * s)[1],
            "image": A[0, 0] * s[0],
            "factor": rescaled[0, 0] / A[0, 0],
            "leaked": rescaled[1, 0] * s[0],
        },
    )


def _draw_swaps(F: int, loud: int, quiet: int) -> Picture:
    figure, (left, right) = canvas(1, 2, height=2.4)
    n = np.arange(F + 1)
    energy = (F - n) * loud**2 + n * quiet**2
    contrast = np.sqrt(energy) + np.sqrt(energy[::-1])
    left.plot(n, np.full(F + 1, F * (loud + quiet)))
    left.set(title="ICA", ylabel="total contrast", yticks=[F * (loud + quiet)])
    right.plot(n, contrast)
    right.set_title("IVA")
    right.set_yticks(
        contrast[[0, F // 2]], [f"{contrast[0]:.0f}", rf"$\sqrt{{{contrast[F // 2] ** 2:.0f}}}$"]
    )
    right.grid(axis="y", linestyle=":")
    for axes in (left, right):
        axes.set(xlabel="swapped bins, $n$", xticks=[0, F // 2, F])
    return picture(
        figure, "ICA's contrast is flat. IVA's is an arch, lowest at both ends and highest in the middle."
    )


def the_price_of_swapped_bins(rng: Generator) -> Problem:
    F = pick(rng, 16, 36, 100)
    loud, quiet = pick(rng, (2, 1), (3, 1), (4, 1), (3, 2), (5, 1))
    start = F // 2 + pick(rng, -3, -2, 2, 3)
    n = Symbol("n")
    if start < F // 2:
        ending = r"Our start is to the left of the top, so each step lowers $n$, and the search ends at $n = 0$. Every bin is in order, and each output contains one talker."
    else:
        ending = r"Our start is to the right of the top, so each step raises $n$, and the search ends at $n = «F»$. That is a success too: each output contains one whole talker, and they have only changed places."
    return Problem(
        "The price of swapped bins",
        "sketch",
        minutes=11,
        setting=r"One frame has $F = «F»$ bins. In every bin, talker 1 has the magnitude $«loud»$ and talker 2 the magnitude $«quiet»$. Every bin is perfectly "
        r"separated, with talker 1 in output 1, except that $n$ of the bins have their two outputs swapped. An output's contrast in this frame is one of these: "
        r"$$\text{ICA:} \quad \sum_f |y_f|, \qquad\qquad \text{IVA:} \quad \sqrt{\sum_f |y_f|^2}.$$",
        parts=[
            Part(
                r"For each contrast function, find the total contrast of the two outputs as a function of $n$.",
                r"Output 1 has $«F» - n$ bins of talker 1 and $n$ of talker 2, and output 2 has the rest. ICA adds up all the magnitudes, whichever output they are in, "
                r"so its contrast is $«F» \cdot («loud» + «quiet») = «ica»$. Each swap moves the energy $«loud»^2 - «quiet»^2 = «moved»$ from output 1 to output 2, so IVA's contrast is "
                r"$$\sqrt{«energy_1»} + \sqrt{«energy_2»}.$$",
                {"ICA": 1, "IVA": 2},
            ),
            Part(
                r"Sketch both contrasts for $0 \le n \le «F»$, each on its own axes. Mark their heights at both ends and in the middle.",
                r"ICA's contrast is flat. At both ends IVA's contrast is $\sqrt{«loud_energy»} + \sqrt{«quiet_energy»} = «ends»$. At $n = «half»$ the two energies are equal, and it is "
                r"$2\sqrt{«mean_energy»} = \sqrt{«middle_squared»}$, which is more, since $«ends»^2 = «ends_squared»$. Each square root bends downwards, and so does their sum. "
                r"The curve is a symmetric arch.",
                {"a flat line": 1, "a symmetric arch": 1, "its heights": 1},
                lambda: _draw_swaps(F, loud, quiet),
            ),
            Part(
                r"A search starts at $n = «start»$, and changes the order of one bin at a time for as long as that lowers IVA's contrast. "
                r"Where does it end, and has it solved the permutation problem? What would it do if the two talkers had the same magnitude?",
                ending
                + r" With equal magnitudes a swap moves no energy, so IVA's contrast is flat as well, and the search stays where it is. "
                r"IVA learns the order only from frames in which the talkers differ in loudness.",
                {"the end": 1, "counting it a success": 1, "equal magnitudes": 1},
            ),
        ],
        values={
            "F": F,
            "loud": loud,
            "quiet": quiet,
            "ica": F * (loud + quiet),
            "moved": loud**2 - quiet**2,
            "energy_1": F * loud**2 - (loud**2 - quiet**2) * n,
            "energy_2": F * quiet**2 + (loud**2 - quiet**2) * n,
            "loud_energy": F * loud**2,
            "quiet_energy": F * quiet**2,
            "ends": sqrt(F) * (loud + quiet),
            "ends_squared": F * (loud + quiet) ** 2,
            "half": F // 2,
            "mean_energy": F * (loud**2 + quiet**2) // 2,
            "middle_squared": 2 * F * (loud**2 + quiet**2),
            "start": start,
            "end": 0 if start < F // 2 else F,
        },
    )


def three_scores_are_two(rng: Generator) -> Problem:
    # The three are whole numbers when (SIR − SDR)(SAR − SDR) = SDR (SDR + 1).
    scores = [(n + d, n + n * (n + 1) // d, n) for n in range(3, 9) for d in divisors(n * (n + 1))]
    sir, sar, sdr = pick(rng, *(one for one in scores if 2 * one[0] <= one[1] <= 50))
    later = (one for one in scores if 2 * one[1] <= one[0] <= 50 and one[0] > sir and one[1] < sar)
    new_sir, new_sar, new_sdr = pick(rng, *(one for one in later if one[2] != sdr))
    return Problem(
        "Two scores fix the third",
        "proof",
        minutes=10,
        setting=r"An output waveform is split into three parts that are at right angles to each other: the target $\mathbf{u}$, the interference $\mathbf{v}$ "
        r"and the artefacts $\mathbf{e}$. None is zero. As plain ratios, not in decibels, its scores are "
        r"$$\mathrm{SIR} = \frac{\|\mathbf{u}\|^2}{\|\mathbf{v}\|^2}, \qquad \mathrm{SAR} = \frac{\|\mathbf{u} + \mathbf{v}\|^2}{\|\mathbf{e}\|^2}, \qquad "
        r"\mathrm{SDR} = \frac{\|\mathbf{u}\|^2}{\|\mathbf{v} + \mathbf{e}\|^2}.$$",
        parts=[
            Part(
                r"Prove that $$1 + \frac{1}{\mathrm{SDR}} = \left(1 + \frac{1}{\mathrm{SIR}}\right) \left(1 + \frac{1}{\mathrm{SAR}}\right).$$",
                r"Call the energies of the three parts $U$, $V$ and $E$. The parts are at right angles, so their energies add: "
                r"$\|\mathbf{u} + \mathbf{v}\|^2 = U + V$ and $\|\mathbf{v} + \mathbf{e}\|^2 = V + E$. The right-hand side is then "
                r"$$\frac{U + V}{U} \cdot \frac{U + V + E}{U + V} = \frac{U + V + E}{U} = 1 + \frac{V + E}{U},$$ which is the left-hand side.",
                {"adding the energies": 1, "writing the brackets as fractions": 1, "the cancellation": 1},
            ),
            Part(
                "Deduce that the SDR is less than both of the other scores.",
                r"Each bracket is more than 1, so their product is more than either of them. Hence $1/\mathrm{SDR} > 1/\mathrm{SIR}$ and "
                r"$1/\mathrm{SDR} > 1/\mathrm{SAR}$. Taking reciprocals reverses both inequalities.",
                {"comparing the product with each bracket": 1, "the conclusion": 1},
            ),
            Part(
                r"A separator reaches $\mathrm{SIR} = «sir»$ and $\mathrm{SAR} = «sar»$. An extra stage raises the SIR to $«new_sir»$, and lowers the SAR to $«new_sar»$. "
                r"Find the SDR without and with that stage. Judged by all the errors together, does the stage help?",
                r"Without the stage, $1 + 1/\mathrm{SDR} = «sir_bracket» \cdot «sar_bracket» = «product»$, so the SDR is $«sdr»$. With it, the product is "
                r"$«new_sir_bracket» \cdot «new_sar_bracket» = «new_product»$, so the SDR is $«new_sdr»$. The stage «verdict». The SIR alone could not have told us that.",
                {"the first SDR": 1, "the second SDR": 1, "the verdict": 1},
            ),
        ],
        values={
            "sir": sir,
            "sar": sar,
            "sdr": sdr,
            "new_sir": new_sir,
            "new_sar": new_sar,
            "new_sdr": new_sdr,
            "sir_bracket": Rational(sir + 1, sir),
            "sar_bracket": Rational(sar + 1, sar),
            "product": Rational(sdr + 1, sdr),
            "new_sir_bracket": Rational(new_sir + 1, new_sir),
            "new_sar_bracket": Rational(new_sar + 1, new_sar),
            "new_product": Rational(new_sdr + 1, new_sdr),
            "verdict": "helps" if new_sdr > sdr else "does more harm than good",
        },
    )


def the_level_that_iva_chooses(rng: Generator) -> Problem:
    contrast, root = pick(rng, 3, 5, 6, 10), pick(rng, 2, 3, 4)
    F, slip = contrast * root**2, pick(rng, 1, 2, 3)
    c = Symbol("c", positive=True)
    contrast_power, determinant_power = 2 if slip == 1 else 1, 2 if slip == 2 else 1
    logs = 2 * determinant_power * (1 if slip == 3 else F)
    best = Rational(2 * F, contrast)
    reasons = {
        1: r"The sum of the powers is multiplied by $c^2$, but $G$ is its square root, and so is multiplied only by $c$.",
        2: r"Multiplying one row by $c$ multiplies a determinant by $c$. It would be $c^2$ only if both rows were multiplied.",
        3: r"The second term is a sum over the bins, and each of the $«F»$ bins changes by $-2\log c$. The student has counted only one.",
    }
    return Problem(
        "The level that IVA chooses",
        "find the error",
        minutes=10,
        setting=r"IVA separates two talkers in $F = «F»$ bins, with the cost and the contrast function "
        r"$$J = \frac1T \sum_{k,t} G(\mathbf{y}_t^k) - 2\sum_f \log|\det \mathbf{W}_f|, \qquad G(\mathbf{y}_t^k) = \sqrt{\sum_f |y_{ft}^k|^2}.$$ "
        r"The *mean contrast* of output 1 is the mean of $G(\mathbf{y}_t^1)$ over the frames, and its current value is $«contrast»$. A student multiplies row 1 of every $\mathbf{W}_f$ by the same number $c > 0$, "
        r"and looks for the $c$ of least cost. One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. Every power in output 1 is multiplied by $c^2$, so its mean contrast becomes $«written_contrast»$. Output 2 is unchanged."
        "\n\n"
        r"2. Each $\mathbf{W}_f$ is a $2 \times 2$ matrix, and its determinant is multiplied by $«written_factor»$."
        "\n\n"
        r"3. The part of $J$ that depends on $c$ is therefore $«written_contrast» - «written_logs» \log c$."
        "\n\n"
        r"4. Its derivative is zero at $c = «written_best»$, and that is the minimum.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 1, "the reason": 1},
            ),
            Part(
                r"Find the best $c$, and the mean contrast of output 1 that it gives. Would the mean contrast at the best $c$ be different if the talker had spoken more loudly?",
                r"The part that depends on $c$ is $«contrast» c - «logs» \log c$. Its derivative, $«contrast» - «logs»/c$, is zero at $c = «best»$. The mean contrast is then "
                r"$«contrast» \cdot «best» = «logs»$. For any current mean contrast $\mu$, the same steps give $c\mu = 2F$. So the result would be the same, and the level of "
                r"an output says nothing about the level of its talker.",
                {"the best $c$": 1, "the mean contrast": 1, "seeing that it is always $2F$": 1},
            ),
            Part(
                r"Show that after projection back, neither output depends on $c$.",
                r"In each bin the new matrix is $\mathrm{diag}(c, 1)\,\mathbf{W}$, whose inverse is $\mathbf{W}^{-1}\,\mathrm{diag}(1/c, 1)$. So column 1 of the inverse is divided by $c$, "
                r"and column 2 is unchanged. At microphone $m$, output 1 becomes $([\mathbf{W}^{-1}]_{m1} / c) \cdot c\,y_1 = [\mathbf{W}^{-1}]_{m1}\,y_1$. "
                r"For output 2, neither the output nor its multiplier has changed.",
                {"the new inverse": 1, "output 1": 1, "output 2": 1},
            ),
        ],
        values={
            "slip": slip,
            "F": F,
            "contrast": contrast,
            "written_contrast": contrast * c**contrast_power,
            "written_factor": c**determinant_power,
            "written_logs": logs,
            "written_best": Rational(logs, contrast_power * contrast) ** Rational(1, contrast_power),
            "logs": 2 * F,
            "best": best,
        },
    )


PROBLEMS = [
    projecting_back_a_leak,
    the_level_that_iva_chooses,
    the_price_of_swapped_bins,
    three_scores_are_two,
]
