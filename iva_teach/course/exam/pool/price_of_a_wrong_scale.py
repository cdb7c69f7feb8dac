"""A rule that fixes each bin's scale in the wrong way, and what that does to the SI-SDR."""

from numpy.random import Generator
from sympy import Matrix, Rational, diag

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion

SETTING = (
    r"Two microphones record two independent talkers. Talker 1's *reference* is their source image at "
    r"microphone 1, $r_{ft} = [\mathbf{A}_f]_{11}\,s_{ft}^1$, where $s^1$ is source 1. The power of $r$ in "
    r"bin $f$, the mean of $|r_{ft}|^2$ over the frames, is $P_f$. To score an output $y$, we take the "
    r"multiple $\alpha r$ of least squared error, with one $\alpha$ for all bins and frames. As a plain "
    r"ratio, not in decibels, "
    r"$$\text{SI-SDR} = \frac{\sum_{f,t} |\alpha\,r_{ft}|^2}{\sum_{f,t} |y_{ft} - \alpha\,r_{ft}|^2}.$$"
)
BOOKWORK = Part(
    r"(i) Show that no blind method can recover the scale or the order of the sources in a bin. (ii) A bin "
    r"is separated with $\mathbf{W} = \mathbf{D}\mathbf{A}^{-1}$, where $\mathbf{D}$ is diagonal and "
    r"invertible. Prove that projection back to microphone 1 turns output 1 into the reference.",
    r"(i) For any invertible diagonal $\mathbf{D}$ and any permutation matrix $\boldsymbol\Pi$, "
    r"$\mathbf{x} = (\mathbf{A}\mathbf{D}^{-1}\boldsymbol\Pi^{-1})(\boldsymbol\Pi\mathbf{D}\mathbf{s})$. The "
    r"scaled and reordered sources are still independent, and give the same recording, so nothing tells the "
    r"two explanations apart. (ii) If $\mathbf{W} = \mathbf{D}\mathbf{A}^{-1}$, then $y_1 = D_{11}s_1$ and "
    r"$\mathbf{W}^{-1} = \mathbf{A}\mathbf{D}^{-1}$. So "
    r"$[\mathbf{W}^{-1}]_{11}\,y_1 = (A_{11}/D_{11})\,D_{11}s_1 = A_{11}s_1$.",
    {
        "the same recording from scaled (1) and reordered (1) sources": 2,
        "noting that they are still independent": 1,
        "the inverse (1) and the product (1)": 2,
    },
)
TWO_BINS = (
    r"There are two bins. Each source has the power $«source_power»$ in bin 1 and the power 1 in bin 2, and "
    r"$$\mathbf{A}_1 = «A_1», \qquad \mathbf{A}_2 = «A_2».$$ A program separates both bins perfectly, with "
    r"talker 1 in output 1. It does not project back. Instead it scales each row of $\mathbf{W}_f$ so that "
)
TO_FIND = (
    r" Find $\mathbf{W}_1$ and $\mathbf{W}_2$. Output 1 is then $y_{ft} = d_f\,r_{ft}$. Find $d_1$, $d_2$, "
    r"$P_1$ and $P_2$."
)
FOUND = (
    r" $$\mathbf{W}_1 = «W_1», \qquad \mathbf{W}_2 = «W_2».$$ The gain of output 1 on source 1 is "
    r"$[\mathbf{W}_f\mathbf{A}_f]_{11}$, which is $«gains»$ in the two bins. Dividing by "
    r"$[\mathbf{A}_f]_{11}$ gives $(d_1, d_2) = «d»$. The power of the reference is $[\mathbf{A}_f]_{11}^2$ "
    r"times that of the source, so $(P_1, P_2) = «P»$."
)
INVERSES = r"The inverses of the mixing matrices are $$«inverse_1» \quad\text{and}\quad «inverse_2».$$ "
SCHEME = {"the two demixing matrices, 2 each": 4, "$d_1$ and $d_2$": 1, "$P_1$ and $P_2$": 1}
UNIT_DIAGONAL = Part(
    TWO_BINS + "the row's entry on the diagonal is 1." + TO_FIND,
    INVERSES + "Divide each row by its entry on the diagonal:" + FOUND,
    SCHEME,
)
UNIT_POWER = Part(
    TWO_BINS + "its output has the power 1, and is a positive multiple of its source." + TO_FIND,
    INVERSES + "These give the sources themselves. Divide each by the root of the sources' power:" + FOUND,
    SCHEME,
)
FORMULA = Part(
    r"Now take any number of bins, with $y_{ft} = d_f\,r_{ft}$, real gains $d_f$ that are not all zero, and "
    r"every $P_f > 0$. Find the best real $\alpha$, and show that $$\text{SI-SDR} = "
    r"\frac{\big(\sum_f d_f P_f\big)^2}{\big(\sum_f P_f\big)\big(\sum_f d_f^2 P_f\big) - "
    r"\big(\sum_f d_f P_f\big)^2}.$$ Prove that the error is zero only if all the $d_f$ are equal.",
    r"Divide both sums by the number of frames. The error is $\sum_f (d_f - \alpha)^2 P_f$. Write "
    r"$S_n = \sum_f d_f^n P_f$, so that it is $S_2 - 2\alpha S_1 + \alpha^2 S_0$. This is least at "
    r"$\alpha = S_1/S_0$, where it equals $S_2 - S_1^2/S_0$. The target has the power "
    r"$\alpha^2 S_0 = S_1^2/S_0$. Divide the one by the other, and multiply above and below by $S_0$. No "
    r"term of $\sum_f (d_f - \alpha)^2 P_f$ is negative, and every $P_f$ is positive, so the sum is zero "
    r"only if every $d_f$ equals $\alpha$.",
    {
        "the error as a sum over the bins": 1,
        r"the best $\alpha$": 1,
        "the least error (1), the target (1) and their ratio (1)": 3,
        "the condition for no error": 1,
    },
)
TWO_SCORES = Part(
    r"(i) Find the SI-SDR of output 1 in (b). (ii) A second program separates the same two bins and projects "
    r"back to microphone 1, but has exchanged the outputs of bin 2. Say what its output 1 contains in each "
    r"bin, and find its SI-SDR from the definition. Take the talkers to be uncorrelated over the frames.",
    r"(i) By (c), it is $«S_1_squared» / («S_0» \cdot «S_2» - «S_1_squared») = «scaled_score»$. "
    r"(ii) The second program's output 1 is the reference in bin 1. "
    r"In bin 2 it is talker 2's image at microphone 1, whose "
    r"power is $[\mathbf{A}_2]_{12}^2 = «intruder»$. Talker 1's part has $(d_1, d_2) = (1, 0)$, so "
    r"$\alpha = «alpha»$ and the target has the power $«target»$. The error has the rest of the output's "
    r"power, $«output_power» - «target» = «error»$. The SI-SDR is $«swapped_score»$.",
    {"the first score": 1, "the second program's output (1), target (1) and score (1)": 3},
)
JUDGEMENT = Part(
    "A report on a long recording says: “The signal-to-interference ratio (SIR) is 30 dB, so the order and "
    "the scale are both right. We therefore left out projection back, which would in any case give each "
    "voice as it left the mouth.” Which of these three claims can you accept, and why? Say what you would "
    "measure to check the scale.",
    "The order is right in the bins that contain most of the energy, since a swapped bin counts as "
    "interference. Quiet bins may still be swapped, so credit either verdict with its reason. The scale "
    "does not follow. A wrong gain in each bin lets in none of the other talker, so "
    "the SIR can stay high while the voice is badly filtered. Nor does projection back give the voice at "
    "the mouth: it gives the source image at a microphone, echoes included. Measure the SI-SDR against that "
    "image, since it forgives only one gain. Accept also the SDR or the SAR, or a comparison of spectra.",
    {
        "a verdict on the order, with a reason": 1,
        "why the SIR does not show a wrong scale": 1,
        "what projection back gives": 1,
        "a measure that shows a wrong scale": 1,
    },
)


