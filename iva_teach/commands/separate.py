"""`iva-teach separate`: from a recording to a WAV file for each talker."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import iva_teach as iva

from ..acoustics.files import headroom
from ..acoustics.lining_up import notes_and_doubts
from ..separation.folder import ResultsFolder
from .options import Overwrite
from .wildcards import expand_wildcards


def separate(
    files: Annotated[list[Path], Argument(help="A recording, or a file from each microphone or phone.")],
    out: Annotated[Path, Option(help="Folder for source_1.wav, source_2.wav, ...")] = Path("separated"),
    method: Annotated[str, Option(help=f"One of {', '.join(iva.METHODS)}.")] = "cggmm",
    refine: Annotated[bool, Option(help="Add the stages that the papers lack.")] = True,
    channels: Annotated[str | None, Option(help="Microphones to use, from 0, such as 1,2,3.")] = None,
    n_sources: Annotated[int | None, Option(help="Talkers, if fewer than the channels.")] = None,
    reference_mic: Annotated[int | None, Option(help="Hear them as this channel does.")] = None,
    frame_seconds: Annotated[float | None, Option(help="Length of an STFT frame.")] = None,
    overlap: Annotated[float | None, Option(help="Share of a frame that the next repeats.")] = None,
    gamma: Annotated[list[str] | None, Option(help="Shapes, such as 1.4 or 1.8,2.")] = None,
    n_states: Annotated[int | None, Option(help="Components of a mixture.")] = None,
    n_bases: Annotated[int | None, Option(help="Bases of ilrma.")] = None,
    step_size: Annotated[float | None, Option(help="Step of ssl.")] = None,
    n_iter: Annotated[int | None, Option(help="Most iterations in the last round.")] = None,
    tol: Annotated[float | None, Option(help="Stop when the cost changes by less.")] = None,
    start: Annotated[str | None, Option(help="identity or paper, with no warm start.")] = None,
    update: Annotated[str | None, Option(help="ip, ip2 or iss.")] = None,
    floor: Annotated[float | None, Option(help="Diagonal loading, as a share of power.")] = None,
    seed: Annotated[int | None, Option(help="For methods that start at random.")] = None,
    report: Annotated[bool, Option("--report", help="Also write report.html.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Separate the talkers in a recording, and write a WAV file for each, loudest first."""
    given = {name: value for name, value in locals().items() if value is not None}
    options = {name: given[name] for name in given if name not in ("files", "out", "report", "overwrite")}
    if gamma:
        options["gamma"] = _shapes(gamma)
    if channels is not None:
        options["channels"] = _channels(channels)
    files = expand_wildcards(files)
    results = ResultsFolder(out, files, overwrite)
    results.claim(n_sources=1, report=report)  # before a long file is read
    with _kept_warnings() as caught:
        audio, fs = iva.read_audio(*files)
        results.claim(min(n_sources or len(audio), len(options.get("channels", audio))), report)
        result = iva.separate(audio, fs, **options)
    page = None
    if report:
        from ..views.report import report as page_about

        title = ", ".join(file.name for file in files)
        page = page_about(title, audio, fs, result, options, *notes_and_doubts(caught))
    gain = headroom(result.sources)
    written = results.save(result.sources, gain, fs, page)
    if gain < 1:
        print(f"All sources are scaled by {gain:.3g}, so that none clips.")
    for k, path in enumerate(written):
        print(f"{path}  {result.describe(k)}" if k < len(result.sources) else path)


@contextmanager
def _kept_warnings() -> Iterator[list[Warning]]:
    """Collects the warnings of a block, each of which is still shown as it comes."""
    caught: list[Warning] = []
    show = warnings.showwarning

    def keep_and_show(message: Any, *details: Any) -> None:
        caught.append(message)
        show(message, *details)

    with warnings.catch_warnings():
        warnings.showwarning = keep_and_show  # type: ignore[assignment]
        yield caught


def _channels(text: str) -> list[int]:
    try:
        return [int(part) for part in text.replace(",", " ").split()]
    except ValueError:
        raise ValueError(f"--channels takes whole numbers, such as 0,1 or 1,2,3,4, not {text}.") from None


def _shapes(texts: list[str]) -> float | list[float]:
    try:
        shapes = [float(part) for text in texts for part in text.split(",")]
    except ValueError:
        raise ValueError(f"--gamma takes numbers, such as 1.4 or 1.8,2, not {' '.join(texts)}.") from None
    return shapes if len(shapes) > 1 else shapes[0]
