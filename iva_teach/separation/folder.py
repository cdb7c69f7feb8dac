"""The folder that `iva-teach separate` fills: a WAV file for each source, and perhaps a report."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from numpy.typing import NDArray

from ..acoustics.files import write_wav
from ..saving import claim_folder, is_among, whole_file

SOURCE_NAME = re.compile(r"source_[1-9][0-9]*\.wav")
REPORT_NAME = "report.html"


@dataclass(frozen=True)
class ResultsFolder:
    """Holds the results of one run at a time. `inputs` are never replaced or removed."""

    folder: Path
    inputs: Sequence[Path]
    overwrite: bool

    def _names(self, n_sources: int, report: bool) -> list[Path]:
        waves = [self.folder / f"source_{k}.wav" for k in range(1, n_sources + 1)]
        return [*waves, self.folder / REPORT_NAME] if report else waves

    def _earlier_run(self) -> list[Path]:
        """The sources already there, and their report. A report with no sources is somebody else's."""
        waves = [path for path in sorted(self.folder.glob("*.wav")) if SOURCE_NAME.fullmatch(path.name)]
        found = [*waves, self.folder / REPORT_NAME] if waves else []
        return [path for path in found if path.is_file() and not is_among(path, self.inputs)]

    def claim(self, n_sources: int, report: bool) -> None:
        """Refuse now if that many sources could not be saved."""
        outputs = [*self._names(n_sources, report), *self._earlier_run()]
        claim_folder(self.folder, outputs, self.overwrite, self.inputs)

    def save(self, sources: NDArray, gain: float, fs: int, report: str | None) -> list[Path]:
        """Write every file or none, then remove what is left of an earlier run. Returns the files written."""
        paths = self._names(len(sources), report is not None)
        stale = set(self._earlier_run()) - set(paths) if self.overwrite else set()
        with ExitStack() as stack:  # no file takes its name until all are whole
            for path, source in zip(paths, sources):
                write_wav(stack.enter_context(whole_file(path, self.overwrite)), gain * source, fs)
            if report is not None:
                partial = stack.enter_context(whole_file(paths[-1], self.overwrite))
                partial.write_text(report, "utf-8", errors="replace")
        for path in stale:
            path.unlink()
        return paths
