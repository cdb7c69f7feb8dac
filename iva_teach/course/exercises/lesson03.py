"""Exercises of lesson 03: a talker at every microphone, the three scores, and order from direction."""

import numpy as np
from numpy.linalg import inv
from numpy.random import Generator
from numpy.typing import NDArray

from ..checking import Exercise
from .common import case, complex_normal, decibels, few, index_below, sizes


def _demixing_and_outputs(rng: Generator) -> tuple[NDArray, NDArray, int]:
    K, F, T = sizes(rng)
    return complex_normal(rng, F, K, K), complex_normal(rng, K, F, T), index_below(rng, K)


def _image(gains: NDArray, y: NDArray) -> NDArray:
    return gains.T[..., None] * y


def _output_and_references(rng: Generator) -> tuple[NDArray, NDArray]:
    """The references are correlated, and the output contains each with either sign."""
    K, L = few(rng), int(rng.integers(100, 200))
    s = rng.normal(size=(K, L)) + 0.5 * rng.normal(size=L)
    gains = rng.choice([-1, 1], K) * rng.uniform(0.3, 2, K)
    return gains @ s + rng.normal(size=L), s


def _scores(y: NDArray, s: NDArray, joint_target: bool = False, sar_of_target: bool = False) -> NDArray:
    gains = np.linalg.lstsq(s.T, y)[0]
    talkers = gains @ s
    target = s[0] * (gains[0] if joint_target else y @ s[0] / (s[0] @ s[0]))
    wanted = np.array([target, target if sar_of_target else talkers, target])
    unwanted = np.array([talkers - target, y - talkers, y - target])
    return decibels(np.sum(wanted**2, axis=1) / np.sum(unwanted**2, axis=1))


def _demixing_and_hertz(rng: Generator) -> tuple[NDArray, NDArray]:
    _, F, _ = sizes(rng)
    return complex_normal(rng, F, 2, 2), rng.uniform(100, 1500, F)


def _leads(A: NDArray, hertz: NDArray) -> NDArray:
    return np.angle(A[:, 1] / A[:, 0]) / (2 * np.pi * hertz[:, None])


EXERCISES = {
    "03.1": Exercise(
        _demixing_and_outputs,
        lambda W, Y, k: _image(inv(W)[:, :, k], Y[k]),
        {
            "That is row k of W⁻¹. Talker k's steering vector is a column.": (
                lambda W, Y, k: _image(inv(W)[:, k], Y[k])
            ),
            "The way back from outputs to microphones is W⁻¹, not W.": (
                lambda W, Y, k: _image(W[:, :, k], Y[k])
            ),
        },
        "Write x = W⁻¹y as a sum over the outputs, and keep term k.",
        small_cases=[case([[[1, 1j], [2, 1 + 2j]]], [[[1, 2j, 3]], [[2, -1, 1j]]], 0)],
        hints=[
            (
                "Look at “One bin by hand”. There x = W⁻¹y is a sum with one term for each output, and "
                "projection back keeps one entry of one term. How much of that term do you need now?"
            ),
            (
                "Invert every W: `np.linalg.inv` takes the whole stack. Pick out the K gains that lead from "
                "output k to the microphones, and ask whether they are a row or a column. They make an (F, "
                "K) array, but your answer has the microphone first. So reorder its axes, and add one for "
                "the frames, before you multiply by output k."
            ),
        ],
    ),
    "03.2": Exercise(
        _output_and_references,
        _scores,
        {
            "The target is the projection on s[0] alone, not s[0]'s part of a joint fit.": (
                lambda y, s: _scores(y, s, joint_target=True)
            ),
            "SAR counts the interference as signal: put target + interference on top.": (
                lambda y, s: _scores(y, s, sar_of_target=True)
            ),
            "A ratio of energies takes 10 log₁₀, not 20.": lambda y, s: 2 * _scores(y, s),
            "Return them in the order SIR, SAR, SDR.": lambda y, s: _scores(y, s)[[2, 0, 1]],
        },
        "Project y on s[0], then on all the rows of s at once: they are correlated, so use np.linalg.lstsq.",
        small_cases=[case([10, 1, 2], [[1, 0, 0], [1, 1, 0]])],
        hints=[
            (
                "“Scoring a separation” splits an output into three parts, and gives each score as a ratio "
                "of their energies. You need two projections of y: one on `s[0]` alone, and one on all the "
                "references together. All three parts follow from those by subtraction."
            ),
            (
                "Find the target first, as `si_sdr` does. Then let `np.linalg.lstsq` find the weights of the "
                "best combination. It wants a reference in each column, and the weights are the first thing "
                "that it returns. Build the combination, and subtract to get the two errors. An energy is a "
                "sum of squares. Look up what each ratio has on top: it is not always the target alone."
            ),
        ],
    ),
    "03.3": Exercise(
        _demixing_and_hertz,
        lambda W, hertz: _leads(inv(W), hertz),
        {
            "That is the lag of microphone 2. A lead has a positive phase.": (
                lambda W, hertz: -_leads(inv(W), hertz)
            ),
            "A talker's direction is in a column of W⁻¹, and you used W.": _leads,
            "You compared two columns of W⁻¹. Compare the two entries of one column.": (
                lambda W, hertz: _leads(inv(W).mT, hertz)
            ),
        },
        "Take the angle of the ratio of a column's entries (not a difference of angles), and divide by 2πν.",
        small_cases=[case([[[1, 1j], [2, 1 - 1j]]], [250])],
        hints=[
            (
                "In a separated bin, column k of W⁻¹ is talker k's steering vector times an unknown complex "
                "number: see “The general rule”. What can you do with the two entries of a column, so that "
                "this number cancels?"
            ),
            (
                "Invert every W. In each column, compare microphone 2 with microphone 1 by dividing, and "
                "only then take the angle: a difference of two angles can leave the range from −π to π. The "
                "task says what that angle is in terms of δ, so solve for δ. Your angles are (F, 2), so "
                "`hertz` needs a second axis."
            ),
        ],
    ),
}
