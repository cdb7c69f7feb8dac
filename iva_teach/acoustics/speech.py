"""The speech that ships in the package. It is synthetic: see docs/data.md."""

from pathlib import Path

from numpy.typing import NDArray

FS = 16000
#: Female and male voices alternate. Each speaks for 28 s.
VOICES = ("ljspeech", "john", "kristin", "norman", "cori")
BUNDLED = "the bundled synthetic voices"


def voice(name: str, seconds: float | None = None, start: float = 0) -> NDArray:
    """A stretch of one of the bundled synthetic voices, each of which speaks for 28 s.

    Parameters
    ----------
    name : str
        One of `VOICES`.
    seconds : float, optional
        The length. By default, all from `start` on.
    start : float, default 0
        Where to begin, in seconds.

    Returns
    -------
    ndarray, (sample,)
        The speech at 16 kHz, with no room.

    Examples
    --------
    >>> import iva_teach as iva
    >>> iva.voice("john", seconds=2, start=10).shape
    (32000,)
    """
    if name not in VOICES:
        raise ValueError(f"Unknown voice {name!r}. Choose from {', '.join(VOICES)}.")
    from .files import read_audio  # it needs PyAV, which a browser lacks

    speech = read_audio(Path(__file__).with_name("voices") / f"{name}.flac")[0][0]
    first = round(start * FS)
    last = speech.size if seconds is None else first + round(seconds * FS)
    if not 0 <= first < last <= speech.size:
        raise ValueError(f"A bundled voice lasts {speech.size / FS:g} s. Ask for a stretch within that.")
    return speech[first:last]
