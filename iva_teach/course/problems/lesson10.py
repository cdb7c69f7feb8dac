"""Problems of lesson 10: a whole iteration, the proof of descent, and what descent implies."""

from itertools import accumulate

from numpy.random import Generator
from sympy import Matrix, Rational, Symbol

from ...views.style import Picture, canvas, picture
from .problem import Part, Problem, pick


def one_iteration_by_hand(rng: Generator) -> Problem:
    lam = pick(rng, 6, 12), pick(rng, 2, 3, 4)
    swing = pick(rng, Rational(1, 2), Rational(2, 3)) * pick(rng, 1, -1)
    divided = 1 + swing, 1 - swing
    rho = tuple((value + 1) / 2 for value in divided)
    ratios_1 = tuple(value / gain for value, gain in zip(divided, rho))
    ratios_2 = tuple(1 / gain for gain in rho)
    V = sum(ratios_1) / 2, sum(ratios_2) / 2
    return Problem(
        "One iteration by hand",
        "calculation",
        minutes=13,
        setting=r"One microphone records two bins and two frames, with no loading. In frames 1 and 2, the powers $|x_{ft}|^2$ are $«powers_1»$ in bin 1 and $«powers_2»$ in bin 2. The demixing matrix of bin $f$ is a number $w_f > 0$. "
        r"The prior has one Gaussian component, so the E-step and the update of its mixture coefficient have nothing to do. Less a constant, the cost is "
        r"$$J = \frac12 \sum_{f,t} \left( \log(\rho_t\lambda_f) + \frac{w_f^2\,|x_{ft}|^2}{\rho_t\lambda_f} \right) - 2\sum_f \log w_f.$$ Every $w_f$, $\lambda_f$ and $\rho_t$ starts at 1. Leave logs in your answers.",
        parts=[
            Part(
                r"Update the spectrum by (11). Find $J$ before and after.",
                r"At the start every log is zero, and $J$ is half the sum of the four powers, which is $«start»$. With gains of 1, each $\lambda_f$ becomes its bin's mean power, so the spectrum is $«lam»$. "
                r"The fractions in $J$ then have the mean 1 in each bin, and so $J = 2 + \log «lam_product»$.",
                {"the first cost": 1, "the spectrum": 1, "the new cost": 1},
            ),
            Part(
                r"Next update the gains by (12). By how much does $J$ change?",
                r"Divided by the new spectrum, the powers are $«divided»$ in bin 1 and $(1, 1)$ in bin 2. Their means over the bins are the gains, $«rho»$. "
                r"The fractions in $J$ now have the mean 1 in each frame, so their sum is unchanged. Each $\log\rho_t$ appears in two bins, and is halved. So $J$ changes by $\log(\rho_1\rho_2) = \log «rho_product»$, which is negative.",
                {"the gains": 1, "the unchanged sum": 1, "the change": 1},
            ),
            Part(
                r"Last, find the weighted covariance $V_f$ of each bin by (15), and the new $w_f^2$ by (17). By how much does $J$ change?",
                r"The weight is $1/(\rho_t\lambda_f)$, so $V_f$ is the mean over the frames of $|x_{ft}|^2 / (\rho_t\lambda_f)$. These fractions are $«ratios_1»$ in bin 1 and $«ratios_2»$ in bin 2, so $V = «V»$. "
                r"Then $w_f^2 = 1/V_f$, which gives $«squares»$. The part of $J$ that contains the $w_f$ is $\sum_f (V_f w_f^2 - \log w_f^2)$. It was $V_1 + V_2 = 2$, and it becomes $2 + \log(V_1 V_2)$. "
                r"So $J$ changes by $\log «V_product»$, which is negative again.",
                {"the weighted covariances": 2, "the new $w_f^2$": 1, "the change": 1},
            ),
            Part(
                r"In general, a single step may raise $J$. Why could none do so here?",
                r"With one component every responsibility is 1, and always equals the posterior. So $Q = J$ after every step, and no step raises $Q$.",
                {"seeing that $Q = J$ throughout": 1},
            ),
        ],
        values={
            "powers_1": tuple(lam[0] * value for value in divided),
            "powers_2": (lam[1], lam[1]),
            "start": sum(lam),
            "lam": lam,
            "lam_product": lam[0] * lam[1],
            "divided": divided,
            "rho": rho,
            "rho_product": rho[0] * rho[1],
            "ratios_1": ratios_1,
            "ratios_2": ratios_2,
            "V": V,
            "squares": (1 / V[0], 1 / V[1]),
            "V_product": V[0] * V[1],
        },
    )


