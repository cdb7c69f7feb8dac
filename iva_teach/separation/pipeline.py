"""`separate`, which reads from top to bottom as its stages."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..acoustics.stft import STFT
from ..derivation.scale import minimal_distortion
from ..methods.alignment import align
from ..methods.cggmm import CGGMM
from ..methods.filters import to_filters
from ..methods.loop import Fit, Loop, Settings, configure
from ..methods.model import SourceModel
from ..methods.options import RecordingWarning
from .averaging import average_filters
from .band import observe
from .bass import mend_bass
from .excerpt import Excerpt, find_sound, n_samples, take_excerpt
from .hum import remove_tones
from .lone import accompany_lone_talker
from .plan import Job, Plan, plain_plan, refined_plan
from .progress import Progress
from .refinement import Tick, cancel_leaks, fit_in_rounds, n_iterations
from .restraint import restrain
from .result import Demixer, Separation, levels_db, put_in_order
from .screening import screen
from .verdict import judge

OPTIONS = ("refine", "channels", "n_sources", "reference_mic", "frame_seconds", "overlap")
#: Beside the sources that were asked for, up to this many more outputs take up noise and echo.
SPARE_OUTPUTS = 4


@dataclass(frozen=True)
class Task:
    """What is to be learnt. A user's own model is not `by_name`, and a user's start is not `warm`."""

    model: SourceModel
    settings: Settings
    by_name: bool
    warm: bool
    plan: Plan
    n_outputs: int
    reference: int


def _tuned(method: Any, options: dict[str, Any]) -> dict[str, Any]:
    """The defaults for a fit that has a warm start before it, under the caller's own options."""
    if method != "cggmm":
        return {"n_iter": 10, "floor": 1e-7} | options
    tuned = {"n_iter": 4, "floor": 1e-7, "gamma": 1.4} | options
    if np.isscalar(tuned["gamma"]):
        tuned.setdefault("n_states", 4)
    if CGGMM(tuned["gamma"]).exponent <= 2:
        tuned.setdefault("update", "ip2")
    return tuned


def learn_plainly(excerpt: Excerpt, task: Task, progress: Progress) -> tuple[Fit, Demixer]:
    """The papers' method alone: one fit, and the talkers' scale restored."""
    tick = progress.ticker(task.settings.n_iter)
    band = observe(excerpt, task.plan.stft, task.n_outputs, task.settings.floor)
    fit = Loop(band.R, task.model, band.settings_within(task.settings)).run(tick)
    W = band.extend(fit.W)
    scaled = minimal_distortion(W, task.reference)[:, : task.n_outputs]
    return Fit(W[:, : task.n_outputs], fit.cost, fit.model), Demixer(scaled, task.plan.stft)


def _refine(excerpt: Excerpt, task: Task, stft: STFT, tick: Tick) -> tuple[Fit, NDArray]:
    """One fit in the frames of `stft`, and the filters that the later stages make of it."""
    band = observe(excerpt, stft, task.n_outputs, task.settings.floor)
    fit = fit_in_rounds(band.R, task.model, band.settings_within(task.settings), task.warm, tick)
    W = aligned = band.extend(fit.W)
    if not isinstance(task.model, CGGMM):  # cruder priors let bins slip again
        aligned = band.extend(align(fit.W, band.R))
    del band  # the largest arrays of all

    filters = to_filters(minimal_distortion(aligned, task.reference)[:, : task.n_outputs])
    first_round, *later_rounds = task.plan.leak_rounds
    filters = cancel_leaks(excerpt, filters, first_round, tick)
    for leak_round in later_rounds:
        filters = mend_bass(excerpt, filters)
        filters = cancel_leaks(excerpt, filters, leak_round, tick)
    filters = restrain(excerpt.audio, filters, frame=2 * later_rounds[-1].frame)
    return Fit(W[:, : task.n_outputs], fit.cost, fit.model), filters


