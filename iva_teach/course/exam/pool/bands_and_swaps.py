"""Priors that tie the bins in bands, and the swaps that each penalises."""

from numpy.random import Generator
from sympy import Add, Rational, log

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion

# The bands, and the groups of bins that they join.
LAYOUTS = (
    (({1, 2}, {3, 4}), ({1, 2}, {3, 4})),
    (({1, 2}, {2, 3}, {3, 4}), ({1, 2, 3, 4},)),
    (({1, 2, 3}, {3, 4}), ({1, 2, 3, 4},)),
    (({1, 3}, {2, 4}), ({1, 3}, {2, 4})),
    (({1, 2}, {2, 3}, {4}), ({1, 2, 3}, {4})),
)


def _listed(sets: tuple[set[int], ...]) -> str:
    return r",\ ".join(r"\{" + ", ".join(map(str, sorted(bins))) + r"\}" for bins in sets)


def bands_and_swaps(rng: Generator) -> Problem:
    bands, groups = pick(rng, *LAYOUTS)
    a = pick(rng, 2, 3, 4, 9)

    def rise(swapped: set[int]) -> Add:
        counts = [(len(band), len(band & swapped)) for band in bands]
        return Add(*(n * log(1 + Rational(m * (n - m) * (a - 1) ** 2, n**2 * a)) for n, m in counts))

    return Problem(
        "Which swaps does a prior notice?",
        "long",
        minutes=MINUTES,
        setting=r"A prior groups the bins into bands, which may overlap. Its contrast function for one "
        r"frame of one output is $$G = \sum_B n_B \log U_B,$$ where band $B$ has $n_B$ bins, and "
        r"$U_B$ is the output's total power in them. We study one frame, in which talker 1 has the "
        r"power $a > 1$ in every bin, and talker 2 has the power 1. Every bin is perfectly "
        r"separated, with talker 1 in output 1, except that some bins are *swapped*: their two "
        r"outputs are exchanged. The *penalty* is the sum of the two outputs' contrasts, less that "
        r"sum with no bin swapped.",
        parts=[
            Part(
                r"Say how a contrast function comes from a prior. Show that it is a sum of one term for "
                r"each bin if the prior makes the bins independent, and that no swap then has a penalty if "
                r"both outputs have that prior. For which bands is the $G$ above such a sum?",
                r"The contrast function is $G = -\log p$. Independent bins have $p = \prod_f p_f(y_f)$, so "
                r"$G = \sum_f g_f(y_f)$ with $g_f = -\log p_f$. Bin $f$ then contributes "
                r"$g_f(y_f^1) + g_f(y_f^2)$ to the two contrasts, and a swap only exchanges these terms. "
                r"The $G$ above is such a sum only if every band has a single bin, since the log of a sum of "
                r"powers does not split.",
                {"the definition": 1, "the sum over bins": 2, "no penalty": 2, "the bands of one bin": 1},
            ),
            Part(
                r"Show that a band of $n$ bins, of which $m$ are swapped, adds to the penalty "
                r"$$n \log\left(1 + \frac{m\,(n - m)\,(a - 1)^2}{n^2 a}\right).$$ Now let there be four "
                r"bins, the bands $«bands»$, and $a = «a»$. Find the penalty if bin 3 alone is swapped, "
                r"and if bins 3 and 4 are. Leave logs in your answers.",
                r"In the band, output 1 has the power $na - m(a - 1)$, and output 2 has $n + m(a - 1)$. "
                r"Their product is $n^2 a + m(n - m)(a - 1)^2$, and with no swap it is $n^2 a$. The band "
                r"adds $n$ times the log of the ratio. Summing over the bands gives $«one_swap»$ for bin "
                r"3 alone, and $«two_swaps»$ for bins 3 and 4.",
                {"the two powers": 2, "their product and the ratio": 2, "bin 3 alone": 1, "bins 3 and 4": 2},
            ),
            Part(
                r"For any bands, find a condition on the set of swapped bins that is necessary and "
                r"sufficient for a penalty of 0. How many of the 16 sets of swapped bins, counting the empty "
                r"set, meet it for the bands of (b)?",
                r"No band's term is negative, and it is 0 exactly when $m = 0$ or $m = n$. So each "
                r"band must be swapped wholly or not at all. Bands that share a bin must then agree, "
                r"which leaves one free choice for each group of joined bins: $«groups»$. That gives "
                r"$«free»$ sets.",
                {"the condition, with its reason": 2, "the count": 1},
            ),
            Part(
                r"There are now 100 bins, and the bands are the 99 pairs $\{f, f + 1\}$. Bin 20 is swapped, "
                r"and so are bins 61 to 100. A search changes the order of one bin at a time, for as long as "
                r"some such change strictly lowers the penalty. Find, with proof, where it ends.",
                r"By (b), every pair with just one bin swapped adds the same positive amount, and the other "
                r"pairs add nothing. So the penalty counts the boundaries between swapped and unswapped "
                r"bins, of which there are 3. Changing a bin removes a boundary for each neighbour that "
                r"disagreed with it, and adds one for each that agreed. Only bin 20 has more of the first "
                r"kind, so the search puts it right. After that, changing bin 60 or 61 only moves the last "
                r"boundary, changing bin 1 or 100 adds one, and any other bin adds two. The search ends with "
                r"bins 61 to 100 still swapped.",
                {
                    "the penalty as a count of boundaries": 1,
                    "the effect of changing one bin": 1,
                    "putting bin 20 right": 1,
                    "showing that no further change helps": 2,
                },
            ),
            Part(
                r"In real speech, neighbouring bins rise and fall together more closely than distant "
                r"ones. A colleague therefore proposes to cut 1000 bins into ten bands that do not "
                r"overlap. Assess the proposal, say whether overlap would cure any fault that you find, and "
                r"recommend a set of bands.",
                r"Narrow bands describe speech better, and keep the bins within each band in order. But "
                r"nothing ties one band to another: $2^{10}$ orders have no penalty, and only 2 of them "
                r"are right. Overlap removes that tie of costs, although (d) shows that a search can "
                r"still stop with a whole block swapped. A good choice is narrow bands together with one "
                r"band of all the bins. Accept also widely overlapping bands, or a start with one band, "
                r"if the reason is given.",
                {
                    "what narrow bands gain": 1,
                    "seeing that whole bands can swap freely": 1,
                    "seeing that overlap alone can leave a search stuck": 1,
                    "a reasoned choice": 1,
                },
            ),
        ],
        values={
            "a": a,
            "bands": _listed(bands),
            "groups": _listed(groups),
            "one_swap": rise({3}),
            "two_swaps": rise({3, 4}),
            "free": 2 ** len(groups),
        },
    )


QUESTION = LongQuestion(
    bands_and_swaps, "prior", lessons=("03", "04"), aims=(("03", 1), ("03", 4), ("04", 2))
)
