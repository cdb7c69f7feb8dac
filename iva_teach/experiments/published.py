"""Our methods on the mixtures that the authors published, beside the authors' own outputs."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..acoustics.recordings import RECORDINGS, published_outputs, recording
from ..acoustics.scores import score
from ..acoustics.stft import STFT
from .contenders import GMM, GU_ILRMA, SMM, SSL, TANG_ILRMA, TANG_METHODS, Contender, labels
from .protocols import GU, TANG, TANG_REAL, Problem, Protocol
from .simulations import Size
from .tables import Row

PROTOCOLS = dict(zip(RECORDINGS, (TANG, TANG, TANG_REAL, TANG_REAL, GU, GU)))


def methods_for(protocol: Protocol) -> tuple[Contender, ...]:
    """Every method, with ILRMA as the paper of `protocol` ran it."""
    ilrma = GU_ILRMA if protocol is GU else TANG_ILRMA
    return tuple(ilrma if method is TANG_ILRMA else method for method in (*TANG_METHODS, SMM, GMM, SSL))


LABELS = labels(methods_for(TANG))


def swapped_share(references: NDArray, sources: NDArray, fs: int) -> float:
    """The share of the bins over 2 kHz where two outputs match the references better crosswise."""
    stft = STFT()
    S, Y = (stft.forward(audio)[:, stft.frequencies(fs) > 2000] for audio in (references, sources))
    S, Y = (Z / np.maximum(np.linalg.norm(Z, axis=-1, keepdims=True), 1e-30) for Z in (S, Y))
    straight, crossed = ((np.abs(np.vecdot(S, Z)) ** 2).sum(0) for Z in (Y, Y[::-1]))
    return float(np.mean(crossed > straight))


def outputs(case: str, size: Size) -> Iterator[tuple[Row, NDArray]]:
    """A row and the two outputs, in the references' order: first for our runs, and then for the authors'."""
    scene, theirs = recording(case), published_outputs(case)
    protocol = PROTOCOLS[case]
    problem = Problem(scene, protocol.capped(size.n_iter))

    def scored(by: str, label: str, sources: NDArray) -> tuple[Row, NDArray]:
        n = min(sources.shape[1], scene.references.shape[1])
        scores = score(scene.references[:, :n], sources[:, :n])
        sources = sources[scores.permutation, :n]
        swapped = swapped_share(scene.references[:, :n], sources, scene.fs)
        row = {"condition": case, "by": by, "method": label, "sir": round(scores.sir.mean(), 2)}
        return row | {"swapped_above_2khz": round(swapped, 3)}, sources

    for method in methods_for(protocol):
        yield scored("us", method.label, problem.solve(method.loop(problem)).sources)
    for label, sources in theirs.items():
        yield scored("authors", label, sources)
