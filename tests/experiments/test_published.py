"""Our methods on the authors' mixtures."""

import numpy as np
import pytest

import iva_teach as iva
from iva_teach.experiments import published
from iva_teach.experiments.protocols import GU, TANG, Problem


def test_each_paper_has_its_own_ilrma():
    scene = iva.demo_scene(seconds=2)
    tang, gu = (
        method.loop(Problem(scene, protocol))
        for protocol in (TANG, GU)
        for method in published.methods_for(protocol)
        if method.label == "ilrma"
    )
    assert tang.model.basis.shape == (2, 2049, 10) and np.allclose(tang.power.mean(-1), 1)
    assert gu.model.basis.shape == (2, 1025, 2) and np.allclose(gu.W, np.eye(2))
    assert np.abs(gu.model.basis - 1).max() <= 0.001


def test_swapped_share_finds_a_swapped_band():
    references, stft = iva.demo_scene(seconds=3).references, iva.STFT()
    S, high = stft.forward(references), stft.frequencies(16000) > 5000
    S[:, high] = S[::-1, high]
    assert published.swapped_share(references, stft.inverse(S, 48000), 16000) == pytest.approx(0.5, abs=0.01)
