"""One private assignment with every awkward kind of check, and what each should give a right answer."""

from copy import deepcopy

from handouts import code, save, text

from iva_teach.course.lessons import grade_id

POINTS = 2
UNITTEST = """import unittest
class Case(unittest.TestCase):
    def test_it(self):
        self.assertEqual(f(2), {})
{}"""
RUNNER = "unittest.TextTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Case));"
#: Each check, and the points that a right answer earns from it.
CHECKS = {
    "drawn_once": ("assert scale(1) == np.random.default_rng(3).normal()", 2),
    "given_line_once": ("assert X.shape == (3, 2) and rows() == 3", 2),
    "deletes": (
        "kept = helper\ndel helper\ntry:\n    f(1)\nexcept NameError:\n    pass\nelse:\n"
        "    raise AssertionError('f must call helper')\nfinally:\n    helper = kept",
        2,
    ),
    "sets_a_global": ("RATE = 5\nassert at_rate(2) == 10", 2),
    "sets_an_unset_global": ("OFFSET = 1\nassert shifted(2) == 3", 2),
    "sets_a_builtin": ("input = lambda: '4'\nassert asked() == 4", 2),
    "semicolon": ("### BEGIN HIDDEN TESTS\nf(2.0);\n### END HIDDEN TESTS", 2),
    "awaits": ("import asyncio\nawait asyncio.sleep(0)\nassert f(10) == 1", 2),
    "partial": ("f(10.0)", 1),
    "captured_pass": ("%%capture\nassert f(10) == 1", 2),
    "captured_fail": ("%%capture\nassert f(10) == 7", 0),
    "timed_fail": ("%%time\nassert f(10) == 7", 0),
    "runner_fail": (UNITTEST.format(7, RUNNER), 0),
    "main_fail": (UNITTEST.format(7, "unittest.main(argv=['x'], exit=False);"), 0),
    "runner_pass": (UNITTEST.format(0.2, RUNNER), 2),
    "main_pass": (UNITTEST.format(0.2, "unittest.main(argv=['x'], exit=False)"), 2),
    "warns": ("import warnings\nwarnings.warn('mind')\nassert f(10) == 1", 2),
    "false": ("f(10) == 7", 0),
    "students_name": (
        "### BEGIN HIDDEN TESTS\nslope = max = 7\ntwice = lambda x, slope=slope: 2 * slope * x\n"
        "assert weight(1) == 0.5 and twice(1, slope=2) == 4\n### END HIDDEN TESTS",
        2,
    ),
    "shared_name": ("assert slope == 7 and twice(1) == 14 and weight(1) == 0.5", 2),
}
#: Where nbgrader gives other points, which docs/marking.md explains.
NBGRADER_GIVES = {
    "runner_pass": 0,
    "main_pass": 0,
    "warns": 0,
    "false": 2,
    "students_name": 0,
    "shared_name": 0,
}


def answer(name, given, solution):
    source = f"{given}\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION".lstrip()
    return code(source, nbgrader=metadata(name, solution=True))


def check(name, source):
    return code(source, nbgrader=metadata(name, grade=True, locked=True, points=POINTS))


def metadata(name, **kinds):
    plain = dict.fromkeys(("grade", "locked", "solution", "task"), False)
    return {"grade_id": name, "schema_version": 3, **plain, **kinds}


CELLS = [
    text("# Awkward"),
    code("import numpy as np\nrng = np.random.default_rng(3)\nX, RATE = np.ones((2, 3)), 1"),
    code("drawn = rng.normal()"),
    code("def helper(x):\n    return x / 10", nbgrader=metadata("given", locked=True)),
    answer("transposed", "X = X.T", "rows = lambda: len(X)"),
    answer(
        "functions",
        "",
        "scale = lambda x: drawn * x\nf = lambda x: helper(x)\nat_rate = lambda x: RATE * x\n"
        "shifted = lambda x: x + OFFSET\nasked = lambda: int(input())",
    ),
    answer("weight", "", "weight = lambda r: 1 / (1 + r * r)"),
    *(check(name, source) for name, (source, _) in CHECKS.items()),
]


def hand_in(path):
    """Right answers, from a student who printed, edited what is locked, and has a `slope` of their own."""
    cells = deepcopy(CELLS)
    by_name = {grade_id(cell): cell for cell in cells}
    cells[2].source += "\nprint(drawn)"
    by_name["given"].source = "helper = abs"
    by_name["captured_fail"].source = "pass"
    by_name[
        "weight"
    ].source = (
        "def slope(r):\n    return 2 * r / (1 + r * r)\ndef weight(r):\n    return slope(r) / max(2 * r, 0)"
    )
    return save(path, cells, paired=False)
