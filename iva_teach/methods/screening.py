"""Whether a recording can be separated, and which of its channels to use. Lesson 17."""

import warnings
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..acoustics.files import require_within_limit

MAX_CHANNELS = 16
#: 10 log₁₀(1 − |correlation|) below which two channels are copies, and below which they may be.
COPY_DB, SUSPECT_DB = -50, -30


class RecordingWarning(UserWarning):
    """The separation went ahead, but with fewer channels or with a doubt."""


def as_audio(audio: ArrayLike) -> NDArray:
    """`audio` as a finite, real (channel, sample) array. It may be the caller's own: do not write to it."""
    try:
        audio = np.asarray(audio)
    except ValueError:
        raise ValueError("The channels differ in length. Cut them to the shortest.") from None
    if audio.dtype.kind not in "iuf" or audio.ndim not in (1, 2):
        raise ValueError(
            f"Audio must be real numbers, (channel, sample), not {audio.dtype} of shape {audio.shape}. "
            "For a file use read_audio(), and for a spectrogram fit()."
        )
    audio = np.atleast_2d(audio)
    if not audio.size:
        raise ValueError("The audio is empty. Give at least a second of it.")
    if len(audio) > audio.shape[1]:
        raise ValueError(
            f"Audio must be (channel, sample), but {audio.shape} is (sample, channel). Pass audio.T."
        )
    if len(audio) > MAX_CHANNELS:
        raise ValueError(
            f"The audio has {len(audio)} channels, and the limit is {MAX_CHANNELS}. Choose some."
        )
    require_within_limit("The audio", *audio.shape)
    if not np.isfinite(peak := max(abs(float(audio.min())), abs(float(audio.max())))):
        raise ValueError("The audio is not finite: it holds NaN or infinity. Replace those samples.")
    if peak and not 1e-15 < peak < 1e20:
        raise ValueError(f"The audio's peak is {peak:.0e}, outside 1e-15 to 1e20. Scale it to about 1.")
    return audio


def usable_channels(audio: NDArray, needed: int) -> list[int]:
    """The channels that are neither silent nor copies, if at least `needed` are."""
    if len(audio) == 1:
        raise ValueError(
            "The audio has one channel (mono), and separation needs a microphone for each talker. "
            "Record in stereo, or give one file for each microphone."
        )
    if needed > len(audio):
        raise ValueError(f"{needed} sources need {needed} microphones, not {len(audio)}. Lower n_sources.")
    faults = {
        m: f"channel {m} is silent" for m, channel in enumerate(audio) if channel.min() == channel.max()
    }
    if len(faults) == len(audio):
        raise ValueError("The audio is all silence. Check the microphones, and record again.")
    gram = _gram(audio)
    for m, level in enumerate(gram.diagonal()):
        if level <= 1e-7 * gram.max():  # 70 dB down, a channel holds only the converter's own noise
            faults[m] = f"channel {m} is silent"
    doubts = []
    for m, n in combinations(range(len(audio)), 2):
        if m not in faults and n not in faults:
            difference = 1 - abs(gram[m, n]) / np.sqrt(gram[m, m]) / np.sqrt(gram[n, n])
            if difference < 10 ** (COPY_DB / 10):
                faults[n] = f"channel {n} is a copy or multiple of channel {m}"
            elif difference < 10 ** (SUSPECT_DB / 10):
                doubts.append((m, n))
    good = [m for m in range(len(audio)) if m not in faults]
    summary = "Counting from 0, " + ", and ".join(faults[m] for m in sorted(faults))
    if len(audio) == 2 and "copy" in faults.get(1, ""):
        raise ValueError(
            "Left and right are the same sound (dual mono): channel 1 is a copy or multiple of channel 0. "
            "Record with 2 microphones in different places."
        )
    if len(good) < needed:
        raise ValueError(f"{summary}. Record with {needed} working microphones in different places.")
    if faults:
        warnings.warn(f"{summary}. Going on with channels {good}.", RecordingWarning, stacklevel=3)
    if doubts := [pair for pair in doubts if set(pair) <= set(good)]:
        message = (
            "Channels {} and {} are nearly the same. If they came from one microphone, nothing can separate."
        )
        warnings.warn(message.format(*doubts[0]), RecordingWarning, stacklevel=3)
    return good


def _gram(audio: NDArray) -> NDArray:
    centred = audio.astype(float)
    centred -= centred.mean(-1, keepdims=True)
    return centred @ centred.T
