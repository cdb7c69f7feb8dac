"""The check of a whole CGGMM-IVA passes every valid order, and blames the right equation for each error."""

import traceback
from itertools import permutations, product

import numpy as np
import pytest
from scipy import special
from single_precision import cast_back

import iva_teach as iva
from iva_teach.course import WrongAnswer, check
from iva_teach.course.checking import SEED
from iva_teach.course.precision import PRECISION_HINT
from iva_teach.course.whole_loop import first_fault
from iva_teach.course.whole_loop.faults import TITLES
from iva_teach.course.whole_loop.running import SIZES, problem

#: A student's program is made of these lines. It shares no code with the check.
LINES = {
    "sizes": "K, F, T = X.shape; I = len(gamma); g = gamma[:, None]; G = g[..., None]; costs = []",
    "D": "level = np.mean(abs(X) ** 2, axis=2); D = level + 1e-4 * level.mean(axis=1, keepdims=True)",
    "R": "x = X.transpose(1, 2, 0); xx = x[..., :, None] * x[..., None, :].conj(); "
    "R = xx + 1e-6 * np.array([np.diag(d) for d in D.T])[:, None]",
    "I": "W = np.array([np.eye(K, dtype=complex)] * F); V = np.zeros((K, F, K, K), complex)",
    "P": "P = np.einsum('fka,ftab,fkb->kft', W, R, W.conj()).real",
    "split": "rank = P.sum(1).argsort().argsort(); "
    "q = 1.0 * (rank[:, None] * I // T == np.arange(I)[:, None])",
    "gain": "rho = np.stack([P.mean(1)] * I, axis=1)",
    "p": "s = lam[..., None] * rho[:, :, None]; "
    "log_p = -(np.log(np.pi * s) + special.gammaln(2 / G + 1) + (P[:, None] / s) ** (G / 2)).sum(2)",
    "q": "a = np.log(pi)[..., None] + log_p; q = np.exp(a - a.max(1, keepdims=True)); q /= q.sum(1)[:, None]",
    "pi": "pi = q.mean(2)",
    "lam": "u = (q[:, :, None] * (P[:, None] / rho[:, :, None]) ** (G / 2)).sum(3) / q.sum(2)[..., None]; "
    "lam = (g / 2 * u) ** (2 / g)",
    "rho": "u = ((P[:, None] / lam[..., None]) ** (G / 2)).mean(2); rho = (g / 2 * u) ** (2 / g)",
    "phi": "s = lam[..., None] * rho[:, :, None]; "
    "phi = (q[:, :, None] * G / 2 * s ** (-G / 2) * P[:, None] ** (G / 2 - 1)).sum(1)",
    "V": "V = (phi[..., None, None] * R).mean(2)",
    "V_k": "V[k] = (phi[k, ..., None, None] * R).mean(1)",
    "solve": "w = np.linalg.inv(W @ V[k])[:, :, k]",
    "scale": "w = w / np.sqrt(np.einsum('fa,fab,fb->f', w.conj(), V[k], w))[:, None]",
    "store": "W[:, k] = w.conj()",
    "J": "costs.append(-special.logsumexp(np.log(pi)[..., None] + log_p, axis=1).sum() / T "
    "- 2 * np.log(abs(np.linalg.det(W))).sum())",
    "never": "iteration = None",
    "keep": "q0, lam0, rho0, W0, P0 = q, lam, rho, W.copy(), P",
}
START = "sizes D R I P split gain pi lam rho p J"
LOOP = "p q pi lam rho phi V rows P p J"
ROW = "solve scale store"
RETURN = "return dict(R=R, P=P, log_p=log_p, q=q, pi=pi, lam=lam, rho=rho, V=V, W=W, costs=costs)"


def program(loop=LOOP, start=START, row=ROW, edits=(), rows="range(K)", times="range(n_iter)", end=RETURN):
    """The steps are names in `LINES`. `edits` are (line, right, wrong), and line "x'" is a copy of "x"."""
    lines = LINES | {f"{name}'": line for name, line in LINES.items()}
    for name, right, wrong in edits:
        assert right in lines[name]
        lines[name] = lines[name].replace(right, wrong)
    each_row = "; ".join(lines[name] for name in row.split())
    lines |= {"rows": f"for k in {rows}: {each_row}", "first_row": f"k = 0; {each_row}"}
    body = [*(lines[name] for name in start.split()), f"for iteration in {times}:"]
    body += [*(f"    {lines[name]}" for name in loop.split()), "    pass", end]
    names = {"np": np, "special": special}
    exec("def my_cggmm(X, gamma, n_iter):\n" + "".join(f"    {line}\n" for line in body), names)
    return names["my_cggmm"]


