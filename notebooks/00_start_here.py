# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 00 · Start here

# %% slideshow={"slide_type": "skip"}
# Only on Colab: install the course from your lecturer's address or wheel file.
import importlib.util
import subprocess
import sys

if "google.colab" in sys.modules and not importlib.util.find_spec("iva_teach"):
    course = input("The course's address (git+https://...), or Enter to upload its wheel: ").strip()
    if "://" not in course:
        course = "./" + next(iter(sys.modules["google.colab"].files.upload()))
    subprocess.check_call([sys.executable, "-m", "pip", "install", "--quiet", course])
    raise SystemExit("Installed. Choose Runtime > Restart session, and run the lesson again.")

# %%
import iva_teach as iva
from iva_teach.views import listen, plot_spectrograms, show_source

scene = iva.demo_scene()
result = iva.separate(scene.mixture, scene.fs)
listen({"microphone 1": scene.mixture[0], "output 1": result.sources[0], "output 2": result.sources[1]})

# %% tags=["key-figure"]
plot_spectrograms({"microphone 1": scene.mixture[0], "output 1": result.sources[0], "output 2": result.sources[1]})

# %%
show_source(iva.CGGMM.update_lam)

# %%
import numpy as np
from iva_teach.views.explorer import Explorer, slider, choice
from iva_teach.views.style import canvas
from iva_teach.views.plots import draw_spectrogram
fig, (a, b) = canvas(1, 2)
a.set(xlim=(0, 3), ylim=(0, 1), xlabel="|s|", ylabel="p")
b.set(xlim=(0, 10), ylim=(0, 8), xlabel="time (s)")
P = abs(iva.STFT().forward(scene.mixture[0]))**2
def draw(gamma, top):
    r = np.linspace(0, 3, 200)
    a.plot(r, np.exp(-r**gamma), label="density"); a.legend(loc="upper right")
    a.set_title(f"γ = {gamma:.1f}")
    draw_spectrogram(b, P, 10, top_db=top)
    return f"caption {gamma}"
Explorer(fig, draw, {"gamma": slider("shape γ", 0.3, 4, 1, 0.1), "top": choice("top (dB)", [10, 20, 30])}, "demo", sounds=lambda **v: {"a": scene.mixture[0]})
