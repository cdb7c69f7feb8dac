"""`random_scenes`: seeded talkers in seeded rooms, each simulated only when it is needed."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..acoustics.rooms import NoiseSource, Room, Scene, simulate
from ..acoustics.speech import FS
from ..methods.options import require_count, require_number
from .corpus import LONGEST, Cast, Speech, casts, load_speech

#: The ranges from which a room's size in metres, its RT60 in seconds and the talkers' angles are drawn.
SIZES, RT60S, ANGLES = ((4, 3.5, 2.5), (7, 6, 3)), (0.15, 0.3), (15, 165)
LEAST_APART = 30  # degrees between two talkers
MOST_SOURCES = 5


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that fixes a simulated scene. It is far smaller than the scene, and so quick to send."""

    cast: Cast
    room: Room
    angles: Sequence[float]
    speech: str = ""
    levels_db: Sequence[float] | None = None
    snr_db: float | None = None
    seed: int = 0
    noise: NoiseSource | None = None

    def scene(self) -> Scene:
        scene = simulate(
            self.cast.mixed(),
            self.angles,
            self.room,
            levels_db=self.levels_db,
            snr_db=self.snr_db,
            seed=self.seed,
            noise=self.noise,
        )
        return replace(scene, speech=self.speech, talkers=tuple(self.cast.names))


