"""Problems of lesson 14: what one path through the cost can and cannot show."""

import numpy as np
from numpy.random import Generator
from sympy import Integer, Rational, Symbol

from ...views.style import INK, RED, Picture, canvas, picture
from .problem import Part, Problem, pick


def _product(x: float | np.ndarray, F: int, loud: int) -> float | np.ndarray:
    """The product of the two outputs' total powers in a frame, when x bins' worth is swapped."""
    return (F * loud - (loud - 1) * x) * (F + (loud - 1) * x)


def _draw_paths(F: int, n: int, loud: int) -> Picture:
    figure, axes = canvas(height=2.7)
    degrees = np.linspace(0, 90, 181)
    turned = np.sin(np.radians(degrees)) ** 2
    axes.plot(degrees, _product(n * (1 - turned), F, loud), color=INK, label="rotating the swapped bins")
    axes.plot(degrees, _product(n + (F - n) * turned, F, loud), "--", color=RED, label="rotating the others")
    heights = [_product(x, F, loud) for x in (0, n, F / 2)]
    axes.set(xlabel=r"$\theta$ (degrees)", ylabel="$g$", xticks=[0, 30, 60, 90], yticks=heights)
    figure.legend(loc="outside right center", frameon=False)
    return picture(
        figure,
        "Two curves start level at one height, and end level at a lower one. One crosses a ridge on the way, and the other falls throughout.",
    )


def a_ridge_is_not_enough(rng: Generator) -> Problem:
    F, n = pick(rng, (4, 3), (6, 4), (6, 5), (8, 6), (8, 7), (10, 7), (10, 8))
    loud = pick(rng, 2, 3, 4)
    x = Symbol("x")
    return Problem(
        "A ridge is not enough",
        "sketch",
        minutes=17,
        setting=r"A recording has $F = «F»$ bins and two frames. In every bin, talker 1 has the power $«loud»$ in frame 1 and the power 1 in frame 2. Talker 2 has these powers the other way round. "
        r"Every bin is perfectly separated, but $«n»$ of them are swapped: they have talker 2 in output 1. With the time-varying Gaussian prior, the cost is "
        r"$$J = \frac F2 \sum_{k,t} \log E_t^k + \text{const},$$ where $E_t^k$ is the total power of output $k$ in frame $t$. "
        r"Rotating a bin through the angle $\theta$ makes each output hand the fraction $\sin^2\theta$ of its power to the other. It does not change the constant.",
        parts=[
            Part(
                r"Suppose that $x$ bins are swapped. This need not be a whole number: a bin counts as the fraction of talker 2's power that it has in output 1. Show that $J = F \log g + \text{const}$, where $g = («first»)(«second»)$. For which $x$ is $g$ greatest?",
                r"With no bin swapped, frame 1 has $E_{11} = «total»$ and $E_{21} = «F»$. Each swapped bin moves a power of $«loud» - 1 = «moved»$ from output 1 to output 2, so $E_{11} E_{21} = g$. "
                r"Frame 2 has the same two totals in the other order. So the four logarithms add up to $2 \log g$. "
                r"The two factors of $g$ have a fixed sum, so their product is a parabola that is highest where they are equal, at $x = «half»$.",
                {"the totals in frame 1": 2, "frame 2": 1, "the greatest $g$": 1},
            ),
            Part(
                r"Rotate the $«n»$ swapped bins together, from $\theta = 0$ to $90^\circ$. Sketch $g$ against $\theta$. Give its values at both ends and at its maximum, and the value of $\cos^2\theta$ at the maximum.",
                r"The fraction $\cos^2\theta$ of each of these bins stays swapped, so $x = «n» \cos^2\theta$. The curve starts at $g = «start»$. It rises to $«top»$ where $x = «half»$, which is at $\cos^2\theta = «ridge»$. "
                r"Then it falls to $«end»$, where all the bins are in order. It is level at both ends, because $\cos^2\theta$ is. The sketch also has the curve for (c).",
                {"$x$": 1, "the two ends": 1, "the maximum and its place": 2, "the shape": 1},
                lambda: _draw_paths(F, n, loud),
            ),
            Part(
                r"Go back to the start, and this time rotate every bin that is *not* swapped, from $\theta = 0$ to $90^\circ$. Add this curve to your sketch. Are the talkers separated at its end?",
                r"Now $x = «n» + («F» - «n») \sin^2\theta$. This moves away from the top of the parabola, so $g$ falls all the way from $«start»$ to $«end»$, and is again level at both ends. "
                r"At the end every bin has talker 2 in output 1. The talkers are separated, since it does not matter which of them comes first.",
                {"$x$": 1, "a curve that falls throughout": 1, "the separation": 1},
            ),
            Part(
                r"Take the angles of (b) and (c) as two variables. Does the cost have a local minimum, a saddle point or a maximum at the start? What would (b) alone have suggested, and why is that not enough?",
                r"The derivative is zero along both paths, so the start is a stationary point. The cost rises along one path and falls along the other, so it is a saddle point. "
                r"The ridge in (b) suggests a local minimum, but one path cannot show that there is no way down.",
                {"a saddle point, with the reason": 1, "why one path is not enough": 1},
            ),
        ],
        values={
            "F": F,
            "n": n,
            "loud": loud,
            "total": F * loud,
            "moved": loud - 1,
            "first": F * loud - (loud - 1) * x,
            "second": F + (loud - 1) * x,
            "half": F // 2,
            "ridge": Rational(F, 2 * n),
            "start": Integer(_product(n, F, loud)),
            "top": Integer(_product(F // 2, F, loud)),
            "end": Integer(_product(0, F, loud)),
        },
    )


PROBLEMS = [a_ridge_is_not_enough]
