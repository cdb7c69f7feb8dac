"""The papers' formulas as literal loops, sharing no code with the library, and the data to try them on.

Tang et al.'s equations carry the library's two departures: the factor 2 in the cost, and the noise floor,
by which R = x xᴴ + ε D stands for x xᴴ and P = wᴴ R w for |y|². R is a plain (F, T, K, K) array.
"""

from functools import cache
from itertools import product
from math import exp, gamma, log, pi, prod, sqrt
from types import SimpleNamespace

import numpy as np
from scipy.linalg import fractional_matrix_power
from scipy.stats import multivariate_t

import iva_teach as iva


def random_complex(rng, *shape):
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def random_mixture(K, F, T, seed=0, spread=1.0):
    """Sources whose loudness varies by frame and by bin, mixed by a random matrix in each bin: (K, F, T)."""
    rng = np.random.default_rng(seed)
    S = random_complex(rng, K, F, T) * rng.lognormal(0, spread, (K, 1, T)) * rng.uniform(0.5, 2, (K, F, 1))
    return np.einsum("fmk,kft->mft", np.eye(K) + 0.3 * random_complex(rng, F, K, K), S)


@cache
def speech_mixture(K, seconds=2.0, frame=64):
    """The spectrogram of K bundled voices, each reaching each microphone through a short random filter."""
    rng = np.random.default_rng(K)
    talkers = [iva.voice(iva.VOICES[k % 5], seconds, start=1 + 3 * k)[::4] for k in range(K)]
    filters = 0.3 * rng.normal(size=(K, K, 4))
    filters[..., 0] += np.eye(K)
    audio = np.array([sum(np.convolve(s, h) for s, h in zip(talkers, row)) for row in filters])
    X = iva.STFT(frame).forward(audio)
    X.flags.writeable = False
    return X


def covariance(X, floor=1e-6):
    K, F, T = X.shape
    R = np.zeros((F, T, K, K), complex)
    for f in range(F):
        D = np.diag([np.mean(abs(X[m, f]) ** 2) + 1e-4 * np.mean(abs(X[m]) ** 2) for m in range(K)])
        for t in range(T):
            R[f, t] = np.outer(X[:, f, t], X[:, f, t].conj()) + floor * D
    return R


def power(W, R):
    """(2), squared. Row k of W_f is w_kᴴ."""
    return np.einsum("fkm,ftmn,fkn->kft", W, R, W.conj()).real


def log_det(W):
    return sum(log(abs(np.linalg.det(W_f))) for W_f in W)


# Tang et al. `m` holds pi (K, I), lam (K, I, F), rho (K, I, T) and gamma (I,).


def eq3(P_t, rho, lam, shape):
    return prod(
        exp(-((sqrt(P) / sqrt(rho * lam_f)) ** shape)) / (pi * gamma(2 / shape + 1) * rho * lam_f)
        for P, lam_f in zip(P_t, lam)
    )


def joint(P, m):
    """π_i p_i(y_t), (K, I, T)."""
    values = np.zeros(m.rho.shape)
    for k, i, t in np.ndindex(values.shape):
        values[k, i, t] = m.pi[k, i] * eq3(P[k, :, t], m.rho[k, i, t], m.lam[k, i], m.gamma[i])
    return values


def eq6(W, R, m):
    return -np.log(joint(power(W, R), m).sum(1)).sum() / R.shape[1] - 2 * log_det(W)


def eq7(W, R, m, q):
    return -(q * np.log(joint(power(W, R), m)) - q * np.log(q)).sum() / R.shape[1] - 2 * log_det(W)


def eq8(P, m):
    values = joint(P, m)
    return values / values.sum(1, keepdims=True)


def eq9(W, R, m, q):
    P, (F, T, K, _), total = power(W, R), R.shape, 0.0
    for k, i, t in np.ndindex(q.shape):
        rho, lam, shape = m.rho[k, i, t], m.lam[k, i], m.gamma[i]
        bracket = F * log(gamma(2 / shape + 1)) + F * log(rho)
        bracket += sum(log(lam[f]) + sqrt(P[k, f, t] / (rho * lam[f])) ** shape for f in range(F))
        total += q[k, i, t] * (-log(m.pi[k, i]) + bracket + log(q[k, i, t]))
    return total / T + K * F * log(pi) - 2 * log_det(W)


def eq10(q):
    return q.sum(-1) / q.shape[-1]


def eq11(P, m, q):
    lam = np.zeros(m.lam.shape)
    for k, i, f in np.ndindex(lam.shape):
        shape = m.gamma[i]
        total = sum(q[k, i, t] * sqrt(P[k, f, t] / m.rho[k, i, t]) ** shape for t in range(P.shape[2]))
        lam[k, i, f] = (shape * total / (2 * sum(q[k, i]))) ** (2 / shape)
    return lam


def eq12(P, m):
    rho, F = np.zeros(m.rho.shape), P.shape[1]
    for k, i, t in np.ndindex(rho.shape):
        shape = m.gamma[i]
        total = sum(sqrt(P[k, f, t] / m.lam[k, i, f]) ** shape for f in range(F))
        rho[k, i, t] = (shape * total / (2 * F)) ** (2 / shape)
    return rho


