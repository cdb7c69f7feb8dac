"""Each stage of `separate` has a recording of real talkers that is worse without it.

tests/benchmarks/stages.py gives each stage's mean worth, and names the recording where it is most.
"""

import pytest
from stages import STAGES, with_and_without

WITNESSES = {
    "Dropping silence": 4,
    "Typical pieces first": 4,
    "Then pieces from every direction": 1,
    "Leaving out applause": 1,
    "Dropping frames at a cut": 9,
    "Shorter frames for a short clip": 19,
    "Two fits for a short clip": 31,
    "Leaving out hum": 11,
    "Noise for a lone talker": 6,
    "Leaving out empty bins": 2,
    "Spare outputs": 7,
    "The warm start": 4,
    "The first round": 8,
    "Aligning with all bins": 8,
    "Aligning with neighbours": 38,
    "Swapping above a boundary": 3,
    "Outputs at one level, for `ssl`": 0,
    "A last alignment, for `gauss`": 3,
    "Leak cancellation in 128 ms": 6,
    "Leak cancellation in 64 ms": 0,
    "Leak cancellation in 32 ms": 0,
    "Mending the bass": 30,
    "Standing aside for music": 1,
    "Limiting the gains": 0,
}


def test_every_stage_has_a_witness():
    assert WITNESSES.keys() == STAGES.keys()


@pytest.mark.weekly
@pytest.mark.parametrize("name", STAGES)
def test_the_result_is_worse_without_the_stage(shared_data, name):
    with_it, without = with_and_without(shared_data, "tune", name, WITNESSES[name])
    assert with_it > without + 1 and with_it > 8