def _draw_staircase(Q: list[int], J: list[int]) -> Picture:
    figure, axes = canvas(height=3)
    axes.plot(J, "-o", label="cost $J$", markersize=4)
    axes.plot(Q, "--o", label="bound $Q$", markersize=4)
    axes.set_xticks(range(6), ["1: $q$", "2: π", "3: λ", "4: ρ", "5: W", "next E-step"])
    axes.set(xlabel="after step")
    axes.locator_params(axis="y", integer=True)
    figure.legend(loc="outside right center", frameon=False)
    return picture(
        figure,
        "The bound falls at every step. The cost stays below it, rises once, and meets it after each E-step.",
    )


def reading_a_staircase(rng: Generator) -> Problem:
    start, rising = pick(rng, 40, 50, 60), pick(rng, 3, 4, 5)
    falls = [pick(rng, 1, 2) if step == rising else pick(rng, 2, 3, 4, 5) for step in (2, 3, 4, 5)]
    gaps = list(accumulate((-3 if step == rising else 1 for step in (3, 4, 5)), initial=pick(rng, 4, 5)))
    Q = [start - fallen for fallen in accumulate(falls)]
    J = [bound - gap for bound, gap in zip(Q, gaps)]
    return Problem(
        "The cost beneath its bound",
        "sketch",
        minutes=10,
        setting=r"An iteration of CGGMM-IVA has five steps, which update the responsibilities $q$, the mixture coefficients $\pi_i$, the spectra $\lambda$, the gains $\rho$ and the demixing matrices $\mathbf{W}$. One iteration begins at the cost $J = «start»$. "
        r"Steps 2, 3, 4 and 5 lower the auxiliary function $Q$ by $«falls»$, in that order. After the same four steps, the gaps $Q - J$ are $«gaps»$.",
        parts=[
            Part(
                r"Find $Q$ and $J$ after each of the five steps, and after the E-step of the next iteration.",
                r"An E-step leaves $J$ alone and makes $Q$ touch it, so both are $«start»$ after step 1. Subtracting the falls gives $Q = «Q»$ after steps 2 to 5. "
                r"The cost lies below $Q$ by the gap, so $J = «J»$. After the next E-step, both are $«end»$.",
                {"$Q$": 1, "$J$": 1, "the two E-steps": 1},
            ),
            Part(
                r"Sketch $Q$ and $J$ against these six steps, on one pair of axes. Which step raises $J$? Does that show a fault in the program?",
                r"Step «rising» raises $J$ by $«rise»$. This shows no fault. The guarantees are that no step raises $Q$ and that no iteration raises $J$, and both hold here. Once a gap has opened, $J$ has room to rise beneath a falling $Q$.",
                {"two curves that meet at both ends": 1, "the step": 1, "the verdict, with a reason": 1},
                lambda: _draw_staircase([start, *Q, J[-1]], [start, *J, J[-1]]),
            ),
            Part(
                r"Another program's record shows $J$ rising in step 2. Does that show a fault? Give a reason.",
                r"Yes. Before step 2, the E-step has made $Q = J$. Step 2 cannot raise $Q$, and afterwards $J \le Q$. So the new $J$ is at most the old one.",
                {"the verdict, with the chain of inequalities": 1},
            ),
            Part(
                r"If you had been told only the four falls in $Q$, what could you have said about the fall in $J$ over the whole iteration?",
                r"The two begin equal, and $J$ ends at or below $Q$. So $J$ falls by at least the sum of the four falls, which is $«least_fall»$. In fact it falls by $«fall»$.",
                {"the least fall": 1},
            ),
        ],
        values={
            "start": start,
            "falls": falls,
            "gaps": gaps,
            "Q": Q,
            "J": J,
            "end": J[-1],
            "rising": rising,
            "rise": J[rising - 2] - J[rising - 3],
            "least_fall": sum(falls),
            "fall": start - J[-1],
        },
    )


