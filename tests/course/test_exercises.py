"""Every check tells right from wrong, whatever inputs it draws."""

import re

import nbformat
import numpy as np
import pytest
from handouts import lesson_code
from model_answers import ANSWER_CELLS, IMPORTED, each_exercise, notebook_answer
from nbclient import NotebookClient
from other_answers import OTHER_ANSWERS
from single_precision import WAYS, cast_back, rounding_every_result

from iva_teach.course import Exercise, WrongAnswer, check
from iva_teach.course.checking import COMPLEX_HINT, NAN_HINT, SEED, find_exercise
from iva_teach.course.precision import PRECISION_HINT
from iva_teach.course.running import execute


@pytest.fixture(params=["few", pytest.param("many", marks=pytest.mark.weekly)])
def seeds(request):
    """The check's own seed and others, since another NumPy may draw other numbers from it."""
    return range(SEED, SEED + {"few": 2, "many": 60}[request.param])


def verdicts(name, function, seeds):
    faults = [find_exercise(name).fault(function, np.random.default_rng(seed)) for seed in seeds]
    return {str(fault) if fault else None for fault in faults}


def assert_always_fails(name, function, seeds, hint=""):
    for verdict in verdicts(name, function, seeds):
        assert verdict is not None
        assert hint in verdict
        assert PRECISION_HINT not in verdict


def test_every_exercise_has_another_answer():
    assert list(OTHER_ANSWERS) == list(ANSWER_CELLS)


@each_exercise
def test_right_answers_pass(name, seeds):
    assert verdicts(name, notebook_answer(name), seeds) == {None}
    assert verdicts(name, OTHER_ANSWERS[name], seeds) == {None}


@each_exercise
def test_each_mistake_earns_its_own_hint(name, seeds):
    mistakes = find_exercise(name).mistakes
    assert len(mistakes) >= 2
    for hint, mistake in mistakes.items():
        assert verdicts(name, mistake, seeds) == {hint}


@each_exercise
def test_a_constant_fails(name, seeds):
    exercise = find_exercise(name)
    for seed in seeds:
        right_once = exercise.solution(*exercise.inputs(np.random.default_rng(seed)))
        for constant in (0, right_once):
            assert_always_fails(name, lambda *_, constant=constant: constant, [seed])


def with_one_nan(answer):
    if isinstance(answer, dict):
        return {**answer, "costs": with_one_nan(answer["costs"])}
    if isinstance(answer, tuple):
        return (*answer[:-1], with_one_nan(answer[-1]))
    spoilt = np.array(answer, dtype=complex)
    spoilt.flat[-1] = np.nan
    return spoilt


@each_exercise
def test_one_nan_fails_and_is_named(name):
    solution = notebook_answer(name)
    assert_always_fails(name, lambda *given: with_one_nan(solution(*given)), [SEED], NAN_HINT)


@each_exercise
@pytest.mark.parametrize(
    "answer",
    ["1.5", {"a": 1}, [], [1, [2, 3]], [1, None], np.inf, np.sum],
    ids=lambda answer: getattr(answer, "__name__", repr(answer)),
)
def test_a_strange_answer_is_wrong_and_no_crash(name, answer):
    with pytest.raises(WrongAnswer):
        check(name, lambda *_: answer)


@each_exercise
def test_a_blank_fails_only_in_marking(name, capsys, monkeypatch):
    def blank(*_):
        raise NotImplementedError

    check(name, blank)
    assert capsys.readouterr().out.startswith("Not attempted")
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(WrongAnswer, match=r"^Not attempted\.$"):
        check(name, blank)


UPPER_TAIL = "np.mean(signs @ d >= d.sum())"
FAR_TAIL = "np.mean(signs @ d >= abs(d.sum()))"
BOTH_TAILS = "np.mean(np.abs(signs @ d) >= abs(d.sum()))"
GAUSSIAN = "np.log(np.pi * lam).sum(axis=1))[:, None] - (1 / lam)"
SNR = "10 * np.log10(np.mean(x**2) / (step**2 / 12))"
LEAST_GAP = "np.diff(np.sort(leads)).min()"

