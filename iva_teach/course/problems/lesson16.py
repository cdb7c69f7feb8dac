"""Problems of lesson 16: how a running mean forgets a talker's old place."""

import numpy as np
from numpy.random import Generator

from ...views.style import INK, RED, Picture, canvas, picture
from .problem import Part, Problem, pick


def _draw_fading(old: int, half_life: int, crossing: int) -> Picture:
    figure, axes = canvas(height=2.7)
    n = np.linspace(0, crossing + 3 * half_life, 200)
    kept = 0.5 ** (n / half_life)
    axes.plot(n, old * kept, color=INK, label="$u_n$, the old place")
    axes.plot(n, 1 - kept, "--", color=RED, label="$v_n$, the new place")
    axes.plot(crossing, old / (old + 1), "o", color=INK)
    axes.set(xlabel="frames since the move, $n$", ylabel="coefficient")
    axes.set(xticks=range(0, crossing + 3 * half_life + 1, half_life), yticks=[1, old], ylim=(0, None))
    figure.legend(loc="outside right center", frameon=False)
    return picture(
        figure,
        "The coefficient of the old place halves again and again. That of the new place rises from 0 towards 1, and they cross just below 1.",
    )


def forgetting_the_old_place(rng: Generator) -> Problem:
    halvings, half_life, hop = pick(rng, 2, 3, 4), pick(rng, 5, 10, 15, 20), pick(rng, 40, 50, 100)
    old, crossing = 2**halvings - 1, halvings * half_life
    return Problem(
        "Forgetting the old place",
        "sketch",
        minutes=15,
        setting=r"In one bin, an online separator updates the weighted covariance of output 1 at every frame: "
        r"$$\mathbf{V} \leftarrow \alpha\,\mathbf{V} + (1 - \alpha)\,\varphi\,\mathbf{x}\mathbf{x}^{\mathsf H}.$$ "
        r"Talker 1 is pausing. For a very long time, every frame has been talker 2's steering vector, $\mathbf{x} = \mathbf{a}$, with the weight $\varphi = «old»$. Then talker 2 moves, and leaks into the output. "
        r"From then on, every frame is $\mathbf{x} = \mathbf{b}$, with the weight $\varphi = 1$. The forgetting factor satisfies $\alpha^{«half_life»} = \frac12$. Frames are $«frame»$ ms long, and the hop from one to the next is $«hop»$ ms.",
        parts=[
            Part(
                r"Show that after $n$ frames from the new place, $\mathbf{V} = u_n\,\mathbf{a}\mathbf{a}^{\mathsf H} + v_n\,\mathbf{b}\mathbf{b}^{\mathsf H}$, and find the coefficients $u_n$ and $v_n$ in terms of $\alpha$ and $n$.",
                r"The running mean of a constant settles at that constant, so before the move $\mathbf{V} = «old»\,\mathbf{a}\mathbf{a}^{\mathsf H}$. Each new frame multiplies this part by $\alpha$, so $u_n = «old»\,\alpha^n$. "
                r"Each new frame also brings $(1 - \alpha)\,\mathbf{b}\mathbf{b}^{\mathsf H}$, which then fades in the same way. These form a geometric series: "
                r"$$v_n = (1 - \alpha)(1 + \alpha + \dots + \alpha^{n-1}) = 1 - \alpha^n.$$",
                {"the value before the move": 1, "$u_n$": 1, "$v_n$": 2},
            ),
            Part(
                r"Sketch $u_n$ and $v_n$ against $n$. After how many frames, and how many seconds, are they equal? When would they be equal if the old frames had also had the weight 1?",
                r"The coefficient $u_n$ starts at $«old»$, and halves every $«half_life»$ frames. The coefficient $v_n$ rises from 0 towards 1. They are equal when $«old»\,\alpha^n = 1 - \alpha^n$, that is, when $\alpha^n = 1/«power_of_two»$. "
                r"This takes $«halvings»$ halvings, which is $«crossing»$ frames, or $«seconds»$ s. With equal weights we would need $\alpha^n = \frac12$, which takes only $«half_life»$ frames, or $«equal_seconds»$ s. "
                r"So the large weights that a good separation gave to the old frames make the recovery slower.",
                {
                    "the two curves": 2,
                    "the crossing in frames": 1,
                    "the crossing in seconds": 1,
                    "the case of equal weights": 1,
                },
                lambda: _draw_fading(old, half_life, crossing),
            ),
            Part(
                r"The separator demixes in frames. We now halve both their length and the hop. Give the latency before and after. In terms of $\alpha$, which new forgetting factor makes $u_n$ and $v_n$ equal after the same number of seconds as before?",
                r"Demixing in frames has a latency of one frame, so it falls from $«frame»$ ms to $«hop»$ ms. Two new frames now take the time of one old frame, and together they must multiply the past by $\alpha$. So the new forgetting factor is $\sqrt\alpha$.",
                {"the latencies": 1, "the forgetting factor": 2},
            ),
        ],
        values={
            "old": old,
            "half_life": half_life,
            "frame": 2 * hop,
            "hop": hop,
            "power_of_two": old + 1,
            "halvings": halvings,
            "crossing": crossing,
            "seconds": crossing * hop / 1000,
            "equal_seconds": half_life * hop / 1000,
        },
    )


PROBLEMS = [forgetting_the_old_place]
