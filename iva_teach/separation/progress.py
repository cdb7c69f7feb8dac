"""One progress bar for all the stages."""

from collections.abc import Callable
from typing import Any, Self

from tqdm.auto import tqdm

PATIENCE_SECONDS = 3
LEARNING = 80  # per cent of the bar. Filtering the whole recording is the rest.


class Progress:
    """`show` is True, False, or None for a bar that appears only once the work has proved slow."""

    def __init__(self, show: bool | None) -> None:
        self.bar = tqdm(
            total=100,
            desc="Separating",
            bar_format="{l_bar}{bar}| {elapsed}",
            disable=show is False,
            delay=PATIENCE_SECONDS if show is None else 0,
            miniters=0,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *_: Any) -> None:
        if error_type is None:
            self.applied(1)  # a notebook draws an unfinished bar in red
        self.bar.close()

    def ticker(self, n_steps: int) -> Callable[[], Any]:
        """A function to call after each of at most `n_steps` steps of learning. The bar starts afresh."""
        self.bar.n = 0
        return lambda: self.bar.update(LEARNING / max(1, n_steps))

    def applied(self, share: float) -> None:
        """Say that this share of the recording has been filtered."""
        self.bar.update(LEARNING + (100 - LEARNING) * share - self.bar.n)
