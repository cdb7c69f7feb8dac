import math

import numpy as np

NODES, WEIGHTS = np.polynomial.legendre.leggauss(100)


def elementwise(function):
    return lambda *arrays: np.vectorize(function, otypes=[float])(*arrays)[()]


def upper_gamma(a, x):
    """One less the series of the lower function, or for large x, Legendre's continued fraction."""
    if x == 0:
        return 1.0
    front = math.exp(a * math.log(x) - x - math.lgamma(a))
    if x < a + 1:
        return 1 - front / a * (1 + np.cumprod(x / (a + np.arange(1, 300))).sum())
    tail = 0
    for n in range(200, 0, -1):
        tail = n * (n - a) / (x + 2 * n + 1 - a - tail)
    return front / (x + 1 - a - tail)


def t_quantile(df, p):
    """With t = √df tan θ, the density of θ goes as cos^(df − 1) θ. Newton's method inverts its integral."""
    scale = math.exp(math.lgamma((df + 1) / 2) - math.lgamma(df / 2)) / math.sqrt(math.pi)
    angle = 0
    for _ in range(40):
        area = angle / 2 * WEIGHTS @ np.cos(angle * (NODES + 1) / 2) ** (df - 1)
        angle += (p - 0.5 - scale * area) / (scale * math.cos(angle) ** (df - 1))
    return math.sqrt(df) * math.tan(angle)
