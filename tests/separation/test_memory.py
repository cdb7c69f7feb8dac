"""What `separate` accepts fits in 10 GB, and what would not is refused at once."""

import subprocess
import sys

import numpy as np
import pytest

import iva_teach as iva
from iva_teach.acoustics.limit import MAX_SIZE

UNDER_A_CAP = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (10**10, 10**10))
import numpy as np, iva_teach as iva

n_channels, n_samples, fs, options = {arguments}
rng = np.random.default_rng(0)
voices = np.array([np.roll(iva.voice(iva.VOICES[k % 5], 25), 20011 * k) for k in range(n_channels)])
mixed = rng.normal(size=(n_channels, n_channels)) @ voices + rng.normal(0, 1e-3, voices.shape)
audio = np.empty((n_channels, n_samples))
for first in range(0, n_samples, mixed.shape[1]):
    audio[:, first : first + mixed.shape[1]] = mixed[:, : n_samples - first]
print(iva.separate(audio, fs, n_iter=1, **options).sources.shape)
"""


@pytest.mark.weekly
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
@pytest.mark.parametrize(
    "arguments",
    [
        (2, MAX_SIZE // 2, 48000, {}),
        (16, MAX_SIZE // 16, 16000, {}),
        (2, 1990 * 16000, 16000, {"refine": False}),  # just within what the next test's message allows
    ],
    ids=["stereo", "sixteen channels", "not refined"],
)
def test_the_largest_input_fits_under_a_cap_and_shows_progress(arguments):
    code = UNDER_A_CAP.format(arguments=arguments)
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert run.stdout.strip() == str(arguments[:2]), run.stderr[-500:]
    assert "Separating: 100%" in run.stderr


def test_settings_that_would_not_fit_are_refused():
    audio = np.tile((iva.demo_scene().mixture * 2**15).astype(np.int16), 230)
    with pytest.raises(ValueError, match=r"too long for these settings.* 2\d\d\d s .*Leave `refine` on"):
        iva.separate(audio, 16000, refine=False)