def eq14(W, V):
    return sum((W[f, k] @ V[k, f] @ W[f, k].conj()).real for k, f in np.ndindex(V.shape[:2])) - 2 * log_det(W)


def eq15(W, R, m, q):
    P, (F, T, K, _) = power(W, R), R.shape
    V = np.zeros((K, F, K, K), complex)
    for f, (k, i, t) in product(range(F), np.ndindex(q.shape)):
        shape, scale = m.gamma[i], m.rho[k, i, t] * m.lam[k, i, f]
        V[k, f] += q[k, i, t] * shape / 2 * scale ** (-shape / 2) * sqrt(P[k, f, t]) ** (shape - 2) * R[f, t]
    return V / T


def eq16_17(W, V):
    W = W.astype(complex)
    for f, k in np.ndindex(W.shape[:2]):
        w = np.linalg.inv(W[f] @ V[k, f]) @ np.eye(len(V))[k]
        W[f, k] = (w / np.sqrt(w.conj() @ V[k, f] @ w)).conj()
    return W


def tang_iteration(W, R, model):
    """(8), (10), (11), (12) and (15)–(17), in turn. Returns the new W and parameters."""
    m, P = SimpleNamespace(pi=model.pi, lam=model.lam, rho=model.rho, gamma=model.gamma), power(W, R)
    q = eq8(P, m)
    m.pi = eq10(q)
    m.lam = eq11(P, m, q)
    m.rho = eq12(P, m)
    return eq16_17(W, eq15(W, R, m, q)), m


# Gu et al. `m` holds pi (2, D), nu (2, D, F) and h (2, T).


def gu4(P, m):
    """p(d) Π_f N(y_ft | 0, precision ν_fd h_t), (K, D, T)."""
    values = np.zeros((*m.pi.shape, P.shape[2]))
    for k, d, t in np.ndindex(values.shape):
        precisions = m.nu[k, d] * m.h[k, t]
        values[k, d, t] = m.pi[k, d] * prod(c / pi * exp(-c * P_f) for c, P_f in zip(precisions, P[k, :, t]))
    return values


def gu_iteration(W, R, model, gain=True):
    """One round of their EM, over pairs of states as they write it. Returns the new W and parameters."""
    P, (F, T, _, _), D = power(W, R), R.shape, model.pi.shape[1]
    first, second = gu4(P, model)
    pairs = first[:, None] * second[None, :]
    pairs /= pairs.sum((0, 1))  # (11)
    q = np.array([pairs.sum(1), pairs.sum(0)])
    m = SimpleNamespace(pi=q.sum(-1) / T, nu=np.zeros((2, D, F)), h=np.ones((2, T)))  # (18)
    for k, d, f in np.ndindex(m.nu.shape):
        m.nu[k, d, f] = sum(q[k, d]) / sum(q[k, d, t] * model.h[k, t] * P[k, f, t] for t in range(T))  # (16)
    for k, t in np.ndindex(m.h.shape) if gain else ():
        m.h[k, t] = F / sum(q[k, d, t] * m.nu[k, d, f] * P[k, f, t] for d, f in np.ndindex(D, F))  # (17)
    W = np.zeros((F, 2, 2), complex)
    for f in range(F):
        whitener, M = fractional_matrix_power(R[f].mean(0), -0.5), np.zeros((2, 2), complex)  # (7), (8)
        for d, e, t in np.ndindex(pairs.shape):
            difference = m.nu[0, d, f] * m.h[0, t] - m.nu[1, e, f] * m.h[1, t]
            M += pairs[d, e, t] * difference * (whitener @ R[f, t] @ whitener)  # (15)
        a, b = np.linalg.eigh(M)[1][:, 0].conj()
        W[f] = np.array([[a, b], [-b.conjugate(), a.conjugate()]]) @ whitener  # (6)
    return W, m


# Every method


def student_t(P, lam, nu):
    """A circular Student's t at each frame of P (F, T), as SciPy's real one in 2F dimensions."""
    real_and_imaginary = np.vstack([np.sqrt(P), np.zeros_like(P)]).T
    return multivariate_t(shape=np.diag(np.tile(lam, 2) / 2), df=nu).pdf(real_and_imaginary)


def cost(method, W, R, m):
    """J of the method called `method`, with the parameters of `m`."""
    P, (F, T, K, _) = power(W, R), R.shape
    r = np.sqrt(P.sum(1))
    match method:
        case "cggmm":
            return eq6(W, R, m)
        case "av-gmm" | "gmm":
            terms = -np.log(gu4(P, m).sum(1))
        case "smm":
            terms = -np.log(
                [sum(p * student_t(P[k], lam, m.nu) for p, lam in zip(m.pi[k], m.lam[k])) for k in range(K)]
            )
        case "laplace" | "scgg" | "ssl":
            alpha = m.alpha.reshape(K, 1)
            terms = (r / alpha) ** m.gamma + 2 * F * np.log(alpha)
        case "gauss":
            sigma = m.sigma.reshape(K, T)
            terms = F * np.log(pi * sigma) + r**2 / sigma
        case "ilrma":
            variance = np.einsum("kfb,kbt->kft", m.basis, m.activation)
            terms = np.log(pi * variance) + P / variance
    return terms.sum() / T - 2 * log_det(W)
