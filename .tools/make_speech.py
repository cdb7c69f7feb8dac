"""Synthesise the bundled voices. Needs piper-tts (GPL, so not a dependency) and huggingface_hub.

Piper's output is random: running this replaces the speech, and so moves every figure in the lessons.
"""

from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scipy.signal import resample_poly

FS, SECONDS, PAUSE = 16000, 28, 0.2
FOLDER = Path(__file__).parents[1] / "iva_teach" / "acoustics" / "voices"
SCRIPTS = {
    "en_US-ljspeech-medium": """The ferry leaves at seven, whether or not the fog has lifted. From the
        upper deck you can just see the lighthouse, and a row of yellow sheds. Most passengers stay
        inside with their coffee. I prefer the cold, because the gulls follow us all the way across.
        Last Thursday a seal came up beside the rail and stared at me. Nobody else noticed, so I have no
        witness. By the time we reach the island, the bakery is open and the first bread is gone.
        There is always a second batch at nine, if you are patient enough to wait for it.""",
    "en_US-john-medium": """My workshop has six clocks, and no two of them agree. The oldest runs
        fast in summer, when the wood dries out. Each morning I wind them, oil a spring or two, and write
        the errors in a green book. Customers ask which one tells the truth. I usually point at the
        church tower across the square. A good repair takes patience, sharp tools and a very steady
        chair. Drop one screw on this floor, and you may as well go home for the evening.
        I once found one three years later, stuck to the bottom of my shoe.""",
    "en_US-kristin-medium": """Plant the beans after the last frost, about a thumb deep. They need
        sunshine, a tall pole, and far less water than you think. Slugs will visit on damp nights, so
        scatter some broken shells around the stems. In July the flowers turn scarlet, and the bees
        arrive before breakfast. Pick the pods while they are young. If you leave them hanging, the
        plant decides that its job is finished. Save a handful in a paper bag for next spring.
        Label the bag clearly, or somebody will put them in the soup.""",
    "en_US-norman-medium": """We reached the mountain hut an hour before the storm. The stove was
        still warm, and someone had left a jar of honey on the shelf. All night the shutters banged like
        a badly played drum. At dawn the whole valley was white, and the path had vanished. We measured
        the snow with a broom handle, then voted to stay another day. There was a chess set with both
        queens missing. We used two corks instead, and I lost every game.
        On the third morning the wind dropped, and we walked down in perfect silence.
        The village dogs heard us long before we saw a single roof.""",
    "en_GB-cori-high": """Our orchestra rehearses above a fish shop on Monday evenings. The violins
        sit by the window, and the trombones are kept near the door. When everybody tunes at once, it
        is impossible to hear your neighbour. Yet the conductor can pick out a single flat oboe from the
        back of the room. She says that it is only a matter of practice. After the interval we play the
        slow movement twice, quite gently. Then we stack the chairs and go downstairs for chips.
        The owner claims that he can tell the composer from the way his ceiling shakes.
        So far he has never once been right.""",
}

for model, script in SCRIPTS.items():
    locale, name, quality = model.split("-")
    stem = f"en/{locale}/{name}/{quality}/{model}.onnx"
    voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", stem + end) for end in ("", ".json")))
    rate = voice.config.sample_rate
    sentences = [chunk.audio_float_array for chunk in voice.synthesize(" ".join(script.split()))]
    speech = np.concatenate([np.pad(sentence, (0, int(PAUSE * rate))) for sentence in sentences])
    speech = resample_poly(speech, FS, rate)[: SECONDS * FS]
    assert speech.size == SECONDS * FS, f"{name} has only {speech.size / FS:.1f} s"
    speech[-800:] *= np.linspace(1, 0, 800)
    soundfile.write(FOLDER / f"{name}.flac", 0.05 * speech / speech.std(), FS, compression_level=1.0)
