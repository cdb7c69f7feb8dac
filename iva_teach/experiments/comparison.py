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
    """What `compare` returns. Printed, it is a table, and a notebook adds a plot of the differences.

    Parameters
    ----------
    sdr, sir, sar : dict of str to ndarray
        Each method's decibels for each scene, averaged over its talkers. These are not improvements.
    speech : str
        Where the voices came from.
    talkers : tuple of str
        The names of those who took part, if all are known.
    refined : tuple of str
        The methods that ran with the stages of `separate`.
    failures : tuple of Incident
        The `method`, `scene` (from 0), `kind` and `message` of each run that failed. Such a run stays in
        every mean, with the scores of the unprocessed microphone 0.
    warnings : tuple of Incident
        The same for the runs that warned.
    seconds : dict of str to ndarray
        Each method's time by the clock on each scene, without the simulation and the scoring. A failed run
        has the time that it took to fail.
    dry_references : bool
        Whether the scores are against the voices with no room.

    Examples
    --------
    >>> import iva_teach as iva
    >>> import numpy as np
    >>> dB = {"mine": np.array([9.0, 12, 15]), "theirs": np.array([7.0, 9, 13])}
    >>> result = iva.Comparison(dB, dB, dB, speech="made up")
    >>> print(result)
    method  SDR (dB)  SIR (dB)  time (s)  failures  SDR lead of mine [95% interval]  verdict
    mine    12.00     12.00               0
    theirs  9.67      9.67                0         +2.33 [+0.90, +3.77]             mine is ahead
    Scenes: 3. Speech: made up. Refined: none.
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
        """How many scenes each method ran on."""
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
        """One method's mean over the scenes. To set two methods against each other, use `difference`.

        Parameters
        ----------
        method : str
            The method's name.
        measure : "sdr", "sir", "sar" or "seconds", default "sdr"
            What to measure.

        Returns
        -------
        mean, low, high : float
            The mean, and the ends of its 95% t interval. It needs two scenes.

        Examples
        --------
        >>> import iva_teach as iva
        >>> import numpy as np
        >>> dB = {"mine": np.array([9.0, 12, 15]), "theirs": np.array([7.0, 9, 13])}
        >>> result = iva.Comparison(dB, dB, dB, speech="made up")
        >>> np.round(result.mean("mine"), 1)
        array([12. ,  4.5, 19.5])
        """
        return self._interval(self._values(method, measure))

    def differences(self, a: str, b: str, measure: str = "sdr") -> NDArray:
        """One method's lead over another on each scene.

        Parameters
        ----------
        a, b : str
            Two methods' names.
        measure : "sdr", "sir", "sar" or "seconds", default "sdr"
            What to measure.

        Returns
        -------
        ndarray, (scene,)
            The value for a, less that for b.

        Examples
        --------
        >>> import iva_teach as iva
        >>> import numpy as np
        >>> dB = {"mine": np.array([9.0, 12, 15]), "theirs": np.array([7.0, 9, 13])}
        >>> result = iva.Comparison(dB, dB, dB, speech="made up")
        >>> result.differences("mine", "theirs")
        array([2., 3., 2.])
        """
        return self._values(a, measure) - self._values(b, measure)

    def difference(self, a: str, b: str, measure: str = "sdr") -> tuple[float, float, float]:
        """One method's mean lead over another.

        Parameters
        ----------
        a, b : str
            Two methods' names.
        measure : "sdr", "sir", "sar" or "seconds", default "sdr"
            What to measure.

        Returns
        -------
        mean, low, high : float
            The mean of the `differences`, and the ends of its paired 95% t interval. It needs two scenes.

        Examples
        --------
        >>> import iva_teach as iva
        >>> import numpy as np
        >>> dB = {"mine": np.array([9.0, 12, 15]), "theirs": np.array([7.0, 9, 13])}
        >>> result = iva.Comparison(dB, dB, dB, speech="made up")
        >>> np.round(result.difference("mine", "theirs"), 1)
        array([2.3, 0.9, 3.8])
        """
        return self._interval(self.differences(a, b, measure))

    def failed_scenes(self, method: str) -> list[int]:
        """The scenes on which a method failed.

        Parameters
        ----------
        method : str
            The method's name.

        Returns
        -------
        list of int
            Their numbers, from 0.

        Examples
        --------
        >>> import iva_teach as iva
        >>> import warnings
        >>> with warnings.catch_warnings(action="ignore"):
        ...     result = iva.compare({"bad": lambda *_: 1 / 0}, [iva.demo_scene(seconds=2)], progress=False)
        >>> result.failed_scenes("bad")
        [0]
        """
        return [failure.scene for failure in self.failures if failure.method == method]

    def table(self) -> tuple[list[str], list[list[str]]]:
        """The table as text, with the first method set against each other one.

        Returns
        -------
        header : list of str
            The columns' names. The time is the median over the scenes.
        rows : list of list of str
            A row for each method.

        Examples
        --------
        >>> import iva_teach as iva
        >>> import numpy as np
        >>> dB = {"mine": np.array([9.0, 12, 15]), "theirs": np.array([7.0, 9, 13])}
        >>> result = iva.Comparison(dB, dB, dB, speech="made up")
        >>> header, rows = result.table()
        >>> rows[1][-2:]
        ['+2.33 [+0.90, +3.77]', 'mine is ahead']
        """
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
        """What was measured, on which speech.

        Returns
        -------
        str
            A line to put under the table.

        Examples
        --------
        >>> import iva_teach as iva
        >>> import numpy as np
        >>> dB = {"mine": np.array([9.0, 12, 15]), "theirs": np.array([7.0, 9, 13])}
        >>> result = iva.Comparison(dB, dB, dB, speech="made up")
        >>> result.setting()
        'Scenes: 3. Speech: made up. Refined: none.'
        """
        text = f"Scenes: {self.n_scenes}. Speech: {self.speech}."
        if 0 < len(self.talkers) < FEW_TALKERS:
            text += f" With only {len(self.talkers)} talkers, an interval says little about other voices."
        elif self.talkers:
            text += f" Talkers: {len(self.talkers)}."
        if self.dry_references:
            text += " References: dry."
        return f"{text} Refined: {', '.join(self.refined) or 'none'}."

    def troubles(self) -> list[str]:
        """What went wrong, in words.

        Returns
        -------
        list of str
            A sentence for each method and each kind of error or warning that it gave.

        Examples
        --------
        >>> import iva_teach as iva
        >>> import warnings
        >>> with warnings.catch_warnings(action="ignore"):
        ...     result = iva.compare({"bad": lambda *_: 1 / 0}, [iva.demo_scene(seconds=2)], progress=False)
        >>> result.troubles()[0].split(". ")[0]
        'bad failed on 1 of 1 scenes, first on scene 0, with ZeroDivisionError: division by zero'
        """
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
        """What a notebook shows.

        Returns
        -------
        str
            The table, the `troubles` and the plot, as HTML with the picture inside it.

        Examples
        --------
        >>> import iva_teach as iva
        >>> import numpy as np
        >>> dB = {"mine": np.array([9.0, 12, 15]), "theirs": np.array([7.0, 9, 13])}
        >>> result = iva.Comparison(dB, dB, dB, speech="made up")
        >>> "<table" in result.as_html()
        True
        """
        from ..views.comparison import show_comparison  # Matplotlib loads only when a notebook asks

        return show_comparison(self).data

    def __repr__(self) -> str:
        header, rows = self.table()
        widths = [max(map(len, column)) for column in zip(header, *rows)]
        lines = ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in (header, *rows)]
        return "\n".join([*lines, self.setting(), *self.troubles()])

    def _repr_html_(self) -> str:
        return self.as_html()