#: (exercise, a piece of the lesson's solution, what a student writes there, words of the hint)
SLIPS = [
    ("03.2", "lstsq(s.T, y)[0] @ s", "lstsq(s[:3].T, y)[0] @ s[:3]", ""),
    ("03.2", "(y @ s[0])", "abs(y @ s[0])", ""),
    ("03.3", "np.angle(A[:, 1] / A[:, 0])", "(np.angle(A[:, 1]) - np.angle(A[:, 0]))", ""),
    ("03b.3", "w.conj() @ V", "w @ V", "conjugate is missing in (17)"),
    ("03b.3", "(w.conj() @ V @ w).real)", "w @ V @ w).real", "conjugate is missing in (17)"),
    ("03b.4", "w.conj() @ V", "w @ V", "conjugate is missing in (17)"),
    ("05.1", "contrast - 2 *", "contrast - len(X) *", ""),
    ("06.1", GAUSSIAN, "np.log(2 * np.pi * lam).sum(axis=1) / 2)[:, None] - (0.5 / lam)", "real Gaussian"),
    ("06.1", "(1 / lam)", "(0.5 / lam)", "real Gaussian"),
    ("06.1", "np.log(np.pi * lam)", "0.5 * np.log(2 * np.pi * lam)", "real Gaussian"),
    ("06.1", "log_joint - log_joint.max(axis=0)", "log_joint", "underflowed"),
    ("07.4", "gamma * B / (2 * A)", "B / A", "γ/2"),
    ("09.1", "x.conj().T", "x.T", "conjugate is missing"),
    ("09.1", "(g - 2)", "(g - 1)", "γ − 1"),
    ("09.2", "w.conj() /", "w /", "conjugate"),
    ("09.2", "np.vdot(w, V_k @ w).real", "w @ V_k @ w", "conjugate is missing"),
    ("09.2", "np.vdot(w, V_k @ w).real", "(w @ V_k @ w).real", "conjugate is missing in (17)"),
    ("09.2", "w.conj() / np.sqrt(np.vdot(w, V_k @ w).real)", "w / np.sqrt(w @ V_k @ w)", "missing conjugate"),
    ("09.3", "W[k].conj()", "W[k]", "conjugate is missing"),
    ("09.3", "np.vdot(w,", "np.dot(w,", "missing conjugate"),
    ("09.3", "np.vdot(b,", "np.dot(b,", "missing conjugate"),
    ("09.3", "np.vdot", "np.dot", "missing conjugate"),
    ("10.1", "K * F", "F", ""),
    ("10.1", "K * F", "2 * K * F", ""),
    ("10.1", "np.diff(costs)", "costs[1:] - np.fmin.accumulate(costs)[:-1]", ""),
    ("10.1", "np.diff(costs)", "(np.diff(costs) - 1e-5 * abs(costs[1:]))", ""),
    ("10.2", "(2 - b) * K * F * np.log(c)", "-abs((2 - b) * K * F * np.log(c))", ""),
    ("10.2", "K * F", "3 * F", ""),
    ("10.4", "return J2", "return abs(J2)", ""),
    ("12.2", "vectors.conj().T @ white", "abs(vectors.conj().T @ white)", "magnitudes"),
    ("12.2", "vectors.conj().T @ white", "vectors.T @ white.conj()", "conjugates of the outputs"),
    ("13.1", "len(d) - 1", "7", ""),
    ("13.2", "return len(y) *", "gamma = sorted(gamma)\n    return len(y) *", ""),
    ("13.3", BOTH_TAILS, f"2 * {UPPER_TAIL}", "Twice"),
    ("13.3", BOTH_TAILS, f"2 * {FAR_TAIL}", "Twice"),
    ("13.3", BOTH_TAILS, f"min(1, 2 * {UPPER_TAIL})", ""),
    ("13.3", ">= abs(d.sum()))", "> abs(d.sum())) + 2 / len(signs)", ""),
    ("14.1", "np.sum(v[order] * guide)", "list(np.sum(v[order] * guide, axis=1))", "greedy"),
    ("14.1", "np.sum(v[order] * guide)", "list(np.sum(v * guide[np.argsort(order)], axis=1))", "greedy"),
    ("14.1", "np.sum(v[order] * guide)", "sorted(np.sum(v[order] * guide, axis=1))[::-1]", "greedy"),
    ("14.1", "np.sum(v[order] * guide)", "abs(np.sum(v[order] * guide, axis=1)).sum()", ""),
    ("14.1", "np.sum(v[order] * guide)", "np.sum(v[order] * guide / guide.std(axis=1)[:, None])", ""),
    ("14.1", "return max(", "return [1, 2, 0] or max(", ""),
    ("14.2", "np.argsort(mu.real)", "[0, 1]", ""),
    ("14.2", "np.argsort(mu.real)", "[1, 0]", ""),
    ("16.1", "half_life * fs", "half_life * 16000", ""),
    ("17.1", LEAST_GAP, "abs(leads[0] - leads[2 % len(leads)])", ""),
    ("17.1", LEAST_GAP, "min(gap for gap in np.diff(np.sort(leads)) if gap > 0)", ""),
    ("17.2", SNR, "6 * bits + 10 * np.log10(3 * np.mean(x**2))", "rule of thumb"),
    ("17.2", SNR, "6 * bits + 4.77 + 10 * np.log10(np.mean(x**2))", "rule of thumb"),
    ("17.2", "2 / 2**bits", "2 / (2**bits - 1)", ""),
    ("17.3", "alone[1 - k]", "~alone[k]", ""),
]
#: Likewise, changes that leave a solution right.
REWRITES = [
    ("04.2", "special.gammaincc(", "1 - special.gammainc("),
    ("08.2", "np.abs(z - m_hat)", "(np.abs(z - m_hat) + 1e-12)"),
    ("13.3", "signs = ", "d = d / len(d)\n    signs = "),
    ("13.3", "signs = ", "d = d * (1 / len(d))\n    signs = "),
    ("13.3", BOTH_TAILS, "np.mean(abs((signs * d).mean(axis=1)) >= abs(d.mean()))"),
    ("13.3", BOTH_TAILS, f"min(1, 2 * {FAR_TAIL})"),
    ("17.2", SNR, "6.02 * bits + 4.8 + 10 * np.log10(np.mean(x**2))"),
]


