"""A run that has come to rest with a band of bins in the wrong order: how to see it, and why it stays."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from sympy import Rational, log

from ....derivation.scale import demix, minimal_distortion
from ....methods.loop import fit
from ....views.style import Picture, canvas, picture
from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion

BINS, FRAMES, TOP_KHZ, SECONDS = 64, 96, 8, 4
MIXING = np.array([[1, 0.8], [-0.7, 1]])
FALL_DB = 24  # of a voice, from the lowest bin to the highest
SHOWN_DB = 45

SETTING = (
    "Two microphones record two talkers for four seconds. Talker 1 speaks only in the first two, and talker "
    "2 only in the last two. IVA separates them, with a prior that gives each output one weight "
    "$\\varphi_{kt}$ in each frame, shared by all its bins. These weights give the $\\mathbf{V}_k$ of (15), "
    "and the rows are updated by (16) and (17)."
)
BOOKWORK = Part(
    "Explain why ICA in every bin cannot solve the permutation problem, and what IVA changes so that it "
    "can. Say what the descent theorem promises about the cost $J$, and name two kinds of point, other than "
    "a global minimum, at which a run may come to rest.",
    "ICA's cost has a separate term for each bin, and exchanging a bin's outputs leaves that term as it "
    "was. IVA's contrast function takes all the bins of an output's frame together. The bins of one talker "
    "grow loud and quiet together, so the cost is lower when they share an output. The theorem promises "
    "that no iteration raises $J$. A run may rest at a local minimum or at a saddle point.",
    {
        "ICA's cost being the same in every order": 1,
        "IVA's contrast of a whole frame (1), and why it prefers one order (1)": 2,
        "the promise": 1,
        "the two kinds of point": 2,
    },
)
DIAGNOSIS = (
    "The figure shows a run on made-up voices. Darker is louder, and each spectrogram is scaled to its own "
    "loudest point. Answer these, each with your evidence. (i) Does the cost curve show a fault in the "
    "updates? (ii) Is each bin, taken alone, separated? (iii) Which talker does output 1 contain at which "
    "frequencies? (iv) Has projection back been applied?"
)
DIAGNOSED = (
    "(i) No: the cost never rises, and it levels off. (ii) Yes: at any one frequency, an output is active "
    "in only one half of the recording. (iii) The order changes at $«edge»$ kHz. Output 1 has talker 1, the "
    "first half, below that, and talker 2 above it. Output 2 has the rest. (iv) "
)
SCALE_SEEN = {
    True: "Yes: the outputs fade towards the high frequencies, just as microphone 1 does.",
    False: "No: microphone 1 fades towards the high frequencies, but the outputs do not.",
}
RATIOS = Part(
    "Another run ends with talker 1's low band and talker 2's high band in output 1, and the rest in output "
    "2. Every bin is perfectly separated, and is projected back. At microphone 1, talker 1 has the energy "
    "$«low_1»$ in the low band and $«high_1»$ in the high band. Talker 2 has $«low_2»$ and $«high_2»$. For "
    "each output, find the energy of its stronger talker over that of its weaker, in decibels. Why can such "
    "a score look good when a whole band is swapped?",
    r"Output 1 has $10\log_{10}(«low_1»/«high_2») = «decibels_1»$ dB, and output 2 has "
    r"$10\log_{10}(«low_2»/«high_1») = «decibels_2»$ dB. The score counts energy and not bins, and speech "
    r"has little of its energy at high frequencies.",
    {"the two ratios": 2, "the reason": 1},
)
BEST_SCALES = Part(
    r"Take one bin, with the mixing matrix $\mathbf{A}$, and hold the weights fixed. Let "
    r"$p_{kl} = \frac1T \sum_t \varphi_{kt}\,|s_{lt}|^2$, where $s_{lt}$ is source $l$. Suppose that the bin "
    r"is separated in the order $y_1 = g_1 s_1$, $y_2 = g_2 s_2$. Write down $\mathbf{W}\mathbf{A}$. Show "
    r"that the least value of (14), without its constant, over the gains $g_1$ and $g_2$ is "
    r"$$\log(p_{11}\,p_{22}) + C,$$ where $C$ depends only on $\mathbf{A}$. Find the least value in the "
    r"other order, in which $y_1 = g_1 s_2$ and $y_2 = g_2 s_1$.",
    r"By (15), $\mathbf{w}_k^{\mathsf H}\mathbf{V}_k\mathbf{w}_k = \frac1T \sum_t \varphi_{kt}|y_{kt}|^2 = "
    r"|g_k|^2 p_{kk}$. Since $\mathbf{W}\mathbf{A} = \mathrm{diag}(g_1, g_2)$, we have "
    r"$|\det\mathbf{W}| = |g_1 g_2| / |\det\mathbf{A}|$. With $u_k = |g_k|^2$, and less its constant, (14) "
    r"is $$\sum_k (u_k\,p_{kk} - \log u_k) + 2\log|\det\mathbf{A}|.$$ Each term is convex, and least at "
    r"$u_k = 1/p_{kk}$, where it is $1 + \log p_{kk}$. That gives the result, with "
    r"$C = 2 + 2\log|\det\mathbf{A}|$. In the other order the determinant has the "
    r"same magnitude, and the weighted powers are $u_1 p_{12}$ and $u_2 p_{21}$. So the least value is "
    r"$\log(p_{12}\,p_{21}) + C$, with the same $C$.",
    {
        "the weighted powers": 1,
        r"$\mathbf{W}\mathbf{A}$ and the determinant": 1,
        "the best gains (1) and the least value (1)": 2,
        "the other order (1), with the same $C$ (1)": 2,
    },
)
WHICH_ORDER = Part(
    "In the run of (c), a bin of the high band has these $T = 4$ frames. In frames 2 and 4 a talker makes a "
    "sound such as “s”, which has no low band. By (d), which talker does (14) prefer to have in output 1 of "
    "this bin, and by how much?\n\n"
    "| Frame | 1 | 2 | 3 | 4 |\n| :-- | :-: | :-: | :-: | :-: |\n"
    "| Power of source 1 | 1 | 1 | 0 | 0 |\n| Power of source 2 | 0 | 0 | 1 | 1 |\n"
    "| Weight of output 1 | 1 | «weight» | 1 | 1 |\n| Weight of output 2 | 1 | 1 | 1 | «weight» |\n",
    r"Here $p_{11} = p_{22} = «p_own»$ and $p_{12} = p_{21} = \frac12$. So (14) prefers the wrong order, "
    r"with talker 2 in output 1, by $\log(p_{11}p_{22}) - \log(p_{12}p_{21}) = «margin»$.",
    {"the four $p_{kl}$": 1, "the order and the margin": 1},
)
JUDGEMENT = Part(
    "Three cures are proposed for a swapped band: ten times as many iterations; projection back to the "
    "other microphone; and exchanging the outputs of the whole band at once, keeping the result if $J$ is "
    "lower. Judge each. What must be true of the voices for the best of them to work?",
    "More iterations will not help. The curve is flat, and the swapped bins set weights that hold each of "
    "them in its wrong order. Projection back only scales each output, and cannot move a talker from one "
    "to the other. Exchanging the whole band can help: the weights change with it, so it leaps out of the "
    "local minimum, and the test on $J$ keeps the descent. It needs the right order to have the lower $J$, "
    "so a talker's two bands must at least sometimes be loud together. Accept also that the talkers must "
    "differ in when they are loud.",
    {"the verdicts with their reasons, 1 each": 3, "the condition": 1},
)


class Run(NamedTuple):
    """J after each iteration, and the microphones and the outputs, each (2, F, T)."""

    cost: NDArray
    X: NDArray
    Y: NDArray


def stuck_run(edge_khz: int, is_projected_back: bool) -> Run:
    """AuxIVA on two voices in turn, from a start that leans to the wrong order above the edge."""
    is_high = np.arange(BINS) >= edge_khz * BINS // TOP_KHZ
    # Each sound lasts four frames, and fills the low band, both bands, the high band or neither.
    sound = np.arange(FRAMES) // 4 % 4
    is_sounding = np.where(is_high[:, None], np.isin(sound, (1, 2)), np.isin(sound, (0, 1)))
    has_turn = np.arange(FRAMES) // (FRAMES // 2) == np.arange(2)[:, None, None]
    spectrum = 10 ** (-np.linspace(0, FALL_DB, BINS)[:, None] / 20)
    noise = np.random.default_rng(0).normal(size=(2, BINS, FRAMES, 2)) @ [1, 1j]
    X = np.tensordot(MIXING, spectrum * (is_sounding * has_turn + 0.002) * noise, axes=1)
    leaning = np.array([[1, 0.3], [0.3, 1]]) @ np.linalg.inv(MIXING)
    start = np.where(is_high[:, None, None], leaning[::-1], leaning) / spectrum[..., None]
    fitted = fit(X, "laplace", start=start, n_iter=20, tol=0)
    return Run(fitted.cost, X, demix(minimal_distortion(fitted.W) if is_projected_back else fitted.W, X))


def _draw(run: Run) -> Picture:
    figure, axes = canvas(2, 2, height=5.0)
    curve, *panels = axes.flat
    curve.plot(run.cost)
    curve.set(title="The cost", xlabel="iteration", ylabel="$J$", xticks=range(0, len(run.cost), 5))
    for panel, title, signal in zip(panels, ("Microphone 1", "Output 1", "Output 2"), (run.X[0], *run.Y)):
        level = 20 * np.log10(abs(signal) / abs(signal).max())
        extent = (0, SECONDS, 0, TOP_KHZ)
        panel.imshow(level, cmap="Greys", vmin=-SHOWN_DB, origin="lower", aspect="auto", extent=extent)
        panel.set(title=title, xlabel="seconds", ylabel="kHz", xticks=range(SECONDS + 1))
        panel.set_yticks(range(TOP_KHZ + 1))
    return picture(figure, "A cost curve, and the spectrograms of microphone 1 and of the two outputs.")


def diagnosing_a_run(rng: Generator) -> Problem:
    edge, is_projected_back = pick(rng, 3, 4, 5), pick(rng, True, False)
    diagnosis = Part(
        DIAGNOSIS,
        DIAGNOSED + SCALE_SEEN[is_projected_back],
        {"the answers with their evidence, 1 each": 4},
        figure=lambda: _draw(stuck_run(edge, is_projected_back)),
    )
    high_1, high_2 = pick(rng, (2, 3), (3, 2), (4, 5), (5, 2))
    decibels_1, decibels_2 = pick(rng, (10, 20), (20, 10))
    weight = pick(rng, 5, 7, 9, 19)
    p_own = Rational(1 + weight, 4)
    return Problem(
        "Diagnosing a run",
        "long",
        MINUTES,
        SETTING,
        [BOOKWORK, diagnosis, RATIOS, BEST_SCALES, WHICH_ORDER, JUDGEMENT],
        values={
            "edge": edge,
            "is_projected_back": is_projected_back,
            "low_1": high_2 * 10 ** (decibels_1 // 10),
            "low_2": high_1 * 10 ** (decibels_2 // 10),
            "high_1": high_1,
            "high_2": high_2,
            "decibels_1": decibels_1,
            "decibels_2": decibels_2,
            "weight": weight,
            "p_own": p_own,
            "margin": 2 * log(2 * p_own),
        },
    )


QUESTION = LongQuestion(
    diagnosing_a_run,
    "ambiguities",
    lessons=("02", "03", "09", "10"),
    aims=(("02", 2), ("03", 1), ("03", 4), ("09", 4), ("10", 4)),
)