def edited(name, right, wrong, **options):
    return program(edits=[(name, right, wrong)], **options)


@pytest.fixture(params=["one", pytest.param("many", marks=pytest.mark.weekly)])
def faults(request):
    """A program's verdicts on the check's own seed, or on others, from which another NumPy might draw."""
    seeds = {"one": [SEED], "many": range(SEED + 1, SEED + 9)}[request.param]
    return lambda function: [first_fault(function, np.random.default_rng(seed)) for seed in seeds]


def verdict(function):
    return first_fault(function, np.random.default_rng(SEED))


def cases(table):
    return pytest.mark.parametrize("case", table.values(), ids=table)


def test_the_programs_here_are_the_librarys_algorithm():
    X, gamma = problem(np.random.default_rng(1), *SIZES[0])
    mine, fit = program()(X, gamma, 5), iva.fit(X, "cggmm", gamma=gamma, n_iter=5, tol=0)
    assert np.allclose(mine["costs"], fit.cost)
    assert np.allclose(mine["W"], fit.W)


@pytest.mark.parametrize("e_step", ["first", "last"])
@pytest.mark.parametrize("order", list(permutations(["pi", "lam", "rho", "phi V rows P"])), ids=" ".join)
@pytest.mark.slow
def test_every_order_of_the_four_updates_passes(order, e_step):
    steps = ["p q", *order] if e_step == "first" else [*order, "p q"]
    assert verdict(program(" ".join([*steps, "p J"]))) is None


def one_source_at_a_time(X, gamma, n_iter):
    """Each source has its E-step, its M-steps and its row before the next source has any."""
    names = {"np": np, "special": special, "X": X, "gamma": gamma}

    def run(steps):
        exec("\n".join(LINES[step] for step in steps.split()), names)

    run(START)
    for _, k in product(range(n_iter), range(len(X))):
        names["k"] = k
        for step in ("q", "pi", "lam", "rho"):
            kept = names[step].copy()
            run(step)
            kept[k] = names[step][k]
            names[step] = kept
        run(f"phi V_k {ROW} P p")
        if k == len(X) - 1:
            run("J")
    return names


RIGHT = {
    "an E-step before the loop and at its end": program("pi lam rho phi V rows P p q J", f"{START} q"),
    "E-steps at both ends": program("q pi lam rho phi V rows P p q J"),
    "an E-step before W": program("q pi lam rho p q phi V rows P p J"),
    "an E-step after every step": program("q pi p q lam p q rho p q phi V rows P p q J"),
    "E-steps in the middle and at the end": program("rho pi p q lam phi V rows P p q J"),
    "rows backwards": program(rows="reversed(range(K))"),
    "rows in a new order each time": program(rows="np.roll(range(K), iteration)"),
    "V in turn": program("q pi lam rho phi rows P p J", row=f"V_k {ROW}"),
    "P after each row": program("q pi lam rho rows p J", row=f"phi V_k {ROW} P"),
    "every V before each row": program("q pi lam rho rows P p J", row=f"P phi V {ROW}"),
    "an E-step before each row": program("q pi lam rho rows P p J", row=f"P p q phi V_k {ROW}"),
    "an E-step after each row": program("q pi lam rho rows J", row=f"phi V_k {ROW} P p q"),
    "E-steps before the rows alone": program("rows P pi lam rho p J", row=f"P p q phi V_k {ROW}"),
    "E-steps after the rows alone": program("pi lam rho rows J", row=f"phi V_k {ROW} P p q"),
    "E-steps and every V around rows in a new order": program(
        "q rho rows lam pi p J", row=f"p q phi V {ROW} P p q phi V", rows="np.roll(range(K), iteration)"
    ),
    "M-steps between two rows": program(
        "q first_row pi lam rho rows p J", row=f"phi V_k {ROW} P", rows="range(1, K)"
    ),
    "one source at a time": one_source_at_a_time,
    "a new order in each iteration": program(
        "q pi rho' lam rho phi V rows P p J",
        start=f"never {START}",
        edits=[
            ("rho'", "(2 / g)", "(2 / g) if iteration == 1 else rho"),
            ("rho", "(2 / g)", "(2 / g) if iteration != 1 else rho"),
        ],
    ),
    "P and log p of the old W returned": program(
        "P p q pi lam rho phi V rows P' p' J'",
        edits=[("P'", "P =", "P2 ="), ("p'", "log_p", "l2"), ("p'", "P[", "P2["), ("J'", "log_p", "l2")],
    ),
    "another phase": edited("store", "w.conj()", "1j * w.conj()"),
    "a P with a trace of an imaginary part": program(end=RETURN.replace("P=P", "P=P + 1e-12j * P")),
    "a harmless guard": program(
        edits=[
            ("phi", "P[:, None]", "(P[:, None] + 1e-10)"),
            ("lam", "q.sum(2)", "(q.sum(2) + 1e-10)"),
            ("rho", "lam[", "(lam + 1e-10)["),
        ]
    ),
    "a Boolean split": edited("split", "1.0 * ", ""),
    "no V at the start": edited("I", "np.zeros((K, F, K, K), complex)", "None"),
    "an empty V at the start": edited(
        "I", "np.zeros((K, F, K, K), complex)", "np.full((K, F, K, K), np.nan)"
    ),
    "lists": program(end=RETURN.replace("pi=pi", "pi=pi.tolist()")),
    "X overwritten": edited("I", "W = ", "X *= 0; gamma = None; W = "),
}


