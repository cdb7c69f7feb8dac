"""Putting ICA's bins in order by the delay between two microphones, and where that fails."""

from numpy.random import Generator
from sympy import I, Matrix, Rational, diag, exp, expand, pi

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion

RATE = 16000

SETTING = (
    r"Two microphones record two talkers, at 16,000 samples a second, in a place with no echoes. Talker $k$ "
    r"reaches microphone 2 with the same amplitude as microphone 1, but $\tau_k$ samples later. (A negative "
    r"$\tau_k$ means earlier.) At $\nu$ hertz, column $k$ of the mixing matrix $\mathbf{A}$ is therefore a "
    r"multiple of $$\begin{bmatrix} 1 \\ e^{-\mathrm{j}\omega\tau_k} \end{bmatrix}, \qquad "
    r"\omega = \frac{2\pi\nu}{16000}.$$ The talkers are numbered so that $\tau_1 > \tau_2$. ICA is run in "
    r"each bin alone. Assume that it separates perfectly wherever $\mathbf{A}$ is invertible."
)
BOOKWORK = Part(
    r"State the scale problem and the permutation problem, and say what a listener hears if each is left "
    r"unsolved. Show that exchanging the rows of one bin's $\mathbf{W}$ leaves ICA's cost unchanged.",
    r"Each output in each bin comes with an unknown complex gain. The gains act as a filter, which changes "
    r"the timbre of the voice. Each bin also puts the talkers in an order of its own, so each output has "
    r"some bins of each talker, and both are still heard. A bin's cost is "
    r"$\frac1T \sum_t \sum_k G(y_t^k) - 2\log|\det\mathbf{W}|$. Exchanging the rows exchanges the outputs, "
    r"which only reorders the sum over $k$. It changes the sign of the determinant, but not its magnitude.",
    {
        "the scale problem (1) and its sound (1)": 2,
        "the permutation problem (1) and its sound (1)": 2,
        "the contrast term (1) and the determinant (1)": 2,
    },
)
ONE_BIN = Part(
    r"In the bin at $«hertz»$ Hz, where both phases $\omega\tau_k$ are known to lie between $-\pi$ and "
    r"$\pi$, ICA returns $$\mathbf{W} = «W».$$ Find $\mathbf{W}^{-1}$. Write down the demixing matrix after "
    r"projection back to microphone 1. Find the delay, in samples, of the talker in each output, and so say "
    r"which talker is in output 1.",
    r"The determinant is $«det»$, so $$\mathbf{W}^{-1} = «inverse».$$ Projection back multiplies row $k$ of "
    r"$\mathbf{W}$ by entry $k$ of the first row of the inverse, which gives $$«projected».$$ The columns of "
    r"$\mathbf{W}^{-1}$ are those of $\mathbf{A}$, scaled, in the order of the outputs. Their second entries "
    r"over their first are $«ratios»$. These equal $e^{-\mathrm{j}\omega\tau}$ with $\omega = «omega»$, so "
    r"the delays of the two outputs are $«delays»$. Talker 1 has the larger delay, so output 1 holds talker "
    r"$«first_talker»$.",
    {
        "the inverse": 2,
        "the matrix after projection back": 2,
        "the ratios (1) and the delays (1)": 2,
        "the talker": 1,
    },
)
WRONG_BAND = Part(
    r"A program sorts every bin as follows. For each column of $\mathbf{W}^{-1}$ it divides the second entry "
    r"by the first, and writes the result as $e^{-\mathrm{j}\theta}$ with $-\pi < \theta \le \pi$. The "
    r"output with the larger $\theta$ is put first. The talkers now move, so that $\tau_1 = «tau_1»$ and "
    r"$\tau_2 = «tau_2»$. Show that the program puts talker 1 first at low frequencies, whatever the scales "
    r"of the rows of $\mathbf{W}$. Find, in hertz, both ends of the lowest band in which it puts talker 2 "
    r"first.",
    r"Scaling a row of $\mathbf{W}$ divides a column of its inverse by the same number, which cancels in the "
    r"ratio. So talker $k$ has $\theta_k = \omega\tau_k$, plus the multiple of $2\pi$ that brings it into "
    r"range. At low frequencies that multiple is zero, and $\theta_1 > \theta_2$ since $\tau_1 > \tau_2$. "
    r"Talker 1's phase is the first to wrap round, when $\omega\tau_1 = \pi$, at $«band_start»$ Hz. Above "
    r"that, $\theta_1 = \omega\tau_1 - 2\pi$, which starts at $-\pi$ and so is below $\theta_2$. The order "
    r"stays wrong until $\theta_1$ catches up with $\theta_2$, at $\omega(\tau_1 - \tau_2) = 2\pi$, or "
    r"until $\theta_2$ wraps round, at $\omega|\tau_2| = \pi$. These are at $«singular»$ Hz and "
    r"$«second_wrap»$ Hz. At the lower of them, $\theta_1$ becomes the larger again. So the band runs from "
    r"$«band_start»$ Hz to $«band_end»$ Hz.",
    {
        "showing that the scale cancels": 1,
        "the order at low frequencies": 1,
        "the lower end (1), and why the order turns there (1)": 2,
        "the upper end (1), and why the order turns back there (1)": 2,
    },
)
SINGULAR = Part(
    r"With the delays of (c), find the lowest frequency above 0 Hz at which no demixing matrix can separate "
    r"the talkers. Give the reason.",
    r"The two steering vectors are parallel when $\omega(\tau_1 - \tau_2) = 2\pi$, at $«singular»$ Hz. There "
    r"$\mathbf{A}$ is singular, and a row that cancels one talker cancels the other too.",
    {"the reason": 1, "the frequency": 1},
)
CHOICE = (
    r" You may use ICA followed by the program of (c), or IVA. Say what evidence each uses to order the "
    r"bins, and which you would choose here, with reasons. (Sound travels about 2 cm in one sample.)"
)
EVIDENCE = (
    "The program uses each talker's direction, which is the same at all frequencies. IVA uses the way in "
    "which the bins of one talker grow loud and quiet together. "
)
JUDGEMENTS = (
    Part(
        "A meeting is to be recorded in a room with strong echoes, by two microphones 1 m apart." + CHOICE,
        EVIDENCE + "Choose IVA. The delays can reach about 50 samples, so the phases may wrap round from "
        "about 160 Hz. The echoes also mean that a steering vector is no longer a plain delay. Accept either "
        "of these against the program. The talkers of a meeting pause at different times, which is what IVA "
        "needs, and it assumes nothing about where the microphones are.",
        {"the evidence, 1 each": 2, "a reason against the program": 1, "IVA, with a reason for it": 1},
    ),
    Part(
        "Two singers stand well apart in an open field. They sing the same words in the same rhythm, and "
        "grow loud and quiet together. The two microphones are 2 cm apart." + CHOICE,
        EVIDENCE + "Choose the program. The singers' levels move together, so levels say little about which "
        "bins belong to whom, and IVA's cost is nearly the same in every order. A delay is at most about one "
        "sample, so no phase wraps round below 8000 Hz, and with no echoes a steering vector is a plain "
        "delay. Accept either of these for the program.",
        {"the evidence, 1 each": 2, "a reason against IVA": 1, "the program, with a reason for it": 1},
    ),
)


