"""Exercises of lesson 03: a talker at every microphone, the three scores, and order from direction."""

import numpy as np
from numpy.linalg import inv
from numpy.typing import NDArray

from ..checking import Exercise


def _complex(rng: np.random.Generator, *shape: int) -> NDArray:
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def _image(gains: NDArray, y: NDArray) -> NDArray:
    return gains.T[..., None] * y


def _estimate(rng: np.random.Generator) -> tuple[NDArray, NDArray]:
    s = rng.normal(size=(3, 200)) + 0.5 * rng.normal(size=200)
    return rng.uniform(0.3, 2, 3) @ s + rng.normal(size=200), s


def _scores(y: NDArray, s: NDArray, joint_target: bool = False, sar_of_target: bool = False) -> NDArray:
    gains = np.linalg.lstsq(s.T, y)[0]
    talkers, target = gains @ s, s[0] * (gains[0] if joint_target else y @ s[0] / (s[0] @ s[0]))
    wanted = np.array([target, target if sar_of_target else talkers, target])
    unwanted = np.array([talkers - target, y - talkers, y - target])
    return 10 * np.log10((wanted**2).sum(1) / (unwanted**2).sum(1))


def _lead(A: NDArray, hertz: NDArray) -> NDArray:
    return np.angle(A[:, 1] / A[:, 0]) / (2 * np.pi * hertz[:, None])


EXERCISES = {
    "03.1": Exercise(
        lambda rng: (_complex(rng, 5, 3, 3), _complex(rng, 3, 5, 7), int(rng.integers(3))),
        lambda W, Y, k: _image(inv(W)[:, :, k], Y[k]),
        {
            "That is row k of W⁻¹. Talker k's gains to the microphones are a column.": lambda W, Y, k: _image(
                inv(W)[:, k], Y[k]
            ),
            "The way back from outputs to microphones is W⁻¹, not W.": lambda W, Y, k: _image(
                W[:, :, k], Y[k]
            ),
        },
        "Write x = W⁻¹y as a sum over the outputs, and keep term k.",
    ),
    "03.2": Exercise(
        _estimate,
        _scores,
        {
            "The target is the projection on s[0] alone, not s[0]'s part of a joint fit.": lambda y, s: (
                _scores(y, s, joint_target=True)
            ),
            "SAR counts the interference as signal: put target + interference on top.": lambda y, s: _scores(
                y, s, sar_of_target=True
            ),
            "A ratio of energies takes 10 log₁₀, not 20.": lambda y, s: 2 * _scores(y, s),
            "Return them in the order SIR, SAR, SDR.": lambda y, s: _scores(y, s)[[2, 0, 1]],
        },
        "Project y on s[0], then on all the rows of s at once: they are correlated, so use np.linalg.lstsq.",
    ),
    "03.3": Exercise(
        lambda rng: (_complex(rng, 6, 2, 2), rng.uniform(100, 1500, 6)),
        lambda W, hertz: _lead(inv(W), hertz),
        {
            "That is the lag of microphone 2. A lead has a positive phase.": lambda W, f: -_lead(inv(W), f),
            "A talker's direction is in a column of W⁻¹, and you used W.": _lead,
            "You compared two columns of W⁻¹. Compare the two entries of one column.": lambda W, f: _lead(
                inv(W).mT, f
            ),
        },
        "Take the angle of the ratio of a column's entries (not a difference of angles), and divide by 2πν.",
    ),
}