@cases(RIGHT)
def test_a_right_program_passes(case, faults):
    assert set(faults(case)) == {None}


#: (line, right, wrong, the equation to blame, words of the message)
SLIPS = [
    ("q", "np.log(pi)[..., None] + ", "", "(8)", "π are missing"),
    ("lam", " ** (2 / g)", "", "(11)", "exponent 2/γ"),
    ("rho", "g / 2 * u", "u", "(12)", "factor γ/2"),
    ("phi", "(G / 2 - 1)", "((G - 1) / 2)", "(15)", "γ − 1"),
    ("scale", "w = w / ", "_ = w / ", "(17)", "missing"),
    ("J", "- 2 *", "- 1 *", "(6)", "factor 1"),
    ("R", "1e-6", "0", "R", "loading εD is missing"),
    ("D", "1e-4", "0", "R", "second term"),
    ("R", "np.diag(d)", "np.eye(K)", "R", "identity"),
    ("R", "x = X.", "x = X.conj().", "R", "wrong side"),
    ("R", ":].conj()", ":]", "R", "conjugate is missing"),
    (
        "R",
        "x[..., :, None] * x[..., None, :].conj()",
        "(x[..., None] * x[..., None, :]).real",
        "R",
        "conjugate is",
    ),
    ("R", "R = xx", "R = xx.real", "R", "imaginary"),
    ("D", "abs(X) ** 2", "(X**2).real", "R", "conjugate is missing"),
    ("scale", "w.conj(), V[k], w)", "w, V[k], w).real", "(17)", "conjugate is missing"),
    ("scale", "w.conj(), V[k], w))", "w, V[k], w)).real", "(17)", "conjugate is missing"),
    ("scale", "w.conj(), V[k], w)", "w, V[k], w).real.__abs__()", "(17)", "conjugate is missing"),
    ("P", "W, R,", "W, xx,", "P", "leaves out the loading"),
    ("P", "W, R, W.conj()", "W.conj(), R, W", "P", "wrong side"),
    ("P", "W.conj()).real", "W).real", "P", "conjugate is missing"),
    ("P", "fka,ftab,fkb", "fak,ftab,fbk", "P", "columns"),
    ("p", " + special.gammaln(2 / G + 1)", "", "(3)", "Γ(2/γ + 1) is missing"),
    ("p", "(2 / G + 1)", "(2 / G + 1) / F", "(3)", "counted once"),
    ("p", "np.pi * s", "s", "(3)", "log π"),
    ("p", "= -(", "= (", "(3)", "minus sign"),
    ("p", "** (G / 2)", "** G", "(3)", "raised to γ"),
    ("q", "np.log(pi)", "pi", "(8)", "Add log π"),
    ("q", "; q /= q.sum(1)[:, None]", "", "(8)", "division"),
    (
        "q",
        "a.max(1, keepdims=True)); q /= q.sum(1)[:, None]",
        "special.logsumexp(a, 2)[..., None])",
        "(8)",
        "frames",
    ),
    ("pi", "mean", "sum", "(10)", "Divide by T"),
    ("lam", "g / 2 * u", "u", "(11)", "factor γ/2"),
    ("lam", "** (G / 2)", "** G", "(11)", "raised to γ"),
    ("lam", "q.sum(2)[..., None]", "T", "(11)", "divide by T"),
    ("lam", "u = (q[:, :, None] * ", "u = (q.mean(2)[..., None, None] * ", "(11)", "q are missing"),
    ("rho", " ** (2 / g)", "", "(12)", "exponent 2/γ"),
    ("rho", "** (G / 2)", "** G", "(12)", "raised to γ"),
    ("rho", "mean", "sum", "(12)", "Divide by F"),
    ("phi", "(G / 2 - 1)", "(G / 2)", "(15)", "has P^(γ/2)"),
    ("phi", "* G / 2 *", "* G *", "(15)", "twice"),
    ("phi", "* G / 2 *", "*", "(15)", "factor γ/2"),
    ("phi", "q[:, :, None] * ", "", "(15)", "q are missing"),
    ("V", "phi[..., None, None]", "np.ones_like(phi)[..., None, None]", "(15)", "plain covariance"),
    ("V", "mean", "sum", "(15)", "Divide by T"),
    ("V", "* R", "* xx", "(15)", "leaves out the loading"),
    ("V", "* R", "* R.real", "(15)", "imaginary"),
    ("store", ".conj()", "", "(16)", "conjugate is missing"),
    ("solve", "V[k]", "V[0]", "(16)", "first source's V"),
    ("solve", "V[k]", "V[-1]", "(16)", "last source's V"),
    ("solve", "W @ V[k]", "W * V[k]", "(16)", "needs W @ V"),
    ("solve", "W @ V[k]", "V[k] @ W", "(16)", "wrong way round"),
    ("solve", "[:, :, k]", "[:, k]", "(16)", "column k"),
    ("I", "np.eye(K, dtype=complex)", "np.eye(K)", "(16)", "imaginary"),
    ("scale", "np.sqrt", "", "(17)", "square root"),
    ("scale", "w.conj(), V[k], w", "w, V[k], w", "(17)", "conjugate is missing"),
    ("scale", "w.conj(), V[k], w", "w, V[k], w.conj()", "(17)", "wrong side"),
    ("scale", "V[k]", "np.array([np.eye(K)] * F)", "(17)", "length 1"),
    ("J", "- 2 *", "- 0 *", "(6)", "term is missing"),
    ("J", "- 2 *", "+ 2 *", "(6)", "Subtract"),
    ("J", " / T", "", "(6)", "Divide that sum by T"),
    ("J", "np.log(pi)[..., None] + ", "", "(6)", "π are missing"),
]
#: Slips that the check does not know.
UNKNOWN = [
    ("R", "1e-6", "1e-5", "R"),
    ("D", "1e-4", "1e-3", "R"),
    ("D", "axis=1,", "", "R"),
    ("P", ".real", ".real ** 0.5", "P"),
    ("p", "2 / G + 1", "2 / G", "(3)"),
    ("q", "+ log_p", "+ log_p / F", "(8)"),
    ("pi", "q.mean(2)", "(q.sum(2) + 1) / (T + I)", "(10)"),
    ("lam", "(2 / g)", "(g / 2)", "(11)"),
    ("lam", "/ rho[:, :, None]", "/ rho[:, :, None] ** 0.5", "(11)"),
    ("lam", "(g / 2 * u)", "(1.001 * g / 2 * u)", "(11)"),
    ("rho", "g / 2 * u", "2 / g * u", "(12)"),
    ("rho", "(g / 2 * u) ** (2 / g)", "g / 2 * u ** (2 / g)", "(12)"),
    ("phi", "(-G / 2)", "(-1)", "(15)"),
    ("phi", "(G / 2 - 1)", "(G - 2)", "(15)"),
    ("V", "* R", "* R.conj()", "(15)"),
    ("solve", "W @", "W.conj() @", "(16)"),
    ("scale", "V[k]", "V[0]", "(17)"),
    ("scale", "w / ", "2 * w / ", "(17)"),
    ("J", ".sum() / T", ".mean()", "(6)"),
    ("J", "np.linalg.det(W))).sum()", "np.linalg.det(W))).mean()", "(6)"),
]
#: An error must be named whatever the order around it.
ORDERS = {"E first": LOOP, "E last": "phi V rows P rho pi lam p q J"}
each_order = pytest.mark.parametrize("order", ["E first", pytest.param("E last", marks=pytest.mark.slow)])