class Scenes(Sequence[Scene]):
    """Scenes that are simulated each time that they are read, so that hundreds take little memory."""

    def __init__(self, recipes: Sequence[Recipe], speech: str) -> None:
        self.recipes, self.speech = recipes, speech

    def __len__(self) -> int:
        return len(self.recipes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Scenes(self.recipes[index], self.speech)
        scene = self.recipes[index].scene()
        for audio in (scene.mixture, scene.references):
            audio.flags.writeable = False  # a change would be lost at the next reading
        return scene

    def __repr__(self) -> str:
        return f"<{len(self)} random scenes. Speech: {self.speech}>"


def _long_enough(speech: Speech, names: Collection[str] | None, seconds: float, needed: int) -> Speech:
    """Those of the named talkers, or of all, who speak for that long."""
    if isinstance(names, str):
        raise ValueError(f"talkers must be a list of names, not the one name {names!r}.")
    for name in names or ():
        if name not in speech.talkers:
            raise ValueError(f"Unknown talker {name!r}. Choose from {', '.join(map(repr, speech.talkers))}.")
    named = {name: audio for name, audio in speech.talkers.items() if names is None or name in names}
    kept = {name: audio for name, audio in named.items() if len(audio) >= round(seconds * FS)}
    if len(kept) < needed:
        raise ValueError(
            f"A scene needs {needed} talkers who speak for {seconds:g} s, and {len(kept)} of the "
            f"{len(named)} do. Lower seconds, or give more talkers."
        )
    if len(kept) < len(named):
        return Speech(kept, f"{speech.source}, less {len(named) - len(kept)} with under {seconds:g} s")
    return Speech(kept, speech.source)


def _random_room(rng: np.random.Generator, n_mics: int) -> Room:
    x, y, z = rng.uniform(*SIZES).round(2).tolist()
    return Room((x, y, z), round(rng.uniform(*RT60S), 2), n_mics)


def _random_angles(rng: np.random.Generator, n: int) -> tuple[float, ...]:
    """Any n angles that are far enough apart, in any order."""
    first, last = ANGLES
    gaps = LEAST_APART * np.arange(n)
    angles = np.sort(rng.integers(first, last - gaps[-1], n, endpoint=True)) + gaps
    return tuple(rng.permutation(angles).tolist())


def _check_noise(noise: NoiseSource, n_samples: int) -> None:
    if not isinstance(noise, NoiseSource) or noise.response is not None:
        raise ValueError("Give the noise as NoiseSource(audio, snr_db=10), with or without an angle.")
    if len(noise.audio) < n_samples:
        raise ValueError(
            f"The noise has {len(noise.audio)} samples, and a scene has {n_samples}. "
            "Give a longer noise, at 16 kHz, or lower seconds."
        )


def _random_noise(
    rng: np.random.Generator, noise: NoiseSource, n_samples: int, talker_angles: Sequence[float]
) -> NoiseSource:
    """A stretch of the noise. If it has no angle, it gets one as far from the talkers as they must be."""
    start = rng.integers(len(noise.audio) - n_samples, endpoint=True)
    stretch = replace(noise, audio=noise.audio[start : start + n_samples])
    if noise.angle is not None:
        return stretch
    candidates = np.arange(181)
    in_front = np.abs((np.array(talker_angles) + 180) % 360 - 180)  # a line of microphones hears −θ as θ
    clearance = np.abs(candidates[:, None] - in_front).min(axis=1)
    clear = candidates[clearance >= min(LEAST_APART, clearance.max())]
    return replace(stretch, angle=int(rng.choice(clear)))


def random_scenes(
    n: int,
    seconds: float = 10,
    seed: int = 0,
    speech: str | os.PathLike[str] = "bundled",
    *,
    talkers: Collection[str] | None = None,
    n_sources: int | None = None,
    room: Room | None = None,
    angles: Sequence[float] | None = None,
    snr_db: float | None = None,
    noise: NoiseSource | None = None,
) -> Scenes:
    """Draw scenes for `compare`, each with its own talkers, stretch of speech, room and angles.

    Rooms run from 4 × 3.5 × 2.5 m to 7 × 6 × 3 m, with an RT60 of 0.15 to 0.3 s. The talkers are at 15° to
    165°, at least 30° apart, and 1 m from microphones that are 10 cm apart. Fixing the room or the angles,
    or adding noise, leaves the rest of each scene as it was.

    Parameters
    ----------
    n : int
        How many. A larger number keeps the first scenes as they were.
    seconds : float, default 10
        Each scene's length, from 1 to 65. Talkers with less speech are left out, and the result says so.
    seed : int, default 0
        The seed of all that is drawn.
    speech : "bundled", "librispeech" or path-like, default "bundled"
        Five synthetic voices; 65 people, for whom 17 MB are fetched; or a folder with a subfolder for each
        talker.
    talkers : collection of str, optional
        Use only the talkers of these names, so that others can be kept for training.
    n_sources : int, optional
        The talkers in a scene, from 2 to 5: by default 2, or one for each of `angles`. A random room has as
        many microphones.
    room : Room, optional
        The same room for every scene. It may have spare microphones.
    angles : sequence of float, optional
        The same directions for every scene, in degrees.
    snr_db : float, optional
        Add white noise to every microphone, this far below the talkers.
    noise : NoiseSource, optional
        A noise at 16 kHz, of which each scene takes a random stretch. If it has no angle, each scene draws
        one from 0° to 180°, at least 30° from every talker, or else as far from them as it can be.

    Returns
    -------
    sequence of Scene
        It simulates a scene each time that it is read, so hundreds take little memory. `list` keeps them.

    Examples
    --------
    >>> import iva_teach as iva
    >>> import numpy as np
    >>> fan = iva.NoiseSource(np.random.default_rng(0).normal(size=160000), snr_db=5)
    >>> scenes = iva.random_scenes(40, seconds=2, room=iva.Room(n_mics=4), noise=fan)
    >>> len(scenes), scenes[0].mixture.shape
    (40, (4, 32000))
    """
    require_count("n, the number of scenes,", n)
    require_count("seed", seed, least=0)
    require_number("seconds", seconds, 1, LONGEST)
    if snr_db is not None:
        require_number("snr_db", snr_db, -50, 200)
    if angles is not None and (np.ndim(angles) != 1 or n_sources not in (None, len(angles))):
        raise ValueError(f"angles must hold one angle for each talker, such as (45, 135), not {angles!r}.")
    if n_sources is None:
        n_sources = 2 if angles is None else len(angles)
    require_count("n_sources", n_sources, 2, MOST_SOURCES)
    if room is not None and (not isinstance(room, Room) or room.n_mics < n_sources):
        raise ValueError(f"room must be a Room with {n_sources} microphones or more, not {room!r}.")
    n_samples = round(seconds * FS)
    if noise is not None:
        _check_noise(noise, n_samples)
    voices = _long_enough(load_speech(speech, least=n_sources), talkers, seconds, n_sources)

    recipes = []
    for number, cast in zip(range(n), casts(voices.talkers, n_sources, seconds, seed=seed)):
        # All three are always drawn, so that fixing the room leaves the angles as they were.
        rng = np.random.default_rng([seed, n_sources, number])
        its_room, its_angles = _random_room(rng, n_sources), _random_angles(rng, n_sources)
        noise_seed = int(rng.integers(2**32))
        if angles is not None:
            its_angles = tuple(angles)
        recipe = Recipe(cast, room or its_room, its_angles, voices.source, snr_db=snr_db, seed=noise_seed)
        if noise is not None:  # drawn last, so that the rest of the scene is as it would be without it
            recipe = replace(recipe, noise=_random_noise(rng, noise, n_samples, its_angles))
        recipes.append(recipe)
    return Scenes(recipes, voices.source)
