"""The excerpt in frames so long that speech is a blur, and only hum and musical notes stand out."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from ..acoustics.framing import frames_of
from .excerpt import Excerpt

FRAME_SECONDS, TOP_HERTZ = 1.5, 2000
#: A tone has this many times the power of the frequencies around it.
PROMINENCE = 30
LOWEST_NOTE_HERTZ, BAND_HERTZ = 100, 40
#: Notes make up less of speech than this, and more of a duet with drums.
MUSIC_SHARE = 0.05


class FineSpectrum:
    """`power` (T, F) up to 2 kHz, as a share of a mean frame's whole power, in bins `bin_hertz` apart.

    `steady` (F,) is each bin's power in its quieter frames. Under three frames tell nothing, so then F is 0.
    """

    def __init__(self, excerpt: Excerpt) -> None:
        frame = fft.next_fast_len(round(FRAME_SECONDS * excerpt.fs), real=True)
        self.bin_hertz = excerpt.fs / frame
        self.power, self.steady = np.empty((0, 0)), np.empty(0)
        framed = [
            frames_of(excerpt.audio[:, first:end], frame, frame // 2)
            for first, end in pairwise(excerpt.cuts)
            if end - first >= frame
        ]
        if sum(frames.shape[1] for frames in framed) < 3:
            return
        frames = np.hstack(framed)
        window = np.hanning(frame) / frames.std()
        power = (np.abs(fft.rfft((frames * window).astype(np.float32))) ** 2).sum(0)
        self.power = power[:, : round(TOP_HERTZ * FRAME_SECONDS)] / power.mean(0).sum()
        self.steady = np.quantile(self.power, 0.2, axis=0).astype(float) + 1e-12

    def share_in_notes(self) -> float:
        """The share of the magnitudes that lies in tones which come and go. Hum stays, so it is no note."""
        if not self.power.size:
            return 0.0
        first, width = round(LOWEST_NOTE_HERTZ / self.bin_hertz), round(BAND_HERTZ / self.bin_hertz)
        end = len(self.steady) - (len(self.steady) - first) % width
        power: NDArray = self.power[:, first:end]
        bands = power.reshape(len(power), -1, width)
        is_tone = (bands > PROMINENCE * np.median(bands, axis=-1, keepdims=True)).reshape(power.shape)
        is_note = is_tone & (power > 3 * self.steady[first:end])
        magnitude = np.sqrt(power)
        return float(magnitude[is_note].sum() / (magnitude.sum() + 1e-20))

    def is_music(self) -> bool:
        return self.share_in_notes() > MUSIC_SHARE
