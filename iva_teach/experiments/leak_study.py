"""What leak cancellation does to each of two talkers, and to a click from where each stands. Lesson 15."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..acoustics.stft import STFT
from ..methods.filters import apply_filters, to_filters
from ..methods.leak import LeakCanceller

FS = 16000
MARGIN = 16000  # samples on each side of a click
GROUP = 64  # samples behind each point of its response
#: The time of each point after the click.
MILLISECONDS = (np.arange(0, 2 * MARGIN, GROUP) + GROUP / 2 - MARGIN) * 1000 / FS


@dataclass(frozen=True, eq=False)
class Leak:
    """What some filters do. Each talker's own output comes first, and then the one that it leaks into.

    `speech` is (talker, 2, sample). `clicks` is (talker, 2, point): the power of the response to a click,
    over its peak in the talker's own output under the first filters.
    """

    speech: NDArray
    clicks: NDArray

    @property
    def mean_db(self) -> float:
        """The leak in an output against the talker who is wanted there, averaged over both."""
        wanted, leaked = self.speech.var(-1).T
        return float(np.mean(10 * np.log10(leaked[::-1] / wanted)))


def _click(response: NDArray, audio: NDArray) -> NDArray:
    """`response` (M, taps) amid silence, coloured so that microphone 1 has the spectrum of `audio` there."""
    click = np.pad(response, ((0, 0), (MARGIN, MARGIN)))[:, : 2 * MARGIN]
    speech, room = (np.sum(np.abs(STFT(512).forward(sound[0])) ** 2, axis=-1) for sound in (audio, click))
    colour = to_filters(np.sqrt(speech / room)[:, None, None] * np.eye(len(click)))
    return apply_filters(colour, click)


class LeakStudy:
    """Starts from `filters`, given each talker's own recording and room response, both (M, samples)."""

    def __init__(self, filters: NDArray, alone: Sequence[NDArray], responses: Sequence[NDArray]) -> None:
        self._filters, self._alone = filters, alone
        self._clicks = [_click(response, audio) for response, audio in zip(responses, alone)]
        home = apply_filters(filters, alone[0]).var(-1).argmax()
        self._own_first = [home, 1 - home], [1 - home, home]
        self._peaks = self._click_power(filters)[:, 0].max(-1)
        self.before = self._measure(filters)

    def after(self, frame: int, n_taps: int, sweeps: int) -> Leak:
        """The leak that the canceller leaves."""
        canceller = LeakCanceller(np.sum(self._alone, axis=0), self._filters, frame, n_taps)
        for _ in range(sweeps):
            canceller.sweep()
        return self._measure(canceller.filters())

    def _outputs(self, filters: NDArray, sounds: Sequence[NDArray]) -> NDArray:
        return np.array([apply_filters(filters, x)[order] for x, order in zip(sounds, self._own_first)])

    def _click_power(self, filters: NDArray) -> NDArray:
        power = self._outputs(filters, self._clicks) ** 2
        return power.reshape(2, 2, -1, GROUP).mean(-1)

    def _measure(self, filters: NDArray) -> Leak:
        clicks = self._click_power(filters) / self._peaks[:, None, None]
        return Leak(self._outputs(filters, self._alone), clicks)
