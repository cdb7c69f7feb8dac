"""Recordings from separate recorders, put on the first one's clock. Arrays in, arrays out."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray

from .timing import LEAST_OFFSET, Timing, guide, measure
from .wander import undo_wander

#: Seconds by which recordings may end apart without remark.
END_SLACK = 0.1


class LinedUpWarning(UserWarning):
    """Says what was done to line files up. Unlike other warnings, it casts no doubt on the result."""


def notes_and_doubts(caught: Iterable[Warning | str]) -> tuple[list[str], list[str]]:
    """The texts of the `LinedUpWarning`s among `caught`, and those of all the others, each once."""
    is_note = {str(warning): isinstance(warning, LinedUpWarning) for warning in caught}
    return [text for text in is_note if is_note[text]], [text for text in is_note if not is_note[text]]


@dataclass(frozen=True, eq=False)
class LinedUp:
    """All the channels as `audio` (channel, sample), at the first recording's rate `fs`.

    For each recording, `dropped` is the seconds cut from its start, and `drifts` the share by which its clock
    ran fast. `notes` say in sentences what was done, and `doubts` what could not be.
    """

    audio: NDArray
    fs: int
    dropped: list[float]
    drifts: list[float]
    notes: list[str]
    doubts: list[str]

    def warn(self, stacklevel: int = 2) -> None:
        """Give each doubt as a warning, and each note as a `LinedUpWarning`."""
        for doubt in self.doubts:
            warnings.warn(doubt, stacklevel=stacklevel)
        for note in self.notes:
            warnings.warn(note, LinedUpWarning, stacklevel=stacklevel)


def _timings(
    recordings: Sequence[NDArray], rates: Sequence[int], names: Sequence[str]
) -> tuple[list[Timing], list[str]]:
    """Each recording's timing against the first that has sound, and the doubts about them."""
    guides = [guide(recording, fs) for recording, fs in zip(recordings, rates)]
    sounding = {m: signal for m, signal in enumerate(guides) if signal is not None}
    timings, doubts = [Timing()] * len(recordings), []
    anchor, *others = list(sounding) or [0]
    for m in others:
        timing = measure(sounding[anchor], sounding[m], same_rate=rates[anchor] == rates[m])
        if timing is None:
            doubts.append(
                f"{names[m]} could not be lined up with {names[anchor]}, so no separation of the two can be "
                "trusted. They may share no sound or only a few seconds of it, start more than a minute "
                "apart, or have clocks over 200 ppm apart."
            )
            continue
        if timing.lost_at is not None:
            doubts.append(
                f"{names[m]} is out of step with {names[anchor]} at about {timing.lost_at:.0f} s into "
                f"{names[anchor]}, so that part cannot be separated. One of them may have been paused, "
                "moved or edited. Cut the files into parts, or record again."
            )
        # Files from one recorder move together, which keeps the delays between their microphones.
        for earlier in others[: others.index(m)]:
            near = abs(timings[earlier].offset - timing.offset) < 2 * LEAST_OFFSET
            if near and rates[earlier] == rates[m] and not timing.is_in_step():
                between = measure(sounding[earlier], sounding[m], same_rate=True)
                if between is not None and between.is_in_step():
                    timing = timings[earlier]
                    break
        timings[m] = timing
    return timings, doubts


def _duration(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def _correction(name: str, rate: int, timing: Timing, fs: int) -> str:
    """A sentence about the resampling of one recording, or "" if it needs none."""
    steps = []
    if rate != fs:
        steps.append(f"from {rate} to {fs} Hz")
    if timing.drift:
        pace = "fast" if timing.drift > 0 else "slow"
        steadiness = "" if timing.wander is None else " on average, and not steadily"
        steps.append(f"to correct its clock, which ran {1e6 * abs(timing.drift):.1f} ppm {pace}{steadiness}")
    return f"{name} is resampled {', and '.join(steps)}." if steps else ""


def _on_the_first_clock(channel: NDArray, rate: int, timing: Timing, fs: int, start: float) -> NDArray:
    """A `channel` that begins at `start` seconds on the first clock, at the rate `fs` by that clock."""
    if rate != fs or timing.drift:
        channel = soxr.resample(channel, rate * (1 + timing.drift), fs)
    if timing.wander is not None:
        seconds, delays = timing.wander
        channel = undo_wander(channel, (seconds - start) * fs, delays * fs)
    return channel


def line_up(
    recordings: Sequence[NDArray],
    rates: Sequence[int],
    names: Sequence[str] | None = None,
    most_samples: int | None = None,
) -> LinedUp:
    """The time that all `recordings` cover, or its first `most_samples`. Each is floats, (channel, sample).

    The first keeps its rate and its clock, and the one that starts last keeps its start. Recordings from one
    recorder keep every sample. `names` are for the messages.
    """
    names = names or [f"recording {m}" for m in range(1, len(recordings) + 1)]
    timings, doubts = _timings(recordings, rates, names)
    fs = rates[0]
    start = max(timing.first_time(0) for timing in timings)
    cuts = [round(timing.own_time(start) * rate) for timing, rate in zip(timings, rates)]
    kept = [recording[:, cut:] for recording, cut in zip(recordings, cuts)]
    lengths = [
        int(part.shape[1] * fs / (rate * (1 + timing.drift)))
        for part, rate, timing in zip(kept, rates, timings)
    ]
    if min(lengths) == 0:
        raise ValueError(f"{names[lengths.index(0)]} ends before another file starts. Leave it out.")

    n_samples = min(lengths) if most_samples is None else min(*lengths, most_samples)
    channels = [
        (channel, rate, timing) for part, rate, timing in zip(kept, rates, timings) for channel in part
    ]
    audio = np.empty((len(channels), n_samples))
    for row, (channel, rate, timing) in zip(audio, channels):
        row[:] = _on_the_first_clock(channel, rate, timing, fs, start)[:n_samples]

    dropped, notes = [cut / rate for cut, rate in zip(cuts, rates)], []
    if any(dropped):
        listing = ", ".join(f"{_duration(cut)} of {name}" for name, cut in zip(names, dropped) if cut)
        notes.append(f"The files do not start together, and are lined up by dropping the first {listing}.")
    notes += filter(None, (_correction(*each, fs) for each in zip(names, rates, timings)))
    if n_samples == min(lengths) < max(lengths) - END_SLACK * fs:
        notes.append(f"The files do not end together, and are cut to {n_samples / fs:.1f} s.")
    return LinedUp(audio, fs, dropped, [timing.drift for timing in timings], notes, doubts)
