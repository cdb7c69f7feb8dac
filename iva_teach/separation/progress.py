"""One measure of progress for all the stages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

PATIENCE_SECONDS = 3
LEARNING = 0.8  # of the work. Filtering the whole recording is the rest.
Tell = Callable[[float], Any]


class Progress:
    """Tells the share of the work that is done, from 0 to 1."""

    def __init__(self, tell: Tell) -> None:
        self.tell = tell

    def ticker(self, n_steps: int) -> Callable[[], Any]:
        """A function to call after each of at most `n_steps` steps of learning. The share starts afresh."""
        steps = count(1)
        return lambda: self.tell(LEARNING * next(steps) / max(1, n_steps))

    def applied(self, share: float) -> None:
        """Say that this share of the recording has been filtered."""
        self.tell(1 - (1 - LEARNING) * (1 - share))


@contextmanager
def showing_progress(show: bool | Tell | None) -> Iterator[Progress]:
    """`show` is a function, True, False, or None for a bar that appears once the work has proved slow."""
    if callable(show):
        yield Progress(show)
        return
    from tqdm.auto import tqdm  # a page of the site has no need to fetch it

    with tqdm(
        total=1,
        desc="Separating",
        bar_format="{l_bar}{bar}| {elapsed}",
        disable=show is False,
        delay=PATIENCE_SECONDS if show is None else 0,
        miniters=0,
    ) as bar:
        progress = Progress(lambda share: bar.update(share - bar.n))
        yield progress
        progress.applied(1)  # a notebook draws an unfinished bar in red
