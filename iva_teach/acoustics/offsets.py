"""How far apart recordings of one scene start, from the peak of their cross-correlation."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import fft

#: Seconds. Sound crosses 3.4 m in the least, so a smaller offset may be the microphones' spacing.
LEAST_OFFSET, MOST_OFFSET = 0.01, 2.0
SECONDS_COMPARED = 30
SPEECH_BAND = (100, 4000)  # hertz
ECHO_SECONDS = 0.1  # lesser peaks this near the highest are its echoes, and not its rivals
#: A clear peak is this many times the height of any rival.
CLEAR_RATIO = 2


def _loudest_stretch(recordings: Sequence[NDArray], fs: int) -> slice:
    """The `SECONDS_COMPARED` in which the recordings are most active."""
    n_seconds = min(recording.shape[1] for recording in recordings) // fs
    if n_seconds <= SECONDS_COMPARED:
        return slice(0, SECONDS_COMPARED * fs)
    activity = np.zeros(n_seconds)
    for recording in recordings:
        levels = np.array([recording[:, t * fs : (t + 1) * fs : 16].std() for t in range(n_seconds)])
        activity += levels / (levels.max() or 1)
    first = int(np.convolve(activity, np.ones(SECONDS_COMPARED), "valid").argmax())
    return slice(first * fs, (first + SECONDS_COMPARED) * fs)


def _phases(recording: NDArray, fs: int, size: int) -> NDArray:
    """The loudest channel's spectrum in the speech band, at magnitude 1 so that correlations peak sharply."""
    channel = max(recording, key=np.std).astype(float)
    seconds_from_an_end = np.minimum(np.arange(len(channel)), np.arange(len(channel))[::-1]) / fs
    fade = np.minimum(seconds_from_an_end / ECHO_SECONDS, 1)  # or the cut ends would match each other
    spectrum = fft.rfft(fade * (channel - channel.mean()), size)
    lowest, highest = (hertz * size // fs for hertz in SPEECH_BAND)
    spectrum[:lowest] = 0
    return np.sign(spectrum[:highest])


def _clear_lag(phases: NDArray, other_phases: NDArray, fs: int, size: int) -> int | None:
    """How many samples later a sound comes in one recording than in the other, if that is clear."""
    reach = round((MOST_OFFSET + LEAST_OFFSET) * fs)
    lags = np.arange(-reach, reach + 1)
    heights = np.abs(fft.irfft(phases * other_phases.conj(), size)[lags])
    lag = int(lags[heights.argmax()])
    rivals = np.abs(lags - lag) > ECHO_SECONDS * fs
    if abs(lag) > LEAST_OFFSET * fs:  # it may itself be an echo, of a peak that needs no shift
        rivals |= (np.abs(lags) <= LEAST_OFFSET * fs) & (np.abs(lags - lag) > LEAST_OFFSET * fs)
    return lag if heights.max() > CLEAR_RATIO * heights[rivals].max() else None


def head_starts(recordings: Sequence[NDArray], fs: int) -> list[int]:
    """For each recording (channel, sample), how many samples it holds from before the last one started."""
    if len(recordings) == 1 or min(recording.shape[1] for recording in recordings) < fs:
        return [0] * len(recordings)
    stretch = _loudest_stretch(recordings, fs)
    excerpts = [recording[:, stretch] for recording in recordings]
    longest = max(excerpt.shape[1] for excerpt in excerpts)
    size = fft.next_fast_len(longest + round(2 * MOST_OFFSET * fs), real=True)
    phases = [_phases(excerpt, fs, size) for excerpt in excerpts]
    starts: list[int] = []
    for own in phases:
        start = 0
        for earlier, earlier_start in zip(phases, starts):
            if (lag := _clear_lag(own, earlier, fs, size)) is not None:
                start = earlier_start + lag
                break
        # Files from one recorder move together, which keeps the delays between their microphones.
        together = [other for other in starts if abs(other - start) <= LEAST_OFFSET * fs]
        starts.append(together[0] if together else start)
    return [start - min(starts) for start in starts]
