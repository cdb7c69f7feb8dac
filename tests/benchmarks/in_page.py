"""Seconds from a press to its result on the site, in Chromium. `python tests/benchmarks/in_page.py [limits]`.

Pyodide is the tests' copy, served from this computer. `limits` adds the largest recordings.
"""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import soundfile
import soxr

sys.path.append(str(Path(__file__).parents[1]))

from answering import Box, open_page, write_unrun_site  # noqa: E402
from browser import chromium  # noqa: E402
from handouts import model_answers  # noqa: E402
from media import as_a_phone_records, encoded  # noqa: E402
from own_recording_page import Panel, write_panel_site  # noqa: E402
from pyodide_copy import serve, write_pyodide  # noqa: E402

import iva_teach as iva  # noqa: E402
from iva_teach.course.lessons import find_lessons  # noqa: E402

#: Timed within the page, since Playwright looks for a result less and less often.
PRESS = """box => new Promise(resolve => {
    const start = performance.now();
    box.querySelector(".iva-main").click();
    const look = () => box.querySelector(".iva-verdict p, audio")
        ? resolve((performance.now() - start) / 1000) : setTimeout(look, 10);
    look();
})"""


def time_checks(browser, site):
    first, later = {}, {}
    for lesson in filter(model_answers, find_lessons()):
        with open_page(browser, site / f"notebooks/{lesson.stem}.html") as page:
            for place, (name, model) in enumerate(model_answers(lesson).items()):
                box = Box(page, name)
                for state, answer in (("done", model), ("wrong", model.replace("return ", "return 2 * "))):
                    if name == "10b_1_answer" and state == "wrong":
                        answer = model.replace("W[:, k] = w.conj()", "W[:, k] = w")
                    box.editor.fill(answer)
                    times = first if (place, state) == (0, "done") else later
                    times[f"{name}, {state}"] = box.whole.evaluate(PRESS)
            for hearing in page.locator(".iva-hear").all():
                answer = hearing.get_attribute("data-answer")
                Box(page, answer).editor.fill(model_answers(lesson)[answer])
                print(f"Hearing {answer}: {hearing.evaluate(PRESS):.1f} s")
    for words, times in (("The first check on a page", first), ("Later checks", later)):
        slowest = sorted(times, key=times.get, reverse=True)[:5]
        print(f"{words}: median {median(times.values()):.2f} s, of {len(times)}. The slowest:")
        print(*(f"    {name}: {times[name]:.2f} s" for name in slowest), sep="\n")


def recordings(folder):
    def wav(name, audio, fs):
        audio = soxr.resample(audio.T, 16000, fs)
        soundfile.write(folder / name, 0.8 * audio / abs(audio).max(), fs)
        return folder / name

    def m4a(name, mono, start, fs, drift):
        sound = as_a_phone_records(0.8 * mono / abs(mono).max(), start, fs, drift)
        (folder / name).write_bytes(encoded([sound[None]], fs, "mp4", "aac"))
        return folder / name

    ten, twenty = iva.demo_scene().mixture, iva.demo_scene(seconds=20).mixture
    yield "10 s of stereo, 16 kHz", [wav("a.wav", ten, 16000)]
    yield "10 s of stereo, 48 kHz", [wav("b.wav", ten, 48000)]
    phones = [m4a("anna.m4a", twenty[0], 0, 48000, 0), m4a("ben.m4a", twenty[1], 1.2, 44100, 60e-6)]
    yield "Two phones, 20 s of M4A", phones
    if "limits" in sys.argv:
        voices = [iva.voice(name, 20) for name in iva.VOICES[:2]]
        six = iva.simulate(voices, room=iva.Room(rt60=0.2, n_mics=6), snr_db=40).mixture
        yield "5 minutes of stereo, 48 kHz", [wav("c.wav", np.tile(twenty, 15), 48000)]
        yield "100 s of six channels, 48 kHz", [wav("d.wav", np.tile(six, 5), 48000)]


def time_separations(browser, folder, pyodide):
    site = write_panel_site(folder, pyodide.url)
    has_ended = "document.querySelector('.iva-own-recording .iva-verdict')"
    for words, files in recordings(folder):
        panel, times = Panel(browser, site, pyodide.url), []
        for _ in range(2):  # the files are chosen at once, so the first time has all of Python's start
            start = perf_counter()
            panel.choose(*files)
            panel.page.wait_for_function(has_ended, polling=50, timeout=900_000)
            times.append(perf_counter() - start)
        memory = panel.page.evaluate("ivaPython.call('pyodide_js:_module.HEAP8.__len__')")
        print(
            f"{words}: first {times[0]:.1f} s, again {times[1]:.1f} s, {memory / 1e9:.1f} GB",
            panel.outcome()[0],
        )
        panel.page.close()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        copy = write_pyodide(Path(scratch, "pyodide"))
        with serve(copy) as pyodide, chromium() as browser:
            time_checks(browser, write_unrun_site(Path(scratch, "whole"), pyodide))
            time_separations(browser, Path(scratch), pyodide)
