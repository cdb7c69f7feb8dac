"""When one recorder started and how its clock runs, measured against another by the sound that they share."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import soxr
from numpy.typing import NDArray

from .drift import MOST_DRIFT, agreement, coherence, correlation, cross_spectra, most_coherent_drift
from .offsets import LEAST_SHARED_SECONDS, RATE, loudest_stretch, rough_lag
from .wander import KNOT_SECONDS, Blocks

#: Seconds. Sound crosses 3.4 m in this time, so a smaller offset may be the microphones' spacing.
LEAST_OFFSET = 0.01
#: The drift is first measured on this many seconds. More than twice as many are then followed in blocks.
DRIFT_SECONDS = 10
#: Standard deviations of a clear peak in the correlation. Unrelated signals reach about 6.
CLEAR_PEAK = 8
#: Signals share a sound if they agree over `SHARED` times as well as chance, and none if under `UNSHARED`.
SHARED, UNSHARED = 2.2, 1.5
#: The factor by which a correction must raise the agreement. A talker who moves raises it a little too, so
#: files with one rate and one start need more.
CLEAR_GAIN, CLEAR_GAIN_FOR_ONE_RECORDER = 1.005, 1.1
MOST_CHECKS = 12  # that the signals stay in step


@dataclass(frozen=True, eq=False)
class Timing:
    """What the first recorder has at t seconds, this one has at `offset` + (1 + `drift`) t + wander(t).

    `wander` is None, or some times t and its value at each, (2, knots). At `lost_at` seconds, if that is not
    None, the recorders do not keep to this timing.
    """

    offset: float = 0.0
    drift: float = 0.0
    wander: NDArray | None = None
    lost_at: float | None = None

    def is_in_step(self) -> bool:
        return not self.offset and not self.drift

    def own_time(self, seconds: float) -> float:
        return self.offset + (1 + self.drift) * seconds

    def first_time(self, own_seconds: float) -> float:
        return (own_seconds - self.offset) / (1 + self.drift)


class Estimate(NamedTuple):
    """A `timing` whose lag was measured at `middle` seconds, and the `gain` in agreement from its drift."""

    timing: Timing
    middle: float
    gain: float


def guide(recording: NDArray, fs: float) -> NDArray | None:
    """The loudest channel at `RATE`, with a range of 1. None if it is constant, or not finite."""
    channel = max(recording, key=lambda channel: channel[::16].std())
    if not 0 < np.ptp(channel) < np.inf:
        return None
    signal = soxr.resample(channel, fs, RATE).astype(np.float32, copy=False)
    signal -= signal.mean()
    signal /= np.ptp(channel)
    return signal


def _overlap(first: NDArray, second: NDArray, lag: int) -> tuple[NDArray, NDArray, int]:
    """The parts that match if a sound is `lag` samples later in `second`, and their start in `first`."""
    start = max(0, -lag)
    n = max(0, min(len(first) - start, len(second) - start - lag))
    return first[start : start + n], second[start + lag : start + lag + n], start


def _over_chance(first: NDArray, second: NDArray, drift: float) -> float:
    """How many times as well two signals agree as they do with one of them moved out of step."""
    shifts = (0, len(second) // 3, -len(second) // 3)
    found, *chance = (agreement(coherence(cross_spectra(first, np.roll(second, n)), drift)) for n in shifts)
    return found / (max(chance) + 1e-9)


def _sharp_lag(c: NDArray, rough: int) -> float:
    """The lag in seconds, from the coherence `c` of two signals that were moved by `rough` samples."""
    lags, heights = correlation(c)
    seconds = (rough + lags) / RATE
    if heights.max() < CLEAR_PEAK:  # echoes drown the direct sound
        return rough / RATE if abs(rough) > 2 * LEAST_OFFSET * RATE else 0.0
    unmoved = np.abs(seconds) <= LEAST_OFFSET
    if unmoved.any() and heights[unmoved].max() > heights.max() / 2:  # a higher peak may be its echo
        heights = heights * unmoved
    return float(seconds[heights.argmax()])


def _measure_briefly(first: NDArray, second: NDArray, rough: int, stretch: slice) -> Estimate | None:
    """Test a `rough` lag on the loudest seconds in `stretch`. None if the signals share no sound there."""
    ours, theirs, start = _overlap(first[stretch], second[stretch], rough)
    if len(ours) < LEAST_SHARED_SECONDS * RATE:
        return None
    loudest = loudest_stretch(ours, theirs, DRIFT_SECONDS)
    ours, theirs = ours[loudest], theirs[loudest]
    terms = cross_spectra(ours, theirs)
    drift = most_coherent_drift(terms)
    c = coherence(terms, drift)
    if correlation(c)[1].max() < CLEAR_PEAK and _over_chance(ours, theirs, drift) < SHARED:
        return None
    middle = (stretch.start + start + loudest.start + len(ours) / 2) / RATE
    timing = Timing(_sharp_lag(c, rough) - drift * middle, drift)
    return Estimate(timing, middle, gain=agreement(c) / agreement(coherence(terms, 0)))


def _first_lost(first: NDArray, second: NDArray) -> float | None:
    """The first time, of several that are tried, at which two loud signals share no sound."""
    n_parts = min(MOST_CHECKS, len(first) // (DRIFT_SECONDS * RATE))
    length = len(first) // n_parts
    levels = [signal[::8].std() for signal in (first, second)]
    for start in range(0, n_parts * length, length):
        parts = first[start : start + length], second[start : start + length]
        loudest = loudest_stretch(*parts, DRIFT_SECONDS)
        ours, theirs = (part[loudest] for part in parts)
        are_loud = ours.std() > levels[0] / 2 and theirs.std() > levels[1] / 2
        if are_loud and _over_chance(ours, theirs, drift=0) < UNSHARED:
            return (start + loudest.start) / RATE + DRIFT_SECONDS / 2
    return None


def _measure_throughout(first: NDArray, second: NDArray, brief: Estimate) -> Estimate:
    """Undo the `brief` estimate, and add to it the delay that is left over the whole of the overlap."""
    pace = 1 + brief.timing.drift
    steady = soxr.resample(second, pace, 1)
    ours, theirs, start = _overlap(first, steady, round(brief.timing.offset / pace * RATE))
    seconds, start_seconds = len(ours) / RATE, start / RATE
    if seconds <= 2 * DRIFT_SECONDS:
        return brief
    blocks = Blocks(ours, theirs)
    knots = np.linspace(0, seconds, 1 + max(1, round(seconds / KNOT_SECONDS)))
    curve = blocks.fit(knots)
    slope = float(np.polyfit(knots, curve, 1)[0])
    bends = curve - slope * knots
    with_none, with_line, with_curve = (
        blocks.match(knots, delays) for delays in (-brief.timing.drift * knots, slope * knots, curve)
    )

    # The lag stays as it was measured, at `brief.middle`.
    knots, drift, wander = knots + start_seconds, pace * (1 + slope) - 1, None
    offset = brief.timing.own_time(brief.middle) - (1 + drift) * brief.middle
    if with_curve > CLEAR_GAIN * with_line:
        offset += float(bends[0] - np.interp(brief.middle, knots, bends))
        wander = np.array([knots, bends - bends[0]])
    lost_at = _first_lost(ours, theirs)
    timing = Timing(offset, drift, wander, None if lost_at is None else start_seconds + lost_at)
    return Estimate(timing, brief.middle, gain=with_line / with_none)


def measure(first: NDArray, second: NDArray, same_rate: bool) -> Timing | None:
    """The timing of one `guide` against another, or None if no sound is found that they share.

    An offset or a drift that one recorder could have given is returned as exactly 0.
    """
    if min(len(first), len(second)) < LEAST_SHARED_SECONDS * RATE:
        return None
    rough, stretch = rough_lag(first, second)
    brief = _measure_briefly(first, second, rough, stretch) or _measure_briefly(first, second, 0, stretch)
    if brief is None or abs(brief.timing.drift) > MOST_DRIFT:
        return None
    timing, middle, gain = _measure_throughout(first, second, brief)
    lag = timing.own_time(middle) - middle
    if same_rate and abs(lag) <= LEAST_OFFSET:
        drifts = gain > CLEAR_GAIN_FOR_ONE_RECORDER and brief.gain > CLEAR_GAIN
    else:
        drifts = gain > CLEAR_GAIN or timing.wander is not None
    if not drifts:
        timing = Timing(lag, lost_at=timing.lost_at)
    return timing if abs(timing.offset) > LEAST_OFFSET else replace(timing, offset=0.0)
