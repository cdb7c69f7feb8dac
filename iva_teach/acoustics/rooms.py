"""Talkers in simulated rooms, by the image method of pyroomacoustics. Lesson 02."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .speech import FS, VOICES, voice

#: The talkers' directions in the simulations of Tang et al., in degrees from the microphones' axis.
EXP_1, EXP_2 = (45, 135), (45, 60)


@dataclass(frozen=True)
class Room:
    """A shoebox with a line of microphones at its centre, in metres and seconds. RT60 0 is anechoic.

    The default is the simulated room of Tang et al. `rt60` sets the walls' absorption by Sabine's formula,
    which overstates the decay time of a dry room: a nominal 0.13 s measures about 0.09 s.
    """

    size: tuple[float, float, float] = (4.45, 3.55, 2.5)
    rt60: float = 0.13
    n_mics: int = 2
    spacing: float = 0.1
    distance: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", tuple(self.size))  # a list could not be a key of the cache
        if not 0 <= self.rt60 <= 2:
            raise ValueError(f"rt60 must be from 0 to 2 seconds, not {self.rt60}.")


#: The rooms in which the two papers recorded. Gu et al. give no spacing or distance: ours are guesses.
MEETING_ROOM, GU_ROOM = Room((10.78, 7.58, 3), rt60=0.3), Room((8, 6, 3), rt60=0.3)


@dataclass(frozen=True, eq=False)
class Scene:
    """A `mixture` (channel, sample) and its `references` (source, sample): each talker at microphone 0."""

    mixture: NDArray = field(repr=False)
    references: NDArray = field(repr=False)
    fs: int


@lru_cache(maxsize=128)
def impulse_response(room: Room, angle: float, fs: int = FS) -> NDArray:
    """From a talker at `angle` degrees to each microphone: (n_mics, taps), read-only."""
    import pyroomacoustics as pra  # slow to import, and only rooms need it

    try:
        absorption, order = pra.inverse_sabine(room.rt60, room.size) if room.rt60 else (1.0, 0)
    except ValueError:
        raise ValueError(f"No walls give this room an RT60 of {room.rt60} s. Raise it, or use 0.") from None
    shoebox = pra.ShoeBox(room.size, fs=fs, materials=pra.Material(absorption), max_order=order)
    centre = np.array([room.size[0] / 2, room.size[1] / 2, 1.2])
    offsets = room.spacing * (np.arange(room.n_mics) - (room.n_mics - 1) / 2)
    shoebox.add_microphone_array(centre[:, None] + np.outer([1, 0, 0], offsets))
    direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle)), 0])
    shoebox.add_source(centre + room.distance * direction)
    shoebox.compute_rir()
    taps = max(len(mic[0]) for mic in shoebox.rir)
    response = np.array([np.pad(mic[0], (0, taps - len(mic[0]))) for mic in shoebox.rir])
    response.flags.writeable = False
    return response


def simulate(
    talkers: Sequence[NDArray] | NDArray,
    angles: Sequence[float] = EXP_1,
    room: Room = Room(),  # noqa: B008 (frozen)
    fs: int = FS,
    *,
    levels_db: Sequence[float] | None = None,
    snr_db: float | None = None,
    seed: int = 0,
) -> Scene:
    """Place mono `talkers` at `angles`, cut to the shortest, and record them.

    They are equally loud at microphone 0, unless `levels_db` gives each a gain. `snr_db` adds white noise
    to every microphone, that far below the mixture.
    """
    from scipy.signal import oaconvolve  # slow to import too

    if len(talkers) != len(angles) or any(np.ndim(talker) != 1 for talker in talkers):
        raise ValueError("Give one angle for each talker, and each talker as mono audio, (samples,).")
    if levels_db is not None and len(levels_db) != len(talkers):
        raise ValueError("Give one level for each talker.")
    n = min(map(len, talkers))
    if not all(np.any(talker[:n]) for talker in talkers):
        raise ValueError("A talker is silent. Give every talker some sound.")
    responses = [impulse_response(room, angle, fs) for angle in angles]
    images = np.array([oaconvolve(s[None, :n], h, axes=1)[:, :n] for s, h in zip(talkers, responses)])
    gains = 0.05 * 10 ** (np.array(0 if levels_db is None else levels_db) / 20) / images[:, 0].std(-1)
    images *= gains[:, None, None]
    mixture = images.sum(0)
    if snr_db is not None:
        mixture += np.random.default_rng(seed).normal(0, mixture.std() * 10 ** (-snr_db / 20), mixture.shape)
    return Scene(mixture, images[:, 0].copy(), fs)


def demo_scene(angles: Sequence[float] = EXP_1, rt60: float = 0.13, seconds: float = 10) -> Scene:
    """Bundled synthetic voices in the room of Tang et al., with as many microphones as `angles` (2 to 5)."""
    if len(angles) > len(VOICES):
        raise ValueError(f"There are {len(VOICES)} bundled voices. Give no more angles than that.")
    talkers = [voice(name, seconds) for name in VOICES[: len(angles)]]
    return simulate(talkers, angles, replace(Room(), rt60=rt60, n_mics=len(angles)))