def learn_refined(excerpt: Excerpt, task: Task, progress: Progress) -> tuple[Fit, Demixer]:
    """The papers' method, among the stages that they lack."""
    plan = task.plan
    # A start, or a model that the user has trained, suits only one length of frame.
    second_stft = plan.second_stft if task.warm and task.by_name else None
    n_steps = n_iterations(task.settings, task.warm) + sum(each.sweeps for each in plan.leak_rounds)
    tick = progress.ticker(2 * n_steps if second_stft else n_steps)

    excerpt = accompany_lone_talker(remove_tones(excerpt), plan.lone_seconds)
    fit, filters = _refine(excerpt, task, plan.stft, tick)
    if second_stft:
        _, second_filters = _refine(excerpt, task, second_stft, tick)
        filters = average_filters(excerpt, filters, second_filters)
    return fit, Demixer(fit.W, plan.stft, filters)


def separate(
    audio: ArrayLike,
    fs: float,
    method: Any = "cggmm",
    *,
    refine: bool = True,
    channels: Sequence[int] | None = None,
    n_sources: int | None = None,
    reference_mic: int = 0,
    frame_seconds: float | None = None,
    overlap: float | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Separation:
    """Separate the talkers in `audio` (channel, sample), recorded at `fs` hertz.

    A `RecordingWarning` says if that has probably failed.

    Parameters
    ----------
    method, options : as for `fit`. With `refine`, the defaults are tuned and `n_iter` is for the last round.
    refine : add the stages that the papers lack. False runs the paper's method alone.
    channels : the microphones to use, counted from 0 in `audio`. By default all.
    n_sources : how many talkers to return, if fewer than the channels.
    reference_mic : the sources are as this channel of `audio` hears them.
    frame_seconds : the STFT's frame (0.256, or less when refining a clip of under nine seconds).
    overlap : the share of a frame that the next one repeats (0.75, or 0.5 without `refine`).
    progress : whether to show a bar. By default one appears once the work has taken three seconds.
    """
    make_plan, learn = plain_plan, learn_plainly
    if refine:
        make_plan, learn, options = refined_plan, learn_refined, _tuned(method, options)
    model, settings = configure(method, options, OPTIONS)

    # Screen the recording, and plan the work. All that is refused is refused here.
    recording = screen(audio, fs, channels, n_sources, reference_mic)
    n_channels = n_outputs = len(recording.channels)
    if n_sources is not None:
        n_outputs = min(n_channels, n_sources + SPARE_OUTPUTS, max(n_sources, model.most_sources))
    sound = find_sound(recording)
    job = Job(fs, n_samples(sound) / fs, n_channels, n_outputs, model.n_arrays, recording.audio.size)
    plan = make_plan(job, frame_seconds, overlap)
    task = Task(
        model, settings, isinstance(method, str), "start" not in options, plan, n_outputs, recording.reference
    )

    # Learn from an excerpt, judge the outputs on it, and filter the whole.
    with Progress(progress) as bar:
        excerpt = take_excerpt(recording, sound, plan)
        fit, demixer = learn(excerpt, task, bar)
        verdict = judge(excerpt, demixer, n_sources)
        sources = demixer.only(verdict.kept).apply(recording, bar.applied)

    levels = levels_db(sources, recording)
    loudest_first: NDArray = np.argsort(-levels)
    put_in_order(sources, loudest_first)
    order = verdict.kept[loudest_first]
    if verdict.failure:
        warnings.warn(verdict.failure, RecordingWarning, stacklevel=2)
    return Separation(
        sources=sources,
        fs=fs,
        channels=recording.channels,
        levels=levels[loudest_first],
        is_talker=verdict.is_talker[order],
        failure=verdict.failure,
        W=fit.W,
        cost=fit.cost,
        model=fit.model,
        order=order,
        _demixer=demixer.only(order),
        _n_channels=len(recording.audio),
    )
