"""Exercises of lesson 17: judging a recording, before and after it is separated."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from ..checking import Exercise
from .common import case, complex_normal, decibels, few

SPEED_OF_SOUND = 343


def _seats(rng: Generator) -> tuple[NDArray, float]:
    return rng.uniform(-180, 180, 1 + few(rng)), rng.uniform(0.05, 0.2)


def _leads(angles: NDArray, spacing: float) -> NDArray:
    return 1e6 * spacing * np.cos(np.radians(angles)) / SPEED_OF_SOUND


def _least_step(leads: NDArray) -> float:
    return np.abs(np.diff(leads)).min()


def _least_gap(angles: NDArray, spacing: float) -> float:
    return _least_step(np.sort(_leads(angles, spacing)))


def _signal_and_bits(rng: Generator) -> tuple[NDArray, int]:
    """The signal has an offset, so that its power is not its variance."""
    level = rng.uniform(0.02, 0.5)
    x = level * rng.uniform(-0.6, 1, int(rng.integers(200, 400)))
    return x, int(rng.integers(4, 25))


def _snr(power: np.floating, bits: int) -> NDArray:
    step = 2 / 2**bits
    return decibels(power / (step**2 / 12))


def _power_ratio(level_db: ArrayLike) -> NDArray:
    return 10 ** (np.asarray(level_db, dtype=complex) / 10)


def _outputs_and_turns(rng: Generator) -> tuple[NDArray, NDArray]:
    """Two leaky outputs, and when each talker speaks alone: for unequal times, and not all of the time."""
    N = int(rng.integers(200, 400))
    turn = rng.choice(3, N, p=[0.2, 0.5, 0.3])  # in turn 2, both speak
    alone = np.array([turn == 0, turn == 1])
    talkers = rng.normal(size=(2, N)) * ~alone[::-1]
    gains = rng.uniform(0.05, 1, (2, 2)) + np.diag(rng.uniform(0, 2, 2))
    return gains @ talkers, alone


def _sir(y: NDArray, alone: NDArray, across_outputs: bool = False, sums: bool = False) -> NDArray:
    energy = y**2 @ alone.T  # (output, talker)
    power = energy if sums else energy / alone.sum(axis=1)
    others = np.flipud(power) if across_outputs else np.fliplr(power)
    return decibels(power.diagonal() / others.diagonal())


def _column_frequency_and_spacing(rng: Generator) -> tuple[NDArray, float, float]:
    spacing = rng.uniform(0.05, 0.2)
    hertz = rng.uniform(0.2, 0.95) * SPEED_OF_SOUND / (2 * spacing)  # so that no phase wraps round
    lead = spacing * np.cos(np.radians(rng.uniform(10, 170))) / SPEED_OF_SOUND
    return complex_normal(rng, 1) * np.exp([0, 2j * np.pi * hertz * lead]), hertz, spacing


def _angle_of_phase(phase: ArrayLike, hertz: float, spacing: float) -> NDArray:
    lead = np.asarray(phase) / (2 * np.pi * hertz)
    return np.degrees(np.arccos(SPEED_OF_SOUND * lead / spacing))


def _direction(a: NDArray, hertz: float, spacing: float) -> NDArray:
    return _angle_of_phase(np.angle(a[1] / a[0]), hertz, spacing)


def _turning_cross_spectrum(rng: Generator) -> tuple[NDArray, float, float]:
    """It turns by under half a cycle a frame, either way, and through more than a whole cycle in all."""
    hertz, hop, T = rng.uniform(2000, 4000), rng.uniform(0.25, 0.5), int(rng.integers(40, 80))
    drift = rng.choice([-1, 1]) * rng.uniform(60e-6, 200e-6)
    cycles = rng.uniform() + hertz * drift * hop * np.arange(T)
    return rng.uniform(0.2, 3, T) * np.exp(2j * np.pi * cycles), hertz, hop


def _ppm(radians_a_frame: float, hertz: float, hop: float) -> float:
    return 1e6 * radians_a_frame / (2 * np.pi * hertz * hop)


def _drift(cross: NDArray, hertz: float, hop: float) -> float:
    return _ppm(np.angle(cross[1:] / cross[:-1]).mean(), hertz, hop)


EXERCISES = {
    "17.1": Exercise(
        _seats,
        _least_gap,
        {
            "np.cos takes radians, and the angles are in degrees.": (
                lambda angles, spacing: _least_gap(np.degrees(angles), spacing)
            ),
            "The angle is from the line through the microphones: use its cosine.": (
                lambda angles, spacing: _least_gap(90 - angles, spacing)
            ),
            "That is in seconds. Give microseconds.": (
                lambda angles, spacing: _least_gap(angles, spacing) / 1e6
            ),
            "You compared only neighbours in the list. Compare every pair.": (
                lambda angles, spacing: _least_step(_leads(angles, spacing))
            ),
            "You compared only neighbours in the room. Seats on opposite sides can have the same lead.": (
                lambda angles, spacing: _least_step(_leads(np.sort(angles), spacing))
            ),
        },
        "Compare every pair: the closest in lead need not be neighbours in the list, or in the room.",
        special_cases=[
            (np.array([-50.0, 10, 120, 50]), 0.1),  # mirror images, with no gap at all
            (np.array([30.0, 110]), 0.1),
        ],
        small_cases=[case([60, 180, 90], 0.1), case([60, 0, -70], 0.1)],
        hints=[
            (
                "“One talker, by hand” gives the lead of a seat from its angle. Find the leads of all the "
                "seats first. Two seats that are far apart in the room can have nearly the same lead."
            ),
            (
                "Turn the degrees into radians, and the leads into microseconds. Then compare every pair of "
                "different seats, or sort the leads, after which the closest pair are neighbours. A gap of 0 "
                "is a possible answer."
            ),
        ],
    ),
    "17.2": Exercise(
        _signal_and_bits,
        lambda x, bits: _snr(np.mean(x**2), bits),
        {
            "The range from −1 to 1 is 2 wide, so Δ = 2/2ᵇ.": lambda x, bits: _snr(np.mean(x**2), bits + 1),
            "A ratio of powers takes 10 log₁₀, not 20.": lambda x, bits: 2 * _snr(np.mean(x**2), bits),
            "Use the mean power of x, not its peak.": lambda x, bits: _snr(np.max(x**2), bits),
            "The mean power is the mean of x². The variance leaves out an offset.": (
                lambda x, bits: _snr(np.var(x), bits)
            ),
            "6 dB a bit is a rule of thumb. Work from Δ²/12, which gives 6.02.": (
                lambda x, bits: _snr(np.mean(x**2), bits=0) + 6 * bits
            ),
        },
        "An error that is uniform between −Δ/2 and Δ/2 has the power Δ²/12.",
        canonical=_power_ratio,
        tolerance=0.01,  # 0.04 dB at any level: enough for the textbooks' 6.02 b + 4.77
        special_cases=[(np.array([0.5, -0.25, 0.75]), 4)],  # few bits tell 2ᵇ steps from 2ᵇ − 1
        small_cases=[case([0.5, -0.25, 0.25, 0.5], 8)],
        hints=[
            (
                "Find Δ first: the range has a width of 2. The error has the density 1/Δ over its interval, "
                "so its mean square is the integral of e²/Δ there."
            ),
            (
                "Do the integral, which gives a multiple of Δ². The signal's power is the mean of its "
                "squares, with no mean taken off. Divide, and convert a ratio of powers to decibels. Each "
                "extra bit should add about 6 dB."
            ),
        ],
    ),
    "17.3": Exercise(
        _outputs_and_turns,
        _sir,
        {
            "That compares the two outputs. Compare one output at two times.": (
                lambda y, alone: _sir(y, alone, across_outputs=True)
            ),
            "The talkers speak for unequal times. Take means, not sums.": (
                lambda y, alone: _sir(y, alone, sums=True)
            ),
            "A ratio of powers takes 10 log₁₀, not 20.": lambda y, alone: 2 * _sir(y, alone),
        },
        "For output k, take the mean of y² where alone[k] is true, over its mean where alone[1 − k] is.",
        small_cases=[
            case(
                [[4, 1, -2, 0.5, 1, 3], [1, 3, -1, -6, 2, 2]],
                [[True, False, True, False, False, False], [False, True, False, True, True, False]],
            )
        ],
        hints=[
            (
                "Take output 1. While talker 1 speaks alone, all that it contains is wanted. While talker 2 "
                "speaks alone, all that it contains is leak. Which row of `alone` picks out each of these "
                "times?"
            ),
            (
                "For each output, index its samples with one row of `alone`, and then with the other. "
                "Negating a row is not the same, since at times both talkers speak. The turns differ in "
                "length, so take means of the squares, and not sums. Convert each ratio to decibels."
            ),
        ],
    ),
    "17.4": Exercise(
        _column_frequency_and_spacing,
        _direction,
        {
            "That is 180° − θ. Microphone 2 is ahead, so the phase of a[1] / a[0] is +2πντ.": (
                lambda a, hertz, spacing: 180 - _direction(a, hertz, spacing)
            ),
            "The phase of a[1] includes that of the unknown factor. Divide by a[0] first.": (
                lambda a, hertz, spacing: _angle_of_phase(np.angle(a[1]), hertz, spacing)
            ),
            "The difference of two phases may be out by 2π. Take the phase of a[1] / a[0].": (
                lambda a, hertz, spacing: _angle_of_phase(np.angle(a[1]) - np.angle(a[0]), hertz, spacing)
            ),
            "That is in radians. Give degrees.": (
                lambda a, hertz, spacing: np.radians(_direction(a, hertz, spacing))
            ),
        },
        "The phase of a[1] / a[0] is 2πντ. Find τ from it, and then θ from τ = d cos θ / c.",
        special_cases=[(np.exp([3j, 4j]), 1000.0, 0.1)],  # the two phases lie either side of π
        small_cases=[case([-1 + 1j, -1 - 1j], 1000.0, 0.1715)],
        hints=[
            (
                "In “Any direction, any frequency”, a direction gives a lead, and the lead gives a phase "
                "between the two entries of the steering vector. Go back along that chain. What removes the "
                "unknown factor?"
            ),
            (
                "Divide one entry by the other before you take the angle. Turn that phase into a lead in "
                "seconds, and the lead into cos θ. `np.arccos` answers in radians. As a test, two equal "
                "entries should give 90°."
            ),
        ],
    ),
    "17.5": Exercise(
        _turning_cross_spectrum,
        _drift,
        {
            "The sign is wrong. If phone 2 runs fast, the phase of x₁x₂* rises with time.": (
                lambda cross, hertz, hop: -_drift(cross, hertz, hop)
            ),
            "np.angle jumps by 2π at each whole turn. Take the phase of each frame over the one before.": (
                lambda cross, hertz, hop: _ppm(np.diff(np.angle(cross)).mean(), hertz, hop)
            ),
            "The first and last frames alone do not show the whole turns between them. Go frame by frame.": (
                lambda cross, hertz, hop: _ppm(np.angle(cross[-1] / cross[0]) / (len(cross) - 1), hertz, hop)
            ),
            "The phase is in radians, and νδ is in cycles a second. Divide by 2π.": (
                lambda cross, hertz, hop: 2 * np.pi * _drift(cross, hertz, hop)
            ),
            "T frames are only T − 1 hops from first to last.": (
                lambda cross, hertz, hop: _drift(cross, hertz, hop) * (len(cross) - 1) / len(cross)
            ),
            "That is δ itself. Give it in parts in a million.": (
                lambda cross, hertz, hop: _drift(cross, hertz, hop) / 1e6
            ),
        },
        "From one frame to the next, the phase turns by 2πνδ · hop.",
        small_cases=[case([1, 2j, -1, -3j, 1, 2j], 2500.0, 0.5)],
        hints=[
            (
                "“Two clocks” says how far the phase of the cross-spectrum turns in a given time, and which "
                "way. Write down its turn in one hop, and solve for δ."
            ),
            (
                "The phase itself wraps round, but the turn between neighbouring frames does not. So divide "
                "each frame by the one before, and take the angles of those ratios. Average them, put the "
                "result into your formula, and convert to parts in a million."
            ),
        ],
    ),
}
