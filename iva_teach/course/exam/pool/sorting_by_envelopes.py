"""Putting ICA's bins in order by comparing neighbours, how scale fools that, and how its errors spread."""

from numpy.random import Generator
from sympy import I, Matrix, Rational, Symbol, expand, factorial, solve

from ...problems.problem import Part, Problem, pick
from ..question import MINUTES, LongQuestion

SETTING = (
    r"Two microphones record two talkers. ICA is run in each bin alone, and separates it perfectly. An "
    r"output's *envelope* in a bin is the vector of its magnitudes in the frames. A program sorts the bins "
    r"from the lowest upwards. If the bin just sorted has the envelopes $\mathbf{u}_1$ and $\mathbf{u}_2$, "
    r"and the next has $\mathbf{v}_1$ and $\mathbf{v}_2$, it exchanges the outputs of the next bin when "
    r"$$D = (\mathbf{u}_1 - \mathbf{u}_2)^{\mathsf T} (\mathbf{v}_1 - \mathbf{v}_2) < 0.$$"
)
BOOKWORK = Part(
    r"State the scale problem and the permutation problem, and say what a listener hears if each is left "
    r"unsolved. Show that exchanging the rows of one bin's $\mathbf{W}$ leaves ICA's cost unchanged, if both "
    r"outputs have the same prior.",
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
TWO_BINS = Part(
    r"The bin just sorted has $\mathbf{u}_1 = «u_1»$ and $\mathbf{u}_2 = «u_2»$. In the next, ICA returns "
    r"$$\mathbf{W} = «W»,$$ whose outputs have the envelopes $«first»$ and $«second»$. Both bins have talker "
    r"1 in output 1. Find $\mathbf{W}^{-1}$, and the next bin's envelopes after projection back to "
    r"microphone 1. Find $D$ with and without that projection, and say in each case whether the program "
    r"decides rightly.",
    r"The determinant is 1, so $$\mathbf{W}^{-1} = «inverse».$$ Projection back multiplies output $k$ by "
    r"entry $k$ of its first row, and so the envelope by that entry's magnitude. This gives "
    r"$\mathbf{v}_1 = «first»$ and $\mathbf{v}_2 = «v_2»$. With $\mathbf{u}_1 - \mathbf{u}_2 = «gap»$, we "
    r"find $D = «before»$ without the projection, so the program rightly keeps the order. With it, "
    r"$D = «after»$, and the program «verdict» the order.",
    {
        "the inverse": 1,
        "the envelopes after projection back": 2,
        "each $D$ with its verdict, 1 each": 2,
    },
)
FOOLED = Part(
    r"In general, let talker $k$'s envelope be a multiple of the unit vector $\mathbf{b}_k$ in every bin, "
    r"with $r = \mathbf{b}_1^{\mathsf T} \mathbf{b}_2 < 1$. Take $\mathbf{u}_1 = a\,\mathbf{b}_1$, "
    r"$\mathbf{v}_1 = c\,\mathbf{b}_1$ and $\mathbf{u}_2 = \mathbf{v}_2 = \mathbf{b}_2$, with $a, c > 0$. "
    r"Find $D$. Prove that the program can wrongly exchange these outputs only if one of $a$ and $c$ is "
    r"above 1 and the other is below. Change the program so that no scale can make it err, and show that "
    r"your change works.",
    r"Expanding the product gives $D = ac + 1 - r\,(a + c)$. The order is right, so the program errs if "
    r"$D < 0$. Since $r < 1$, we have $D > ac + 1 - (a + c) = (a - 1)(c - 1)$, and so an error needs these "
    r"two factors to have opposite signs. Divide each envelope by its length before comparing. Then "
    r"$a = c = 1$ whatever the scales were, and $D = 2(1 - r) > 0$.",
    {"$D$": 1, "the bound on $D$ (1), and the conclusion (1)": 2, "the change (1), and why it works (1)": 2},
)
CHAIN = Part(
    r"Another program sorts $«talkers»$ talkers, who have $«orders»$ possible orders, also from the lowest "
    r"bin upwards. Each decision is right with the probability $«right»$, and the bin then ends in the same "
    r"order as the bin below. Otherwise it ends in a different order, and no wrong order is likelier than "
    r"another. The decisions are independent. Let $p_n$ be the probability that bin $n$ ends in the order of "
    r"bin 0. Express $p_{n+1}$ in terms of $p_n$, and hence find $p_n$.",
    r"Bin $n + 1$ has the order of bin 0 if bin $n$ has it and the program is right, or if bin $n$ lacks it "
    r"and an error happens to restore it. So $$p_{n+1} = «right»\,p_n + «restored»\,(1 - p_n).$$ The fixed "
    r"point is $«limit»$, and each step multiplies the distance from it by $«rate»$. Since $p_0 = 1$, "
    r"$$p_n = «limit» + «rest» \left(«rate»\right)^n.$$",
    {"the two ways to have the order, 1 each": 2, "the fixed point": 1, "$p_n$": 2},
)
JUDGEMENT = Part(
    r"The author of the program in (d) says: 'It is right in $«percent»$% of its decisions, so about that "
    r"share of my 1000 bins will be in one order, and IVA has nothing to offer.' Assess the claim. Say how "
    r"you would make better use of the envelopes, and how IVA uses them.",
    r"The claim is false. One wrong decision is handed on to the bins above it, so the errors come in whole "
    r"bands. By (d), $p_n$ tends to $«limit»$, which is no better than chance, and 1000 bins are many times "
    r"the $«run»$ that lie between errors on average. It is better to compare each bin with the mean "
    r"envelope of many sorted bins, so that one error is outvoted. IVA does much the same while it "
    r"separates: the weight of a frame comes from the output's level over all its bins.",
    {
        "seeing that errors are handed on": 1,
        "rejecting the claim, since far bins are at chance": 1,
        "a comparison with many bins": 1,
        "how IVA uses the level of all the bins": 1,
    },
)


def _two_bins(rng: Generator) -> dict:
    """Talker 1 is the louder in the sorted bin. Projection back makes talker 2 the louder in the next."""
    first = Matrix(pick(rng, (2, 1), (3, 2), (2, 2, 1), (2, 1, 0)))
    second = first[::-1, :]
    louder, factor, other = pick(rng, 3, 5), pick(rng, 3, 4) * pick(rng, 1, -1, I, -I), pick(rng, 1, -1)
    W = Matrix([[1 + other * factor, -factor], [-other, 1]])
    inverse = expand(W.inv())
    gap, v_2 = louder * first - second, abs(inverse[0, 1]) * second
    after = gap.dot(first - v_2)
    vectors = {"first": first, "second": second, "u_1": louder * first, "u_2": second, "v_2": v_2, "gap": gap}
    return {name: tuple(vector) for name, vector in vectors.items()} | {
        "W": W,
        "inverse": inverse,
        "before": gap.dot(first - second),
        "after": after,
        "verdict": "wrongly exchanges" if after < 0 else "rightly keeps",
    }


def _chain(rng: Generator) -> dict:
    talkers, error = pick(rng, 2, 3), Rational(1, pick(rng, 10, 20, 50))
    orders, p = factorial(talkers), Symbol("p")
    restored = error / (orders - 1)
    following = (1 - error) * p + restored * (1 - p)
    (limit,) = solve(following - p, p)
    return {
        "talkers": talkers,
        "orders": orders,
        "right": 1 - error,
        "percent": 100 * (1 - error),
        "run": 1 / error,
        "restored": restored,
        "limit": limit,
        "rest": 1 - limit,
        "rate": following.diff(p),
    }


def sorting_by_envelopes(rng: Generator) -> Problem:
    parts = [BOOKWORK, TWO_BINS, FOOLED, CHAIN, JUDGEMENT]
    return Problem("Sorting by neighbours", "long", MINUTES, SETTING, parts, _two_bins(rng) | _chain(rng))


QUESTION = LongQuestion(
    sorting_by_envelopes,
    "ambiguities",
    lessons=("01", "02", "03"),
    aims=(("01", 1), ("03", 1), ("03", 2), ("03", 4)),
)
