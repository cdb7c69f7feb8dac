"""A student's own separator at work on the lessons' two voices, which are rendered when the site is built."""

import wave
from collections.abc import Callable, Mapping
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

import iva_teach as iva

from .fetching import NeedsNotebook, archive

if TYPE_CHECKING:
    from ...acoustics.rooms import Scene

SCENE, SCENE_FILE = "scene", "scene.npz"
N_ITER = 20
#: What runs, after each of these answers, in place of the lesson's cell that plays it.
HEARD = {
    "03b_4_answer": f"from {__name__} import hear_separator\nhear_separator(my_separator)",
    "10b_1_answer": f"from {__name__} import hear_loop\nhear_loop(my_cggmm, stft, shapes)",
}


def _rendered_scene(*arguments: Any, **options: Any) -> "Scene":
    if arguments or options:
        raise NeedsNotebook("The page can simulate no room but that of `demo_scene()`, with no arguments.")
    with np.load(archive(SCENE) / SCENE_FILE) as saved:
        return iva.Scene(saved["mixture"].astype(float), saved["references"].astype(float), int(saved["fs"]))


def use_rendered_scene() -> None:
    vars(iva)["demo_scene"] = _rendered_scene


def wav_files(sounds: Mapping[str, NDArray], fs: int) -> dict[str, bytes]:
    """Each sound, (sample,), in 16 bits. They share one gain, so that what is quieter sounds quieter."""
    peak = np.max([np.abs(sound).max() for sound in sounds.values()])
    if not 0 < peak < np.inf:
        raise ValueError("The outputs are silent, or hold NaN or infinity.")
    files = {}
    for label, sound in sounds.items():
        with wave.open(stream := BytesIO(), "wb") as file:
            file.setparams((1, 2, fs, len(sound), "NONE", ""))
            file.writeframes(np.round(0.9 * 32767 * sound / peak).astype("<i2").tobytes())
        files[label] = stream.getvalue()
    return files


def _beside_the_mixture(Y: NDArray, stft: Any, scene: "Scene") -> dict[str, bytes]:
    outputs = stft.inverse(Y, scene.mixture.shape[1])
    theirs = {f"your output {k + 1}": output for k, output in enumerate(outputs)}
    return wav_files({"microphone 1": scene.mixture[0]}, scene.fs) | wav_files(theirs, scene.fs)


def hear_separator(my_separator: Callable[..., NDArray]) -> dict[str, bytes]:
    scene, stft = iva.demo_scene(), iva.STFT(4096)
    return _beside_the_mixture(np.asarray(my_separator(stft.forward(scene.mixture), N_ITER)), stft, scene)


def hear_loop(my_cggmm: Callable[..., Mapping], stft: Any, shapes: NDArray) -> dict[str, bytes]:
    from ...derivation.scale import demix, minimal_distortion

    scene = iva.demo_scene()
    X = stft.forward(scene.mixture)
    mine = my_cggmm(X.copy(), shapes, N_ITER)
    target = iva.fit(X, "cggmm", gamma=shapes, n_iter=N_ITER)
    print(f"Your cost ends at {mine['costs'][-1]:.1f}, and the library's at {target.cost[-1]:.1f}.")
    return _beside_the_mixture(demix(minimal_distortion(mine["W"]), X), stft, scene)
