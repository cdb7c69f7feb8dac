"""Reading and writing audio files, through soundfile."""

import errno
import os
import shlex
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from ..saving import whole_file

#: Memory grows with channels² × samples. This is 72 minutes of 48 kHz stereo, or 18 of four channels.
MAX_SIZE = 830_000_000


def require_within_limit(name: str, n_channels: int, n_samples: int) -> None:
    """Refuse audio past `MAX_SIZE`."""
    if n_channels**2 * n_samples > MAX_SIZE:
        raise ValueError(
            f"{name} is too long: with {n_channels} channels the limit is {MAX_SIZE // n_channels**2:,} "
            f"samples, and it has {n_samples:,}. Cut it into parts, or lower its sample rate."
        )


@contextmanager
def _opened(path: Path) -> Iterator[soundfile.SoundFile]:
    if not path.is_file():
        raise ValueError(f"There is no file {path}. Check its name and folder.")
    if not path.stat().st_size:
        raise ValueError(f"{path} is empty. Copy or export the recording again.")
    convert = shlex.join(["ffmpeg", "-i", str(path), str(path.with_name(path.stem + "-converted.wav"))])
    convert = convert.replace("'", '"') if os.name == "nt" else convert
    try:
        with path.open("rb") as stream, soundfile.SoundFile(stream.fileno(), closefd=False) as file:
            if file.frames >= 2**62:
                raise ValueError(f"{path} has no length in its header. Rewrite it with: {convert}")
            yield file
    except soundfile.LibsndfileError:
        raise ValueError(
            f"{path} is damaged, or is not WAV, FLAC, AIFF, Ogg or MP3. Convert it with: {convert}"
        ) from None
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}.") from None


def read_audio(*paths: str | os.PathLike[str]) -> tuple[NDArray, int]:
    """The audio (channel, sample) and sample rate of a file, or of one file for each microphone.

    Several files must share a rate and start together. They are cut to the shortest.
    """
    if not paths:
        raise ValueError("Name at least one audio file.")
    files, headers = [Path(path) for path in paths], []
    for path in files:
        with _opened(path) as file:
            headers.append((file.samplerate, file.channels, file.frames))
    rates, channels, lengths = zip(*headers)
    if len(set(rates)) > 1:
        listing = ", ".join(f"{path} is {rate} Hz" for path, rate in zip(files, rates))
        raise ValueError(f"The sample rates differ: {listing}. Resample them to one rate.")
    if not min(lengths):
        raise ValueError(f"{files[lengths.index(0)]} is empty: it has a header, but no samples.")
    require_within_limit(" + ".join(map(str, files)), sum(channels), min(lengths))
    if max(lengths) - min(lengths) > rates[0] / 10:
        warnings.warn(
            f"The files differ in length, and are cut to {min(lengths) / rates[0]:.1f} s.", stacklevel=2
        )
    parts = []
    for path in files:
        with _opened(path) as file:
            parts.append(file.read(min(lengths), always_2d=True).T)
    n = min(part.shape[1] for part in parts)  # an MP3's header only estimates its length
    return np.concatenate([part[:, :n] for part in parts], out=np.empty((sum(channels), n))), rates[0]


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