def _one_bin(rng: Generator) -> dict:
    """The phases are whole quarter turns, so every entry is a Gaussian integer."""
    quarter_turn = pick(rng, 2, 4, 5)  # samples
    turns = pick(rng, (1, 0), (0, 1), (0, -1), (-1, 0), (1, -1), (-1, 1))
    delays = tuple(quarter_turn * turn for turn in turns)
    omega = pi / (2 * quarter_turn)
    ratios = tuple(exp(-I * omega * delay) for delay in delays)
    W = diag(*pick(rng, (1, 2), (2, 1), (2, -1), (1, 3))) * Matrix([[1, 1], ratios]).adjugate()
    inverse = expand(W.inv())
    return {
        "hertz": RATE // (4 * quarter_turn),
        "omega": omega,
        "W": W,
        "det": expand(W.det()),
        "inverse": inverse,
        "projected": expand(diag(*inverse[0, :]) * W),
        "ratios": ratios,
        "delays": delays,
        "first_talker": 1 if delays[0] > delays[1] else 2,
    }


def sorting_by_direction(rng: Generator) -> Problem:
    same_side, opposite_sides = [(8, 4), (10, 5), (16, 8)], [(4, -1), (8, -2), (16, -4)]
    tau_1, tau_2 = pick(rng, *same_side, *opposite_sides)
    singular, second_wrap = Rational(RATE, tau_1 - tau_2), Rational(RATE, 2 * abs(tau_2))
    return Problem(
        "Sorting the bins by direction",
        "long",
        MINUTES,
        SETTING,
        [BOOKWORK, ONE_BIN, WRONG_BAND, SINGULAR, pick(rng, *JUDGEMENTS)],
        values=_one_bin(rng)
        | {
            "tau_1": tau_1,
            "tau_2": tau_2,
            "band_start": Rational(RATE, 2 * tau_1),
            "band_end": min(singular, second_wrap),
            "singular": singular,
            "second_wrap": second_wrap,
        },
    )


QUESTION = LongQuestion(
    sorting_by_direction,
    "ambiguities",
    lessons=("01", "02", "03"),
    aims=(("01", 1), ("02", 3), ("03", 1), ("03", 2), ("03", 4)),
)
