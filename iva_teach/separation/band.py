"""The spectrogram as the fit sees it: the frames that count, and the bins that carry sound.

Empty bins would outvote the others in every frame's weight, so the prior never sees them.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..acoustics.stft import STFT
from ..derivation.covariance import covariance, output_power, weighted_covariance
from ..derivation.linalg import adjoint
from ..derivation.pairs import update_ip2
from ..derivation.scale import demix
from ..methods.loop import Settings
from .excerpt import Excerpt

TOP_HERTZ = 8000


def bandwidth(bin_power: NDArray, frequencies: NDArray) -> int:
    """How many of the lowest bins carry sound, up to 8 kHz. If that is nearly all of them, it is all."""
    power = bin_power[frequencies <= TOP_HERTZ]
    count = 1 + int(np.flatnonzero(power > 1e-5 * power.mean())[-1])
    if count > 0.9 * len(frequencies):
        return len(frequencies)
    return max(count, len(power) // 8)


def _strongest_directions(X: NDArray) -> NDArray:
    """Each bin's principal axes as rows, strongest first, with the channels at one level. → (F, M, M)."""
    by_bin = X.swapaxes(0, 1)
    C = by_bin @ adjoint(by_bin)
    gains = np.sqrt(C.diagonal(axis1=1, axis2=2).real.mean(0))
    _, axes = np.linalg.eigh(C / np.outer(gains, gains))
    return adjoint(axes[..., ::-1]) / gains


@dataclass(frozen=True, eq=False)
class Band:
    """`R` for the bins that carry sound, and `R_above` for the rest.

    With more channels than outputs, both are of each bin's strongest directions: the first rows of `axes`.
    """

    R: NDArray
    R_above: NDArray
    axes: NDArray | None

    def settings_within(self, settings: Settings) -> Settings:
        """`settings`, with a starting W cut to the band."""
        if isinstance(settings.start, str):
            return settings
        return replace(settings, start=np.atleast_1d(settings.start)[: len(self.R)])

    def extend(self, W: NDArray) -> NDArray:
        """W for every bin and channel, (F, M, M), given it for the band. The outputs' rows come first.

        The bins above the band follow the activity that was found within it.
        """
        K = W.shape[1]
        if len(self.R_above):
            V = weighted_covariance(1 / output_power(W, self.R, pooled=True), self.R_above)
            W = np.concatenate([W, update_ip2(np.broadcast_to(np.eye(K), V.shape[1:]), V)])
        if self.axes is None:
            return W
        return np.concatenate([W @ self.axes[:, :K], self.axes[:, K:]], axis=1)


def observe(excerpt: Excerpt, stft: STFT, n_outputs: int, floor: float) -> Band:
    X = stft.forward(excerpt.audio)
    counts = excerpt.frames_that_count(stft)
    if not counts.all():
        X = X.mT[:, counts].mT  # picked as they lie in memory, frame by frame
    axes = None
    if len(X) > n_outputs:
        axes = _strongest_directions(X)
        X = demix(axes[:, :n_outputs], X)
    R = covariance(X, floor)
    bin_power = R[:, :: n_outputs + 1].mean((1, 2))
    width = bandwidth(bin_power, stft.frequencies(excerpt.fs))
    return Band(R[:width], R[width:], axes)
