"""Problems of lesson 07: the updates of the mixture coefficients, the spectra and the frame gains."""

import numpy as np
from numpy.random import Generator
from sympy import Integer, Rational

from ...views.style import Picture, canvas, picture
from .problem import Part, Problem, pick


def m_steps_with_heavy_tails(rng: Generator) -> Problem:
    q2 = pick(rng, Rational(1, 4), Rational(1, 5), Rational(2, 5))
    q1 = 2 * q2
    root_lam = pick(rng, (1, 2), (2, 1), (1, 3), (3, 1), (2, 3))
    root_rho = pick(rng, (1, 2), (2, 1), (4, 2), (2, 4))
    # The magnitudes over √ρ. In each bin their weighted mean is 2√λ.
    divided = (root_lam[0], 4 * root_lam[0]), (2 * root_lam[1], 2 * root_lam[1])
    sizes = [tuple(size * root for size, root in zip(row, root_rho)) for row in divided]
    sums = [sum(Rational(size, root) for size, root in zip(frame, root_lam)) for frame in zip(*sizes)]
    return Problem(
        "The M-steps with heavy tails",
        "calculation",
        minutes=11,
        setting=r"An output has two bins and two frames. In frames 1 and 2, its magnitudes $|y_{ft}|$ are $«sizes_1»$ in bin 1, and $«sizes_2»$ in bin 2. "
        r"One component of its prior has the shape $\gamma = 1$. In the same two frames, that component has the responsibilities $q = «q»$ and the current gains $\rho = «rho»$.",
        parts=[
            Part(
                r"Find the component's new mixture coefficient, and its new spectrum $(\lambda_1, \lambda_2)$.",
                r"The coefficient is the mean of the responsibilities, $«pi»$. At $\gamma = 1$, the update of the spectrum, (11), divides each magnitude by $\sqrt{\rho_t}$, takes the weighted mean, halves it, and squares it. "
                r"The divided magnitudes are $«divided_1»$ in bin 1 and $«divided_2»$ in bin 2. Frame 1 counts twice as much as frame 2, so the weighted means are $«mean_1»$ and $«mean_2»$. "
                r"Halving and squaring gives the spectrum $«lam»$.",
                {
                    "the coefficient": 1,
                    "the divided magnitudes": 1,
                    "the weighted means": 1,
                    "the spectrum": 1,
                },
            ),
            Part(
                r"Now update the component's two gains, as the algorithm would next.",
                r"The update of the gains, (12), must use the new spectrum. With $\gamma = 1$ and $F = 2$ it reads "
                r"$$\rho_t = \left( \frac14 \left( \frac{|y_{1t}|}{«root_1»} + \frac{|y_{2t}|}{«root_2»} \right) \right)^2.$$ "
                r"The inner sum is $«sum_1»$ in frame 1 and $«sum_2»$ in frame 2. So the new gains are $«new_rho»$.",
                {"using the new spectrum": 1, "the two sums": 1, "the gains": 1},
            ),
            Part(
                r"Suppose that both responsibilities had been half as large. What would the coefficient, the spectrum and the gains have been?",
                r"The coefficient would be halved, to $«half_pi»$. The spectrum would be the same, because the factor cancels between the top and the bottom of its weighted mean. "
                r"The gains depend on the responsibilities only through the spectrum, so they would be the same too.",
                {"the coefficient": 1, "the spectrum and the gains, with reasons": 1},
            ),
        ],
        values={
            "sizes_1": sizes[0],
            "sizes_2": sizes[1],
            "q": (q1, q2),
            "rho": tuple(root**2 for root in root_rho),
            "pi": (q1 + q2) / 2,
            "half_pi": (q1 + q2) / 4,
            "divided_1": divided[0],
            "divided_2": divided[1],
            "mean_1": 2 * root_lam[0],
            "mean_2": 2 * root_lam[1],
            "lam": tuple(root**2 for root in root_lam),
            "root_1": root_lam[0],
            "root_2": root_lam[1],
            "sum_1": sums[0],
            "sum_2": sums[1],
            "new_rho": tuple((total / 4) ** 2 for total in sums),
        },
    )


