"""The pictures of lesson 10: the bound and the cost, one equation at a time."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from ..acoustics.stft import STFT
from ..methods.loop import Step
from .explorer import Explorer, slider
from .plots import decibels, draw_spectrogram
from .style import INK, PALE, RED, Picture, canvas, picture

SYMBOLS = {"q": "q", "pi": "π", "lam": "λ", "rho": "ρ", "W": "W"}


def _draw_descent(axes: Axes, bound: NDArray, cost: NDArray, marker: str = "") -> None:
    axes.plot(bound, "--", marker=marker, color=RED, label="bound Q", zorder=3)
    axes.plot(cost, "-", marker=marker, color=INK, label="cost J")


def _curves(trace: Sequence[Step]) -> NDArray:
    return np.array([(step.bound, step.cost) for step in trace]).T


def plot_staircase(trace: Sequence[Step]) -> Picture:
    """Q and J after each step, and the gap between them."""
    figure, (top, bottom) = canvas(2, 1, 4.6, sharex=True, height_ratios=(2, 1))
    bound, cost = _curves(trace)
    _draw_descent(top, bound, cost, ".")
    top.set_ylabel("nats per frame")
    top.legend()
    bottom.bar(range(len(trace)), bound - cost, color=RED)
    bottom.set_xticks(range(len(trace)), [SYMBOLS[step.name] for step in trace])
    bottom.set(xlabel="what the step changed; a line marks each E-step", ylabel="gap Q − J")
    for axes in (top, bottom):
        for n in range(0, len(trace), len(SYMBOLS)):
            axes.axvline(n, color=PALE, linewidth=1, zorder=0)
    return picture(figure, "Q and J fall together. A gap opens between E-steps, and each E-step closes it.")


def stepper(trace: Sequence[Step], sounds: Sequence[NDArray], sirs: Sequence[float]) -> Explorer:
    """Walk along `trace`. `sounds` (2, sample) and `sirs` are for the start and after each iteration."""
    figure, ((whole, falls), spectra) = canvas(2, 2, 5.2)
    bound, cost = _curves(trace)
    powers = [np.abs(STFT(1024, 768).forward(audio)[:, :256]).astype("f") ** 2 for audio in sounds]
    top, seconds = float(decibels(powers[0].max())) - 5, sounds[0].shape[1] / 16000
    whole.plot(cost, color=PALE)
    whole.set(xlim=(-1, len(trace)), ylim=whole.get_ylim(), xlabel="step")
    falls.set(xlim=(-0.6, 4.6), ylim=(1e-3, 1e4), yscale="log", ylabel="fall in Q")
    falls.set_xticks(range(5), [f"{SYMBOLS[step.name]}\n{step.equation}" for step in trace[:5]])
    for axes in spectra:
        axes.set(xlim=(0, seconds), ylim=(0, 4), xlabel="time (s)", ylabel="frequency (kHz)")
    fall = -np.diff(bound, prepend=bound[0])

    def draw(n: int) -> str:
        step, place, done = trace[n], n % 5, (n + 1) // 5
        _draw_descent(whole, bound[: n + 1], cost[: n + 1])
        whole.plot(n, step.cost, "o", color=INK)
        whole.set_title("bound Q (dashed) and cost J")
        falls.bar(range(place + 1), fall[n - place : n + 1].clip(1e-4), color=[PALE] * place + [RED])
        falls.set_title(f"iteration {step.iteration}, after {step.equation}")
        for k, axes in enumerate(spectra):
            draw_spectrogram(axes, powers[done][k], seconds, 8000, top)
            axes.set_title(f"output {k + 1}")
        return f"Q = {step.bound:.2f}, J = {step.cost:.2f}, SIR = {sirs[done]:.1f} dB"

    def heard(n: int) -> dict[str, NDArray]:
        return {f"output {k + 1}": audio for k, audio in enumerate(sounds[(n + 1) // 5])}

    alt = "Q and J up to the chosen step, what each equation gained, and spectrograms of both outputs."
    control = slider("step (← and → keys)", 0, len(trace) - 1, 4)
    return Explorer(figure, draw, {"n": control}, alt, sounds=heard)


def plot_two_costs(printed: Mapping[str, Sequence[float]], true: Mapping[str, Sequence[float]]) -> Picture:
    """The same runs, as the printed cost and the true cost judge them."""
    figure, panels = canvas(1, 2, 3.2)
    for axes, title, curves in zip(panels, ("the printed cost J₁", "the true cost J"), (printed, true)):
        for label, values in curves.items():
            axes.plot(range(1, len(values) + 1), values, label=label)
        axes.set(title=title, xlabel="iteration", xticks=range(0, len(values) + 1, 5))
    panels[0].legend()
    return picture(
        figure, "The printed cost falls steadily in both runs. The true cost rises under sabotage."
    )


def plot_audit(residuals: Mapping[str, NDArray], checks: Sequence[str]) -> Picture:
    """Each check's residual for each program, shaded by its size."""
    figure, axes = canvas()
    table = np.array(list(residuals.values()))
    axes.imshow(np.log10(table + 1e-30), "Reds", vmin=-8, vmax=4, aspect="auto")
    for (row, column), value in np.ndenumerate(table):
        axes.text(column, row, f"{value:.0e}", ha="center", va="center")
    axes.set_xticks(range(len(checks)), checks)
    axes.set_yticks(range(len(table)), list(residuals))
    axes.set(xlabel="the equality that must hold after", title="How far each equality is from holding")
    return picture(figure, "A table of residuals. Only the check on the planted equation is far from zero.")
