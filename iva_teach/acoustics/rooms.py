"""Talkers in a room: simulated by the image method of pyroomacoustics, or measured. Lesson 02."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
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
    """A shoebox room with microphones at its centre. The default is the simulated room of Tang et al.

    Parameters
    ----------
    size : (float, float, float), default (4.45, 3.55, 2.5)
        Its lengths along x, y and z, in metres.
    rt60 : float, default 0.13
        From 0, which is anechoic, to 2 seconds. It sets the walls' absorption by Sabine's formula, which
        overstates the decay time of a dry room: a nominal 0.13 s measures about 0.09 s.
    n_mics : int, default 2
        How many microphones stand in a line along x.
    spacing : float, default 0.1
        The metres between neighbouring microphones.
    distance : float, default 1
        The metres from the `centre` to every source.
    mics : sequence of (x, y) or (x, y, z), optional
        Each microphone's place in metres from the `centre`. It replaces `n_mics` and `spacing`.

    Examples
    --------
    >>> import iva_teach as iva
    >>> iva.Room(n_mics=3, spacing=0.05).microphones[:, 0].round(3)
    array([2.175, 2.225, 2.275])
    >>> triangle = iva.Room(mics=[(0.05, 0), (-0.05, 0), (0, 0.08)])
    >>> triangle.n_mics
    3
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
            if not isinstance(self.n_mics, int | np.integer) or self.n_mics < 1:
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
        """The middle of the floor plan, at a seated talker's height of 1.2 m, (3,)."""
        return np.array([self.size[0] / 2, self.size[1] / 2, 1.2])

    @property
    def microphones(self) -> NDArray:
        """Where the microphones are, (n_mics, 3). The line runs along x, which points to 0°."""
        if self.mics is not None:
            return self.centre + np.array(self.mics)
        offsets = self.spacing * (np.arange(self.n_mics) - (self.n_mics - 1) / 2)
        return self.centre + np.outer(offsets, [1, 0, 0])

    def position(self, angle: float) -> NDArray:
        """Where a source stands.

        Parameters
        ----------
        angle : float
            Its direction from the `centre`, in degrees from the x axis towards y.

        Returns
        -------
        ndarray, (3,)
            Its x, y and z in metres.

        Examples
        --------
        >>> import iva_teach as iva
        >>> iva.Room((6, 4, 3), distance=1.5).position(90).round(2)
        array([3. , 3.5, 1.2])
        """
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
    """A mixture, and the talkers in it. `simulate` makes one, and `compare` takes them.

    Only the first three fields are needed. The rest are None or empty where they are not known.

    Parameters
    ----------
    mixture : ndarray, (channel, sample)
        What the microphones hear.
    references : ndarray, (source, sample)
        Each talker alone at microphone 0, echoes included.
    fs : int
        The sample rate, in hertz.
    images : ndarray, (source, channel, sample), optional
        Each talker alone at every microphone.
    noise : ndarray, (channel, sample), optional
        All else in the mixture.
    room : Room, optional
        The simulated room.
    angles : tuple of float, optional
        The talkers' directions, in degrees.
    noise_angle : float, optional
        The noise source's direction, in degrees.
    speech : str, optional
        Where the voices came from. `simulate` leaves it empty, and `dataclasses.replace` can set it.
    talkers : tuple of str, optional
        The talkers' names. `simulate` leaves these empty too.
    dry : ndarray, (source, sample), optional
        Each talker with no room.

    Examples
    --------
    >>> import iva_teach as iva
    >>> scene = iva.demo_scene(seconds=2)
    >>> scene.images.shape, scene.talkers
    ((2, 2, 32000), ('ljspeech', 'john'))
    >>> own = iva.Scene(scene.mixture, scene.references, fs=16000)
    >>> own.room is None
    True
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
    """A source of noise at one place, such as a fan, for `simulate` or `random_scenes`.

    Parameters
    ----------
    audio : ndarray, (sample,)
        Its sound, at the talkers' sample rate and at least as long as they are.
    angle : float, optional
        Its direction in degrees. `simulate` needs this or a `response`, and `random_scenes` can draw it.
    snr_db : float, default 10
        How far it is below the talkers together, at microphone 0.
    response : ndarray, (channel, taps), optional
        A measured response from the source to each microphone, in place of `angle`.

    Examples
    --------
    >>> import iva_teach as iva
    >>> import numpy as np
    >>> fan = iva.NoiseSource(np.random.default_rng(0).normal(size=16000), angle=90, snr_db=20)
    >>> scene = iva.simulate([iva.voice("john", 1), iva.voice("cori", 1)], noise=fan)
    >>> print(f"{scene.references.sum(0).std() / scene.noise[0].std():.1f}")
    10.0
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
    """Place talkers in a room, and record them by the image method.

    Parameters
    ----------
    talkers : sequence of ndarray, each (sample,)
        Each talker's mono audio. All are cut to the shortest.
    angles : sequence of float, default (45, 135)
        Each talker's direction, in degrees from the x axis towards y.
    room : Room, default Room()
        The room and its microphones.
    fs : int, default 16000
        The sample rate of `talkers` and `responses`, in hertz.
    levels_db : sequence of float, optional
        A gain for each talker. Without it, they are equally loud at microphone 0.
    snr_db : float, optional
        Add white noise to every microphone, this far below the talkers together.
    seed : int, default 0
        The seed of that white noise.
    responses : sequence of ndarray, each (channel, taps), optional
        A measured response for each talker, in place of `angles` and `room`.
    noise : NoiseSource, optional
        A noise at one place. Among measured responses, it needs one too.

    Returns
    -------
    Scene
        The mixture, with each talker's part in it.

    Examples
    --------
    >>> import iva_teach as iva
    >>> talkers = [iva.voice("john", 1), iva.voice("cori", 1)]
    >>> iva.simulate(talkers, (30, 100), iva.Room(n_mics=3), snr_db=30).mixture.shape
    (3, 16000)
    >>> responses = [[[1, 0, 0.3], [0, 0.8, 0]], [[0, 0.8, 0], [1, 0, 0.3]]]
    >>> iva.simulate(talkers, responses=responses).mixture.shape
    (2, 16000)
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
    """The bundled synthetic voices in the room of Tang et al.

    Parameters
    ----------
    angles : sequence of float, default (45, 135)
        The directions of up to five talkers, in degrees. There are as many microphones.
    rt60 : float, default 0.13
        The room's nominal reverberation time, from 0 to 2 seconds.
    seconds : float, default 10
        The length, up to 28.

    Returns
    -------
    Scene
        The mixture at 16 kHz, with each talker's part in it.

    Examples
    --------
    >>> import iva_teach as iva
    >>> scene = iva.demo_scene(seconds=2)
    >>> scene.mixture.shape, scene.fs
    ((2, 32000), 16000)
    """
    if len(angles) > len(VOICES):
        raise ValueError(f"There are {len(VOICES)} bundled voices. Give no more angles than that.")
    names = VOICES[: len(angles)]
    scene = simulate([voice(name, seconds) for name in names], angles, Room(rt60=rt60, n_mics=len(angles)))
    return replace(scene, speech=BUNDLED, talkers=names)