def label(name):
    """The last word of a part's title, such as "(15)"."""
    return TITLES.get(name, name).split()[-1] if name else ""


def assert_blamed(verdicts, blamed, words, suspected=""):
    for fault in verdicts:
        assert fault is not None
        assert (label(fault.blamed), label(fault.suspected)) == (blamed, suspected), fault.message
        assert words in fault.message


@each_order
@pytest.mark.parametrize(("name", "right", "wrong", "blamed", "words"), SLIPS)
def test_a_usual_slip_is_named(name, right, wrong, blamed, words, order, faults):
    assert_blamed(faults(edited(name, right, wrong, loop=ORDERS[order])), blamed, words)


@each_order
@pytest.mark.parametrize(("name", "right", "wrong", "suspected"), UNKNOWN)
def test_an_unknown_slip_is_placed_and_the_doubt_admitted(name, right, wrong, suspected, order, faults):
    assert_blamed(faults(edited(name, right, wrong, loop=ORDERS[order])), "", "cannot tell", suspected)


@pytest.mark.slow
@cases(RIGHT)
def test_a_right_program_in_float32_is_told_of_precision(case):
    assert verdict(cast_back(case)).message == PRECISION_HINT


@pytest.mark.slow
@pytest.mark.parametrize(("name", "right", "wrong", "blamed", "words"), SLIPS)
def test_a_usual_slip_is_named_in_float32(name, right, wrong, blamed, words):
    fault = verdict(cast_back(edited(name, right, wrong)))
    if (name, wrong) == ("rho", "** G"):  # this ρ overflows float32, so it cannot be reproduced
        assert_blamed([fault], "", "NaN", suspected=blamed)
    else:
        assert_blamed([fault], blamed, words)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "right", "wrong", "suspected"), UNKNOWN)
