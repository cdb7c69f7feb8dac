"""BSS_EVAL scores, through fast_bss_eval. Lesson 03."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

TAPS = 512  # BSS_EVAL forgives a filter this long
CEILING_DB = 120


@dataclass(frozen=True, eq=False)
class Scores:
    """Decibels, one value for each reference. `sources[permutation[k]]` matches `references[k]`."""

    sdr: NDArray
    sir: NDArray
    sar: NDArray
    permutation: NDArray
    sdr_improvement: NDArray | None = None
    sir_improvement: NDArray | None = None


def _checked(name: str, audio: NDArray) -> NDArray:
    if not np.isfinite(audio).all():
        raise ValueError(f"The {name} hold NaN or infinity. Replace those samples.")
    if silent := [k for k, row in enumerate(audio) if not row.any()]:
        raise ValueError(f"Row {silent[0]} of the {name} is silent, so it has no score. Leave it out.")
    audio = audio.astype(float)
    return audio / np.linalg.norm(audio, axis=-1, keepdims=True)


def score(references: ArrayLike, sources: ArrayLike, mixture: ArrayLike | None = None) -> Scores:
    """Score separated sources by BSS_EVAL, which forgives each a filter of 512 taps.

    Parameters
    ----------
    references : array_like, (source, sample)
        The true sources, at most 16.
    sources : array_like, (source, sample)
        Their estimates, in any order. Those that match no reference are left out.
    mixture : array_like, (channel, sample), optional
        With it, the result also has the improvements over channel 0.

    Returns
    -------
    Scores
        `sdr`, `sir` and `sar`, and with a mixture `sdr_improvement` and `sir_improvement`. Each has one value
        for each reference, in decibels. The three ratios lie within ±120, and a lone reference has an SIR
        of 120. `sources[permutation[k]]` matches `references[k]`.

    Examples
    --------
    >>> import iva_teach as iva
    >>> a, b = iva.demo_scene(seconds=2).references
    >>> scores = iva.score([a, b], [b + 0.1 * a, a + 0.01 * b])
    >>> scores.sir.round(), scores.permutation
    (array([40., 20.]), array([1, 0]))
    """
    references, sources = np.atleast_2d(references), np.atleast_2d(sources)
    K, n = references.shape[0], references.shape[-1]
    if references.ndim != 2 or min(n, 16) < K:
        raise ValueError(
            f"references must be (source, sample), at most 16, not {references.shape}. Transpose?"
        )
    if sources.ndim != 2 or sources.shape[1] != n or len(sources) < K:
        raise ValueError(
            f"sources {sources.shape} and references {references.shape} must have the same length, "
            "with a source for each reference."
        )
    if mixture is not None and np.shape(mixture)[-1] != n:
        raise ValueError(f"mixture must be (channel, sample) with {n} samples, not {np.shape(mixture)}.")
    if n < 2 * K * TAPS:
        raise ValueError(f"{n} samples are too short to score. Give at least {2 * K * TAPS}.")
    from fast_bss_eval.numpy import square_cosine_metrics  # slow to import, and only scores need it
    from scipy.optimize import linear_sum_assignment

    estimates = _checked("sources", sources)
    if mixture is not None:
        estimates = np.vstack([estimates, _checked("mixture's channels", np.atleast_2d(mixture)[:1])])
    references = _checked("references", references)
    if np.linalg.eigvalsh(references @ references.T)[0] < 1e-9:
        raise ValueError("The references are copies of each other. Give one for each talker.")
    # The share of each estimate's energy that reference k explains, and that all together explain.
    target, talkers = square_cosine_metrics(references, estimates, TAPS)
    tiny = 10 ** (-CEILING_DB / 10)
    shares = np.clip([target, target / talkers, talkers], tiny, 1 - tiny)
    sdr, sir, sar = np.clip(10 * np.log10(shares / (1 - shares)), -CEILING_DB, CEILING_DB)
    # A faint output of noise can have a high SIR, so spare outputs are told apart by their SDR.
    merit = sir if len(sources) == K else sdr
    match = linear_sum_assignment(merit[:, : len(sources)], maximize=True)
    gains = () if mixture is None else (sdr[match] - sdr[:, -1], sir[match] - sir[:, -1])
    return Scores(sdr[match], sir[match], sar[match], match[1], *gains)
