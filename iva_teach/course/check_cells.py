"""What a check cell has earned once it has run. Marking and the site's pages judge it alike."""

import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from numbers import Real
from typing import Any

import numpy as np

Reports = set[unittest.TestResult]
START_TEST = unittest.TextTestResult.startTest


@contextmanager
def unittest_reports() -> Iterator[Reports]:
    """The report of each run of unittest within, whose runner only prints its failures.

    Where these are nested, only the innermost gets a report.
    """
    reports: Reports = set()
    start = unittest.TextTestResult.startTest

    def note_and_start(report: unittest.TextTestResult, test: unittest.TestCase) -> None:
        reports.add(report)
        START_TEST(report, test)

    setattr(unittest.TextTestResult, "startTest", note_and_start)  # noqa: B010 (mypy forbids assigning it)
    try:
        yield reports
    finally:
        setattr(unittest.TextTestResult, "startTest", start)  # noqa: B010


def require_success(reports: Reports) -> None:
    for report in reports:
        endings = [trace.strip().split("\n")[-1] for _, trace in report.errors + report.failures]
        if set(endings) == {"NotImplementedError"}:
            raise NotImplementedError
        assert report.wasSuccessful(), f"a test failed under unittest: {''.join(endings[:1])}"


def points_from(value: Any, most: float, reports: Reports) -> float | None:
    """The points for a check that ended in `value` without an error, or None if that can't be told."""
    if reports and isinstance(value, unittest.TestProgram | unittest.TestResult):
        return most
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if value is None or value is True:
        return most
    if isinstance(value, Real) and not isinstance(value, Enum) and 0 <= float(value) <= most * (1 + 1e-9):
        return min(float(value), most)
    return None