def test_an_unknown_slip_is_placed_in_float32(name, right, wrong, suspected):
    assert_blamed([verdict(cast_back(edited(name, right, wrong)))], "", "cannot tell", suspected)


def without(step):
    return program(" ".join(name for name in LOOP.split() if name != step))


def copied(loop, name, right, wrong):
    """A program with a second, wrong copy of one line."""
    return program(f"keep {loop}", edits=[(f"{name}'", right, wrong)])


def with_start(name, right, wrong):
    return program(start=START.replace(f" {name} ", f" {name}' "), edits=[(f"{name}'", right, wrong)])


BARE = "abs(np.einsum('fka,aft->kft', W, X))[:, None] ** 2"
UNSURE = "A step is given a stale value, and the check cannot tell which."
STALE_COST = "(6), but it is given stale"
WRONG = {
    "no P": (without("P"), "P", "missing"),
    "no log p": (without("p"), "(3)", "missing"),
    "no E-step": (without("q"), "(8)", "missing"),
    "no π": (without("pi"), "(10)", "missing"),
    "no λ": (without("lam"), "(11)", "missing"),
    "no ρ": (without("rho"), "(12)", "missing"),
    "no V or W": (program("q pi lam rho p J"), "(15)", "missing"),
    "no W": (without("rows"), "(16)", "No row"),
    "one row": (program(rows="range(1)"), "(16)", "row 2"),
    "(17) alone": (edited("solve", "np.linalg.inv(W @ V[k])[:, :, k]", "W[:, k].conj()"), "(16)", "No row"),
    "no cost": (without("J"), "", "n_iter + 1"),
    "no first cost": (program(start=START.removesuffix(" J")), "", "n_iter + 1"),
    "an empty loop": (program(""), "(8)", "missing"),
    "only the E-step": (program("p q"), "(10)", "missing"),
    "old λ in (12)": (copied("q pi lam rho' phi V rows P p J", "rho", "lam[", "lam0["), "", UNSURE),
    "old ρ in (11)": (copied("q pi rho lam' phi V rows P p J", "lam", "rho[", "rho0["), "", UNSURE),
    "old q in (10)": (copied("q pi' lam rho phi V rows P p J", "pi", "q.", "q0."), "", UNSURE),
    "old q in (15)": (copied("q pi lam rho phi' V rows P p J", "phi", "q[", "q0["), "", UNSURE),
    "old q in (11)": (
        program("keep q pi lam' rho phi V rows P p J", edits=[("lam'", "q[", "q0["), ("lam'", "q.", "q0.")]),
        "",
        UNSURE,
    ),
    "the split for ever in (15)": (
        program("q pi lam rho phi' V rows P p J", f"{START} keep", edits=[("phi'", "q[", "q0[")]),
        "",
        UNSURE,
    ),
    "the first P for ever in (12)": (
        program("q pi lam rho' phi V rows P p J", f"{START} keep", edits=[("rho'", "P[", "P0[")]),
        "",
        "(12), but its input is stale",
    ),
    "V before the M-steps, W after": (program("q phi V pi lam rho rows P p J"), "", UNSURE),
    "an E-step between V and its row": (
        program("q pi lam rho phi V rows P p J", row=f"p q {ROW}"),
        "",
        UNSURE,
    ),
    "old P in the E-step after each row": (program(LOOP, row=f"phi V_k {ROW} p q"), "", UNSURE),
    "old P in the M-steps": (program("q phi V rows pi lam rho P p J"), "", UNSURE),
    "old P in a last E-step": (program("pi lam rho phi V rows p q P p J"), "", UNSURE),
    "old P in a first E-step": (
        program("p q P pi lam rho phi V rows p J"),
        "",
        "(8), but its input is stale",
    ),
    "old P in the cost": (program("P p q pi lam rho phi V rows p J"), "", STALE_COST),
    "the last row's old P in the cost": (
        program("P p q pi lam rho rows p J", row=f"P p q phi V_k {ROW}"),
        "",
        STALE_COST,
    ),
    "the E-step's log p in the cost": (program("p q pi lam rho phi V rows P J"), "", STALE_COST),
    "the cost before the updates": (program("J q pi lam rho phi V rows P p"), "", STALE_COST),
    "the M-steps again for each row": (
        program("rows J", row=f"q pi lam rho phi V_k {ROW} P p"),
        "",
        "runs once",
    ),
    "λ and ρ twice": (program("q pi lam rho lam rho phi V rows P p J"), "", "runs once"),
    "old W in the second row": (
        program(f"keep {LOOP}", edits=[("solve", "W @", "W0 @")]),
        "(16)",
        "old W",
    ),
    "π before the E-step": (program("pi q lam rho phi V rows P p J"), "", "middle"),
    "the E-step after the M-steps": (program("pi lam rho p q phi V rows P p J"), "", "middle"),
    "no loading in (12) alone": (
        copied("q pi lam rho' phi V rows P p J", "rho", "P[:, None]", BARE),
        "P",
        "as computed for the update of ρ",
    ),
    "a wrong (3) for the E-step alone": (
        copied("p' q pi lam rho phi V rows P p J", "p", " + special.gammaln(2 / G + 1)", ""),
        "(3)",
        "as computed for the E-step",
    ),
    "a wrong E-step that a right one overwrites": (
        copied("q' pi lam rho phi V rows P p q J", "q", "np.log(pi)[..., None] + ", ""),
        "(8)",
        "as computed for the update of π",
    ),
    "a wrong (11) in the start alone": (with_start("lam", " ** (2 / g)", ""), "(11)", "start"),
    "a wrong P in the start alone": (with_start("P", "W, R,", "W, xx,"), "P", "start"),
    "W does not start at I": (edited("I", "[np.eye", "[2 * np.eye"), "start", "identity"),
    "an iteration too many": (program(times="range(n_iter + 1)"), "start", "exactly n_iter"),
    "an iteration too few": (program(times="range(1, n_iter)"), "loop", "exactly n_iter"),
    "one iteration at most": (program(times="range(min(n_iter, 1))"), "loop", "exactly n_iter"),
    "projection back": (
        program(end=RETURN.replace("W=W", "W=np.linalg.inv(W).diagonal(0, 1, 2)[..., None] * W")),
        "loop",
        "projected back",
    ),
    "two sources only": (program(rows="range(2)"), "(16)", "K = 3"),
    "underflow in the cost": (
        edited(
            "J",
            "special.logsumexp(np.log(pi)[..., None] + log_p, axis=1)",
            "np.log((pi[..., None] * np.exp(log_p)).sum(1))",
        ),
        "(6)",
        "underflows",
    ),
    "underflow in a last E-step": (
        edited("q", " - a.max(1, keepdims=True)", "", loop=ORDERS["E last"]),
        "(8)",
        "underflows",
    ),
    "two errors": (
        program(edits=[("phi", "* G / 2 *", "* G *"), ("rho", "g / 2 * u", "u"), ("J", "- 2 *", "- 1 *")]),
        "(12)",
        "factor γ/2",
    ),
}


