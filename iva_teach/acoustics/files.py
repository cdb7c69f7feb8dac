"""Reading recordings from files, and writing WAV."""

import errno
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import DTypeLike, NDArray

from ..saving import whole_file
from .decoding import Header, decode, read_header, surely_longer, to_float
from .limit import most_per_channel, too_long
from .lining_up import line_up
from .offsets import MOST_OFFSET


def _floats(samples: NDArray, dtype: DTypeLike) -> NDArray:
    audio = np.empty(samples.shape, dtype)
    to_float(samples, out=audio)
    return audio


def _decode_together(headers: list[Header], most_seconds: float) -> list[NDArray]:
    """Each file's samples. A file is left unfinished only where it runs well past the end of another."""
    recordings = []
    for header in headers:
        samples = decode(header, round((most_seconds + MOST_OFFSET + 1) * 1.001 * header.fs))
        most_seconds = min(most_seconds, samples.shape[1] / header.fs)
        recordings.append(_floats(samples, np.result_type(samples, np.float32)))  # the least that is exact
    return recordings


def _read(headers: list[Header], most_samples: int) -> NDArray:
    """At most `most_samples` of each channel. Warns of what was done to line the files up."""
    if len(headers) == 1:
        return _floats(decode(headers[0], most_samples), float)
    recordings = _decode_together(headers, most_samples / headers[0].fs)
    rates, names = [header.fs for header in headers], [str(header.path) for header in headers]
    lined_up = line_up(recordings, rates, names, most_samples)
    lined_up.warn(stacklevel=4)
    return lined_up.audio


def read_audio(*paths: str | os.PathLike[str]) -> tuple[NDArray, int]:
    """Read a recording, or line up the files of several microphones or phones.

    Several files may differ in rate, gain and length, start up to a minute apart, and have clocks up to
    200 ppm apart. They are cut to the time that all of them cover. The first keeps its rate and its clock,
    and the others are resampled to match. Files from one recorder stay as they are, sample for sample.

    Parameters
    ----------
    *paths : str or path-like
        One or more audio or video files, such as WAV, FLAC, M4A, MP3, Ogg, MP4 or WebM.

    Returns
    -------
    audio : ndarray of float, (channel, sample)
        Every file's channels, in order. Full scale is 1.
    fs : int
        The first file's sample rate, in hertz.

    Raises
    ------
    ValueError
        If a file is missing, empty, damaged or too long, or ends before another starts.

    Warns
    -----
    UserWarning
        If a file may be cut short, or cannot be lined up with the first. Warnings also say what was done to
        line the files up.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> import iva_teach as iva
    >>> left, right = iva.demo_scene(seconds=2).mixture
    >>> with TemporaryDirectory() as folder:
    ...     iva.write_audio(f"{folder}/left.wav", left, 16000)
    ...     iva.write_audio(f"{folder}/right.wav", right, 16000)
    ...     audio, fs = iva.read_audio(f"{folder}/left.wav", f"{folder}/right.wav")
    >>> audio.shape, fs
    ((2, 32000), 16000)
    """
    if not paths:
        raise ValueError("Name at least one audio file.")
    headers = [read_header(Path(path)) for path in paths]
    name = " + ".join(str(header.path) for header in headers)
    n_channels, fs = sum(header.n_channels for header in headers), headers[0].fs
    limit, highest_rate = most_per_channel(n_channels), max(header.fs for header in headers)
    if all(surely_longer(header, limit * header.fs // highest_rate) for header in headers):
        raise too_long(name, n_channels)
    most_samples = limit * fs // highest_rate
    audio = _read(headers, most_samples + 1)
    if audio.shape[1] > most_samples:
        raise too_long(name, n_channels)
    return audio, fs


def read_start(paths: Sequence[Path], most_values: int) -> tuple[NDArray, int, bool]:
    """As `read_audio`, but at most `most_values` samples over all channels, and whether there are more."""
    headers = [read_header(path) for path in paths]
    most_samples = most_values // sum(header.n_channels for header in headers)
    audio = _read(headers, most_samples + 1)
    return audio[:, :most_samples], headers[0].fs, audio.shape[1] > most_samples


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
    """Save audio as a 32-bit float WAV file, turned down if it would clip.

    The file appears only once it is whole.

    Parameters
    ----------
    path : str or path-like
        Where to save it. The name must end in ``.wav``.
    audio : ndarray, (sample,) or (channel, sample)
        If its peak is over 0.99, all channels are scaled down together.
    fs : int
        The sample rate, in hertz.
    overwrite : bool, default False
        Whether to replace a file that is already there.

    Raises
    ------
    ValueError
        If the name has another ending, or `audio` is (sample, channel).
    FileExistsError
        If the file exists and `overwrite` is false.
    OSError
        If the file cannot be written.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> import iva_teach as iva
    >>> with TemporaryDirectory() as folder:
    ...     iva.write_audio(f"{folder}/john.wav", iva.voice("john", seconds=1), 16000)
    ...     audio, fs = iva.read_audio(f"{folder}/john.wav")
    >>> audio.shape
    (1, 16000)
    """
    if Path(path).suffix.lower() != ".wav":
        raise ValueError(f"write_audio writes WAV files: give {path} the ending .wav.")
    if np.ndim(audio) == 2 and len(audio) > audio.shape[1]:
        raise ValueError(f"audio must be (channel, sample), not {audio.shape}. Pass audio.T.")
    with whole_file(Path(path), overwrite) as partial:
        write_wav(partial, audio * headroom(audio), fs)