def the_slope_must_vanish(rng: Generator) -> Problem:
    c, floor, room = pick(rng, 2, 3, 5), pick(rng, 1, 2, 4), pick(rng, 3, 5, 10)
    tolerance = Rational(1, pick(rng, 2, 5, 10))
    return Problem(
        "Why the derivative must vanish",
        "proof",
        minutes=11,
        setting=r"A smooth cost $J(\theta)$ of one real parameter is never below $«floor»$. We start at $\theta_0$, where $J = «start»$. At each point $\theta_n$, with the derivative $g_n = J'(\theta_n)$, the parabola "
        r"$$B_n(\theta) = J(\theta_n) + g_n (\theta - \theta_n) + «c» (\theta - \theta_n)^2$$ is known to lie nowhere below $J$. Step $n$ moves to the minimum of $B_n$, which is $\theta_{n+1}$.",
        parts=[
            Part(
                r"Find $\theta_{n+1}$, and prove that the step lowers $J$ by at least $g_n^2 / «four_c»$.",
                r"The derivative of $B_n$ is $g_n + «two_c» (\theta - \theta_n)$, so $\theta_{n+1} = \theta_n - g_n/«two_c»$. The cost there lies under the bound: "
                r"$$J(\theta_{n+1}) \le B_n(\theta_{n+1}) = J(\theta_n) - \frac{g_n^2}{«two_c»} + \frac{g_n^2}{«four_c»} = J(\theta_n) - \frac{g_n^2}{«four_c»}.$$",
                {"the step": 1, "the minimum of the bound": 1, "the cost under the bound": 1},
            ),
            Part(
                r"Prove that $g_0^2 + \dots + g_{N-1}^2 \le «budget»$ for every $N$. Deduce that the derivatives tend to zero.",
                r"The falls of the first $N$ steps add up to $J(\theta_0) - J(\theta_N)$, which is at most $«start» - «floor» = «room»$. By (a), each $g_n^2$ is at most $«four_c»$ times its step's fall. So the sum is at most $«four_c» \cdot «room» = «budget»$. "
                r"A series with no negative terms and with bounded sums converges, and so its terms tend to zero.",
                {"adding the falls": 1, "the lower bound on the cost": 1, "the limit": 1},
            ),
            Part(
                r"How large must $N$ be for the inequality of (b) to guarantee that at least one of these $N$ derivatives has $|g_n| \le «tolerance»$?",
                r"The smallest of the $N$ squares is at most their mean, and so at most $«budget»/N$. This is $«tolerance_squared»$ when $N = «N»$.",
                {"$N$, with a reason": 1},
            ),
            Part(
                r"Suppose that the $\theta_n$ converge. What kind of point is their limit? Must it be a local minimum?",
                r"The derivative is continuous and tends to zero, so the limit is a stationary point. It need not be a local minimum. If we start exactly on a local maximum, then $g_0 = 0$, and no step ever moves.",
                {"a stationary point": 1, "a case that is no minimum": 1},
            ),
        ],
        values={
            "c": c,
            "two_c": 2 * c,
            "four_c": 4 * c,
            "floor": floor,
            "start": floor + room,
            "room": room,
            "budget": 4 * c * room,
            "tolerance": tolerance,
            "tolerance_squared": tolerance**2,
            "N": 4 * c * room / tolerance**2,
        },
    )


