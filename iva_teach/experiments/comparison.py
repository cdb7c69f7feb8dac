"""What `compare` returns: every score, the paired intervals, and all that went wrong. Lesson 13."""

from collections import defaultdict
from dataclasses import dataclass, field
from textwrap import shorten
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .intervals import ROUNDING, interval, signed

MEASURES = ("sdr", "sir", "sar")
FEW_TALKERS = 10


class Incident(NamedTuple):
    """An error or a warning from one method on one scene. Scenes count from 0."""

    method: str
    scene: int
    kind: str
    message: str


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """`sdr`, `sir` and `sar` give each method's decibels for each scene, averaged over its talkers.

    A run among the `failures` stays in every mean, with the scores of the unprocessed microphone 0.
    `speech` says where the voices came from, `talkers` names those who took part, and `refined` names the
    methods that ran with the stages of `separate`.
    """

    sdr: dict[str, NDArray]
    sir: dict[str, NDArray]
    sar: dict[str, NDArray]
    speech: str
    talkers: tuple[str, ...] = ()
    refined: tuple[str, ...] = ()
    failures: tuple[Incident, ...] = ()
    warnings: tuple[Incident, ...] = ()
    seconds: dict[str, NDArray] = field(default_factory=dict)
    dry_references: bool = False

    @property
    def n_scenes(self) -> int:
        return len(next(iter(self.sdr.values())))

    def _values(self, method: str, measure: str) -> NDArray:
        if measure not in (*MEASURES, "seconds"):
            raise ValueError(f"Unknown measure {measure!r}. Choose from {', '.join(MEASURES)}, seconds.")
        values = getattr(self, measure)
        if method not in values:
            raise ValueError(f"Unknown method {method!r}. Choose from {', '.join(map(repr, values))}.")
        return values[method]

    def _interval(self, values: NDArray) -> tuple[float, float, float]:
        if self.n_scenes < 2:
            raise ValueError("One scene gives no interval. Compare on at least two, and better on forty.")
        return interval(values)

    def mean(self, method: str, measure: str = "sdr") -> tuple[float, float, float]:
        return self._interval(self._values(method, measure))

    def differences(self, a: str, b: str, measure: str = "sdr") -> NDArray:
        """Method a's score less method b's, for each scene."""
        return self._values(a, measure) - self._values(b, measure)

    def difference(self, a: str, b: str, measure: str = "sdr") -> tuple[float, float, float]:
        """The mean of the `differences`, and the ends of its paired 95% t interval."""
        return self._interval(self.differences(a, b, measure))

    def failed_scenes(self, method: str) -> list[int]:
        return [failure.scene for failure in self.failures if failure.method == method]

    def table(self) -> tuple[list[str], list[list[str]]]:
        """A header and a row for each method, as text. The first method is set against each other one."""
        first, *_ = self.sdr
        header = [
            "method",
            "SDR (dB)",
            "SIR (dB)",
            "time (s)",
            "failures",
            f"SDR lead of {first} [95% interval]",
            "verdict",
        ]
        rows = []
        for name in self.sdr:
            means = [f"{scores[name].mean():z.2f}".replace("-", "−") for scores in (self.sdr, self.sir)]
            lead = ["", ""] if name == first or self.n_scenes < 2 else self._lead(first, name)
            time = f"{np.median(self.seconds[name]):.2f}" if name in self.seconds else ""
            rows.append([name, *means, time, str(len(self.failed_scenes(name))), *lead])
        return header, rows

    def _lead(self, a: str, b: str) -> list[str]:
        mean, low, high = self.difference(a, b)
        if low >= ROUNDING:
            verdict = f"{a} is ahead"
        elif high <= -ROUNDING:
            verdict = f"{b} is ahead"
        elif max(abs(low), abs(high)) < ROUNDING:
            verdict = "no difference"
        else:
            verdict = "cannot be told"
        return [f"{signed(mean)} [{signed(low)}, {signed(high)}]", verdict]

    def setting(self) -> str:
        """What was measured, on which speech."""
        text = f"Scenes: {self.n_scenes}. Speech: {self.speech}."
        if 0 < len(self.talkers) < FEW_TALKERS:
            text += f" With only {len(self.talkers)} talkers, an interval says little about other voices."
        elif self.talkers:
            text += f" Talkers: {len(self.talkers)}."
        if self.dry_references:
            text += " References: dry."
        return f"{text} Refined: {', '.join(self.refined) or 'none'}."

    def troubles(self) -> list[str]:
        """A sentence for each method and each kind of error or warning that it gave."""
        counted = " Each such run counts with the scores of the unprocessed microphone."
        sentences = []
        for incidents, verb, ending in ((self.failures, "failed", counted), (self.warnings, "warned", "")):
            groups = defaultdict(list)
            for incident in incidents:
                groups[incident.method, incident.kind].append(incident)
            for (method, kind), (first, *others) in groups.items():
                message = shorten(first.message, 300, placeholder=" […]").rstrip(".")
                cause = f"{kind}: {message}" if message else kind
                sentences.append(
                    f"{method} {verb} on {1 + len(others)} of {self.n_scenes} scenes, first on scene "
                    f"{first.scene}, with {cause}.{ending}"
                )
        return sentences

    def as_html(self) -> str:
        from ..views.comparison import show_comparison  # Matplotlib loads only when a notebook asks

        return show_comparison(self).data

    def __repr__(self) -> str:
        header, rows = self.table()
        widths = [max(map(len, column)) for column in zip(header, *rows)]
        lines = ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in (header, *rows)]
        return "\n".join([*lines, self.setting(), *self.troubles()])

    def _repr_html_(self) -> str:
        return self.as_html()
