"""Each stage of `separate` has a recording of real talkers that is worse without it.

tests/benchmarks/stages.py gives each stage's mean worth, and names the recording where it is most.
"""

import pytest
from stages import STAGES, with_and_without

WITNESSES = {}


def test_every_stage_has_a_witness():
    assert WITNESSES.keys() == STAGES.keys()


@pytest.mark.slow
@pytest.mark.parametrize("name", STAGES)
def test_the_result_is_worse_without_the_stage(shared_data, name):
    with_it, without = with_and_without(shared_data, "tune", name, WITNESSES[name])
    assert with_it > without + 1.5 and with_it > 8
