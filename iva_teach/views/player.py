"""Audio players that never clip."""

from base64 import b64encode
from collections.abc import Mapping
from html import escape
from io import BytesIO

import numpy as np
import soundfile
from IPython.display import HTML
from numpy.typing import NDArray


def wav_url(audio: NDArray, fs: int) -> str:
    """Audio within ±1, (sample,) or (channel, sample), as a data URL."""
    stream = BytesIO()
    soundfile.write(stream, audio.T, fs, format="WAV", subtype="PCM_16")
    return "data:audio/wav;base64," + b64encode(stream.getvalue()).decode()


def audio_tags(sounds: Mapping[str, NDArray], fs: int, shared_gain: bool = True) -> dict[str, str]:
    """The HTML of a player for each label."""
    peaks = np.array([max(np.abs(audio).max(), 1e-30) for audio in sounds.values()])
    gains = 0.9 / (np.full_like(peaks, peaks.max()) if shared_gain else peaks)
    return {
        label: f'<audio controls aria-label="{escape(label)}" src="{wav_url(gain * audio, fs)}"></audio>'
        for (label, audio), gain in zip(sounds.items(), gains)
    }


def listen(sounds: Mapping[str, NDArray], fs: int = 16000, shared_gain: bool = True) -> HTML:
    """A labelled player for each sound. They share one gain, so that what is quieter sounds quieter."""
    players = (
        f'<div style="margin:0.3em 1em 0.3em 0"><div>{escape(label)}</div>{tag}</div>'
        for label, tag in audio_tags(sounds, fs, shared_gain).items()
    )
    return HTML(f'<div class="tex2jax_ignore" style="display:flex;flex-wrap:wrap">{"".join(players)}</div>')