def _draw_slice(best: int, factor: int) -> Picture:
    figure, axes = canvas(height=2.8)
    u = np.log(best) + np.linspace(-2, np.log(factor) + 2, 300)
    marked = np.log([best / factor, best, best * factor])

    def g(u: np.ndarray) -> np.ndarray:
        return 2 * u + 2 * best * np.exp(-u)

    axes.plot(u, g(u), label="$g$")
    axes.plot(u, 2 * u, label="the line $2u$", linewidth=1)
    axes.plot(marked, g(marked), "ko", linestyle="none")
    axes.set_xticks(marked, [f"log {lam}" for lam in (best // factor, best, best * factor)])
    axes.set(xlabel="$u$ = log λ")
    figure.legend(loc="outside right center", frameon=False)
    return picture(figure, "A valley with a steep left side, whose right side approaches a straight line.")


def too_small_or_too_large(rng: Generator) -> Problem:
    factor, log_factor = pick(rng, (2, 0.7), (3, 1.1), (4, 1.4))
    best = factor * pick(rng, 2, 3, 4)
    rho, step = pick(rng, (1, 2, 3), (2, 1, 2), (3, 2, 1)), pick(rng, 1, -1)
    divided = (best, best + 3 * step, best - step)
    return Problem(
        "Too small or too large?",
        "sketch",
        minutes=11,
        setting=r"In one bin, three frames have the powers $|y_t|^2 = «powers»$. A Gaussian component has the responsibilities $q = (1, \frac14, \frac34)$ and the gains $\rho = «rho»$ in these frames. "
        r"Apart from a positive factor, the terms of the auxiliary function $Q$ that contain its scale $\lambda$ in this bin are $$g = \sum_t q_t \left( \log\lambda + \frac{|y_t|^2}{\rho_t \lambda} \right).$$ Take $\log «factor» \approx «log_factor»$.",
        parts=[
            Part(
                r"Write $g$ as $A \log\lambda + B/\lambda$, and find the best $\lambda$.",
                r"The sum of the responsibilities is $A = 2$. The powers divided by the gains are $«divided»$, and their sum weighted by $q$ is $B = «B»$. The derivative $A/\lambda - B/\lambda^2$ is zero at $\lambda = B/A = «best»$.",
                {"$A$ and $B$": 1, r"the best $\lambda$": 1},
            ),
            Part(
                r"How far does $g$ lie above its minimum if $\lambda$ is $«factor»$ times too large? And if it is $«factor»$ times too small?",
                r"At the minimum, $B/\lambda = 2$. Multiplying $\lambda$ by $c$ adds $2\log c$ to the first term, and turns the second into $2/c$. So $g$ rises by $2(\log c + 1/c - 1)$. "
                r"At $c = «factor»$ this is about $«too_large»$. At $c = 1/«factor»$ it is about $«too_small»$.",
                {"the rise for a factor $c$": 1, "the two values": 1},
            ),
            Part(
                r"Sketch $g$ against $u = \log\lambda$. Mark the three points of (a) and (b), and show how the curve behaves at both ends.",
                r"In terms of $u$, $g = 2u + «B» e^{-u}$. It has one minimum, at $u = \log «best»$. To the right the exponential dies away, and $g$ approaches the line $2u$ from above. To the left, $g$ grows exponentially.",
                {
                    "one valley, with the three points": 1,
                    "the line on the right": 1,
                    "the steep left side": 1,
                },
                lambda: _draw_slice(best, factor),
            ),
            Part(
                r"The responsibilities come from an E-step at $\lambda = «large»$, and now $\lambda$ alone moves. Is the cost $J$ sure not to rise if $\lambda$ moves only to $«part_way»$? And if it overshoots to $«small»$?",
                r"Yes for the first move. The value $«part_way»$ lies between the start and the minimum, so $g$ falls, and $Q$ with it. Any move that lowers $Q$ after an E-step also lowers $J$. "
                r"No for the second. By (b), $g$ is higher at $«small»$ than at $«large»$. That move raises $Q$, so $J$ may rise or fall.",
                {"the short move": 1, "the long move": 1},
            ),
        ],
        values={
            "powers": tuple(power * gain for power, gain in zip(divided, rho)),
            "rho": rho,
            "divided": divided,
            "B": 2 * best,
            "best": best,
            "factor": factor,
            "log_factor": log_factor,
            "too_large": round(2 * (log_factor + 1 / factor - 1), 1),
            "too_small": round(2 * (factor - 1 - log_factor), 1),
            "large": best * factor,
            "part_way": best * (factor + 1) // 2,
            "small": best // factor,
        },
    )


def the_gains_hide_the_level(rng: Generator) -> Problem:
    m, level = Integer(pick(rng, 2, 3)), pick(rng, 1, 2, 3)
    pi_1 = pick(rng, Rational(1, 6), Rational(1, 3), Rational(1, 2))
    powers = pick(rng, (2 * m * level, 2 * m**2 * level), (2 * m**2 * level, 2 * m * level))
    rho_1, rho_2 = (powers[0] + powers[1] / m) / 2, (powers[0] / m + powers[1]) / 2
    odds = pi_1 / (1 - pi_1) * (rho_2 / rho_1) ** 2
    return Problem(
        "The gains hide a frame's level",
        "proof",
        minutes=12,
        setting=r"Two components have the same shape $\gamma$, and fixed spectra and mixture coefficients. For one frame $\mathbf{y}$ of $F$ bins, we first give each component its best gain $\rho_i$, by the update (12). "
        r"Then we take the E-step, which gives the responsibilities $q_1$ and $q_2$.",
        parts=[
            Part(
                r"Prove that, for each component, $$\sum_f \frac{|y_f|^\gamma}{(\rho_i \lambda_{fi})^{\gamma/2}} = \frac{2F}{\gamma}.$$",
                r"Write $S = \sum_f |y_f|^\gamma / \lambda_{fi}^{\gamma/2}$. Raising (12) to the power $\gamma/2$ gives $\rho_i^{\gamma/2} = \gamma S / (2F)$. The gain is the same in every bin, so our sum is $S / \rho_i^{\gamma/2}$, which is $2F/\gamma$.",
                {r"$\rho_i^{\gamma/2}$": 1, "the sum": 1},
            ),
            Part(
                r"Deduce that $$\frac{q_1}{q_2} = \frac{\pi_1}{\pi_2} \prod_f \frac{\rho_2 \lambda_{f2}}{\rho_1 \lambda_{f1}}.$$",
                r"By (a), the exponentials in the density (3) multiply to $e^{-2F/\gamma}$ for both components. The factors $\pi\,\Gamma(2/\gamma + 1)$ are the same too. "
                r"So $p_i$ is a common factor divided by $\prod_f \rho_i \lambda_{fi}$. The E-step makes $q_1/q_2 = \pi_1 p_1 / (\pi_2 p_2)$, and the common factor cancels.",
                {"the equal exponentials": 1, "the ratio": 1},
            ),
            Part(
                r"The whole frame is multiplied by a number $c > 0$, and we find the gains and the responsibilities again. Prove that the responsibilities do not change. What, then, does the E-step sort frames by?",
                r"In (12), $S$ is multiplied by $c^\gamma$, and so each gain is multiplied by $(c^\gamma)^{2/\gamma} = c^2$. The ratio $\rho_2/\rho_1$ stays as it was, and by (b) so does $q_1/q_2$. "
                r"The E-step sorts frames by how their power is spread over the bins, and ignores how loud they are.",
                {"the new gains": 1, "the unchanged ratio": 1, "what the frames are sorted by": 1},
            ),
            Part(
                r"Find $q_1$ for $\gamma = 2$, $\pi_1 = «pi_1»$, the spectra $\boldsymbol\Lambda_1 = (1, «m»)$ and $\boldsymbol\Lambda_2 = («m», 1)$, and a frame with the powers $|y_f|^2 = «powers»$.",
                r"At $\gamma = 2$ a gain is the mean over the bins of the power divided by the spectrum. This gives $\rho_1 = «rho_1»$ and $\rho_2 = «rho_2»$. The two spectra have the same product, so "
                r"$$\frac{q_1}{q_2} = «prior_odds» \cdot \left( \frac{«rho_2»}{«rho_1»} \right)^2 = «odds», \qquad q_1 = «q».$$",
                {"the gains": 1, "the ratio": 1, "$q_1$": 1},
            ),
        ],
        values={
            "m": m,
            "pi_1": pi_1,
            "powers": powers,
            "rho_1": rho_1,
            "rho_2": rho_2,
            "prior_odds": pi_1 / (1 - pi_1),
            "odds": odds,
            "q": odds / (1 + odds),
        },
    )


def two_tied_coefficients(rng: Generator) -> Problem:
    N1, N2 = pick(rng, (3, 5), (6, 2), (2, 4), (4, 2), (3, 7))
    N3, slip = pick(rng, 2, 4, 6), pick(rng, 1, 2, 3)
    pair, T = Integer(N1 + N2), Integer(N1 + N2 + N3)
    written_pair = pair / 2 if slip == 1 else pair
    in_constraint = 1 if slip == 2 else 2
    in_slope = 1 if slip == 3 else in_constraint
    written_mu = in_constraint * written_pair / in_slope + N3
    reasons = {
        1: r"Components 1 and 2 each bring a term with $\log a$, and the two terms add up to $-«pair» \log a$. The student has taken their mean.",
        2: r"All three coefficients must sum to 1, and two of them are $a$. The constraint is $2a + b = 1$.",
        3: r"The added term is $\mu(2a + b - 1)$, and its derivative with respect to $a$ is $2\mu$. The student has written $\mu$.",
    }
    return Problem(
        "Two coefficients that must be equal",
        "find the error",
        minutes=10,
        setting=r"The E-step has divided $«T»$ frames among three components. Their sums of responsibilities are $N_1 = «N1»$, $N_2 = «N2»$ and $N_3 = «N3»$. The M-step minimises $h = -\sum_i N_i \log\pi_i$ over the mixture coefficients. "
        r"A student requires the first two to be equal, and writes $\pi_1 = \pi_2 = a$ and $\pi_3 = b$. One line has a slip, and any later lines follow from it."
        "\n\n"
        r"1. The function to minimise is $h = -«written_pair» \log a - «N3» \log b$."
        "\n\n"
        r"2. The constraint is $«constraint» = 1$, so we add $\mu(«constraint» - 1)$ to $h$."
        "\n\n"
        r"3. The derivatives of the result are zero when $-«written_pair»/a + «mu_term» = 0$ and $-«N3»/b + \mu = 0$."
        "\n\n"
        r"4. Solving these for $a$ and $b$, and using the constraint, gives $\mu = «written_mu»$. So $a = «written_a»$ and $b = «written_b»$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 1, "the reason": 1},
            ),
            Part(
                r"Find the correct $\mu$, $a$ and $b$.",
                r"We need the derivatives of $-«pair» \log a - «N3» \log b + \mu(2a + b - 1)$ to be zero. This gives $2a = «pair»/\mu$ and $b = «N3»/\mu$. These must sum to 1, so $\mu = «T»$. Then $a = «a»$ and $b = «b»$.",
                {"the two equations": 1, r"$\mu$": 1, "$a$ and $b$": 1},
            ),
            Part(
                r"Find the best coefficients if the first two need not be equal. By how much does the student's requirement raise the least $h$? Leave logs in your answer, and say why it cannot be negative.",
                r"The usual update, (10), gives $\pi_i = N_i/T$, which is $«free»$. The third coefficient is the same as before, so its term cancels. The rise is "
                r"$$N_1 \log\frac{\pi_1}{a} + N_2 \log\frac{\pi_2}{a} = «N1» \log «ratio_1» + «N2» \log «ratio_2».$$ "
                r"It cannot be negative, because (10) is the best of all coefficients that sum to 1, and these include $(a, a, b)$.",
                {"the free coefficients": 1, "the rise": 1, "the reason": 1},
            ),
        ],
        values={
            "slip": slip,
            "N1": N1,
            "N2": N2,
            "N3": N3,
            "T": T,
            "pair": pair,
            "written_pair": written_pair,
            "in_constraint": in_constraint,
            "constraint": "a + b" if in_constraint == 1 else "2a + b",
            "in_slope": in_slope,
            "mu_term": r"\mu" if in_slope == 1 else r"2\mu",
            "written_mu": written_mu,
            "written_a": written_pair / (in_slope * written_mu),
            "written_b": N3 / written_mu,
            "a": pair / (2 * T),
            "b": N3 / T,
            "free": (N1 / T, N2 / T, N3 / T),
            "ratio_1": 2 * N1 / pair,
            "ratio_2": 2 * N2 / pair,
        },
    )


PROBLEMS = [m_steps_with_heavy_tails, too_small_or_too_large, the_gains_hide_the_level, two_tied_coefficients]
