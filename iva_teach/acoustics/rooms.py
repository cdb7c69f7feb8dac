"""Talkers in a room: simulated by the image method of pyroomacoustics, or measured. Lesson 02."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .speech import BUNDLED, FS, VOICES, voice

#: The talkers' directions in the simulations of Tang et al., in degrees from the microphones' axis.
EXP_1, EXP_2 = (45, 135), (45, 60)
MOST_CHANNELS = 64  # a measured response with more has surely been given as (taps, channel)


def _require_numbers(name: str, value: Any) -> None:
    """Refuse anything but a number, or a sequence of them."""
    numbers = np.asarray(value)
    if numbers.dtype.kind not in "iuf" or np.isnan(numbers).any():
        raise ValueError(f"{name} takes numbers, not {value!r}.")


@dataclass(frozen=True)
class Room:
    """A shoebox with a line of microphones at its centre, in metres and seconds. RT60 0 is anechoic.

    The default is the simulated room of Tang et al. `rt60` sets the walls' absorption by Sabine's formula,
    which overstates the decay time of a dry room: a nominal 0.13 s measures about 0.09 s.
    `mics` takes the place of the line: each microphone's (x, y) or (x, y, z) from the `centre`.
    """

    size: tuple[float, float, float] = (4.45, 3.55, 2.5)
    rt60: float = 0.13
    n_mics: int = 2
    spacing: float = 0.1
    distance: float = 1.0
    mics: Sequence[Sequence[float]] | NDArray | None = None

    def __post_init__(self) -> None:
        for name in ("size", "rt60", "spacing", "distance"):
            _require_numbers(name, getattr(self, name))
        if np.shape(self.size) != (3,) or min(self.size) <= 0:
            raise ValueError(f"size must be a length, a width and a height in metres, not {self.size!r}.")
        object.__setattr__(self, "size", tuple(self.size))  # a list could not be a key of the cache
        if not 0 <= self.rt60 <= 2:
            raise ValueError(f"rt60 must be from 0 to 2 seconds, not {self.rt60}.")
        if self.distance <= 0:
            raise ValueError(f"distance must be more than 0 metres, not {self.distance}.")
        if self.mics is None:
            if not isinstance(self.n_mics, Integral) or self.n_mics < 1:
                raise ValueError(f"n_mics must be a whole number of at least 1, not {self.n_mics!r}.")
            advice = "Lower spacing, which is in metres (10 cm is 0.1), or enlarge the room."
        else:
            if not len(self.mics) or any(np.shape(mic) not in ((2,), (3,)) for mic in self.mics):
                raise ValueError("Give mics as one (x, y) or (x, y, z) for each microphone, in metres.")
            object.__setattr__(self, "mics", tuple((*map(float, mic), 0.0)[:3] for mic in self.mics))
            object.__setattr__(self, "n_mics", len(self.mics))
            advice = "Give mics in metres from the room's centre."
        for microphone in self.microphones:
            self._inside(microphone, "A microphone", advice)

    @property
    def centre(self) -> NDArray:
        """The middle of the room, at the height of a seated talker, (3,)."""
        return np.array([self.size[0] / 2, self.size[1] / 2, 1.2])

    @property
    def microphones(self) -> NDArray:
        """Where the microphones are, (n_mics, 3). The line runs along x, which points to 0°."""
        if self.mics is not None:
            return self.centre + np.array(self.mics)
        offsets = self.spacing * (np.arange(self.n_mics) - (self.n_mics - 1) / 2)
        return self.centre + np.outer(offsets, [1, 0, 0])

    def position(self, angle: float) -> NDArray:
        """Where a talker at `angle` degrees is, (3,)."""
        direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle)), 0])
        position = self.centre + self.distance * direction
        return self._inside(position, f"A source at {angle:g}°", "Lower distance, or enlarge the room.")

    def _inside(self, point: NDArray, what: str, advice: str) -> NDArray:
        if not np.all((point >= 0) & (point <= self.size)):
            raise ValueError(f"{what} is outside the room, at {point.round(2).tolist()}. {advice}")
        return point


#: The rooms in which the two papers recorded. Gu et al. give no spacing or distance: ours are guesses.
MEETING_ROOM, GU_ROOM = Room((10.78, 7.58, 3), rt60=0.3), Room((8, 6, 3), rt60=0.3)


@dataclass(frozen=True, eq=False)
class Scene:
    """A `mixture` (channel, sample) and its `references` (source, sample): each talker at microphone 0.

    The rest is None or empty where it is not known. `images` (source, channel, sample) holds each talker at
    every microphone, and `noise` (channel, sample) all else in the mixture. `speech` says where the voices
    came from, and `talkers` names them.
    """

    mixture: NDArray = field(repr=False)
    references: NDArray = field(repr=False)
    fs: int
    images: NDArray | None = field(default=None, repr=False)
    noise: NDArray | None = field(default=None, repr=False)
    room: Room | None = None
    angles: tuple[float, ...] | None = None
    noise_angle: float | None = None
    speech: str = ""
    talkers: tuple[str, ...] = ()
    dry: NDArray | None = field(default=None, repr=False)


@dataclass(frozen=True, eq=False)
class NoiseSource:
    """Mono `audio`, such as a fan's, at an `angle` or heard through a measured `response` (channel, taps).

    At microphone 0 it is `snr_db` below the talkers together.
    """

    audio: NDArray = field(repr=False)
    angle: float | None = None
    snr_db: float = 10
    response: NDArray | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if np.ndim(self.audio) != 1:
            raise ValueError(f"The noise must be mono audio, (samples,), not {np.shape(self.audio)}.")
        if self.angle is not None and self.response is not None:
            raise ValueError("Give the noise source either an angle or a measured response, not both.")
        _require_numbers("snr_db", self.snr_db)


@lru_cache(maxsize=128)
def impulse_response(room: Room, angle: float, fs: int = FS) -> NDArray:
    """From a talker at `angle` degrees to each microphone: (n_mics, taps), read-only."""
    import pyroomacoustics as pra  # slow to import, and only rooms need it

    try:
        absorption, order = pra.inverse_sabine(room.rt60, room.size) if room.rt60 else (1.0, 0)
    except ValueError:
        raise ValueError(f"No walls give this room an RT60 of {room.rt60} s. Raise it, or use 0.") from None
    shoebox = pra.ShoeBox(room.size, fs=fs, materials=pra.Material(absorption), max_order=order)
    if np.linalg.norm(room.microphones - room.position(angle), axis=1).min() < 1e-3:
        raise ValueError(f"The source at {angle:g}° is on top of a microphone. Move one of them.")
    shoebox.add_microphone_array(room.microphones.T)
    shoebox.add_source(room.position(angle))
    shoebox.compute_rir()
    taps = max(len(mic[0]) for mic in shoebox.rir)
    response = np.array([np.pad(mic[0], (0, taps - len(mic[0]))) for mic in shoebox.rir])
    response.flags.writeable = False
    return response


def _image(name: str, audio: NDArray, response: NDArray, n_mics: int) -> NDArray:
    """Mono `audio` as the microphones hear it through `response`, (channel, sample)."""
    from scipy.signal import oaconvolve  # slow to import too

    audio, response = np.asarray(audio), np.asarray(response, float)
    if response.ndim != 2 or len(response) != n_mics or not np.isfinite(response).all():
        raise ValueError(
            f"{name}'s response has the shape {response.shape}. Give each as finite numbers, "
            "(channel, taps), with the same channels."
        )
    if not np.isfinite(audio).all():
        raise ValueError(f"{name} holds NaN or infinity. Replace those samples.")
    if not np.any(audio):
        raise ValueError(f"{name} is silent. Give it some sound.")
    if not response[0, : len(audio)].any():
        raise ValueError(
            f"{name} never reaches microphone 0: its response is silent for as long as it lasts."
        )
    return oaconvolve(audio[None], response, axes=1)[:, : len(audio)]


def _noise_image(noise: NoiseSource, room: Room | None, fs: int, speech: NDArray) -> NDArray:
    """The noise source at each microphone, at its level against the talkers' `speech` (channel, sample)."""
    n_mics, n = speech.shape
    if len(noise.audio) < n:
        raise ValueError(f"The noise must be as long as the talkers: {n} samples or more.")
    if noise.response is not None:
        response = noise.response
    elif room is None:
        raise ValueError("Among measured responses, the noise source needs a response too.")
    elif noise.angle is None:
        raise ValueError("Give the noise source either an angle or a measured response.")
    else:
        response = impulse_response(room, noise.angle, fs)
    image = _image("The noise", noise.audio[:n], response, n_mics)
    return image * speech[0].std() / image[0].std() * 10 ** (-noise.snr_db / 20)