@cases(WRONG)
def test_a_missing_step_or_a_stale_value_is_named(case, faults):
    function, blamed, words = case
    assert_blamed(faults(function), blamed, words)


def test_a_program_written_in_the_lessons_stages_is_told_its_next_step():
    steps = ["q", "pi", "lam", "rho", "phi V", "rows"]
    for done, missing in enumerate(["(8)", "(10)", "(11)", "(12)", "(15)", "(16)"]):
        fault = verdict(program(" ".join([*steps[:done], "P p J"])))
        assert_blamed([fault], missing, "missing")


def valid_results(X, gamma):
    """W after three iterations, for every order that the lesson allows."""
    for order in permutations(["pi", "lam", "rho", "phi V rows P"]):
        for e_steps in product(("", "p q"), repeat=5):
            if e_steps[0] or e_steps[-1]:
                steps = [f"{e_step} {step}" for e_step, step in zip(e_steps, (*order, ""))]
                yield program(" ".join(steps))(X, gamma, 3)["W"]


def shuffled_loop(rng, rows="phi V rows"):
    extra = rng.choice(["P p", "P p q", "p", "P"], rng.integers(5))
    steps = rng.permutation(["q", "pi", "lam", "rho", rows, "P", "p", *extra])
    return " ".join([rng.choice(["", "q"]), *steps, rng.choice(["J", "P p J", "P p J"])])


