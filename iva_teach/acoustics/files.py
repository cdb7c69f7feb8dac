"""Reading recordings from files, and writing WAV."""

import errno
import os
import warnings
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from ..saving import whole_file
from .decoding import Header, decode, read_header, surely_longer, to_float
from .offsets import MOST_OFFSET, head_starts

#: Samples over all channels: 72 minutes of 48 kHz stereo. They and their sources take 6.6 GB as floats.
MAX_SIZE = 415_000_000


def _most_samples(n_channels: int) -> int:
    return MAX_SIZE // n_channels


def _too_long(name: str, n_channels: int) -> ValueError:
    return ValueError(
        f"{name} is too long: with {n_channels} channels the limit is {_most_samples(n_channels):,} samples. "
        "Cut it into parts, or lower its sample rate."
    )


def require_within_limit(name: str, n_channels: int, n_samples: int) -> None:
    """Refuse audio past `MAX_SIZE`."""
    if n_samples > _most_samples(n_channels):
        raise _too_long(name, n_channels)


def _decode_within_limit(headers: list[Header]) -> list[NDArray]:
    """Each file's samples. A file is left unfinished only where it runs well past the end of another."""
    name = " + ".join(str(header.path) for header in headers)
    n_channels = sum(header.n_channels for header in headers)
    shortest = _most_samples(n_channels)
    if all(surely_longer(header, shortest) for header in headers):
        raise _too_long(name, n_channels)
    parts = []
    for header in headers:
        parts.append(decode(header, most=shortest + round(2 * MOST_OFFSET * header.fs)))
        shortest = min(shortest, parts[-1].shape[1])
    require_within_limit(name, n_channels, min(part.shape[1] for part in parts))
    return parts


def _lined_up(headers: list[Header], parts: list[NDArray]) -> list[NDArray]:
    """`parts`, cut to the time that all of them cover."""
    fs = headers[0].fs
    starts = head_starts(parts, fs)
    lengths = [part.shape[1] - start for part, start in zip(parts, starts)]
    if min(lengths) <= 0:
        raise ValueError(f"{headers[np.argmin(lengths)].path} ends before another file starts. Leave it out.")
    if any(starts):
        cuts = [f"{1000 * n / fs:.0f} ms of {header.path}" for header, n in zip(headers, starts) if n]
        message = (
            f"The files do not start together, and are lined up by dropping the first {', '.join(cuts)}."
        )
        warnings.warn(message, stacklevel=3)
    if max(lengths) - min(lengths) > fs / 10:
        warnings.warn(
            f"The files do not end together, and are cut to {min(lengths) / fs:.1f} s.", stacklevel=3
        )
    return [part[:, start : start + min(lengths)] for part, start in zip(parts, starts)]


def _stacked(parts: list[NDArray]) -> NDArray:
    """Decoded parts of one length, as the rows of one array of floats."""
    audio = np.empty((sum(map(len, parts)), parts[0].shape[1]))
    row = 0
    for part in parts:
        to_float(part, out=audio[row : row + len(part)])
        row += len(part)
    return audio


def read_audio(*paths: str | os.PathLike[str]) -> tuple[NDArray, int]:
    """The audio (channel, sample) and sample rate of a file, or of one file for each microphone.

    Several files must share a rate. If they start up to 2 s apart they are lined up, with a warning.
    They are cut to the shortest.
    """
    if not paths:
        raise ValueError("Name at least one audio file.")
    headers = [read_header(Path(path)) for path in paths]
    if len({header.fs for header in headers}) > 1:
        listing = ", ".join(f"{header.path} is {header.fs} Hz" for header in headers)
        raise ValueError(f"The sample rates differ: {listing}. Resample them to one rate.")
    parts = _decode_within_limit(headers)
    return _stacked(_lined_up(headers, parts)), headers[0].fs


def read_start(path: Path, most_values: int) -> tuple[NDArray, int, bool]:
    """At most `most_values` samples over all of a file's channels, their rate, and whether it has more."""
    header = read_header(path)
    most = most_values // header.n_channels
    samples = decode(header, most + 1)
    return _stacked([samples[:, :most]]), header.fs, samples.shape[1] > most


def headroom(audio: NDArray) -> float:
    """The gain, at most 1, that keeps every sample of `audio` from clipping."""
    return min(1.0, 0.99 / max(float(audio.max()), -float(audio.min()), 0.99))


def write_wav(path: Path, audio: NDArray, fs: int) -> None:
    """Write (channel, sample) or (sample,) as 32-bit float WAV, which keeps quiet audio whole."""
    try:
        soundfile.write(path, audio.T, fs, subtype="FLOAT", format="WAV")
    except soundfile.LibsndfileError as error:
        raise OSError(errno.EIO, f"{error.error_string} Is the disk full?") from None


def write_audio(path: str | os.PathLike[str], audio: NDArray, fs: int, overwrite: bool = False) -> None:
    """Save a WAV file, turned down if it would clip, and never over another file unless told to."""
    if Path(path).suffix.lower() != ".wav":
        raise ValueError(f"write_audio writes WAV files: give {path} the ending .wav.")
    if np.ndim(audio) == 2 and len(audio) > audio.shape[1]:
        raise ValueError(f"audio must be (channel, sample), not {audio.shape}. Pass audio.T.")
    with whole_file(Path(path), overwrite) as partial:
        write_wav(partial, audio * headroom(audio), fs)
