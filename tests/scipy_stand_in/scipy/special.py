import math

import numpy as np

from . import _series

gamma = _series.elementwise(math.gamma)
gammaln = _series.elementwise(math.lgamma)
gammaincc = _series.elementwise(_series.upper_gamma)
stdtrit = _series.elementwise(_series.t_quantile)


def logsumexp(a, axis=None, keepdims=False):
    return np.logaddexp.reduce(np.ravel(a) if axis is None else a, axis=axis or 0, keepdims=keepdims)


def softmax(x, axis=None):
    powers = np.exp(x - np.max(x, axis=axis, keepdims=True))
    return powers / powers.sum(axis=axis, keepdims=True)


def xlogy(x, y):
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.equal(x, 0), 0, x * np.log(y))