@pytest.mark.parametrize(("name", "right", "wrong", "hint"), SLIPS)
def test_a_slip_fails(name, right, wrong, hint, seeds):
    assert_always_fails(name, notebook_answer(name, right, wrong), seeds, hint)


@pytest.mark.parametrize(("name", "before", "after"), REWRITES)
def test_a_rewrite_passes(name, before, after, seeds):
    assert verdicts(name, notebook_answer(name, before, after), seeds) == {None}


def in_single_precision_throughout(name):
    source, function = ANSWER_CELLS[name]
    names = dict(IMPORTED)
    rounding_every_result(source, names)
    return names[function]


@pytest.mark.weekly
@each_exercise
def test_a_right_answer_in_float32_passes_or_is_told_of_precision(name):
    answers = [way(answer) for way in WAYS for answer in (notebook_answer(name), OTHER_ANSWERS[name])]
    for answer in (*answers, cast_back(in_single_precision_throughout(name))):
        assert verdicts(name, answer, [SEED]) <= {None, PRECISION_HINT}


@pytest.mark.parametrize("name", ["03b.4", "10b.1"])
def test_float32_is_too_coarse_for_some_exercises(name):
    assert verdicts(name, cast_back(notebook_answer(name)), [SEED]) == {PRECISION_HINT}


@pytest.mark.slow
@each_exercise
def test_a_mistake_in_float32_earns_its_own_hint(name):
    for hint, mistake in find_exercise(name).mistakes.items():
        assert verdicts(name, cast_back(mistake), [SEED]) == {hint}


@pytest.mark.parametrize(("name", "right", "wrong", "hint"), SLIPS)
def test_a_slip_in_float32_is_not_put_down_to_precision(name, right, wrong, hint):
    assert_always_fails(name, cast_back(notebook_answer(name, right, wrong)), [SEED], hint)


def times(factor, answer):
    if isinstance(answer, dict):
        return {**answer, "lam": factor * answer["lam"]}
    if isinstance(answer, tuple | list):
        return [times(factor, part) for part in answer]
    return factor * answer