def shuffled_options(rng):
    """Right lines in any order, both in the iteration and around each row."""
    before, after = rng.choice(["", "P", "q", "p q", "P p", "P p q", "P p q"], 2)
    row = f"{before} phi {rng.choice(['V', 'V_k'])} {ROW} {after}"
    rows = rng.choice(["range(K)", "reversed(range(K))", "np.roll(range(K), iteration)"])
    return {"loop": shuffled_loop(rng, "rows"), "row": row, "rows": rows}


@pytest.mark.parametrize(
    "count", [pytest.param(60, marks=pytest.mark.slow), pytest.param(1500, marks=pytest.mark.weekly)]
)
def test_right_lines_in_any_order_pass_only_if_valid(count):
    rng = np.random.default_rng(0)
    X, gamma = problem(rng, *SIZES[0])
    valid, passed = np.array(list(valid_results(X, gamma))), 0
    for _ in range(count):
        loop = shuffled_loop(rng)
        if fault := verdict(program(loop)):
            assert (fault.blamed, fault.suspected) == (None, None), loop
        else:
            passed += 1
            assert np.abs(valid - program(loop)(X, gamma, 3)["W"]).max((1, 2, 3)).min() < 1e-8, loop
    assert 0 < passed < count


few_and_many = pytest.mark.parametrize("count", [10, pytest.param(400, marks=pytest.mark.weekly)])


@few_and_many
def test_any_order_that_keeps_the_lessons_two_rules_passes(count):
    rng = np.random.default_rng(1)
    for _ in range(count):
        e_steps = rng.choice(["", "p q"], 7)
        e_steps[rng.choice([0, 4])] = "p q"
        updates = [*rng.permutation(["pi", "lam", "rho", "rows"]), "p J"]
        loop = " ".join(f"{e_step} {update}" for e_step, update in zip(e_steps, updates))
        row = f"{e_steps[5]} phi {rng.choice(['V', 'V_k'])} {ROW} P {e_steps[6]}"
        start, rows = rng.choice([START, f"{START} q"]), rng.choice(["range(K)", "reversed(range(K))"])
        assert verdict(program(loop, start, row, rows=rows)) is None, (loop, start, row, rows)


@few_and_many
def test_right_formulas_are_never_blamed_however_stale_their_values(count):
    rng = np.random.default_rng(2)
    for _ in range(count):
        options = shuffled_options(rng)
        if fault := verdict(program(**options)):
            assert (fault.blamed, fault.suspected) == (None, None), options
            assert "stale" in fault.message


