# The package's exports. lazy_loader reads this file, and so do type checkers.
from .acoustics.files import read_audio, write_audio
from .acoustics.rooms import NoiseSource, Room, Scene, demo_scene, simulate
from .acoustics.scores import score
from .acoustics.speech import VOICES, voice
from .acoustics.stft import STFT
from .experiments.comparing import ComparisonWarning, compare
from .experiments.comparison import Comparison
from .experiments.scenes import random_scenes
from .methods.catalogue import METHODS
from .methods.cggmm import CGGMM
from .methods.loop import DescentWarning, fit, steps
from .methods.online import OnlineSeparator
from .methods.options import RecordingWarning
from .separation.pipeline import separate

__all__ = [
    "CGGMM",
    "METHODS",
    "STFT",
    "VOICES",
    "Comparison",
    "ComparisonWarning",
    "DescentWarning",
    "NoiseSource",
    "OnlineSeparator",
    "RecordingWarning",
    "Room",
    "Scene",
    "compare",
    "demo_scene",
    "fit",
    "random_scenes",
    "read_audio",
    "score",
    "separate",
    "simulate",
    "steps",
    "voice",
    "write_audio",
]