def price_of_a_wrong_scale(rng: Generator) -> Problem:
    A_1 = Matrix(pick(rng, [[2, 1], [1, 1]], [[1, 1], [1, 2]]))
    A_2 = Matrix(pick(rng, [[1, 2], [1, 1]], [[1, 1], [-1, 1]], [[1, 3], [1, 1]]))
    size, rule = pick(rng, 2, 3), pick(rng, UNIT_DIAGONAL, UNIT_POWER)
    mixing, sizes = (A_1, A_2), (size, 1)
    if rule is UNIT_DIAGONAL:
        demixing = [diag(*A.inv().diagonal()).inv() * A.inv() for A in mixing]
    else:
        demixing = [A.inv() / each for A, each in zip(mixing, sizes)]
    gains = tuple((W * A)[0, 0] for W, A in zip(demixing, mixing))
    d = tuple(gain / A[0, 0] for gain, A in zip(gains, mixing))
    P = tuple((A[0, 0] * each) ** 2 for A, each in zip(mixing, sizes))
    S_0, S_1, S_2 = (d[0] ** n * P[0] + d[1] ** n * P[1] for n in range(3))
    intruder, target = A_2[0, 1] ** 2, Rational(P[0] ** 2, S_0)
    error = P[0] + intruder - target
    return Problem(
        "The price of a wrong scale",
        "long",
        MINUTES,
        SETTING,
        [BOOKWORK, rule, FORMULA, TWO_SCORES, JUDGEMENT],
        values={
            "source_power": size**2,
            "A_1": A_1,
            "A_2": A_2,
            "inverse_1": A_1.inv(),
            "inverse_2": A_2.inv(),
            "W_1": demixing[0],
            "W_2": demixing[1],
            "gains": gains,
            "d": d,
            "P": P,
            "S_0": S_0,
            "S_1_squared": S_1**2,
            "S_2": S_2,
            "scaled_score": S_1**2 / (S_0 * S_2 - S_1**2),
            "intruder": intruder,
            "alpha": P[0] / S_0,
            "target": target,
            "output_power": P[0] + intruder,
            "error": error,
            "swapped_score": target / error,
        },
    )


QUESTION = LongQuestion(
    price_of_a_wrong_scale,
    "ambiguities",
    lessons=("01", "02", "03"),
    aims=(("01", 1), ("03", 1), ("03", 2), ("03", 3)),
)