def simulate(
    talkers: Sequence[NDArray] | NDArray,
    angles: Sequence[float] = EXP_1,
    room: Room = Room(),  # noqa: B008 (frozen)
    fs: int = FS,
    *,
    levels_db: Sequence[float] | None = None,
    snr_db: float | None = None,
    seed: int = 0,
    responses: Sequence[NDArray] | NDArray | None = None,
    noise: NoiseSource | None = None,
) -> Scene:
    """Place mono `talkers` at `angles`, cut to the shortest, and record them.

    They are equally loud at microphone 0, unless `levels_db` gives each a gain. `snr_db` adds white noise
    to every microphone, that far below the talkers together. Measured `responses`, one (channel, taps) for
    each talker at the rate `fs`, take the place of `angles` and `room`.
    """
    measured = responses is not None
    if measured and (angles is not EXP_1 or room != Room()):
        raise ValueError("Measured responses take the place of angles and room. Leave those out.")
    n_places = len(angles if responses is None else responses)
    if not 0 < len(talkers) == n_places or any(np.ndim(talker) != 1 for talker in talkers):
        place = "response" if measured else "angle"
        raise ValueError(f"Give one {place} for each talker, and each talker as mono audio, (samples,).")
    if not isinstance(room, Room):
        raise ValueError(f"room must be a Room, such as Room(rt60=0.3), not {room!r}.")
    _require_numbers("angles", angles)
    if snr_db is not None:
        _require_numbers("snr_db", snr_db)
    if levels_db is not None:
        _require_numbers("levels_db", levels_db)
        if np.shape(levels_db) != (len(talkers),):
            raise ValueError("Give one level for each talker.")
    if noise is not None and not isinstance(noise, NoiseSource):
        raise ValueError("Give the noise as NoiseSource(audio, angle, snr_db).")
    if responses is None:
        responses = [impulse_response(room, angle, fs) for angle in angles]
    n, n_mics = min(map(len, talkers)), len(np.atleast_2d(responses[0]))
    if measured and n_mics > MOST_CHANNELS:
        raise ValueError(f"A response must be (channel, taps), not {np.shape(responses[0])}. Transpose it.")

    images = np.array([_image("A talker", s[:n], h, n_mics) for s, h in zip(talkers, responses)])
    gains = 0.05 * 10 ** (np.array(0 if levels_db is None else levels_db) / 20) / images[:, 0].std(-1)
    images *= gains[:, None, None]
    speech = images.sum(0)
    background = np.zeros(speech.shape)
    if snr_db is not None:
        background += np.random.default_rng(seed).normal(0, speech.std() * 10 ** (-snr_db / 20), speech.shape)
    if noise is not None:
        background += _noise_image(noise, None if measured else room, fs, speech)
    dry = gains[:, None] * np.array([talker[:n] for talker in talkers])
    scene = Scene(speech + background, images[:, 0].copy(), fs, images, background, dry=dry)
    if measured:
        return scene
    return replace(scene, room=room, angles=tuple(angles), noise_angle=noise.angle if noise else None)


def demo_scene(angles: Sequence[float] = EXP_1, rt60: float = 0.13, seconds: float = 10) -> Scene:
    """Bundled synthetic voices in the room of Tang et al., with as many microphones as `angles` (2 to 5)."""
    if len(angles) > len(VOICES):
        raise ValueError(f"There are {len(VOICES)} bundled voices. Give no more angles than that.")
    names = VOICES[: len(angles)]
    scene = simulate([voice(name, seconds) for name in names], angles, Room(rt60=rt60, n_mics=len(angles)))
    return replace(scene, speech=BUNDLED, talkers=names)