@few_and_many
def test_one_wrong_formula_in_any_order_fails_and_no_other_is_blamed(count):
    rng = np.random.default_rng(3)
    # A row may form its own V alone, and leave the other sources' at zero.
    errors = [error[:4] for error in (*SLIPS, *UNKNOWN) if error[0] != "V" and error[1] != "V[k]"]
    for _ in range(count):
        *edit, wrong_part = errors[rng.integers(len(errors))]
        options = shuffled_options(rng)
        fault = verdict(edited(*edit, **options))
        assert fault is not None, (edit, options)
        assert label(fault.blamed or fault.suspected) in ("", wrong_part), (edit, options, fault)


def test_a_slip_in_a_start_that_has_no_loop_yet_is_named():
    fault = verdict(edited("lam", "g / 2 * u", "u", loop="J"))
    assert_blamed([fault], "(11)", "factor γ/2")


WRONG_STARTS = {
    "loudest first": (edited("split", "P.sum(1)", "(-P.sum(1))"), "split"),
    "one argsort": (edited("split", ".argsort().argsort()", ".argsort()"), "argsort twice"),
    "a wrong split, overwritten": (edited("split", "P.sum(1)", "(-P.sum(1))", start=f"{START} q"), "split"),
    "equal π": (with_start("pi", "q.mean(2)", "np.full((K, I), 1 / I)"), "π must be"),
    "ρ = 1": (edited("gain", "P.mean(1)", "np.ones((K, T))"), "mean of P"),
    "ρ summed": (edited("gain", "P.mean(1)", "P.sum(1)"), "mean of P"),
    "λ = 1": (with_start("lam", "(g / 2 * u) ** (2 / g)", "np.ones((K, I, F))"), "λ must be"),
    "no (12)": (program(start=START.replace(" rho ", " ")), "ρ must be"),
}


@cases(WRONG_STARTS)
def test_a_wrong_start_is_named(case, faults):
    function, words = case
    assert_blamed(faults(function), "start", words)


UNCLEAR = {
    "chance": (edited("gain", "P.mean(1)", "np.random.default_rng().random((K, T))"), "different arrays"),
    "underflow in a first E-step": (
        edited("q", " - a.max(1, keepdims=True)", ""),
        "look first at the E-step",
    ),
    "NaN that goes round": (
        copied("q pi lam' rho phi V rows P p J", "lam", "g / 2 * u", "np.nan * u"),
        "NaN",
    ),
}


@cases(UNCLEAR)
def test_where_it_cannot_tell_it_says_so(case, faults):
    function, words = case
    verdicts = faults(function)
    assert_blamed(verdicts, "", words)
    assert all("cannot tell" in fault.message for fault in verdicts)


@pytest.mark.parametrize(
    ("end", "words"),
    [
        ("pass", "returned None"),
        ("return W, costs", "dictionary"),
        ("return dict(W=W, costs=costs)", "lacks R, P"),
        (RETURN.replace("lam=lam", "lam=lam.mT"), r"`lam` .* \(K, I, F\) = \(2, 3, 5\), .* is \(2, 5, 3\)"),
        (RETURN.replace("pi=pi", "pi=[1, [2]]"), "`pi` must be an array of numbers"),
        (RETURN.replace("V=V", "V=V[0]"), r"\(K, F, K, K\)"),
        (RETURN.replace("pi=pi", "pi=np.log(pi)"), "not its log"),
    ],
)
def test_a_result_that_cannot_be_read_is_explained(end, words):
    with pytest.raises(WrongAnswer, match=words):
        check("10b.1", program(end=end))


def test_an_error_shows_the_students_line_and_the_sizes():
    with pytest.raises(NameError) as caught:
        check("10b.1", copied("q pi' lam rho phi V rows P p J", "pi", "q.", "qq."))
    assert [frame.name for frame in traceback.extract_tb(caught.tb)][1:] == ["my_cggmm"]
    assert "n_iter = 1" in caught.value.__notes__[0]


def test_a_fault_is_reported_before_the_error_that_it_leads_to():
    with pytest.raises(WrongAnswer, match="loading εD is missing"):
        check("10b.1", program(edits=[("R", "1e-6", "0"), ("solve", "W @", "0 * W @")]))
