"""`separate` says when it has failed, and not when it has not."""

import numpy as np
import pytest
from scipy.signal import resample

import iva_teach as iva

FS = 16000
VOICES = [iva.voice(name, 6) for name in iva.VOICES[:3]]
ROOM = iva.Room(rt60=0.3)
TWO, THREE = iva.simulate(VOICES[:2], room=ROOM), iva.simulate(VOICES, (30, 90, 150), ROOM)


def drifting():
    left, right = TWO.mixture
    return np.array([left, resample(right, len(right) + 20)[: len(left)]])


@pytest.mark.parametrize("refine", [True, False])
@pytest.mark.parametrize(
    ("audio", "scene"), [(THREE.mixture, THREE), (drifting(), TWO)], ids=["three", "drift"]
)
def test_rubbish_comes_with_its_likely_causes(audio, scene, refine):
    with pytest.warns(
        iva.RecordingWarning, match="probably failed.*more talkers.*drift.*processed"
    ) as caught:
        result = iva.separate(audio, FS, refine=refine)
    assert result.failure == str(caught[0].message)
    assert iva.score(scene.references[:2], result.sources).sdr.mean() < 5


def test_noise_alone_is_no_success():
    with pytest.warns(iva.RecordingWarning, match="no output comes and goes"):
        assert not iva.separate(np.random.default_rng(0).normal(size=(2, 3 * FS)), FS).is_talker.any()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("levels_db", [(0, 0), (0, -10)])
def test_a_good_result_has_no_warning(levels_db):
    scene = iva.simulate(VOICES[:2], room=ROOM, levels_db=levels_db)
    result = iva.separate(scene.mixture, FS)
    assert result.failure is None and result.is_talker.all()
    assert iva.score(scene.references, result.sources).sdr.mean() > 12