def at_rest_but_still_mixed(rng: Generator) -> Problem:
    b, root, slip = pick(rng, 2, 3, 4), pick(rng, 2, 3, 6), pick(rng, 1, 2, 4)
    c = Symbol("c")
    weight = 1 / (2 * root * b * c)
    written_weight = 2 * weight if slip == 1 else weight
    written_factor = written_weight if slip == 2 else written_weight / 2
    written_power = written_factor * 2 * b**2 * c**2
    rest = Rational(2 * root, b)
    reasons = {
        1: r"The weight in (15) has the factor $\gamma/2$, which is $\frac12$ here. The student has left it out.",
        2: r"The weighted covariance is a mean over the frames. The student has added the two frames, and has not divided by $T = 2$.",
        4: r"A point that the update does not leave is a stationary point, because the bound has the gradient of the cost there. It need not be a minimum, let alone the global one.",
    }
    return Problem(
        "Where the update comes to rest",
        "find the error",
        minutes=12,
        setting=r"In one bin, talker 1 alone gives the frame $\mathbf{x}_1 = (1, 0)$, and talker 2 alone gives $\mathbf{x}_2 = (0, «b»)$. There is no loading. Both outputs have a fixed prior of one component, with $\gamma = 1$ and $\rho\lambda = «scale»$. Less a constant, the cost is "
        r"$$J = \frac12 \sum_{k,t} \frac{|y_{kt}|}{«root»} - 2\log|\det \mathbf{W}|.$$ A student asks whether the demixing update can come to rest at $$\mathbf{W} = c «shape», \qquad c > 0.$$ One line of the student's answer has a slip, and any later lines follow from it."
        "\n\n"
        r"1. Every output has the magnitude $«b»c$, so every weight is $\varphi = «written_weight»$."
        "\n\n"
        r"2. So $\mathbf{V}_1 = \mathbf{V}_2 = «written_factor» \mathrm{diag}(1, «b_squared»)$."
        "\n\n"
        r"3. Then $\mathbf{w}_2^{\mathsf T}\mathbf{V}_1\mathbf{w}_1 = 0$, so (16) keeps the direction of each row. Each has the weighted power $«written_power»$, so (17) keeps its length if $c = «written_rest»$."
        "\n\n"
        r"4. With that $c$ the update changes nothing, and so $\mathbf{W}$ is «conclusion» of $J$.",
        parts=[
            Part(
                "Which line has the slip? Say what is wrong with it.",
                "Line «slip». " + reasons[slip],
                {"the line": 1, "the reason": 1},
            ),
            Part(
                r"For which $c$ does the update leave $\mathbf{W}$ as it is? Find the cost $J$ there.",
                r"The weights are $«weight»$, so $\mathbf{V}_k = «factor» \mathrm{diag}(1, «b_squared»)$. Each row has the weighted power $«power»$, which is 1 at $c = «rest»$. "
                r"All four outputs then have the magnitude $«size»$, so the first term of $J$ is 4. The determinant has the magnitude $«twice_b» c^2 = «det»$. So $J = 4 - 2\log «det»$.",
                {"$c$": 1, "the first term": 1, "the determinant's term": 1},
            ),
            Part(
                r"Find the cost of the matrix $\mathrm{diag}«separating»$. Which of the two matrices separates the talkers, and which has the lower cost?",
                r"Two of its outputs have the magnitude $«twice_size»$ and two are zero, so the first term is 4 again. The determinant is $«twice_det»$, so $J = 4 - 2\log «twice_det»$, which is lower by $2\log 2$. "
                r"This matrix gives each output one talker. The matrix of (b) gives each output both talkers, at the same level.",
                {"the cost": 2, "the comparison": 1},
            ),
            Part(
                r"Does it contradict the proof of descent that a run can stay at the matrix of (b) for ever? In terms of the weights, why does it stay?",
                r"No. The proof says only that the cost does not rise, and a constant cost satisfies that. Each output is equally loud in both frames, so the weights are equal, and no frame is marked as a pause. "
                r"With equal weights the update only whitens, and these outputs are already uncorrelated.",
                {"what descent promises": 1, "the equal weights": 1},
            ),
        ],
        values={
            "slip": slip,
            "b": b,
            "b_squared": b**2,
            "twice_b": 2 * b,
            "root": root,
            "scale": root**2,
            "shape": Matrix([[b, 1], [b, -1]]),
            "written_weight": written_weight,
            "written_factor": written_factor,
            "written_power": written_power,
            "written_rest": c / written_power,
            "conclusion": "the global minimum" if slip == 4 else "a stationary point",
            "weight": weight,
            "factor": weight / 2,
            "power": c / rest,
            "rest": rest,
            "size": 2 * root,
            "twice_size": 4 * root,
            "det": 2 * b * rest**2,
            "twice_det": 4 * b * rest**2,
            "separating": (2 * b * rest, 2 * rest),
        },
    )


PROBLEMS = [one_iteration_by_hand, reading_a_staircase, the_slope_must_vanish, at_rest_but_still_mixed]