@pytest.mark.slow
@each_exercise
def test_a_small_error_is_not_put_down_to_precision(name):
    solution = notebook_answer(name)
    in_double = verdicts(name, lambda *given: times(1 + 1e-5, solution(*given)), [SEED])
    in_single = verdicts(name, cast_back(lambda *given: times(1.002, solution(*given))), [SEED])
    assert PRECISION_HINT not in in_double | in_single


def test_a_lecturers_own_exercise_gives_its_hints_alone(capsys):
    exercise = Exercise(
        lambda rng: ("power", [1000 + rng.normal(size=9)]),
        lambda kind, signals: np.var(signals[0]),
        {"Square it.": lambda kind, signals: np.std(signals[0])},
    )
    check(exercise, lambda kind, signals: np.std(signals[0]) ** 2)
    assert capsys.readouterr().out == "✓ Correct.\n"
    for answer, hint in [(*exercise.mistakes.values(), "Square it."), (exercise.solution, PRECISION_HINT)]:
        with pytest.raises(WrongAnswer) as caught:
            check(exercise, cast_back(answer))
        assert str(caught.value) == hint


def test_a_check_tries_the_same_inputs_every_time(capsys):
    seen = []

    def watched(*given):
        seen.append(given)
        return notebook_answer("04.1")(*given)

    check("04.1", watched)
    first = seen.copy()
    seen.clear()
    check("04.1", watched)
    assert seen == first
    assert len(set(seen)) == len(seen) > 1
    assert capsys.readouterr().out == "✓ Correct.\n" * 2


def test_nan_fails_even_where_the_solution_gives_it():
    with pytest.raises(WrongAnswer, match="NaN"):
        check(Exercise(lambda rng: (), lambda: np.nan), lambda: np.nan)


def test_a_fault_that_real_inputs_share_is_not_blamed_on_a_conjugate():
    (verdict,) = verdicts("09.3", notebook_answer("09.3", "- 1 +", "+"), [SEED])
    assert COMPLEX_HINT not in verdict


def test_a_students_setting_of_numpy_changes_no_verdict():
    with np.errstate(all="raise"), pytest.raises(WrongAnswer, match="underflowed"):
        check("06.1", notebook_answer("06.1", "log_joint - log_joint.max(axis=0)", "log_joint"))


def test_a_missing_return_is_named():
    with pytest.raises(WrongAnswer, match="`return` missing"):
        check("04.1", lambda *_: None)


def test_an_exception_shows_the_students_line_and_none_of_the_checker(tmp_path):
    sources = [
        "from iva_teach.course import check",
        "def answer(power, rho, gamma):\n    return power / rh0",
        'check("04.1", answer)',
        'check("04.1", lambda power: power)',
        'check("04.1", lambda power, rho, gamma: power / rho)',
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    execute(NotebookClient(notebook, timeout=120, allow_errors=True), tmp_path)
    misspelt, too_few_arguments, wrong = (cell.outputs[0] for cell in notebook.cells[2:])

    def shown(error):
        return re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.traceback))

    assert (misspelt.ename, misspelt.evalue) == ("NameError", "name 'rh0' is not defined")
    assert re.search(r"-> 2 +return power / rh0", shown(misspelt))
    assert too_few_arguments.ename == "TypeError"
    for error in (misspelt, too_few_arguments):
        assert "checking.py" not in shown(error)
        assert "hidden" not in shown(error)
    assert shown(wrong).startswith("✗ ρλ is the power only at γ = 2. Use the moment with n = 2.\n\nFor ")


def test_a_prior_whose_cost_ignores_its_argument_does_not_pass():
    prior, wrapper = lesson_code("11", "MyPrior", "my_cost_and_weights")
    check("11.3", wrapper)
    fit, cost = prior.update, prior.cost

    def fit_and_remember(self, power):
        fit(self, power)
        self.remembered = cost(self, power)

    prior.update, prior.cost = fit_and_remember, lambda self, power: self.remembered
    with pytest.raises(AssertionError, match="ignores its argument"):
        check("11.3", wrapper)
