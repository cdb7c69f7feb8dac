"""The whole replication: every experiment, and the folder of tables and figures that it fills."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from numpy.typing import NDArray
from tqdm.auto import tqdm

from ..acoustics.recordings import RECORDINGS, OutOfReach, recording
from ..acoustics.speech import BUNDLED
from ..saving import claim_folder, whole_file
from . import published, simulations
from .claims import verdicts
from .contenders import STARTS, TANG_RIVALS, labels
from .corpus import load_speech
from .tables import Row, select, write_table

#: Each simulation, and the figures that its tables give.
SIMULATIONS = {
    simulations.tang_simulation: ("tang_fig2", "tang_fig3", "tang_fig4"),
    simulations.gu_simulation: ("gu_fig2", "gu_fig3", "gu_fig4"),
    simulations.tang_meeting_room: ("tang_table2",),
}
_BOTH = ("tang_fig2", "tang_fig3", "tang_fig4", "tang_table2", "tang_fig5", "gu_fig4", "published")
FILES = (
    *(name + ending for name in _BOTH for ending in (".csv", ".png")),
    *("gu_fig2_3.csv", "gu_fig2.png", "gu_fig3.png", "verdicts.csv"),
)


@dataclass(frozen=True)
class Figures:
    """Gives PNGs: a named figure from the tables in a folder, and Fig. 5 from sounds and their rate."""

    of_tables: Callable[[str, Path], bytes]
    of_sounds: Callable[[Mapping[str, NDArray], int], bytes]


def _save(path: Path, png: bytes) -> None:
    with whole_file(path) as partial:
        partial.write_bytes(png)


def _lengths(rows: list[Row]) -> str:
    spare = [row["training_seconds"] for row in rows if "training_seconds" in row]
    training = f", pre-training on {min(spare):g} to {max(spare):g} s" if spare else ""
    return f"mixtures of {rows[0]['seconds']:g} s{training}"


def _replicate_published(out: Path, size: simulations.Size, figures: Figures) -> None:
    """The six published mixtures, and Fig. 5 of Tang et al., which shows talker 2 of "real 1"."""
    scene = recording("real 1")
    sounds = {"target": scene.references[1], "interference": scene.references[0], "mixture": scene.mixture[0]}
    shown = labels((*STARTS, *TANG_RIVALS))
    rows = []
    for case in tqdm(RECORDINGS, "Published mixtures", unit="mixture"):
        for row, sources in published.outputs(case, size):
            rows.append(row)
            if (case, row["by"]) == ("real 1", "us") and row["method"] in shown:
                sounds[row["method"]] = sources[1]
    write_table(out / "published.csv", rows)
    write_table(out / "tang_fig5.csv", select(rows, condition="real 1"))
    _save(out / "published.png", figures.of_tables("published", out))
    _save(out / "tang_fig5.png", figures.of_sounds(sounds, scene.fs))


def replicate(
    out: str | Path,
    figures: Figures,
    speech: str | Path | None = None,
    quick: bool = False,
    jobs: int = -1,
    overwrite: bool = False,
) -> None:
    """Run every experiment on `speech` (a folder, "librispeech" or the bundled voices), into `out`."""
    out = Path(out)
    size = simulations.QUICK if quick else simulations.FULL
    if jobs == 0:
        raise ValueError("--jobs cannot be 0. Give a number of processes, or -1 for one a core.")
    earlier = [out / name for name in FILES if (out / name).exists()]
    claim_folder(out, earlier, overwrite)
    if speech is not None:
        speech = Path(speech) if Path(speech).is_dir() else str(speech)  # a folder wins over a name
    voices = load_speech(speech or "bundled")
    print(f"Speech: {voices.source}. Talkers: {len(voices.talkers)}.")
    if voices.source == BUNDLED:
        print("The intervals will speak for these alone. --speech takes librispeech, or a folder.")
    for simulation, names in SIMULATIONS.items():
        tables = simulation(voices.talkers, size, jobs)
        while earlier:  # all at once, so that the folder never holds parts of two runs
            earlier.pop().unlink(missing_ok=True)
        for name, rows in tables.items():
            write_table(out / f"{name}.csv", rows)
        for name in names:
            _save(out / f"{name}.png", figures.of_tables(name, out))
        print(f"Wrote {', '.join(names)}: {_lengths(next(iter(tables.values())))}.")
    try:
        _replicate_published(out, size, figures)
    except OutOfReach:
        print("The authors' recordings are out of reach, so their six mixtures and Fig. 5 are left out.")
    judged = verdicts(out)
    write_table(out / "verdicts.csv", judged)
    tally = ", ".join(f"{name}: {n}" for name, n in Counter(row["verdict"] for row in judged).items())
    print(f"Wrote {out / 'verdicts.csv'} ({tally}).")
    if quick:
        print(f"--quick stops at {size.n_iter} iterations on a few mixtures: ignore its verdicts.")
