"""Inequality (13). Lesson 08."""

from numpy.typing import NDArray


def tangent_bound(power: NDArray, power_hat: NDArray | float, gamma: float) -> NDArray:
    """(13): |y|^γ ≤ |ŷ|^γ + (γ/2) |ŷ|^(γ−2) (|y|² − |ŷ|²) for 0 < γ ≤ 2; above 2 it reverses.

    power |y|² and power_hat |ŷ|², of any shapes that broadcast → the right-hand side.
    """
    return power_hat ** (gamma / 2) + gamma / 2 * power_hat ** (gamma / 2 - 1) * (power - power_hat)
