"""The `iva-teach` command."""

import sys
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

import iva_teach as iva

from .acoustics.files import headroom, whole_file, write_wav
from .course import commands as course

LONG_SECONDS = 20  # longer audio gets a progress bar

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.add_typer(course.app)


@app.callback()
def commands() -> None:
    """Learn, teach and run independent vector analysis."""


@app.command()
def separate(
    files: Annotated[list[Path], typer.Argument(help="A recording, or one mono file for each microphone.")],
    out: Annotated[Path, typer.Option(help="Folder for source_1.wav, source_2.wav, ...")] = Path("separated"),
    method: Annotated[str, typer.Option(help=f"One of {', '.join(iva.METHODS)}.")] = "cggmm",
    refine: Annotated[bool, typer.Option(help="Add the stages that the papers lack.")] = True,
    n_sources: Annotated[int | None, typer.Option(help="Talkers, if fewer than the channels.")] = None,
    reference_mic: Annotated[int | None, typer.Option(help="Hear them as this channel does.")] = None,
    frame_seconds: Annotated[float | None, typer.Option(help="Length of an STFT frame.")] = None,
    overlap: Annotated[float | None, typer.Option(help="Share of a frame that the next repeats.")] = None,
    gamma: Annotated[list[str] | None, typer.Option(help="Shapes, such as 1.4 or 1.8,2.")] = None,
    n_states: Annotated[int | None, typer.Option(help="Components of a mixture.")] = None,
    n_bases: Annotated[int | None, typer.Option(help="Bases of ilrma.")] = None,
    step_size: Annotated[float | None, typer.Option(help="Step of ssl.")] = None,
    n_iter: Annotated[int | None, typer.Option(help="Most iterations in a round.")] = None,
    tol: Annotated[float | None, typer.Option(help="Stop when the cost changes by less.")] = None,
    start: Annotated[str | None, typer.Option(help="identity or paper, with no warm start.")] = None,
    update: Annotated[str | None, typer.Option(help="ip, ip2 or iss.")] = None,
    floor: Annotated[float | None, typer.Option(help="Assumed sensor noise, as a share of power.")] = None,
    seed: Annotated[int | None, typer.Option(help="For methods that start at random.")] = None,
    report: Annotated[bool, typer.Option("--report", help="Also write report.html.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace earlier results.")] = False,
) -> None:
    """Separate the talkers in a recording, and write a WAV file for each, loudest first."""
    given = {name: value for name, value in locals().items() if value is not None}
    options = {name: given[name] for name in given if name not in ("files", "out", "report", "overwrite")}
    if gamma:
        options["gamma"] = _shapes(gamma)
    page = [out / "report.html"] if report else []
    if out.exists() and not out.is_dir():
        raise NotADirectoryError(f"{out} is a file. Give --out a folder.")
    if not overwrite and (taken := [*sorted(out.glob("source_*.wav")), *filter(Path.exists, page)]):
        raise FileExistsError(f"{taken[0]} exists already. Give another --out, or add --overwrite.")
    audio, fs = iva.read_audio(*files)
    result = iva.separate(audio, fs, progress=audio.shape[1] > LONG_SECONDS * fs, **options)
    waves = [out / f"source_{k + 1}.wav" for k in range(len(result.sources))]
    gain = headroom(result.sources)
    out.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:  # no file takes its name until all are whole
        for path, source in zip(waves, result.sources):
            write_wav(stack.enter_context(whole_file(path, overwrite)), gain * source, fs)
        for path in page:
            from .views.report import report as page_about

            html = page_about(", ".join(file.name for file in files), audio, fs, result, options)
            stack.enter_context(whole_file(path, overwrite)).write_text(html, "utf-8", errors="replace")
    if gain < 1:
        print(f"All sources are scaled by {gain:.3g}, so that none clips.")
    print(*waves, *page, sep="\n")


def _shapes(texts: list[str]) -> float | list[float]:
    try:
        shapes = [float(part) for text in texts for part in text.split(",")]
    except ValueError:
        raise ValueError(f"--gamma takes numbers, such as 1.4 or 1.8,2, not {' '.join(texts)}.") from None
    return shapes if len(shapes) > 1 else shapes[0]


@app.command()
def replicate(
    out: Annotated[Path, typer.Option(help="Folder for the CSVs and figures.")] = Path("replication"),
    speech: Annotated[Path | None, typer.Option(help="Clean speech, one subfolder a talker.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="A few mixtures only.")] = False,
    jobs: Annotated[int, typer.Option(help="Processes to run; -1 is one a core.")] = -1,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace earlier results.")] = False,
) -> None:
    """Run the experiments of both papers, and write a CSV and a figure for each."""
    from .views.replication import replicate_and_plot

    replicate_and_plot(out, speech=speech, quick=quick, jobs=jobs, overwrite=overwrite)


def _usage_fault(error: Any) -> str:
    """Typer's message, with the valid options after an unknown one."""
    if not hasattr(error, "possibilities"):
        return str(error.format_message())
    valid = [name for option in error.ctx.command.params for name in option.opts if name.startswith("-")]
    return f"There is no option {error.option_name}. The options are {', '.join(valid)}."


def main() -> None:
    """Run the command. A fault in the input ends it with one line and no traceback."""
    warnings.formatwarning = lambda message, *_: f"iva-teach: {message}\n"  # type: ignore[assignment]
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]  # not every console has γ
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], standalone_mode=False))
    except typer.TyperException as error:
        fault = _usage_fault(error)
    except MemoryError:
        fault = "This computer ran out of memory. Cut the audio into parts, or lower its sample rate."
    except (ValueError, OSError) as error:
        fault = str(error)
    sys.exit(f"iva-teach: {' '.join(fault.splitlines())}")


if __name__ == "__main__":
    main()
